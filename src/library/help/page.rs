//! The layout of a help page.

use super::index::{Entry, Index};
use crate::eval::{Builtin, Unattached, nearest};
use crate::print::text::{backticked, escaped};
use crate::print::wrap::Paragraph;
use crate::value::{Source, Symbol};

/// `# name`, then lines that are paragraphs or, after `- `, arguments with their meaning.
const PAGES: &str = include_str!("pages.txt");
/// Longer lines are hard to read.
pub const WIDEST: usize = 90;

/// What the page on `name` says beyond its declaration.
pub fn details(name: &str) -> &'static str {
    let mut pages = PAGES.split("\n# ").filter_map(|page| page.split_once('\n'));
    pages.find(|(title, _)| *title == name).map_or("", |(_, text)| text.trim())
}

pub fn render(index: &Index, entry: Entry, width: usize) -> String {
    let (_, asked) = entry;
    let (package, builtin) = index.page_for(entry);
    let (arguments, paragraphs): (Vec<_>, Vec<_>) =
        details(builtin.name()).lines().partition(|line| line.starts_with("- "));
    let (usual, others): (Vec<_>, Vec<_>) = index
        .methods(builtin)
        .into_iter()
        .partition(|method| method.name() == asked.name() || method.name().ends_with(".default"));
    let forms = [&[builtin], &usual[..]].concat();
    let mut refused: Vec<_> = forms.iter().flat_map(|form| form.unsupported).copied().collect();
    refused.sort_unstable();
    refused.dedup();
    let others: Vec<_> = others.iter().map(|method| method.name()).collect();
    let example = Source::new("<example>", builtin.example);
    let statements = example.statements().flatten();

    let item = |text: &str| filled(text, 2, 6, width);
    let list = |names: &[&str]| filled(&names.join(", "), 2, 2, width);
    let summary = format!("{}: {}", builtin.name(), builtin.help);
    let prose = [summary.as_str()].into_iter().chain(paragraphs);
    let home = package.filter(|package| package.unattached != Unattached::Found);
    let sections: [(&str, String); 6] = [
        ("Package", home.map(|package| item(package.name)).unwrap_or_default()),
        ("Usage", forms.iter().map(|form| usage(form, width)).collect()),
        ("Arguments", arguments.iter().map(|line| item(&line[2..])).collect()),
        ("Arguments that betahat does not support", list(&refused)),
        ("Methods", list(&others)),
        ("Example", statements.map(|(_, span)| format!("  {}\n", span.text())).collect()),
    ];
    let sections = sections.into_iter().filter(|(_, body)| !body.trim().is_empty());
    let blocks = prose
        .map(|paragraph| filled(paragraph, 0, 0, width))
        .chain(sections.map(|(heading, body)| format!("{heading}\n{body}")));
    blocks.collect::<Vec<_>>().join("\n")
}

/// A line or two on each built-in.
pub fn index(found: &[&Builtin], width: usize) -> String {
    if found.is_empty() {
        return "No help page has those words.\n".into();
    }
    let line = |builtin: &&Builtin| format!("{}: {}", builtin.name(), builtin.help);
    found.iter().map(|builtin| filled(&line(builtin), 0, 4, width)).collect()
}

pub fn not_found(index: &Index, topic: Symbol, width: usize) -> String {
    let known = index.documented().map(|builtin| Symbol::new(builtin.name()));
    let advice = match nearest(topic, known).first() {
        Some(near) => format!("Did you mean ?{}", backticked(near.name())),
        None => format!("??{} searches all the help.", backticked(topic.name())),
    };
    filled(
        &format!("No documentation for '{}'. {advice}", escaped(topic.name(), None)),
        0,
        0,
        width,
    )
}

/// The signature, with each parameter on the same line as its default.
fn usage(builtin: &Builtin, width: usize) -> String {
    const TIED: &str = "\u{a0}=\u{a0}";
    let signature = match builtin.parameters() {
        Some(parameters) => format!("{}({parameters})", backticked(builtin.name())),
        None => builtin.name().into(),
    };
    filled(&signature.replace(" = ", TIED), 2, 6, width).replace(TIED, " = ")
}

fn filled(text: &str, indent: usize, exdent: usize, width: usize) -> String {
    Paragraph { width: width.min(WIDEST), indent, exdent }.lines(text).join("\n") + "\n"
}
