//! The outputs of a chunk as Markdown, in the order and the blocks that its options ask for.

use super::Weaver;
use super::running::Output;
use crate::args;
use crate::front::notes::{Options, Results};
use crate::value::Result;

impl Weaver<'_> {
    pub(super) fn laid_out(&mut self, outputs: Vec<Output>, options: &Options) -> Result<String> {
        let mut outputs = self.with_figures(outputs, options)?;
        if options.results == Results::Held {
            outputs.sort_by_key(|output| !matches!(output, Output::Source(_)));
        }
        let all = options.all.to_list();
        let mut markdown = String::new();
        for output in merged(outputs, options) {
            markdown += &match output {
                Output::Source(code) if code.trim().is_empty() => continue,
                Output::Source(code) => {
                    let block = self.hook("source", args![code.trim_matches('\n'), &all])?;
                    folded(block, options)
                }
                Output::Printed(text) => self.hook("output", args![text.as_str(), &all])?,
                Output::Remark(hook, text) => self.hook(hook, args![text.as_str(), &all])?,
                Output::Markdown(text) => format!("\n\n{text}\n\n"),
                Output::Figure(_) => continue,
            };
        }
        self.hook("chunk", args![format!("\n{markdown}").as_str(), all])
    }
}

/// Joins neighbours of one kind, and marks what is not code as a comment.
fn merged(outputs: Vec<Output>, options: &Options) -> Vec<Output> {
    let prefix = options.word("comment").filter(|mark| !mark.is_empty()).map(|mark| mark + " ");
    let prefix = prefix.unwrap_or_default();
    let commented = |text: &str| -> String {
        text.trim_end().lines().map(|line| format!("{prefix}{line}\n")).collect()
    };
    let is_markdown = options.results == Results::AsIs;
    let commented = |output| match output {
        Output::Printed(text) if !is_markdown => Output::Printed(commented(&text)),
        Output::Remark(hook, text) => Output::Remark(hook, commented(&text)),
        other => other,
    };
    let collapsed = |output| match output {
        Output::Printed(text) if !is_markdown => Output::Source(text.trim_end().into()),
        Output::Remark(_, text) => Output::Source(text.trim_end().into()),
        other => other,
    };
    let outputs = joined(outputs).into_iter().map(commented);
    if options.all.get("collapse").is_true() {
        joined(outputs.map(collapsed))
    } else {
        outputs.collect()
    }
}

fn joined(outputs: impl IntoIterator<Item = Output>) -> Vec<Output> {
    let mut joined = Vec::new();
    for output in outputs {
        match (joined.last_mut(), output) {
            (Some(Output::Source(earlier)), Output::Source(code)) => earlier.extend(["\n", &code]),
            (Some(Output::Printed(earlier)), Output::Printed(text)) => *earlier += &text,
            (Some(Output::Remark("message", earlier)), Output::Remark("message", text)) => {
                *earlier += &text
            }
            (_, output) => joined.push(output),
        }
    }
    joined
}

fn folded(block: String, options: &Options) -> String {
    let class = options.word("class.source").unwrap_or_default();
    let state = match class.strip_prefix("fold-").or(options.word("code.fold").as_deref()) {
        Some("TRUE" | "hide") => "",
        Some("show") => " .open",
        _ => return block,
    };
    let summary = options.word("code.summary").unwrap_or("Code".into());
    format!("\n\n::: {{.folded{state}}}\n{summary}{block}:::\n\n")
}
