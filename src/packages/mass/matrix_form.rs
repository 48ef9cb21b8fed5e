//! MASS's regressions take either a formula and its data, or a matrix and a response.

use crate::bail;
use crate::eval::Call;
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::arguments::{checked_weights, frame_for_fit, model_components};
use crate::library::models::components::Components;
use crate::library::models::lm::regression::Regression;
use crate::linalg::least_squares::TOLERANCE;
use crate::value::{Argument, Language, Matrix, Result, Text, Value};

pub struct Given {
    pub regression: Regression,
    frame: Option<ModelFrame>,
}

impl Given {
    /// A matrix and its response are named `x` and `y`, or take the places of formula and data.
    pub fn of(call: &mut Call, add_intercept: bool) -> Result<Self> {
        let place = |usual, other| {
            if call.supplied(other) && !call.supplied(usual) { other } else { usual }
        };
        let (x_name, y_name) = (place("formula", "x"), place("data", "y"));
        let first = call.value(x_name)?;
        let is_matrix =
            first.is_number_like() || first.inherits("data.frame") && call.supplied(y_name);
        if !is_matrix {
            let (frame, contrasts) = (frame_for_fit(call)?, call.value("contrasts")?);
            return Ok(Self {
                regression: Regression::of_frame(call, &frame, &contrasts)?,
                frame: Some(frame),
            });
        }
        if call.supplied("subset") {
            bail!(
                "{}() takes 'subset' only with a formula; index the rows of x and y",
                call.name()
            );
        }
        let x: Matrix = call.arg(x_name)?;
        let numbered =
            |j| if first.dim().is_none() { call.deparsed(x_name) } else { format!("X{j}") };
        let names = x
            .column_names()
            .unwrap_or_else(|| (1..=x.columns).map(|j| numbered(j).into()).collect());
        let x = match add_intercept {
            true => {
                let names = [Text::from("(Intercept)")].into_iter().chain(names.iter().cloned());
                Matrix::from(x.view().into_owned().insert_column(0, 1.0))
                    .labelled(x.row_names(), Some(names.collect()))
            }
            false => x.clone().labelled(x.row_names(), Some(names)),
        };
        let weights =
            if call.has_parameter("weights") { call.optional::<Value>("weights")? } else { None };
        let regression = Regression {
            matrix: ModelMatrix::plain(x),
            responses: call.arg(y_name)?,
            weights: weights.as_ref().map(checked_weights).transpose()?,
            offset: None,
            tolerance: TOLERANCE,
            singular_ok: true,
        };
        Ok(Self { regression, frame: None })
    }

    pub fn has_formula(&self) -> bool {
        self.frame.is_some()
    }

    /// The call, and what a fit keeps of any formula.
    pub fn origin(&self, call: &mut Call) -> Result<Components> {
        if let Some(frame) = &self.frame {
            return model_components(call, frame, self.regression.matrix.contrasts.clone());
        }
        let made_by = call.matched()?;
        let renamed = |argument: &Argument| match argument.name.map(|name| name.name()) {
            Some("formula") => Argument::named("x", &argument.value),
            Some("data") => Argument::named("y", &argument.value),
            _ => argument.clone(),
        };
        let arguments = made_by.arguments.iter().map(renamed).collect();
        Ok(vec![("call", Language::new(made_by.function.clone(), arguments).into())])
    }
}
