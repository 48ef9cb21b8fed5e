//! Writing tables as text.

use super::faults::shown;
use crate::eval::{Builtin, Call};
use crate::library::io::disk::{Contents, cannot_write};
use crate::library::io::output::{encoded, write_to, write_with, written_encoding};
use crate::system::threads::map_tasks;
use crate::system::{interrupt, with_stack};
use crate::value::digits::push_integer;
use crate::value::number::{self, NumberFormat};
use crate::value::subscript::Positions;
use crate::value::{
    Arg, Data, DataFrame, Element, Factor, Kind, Logical, Result, Text, Value, Vector, parse_real,
};
use crate::{bail, error};
use std::io::Write;
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "write.table(x, file = \"\", append = FALSE, quote = TRUE, sep = \" \", eol = \"\\n\", \
         na = \"NA\", dec = \".\", row.names = TRUE, col.names = TRUE, qmethod = c(\"escape\", \
         \"double\"), fileEncoding = \"UTF-8\")",
        |call| write_table(call, None),
    )
    .invisible()
    .help("Writes a data frame or a matrix to a file, as text.")
    .example("write.table(BOD, sep = \"\\t\", row.names = FALSE)"),
    Builtin::new(
        "write.csv(x, file = \"\", append, quote = TRUE, sep, eol = \"\\n\", na = \"NA\", dec, \
         row.names = TRUE, col.names, qmethod, fileEncoding = \"UTF-8\")",
        |call| write_table(call, Some((",", "."))),
    )
    .invisible()
    .help("Writes a data frame or a matrix with commas between its columns.")
    .example("write.csv(BOD, row.names = FALSE)"),
    Builtin::new(
        "write.csv2(x, file = \"\", append, quote = TRUE, sep, eol = \"\\n\", na = \"NA\", dec, \
         row.names = TRUE, col.names, qmethod, fileEncoding = \"UTF-8\")",
        |call| write_table(call, Some((";", ","))),
    )
    .invisible()
    .help("Writes a table with semicolons and decimal commas.")
    .example("write.csv2(BOD, row.names = FALSE)"),
    Builtin::new(
        "write(x, file = \"data\", ncolumns = if (is.character(x)) 1 else 5, append = FALSE, \
         sep = \" \")",
        write_values,
    )
    .invisible()
    .help("Writes a vector to a file, so many values to a line.")
    .example("write(1:7, \"\", ncolumns = 4)"),
];

const DIGITS: usize = 15;
/// Cells that one thread spells at a time, and how many such pieces are held before writing.
const PIECE_CELLS: usize = 1 << 13;
const PIECES_HELD: usize = 16;

struct Punctuation {
    separator: String,
    decimal: String,
    line_end: String,
    na: String,
    /// How a quote is written inside quotes.
    inner_quote: &'static str,
    scipen: i32,
}

/// A plain vector, and whether its cells are quoted.
struct Column {
    cells: Value,
    is_quoted: bool,
}

/// Some rows of a column, in a form that threads can share.
enum Cells<'a> {
    Logical(&'a [Logical]),
    Integer(&'a [i32]),
    Real(&'a [f64]),
    Text(Vec<Option<&'a str>>),
}

/// `csv` holds the separator and the decimal mark of a function that fixes them.
fn write_table(call: &mut Call, csv: Option<(&str, &str)>) -> Result<Value> {
    let encoding = written_encoding(Some(&call.arg::<String>("fileEncoding")?))?;
    for fixed in ["append", "col.names", "sep", "dec", "qmethod"] {
        if csv.is_some() && call.supplied(fixed) {
            call.warn(format!("attempt to set '{fixed}' ignored"))?;
        }
    }
    let punctuation = Punctuation {
        separator: csv.map_or_else(|| call.arg("sep"), |(separator, _)| Ok(separator.into()))?,
        decimal: csv.map_or_else(|| call.arg("dec"), |(_, decimal)| Ok(decimal.into()))?,
        line_end: call.arg("eol")?,
        na: call.arg("na")?,
        inner_quote: if csv.is_some() || call.choice("qmethod")? == "double" {
            "\"\""
        } else {
            "\\\""
        },
        scipen: number::scipen(),
    };
    let x = call.value("x")?;
    let (mut names, row_names, mut columns) = taken_apart(call, &x)?;
    let (rows, quotes_names) = (row_names.len(), choose_quoted(call, &mut columns)?);
    let row_names = labels(call, "row.names", row_names)?;
    let has_corner =
        if csv.is_some() { row_names.is_some() } else { call.value("col.names")?.is_na() };
    if has_corner && row_names.is_none() {
        bail!("'col.names = NA' makes no sense when 'row.names = FALSE'");
    }
    if has_corner {
        names.insert(0, Text::default());
    }
    let header = if csv.is_some() || has_corner {
        Some(names.into())
    } else {
        labels(call, "col.names", names.into())?
    };
    let append = csv.is_none() && call.arg("append")?;
    let file = call.value("file")?;
    if append && header.is_some() && file.as_str() != Some("") {
        call.warn("appending column names to file")?;
    }
    columns.splice(
        ..0,
        row_names.map(|names| Column { cells: names.into(), is_quoted: quotes_names }),
    );
    warn_of_formulas(call, header.as_deref().unwrap_or_default(), &columns)?;
    let table: Contents = &mut |out| {
        if let Some(names) = &header {
            out.write_all(punctuation.header(names, quotes_names).as_bytes())
                .map_err(cannot_write)?;
        }
        punctuation.write_rows(&columns, rows, out)
    };
    // As in R, a connection has its own encoding.
    let encoding = encoding.filter(|_| file.as_str().is_some_and(|path| !path.is_empty()));
    write_with(call, &file, append, &mut |out| encoded(encoding, table, out))?;
    Ok(Value::Null)
}

/// A table's column names, row names and columns. A matrix in a data frame is spread out.
fn taken_apart(call: &mut Call, x: &Value) -> Result<(Vec<Text>, Vector<Text>, Vec<Column>)> {
    if let Some((rows, width)) = x.matrix_shape() {
        let numbered = || (1..=width).map(|j| format!("V{j}").into()).collect();
        let names = x.dimnames().along(1).map_or_else(numbered, Vector::into_vec);
        let one =
            |j: usize| column(call, &Factor::like(x.gather(&Positions::column(j, rows)), x), rows);
        let columns = (0..width).map(one).collect::<Result<_>>()?;
        return Ok((
            names,
            x.dimnames().along(0).unwrap_or_else(|| Vector::counting(rows)),
            columns,
        ));
    }
    let Some(frame) = DataFrame::view(x) else {
        let frame =
            call.invoke("data.frame", vec![Arg::positional(x).written_as(Value::symbol("x"))])?;
        DataFrame::view(&frame).ok_or_else(|| error!("invalid 'x' argument"))?;
        return taken_apart(call, &frame);
    };
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (name, cells) in frame.names().iter().zip(frame.columns()) {
        if cells.row_count() != frame.rows() {
            bail!(
                "corrupt data frame -- length of column {} does not match nrows",
                columns.len() + 1
            );
        } else if cells.matrix_shape().is_none() && !DataFrame::is(cells) {
            names.push(name.clone());
            columns.push(column(call, cells, frame.rows())?);
            continue;
        }
        let (inner_names, _, inner) = with_stack(|| taken_apart(call, cells))?;
        let is_named = DataFrame::is(cells) || cells.dimnames().along(1).is_some();
        names.extend(inner_names.iter().zip(1..).map(|(inner_name, j)| match inner.len() {
            1 => name.clone(),
            _ if is_named => format!("{name}.{inner_name}").into(),
            _ => format!("{name}.{j}").into(),
        }));
        columns.extend(inner);
    }
    Ok((names, frame.row_labels(), columns))
}

fn column(call: &mut Call, cells: &Value, rows: usize) -> Result<Column> {
    let is_quoted = cells.kind() == Kind::Text || Factor::is(cells);
    let is_plain =
        !cells.is_object() || ["AsIs", "table", "ts"].iter().any(|class| cells.inherits(class));
    let cells =
        if is_plain && !Factor::is(cells) { cells.clone() } else { call.as_texts(cells)?.into() };
    if !cells.is_atomic() {
        return Err(error!("unimplemented type '{}' in 'EncodeElement'", cells.type_name())
            .hint("each column must be a vector: unlist() may make it one"));
    }
    let cells = if cells.len() == rows { cells } else { cells.gather(&Positions::all(rows)) };
    Ok(Column { cells, is_quoted })
}

/// Applies the argument `quote` to the columns, and says whether names are quoted.
fn choose_quoted(call: &mut Call, columns: &mut [Column]) -> Result<bool> {
    if call.value("quote")?.kind() == Kind::Logical {
        let quotes: bool = call.arg("quote")?;
        columns.iter_mut().for_each(|column| column.is_quoted &= quotes);
        return Ok(quotes);
    }
    let chosen: Vector<i32> = call.arg("quote")?;
    if chosen.iter().any(|&j| j < 0 || j as usize > columns.len()) {
        bail!("invalid numbers in 'quote'");
    }
    columns.iter_mut().zip(1..).for_each(|(column, j)| column.is_quoted = chosen.contains(&j));
    Ok(true)
}

/// The names that an argument asks for: `own`, none, or those that it gives.
fn labels(call: &mut Call, parameter: &str, own: Vector<Text>) -> Result<Option<Vector<Text>>> {
    let given = call.value(parameter)?;
    match given.kind() {
        Kind::Logical => Ok(call.arg::<bool>(parameter)?.then_some(own)),
        _ if given.len() == own.len() => call.as_texts(&given).map(Some),
        _ => bail!("invalid '{parameter}' specification"),
    }
}

/// The cell is written as it is, because changing it would change the data.
fn warn_of_formulas(call: &mut Call, names: &[Text], columns: &[Column]) -> Result<()> {
    let is_formula = |cell: &&str| {
        let start = cell.trim_start_matches(['\t', '\r']).as_bytes();
        matches!(start, [b'=' | b'+' | b'-' | b'@', _, ..]) && parse_real(cell).is_none()
    };
    let is_counting =
        |cells: &&Value| matches!(cells, Value::Texts(texts) if texts.run().is_some());
    let texts = columns.iter().map(|column| &column.cells).filter(|cells| !is_counting(cells));
    let cells = names.iter().chain(texts.filter_map(Value::elements::<Text>).flatten());
    match cells.filter_map(Text::get).find(is_formula) {
        Some(cell) => {
            call.warn(format!("a spreadsheet would run the cell {} as a formula", shown(cell)))
        }
        None => Ok(()),
    }
}

impl Column {
    fn rows(&self, rows: Range<usize>) -> Cells<'_> {
        match self.cells.data() {
            Data::Logical(cells) => Cells::Logical(&cells[rows]),
            Data::Integer(cells) => Cells::Integer(&cells[rows]),
            Data::Real(cells) => Cells::Real(&cells[rows]),
            Data::Text(cells) => Cells::Text(cells[rows].iter().map(Text::get).collect()),
            _ => Cells::Text(vec![None; rows.len()]),
        }
    }
}

impl Punctuation {
    fn header(&self, names: &[Text], is_quoted: bool) -> String {
        let mut line = String::new();
        for (j, name) in names.iter().enumerate() {
            line.push_str(if j > 0 { &self.separator } else { "" });
            self.push_text(&mut line, name.as_str(), is_quoted);
        }
        line + &self.line_end
    }

    fn write_rows(&self, columns: &[Column], rows: usize, out: &mut dyn Write) -> Result<()> {
        let piece = PIECE_CELLS.div_ceil(columns.len().max(1));
        for first in (0..rows).step_by(piece * PIECES_HELD) {
            interrupt::poll()?;
            let count = (rows - first).min(piece * PIECES_HELD);
            let held: Vec<_> = columns
                .iter()
                .map(|column| (column.rows(first..first + count), column.is_quoted))
                .collect();
            let spell = |i: usize| self.lines(&held, i * piece..count.min((i + 1) * piece));
            for lines in map_tasks(count.div_ceil(piece), count > 4 * piece, &spell) {
                out.write_all(lines.as_bytes()).map_err(cannot_write)?;
            }
        }
        Ok(())
    }

    fn lines(&self, columns: &[(Cells, bool)], rows: Range<usize>) -> String {
        const TYPICAL_WIDTH: usize = 20;
        let mut out = String::with_capacity(rows.len() * columns.len() * TYPICAL_WIDTH);
        for row in rows {
            for (j, (cells, is_quoted)) in columns.iter().enumerate() {
                if j > 0 {
                    out.push_str(&self.separator);
                }
                match cells {
                    Cells::Real(cells) if !cells[row].is_na() => {
                        self.push_real(&mut out, cells[row])
                    }
                    Cells::Integer(cells) if !cells[row].is_na() => {
                        push_integer(&mut out, cells[row])
                    }
                    Cells::Logical(cells) if !cells[row].is_na() => {
                        out.push_str(if cells[row].is_true() { "TRUE" } else { "FALSE" });
                    }
                    Cells::Text(cells) => match cells[row] {
                        Some(text) => self.push_text(&mut out, text, *is_quoted),
                        None => out.push_str(&self.na),
                    },
                    _ => out.push_str(&self.na),
                }
            }
            out.push_str(&self.line_end);
        }
        out
    }

    fn push_real(&self, out: &mut String, x: f64) {
        let start = out.len();
        NumberFormat::fit(&[x], DIGITS, self.scipen, 0).push(out, x);
        if self.decimal != "."
            && let Some(point) = out[start..].find('.')
        {
            out.replace_range(start + point..=start + point, &self.decimal);
        }
    }

    fn push_text(&self, out: &mut String, text: &str, is_quoted: bool) {
        out.extend(is_quoted.then_some('"'));
        if is_quoted && text.contains('"') {
            out.push_str(&text.replace('"', self.inner_quote));
        } else {
            out.push_str(text);
        }
        out.extend(is_quoted.then_some('"'));
    }
}

fn write_values(call: &mut Call) -> Result<Value> {
    let (x, separator): (Value, String) = (call.value("x")?, call.arg("sep")?);
    let across = call.given("ncolumns")?.unwrap_or(if x.kind() == Kind::Text { 1 } else { 5 });
    if across == 0 {
        bail!("invalid 'ncolumns' argument");
    }
    let digits = call.style().digits;
    let spelled = |cell: &Value| match cell {
        Value::Real(x) => Ok(number::spell(*x, digits)),
        _ if cell.is_atomic() && cell.len() == 1 => {
            Ok(cell.first::<Text>().unwrap_or_default().to_string())
        }
        _ => bail!("argument 1 (type '{}') cannot be handled by 'cat'", x.type_name()),
    };
    let cells: Vec<String> = x.coerce::<Value>()?.iter().map(spelled).collect::<Result<_>>()?;
    let lines: Vec<String> = cells.chunks(across).map(|line| line.join(&separator)).collect();
    let (file, append) = (call.value("file")?, call.arg("append")?);
    write_to(call, &file, &(lines.join("\n") + "\n"), append).map(|()| Value::Null)
}
