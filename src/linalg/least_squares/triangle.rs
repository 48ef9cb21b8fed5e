//! All that a fit needs to remember of its design: the R of X = QR, and Q'y.

use super::Problem;
use super::blocks::{Tasks, blocks};
use crate::linalg::bridge::as_faer;
use crate::linalg::design::Design;
use crate::linalg::kernels::vectorised;
use crate::linalg::product::accumulate;
use crate::linalg::triangular::{Triangular, times_own_transpose};
use crate::system::memory::OutOfMemory;
use faer::Par;
use nalgebra::DMatrix;

#[derive(Clone)]
pub struct Triangle {
    /// A row for each independent column: [R | Q'y] for the shifted columns, in pivoted order.
    shifted: DMatrix<f64>,
    /// The design's columns, the independent ones first.
    pivot: Vec<usize>,
    /// What was taken from each column of the design, in its own order, and then each response.
    shifts: Vec<f64>,
    /// Columns that were set aside although more than rounding kept them from being dependent.
    pub nearly_dependent: Vec<usize>,
}

impl Triangle {
    pub(super) fn new(
        shifted: DMatrix<f64>,
        pivot: Vec<usize>,
        shifts: Vec<f64>,
        nearly_dependent: Vec<usize>,
    ) -> Self {
        Self { shifted, pivot, shifts, nearly_dependent }
    }

    /// From [R | Q'y] of a decomposition that was made elsewhere.
    pub fn from_parts(r_and_effects: DMatrix<f64>, pivot: Vec<usize>) -> Self {
        let shifts = vec![0.0; r_and_effects.ncols()];
        Self::new(r_and_effects, pivot, shifts, Vec::new())
    }

    /// What [`Self::from_shifted`] takes, apart from the pivot.
    pub fn as_shifted(&self) -> (&DMatrix<f64>, &[f64]) {
        (&self.shifted, &self.shifts)
    }

    /// A triangle for one response that was stored, unless its parts no longer fit together.
    pub fn from_shifted(
        shifted: DMatrix<f64>,
        pivot: Vec<usize>,
        shifts: Vec<f64>,
    ) -> Option<Self> {
        let fits = shifted.nrows() <= pivot.len()
            && [shifted.ncols(), shifts.len()] == [pivot.len() + 1; 2]
            && pivot.iter().all(|&j| j < pivot.len());
        fits.then(|| Self::new(shifted, pivot, shifts, Vec::new()))
    }

    pub fn rank(&self) -> usize {
        self.shifted.nrows()
    }

    pub fn pivot(&self) -> &[usize] {
        &self.pivot
    }

    /// The columns that have coefficients, in order.
    pub fn independent(&self) -> &[usize] {
        &self.pivot[..self.rank()]
    }

    pub fn dependent(&self) -> &[usize] {
        &self.pivot[self.rank()..]
    }

    pub(super) fn factor(&self) -> Triangular<'_> {
        Triangular::upper(&self.shifted, self.rank())
    }

    /// What was taken from the column that is at `position` after pivoting, or from a response.
    pub(super) fn shift(&self, position: usize) -> f64 {
        self.shifts[self.pivot.get(position).copied().unwrap_or(position)]
    }

    /// [R | Q'y] for the columns as they were given, in pivoted order. Up to the signs of its
    /// rows, least squares on these rows is least squares on the data.
    pub fn unshifted(&self) -> DMatrix<f64> {
        let mut unshifted = self.shifted.clone();
        for position in 1..if self.rank() > 0 { unshifted.ncols() } else { 0 } {
            unshifted[(0, position)] += self.shift(position) * unshifted[(0, 0)];
        }
        unshifted
    }

    /// [R | Q'y] for the first response, with the columns in the design's order.
    pub fn unpivoted(&self) -> DMatrix<f64> {
        let pivoted = self.unshifted();
        let mut rows = pivoted.columns(0, self.pivot.len() + 1).into_owned();
        for (position, &j) in self.pivot.iter().enumerate() {
            rows.set_column(j, &pivoted.column(position));
        }
        rows
    }

    /// The first `rank` elements of Q'y. Their squares are the sequential sums of squares.
    pub fn effects(&self, response: usize) -> Vec<f64> {
        self.unshifted().column(self.pivot.len() + response).iter().copied().collect()
    }

    /// The coefficients of the independent columns in the fit to the column at `position`.
    pub(super) fn regression_of(&self, position: usize) -> DMatrix<f64> {
        let mut coefficients = self.shifted.columns(position, 1).into_owned();
        self.factor().solve(&mut coefficients, false);
        self.unshift(&mut coefficients);
        if let Some(intercept) = coefficients.get_mut(0) {
            *intercept += self.shift(position);
        }
        coefficients
    }

    /// Turns coefficients of the shifted columns into those of the given ones.
    pub(super) fn unshift(&self, coefficients: &mut DMatrix<f64>) {
        for mut column in coefficients.column_iter_mut().filter(|column| !column.is_empty()) {
            column[0] -= (1..self.rank()).map(|k| self.shift(k) * column[k]).sum::<f64>();
        }
    }

    /// Puts a number for each independent column in the design's order, with 0 for the others.
    pub fn spread(&self, of_independent: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut all = vec![0.0; self.pivot.len()];
        self.independent().iter().zip(of_independent).for_each(|(&j, x)| all[j] = x);
        all
    }

    /// The unrefined coefficients for one response, with 0 for a dependent column.
    pub fn coefficients(&self, response: usize) -> Vec<f64> {
        self.spread(self.regression_of(self.pivot.len() + response).iter().copied())
    }

    /// Column `k` says how dependent column `k` is made of the independent ones.
    pub fn dependencies(&self) -> DMatrix<f64> {
        let made_of = (self.rank()..self.pivot.len())
            .flat_map(|position| Vec::from(self.regression_of(position).data));
        DMatrix::from_iterator(self.rank(), self.dependent().len(), made_of)
    }

    /// R⁻¹, for the independent columns as they were given.
    pub fn inverse(&self) -> DMatrix<f64> {
        let mut inverse = self.factor().inverse();
        self.unshift(&mut inverse);
        inverse
    }

    /// (X'X)⁻¹ for the independent columns.
    pub fn unscaled_covariance(&self) -> Result<DMatrix<f64>, OutOfMemory> {
        times_own_transpose(&self.inverse())
    }

    /// x'(X'X)⁻¹x for each row x of `design`: a leverage, or the variance of a prediction.
    pub fn quadratic_forms(&self, design: &Design) -> Vec<f64> {
        const HEIGHT: usize = 504;
        let (rank, inverse, design) =
            (self.rank(), self.factor().inverse(), &design.select(self.independent()));
        let rows =
            Problem { design, intercept: false, responses: &[], weights: None, tolerance: 0.0 };
        let shifts: Vec<f64> = (0..rank).map(|position| self.shift(position)).collect();
        let mut forms = vec![0.0; design.rows];
        Tasks::new(design.rows, rank * rank + 4 * rank, HEIGHT).map_into(
            &mut forms,
            &|task, forms| {
                for (block, forms) in blocks(task, HEIGHT).zip(forms.chunks_mut(HEIGHT)) {
                    let (mut x, mut rotated) =
                        (DMatrix::zeros(block.len(), rank), DMatrix::zeros(block.len(), rank));
                    rows.fill(block, &shifts, x.as_mut_slice(), forms.len());
                    accumulate(
                        &mut rotated,
                        as_faer(x.as_view()),
                        as_faer(inverse.as_view()),
                        false,
                        Par::Seq,
                    );
                    vectorised(
                        #[inline(always)]
                        || {
                            rotated.as_slice().chunks(forms.len()).for_each(|column| {
                                forms.iter_mut().zip(column).for_each(|(form, q)| *form += q * q)
                            })
                        },
                    );
                }
            },
        );
        forms
    }
}
