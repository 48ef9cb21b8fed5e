//! kableExtra's styles for a table in LaTeX, which only a script outside a report makes.

pub mod cells;
pub mod footnotes;
pub mod groups;
pub mod styling;

use crate::bail;
use crate::eval::Call;
use crate::packages::knitr::formats::for_latex;
use crate::packages::knitr::kable::{Format, strings};
use crate::value::{Result, Value};

/// Between the cells of a row.
const TAB: &str = " & ";

/// A table in pieces. A styled table keeps them in an attribute, for the next style to change.
pub struct Latex {
    /// All before the environment of the cells, and all after it.
    before: String,
    after: String,
    /// Such as `tabular`, and what stands between its `\begin` and its columns.
    environment: String,
    placement: String,
    /// For each column "l", "c" or "r", and its type as LaTeX is told it.
    sides: Vec<String>,
    columns: Vec<String>,
    /// Between the types of columns.
    bar: String,
    /// The headings, which are empty if there are none, and then the body.
    rows: Vec<String>,
    /// The whole lines before each row, and those after the last.
    gaps: Vec<String>,
    /// What a long table adds to its caption on later pages, if it repeats its headings.
    continued: Option<String>,
}

impl Latex {
    pub fn of(table: &Value) -> Result<Self> {
        let Some(pieces) = table.attribute("kable_meta") else {
            return Self::parse(&strings(table)?.concat());
        };
        let texts = |name| strings(&pieces.field(name).cloned().unwrap_or_default());
        let latex = Self {
            before: texts("before")?.concat(),
            after: texts("after")?.concat(),
            environment: texts("environment")?.concat(),
            placement: texts("placement")?.concat(),
            sides: texts("sides")?,
            columns: texts("columns")?,
            bar: texts("bar")?.concat(),
            rows: texts("rows")?,
            gaps: texts("gaps")?,
            continued: texts("continued")?.pop(),
        };
        latex.checked()
    }

    /// Takes apart what `kable` wrote.
    fn parse(text: &str) -> Result<Self> {
        let environment = if text.contains("\\begin{longtable}") { "longtable" } else { "tabular" };
        let parts = || {
            let (before, rest) = text.split_once(&format!("\\begin{{{environment}}}"))?;
            let (opening, rest) = rest.split_once("}\n")?;
            let (body, after) = rest.split_once(&format!("\\end{{{environment}}}"))?;
            Some((before, opening.split_once('{')?, body, after))
        };
        let Some((before, (placement, types), body, after)) = parts() else {
            bail!("the table must come from kable() or kbl()");
        };
        let mut rows = Vec::new();
        let mut gaps = Vec::new();
        let mut gap = String::new();
        for line in body.lines() {
            match line.strip_suffix("\\\\").filter(|_| !line.starts_with("\\caption")) {
                Some(row) => {
                    rows.push(row.into());
                    gaps.push(std::mem::take(&mut gap));
                }
                None => gap += &format!("{line}\n"),
            }
        }
        gaps.push(gap);
        if body.contains("\\toprule") && !body.contains("\\midrule") {
            rows.insert(0, String::new());
            gaps.insert(1, String::new());
        }
        let columns = column_types(types);
        let latex = Self {
            before: before.into(),
            after: after.into(),
            environment: environment.into(),
            placement: placement.into(),
            sides: columns.clone(),
            columns,
            bar: if types.contains('|') { "|".into() } else { String::new() },
            rows,
            gaps,
            continued: None,
        };
        latex.checked()
    }

    fn checked(self) -> Result<Self> {
        let fits = self.gaps.len() == self.rows.len() + 1 && self.sides.len() == self.columns.len();
        if self.rows.is_empty() || !fits {
            bail!("the table must come from kable() or kbl()");
        }
        Ok(self)
    }

    pub fn into_value(self) -> Value {
        let text = self.text();
        let pieces = Value::record([
            ("before", self.before.into()),
            ("after", self.after.into()),
            ("environment", self.environment.into()),
            ("placement", self.placement.into()),
            ("sides", Value::texts(self.sides)),
            ("columns", Value::texts(self.columns)),
            ("bar", self.bar.into()),
            ("rows", Value::texts(self.rows)),
            ("gaps", Value::texts(self.gaps)),
            ("continued", Value::texts(self.continued)),
        ]);
        Format::Latex.value(vec![text]).with_attribute("kable_meta", pieces)
    }

    fn text(&self) -> String {
        let Self { before, after, environment, placement, rows, gaps, .. } = self;
        let line = |row: usize| match rows[row].as_str() {
            "" if row == 0 => gaps[1].clone(),
            cells => format!("{cells}\\\\\n{}", gaps[row + 1]),
        };
        let mut cells = format!("{}{}", gaps[0], line(0));
        let mut body: String = (1..rows.len()).map(line).collect();
        if let Some(continued) = &self.continued {
            let again = cells.replacen("\\caption{", "\\caption[]{", 1);
            let again = match again.split_once("}\\\\\n").filter(|_| again != cells) {
                Some((caption, rest)) => format!("{caption} {continued}}}\\\\\n{rest}"),
                None => {
                    let width = self.width();
                    format!("\\multicolumn{{{width}}}{{@{{}}l}}{{{continued}}}\\\\\n{again}")
                }
            };
            cells += &format!("\\endfirsthead\n{again}\\endhead\n");
            if let Some((above, below)) = body.split_once("\n\\bottomrule\n") {
                cells += &format!("\n\\endfoot\n\\bottomrule\n{below}\\endlastfoot\n");
                body = format!("{above}*\n");
            }
        }
        let types = self.columns.join(&self.bar);
        format!(
            "{before}\\begin{{{environment}}}{placement}{{{types}}}\n{cells}{body}\
             \\end{{{environment}}}{after}"
        )
    }

    /// The number of rows under the headings.
    fn height(&self) -> usize {
        self.rows.len() - 1
    }

    fn width(&self) -> usize {
        self.columns.len()
    }

    fn is_booktabs(&self) -> bool {
        self.gaps[0].contains("\\toprule")
    }

    fn is_long(&self) -> bool {
        self.environment.starts_with("long")
    }

    /// `edit` takes a cell's column, from 1, and its text.
    fn edit_row(&mut self, row: usize, edit: &mut dyn FnMut(usize, &str) -> String) {
        let cells = (1..).zip(self.rows[row].split(TAB)).map(|(column, cell)| edit(column, cell));
        self.rows[row] = cells.collect::<Vec<_>>().join(TAB);
    }

    /// A line with one cell across all columns.
    fn across(&self, text: &str) -> String {
        format!("\\multicolumn{{{}}}{{l}}{{{text}}}\\\\\n", self.width())
    }

    /// Puts the cells, and nothing else, between two commands.
    fn enclose(&mut self, opening: &str, closing: &str) {
        self.before += opening;
        self.after.insert_str(0, closing);
    }
}

/// The parts of `l|p{2cm}|r`.
fn column_types(text: &str) -> Vec<String> {
    let (mut types, mut depth) = (Vec::<String>::new(), 0);
    for character in text.chars().filter(|&character| character != '|') {
        match types.last_mut().filter(|_| depth > 0 || character == '{') {
            Some(last) => last.push(character),
            None => types.push(character.into()),
        }
        depth += i32::from(character == '{') - i32::from(character == '}');
    }
    types
}

/// An author's words for a cell or a note.
pub fn words(call: &mut Call, given: &Value) -> Result<Vec<String>> {
    let escapes: bool = call.arg("escape")?;
    let texts = strings(given)?.into_iter();
    Ok(texts.map(|text| if escapes { for_latex(&text) } else { text }).collect())
}

/// Like [`words`], where kableExtra has authors write each backslash of their own LaTeX twice.
pub fn doubled_words(call: &mut Call, given: &Value) -> Result<Vec<String>> {
    if call.arg("escape")? {
        return words(call, given);
    }
    let halved = |text: &String| {
        let parts = text.split("\\\\").map(|part| part.replace('\\', ""));
        parts.collect::<Vec<_>>().join("\\")
    };
    Ok(strings(given)?.iter().map(halved).collect())
}

/// The command that sets a paragraph on a side of its column.
fn ragged(side: &str) -> &'static str {
    match side {
        "r" => "\\raggedleft",
        "c" => "\\centering",
        _ => "\\raggedright",
    }
}

fn font_size(size: f64) -> String {
    format!("\\fontsize{{{size}}}{{{}}}\\selectfont", size + 2.0)
}
