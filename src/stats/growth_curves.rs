//! Standard nonlinear curves, which can find their own starting values.

use super::gauss_newton::{GaussNewton, Linearised};
use super::interpolation::evenly_spaced;
use super::quantile::extremes;
use crate::linalg::sum::dot;
use std::convert::Infallible;

#[derive(Clone, Copy)]
pub enum Curve {
    /// Asymptote, midpoint and scale.
    Logistic,
    /// Asymptote, and the input that gives half of it.
    MichaelisMenten,
    /// Asymptote, value at 0, and the logarithm of the rate.
    Asymptotic,
    /// The same through the origin: asymptote, and the logarithm of the rate.
    AsymptoticFromOrigin,
    /// The two asymptotes, midpoint and scale.
    ShiftedLogistic,
    /// Asymptote, and the b₂ and b₃ of exp(-b₂ b₃ˣ).
    Gompertz,
}

impl Curve {
    /// The value, and its derivative by each parameter.
    pub fn at(self, x: f64, p: &[f64]) -> (f64, [f64; 4]) {
        match self {
            Self::Logistic => {
                let z = (p[1] - x) / p[2];
                let share = 1.0 / (1.0 + z.exp());
                let slope = p[0] * share * (1.0 - share) / p[2];
                (p[0] * share, [share, -slope, slope * z, 0.0])
            }
            Self::MichaelisMenten => {
                let share = x / (p[1] + x);
                (p[0] * share, [share, -p[0] * share / (p[1] + x), 0.0, 0.0])
            }
            Self::Asymptotic => {
                let (left, gap) = ((-p[2].exp() * x).exp(), p[1] - p[0]);
                (p[0] + gap * left, [1.0 - left, left, -gap * left * p[2].exp() * x, 0.0])
            }
            Self::AsymptoticFromOrigin => {
                let (value, [by_limit, _, by_rate, _]) = Self::Asymptotic.at(x, &[p[0], 0.0, p[1]]);
                (value, [by_limit, by_rate, 0.0, 0.0])
            }
            Self::ShiftedLogistic => {
                let (rise, [share, by_middle, by_scale, _]) =
                    Self::Logistic.at(x, &[p[1] - p[0], p[2], p[3]]);
                (p[0] + rise, [1.0 - share, share, by_middle, by_scale])
            }
            Self::Gompertz => {
                let power = p[2].powf(x);
                let share = (-p[1] * power).exp();
                let by_power = -p[0] * share * power;
                (p[0] * share, [share, by_power, by_power * p[1] * x / p[2], 0.0])
            }
        }
    }

    fn linearised(self, x: &[f64], y: &[f64], p: &[f64], free: usize) -> Linearised {
        let points: Vec<_> = x.iter().map(|&x| self.at(x, p)).collect();
        Linearised {
            residuals: y.iter().zip(&points).map(|(y, point)| y - point.0).collect(),
            gradient: (0..free).map(|j| points.iter().map(|point| point.1[j]).collect()).collect(),
        }
    }

    /// The best of a grid of shapes, whose leading parameters are linear, polished.
    pub fn estimate(self, x: &[f64], y: &[f64]) -> Option<Vec<f64>> {
        let (least, greatest) = extremes(x);
        let lengths = || (-10..=4).map(|power| (greatest - least) * 2f64.powi(power));
        let sigmoids = || {
            let scaled = |middle| lengths().flat_map(move |s| [(middle, s), (middle, -s)]);
            evenly_spaced(least, greatest, 11).into_iter().flat_map(scaled)
        };
        let (linear, shapes): (usize, Vec<Vec<f64>>) = match self {
            Self::MichaelisMenten => (1, lengths().map(|half| vec![0.0, half]).collect()),
            Self::Asymptotic => (2, lengths().map(|length| vec![0.0, 0.0, -length.ln()]).collect()),
            Self::AsymptoticFromOrigin => {
                (1, lengths().map(|length| vec![0.0, -length.ln()]).collect())
            }
            Self::Logistic => (1, sigmoids().map(|(middle, s)| vec![0.0, middle, s]).collect()),
            Self::ShiftedLogistic => (
                2,
                sigmoids()
                    .filter(|(_, s)| *s > 0.0)
                    .map(|(middle, s)| vec![0.0, 0.0, middle, s])
                    .collect(),
            ),
            Self::Gompertz => (
                1,
                sigmoids()
                    .map(|(middle, s)| vec![0.0, (middle / s).exp(), (-1.0 / s).exp()])
                    .collect(),
            ),
        };
        let fitted = shapes.into_iter().filter_map(|mut p| {
            let triangle = self.linearised(x, y, &p, linear).triangle()?;
            p[..linear].copy_from_slice(&triangle.coefficients(0));
            Some((self.linearised(x, y, &p, 0).deviance(), p))
        });
        let (_, best) = fitted.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let negligible = 1e-28 * dot(y, y);
        let method = GaussNewton {
            most_iterations: 200,
            tolerance: 1e-7,
            least_factor: 1e-6,
            scale_offset: 0.0,
            negligible,
        };
        let Ok(outcome) = method
            .minimise::<Infallible>(best, &[], &mut |p| Ok(self.linearised(x, y, p, p.len())));
        Some(outcome.parameters)
    }
}
