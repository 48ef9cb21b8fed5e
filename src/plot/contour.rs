//! Contour lines of a surface on a grid, by marching squares.

use rustc_hash::{FxHashMap, FxHashSet};

/// Heights at each pair of `x` and `y`, with x varying fastest.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    pub z: &'a [f64],
}

/// The two neighbouring nodes of the grid between which a line crosses, the lesser first.
type Crossing = [usize; 2];

/// Where the slope between two nodes reaches a height.
fn at_level(from: [f64; 3], to: [f64; 3], level: f64) -> [f64; 2] {
    [0, 1].map(|d| from[d] + (to[d] - from[d]) * (level - from[2]) / (to[2] - from[2]))
}

impl Surface<'_> {
    /// The nodes of each cell whose heights are all known, anticlockwise from the bottom left.
    pub fn cells(&self) -> impl Iterator<Item = (usize, [usize; 4])> {
        let (across, up) = (self.x.len(), self.y.len());
        let corners = (1..up).flat_map(move |j| (1..across).map(move |i| (j - 1) * across + i - 1));
        let cells =
            corners.map(move |first| [first, first + 1, first + across + 1, first + across]);
        cells.enumerate().filter(|(_, nodes)| nodes.iter().all(|&node| self.z[node].is_finite()))
    }

    pub fn node(&self, node: usize) -> [f64; 3] {
        [self.x[node % self.x.len()], self.y[node / self.x.len()], self.z[node]]
    }

    /// For each cell with ground between two heights, the polygon of its ground above the lower.
    /// Painted from the lowest band upwards, these fill the contours.
    pub fn band(&self, level: f64, next: f64) -> impl Iterator<Item = Vec<[f64; 2]>> {
        let reaches = move |nodes: &[usize; 4]| {
            nodes.iter().any(|&node| self.z[node] >= level)
                && nodes.iter().any(|&node| self.z[node] <= next)
        };
        self.cells().filter(move |(_, nodes)| reaches(nodes)).map(move |(_, nodes)| {
            let corners = nodes.map(|node| self.node(node));
            let mut outline = Vec::new();
            for (i, &from) in corners.iter().enumerate() {
                let to = corners[(i + 1) % 4];
                outline.extend((from[2] >= level).then_some([from[0], from[1]]));
                outline.extend(
                    ((from[2] >= level) != (to[2] >= level)).then(|| at_level(from, to, level)),
                );
            }
            outline
        })
    }

    /// The lines at one height. A closed one ends where it began.
    pub fn contours(&self, level: f64) -> Vec<Vec<[f64; 2]>> {
        // Each piece keeps the high ground on one side, so it ends where the next begins.
        let mut pieces: Vec<(Crossing, Crossing)> = Vec::new();
        for (_, nodes) in self.cells() {
            let is_high = |corner: usize| self.z[nodes[corner % 4]] >= level;
            let crossing = |side: usize| {
                [
                    nodes[side % 4].min(nodes[(side + 1) % 4]),
                    nodes[side % 4].max(nodes[(side + 1) % 4]),
                ]
            };
            // In a saddle, the middle of the cell decides which sides are joined.
            let turns = if nodes.iter().map(|&node| self.z[node]).sum::<f64>() > 4.0 * level {
                [3, 2, 1]
            } else {
                [1, 2, 3]
            };
            for rising in (0..4).filter(|&side| !is_high(side) && is_high(side + 1)) {
                let falling = turns
                    .map(|turn| rising + turn)
                    .into_iter()
                    .find(|&side| is_high(side) && !is_high(side + 1));
                pieces.extend(falling.map(|falling| (crossing(rising), crossing(falling))));
            }
        }
        let mut next: FxHashMap<Crossing, Crossing> = pieces.iter().copied().collect();
        let ends: FxHashSet<Crossing> = next.values().copied().collect();
        // Open lines go first, so that none is begun in its middle.
        pieces.sort_by_key(|(start, _)| ends.contains(start));
        let place = |[from, to]: Crossing| at_level(self.node(from), self.node(to), level);
        let follow = |&(start, _): &(Crossing, Crossing)| {
            std::iter::successors(Some(start), |at| next.remove(at)).map(place).collect::<Vec<_>>()
        };
        pieces.iter().map(follow).filter(|line| line.len() > 1).collect()
    }
}
