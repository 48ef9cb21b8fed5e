//! `read.dta`.

use super::stata_file::{DAYS_BEFORE_1970, StataFile, Unit};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::io::input::read_bytes;
use crate::value::{DataFrame, Element, Logical, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "read.dta(file, convert.dates = TRUE, convert.factors = TRUE, missing.type = FALSE, \
     convert.underscore = FALSE, warn.missing.labels = TRUE)",
    read,
)
.unsupported(&["missing.type"])
.inert(&["warn.missing.labels"])
.help("Reads a Stata file as a data frame. A variable whose values all have labels is a factor.")
.example("try(read.dta(\"survey.dta\"))")];

fn read(call: &mut Call) -> Result<Value> {
    let source = call.value("file")?;
    let mut file = StataFile::read(&read_bytes(call, &source)?)?;
    let wants_dates: bool = call.arg("convert.dates")?;
    let wants_factors: Logical = call.arg("convert.factors")?;
    let mut columns = std::mem::take(&mut file.columns);
    for (j, column) in columns.iter_mut().enumerate().filter(|(_, it)| it.is_numeric()) {
        let table = file.table_of(j);
        if wants_dates && file.unit_of(j) == Some(Unit::Days) {
            let days = column.coerce::<f64>()?;
            let days: Value = days.iter().map(|day| day - DAYS_BEFORE_1970).collect();
            *column = days.with_class(&["Date"]);
        } else if let Some(table) = table.filter(|_| wants_factors != Logical::False) {
            let codes = table.coerce::<f64>()?;
            let has_label = |x: &f64| x.is_na() || codes.contains(x);
            if wants_factors == Logical::Na || column.coerce::<f64>()?.iter().all(has_label) {
                let labels = Value::from(table.names());
                *column = call.invoke("factor", args![&*column, table.clone().bare(), labels])?;
            }
        }
    }
    let gap = if call.arg("convert.underscore")? { "." } else { "_" };
    let names = file.names.iter().map(|name| Text::from(name.as_str().replace('_', gap)));
    let frame = DataFrame::from_columns(names.zip(columns));
    let labels = frame.row_labels();
    Ok(described(frame.with_row_names(labels).into(), file))
}

fn described(frame: Value, file: StataFile) -> Value {
    let version = match file.release {
        113 => 8,
        114 => 10,
        115 => 12,
        117 => 13,
        _ => 14,
    };
    let tables = (!file.tables.is_empty()).then(|| Value::record(file.tables));
    frame
        .with_attribute("datalabel", file.title)
        .with_attribute("time.stamp", file.time)
        .with_attribute("formats", file.formats)
        .with_attribute("types", file.types.iter().map(|&code| code as i32).collect::<Value>())
        .with_attribute("val.labels", file.table_names)
        .with_attribute("var.labels", file.descriptions)
        .with_attribute("version", version)
        .with_attribute("label.table", tables)
}
