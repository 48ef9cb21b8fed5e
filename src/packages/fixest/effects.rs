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

/// The residuals of `x` on the factors.
pub fn demeaned(mut x: Vec<f64>, factors: &[Groups], weights: &[f64]) -> Result<Vec<f64>> {
    take_out_means(&mut x, factors, weights)?;
    Ok(x)
}

/// The effect of each group of each factor, from their sum in each row. The first group of every
/// factor but the first is a reference, with no effect.
pub fn separated(mut sums: Vec<f64>, factors: &[Groups]) -> Result<Vec<Vec<f64>>> {
    let weights = vec![1.0; sums.len()];
    let mut effects = take_out_means(&mut sums, factors, &weights)?;
    for k in 1..effects.len() {
        let reference = effects[k].first().copied().unwrap_or(0.0);
        effects[k].iter_mut().for_each(|effect| *effect -= reference);
        effects[0].iter_mut().for_each(|effect| *effect += reference);
    }
    Ok(effects)
}

/// Whether those references settle the effects: only then do arbitrary ones come back from their sums.
pub fn are_identified(factors: &[Groups], rows: usize) -> Result<bool> {
    let arbitrary = |k: usize, group: usize| ((group * (k + 1)) as f64).sqrt().sin();
    let sum =
        |i: usize| factors.iter().enumerate().map(move |(k, it)| arbitrary(k, it.ids[i] as usize));
    let found = separated((0..rows).map(|i| sum(i).sum()).collect(), factors)?;
    Ok(found.iter().enumerate().all(|(k, effects)| {
        effects.iter().enumerate().all(|(group, it)| (it - arbitrary(k, group)).abs() < 1e-7)
    }))
}

/// Alternating projections (Halperin, 1962). Gives what was taken from each group of each factor.
fn take_out_means(x: &mut [f64], factors: &[Groups], weights: &[f64]) -> Result<Vec<Vec<f64>>> {
    const MOST_SWEEPS: usize = 100_000;
    const TOLERANCE: f64 = 1e-13;
    let sizes = Vec::from_iter(factors.iter().map(|it| totals(it, weights.iter().copied())));
    let scale = x.iter().fold(0.0, |most, x| x.abs().max(most));
    let mut taken = Vec::from_iter(sizes.iter().map(|sizes| vec![0.0; sizes.len()]));
    for _ in 0..MOST_SWEEPS {
        interrupt::poll()?;
        let mut largest: f64 = 0.0;
        for ((factor, sizes), taken) in factors.iter().zip(&sizes).zip(&mut taken) {
            let mut means = totals(factor, x.iter().zip(weights).map(|(x, weight)| x * weight));
            for ((mean, size), taken) in means.iter_mut().zip(sizes).zip(taken) {
                *mean /= size;
                *taken += *mean;
                largest = largest.max(mean.abs());
            }
            x.iter_mut().zip(&factor.ids).for_each(|(x, &id)| *x -= means[id as usize]);
        }
        if factors.len() < 2 || largest <= TOLERANCE * scale {
            return Ok(taken);
        }
    }
    bail!("the fixed effects did not converge: their groups are barely connected")
}
