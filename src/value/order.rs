//! Putting elements in order: the one piece under `sort`, `order`, `rank` and `factor`.
//!
//! Every kind of element is first turned into an integer key that sorts the same way.

use super::group::Groups;
use super::{Data, Element, Result, Text, Value};
use crate::bail;
use crate::system::threads::WORTH_SHARING;
use feruca::{Collator, Tailoring};
use rayon::slice::ParallelSliceMut;
use std::cell::RefCell;
use std::cmp::Ordering;

/// Compares strings as R does in an English locale: by letter, then accent, then case.
pub fn collate(a: &str, b: &str) -> Ordering {
    thread_local!(static COLLATOR: RefCell<Collator> = RefCell::new(Collator::new(Tailoring::default(), false, true)));
    COLLATOR.with_borrow_mut(|collator| collator.collate(a, b))
}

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
        None => {
            if direction.missing_first {
                0
            } else {
                u64::MAX
            }
        }
        Some(rank) => {
            if direction.decreasing {
                !rank
            } else {
                rank
            }
        }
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
    let mut distinct: Vec<(usize, &str)> = groups
        .firsts
        .iter()
        .enumerate()
        .filter_map(|(id, &i)| Some((id, texts[i].get()?)))
        .collect();
    let compare = |a: &(usize, &str), b: &(usize, &str)| {
        if bytewise { a.1.cmp(b.1) } else { collate(a.1, b.1) }
    };
    if distinct.len() < WORTH_SHARING / 16 {
        distinct.sort_by(compare);
    } else {
        distinct.par_sort_by(compare);
    }
    let mut ranks = vec![None; groups.firsts.len()];
    distinct.iter().zip(1..).for_each(|(&(id, _), rank)| ranks[id] = Some(rank));
    groups.ids.into_iter().map(move |id| ranks[id as usize])
}

/// The positions that put rows in order by the first column of keys, then the next. Ties keep
/// their order. The columns must be equally long.
pub fn order_by(columns: &[Vec<u64>]) -> Vec<usize> {
    let Some((first, later)) = columns.split_first() else { return Vec::new() };
    let mut rows: Vec<(u64, usize)> = first.iter().copied().zip(0..).collect();
    sort_rows(&mut rows, later);
    rows.into_iter().map(|(_, position)| position).collect()
}

fn sort_rows(rows: &mut [(u64, usize)], later: &[Vec<u64>]) {
    let as_one = |&(key, position): &(u64, usize)| u128::from(key) << 64 | position as u128;
    if rows.len() < WORTH_SHARING {
        rows.sort_unstable_by_key(as_one);
    } else {
        rows.par_sort_unstable_by_key(as_one);
    }
    if let Some((next, later)) = later.split_first() {
        for tied in rows.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
            tied.iter_mut().for_each(|(key, position)| *key = next[*position]);
            crate::system::with_stack(|| sort_rows(tied, later));
        }
    }
}

/// R's `order` of one vector, counted from 0.
pub fn order(x: &Value, direction: Direction) -> Result<Vec<usize>> {
    Ok(order_by(&[sort_keys(x, direction)?]))
}
