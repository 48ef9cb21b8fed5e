//! Putting elements in order: the one piece under `sort`, `order`, `rank` and `factor`.
//!
//! Every kind of element is first turned into an integer key that sorts the same way.

use super::Complex;
pub use super::collation::collate;

use super::collation::Prefixed;
use super::group::Groups;
use super::{Data, Element, Result, Text, Value};
use crate::bail;
use crate::system::threads::{self, PIECE, WORTH_SHARING};
use crate::system::with_stack;
use std::cmp::Ordering;

#[derive(Debug, Clone, Copy, Default)]
pub struct Direction {
    pub decreasing: bool,
    pub missing_first: bool,
    /// Strings go by their bytes, as with `method = "radix"`.
    pub bytewise: bool,
}

/// Integers that sort as the elements of `x` should. Equal elements get equal keys.
pub fn sort_keys(x: &Value, direction: Direction) -> Result<Vec<u64>> {
    let key = |rank: Option<u64>| match rank {
        None if direction.missing_first => 0,
        None => u64::MAX,
        Some(rank) if direction.decreasing => !rank,
        Some(rank) => rank,
    };
    Ok(match x.data() {
        Data::Null => Vec::new(),
        Data::Logical(x) => {
            x.iter().map(|x| key(x.get().map(|truth| 1 + u64::from(truth)))).collect()
        }
        Data::Integer(x) => {
            x.iter().map(|x| key((!x.is_na()).then(|| x.abs_diff(i32::MIN).into()))).collect()
        }
        Data::Real(x) => x.iter().map(|&x| key((!x.is_nan()).then(|| real_rank(x)))).collect(),
        Data::Complex(z) => {
            let parts = |z: &Complex| (real_rank(z.re), real_rank(z.im));
            let mut sorted: Vec<_> = z.iter().map(parts).collect();
            sorted.sort_unstable();
            let rank = |z: &Complex| 1 + sorted.partition_point(|&other| other < parts(z)) as u64;
            z.iter().map(|z| key((!z.is_nan()).then(|| rank(z)))).collect()
        }
        Data::Raw(bytes) => bytes.iter().map(|&byte| key(Some(1 + u64::from(byte)))).collect(),
        Data::Text(x) => text_ranks(x, direction.bytewise).map(key).collect(),
        Data::List(_) | Data::Other => {
            bail!("unimplemented type '{}' in 'orderVector1'", x.type_name())
        }
    })
}

/// A double's bits, turned so that they sort as an integer.
fn real_rank(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    if x < 0.0 { !bits } else { bits | 1 << 63 }
}

/// Collation is slow, so only distinct strings are compared.
fn text_ranks(texts: &[Text], bytewise: bool) -> impl Iterator<Item = Option<u64>> {
    let groups = Groups::of_elements(texts);
    let known = groups.firsts.iter().enumerate().filter_map(|(id, &i)| Some((id, texts[i].get()?)));
    let mut distinct: Vec<(usize, Prefixed)> =
        known.map(|(id, text)| (id, Prefixed::new(text))).collect();
    let compare =
        |a: &Prefixed, b: &Prefixed| if bytewise { a.text.cmp(b.text) } else { a.collate(b) };
    sort_sharing(&mut distinct, WORTH_SHARING / 32, |a, b| compare(&a.1, &b.1).then(a.0.cmp(&b.0)));
    let mut ranks = vec![None; groups.firsts.len()];
    distinct.iter().zip(1..).for_each(|(&(id, _), rank)| ranks[id] = Some(rank));
    groups.ids.into_iter().map(move |id| ranks[id as usize])
}

pub fn sort_unstable<T: Send>(
    elements: &mut [T],
    compare: impl Fn(&T, &T) -> Ordering + Sync + Copy,
) {
    sort_sharing(elements, WORTH_SHARING / 2, compare);
}

/// Splits the elements at their quantiles until each thread has a part, of at least `least_part`:
/// the standard library's sort is much quicker than rayon's.
fn sort_sharing<T: Send>(
    elements: &mut [T],
    least_part: usize,
    compare: impl Fn(&T, &T) -> Ordering + Sync + Copy,
) {
    if elements.len() < 2 * least_part {
        return elements.sort_unstable_by(compare);
    }
    let most_parts = threads::count().min(elements.len() / least_part);
    let mut parts = vec![elements];
    while 2 * parts.len() <= most_parts {
        let halves = threads::map_each(parts.into_iter(), true, &|_, part| {
            let (below, _, above) = part.select_nth_unstable_by(part.len() / 2, compare);
            [below, above]
        });
        parts = halves.into_iter().flatten().collect();
    }
    threads::map_each(parts.into_iter(), true, &|_, part| part.sort_unstable_by(compare));
}

/// The positions that put rows in order by the first column of keys, then the next. Ties keep
/// their order. The columns must be equally long.
pub fn order_by(columns: &[Vec<u64>]) -> Vec<usize> {
    let count = columns.first().map_or(0, Vec::len) as u64;
    let mut rows: Vec<u64> = (0..count).collect();
    sort_rows(&mut rows, columns, u64::BITS - count.leading_zeros());
    rows.into_iter().map(|position| position as usize).collect()
}

/// Single words sort soonest, so each position takes as much of its key as fits above its own
/// `position_bits`. Rows that tie on that much are then sorted again, on the rest.
fn sort_rows(rows: &mut [u64], columns: &[Vec<u64>], position_bits: u32) {
    const WORTH_COUNTING: usize = 256;
    let Some((keys, later)) = columns.split_first().filter(|_| rows.len() > 1) else { return };
    let (least, most) = rows
        .iter()
        .map(|&row| keys[row as usize])
        .fold((u64::MAX, 0), |(least, most), key| (key.min(least), key.max(most)));
    let left_out = position_bits.saturating_sub((most - least).leading_zeros());
    rows.iter_mut()
        .for_each(|row| *row |= (keys[*row as usize] - least) >> left_out << position_bits);
    if rows.len() >= WORTH_COUNTING && most - least < rows.len() as u64 / 4 {
        sort_by_counting(rows, (most - least) as usize + 1, |row| (row >> position_bits) as usize);
    } else {
        sort_unstable(rows, u64::cmp);
    }
    let are_tied = |a: &u64, b: &u64| a >> position_bits == b >> position_bits;
    let settle = |tied: &mut [u64]| {
        tied.iter_mut().for_each(|row| *row &= (1 << position_bits) - 1);
        if tied.len() > 1 {
            with_stack(|| {
                sort_rows(tied, if left_out > 0 { columns } else { later }, position_bits)
            });
        }
    };
    if rows.len() < WORTH_SHARING {
        return rows.chunk_by_mut(are_tied).for_each(settle);
    }
    let (mut pieces, mut rest) = (Vec::new(), rows);
    while let Some(last) = rest.get(rest.len().clamp(1, PIECE) - 1) {
        let end = rest.partition_point(|row| row >> position_bits <= last >> position_bits);
        pieces.extend(rest.split_off_mut(..end));
    }
    threads::map_each(pieces.into_iter(), true, &|_, piece| {
        piece.chunk_by_mut(are_tied).for_each(settle)
    });
}

/// A stable sort by keys below `key_count`, as the codes of a factor are.
fn sort_by_counting(rows: &mut [u64], key_count: usize, key: impl Fn(u64) -> usize) {
    let mut next = vec![0u32; key_count];
    rows.iter().for_each(|&row| next[key(row)] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for row in Vec::from(&*rows) {
        let place = &mut next[key(row)];
        rows[*place as usize] = row;
        *place += 1;
    }
}

/// R's `order` of one vector, counted from 0.
pub fn order(x: &Value, direction: Direction) -> Result<Vec<usize>> {
    Ok(order_by(&[sort_keys(x, direction)?]))
}
