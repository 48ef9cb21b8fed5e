//! Making data tables, and turning them back into data frames.

use super::ordering::{KEY, keyed_by};
use crate::eval::{Builtin, Call, converted};
use crate::value::subscript::{Positions, resolve};
use crate::value::{Arg, DataFrame, Kind, Logical, Result, Text, Value, Vector, as_args};
use crate::{args, bail};

pub const CLASS: &str = "data.table";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("setDTthreads(threads, restore_after_fork, percent, throttle)", |_| Ok(1.into()))
        .inert(&["threads", "restore_after_fork", "percent", "throttle"])
        .invisible()
        .help("Has no effect, as queries run on one thread.")
        .example("setDTthreads(1)"),
    Builtin::new(
        "data.table(..., keep.rownames = FALSE, check.names = FALSE, key = NULL, \
         stringsAsFactors = FALSE)",
        |call| {
            let parts = named_by_variables(call)?;
            let table = side_by_side(call, parts)?;
            finished(call, table)
        },
    )
    .unsupported(&["keep.rownames"])
    .help("A data frame that takes queries, as in table[rows, columns, by].")
    .example("data.table(g = c(\"a\", \"b\", \"a\"), x = 1:3)[x > 1, .(total = sum(x)), by = g]"),
    Builtin::new("as.data.table(x, keep.rownames = FALSE, key = NULL, ...)", |call| {
        let table = with_kept_row_names(call)?;
        keyed_as_asked(call, table)
    })
    .help("A data frame, a matrix or a list as a data table.")
    .example("as.data.table(head(mtcars), keep.rownames = \"car\")"),
    Builtin::new("is.data.table(x)", |call| Ok(call.value("x")?.inherits(CLASS).into()))
        .help("Whether something is a data table.")
        .example("is.data.table(cars)"),
    Builtin::new("as.data.frame.data.table(x, row.names = NULL, optional, ...)", |call| {
        Ok(plain(&call.arg("x")?).into())
    })
    .inert(&["optional"]),
];

/// The columns alone, with numbered rows.
pub fn plain(frame: &DataFrame) -> DataFrame {
    DataFrame::new(frame.names(), frame.columns().to_vec(), frame.rows())
}

pub fn as_table(frame: &DataFrame) -> Value {
    Value::from(plain(frame)).with_class(&[CLASS, "data.frame"])
}

/// `frame` as a data table with the key of `model`, which counts only while it holds.
pub fn as_table_like(frame: &DataFrame, model: &DataFrame) -> Value {
    as_table(frame).with_attribute(KEY, Value::from(model.clone()).attribute(KEY))
}

fn has_columns(x: &Value) -> bool {
    DataFrame::is(x) || x.matrix_shape().is_some() || x.inherits("table")
}

/// The arguments in `...`, of which a lone variable gives its name to its column.
pub fn named_by_variables(call: &mut Call) -> Result<Vec<Arg>> {
    let mut parts = call.dots()?;
    for part in parts.iter_mut().filter(|part| !has_columns(&part.value)) {
        if let Value::Symbol(name) = *part.expr() {
            part.name.get_or_insert(name);
        }
    }
    Ok(parts)
}

pub fn numbered_name(position: usize) -> Text {
    format!("V{}", position + 1).into()
}

/// A matrix or a table as a plain vector.
pub fn flat(x: &Value) -> Value {
    if x.attribute("dim").is_some() { x.clone().bare() } else { x.clone() }
}

/// `values` in the type of `column`, and whether nothing was lost by that.
pub fn converted_like(column: &Value, values: &Value) -> Result<(Value, bool)> {
    let values = values.clone().bare();
    let converted = values.clone().coerce_to(column.kind())?;
    let is_exact = converted.clone().coerce_to(values.kind())?.identical(&values);
    Ok((converted, is_exact))
}

/// Columns of which the shorter are recycled. A NULL is left out.
pub fn recycled(columns: Vec<(Text, Value)>) -> Result<DataFrame> {
    let columns = Vec::from_iter(columns.into_iter().filter(|(_, column)| !column.is_null()));
    let heights = columns.iter().map(|(_, column)| column.row_count());
    let rows = match heights.clone().max() {
        Some(1) => heights.min().unwrap_or(0),
        most => most.unwrap_or(0),
    };
    let mut filled = Vec::new();
    for (name, column) in columns {
        let (height, column) = (column.row_count(), column.with_names(None));
        if column.kind() == Kind::Other {
            bail!("the column '{name}' is a {}: wrap it in list()", column.mode());
        } else if height == rows {
            filled.push((name, column));
        } else if rows.is_multiple_of(height) {
            let cycle = Positions::from(Vec::from_iter((0..height).cycle().take(rows)));
            filled.push((name, column.select_rows(&cycle)?));
        } else {
            bail!("the column '{name}' has {height} rows, and the longest has {rows}");
        }
    }
    Ok(DataFrame::from_columns(filled))
}

/// Each part is a column, unless it has columns of its own.
pub fn side_by_side(call: &mut Call, parts: Vec<Arg>) -> Result<DataFrame> {
    let mut columns = Vec::new();
    for Arg { name, value, .. } in parts {
        if !has_columns(&value) {
            columns.push((name.map_or_else(|| numbered_name(columns.len()), Text::from), value));
            continue;
        }
        let inner = columns_of(call, &value)?;
        let labelled = |own: Text| match name {
            Some(name) => format!("{name}.{own}").into(),
            None => own,
        };
        columns.extend(inner.named_columns().map(|(own, column)| (labelled(own), column.clone())));
    }
    recycled(columns)
}

fn columns_of(call: &mut Call, x: &Value) -> Result<DataFrame> {
    let mut args = args![x, "stringsAsFactors" => false];
    let is_counts = x.inherits("table");
    if is_counts {
        args.push(Arg::named("responseName", "N"));
    }
    let frame = as_frame(&call.invoke("as.data.frame", args)?)?;
    let titles = x.attribute("dimnames").and_then(|dimnames| dimnames.names()).unwrap_or_default();
    let mut names = frame.names().into_vec();
    if is_counts {
        // The last column has the counts.
        let margins = names.len().saturating_sub(1);
        for (j, name) in names[..margins].iter_mut().enumerate() {
            if titles.get(j).is_none_or(|title| title.as_str().is_empty()) {
                *name = numbered_name(j);
            }
        }
    }
    Ok(frame.with_names(names.into()))
}

pub fn as_frame(x: &Value) -> Result<DataFrame> {
    converted(x.clone(), "x")
}

/// The argument `x` as columns, after one of its row names if `keep.rownames` asks for that.
pub fn with_kept_row_names(call: &mut Call) -> Result<DataFrame> {
    let (x, kept) = (call.value("x")?, call.value("keep.rownames")?);
    let labels = match DataFrame::view(&x) {
        Some(frame) => Some(frame.row_labels()),
        None if x.matrix_shape().is_some() && !x.inherits("table") => x.dimnames().along(0),
        None if x.is_atomic() && !x.inherits("table") => x.names(),
        None => None,
    };
    let mut parts = Vec::new();
    if let Some(labels) = labels.filter(|_| kept.as_str().is_some() || kept.is_true()) {
        let usual = if has_columns(&x) { "rn" } else { "V1" };
        parts.push(Arg::named(kept.as_str().unwrap_or(usual), labels));
    }
    if x.kind() == Kind::List && !has_columns(&x) {
        parts.extend(as_args(&x)?);
    } else {
        parts.push(Arg::positional(x));
    }
    side_by_side(call, parts)
}

pub fn keyed_as_asked(call: &mut Call, frame: DataFrame) -> Result<Value> {
    match call.optional::<Vector<Text>>("key")? {
        Some(key) => keyed_by(&frame, &key),
        None => Ok(as_table(&frame)),
    }
}

/// Applies the arguments `check.names`, `stringsAsFactors` and `key`.
pub fn finished(call: &mut Call, frame: DataFrame) -> Result<Value> {
    let mut names = frame.names();
    if call.arg("check.names")? {
        names = call.invoke("make.names", args![names, "unique" => true])?.into_vector()?;
    }
    let mut columns = frame.columns().to_vec();
    if call.arg("stringsAsFactors")? {
        for column in columns.iter_mut().filter(|column| column.kind() == Kind::Text) {
            *column = bytewise_factor(call, column, Logical::Na)?;
        }
    }
    keyed_as_asked(call, DataFrame::new(names, columns, frame.rows()))
}

/// A factor with its levels in the order of their bytes. `missing_last` is `na.last` of `sort`.
pub fn bytewise_factor(call: &mut Call, x: &Value, missing_last: Logical) -> Result<Value> {
    let distinct = call.invoke("unique", args![x])?;
    let args = args![distinct, "method" => "radix", "na.last" => missing_last];
    let levels = call.invoke("sort", args)?;
    call.invoke("factor", args![x, levels, "exclude" => Value::Null])
}

/// Where the columns with these names or numbers are.
pub fn columns_at(frame: &DataFrame, wanted: &Value) -> Result<Vec<usize>> {
    let (names, width) = (frame.names(), frame.columns().len());
    let positions = resolve(wanted, width, Some(&names))?;
    if let Some(k) = positions.iter().position(|j| j >= width) {
        match wanted.elements::<Text>() {
            Some(wanted) => bail!("column not found: [{}]", wanted[k]),
            None => bail!("a column's number is outside the range 1 to {width}"),
        }
    }
    Ok(positions.iter().collect())
}

/// The columns that are not among `positions`.
pub fn other_columns(frame: &DataFrame, positions: &[usize]) -> Vec<usize> {
    (0..frame.columns().len()).filter(|j| !positions.contains(j)).collect()
}
