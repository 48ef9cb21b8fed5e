//! `strwrap`.

use super::texts;
use crate::eval::{Builtin, Call};
use crate::print::text::{checked_width, width};
use crate::print::wrap::Paragraph;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "strwrap(x, width = 0.9 * getOption(\"width\"), indent = 0, exdent = 0, prefix = \"\", \
     simplify = TRUE, initial = prefix)",
    strwrap,
)
.help("Breaks text between words, into lines shorter than width.")
.example("strwrap(\"Least squares makes the squared residuals small.\", 20)")];

fn strwrap(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?;
    let paragraph = Paragraph {
        width: call.given("width")?.unwrap_or(0.9 * call.style().width as f64) as usize,
        indent: checked_width(call.arg("indent")?)?,
        exdent: checked_width(call.arg("exdent")?)?,
    };
    let prefix: String = call.arg("prefix")?;
    let mut initial: Option<String> = call.given("initial")?;
    let wrapped = x.iter().map(|text| {
        let first = width(initial.as_ref().unwrap_or(&prefix));
        let lines = paragraph.lines_after(text.as_str(), first, width(&prefix));
        let prefixed = |line: String| initial.take().unwrap_or_else(|| prefix.clone()) + &line;
        lines.into_iter().map(prefixed).collect::<Vec<_>>()
    });
    Ok(if call.arg("simplify")? {
        Value::texts(wrapped.flatten())
    } else {
        Value::list(wrapped.map(Value::texts))
    })
}
