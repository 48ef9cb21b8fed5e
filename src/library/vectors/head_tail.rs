//! `head` and `tail`.

use crate::eval::{Builtin, Call};
use crate::print::deparse::Deparser;
use crate::print::text::{Align, justified};
use crate::value::{Arg, DataFrame, Dimnames, Result, Run, Text, Value, Vector};
use crate::{args, bail};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("head(x, ...)")
        .help("The first n elements or rows; with a negative n, all but the last ones.")
        .example("head(1:10, 3)"),
    Builtin::generic("tail(x, ...)")
        .help("The last n elements or rows; with a negative n, all but the first ones.")
        .example("tail(1:10, 3)"),
    Builtin::new("head.default(x, n = 6L, ...)", |call| one_end(call, End::Head)),
    Builtin::new("head.matrix(x, n = 6L, ...)", |call| one_end(call, End::Head)),
    Builtin::new("tail.default(x, n = 6L, keepnums = TRUE, ...)", |call| one_end(call, End::Tail))
        .inert(&["keepnums"]),
    Builtin::new("tail.matrix(x, n = 6L, keepnums = TRUE, ...)", |call| one_end(call, End::Tail))
        .inert(&["keepnums"])
        .unsupported(&["..."]),
];

#[derive(PartialEq)]
pub enum End {
    Head,
    Tail,
}

fn span(n: f64, extent: usize, from_end: bool) -> Range<usize> {
    let count = match n {
        _ if n.is_nan() => extent as f64,
        ..0.0 => extent as f64 + n,
        _ => n,
    };
    let count = extent.min(if from_end { count.ceil() } else { count } as usize);
    if from_end { extent - count..extent } else { 0..count }
}

fn one_end(call: &mut Call, end: End) -> Result<Value> {
    let (x, n): (Value, Vector<f64>) = (call.value("x")?, call.arg("n")?);
    if x.is_function() {
        let lines = Value::texts(Deparser::default().lines(&x));
        let numbers = Vector::counting(lines.len());
        let listing = lines
            .with_dim(&[numbers.len(), 1])
            .with_dimnames(Dimnames::of_matrix(Some(numbers), Some(vec![Text::default()].into())));
        return Ok(end_of(call, listing, &n, end)?.with_class(&["noquote"]));
    }
    end_of(call, x, &n, end)
}

fn end_of(call: &mut Call, x: Value, n: &[f64], end: End) -> Result<Value> {
    let from_end = end == End::Tail;
    let extents = match DataFrame::view(&x) {
        Some(frame) => Some(vec![frame.rows(), frame.columns().len()]),
        None => x.extents(),
    };
    match (&extents, n.len()) {
        _ if n.iter().all(|n| n.is_nan()) => {
            bail!("invalid 'n' - must contain at least one non-missing element, got none.")
        }
        (None, count @ 2..) => {
            bail!("invalid 'n' - must have length one when dim(x) is NULL, got {count}")
        }
        (Some(extents), count) if count > extents.len() => {
            bail!(
                "invalid 'n' - length(n) must be <= length(dim(x)), got {count} > {}",
                extents.len()
            )
        }
        _ => {}
    }
    let drop = extents.is_some().then(|| Arg::named("drop", false));
    let extents = extents.unwrap_or_else(|| vec![x.len()]);
    let spans: Vec<Range<usize>> = (extents.iter().enumerate())
        .map(|(d, &extent)| span(n.get(d).copied().unwrap_or(f64::NAN), extent, from_end))
        .collect();
    let subscript = |(d, span): (usize, &Range<usize>)| {
        let run = Run { first: span.start as i32 + 1, ..Run::up_to(span.len()) };
        Arg::positional(if d < n.len() {
            Value::Integers(Vector::from_run(run))
        } else {
            Value::Missing
        })
    };
    let mut args = args![&x];
    args.extend(spans.iter().enumerate().map(subscript).chain(drop));
    let end = call.invoke("[", args)?;
    if from_end && end.dim().is_some_and(|dim| dim.len() > 1) && call.arg("keepnums")? {
        return Ok(with_original_numbers(end, &spans, n.len()));
    }
    Ok(end)
}

/// Labels the dimensions that were cut, and have no labels, with their places in the whole.
fn with_original_numbers(end: Value, spans: &[Range<usize>], cut: usize) -> Value {
    let mut dimnames = end.dimnames();
    dimnames.labels.resize(spans.len(), None);
    for (d, (labels, span)) in dimnames.labels.iter_mut().zip(spans).enumerate().take(cut) {
        let number = |i: usize| match d {
            0 => format!("[{},]", i + 1),
            1 => format!("[,{}]", i + 1),
            _ => (i + 1).to_string(),
        };
        let numbers = justified(&Vec::from_iter(span.clone().map(number)), Align::Right);
        labels.get_or_insert_with(|| numbers.into_iter().map(Text::from).collect());
    }
    end.with_dimnames(dimnames)
}
