//! Continuous draws that are transformations of other draws.

use super::{Draw, Generator};
use crate::stats::distributions::{
    FisherF, Gamma, LogNormal, Normal, StudentT, Uniform, standard_normal_quantile,
};
use crate::system::threads::for_each_piece;

impl Draw for Uniform {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let Self { min, max } = *self;
        if min.is_infinite() || max.is_infinite() {
            return draws.fill(f64::NAN);
        }
        generator.fill_uniform(draws);
        if (min, max) != (0.0, 1.0) {
            draws.iter_mut().for_each(|u| *u = min + (max - min) * *u);
        }
    }
}

impl Draw for Normal {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        if self.sd.is_infinite() {
            return draws.fill(f64::NAN);
        }
        draws.fill_with(|| generator.fine_uniform());
        for_each_piece(draws, &|_, piece| {
            piece.iter_mut().for_each(|u| *u = self.mean + self.sd * standard_normal_quantile(*u));
        });
    }
}

impl Draw for LogNormal {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        self.0.sample(generator, draws);
        draws.iter_mut().for_each(|x| *x = x.exp());
    }
}

/// A chi-squared draw over its degrees of freedom.
fn mean_square(df: f64, generator: &mut Generator) -> f64 {
    if df.is_finite() { Gamma::chi_squared(df).draw_one(generator) / df } else { 1.0 }
}

impl Draw for StudentT {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        draws.fill_with(|| generator.normal() / mean_square(self.df, generator).sqrt());
    }
}

impl Draw for FisherF {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        draws.fill_with(|| mean_square(self.df1, generator) / mean_square(self.df2, generator));
    }
}
