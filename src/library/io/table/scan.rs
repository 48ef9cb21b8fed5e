//! Reading fields without a table's shape, and giving text its type.

use super::cells::{Numerals, Spelling};
use super::faults::{not_of_kind, unclosed_quote};
use super::fields::{Dialect, Scanner, UnclosedQuote, count_line_ends};
use super::layout::after_lines;
use super::options::{self, limit};
use crate::eval::{Builtin, Call};
use crate::library::io::input::{Extent, Input};
use crate::library::io::lines::to_text;
use crate::print::text::counted;
use crate::system::{interrupt, with_stack};
use crate::value::{Element, Factor, Kind, NA_INTEGER, Result, Text, Value, sym};
use crate::{bail, with_element};
use std::borrow::Cow;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "scan(file = \"\", what = double(), nmax = -1L, n = -1L, sep = \"\", \
         quote = if (identical(sep, \"\\n\")) \"\" else \"'\\\"\", dec = \".\", skip = 0L, \
         nlines = 0L, na.strings = \"NA\", flush = FALSE, fill = FALSE, strip.white = FALSE, \
         quiet = FALSE, blank.lines.skip = TRUE, multi.line = TRUE, comment.char = \"\", \
         allowEscapes = FALSE, fileEncoding = \"\", encoding = \"unknown\", text, \
         skipNul = FALSE)",
        scan,
    )
    .unsupported(&["allowEscapes"])
    .inert(&["text"])
    .help("Reads numbers, or other values like `what`, into a vector.")
    .example("scan(text = \"3 1.5 -2\")"),
    Builtin::new(
        "count.fields(file, sep = \"\", quote = \"\\\"'\", skip = 0, blank.lines.skip = TRUE, \
         comment.char = \"#\")",
        count_fields,
    )
    .help("How many fields each line of a file has.")
    .example("count.fields(textConnection(\"1 2\\n3\"))"),
    Builtin::generic("type.convert(x, ...)")
        .help("Makes text logical or numeric where all of it can be.")
        .example("type.convert(c(\"1\", \"2.5\"), as.is = TRUE)"),
    Builtin::new(
        "type.convert.default(x, na.strings = \"NA\", as.is, dec = \".\", \
         numerals = c(\"allow.loss\", \"warn.loss\", \"no.loss\"), tryLogical = TRUE, ...)",
        type_convert,
    ),
];

fn scan(call: &mut Call) -> Result<Value> {
    let what = call.given("what")?.unwrap_or(Value::Real(0.0));
    let is_list = what.kind() == Kind::List;
    let models = what.elements::<Value>().unwrap_or(std::slice::from_ref(&what));
    if models.is_empty() {
        bail!("empty 'what' specified");
    }
    let (dialect, spelling) =
        (options::dialect(call)?, options::spelling(call, Numerals::RoundAll)?);
    let input = loaded(call, &dialect, models.len())?;
    let mut scanner = Scanner::new(input.rest(), &dialect);
    scanner.position = after_lines(input.rest(), limit(call, "skip")?.unwrap_or(0));
    let mut cells = scanned_cells(call, &mut scanner, input.rest(), models.len(), is_list)?;
    if !cells.len().is_multiple_of(models.len()) {
        call.warn("number of items read is not a multiple of the number of columns")?;
        cells.resize(cells.len().next_multiple_of(models.len()), Cow::default());
    }
    let column = |(i, model): (usize, &Value)| {
        let cells = cells.iter().skip(i).step_by(models.len()).map(|cell| &cell[..]);
        typed(cells, model.kind(), &spelling)
    };
    let mut columns: Vec<Value> = models.iter().enumerate().map(column).collect::<Result<_>>()?;
    if !call.arg::<bool>("quiet")? {
        let count = counted(cells.len() / models.len(), if is_list { "record" } else { "item" });
        call.session.console.report(&format!("Read {count}\n"));
    }
    input.consume(scanner.position);
    Ok(if is_list { Value::from(columns).with_names(what.names()) } else { columns.remove(0) })
}

/// The most fields that `scan` may take, for records of `width` fields each.
fn most_cells(call: &mut Call, width: usize) -> Result<Option<usize>> {
    let in_records = limit(call, "nmax")?.map(|records| records.saturating_mul(width));
    Ok(limit(call, "n")?.or(in_records))
}

/// The input, loaded as far as the lines or the fields that are asked for.
fn loaded(call: &mut Call, dialect: &Dialect, width: usize) -> Result<Input> {
    let skip = limit(call, "skip")?.unwrap_or(0);
    let (most_lines, most_cells) = (limit(call, "nlines")?, most_cells(call, width)?);
    let is_limited = most_lines.or(most_cells).is_some();
    let extent = if is_limited { Extent::Lines(skip.saturating_add(1)) } else { Extent::All };
    let (mut input, source) = Input::for_call(call, extent)?;
    while !input.is_whole() {
        let text = &input.rest()[after_lines(input.rest(), skip)..];
        let (mut lines, mut cells) = (0, 0);
        let has_enough = Scanner::new(text, dialect).records().any(|(_, fields)| {
            lines += 1;
            cells += fields.len();
            most_lines == Some(lines) || most_cells.is_some_and(|most| cells >= most)
        });
        if has_enough {
            break;
        }
        // A long text grows by a share of its length, so that it is not searched too often.
        let more = 1 + count_line_ends(text) / 1000 * 500;
        input = input.lengthened(call, &source, more)?;
    }
    Ok(if call.arg("skipNul")? { input.without_nuls(call, &source) } else { input })
}

/// The fields that `scan` takes, for records of `width` fields each.
fn scanned_cells<'a>(
    call: &mut Call,
    scanner: &mut Scanner<'a>,
    text: &[u8],
    width: usize,
    is_list: bool,
) -> Result<Vec<Cow<'a, [u8]>>> {
    let most = most_cells(call, width)?.unwrap_or(usize::MAX);
    let (skips_blank, flushes): (bool, bool) = (call.arg("blank.lines.skip")?, call.arg("flush")?);
    let (fills, spans_lines): (bool, bool) = (call.arg("fill")?, call.arg("multi.line")?);
    let mut cells = Vec::new();
    for line in 1..=limit(call, "nlines")?.unwrap_or(usize::MAX) {
        if scanner.is_done() || cells.len() >= most {
            break;
        }
        interrupt::poll()?;
        // What `n` leaves of a line stays for the next reader of a connection.
        let wanted = if flushes { usize::MAX } else { most - cells.len() };
        let mut fields =
            scanner.fields(wanted).map_err(|UnclosedQuote(at)| unclosed_quote(text, at, 0))?;
        if fields.is_empty() && !skips_blank {
            fields.push(Default::default());
        }
        if flushes {
            fields.truncate(width - cells.len() % width);
        }
        cells.extend(fields.into_iter().map(|field| field.text));
        if fills {
            cells.resize(cells.len().next_multiple_of(width), Cow::default());
        } else if is_list && !spans_lines && !cells.len().is_multiple_of(width) {
            bail!("line {line} did not have {width} elements");
        }
    }
    cells.truncate(most);
    Ok(cells)
}

fn typed<'a>(
    cells: impl Iterator<Item = &'a [u8]>,
    kind: Kind,
    spelling: &Spelling,
) -> Result<Value> {
    match kind {
        Kind::Null => Ok(Value::Null),
        Kind::Text => Ok(cells
            .map(|cell| if spelling.is_na(cell) { Text::NA } else { to_text(cell) })
            .collect()),
        Kind::List => bail!("invalid 'what' specified"),
        _ => with_element!(kind, T => {
            let refusal = |cell| not_of_kind(kind, &String::from_utf8_lossy(cell));
            cells.map(|cell| spelling.declared::<T>(cell).ok_or_else(|| refusal(cell))).collect()
        }, _ => bail!("invalid 'what' specified")),
    }
}

fn count_fields(call: &mut Call) -> Result<Value> {
    let (file, dialect) = (call.value("file")?, options::dialect(call)?);
    let (input, skips_blank) =
        (Input::open(call, &file, None)?, call.arg::<bool>("blank.lines.skip")?);
    let text = input.rest();
    let (mut scanner, mut counts) = (Scanner::new(text, &dialect), Vec::new());
    scanner.position = after_lines(text, limit(call, "skip")?.unwrap_or(0));
    while !scanner.is_done() {
        let fields = scanner.record().map_err(|UnclosedQuote(at)| unclosed_quote(text, at, 0))?;
        // A line that ends inside a quote has no count.
        let unfinished = fields.iter().map(|field| count_line_ends(&field.text)).sum();
        counts.extend(std::iter::repeat_n(NA_INTEGER, unfinished));
        counts.extend(Some(fields.len() as i32).filter(|&count| count > 0 || !skips_blank));
    }
    input.consume(text.len());
    Ok(if counts.is_empty() { Value::Null } else { counts.into() })
}

fn type_convert(call: &mut Call) -> Result<Value> {
    let (x, spelling) = (call.value("x")?, options::spelling(call, Numerals::RoundAll)?);
    let as_is = call.optional("as.is")?;
    if as_is.is_none() {
        call.warn("'as.is' should be specified by the caller; using TRUE")?;
    }
    converted(call, &x, &spelling, as_is.unwrap_or(true))
}

fn converted(call: &mut Call, x: &Value, spelling: &Spelling, as_is: bool) -> Result<Value> {
    if let Some(parts) = x.elements::<Value>() {
        let each = parts.iter().map(|part| with_stack(|| converted(call, part, spelling, as_is)));
        return Ok(each.collect::<Result<Value>>()?.with_attributes(x.attributes().clone()));
    }
    let cells = call.as_texts(x)?;
    let typed = spelling.convert(&cells).map(Ok);
    let typed = typed.or_else(|| options::rounded(call, &cells, spelling).transpose());
    let result = match typed.transpose()? {
        Some(typed) => typed,
        None => {
            let is_na = |cell: &Text| cell.is_na() || spelling.is_na(cell.as_str().as_bytes());
            let texts = cells
                .iter()
                .map(|cell| if is_na(cell) { Text::NA } else { cell.clone() })
                .collect();
            if as_is { texts } else { Factor::of(&texts)?.into() }
        }
    };
    Ok([sym::DIM, sym::DIMNAMES]
        .into_iter()
        .fold(result, |result, name| result.with_attribute(name, x.attribute(name))))
}
