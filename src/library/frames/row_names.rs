//! The dimensions of a data frame, and the names along them.

use crate::eval::{Builtin, Call};
use crate::value::group::Groups;
use crate::value::{DataFrame, Kind, Result, Text, Value, Vector, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dim.data.frame(x)", |call| {
        let x: DataFrame = call.arg("x")?;
        Ok(vec![x.rows() as i32, x.columns().len() as i32].into())
    }),
    Builtin::new("dimnames.data.frame(x)", |call| {
        let x: DataFrame = call.arg("x")?;
        Ok(Value::list([x.row_labels().into(), x.names().into()]))
    }),
    Builtin::new("dimnames<-.data.frame(x, value)", set_dimnames),
    Builtin::generic("row.names(x)")
        .help("The names of the rows of a data frame or a matrix.")
        .example("row.names(data.frame(x = c(a = 1, b = 2)))"),
    Builtin::new("row.names.default(x)", |call| Ok(call.value("x")?.dimnames().along(0).into())),
    Builtin::new("row.names.data.frame(x)", |call| {
        Ok(call.arg::<DataFrame>("x")?.row_labels().into())
    }),
    Builtin::generic("row.names<-(x, value)")
        .help("Names the rows; NULL numbers those of a data frame afresh.")
        .example("d <- data.frame(x = 1:2); row.names(d) <- c(\"a\", \"b\")"),
    Builtin::new("row.names<-.default(x, value)", |call| {
        let args = args![call.value("x")?, "value" => call.value("value")?];
        call.invoke("rownames<-", args)
    }),
    Builtin::new("row.names<-.data.frame(x, value)", |call| {
        let (x, names) = (call.arg("x")?, call.value("value")?);
        Ok(renamed_rows(call, x, names)?.into())
    }),
];

/// Each name that occurs more than once.
pub fn repeated_names(names: &Vector<Text>) -> Vec<String> {
    if names.run().is_some() {
        return Vec::new();
    }
    let groups = Groups::of_elements(names);
    let repeats: Vec<&Text> = names
        .iter()
        .zip(groups.duplicated())
        .filter(|(_, again)| *again)
        .map(|(name, _)| name)
        .collect();
    Groups::by_key(repeats.iter()).firsts.iter().map(|&i| repeats[i].to_string()).collect()
}

/// Any vector in one of the two types that row names have.
pub fn checked_row_names(call: &mut Call, names: Value) -> Result<Value> {
    if names.kind() == Kind::Integer && !names.is_object() {
        return Ok(names.into_vector::<i32>()?.bare().into());
    }
    Ok(call.as_texts(&names)?.into())
}

pub fn renamed_rows(call: &mut Call, frame: DataFrame, names: Value) -> Result<DataFrame> {
    let rows = frame.rows();
    // A list that was only given the class has no row names to count yet.
    let is_unsized = rows == 0 && frame.columns().iter().all(|it| it.row_count() == names.len());
    if names.is_null() {
        return Ok(frame.with_row_names(DataFrame::automatic_row_names(rows)));
    } else if names.len() != rows && !is_unsized {
        return Err(error!("invalid 'row.names' length")
            .hint(format!("there are {rows} rows and {} names", names.len())));
    }
    let names = checked_row_names(call, names)?;
    let mut repeated = repeated_names(&names.coerce()?);
    if !repeated.is_empty() {
        repeated.sort();
        let noun = if repeated.len() == 1 { "value" } else { "values" };
        call.warn(format!(
            "non-unique {noun} when setting 'row.names': ‘{}’",
            repeated.join("’, ‘")
        ))?;
        bail!("duplicate 'row.names' are not allowed");
    } else if names.any_missing() {
        bail!("missing values in 'row.names' are not allowed");
    }
    Ok(frame.with_row_names(names))
}

fn set_dimnames(call: &mut Call) -> Result<Value> {
    let (frame, value): (DataFrame, Value) = (call.arg("x")?, call.value("value")?);
    match value.elements::<Value>() {
        Some([rows, columns])
            if rows.len() == frame.rows() && columns.len() == frame.columns().len() =>
        {
            let rows = call.as_texts(rows)?;
            let mut x = Value::from(renamed_rows(call, frame, rows.into())?);
            x.set_attribute(sym::NAMES, columns.clone())?;
            Ok(x)
        }
        _ => bail!("invalid 'dimnames' given for data frame"),
    }
}
