//! `cbind` and `rbind`: vectors and matrices side by side, or one above another.

use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::system::memory::{MAX_LENGTH, allocate};
use crate::value::{Arg, Dimnames, Element, Kind, Result, Text, Value, Vector};
use crate::{bail, error, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cbind(..., deparse.level = 1)", |call| bind(call, COLUMNS))
        .inert(&["deparse.level"])
        .help("Joins vectors, matrices or data frames as columns.")
        .example("cbind(1, x = c(2, 4, 6))"),
    Builtin::new("rbind(..., deparse.level = 1)", |call| bind(call, ROWS))
        .inert(&["deparse.level"])
        .help("Joins vectors, matrices or data frames as rows.")
        .example("rbind(a = 1:2, b = 3:4)"),
];

/// The dimension that grows.
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// An argument as a stack of lines, which are the columns for `cbind` and the rows for `rbind`.
struct Part<'a> {
    arg: &'a Arg,
    is_matrix: bool,
    lines: usize,
    line_length: usize,
}

impl<'a> Part<'a> {
    fn new(arg: &'a Arg, growing: usize) -> Self {
        let (lines, line_length) = match (arg.value.matrix_shape(), arg.value.kind()) {
            (Some((rows, columns)), _) if growing == ROWS => (rows, columns),
            (Some((rows, columns)), _) => (columns, rows),
            (None, Kind::Other) => (1, 1),
            (None, _) => (1, arg.value.len()),
        };
        Self { arg, is_matrix: arg.value.matrix_shape().is_some(), lines, line_length }
    }

    fn line_labels(&self, growing: usize, deparse_level: i32) -> Option<Vector<Text>> {
        const LONGEST_LABEL: usize = 10;
        let label = match (self.arg.name, self.arg.expr(), deparse_level) {
            _ if self.is_matrix => return self.arg.value.dimnames().along(growing),
            (Some(name), ..) | (None, &Value::Symbol(name), 1 | 2) => name.into(),
            (None, code, 2) => {
                let code = one_line(code);
                code.char_indices()
                    .nth(LONGEST_LABEL)
                    .map_or(code.as_str().into(), |(end, _)| format!("{}...", &code[..end]).into())
            }
            _ => return None,
        };
        Some(vec![label].into())
    }
}

fn bind(call: &mut Call, growing: usize) -> Result<Value> {
    let args = call.dots()?;
    for arg in args.iter().filter(|arg| arg.value.is_object()) {
        if let Some(result) = call.dispatch_on(call.name(), &arg.value)? {
            return Ok(result);
        }
    }
    let mut parts: Vec<Part> = args.iter().map(|arg| Part::new(arg, growing)).collect();
    let length = line_length(call, &parts, ["columns", "rows"][growing])?;
    let kind = args.iter().map(|arg| arg.value.kind()).max().unwrap_or(Kind::Null).min(Kind::List);
    if parts.iter().any(|part| part.line_length > 0) {
        parts.retain(|part| part.is_matrix || part.line_length > 0);
    }
    let lines: usize = parts.iter().map(|part| part.lines).sum();
    if lines > MAX_LENGTH {
        bail!("the result would have too many {}", ["rows", "columns"][growing]);
    }
    let elements = with_element!(kind, T => {
        let mut elements = allocate::<T>(lines.saturating_mul(length))?;
        [stack_rows, stack_columns][growing](&parts, length, &mut elements)?;
        Value::from(elements)
    }, _ => return Ok(Value::Null));
    let labels = line_labels(&parts, growing, call.arg("deparse.level")?);
    let shared = shared_labels(&parts, growing, length);
    Ok(match growing {
        ROWS => {
            elements.with_dim(&[lines, length]).with_dimnames(Dimnames::of_matrix(labels, shared))
        }
        _ => elements.with_dim(&[length, lines]).with_dimnames(Dimnames::of_matrix(shared, labels)),
    })
}

/// The matrices settle how long a line is. Without any, the longest vector does.
fn line_length(call: &mut Call, parts: &[Part], noun: &str) -> Result<usize> {
    let longest = || parts.iter().map(|part| part.line_length).max().unwrap_or(0);
    let length =
        parts.iter().find(|part| part.is_matrix).map_or_else(longest, |matrix| matrix.line_length);
    let numbered = || parts.iter().zip(1..);
    if let Some((part, i)) =
        numbered().find(|(part, _)| part.is_matrix && part.line_length != length)
    {
        return Err(error!("number of {noun} of matrices must match (see arg {i})")
            .note(i - 1, format!("{} {noun}, not {length}", part.line_length)));
    }
    let is_uneven = |given: usize| given > length || given > 0 && !length.is_multiple_of(given);
    if let Some((_, i)) = numbered().find(|(part, _)| is_uneven(part.line_length)) {
        call.warn(format!(
            "number of {noun} of result is not a multiple of vector length (arg {i})"
        ))?;
    }
    Ok(length)
}

fn stack_columns<T: Element>(parts: &[Part], rows: usize, elements: &mut Vec<T>) -> Result<()> {
    for part in parts {
        let (source, size) = (part.arg.value.coerce::<T>()?, part.lines * rows);
        match &source[..] {
            all if all.len() == size => elements.extend_from_slice(all),
            [only] => elements.resize(elements.len() + size, only.clone()),
            some => elements.extend(some.iter().cycle().take(size).cloned()),
        }
    }
    Ok(())
}

fn stack_rows<T: Element>(parts: &[Part], columns: usize, elements: &mut Vec<T>) -> Result<()> {
    let sources: Vec<Vector<T>> =
        parts.iter().map(|part| part.arg.value.coerce()).collect::<Result<_>>()?;
    for j in 0..columns {
        for (part, source) in parts.iter().zip(&sources) {
            if part.is_matrix {
                elements.extend_from_slice(&source[j * part.lines..][..part.lines]);
            } else {
                elements.push(source.cycled(j));
            }
        }
    }
    Ok(())
}

fn line_labels(parts: &[Part], growing: usize, deparse_level: i32) -> Option<Vector<Text>> {
    let (mut all, mut lines) = (Vec::new(), 0);
    for part in parts {
        if let Some(labels) = part.line_labels(growing, deparse_level) {
            all.resize(lines, Text::default());
            all.extend_from_slice(&labels);
        }
        lines += part.lines;
    }
    (!all.is_empty()).then(|| {
        all.resize(lines, Text::default());
        all.into()
    })
}

/// The labels along the lines: the first matrix's that has any, or else a full vector's names.
fn shared_labels(parts: &[Part], growing: usize, length: usize) -> Option<Vector<Text>> {
    let mut matrices = parts.iter().filter(|part| part.is_matrix);
    let mut vectors = parts.iter().filter(|part| !part.is_matrix && part.line_length == length);
    matrices.find_map(|part| part.arg.value.dimnames().along(1 - growing)).or_else(|| {
        vectors.find_map(|part| part.arg.value.names().filter(|names| names.len() == length))
    })
}
