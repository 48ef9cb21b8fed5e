//! The design matrix at which a fit is to predict, and the checks that R leaves out.

use super::lm::fit::{LinearFit, padded};
use super::lm::streamed::object::Totals;
use super::origin::{code_for, frame_of, request_of, terms_of};
use super::own_rows::{are_of_same_data, kept_frame};
use crate::eval::Call;
use crate::formula::update::names_in;
use crate::formula::{
    FrameRequest, ModelFrame, ModelMatrix, Shape, Terms, are_alike, data_class, is_by_row,
    remembering, scope,
};
use crate::linalg::least_squares::{Triangle, linear_combination};
use crate::print::deparse::one_line;
use crate::value::group::locate;
use crate::value::{Argument, DataFrame, Kind, Result, Symbol, Text, Value, Vector, sym};
use crate::{bail, error};

/// The rows to predict for.
pub struct NewData {
    pub matrix: ModelMatrix,
    pub offset: Option<Vector<f64>>,
    /// `None` if they are the fit's own rows.
    pub data: Option<Value>,
}

impl NewData {
    /// From the `newdata` and `na.action` arguments of a `predict` method.
    pub fn for_call(call: &mut Call, fit: &LinearFit) -> Result<Self> {
        match Self::given(call, &fit.value)? {
            Some(new) => new.check_width(fit.coefficients.rows).map(|()| new),
            None => Ok(Self { matrix: fit.model_matrix(call)?, offset: fit.offset(), data: None }),
        }
    }

    /// For any kind of fit from a formula, if the call has `newdata`.
    pub fn given(call: &mut Call, fit: &Value) -> Result<Option<Self>> {
        match call.optional("newdata")? {
            Some(data) => Self::at(call, fit, data).map(Some),
            None => refuse_misnamed_data(call, fit).map(|()| None),
        }
    }

    fn at(call: &mut Call, fit: &Value, data: Value) -> Result<Self> {
        let data = FrameRequest::plain_data(call, data)?;
        let terms = terms_of(call, fit)?.without_response();
        let offset = offset_code(call, fit, &data)?.map(|code| Argument::named("offset", code));
        let na_action =
            if call.has_parameter("na.action") { call.given("na.action")? } else { None };
        let request = FrameRequest {
            data: data.clone(),
            extras: Vec::from_iter(offset),
            na_action: Some(na_action.unwrap_or_default()),
            levels: fit.field("xlevels").into(),
            ..FrameRequest::default()
        };
        let unseen = unseen_variable(&terms, &data);
        let frame =
            ModelFrame::new(call, terms.clone(), &request).map_err(|error| match &unseen {
                Some(variable) => error.hint(remedy(variable, &data)),
                None => error,
            })?;
        if let Some(variable) = unseen.filter(|_| !is_own_data(call, fit, &data, &frame)) {
            return Err(error!(
                "'newdata' cannot give new values to {}, so the predictions would be for the \
                 old ones",
                one_line(&variable)
            )
            .hint(remedy(&variable, &data)));
        }
        check_offset_rows(call, fit, &data, &frame)?;
        check_classes(&terms.classes.clone().into(), &frame.frame)?;
        let matrix = ModelMatrix::new(call, &frame, &fit.field("contrasts").into())?;
        Ok(Self { matrix, offset: frame.offset()?, data: Some(data) })
    }

    pub fn check_width(&self, coefficients: usize) -> Result<()> {
        match self.matrix.names.len() {
            columns if columns == coefficients => Ok(()),
            columns => bail!(
                "'newdata' gives {columns} columns, and the fit has {coefficients} coefficients"
            ),
        }
    }

    /// Predictions for the fit's own rows get back those that `na.exclude` left out.
    pub fn padded(&self, fit: &LinearFit, by_row: Value) -> Result<Value> {
        if self.data.is_some() {
            return Ok(by_row);
        }
        let constant = by_row.attribute("constant");
        Ok(padded(&fit.value, by_row)?.with_attribute("constant", constant))
    }

    /// Xb plus any offset.
    pub fn linear_predictor(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut predictor = self
            .offset
            .as_ref()
            .filter(|offset| offset.len() == self.matrix.rows())
            .map_or_else(|| vec![0.0; self.matrix.rows()], |offset| offset.to_vec());
        let estimated: Vec<usize> =
            (0..coefficients.len()).filter(|&j| !coefficients[j].is_nan()).collect();
        linear_combination(
            &self.matrix.design().select(&estimated),
            &estimated.iter().map(|&j| coefficients[j]).collect::<Vec<_>>(),
            &mut predictor,
        );
        predictor
    }

    /// The rows whose prediction depends on which least squares solution is taken: those in which
    /// a dependent column is not made of the others as it was in the fit.
    pub fn not_estimable(&self, triangle: &Triangle, tolerance: f64) -> Vec<usize> {
        if self.data.is_none() || triangle.dependent().is_empty() {
            return Vec::new();
        }
        let (design, rows) = (self.matrix.design(), self.matrix.rows());
        let (mut doubtful, mut scratch) = (vec![false; rows], vec![0.0; rows]);
        let lengths = triangle.lengths();
        for (k, (made_of, &j)) in
            triangle.dependencies().column_iter().zip(triangle.dependent()).enumerate()
        {
            let mut gap = design.read(j, 0..rows, &mut scratch).to_vec();
            let mut size: Vec<f64> = gap.iter().map(|x| x.abs()).collect();
            // A multiple that only rounding keeps from 0 is no ingredient.
            let matters = |position: usize| {
                made_of[position].abs() * lengths[position] > 1e-9 * lengths[triangle.rank() + k]
            };
            for position in (0..triangle.rank()).filter(|&position| matters(position)) {
                for (i, x) in design
                    .read(triangle.independent()[position], 0..rows, &mut scratch)
                    .iter()
                    .enumerate()
                {
                    gap[i] -= made_of[position] * x;
                    size[i] += (made_of[position] * x).abs();
                }
            }
            (0..rows).for_each(|i| doubtful[i] |= gap[i].abs() > tolerance * size[i]);
        }
        (0..rows).filter(|&i| doubtful[i]).collect()
    }
}

/// The fit's `offset` argument, made to mean for `data` what it meant in the fit.
fn offset_code(call: &mut Call, fit: &Value, data: &Value) -> Result<Option<Value>> {
    let Some(code) = code_for(fit, "offset") else { return Ok(None) };
    let terms = terms_of(call, fit)?;
    let env = terms.formula.env.clone();
    let column =
        |name: Symbol| data.field(name.name()).filter(|it| !it.is_object()).map(|_| Shape::ByRow);
    if !reads(&code, data) || is_by_row(call, &code, &env, &column)? {
        return Ok(Some(code));
    }
    // The terms do not remember this argument, so it needs the fit's data.
    let refusal = || {
        error!(
            "the offset {} cannot be worked out for new rows as it was for the fit's",
            one_line(&code)
        )
        .hint("write it in the formula, as offset(...)")
    };
    let own = kept_frame(call, fit).ok_or_else(refusal)?;
    let request = request_of(call, fit)?;
    let again = ModelFrame::new(call, terms, &request)?;
    if !are_of_same_data(&own, &again)? {
        return Err(refusal());
    }
    let scope = scope(call, &request.data, &env)?;
    let offsets = call.session.eval(&code, &scope)?;
    remembering(call, code, &offsets, &scope).map(Some)
}

/// An offset that takes nothing from the new data is right only for the fit's own rows.
fn check_offset_rows(call: &Call, fit: &Value, data: &Value, frame: &ModelFrame) -> Result<()> {
    let unseen = code_for(fit, "offset").filter(|code| DataFrame::is(data) && !reads(code, data));
    let Some((code, own)) = unseen.zip(kept_frame(call, fit)) else { return Ok(()) };
    let Some((old, new)) = own.frame.column("(offset)").zip(frame.frame.column("(offset)")) else {
        return Ok(());
    };
    // Rows that bear the names of the fit's own must have their offsets.
    let places = locate(&frame.frame.row_labels(), &own.frame.row_labels());
    let are_own_rows = places.iter().all(|&place| place < own.rows());
    if !are_own_rows || !are_alike(old, new) || are_alike(&old.gather(&places.into()), new) {
        return Ok(());
    }
    Err(error!("'newdata' cannot give new values to the offset {}", one_line(&code))
        .hint(remedy(&code, data)))
}

/// `predict(fit, data = d)` is silently `predict(fit)` in R.
fn refuse_misnamed_data(call: &mut Call, fit: &Value) -> Result<()> {
    let dots = call.dots()?;
    for (name, arg) in dots.iter().filter_map(|arg| Some((arg.name?, arg))) {
        if terms_of(call, fit)?.variable_labels.iter().any(|label| label == name.name()) {
            let (fit, value) = (call.deparsed("object"), one_line(arg.expr()));
            call.advise(&format!(
                "predict() ignored {name}; write predict({fit}, data.frame({name} = {value}))"
            ));
        }
    }
    for arg in dots.iter().filter(|arg| arg.value.kind() == Kind::List) {
        let request = FrameRequest {
            data: arg.value.clone(),
            levels: fit.field("xlevels").into(),
            ..FrameRequest::default()
        };
        let frame = ModelFrame::new(call, terms_of(call, fit)?.without_response(), &request);
        if !frame.is_ok_and(|frame| is_own_data(call, fit, &arg.value, &frame)) {
            let name = arg.name.map_or("", Symbol::name);
            let fixed =
                format!("predict({}, newdata = {})", call.deparsed("object"), one_line(arg.expr()));
            return Err(error!(
                "predict() has no argument '{name}', and would give the old fitted values"
            )
            .hint(format!("write {fixed}")));
        }
    }
    Ok(())
}

/// Whether `data` holds the very rows that were fitted, so that it does not matter if it is read.
fn is_own_data(call: &mut Call, fit: &Value, data: &Value, frame: &ModelFrame) -> bool {
    let Some(Ok(own)) = Totals::of(fit).is_none().then(|| frame_of(call, fit)) else {
        return false;
    };
    let same = |a: &Value, b: &Value| a.clone().bare().identical(&b.clone().bare());
    let fits_rows = DataFrame::view(data).is_none_or(|data| {
        data.rows() == own.rows() + own.omitted().map_or(0, |omitted| omitted.len())
    });
    let is_among_data = |variable: &Value| {
        data.elements::<Value>().unwrap_or_default().iter().any(|column| same(column, variable))
    };
    let unchanged =
        frame.predictors().iter().zip(own.predictors()).all(|(new, old)| same(new, old));
    fits_rows
        && unchanged
        && frame
            .terms
            .variables
            .iter()
            .zip(frame.predictors())
            .all(|(code, column)| reads(code, data) || is_among_data(column))
}

fn reads(variable: &Value, data: &Value) -> bool {
    matches!(data, Value::Environment(_))
        || looks_up_names(variable)
        || names_in(variable).iter().any(|name| data.position_of(name.name()).is_some())
}

/// Code such as `get(name)` may read any variable.
fn looks_up_names(code: &Value) -> bool {
    let mut pending = vec![code];
    while let Some(part) = pending.pop() {
        if ["get", "eval"].into_iter().any(|name| part.as_call_to(name).is_some()) {
            return true;
        }
        pending.extend(part.as_language().into_iter().flat_map(|call| call.operands()));
    }
    false
}

/// The first variable of the model that takes nothing from the new data.
fn unseen_variable(terms: &Terms, data: &Value) -> Option<Value> {
    terms
        .variables
        .iter()
        .find(|variable| data.kind() == Kind::List && !reads(variable, data))
        .cloned()
}

fn remedy(variable: &Value, data: &Value) -> String {
    let mut pending = vec![variable];
    while let Some(call) = pending.pop().map(Value::as_language) {
        match call.map(|call| (call.name(), call.operand(0), call.operand(1))) {
            Some((Some(sym::DOLLAR), Some(frame), Some(column))) => {
                let (frame, column) = (one_line(frame), one_line(column));
                return format!(
                    "{frame}${column} always means the old data; fit with lm(y ~ {column}, \
                     data = {frame}), then predict with data.frame({column} = ...)"
                );
            }
            _ => pending.extend(call.into_iter().flat_map(|call| call.operands())),
        }
    }
    let name = names_in(variable).first().map_or("", |name| name.name());
    let has: Vec<String> =
        data.names().unwrap_or_default().iter().take(12).map(Text::to_string).collect();
    format!(
        "newdata has {}, but nothing named {name}; write data.frame({name} = ...), \
         or for a matrix list({name} = ...)",
        has.join(", ")
    )
}

/// `fitted` is a fit's `dataClasses`.
pub fn check_classes(fitted: &Value, frame: &DataFrame) -> Result<()> {
    let kind = |class: &Text| {
        if ["ordered", "character"].contains(&class.as_str()) {
            "factor".into()
        } else {
            class.clone()
        }
    };
    for (name, column) in frame.named_columns() {
        let (Some(old), new) = (
            fitted.position_of(name.as_str()).and_then(|i| fitted.element(i)?.first::<Text>()),
            data_class(column),
        ) else {
            continue;
        };
        if kind(&old) != kind(&new) {
            bail!(
                "variable '{name}' was fitted with type \"{old}\" but type \"{new}\" was supplied"
            );
        }
    }
    Ok(())
}
