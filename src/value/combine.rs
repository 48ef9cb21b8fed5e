//! Joining values end to end, as `c` and `unlist` do, and recycling one to a length.

use super::{Element, Kind, Result, Text, Value, Vector};
use crate::system::memory::{allocate, room_for};
use crate::system::with_stack;
use crate::with_element;

/// The elements of all `parts` in the widest of their types, with no attributes.
pub fn concatenate<'a>(parts: impl IntoIterator<Item = &'a Value> + Clone) -> Result<Value> {
    let (mut kind, mut length, mut is_expression) = (Kind::Null, 0, false);
    for part in parts.clone() {
        kind = kind.max(part.kind());
        length += element_count(part);
        is_expression |= matches!(part, Value::Expressions(_));
    }
    let joined = with_element!(kind.min(Kind::List), T => {
        let mut elements = allocate::<T>(length)?;
        for part in parts {
            match (part.elements::<T>(), part.len()) {
                (Some(same), _) => elements.extend_from_slice(same),
                (None, 1) if part.is_atomic() => elements.extend(part.first::<T>()),
                _ => elements.extend_from_slice(&part.coerce()?),
            }
        }
        Value::from(elements)
    }, _ => Value::Null);
    Ok(match joined {
        Value::List(list) if is_expression => Value::Expressions(list),
        other => other,
    })
}

/// Makes `x` what `c(x, parts)` would be, in place, and says whether it could. The buffer doubles
/// as it grows, so a loop of these takes linear time.
pub fn append<'a>(x: &mut Value, parts: impl Iterator<Item = &'a Value> + Clone) -> Result<bool> {
    let is_plain =
        |part: &Value| part.attributes().is_empty() && !matches!(part, Value::Expressions(_));
    if !is_plain(x) || !parts.clone().all(|part| is_plain(part) && part.kind() <= x.kind()) {
        return Ok(false);
    }
    with_element!(x.kind(), T => {
        let tails = parts.map(Value::coerce::<T>).collect::<Result<Vec<_>>>()?;
        let length = x.len() + tails.iter().map(Vector::len).sum::<usize>();
        room_for::<T>(if length.checked_ilog2() > x.len().checked_ilog2() { 2 * length } else { 0 })?;
        let mut whole = std::mem::take(x).into_vector::<T>()?;
        tails.iter().for_each(|tail| whole.make_mut().extend_from_slice(tail));
        *x = whole.into();
        Ok(true)
    }, _ => Ok(false))
}

fn element_count(part: &Value) -> usize {
    if part.kind() == Kind::Other { 1 } else { part.len() }
}

/// R's `c` on the elements of a list; with `recursive`, its `unlist`.
pub fn combine(
    parts: &[Value],
    tags: Option<&[Text]>,
    recursive: bool,
    use_names: bool,
) -> Result<Value> {
    let joined = if recursive && parts.iter().any(|part| part.kind() == Kind::List) {
        let mut all = Vec::new();
        parts.iter().for_each(|part| leaves(part, &mut |leaf| all.push(leaf)));
        concatenate(all.iter().copied())?
    } else {
        concatenate(parts)?
    };
    if !use_names
        || joined.is_empty()
        || tags.is_none() && !parts.iter().any(|part| has_names(part, recursive))
    {
        return Ok(joined);
    }
    let mut namer = Namer { names: Vec::with_capacity(joined.len()), recursive };
    for (i, part) in parts.iter().enumerate() {
        namer.tagged(part, None, tags.and_then(|tags| tags.get(i)));
    }
    Ok(joined.with_names(Some(namer.names.into())))
}

/// Visits everything in `value` that is not a list, depth first.
pub fn leaves<'a>(value: &'a Value, visit: &mut dyn FnMut(&'a Value)) {
    match value.elements::<Value>() {
        Some(list) => with_stack(|| list.iter().for_each(|element| leaves(element, visit))),
        None => visit(value),
    }
}

fn has_names(value: &Value, recursive: bool) -> bool {
    value.kind() != Kind::Other && value.names().is_some()
        || recursive
            && with_stack(|| {
                value
                    .elements::<Value>()
                    .unwrap_or_default()
                    .iter()
                    .any(|inner| has_names(inner, true))
            })
}

/// Makes the names of a combination: `a`, `b1`, `b2`, `b.inner`.
struct Namer {
    names: Vec<Text>,
    recursive: bool,
}

/// The tag that the elements being named fall under.
#[derive(Clone, Copy)]
struct Stem<'a> {
    tag: &'a Text,
    /// The position in the result of its first element.
    start: usize,
    /// Whether it needs no numbers, having only one element without a tag of its own.
    lone: bool,
}

impl Namer {
    fn tagged(&mut self, value: &Value, outer: Option<Stem>, tag: Option<&Text>) {
        let Some(tag) = tag.filter(|tag| !tag.is_empty()) else {
            return self.elements(value, outer);
        };
        let tag = outer.map_or(tag.clone(), |outer| format!("{}.{tag}", outer.tag).into());
        self.elements(
            value,
            Some(Stem {
                tag: &tag,
                start: self.names.len(),
                lone: self.untagged_count(value) == 1,
            }),
        );
    }

    fn elements(&mut self, value: &Value, stem: Option<Stem>) {
        let names = value.names().filter(|_| value.kind() != Kind::Other);
        let name = |i: usize| names.as_ref().map(|names| &names[i]).filter(|name| !name.is_empty());
        if let Some(list) = value.elements::<Value>().filter(|_| self.recursive) {
            return with_stack(|| {
                list.iter().enumerate().for_each(|(i, inner)| self.tagged(inner, stem, name(i)))
            });
        }
        for i in 0..element_count(value) {
            self.names.push(match (stem, name(i)) {
                (None, name) => name.cloned().unwrap_or_default(),
                (Some(stem), Some(name)) => format!("{}.{name}", stem.tag).into(),
                (Some(stem), None) if stem.lone => stem.tag.clone(),
                (Some(stem), None) => {
                    format!("{}{}", stem.tag, self.names.len() - stem.start + 1).into()
                }
            });
        }
    }

    fn untagged_count(&self, value: &Value) -> usize {
        match value.elements::<Value>().filter(|_| self.recursive) {
            Some(list) => {
                let names = value.names().unwrap_or_default();
                let untagged = (0..list.len()).filter(|&i| names.get(i).is_none_or(Text::is_empty));
                with_stack(|| untagged.map(|i| self.untagged_count(&list[i])).sum())
            }
            None => element_count(value),
        }
    }
}

/// `elements` repeated up to `length`; NA if there are none.
pub fn recycled<T: Element>(elements: &[T], length: usize) -> Result<Vec<T>> {
    let mut repeated = allocate(length)?;
    match elements {
        [] => repeated.resize(length, T::na()),
        [only] => repeated.resize(length, only.clone()),
        _ => {
            while repeated.len() < length {
                repeated
                    .extend_from_slice(&elements[..elements.len().min(length - repeated.len())]);
            }
        }
    }
    Ok(repeated)
}

impl<T: Element> Vector<T> {
    /// Element `position` of this vector repeated without end; NA if it is empty.
    #[inline]
    pub fn cycled(&self, position: usize) -> T {
        self.at(position)
            .or_else(|| self.at(position.checked_rem(self.len())?))
            .unwrap_or_else(T::na)
    }
}

impl Value {
    /// R's `rep_len`: the elements repeated up to `length`, with no attributes.
    pub fn recycle(&self, length: usize) -> Result<Value> {
        if self.len() == length && self.kind() != Kind::Other {
            return Ok(self.clone().bare());
        }
        let repeated = with_element!(self.kind().min(Kind::List),
            T => Value::from(match self.elements::<T>() {
                Some(elements) => recycled(elements, length)?,
                None => recycled(&self.coerce::<T>()?, length)?,
            }),
            _ => Value::Null);
        Ok(repeated.listed_like(self))
    }
}
