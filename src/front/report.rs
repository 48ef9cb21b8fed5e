//! Errors as users see them: the message, the place in the source, and hints.

use crate::eval::{Console, Event};
use crate::print::text::printable;
use crate::value::{Error, Failure, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::rc::Rc;

pub fn show(console: &mut Console, error: &Error) {
    console.show_aside(Event::Error(render(error, console.is_coloured)));
}

pub fn render(error: &Error, colour: bool) -> String {
    let Some(failure) = error.failure() else { return "Interrupted\n".into() };
    let mut report =
        Group::with_title(Level::ERROR.with_name("Error").primary_title(&failure.message));
    if let Some(span) = &failure.span {
        report = report.element(excerpt(failure, span));
    }
    report = report.elements(
        failure.hints.iter().map(|hint| Level::HELP.with_name("hint").message(printable(hint))),
    );
    if colour { Renderer::styled() } else { Renderer::plain() }.render(&[report]) + "\n"
}

fn excerpt<'a>(
    failure: &'a Failure,
    span: &'a Span,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let snippet = Snippet::source(&span.source.text).path(&span.source.name);
    let mut labels = failure
        .labels
        .iter()
        .filter(|(place, _)| Rc::ptr_eq(&place.source, &span.source))
        .peekable();
    match labels.peek() {
        None => snippet.annotation(AnnotationKind::Primary.span(span.range.clone())),
        Some(_) => {
            snippet.annotations(labels.map(|(place, label)| {
                AnnotationKind::Primary.span(place.range.clone()).label(label)
            }))
        }
    }
}
