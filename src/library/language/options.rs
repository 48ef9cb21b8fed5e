//! The session's options.

use crate::eval::{Builtin, Call, Session};
use crate::system::threads;
use crate::value::{Argument, Result, Symbol, Text, Value, number, order, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("options(...)", options)
        .help("Sets options such as digits, width and scipen, or reads them by name.")
        .example("old <- options(digits = 4); options(old)"),
    Builtin::new("getOption(x, default = NULL)", get_option)
        .inert(&["default"])
        .help("The value of one option.")
        .example("getOption(\"digits\")"),
    Builtin::constant(".Options", |call| call.invoke("options", Vec::new()))
        .help("The options, as they were when this was first used."),
];

pub fn set_defaults(session: &mut Session) {
    let contrasts = Value::named([
        ("unordered", Text::from("contr.treatment")),
        ("ordered", "contr.poly".into()),
    ]);
    let defaults: [(&str, Value); _] = [
        ("add.smooth", true.into()),
        ("continue", "+ ".into()),
        ("contrasts", contrasts),
        (
            "defaultPackages",
            Value::texts(["datasets", "utils", "grDevices", "graphics", "stats", "methods"]),
        ),
        ("digits", 7.into()),
        ("encoding", "native.enc".into()),
        ("expressions", 5000.into()),
        ("keep.source", false.into()),
        ("max.print", 99_999.into()),
        ("na.action", "na.omit".into()),
        ("OutDec", ".".into()),
        ("prompt", "> ".into()),
        ("repos", Value::named([("CRAN", Text::from("@CRAN@"))])),
        ("scipen", 0.into()),
        ("show.coef.Pvalues", true.into()),
        ("show.error.messages", true.into()),
        ("show.signif.stars", true.into()),
        ("timeout", 60.into()),
        ("ts.eps", 1e-5.into()),
        ("useFancyQuotes", true.into()),
        ("verbose", false.into()),
        ("warn", 0.into()),
        ("warning.length", 1000.into()),
        ("width", 80.into()),
    ];
    session.options.extend(defaults.map(|(name, value)| (Symbol::from_static(name), value)));
}

fn options(call: &mut Call) -> Result<Value> {
    let mut requests = Argument::from_list(&call.dots_list()?)?;
    match &requests[..] {
        [] => {
            let mut all: Vec<(Symbol, Value)> = call.session.options.clone().into_iter().collect();
            all.sort_by(|a, b| order::collate(a.0.name(), b.0.name()));
            return Ok(Value::record(all));
        }
        [Argument { name: None, value: list @ (Value::List(_) | Value::Null) }] => {
            requests = Argument::from_list(list)?
        }
        _ => {}
    }
    let mut old = Vec::new();
    for Argument { name, value } in &requests {
        let Some(option) = name.or(value.as_symbol()) else { bail!("invalid argument") };
        old.push((option, call.session.option(option)));
        if name.is_some() {
            set(call.session, option, value.clone())?;
        }
    }
    if requests.iter().all(|request| request.name.is_some()) {
        call.invisibly(Value::record(old))
    } else {
        Ok(Value::record(old))
    }
}

fn set(session: &mut Session, name: Symbol, value: Value) -> Result<()> {
    let within = |least: i32, most: i32| match value.first::<i32>() {
        Some(whole) if (least..=most).contains(&whole) => Ok(Value::from(whole)),
        _ => Err(error!("invalid '{name}' parameter, allowed {least}...{most}")),
    };
    let value = match name {
        sym::DIGITS => within(0, 22)?,
        sym::WIDTH => within(10, 10_000)?,
        sym::MAX_PRINT => within(1, i32::MAX)?,
        sym::SCIPEN => {
            let Some(penalty) = value.first::<f64>().filter(|penalty| !penalty.is_nan()) else {
                bail!("invalid 'scipen'")
            };
            number::set_scipen(penalty.clamp(-9.0, 9999.0) as i32);
            number::scipen().into()
        }
        _ if name.name() == "betahat.threads" => {
            let most = (!value.is_null()).then(|| within(1, 4096)).transpose()?;
            threads::limit(most.as_ref().and_then(Value::first::<i32>).map(|most| most as usize));
            most.into()
        }
        _ if name.name() == "OutDec" && value.as_str() != Some(".") => {
            bail!("betahat does not support the option 'OutDec'")
        }
        _ => value,
    };
    match value.non_null() {
        Some(value) => session.options.insert(name, value),
        None => session.options.remove(&name),
    };
    Ok(())
}

fn get_option(call: &mut Call) -> Result<Value> {
    let name: Symbol = call.arg("x")?;
    call.session.option(name).non_null().map_or_else(|| call.value("default"), Ok)
}
