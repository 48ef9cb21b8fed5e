//! Classification by a vote among the nearest rows.

use super::random::Generator;
use crate::linalg::vectorised;

/// A squared distance within this share of the kth is tied with it. Fitted to R's output.
const NEARLY: f64 = 1e-4;

pub struct Neighbours<'a> {
    /// The training rows, by column.
    pub columns: Vec<&'a [f64]>,
    pub rows: usize,
    pub k: usize,
    /// Rows as near as the kth vote too.
    pub with_ties: bool,
}

impl Neighbours<'_> {
    /// The rows that are nearest to `point`, apart from the one that is `left_out`.
    pub fn nearest(&self, point: impl Iterator<Item = f64>, left_out: Option<usize>) -> Vec<usize> {
        let mut distances = vec![0.0; self.rows];
        vectorised(
            #[inline(always)]
            || {
                for (column, at) in self.columns.iter().zip(point) {
                    for (distance, x) in distances.iter_mut().zip(*column) {
                        *distance += (x - at) * (x - at);
                    }
                }
            },
        );
        if let Some(row) = left_out {
            distances[row] = f64::INFINITY;
        }
        // As in R, up to k - 1 more rows vote if only rounding can have kept them from a tie.
        let mut least = least_of(&distances, if self.with_ties { 2 * self.k - 1 } else { self.k });
        let kth = least[self.k - 1];
        least.retain(|&distance| distance <= kth * (1.0 + NEARLY));
        let reach = least[least.len() - 1];
        let mut places_at_edge = match self.with_ties && reach == kth {
            true => usize::MAX,
            false => least.len() - least.partition_point(|&distance| distance < reach),
        };
        let mut nearest = Vec::with_capacity(self.k);
        for (row, &distance) in distances.iter().enumerate() {
            if distance < reach {
                nearest.push(row);
            } else if distance == reach && places_at_edge > 0 && Some(row) != left_out {
                nearest.push(row);
                places_at_edge -= 1;
            }
        }
        nearest
    }
}

/// How many of `rows` are of each class.
pub fn votes(rows: &[usize], classes: &[usize], class_count: usize) -> Vec<usize> {
    let mut votes = vec![0; class_count];
    for &row in rows {
        votes[classes[row]] += 1;
    }
    votes
}

/// The class with most votes, unless more than k - `least` of them dissent. Each class that
/// draws level with the leader so far takes its place with a fair chance.
pub fn winner(votes: &[usize], k: usize, least: usize, random: &mut Generator) -> Option<usize> {
    let extra = votes.iter().sum::<usize>().saturating_sub(k);
    let needed = if least > 0 { least.saturating_add(extra) } else { 0 };
    let (mut leader, mut most, mut level) = (None, needed.saturating_sub(1), 1.0);
    for (class, &count) in votes.iter().enumerate() {
        if count > most {
            (leader, most, level) = (Some(class), count, 1.0);
        } else if count == most && count >= needed {
            level += 1.0;
            if level * random.uniform() < 1.0 {
                leader = Some(class);
            }
        }
    }
    leader
}

/// The `count` least, in order, with infinity for any that are lacking.
fn least_of(numbers: &[f64], count: usize) -> Vec<f64> {
    let mut least = vec![f64::INFINITY; count];
    for &number in numbers {
        if number < least[count - 1] {
            least.pop();
            least.insert(least.partition_point(|&other| other <= number), number);
        }
    }
    least
}
