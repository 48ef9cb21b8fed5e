//! `read.fwf`: tables whose fields are known by their widths.

use crate::eval::{Builtin, Call};
use crate::value::{Arg, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "read.fwf(file, widths, header = FALSE, sep = \"\\t\", skip = 0, row.names, col.names, \
     n = -1, buffersize = 2000, fileEncoding = \"\", ...)",
    read_fixed,
)
.inert(&["buffersize"])
.help("Reads a data frame whose columns have the given widths. A negative width skips characters.")
.example("read.fwf(textConnection(c(\"1970 12\", \"1971 15\")), c(4, -1, 2))")];

/// The fields of one line. Those past its end are NA.
fn fields(line: &str, widths: &[i32]) -> Vec<String> {
    let mut rest = line.chars();
    let cut = |&width: &i32| {
        let field = String::from_iter(rest.by_ref().take(width.unsigned_abs() as usize));
        (width >= 0).then(|| if field.is_empty() { "NA".into() } else { field })
    };
    widths.iter().filter_map(cut).collect()
}

/// Sets the fields off by `sep`, and leaves the rest to `read.table`.
fn read_fixed(call: &mut Call) -> Result<Value> {
    // A list has the widths of each line of a record that spans several.
    let layout: Vec<Vector<i32>> = match call.value("widths")? {
        Value::List(lines) => lines.iter().map(Value::coerce).collect::<Result<_>>()?,
        _ => vec![call.arg("widths")?],
    };
    if layout.is_empty() {
        bail!("invalid 'widths' argument");
    }
    let (file, separator): (_, String) = (call.value("file")?, call.arg("sep")?);
    let (skip, has_header): (usize, bool) = (call.arg("skip")?, call.arg("header")?);
    let most = Some(call.arg::<f64>("n")?).filter(|&n| n >= 0.0).map_or(usize::MAX, |n| n as usize);
    let wanted = most.checked_mul(layout.len()).and_then(|body| body.checked_add(skip));
    let wanted = wanted
        .filter(|_| most < usize::MAX)
        .map_or(-1.0, |lines| lines as f64 + f64::from(has_header));
    let encoding = call.value("fileEncoding")?;
    let lines = call.invoke("readLines", args![file, wanted, "encoding" => encoding])?;
    let lines = lines.into_vector::<Text>()?;
    let lines = &lines[skip.min(lines.len())..];
    let (header, body) = lines.split_at(usize::from(has_header).min(lines.len()));
    if body.len() % layout.len() != 0 && body.len() / layout.len() < most {
        call.warn("last record incomplete, its lines are left out")?;
    }
    let widths: Vec<i32> = layout.iter().flatten().copied().collect();
    let separated = |record: &[Text]| {
        let joined = String::from_iter(record.iter().map(Text::as_str));
        Text::from(fields(&joined, &widths).join(&separator))
    };
    let records = body.chunks_exact(layout.len()).take(most).map(separated);
    let text: Value = header.iter().cloned().chain(records).collect();
    let mut args =
        args!["text" => text, "header" => has_header, "sep" => separator.as_str(), "quote" => ""];
    for name in ["row.names", "col.names"] {
        args.extend(call.given::<Value>(name)?.map(|value| Arg::named(name, value)));
    }
    args.extend(call.dots()?);
    call.invoke("read.table", args)
}
