//! Newton's method with backtracking and differences, after Dennis and Schnabel (1983).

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

    /// The Hessian that the function knows, or else by differences of the best that it does know.
    fn hessian<F: Smooth>(
        &self,
        f: &mut F,
        at: &Search,
        gradient: &Point,
    ) -> Result<DMatrix<f64>, F::Error> {
        if let Some(hessian) = f.hessian(&at.x)? {
            return Ok(hessian);
        } else if !f.has_gradient() {
            return second_differences(f, at, &(self.sizes(&at.x) * self.noise.powf(1.0 / 3.0)));
        }
        let mut hessian = DMatrix::zeros(at.x.len(), at.x.len());
        for (i, &step) in (self.sizes(&at.x) * self.noise.sqrt()).iter().enumerate() {
            hessian.set_column(
                i,
                &((f.gradient(&moved(&at.x, i, at.x[i] + step))? - gradient) / step),
            );
        }
        Ok((&hessian + hessian.transpose()) / 2.0)
    }

    /// The Hessian to report at the end of a search.
    pub fn final_hessian<F: Objective>(
        &self,
        f: &mut F,
        at: &Search,
    ) -> Result<DMatrix<f64>, F::Error> {
        second_differences(f, at, &(&at.x + at.x.sup(&self.typical) * self.noise.cbrt() - &at.x))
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
        let (mut is_central, mut long_steps) = (false, 0);
        let mut gradient = self.gradient(f, search, is_central)?;
        if is_level(search, &gradient) {
            return Ok((Stop::SmallGradient, gradient));
        }
        loop {
            search.iterations += 1;
            let hessian = self.hessian(f, search, &gradient)?;
            let start = search.x.clone();
            let mut length =
                self.advance(f, search, &gradient, self.step(hessian.clone(), &gradient))?;
            if length.is_none() && !is_central && !f.has_gradient() {
                is_central = true;
                gradient = self.gradient(f, search, is_central)?;
                length =
                    self.advance(f, search, &gradient, self.step(hessian.clone(), &gradient))?;
            }
            let Some(length) = length else { return Ok((Stop::Stuck, gradient)) };
            gradient = self.gradient(f, search, is_central)?;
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
        }
    }

    /// Newton's step, for a Hessian that is first made safely positive definite.
    fn step(&self, hessian: DMatrix<f64>, gradient: &Point) -> Point {
        let scaled = hessian.component_mul(&(&self.typical * self.typical.transpose()));
        let gradient = gradient.component_mul(&self.typical);
        let step = made_positive(scaled)
            .cholesky()
            .map_or(gradient.clone(), |factor| factor.solve(&gradient));
        -step.component_mul(&self.typical)
    }
}

fn second_differences<F: Objective>(
    f: &mut F,
    at: &Search,
    steps: &Point,
) -> Result<DMatrix<f64>, F::Error> {
    let (x, n) = (&at.x, at.x.len());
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

/// Adds to the diagonal what it needs to be positive, and then the lesser of what a Cholesky
/// factorisation finds lacking and what Gershgorin's circles ask for.
fn made_positive(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    let (n, margin) = (matrix.nrows(), f64::EPSILON.sqrt());
    let (least, greatest) = (matrix.diagonal().min(), matrix.diagonal().max().max(0.0));
    if least <= greatest * margin {
        let shifts = [margin * (greatest - least) - least, matrix.amax() * (1.0 + margin)];
        matrix +=
            DMatrix::identity(n, n) * shifts.into_iter().find(|&shift| shift > 0.0).unwrap_or(1.0);
    }
    let least_pivot = margin * matrix.diagonal().max();
    let (mut factor, mut lacking) = (DMatrix::<f64>::zeros(n, n), 0f64);
    for i in 0..n {
        for j in 0..i {
            factor[(i, j)] = (matrix[(i, j)] - factor.row(i).dot(&factor.row(j))) / factor[(j, j)];
        }
        let pivot = matrix[(i, i)] - factor.row(i).norm_squared();
        let raised =
            if pivot >= least_pivot { pivot } else { factor.row(i).amax().max(least_pivot) };
        (factor[(i, i)], lacking) = (raised.sqrt(), lacking.max(raised - pivot));
    }
    let radii = matrix.abs().column_sum() - matrix.diagonal();
    let (lowest, highest) =
        ((matrix.diagonal() - &radii).min().min(0.0), (matrix.diagonal() + radii).max());
    matrix + DMatrix::identity(n, n) * lacking.min(margin * (highest - lowest) - lowest)
}
