//! Fitting by scaling the table to each of some margins in turn (Haberman, 1972).

use super::components::{Components, as_list};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::factors::crossing::indices_along;
use crate::system::interrupt;
use crate::value::subscript::resolve;
use crate::value::{Result, Text, Value, Vector, number};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "loglin(table, margin, start = rep(1, length(table)), fit = FALSE, eps = 0.1, iter = 20L, \
     param = FALSE, print = TRUE)",
    loglin,
)
.help("Fits a log-linear model to a table, given the margins that it must match.")
.example("loglin(HairEyeColor, list(1:2, 3))$lrt")];

/// A model is limited to interactions of so many factors, since it has an effect for each subset.
const HIGHEST_ORDER: usize = 16;

pub struct Scaled {
    pub table: Value,
    extents: Vec<usize>,
    margins: Vec<Vec<usize>>,
    pub fitted: Vec<f64>,
    rounds: usize,
    deviation: f64,
}

/// For each cell, its place in the margin of these dimensions; and the size of that margin.
fn places(extents: &[usize], dimensions: &[usize]) -> (Vec<usize>, usize) {
    let (mut places, mut size) = (vec![0; extents.iter().product()], 1);
    for &d in dimensions {
        places.iter_mut().zip(indices_along(extents, d)).for_each(|(place, i)| *place += size * i);
        size *= extents[d];
    }
    (places, size)
}

fn totals(cells: &[f64], (places, size): &(Vec<usize>, usize)) -> Vec<f64> {
    let mut totals = vec![0.0; *size];
    cells.iter().zip(places).for_each(|(cell, &place)| totals[place] += cell);
    totals
}

impl Scaled {
    /// The call gives `eps` and `iter`.
    pub fn new(
        call: &mut Call,
        table: Value,
        margins: Vec<Vec<usize>>,
        start: Option<&[f64]>,
    ) -> Result<Self> {
        let (counts, extents) =
            (table.coerce::<f64>()?, table.extents().unwrap_or(vec![table.len()]));
        let mut fitted = start.map_or(vec![1.0; counts.len()], <[f64]>::to_vec);
        let is_valid = |margin: &Vec<usize>| {
            margin.len() <= HIGHEST_ORDER
                && margin
                    .iter()
                    .enumerate()
                    .all(|(k, d)| *d < extents.len() && !margin[..k].contains(d))
        };
        if counts.is_empty() || counts.iter().any(|count| !(0.0..f64::INFINITY).contains(count)) {
            bail!("the table must hold counts, none of them negative or missing");
        } else if fitted.len() != counts.len() {
            bail!("'start' and 'table' must be same length");
        } else if !margins.iter().all(is_valid) {
            bail!("'margin' must contain names or numbers corresponding to 'table'");
        }
        let with_total =
            margins.iter().map(|margin| &margin[..]).chain(margins.is_empty().then_some(&[][..]));
        let layouts: Vec<_> = with_total.map(|margin| places(&extents, margin)).collect();
        let wanted: Vec<_> = layouts.iter().map(|layout| totals(&counts, layout)).collect();
        let (tolerance, most): (f64, usize) = (call.arg("eps")?, call.arg("iter")?);
        let (mut rounds, mut deviation) = (0, f64::INFINITY);
        while rounds < most && deviation >= tolerance {
            interrupt::poll()?;
            (rounds, deviation) = (rounds + 1, 0.0);
            for (layout, wanted) in layouts.iter().zip(&wanted) {
                let reached = totals(&fitted, layout);
                deviation = wanted
                    .iter()
                    .zip(&reached)
                    .map(|(a, b)| (a - b).abs())
                    .fold(deviation, f64::max);
                for (cell, &k) in fitted.iter_mut().zip(&layout.0) {
                    *cell = if reached[k] > 0.0 { *cell * wanted[k] / reached[k] } else { 0.0 };
                }
            }
        }
        if deviation >= tolerance {
            call.warn("algorithm did not converge")?;
        }
        Ok(Self { table, extents, margins, fitted, rounds, deviation })
    }

    /// Every subset of every margin, the smaller first.
    fn effects(&self) -> Vec<Vec<usize>> {
        let mut effects = vec![Vec::new()];
        for margin in &self.margins {
            for mask in 1..1usize << margin.len() {
                let chosen = (0..margin.len()).filter(|k| mask >> k & 1 == 1).map(|k| margin[k]);
                let mut effect: Vec<usize> = chosen.collect();
                effect.sort_unstable();
                effects.push(effect);
            }
        }
        effects
            .sort_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev())));
        effects.dedup();
        effects
    }

    fn titles(&self, dimensions: &[usize]) -> Option<Vec<Text>> {
        let titles = Value::from(self.table.dimnames()).names()?;
        dimensions.iter().map(|&d| titles.at(d)).collect()
    }

    /// The tests of fit, and the margins. Cells that `start` holds at 0 take no part in the tests.
    pub fn statistics(&self, counts: &Value, fitted: &Value, start: &[f64]) -> Result<Components> {
        let (counts, fitted) = (counts.coerce::<f64>()?, fitted.coerce::<f64>()?);
        let possible =
            || (0..counts.len().min(fitted.len())).filter(|&i| start.get(i) != Some(&0.0));
        let cells = || possible().map(|i| (&counts[i], &fitted[i]));
        let ratio: f64 = cells().filter(|(y, _)| **y > 0.0).map(|(y, mu)| y * (y / mu).ln()).sum();
        let width =
            |effect: &Vec<usize>| effect.iter().map(|&d| self.extents[d] - 1).product::<usize>();
        let margin = |margin: &Vec<usize>| {
            self.titles(margin)
                .map_or_else(|| margin.iter().map(|&d| d as f64 + 1.0).collect(), Value::from)
        };
        Ok(vec![
            ("lrt", (2.0 * ratio).into()),
            ("pearson", cells().map(|(y, mu)| (y - mu).powi(2) / mu).sum::<f64>().into()),
            (
                "df",
                (counts.len() as f64 - self.effects().iter().map(width).sum::<usize>() as f64)
                    .into(),
            ),
            ("margin", Value::list(self.margins.iter().map(margin))),
        ])
    }

    pub fn fitted_table(&self) -> Value {
        Value::from(self.fitted.clone()).with_attributes(self.table.attributes().clone())
    }

    /// The effects on the logarithms of the fitted counts, which sum to zero over each factor.
    pub fn parameters(&self) -> Value {
        let mut logs: Vec<f64> = self.fitted.iter().map(|mu| mu.ln()).collect();
        let parameter = |effect: Vec<usize>| {
            let layout = places(&self.extents, &effect);
            let share = layout.1 as f64 / logs.len() as f64;
            let means: Vec<f64> =
                totals(&logs, &layout).iter().map(|total| total * share).collect();
            logs.iter_mut().zip(&layout.0).for_each(|(log, &k)| *log -= means[k]);
            let (means, labels) = (Value::from(means), self.table.dimnames());
            let numbers = || effect.iter().map(|d| (d + 1).to_string().into()).collect();
            let titles = self.titles(&effect).unwrap_or_else(numbers);
            let name = titles.iter().map(Text::as_str).collect::<Vec<_>>().join(".");
            match effect[..] {
                [] => ("(Intercept)".to_string(), means),
                [d] => (name, means.with_names(labels.along(d))),
                _ => {
                    let extents: Vec<usize> = effect.iter().map(|&d| self.extents[d]).collect();
                    (name, means.with_dim(&extents).with_dimnames(labels.pick(&effect)))
                }
            }
        };
        Value::record(self.effects().into_iter().map(parameter))
    }
}

fn loglin(call: &mut Call) -> Result<Value> {
    let (table, given) = (call.value("table")?, call.value("margin")?.into_vector::<Value>()?);
    let (count, titles) =
        (table.dim().map_or(1, <[i32]>::len), Value::from(table.dimnames()).names());
    let margin = |margin: &Value| Ok(resolve(margin, count, titles.as_ref())?.iter().collect());
    let margins = given.iter().map(margin).collect::<Result<_>>()?;
    let start: Option<Vector<f64>> = call.given("start")?;
    let scaled = Scaled::new(call, table, margins, start.as_deref())?;
    if call.arg("print")? {
        let deviation = number::spell(scaled.deviation, call.style().digits);
        call.write(&format!("{} iterations: deviation {deviation} \n", scaled.rounds))?;
    }
    let mut components =
        scaled.statistics(&scaled.table, &scaled.fitted_table(), &start.unwrap_or_default())?;
    components.extend([
        ("fit", call.arg::<bool>("fit")?.then(|| scaled.fitted_table()).into()),
        ("param", call.arg::<bool>("param")?.then(|| scaled.parameters()).into()),
    ]);
    Ok(as_list(components))
}
