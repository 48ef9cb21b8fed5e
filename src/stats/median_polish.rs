//! An additive fit to a two-way table by medians (Tukey, 1977).

use super::quantile::median;
use nalgebra::DMatrix;

pub struct Polish {
    pub overall: f64,
    /// The effects of the rows, and of the columns.
    pub effects: [Vec<f64>; 2],
    pub residuals: DMatrix<f64>,
}

fn known_median<'a>(numbers: impl IntoIterator<Item = &'a f64>) -> f64 {
    median(&mut numbers.into_iter().copied().filter(|x| !x.is_nan()).collect::<Vec<_>>())
}

impl Polish {
    pub fn new(table: DMatrix<f64>) -> Self {
        let effects = [vec![0.0; table.nrows()], vec![0.0; table.ncols()]];
        Self { overall: 0.0, effects, residuals: table }
    }

    /// Takes out the medians of the rows and then of the columns, and gives the sum of the
    /// residuals' sizes.
    pub fn sweep(&mut self) -> f64 {
        for side in [0, 1] {
            for (mut row, effect) in self.residuals.row_iter_mut().zip(&mut self.effects[side]) {
                let middle = known_median(&row);
                row.add_scalar_mut(-middle);
                *effect += middle;
            }
            let middle = known_median(&self.effects[1 - side]);
            self.effects[1 - side].iter_mut().for_each(|effect| *effect -= middle);
            self.overall += middle;
            self.residuals = self.residuals.transpose();
        }
        self.residuals.iter().filter(|r| !r.is_nan()).map(|r| r.abs()).sum()
    }
}
