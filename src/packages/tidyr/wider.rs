//! Turning rows into columns: `pivot_wider`, and `spread` on the same grid of cells.

use super::arguments::{as_tibble_like, converted, for_column};
use super::combinations::all_combinations;
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::dplyr::partition::Partition;
use crate::packages::rlang::{Mask, Quosure, as_function, filled_in, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::{cast, combined, stacked};
use crate::packages::tibble::repair::repaired_as;
use crate::packages::tibble::vectors::{ASCENDING, equal_rows, recycled, rows_at, sorted_rows};
use crate::packages::tidyselect::{one_column, positions, selected};
use crate::system::memory::filled;
use crate::value::combine::concatenate;
use crate::value::order::Direction;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Factor, Result, Text, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "pivot_wider(data, ..., id_cols = NULL, id_expand = FALSE, names_from = name, \
         names_prefix = \"\", names_sep = \"_\", names_glue = NULL, names_sort = FALSE, \
         names_vary = c(\"fastest\", \"slowest\"), names_expand = FALSE, \
         names_repair = \"check_unique\", values_from = value, values_fill = NULL, \
         values_fn = NULL, unused_fn = NULL)",
        pivot_wider,
    )
    .lazy()
    .serving(FRAMES)
    .help("Turns rows into columns, whose names come from one column and values from another.")
    .example("pivot_wider(table2, names_from = type, values_from = count)"),
    Builtin::new(
        "spread(data, key, value, fill = NA, convert = FALSE, drop = TRUE, sep = NULL)",
        spread,
    )
    .lazy()
    .serving(FRAMES)
    .help("Spreads a key and a value over several columns. Superseded by pivot_wider.")
    .example("spread(table2, type, count)"),
];

/// The rows or the columns of the result: their keys, and which of them each row of the data has.
struct Axis {
    keys: Tibble,
    partition: Partition,
}

impl Axis {
    /// With `expands`, it has every combination of the columns' values, in order.
    fn new(columns: &Tibble, order: Option<Direction>, expands: bool) -> Result<Self> {
        let (mut keys, partition) = Partition::by_appearance(columns)?;
        if expands && columns.width() > 0 {
            keys = all_combinations(&keys)?;
        } else if let Some(direction) = order {
            keys = keys.rows_at(&sorted_rows(&keys.columns, keys.rows, direction)?.into())?;
        } else {
            return Ok(Self { keys, partition });
        }
        let both = stacked(&[keys.clone(), columns.clone()])?;
        let ids = equal_rows(&both.columns, both.rows)?.ids.split_off(keys.rows);
        Ok(Self { partition: Partition::new(ids, keys.rows), keys })
    }
}

/// The cells of the result that the data fill.
struct Grid {
    height: usize,
    /// The rows of the data in each filled cell.
    filled: Partition,
    /// For each cell, column after column, which filled one it is.
    cells: Vec<usize>,
}

impl Grid {
    fn new(rows: &Axis, columns: &Axis) -> Result<Self> {
        let height = rows.keys.rows;
        let (mut cells, mut count) =
            (filled(height.saturating_mul(columns.keys.rows), NOWHERE)?, 0);
        let mut ids = Vec::with_capacity(rows.partition.ids.len());
        for (&row, &column) in rows.partition.ids.iter().zip(&columns.partition.ids) {
            let cell = &mut cells[column as usize * height + row as usize];
            if *cell == NOWHERE {
                *cell = count;
                count += 1;
            }
            ids.push(*cell as u32);
        }
        Ok(Self { height, filled: Partition::new(ids, count), cells })
    }

    fn has_repeats(&self) -> bool {
        self.filled.count < self.filled.ids.len()
    }

    /// One column, from a value for each filled cell. Any further value is for the empty ones.
    fn column(&self, values: &Value, column: usize) -> Result<Value> {
        let cells = &self.cells[column * self.height..][..self.height];
        rows_at(
            values,
            &Positions::Listed(cells.iter().map(|&cell| cell.min(self.filled.count)).collect()),
        )
    }
}

/// What a function makes of each group's values.
fn reduced(call: &mut Call, values: &Value, groups: &Partition, function: &Value) -> Result<Value> {
    let function = as_function(call, function)?;
    let one = |group| {
        recycled(
            call.apply(&function, args![rows_at(values, &groups.rows_of(group))?])?,
            1,
            "The function's result",
        )
    };
    Ok(combined(&(0..groups.count).map(one).collect::<Result<Vec<_>>>()?)?
        .non_null()
        .unwrap_or(values.clone()))
}

/// The name of the column for each key, for one of the columns of values.
fn column_names(
    call: &mut Call,
    keys: &Tibble,
    value: &Text,
    are_several: bool,
) -> Result<Vec<Text>> {
    let (prefix, separator): (String, String) = (call.arg("names_prefix")?, call.arg("names_sep")?);
    if let Some(template) = call.optional::<String>("names_glue")? {
        let mask = Mask::new(call, &keys.clone().into())?;
        mask.set(".value", Value::from(value.clone()).recycle(keys.rows)?);
        mask.columns.set_parent(Some(call.env.clone()));
        let names = filled_in(call, &template, &mask.columns)?;
        return Ok((0..keys.rows).map(|k| names.cycled(k)).collect());
    }
    let labels = keys.columns.iter().map(|key| call.as_texts(key)).collect::<Result<Vec<_>>>()?;
    let start = if are_several { format!("{value}{separator}{prefix}") } else { prefix };
    let name = |k: usize| {
        format!(
            "{start}{}",
            Vec::from_iter(labels.iter().map(|it| it[k].as_str())).join(&separator)
        )
        .into()
    };
    Ok((0..keys.rows).map(name).collect())
}

fn pivot_wider(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let table = &data.table;
    let (naming, valued) =
        (selected(call, "names_from", table)?, selected(call, "values_from", table)?);
    if naming.is_empty() || valued.is_empty() {
        bail!("`names_from` and `values_from` must each select at least one column.");
    }
    let rest = table.without(&[&naming[..], &valued].concat());
    // Older code gives the identifying columns by position.
    let by_position = quosures(call)?.into_iter().find(|dot| dot.name.is_none());
    let ids = match Quosure::given(call, "id_cols")?.or(by_position.map(|dot| dot.quosure)) {
        Some(selection) => positions(call, &selection, &rest)?,
        None => (0..rest.width()).collect(),
    };
    let rows = Axis::new(&rest.pick(&ids), None, call.arg("id_expand")?)?;
    let columns = Axis::new(
        &table.pick(&naming),
        call.arg::<bool>("names_sort")?.then_some(ASCENDING),
        call.arg("names_expand")?,
    )?;
    let (grid, mut new) = (Grid::new(&rows, &columns)?, Tibble::default());
    for (name, values) in table.pick(&valued).entries() {
        let mut values = match for_column(&call.value("values_fn")?, name) {
            Some(function) => reduced(call, values, &grid.filled, &function)?,
            None if grid.has_repeats() => {
                call.warn(format!(
                    "Values from `{name}` are not uniquely identified; \
                     output will contain list-cols.\nUse `values_fn` to summarise duplicates."
                ))?;
                (0..grid.filled.count)
                    .map(|cell| rows_at(values, &grid.filled.rows_of(cell)))
                    .collect::<Result<_>>()?
            }
            None => values.clone(),
        };
        if let Some(fill) = for_column(&call.value("values_fill")?, name) {
            values =
                combined(&[values.clone(), cast(&recycled(fill, 1, "values_fill")?, &values)?])?;
        }
        for (k, name) in
            column_names(call, &columns.keys, name, valued.len() > 1)?.into_iter().enumerate()
        {
            new.push(name, grid.column(&values, k)?);
        }
    }
    if call.choice("names_vary")? == "slowest" {
        new = new.pick(&Vec::from_iter(
            (0..new.width()).map(|j| j % valued.len() * columns.keys.rows + j / valued.len()),
        ));
    }
    let (mut result, for_unused) = (rows.keys.beside(new), call.value("unused_fn")?);
    for (name, values) in rest.without(&ids).entries() {
        if let Some(function) = for_column(&for_unused, name) {
            result.push(name.clone(), reduced(call, values, &rows.partition, &function)?);
        }
    }
    result.names = repaired_as(call, "names_repair", &result.names)?;
    as_tibble_like(&data, result)
}

fn spread(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?.plain();
    let table = &data.table;
    let (key, value) = (one_column(call, "key", table)?, one_column(call, "value", table)?);
    let (order, expands) = (Some(Direction::default()), !call.arg::<bool>("drop")?);
    let (rows, columns) = (
        Axis::new(&table.without(&[key, value]), order, expands)?,
        Axis::new(&table.pick(&[key]), order, expands)?,
    );
    let grid = Grid::new(&rows, &columns)?;
    if grid.has_repeats() {
        return Err(error!(
            "Each row of output must be identified by a unique combination of keys."
        )
        .hint(
            "some rows differ only in their value: summarise them, \
             or add a column that tells them apart",
        ));
    }
    let (mut values, fill) = (table.columns[value].clone(), call.value("fill")?);
    if !fill.any_missing() {
        let fill = recycled(fill, 1, "fill")?;
        let all = concatenate([&Factor::spelled_out(values.clone()), &fill])?;
        let is_missing = all.missing_mask();
        values = rows_at(
            &all,
            &Vec::from_iter((0..all.len()).map(|i| if is_missing[i] { table.rows } else { i }))
                .into(),
        )?;
    }
    let (separator, converts) = (call.optional::<String>("sep")?, call.arg("convert")?);
    let mut result = rows.keys;
    for (k, label) in call.as_texts(&columns.keys.columns[0])?.iter().enumerate() {
        let name = match &separator {
            Some(separator) => format!("{}{separator}{label}", table.names[key]),
            None => label.get().unwrap_or("<NA>").into(),
        };
        let column = grid.column(&values, k)?;
        result.set(
            &name.into(),
            if converts { converted(call, Factor::spelled_out(column))? } else { column },
        );
    }
    data.rebuilt(result)
}
