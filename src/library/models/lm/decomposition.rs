//! A fit's `qr` and `effects`, which are as large as the data and are seldom looked at.
//!
//! They are deferred. The engine's small triangle rides on them, and is all that `summary`,
//! `anova` and `predict` need. Forcing them runs one plain Householder pass, whose signs are R's.

use super::fit::by_response;
use super::influence::leverages_of;
use crate::formula::ModelMatrix;
use crate::library::matrix::qr::pivot_value;
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::Triangle;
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
        self.0.householder().compact.as_slice().to_vec()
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
        let (rows, columns, shared) = (self.used.len(), self.matrix.names.len(), self.clone());
        let compact = Value::Reals(Vector::from_recipe(rows * columns, Compact(self.clone())))
            .with_dim(&[rows, columns])
            .with_dimnames(Dimnames::of_matrix(
                Some(self.used.gather(&self.matrix.row_names)),
                Some(self.pivoted_names()),
            ))
            .with_attribute("assign", self.weights.is_none().then(|| self.matrix.assign_value()))
            .with_attribute("contrasts", self.weights.is_none().then_some(&self.matrix.contrasts));
        Value::record([
            ("qr", compact),
            (
                "qraux",
                Vector::from_recipe(columns, move || shared.householder().heads.clone()).into(),
            ),
            ("pivot", pivot_value(self.triangle.pivot())),
            ("tol", tolerance.into()),
            ("rank", self.triangle.rank().into()),
        ])
        .with_class(&["qr"])
    }

    /// The R of the decomposition as a square matrix, as a glm holds it.
    pub fn square_factor(self: &Rc<Self>, names: Option<Vector<Text>>) -> Value {
        let (size, shared) = (self.matrix.names.len(), self.clone());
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
        let (rows, responses, shared) = (self.used.len(), &self.responses, self.clone());
        let rotate = move || {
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
