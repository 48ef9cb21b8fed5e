//! The quasi-Newton method with backtracking and differences of Dennis and Schnabel (1983).

use super::{Objective, Point, Search, Stop, dot, moved};
use nalgebra::DMatrix;

/// An objective that may know its own derivatives.
pub trait Smooth: Objective {
    fn has_gradient(&self) -> bool;

    fn hessian(&mut self, x: &Point) -> Result<Option<DMatrix<f64>>, Self::Error>;
}

pub struct Newton {
    /// The size of each variable near the minimum.
    pub typical: Point,
    pub typical_value: f64,
    /// The relative error in the function's values.
    pub noise: f64,
    pub least_gradient: f64,
    pub least_step: f64,
    pub longest_step: f64,
    pub iterations: usize,
}

impl Newton {
    fn sizes(&self, x: &Point) -> Point {
        x.abs().sup(&self.typical)
    }

    fn gradient<F: Smooth>(
        &self,
        f: &mut F,
        at: &Search,
        is_central: bool,
    ) -> Result<Point, F::Error> {
        if f.has_gradient() { f.gradient(&at.x) } else { self.differences(f, at, is_central) }
    }

    /// Whether the function's own gradient is roughly what differences give.
    pub fn gradient_is_plausible<F: Objective>(
        &self,
        f: &mut F,
        at: &Search,
    ) -> Result<bool, F::Error> {
        let (own, differenced) = (f.gradient(&at.x)?, self.differences(f, at, false)?);
        let usual = self.sizes(&at.x).map(|size| at.value.abs().max(self.typical_value) / size);
        Ok((&own - differenced).component_div(&own.abs().sup(&usual)).amax() <= 0.1)
    }

    fn differences<F: Objective>(
        &self,
        f: &mut F,
        at: &Search,
        is_central: bool,
    ) -> Result<Point, F::Error> {
        let mut slopes = self.sizes(&at.x)
            * if is_central { self.noise.powf(1.0 / 3.0) } else { self.noise.sqrt() };
        for (i, step) in slopes.iter_mut().enumerate() {
            let ahead = f.value(&moved(&at.x, i, at.x[i] + *step))?;
            *step = if is_central {
                (ahead - f.value(&moved(&at.x, i, at.x[i] - *step))?) / (2.0 * *step)
            } else {
                (ahead - at.value) / *step
            };
        }
        Ok(slopes)
    }

    /// The Hessian to report at the end of a search.
    pub fn final_hessian<F: Objective>(
        &self,
        f: &mut F,
        at: &Search,
    ) -> Result<DMatrix<f64>, F::Error> {
        let (x, n) = (&at.x, at.x.len());
        let steps = x + x.sup(&self.typical) * self.noise.cbrt() - x;
        let stepped = |i: usize| moved(x, i, x[i] + steps[i]);
        let ahead: Vec<f64> = (0..n).map(|i| f.value(&stepped(i))).collect::<Result<_, _>>()?;
        let mut hessian = DMatrix::zeros(n, n);
        for (i, j) in (0..n).flat_map(|i| (i..n).map(move |j| (i, j))) {
            let both =
                f.value(&moved(&stepped(i), j, x[j] + if i == j { 2.0 } else { 1.0 } * steps[j]))?;
            hessian[(i, j)] = ((at.value - ahead[i]) + (both - ahead[j])) / (steps[i] * steps[j]);
        }
        hessian.fill_lower_triangle_with_upper_triangle();
        Ok(hessian)
    }

    /// Moves the search along `direction`, by parabolas and then cubics, until it gains enough.
    /// Gives the scaled length of the step, if there is one.
    fn advance<F: Objective>(
        &self,
        f: &mut F,
        search: &mut Search,
        gradient: &Point,
        mut direction: Point,
    ) -> Result<Option<f64>, F::Error> {
        let length = direction.component_div(&self.typical).norm();
        direction *= (self.longest_step / length).min(1.0);
        let slope = dot(gradient, &direction);
        let shortest = self.least_step / direction.component_div(&self.sizes(&search.x)).amax();
        let (mut step, mut earlier) = (1.0, None);
        while step > 0.0 && length.is_finite() {
            let x = &search.x + &direction * step;
            let value = search.value_at(f, &x)?;
            if value <= search.value + slope * 1e-4 * step {
                (search.x, search.value) = (x, value);
                return Ok(Some(if step == 1.0 { length } else { 0.0 }));
            } else if step < shortest {
                break;
            }
            // How far the value lies above the tangent, over the square of the step.
            let bend = (value - search.value - step * slope) / (step * step);
            let proposal = match earlier.replace((step, bend)) {
                _ if value >= f64::MAX => {
                    earlier = None;
                    0.0
                }
                None => -slope / (2.0 * bend),
                Some((earlier_step, earlier_bend)) => {
                    let cubic: f64 = 3.0 * (bend - earlier_bend) / (step - earlier_step);
                    let square: f64 =
                        (earlier_bend * step - bend * earlier_step) / (step - earlier_step);
                    let root = (square * square - cubic * slope).sqrt();
                    ((root - square) / cubic).min(0.5 * step)
                }
            };
            step = proposal.max(0.1 * step);
        }
        Ok(None)
    }

    /// Gives why the search ended, and the gradient there.
    pub fn minimise<F: Smooth>(
        &self,
        f: &mut F,
        search: &mut Search,
    ) -> Result<(Stop, Point), F::Error> {
        let is_level = |at: &Search, gradient: &Point| {
            let size = at.value.abs().max(self.typical_value);
            gradient.component_mul(&self.sizes(&at.x)).amax() / size <= self.least_gradient
        };
        let (mut is_central, mut is_guess, mut long_steps) = (false, true, 0);
        let mut gradient = self.gradient(f, search, is_central)?;
        if is_level(search, &gradient) {
            return Ok((Stop::SmallGradient, gradient));
        }
        let guess = self.typical.map(|size| self.typical_value.abs() / (size * size));
        let mut hessian = DMatrix::from_diagonal(&guess);
        loop {
            search.iterations += 1;
            hessian = f.hessian(&search.x)?.unwrap_or(hessian);
            let start = search.x.clone();
            let mut length =
                self.advance(f, search, &gradient, newton_step(&hessian, &gradient))?;
            if length.is_none() && !is_central && !f.has_gradient() {
                is_central = true;
                gradient = self.gradient(f, search, is_central)?;
                length = self.advance(f, search, &gradient, newton_step(&hessian, &gradient))?;
            }
            let Some(length) = length else { return Ok((Stop::Stuck, gradient)) };
            let before = std::mem::replace(&mut gradient, self.gradient(f, search, is_central)?);
            let step = &search.x - start;
            long_steps = if length > 0.99 * self.longest_step { long_steps + 1 } else { 0 };
            let reasons = [
                (is_level(search, &gradient), Stop::SmallGradient),
                (
                    step.component_div(&self.sizes(&search.x)).amax() <= self.least_step,
                    Stop::SmallStep,
                ),
                (search.iterations >= self.iterations, Stop::IterationLimit),
                (long_steps >= 5, Stop::Unbounded),
            ];
            if let Some((_, stop)) = reasons.into_iter().find(|&(holds, _)| holds) {
                return Ok((stop, gradient));
            }
            let noise = if f.has_gradient() { self.noise } else { self.noise.sqrt() };
            is_guess &= !Self::update(&mut hessian, &step, [&before, &gradient], noise, is_guess);
        }
    }

    /// The BFGS update for a step between two gradients, unless it would tell nothing but noise.
    /// The first one also sets the scale of the guessed Hessian. Tells whether anything was learnt.
    fn update(
        hessian: &mut DMatrix<f64>,
        step: &Point,
        [before, after]: [&Point; 2],
        noise: f64,
        is_first: bool,
    ) -> bool {
        let change = after - before;
        let curvature = dot(step, &change);
        if curvature <= f64::EPSILON.sqrt() * step.norm() * change.norm() {
            return false;
        }
        if is_first {
            *hessian *= curvature / dot(step, &(&*hessian * step));
        }
        let (predicted, noise) = (&*hessian * step, after.abs().sup(&before.abs()) * noise);
        if (&change - &predicted).iter().zip(&noise).any(|(miss, &noise)| miss.abs() >= noise) {
            hessian.ger(1.0 / curvature, &change, &change, 1.0);
            hessian.ger(-1.0 / dot(step, &predicted), &predicted, &predicted, 1.0);
        }
        true
    }
}

/// Newton's step, with as much added to the Hessian's diagonal as makes that step go downhill.
/// The amounts that are tried are our own choice.
fn newton_step(hessian: &DMatrix<f64>, gradient: &Point) -> Point {
    let shifts = (0..12).map(|k| hessian.amax() * 1e-8 * 10f64.powi(k));
    let shifted = |shift: f64| hessian + DMatrix::identity(gradient.len(), gradient.len()) * shift;
    let factor = std::iter::once(0.0).chain(shifts).find_map(|shift| shifted(shift).cholesky());
    -factor.map_or(gradient.clone(), |factor| factor.solve(gradient))
}
