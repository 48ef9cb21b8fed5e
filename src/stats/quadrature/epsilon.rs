//! The limit of a sequence, by Wynn's (1956) epsilon algorithm.

use super::Estimate;

pub struct Extrapolation {
    /// The even columns of the table's last two diagonals, the earlier first.
    diagonals: [Vec<f64>; 2],
    /// How many of the latest terms the table rests on.
    terms: usize,
    limits: Vec<f64>,
}

impl Extrapolation {
    pub fn new(first: f64) -> Self {
        Self { diagonals: [Vec::new(), vec![first]], terms: 1, limits: Vec::new() }
    }

    /// Whether the last term was too irregular to build on those before it.
    pub fn has_collapsed(&self) -> bool {
        self.terms == 1
    }

    /// Adds a term, and gives the best guess at the limit.
    pub fn push(&mut self, term: f64) -> Estimate {
        const MOST_TERMS: usize = 49;
        let is_same = |a: f64, b: f64| (a - b).abs() <= f64::EPSILON * a.abs().max(b.abs());
        let [older, old] = std::mem::take(&mut self.diagonals);
        let (mut new, mut best) = (vec![term], Estimate { value: term, error: f64::MAX });
        let mut converged = None;
        self.terms += 1;
        for column in 0..(self.terms - 1) / 2 {
            // Wynn's cross rule finds the entry east of the centre from the other three around it.
            let (north, centre, south) = (older[column], old[column], new[column]);
            let west = column.checked_sub(1).map_or(f64::MAX, |before| older[before]);
            let spread = (south - centre).abs() + (centre - north).abs();
            let sum = 1.0 / (centre - west) + 1.0 / (south - centre) - 1.0 / (centre - north);
            let is_settled = [south, north, west].map(|neighbour| is_same(centre, neighbour));
            if is_settled.contains(&true) || (sum * centre).abs() <= 1e-4 {
                converged = (is_settled[0] && is_settled[1])
                    .then_some(Estimate { value: south, error: spread });
                self.terms = 2 * column + 1;
                break;
            }
            let east = centre + 1.0 / sum;
            let error = spread + (east - south).abs();
            if error <= best.error {
                best = Estimate { value: east, error };
            }
            new.push(east);
        }
        let is_first_pair = older.is_empty();
        (self.diagonals, self.terms) = ([old, new], self.terms.min(MOST_TERMS));
        // A limit is trusted only as far as it agrees with the three before it.
        best.error = match self.limits.last_chunk::<3>() {
            Some(recent) => recent.iter().rev().map(|limit| (best.value - limit).abs()).sum(),
            None => f64::MAX,
        };
        if !is_first_pair {
            self.limits.push(best.value);
        }
        let Estimate { value, error } = converged.unwrap_or(best);
        Estimate { value, error: error.max(5.0 * f64::EPSILON * value.abs()) }
    }
}
