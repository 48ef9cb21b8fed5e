//! `var`, `sd`, `cov` and `cor`, with their ways of treating missing values.

use super::sample::as_numbers;
use crate::eval::{Builtin, Call, choose};
use crate::stats::covariance::{Method, Moments, covariance_matrix, variance};
use crate::stats::missing::{complete_pairs, has_nan, present};
use crate::stats::ranks::Ranks;
use crate::system::interrupt;
use crate::system::memory::allocate;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Error, Factor, Kind, Matrix, NA_REAL, Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("var(x, y = NULL, na.rm = FALSE, use)", var)
        .inert(&["na.rm"])
        .help(
            "The sample variance, with divisor n - 1; of a matrix, \
             the covariances of its columns.",
        )
        .example("var(c(2, 4, 9))"),
    Builtin::new("sd(x, na.rm = FALSE)", sd)
        .inert(&["na.rm"])
        .help("The sample standard deviation, with divisor n - 1.")
        .example("sd(c(2, 4, 9))"),
    Builtin::new(
        "cov(x, y = NULL, use = \"everything\", method = c(\"pearson\", \"kendall\", \
         \"spearman\"))",
        |call| association(call, Scale::Covariance),
    )
    .help("The covariance of two variables, or of each pair of columns.")
    .example("cov(1:4, c(2, 4, 5, 9))"),
    Builtin::new(
        "cor(x, y = NULL, use = \"everything\", method = c(\"pearson\", \"kendall\", \
         \"spearman\"))",
        |call| association(call, Scale::Correlation),
    )
    .help("The correlation of two variables, or of each pair of columns.")
    .example("cor(1:4, c(2, 4, 5, 9))"),
];

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Covariance,
    Correlation,
}

/// What the argument `use` does about missing values.
#[derive(Clone, Copy, PartialEq)]
enum Missing {
    Refuse,
    DropRows,
    DropRowsOrNa,
    DropPairs,
    Propagate,
}

impl Missing {
    fn named(name: &str) -> Result<Self> {
        use Missing::{DropPairs, DropRows, DropRowsOrNa, Propagate, Refuse};
        let names =
            ["all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs", "everything"];
        let chosen = choose(name, &names).map_err(|_| {
            error!("invalid 'use' argument").hint(format!("choose among {}", names.join(", ")))
        })?;
        Ok([Refuse, DropRows, DropRowsOrNa, DropPairs, Propagate][chosen])
    }
}

/// The `method` argument of `cor` and `cor.test`.
pub fn method(call: &mut Call) -> Result<Method> {
    Ok(match call.choice_among("method", &["pearson", "kendall", "spearman"])? {
        "pearson" => Method::Pearson,
        "kendall" => Method::Kendall,
        _ => Method::Spearman,
    })
}

fn sd(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(variance_of_vector(call, &x)?.sqrt().into())
}

fn variance_of_vector(call: &mut Call, x: &Value) -> Result<f64> {
    refuse_factor(x)?;
    let x =
        as_numbers(call, x).map_err(|error| error.hint("for each column, use sapply(x, sd)"))?;
    let of_complete = |x: &[f64]| if x.len() < 2 { NA_REAL } else { variance(x) };
    Ok(match of_complete(&x) {
        variance if !variance.is_nan() || !has_nan(&x) => variance,
        _ if call.arg("na.rm")? => of_complete(&present(&x)),
        _ => NA_REAL,
    })
}

fn refuse_factor(x: &Value) -> Result<()> {
    if Factor::is(x) {
        bail!(
            "Calling var(x) on a factor x is defunct.\n  Use something like \
             'all(duplicated(x)[-1L])' to test for a constant vector."
        );
    }
    Ok(())
}

fn var(call: &mut Call) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.optional::<Value>("y")?);
    if x.is_null() {
        return Err(error!("'x' is NULL").hint("check the spelling of the column's name"));
    }
    if x.is_atomic() && !is_table(&x) && y.is_none() && !call.supplied("use") {
        return Ok(variance_of_vector(call, &x)?.into());
    }
    let missing = match call.optional::<String>("use")? {
        Some(name) => Missing::named(&name)?,
        None if call.arg("na.rm")? => Missing::DropRowsOrNa,
        None => Missing::Propagate,
    };
    let (x, y) = (numeric_table(call, x)?, y.map(|y| numeric_table(call, y)).transpose()?);
    measure(
        call,
        &x,
        y.as_ref(),
        Measure { scale: Scale::Covariance, method: Method::Pearson, missing },
    )
}

/// A vector, matrix or data frame with its text read as numbers.
pub fn numeric_table(call: &mut Call, x: Value) -> Result<Value> {
    refuse_factor(&x)?;
    let mut column =
        |column: &Value| as_numbers(call, &Factor::spelled_out(column.clone())).map(Value::from);
    match DataFrame::view(&x) {
        Some(frame) => {
            let columns = frame.columns().iter().map(column).collect::<Result<_>>()?;
            Ok(frame.with_columns(columns).into())
        }
        None if x.is_atomic() => column(&x),
        None => bail!("is.atomic(x) is not TRUE"),
    }
}

fn is_table(x: &Value) -> bool {
    x.matrix_shape().is_some() || DataFrame::is(x)
}

fn association(call: &mut Call, scale: Scale) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.optional::<Value>("y")?);
    let (missing, method) = (Missing::named(&call.arg::<String>("use")?)?, method(call)?);
    if y.is_none() && !is_table(&x) {
        bail!("supply both 'x' and 'y' or a matrix-like 'x'");
    }
    for (name, value) in [("x", Some(&x)), ("y", y.as_ref())] {
        if let Some(why) = value.and_then(why_not_numeric) {
            return Err(Error::new(match scale {
                Scale::Correlation => format!("'{name}' must be numeric"),
                Scale::Covariance => {
                    format!("is.numeric({name}) || is.logical({name}) is not TRUE")
                }
            })
            .hint(why));
        }
    }
    measure(call, &x, y.as_ref(), Measure { scale, method, missing })
}

fn why_not_numeric(x: &Value) -> Option<String> {
    match DataFrame::view(x) {
        Some(frame) => {
            let culprit = frame.columns().iter().position(|column| !column.is_number_like())?;
            Some(format!("the column {} is not numeric: leave it out", frame.names().at(culprit)?))
        }
        None if x.kind() == Kind::Null => Some("it is NULL: check the column's name".into()),
        None => (!x.is_number_like()).then(|| format!("it is of class {}", x.class()[0])),
    }
}

#[derive(Clone, Copy)]
struct Measure {
    scale: Scale,
    method: Method,
    missing: Missing,
}

fn measure(call: &mut Call, x: &Value, y: Option<&Value>, how: Measure) -> Result<Value> {
    let (mut left, mut right) = (Matrix::of(x)?, y.map(Matrix::of).transpose()?);
    if let Some(right) = right.as_ref().filter(|right| right.rows != left.rows) {
        return Err(error!("incompatible dimensions")
            .hint(format!("x has {} observations and y has {}", left.rows, right.rows)));
    }
    let is_incomplete = || [&left].into_iter().chain(&right).any(|x| has_nan(x.elements()));
    match how.missing {
        Missing::Refuse if is_incomplete() => bail!("missing observations in cov/cor"),
        Missing::DropRows | Missing::DropRowsOrNa if is_incomplete() => {
            let mut keep = vec![true; left.rows];
            for column in [&left].into_iter().chain(&right).flat_map(Matrix::each_column) {
                keep.iter_mut().zip(column).for_each(|(keep, x)| *keep &= !x.is_nan());
            }
            let rows = Positions::of_true(keep);
            if rows.is_empty() && how.missing == Missing::DropRows {
                bail!("no complete element pairs");
            }
            let kept = |x: &Matrix| {
                let mut elements = Vec::new();
                x.each_column().for_each(|column| rows.gather_into(column, &mut elements));
                Matrix::new(elements, rows.len(), x.columns).labelled(None, x.column_names())
            };
            (left, right) = (kept(&left), right.as_ref().map(kept));
        }
        _ => {}
    }
    let (table, has_constant) = how.table(&left, right.as_ref())?;
    if has_constant {
        call.warn("the standard deviation is zero")?;
    }
    if !is_table(x) && !y.is_some_and(is_table) {
        return Ok(table.into());
    }
    let right = right.as_ref().unwrap_or(&left);
    let table = Matrix::new(table, left.columns, right.columns);
    Ok(table.labelled(left.column_names(), right.column_names()).into())
}

impl Measure {
    /// The measure for each pair of columns, and whether a constant left a correlation undefined.
    fn table(self, x: &Matrix, y: Option<&Matrix>) -> Result<(Vec<f64>, bool)> {
        /// With fewer pairs than this, exact sums cost less than a matrix product.
        const MANY_PAIRS: usize = 16;
        let left = Variables::of(x, self);
        let other = y.map(|y| Variables::of(y, self));
        let right = other.as_ref().unwrap_or(&left);
        let (xs, ys) = (left.columns(), right.columns());
        let pairs = xs.len().saturating_mul(ys.len());
        let by_product = self.method != Method::Kendall && pairs >= MANY_PAIRS;
        let products =
            by_product.then(|| covariance_matrix(&xs, y.and(Some(&ys)), x.rows)).transpose()?;
        let variances = |columns: &[&[f64]]| -> Vec<f64> {
            let wanted = by_product && self.scale == Scale::Correlation;
            columns.iter().map(|x| if wanted { variance(x) } else { 0.0 }).collect()
        };
        let x_variances = variances(&xs);
        let y_variances = if y.is_some() { variances(&ys) } else { x_variances.clone() };
        let (mut table, mut has_constant): (Vec<f64>, _) = (allocate(pairs)?, false);
        for (j, i) in (0..ys.len()).flat_map(|j| (0..xs.len()).map(move |i| (j, i))) {
            if y.is_none() && i < j {
                table.push(table[i * xs.len() + j]);
                continue;
            }
            interrupt::poll()?;
            let moments = match &products {
                _ if x.rows < 2 => None,
                _ if left.is_incomplete[i] || right.is_incomplete[j] => {
                    self.of_incomplete(x.column(i), y.unwrap_or(x).column(j))
                }
                Some(products) => Some(Moments {
                    covariance: products[(i, j)],
                    variances: (x_variances[i], y_variances[j]),
                }),
                None if self.method == Method::Kendall => {
                    Some(Moments::of(xs[i], ys[j], self.method))
                }
                None => Some(Moments::of(xs[i], ys[j], Method::Pearson)),
            };
            let is_diagonal = y.is_none() && i == j && x.rows > 1;
            table.push(match (self.scale, moments) {
                (Scale::Correlation, _) if is_diagonal && self.missing != Missing::DropPairs => 1.0,
                (_, None) => NA_REAL,
                (Scale::Covariance, Some(moments)) => moments.covariance,
                (Scale::Correlation, Some(moments)) => {
                    let correlation = moments.correlation();
                    has_constant |= correlation.is_none();
                    correlation.map_or(NA_REAL, |r| if is_diagonal { r.round() } else { r })
                }
            });
        }
        Ok((table, has_constant))
    }

    fn of_incomplete(self, x: &[f64], y: &[f64]) -> Option<Moments> {
        if self.missing != Missing::DropPairs {
            return None;
        }
        let (x, y) = complete_pairs(x, y);
        (x.len() > 1).then(|| Moments::of(&x, &y, self.method))
    }
}

/// The columns of one side of a table; for Spearman's method, their ranks.
struct Variables {
    values: Matrix,
    is_incomplete: Vec<bool>,
}

impl Variables {
    fn of(x: &Matrix, how: Measure) -> Self {
        let values = if how.method == Method::Spearman {
            let ranks: Vec<f64> = x.each_column().flat_map(|x| Ranks::of(x).ranks).collect();
            Matrix::new(ranks, x.rows, x.columns)
        } else {
            x.clone()
        };
        Self { values, is_incomplete: x.each_column().map(has_nan).collect() }
    }

    fn columns(&self) -> Vec<&[f64]> {
        self.values.each_column().collect()
    }
}
