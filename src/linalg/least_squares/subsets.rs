//! The subsets of each size with the least residual sum of squares.
//!
//! The full search is the branch and bound of Gatu and Kontoghiorghes (2006): each node drops one
//! column from its parent's triangle, and no subset of a model can fit better than that model.

use super::Submodels;
use crate::linalg::rotation::Rotation;
use crate::system::interrupt::{self, Interrupted};
use nalgebra::DMatrix;

#[derive(Clone)]
pub struct Subset {
    pub columns: Vec<usize>,
    /// What its residual sum of squares exceeds that of the whole design by.
    pub excess: f64,
}

/// A search among the subsets of independent `columns` that have the first `forced` of them.
pub struct Search<'a> {
    models: &'a Submodels,
    columns: Vec<usize>,
    forced: usize,
    /// How many to keep of each size.
    keep: usize,
    /// By size, the best first.
    best: Vec<Vec<Subset>>,
}

impl<'a> Search<'a> {
    pub fn new(
        models: &'a Submodels,
        columns: Vec<usize>,
        forced: usize,
        largest: usize,
        keep: usize,
    ) -> Self {
        let best = vec![Vec::new(); largest.min(columns.len()) + 1];
        Self { models, columns, forced, keep: keep.max(1), best }
    }

    /// What a subset of this size must beat to be kept.
    fn bound(&self, size: usize) -> f64 {
        self.best[size].get(self.keep - 1).map_or(f64::INFINITY, |last| last.excess)
    }

    fn offer(&mut self, columns: &[usize], excess: f64) {
        if columns.len() < self.best.len() && excess < self.bound(columns.len()) {
            let rivals = &mut self.best[columns.len()];
            let place = rivals.partition_point(|rival| rival.excess <= excess);
            rivals.insert(place, Subset { columns: columns.to_vec(), excess });
            rivals.truncate(self.keep);
        }
    }

    fn excess_of(&self, columns: &[usize]) -> f64 {
        self.models.gain(columns, &self.models.all_but(columns)).sum_of_squares
    }

    /// The loss from dropping each of the free `columns`.
    fn losses(&self, columns: &[usize]) -> Vec<f64> {
        let singles: Vec<Vec<usize>> = (self.forced..columns.len()).map(|k| vec![k]).collect();
        let rows = self.models.reduced(columns);
        let within = Submodels { rows: rows.rows(0, columns.len()).into_owned(), intercept: false };
        within.removals(&singles).iter().map(|loss| loss.sum_of_squares).collect()
    }

    /// Adds the column that helps most, again and again.
    pub fn forward(mut self) -> Result<Vec<Subset>, Interrupted> {
        let mut columns = self.columns.clone();
        for size in self.forced..self.best.len() - 1 {
            interrupt::poll()?;
            let (chosen, free) = columns.split_at(size);
            let singles: Vec<Vec<usize>> = free.iter().map(|&j| vec![j]).collect();
            let (excess, gains) = (self.excess_of(chosen), self.models.additions(chosen, &singles));
            for (single, gain) in singles.iter().zip(&gains) {
                self.offer(&[chosen, single].concat(), (excess - gain.sum_of_squares).max(0.0));
            }
            let best = least(gains.iter().map(|gain| -gain.sum_of_squares));
            columns[size..=size + best].rotate_right(1);
        }
        Ok(self.best.concat())
    }

    /// Drops the column that is missed least, again and again.
    pub fn backward(mut self) -> Result<Vec<Subset>, Interrupted> {
        let (mut columns, mut excess) = (self.columns.clone(), self.excess_of(&self.columns));
        while columns.len() > self.forced {
            interrupt::poll()?;
            self.offer(&columns, excess);
            let losses = self.losses(&columns);
            let worst = least(losses.iter().copied());
            columns.remove(self.forced + worst);
            excess += losses[worst];
        }
        Ok(self.best.concat())
    }

    pub fn exhaustive(mut self) -> Result<Vec<Subset>, Interrupted> {
        // With the columns that matter first, the large branches are those that bounds cut off.
        let mut free: Vec<(f64, usize)> = self
            .losses(&self.columns)
            .into_iter()
            .zip(self.columns[self.forced..].to_vec())
            .collect();
        free.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut columns = self.columns[..self.forced].to_vec();
        columns.extend(free.iter().map(|(_, j)| j));
        let (reduced, excess) = (self.models.reduced(&columns), self.excess_of(&columns));
        let corner = reduced.view((self.forced, self.forced), (free.len(), free.len() + 1));
        self.branch(&columns, &corner.transpose(), excess)?;
        Ok(self.best.concat())
    }

    /// `free` is the transposed triangle of the last of `columns`, which may still be dropped.
    fn branch(
        &mut self,
        columns: &[usize],
        free: &DMatrix<f64>,
        excess: f64,
    ) -> Result<(), Interrupted> {
        interrupt::poll()?;
        let count = free.ncols();
        let (fixed, mut leading_excess) = (columns.len() - count, excess);
        for k in (0..count).rev() {
            self.offer(&columns[..=fixed + k], leading_excess);
            leading_excess += free[(count, k)].powi(2);
        }
        for k in (0..count.saturating_sub(1)).rev() {
            let sizes = fixed + k + 1..columns.len().min(self.best.len());
            let bound = sizes.map(|size| self.bound(size)).fold(f64::NEG_INFINITY, f64::max);
            if excess >= bound {
                continue;
            }
            let (rest, loss) = without_leading(free, k);
            if excess + loss < bound {
                let kept = [&columns[..fixed + k], &columns[fixed + k + 1..]].concat();
                self.branch(&kept, &rest, excess + loss)?;
            }
        }
        Ok(())
    }
}

/// Drops column `k` of a transposed triangle by Givens rotations. Gives the triangle of the
/// columns after it, and the sum of squares that is lost.
fn without_leading(free: &DMatrix<f64>, k: usize) -> (DMatrix<f64>, f64) {
    let height = free.nrows() - k - 1;
    let mut rest = free.view((k + 1, k), (height, height)).into_owned();
    for j in 0..height - 1 {
        let (upper, lower) = rest.as_mut_slice()[j * height..].split_at_mut(height);
        let length = (upper[j] * upper[j] + lower[j] * lower[j]).sqrt();
        let rotation = Rotation { cos: upper[j] / length, sin: lower[j] / length };
        rotation.turn_slices(&mut upper[j..], &mut lower[j..height]);
    }
    let loss = rest[(height - 1, height - 1)].powi(2);
    (rest.remove_column(height - 1), loss)
}

fn least(numbers: impl Iterator<Item = f64>) -> usize {
    numbers.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(position, _)| position)
}
