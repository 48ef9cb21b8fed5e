//! Fits to some of a design's columns, made from its triangle without going back to the rows.

use super::{TOLERANCE, Triangle, rank};
use crate::linalg::householder::Qr;
use nalgebra::DMatrix;

/// What some columns add to a fit.
#[derive(Clone, Copy, Debug)]
pub struct Gain {
    pub df: usize,
    pub sum_of_squares: f64,
}

impl Gain {
    fn of_effects(effects: impl Iterator<Item = f64>) -> Self {
        let (df, sum_of_squares) = effects.fold((0, 0.0), |(df, sum), z| (df + 1, sum + z * z));
        Self { df, sum_of_squares }
    }
}

pub struct Submodels {
    /// [R | Q'y] for one response, with the columns in the design's order.
    pub rows: DMatrix<f64>,
    /// The design's first column is all ones.
    pub intercept: bool,
}

impl Submodels {
    pub fn new(triangle: &Triangle, intercept: bool) -> Self {
        Self { rows: triangle.unpivoted(), intercept }
    }

    pub fn width(&self) -> usize {
        self.rows.ncols() - 1
    }

    pub fn all_but(&self, columns: &[usize]) -> Vec<usize> {
        (0..self.width()).filter(|j| !columns.contains(j)).collect()
    }

    /// The upper triangle of `columns`, in that order, and the response.
    pub fn reduced(&self, columns: &[usize]) -> DMatrix<f64> {
        let chosen = self.rows.select_columns(&[columns, &[self.width()]].concat());
        Qr::in_order(chosen).triangle(self.rows.nrows().min(columns.len() + 1))
    }

    /// The fit to `columns`, whose rank is found as it would be from the data.
    pub fn fit(&self, columns: &[usize]) -> Triangle {
        let reduced = self.reduced(columns);
        let height = reduced.nrows().min(columns.len());
        let rule = rank::Rule {
            columns: columns.len(),
            intercept: self.intercept && columns.first() == Some(&0),
            tolerance: TOLERANCE,
        };
        rank::find(reduced.rows(0, height).into_owned(), vec![0.0; columns.len() + 1], rule)
    }

    /// What `extra` adds to `base`.
    pub fn gain(&self, base: &[usize], extra: &[usize]) -> Gain {
        let fit = self.fit(&[base, extra].concat());
        let effects = fit.independent().iter().zip(fit.effects(0));
        Gain::of_effects(effects.filter(|(j, _)| **j >= base.len()).map(|(_, effect)| effect))
    }

    /// What each group of columns adds to all the others.
    pub fn removals(&self, groups: &[Vec<usize>]) -> Vec<Gain> {
        if self.rows.nrows() < self.width() {
            return groups.iter().map(|group| self.gain(&self.all_but(group), group)).collect();
        }
        // A group's rows of R⁻¹ span what it alone can explain, so one inverse serves them all.
        let whole = Triangle::from_parts(self.rows.clone(), (0..self.width()).collect());
        let mut directions = whole.inverse().transpose().insert_column(self.width(), 0.0);
        directions.set_column(self.width(), &self.rows.column(self.width()));
        let dual = Self { rows: directions, intercept: false };
        groups.iter().map(|group| explained(&dual.reduced(group))).collect()
    }

    /// What each group of columns adds to `base`.
    pub fn additions(&self, base: &[usize], groups: &[Vec<usize>]) -> Vec<Gain> {
        let base: Vec<usize> = self.fit(base).independent().iter().map(|&j| base[j]).collect();
        let (qr, mut rotated) = (Qr::in_order(self.rows.select_columns(&base)), self.rows.clone());
        let reflections = Qr { rank: base.len(), ..qr };
        for column in rotated.as_mut_slice().chunks_mut(self.rows.nrows().max(1)) {
            reflections.reflections().apply(column, true);
        }
        let remainders = Self { rows: rotated.remove_rows(0, base.len()), intercept: false };
        let gain = |group: &Vec<usize>| {
            let reduced = remainders.reduced(group);
            let stands_out = |(k, &j): (usize, &usize)| {
                reduced
                    .get((k, k))
                    .is_some_and(|r| r.abs() > TOLERANCE * self.rows.column(j).norm())
            };
            if group.iter().enumerate().all(stands_out) {
                explained(&reduced)
            } else {
                self.gain(&base, group)
            }
        };
        groups.iter().map(gain).collect()
    }
}

/// What the columns of a triangle of full rank explain of its last column.
fn explained(reduced: &DMatrix<f64>) -> Gain {
    let last = reduced.ncols() - 1;
    Gain::of_effects(reduced.column(last).iter().take(last).copied())
}
