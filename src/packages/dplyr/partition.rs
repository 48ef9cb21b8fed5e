//! Which rows belong to which group.

use crate::packages::tibble::Tibble;
use crate::packages::tibble::gathering::gathered;
use crate::packages::tibble::vectors::{ASCENDING, equal_rows, rows_at, sorted_rows};
use crate::system::memory::room_for;
use crate::system::threads::for_each_piece;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Factor, Result, Value};
use std::cell::OnceCell;

pub struct Partition {
    /// The group of each row.
    pub ids: Vec<u32>,
    pub count: usize,
    /// Where each group starts among the `members`, and then where the last one ends.
    starts: OnceCell<Vec<usize>>,
    /// The rows, group after group. A one-pass summary never needs them.
    members: OnceCell<Vec<u32>>,
}

impl Partition {
    pub fn new(ids: Vec<u32>, count: usize) -> Self {
        Self { ids, count, starts: OnceCell::new(), members: OnceCell::new() }
    }

    pub fn whole(rows: usize) -> Self {
        Self { starts: vec![0, rows].into(), ..Self::new(vec![0; rows], 1) }
    }

    pub fn each_row(rows: usize) -> Self {
        Self::new((0..rows as u32).collect(), rows)
    }

    /// Groups of consecutive rows.
    pub fn of_sizes(sizes: &[usize]) -> Self {
        let each = sizes.iter().zip(0..).flat_map(|(&size, id)| std::iter::repeat_n(id, size));
        Self::new(each.collect(), sizes.len())
    }

    /// The distinct rows of `columns` in order of appearance, and the groups that they make.
    pub fn by_appearance(columns: &Tibble) -> Result<(Tibble, Self)> {
        let groups = equal_rows(&columns.columns, columns.rows)?;
        let keys = columns.rows_at(&groups.firsts.into())?;
        let count = keys.rows;
        Ok((keys, Self::new(groups.ids, count)))
    }

    /// The same in sorted order. Unless `drops`, every level of a factor has its groups.
    pub fn sorted(columns: &Tibble, drops: bool) -> Result<(Tibble, Self)> {
        let (keys, Self { mut ids, .. }) = Self::by_appearance(columns)?;
        let order = sorted_rows(&keys.columns, keys.rows, ASCENDING)?;
        let mut keys = keys.rows_at(&order.clone().into())?;
        let mut places = Vec::from_iter(0..keys.rows);
        if !drops && keys.columns.iter().any(Factor::is) {
            (keys, places) = with_empty_groups(&keys)?;
        }
        let mut new_id = vec![0; order.len()];
        order.into_iter().zip(places).for_each(|(id, place)| new_id[id] = place as u32);
        for_each_piece(&mut ids, &|_, piece| {
            piece.iter_mut().for_each(|id| *id = new_id[*id as usize])
        });
        let count = keys.rows;
        Ok((keys, Self::new(ids, count)))
    }

    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| {
            let mut starts = vec![0; self.count + 1];
            self.ids.iter().for_each(|&id| starts[id as usize + 1] += 1);
            (0..self.count).for_each(|group| starts[group + 1] += starts[group]);
            starts
        })
    }

    /// A group past the last has no rows.
    pub fn size(&self, group: usize) -> usize {
        if group < self.count { self.starts()[group + 1] - self.starts()[group] } else { 0 }
    }

    pub fn sizes(&self) -> impl Iterator<Item = usize> + '_ {
        self.starts().windows(2).map(|ends| ends[1] - ends[0])
    }

    /// Where each row is once the groups are laid end to end.
    pub fn places(&self) -> impl Iterator<Item = usize> + '_ {
        let mut next = self.starts().to_vec();
        self.ids.iter().map(move |&id| {
            next[id as usize] += 1;
            next[id as usize] - 1
        })
    }

    pub fn members(&self, group: usize) -> &[u32] {
        let members = self.members.get_or_init(|| {
            let mut members = vec![0; self.ids.len()];
            self.places().zip(0..).for_each(|(place, row)| members[place] = row);
            members
        });
        let start = self.starts()[group.min(self.count)];
        &members[start..start + self.size(group)]
    }

    pub fn rows_of(&self, group: usize) -> Positions {
        match self.count {
            1 => Positions::all(self.size(group)),
            _ => Positions::Listed(self.members(group).iter().map(|&row| row as usize).collect()),
        }
    }

    /// For each row, its group's row of `summary`.
    pub fn spread(&self, summary: &Value) -> Result<Value> {
        if summary.attributes().is_empty()
            && let Some(spread) = gathered(summary, &self.ids)
        {
            return Ok(spread);
        }
        rows_at(summary, &Positions::Listed(self.ids.iter().map(|&id| id as usize).collect()))
    }
}

/// Sorted keys with the combinations that unused levels add, and where each of `keys` now is.
fn with_empty_groups(keys: &Tibble) -> Result<(Tibble, Vec<usize>)> {
    // Each branch is the keys that agree so far, and for each column a position in its `source`.
    let mut branches = vec![(Vec::from_iter(0..keys.rows), Vec::<usize>::new())];
    let mut sources = Vec::new();
    for column in &keys.columns {
        let factor = Factor::view(column);
        let ids = equal_rows(std::slice::from_ref(column), keys.rows)?.ids;
        let levels = factor.as_ref().map(|factor| Vec::from_iter(factor.indices()));
        let level_count = factor.as_ref().map_or(0, |factor| factor.levels().len());
        room_for::<[usize; 16]>(branches.len().saturating_mul(level_count))?;
        let mut finer = Vec::new();
        for (rows, path) in branches {
            let mut grow =
                |rows: Vec<usize>, step| finer.push((rows, [&path[..], &[step]].concat()));
            if let Some(levels) = &levels {
                for level in (0..level_count).map(Some).chain([None]) {
                    let own =
                        Vec::from_iter(rows.iter().copied().filter(|&row| levels[row] == level));
                    if level.is_some() || !own.is_empty() {
                        grow(own, level.unwrap_or(NOWHERE));
                    }
                }
            } else if rows.is_empty() {
                grow(rows, NOWHERE);
            } else {
                rows.chunk_by(|&a, &b| ids[a] == ids[b]).for_each(|run| grow(run.to_vec(), run[0]));
            }
        }
        branches = finer;
        sources.push(match factor {
            Some(_) => Factor::like((1..=level_count as i32).collect(), column),
            None => column.clone(),
        });
    }
    let mut all = Tibble::with_rows(branches.len());
    for (j, (name, source)) in keys.names.iter().zip(&sources).enumerate() {
        all.push(
            name.clone(),
            rows_at(source, &Vec::from_iter(branches.iter().map(|it| it.1[j])).into())?,
        );
    }
    Ok((all, (0..branches.len()).filter(|&i| !branches[i].0.is_empty()).collect()))
}

/// Each position as many times running as `sizes` says.
pub fn repeated_positions(sizes: &[usize]) -> Positions {
    let repeats = sizes.iter().enumerate().flat_map(|(i, &size)| std::iter::repeat_n(i, size));
    Positions::Listed(repeats.collect())
}
