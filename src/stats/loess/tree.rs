//! The k-d tree of a loess surface, and the blending of its vertices within a cell.

use super::{MOST_PREDICTORS, Point, Settings, Tangent};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub struct Tree {
    predictors: usize,
    /// The root first, and then level by level.
    cells: Vec<Cell>,
    pub(super) vertices: Vec<Point>,
}

struct Cell {
    /// The lowest corner and the highest.
    bounds: [Point; 2],
    cut: Option<Cut>,
    /// A leaf's vertices. Bit `k` of a position says whether that one is high in predictor `k`.
    corners: Vec<usize>,
    /// With two predictors, the vertices along a leaf's low and high edge across each, in order.
    /// Those of its smaller neighbours are among them.
    edges: [[Vec<usize>; 2]; 2],
}

#[derive(Clone, Copy)]
struct Cut {
    predictor: usize,
    at: f64,
    /// The cell below; the next is the one above.
    below: usize,
}

impl Cell {
    fn new(bounds: [Point; 2]) -> Self {
        Self { bounds, cut: None, corners: Vec::new(), edges: Default::default() }
    }
}

fn range(points: &[Point], k: usize) -> (f64, f64) {
    points
        .iter()
        .fold((f64::INFINITY, -f64::INFINITY), |(low, high), x| (low.min(x[k]), high.max(x[k])))
}

/// Sorts points by predictor `k`, and finds the last of the lower half. Ties stay together.
fn last_below(points: &mut [Point], k: usize) -> usize {
    points.sort_unstable_by(|a, b| a[k].total_cmp(&b[k]));
    let middle = (points.len() - 1) / 2;
    let outwards = (0..).flat_map(|step| [middle.checked_sub(step), Some(middle + step + 1)]);
    let mut candidates = outwards.map_while(|i| i.filter(|i| i + 1 < points.len()));
    candidates.find(|&i| points[i][k] != points[i + 1][k]).unwrap_or(middle)
}

impl Tree {
    /// Halves cells along their widest predictor until none holds more than `capacity` points.
    pub(super) fn new(points: &[Point], settings: &Settings, capacity: usize) -> Self {
        let widened = |k: usize| {
            let (low, high) = range(points, k);
            // The share was fitted to R's `kd$vert`. The rest only gives a constant predictor a width.
            let margin = 0.005 * (high - low).max(1e-10 * low.abs().max(high.abs()) + 1e-30);
            [low - margin, high + margin]
        };
        let limits: Vec<[f64; 2]> = (0..settings.predictors).map(widened).collect();
        let bounds = [0, 1]
            .map(|side| std::array::from_fn(|k| limits.get(k).map_or(0.0, |limits| limits[side])));
        let (mut points, mut cells) = (points.to_vec(), vec![Cell::new(bounds)]);
        let mut waiting = VecDeque::from([(0, &mut points[..])]);
        while let Some((cell, points)) = waiting.pop_front() {
            let widths = settings
                .smooth_predictors()
                .map(|k| (k, range(points, k)))
                .map(|(k, (low, high))| (k, high - low));
            let widest =
                widths.reduce(|widest, next| if next.1 > widest.1 { next } else { widest });
            let Some((k, _)) = widest.filter(|_| points.len() > capacity.max(1)) else { continue };
            let (last, bounds) = (last_below(points, k), cells[cell].bounds);
            let at = points[last][k];
            if bounds.iter().any(|corner| corner[k] == at) {
                continue;
            }
            cells[cell].cut = Some(Cut { predictor: k, at, below: cells.len() });
            for (moved, part) in
                [1, 0].into_iter().zip(<[_; 2]>::from(points.split_at_mut(last + 1)))
            {
                let mut bounds = bounds;
                bounds[moved][k] = at;
                waiting.push_back((cells.len(), part));
                cells.push(Cell::new(bounds));
            }
        }
        let mut tree = Self { predictors: settings.predictors, cells, vertices: Vec::new() };
        tree.number_corners();
        if tree.predictors == 2 {
            tree.find_edges();
        }
        tree
    }

    fn number_corners(&mut self) {
        let mut numbers = FxHashMap::default();
        for leaf in self.cells.iter_mut().filter(|cell| cell.cut.is_none()) {
            for corner in 0..1usize << self.predictors {
                let vertex: Point = std::array::from_fn(|k| leaf.bounds[corner >> k & 1][k]);
                leaf.corners.push(*numbers.entry(vertex.map(f64::to_bits)).or_insert_with(|| {
                    self.vertices.push(vertex);
                    self.vertices.len() - 1
                }));
            }
        }
    }

    fn find_edges(&mut self) {
        let vertices = &self.vertices;
        for leaf in self.cells.iter_mut().filter(|cell| cell.cut.is_none()) {
            for (across, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let (along, bounds) = (1 - across, leaf.bounds);
                let is_on_edge = |&v: &usize| {
                    vertices[v][across] == bounds[side][across]
                        && (bounds[0][along]..=bounds[1][along]).contains(&vertices[v][along])
                };
                let edge = &mut leaf.edges[across][side];
                edge.extend((0..vertices.len()).filter(is_on_edge));
                edge.sort_by(|&a, &b| vertices[a][along].total_cmp(&vertices[b][along]));
            }
        }
    }

    /// The lowest corner and the highest.
    pub fn bounds(&self) -> [Point; 2] {
        self.cells[0].bounds
    }

    /// For each cell, the predictor along which it is cut and where, unless it is a leaf.
    pub fn cuts(&self) -> impl Iterator<Item = Option<(usize, f64)>> {
        self.cells.iter().map(|cell| cell.cut.map(|cut| (cut.predictor, cut.at)))
    }

    /// The vertices in the order in which cutting makes them: the corners of the root, and then
    /// those of each cut that are new. `axes` lists the predictors, from the one that varies fastest.
    pub(super) fn vertices_as_made(&self, axes: &[usize]) -> Vec<usize> {
        let places = self.vertices.iter().map(|vertex| vertex.map(f64::to_bits));
        let mut unlisted: FxHashMap<_, usize> = places.zip(0..).collect();
        let mut listed = Vec::new();
        let mut list_corners = |bounds: [Point; 2], axes: &[usize]| {
            for corner in 0..1usize << axes.len() {
                let mut vertex = bounds[0];
                for (bit, &k) in axes.iter().enumerate() {
                    vertex[k] = bounds[corner >> bit & 1][k];
                }
                listed.extend(unlisted.remove(&vertex.map(f64::to_bits)));
            }
        };
        list_corners(self.bounds(), axes);
        for Cut { predictor, below, .. } in self.cells.iter().filter_map(|cell| cell.cut) {
            // On a cut, the predictors after its own vary faster than those before it.
            let mut across = axes.to_vec();
            across.rotate_left(axes.iter().take_while(|&&k| k != predictor).count());
            list_corners(self.cells[below + 1].bounds, &across[1..]);
        }
        listed
    }

    /// Gives `add` each vertex that the surface at `point` rests on, with the weights of its height
    /// and slopes. Returns whether the point is within the tree.
    pub(super) fn blend(&self, point: &Point, add: &mut dyn FnMut(usize, Tangent)) -> bool {
        let mut cell = &self.cells[0];
        if !(0..self.predictors)
            .all(|k| (cell.bounds[0][k]..=cell.bounds[1][k]).contains(&point[k]))
        {
            return false;
        }
        while let Some(Cut { predictor, at, below }) = cell.cut {
            cell = &self.cells[below + usize::from(point[predictor] > at)];
        }
        let mut bases = [[Basis::LEVEL; 2]; MOST_PREDICTORS];
        for (k, basis) in bases.iter_mut().enumerate().take(self.predictors) {
            *basis = Basis::hermite(cell.bounds[0][k], cell.bounds[1][k], point[k]);
        }
        // In the plane, the surface is the sum of the blends of opposite edges less that of the
        // corners. That keeps it continuous where a cell meets two smaller ones.
        let sign = if self.predictors == 2 { -1.0 } else { 1.0 };
        for (corner, &vertex) in cell.corners.iter().enumerate() {
            add(vertex, sign * product(std::array::from_fn(|k| bases[k][corner >> k & 1])));
        }
        for (across, side) in
            [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(|_| self.predictors == 2)
        {
            let (along, edge) = (1 - across, &cell.edges[across][side]);
            let place = |vertex: usize| self.vertices[vertex][along];
            let next = edge.partition_point(|&vertex| place(vertex) < point[along]).max(1);
            let ends = [edge[next - 1], edge[next]];
            for (vertex, basis) in
                ends.into_iter().zip(Basis::hermite(place(ends[0]), place(ends[1]), point[along]))
            {
                let mut factors = [Basis::LEVEL; MOST_PREDICTORS];
                (factors[across], factors[along]) = (bases[across][side], basis);
                add(vertex, product(factors));
            }
        }
        true
    }
}

/// The weights of the height and of the slope at one end of an interval.
#[derive(Clone, Copy)]
struct Basis {
    height: f64,
    slope: f64,
}

impl Basis {
    /// For a predictor that the model does not have.
    const LEVEL: Self = Self { height: 1.0, slope: 0.0 };

    /// The cubic Hermite basis at `x`, for the low end and the high end.
    fn hermite(low: f64, high: f64, x: f64) -> [Self; 2] {
        let (width, u) = (high - low, (x - low) / (high - low));
        let v = 1.0 - u;
        [
            Self { height: v * v * (1.0 + 2.0 * u), slope: width * u * v * v },
            Self { height: u * u * (1.0 + 2.0 * v), slope: -width * u * u * v },
        ]
    }
}

/// The tensor product of bases, with no weight for mixed derivatives.
fn product(factors: [Basis; MOST_PREDICTORS]) -> Tangent {
    let factor =
        |part: usize, k: usize| if part == k + 1 { factors[k].slope } else { factors[k].height };
    Tangent::from_fn(|part, _| (0..MOST_PREDICTORS).map(|k| factor(part, k)).product())
}
