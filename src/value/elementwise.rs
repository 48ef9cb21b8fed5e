//! Applying a function element by element: recycling, threads, buffer reuse and the attributes
//! of the result, for every operator and mathematical function.

use super::{Attributes, Element, Result, Value, Vector, Warnings, sym};
use crate::system::memory::overwritable;
use crate::system::threads::for_each_piece;
use crate::{bail, error};
use std::ops::Deref;

/// An element that threads can work on.
pub trait Plain: Element + Copy + Send + Sync {}
impl<T: Element + Copy + Send + Sync> Plain for T {}

/// A vector, or a lone number that needs none made for it.
pub enum Operand<T: Element> {
    Lone([T; 1]),
    Whole(Vector<T>),
}

impl<T: Plain> Operand<T> {
    #[inline]
    pub fn of(value: Value) -> Result<Self> {
        match value.is_inline().then(|| value.first()).flatten() {
            Some(only) if value.is_atomic() => Ok(Self::Lone([only])),
            _ => value.into_vector().map(Self::Whole),
        }
    }

    /// The elements, if there are `length` of them and nothing else shares them.
    #[inline]
    fn reusable(&mut self, length: usize) -> Option<&mut Vec<T>> {
        let Self::Whole(vector) = self else { return None };
        vector.unshared().filter(|elements| elements.len() == length)
    }

    pub fn into_vector(self) -> Vector<T> {
        match self {
            Self::Lone(only) => Vec::from(only).into(),
            Self::Whole(vector) => vector,
        }
    }
}

impl<T: Element> From<Vector<T>> for Operand<T> {
    fn from(vector: Vector<T>) -> Self {
        Self::Whole(vector)
    }
}

impl<T: Element> Deref for Operand<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Lone(only) => only,
            Self::Whole(vector) => vector,
        }
    }
}

/// `f` of each element, with no attributes.
pub fn map<A: Plain, R: Plain>(x: &[A], f: impl Fn(A) -> R + Sync) -> Result<Vec<R>> {
    let mut result = overwritable(x.len())?;
    for_each_piece(&mut result, &|offset, piece| {
        piece.iter_mut().zip(&x[offset..]).for_each(|(out, &a)| *out = f(a))
    });
    Ok(result)
}

/// `f` of each element, keeping the attributes, and the buffer if nothing shares it.
pub fn map_reusing<T: Plain>(mut x: Vector<T>, f: impl Fn(T) -> T + Sync) -> Result<Vector<T>> {
    match x.unshared() {
        Some(elements) => {
            for_each_piece(elements, &|_, piece| piece.iter_mut().for_each(|a| *a = f(*a)))
        }
        None => return Ok(Vector::from(map(&x, f)?).with_attributes(x.attributes().clone())),
    }
    Ok(x)
}

/// The length of the result when these lengths are recycled together.
pub fn common_length(lengths: impl IntoIterator<Item = usize>) -> usize {
    lengths.into_iter().reduce(|a, b| if a == 0 || b == 0 { 0 } else { a.max(b) }).unwrap_or(0)
}

/// `f` of each pair of elements, recycling the shorter, with no attributes.
pub fn zip<A: Plain, B: Plain, R: Plain>(
    x: &[A],
    y: &[B],
    f: impl Fn(A, B) -> R + Sync,
) -> Result<Vec<R>> {
    let length = common_length([x.len(), y.len()]);
    let mut result = overwritable(length)?;
    for_each_piece(&mut result, &|offset, piece| {
        if x.len() == length {
            alongside(piece.iter_mut().zip(&x[offset..]), y, offset, |(out, &a), b| *out = f(a, b));
        } else if length > 0 {
            alongside(piece.iter_mut().zip(&y[offset..]), x, offset, |(out, &b), a| *out = f(a, b));
        }
    });
    Ok(result)
}

/// Like [`zip`], writing over an operand that nothing shares.
pub fn zip_reusing<T: Plain>(
    x: impl Into<Operand<T>>,
    y: impl Into<Operand<T>>,
    f: impl Fn(T, T) -> T + Sync,
) -> Result<Vector<T>> {
    let (mut x, mut y) = (x.into(), y.into());
    let length = common_length([x.len(), y.len()]);
    if let Some(elements) = x.reusable(length) {
        let y = &y[..];
        for_each_piece(elements, &|offset, piece| {
            alongside(piece.iter_mut(), y, offset, |a, b| *a = f(*a, b))
        });
        Ok(x.into_vector())
    } else if let Some(elements) = y.reusable(length) {
        let x = &x[..];
        for_each_piece(elements, &|offset, piece| {
            alongside(piece.iter_mut(), x, offset, |b, a| *b = f(a, *b))
        });
        Ok(y.into_vector())
    } else {
        Ok(zip(&x, &y, f)?.into())
    }
}

/// Pairs `items` with `other` recycled from `offset`. The first two cases use vector units.
#[inline]
fn alongside<I: ExactSizeIterator, B: Copy>(
    items: I,
    other: &[B],
    offset: usize,
    mut f: impl FnMut(I::Item, B),
) {
    match other {
        [] => {}
        &[only] => items.for_each(|item| f(item, only)),
        _ if other.len() >= offset + items.len() => {
            items.zip(&other[offset..]).for_each(|(item, &b)| f(item, b))
        }
        _ => {
            let (mut items, mut stretch) = (items, &other[offset % other.len()..]);
            while items.len() > 0 {
                stretch.iter().zip(&mut items).for_each(|(&b, item)| f(item, b));
                stretch = other;
            }
        }
    }
}

/// How a value's shape is described in an error.
pub fn describe_shape(value: &Value) -> String {
    match value.dim() {
        Some(dim) => dim.iter().map(i32::to_string).collect::<Vec<_>>().join(" x "),
        None => format!("length {}", value.len()),
    }
}

/// Checks that two operands conform, and gives the attributes of the result. The left one's win.
#[inline]
pub fn result_attributes(x: &Value, y: &Value, warnings: &mut Warnings) -> Result<Attributes> {
    let are_bare = x.attributes().is_empty() && y.attributes().is_empty();
    if are_bare && (x.len() == y.len() || x.len() == 1 || y.len() == 1) {
        return Ok(Attributes::default());
    }
    merged_attributes(x, y, warnings)
}

fn merged_attributes(x: &Value, y: &Value, warnings: &mut Warnings) -> Result<Attributes> {
    let length = common_length([x.len(), y.len()]);
    if x.dim().is_some() && y.dim().is_some() && x.dim() != y.dim() {
        let error =
            error!("non-conformable arrays").note(0, describe_shape(x)).note(1, describe_shape(y));
        let is_turned = x
            .matrix_shape()
            .is_some_and(|(rows, columns)| y.matrix_shape() == Some((columns, rows)));
        let remedy = if is_turned { ", which transposing one would give" } else { "" };
        return Err(error.hint(format!(
            "element by element, both sides need the same shape{remedy}; the matrix product is %*%"
        )));
    }
    if length > 0 && (!length.is_multiple_of(x.len()) || !length.is_multiple_of(y.len())) {
        warnings.push("longer object length is not a multiple of shorter object length".into());
    }
    let mut attributes = Attributes::default();
    for operand in [x, y]
        .into_iter()
        .filter(|operand| operand.dim().is_some() && operand.len() != length && length > 0)
    {
        if operand.len() > 1 {
            bail!("dims [product {}] do not match the length of object [{length}]", operand.len());
        }
        warnings.push(
            "Recycling array of length 1 in array-vector arithmetic is deprecated.\n  Use c() \
             or as.vector() instead."
                .into(),
        );
    }
    let whole = [y, x].into_iter().filter(|operand| operand.len() == length);
    for (name, value) in whole.flat_map(|operand| operand.attributes().iter()) {
        attributes.set(name, value.clone());
    }
    if attributes.get(sym::DIM).is_some() {
        attributes.set(sym::NAMES, Value::Null);
    }
    Ok(attributes)
}
