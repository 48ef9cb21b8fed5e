//! The lines of quantile regression, found by reweighted least squares.

use super::{Job, weights};
use crate::eval::component;
use crate::packages::ggplot2::table::Table;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Result, Value, Vector};
use crate::{args, bail};

pub fn lines(job: &mut Job, group: &Table) -> Result<Table> {
    if job.params.text("method").is_some_and(|method| method != "rq") {
        bail!("betahat's quantile regression has only the method \"rq\".");
    }
    let Some([from, to]) = group.range("x").filter(|[low, high]| low < high) else {
        return Ok(Table::default());
    };
    let usual = job.call.eval(&Value::parse("y ~ x")?)?;
    let formula = job.params.get("formula").cloned().unwrap_or(usual);
    let grid = Table::of([("x", evenly_spaced(from, to, 100).into())]);
    let shares = job.params.numbers("quantiles").unwrap_or(vec![0.25, 0.5, 0.75].into());
    let mut lines = Vec::new();
    for (i, &share) in shares.iter().enumerate() {
        if !(share > 0.0 && share < 1.0) {
            bail!("`quantiles` must lie between 0 and 1.");
        }
        let fit = fitted(job, group, &formula, share)?;
        let heights = job.call.invoke("predict", args![fit, grid.to_frame()])?;
        let mut line = grid.clone().with("y", heights.bare());
        line.compute("quantile", &|_| share);
        line.compute("group", &|_| group.first("group") * shares.len() as f64 + i as f64);
        lines.push(line);
    }
    Table::bind(lines)
}

/// Weights of 1 / |residual| turn squares into the absolute values that a quantile minimises.
fn fitted(job: &mut Job, group: &Table, formula: &Value, share: f64) -> Result<Value> {
    const MOST_STEPS: usize = 200;
    let (frame, given) = (group.to_frame(), weights(group));
    let side = |residual: f64| if residual > 0.0 { share } else { 1.0 - share };
    let (mut fit, mut current, mut earlier_loss) = (Value::Null, given.clone(), f64::INFINITY);
    for _ in 0..MOST_STEPS {
        fit = job.call.invoke("lm", args![formula, "data" => &frame, "weights" => current])?;
        let residuals: Vector<f64> = component(&fit, "residuals")?;
        let pairs = || residuals.iter().zip(&given);
        let loss: f64 = pairs().map(|(&r, weight)| weight * side(r) * r.abs()).sum();
        if loss == 0.0 || (earlier_loss - loss).abs() < 1e-9 * loss {
            break;
        }
        let floor = 1e-7 * loss / given.iter().sum::<f64>();
        current = pairs().map(|(&r, weight)| weight * side(r) / r.abs().max(floor)).collect();
        earlier_loss = loss;
    }
    Ok(fit)
}
