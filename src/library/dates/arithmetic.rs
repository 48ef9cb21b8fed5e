//! What the operators and the mathematical functions mean for dates, instants and spans.

use super::spans::{DAYS, SECONDS, Unit, from_seconds, mapped};
use super::zones::{TZONE, zone_name};
use super::{DATE, SPAN, as_dates, as_instants, dates, instants, like, numbers};
use crate::eval::{Builtin, Call};
use crate::value::compare::Comparison;
use crate::value::{Factor, Kind, Result, Value, is_time};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Ops.Date(e1, e2)", on_dates),
    Builtin::new("Ops.POSIXt(e1, e2)", on_instants),
    Builtin::new("Math.POSIXt(x, ...)", |call| {
        bail!("'{}' not defined for \"POSIXt\" objects", call.generic())
    }),
    Builtin::new("Ops.difftime(e1, e2)", on_spans),
    Builtin::new("Math.Date(x, ...)", |call| {
        bail!("{} not defined for \"Date\" objects", call.generic())
    }),
    Builtin::new("round.Date(x, ...)", |call| mapped(&call.value("x")?, f64::round_ties_even)),
    Builtin::new("Math.difftime(x, ...)", mathematics),
];

/// The result of the right operand's own method, if it is of a class that knows about times.
fn by_foreign_method(call: &mut Call, right: &Value) -> Result<Option<Value>> {
    if right.is_object() && !is_time(right) {
        call.dispatch_on(call.generic().name(), right)
    } else {
        Ok(None)
    }
}

fn on_instants(call: &mut Call) -> Result<Value> {
    let (operator, left) = (call.generic(), call.value("e1")?);
    if !call.supplied("e2") {
        bail!("unary '{operator}' is not defined for \"POSIXt\" objects");
    }
    let right = call.value("e2")?;
    if let Some(result) = by_foreign_method(call, &right)? {
        return Ok(result);
    }
    let is_comparison = Comparison::named(operator).is_some();
    let is_point = |x: &Value| x.inherits("POSIXt") || x.inherits(DATE);
    let model = if left.inherits("POSIXt") { &left } else { &right };
    let mut seconds = |x: &Value| match x {
        // R would take the days for seconds. Here a date is its midnight, in the other's zone.
        _ if x.inherits(DATE) => {
            let midnights = call.invoke("as.POSIXlt", args![x])?;
            Ok(numbers(&call.invoke("as.POSIXct", args![midnights, zone_name(model)])?))
        }
        _ if is_point(x) || is_comparison && (x.kind() == Kind::Text || Factor::is(x)) => {
            Ok(numbers(&as_instants(call, x.clone())?))
        }
        _ => SECONDS.measure(x),
    };
    let operands = args![seconds(&left)?, seconds(&right)?];
    match (is_point(&left), operator.name(), is_point(&right)) {
        _ if is_comparison => call.invoke(operator.name(), operands),
        (true, "+", true) => bail!("binary '+' is not defined for \"POSIXt\" objects"),
        (true, "-", true) => from_seconds(&call.invoke("-", operands)?, "auto"),
        (false, "-", _) => bail!("can only subtract from \"POSIXt\" objects"),
        (_, name @ ("+" | "-"), _) => {
            let zone = model.attribute(TZONE).map(|_| zone_name(model));
            Ok(instants(call.invoke(name, operands)?, zone))
        }
        _ => bail!("'{operator}' not defined for \"POSIXt\" objects"),
    }
}

fn on_dates(call: &mut Call) -> Result<Value> {
    let (operator, left) = (call.generic(), call.value("e1")?);
    if !call.supplied("e2") {
        bail!("unary {operator} is not defined for \"Date\" objects");
    }
    let right = call.value("e2")?;
    if right.inherits("POSIXt") {
        return on_instants(call);
    } else if let Some(result) = by_foreign_method(call, &right)? {
        return Ok(result);
    }
    let is_comparison = Comparison::named(operator).is_some();
    let mut days = |x: &Value| match x {
        _ if x.inherits(SPAN) => mapped(&DAYS.measure(x)?, f64::round_ties_even),
        _ if is_comparison && (x.kind() == Kind::Text || Factor::is(x)) => {
            Ok(numbers(&as_dates(call, x.clone())?))
        }
        _ => Ok(if x.inherits(DATE) { numbers(x) } else { x.clone() }),
    };
    let operands = args![days(&left)?, days(&right)?];
    let finish: fn(Value) -> Value =
        match (left.inherits(DATE), operator.name(), right.inherits(DATE)) {
            _ if is_comparison => |truths| truths,
            (true, "+", true) => bail!("binary + is not defined for \"Date\" objects"),
            (true, "-", true) => {
                return Ok(DAYS.spans(call.invoke("-", operands)?.coerce_to(Kind::Real)?));
            }
            (false, "-", _) => bail!("can only subtract from \"Date\" objects"),
            (_, "+" | "-", _) => dates,
            _ => bail!("{operator} not defined for \"Date\" objects"),
        };
    call.invoke(operator.name(), operands).map(finish)
}

fn on_spans(call: &mut Call) -> Result<Value> {
    let (operator, left) = (call.generic().name(), call.value("e1")?);
    if !call.supplied("e2") {
        if operator == "!" {
            bail!("unary '!' not defined for \"difftime\" objects");
        }
        return Ok(like(call.invoke(operator, args![numbers(&left)])?, &left));
    }
    let right = call.value("e2")?;
    if right.inherits(DATE) {
        return on_dates(call);
    } else if right.inherits("POSIXt") {
        return on_instants(call);
    } else if let Some(result) = by_foreign_method(call, &right)? {
        return Ok(result);
    }
    let gives_span = match (left.inherits(SPAN), operator, right.inherits(SPAN)) {
        _ if Comparison::named(call.generic()).is_some() => false,
        (true, "/", true) => false,
        (true, "*", true) => bail!("both arguments of * cannot be \"difftime\" objects"),
        (false, "/", _) => bail!("second argument of / cannot be a \"difftime\" object"),
        (_, "+" | "-" | "*" | "/", _) => true,
        _ => bail!("'{operator}' not defined for \"difftime\" objects"),
    };
    let unit = Unit::common([&left, &right])?;
    let result = call.invoke(operator, args![unit.measure(&left)?, unit.measure(&right)?])?;
    Ok(if gives_span { unit.spans(result) } else { result })
}

fn mathematics(call: &mut Call) -> Result<Value> {
    let (x, function) = (call.value("x")?, call.generic().name());
    if !["abs", "sign", "floor", "ceiling", "trunc", "round", "signif"].contains(&function) {
        bail!("'{function}' not defined for \"difftime\" objects");
    }
    let args = [args![numbers(&x)], call.dots()?].concat();
    Ok(like(call.invoke(function, args)?, &x))
}
