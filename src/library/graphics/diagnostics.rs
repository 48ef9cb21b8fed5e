//! `plot` of a linear or generalised linear fit: the six diagnostic plots.

use super::coordinates::{counting, numbers};
use super::frame::{Margin, Side};
use super::labels::{labels_of, plain_labels, tick_labels};
use super::pen::Pen;
use super::quantiles::scores;
use super::ranges::extended;
use super::window::Limits;
use crate::eval::{Builtin, Call};
use crate::plot::label::Label;
use crate::plot::pretty::{Taste, finite_range};
use crate::print::deparse::one_line;
use crate::stats::distributions::standard_normal_quantile;
use crate::stats::interpolation::evenly_spaced;
use crate::stats::lowess::Lowess;
use crate::stats::quantile::quantiles;
use crate::value::{Arg, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "plot.lm(x, which = c(1, 2, 3, 5), caption, panel, sub.caption = NULL, main = \"\", ask, \
     ..., id.n = 3, labels.id = names(residuals(x)), cex.id = 0.75, qqline = TRUE, \
     cook.levels = c(0.5, 1), cook.col = 8, cook.lty = 2, cook.legendChanges, \
     add.smooth = TRUE, iter.smooth = if (isGlm) 0 else 3, label.pos = c(4, 2), \
     cex.caption = 1, cex.oma.main = 1.25, extend.ylim.f = 0.08)",
    plot_fit,
)
.invisible()
.inert(&[
    "caption",
    "panel",
    "sub.caption",
    "id.n",
    "cex.id",
    "qqline",
    "cook.levels",
    "cook.col",
    "cook.lty",
    "cook.legendChanges",
    "add.smooth",
    "iter.smooth",
    "cex.caption",
    "cex.oma.main",
    "extend.ylim.f",
])];

const CAPTIONS: [&str; 6] = [
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
    "Cook's dist vs Leverage",
];

/// The observations that took part in a fit, and the call that plots them.
struct Diagnostics<'a, 'b> {
    call: &'a mut Call<'b>,
    pen: Pen,
    fit: Value,
    is_glm: bool,
    /// Positions among the fit's residuals of those that are known and have weight.
    used: Vec<usize>,
    names: Vector<Text>,
}

fn plot_fit(call: &mut Call) -> Result<Value> {
    let (fit, which): (Value, Vector<f64>) = (call.value("x")?, call.arg("which")?);
    if fit.inherits("mlm") {
        bail!("'plot.mlm' is not implemented yet");
    } else if !which.iter().all(|which| (1.0..=6.0).contains(which)) {
        bail!("'which' must be in 1:6");
    }
    // Rows that were left out need no place kept for them.
    let mut fit = call.invoke("[[<-", args![fit, "na.action", Value::Null])?;
    if fit.inherits("rlm") {
        let size = |name| fit.field(name).map_or(0.0, |part| part.len() as f64);
        let freedom = size("residuals") - size("coefficients");
        fit.set_field("df.residual", freedom)?;
    }
    let (residuals, is_glm) = (call.invoke("residuals", args![&fit])?, fit.inherits("glm"));
    let weights = numbers(
        fit.field(if is_glm { "prior.weights" } else { "weights" }).unwrap_or(&Value::Null),
    )?;
    let used = (0..residuals.len()).filter(|&i| weights.at(i) != Some(0.0)).collect();
    let names = match call.supplied("labels.id") {
        true => call.optional("labels.id")?,
        false => residuals.names(),
    };
    let names = names.unwrap_or_else(|| Vector::counting(residuals.len()));
    let mut diagnostics = Diagnostics { pen: Pen::new(call)?, call, fit, is_glm, used, names };
    for number in (1..=6).filter(|&number| which.contains(&f64::from(number))) {
        let caption = match number {
            1 => diagnostics.residuals_against_fitted().map(|()| None),
            2 => diagnostics.quantiles().map(|()| None),
            3 => diagnostics.scale_against_location().map(|()| None),
            4 => diagnostics.distances().map(|()| None),
            5 => diagnostics.residuals_against_leverage(),
            _ => diagnostics.distances_against_leverage().map(|()| None),
        }?;
        diagnostics.caption(number as usize - 1, caption)?;
    }
    Ok(Value::Null)
}

fn range(values: &[f64]) -> Limits {
    finite_range(values.iter().copied())
}

/// From zero to a little above the largest value.
fn from_zero(values: &[f64], headroom: f64) -> Limits {
    range(values).map(|[_, high]| [0.0, high * (1.0 + headroom)])
}

impl Diagnostics<'_, '_> {
    /// What a function of the fit gives for each observation that is used.
    fn measure(&mut self, function: &str, kind: Option<&str>) -> Result<Vec<f64>> {
        let mut arguments = args![&self.fit];
        arguments.extend(kind.map(|kind| Arg::named("type", kind)));
        // A robust fit has a scale of its own.
        if self.fit.inherits("rlm") && ["rstandard", "cooks.distance"].contains(&function) {
            arguments.extend(args!["sd" => self.fit.field("s")]);
        }
        let values = numbers(&self.call.invoke(function, arguments)?)?;
        let is_complete = values.len() > self.used.len();
        Ok((0..self.used.len())
            .map(|i| values.at(if is_complete { self.used[i] } else { i }).unwrap_or(f64::NAN))
            .collect())
    }

    /// The fitted values on the scale of the linear predictor, and their title.
    fn fitted(&mut self) -> Result<(Vec<f64>, &'static str)> {
        Ok(if self.is_glm {
            (self.measure("predict", None)?, "Predicted values")
        } else {
            (self.measure("fitted", None)?, "Fitted values")
        })
    }

    fn standardized(&mut self) -> Result<(Vec<f64>, &'static str)> {
        let title = if self.is_glm { "Std. Pearson resid." } else { "Standardized residuals" };
        Ok((self.measure("rstandard", self.is_glm.then_some("pearson"))?, title))
    }

    /// The range of residuals, with room for labels.
    fn roomy(&mut self, values: &[f64]) -> Result<Limits> {
        let share = if self.call.optional::<f64>("id.n")? > Some(0.0) {
            self.call.arg("extend.ylim.f")?
        } else {
            0.0
        };
        Ok(range(values).map(|range| extended(range, [share; 2])))
    }

    fn start(
        &self,
        limits: [Limits; 2],
        x_title: impl Into<Value>,
        y_title: impl Into<Value>,
    ) -> Result<()> {
        self.pen.start(limits)?;
        self.pen.or("xlab", x_title).or("ylab", y_title).decorate()
    }

    /// The points, and a smooth curve through them.
    fn panel(&mut self, x: &[f64], y: &[f64]) -> Result<()> {
        if self.call.supplied("panel") {
            let function = self.call.function("panel")?;
            let arguments = [args![x.to_vec(), y.to_vec()], self.pen.styles()].concat();
            return self.call.apply(&function, arguments).map(drop);
        }
        self.pen.points(x, y)?;
        let iterations = self.call.given("iter.smooth")?.unwrap_or(if self.is_glm { 0 } else { 3 });
        if self.call.arg("add.smooth")? {
            self.pen.with("col", 2).smooth(x, y, Lowess { iterations, ..Lowess::default() })
        } else {
            Ok(())
        }
    }

    /// Names the points of largest `size`, each beside its point and towards the middle.
    fn identify(&mut self, x: &[f64], y: &[f64], size: &[f64]) -> Result<()> {
        let mut extreme: Vec<usize> = (0..size.len()).filter(|&i| size[i].is_finite()).collect();
        let by_size =
            |a: &usize, b: &usize| size[*b].abs().total_cmp(&size[*a].abs()).then(a.cmp(b));
        let count = self.call.optional::<usize>("id.n")?.unwrap_or(0);
        if count < extreme.len() {
            extreme.select_nth_unstable_by(count, by_size);
            extreme.truncate(count);
        }
        extreme.sort_by(by_size);
        let sides: Vector<f64> = self.call.arg("label.pos")?;
        let middle = range(x).map_or(0.0, |[low, high]| low.midpoint(high));
        let side = |&i: &usize| sides.at(usize::from(x[i] > middle)).unwrap_or(f64::NAN);
        let name = |&i: &usize| self.names.at(self.used[i]).map(|name| Label::from(name.as_str()));
        let at = |values: &[f64]| Vec::from_iter(extreme.iter().map(|&i| values[i]));
        self.pen
            .plain()
            .in_margins()
            .with("cex", self.call.value("cex.id")?)
            .with("pos", extreme.iter().map(side).collect::<Value>())
            .with("offset", 0.25)
            .text(&at(x), &at(y), &Vec::from_iter(extreme.iter().map(name)))
    }

    /// The caption above a plot, and the fit's call below it if it has the page to itself.
    fn caption(&mut self, position: usize, special: Option<&str>) -> Result<()> {
        const LONGEST_CALL: usize = 75;
        let caption = match self.call.optional::<Value>("caption")? {
            Some(given) => labels_of(&given)?.into_iter().nth(position).flatten(),
            None => (!self.call.supplied("caption"))
                .then(|| special.unwrap_or(CAPTIONS[position]).into()),
        };
        let plot = self.pen.view().frame.plot;
        let is_alone = self.pen.view().geometry.panels.cells.len() == 1;
        let margin = Margin { side: Side::Top, edge: plot[1][1], line: 0.25, is_parallel: true };
        let size = self.call.arg::<f64>("cex.caption")? / self.pen.view().geometry.cex;
        let lettering = margin.align(self.pen.lettering(size, 1.0, self.pen.colours("fg")?[0]));
        caption.iter().try_for_each(|caption| {
            self.pen.margin_text(margin, plot[0][0].midpoint(plot[0][1]), caption, lettering)
        })?;

        let formula = self.fit.field("call").and_then(Value::as_language).and_then(|call| {
            Some(format!(
                "{}({})",
                one_line(&call.function),
                one_line(call.argument_named("formula")?)
            ))
        });
        let shortened = formula.map(|text| match text.char_indices().nth(LONGEST_CALL) {
            Some((end, _)) => format!("{} ...", &text[..end]),
            None => text,
        });
        let call = self.call.optional("sub.caption")?.unwrap_or(Value::from(shortened));
        let pen = self.pen.plain().without(&["main", "xlab", "ylab"]);
        let frame = self.pen.view().frame;
        if is_alone {
            pen.or("sub", call).annotate()
        } else if frame.page[1][1] - frame.inner[1][1] >= frame.line
            && self.pen.view().geometry.panel == 0
        {
            pen.with("main", call)
                .with("outer", true)
                .with("font.main", 1)
                .with("cex.main", self.call.value("cex.oma.main")?)
                .annotate()
        } else {
            Ok(())
        }
    }

    fn residuals_against_fitted(&mut self) -> Result<()> {
        let (x, title) = self.fitted()?;
        let y = self.measure("residuals", self.is_glm.then_some("pearson"))?;
        let limits = [range(&x), self.roomy(&y)?];
        self.start(limits, title, if self.is_glm { "Pearson Residuals" } else { "Residuals" })?;
        self.pen.guide("gray", 3, &[0.0])?;
        self.panel(&x, &y)?;
        self.identify(&x, &y, &y)
    }

    /// Against the normal distribution, or for a generalised fit, in size against the half-normal.
    fn quantiles(&mut self) -> Result<()> {
        let mut y = self.measure("rstandard", None)?;
        if self.is_glm {
            y.iter_mut().for_each(|residual| *residual = residual.abs());
        }
        let is_folded = self.is_glm;
        let quantile =
            move |p: f64| standard_normal_quantile(if is_folded { (1.0 + p) / 2.0 } else { p });
        let x = scores(&y.clone().into(), quantile)?;
        let limits = [range(&x), range(&y).map(|range| extended(range, [0.0, 0.075]))];
        self.start(
            limits,
            "Theoretical Quantiles",
            if self.is_glm { "|Std. Deviance resid.|" } else { "Standardized residuals" },
        )?;
        if self.call.arg("qqline")? {
            let quartiles = quantiles(
                &mut y.iter().copied().filter(|y| y.is_finite()).collect::<Vec<_>>(),
                &[0.25, 0.75],
            );
            let slope = (quartiles[1] - quartiles[0]) / (quantile(0.75) - quantile(0.25));
            if slope.is_finite() {
                self.pen
                    .plain()
                    .with("lty", 3)
                    .with("col", "gray50")
                    .line_of(quartiles[0] - slope * quantile(0.25), slope)?;
            }
        }
        self.pen.points(&x, &y)?;
        self.identify(&x, &y, &y)
    }

    fn scale_against_location(&mut self) -> Result<()> {
        let ((x, x_title), (residuals, y_title)) = (self.fitted()?, self.standardized()?);
        let y: Vec<f64> = residuals.iter().map(|residual| residual.abs().sqrt()).collect();
        self.start(
            [range(&x), from_zero(&y, 0.0)],
            x_title,
            Value::parse(&format!("sqrt(abs('{y_title}'))"))?,
        )?;
        self.panel(&x, &y)?;
        self.identify(&x, &y, &y)
    }

    fn distances(&mut self) -> Result<()> {
        let y = self.measure("cooks.distance", None)?;
        let x = counting(y.len());
        self.start([range(&x), from_zero(&y, 0.075)], "Obs. number", "Cook's distance")?;
        self.pen.with("type", "h").data(&x, &y)?;
        self.identify(&x, &y, &y)
    }

    /// Gives another caption if the leverages are all the same, and factors took their place.
    fn residuals_against_leverage(&mut self) -> Result<Option<&'static str>> {
        let ((y, title), distances) = (self.standardized()?, self.measure("cooks.distance", None)?);
        let mut leverages = self.measure("hatvalues", None)?;
        let is_constant = range(&leverages).is_some_and(|[low, high]| high - low < 1e-10 * high);
        if is_constant && self.residuals_against_levels(&y, title)? {
            return Ok(Some("Constant Leverage:\nResiduals vs Factor Levels"));
        }
        leverages
            .iter_mut()
            .filter(|leverage| **leverage >= 1.0)
            .for_each(|leverage| *leverage = f64::NAN);
        let limits = [from_zero(&leverages, 0.0), self.roomy(&y)?];
        self.start(limits, "Leverage", title)?;
        self.pen.guide("gray", 3, &[0.0])?;
        self.pen.plain().with("col", "gray").with("lty", 3).rules(0, &[0.0])?;

        let rank = self.fit.field("rank").and_then(Value::first::<f64>).unwrap_or(1.0);
        let pen = self
            .pen
            .plain()
            .with("col", self.call.value("cook.col")?)
            .with("lty", self.call.value("cook.lty")?);
        let edge = self.pen.view().scales[0].value(1.0).min(1.0);
        let x = evenly_spaced(edge / 100.0, edge, 101);
        let levels: Vector<f64> = self.call.arg("cook.levels")?;
        for (&level, sign) in levels.iter().flat_map(|level| [(level, 1.0), (level, -1.0)]) {
            let residual =
                |leverage: &f64| sign * (level * rank * (1.0 - leverage) / leverage).sqrt();
            pen.lines(&x, &x.iter().map(residual).collect::<Vec<_>>())?;
            let label = pen
                .with("tick", false)
                .with("las", 1)
                .with("mgp", vec![0.0, 0.25, 0.0])
                .with("col.axis", pen.setting("col"));
            label.with("cex.axis", self.call.value("cex.id")?).axis(
                Side::Right,
                &[residual(&edge)],
                Some(&tick_labels(&[level])),
            )?;
        }
        if !levels.is_empty() {
            let (colour, line_type) = (pen.setting("col"), pen.setting("lty"));
            let key = args![
                "bottomleft",
                "Cook's distance",
                "lty" => line_type,
                "col" => &colour,
                "text.col" => colour,
                "bty" => "n",
                "x.intersp" => 0.25,
                "y.intersp" => 0.125,
            ];
            self.call.invoke("legend", key)?;
        }
        self.panel(&leverages, &y)?;
        self.identify(&leverages, &y, &distances).map(|()| None)
    }

    /// Puts each residual over its combination of the factors' levels, if the fit has factors.
    fn residuals_against_levels(&mut self, y: &[f64], title: &str) -> Result<bool> {
        let frame = self.call.invoke("model.frame", args![&self.fit])?;
        let columns = frame
            .coerce::<Value>()?
            .iter()
            .cloned()
            .zip(frame.names().unwrap_or_default().to_vec())
            .skip(1)
            .collect::<Vec<_>>();
        let factors =
            columns.iter().filter(|(column, _)| Factor::is(column) || column.kind() == Kind::Text);
        let factors = factors
            .map(|(column, name)| Ok((Factor::of(column)?, name)))
            .collect::<Result<Vec<_>>>()?;
        let Some((outermost, name)) = factors.first() else { return Ok(false) };
        let cell = |row: usize| {
            factors.iter().fold(0.0, |cell, (factor, _)| {
                cell * factor.levels().len() as f64 + f64::from(factor.codes().at(row).unwrap_or(1))
                    - 1.0
            })
        };
        let x: Vec<f64> = self.used.iter().map(|&row| cell(row)).collect();
        let cells: f64 = factors.iter().map(|(factor, _)| factor.levels().len() as f64).product();
        let limits = [Some([-0.5, cells - 0.5]), self.roomy(y)?];
        self.pen.start(limits)?;
        self.pen
            .with("xaxt", "n")
            .or("xlab", format!("Factor Level Combinations, by {name}"))
            .or("ylab", title)
            .decorate()?;
        let borders = evenly_spaced(-0.5, cells - 0.5, outermost.levels().len() + 1);
        let middles: Vec<f64> = borders.windows(2).map(|ends| ends[0].midpoint(ends[1])).collect();
        self.pen.labelled_axis(Side::Bottom, &middles, Some(&plain_labels(outermost.levels())))?;
        self.pen.plain().with("col", "gray").with("lty", "F4").rules(0, &borders)?;
        self.pen.guide("gray", 3, &[0.0])?;
        self.panel(&x, y)?;
        self.identify(&x, y, y).map(|()| true)
    }

    /// Against the odds of the leverage, the points of one standardized residual lie on a ray.
    fn distances_against_leverage(&mut self) -> Result<()> {
        let y = self.measure("cooks.distance", None)?;
        let leverages = self.measure("hatvalues", None)?;
        let odds = |leverages: &[f64]| {
            leverages.iter().map(|leverage| leverage / (1.0 - leverage)).collect::<Vec<_>>()
        };
        let pretty = |limits: Limits| {
            limits.map_or(Vec::new(), |[low, high]| Taste::usual(5).cover(low, high).values())
        };
        let x = odds(&leverages);
        self.pen.start([from_zero(&x, 0.0), from_zero(&y, 0.025)])?;
        self.pen
            .with("xaxt", "n")
            .or("xlab", Value::parse("Leverage ~ h[ii]")?)
            .or("ylab", "Cook's distance")
            .decorate()?;
        let ticks = pretty(range(&leverages));
        self.pen.labelled_axis(Side::Bottom, &odds(&ticks), Some(&tick_labels(&ticks)))?;

        let rank = self.fit.field("rank").and_then(Value::first::<f64>).unwrap_or(1.0);
        let sizes: Vec<f64> =
            x.iter().zip(&y).map(|(odds, distance)| (rank * distance / odds).sqrt()).collect();
        let [right, top] = self.pen.view().scales.map(|scale| scale.value(1.0));
        let sizes = pretty(range(&sizes));
        let pen = self
            .pen
            .plain()
            .with("col", self.call.value("cook.col")?)
            .with("lty", self.call.value("cook.lty")?);
        for (size, label) in sizes.iter().zip(tick_labels(&sizes)) {
            let slope = size * size / rank;
            pen.line_of(0.0, slope)?;
            let (at, side) = if slope * right < top { (right, 4) } else { (top / slope, 1) };
            pen.in_margins().with("cex", 0.75).with("pos", side).with("offset", 0.25).text(
                &[at],
                &[slope * at],
                &[label],
            )?;
        }
        self.panel(&x, &y)?;
        self.identify(&x, &y, &y)
    }
}
