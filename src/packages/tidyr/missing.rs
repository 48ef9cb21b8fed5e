//! Missing values: dropping their rows, replacing them, and filling them from their neighbours.

use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES, subscripted};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::{cast, chosen};
use crate::packages::tibble::vectors::{complete_rows, missing_rows, recycled, rows_at};
use crate::packages::tidyselect::selected_dots;
use crate::value::subscript::Positions;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("drop_na(data, ...)", |call| {
        let data = Data::of(call, "data")?;
        let tested =
            selected_dots(call, &data.table)?.map_or(data.table.clone(), |it| data.table.pick(&it));
        let kept =
            data.with_rows(&Positions::of_true(complete_rows(&tested.columns, tested.rows)))?;
        if Tibble::is(&kept) { subscripted(call, kept) } else { Ok(kept) }
    })
    .lazy()
    .serving(FRAMES)
    .help("Drops the rows that have a missing value, in some columns or in any.")
    .example("head(drop_na(airquality, Ozone))"),
    Builtin::new("replace_na(data, replace = NA, ...)", |call| {
        let (x, replacement) = (call.value("data")?, call.value("replace")?);
        match Tibble::view(&x) {
            Some(table) => {
                Data::view(&x)?.with_columns(with_missing_replaced(table, &replacement, &|_| true)?)
            }
            None => replaced(&x, replacement, &|_| true),
        }
    })
    .help("Replaces missing values: in a vector by one value, in a data frame by a list of them.")
    .example("replace_na(c(1, NA), 0)"),
    Builtin::new(
        "fill(data, ..., .by = NULL, .direction = c(\"down\", \"up\", \"downup\", \"updown\"))",
        fill,
    )
    .lazy()
    .serving(FRAMES)
    .help("Fills missing values with the last known one before them, or after.")
    .example("fill(tibble(year = c(2000, NA, 2001, NA)), year)"),
];

fn replaced(x: &Value, replacement: Value, applies: &dyn Fn(usize) -> bool) -> Result<Value> {
    let (replacement, is_missing) = (recycled(replacement, 1, "replace")?, missing_rows(x));
    if !is_missing.contains(&true) {
        return Ok(x.clone());
    }
    let choices =
        is_missing.into_iter().enumerate().map(|(row, it)| Some(usize::from(it && applies(row))));
    Ok(chosen(&[x.clone(), cast(&replacement, x)?], choices)?.with_names(x.names()))
}

/// Replaces missing values in the columns that `replacements` names, in rows where that `applies`.
pub fn with_missing_replaced(
    mut table: Tibble,
    replacements: &Value,
    applies: &dyn Fn(usize) -> bool,
) -> Result<Tibble> {
    if replacements.is_atomic() && !replacements.any_missing() {
        return Err(crate::error!("`replace` must be a list.")
            .hint("give a value for each column, as in list(x = 0)"));
    }
    for (name, column) in table.names.iter().zip(&mut table.columns) {
        if let Some(replacement) = replacements.field(name.as_str()) {
            *column = replaced(column, replacement.clone(), applies)?;
        }
    }
    Ok(table)
}

fn fill(call: &mut Call) -> Result<Value> {
    let data = Data::by(call, "data", ".by")?;
    let passes: &[bool] = match call.choice(".direction")? {
        "down" => &[true],
        "up" => &[false],
        "downup" => &[true, false],
        _ => &[false, true],
    };
    let mut table = data.table.clone();
    for j in selected_dots(call, &table)?.unwrap_or_default() {
        for &is_down in passes {
            let is_missing = missing_rows(&table.columns[j]);
            let (mut sources, mut latest) =
                (Vec::from_iter(0..table.rows), vec![None; data.partition.count]);
            for row in (0..table.rows).map(|i| if is_down { i } else { table.rows - 1 - i }) {
                let latest = &mut latest[data.partition.ids[row] as usize];
                if !is_missing[row] {
                    *latest = Some(row);
                }
                sources[row] = latest.unwrap_or(row);
            }
            table.columns[j] = rows_at(&table.columns[j], &sources.into())?;
        }
    }
    subscripted(call, data.with_columns(table)?)
}
