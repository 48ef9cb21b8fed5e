//! Fitted curves with their confidence bands, and the curves of functions.

use super::{Job, message, penalised};
use crate::args;
use crate::eval::{Call, component};
use crate::packages::ggplot2::table::Table;
use crate::packages::rlang::as_function;
use crate::packages::scales::settings::Settings;
use crate::stats::distributions::standard_normal_quantile;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Result, Value, Vector, as_args};

/// With this many rows in a group, the usual smoother is a penalised spline and not loess.
const MANY: usize = 1000;

pub fn prepare(call: &mut Call, params: &mut Settings, table: &Table, _: bool) -> Result<()> {
    let mut choices = Vec::new();
    if params.get("method").is_none_or(|method| method.as_str() == Some("auto")) {
        let largest = table
            .split("PANEL")
            .iter()
            .flat_map(|panel| panel.rows_by("group"))
            .map(|rows| rows.len())
            .max();
        let method = if largest < Some(MANY) { "loess" } else { "gam" };
        params.set("method", method);
        choices.push(format!("method = '{method}'"));
    }
    if params.get("formula").is_none() {
        let code =
            if params.text("method") == Some("gam") { "y ~ s(x, bs = \"cs\")" } else { "y ~ x" };
        params.set("formula", code);
        choices.push(format!("formula = '{code}'"));
    }
    if let Some(code) = params.text("formula").map(Value::parse) {
        params.set("formula", call.eval(&code?)?);
    }
    match params.text("method") {
        // With no smooth term, an additive model is a generalised linear one.
        Some("gam") if !has_smooth_term(call, &params.value("formula"))? => {
            params.set("method", call.builtin_named("glm")?)
        }
        Some("gam") => penalised::check_formula(&params.value("formula"))?,
        Some(name @ ("lm" | "glm" | "loess")) => params.set("method", call.builtin_named(name)?),
        _ => params.set("method", as_function(call, &params.value("method"))?),
    }
    if choices.is_empty() {
        Ok(())
    } else {
        message(call, &format!("`geom_smooth()` using {}", choices.join(" and ")))
    }
}

fn has_smooth_term(call: &mut Call, formula: &Value) -> Result<bool> {
    let names = crate::eval::spelled(&call.invoke("all.names", args![formula])?)?;
    Ok(names.iter().any(|name| ["s", "te", "ti"].contains(&name.as_str())))
}

pub fn curve(job: &mut Job, group: &Table) -> Result<Table> {
    let Some(own) = group.range("x").filter(|[low, high]| low < high) else {
        return Ok(Table::default());
    };
    let [from, to] = if job.params.is_true("fullrange") { job.extent(0)? } else { own };
    let places = match job.params.numbers("xseq") {
        Some(given) => given.into_vec(),
        None if job.is_discrete(0) => group.split("x").iter().map(|it| it.first("x")).collect(),
        None => evenly_spaced(from, to, job.count("n", 80)?),
    };
    let grid = Table::of([("x", places.into())]);
    let failure = format!("Failed to fit group {}", group.first("group"));
    job.attempt(&failure, &|job| fitted(job, group, &grid))
}

fn fitted(job: &mut Job, group: &Table, grid: &Table) -> Result<Table> {
    let (params, has_band) = (job.params, job.params.flag("se") != Some(false));
    let upper_share = 0.5 + params.read("level")?.unwrap_or(0.95) / 2.0;
    let banded = |centres: &[f64], errors: &[f64], multiple: f64| {
        let mut curve = grid.clone().with("y", centres.to_vec());
        if has_band && errors.len() == grid.rows() && centres.len() == grid.rows() {
            curve.compute("ymin", &|i| centres[i] - multiple * errors[i]);
            curve.compute("ymax", &|i| centres[i] + multiple * errors[i]);
            curve.set("se", errors.to_vec());
        }
        curve
    };
    let normal = if (0.0..=1.0).contains(&upper_share) {
        standard_normal_quantile(upper_share)
    } else {
        f64::NAN
    };
    let method = params.value("method");
    if !method.is_function() {
        let [centres, errors] =
            penalised::spline(job.call, group, &grid.numbers("x"), &params.value("formula"))?;
        return Ok(banded(&centres, &errors, normal));
    }
    let mut arguments = args![params.value("formula"), "data" => group.to_frame()];
    if group.has("weight") {
        arguments.extend(args!["weights" => group.column("weight")]);
    }
    if let Some(span) = params
        .get("span")
        .filter(|_| matches!(&method, Value::Builtin(id) if id.name.name() == "loess"))
    {
        arguments.extend(args!["span" => span]);
    }
    arguments.extend(as_args(&params.value("method.args"))?);
    let fit = job.call.apply(&method, arguments)?;
    let wants_errors = if fit.inherits("loess") { "se" } else { "se.fit" };
    let predicted = job
        .call
        .invoke("predict", args![&fit, "newdata" => grid.to_frame(), wants_errors => has_band])?;
    let centres: Vector<f64> = predicted.field("fit").unwrap_or(&predicted).coerce()?;
    let errors: Vector<f64> =
        predicted.field("se.fit").map_or(Ok(Vector::default()), Value::coerce)?;
    if fit.inherits("glm") {
        let mut curve = banded(&centres, &errors, normal);
        let inverse_link: Value = component(&component::<Value>(&fit, "family")?, "linkinv")?;
        for name in ["y", "ymin", "ymax"].into_iter().take(if has_band { 3 } else { 1 }) {
            curve.set(name, job.call.apply(&inverse_link, args![curve.column(name)])?.bare());
        }
        return Ok(curve);
    }
    let multiple = match predicted.field("df") {
        Some(freedom) => {
            job.call.invoke("qt", args![upper_share, freedom])?.first().unwrap_or(f64::NAN)
        }
        None => normal,
    };
    Ok(banded(&centres, &errors, multiple))
}

pub fn function(job: &mut Job, _: &Table) -> Result<Table> {
    let [across, up] =
        job.scales.map(|scale| scale.map(|it| it.transform.clone()).unwrap_or_default());
    let [from, to] = job.params.pair("xlim").map_or_else(|| job.extent(0), Ok)?;
    let places = evenly_spaced(from, to, job.count("n", 101)?);
    let function = as_function(job.call, &job.params.value("fun"))?;
    let arguments = [args![across.restored(&places)], as_args(&job.params.value("args"))?].concat();
    let heights: Vector<f64> = job.call.apply(&function, arguments)?.into_vector()?;
    Ok(Table::of([("x", places.into()), ("y", heights.iter().map(|&y| up.apply(y)).collect())]))
}
