//! All that a fit needs to remember of its design: the R of X = QR, and Q'y.

use super::absorbed::Absorbed;
use super::blocks::{Centres, Tasks, blocks, linear_combination};
use super::{ByLevel, Problem};
use crate::linalg::bridge::as_faer;
use crate::linalg::design::Design;
use crate::linalg::kernels::{norm, vectorised};
use crate::linalg::product::{Operand, accumulate, multiply};
use crate::linalg::triangular::{Triangular, times_own_transpose};
use crate::system::memory::OutOfMemory;
use faer::Par;
use nalgebra::DMatrix;
use std::sync::Arc;

#[derive(Clone)]
pub struct Triangle {
    form: Form,
    /// The design's columns, the independent ones first.
    pivot: Vec<usize>,
    /// What was taken from each column of the design, in its own order, and then each response.
    shifts: Arc<[f64]>,
    /// Columns that were set aside although more than rounding kept them from being dependent.
    pub nearly_dependent: Vec<usize>,
}

#[derive(Clone)]
enum Form {
    /// A row for each independent column: [R | Q'y] for the shifted columns, in pivoted order.
    Whole(Arc<DMatrix<f64>>),
    /// With a factor of many levels, that is written out only for the methods that give all of it.
    Absorbed(Arc<Absorbed>),
}

impl Triangle {
    pub(super) fn new(
        shifted: DMatrix<f64>,
        pivot: Vec<usize>,
        shifts: Vec<f64>,
        nearly_dependent: Vec<usize>,
    ) -> Self {
        Self { form: Form::Whole(shifted.into()), pivot, shifts: shifts.into(), nearly_dependent }
    }

    pub(super) fn of_absorbed(
        absorbed: Absorbed,
        pivot: Vec<usize>,
        shifts: Vec<f64>,
        nearly_dependent: Vec<usize>,
    ) -> Self {
        Self {
            form: Form::Absorbed(absorbed.into()),
            pivot,
            shifts: shifts.into(),
            nearly_dependent,
        }
    }

    /// A triangle that had no responses, with the effects and the shifts of some.
    pub(super) fn with_responses(self, effects: &DMatrix<f64>, shifts: &[f64]) -> Self {
        let elements = [self.shifted().as_slice(), effects.as_slice()].concat();
        let shifted = DMatrix::from_vec(self.rank(), self.pivot.len() + shifts.len(), elements);
        Self::new(shifted, self.pivot, [&self.shifts, shifts].concat(), self.nearly_dependent)
    }

    /// What it was made from, if a factor of many levels was taken out.
    pub fn by_level(&self) -> Option<&ByLevel> {
        match &self.form {
            Form::Whole(_) => None,
            Form::Absorbed(absorbed) => Some(&absorbed.summary),
        }
    }

    /// [R | Q'y] for the shifted columns, in pivoted order.
    pub(super) fn shifted(&self) -> &DMatrix<f64> {
        match &self.form {
            Form::Whole(shifted) => shifted,
            Form::Absorbed(absorbed) => absorbed.written_out.get_or_init(|| {
                let (rank, width) = (self.rank(), self.shifts.len());
                let elements = (0..width).flat_map(|position| self.shifted_column(position));
                let mut shifted = DMatrix::from_iterator(rank, width, elements);
                shifted.fill_lower_triangle(0.0, 1);
                shifted
            }),
        }
    }

    /// The design's column that is at `position` after pivoting, or past those a response.
    fn column_at(&self, position: usize) -> usize {
        self.pivot.get(position).copied().unwrap_or(position)
    }

    fn shifted_column(&self, position: usize) -> Vec<f64> {
        match &self.form {
            Form::Whole(shifted) => shifted.column(position).as_slice().to_vec(),
            Form::Absorbed(absorbed) => absorbed.in_order(self.column_at(position)),
        }
    }

    fn unshifted_column(&self, position: usize) -> Vec<f64> {
        let mut column = self.shifted_column(position);
        if let Some(top) = column.first_mut().filter(|_| position > 0) {
            *top += self.shift(position) * self.shifted_column(0)[0];
        }
        column
    }

    /// Replaces `b` by S⁻¹b, or by S⁻ᵀb if `transposed`, for some S with S'S = X'X.
    pub(super) fn solve(&self, b: &mut DMatrix<f64>, transposed: bool) {
        match &self.form {
            Form::Whole(_) => self.factor().solve(b, transposed),
            Form::Absorbed(absorbed) => absorbed.solve(b, transposed),
        }
    }

    /// From [R | Q'y] of a decomposition that was made elsewhere.
    pub fn from_parts(r_and_effects: DMatrix<f64>, pivot: Vec<usize>) -> Self {
        let shifts = vec![0.0; r_and_effects.ncols()];
        Self::new(r_and_effects, pivot, shifts, Vec::new())
    }

    /// What [`Self::from_shifted`] takes, apart from the pivot.
    pub fn as_shifted(&self) -> (&DMatrix<f64>, &[f64]) {
        (self.shifted(), &self.shifts)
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
        match &self.form {
            Form::Whole(shifted) => shifted.nrows(),
            Form::Absorbed(absorbed) => absorbed.rank(),
        }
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
        Triangular::upper(self.shifted(), self.rank())
    }

    /// What was taken from the column that is at `position` after pivoting, or from a response.
    pub(super) fn shift(&self, position: usize) -> f64 {
        self.shifts[self.column_at(position)]
    }

    /// [R | Q'y] for the columns as they were given, in pivoted order. Up to the signs of its
    /// rows, least squares on these rows is least squares on the data.
    pub fn unshifted(&self) -> DMatrix<f64> {
        let mut unshifted = self.shifted().clone();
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
        self.unshifted_column(self.pivot.len() + response)
    }

    /// Of the design's columns, in pivoted order.
    pub fn lengths(&self) -> Vec<f64> {
        let length = |position: usize| match &self.form {
            Form::Whole(_) => norm(&self.unshifted_column(position)),
            Form::Absorbed(absorbed) => absorbed.lengths[self.pivot[position]],
        };
        (0..self.pivot.len()).map(length).collect()
    }

    /// The coefficients of the independent columns in the fit to the column at `position`.
    pub(super) fn regression_of(&self, position: usize) -> DMatrix<f64> {
        let mut coefficients = match &self.form {
            Form::Whole(shifted) => shifted.columns(position, 1).into_owned(),
            Form::Absorbed(absorbed) => absorbed.rotated(self.column_at(position)),
        };
        self.solve(&mut coefficients, false);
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

    /// G, such that (X'X)⁻¹ is GG' plus the reciprocal of each absorbed level's weight.
    fn directions(&self, absorbed: &Absorbed) -> DMatrix<f64> {
        let mut directions = absorbed.inverse_for_others();
        self.unshift(&mut directions);
        directions
    }

    /// (X'X)⁻¹ for the independent columns.
    pub fn unscaled_covariance(&self) -> Result<DMatrix<f64>, OutOfMemory> {
        let Form::Absorbed(absorbed) = &self.form else {
            return times_own_transpose(&self.inverse());
        };
        let directions = self.directions(absorbed);
        let mut covariance = multiply((&directions).into(), Operand::from(&directions).t())?;
        for (k, weight) in absorbed.levels.clone().zip(absorbed.weights()) {
            covariance[(k, k)] += weight.recip();
        }
        Ok(covariance)
    }

    /// The diagonal of that.
    pub fn unscaled_variances(&self) -> Vec<f64> {
        let squares = |rows: DMatrix<f64>| Vec::from(rows.map(|x| x * x).column_sum().data);
        let Form::Absorbed(absorbed) = &self.form else { return squares(self.inverse()) };
        let mut variances = squares(self.directions(absorbed));
        for (k, weight) in absorbed.levels.clone().zip(absorbed.weights()) {
            variances[k] += weight.recip();
        }
        variances
    }

    fn absorbed_quadratic_forms(&self, absorbed: &Absorbed, design: &Design) -> Vec<f64> {
        let (mut forms, mut along) = (vec![0.0; design.rows], vec![0.0; design.rows]);
        let levels = design.select(&self.pivot[absorbed.levels.clone()]);
        // An indicator is its own square.
        let reciprocals: Vec<f64> = absorbed.weights().map(f64::recip).collect();
        linear_combination(&levels, &reciprocals, &mut forms);
        let design = design.select(self.independent());
        for direction in self.directions(absorbed).column_iter() {
            along.fill(0.0);
            linear_combination(&design, direction.as_slice(), &mut along);
            forms.iter_mut().zip(&along).for_each(|(form, along)| *form += along * along);
        }
        forms
    }

    /// x'(X'X)⁻¹x for each row x of `design`: a leverage, or the variance of a prediction.
    pub fn quadratic_forms(&self, design: &Design) -> Vec<f64> {
        const HEIGHT: usize = 504;
        if let Form::Absorbed(absorbed) = &self.form {
            return self.absorbed_quadratic_forms(absorbed, design);
        }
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
                    rows.fill(block, Centres::Shifts(&shifts), x.as_mut_slice(), forms.len());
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
