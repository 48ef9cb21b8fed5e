//! Negative binomial regression, which alternates between the coefficients and the shape θ.

use super::nested::compared;
use crate::eval::{Builtin, Call, component};
use crate::library::models::arguments::{checked_weights, model_components};
use crate::library::models::comparison::given_fits;
use crate::library::models::components::{as_list, figures};
use crate::library::models::formulas::with_arguments;
use crate::library::models::glm::families::{link_argument, negative_binomial};
use crate::library::models::glm::family::Family;
use crate::library::models::glm::fitting::{Request, frame_and_control};
use crate::library::models::likelihood::log_likelihood;
use crate::linalg::sum::sum;
use crate::print::format::format_reals;
use crate::stats::glm::Errors;
use crate::stats::glm::scoring::Start;
use crate::stats::glm::shape::{Fitted, Shape};
use crate::value::rounding::{round, signif};
use crate::value::{Arg, Argument, NA_REAL, Result, Value, Vector, number};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "glm.nb(formula, data, weights, subset, na.action, start = NULL, etastart, mustart, \
         control = glm.control(...), method = \"glm.fit\", model = TRUE, x = FALSE, y = TRUE, \
         contrasts = NULL, ..., init.theta, link = log)",
        fit,
    )
    .lazy()
    .unsupported(&["method"])
    .help("A regression for counts that vary more than a Poisson's do (from MASS).")
    .example("glm.nb(Days ~ Eth + Age, quine)"),
    Builtin::new("negative.binomial(theta, link = \"log\")", |call| {
        let (theta, link) = (call.arg("theta")?, link_argument(call)?);
        negative_binomial(call, theta, &link)
    })
    .lazy()
    .help("The family for glm on counts with variance mu + mu^2/theta (from MASS).")
    .example("glm(Days ~ Eth, negative.binomial(1), quine)"),
    Builtin::new(
        "theta.ml(y, mu, n = sum(weights), weights, limit = 10, eps = .Machine$double.eps^0.25, \
         trace = FALSE)",
        theta_given_means,
    )
    .unsupported(&["trace"])
    .help("The shape of a negative binomial with known means, by maximum likelihood (from MASS).")
    .example("theta.ml(quine$Days, mean(quine$Days))"),
    Builtin::new("rnegbin(n, mu = n, theta)", draw)
        .help("Negative binomial counts, drawn as a gamma mixture of Poissons (from MASS).")
        .example("set.seed(1); rnegbin(5, 3, 2)"),
    Builtin::new("summary.negbin(object, dispersion = 1, correlation = FALSE, ...)", summary),
    Builtin::new("print.summary.negbin(x, ...)", print_summary).invisible(),
    Builtin::new("anova.negbin(object, ..., test = \"Chisq\")", anova).inert(&["test"]),
    Builtin::new("logLik.negbin(object, ...)", |call| {
        let fit = call.value("object")?;
        let rows = call.invoke("nobs", args![&fit])?;
        Ok(log_likelihood(
            (component::<f64>(&fit, "twologlik")? / 2.0).into(),
            rows,
            component::<f64>(&fit, "rank")? + 1.0,
        ))
    }),
    Builtin::new("extractAIC.negbin(fit, scale, k = 2, ...)", |call| {
        let (fit, penalty): (_, f64) = (call.value("fit")?, call.arg("k")?);
        let count = component::<f64>(&fit, "rank")?;
        Ok(vec![count, penalty * count - component::<f64>(&fit, "twologlik")?].into())
    })
    .inert(&["scale"]),
];

fn theta(call: &mut Call, data: Fitted, size: f64, limit: usize, tolerance: f64) -> Result<Shape> {
    let shape = data.negative_binomial(size, limit.saturating_sub(1), tolerance);
    if !(shape.estimate > 0.0 && shape.estimate.is_finite()) {
        return Err(error!("no estimate of 'theta' was found").hint(
            "the counts may vary no more than a Poisson's do: try glm(..., family = poisson)",
        ));
    } else if !shape.converged {
        call.warn("iteration limit reached")?;
    }
    Ok(shape)
}

fn theta_given_means(call: &mut Call) -> Result<Value> {
    let (y, mu): (Vector<f64>, Vector<f64>) = (call.arg("y")?, call.arg("mu")?);
    let weights = call.optional::<Value>("weights")?.as_ref().map(checked_weights).transpose()?;
    let weights = weights.unwrap_or_else(|| vec![1.0; y.len()].into());
    if ![1, y.len()].contains(&mu.len()) || weights.len() != y.len() {
        bail!("'y', 'mu' and 'weights' must have the same length");
    }
    let mu: Vec<f64> = mu.iter().copied().cycle().take(y.len()).collect();
    let (limit, tolerance) = (call.arg("limit")?, call.arg("eps")?);
    let size = call.given("n")?.unwrap_or_else(|| sum(&weights));
    let shape = theta(call, Fitted { y: &y, mu: &mu, weights: &weights }, size, limit, tolerance)?;
    Ok(Value::from(shape.estimate).with_attribute("SE", shape.standard_error))
}

fn fit(call: &mut Call) -> Result<Value> {
    let (link, (frame, control)) = (link_argument(call)?, frame_and_control(call)?);
    let family_at = |call: &mut Call, theta| negative_binomial(call, theta, &link);
    let first = match call.optional("init.theta")? {
        Some(theta) => family_at(call, theta)?,
        None => call.invoke("poisson", args![&link])?,
    };
    let mut request = Request::of_frame(call, &frame, first)?;
    let mut model = request.model(call, &control)?;
    let (matrix, limits) = (request.matrix.clone(), model.control);
    let (design, start) = ((&matrix.design(), matrix.intercept), request.start(call, &model)?);
    let scored = model.score(call, design, &matrix.names, start)?;
    let (y, weights) = (model.response.y.clone(), model.response.weights.clone());
    let shape_at = |call: &mut Call, mu: &[f64]| {
        let data = Fitted { y: &y, mu, weights: &weights };
        theta(call, data, sum(&weights), limits.most_iterations, f64::EPSILON.powf(0.25))
    };
    let misfit_at = |shape: &Shape, mu: &[f64]| {
        Errors::NegativeBinomial(shape.estimate).aic(&y, None, mu, &weights, 0.0).unwrap_or(NA_REAL)
    };
    let spread = (8 * y.len().saturating_sub(scored.triangle.rank()).max(1)) as f64;
    let (mut point, mut settled) = (scored.point, false);
    let mut shape = shape_at(call, &point.mu)?;
    let mut misfit = misfit_at(&shape, &point.mu);
    for _ in 0..limits.most_iterations {
        request.family = family_at(call, shape.estimate)?;
        request.etastart = Some(point.eta.clone().into());
        model.family = Family::of(call, request.family.clone())?;
        let (before, misfit_before) = (shape.estimate, misfit);
        shape = shape_at(call, &point.mu)?;
        point = model.score(call, design, &matrix.names, Start::Predictor(point.eta))?.point;
        misfit = misfit_at(&shape, &point.mu);
        let change =
            (misfit - misfit_before).abs() / spread.sqrt() + (shape.estimate - before).abs();
        settled = change <= limits.epsilon;
        if settled {
            break;
        }
    }
    if !settled {
        call.warn("alternation limit reached")?;
    }
    let (mut components, keep_y) = (request.fit(call, &control)?, call.arg("y")?);
    components.retain(|(name, _)| keep_y || *name != "y");
    components.extend(model_components(call, &frame, matrix.contrasts.clone())?);
    components.extend([
        ("x", call.arg::<bool>("x")?.then(|| matrix.to_value()).transpose()?.into()),
        ("theta", shape.estimate.into()),
        ("SE.theta", shape.standard_error.into()),
        ("twologlik", (-misfit).into()),
        ("method", "glm.fit".into()),
        ("control", control),
    ]);
    let mut fit = as_list(components);
    fit.set_field("aic", misfit + 2.0 * (component::<f64>(&fit, "rank")? + 1.0))?;
    let remembered = vec![
        Argument::named("init.theta", signif(shape.estimate, 10.0)),
        Argument::named("link", call.expr("link")),
    ];
    fit.set_field("call", with_arguments(&call.matched()?, remembered))?;
    Ok(fit.with_class(&["negbin", "glm", "lm"]))
}

fn draw(call: &mut Call) -> Result<Value> {
    let (n, mu, theta) = (call.value("n")?, call.value("mu")?, call.value("theta")?);
    let gammas = call.invoke("rgamma", args![&n, &theta])?;
    let scaled = call.invoke("*", args![mu, gammas])?;
    let rates = call.invoke("/", args![scaled, theta])?;
    call.invoke("rpois", args![n, rates])
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let (dispersion, correlation) = (call.value("dispersion")?, call.value("correlation")?);
    let mut summary = call.invoke("summary.glm", args![&fit, dispersion, correlation])?;
    for name in ["theta", "SE.theta", "twologlik"] {
        summary.set_field(name, fit.field(name))?;
    }
    Ok(summary.with_class(&["summary.negbin", "summary.glm"]))
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let summary = call.invoke("print.summary.glm", call.all_args().to_vec())?;
    let decimals = (2.0 - component::<f64>(&summary, "SE.theta")?.log10().floor()).clamp(0.0, 15.0);
    let digits = call.style().digits;
    let [theta, error, likelihood] = figures(&summary, ["theta", "SE.theta", "twologlik"])?;
    let [theta, error, likelihood] =
        [(theta, decimals), (error, decimals), (likelihood, 3.0)].map(|(x, places)| {
            match round(x, places) {
                x if x.is_finite() => format_reals(&[x], digits, decimals as usize).concat(),
                x => number::spell(x, digits),
            }
        });
    call.write(&format!(
        "\n              Theta:  {theta} \n          Std. Err.:  {error} \n\
         \n 2 x log-likelihood:  {likelihood} \n"
    ))
    .map(|()| summary)
}

fn anova(call: &mut Call) -> Result<Value> {
    if call.raw_dots().next().is_some() {
        let columns =
            [("theta", "theta"), ("Resid. df", "df.residual"), ("   2 x log-lik.", "twologlik")];
        let fits = given_fits(call)?;
        return compared(call, fits, "Negative Binomial Models", &columns, "   df");
    }
    call.warn("tests made without re-estimating 'theta'")?;
    let given =
        vec![Arg::positional(call.value("object")?), Arg::named("test", call.value("test")?)];
    call.invoke("anova.glm", given)
}
