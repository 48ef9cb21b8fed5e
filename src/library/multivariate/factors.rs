//! `factanal`, and the rotations `varimax` and `promax`.

use super::components::{finished, numbered, observations_in};
use super::covariance_matrices::correlations;
use crate::eval::{Builtin, Call, component};
use crate::print::deparse::Deparser;
use crate::stats::factor_analysis::{FactorModel, promax, transformation, varimax};
use crate::stats::hypothesis::chi_squared_p_value;
use crate::stats::optimise::{Point, Search};
use crate::value::number::spell;
use crate::value::rounding::{round, signif};
use crate::value::{Matrix, Result, Value};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "factanal(x, factors, data = NULL, covmat = NULL, n.obs = NA, subset, na.action, \
         start = NULL, scores = c(\"none\", \"regression\", \"Bartlett\"), \
         rotation = \"varimax\", control = NULL, lower = 0.005)",
        factanal,
    )
    .lazy()
    .unsupported(&["control"])
    .inert(&["x", "data", "n.obs", "na.action"])
    .help("Explains the correlations of many variables by a few factors, by maximum likelihood.")
    .example("factanal(mtcars[1:7], factors = 2)"),
    Builtin::new("print.factanal(x, digits = 3, ...)", print).invisible(),
    Builtin::new("varimax(x, normalize = TRUE, eps = 1e-5)", |call| {
        let (normalises, tolerance) = (call.arg("normalize")?, call.arg("eps")?);
        rotated(call, &|loadings| varimax(loadings, normalises, tolerance))
    })
    .help("Rotates loadings so that each is near 0 or large.")
    .example("varimax(prcomp(swiss)$rotation[, 1:2])"),
    Builtin::new("promax(x, m = 4)", |call| {
        let power = call.arg("m")?;
        rotated(call, &|loadings| promax(loadings, power))
    })
    .help("Like varimax, but lets the factors be correlated.")
    .example("promax(prcomp(swiss)$rotation[, 1:2])"),
];

type Rotation<'a> = dyn Fn(&DMatrix<f64>) -> Option<DMatrix<f64>> + 'a;

fn rotated(call: &mut Call, find: &Rotation) -> Result<Value> {
    let given: Matrix = call.arg("x")?;
    if given.columns < 2 {
        return call.value("x");
    } else if given.rows == 0 || !given.elements().iter().all(|x| x.abs() < 1e50) {
        bail!("infinite or missing values in 'x'");
    }
    let x = given.view().into_owned();
    let rotation = find(&x).filter(|it| it.sum().is_finite());
    let rotation = rotation.ok_or_else(|| error!("these loadings cannot be rotated"))?;
    let loadings = Value::from(Matrix::from(x * &rotation).with_dimnames(given.dimnames));
    Ok(Value::record([
        ("loadings", loadings.with_class(&["loadings"])),
        ("rotmat", Matrix::from(rotation).into()),
    ]))
}

/// What the factors are to explain.
struct Sample {
    correlations: Matrix,
    count: Value,
    data: Option<Matrix>,
    omitted: Option<Value>,
}

impl Sample {
    fn read(call: &mut Call) -> Result<Self> {
        let (mut data, mut omitted) = (None, None);
        let mut moments = call.value("covmat")?;
        if moments.is_null() {
            let x;
            (x, omitted) = if call.value("x")?.inherits("formula") {
                observations_in(call, "x")?
            } else {
                (call.arg("x")?, None)
            };
            moments = call.invoke("cov.wt", args![x.clone()])?;
            data = Some(x);
        }
        let covariances = Matrix::of(moments.field("cov").unwrap_or(&moments))?;
        if covariances.rows != covariances.columns {
            bail!("'covmat' is not a square matrix");
        }
        let count = moments.field("n.obs").cloned().unwrap_or(call.value("n.obs")?);
        Ok(Self { correlations: correlations(&covariances), count, data, omitted })
    }
}

/// The best search from the columns of `start`, and whether it converged.
fn search(call: &mut Call, model: &mut FactorModel) -> Result<(Search, bool)> {
    let usual = model.start().filter(|start| start.sum().is_finite()).ok_or_else(|| {
        error!("the correlation matrix is singular")
            .hint("a variable is constant, or is a combination of the others")
    })?;
    let lower: f64 = call.arg("lower")?;
    let starts = match call.optional::<Matrix>("start")? {
        Some(given) => given.each_column().map(Point::from_column_slice).collect(),
        None => vec![usual.clone()],
    };
    let mut searches = Vec::new();
    for start in starts {
        if start.len() != usual.len() || !start.sum().is_finite() || !(1e-12..1.0).contains(&lower)
        {
            bail!("'start' must have {} rows, and 'lower' must be between 0 and 1", usual.len());
        }
        searches.push(model.fit(&start, lower)?);
    }
    let best = searches.into_iter().min_by(|a, b| a.0.value.total_cmp(&b.0.value));
    best.ok_or_else(|| error!("no starting values supplied"))
}

/// With the largest factor first, and each one's sum positive.
fn arranged(loadings: &DMatrix<f64>) -> DMatrix<f64> {
    let mut columns: Vec<Point> = loadings.column_iter().map(|it| it * it.sum().signum()).collect();
    columns.sort_by(|a, b| b.norm().total_cmp(&a.norm()));
    DMatrix::from_columns(&columns)
}

/// The loadings after the call's `rotation`, if it has one.
fn rotate(call: &mut Call, loadings: &DMatrix<f64>) -> Result<Option<DMatrix<f64>>> {
    if call.value("rotation")?.as_str() == Some("none") || loadings.ncols() < 2 {
        return Ok(None);
    }
    let function = call.function("rotation")?;
    let result = call.apply(&function, args![Matrix::from(loadings.clone())])?;
    let rotated = Matrix::of(result.field("loadings").unwrap_or(&result))?;
    if rotated.view().shape() != loadings.shape() {
        bail!("the rotation must keep the shape of the loadings");
    }
    Ok(Some(arranged(&rotated.view().into_owned())))
}

fn factanal(call: &mut Call) -> Result<Value> {
    let Sample { correlations, count, data, omitted } = Sample::read(call)?;
    let (variables, factors) = (correlations.rows, call.arg::<usize>("factors")?);
    let (p, k) = (variables as f64, factors as f64);
    let df = ((p - k).powi(2) - p - k) / 2.0;
    if variables < 3 {
        bail!("factor analysis requires at least three variables");
    } else if df < 0.0 || !(1..variables).contains(&factors) {
        bail!("{factors} factors are too many for {variables} variables");
    }
    let mut model = FactorModel { correlations: correlations.view().into_owned(), factors };
    let (search, converged) = search(call, &mut model)?;
    let unrotated = arranged(&model.loadings(&search.x).0);
    let rotated = rotate(call, &unrotated)?;
    let rotation = rotated.as_ref().and_then(|rotated| transformation(&unrotated, rotated));
    let loadings = rotated.unwrap_or(unrotated);

    let (names, titles) = (correlations.column_names(), numbered("Factor", factors));
    let shown = Value::from(Matrix::from(loadings.clone()).labelled(names.clone(), titles.clone()))
        .with_class(&["loadings"]);
    let criteria = [
        ("objective", search.value),
        ("counts.function", search.evaluations as f64),
        ("counts.gradient", search.gradients as f64),
    ];
    let mut fields = vec![
        ("converged", converged.into()),
        ("loadings", shown),
        ("uniquenesses", Value::from(search.x.as_slice().to_vec()).with_names(names)),
        ("correlation", correlations.into()),
        ("criteria", Value::named(criteria)),
        ("factors", k.into()),
        ("dof", df.into()),
        ("method", "mle".into()),
    ];
    fields.extend(rotation.map(|rotation| ("rotmat", Matrix::from(rotation).into())));
    let kind = call.choice("scores")?;
    if kind != "none" {
        let Some(data) = data else { bail!("requested scores without an 'x' matrix") };
        let weights = if kind == "regression" {
            model.correlations.lu().solve(&loadings)
        } else {
            let weighted = loadings.map_with_location(|i, _, x| x / search.x[i]);
            weighted.tr_mul(&loadings).try_inverse().map(|inverse| weighted * inverse)
        };
        let weights =
            weights.ok_or_else(|| error!("a factor has no loadings, and so no scores"))?;
        let standard = Matrix::of(&call.invoke("scale", args![data])?)?;
        let scores = Matrix::from(standard.view() * weights).labelled(standard.row_names(), titles);
        fields.push(("scores", scores.into()));
    }
    if let Some(n) = count.first::<f64>().filter(|n| !n.is_nan() && df > 0.0) {
        // With Bartlett's correction.
        let statistic = (n - 1.0 - (2.0 * p + 5.0) / 6.0 - 2.0 * k / 3.0) * search.value;
        fields.push(("STATISTIC", Value::named([("objective", statistic)])));
        fields.push(("PVAL", Value::named([("objective", chi_squared_p_value(statistic, df))])));
    }
    fields.extend([("n.obs", count), ("call", call.matched()?.into())]);
    finished(call, fields, omitted, "factanal")
}

/// `None` unless the rotation was oblique.
fn factor_correlations(fit: &Value) -> Option<DMatrix<f64>> {
    let rotation: Matrix = component(fit, "rotmat").ok()?;
    rotation.view().tr_mul(&rotation.view()).try_inverse().filter(|it| !it.is_identity(1e-8))
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, call.value("digits")?);
    let made_by = Deparser::default().lines(&component(&fit, "call")?).join("\n");
    call.write(&format!("\nCall:\n{made_by}\n\nUniquenesses:\n"))?;
    let uniquenesses = call.invoke("round", args![fit.field("uniquenesses"), &digits])?;
    call.print(&uniquenesses)?;
    let loadings: Value = component(&fit, "loadings")?;
    let arguments = [args![&loadings, "digits" => &digits], call.dots()?].concat();
    call.invoke("print", arguments)?;
    if let Some(among_factors) = factor_correlations(&fit) {
        let titles = loadings.dimnames().along(1).filter(|it| it.len() == among_factors.nrows());
        let among_factors = Matrix::from(among_factors).labelled(titles.clone(), titles);
        call.write("\nFactor Correlations:\n")?;
        call.invoke("print", args![among_factors, "digits" => &digits])?;
    }
    let (factors, df): (f64, f64) = (component(&fit, "factors")?, component(&fit, "dof")?);
    let verdict = if fit.field("STATISTIC").is_some() {
        let noun = if factors == 1.0 { "factor is" } else { "factors are" };
        let statistic = spell(round(component(&fit, "STATISTIC")?, 2.0), 7);
        let degrees = if df == 1.0 { "degree" } else { "degrees" };
        let p = spell(signif(component(&fit, "PVAL")?, 3.0), 7);
        format!(
            "Test of the hypothesis that {factors} {noun} sufficient.\nThe chi square statistic \
             is {statistic} on {df} {degrees} of freedom.\nThe p-value is {p}"
        )
    } else {
        let misfit = component::<Value>(&fit, "criteria")?.first().unwrap_or(f64::NAN);
        let misfit = spell(round(misfit, 4.0), 7);
        format!("The degrees of freedom for the model is {df} and the fit was {misfit}")
    };
    call.write(&format!("\n{verdict} \n")).map(|()| fit)
}
