//! `txtProgressBar`: a bar of characters that a loop moves along.

use super::write_to;
use crate::bail;
use crate::eval::{Builtin, Call, converted};
use crate::print::text::width;
use crate::system::memory::room_for;
use crate::value::{Env, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "txtProgressBar(min = 0, max = 1, initial = 0, char = \"=\", width = NA, title, label, \
         style = 1, file = \"\")",
        start,
    )
    .inert(&["title", "label"])
    .help("Starts a bar that shows how far a loop has come.")
    .example("bar <- txtProgressBar(0, 3, style = 3); close(bar)"),
    Builtin::new("setTxtProgressBar(pb, value, title = NULL, label = NULL)", |call| {
        let (bar, value) = (Bar::of(call, "pb")?, call.arg("value")?);
        let old = bar.0.get("value".into());
        bar.move_to(call, value).map(|()| old.into())
    })
    .invisible()
    .inert(&["title", "label"])
    .help("Moves a progress bar.")
    .example("bar <- txtProgressBar(0, 3); setTxtProgressBar(bar, 2); close(bar)"),
    Builtin::new("getTxtProgressBar(pb)", |call| Ok(Bar::of(call, "pb")?.number("value").into()))
        .help("Where a progress bar stands.")
        .example("getTxtProgressBar(txtProgressBar())"),
    Builtin::new("close.txtProgressBar(con, ...)", |call| {
        let bar = Bar::of(call, "con")?;
        bar.write(call, "\n")?;
        bar.0.set("closed", true.into());
        Ok(Value::Null)
    })
    .invisible(),
];

/// The settings and the state of a bar, which all copies of it share.
struct Bar(Env);

impl Bar {
    fn of(call: &mut Call, name: &str) -> Result<Self> {
        converted(call.value(name)?.field("state").into(), name).map(Self)
    }

    fn number(&self, name: &str) -> f64 {
        self.0.get(name.into()).and_then(|value| value.first()).unwrap_or(0.0)
    }

    fn write(&self, call: &mut Call, text: &str) -> Result<()> {
        match self.0.get("file".into()) {
            Some(file) if self.number("closed") == 0.0 => write_to(call, &file, text, true),
            _ => Ok(()),
        }
    }

    fn move_to(&self, call: &mut Call, value: f64) -> Result<()> {
        let share = (value - self.number("min")) / (self.number("max") - self.number("min"));
        if !(0.0..=1.0).contains(&share) {
            return Ok(());
        }
        let mark: String = converted(self.0.get("char".into()).into(), "char")?;
        let (room, drawn) = (self.number("width") as usize, self.number("drawn") as usize);
        room_for::<u8>(room.max(drawn).saturating_add(6).saturating_mul(4 * mark.len()))?;
        let filled = (room as f64 * share).round_ties_even() as usize;
        let percent = (100.0 * share).round_ties_even();
        let blanks = |count: usize| " ".repeat(count * width(&mark));
        let text = match self.number("style") {
            3.0 if filled == drawn && percent == self.number("percent") => String::new(),
            3.0 => format!(
                "\r  |{}      \r  |{}{}| {percent:3}%",
                blanks(room),
                mark.repeat(filled),
                blanks(room - filled)
            ),
            _ if filled < drawn => format!("\r{}\r{}", blanks(drawn), mark.repeat(filled)),
            2.0 => format!("\r{}", mark.repeat(filled)),
            _ => mark.repeat(filled - drawn),
        };
        for (name, number) in [("value", value), ("drawn", filled as f64), ("percent", percent)] {
            self.0.set(name, number.into());
        }
        self.write(call, &text)?;
        call.session.console.flush()
    }
}

fn start(call: &mut Call) -> Result<Value> {
    let (style, mark): (usize, String) = (call.arg("style")?, call.arg("char")?);
    if call.arg::<f64>("max")? <= call.arg("min")? {
        bail!("must have 'max' > 'min'");
    } else if width(&mark) == 0 {
        bail!("'char' must have a non-zero width");
    }
    let bar = Bar(Env::new(&call.namespace()));
    for name in ["min", "max", "char", "style", "file"] {
        bar.0.set(name, call.value(name)?);
    }
    let usual = call.style().width.saturating_sub(if style == 3 { 10 } else { 0 }) / width(&mark);
    let given = Some(call.arg::<f64>("width")?).filter(|width| !width.is_nan());
    bar.0.set("width", given.unwrap_or(usual as f64).into());
    bar.0.set("percent", (-1).into());
    let initial = call.arg("initial")?;
    bar.move_to(call, initial)?;
    Ok(Value::record([("state", bar.0.into())]).with_class(&["txtProgressBar"]))
}
