//! Tibbles from lists, matrices, tables and named vectors, and row names as a column.

use super::building::{as_column, one_row};
use super::repair::{check_unique, repaired_as};
use super::vectors::{check_vector, leaves};
use super::{CLASSES, Tibble};
use crate::eval::{Builtin, Call};
use crate::value::{DataFrame, Element, Kind, Result, Text, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("as_tibble(x, ...)")
        .help("A data frame, a list, a matrix or a table as a tibble.")
        .example("as_tibble(mtcars, rownames = \"model\")"),
    Builtin::new(
        "as_tibble.default(x, ..., .rows = NULL, .name_repair = \"check_unique\", \
         rownames = NULL, n = \"n\")",
        as_tibble,
    )
    .inert(&["n", ".name_repair"]),
    Builtin::new("as.tibble(x, ...)", by_old_name)
        .help("The old name of as_tibble.")
        .example("as.tibble(cars)"),
    Builtin::new("as_data_frame(x, ...)", by_old_name)
        .help("The old name of as_tibble.")
        .example("as_data_frame(cars)"),
    Builtin::new("as_tibble_row(x, .name_repair = \"check_unique\")", as_tibble_row)
        .help("A named vector as a tibble with one row.")
        .example("as_tibble_row(c(a = 1, b = 2))"),
    Builtin::new("as_tibble_col(x, column_name = \"value\")", |call| {
        Ok(Tibble::new([(call.arg::<Text>("column_name")?, call.value("x")?)]).into())
    })
    .help("A vector as a tibble with one column.")
    .example("as_tibble_col(1:3)"),
    Builtin::new("is_tibble(x)", |call| Ok(Tibble::is(&call.value("x")?).into()))
        .help("Whether a value is a tibble.")
        .example("is_tibble(cars)"),
    Builtin::new("is.tibble(x)", |call| Ok(Tibble::is(&call.value("x")?).into()))
        .help("The old name of is_tibble.")
        .example("is.tibble(cars)"),
    Builtin::new("enframe(x, name = \"name\", value = \"value\")", enframe)
        .help("A vector or list as a tibble of its names and its values.")
        .example("enframe(c(a = 1, b = 2))"),
    Builtin::new("deframe(x)", deframe)
        .help("The second column of a data frame, named by the first.")
        .example("deframe(tibble(name = c(\"a\", \"b\"), value = 1:2))"),
    Builtin::new("has_rownames(.data)", |call| {
        let frame = DataFrame::view(&call.value(".data")?);
        Ok(frame.is_some_and(|frame| !frame.has_automatic_row_names()).into())
    })
    .help("Whether a data frame has row names of its own.")
    .example("has_rownames(mtcars)"),
    Builtin::new("remove_rownames(.data)", |call| {
        Ok(call.arg::<Tibble>(".data")?.like(&call.value(".data")?))
    })
    .help("A data frame without its row names.")
    .example("head(remove_rownames(mtcars))"),
    Builtin::new("rownames_to_column(.data, var = \"rowname\")", |call| {
        with_first_column(call, |frame| frame.row_labels().into())
    })
    .help("Moves the row names of a data frame into its first column.")
    .example("head(rownames_to_column(mtcars, \"model\"))"),
    Builtin::new("rowid_to_column(.data, var = \"rowid\")", |call| {
        with_first_column(call, |frame| Vector::<i32>::counting(frame.rows()).into())
    })
    .help("Numbers the rows of a data frame in a new first column.")
    .example("head(rowid_to_column(cars))"),
    Builtin::new("column_to_rownames(.data, var = \"rowname\")", column_to_rownames)
        .help("Makes a column the row names of a plain data frame.")
        .example("column_to_rownames(tibble(id = c(\"a\", \"b\"), x = 1:2), \"id\")"),
    Builtin::new("as.data.frame.tbl_df(x, row.names = NULL, optional = FALSE, ...)", |call| {
        let plain =
            call.value("x")?.with_attribute("groups", Value::Null).with_class(&["data.frame"]);
        let names = call.value("row.names")?;
        if names.is_null() { Ok(plain) } else { call.invoke("row.names<-", args![plain, names]) }
    })
    .inert(&["optional", "..."]),
];

fn by_old_name(call: &mut Call) -> Result<Value> {
    call.invoke("as_tibble", call.all_args().to_vec())
}

/// The columns of a list, with NULLs left out.
pub fn of_list(call: &mut Call, list: &Value) -> Result<Tibble> {
    let given = list.names().unwrap_or_default();
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (j, column) in list.coerce::<Value>()?.iter().enumerate().filter(|it| !it.1.is_null()) {
        let name = given.at(j).unwrap_or_default();
        columns.push(as_column(call, column.clone(), name.as_str())?);
        names.push(name);
    }
    Tibble::recycling(names, columns)
}

fn of_matrix(x: &Value, (rows, width): (usize, usize), is_repaired: bool) -> Result<Tibble> {
    let given = x.dimnames().along(1).unwrap_or_default();
    let name = |j: usize| match given.at(j).filter(|name| !name.is_empty()) {
        None if !is_repaired => format!("V{}", j + 1).into(),
        name => name.unwrap_or_default(),
    };
    let columns =
        if rows == 0 { vec![x.recycle(0)?; width] } else { leaves(std::slice::from_ref(x)) };
    Ok(Tibble { names: (0..width).map(name).collect(), columns, rows })
}

/// A row for each cell. A dimension with no name is left for `.name_repair`, if that is given.
fn cells_of_table(call: &mut Call, counts: Value) -> Result<Value> {
    let settings = args![&counts, "responseName" => call.value("n")?, "stringsAsFactors" => false];
    let cells = call.invoke("as.data.frame", settings)?;
    if !call.supplied(".name_repair") {
        return Ok(cells);
    }
    let given = counts.attribute(sym::DIMNAMES).and_then(|it| it.names()).unwrap_or_default();
    let mut names = Vec::from_iter((1..cells.len()).map(|j| given.at(j - 1).unwrap_or_default()));
    names.push(call.arg("n")?);
    Ok(cells.with_names(Some(names.into())))
}

fn as_tibble(call: &mut Call) -> Result<Value> {
    let mut x = call.optional::<Value>("x")?.unwrap_or_default();
    if x.inherits("table") {
        x = cells_of_table(call, x)?;
    } else if !DataFrame::is(&x)
        && (x.dim().is_some_and(|dim| dim.len() > 2) || x.kind() >= Kind::List && x.is_object())
    {
        x = call.invoke("as.data.frame", args![x])?;
    }
    let frame = DataFrame::view(&x);
    let (mut table, row_names) = match (&frame, x.matrix_shape()) {
        (Some(frame), _) => (Tibble::of(frame), Some(frame.row_names())),
        (_, Some(shape)) => (
            of_matrix(&x, shape, call.supplied(".name_repair"))?,
            x.dimnames().along(0).map(Value::from),
        ),
        _ if x.is_atomic() => {
            let name = if x.inherits("ts") || x.inherits("dist") { "x" } else { "value" };
            (Tibble::new([(name, x.clone().with_names(None))]), x.names().map(Value::from))
        }
        _ => (of_list(call, &x)?, None),
    };
    if let Some(rows) = call.optional(".rows")? {
        let fit = |column| super::vectors::recycled(column, rows, "x");
        table.columns = table.columns.into_iter().map(fit).collect::<Result<_>>()?;
        table.rows = rows;
    }
    table.names = repaired_as(call, ".name_repair", &table.names)?;
    let row_names = row_names.unwrap_or(DataFrame::automatic_row_names(table.rows));
    let wanted = call.optional::<Text>("rownames")?;
    if let Some(name) = wanted.clone().filter(|name| !name.is_na()) {
        table.insert(0, Tibble::new([(name, row_names.coerce::<Text>()?.into())]));
    }
    let result = match frame {
        Some(_) => table.like(&x).with_attribute("groups", Value::Null).with_class(CLASSES),
        None => table.into(),
    };
    let keeps_names = wanted.is_some_and(|name| name.is_na());
    Ok(if keeps_names { result.with_attribute(sym::ROW_NAMES, row_names) } else { result })
}

fn as_tibble_row(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (names, cells) = (x.names().unwrap_or_default(), call.as_list(&x)?.into_vector::<Value>()?);
    let entry = |(j, cell): (usize, &Value)| {
        (names.at(j).unwrap_or_default(), cell.clone().with_names(None))
    };
    let mut table = one_row(cells.iter().enumerate().map(entry).collect())?;
    table.names = repaired_as(call, ".name_repair", &table.names)?;
    Ok(table.into())
}

fn enframe(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?.non_null().unwrap_or(Value::NA.recycle(0)?);
    let x = if x.kind() == Kind::List { x.unclassed() } else { x };
    check_vector(&x, "x")?;
    let mut table = Tibble::with_rows(x.row_count());
    if let Some(name) = call.optional::<Text>("name")? {
        table.push(name, x.names().map_or(Vector::<i32>::counting(table.rows).into(), Value::from));
    }
    let values = x.with_names(None).with_attribute(sym::ROW_NAMES, Value::Null);
    table.push(call.arg::<Text>("value")?, values);
    Ok(table.into())
}

fn deframe(call: &mut Call) -> Result<Value> {
    match &call.arg::<Tibble>("x")?.columns[..] {
        [] => bail!("`x` must be a one- or two-column data frame."),
        [only] => Ok(only.clone()),
        [names, values, ..] => Ok(values.clone().with_names(Some(call.as_texts(names)?))),
    }
}

fn with_first_column(call: &mut Call, column: fn(&DataFrame) -> Value) -> Result<Value> {
    let frame: DataFrame = call.arg(".data")?;
    let first = Tibble::new([(call.arg::<Text>("var")?, column(&frame))]);
    let table = first.beside(Tibble::of(&frame));
    check_unique(&table.names)?;
    Ok(table.like(&frame.into()))
}

fn column_to_rownames(call: &mut Call) -> Result<Value> {
    let (table, name): (Tibble, Text) = (call.arg(".data")?, call.arg("var")?);
    let j = table.find(name.as_str())?;
    let labels = call.as_texts(&table.columns[j])?;
    call.invoke("row.names<-", args![table.without(&[j]).into_frame(), labels])
}
