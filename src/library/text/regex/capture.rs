//! `strcapture`: the groups of a pattern as the columns of a data frame.

use crate::eval::{Builtin, Call};
use crate::value::{DataFrame, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "strcapture(pattern, x, proto, perl = FALSE, useBytes = FALSE)",
    capture,
)
.help("A data frame of what the groups of a pattern match, with the columns and types of proto.")
.example("strcapture(\"(\\\\d+)(\\\\w+)\", \"25mg\", data.frame(dose = 0, unit = \"\"))")];

fn capture(call: &mut Call) -> Result<Value> {
    let (x, model): (_, Vector<Value>) = (call.value("x")?, call.arg("proto")?);
    let search = args![call.value("pattern")?, &x, "perl" => call.value("perl")?, "useBytes" => call.value("useBytes")?];
    let places = call.invoke("regexec", search)?;
    let rows = call.invoke("regmatches", args![x, places])?.into_vector::<Value>()?;
    if rows.iter().any(|row| !row.is_empty() && row.len() != model.len() + 1) {
        bail!("The number of captures in 'pattern' != 'length(proto)'");
    }
    let mut columns = Vec::new();
    for (example, group) in model.iter().zip(1..) {
        let cell = |row: &Value| row.elements::<Text>()?.get(group).cloned();
        let cells: Value = rows.iter().map(|row| cell(row).unwrap_or(Text::NA)).collect();
        columns.push(call.invoke(&format!("as.{}", example.class()[0]), args![cells])?);
    }
    let names = call.value("proto")?.names().unwrap_or_else(|| Vector::counting(columns.len()));
    Ok(DataFrame::new(names, columns, rows.len()).into())
}
