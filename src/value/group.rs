//! Finding equal elements: the one piece under `match`, `unique`, `factor`, `table` and `merge`.

use super::combine::concatenate;
use super::complex::{NA_COMPLEX, is_na_complex};
use super::subscript::NOWHERE;
use super::{
    Complex, Element, Factor, Kind, Logical, NA_REAL, Result, Text, Value, Vector, is_na_real,
};
use crate::system::memory::room_for;
use crate::system::with_stack;
use crate::{bail, with_element};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroU32;

/// An element that can be looked up. Unlike `==`, this finds NA equal to NA.
pub trait Keyed: Element {
    type Key<'a>: Hash + Eq;
    fn key(&self) -> Self::Key<'_>;

    fn groups(elements: &[Self]) -> Groups {
        Groups::by_key(elements.iter().map(Self::key))
    }

    /// [`locate`], where neither side is short.
    fn locate_many(wanted: &[Self], table: &[Self]) -> Vec<usize> {
        locate_by_hashing(wanted, table)
    }
}

impl Keyed for Logical {
    type Key<'a> = Self;
    fn key(&self) -> Self {
        *self
    }
}

impl Keyed for i32 {
    type Key<'a> = Self;
    fn key(&self) -> Self {
        *self
    }

    fn groups(elements: &[Self]) -> Groups {
        let (slot, slots) = slots_for(elements);
        Groups::by_number(elements.iter().map(slot), slots)
    }

    fn locate_many(wanted: &[Self], table: &[Self]) -> Vec<usize> {
        let (slot, slots) = slots_for(table);
        if slots > 4 * (wanted.len() + table.len()) {
            return locate_by_hashing(wanted, table);
        }
        let mut firsts = vec![None; slots];
        table
            .iter()
            .enumerate()
            .rev()
            .for_each(|(i, x)| firsts[slot(x)] = NonZeroU32::new(i as u32 + 1));
        let first = |x| firsts.get(slot(x)).copied().flatten();
        wanted.iter().map(|x| first(x).map_or(NOWHERE, |i| i.get() as usize - 1)).collect()
    }
}

/// A slot for NA and for each integer in the range of `elements`, and how many that makes. Any
/// other integer gets one past those.
fn slots_for(elements: &[i32]) -> (impl Fn(&i32) -> usize + Copy, usize) {
    let low = elements.iter().map(|&x| if x.is_na() { i32::MAX } else { x }).min().unwrap_or(0);
    let span = elements.iter().fold(low, |high, &x| high.max(x)).abs_diff(low) as usize;
    (move |&x: &i32| if x.is_na() { 0 } else { x.wrapping_sub(low) as u32 as usize + 1 }, span + 2)
}

impl Keyed for u8 {
    type Key<'a> = Self;
    fn key(&self) -> Self {
        *self
    }
}

impl Keyed for Complex {
    type Key<'a> = (u64, u64);
    fn key(&self) -> (u64, u64) {
        let canonical = if is_na_complex(*self) { NA_COMPLEX } else { *self };
        (canonical.re.key(), canonical.im.key())
    }
}

impl Keyed for f64 {
    type Key<'a> = u64;
    fn key(&self) -> u64 {
        let canonical = match *self {
            x if is_na_real(x) => NA_REAL,
            x if x.is_nan() => f64::NAN,
            x => x + 0.0,
        };
        // Whole numbers differ only in their high bits, and the hash mixes upwards.
        canonical.to_bits().swap_bytes()
    }
}

impl Keyed for Text {
    type Key<'a> = Option<&'a str>;
    fn key(&self) -> Option<&str> {
        self.get()
    }

    /// Equal strings mostly share their bytes, so one seen lately is known by its address.
    fn groups(elements: &[Self]) -> Groups {
        const RECENT_BITS: u32 = 12;
        let recent_bits = RECENT_BITS.min((elements.len() + 2).ilog2());
        let (mut recent, mut known) =
            (vec![(usize::MAX, 0); 1 << recent_bits], FxHashMap::default());
        Groups::numbering(elements.iter(), |text, next| {
            let address = text.get().map_or(0, |text| text.as_ptr().addr());
            let scattered =
                (address as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - recent_bits);
            let seen = &mut recent[scattered as usize];
            if seen.0 != address {
                *seen = (address, *known.entry(Hashed::new(text)).or_insert(next));
            }
            seen.1
        })
    }
}

/// A string beside its hash, so that a table can grow without fetching each string again.
struct Hashed<'a> {
    hash: u64,
    text: &'a Text,
}

impl<'a> Hashed<'a> {
    fn new(text: &'a Text) -> Self {
        Self { hash: FxBuildHasher.hash_one(text.get()), text }
    }
}

impl PartialEq for Hashed<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.text.get() == other.text.get()
    }
}

impl Eq for Hashed<'_> {}

impl Hash for Hashed<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// A list element, equal to those that are `identical` to it.
pub struct Whole<'a>(&'a Value);

impl Keyed for Value {
    type Key<'a> = Whole<'a>;
    fn key(&self) -> Whole<'_> {
        Whole(self)
    }
}

impl PartialEq for Whole<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.identical(other.0)
    }
}

impl Eq for Whole<'_> {}

impl Hash for Whole<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
        with_stack(|| {
            with_element!(self.0.kind(), T => {
                for element in self.0.elements::<T>().unwrap_or_default() {
                    element.key().hash(state);
                }
            }, _ => {})
        });
    }
}

/// Where each of `wanted` first is in `table`, or [`NOWHERE`].
pub fn locate<T: Keyed>(wanted: &[T], table: &[T]) -> Vec<usize> {
    const QUICKER_TO_SCAN: usize = 4;
    if wanted.len().min(table.len()) <= QUICKER_TO_SCAN {
        return wanted
            .iter()
            .map(|x| table.iter().position(|y| x.key() == y.key()).unwrap_or(NOWHERE))
            .collect();
    }
    T::locate_many(wanted, table)
}

fn locate_by_hashing<T: Keyed>(wanted: &[T], table: &[T]) -> Vec<usize> {
    let first: FxHashMap<_, u32> =
        table.iter().enumerate().rev().map(|(i, y)| (y.key(), i as u32)).collect();
    wanted.iter().map(|x| first.get(&x.key()).map_or(NOWHERE, |&i| i as usize)).collect()
}

/// R's `match`, counted from 0: factors match by label, and types are widened to agree.
pub fn match_values(wanted: &Value, table: &Value) -> Result<Vec<usize>> {
    if let Some(factor) = Factor::view(wanted) {
        let labels = concatenate([&factor.levels().clone().into(), &Text::NA.into()])?;
        let by_level = match_values(&labels, table)?;
        return Ok(factor
            .indices()
            .map(|level| by_level[level.unwrap_or(by_level.len() - 1)])
            .collect());
    }
    let table = Factor::spelled_out(table.clone());
    let kind = wanted.kind().max(table.kind()).max(Kind::Logical);
    if kind == Kind::List {
        return Ok(match (wanted.coerce::<Text>(), table.coerce::<Text>()) {
            (Ok(wanted), Ok(table)) => locate(&wanted, &table),
            _ => locate(&with_singles_spelled(wanted)?, &with_singles_spelled(&table)?),
        });
    }
    with_element!(kind, T => Ok(locate::<T>(&wanted.coerce()?, &table.coerce()?)), _ => bail!("'match' requires vector arguments"))
}

/// The elements of a list, in which single values are text, so that they match across types.
fn with_singles_spelled(list: &Value) -> Result<Vec<Value>> {
    let spelled =
        |x: &Value| x.first::<Text>().filter(|_| x.len() == 1).map_or(x.clone(), Into::into);
    Ok(list.coerce::<Value>()?.iter().map(spelled).collect())
}

/// A partition into groups of equal elements, numbered from 0 in order of first appearance.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Groups {
    /// The group of each element.
    pub ids: Vec<u32>,
    /// The position of each group's first element.
    pub firsts: Vec<usize>,
}

impl Groups {
    pub fn of(x: &Value) -> Result<Self> {
        if let Some(reals) = x.elements::<f64>() {
            return Self::of_reals(reals);
        }
        with_element!(x.kind(), T => Ok(Self::of_elements::<T>(&x.coerce()?)), _ => match x {
            Value::Null => Ok(Self::default()),
            _ => bail!("this applies only to vectors, not to a {}", x.mode()),
        })
    }

    /// A table of distinct doubles takes several times their own room, so its growth is checked.
    fn of_reals(reals: &[f64]) -> Result<Self> {
        room_for::<u32>(reals.len())?;
        let (mut known, mut room) = (FxHashMap::default(), Ok(()));
        let groups = Self::numbering(reals.iter().map(Keyed::key), |key, next| {
            if room.is_ok() && known.len() == known.capacity() {
                // Twice the entries with their slack, and twice the list of first positions.
                room = room_for::<[u64; 7]>(known.len());
            }
            if room.is_ok() { *known.entry(key).or_insert(next) } else { 0 }
        });
        Ok(room.map(|()| groups)?)
    }

    pub fn of_elements<T: Keyed>(elements: &[T]) -> Self {
        T::groups(elements)
    }

    /// Groups of rows that are equal in every one of `columns`.
    pub fn of_rows(columns: &[Value], rows: usize) -> Result<Self> {
        let mut each = columns.iter().map(Self::of);
        let first = each.next().unwrap_or_else(|| Ok(Self::by_key((0..rows).map(drop))))?;
        each.try_fold(first, |groups, next| {
            let (next, count) = (next?, groups.firsts.len());
            let pairs =
                groups.ids.iter().zip(&next.ids).map(|(&a, &b)| a as usize + count * b as usize);
            Ok(Self::by_number(pairs, count * next.firsts.len()))
        })
    }

    pub fn by_key<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Self {
        let mut known = FxHashMap::default();
        Self::numbering(keys, |key, next| *known.entry(key).or_insert(next))
    }

    /// For keys below `bound`. If they are dense enough, a table takes the place of hashing.
    fn by_number(keys: impl ExactSizeIterator<Item = usize>, bound: usize) -> Self {
        if bound > 4 * keys.len() {
            return Self::by_key(keys);
        }
        let mut known = vec![u32::MAX; bound];
        Self::numbering(keys, |key, next| {
            known[key] = known[key].min(next);
            known[key]
        })
    }

    /// `identify(key, next)` gives the group of a key, which is `next` if the key is new.
    #[inline]
    fn numbering<K>(
        keys: impl Iterator<Item = K>,
        mut identify: impl FnMut(K, u32) -> u32,
    ) -> Self {
        let mut firsts = Vec::new();
        let id = |(position, key)| {
            let id = identify(key, firsts.len() as u32);
            if id as usize == firsts.len() {
                firsts.push(position);
            }
            id
        };
        Self { ids: keys.enumerate().map(id).collect(), firsts }
    }

    /// Whether each element repeats an earlier one.
    pub fn duplicated(&self) -> impl Iterator<Item = bool> + '_ {
        self.ids.iter().enumerate().map(|(position, &id)| self.firsts[id as usize] != position)
    }
}

/// The positions in each of `count` groups, given the group of each position, if it has one.
pub fn members(
    groups: impl Iterator<Item = Option<usize>> + Clone,
    count: usize,
) -> Vec<Vec<usize>> {
    let mut sizes = vec![0; count];
    groups.clone().flatten().for_each(|group| sizes[group] += 1);
    let mut members: Vec<Vec<usize>> = sizes.into_iter().map(Vec::with_capacity).collect();
    for (position, group) in groups.enumerate() {
        if let Some(group) = group {
            members[group].push(position);
        }
    }
    members
}

/// R's `make.unique`: each repeat gets the lowest number that gives a name not in use.
pub fn make_unique(names: &[Text], separator: &str) -> Vec<Text> {
    let groups = Groups::of_elements(names);
    if groups.firsts.len() == names.len() {
        return names.to_vec();
    }
    let mut taken: FxHashSet<Text> = groups.firsts.iter().map(|&i| names[i].clone()).collect();
    let mut last_numbers = vec![0; groups.firsts.len()];
    let mut numbered = |name: &Text, id: u32| loop {
        last_numbers[id as usize] += 1;
        let candidate = Text::from(format!("{name}{separator}{}", last_numbers[id as usize]));
        if taken.insert(candidate.clone()) {
            return candidate;
        }
    };
    let each = names.iter().zip(&groups.ids).zip(groups.duplicated());
    each.map(|((name, &id), repeats)| if repeats { numbered(name, id) } else { name.clone() })
        .collect()
}

/// Each string once, in order of appearance.
pub fn distinct(texts: &[Text]) -> Vector<Text> {
    Groups::of_elements(texts).firsts.into_iter().map(|i| texts[i].clone()).collect()
}
