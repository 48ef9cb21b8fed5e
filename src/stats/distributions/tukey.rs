//! The studentized range: the spread of several normal means over an estimate of their standard
//! deviation.

use super::mixture::{EXACT_SCALE, ln_area, over_scale, scale_step, tail_from_logs};
use super::{Formulas, Normal, Tail, standard_normal_quantile};
use crate::stats::optimise::find_root;
use crate::stats::special::{ln_one_minus_exp, polynomial};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::convert::Infallible;
use std::f64::consts::SQRT_2;

#[derive(Clone, Copy, PartialEq)]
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
        if self.df > EXACT_SCALE {
            return tail_from_logs(tail, &|tail| self.ln_greatest_tail(q, tail));
        }
        let sharpness = 2.0 * (self.means * self.ranges).ln();
        let step = scale_step(self.df, sharpness);
        // Every q is integrated over the same widths, so each tail of the range is found once.
        let start = ((q.min(100.0).ln() / step).round() * step).exp() / q;
        tail_from_logs(tail, &|tail| {
            over_scale(self.df, sharpness, start, &|s| {
                let place = ((q.ln() + s.ln()) / step).round();
                self.remembered((place as i64, tail.lower), &|| {
                    self.ln_greatest_tail((place * step).exp(), tail)
                })
            })
        })
    }

    fn remembered(&self, key: (i64, bool), find: &dyn Fn() -> f64) -> f64 {
        const MOST: usize = 1 << 16;
        type Tails = FxHashMap<(i64, bool), f64>;
        thread_local!(static KNOWN: RefCell<(Option<StudentizedRange>, Tails)> = RefCell::default());
        KNOWN.with_borrow_mut(|(family, tails)| {
            if *family != Some(*self) || tails.len() > MOST {
                *family = Some(*self);
                tails.clear();
            }
            *tails.entry(key).or_insert_with(find)
        })
    }

    /// The logarithm of a tail of the greatest of the ranges, when the standard deviation is 1.
    fn ln_greatest_tail(&self, width: f64, tail: Tail) -> f64 {
        match self.ln_range_tail(width, tail).min(0.0) {
            one @ ..-700.0 if !tail.lower => one + self.ranges.ln(),
            one => tail.of(self.ranges * Tail::LOG_LOWER.of(one, tail), Tail::LOG_LOWER),
        }
    }

    /// The logarithm of a tail of the range of standard normals: an integral over the greatest of
    /// them, z, of the chance that all the others are, or are not, within `width` of it.
    fn ln_range_tail(&self, width: f64, tail: Tail) -> f64 {
        let (normal, others) = (Normal::STANDARD, self.means - 1.0);
        if !tail.lower && (0.01..40.0).contains(&width) && others <= 50.0 && others.fract() == 0.0 {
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

    /// The secant method, stopped where R stops it, since its last digits show in Tukey's intervals.
    /// They depend on the start. Its cubic was fitted to R's quantiles for 0.8 ≤ p ≤ 0.999, and the
    /// rest of it is the approximation of algorithm AS 190. Typically the result is within 1e-10 of
    /// R's, and within 1e-7 of the root.
    fn secant_quantile(&self, p: f64) -> Option<f64> {
        const CUBIC: [f64; 4] = [0.15992, 0.6137, 0.06534, -0.00511];
        let per_df = if self.df < 120.0 { 1.0 / self.df } else { 0.0 };
        let z = polynomial(standard_normal_quantile(0.5 + 0.5 * p), &CUBIC);
        let t = z + (z + z.powi(3)) * per_df / 4.0;
        let growth = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * per_df;
        let miss_at = |q: f64| (q, 1.0 - p - self.probability(q, Tail::UPPER));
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
