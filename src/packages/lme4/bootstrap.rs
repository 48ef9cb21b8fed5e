//! The parametric bootstrap of a mixed model (Davison and Hinkley, 1997).

use super::fit::Fit;
use super::fitting::with_response;
use super::prediction::Rows;
use super::simulation::{responses, terms_kept};
use crate::eval::{Builtin, Call, component};
use crate::library::models::heading::heading;
use crate::library::models::lm::summary::{confidence_level, interval_headers};
use crate::packages::nlme::tables::{matrix_of, print_with_digits};
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "bootMer(x, FUN, nsim = 1, seed = NULL, use.u = FALSE, re.form = NA, \
         type = \"parametric\", verbose = FALSE, .progress = \"none\", PBargs = list(), \
         parallel = \"no\", ncpus = 1L, cl = NULL)",
        boot,
    )
    .unsupported(&["type", "verbose"])
    .inert(&[".progress", "PBargs", "parallel", "ncpus", "cl"])
    .help(
        "Fits a mixed model again to responses that are simulated from it, \
         and applies FUN to each fit.",
    )
    .example("bootMer(lmer(Yield ~ (1 | Batch), Dyestuff), fixef, nsim = 20, seed = 1)"),
    Builtin::new("print.bootMer(x, digits, ...)", print),
    Builtin::new("as.data.frame.bootMer(x, ...)", |call| {
        let draws: Matrix = component(&call.value("x")?, "t")?;
        let names = draws
            .column_names()
            .unwrap_or_else(|| (1..=draws.columns).map(|j| format!("V{j}").into()).collect());
        Ok(DataFrame::new(
            names,
            draws.each_column().map(|it| it.to_vec().into()).collect(),
            draws.rows,
        )
        .into())
    }),
    Builtin::new(
        "confint.bootMer(object, parm, level = 0.95, type = c(\"perc\", \"norm\", \"basic\"), \
         ...)",
        confint,
    ),
];

const NORMAL: Normal = Normal { mean: 0.0, sd: 1.0 };

/// A row of statistics for each of `count` refits, with NA for a fit that fails.
pub fn replicates(
    call: &mut Call,
    fit: &Fit,
    kept: &[bool],
    (count, width): (usize, usize),
    statistic: &mut dyn FnMut(&mut Call, &Fit) -> Result<Vec<f64>>,
) -> Result<Matrix> {
    let rows = Rows::of_fit(fit, &vec![true; kept.len()]);
    let drawn = responses(call, fit, &rows, kept, count)?;
    let (mut table, mut failures) = (nalgebra::DMatrix::from_element(count, width, NA_REAL), 0);
    for (i, response) in drawn.into_iter().enumerate() {
        match with_response(call, fit, response) {
            Ok(refit) => match statistic(call, &refit)? {
                row if row.len() == width => table.row_mut(i).copy_from_slice(&row),
                _ => bail!("FUN must give the same number of values for every fit"),
            },
            Err(error) if error.failure().is_some() => failures += 1,
            Err(jump) => return Err(jump),
        }
    }
    if failures > 0 {
        call.warn(format!("some bootstrap runs failed ({failures}/{count})"))?;
    }
    Ok(table.into())
}

/// `FUN` of a fit.
pub fn applied(call: &mut Call, function: &Value, object: Value) -> Result<Value> {
    let result = call.apply(function, args![object])?;
    if !result.is_numeric() {
        bail!("bootMer currently only handles functions that return numeric vectors");
    }
    Ok(result)
}

fn boot(call: &mut Call) -> Result<Value> {
    let (object, function, count) =
        (call.value("x")?, call.function("FUN")?, call.arg::<usize>("nsim")?);
    let fit = Fit::read(call, &object)?;
    if let Some(seed) = call.optional::<Value>("seed")? {
        call.invoke("set.seed", args![seed])?;
    }
    let (original, kept) = (applied(call, &function, object.clone())?, terms_kept(call, &fit)?);
    let statistic = &mut |call: &mut Call, refit: &Fit| {
        Ok(applied(call, &function, refit.to_value(Some(&object))?)?.coerce::<f64>()?.to_vec())
    };
    let draws = replicates(call, &fit, &kept, (count, original.len()), statistic)?
        .labelled(None, original.names());
    let fields = [
        ("t0", original),
        ("t", draws.into()),
        ("R", count.into()),
        ("data", fit.model.frame.clone()),
        ("statistic", function),
        ("sim", "parametric".into()),
        ("call", call.matched()?.into()),
    ];
    Ok(Value::record(fields).with_class(&["bootMer", "boot"]).with_attribute("boot_type", "boot"))
}

fn mean_and_deviation(draws: &[f64]) -> (f64, f64) {
    let known = || draws.iter().filter(|x| x.is_finite());
    let count = known().count() as f64;
    let mean = known().sum::<f64>() / count;
    (mean, (known().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
}

/// A quantile, interpolated on the normal scale: Davison and Hinkley's equation 5.8.
fn quantile(sorted: &[f64], p: f64) -> f64 {
    let (count, normal) = (sorted.len(), |p: f64| NORMAL.quantile(p, Tail::LOWER));
    let k = ((count + 1) as f64 * p) as usize;
    if k == 0 || k >= count {
        return sorted.get(k.min(count).saturating_sub(1)).copied().unwrap_or(NA_REAL);
    }
    let [below, above] = [k, k + 1].map(|rank| normal(rank as f64 / (count + 1) as f64));
    sorted[k - 1] + (normal(p) - below) / (above - below) * (sorted[k] - sorted[k - 1])
}

/// Confidence limits of the kind that boot's word names.
pub fn limits(original: f64, draws: &[f64], level: f64, kind: &str) -> [f64; 2] {
    let mut sorted: Vec<f64> = draws.iter().copied().filter(|x| x.is_finite()).collect();
    sorted.sort_by(f64::total_cmp);
    let (mean, deviation) = mean_and_deviation(draws);
    [(1.0 - level) / 2.0, (1.0 + level) / 2.0].map(|p| match kind {
        "norm" => 2.0 * original - mean + deviation * NORMAL.quantile(p, Tail::LOWER),
        "basic" => 2.0 * original - quantile(&sorted, 1.0 - p),
        _ => quantile(&sorted, p),
    })
}

/// Confidence limits as a matrix.
pub fn limits_table(names: Option<Vector<Text>>, limits: &[[f64; 2]], level: f64) -> Value {
    let elements: Vec<f64> =
        (0..2).flat_map(|side| limits.iter().map(move |pair| pair[side])).collect();
    Matrix::new(elements, limits.len(), 2).labelled(names, Some(interval_headers(level))).into()
}

fn confint(call: &mut Call) -> Result<Value> {
    let (object, level, kind) =
        (call.value("object")?, confidence_level(call)?, call.choice("type")?);
    let (original, draws): (Vector<f64>, Matrix) =
        (component(&object, "t0")?, component(&object, "t")?);
    let all: Vec<_> = original
        .iter()
        .zip(draws.each_column())
        .map(|(&x, draws)| limits(x, draws, level, kind))
        .collect();
    let table =
        limits_table(draws.column_names().filter(|names| names.len() == all.len()), &all, level);
    match call.given::<Value>("parm")? {
        Some(rows) => call.invoke("[", args![table, rows, Value::Missing, "drop" => false]),
        None => Ok(table),
    }
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.style_with_digits()?.digits);
    let (original, draws): (Vector<f64>, Matrix) = (component(&x, "t0")?, component(&x, "t")?);
    let of_draws =
        original.iter().zip(draws.each_column()).map(|(x, draws)| (x, mean_and_deviation(draws)));
    let (biases, errors): (Vec<f64>, Vec<f64>) =
        of_draws.map(|(x, (mean, deviation))| (mean - x, deviation)).unzip();
    let labels = (1..=biases.len()).map(|j| format!("t{j}*").into()).collect();
    let columns = vec![
        ("original", original[..biases.len()].to_vec()),
        (" bias  ", biases),
        (" std. error", errors),
    ];
    call.write(&format!(
        "\nPARAMETRIC BOOTSTRAP\n\n\n{}\n\nBootstrap Statistics :\n",
        heading(&x)
    ))?;
    print_with_digits(call, &matrix_of(Some(labels), columns).into(), digits)?;
    call.invisibly(x)
}
