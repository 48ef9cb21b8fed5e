//! Fixed effects: the groups, and taking their means out of a variable.

use crate::bail;
use crate::system::interrupt;
use crate::value::Result;
use crate::value::group::Groups;

/// The rows, among `rows`, that are left once no group of any factor has only one.
pub fn without_singletons(factors: &[Groups], mut rows: Vec<usize>) -> Vec<usize> {
    loop {
        let before = rows.len();
        for factor in factors {
            let mut sizes = vec![0_usize; factor.firsts.len()];
            rows.iter().for_each(|&i| sizes[factor.ids[i] as usize] += 1);
            rows.retain(|&i| sizes[factor.ids[i] as usize] > 1);
        }
        if rows.len() == before {
            return rows;
        }
    }
}

/// The total of `values` in each group.
pub fn totals(factor: &Groups, values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut totals = vec![0.0; factor.firsts.len()];
    factor.ids.iter().zip(values).for_each(|(&id, value)| totals[id as usize] += value);
    totals
}

/// Whether each group of `inner` lies within one of `outer`.
pub fn is_nested(inner: &Groups, outer: &Groups) -> bool {
    inner.ids.iter().zip(&outer.ids).all(|(&id, &own)| outer.ids[inner.firsts[id as usize]] == own)
}

/// The residuals of `x` on the factors, by alternating projections (Halperin, 1962).
pub fn demeaned(mut x: Vec<f64>, factors: &[Groups], weights: &[f64]) -> Result<Vec<f64>> {
    const MOST_SWEEPS: usize = 100_000;
    const TOLERANCE: f64 = 1e-13;
    let sizes = Vec::from_iter(factors.iter().map(|it| totals(it, weights.iter().copied())));
    let scale = x.iter().fold(0.0, |most, x| x.abs().max(most));
    for _ in 0..MOST_SWEEPS {
        interrupt::poll()?;
        let mut largest: f64 = 0.0;
        for (factor, sizes) in factors.iter().zip(&sizes) {
            let mut means = totals(factor, x.iter().zip(weights).map(|(x, weight)| x * weight));
            for (mean, size) in means.iter_mut().zip(sizes) {
                *mean /= size;
                largest = largest.max(mean.abs());
            }
            x.iter_mut().zip(&factor.ids).for_each(|(x, &id)| *x -= means[id as usize]);
        }
        if factors.len() < 2 || largest <= TOLERANCE * scale {
            return Ok(x);
        }
    }
    bail!("the fixed effects did not converge: their groups are barely connected")
}
