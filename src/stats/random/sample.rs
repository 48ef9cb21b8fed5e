//! Sampling from a finite population, whose members are numbered from 0.

use super::Generator;
use rustc_hash::{FxHashMap, FxHashSet};

/// `size` different members, each drawn from those left, the last of which then fills its place.
pub fn without_replacement(count: u32, size: usize, generator: &mut Generator) -> Vec<u32> {
    let sizes_left = (1..=count).rev().take(size);
    if size < count as usize / 32 {
        // Few members move, so only the moves are recorded.
        let mut moved = FxHashMap::default();
        let draw = |left: u32| {
            let place = generator.index(left.into()) as u32;
            let last = moved.get(&(left - 1)).copied().unwrap_or(left - 1);
            moved.insert(place, last).unwrap_or(place)
        };
        return sizes_left.map(draw).collect();
    }
    let mut members: Vec<u32> = (0..count).collect();
    // Places are drawn a batch ahead, so that the swaps wait for memory together.
    let (mut left, mut places) = (count as usize, [0; 64]);
    while left > count as usize - size {
        let batch = &mut places[..64.min(left - (count as usize - size))];
        for (taken, place) in batch.iter_mut().enumerate() {
            *place = generator.index((left - taken) as u64) as usize;
        }
        for &place in &*batch {
            left -= 1;
            members.swap(place, left);
        }
    }
    members.reverse();
    members.truncate(size);
    members.shrink_to_fit();
    members
}

/// Different members without end, by drawing again after a repeat: for a small share of them.
pub fn skipping_repeats(count: u64, generator: &mut Generator) -> impl Iterator<Item = u64> {
    let mut seen = FxHashSet::default();
    std::iter::repeat_with(move || generator.index(count))
        .filter(move |&member| seen.insert(member))
}

/// Fills `draws` with members drawn with these probabilities, which sum to 1.
pub fn weighted_with_replacement(chances: &[f64], generator: &mut Generator, draws: &mut [u32]) {
    let count = chances.len() as f64;
    if chances.iter().filter(|&&chance| count * chance > 0.1).count() > 200 {
        let table = alias_table(chances);
        return draws.fill_with(|| {
            let (column, height) = if generator.rounds_indices {
                let position = generator.uniform() * count;
                (position as usize, position.fract())
            } else {
                (generator.index(table.len() as u64) as usize, generator.uniform())
            };
            let (own_share, alias) = table[column];
            if height < own_share { column as u32 } else { alias }
        });
    }
    let mut ranked = likeliest_first(chances);
    for i in 1..ranked.len() {
        ranked[i].0 += ranked[i - 1].0;
    }
    draws.fill_with(|| {
        let u = generator.uniform();
        ranked[ranked.partition_point(|&(cumulative, _)| cumulative < u).min(ranked.len() - 1)].1
    });
}

/// Different members, each drawn in proportion to its probability among those left.
pub fn weighted_without_replacement(
    chances: &[f64],
    generator: &mut Generator,
) -> impl Iterator<Item = u32> {
    let (mut ranked, mut mass_left) = (likeliest_first(chances), 1.0);
    ranked.retain(|&(chance, _)| chance > 0.0);
    std::iter::from_fn(move || {
        let last = ranked.len().checked_sub(1)?;
        let (target, mut cumulative) = (mass_left * generator.uniform(), 0.0);
        let reached = ranked.iter().position(|&(chance, _)| {
            cumulative += chance;
            target <= cumulative
        });
        let (chance, member) = ranked.remove(reached.unwrap_or(last));
        mass_left -= chance;
        Some(member)
    })
}

/// Each probability with its member, in decreasing order. Seeded draws depend on the order of
/// ties, which is the one that heapsort (Williams, 1964) leaves.
fn likeliest_first(chances: &[f64]) -> Vec<(f64, u32)> {
    fn sift_down(heap: &mut [(f64, u32)], mut parent: usize) {
        loop {
            let mut child = 2 * parent + 1;
            if child + 1 < heap.len() && heap[child + 1].0 < heap[child].0 {
                child += 1;
            }
            if child >= heap.len() || heap[parent].0 <= heap[child].0 {
                return;
            }
            heap.swap(parent, child);
            parent = child;
        }
    }
    let mut ranked: Vec<(f64, u32)> = chances.iter().copied().zip(0..).collect();
    (0..ranked.len() / 2).rev().for_each(|parent| sift_down(&mut ranked, parent));
    for end in (1..ranked.len()).rev() {
        ranked.swap(0, end);
        sift_down(&mut ranked[..end], 0);
    }
    ranked
}

/// Walker's table (Ripley, 1987): for each of the equal columns, the share that belongs to its own
/// member, and the member that has the rest.
fn alias_table(chances: &[f64]) -> Vec<(f64, u32)> {
    let count = chances.len();
    let mut table: Vec<(f64, u32)> = chances.iter().map(|p| p * count as f64).zip(0..).collect();
    // The short columns, then the tall ones. A tall one that gives too much joins the queue.
    let (mut queue, tall): (Vec<usize>, Vec<usize>) = (0..count).partition(|&i| table[i].0 < 1.0);
    let (mut next, mut giver) = (0, queue.len());
    queue.extend(tall.into_iter().rev());
    while next < giver && giver < count {
        let (short, tall) = (queue[next], queue[giver]);
        table[short].1 = tall as u32;
        table[tall].0 += table[short].0 - 1.0;
        giver += usize::from(table[tall].0 < 1.0);
        next += 1;
    }
    table
}
