//! `optim`: minimising a function of several parameters by a choice of methods.

use super::objective::{Control, UserFunction, recycled};
use super::univariate::finite_number;
use crate::eval::{Builtin, Call};
use crate::stats::optimise::{
    Annealing, Conjugacy, LimitedMemory, Limits, Objective, Point, Search, Simplex, Stop,
    conjugate_gradients, minimise, variable_metric,
};
use crate::system::memory::room_for;
use crate::value::{Logical, NA_INTEGER, Result, Value, number};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "optim(par, fn, gr = NULL, ..., \
         method = c(\"Nelder-Mead\", \"BFGS\", \"CG\", \"L-BFGS-B\", \"SANN\", \"Brent\"), \
         lower = -Inf, upper = Inf, control = list(), hessian = FALSE)",
        optim,
    )
    .help("Searches from par for the parameters that minimise fn.")
    .example("optim(c(0, 0), function(b) sum((b - 1:2)^2), method = \"BFGS\")$par"),
    Builtin::new("optimHess(par, fn, gr = NULL, ..., control = list())", |call| {
        let (mut f, _) = problem(call)?;
        f.differenced_hessian(&f.scaled_start())
    })
    .help("The matrix of second derivatives of fn at par, by differences.")
    .example("optimHess(c(1, 2), function(b) sum(b^4))"),
];

fn problem<'a, 'call>(call: &'a mut Call<'call>) -> Result<(UserFunction<'a, 'call>, Control)> {
    const ENTRIES: &str = "trace fnscale parscale ndeps maxit abstol reltol alpha beta gamma \
        REPORT warn.1d.NelderMead type lmm factr pgtol tmax temp";
    let control = Control::read(call, ENTRIES)?;
    let mut f = UserFunction::new(call, "par", "fn", "gr")?;
    f.value_scale = control.get("fnscale", 1.0)?;
    f.scales = control.each("parscale", f.start.len(), 1.0)?;
    f.steps = control.each("ndeps", f.start.len(), 1e-3)?;
    Ok((f, control))
}

fn optim(call: &mut Call) -> Result<Value> {
    let mut method = call.choice("method")?;
    let (mut f, control) = problem(call)?;
    let lower = recycled(f.call, "lower", f.start.len(), f64::NEG_INFINITY)?;
    let upper = recycled(f.call, "upper", f.start.len(), f64::INFINITY)?;
    if !matches!(method, "L-BFGS-B" | "Brent") && lower.iter().chain(&upper).any(|x| x.is_finite())
    {
        f.call.warn("bounds can only be used with method L-BFGS-B (or Brent)")?;
        method = "L-BFGS-B";
    }
    let is_traced = control.get("trace", 0.0)? > 0.0;
    if is_traced {
        f.report_every = Some(control.get("REPORT", if method == "SANN" { 1000 } else { 10 })?);
    }
    let (search, stop) = match method {
        "Brent" => brent(&mut f, &control, lower, upper)?,
        "L-BFGS-B" => bounded(&mut f, &control, lower, upper)?,
        "SANN" => annealed(&mut f, &control)?,
        _ => unbounded(&mut f, &control, method)?,
    };
    if is_traced && method == "Nelder-Mead" {
        let count = search.evaluations;
        f.call.write(&format!(
            "Exiting from Nelder Mead minimizer\n    {count} function evaluations used\n"
        ))?;
    } else if is_traced && method != "Brent" {
        let ending = match stop {
            Stop::IterationLimit => format!("stopped after {} iterations", search.iterations),
            _ => "converged".into(),
        };
        f.call.write(&format!("final  value {:.6} \n{ending}\n", search.value))?;
    }
    let (code, message) = match (method, stop) {
        ("L-BFGS-B", Stop::IterationLimit) => (1, Some("NEW_X")),
        ("L-BFGS-B", Stop::Stuck) => (52, Some("ERROR: ABNORMAL_TERMINATION_IN_LNSRCH")),
        ("L-BFGS-B", Stop::SmallGain) => {
            (0, Some("CONVERGENCE: REL_REDUCTION_OF_F <= FACTR*EPSMCH"))
        }
        ("L-BFGS-B", _) => (0, Some("CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL")),
        (_, Stop::IterationLimit) => (1, None),
        (_, Stop::Stuck) => (10, None),
        _ => (0, None),
    };
    let counts = match method {
        "Brent" => Value::named([("function", Logical::Na), ("gradient", Logical::Na)]),
        _ => {
            let gradients = if matches!(method, "Nelder-Mead" | "SANN") {
                NA_INTEGER
            } else {
                search.gradients as i32
            };
            Value::named([("function", search.evaluations as i32), ("gradient", gradients)])
        }
    };
    let par = f.parameters(&search.x).with_attributes(f.start.attributes().clone());
    let mut fields = vec![
        ("par", if method == "Brent" { par.bare() } else { par }),
        ("value", (search.value * f.value_scale).into()),
        ("counts", counts),
        ("convergence", Value::Integer(code)),
        ("message", message.map(Value::from).unwrap_or_default()),
    ];
    if f.call.arg("hessian")? {
        fields.push(("hessian", f.differenced_hessian(&search.x)?));
    }
    Ok(Value::record(fields))
}

fn limits(control: &Control, iterations: usize) -> Result<Limits> {
    Ok(Limits {
        iterations: control.get("maxit", iterations)?,
        absolute: control.get("abstol", f64::NEG_INFINITY)?,
        relative: control.get("reltol", f64::EPSILON.sqrt())?,
    })
}

fn unbounded(f: &mut UserFunction, control: &Control, method: &str) -> Result<(Search, Stop)> {
    let (n, is_simplex) = (f.start.len(), method == "Nelder-Mead");
    if is_simplex && n == 1 && control.get("warn.1d.NelderMead", true)? {
        f.call.warn(
            "one-dimensional optimization by Nelder-Mead is unreliable:\n\
             use \"Brent\" or optimize() directly",
        )?;
    }
    f.if_not_finite = Some(match method {
        "BFGS" => "initial value in 'vmmin' is not finite",
        _ => "function cannot be evaluated at initial parameters",
    });
    let mut search = Search::start(f, f.scaled_start())?;
    f.if_not_finite = None;
    let limits = limits(control, if is_simplex { 500 } else { 100 })?;
    f.report(&|| match is_simplex {
        true => format!(
            "  Nelder-Mead direct search function minimizer\n\
             function value for initial parameters = {:.6}\n  Scaled convergence tolerance is {}",
            search.value,
            number::spell(limits.relative * (search.value.abs() + limits.relative), 6)
        ),
        false => format!("initial  value {:.6} ", search.value),
    })?;
    let stop = if limits.iterations == 0 || n == 0 {
        Stop::SmallGain
    } else if method == "CG" {
        let conjugacy = match control.get("type", 1)? {
            1 => Conjugacy::FletcherReeves,
            2 => Conjugacy::PolakRibiere,
            3 => Conjugacy::BealeSorenson,
            _ => bail!("unknown 'type' in \"CG\" method"),
        };
        conjugate_gradients(f, &mut search, limits, conjugacy)?
    } else {
        room_for::<f64>(n * n)?;
        let simplex = Simplex {
            reflection: control.get("alpha", 1.0)?,
            contraction: control.get("beta", 0.5)?,
            expansion: control.get("gamma", 2.0)?,
        };
        if is_simplex {
            simplex.minimise(f, &mut search, limits)?
        } else {
            variable_metric(f, &mut search, limits)?
        }
    };
    Ok((search, stop))
}

/// Minimises within bounds on the user's scale.
pub(super) fn within(f: &mut UserFunction, mut method: LimitedMemory) -> Result<(Search, Stop)> {
    if let Some(i) = method.lower.iter().zip(&method.upper).position(|(lower, upper)| lower > upper)
    {
        return Err(error!("no feasible solution")
            .hint(format!("parameter {} has its lower bound above its upper bound", i + 1)));
    }
    let [lower, upper] = [method.lower, method.upper].map(|bound| bound.component_div(&f.scales));
    (method.lower, method.upper) = (lower.inf(&upper), lower.sup(&upper));
    f.bounds = Some((method.lower.clone(), method.upper.clone()));
    let mut search = Search::start(f, method.clamped(&f.scaled_start()))?;
    let stop =
        if search.x.is_empty() { Stop::SmallGradient } else { method.minimise(f, &mut search)? };
    Ok((search, stop))
}

fn bounded(
    f: &mut UserFunction,
    control: &Control,
    lower: Point,
    upper: Point,
) -> Result<(Search, Stop)> {
    if ["reltol", "abstol"].iter().any(|name| control.0.field(name).is_some()) {
        f.call
            .warn("method L-BFGS-B uses 'factr' (and 'pgtol') instead of 'reltol' and 'abstol'")?;
    }
    f.if_not_finite = Some("L-BFGS-B needs finite values of 'fn'");
    let method = LimitedMemory {
        lower,
        upper,
        memory: control.get("lmm", 5)?,
        iterations: control.get("maxit", 100)?,
        least_gain: control.get("factr", 1e7)? * f64::EPSILON,
        least_gradient: control.get("pgtol", 0.0)?,
    };
    within(f, method)
}

fn annealed(f: &mut UserFunction, control: &Control) -> Result<(Search, Stop)> {
    let annealing = Annealing {
        start_temperature: control.get("temp", 10.0)?,
        tries_at_each_temperature: control.get("tmax", 10)?,
        evaluations: control.get("maxit", 10_000)?,
    };
    if annealing.tries_at_each_temperature == 0 {
        bail!("'tmax' is not a positive integer");
    }
    let mut search = Search::start(f, f.scaled_start())?;
    annealing.minimise(f, &mut search)?;
    Ok((search, Stop::SmallGain))
}

fn brent(
    f: &mut UserFunction,
    control: &Control,
    lower: Point,
    upper: Point,
) -> Result<(Search, Stop)> {
    let (&[lower], &[upper]) = (lower.as_slice(), upper.as_slice()) else {
        bail!("method = \"Brent\" is only available for one-dimensional optimization");
    };
    if !lower.is_finite() || !upper.is_finite() {
        bail!("'lower' and 'upper' must be finite values");
    } else if lower >= upper {
        bail!("'xmin' not less than 'xmax'");
    }
    f.scales.fill(1.0);
    let mut height = |x| {
        let value = f.value(&Point::repeat(1, x))?;
        finite_number(f.call, &value.into(), "'optimize'")
    };
    let best =
        minimise(&mut height, (lower, upper), limits(control, 0)?.relative.max(f64::MIN_POSITIVE))?;
    Ok((Search::start(f, Point::repeat(1, best))?, Stop::SmallGain))
}
