//! Sequential replacement: add the column that helps most, and then swap single columns while that
//! helps.

use crate::linalg::least_squares::Submodels;
use crate::linalg::least_squares::subsets::Subset;
use crate::system::interrupt::{self, Interrupted};

/// `chosen` with the best of the other `columns`, if there is one.
fn best_addition(models: &Submodels, columns: &[usize], chosen: &[usize]) -> Option<Subset> {
    let free = columns.iter().filter(|j| !chosen.contains(j));
    let singles: Vec<Vec<usize>> = free.map(|&j| vec![j]).collect();
    let gains = models.additions(chosen, &singles);
    let (single, gain) = singles
        .iter()
        .zip(gains)
        .max_by(|a, b| a.1.sum_of_squares.total_cmp(&b.1.sum_of_squares))?;
    let before = models.gain(chosen, &models.all_but(chosen)).sum_of_squares;
    Some(Subset {
        columns: [chosen, single].concat(),
        excess: (before - gain.sum_of_squares).max(0.0),
    })
}

/// One subset of each size up to `largest`. Each has the first `forced` of the `columns`.
pub fn by_replacement(
    models: &Submodels,
    columns: &[usize],
    forced: usize,
    largest: usize,
) -> Result<Vec<Subset>, Interrupted> {
    let mut found = Vec::new();
    let mut chosen = columns[..forced].to_vec();
    while chosen.len() < largest {
        let Some(mut best) = best_addition(models, columns, &chosen) else { break };
        let mut position = forced;
        while position < best.columns.len() {
            interrupt::poll()?;
            let mut others = best.columns.clone();
            others.remove(position);
            match best_addition(models, columns, &others) {
                Some(rival) if rival.excess < best.excess * (1.0 - 1e-10) => {
                    (best, position) = (rival, forced)
                }
                _ => position += 1,
            }
        }
        chosen = best.columns.clone();
        found.push(best);
    }
    Ok(found)
}
