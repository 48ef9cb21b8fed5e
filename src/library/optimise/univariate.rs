//! The minimum, a root or the integral of a user's function of one variable.

use crate::eval::{Builtin, Call, describe};
use crate::print::conversion::general;
use crate::stats::optimise::{find_root, minimise};
use crate::stats::quadrature::{Quadrature, Trouble};
use crate::value::number::spell;
use crate::value::{NA_INTEGER, Result, Value, Vector};
use crate::{bail, error};

const OPTIMIZE_HELP: &str = "Finds a minimum or a maximum of a function in an interval.";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "optimize(f, interval, ..., lower = min(interval), upper = max(interval), \
         maximum = FALSE, tol = .Machine$double.eps^0.25)",
        optimize,
    )
    .inert(&["interval"])
    .help(OPTIMIZE_HELP)
    .example("optimize(function(x) (x - 2)^2, c(0, 5))"),
    Builtin::new(
        "optimise(f, interval, ..., lower = min(interval), upper = max(interval), \
         maximum = FALSE, tol = .Machine$double.eps^0.25)",
        optimize,
    )
    .inert(&["interval"])
    .help(OPTIMIZE_HELP)
    .example("optimise(sin, c(0, 3), maximum = TRUE)"),
    Builtin::new(
        "uniroot(f, interval, ..., lower = min(interval), upper = max(interval), \
         f.lower = f(lower, ...), f.upper = f(upper, ...), \
         extendInt = c(\"no\", \"yes\", \"downX\", \"upX\"), check.conv = FALSE, \
         tol = .Machine$double.eps^0.25, maxiter = 1000, trace = 0)",
        uniroot,
    )
    .inert(&["check.conv"])
    .help("Finds where a function is zero, in an interval over which it changes sign.")
    .example("uniroot(function(x) x^2 - 2, c(0, 2))$root"),
    Builtin::new(
        "integrate(f, lower, upper, ..., subdivisions = 100L, rel.tol = .Machine$double.eps^0.25, \
         abs.tol = rel.tol, stop.on.error = TRUE, keep.xy = FALSE, aux = NULL)",
        integrate,
    )
    .inert(&["stop.on.error", "keep.xy", "aux"])
    .help("The area under a function between two limits, which may be infinite.")
    .example("integrate(dnorm, -1.96, 1.96)"),
    Builtin::new("print.integrate(x, digits = getOption(\"digits\"), ...)", print_integral)
        .invisible(),
];

/// The fourth root of the machine's precision.
const DEFAULT_TOLERANCE: f64 = 1.0 / 8192.0;

/// A function's value as a search can use it: one number, and finite.
pub(super) fn finite_number(call: &mut Call, value: &Value, within: &str) -> Result<f64> {
    let Some(x) = value.first::<f64>().filter(|_| value.len() == 1 && value.is_numeric()) else {
        return Err(error!("invalid function value in {within}")
            .hint(format!("the function must give one number, and gave {}", describe(value))));
    };
    let (message, replacement) = match x {
        f64::MIN..=f64::MAX => return Ok(x),
        f64::NEG_INFINITY => ("-Inf replaced by maximally negative value", f64::MIN),
        f64::INFINITY => ("Inf replaced by maximum positive value", f64::MAX),
        _ => ("NA/NaN replaced by maximum positive value", f64::MAX),
    };
    call.warn(message).map(|()| replacement)
}

fn interval(call: &mut Call) -> Result<(f64, f64)> {
    let mut end = |name, extreme: fn(f64, f64) -> f64| match call.given(name)? {
        Some(end) => Result::Ok(end),
        None => {
            let interval: Vector<f64> = call.arg("interval")?;
            Ok(interval.iter().copied().reduce(extreme).unwrap_or(f64::NAN))
        }
    };
    let (lower, upper) = (end("lower", f64::min)?, end("upper", f64::max)?);
    match (lower.is_finite(), upper.is_finite()) {
        (true, true) => Ok((lower, upper)),
        (true, false) => Err(error!("invalid 'xmax' value")),
        (false, _) => Err(error!("invalid 'xmin' value")),
    }
    .map_err(|error| error.hint("both ends of the interval must be finite"))
}

fn tolerance(call: &mut Call) -> Result<f64> {
    match call.given("tol")?.unwrap_or(DEFAULT_TOLERANCE) {
        tolerance @ f64::MIN_POSITIVE..=f64::MAX => Ok(tolerance),
        _ => bail!("invalid 'tol' value"),
    }
}

fn optimize(call: &mut Call) -> Result<Value> {
    let (f, (lower, upper), tolerance) = (call.callback("f")?, interval(call)?, tolerance(call)?);
    if lower >= upper {
        bail!("'xmin' not less than 'xmax'");
    }
    let wants_maximum: bool = call.arg("maximum")?;
    let mut height = |x: f64| {
        let value = f.call(call.session, [x.into()])?;
        let negated = value
            .first::<f64>()
            .filter(|_| wants_maximum && value.len() == 1 && value.is_number_like());
        finite_number(call, &negated.map_or(value, |y| (-y).into()), "'optimize'")
    };
    let best = Value::from(minimise(&mut height, (lower, upper), tolerance)?);
    let objective = f.call(call.session, [best.clone()])?;
    Ok(Value::record([
        (if wants_maximum { "maximum" } else { "minimum" }, best),
        ("objective", objective),
    ]))
}

type Ends = [(f64, f64); 2];

/// Widens an interval by doubling steps until the function changes sign over it, in the `direction`
/// given if there is one. Gives the interval after each step.
fn extend(
    f: &mut dyn FnMut(f64) -> Result<f64>,
    ends: &mut Ends,
    direction: Option<f64>,
    most_steps: usize,
) -> Result<Vec<[f64; 2]>> {
    let mut strides = [(0, -0.01), (1, 0.01)].map(|(i, share)| share * ends[i].0.abs().max(1e-4));
    let mut steps = Vec::new();
    loop {
        let sides: &[usize] = match direction {
            None if ends[0].1 * ends[1].1 > 0.0 => &[0, 1],
            Some(sign) if sign * ends[0].1 > 0.0 => &[0],
            Some(sign) if sign * ends[1].1 < 0.0 => &[1],
            _ => return Ok(steps),
        };
        if steps.len() >= most_steps || strides.iter().any(|stride| stride.is_infinite()) {
            bail!("no sign change found in {} iterations", steps.len());
        }
        for &side in sides {
            let x = ends[side].0 + strides[side];
            match f(x)? {
                y if y.is_nan() => strides[side] /= 2.0,
                y => (ends[side], strides[side]) = ((x, y), 2.0 * strides[side]),
            }
        }
        steps.push(ends.map(|(x, _)| x));
    }
}

/// What `trace` prints about the widening of an interval.
fn extension_report(start: [f64; 2], steps: &[[f64; 2]], both_ways: bool, level: f64) -> String {
    let spelled = |ends: [f64; 2]| ends.map(|end| general(end, 6));
    let Some(&last) = steps.last().filter(|_| level > 0.0) else { return String::new() };
    let ([lower, upper], [new_lower, new_upper]) = (spelled(start), spelled(last));
    let opening = format!("search in [{lower},{upper}]");
    if level < 2.0 {
        return format!(
            "{opening} ... extended to [{new_lower}, {new_upper}] in {} steps\n",
            steps.len()
        );
    }
    let line = |&step: &[f64; 2]| match spelled(step) {
        [lower, upper] if both_ways => {
            format!(" .. modified lower,upper: ({lower:>15},{upper:>15})\n")
        }
        [lower, _] if step[1] == start[1] => format!(" .. modified lower: {lower}\n"),
        [_, upper] => format!(" .. modified upper: {upper}\n"),
    };
    format!("{opening}\n{}", steps.iter().map(line).collect::<String>())
}

fn uniroot(call: &mut Call) -> Result<Value> {
    if call.given::<Value>("interval")?.is_some_and(|interval| interval.len() != 2) {
        bail!("'interval' must be a vector of length 2");
    }
    let (f, (lower, upper), tolerance) = (call.callback("f")?, interval(call)?, tolerance(call)?);
    if lower >= upper {
        bail!("lower < upper  is not fulfilled");
    }
    let at = |call: &mut Call, x: f64| {
        let value = f.call(call.session, [x.into()])?;
        match value.first::<f64>().filter(|_| value.len() == 1 && value.is_number_like()) {
            Some(y) => Ok(y),
            None => finite_number(call, &value, "'zeroin'"),
        }
    };
    let mut ends = [(lower, 0.0), (upper, 0.0)];
    for ((x, y), name) in ends.iter_mut().zip(["f.lower", "f.upper"]) {
        *y = call.given(name)?.map_or_else(|| at(call, *x), Ok)?;
        if y.is_nan() {
            bail!("{name} = f({}) is NA", &name[2..]);
        }
    }
    let most_steps: usize = call.arg("maxiter")?;
    let level: f64 = call.arg("trace")?;
    let extensions = match call.choice("extendInt")? {
        "no" => 0,
        way => {
            let direction = (way != "yes").then_some(if way == "upX" { 1.0 } else { -1.0 });
            let steps = extend(&mut |x| at(call, x), &mut ends, direction, most_steps)?;
            call.write(&extension_report([lower, upper], &steps, direction.is_none(), level))?;
            steps.len()
        }
    };
    if ends.iter().all(|end| end.1 > 0.0) || ends.iter().all(|end| end.1 < 0.0) {
        let [low, high] = ends.map(|(x, y)| format!("f({}) = {}", spell(x, 7), spell(y, 7)));
        return Err(error!("f() values at end points not of opposite sign")
            .hint(format!("{low} and {high}; extendInt = \"yes\" searches further out")));
    }
    let mut finite = |x| at(call, x).and_then(|y| finite_number(call, &y.into(), "'zeroin'"));
    let ends = ends.map(|(x, y)| (x, y.clamp(f64::MIN, f64::MAX)));
    let root = find_root(&mut finite, ends, tolerance, most_steps)?;
    if !root.converged {
        let plural = if most_steps == 1 { "" } else { "s" };
        let message = format!("_NOT_ converged in {most_steps} iteration{plural}");
        if call.arg("check.conv")? {
            bail!("{message}");
        }
        call.warn(message)?;
    }
    Ok(Value::record([
        ("root", root.x.into()),
        ("f.root", f.call(call.session, [root.x.into()])?),
        ("iter", (root.iterations.min(most_steps) + extensions).into()),
        ("init.it", if extensions > 0 { extensions.into() } else { NA_INTEGER.into() }),
        ("estim.prec", root.precision.into()),
    ]))
}

fn integrate(call: &mut Call) -> Result<Value> {
    let f = call.callback("f")?;
    let mut limit = |name| match call.value(name)? {
        value if value.len() != 1 => bail!("length({name}) == 1 is not TRUE"),
        _ => Some(call.arg::<f64>(name)?)
            .filter(|x| !x.is_nan())
            .ok_or_else(|| error!("a limit is NA or NaN")),
    };
    let (lower, upper) = (limit("lower")?, limit("upper")?);
    let relative_tolerance = call.given("rel.tol")?.unwrap_or(DEFAULT_TOLERANCE);
    let absolute_tolerance = call.given("abs.tol")?.unwrap_or(relative_tolerance);
    let most_pieces = call.arg("subdivisions")?;
    if most_pieces < 1 || absolute_tolerance <= 0.0 && relative_tolerance < 50.0 * f64::EPSILON {
        bail!("invalid parameter values");
    }
    let mut heights = |xs: &[f64]| {
        let value = f.call(call.session, [xs.to_vec().into()])?;
        if value.len() != xs.len() {
            return Err(error!("evaluation of function gave a result of wrong length")
                .hint("f is given many points at once; Vectorize(f) calls it on each in turn"));
        } else if !value.is_numeric() {
            bail!("evaluation of function gave a result of wrong type");
        }
        let heights = value.into_vector::<f64>()?.into_vec();
        match heights.iter().zip(xs).find(|(y, _)| !y.is_finite()) {
            Some((&y, &x)) => Err(error!("non-finite function value").hint(format!(
                "f({}) is {}",
                spell(x, 7),
                spell(y, 7)
            ))),
            None => Ok(heights),
        }
    };
    let quadrature = Quadrature { absolute_tolerance, relative_tolerance, most_pieces };
    let integral = quadrature.integrate(&mut heights, lower, upper)?;
    let message = match integral.trouble {
        None => "OK",
        Some(Trouble::TooManyPieces) => "maximum number of subdivisions reached",
        Some(Trouble::Rounding) => "roundoff error was detected",
        Some(Trouble::BadIntegrand) => "extremely bad integrand behaviour",
        Some(Trouble::RoundingInExtrapolation) => {
            "roundoff error is detected in the extrapolation table"
        }
        Some(Trouble::Divergent) => "the integral is probably divergent",
    };
    if integral.trouble.is_some() && call.arg("stop.on.error")? {
        bail!("{message}");
    }
    let fields = [
        ("value", integral.estimate.value.into()),
        ("abs.error", integral.estimate.error.into()),
        ("subdivisions", integral.pieces.into()),
        ("message", message.into()),
        ("call", call.matched()?.into()),
    ];
    Ok(Value::record(fields).with_class(&["integrate"]))
}

fn print_integral(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.arg::<usize>("digits")?.clamp(1, 22));
    let number =
        |name, digits| spell(x.field(name).and_then(Value::first).unwrap_or(f64::NAN), digits);
    call.write(&match x.field("message").and_then(Value::as_str).unwrap_or_default() {
        "OK" => format!(
            "{} with absolute error < {}\n",
            number("value", digits),
            number("abs.error", 2)
        ),
        message => format!("failed with message ‘{message}’\n"),
    })?;
    Ok(x)
}
