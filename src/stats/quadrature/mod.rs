//! Adaptive integration with extrapolation, by the QAGS and QAGI strategies of QUADPACK (Piessens,
//! de Doncker-Kapenga, Überhuber and Kahaner, 1983).

mod epsilon;
mod kronrod;

use epsilon::Extrapolation;
use kronrod::{FIFTEEN_POINTS, Piece, Rule, TWENTY_ONE_POINTS};

/// Gives a function's values at several points at once.
pub type Integrand<'a, E> = &'a mut dyn FnMut(&[f64]) -> Result<Vec<f64>, E>;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Trouble {
    TooManyPieces,
    Rounding,
    BadIntegrand,
    RoundingInExtrapolation,
    Divergent,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

pub struct Integral {
    pub estimate: Estimate,
    pub pieces: usize,
    pub trouble: Option<Trouble>,
}

pub struct Quadrature {
    pub absolute_tolerance: f64,
    pub relative_tolerance: f64,
    pub most_pieces: usize,
}

impl Quadrature {
    /// The integral from `from` to `to`, either of which may be infinite.
    pub fn integrate<E>(&self, f: Integrand<E>, from: f64, to: f64) -> Result<Integral, E> {
        if from.is_finite() && to.is_finite() {
            return self.adapt(f, &TWENTY_ONE_POINTS, from, to);
        } else if from == to {
            return Ok(Integral {
                estimate: Estimate { value: 0.0, error: 0.0 },
                pieces: 1,
                trouble: None,
            });
        }
        // A distance of (1 - t) / t maps each half line to the unit interval.
        let origin = [from, to].into_iter().find(|end| end.is_finite()).unwrap_or(0.0);
        let mut mapped = |ts: &[f64]| {
            let mut sums = vec![0.0; ts.len()];
            for side in [from.max(to), from.min(to)].into_iter().filter(|end| end.is_infinite()) {
                let xs: Vec<f64> =
                    ts.iter().map(|t| origin + side.signum() * (1.0 - t) / t).collect();
                sums.iter_mut().zip(f(&xs)?).for_each(|(sum, value)| *sum += value);
            }
            Ok(sums
                .into_iter()
                .zip(ts)
                .map(|(sum, t)| (to - from).signum() * sum / t / t)
                .collect())
        };
        self.adapt(&mut mapped, &FIFTEEN_POINTS, 0.0, 1.0)
    }

    fn allowance(&self, value: f64) -> f64 {
        self.absolute_tolerance.max(self.relative_tolerance * value.abs())
    }

    fn adapt<E>(&self, f: Integrand<E>, rule: &Rule, from: f64, to: f64) -> Result<Integral, E> {
        let whole = rule.apply(f, from, to)?;
        let is_within = whole.error <= self.allowance(whole.value);
        let trouble = if is_within && whole.is_resolved || whole.error == 0.0 {
            None
        } else if self.most_pieces == 1 {
            Some(Trouble::TooManyPieces)
        } else if !is_within && whole.error <= 100.0 * f64::EPSILON * whole.magnitude {
            Some(Trouble::Rounding)
        } else {
            return self.subdivide(f, rule, whole);
        };
        Ok(Integral {
            estimate: Estimate { value: whole.value, error: whole.error },
            pieces: 1,
            trouble,
        })
    }

    /// Halves the worst piece again and again. Each time that only the narrowest pieces are still
    /// bad, the total joins a sequence whose limit is extrapolated.
    fn subdivide<E>(&self, f: Integrand<E>, rule: &Rule, whole: Piece) -> Result<Integral, E> {
        let mut partition = Partition::new(whole);
        let mut sequence = Extrapolation::new(whole.value);
        let (mut limit, mut fruitless) = (None::<(Estimate, f64)>, 0);
        let (mut narrow, mut wide_error, mut wanted) = (0.375 * whole.width(), 0.0, 0.0);
        let (mut next, mut is_clearing_wide) = (0, false);
        let trouble = loop {
            let parent = partition.pieces.remove(next);
            let middle = 0.5 * (parent.from + parent.to);
            let halves = [rule.apply(f, parent.from, middle)?, rule.apply(f, middle, parent.to)?];
            next = next.min(partition.replace(parent, halves, is_clearing_wide));
            let total = partition.total;
            if total.error <= self.allowance(total.value) {
                return Ok(partition.summed(None));
            } else if let Some(trouble) = partition.trouble(parent, self.most_pieces) {
                break Some(trouble);
            } else if partition.pieces.len() == 2 {
                (wide_error, wanted) = (total.error, self.allowance(total.value));
                sequence.push(total.value);
                continue;
            } else if sequence.has_collapsed() {
                continue;
            }
            wide_error -= parent.error;
            if halves[0].width() > narrow {
                wide_error += halves[0].error + halves[1].error;
            }
            if !is_clearing_wide && partition.pieces[next].width() > narrow {
                continue;
            }
            is_clearing_wide = true;
            let worst_wide = partition.pieces.iter().position(|piece| piece.width() > narrow);
            if let Some(wide) = worst_wide.filter(|_| wide_error > wanted && !partition.is_noisy())
            {
                next = wide;
                continue;
            }
            let extrapolated = sequence.push(total.value);
            let best_error = limit.map_or(f64::MAX, |(best, _)| best.error);
            fruitless += 1;
            let has_stalled = fruitless > 5 && best_error < 1e-3 * total.error;
            if extrapolated.error < best_error {
                (limit, fruitless) = (Some((extrapolated, wide_error)), 0);
                wanted = self.allowance(extrapolated.value);
            }
            if has_stalled || fruitless == 0 && extrapolated.error <= wanted {
                break has_stalled.then_some(Trouble::RoundingInExtrapolation);
            }
            (next, is_clearing_wide, narrow, wide_error) = (0, false, 0.5 * narrow, total.error);
        };
        Ok(partition.conclude(whole, limit, trouble))
    }
}

struct Partition {
    /// The worst first.
    pieces: Vec<Piece>,
    total: Estimate,
    /// Halvings that changed nothing: in the plain search, and while clearing wide pieces.
    futile: [usize; 2],
    /// Late halvings that made the error worse.
    harmful: usize,
}

impl Partition {
    fn new(whole: Piece) -> Self {
        let total = Estimate { value: whole.value, error: whole.error };
        Self { pieces: vec![whole], total, futile: [0; 2], harmful: 0 }
    }

    /// Puts in the halves of a piece that was taken out, and gives the rank of the worse.
    fn replace(&mut self, parent: Piece, halves: [Piece; 2], is_clearing_wide: bool) -> usize {
        let (value, error) = (halves[0].value + halves[1].value, halves[0].error + halves[1].error);
        self.total.value = self.total.value + value - parent.value;
        self.total.error = self.total.error + error - parent.error;
        if halves.iter().all(|half| half.is_resolved) {
            let is_same = (parent.value - value).abs() <= 1e-5 * value.abs();
            self.futile[usize::from(is_clearing_wide)] +=
                usize::from(is_same && error >= 0.99 * parent.error);
            self.harmful += usize::from(self.pieces.len() > 8 && error > parent.error);
        }
        let ranks = halves.map(|half| {
            let rank = self.pieces.partition_point(|piece| piece.error > half.error);
            self.pieces.insert(rank, half);
            rank
        });
        ranks[0].min(ranks[1])
    }

    fn is_noisy(&self) -> bool {
        self.futile[1] >= 5
    }

    fn trouble(&self, halved: Piece, most_pieces: usize) -> Option<Trouble> {
        let middle = (0.5 * (halved.from + halved.to)).abs() + 1e3 * f64::MIN_POSITIVE;
        if halved.from.abs().max(halved.to.abs()) <= (1.0 + 100.0 * f64::EPSILON) * middle {
            Some(Trouble::BadIntegrand)
        } else if self.pieces.len() >= most_pieces {
            Some(Trouble::TooManyPieces)
        } else {
            (self.futile[0] + self.futile[1] >= 10 || self.harmful >= 20)
                .then_some(Trouble::Rounding)
        }
    }

    fn summed(&self, trouble: Option<Trouble>) -> Integral {
        let value = self.pieces.iter().map(|piece| piece.value).sum();
        Integral { estimate: Estimate { value, ..self.total }, pieces: self.pieces.len(), trouble }
    }

    /// Chooses between the sum and the extrapolated `limit`, which comes with the error that the
    /// wide pieces had at the time.
    fn conclude(
        &self,
        whole: Piece,
        limit: Option<(Estimate, f64)>,
        mut trouble: Option<Trouble>,
    ) -> Integral {
        let Some((mut limit, wide_error)) = limit else { return self.summed(trouble) };
        let total = self.total;
        if self.is_noisy() {
            limit.error += wide_error;
            trouble = trouble.or(Some(Trouble::Rounding));
        }
        if trouble.is_some() && limit.error * total.value.abs() > total.error * limit.value.abs() {
            return self.summed(trouble);
        }
        let cancels = limit.value.abs().max(total.value.abs()) <= 0.01 * whole.magnitude
            && whole.value.abs() < (1.0 - 50.0 * f64::EPSILON) * whole.magnitude;
        let agrees = (0.01..=100.0).contains(&(limit.value / total.value));
        if !cancels && (!agrees || total.error > total.value.abs()) {
            trouble = Some(Trouble::Divergent);
        }
        Integral { estimate: limit, pieces: self.pieces.len(), trouble }
    }
}
