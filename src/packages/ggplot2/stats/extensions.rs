//! A statistic from an installed package, such as ggpubr's, whose work is a function in R.

use super::Job;
use crate::eval::Call;
use crate::packages::ggplot2::scales::Scale;
use crate::packages::ggplot2::table::Table;
use crate::packages::scales::settings::Settings;
use crate::value::{Arg, Result, Value};
use crate::{args, bail};

/// The parameter of a layer that holds the package's object.
pub const OBJECT: &str = "stat_object";

/// A field of a `ggproto` object, or NULL. Inherited ones are not found.
pub fn member(call: &mut Call, object: &Value, name: &str) -> Result<Value> {
    call.invoke("get0", args![name, "envir" => object, "inherits" => false])
}

/// Calls a method with those of some arguments that it takes.
fn apply(call: &mut Call, method: &Value, offered: &Settings) -> Result<Value> {
    let formals = call.invoke("formals", args![method])?;
    let taken = offered.iter().filter(|(name, _)| formals.position_of(name).is_some());
    call.apply(method, taken.map(|(name, value)| Arg::named(name, value)).collect())
}

pub fn prepare(call: &mut Call, params: &mut Settings, table: &Table, _: bool) -> Result<()> {
    let object = params.value(OBJECT);
    if let Some(method) = member(call, &object, "setup_params")?.non_null() {
        let offered =
            [("self", object), ("data", table.to_frame()), ("params", params.clone().into())];
        params.update(&Settings::of(&apply(call, &method, &offered.into())?));
    }
    Ok(())
}

/// As much of a scale's object as statistics ask for.
pub fn described(call: &mut Call, scale: &Scale) -> Result<Value> {
    let range = Value::from(scale.extent(call)?.to_vec());
    let levels = Value::from(scale.levels(call)?);
    let seen = if scale.is_discrete() { levels.clone() } else { range.clone() };
    let place = "function(x) if (is.numeric(x)) x else match(x, levels)";
    Ok(Value::record([
        ("range", Value::record([("range", seen)])),
        ("dimension", call.session.closure("function(...) range", [("range", range)])?),
        ("map", call.session.closure(place, [("levels", levels)])?),
    ]))
}

pub fn compute(job: &mut Job, panel: &Table) -> Result<Table> {
    let object = job.params.value(OBJECT);
    let mut complete = panel.clone();
    for name in ["x", "y"].into_iter().filter(|name| panel.has(name)) {
        let numbers = complete.numbers(name);
        complete = complete.filter(&|i| numbers[i].is_finite());
    }
    if member(job.call, &object, "compute_panel")?.is_function() {
        return run(job, &complete, "compute_panel");
    }
    job.by_group(&complete, |job, group| run(job, group, "compute_group"))
}

fn run(job: &mut Job, rows: &Table, name: &str) -> Result<Table> {
    let object = job.params.value(OBJECT);
    let Some(method) = member(job.call, &object, name)?.non_null() else {
        bail!("betahat cannot run the statistic {}, which needs ggproto()", object.class()[0]);
    };
    let mut scales = Settings::default();
    for (name, scale) in ["x", "y"].into_iter().zip(job.scales) {
        scales.set(name, scale.map(|scale| described(job.call, scale)).transpose()?);
    }
    let offered = job
        .params
        .clone()
        .with("self", object)
        .with("data", rows.to_frame())
        .with("scales", scales);
    Ok(Table::of_settings(&Settings::of(&apply(job.call, &method, &offered)?)))
}
