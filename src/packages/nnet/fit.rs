//! The typed view of a fit from `multinom`. R keeps its coefficients as the weights of a network:
//! for each output, an unused bias, the coefficients, and a fixed weight for each offset.

use crate::bail;
use crate::eval::{Call, component};
use crate::formula::ModelMatrix;
use crate::library::models::origin::frame_of;
use crate::stats::multinomial::Cases;
use crate::value::{Matrix, Result, Text, Value, Vector};
use nalgebra::DMatrix;

pub struct Fit {
    pub value: Value,
    pub classes: Vector<Text>,
    pub columns: Vector<Text>,
    /// Those of each class but the first, in turn.
    pub coefficients: Vec<f64>,
    /// The response is a factor with two levels, and only the second has an output.
    pub is_binary: bool,
}

impl Fit {
    pub fn of(value: Value) -> Result<Self> {
        let is_binary = value.field("lab").is_none();
        let classes: Vector<Text> = component(&value, if is_binary { "lev" } else { "lab" })?;
        let columns: Vector<Text> = component(&value, "vcoefnames")?;
        let weights: Vector<f64> = component(&value, "wts")?;
        let outputs = if is_binary { 1 } else { classes.len().max(1) };
        let for_each = weights.len() / outputs;
        if for_each <= columns.len() || classes.len() < 2 || is_binary && classes.len() > 2 {
            bail!("invalid 'multinom' object");
        }
        let by_output = weights.chunks_exact(for_each).take(outputs).skip(usize::from(!is_binary));
        let coefficients = by_output.flat_map(|own| &own[1..=columns.len()]).copied().collect();
        Ok(Self { value, classes, columns, coefficients, is_binary })
    }

    /// A number for each coefficient, laid out as `coef` gives them.
    pub fn shaped(&self, numbers: &[f64]) -> Value {
        if self.is_binary {
            return Value::from(numbers.to_vec()).with_names(Some(self.columns.clone()));
        }
        let table = DMatrix::from_row_slice(self.classes.len() - 1, self.columns.len(), numbers);
        Matrix::from(table).labelled(Some(self.other_classes()), Some(self.columns.clone())).into()
    }

    pub fn other_classes(&self) -> Vector<Text> {
        self.classes[1..].to_vec().into()
    }

    /// The information about the coefficients: that which the fit kept, or else from its data.
    pub fn information(&self, call: &mut Call) -> Result<Matrix> {
        let size = self.coefficients.len();
        if let Some(kept) =
            self.value.field("Hessian").filter(|it| it.matrix_shape() == Some((size, size)))
        {
            return Matrix::of(kept);
        }
        let frame = frame_of(call, &self.value)?;
        let matrix = ModelMatrix::new(call, &frame, &self.value.field("contrasts").into())?;
        let cases = cases(&matrix, frame.offset()?, self.classes.len())?;
        let weights: Vector<f64> = component(&self.value, "weights")?;
        if cases.x.shape() != (self.columns.len(), weights.len()) {
            bail!("this fit no longer matches its data");
        }
        Ok(self.labelled(cases.information(&cases.probabilities(&self.coefficients), &weights)))
    }

    /// A square matrix with a row and a column for each coefficient.
    pub fn labelled(&self, square: DMatrix<f64>) -> Matrix {
        let of_class =
            |class| self.columns.iter().map(move |name| format!("{class}:{name}").into());
        let names: Vector<Text> = match self.is_binary {
            true => self.columns.clone(),
            false => self.classes[1..].iter().flat_map(of_class).collect(),
        };
        Matrix::from(square).labelled(Some(names.clone()), Some(names))
    }
}

/// The rows of a design. With two classes, an offset may be for the second alone.
pub fn cases(matrix: &ModelMatrix, offset: Option<Vector<f64>>, classes: usize) -> Result<Cases> {
    let rows = matrix.rows();
    let offset = match offset {
        None => DMatrix::zeros(classes, rows),
        Some(given) if given.len() == classes * rows => {
            DMatrix::from_row_slice(classes, rows, &given)
        }
        Some(given) if given.len() == rows && classes == 2 => {
            DMatrix::from_row_slice(1, rows, &given).insert_row(0, 0.0)
        }
        Some(_) => bail!("ncol(offset) is wrong"),
    };
    Ok(Cases { x: matrix.design().to_matrix()?.transpose(), offset })
}
