//! The ways of coding a factor by columns.

use super::polynomials::Basis;
use crate::eval::{Builtin, Call};
use crate::formula::{contrast_matrix, contrasts_in_options, default_contrasts};
use crate::library::matrix::qr::QrView;
use crate::linalg::least_squares::TOLERANCE;
use crate::system::memory::room_for;
use crate::value::subscript::Positions;
use crate::value::{Factor, Kind, Matrix, Result, Text, Value, Vector, sym};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("contr.treatment(n, base = 1, contrasts = TRUE, sparse = FALSE)", |call| {
        coding(call, |call, levels| treatment(levels, call.arg("base")?))
    })
    .unsupported(&["sparse"])
    .inert(&["base"])
    .help("Codes each level against a baseline, the first by default.")
    .example("contr.treatment(3)"),
    Builtin::new("contr.SAS(n, contrasts = TRUE, sparse = FALSE)", |call| {
        coding(call, |_, levels| treatment(levels, levels.len()))
    })
    .unsupported(&["sparse"])
    .help("Codes each level against the last.")
    .example("contr.SAS(3)"),
    Builtin::new("contr.sum(n, contrasts = TRUE, sparse = FALSE)", |call| {
        coding(call, sum_to_zero)
    })
    .unsupported(&["sparse"])
    .help("Codes levels by effects that sum to zero.")
    .example("contr.sum(3)"),
    Builtin::new("contr.helmert(n, contrasts = TRUE, sparse = FALSE)", |call| {
        coding(call, helmert)
    })
    .unsupported(&["sparse"])
    .help("Codes each level against the mean of those before it.")
    .example("contr.helmert(3)"),
    Builtin::new("contr.poly(n, scores = 1:n, contrasts = TRUE, sparse = FALSE)", |call| {
        coding(call, polynomial)
    })
    .unsupported(&["contrasts", "sparse"])
    .help("Codes ordered levels by orthogonal polynomials.")
    .example("contr.poly(3)"),
    Builtin::new("contrasts(x, contrasts = TRUE, sparse = FALSE)", contrasts)
        .unsupported(&["sparse"])
        .help("The matrix that codes a factor in a model.")
        .example("contrasts(factor(1:3))"),
    Builtin::new("contrasts<-(x, how.many = NULL, value)", set_contrasts)
        .inert(&["how.many"])
        .help("Chooses the matrix that codes a factor.")
        .example("g <- factor(1:3); contrasts(g) <- contr.sum(3)"),
    Builtin::new("C(object, contr, how.many, ...)", with_contrasts)
        .lazy()
        .help("A factor with the given contrasts, for use in a formula.")
        .example("C(factor(1:3), sum)"),
];

pub fn coding(
    call: &mut Call,
    make: fn(&mut Call, &Vector<Text>) -> Result<Matrix>,
) -> Result<Value> {
    let given = call.value("n")?;
    let count = if given.len() == 1 && given.is_numeric() { call.arg("n")? } else { given.len() };
    room_for::<f64>(count.saturating_mul(count))?;
    let levels = if given.len() == 1 {
        Vector::counting(count)
    } else {
        call.arg::<Vector<Text>>("n")?.bare()
    };
    if !call.arg::<bool>("contrasts")? {
        return Ok(identity(levels));
    } else if count < 2 {
        bail!("contrasts not defined for {} degrees of freedom", count as i64 - 1);
    }
    make(call, &levels).map(Into::into)
}

fn identity(levels: Vector<Text>) -> Value {
    Matrix::from(DMatrix::identity(levels.len(), levels.len()))
        .labelled(Some(levels.clone()), Some(levels))
        .into()
}

pub fn by_entry(levels: &Vector<Text>, entry: impl FnMut(usize, usize) -> f64) -> Matrix {
    Matrix::from(DMatrix::from_fn(levels.len(), levels.len() - 1, entry))
        .labelled(Some(levels.clone()), None)
}

fn treatment(levels: &Vector<Text>, base: usize) -> Result<Matrix> {
    if !(1..=levels.len()).contains(&base) {
        bail!("baseline group number out of range");
    }
    let others = Positions::of_true((1..=levels.len()).map(|level| level != base)).gather(levels);
    Ok(by_entry(levels, |i, j| f64::from(i == j + usize::from(j + 1 >= base)))
        .labelled(Some(levels.clone()), Some(others)))
}

fn sum_to_zero(_: &mut Call, levels: &Vector<Text>) -> Result<Matrix> {
    Ok(by_entry(levels, |i, j| if i + 1 == levels.len() { -1.0 } else { f64::from(i == j) }))
}

fn helmert(_: &mut Call, levels: &Vector<Text>) -> Result<Matrix> {
    Ok(by_entry(levels, |i, j| if i <= j { -1.0 } else { f64::from(i == j + 1) * i as f64 }))
}

fn polynomial(call: &mut Call, levels: &Vector<Text>) -> Result<Matrix> {
    let scores: Vector<f64> =
        call.given("scores")?.unwrap_or_else(|| Vector::counting(levels.len()));
    if scores.len() != levels.len() {
        bail!("'scores' argument is of the wrong length");
    }
    let name = |degree: usize| {
        [".L", ".Q", ".C"]
            .get(degree - 1)
            .map_or_else(|| format!("^{degree}"), |name| name.to_string())
            .into()
    };
    let (_, columns) = Basis::fit(&scores, levels.len() - 1)?;
    Ok(Matrix::from(columns).labelled(None, Some((1..levels.len()).map(name).collect())))
}

fn factor_argument(value: &Value) -> Result<Factor> {
    match Factor::view(value) {
        Some(factor) => Ok(factor),
        None if value.kind() == Kind::Logical => Factor::of_logical(value),
        None => bail!("contrasts apply only to factors"),
    }
}

fn contrasts(call: &mut Call) -> Result<Value> {
    let factor = factor_argument(&call.value("x")?)?;
    if !call.arg::<bool>("contrasts")? {
        return Ok(identity(factor.levels().clone()));
    }
    contrast_matrix(call, &factor, &default_contrasts(call, &factor)).map(Into::into)
}

fn set_contrasts(call: &mut Call) -> Result<Value> {
    let (factor, value) = (factor_argument(&call.value("x")?)?, call.value("value")?);
    let levels = factor.levels().clone();
    if levels.len() < 2 {
        bail!("contrasts can be applied only to factors with 2 or more levels");
    } else if value.is_null() || value.kind() == Kind::Text {
        return Ok(Value::from(factor).with_attribute(sym::CONTRASTS, value));
    }
    let (given, wanted) = (
        contrast_matrix(call, &factor, &value)?,
        call.optional("how.many")?.unwrap_or(usize::MAX).min(levels.len() - 1),
    );
    let names = given
        .column_names()
        .map(|names| (0..wanted).map(|j| names.at(j).unwrap_or_default()).collect());
    let columns =
        if given.columns < wanted { completed(&given)? } else { given.view().into_owned() };
    let matrix =
        Matrix::from(columns.resize_horizontally(wanted, 0.0)).labelled(Some(levels), names);
    Ok(Value::from(factor).with_attribute(sym::CONTRASTS, matrix))
}

/// Adds orthonormal columns until the contrasts, with a constant, span everything.
fn completed(given: &Matrix) -> Result<DMatrix<f64>> {
    let qr = QrView::new(&given.view().into_owned().insert_column(0, 1.0).into(), TOLERANCE)?;
    if qr.rank <= given.columns {
        bail!("singular contrast matrix");
    }
    let mut all = qr.rotate(DMatrix::identity(given.rows, given.rows), false).remove_column(0);
    all.columns_mut(0, given.columns).copy_from(&given.view());
    Ok(all)
}

fn with_contrasts(call: &mut Call) -> Result<Value> {
    let factor = factor_argument(&call.value("object")?)?;
    let short = call
        .expr("contr")
        .as_symbol()
        .filter(|name| ["treatment", "sum", "helmert", "poly", "SAS"].contains(&name.name()));
    let mut contrasts = match short {
        Some(name) => format!("contr.{name}").into(),
        None => call.optional("contr")?.unwrap_or_else(|| contrasts_in_options(call, &factor)),
    };
    let (how_many, settings): (Option<Value>, _) = (call.optional("how.many")?, call.dots()?);
    if how_many.is_some() || !settings.is_empty() {
        contrasts = match contrasts.as_symbol() {
            Some(name) => call.session.function(name, call.env)?,
            None => contrasts,
        };
    }
    if contrasts.is_function() {
        contrasts = call.apply(&contrasts, [args![factor.levels().clone()], settings].concat())?;
    }
    call.invoke("contrasts<-", args![factor, how_many, "value" => contrasts])
}
