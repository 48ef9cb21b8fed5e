//! Where the cross-products of Z are not zero. This depends on the groupings alone.

use super::ByTerm;
use crate::linalg::triangular::SHARED_ORDER;
use nalgebra::DMatrix;
use std::ops::Range;

/// A term of Z: `width` columns for each level.
#[derive(Clone)]
pub struct Grouping {
    /// The level of each row, counted from 0.
    pub codes: Vec<u32>,
    pub levels: usize,
    pub width: usize,
}

/// Effects outside the leading grouping that rows join, directly or through a leading level.
pub(super) struct Cluster {
    pub places: Range<usize>,
    /// Where its square of cross-products starts.
    pub square: usize,
    /// Each level in it, in order, with its term.
    pub members: Vec<(usize, usize)>,
}

pub struct Layout {
    pub groupings: Vec<Grouping>,
    /// The terms that share the leading grouping, each with its first column in a block.
    pub(super) leading: Vec<(usize, usize)>,
    pub(super) others: Vec<usize>,
    /// The order of a diagonal block.
    pub(super) width: usize,
    pub(super) clusters: Vec<Cluster>,
    /// By term and level, the place of the first effect among the other effects.
    pub(super) places: Vec<Vec<usize>>,
    /// By place: element (i, j) of a cluster's square lies at `columns[j] + i`.
    pub(super) columns: Vec<usize>,
    /// The places that each leading level meets, ascending, one level after another.
    pub(super) neighbours: Vec<usize>,
    neighbour_starts: Vec<usize>,
    /// By term and row, where in `neighbours` the row's first effect is.
    pub(super) slots: Vec<Vec<u32>>,
}

/// Sets that can be joined, each known by its least member.
struct Sets(Vec<usize>);

impl Sets {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}

impl Layout {
    pub fn new(groupings: Vec<Grouping>) -> Self {
        let terms = 0..groupings.len();
        let are_alike = |a: usize, b: usize| a == b || groupings[a].codes == groupings[b].codes;
        let effects = |&term: &usize| -> usize {
            let alike = terms.clone().filter(|&other| are_alike(term, other));
            alike.map(|other| groupings[other].levels * groupings[other].width).sum()
        };
        let first = terms.clone().max_by_key(effects);
        let (mut leading, mut others, mut width) = (Vec::new(), Vec::new(), 0);
        for term in terms {
            if first.is_some_and(|first| are_alike(first, term)) {
                leading.push((term, width));
                width += groupings[term].width;
            } else {
                others.push(term);
            }
        }
        let mut layout = Self {
            places: vec![Vec::new(); groupings.len()],
            slots: vec![Vec::new(); groupings.len()],
            groupings,
            leading,
            others,
            width,
            clusters: Vec::new(),
            columns: Vec::new(),
            neighbours: Vec::new(),
            neighbour_starts: Vec::new(),
        };
        layout.neighbour_starts = vec![0; layout.levels() + 1];
        if !layout.others.is_empty() {
            layout.place_clusters();
            layout.find_neighbours();
        }
        layout
    }

    /// How many levels the leading grouping has.
    pub(super) fn levels(&self) -> usize {
        self.leading.first().map_or(0, |&(term, _)| self.groupings[term].levels)
    }

    pub(super) fn leading_codes(&self) -> &[u32] {
        self.leading.first().map_or(&[], |&(term, _)| &self.groupings[term].codes)
    }

    /// The part of `neighbours` that belongs to a leading level.
    #[inline(always)]
    pub(super) fn slots_of(&self, level: usize) -> Range<usize> {
        self.neighbour_starts[level]..self.neighbour_starts[level + 1]
    }

    pub(super) fn cluster_at(&self, place: usize) -> usize {
        self.clusters.partition_point(|cluster| cluster.places.end <= place)
    }

    /// The room that the squares of all the clusters take.
    pub(super) fn squares_length(&self) -> usize {
        self.clusters.last().map_or(0, |last| last.square + last.places.len().pow(2))
    }

    fn place_clusters(&mut self) {
        let mut members = Vec::new();
        let mut firsts = Vec::new();
        for &term in &self.others {
            firsts.push(members.len());
            members.extend((0..self.groupings[term].levels).map(|level| (term, level)));
            self.places[term] = vec![0; self.groupings[term].levels];
        }
        let mut sets = Sets((0..members.len() + self.levels()).collect());
        for (&term, first) in self.others.iter().zip(firsts) {
            for (&own, &leading) in self.groupings[term].codes.iter().zip(self.leading_codes()) {
                sets.join(first + own as usize, members.len() + leading as usize);
            }
        }
        let mut by_set: Vec<_> = (0..members.len()).map(|i| (sets.find(i), members[i])).collect();
        by_set.sort_unstable();
        for set in by_set.chunk_by(|a, b| a.0 == b.0) {
            let (start, square) = (self.columns.len(), self.squares_length());
            let members: Vec<_> = set.iter().map(|&(_, member)| member).collect();
            let mut size = 0;
            for &(term, level) in &members {
                self.places[term][level] = start + size;
                size += self.groupings[term].width;
            }
            self.columns.extend((0..size).map(|j| square + j * size - start));
            self.clusters.push(Cluster { places: start..start + size, square, members });
        }
    }

    fn find_neighbours(&mut self) {
        let mut rows_of = vec![Vec::new(); self.levels()];
        for (row, &level) in self.leading_codes().iter().enumerate() {
            rows_of[level as usize].push(row);
        }
        for &term in &self.others {
            self.slots[term] = vec![0; self.groupings[term].codes.len()];
        }
        let mut met = Vec::new();
        for (level, rows) in rows_of.iter().enumerate() {
            met.clear();
            for &term in &self.others {
                let place =
                    |row: usize| self.places[term][self.groupings[term].codes[row] as usize];
                met.extend(rows.iter().map(|&row| (place(row), term, row)));
            }
            met.sort_unstable();
            for visits in met.chunk_by(|a, b| a.0 == b.0) {
                let (place, term, _) = visits[0];
                for &(_, _, row) in visits {
                    self.slots[term][row] = self.neighbours.len() as u32;
                }
                self.neighbours.extend(place..place + self.groupings[term].width);
            }
            self.neighbour_starts[level + 1] = self.neighbours.len();
        }
    }

    /// The rows, in sets that share no effect and so are independent of each other.
    pub fn independent_rows(&self) -> Vec<Vec<usize>> {
        let count = if self.others.is_empty() { self.levels() } else { self.clusters.len() };
        let mut sets = vec![Vec::new(); count];
        for (row, &level) in self.leading_codes().iter().enumerate() {
            let met = self.neighbours[self.slots_of(level as usize)].first();
            sets[met.map_or(level as usize, |&place| self.cluster_at(place))].push(row);
        }
        sets
    }

    /// Whether a factorisation is long enough to repay a thread, and too short to use several.
    pub fn suits_one_thread_each(&self) -> bool {
        let largest = self.clusters.iter().map(|cluster| cluster.places.len()).max();
        largest.is_some_and(|order| (150..SHARED_ORDER).contains(&order))
    }

    /// Zeros in the shape of the effects: for each term, a column for each level.
    pub fn no_effects(&self) -> ByTerm {
        self.groupings.iter().map(|term| DMatrix::zeros(term.width, term.levels)).collect()
    }

    /// Adds Zb to `sum`.
    pub fn add_effects(&self, columns: &[DMatrix<f64>], effects: &[DMatrix<f64>], sum: &mut [f64]) {
        for ((grouping, columns), effects) in self.groupings.iter().zip(columns).zip(effects) {
            for (j, column) in columns.as_slice().chunks(sum.len()).enumerate() {
                let effects = &effects.as_slice()[j..];
                for ((sum, z), &code) in sum.iter_mut().zip(column).zip(&grouping.codes) {
                    *sum += z * effects[code as usize * grouping.width];
                }
            }
        }
    }
}
