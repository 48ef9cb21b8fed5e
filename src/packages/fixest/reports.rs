//! What is said about one fit.

use super::errors::summarised;
use crate::eval::{Builtin, Call, component, converted};
use crate::library::models::estimates::stars;
use crate::print::deparse::one_line;
use crate::print::format::Format;
use crate::print::marks::Marks;
use crate::value::rounding::round;
use crate::value::{Arg, DataFrame, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.fixest(x, ...)", print).invisible(),
    Builtin::new("nobs.fixest(object, ...)", |call| component(&call.value("object")?, "nobs")),
    Builtin::new(
        "confint.fixest(object, parm, level = 0.95, vcov = NULL, cluster = NULL, se = NULL, ...)",
        confidence_intervals,
    ),
    Builtin::new("sigma.fixest(object, ...)", |call| {
        let fit = call.value("object")?;
        Ok((component::<f64>(&fit, "ssr")? / component::<f64>(&fit, "df.residual")?).sqrt().into())
    }),
    Builtin::new("r2(x, type)", |call| {
        let report = Report::of(&call.value("x")?)?;
        let kind = call.choice_among("type", &["r2", "ar2", "wr2"])?;
        let share = match kind {
            _ if !call.supplied("type") => bail!("betahat needs a type: r2, ar2 or wr2"),
            "r2" => report.r_squared,
            "ar2" => report.adjusted,
            _ if report.effects.is_empty() => NA_REAL,
            _ => report.within,
        };
        Ok(Value::named([(kind, share)]))
    })
    .help("R squared of a fit by feols: plain (r2), adjusted (ar2) or within groups (wr2).")
    .example("r2(feols(mpg ~ wt | cyl, mtcars), \"wr2\")"),
    Builtin::new("tidy.fixest(x, conf.int = FALSE, conf.level = 0.95, ...)", tidy)
        .inert(&["conf.level"]),
];

pub const LEGEND: &str = "0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1";

/// The parts of a fit that its reports show.
pub struct Report {
    pub response: String,
    pub rows: f64,
    pub effects: Vec<(Text, f64)>,
    pub error_kind: String,
    pub terms: Vector<Text>,
    /// Estimates, standard errors, t values and p-values.
    pub table: Matrix,
    pub r_squared: f64,
    pub adjusted: f64,
    pub within: f64,
}

impl Report {
    pub fn of(fit: &Value) -> Result<Self> {
        let number = |name| component::<f64>(fit, name);
        let (formula, sizes): (Value, Value) =
            (component(fit, "fml")?, component(fit, "fixef_sizes")?);
        let labelled: Value = component(fit, "coeftable")?;
        let table = Matrix::of(&labelled)?;
        let terms = table.row_names().unwrap_or_default();
        if table.columns != 4 || terms.len() != table.rows {
            bail!("the component 'coeftable' is not a table of coefficients");
        }
        let has_level = !sizes.is_empty() || terms.iter().any(|term| term == "(Intercept)");
        let (rows, unexplained) = (number("nobs")?, number("ssr")? / number("ssr_null")?);
        let names = sizes.names().unwrap_or_default();
        Ok(Self {
            response: formula
                .as_language()
                .and_then(|it| it.operand(0))
                .map(one_line)
                .unwrap_or_default(),
            rows,
            effects: names.iter().cloned().zip(sizes.coerce::<f64>()?.into_vec()).collect(),
            error_kind: labelled
                .attribute("vcov_type")
                .unwrap_or_default()
                .as_str()
                .unwrap_or_default()
                .into(),
            terms,
            table,
            r_squared: 1.0 - unexplained,
            adjusted: 1.0
                - unexplained * (rows - f64::from(has_level)) / (rows - number("nparams")?),
            within: 1.0 - number("ssr")? / number("ssr_fe_only")?,
        })
    }
}

/// With commas between the thousands.
pub fn fixed(x: f64, decimals: i32) -> String {
    let marks = Marks { big: Some((",".into(), 3)), ..Marks::default() };
    marks.apply(vec![format!("{x:.*}", decimals.max(0) as usize)], "none").concat()
}

pub fn exponent(x: f64) -> i32 {
    if x.is_normal() { x.abs().log10().floor() as i32 } else { 0 }
}

/// The decimals that a number asks of its column. The rule was fitted to the package's output.
fn decimals(x: f64) -> i32 {
    match exponent(x) {
        power @ 0.. => (5 - power).max(1),
        -5.. => 6,
        power => 2 - power,
    }
}

fn measure(x: f64) -> String {
    match exponent(x) {
        1.. => fixed(x, 1),
        -3.. => fixed(x, decimals(x)).trim_end_matches('0').trim_end_matches('.').into(),
        _ => format!("{x:.3e}"),
    }
}

fn print_table(call: &mut Call, report: &Report) -> Result<()> {
    let (headings, p) = (report.table.column_names().unwrap_or_default(), report.table.column(3));
    let mut columns = Vec::new();
    for (heading, column) in headings.iter().zip(report.table.each_column()).take(3) {
        let most = column.iter().map(|&x| decimals(x)).max().unwrap_or(0);
        columns.push((heading.as_str(), column.iter().map(|&x| round(x, most.into())).collect()));
    }
    let is_tiny = |p: f64| p < 2.2e-16;
    let ordinary = Value::from_iter(p.iter().copied().filter(|&p| !is_tiny(p)));
    let mut ordinary = Format::new(5).strings(&ordinary).into_iter();
    let spelled = |&p: &f64| if is_tiny(p) { Some("< 2.2e-16".into()) } else { ordinary.next() };
    columns.push(("Pr(>|t|)", Value::texts(p.iter().filter_map(spelled))));
    let marks = Vec::from_iter(p.iter().map(|&p| stars(p).trim()));
    let room = if marks.concat().is_empty() { 0 } else { 3 };
    columns.push(("", Value::texts(marks.iter().map(|mark| format!("{mark:room$}")))));
    call.print(&DataFrame::from_columns(columns).with_row_names(report.terms.clone()).into())
}

fn collinearity_note(names: &[Text]) -> String {
    let listed = match names {
        [first, second] => format!("{first} and {second}"),
        [first, second, third] => format!("{first}, {second} and {third}"),
        [first, second, rest @ ..] => {
            format!("{first}, {second} and {} others [full set in $collin.var]", rest.len())
        }
        _ => String::from_iter(names.iter().map(Text::as_str)),
    };
    let verb = if names.len() == 1 { "variable was" } else { "variables were" };
    format!("... {} {verb} removed because of collinearity ({listed})", names.len())
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let report = Report::of(&fit)?;
    let mut text = format!("OLS estimation, Dep. Var.: {}\n", report.response);
    text += &format!("Observations: {}\n", fixed(report.rows, 0));
    let written: Value = component(&fit, "call")?;
    for (label, name) in [("Subset", "subset"), ("Weights", "weights")] {
        if let Some(code) = written.as_language().and_then(|it| it.argument_named(name)) {
            text += &format!("{label}: {}\n", one_line(code).trim_start_matches('~'));
        }
    }
    if !report.effects.is_empty() {
        let sizes =
            report.effects.iter().map(|(name, size)| format!("{name}: {}", fixed(*size, 0)));
        text += &format!("Fixed-effects: {}\n", Vec::from_iter(sizes).join(",  "));
    }
    call.write(&format!("{text}Standard-errors: {} \n", report.error_kind))?;
    print_table(call, &report)?;
    let collinear: Vector<Text> = component(&fit, "collin.var")?;
    if !collinear.is_empty() {
        let width = call.style().width * 9 / 10 + 1;
        let lines = call.invoke("strwrap", args![collinearity_note(&collinear), width])?;
        call.invoke("writeLines", args![lines])?;
    }
    let total_weight = match component::<Vector<f64>>(&fit, "weights")? {
        weights if weights.is_empty() => report.rows,
        weights => weights.iter().sum(),
    };
    let error =
        format!("RMSE: {}", measure((component::<f64>(&fit, "ssr")? / total_weight).sqrt()));
    let adjusted = measure(report.adjusted);
    call.write(&format!("---\nSignif. codes:  {LEGEND}\n"))?;
    call.write(&if report.effects.is_empty() {
        format!("{error}   Adj. R2: {adjusted}\n")
    } else {
        let (gap, within) = (" ".repeat(error.len()), measure(report.within));
        let room = adjusted.len().max(within.len());
        format!("{error}     Adj. R2: {adjusted:room$}\n{gap}   Within R2: {within:room$}\n")
    })?;
    Ok(fit)
}

/// The lower and the upper ends.
fn limits(call: &mut Call, fit: &Value, level: f64) -> Result<[Value; 2]> {
    let (table, df): (_, f64) = (Report::of(fit)?.table, component(fit, "df.t")?);
    let quantile: f64 = converted(call.invoke("qt", args![(1.0 + level) / 2.0, df])?, "level")?;
    let end = |sign: f64| {
        (0..table.rows).map(|i| table.at(i, 0) + sign * quantile * table.at(i, 1)).collect()
    };
    Ok([end(-1.0), end(1.0)])
}

fn confidence_intervals(call: &mut Call) -> Result<Value> {
    let (fit, level): (_, f64) = (summarised(call)?, call.arg("level")?);
    let headings =
        [1.0 - level, 1.0 + level].map(|twice| format!("{} %", round(50.0 * twice, 1.0)));
    let frame = DataFrame::from_columns(headings.into_iter().zip(limits(call, &fit, level)?));
    let frame = frame.with_row_names(Report::of(&fit)?.terms);
    match call.optional::<Value>("parm")? {
        Some(wanted) => call.invoke("[", args![frame, wanted, Value::Missing]),
        None => Ok(frame.into()),
    }
}

fn tidy(call: &mut Call) -> Result<Value> {
    let summary = [args![call.value("x")?], call.dots()?].concat();
    let fit = call.invoke("summary", summary)?;
    let Report { terms, table, .. } = Report::of(&fit)?;
    let mut columns = args!["term" => terms];
    let names = ["estimate", "std.error", "statistic", "p.value"].into_iter();
    columns.extend(names.zip(table.each_column()).map(|(name, it)| Arg::named(name, it.to_vec())));
    if call.arg("conf.int")? {
        let [low, high] = call.arg("conf.level").and_then(|level| limits(call, &fit, level))?;
        columns.extend(args!["conf.low" => low, "conf.high" => high]);
    }
    call.invoke("tibble::tibble", columns)
}
