//! B-splines (de Boor, 1978), and the natural cubic splines among their combinations.

use crate::linalg::householder::Qr;
use nalgebra::DMatrix;

pub struct SplineBasis {
    /// In order, with each end `degree + 1` times.
    knots: Vec<f64>,
    degree: usize,
}

impl SplineBasis {
    pub fn new(interior: &[f64], ends: [f64; 2], degree: usize) -> Self {
        let mut knots = [&ends.repeat(degree + 1), interior].concat();
        knots.sort_by(f64::total_cmp);
        Self { knots, degree }
    }

    pub fn size(&self) -> usize {
        self.knots.len() - self.degree - 1
    }

    /// A derivative of each function. Beyond the ends, the outermost polynomials go on.
    pub fn at(&self, x: f64, derivative: usize) -> Vec<f64> {
        let t = &self.knots;
        let after = t.partition_point(|&knot| knot <= x && knot < t[t.len() - 1]);
        let span = after.clamp(self.degree + 1, self.size()) - 1;
        let mut values = vec![0.0; self.size() + 1];
        values[span] = 1.0;
        for degree in 1..=self.degree {
            for i in span - degree..=span {
                let (rising, falling) = match degree + derivative > self.degree {
                    true => (degree as f64, -(degree as f64)),
                    false => (x - t[i], t[i + degree + 1] - x),
                };
                let share = |i: usize| {
                    if values[i] == 0.0 { 0.0 } else { values[i] / (t[i + degree] - t[i]) }
                };
                values[i] = rising * share(i) + falling * share(i + 1);
            }
        }
        values.truncate(self.size());
        values
    }

    /// The combinations, of all but the first `skipped`, that are straight at and beyond the ends.
    pub fn natural(&self, [low, high]: [f64; 2], skipped: usize) -> impl Fn(f64) -> Vec<f64> {
        let curvatures = [low, high].map(|end| self.at(end, 2).split_off(skipped)).concat();
        let constraints =
            Qr { rank: 2, ..Qr::in_order(DMatrix::from_vec(self.size() - skipped, 2, curvatures)) };
        move |x| {
            let nearest = x.max(low).min(high);
            let mut row = self.at(nearest, 0);
            if x != nearest {
                row.iter_mut()
                    .zip(self.at(nearest, 1))
                    .for_each(|(b, slope)| *b += (x - nearest) * slope);
            }
            constraints.reflections().apply(&mut row[skipped..], true);
            row.split_off(skipped + 2)
        }
    }
}
