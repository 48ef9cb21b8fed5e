//! Cubic smoothing splines on [0, 1]: penalised least squares in a basis of B-splines (O'Sullivan,
//! 1985), with leverages from the band of the inverse (Hutchinson and de Hoog, 1985).

/// The diagonal and the three entries to its right, for each row of a symmetric band matrix.
type Band = Vec<[f64; 4]>;

/// Cubic B-splines on knots whose first and last are each repeated four times.
pub struct Basis<'a>(pub &'a [f64]);

impl Basis<'_> {
    pub fn size(&self) -> usize {
        self.0.len() - 4
    }

    /// The first of the four splines that are not zero at `x`.
    fn first_at(&self, x: f64) -> usize {
        self.0[4..self.size()].partition_point(|&knot| knot <= x)
    }

    /// Those four splines, or their derivatives of some order, by de Boor's recurrence.
    fn values(&self, first: usize, x: f64, order: usize) -> [f64; 4] {
        let mut values = [1.0, 0.0, 0.0, 0.0];
        for degree in 1..=3 {
            let mut carried = 0.0;
            for (j, value) in values.iter_mut().enumerate().take(degree) {
                let (left, right) = (self.0[first + 4 + j - degree], self.0[first + 4 + j]);
                let (falling, rising) = match degree + order > 3 {
                    true => (-(degree as f64), degree as f64),
                    false => (right - x, x - left),
                };
                let share = *value / (right - left);
                (*value, carried) = (carried + falling * share, rising * share);
            }
            values[degree] = carried;
        }
        values
    }

    /// A spline or its derivative. Beyond [0, 1] it goes on in a straight line.
    pub fn evaluate(&self, coefficients: &[f64], x: f64, order: usize) -> f64 {
        let inside = x.clamp(0.0, 1.0);
        let first = self.first_at(inside);
        let at = |order: usize| combine(&self.values(first, inside, order), &coefficients[first..]);
        match order {
            0 if x != inside => at(0) + at(1) * (x - inside),
            2.. if x != inside => 0.0,
            _ => at(order),
        }
    }

    /// The integrals of the products of second derivatives.
    fn penalty(&self) -> Band {
        // R's figures, such as its `ratio`, show that it takes a third to be this.
        const THIRD: f64 = 0.333;
        let mut penalty = vec![[0.0; 4]; self.size()];
        for first in 0..self.size() - 3 {
            let (left, right) = (self.0[first + 3], self.0[first + 4]);
            let (start, end) = (self.values(first, left, 2), self.values(first, right, 2));
            let rise: [f64; 4] = std::array::from_fn(|j| end[j] - start[j]);
            add_block(&mut penalty[first..], |a, b| {
                let mixed = (start[a] * rise[b] + start[b] * rise[a]) / 2.0;
                (right - left) * (start[a] * start[b] + mixed + THIRD * rise[a] * rise[b])
            });
        }
        penalty
    }
}

fn combine(values: &[f64; 4], coefficients: &[f64]) -> f64 {
    values.iter().zip(coefficients).map(|(value, coefficient)| value * coefficient).sum()
}

fn add_block(band: &mut [[f64; 4]], entry: impl Fn(usize, usize) -> f64) {
    for (a, row) in band.iter_mut().enumerate().take(4) {
        (a..4).for_each(|b| row[b - a] += entry(a, b));
    }
}

/// How many knots serve `n` distinct points: all of a few, and ever fewer of the further ones.
pub fn knot_count(n: usize) -> usize {
    let between = |(n0, k0): (usize, f64), (n1, k1): (usize, f64)| {
        2f64.powf(k0.log2() + (k1.log2() - k0.log2()) * (n - n0) as f64 / (n1 - n0) as f64) as usize
    };
    match n {
        ..50 => n,
        50..200 => between((50, 50.0), (200, 100.0)),
        200..800 => between((200, 100.0), (800, 140.0)),
        800..3200 => between((800, 140.0), (3200, 200.0)),
        _ => 200 + ((n - 3200) as f64).powf(0.2) as usize,
    }
}

/// All of a fit that does not depend on the amount of smoothing.
pub struct SmoothingSpline<'a> {
    /// For each point, its first spline and the values of four.
    rows: Vec<(usize, [f64; 4])>,
    weights: &'a [f64],
    products: Band,
    moments: Vec<f64>,
    penalty: Band,
}

pub struct Smooth {
    pub coefficients: Vec<f64>,
    pub fitted: Vec<f64>,
    pub leverages: Vec<f64>,
}

impl<'a> SmoothingSpline<'a> {
    pub fn new(basis: &Basis, x: &[f64], y: &[f64], weights: &'a [f64]) -> Self {
        let row = |&x: &f64| (basis.first_at(x), basis.values(basis.first_at(x), x, 0));
        let rows: Vec<_> = x.iter().map(row).collect();
        let (mut products, mut moments) = (vec![[0.0; 4]; basis.size()], vec![0.0; basis.size()]);
        for ((&(first, values), y), weight) in rows.iter().zip(y).zip(weights) {
            add_block(&mut products[first..], |a, b| weight * values[a] * values[b]);
            moments[first..]
                .iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += weight * value * y);
        }
        Self { rows, weights, products, moments, penalty: basis.penalty() }
    }

    /// The size of the cross-products relative to that of the penalty, away from the ends.
    pub fn ratio(&self) -> f64 {
        let trace =
            |band: &Band| band[..band.len() - 3].iter().skip(2).map(|row| row[0]).sum::<f64>();
        trace(&self.products) / trace(&self.penalty)
    }

    /// The weight of the penalty for the scale-free parameter `spar`.
    pub fn lambda(&self, spar: f64) -> f64 {
        self.ratio() * 256f64.powf(3.0 * spar - 1.0)
    }

    /// `None` if `lambda` is so extreme that the equations are singular.
    pub fn smooth(&self, lambda: f64) -> Option<Smooth> {
        let size = self.moments.len();
        let penalised = self.products.iter().zip(&self.penalty);
        let mut factor: Band =
            penalised.map(|(a, b)| std::array::from_fn(|j| a[j] + lambda * b[j])).collect();
        let mut coefficients = self.moments.clone();
        // Three rows of zeros spare the loops from minding the edge.
        factor.resize(size + 3, [0.0; 4]);
        coefficients.resize(size + 3, 0.0);
        for i in 0..size {
            let row = Some(factor[i]).filter(|row| row[0] > 0.0)?;
            for a in 1..4 {
                factor[i][a] /= row[0];
                (a..4).for_each(|b| factor[i + a][b - a] -= row[a] / row[0] * row[b]);
                coefficients[i + a] -= factor[i][a] * coefficients[i];
            }
        }
        let mut inverse: Band = vec![[0.0; 4]; size + 3];
        for i in (0..size).rev() {
            let later = |x: &dyn Fn(usize) -> f64| (1..4).map(|a| factor[i][a] * x(a)).sum::<f64>();
            coefficients[i] = coefficients[i] / factor[i][0] - later(&|a| coefficients[i + a]);
            for b in (0..4).rev() {
                let own = if b == 0 { factor[i][0].recip() } else { 0.0 };
                inverse[i][b] = own - later(&|a| inverse[i + a.min(b)][a.abs_diff(b)]);
            }
        }
        coefficients.truncate(size);
        let leverage = |(&(first, values), weight): (&(usize, [f64; 4]), &f64)| {
            let entry = |a: usize, b: usize| inverse[first + a.min(b)][a.abs_diff(b)];
            weight
                * combine(
                    &values,
                    &[0, 1, 2, 3].map(|a| combine(&values, &[0, 1, 2, 3].map(|b| entry(a, b)))),
                )
        };
        Some(Smooth {
            fitted: self
                .rows
                .iter()
                .map(|(first, values)| combine(values, &coefficients[*first..]))
                .collect(),
            leverages: self.rows.iter().zip(self.weights).map(leverage).collect(),
            coefficients,
        })
    }
}
