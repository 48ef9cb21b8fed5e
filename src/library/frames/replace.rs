//! Changing the cells, rows and columns of a data frame: `[<-`, `[[<-` and `$<-`.

use crate::eval::{Builtin, Call};
use crate::library::dates::as_times;
use crate::library::language::subscripts::{member_name, subscripts_and_value};
use crate::print::text::counted;
use crate::system::memory::room_for;
use crate::value::assign::{assign_element, assign_subset};
use crate::value::combine::concatenate;
use crate::value::group::{Groups, make_unique, members};
use crate::value::subscript::{NOWHERE, Positions, counted_from_one, resolve, resolve_single};
use crate::value::subset::extract;
use crate::value::{
    Arg, DataFrame, Factor, Kind, Result, Text, Value, Vector, spread_over_columns, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[<-.data.frame(x, ..., value)", replace),
    Builtin::new("[[<-.data.frame(x, ..., value)", replace_one),
    Builtin::new("$<-.data.frame(x, name, value)", |call| {
        let name = member_name(call)?;
        let column = call.value("value").and_then(|value| as_times(call, value))?;
        replace_column(call.arg("x")?, name.name().into(), column)
    })
    .lazy(),
];

const NO_MISSING_SUBSCRIPTS: &str =
    "missing values are not allowed in subscripted assignments of data frames";

/// Rows or columns that are assigned to, some of which may be new.
struct Targets {
    positions: Positions,
    /// The names given to those past the end, if they were called by name.
    new_names: Vec<Text>,
}

impl Targets {
    fn resolve(subscript: &Value, names: &Vector<Text>) -> Result<Self> {
        if subscript.any_missing() {
            return Err(
                error!("{NO_MISSING_SUBSCRIPTS}").hint("which(condition) leaves out the NAs")
            );
        }
        let positions = resolve(subscript, names.len(), Some(names))?;
        let Some(wanted) = subscript.elements::<Text>() else {
            if positions.iter().any(|i| i == NOWHERE) {
                bail!("{NO_MISSING_SUBSCRIPTS}");
            }
            return Ok(Self { positions, new_names: Vec::new() });
        };
        let mut positions = Vec::from_iter(positions.iter());
        let unknown = Positions::of_true(positions.iter().map(|&i| i == NOWHERE));
        let unknown_names = Vec::from_iter(unknown.iter().map(|k| wanted[k].clone()));
        let added = Groups::of_elements(&unknown_names);
        unknown
            .iter()
            .zip(&added.ids)
            .for_each(|(k, &id)| positions[k] = names.len() + id as usize);
        let new_names = added.firsts.iter().map(|&k| unknown_names[k].clone()).collect();
        Ok(Self { positions: positions.into(), new_names })
    }
}

/// `value` recycled to `rows` rows, if it divides them.
fn fitted(value: Value, rows: usize) -> Result<Value> {
    let height = value.row_count();
    if value.kind() == Kind::Other {
        bail!("a {} cannot be a column of a data frame", value.mode());
    } else if height == rows {
        Ok(match value.dim().map(<[i32]>::len) {
            None if value.is_atomic() => value.with_names(None),
            Some(1) if value.is_atomic() => value.with_attribute(sym::DIMNAMES, Value::Null),
            _ => value,
        })
    } else if height > rows || !rows.is_multiple_of(height) {
        Err(error!("replacement has {}, data has {rows}", counted(height, "row")))
    } else if value.attributes().is_empty() {
        value.recycle(rows)
    } else {
        fitted(value.select_rows(&Vec::from_iter((0..height).cycle().take(rows)).into())?, rows)
    }
}

fn replace_column(frame: DataFrame, which: Value, value: Value) -> Result<Value> {
    let (width, rows) = (frame.columns().len(), frame.rows());
    if which.is_numeric() && which.len() == 1 && which.first::<f64>() > Some(width as f64 + 1.0) {
        bail!("new columns would leave holes after existing columns");
    }
    let value = if value.is_null() || which.len() > 1 { value } else { fitted(value, rows)? };
    let mut x = Value::from(frame.reclassed());
    assign_element(&mut x, &[which], &value)?;
    Ok(match x.names() {
        Some(mut names) if names.len() > width && names[width].is_empty() => {
            names.make_mut()[width] = format!("V{}", width + 1).into();
            x.with_names(Some(names))
        }
        _ => x,
    })
}

fn replace_one(call: &mut Call) -> Result<Value> {
    let (frame, (subscripts, value)): (DataFrame, _) =
        (call.arg("x")?, subscripts_and_value(call)?);
    let value = as_times(call, value)?;
    match &subscripts[..] {
        [column] => replace_column(frame, column.clone(), value),
        [row, column] if row.len() == 1 && column.len() == 1 => {
            let old = extract(&frame.clone().into(), &subscripts[1..], true)?;
            if old.is_null() {
                bail!("replacing element in non-existent column: {}", column.coerce::<Text>()?[0]);
            }
            let cell = if old.kind() == Kind::List { Value::list([value]) } else { value };
            replace_block(call, frame, row, column, Value::list([cell]))
        }
        _ => bail!("only a single element should be replaced"),
    }
}

fn replace(call: &mut Call) -> Result<Value> {
    let (frame, (subscripts, value)) = (call.arg("x")?, subscripts_and_value(call)?);
    let value = as_times(call, value)?;
    match &subscripts[..] {
        [] => replace_block(call, frame, &Value::Missing, &Value::Missing, value),
        [cells] if cells.matrix_shape().is_some() => replace_cells(call, frame, cells, value),
        [columns] => replace_block(call, frame, &Value::Missing, columns, value),
        [rows, columns] => replace_block(call, frame, rows, columns, value),
        _ => bail!("need 0, 1, or 2 subscripts"),
    }
}

fn replace_block(
    call: &mut Call,
    mut frame: DataFrame,
    rows: &Value,
    columns: &Value,
    value: Value,
) -> Result<Value> {
    let columns = Targets::resolve(columns, &frame.names())?;
    let rows =
        (!rows.is_missing()).then(|| Targets::resolve(rows, &frame.row_labels())).transpose()?;
    let (width, new_width) = (frame.columns().len(), columns.positions.reach());
    if new_width > width + columns.positions.iter().filter(|&j| j >= width).count() {
        bail!("new columns would leave holes after existing columns");
    } else if columns.positions.is_empty() {
        return Ok(frame.into());
    }
    let height = rows.as_ref().map_or(frame.rows(), |rows| rows.positions.len());
    let parts = share_out(call, &value, height, columns.positions.len(), rows.is_some())?;
    if let Some(rows) = rows.as_ref().filter(|rows| rows.positions.reach() > frame.rows()) {
        frame = lengthened(&frame, rows)?;
    }
    let mut names = frame.names().to_vec();
    names.extend(columns.new_names);
    for (k, j) in columns.positions.iter().enumerate().filter(|(_, j)| *j >= width) {
        let own = value.names().filter(|_| value.kind() == Kind::List).and_then(|own| own.at(k));
        if j == names.len() {
            names.push(own.unwrap_or_else(|| format!("V{}", j + 1).into()));
        }
    }
    let mut all = frame.columns().to_vec();
    all.resize(new_width.max(width), Value::Null);
    names.extend((names.len()..all.len()).map(|j| Text::from(format!("V{}", j + 1))));
    for (j, part) in columns.positions.iter().zip(parts) {
        all[j] = match &rows {
            None => part,
            Some(rows) if j < width => {
                stored(call, std::mem::take(&mut all[j]), &rows.positions, part)?
            }
            Some(rows) => {
                let blank = part.select_rows(&vec![NOWHERE; frame.rows()].into())?;
                stored(call, blank, &rows.positions, part)?
            }
        };
    }
    let kept = Positions::of_true(all.iter().map(|column| !column.is_null()));
    let names = if new_width > width { make_unique(&names, ".") } else { names };
    let changed = frame.with_columns(kept.gather(&all.into()).into_vec());
    Ok(changed.with_names(kept.gather(&names.into())).reclassed().into())
}

/// What each of `count` columns gets of `value`. NULL removes a column.
fn share_out(
    call: &mut Call,
    value: &Value,
    rows: usize,
    count: usize,
    is_partial: bool,
) -> Result<Vec<Value>> {
    let fit = |part: &Value| match part {
        Value::Null if is_partial => bail!("replacement has length zero"),
        Value::Null => Ok(Value::Null),
        _ if is_partial && part.len() == 1 && part.is_atomic() => Ok(part.clone()),
        _ => fitted(part.clone(), rows),
    };
    match value.elements::<Value>() {
        Some([]) => (0..count).map(|_| fit(&Value::Null)).collect(),
        Some(parts) => {
            if parts.len() > count {
                call.warn(format!(
                    "provided {} variables to replace {count} variables",
                    parts.len()
                ))?;
            }
            let fit_part = |k: usize| {
                let (number, part) = (k % parts.len() + 1, &parts[k % parts.len()]);
                let height = counted(part.row_count(), "row");
                fit(part)
                    .map_err(|_| error!("replacement element {number} has {height}, need {rows}"))
            };
            (0..count).map(fit_part).collect()
        }
        None if count == 1 => Ok(vec![fit(value)?]),
        None if value.len() <= 1 => Ok(vec![fit(&Factor::spelled_out(value.clone()))?; count]),
        None if rows > 0 && !(rows * count).is_multiple_of(value.len()) => {
            bail!("replacement has {}, need {}", counted(value.len(), "item"), rows * count)
        }
        None => spread_over_columns(value, rows, count),
    }
}

/// The frame with rows of NA added, up to the last of `rows`.
fn lengthened(frame: &DataFrame, rows: &Targets) -> Result<DataFrame> {
    let (old, new) = (frame.rows(), rows.positions.reach());
    room_for::<Value>(new)?;
    let padded = Vec::from_iter((0..new).map(|i| if i < old { i } else { NOWHERE })).into();
    let columns = frame.columns().iter().map(|column| column.select_rows(&padded));
    let longer = frame.with_columns(columns.collect::<Result<_>>()?);
    if rows.new_names.is_empty() && frame.has_counted_rows() {
        return Ok(longer.with_row_names(Value::Integers(Vector::counting(new))));
    }
    let added = match &rows.new_names[..] {
        [] => (old as i32 + 1..=new as i32).collect(),
        names => Value::from(names.to_vec()),
    };
    let names = concatenate([&frame.row_names(), &added])?;
    Ok(if Groups::of(&names)?.firsts.len() == new {
        longer.with_row_names(names)
    } else {
        longer.with_row_names(make_unique(&names.coerce()?, "."))
    })
}

/// `column[rows] <- part`, by the column's own method if it has one.
pub fn stored(call: &mut Call, mut column: Value, rows: &Positions, part: Value) -> Result<Value> {
    let mut subscripts = vec![counted_from_one(rows.iter())];
    if column.matrix_shape().is_some() || DataFrame::is(&column) {
        subscripts.push(Value::Missing);
    }
    if column.is_object() {
        let subscripts = subscripts.into_iter().map(Arg::positional).collect();
        return call.invoke("[<-", [args![column], subscripts, args!["value" => part]].concat());
    }
    call.with_warnings(|warnings| assign_subset(&mut column, &subscripts, &part, warnings))?;
    Ok(column)
}

/// `d[is.na(d)] <- 0`, and assignment through a matrix of rows and columns.
fn replace_cells(call: &mut Call, frame: DataFrame, cells: &Value, value: Value) -> Result<Value> {
    let (rows, width) = (frame.rows(), frame.columns().len());
    if cells.kind() == Kind::Logical && cells.matrix_shape() != Some((rows, width)) {
        bail!("unsupported matrix index in replacement");
    }
    let grid = Value::Integers(Vector::counting(rows * width)).with_dim(&[rows, width]);
    let offsets = Vec::from_iter(resolve_single(&grid, cells)?.iter().filter(|&i| i < grid.len()));
    if !offsets.len().is_multiple_of(value.len()) {
        bail!("'value' is the wrong length");
    }
    let by_column = members(offsets.iter().map(|i| Some(i / rows)), width);
    let mut columns = frame.columns().to_vec();
    for (column, chosen) in
        columns.iter_mut().zip(by_column).filter(|(_, chosen)| !chosen.is_empty())
    {
        let places = Vec::from_iter(chosen.iter().map(|&k| offsets[k] % rows)).into();
        let sources = Vec::from_iter(chosen.iter().map(|&k| k % value.len())).into();
        *column = stored(call, std::mem::take(column), &places, value.select(&sources))?;
    }
    Ok(frame.with_columns(columns).into())
}
