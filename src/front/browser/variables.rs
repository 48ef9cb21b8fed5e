//! The user's variables: a line on each, and a closer view of one.

use crate::eval::{Event, Session};
use crate::front::html;
use crate::print::elements::spell;
use crate::print::text::counted;
use crate::value::{Arg, DataFrame, Result, Symbol, Value};
use serde::Serialize;

#[derive(Serialize)]
pub struct Variable {
    name: &'static str,
    class: String,
    summary: String,
}

/// It runs none of the user's code, so a promise that is still to be kept has only its name.
pub fn list(session: &Session) -> Vec<Variable> {
    let mut names = session.global.names();
    names.retain(|name| !name.name().starts_with('.'));
    names.sort_by_key(|name| name.name().to_lowercase());
    let describe = |name: Symbol| {
        let binding = session.global.get(name);
        let value = binding.as_ref().and_then(Value::at_hand);
        let class = value.and_then(|value| Some(value.class().first()?.as_str().into()));
        let summary = value.map(|value| summary(session, value));
        Variable {
            name: name.name(),
            class: class.unwrap_or_default(),
            summary: summary.unwrap_or_default(),
        }
    };
    names.into_iter().map(describe).collect()
}

fn summary(session: &Session, value: &Value) -> String {
    const MOST_SPELLED: usize = 6;
    const LONGEST: usize = 80;
    if let Some(frame) = DataFrame::view(value) {
        format!("{}, {}", counted(frame.rows(), "row"), counted(frame.columns().len(), "column"))
    } else if let Some(extents) = value.extents() {
        extents.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ")
    } else if value.is_atomic() && !value.is_object() && (1..=MOST_SPELLED).contains(&value.len()) {
        spell(value, &session.style()).join(" ").chars().take(LONGEST).collect()
    } else if value.is_atomic() {
        counted(value.len(), "value")
    } else if matches!(value, Value::List(_)) {
        counted(value.len(), "component")
    } else {
        String::new()
    }
}

/// A table of whatever has rows. Anything else is shown as it prints.
pub fn view(session: &mut Session, name: &str) -> Result<String> {
    const MOST_ROWS: usize = 1000;
    let global = session.global.clone();
    let value = session.variable(name.into(), &global)?;
    let has_rows = DataFrame::view(&value).is_some() || value.is_atomic() && !value.is_empty();
    if has_rows {
        let arguments = vec![Arg::positional(&value).written_as(Value::symbol(name))];
        if let Some(frame) =
            DataFrame::view(&session.invoke("as.data.frame", arguments, &global)?)
        {
            return html::of_frame(session, &frame, MOST_ROWS);
        }
    }
    let (printed, ()) = session.capture(|session| session.print(&value, &global))?;
    html::of_event(&Event::Printed(printed))
}
