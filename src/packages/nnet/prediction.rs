//! Classes and their probabilities, for a fit's own rows or for new ones.

use super::fit::{Fit, cases};
use crate::eval::{Builtin, Call, component};
use crate::library::models::lm::fit::padded;
use crate::library::models::new_data::NewData;
use crate::value::{Factor, Matrix, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("predict.multinom(object, newdata, type = c(\"class\", \"probs\"), ...)", predict),
    Builtin::new("class.ind(cl)", |call| {
        let given = call.value("cl")?;
        let classes = Factor::of(&given)?;
        let (rows, levels) = (classes.len(), classes.levels().clone());
        let column = |k: usize| classes.indices().map(move |class| f64::from(class == Some(k)));
        let marks: Vec<f64> = (0..levels.len()).flat_map(column).collect();
        Ok(Matrix::new(marks, rows, levels.len()).labelled(given.names(), Some(levels)).into())
    })
    .help("A column of 0s and 1s for each class.")
    .example("class.ind(c(\"a\", \"b\", \"a\"))"),
];

fn predict(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call.value("object")?)?;
    let (count, outputs) = (fit.classes.len(), if fit.is_binary { 1 } else { fit.classes.len() });
    let chances = match NewData::given(call, &fit.value)? {
        None => Matrix::of(&padded(&fit.value, component(&fit.value, "fitted.values")?)?)?,
        Some(new) => {
            new.check_width(fit.columns.len())?;
            let all = cases(&new.matrix, new.offset, count)?.probabilities(&fit.coefficients);
            let classes = (!fit.is_binary).then(|| fit.classes.clone());
            Matrix::from(all.rows(count - outputs, outputs).transpose())
                .labelled(Some(new.matrix.row_names), classes)
        }
    };
    if chances.columns != outputs {
        bail!("invalid 'multinom' object");
    } else if call.choice("type")? == "probs" {
        return Ok(Value::from(chances).dropped());
    }
    let codes = match fit.is_binary {
        true => {
            let code = |&chance: &f64| {
                if chance.is_nan() { chance } else { 1.0 + f64::from(chance > 0.5) }
            };
            chances.elements().iter().map(code).collect()
        }
        false => call.invoke("max.col", args![chances])?,
    };
    Ok(Factor::new(codes.into_vector()?.to_vec(), fit.classes, false).into())
}
