//! Probabilities of rectangles, and the quantiles that are the same for every variable.

use super::{degrees_of_freedom, is_nearly_symmetric};
use crate::eval::{Builtin, Call, component};
use crate::library::matrix::spectral::finite_matrix;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::stats::optimise::find_root;
use crate::stats::quadrature::Estimate;
use crate::stats::rectangle::{Effort, Range, Rectangle};
use crate::system::memory::room_for;
use crate::value::{Result, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

/// These steer the real package's random search. Nothing is random here.
const OF_A_RANDOM_SEARCH: &[&str] = &["seed", "interval", "ptol", "maxiter", "trace"];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "pmvnorm(lower = -Inf, upper = Inf, mean = 0, corr = NULL, sigma = NULL, \
         algorithm = GenzBretz(), keepAttr = TRUE, seed = NULL, ...)",
        probability,
    )
    .inert(&["seed"])
    .help("The chance that correlated normal variables all fall between their limits.")
    .example("pmvnorm(upper = c(0, 0), corr = matrix(c(1, 0.5, 0.5, 1), 2))"),
    Builtin::new(
        "pmvt(lower = -Inf, upper = Inf, delta = 0, df = 1, corr = NULL, sigma = NULL, \
         algorithm = GenzBretz(), type = c(\"Kshirsagar\", \"shifted\"), keepAttr = TRUE, \
         seed = NULL, ...)",
        probability,
    )
    .inert(&["seed"])
    .help("The chance that correlated t variables all fall between their limits.")
    .example("pmvt(-2, 2, df = 10, corr = diag(3))"),
    Builtin::new(
        "qmvnorm(p, interval = NULL, tail = c(\"lower.tail\", \"upper.tail\", \"both.tails\"), \
         mean = 0, corr = NULL, sigma = NULL, algorithm = GenzBretz(), ptol = 0.001, \
         maxiter = 500, trace = FALSE, seed = NULL, ...)",
        quantile,
    )
    .inert(OF_A_RANDOM_SEARCH)
    .help("The limit that correlated normal variables all keep to with chance p.")
    .example("qmvnorm(0.95, tail = \"both.tails\", corr = diag(2))$quantile"),
    Builtin::new(
        "qmvt(p, interval = NULL, tail = c(\"lower.tail\", \"upper.tail\", \"both.tails\"), \
         df = 1, delta = 0, corr = NULL, sigma = NULL, algorithm = GenzBretz(), \
         type = c(\"Kshirsagar\", \"shifted\"), ptol = 0.001, maxiter = 500, trace = FALSE, \
         seed = NULL, ...)",
        quantile,
    )
    .inert(OF_A_RANDOM_SEARCH)
    .help("The limit that correlated t variables all keep to with chance p.")
    .example("qmvt(0.95, tail = \"both.tails\", df = 10, corr = diag(2))$quantile"),
    Builtin::new("GenzBretz(maxpts = 25000, abseps = 0.001, releps = 0)", |call| {
        settings(call, &[("maxpts", "maxpts"), ("abseps", "abseps"), ("releps", "releps")])
    })
    .help("How many points pmvnorm and pmvt may use, and what error is small enough.")
    .example("pmvnorm(upper = 1:4, corr = diag(4), algorithm = GenzBretz(abseps = 1e-5))"),
    Builtin::new("Miwa(steps = 128, checkCorr = TRUE, maxval = 1000)", |call| {
        settings(call, &[("steps", "steps"), ("checkCorr", "checkCorr"), ("maxval", "maxval")])
    })
    .help("Asks pmvnorm for six decimals.")
    .example("pmvnorm(upper = 1:3, corr = diag(3), algorithm = Miwa())"),
    Builtin::new("TVPACK(abseps = 1e-06)", |call| settings(call, &[("eps", "abseps")]))
        .help("Asks pmvnorm or pmvt for a small error, in two or three dimensions.")
        .example("pmvnorm(upper = 1:3, corr = diag(3), algorithm = TVPACK())"),
];

/// A list of the class that the built-in is named for. Each field comes with its parameter.
fn settings(call: &mut Call, fields: &[(&str, &str)]) -> Result<Value> {
    let fields = fields.iter().map(|&(field, parameter)| Ok((field, call.value(parameter)?)));
    Ok(Value::record(fields.collect::<Result<Vec<_>>>()?).with_class(&[call.name()]))
}

fn effort(call: &mut Call) -> Result<Effort> {
    let mut algorithm = call.value("algorithm")?;
    if algorithm.is_function() {
        algorithm = call.apply(&algorithm, Vec::new())?;
    } else if let Some(name @ ("GenzBretz" | "Miwa" | "TVPACK")) = algorithm.as_str() {
        algorithm = call.invoke(&format!("mvtnorm::{name}"), Vec::new())?;
    }
    if algorithm.inherits("Miwa") || algorithm.inherits("TVPACK") {
        let absolute_error = algorithm.field("eps").and_then(Value::first).unwrap_or(1e-6);
        return Ok(Effort { most_points: 2_000_000, absolute_error, relative_error: 0.0 });
    }
    let mut setting = |name| call.dot::<f64>(name)?.map_or_else(|| component(&algorithm, name), Ok);
    Ok(Effort {
        most_points: setting("maxpts")? as usize,
        absolute_error: setting("abseps")?,
        relative_error: setting("releps")?,
    })
}

/// The variables of a call, with how hard to work on them.
struct Variables {
    correlations: DMatrix<f64>,
    scales: Vec<f64>,
    centres: Vector<f64>,
    /// The centre is added after the division by the root mean square, and not before.
    is_shifted: bool,
    df: f64,
    effort: Effort,
}

impl Variables {
    /// `size` is how many there are, if no matrix says.
    fn read(call: &mut Call, size: usize) -> Result<Self> {
        let is_t = call.has_parameter("df");
        let centres: Vector<f64> = call.arg(if is_t { "delta" } else { "mean" })?;
        let (corr, sigma) = (call.value("corr")?, call.value("sigma")?);
        let name = if corr.is_null() { "sigma" } else { "corr" };
        let matrix = if corr.is_null() && sigma.is_null() {
            let size = size.max(centres.len());
            room_for::<f64>(size.saturating_mul(size))?;
            DMatrix::identity(size, size).into()
        } else {
            finite_matrix(call, name)?
        };
        if !corr.is_null() && !sigma.is_null() {
            call.warn("both ‘corr’ and ‘sigma’ specified: ignoring ‘sigma’")?;
        }
        let scales: Vec<f64> =
            (0..matrix.rows.min(matrix.columns)).map(|i| matrix.at(i, i).sqrt()).collect();
        let is_scale =
            |&scale: &f64| if corr.is_null() { scale > 0.0 } else { (scale - 1.0).abs() < 1e-7 };
        if matrix.rows != matrix.columns
            || !is_nearly_symmetric(&matrix)
            || !scales.iter().all(is_scale)
        {
            bail!(
                "‘{name}’ is not a {} matrix",
                if corr.is_null() { "covariance" } else { "correlation" }
            );
        }
        Ok(Self {
            correlations: matrix.view().map_with_location(|i, j, x| x / (scales[i] * scales[j])),
            scales,
            centres,
            is_shifted: !is_t || call.choice("type")? == "shifted",
            df: degrees_of_freedom(call)?,
            effort: effort(call)?,
        })
    }

    fn chance(&self, lower: &[f64], upper: &[f64]) -> Result<Estimate> {
        let size = self.scales.len();
        for values in [lower, upper, &self.centres] {
            if values.len() != 1 && values.len() != size {
                bail!(
                    "the limits and the centres must have one element, or {size} as the matrix has rows"
                );
            } else if values.iter().any(|x| x.is_nan()) {
                bail!("the limits and the centres must not be NA");
            }
        }
        let range = |i: usize| {
            let [lower, upper, centre] =
                [lower, upper, &self.centres].map(|x| x[i % x.len()] / self.scales[i]);
            if self.is_shifted {
                Range { lower: lower - centre, upper: upper - centre, centre: 0.0 }
            } else {
                Range { lower, upper, centre }
            }
        };
        let ranges: Vec<Range> = (0..size).map(range).collect();
        if ranges.iter().any(|range| range.lower > range.upper) {
            bail!("at least one element of ‘lower’ is larger than ‘upper’");
        }
        let rectangle =
            Rectangle::new(&ranges, self.correlations.as_view(), self.df).ok_or_else(|| {
                error!("the covariance matrix is not positive semidefinite")
                    .hint("no variables can have these correlations together")
            })?;
        Ok(rectangle.chance(self.effort)?)
    }
}

fn probability(call: &mut Call) -> Result<Value> {
    let (lower, upper): (Vector<f64>, Vector<f64>) = (call.arg("lower")?, call.arg("upper")?);
    let variables = Variables::read(call, lower.len().max(upper.len()))?;
    let Estimate { value, error } = variables.chance(&lower, &upper)?;
    if !call.arg::<bool>("keepAttr")? {
        return Ok(value.into());
    }
    let allowed = variables.effort.absolute_error.max(variables.effort.relative_error * value);
    let (value, error, message) = match variables.scales.len() {
        1 if variables.df.is_finite() => {
            (Value::named([("upper", value)]), 0.0, "univariate: using pt")
        }
        1 => (Value::named([("upper", value)]), 0.0, "univariate: using pnorm"),
        _ if error > allowed => (value.into(), error, "Completion with error > abseps"),
        _ => (value.into(), error, "Normal Completion"),
    };
    Ok(value.with_attribute("error", error).with_attribute("msg", message))
}

fn quantile(call: &mut Call) -> Result<Value> {
    let (p, tail): (f64, _) = (call.arg("p")?, call.choice("tail")?);
    if !(p > 0.0 && p < 1.0) {
        bail!("‘p’ must lie between zero and one");
    }
    let variables = Variables::read(call, 1)?;
    // The chance grows with `reach`.
    let mut excess = |reach: f64| -> Result<f64> {
        let (lower, upper) = match tail {
            "lower.tail" => (f64::NEG_INFINITY, reach),
            "upper.tail" => (-reach, f64::INFINITY),
            _ => (-reach.max(0.0), reach.max(0.0)),
        };
        Ok(variables.chance(&[lower], &[upper])?.value - p)
    };
    // For standard variables the root lies between one variable's quantile and Bonferroni's.
    let (size, outside) =
        (variables.scales.len(), (1.0 - p) / if tail == "both.tails" { 2.0 } else { 1.0 });
    let bound = |outside: f64| {
        variables.scales[0] * StudentT { df: variables.df }.quantile(outside, Tail::UPPER)
    };
    let mut ends = [(bound(outside), 0.0), (bound(outside / size as f64), 0.0)];
    for ((reach, value), outward) in ends.iter_mut().zip([-1.0, 1.0]) {
        let mut step = 0.1 * variables.scales[0];
        *value = excess(*reach)?;
        while *value * outward < 0.0 && reach.is_finite() {
            *reach += outward * step;
            *value = excess(*reach)?;
            step *= 2.0;
        }
    }
    let tolerance = variables.scales[0] * if size <= 2 { 1e-9 } else { 1e-5 };
    let root = find_root(&mut excess, ends, tolerance, 100)?;
    let limit = if tail == "upper.tail" { -root.x } else { root.x };
    let result = |residual: f64| {
        Value::record([("quantile", limit.into()), ("f.quantile", residual.into())])
    };
    Ok(if size == 1 {
        result(p)
    } else {
        result(root.value).with_attribute("message", "Normal Completion")
    })
}
