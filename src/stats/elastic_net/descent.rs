//! Coordinate descent on a penalised quadratic.

use super::{Settings, Shortfall, Variable};
use crate::linalg::{add_multiple, dot, vectorised};

/// Half a weighted sum of squares, as a function of the slopes, seen from where they stand.
pub trait Quadratic {
    /// Minus the derivative in slope `j`.
    fn pull(&self, j: usize) -> f64;

    fn curvature(&self, j: usize) -> f64;

    /// Hears that slope `j` has moved.
    fn advance(&mut self, j: usize, step: f64);

    /// Moves the intercept to its best place, and says what that gained.
    fn centre(&mut self) -> f64 {
        0.0
    }
}

/// A quadratic that is worked out from the rows.
pub struct Rows<'a> {
    /// The variables, one after another.
    pub x: &'a [f64],
    pub weights: Vec<f64>,
    /// Each times its weight.
    pub residuals: Vec<f64>,
    /// Of the variables that may move.
    pub curvatures: Vec<f64>,
    /// `None` if it stays at 0.
    pub intercept: Option<f64>,
}

impl<'a> Rows<'a> {
    pub fn column(&self, j: usize) -> &'a [f64] {
        &self.x[j * self.weights.len()..][..self.weights.len()]
    }

    pub fn find_curvatures(&mut self, variables: impl IntoIterator<Item = usize>) {
        let mut weighted = vec![0.0; self.weights.len()];
        vectorised(
            #[inline(always)]
            || {
                for j in variables {
                    let x = self.column(j);
                    for ((weighted, weight), x) in weighted.iter_mut().zip(&self.weights).zip(x) {
                        *weighted = weight * x;
                    }
                    self.curvatures[j] = dot(&weighted, x);
                }
            },
        );
    }
}

impl Quadratic for Rows<'_> {
    fn pull(&self, j: usize) -> f64 {
        super::scaling::product(self.column(j), &self.residuals)
    }

    fn curvature(&self, j: usize) -> f64 {
        self.curvatures[j]
    }

    fn advance(&mut self, j: usize, step: f64) {
        let x = self.column(j);
        vectorised(
            #[inline(always)]
            || {
                for ((residual, weight), x) in self.residuals.iter_mut().zip(&self.weights).zip(x) {
                    *residual -= step * weight * x;
                }
            },
        );
    }

    fn centre(&mut self) -> f64 {
        let Some(intercept) = &mut self.intercept else { return 0.0 };
        let weight: f64 = self.weights.iter().sum();
        let step = self.residuals.iter().sum::<f64>() / weight;
        *intercept += step;
        vectorised(
            #[inline(always)]
            || add_multiple(&mut self.residuals, -step, &self.weights),
        );
        weight * step * step
    }
}

/// What a descent remembers from one penalty to the next.
pub struct Descent<'a> {
    pub settings: &'a Settings,
    variables: &'a [Variable],
    lambda: f64,
    /// A step that gains less than this does not count.
    pub tolerance: f64,
    /// The variables that have ever moved, in the order in which they first did.
    pub entered: Vec<usize>,
    has_entered: Vec<bool>,
    /// The variables that a whole sweep tries.
    is_candidate: Vec<bool>,
    /// The size of the pull on each of the others, when that was last worked out.
    pulls: Vec<f64>,
    pub passes: usize,
}

impl<'a> Descent<'a> {
    pub fn new(settings: &'a Settings, variables: &'a [Variable], tolerance: f64) -> Self {
        Self {
            settings,
            variables,
            lambda: 0.0,
            tolerance,
            entered: Vec::new(),
            has_entered: vec![false; variables.len()],
            is_candidate: vec![false; variables.len()],
            pulls: vec![0.0; variables.len()],
            passes: 0,
        }
    }

    pub fn candidates(&self) -> Vec<usize> {
        (0..self.variables.len()).filter(|&j| self.is_candidate[j]).collect()
    }

    /// Makes candidates of the variables whose pull, as a multiple of their penalty, exceeds `bar`.
    fn admit(&mut self, bar: f64) -> bool {
        let mut any = false;
        for (j, variable) in self.variables.iter().enumerate() {
            let is_strong = self.pulls[j] > bar * self.settings.alpha * variable.factor;
            if is_strong && !variable.is_excluded && !self.is_candidate[j] {
                self.is_candidate[j] = true;
                any = true;
            }
        }
        any
    }

    pub fn admit_all(&mut self) {
        self.is_candidate = self.variables.iter().map(|variable| !variable.is_excluded).collect();
    }

    /// Goes on to a smaller penalty. By the strong rule, few others than the candidates will move.
    pub fn aim_at(&mut self, lambda: f64, before: f64) {
        self.lambda = lambda;
        self.admit(2.0 * lambda - before);
    }

    pub fn measure_others(&mut self, pull: impl Fn(usize) -> f64) {
        for j in (0..self.variables.len()).filter(|&j| !self.is_candidate[j]) {
            self.pulls[j] = pull(j).abs();
        }
    }

    /// Whether any variable that was left out would move after all. If so, it is a candidate now.
    pub fn admit_overlooked(&mut self, pull: impl Fn(usize) -> f64) -> bool {
        self.measure_others(pull);
        self.admit(self.lambda)
    }

    /// Moves each of `variables` in turn to its best place, and says if none gained enough.
    fn sweep(
        &mut self,
        quadratic: &mut impl Quadratic,
        slopes: &mut [f64],
        variables: &[usize],
    ) -> Result<bool, Shortfall> {
        self.passes += 1;
        if self.passes > self.settings.most_passes {
            return Err(Shortfall::TooManyPasses);
        }
        let (lasso, mut largest_gain) = (self.lambda * self.settings.alpha, 0.0_f64);
        for &j in variables {
            let (variable, curvature) = (self.variables[j], quadratic.curvature(j));
            let target = quadratic.pull(j) + curvature * slopes[j];
            let excess = target.abs() - variable.factor * lasso;
            let stiffness = curvature + variable.factor * (self.lambda - lasso);
            let best = if excess > 0.0 { excess.copysign(target) / stiffness } else { 0.0 };
            let best = best.max(variable.lower).min(variable.upper);
            let step = best - slopes[j];
            if step == 0.0 {
                continue;
            }
            if !self.has_entered[j] {
                self.has_entered[j] = true;
                self.entered.push(j);
            }
            slopes[j] = best;
            quadratic.advance(j, step);
            largest_gain = largest_gain.max(curvature * step * step);
        }
        if self.entered.len() > self.settings.most_entered {
            return Err(Shortfall::TooManyVariables);
        }
        Ok(largest_gain.max(quadratic.centre()) < self.tolerance)
    }

    /// Sweeps the variables that have entered until they settle.
    pub fn settle_entered(
        &mut self,
        quadratic: &mut impl Quadratic,
        slopes: &mut [f64],
    ) -> Result<(), Shortfall> {
        let entered = self.entered.clone();
        while !self.sweep(quadratic, slopes, &entered)? {}
        Ok(())
    }

    /// Goes on until a sweep of all the candidates gains too little.
    pub fn settle(
        &mut self,
        quadratic: &mut impl Quadratic,
        slopes: &mut [f64],
    ) -> Result<(), Shortfall> {
        let candidates = self.candidates();
        while !self.sweep(quadratic, slopes, &candidates)? {
            self.settle_entered(quadratic, slopes)?;
        }
        Ok(())
    }
}
