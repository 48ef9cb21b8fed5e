//! `arima`: reading the model, and building the fit.

use super::clock::single_series;
use crate::eval::{Builtin, Call, component, converted};
use crate::stats::optimise::Limits;
use crate::stats::serial::arima::{Failure, Method, Order, Orders, Problem};
use crate::stats::serial::kalman::Filter;
use crate::system::interrupt::Interrupted;
use crate::system::memory::room_for;
use crate::value::{Error, Kind, Logical, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "arima(x, order = c(0L, 0L, 0L), seasonal = list(order = c(0L, 0L, 0L), period = NA), \
     xreg = NULL, include.mean = TRUE, transform.pars = TRUE, fixed = NULL, init = NULL, \
     method = c(\"CSS-ML\", \"ML\", \"CSS\"), n.cond, SSinit, optim.method = \"BFGS\", \
     optim.control = list(), kappa = 1e+06)",
    arima,
)
.inert(&["SSinit"])
.unsupported(&["optim.method"])
.help("Fits an ARIMA model to a series, or a regression with ARIMA errors.")
.example("arima(LakeHuron, order = c(2, 0, 0), xreg = time(LakeHuron) - 1920)")];

/// The state's covariance has the square of this many elements.
const LONGEST_LAG: usize = 1000;

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let simpler = "try lower orders, or one more difference";
        match failure {
            Failure::Interrupted => Interrupted.into(),
            Failure::TooShort => error!("too few non-missing observations"),
            Failure::Collinear => error!("the columns of 'xreg' are collinear")
                .hint("the intercept counts as one, and differencing turns a constant to zeros"),
            Failure::NotStationary => error!("non-stationary AR part").hint(simpler),
            Failure::NotFinite => error!("the likelihood is not finite")
                .hint(format!("the series may be constant or not stationary; {simpler}")),
            Failure::NoCurvature => {
                error!("the data do not determine every coefficient").hint(simpler)
            }
        }
    }
}

fn order(given: Value, name: &str) -> Result<Order> {
    let is_count = |x: &f64| (0.0..=LONGEST_LAG as f64).contains(x) && x.fract() == 0.0;
    match converted::<Vector<f64>>(given, name)?[..] {
        [ar, differences, ma] if [ar, differences, ma].iter().all(is_count) => {
            Ok(Order { ar: ar as usize, differences: differences as usize, ma: ma as usize })
        }
        _ => bail!("'{name}' must be a non-negative numeric vector of length 3"),
    }
}

fn orders(call: &mut Call, frequency: f64) -> Result<Orders> {
    let given = call.value("seasonal")?;
    let period =
        given.field("period").and_then(Value::first::<f64>).filter(|period| *period >= 1.0);
    let seasonal = if given.kind() == Kind::List { component(&given, "order")? } else { given };
    let orders = Orders {
        ordinary: order(call.value("order")?, "order")?,
        seasonal: order(seasonal, "seasonal")?,
        period: period.unwrap_or(frequency).clamp(1.0, f64::from(i32::MAX)) as usize,
    };
    if (orders.lost() + orders.reach()).max(orders.seasonal.ma * orders.period) > LONGEST_LAG {
        bail!("maximum supported lag is {LONGEST_LAG}");
    }
    Ok(orders)
}

/// The intercept if there is one, and then `xreg`.
fn regressors(call: &mut Call, rows: usize, orders: &Orders) -> Result<(DMatrix<f64>, Vec<Text>)> {
    let (mut columns, mut names) = (DMatrix::zeros(rows, 0), Vec::new());
    if let Some(given) = call.optional::<Matrix>("xreg")? {
        if given.rows != rows {
            bail!("lengths of 'x' and 'xreg' do not match");
        }
        let code = call.deparsed("xreg");
        let name =
            |j| if given.columns == 1 { code.as_str().into() } else { format!("{code}{j}").into() };
        names = given
            .column_names()
            .map_or_else(|| (1..=given.columns).map(name).collect(), Vector::into_vec);
        columns = given.view().into_owned();
    }
    if call.arg::<bool>("include.mean")? && orders.lost() == 0 {
        names.insert(0, "intercept".into());
        columns = columns.insert_column(0, 1.0);
    }
    Ok((columns, names))
}

/// `fixed` or `init`: a number or NA for each coefficient.
fn by_coefficient(call: &mut Call, name: &str, count: usize) -> Result<Vec<f64>> {
    match call.optional::<Vector<f64>>(name)? {
        Some(given) if given.len() != count => Err(error!("wrong length for '{name}'")
            .hint(format!("the model has {count} coefficients, counting any intercept"))),
        Some(given) => Ok(given.to_vec()),
        None => Ok(vec![NA_REAL; count]),
    }
}

fn limits(call: &mut Call) -> Result<Limits> {
    let control = call.value("optim.control")?;
    let mut limits =
        Limits { iterations: 100, absolute: f64::NEG_INFINITY, relative: f64::EPSILON.sqrt() };
    for name in &control.names().unwrap_or_default() {
        match name.as_str() {
            "maxit" => limits.iterations = component(&control, "maxit")?,
            "reltol" => limits.relative = component(&control, "reltol")?,
            other => bail!(
                "betahat's arima() takes maxit and reltol in 'optim.control', and not {other}"
            ),
        }
    }
    Ok(limits)
}

fn problem(
    call: &mut Call,
    series: Vec<f64>,
    orders: Orders,
    regressors: DMatrix<f64>,
) -> Result<Problem> {
    let count = orders.count() + regressors.ncols();
    let fixed = by_coefficient(call, "fixed", count)?;
    let has_gaps = series.iter().chain(&regressors).any(|x| x.is_nan());
    let method = match call.choice("method")? {
        "CSS" => Method::Conditional,
        "CSS-ML" if !has_gaps => Method::Both,
        _ => Method::Exact,
    };
    let mut keeps_stationary = call.arg("transform.pars")?;
    let fixes_ar = orders.autoregressive_blocks().into_iter().flatten().any(|i| !fixed[i].is_nan());
    if keeps_stationary && fixes_ar && method != Method::Conditional {
        call.warn("some AR parameters were fixed: setting transform.pars = FALSE")?;
        keeps_stationary = false;
    }
    let given =
        call.optional("n.cond")?.unwrap_or(0).min(series.len()).max(orders.reach()) + orders.lost();
    let (start, diffuse) = (by_coefficient(call, "init", count)?, call.arg("kappa")?);
    let limits = limits(call)?;
    Ok(Problem {
        series,
        regressors,
        orders,
        fixed,
        start,
        method,
        keeps_stationary,
        given,
        diffuse,
        limits,
    })
}

fn arima(call: &mut Call) -> Result<Value> {
    let (series, clock) = single_series(call, "x")?;
    let orders = orders(call, clock.frequency)?;
    let (regressors, regressor_names) = regressors(call, series.len(), &orders)?;
    room_for::<[f64; 4]>(series.len() + regressors.len())?;
    let problem = problem(call, series.into_vec(), orders, regressors)?;
    let is_free: Vec<bool> = problem.fixed.iter().map(|x| x.is_nan()).collect();
    let given = (problem.method == Method::Conditional).then_some(problem.given);
    let fit = problem.fit()?;
    if !fit.converged {
        call.warn("possible convergence problem: optim gave code = 1")?;
    }

    let blocks = ["ar", "ma", "sar", "sma"].into_iter().zip(orders.blocks());
    let own = blocks
        .flat_map(|(kind, block)| (1..=block.len()).map(move |lag| format!("{kind}{lag}").into()));
    let names: Vector<Text> = own.chain(regressor_names).collect();
    let free = names.iter().zip(&is_free).filter(|(_, is_free)| **is_free);
    let free: Vector<Text> = free.map(|(name, _)| name.clone()).collect();
    let aic = -2.0 * fit.log_likelihood + 2.0 * (free.len() + 1) as f64;
    let covariance = (!free.is_empty())
        .then(|| Matrix::from(fit.covariance).labelled(Some(free.clone()), Some(free)));
    let Orders { ordinary, seasonal, period } = orders;
    let arma = [
        ordinary.ar,
        ordinary.ma,
        seasonal.ar,
        seasonal.ma,
        period,
        ordinary.differences,
        seasonal.differences,
    ];
    let fields = [
        (
            "coef",
            Value::from(fit.coefficients).with_names(Some(names).filter(|names| !names.is_empty())),
        ),
        ("sigma2", fit.variance.into()),
        ("var.coef", covariance.map_or(Vec::<f64>::new().into(), Value::from)),
        ("mask", is_free.into_iter().map(Logical::from).collect()),
        ("loglik", fit.log_likelihood.into()),
        ("aic", if given.is_some() { NA_REAL } else { aic }.into()),
        ("arma", arma.iter().map(|&count| count as i32).collect()),
        ("residuals", clock.stamp(fit.residuals)),
        ("call", call.matched()?.into()),
        ("series", call.deparsed("x").into()),
        ("code", i32::from(!fit.converged).into()),
        ("n.cond", given.unwrap_or(0).into()),
        ("nobs", fit.observations.into()),
        ("model", state_space(&fit.filter)),
    ];
    Ok(Value::record(fields).with_class(&["Arima"]))
}

/// The filter's matrices, under the names that R's `KalmanLike` gives them.
fn state_space(filter: &Filter) -> Value {
    let (size, loadings) = (filter.state.len(), filter.loadings());
    let mut transition = DMatrix::identity(size, size);
    let observation: Value =
        transition.as_slice().chunks(size).map(|unit| filter.observed(unit)).collect();
    transition.as_mut_slice().chunks_mut(size).for_each(|unit| filter.advance(unit));
    Value::record([
        ("phi", filter.process.ar.clone().into()),
        ("theta", loadings.as_slice()[1..filter.process.state_size()].to_vec().into()),
        ("Delta", filter.sums.clone().into()),
        ("Z", observation),
        ("a", filter.state.as_slice().to_vec().into()),
        ("P", Matrix::from(filter.covariance.clone()).into()),
        ("T", Matrix::from(transition).into()),
        ("V", Matrix::from(&loadings * loadings.transpose()).into()),
        ("h", 0.0.into()),
        ("Pn", Matrix::from(filter.next_covariance()).into()),
    ])
}
