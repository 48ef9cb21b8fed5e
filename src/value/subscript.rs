//! What a subscript means: numbers, exclusions, conditions, names and index matrices all come
//! down to positions.

pub use super::positions::{NOWHERE, Positions};

use super::{Data, Element, Error, Kind, Logical, NA_INTEGER, Result, Text, Value, Vector, group};
use crate::system::memory::allocate;
use crate::{bail, error};
use smallvec::SmallVec;

pub fn out_of_bounds() -> Error {
    error!("subscript out of bounds").with_classes(&["subscriptOutOfBoundsError"])
}

/// Resolves a subscript along a vector of `length` elements. Unknown names are [`NOWHERE`].
pub fn resolve(
    subscript: &Value,
    length: usize,
    names: Option<&Vector<Text>>,
) -> Result<Positions> {
    if let Value::Integers(integers) = subscript
        && let Some(run) = integers.run().filter(|run| run.first > 0 && !run.descending)
    {
        let start = run.first as usize - 1;
        return Ok(Positions::Run(start..start + run.length as usize));
    }
    match subscript.data() {
        Data::Integer(&[only @ 1..=i32::MAX]) => Ok(Positions::only(only as usize - 1)),
        Data::Real(&[only @ 1.0..1e15]) => Ok(Positions::only(only as usize - 1)),
        Data::Other if subscript.is_missing() => Ok(Positions::all(length)),
        Data::Null => Ok(Positions::all(0)),
        Data::Logical(conditions) => Ok(by_condition(conditions, length)),
        Data::Integer(numbers) => {
            by_number(numbers.iter().map(|&x| (!x.is_na()).then_some(i64::from(x))), length)
        }
        Data::Real(numbers) => {
            by_number(numbers.iter().map(|&x| x.is_finite().then_some(x as i64)), length)
        }
        Data::Text(wanted) => Ok(by_name(wanted, &names.cloned().unwrap_or_default()).into()),
        _ => {
            Err(error!("invalid subscript type '{}'", subscript.type_name()).hint(match subscript
                .is_function()
            {
                true => "this name is a function; the last element of x is x[length(x)]",
                false => "a subscript is a vector of numbers, names, or TRUE and FALSE",
            }))
        }
    }
}

fn by_condition(conditions: &[Logical], length: usize) -> Positions {
    let chosen = conditions.iter().filter(|&&condition| condition != Logical::False).count();
    if chosen == 0 {
        return Positions::all(0);
    }
    let repeats = length.div_ceil(conditions.len()).max(1);
    // Writing every position and advancing only past the chosen ones avoids a branch.
    let mut listed = vec![0; chosen * repeats + 1];
    let mut count = 0;
    for (i, &condition) in conditions.iter().cycle().take(length.max(conditions.len())).enumerate()
    {
        listed[count] = if condition == Logical::Na { NOWHERE } else { i };
        count += usize::from(condition != Logical::False);
    }
    listed.truncate(count);
    listed.into()
}

fn by_number(
    numbers: impl ExactSizeIterator<Item = Option<i64>> + Clone,
    length: usize,
) -> Result<Positions> {
    if numbers.clone().flatten().all(|x| x >= 0) {
        let mut listed = Vec::with_capacity(numbers.len());
        listed.extend(
            numbers.filter(|&x| x != Some(0)).map(|x| x.map_or(NOWHERE, |x| x as usize - 1)),
        );
        return Ok(listed.into());
    }
    let mut keep = vec![true; length];
    for number in numbers {
        let Some(excluded @ ..=0) = number else {
            return Err(error!("only 0's may be mixed with negative subscripts")
                .hint("to leave out a range, put it in brackets: x[-(1:3)]"));
        };
        if let Some(place) = keep.get_mut((excluded.unsigned_abs() as usize).wrapping_sub(1)) {
            *place = false;
        }
    }
    Ok(Positions::of_true(keep))
}

/// Where each wanted name first is. NA and the empty name match nothing.
pub fn by_name(wanted: &[Text], names: &Vector<Text>) -> Vec<usize> {
    let mut found = match wanted {
        [only] => vec![names.position(only).unwrap_or(NOWHERE)],
        _ => group::locate(wanted, names),
    };
    for (position, name) in found.iter_mut().zip(wanted) {
        if name.get().is_none_or(str::is_empty) {
            *position = NOWHERE;
        }
    }
    found
}

/// Resolves one subscript for each dimension of `array`. Only NA may be out of bounds.
pub fn resolve_each(array: &Value, subscripts: &[Value]) -> Result<SmallVec<[Positions; 2]>> {
    let along = |d: usize, subscript: &Value, extent: usize| {
        match subscript {
            Value::Missing => return Ok(Positions::all(extent)),
            Value::Logical(_) | Value::Logicals(_) if subscript.len() > extent => {
                bail!("(subscript) logical subscript too long")
            }
            _ => {}
        }
        let labels = subscript.elements::<Text>().and_then(|_| array.dimnames().along(d));
        let positions = resolve(subscript, extent, labels.as_ref())?;
        let unknown_name = subscript
            .elements::<Text>()
            .and_then(|names| Some(&names[positions.iter().position(|i| i == NOWHERE)?]));
        let noun = ["row", "column"].get(d).unwrap_or(&"layer");
        match unknown_name {
            Some(name) => Err(out_of_bounds().hint(format!("no {noun} is named \"{name}\""))),
            None if positions.reach() > extent => Err(out_of_bounds().hint(format!(
                "{noun} {} was asked for, and there are {extent}",
                positions.reach()
            ))),
            None => Ok(positions),
        }
    };
    let mut each = SmallVec::new();
    for (d, (subscript, &extent)) in
        subscripts.iter().zip(array.dim().unwrap_or_default()).enumerate()
    {
        each.push(along(d, subscript, extent as usize)?);
    }
    Ok(each)
}

/// The offsets in an array of all combinations of `positions`, the first varying fastest.
pub fn offsets(positions: &[Positions], extents: &[i32]) -> Result<Positions> {
    let (along, outer) = match positions {
        [] => return Ok(Positions::only(0)),
        [only] => return Ok(only.clone()),
        [along, outer @ ..] => (along, offsets(outer, &extents[1..])?),
    };
    let extent = extents[0] as usize;
    Ok(match (along, &outer) {
        (Positions::Run(run), Positions::Run(lines)) if lines.len() == 1 => {
            Positions::Run(lines.start * extent + run.start..lines.start * extent + run.end)
        }
        _ => {
            let mut listed = allocate(along.len().saturating_mul(outer.len()))?;
            outer.iter().for_each(|line| {
                let offset =
                    |i| if line == NOWHERE || i == NOWHERE { NOWHERE } else { line * extent + i };
                match along {
                    Positions::Run(run) => listed.extend(run.clone().map(offset)),
                    Positions::Listed(along) => listed.extend(along.iter().copied().map(offset)),
                }
            });
            listed.into()
        }
    })
}

/// Resolves a lone subscript of `x`, which may be a matrix with one row for each cell wanted.
pub fn resolve_single(x: &Value, subscript: &Value) -> Result<Positions> {
    match (x.dim(), subscript.matrix_shape()) {
        (Some(dim), Some((cells, columns)))
            if columns == dim.len()
                && subscript.is_atomic()
                && subscript.elements::<Logical>().is_none() =>
        {
            by_coordinates(x, dim, subscript, cells)
        }
        _ => resolve(subscript, x.len(), x.names().as_ref()),
    }
}

fn by_coordinates(x: &Value, dim: &[i32], subscript: &Value, cells: usize) -> Result<Positions> {
    let coordinates: Vector<i32> = match subscript.elements::<Text>() {
        Some(names) => {
            let dimnames = x.dimnames();
            let along = |(d, names)| by_name(names, &dimnames.along(d).unwrap_or_default());
            names
                .chunks(cells.max(1))
                .enumerate()
                .flat_map(along)
                .map(|i| i32::try_from(i).map_or(i32::MAX, |i| i + 1))
                .collect()
        }
        None => subscript.coerce()?,
    };
    let mut listed = allocate(cells)?;
    'cells: for cell in 0..cells {
        let mut offset = 0;
        for (d, &extent) in dim.iter().enumerate().rev() {
            match coordinates[d * cells + cell] {
                NA_INTEGER => {
                    listed.push(NOWHERE);
                    continue 'cells;
                }
                0 => continue 'cells,
                i if i < 0 => bail!("negative values are not allowed in a matrix subscript"),
                i if i > extent => return Err(out_of_bounds()),
                i => offset = offset * extent as usize + i as usize - 1,
            }
        }
        listed.push(offset);
    }
    Ok(listed.into())
}

/// Resolves the subscript of `[[`. An unknown name or NA is [`NOWHERE`].
pub fn resolve_one(
    subscript: &Value,
    length: usize,
    names: Option<&Vector<Text>>,
) -> Result<usize> {
    if subscript.is_missing() {
        bail!("missing subscript");
    } else if !subscript.is_atomic() && !subscript.is_null() && subscript.as_symbol().is_none() {
        bail!("invalid subscript type '{}'", subscript.type_name());
    } else if subscript.len() > 1 {
        bail!("attempt to select more than one element in vectorIndex");
    }
    if let Value::Texts(_) | Value::Symbol(_) = subscript
        && let Some(name) = subscript.first::<Text>()
    {
        let found = names.and_then(|names| names.position(&name));
        return Ok(found.filter(|_| !name.is_na() && !name.is_empty()).unwrap_or(NOWHERE));
    }
    let (on_zero, kind) = match subscript.kind() {
        Kind::Real => ("get1index <real>", "real"),
        _ => ("integerOneIndex", "integer"),
    };
    match subscript.first::<f64>().map(f64::trunc) {
        None => bail!("attempt to select less than one element in get1index"),
        Some(x) if !x.is_finite() => Ok(NOWHERE),
        Some(x) if x >= 1.0 => Ok(x as usize - 1),
        Some(0.0) => bail!("attempt to select less than one element in {on_zero}"),
        Some(x) if length == 2 && x >= -2.0 => Ok((2.0 + x) as usize),
        Some(_) => bail!("invalid negative subscript in get1index <{kind}>"),
    }
}

/// Resolves the subscripts of `x[[i, j]]` to one offset.
pub fn resolve_cell(array: &Value, subscripts: &[Value]) -> Result<usize> {
    let Some(extents) = array.extents().filter(|extents| extents.len() == subscripts.len()) else {
        bail!("incorrect number of subscripts");
    };
    let dimnames = array.dimnames();
    extents.iter().enumerate().rev().try_fold(0, |offset, (d, &extent)| {
        match resolve_one(&subscripts[d], extent, dimnames.along(d).as_ref())? {
            i if i < extent => Ok(offset * extent + i),
            _ => Err(out_of_bounds()),
        }
    })
}

/// Positions as R counts them. One that is nowhere is NA.
pub fn counted_from_one(positions: impl IntoIterator<Item = usize>) -> Value {
    positions.into_iter().map(|i| i32::try_from(i).map_or(i32::na(), |i| i + 1)).collect()
}
