//! The studentized range: the spread of several normal means over an estimate of their standard
//! deviation.

use super::mixture::{ln_area, over_scale, tail_from_logs};
use super::{Formulas, Normal, Tail};
use crate::stats::optimise::find_root;
use crate::stats::quadrature::Legendre;
use crate::stats::special::{ln_gamma, ln_one_minus_exp, polynomial};
use std::convert::Infallible;
use std::f64::consts::SQRT_2;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub struct StudentizedRange {
    pub means: f64,
    pub df: f64,
    /// The statistic is the greatest of this many independent ranges.
    pub ranges: f64,
}

fn below(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

impl StudentizedRange {
    fn is_valid(&self) -> bool {
        (2.0..1e9).contains(&self.means) && self.df >= 1.0 && (1.0..1e9).contains(&self.ranges)
    }

    pub fn probability(&self, q: f64, tail: Tail) -> f64 {
        if !self.is_valid() || q.is_nan() {
            return f64::NAN;
        } else if q <= 0.0 || q.is_infinite() {
            return tail.of_lower(q.clamp(0.0, 1.0));
        }
        let keeps_digits =
            |&lower: &f64| lower <= 1.0 - 1e-4 && (lower >= 1e-3 || tail == Tail::UPPER);
        if let Some(lower) = self.by_fixed_rules(q).filter(keeps_digits) {
            return tail.of_lower(lower);
        }
        let sharpness = 2.0 * (self.means * self.ranges).ln();
        tail_from_logs(tail, &|tail| {
            over_scale(self.df, sharpness, (100.0 / q).min(1.0), &|s| {
                let one = self.ln_range_tail(q * s, tail).min(0.0);
                match one {
                    ..-700.0 if !tail.lower => one + self.ranges.ln(),
                    _ => tail.of(self.ranges * Tail::LOG_LOWER.of(one, tail), Tail::LOG_LOWER),
                }
            })
        })
    }

    /// The lower tail by the Gauss rules of Copenhaver and Holland (1988), which give R's digits.
    /// Their error grows with few degrees of freedom, and is a share of 1, not of the tail.
    fn by_fixed_rules(&self, q: f64) -> Option<f64> {
        static INNER: LazyLock<Legendre<12>> = LazyLock::new(Legendre::default);
        static OUTER: LazyLock<Legendre<16>> = LazyLock::new(Legendre::default);
        if !(4.0..=800.0).contains(&self.df)
            || !(3.0..=20.0).contains(&self.means)
            || self.means.fract() != 0.0
            || self.ranges > 1.0
            || q > 16.0
        {
            return None;
        }
        let range = |width: f64| {
            let (start, pieces) = ((width / 2.0).min(8.0), if width > 3.0 { 2 } else { 3 });
            let length = (8.0 - start) / f64::from(pieces);
            let greatest_at = |z: f64| {
                // Past this, the density is under 1e-13.
                if z * z > 60.0 {
                    return 0.0;
                }
                Normal::STANDARD.density_at(z)
                    * (below(z) - below(z - width)).powi(self.means as i32 - 1)
            };
            let piece = |i| INNER.integral(start + f64::from(i) * length, length, greatest_at);
            let beyond = 2.0 * self.means * (0..pieces).map(piece).sum::<f64>();
            ((2.0 * below(start) - 1.0).powf(self.means) + beyond).min(1.0)
        };
        // The variable is twice the estimated variance.
        let (shape, rate) = (self.df / 2.0, self.df / 4.0);
        let constant = shape * rate.ln() - ln_gamma(shape);
        let term = |u: f64| match constant + (shape - 1.0) * u.ln() - rate * u {
            ..-30.0 => 0.0,
            ln_density => ln_density.exp() * range(q * (u / 2.0).sqrt()),
        };
        let length = if self.df <= 100.0 { 2.0 } else { 1.0 };
        let mut lower = 0.0;
        for start in (0..50).map(|i| f64::from(i) * length) {
            let piece = OUTER.integral(start, length, term);
            lower += piece;
            if start + length >= 2.0 && piece <= 1e-8 {
                break;
            }
        }
        Some(lower)
    }

    /// The logarithm of a tail of the range of standard normals: an integral over the greatest of
    /// them, z, of the chance that all the others are, or are not, within `width` of it.
    fn ln_range_tail(&self, width: f64, tail: Tail) -> f64 {
        let (normal, others) = (Normal::STANDARD, self.means - 1.0);
        if !tail.lower && (1.0..40.0).contains(&width) && others <= 50.0 && others.fract() == 0.0 {
            return self.chance_of_wider_range(width).ln();
        }
        let term = |z: f64| {
            let below = normal.tail_at(z, Tail::LOG_LOWER);
            // The chance that one which is below z is also below z - width.
            let outside = if width < 1e-5 {
                let middle = z - 0.5 * width;
                -width
                    * (normal.ln_density_at(middle) - normal.tail_at(middle, Tail::LOG_LOWER)).exp()
            } else {
                normal.tail_at(z - width, Tail::LOG_LOWER) - below
            };
            let given_below = match outside {
                ..-700.0 if !tail.lower => outside + others.ln(),
                _ => tail.of(others * ln_one_minus_exp(outside), Tail::LOG_LOWER),
            };
            normal.ln_density_at(z) + others * below + given_below
        };
        // Squeezed into a narrow range, the greatest is as concentrated as a mean.
        let crowding = if tail.lower { self.means * (-width * width / 8.0).exp() } else { 0.0 };
        let step = 0.7 / (crowding + 4.0 * self.means.ln()).sqrt();
        let start = if tail.lower { width.min(4.0) } else { width } / 2.0;
        self.means.ln() + ln_area(&term, start, &|_| step)
    }

    /// The upper tail of that integral where nothing underflows, and so no logarithm is needed.
    fn chance_of_wider_range(&self, width: f64) -> f64 {
        const REACH: f64 = 7.0;
        let step = 0.35 / self.means.ln().sqrt();
        let term = |i: i32| {
            let z = 0.5 * width + f64::from(i) * step;
            let (under, outside) = (below(z), below(z - width));
            // aⁿ - bⁿ is (a - b) times a sum of products, in which nothing cancels.
            let more =
                |(sum, power): (f64, f64), _| (sum * (under - outside) + power, power * under);
            let (sum, _) = (1..self.means as i32).fold((0.0, 1.0), more);
            Normal::STANDARD.density_at(z) * outside * sum
        };
        let reach = (REACH / step) as i32;
        self.means * step * (-reach..=reach).map(term).sum::<f64>()
    }

    pub fn quantile(&self, p: f64, tail: Tail) -> f64 {
        let lower = Tail::LOWER.of(p, tail);
        if p == tail.of_lower(0.0) && self.is_valid() {
            return 0.0;
        } else if p == tail.of_lower(1.0) && self.is_valid() {
            return f64::INFINITY;
        } else if !self.is_valid() || !(0.0..=1.0).contains(&lower) {
            return f64::NAN;
        }
        let usual = (0.5..=0.9999).contains(&lower).then(|| self.secant_quantile(lower));
        usual.flatten().unwrap_or_else(|| self.bracketed_quantile(p, tail))
    }

    /// The search of Copenhaver and Holland (1988), from the start of AS 190. Its last digits show
    /// in Tukey's intervals, which should read as they do in R.
    fn secant_quantile(&self, p: f64) -> Option<f64> {
        let per_df = if self.df < 120.0 { 1.0 / self.df } else { 0.0 };
        // Roughly the two-sided normal quantile, by a ratio after Odeh and Evans (1974).
        const ABOVE: [f64; 5] = [0.322232431, -1.0, -0.342242089, -0.20423121, -4.5364221e-5];
        const BELOW: [f64; 5] = [0.099348463, 0.58858157, 0.531103462, 0.103537753, 0.00385607];
        let y = (-2.0 * (0.5 - 0.5 * p).ln()).sqrt();
        let z = y + polynomial(y, &ABOVE) / polynomial(y, &BELOW);
        let t = z + (z + z.powi(3)) * per_df / 4.0;
        let growth = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * per_df;
        let miss_at = |q: f64| (q, self.probability(q, Tail::LOWER) - p);
        let mut old = miss_at(t * (growth * (self.means - 1.0).ln() + SQRT_2));
        let mut new = miss_at(if old.1 > 0.0 && old.0 > 1.0 { old.0 - 1.0 } else { old.0 + 1.0 });
        for _ in 0..20 {
            (old, new) = (new, miss_at(new.0 - new.1 * (new.0 - old.0) / (new.1 - old.1)));
            if (new.0 - old.0).abs() < 1e-4 {
                return Some(new.0).filter(|_| new.1.abs() < 1e-5 * (1.0 - p));
            }
        }
        None
    }

    fn bracketed_quantile(&self, p: f64, tail: Tail) -> f64 {
        let (tail, target) = tail.smaller(p);
        let miss = |ln_q: f64| self.probability(ln_q.exp(), tail) - target;
        let mut ends = [0.0, 2.0].map(|ln_q| (ln_q, miss(ln_q)));
        while ends[0].1 * ends[1].1 > 0.0 {
            let is_below = (ends[0].1 > 0.0) == tail.lower;
            let ln_q = if is_below { 2.0 * ends[0].0 - 1.0 } else { 2.0 * ends[1].0 };
            ends[usize::from(!is_below)] = (ln_q, miss(ln_q));
        }
        let Ok(root) = find_root::<Infallible>(&mut |ln_q| Ok(miss(ln_q)), ends, 1e-12, 200);
        root.x.exp()
    }
}
