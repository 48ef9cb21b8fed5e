//! Random numbers. After the same seed they are the ones that R draws, so each sampler takes
//! exactly the uniforms that its published algorithm does, in that order.

mod beta;
mod binomial;
mod continuous;
mod counts;
mod gamma;
mod generator;
mod hypergeometric;
mod older;
mod poisson;
pub mod sample;

pub use counts::multinomial;
pub use generator::Generator;
pub use older::{Older, OlderKind};

use super::distributions::Formulas;

/// A distribution that can be drawn from.
pub trait Draw: Formulas {
    /// Like [`Self::draw`], for valid parameters and a support of more than one point.
    fn sample(&self, generator: &mut Generator, draws: &mut [f64]);

    /// Fills `draws`, with NaN if the parameters are not valid. A constant uses up no uniforms.
    fn draw(&self, generator: &mut Generator, draws: &mut [f64]) {
        match self.support() {
            None => draws.fill(f64::NAN),
            Some((least, greatest)) if least == greatest => draws.fill(least),
            Some(_) => self.sample(generator, draws),
        }
    }

    fn draw_one(&self, generator: &mut Generator) -> f64 {
        let mut one = [0.0];
        self.draw(generator, &mut one);
        one[0]
    }
}
