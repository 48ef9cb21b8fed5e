//! L-BFGS-B: the limited-memory method with bounds of Byrd, Lu, Nocedal and Zhu (1995).

use super::line_search::{LineSearch, Trial};
use super::{Objective, Point, Search, Stop, dot};
use nalgebra::DMatrix;
use std::collections::VecDeque;

pub struct LimitedMemory {
    pub lower: Point,
    pub upper: Point,
    /// How many recent steps shape the Hessian.
    pub memory: usize,
    pub iterations: usize,
    pub least_gain: f64,
    pub least_gradient: f64,
}

/// The Hessian θI - W K⁻¹ Wᵀ, for a matrix W with two columns for each remembered step.
struct Hessian {
    theta: f64,
    w: DMatrix<f64>,
    k: DMatrix<f64>,
}

impl Hessian {
    /// From steps, each with the change of gradient over it, oldest first.
    fn new(n: usize, history: &VecDeque<(Point, Point)>) -> Self {
        let (m, theta) =
            (history.len(), history.back().map_or(1.0, |(s, y)| dot(y, y) / dot(s, y)));
        let w = DMatrix::from_fn(n, 2 * m, |i, j| {
            if j < m { history[j].1[i] } else { theta * history[j - m].0[i] }
        });
        let mut k = DMatrix::zeros(2 * m, 2 * m);
        for (i, (s, y)) in history.iter().enumerate() {
            k[(i, i)] = -dot(s, y);
            for (j, (earlier_s, earlier_y)) in history.iter().enumerate().take(i + 1) {
                k[(m + i, j)] = if j < i { dot(s, earlier_y) } else { 0.0 };
                k[(m + i, m + j)] = theta * dot(s, earlier_s);
            }
        }
        k.fill_upper_triangle_with_lower_triangle();
        Self { theta, w, k }
    }
}

fn solve(matrix: DMatrix<f64>, right: DMatrix<f64>) -> Option<DMatrix<f64>> {
    if matrix.is_empty() { Some(right) } else { matrix.lu().solve(&right) }
}

impl LimitedMemory {
    pub fn clamped(&self, x: &Point) -> Point {
        x.sup(&self.lower).inf(&self.upper)
    }

    /// The bound towards which coordinate `i` goes at this rate.
    fn bound(&self, i: usize, rate: f64) -> f64 {
        if rate < 0.0 { self.lower[i] } else { self.upper[i] }
    }

    /// The step along `direction` at which coordinate `i` meets its bound.
    fn room(&self, x: &Point, direction: &Point, i: usize) -> f64 {
        let rate = direction[i];
        if rate == 0.0 { f64::INFINITY } else { ((self.bound(i, rate) - x[i]) / rate).max(0.0) }
    }

    fn longest_step(&self, x: &Point, direction: &Point) -> f64 {
        (0..x.len()).map(|i| self.room(x, direction, i)).fold(1e10, f64::min)
    }

    /// `x` moved along `direction`. A coordinate that meets its bound stops exactly there.
    fn along(&self, x: &Point, direction: &Point, step: f64) -> Point {
        Point::from_fn(x.len(), |i, _| {
            if self.room(x, direction, i) <= step {
                self.bound(i, direction[i])
            } else {
                x[i] + step * direction[i]
            }
        })
    }

    /// The first minimum of the quadratic model along the path of steepest descent, bent at the
    /// bounds. `reduced` is K⁻¹Wᵀ.
    fn cauchy_point(
        &self,
        x: &Point,
        gradient: &Point,
        hessian: &Hessian,
        reduced: &DMatrix<f64>,
    ) -> Point {
        let descent = -gradient;
        let mut bends: Vec<(f64, usize)> =
            (0..x.len()).map(|i| (self.room(x, &descent, i), i)).collect();
        bends.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The direction d of the current stretch, as d·d, Wᵀd and K⁻¹Wᵀd; K⁻¹Wᵀ times the way so far.
        let mut squares = vec![0.0; bends.len() + 1];
        for (rank, &(_, i)) in bends.iter().enumerate().rev() {
            squares[rank] = squares[rank + 1] + descent[i] * descent[i];
        }
        let (mut seen, mut solved) = (hessian.w.tr_mul(&descent), reduced * &descent);
        let (mut travelled, mut time) = (Point::zeros(seen.len()), 0.0);
        for (&(bend, i), square) in bends.iter().zip(squares) {
            if bend > time {
                let slope = (hessian.theta * time - 1.0) * square - seen.dot(&travelled);
                let curvature = hessian.theta * square - seen.dot(&solved);
                let to_minimum = (-slope / curvature).max(0.0);
                if to_minimum < bend - time || bend.is_infinite() {
                    return self.along(x, &descent, time + to_minimum);
                }
                travelled += &solved * (bend - time);
                time = bend;
            }
            seen -= hessian.w.row(i).transpose() * descent[i];
            solved -= reduced.column(i) * descent[i];
        }
        self.along(x, &descent, time)
    }

    /// From the Cauchy point, towards the model's minimum over the coordinates that it leaves free.
    fn target(&self, x: &Point, gradient: &Point, hessian: Hessian) -> Option<Point> {
        let reduced = solve(hessian.k.clone(), hessian.w.transpose())?;
        let cauchy = self.cauchy_point(x, gradient, &hessian, &reduced);
        let Hessian { theta, mut w, k } = hessian;
        if w.is_empty() {
            return Some(cauchy);
        }
        let way = &cauchy - x;
        let mut pull = &w * (reduced * &way) - way * theta - gradient;
        for i in (0..x.len()).filter(|&i| cauchy[i] <= self.lower[i] || cauchy[i] >= self.upper[i])
        {
            pull[i] = 0.0;
            w.row_mut(i).fill(0.0);
        }
        // The inverse of the free part of the Hessian, by the Woodbury identity.
        let correction = (k * theta - w.tr_mul(&w)).lu().solve(&w.tr_mul(&pull))?;
        let direction = (pull + w * correction) / theta;
        Some(self.along(&cauchy, &direction, self.longest_step(&cauchy, &direction).min(1.0)))
    }

    /// Moves the search along the line to `target`, and gives the new gradient.
    fn advance<F: Objective>(
        &self,
        f: &mut F,
        search: &mut Search,
        gradient: &Point,
        target: &Point,
    ) -> Result<Option<Point>, F::Error> {
        let direction = target - &search.x;
        let origin = Trial { step: 0.0, value: search.value, slope: dot(gradient, &direction) };
        if origin.slope >= 0.0 || origin.slope.is_nan() {
            return Ok(None);
        }
        let mut bounds = self.lower.iter().chain(&self.upper).map(|bound| bound.is_finite());
        let (is_first, is_boxed) = (search.iterations == 0, bounds.clone().all(|finite| finite));
        let longest = if is_first && bounds.any(|finite| finite) {
            1.0
        } else {
            self.longest_step(&search.x, &direction)
        };
        let mut step =
            if is_first && !is_boxed { direction.norm().recip().min(longest) } else { 1.0 };
        let mut line = LineSearch::new(origin, step, longest);
        for _ in 0..20 {
            let x = if step == 1.0 {
                target.clone()
            } else {
                self.clamped(&(&search.x + &direction * step))
            };
            let value = search.value_at(f, &x)?;
            if !value.is_finite() {
                line = LineSearch::new(origin, 0.25 * step, 0.25 * step);
                step *= 0.25;
                continue;
            }
            search.gradients += 1;
            let gradient = f.gradient(&x)?;
            let Some(next) = line.next(Trial { step, value, slope: dot(&gradient, &direction) })
            else {
                (search.x, search.value) = (x, value);
                return Ok(Some(gradient));
            };
            step = next;
        }
        Ok(None)
    }

    /// The search must start within the bounds.
    pub fn minimise<F: Objective>(&self, f: &mut F, search: &mut Search) -> Result<Stop, F::Error> {
        let (mut gradient, mut history) = (search.gradient(f)?, VecDeque::new());
        let mut gain = f64::INFINITY;
        loop {
            let projected =
                gradient.inf(&(&search.x - &self.lower)).sup(&(&search.x - &self.upper));
            if search.iterations > self.iterations {
                return Ok(Stop::IterationLimit);
            } else if projected.amax() <= self.least_gradient {
                return Ok(Stop::SmallGradient);
            } else if gain <= self.least_gain {
                return Ok(Stop::SmallGain);
            }
            let (start, before) = (search.x.clone(), search.value);
            let advanced = match self.target(&start, &gradient, Hessian::new(start.len(), &history))
            {
                Some(target) => self.advance(f, search, &gradient, &target)?,
                None => None,
            };
            let Some(new_gradient) = advanced else {
                if std::mem::take(&mut history).is_empty() {
                    return Ok(Stop::Stuck);
                }
                continue;
            };
            search.iterations += 1;
            f.progress(search.iterations, search.value)?;
            gain = (before - search.value) / before.abs().max(search.value.abs()).max(1.0);
            let (step, change) = (&search.x - start, &new_gradient - &gradient);
            if dot(&step, &change) > -f64::EPSILON * dot(&step, &gradient) {
                history.push_back((step, change));
                history.drain(..history.len().saturating_sub(self.memory));
            }
            gradient = new_gradient;
        }
    }
}
