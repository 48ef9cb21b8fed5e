//! Formulas as MathML, by math-core. What it lacks of LaTeX is first rewritten in what it has.

use super::Writer;
use super::tex::{Macros, Tokens, append};
use crate::front::html::escaped;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use percent_encoding::percent_decode_str;
use std::sync::LazyLock;

static STANDARD: LazyLock<Macros> =
    LazyLock::new(|| Macros::defined_in(include_str!("formulas.tex")));

/// The environments that make a display by themselves, and math-core's name for each.
const DISPLAYS: [(&str, &str); 8] = [
    ("equation", "equation"),
    ("displaymath", "equation*"),
    ("align", "align"),
    ("alignat", "align"),
    ("flalign", "align"),
    ("eqnarray", "align"),
    ("gather", "gather"),
    ("multline", "gather"),
];
const PARTS: [(&str, &str); 4] = [
    ("split", "aligned"),
    ("alignedat", "aligned"),
    ("smallmatrix", "matrix"),
    ("tabular", "array"),
];

#[derive(Default)]
pub struct Typesetter(Option<LatexToMathML>);

impl Typesetter {
    pub fn has_worked(&self) -> bool {
        self.0.is_some()
    }

    fn convert(&mut self, tex: &str, display: MathDisplay) -> Result<String, String> {
        let converter = self.0.get_or_insert_with(|| converter(false));
        let converted = converter.convert_with_global_state(tex, display);
        converted.map(|it| it.mathml).map_err(|cause| cause.error_message())
    }
}

fn converter(ignore_unknown_commands: bool) -> LatexToMathML {
    let config = MathCoreConfig {
        ignore_unknown_commands,
        allow_unreliable_rendering: true,
        ..MathCoreConfig::default()
    };
    LatexToMathML::new(config).unwrap_or_default()
}

fn display_named(name: &str) -> Option<&'static str> {
    DISPLAYS.iter().find(|(own, _)| *own == name.trim_end_matches('*')).map(|(_, name)| *name)
}

/// Whether `tex` is one environment that makes a display.
pub fn is_display(tex: &str) -> bool {
    let mut tokens = Tokens(tex.trim());
    let name = tokens.next().filter(|token| *token == "\\begin").map(|_| tokens.argument());
    name.is_some_and(|name| {
        let after = tokens.0.split_once(&format!("\\end{{{name}}}"));
        display_named(name).is_some() && after.is_some_and(|(_, after)| after.is_empty())
    })
}

impl Writer<'_> {
    /// `label` gives a display a number.
    pub(super) fn formula(&mut self, written: &str, is_block: bool, label: Option<&str>) -> String {
        let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
        let tex = match self.macros.expand(&with_latex_labels(written), &STANDARD) {
            Ok(tex) if tex.trim().is_empty() => return String::new(),
            Ok(tex) => self.rewritten(&tex, is_block, label),
            Err(cause) => return self.left_as_text(written, cause),
        };
        match self.typesetter.convert(&tex, display) {
            Ok(mathml) => {
                self.note_labels(&mathml);
                mathml
            }
            Err(cause) => match converter(true).convert_with_local_state(&tex, display) {
                Ok(marked) => {
                    self.warn(format!("a formula is marked in red: {cause}"));
                    marked.mathml
                }
                Err(_) => self.left_as_text(written, &cause),
            },
        }
    }

    fn left_as_text(&mut self, written: &str, cause: &str) -> String {
        self.warn(format!("the formula ${}$ is left as text: {cause}", written.trim()));
        format!("<code class=\"formula\">{}</code>", escaped(written))
    }

    /// math-core counts the rows, and tells each label's number only in the cell that shows it.
    fn note_labels(&mut self, mathml: &str) {
        for cell in mathml.split(" id=\"").skip(1) {
            if let Some((label, rest)) = cell.split_once("\"><mtext>(")
                && let Some((number, _)) = rest.split_once(")</mtext>")
            {
                self.references.label_as(&percent_decode_str(label).decode_utf8_lossy(), number);
            }
        }
    }

    fn rewritten(&mut self, tex: &str, is_block: bool, label: Option<&str>) -> String {
        let has_mark = label.is_some() || tex.contains("\\label") || tex.contains("\\tag");
        // As in knitr, only LaTeX numbers every row.
        let is_numbered = has_mark || self.target.is_pdf;
        let mut out = String::new();
        let mut tokens = Tokens(tex.trim());
        let mut shape = Shape::default();
        while let Some(token) = tokens.next() {
            match token {
                "\\begin" | "\\end" => {
                    let name = tokens.argument();
                    if token == "\\begin" && name.starts_with("align") && name.contains("at") {
                        tokens.argument();
                    }
                    let name = shape.passed(token == "\\begin", name, is_block, is_numbered);
                    out += &format!("{token}{{{name}}}");
                }
                "\\text" | "\\textrm" | "\\textbf" | "\\textit" => {
                    out += &text_around_formulas(token, tokens.argument());
                }
                "\\ref" => out += &format!("\\text{{{}}}", self.number_of(tokens.argument())),
                "\\eqref" => out += &format!("\\text{{({})}}", self.number_of(tokens.argument())),
                "\\label" | "\\tag" if !shape.has_display => {
                    tokens.skip_mark('*');
                    shape.marks += &format!("{token}{{{}}}", tokens.argument());
                }
                "\\nonumber" | "\\notag" if !shape.has_display => {}
                "&" if shape.is_spare_tab() => {}
                _ => {
                    shape.see(token);
                    append(&mut out, token);
                }
            }
        }
        shape.marks.extend(label.map(|label| format!("\\label{{{label}}}")));
        if is_block { shape.wrapped(out) } else { out }
    }
}

/// What a pass over a formula has learnt of its rows.
#[derive(Default)]
struct Shape {
    /// The names of the open environments, as they were written.
    open: Vec<String>,
    braces: i32,
    has_display: bool,
    has_rows: bool,
    has_columns: bool,
    is_aligned_equation: bool,
    tabs_in_row: usize,
    /// The labels and tags that no display holds.
    marks: String,
}

impl Shape {
    /// Notes that an environment opens or closes, and gives math-core's name for it.
    fn passed(&mut self, opens: bool, name: &str, is_block: bool, is_numbered: bool) -> String {
        if !opens {
            self.open.pop();
        }
        let is_outermost = self.open.is_empty() && is_block;
        if opens {
            self.open.push(name.into());
        }
        match display_named(name) {
            Some(own) if is_outermost => {
                self.has_display = true;
                let is_starred = name.ends_with('*') || own.ends_with('*') || !is_numbered;
                format!("{}{}", own.trim_end_matches('*'), if is_starred { "*" } else { "" })
            }
            Some("align") => "aligned".into(),
            Some(_) => "gathered".into(),
            None => PARTS.iter().find(|(own, _)| *own == name).map_or(name, |(_, own)| own).into(),
        }
    }

    fn is_in_eqnarray(&self) -> bool {
        self.open.last().is_some_and(|name| name.starts_with("eqnarray"))
    }

    /// `eqnarray` has a column for its relation, and `align` has none.
    fn is_spare_tab(&mut self) -> bool {
        self.tabs_in_row += usize::from(self.is_in_eqnarray());
        self.is_in_eqnarray() && self.tabs_in_row == 2
    }

    fn see(&mut self, token: &str) {
        let is_outermost = self.open.is_empty() && self.braces == 0;
        let is_in_equation = self.open.last().is_some_and(|name| name.starts_with("equation"));
        self.is_aligned_equation |= is_in_equation && token == "&";
        match token {
            "{" => self.braces += 1,
            "}" => self.braces -= 1,
            "&" => self.has_columns |= is_outermost,
            "\\\\" if self.is_in_eqnarray() => self.tabs_in_row = 0,
            "\\\\" | "\\newline" => self.has_rows |= is_outermost,
            _ => {}
        }
    }

    fn wrapped(self, tex: String) -> String {
        let within = |name: &str, tex: &str| format!("\\begin{{{name}}}{tex}\\end{{{name}}}");
        let tex = match (self.has_columns, self.has_rows) {
            (true, _) => within("aligned", &tex),
            (false, true) => within("gathered", &tex),
            _ if self.is_aligned_equation => tex.replace("{equation", "{align"),
            (false, false) => tex,
        };
        match tex.rsplit_once("\\end").filter(|_| self.has_display) {
            _ if self.marks.is_empty() => tex,
            Some((rows, end)) => format!("{rows}{}\\end{end}", self.marks),
            None => within("equation", &(tex + &self.marks)),
        }
    }
}

/// math-core takes no formula inside text, so the text closes before each and opens again after.
fn text_around_formulas(command: &str, text: &str) -> String {
    let text = text.replace("\\$", "\\textdollar ");
    let part =
        |(at, part): (usize, &str)| format!("{}{{{part}}}", if at % 2 == 0 { command } else { "" });
    format!("{{{}}}", text.split('$').enumerate().map(part).collect::<String>())
}

/// bookdown writes `\label{eq:a}` as `(\#eq:a)`.
fn with_latex_labels(tex: &str) -> String {
    let mut parts = tex.split("(\\#eq:");
    let first = parts.next().unwrap_or_default().to_string();
    parts.fold(first, |tex, part| tex + "\\label{eq:" + &part.replacen(')', "}", 1))
}
