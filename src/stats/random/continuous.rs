//! Continuous draws that are transformations of other draws.

use super::{Draw, Generator};
use crate::stats::distributions::{
    Beta, Cauchy, Exponential, FisherF, Gamma, LogNormal, Logistic, Noncentral, Normal, Poisson,
    StudentT, Uniform, Weibull, standard_normal_quantiles,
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
        if let [only] = draws {
            *only = self.mean + self.sd * generator.normal();
            return;
        }
        generator.fill_fine_uniform(draws);
        for_each_piece(draws, &|_, piece| {
            standard_normal_quantiles(piece);
            piece.iter_mut().for_each(|z| *z = self.mean + self.sd * *z);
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

impl Draw for Exponential {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        if self.mean.is_infinite() {
            return draws.fill(f64::NAN);
        }
        draws.fill_with(|| self.mean * generator.exponential());
    }
}

fn transformed(generator: &mut Generator, draws: &mut [f64], f: impl Fn(f64) -> f64 + Sync) {
    generator.fill_uniform(draws);
    for_each_piece(draws, &|_, piece| piece.iter_mut().for_each(|u| *u = f(*u)));
}

impl Draw for Weibull {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        transformed(generator, draws, |u| self.scale * (-u.ln()).powf(1.0 / self.shape));
    }
}

impl Draw for Logistic {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        transformed(generator, draws, |u| self.location + self.scale * (u / (1.0 - u)).ln());
    }
}

impl Draw for Cauchy {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        transformed(generator, draws, |u| {
            self.location + self.scale * (std::f64::consts::PI * u).tan()
        });
    }
}

impl Draw for Noncentral<Gamma> {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        draws.fill_with(|| {
            let shape = Poisson { mean: 0.5 * self.ncp }.draw_one(generator);
            Gamma { shape, ..self.central }.draw_one(generator) + self.central.draw_one(generator)
        });
    }
}

// The noncentral ratios draw all their numerators first, as R does.

impl Draw for Noncentral<StudentT> {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        Normal { mean: self.ncp, sd: 1.0 }.draw(generator, draws);
        draws.iter_mut().for_each(|x| *x /= mean_square(self.central.df, generator).sqrt());
    }
}

impl Draw for Noncentral<FisherF> {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let FisherF { df1, df2 } = self.central;
        Noncentral { central: Gamma::chi_squared(df1), ncp: self.ncp }.draw(generator, draws);
        draws.iter_mut().for_each(|x| *x = *x / df1 / mean_square(df2, generator));
    }
}

impl Draw for Noncentral<Beta> {
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]) {
        let [first, second] =
            [self.central.a, self.central.b].map(|shape| Gamma { shape, scale: 2.0 });
        Noncentral { central: first, ncp: self.ncp }.draw(generator, draws);
        draws.iter_mut().for_each(|x| *x /= *x + second.draw_one(generator));
    }
}
