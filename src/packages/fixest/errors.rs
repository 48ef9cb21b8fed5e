//! Standard errors: ordinary, robust to unequal variances, or clustered.

use super::effects::{is_nested, totals};
use super::fitting::factors_in;
use super::terms::grouping_terms;
use crate::eval::{Builtin, Call, component};
use crate::value::group::Groups;
use crate::value::subscript::resolve;
use crate::value::{DataFrame, Kind, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("summary.fixest(object, vcov = NULL, cluster = NULL, se = NULL, ...)", summarised)
        .unsupported(&["..."]),
    Builtin::new("vcov.fixest(object, vcov = NULL, cluster = NULL, se = NULL, ...)", |call| {
        component(&summarised(call)?, "cov.scaled")
    }),
    Builtin::new("coeftable(object, vcov = NULL, cluster = NULL, se = NULL)", |call| {
        component(&summarised(call)?, "coeftable")
    })
    .help("The estimates of a fit by feols, with their standard errors and tests.")
    .example("coeftable(feols(mpg ~ wt, mtcars), \"hetero\")"),
    Builtin::new("se(object, vcov = NULL, cluster = NULL, se = NULL)", |call| {
        component(&summarised(call)?, "se")
    })
    .help("The standard errors of a fit by feols.")
    .example("se(feols(mpg ~ wt, mtcars), cluster = ~carb)"),
];

pub const ROBUST: &str = "Heteroskedasticity-robust";

pub enum ErrorKind {
    Ordinary,
    Robust,
    /// A named list of one or two variables, with a value for each row of the data.
    Clustered(Value),
}

impl ErrorKind {
    /// What the argument `vcov`, `cluster` or `se` asks for.
    pub fn asked_for(call: &mut Call, data: &Value, effects: &Value) -> Result<Option<Self>> {
        let vcov = call.value("vcov")?;
        let se = call.value("se")?;
        let cluster = call.value("cluster")?;
        let names_variables = !cluster.is_null();
        let Some(asked) = [cluster, vcov, se].into_iter().find_map(Value::non_null) else {
            return Ok(None);
        };
        let first_effects = |count| {
            let names = effects.names().unwrap_or_default();
            Vec::from_iter(names.iter().take(count).map(Text::as_str)).join(" + ")
        };
        let sum = match (asked.as_call_to("~"), asked.as_str().map(str::to_lowercase).as_deref()) {
            (Some(formula), _) => formula.operands().next_back().cloned().unwrap_or_default(),
            _ if names_variables && asked.len() == data.row_count() && asked.is_atomic() => {
                return Ok(Some(Self::Clustered(Value::record([("cluster", asked)]))));
            }
            _ if names_variables && asked.kind() == Kind::Text => {
                let names: Vector<Text> = asked.coerce()?;
                Value::parse(&Vec::from_iter(names.iter().map(Text::as_str)).join(" + "))?
            }
            (_, Some("iid" | "standard" | "normal")) => return Ok(Some(Self::Ordinary)),
            (_, Some("hetero" | "white" | "hc1")) => return Ok(Some(Self::Robust)),
            (_, Some("cluster")) if !effects.is_empty() => Value::parse(&first_effects(1))?,
            (_, Some("twoway")) if effects.len() > 1 => Value::parse(&first_effects(2))?,
            _ => bail!(
                "betahat supports as 'vcov' only \"iid\", \"hetero\", and clusters such as ~firm"
            ),
        };
        let scope = call.data_env(data, call.env)?;
        Ok(Some(Self::Clustered(grouping_terms(call, &sum, &scope)?)))
    }

    pub fn clusters(&self) -> &[Value] {
        match self {
            Self::Clustered(list) => list.elements().unwrap_or_default(),
            _ => &[],
        }
    }

    fn label(&self) -> String {
        match self {
            Self::Ordinary => "IID".into(),
            Self::Robust => ROBUST.into(),
            Self::Clustered(list) => {
                let names = list.names().unwrap_or_default();
                format!(
                    "Clustered ({})",
                    Vec::from_iter(names.iter().map(Text::as_str)).join(" & ")
                )
            }
        }
    }
}

/// `fit` with the standard errors that the arguments ask for, if they ask for any.
pub fn as_asked(call: &mut Call, fit: Value) -> Result<Value> {
    let data = Value::from(component::<DataFrame>(&fit, "data")?);
    match ErrorKind::asked_for(call, &data, &component(&fit, "fixef_id")?)? {
        Some(kind) => with_errors(call, fit, &kind),
        None => Ok(fit),
    }
}

pub fn summarised(call: &mut Call) -> Result<Value> {
    call.value("object").and_then(|fit| as_asked(call, fit))
}

/// The cross-products of the scores' totals in each cluster.
fn meat(scores: &Matrix, clusters: &Groups) -> DMatrix<f64> {
    let sums = scores.each_column().flat_map(|column| totals(clusters, column.iter().copied()));
    let sums = DMatrix::from_iterator(clusters.firsts.len(), scores.columns, sums);
    sums.tr_mul(&sums)
}

/// The covariance and its degrees of freedom (Cameron, Gelbach and Miller, 2011).
fn clustered(
    call: &mut Call,
    fit: &Value,
    variables: &[Value],
    scores: &Matrix,
    bread: &Matrix,
) -> Result<(DMatrix<f64>, f64)> {
    let height = component::<Value>(fit, "data")?.row_count();
    let rows = resolve(&component(fit, "rows")?, height, None)?;
    let variables = Vec::from_iter(variables.iter().map(|variable| variable.gather(&rows)));
    let effects = factors_in(&component(fit, "fixef_id")?)?;
    if variables.iter().any(Value::any_missing) {
        bail!("the clusters have missing values, so give them to feols() itself");
    } else if rows.len() != scores.rows || effects.iter().any(|it| it.ids.len() != rows.len()) {
        bail!("the components of the fit do not agree");
    }
    let clusters: Vec<Groups> = variables.iter().map(Groups::of).collect::<Result<_>>()?;
    let meat = match &clusters[..] {
        [only] => meat(scores, only),
        [first, second] => {
            let both = Groups::of_rows(&variables, rows.len())?;
            meat(scores, first) + meat(scores, second) - meat(scores, &both)
        }
        _ => bail!("betahat supports clustering in one or two ways"),
    };
    // The effects that lie within clusters cost no degrees of freedom.
    let free = effects.iter().filter(|it| clusters.iter().any(|outer| is_nested(it, outer)));
    let free: f64 = free.map(|effect| effect.firsts.len() as f64 - 1.0).sum();
    let (n, parameters) = (scores.rows as f64, component::<f64>(fit, "nparams")? - free);
    let fewest = clusters.iter().map(|it| it.firsts.len()).min().unwrap_or(0) as f64;
    let correction = (n - 1.0) / (n - parameters) * fewest / (fewest - 1.0);
    let mut covariance = bread.view() * meat * bread.view() * correction;
    if clusters.len() > 1 && covariance.iter().all(|cell| cell.is_finite()) {
        let mut spectrum = covariance.clone().symmetric_eigen();
        if spectrum.eigenvalues.min() < 0.0 {
            call.warn("The VCOV matrix is not positive definite and was 'fixed'")?;
            spectrum.eigenvalues.apply(|value| *value = value.max(0.0));
            covariance = spectrum.recompose();
        }
    }
    Ok((covariance, fewest - 1.0))
}

pub fn with_errors(call: &mut Call, mut fit: Value, kind: &ErrorKind) -> Result<Value> {
    let (scores, bread): (Matrix, Matrix) = (component(&fit, "scores")?, component(&fit, "bread")?);
    let estimates: Vector<f64> = component(&fit, "coefficients")?;
    if [bread.rows, bread.columns, scores.columns] != [estimates.len(); 3] {
        bail!("the components of the fit do not agree");
    }
    let n = scores.rows as f64;
    let residual_df = n - component::<f64>(&fit, "nparams")?;
    let (covariance, df) = match kind {
        ErrorKind::Ordinary => {
            (bread.view() * (component::<f64>(&fit, "ssr")? / residual_df), residual_df)
        }
        ErrorKind::Robust => {
            let meat = scores.view().tr_mul(&scores.view());
            (bread.view() * meat * bread.view() * (n / residual_df), residual_df)
        }
        ErrorKind::Clustered(_) => clustered(call, &fit, kind.clusters(), &scores, &bread)?,
    };
    let errors: Vec<f64> = covariance.diagonal().iter().copied().map(f64::sqrt).collect();
    let t =
        Vec::from_iter(estimates.iter().zip(&errors).map(|(&estimate, &error)| estimate / error));
    let squares = Value::from_iter(t.iter().map(|t| t * t));
    let p: Vector<f64> =
        call.invoke("pf", args![squares, 1.0, df, "lower.tail" => false])?.into_vector()?;
    let names = Value::from(estimates.clone()).names();
    let headings = ["Estimate", "Std. Error", "t value", "Pr(>|t|)"].map(Text::from).to_vec();
    let table = Matrix::new([&estimates[..], &errors, &t, &p].concat(), t.len(), headings.len())
        .labelled(names.clone(), Some(headings.into()));
    let labelled = |value: Value| value.with_attribute("vcov_type", kind.label());
    fit.set_field("coeftable", labelled(table.into()))?;
    fit.set_field("se", labelled(Value::from(errors).with_names(names.clone())))?;
    fit.set_field("cov.scaled", Matrix::from(covariance).labelled(names.clone(), names))?;
    fit.set_field("df.t", df)?;
    Ok(fit)
}
