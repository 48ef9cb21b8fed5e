//! Agglomerative clustering: joining the two nearest clusters until one is left.

use crate::system::interrupt::{self, Interrupted};

#[derive(Clone, Copy, PartialEq)]
pub enum Linkage {
    Ward,
    Single,
    Complete,
    Average,
    McQuitty,
    Median,
    Centroid,
}

impl Linkage {
    /// Lance and Williams's (1967) distance from a third cluster to the union of two, given its
    /// distances to each, theirs to one another, and the three sizes.
    fn to_union(self, [a, b]: [f64; 2], between: f64, [m, n, third]: [f64; 3]) -> f64 {
        match self {
            Self::Ward => ((m + third) * a + (n + third) * b - third * between) / (m + n + third),
            Self::Single => a.min(b),
            Self::Complete => a.max(b),
            Self::Average => (m * a + n * b) / (m + n),
            Self::McQuitty => (a + b) / 2.0,
            Self::Median => (a + b - between / 2.0) / 2.0,
            Self::Centroid => (m * a + n * b - m * n * between / (m + n)) / (m + n),
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Branch {
    Leaf(usize),
    /// An earlier join.
    Join(usize),
}

pub struct Tree {
    pub joins: Vec<[Branch; 2]>,
    pub heights: Vec<f64>,
}

impl Tree {
    /// `distances` is the lower triangle by column. Of pairs that tie, the first is joined. Each
    /// cluster remembers its nearest later one, as in Murtagh (1985).
    pub fn grow(
        mut distances: Vec<f64>,
        mut sizes: Vec<f64>,
        linkage: Linkage,
    ) -> Result<Self, Interrupted> {
        let count = sizes.len();
        let place = |i: usize, j: usize| i * count - i * (i + 1) / 2 + j - i - 1;
        let nearest_later = |distances: &[f64], left: &[usize], i: usize| {
            let later = &left[left.partition_point(|&j| j <= i)..];
            let pairs = later.iter().map(|&j| (j, distances[place(i, j)]));
            pairs
                .reduce(|best, next| if next.1 < best.1 { next } else { best })
                .unwrap_or((i, f64::INFINITY))
        };
        let mut left: Vec<usize> = (0..count).collect();
        let mut nearest: Vec<_> = (0..count).map(|i| nearest_later(&distances, &left, i)).collect();
        let mut branches: Vec<Branch> = (0..count).map(Branch::Leaf).collect();
        let mut tree = Self { joins: Vec::new(), heights: Vec::new() };
        while left.len() > 1 {
            interrupt::poll()?;
            let closer =
                |best: usize, &i: &usize| if nearest[i].1 < nearest[best].1 { i } else { best };
            let kept = left.iter().fold(left[0], closer);
            let (gone, height) = nearest[kept];
            let pair = [branches[kept], branches[gone]];
            branches[kept] = Branch::Join(tree.joins.len());
            tree.joins.push([pair[0].min(pair[1]), pair[0].max(pair[1])]);
            tree.heights.push(height);
            left.retain(|&i| i != gone);

            for &third in left.iter().filter(|&&i| i != kept) {
                let places = [kept, gone].map(|i| place(i.min(third), i.max(third)));
                let three_sizes = [sizes[kept], sizes[gone], sizes[third]];
                let distance =
                    linkage.to_union(places.map(|at| distances[at]), height, three_sizes);
                distances[places[0]] = distance;
                if third < kept && distance < nearest[third].1 {
                    nearest[third] = (kept, distance);
                }
            }
            sizes[kept] += sizes[gone];
            for &i in &left {
                if [kept, gone].contains(&nearest[i].0) {
                    nearest[i] = nearest_later(&distances, &left, i);
                }
            }
        }
        Ok(tree)
    }

    pub fn leaves(&self) -> usize {
        self.joins.len() + 1
    }

    /// The leaves from left to right, so that no branches cross.
    pub fn order(&self) -> Vec<usize> {
        let (mut order, mut waiting) = (Vec::new(), vec![Branch::Join(self.joins.len() - 1)]);
        while let Some(branch) = waiting.pop() {
            match branch {
                Branch::Leaf(leaf) => order.push(leaf),
                Branch::Join(join) => waiting.extend(self.joins[join].iter().rev()),
            }
        }
        order
    }

    /// The group of each leaf when there are `groups` of them, numbered as they first appear.
    pub fn cut(&self, groups: usize) -> Vec<usize> {
        let made = self.leaves() - groups;
        // From the top down, each branch takes the name of the highest join above it.
        let mut tops: Vec<usize> = (0..made).collect();
        let mut top_of_leaf: Vec<usize> = (made..made + self.leaves()).collect();
        for (join, pair) in self.joins[..made].iter().enumerate().rev() {
            for branch in pair {
                match *branch {
                    Branch::Leaf(leaf) => top_of_leaf[leaf] = tops[join],
                    Branch::Join(lower) => tops[lower] = tops[join],
                }
            }
        }
        let (mut numbers, mut fresh) = (vec![None; made + self.leaves()], 0..);
        let number =
            |&top: &usize| *numbers[top].get_or_insert_with(|| fresh.next().unwrap_or_default());
        top_of_leaf.iter().map(number).collect()
    }
}
