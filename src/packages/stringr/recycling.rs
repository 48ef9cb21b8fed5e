//! stringr's rule for arguments side by side: each has the common size, or size 1.

use super::sharing::Shared;
use crate::bail;
use crate::eval::Call;
use crate::library::text::texts;
use crate::system::memory;
use crate::value::{Dimnames, Element, Result, Text, Value, Vector};

/// The common size of arguments, which are given by name and size.
pub fn common_size<N: AsRef<str>>(sizes: &[(N, usize)]) -> Result<usize> {
    let mut longer = sizes.iter().filter(|(_, size)| *size != 1);
    let Some((first, common)) = longer.next() else { return Ok(1) };
    if let Some((other, size)) = longer.find(|(_, size)| size != common) {
        let (first, other) = (first.as_ref(), other.as_ref());
        bail!("Can't recycle `{first}` (size {common}) to match `{other}` (size {size}).");
    }
    Ok(*common)
}

/// The argument `string`, recycled beside others.
pub struct Strings {
    pub texts: Vector<Text>,
    pub size: usize,
}

impl Strings {
    pub fn of(call: &mut Call) -> Result<Self> {
        Self::beside(call, &[])
    }

    pub fn beside(call: &mut Call, others: &[(&str, usize)]) -> Result<Self> {
        let texts = texts(call, "string")?;
        let size = common_size(&[&[("string", texts.len())], others].concat())?;
        Ok(Self { texts, size })
    }

    pub fn get(&self, i: usize) -> Option<&str> {
        self.texts[if self.texts.len() == 1 { 0 } else { i }].get()
    }

    /// The names, if they suit a result of the common size.
    pub fn names(&self) -> Option<Vector<Text>> {
        Value::from(self.texts.clone()).names().filter(|names| names.len() == self.size)
    }

    /// A vector with what `work` makes of each string and its position, and NA for NA.
    pub fn map<T: Element>(&self, mut work: impl FnMut(&str, usize) -> Result<T>) -> Result<Value> {
        let each = (0..self.size).map(|i| self.get(i).map_or(Ok(T::na()), |text| work(text, i)));
        Ok(each.collect::<Result<Value>>()?.with_names(self.names()))
    }

    /// Rows of strings as a matrix with at least so many columns, filled out with empty strings.
    pub fn matrix(&self, rows: &[Vec<Text>], least: usize) -> Result<Value> {
        let columns = rows.iter().map(Vec::len).fold(least, usize::max);
        let cells = matrix(rows, columns)?;
        Ok(match self.names() {
            Some(names) => cells.with_dimnames(Dimnames::of_matrix(Some(names), None)),
            None => cells,
        })
    }

    pub fn list(&self, rows: Vec<Vec<Text>>) -> Value {
        Value::list(rows.into_iter().map(Value::from)).with_names(self.names())
    }
}

pub fn matrix<T: Element>(rows: &[Vec<T>], columns: usize) -> Result<Value> {
    let mut cells = memory::allocate(rows.len().saturating_mul(columns))?;
    for j in 0..if rows.is_empty() { 0 } else { columns } {
        cells.extend(rows.iter().map(|row| row.get(j).cloned().unwrap_or_default()));
    }
    Ok(Value::from(cells).with_dim(&[rows.len(), columns]))
}

/// Each element of the argument `string`, changed.
pub fn changed<S: AsRef<str>>(call: &mut Call, change: impl Fn(&str) -> S) -> Result<Value> {
    let strings = Strings::of(call)?;
    let mut shared = Shared::new(strings.size);
    strings.map(|text, _| Ok(shared.text(change(text).as_ref())))
}
