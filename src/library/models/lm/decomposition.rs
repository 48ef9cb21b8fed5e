//! A fit's `qr` and `effects`, which are as large as the data and are seldom looked at.
//!
//! They are deferred. The engine's small triangle rides on them, and is all that `summary`,
//! `anova` and `predict` need. Forcing them runs one plain Householder pass, whose signs are R's.
//!
//! A design may have more elements than a matrix can. Then `qr$qr` has no rows, `effects` has only
//! those of the coefficients, and `qr$levels` holds what a saved fit needs to make its triangle.

use super::fit::by_response;
use super::influence::leverages_of;
use crate::eval::{FromValue, component};
use crate::formula::ModelMatrix;
use crate::library::matrix::qr::pivot_value;
use crate::library::models::components::as_list;
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::{ByLevel, Triangle};
use crate::system::memory::MAX_LENGTH;
use crate::value::subscript::Positions;
use crate::value::{Dimnames, Matrix, Recipe, Text, Value, Vector};
use nalgebra::DMatrix;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Decomposition {
    pub matrix: ModelMatrix,
    pub triangle: Triangle,
    /// With any offset taken off.
    responses: Matrix,
    weights: Option<Vector<f64>>,
    /// The rows whose weight is not zero.
    used: Positions,
    householder: OnceCell<Qr>,
    leverages: OnceCell<Vector<f64>>,
}

/// The recipe of `qr$qr`.
struct Compact(Rc<Decomposition>);

impl Recipe<f64> for Compact {
    fn compute(&self) -> Vec<f64> {
        match self.0.is_too_large() {
            true => Vec::new(),
            false => self.0.householder().compact.as_slice().to_vec(),
        }
    }
}

/// The rows that take part in a fit.
pub fn weighted_rows(rows: usize, weights: Option<&[f64]>) -> Positions {
    match weights.filter(|weights| weights.contains(&0.0)) {
        Some(weights) => Positions::of_true(weights.iter().map(|&weight| weight != 0.0)),
        None => Positions::all(rows),
    }
}

impl Decomposition {
    pub fn new(
        matrix: ModelMatrix,
        triangle: Triangle,
        responses: Matrix,
        weights: Option<Vector<f64>>,
    ) -> Rc<Self> {
        let used = weighted_rows(matrix.rows(), weights.as_deref());
        Rc::new(Self {
            matrix,
            triangle,
            responses,
            weights,
            used,
            householder: OnceCell::new(),
            leverages: OnceCell::new(),
        })
    }

    /// The decomposition behind a `qr` object, unless that was edited or made elsewhere.
    pub fn behind(qr: &Value) -> Option<Rc<Self>> {
        let Value::Reals(compact) = qr.field("qr")? else { return None };
        Some(compact.recipe::<Compact>()?.0.clone())
    }

    pub fn rows_used(&self) -> usize {
        self.used.len()
    }

    fn is_too_large(&self) -> bool {
        self.used.len().saturating_mul(self.matrix.names.len()) > MAX_LENGTH
    }

    /// The diagonal of the hat matrix, which every measure of influence needs.
    pub fn leverages(&self) -> Vector<f64> {
        let compute = || leverages_of(&self.triangle, &self.matrix, self.weights.as_deref());
        self.leverages.get_or_init(compute).clone()
    }

    fn weighted(&self, column: &[f64]) -> impl Iterator<Item = f64> {
        self.used
            .iter()
            .map(|i| column[i] * self.weights.as_ref().map_or(1.0, |weights| weights[i].sqrt()))
    }

    fn householder(&self) -> &Qr {
        self.householder.get_or_init(|| {
            let (design, mut scratch) = (self.matrix.design(), vec![0.0; self.matrix.rows()]);
            let mut pivoted = Vec::with_capacity(self.used.len() * design.width());
            for &j in self.triangle.pivot() {
                pivoted.extend(self.weighted(design.read(j, 0..design.rows, &mut scratch)));
            }
            Qr {
                rank: self.triangle.rank(),
                ..Qr::in_order(DMatrix::from_vec(self.used.len(), design.width(), pivoted))
            }
        })
    }

    fn pivoted_names(&self) -> Vector<Text> {
        Positions::from(self.triangle.pivot().to_vec()).gather(&self.matrix.names)
    }

    /// The fit's `qr`.
    pub fn qr(self: &Rc<Self>, tolerance: f64) -> Value {
        let used = if self.is_too_large() { &Positions::all(0) } else { &self.used };
        let (rows, columns, shared) = (used.len(), self.matrix.names.len(), self.clone());
        let compact = Value::Reals(Vector::from_recipe(rows * columns, Compact(self.clone())))
            .with_dim(&[rows, columns])
            .with_dimnames(Dimnames::of_matrix(
                Some(used.gather(&self.matrix.row_names)),
                Some(self.pivoted_names()),
            ))
            .with_attribute("assign", self.weights.is_none().then(|| self.matrix.assign_value()))
            .with_attribute("contrasts", self.weights.is_none().then_some(&self.matrix.contrasts));
        let heads = (!self.is_too_large())
            .then(|| Vector::from_recipe(columns, move || shared.householder().heads.clone()));
        let levels = self.triangle.by_level().filter(|_| self.is_too_large());
        as_list(vec![
            ("qr", compact),
            ("qraux", heads.into()),
            ("pivot", pivot_value(self.triangle.pivot())),
            ("tol", tolerance.into()),
            ("rank", self.triangle.rank().into()),
            ("levels", levels.map(levels_value).into()),
        ])
        .with_class(&["qr"])
    }

    /// The R of the decomposition as a square matrix, as a glm holds it.
    pub fn square_factor(self: &Rc<Self>, names: Option<Vector<Text>>) -> Value {
        let (size, shared) = (self.matrix.names.len(), self.clone());
        if self.is_too_large() || size * size > MAX_LENGTH {
            return Value::Null;
        }
        let entries = move || {
            let (qr, rows) = (shared.householder(), shared.rows_used().min(size));
            Vec::from(qr.triangle(rows).resize(size, size, 0.0).data)
        };
        Matrix::new(Vector::from_recipe(size * size, entries), size, size)
            .labelled(names.clone(), names)
            .into()
    }

    /// The fit's `effects`: Q'y.
    pub fn effects(self: &Rc<Self>) -> Value {
        let rows = if self.is_too_large() { self.triangle.rank() } else { self.used.len() };
        let (responses, shared) = (&self.responses, self.clone());
        let rotate = move || {
            if shared.is_too_large() {
                let responses = 0..shared.responses.columns;
                return responses.flat_map(|k| shared.triangle.effects(k)).collect();
            }
            let mut effects: Vec<f64> =
                shared.responses.each_column().flat_map(|y| shared.weighted(y)).collect();
            effects
                .chunks_mut(rows.max(1))
                .for_each(|y| shared.householder().reflections().apply(y, true));
            effects
        };
        let shared = self.clone();
        let name = move || {
            shared.pivoted_names()[..shared.triangle.rank()]
                .iter()
                .cloned()
                .chain(std::iter::repeat(Text::default()))
                .take(rows)
                .collect()
        };
        let effects = Matrix::new(
            Vector::from_recipe(rows * responses.columns, rotate),
            rows,
            responses.columns,
        );
        by_response(
            effects.labelled(Some(Vector::from_recipe(rows, name)), responses.column_names()),
        )
    }
}

fn levels_value(levels: &ByLevel) -> Value {
    Value::record([
        ("first", levels.first.into()),
        ("marked", levels.marked.iter().map(|&level| level as i32).collect()),
        ("weights", levels.weights.clone().into()),
        ("means", Matrix::from(levels.means.clone()).into()),
        ("within", Matrix::from(levels.within.clone()).into()),
        ("shifts", levels.shifts.clone().into()),
        ("intercept", levels.intercept.into()),
    ])
}

/// The triangle from `qr$levels`, if that is there and whole, for a fit with so many responses.
pub fn stored_triangle(qr: &Value, responses: usize) -> Option<Triangle> {
    let stored = qr.field("levels")?;
    let numbers = |name: &str| component::<Vector<f64>>(stored, name).ok().map(|it| it.to_vec());
    let matrix = |name: &str| Some(Matrix::from_value(stored.field(name)?)?.view().into_owned());
    let levels = ByLevel {
        first: component(stored, "first").ok()?,
        marked: numbers("marked")?.into_iter().map(|level| level as usize).collect(),
        weights: numbers("weights")?,
        means: matrix("means")?,
        within: matrix("within")?,
        shifts: numbers("shifts")?,
        intercept: component(stored, "intercept").ok()?,
        tolerance: component(qr, "tol").ok()?,
    };
    let is_whole =
        levels.is_consistent() && levels.within.ncols() == levels.within.nrows() + responses;
    is_whole.then(|| levels.factorise())
}
