//! Several series at their common times: side by side, or under an operator.

use super::clock::{Clock, TOLERANCE, untimed};
use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::value::{Arg, DataFrame, Dimnames, Result, Text, Value, Vector, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ts.union(..., dframe = FALSE)", |call| join(call, Span::Any))
        .help("Series side by side, at the times that any of them covers.")
        .example("ts.union(ts(1:3), ts(1:3, start = 2))"),
    Builtin::new("ts.intersect(..., dframe = FALSE)", |call| join(call, Span::All))
        .help("Series side by side, at the times that all of them cover.")
        .example("ts.intersect(now = airmiles, before = lag(airmiles, -1))"),
    Builtin::new("cbind.ts(..., deparse.level = 1)", |call| join(call, Span::Any))
        .unsupported(&["deparse.level"]),
    Builtin::new("Ops.ts(e1, e2)", operate),
];

/// Which series must cover a time.
#[derive(Clone, Copy, PartialEq)]
enum Span {
    Any,
    All,
}

/// `None`, with a warning, if there are no such times.
fn common_times(call: &mut Call, clocks: &[Clock], span: Span) -> Result<Option<Clock>> {
    let Some(mut common) = clocks.first().copied() else { bail!("no time series supplied") };
    for other in clocks {
        let offset = common.steps_to(other.start);
        if (other.frequency - common.frequency).abs() > TOLERANCE {
            bail!("not all series have the same frequency");
        } else if (offset - offset.round()).abs() > TOLERANCE * common.frequency.max(1.0) {
            bail!("not all series have the same phase");
        }
        (common.start, common.end) = match span {
            Span::Any => (common.start.min(other.start), common.end.max(other.end)),
            Span::All => (common.start.max(other.start), common.end.min(other.end)),
        };
    }
    if common.steps_to(common.end) < -0.5 {
        return call.warn("non-intersecting series").map(|()| None);
    }
    Ok(Some(common))
}

/// The columns of a matrix are named after it.
fn column_names(x: &Value, name: &str) -> Vec<Text> {
    if x.column_count() == 1 {
        return vec![name.into()];
    }
    let own = x.dimnames().along(1).unwrap_or_else(|| Vector::counting(x.column_count()));
    own.iter().map(|column| format!("{name}.{column}").into()).collect()
}

fn join(call: &mut Call, span: Span) -> Result<Value> {
    let wants_frame = call.has_parameter("dframe") && call.arg("dframe")?;
    let mut parts = call.dots()?;
    parts.retain(|part| !part.value.is_null());
    if let ([only], false) = (&parts[..], wants_frame) {
        return Ok(only.value.clone());
    } else if parts.iter().any(|part| DataFrame::is(&part.value)) && !call.has_parameter("dframe") {
        return call.invoke("cbind.data.frame", parts);
    }
    let has_times = |x: &Value| x.attribute("tsp").is_some();
    let timed = parts.iter().map(|part| &part.value).filter(|x| has_times(x));
    let clocks: Vec<Clock> = timed.map(Clock::of).collect::<Result<_>>()?;
    let Some(common) = common_times(call, &clocks, span)? else { return Ok(Value::Null) };

    let (mut columns, mut names) = (Vec::new(), Vec::new());
    for part in &parts {
        let (x, name) =
            (&part.value, part.name.map_or_else(|| one_line(part.expr()), |name| name.to_string()));
        let column = if has_times(x) {
            Clock::of(x)?.read_at(x, common)?
        } else if x.row_count() == common.length() || x.len() == 1 {
            x.clone()
        } else {
            bail!("non-time series not of the correct length");
        };
        names.extend(column_names(x, &name));
        columns.push(if wants_frame && column.row_count() == common.length() {
            Arg::named(name.as_str(), common.stamp(column))
        } else if wants_frame {
            Arg::named(name.as_str(), column)
        } else {
            Arg::positional(column)
        });
    }
    if wants_frame {
        return call.invoke("data.frame", columns);
    }
    let joined = call.invoke("cbind", columns)?;
    let names = Some(Vector::from(names)).filter(|names| names.len() == joined.column_count());
    Ok(common.stamp(joined.with_dimnames(Dimnames::of_matrix(None, names))))
}

fn operate(call: &mut Call) -> Result<Value> {
    if call.generic() == sym::PRODUCT {
        return call.next_method();
    }
    let (left, right) = (call.value("e1")?, call.optional::<Value>("e2")?.unwrap_or_default());
    if !(left.inherits("ts") && right.inherits("ts")) {
        let series = if left.inherits("ts") { left } else { right };
        let result = call.next_method()?;
        return match result.len() {
            0 => Ok(untimed(&result)),
            length if length > series.len() && result.row_count() != series.row_count() => {
                Err(error!("time-series/vector length mismatch"))
            }
            _ if result.inherits("ts") => Ok(result),
            _ => Ok(Clock::of(&series)?.stamp(result)),
        };
    }
    let clocks = [Clock::of(&left)?, Clock::of(&right)?];
    let Some(common) = common_times(call, &clocks, Span::All)? else { return Ok(Value::Null) };
    let operand = |x: &Value, own: Clock, parameter: &str| -> Result<Value> {
        let values =
            if own.length() == common.length() { untimed(x) } else { own.read_at(x, common)? };
        if x.column_count() == 1 {
            return Ok(values.bare());
        }
        let names = column_names(x, &call.deparsed(parameter));
        Ok(values.with_dimnames(Dimnames::of_matrix(None, Some(names.into()))))
    };
    let operands = args![operand(&left, clocks[0], "e1")?, operand(&right, clocks[1], "e2")?];
    Ok(common.stamp(call.invoke(call.generic().name(), operands)?))
}
