//! The plots and pictures of a chunk, with their sizes, captions and labels.

use super::Weaver;
use super::running::Output;
use crate::front::notes::options::{Choice, texts};
use crate::front::notes::{Options, absolute};
use crate::library::io::expanded;
use crate::plot::devices::svg;
use crate::plot::display::Page;
use crate::value::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub enum Figure {
    Plot(Page),
    File(String),
}

/// A picture's path as an address in Markdown, whatever the working directory becomes.
pub fn address(path: &str) -> String {
    let whole = if path.contains("://") { path.into() } else { absolute(&expanded(path)) };
    utf8_percent_encode(&whole.to_string_lossy(), NON_ALPHANUMERIC).to_string()
}

impl Weaver<'_> {
    /// Puts Markdown in place of each figure that is kept.
    pub(super) fn with_figures(
        &mut self,
        outputs: Vec<Output>,
        options: &Options,
    ) -> Result<Vec<Output>> {
        let count = outputs.iter().filter(|output| matches!(output, Output::Figure(_))).count();
        let kept = match options.word("fig.keep").as_deref() {
            None | Some("high" | "all") => Choice::All(true),
            Some("none") => Choice::All(false),
            Some("first") => Choice::Numbers(vec![1]),
            Some("last") => Choice::Numbers(vec![count as i32]),
            Some(_) => Choice::of(&options.all.get("fig.keep"), "fig.keep")?,
        };
        let columns = options.word("layout.ncol").or(options.word("fig.ncol"));
        let is_held = options.word("fig.show").as_deref() == Some("hold")
            || columns.is_some()
            || options.word("fig.subcap").is_some();
        let is_alone = is_held || (1..=count).filter(|&number| kept.takes(number)).count() == 1;
        let mut placed = Vec::new();
        let mut images = Vec::new();
        let mut number = 0;
        for output in outputs {
            let Output::Figure(figure) = output else {
                placed.push(output);
                continue;
            };
            number += 1;
            if kept.takes(number) {
                images.push(self.image(figure, images.len(), options));
                if !is_held {
                    let at = images.len() - 1;
                    placed.push(framed(&images[at], at, is_alone, options));
                }
            }
        }
        if is_held && !images.is_empty() {
            placed.push(framed(&together(images, columns, options), 0, true, options));
        }
        Ok(placed)
    }

    fn image(&mut self, figure: Figure, position: usize, options: &Options) -> String {
        let address = match figure {
            Figure::File(path) => address(&path),
            Figure::Plot(page) => format!("piece:{}", self.keep(svg::render(&page))),
        };
        let mut attributes = String::new();
        for (option, name) in [("out.width", "width"), ("out.height", "height"), ("fig.alt", "alt")]
        {
            if let Some(value) = nth(options, option, position) {
                let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', " ");
                attributes += &format!(" {name}=\"{value}\"");
            }
        }
        format!("![]({address}){{.output{attributes}}}")
    }
}

fn nth(options: &Options, name: &str, position: usize) -> Option<String> {
    texts(&options.all.get(name)).into_iter().cycle().nth(position).filter(|text| !text.is_empty())
}

/// Several pictures as one figure.
fn together(images: Vec<String>, columns: Option<String>, options: &Options) -> String {
    if columns.is_none() && options.word("fig.subcap").is_none() {
        return images.concat();
    }
    let panel =
        |((at, image), letter): ((usize, String), char)| match nth(options, "fig.subcap", at) {
            Some(caption) => {
                format!("::: {{.figure}}\n{image}\n\n&#40;{letter}) {caption}\n:::\n\n")
            }
            None => format!("{image}\n\n"),
        };
    let panels: String =
        images.into_iter().enumerate().zip(('a'..='z').cycle()).map(panel).collect();
    format!("::: {{layout-ncol=\"{}\"}}\n{panels}:::", columns.unwrap_or("2".into()))
}

fn framed(content: &str, position: usize, is_alone: bool, options: &Options) -> Output {
    let caption = nth(options, "fig.cap", position).unwrap_or_default();
    let mut attributes = String::from(".figure");
    if let Some(side) =
        options.word("fig.align").filter(|side| ["left", "center", "right"].contains(&&**side))
    {
        attributes += &format!(" .{side}");
    }
    let label = options
        .word("label")
        .unwrap_or_default()
        .replace(|it: char| !it.is_alphanumeric() && !"-_.".contains(it), "-");
    let suffix = if is_alone { String::new() } else { format!("-{}", position + 1) };
    if label.starts_with("fig-") {
        attributes += &format!(" #{label}{suffix}");
    } else if !caption.is_empty() {
        attributes += &format!(" #fig:{label}{suffix}");
    }
    Output::Markdown(format!("::: {{{attributes}}}\n{content}\n\n{}\n\n:::", caption.trim()))
}
