//! knitr's `kable`: a data frame or a matrix as a table for a report.

use super::documents::is_on_page;
use super::formats::{Rules, Table, captioned, for_html, for_latex, html_caption};
use super::settings::{Store, setting};
use super::{literal, regression};
use crate::eval::{Builtin, Call, Event, spelled};
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Factor, Kind, Result, Text, Value, Vector, as_args};
use crate::{args, bail};

/// What one format reads from `...`, and the others pass over.
pub const FORMAT_ARGUMENTS: &[&str] = &[
    "padding",
    "table.attr",
    "booktabs",
    "longtable",
    "tabular",
    "valign",
    "position",
    "centering",
    "vline",
    "toprule",
    "bottomrule",
    "midrule",
    "linesep",
    "caption.short",
    "table.envir",
];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "kable(x, format, digits = getOption(\"digits\"), row.names = NA, col.names = NA, align, \
         caption = NULL, label = NULL, format.args = list(), escape = TRUE, ...)",
        |call| kable(call, Format::Pipe),
    )
    .inert(FORMAT_ARGUMENTS)
    .help("A data frame or matrix as a table for a report.")
    .example("kable(head(cars), caption = \"Stopping distances\")"),
    Builtin::new("kables(x, format, caption = NULL, label = NULL)", |call| {
        let (format, tables) = (Format::chosen(call, Format::Pipe)?, call.value("x")?);
        let tables = tables.coerce::<Value>()?.iter().map(strings).collect::<Result<_>>()?;
        let caption = Caption::of(call)?;
        Ok(side_by_side(tables, format, &caption))
    })
    .help("Tables from kable, side by side.")
    .example("kables(list(kable(head(cars)), kable(tail(cars))))"),
    Builtin::new("print.knitr_kable(x, ...)", print).invisible(),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Pipe,
    Simple,
    Html,
    Latex,
}

impl Format {
    fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "pipe" | "markdown" => Self::Pipe,
            "simple" | "pandoc" => Self::Simple,
            "html" => Self::Html,
            "latex" => Self::Latex,
            _ => bail!("betahat does not support format = \"{name}\" of kable()"),
        })
    }

    /// On a page, and in the PDF that is printed from it, every table is HTML.
    pub fn chosen(call: &mut Call, usual: Self) -> Result<Self> {
        let preferred = match call.name() {
            "kbl" => Value::Null,
            _ => call.session.option("knitr.table.format"),
        };
        let given = call.optional::<String>("format")?;
        let format = given.as_deref().or(preferred.as_str()).map_or(Ok(usual), Self::named)?;
        Ok(if is_on_page(call.session) { Self::Html } else { format })
    }

    pub fn of(table: &Value) -> Result<Self> {
        match table.attribute("format").as_ref().and_then(Value::as_str) {
            Some(name) => Self::named(name),
            None => bail!("the table must come from kable() or kbl()"),
        }
    }

    pub fn value(self, lines: Vec<String>) -> Value {
        let name = match self {
            Self::Pipe => "pipe",
            Self::Simple => "simple",
            Self::Html => "html",
            Self::Latex => "latex",
        };
        Value::texts(lines).with_attribute("format", name).with_class(&["knitr_kable"])
    }
}

#[derive(Default)]
struct Caption {
    lines: Vec<String>,
    /// What a cross-reference calls the table.
    label: Option<String>,
    is_on_page: bool,
}

impl Caption {
    fn of(call: &mut Call) -> Result<Self> {
        let mut given = |name, option| match call.value(name)? {
            Value::Null => setting(call.session, Store::Current, option),
            value => Ok(value),
        };
        let (text, label) = (given("caption", "tab.cap")?, given("label", "label")?);
        let lines = if text.any_missing() { Vec::new() } else { strings(&text)? };
        let label = label.as_str().filter(|_| !label.any_missing()).map(|label| {
            if label.starts_with("tbl-") { label.into() } else { format!("tab:{label}") }
        });
        Ok(Self { lines, label, is_on_page: is_on_page(call.session) })
    }

    fn anchored(&self, html: String) -> String {
        match self.label.as_ref().filter(|_| self.is_on_page) {
            Some(label) => html.replacen("<caption>", &format!("<caption id=\"{label}\">"), 1),
            None => html,
        }
    }

    fn latex(&self, text: &[String], short: &str) -> Option<String> {
        let label = self.label.as_ref().map(|label| format!("\\label{{{label}}}"));
        let label = label.unwrap_or_default();
        (!text.is_empty())
            .then(|| format!("\\caption{}{{{label}{}}}", optional(short), text.concat()))
    }
}

pub fn strings(value: &Value) -> Result<Vec<String>> {
    Ok(spelled(value)?.iter().map(Text::to_string).collect())
}

pub fn kable(call: &mut Call, usual: Format) -> Result<Value> {
    let (x, format) = (call.value("x")?, Format::chosen(call, usual)?);
    let x = if regression::is_comparison(&x) { regression::table(&x)? } else { x };
    let caption = Caption::of(call)?;
    let Some(parts) = x.elements::<Value>().filter(|_| !x.is_object() && x.dim().is_none()) else {
        return Ok(format.value(written(call, &x, format, &caption)?));
    };
    let mut tables = Vec::new();
    for part in parts {
        tables.push(written(call, part, format, &Caption::default())?);
    }
    Ok(side_by_side(tables, format, &caption))
}

fn written(call: &mut Call, x: &Value, format: Format, caption: &Caption) -> Result<Vec<String>> {
    let escapes: bool = call.arg("escape")?;
    let is_on_page = is_on_page(call.session);
    let mut table = cells(call, x)?;
    if escapes && is_on_page {
        table = table.map_cells(literal::cell);
    }
    // Headings and captions that the author gives stay Markdown on a page.
    rename(call, &mut table, x)?;
    table.caption = caption.lines.clone();
    let padding = call.dot::<usize>("padding")?.unwrap_or(1).min(1000);
    Ok(match format {
        Format::Pipe => table.pipe(padding),
        Format::Simple => table.simple(padding),
        Format::Html => {
            let table = if escapes && !is_on_page { table.escaped(for_html) } else { table };
            let attributes = call.dot::<String>("table.attr")?.unwrap_or_default();
            vec![caption.anchored(table.html(&attributes))]
        }
        Format::Latex => {
            let table = if escapes { table.escaped(for_latex) } else { table };
            vec![latex(call, &table, caption)?]
        }
    })
}

/// The parts of a table, before they are text.
struct Columns {
    values: Vec<Value>,
    headings: Option<Vec<String>>,
    row_names: Option<Vec<String>>,
}

fn columns_of(call: &mut Call, x: &Value) -> Result<Columns> {
    if let Some((rows, count)) = x.matrix_shape().filter(|_| !DataFrame::is(x)) {
        let elements = Factor::spelled_out(x.clone()).bare();
        let column = |j| elements.gather(&Positions::column(j, rows));
        let names = |side| x.dimnames().along(side).map(|names| strings(&names.into())).transpose();
        let values = (0..count).map(column).collect();
        return Ok(Columns { values, headings: names(1)?, row_names: names(0)? });
    }
    // A summary of one vector is a table with no dimensions.
    let x = if x.inherits("summaryDefault") { x.clone().unclassed() } else { x.clone() };
    let Some(frame) = DataFrame::view(&call.invoke("as.data.frame", args![&x])?) else {
        bail!("kable() needs a data frame or a matrix");
    };
    let mut columns = Columns {
        values: Vec::new(),
        headings: None,
        row_names: Some(strings(&frame.row_labels().into())?),
    };
    let mut headings = Vec::new();
    for (name, values) in frame.named_columns() {
        if values.matrix_shape().is_none() && !DataFrame::is(values) {
            columns.values.push(values.clone());
            headings.push(if x.is_atomic() && x.dim().is_none() {
                "x".into()
            } else {
                name.to_string()
            });
            continue;
        }
        let inner = columns_of(call, values)?;
        headings.extend((0..inner.values.len()).map(|j| match &inner.headings {
            _ if inner.values.len() == 1 => name.to_string(),
            Some(own) => format!("{name}.{}", own[j]),
            None => format!("{name}.{}", j + 1),
        }));
        columns.values.extend(inner.values);
    }
    Ok(Columns { headings: Some(headings), ..columns })
}

fn cells(call: &mut Call, x: &Value) -> Result<Table> {
    let Columns { values, mut headings, row_names } = columns_of(call, x)?;
    let digits = call.arg::<Vector<f64>>("digits")?;
    let settings = as_args(&call.value("format.args")?)?;
    let given = sides(call)?;
    let height = values.first().map_or(0, Value::len);
    let (mut rows, mut align) = (vec![Vec::new(); height], Vec::new());
    for (j, column) in values.iter().enumerate() {
        let is_numeric = call.invoke("is.numeric", args![column])?.is_true();
        let digits = digits.iter().cycle().nth(j).copied().filter(|_| is_numeric);
        for (row, cell) in rows.iter_mut().zip(column_text(call, column, digits, &settings)?) {
            row.push(cell);
        }
        let usual = if is_numeric { "r" } else { "l" };
        align.push(given.iter().cycle().nth(j).map_or(usual, String::as_str).to_string());
    }
    let counted: Vec<String> = (1..=height).map(|number| number.to_string()).collect();
    let row_names = row_names.unwrap_or(counted.clone());
    let shows_names = match call.value("row.names")? {
        unsaid if unsaid.any_missing() || unsaid.is_null() => row_names != counted,
        _ => call.arg("row.names")?,
    };
    if shows_names {
        rows.iter_mut().zip(row_names).for_each(|(row, name)| row.insert(0, name.trim().into()));
        align.insert(0, "l".into());
        if let Some(headings) = &mut headings {
            headings.insert(0, " ".into());
        }
    }
    Ok(Table { caption: Vec::new(), headings, rows, align })
}

/// `align`, where "lcr" stands for its letters.
fn sides(call: &mut Call) -> Result<Vec<String>> {
    let given = strings(&call.optional::<Value>("align")?.unwrap_or_default())?;
    Ok(match given.as_slice() {
        [letters] if letters.chars().all(|letter| "lcr".contains(letter)) => {
            letters.chars().map(String::from).collect()
        }
        _ => given,
    })
}

/// Only a column of numbers has `digits`.
fn column_text(
    call: &mut Call,
    column: &Value,
    digits: Option<f64>,
    settings: &[Arg],
) -> Result<Vec<String>> {
    let shown = match digits {
        Some(digits) => {
            let rounded = call.invoke("round", args![column, digits])?;
            call.invoke("format", [args![rounded], settings.to_vec()].concat())?
        }
        None if column.kind() == Kind::List || (column.is_object() && !Factor::is(column)) => {
            call.invoke("format", args![column])?
        }
        None => column.clone(),
    };
    let mut cells: Vec<String> = strings(&shown)?.iter().map(|cell| cell.trim().into()).collect();
    if let [blank] = strings(&call.session.option("knitr.kable.NA"))?.as_slice() {
        for (cell, _) in cells.iter_mut().zip(column.missing_mask()).filter(|(_, is_na)| *is_na) {
            cell.clone_from(blank);
        }
    }
    Ok(cells)
}

fn rename(call: &mut Call, table: &mut Table, x: &Value) -> Result<()> {
    let given = call.value("col.names")?;
    if given.kind() == Kind::Logical && given.len() == 1 && given.any_missing() {
        return Ok(());
    }
    let (mut names, width) = (strings(&given)?, table.align.len());
    if names.len() + 1 == width && x.column_count() != width {
        names.insert(0, " ".into());
    }
    if !given.is_null() && names.len() != width {
        bail!("'col.names' has {} names for {width} columns", given.len());
    }
    table.headings = (!given.is_null()).then_some(names);
    Ok(())
}

/// An optional argument of LaTeX.
fn optional(text: &str) -> String {
    if text.is_empty() || text.starts_with(['[', '{']) { text.into() } else { format!("[{text}]") }
}

fn latex(call: &mut Call, table: &Table, caption: &Caption) -> Result<String> {
    let is_booktabs = call.dot("booktabs")?.unwrap_or(false);
    let is_long = call.dot("longtable")?.unwrap_or(false);
    let is_centred = call.dot("centering")?.unwrap_or(true);
    let has_caption = !table.caption.is_empty();
    let is_at_top = has_caption || call.name() == "kbl";
    let between = match call.dot::<Value>("linesep")? {
        Some(given) => strings(&given)?,
        None if is_booktabs => ["", "", "", "", "\\addlinespace"].map(String::from).into(),
        None => vec!["\\hline".into()],
    };
    let mut text =
        |name, usual: &str| call.dot::<String>(name).map(|it| it.unwrap_or(usual.into()));
    let rule = |of_booktabs| if is_booktabs { of_booktabs } else { "\\hline" };
    let rules = Rules {
        tabular: text("tabular", if is_long { "longtable" } else { "tabular" })?,
        valign: optional(&text("valign", if is_at_top { "t" } else { "" })?),
        vertical: text("vline", if is_booktabs { "" } else { "|" })?,
        top: text("toprule", rule("\\toprule"))?,
        middle: text("midrule", rule("\\midrule"))?,
        bottom: text("bottomrule", rule("\\bottomrule"))?,
        between,
    };
    let caption = caption.latex(&table.caption, &text("caption.short", "")?);
    let float = text("table.envir", if has_caption { "table" } else { "" })?;
    if is_long || float.is_empty() {
        return Ok(format!("\n{}", table.tabular(&rules, caption.as_deref().filter(|_| is_long))));
    }
    let mut lines = vec![format!("\\begin{{{float}}}{}\n", optional(&text("position", "")?))];
    lines.extend(caption);
    lines.extend((is_centred && has_caption).then(|| "\\centering".into()));
    lines.extend([table.tabular(&rules, None), format!("\\end{{{float}}}")]);
    Ok(lines.join("\n"))
}

fn side_by_side(tables: Vec<Vec<String>>, format: Format, caption: &Caption) -> Value {
    let texts = tables.iter().map(|lines| lines.join("\n"));
    format.value(match format {
        Format::Pipe => captioned(&caption.lines, tables.join(&String::new()).into_iter()),
        Format::Simple => tables.join(&String::new()),
        Format::Html => {
            let cells: String = texts.map(|it| format!("   <td> \n\n{it}\n\n </td>\n")).collect();
            vec![caption.anchored(format!(
                "<table class=\"kable_wrapper\">\n{}<tbody>\n  <tr>\n{cells}  </tr>\n</tbody>\n\
                 </table>",
                html_caption(&caption.lines)
            ))]
        }
        Format::Latex => {
            let at_top = |text: String| text.replacen("{tabular}{", "{tabular}[t]{", 1);
            let body: String = texts.map(|text| format!("\n\\centering{}", at_top(text))).collect();
            let heading = caption.latex(&caption.lines, "").unwrap_or_default();
            vec![format!("\\begin{{table}}\n{heading}\n{body}\n\\end{{table}}")]
        }
    })
}

/// The table as HTML, if it is that or can be made so.
pub fn as_html(table: &Value) -> Result<Option<String>> {
    let lines = strings(table)?;
    Ok(match Format::of(table)? {
        Format::Html => Some(lines.join("\n")),
        Format::Pipe => Some(Table::from_pipe(&lines).escaped(for_html).html("")),
        Format::Simple | Format::Latex => None,
    })
}

/// Gives the table to an audience that can lay it out, and tells whether there was one.
pub fn show_laid_out(call: &mut Call, table: &Value) -> Result<bool> {
    if !call.session.console.takes_more_than_text() {
        return Ok(false);
    }
    let Some(html) = as_html(table)? else { return Ok(false) };
    let html = html.replace("&amp;#124;", "|");
    call.session.console.show(Event::Table(html)).map(|()| true)
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !show_laid_out(call, &x)? {
        let gap = if matches!(Format::of(&x)?, Format::Html | Format::Latex) { "" } else { "\n\n" };
        call.write(&format!("{gap}{}\n", strings(&x)?.join("\n")))?;
    }
    Ok(x)
}
