//! The path for a Gaussian response, from the rows or from their cross-products.

use super::descent::{Descent, Quadratic, Rows};
use super::path::Model;
use super::scaling::{Scaling, Spread, product};
use super::{Data, Failure, Path, Settings, Shortfall};
use crate::linalg::product::{Operand, multiply};
use crate::linalg::{add_multiple, vectorised};
use crate::system::memory::{OutOfMemory, allocate};
use nalgebra::{DMatrix, DVector};

/// All that least squares needs of some rows. The response comes after the variables.
#[derive(Clone)]
pub struct Moments {
    rows: usize,
    weight: f64,
    means: DVector<f64>,
    /// Weighted sums of products about the means.
    products: DMatrix<f64>,
}

fn adjusted_response(data: &Data) -> Vec<f64> {
    let mut y = data.y[0].to_vec();
    if let Some(offset) = data.offset.first() {
        y.iter_mut().zip(*offset).for_each(|(y, offset)| *y -= offset);
    }
    y
}

impl Moments {
    pub fn of(data: &Data) -> Result<Self, OutOfMemory> {
        let (rows, width, weight) = (data.weights.len(), data.x.len() + 1, data.total_weight());
        let (y, shares) = (adjusted_response(data), data.shares());
        let roots: Vec<f64> = data.weights.iter().map(|weight| weight.sqrt()).collect();
        let (mut centred, mut means) = (allocate(rows * width)?, Vec::new());
        for column in data.x.iter().copied().chain([&y[..]]) {
            let mean = if weight > 0.0 { Spread::of(column, &shares).mean } else { 0.0 };
            centred.extend(column.iter().zip(&roots).map(|(x, root)| (x - mean) * root));
            means.push(mean);
        }
        let centred = Operand::new(&centred, (rows, width), false);
        Ok(Self { rows, weight, means: means.into(), products: multiply(centred.t(), centred)? })
    }

    /// Those of both sets of rows together (Chan, Golub and LeVeque, 1983).
    pub fn merged(mut self, other: &Self) -> Self {
        let (weight, gap) = (self.weight + other.weight, &other.means - &self.means);
        if other.weight > 0.0 {
            self.products += &other.products;
            self.products.ger(self.weight * other.weight / weight, &gap, &gap, 1.0);
            self.means += gap * (other.weight / weight);
        }
        Self { rows: self.rows + other.rows, weight, ..self }
    }

    fn spread(&self, j: usize) -> Spread {
        Spread { mean: self.means[j], variance: self.products[(j, j)] / self.weight }
    }

    pub fn fit(&self, settings: &Settings) -> Result<Path, Failure> {
        let count = self.means.len() - 1;
        let spreads: Vec<Spread> = (0..count).map(|j| self.spread(j)).collect();
        let (centre, unit) = response_scale(self.spread(count), settings)?;
        let scaling = Scaling::new(&spreads, unit, settings)?;
        let units = [&scaling.units[..], &[unit]].concat();
        let standard = |i: usize, j: usize| {
            let of_means = if settings.intercept { 0.0 } else { self.means[i] * self.means[j] };
            (self.products[(i, j)] / self.weight + of_means) / (units[i] * units[j])
        };
        let products = Products {
            products: DMatrix::from_fn(count, count, standard),
            pulls: (0..count).map(|j| standard(j, count)).collect(),
        };
        let mut model = LeastSquares::new(products, &scaling, centre, settings);
        model.descent.admit_all();
        model.walk(settings, self.rows, self.weight)
    }
}

/// The centre and the unit of the response.
fn response_scale(y: Spread, settings: &Settings) -> Result<(f64, f64), Failure> {
    let centre = if settings.intercept { y.mean } else { 0.0 };
    let unit = (y.variance + (y.mean - centre).powi(2)).sqrt();
    if unit > 0.0 { Ok((centre, unit)) } else { Err(Failure::ConstantResponse) }
}

pub fn fit(data: &Data, settings: &Settings) -> Result<Path, Failure> {
    if settings.by_products {
        return Moments::of(data)?.fit(settings);
    }
    let (y, shares) = (adjusted_response(data), data.shares());
    let spreads: Vec<Spread> = data.x.iter().map(|x| Spread::of(x, &shares)).collect();
    let (centre, unit) = response_scale(Spread::of(&y, &shares), settings)?;
    let scaling = Scaling::new(&spreads, unit, settings)?;
    let mut rows = Rows {
        x: &scaling.columns(data)?,
        residuals: y.iter().zip(&shares).map(|(y, share)| share * (y - centre) / unit).collect(),
        weights: shares,
        curvatures: vec![0.0; spreads.len()],
        intercept: None,
    };
    rows.find_curvatures(0..spreads.len());
    LeastSquares::new(rows, &scaling, centre, settings).walk(settings, y.len(), data.total_weight())
}

/// A quadratic whose steps cost nothing in the number of rows.
struct Products {
    products: DMatrix<f64>,
    pulls: Vec<f64>,
}

impl Quadratic for Products {
    fn pull(&self, j: usize) -> f64 {
        self.pulls[j]
    }

    fn curvature(&self, j: usize) -> f64 {
        self.products[(j, j)]
    }

    fn advance(&mut self, j: usize, step: f64) {
        vectorised(
            #[inline(always)]
            || add_multiple(&mut self.pulls, -step, self.products.column(j).as_slice()),
        );
    }
}

struct LeastSquares<'a, Q> {
    quadratic: Q,
    descent: Descent<'a>,
    scaling: &'a Scaling,
    centre: f64,
    slopes: Vec<f64>,
    /// The pull on each slope when all are 0.
    first_pulls: Vec<f64>,
}

impl<'a, Q: Quadratic> LeastSquares<'a, Q> {
    fn new(quadratic: Q, scaling: &'a Scaling, centre: f64, settings: &'a Settings) -> Self {
        let count = scaling.variables.len();
        let first_pulls: Vec<f64> = (0..count).map(|j| quadratic.pull(j)).collect();
        let mut descent = Descent::new(settings, &scaling.variables, settings.threshold);
        descent.measure_others(|j| first_pulls[j]);
        Self { quadratic, descent, scaling, centre, slopes: vec![0.0; count], first_pulls }
    }

    fn walk(mut self, settings: &Settings, rows: usize, weight: f64) -> Result<Path, Failure> {
        let scaling = self.scaling;
        let path = Path::walk(&mut self, scaling, settings, rows)?;
        let null_deviance = weight * scaling.response_unit.powi(2);
        Ok(Path { null_deviance, passes: self.descent.passes, ..path })
    }
}

impl<Q: Quadratic> Model for LeastSquares<'_, Q> {
    fn solve(&mut self, lambda: f64, before: f64) -> Result<(), Shortfall> {
        self.descent.aim_at(lambda, before);
        if self.explained() > self.descent.tolerance {
            self.descent.settle_entered(&mut self.quadratic, &mut self.slopes)?;
        }
        loop {
            self.descent.settle(&mut self.quadratic, &mut self.slopes)?;
            if !self.descent.admit_overlooked(|j| self.quadratic.pull(j)) {
                return Ok(());
            }
        }
    }

    fn pull(&self, j: usize) -> f64 {
        self.quadratic.pull(j)
    }

    fn coefficients(&self) -> Vec<Vec<f64>> {
        vec![self.scaling.restored(self.centre, &self.slopes)]
    }

    fn explained(&self) -> f64 {
        let entered = &self.descent.entered;
        let left = entered.iter().map(|&j| self.slopes[j] * self.quadratic.pull(j));
        product(&self.slopes, &self.first_pulls) + left.sum::<f64>()
    }
}
