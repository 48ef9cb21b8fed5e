//! `read.table` and its relatives: one reader with different defaults.

use super::faults::explained;
use super::layout::{Layout, Request, has_stray_nuls};
use super::options;
use super::tidy::{Heading, Table};
use crate::eval::{Builtin, Call};
use crate::library::io::input::{Extent, Input};
use crate::library::io::notes::note;
use crate::value::group::Groups;
use crate::value::subscript::Positions;
use crate::value::subset::subset;
use crate::value::{DataFrame, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail, error};

/// The relatives of `read.table` take its other parameters by name.
macro_rules! reader {
    ($name_and_defaults:literal) => {
        Builtin::new(
            concat!(
                $name_and_defaults,
                ", numerals = c(\"allow.loss\", \"warn.loss\", \"no.loss\"), row.names, \
                 col.names, as.is = !stringsAsFactors, tryLogical = TRUE, na.strings = \"NA\", \
                 colClasses = NA, nrows = -1, skip = 0, check.names = TRUE, \
                 strip.white = FALSE, blank.lines.skip = TRUE, allowEscapes = FALSE, \
                 flush = FALSE, stringsAsFactors = FALSE, fileEncoding = \"\", \
                 encoding = \"unknown\", text, skipNul = FALSE)"
            ),
            read_table,
        )
        .unsupported(UNSUPPORTED)
        .inert(INERT)
    };
}

const UNSUPPORTED: &[&str] = &["allowEscapes"];
const INERT: &[&str] = &["text", "stringsAsFactors"];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "read.table(file, header = FALSE, sep = \"\", quote = \"\\\"'\", dec = \".\", \
         numerals = c(\"allow.loss\", \"warn.loss\", \"no.loss\"), row.names, col.names, \
         as.is = !stringsAsFactors, tryLogical = TRUE, na.strings = \"NA\", colClasses = NA, \
         nrows = -1, skip = 0, check.names = TRUE, fill = !blank.lines.skip, \
         strip.white = FALSE, blank.lines.skip = TRUE, comment.char = \"#\", \
         allowEscapes = FALSE, flush = FALSE, stringsAsFactors = FALSE, fileEncoding = \"\", \
         encoding = \"unknown\", text, skipNul = FALSE)",
        read_table,
    )
    .unsupported(UNSUPPORTED)
    .inert(INERT)
    .help("Reads a data frame from a file or an address whose columns are set off by spaces.")
    .example("read.table(text = \"x y\\n1 2.5\", header = TRUE)"),
    reader!(
        "read.csv(file, header = TRUE, sep = \",\", quote = \"\\\"\", dec = \".\", fill = TRUE, \
         comment.char = \"\""
    )
    .help("Reads a data frame from a file or an address whose columns are set off by commas.")
    .example("read.csv(text = \"x,y\\n1,2.5\")"),
    reader!(
        "read.csv2(file, header = TRUE, sep = \";\", quote = \"\\\"\", dec = \",\", \
         fill = TRUE, comment.char = \"\""
    )
    .help("Reads a table with semicolons and decimal commas.")
    .example("read.csv2(text = \"x;y\\n1;2,5\")"),
    reader!(
        "read.delim(file, header = TRUE, sep = \"\\t\", quote = \"\\\"\", dec = \".\", \
         fill = TRUE, comment.char = \"\""
    )
    .help("Reads a table whose columns are set off by tabs.")
    .example("read.delim(text = \"x\\ty\\n1\\t2.5\")"),
    reader!(
        "read.delim2(file, header = TRUE, sep = \"\\t\", quote = \"\\\"\", dec = \",\", \
         fill = TRUE, comment.char = \"\""
    )
    .help("Reads a table with tabs and decimal commas.")
    .example("read.delim2(text = \"x\\ty\\n1\\t2,5\")"),
];

/// The input, loaded as far as the rows that are asked for, and without nul bytes.
fn loaded(call: &mut Call, request: &Request) -> Result<Input> {
    let (skips_nuls, skip) = (call.arg::<bool>("skipNul")?, request.skip.unwrap_or(0));
    let extent =
        request.most_rows.map_or(Extent::All, |rows| Extent::Lines(rows.saturating_add(skip)));
    let (mut input, source) = Input::for_call(call, extent)?;
    let mut tries: u32 = 0;
    loop {
        if skips_nuls || has_stray_nuls(input.rest()) {
            input = input.without_nuls(call, &source);
            if !skips_nuls {
                note(call, "the reader passed over nul bytes, as skipNul = TRUE does")?;
            }
        }
        let Some(wanted) = request.most_rows.filter(|_| !input.is_whole()) else {
            return Ok(input);
        };
        let text = input.rest();
        let rows_in =
            |layout: Layout| layout.format.places(&text[layout.start..]).take(wanted).count();
        let found = Layout::settle(text, request).map_or(0, rows_in);
        if found == wanted {
            return Ok(input);
        }
        // After a quote that never closes, ever longer steps keep the search from taking for ever.
        const PATIENT_TRIES: u32 = 20;
        let lines =
            (wanted - found).max(2_usize.saturating_pow(tries.saturating_sub(PATIENT_TRIES)));
        tries += 1;
        input = input.lengthened(call, &source, lines)?;
    }
}

fn read_table(call: &mut Call) -> Result<Value> {
    let request = Request::of(call)?;
    let input = loaded(call, &request)?;
    let heading = Heading::settle(call, input.rest(), &request)?;
    let (mut text, layout) = (input.rest(), &heading.layout);
    let last_row = request
        .most_rows
        .and_then(|most| layout.format.places(&text[layout.start..]).nth(most - 1));
    text = last_row.map_or(text, |last| &text[..layout.start + last.end]);
    let rows =
        layout.format.read(text, layout.start).map_err(|fault| explained(fault, text, layout))?;
    input.consume(text.len());

    let mut table = Table::new(text, heading, rows);
    table.round_long_numbers(call)?;
    if let Some(repairs) = table.tidy(&request) {
        note(call, &repairs)?;
    }
    if let Some(warning) = table.cut_line() {
        call.warn(warning)?;
    }
    for doubt in table.doubts(Some(&|others| format!("nrows = {others} leaves it out"))) {
        call.advise(&doubt);
    }
    table.into_frame(call)
}

impl Table<'_> {
    fn round_long_numbers(&mut self, call: &mut Call) -> Result<()> {
        let mut rounded = Vec::new();
        for (i, cells) in self.open_texts() {
            let numbers = options::rounded(call, cells, &self.heading.layout.format.spelling)?;
            rounded.extend(numbers.map(|numbers| (i, numbers)));
        }
        for (i, numbers) in rounded {
            self.columns[i] = numbers;
        }
        Ok(())
    }

    /// Which columns of text `as.is` and `stringsAsFactors` make factors.
    fn wants_factors(&self, call: &mut Call) -> Result<Vec<bool>> {
        let Some(as_is) = call.given::<Value>("as.is")? else {
            return Ok(vec![call.arg("stringsAsFactors")?; self.columns.len()]);
        };
        let positions = Value::from(Vector::<i32>::counting(self.columns.len()))
            .with_names(Some(self.heading.names.clone().into()));
        let kept = subset(&positions, &[as_is], true)?.into_vector::<i32>()?;
        if kept.iter().any(|&position| position < 1) {
            bail!("invalid 'as.is' argument");
        }
        Ok((1..=self.columns.len() as i32).map(|position| !kept.contains(&position)).collect())
    }

    /// Takes the row names out of their column, or from the argument.
    fn row_names(&mut self, call: &mut Call) -> Result<Option<Value>> {
        let column = match call.given::<Value>("row.names")? {
            None if call.supplied("row.names") || !self.heading.layout.has_row_names => {
                return Ok(None);
            }
            None => {
                return Ok(Some(
                    std::mem::take(&mut self.columns[0]).into_vector::<Text>()?.into(),
                ));
            }
            Some(given) if given.len() != 1 => return Ok(Some(given.bare())),
            Some(given) => match given.as_str() {
                Some(name) => self.heading.names.iter().position(|known| known == name),
                None => {
                    given.first::<i32>().and_then(|position| (position as usize).checked_sub(1))
                }
            },
        };
        let column =
            column.and_then(|column| self.columns.get_mut(column)).filter(|it| !it.is_null());
        column
            .map(|column| Some(std::mem::take(column)))
            .ok_or_else(|| error!("invalid 'row.names' specification"))
    }

    fn into_frame(mut self, call: &mut Call) -> Result<Value> {
        let row_names =
            self.row_names(call)?.map(|names| checked_row_names(names, self.rows)).transpose()?;
        let wants_factors = self.wants_factors(call)?;
        for (i, column) in
            self.columns.iter_mut().enumerate().filter(|(_, column)| column.kind() == Kind::Text)
        {
            match self.heading.classes[i].get() {
                Some("Date") => *column = call.invoke("as.Date", args![&*column])?,
                Some("POSIXct") => *column = call.invoke("as.POSIXct", args![&*column])?,
                Some("factor") => *column = Factor::of(column)?.into(),
                None if wants_factors[i] => *column = Factor::of(column)?.into(),
                _ => {}
            }
        }
        let kept = Positions::of_true(self.columns.iter().map(|column| !column.is_null()));
        self.columns.retain(|column| !column.is_null());
        let frame =
            DataFrame::new(kept.gather(&self.heading.names.into()), self.columns, self.rows);
        Ok(match row_names {
            Some(names) => frame.with_row_names(names).into(),
            None => frame.into(),
        })
    }
}

fn checked_row_names(names: Value, rows: usize) -> Result<Value> {
    let names =
        if names.kind() == Kind::Integer { names } else { names.into_vector::<Text>()?.into() };
    if names.len() != rows {
        bail!("invalid 'row.names' length");
    } else if Groups::of(&names)?.firsts.len() < rows {
        return Err(error!("duplicate 'row.names' are not allowed").hint(
            "a header with one name too few makes the first column row names; \
             row.names = NULL keeps it as a column",
        ));
    } else if names.any_missing() {
        bail!("missing values in 'row.names' are not allowed");
    }
    Ok(names)
}
