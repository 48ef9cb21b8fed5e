//! The product of several factors: R's rules for shapes and names, around `linalg::chain`.

use crate::error;
use crate::linalg::chain::{self, Operand};
use crate::value::elementwise::describe_shape;
use crate::value::{Complex, Diagonal, Dimnames, Error, Kind, Matrix, Result, Value, Vector, sym};
use smallvec::SmallVec;

/// A factor as it takes part: a vector has been made a row or a column.
struct Shaped<'a> {
    value: &'a Value,
    elements: Vector<f64>,
    /// Of the elements as they are stored. A vector is stored as a column.
    stored: (usize, usize),
    transposed: bool,
    /// It has no dimensions of its own, so it may be turned to fit.
    is_vector: bool,
}

impl<'a> Shaped<'a> {
    fn new(value: &'a Value, transposed: bool) -> Result<Self> {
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
            value,
            elements: value.coerce()?,
            stored: shape.unwrap_or((value.len(), 1)),
            transposed,
            is_vector: shape.is_none() && !transposed,
        })
    }

    fn shape(&self) -> (usize, usize) {
        if self.transposed { (self.stored.1, self.stored.0) } else { self.stored }
    }

    /// The diagonal, if `diag` made this and it still has its shape.
    fn diagonal(&self) -> Option<&[f64]> {
        let Diagonal(diagonal) = self.elements.recipe()?;
        (self.stored == (diagonal.len(), diagonal.len())).then_some(diagonal)
    }

    /// A leading vector is a row, unless it fits only as a column: before a matrix of one row.
    fn turn_to_precede(&mut self, next: &Self) {
        if self.is_vector {
            self.transposed = next.is_vector || next.shape().0 != 1 || self.stored.0 == 1;
        }
    }

    /// A later vector is a column, unless it fits only as a row: after a single column.
    fn turn_to_follow(&mut self, columns: usize) {
        if self.is_vector {
            self.transposed = columns == 1 && self.stored.0 != 1;
        }
    }

    /// The labels of the rows if `side` is 0, and of the columns if it is 1.
    fn labels(&self, side: usize) -> Dimnames {
        let stored_side = side ^ usize::from(self.transposed);
        if self.value.dim().is_some_and(|dim| dim.len() <= 2 && stored_side < dim.len()) {
            return self.value.dimnames().pick(&[stored_side]);
        }
        // Only `t` makes a vector's names into labels.
        let names = self.value.names().filter(|_| !self.is_vector && stored_side == 0);
        Dimnames { labels: vec![names], titles: None }
    }
}

/// The product of `factors`, each with whether it is to be transposed. An error comes with the
/// position of the factor that did not fit.
pub fn multiply(factors: &[(Value, bool)]) -> std::result::Result<Value, (usize, Error)> {
    if factors.iter().any(|(value, _)| value.kind() == Kind::Complex) {
        return multiply_by_parts(factors);
    }
    let mut shaped = SmallVec::<[Shaped; 4]>::new();
    for (i, (value, transposed)) in factors.iter().enumerate() {
        shaped.push(Shaped::new(value, *transposed).map_err(|error| (i, error))?);
    }
    fit_together(&mut shaped)?;
    // A zero times what is not finite is NaN, so then the zeros must take part.
    let is_finite = |factor: &Shaped| {
        factor.diagonal().unwrap_or_else(|| &factor.elements).iter().all(|x| x.is_finite())
    };
    let skips_zeros =
        shaped.iter().any(|factor| factor.diagonal().is_some()) && shaped.iter().all(is_finite);
    let operands: SmallVec<[Operand; 4]> = shaped
        .iter()
        .map(|factor| match factor.diagonal().filter(|_| skips_zeros) {
            Some(diagonal) => Operand::diagonal(diagonal),
            None => Operand::new(&factor.elements, factor.stored, factor.transposed),
        })
        .collect();
    let last = shaped.len() - 1;
    let product = chain::multiply(&operands).map_err(|error| (last, error.into()))?;
    Ok(Matrix::from(product).with_dimnames(outer_dimnames(&shaped[0], &shaped[last])).into())
}

/// A product of complex factors, from the left: each step is four real products.
#[cold]
fn multiply_by_parts(factors: &[(Value, bool)]) -> std::result::Result<Value, (usize, Error)> {
    let parts = |(value, transposed): &(Value, bool)| match value.elements::<Complex>() {
        Some(all) => [|z: &Complex| z.re, |z: &Complex| z.im].map(|part| {
            let part: Value = all.iter().map(part).collect();
            (part.with_attributes(value.attributes().clone()), *transposed)
        }),
        None => {
            let zeros =
                Value::from(vec![0.0; value.len()]).with_attributes(value.attributes().clone());
            [(value.clone(), *transposed), (zeros, *transposed)]
        }
    };
    let mut product = factors[0].clone();
    for (position, factor) in factors.iter().enumerate().skip(1) {
        let ([a, b], [c, d]) = (parts(&product), parts(factor));
        let times = |left: &(Value, bool), right: &(Value, bool)| {
            let real = multiply(&[left.clone(), right.clone()]).map_err(|(_, error)| error);
            real.and_then(Value::into_vector::<f64>).map_err(|error| (position, error))
        };
        let (ac, bd, ad, bc) = (times(&a, &c)?, times(&b, &d)?, times(&a, &d)?, times(&b, &c)?);
        let joined: Value =
            (0..ac.len()).map(|i| Complex::new(ac[i] - bd[i], ad[i] + bc[i])).collect();
        product = (joined.with_attributes(ac.attributes().clone()), false);
    }
    Ok(product.0)
}

/// Turns the vectors and checks the shapes, from left to right.
fn fit_together(factors: &mut [Shaped]) -> std::result::Result<(), (usize, Error)> {
    let [first, rest @ ..] = factors else { return Ok(()) };
    if let Some(second) = rest.first() {
        first.turn_to_precede(second);
    }
    let (rows, mut columns) = first.shape();
    for (factor, position) in rest.iter_mut().zip(1..) {
        factor.turn_to_follow(columns);
        if factor.shape().0 != columns {
            let left = if position == 1 && first.is_vector {
                describe_shape(first.value)
            } else {
                format!("{rows} x {columns}")
            };
            return Err((position, non_conformable((rows, columns), left, factor)));
        }
        columns = factor.shape().1;
    }
    Ok(())
}

/// The row names of the first factor and the column names of the last.
fn outer_dimnames(first: &Shaped, last: &Shaped) -> Dimnames {
    let is_bare = |end: &Shaped| end.value.attributes().iter().all(|(name, _)| name == sym::DIM);
    if is_bare(first) && is_bare(last) {
        return Dimnames::default();
    }
    let (rows, columns) = (first.labels(0), last.labels(1));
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
