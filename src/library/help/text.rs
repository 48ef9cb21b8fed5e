//! The long texts of the help, which stand in Markdown files beside the code that they describe.
//!
//! A text begins with `# ` and the names that it answers to, with commas between them. Each line
//! after that is one [`Block`]. A text with a `Title:` is a guide to a topic. Any other adds to the
//! page of each function or data set that it names.

use crate::eval::Folder;

const FENCE: &str = "```";

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Title,
    Returns,
    Trap,
    /// Names of other pages, with commas between them.
    See,
    /// What a student might search for. It is not shown.
    Words,
}

const LABELS: [(&str, Label); 5] = [
    ("Title: ", Label::Title),
    ("Returns: ", Label::Returns),
    ("Trap: ", Label::Trap),
    ("See: ", Label::See),
    ("Words: ", Label::Words),
];

#[derive(Clone, Copy)]
pub enum Block {
    Paragraph(&'static str),
    /// After `## `.
    Heading(&'static str),
    /// After `- `. Outside a guide it is `names: meaning`, for arguments or columns.
    Item(&'static str),
    Labelled(Label, &'static str),
    /// The lines between two fences: code, or a session in which commands follow `> ` and `+ `.
    Code(&'static str),
}

#[derive(Clone, Copy, Default)]
pub struct HelpText {
    heading: &'static str,
    pub body: &'static str,
}

impl HelpText {
    pub fn all_in(folder: &Folder) -> Vec<Self> {
        folder.help_files().into_iter().flat_map(Self::all_in_file).collect()
    }

    fn all_in_file(file: &'static str) -> impl Iterator<Item = Self> {
        let texts = file.strip_prefix("# ").unwrap_or(file).split("\n# ");
        texts.filter_map(|text| text.split_once('\n')).map(|(heading, body)| Self { heading, body })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.heading.split(", ")
    }

    /// The first of its names.
    pub fn name(&self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (i, part) in self.body.split(FENCE).enumerate() {
            if i % 2 == 0 {
                blocks.extend(part.lines().filter(|line| !line.is_empty()).map(Block::of_line));
            } else {
                blocks.push(Block::Code(part.split_once('\n').map_or(part, |(_, code)| code)));
            }
        }
        blocks
    }

    pub fn labelled(&self, wanted: Label) -> Option<&'static str> {
        self.body.lines().find_map(|line| match Block::of_line(line) {
            Block::Labelled(label, text) if label == wanted => Some(text),
            _ => None,
        })
    }

    pub fn is_guide(&self) -> bool {
        self.labelled(Label::Title).is_some()
    }

    pub fn paragraphs(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.blocks().into_iter().filter_map(|block| match block {
            Block::Paragraph(text) => Some(text),
            _ => None,
        })
    }

    /// The names of each item, and what is said of them.
    pub fn items(&self) -> impl Iterator<Item = (Vec<&'static str>, &'static str)> + use<> {
        self.blocks().into_iter().filter_map(|block| match block {
            Block::Item(text) => {
                text.split_once(": ").map(|(names, said)| (names.split(", ").collect(), said))
            }
            _ => None,
        })
    }

    /// All its code, without the prompts and the output of sessions.
    pub fn code(&self) -> String {
        let mut lines = Vec::new();
        for block in self.blocks() {
            match block {
                Block::Code(session) if session.starts_with("> ") => {
                    let command = |line: &'static str| {
                        line.strip_prefix("> ").or_else(|| line.strip_prefix("+ "))
                    };
                    lines.extend(session.lines().filter_map(command));
                }
                Block::Code(code) => lines.extend(code.lines()),
                _ => {}
            }
        }
        lines.join("\n")
    }
}

impl Block {
    fn of_line(line: &'static str) -> Self {
        let labelled = |(start, label): &(&str, Label)| {
            line.strip_prefix(start).map(|text| Self::Labelled(*label, text))
        };
        (line.strip_prefix("## ").map(Self::Heading))
            .or_else(|| line.strip_prefix("- ").map(Self::Item))
            .or_else(|| LABELS.iter().find_map(labelled))
            .unwrap_or(Self::Paragraph(line))
    }
}
