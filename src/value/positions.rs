//! Positions in a vector, and reading or writing the elements there.

use super::coerce::WORTH_DEFERRING;
use super::{Element, Kind, Vector};
use crate::system::threads::{PIECE, WORTH_SHARING, map_each, map_pieces};
use std::ops::Range;

/// The position that an NA subscript stands for. It is past the end of any vector.
pub const NOWHERE: usize = usize::MAX;

/// Positions counted from 0. They may repeat, or lie past the end.
#[derive(Debug, Clone, PartialEq)]
pub enum Positions {
    Run(Range<usize>),
    Listed(Vec<usize>),
}

impl Positions {
    pub fn all(length: usize) -> Self {
        Self::Run(0..length)
    }

    pub fn only(position: usize) -> Self {
        Self::Run(position..position + 1)
    }

    /// The cells of one column of a matrix that has so many `rows`.
    pub fn column(index: usize, rows: usize) -> Self {
        Self::Run(index * rows..(index + 1) * rows)
    }

    /// Where `keep` holds.
    pub fn of_true(keep: impl IntoIterator<Item = bool>) -> Self {
        // Every position is written, and kept by moving on: a branch on data would be mispredicted.
        let (mut listed, mut block, mut count) = (Vec::new(), [0; 32], 0);
        for (position, keep) in keep.into_iter().enumerate() {
            block[count] = position;
            count += usize::from(keep);
            if count == block.len() {
                listed.extend(block);
                count = 0;
            }
        }
        listed.extend(&block[..count]);
        Self::Listed(listed)
    }

    /// [`Self::of_true`] for elements that are at hand, and so can be shared among threads.
    pub fn of_those<T: Sync>(elements: &[T], keep: impl Fn(&T) -> bool + Sync) -> Self {
        if elements.len() < WORTH_SHARING {
            return Self::of_true(elements.iter().map(keep));
        }
        let count = |piece: Range<usize>| elements[piece].iter().filter(|x| keep(x)).count();
        let counts = map_pieces(elements.len(), &count);
        let mut listed = vec![0; counts.iter().sum()];
        let mut rest = &mut listed[..];
        let shares = counts.iter().map(|&count| rest.split_off_mut(..count).unwrap_or_default());
        map_each(shares, true, &|piece, share| {
            let mut filled = 0;
            for (position, x) in (piece * PIECE..).zip(&elements[piece * PIECE..]) {
                let Some(place) = share.get_mut(filled) else { break };
                *place = position;
                filled += usize::from(keep(x));
            }
        });
        Self::Listed(listed)
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Listed(listed) => listed.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        let (run, listed) = match self {
            Self::Run(run) => (run.clone(), &[][..]),
            Self::Listed(listed) => (0..0, &listed[..]),
        };
        run.chain(listed.iter().copied())
    }

    /// The length that a vector needs to have all these positions.
    #[inline]
    pub fn reach(&self) -> usize {
        match self {
            Self::Run(run) if run.is_empty() => 0,
            Self::Run(run) => run.end,
            // One past nowhere is 0.
            Self::Listed(listed) => listed.iter().map(|i| i.wrapping_add(1)).max().unwrap_or(0),
        }
    }

    pub fn has_nowhere(&self) -> bool {
        matches!(self, Self::Listed(listed) if listed.contains(&NOWHERE))
    }

    /// Whether none repeats and all are below `length`.
    pub fn are_distinct_within(&self, length: usize) -> bool {
        match self {
            Self::Run(_) => self.reach() <= length,
            Self::Listed(listed) if listed.is_sorted_by(|a, b| a < b) => {
                listed.last().is_none_or(|&last| last < length)
            }
            Self::Listed(listed) => {
                let mut seen = vec![false; length];
                listed.iter().all(|&i| i < length && !std::mem::replace(&mut seen[i], true))
            }
        }
    }

    /// Appends the elements at these positions, with NA for those past the end.
    pub fn gather_into<T: Element>(&self, elements: &[T], gathered: &mut Vec<T>) {
        let at = |i: usize| elements.get(i).cloned().unwrap_or_else(T::na);
        match self {
            Self::Run(run) if run.end <= elements.len() => {
                gathered.extend_from_slice(&elements[run.clone()])
            }
            Self::Run(run) => gathered.extend(run.clone().map(at)),
            Self::Listed(listed) => gathered.extend(listed.iter().copied().map(at)),
        }
    }

    /// Recycles `source` into these positions of `elements`, passing over those past the end.
    pub fn scatter<T: Element>(&self, source: &[T], elements: &mut [T]) {
        let mut put = |i: usize, new: &T| {
            if let Some(old) = elements.get_mut(i) {
                old.clone_from(new);
            }
        };
        match (self, source) {
            (Self::Listed(listed), [only]) => listed.iter().for_each(|&i| put(i, only)),
            (Self::Listed(listed), [_, ..]) => {
                for round in listed.chunks(source.len()) {
                    round.iter().zip(source).for_each(|(&i, new)| put(i, new));
                }
            }
            (Self::Run(run), _) if run.is_empty() => {}
            (Self::Run(run), [only]) => elements[run.clone()].fill(only.clone()),
            (Self::Run(run), [_, ..]) => {
                for round in elements[run.clone()].chunks_mut(source.len()) {
                    round.clone_from_slice(&source[..round.len()]);
                }
            }
            (_, []) => {}
        }
    }

    /// The elements at these positions, with no attributes.
    pub fn gather<T: Element>(&self, vector: &Vector<T>) -> Vector<T> {
        if *self == Self::all(vector.len()) && vector.run().is_none_or(|run| !run.automatic) {
            return vector.clone().bare();
        }
        if let Some(run) = vector.run() {
            let pick = move |positions: &Self| {
                let at =
                    |i| if i < run.length as usize { T::from_integer(run.at(i)) } else { T::na() };
                positions.iter().map(at).collect::<Vec<T>>()
            };
            // Row numbers are seldom read as names, and spelling them is slow.
            if T::KIND == Kind::Text && self.len() > WORTH_DEFERRING {
                let positions = self.clone();
                return Vector::from_recipe(self.len(), move || pick(&positions));
            }
            return pick(self).into();
        }
        let mut gathered = Vec::with_capacity(self.len());
        self.gather_into(vector, &mut gathered);
        gathered.into()
    }
}

impl From<Vec<usize>> for Positions {
    fn from(listed: Vec<usize>) -> Self {
        Self::Listed(listed)
    }
}
