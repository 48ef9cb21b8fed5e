//! Looking values up, and vectors as sets.

use super::repetition::pick;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::group::match_values;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Factor, Kind, Logical, NA_INTEGER, Result, Value, is_time};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("match(x, table, nomatch = NA_integer_, incomparables = NULL)", match_positions)
        .help("Where each element of x first is in a table.")
        .example("match(c(\"b\", \"z\"), c(\"a\", \"b\"))"),
    Builtin::new("%in%(x, table)", |call| membership(call, "x"))
        .help("Whether each element on the left is among those on the right.")
        .example("c(1, 5) %in% 1:3"),
    Builtin::new("is.element(el, table)", |call| membership(call, "el"))
        .help("Whether each element is in a table, as with %in%.")
        .example("is.element(2, 1:3)"),
    Builtin::new("union(x, y)", |call| {
        let [x, y] = sets(call)?;
        let both = call.invoke("c", args![x, y])?;
        call.invoke("unique.default", args![both])
    })
    .help("The distinct values that are in either vector.")
    .example("union(1:3, 2:5)"),
    Builtin::new("intersect(x, y)", intersect)
        .help("The distinct values that are in both vectors.")
        .example("intersect(1:3, 2:5)"),
    Builtin::new("setdiff(x, y)", |call| {
        let [x, y] = sets(call)?;
        distinct_where(call, &x, are_in(&x, &y)?.map(|found| !found))
    })
    .help("The distinct values of x that are not in y.")
    .example("setdiff(1:5, 2:3)"),
    Builtin::new("setequal(x, y)", |call| {
        let [x, y] = sets(call)?;
        Ok(are_in(&x, &y)?.chain(are_in(&y, &x)?).all(|found| found).into())
    })
    .help("Whether two vectors hold the same values, in any order.")
    .example("setequal(1:3, c(3, 2, 1, 1))"),
];

pub fn are_in(x: &Value, table: &Value) -> Result<impl Iterator<Item = bool> + use<>> {
    Ok(match_values(x, table)?.into_iter().map(|position| position != NOWHERE))
}

/// The values that are never to count as equal, for which FALSE means none.
pub fn incomparables(call: &mut Call) -> Result<Option<Value>> {
    let given = call.given::<Value>("incomparables")?;
    Ok(given.filter(|given| given.elements() != Some(&[Logical::False][..])))
}

/// Two vectors in a form in which they can be matched: beside labels, a date is text too.
pub fn comparable(call: &mut Call, mut pair: [Value; 2]) -> Result<[Value; 2]> {
    let has_text = pair.iter().any(|side| side.kind() == Kind::Text || Factor::is(side));
    for side in &mut pair {
        if side.inherits("POSIXlt") {
            *side = call.invoke("as.POSIXct", args![&*side])?;
        }
        if has_text && side.is_object() && side.is_number_like() || matches!(side, Value::Symbol(_))
        {
            *side = call.as_texts(side)?.into();
        }
    }
    Ok(pair)
}

fn match_positions(call: &mut Call) -> Result<Value> {
    let pair = [call.value("x")?, call.value("table")?];
    let [x, table] = comparable(call, pair)?;
    let mut positions = match_values(&x, &table)?;
    if let Some(excluded) = incomparables(call)? {
        let barred = positions.iter_mut().zip(are_in(&x, &excluded)?).filter(|(_, barred)| *barred);
        barred.for_each(|(position, _)| *position = NOWHERE);
    }
    let otherwise = call.value("nomatch")?.first().unwrap_or(NA_INTEGER);
    Ok(positions.into_iter().map(|i| if i == NOWHERE { otherwise } else { i as i32 + 1 }).collect())
}

fn membership(call: &mut Call, name: &str) -> Result<Value> {
    let pair = [call.value(name)?, call.value("table")?];
    let [x, table] = comparable(call, pair)?;
    Ok(are_in(&x, &table)?.map(Logical::from).collect())
}

/// `x` and `y` as plain vectors. Two factors, or two times of one class, stay as they are.
fn sets(call: &mut Call) -> Result<[Value; 2]> {
    let pair = [call.value("x")?, call.value("y")?];
    let [x, y] = &pair;
    let are_alike = pair.iter().all(Factor::is) || is_time(x) && x.class()[..] == y.class()[..];
    Ok(if are_alike { pair } else { pair.map(|set| Factor::spelled_out(set).bare()) })
}

fn distinct_where(call: &mut Call, x: &Value, keep: impl Iterator<Item = bool>) -> Result<Value> {
    let kept = pick(call, x, &Positions::of_true(keep))?;
    call.invoke("unique.default", args![kept])
}

fn intersect(call: &mut Call) -> Result<Value> {
    let [x, y] = sets(call)?;
    if x.is_null() || y.is_null() {
        return Ok(Value::Null);
    }
    let shared = distinct_where(call, &x, are_in(&x, &y)?)?;
    // Joining on nothing from `y` gives the type, or the levels, that the two have in common.
    let nothing = pick(call, &y, &Positions::all(0))?;
    call.invoke("c", args![shared, nothing])
}
