//! `read.table` and its relatives: one reader with different defaults.

use super::faults::{explained, shown};
use super::fields::line_at;
use super::layout::{Layout, Request};
use super::mess::{Doubt, Latitude, footer, mended, stray_cell};
use super::options;
use super::rows::{Format, Oddities, Rows};
use crate::eval::{Builtin, Call};
use crate::library::io::input::Input;
use crate::library::text::names::make_names;
use crate::value::group::Groups;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail, error};

/// The relatives of `read.table` take its other parameters by name.
macro_rules! reader {
    ($name_and_defaults:literal) => {
        Builtin::new(concat!($name_and_defaults, ", numerals = \"allow.loss\", row.names, col.names, as.is = !stringsAsFactors, tryLogical = TRUE, na.strings = \"NA\", colClasses = NA, nrows = -1, skip = 0, check.names = TRUE, strip.white = FALSE, blank.lines.skip = TRUE, allowEscapes = FALSE, flush = FALSE, stringsAsFactors = FALSE, fileEncoding = \"\", encoding = \"unknown\", text, skipNul = FALSE)"), read_table)
            .unsupported(UNSUPPORTED)
    };
}

/// How many columns or cells one note names.
const MOST_SHOWN: usize = 5;
const UNSUPPORTED: &[&str] = &["numerals", "allowEscapes", "skipNul"];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("read.table(file, header = FALSE, sep = \"\", quote = \"\\\"'\", dec = \".\", numerals = \"allow.loss\", row.names, col.names, as.is = !stringsAsFactors, tryLogical = TRUE, na.strings = \"NA\", colClasses = NA, nrows = -1, skip = 0, check.names = TRUE, fill = !blank.lines.skip, strip.white = FALSE, blank.lines.skip = TRUE, comment.char = \"#\", allowEscapes = FALSE, flush = FALSE, stringsAsFactors = FALSE, fileEncoding = \"\", encoding = \"unknown\", text, skipNul = FALSE)", read_table)
        .unsupported(UNSUPPORTED)
        .help("Reads a data frame from a file or an address whose columns are set off by spaces.")
        .example("read.table(text = \"x y\\n1 2.5\", header = TRUE)"),
    reader!("read.csv(file, header = TRUE, sep = \",\", quote = \"\\\"\", dec = \".\", fill = TRUE, comment.char = \"\"")
        .help("Reads a data frame from a file or an address whose columns are set off by commas.")
        .example("read.csv(text = \"x,y\\n1,2.5\")"),
    reader!("read.csv2(file, header = TRUE, sep = \";\", quote = \"\\\"\", dec = \",\", fill = TRUE, comment.char = \"\"")
        .help("Reads a table with semicolons and decimal commas.")
        .example("read.csv2(text = \"x;y\\n1;2,5\")"),
    reader!("read.delim(file, header = TRUE, sep = \"\\t\", quote = \"\\\"\", dec = \".\", fill = TRUE, comment.char = \"\"")
        .help("Reads a table whose columns are set off by tabs.")
        .example("read.delim(text = \"x\\ty\\n1\\t2.5\")"),
    reader!("read.delim2(file, header = TRUE, sep = \"\\t\", quote = \"\\\"\", dec = \",\", fill = TRUE, comment.char = \"\"")
        .help("Reads a table with tabs and decimal commas.")
        .example("read.delim2(text = \"x\\ty\\n1\\t2,5\")"),
];

/// A table on its way to being a data frame.
struct Table<'a> {
    text: &'a [u8],
    layout: Layout,
    names: Vec<Text>,
    classes: Vec<Text>,
    columns: Vec<Value>,
    rows: usize,
}

fn read_table(call: &mut Call) -> Result<Value> {
    let input = Input::for_call(call)?;
    let request = request(call)?;
    let mut layout = Layout::settle(input.rest(), &request)?;
    let names = column_names(call, &layout)?;
    let classes = options::classes(call, &names)?;
    layout.format.declared = classes.iter().map(options::kind_for_class).collect::<Result<_>>()?;

    let mut text = input.rest();
    let last_row = request
        .most_rows
        .and_then(|most| layout.format.places(&text[layout.start..]).nth(most - 1));
    text = last_row.map_or(text, |last| &text[..layout.start + last.end]);
    let Rows { columns, count, oddities } =
        layout.format.read(text, layout.start).map_err(|fault| explained(fault, text, &layout))?;
    input.consume(text.len());

    let mut table = Table { text, layout, names, classes, columns, rows: count };
    table.tidy(call, oddities);
    table.point_out_doubts(call);
    table.into_frame(call)
}

fn request(call: &mut Call) -> Result<Request> {
    let keeps_empty_rows = !call.arg::<bool>("blank.lines.skip")?;
    let fills_by_default = keeps_empty_rows || call.name() != "read.table";
    let names = call.given::<Vector<Text>>("col.names")?.filter(|names| !names.is_empty());
    Ok(Request {
        format: Format {
            dialect: options::dialect(call)?,
            spelling: options::spelling(call)?,
            declared: Vec::new(),
            fills_short_rows: call.given("fill")?.unwrap_or(fills_by_default),
            ignores_surplus: call.arg("flush")?,
            keeps_empty_rows,
        },
        has_header: call.arg("header")?,
        infers_header: !call.supplied("header"),
        names: names.map(Vector::into_vec),
        skip: call.given::<f64>("skip")?.map(|lines| lines as usize),
        most_rows: options::limit(call, "nrows")?,
        gave_separator: call.supplied("sep"),
        gave_decimal: call.supplied("dec"),
    })
}

fn column_names(call: &mut Call, layout: &Layout) -> Result<Vec<Text>> {
    let Some(mut names) = layout.names.clone() else {
        return Ok((1..=layout.format.declared.len()).map(|i| format!("V{i}").into()).collect());
    };
    if layout.header_width.is_some_and(|width| width != names.len()) {
        call.warn("header and 'col.names' are of different lengths")?;
    }
    if call.arg("check.names")? {
        names = make_names(&names, true);
    }
    if layout.has_row_names {
        names.insert(0, "row.names".into());
    }
    Ok(names)
}

impl Table<'_> {
    /// The columns of text whose kind the user left open.
    fn open_texts(&self) -> impl Iterator<Item = (usize, &[Text])> {
        let open = self.columns.iter().enumerate().skip(self.layout.has_row_names.into());
        open.filter(|(i, _)| self.classes[*i].get().is_none())
            .filter_map(|(i, column)| Some((i, column.elements()?)))
    }

    /// Whether the last column is only the emptiness after a separator that ends each line.
    fn ends_with_phantom(&self, call: &Call) -> bool {
        let last = self.columns.len().saturating_sub(1);
        let is_unnamed = match &self.layout.names {
            Some(names) => names
                .get(last.wrapping_sub(self.layout.has_row_names.into()))
                .is_some_and(Text::is_empty),
            None => self.layout.blank_from.is_some_and(|first| last >= first),
        };
        last > 0
            && is_unnamed
            && !call.supplied("col.names")
            && self.classes[last].get().is_none()
            && self.columns[last].kind() == Kind::Logical
            && !self.columns[last].missing_mask().contains(&false)
    }

    /// Mends what has only one meaning, and says in one line all that was done.
    fn tidy(&mut self, call: &mut Call, oddities: Oddities) {
        let mut repairs = std::mem::take(&mut self.layout.repairs);
        let width = self.columns.len();
        while self.ends_with_phantom(call) {
            self.columns.pop();
            self.names.pop();
        }
        if self.columns.len() < width || oddities.trailing_separator.is_some() {
            repairs.push("ignored separators at the ends of lines".into());
        }
        let line = |at| line_at(self.text, at);
        repairs.extend(
            oddities.empty_row.map(|at| format!("left out empty rows, first line {}", line(at))),
        );
        if let Some(at) =
            oddities.short_row.filter(|_| self.columns.len() == width && !call.supplied("fill"))
        {
            repairs.push(format!("filled up short rows, first line {}", line(at)));
        }
        let latitude = Latitude {
            missing_words: !call.supplied("na.strings"),
            decimal_mark: !call.supplied("dec"),
        };
        let mend = |(i, cells)| Some((i, mended(cells, &self.layout.format.spelling, latitude)?));
        let mut changes = Vec::new();
        for (i, (column, done)) in self.open_texts().filter_map(mend).collect::<Vec<_>>() {
            self.columns[i] = column;
            changes.push((done, i));
        }
        changes.sort();
        for alike in changes.chunk_by(|a, b| a.0 == b.0).take(MOST_SHOWN) {
            let name = |(_, i): &(String, usize)| shown(self.names[*i].as_str());
            let names: Vec<String> = alike.iter().take(MOST_SHOWN).map(name).collect();
            let more = if alike.len() > MOST_SHOWN { " and others" } else { "" };
            repairs.push(format!("read {} in {}{more}", alike[0].0, names.join(", ")));
        }
        if !repairs.is_empty() {
            call.advise(&format!("the reader {}", repairs.join("; ")));
        }
    }

    fn point_out_doubts(&self, call: &mut Call) {
        let Layout { format, start, header_width, .. } = &self.layout;
        let strays = self.open_texts().filter_map(|(column, cells)| {
            let (row, message) = stray_cell(cells, &format.spelling, header_width.is_some())?;
            Some(Doubt { row, column, message })
        });
        let mut doubts: Vec<Doubt> =
            footer(&self.columns, self.rows).into_iter().chain(strays).collect();
        doubts.sort_by_key(|doubt| doubt.row);
        doubts.dedup_by_key(|doubt| doubt.row);
        for Doubt { row, column, message } in doubts.into_iter().take(MOST_SHOWN) {
            let place = format.places(&self.text[*start..]).nth(row).unwrap_or_default();
            let (line, name) =
                (line_at(self.text, start + place.start), shown(self.names[column].as_str()));
            call.advise(&format!("line {line}, column {name}: {message}"));
        }
    }

    /// Which columns of text `as.is` and `stringsAsFactors` make factors.
    fn wants_factors(&self, call: &mut Call) -> Result<Vec<bool>> {
        let Some(as_is) = call.given::<Value>("as.is")? else {
            return Ok(vec![call.arg("stringsAsFactors")?; self.columns.len()]);
        };
        let positions = Value::from(Vector::<i32>::counting(self.columns.len()))
            .with_names(Some(self.names.clone().into()));
        let kept =
            crate::value::subset::subset(&positions, &[as_is], true)?.into_vector::<i32>()?;
        if kept.iter().any(|&position| position < 1) {
            bail!("invalid 'as.is' argument");
        }
        Ok((1..=self.columns.len() as i32).map(|position| !kept.contains(&position)).collect())
    }

    /// Takes the row names out of their column, or from the argument.
    fn row_names(&mut self, call: &mut Call) -> Result<Option<Value>> {
        let column = match call.given::<Value>("row.names")? {
            None if call.supplied("row.names") || !self.layout.has_row_names => return Ok(None),
            None => {
                return Ok(Some(
                    std::mem::take(&mut self.columns[0]).into_vector::<Text>()?.into(),
                ));
            }
            Some(given) if given.len() != 1 => return Ok(Some(given.bare())),
            Some(given) => match given.as_str() {
                Some(name) => self.names.iter().position(|known| known == name),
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
            match self.classes[i].get() {
                Some("Date") => *column = call.invoke("as.Date", args![&*column])?,
                Some("factor") => *column = Factor::of(column)?.into(),
                None if wants_factors[i] => *column = Factor::of(column)?.into(),
                _ => {}
            }
        }
        let kept = Positions::of_true(self.columns.iter().map(|column| !column.is_null()));
        self.columns.retain(|column| !column.is_null());
        let frame = DataFrame::new(kept.gather(&self.names.into()), self.columns, self.rows);
        Ok(row_names.into_iter().fold(frame, DataFrame::with_row_names).into())
    }
}

fn checked_row_names(names: Value, rows: usize) -> Result<Value> {
    let names =
        if names.kind() == Kind::Integer { names } else { names.into_vector::<Text>()?.into() };
    if names.len() != rows {
        bail!("invalid 'row.names' length");
    } else if Groups::of(&names)?.firsts.len() < rows {
        return Err(error!("duplicate 'row.names' are not allowed").hint(
            "a header with one name too few makes the first column row names; row.names = NULL keeps it as a column",
        ));
    } else if names.any_missing() {
        bail!("missing values in 'row.names' are not allowed");
    }
    Ok(names)
}
