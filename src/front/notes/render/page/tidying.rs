//! Rewriting what Pandoc, Quarto and bookdown accept and carta reads otherwise.

use super::mathematics::is_display;
use super::tex::Tokens;
use crate::front::notes::reader::fence;
use carta_ast::{Inline, MathType};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub fn tidied(text: &str) -> String {
    let (mut tidy, mut prose) = (String::new(), String::new());
    let (mut open_fence, mut named_texts) = (None, Vec::new());
    for line in text.lines() {
        let marks = fence(line).map(|(marks, _)| marks);
        if open_fence.is_some() || marks.is_some() {
            tidy += &with_formulas_sealed(&std::mem::take(&mut prose));
            tidy.extend([line, "\n"]);
            open_fence = match open_fence {
                Some(open) if marks.is_some_and(|marks| marks.starts_with(open)) => None,
                Some(open) => Some(open),
                None => marks,
            };
        } else if let Some(named) = line.split_once(") ").filter(|(name, _)| is_text_name(name)) {
            named_texts.push(named);
        } else {
            prose += &(tidied_line(line) + "\n");
        }
    }
    tidy += &with_formulas_sealed(&prose);
    named_texts.into_iter().fold(tidy, |tidy, (name, text)| tidy.replace(&format!("{name})"), text))
}

/// A line such as `(ref:cars) Speed and distance` names a text for captions.
fn is_text_name(name: &str) -> bool {
    name.starts_with("(ref:") && !name.contains(' ')
}

fn tidied_line(line: &str) -> String {
    if line.trim_start().starts_with(":::") {
        line.replace(" =", "=").replace("= ", "=")
    } else if line.trim() == "{{< pagebreak >}}" {
        "\\newpage".into()
    } else if line.starts_with("[^") && line.contains("]:") {
        format!("\n{line}")
    } else if let Some((marks, title)) = heading(line) {
        format!("\n{marks} {}", tidied_heading(title))
    } else {
        line.into()
    }
}

/// Older notes have no blank after the marks, as in `#1. Model` and `##Data`.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (marks, title) = line.split_at(line.len() - line.trim_start_matches('#').len());
    let after_number = title.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_numbered = after_number.len() < title.len() && after_number.starts_with('.');
    let is_title = title.starts_with(' ')
        || is_numbered
        || marks.len() > 1 && title.starts_with(char::is_alphanumeric);
    (is_title && (1..=6).contains(&marks.len())).then_some((marks, title))
}

/// Attributes may touch the last word, and `-` among them stands for `.unnumbered`.
fn tidied_heading(line: &str) -> String {
    match line.trim_end().strip_suffix('}').and_then(|line| line.rsplit_once('{')) {
        Some((title, attributes)) if attributes.trim_start().starts_with(['#', '.', '-']) => {
            let words = attributes.split(' ');
            let words: Vec<&str> =
                words.map(|it| if it == "-" { ".unnumbered" } else { it }).collect();
            format!("{} {{{}}}", title.trim_end(), words.join(" "))
        }
        _ => line.into(),
    }
}

/// Part of a text that Markdown must not look into.
struct Span<'a> {
    length: usize,
    /// With its format, if it is a formula that carta might take for blocks or cells.
    formula: Option<(&'static str, &'a str)>,
}

/// Other formulas stay as they are, so that the columns of a table stay in line.
fn with_formulas_sealed(prose: &str) -> String {
    let (mut sealed, mut done) = (String::new(), 0);
    while let Some(offset) = prose[done..].find(['`', '$', '\\']) {
        let (before, rest) = prose.split_at(done + offset);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let span = span_at(line, rest).unwrap_or(Span { length: 1, formula: None });
        sealed += &before[done..];
        match span.formula {
            Some((format, tex)) => {
                let is_quoted = line.trim_start().starts_with('>');
                let tex = if is_quoted { tex.replace("\n>", "\n") } else { tex.into() };
                let code = utf8_percent_encode(&tex, NON_ALPHANUMERIC);
                sealed += &format!("`{code}`{{={format}}}");
            }
            None => sealed += &rest[..span.length],
        }
        done += offset + span.length;
    }
    sealed + &prose[done..]
}

/// Makes a formula again of one that was sealed.
pub fn unseal(inline: &mut Inline) {
    let Inline::RawInline(format, code) = inline else { return };
    let kind = match format.0.as_str() {
        "display" => MathType::DisplayMath,
        "formula" => MathType::InlineMath,
        _ => return,
    };
    let tex = percent_decode_str(code).decode_utf8_lossy().into_owned();
    *inline = Inline::Math(kind, tex.into());
}

fn has_gap(text: &str) -> bool {
    text.trim().lines().any(|line| line.trim().is_empty())
}

/// What begins `text`, which `line` comes before.
fn span_at<'a>(line: &str, text: &'a str) -> Option<Span<'a>> {
    let plain = |length| Some(Span { length, formula: None });
    if text.starts_with('`') {
        let (ticks, rest) = text.split_at(text.len() - text.trim_start_matches('`').len());
        let code = rest.split_once(ticks).filter(|(code, _)| !has_gap(code));
        return plain(ticks.len() + code.map_or(0, |(code, _)| code.len() + ticks.len()));
    }
    if let Some(rest) = text.strip_prefix("\\begin") {
        let end = format!("\\end{{{}}}", Tokens(rest).group()?);
        let whole = &text[..text.find(&end)? + end.len()];
        return Some(Span {
            length: whole.len(),
            formula: is_display(whole).then_some(("display", whole)),
        });
    }
    for (opening, closing) in [("$$", "$$"), ("\\[", "\\]")] {
        if let Some(rest) = text.strip_prefix(opening) {
            let tex = rest.split_once(closing).map(|(tex, _)| tex);
            let is_whole = |tex: &&str| !has_gap(tex) || tex.trim_start().starts_with("\\begin");
            let Some(tex) = tex.filter(is_whole) else { return plain(opening.len()) };
            let is_delicate = tex.contains(['\n', '|']) || tex.contains("\\begin");
            return Some(Span {
                length: tex.len() + 4,
                formula: is_delicate.then_some(("display", tex)),
            });
        }
    }
    match text.strip_prefix('$') {
        Some(rest) => inline_formula(line, rest),
        None => plain(text.chars().take(2).map(char::len_utf8).sum()),
    }
}

/// `rest` follows a `$`. LaTeX allows blanks inside the signs, so what is plainly TeX may have
/// them.
fn inline_formula<'a>(line: &str, rest: &'a str) -> Option<Span<'a>> {
    let (mut tokens, mut depth) = (Tokens(rest.split("\n\n").next()?), 0);
    let paragraph = tokens.0.len();
    loop {
        match tokens.next()? {
            "{" => depth += 1,
            "}" => depth -= 1,
            "$" if depth == 0 => break,
            _ => {}
        }
    }
    let tex = &rest[..paragraph - tokens.0.len() - 1];
    let is_price = tokens.0.starts_with(|it: char| it.is_ascii_digit());
    if is_price || tex.contains('`') || line.ends_with(char::is_alphanumeric) {
        return None;
    }
    let is_loose = tex.trim() != tex;
    let is_in_cell =
        line.contains('|') || tokens.0.lines().next().is_some_and(|it| it.contains('|'));
    let is_amount = tex.starts_with(|it: char| it.is_ascii_digit());
    if is_loose && (is_amount || tex.contains('\n') || !tex.contains(['\\', '_', '^'])) {
        return None;
    }
    let is_delicate = is_loose || tex.contains("\\begin") || is_in_cell && tex.contains('|');
    Some(Span { length: tex.len() + 2, formula: is_delicate.then_some(("formula", tex)) })
}
