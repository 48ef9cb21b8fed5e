//! Counts that are built from other draws.

use super::sample::without_replacement;
use super::{Draw, Generator};
use crate::linalg::sum::Sum;
use crate::stats::distributions::{
    Binomial, Formulas, Gamma, Geometric, NegativeBinomial, Poisson, RankSum, SignedRank,
};

impl Draw for Geometric {
    /// Even a certain success uses up an exponential draw.
    fn draw(&self, generator: &mut Generator, draws: &mut [f64]) {
        if self.support().is_some() { self.sample(generator, draws) } else { draws.fill(f64::NAN) }
    }

    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let odds = (1.0 - self.p) / self.p;
        draws.fill_with(|| Poisson { mean: generator.exponential() * odds }.draw_one(generator));
    }
}

impl Draw for NegativeBinomial {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let rate = Gamma { shape: self.size, scale: self.odds };
        draws.fill_with(|| Poisson { mean: rate.draw_one(generator) }.draw_one(generator));
    }
}

impl Draw for SignedRank {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let ranks = (1..=self.n as u32).map(f64::from);
        draws.fill_with(|| ranks.clone().map(|rank| rank * generator.uniform().round()).sum());
    }
}

impl Draw for RankSum {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        draws.fill_with(|| {
            let places = without_replacement((self.m + self.n) as u32, self.n as usize, generator);
            places.into_iter().map(f64::from).sum::<f64>() - self.n * (self.n - 1.0) / 2.0
        });
    }
}

/// Shares `size` trials among cells with these probabilities: each takes a binomial part of what
/// the earlier ones left.
pub fn multinomial(size: i32, chances: &[f64], generator: &mut Generator, counts: &mut [i32]) {
    let Some((last, counts)) = counts.split_last_mut() else { return };
    let mut chance_left = Sum::of(0.0);
    chances.iter().for_each(|&chance| chance_left.add(chance));
    *last = size;
    for (count, &chance) in counts.iter_mut().zip(chances) {
        let p = if chance > 0.0 { (chance / chance_left.value()).abs().min(1.0) } else { 0.0 };
        *count = Binomial { size: f64::from(*last), p }.draw_one(generator) as i32;
        *last -= *count;
        chance_left.add(-chance);
    }
}
