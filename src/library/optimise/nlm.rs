//! `nlm` and `nlminb`: two more ways into the optimisers.

use super::objective::{Control, UserFunction, recycled};
use super::optim::within;
use super::univariate::finite_number;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::stats::optimise::{LimitedMemory, Newton, Objective, Point, Search, Smooth, Stop};
use crate::system::memory::room_for;
use crate::value::{Error, Matrix, Result, Value, Vector};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "nlm(f, p, ..., hessian = FALSE, typsize = rep(1, length(p)), fscale = 1, \
         print.level = 0, ndigit = 12, gradtol = 1e-6, \
         stepmax = max(1000 * sqrt(sum((p/typsize)^2)), 1000), steptol = 1e-6, iterlim = 100, \
         check.analyticals = TRUE)",
        nlm,
    )
    .unsupported(&["print.level"])
    .inert(&["check.analyticals"])
    .help("Minimises f from the start p, by a method of Newton's type.")
    .example("nlm(function(b) sum((b - 1:2)^2), c(0, 0))$estimate"),
    Builtin::new(
        "nlminb(start, objective, gradient = NULL, hessian = NULL, ..., scale = 1, \
         control = list(), lower = -Inf, upper = Inf)",
        nlminb,
    )
    .unsupported(&["hessian"])
    .help("Minimises a function of several parameters, within bounds.")
    .example("nlminb(c(1, 1), function(b) sum((b - 2:3)^2), upper = 2.5)$par"),
];

/// A function whose value may carry its derivatives as attributes.
struct Annotated<'a, 'call> {
    function: UserFunction<'a, 'call>,
    latest: (Point, Value),
}

impl Annotated<'_, '_> {
    fn result(&mut self, x: &Point) -> Result<&Value> {
        if *x != self.latest.0 {
            self.latest = (x.clone(), self.function.result(x)?);
        }
        Ok(&self.latest.1)
    }
}

fn derivative(result: &Value, name: &str, length: usize) -> Option<Vec<f64>> {
    let numbers =
        result.attribute(name).filter(|given| given.is_numeric() && given.len() == length)?;
    numbers.into_vector().ok().map(Vector::into_vec)
}

impl Objective for Annotated<'_, '_> {
    type Error = Error;

    fn value(&mut self, x: &Point) -> Result<f64> {
        let result = self.result(x)?.clone();
        // To this search an infinite value of either sign marks a place to keep away from.
        let value = finite_number(self.function.call, &result, "'nlm' optimizer")?;
        Ok(if value == f64::MIN { f64::MAX } else { value })
    }

    fn gradient(&mut self, x: &Point) -> Result<Point> {
        match derivative(self.result(x)?, "gradient", x.len()) {
            Some(gradient) => Ok(gradient.into()),
            None => bail!("the function gave a gradient at the start, but not at every point"),
        }
    }

    fn progress(&mut self, iteration: usize, value: f64) -> Result<()> {
        self.function.progress(iteration, value)
    }
}

impl Smooth for Annotated<'_, '_> {
    fn has_gradient(&self) -> bool {
        derivative(&self.latest.1, "gradient", self.latest.0.len()).is_some()
    }

    fn hessian(&mut self, x: &Point) -> Result<Option<DMatrix<f64>>> {
        let n = x.len();
        let is_known = derivative(&self.latest.1, "hessian", n * n).is_some();
        let hessian = if is_known { derivative(self.result(x)?, "hessian", n * n) } else { None };
        Ok(hessian.map(|elements| DMatrix::from_vec(n, n, elements)))
    }
}

fn nlm(call: &mut Call) -> Result<Value> {
    let mut function = UserFunction::new(call, "p", "f", "")?;
    function.start = function.start.bare();
    let start = function.scaled_start();
    if start.is_empty() {
        bail!("invalid parameter length in 'nlm' optimizer");
    } else if start.iter().any(|x| !x.is_finite()) {
        bail!("missing value in parameter");
    }
    room_for::<f64>(start.len() * start.len())?;
    let call = &mut *function.call;
    let typical = recycled(call, "typsize", start.len(), 1.0)?
        .map(|size| if size == 0.0 { 1.0 } else { size.abs() });
    let method = Newton {
        typical_value: call.arg("fscale")?,
        noise: 10f64.powf(-call.arg::<f64>("ndigit")?).max(f64::EPSILON),
        least_gradient: call.arg("gradtol")?,
        least_step: call.arg("steptol")?,
        longest_step: call
            .given("stepmax")?
            .unwrap_or(1000.0 * start.component_div(&typical).norm().max(1.0)),
        iterations: call.arg("iterlim")?,
        typical,
    };
    let mut f = Annotated { latest: (start.clone(), function.result(&start)?), function };
    let mut search = Search::start(&mut f, start)?;
    if f.has_gradient()
        && f.function.call.arg("check.analyticals")?
        && !method.gradient_is_plausible(&mut f, &search)?
    {
        bail!("probable coding error in analytic gradient");
    }
    let (stop, gradient) = method.minimise(&mut f, &mut search)?;
    let numbers = |x: &Point| Value::from(x.as_slice().to_vec());
    let mut fields = vec![
        ("minimum", search.value.into()),
        ("estimate", numbers(&search.x)),
        ("gradient", numbers(&gradient)),
    ];
    if f.function.call.arg("hessian")? {
        fields.push(("hessian", Matrix::from(method.final_hessian(&mut f, &search)?).into()));
    }
    let code = match stop {
        Stop::SmallGradient | Stop::SmallGain => 1,
        Stop::SmallStep => 2,
        Stop::Stuck => 3,
        Stop::IterationLimit => 4,
        Stop::Unbounded => 5,
    };
    fields.extend([("code", Value::Integer(code)), ("iterations", search.iterations.into())]);
    Ok(Value::record(fields))
}

/// L-BFGS-B does the work, with fine differences and a tight tolerance.
fn nlminb(call: &mut Call) -> Result<Value> {
    let control = Control::read(call, "iter.max rel.tol trace")?;
    let mut f = UserFunction::new(call, "start", "objective", "gradient")?;
    let n = f.start.len();
    f.scales = recycled(f.call, "scale", n, 1.0)?.map(f64::recip);
    f.steps = f.scaled_start().map(|x| 1e-6 * x.abs().max(1.0));
    f.report_every = Some(control.get("trace", 0)?).filter(|&every| every > 0);
    let method = LimitedMemory {
        lower: recycled(f.call, "lower", n, f64::NEG_INFINITY)?,
        upper: recycled(f.call, "upper", n, f64::INFINITY)?,
        memory: 20,
        iterations: control.get("iter.max", 150)?,
        // The tolerance is on the gain still to come, which the last gain can understate.
        least_gain: 1e-3 * control.get("rel.tol", 1e-10)?,
        least_gradient: 1e-9,
    };
    let (search, stop) = within(&mut f, method)?;
    let is_level =
        stop == Stop::Stuck && f.gradient(&search.x)?.amax() <= 1e-5 * search.value.abs().max(1.0);
    let (code, message) = match stop {
        Stop::IterationLimit => (1, "iteration limit reached without convergence (10)"),
        Stop::Stuck if !is_level => (1, "false convergence (8)"),
        _ => (0, "relative convergence (4)"),
    };
    let counts = [("function", search.evaluations as i32), ("gradient", search.gradients as i32)];
    Ok(Value::record([
        ("par", f.parameters(&search.x)),
        ("objective", search.value.into()),
        ("convergence", Value::Integer(code)),
        ("iterations", search.iterations.into()),
        ("evaluations", Value::named(counts)),
        ("message", message.into()),
    ]))
}
