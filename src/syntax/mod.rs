//! Text to trees with spans, by the grammar in `grammar/r.pest`.

mod build;
mod error;
mod habits;
mod literal;
pub mod operators;

pub use error::SyntaxError;
pub use literal::{is_name_character, is_reserved, is_syntactic_name, parse_hexadecimal};

use pest::Parser;
use std::ops::Range;

/// How deeply one expression may nest.
pub const MAX_DEPTH: usize = 5000;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/r.pest"]
struct Grammar;

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    /// Byte offsets in the whole text.
    pub span: Range<usize>,
    depth: usize,
}

/// As in R, operators and control flow are calls. In a literal, `None` is NA.
#[derive(Debug, Clone, PartialEq)]
pub enum NodeKind {
    Null,
    Logical(Option<bool>),
    Integer(Option<i32>),
    Real(Option<f64>),
    Imaginary(Option<f64>),
    Text(Option<String>),
    Name(String),
    Call(Box<Node>, Vec<Argument>),
    /// The first argument of a call to `function`.
    Parameters(Vec<Argument>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub name: Option<String>,
    /// `None` where nothing was written, as in `x[, 1]`.
    pub value: Option<Node>,
}

/// The statements of a text, parsed one at a time so that a script runs up to its first error.
pub struct Statements<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    pub fn within(text: &'a str, range: Range<usize>) -> Self {
        Self { text: &text[..range.end], offset: range.start }
    }

    fn parse_next(&mut self) -> Result<Option<Node>, SyntaxError> {
        let start = std::mem::replace(&mut self.offset, self.text.len());
        let rest = &self.text[start..];
        let statement = Grammar::parse(Rule::statement, rest)
            .map_err(|failure| SyntaxError::from_parser(&failure, rest).shifted(start))?;
        let mut parts = statement.flat_map(|pair| pair.into_inner());
        let Some(expression) = parts.next().filter(|pair| pair.as_rule() == Rule::expression)
        else {
            return Ok(None);
        };
        let node = build::Builder { offset: start }.expression(expression)?;
        self.offset = parts.next().map_or(self.text.len(), |end| start + end.as_span().end());
        Ok(Some(node))
    }
}

impl Iterator for Statements<'_> {
    type Item = Result<Node, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.parse_next().transpose()
    }
}
