//! Moving points among clusters until the sum of squares within them is at a local minimum.

use crate::system::interrupt::{self, Interrupted};
use nalgebra::DMatrix;

#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    HartiganWong,
    Lloyd,
    MacQueen,
}

pub struct Clusters<'a> {
    /// One in each column, as are the centres.
    points: &'a DMatrix<f64>,
    pub centres: DMatrix<f64>,
    pub cluster_of: Vec<usize>,
    pub sizes: Vec<usize>,
}

impl<'a> Clusters<'a> {
    /// Each point joins the nearest of `centres`, which stay where they are.
    pub fn around(points: &'a DMatrix<f64>, centres: DMatrix<f64>) -> Self {
        let mut clusters =
            Self { points, sizes: vec![0; centres.ncols()], centres, cluster_of: Vec::new() };
        clusters.assign();
        clusters
    }

    #[inline]
    fn square(&self, point: usize, cluster: usize) -> f64 {
        let size = self.points.nrows();
        let x = &self.points.as_slice()[point * size..][..size];
        let centre = &self.centres.as_slice()[cluster * size..][..size];
        x.iter().zip(centre).map(|(x, centre)| (x - centre) * (x - centre)).sum()
    }

    /// The first of equals.
    fn nearest(&self, point: usize, except: Option<usize>) -> usize {
        let others = (0..self.sizes.len()).filter(|&cluster| Some(cluster) != except);
        let closer = |best: (usize, f64), cluster| match self.square(point, cluster) {
            square if square < best.1 => (cluster, square),
            _ => best,
        };
        others.fold((0, f64::INFINITY), closer).0
    }

    /// Whether any point changed its cluster.
    fn assign(&mut self) -> bool {
        let nearest: Vec<usize> =
            (0..self.points.ncols()).map(|point| self.nearest(point, None)).collect();
        self.sizes.fill(0);
        for &cluster in &nearest {
            self.sizes[cluster] += 1;
        }
        let has_changed = nearest != self.cluster_of;
        self.cluster_of = nearest;
        has_changed
    }

    fn recentre(&mut self) {
        self.centres.fill(0.0);
        for (point, &cluster) in self.points.column_iter().zip(&self.cluster_of) {
            let mut sum = self.centres.column_mut(cluster);
            sum += point;
        }
        for (mut sum, &size) in self.centres.column_iter_mut().zip(&self.sizes) {
            sum /= size as f64;
        }
    }

    fn transfer(&mut self, point: usize, to: usize) {
        let from = std::mem::replace(&mut self.cluster_of[point], to);
        for (cluster, change) in [(from, -1.0), (to, 1.0)] {
            let size = self.sizes[cluster] as f64;
            for (centre, x) in
                self.centres.column_mut(cluster).iter_mut().zip(&self.points.column(point))
            {
                *centre = (*centre * size + change * x) / (size + change);
            }
        }
        self.sizes[from] -= 1;
        self.sizes[to] += 1;
    }

    pub fn squares_within(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.sizes.len()];
        for (point, &cluster) in self.cluster_of.iter().enumerate() {
            sums[cluster] += self.square(point, cluster);
        }
        sums
    }

    /// The number of the pass that found nothing to move, if that came within `most` of them.
    pub fn settle(
        &mut self,
        algorithm: Algorithm,
        most: usize,
    ) -> Result<Option<usize>, Interrupted> {
        let mut transfers = (algorithm == Algorithm::HartiganWong).then(|| Transfers::new(self));
        self.recentre();
        let mut last = None;
        for pass in 1..=most {
            interrupt::poll()?;
            let is_settled = match &mut transfers {
                Some(transfers) => transfers.pass(self)?,
                None if algorithm == Algorithm::MacQueen => !self.move_one_by_one(),
                // The first assignment was made at the start.
                None => pass > 1 && !self.move_all(),
            };
            if is_settled {
                last = Some(pass);
                break;
            }
        }
        self.recentre();
        Ok(last)
    }

    fn move_all(&mut self) -> bool {
        let has_moved = self.assign();
        self.recentre();
        has_moved
    }

    fn move_one_by_one(&mut self) -> bool {
        let mut has_moved = false;
        for point in 0..self.cluster_of.len() {
            let nearest = self.nearest(point, None);
            if nearest != self.cluster_of[point] && self.sizes[self.cluster_of[point]] > 1 {
                self.transfer(point, nearest);
                has_moved = true;
            }
        }
        has_moved
    }

    /// What the sum of squares would lose if a point left its cluster. The last one may not leave.
    fn saving(&self, point: usize) -> Option<f64> {
        let own = self.cluster_of[point];
        let size = self.sizes[own] as f64;
        (size > 1.0).then(|| self.square(point, own) * (size / (size - 1.0)))
    }

    /// What it would gain if the point joined another.
    fn cost(&self, point: usize, cluster: usize) -> f64 {
        let size = self.sizes[cluster] as f64;
        self.square(point, cluster) * (size / (size + 1.0))
    }
}

/// The two stages of Hartigan and Wong (1979). A pair of clusters is weighed for a point only if
/// one of them has changed since that point's last turn.
struct Transfers {
    runners_up: Vec<usize>,
    /// For each cluster, the turn until which it counts as changed, in the stage that weighs all.
    live_until: Vec<usize>,
    turns: usize,
    idle_turns: usize,
}

impl Transfers {
    fn new(clusters: &Clusters) -> Self {
        let second = |(point, &own): (usize, &usize)| clusters.nearest(point, Some(own));
        Self {
            runners_up: clusters.cluster_of.iter().enumerate().map(second).collect(),
            live_until: vec![clusters.cluster_of.len(); clusters.sizes.len()],
            turns: 0,
            idle_turns: 0,
        }
    }

    /// Whether the clusters have settled.
    fn pass(&mut self, clusters: &mut Clusters) -> Result<bool, Interrupted> {
        if self.try_all_clusters(clusters) {
            return Ok(true);
        }
        // With two clusters, the runner-up is the only other.
        Ok(self.try_runners_up(clusters)? && clusters.sizes.len() == 2)
    }

    /// Whether every point has had a turn since the last one moved.
    fn try_all_clusters(&mut self, clusters: &mut Clusters) -> bool {
        let count = clusters.cluster_of.len();
        for point in 0..count {
            let (own, second) = (clusters.cluster_of[point], self.runners_up[point]);
            self.idle_turns += 1;
            if let Some(saving) = clusters.saving(point) {
                let is_live = |cluster: usize| self.turns < self.live_until[cluster];
                let is_rival = |&other: &usize| {
                    other != own && other != second && (is_live(own) || is_live(other))
                };
                let cheaper = |best: (usize, f64), other| match clusters.cost(point, other) {
                    cost if cost < best.1 => (other, cost),
                    _ => best,
                };
                let rivals = (0..clusters.sizes.len()).filter(is_rival);
                let (best, cost) = rivals.fold((second, clusters.cost(point, second)), cheaper);
                self.runners_up[point] = best;
                if cost < saving {
                    self.transfer(clusters, point);
                }
            }
            self.turns += 1;
            if self.idle_turns >= count {
                return true;
            }
        }
        false
    }

    /// Moves a point to its runner-up.
    fn transfer(&mut self, clusters: &mut Clusters, point: usize) {
        let (from, to) = (clusters.cluster_of[point], self.runners_up[point]);
        clusters.transfer(point, to);
        self.runners_up[point] = from;
        self.idle_turns = 0;
        for cluster in [from, to] {
            self.live_until[cluster] = self.turns + clusters.cluster_of.len();
        }
    }

    /// The quick stage. Whether it ended because no point would move.
    fn try_runners_up(&mut self, clusters: &mut Clusters) -> Result<bool, Interrupted> {
        /// Rounding can make points of equal cost swap for ever.
        const MOST_ROUNDS: usize = 50;
        let count = clusters.cluster_of.len();
        let (mut changed_until, mut last_move) = (vec![count; clusters.sizes.len()], 0);
        for round in 0..MOST_ROUNDS {
            interrupt::poll()?;
            for point in 0..count {
                let (turn, pair) =
                    (round * count + point, [clusters.cluster_of[point], self.runners_up[point]]);
                if pair.iter().any(|&cluster| turn < changed_until[cluster])
                    && clusters
                        .saving(point)
                        .is_some_and(|saving| clusters.cost(point, pair[1]) < saving)
                {
                    self.transfer(clusters, point);
                    (changed_until[pair[0]], changed_until[pair[1]]) = (turn + count, turn + count);
                    last_move = turn + 1;
                } else if turn + 1 - last_move >= count {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
