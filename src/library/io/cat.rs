//! Writing values as plain text, and catching what is written.

use super::write_to;
use crate::eval::{Builtin, Call};
use crate::print::elements::push_element;
use crate::print::text::width;
use crate::value::{Arg, Kind, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "cat(..., file = \"\", sep = \" \", fill = FALSE, labels = NULL, append = FALSE)",
        cat,
    )
    .watching_dots()
    .invisible()
    .inert(&["labels"])
    .help("Writes values one after another, with no quotes and no newline of its own.")
    .example("cat(\"mean:\", 1 / 3, \"\\n\")"),
    Builtin::new(
        "capture.output(..., file = NULL, append = FALSE, type = c(\"output\", \"message\"), \
         split = FALSE)",
        capture_output,
    )
    .lazy()
    .unsupported(&["type"])
    .inert(&["append"])
    .help("The lines that some code would have printed.")
    .example("capture.output(print(1:3))"),
];

fn cat(call: &mut Call) -> Result<Value> {
    let separators = call.value("sep")?;
    let Some(separators) = separators.elements::<Text>() else {
        bail!("invalid 'sep' specification")
    };
    let style = call.style();
    let mut filler = Filler::requested(call, style.width)?;
    let mut cycle = separators.iter().map(Text::as_str).cycle().peekable();
    let mut out = String::with_capacity(64);
    for (position, Arg { value, .. }) in call.dots()?.into_iter().enumerate() {
        let value = writable(value, position, style.digits)?;
        if position > 0 && !value.is_null() {
            out.extend(cycle.next());
        }
        for i in 0..value.len() {
            if i > 0 {
                out.extend(cycle.next());
            }
            let start = out.len();
            push_element(&mut out, value.data(), i, style.digits);
            if let Some(filler) = &mut filler {
                filler.place(&mut out, start, cycle.peek().map_or(0, |next| width(next)));
            }
        }
    }
    if filler.is_some() || separators.iter().any(|separator| separator.as_str().contains('\n')) {
        out.push('\n');
    }
    let (file, append) = (call.value("file")?, call.arg("append")?);
    write_to(call, &file, &out, append)?;
    Ok(Value::Null)
}

/// An argument of `cat` as an atomic vector.
fn writable(value: Value, position: usize, digits: usize) -> Result<Value> {
    let single = |element: &Value| {
        let mut text = String::new();
        push_element(&mut text, element.data(), 0, digits);
        (element.is_atomic() && element.len() == 1).then(|| Text::from(text))
    };
    match &value {
        _ if value.kind() <= Kind::Text => return Ok(value),
        Value::Symbol(name) => Some(name.name().into()),
        Value::List(elements) => elements.iter().map(single).collect(),
        _ => None,
    }
    .ok_or_else(|| {
        error!(
            "argument {} (type '{}') cannot be handled by 'cat'",
            position + 1,
            value.type_name()
        )
        .hint("cat writes vectors; print shows anything")
    })
}

/// Breaks the output of `cat(fill =)` into labelled lines.
struct Filler {
    width: usize,
    labels: Vector<Text>,
    lines: usize,
    used: usize,
}

impl Filler {
    fn requested(call: &mut Call, console_width: usize) -> Result<Option<Self>> {
        let width = match call.value("fill")? {
            fill if fill.kind() == Kind::Logical => {
                call.arg::<bool>("fill")?.then_some(console_width)
            }
            _ => match call.arg::<f64>("fill")? {
                width @ 1.0.. => Some(width as usize),
                _ => call.warn("non-positive 'fill' argument will be ignored").map(|()| None)?,
            },
        };
        let Some(width) = width else { return Ok(None) };
        Ok(Some(Self { width, labels: call.arg("labels")?, lines: 0, used: 0 }))
    }

    /// Starts a line before the item at `start`, if the item and its separator would not fit.
    fn place(&mut self, out: &mut String, start: usize, separator_width: usize) {
        let needed = width(&out[start..]) + separator_width;
        if self.lines == 0 || self.used + needed > self.width {
            let label = if self.labels.is_empty() {
                String::new()
            } else {
                format!("{} ", self.labels.cycled(self.lines))
            };
            out.insert_str(start, &label);
            if self.lines > 0 {
                out.insert(start, '\n');
            }
            self.lines += 1;
            self.used = width(&label);
        }
        self.used += needed;
    }
}

fn capture_output(call: &mut Call) -> Result<Value> {
    let (code, env): (Vec<Arg>, _) = (call.raw_dots().cloned().collect(), call.env);
    let (text, ()) = call.session.capture(|session| {
        code.into_iter().try_for_each(|arg| {
            session.visible = true;
            let value = session.force(arg.value)?;
            if session.visible { session.print(&value, env) } else { Ok(()) }
        })
    })?;
    if call.arg("split")? {
        call.write(&text)?;
    }
    let Some(file) = call.optional::<Value>("file")? else {
        return Ok(Value::texts(text.split_terminator('\n')));
    };
    let append = call.arg("append")?;
    write_to(call, &file, &text, append)?;
    call.invisibly(Value::Null)
}
