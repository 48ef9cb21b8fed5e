//! `A %*% B %*% C` as one operation: R's rules for shapes and names, around `linalg::chain`.

use super::code::Link;
use super::machine::Machine;
use crate::linalg::chain::{self, Operand};
use crate::value::elementwise::describe_shape;
use crate::value::{Dimnames, Error, Language, Matrix, Result, Value, Vector, sym};
use crate::{args, error};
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

/// A factor as it takes part: a vector has been made a row or a column.
struct Shaped {
    elements: Vector<f64>,
    /// Of the elements as they are stored.
    stored: (usize, usize),
    transposed: bool,
    /// It has no dimensions of its own, so it may be turned to fit.
    is_vector: bool,
}

impl Shaped {
    fn new(value: &Value, transposed: bool) -> Result<Self> {
        if !value.is_number_like() {
            let error = error!("requires numeric/complex matrix/vector arguments");
            return Err(if value.inherits("data.frame") {
                error.hint("a data frame is not a matrix: convert it with as.matrix()")
            } else {
                error
            });
        }
        let shape = value.matrix_shape();
        Ok(Self {
            elements: value.coerce()?,
            stored: shape.unwrap_or((value.len(), 1)),
            transposed,
            is_vector: shape.is_none() && !transposed,
        })
    }

    fn shape(&self) -> (usize, usize) {
        if self.transposed { (self.stored.1, self.stored.0) } else { self.stored }
    }
}

/// The product of `factors`, each with whether it is to be transposed. An error comes with the
/// position of the factor that did not fit.
pub fn multiply(factors: &[(Value, bool)]) -> std::result::Result<Value, (usize, Error)> {
    let shaped = factors.iter().enumerate().map(|(i, (value, transposed))| {
        Shaped::new(value, *transposed).map_err(|error| (i, error))
    });
    let mut shaped: SmallVec<[Shaped; 4]> = shaped.collect::<std::result::Result<_, _>>()?;
    // A leading vector is a row, unless it fits only as a column.
    if let [first, second, ..] = &mut shaped[..]
        && first.is_vector
    {
        first.transposed =
            first.stored.0 == second.shape().0 || second.shape().0 != 1 && !second.is_vector;
    }
    let (rows, mut columns) = shaped[0].shape();
    for (i, factor) in shaped.iter_mut().enumerate().skip(1) {
        factor.transposed |= factor.is_vector
            && factor.stored.0 != columns
            && columns == 1
            && (i > 1 || factors[0].0.len() == 1 || factors[0].0.dim().is_some() || factors[0].1);
        if factor.shape().0 != columns {
            let left = if i == 1 && factors[0].0.dim().is_none() && !factors[0].1 {
                describe_shape(&factors[0].0)
            } else {
                format!("{rows} x {columns}")
            };
            return Err((i, non_conformable((rows, columns), left, factor)));
        }
        columns = factor.shape().1;
    }
    let operands: SmallVec<[Operand; 4]> = shaped
        .iter()
        .map(|factor| Operand::new(&factor.elements, factor.stored, factor.transposed))
        .collect();
    let product = chain::multiply(&operands).map_err(|error| (factors.len() - 1, error.into()))?;
    Ok(Matrix::from(product).with_dimnames(outer_dimnames(factors)).into())
}

/// The row names of the first factor and the column names of the last.
fn outer_dimnames(factors: &[(Value, bool)]) -> Dimnames {
    let along = |(value, transposed): &(Value, bool), side: usize| match value.matrix_shape() {
        Some(_) => value.dimnames().pick(&[side ^ usize::from(*transposed)]),
        None => Dimnames {
            labels: vec![value.names().filter(|_| *transposed && side == 1)],
            titles: None,
        },
    };
    let ends = [&factors[0], &factors[factors.len() - 1]];
    if ends.iter().all(|(value, _)| value.attributes().iter().all(|(name, _)| name == sym::DIM)) {
        return Dimnames::default();
    }
    let (rows, columns) = (along(ends[0], 0), along(ends[1], 1));
    let title =
        |side: &Dimnames| side.titles.as_ref().map(|titles| titles[0].clone()).unwrap_or_default();
    let titles = (rows.titles.is_some() || columns.titles.is_some())
        .then(|| vec![title(&rows), title(&columns)].into());
    Dimnames { titles, ..Dimnames::of_matrix(rows.along(0), columns.along(0)) }
}

#[cold]
fn non_conformable(left: (usize, usize), left_shape: String, factor: &Shaped) -> Error {
    let right = factor.shape();
    let right_shape = if factor.is_vector {
        format!("length {}", factor.stored.0)
    } else {
        format!("{} x {}", right.0, right.1)
    };
    let remedy = match (left.0 == right.0, left.1 == right.1 && !factor.is_vector) {
        (true, _) => "; transposing the left side would fit",
        (_, true) => "; transposing the right side would fit",
        _ => "",
    };
    let error = error!("non-conformable arguments").note(0, left_shape).note(1, right_shape);
    error.hint(format!("the left side needs as many columns as the right has rows{remedy}"))
}
