//! Diagnostics and the summary table of an `lsfit`.

use super::anova::f_test;
use super::influence::Row;
use super::summary::Estimates;
use crate::eval::{Builtin, Call};
use crate::library::models::components::labels;
use crate::linalg::sum::dot;
use crate::value::rounding::round;
use crate::value::{Dimnames, Matrix, Result, Value, Vector, number};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ls.diag(ls.out)", diagnostics)
        .help("Leverages, scaled residuals and standard errors from an lsfit.")
        .example("ls.diag(lsfit(cars$speed, cars$dist))$std.err"),
    Builtin::new("ls.print(ls.out, digits = 4L, print.it = TRUE)", print)
        .invisible()
        .help("The table of coefficients and the F test of an lsfit.")
        .example("ls.print(lsfit(cars$speed, cars$dist))"),
];

struct Fit {
    estimates: Estimates,
    qr: Value,
    /// Weighted, for the rows that took part.
    residuals: Vec<f64>,
    df: f64,
    variance: f64,
}

impl Fit {
    fn of(call: &mut Call) -> Result<Self> {
        let fit = call.value("ls.out")?;
        let part = |name| Value::from(fit.field(name));
        let (b, qr, weights) = (part("coefficients"), part("qr"), part("wt").into_vector::<f64>()?);
        let rank = qr.field("rank").and_then(Value::first::<i32>).unwrap_or(0);
        if b.dim().is_some() || b.is_empty() || rank as usize != b.len() {
            bail!("betahat's {}() takes an lsfit of full rank with one response", call.name());
        }
        let all = part("residuals").into_vector::<f64>()?;
        let weighted = all.iter().enumerate().map(|(i, r)| (r, weights.at(i).unwrap_or(1.0)));
        let used = weighted.filter(|(r, w)| !r.is_nan() && *w > 0.0);
        let residuals: Vec<f64> = used.map(|(r, w)| r * w.sqrt()).collect();
        let triangle = call.invoke("qr.R", args![&qr])?;
        let covariance = Matrix::of(&call.invoke("chol2inv", args![triangle])?)?;
        if covariance.rows != b.len() {
            bail!("invalid 'ls.out' argument");
        }
        let covariance = covariance.labelled(b.names(), b.names());
        let df = residuals.len() as f64 - f64::from(rank);
        let estimates = Estimates { values: b.coerce()?.to_vec(), covariance };
        Ok(Self { estimates, qr, df, variance: dot(&residuals, &residuals) / df, residuals })
    }
}

fn diagnostics(call: &mut Call) -> Result<Value> {
    let Fit { estimates, qr, residuals, df, variance } = Fit::of(call)?;
    let (leverages, unscaled) =
        (call.invoke("hat", args![qr])?.into_vector::<f64>()?, &estimates.covariance);
    let (sum_of_squares, rank) = (variance * df, unscaled.rows as f64);
    let each = |measure: fn(Row) -> f64| -> Value {
        let row = |(&residual, &leverage)| Row {
            given_sigma: None,
            given_scale: None,
            residual,
            leverage,
            sum_of_squares,
            residual_df: df,
            rank,
        };
        residuals.iter().zip(&leverages).map(row).map(measure).collect()
    };
    let scaled = Matrix::from(unscaled.view() * variance).with_dimnames(unscaled.dimnames.clone());
    let errors = Vec::from_iter(scaled.view().diagonal().iter().map(|v| v.sqrt()));
    Ok(Value::record([
        ("std.dev", variance.sqrt().into()),
        ("hat", each(|row| row.leverage)),
        ("std.res", each(Row::standardized)),
        ("stud.res", each(Row::studentized)),
        ("cooks", each(Row::cooks_distance)),
        ("dfits", each(Row::dffits)),
        ("correlation", estimates.correlation()),
        ("std.err", Matrix::new(errors, scaled.rows, 1).labelled(scaled.row_names(), None).into()),
        ("cov.scaled", scaled.into()),
        ("cov.unscaled", unscaled.clone().into()),
    ]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (Fit { estimates, qr, df, variance, .. }, decimals) = (Fit::of(call)?, call.arg("digits")?);
    let base = usize::from(call.value("ls.out")?.field("intercept").is_some_and(Value::is_true));
    let rotated: Vector<f64> = Value::from(qr.field("qt")).into_vector()?;
    let effects = rotated.get(base..estimates.values.len()).unwrap_or_default();
    let (explained, model_df) = (dot(effects, effects), effects.len() as f64);
    let (f, digits) = (explained / model_df / variance, call.style().digits);
    let figures = [
        variance.sqrt(),
        explained / (explained + variance * df),
        f,
        model_df,
        df,
        f_test(f, model_df, df),
    ];
    let spelled = figures.map(|x| number::spell(round(x, decimals), digits));

    let table = Matrix::of(&estimates.table(variance, Some(df)))?.labelled(
        estimates.covariance.row_names(),
        labels(&["Estimate", "Std.Err", "t-value", "Pr(>|t|)"]),
    );
    if call.arg("print.it")? {
        let [sigma, share, f, model_df, df, p] = &spelled;
        call.write(&format!(
            "Residual Standard Error={sigma}\nR-Square={share}\n\
             F-statistic (df={model_df}, {df})={f}\np-value={p}\n\n"
        ))?;
        let rounded = call.invoke("round", args![table.clone(), decimals])?;
        call.print(&rounded)?;
        call.write("\n\n")?;
    }
    let headers = labels(&["Mean Sum Sq", "R Squared", "F-value", "Df 1", "Df 2", "Pr(>F)"]);
    let summary = Value::texts(spelled)
        .with_dim(&[1, 6])
        .with_dimnames(Dimnames::of_matrix(labels(&[""]), headers));
    Ok(Value::record([("summary", summary), ("coef.table", Value::list([table.into()]))]))
}
