//! The smoother for many rows: a cubic regression spline whose penalty is chosen by REML.
//!
//! From Wood (2017), "Generalized Additive Models", sections 5.3.1, 5.4.3 and 6.2.6.

use super::weights;
use crate::eval::Call;
use crate::packages::ggplot2::table::Table;
use crate::stats::interpolation::{Ends, Hermite, evenly_spaced, spline_slopes};
use crate::value::{Result, Value, Vector};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

/// The `s(x, ...)` of a formula that has no other term.
fn smooth_term(formula: &Value) -> Option<&std::rc::Rc<crate::value::Language>> {
    formula.as_call_to("~")?.operand(1)?.as_call_to("s")
}

pub fn check_formula(formula: &Value) -> Result<()> {
    smooth_term(formula).map(drop).ok_or_else(|| {
        error!("betahat's method = \"gam\" takes only the formula y ~ s(x)")
            .hint("for other formulas use method = \"lm\", as with y ~ splines::ns(x, 4)")
    })
}

/// For each knot, the natural spline that is 1 there and 0 at the others.
struct Basis {
    knots: Vec<f64>,
    heights_and_slopes: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Basis {
    fn new(knots: Vec<f64>) -> Self {
        let cardinal = |j: usize| {
            let heights: Vec<f64> = (0..knots.len()).map(|i| f64::from(i == j)).collect();
            let slopes = spline_slopes(&knots, &heights, Ends::Natural);
            (heights, slopes)
        };
        Self { heights_and_slopes: (0..knots.len()).map(cardinal).collect(), knots }
    }

    fn at(&self, x: f64, order: usize) -> DVector<f64> {
        let each = self.heights_and_slopes.iter().map(|(y, slopes)| {
            Hermite { x: &self.knots, y, slopes, ends: Ends::Natural }.at(x, order)
        });
        DVector::from_iterator(self.knots.len(), each)
    }

    /// The integral of the squared second derivative, with straight lines penalised a little too.
    fn penalty(&self) -> DMatrix<f64> {
        let mut penalty = DMatrix::zeros(self.knots.len(), self.knots.len());
        for pair in self.knots.windows(2) {
            // Two of Gauss's nodes are exact for a quadratic.
            for node in [-1.0, 1.0] {
                let curvature = self
                    .at(pair[0].midpoint(pair[1]) + node * (pair[1] - pair[0]) / 12f64.sqrt(), 2);
                penalty.ger((pair[1] - pair[0]) / 2.0, &curvature, &curvature, 1.0);
            }
        }
        let mut spectrum = penalty.symmetric_eigen();
        let mut order: Vec<usize> = (0..self.knots.len()).collect();
        order.sort_by(|&a, &b| spectrum.eigenvalues[a].total_cmp(&spectrum.eigenvalues[b]));
        spectrum.eigenvalues[order[1]] = spectrum.eigenvalues[order[2]] / 10.0;
        spectrum.eigenvalues[order[0]] = spectrum.eigenvalues[order[1]] / 10.0;
        spectrum.recompose()
    }
}

/// The fitted values and their standard errors at some places.
pub fn spline(
    call: &mut Call,
    group: &Table,
    places: &[f64],
    formula: &Value,
) -> Result<[Vec<f64>; 2]> {
    let given = smooth_term(formula)
        .and_then(|term| term.argument_named("k"))
        .map(|code| call.eval(code))
        .transpose()?;
    let size = given.and_then(|it| it.first::<f64>()).unwrap_or(10.0).clamp(3.0, 200.0) as usize;
    let distinct: Vector<f64> = call.invoke("unique", args![group.column("x")])?.into_vector()?;
    if distinct.len() < size {
        bail!("x has insufficient unique values to support {size} knots: reduce k.");
    }
    let basis = Basis::new(
        call.invoke("quantile", args![distinct, evenly_spaced(0.0, 1.0, size)])?
            .into_vector()?
            .into_vec(),
    );
    let (rows, weights) = (group.pairs("x", "y"), weights(group));
    let mean = rows.iter().map(|row| row[1]).sum::<f64>() / rows.len() as f64;
    let mut products = DMatrix::zeros(size, size);
    let mut moments = DVector::zeros(size);
    let mut sums = DVector::zeros(size);
    let mut squares = 0.0;
    for (&[x, y], &weight) in rows.iter().zip(&weights) {
        let row = basis.at(x, 0);
        products.ger(weight, &row, &row, 1.0);
        moments.axpy(weight * (y - mean), &row, 1.0);
        sums += row;
        squares += weight * (y - mean).powi(2);
    }
    // The penalty sees the curve less its mean over the data, so that the level is free.
    let centring = DMatrix::identity(size, size)
        - DVector::from_element(size, 1.0 / rows.len() as f64) * sums.transpose();
    let mut penalty = centring.transpose() * basis.penalty() * &centring;
    penalty *= products.trace() / penalty.trace();
    let fit = |log_weight: f64| (&products + &penalty * log_weight.exp()).cholesky();
    let criterion = |log_weight: f64| {
        fit(log_weight).map_or(f64::INFINITY, |it| {
            let deviance: f64 = squares - moments.dot(&it.solve(&moments));
            (rows.len() - 1) as f64 * deviance.max(f64::MIN_POSITIVE).ln() + it.ln_determinant()
                - (size - 1) as f64 * log_weight
        })
    };
    let (mut best, mut reach) = (0.0, 24.0);
    while reach > 1e-5 {
        let trials =
            evenly_spaced(best - reach, best + reach, 17).into_iter().map(|at| (criterion(at), at));
        best = trials.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(best, |it| it.1);
        reach /= 8.0;
    }
    let Some(inverse) = fit(best).map(|it| it.inverse()) else {
        bail!("the spline cannot be fitted")
    };
    let coefficients = &inverse * &moments;
    let residual =
        squares - 2.0 * coefficients.dot(&moments) + coefficients.dot(&(&products * &coefficients));
    let variance = residual / (rows.len() as f64 - (&inverse * &products).trace());
    let rows: Vec<DVector<f64>> = places.iter().map(|&x| basis.at(x, 0)).collect();
    let error = |row: &DVector<f64>| (variance * row.dot(&(&inverse * row))).sqrt();
    Ok([
        rows.iter().map(|row| mean + row.dot(&coefficients)).collect(),
        rows.iter().map(error).collect(),
    ])
}
