//! Short ways to set limits, expansion and second axes.

use super::declarations::{Kind, scale_object};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::plot::named_dots;
use crate::packages::ggplot2::table::is_discrete;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("xlim(...)", |call| axis_limits(call, "x"))
        .help("Sets the limits of x. Data outside them are dropped; coord_cartesian only zooms.")
        .example("ggplot(cars, aes(speed, dist)) + geom_point() + xlim(0, NA)"),
    Builtin::new("ylim(...)", |call| axis_limits(call, "y"))
        .help("Sets the limits of y. Data outside them are dropped; coord_cartesian only zooms.")
        .example("ggplot(cars, aes(speed, dist)) + geom_point() + ylim(0, 150)"),
    Builtin::new("lims(...)", |call| {
        named_dots(call)?
            .iter()
            .map(|(name, it)| limited(name, it))
            .collect::<Result<Vec<_>>>()
            .map(Value::list)
    })
    .lazy()
    .help("Sets the limits of any scales.")
    .example("ggplot(cars, aes(speed, dist)) + lims(x = c(0, 30), y = c(0, 150))"),
    Builtin::new("expansion(mult = 0, add = 0)", expansion)
        .help("Room between the data and a panel's edges, for a scale's expand.")
        .example("expansion(mult = c(0, 0.1))"),
    Builtin::new("expand_scale(mult = 0, add = 0)", expansion)
        .help("The older name of expansion.")
        .example("expand_scale(add = 1)"),
    Builtin::new("sec_axis(transform = NULL, name, breaks, labels, guide, trans)", |call| {
        let mut settings = Settings::supplied(call)?;
        settings.rename("trans", "transform");
        Ok(settings.into_object(&["AxisSecondary"]))
    })
    .help("A second axis, which shows a function of the first.")
    .example("scale_y_continuous(sec.axis = sec_axis(~ . * 0.3048, \"metres\"))"),
    Builtin::new(
        "dup_axis(transform = identity, name = derive(), breaks = derive(), labels = derive(), \
         guide)",
        |call| Ok(Settings::with_defaults(call)?.into_object(&["AxisSecondary"])),
    )
    .help("A second axis that repeats the first.")
    .example("scale_y_continuous(sec.axis = dup_axis())"),
    Builtin::new("derive()", |_| Ok(Value::list([]).with_class(&["derived"])))
        .help("In a second axis, stands for what the first has.")
        .example("sec_axis(~ . + 1, name = derive())"),
];

fn axis_limits(call: &mut Call, aesthetic: &str) -> Result<Value> {
    let parts = call.dots()?;
    limited(aesthetic, &call.invoke("c", parts)?)
}

pub fn limited(aesthetic: &str, limits: &Value) -> Result<Value> {
    let mut settings = Settings::from([("limits", limits.clone())]);
    if is_discrete(limits) && limits.missing_mask().contains(&false) {
        return Ok(scale_object(aesthetic, Kind::Discrete, settings));
    }
    let Some([from, to]) = settings.pair("limits") else {
        bail!("`limits` must be a two-element vector.")
    };
    if from > to {
        settings.set("transform", "reverse");
    }
    Ok(scale_object(aesthetic, Kind::Continuous, settings))
}

fn expansion(call: &mut Call) -> Result<Value> {
    let (shares, lengths): (Vector<f64>, Vector<f64>) = (call.arg("mult")?, call.arg("add")?);
    if ![shares.len(), lengths.len()].iter().all(|count| (1..=2).contains(count)) {
        bail!("`mult` and `add` must be numeric vectors with 1 or 2 elements.");
    }
    Ok(vec![shares[0], lengths[0], shares.cycled(1), lengths.cycled(1)].into())
}
