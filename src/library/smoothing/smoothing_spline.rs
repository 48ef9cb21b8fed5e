//! `smooth.spline`, and the methods of its fits.

use crate::eval::{Builtin, Call, component};
use crate::library::descriptive::sample::{coordinates, curve, show_call};
use crate::linalg::sum::{dot, mean, sum};
use crate::stats::interpolation::evenly_spaced;
use crate::stats::optimise::minimise;
use crate::stats::quantile::{QuantileType, interquartile_range};
use crate::stats::smoothing_spline::{Basis, Smooth, SmoothingSpline, knot_count};
use crate::value::number::spell;
use crate::value::{Error, Logical, NA_INTEGER, NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "smooth.spline(x, y = NULL, w = NULL, df, spar = NULL, lambda = NULL, cv = FALSE, \
         all.knots = FALSE, nknots, keep.data = TRUE, df.offset = 0, penalty = 1, \
         control.spar = list(), tol = 1e-6 * IQR(x), keep.stuff = FALSE)",
        smooth_spline,
    )
    .unsupported(&["keep.stuff"])
    .help("A cubic spline that trades fit for smoothness, by df or else by cross-validation.")
    .example("smooth.spline(cars$speed, cars$dist, df = 5)"),
    Builtin::new("predict.smooth.spline(object, x, deriv = 0L, ...)", predict),
    Builtin::new("fitted.smooth.spline(object, ...)", |call| {
        Ok(fitted(&call.value("object")?)?.into())
    }),
    Builtin::new("residuals.smooth.spline(object, type = \"working\", ...)", |call| {
        let fit = call.value("object")?;
        let y: Vector<f64> = component(&component(&fit, "data")?, "y")?;
        Ok(y.iter().zip(fitted(&fit)?).map(|(y, fitted)| y - fitted).collect())
    })
    .unsupported(&["type"]),
    Builtin::new("hatvalues.smooth.spline(model, ...)", leverages),
    Builtin::new("print.smooth.spline(x, digits = getOption(\"digits\"), ...)", print_fit)
        .invisible(),
];

/// The data, with the responses at each distinct x pooled.
#[derive(Default)]
struct Pooled {
    x: Vec<f64>,
    y: Vec<f64>,
    weights: Vec<f64>,
    /// For each observation: its distinct x, its response and its weight.
    observations: Vec<(usize, f64, f64)>,
}

impl Pooled {
    fn new(x: &[f64], y: &[f64], weights: &[f64], tolerance: f64) -> Self {
        let (mut pooled, centre, mut order) =
            (Self::default(), mean(x), Vec::from_iter(0..x.len()));
        order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
        let bin = |i: usize| ((x[i] - centre) / tolerance).round_ties_even();
        for tied in order.chunk_by(|&a, &b| bin(a) == bin(b)) {
            let total: f64 = tied.iter().map(|&i| weights[i]).sum();
            pooled.observations.extend(tied.iter().map(|&i| (pooled.x.len(), y[i], weights[i])));
            pooled.x.push(x[tied[0]]);
            pooled.y.push(
                tied.iter().map(|&i| weights[i] * y[i]).sum::<f64>()
                    / if total > 0.0 { total } else { 1.0 },
            );
            pooled.weights.push(total);
        }
        pooled
    }

    /// The mean square error when each distinct x is left out with all its responses.
    fn pooled_press(&self, smooth: &Smooth) -> f64 {
        let square = |i: usize| {
            self.weights[i] * ((self.y[i] - smooth.fitted[i]) / (1.0 - smooth.leverages[i])).powi(2)
        };
        (0..self.x.len()).map(square).sum::<f64>() / self.x.len() as f64
    }

    /// The mean square of the residuals, each divided by `shrinkage(distinct x, weight)`.
    fn score(&self, smooth: &Smooth, shrinkage: impl Fn(usize, f64) -> f64) -> f64 {
        let weighted = self.observations.iter().filter(|&&(_, _, weight)| weight > 0.0);
        let squares = weighted.map(|&(i, y, weight)| {
            weight * ((y - smooth.fitted[i]) / shrinkage(i, weight)).powi(2)
        });
        squares.sum::<f64>() / sum(&self.weights)
    }
}

/// The weights, scaled so that those which are not zero average one.
fn weights(call: &mut Call, n: usize) -> Result<Vec<f64>> {
    let Some(given) = call.optional::<Vector<f64>>("w")? else { return Ok(vec![1.0; n]) };
    if given.len() != n {
        bail!("lengths of 'x' and 'w' must match");
    } else if !given.iter().all(|&weight| weight >= 0.0) || sum(&given) == 0.0 {
        bail!("all weights should be non-negative, and some positive");
    }
    let scale = given.iter().filter(|&&weight| weight > 0.0).count() as f64 / sum(&given);
    Ok(given.iter().map(|weight| weight * scale).collect())
}

/// Knots among the distinct points `x`, with the ends repeated.
fn knots(call: &mut Call, x: &[f64]) -> Result<Vec<f64>> {
    if call.value("all.knots")?.len() > 1 {
        bail!("betahat does not support a vector of knots in smooth.spline()");
    }
    let count = match call.optional::<Value>("nknots")? {
        _ if call.arg("all.knots")? => x.len() as f64,
        Some(rule) if rule.is_function() => {
            call.apply(&rule, args![x.len()])?.first().unwrap_or(0.0)
        }
        Some(_) => call.arg("nknots")?,
        None => knot_count(x.len()) as f64,
    };
    if !(4.0..=x.len() as f64).contains(&count) {
        bail!("'nknots' must be between 4 and the number of unique 'x' values");
    }
    let chosen =
        evenly_spaced(1.0, x.len() as f64, count as usize).into_iter().map(|i| x[i as usize - 1]);
    Ok([0.0; 3].into_iter().chain(chosen).chain([1.0; 3]).collect())
}

/// The argument `control.spar`.
struct SparSearch {
    range: (f64, f64),
    tolerance: f64,
}

impl SparSearch {
    fn from_call(call: &mut Call) -> Result<Self> {
        let control = call.value("control.spar")?;
        let names = control.names().unwrap_or_default();
        if let Some(name) =
            names.iter().find(|name| !["low", "high", "tol"].contains(&name.as_str()))
        {
            bail!("betahat does not support '{name}' in the argument 'control.spar'");
        }
        let setting = |name: &str, usual: f64| {
            component(&control, name).ok().filter(|x: &f64| x.is_finite()).unwrap_or(usual)
        };
        Ok(Self {
            range: (setting("low", -1.5), setting("high", 1.5)),
            tolerance: setting("tol", 1e-4).max(1e-12),
        })
    }
}

fn smooth_spline(call: &mut Call) -> Result<Value> {
    let (x, y) = coordinates(call)?;
    if !x.iter().chain(&y).all(|x| x.is_finite()) {
        bail!("missing or infinite values in inputs are not allowed");
    }
    let usual = 1e-6 * interquartile_range(&mut x.to_vec(), QuantileType::USUAL);
    let tolerance = call.given("tol")?.unwrap_or(usual);
    if !tolerance.is_finite() || tolerance <= 0.0 {
        bail!("'tol' must be strictly positive and finite");
    }
    let weights = weights(call, x.len())?;
    let data = Pooled::new(&x, &y, &weights, tolerance);
    let [least, _, _, .., greatest] = data.x[..] else {
        bail!("need at least four unique 'x' values")
    };
    let scaled: Vec<f64> = data.x.iter().map(|x| (x - least) / (greatest - least)).collect();
    let knots = knots(call, &scaled)?;
    let spline = SmoothingSpline::new(&Basis(&knots), &scaled, &data.y, &data.weights);
    let smooth_by = |lambda: f64| {
        spline
            .smooth(lambda)
            .ok_or_else(|| error!("smoothing parameter value too small or too large"))
    };

    let (cv, offset, penalty): (Logical, f64, f64) =
        (call.arg("cv")?, call.arg("df.offset")?, call.arg("penalty")?);
    if cv.is_true() && data.x.len() < x.len() {
        call.warn("cross-validation with non-unique 'x' values seems doubtful")?;
    }
    let cross_validation = |smooth: &Smooth| {
        let generalised = 1.0 - (offset + penalty * sum(&smooth.leverages)) / sum(&weights);
        data.score(smooth, |i, weight| {
            if cv.is_true() {
                1.0 - smooth.leverages[i] * weight / data.weights[i]
            } else {
                generalised
            }
        })
    };
    let mut target = call.optional::<f64>("df")?;
    if target.take_if(|df| !(*df > 1.0 && *df <= data.x.len() as f64)).is_some() {
        call.warn(format!(
            "not using invalid df; must have 1 < df <= n := #{{unique x}} = {}",
            data.x.len()
        ))?;
    }
    let criterion = |smooth: &Smooth| {
        target.map_or_else(
            || if cv.is_true() { data.pooled_press(smooth) } else { cross_validation(smooth) },
            |df| 3.0 + (df - sum(&smooth.leverages)).powi(2),
        )
    };
    let (mut iterations, search) = (0, SparSearch::from_call(call)?);
    let (spar, lambda) = match (call.optional("spar")?, call.optional("lambda")?) {
        (Some(_), Some(_)) => bail!("must not specify both 'spar' and 'lambda'"),
        (None, Some(lambda)) => (NA_REAL, lambda),
        (Some(spar), None) => (spar, spline.lambda(spar)),
        (None, None) => {
            let mut last_tried = f64::NAN;
            let mut objective = |spar: f64| {
                (iterations, last_tried) = (iterations + 1, spar);
                Ok(spline.smooth(spline.lambda(spar)).map_or(f64::MAX, |smooth| criterion(&smooth)))
            };
            let spar = minimise::<Error>(&mut objective, search.range, search.tolerance)?;
            // R's lambda is not that of its spar, but of a neighbour within the tolerance.
            (spar, spline.lambda(last_tried))
        }
    };
    let smooth = smooth_by(lambda)?;
    let squares: Vec<f64> =
        data.y.iter().zip(&smooth.fitted).map(|(y, fitted)| (y - fitted).powi(2)).collect();
    let (score, reached) = (cross_validation(&smooth), criterion(&smooth));
    let fit = [
        ("knot", knots.clone().into()),
        ("nk", Basis(&knots).size().into()),
        ("min", least.into()),
        ("range", (greatest - least).into()),
        ("coef", smooth.coefficients.into()),
    ];
    let settings = [
        ("icrit", if target.is_some() { 3 } else { 1 + i32::from(cv.is_true()) }),
        ("ispar", i32::from(iterations == 0)),
        ("iter", iterations),
        ("", i32::from(spar.is_nan())),
        ("errorI", NA_INTEGER),
    ];
    let given = [
        ("x", x.clone().into()),
        ("y", y.into()),
        ("w", if call.supplied("w") { weights.into() } else { 1.0.into() }),
    ];
    Ok(Value::record([
        ("x", data.x.into()),
        ("y", smooth.fitted.into()),
        ("w", data.weights.clone().into()),
        ("yin", data.y.into()),
        ("tol", tolerance.into()),
        ("data", call.arg::<bool>("keep.data")?.then(|| Value::record(given)).into()),
        ("no.weights", (!call.supplied("w")).into()),
        ("n", x.len().into()),
        ("lev", smooth.leverages.clone().into()),
        ("cv", cv.into()),
        ("cv.crit", score.into()),
        ("pen.crit", dot(&data.weights, &squares).into()),
        ("crit", reached.into()),
        ("df", sum(&smooth.leverages).into()),
        ("spar", spar.into()),
        ("ratio", spline.ratio().into()),
        ("lambda", lambda.into()),
        ("iparms", Value::named(settings)),
        ("auxM", Value::Null),
        ("fit", Value::record(fit).with_class(&["smooth.spline.fit"])),
        ("call", call.matched()?.into()),
    ])
    .with_class(&["smooth.spline"]))
}

fn evaluate(object: &Value, at: &[f64], order: usize) -> Result<Vec<f64>> {
    let fit: Value = component(object, "fit")?;
    let (knots, coefficients): (Vector<f64>, Vector<f64>) =
        (component(&fit, "knot")?, component(&fit, "coef")?);
    if coefficients.len() < 4 || knots.len() != coefficients.len() + 4 {
        bail!("not a valid \"smooth.spline\" object");
    }
    let (least, range): (f64, f64) = (component(&fit, "min")?, component(&fit, "range")?);
    let height = |x: &f64| {
        Basis(&knots).evaluate(&coefficients, (x - least) / range, order) / range.powi(order as i32)
    };
    Ok(at.iter().map(height).collect())
}

fn fitted(object: &Value) -> Result<Vec<f64>> {
    evaluate(object, &component::<Vector<f64>>(&component(object, "data")?, "x")?, 0)
}

/// As in R, each observation gets the whole leverage of its x.
fn leverages(call: &mut Call) -> Result<Value> {
    let fit = call.value("model")?;
    let (distinct, pooled): (Vector<f64>, Vector<f64>) =
        (component(&fit, "x")?, component(&fit, "lev")?);
    let x: Vector<f64> = component(&component(&fit, "data")?, "x")?;
    let at = |x: &f64| pooled.at(distinct.partition_point(|known| known <= x).checked_sub(1)?);
    Ok(x.iter().map(|x| at(x).unwrap_or(NA_REAL)).collect())
}

fn predict(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let at = call.optional::<Vector<f64>>("x")?.map_or_else(|| component(&object, "x"), Ok)?;
    let Ok(order @ 0..=3) = call.arg("deriv") else { bail!("'deriv' must be between 0 and 3") };
    Ok(curve(at.clone(), evaluate(&object, &at, order)?))
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, call.arg::<usize>("digits")?.clamp(1, 22));
    let number = |name: &str| component(&fit, name).map(|x| spell(x, digits));
    let settings: Value = component(&fit, "iparms")?;
    let setting = |name| settings.elements::<i32>()?.get(settings.position_of(name)?).copied();
    let search = match (setting("ispar"), setting("iter")) {
        (None | Some(0), Some(iterations @ 1..)) => format!(" ({iterations} iterations)"),
        _ => String::new(),
    };
    let lines = [
        format!(
            "\nSmoothing Parameter  spar= {}  lambda= {}{search}",
            number("spar")?,
            number("lambda")?
        ),
        format!("Equivalent Degrees of Freedom (Df): {}", number("df")?),
        format!("Penalized Criterion (RSS): {}", number("pen.crit")?),
        format!(
            "{}: {}\n",
            if component::<Value>(&fit, "cv")?.is_true() { "PRESS(l.o.o. CV)" } else { "GCV" },
            number("cv.crit")?
        ),
    ];
    show_call(call, &fit)?;
    call.write(&lines.join("\n"))?;
    Ok(fit)
}
