//! Markdown as HTML that runs no script and fetches nothing.

use crate::error;
use crate::front::notes::between;
use crate::library::io::expanded;
use crate::value::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, Options, Parser, Tag, html};

#[derive(Default)]
pub struct Document {
    body: String,
    /// The Markdown since the last piece of HTML.
    prose: String,
    macros: Vec<(String, String)>,
    warnings: Vec<String>,
}

impl Document {
    pub fn prose(&mut self, line: &str) {
        match definition(line) {
            Some(definition) => self.macros.push(definition),
            // Page breaks and Quarto's divisions have no effect on one long page.
            None if ["\\newpage", "\\pagebreak"].contains(&line.trim())
                || line.starts_with(":::") => {}
            None => self.prose += line,
        }
        self.prose.push('\n');
    }

    pub fn html(&mut self, html: String) {
        let prose = std::mem::take(&mut self.prose);
        let converted = self.convert(&prose);
        self.body.extend([&converted, &html, "\n"]);
    }

    /// Markdown that stands inside a heading or a caption.
    pub fn phrase(&mut self, text: &str) -> String {
        let html = self.convert(text);
        between(&html, "<p>", "</p>\n").map_or_else(|| escaped(text), Into::into)
    }

    /// The body of the page, and what could not be put on it.
    pub fn finish(mut self) -> (String, Vec<String>) {
        self.html(String::new());
        (self.body, self.warnings)
    }

    fn convert(&mut self, markdown: &str) -> String {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_MATH
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH;
        let markdown = with_simple_displays(markdown);
        let mut in_comment = false;
        let events = Parser::new_ext(&markdown, options).map(|event| match event {
            Event::InlineMath(latex) => self.mathematics(&latex, MathDisplay::Inline),
            Event::DisplayMath(latex) => self.mathematics(&latex, MathDisplay::Block),
            Event::Html(text) | Event::InlineHtml(text) => {
                if in_comment || text.trim_start().starts_with("<!--") {
                    let after = text.split_once("-->").map(|(_, after)| after.to_string());
                    in_comment = after.is_none();
                    Event::Text(after.unwrap_or_default().into())
                } else {
                    Event::Html(with_plain_tags(&text).into())
                }
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let is_safe = dest_url
                    .split_once(':')
                    .is_none_or(|(scheme, _)| ["http", "https", "mailto"].contains(&scheme));
                let dest_url = if is_safe { dest_url } else { "".into() };
                Event::Start(Tag::Link { link_type, dest_url, title, id })
            }
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                let data = embedded(&dest_url).unwrap_or_else(|error| {
                    self.warnings.extend(error.failure().map(|failure| failure.message.clone()));
                    String::new()
                });
                Event::Start(Tag::Image { link_type, dest_url: data.into(), title, id })
            }
            event => event,
        });
        let mut converted = String::new();
        html::push_html(&mut converted, events);
        converted
    }

    fn mathematics(&mut self, latex: &str, display: MathDisplay) -> Event<'static> {
        let config = MathCoreConfig { macros: self.macros.clone(), ..MathCoreConfig::default() };
        let converted = LatexToMathML::new(config)
            .map_err(|(cause, ..)| cause)
            .and_then(|converter| converter.convert_with_local_state(latex, display));
        match converted {
            Ok(converted) => Event::InlineHtml(converted.mathml.into()),
            Err(cause) => {
                self.warnings.push(format!("the formula ${latex}$ is left as text: {cause}"));
                Event::Code(latex.to_string().into())
            }
        }
    }
}

/// The name and the body in a line such as `\newcommand{\E}{\mathbb{E}}`.
fn definition(line: &str) -> Option<(String, String)> {
    let rest = line.trim().strip_prefix("\\newcommand")?.trim_start_matches(['{', '\\']);
    let (name, rest) = rest.split_at(rest.find(|letter: char| !letter.is_alphabetic())?);
    Some((name.into(), rest.split_once('{')?.1.strip_suffix('}')?.into()))
}

/// Puts each displayed formula on one line between `$$`, so that none of its lines reads as a list.
fn with_simple_displays(markdown: &str) -> String {
    const DELIMITERS: [(&str, &str, bool); 4] = [
        ("$$", "$$", false),
        ("\\[", "\\]", false),
        ("\\begin{align", "\\end{align", true),
        ("\\begin{equation", "\\end{equation", true),
    ];
    let (mut simple, mut rest, mut is_fenced) = (String::new(), markdown, false);
    while let Some(line) = rest.split_inclusive('\n').next() {
        is_fenced ^= line.trim_start().starts_with("```");
        let text = rest.trim_start_matches(' ');
        let display = DELIMITERS.iter().find_map(|&(opening, closing, is_environment)| {
            let (inside, after) = text.strip_prefix(opening)?.split_once(closing)?;
            let after = if is_environment { after.split_once('}')?.1 } else { after };
            let formula = if is_environment { &text[..text.len() - after.len()] } else { inside };
            (!is_fenced && !formula.contains("\n\n")).then_some((formula, after))
        });
        if let Some((formula, after)) = display {
            simple += &rest[..rest.len() - text.len()];
            simple += &format!("$${}$$", formula.trim().replace('\n', " "));
            rest = after;
        } else {
            simple += line;
            rest = &rest[line.len()..];
        }
    }
    simple
}

/// HTML as text, but for a few tags that only shape text.
fn with_plain_tags(html: &str) -> String {
    let tags = ["br", "br/", "br /", "hr", "b", "i", "u", "em", "strong", "sub", "sup", "center"];
    let tags = tags.iter().flat_map(|tag| [format!("<{tag}>"), format!("</{tag}>")]);
    tags.fold(escaped(html), |text, tag| text.replace(&escaped(&tag), &tag))
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A picture's file as a `data:` address.
pub fn embedded(path: &str) -> Result<String> {
    let refuse = |cause: &str| error!("cannot include the picture '{path}': {cause}");
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let format = match extension.as_str() {
        _ if path.contains("://") => return Err(refuse("save a copy beside the notes")),
        "svg" => "svg+xml",
        "jpg" => "jpeg",
        format @ ("png" | "jpeg" | "gif" | "webp") => format,
        _ => return Err(refuse("a page takes PNG, JPEG, GIF, WebP and SVG")),
    };
    let bytes = std::fs::read(expanded(path)).map_err(|cause| refuse(&cause.to_string()))?;
    Ok(format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes)))
}
