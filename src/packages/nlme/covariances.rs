//! The variance matrix of one group's responses, and the autocorrelation of residuals.

use super::correlations::members_of;
use super::covariates::{Covariates, Variables};
use super::fit::Fit;
use super::parts::{contrasts_for, dense, subframe};
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, ModelMatrix};
use crate::library::models::components::entries;
use crate::system::memory::room_for;
use crate::value::rounding::signif;
use crate::value::{DataFrame, Factor, Kind, Matrix, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "getVarCov(obj, individuals, type = c(\"random.effects\", \"conditional\", \
         \"marginal\"), ...)",
        variances,
    )
    .inert(&["individuals"])
    .help("The variance matrix of the random effects, or of one group's errors or responses.")
    .example("getVarCov(lme(travel ~ 1, Rail, ~ 1 | Rail), type = \"marginal\")"),
    Builtin::new("print.VarCov(x, corr = FALSE, stdevs = TRUE, digits = 5, ...)", print)
        .unsupported(&["corr"]),
    Builtin::new(
        "ACF(object, maxLag, resType = c(\"pearson\", \"response\", \"normalized\"), form, \
         ...)",
        autocorrelations,
    )
    .help("The autocorrelations of a fit's residuals within groups.")
    .example("ACF(lme(follicles ~ Time, Ovary, ~ 1 | Mare), maxLag = 4)"),
    Builtin::new("plot.ACF(x, alpha = 0, ...)", plot).invisible(),
];

/// The variance of the errors in these rows.
fn of_errors(fit: &Fit, rows: &[usize]) -> Result<DMatrix<f64>> {
    let all = fit.deviations()?;
    let deviations = DVector::from_iterator(rows.len(), rows.iter().map(|&row| all[row]));
    let correlations = match &fit.correlation {
        Some(structure) => structure.among(rows)?,
        None => DMatrix::identity(rows.len(), rows.len()),
    };
    Ok(correlations.component_mul(&(&deviations * deviations.transpose())))
}

/// The name and rows of each group that the call names or numbers, or else of the first to occur.
fn individuals(call: &mut Call, groups: &Factor, usual: usize) -> Result<Vec<(Text, Vec<usize>)>> {
    let (given, members) = (call.given::<Value>("individuals")?, groups.members());
    let levels: Vec<Option<usize>> = match given {
        None => vec![Some(usual)],
        Some(given) if given.kind() == Kind::Text || Factor::is(&given) => {
            call.as_texts(&given)?.iter().map(|name| groups.levels().position(name)).collect()
        }
        Some(given) => {
            given.coerce::<i32>()?.iter().map(|&number| (number as usize).checked_sub(1)).collect()
        }
    };
    let individual = |level: Option<usize>| {
        Some((groups.levels().get(level?)?.clone(), members[level?].clone()))
            .filter(|(_, rows)| !rows.is_empty())
    };
    levels
        .into_iter()
        .map(|level| {
            individual(level).ok_or_else(|| error!("that individual was not used in the fit"))
        })
        .collect()
}

fn variances(call: &mut Call) -> Result<Value> {
    let (fit, kind) = (Fit::of(call, "obj")?, call.choice("type")?);
    let stratum = match &fit.strata[..] {
        [only] => only,
        [] => {
            let rows = match fit.correlation.as_ref().and_then(|structure| structure.groups()) {
                Some(groups) => {
                    individuals(call, &groups, 0)?.into_iter().next().unwrap_or_default().1
                }
                None => (0..fit.rows).collect(),
            };
            room_for::<f64>(rows.len() * rows.len())?;
            return Ok(Value::from(Matrix::from(of_errors(&fit, &rows)?))
                .with_class(&["marginal", "VarCov"]));
        }
        _ => bail!("not implemented for multiple levels of nesting"),
    };
    if kind == "random.effects" {
        return Ok(Value::from(stratum.variance.clone())
            .with_class(&[kind, "VarCov"])
            .with_attribute("group.levels", stratum.level.name()));
    }
    let frame = subframe(&fit.whole(call)?, None, stratum.level.effects.predictors.clone())?;
    let contrasts = contrasts_for(&frame, &fit.value.field("contrasts").into());
    let z = dense(&ModelMatrix::new(call, &frame, &contrasts)?)?;
    let mut matrices = Vec::new();
    for (name, rows) in
        individuals(call, &stratum.groups, stratum.groups.indices().flatten().next().unwrap_or(0))?
    {
        let (mut variance, own) = (of_errors(&fit, &rows)?, z.view().select_rows(&rows));
        if kind == "marginal" && own.ncols() == stratum.variance.rows {
            variance += &own * stratum.variance.view() * own.transpose();
        }
        let labels = Some(Vector::counting(rows.len()));
        matrices.push((name, Matrix::from(variance).labelled(labels.clone(), labels).into()));
    }
    Ok(Value::record(matrices)
        .with_class(&[kind, "VarCov"])
        .with_attribute("group.levels", stratum.level.name()))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits, with_deviations) =
        (call.value("x")?, call.arg::<f64>("digits")?, call.arg::<bool>("stdevs")?);
    let title = match x.class()[0].as_str() {
        "random.effects" => "Random effects",
        "conditional" => "Conditional",
        _ => "Marginal",
    };
    let grouping =
        x.attribute("group.levels").and_then(|name| name.first::<Text>()).unwrap_or_default();
    for (name, variance) in
        if x.is_atomic() { vec![(Text::default(), x.clone())] } else { entries(&x) }
    {
        if !name.is_empty() {
            call.write(&format!("{grouping} {name} \n"))?;
        }
        let mut variance = Matrix::of(&variance)?;
        let deviations: Value = (0..variance.rows.min(variance.columns))
            .map(|j| signif(variance.at(j, j).sqrt(), digits))
            .collect();
        variance.elements_mut().iter_mut().for_each(|x| *x = signif(*x, digits));
        call.write(&format!("{title} variance covariance matrix\n"))?;
        call.print(&variance.into())?;
        if with_deviations {
            call.invoke("cat", args!["  Standard Deviations:", deviations, "\n"])?;
        }
    }
    call.invisibly(x)
}

/// Pinheiro and Bates (2000), equation 5.35.
fn autocorrelations(call: &mut Call) -> Result<Value> {
    let (fit, kind) = (Fit::of(call, "object")?, call.choice("resType")?);
    let mut groups = fit.strata.last().map(|inner| inner.groups.clone());
    if let Some(form) = call.given::<Value>("form")? {
        let data = call.invoke("getData", args![&fit.value])?;
        let (formula, variables) =
            (Formula::of(&form, call.env)?, Variables::of_data(call, &data)?);
        groups = Covariates::new(call, &formula, &variables)?
            .groups("/")
            .filter(|groups| groups.len() == fit.rows);
    }
    let groups = groups.or(fit.correlation.as_ref().and_then(|structure| structure.groups()));
    let (residuals, members) =
        (fit.residuals(kind, fit.strata.len())?, members_of(groups.as_ref(), fit.rows));
    let longest = members.iter().map(Vec::len).max().unwrap_or(1).max(1);
    let last = call
        .given("maxLag")?
        .unwrap_or((10.0 * (longest as f64).log10()) as usize)
        .min(longest - 1);
    let at_lag = |lag: usize| {
        let pairs = || members.iter().flat_map(|rows| rows.iter().zip(rows.iter().skip(lag)));
        let count = pairs().count() as f64;
        (pairs().map(|(&i, &j)| residuals[i] * residuals[j]).sum::<f64>() / count, count)
    };
    let (means, counts): (Vec<f64>, Vec<f64>) = (0..=last).map(at_lag).unzip();
    let columns = [
        ("lag", (0..=last).map(|lag| lag as f64).collect()),
        ("ACF", means.iter().map(|mean| mean / means[0]).collect()),
    ];
    Ok(Value::from(DataFrame::from_columns(columns))
        .with_attribute("n.used", counts)
        .with_class(&["ACF", "data.frame"]))
}

fn plot(call: &mut Call) -> Result<Value> {
    let (x, alpha) = (call.value("x")?, call.arg::<f64>("alpha")?);
    let (lags, heights) = (Value::from(x.field("lag")), Value::from(x.field("ACF")));
    let own = args![&lags, heights, "type" => "h", "xlab" => "Lag", "ylab" => "Autocorrelation"];
    let arguments = [own, call.dots()?].concat();
    call.invoke("plot", arguments)?;
    call.invoke("abline", args!["h" => 0.0])?;
    let quantile =
        call.invoke("qnorm", args![1.0 - alpha / 2.0])?.first::<f64>().filter(|it| it.is_finite());
    let counts = x.attribute("n.used").unwrap_or_default().coerce::<f64>()?;
    for reach in quantile.iter().flat_map(|&quantile| [quantile, -quantile]) {
        let limits: Value = counts.iter().map(|count| reach / count.sqrt()).collect();
        call.invoke("lines", args![&lags, limits, "lty" => 2.0])?;
    }
    Ok(Value::Null)
}
