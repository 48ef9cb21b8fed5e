//! Plots of what a fit estimates: its terms, and Tukey's intervals for differences.

use super::coordinates::{counting, numbers};
use super::frame::Side;
use super::labels::plain_labels;
use super::pen::{Pen, nth};
use crate::eval::{Builtin, Call, component};
use crate::formula::update::names_in;
use crate::plot::pretty::finite_range;
use crate::value::group::match_values;
use crate::value::order::{Direction, order};
use crate::value::{Arg, Factor, Kind, Matrix, Result, Value, number, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "termplot(model, data = NULL, envir, partial.resid = FALSE, rug = FALSE, terms = NULL, \
         se = FALSE, xlabs = NULL, ylabs = NULL, main = NULL, col.term = 2, lwd.term = 1.5, \
         col.se = \"orange\", lty.se = 2, lwd.se = 1, col.res = \"gray\", cex = 1, \
         pch = par(\"pch\"), col.smth = \"darkred\", lty.smth = 2, span.smth = 2/3, ask, \
         use.factor.levels = TRUE, smooth = NULL, ylim = \"common\", plot = TRUE, \
         transform.x = FALSE, ...)",
        termplot,
    )
    .invisible()
    .unsupported(&["envir", "plot", "transform.x", "use.factor.levels"])
    .inert(&["data", "rug", "xlabs", "ylabs", "col.res", "span.smth", "smooth"])
    .help("Plots each term of a fit against its predictor, with partial residuals if wanted.")
    .example("termplot(lm(mpg ~ wt + hp, mtcars), partial.resid = TRUE, se = TRUE)"),
    Builtin::new("plot.TukeyHSD(x, ...)", plot_intervals).invisible(),
];

/// What one term adds to each fitted value.
struct Term {
    name: String,
    variable: String,
    predictor: Value,
    effect: Vec<f64>,
    /// Two standard errors below and above, if they were asked for.
    band: Vec<Vec<f64>>,
    /// Empty unless they were asked for.
    partial_residuals: Vec<f64>,
}

impl Term {
    fn heights(&self) -> impl Iterator<Item = f64> {
        self.effect.iter().chain(self.band.iter().flatten()).chain(&self.partial_residuals).copied()
    }
}

/// The values of a variable in the rows of a fit. Inside `log(x)` it must be looked up again.
fn predictor(call: &mut Call, fit: &Value, variable: &str) -> Result<Value> {
    let frame = call.invoke("model.frame", args![fit])?;
    if let Some(column) = frame.field(variable) {
        return Ok(column.clone());
    }
    let env = match fit.field("terms").and_then(|terms| terms.attribute(sym::ENVIRONMENT)) {
        Some(Value::Environment(env)) => env,
        _ => call.env.clone(),
    };
    let code =
        fit.field("call").and_then(Value::as_language).and_then(|call| call.argument_named("data"));
    let data = match call.optional("data")? {
        Some(data) => data,
        None => call.session.eval(code.unwrap_or(&Value::Null), &env)?,
    };
    let scope = call.data_env(&data, &env)?;
    let all = call.session.eval(&Value::symbol(variable), &scope)?;
    let rows = match data.attribute(sym::ROW_NAMES) {
        Some(names) => names,
        None => counting(all.len()).into(),
    };
    let used = match_values(&frame.attribute(sym::ROW_NAMES).unwrap_or_default(), &rows)?;
    Ok(all.gather(&used.into()))
}

fn terms(call: &mut Call) -> Result<Vec<Term>> {
    let (model, has_band): (Value, bool) = (call.value("model")?, call.arg("se")?);
    let fit = call.invoke("[[<-", args![model, "na.action", Value::Null])?;
    let mut arguments = args![&fit, "type" => "terms", "se.fit" => true];
    arguments.extend(call.optional::<Value>("terms")?.map(|terms| Arg::named("terms", terms)));
    let predicted = call.invoke("predict", arguments)?;
    let effects: Matrix = component(&predicted, "fit")?;
    let errors: Matrix = component(&predicted, "se.fit")?;
    let residuals = match call.arg("partial.resid")? {
        true => numbers(&call.invoke("residuals", args![&fit, "type" => "working"])?)?,
        false => Default::default(),
    };
    let mut terms = Vec::new();
    for ((name, effect), errors) in effects
        .column_names()
        .unwrap_or_default()
        .iter()
        .zip(effects.each_column())
        .zip(errors.each_column())
    {
        let code = Value::parse(name.as_str())?;
        let Some(variable) =
            names_in(&code).first().copied().filter(|_| code.as_call_to(":").is_none())
        else {
            call.warn("'model' appears to involve interactions: see the help page")?;
            continue;
        };
        let is_factor =
            fit.field("xlevels").is_some_and(|levels| levels.field(name.as_str()).is_some());
        let variable = if is_factor { name.as_str() } else { variable.name() };
        let shifted = |by: &[f64], times: f64| {
            effect.iter().zip(by).map(|(effect, by)| effect + times * by).collect()
        };
        terms.push(Term {
            name: name.to_string(),
            variable: variable.into(),
            predictor: predictor(call, &fit, variable)?,
            effect: effect.to_vec(),
            band: [-2.0, 2.0]
                .into_iter()
                .filter(|_| has_band)
                .map(|times| shifted(errors, times))
                .collect(),
            partial_residuals: shifted(&residuals, 1.0),
        });
    }
    Ok(terms)
}

fn termplot(call: &mut Call) -> Result<Value> {
    let (terms, mut pen) = (terms(call)?, Pen::new(call)?);
    let rule =
        pen.given("ylim").map_or(Some("common".into()), |rule| rule.as_str().map(String::from));
    if rule.is_some() {
        pen = pen.without(&["ylim"]);
    }
    let common = finite_range(terms.iter().flat_map(Term::heights))
        .filter(|_| rule.as_deref() == Some("common"));
    let styled = |call: &mut Call, part: &str| {
        let mut styled = pen.plain();
        for style in ["col", "lty", "lwd"] {
            let name = format!("{style}.{part}");
            styled = if call.has_parameter(&name) {
                styled.with(style, call.value(&name)?)
            } else {
                styled
            };
        }
        Result::Ok(styled)
    };
    let line = styled(call, "term")?;
    let band = styled(call, "se")?;
    let smooth = styled(call, "smth")?;
    for (i, term) in terms.iter().enumerate() {
        let is_factor = Factor::is(&term.predictor)
            || matches!(term.predictor.kind(), Kind::Text | Kind::Logical);
        let factor = is_factor.then(|| Factor::of(&term.predictor)).transpose()?;
        let x = numbers(&factor.clone().map_or(term.predictor.clone(), Value::from))?;
        if x.len() != term.effect.len() {
            bail!("'x' and 'y' lengths differ");
        }
        let room = if is_factor { 0.5 } else { 0.0 };
        let across = finite_range(x.iter().copied()).map(|[low, high]| [low - room, high + room]);
        pen.start([across, common.or_else(|| finite_range(term.heights()))])?;
        let titled = pen
            .with("main", nth(&pen.setting("main"), i))
            .with("xlab", nth(&call.value("xlabs")?, i))
            .with("ylab", nth(&call.value("ylabs")?, i));
        let titled = titled
            .or("xlab", term.variable.as_str())
            .or("ylab", format!("Partial for {}", term.name));
        if let Some(factor) = &factor {
            pen.labelled_axis(
                Side::Bottom,
                &counting(factor.levels().len()),
                Some(&plain_labels(factor.levels())),
            )?;
        }
        titled.or("xaxt", is_factor.then_some("n")).decorate()?;

        pen.with("col", call.value("col.res")?).points(&x, &term.partial_residuals)?;
        let sorted = order(&x.clone().into(), Direction::default())?;
        let in_order = |values: &[f64]| {
            sorted.iter().filter_map(|&i| values.get(i).copied()).collect::<Vec<_>>()
        };
        for (pen, y) in
            [(&line, &term.effect)].into_iter().chain(term.band.iter().map(|y| (&band, y)))
        {
            match &factor {
                Some(factor) => pen.segments(
                    factor
                        .members()
                        .iter()
                        .filter_map(|rows| rows.first())
                        .map(|&i| [-0.4, 0.4].map(|side| [x[i] + side, y[i]])),
                )?,
                None => pen.lines(&in_order(&x), &in_order(y))?,
            }
        }
        if !is_factor && !term.partial_residuals.is_empty() && !call.value("smooth")?.is_null() {
            let arguments = args![
                x.clone(),
                term.partial_residuals.clone(),
                "pch" => Value::NA,
                "lty" => smooth.setting("lty"),
                "col.smooth" => smooth.setting("col"),
                "span" => call.value("span.smth")?,
            ];
            let function = call.function("smooth")?;
            call.apply(&function, arguments)?;
        }
        if call.arg("rug")? {
            call.invoke("rug", args![x])?;
        }
    }
    Ok(terms.len().into())
}

fn plot_intervals(call: &mut Call) -> Result<Value> {
    let (comparisons, pen) = (call.value("x")?, Pen::new(call)?);
    let level =
        comparisons.attribute("conf.level").and_then(|level| level.first::<f64>()).unwrap_or(0.95);
    let pen = pen
        .or("main", format!("{}% family-wise confidence level", number::spell(100.0 * level, 7)));
    for (table, name) in
        comparisons.coerce::<Value>()?.iter().zip(&comparisons.names().unwrap_or_default())
    {
        let table = Matrix::of(table)?;
        let (count, 3..) = table.view().shape() else { bail!("'x' must come from TukeyHSD()") };
        let rows: Vec<f64> = counting(count).into_iter().rev().collect();
        pen.start([
            finite_range(table.each_column().take(3).flatten().copied()),
            Some([0.5, count as f64 + 0.5]),
        ])?;
        pen.with("yaxt", "n")
            .or("xlab", format!("Differences in mean levels of {name}"))
            .decorate()?;
        pen.labelled_axis(
            Side::Left,
            &rows,
            Some(&plain_labels(&table.row_names().unwrap_or_default())),
        )?;
        pen.guide("lightgray", 1, &rows)?;
        pen.plain().with("lty", 2).with("lwd", 0.5).rules(0, &[0.0])?;
        pen.segments(
            rows.iter().enumerate().map(|(i, &row)| [1, 2].map(|end| [table.at(i, end), row])),
        )?;
        for ends in table.each_column().take(3) {
            pen.segments(ends.iter().zip(&rows).map(|(&x, row)| [[x, row - 0.1], [x, row + 0.1]]))?;
        }
    }
    Ok(Value::Null)
}
