//! What MASS reads from a fitted glm: effective doses, and the shape of gamma errors.

use crate::eval::{Builtin, Call, component};
use crate::library::models::glm::family::Family;
use crate::library::models::glm::refit::Model;
use crate::library::models::lm::fit::LinearFit;
use crate::print::format::format_reals;
use crate::stats::glm::shape::{Fitted, Shape};
use crate::value::subscript::resolve;
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dose.p(obj, cf = 1:2, p = 0.5)", doses)
        .help("The doses at which a binomial glm predicts the probabilities p (from MASS).")
        .example("dose.p(glm(am ~ wt, binomial, mtcars))"),
    Builtin::new("print.glm.dose(x, ...)", print_doses).invisible(),
    Builtin::new(
        "gamma.shape(object, it.lim = 10, eps.max = .Machine$double.eps^0.25, verbose = FALSE, \
         ...)",
        |call| {
            let shape = shape(call)?;
            let parts = [("alpha", shape.estimate.into()), ("SE", shape.standard_error.into())];
            Ok(Value::record(parts).with_class(&["gamma.shape"]))
        },
    )
    .unsupported(&["verbose"])
    .dispatching()
    .help("The shape of a gamma glm's errors, by maximum likelihood (from MASS).")
    .example("gamma.shape(glm(mpg ~ wt, Gamma, mtcars))"),
    Builtin::new(
        "gamma.dispersion(object, it.lim = 10, eps.max = .Machine$double.eps^0.25, ...)",
        |call| Ok(shape(call)?.estimate.recip().into()),
    )
    .help("One over gamma.shape, for the dispersion argument of summary (from MASS).")
    .example("gamma.dispersion(glm(mpg ~ wt, Gamma, mtcars))"),
    Builtin::new("print.gamma.shape(x, ...)", print_shape).invisible(),
];

fn doses(call: &mut Call) -> Result<Value> {
    let (fit, p): (_, Vector<f64>) = (LinearFit::single(call, "obj")?, call.arg("p")?);
    let (b, chosen) = (fit.coefficients.column(0), call.value("cf")?);
    let covariance = Matrix::of(&call.invoke("vcov", args![&fit.value])?)?;
    let size = b.len().min(covariance.rows).min(covariance.columns);
    let (i, j) = match Vec::from_iter(resolve(&chosen, size, Some(&fit.names()))?.iter())[..] {
        [i, j] if i.max(j) < size => (i, j),
        _ => bail!("'cf' must choose two coefficients: the intercept and the slope"),
    };
    let eta = Family::of_fit(call, &fit.value)?.predictors(call, &p)?;
    let doses: Vec<f64> = eta.iter().map(|eta| (eta - b[i]) / b[j]).collect();
    let error = |x: &f64| {
        let variance =
            covariance.at(i, i) + x * (2.0 * covariance.at(i, j) + x * covariance.at(j, j));
        variance.sqrt() / b[j].abs()
    };
    let spelled = format_reals(&p, call.style().digits, 0);
    let names: Vector<Text> = spelled.iter().map(|p| format!("p = {p}:").into()).collect();
    let errors = Matrix::new(Vec::from_iter(doses.iter().map(error)), p.len(), 1);
    Ok(Value::from(doses)
        .with_names(Some(names.clone()))
        .with_attribute("SE", errors.labelled(Some(names), None))
        .with_attribute("p", p)
        .with_class(&["glm.dose"]))
}

fn print_doses(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (doses, errors) = (x.clone().bare().with_names(x.names()), Value::from(x.attribute("SE")));
    let table = call.invoke("cbind", args!["Dose" => doses, "SE" => errors.bare()])?;
    call.print(&table).map(|()| x)
}

fn shape(call: &mut Call) -> Result<Shape> {
    let fit = LinearFit::single(call, "object")?;
    let (response, mu) = (Model::of_fit(call, &fit)?.response, fit.fitted()?);
    let data = Fitted { y: &response.y, mu: mu.column(0), weights: &response.weights };
    let mean_deviance = fit.deviance() / fit.residual_df;
    let shape = data.gamma(mean_deviance, call.arg("it.lim")?, call.arg("eps.max")?);
    if !shape.converged {
        call.warn("iteration limit reached")?;
    }
    Ok(shape)
}

fn print_shape(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let table =
        Matrix::new(vec![component::<f64>(&x, "alpha")?, component::<f64>(&x, "SE")?], 2, 1)
            .labelled(
                Some(vec!["Alpha:".into(), "SE:".into()].into()),
                Some(vec![Text::default()].into()),
            );
    call.print(&table.into()).map(|()| x)
}
