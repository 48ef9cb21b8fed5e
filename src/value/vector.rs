//! Shared, copy-on-write vectors, whose elements may be deferred until someone reads them.

use super::{Attributes, Element, Kind, Text, Value, collector};
use crate::system::{memory, with_stack};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

/// Elements and attributes behind one reference count. It dereferences to a slice.
#[derive(Clone)]
pub struct Vector<T: Element>(Rc<Inner<T>>);

struct Inner<T: Element> {
    attributes: Attributes,
    /// Filled from the start, or from `deferred` on first use.
    elements: OnceCell<Vec<T>>,
    deferred: Option<Deferred<T>>,
}

#[derive(Clone)]
enum Deferred<T: Element> {
    Run(Run),
    /// Another vector's elements, so that a change of attributes copies none.
    Alias(Vector<T>),
    Recipe(u32, Rc<dyn Recipe<T>>),
    /// The elements are there, and this has where each first is. Like the others, it goes when
    /// they change.
    Indexed(Rc<FxHashMap<Text, usize>>),
    /// The elements are there, and R would have them in a pairlist.
    Paired,
}

/// Consecutive integers, counting up or down.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Run {
    pub first: i32,
    pub length: u32,
    pub descending: bool,
    /// These are the row numbers that a data frame has when nobody named its rows.
    pub automatic: bool,
}

impl Run {
    /// 1, 2, ..., `length`.
    pub fn up_to(length: usize) -> Self {
        Self { first: 1, length: length as u32, descending: false, automatic: false }
    }

    #[inline]
    pub fn at(self, position: usize) -> i32 {
        let offset = position as i32;
        self.first.wrapping_add(if self.descending { -offset } else { offset })
    }
}

/// How to make a vector's elements when they are first needed. It never evaluates R.
pub trait Recipe<T>: Any {
    fn compute(&self) -> Vec<T>;
}

impl<T, F: Fn() -> Vec<T> + 'static> Recipe<T> for F {
    fn compute(&self) -> Vec<T> {
        self()
    }
}

impl<T: Element> Vector<T> {
    fn deferred(deferred: Deferred<T>, attributes: Attributes) -> Self {
        Self(Rc::new(Inner { attributes, elements: OnceCell::new(), deferred: Some(deferred) }))
    }

    /// The integers of `run`, converted to `T`.
    pub fn from_run(run: Run) -> Self {
        Self::deferred(Deferred::Run(run), Attributes::default())
    }

    /// 1 to `length`; as text, the names "1" to "n".
    pub fn counting(length: usize) -> Self {
        Self::from_run(Run::up_to(length))
    }

    /// The `length` elements that `recipe` will compute.
    pub fn from_recipe(length: usize, recipe: impl Recipe<T>) -> Self {
        Self::deferred(Deferred::Recipe(length as u32, Rc::new(recipe)), Attributes::default())
    }

    /// The run that the elements follow, as long as nobody has changed them.
    #[inline]
    pub fn run(&self) -> Option<Run> {
        match self.0.deferred.as_ref()? {
            Deferred::Run(run) => Some(*run),
            _ => None,
        }
    }

    /// The recipe that the elements come from, as long as nobody has changed them.
    pub fn recipe<R: Recipe<T>>(&self) -> Option<&R> {
        match self.0.deferred.as_ref()? {
            Deferred::Recipe(_, recipe) => (&**recipe as &dyn Any).downcast_ref(),
            Deferred::Alias(other) => other.recipe(),
            Deferred::Run(_) | Deferred::Indexed(_) | Deferred::Paired => None,
        }
    }

    /// The recipe, if it can be changed without anyone seeing it: nothing shares or has run it.
    pub fn unread_recipe<R: Recipe<T>>(&mut self) -> Option<&mut R> {
        let inner = Rc::get_mut(&mut self.0).filter(|inner| inner.elements.get().is_none())?;
        let Some(Deferred::Recipe(_, recipe)) = &mut inner.deferred else { return None };
        (Rc::get_mut(recipe)? as &mut dyn Any).downcast_mut()
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.0.deferred {
            None | Some(Deferred::Indexed(_) | Deferred::Paired) => self.held().len(),
            Some(Deferred::Run(Run { length, .. }) | Deferred::Recipe(length, _)) => {
                *length as usize
            }
            Some(Deferred::Alias(other)) => other.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One element. A run stays deferred.
    #[inline]
    pub fn at(&self, position: usize) -> Option<T> {
        match (self.0.elements.get(), &self.0.deferred) {
            (Some(elements), _) => elements.get(position).cloned(),
            (None, Some(Deferred::Run(run))) => {
                (position < run.length as usize).then(|| T::from_integer(run.at(position)))
            }
            _ => self.force().get(position).cloned(),
        }
    }

    #[inline(never)]
    fn force(&self) -> &[T] {
        match &self.0.deferred {
            None | Some(Deferred::Indexed(_) | Deferred::Paired) => self.held(),
            Some(Deferred::Alias(other)) => other,
            Some(Deferred::Recipe(_, recipe)) => self.0.elements.get_or_init(|| recipe.compute()),
            Some(Deferred::Run(run)) => self.0.elements.get_or_init(|| {
                (0..run.length as usize).map(|i| T::from_integer(run.at(i))).collect()
            }),
        }
    }

    /// The elements, if they can be changed without anyone else seeing it and without a copy.
    #[inline]
    pub fn unshared(&mut self) -> Option<&mut Vec<T>> {
        let inner = Rc::get_mut(&mut self.0)?;
        inner.elements.get_mut().filter(|_| inner.deferred.is_none())
    }

    /// The elements, for changing. They are copied first if anything shares them.
    pub fn make_mut(&mut self) -> &mut Vec<T> {
        if self.unshared().is_none() {
            let attributes = self.attributes().clone();
            *self = Self::from(std::mem::take(self).into_vec()).with_attributes(attributes);
        }
        self.unshared().expect("a fresh vector is not shared")
    }

    pub fn into_vec(mut self) -> Vec<T> {
        self.force();
        let owned = Rc::get_mut(&mut self.0).and_then(|inner| match inner.deferred.take() {
            Some(Deferred::Alias(other)) => Some(other.into_vec()),
            _ => inner.elements.take(),
        });
        owned.unwrap_or_else(|| self.to_vec())
    }

    #[inline]
    pub fn attributes(&self) -> &Attributes {
        &self.0.attributes
    }

    pub fn attributes_mut(&mut self) -> &mut Attributes {
        const CHEAPER_TO_COPY: usize = 16;
        if Rc::strong_count(&self.0) > 1 {
            let attributes = self.attributes().clone();
            *self = match &self.0.deferred {
                Some(light @ (Deferred::Run(_) | Deferred::Alias(_))) => {
                    Self::deferred(light.clone(), attributes)
                }
                None | Some(Deferred::Paired)
                    if self.len() <= CHEAPER_TO_COPY || T::KIND == Kind::List =>
                {
                    Self::from(self.to_vec()).with_attributes(attributes)
                }
                _ => Self::deferred(Deferred::Alias(self.clone()), attributes),
            };
        }
        &mut Rc::get_mut(&mut self.0).expect("a fresh vector is not shared").attributes
    }

    pub fn with_attributes(mut self, attributes: Attributes) -> Self {
        if !attributes.is_empty() || !self.attributes().is_empty() {
            *self.attributes_mut() = attributes;
        }
        self
    }

    /// The same elements with no attributes.
    pub fn bare(self) -> Self {
        self.with_attributes(Attributes::default())
    }

    /// The address and the number of owners of the shared part.
    pub fn identity(&self) -> (usize, usize) {
        (Rc::as_ptr(&self.0).addr(), Rc::strong_count(&self.0))
    }

    /// The elements that this vector holds itself, without forcing any.
    #[inline(always)]
    pub fn held(&self) -> &[T] {
        self.0.elements.get().map_or(&[], Vec::as_slice)
    }
}

impl Vector<Value> {
    pub fn is_pairlist(&self) -> bool {
        matches!(self.0.deferred, Some(Deferred::Paired))
    }

    pub(super) fn marked_as_pairlist(self) -> Self {
        let attributes = self.attributes().clone();
        let elements = self.into_vec().into();
        Self(Rc::new(Inner { attributes, elements, deferred: Some(Deferred::Paired) }))
    }
}

const WORTH_INDEXING: usize = 128;

impl Vector<Text> {
    /// Where `name` first is.
    pub fn position(&self, name: &Text) -> Option<usize> {
        match &self.0.deferred {
            Some(Deferred::Indexed(firsts)) => firsts.get(name).copied(),
            _ if self.len() < WORTH_INDEXING => self.iter().position(|known| known == name),
            _ => super::directory::position(self, name),
        }
    }

    /// Adds names. Once they are many it keeps an index, so a list can serve as a dictionary.
    pub fn extend_indexed(&mut self, more: Vec<Text>) {
        let is_index = |deferred: &mut Deferred<Text>| matches!(deferred, Deferred::Indexed(_));
        let (mut firsts, indexed) =
            match Rc::get_mut(&mut self.0).and_then(|inner| inner.deferred.take_if(is_index)) {
                Some(Deferred::Indexed(firsts)) => (firsts, self.len()),
                _ => (Rc::default(), 0),
            };
        self.make_mut().extend(more);
        if self.len() >= WORTH_INDEXING
            && let Some(inner) = Rc::get_mut(&mut self.0)
            && let Some(names) = inner.elements.get()
        {
            for (name, position) in names[indexed..].iter().zip(indexed..) {
                Rc::make_mut(&mut firsts).entry(name.clone()).or_insert(position);
            }
            inner.deferred = Some(Deferred::Indexed(firsts));
        }
    }
}

impl<T: Element> Deref for Vector<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self.0.elements.get() {
            Some(elements) => elements,
            None => self.force(),
        }
    }
}

impl<T: Element> Drop for Inner<T> {
    #[inline]
    fn drop(&mut self) {
        if T::KIND == Kind::List {
            with_stack(|| drop(self.elements.take()));
        } else if T::KIND == Kind::Real
            && let Some(elements) = self.elements.take()
        {
            memory::give_back(elements);
        }
    }
}

impl<T: Element> Default for Vector<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Element> From<Vec<T>> for Vector<T> {
    #[inline]
    fn from(elements: Vec<T>) -> Self {
        collector::note_allocation(size_of_val(&elements[..]));
        Self(Rc::new(Inner {
            attributes: Attributes::default(),
            elements: elements.into(),
            deferred: None,
        }))
    }
}

impl<T: Element> FromIterator<T> for Vector<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<'a, T: Element> IntoIterator for &'a Vector<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Element> From<Vector<T>> for Value {
    #[inline]
    fn from(vector: Vector<T>) -> Self {
        match vector.held() {
            [only]
                if T::KIND.has_inline_form()
                    && vector.attributes().is_empty()
                    && vector.run().is_none() =>
            {
                only.clone().into_value()
            }
            _ => T::wrap(vector),
        }
    }
}

impl<T: Element> From<Vec<T>> for Value {
    #[inline]
    fn from(elements: Vec<T>) -> Self {
        match &elements[..] {
            [only] if T::KIND.has_inline_form() => only.clone().into_value(),
            _ => T::wrap(elements.into()),
        }
    }
}

impl<T: Element> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}
