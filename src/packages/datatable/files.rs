//! `fread` and `fwrite`, on R's own reader and writer.

use super::tables::{as_frame, columns_at, finished, numbered_name, other_columns, plain};
use crate::eval::{Builtin, Call};
use crate::library::io::input::Input;
use crate::library::io::table::{Dialect, SURVEYED_LINES, Scanner, Spelling, after_lines};
use crate::value::{Arg, DataFrame, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "fread(input, file = NULL, text = NULL, cmd = NULL, sep = \"auto\", dec = \"auto\", \
         quote = \"\\\"\", nrows = Inf, header = \"auto\", na.strings = \"NA\", \
         stringsAsFactors = FALSE, verbose = FALSE, skip = 0, select = NULL, drop = NULL, \
         colClasses = NULL, col.names, check.names = FALSE, encoding = \"unknown\", \
         strip.white = TRUE, fill = FALSE, blank.lines.skip = FALSE, key = NULL, \
         showProgress = FALSE, data.table = TRUE, nThread = 1)",
        read,
    )
    .unsupported(&["cmd"])
    .inert(&["verbose", "blank.lines.skip", "showProgress", "nThread"])
    .help("Reads a data table from a file, an address or text, finding its separator and header.")
    .example("fread(\"x,y\\n1,2.5\")"),
    Builtin::new(
        "fwrite(x, file = \"\", append = FALSE, quote = \"auto\", sep = \",\", eol = \"\\n\", \
         na = \"\", dec = \".\", row.names = FALSE, col.names = !append)",
        write,
    )
    .unsupported(&["row.names"])
    .invisible()
    .help("Writes a table with commas between its columns, and quotes only where they are needed.")
    .example("fwrite(BOD)"),
    // With a method of its own here, the class takes none from an installed copy.
    Builtin::new("as.Date.IDate(x, ...)", |call| {
        Ok(Value::from(call.value("x")?.coerce::<f64>()?.bare()).with_class(&["Date"]))
    }),
];

fn contents(call: &mut Call) -> Result<Input> {
    if let Some(lines) = call.optional::<Vector<Text>>("text")? {
        return Ok(Input::of_lines(&lines));
    }
    let source = match call.optional("file")? {
        Some(file) => file,
        None => call.value("input")?,
    };
    let encoding = (call.arg::<String>("encoding")? == "Latin-1").then_some("latin1");
    match source.as_str() {
        Some(text) if text.contains('\n') => Ok(Input::of_lines(&[text.into()])),
        _ => Input::open(call, &source, encoding),
    }
}

/// The cells of the first lines that hold something. An empty `separator` is any run of spaces.
fn first_lines(text: &[u8], separator: &str) -> Vec<Vec<Vec<u8>>> {
    let dialect = Dialect {
        separator: separator.bytes().next(),
        quotes: vec![b'"'],
        comment: None,
        spares_cells: false,
        strips_blanks: true,
    };
    let lines = Scanner::new(text, &dialect).records().map(|(_, fields)| fields);
    let filled = lines.filter(|fields| fields.iter().any(|field| !field.is_blank()));
    let cells = filled.map(|fields| fields.into_iter().map(|it| it.text.into_owned()).collect());
    cells.take(SURVEYED_LINES).collect()
}

/// The separator that cuts the most lines as it cuts the last of them, and then into most cells.
fn likely_separator(text: &[u8]) -> &'static str {
    let merit = |separator: &&str| {
        let widths = Vec::from_iter(first_lines(text, separator).iter().map(Vec::len));
        let width = widths.last().copied().filter(|&width| width > 1);
        let regular = widths.iter().filter(|&&own| Some(own) == width).count();
        // Spaces are also found inside cells, so they serve only where nothing else does as well.
        (regular, width.filter(|_| !separator.is_empty()))
    };
    ["", ";", "|", "\t", ","].into_iter().max_by_key(merit).unwrap_or(",")
}

fn read(call: &mut Call) -> Result<Value> {
    let input = contents(call)?;
    let text = &input.rest()[after_lines(input.rest(), call.arg("skip")?)..];
    let given: String = call.arg("sep")?;
    let separator = match given.as_str() {
        "auto" => likely_separator(text),
        " " => "",
        given => given,
    };
    let mut header = call.value("header")?;
    if header.kind() == Kind::Text {
        let first = first_lines(text, separator).into_iter().next().unwrap_or_default();
        header = first.iter().all(|cell| Spelling::of_numbers(b'.').real(cell).is_none()).into();
    }
    let mut args = args![
        "text" => &*String::from_utf8_lossy(text), "sep" => separator, "header" => header,
        "check.names" => false, "tryLogical" => false, "row.names" => Value::Null,
        "quote" => call.value("quote")?, "na.strings" => call.value("na.strings")?,
        "strip.white" => call.value("strip.white")?, "fill" => call.value("fill")?,
    ];
    args.extend(call.given::<Value>("colClasses")?.map(|it| Arg::named("colClasses", it)));
    args.extend(
        call.given::<String>("dec")?.filter(|it| it != "auto").map(|it| Arg::named("dec", it)),
    );
    args.extend(
        call.given::<f64>("nrows")?.filter(|it| it.is_finite()).map(|it| Arg::named("nrows", it)),
    );
    let frame = as_frame(&call.invoke("read.csv", args)?)?;
    let frame = chosen_columns(call, &frame)?;
    let table = finished(call, frame)?;
    Ok(if call.arg("data.table")? { table } else { plain(&as_frame(&table)?).into() })
}

/// Applies `select`, `drop` and `col.names`, with a name for each column and dates as dates.
fn chosen_columns(call: &mut Call, read: &DataFrame) -> Result<DataFrame> {
    let mut columns = Vec::new();
    for (j, (name, column)) in read.named_columns().enumerate() {
        let is_unnamed = ["", "row.names"].contains(&name.as_str());
        columns.push((if is_unnamed { numbered_name(j) } else { name }, typed(call, column)?));
    }
    let mut frame = DataFrame::from_columns(columns);
    if let Some(wanted) = call.optional("select")? {
        frame = frame.select_columns(&columns_at(&frame, &wanted)?.into());
    }
    if let Some(unwanted) = call.optional("drop")? {
        frame =
            frame.select_columns(&other_columns(&frame, &columns_at(&frame, &unwanted)?).into());
    }
    match call.optional::<Vector<Text>>("col.names")? {
        Some(names) if names.len() == frame.columns().len() => Ok(frame.with_names(names)),
        Some(names) => {
            bail!("{} names were given for {} columns", names.len(), frame.columns().len())
        }
        None => Ok(frame),
    }
}

/// Text that is all truth values, or all dates or all times as ISO 8601 writes them, becomes those.
fn typed(call: &mut Call, column: &Value) -> Result<Value> {
    const TRUTHS: [&str; 6] = ["TRUE", "FALSE", "True", "False", "true", "false"];
    let cells = column.elements::<Text>().unwrap_or_default();
    let filled = cells.iter().filter_map(Text::get).filter(|cell| !cell.is_empty());
    let fits = |cell: &str, shape: &str| {
        let matches =
            |(own, wanted): (u8, u8)| own == wanted || wanted == b'0' && own.is_ascii_digit();
        cell.len() == shape.len() && cell.bytes().zip(shape.bytes()).all(matches)
    };
    let all_fit = |shape| filled.clone().all(|it| fits(it, shape));
    let converted = if call.supplied("colClasses") || filled.clone().next().is_none() {
        return Ok(column.clone());
    } else if filled.clone().all(|cell| TRUTHS.contains(&cell)) {
        call.invoke("as.logical", args![column])?
    } else if all_fit("0000-00-00") {
        let days = call.invoke("as.Date", args![column, "format" => "%F"])?;
        Value::from(days.coerce::<i32>()?.bare()).with_class(&["IDate", "Date"])
    } else if all_fit("0000-00-00 00:00:00") {
        call.invoke("as.POSIXct", args![column, "tz" => "UTC", "format" => "%F %T"])?
    } else {
        return Ok(column.clone());
    };
    let valid = converted.missing_mask().iter().filter(|&&missing| !missing).count();
    Ok(if valid == filled.count() { converted } else { column.clone() })
}

fn write(call: &mut Call) -> Result<Value> {
    let frame = call.value("x").and_then(|x| call.invoke("as.data.frame", args![x]))?;
    let (frame, separator): (_, String) = (as_frame(&frame)?, call.arg("sep")?);
    let quote = call.value("quote")?;
    let is_automatic = quote.kind() == Kind::Text;
    let quoted = |cell: &Text| match cell.get() {
        Some(text)
            if is_automatic
                && (text.is_empty()
                    || text.contains(['"', '\n', '\r'])
                    || text.contains(&separator)) =>
        {
            format!("\"{}\"", text.replace('"', "\"\"")).into()
        }
        _ => cell.clone(),
    };
    let written = |(name, column): (Text, &Value)| {
        let column = Factor::spelled_out(column.clone());
        let cells = column.elements::<Text>().map(|cells| cells.iter().map(quoted).collect());
        (quoted(&name), cells.unwrap_or(column))
    };
    let frame = DataFrame::from_columns(frame.named_columns().map(written));
    let quotes_all = !is_automatic && quote.is_true();
    let mut args = args![frame, "quote" => quotes_all, "qmethod" => "double", "row.names" => false];
    for name in ["file", "append", "sep", "eol", "na", "dec", "col.names"] {
        args.push(Arg::named(name, call.value(name)?));
    }
    call.invoke("write.table", args)
}
