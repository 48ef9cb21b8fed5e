//! Fitting a local regression.

use crate::eval::{Builtin, Call, choose, component};
use crate::formula::ModelFrame;
use crate::library::descriptive::sample::{coordinates, curve};
use crate::library::models::arguments::{frame_for_fit, weights_or_ones};
use crate::stats::interpolation::evenly_spaced;
use crate::stats::loess::{Fit, Loess, MOST_PREDICTORS, Point, Settings, trimmed_spread};
use crate::stats::missing::complete_pairs;
use crate::stats::quantile::extremes;
use crate::system::memory::room_for;
use crate::value::number::spell;
use crate::value::subscript::resolve_single;
use crate::value::{DataFrame, Error, Logical, Matrix, Result, Text, Value, Vector, as_args};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "loess(formula, data, weights, subset, na.action, model = FALSE, span = 0.75, \
         enp.target, degree = 2L, parametric = FALSE, drop.square = FALSE, normalize = TRUE, \
         family = c(\"gaussian\", \"symmetric\"), method = c(\"loess\", \"model.frame\"), \
         control = loess.control(...), ...)",
        loess,
    )
    .lazy()
    .inert(&["enp.target"])
    .help("Fits a smooth surface by local polynomials. A larger span gives a smoother one.")
    .example("loess(dist ~ speed, cars)"),
    Builtin::new(
        "loess.control(surface = c(\"interpolate\", \"direct\"), \
         statistics = c(\"approximate\", \"exact\", \"none\"), trace.hat = c(\"exact\", \
         \"approximate\"), cell = 0.2, iterations = 4L, iterTrace = FALSE, ...)",
        control,
    )
    .unsupported(&["iterTrace"])
    .help("How loess computes. Only a direct surface extrapolates.")
    .example("loess.control(surface = \"direct\")$surface"),
    Builtin::new("model.frame.loess(formula, ...)", frame_of_fit),
    Builtin::new(
        "loess.smooth(x, y, span = 2/3, degree = 1, family = c(\"symmetric\", \"gaussian\"), \
         evaluation = 50, ...)",
        smooth_curve,
    )
    .help("A loess curve at evenly spaced points, ready for lines().")
    .example("loess.smooth(cars$speed, cars$dist, evaluation = 3)"),
];

fn control(call: &mut Call) -> Result<Value> {
    Ok(Value::record([
        ("surface", call.choice("surface")?.into()),
        ("statistics", call.choice("statistics")?.into()),
        ("trace.hat", call.choice("trace.hat")?.into()),
        ("cell", call.arg::<f64>("cell")?.into()),
        ("iterations", call.arg::<usize>("iterations")?.into()),
        ("iterTrace", false.into()),
    ]))
}

/// The argument `control`, with whatever `...` says about it.
fn given_control(call: &mut Call) -> Result<Value> {
    let mut settings = call.dots()?;
    if call.has_parameter("control") && call.supplied("control") {
        settings = as_args(&call.value("control")?)?;
    }
    call.invoke("loess.control", settings)
}

/// Which predictors an argument picks, by name, by number or by TRUE.
fn picked(call: &mut Call, parameter: &str, names: &Vector<Text>) -> Result<Value> {
    let predictors = Value::from(names.clone()).with_names(Some(names.clone()));
    let positions = resolve_single(&predictors, &call.value(parameter)?)?;
    Ok((0..names.len())
        .map(|k| Logical::from(positions.iter().any(|picked| picked == k)))
        .collect())
}

/// The settings that a fit's component `pars` records.
pub fn settings(pars: &Value, predictors: usize) -> Result<Settings> {
    let flags = |name: &str| {
        let flags = Value::from(pars.field(name)).coerce::<f64>()?;
        Ok::<_, Error>(std::array::from_fn(|k| flags.at(k) == Some(1.0)))
    };
    let interpolates =
        choose(&component::<String>(pars, "surface")?, &["interpolate", "direct"])? == 0;
    let settings = Settings {
        predictors,
        span: component(pars, "span")?,
        degree: component(pars, "degree")?,
        parametric: flags("parametric")?,
        drop_square: flags("drop.square")?,
        cell: interpolates.then(|| component(pars, "cell")).transpose()?,
    };
    if !(1..=MOST_PREDICTORS).contains(&predictors) {
        bail!("only 1-4 predictors are allowed");
    } else if settings.degree > 2 {
        bail!("'degree' must be 0, 1 or 2");
    } else if settings.drop_square.contains(&true) && settings.degree < 2 {
        bail!("specified the square of a factor predictor to be dropped when degree = 1");
    } else if settings.drop_square[0] && predictors == 1 {
        bail!("specified the square of a predictor to be dropped with only one numeric predictor");
    } else if !settings.parametric[..predictors].contains(&false) {
        bail!("specified parametric for all predictors");
    }
    Ok(settings)
}

pub fn points(x: &Matrix, divisors: &[f64]) -> Vec<Point> {
    let mut points = vec![[0.0; MOST_PREDICTORS]; x.rows];
    for (k, (column, divisor)) in x.each_column().zip(divisors).enumerate() {
        points.iter_mut().zip(column).for_each(|(point, x)| point[k] = x / divisor);
    }
    points
}

/// Checks the data, and builds the tree.
pub fn prepared(
    settings: Settings,
    x: &Matrix,
    divisors: &[f64],
    y: &[f64],
    weights: &[f64],
) -> Result<Loess> {
    let points = points(x, divisors);
    if x.rows == 0 || y.len() != x.rows || weights.len() != x.rows || divisors.len() != x.columns {
        bail!("invalid 'x'");
    } else if !points.iter().flatten().chain(y).chain(weights).all(|x| x.is_finite()) {
        return Err(error!("NA/NaN/Inf in foreign function call")
            .hint("all values must be finite, and no predictor nearly constant"));
    } else if weights.iter().any(|&weight| weight < 0.0) {
        bail!("negative weights are not allowed");
    } else if settings.neighbours(x.rows) == 0 {
        bail!("span is too small");
    }
    Ok(Loess::new(settings, points))
}

fn fitted(
    call: &mut Call,
    loess: &Loess,
    y: &[f64],
    weights: &[f64],
    iterations: usize,
    exact: bool,
) -> Result<Fit> {
    if exact {
        room_for::<[f64; 4]>(y.len().saturating_mul(y.len()))?;
    }
    if loess.settings.neighbours(y.len()) <= loess.settings.coefficients() {
        call.warn("span too small.   fewer data values than degrees of freedom.")?;
    }
    let fit = loess.fit(y, weights, iterations, exact)?;
    if let Some(point) = fit.singular_at {
        let place: Vec<String> =
            point[..loess.settings.predictors].iter().map(|&x| spell(x, 5)).collect();
        call.warn(format!("pseudoinverse used at {}", place.join(" ")))?;
        call.advise(
            "some neighbourhoods hold too few distinct values: raise span, or lower degree",
        );
    }
    Ok(fit)
}

pub fn predictor_matrix(frame: &ModelFrame) -> Result<Matrix> {
    let variables = frame.predictors();
    if !variables.iter().all(Value::is_number_like) {
        bail!("predictors must all be numeric");
    }
    let names =
        frame.frame.names()[usize::from(frame.response().is_some())..][..variables.len()].to_vec();
    let columns = DataFrame::new(names.into(), variables.to_vec(), frame.rows());
    let x = Matrix::of(&columns.into())?;
    let names = x.column_names();
    Ok(x.labelled(Some(frame.frame.row_labels()), names))
}

/// The component `kd`, from which GNU R's compiled code predicts without checking it.
fn tree_value(loess: &Loess, vertex_tangents: Vec<f64>) -> Option<Value> {
    let (tree, axes) = (loess.tree.as_ref()?, loess.settings.axes());
    let number = |k: usize| 1 + axes.iter().take_while(|&&axis| axis != k).count() as i32;
    let (along, at): (Vec<i32>, Vec<f64>) =
        tree.cuts().map(|cut| cut.map_or((0, 0.0), |(k, at)| (number(k), at))).unzip();
    let corners = tree.bounds().into_iter().flat_map(|corner| axes.iter().map(move |&k| corner[k]));
    let (d, n, cells) = (axes.len(), loess.points.len(), along.len());
    let vertices = vertex_tangents.len() / (d + 1);
    // The lengths of R's two work spaces are fitted to its output.
    let room = n.max(200).max(cells).max(vertices);
    let parameters = [
        ("d", d),
        ("n", n),
        ("vc", 1 << d),
        ("nc", cells),
        ("nv", vertices),
        ("liv", 49 + ((1 << d) + 3) * room),
        ("lv", 49 + 2 * (d + 1) * room),
    ];
    Some(Value::record([
        ("parameter", Value::named(parameters.map(|(name, count)| (name, count as i32)))),
        ("a", along.into()),
        ("xi", at.into()),
        ("vert", corners.collect()),
        ("vval", vertex_tangents.into()),
    ]))
}

/// A fit keeps its frame only if asked to, so its call is made again.
fn frame_of_fit(call: &mut Call) -> Result<Value> {
    let fit = call.value("formula")?;
    if let Some(kept) = fit.field("model") {
        return Ok(kept.clone());
    }
    let again = call.invoke("[[<-", args![fit.field("call"), "method", "model.frame"])?;
    let home = call.invoke("environment", args![fit.field("terms")])?;
    call.invoke("eval", args![again, home])
}

fn loess(call: &mut Call) -> Result<Value> {
    let frame = frame_for_fit(call)?;
    let terms = frame.terms.to_value();
    if call.choice("method")? == "model.frame" {
        // The arguments about the fit have no bearing on its frame.
        call.all_args();
        return Ok(frame.to_value(&terms));
    }
    let Some(response) = frame.response().filter(|y| y.is_number_like()) else {
        return Err(error!("invalid 'y'").hint("loess needs a numeric response on the left of ~"));
    };
    let (x, y) = (predictor_matrix(&frame)?, response.coerce::<f64>()?.bare());
    // The tree, and each thread's distances and weights, have an entry for each row.
    room_for::<[f64; 12]>(y.len())?;
    let weights = weights_or_ones(&frame)?;
    let names = x.column_names().unwrap_or_default();
    let control = given_control(call)?;
    let family = call.choice("family")?;
    let iterations = if family == "gaussian" { 1 } else { component(&control, "iterations")? };
    let normalize: bool = call.arg("normalize")?;
    let mut pars = Value::record([
        ("span", call.value("span")?),
        ("degree", call.arg::<usize>("degree")?.into()),
        ("normalize", normalize.into()),
        ("parametric", picked(call, "parametric", &names)?),
        ("drop.square", picked(call, "drop.square", &names)?),
        ("surface", component(&control, "surface")?),
        ("cell", component(&control, "cell")?),
        ("family", family.into()),
        ("trace.hat", "exact".into()),
        ("iterations", Value::from(iterations)),
    ]);
    let mut settings = settings(&pars, x.columns)?;
    match call.optional::<f64>("enp.target")? {
        Some(_) if call.supplied("span") => {
            call.warn("both 'span' and 'enp.target' specified: 'span' will be used")?
        }
        Some(target) => settings.span = 1.2 * settings.coefficients() as f64 / target,
        None => {}
    }
    pars.set_field("span", settings.span)?;
    let divisors = match normalize && x.columns > 1 && x.rows > 0 {
        true => {
            x.each_column().map(trimmed_spread).collect::<Value>().with_names(Some(names.clone()))
        }
        false => vec![1.0; x.columns].into(),
    };
    let loess = prepared(settings, &x, &divisors.coerce::<f64>()?, &y, &weights)?;
    let exact = component::<String>(&control, "statistics")? == "exact";
    let fit = fitted(call, &loess, &y, &weights, iterations, exact)?;
    let residuals: Value = y.iter().zip(&fit.fitted).map(|(y, fitted)| y - fitted).collect();
    let mut fields = vec![
        ("n", x.rows.into()),
        ("fitted", fit.fitted.into()),
        ("residuals", residuals.with_names(x.row_names())),
        ("enp", fit.freedom.parameters(x.rows).into()),
        ("s", fit.residual_scale.into()),
        ("one.delta", fit.freedom.one_delta.into()),
        ("two.delta", fit.freedom.two_delta.into()),
        ("trace.hat", fit.freedom.trace.into()),
        ("divisor", divisors),
        ("robust", fit.robustness.into()),
        ("pars", pars),
        ("kd", tree_value(&loess, fit.vertex_tangents).into()),
        ("call", call.matched()?.into()),
        ("terms", terms.clone()),
        ("xnames", Value::from(names.clone()).with_names(Some(names))),
        ("x", x.clone().into()),
        ("y", Value::from(y).with_names(x.row_names())),
        ("weights", weights.into()),
    ];
    fields.extend(call.arg::<bool>("model")?.then(|| ("model", frame.to_value(&terms))));
    fields.extend(frame.omitted().map(|omitted| ("na.action", omitted)));
    Ok(Value::record(fields).with_class(&["loess"]))
}

fn smooth_curve(call: &mut Call) -> Result<Value> {
    let ((x, y), control, count) =
        (coordinates(call)?, given_control(call)?, call.arg("evaluation")?);
    let (x, y) = complete_pairs(&x, &y);
    let pars = Value::record([
        ("span", call.value("span")?),
        ("degree", call.value("degree")?),
        ("surface", component(&control, "surface")?),
        ("cell", component(&control, "cell")?),
    ]);
    let iterations =
        if call.choice("family")? == "gaussian" { 1 } else { component(&control, "iterations")? };
    let ((from, to), weights) = (extremes(&x), vec![1.0; y.len()]);
    let loess = prepared(settings(&pars, 1)?, &Matrix::new(x, y.len(), 1), &[1.0], &y, &weights)?;
    let robustness = fitted(call, &loess, &y, &weights, iterations, false)?.robustness;
    room_for::<Point>(count)?;
    let at = Matrix::new(evenly_spaced(from, to, count), count, 1);
    Ok(curve(at.elements().clone(), loess.surface(&y, robustness).heights(&points(&at, &[1.0]))?))
}
