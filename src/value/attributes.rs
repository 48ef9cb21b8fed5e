//! Attributes, and those among them that give a vector its shape and class.

use super::{Element, Kind, Symbol, Text, Value, Vector, sym};
use crate::system::with_stack;
use std::rc::Rc;

/// A value's attributes, in the order in which they were set.
#[derive(Clone, Default)]
pub struct Attributes(Vec<(Symbol, Value)>);

/// Attributes may nest as deeply as a user likes.
impl Drop for Attributes {
    #[inline]
    fn drop(&mut self) {
        if !self.is_empty() {
            with_stack(|| self.0.clear());
        }
    }
}

impl Attributes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&Value> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[(Symbol, Value)] {
        &self.0
    }

    pub fn get_mut(&mut self, name: Symbol) -> Option<&mut Value> {
        self.0.iter_mut().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// Sets an attribute without checking it. NULL removes it.
    pub fn set(&mut self, name: Symbol, value: Value) {
        match self.get_mut(name) {
            _ if value.is_null() => self.0.retain(|(key, _)| *key != name),
            Some(place) => *place = value,
            None => self.0.push((name, value)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &Value)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    pub fn only(&self, names: &[Symbol]) -> Self {
        Self(self.0.iter().filter(|(name, _)| names.contains(name)).cloned().collect())
    }

    pub fn without(&self, names: &[Symbol]) -> Self {
        Self(self.0.iter().filter(|(name, _)| !names.contains(name)).cloned().collect())
    }

    /// Names, dimensions and their names: what comparisons and tests keep.
    pub fn shape(&self) -> Self {
        self.only(&[sym::NAMES, sym::DIM, sym::DIMNAMES])
    }
}

/// The labels along each dimension of an array, and the names of the dimensions themselves.
#[derive(Clone, Default)]
pub struct Dimnames {
    pub labels: Vec<Option<Vector<Text>>>,
    pub titles: Option<Vector<Text>>,
}

impl Dimnames {
    pub fn of_matrix(rows: Option<Vector<Text>>, columns: Option<Vector<Text>>) -> Self {
        Self { labels: vec![rows, columns], titles: None }
    }

    pub fn along(&self, dimension: usize) -> Option<Vector<Text>> {
        self.labels.get(dimension)?.clone()
    }

    /// The given dimensions, in the given order.
    pub fn pick(&self, dimensions: &[usize]) -> Self {
        let pick_titles = |titles: &Vector<Text>| {
            dimensions.iter().map(|&d| titles.at(d).unwrap_or_default()).collect()
        };
        Self {
            labels: dimensions.iter().map(|&d| self.along(d)).collect(),
            titles: self.titles.as_ref().map(pick_titles),
        }
    }
}

impl From<Dimnames> for Value {
    fn from(dimnames: Dimnames) -> Self {
        if dimnames.titles.as_ref().is_none_or(|titles| titles.is_empty())
            && dimnames.labels.iter().all(Option::is_none)
        {
            return Self::Null;
        }
        let labels = dimnames
            .labels
            .into_iter()
            .map(|labels| labels.filter(|labels| !labels.is_empty()).into());
        Self::list(labels).with_names(dimnames.titles)
    }
}

impl Value {
    /// An environment's attributes are mutable, so they are read with [`Value::attribute`].
    #[inline]
    pub fn attributes(&self) -> &Attributes {
        const NONE: &Attributes = &Attributes(Vec::new());
        match self {
            Self::Logicals(x) => x.attributes(),
            Self::Integers(x) => x.attributes(),
            Self::Reals(x) => x.attributes(),
            Self::Complexes(x) => x.attributes(),
            Self::Raws(x) => x.attributes(),
            Self::Texts(x) => x.attributes(),
            Self::List(x) | Self::Expressions(x) => x.attributes(),
            Self::Language(call) => &call.attributes,
            Self::Closure(closure) => &closure.attributes,
            _ => NONE,
        }
    }

    /// A copy of the attributes of any value, an environment included.
    pub fn all_attributes(&self) -> Attributes {
        match self {
            Self::Environment(env) => env.attributes().borrow().clone(),
            _ => self.attributes().clone(),
        }
    }

    /// Changes the attributes without checking them. Values that can have none are left alone.
    pub fn edit_attributes(&mut self, edit: impl FnOnce(&mut Attributes)) {
        self.leave_inline();
        match self {
            Self::Logicals(x) => edit(x.attributes_mut()),
            Self::Integers(x) => edit(x.attributes_mut()),
            Self::Reals(x) => edit(x.attributes_mut()),
            Self::Complexes(x) => edit(x.attributes_mut()),
            Self::Raws(x) => edit(x.attributes_mut()),
            Self::Texts(x) => edit(x.attributes_mut()),
            Self::List(x) | Self::Expressions(x) => edit(x.attributes_mut()),
            Self::Language(call) => edit(&mut Rc::make_mut(call).attributes),
            Self::Closure(closure) => edit(&mut Rc::make_mut(closure).attributes),
            Self::Environment(env) => edit(&mut env.attributes().borrow_mut()),
            _ => {}
        }
    }

    /// Gives an inline scalar a vector of its own.
    pub(super) fn leave_inline(&mut self) {
        match *self {
            Self::Logical(x) => *self = Self::Logicals(vec![x].into()),
            Self::Integer(x) => *self = Self::Integers(vec![x].into()),
            Self::Real(x) => *self = Self::Reals(vec![x].into()),
            _ => {}
        }
    }

    #[inline]
    pub fn attribute(&self, name: impl Into<Symbol>) -> Option<Value> {
        match self {
            Self::Environment(env) => env.attributes().borrow().get(name.into()).cloned(),
            _ => self.attributes().get(name.into()).cloned(),
        }
    }

    /// Replaces all attributes, unchecked.
    #[inline]
    pub fn with_attributes(mut self, attributes: Attributes) -> Self {
        let has_old = !self.attributes().is_empty() || matches!(self, Self::Environment(_));
        if has_old || !attributes.is_empty() {
            self.edit_attributes(|old| *old = attributes);
        }
        self
    }

    /// The same elements with no attributes.
    pub fn bare(self) -> Self {
        match self.first::<Value>() {
            Some(only) if self.len() == 1 && self.kind().has_inline_form() => only,
            _ => self.with_attributes(Attributes::default()),
        }
    }

    /// Sets one attribute, unchecked; NULL or `None` removes it.
    pub fn with_attribute(mut self, name: impl Into<Symbol>, value: impl Into<Value>) -> Self {
        let (name, value) = (name.into(), value.into());
        if !value.is_null() || self.attribute(name).is_some() {
            self.edit_attributes(|attributes| attributes.set(name, value));
        }
        self
    }

    /// R's `names`, without dispatch: those of a one-dimensional array and of a call too.
    pub fn names(&self) -> Option<Vector<Text>> {
        match (self, self.attributes().get(sym::NAMES)) {
            (_, Some(Self::Texts(names))) => Some(names.clone()),
            (Self::Language(call), _) => call.to_list().names(),
            _ if self.dim()?.len() == 1 => self.dimnames().along(0),
            _ => None,
        }
    }

    pub fn with_names(self, names: Option<Vector<Text>>) -> Self {
        self.with_attribute(sym::NAMES, names)
    }

    #[inline]
    pub fn dim(&self) -> Option<&[i32]> {
        self.attributes().get(sym::DIM)?.elements()
    }

    pub fn extents(&self) -> Option<Vec<usize>> {
        Some(self.dim()?.iter().map(|&extent| extent as usize).collect())
    }

    /// Rows and columns, if there are exactly two dimensions.
    #[inline]
    pub fn matrix_shape(&self) -> Option<(usize, usize)> {
        match *self.dim()? {
            [rows, columns] => Some((rows as usize, columns as usize)),
            _ => None,
        }
    }

    /// No extents make no array.
    pub fn with_dim(self, extents: &[usize]) -> Self {
        if extents.is_empty() {
            return self.with_attribute(sym::DIM, Self::Null);
        }
        self.with_attribute(
            sym::DIM,
            extents.iter().map(|&extent| extent as i32).collect::<Value>(),
        )
    }

    pub fn dimnames(&self) -> Dimnames {
        let Some(list) = self.attributes().get(sym::DIMNAMES) else { return Dimnames::default() };
        let along = |labels: &Value| Element::unwrap(labels.clone()).ok();
        Dimnames {
            labels: list.elements().unwrap_or_default().iter().map(along).collect(),
            titles: list.names(),
        }
    }

    pub fn with_dimnames(self, dimnames: Dimnames) -> Self {
        self.with_attribute(sym::DIMNAMES, dimnames)
    }

    /// Whether there is a class attribute, which makes built-in generics look for a method.
    #[inline]
    pub fn is_object(&self) -> bool {
        match self {
            Self::Environment(_) => self.attribute(sym::CLASS).is_some(),
            _ => self.attributes().get(sym::CLASS).is_some(),
        }
    }

    /// Whether the class attribute includes `class`.
    pub fn inherits(&self, class: &str) -> bool {
        self.attribute(sym::CLASS).is_some_and(|classes| {
            classes.elements::<Text>().unwrap_or_default().iter().any(|c| c == class)
        })
    }

    pub fn with_class(self, classes: &[&str]) -> Self {
        self.with_attribute(sym::CLASS, Self::texts(classes.iter().copied()))
    }

    pub fn unclassed(self) -> Self {
        self.with_attribute(sym::CLASS, Self::Null)
    }

    /// R's `class`.
    pub fn class(&self) -> Vector<Text> {
        if let Some(Self::Texts(classes)) = self.attribute(sym::CLASS) {
            return classes;
        }
        let implicit: &[&str] = match (self.dim(), self) {
            (Some([_, _]), _) => &["matrix", "array"],
            (Some(_), _) => &["array"],
            (_, Self::Language(call)) => &[call.implicit_class()],
            _ if self.kind() == Kind::Integer => &["integer"],
            _ => &[self.mode()],
        };
        implicit.iter().map(|&class| class.into()).collect()
    }
}
