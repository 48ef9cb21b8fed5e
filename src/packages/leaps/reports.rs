//! Summarising, printing and plotting the subsets that `regsubsets` found.

use crate::eval::{Builtin, Call, component, converted};
use crate::library::models::components::{as_list, figures};
use crate::linalg::least_squares::Submodels;
use crate::value::subscript::{self, Positions};
use crate::value::{Dimnames, Logical, Matrix, NA_REAL, Result, Value, Vector, subset};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.regsubsets(x, ...)", |call| {
        let x = call.value("x")?;
        print_search(call, &x).map(|()| x)
    })
    .invisible(),
    Builtin::new(
        "summary.regsubsets(object, all.best = TRUE, matrix = TRUE, matrix.logical = FALSE, \
         df = NULL, ...)",
        summary,
    )
    .unsupported(&["all.best", "matrix", "df"]),
    Builtin::new("print.summary.regsubsets(x, ...)", |call| {
        let x = call.value("x")?;
        print_search(call, &x.field("obj").into())?;
        call.print(&x.field("outmat").into()).map(|()| x)
    })
    .invisible(),
    Builtin::new("coef.regsubsets(object, id, vcov = FALSE, ...)", |call| of_chosen(call, false))
        .unsupported(&["vcov"]),
    Builtin::new("vcov.regsubsets(object, id, ...)", |call| of_chosen(call, true)),
    Builtin::new(
        "plot.regsubsets(x, labels = NULL, main = NULL, scale = c(\"bic\", \"Cp\", \"adjr2\", \
         \"r2\"), col = gray(seq(0, 0.9, length = 10)), ...)",
        plot,
    )
    .invisible(),
];

/// The typed view of a "regsubsets" object.
struct Found {
    value: Value,
    which: Matrix,
    unexplained: Vector<f64>,
    models: Submodels,
    rows: f64,
    /// The sums of squares that the smallest model and the largest leave.
    total: f64,
    least: f64,
}

impl Found {
    fn new(value: Value) -> Result<Self> {
        let matrix = |name: &str| converted::<Matrix>(value.field(name).into(), name);
        let (which, triangle, unexplained) =
            (matrix("which")?, matrix("triangle")?, matrix("ress")?.elements().clone());
        if triangle.columns != which.columns + 1 || unexplained.len() != which.rows {
            bail!("invalid 'regsubsets' object");
        }
        let models = Submodels {
            rows: triangle.view().into_owned(),
            intercept: value.field("intercept").is_some_and(Value::is_true),
        };
        let [rows, total, least] = figures(&value, ["nn", "nullrss", "sserr"])?;
        Ok(Self { which, unexplained, models, rows, total, least, value })
    }

    fn columns(&self, model: usize) -> Vec<usize> {
        (0..self.which.columns).filter(|&j| self.which.at(model, j) == 1.0).collect()
    }

    /// The measures of each model, in the order of the summary.
    fn measures(&self) -> [(&'static str, Vec<f64>); 5] {
        let (n, total) = (self.rows, self.total);
        let variance = self.least / (n - self.models.rows.nrows() as f64);
        let each = |measure: &dyn Fn(f64, f64) -> f64| {
            self.unexplained
                .iter()
                .enumerate()
                .map(|(i, &rss)| measure(rss, self.columns(i).len() as f64))
                .collect()
        };
        [
            ("rsq", each(&|rss, _| 1.0 - rss / total)),
            ("rss", each(&|rss, _| rss)),
            (
                "adjr2",
                each(&|rss, p| {
                    1.0 - rss / total * (n - f64::from(self.models.intercept)) / (n - p)
                }),
            ),
            ("cp", each(&|rss, p| rss / variance - n + 2.0 * p)),
            ("bic", each(&|rss, p| n * (rss / total).ln() + p * n.ln())),
        ]
    }
}

fn summary(call: &mut Call) -> Result<Value> {
    let found = Found::new(call.value("object")?)?;
    let (first, sizes) =
        (usize::from(found.models.intercept), found.which.row_names().unwrap_or_default());
    let labels = sizes
        .chunk_by(|a, b| a == b)
        .flat_map(|rivals| (1..).zip(rivals))
        .map(|(place, size)| format!("{size}  ( {place} )").into());
    let predictors = found.which.each_column().skip(first).flatten();
    let marks: Value = match call.arg("matrix.logical")? {
        true => predictors.map(|&x| Logical::from(x == 1.0)).collect(),
        false => Value::texts(predictors.map(|&x| if x == 1.0 { "*" } else { " " })),
    };
    let names = found.which.column_names().map(|names| names.iter().skip(first).cloned().collect());
    let marks = marks
        .with_dim(&[found.which.rows, found.which.columns.saturating_sub(first)])
        .with_dimnames(Dimnames::of_matrix(Some(labels.collect()), names));
    let mut components = vec![("which", found.value.field("which").into())];
    components.extend(found.measures().map(|(name, numbers)| (name, numbers.into())));
    components.extend([("outmat", marks), ("obj", found.value)]);
    Ok(as_list(components).with_class(&["summary.regsubsets"]))
}

fn print_search(call: &mut Call, search: &Value) -> Result<()> {
    let part = |name: &str| Value::from(search.field(name));
    let first = f64::from(part("intercept").is_true());
    call.write("Subset selection object\n")?;
    if let Some(made_by) = part("call").non_null() {
        call.write("Call: ")?;
        call.print(&made_by)?;
    }
    call.write(&format!(
        "{} Variables {}\n",
        component::<f64>(search, "np")? - first,
        if first > 0.0 { " (and intercept)" } else { "" }
    ))?;
    let flags = call.invoke(
        "cbind",
        args!["Forced in" => part("force.in"), "Forced out" => part("force.out")],
    )?;
    call.print(&subset::rows_of(
        &flags,
        &(first as usize..flags.row_count()).collect::<Vec<_>>().into(),
    )?)?;
    call.write(&format!(
        "{} subsets of each size up to {}\nSelection Algorithm: {}\n",
        component::<f64>(search, "nbest")?,
        component::<f64>(search, "nvmax")? - first,
        part("method").as_str().unwrap_or_default()
    ))
}

/// The coefficients, or their covariance matrix, of each model in `id`.
fn of_chosen(call: &mut Call, covariance: bool) -> Result<Value> {
    let (found, mut results) = (Found::new(call.value("object")?)?, Vec::new());
    for &id in &call.arg::<Vector<i32>>("id")? {
        let Some(model) = (id as usize).checked_sub(1).filter(|&model| model < found.which.rows)
        else {
            return Err(subscript::out_of_bounds().hint(format!(
                "the search kept {} models; nvmax sets the largest size",
                found.which.rows
            )));
        };
        let columns = found.columns(model);
        let (fit, variance) = (
            found.models.fit(&columns),
            found.unexplained[model] / (found.rows - columns.len() as f64),
        );
        let names = found.which.column_names().map(|names| Positions::from(columns).gather(&names));
        results.push(match covariance && fit.dependent().is_empty() {
            true => Matrix::from(fit.unscaled_covariance()? * variance)
                .labelled(names.clone(), names)
                .into(),
            false => Value::from(fit.coefficients(0)).with_names(names),
        });
    }
    Ok(if results.len() == 1 { results.remove(0) } else { Value::list(results) })
}

/// A row for each model, the best on top, shaded where it has a predictor.
fn plot(call: &mut Call) -> Result<Value> {
    let (found, scale) = (Found::new(call.value("x")?)?, call.choice("scale")?);
    let [(_, r2), _, (_, adjusted), (_, cp), (_, bic)] = found.measures();
    let (measure, sign) = match scale {
        "r2" => (r2, -1.0),
        "adjr2" => (adjusted, -1.0),
        "Cp" => (cp, 1.0),
        _ => (bic, 1.0),
    };
    let mut order: Vec<usize> = (0..measure.len()).collect();
    order.sort_by(|&a, &b| (sign * measure[b]).total_cmp(&(sign * measure[a])));
    let shades = DMatrix::from_fn(found.which.columns, order.len(), |j, i| {
        if found.which.at(order[i], j) == 1.0 { sign * measure[order[i]] } else { NA_REAL }
    });
    let up_to = |count: usize| (1..=count as i32).collect::<Value>();
    let (across, down) = (up_to(found.which.columns), up_to(order.len()));
    let labels = call.optional::<Value>("labels")?.unwrap_or(found.which.column_names().into());
    let (colours, main) = (call.value("col")?, call.value("main")?);
    let picture = args![&across, &down, Matrix::from(shades), "col" => colours];
    let margins =
        args!["xaxt" => "n", "yaxt" => "n", "xlab" => "", "ylab" => scale, "main" => main];
    call.invoke("image", [picture, margins].concat())?;
    let rounded =
        call.invoke("signif", args![order.iter().map(|&i| measure[i]).collect::<Value>(), 2.0])?;
    call.invoke("axis", args![1.0, "at" => across, "labels" => labels, "las" => 2.0])?;
    call.invoke("axis", args![2.0, "at" => down, "labels" => rounded, "las" => 2.0])?;
    Ok(Value::Null)
}
