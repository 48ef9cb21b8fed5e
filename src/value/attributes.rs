//! Attributes, and the rules of those that give a vector its shape and class.

use super::{Factor, Kind, NA_INTEGER, Result, Run, Symbol, Text, Value, Vector, sym};
use crate::bail;
use std::rc::Rc;

/// A value's attributes, in the order in which they were set.
#[derive(Clone, Default)]
pub struct Attributes(Vec<(Symbol, Value)>);

impl Attributes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&Value> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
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
        if dimnames.titles.is_none() && dimnames.labels.iter().all(Option::is_none) {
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
    pub fn with_attributes(mut self, attributes: Attributes) -> Self {
        if !attributes.is_empty() || !self.all_attributes().is_empty() {
            self.edit_attributes(|old| *old = attributes);
        }
        self
    }

    /// The same elements with no attributes.
    pub fn bare(self) -> Self {
        match self.first::<Value>() {
            Some(only) if self.len() == 1 && self.kind() <= Kind::Real => only,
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

    /// Sets an attribute that a user gave, converting and checking it as R does.
    pub fn set_attribute(&mut self, name: Symbol, value: Value) -> Result<()> {
        match self {
            Self::Null if value.is_null() => return Ok(()),
            Self::Null => bail!("attempt to set an attribute on NULL"),
            Self::Symbol(_) | Self::Missing => {
                bail!("cannot set attribute on a '{}' object", self.type_name())
            }
            Self::Language(call) if name == sym::NAMES => {
                let named = call
                    .to_list()
                    .with_names(value.non_null().map(|names| labels(&names)).transpose()?);
                *self = call.rebuilt_from(&named)?;
                return Ok(());
            }
            _ => {}
        }
        if name == sym::NAMES && self.dim().is_some_and(|dim| dim.len() == 1) && !value.is_null() {
            let titles = self.dimnames().titles;
            return self.set_attribute(sym::DIMNAMES, Self::list([value]).with_names(titles));
        }
        let value = match name {
            _ if value.is_null() => value,
            sym::NAMES => self.checked_names(&value)?,
            sym::DIM => self.checked_dim(value)?,
            sym::DIMNAMES => self.checked_dimnames(&value)?,
            sym::CLASS if value.is_empty() => Self::Null,
            sym::CLASS if value.kind() != Kind::Text => {
                bail!("attempt to set invalid 'class' attribute")
            }
            sym::CLASS
                if self.kind() != Kind::Integer
                    && value.coerce::<Text>()?.iter().any(|class| class == "factor") =>
            {
                bail!("adding class \"factor\" to an invalid object")
            }
            sym::ROW_NAMES => checked_row_names(value)?,
            _ => value,
        };
        self.edit_attributes(|attributes| {
            if name == sym::DIM {
                attributes.set(sym::DIMNAMES, Self::Null);
            }
            attributes.set(name, value);
        });
        Ok(())
    }

    fn checked_names(&self, names: &Value) -> Result<Value> {
        if self.kind() == Kind::Other {
            bail!("names() applied to a non-vector");
        }
        let mut names = labels(names)?;
        if names.len() > self.len() {
            bail!(
                "'names' attribute [{}] must be the same length as the vector [{}]",
                names.len(),
                self.len()
            );
        } else if names.len() < self.len() {
            names.make_mut().resize(self.len(), Text::NA);
        }
        Ok(names.into())
    }

    fn checked_dim(&self, dim: Value) -> Result<Value> {
        if self.kind() == Kind::Other {
            bail!("invalid first argument, must be vector (list or atomic)");
        }
        let dim = dim.into_vector::<i32>()?;
        let product: f64 = dim.iter().map(|&extent| f64::from(extent)).product();
        match dim.iter().min() {
            None => bail!("length-0 dimension vector is invalid"),
            Some(&NA_INTEGER) => bail!("the dims contain missing values"),
            Some(..0) => bail!("the dims contain negative values"),
            _ if product != self.len() as f64 => {
                bail!("dims [product {product}] do not match the length of object [{}]", self.len())
            }
            _ => Ok(dim.into()),
        }
    }

    fn checked_dimnames(&self, dimnames: &Value) -> Result<Value> {
        let Some(dim) = self.dim() else { bail!("'dimnames' applied to non-array") };
        let Some(given) = dimnames.elements::<Value>() else { bail!("'dimnames' must be a list") };
        if given.len() > dim.len() {
            bail!(
                "length of 'dimnames' [{}] must match that of 'dims' [{}]",
                given.len(),
                dim.len()
            );
        }
        let mut checked = Dimnames { labels: vec![None; dim.len()], titles: dimnames.names() };
        for (i, along) in given.iter().enumerate().filter(|(_, along)| !along.is_empty()) {
            if along.len() != dim[i] as usize {
                bail!("length of 'dimnames' [{}] not equal to array extent", i + 1);
            }
            checked.labels[i] = Some(labels(along)?);
        }
        if let Some(titles) = &mut checked.titles {
            titles.make_mut().resize(dim.len(), Text::default());
        }
        Ok(checked.into())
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

    pub fn with_dim(self, extents: &[usize]) -> Self {
        self.with_attribute(
            sym::DIM,
            extents.iter().map(|&extent| extent as i32).collect::<Value>(),
        )
    }

    pub fn dimnames(&self) -> Dimnames {
        let Some(list) = self.attributes().get(sym::DIMNAMES) else { return Dimnames::default() };
        let along = |labels: &Value| super::Element::unwrap(labels.clone()).ok();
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
            (_, Self::Language(call)) => match call.name() {
                Some(
                    name @ (sym::IF
                    | sym::FOR
                    | sym::WHILE
                    | sym::PAREN
                    | sym::BRACE
                    | sym::ASSIGN
                    | sym::ASSIGN_EQUALS),
                ) => &[name.name()],
                _ => &["call"],
            },
            _ if self.kind() == Kind::Integer => &["integer"],
            _ => &[self.mode()],
        };
        implicit.iter().map(|&class| class.into()).collect()
    }
}

/// Any vector as names: a factor gives its labels.
fn labels(value: &Value) -> Result<Vector<Text>> {
    Ok(Factor::spelled_out(value.clone()).into_vector()?.bare())
}

/// R writes automatic row names as `c(NA, -n)`.
fn checked_row_names(value: Value) -> Result<Value> {
    match value.kind() {
        Kind::Text => Ok(value),
        Kind::Integer | Kind::Real => {
            let numbers = value.into_vector::<i32>()?;
            Ok(match (numbers.len(), numbers.at(0), numbers.at(1)) {
                (2, Some(NA_INTEGER), Some(count)) => {
                    let rows = count.unsigned_abs() as usize;
                    crate::system::memory::room_for::<i32>(rows)?;
                    Value::Integers(Vector::from_run(Run {
                        automatic: count < 0,
                        ..Run::up_to(rows)
                    }))
                }
                _ => numbers.into(),
            })
        }
        _ => bail!("row names must be 'character' or 'integer', not '{}'", value.type_name()),
    }
}
