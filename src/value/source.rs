//! Program text, places in it, and its statements as values.

use super::complex::{Complex, NA_COMPLEX};
use super::{Argument, Error, Language, Logical, NA_INTEGER, NA_REAL, Result, Symbol, Text, Value};
use crate::syntax::{self, Node, NodeKind, Statements, SyntaxError};
use crate::system::with_stack;
use std::ops::Range;
use std::rc::Rc;

pub struct Source {
    /// A file's path, or a word for where the text came from.
    pub name: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Span {
    pub source: Rc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.range.start].matches('\n').count()
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Rc<Self> {
        Rc::new(Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") })
    }

    /// Each statement with its place, up to the first syntax error.
    pub fn statements(self: &Rc<Self>) -> impl Iterator<Item = Result<(Value, Span)>> {
        self.statements_in(0..self.text.len())
    }

    /// Where the line starts that follows the byte at `offset`.
    pub fn next_line(&self, offset: usize) -> usize {
        let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
        memchr::memchr(b'\n', rest).map_or(self.text.len(), |end| offset + end + 1)
    }

    pub fn statements_in(
        self: &Rc<Self>,
        range: Range<usize>,
    ) -> impl Iterator<Item = Result<(Value, Span)>> {
        Statements::within(&self.text, range).map(|parsed| match parsed {
            Ok(node) => Ok((quoted(&node, Some(self)), self.span(node.span))),
            Err(error) => Err(self.syntax_error(error)),
        })
    }

    fn span(self: &Rc<Self>, range: Range<usize>) -> Span {
        Span { source: self.clone(), range }
    }

    fn syntax_error(self: &Rc<Self>, error: SyntaxError) -> Error {
        Error::new(error.message)
            .at(Some(self.span(error.span)))
            .edit(|failure| failure.hints.extend(error.hint))
    }
}

impl Value {
    /// The first statement of `code`, with no spans: errors in it are shown at its caller.
    pub fn parse(code: &str) -> Result<Value> {
        let parsed =
            Statements::new(code).next().transpose().map_err(|error| Error::new(error.message))?;
        Ok(parsed.map_or(Value::Null, |node| quoted(&node, None)))
    }
}

fn quoted(node: &Node, source: Option<&Rc<Source>>) -> Value {
    let arguments = |arguments: &[syntax::Argument]| -> Vec<Argument> {
        let convert = |argument: &syntax::Argument| Argument {
            name: argument.name.as_deref().filter(|name| !name.is_empty()).map(Symbol::new),
            value: argument.value.as_ref().map_or(Value::Missing, |value| quoted(value, source)),
        };
        with_stack(|| arguments.iter().map(convert).collect())
    };
    match &node.kind {
        NodeKind::Null => Value::Null,
        NodeKind::Logical(truth) => Logical::from(*truth).into(),
        NodeKind::Integer(x) => x.unwrap_or(NA_INTEGER).into(),
        NodeKind::Real(x) => x.unwrap_or(NA_REAL).into(),
        NodeKind::Imaginary(x) => vec![x.map_or(NA_COMPLEX, |x| Complex::new(0.0, x))].into(),
        NodeKind::Text(text) => Text::from(text.as_deref()).into(),
        NodeKind::Name(name) => Value::symbol(name),
        NodeKind::Parameters(parameters) => {
            Argument::to_list(&arguments(parameters)).into_pairlist()
        }
        NodeKind::Call(function, operands) => {
            let mut call =
                Language::new(with_stack(|| quoted(function, source)), arguments(operands));
            if let Some(source) = source {
                let place = |operand: &syntax::Argument| {
                    operand.value.as_ref().map_or(&node.span, |value| &value.span).clone()
                };
                call.place(source.span(node.span.clone()), operands.iter().map(place).collect());
            }
            call.into()
        }
    }
}
