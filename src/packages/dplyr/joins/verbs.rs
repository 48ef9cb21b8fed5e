//! The joins themselves.

use super::conditions::Condition;
use super::matching::Matcher;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::rlang::label;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::rows_at;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Result, Text, Value, Vector};

/// The signature of a join that adds columns, after its name.
macro_rules! adding {
    ($name:literal) => {
        concat!(
            $name,
            "(x, y, by = NULL, copy = FALSE, suffix = c(\".x\", \".y\"), ..., keep = NULL, \
             na_matches = c(\"na\", \"never\"), \
             multiple = c(\"all\", \"any\", \"first\", \"last\"), \
             unmatched = c(\"drop\", \"error\"), relationship = NULL)"
        )
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(adding!("inner_join"), |call| join(call, Kept { x: false, y: false }))
        .inert(&["copy"])
        .serving(FRAMES)
        .help("Adds the columns of y to the rows of x that have a match.")
        .example("inner_join(tibble(id = 1:2), tibble(id = 2:3, y = 5:6), by = \"id\")"),
    Builtin::new(adding!("left_join"), |call| join(call, Kept { x: true, y: false }))
        .inert(&["copy"])
        .serving(FRAMES)
        .help("Adds the columns of y to all rows of x.")
        .example("left_join(tibble(id = 1:2), tibble(id = 2:3, y = 5:6), by = \"id\")"),
    Builtin::new(adding!("right_join"), |call| join(call, Kept { x: false, y: true }))
        .inert(&["copy"])
        .serving(FRAMES)
        .help("Joins two data frames, keeping all rows of y.")
        .example("right_join(tibble(id = 1:2), tibble(id = 2:3, y = 5:6), by = \"id\")"),
    Builtin::new(adding!("full_join"), |call| join(call, Kept { x: true, y: true }))
        .inert(&["copy"])
        .serving(FRAMES)
        .help("Joins two data frames, keeping all rows of both.")
        .example("full_join(tibble(id = 1:2), tibble(id = 2:3, y = 5:6), by = \"id\")"),
    Builtin::new(
        "semi_join(x, y, by = NULL, copy = FALSE, ..., na_matches = c(\"na\", \"never\"))",
        |call| filter(call, true),
    )
    .inert(&["copy"])
    .serving(FRAMES)
    .help("The rows of x that have a match in y.")
    .example("semi_join(tibble(id = 1:2), tibble(id = 2:3), by = \"id\")"),
    Builtin::new(
        "anti_join(x, y, by = NULL, copy = FALSE, ..., na_matches = c(\"na\", \"never\"))",
        |call| filter(call, false),
    )
    .inert(&["copy"])
    .serving(FRAMES)
    .help("The rows of x that have no match in y.")
    .example("anti_join(tibble(id = 1:2), tibble(id = 2:3), by = \"id\")"),
    Builtin::new("cross_join(x, y, ..., copy = FALSE, suffix = c(\".x\", \".y\"))", cross_join)
        .inert(&["copy"])
        .serving(FRAMES)
        .help("Every row of x beside every row of y.")
        .example("cross_join(tibble(a = 1:2), tibble(b = 3:4))"),
    Builtin::new(
        "nest_join(x, y, by = NULL, copy = FALSE, keep = NULL, name = NULL, ..., \
         na_matches = c(\"na\", \"never\"))",
        nest_join,
    )
    .inert(&["copy"])
    .serving(FRAMES)
    .help("Adds to each row of x a data frame of its matches in y.")
    .example(
        "nest_join(tibble(id = 1:2), tibble(id = 2:3, y = 5:6), by = \"id\", name = \"found\")",
    ),
];

/// Whether the rows of each table that have no match are kept.
#[derive(Clone, Copy)]
struct Kept {
    x: bool,
    y: bool,
}

struct Join {
    x: Data,
    y: Tibble,
    conditions: Vec<Condition>,
    matcher: Matcher,
}

impl Join {
    fn of(call: &mut Call) -> Result<Self> {
        let (x, y) = (Data::of(call, "x")?, call.arg("y")?);
        let conditions = Condition::all_of(call, &x.table, &y)?;
        let matcher = Matcher::new(&x.table, &y, &conditions, call.choice("na_matches")? == "na")?;
        Ok(Self { x, y, conditions, matcher })
    }

    /// The conditions whose two columns become one, each with both end to end.
    fn merged(&self, call: &mut Call) -> Result<Vec<(&Condition, &Value)>> {
        let keeps_both = call.optional("keep")?.unwrap_or(false);
        let all = self.conditions.iter().zip(&self.matcher.keys);
        Ok(all.filter(|(condition, _)| condition.is_equality() && !keeps_both).collect())
    }

    /// For each row of the result, its row in `x` and its row in `y`.
    fn pairs(&self, call: &mut Call, kept: Kept) -> Result<(Vec<usize>, Vec<usize>)> {
        let (multiple, refuses_unmatched) =
            (call.choice("multiple")?, call.choice("unmatched")? == "error");
        let (mut left, mut right, mut found) = (Vec::new(), Vec::new(), Vec::new());
        let (mut uses, mut has_many) = (vec![0u8; self.y.rows], false);
        for row in 0..self.x.table.rows {
            self.matcher.find(row, &mut found);
            let matches = match (multiple, &found[..]) {
                ("any" | "first", [first, ..]) | ("last", [.., first]) => {
                    std::slice::from_ref(first)
                }
                (_, all) => all,
            };
            if matches.is_empty() && kept.x {
                left.push(row);
                right.push(NOWHERE);
            } else if matches.is_empty() && refuses_unmatched {
                let row = row + 1;
                bail!(
                    "Each row of `x` must have a match in `y`. \
                     Row {row} of `x` does not have a match."
                );
            } else if left.len() + matches.len() > left.capacity() {
                interrupt::poll()?;
                room_for::<[usize; 4]>(left.len() + matches.len())?;
            }
            has_many |= matches.len() > 1;
            for &other in matches {
                left.push(row);
                right.push(other as usize);
                uses[other as usize] = uses[other as usize].saturating_add(1);
            }
        }
        self.check_relationship(call, has_many, uses.iter().any(|&count| count > 1))?;
        for other in (0..self.y.rows).filter(|&other| uses[other] == 0) {
            if kept.y {
                left.push(NOWHERE);
                right.push(other);
            } else if refuses_unmatched {
                bail!(
                    "Each row of `y` must be matched by `x`. Row {} of `y` was not matched.",
                    other + 1
                );
            }
        }
        Ok((left, right))
    }

    fn check_relationship(
        &self,
        call: &mut Call,
        x_has_many: bool,
        y_has_many: bool,
    ) -> Result<()> {
        let is_by_equality =
            !self.conditions.is_empty() && self.conditions.iter().all(Condition::is_equality);
        match call.optional::<String>("relationship")?.as_deref() {
            Some("one-to-one" | "many-to-one") if x_has_many => {
                bail!("Each row in `x` must match at most 1 row in `y`.")
            }
            Some("one-to-one" | "one-to-many") if y_has_many => {
                bail!("Each row in `y` must match at most 1 row in `x`.")
            }
            Some("one-to-one" | "one-to-many" | "many-to-one" | "many-to-many") => Ok(()),
            Some(other) => bail!("`relationship` can't be \"{other}\"."),
            None if x_has_many && y_has_many && is_by_equality => call.warn(
                "Detected an unexpected many-to-many relationship between `x` and `y`.\n\
                 If it is expected, set `relationship = \"many-to-many\"` to silence this warning.",
            ),
            None => Ok(()),
        }
    }
}

/// Two tables side by side. Names that both have get a suffix, but the `merged` ones of `x` stay.
fn side_by_side(call: &mut Call, mut x: Tibble, mut y: Tibble, merged: &[Text]) -> Result<Tibble> {
    let suffixes: Vector<Text> = call.arg("suffix")?;
    let [x_suffix, y_suffix] = &suffixes[..] else {
        bail!("`suffix` must be a character vector of length 2.")
    };
    let marked = |own: &[Text], others: &[Text], suffix: &Text, kept: &[Text]| {
        let mut names: Vec<Text> = Vec::new();
        for name in own {
            let mut new = name.clone();
            while !kept.contains(name)
                && !suffix.is_empty()
                && (others.contains(&new) || names.contains(&new))
            {
                new = format!("{new}{suffix}").into();
            }
            names.push(new);
        }
        names
    };
    (x.names, y.names) =
        (marked(&x.names, &y.names, x_suffix, merged), marked(&y.names, &x.names, y_suffix, &[]));
    y.names.into_iter().zip(y.columns).for_each(|(name, column)| x.set(&name, column));
    Ok(x)
}

fn join(call: &mut Call, kept: Kept) -> Result<Value> {
    let join = Join::of(call)?;
    let (left, right) = join.pairs(call, kept)?;
    let (mut x, mut y, x_rows) = (join.x.table.clone(), join.y.clone(), join.x.table.rows);
    let merged = join.merged(call)?;
    // A key comes from `x`, or where that has no row, from `y`, whose keys follow those of `x`.
    let either = left.iter().zip(&right).map(|(&i, &j)| if i == NOWHERE { x_rows + j } else { i });
    let mut key_rows = Positions::all(x_rows);
    if !left.iter().copied().eq(0..x_rows) {
        key_rows = Vec::from_iter(either).into();
        x = x.rows_at(&left.into())?;
    }
    for (condition, both) in &merged {
        x.set(&condition.x, rows_at(both, &key_rows)?);
        y.remove(condition.y.as_str());
    }
    let names = Vec::from_iter(merged.iter().map(|(condition, _)| condition.x.clone()));
    join.x.rebuilt(side_by_side(call, x, y.rows_at(&right.into())?, &names)?)
}

fn filter(call: &mut Call, keeps_matched: bool) -> Result<Value> {
    let (join, mut found) = (Join::of(call)?, Vec::new());
    join.x.with_rows(&Positions::of_true(
        (0..join.x.table.rows).map(|row| join.matcher.has_match(row, &mut found) == keeps_matched),
    ))
}

fn cross_join(call: &mut Call) -> Result<Value> {
    let (x, y) = (Data::of(call, "x")?, call.arg::<Tibble>("y")?);
    let count = x.table.rows.saturating_mul(y.rows);
    room_for::<[usize; 2]>(count)?;
    let left = x.table.rows_at(&Vec::from_iter((0..count).map(|i| i / y.rows)).into())?;
    let right = y.rows_at(&Vec::from_iter((0..count).map(|i| i % y.rows)).into())?;
    x.rebuilt(side_by_side(call, left, right, &[])?)
}

fn nest_join(call: &mut Call) -> Result<Value> {
    let (join, model) = (Join::of(call)?, call.value("y")?);
    let (mut table, mut y, mut found) = (join.x.table.clone(), join.y.clone(), Vec::new());
    for (condition, _) in join.merged(call)? {
        y.remove(condition.y.as_str());
    }
    let matches = |row| {
        join.matcher.find(row, &mut found);
        Ok(y.rows_at(&Vec::from_iter(found.iter().map(|&it| it as usize)).into())?.like(&model))
    };
    let nested = (0..table.rows).map(matches).collect::<Result<Value>>()?;
    table.set(&call.optional("name")?.unwrap_or(label(&call.expr("y")).into()), nested);
    join.x.with_columns(table)
}
