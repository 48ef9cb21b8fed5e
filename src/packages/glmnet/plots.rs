//! The coefficients along a path, and the curve of cross-validation.

use super::prediction::Coefficients;
use crate::eval::{Builtin, Call, component};
use crate::value::{Arg, Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "plot.glmnet(x, xvar = c(\"lambda\", \"norm\", \"dev\"), label = FALSE, \
         sign.lambda = -1, ...)",
        plot_path,
    )
    .invisible()
    .inert(&["sign.lambda", "label"]),
    Builtin::new("plot.cv.glmnet(x, sign.lambda = -1, ...)", plot_curve).invisible(),
];

/// The place of each penalty along the axis, and the axis's title.
fn log_penalties(call: &mut Call, lambdas: &[f64]) -> Result<(Vec<f64>, Value)> {
    let sign = call.arg::<f64>("sign.lambda")?.signum();
    let title = Value::parse(if sign < 0.0 {
        "expression(-Log(lambda))"
    } else {
        "expression(Log(lambda))"
    })?;
    Ok((lambdas.iter().map(|lambda| sign * lambda.ln()).collect(), call.eval(&title)?))
}

/// What `...` took, and then those of the `usual` arguments that it did not.
fn with_usual(call: &mut Call, usual: Vec<Arg>) -> Result<Vec<Arg>> {
    let mut given = call.dots()?;
    for arg in usual {
        if given.iter().all(|own| own.name != arg.name) {
            given.push(arg);
        }
    }
    Ok(given)
}

fn plot_path(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let (path, across) = (Coefficients::of_path(&fit)?, call.choice("xvar")?);
    for (k, table) in path.tables.iter().enumerate() {
        let is_used = |&j: &usize| table.row(j).iter().any(|&b| b != 0.0);
        let used: Vec<usize> = (1..table.nrows()).filter(is_used).collect();
        if used.is_empty() {
            call.warn("No plot produced since all coefficients zero")?;
            continue;
        }
        let curves = table.select_rows(&used).transpose();
        let (x, title) = match across {
            "lambda" => log_penalties(call, &path.lambdas)?,
            "norm" => (curves.abs().column_sum().as_slice().to_vec(), "L1 Norm".into()),
            _ => {
                let explained: Vector<f64> = component(&fit, "dev.ratio")?;
                (explained.to_vec(), "Fraction Deviance Explained".into())
            }
        };
        if x.len() != curves.nrows() {
            bail!("invalid 'glmnet' object");
        }
        let side = match path.tables.len() {
            1 => "Coefficients".into(),
            _ => format!("Coefficients: Response {}", path.classes[k]),
        };
        let usual = args!["type" => "l", "lty" => 1, "xlab" => title, "ylab" => side.as_str()];
        let settings = with_usual(call, usual)?;
        call.invoke(
            "matplot",
            [args![x.clone(), Matrix::from(curves.clone())], settings].concat(),
        )?;

        let ticks = call.invoke("pretty", args![x.clone()])?.into_vector::<f64>()?;
        let count_near = |tick: &f64| {
            let distance = |step: &usize| (x[*step] - tick).abs();
            let step = (0..x.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            curves.row(step).iter().filter(|&&b| b != 0.0).count() as i32
        };
        let counts: Value = ticks.iter().map(count_near).collect();
        call.invoke("axis", args![3, "at" => ticks, "labels" => counts])?;
        if call.arg("label")? {
            let last = x.len() - 1;
            let ends: Value = curves.row(last).iter().copied().collect();
            let numbers: Value = used.iter().map(|&j| j as i32).collect();
            let (places, beside) = (vec![x[last]; used.len()], if x[last] < x[0] { 2 } else { 4 });
            call.invoke("text", args![places, ends, numbers, "cex" => 0.5, "pos" => beside])?;
        }
    }
    Ok(Value::Null)
}

fn plot_curve(call: &mut Call) -> Result<Value> {
    let validated = call.value("x")?;
    let part = |name: &str| component::<Value>(&validated, name);
    let (x, title) = log_penalties(call, &component::<Vector<f64>>(&validated, "lambda")?)?;
    let (x, means, low, high) = (Value::from(x), part("cvm")?, part("cvlo")?, part("cvup")?);
    let range = call.invoke("range", args![&low, &high])?;
    let usual = args!["type" => "n", "xlab" => title, "ylab" => part("name")?, "ylim" => range];
    let settings = with_usual(call, usual)?;
    call.invoke("plot", [args![&x, &means], settings].concat())?;
    let bars = args!["angle" => 90, "code" => 3, "length" => 0.03, "col" => "darkgrey"];
    call.invoke("arrows", [args![&x, low, &x, high], bars].concat())?;
    call.invoke("points", args![&x, means, "pch" => 20, "col" => "red"])?;
    call.invoke("axis", args![3, "at" => x, "labels" => part("nzero")?, "tick" => false])?;
    let chosen = [component(&validated, "lambda.min")?, component(&validated, "lambda.1se")?];
    let (chosen, _) = log_penalties(call, &chosen)?;
    call.invoke("abline", args!["v" => chosen, "lty" => 3]).map(|_| Value::Null)
}
