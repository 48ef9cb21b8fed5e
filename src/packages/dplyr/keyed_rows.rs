//! Changing the rows of one data frame by those of another with the same keys, as SQL does.

use super::data::Data;
use crate::eval::{Builtin, Call};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::{cast, combined, stacked};
use crate::packages::tibble::vectors::{equal_rows, missing_rows, rows_at};
use crate::value::group::locate;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("rows_append(x, y, ...)", |call| {
        let (x, y) = tables(call)?;
        x.rebuilt(stacked(&[x.table.clone(), y])?)
    })
    .help("Adds the rows of y to x.")
    .example("rows_append(tibble(a = 1), tibble(a = 2))"),
    Builtin::new(
        "rows_insert(x, y, by = NULL, ..., conflict = c(\"error\", \"ignore\"))",
        |call| change(call, Change::Insert),
    )
    .help("Adds the rows of y, whose keys must be new.")
    .example("rows_insert(tibble(a = 1), tibble(a = 2), by = \"a\")"),
    Builtin::new(
        "rows_update(x, y, by = NULL, ..., unmatched = c(\"error\", \"ignore\"))",
        |call| change(call, Change::Update),
    )
    .help("Replaces values in the rows whose keys y has.")
    .example("rows_update(tibble(a = 1, b = 1), tibble(a = 1, b = 2), by = \"a\")"),
    Builtin::new(
        "rows_patch(x, y, by = NULL, ..., unmatched = c(\"error\", \"ignore\"))",
        |call| change(call, Change::Patch),
    )
    .help("Like rows_update, for missing values only.")
    .example("rows_patch(tibble(a = 1, b = NA_real_), tibble(a = 1, b = 2), by = \"a\")"),
    Builtin::new("rows_upsert(x, y, by = NULL, ...)", |call| change(call, Change::Upsert))
        .help("Updates the rows whose keys y has, and adds its others.")
        .example("rows_upsert(tibble(a = 1, b = 1), tibble(a = 1:2, b = 2), by = \"a\")"),
    Builtin::new(
        "rows_delete(x, y, by = NULL, ..., unmatched = c(\"error\", \"ignore\"))",
        |call| change(call, Change::Delete),
    )
    .help("Drops the rows whose keys y has.")
    .example("rows_delete(tibble(a = 1:2), tibble(a = 2), by = \"a\")"),
];

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Insert,
    Update,
    Patch,
    Upsert,
    Delete,
}

/// `x`, and `y` in its types.
fn tables(call: &mut Call) -> Result<(Data, Tibble)> {
    let (x, mut y) = (Data::of(call, "x")?, call.arg::<Tibble>("y")?);
    for (name, column) in y.names.iter().zip(&mut y.columns) {
        *column = cast(column, x.table.column(name.as_str())?)?;
    }
    Ok((x, y))
}

fn change(call: &mut Call, change: Change) -> Result<Value> {
    let (x, y) = tables(call)?;
    let by = match (call.optional::<Vector<Text>>("by")?, y.names.first()) {
        (Some(by), _) => by.to_vec(),
        (None, Some(first)) => call
            .invoke("message", args![format!("Matching, by = \"{first}\"")])
            .map(|_| vec![first.clone()])?,
        (None, None) => bail!("`y` must have at least one column."),
    };
    let keys = |table: &Tibble| -> Result<Tibble> {
        Ok(table.pick(&by.iter().map(|it| table.find(it.as_str())).collect::<Result<Vec<_>>>()?))
    };
    let all = stacked(&[keys(&x.table)?, keys(&y)?])?;
    let ids =
        Vec::from_iter(equal_rows(&all.columns, all.rows)?.ids.into_iter().map(|id| id as i32));
    let (ours, theirs) = ids.split_at(x.table.rows);
    let (sources, new) = (
        locate(ours, theirs),
        Positions::of_true(locate(theirs, ours).into_iter().map(|it| it == NOWHERE)),
    );
    match change {
        Change::Insert if call.choice("conflict")? == "error" && new.len() < y.rows => {
            bail!("`y` can't contain keys that already exist in `x`.")
        }
        Change::Insert => return x.rebuilt(stacked(&[x.table.clone(), y.rows_at(&new)?])?),
        Change::Upsert => {}
        _ if call.choice("unmatched")? == "error" && !new.is_empty() => {
            bail!("`y` must contain keys that already exist in `x`.")
        }
        Change::Delete => {
            return x.with_rows(&Positions::of_true(sources.iter().map(|&it| it == NOWHERE)));
        }
        _ => {}
    }
    if locate(theirs, theirs).into_iter().enumerate().any(|(row, first)| row != first) {
        bail!("`y` key values must be unique.");
    }
    let mut table = x.table.clone();
    for (name, values) in y.entries() {
        let old = x.table.column(name.as_str())?;
        let is_missing = missing_rows(old);
        let is_kept =
            |row: usize| sources[row] == NOWHERE || change == Change::Patch && !is_missing[row];
        let rows =
            (0..table.rows).map(|row| if is_kept(row) { row } else { table.rows + sources[row] });
        let both = combined(&[old.clone(), values.clone()])?;
        let updated = rows_at(&both, &Vec::from_iter(rows).into())?;
        table.set(name, updated);
    }
    if change == Change::Upsert {
        x.rebuilt(stacked(&[table, y.rows_at(&new)?])?)
    } else {
        x.with_columns(table)
    }
}
