//! The help pages that installed packages bring.

use super::page::WIDEST;
use crate::eval::Session;
use crate::library::io::rds::{Database, read_file};
use crate::library::loading::install::rd::tag_of;
use crate::library::loading::libraries::installed_copy;
use crate::print::wrap::Paragraph;
use crate::system::with_stack;
use crate::value::{Result, Symbol, Value};

/// The sections that are shown, in order. Those that the author named come after `\value`.
const SECTIONS: [(&str, &str); 13] = [
    ("\\description", "Description"),
    ("\\usage", "Usage"),
    ("\\arguments", "Arguments"),
    ("\\format", "Format"),
    ("\\details", "Details"),
    ("\\value", "Value"),
    ("\\section", ""),
    ("\\note", "Note"),
    ("\\author", "Author(s)"),
    ("\\source", "Source"),
    ("\\references", "References"),
    ("\\seealso", "See Also"),
    ("\\examples", "Examples"),
];

pub struct Page {
    pub package: String,
    topic: Symbol,
    contents: Value,
}

impl Page {
    /// The page on `topic` in `package`, or else in the first attached package that has one.
    /// What is built in keeps its own page, which says what betahat does.
    pub fn find(
        session: &mut Session,
        topic: Symbol,
        package: Option<Symbol>,
    ) -> Result<Option<Self>> {
        let path = session.search_path();
        let attached = path.iter().filter_map(|(place, _)| place.strip_prefix("package:"));
        let packages: Vec<&str> = package.map_or(attached.collect(), |given| vec![given.name()]);
        for package in packages {
            let built_in = session.packages.built_in_named(package);
            if built_in.is_some_and(|it| it.stand_ins.is_none() && it.exports(topic.name())) {
                break;
            } else if let Some(contents) = stored_page(session, package, topic)? {
                return Ok(Some(Self { package: package.into(), topic, contents }));
            }
        }
        Ok(None)
    }

    fn sections<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Value> {
        parts(&self.contents).iter().filter(move |part| tag_of(part) == tag)
    }

    /// The code of its examples, without what is marked as not to be run.
    pub fn example(&self) -> String {
        self.sections("\\examples").map(|section| inline(section, Use::Running)).collect()
    }

    pub fn render(&self, width: usize) -> String {
        let mut writer = Writer { width: width.min(WIDEST), ..Writer::default() };
        let title: String = self.sections("\\title").map(|it| inline(it, Use::Reading)).collect();
        writer.words = format!("{}: {title}", self.topic);
        writer.heading("Package");
        writer.words = self.package.clone();
        for (tag, heading) in SECTIONS {
            for section in self.sections(tag) {
                match (tag, parts(section)) {
                    ("\\section", [heading, body]) => {
                        writer.heading(&inline(heading, Use::Reading));
                        writer.blocks(body);
                    }
                    ("\\usage" | "\\examples", _) => {
                        writer.heading(heading);
                        writer.lines(&inline(section, Use::Reading));
                    }
                    _ => {
                        writer.heading(heading);
                        writer.blocks(section);
                    }
                }
            }
        }
        writer.end_paragraph();
        // A page is other people's text, which must not steer the terminal.
        writer.text.replace(|it: char| it.is_control() && it != '\n', " ").trim_end().to_string()
            + "\n"
    }
}

fn stored_page(session: &mut Session, package: &str, topic: Symbol) -> Result<Option<Value>> {
    let Some(copy) = installed_copy(session, package)? else { return Ok(None) };
    let folder = copy.folder.join("help");
    let Some(pages) = Database::open(session, &folder, package)? else { return Ok(None) };
    let aliases = read_file(&folder.join("aliases.rds"), session)?;
    match aliases.position_of(topic.name()).and_then(|position| aliases.element(position)) {
        Some(file) => pages.named(session, file.as_str().unwrap_or_default()),
        None => Ok(None),
    }
}

fn parts(markup: &Value) -> &[Value] {
    markup.elements().unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Reading,
    Running,
}

/// Markup as running text.
fn inline(markup: &Value, purpose: Use) -> String {
    let text = |part: &Value| with_stack(|| inline(part, purpose));
    let all = || parts(markup).iter().map(text).collect::<String>();
    let is_for_text = |formats: &Value| text(formats).contains("text") || text(formats) == "TRUE";
    match (tag_of(markup), parts(markup)) {
        ("TEXT", _) => markup.as_str().unwrap_or_default().replace("---", "—").replace("--", "–"),
        ("RCODE" | "VERB", _) => markup.as_str().unwrap_or_default().into(),
        ("COMMENT" | "USERMACRO" | "\\Sexpr" | "\\figure" | "\\out", _) => String::new(),
        ("\\dontshow" | "\\testonly", _) if purpose == Use::Reading => String::new(),
        ("\\dontrun", _) if purpose == Use::Running => String::new(),
        ("\\dontrun", _) => format!("## Not run:\n{}\n## End(Not run)", all().trim()),
        ("\\R", _) => "R".into(),
        ("\\dots" | "\\ldots", _) => "...".into(),
        ("\\code" | "\\sQuote" | "\\samp" | "\\file" | "\\pkg", _) => format!("‘{}’", all()),
        ("\\dQuote", _) => format!("“{}”", all()),
        ("\\url" | "\\email", _) => format!("<{}>", all()),
        ("\\href", [address, words]) => format!("{} <{}>", text(words), text(address)),
        ("\\eqn" | "\\deqn", [.., plainest]) => text(plainest),
        ("\\enc", [own, _]) => text(own),
        ("\\method" | "\\S3method" | "\\S4method", [generic, class]) => {
            format!("## method for class '{}'\n{}", text(class), text(generic))
        }
        ("\\if" | "\\ifelse", [formats, then, ..]) if is_for_text(formats) => text(then),
        ("\\if" | "\\ifelse", [_, _, otherwise @ ..]) => otherwise.iter().map(text).collect(),
        _ => all(),
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    width: usize,
    indent: usize,
    /// The paragraph so far.
    words: String,
    /// It starts an item, so its later lines are indented further.
    is_item: bool,
}

impl Writer {
    fn heading(&mut self, heading: &str) {
        self.end_paragraph();
        self.text.extend([heading, "\n"]);
        self.indent = 2;
    }

    fn end_line(&mut self) {
        if !self.words.trim().is_empty() {
            let exdent = self.indent + if self.is_item { 4 } else { 0 };
            let paragraph = Paragraph { width: self.width, indent: self.indent, exdent };
            let words = self.words.split_whitespace().collect::<Vec<_>>().join(" ");
            self.text += &(paragraph.lines(&words).join("\n") + "\n");
            self.is_item = false;
        }
        self.words.clear();
    }

    fn end_paragraph(&mut self) {
        let has_words = !self.words.trim().is_empty();
        self.end_line();
        if has_words {
            self.text.push('\n');
        }
    }

    /// Text whose lines stay as they are.
    fn lines(&mut self, text: &str) {
        self.end_paragraph();
        for line in text.trim_matches('\n').trim_end().lines() {
            self.text += format!("{:1$}{line}", "", self.indent).trim_end();
            self.text.push('\n');
        }
        self.text.push('\n');
    }

    fn blocks(&mut self, markup: &Value) {
        for part in parts(markup) {
            with_stack(|| self.block(part));
        }
    }

    fn block(&mut self, markup: &Value) {
        match (tag_of(markup), parts(markup)) {
            ("TEXT", _)
                if self.words.ends_with('\n') && markup.as_str().is_some_and(is_blank_line) =>
            {
                self.end_paragraph();
            }
            ("\\cr", _) => self.end_line(),
            ("\\item" | "\\subsection", [term, meaning]) if tag_of(term).is_empty() => {
                self.start_item(
                    inline(term, Use::Reading).trim_end_matches(':').to_string() + ": ",
                );
                self.blocks(meaning);
                self.end_paragraph();
            }
            ("\\item", _) => {
                self.start_item("• ".into());
                self.blocks(markup);
            }
            ("\\itemize" | "\\enumerate" | "\\describe", _) => {
                self.end_paragraph();
                self.indent += 2;
                self.blocks(markup);
                self.end_paragraph();
                self.indent -= 2;
            }
            ("\\preformatted" | "\\deqn", _) => self.lines(&inline(markup, Use::Reading)),
            ("\\tabular", [_alignment, cells]) => self.lines(&table(cells)),
            ("LIST", _) => self.blocks(markup),
            _ => self.words += &inline(markup, Use::Reading),
        }
    }

    fn start_item(&mut self, label: String) {
        self.end_paragraph();
        self.words = label;
        self.is_item = true;
    }
}

fn is_blank_line(text: &str) -> bool {
    text.ends_with('\n') && text.trim().is_empty()
}

fn table(cells: &Value) -> String {
    let cell = |parts: &[Value]| {
        let text: String = parts.iter().map(|part| inline(part, Use::Reading)).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let row = |parts: &[Value]| parts.split(|part| tag_of(part) == "\\tab").map(cell).collect();
    let rows: Vec<Vec<String>> =
        parts(cells).split(|part| tag_of(part) == "\\cr").map(row).collect();
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|it: &String| it.chars().count()).max()
    };
    let padded = |(column, cell)| format!("{cell:0$}  ", width(column).unwrap_or(0));
    rows.iter().map(|row| row.iter().enumerate().map(padded).collect::<String>() + "\n").collect()
}
