//! Which contrasts code a factor.

use crate::eval::Call;
use crate::linalg::design::Part;
use crate::value::subscript::Positions;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};
use std::rc::Rc;

/// What codes `factor` when a model does not say: its own contrasts, or those of the options.
/// That is a matrix, or the name of a function that makes one.
pub fn default_contrasts(call: &Call, factor: &Factor) -> Value {
    factor.contrasts().cloned().unwrap_or_else(|| contrasts_in_options(call, factor))
}

pub fn contrasts_in_options(call: &Call, factor: &Factor) -> Value {
    let named = call.session.option("contrasts").element(usize::from(factor.is_ordered()));
    named.unwrap_or_else(|| "contr.treatment".into())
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

/// The numbers that stand for a factor's levels, in some columns.
#[derive(Clone)]
pub(super) enum Code {
    Table(Matrix),
    /// Each column marks one level. There may be too many for a table, so each is a window on one
    /// `pulse`, which is a 1 with zeros on either side.
    Indicators {
        marked: Rc<[usize]>,
        names: Option<Vector<Text>>,
        pulse: Rc<[f64]>,
    },
}

impl Code {
    fn marking(marked: Vec<usize>, names: Option<Vector<Text>>, levels: usize) -> Self {
        let pulse = (1..2 * levels).map(|position| f64::from(position == levels)).collect();
        Self::Indicators { marked: marked.into(), names, pulse }
    }

    /// A column for each level but the `baseline`.
    pub fn indicators(levels: &Vector<Text>, baseline: Option<usize>) -> Self {
        let marked: Vec<usize> = (0..levels.len()).filter(|&it| Some(it) != baseline).collect();
        let names = Positions::from(marked.clone()).gather(levels);
        Self::marking(marked, Some(names), levels.len())
    }

    pub fn of_contrasts(call: &mut Call, factor: &Factor, contrasts: &Value) -> Result<Self> {
        let levels = factor.levels();
        if let Some(name) = contrasts.as_symbol()
            && let Value::Builtin(function) = call.session.function(name, call.env)?
        {
            match function.name.name() {
                "contr.treatment" => return Ok(Self::indicators(levels, Some(0))),
                "contr.SAS" => return Ok(Self::indicators(levels, Some(levels.len() - 1))),
                _ => {}
            }
        }
        let table = contrast_matrix(call, factor, contrasts)?;
        let marks = |column: &[f64]| {
            let level = column.iter().position(|&x| x == 1.0)?;
            (column.iter().filter(|&&x| x != 0.0).count() == 1).then_some(level)
        };
        Ok(match table.each_column().map(marks).collect() {
            Some(marked) => Self::marking(marked, table.column_names(), levels.len()),
            None => Self::Table(table.clone()),
        })
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Table(table) => table.columns,
            Self::Indicators { marked, .. } => marked.len(),
        }
    }

    pub fn names(&self) -> Option<Vector<Text>> {
        match self {
            Self::Table(table) => table.column_names(),
            Self::Indicators { names, .. } => names.clone(),
        }
    }

    /// Column `j`, for rows with these codes.
    pub fn part<'a>(&'a self, codes: &'a [i32], j: usize) -> Part<'a> {
        match self {
            Self::Table(table) => Part::Coded { codes, values: table.column(j), marks: None },
            Self::Indicators { marked, pulse, .. } => {
                let levels = pulse.len().div_ceil(2);
                let values = &pulse[levels - 1 - marked[j]..][..levels];
                Part::Coded { codes, values, marks: Some(marked[j]) }
            }
        }
    }
}
