//! The normal and log-normal distributions.

use super::{Distribution, Formulas, Tail, location_scale_support};
use crate::stats::special::{LN_SQRT_TAU, polynomial};
use cdflib::special::{cumnor, error_fc_scaled};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, SQRT_2};

const DENSITY_AT_ZERO: f64 = 0.398_942_280_401_432_7;

#[derive(Clone, Copy)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}

impl Normal {
    pub const STANDARD: Self = Self { mean: 0.0, sd: 1.0 };

    fn standardized(&self, x: f64) -> f64 {
        (x - self.mean) / self.sd
    }
}

impl Formulas for Normal {
    fn support(&self) -> Option<(f64, f64)> {
        location_scale_support(self.mean, self.sd)
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        let z = self.standardized(x);
        -(LN_SQRT_TAU + 0.5 * z * z + self.sd.ln())
    }

    fn density_at(&self, x: f64) -> f64 {
        let z = self.standardized(x).abs().min(40.0);
        // Far out, the rounding of z² would show.
        let correction = if z < 5.0 { 1.0 } else { 1.0 - 0.5 * z.mul_add(z, -z * z) };
        DENSITY_AT_ZERO * (-0.5 * z * z).exp() * correction / self.sd
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        let z = self.standardized(x);
        if z.abs() < 37.0 {
            let (lower, upper) = cumnor(z);
            tail.of_both(lower, upper)
        } else {
            tail.of(ln_upper_tail(z.abs()), Tail { lower: z < 0.0, log: true })
        }
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        let z = if tail.log {
            let (smaller, ln_p) = tail.smaller(p);
            let distance = if ln_p > CENTRE_ENDS {
                -central_quantile(0.5 * (ln_p + std::f64::consts::LN_2).exp_m1())
            } else {
                outer_quantile(ln_p)
            };
            if smaller.lower { -distance } else { distance }
        } else {
            standard_normal_quantile(p) * if tail.lower { 1.0 } else { -1.0 }
        };
        self.mean + self.sd * z
    }
}

/// For z ≥ 0.
fn ln_upper_tail(z: f64) -> f64 {
    (0.5 * error_fc_scaled(z * FRAC_1_SQRT_2)).ln() - 0.5 * z * z
}

/// ln 0.075.
const CENTRE_ENDS: f64 = -2.590_267_165_445_827;

/// Wichura's algorithm AS 241 (1988), for 0 < p < 1. Seeded normal draws depend on its every bit.
#[inline]
pub fn standard_normal_quantile(p: f64) -> f64 {
    let offset = p - 0.5;
    if offset.abs() <= 0.425 {
        central_quantile(offset)
    } else {
        outer_quantile(p.min(1.0 - p).ln()).copysign(offset)
    }
}

/// [`standard_normal_quantile`] of each. All go through the central formula, on vector units and
/// with no branch to mispredict, and the few in the tails are then done again.
pub fn standard_normal_quantiles(probabilities: &mut [f64]) {
    const BLOCK: usize = 64;
    for block in probabilities.chunks_mut(BLOCK) {
        let (mut outer, mut count) = ([(0, 0.0); BLOCK], 0);
        for (i, &p) in block.iter().enumerate() {
            outer[count] = (i, p);
            count += usize::from((p - 0.5).abs() > 0.425);
        }
        block.iter_mut().for_each(|p| *p = central_quantile(*p - 0.5));
        outer[..count].iter().for_each(|&(i, p)| block[i] = standard_normal_quantile(p));
    }
}

/// The quantile at 1/2 + `offset`.
#[inline]
fn central_quantile(offset: f64) -> f64 {
    let r = 0.180625 - offset * offset;
    offset * polynomial(r, &CENTRE[0]) / polynomial(r, &CENTRE[1])
}

/// The point above which lies the probability exp(`ln_p`).
#[inline]
fn outer_quantile(ln_p: f64) -> f64 {
    let ratio = |r, [above, below]: &[[f64; 8]; 2]| polynomial(r, above) / polynomial(r, below);
    match (-ln_p).sqrt() {
        r @ ..=5.0 => ratio(r - 1.6, &SHOULDER),
        r @ ..=27.0 => ratio(r - 5.0, &FAR),
        r @ 1e9.. => SQRT_2 * r,
        // Past the reach of the fitted ratios: Newton's method from the leading term.
        r => (0..4).fold(SQRT_2 * r, |z, _| {
            let mills_ratio = error_fc_scaled(z * FRAC_1_SQRT_2) * SQRT_2 / FRAC_2_SQRT_PI;
            z + (ln_upper_tail(z) - ln_p) * mills_ratio
        }),
    }
}

// Wichura's numerators and denominators.
#[rustfmt::skip]
const CENTRE: [[f64; 8]; 2] = [
    [3.3871328727963665, 133.14166789178438, 1971.5909503065513, 13731.69376550946,
     45921.95393154987, 67265.7709270087, 33430.57558358813, 2509.0809287301227],
    [1.0, 42.31333070160091, 687.1870074920579, 5394.196021424751,
     21213.794301586597, 39307.89580009271, 28729.085735721943, 5226.495278852854],
];
#[rustfmt::skip]
const SHOULDER: [[f64; 8]; 2] = [
    [1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045,
     1.2704582524523684, 0.2417807251774506, 0.022723844989269184, 0.0007745450142783414],
    [1.0, 2.053191626637759, 1.6763848301838038, 0.6897673349851,
     0.14810397642748008, 0.015198666563616457, 0.0005475938084995345, 1.0507500716444169e-09],
];
#[rustfmt::skip]
const FAR: [[f64; 8]; 2] = [
    [6.657904643501103, 5.463784911164114, 1.7848265399172913, 0.29656057182850487,
     0.026532189526576124, 0.0012426609473880784, 2.7115555687434876e-05, 2.0103343992922881e-07],
    [1.0, 0.599832206555888, 0.1369298809227358, 0.014875361290850615,
     0.0007868691311456133, 1.8463183175100548e-05, 1.421511758316446e-07, 2.0442631033899397e-15],
];

/// The distribution of eˣ, for a normal X.
#[derive(Clone, Copy)]
pub struct LogNormal(pub Normal);

impl Formulas for LogNormal {
    fn support(&self) -> Option<(f64, f64)> {
        self.0.support().map(|(least, greatest)| (least.exp(), greatest.exp()))
    }

    fn ln_density_at(&self, x: f64) -> f64 {
        if x == 0.0 { f64::NEG_INFINITY } else { self.0.ln_density(x.ln()) - x.ln() }
    }

    fn density_at(&self, x: f64) -> f64 {
        // Dividing is more exact, unless the normal density has underflowed.
        match self.0.density(x.ln()) {
            density if density >= f64::MIN_POSITIVE => density / x,
            _ => self.ln_density_at(x).exp(),
        }
    }

    fn tail_at(&self, x: f64, tail: Tail) -> f64 {
        self.0.probability(x.ln(), tail)
    }

    fn quantile_at(&self, p: f64, tail: Tail) -> f64 {
        self.0.quantile_at(p, tail).exp()
    }
}
