//! `stream_csv`: files that are read a block at a time, as often as a fit needs.

use super::cells::{means_missing, widest};
use super::layout::Request;
use super::pieces::{Pieces, in_file};
use super::tidy::{MOST_SHOWN, Table};
use crate::eval::{Builtin, Call};
use crate::library::io::disk::expanded;
use crate::library::io::input::{failed_to_open, given_encoding};
use crate::library::io::notes::{note, note_guess};
use crate::print::text::escaped;
use crate::system::progress::Progress;
use crate::value::{DataFrame, Error, Kind, Logical, Recipe, Result, Text, Value, Vector};
use crate::{args, bail, error};
use encoding_rs::Encoding;
use std::time::Instant;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "stream_csv(files, header = TRUE, sep = \",\", quote = \"\\\"\", dec = \".\", \
         fill = TRUE, comment.char = \"\", col.names, tryLogical = TRUE, na.strings = \"NA\", \
         colClasses = NA, skip = 0, check.names = TRUE, strip.white = FALSE, \
         blank.lines.skip = TRUE, flush = FALSE, fileEncoding = \"\", block = 8e6)",
        stream_csv,
    )
    .help("Names files, plain or compressed, that lm() is to read in blocks of so many bytes.")
    .example("f <- tempfile(); write.csv(cars, f); lm(dist ~ speed, stream_csv(f))"),
    Builtin::new("print.csv_stream(x, ...)", print).invisible(),
    Builtin::new("as.data.frame.csv_stream(x, ...)", |_| Err(not_in_memory())),
];

const CLASS: &str = "csv_stream";

/// The files and how to read them. It rides on the vector of their names.
#[derive(Clone)]
struct Source {
    files: Vec<Text>,
    request: Request,
    encoding: Option<&'static Encoding>,
    block_bytes: usize,
}

impl Recipe<Text> for Source {
    fn compute(&self) -> Vec<Text> {
        self.files.clone()
    }
}

fn stream_csv(call: &mut Call) -> Result<Value> {
    let files: Vector<Text> = call.arg("files")?;
    if files.is_empty() {
        bail!("'files' names no file");
    }
    let block_bytes = match call.arg::<f64>("block")? {
        bytes @ 1.0..=1e9 => bytes as usize,
        _ => bail!("'block' must be between 1 and 1e9 bytes"),
    };
    let (request, encoding) = (Request::of(call)?, call.given::<String>("fileEncoding")?);
    let encoding = given_encoding(encoding.as_deref())?;
    let source = Source { files: files.to_vec(), request, encoding, block_bytes };
    source.size(call)?;
    Ok(Value::from(Vector::from_recipe(files.len(), source)).with_class(&[CLASS]))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let stream = Stream::open(call, &x)?;
    let listed = |texts: &[Text]| {
        Vec::from_iter(texts.iter().map(|text| escaped(text.as_str(), None))).join(", ")
    };
    let (files, columns) = (listed(&stream.source.files), listed(&stream.names));
    call.write(&format!("A stream of {files}\nColumns: {columns}\n")).map(|()| x)
}

fn not_in_memory() -> Error {
    error!("a stream's rows are not in memory, and only lm() reads them in blocks")
        .hint("read.csv() reads a whole file")
}

impl Source {
    /// The bytes in all the files.
    fn size(&self, call: &mut Call) -> Result<u64> {
        let size = |file: &Text| match expanded(file.as_str()).metadata() {
            Ok(about) if about.is_file() => Ok(about.len()),
            Ok(_) => bail!("'{file}' is not a regular file, and a stream may be read twice"),
            Err(cause) => Err(failed_to_open(call, file.as_str(), &cause)),
        };
        self.files.iter().map(size).sum()
    }

    fn pieces<'a>(&self, call: &mut Call, file: &Text, bar: &'a Progress) -> Result<Pieces<'a>> {
        Pieces::open(call, file, &self.request, self.encoding, self.block_bytes, bar)
    }
}

pub struct Stream {
    source: Source,
    /// The columns of the first file.
    pub names: Vector<Text>,
    /// The widest kind that each of those has had. It is `Null` while all its cells were missing.
    kinds: Vec<Kind>,
    has_told_repairs: bool,
    doubts_told: usize,
    passes: usize,
    started: Instant,
}

impl Stream {
    pub fn is(value: &Value) -> bool {
        value.inherits(CLASS)
    }

    pub fn open(call: &mut Call, value: &Value) -> Result<Self> {
        let files = value.coerce::<Text>()?;
        let Some(source) = files.recipe::<Source>().cloned() else {
            return Err(error!("this stream was changed or saved, and has lost its settings")
                .hint("make it again with stream_csv()"));
        };
        let bar = Progress::new("reading", source.size(call)?);
        let mut pieces = source.pieces(call, &source.files[0], &bar)?;
        let mut first = pieces.table()?;
        first.tidy(&source.request);
        let names: Vector<Text> = first.named_columns().map(|(name, _)| name.clone()).collect();
        let kinds = vec![Kind::Null; names.len()];
        Ok(Self {
            source,
            names,
            kinds,
            has_told_repairs: false,
            doubts_told: 0,
            passes: 0,
            started: Instant::now(),
        })
    }

    /// Shows `visit` each block as a data frame of the `wanted` columns, which have the kinds that
    /// they would have in the whole. A late block may widen a kind, and then it starts again.
    pub fn fold<T: Clone>(
        &mut self,
        call: &mut Call,
        wanted: &[usize],
        start: T,
        visit: &mut dyn FnMut(&mut Call, &mut T, DataFrame) -> Result<()>,
    ) -> Result<T> {
        loop {
            let mut state = start.clone();
            let mut first_kinds = None;
            let mut is_spoiled = false;
            self.pass(call, wanted, &mut |call, block, kinds| {
                is_spoiled |= first_kinds.get_or_insert_with(|| kinds.to_vec()) != kinds;
                if is_spoiled { Ok(()) } else { visit(call, &mut state, block) }
            })?;
            if !is_spoiled {
                return Ok(state);
            }
        }
    }

    fn pass(&mut self, call: &mut Call, wanted: &[usize], visit: Visit) -> Result<()> {
        self.passes += 1;
        let bar = Progress::new(format!("pass {}", self.passes), self.source.size(call)?);
        let bar = bar.since(self.started);
        for file in self.source.files.clone() {
            let mut pieces = self.source.pieces(call, &file, &bar)?;
            loop {
                let block = self.block(call, &mut pieces, wanted);
                visit(call, block.map_err(|error| error.hint(in_file(&file)))?, &self.kinds)?;
                if !pieces.advance()? {
                    break;
                }
            }
            if let (1, None, Some(guessed)) = (self.passes, self.source.encoding, pieces.encoding())
            {
                note_guess(call, file.as_str(), guessed)?;
            }
        }
        Ok(())
    }

    fn block(
        &mut self,
        call: &mut Call,
        pieces: &mut Pieces,
        wanted: &[usize],
    ) -> Result<DataFrame> {
        let names: Vector<Text> = wanted.iter().map(|&i| self.names[i].clone()).collect();
        let texts = wanted.iter().filter(|&&i| self.kinds[i] == Kind::Text);
        pieces.choose(&names, &texts.map(|&i| self.names[i].clone()).collect::<Vec<_>>());
        let is_last = pieces.is_last();
        let mut table = pieces.table()?;
        self.give_notes(call, &mut table, is_last)?;
        let mut columns = Vec::new();
        for (&i, name) in wanted.iter().zip(&names) {
            let column = table.column(name).ok_or_else(|| error!("there is no column '{name}'"))?;
            let (own, known) = (kind_of(column, self.kinds[i]), self.kinds[i]);
            self.kinds[i] = widest(own, known);
            columns.push(match self.kinds[i] {
                // Numbers would not be spelled as they are in the file.
                Kind::Text if column.kind() != Kind::Text => {
                    return self.block(call, pieces, wanted);
                }
                Kind::Text if table.has_class(name, "Date") => {
                    call.invoke("as.Date", args![column])?
                }
                kind if own == Kind::Null => missing_values(kind, table.rows)?,
                kind => column.clone().coerce_to(kind)?,
            });
        }
        Ok(DataFrame::new(names, columns, table.rows))
    }

    /// Tidies a block. Every block of a file tends to have the same flaws, so few are told.
    fn give_notes(&mut self, call: &mut Call, table: &mut Table, is_last: bool) -> Result<()> {
        if let Some(repairs) = table.tidy(&self.source.request).filter(|_| !self.has_told_repairs) {
            self.has_told_repairs = true;
            note(call, &repairs)?;
        }
        let remedy = |_| "Take it out of the file".into();
        for doubt in table.doubts(is_last.then_some(&remedy)) {
            if self.doubts_told < MOST_SHOWN || is_last {
                call.advise(&doubt);
            }
            self.doubts_told += 1;
        }
        Ok(())
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut Call, DataFrame, &[Kind]) -> Result<()>;

/// `Null` for a block of a column that says nothing of the rest, which is of the `known` kind.
fn kind_of(column: &Value, known: Kind) -> Kind {
    let is_blank = |cell: &Text| cell.get().is_none_or(|cell| means_missing(cell.as_bytes()));
    match column.elements::<Text>() {
        Some(cells) if known != Kind::Text && cells.iter().all(is_blank) => Kind::Null,
        None if column.kind() == Kind::Logical && !column.missing_mask().contains(&false) => {
            Kind::Null
        }
        _ => column.kind(),
    }
}

fn missing_values(kind: Kind, rows: usize) -> Result<Value> {
    Value::from(vec![Logical::Na; rows]).coerce_to(kind.max(Kind::Logical))
}
