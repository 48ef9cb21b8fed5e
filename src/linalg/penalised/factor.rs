//! Eliminating the effects for one Λ: the diagonal blocks first, and then each cluster.

use super::layout::Cluster;
use super::{ByTerm, Layout, Products};
use crate::linalg::triangular::{Triangular, into_cholesky};
use nalgebra::{DMatrix, DVector};

pub struct Factor<'a> {
    pub(super) layout: &'a Layout,
    pub(super) products: &'a Products,
    /// Λ's block for each term.
    pub(super) scales: ByTerm,
    /// Λ's block for a leading level.
    pub(super) leading_scale: DMatrix<f64>,
    /// The lower Cholesky factor of each diagonal block.
    pub(super) triangles: Vec<f64>,
    /// For each cluster, its upper Cholesky factor and the border's rows beside that.
    pub(super) clusters: Vec<(DMatrix<f64>, DMatrix<f64>)>,
    /// What is left of B'B: for a mixed model with variance V, this is B'V⁻¹B.
    pub corner: DMatrix<f64>,
    /// The logarithm of the determinant of Λ'Z'ZΛ + I.
    pub log_determinant: f64,
}

#[inline(always)]
fn dot(k: usize, a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = (&a[..k], &b[..k]);
    (1..k).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

/// Replaces `x` by L⁻¹x.
#[inline(always)]
fn solve_lower(k: usize, lower: &[f64], x: &mut [f64]) {
    let (lower, x) = (&lower[..k * k], &mut x[..k]);
    for i in 0..k {
        x[i] = (0..i).fold(x[i], |rest, j| rest - lower[j * k + i] * x[j]) / lower[i * k + i];
    }
}

/// Replaces `x` by L⁻ᵀx.
#[inline(always)]
fn solve_transposed(k: usize, lower: &[f64], x: &mut [f64]) {
    for i in (0..k).rev() {
        x[i] = (i + 1..k).fold(x[i], |rest, j| rest - lower[i * k + j] * x[j]) / lower[i * k + i];
    }
}

/// Writes the lower Cholesky factor of T'AT + I, and gives that matrix's determinant. A block is
/// so small that a library's matrix would cost more to make than to factorise.
#[inline(always)]
fn factorise_block(k: usize, a: &[f64], t: &[f64], lower: &mut [f64], scratch: &mut [f64]) -> f64 {
    let (a, t, lower) = (&a[..k * k], &t[..k * k], &mut lower[..k * k]);
    let mut determinant = 1.0;
    for j in 0..k {
        for i in 0..k {
            scratch[i] = dot(k, &a[i * k..], &t[j * k..]);
        }
        for i in j..k {
            let element = dot(k, &t[i * k..], scratch) + if i == j { 1.0 } else { 0.0 };
            let rest = (0..j).fold(element, |rest, c| rest - lower[c * k + i] * lower[c * k + j]);
            if i == j {
                determinant *= rest;
                lower[j * k + j] = rest.sqrt();
            } else {
                lower[j * k + i] = rest / lower[j * k + j];
            }
        }
    }
    determinant
}

/// Writes L⁻¹T'x for each column x of `columns`.
#[inline(always)]
fn reduce(k: usize, t: &[f64], lower: &[f64], columns: &[f64], reduced: &mut [f64]) {
    for (column, out) in columns.chunks_exact(k).zip(reduced.chunks_exact_mut(k)) {
        for i in 0..k {
            out[i] = dot(k, &t[i * k..], column);
        }
        solve_lower(k, lower, out);
    }
}

impl<'a> Factor<'a> {
    /// `None` if rounding has left a matrix that is not positive definite.
    pub fn new(layout: &'a Layout, products: &'a Products, scales: ByTerm) -> Option<Self> {
        let mut leading_scale = DMatrix::zeros(layout.width, layout.width);
        for &(term, first) in &layout.leading {
            leading_scale.view_mut((first, first), scales[term].shape()).copy_from(&scales[term]);
        }
        let mut factor = Self {
            layout,
            products,
            scales,
            leading_scale,
            triangles: vec![0.0; products.blocks.len()],
            clusters: Vec::with_capacity(layout.clusters.len()),
            corner: products.corner.clone(),
            log_determinant: 0.0,
        };
        let (mut squares, mut border) = (products.squares.clone(), products.other_border.clone());
        // With the order a constant, the compiler unrolls the loops over a block.
        match layout.width {
            0 => {}
            1 => factor.eliminate_blocks(1, &mut squares, &mut border),
            2 => factor.eliminate_blocks(2, &mut squares, &mut border),
            k => factor.eliminate_blocks(k, &mut squares, &mut border),
        }
        factor.corner.fill_lower_triangle_with_upper_triangle();
        for cluster in &layout.clusters {
            factor.eliminate_cluster(cluster, &squares, &border)?;
        }
        factor.log_determinant.is_finite().then_some(factor)
    }

    #[inline(always)]
    fn eliminate_blocks(&mut self, k: usize, squares: &mut [f64], border: &mut DMatrix<f64>) {
        let (layout, products, t) = (self.layout, self.products, self.leading_scale.as_slice());
        let breadth = self.corner.ncols();
        let (corner, border) = (self.corner.as_mut_slice(), border.as_mut_slice());
        let (mut scratch, mut edge, mut links) = (vec![0.0; k], vec![0.0; breadth * k], Vec::new());
        let mut determinant = 1.0;
        for (level, lower) in self.triangles.chunks_exact_mut(k * k).enumerate() {
            let block = &products.blocks[level * k * k..];
            determinant *= factorise_block(k, block, t, lower, &mut scratch);
            // Many blocks share one logarithm.
            if determinant > 1e100 {
                self.log_determinant += f64::ln(determinant);
                determinant = 1.0;
            }
            reduce(k, t, lower, &products.leading_border[level * breadth * k..], &mut edge);
            for (j, right) in edge.chunks_exact(k).enumerate() {
                for (sum, left) in corner[j * breadth..][..=j].iter_mut().zip(edge.chunks_exact(k))
                {
                    *sum -= dot(k, left, right);
                }
            }
            let slots = layout.slots_of(level);
            if slots.is_empty() {
                continue;
            }
            links.resize(slots.len() * k, 0.0);
            reduce(k, t, lower, &products.links[slots.start * k..], &mut links);
            let places = &layout.neighbours[slots];
            for (j, (right, &place)) in links.chunks_exact(k).zip(places).enumerate() {
                let column = &mut squares[layout.columns[place]..];
                for (&row, left) in places[..=j].iter().zip(links.chunks_exact(k)) {
                    column[row] -= dot(k, left, right);
                }
                for (sum, left) in border[place * breadth..].iter_mut().zip(edge.chunks_exact(k)) {
                    *sum -= dot(k, left, right);
                }
            }
        }
        self.log_determinant += f64::ln(determinant);
    }

    /// Replaces `matrix` by its product with the cluster's part of Λ, or of Λ'.
    pub(super) fn scale_columns(
        &self,
        cluster: &Cluster,
        matrix: &mut DMatrix<f64>,
        by_transpose: bool,
    ) {
        let mut first = 0;
        for &(term, _) in &cluster.members {
            let scale = &self.scales[term];
            let mut columns = matrix.columns_mut(first, scale.ncols());
            match scale.as_slice() {
                &[number] => columns *= number,
                _ if by_transpose => columns.copy_from(&(&columns * scale.transpose())),
                _ => columns.copy_from(&(&columns * scale)),
            }
            first += scale.ncols();
        }
    }

    /// The upper triangle of Λ'SΛ, from that of S.
    fn scaled_square(&self, cluster: &Cluster, squares: &[f64]) -> DMatrix<f64> {
        let size = cluster.places.len();
        let own = &squares[cluster.square..][..size * size];
        if cluster.members.len() == size {
            let scales: Vec<f64> =
                cluster.members.iter().map(|&(term, _)| self.scales[term][0]).collect();
            let mut scaled = Vec::with_capacity(size * size);
            for (j, column) in own.chunks(size).enumerate() {
                let upper = column[..=j].iter().zip(&scales);
                scaled.extend(upper.map(|(x, scale)| x * (scale * scales[j])));
                scaled.resize((j + 1) * size, 0.0);
            }
            return DMatrix::from_vec(size, size, scaled);
        }
        let mut square = DMatrix::from_column_slice(size, size, own);
        square.fill_lower_triangle_with_upper_triangle();
        self.scale_columns(cluster, &mut square, false);
        square.transpose_mut();
        self.scale_columns(cluster, &mut square, false);
        square
    }

    fn eliminate_cluster(
        &mut self,
        cluster: &Cluster,
        squares: &[f64],
        border: &DMatrix<f64>,
    ) -> Option<()> {
        let size = cluster.places.len();
        let mut square = self.scaled_square(cluster, squares);
        (0..size).for_each(|i| square[(i, i)] += 1.0);
        let upper = into_cholesky(square).ok()?;
        self.log_determinant += (0..size).map(|i| 2.0 * upper[(i, i)].ln()).sum::<f64>();
        let mut edge = border.columns(cluster.places.start, size).into_owned();
        self.scale_columns(cluster, &mut edge, false);
        let mut edge = edge.transpose();
        Triangular::upper(&upper, size).solve(&mut edge, true);
        self.corner.gemm_tr(-1.0, &edge, &edge, 1.0);
        self.clusters.push((upper, edge));
        Some(())
    }

    /// The u that minimises |Bc - ZΛu|² + |u|²: for each term, a column for each level.
    pub fn solve(&self, c: &DVector<f64>) -> ByTerm {
        let (layout, k) = (self.layout, self.layout.width);
        let mut solution = layout.no_effects();
        let mut scaled = Vec::with_capacity(layout.columns.len());
        for (cluster, (upper, edge)) in layout.clusters.iter().zip(&self.clusters) {
            let mut u = DMatrix::from_column_slice(edge.nrows(), 1, (edge * c).as_slice());
            Triangular::upper(upper, upper.nrows()).solve(&mut u, false);
            for &(term, level) in &cluster.members {
                let first = layout.places[term][level] - cluster.places.start;
                let own = u.rows(first, layout.groupings[term].width);
                solution[term].column_mut(level).copy_from(&own);
            }
            let mut b = u.transpose();
            self.scale_columns(cluster, &mut b, true);
            scaled.extend_from_slice(b.as_slice());
        }
        let (mut rest, mut u) = (vec![0.0; k], vec![0.0; k]);
        for level in 0..layout.levels() {
            let edge = &self.products.leading_border[level * c.len() * k..];
            for (i, rest) in rest.iter_mut().enumerate() {
                let link =
                    |slot| self.products.links[slot * k + i] * scaled[layout.neighbours[slot]];
                *rest = c.iter().enumerate().map(|(j, c)| c * edge[j * k + i]).sum::<f64>()
                    - layout.slots_of(level).map(link).sum::<f64>();
            }
            let lower = &self.triangles[level * k * k..];
            reduce(k, self.leading_scale.as_slice(), lower, &rest, &mut u);
            solve_transposed(k, lower, &mut u);
            for &(term, first) in &layout.leading {
                let width = layout.groupings[term].width;
                solution[term].as_mut_slice()[level * width..][..width]
                    .copy_from_slice(&u[first..][..width]);
            }
        }
        solution
    }

    /// With one term of one column, the curvature of the penalised criterion at each level.
    pub fn pivots(&self) -> &[f64] {
        &self.triangles
    }
}
