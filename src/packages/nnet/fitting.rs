//! Fitting a multinomial log-linear model by R's search, so that it stops where R's does.

use super::fit::{Fit, cases};
use super::training::train;
use crate::eval::{Builtin, Call};
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::arguments::{
    Specification, no_cases, required_response, weights_or_ones,
};
use crate::library::models::components::{Components, as_list};
use crate::library::models::lm::regression::factorised;
use crate::stats::multinomial::Multinomial;
use crate::stats::optimise::{Point, Stop};
use crate::system::memory::room_for;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "multinom(formula, data, weights, subset, na.action, contrasts = NULL, Hess = FALSE, \
     summ = 0, censored = FALSE, model = FALSE, ...)",
    multinom,
)
.lazy()
.unsupported(&["summ", "censored"])
.inert(&["MaxNWts"])
.help("Logistic regression for a response with several unordered classes.")
.example("multinom(Species ~ Sepal.Width, iris)")];

struct Response {
    /// A column for each row.
    shares: DMatrix<f64>,
    weights: Vec<f64>,
    classes: Vector<Text>,
    is_factor: bool,
}

impl Response {
    fn of(call: &mut Call, frame: &ModelFrame) -> Result<Self> {
        let (y, mut weights) = (required_response(frame)?, weights_or_ones(frame)?.to_vec());
        if weights.len() != frame.rows() {
            bail!("incompatible dimensions");
        } else if y.column_count() > 1 {
            let counts = Matrix::of(y)?;
            let mut shares = counts.view().transpose();
            for (mut row, weight) in shares.column_iter_mut().zip(&mut weights) {
                let total = row.sum();
                if !(total > 0.0 && total.is_finite()) || row.min() < 0.0 {
                    bail!("some case has no observations, or a count that is negative or missing");
                }
                row /= total;
                *weight *= total;
            }
            let classes = counts.column_names().unwrap_or_else(|| Vector::counting(counts.columns));
            return Ok(Self { shares, weights, classes, is_factor: false });
        }
        let all = Factor::of(y)?;
        for (level, _) in all.levels().iter().zip(all.counts()).filter(|(_, count)| *count == 0) {
            call.warn(format!("group ‘{level}’ is empty"))?;
        }
        let y = all.without_unused_levels();
        if y.levels().len() < 2 {
            bail!("need two or more classes to fit a multinom model");
        }
        room_for::<[f64; 4]>(y.levels().len().saturating_mul(y.len()))?;
        let mut shares = DMatrix::zeros(y.levels().len(), y.len());
        for (row, class) in y.indices().enumerate() {
            shares[(class.ok_or_else(|| error!("the response has missing values"))?, row)] = 1.0;
        }
        Ok(Self { shares, weights, classes: y.levels().clone(), is_factor: true })
    }
}

/// The shape of the network that R would have.
struct Network {
    columns: usize,
    offsets: usize,
    outputs: usize,
}

impl Network {
    /// How many lead to each output.
    fn inputs(&self) -> usize {
        1 + self.columns + self.offsets
    }

    fn weights(&self, coefficients: &[f64]) -> Vec<f64> {
        let baseline = vec![0.0; if self.outputs > 1 { self.columns } else { 0 }];
        let all = [&baseline, coefficients].concat();
        let of_output = |(k, own): (usize, &[f64])| {
            let offsets: Vec<f64> = (0..self.offsets).map(|l| f64::from(l == k)).collect();
            [&[0.0], own, &offsets].concat()
        };
        all.chunks(self.columns).enumerate().flat_map(of_output).collect()
    }

    fn components(&self, decay: f64) -> Components {
        let (inputs, outputs) = (self.inputs(), self.outputs);
        let links = |unit: usize| (unit.saturating_sub(inputs) * inputs) as f64;
        vec![
            ("n", vec![inputs as f64 - 1.0, 0.0, outputs as f64].into()),
            ("nunits", (inputs + outputs).into()),
            ("nconn", (0..=inputs + outputs).map(links).collect()),
            ("conn", (0..inputs * outputs).map(|link| (link % inputs) as f64).collect()),
            ("nsunits", (inputs + usize::from(outputs == 1)).into()),
            ("decay", decay.into()),
            ("entropy", (outputs == 1).into()),
            ("softmax", (outputs > 1).into()),
            ("censored", false.into()),
        ]
    }
}

fn multinom(call: &mut Call) -> Result<Value> {
    // Other strays only earn a note, since R passes over them and car's Anova gives one.
    if call.dot::<Value>("Wts")?.is_some() {
        bail!("betahat does not support the argument 'Wts' of multinom()");
    }
    let frame = Specification::read(call, "formula")?.keeping_unused_levels().frame(call)?;
    if frame.rows() == 0 {
        return Err(no_cases());
    }
    let contrasts = call.value("contrasts")?;
    let matrix = ModelMatrix::new(call, &frame, &contrasts)?;
    let Response { shares, weights, classes, is_factor } = Response::of(call, &frame)?;
    let (is_binary, offset) = (is_factor && classes.len() == 2, frame.offset()?);
    let (rank, size) = (factorised(&matrix)?.rank(), matrix.names.len() * (classes.len() - 1));
    if size == 0 {
        bail!("no weights to fit");
    } else if offset.iter().flatten().any(|offset| !offset.is_finite()) {
        bail!("the offset is not finite in some row");
    }
    room_for::<f64>(size.saturating_mul(size))?;
    let outputs = if is_binary { 1 } else { classes.len() };
    let offsets = if offset.is_some() { outputs } else { 0 };
    let network = Network { columns: matrix.names.len(), offsets, outputs };
    let cases = cases(&matrix, offset, classes.len())?;
    let model = Multinomial { cases, shares, weights, decay: call.dot("decay")?.unwrap_or(0.0) };

    let heading = format!("# weights:  {} ({size} variable)\n", network.inputs() * outputs);
    let (search, stop) = train(call, &model, Point::zeros(size), &heading)?;
    if stop == Stop::IterationLimit && call.dot("trace")? == Some(false) {
        call.advise("multinom stopped at its limit of iterations; give a larger maxit");
    }

    let probabilities = model.cases.probabilities(search.x.as_slice());
    let (rows, labels) = (Some(matrix.row_names.clone()), (!is_binary).then(|| classes.clone()));
    let by_row = |table: &DMatrix<f64>| {
        let table = Matrix::from(table.rows(usize::from(is_binary), outputs).transpose());
        Value::from(table.labelled(rows.clone(), labels.clone()))
    };
    let weights = match is_binary {
        true => Value::from(model.weights.clone()),
        false => {
            Matrix::new(model.weights.clone(), frame.rows(), 1).labelled(rows.clone(), None).into()
        }
    };
    let (terms, edf) = (frame.terms.to_value(), (rank * (classes.len() - 1)) as f64);
    let mut components = network.components(model.decay);
    components.extend([
        ("value", search.value.into()),
        ("wts", network.weights(search.x.as_slice()).into()),
        ("convergence", i32::from(stop == Stop::IterationLimit).into()),
        ("fitted.values", by_row(&probabilities)),
        ("residuals", by_row(&(&model.shares - &probabilities))),
        ("lev", is_factor.then_some(classes).into()),
        ("call", call.matched()?.into()),
        ("terms", terms.clone()),
        ("weights", weights),
        ("deviance", (2.0 * search.value).into()),
        ("rank", rank.into()),
        ("lab", labels.into()),
        ("coefnames", matrix.names.clone().into()),
        ("vcoefnames", matrix.names.clone().into()),
        ("na.action", frame.omitted().into()),
        ("contrasts", matrix.contrasts.clone()),
        ("xlevels", frame.levels()?),
        ("edf", edf.into()),
        ("AIC", (2.0 * search.value + 2.0 * edf).into()),
        ("model", call.arg::<bool>("model")?.then(|| frame.to_value(&terms)).into()),
    ]);
    let mut fit = as_list(components).with_class(&["multinom", "nnet"]);
    if call.arg("Hess")? {
        let information = model.cases.information(&probabilities, &model.weights);
        fit.set_field("Hessian", Fit::of(fit.clone())?.labelled(information))?;
    }
    Ok(fit)
}
