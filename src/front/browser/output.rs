//! What the page is sent. `web/src/engine/protocol.ts` has the same list.

use super::variables::Variable;
use crate::eval::{Audience, Event};
use crate::front::html;
use crate::plot::devices::{raster, svg};
use crate::plot::display::{Page, Shape};
use crate::system::page;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use std::io;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Output<'a> {
    Text { role: Role, text: &'a str },
    Html { html: String },
    Help { text: &'a str },
    Plot { address: String, replaces: bool },
    Unfinished,
    Located { first: usize, last: usize },
    Completions { replaced: &'a str, offers: Vec<String> },
    Variables { variables: Vec<Variable> },
    View { html: String },
    Quit,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Code,
    Printed,
    Message,
    Warning,
    Error,
}

impl Output<'_> {
    pub fn send(&self) {
        page::send(&serde_json::to_string(self).expect("each output is plain data"));
    }
}

/// Passes a session's events on to the page.
#[derive(Default)]
pub struct Relay {
    last_plot: Option<Page>,
}

impl Audience for Relay {
    fn show(&mut self, event: Event) -> io::Result<()> {
        let send_text = |role: Role| Output::Text { role, text: &event.text() }.send();
        match event {
            Event::Printed(_) => send_text(Role::Printed),
            Event::Warning(_) => send_text(Role::Warning),
            Event::Error(_) => send_text(Role::Error),
            Event::Message(_) | Event::Advice(_) => send_text(Role::Message),
            Event::Help(text) => Output::Help { text: &text }.send(),
            Event::Plot(page) => {
                let is_drawn_on = |last: &Page| page.shapes.starts_with(&last.shapes);
                let replaces = self.last_plot.as_ref().is_some_and(is_drawn_on);
                Output::Plot { address: picture(&page), replaces }.send();
                self.last_plot = Some(page);
            }
            _ => match html::of_event(&event) {
                Ok(html) => Output::Html { html }.send(),
                Err(_) => send_text(Role::Printed),
            },
        }
        Ok(())
    }

    fn takes_more_than_text(&self) -> bool {
        true
    }
}

/// A plot as a `data:` address: SVG, unless it has so many parts that a browser would labour.
fn picture(page: &Page) -> String {
    const MOST_PARTS: usize = 10_000;
    const PIXELS_PER_POINT: f32 = 3.0;
    let parts = |shape: &Shape| match shape {
        Shape::Marks { places, .. } => places.len(),
        Shape::Path { points, .. } => points.len().div_ceil(10),
        _ => 1,
    };
    let (format, bytes) = if page.shapes.iter().map(parts).sum::<usize>() <= MOST_PARTS {
        ("svg+xml", svg::render(page).into_bytes())
    } else {
        ("png", raster::png(page, PIXELS_PER_POINT))
    };
    format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes))
}
