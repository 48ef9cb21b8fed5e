//! Acting on a vector of conditions: where they hold, and choosing between two values by them.

use crate::eval::{Builtin, Call, describe};
use crate::system::memory::filled;
use crate::system::threads::for_each_piece;
use crate::value::elementwise::Plain;
use crate::value::subscript::{NOWHERE, Positions, counted_from_one};
use crate::value::{Dimnames, Element, Factor, Kind, Logical, Result, Text, Value, Vector, sym};
use crate::{bail, error, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("which(x, arr.ind = FALSE, useNames = TRUE)", which)
        .inert(&["arr.ind"])
        .help("The positions at which a condition is TRUE.")
        .example("which(c(4, 1, 9) > 3)"),
    Builtin::new("arrayInd(ind, .dim, .dimnames = NULL, useNames = FALSE)", array_ind)
        .help("The row, column and so on of positions in an array.")
        .example("arrayInd(5, c(2, 3))"),
    Builtin::new("ifelse(test, yes, no)", ifelse)
        .lazy()
        .inert(&["yes", "no"])
        .help("For each element, yes where the test holds and no where it does not.")
        .example("ifelse(c(4, 1, 9) > 3, \"big\", \"small\")"),
];

/// Positions in `x` as R counts them, under the names of the elements there.
pub fn named_positions(x: &Value, positions: &Positions) -> Value {
    counted_from_one(positions.iter()).with_names(x.names().map(|names| positions.gather(&names)))
}

fn which(call: &mut Call) -> Result<Value> {
    let (x, use_names): (_, bool) = (call.value("x")?, call.arg("useNames")?);
    let Some(truths) = x.elements::<Logical>() else {
        return Err(error!("argument to 'which' is not logical")
            .hint(format!("it needs a condition, such as x > 0, and was given {}", describe(&x))));
    };
    let found = Positions::of_those(truths, |truth| truth.is_true());
    match x.extents() {
        Some(extents) if call.arg("arr.ind")? => {
            Ok(coordinates(&found, &extents, use_names.then(|| x.dimnames())))
        }
        _ if use_names => Ok(named_positions(&x, &found)),
        _ => Ok(counted_from_one(found.iter())),
    }
}

fn array_ind(call: &mut Call) -> Result<Value> {
    let (indices, dim): (Vector<i32>, Vector<i32>) = (call.arg("ind")?, call.arg(".dim")?);
    let positions: Vec<usize> =
        indices.iter().map(|&i| usize::try_from(i).unwrap_or(0).wrapping_sub(1)).collect();
    let extents: Vec<usize> = dim.iter().map(|&extent| extent.max(0) as usize).collect();
    let dimnames = Value::NA.with_attribute(sym::DIMNAMES, call.value(".dimnames")?).dimnames();
    Ok(coordinates(&positions.into(), &extents, call.arg::<bool>("useNames")?.then_some(dimnames)))
}

/// A matrix with a row for each position and a column for each dimension.
fn coordinates(positions: &Positions, extents: &[usize], dimnames: Option<Dimnames>) -> Value {
    let along = |d: usize| {
        let stride = extents[..d]
            .iter()
            .fold(1usize, |stride, &extent| stride.saturating_mul(extent.max(1)));
        positions.iter().map(move |i| if i == NOWHERE { i } else { i / stride % extents[d].max(1) })
    };
    let matrix = counted_from_one((0..extents.len()).flat_map(along))
        .with_dim(&[positions.len(), extents.len()]);
    let Some(dimnames) = dimnames else { return matrix };
    let rows = dimnames
        .along(0)
        .map(|labels| Positions::from(along(0).collect::<Vec<_>>()).gather(&labels));
    let titles = dimnames
        .titles
        .filter(|titles| titles.len() == extents.len() && !titles.iter().all(Text::is_empty));
    let columns = titles.unwrap_or_else(|| match extents.len() {
        2 => vec!["row".into(), "col".into()].into(),
        count => (1..=count).map(|d| format!("dim{d}").into()).collect(),
    });
    matrix.with_dimnames(Dimnames::of_matrix(rows, Some(columns)))
}

fn ifelse(call: &mut Call) -> Result<Value> {
    let test = call.value("test")?;
    if Factor::is(&test) {
        return Err(error!("invalid to change the storage mode of a factor")
            .hint("the test must be a condition, such as f == \"yes\""));
    }
    let test = test.into_vector::<Logical>()?;
    if let [only @ (Logical::True | Logical::False)] = &test[..] {
        let chosen = call.value(if *only == Logical::True { "yes" } else { "no" })?;
        if chosen.is_function() {
            return Ok(chosen);
        }
    }
    // A branch that no element takes is never evaluated, and has no say in the type.
    let mut branch = |name: &str, truth: Logical| match truth.is_among(&test) {
        true => match call.value(name)? {
            Value::Null => bail!("replacement has length zero"),
            value if value.is_empty() => value.recycle(1),
            value if value.kind() == Kind::Other => {
                bail!("attempt to replicate an object of type '{}'", value.type_name())
            }
            value => Ok(value),
        },
        false => Ok(Value::NA),
    };
    let (yes, no) = (branch("yes", Logical::True)?, branch("no", Logical::False)?);
    let chosen = match yes.kind().max(no.kind()) {
        Kind::Integer => select::<i32>(&test, &yes.coerce()?, &no.coerce()?)?,
        Kind::Real => select::<f64>(&test, &yes.coerce()?, &no.coerce()?)?,
        kind => with_element!(kind, T => {
            let (yes, no) = (yes.coerce::<T>()?, no.coerce::<T>()?);
            let choose = |(i, truth): (usize, &Logical)| match truth.get() {
                Some(truth) => if truth { &yes } else { &no }.cycled(i),
                None => T::from_logical(Logical::Na),
            };
            test.iter().enumerate().map(choose).collect()
        }, _ => Value::Null),
    };
    Ok(chosen.with_attributes(test.attributes().clone()))
}

/// Chooses by indexing and not by branching, since conditions on data are hard to predict.
fn select<T: Plain>(test: &[Logical], yes: &[T], no: &[T]) -> Result<Value> {
    let mut chosen = filled(test.len(), T::default())?;
    for_each_piece(&mut chosen, &|offset, piece| {
        let (mut i, mut j) = (offset % yes.len(), offset % no.len());
        for (out, &truth) in piece.iter_mut().zip(&test[offset..]) {
            *out = [no[j], yes[i], T::na()][truth as usize];
            i = if i + 1 == yes.len() { 0 } else { i + 1 };
            j = if j + 1 == no.len() { 0 } else { j + 1 };
        }
    });
    Ok(chosen.into())
}
