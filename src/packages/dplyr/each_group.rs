//! Each group as a data frame of its own: splitting, nesting, and calling a function on each.

use super::data::{Data, FRAMES, Grouping};
use super::grouping::grouped;
use super::partition::repeated_positions;
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{Mask, Quosure, as_function, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::packages::tibble::vectors::{is_list, rows_at};
use crate::packages::tidyselect::selected;
use crate::print::text::{Align, justified};
use crate::value::subscript::{Positions, resolve_single};
use crate::value::{Arg, Factor, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("group_split(.tbl, ..., .keep = TRUE)", |call| {
        let data = further_grouped(call, ".tbl")?;
        split(&data, call.arg(".keep")?)
    })
    .lazy()
    .serving(FRAMES)
    .help("A list with a tibble for each group.")
    .example("group_split(head(mtcars), cyl)"),
    Builtin::new("group_nest(.tbl, ..., .key = \"data\", keep = FALSE)", |call| {
        let data = further_grouped(call, ".tbl")?;
        Ok(nested(call, &data, "keep")?.into())
    })
    .lazy()
    .help("A row for each group, with its rows as a tibble in a list.")
    .example("group_nest(mtcars, cyl)"),
    Builtin::new("nest_by(.data, ..., .key = \"data\", .keep = FALSE)", |call| {
        let data = further_grouped(call, ".data")?;
        let table = nested(call, &data, ".keep")?;
        Ok(Data::ungrouped(table.clone().into(), table).by_row(&data.keys.names).into_value())
    })
    .lazy()
    .help("Like group_nest, and later verbs work row by row.")
    .example("nest_by(mtcars, cyl)"),
    Builtin::new("group_map(.data, .f, ..., .keep = FALSE)", |call| {
        let (data, mut results) = mapped(call)?;
        results.truncate(data.partition.count);
        Ok(Value::list(results))
    })
    .lazy()
    .serving(FRAMES)
    .help("A list of what a function gives for each group's rows and keys.")
    .example("group_map(group_by(mtcars, cyl), ~ nrow(.x))"),
    Builtin::new("group_walk(.data, .f, ..., .keep = FALSE)", |call| Ok(mapped(call)?.0.value))
        .lazy()
        .invisible()
        .help("Calls a function on each group's rows and keys, for its effects.")
        .example("group_walk(group_by(mtcars, cyl), ~ print(.y))"),
    Builtin::new("group_modify(.data, .f, ..., .keep = FALSE)", |call| {
        let (data, results) = mapped(call)?;
        under_keys(&data, results)
    })
    .lazy()
    .serving(FRAMES)
    .help("Replaces each group by the data frame that a function makes of it.")
    .example("group_modify(group_by(mtcars, cyl), ~ head(.x, 1))"),
    Builtin::new("do(.data, ...)", by_do)
        .lazy()
        .serving(FRAMES)
        .help("Evaluates code for each group, whose rows it sees as a dot. Superseded by reframe.")
        .example("do(group_by(mtcars, cyl), head(., 1))"),
    Builtin::new("with_groups(.data, .groups, .f, ...)", with_groups)
        .lazy()
        .help("Calls a verb with other groups. Superseded by the argument .by.")
        .example("with_groups(mtcars, cyl, summarise, mpg = mean(mpg))"),
    Builtin::new("print.vctrs_list_of(x, ...)", print_list_of).invisible(),
    Builtin::new("[.vctrs_list_of(x, i, ...)", |call| {
        let x = call.value("x")?;
        rows_at(&x, &resolve_single(&x, &call.optional("i")?.unwrap_or(Value::Missing))?)
    }),
];

/// Marks a list as one whose elements are all like `prototype`.
pub fn list_of(list: Value, prototype: Value) -> Value {
    list.with_attribute("ptype", prototype).with_class(&["vctrs_list_of", "vctrs_vctr", "list"])
}

fn further_grouped(call: &mut Call, parameter: &str) -> Result<Data> {
    let (data, dots) = (Data::of(call, parameter)?, quosures(call)?);
    if dots.is_empty() || data.is_grouped() { Ok(data) } else { grouped(call, &data, &[], &dots) }
}

fn columns_of_pieces(data: &Data, keeps_keys: bool) -> Tibble {
    data.table.without(&if keeps_keys { Vec::new() } else { data.key_positions() })
}

fn pieces(data: &Data, keeps_keys: bool) -> Result<Vec<Value>> {
    let table = columns_of_pieces(data, keeps_keys);
    let piece = |group| table.rows_at(&data.partition.rows_of(group)).map(Value::from);
    (0..data.partition.count).map(piece).collect()
}

/// With no groups, code is tried on a piece with no rows, to learn which columns it makes.
fn pieces_to_try(data: &Data, keeps_keys: bool) -> Result<Vec<Value>> {
    if data.partition.count == 0 {
        return Ok(vec![columns_of_pieces(data, keeps_keys).into()]);
    }
    pieces(data, keeps_keys)
}

fn split(data: &Data, keeps_keys: bool) -> Result<Value> {
    let prototype = columns_of_pieces(data, keeps_keys).rows_at(&Positions::all(0))?;
    Ok(list_of(Value::list(pieces(data, keeps_keys)?), prototype.into()))
}

fn nested(call: &mut Call, data: &Data, keep: &str) -> Result<Tibble> {
    let (mut table, pieces) = (data.keys.clone(), split(data, call.arg(keep)?)?);
    table.push(call.arg::<Text>(".key")?, if data.is_grouped() { pieces } else { pieces.bare() });
    Ok(table)
}

fn mapped(call: &mut Call) -> Result<(Data, Vec<Value>)> {
    let (data, function) = (Data::of(call, ".data")?, call.value(".f")?);
    let function = as_function(call, &function)?;
    let pieces = pieces_to_try(&data, call.arg(".keep")?)?;
    let mut results = Vec::new();
    for (group, piece) in pieces.into_iter().enumerate() {
        let rows = if data.is_grouped() { piece } else { data.value.clone() };
        let own = [(".x", rows), (".y", data.keys.rows_at(&Positions::only(group))?.into())];
        let own = own.map(|(name, value)| Arg::positional(value).written_as(Value::symbol(name)));
        results.push(
            call.apply(&function, own.into_iter().chain(call.raw_dots().cloned()).collect())?,
        );
    }
    Ok((data, results))
}

/// Each group's data frame after those of its keys that it lacks, grouped as the data were.
fn under_keys(data: &Data, mut results: Vec<Value>) -> Result<Value> {
    let as_table = |result: &Value| match Tibble::view(result) {
        Some(table) => Ok(table),
        None => {
            bail!("The result for each group must be a data frame, and is {}.", describe(result))
        }
    };
    let mut tables = results.iter().map(as_table).collect::<Result<Vec<_>>>()?;
    if !data.is_grouped() {
        return Ok(results.pop().unwrap_or_default());
    }
    if data.partition.count == 0 {
        tables = vec![stacked(&tables)?.rows_at(&Positions::all(0))?];
    }
    let all = stacked(&tables)?;
    let sizes = Vec::from_iter(tables.iter().map(|table| table.rows));
    let mut keys = data.keys.rows_at(&repeated_positions(&sizes))?;
    for name in &all.names {
        keys.remove(name.as_str());
    }
    data.rebuilt(keys.beside(all))
}

fn by_do(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::of(call, ".data")?, quosures(call)?);
    let are_named = dots.iter().all(|dot| dot.name.is_some());
    if !are_named && dots.len() > 1 {
        bail!("Arguments must either be all named or all unnamed, and only one can be unnamed.");
    }
    let mask = Mask::new(call, &Value::Null)?;
    let mut results = vec![Vec::new(); dots.len()];
    let tries_empty_piece = !are_named && data.grouping == Grouping::Lasting;
    let pieces = if tries_empty_piece { pieces_to_try(&data, true) } else { pieces(&data, true) };
    for piece in pieces? {
        let rows = match (data.grouping, Tibble::view(&piece)) {
            (Grouping::Rowwise, Some(row)) => {
                let cell =
                    |it: Value| if is_list(&it) { it.element(0).unwrap_or_default() } else { it };
                Value::record(row.names.into_iter().zip(row.columns.into_iter().map(cell)))
            }
            (Grouping::Lasting, _) => piece,
            _ => data.value.clone(),
        };
        mask.set(".", rows);
        for (dot, results) in dots.iter().zip(&mut results) {
            results.push(mask.eval(call, &dot.quosure)?);
        }
    }
    let data = if data.grouping == Grouping::Rowwise {
        Data { keys: Tibble::with_rows(data.keys.rows), ..data }
    } else {
        data
    };
    if !are_named {
        return under_keys(&data, results.remove(0));
    }
    let mut table = data.keys.clone();
    for (dot, results) in dots.iter().zip(results) {
        table.push(dot.title(), Value::list(results));
    }
    let plain = Data::ungrouped(table.clone().into(), table);
    Ok(if data.is_grouped() { plain.by_row(&[]) } else { plain }.into_value())
}

fn with_groups(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, ".data")?;
    let keys = data.table.pick(&selected(call, ".groups", &data.table)?).names;
    let function = Quosure::of(call, ".f")?.eval(call)?;
    let function = as_function(call, &function)?;
    let first = Arg::positional(data.grouped_by(&keys)?.into_value());
    let result =
        call.apply(&function, [first].into_iter().chain(call.raw_dots().cloned()).collect())?;
    data.rebuilt(Data::view(&result)?.table)
}

/// The full name of a type, as vctrs spells it.
fn full_type(x: &Value) -> String {
    match Tibble::view(x) {
        Some(table) => {
            let names =
                justified(&Vec::from_iter(table.names.iter().map(Text::as_str)), Align::Left);
            let line =
                |(name, column): (&String, &Value)| format!("    {name}: {}\n", full_type(column));
            format!(
                "\n  tbl_df<\n{}  >\n",
                String::from_iter(names.iter().zip(&table.columns).map(line))
            )
        }
        None if Factor::is(x) => "factor".into(),
        None if x.inherits("Date") => "date".into(),
        None => x.type_name().into(),
    }
}

fn print_list_of(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.write(&format!(
        "<list_of<{}>[{}]>\n",
        full_type(&x.attribute("ptype").unwrap_or_default()),
        x.len()
    ))?;
    if !x.is_empty() {
        call.invoke("print", args![x.clone().bare().with_names(x.names())])?;
    }
    Ok(x)
}
