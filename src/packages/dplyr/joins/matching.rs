//! Finding the rows of `y` that match each row of `x`.

use super::conditions::Condition;
use crate::packages::dplyr::partition::Partition;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::combined;
use crate::packages::tibble::vectors::{ASCENDING, equal_rows, missing_rows};
use crate::value::compare::Comparison;
use crate::value::order::sort_keys;
use crate::value::{Result, Value};

/// A condition other than equality, on keys that sort as the rows of both tables do.
struct Inequality {
    keys: Vec<u64>,
    comparison: Comparison,
    is_closest: bool,
}

impl Inequality {
    /// A missing value passes only against another, where equality would.
    fn holds(&self, x: usize, y: usize) -> bool {
        let (a, b) = (self.keys[x], self.keys[y]);
        (a == u64::MAX) == (b == u64::MAX) && self.comparison.holds(a, b)
    }

    /// Whether the rows that pass are the lowest ones.
    fn takes_lowest(&self) -> bool {
        self.comparison.holds(1, 0)
    }
}

pub struct Matcher {
    /// For each condition, its column of `x` and then that of `y`, end to end.
    pub keys: Vec<Value>,
    x_rows: usize,
    /// The group of each row of `x` among the rows that pass the equalities, if any can.
    groups: Vec<Option<u32>>,
    candidates: Partition,
    inequalities: Vec<Inequality>,
    /// Each group's rows of `y`, sorted for the first inequality.
    sorted: Vec<Vec<u32>>,
}

impl Matcher {
    pub fn new(
        x: &Tibble,
        y: &Tibble,
        conditions: &[Condition],
        missing_match: bool,
    ) -> Result<Self> {
        let (mut keys, mut equal, mut inequalities) = (Vec::new(), Vec::new(), Vec::new());
        for condition in conditions {
            let sides =
                [x.column(condition.x.as_str())?.clone(), y.column(condition.y.as_str())?.clone()];
            let both = combined(&sides).map_err(|it| {
                it.hint(format!("this is in joining x${} with y${}", condition.x, condition.y))
            })?;
            match Comparison::named(condition.operator).filter(|_| !condition.is_equality()) {
                Some(comparison) => inequalities.push(Inequality {
                    keys: sort_keys(&both, ASCENDING)?,
                    comparison,
                    is_closest: condition.is_closest,
                }),
                None => equal.push(both.clone()),
            }
            keys.push(both);
        }
        let all = equal_rows(&equal, x.rows + y.rows)?;
        let mut groups = Vec::from_iter(all.ids[..x.rows].iter().copied().map(Some));
        for key in keys.iter().filter(|_| !missing_match) {
            groups
                .iter_mut()
                .zip(missing_rows(key))
                .filter(|it| it.1)
                .for_each(|(group, _)| *group = None);
        }
        let candidates = Partition::new(all.ids[x.rows..].to_vec(), all.firsts.len());
        let sorted_members = |first: &Inequality, group| {
            let mut rows = candidates.members(group).to_vec();
            rows.sort_by_key(|&row| first.keys[x.rows + row as usize]);
            rows
        };
        let sorted = inequalities
            .first()
            .map(|first| (0..candidates.count).map(|group| sorted_members(first, group)).collect());
        Ok(Self {
            keys,
            x_rows: x.rows,
            groups,
            candidates,
            inequalities,
            sorted: sorted.unwrap_or_default(),
        })
    }

    /// Whether any row of `y` matches a row of `x`. `spare` is room to work in.
    pub fn has_match(&self, row: usize, spare: &mut Vec<u32>) -> bool {
        if self.inequalities.is_empty() {
            return self.groups[row].is_some_and(|group| self.candidates.size(group as usize) > 0);
        }
        self.find(row, spare);
        !spare.is_empty()
    }

    /// Replaces `found` by the rows of `y` that match a row of `x`, in their order.
    pub fn find(&self, row: usize, found: &mut Vec<u32>) {
        found.clear();
        let Some(group) = self.groups[row] else { return };
        let Some(first) = self.inequalities.first() else {
            return found.extend(self.candidates.members(group as usize));
        };
        let key = |test: &Inequality, y: u32| test.keys[self.x_rows + y as usize];
        let (sorted, takes_lowest) = (&self.sorted[group as usize], first.takes_lowest());
        let edge = sorted.partition_point(|&y| {
            first.comparison.holds(first.keys[row], key(first, y)) == takes_lowest
        });
        let passing = if takes_lowest { &sorted[..edge] } else { &sorted[edge..] };
        // The nearest come first, so that a search for the closest can stop early.
        for i in 0..passing.len() {
            let y = passing[if takes_lowest { passing.len() - 1 - i } else { i }];
            if first.is_closest
                && found.first().is_some_and(|&best| key(first, best) != key(first, y))
            {
                break;
            } else if self.inequalities.iter().all(|test| test.holds(row, self.x_rows + y as usize))
            {
                found.push(y);
            }
        }
        for test in self.inequalities.iter().filter(|test| test.is_closest) {
            let keys = found.iter().map(|&y| key(test, y));
            let best = if test.takes_lowest() { keys.max() } else { keys.min() };
            found.retain(|&y| Some(key(test, y)) == best);
        }
        found.sort_unstable();
    }
}
