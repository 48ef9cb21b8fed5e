//! Fisher's exact test of independence, given both margins of a table.

use super::counts::{AS_LIKELY, Margins};
use super::{Alternative, POSITIVE, root};
use crate::linalg::sum::sum;
use crate::stats::distributions::Tail;
use crate::stats::special::{ln_choose, ln_gamma};
use crate::system::{interrupt, with_stack};
use rustc_hash::FxHashMap;

/// The first count of a 2 x 2 table, whose distribution is noncentral hypergeometric.
pub struct TwoByTwo {
    /// The logarithm of the number of tables with each possible count.
    ln_ways: Vec<f64>,
    observed: usize,
}

impl TwoByTwo {
    pub fn new([a, c, b, d]: [f64; 4]) -> Self {
        let (below, above) = (a.min(d), b.min(c));
        let counts = (0..=(below + above) as usize).map(|i| a - below + i as f64);
        let ln_ways = counts.map(|k| ln_choose(a + c, k) + ln_choose(b + d, a + b - k)).collect();
        Self { ln_ways, observed: below as usize }
    }

    /// The sum of the first counts of two independent tables.
    pub fn plus(&self, other: &Self) -> Self {
        let (own, others) = (&self.ln_ways, &other.ln_ways);
        let ln_ways_to = |total: usize| {
            let splits = (total + 1).saturating_sub(others.len())..own.len().min(total + 1);
            let terms = splits.map(|k| own[k] + others[total - k]);
            let largest = terms.clone().fold(f64::NEG_INFINITY, f64::max);
            largest + terms.map(|term| (term - largest).exp()).sum::<f64>().ln()
        };
        let ln_ways = (0..own.len() + others.len() - 1).map(ln_ways_to).collect();
        Self { ln_ways, observed: self.observed + other.observed }
    }

    fn chances(&self, odds_ratio: f64) -> Vec<f64> {
        let ln_odds = odds_ratio.ln().clamp(-1e6, 1e6);
        let tilted = self.ln_ways.iter().zip(0..).map(|(ways, k)| ways + f64::from(k) * ln_odds);
        let largest = tilted.clone().fold(f64::NEG_INFINITY, f64::max);
        let weights: Vec<f64> = tilted.map(|weight| (weight - largest).exp()).collect();
        let total = sum(&weights);
        weights.into_iter().map(|weight| weight / total).collect()
    }

    fn tail(&self, odds_ratio: f64, tail: Tail) -> f64 {
        let chances = self.chances(odds_ratio);
        if tail.lower { &chances[..=self.observed] } else { &chances[self.observed..] }.iter().sum()
    }

    pub fn p_value(&self, odds_ratio: f64, alternative: Alternative) -> f64 {
        if alternative != Alternative::TwoSided {
            return alternative.p_value(|tail| self.tail(odds_ratio, tail)).min(1.0);
        }
        let chances = self.chances(odds_ratio);
        let as_rare =
            chances.iter().filter(|&&chance| chance <= chances[self.observed] * AS_LIKELY);
        as_rare.sum::<f64>().min(1.0)
    }

    fn is_extreme(&self, side: Tail) -> bool {
        self.observed == if side.lower { 0 } else { self.ln_ways.len() - 1 }
    }

    /// The conditional maximum likelihood estimate of the odds ratio.
    pub fn estimate(&self) -> f64 {
        let mean =
            |odds| self.chances(odds).iter().zip(0..).map(|(p, k)| p * f64::from(k)).sum::<f64>();
        match (self.is_extreme(Tail::LOWER), self.is_extreme(Tail::UPPER)) {
            (true, _) => 0.0,
            (_, true) => f64::INFINITY,
            _ => solve_for_odds(&|odds| mean(odds) - self.observed as f64),
        }
    }

    pub fn interval(&self, level: f64, alternative: Alternative) -> [f64; 2] {
        let area = alternative.tail_area(level);
        alternative.interval(POSITIVE, |side| match (self.is_extreme(side), side.lower) {
            (true, true) => 0.0,
            (true, false) => f64::INFINITY,
            (false, true) => solve_for_odds(&|odds| self.tail(odds, Tail::UPPER) - area),
            (false, false) => solve_for_odds(&|odds| area - self.tail(odds, Tail::LOWER)),
        })
    }
}

/// The zero of a rising function of an odds ratio. The search is on the ratio or its reciprocal,
/// whichever is below one, and to the tolerance that gives the figures which R prints.
fn solve_for_odds(rising: &dyn Fn(f64) -> f64) -> f64 {
    let solve =
        |f: &dyn Fn(f64) -> f64, least: f64| match root(f, least, 1.0, f64::EPSILON.powf(0.25)) {
            // Here that tolerance might leave only one digit right.
            ..0.001 => root(f, least, 1.0, 1e-14),
            found => found,
        };
    if rising(1.0) >= 0.0 {
        solve(rising, 0.0)
    } else {
        solve(&|t| rising(1.0 / t), f64::EPSILON).recip()
    }
}

/// The logarithm of a table's probability, but for a constant that its margins settle.
pub fn ln_weight(counts: &[f64]) -> f64 {
    -counts.iter().map(|count| ln_gamma(count + 1.0)).sum::<f64>()
}

/// The p-value for a table of any shape, by the network algorithm of Mehta and Patel (1983).
/// `None` if that would take too long, or was interrupted.
///
/// Columns are filled one by one. A node is what remains of the row totals, in order, and holds the
/// weights of the partial tables that reach it. One whose completions are all rare enough, or all
/// too likely, is settled there and then.
pub fn network_p_value(counts: &[f64], height: usize) -> Option<f64> {
    let margins = Margins::of(counts, height);
    if margins.total > 1e6 {
        return None;
    }
    let sorted = |totals: &[f64]| {
        let mut whole: Vec<usize> =
            totals.iter().map(|&total| total as usize).filter(|&total| total > 0).collect();
        whole.sort_unstable();
        whole
    };
    let (mut rows, mut columns) = (sorted(&margins.rows), sorted(&margins.columns));
    if rows.len() > columns.len() {
        std::mem::swap(&mut rows, &mut columns);
    }
    if rows.len() < 2 {
        return Some(1.0);
    }
    let ln_factorials = (0..=margins.total as usize).map(|k| ln_gamma(k as f64 + 1.0)).collect();
    let network = Network { ln_factorials, columns };
    let mut search = Search { outlooks: FxHashMap::default(), steps_left: 1 << 29 };
    let threshold = ln_weight(counts) + AS_LIKELY.ln();
    let mut nodes = FxHashMap::from_iter([(rows, vec![Paths { ln_weight: 0.0, chance: 1.0 }])]);
    let mut p_value = 0.0;
    for stage in 0..network.columns.len() - 1 {
        for (rows, mut paths) in std::mem::take(&mut nodes) {
            merge_equal(&mut paths);
            let mut up_to = vec![0.0];
            paths.iter().for_each(|paths| up_to.push(up_to[up_to.len() - 1] + paths.chance));
            let ln_here = network.ln_total(&rows, stage);
            network.each_column(&rows, stage, &mut |ln_weight, rest| {
                let outlook = search.outlook(&network, rest, stage + 1)?;
                let within = |future: f64| {
                    paths.partition_point(|past| past.ln_weight + ln_weight + future <= threshold)
                };
                let (certain, possible) = (within(outlook.heaviest), within(outlook.lightest));
                let chance = (ln_weight + outlook.ln_total - ln_here).exp();
                p_value += up_to[certain] * chance;
                if certain < possible {
                    search.spend(16 * (possible - certain))?;
                    let extended = paths[certain..possible].iter().map(|past| Paths {
                        ln_weight: past.ln_weight + ln_weight,
                        chance: past.chance * chance,
                    });
                    nodes.entry(in_order(rest)).or_default().extend(extended);
                }
                Some(())
            })?;
        }
    }
    Some(p_value.min(1.0))
}

/// Partial tables of one weight, and the chance of starting with any of them.
struct Paths {
    ln_weight: f64,
    chance: f64,
}

fn merge_equal(paths: &mut Vec<Paths>) {
    paths.sort_unstable_by(|a, b| a.ln_weight.total_cmp(&b.ln_weight));
    paths.dedup_by(|later, kept| {
        let is_equal = later.ln_weight - kept.ln_weight < 1e-9;
        kept.chance += if is_equal { later.chance } else { 0.0 };
        is_equal
    });
}

fn in_order(rows: &[usize]) -> Vec<usize> {
    let mut rows = rows.to_vec();
    rows.sort_unstable();
    rows
}

struct Network {
    ln_factorials: Vec<f64>,
    columns: Vec<usize>,
}

/// Is given the weight of a column and the row totals that it leaves. `None` stops the search.
type Visitor<'a> = &'a mut dyn FnMut(f64, &[usize]) -> Option<()>;

impl Network {
    fn ln_weight(&self, counts: &[usize]) -> f64 {
        -counts.iter().map(|&count| self.ln_factorials[count]).sum::<f64>()
    }

    /// The weight of all ways to fill the columns from `stage` on.
    fn ln_total(&self, rows: &[usize], stage: usize) -> f64 {
        self.ln_factorials[rows.iter().sum::<usize>()]
            + self.ln_weight(rows)
            + self.ln_weight(&self.columns[stage..])
    }

    fn each_column(&self, rows: &[usize], stage: usize, visit: Visitor) -> Option<()> {
        self.fill(&mut rows.to_vec(), 0, self.columns[stage], 0.0, visit)
    }

    fn fill(
        &self,
        rows: &mut [usize],
        row: usize,
        left: usize,
        ln_weight: f64,
        visit: Visitor,
    ) -> Option<()> {
        let Some(&room) = rows.get(row) else { return visit(ln_weight, rows) };
        for count in left.saturating_sub(rows[row + 1..].iter().sum())..=left.min(room) {
            rows[row] = room - count;
            self.fill(rows, row + 1, left - count, ln_weight - self.ln_factorials[count], visit)?;
        }
        rows[row] = room;
        Some(())
    }
}

/// The weights of the completions of a node, as logarithms.
#[derive(Clone, Copy)]
struct Outlook {
    lightest: f64,
    heaviest: f64,
    ln_total: f64,
}

struct Search {
    outlooks: FxHashMap<Vec<usize>, Outlook>,
    /// Bounds both time and memory.
    steps_left: usize,
}

impl Search {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        interrupt::poll().ok()
    }

    fn outlook(&mut self, network: &Network, rows: &[usize], stage: usize) -> Option<Outlook> {
        if stage + 1 == network.columns.len() {
            let only = network.ln_weight(rows);
            return self.spend(1).map(|()| Outlook {
                lightest: only,
                heaviest: only,
                ln_total: only,
            });
        }
        self.spend(4)?;
        let rows = in_order(rows);
        if let Some(&known) = self.outlooks.get(&rows) {
            return Some(known);
        }
        self.spend(64)?;
        let ln_total = network.ln_total(&rows, stage);
        let mut outlook =
            Outlook { lightest: f64::INFINITY, heaviest: f64::NEG_INFINITY, ln_total };
        network.each_column(&rows, stage, &mut |ln_weight, rest| {
            let next = with_stack(|| self.outlook(network, rest, stage + 1))?;
            outlook.lightest = outlook.lightest.min(ln_weight + next.lightest);
            outlook.heaviest = outlook.heaviest.max(ln_weight + next.heaviest);
            Some(())
        })?;
        self.outlooks.insert(rows, outlook);
        Some(outlook)
    }
}
