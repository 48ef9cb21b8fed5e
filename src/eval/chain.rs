//! `A %*% B %*% C` as one instruction, unless a factor has a method of its own.

use super::code::Link;
use super::machine::Machine;
use super::product::multiply;
use crate::args;
use crate::value::{Language, Result, Text, Value, Vector, is_na_real, sym};
use smallvec::SmallVec;

impl Machine<'_> {
    pub(super) fn product(&mut self, links: &[Link]) -> Result<Value> {
        let mut factors = SmallVec::<[(Value, bool); 4]>::new();
        for link in links {
            let value = self.take(link.place)?;
            let transpose = link
                .transposed
                .then(|| self.session.function(sym::TRANSPOSE, self.env))
                .transpose()?;
            let is_ours = |function: &Value| matches!(function, Value::Builtin(id) if id.name == sym::TRANSPOSE);
            factors.push(match transpose {
                Some(function)
                    if !is_ours(&function) || value.is_object() || !value.is_number_like() =>
                {
                    let expr = Language::call(sym::TRANSPOSE, [value.clone()]);
                    (self.session.call_function(&function, args![value], &expr, self.env)?, false)
                }
                _ => (value, link.transposed),
            });
        }
        for (value, _) in &factors {
            if self.session.has_method(sym::PRODUCT, value, self.env)? {
                return self.product_by_methods(factors.into_vec());
            }
        }
        if let ([.., (matrix, _), (last, false)], Some(link)) = (&factors[..], links.last())
            && let Some(name) = missing_coefficient(matrix, last)
        {
            let advice = format!(
                "the coefficient {name} is NA, which makes the whole product NA; \
                 lm() gives NA to a column that depends on the others, so use fitted(fit), \
                 or solutions(fit)$solution, which has 0 there"
            );
            self.session.advise(&advice, &Value::Language(link.product.clone()));
        }
        multiply(&factors).map_err(|(position, error)| {
            self.session.raise(error, &Value::Language(links[position].product.clone()))
        })
    }

    fn product_by_methods(&mut self, factors: Vec<(Value, bool)>) -> Result<Value> {
        let mut product = None;
        for (value, transposed) in factors {
            let factor =
                if transposed { self.session.invoke("t", args![value], self.env)? } else { value };
            product = Some(match product {
                Some(left) => {
                    self.session.invoke("%*%", args![Value::clone(&left), factor], self.env)?
                }
                None => factor,
            });
        }
        Ok(product.unwrap_or_default())
    }
}

/// The name of an NA in `vector`, if it is named as `lm` names the coefficients of `matrix`.
fn missing_coefficient(matrix: &Value, vector: &Value) -> Option<Text> {
    let names = vector.names().filter(|_| vector.dim().is_none())?;
    let missing = vector.elements::<f64>()?.iter().position(|&b| is_na_real(b))?;
    let columns = matrix.dimnames().along(1).unwrap_or_else(|| Vector::counting(names.len()));
    let names_column = |(name, column): (&Text, &Text)| name.as_str().ends_with(column.as_str());
    let are_coefficients = names[0].as_str() == "(Intercept)"
        || names[0].as_str() != "1" && names.iter().zip(&columns).all(names_column);
    (are_coefficients && matrix.matrix_shape()?.1 == names.len()).then(|| names[missing].clone())
}
