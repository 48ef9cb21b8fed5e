//! Which contrasts code a factor.

use crate::eval::Call;
use crate::system::memory::filled;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

/// What codes `factor` when a model does not say: its own contrasts, or those of the options.
/// That is a matrix, or the name of a function that makes one.
pub fn default_contrasts(call: &Call, factor: &Factor) -> Value {
    let from_options =
        || call.session.option("contrasts").element(usize::from(factor.is_ordered()));
    factor.contrasts().cloned().or_else(from_options).unwrap_or_else(|| "contr.treatment".into())
}

/// The matrix that `contrasts` is or makes, with one row for each level.
pub fn contrast_matrix(call: &mut Call, factor: &Factor, contrasts: &Value) -> Result<Matrix> {
    let levels = factor.levels();
    let function = match contrasts.as_symbol() {
        Some(name) => Some(call.session.function(name, call.env)?),
        None => contrasts.is_function().then(|| contrasts.clone()),
    };
    let matrix = match function {
        Some(function) => call.apply(&function, args![levels.clone()])?,
        None => contrasts.clone(),
    };
    if !matrix.is_number_like() {
        bail!("numeric contrasts or contrast name expected");
    } else if matrix.row_count() != levels.len() {
        bail!("wrong number of contrast matrix rows");
    }
    Matrix::of(&matrix)
}

/// The coding of a factor by all its levels.
pub(super) fn indicators(levels: &Vector<Text>) -> Result<Matrix> {
    let count = levels.len();
    let mut identity = filled(count.saturating_mul(count), 0.0)?;
    identity.iter_mut().step_by(count + 1).for_each(|diagonal| *diagonal = 1.0);
    Ok(Matrix::new(identity, count, count).labelled(None, Some(levels.clone())))
}
