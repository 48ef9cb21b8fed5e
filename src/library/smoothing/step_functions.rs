//! Step functions, the empirical distribution function among them.

use super::interpolation::{Polyline, without_ties};
use crate::eval::{Builtin, Call, FromValue};
use crate::library::language::printing::without_class;
use crate::stats::missing::present;
use crate::system::memory::allocate;
use crate::value::number::spell;
use crate::value::{Result, Text, Value, Vector, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ecdf(x)", ecdf)
        .help("The function that gives the share of a sample at or below a value.")
        .example("ecdf(c(1, 2, 2, 5))(2)"),
    Builtin::new(
        "stepfun(x, y, f = as.numeric(right), ties = \"ordered\", right = FALSE)",
        stepfun,
    )
    .help("The function that jumps at x between the heights y, of which there is one more.")
    .example("stepfun(1:2, c(0, 5, 9))(1.5)"),
    Builtin::new("is.stepfun(x)", |call| Ok(call.value("x")?.inherits("stepfun").into()))
        .help("Whether x is a step function.")
        .example("is.stepfun(ecdf(1:3))"),
    Builtin::generic("knots(Fn, ...)")
        .help("Where a step function jumps.")
        .example("knots(ecdf(c(1, 2, 2, 5)))"),
    Builtin::new("knots.stepfun(Fn, ...)", |call| captured(&call.value("Fn")?, "x")),
    Builtin::new("print.stepfun(x, digits = getOption(\"digits\") - 2, ...)", |call| {
        print_steps(call, Steps::General)
    })
    .invisible(),
    Builtin::new("print.ecdf(x, digits = getOption(\"digits\") - 2, ...)", |call| {
        print_steps(call, Steps::Empirical)
    })
    .invisible(),
    Builtin::new("summary.stepfun(object, ...)", summarise_steps).invisible(),
    Builtin::new("summary.ecdf(object, ...)", summarise_ecdf),
    Builtin::new("print.summary.ecdf(x, ...)", print_ecdf_summary).invisible(),
    Builtin::new("quantile.ecdf(x, ...)", ecdf_quantiles),
];

/// A variable of a step function: `x`, `y`, `yleft`, `yright` or `f`.
pub fn captured<T: FromValue>(function: &Value, name: &str) -> Result<T> {
    let Value::Closure(closure) = function else { bail!("this is not a step function") };
    // In a function that GNU R saved, some are arguments that were evaluated.
    let found = closure.env.get(name.into()).and_then(|bound| T::from_value(bound.at_hand()?));
    found.ok_or_else(|| error!("object '{name}' not found"))
}

fn ecdf(call: &mut Call) -> Result<Value> {
    let mut sorted = present(&call.value("x")?.coerce::<f64>()?);
    if sorted.is_empty() {
        bail!("'x' must have 1 or more non-missing values");
    }
    sorted.sort_unstable_by(f64::total_cmp);
    let (n, mut below) = (sorted.len(), 0);
    let jump = |equal: &[f64]| {
        below += equal.len();
        (equal[0], below as f64 / n as f64)
    };
    let (x, y): (Vec<f64>, Vec<f64>) = sorted.chunk_by(|a, b| a == b).map(jump).unzip();
    let steps = Polyline { x: x.into(), y: y.into(), steps: Some(0.0), beyond: (0.0, 1.0) };
    let function = steps.into_function(call, Some(n))?;
    Ok(function.with_class(&["ecdf", "stepfun", "function"]).with_attribute("call", call.written))
}

fn stepfun(call: &mut Call) -> Result<Value> {
    let (x, y): (Vector<f64>, Vector<f64>) = (call.arg("x")?, call.arg("y")?);
    if !x.is_sorted() {
        bail!("stepfun: 'x' must be ordered increasingly");
    } else if x.is_empty() {
        bail!("'x' must have length >= 1");
    } else if y.len() != x.len() + 1 {
        bail!("'y' must be one longer than 'x'");
    }
    let (right, beyond) = (call.arg::<bool>("right")?, (y[0], y[x.len()]));
    let (mut x, mut y) = (x.to_vec(), y[usize::from(!right)..][..x.len()].to_vec());
    if call.supplied("ties") {
        (x, y) = without_ties(call, x, y)?;
    }
    let steps = Some(call.given("f")?.unwrap_or(f64::from(right)));
    let function =
        Polyline { x: x.into(), y: y.into(), steps, beyond }.into_function(call, None)?;
    Ok(function.with_class(&["stepfun", "function"]).with_attribute("call", call.written))
}

/// The heights between the knots and beyond them.
fn plateaus(function: &Value) -> Result<Vec<f64>> {
    let at_knots: Vector<f64> = captured(function, "y")?;
    Ok(if captured::<f64>(function, "f")? == 1.0 {
        [&at_knots[..], &[captured(function, "yright")?]].concat()
    } else {
        [&[captured(function, "yleft")?], &at_knots[..]].concat()
    })
}

#[derive(PartialEq)]
enum Steps {
    General,
    Empirical,
}

fn print_steps(call: &mut Call, steps: Steps) -> Result<Value> {
    let (function, digits) = (call.value("x")?, call.arg::<usize>("digits")?.clamp(1, 22));
    let listed = |x: &[f64]| {
        let cell = |&x: &f64| format!("{:>1$}", spell(x, digits), digits + 1);
        x.iter().map(cell).collect::<Vec<_>>().join(", ")
    };
    let abridged = |x: &[f64]| match x.len() {
        ..=5 => listed(x),
        n => format!("{},  ..., {}", listed(&x[..3]), listed(&x[n - 2..])),
    };
    let (knots, is_ecdf) = (captured::<Vector<f64>>(&function, "x")?, steps == Steps::Empirical);
    call.write(if is_ecdf { "Empirical CDF \nCall: " } else { "Step function\nCall: " })?;
    call.print(&function.attribute("call").into())?;
    call.write(&format!(" x[1:{}] = {}\n", knots.len(), abridged(&knots)))?;
    if !is_ecdf {
        let levels = plateaus(&function)?;
        call.write(&format!("{} plateau levels = {}\n", levels.len(), abridged(&levels)))?;
    }
    Ok(function)
}

fn summarise_steps(call: &mut Call) -> Result<Value> {
    let function = call.value("object")?;
    let (knots, levels) = (captured::<Value>(&function, "x")?, plateaus(&function)?);
    let (n, continuity) = (knots.len(), spell(captured(&function, "f")?, 7));
    let (how, before) = if n > 6 { ("with summary", "\n") } else { ("at", "  ") };
    for (heading, values) in [
        (format!("Step function with continuity 'f'= {continuity} ,  {n} knots"), knots),
        (format!("{before}and\t{} plateau levels (y)", n + 1), levels.into()),
    ] {
        call.write(&format!("{heading} {how}\n"))?;
        let shown = if n > 6 { call.invoke("summary", args![values])? } else { values };
        call.print(&shown)?;
    }
    Ok(Value::Null)
}

fn summarise_ecdf(call: &mut Call) -> Result<Value> {
    let knots: Value = captured(&call.value("object")?, "x")?;
    let header = format!("Empirical CDF:\t  {} unique values with summary\n", knots.len());
    let arguments = [args![knots], call.dots()?].concat();
    let summary = call.invoke("summary", arguments)?;
    let class: Value =
        [Text::from("summary.ecdf")].into_iter().chain(summary.class().to_vec()).collect();
    Ok(summary.with_attribute(sym::CLASS, class).with_attribute("header", header))
}

fn print_ecdf_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("x")?;
    call.write(Value::from(summary.attribute("header")).as_str().unwrap_or_default())?;
    let plain = without_class(&summary, "summary.ecdf").with_attribute("header", Value::Null);
    let arguments = [args![plain], call.dots()?].concat();
    call.invoke("print", arguments)?;
    Ok(summary)
}

fn ecdf_quantiles(call: &mut Call) -> Result<Value> {
    let function = call.value("x")?;
    let (x, y): (Vector<f64>, Vector<f64>) = (captured(&function, "x")?, captured(&function, "y")?);
    let n: usize = captured(&function, "nobs")?;
    let mut sample = allocate(n)?;
    for (&x, share) in x.iter().zip(&y) {
        sample.resize(n.min((share * n as f64).round() as usize), x);
    }
    let arguments = [args![sample], call.dots()?].concat();
    call.invoke("quantile", arguments)
}
