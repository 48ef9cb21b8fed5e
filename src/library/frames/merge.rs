//! `merge`: joining two data frames on their common columns.

use super::bind::stacked;
use super::build::Assembly;
use crate::eval::{Builtin, Call, describe};
use crate::library::factors::crossing::indices_along;
use crate::library::vectors::sets::comparable;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::combine::concatenate;
use crate::value::group::{Groups, locate, match_values};
use crate::value::order::{Direction, order_by, sort_keys};
use crate::value::rounding::signif;
use crate::value::subscript::{NOWHERE, Positions, counted_from_one, resolve};
use crate::value::{Arg, DataFrame, Factor, Kind, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("merge(x, y, ...)")
        .help("Joins the rows of two data frames that agree on some columns.")
        .example("merge(data.frame(id = 1:2, x = 3:4), data.frame(id = 2:1, y = 5:6))"),
    Builtin::new(
        "merge.default(x, y, by = intersect(names(x), names(y)), by.x = by, by.y = by, \
         all = FALSE, all.x = all, all.y = all, sort = TRUE, suffixes = c(\".x\", \".y\"), \
         no.dups = TRUE, incomparables = NULL, ...)",
        merge,
    )
    .inert(&["all", "all.x", "all.y", "sort", "incomparables"]),
    Builtin::new(
        "merge.data.frame(x, y, by = intersect(names(x), names(y)), by.x = by, by.y = by, \
         all = FALSE, all.x = all, all.y = all, sort = TRUE, suffixes = c(\".x\", \".y\"), \
         no.dups = TRUE, incomparables = NULL, ...)",
        merge,
    )
    .inert(&["by", "all", "all.x", "all.y", "sort", "incomparables"]),
];

/// One of the two frames, parted into the columns to match on and the rest.
struct Side {
    keys: DataFrame,
    others: DataFrame,
}

impl Side {
    /// The name "row.names", or the number 0, stands for the row names.
    fn new(frame: &DataFrame, by: &Value) -> Result<Self> {
        let (names, width) = (frame.names(), frame.columns().len());
        let mut keys = Vec::new();
        let mut is_other = vec![true; width];
        let each = if by.kind() == Kind::Logical {
            counted_from_one(resolve(by, width, None)?.iter())
        } else {
            by.clone()
        };
        for key in (0..each.len()).filter_map(|k| each.element(k)) {
            match Vec::from_iter(resolve(&key, width, Some(&names))?.iter())[..] {
                [j] if j < width && !is_other[j] => {}
                [j] if j < width => {
                    is_other[j] = false;
                    keys.push((names[j].clone(), frame.columns()[j].clone()));
                }
                _ if matches!(key.as_str(), Some("row.names" | "0"))
                    || key.is_numeric() && key.first() == Some(0) =>
                {
                    keys.push((
                        "Row.names".into(),
                        Value::from(frame.row_labels()).with_class(&["AsIs"]),
                    ));
                }
                _ => {
                    let hint = format!("one of the data frames has no column {}", describe(&key));
                    return Err(error!("'by' must specify a uniquely valid column").hint(hint));
                }
            }
        }
        Ok(Self {
            keys: DataFrame::from_columns(keys),
            others: frame.select_columns(&Positions::of_true(is_other)),
        })
    }
}

/// For each row of the result, its row in either frame, or [`NOWHERE`].
#[derive(Default)]
struct Pairs {
    left: Vec<usize>,
    right: Vec<usize>,
}

impl Pairs {
    fn push(&mut self, left: usize, right: usize) {
        self.left.push(left);
        self.right.push(right);
    }

    fn reordered(&self, order: &[usize]) -> Self {
        let pick = |rows: &[usize]| order.iter().map(|&k| rows[k]).collect();
        Self { left: pick(&self.left), right: pick(&self.right) }
    }
}

/// The rows of one frame as (key, row), by key. Key 0 matches nothing; the keys are small.
///
/// R's order among equal keys is that of a Shell sort with gaps 1, 4, 13, ..., which is not stable.
fn by_key(keys: &[u32], key_count: usize) -> Result<Vec<(u32, u32)>> {
    let mut rows: Vec<(u32, u32)> = keys.iter().copied().zip(0..).collect();
    let mut placed = vec![(0, u32::MAX); key_count + 1];
    for &row in &rows {
        placed[row.0 as usize] = row;
    }
    placed.retain(|row| row.1 != u32::MAX);
    let has_no_ties = placed.len() == rows.len();
    if has_no_ties {
        return Ok(placed);
    }
    let mut gap = 1;
    while gap <= rows.len() / 9 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for next in gap..rows.len() {
            interrupt::poll()?;
            let (row, mut place) = (rows[next], next);
            while place >= gap && rows[place - gap].0 > row.0 {
                rows[place] = rows[place - gap];
                place -= gap;
            }
            rows[place] = row;
        }
        gap /= 3;
    }
    Ok(rows)
}

/// Pairs the rows with equal `ids`, of which the first `left_rows` are those of the left frame.
/// Also gives the rows of each frame that found no partner.
fn matched(groups: &Groups, left_rows: usize) -> Result<(Pairs, [Vec<usize>; 2])> {
    let (left, right) = groups.ids.split_at(left_rows);
    let mut sizes = vec![[0usize; 2]; groups.firsts.len()];
    left.iter().for_each(|&id| sizes[id as usize][0] += 1);
    right.iter().for_each(|&id| sizes[id as usize][1] += 1);
    let total = sizes.iter().fold(0usize, |total, [a, b]| total.saturating_add(a * b));
    room_for::<[usize; 4]>(total)?;
    let [left, right] = [left, right].map(|ids| {
        let key = |&id: &u32| if sizes[id as usize].contains(&0) { 0 } else { id + 1 };
        by_key(&Vec::from_iter(ids.iter().map(key)), sizes.len())
    });
    let (left, right) = (left?, right?);
    let [(lone_left, left), (lone_right, right)] =
        [&left, &right].map(|rows| rows.split_at(rows.partition_point(|row| row.0 == 0)));
    let mut pairs = Pairs { left: Vec::with_capacity(total), right: Vec::with_capacity(total) };
    for (left, right) in left.chunk_by(|a, b| a.0 == b.0).zip(right.chunk_by(|a, b| a.0 == b.0)) {
        for &(_, i) in left {
            interrupt::poll()?;
            right.iter().for_each(|&(_, j)| pairs.push(i as usize, j as usize));
        }
    }
    Ok((pairs, [lone_left, lone_right].map(|rows| rows.iter().map(|row| row.1 as usize).collect())))
}

fn side(call: &mut Call, name: &str) -> Result<DataFrame> {
    let frame = call.value(name).and_then(|x| {
        call.invoke("as.data.frame", vec![Arg::positional(x).written_as(Value::symbol(name))])
    })?;
    DataFrame::view(&frame)
        .map_or_else(|| Assembly::USUAL.assemble(call, &[Arg::positional(frame)]), Ok)
}

/// The first of the arguments `names` that was given.
fn first_given(call: &mut Call, names: [&str; 2]) -> Result<Option<Value>> {
    names.into_iter().find(|name| call.supplied(name)).map(|name| call.value(name)).transpose()
}

fn are_among(names: &[Text], others: &[Text]) -> Vec<bool> {
    locate(names, others).into_iter().map(|position| position != NOWHERE).collect()
}

fn merge(call: &mut Call) -> Result<Value> {
    let (x, y) = (side(call, "x")?, side(call, "y")?);
    let common =
        Value::from(Positions::of_true(are_among(&x.names(), &y.names())).gather(&x.names()));
    let left = Side::new(&x, &first_given(call, ["by.x", "by"])?.unwrap_or(common.clone()))?;
    let right = Side::new(&y, &first_given(call, ["by.y", "by"])?.unwrap_or(common))?;
    if left.keys.columns().len() != right.keys.columns().len() {
        bail!("'by.x' and 'by.y' specify different numbers of columns");
    }
    let (keys, pairs) = match left.keys.columns() {
        [] => {
            room_for::<[usize; 2]>(x.rows().saturating_mul(y.rows()))?;
            let along = |d| indices_along(&[x.rows(), y.rows()], d).collect();
            (Vec::new(), Pairs { left: along(0), right: along(1) })
        }
        _ => join(call, &left.keys, &right.keys)?,
    };
    let names = column_names(call, &left, &right)?;
    let (rows, mut columns) = (pairs.left.len(), keys);
    for (side, rows) in [(&left, pairs.left.into()), (&right, Positions::from(pairs.right))] {
        for column in side.others.columns() {
            interrupt::poll()?;
            columns.push(column.select_rows(&rows)?);
        }
    }
    Ok(DataFrame::new(names, columns, rows).reclassed().into())
}

/// What is compared of each key, with the rows of the left frame first.
fn key_labels(call: &mut Call, left: &DataFrame, right: &DataFrame) -> Result<Vec<Value>> {
    let are_several = left.columns().len() > 1;
    let both = |(a, b): (&Value, &Value)| {
        let labels =
            concatenate(&comparable(call, [a.clone(), b.clone()])?.map(Factor::spelled_out))?;
        // R joins several keys into one string, so there 0.1 + 0.2 finds 0.3.
        let as_spelled = |&x: &f64| if x.fract() == 0.0 { x } else { signif(x, 15.0) };
        Ok(match labels.elements::<f64>() {
            Some(numbers) if are_several => numbers.iter().map(as_spelled).collect(),
            _ => labels,
        })
    };
    left.columns().iter().zip(right.columns()).map(both).collect()
}

/// The key columns of the result, and where its rows come from.
fn join(call: &mut Call, left: &DataFrame, right: &DataFrame) -> Result<(Vec<Value>, Pairs)> {
    let labels = key_labels(call, left, right)?;
    if labels.iter().any(|key| key.len() != left.rows() + right.rows()) {
        bail!("a matrix or a data frame cannot be a column to merge by");
    }
    let mut groups = Groups::of_rows(&labels, left.rows() + right.rows())?;
    if let Some(excluded) = call.optional::<Value>("incomparables")? {
        let [key] = &labels[..] else {
            bail!("'incomparables' is supported only for merging on a single column")
        };
        let found = match_values(key, &excluded)?;
        let apart = |(row, id): (usize, &u32)| (*id, (found[row] != NOWHERE).then_some(row));
        groups = Groups::by_key(groups.ids.iter().enumerate().map(apart));
    }
    let (mut pairs, [lone_left, lone_right]) = matched(&groups, left.rows())?;
    let paired = pairs.left.len();
    let mut keeps = |name| -> Result<bool> {
        Ok(first_given(call, [name, "all"])?.is_some_and(|all| all.first() == Some(1)))
    };
    if keeps("all.x")? {
        for i in lone_left {
            pairs.push(i, NOWHERE);
        }
    }
    let from_left = pairs.left.len();
    if keeps("all.y")? {
        for j in lone_right {
            pairs.push(NOWHERE, j);
        }
    }
    let (left_rows, right_rows) = (
        pairs.left[..from_left].to_vec().into(),
        Positions::from(pairs.right[from_left..].to_vec()),
    );
    let mut keys = Vec::new();
    for (a, b) in left.columns().iter().zip(right.columns()) {
        let own = a.select_rows(&left_rows)?;
        keys.push(if right_rows.is_empty() {
            own
        } else {
            stacked(call, &[own, b.select_rows(&right_rows)?])?
        });
    }
    interrupt::poll()?;
    if !call.arg::<bool>("sort")? {
        return Ok((keys, pairs));
    }
    let order =
        if pairs.left.len() > paired { sorted(&keys)? } else { sorted(&[as_one_label(&keys)?])? };
    let pairs = pairs.reordered(&order);
    let order = Positions::from(order);
    Ok((keys.iter().map(|key| key.select_rows(&order)).collect::<Result<_>>()?, pairs))
}

fn sorted(keys: &[Value]) -> Result<Vec<usize>> {
    Ok(order_by(
        &keys.iter().map(|key| sort_keys(key, Direction::default())).collect::<Result<Vec<_>>>()?,
    ))
}

/// When every row has a partner, R sorts a factor by its labels, and several keys as one string.
fn as_one_label(keys: &[Value]) -> Result<Value> {
    if let [only] = keys {
        return Ok(Factor::spelled_out(only.clone()));
    }
    let spell = |key: &Value| Factor::spelled_out(key.clone()).into_vector::<Text>();
    let labels: Vec<Vector<Text>> = keys.iter().map(spell).collect::<Result<_>>()?;
    let joined = |row: usize| {
        interrupt::poll()?;
        Ok(Vec::from_iter(labels.iter().map(|key| key[row].as_str())).join("\r").into())
    };
    let rows = 0..keys.first().map_or(0, Value::len);
    Ok(rows.map(joined).collect::<Result<Vec<Text>>>()?.into())
}

fn column_names(call: &mut Call, left: &Side, right: &Side) -> Result<Vector<Text>> {
    let keys = left.keys.names();
    let ours = left.others.names();
    let theirs = right.others.names();
    let suffixes = call
        .given::<Vector<Text>>("suffixes")?
        .unwrap_or_else(|| vec![".x".into(), ".y".into()].into());
    let apart_from_keys: bool = call.arg("no.dups")?;
    let mut names = keys.to_vec();
    let taken = if apart_from_keys { [&ours[..], &keys].concat() } else { ours.to_vec() };
    for (side, (own, others)) in [(&ours, &theirs[..]), (&theirs, &taken)].into_iter().enumerate() {
        for (name, clashes) in own.iter().zip(are_among(own, others)) {
            names.push(if clashes {
                format!("{name}{}", suffixes.cycled(side)).into()
            } else {
                name.clone()
            });
        }
    }
    Ok(names.into())
}
