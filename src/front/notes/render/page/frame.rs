//! What goes around the body of a page: its head, its styles, and the files that the header names.

use super::markdown;
use crate::front::html::escaped;
use crate::front::notes::header::field;
use crate::front::notes::options::texts;
use crate::front::notes::render::Warnings;
use crate::front::notes::render::target::Target;
use crate::front::notes::render::weave::Woven;
use crate::front::script::Input;
use crate::library::io::expanded;
use crate::value::Value;
use base64::prelude::{BASE64_STANDARD, Engine};

/// Whatever the notes hold, the browser then runs and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

fn contents_of(file: &str, warnings: &mut Warnings) -> String {
    let source = Input::File(expanded(file)).read();
    source.map(|source| source.text.to_string()).unwrap_or_else(|error| {
        warnings.0.extend(error.failure().map(|failure| failure.message.clone()));
        String::new()
    })
}

/// What the header includes at a place such as "in_header".
fn included(target: &Target, place: &str, warnings: &mut Warnings) -> String {
    let mut parts = Vec::new();
    for given in
        [field(&target.option("includes"), place), target.option(&format!("include_{place}"))]
    {
        let is_several = given.names().is_none() && given.elements::<Value>().is_some();
        for one in given.elements().filter(|_| is_several).unwrap_or(std::slice::from_ref(&given)) {
            match one.field("text") {
                Some(text) => parts.extend(texts(text)),
                None => parts.extend(texts(one).iter().map(|file| contents_of(file, warnings))),
            }
        }
    }
    parts.join("\n")
}

/// LaTeX's preamble, or the like in HTML. Only its macros and its styles count.
pub fn preamble(target: &Target, warnings: &mut Warnings) -> String {
    texts(&target.option("header_includes")).join("\n")
        + "\n"
        + &included(target, "in_header", warnings)
}

pub fn surrounded(markdown: &str, target: &Target, warnings: &mut Warnings) -> String {
    let [before, after] =
        ["before_body", "after_body"].map(|place| included(target, place, warnings));
    format!("{before}\n\n{markdown}\n\n{after}\n")
}

pub fn style_element(css: &str) -> String {
    format!("<style>\n{}</style>\n", css.replace('<', "\\3c "))
}

/// The rules in each `<style>` of some HTML.
pub fn styles_in(html: &str) -> String {
    let rules = |part| Some(str::split_once(part, '>')?.1.split_once("</style>")?.0);
    html.split("<style").skip(1).filter_map(rules).collect()
}

/// The paper, its margins and the size of type.
fn paper(target: &Target) -> String {
    let is_length = |text: &&str| text.chars().all(|it| it.is_ascii_alphanumeric() || it == '.');
    let mut rules = String::new();
    for setting in texts(&target.option("geometry")).join(",").replace(' ', "").split(',') {
        match setting.split_once('=').filter(|(_, length)| is_length(length)) {
            Some(("margin", length)) => rules += &format!("@page {{ margin: {length}; }}\n"),
            Some((side @ ("top" | "bottom" | "left" | "right"), length)) => {
                rules += &format!("@page {{ margin-{side}: {length}; }}\n");
            }
            _ => {}
        }
    }
    if let Some(size) = target.word("papersize").as_deref().filter(is_length) {
        rules += &format!("@page {{ size: {}; }}\n", size.trim_end_matches("paper"));
    }
    if let Some(size) = target.word("fontsize").as_deref().filter(is_length) {
        rules += &format!("@media print {{ html {{ font-size: {size}; }} }}\n");
    }
    rules
}

pub fn head(
    woven: &Woven,
    target: &Target,
    preamble: &str,
    has_formulas: bool,
    warnings: &mut Warnings,
) -> String {
    let mut head = String::from(
        "<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    );
    if !target.is_live {
        head += &format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n");
    }
    let title = match woven.title_block.iter().find(|(name, _)| *name == "title") {
        Some((_, title)) => {
            carta_ast::to_plain_text(carta_ast::single_block_inlines(&markdown::read_phrase(title)))
        }
        None => target.path.file_stem().unwrap_or_default().to_string_lossy().into(),
    };
    head += &format!("<title>{}</title>\n", escaped(&title));
    let mut css = [include_str!("page.css"), &paper(target), &styles_in(preamble)].concat();
    if has_formulas {
        let font = BASE64_STANDARD.encode(include_bytes!("font/Math.woff2"));
        css += &format!(
            "@font-face {{ font-family: \"Betahat Math\"; src: \
             url(data:font/woff2;base64,{font}); }}\n"
        );
    }
    css.extend(texts(&target.option("css")).iter().map(|file| contents_of(file, warnings)));
    head + &style_element(&css)
}
