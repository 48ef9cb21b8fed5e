//! Tables with given margins, drawn under independence (Patefield, 1981).

use super::counts::Margins;
use crate::stats::random::Generator;
use crate::stats::special::{ln_choose, ln_gamma};

/// Past this total, differences of log-factorials lose too many digits.
const MOST_TABULATED: f64 = 1e4;

pub struct RandomTables {
    margins: Margins,
    ln_factorials: Vec<f64>,
    table: Vec<f64>,
    /// What each column still lacks.
    unplaced: Vec<f64>,
}

impl RandomTables {
    pub fn new(margins: Margins) -> Self {
        let tabulated = 0..=margins.total.min(MOST_TABULATED) as u32;
        Self {
            ln_factorials: tabulated.map(|n| ln_gamma(f64::from(n) + 1.0)).collect(),
            table: vec![0.0; margins.rows.len() * margins.columns.len()],
            unplaced: margins.columns.clone(),
            margins,
        }
    }

    /// The counts, by column.
    pub fn draw(&mut self, generator: &mut Generator) -> &[f64] {
        let (height, width) = (self.margins.rows.len(), self.margins.columns.len());
        self.unplaced.copy_from_slice(&self.margins.columns);
        for i in 0..height {
            let mut wanted = self.margins.rows[i];
            let mut pool: f64 = self.unplaced.iter().sum();
            for j in 0..width {
                let available = self.unplaced[j];
                let count = if i + 1 == height {
                    available
                } else if j + 1 == width || pool == 0.0 {
                    wanted
                } else {
                    self.hypergeometric(wanted, available, pool, generator.uniform())
                };
                self.table[j * height + i] = count;
                self.unplaced[j] -= count;
                pool -= available;
                wanted -= count;
            }
        }
        &self.table
    }

    fn ln_choose(&self, n: f64, k: f64) -> f64 {
        if n > MOST_TABULATED || !(0.0..=n).contains(&k) {
            return ln_choose(n, k);
        }
        let ln_factorial = |n: f64| self.ln_factorials[n as usize];
        ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)
    }

    /// Inverts a uniform draw, adding up chances alternately above and below the expected count.
    fn hypergeometric(&self, drawn: f64, marked: f64, pool: f64, mut uniform: f64) -> f64 {
        let start = (drawn * (marked / pool) + 0.5).floor();
        let spare = pool - marked - drawn;
        let ln_ways = self.ln_choose(marked, start) + self.ln_choose(pool - marked, drawn - start);
        let chance = (ln_ways - self.ln_choose(pool, drawn)).exp();
        let (mut above, mut below, mut last) = ((start, chance), (start, chance), start);
        uniform -= chance;
        while uniform > 0.0 && above.1 + below.1 > 0.0 {
            let (k, chance) = above;
            let ratio = (marked - k) * (drawn - k) / ((k + 1.0) * (spare + k + 1.0));
            above = (k + 1.0, chance * ratio);
            let (k, chance) = below;
            let ratio = k * (spare + k) / ((marked - k + 1.0) * (drawn - k + 1.0));
            below = (k - 1.0, chance * ratio);
            for (count, chance) in [above, below] {
                if uniform > 0.0 && chance > 0.0 {
                    (uniform, last) = (uniform - chance, count);
                }
            }
        }
        last
    }
}
