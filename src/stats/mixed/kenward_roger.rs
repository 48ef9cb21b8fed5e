//! Kenward and Roger's (1997) variance and F test, in the form of Halekoh and Højsgaard (2014).
//!
//! V is linear in the variances and covariances, and the method is the same in any basis for that
//! space. With V itself in place of the errors' identity, all the work is in the columns of Z.

use super::Stopped;
use super::satterthwaite::{positive_inverse, principal_axes};
use super::{FTest, Linear, lower_positions};
use crate::system::{interrupt, memory};
use nalgebra::{DMatrix, DVector};
use std::collections::BTreeMap;

pub struct KenwardRoger {
    /// The usual variance of the coefficients: the paper's Φ.
    pub covariance: DMatrix<f64>,
    pub adjusted: DMatrix<f64>,
    /// X'V⁻¹GV⁻¹X for each G of the basis: minus the paper's P.
    pub slopes: Vec<DMatrix<f64>>,
    /// The variance of the parameters: the paper's W.
    pub spread: DMatrix<f64>,
}

/// Z'V⁻¹Z and Z'V⁻¹X for rows that are independent of all others.
struct Part {
    zz: DMatrix<f64>,
    zx: DMatrix<f64>,
    /// By term, the first column of each level that the rows have.
    firsts: Vec<BTreeMap<u32, usize>>,
}

impl Part {
    fn new(model: &Linear, factors: &[DMatrix<f64>], rows: &[usize]) -> Result<Self, Stopped> {
        let design = model.design;
        let mut order = 0;
        let mut firsts = vec![BTreeMap::new(); factors.len()];
        for (firsts, grouping) in firsts.iter_mut().zip(&design.layout.groupings) {
            for &row in rows {
                firsts.entry(grouping.codes[row]).or_insert_with(|| {
                    order += grouping.width;
                    order - grouping.width
                });
            }
        }
        let p = design.fixed.ncols();
        memory::room_for::<f64>(4 * order * (order + p))?;
        let mut products = DMatrix::zeros(order, order + p);
        let mut entries = Vec::new();
        for &row in rows {
            entries.clear();
            for (term, grouping) in design.layout.groupings.iter().enumerate() {
                let first = firsts[term][&grouping.codes[row]];
                entries.extend(
                    (0..grouping.width).map(|j| (first + j, design.random[term][(row, j)])),
                );
            }
            let random = entries.len();
            entries.extend((0..p).map(|j| (order + j, design.fixed[(row, j)])));
            let weight = model.weights.map_or(1.0, |weights| weights[row]);
            for &(j, right) in &entries {
                entries[..random]
                    .iter()
                    .for_each(|&(i, left)| products[(i, j)] += weight * left * right);
            }
        }
        // Z'V⁻¹ is (I + Z'ZΣ)⁻¹Z'.
        let mut system = DMatrix::identity(order, order);
        for (firsts, factor) in firsts.iter().zip(factors) {
            let (variance, width) = (factor * factor.transpose(), factor.nrows());
            for &first in firsts.values() {
                system.columns_mut(first, width).gemm(
                    1.0,
                    &products.columns(first, width),
                    &variance,
                    1.0,
                );
            }
        }
        if !system.lu().solve_mut(&mut products) {
            products.fill(f64::NAN);
        }
        Ok(Self {
            zz: products.columns(0, order).into(),
            zx: products.columns(order, p).into(),
            firsts,
        })
    }

    /// E × `matrix`, where ZEZ' is the derivative of V in one variance or covariance.
    fn pick(&self, (term, i, j): (usize, usize, usize), matrix: &DMatrix<f64>) -> DMatrix<f64> {
        let mut picked = DMatrix::zeros(matrix.nrows(), matrix.ncols());
        for &first in self.firsts[term].values() {
            picked.set_row(first + i, &matrix.row(first + j));
            picked.set_row(first + j, &matrix.row(first + i));
        }
        picked
    }
}

impl KenwardRoger {
    /// `None` if the model has no solution for these factors.
    pub fn new(
        model: &Linear,
        factors: &[DMatrix<f64>],
        sigma: f64,
    ) -> Result<Option<Self>, Stopped> {
        let Some(solution) = model.solve(factors) else { return Ok(None) };
        let (design, basis) = (model.design, &model.design.fixed_basis);
        let phi = &basis.triangle * solution.covariance() * basis.triangle.transpose();
        let Some(information) = phi.clone().try_inverse() else { return Ok(None) };
        let standard = design.standard(factors);
        let mut parameters = Vec::new();
        for (term, factor) in factors.iter().enumerate() {
            parameters.extend(lower_positions(factor.nrows()).map(|(i, j)| (term, i, j)));
        }
        // The last member of the basis is V.
        let (last, p) = (parameters.len(), phi.nrows());
        let mut slopes = vec![DMatrix::zeros(p, p); last];
        let mut seconds = vec![vec![DMatrix::zeros(p, p); last]; last];
        let mut traces = DMatrix::zeros(last + 1, last + 1);
        for rows in design.layout.independent_rows() {
            interrupt::poll()?;
            let part = Part::new(model, &standard, &rows)?;
            let by_x: Vec<_> = parameters.iter().map(|&at| part.pick(at, &part.zx)).collect();
            let by_z: Vec<_> = parameters.iter().map(|&at| part.pick(at, &part.zz)).collect();
            for i in 0..last {
                slopes[i] += part.zx.tr_mul(&by_x[i]);
                traces[(last, i)] += by_z[i].trace();
                let left = by_x[i].tr_mul(&part.zz);
                for j in 0..last {
                    seconds[i][j] += &left * &by_x[j];
                    traces[(i, j)] += by_z[i].tr_dot(&by_z[j]);
                }
            }
        }
        traces[(last, last)] = model.count;
        traces.fill_upper_triangle_with_lower_triangle();
        slopes.push(information);
        let second =
            |i: usize, j: usize| if i.max(j) == last { &slopes[i.min(j)] } else { &seconds[i][j] };
        let through = |i: usize, j: usize| &slopes[i] * &phi * &slopes[j];
        let expected =
            |i: usize, j: usize| traces[(i, j)] + phi.tr_dot(&(through(i, j) - second(i, j) * 2.0));
        let spread = positive_inverse(DMatrix::from_fn(last + 1, last + 1, expected)) * 2.0;
        let mut bias = DMatrix::zeros(p, p);
        for (i, j) in (0..=last).flat_map(|i| (0..=last).map(move |j| (i, j))) {
            bias += (second(i, j) - through(i, j)) * spread[(i, j)];
        }
        let adjusted = &phi + &phi * bias * &phi * 2.0;
        let restored = |variance: &DMatrix<f64>| {
            &basis.inverse * variance * basis.inverse.transpose() * sigma.powi(2)
        };
        let restored_slope =
            |slope: &DMatrix<f64>| basis.triangle.tr_mul(slope) * &basis.triangle / sigma.powi(2);
        Ok(Some(Self {
            covariance: restored(&phi),
            adjusted: restored(&adjusted),
            slopes: slopes.iter().map(restored_slope).collect(),
            spread,
        }))
    }

    /// `departures` are Lβ - r.
    pub fn test(&self, contrasts: &DMatrix<f64>, departures: &DVector<f64>) -> FTest {
        let of_contrasts = |variance: &DMatrix<f64>| contrasts * variance * contrasts.transpose();
        let q = principal_axes(contrasts * contrasts.transpose()).len() as f64;
        let theta = contrasts.tr_mul(&positive_inverse(of_contrasts(&self.covariance))) * contrasts;
        let parts: Vec<_> = self
            .slopes
            .iter()
            .map(|slope| &theta * &self.covariance * slope * &self.covariance)
            .collect();
        let (mut a1, mut a2) = (0.0, 0.0);
        for (i, left) in parts.iter().enumerate() {
            for (j, right) in parts.iter().enumerate() {
                a1 += self.spread[(i, j)] * left.trace() * right.trace();
                a2 += self.spread[(i, j)] * left.tr_dot(right);
            }
        }
        let b = (a1 + 6.0 * a2) / (2.0 * q);
        let g = ((q + 1.0) * a1 - (q + 4.0) * a2) / ((q + 2.0) * a2);
        let [c1, c2, c3] = [g, q - g, q + 2.0 - g].map(|c| c / (3.0 * q + 2.0 * (1.0 - g)));
        // With two degrees of freedom, both parts of this ratio vanish, and it tends to 1.
        let (shortfall, below) = (1.0 - a2 / q, 1.0 - c2 * b);
        let ratio = if below.abs() < 1e-9 { 1.0 } else { shortfall / below };
        let rho = ratio.powi(2) * (1.0 + c1 * b) / (q * (1.0 - c3 * b));
        let denominator_df = 4.0 + (q + 2.0) / (q * rho - 1.0);
        let scale = if (denominator_df - 2.0).abs() < 1e-6 {
            1.0
        } else {
            denominator_df * shortfall / (denominator_df - 2.0)
        };
        let unscaled =
            departures.dot(&(positive_inverse(of_contrasts(&self.adjusted)) * departures)) / q;
        FTest { statistic: scale * unscaled, numerator_df: q, denominator_df, unscaled }
    }
}
