//! The rules that an attribute must meet when a user sets it.

use super::{Dimnames, Factor, Kind, NA_INTEGER, Result, Run, Symbol, Text, Value, Vector, sym};
use crate::bail;
use crate::system::memory::room_for;

impl Value {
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
        if name == sym::NAMES && self.dim().is_some_and(|dim| dim.len() == 1) {
            let dimnames = value.non_null().map(|labels| Self::list([labels]));
            return self.set_attribute(sym::DIMNAMES, dimnames.into());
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
                    room_for::<i32>(rows)?;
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
