//! Writing with `[<-`, `[[<-` and `$<-`, in place and without dispatch.
//!
//! Each checks everything first, so that the target is unchanged after an error.

use super::subscript::{self, NOWHERE, Positions};
use super::subset::{extract, not_subsettable};
use super::{Element, Kind, Result, Symbol, Text, Value, Vector, Warnings, group, sym};
use crate::system::memory::room_for;
use crate::system::with_stack;
use crate::{bail, error, with_element};

const NOT_A_MULTIPLE: &str = "number of items to replace is not a multiple of replacement length";

/// `x[...] <- value`.
pub fn assign_subset(
    x: &mut Value,
    subscripts: &[Value],
    value: &Value,
    warnings: &mut Warnings,
) -> Result<()> {
    if matches!(x, Value::Language(_)) {
        return edit_call(x, |parts| assign_subset(parts, subscripts, value, warnings));
    } else if x.kind() == Kind::Other {
        return Err(not_subsettable(x));
    } else if value.kind() == Kind::Other && x.kind() != Kind::List {
        bail!(
            "incompatible types (from {} to {}) in subassignment type fix",
            value.type_name(),
            x.type_name()
        );
    }
    let (positions, new_names) = match subscripts {
        [] => (Positions::all(x.len()), Vec::new()),
        [subscript] => targets(x, subscript)?,
        _ => match x.dim() {
            Some(extents) if extents.len() == subscripts.len() => {
                (subscript::offsets(&subscript::resolve_each(x, subscripts)?, extents)?, Vec::new())
            }
            _ if subscripts.len() == 2 => bail!("incorrect number of subscripts on matrix"),
            _ => bail!("incorrect number of subscripts"),
        },
    };
    let length = match subscripts {
        // Conditions past the end lengthen `x` even where they are false.
        [conditions] if conditions.kind() == Kind::Logical => conditions.len(),
        _ => positions.reach(),
    };
    if value.is_null() && x.kind() == Kind::List && subscripts.len() < 2 {
        if length > x.len() && new_names.is_empty() {
            store(x, &Positions::all(0), length, value, new_names)?;
        }
        delete(x, &positions);
        return Ok(());
    }
    let count = if value.kind() == Kind::Other { 1 } else { value.len() };
    if count == 0 && !positions.is_empty() && !x.is_null() {
        bail!("replacement has length zero");
    } else if count == 0 && x.is_null() {
        return Ok(());
    } else if count > 1 && positions.has_nowhere() {
        bail!("NAs are not allowed in subscripted assignments");
    } else if count > 0 && positions.len() % count != 0 {
        if subscripts.len() > 1 {
            return Err(error!("{NOT_A_MULTIPLE}")
                .hint(format!("there are {} places and {count} values", positions.len())));
        }
        warnings.push(NOT_A_MULTIPLE.into());
    }
    store(x, &positions, length, value, new_names)
}

/// The positions that a lone subscript assigns to, and the names of those that it adds.
fn targets(x: &Value, subscript: &Value) -> Result<(Positions, Vec<Text>)> {
    let Some(wanted) =
        subscript.elements::<Text>().filter(|_| subscript.dim().is_none() || x.dim().is_none())
    else {
        return Ok((subscript::resolve_single(x, subscript)?, Vec::new()));
    };
    let mut positions = subscript::by_name(wanted, &x.names().unwrap_or_default());
    if !positions.contains(&NOWHERE) {
        return Ok((positions.into(), Vec::new()));
    }
    let unknown: Vec<Text> = wanted
        .iter()
        .zip(&positions)
        .filter(|(_, i)| **i == NOWHERE)
        .map(|(name, _)| name.clone())
        .collect();
    // An empty or NA name equals no other, so each one adds an element.
    let keys = unknown.iter().enumerate().map(|(i, name)| match name.get() {
        None | Some("") => (i, None),
        name => (0, name),
    });
    let added = group::Groups::by_key(keys);
    for (position, id) in positions.iter_mut().filter(|i| **i == NOWHERE).zip(&added.ids) {
        *position = x.len() + *id as usize;
    }
    Ok((positions.into(), added.firsts.iter().map(|&i| unknown[i].clone()).collect()))
}

/// Recycles `value` into `positions`, widening the type of `x` and making it at least `length` long.
fn store(
    x: &mut Value,
    positions: &Positions,
    length: usize,
    value: &Value,
    new_names: Vec<Text>,
) -> Result<()> {
    let is_expression =
        matches!(x, Value::Expressions(_)) || matches!(value, Value::Expressions(_));
    with_element!(x.kind().max(value.kind()).min(Kind::List), T => {
        let converted;
        let source = match value.elements::<T>() {
            Some(same) => same,
            None => {
                converted = value.coerce::<T>()?;
                &converted[..]
            }
        };
        room_for::<T>(if length > 2 * x.len() { length } else { 0 })?;
        if x.kind() != T::KIND {
            *x = x.coerce::<T>()?.into();
        }
        let mut target = std::mem::take(x).into_vector::<T>()?;
        if length > target.len() {
            lengthen(&mut target, length, new_names);
        }
        positions.scatter(source, target.make_mut());
        *x = target.into();
    }, _ => {});
    if is_expression && let Value::List(list) = &*x {
        *x = Value::Expressions(list.clone());
    }
    Ok(())
}

/// Pads with NA. The buffers double as they grow, so appending takes amortised constant time.
fn lengthen<T: Element>(vector: &mut Vector<T>, length: usize, new_names: Vec<Text>) {
    let old_length = vector.len();
    vector.make_mut().resize(length, T::na());
    let attributes = vector.attributes_mut();
    if attributes.get(sym::DIM).is_some() {
        let labels = attributes
            .get(sym::DIMNAMES)
            .filter(|dimnames| dimnames.len() == 1)
            .and_then(|dimnames| dimnames.element(0));
        *attributes = attributes.without(&[sym::DIM, sym::DIMNAMES]);
        attributes.set(sym::NAMES, labels.into());
    }
    if attributes.get(sym::NAMES).is_none() && !new_names.is_empty() {
        attributes.set(sym::NAMES, vec![Text::default(); old_length].into());
    }
    if let Some(Value::Texts(names)) = attributes.get_mut(sym::NAMES) {
        if !new_names.is_empty() {
            names.extend_indexed(new_names);
        }
        if names.len() != length {
            names.make_mut().resize(length, Text::default());
        }
    }
}

/// Removes elements of a list.
fn delete(list: &mut Value, positions: &Positions) {
    let mut keep = vec![true; list.len()];
    positions.iter().filter(|&i| i < list.len()).for_each(|i| keep[i] = false);
    if keep.contains(&false) {
        let kept = Positions::of_true(keep);
        let attributes = list.attributes().without(&[sym::DIM, sym::DIMNAMES]);
        *list = list
            .gather(&kept)
            .with_attributes(attributes)
            .with_names(list.names().map(|names| kept.gather(&names)));
    }
}

fn edit_call(call: &mut Value, edit: impl FnOnce(&mut Value) -> Result<()>) -> Result<()> {
    if let Value::Language(language) = call {
        let mut parts = language.to_list();
        edit(&mut parts)?;
        *call = language.rebuilt_from(&parts)?;
    }
    Ok(())
}

/// `x[[...]] <- value`.
pub fn assign_element(x: &mut Value, subscripts: &[Value], value: &Value) -> Result<()> {
    let (position, new_names) = match (&*x, subscripts) {
        (Value::Language(_), _) => {
            return edit_call(x, |parts| assign_element(parts, subscripts, value));
        }
        (Value::Environment(env), [name]) if name.as_str().is_some_and(|name| !name.is_empty()) => {
            let name = Symbol::new(name.as_str().unwrap_or_default());
            env.check_unlocked(name)?;
            env.set(name, value.clone());
            return Ok(());
        }
        (Value::Environment(_), _) => bail!("wrong args for environment subassignment"),
        _ if x.kind() == Kind::Other => return Err(not_subsettable(x)),
        (_, [] | [Value::Missing]) => bail!("[[ ]] with missing subscript"),
        (_, [path]) if x.kind() == Kind::List && path.is_atomic() && path.len() > 1 => {
            let (first, rest) =
                ([path.element(0).into()], [path.gather(&Positions::Run(1..path.len()))]);
            let mut inner = extract(x, &first, true)?;
            with_stack(|| assign_element(&mut inner, &rest, value))?;
            return assign_element(x, &first, &inner);
        }
        (_, [subscript]) => match subscript::resolve_one(subscript, x.len(), x.names().as_ref())? {
            NOWHERE if subscript.is_number_like() => bail!("[[ ]] with missing subscript"),
            NOWHERE => (x.len(), Vec::from_iter(subscript.first())),
            position => (position, Vec::new()),
        },
        _ if value.is_null() && !x.is_atomic() => {
            bail!("incompatible types (from {} to NULL) in [[ assignment", x.type_name())
        }
        _ => (subscript::resolve_cell(x, subscripts)?, Vec::new()),
    };
    if let Value::List(list) = x
        && position < list.len()
        && !value.is_null()
    {
        list.make_mut()[position] = value.clone();
        return Ok(());
    }
    let place = Positions::only(position);
    if !x.is_atomic() && value.is_null() {
        delete(x, &place);
        Ok(())
    } else if !x.is_atomic() || !value.is_atomic() && !value.is_null() {
        store(x, &place, place.reach(), &Value::list([value.clone()]), new_names)
    } else if value.len() == 1 {
        store(x, &place, place.reach(), value, new_names)
    } else if value.is_empty() {
        bail!("replacement has length zero")
    } else {
        bail!("more elements supplied than there are to replace")
    }
}

/// `x$name <- value`.
pub fn assign_member(
    x: &mut Value,
    name: Symbol,
    value: &Value,
    warnings: &mut Warnings,
) -> Result<()> {
    if let Value::Environment(env) = x {
        env.check_unlocked(name)?;
        env.set(name, value.clone());
        return Ok(());
    }
    if x.is_atomic() {
        if !x.is_empty() {
            warnings.push("Coercing LHS to a list".into());
        }
        *x = x.coerce::<Value>()?.into();
    }
    assign_element(x, &[name.into()], value)
}

impl Value {
    /// Sets or, with NULL, removes a named element of a list.
    pub fn set_field(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        assign_element(self, &[name.into()], &value.into())
    }
}
