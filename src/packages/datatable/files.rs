//! `fread` and `fwrite`, on R's own reader and writer.

use super::tables::{as_frame, columns_at, finished, numbered_name, other_columns, plain};
use crate::eval::{Builtin, Call};
use crate::library::io::input::Input;
use crate::library::io::table::{
    Dialect, SPREADSHEET_ERRORS, SURVEYED_LINES, Scanner, Spelling, after_lines,
};
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Factor, Kind, Logical, NA_REAL, Result, Text, Value, Vector};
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

/// An empty `separator` is any run of spaces.
fn dialect(separator: &str) -> Dialect {
    Dialect {
        separator: separator.bytes().next(),
        quotes: vec![b'"'],
        comment: None,
        spares_cells: false,
        strips_blanks: true,
    }
}

/// The cells of the first lines that hold something.
fn first_lines(text: &[u8], separator: &str) -> Vec<Vec<Vec<u8>>> {
    let dialect = dialect(separator);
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

/// Whether the first line has no numbers, or has a word above a column of numbers.
fn has_header(lines: &[Vec<Vec<u8>>]) -> bool {
    let Some((first, rest)) = lines.split_first() else { return true };
    let is_number = |cell: &Vec<u8>| Spelling::of_numbers(b'.').real(cell).is_some();
    let is_word = |cell: &Vec<u8>| !is_number(cell) && !cell.is_empty() && cell != b"NA";
    let heads_numbers = |(j, cell): (usize, &Vec<u8>)| {
        let mut below = rest.iter().filter_map(|line| line.get(j));
        is_word(cell) && below.clone().any(is_number) && !below.any(is_word)
    };
    !first.iter().any(is_number) || first.iter().enumerate().any(heads_numbers)
}

fn in_quotes(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// Quotes that neither surround a cell nor are escaped belong to it, where `read.csv` drops them.
fn with_stray_quotes_escaped(text: &str, separator: &str) -> String {
    let dialect = dialect(separator);
    let mut scanner = Scanner::new(text.as_bytes(), &dialect);
    let (mut escaped, mut copied) = (String::new(), 0);
    while !scanner.is_done() {
        let start = scanner.position;
        if scanner.field().is_err() {
            break;
        }
        let cell = text.get(start..scanner.position).unwrap_or_default().trim();
        let inside = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let has_strays = match inside {
            Some(inside) => {
                inside.contains('"') && inside.replace("\"\"", "").replace("\\\"", "").contains('"')
            }
            None => cell.contains('"'),
        };
        if has_strays {
            escaped += &text[copied..start];
            escaped += &in_quotes(inside.unwrap_or(cell));
            copied = scanner.position;
        }
        scanner.advance();
    }
    escaped + &text[copied..]
}

/// `colClasses` as `read.csv` takes it. Here it may also list the names of each class.
fn column_classes(call: &mut Call) -> Result<Option<Value>> {
    let given = call.optional::<Value>("colClasses")?;
    let Some(list) = given.clone().filter(|it| it.kind() == Kind::List) else { return Ok(given) };
    let mut classes = Vec::new();
    for (class, names) in list.names().unwrap_or_default().iter().zip(&list.coerce::<Value>()?) {
        let Some(names) = names.elements::<Text>() else {
            bail!("betahat supports only names of columns in a list of 'colClasses'")
        };
        classes.extend(names.iter().map(|name| (name.clone(), class.clone())));
    }
    Ok(Some(Value::named(classes)))
}

fn read(call: &mut Call) -> Result<Value> {
    let input = contents(call)?;
    let mut text = &input.rest()[after_lines(input.rest(), call.arg("skip")?)..];
    let given: String = call.arg("sep")?;
    let separator = match given.as_str() {
        "auto" => likely_separator(text),
        " " => "",
        given => given,
    };
    let mut lines = first_lines(text, separator);
    if lines.len() > 1 && lines[0].len() == 1 && lines[1].len() > 1 && has_header(&lines[1..]) {
        // The first line is a title.
        text = text.trim_ascii_start();
        text = &text[after_lines(text, 1)..];
        lines.remove(0);
    }
    let mut header = call.value("header")?;
    if header.kind() == Kind::Text {
        header = has_header(&lines).into();
    }
    // An empty line is a row only where it can be one.
    let fills = call.arg("fill")? || lines.iter().all(|line| line.len() == 1);
    let has_empty_rows = fills && !call.arg::<bool>("blank.lines.skip")?;
    let mut text = String::from_utf8_lossy(text).trim_matches(['\r', '\n']).to_string();
    if !separator.is_empty() && text.contains('"') && call.arg::<String>("quote")? == "\"" {
        text = with_stray_quotes_escaped(&text, separator);
    }
    let mut args = args![
        "text" => text, "sep" => separator, "header" => header,
        "blank.lines.skip" => !has_empty_rows,
        "check.names" => false, "tryLogical" => false, "row.names" => Value::Null,
        "quote" => call.value("quote")?, "na.strings" => call.value("na.strings")?,
        "strip.white" => call.value("strip.white")?, "fill" => fills,
    ];
    let classes = column_classes(call)?;
    args.extend(classes.clone().map(|it| Arg::named("colClasses", it)));
    args.extend(
        call.given::<String>("dec")?.filter(|it| it != "auto").map(|it| Arg::named("dec", it)),
    );
    let most_rows = call.given::<f64>("nrows")?.filter(|it| it.is_finite());
    args.extend(most_rows.map(|it| Arg::named("nrows", it)));
    let mut frame = as_frame(&call.invoke("read.csv", args)?)?;
    // `read.csv` makes no column of a separator that ends each line.
    if lines.first().is_some_and(|first| first.len() == frame.columns().len() + 1) {
        let empty = (Text::default(), Value::from(vec![Logical::Na; frame.rows()]));
        let columns = frame.named_columns().map(|(name, column)| (name, column.clone()));
        frame = DataFrame::from_columns(columns.chain([empty]));
    }
    if most_rows == Some(0.0) {
        frame = frame.select_rows(&Positions::all(0))?;
    }
    let frame = chosen_columns(call, &frame, classes.as_ref())?;
    let table = finished(call, frame)?;
    Ok(if call.arg("data.table")? { table } else { plain(&as_frame(&table)?).into() })
}

/// Applies `select`, `drop` and `col.names`, with a name for each column and dates as dates.
fn chosen_columns(call: &mut Call, read: &DataFrame, classes: Option<&Value>) -> Result<DataFrame> {
    let mut columns = Vec::new();
    for (j, (name, column)) in read.named_columns().enumerate() {
        let is_unnamed = ["", "row.names"].contains(&name.as_str());
        let is_declared = classes.is_some_and(|it| it.names().is_none_or(|it| it.contains(&name)));
        let column = if is_declared { column.clone() } else { typed(call, column)? };
        columns.push((if is_unnamed { numbered_name(j) } else { name }, column));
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

/// The numbers of a column in which all else is the error of a spreadsheet's formula.
fn numbers_among_errors(cells: &[Text]) -> Option<Value> {
    let is_error = |cell: &Text| SPREADSHEET_ERRORS.contains(&cell.as_str());
    let number = |cell: &Text| match cell.get() {
        Some("#DIV/0!" | "#VALUE!") => Some(f64::NAN),
        Some(text) if !text.is_empty() && !is_error(cell) => {
            Spelling::of_numbers(b'.').real(text.as_bytes())
        }
        _ => Some(NA_REAL),
    };
    cells.iter().any(is_error).then(|| cells.iter().map(number).collect())?
}

/// Text that is all truth values, or all dates or all times as ISO 8601 writes them, becomes those.
fn typed(call: &mut Call, column: &Value) -> Result<Value> {
    const TRUTHS: [&str; 6] = ["TRUE", "FALSE", "True", "False", "true", "false"];
    let cells = column.elements::<Text>().unwrap_or_default();
    if let Some(numbers) = numbers_among_errors(cells) {
        return Ok(numbers);
    }
    let filled = cells.iter().filter_map(Text::get).filter(|cell| !cell.is_empty());
    let fits = |cell: &str, shape: &str| {
        let matches =
            |(own, wanted): (u8, u8)| own == wanted || wanted == b'0' && own.is_ascii_digit();
        cell.len() == shape.len() && cell.bytes().zip(shape.bytes()).all(matches)
    };
    let all_fit = |shape| filled.clone().all(|it| fits(it, shape));
    let converted = if filled.clone().next().is_none() {
        return Ok(column.clone());
    } else if filled.clone().all(|cell| TRUTHS.contains(&cell)) {
        call.invoke("as.logical", args![column])?
    } else if all_fit("0000-00-00") {
        let days = call.invoke("as.Date", args![column, "format" => "%F"])?;
        Value::from(days.coerce::<i32>()?.bare()).with_class(&["IDate", "Date"])
    } else if all_fit("0000-00-00 00:00:00") {
        call.invoke("as.POSIXct", args![column, "tz" => "UTC", "format" => "%F %T"])?
    } else if all_fit("0000-00-00T00:00:00Z") {
        call.invoke("as.POSIXct", args![column, "tz" => "UTC", "format" => "%FT%TZ"])?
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
    // Where NA is written as a word, only quotes can tell it from text.
    let names_missing = !call.arg::<String>("na")?.is_empty();
    let needs_quotes = |text: &str| {
        text.is_empty() || text.contains(['"', '\n', '\r']) || text.contains(&separator)
    };
    let quoted = |cell: &Text, always: bool| match cell.get() {
        Some(text) if is_automatic && (always || needs_quotes(text)) => in_quotes(text).into(),
        _ => cell.clone(),
    };
    let mut columns = Vec::new();
    for (name, column) in frame.named_columns() {
        let mut column = Factor::spelled_out(column.clone());
        if let Some(cells) = column.elements::<Text>() {
            column = cells.iter().map(|cell| quoted(cell, names_missing)).collect();
        } else if column.inherits("POSIXct") {
            let has_fractions = column.coerce::<f64>()?.iter().any(|it| it.fract().abs() > 0.0);
            let layout = if has_fractions { "%FT%H:%M:%OS6Z" } else { "%FT%TZ" };
            column = call.invoke("format", args![column, layout, "tz" => "UTC"])?;
        }
        columns.push((quoted(&name, false), column));
    }
    let frame = DataFrame::from_columns(columns);
    let quotes_all = !is_automatic && quote.is_true();
    let mut args = args![frame, "quote" => quotes_all, "qmethod" => "double", "row.names" => false];
    for name in ["file", "append", "sep", "eol", "na", "dec", "col.names"] {
        args.push(Arg::named(name, call.value(name)?));
    }
    call.invoke("write.table", args)
}
