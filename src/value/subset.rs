//! Reading with `[`, `[[` and `$`, without dispatch.

use super::subscript::{self, NOWHERE, Positions, out_of_bounds};
use super::{Dimnames, Element, Error, Factor, Kind, Result, Symbol, Text, Value, Vector, sym};
use crate::system::memory::allocate;
use crate::{bail, error, with_element};

pub(super) fn not_subsettable(x: &Value) -> Error {
    let error = error!("object of type '{}' is not subsettable", x.type_name());
    if x.is_function() {
        return error.hint(
            "this name is a function: call it with ( ), or make the variable of that name first",
        );
    }
    error
}

impl Value {
    /// The elements at `positions`, with no attributes.
    pub fn gather(&self, positions: &Positions) -> Value {
        if let Positions::Run(run) = positions
            && run.len() == 1
            && let Some(only) = self.is_atomic().then(|| self.element(run.start)).flatten()
        {
            return only;
        }
        let gathered = with_element!(self.kind(),
            T => self.coerce::<T>().map_or(Value::Null, |vector| positions.gather(&vector).into()),
            _ => Value::Null);
        gathered.listed_like(self)
    }

    /// Makes a list an expression vector if `model` is one.
    pub fn listed_like(self, model: &Value) -> Value {
        match (self, model) {
            (Self::List(list), Self::Expressions(_)) => Self::Expressions(list),
            (other, _) => other,
        }
    }

    /// The elements at `positions` with their names. A factor stays one.
    pub fn select(&self, positions: &Positions) -> Value {
        let names = self.names().map(|names| positions.gather(&names));
        Factor::like(self.gather(positions).with_names(names), self)
    }

    /// Element `position` as `[[` gives it, with no name.
    #[inline]
    pub fn element(&self, position: usize) -> Option<Value> {
        match self {
            Self::Logical(_) | Self::Integer(_) | Self::Real(_) => {
                (position == 0).then(|| self.clone())
            }
            Self::Logicals(x) => x.at(position).map(Value::Logical),
            Self::Integers(x) => x.at(position).map(Value::Integer),
            Self::Reals(x) => x.at(position).map(Value::Real),
            Self::Complexes(x) => x.at(position).map(Element::into_value),
            Self::Raws(x) => x.at(position).map(Element::into_value),
            Self::Texts(x) => x.at(position).map(Element::into_value),
            Self::List(x) | Self::Expressions(x) => x.at(position),
            _ => None,
        }
    }

    /// R's `drop`: removes the dimensions of extent one.
    pub fn dropped(self) -> Value {
        let Some(extents) = self.extents().filter(|extents| extents.contains(&1)) else {
            return self;
        };
        let kept: Vec<usize> = (0..extents.len()).filter(|&d| extents[d] != 1).collect();
        let dimnames = self.dimnames();
        let others = self.attributes().without(&[sym::DIM, sym::DIMNAMES]);
        let flat = if others.is_empty() { self.bare() } else { self.with_attributes(others) };
        match kept[..] {
            [] => {
                let mut labelled = dimnames.labels.into_iter().flatten();
                flat.with_names(labelled.next().filter(|_| labelled.next().is_none()))
            }
            [only] => flat.with_names(dimnames.along(only)),
            _ => {
                let dimnames = Some(dimnames.pick(&kept))
                    .filter(|kept| kept.labels.iter().any(Option::is_some));
                flat.with_dim(&kept.iter().map(|&d| extents[d]).collect::<Vec<_>>())
                    .with_dimnames(dimnames.unwrap_or_default())
            }
        }
    }
}

/// `x[...]`.
pub fn subset(x: &Value, subscripts: &[Value], drop: bool) -> Result<Value> {
    match (x, subscripts) {
        (Value::Null, _) => Ok(Value::Null),
        (Value::Language(call), _) => {
            call.rebuilt_from(&subset(&call.to_list(), subscripts, drop)?)
        }
        (Value::List(list), _) if list.is_empty() && x.is_s4() => Err(not_subsettable(x)),
        _ if x.kind() == Kind::Other => Err(not_subsettable(x)),
        (_, [] | [Value::Missing]) => Ok(x.clone()),
        (_, [subscript]) => {
            let selected = x.select(&subscript::resolve_single(x, subscript)?);
            if x.dim().is_some_and(|dim| dim.len() == 1) && (selected.len() > 1 || !drop) {
                let (length, labels) = (selected.len(), vec![selected.names()]);
                let table = selected
                    .with_names(None)
                    .with_dim(&[length])
                    .with_dimnames(Dimnames { labels, titles: x.dimnames().titles });
                return Ok(with_class_of(table, x));
            }
            Ok(selected)
        }
        _ if x.dim().is_some_and(|dim| dim.len() == subscripts.len()) => {
            let positions = subscript::resolve_each(x, subscripts)?;
            let is_line = positions.iter().filter(|along| along.len() != 1).count() <= 1;
            if drop && is_line && x.attributes().as_slice().len() == 1 {
                return elements_at(x, &positions);
            }
            let block = block(x, &positions)?;
            Ok(with_class_of(Factor::like(if drop { block.dropped() } else { block }, x), x))
        }
        _ => {
            let shape = x.dim().map_or("is a vector, which takes 1 subscript".into(), |dim| {
                format!("has {} dimensions", dim.len())
            });
            Err(error!("incorrect number of dimensions")
                .hint(format!("this {shape}, and {} were given", subscripts.len())))
        }
    }
}

/// `[` keeps the class of a table, as long as the result has dimensions.
fn with_class_of(part: Value, whole: &Value) -> Value {
    if part.dim().is_some() && whole.inherits("table") {
        part.with_attribute(sym::CLASS, whole.attribute(sym::CLASS))
    } else {
        part
    }
}

/// The part of an array at all combinations of `positions`, with every dimension kept.
pub fn block(array: &Value, positions: &[Positions]) -> Result<Value> {
    if positions.is_empty() {
        return Ok(array.clone());
    }
    let elements = elements_at(array, positions)?;
    let mut dimnames = array.dimnames();
    for (labels, along) in dimnames.labels.iter_mut().zip(positions) {
        *labels = labels.as_ref().map(|labels| along.gather(labels));
    }
    Ok(elements
        .with_dim(&positions.iter().map(Positions::len).collect::<Vec<_>>())
        .with_dimnames(dimnames))
}

/// The same with no attributes.
fn elements_at(array: &Value, positions: &[Positions]) -> Result<Value> {
    let (Some((rows, outer)), Some(&[height, ref extents @ ..])) =
        (positions.split_first(), array.dim())
    else {
        return Ok(Value::Null);
    };
    let (columns, height) = (subscript::offsets(outer, extents)?, height as usize);
    Ok(with_element!(array.kind(), T => {
        let all = array.elements::<T>().unwrap_or_default();
        let source = |column| if column == NOWHERE { &[] } else { &all[column * height..][..height] };
        let mut gathered = allocate::<T>(rows.len().saturating_mul(columns.len()))?;
        match rows {
            Positions::Run(row) if row.len() == 1 => columns.iter().for_each(|column| {
                gathered.push(source(column).get(row.start).cloned().unwrap_or_else(T::na))
            }),
            _ => columns.iter().for_each(|column| rows.gather_into(source(column), &mut gathered)),
        }
        Value::from(gathered)
    }, _ => Value::Null))
}

/// The given rows of a vector or a matrix, as a column of a data frame is subset.
pub fn rows_of(x: &Value, rows: &Positions) -> Result<Value> {
    match x.matrix_shape() {
        Some((_, columns)) => block(x, &[rows.clone(), Positions::all(columns)]),
        None => Ok(x.select(rows)),
    }
}

/// `x[[...]]`. A variable of an environment may come back as a promise.
pub fn extract(x: &Value, subscripts: &[Value], exact: bool) -> Result<Value> {
    let position = match (x, subscripts) {
        (Value::Null, _) => return Ok(Value::Null),
        (Value::Language(call), _) => return extract(&call.to_list(), subscripts, exact),
        (Value::Environment(env), [name]) if name.as_str().is_some() => {
            return Ok(name
                .as_str()
                .and_then(Symbol::existing)
                .and_then(|name| env.get(name))
                .into());
        }
        (Value::Environment(_), _) => bail!("wrong arguments for subsetting an environment"),
        _ if x.kind() == Kind::Other => return Err(not_subsettable(x)),
        (_, []) => bail!("no index specified"),
        (_, [path]) if x.kind() == Kind::List && path.is_atomic() && path.len() > 1 => {
            let mut steps = (0..path.len()).filter_map(|i| path.element(i));
            return steps.try_fold(x.clone(), |inner, step| extract(&inner, &[step], exact));
        }
        (_, [subscript]) => match (subscript.as_str(), x.names()) {
            (Some(name), Some(names)) if !exact => partial_match(name, &names).unwrap_or(NOWHERE),
            (_, names) => subscript::resolve_one(subscript, x.len(), names.as_ref())?,
        },
        _ => subscript::resolve_cell(x, subscripts)?,
    };
    match x.element(position) {
        Some(element) if x.kind() == Kind::Integer => Ok(Factor::like(element, x)),
        Some(element) => Ok(element),
        None if position == NOWHERE && x.kind() == Kind::List => Ok(Value::Null),
        None if position == NOWHERE => Err(out_of_bounds()),
        None => Err(out_of_bounds().hint(format!(
            "element {} was asked for, and there are {}",
            position + 1,
            x.len()
        ))),
    }
}

/// `x$name`. A variable of an environment may come back as a promise.
pub fn member(x: &Value, name: Symbol) -> Result<Value> {
    match x {
        Value::Null => Ok(Value::Null),
        Value::Environment(env) => Ok(env.get(name).into()),
        Value::Language(call) => member(&call.to_list(), name),
        Value::List(list) if list.is_empty() && x.is_s4() => {
            Err(error!("$ operator not defined for this S4 class")
                .hint(format!("for a slot, write @{name}")))
        }
        Value::List(list) | Value::Expressions(list) => {
            Ok(x.names().and_then(|names| list.at(partial_match(name.name(), &names)?)).into())
        }
        _ if x.is_atomic() => {
            let instead = if x.matrix_shape().is_some() {
                format!("[, \"{name}\"]")
            } else {
                format!("[\"{name}\"]")
            };
            Err(error!("$ operator is invalid for atomic vectors")
                .hint(format!("$ is for lists and data frames; here write {instead}")))
        }
        _ => Err(not_subsettable(x)),
    }
}

/// The name that equals `start`, or else the only one that begins with it.
pub fn partial_match(start: &str, names: &Vector<Text>) -> Option<usize> {
    names.iter().position(|name| name == start).or_else(|| {
        let mut candidates = (0..names.len())
            .filter(|&i| names[i].get().is_some_and(|name| name.starts_with(start)));
        candidates.next().filter(|_| candidates.next().is_none())
    })
}
