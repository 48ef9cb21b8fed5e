//! Polynomials, as coefficients from the constant up.

use nalgebra::{Complex, ComplexField};

type Number = Complex<f64>;

pub fn product<T: ComplexField + Copy>(a: &[T], b: &[T]) -> Vec<T> {
    let mut product = vec![T::zero(); a.len() + b.len() - 1];
    for (i, &a) in a.iter().enumerate() {
        for (sum, &b) in product[i..].iter_mut().zip(b) {
            *sum += a * b;
        }
    }
    product
}

/// The quotient by z - `at`, and the remainder, which is the value there.
fn divided(polynomial: &[Number], at: Number) -> (Vec<Number>, Number) {
    let mut sums = polynomial.to_vec();
    for i in (1..sums.len()).rev() {
        let carried = at * sums[i];
        sums[i - 1] += carried;
    }
    (sums[1..].to_vec(), sums[0])
}

/// All the roots, roughly from the smallest up, by the three stages of Jenkins and Traub (1970).
/// `None` if the search fails.
pub fn roots(coefficients: &[Number]) -> Option<Vec<Number>> {
    let Some(degree) = coefficients.iter().rposition(|c| c.norm() != 0.0) else {
        return Some(Vec::new());
    };
    let zeros = coefficients.iter().take_while(|c| c.norm() == 0.0).count();
    let leading = coefficients[degree];
    let mut rest: Vec<Number> =
        coefficients[zeros..=degree].iter().map(|c| c.fdiv(leading)).collect();
    let mut roots = vec![Number::ZERO; zeros];
    // Successive shifts are 94 degrees apart, so that none is tried twice.
    let mut directions =
        (1..).map(|turn| Number::cis((94.0 * f64::from(turn) - 45.0).to_radians()));
    while rest.len() > 2 {
        let (start, radius) = (Search::new(&rest), least_modulus(&rest));
        let attempt = |(i, direction): (usize, Number)| {
            start.clone().with_fixed_shift(direction * radius, 10 * i)
        };
        let root = (1..=20).zip(directions.by_ref()).find_map(attempt)?;
        roots.push(root);
        rest = divided(&rest, root).0;
    }
    roots.extend((rest.len() == 2).then(|| Number::ZERO - rest[0]));
    Some(roots)
}

/// Cauchy's lower bound for the roots: where the other terms' sizes add up to the constant's.
fn least_modulus(polynomial: &[Number]) -> f64 {
    let sizes: Vec<f64> = polynomial.iter().map(|c| c.norm()).collect();
    let bounds = (1..sizes.len()).map(|i| (sizes[0] / sizes[i]).powf(1.0 / i as f64));
    let mut x = bounds.fold(f64::INFINITY, f64::min);
    loop {
        let terms = (1..sizes.len()).map(|i| (i as f64, sizes[i] * x.powi(i as i32)));
        let (sum, slope) =
            terms.fold((0.0, 0.0), |(sum, slope), (i, term)| (sum + term, slope + i * term));
        let share = (sum - sizes[0]) / slope;
        x -= x * share;
        if share.is_nan() || share < 0.005 {
            return x;
        }
    }
}

#[derive(Clone)]
struct Search<'a> {
    /// With a leading coefficient of 1.
    polynomial: &'a [Number],
    /// Tends to the polynomial without the root that is nearest to the shifts.
    cofactor: Vec<Number>,
}

impl<'a> Search<'a> {
    /// The first stage, with no shift, brings out the small roots.
    fn new(polynomial: &'a [Number]) -> Self {
        let degree = (polynomial.len() - 1) as f64;
        let cofactor =
            polynomial.iter().enumerate().skip(1).map(|(i, c)| c * (i as f64 / degree)).collect();
        let mut search = Self { polynomial, cofactor };
        (0..5).for_each(|_| search.refine(Number::ZERO));
        search
    }

    /// The step from `shift` to the root, unless the cofactor vanishes there.
    fn step(&self, shift: Number) -> Option<Number> {
        let below = divided(&self.cofactor, shift).1;
        (below.norm() > 10.0 * f64::EPSILON * self.cofactor[0].norm())
            .then(|| -divided(self.polynomial, shift).1.fdiv(below))
    }

    fn refine(&mut self, shift: Number) {
        let mut reduced = divided(&self.cofactor, shift).0;
        reduced.push(Number::ZERO);
        self.cofactor = match self.step(shift) {
            Some(step) => divided(self.polynomial, shift)
                .0
                .iter()
                .zip(reduced)
                .map(|(p, h)| p + step * h)
                .collect(),
            None => reduced,
        };
    }

    /// The second stage. It goes on to the third when the estimate has twice nearly held still.
    fn with_fixed_shift(mut self, shift: Number, steps: usize) -> Option<Number> {
        let mut estimate = shift + self.step(shift).unwrap_or_default();
        let mut steady = 0;
        for _ in 0..steps {
            self.refine(shift);
            let next = shift + self.step(shift).unwrap_or_default();
            steady = if (next - estimate).norm() < 0.5 * next.norm() { steady + 1 } else { 0 };
            estimate = next;
            if steady == 2
                && let Some(root) = self.clone().with_moving_shift(estimate)
            {
                return Some(root);
            }
        }
        self.with_moving_shift(estimate)
    }

    /// The third stage ends when the value is within the rounding error of working it out.
    fn with_moving_shift(mut self, mut shift: Number) -> Option<Number> {
        for _ in 0..10 {
            let (quotient, value) = divided(self.polynomial, shift);
            let size =
                quotient.iter().rev().fold(0.0, |size, term| (size + term.norm()) * shift.norm());
            if size.is_finite() && value.norm() <= 4.0 * f64::EPSILON * size {
                return Some(shift);
            }
            self.refine(shift);
            shift += self.step(shift).unwrap_or_default();
        }
        None
    }
}
