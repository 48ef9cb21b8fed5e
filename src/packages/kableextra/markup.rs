//! The HTML of a table, and the changes that styles make to it. `kable` gives each cell a line.

use crate::bail;
use crate::eval::Call;
use crate::packages::knitr::documents::is_on_page;
use crate::packages::knitr::formats::for_html;
use crate::packages::knitr::kable::{Format, strings};
use crate::plot::colour::Colour;
use crate::value::{Result, Value, Vector};

const CELL_INDENT: &str = "   ";

pub struct Markup(pub String);

/// The line of one cell. The headings are row 0, and columns count from 1.
pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub html: String,
}

impl Markup {
    pub fn into_value(self) -> Value {
        Format::Html.value(vec![self.0]).with_class(&["kableExtra", "knitr_kable"])
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.0.lines().next().is_some_and(|opening| opening.contains(class))
    }

    /// Adds to an attribute of the table itself.
    pub fn extend_attribute(&mut self, name: &str, gap: &str, more: &str) {
        let start = self.0.find("<table").unwrap_or(0);
        let tag = extended(&self.0.split_off(start), name, gap, more);
        self.0 += &tag;
    }

    pub fn edit_cells(&mut self, mut edit: impl FnMut(&mut Cell)) {
        let (mut row, mut column) = (usize::from(!self.0.contains("\n   <th ")), 0);
        let mut lines = Vec::new();
        for line in self.0.split('\n') {
            if line.starts_with("   <t") || line == CELL_INDENT {
                column += 1;
                let mut cell = Cell { row, column, html: line.into() };
                edit(&mut cell);
                lines.push(cell.html);
                continue;
            }
            if line == "  </tr>" {
                (row, column) = (row + 1, 0);
            }
            lines.push(line.into());
        }
        self.0 = lines.join("\n");
    }

    /// The rows of the body, and the columns.
    pub fn shape(&mut self) -> (usize, usize) {
        let mut shape = (0, 0);
        self.edit_cells(|cell| shape = (cell.row, cell.column.max(shape.1)));
        shape
    }

    /// The argument `name` as numbers of rows or columns, up to `last`.
    pub fn places(call: &mut Call, name: &str, last: usize) -> Result<Vec<usize>> {
        let given = call.arg::<Vector<i32>>(name)?;
        if let Some(stray) = given.iter().find(|&&place| !(0..=last as i32).contains(&place)) {
            bail!("'{name}' has {stray}, and the table's last is {last}");
        }
        Ok(given.iter().map(|&place| place as usize).collect())
    }
}

impl Cell {
    pub fn add_style(&mut self, style: &str) {
        self.html = extended(&self.html, "style", "", style);
    }

    pub fn add_attribute(&mut self, name: &str, value: usize) {
        self.html = extended(&self.html, name, "", &value.to_string());
    }

    pub fn text(&self) -> &str {
        self.html.split_once('>').map_or("", |(_, text)| text)
    }

    /// For a cell that the one above it covers.
    pub fn remove(&mut self) {
        self.html = CELL_INDENT.into();
    }
}

/// `html` with `more` at the end of an attribute of its first tag.
fn extended(html: &str, name: &str, gap: &str, more: &str) -> String {
    let Some((tag, rest)) = html.split_once('>') else { return html.into() };
    let more = for_html(more).replace('"', "&quot;");
    let old = tag.split_once(&format!(" {name}=\""));
    match old.and_then(|(before, value)| Some((before, value.split_once('"')?))) {
        Some((before, (old, after))) => {
            format!("{before} {name}=\"{old}{gap}{more}\"{after}>{rest}")
        }
        None => format!("{tag} {name}=\"{more}\">{rest}"),
    }
}

/// An author's words for a label or a note. On a page they are Markdown, as captions are.
pub fn words(call: &mut Call, given: &Value) -> Result<Vec<String>> {
    let escapes = call.arg::<bool>("escape")? && !is_on_page(call.session);
    let texts = strings(given)?.into_iter();
    Ok(texts.map(|text| if escapes { for_html(&text) } else { text }).collect())
}

/// An argument that has one value, or one for each cell that it styles.
pub fn nth(call: &mut Call, name: &str, position: usize) -> Result<Value> {
    let all = call.value(name)?;
    Ok(position.checked_rem(all.len()).and_then(|at| all.element(at)).unwrap_or_default())
}

/// `property: value;`, or nothing if the argument `name` is NULL.
pub fn declared(call: &mut Call, name: &str, position: usize, template: &str) -> Result<String> {
    let given = strings(&nth(call, name, position)?)?;
    Ok(given.iter().map(|value| template.replace("{}", &css_colour(value))).collect())
}

/// The declarations for `bold` and its like, each empty if it is off.
pub fn type_styles(call: &mut Call, position: usize) -> Result<Vec<&'static str>> {
    const STYLES: [(&str, &str); 5] = [
        ("bold", "font-weight: bold;"),
        ("italic", "font-style: italic;"),
        ("monospace", "font-family: monospace;"),
        ("underline", "text-decoration: underline;"),
        ("strikeout", "text-decoration: line-through;"),
    ];
    let chosen = |(name, style)| Ok(if nth(call, name, position)?.is_true() { style } else { "" });
    STYLES.into_iter().map(chosen).collect()
}

pub fn colours(call: &mut Call, position: usize) -> Result<String> {
    Ok(declared(call, "color", position, "color: {} !important;")?
        + &declared(call, "background", position, "background-color: {} !important;")?)
}

pub fn side(letter: &str) -> &str {
    match letter {
        "l" => "left",
        "c" => "center",
        "r" => "right",
        word => word,
    }
}

fn css_colour(text: &str) -> String {
    match Colour::parse(text).filter(|_| text.starts_with('#')) {
        Some(colour) => {
            let [red, green, blue, alpha] = colour.intensities().map(|it| (it * 255.0).round());
            format!("rgba({red}, {green}, {blue}, {alpha})")
        }
        None => text.into(),
    }
}
