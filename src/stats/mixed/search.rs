//! Minimising a deviance in a few parameters of about unit size: Newton's method in a trust
//! region, on differences (Nocedal and Wright, 2006, chapters 4, 6 and 8).
//!
//! There are no bounds. A variance is the square of a parameter, so a variance of zero is an
//! ordinary minimum, or else a saddle that negative curvature leads away from.

use super::Stopped;
use crate::stats::optimise::{Point, moved};
use crate::system::interrupt;
use nalgebra::{DMatrix, Dyn, SymmetricEigen};

/// A deviance. Where the parameters are impossible, it is infinite.
pub type Criterion<'a> = dyn FnMut(&Point) -> Result<f64, Stopped> + 'a;

/// The same at several points, which it may work on side by side.
pub type Batches<'a> = dyn FnMut(&[Point]) -> Result<Vec<f64>, Stopped> + 'a;

fn in_turn(f: &mut Criterion, points: &[Point]) -> Result<Vec<f64>, Stopped> {
    let mut values = Vec::with_capacity(points.len());
    for x in points {
        interrupt::poll()?;
        values.push(f(x)?);
    }
    Ok(values)
}

fn value_at(f: &mut Batches, x: &Point) -> Result<f64, Stopped> {
    Ok(f(std::slice::from_ref(x))?[0])
}

/// A gain of this share of the deviance is lost in rounding.
pub const FULL_PRECISION: f64 = 1e-13;

const STEP: f64 = 1e-4;

pub struct Minimum {
    pub x: Point,
    pub value: f64,
    pub converged: bool,
}

fn size(x: f64) -> f64 {
    x.abs().max(1.0)
}

/// A function's values a step to each side of a point, along each axis.
struct Star {
    steps: Point,
    above: Point,
    below: Point,
}

impl Star {
    fn new(f: &mut Batches, x: &Point, step: f64) -> Result<Self, Stopped> {
        let steps = x.map(|x| step * size(x));
        let (mut above, mut below) = (steps.clone(), steps.clone());
        for i in 0..x.len() {
            let sides = f(&[moved(x, i, x[i] + steps[i]), moved(x, i, x[i] - steps[i])])?;
            (above[i], below[i]) = (sides[0], sides[1]);
        }
        Ok(Self { steps, above, below })
    }

    fn gradient(&self) -> Point {
        (&self.above - &self.below).component_div(&self.steps) / 2.0
    }

    /// Second differences. Those across axes look to one `side` only, 1 or -1.
    fn curvature(
        &self,
        f: &mut Batches,
        x: &Point,
        value: f64,
        side: f64,
    ) -> Result<DMatrix<f64>, Stopped> {
        let (steps, beside) = (&self.steps, if side > 0.0 { &self.above } else { &self.below });
        let mut hessian = DMatrix::zeros(x.len(), x.len());
        for i in 0..x.len() {
            hessian[(i, i)] = (self.above[i] - 2.0 * value + self.below[i]) / steps[i].powi(2);
            let edge = moved(x, i, x[i] + side * steps[i]);
            let corners = Vec::from_iter((0..i).map(|j| moved(&edge, j, x[j] + side * steps[j])));
            for (j, at_corner) in f(&corners)?.into_iter().enumerate() {
                let twist = at_corner - beside[i] - beside[j] + value;
                hessian[(i, j)] = twist / (steps[i] * steps[j]);
            }
        }
        hessian.fill_upper_triangle_with_lower_triangle();
        Ok(hessian)
    }
}

/// Second derivatives by central differences, good to about six digits.
pub fn hessian(f: &mut Criterion, x: &Point) -> Result<DMatrix<f64>, Stopped> {
    central_hessian(f, x, 3.0 * STEP)
}

/// The same to about nine digits, by Richardson's extrapolation, at twice the cost.
pub fn precise_hessian(f: &mut Criterion, x: &Point) -> Result<DMatrix<f64>, Stopped> {
    const WIDE: f64 = 4e-3;
    Ok((central_hessian(f, x, WIDE / 2.0)? * 4.0 - central_hessian(f, x, WIDE)?) / 3.0)
}

fn central_hessian(f: &mut Criterion, x: &Point, step: f64) -> Result<DMatrix<f64>, Stopped> {
    let f = &mut |points: &[Point]| in_turn(f, points);
    let (value, star) = (value_at(f, x)?, Star::new(f, x, step)?);
    Ok((star.curvature(f, x, value, 1.0)? + star.curvature(f, x, value, -1.0)?) / 2.0)
}

/// The quadratic model at a point, in units of each parameter's size.
struct Model {
    sizes: Point,
    spectrum: SymmetricEigen<f64, Dyn>,
    /// The gradient along each eigenvector.
    slopes: Point,
}

struct Step {
    change: Point,
    length: f64,
    gain: f64,
}

impl Model {
    fn new(x: &Point, gradient: &Point, hessian: &DMatrix<f64>) -> Option<Self> {
        if !gradient.iter().chain(hessian).all(|element| element.is_finite()) {
            return None;
        }
        let sizes = x.map(size);
        let scaled = hessian.component_mul(&(&sizes * sizes.transpose()));
        let spectrum = scaled.try_symmetric_eigen(f64::EPSILON, 10_000)?;
        let slopes = spectrum.eigenvectors.tr_mul(&gradient.component_mul(&sizes));
        Some(Self { sizes, spectrum, slopes })
    }

    /// The best step that is no longer than `radius`.
    fn step(&self, radius: f64) -> Step {
        let curvatures = &self.spectrum.eigenvalues;
        let (lowest, least) = curvatures.argmin();
        let damped = |damping: f64| {
            self.slopes.zip_map(curvatures, |slope, curvature| -slope / (curvature + damping))
        };
        let mut low = (-least).max(0.0) * (1.0 + 1e-10) + 1e-12;
        let mut step = damped(low);
        if step.norm() > radius {
            let mut high = low + self.slopes.norm() / radius;
            while high > low * (1.0 + 1e-6) {
                let middle = (low * high).sqrt();
                if damped(middle).norm() > radius { low = middle } else { high = middle }
            }
            step = damped(high);
        }
        if least < 0.0 {
            let room = radius.powi(2) - step.norm_squared() + step[lowest].powi(2);
            step[lowest] = room.max(0.0).sqrt().copysign(step[lowest]);
        }
        Step {
            change: (&self.spectrum.eigenvectors * &step).component_mul(&self.sizes),
            length: step.norm(),
            gain: -step.dot(&(&self.slopes + curvatures.component_mul(&step) / 2.0)),
        }
    }
}

/// Broyden, Fletcher, Goldfarb and Shanno's update, if the curvature along `change` is positive.
fn updated(hessian: &DMatrix<f64>, change: &Point, turn: &Point) -> Option<DMatrix<f64>> {
    let expected = hessian * change;
    let (seen, foreseen) = (turn.dot(change), expected.dot(change));
    (seen > 0.0 && foreseen > 0.0).then(|| {
        hessian + turn * turn.transpose() / seen - &expected * expected.transpose() / foreseen
    })
}

/// Stops when a step would gain less than `precision` times the deviance.
pub fn minimise(f: &mut Criterion, start: Point, precision: f64) -> Result<Minimum, Stopped> {
    minimise_in_batches(&mut |points| in_turn(f, points), start, precision)
}

pub fn minimise_in_batches(
    f: &mut Batches,
    start: Point,
    precision: f64,
) -> Result<Minimum, Stopped> {
    let mut at = Minimum { value: value_at(f, &start)?, converged: start.is_empty(), x: start };
    let mut radius: f64 = 0.5;
    // After a step that went as foreseen: that step, and the derivatives before it.
    let mut trusted: Option<(Point, Point, DMatrix<f64>)> = None;
    for _ in 0..200 + 20 * at.x.len() {
        if at.converged || !at.value.is_finite() {
            break;
        }
        let star = Star::new(f, &at.x, STEP)?;
        let gradient = star.gradient();
        // In one dimension, the differences for the gradient give the curvature for nothing.
        let carried =
            trusted.take().filter(|_| at.x.len() > 1).and_then(|(change, before, hessian)| {
                updated(&hessian, &change, &(&gradient - before))
            });
        let is_fresh = carried.is_none();
        let hessian = carried.map_or_else(|| star.curvature(f, &at.x, at.value, 1.0), Ok)?;
        let Some(model) = Model::new(&at.x, &gradient, &hessian) else { break };
        let negligible = precision * (at.value.abs() + 100.0);
        loop {
            let mut step = model.step(radius);
            let mut value = value_at(f, &(&at.x + &step.change))?;
            if step.gain <= negligible || step.gain.is_nan() {
                if value <= at.value + negligible {
                    (at.x, at.value) = (&at.x + step.change, value);
                }
                at.converged = true;
                break;
            }
            let share = (at.value - value) / step.gain;
            if share > 0.01 {
                // A deviance levels off as a variance grows, so Newton's steps fall short.
                while share > 1.15 && step.length < 4.0 {
                    let further = value_at(f, &(&at.x + &step.change * 2.0))?;
                    if further.is_nan() || further >= value {
                        break;
                    }
                    (step.change, step.length, value) =
                        (step.change * 2.0, step.length * 2.0, further);
                }
                (at.x, at.value) = (&at.x + &step.change, value);
                radius = if share > 0.5 {
                    radius.max(2.0 * step.length).min(2.0)
                } else {
                    step.length / 2.0
                };
                if (0.8..1.2).contains(&share)
                    && step.length < 0.2
                    && model.spectrum.eigenvalues.min() > 0.0
                {
                    trusted = Some((step.change, gradient, hessian));
                }
                break;
            }
            if !is_fresh {
                break;
            }
            radius = step.length / 4.0;
        }
    }
    Ok(at)
}
