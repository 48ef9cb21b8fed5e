//! Finding each group's mean, and the scaling that makes its scatter spherical.

use super::prediction::{likeliest, posteriors};
use crate::eval::{Builtin, Call};
use crate::formula::ModelMatrix;
use crate::library::models::arguments::{Specification, refuse_strays};
use crate::library::models::components::{Components, as_list};
use crate::library::models::heading::heading;
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::triangular::Triangular;
use crate::value::subscript::Positions;
use crate::value::{
    Argument, Dimnames, Element, Factor, Language, Matrix, Result, Text, Value, Vector,
};
use crate::{args, bail, error};
use nalgebra::{DMatrix, RowDVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "lda(x, grouping, formula, data, ..., prior, tol = 1e-04, method = \"moment\", \
         CV = FALSE, subset, na.action)",
        |call| fit(call, Boundary::Linear),
    )
    .lazy()
    .unsupported(&["method"])
    .dispatching()
    .inert(&["x", "grouping", "data", "tol", "subset"])
    .help(
        "Classifies by linear discriminants, from a formula or from a matrix and its groups \
         (from MASS).",
    )
    .example("lda(Species ~ ., iris)"),
    Builtin::new(
        "qda(x, grouping, formula, data, ..., prior, method = \"moment\", CV = FALSE, subset, \
         na.action)",
        |call| fit(call, Boundary::Quadratic),
    )
    .lazy()
    .unsupported(&["method"])
    .dispatching()
    .inert(&["x", "grouping", "data", "subset"])
    .help("Like lda, but each group has a covariance matrix of its own (from MASS).")
    .example("qda(Species ~ ., iris)"),
    Builtin::new("print.lda(x, ...)", print).invisible(),
    Builtin::new("print.qda(x, ...)", print).invisible(),
    Builtin::new("coef.lda(object, ...)", |call| Ok(call.value("object")?.field("scaling").into())),
];

/// The design without its intercept.
pub fn measurements(matrix: &ModelMatrix) -> Result<Matrix> {
    let kept = Vec::from_iter(usize::from(matrix.intercept)..matrix.names.len());
    let names = Positions::from(kept.clone()).gather(&matrix.names);
    Ok(Matrix::from(matrix.design().select(&kept).to_matrix()?)
        .labelled(Some(matrix.row_names.clone()), Some(names)))
}

/// Some `rows` of the measurements and of their groups, or all.
pub fn in_subset(
    call: &mut Call,
    mut x: Value,
    mut groups: Value,
    rows: Option<Value>,
) -> Result<(Matrix, Value)> {
    if let Some(rows) = rows {
        x = call.invoke("[", args![x, &rows, Value::Missing, "drop" => false])?;
        groups = call.invoke("[", args![groups, rows])?;
    }
    Ok((Matrix::of(&x)?, groups))
}

/// The measurements, their groups, and what a fit remembers of where they came from.
fn data(call: &mut Call) -> Result<(Matrix, Value, Components)> {
    refuse_strays(call, &[])?;
    let first = if call.supplied("formula") { "formula" } else { "x" };
    let mut made_by = call.matched()?;
    if !call.value(first)?.inherits("formula") {
        let (x, groups, rows) =
            (call.arg::<Matrix>("x")?, call.value("grouping")?, call.optional("subset")?);
        let (x, groups) = in_subset(call, x.into(), groups, rows)?;
        return Ok((x, groups, vec![("call", made_by.into())]));
    }
    let mut specification = Specification::read(call, first)?.keeping_unused_levels();
    // With a formula, the first two places are those of the formula and the data.
    if let Some(name) = ["grouping", "x"].into_iter().find(|name| call.supplied(name))
        && specification.request.data.is_null()
        && !call.value(name)?.inherits("formula")
    {
        specification.request.data = call.value(name)?;
    }
    let renamed = |argument: &Argument| match argument.name.map(|name| name.name()) {
        Some("x") if !call.supplied("formula") => Argument::named("formula", &argument.value),
        Some("x" | "grouping") => Argument::named("data", &argument.value),
        _ => argument.clone(),
    };
    made_by =
        Language::new(made_by.function.clone(), made_by.arguments.iter().map(renamed).collect());
    let frame = specification.frame(call)?;
    let matrix = ModelMatrix::new(call, &frame, &Value::Null)?;
    let origin = vec![
        ("call", made_by.into()),
        ("terms", frame.terms.to_value()),
        ("contrasts", matrix.contrasts.clone()),
        ("xlevels", frame.levels()?),
        ("na.action", frame.omitted().into()),
    ];
    Ok((measurements(&matrix)?, frame.response().into(), origin))
}

struct Groups {
    levels: Vector<Text>,
    of_row: Vec<usize>,
    members: Vec<Vec<usize>>,
    prior: Vec<f64>,
    /// A row for each group.
    means: DMatrix<f64>,
    /// Each row less its group's mean.
    centred: DMatrix<f64>,
}

impl Groups {
    fn new(call: &mut Call, x: &Matrix, labels: &Value) -> Result<Self> {
        let given = Factor::of(labels)?;
        let factor = given.without_unused_levels();
        let (members, of_row) = (factor.members(), factor.indices().collect::<Option<Vec<_>>>());
        if factor.len() != x.rows {
            bail!("nrow(x) and length(grouping) are different");
        } else if members.len() < 2 || x.columns == 0 {
            bail!("{}() needs two groups or more, and a variable", call.name());
        }
        let Some(of_row) = of_row.filter(|_| x.elements().iter().all(|x| x.is_finite())) else {
            bail!("infinite, NA or NaN values in 'x'")
        };
        let counts = given.counts();
        let shares = || counts.iter().map(|&count| count as f64 / x.rows as f64).collect();
        let prior: Vector<f64> = call.optional("prior")?.unwrap_or_else(shares);
        if prior.len() != counts.len() {
            bail!("'prior' is of incorrect length");
        } else if !prior.iter().all(|&p| p >= 0.0) || (prior.iter().sum::<f64>() - 1.0).abs() > 5e-6
        {
            bail!("invalid 'prior'");
        } else if members.len() < counts.len() {
            call.warn("some groups are empty")?;
        }
        let prior =
            prior.iter().zip(counts).filter(|(_, count)| *count > 0).map(|(p, _)| *p).collect();
        let means: Vec<RowDVector<f64>> =
            members.iter().map(|rows| x.view().select_rows(rows).row_mean()).collect();
        let means = DMatrix::from_rows(&means);
        let centred = x.view() - means.select_rows(&of_row);
        Ok(Self { levels: factor.levels().clone(), of_row, members, prior, means, centred })
    }

    fn named<T: Element>(&self, numbers: impl Iterator<Item = T>) -> Value {
        Value::named(self.levels.iter().cloned().zip(numbers))
    }

    /// Row `i`'s squared distance from mean `k`, and the change in the log-determinant, when the
    /// row is left out of the estimates (Sherman and Morrison). `scaling` spheres the scatter.
    fn left_out(
        &self,
        i: usize,
        k: usize,
        scaling: &DMatrix<f64>,
        df: f64,
        is_shared: bool,
    ) -> (f64, f64) {
        let own = self.of_row[i];
        let from_own = self.centred.row(i) * scaling;
        let from_mean = &from_own + (self.means.row(own) - self.means.row(k)) * scaling;
        if own != k && !is_shared {
            return (from_mean.norm_squared(), 0.0);
        }
        let size = self.members[own].len() as f64;
        let pull = size / (size - 1.0);
        let (apart, left) = (
            if own == k { from_mean * pull } else { from_mean },
            1.0 - pull / df * from_own.norm_squared(),
        );
        let squared = apart.norm_squared() + pull / df * apart.dot(&from_own).powi(2) / left;
        let shrinking = (df - 1.0) / df;
        (squared * shrinking, left.ln() - scaling.ncols() as f64 * shrinking.ln())
    }
}

/// The right singular vectors whose values exceed `least`, and those values.
fn directions(
    call: &mut Call,
    a: DMatrix<f64>,
    least: impl Fn(f64) -> f64,
) -> Result<(DMatrix<f64>, Vec<f64>)> {
    let svd = call.invoke("svd", args![Matrix::from(a), "nu" => 0.0])?;
    let mut values = Value::from(svd.field("d")).into_vector::<f64>()?.to_vec();
    let limit = least(values[0]);
    values.retain(|&value| value > limit);
    Ok((Matrix::of(&svd.field("v").into())?.view().columns(0, values.len()).into_owned(), values))
}

/// A matrix that gives the rows, within their groups, the identity as their covariance.
fn pooled_scaling(
    call: &mut Call,
    groups: &Groups,
    names: Option<Vector<Text>>,
) -> Result<DMatrix<f64>> {
    let (tolerance, rows): (f64, _) = (call.arg("tol")?, groups.centred.nrows() as f64);
    let spreads = groups.centred.column_iter().map(|column| column.norm() / (rows - 1.0).sqrt());
    let spreads: Vec<f64> = spreads.collect();
    if let Some(j) = spreads.iter().position(|&spread| spread < tolerance || spread == 0.0) {
        let error = error!("variable {} appears to be constant within groups", j + 1);
        return Err(names
            .iter()
            .fold(error, |error, names| error.hint(format!("it is {}", names[j]))));
    }
    let unit = (rows - groups.members.len() as f64).sqrt();
    let standard = groups.centred.map_with_location(|_, j, x| x / spreads[j] / unit);
    let (vectors, values) = directions(call, standard, |_| tolerance.max(0.0))?;
    if values.is_empty() {
        bail!("rank = 0: variables are numerically constant");
    } else if values.len() < spreads.len() {
        call.warn("variables are collinear")?;
    }
    Ok(vectors.map_with_location(|j, k, v| v / spreads[j] / values[k]))
}

/// The combinations that best separate the means, and how well each does.
fn discriminants(
    call: &mut Call,
    groups: &Groups,
    within: &DMatrix<f64>,
) -> Result<(DMatrix<f64>, Vec<f64>)> {
    let (tolerance, count): (f64, _) = (call.arg("tol")?, groups.members.len());
    let centre = RowDVector::from_row_slice(&groups.prior) * &groups.means;
    let weight =
        |k: usize| (groups.of_row.len() as f64 * groups.prior[k] / (count - 1) as f64).sqrt();
    let between =
        groups.means.map_with_location(|k, j, mean| weight(k) * (mean - centre[j])) * within;
    let (mut vectors, values) = directions(call, between.clone(), |largest| tolerance * largest)?;
    if values.is_empty() {
        bail!("group means are numerically identical");
    } else if count == 2 && (between.row(0) * &vectors)[0] > 0.0 {
        // The sign is arbitrary. R's gives the second of two groups the higher scores.
        vectors.neg_mut();
    }
    Ok((within * vectors, values))
}

fn own_scaling(groups: &Groups, k: usize) -> Result<DMatrix<f64>> {
    let (rows, columns) = (&groups.members[k], groups.centred.ncols());
    if rows.len() <= columns {
        bail!("some group is too small for 'qda'");
    }
    let qr =
        Qr::new(groups.centred.select_rows(rows) / (rows.len() as f64 - 1.0).sqrt(), TOLERANCE);
    if qr.rank < columns {
        bail!("rank deficiency in group {}", groups.levels[k]);
    }
    Ok(Triangular::upper(&qr.triangle(columns), columns).inverse())
}

fn log_determinant(scaling: &DMatrix<f64>) -> f64 {
    -2.0 * scaling.diagonal().iter().map(|x| x.abs().ln()).sum::<f64>()
}

/// The classes and posterior probabilities from leaving out each row in turn.
fn cross_validated(
    groups: &Groups,
    scalings: &[DMatrix<f64>],
    rows: Option<Vector<Text>>,
) -> Result<Components> {
    let (size, count) = (groups.of_row.len(), groups.members.len());
    let misfit = |i: usize, k: usize| match scalings {
        [shared] => groups.left_out(i, k, shared, (size - count) as f64, true).0,
        _ => {
            let df = groups.members[k].len() as f64 - 1.0;
            let (squared, change) = groups.left_out(i, k, &scalings[k], df, false);
            squared + change + log_determinant(&scalings[k])
        }
    };
    let chances = posteriors(DMatrix::from_fn(size, count, misfit), &groups.prior)
        .labelled(rows, Some(groups.levels.clone()));
    Ok(vec![("class", likeliest(&chances, groups.levels.clone())?), ("posterior", chances.into())])
}

#[derive(PartialEq)]
enum Boundary {
    Linear,
    Quadratic,
}

fn fit(call: &mut Call, boundary: Boundary) -> Result<Value> {
    let (x, labels, origin) = data(call)?;
    let is_linear = boundary == Boundary::Linear;
    let (groups, names) = (Groups::new(call, &x, &labels)?, x.column_names());
    let scalings = match is_linear {
        true => vec![pooled_scaling(call, &groups, names.clone())?],
        false => {
            (0..groups.members.len()).map(|k| own_scaling(&groups, k)).collect::<Result<_>>()?
        }
    };
    if call.arg("CV")? {
        return Ok(as_list([cross_validated(&groups, &scalings, x.row_names())?, origin].concat()));
    }
    let levels = Some(groups.levels.clone());
    let mut components = vec![
        ("prior", groups.named(groups.prior.iter().copied())),
        ("counts", groups.named(groups.members.iter().map(|rows| rows.len() as i32))),
        (
            "means",
            Matrix::from(groups.means.clone()).labelled(levels.clone(), names.clone()).into(),
        ),
    ];
    if is_linear {
        let (scaling, values) = discriminants(call, &groups, &scalings[0])?;
        let headers = (1..=values.len()).map(|k| format!("LD{k}").into()).collect();
        components.extend([
            ("scaling", Matrix::from(scaling).labelled(names, Some(headers)).into()),
            ("lev", levels.into()),
            ("svd", values.into()),
        ]);
    } else {
        let labels = vec![names, Some(Vector::counting(x.columns)), levels.clone()];
        let stacked = Value::from_iter(scalings.iter().flatten().copied())
            .with_dim(&[x.columns, x.columns, scalings.len()])
            .with_dimnames(Dimnames { labels, ..Dimnames::default() });
        let determinants = scalings.iter().map(log_determinant).collect();
        components.extend([("scaling", stacked), ("ldet", determinants), ("lev", levels.into())]);
    }
    components.push(("N", x.rows.into()));
    Ok(as_list([components, origin].concat()).with_class(&[if is_linear { "lda" } else { "qda" }]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, settings) = (call.value("x")?, call.dots()?);
    let mut made_by = Argument::from_list(
        &Value::from(fit.field("call")).as_language().map(|code| code.to_list()).into(),
    )?;
    made_by.iter_mut().take(2).for_each(|argument| argument.name = None);
    let shown =
        Value::record([("call", Language::from_list(&Argument::to_list(&made_by))?.into())]);
    call.write(&heading(&shown))?;
    let mut parts: Vec<(&str, Value)> = vec![
        ("Prior probabilities of groups", fit.field("prior").into()),
        ("Group means", fit.field("means").into()),
    ];
    if let Some(values) = fit.field("svd") {
        let (scaling, squares) =
            (Value::from(fit.field("scaling")), call.invoke("^", args![values, 2.0])?);
        parts.push(("Coefficients of linear discriminants", scaling.clone()));
        let shares = call.invoke("proportions", args![squares])?;
        let shares = call.invoke("round", args![shares, 4.0])?;
        let names = scaling.dimnames().along(1).filter(|names| names.len() == shares.len());
        parts.extend((shares.len() > 1).then(|| ("Proportion of trace", shares.with_names(names))));
    }
    for (title, part) in parts {
        call.write(&format!("\n{title}:\n"))?;
        call.invoke("print", [args![part], settings.clone()].concat())?;
    }
    Ok(fit)
}
