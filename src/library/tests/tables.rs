//! Tests on tables of counts.

use super::HypothesisTest;
use super::inputs::{alternative, both_names, confidence_level};
use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::library::factors::levels::as_factor;
use crate::linalg::sum::sum;
use crate::stats::hypothesis::counts::{Margins, pearson, yates_correction};
use crate::stats::hypothesis::fisher::{TwoByTwo, ln_weight, network_p_value};
use crate::stats::hypothesis::random_tables::RandomTables;
use crate::system::interrupt;
use crate::system::memory::{filled, room_for};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Dimnames, Logical, Matrix, Result, Text, Value, Vector, number};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "chisq.test(x, y = NULL, correct = TRUE, p = rep(1/length(x), length(x)), \
         rescale.p = FALSE, simulate.p.value = FALSE, B = 2000)",
        chi_squared_test,
    )
    .inert(&["y", "correct", "p", "rescale.p", "B"])
    .help(
        "Pearson's test that counts fit given chances, or that a table's rows and columns are \
         independent.",
    )
    .example("chisq.test(c(18, 31, 27, 24))"),
    Builtin::new(
        "fisher.test(x, y = NULL, workspace = 200000, hybrid = FALSE, hybridPars, \
         control = list(), or = 1, alternative = \"two.sided\", conf.int = TRUE, \
         conf.level = 0.95, simulate.p.value = FALSE, B = 2000)",
        fisher_test,
    )
    .unsupported(&["hybrid"])
    .inert(&[
        "workspace",
        "hybridPars",
        "control",
        "or",
        "conf.int",
        "conf.level",
        "simulate.p.value",
        "B",
    ])
    .help("The exact test that a table's rows and columns are independent.")
    .example("fisher.test(matrix(c(9, 3, 4, 11), 2))"),
    Builtin::new("mcnemar.test(x, y = NULL, correct = TRUE)", mcnemar_test)
        .inert(&["y"])
        .help("Tests that a square table of paired responses is symmetric.")
        .example("mcnemar.test(matrix(c(20, 3, 12, 15), 2))"),
];

/// The counts that a test was given, or those of the two variables that it was given.
struct Counts {
    table: Value,
    cells: Vector<f64>,
    name: String,
}

#[derive(PartialEq)]
enum Test {
    Pearson,
    Other,
}

impl Counts {
    fn from_call(call: &mut Call, test: Test) -> Result<Self> {
        let (mut table, mut name) = (call.value("x")?, call.deparsed("x"));
        let is_pearson = test == Test::Pearson;
        if DataFrame::is(&table) {
            table = call.arg::<Matrix>("x")?.into();
        }
        if is_pearson && table.matrix_shape().is_some_and(|(rows, columns)| rows.min(columns) == 1)
        {
            table = table.bare();
        }
        if let Some(y) = call.optional::<Value>("y")?.filter(|_| table.matrix_shape().is_none()) {
            let title = |name| {
                Some(call.deparsed(name)).filter(|code| code.len() <= 30).unwrap_or_default()
            };
            let titles = [title("x"), title("y")];
            table = cross_table(call, &table, &y, titles, is_pearson)?;
            name = both_names(call, "x", "y");
        }
        let cells = table.is_number_like().then(|| table.coerce::<f64>()).transpose()?;
        match cells.filter(|cells| cells.iter().all(|&count| count >= 0.0 && count.is_finite())) {
            Some(cells) => Ok(Self { table, cells, name }),
            None => Err(error!("all entries of 'x' must be nonnegative and finite")
                .hint("x must hold counts, such as table() gives")),
        }
    }

    fn shape(&self) -> Result<(usize, usize)> {
        self.table.matrix_shape().ok_or_else(|| error!("if 'x' is not a matrix, 'y' must be given"))
    }
}

/// Unused levels give Pearson's test expected counts of zero, but keep a square table square.
fn cross_table(
    call: &mut Call,
    x: &Value,
    y: &Value,
    titles: [String; 2],
    drop_unused: bool,
) -> Result<Value> {
    if x.len() != y.len() {
        bail!("'x' and 'y' must have the same length");
    }
    let complete =
        Positions::of_true(x.missing_mask().iter().zip(y.missing_mask()).map(|(x, y)| !x && !y));
    let (mut x, mut y) = (
        as_factor(call, &x.select_rows(&complete)?)?,
        as_factor(call, &y.select_rows(&complete)?)?,
    );
    if drop_unused {
        (x, y) = (x.without_unused_levels(), y.without_unused_levels());
    }
    let (rows, columns) = (x.levels().len(), y.levels().len());
    if rows.min(columns) < 2 {
        bail!("'x' and 'y' must have at least 2 levels");
    }
    let mut counts = filled(rows.saturating_mul(columns), 0)?;
    x.indices()
        .zip(y.indices())
        .filter_map(|(i, j)| i.zip(j))
        .for_each(|(i, j)| counts[j * rows + i] += 1);
    let labels = Dimnames {
        titles: Some(titles.into_iter().map(Text::from).collect()),
        ..Dimnames::of_matrix(Some(x.levels().clone()), Some(y.levels().clone()))
    };
    Ok(Value::from(counts).with_dim(&[rows, columns]).with_dimnames(labels).with_class(&["table"]))
}

/// The p-value of a Monte Carlo test, and the words that say so. `draw` gives some new statistics.
fn simulate(
    call: &mut Call,
    observed: f64,
    draw: &mut dyn FnMut(&mut Call, usize) -> Result<Vec<f64>>,
) -> Result<(f64, String)> {
    const BATCH: usize = 256;
    let replicates: usize = call.arg("B")?;
    let least = observed - 64.0 * f64::EPSILON * observed.abs();
    let mut as_extreme = 1;
    for done in (0..replicates).step_by(BATCH) {
        interrupt::poll()?;
        let drawn = draw(call, BATCH.min(replicates - done))?;
        as_extreme += drawn.iter().filter(|&&statistic| statistic >= least).count();
    }
    let how = format!(
        " with simulated p-value\n\t (based on {} replicates)",
        number::as_text(replicates as f64)
    );
    Ok((as_extreme as f64 / (replicates as f64 + 1.0), how))
}

fn simulate_tables(
    call: &mut Call,
    counts: &[f64],
    rows: usize,
    statistic: &dyn Fn(&[f64]) -> f64,
) -> Result<(f64, String)> {
    let whole: Vec<f64> = counts.iter().map(|count| count.round()).collect();
    let margins = Margins::of(&whole, rows);
    if margins.total > f64::from(i32::MAX) {
        bail!("'x' has entries too large to be integer");
    }
    let mut tables = RandomTables::new(margins);
    simulate(call, statistic(counts), &mut |call, count| {
        with_generator(call.session, |generator| {
            (0..count).map(|_| statistic(tables.draw(generator))).collect()
        })
    })
}

/// The argument `p` of a test of fit.
fn null_chances(call: &mut Call, count: usize) -> Result<Vec<f64>> {
    if count == 1 {
        bail!("'x' must at least have 2 elements");
    }
    let Some(p) = call.given::<Vector<f64>>("p")? else {
        return Ok(vec![1.0 / count as f64; count]);
    };
    let total = sum(&p);
    if p.len() != count {
        bail!("'x' and 'p' must have the same number of elements");
    } else if !p.iter().all(|&p| p >= 0.0) {
        bail!("probabilities must be non-negative.");
    } else if (total - 1.0).abs() <= f64::EPSILON.sqrt() {
        return Ok(p.to_vec());
    } else if !call.arg::<bool>("rescale.p")? {
        return Err(
            error!("probabilities must sum to 1.").hint("add rescale.p = TRUE to scale them")
        );
    }
    Ok(p.iter().map(|p| p / total).collect())
}

fn chi_squared_test(call: &mut Call) -> Result<Value> {
    let Counts { table, cells, name } = Counts::from_call(call, Test::Pearson)?;
    let (n, wants_simulation) = (sum(&cells), call.arg::<bool>("simulate.p.value")?);
    if n == 0.0 {
        bail!("at least one entry of 'x' must be positive");
    } else if table.dim().is_some_and(|dim| dim.len() > 2) {
        return Err(error!("invalid 'x'").hint("the table must have one or two dimensions"));
    }
    let (mut correction, mut simulated) = (0.0, None);
    let (expected, variances, df, mut method): (Vec<f64>, Vec<f64>, Value, String);
    if let Some((rows, columns)) = table.matrix_shape() {
        let margins = Margins::of(&cells, rows);
        (expected, variances) = (margins.expected(), margins.residual_variances());
        (df, method) = (((rows - 1) * (columns - 1)).into(), "Pearson's Chi-squared test".into());
        if wants_simulation && expected.contains(&0.0) {
            call.warn("cannot compute simulated p-value with zero marginals")?;
        } else if wants_simulation {
            simulated =
                Some(simulate_tables(call, &cells, rows, &|table| pearson(table, &expected, 0.0))?);
        } else if (rows, columns) == (2, 2) && call.arg("correct")? {
            correction = yates_correction(&cells, &expected);
        }
    } else {
        let chances = null_chances(call, cells.len())?;
        (expected, variances) = chances.iter().map(|p| (n * p, n * p * (1.0 - p))).unzip();
        (df, method) =
            ((cells.len() as f64 - 1.0).into(), "Chi-squared test for given probabilities".into());
        let chances = Value::from(chances);
        let statistic = |call: &mut Call| {
            let mut counts = vec![0.0; cells.len()];
            let drawn = call.invoke("sample.int", args![cells.len(), n, true, &chances])?;
            drawn.into_vector::<i32>()?.iter().for_each(|&cell| counts[cell as usize - 1] += 1.0);
            Ok(pearson(&counts, &expected, 0.0))
        };
        if wants_simulation {
            let mut draw = |call: &mut Call, count| (0..count).map(|_| statistic(call)).collect();
            simulated = Some(simulate(call, pearson(&cells, &expected, 0.0), &mut draw)?);
        }
    }
    let statistic = pearson(&cells, &expected, correction);
    let test = match simulated {
        Some((p, how)) => {
            method += &how;
            HypothesisTest::new()
                .statistic("X-squared", statistic)
                .parameters([("df", Logical::Na)])
                .p_value(p)
        }
        None => {
            warn_of_small_counts(call, &expected)?;
            method += if correction > 0.0 { " with Yates' continuity correction" } else { "" };
            HypothesisTest::chi_squared("X-squared", statistic, df)
        }
    };
    let scaled_by = |variances: &[f64]| {
        let residuals =
            cells.iter().zip(&expected).zip(variances).map(|((o, e), v)| (o - e) / v.sqrt());
        residuals.collect::<Value>().with_attributes(table.attributes().clone())
    };
    let (residuals, standardised) = (scaled_by(&expected), scaled_by(&variances));
    let expected = match table.matrix_shape() {
        Some(_) => Value::from(expected).with_attributes(table.attributes().shape()),
        None => Value::from(expected).with_names(table.names()),
    };
    let test = test.described(&method, name).with("observed", table).with("expected", expected);
    Ok(test.with("residuals", residuals).with("stdres", standardised).into())
}

pub fn warn_of_small_counts(call: &mut Call, expected: &[f64]) -> Result<()> {
    if expected.iter().any(|&count| count < 5.0) {
        call.warn("Chi-squared approximation may be incorrect")?;
    }
    Ok(())
}

fn fisher_test(call: &mut Call) -> Result<Value> {
    const METHOD: &str = "Fisher's Exact Test for Count Data";
    let counts = Counts::from_call(call, Test::Other)?;
    let ((rows, columns), alternative) = (counts.shape()?, alternative(call)?);
    let cells: Vec<f64> = counts.cells.iter().map(|count| count.round_ties_even()).collect();
    if rows.min(columns) < 2 {
        bail!("'x' must have at least 2 rows and columns");
    } else if cells.iter().any(|&count| count > f64::from(i32::MAX)) {
        bail!("'x' has entries too large to be integer");
    } else if cells.iter().zip(&counts.cells).any(|(whole, given)| (whole - given).abs() > 1e-7) {
        call.warn("'x' has been rounded to integer")?;
    }
    let (test, how) = if let Ok(four) = <[f64; 4]>::try_from(&cells[..]) {
        room_for::<[f64; 3]>((four[0].min(four[3]) + four[1].min(four[2])) as usize)?;
        let (table, level, null) =
            (TwoByTwo::new(four), confidence_level(call)?, call.arg::<f64>("or")?);
        if null.is_nan() || null < 0.0 {
            bail!("'or' must be a single number between 0 and Inf");
        }
        let test = HypothesisTest::new()
            .p_value(table.p_value(null, alternative))
            .interval(
                call.arg::<bool>("conf.int")?.then(|| table.interval(level, alternative)),
                level,
            )
            .estimate("odds ratio", table.estimate())
            .null_value("odds ratio", null);
        (test, String::new())
    } else if call.arg("simulate.p.value")? {
        let (p, how) = simulate_tables(call, &cells, rows, &|table| -ln_weight(table))?;
        (HypothesisTest::new().p_value(p), how)
    } else {
        let p = network_p_value(&cells, rows);
        interrupt::poll()?;
        let too_large = || {
            error!("this table is too large for an exact p-value")
                .hint("add simulate.p.value = TRUE, or use chisq.test")
        };
        (HypothesisTest::new().p_value(p.ok_or_else(too_large)?), String::new())
    };
    Ok(test.alternative(alternative).described(&format!("{METHOD}{how}"), counts.name).into())
}

fn mcnemar_test(call: &mut Call) -> Result<Value> {
    let counts = Counts::from_call(call, Test::Other)?;
    let (k, columns) = counts.shape()?;
    if k < 2 || k != columns {
        bail!("'x' must be square with at least two rows and columns");
    }
    let cells = &counts.cells;
    let corrected = call.arg("correct")? && k == 2 && cells[1] != cells[2];
    let mirrored = (0..k).flat_map(|j| (0..j).map(move |i| (cells[j * k + i], cells[i * k + j])));
    let statistic =
        mirrored.map(|(a, b)| ((a - b).abs() - f64::from(corrected)).powi(2) / (a + b)).sum();
    let test =
        HypothesisTest::chi_squared("McNemar's chi-squared", statistic, (k * (k - 1) / 2) as f64);
    let how = if corrected { " with continuity correction" } else { "" };
    Ok(test.described(&format!("McNemar's Chi-squared test{how}"), counts.name).into())
}
