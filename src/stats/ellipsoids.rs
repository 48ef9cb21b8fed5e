//! The tightest ellipsoid round a given number of the rows (Rousseeuw and Leroy, 1987; Rousseeuw
//! and van Driessen, 1999).

use crate::system::interrupt::{self, Interrupted};
use nalgebra::DMatrix;

pub struct Ellipsoids {
    /// A column for each case.
    pub x: DMatrix<f64>,
    /// How many cases an ellipsoid must hold.
    pub covered: usize,
    /// Whether size is the determinant of those cases' covariance, and not the volume round them.
    pub by_determinant: bool,
}

pub struct Ellipsoid {
    pub ln_size: f64,
    pub cases: Vec<usize>,
}

impl Ellipsoids {
    /// Every case's squared distance from some, and the log-determinant of their covariance.
    /// `None` if that is singular.
    pub fn distances(&self, cases: &[usize]) -> Option<(Vec<f64>, f64)> {
        let centre = self.x.select_columns(cases).column_mean();
        let centred = self.x.map_with_location(|i, _, x| x - centre[i]);
        let own = centred.select_columns(cases);
        let covariance = &own * own.transpose() / (cases.len() - 1) as f64;
        let root = covariance.clone().cholesky()?.unpack();
        let unexplained = root.diagonal().map(|x| x * x);
        let is_rounding =
            |i: usize| unexplained[i] < 1e-12 * covariance[(i, i)] + 1e-24 * centre[i].powi(2);
        if (0..centre.len()).any(is_rounding) {
            return None;
        }
        let whitened = root.solve_lower_triangular(&centred)?;
        let distances = whitened.column_iter().map(|case| case.norm_squared()).collect();
        Some((distances, unexplained.map(f64::ln).sum()))
    }

    /// The nearest cases, in their own order, and the distance of the furthest of them.
    fn nearest(&self, distances: &[f64]) -> (Vec<usize>, f64) {
        let mut cases: Vec<usize> = (0..distances.len()).collect();
        cases.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        cases.truncate(self.covered);
        let reach = distances[cases[self.covered - 1]];
        cases.sort_unstable();
        (cases, reach)
    }

    fn grown_from(&self, seed: &[usize]) -> Option<Ellipsoid> {
        let (distances, ln_determinant) = self.distances(seed)?;
        let (mut cases, reach) = self.nearest(&distances);
        if !self.by_determinant {
            // The factor p, which changes no choice, is fitted to R's output.
            let p = self.x.nrows() as f64;
            return Some(Ellipsoid { ln_size: ln_determinant + p * (p * reach).ln(), cases });
        }
        // The cases that are nearest to some never have a larger determinant than those.
        let mut best = Ellipsoid { ln_size: f64::INFINITY, cases: Vec::new() };
        while let Some((distances, ln_size)) =
            self.distances(&cases).filter(|it| it.1 < best.ln_size)
        {
            best = Ellipsoid { ln_size, cases };
            (cases, _) = self.nearest(&distances);
        }
        Some(best)
    }

    /// The smallest that grows from any of the `seeds`, and how many of those were singular.
    pub fn search(
        &self,
        seeds: &mut dyn Iterator<Item = Vec<usize>>,
    ) -> Result<(Option<Ellipsoid>, usize), Interrupted> {
        let (mut best, mut singular): (Option<Ellipsoid>, _) = (None, 0);
        for seed in seeds {
            interrupt::poll()?;
            let least = best.as_ref().map_or(f64::INFINITY, |best| best.ln_size);
            match self.grown_from(&seed) {
                None => singular += 1,
                Some(found) if found.ln_size < least => best = Some(found),
                Some(_) => {}
            }
        }
        Ok((best, singular))
    }
}
