//! Brent's (1973) methods for a root and for a minimum of a function of one variable.

pub struct Root {
    pub x: f64,
    pub value: f64,
    /// How far away the nearest point of the other sign is.
    pub precision: f64,
    pub iterations: usize,
    pub converged: bool,
}

/// A root between two points (x, f(x)) whose values differ in sign, to within `tolerance`.
pub fn find_root<E>(
    f: &mut dyn FnMut(f64) -> Result<f64, E>,
    ends: [(f64, f64); 2],
    tolerance: f64,
    max_iterations: usize,
) -> Result<Root, E> {
    if let Some(&(x, value)) = ends.iter().find(|end| end.1 == 0.0) {
        return Ok(Root { x, value, precision: 0.0, iterations: 0, converged: true });
    }
    // b is the best point, a the one before it, and c lies across the root from b.
    let [(mut a, mut fa), (mut b, mut fb)] = ends;
    let (mut c, mut fc) = (a, fa);
    let mut iterations = 0;
    loop {
        let last_step = b - a;
        if fc.abs() < fb.abs() {
            (a, fa, b, fb, c, fc) = (b, fb, c, fc, b, fb);
        }
        let (least_step, mut step) =
            (2.0 * f64::EPSILON * b.abs() + tolerance / 2.0, (c - b) / 2.0);
        let converged = step.abs() <= least_step || fb == 0.0;
        if converged || iterations > max_iterations {
            return Ok(Root { x: b, value: fb, precision: (c - b).abs(), iterations, converged });
        }
        if last_step.abs() >= least_step && fa.abs() > fb.abs() {
            let (q, r, s) = (fa / fc, fb / fc, fb / fa);
            // The secant, or with three distinct points, inverse quadratic interpolation.
            let (p, q) = if a == c {
                ((c - b) * s, 1.0 - s)
            } else {
                let p = s * ((c - b) * q * (q - r) - (b - a) * (r - 1.0));
                (p, (q - 1.0) * (r - 1.0) * (s - 1.0))
            };
            let (p, q) = (p.abs(), if p > 0.0 { -q } else { q });
            let stays_inside = p < 0.75 * (c - b) * q - (least_step * q).abs() / 2.0;
            if stays_inside && p < (last_step * q / 2.0).abs() {
                step = p / q;
            }
        }
        (a, fa) = (b, fb);
        b += step.abs().max(least_step).copysign(step);
        fb = f(b)?;
        iterations += 1;
        if fb != 0.0 && (fb > 0.0) == (fc > 0.0) {
            (c, fc) = (a, fa);
        }
    }
}

/// Where `f` has a local minimum in an interval, by golden sections and parabolas.
pub fn minimise<E>(
    f: &mut dyn FnMut(f64) -> Result<f64, E>,
    (mut low, mut high): (f64, f64),
    tolerance: f64,
) -> Result<f64, E> {
    let golden = (3.0 - 5f64.sqrt()) / 2.0;
    let start = low + golden * (high - low);
    let mut best = (start, f(start)?);
    let (mut second, mut third) = (best, best);
    let (mut step, mut earlier_step) = (0f64, 0f64);
    loop {
        let ((x, fx), middle) = (best, (low + high) / 2.0);
        let least_step = f64::EPSILON.sqrt() * x.abs() + tolerance / 3.0;
        if !x.is_finite() || (x - middle).abs() <= 2.0 * least_step - (high - low) / 2.0 {
            return Ok(x);
        }
        let (r, s) = ((x - second.0) * (fx - third.1), (x - third.0) * (fx - second.1));
        let to_vertex = ((x - third.0) * s - (x - second.0) * r) / (2.0 * (r - s));
        let vertex = x + to_vertex;
        let is_shrinking =
            earlier_step.abs() > least_step && to_vertex.abs() < earlier_step.abs() / 2.0;
        if is_shrinking && low < vertex && vertex < high {
            let is_near_end = (vertex - low).min(high - vertex) < 2.0 * least_step;
            let inwards = if x < middle { least_step } else { -least_step };
            (earlier_step, step) = (step, if is_near_end { inwards } else { to_vertex });
        } else {
            earlier_step = if x < middle { high - x } else { low - x };
            step = golden * earlier_step;
        }
        let u = x + step.abs().max(least_step) * if step > 0.0 { 1.0 } else { -1.0 };
        let trial = (u, f(u)?);
        if trial.1 <= fx {
            *(if u < x { &mut high } else { &mut low }) = x;
            (third, second, best) = (second, best, trial);
        } else {
            *(if u < x { &mut low } else { &mut high }) = u;
            if trial.1 <= second.1 || second.0 == x {
                (third, second) = (second, trial);
            } else if trial.1 <= third.1 || third.0 == x || third.0 == second.0 {
                third = trial;
            }
        }
    }
}
