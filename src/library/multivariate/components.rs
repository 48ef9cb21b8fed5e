//! Principal components: `prcomp` by singular values, and `princomp` by eigenvalues.

use super::covariance_matrices::correlations;
use crate::eval::{Builtin, Call, component};
use crate::formula::ModelFrame;
use crate::library::matrix::solve::operand;
use crate::linalg::product::multiply;
use crate::linalg::sum::{dot, mean};
use crate::stats::covariance::covariance_matrix;
use crate::value::subscript::by_name;
use crate::value::subset::subset;
use crate::value::{
    Argument, DataFrame, Kind, Language, Matrix, NA_REAL, Result, Text, Value, Vector,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("prcomp(x, ...)")
        .help("Principal components: the directions in which the rows of x vary most.")
        .example("prcomp(cbind(a = c(1, 2, 4), b = c(2, 5, 6)), scale. = TRUE)$sdev"),
    Builtin::new(
        "prcomp.default(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, \
         rank. = NULL, ...)",
        prcomp,
    ),
    Builtin::new(
        "prcomp.formula(formula, data = NULL, subset, na.action, retx = TRUE, center = TRUE, \
         scale. = FALSE, tol = NULL, rank. = NULL, ...)",
        prcomp,
    )
    .lazy(),
    Builtin::new("predict.prcomp(object, newdata, ...)", |call| predict(call, "x", "rotation")),
    Builtin::generic("princomp(x, ...)")
        .help("Principal components from a covariance matrix with divisor n.")
        .example("princomp(cbind(a = c(1, 2, 4), b = c(2, 5, 6)))$sdev"),
    Builtin::new(
        "princomp.default(x, cor = FALSE, scores = TRUE, covmat = NULL, subset, \
         fix_sign = TRUE, ...)",
        princomp,
    )
    .inert(&["scores", "subset"]),
    Builtin::new(
        "princomp.formula(formula, data = NULL, subset, na.action, cor = FALSE, scores = TRUE, \
         covmat = NULL, fix_sign = TRUE, ...)",
        princomp,
    )
    .lazy(),
    Builtin::new("predict.princomp(object, newdata, ...)", |call| {
        predict(call, "scores", "loadings")
    }),
    Builtin::new("loadings(x, ...)", |call| Ok(call.value("x")?.field("loadings").into()))
        .help("The weights of the variables in each of princomp's components.")
        .example("loadings(princomp(cbind(a = c(1, 2, 4), b = c(2, 5, 6))))"),
];

/// The data of an analysis, and the rows that a formula's `na.action` left out.
fn observations(call: &mut Call) -> Result<(Matrix, Option<Value>)> {
    if !call.has_parameter("formula") {
        let x = call.arg("x").map_err(|_| {
            error!("'x' must be numeric or complex")
                .hint("leave out the columns that are not numeric")
        })?;
        return Ok((x, None));
    }
    observations_in(call, "formula")
}

/// The same for the formula that is the argument `parameter`.
pub fn observations_in(call: &mut Call, parameter: &str) -> Result<(Matrix, Option<Value>)> {
    let frame = ModelFrame::for_call(call, parameter)?;
    if frame.response().is_some() {
        bail!("response not allowed in formula");
    }
    // A variable that the formula subtracts is in the frame, but in no term.
    let variables = frame.terms.terms.iter().map(|term| match term.parts[..] {
        [(variable, _)] if frame.frame.columns()[variable].is_numeric() => {
            Ok((term.label.clone(), frame.frame.columns()[variable].clone()))
        }
        _ => bail!(
            "{} applies only to numerical variables",
            if parameter == "x" { "factor analysis" } else { "PCA" }
        ),
    });
    let columns = DataFrame::from_columns(variables.collect::<Result<Vec<_>>>()?);
    Ok((Matrix::of(&columns.with_row_names(frame.frame.row_labels()).into())?, frame.omitted()))
}

/// The call under the generic's name.
fn generic_call(call: &mut Call, generic: &str) -> Result<Value> {
    let as_written = |argument: &Argument| match argument.name.map(|name| name.name()) {
        Some("scale.") if call.all_args().iter().any(|arg| arg.name == Some("scale".into())) => {
            Argument::named("scale", &argument.value)
        }
        _ => argument.clone(),
    };
    Ok(Language::new(
        Value::symbol(generic),
        call.matched()?.arguments.iter().map(as_written).collect(),
    )
    .into())
}

/// `x` with each column combined with its entry of `by`, unless that is FALSE.
fn swept(x: Matrix, by: &Value, combine: fn(f64, f64) -> f64) -> Result<Matrix> {
    if by.kind() <= Kind::Logical {
        return Ok(x);
    } else if by.len() != x.columns {
        bail!("length of 'center' and of 'scale' must equal the number of columns of 'x'");
    }
    let (by, mut elements) = (by.coerce::<f64>()?, Vec::with_capacity(x.elements().len()));
    for (column, &by) in x.each_column().zip(&by) {
        elements.extend(column.iter().map(|&x| combine(x, by)));
    }
    Ok(Matrix::new(elements, x.rows, x.columns).with_dimnames(x.dimnames))
}

fn standardised(x: Matrix, center: &Value, scale: &Value) -> Result<Matrix> {
    swept(swept(x, center, |x, center| x - center)?, scale, |x, scale| x / scale)
}

fn each_column(x: &Matrix, statistic: impl Fn(&[f64]) -> f64) -> Value {
    x.each_column().map(statistic).collect::<Value>().with_names(x.column_names())
}

fn scores(x: &Matrix, directions: &Matrix) -> Result<Matrix> {
    if x.columns != directions.rows {
        bail!("'newdata' does not have the correct number of columns");
    }
    Ok(Matrix::from(multiply(operand(x), operand(directions))?)
        .labelled(x.row_names(), directions.column_names()))
}

/// "PC1", "PC2" and so on.
pub fn numbered(prefix: &str, count: usize) -> Option<Vector<Text>> {
    Some((1..=count).map(|i| format!("{prefix}{i}").into()).collect())
}

/// Ends a result with the rows that were left out, and gives those a row of NA if they ask for it.
pub fn finished(
    call: &mut Call,
    mut fields: Vec<(&str, Value)>,
    omitted: Option<Value>,
    class: &str,
) -> Result<Value> {
    if let Some(omitted) = omitted {
        for (_, scores) in fields
            .iter_mut()
            .filter(|(name, _)| matches!(*name, "x" | "scores") && omitted.inherits("exclude"))
        {
            *scores = call.invoke("napredict", args![&omitted, &*scores])?;
        }
        fields.push(("na.action", omitted));
    }
    Ok(Value::record(fields).with_class(&[class]))
}

fn prcomp(call: &mut Call) -> Result<Value> {
    let ((x, omitted), mut center, mut scale) =
        (observations(call)?, call.value("center")?, call.value("scale.")?);
    let df = (x.rows as f64 - 1.0).max(1.0);
    if center.is_true() {
        center = each_column(&x, mean);
    }
    let x = swept(x, &center, |x, center| x - center)?;
    if scale.is_true() {
        scale = each_column(&x, |column| (dot(column, column) / df).sqrt());
    }
    if scale.is_numeric() && scale.coerce::<f64>()?.contains(&0.0) {
        bail!("cannot rescale a constant/zero column to unit variance");
    }
    let x = swept(x, &scale, |x, scale| x / scale)?;
    let decomposition = call.invoke("svd", args![x.clone(), "nu" => 0.0])?;
    let (singular, vectors): (Vector<f64>, Matrix) =
        (component(&decomposition, "d")?, component(&decomposition, "v")?);
    let mut kept = call.optional("rank.")?.unwrap_or(usize::MAX).min(singular.len());
    if let Some(tolerance) = call.optional::<f64>("tol")? {
        kept = kept.min(singular.iter().filter(|&&d| d > tolerance * singular[0]).count());
    }
    let rotation = Matrix::new(vectors.elements()[..x.columns * kept].to_vec(), x.columns, kept)
        .labelled(x.column_names(), numbered("PC", kept));
    let sdev = singular.iter().map(|d| d / df.sqrt()).collect();
    let mut fields = vec![
        ("sdev", sdev),
        ("rotation", rotation.clone().into()),
        ("center", center),
        ("scale", scale),
    ];
    if call.arg("retx")? {
        fields.push(("x", scores(&x, &rotation)?.into()));
    }
    if call.has_parameter("formula") {
        fields.push(("call", generic_call(call, "prcomp")?));
    }
    finished(call, fields, omitted, "prcomp")
}

/// The covariances that `princomp` works on, with the means and the number of observations.
fn covariances(call: &mut Call, x: Option<&Matrix>) -> Result<(Matrix, Option<Value>, Value)> {
    match (call.optional::<Value>("covmat")?, x) {
        (Some(list @ Value::List(_)), _) if list.field("cov").is_some() => Ok((
            component(&list, "cov")?,
            list.field("center").cloned(),
            component(&list, "n.obs")?,
        )),
        (Some(_), _) => Ok((call.arg("covmat")?, None, Value::NA)),
        (None, None) => bail!("argument \"x\" is missing, with no default"),
        (None, Some(x)) if x.rows < x.columns => {
            bail!("'princomp' can only be used with more units than variables")
        }
        (None, Some(x)) if !x.elements().iter().all(|x| x.is_finite()) => {
            bail!("'x' must contain finite values only")
        }
        (None, Some(x)) => {
            let unbiased = covariance_matrix(&x.each_column().collect::<Vec<_>>(), None, x.rows)?;
            let covariances = Matrix::from(unbiased * (1.0 - 1.0 / x.rows as f64));
            Ok((
                covariances.labelled(x.column_names(), x.column_names()),
                Some(each_column(x, mean)),
                x.rows.into(),
            ))
        }
    }
}

fn princomp(call: &mut Call) -> Result<Value> {
    let (mut x, mut omitted) = (None, None);
    if call.has_parameter("formula") || call.supplied("x") {
        let (mut data, left_out) = observations(call)?;
        if call.has_parameter("x") && call.supplied("subset") {
            data = Matrix::of(&subset(
                &data.into(),
                &[call.value("subset")?, Value::Missing],
                false,
            )?)?;
        }
        (x, omitted) = (Some(data), left_out);
    }
    let (mut covariances, center, count) = covariances(call, x.as_ref())?;
    let (p, names) = (covariances.rows, covariances.row_names());
    if p != covariances.columns {
        bail!("non-square matrix in 'eigen'");
    }
    let mut scale = vec![1.0; p];
    if call.arg("cor")? {
        scale = (0..p).map(|i| covariances.at(i, i).sqrt()).collect();
        if scale.contains(&0.0) {
            bail!("cannot use 'cor = TRUE' with a constant variable");
        }
        covariances = correlations(&covariances);
    }
    let decomposition = call.invoke("eigen", args![covariances, "symmetric" => true])?;
    let (variances, mut loadings): (Vector<f64>, Matrix) =
        (component(&decomposition, "values")?, component(&decomposition, "vectors")?);
    if variances.iter().any(|&variance| variance < -9.0 * f64::EPSILON * variances[0]) {
        bail!("covariance matrix is not non-negative definite");
    }
    if call.arg("fix_sign")? {
        let signs = each_column(&loadings, |column| if column[0] < 0.0 { -1.0 } else { 1.0 });
        loadings = swept(loadings, &signs, |x, sign| x * sign)?;
    }
    let (loadings, scale) = (
        loadings.labelled(names.clone(), numbered("Comp.", p)),
        Value::from(scale).with_names(names),
    );
    let scores = match (x, &center) {
        (Some(x), Some(center)) if call.arg("scores")? => {
            Some(scores(&standardised(x, center, &scale)?, &loadings)?)
        }
        _ => None,
    };
    let sdev: Value = variances.iter().map(|variance| variance.max(0.0).sqrt()).collect();
    let fields = vec![
        ("sdev", sdev.with_names(loadings.column_names())),
        ("loadings", Value::from(loadings).with_class(&["loadings"])),
        ("center", center.unwrap_or_else(|| vec![NA_REAL; p].into())),
        ("scale", scale),
        ("n.obs", count),
        ("scores", scores.into()),
        ("call", generic_call(call, "princomp")?),
    ];
    finished(call, fields, omitted, "princomp")
}

/// The scores of new data, given the names of the components that hold old scores and directions.
fn predict(call: &mut Call, old_scores: &str, directions: &str) -> Result<Value> {
    let fit = call.value("object")?;
    let Some(mut data) = call.optional::<Value>("newdata")? else {
        return fit
            .field(old_scores)
            .cloned()
            .ok_or_else(|| error!("no scores are available: refit with 'retx=TRUE'"));
    };
    if data.matrix_shape().is_none() && !DataFrame::is(&data) {
        bail!("'newdata' must be a matrix or data frame");
    }
    let directions = Matrix::of(&component::<Value>(&fit, directions)?)?;
    if let Some(wanted) = directions.row_names() {
        let found =
            by_name(&wanted, &data.names().or(data.dimnames().along(1)).unwrap_or_default());
        if found.iter().any(|&column| column >= data.column_count()) {
            bail!(
                "'newdata' does not have named columns matching one or more of the original columns"
            );
        }
        data = call.invoke("[", args![data, Value::Missing, wanted, "drop" => false])?;
    }
    let x =
        standardised(Matrix::of(&data)?, &component(&fit, "center")?, &component(&fit, "scale")?)?;
    Ok(scores(&x, &directions)?.into())
}
