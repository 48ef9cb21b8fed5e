//! The layout of a help page.

use super::index::Entry;
use super::manual::{Found, Manual};
use super::text::{Block, HelpText, Label};
use crate::eval::{Builtin, Unattached, nearest};
use crate::print::text::{backticked, escaped};
use crate::print::wrap::Paragraph;
use crate::value::{Source, Symbol};

/// Longer lines are hard to read.
pub const WIDEST: usize = 90;

/// The page on a function or a data set.
pub fn render(manual: &Manual, asked: Entry, width: usize) -> String {
    let entry @ (package, builtin) = manual.page_for(asked);
    let text = manual.text(entry).unwrap_or_default();
    let (usual, others): (Vec<_>, Vec<_>) = manual
        .methods(builtin)
        .into_iter()
        .partition(|method| method.name() == asked.1.name() || method.name().ends_with(".default"));
    let forms = [&[builtin], &usual[..]].concat();
    let mut refused: Vec<_> = forms.iter().flat_map(|form| form.unsupported).copied().collect();
    refused.sort_unstable();
    refused.dedup();
    let example = Source::new("<example>", &manual.example(entry));
    let statements = example.statements().flatten();

    let labelled = |label| filled(text.labelled(label).unwrap_or_default(), 2, 2, width);
    let summary = format!("{}: {}", builtin.name(), manual.summary(entry));
    let details = text.paragraphs().skip(usize::from(!builtin.is_documented()));
    let home = package.filter(|package| package.unattached != Unattached::Found);
    let parts = if builtin.is_data_set { "Variables" } else { "Arguments" };
    let sections: [(&str, String); 9] = [
        ("Package", home.map(|package| item(package.name, width)).unwrap_or_default()),
        ("Usage", forms.iter().map(|form| usage(form, width)).collect()),
        (parts, described_parts(manual, builtin, text, width)),
        ("Arguments that betahat does not support", filled(&refused.join(", "), 2, 2, width)),
        ("Result", labelled(Label::Returns)),
        ("Watch out", labelled(Label::Trap)),
        ("Methods", methods(manual, &others, width)),
        ("Example", statements.map(|(_, span)| indented(span.text())).collect()),
        ("See also", filled(&references(text), 2, 2, width)),
    ];
    let sections = sections.into_iter().filter(|(_, body)| !body.trim().is_empty());
    let prose = [summary.as_str()].into_iter().chain(details.map(|paragraph| paragraph as &str));
    let blocks = prose
        .map(|paragraph| filled(paragraph, 0, 0, width))
        .chain(sections.map(|(heading, body)| format!("{heading}\n{body}")));
    blocks.collect::<Vec<_>>().join("\n")
}

/// The variables of a data set, or the arguments of a function. Of a text that several functions
/// share, each shows its own.
fn described_parts(
    manual: &Manual,
    builtin: &'static Builtin,
    text: HelpText,
    width: usize,
) -> String {
    let parameters = manual.parameters(builtin);
    let line = |(mut names, meaning): (Vec<&str>, &str)| {
        names.retain(|name| builtin.is_data_set || parameters.contains(name));
        (!names.is_empty()).then(|| item(&format!("{}: {meaning}", names.join(", ")), width))
    };
    text.items().filter_map(line).collect()
}

/// A line on each method that has a page of its own, and then the names of the others.
fn methods(manual: &Manual, methods: &[&Builtin], width: usize) -> String {
    let (mut lines, mut others) = (String::new(), Vec::new());
    for name in methods.iter().map(|method| method.name()) {
        match manual.index.find(name, None).map(|method| manual.summary(method)) {
            None | Some("") => others.push(name),
            Some(summary) => lines += &item(&format!("?{name}: {summary}"), width),
        }
    }
    if others.is_empty() { lines } else { lines + &filled(&others.join(", "), 2, 2, width) }
}

fn references(text: HelpText) -> String {
    let names = text.labelled(Label::See).into_iter().flat_map(|names| names.split(", "));
    let request = |name: &str| match name.contains("::") {
        true => format!("?{name}"),
        false => format!("?{}", backticked(name)),
    };
    names.map(request).collect::<Vec<_>>().join(", ")
}

pub fn render_guide(guide: HelpText, width: usize) -> String {
    let (mut page, mut is_in_list) = (String::new(), false);
    for block in guide.blocks() {
        let shown = match block {
            Block::Labelled(Label::Words, _) => continue,
            Block::Labelled(Label::Title, title) => {
                filled(&format!("{}: {title}", guide.name()), 0, 0, width)
            }
            Block::Labelled(Label::See, _) => {
                format!("See also\n{}", filled(&references(guide), 2, 2, width))
            }
            Block::Heading(heading) => format!("{heading}\n{}\n", "─".repeat(heading.len())),
            Block::Paragraph(text) | Block::Labelled(_, text) => filled(text, 0, 0, width),
            Block::Item(text) => item(text, width),
            Block::Code(code) => indented(code),
        };
        let is_item = matches!(block, Block::Item(_));
        let goes_on = page.is_empty() || is_item && is_in_list;
        page += if goes_on { "" } else { "\n" };
        page += &shown;
        is_in_list = is_item;
    }
    page
}

/// A line or two on each page.
pub fn index(found: &[Found], width: usize) -> String {
    if found.is_empty() {
        return "No help page has those words.\n".into();
    }
    let line = |found: &Found| format!("{}: {}", found.name, found.summary);
    found.iter().map(|found| filled(&line(found), 0, 4, width)).collect()
}

pub fn not_found(manual: &Manual, topic: Symbol, width: usize) -> String {
    const MOST_SHOWN: usize = 5;
    let guides = manual.guides.iter().flat_map(|(_, guide)| guide.names());
    let known = manual.index.documented().map(Builtin::name).chain(guides).map(Symbol::new);
    let mut mentions = manual.search(topic.name());
    mentions.truncate(MOST_SHOWN);
    let advice = match nearest(topic, known).first() {
        Some(near) => format!("Did you mean ?{}", backticked(near.name())),
        None => format!("??{} searches all the help.", backticked(topic.name())),
    };
    let topic = escaped(topic.name(), None);
    let mut text = filled(&format!("No documentation for '{topic}'. {advice}"), 0, 0, width);
    if !mentions.is_empty() {
        text += &format!("\nThese pages speak of it:\n{}", index(&mentions, width));
    }
    text
}

/// The signature, with each parameter on the same line as its default.
fn usage(builtin: &Builtin, width: usize) -> String {
    const TIED: &str = "\u{a0}=\u{a0}";
    let signature = match builtin.parameters() {
        Some(parameters) => format!("{}({parameters})", backticked(builtin.name())),
        None => builtin.name().into(),
    };
    item(&signature.replace(" = ", TIED), width).replace(TIED, " = ")
}

fn indented(code: &str) -> String {
    code.lines().map(|line| format!("  {line}").trim_end().to_string() + "\n").collect()
}

fn item(text: &str, width: usize) -> String {
    filled(text, 2, 6, width)
}

fn filled(text: &str, indent: usize, exdent: usize, width: usize) -> String {
    Paragraph { width: width.min(WIDEST), indent, exdent }.lines(text).join("\n") + "\n"
}
