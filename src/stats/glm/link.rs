//! Link functions, which take a mean μ to a linear predictor η.

use crate::stats::distributions::{Cauchy, Distribution, Normal, Tail};

/// How near a mean may come to the edge of its range, and a slope to zero.
const MARGIN: f64 = f64::EPSILON;
const NORMAL: Normal = Normal { mean: 0.0, sd: 1.0 };
const CAUCHY: Cauchy = Cauchy { location: 0.0, scale: 1.0 };

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Link {
    Identity,
    Log,
    Logit,
    Probit,
    Cauchit,
    ComplementaryLogLog,
    SquareRoot,
    Inverse,
    InverseSquare,
    Power(f64),
}

/// Unlike `max`, this keeps a NaN.
fn off_zero(x: f64) -> f64 {
    if x < MARGIN { MARGIN } else { x }
}

impl Link {
    pub const NAMED: [(&str, Self); 9] = [
        ("identity", Self::Identity),
        ("log", Self::Log),
        ("logit", Self::Logit),
        ("probit", Self::Probit),
        ("cauchit", Self::Cauchit),
        ("cloglog", Self::ComplementaryLogLog),
        ("sqrt", Self::SquareRoot),
        ("inverse", Self::Inverse),
        ("1/mu^2", Self::InverseSquare),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|(own, _)| *own == name).map(|(_, link)| link)
    }

    #[inline]
    pub fn predictor(self, mu: f64) -> f64 {
        match self {
            Self::Identity => mu,
            Self::Log => mu.ln(),
            Self::Logit => (mu / (1.0 - mu)).ln(),
            Self::Probit => NORMAL.quantile(mu, Tail::LOWER),
            Self::Cauchit => CAUCHY.quantile(mu, Tail::LOWER),
            Self::ComplementaryLogLog => (-(-mu).ln_1p()).ln(),
            Self::SquareRoot => mu.sqrt(),
            Self::Inverse => 1.0 / mu,
            Self::InverseSquare => 1.0 / (mu * mu),
            Self::Power(exponent) => mu.powf(exponent),
        }
    }

    /// μ and dμ/dη, which share most of their work.
    #[inline(always)]
    pub fn mean_and_slope(self, eta: f64) -> (f64, f64) {
        let probability = |p: f64, slope: f64| (p.clamp(MARGIN, 1.0 - MARGIN), off_zero(slope));
        match self {
            Self::Identity => (eta, 1.0),
            Self::Log => {
                let mu = off_zero(eta.exp());
                (mu, mu)
            }
            Self::Logit if eta.abs() > 30.0 => probability(eta, 0.0),
            Self::Logit => {
                let odds = eta.exp();
                (odds / (1.0 + odds), odds / ((1.0 + odds) * (1.0 + odds)))
            }
            Self::Probit => probability(NORMAL.probability(eta, Tail::LOWER), NORMAL.density(eta)),
            Self::Cauchit => probability(CAUCHY.probability(eta, Tail::LOWER), CAUCHY.density(eta)),
            Self::ComplementaryLogLog => {
                let hazard = eta.clamp(f64::MIN, 700.0).exp();
                probability(-(-hazard).exp_m1(), hazard * (-hazard).exp())
            }
            Self::SquareRoot => (eta * eta, 2.0 * eta),
            Self::Inverse => (1.0 / eta, -1.0 / (eta * eta)),
            Self::InverseSquare => (1.0 / eta.sqrt(), -0.5 / eta.powf(1.5)),
            Self::Power(exponent) => {
                let root = 1.0 / exponent;
                (off_zero(eta.powf(root)), off_zero(root * eta.powf(root - 1.0)))
            }
        }
    }

    /// Whether the link can be undone at each of these.
    pub fn admits(self, eta: &[f64]) -> bool {
        match self {
            Self::Inverse => eta.iter().all(|&eta| eta.is_finite() && eta != 0.0),
            Self::SquareRoot | Self::InverseSquare | Self::Power(_) => {
                eta.iter().all(|&eta| eta.is_finite() && eta > 0.0)
            }
            _ => true,
        }
    }
}
