//! Whether one fit is a special case of another: on the same rows, with its columns in the span of
//! the other's. How the formulas are written does not matter.

use super::lm::decomposition::Decomposition;
use super::lm::regression::explained;
use super::lm::streamed::object::Totals;
use super::origin::frame_of;
use crate::eval::{Call, component};
use crate::formula::{ModelMatrix, Terms};
use crate::linalg::design::Piece;
use crate::linalg::least_squares::{Problem, TOLERANCE};
use crate::linalg::sum::{dot, mean};
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};

const OTHER_ROWS: &str = "were fitted to different rows";
const NOT_NESTED: &str = "are not nested";

/// The means that a model can give to its rows.
pub struct Subspace {
    response: Vec<f64>,
    weights: Option<Vector<f64>>,
    columns: Columns,
    /// Fits with different families, or links, do not measure the same thing.
    family: Option<String>,
    link: Option<String>,
}

enum Columns {
    Known {
        matrix: ModelMatrix,
        offset: Option<Vector<f64>>,
    },
    /// A stream leaves only their names.
    Named(Vector<Text>),
    /// Those of a nonlinear model cannot be told from its formula.
    Unknown,
}

impl Subspace {
    pub fn of(call: &mut Call, fit: &Value) -> Result<Self> {
        let blank = Self {
            response: Vec::new(),
            weights: None,
            columns: Columns::Unknown,
            family: None,
            link: None,
        };
        if let Some(totals) = Totals::of(fit) {
            // The response's sum of squares stands for it.
            let effects = totals.triangle.effects(0);
            let names = component::<Value>(fit, "coefficients")?.names().unwrap_or_default();
            let response = vec![totals.deviance + dot(&effects, &effects)];
            return Ok(Self { response, columns: Columns::Named(names), ..blank });
        } else if fit.inherits("nls") {
            let lhs = component(&component(fit, "m")?, "lhs")?;
            let response = call.apply(&lhs, Vec::new())?.into_vector::<f64>()?.to_vec();
            let weights = fit.field("weights").map(Value::coerce).transpose()?;
            return Ok(Self { response, weights, ..blank });
        } else if Terms::held_by(fit).is_none() {
            return Ok(blank);
        }
        let frame = frame_of(call, fit)?;
        let matrix = match Decomposition::behind(&fit.field("qr").into()) {
            Some(decomposition) => decomposition.matrix.clone(),
            None => ModelMatrix::new(call, &frame, &fit.field("contrasts").into())?,
        };
        let response = Value::from(frame.response());
        let response = match Factor::view(&response) {
            Some(factor) => factor.codes().iter().map(|&code| f64::from(code - 1)).collect(),
            None => Matrix::of(&response)?.elements().to_vec(),
        };
        let of_family = |part: &str| fit.field("family")?.field(part)?.as_str();
        // Each fit from glm.nb has a shape of its own, and one from polr has its link as a method.
        let family = of_family("family").filter(|_| !fit.inherits("negbin"));
        let link = of_family("link").or_else(|| fit.field("method")?.as_str());
        let is_constant = matrix.intercept && matrix.names.len() == 1;
        let is_saturated = fit.field("df.residual").and_then(Value::first) == Some(0.0);
        let offset = frame.offset()?;
        let any_link = is_saturated || is_constant && offset.is_none();
        Ok(Self {
            response,
            weights: frame.weights().map(Value::coerce).transpose()?,
            columns: Columns::Known { matrix, offset },
            family: family.map(|name| name.strip_prefix("quasi").unwrap_or(name).into()),
            link: link.filter(|_| !any_link).map(String::from),
        })
    }

    /// `None` if this lies within `larger`, or if that cannot be known. The reason follows the
    /// words "models 1 and 2".
    pub fn why_not_within(&self, larger: &Self) -> Result<Option<&'static str>> {
        let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        if differ(&self.family, &larger.family) || differ(&self.link, &larger.link) {
            return Ok(Some("have different families or links"));
        }
        let order = match (self.response.len(), larger.response.len()) {
            (own, other) if own != other => Order::Any,
            _ if Order::Same.holds(&self.response, &larger.response) => Order::Same,
            _ if Order::Any.holds(&self.response, &larger.response) => Order::Any,
            _ => return Ok(Some(OTHER_ROWS)),
        };
        let (inner, outer, shift) = match (&self.columns, &larger.columns) {
            (
                Columns::Known { matrix, offset },
                Columns::Known { matrix: outer, offset: other },
            ) => (matrix, outer, (offset, other)),
            (Columns::Unknown, _) | (_, Columns::Unknown) => return Ok(None),
            (inner, outer) => {
                let is_within = inner.names().iter().all(|name| outer.names().contains(name));
                return Ok((!is_within).then_some("have coefficients of different names"));
            }
        };
        let rows = inner.rows();
        let filled = |given: &Option<Vector<f64>>, usual: f64| {
            given.as_ref().map_or_else(|| vec![usual; rows], |given| given.to_vec())
        };
        if rows != outer.rows() {
            return Ok(Some(OTHER_ROWS));
        } else if !order.holds(&filled(&self.weights, 1.0), &filled(&larger.weights, 1.0)) {
            return Ok(Some("have different weights"));
        }
        let mut strangers = columns_not_in(inner, outer, order);
        let (own_offset, other_offset) = (filled(shift.0, 0.0), filled(shift.1, 0.0));
        if !order.holds(&own_offset, &other_offset) {
            strangers.push(own_offset.iter().zip(&other_offset).map(|(a, b)| a - b).collect());
        }
        let is_within = strangers.is_empty()
            || order == Order::Same && are_spanned(&strangers, outer, larger.weights.as_deref())?;
        Ok((!is_within).then_some(NOT_NESTED))
    }
}

impl Columns {
    fn names(&self) -> &[Text] {
        match self {
            Self::Known { matrix, .. } => &matrix.names,
            Self::Named(names) => names,
            Self::Unknown => &[],
        }
    }
}

/// How the rows of two fits line up. The data may have been sorted between them.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Same,
    Any,
}

impl Order {
    fn holds(self, a: &[f64], b: &[f64]) -> bool {
        let is_close = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-10 * a.abs();
        let sorted = |numbers: &[f64]| {
            let mut numbers = numbers.to_vec();
            numbers.sort_by(f64::total_cmp);
            numbers
        };
        match self {
            Self::Same => a.len() == b.len() && a.iter().zip(b).all(is_close),
            Self::Any => Self::Same.holds(&sorted(a), &sorted(b)),
        }
    }
}

/// The columns of `inner` that `outer` does not have under the same name.
fn columns_not_in(inner: &ModelMatrix, outer: &ModelMatrix, order: Order) -> Vec<Vec<f64>> {
    let (rows, designs) = (inner.rows(), (inner.design(), outer.design()));
    let (mut scratch, mut other_scratch) = (vec![0.0; rows], vec![0.0; rows]);
    let mut strangers = Vec::new();
    let outer_pieces = designs.1.pieces();
    let is_shared = |piece: &Piece| {
        outer_pieces.iter().any(|other| match (piece, other) {
            (Piece::Indicators(own), Piece::Indicators(other)) => own.are_among(other),
            _ => false,
        })
    };
    for j in designs.0.pieces().iter().filter(|it| !is_shared(it)).flat_map(Piece::columns) {
        let name = &inner.names[j];
        let column = designs.0.read(j, 0..rows, &mut scratch);
        let namesake = outer.names.iter().position(|other| other == name);
        let is_same = |k| order.holds(column, designs.1.read(k, 0..rows, &mut other_scratch));
        if !namesake.is_some_and(is_same) {
            strangers.push(column.to_vec());
        }
    }
    strangers
}

/// Whether regressing each of `columns` on `outer` leaves no more than rounding would.
fn are_spanned(columns: &[Vec<f64>], outer: &ModelMatrix, weights: Option<&[f64]>) -> Result<bool> {
    let problem = Problem {
        design: &outer.design(),
        intercept: outer.intercept,
        responses: &columns.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        weights,
        tolerance: TOLERANCE,
    };
    let residuals = problem.solve().map_err(|cause| explained(cause, outer))?.residuals;
    let size = |numbers: &[f64], origin: f64| {
        let used = numbers.iter().enumerate().filter(|(i, _)| weights.is_none_or(|w| w[*i] != 0.0));
        used.map(|(_, x)| (x - origin).powi(2)).sum::<f64>().sqrt()
    };
    let is_spanned = |(column, left): (&Vec<f64>, &[f64])| {
        size(left, 0.0) <= 10.0 * TOLERANCE * size(column, mean(column)) + 1e-12 * size(column, 0.0)
    };
    Ok(columns.iter().zip(residuals.chunks(outer.rows().max(1))).all(is_spanned))
}
