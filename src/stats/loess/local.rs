//! One polynomial, fitted by weighted least squares around a point.

use super::{MOST_PREDICTORS, Point, Settings, Surface, Tangent};
use nalgebra::{DMatrix, DVector};

/// A term of a polynomial, as two positions in (1, x₁, ..., x₄) to multiply.
type Monomial = (usize, usize);

const MOST_TERMS: usize = (MOST_PREDICTORS + 1) * (MOST_PREDICTORS + 2) / 2;

/// The constant, the linear terms in order, and then the quadratic ones.
pub(super) fn monomials(settings: &Settings) -> Vec<Monomial> {
    let pairs =
        (0..=settings.predictors).flat_map(|a| (a..=settings.predictors).map(move |b| (a, b)));
    let degree = |(a, b): Monomial| a.min(1) + b.min(1);
    let is_dropped = |(a, b): Monomial| a == b && a > 0 && settings.drop_square[a - 1];
    pairs.filter(|&term| degree(term) <= settings.degree && !is_dropped(term)).collect()
}

pub(super) struct LocalFit {
    pub centre: Point,
    pub tangent: Tangent,
    pub is_singular: bool,
    /// One for a predictor that counts in distances, else zero.
    metric: Point,
    squared_radius: f64,
    terms: Vec<Monomial>,
    /// For each term, what its weighted sum with the responses adds to `tangent`.
    solver: Vec<Tangent>,
}

impl LocalFit {
    pub fn new(surface: &Surface, centre: Point) -> Self {
        let (settings, points) = (&surface.loess.settings, &surface.loess.points);
        let mut fit = Self {
            centre,
            tangent: Tangent::zeros(),
            is_singular: false,
            metric: settings.parametric.map(|is_parametric| f64::from(!is_parametric)),
            squared_radius: 0.0,
            terms: monomials(settings),
            solver: Vec::new(),
        };
        // Doubles that are not negative sort as their bits do.
        let mut distances: Vec<u64> =
            points.iter().map(|point| fit.squared_distance(point).to_bits()).collect();
        let furthest = *distances.select_nth_unstable(settings.neighbours(points.len()) - 1).1;
        fit.squared_radius = f64::from_bits(furthest) * settings.span.max(1.0);

        let size = fit.terms.len();
        let (mut products, mut moments) = ([[0.0; MOST_TERMS]; MOST_TERMS], [0.0; MOST_TERMS]);
        for (j, y) in surface.y.iter().enumerate() {
            let Some((weight, row)) = fit.weighted_row(surface, j) else { continue };
            for a in 0..size {
                let scaled = weight * row[a];
                moments[a] += scaled * y;
                products[a][..=a].iter_mut().zip(&row).for_each(|(sum, x)| *sum += scaled * x);
            }
        }
        let (inverse, is_singular) =
            pseudo_inverse(DMatrix::from_fn(size, size, |a, b| products[a.max(b)][a.min(b)]));
        let reported = size.min(settings.predictors + 1);
        let column = |term: usize| {
            Tangent::from_fn(|k, _| if k < reported { inverse[(k, term)] } else { 0.0 })
        };
        (fit.solver, fit.is_singular) = ((0..size).map(column).collect(), is_singular);
        fit.tangent = fit.solve(&moments);
        fit
    }

    #[inline]
    fn squared_distance(&self, point: &Point) -> f64 {
        (0..MOST_PREDICTORS).map(|k| self.metric[k] * (point[k] - self.centre[k]).powi(2)).sum()
    }

    /// An observation's tricube weight and its row of the local design, if it is a neighbour.
    #[inline]
    fn weighted_row(&self, surface: &Surface, j: usize) -> Option<(f64, [f64; MOST_TERMS])> {
        let point = &surface.loess.points[j];
        let squared = match self.squared_distance(point) {
            0.0 => 0.0,
            distance if distance < self.squared_radius => distance / self.squared_radius,
            _ => return None,
        };
        let offsets: [f64; MOST_PREDICTORS + 1] =
            std::array::from_fn(|k| if k == 0 { 1.0 } else { point[k - 1] - self.centre[k - 1] });
        let mut row = [0.0; MOST_TERMS];
        row.iter_mut().zip(&self.terms).for_each(|(x, &(a, b))| *x = offsets[a] * offsets[b]);
        Some((surface.weights[j] * (1.0 - squared * squared.sqrt()).powi(3), row))
    }

    fn solve(&self, moments: &[f64]) -> Tangent {
        self.solver.iter().zip(moments).map(|(effect, &moment)| effect * moment).sum()
    }

    /// How the height and the slopes move with the response of observation `j`.
    pub fn influence(&self, surface: &Surface, j: usize) -> Tangent {
        self.weighted_row(surface, j)
            .map_or(Tangent::zeros(), |(weight, row)| self.solve(&row) * weight)
    }
}

/// The pseudoinverse of cross-products scaled to a unit diagonal, and whether they are singular.
fn pseudo_inverse(products: DMatrix<f64>) -> (DMatrix<f64>, bool) {
    /// Our own choice: some hundreds of times what rounding leaves of a zero.
    const NEGLIGIBLE: f64 = 1e-13;
    if !products.iter().all(|x| x.is_finite()) {
        return (products.map(|_| f64::NAN), true);
    }
    let scales: DVector<f64> =
        products.diagonal().map(|square| if square > 0.0 { square.sqrt().recip() } else { 1.0 });
    let scaling = &scales * scales.transpose();
    let mut spectrum = products.component_mul(&scaling).symmetric_eigen();
    let floor = NEGLIGIBLE * spectrum.eigenvalues.max();
    let is_singular = spectrum.eigenvalues.min() <= floor;
    spectrum.eigenvalues.apply(|value| *value = if *value > floor { value.recip() } else { 0.0 });
    (spectrum.recompose().component_mul(&scaling), is_singular)
}
