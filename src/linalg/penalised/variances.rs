//! Parts of Λ(Λ'Z'ZΛ + I)⁻¹Λ', which is the variance of the effects given the data, over σ².

use super::Factor;
use crate::linalg::triangular::Triangular;
use crate::system::memory::OutOfMemory;
use nalgebra::{DMatrix, DMatrixView, DVector};

pub struct Variances<'a> {
    factor: &'a Factor<'a>,
    /// The variance of each cluster's effects.
    squares: Vec<DMatrix<f64>>,
    /// The other effects that the border's columns would have as responses, a row for each.
    border_effects: DMatrix<f64>,
}

impl<'a> Variances<'a> {
    pub fn new(factor: &'a Factor<'a>) -> Result<Self, OutOfMemory> {
        let mut squares = Vec::new();
        let mut border_effects = factor.products.other_border.clone();
        for (cluster, (upper, edge)) in factor.layout.clusters.iter().zip(&factor.clusters) {
            let triangle = Triangular::upper(upper, upper.nrows());
            let mut square = triangle.inverse_of_square()?;
            factor.scale_columns(cluster, &mut square, true);
            square.transpose_mut();
            factor.scale_columns(cluster, &mut square, true);
            squares.push(square);
            let mut effects = edge.clone();
            triangle.solve(&mut effects, false);
            let mut effects = effects.transpose();
            factor.scale_columns(cluster, &mut effects, true);
            border_effects.columns_mut(cluster.places.start, upper.nrows()).copy_from(&effects);
        }
        Ok(Self { factor, squares, border_effects })
    }

    /// The covariances of the other effects at these places.
    fn among(&self, places: &[usize]) -> DMatrix<f64> {
        let layout = self.factor.layout;
        let clusters: Vec<usize> = places.iter().map(|&place| layout.cluster_at(place)).collect();
        DMatrix::from_fn(places.len(), places.len(), |i, j| {
            let start = layout.clusters[clusters[i]].places.start;
            let square = &self.squares[clusters[i]];
            if clusters[i] == clusters[j] {
                square[(places[i] - start, places[j] - start)]
            } else {
                0.0
            }
        })
    }

    /// A leading level's variance if the other effects were known, and its products with those.
    fn leading(&self, level: usize) -> (DMatrix<f64>, DMatrixView<'a, f64>) {
        let (factor, k) = (self.factor, self.factor.layout.width);
        let lower = DMatrixView::from_slice(&factor.triangles[level * k * k..][..k * k], k, k);
        let half = lower.solve_lower_triangular_unchecked(&factor.leading_scale.transpose());
        let slots = factor.layout.slots_of(level);
        let links = &factor.products.links[slots.start * k..slots.end * k];
        (half.tr_mul(&half), DMatrixView::from_slice(links, k, slots.len()))
    }

    /// The variance of the effects of one level of a term.
    pub fn of_level(&self, term: usize, level: usize) -> DMatrix<f64> {
        let (layout, width) = (self.factor.layout, self.factor.layout.groupings[term].width);
        let Some(&(_, first)) = layout.leading.iter().find(|leading| leading.0 == term) else {
            let place = layout.places[term][level];
            return self.among(&(place..place + width).collect::<Vec<_>>());
        };
        let (own, links) = self.leading(level);
        let slopes = &own * links;
        let others = self.among(&layout.neighbours[layout.slots_of(level)]);
        let whole = own + &slopes * others * slopes.transpose();
        whole.view((first, first), (width, width)).into_owned()
    }

    /// For a row z of Z, given as a level and a few numbers for each term: the variance of z'b, and
    /// what z'b would be with each column of the border as the response.
    pub fn of_row(&self, row: &[Option<(usize, DVector<f64>)>]) -> (f64, DVector<f64>) {
        let (layout, k) = (self.factor.layout, self.factor.layout.width);
        let breadth = self.factor.corner.ncols();
        let (mut variance, mut predicted) = (0.0, DVector::zeros(breadth));
        let (mut places, mut loadings) = (Vec::new(), Vec::new());
        let (mut z, mut leading_level) = (DVector::zeros(k), None);
        for &(term, first) in &layout.leading {
            if let Some((level, values)) = &row[term] {
                z.rows_mut(first, values.len()).copy_from(values);
                leading_level = Some(*level);
            }
        }
        if let Some(level) = leading_level {
            let (own, links) = self.leading(level);
            let spread = own * &z;
            variance += z.dot(&spread);
            let edge = &self.factor.products.leading_border[level * breadth * k..][..breadth * k];
            predicted += DMatrixView::from_slice(edge, k, breadth).tr_mul(&spread);
            places.extend_from_slice(&layout.neighbours[layout.slots_of(level)]);
            loadings.extend((-links.tr_mul(&spread)).iter());
        }
        for &term in &layout.others {
            if let Some((level, values)) = &row[term] {
                places.extend((0..values.len()).map(|j| layout.places[term][*level] + j));
                loadings.extend(values.iter());
            }
        }
        let loadings = DVector::<f64>::from_vec(loadings);
        variance += loadings.dot(&(self.among(&places) * &loadings));
        (variance, predicted + self.border_effects.select_columns(&places) * loadings)
    }
}
