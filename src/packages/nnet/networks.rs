//! Fitting a neural network.

use super::training::train;
use crate::eval::{Builtin, Call};
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::descriptive::sample::method_call;
use crate::library::models::arguments::{
    checked_weights, frame_for_fit, required_response, weights_or_ones,
};
use crate::library::models::components::{Components, as_list};
use crate::stats::network::{Lesson, Network, Output};
use crate::stats::optimise::{Point, Stop};
use crate::system::memory::room_for;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("nnet(x, ...)")
        .help("Fits a neural network with one hidden layer of `size` units, from random weights.")
        .example("set.seed(1); nnet(Species ~ ., iris, size = 2, trace = FALSE)"),
    Builtin::new(
        "nnet.formula(formula, data, weights, size, Wts, mask, linout = FALSE, entropy = FALSE, \
         softmax = FALSE, censored = FALSE, skip = FALSE, rang = 0.7, decay = 0, Hess = FALSE, \
         MaxNWts = 1000, ..., subset, na.action, contrasts = NULL)",
        of_formula,
    )
    .lazy()
    .unsupported(&["mask", "censored", "Hess"])
    .inert(&["linout", "entropy", "softmax", "rang"]),
    Builtin::new(
        "nnet.default(x, y, weights, size, Wts, mask, linout = FALSE, entropy = FALSE, \
         softmax = FALSE, censored = FALSE, skip = FALSE, rang = 0.7, decay = 0, Hess = FALSE, \
         MaxNWts = 1000, ...)",
        of_matrices,
    )
    .unsupported(&["mask", "censored", "Hess"])
    .inert(&["rang"]),
];

/// The columns of a model matrix but for the intercept, which every unit has of its own.
pub fn inputs_in(matrix: &ModelMatrix) -> Result<Matrix> {
    let kept: Vec<usize> = (usize::from(matrix.intercept)..matrix.names.len()).collect();
    let names = kept.iter().map(|&j| matrix.names[j].clone()).collect();
    let columns = Matrix::from(matrix.design().select(&kept).to_matrix()?);
    Ok(columns.labelled(Some(matrix.row_names.clone()), Some(names)))
}

fn chosen_output(call: &mut Call) -> Result<Output> {
    Ok(match (call.arg("linout")?, call.arg("entropy")?, call.arg("softmax")?) {
        (true, true, _) => bail!("entropy fit only for logistic units"),
        (_, _, true) => Output::Softmax,
        (true, _, _) => Output::Linear,
        (_, true, _) => Output::Entropy,
        _ => Output::Logistic,
    })
}

fn starting_weights(call: &mut Call, count: usize) -> Result<Point> {
    let weights: Vector<f64> = match call.given("Wts")? {
        Some(given) => given,
        None => {
            let reach: f64 = call.arg("rang")?;
            call.invoke("runif", args![count, -reach, reach])?.into_vector()?
        }
    };
    if weights.len() != count || !weights.iter().all(|weight| weight.is_finite()) {
        bail!("weights vector of incorrect length, or not finite");
    }
    Ok(Point::from_column_slice(&weights))
}

/// The components that describe the units and their links.
fn wiring(network: &Network, decay: f64) -> Components {
    let links = network.links();
    let mut ends = vec![0.0; network.inputs + 2];
    for sources in &links {
        ends.push(ends[ends.len() - 1] + sources.len() as f64);
    }
    let is_squashed = matches!(network.output, Output::Logistic | Output::Entropy);
    let squashed = if is_squashed { network.units() } else { network.first_output() };
    let sizes = [network.inputs, network.hidden, network.outputs];
    vec![
        ("n", sizes.into_iter().map(|size| size as f64).collect()),
        ("nunits", network.units().into()),
        ("nconn", ends.into()),
        ("conn", links.iter().flatten().map(|&from| from as f64).collect()),
        ("nsunits", (squashed as f64).into()),
        ("decay", decay.into()),
        ("entropy", (network.output == Output::Entropy).into()),
        ("softmax", (network.output == Output::Softmax).into()),
        ("censored", false.into()),
    ]
}

fn fit(
    call: &mut Call,
    x: &Matrix,
    y: &Matrix,
    weights: &[f64],
    output: Output,
) -> Result<Components> {
    if x.rows != y.rows || weights.len() != x.rows || y.elements().is_empty() {
        bail!("nrows of 'x' and 'y' must match");
    } else if !x.elements().iter().chain(y.elements()).all(|x| x.is_finite()) {
        bail!("missing values in 'x' or 'y'");
    }
    let hidden: usize = call.arg("size")?;
    let network =
        Network { inputs: x.columns, hidden, outputs: y.columns, skips: call.arg("skip")?, output };
    room_for::<[f64; 4]>(
        hidden.saturating_add(y.columns).saturating_mul(x.rows + x.columns + y.columns),
    )?;
    let count: usize = network.links().iter().map(Vec::len).sum();
    if hidden == 0 && !network.skips {
        bail!("no weights to fit");
    } else if count as f64 > call.arg("MaxNWts")? {
        return Err(error!("too many ({count}) weights").hint("raise MaxNWts, or lower size"));
    }
    room_for::<f64>(count.saturating_mul(count))?;
    let lesson = Lesson {
        network,
        x: x.view().transpose(),
        targets: y.view().transpose(),
        case_weights: weights.to_vec(),
        decay: call.arg("decay")?,
    };
    let start = starting_weights(call, count)?;
    let (search, stop) = train(call, &lesson, start, &format!("# weights:  {count}\n"))?;
    let activities = network.activities(search.x.as_slice(), &lesson.x);
    let fitted = activities.rows(network.first_output(), network.outputs).transpose();
    let labelled =
        |table: DMatrix<f64>| Matrix::from(table).labelled(x.row_names(), y.column_names());
    let mut components = wiring(&network, lesson.decay);
    components.extend([
        ("value", search.value.into()),
        ("wts", search.x.as_slice().to_vec().into()),
        ("convergence", i32::from(stop == Stop::IterationLimit).into()),
        ("fitted.values", labelled(fitted.clone()).into()),
        ("residuals", labelled(y.view() - fitted).into()),
    ]);
    Ok(components)
}

fn of_matrices(call: &mut Call) -> Result<Value> {
    let (x, y): (Matrix, Matrix) = (call.arg("x")?, call.arg("y")?);
    let weights = match call.given::<Value>("weights")? {
        Some(given) => checked_weights(&given)?,
        None => vec![1.0; x.rows].into(),
    };
    let output = chosen_output(call)?;
    let mut components = fit(call, &x, &y, &weights, output)?;
    components.push(("call", method_call(call)?));
    Ok(as_list(components).with_class(&["nnet"]))
}

/// The targets, how they are fitted, and the classes of a factor.
fn targets(call: &mut Call, frame: &ModelFrame) -> Result<(Matrix, Output, Option<Vector<Text>>)> {
    let response = required_response(frame)?;
    let Some(classes) = Factor::view(response).map(|all| all.without_unused_levels()) else {
        return Ok((Matrix::of(response)?, chosen_output(call)?, None));
    };
    let levels = classes.levels().clone();
    let marks = Matrix::of(&call.invoke("nnet::class.ind", args![classes])?)?;
    match levels.len() {
        0 | 1 => bail!("need two or more classes to fit a network"),
        2 => Ok((
            Matrix::new(marks.column(1).to_vec(), marks.rows, 1),
            Output::Entropy,
            Some(levels),
        )),
        _ => Ok((marks, Output::Softmax, Some(levels))),
    }
}

fn of_formula(call: &mut Call) -> Result<Value> {
    let frame = frame_for_fit(call)?;
    let contrasts = call.value("contrasts")?;
    let matrix = ModelMatrix::new(call, &frame, &contrasts)?;
    let x = inputs_in(&matrix)?;
    let (y, output, classes) = targets(call, &frame)?;
    let mut components = fit(call, &x, &y, &weights_or_ones(&frame)?, output)?;
    components.extend([
        ("lev", classes.into()),
        ("call", method_call(call)?),
        ("terms", frame.terms.to_value()),
        ("coefnames", x.column_names().into()),
        ("na.action", frame.omitted().into()),
        ("contrasts", matrix.contrasts.clone()),
        ("xlevels", frame.levels()?),
    ]);
    Ok(as_list(components).with_class(&["nnet.formula", "nnet"]))
}
