//! Repeated elements of a vector, and repeated rows or other slices of an array.

use super::sets::{are_in, incomparables};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::group::Groups;
use crate::value::slices::Slices;
use crate::value::subscript::Positions;
use crate::value::subset::block;
use crate::value::{Factor, Kind, Logical, Result, Value, is_time};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("unique(x, incomparables = FALSE, ...)")
        .help("The distinct elements or rows, in order of first appearance.")
        .example("unique(c(3, 1, 3))"),
    Builtin::new(
        "unique.default(x, incomparables = FALSE, fromLast = FALSE, nmax = NA, ...)",
        unique,
    )
    .inert(&["nmax"]),
    Builtin::new(
        "unique.array(x, incomparables = FALSE, MARGIN = 1, fromLast = FALSE, ...)",
        unique_slices,
    )
    .unsupported(&["incomparables"]),
    Builtin::new(
        "unique.matrix(x, incomparables = FALSE, MARGIN = 1, fromLast = FALSE, ...)",
        unique_slices,
    )
    .unsupported(&["incomparables"]),
    Builtin::generic("duplicated(x, incomparables = FALSE, ...)")
        .help("Whether each element or row repeats an earlier one.")
        .example("duplicated(c(3, 1, 3))"),
    Builtin::new(
        "duplicated.default(x, incomparables = FALSE, fromLast = FALSE, nmax = NA, ...)",
        |call| Ok(repeated_elements(call)?.into_iter().map(Logical::from).collect()),
    )
    .inert(&["nmax"]),
    Builtin::new(
        "duplicated.array(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...)",
        duplicated_slices,
    )
    .unsupported(&["incomparables"]),
    Builtin::new(
        "duplicated.matrix(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...)",
        duplicated_slices,
    )
    .unsupported(&["incomparables"]),
    Builtin::generic("anyDuplicated(x, incomparables = FALSE, ...)")
        .help("The position of the first repeat, or 0 if there is none.")
        .example("anyDuplicated(c(3, 1, 3))"),
    Builtin::new(
        "anyDuplicated.default(x, incomparables = FALSE, fromLast = FALSE, ...)",
        |call| {
            let repeats = repeated_elements(call)?;
            first_repeat(call, &repeats)
        },
    ),
    Builtin::new(
        "anyDuplicated.array(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...)",
        |call| {
            let (_, repeats) = repeated_slices(call)?;
            first_repeat(call, &repeats)
        },
    )
    .unsupported(&["incomparables"]),
];

/// Whether each member of `groups` repeats one before it or, with `fromLast`, one after it.
pub fn repeats(call: &mut Call, groups: &Groups) -> Result<Vec<bool>> {
    if !call.arg::<bool>("fromLast")? {
        return Ok(groups.duplicated().collect());
    }
    let mut repeats: Vec<bool> = Groups::by_key(groups.ids.iter().rev()).duplicated().collect();
    repeats.reverse();
    Ok(repeats)
}

fn repeated_elements(call: &mut Call) -> Result<Vec<bool>> {
    let x = call.value("x")?;
    if x.kind() == Kind::Other {
        bail!("{}() applies only to vectors", call.generic());
    }
    let mut repeats = repeats(call, &Groups::of(&x)?)?;
    if let Some(excluded) = incomparables(call)? {
        repeats
            .iter_mut()
            .zip(are_in(&x, &excluded)?)
            .for_each(|(repeat, excluded)| *repeat &= !excluded);
    }
    Ok(repeats)
}

fn repeated_slices(call: &mut Call) -> Result<(Slices, Vec<bool>)> {
    let (x, mut margins) = (call.value("x")?, call.value("MARGIN")?);
    if margins.first() == Some(0) {
        margins = (1..=x.dim().map_or(0, |dim| dim.len() as i32)).collect();
    }
    let slices = Slices::new(x, &margins)?;
    let each: Vec<Value> = (0..slices.count()).map(|i| slices.elements(i)).collect();
    Ok((slices, repeats(call, &Groups::of_elements(&each))?))
}

pub fn kept(repeats: Vec<bool>) -> Positions {
    Positions::of_true(repeats.into_iter().map(|repeat| !repeat))
}

fn unique(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let distinct = Factor::like(x.gather(&kept(repeated_elements(call)?)), &x);
    Ok(if is_time(&x) { distinct.with_marks_of(&x) } else { distinct })
}

fn unique_slices(call: &mut Call) -> Result<Value> {
    let (slices, repeats) = repeated_slices(call)?;
    let &[margin] = slices.margins() else { bail!("MARGIN must be one dimension") };
    let mut positions: Vec<Positions> =
        slices.array().extents().into_iter().flatten().map(Positions::all).collect();
    positions[margin] = kept(repeats);
    block(slices.array(), &positions)
}

fn duplicated_slices(call: &mut Call) -> Result<Value> {
    let (slices, repeats) = repeated_slices(call)?;
    Ok(slices.as_array(repeats.into_iter().map(Logical::from).collect()))
}

pub fn first_repeat(call: &mut Call, repeats: &[bool]) -> Result<Value> {
    let mut positions = (0..repeats.len()).filter(|&i| repeats[i]);
    let found = if call.arg("fromLast")? { positions.next_back() } else { positions.next() };
    Ok(found.map_or(0, |i| i + 1).into())
}
