//! `ggcoef`: a model's coefficients as points with intervals.

use super::cells::part;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::plot::add;
use crate::packages::scales::settings::Settings;
use crate::value::{DataFrame, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "ggcoef(x, mapping = NULL, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, \
     exclude_intercept = FALSE, vline = TRUE, vline_intercept = \"auto\", \
     vline_color = \"gray50\", vline_linetype = \"dotted\", vline_size = 1, \
     errorbar_color = \"gray25\", errorbar_height = 0, errorbar_linetype = \"solid\", \
     errorbar_size = 0.5, sort = c(\"none\", \"ascending\", \"descending\"), ...)",
    picture,
)
.help("A model's coefficients and their confidence intervals.")
.example("ggcoef(lm(mpg ~ wt + qsec, mtcars), exclude_intercept = TRUE)")];

/// Evaluates code in which `rows` is a table of coefficients.
fn with_rows(call: &mut Call, code: &str, rows: Value) -> Result<Value> {
    let function = call.session.closure(&format!("function(rows) {code}"), [])?;
    call.apply(&function, args![rows])
}

fn coefficients(call: &mut Call, given: &Settings) -> Result<Value> {
    let mut rows = given.value("x");
    if DataFrame::view(&rows).is_none() {
        let mut arguments = args![
            rows,
            "conf.int" => given.value("conf.int"),
            "conf.level" => given.value("conf.level"),
        ];
        if given.is_true("exponentiate") {
            arguments.extend(args!["exponentiate" => true]);
        }
        let tidy = call.eval(&Value::parse("broom::tidy")?)?;
        rows = call.apply(&tidy, arguments)?;
    }
    if rows.field("term").is_none() || rows.field("estimate").is_none() {
        bail!("`x` must have the columns `term` and `estimate`.");
    }
    if given.is_true("exclude_intercept") {
        rows = with_rows(call, "rows[rows$term != '(Intercept)', ]", rows)?;
    }
    match call.choice("sort")? {
        "ascending" => with_rows(call, "transform(rows, term = reorder(term, estimate))", rows),
        "descending" => with_rows(call, "transform(rows, term = reorder(term, -estimate))", rows),
        _ => Ok(rows),
    }
}

fn picture(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    let rows = coefficients(call, &given)?;
    let is_ratio = given.is_true("exponentiate");
    let style = |prefix: &str| {
        let setting = |name: &str| given.value(&format!("{prefix}_{name}"));
        args![
            "colour" => setting("color"),
            "linetype" => setting("linetype"),
            "linewidth" => setting("size"),
        ]
    };
    let mut parts = Vec::new();
    if given.is_true("vline") {
        let at = given.get("vline_intercept").filter(|at| at.is_numeric()).cloned();
        let at = args!["xintercept" => at.unwrap_or(f64::from(is_ratio).into())];
        parts.push(part(call, "geom_vline", [at, style("vline")].concat())?);
    }
    if is_ratio {
        parts.push(part(call, "scale_x_log10", Vec::new())?);
    }
    if given.is_true("conf.int") && rows.field("conf.low").is_some() {
        let ends = call.eval(&Value::parse("ggplot2::aes(xmin = conf.low, xmax = conf.high)")?)?;
        let bars = args![ends, "width" => given.value("errorbar_height"), "orientation" => "y"];
        parts.push(part(call, "geom_errorbar", [bars, style("errorbar")].concat())?);
    }
    let dots = call.dots()?;
    parts.push(part(call, "geom_point", dots)?);
    let usual = call.eval(&Value::parse("ggplot2::aes(estimate, term)")?)?;
    let plot = part(call, "ggplot", args![rows, given.get("mapping").unwrap_or(&usual)])?;
    add(call, &plot, &Value::list(parts))
}
