//! An array cut along some of its dimensions, the margins: the rows of a matrix, say.

use super::group::locate;
use super::subscript::resolve;
use super::{Attributes, Result, Text, Value};
use crate::system::memory::room_for;
use crate::{bail, error, with_element};

/// The distinct dimensions of `array` that `given` names or numbers, counted from 0.
pub fn margins(array: &Value, given: &Value) -> Result<Vec<usize>> {
    let count = array.dim().map_or(0, <[i32]>::len);
    let margins: Vec<usize> = match (given.elements::<Text>(), array.dimnames().titles) {
        (Some(_), None) => bail!("'X' must have named dimnames"),
        (Some(names), Some(titles)) => locate(names, &titles),
        (None, _) => resolve(given, count, None)?.iter().collect(),
    };
    let is_valid = |(i, d): (usize, &usize)| *d < count && !margins[..i].contains(d);
    match margins.iter().enumerate().all(is_valid) && !margins.is_empty() {
        true => Ok(margins),
        false if given.elements::<Text>().is_some() => {
            bail!("not all elements of 'MARGIN' are names of dimensions")
        }
        false => Err(error!("'MARGIN' does not match dim(X)")
            .hint(format!("there are {count} dimensions; 1 means rows and 2 means columns"))),
    }
}

/// The offsets in an array of every combination of levels of `dimensions`, the first varying
/// fastest, with the other dimensions at their first level.
pub fn offsets_along(extents: &[usize], dimensions: &[usize]) -> Result<Vec<usize>> {
    room_for::<usize>(dimensions.iter().fold(1, |count, &d| extents[d].saturating_mul(count)))?;
    Ok(dimensions.iter().rev().fold(vec![0], |outer: Vec<usize>, &d| {
        let stride = extents[..d].iter().fold(1, |stride, extent| extent.wrapping_mul(stride));
        let mut offsets = Vec::with_capacity(outer.len() * extents[d]);
        for start in outer {
            offsets.extend((0..extents[d]).map(|i| start.wrapping_add(i.wrapping_mul(stride))));
        }
        offsets
    }))
}

fn extents_along(array: &Value, dimensions: &[usize]) -> Vec<usize> {
    let dim = array.dim().unwrap_or_default();
    dimensions.iter().map(|&d| dim[d] as usize).collect()
}

/// `elements` as an array over some of the dimensions of `array`.
pub fn shaped(elements: Value, array: &Value, dimensions: &[usize]) -> Value {
    elements
        .with_dim(&extents_along(array, dimensions))
        .with_dimnames(array.dimnames().pick(dimensions))
}

/// Like [`shaped`], but a plain vector where one dimension or none is left.
pub fn labelled(elements: Value, array: &Value, dimensions: &[usize]) -> Value {
    match *dimensions {
        [] => elements,
        [only] => elements.with_names(array.dimnames().along(only)),
        _ => shaped(elements, array, dimensions),
    }
}

pub struct Slices {
    array: Value,
    margins: Vec<usize>,
    /// The dimensions that each slice has.
    pub within: Vec<usize>,
    /// Where each slice starts.
    starts: Vec<usize>,
    /// Where a slice's elements are, from its start.
    cells: Vec<usize>,
}

impl Slices {
    pub fn new(array: Value, margins: &Value) -> Result<Self> {
        let (margins, extents) =
            (self::margins(&array, margins)?, array.extents().unwrap_or_default());
        let within: Vec<usize> = (0..extents.len()).filter(|d| !margins.contains(d)).collect();
        let (starts, cells) =
            (offsets_along(&extents, &margins)?, offsets_along(&extents, &within)?);
        Ok(Self { array, margins, within, starts, cells })
    }

    pub fn array(&self) -> &Value {
        &self.array
    }

    pub fn margins(&self) -> &[usize] {
        &self.margins
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The number of elements in one slice.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    pub fn margin_extents(&self) -> Vec<usize> {
        extents_along(&self.array, &self.margins)
    }

    /// Where in the array the elements of slice `i` are.
    pub fn offsets(&self, i: usize) -> impl Iterator<Item = usize> {
        let start = self.starts[i];
        self.cells.iter().map(move |cell| start + cell)
    }

    /// The elements of slice `i`, with no attributes.
    pub fn elements(&self, i: usize) -> Value {
        with_element!(self.array.kind(), T => {
            let all = self.array.elements::<T>().unwrap_or_default();
            self.offsets(i).map(|at| &all[at]).cloned().collect()
        }, _ => Value::Null)
    }

    /// One element for each slice, as an array over the margins.
    pub fn as_array(&self, elements: Value) -> Value {
        shaped(elements, &self.array, &self.margins)
    }

    /// Like [`Self::as_array`], but a plain vector if there is one margin.
    pub fn labelled(&self, elements: Value) -> Value {
        labelled(elements, &self.array, &self.margins)
    }

    /// The names, or the dimensions, that each slice has.
    pub fn slice_attributes(&self) -> Attributes {
        labelled(Value::list([]), &self.array, &self.within).attributes().clone()
    }
}
