//! The variable metric and conjugate gradient methods: Nash's (1990) algorithms 21 and 22.

use super::{Limits, Objective, Point, Search, Stop, dot};
use nalgebra::DMatrix;

/// How a search along a line ended.
struct Backtrack {
    step: f64,
    /// The value at the last point tried.
    value: f64,
    /// False if the step shrank to nothing first.
    is_accepted: bool,
}

/// Shortens `step` until it gains a fair part of what `slope` promises, and moves the search there.
fn backtrack<F: Objective>(
    f: &mut F,
    search: &mut Search,
    direction: &Point,
    slope: f64,
    mut step: f64,
) -> Result<Backtrack, F::Error> {
    let (start, mut value) = (search.x.clone(), search.value);
    loop {
        search.x = &start + direction * step;
        if step == 0.0 || search.x.add_scalar(10.0) == start.add_scalar(10.0) {
            return Ok(Backtrack { step, value, is_accepted: false });
        }
        value = search.value_at(f, &search.x.clone())?;
        if value.is_finite() && value <= search.value + slope * step * 1e-4 {
            return Ok(Backtrack { step, value, is_accepted: true });
        }
        step *= 0.2;
    }
}

/// The BFGS method. It ends only when a step of steepest descent gains nothing either.
pub fn variable_metric<F: Objective>(
    f: &mut F,
    search: &mut Search,
    limits: Limits,
) -> Result<Stop, F::Error> {
    let n = search.x.len();
    let mut gradient = search.gradient(f)?;
    let (mut inverse_hessian, mut updates) = (DMatrix::identity(n, n), 0);
    search.iterations = 1;
    loop {
        f.progress(search.iterations, search.value)?;
        if updates == 0 {
            inverse_hessian.fill_with_identity();
        }
        let direction = -times(&inverse_hessian, &gradient);
        let (slope, mut has_gained) = (dot(&direction, &gradient), false);
        if slope < 0.0 {
            let Backtrack { step, value, is_accepted } =
                backtrack(f, search, &direction, slope, 1.0)?;
            let least_gain = limits.relative * (search.value.abs() + limits.relative);
            let is_notable = value > limits.absolute && (value - search.value).abs() > least_gain;
            has_gained = is_accepted && is_notable;
            if is_accepted || value.is_finite() && !is_notable {
                search.value = value;
            }
            if has_gained {
                let before = std::mem::replace(&mut gradient, search.gradient(f)?);
                let is_updated =
                    update(&mut inverse_hessian, &(direction * step), &(&gradient - before));
                updates = if is_updated && updates < 2 * n { updates + 1 } else { 0 };
                search.iterations += 1;
            }
        }
        if search.iterations >= limits.iterations {
            return Ok(Stop::IterationLimit);
        } else if !has_gained && std::mem::take(&mut updates) == 0 {
            return Ok(Stop::SmallGain);
        }
    }
}

fn times(symmetric: &DMatrix<f64>, x: &Point) -> Point {
    Point::from_fn(x.len(), |i, _| dot(symmetric.column(i), x))
}

/// Takes in a step and the change of gradient over it, unless they show no upward curvature.
fn update(inverse_hessian: &mut DMatrix<f64>, step: &Point, change: &Point) -> bool {
    let curvature = dot(step, change);
    if curvature > 0.0 {
        let predicted = times(inverse_hessian, change);
        let weight = 1.0 + dot(&predicted, change) / curvature;
        for (i, j) in (0..step.len()).flat_map(|j| (j..step.len()).map(move |i| (i, j))) {
            let correction =
                weight * step[i] * step[j] - step[j] * predicted[i] - step[i] * predicted[j];
            inverse_hessian[(i, j)] += correction / curvature;
        }
        inverse_hessian.fill_upper_triangle_with_lower_triangle();
    }
    curvature > 0.0
}

/// How much of the last direction goes into the next.
#[derive(Clone, Copy)]
pub enum Conjugacy {
    FletcherReeves,
    PolakRibiere,
    BealeSorenson,
}

impl Conjugacy {
    /// The numerator and the denominator of that share.
    fn share(self, gradient: &Point, before: &Point, direction: &Point) -> (f64, f64) {
        let change = gradient - before;
        match self {
            Self::FletcherReeves => (dot(gradient, gradient), dot(before, before)),
            Self::PolakRibiere => (dot(gradient, &change), dot(before, before)),
            Self::BealeSorenson => (dot(gradient, &change), dot(direction, &change)),
        }
    }
}

/// Cycles of at most n conjugate steps, until one ends at its first.
pub fn conjugate_gradients<F: Objective>(
    f: &mut F,
    search: &mut Search,
    limits: Limits,
    conjugacy: Conjugacy,
) -> Result<Stop, F::Error> {
    let n = search.x.len();
    let tolerance = limits.relative * n as f64 * limits.relative.sqrt();
    // What is reported is the last point at which a gradient was taken.
    let mut next = search.x.clone();
    loop {
        let (mut direction, mut before, mut first_step) = (Point::zeros(n), Point::zeros(n), 1.0);
        for cycle in 1..=n {
            if search.gradients >= limits.iterations {
                search.gradients += 1;
                return Ok(Stop::IterationLimit);
            }
            search.x = next.clone();
            let gradient = search.gradient(f)?;
            let (above, below) = conjugacy.share(&gradient, &before, &direction);
            let mut has_moved = false;
            if above > tolerance {
                direction = direction * if below > 0.0 { above / below } else { 1.0 } - &gradient;
                let (start, slope) = (search.x.clone(), dot(&direction, &gradient));
                let found = backtrack(f, search, &direction, slope, first_step)?;
                next = std::mem::replace(&mut search.x, start);
                (has_moved, first_step) = (found.is_accepted, f64::min(1.7 * found.step, 1.0));
                if has_moved {
                    search.value = found.value;
                }
                if has_moved && slope < 0.0 {
                    let shorter = &search.x + &direction * (0.5 * found.step);
                    let value = search.value_at(f, &shorter)?;
                    if value < search.value {
                        (next, search.value) = (shorter, value);
                    }
                }
            }
            if cycle == 1 && (!has_moved || search.value <= limits.absolute) {
                return Ok(Stop::SmallGradient);
            } else if !has_moved {
                break;
            }
            before = gradient;
        }
    }
}
