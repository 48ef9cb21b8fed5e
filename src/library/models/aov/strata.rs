//! Analysis of variance with several sources of error. The data are rotated so that each row lies
//! in one stratum of the `Error()` model, and each stratum is then a regression of its own.

use super::fitting::class_for;
use crate::error;
use crate::eval::{Call, converted};
use crate::formula::{Formula, ModelFrame, ModelMatrix, Terms, TermsOptions};
use crate::library::matrix::qr::QrView;
use crate::library::models::arguments::{Specification, refuse_strays};
use crate::library::models::components::{as_list, entries};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::Regression;
use crate::library::models::origin;
use crate::linalg::least_squares::TOLERANCE;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Language, Matrix, Result, Text, Value, Vector, sym};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const GRAND_MEAN: &str = "(Intercept)";
/// What rotation leaves of a column in a stratum that it has no part in.
const ROUNDING: f64 = 1e-9;

/// The treatment model, the error model, and a model with the variables of both.
fn separated(mut whole: Terms) -> Result<Option<[Terms; 3]>> {
    let is_error = |variable: &usize| whole.variables[*variable].as_call_to("Error").is_some();
    let marked: Vec<usize> = (0..whole.variables.len()).filter(is_error).collect();
    let inside = match marked[..] {
        [] => return Ok(None),
        [only] => whole.variables[only].as_language().and_then(|error| error.operand(0)).cloned(),
        _ => bail!("there are {} Error terms: only 1 is allowed", marked.len()),
    };
    let Some(mut strata) = inside else {
        bail!("Error() must name the strata, as in Error(block)")
    };
    whole.terms.retain(|term| term.parts.iter().all(|(variable, _)| *variable != marked[0]));
    let treatments = whole.simplified();
    let both = Language::call(sym::PLUS, [treatments.predictors.clone(), strata.clone()]);
    if !whole.intercept {
        strata = Language::call(sym::MINUS, [strata, 1.0.into()]);
    }
    let terms = |predictors: Value| {
        Terms::new(Formula { predictors, ..treatments.clone() }, &TermsOptions::default())
    };
    Ok(Some([terms(treatments.predictors.clone())?, terms(strata)?, terms(both)?]))
}

/// The "aovlist", if the formula of the call has an `Error()` term.
pub fn fit(call: &mut Call) -> Result<Option<Value>> {
    let Specification { formula, request } = Specification::read(call, "formula")?;
    if formula.inherits("data.frame") {
        return Ok(None);
    }
    let whole = request.terms(&formula, call.env)?;
    let Some([treatments, errors, both]) = separated(whole.clone())? else { return Ok(None) };
    ["projections", "qr"].into_iter().try_for_each(|name| call.refuse(name))?;
    let data = ModelFrame::new(call, both, &request)?;
    if data.weights().is_some() || data.offset()?.is_some() {
        bail!("weights and offsets are not supported in a multistratum aov() fit");
    }
    refuse_strays(call, &["subset", "na.action", "weights", "offset"])?;
    let (frame, contrasts) =
        (ModelFrame { terms: treatments, ..data.clone() }, call.value("contrasts")?);
    let regression = Regression::of_frame(call, &frame, &contrasts)?;
    let labels = errors.labels();
    let orthogonal =
        Value::record(data.frame.names().iter().map(|name| (name.clone(), "contr.helmert".into())));
    let units = ModelMatrix::new(call, &ModelFrame { terms: errors, ..data.clone() }, &orthogonal)?;
    let decomposed = call.invoke("qr", args![units.to_value()?])?;
    let Some(qr) = QrView::of(&decomposed) else { bail!("argument is not a QR decomposition") };
    if qr.rank < units.names.len() {
        call.warn("Error() model is singular")?;
    }
    let x = qr.rotate(regression.matrix.design().to_matrix()?, true);
    let y = qr.rotate(regression.responses.view().into_owned(), true);
    let stratum_of = |row: usize| (row < qr.rank).then(|| units.assign[qr.pivot[row]]);
    let (terms, mut strata) = (frame.terms.to_value(), Vec::new());
    for rows in Vec::from_iter(0..frame.rows()).chunk_by(|&a, &b| stratum_of(a) == stratum_of(b)) {
        let name = match stratum_of(rows[0]) {
            None => "Within".into(),
            Some(0) => GRAND_MEAN.into(),
            Some(term) => labels[term - 1].clone(),
        };
        let mut components = within(&regression, &x, &y, rows).fit(call)?;
        components.push(("terms", terms.clone()));
        strata.push((name, as_list(components).with_class(class_for(y.ncols()))));
    }
    Ok(Some(
        Value::record(strata)
            .with_class(&["aovlist", "listof"])
            .with_attribute("error.qr", decomposed)
            .with_attribute("call", call.matched()?)
            .with_attribute("terms", whole.to_value())
            .with_attribute("contrasts", &regression.matrix.contrasts)
            .with_attribute("xlevels", data.levels()?)
            .with_attribute("model", data.to_value(&data.terms.to_value())),
    ))
}

/// The regression in some consecutive rows of the rotated data, on the columns that reach them.
fn within(whole: &Regression, x: &DMatrix<f64>, y: &DMatrix<f64>, rows: &[usize]) -> Regression {
    let part = x.rows(rows[0], rows.len());
    let present: Vec<usize> =
        (0..x.ncols()).filter(|&j| part.column(j).norm() > ROUNDING * x.column(j).norm()).collect();
    let numbers: Vector<Text> = rows.iter().map(|row| (row + 1).to_string().into()).collect();
    let names = Positions::from(present.clone()).gather(&whole.matrix.names);
    let mut matrix = ModelMatrix::plain(
        Matrix::from(part.select_columns(&present)).labelled(Some(numbers.clone()), Some(names)),
    );
    matrix.assign = present.iter().map(|&j| whole.matrix.assign[j]).collect();
    Regression {
        matrix,
        responses: Matrix::from(y.select_rows(rows))
            .labelled(Some(numbers), whole.responses.column_names()),
        weights: None,
        offset: None,
        tolerance: TOLERANCE,
        singular_ok: true,
    }
}

pub struct Stratum {
    pub name: Text,
    pub fit: LinearFit,
    /// The first of its rows in the rotated data.
    pub start: usize,
}

/// The typed view of an "aovlist".
pub struct Strata {
    pub fits: Vec<Stratum>,
    /// The rotation of the data.
    pub qr: QrView,
    /// With the terms of the treatments.
    pub frame: ModelFrame,
    pub errors: Terms,
    contrasts: Value,
}

fn models_of(call: &Call, fit: &Value) -> Result<[Terms; 3]> {
    let Some(whole) = fit.attribute("terms").filter(|_| fit.inherits("aovlist")) else {
        return Err(error!("this is not a fit with strata")
            .hint("it must come from aov() with an Error() term in its formula"));
    };
    separated(Terms::of(&whole, &TermsOptions::default(), call.env)?)?
        .ok_or_else(|| error!("invalid 'aovlist' object"))
}

impl Strata {
    pub fn of(call: &mut Call, value: &Value) -> Result<Self> {
        let [treatments, errors, _] = models_of(call, value)?;
        let frame = ModelFrame { terms: treatments, ..Self::frame_of(call, value)? };
        let (mut fits, mut start) = (Vec::new(), 0);
        for (name, stratum) in entries(value) {
            let fit = converted::<LinearFit>(stratum, "object")?.of_one_response(call)?;
            let rows = fit.residuals.rows;
            fits.push(Stratum { name, fit, start });
            start += rows;
        }
        let qr = QrView::of(&value.attribute("error.qr").into());
        let Some(qr) = qr.filter(|qr| qr.compact.rows == frame.rows() && start <= frame.rows())
        else {
            bail!("this fit no longer matches its data")
        };
        Ok(Self { fits, qr, frame, errors, contrasts: value.attribute("contrasts").into() })
    }

    /// The variables of the treatments and of the strata. A fit that GNU R saved does not keep them.
    pub fn frame_of(call: &mut Call, value: &Value) -> Result<ModelFrame> {
        let [.., both] = models_of(call, value)?;
        let origin = Value::record([
            ("call", value.attribute("call").into()),
            ("terms", both.to_value()),
            ("model", value.attribute("model").into()),
        ]);
        origin::frame_of(call, &origin)
    }

    /// The fit of the treatments that takes no account of the strata.
    pub fn pooled(&self, call: &mut Call) -> Result<LinearFit> {
        let regression = Regression::of_frame(call, &self.frame, &self.contrasts)?;
        let contrasts = regression.matrix.contrasts.clone();
        let terms = self.frame.terms.to_value();
        let names = (0..self.frame.terms.variables.len()).map(|j| self.frame.terms.column_name(j));
        let own = names.map(|name| (name.clone(), self.frame.frame.column(name.as_str()).into()));
        let own = DataFrame::from_columns(own).with_row_names(self.frame.frame.row_names());
        let model = ModelFrame { terms: self.frame.terms.clone(), frame: own }.to_value(&terms);
        let mut components = regression.fit(call)?;
        components.extend([("contrasts", contrasts), ("terms", terms), ("model", model)]);
        converted(as_list(components).with_class(class_for(1)), "object")
    }
}
