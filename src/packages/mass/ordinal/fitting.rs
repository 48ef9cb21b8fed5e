//! Fitting an ordered response, and the inference that needs its data again.

use crate::eval::{Builtin, Call, component};
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::arguments::{
    Specification, model_components, no_cases, refuse_strays, weights_or_ones,
};
use crate::library::models::components::as_list;
use crate::library::models::lm::summary::{confidence_level, interval_headers};
use crate::library::models::origin::frame_of;
use crate::library::models::profile::{Profile, intervals};
use crate::linalg::least_squares::linear_combination;
use crate::linalg::sum::sum;
use crate::stats::distributions::standard_normal_quantile;
use crate::stats::glm::Link;
use crate::stats::glm::ordinal::{Estimate, Latent, Ordinal, jacobian, search_point};
use crate::stats::optimise::Limits;
use crate::value::subscript::Positions;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector, group};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "polr(formula, data, weights, start, ..., subset, na.action, contrasts = NULL, \
         Hess = FALSE, model = TRUE, method = c(\"logistic\", \"probit\", \"loglog\", \
         \"cloglog\", \"cauchit\"))",
        fit,
    )
    .lazy()
    .help("Logistic or probit regression for a response with ordered categories (from MASS).")
    .example("polr(Sat ~ Infl + Cont, housing, weights = Freq)"),
    Builtin::new("vcov.polr(object, ...)", |call| {
        call.value("object").and_then(|fit| covariance(call, &fit)).map(Value::from)
    }),
    Builtin::new("confint.polr(object, parm, level = 0.95, ...)", confint),
];

/// The defaults on the help page of `optim`. The tolerance is the square root of 2⁻⁵².
const LIMITS: Limits =
    Limits { iterations: 100, absolute: f64::NEG_INFINITY, relative: 1.0 / (1 << 26) as f64 };

/// The parameters of a fit, or of a start.
pub struct Parameters {
    pub slopes: Vector<f64>,
    pub cuts: Vector<f64>,
    pub latent: Latent,
}

fn latent(method: &str) -> Latent {
    let link = match method {
        "loglog" => Link::ComplementaryLogLog,
        name => Link::named(name).unwrap_or(Link::Logit),
    };
    Latent { link, mirrored: method == "loglog" }
}

impl Parameters {
    pub fn of_fit(fit: &Value) -> Result<Self> {
        let method = fit.field("method").and_then(Value::as_str).unwrap_or_default();
        Ok(Self {
            slopes: component::<Vector<f64>>(fit, "coefficients")?,
            cuts: component::<Vector<f64>>(fit, "zeta")?,
            latent: latent(method),
        })
    }

    /// A column for each category.
    pub fn probabilities(&self, eta: &[f64]) -> Matrix {
        let chance = |i: usize, k| self.latent.category(&self.cuts, k, eta[i]).0;
        DMatrix::from_fn(eta.len(), self.cuts.len() + 1, chance).into()
    }
}

/// The design's columns that have these slopes.
pub fn columns_for(matrix: &ModelMatrix, slopes: &Vector<f64>) -> Result<Vec<usize>> {
    let names = Value::from(slopes.clone()).names().unwrap_or_default();
    let columns = group::locate(&names, &matrix.names);
    if columns.len() != slopes.len() || columns.iter().any(|&j| j >= matrix.names.len()) {
        bail!("this fit no longer matches its data");
    }
    Ok(columns)
}

struct Data {
    matrix: ModelMatrix,
    levels: Vector<Text>,
    categories: Vec<usize>,
    weights: Vector<f64>,
    offset: Vector<f64>,
}

impl Data {
    fn new(call: &mut Call, frame: &ModelFrame, contrasts: &Value) -> Result<Self> {
        let Some(y) = frame.response().and_then(Factor::view) else {
            return Err(error!("response must be a factor")
                .hint("wrap it in factor(), with its levels in order"));
        };
        if y.levels().len() < 3 {
            return Err(error!("response must have 3 or more levels")
                .hint("for two categories, use glm(..., family = binomial)"));
        }
        let categories = y.indices().collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
        let rows = frame.rows();
        let weights = weights_or_ones(frame)?;
        let offset = frame.offset()?.unwrap_or_else(|| vec![0.0; rows].into());
        if [y.len(), weights.len(), offset.len()] != [rows; 3] {
            bail!("incompatible dimensions");
        }
        Ok(Self {
            categories: categories.ok_or_else(no_cases)?,
            matrix: ModelMatrix::new(call, frame, contrasts)?,
            levels: y.levels().clone(),
            weights,
            offset,
        })
    }

    fn of_fit(call: &mut Call, fit: &Value) -> Result<(Self, Parameters, Vec<usize>)> {
        let (frame, at) = (frame_of(call, fit)?, Parameters::of_fit(fit)?);
        let data = Self::new(call, &frame, &fit.field("contrasts").into())?;
        let columns = columns_for(&data.matrix, &at.slopes)?;
        if at.cuts.len() + 1 != data.levels.len() {
            bail!("this fit no longer matches its data");
        }
        Ok((data, at, columns))
    }

    fn model(&self, columns: &[usize], latent: Latent) -> Ordinal<'_> {
        Ordinal {
            design: self.matrix.design().select(columns),
            categories: &self.categories,
            weights: &self.weights,
            offset: self.offset.to_vec(),
            latent,
        }
    }

    /// From the slopes and then the cuts.
    fn given_start(&self, given: &[f64], method: &str) -> Result<Parameters> {
        let names = &self.matrix.names[1..];
        if given.len() + 1 != names.len() + self.levels.len() {
            bail!("'start' is not of the correct length");
        }
        let (slopes, cuts) = given.split_at(names.len());
        let slopes =
            Value::named(names.iter().cloned().zip(slopes.iter().copied())).into_vector()?;
        Ok(Parameters { slopes, cuts: cuts.to_vec().into(), latent: latent(method) })
    }

    /// From the binary regression of the upper half of the categories against the lower.
    fn usual_start(&self, call: &mut Call, method: &str) -> Result<Parameters> {
        /// How much wider the logistic distribution is than the others. Fitted to the cuts that R
        /// reports with `maxit = 0`.
        const WIDER: f64 = 1.7;
        let (count, middle) = (self.levels.len(), self.levels.len() / 2);
        let (link, unit) = match method {
            "logistic" => ("logit", 1.0),
            "cauchit" => ("cauchit", WIDER),
            _ => ("probit", WIDER),
        };
        let upper: Value = self.categories.iter().map(|&k| f64::from(k >= middle)).collect();
        let family = call.invoke("quasibinomial", args![link])?;
        let (x, weights, offset) =
            (self.matrix.to_value()?, self.weights.clone(), self.offset.clone());
        let binary = call
            .invoke("glm.fit", args![x, upper, weights, "offset" => offset, "family" => family])?;
        if !binary.field("converged").is_some_and(Value::is_true) {
            bail!("attempt to find suitable starting values failed");
        }
        let b = Value::from(binary.field("coefficients"));
        let kept =
            Positions::of_true(b.missing_mask().iter().enumerate().map(|(j, na)| j > 0 && !na));
        if kept.len() + 1 < b.len() {
            call.warn("design appears to be rank-deficient, so dropping some coefs")?;
        }
        let even = |k: usize| Link::Logit.predictor(k as f64 / count as f64) / unit;
        let shift = b.first().unwrap_or(0.0) + even(middle);
        Ok(Parameters {
            slopes: b.select(&kept).into_vector()?,
            cuts: (1..count).map(|k| even(k) - shift).collect(),
            latent: latent(method),
        })
    }
}

fn estimate(model: &mut Ordinal, slopes: &[f64], cuts: &[f64], limits: Limits) -> Result<Estimate> {
    model.fit(slopes, cuts, limits)?.ok_or_else(|| {
        error!("initial value in 'vmmin' is not finite")
            .hint("start must hold the slopes and then the cuts, in rising order")
    })
}

/// From the `control` in `...`.
fn limits(call: &mut Call) -> Result<Limits> {
    let control = Value::from(call.dot::<Value>("control")?);
    if let Some(other) =
        control.names().iter().flatten().find(|name| !["maxit", "reltol"].contains(&name.as_str()))
    {
        bail!("betahat does not support the control '{other}' of polr()");
    }
    let setting = |name| control.field(name).and_then(Value::first::<f64>);
    Ok(Limits {
        iterations: setting("maxit").map_or(LIMITS.iterations, |most| most as usize),
        relative: setting("reltol").unwrap_or(LIMITS.relative),
        ..LIMITS
    })
}

fn fit(call: &mut Call) -> Result<Value> {
    refuse_strays(call, &["control"])?;
    let specification = Specification::read(call, "formula")?.keeping_unused_levels();
    let method = call.choice("method")?;
    let mut terms = specification.terms(call)?;
    if !terms.intercept {
        call.warn("an intercept is needed and assumed")?;
        terms.intercept = true;
    }
    let frame = specification.frame_for(call, terms)?;
    let contrasts = call.value("contrasts")?;
    let data = Data::new(call, &frame, &contrasts)?;
    let start = match call.optional::<Vector<f64>>("start")? {
        None => data.usual_start(call, method)?,
        Some(given) => data.given_start(&given, method)?,
    };
    let limits = limits(call)?;
    let mut model = data.model(&columns_for(&data.matrix, &start.slopes)?, start.latent);
    let Estimate { slopes, cuts, search, converged } =
        estimate(&mut model, &start.slopes, &start.cuts, limits)?;
    if !converged {
        call.warn("the search reached its limit of steps; give control = list(maxit = 1000)")?;
    }
    let (eta, rows) = (model.predictors(&slopes), Some(data.matrix.row_names.clone()));
    let cut_names = data.levels.windows(2).map(|pair| format!("{}|{}", pair[0], pair[1]));
    let at = Parameters {
        slopes: Vector::from(slopes).with_attributes(start.slopes.attributes().clone()),
        cuts: Value::named(cut_names.zip(cuts)).into_vector()?,
        ..start
    };
    let (size, count) = (sum(&data.weights), search.x.len() as f64);
    let counts = [("f.evals.function", search.evaluations), ("g.evals.gradient", search.gradients)];
    let hessian = call.arg::<bool>("Hess")?.then(|| model.hessian(&search.x)).transpose()?;
    let mut components = vec![
        ("coefficients", at.slopes.clone().into()),
        ("zeta", at.cuts.clone().into()),
        ("deviance", (2.0 * search.value).into()),
        (
            "fitted.values",
            at.probabilities(&eta).labelled(rows.clone(), Some(data.levels.clone())).into(),
        ),
        ("lev", data.levels.clone().into()),
        ("df.residual", (size - count).into()),
        ("edf", count.into()),
        ("n", size.into()),
        ("nobs", size.into()),
        ("method", method.into()),
        ("convergence", i32::from(!converged).into()),
        ("niter", Value::named(counts.map(|(name, count)| (name, count as i32)))),
        ("lp", Value::from(eta).with_names(rows)),
        ("Hessian", hessian.map(|hessian| labelled(hessian, &at)).into()),
    ];
    components.extend(model_components(call, &frame, data.matrix.contrasts.clone())?);
    Ok(as_list(components).with_class(&["polr"]))
}

fn labelled(square: DMatrix<f64>, at: &Parameters) -> Matrix {
    let names = [&at.slopes, &at.cuts].map(|part| Value::from(part.clone()).names());
    let names: Vector<Text> = names.iter().flatten().flatten().cloned().collect();
    let names = Some(names).filter(|names| names.len() == square.nrows());
    Matrix::from(square).labelled(names.clone(), names)
}

/// Of the slopes and then the cuts.
pub fn covariance(call: &mut Call, fit: &Value) -> Result<Matrix> {
    let at = Parameters::of_fit(fit)?;
    let hessian = match fit.field("Hessian") {
        Some(kept) => kept.clone(),
        None => {
            let (data, _, columns) = Data::of_fit(call, fit)?;
            let point = search_point(&at.slopes, &at.cuts);
            Matrix::from(data.model(&columns, at.latent).hessian(&point)?).into()
        }
    };
    let (inverse, change) =
        (Matrix::of(&call.invoke("ginv", args![hessian])?)?, jacobian(at.slopes.len(), &at.cuts));
    if (inverse.rows, inverse.columns) != change.shape() {
        bail!("invalid 'polr' object");
    }
    Ok(labelled(&change * inverse.view() * change.transpose(), &at))
}

fn confint(call: &mut Call) -> Result<Value> {
    let (fit, level) = (call.value("object")?, confidence_level(call)?);
    let ((data, at, columns), covariance) = (Data::of_fit(call, &fit)?, covariance(call, &fit)?);
    let reach = standard_normal_quantile(1.0 - (1.0 - level) / 8.0);
    let mut profile = |_: &mut Call, j: usize| {
        let others = [&columns[..j], &columns[j + 1..]].concat();
        let (mut model, start) =
            (data.model(&others, at.latent), [&at.slopes[..j], &at.slopes[j + 1..]].concat());
        Profile::walk((&at.slopes, j), covariance.at(j, j).sqrt(), reach, |held, _| {
            model.offset = data.offset.to_vec();
            linear_combination(
                &data.matrix.design().select(&[columns[j]]),
                &[held],
                &mut model.offset,
            );
            let found = estimate(&mut model, &start, &at.cuts, LIMITS)?;
            Ok((2.0 * found.search.value - component::<f64>(&fit, "deviance")?, found.slopes))
        })
        .map(Some)
    };
    let names = Value::from(at.slopes.clone()).names().unwrap_or_default();
    let critical = standard_normal_quantile((1.0 + level) / 2.0);
    intervals(call, &names, critical, interval_headers(level), &mut profile)
}
