//! `sprintf`: a format is parsed once, then filled from each row of the arguments.

use super::paste::spellable;
use crate::eval::{Builtin, Call};
use crate::print::conversion::{Conversion, LONGEST_FIELD};
use crate::print::elements::{cycled, push_element};
use crate::system::interrupt;
use crate::system::memory::allocate;
use crate::value::elementwise::common_length;
use crate::value::{Arg, Data, Element, Error, Kind, Result, Text, Value};
use crate::{bail, error};
use smallvec::SmallVec;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("sprintf(fmt, ...)", sprintf)
        .help(
            "Fills a template: %d takes a whole number, %.2f a number with two decimals, %s text.",
        )
        .example("sprintf(\"%s scored %.1f%%\", \"Ann\", 91.26)"),
    Builtin::new("gettextf(fmt, ..., domain = NULL, trim = TRUE)", sprintf)
        .inert(&["domain", "trim"])
        .help("sprintf, for messages. They are not translated.")
        .example("gettextf(\"%d rows\", 3L)"),
    Builtin::new("gettext(..., domain = NULL, trim = TRUE)", gettext)
        .inert(&["domain", "trim"])
        .help("Its arguments as text. Messages are not translated.")
        .example("gettext(\"done\")"),
    Builtin::new("ngettext(n, msg1, msg2, domain = NULL)", ngettext)
        .inert(&["msg1", "msg2", "domain"])
        .help("The singular message if n is 1, and otherwise the plural.")
        .example("ngettext(2, \"row\", \"rows\")"),
];

/// Literal text, and the conversion that follows it.
struct Piece<'a> {
    literal: &'a str,
    field: Option<Field<'a>>,
}

struct Field<'a> {
    written: &'a str,
    conversion: Conversion,
    argument: usize,
    /// The arguments that a `*` takes the width or the precision from.
    width_from: Option<usize>,
    precision_from: Option<usize>,
}

type Template<'a> = SmallVec<[Piece<'a>; 6]>;

fn parse(format: &str) -> Result<Template<'_>> {
    let mut parser = Parser { rest: format, next_argument: 0 };
    let mut pieces = Template::new();
    while let Some(percent) = parser.rest.bytes().position(|byte| byte == b'%') {
        let (whole, from_percent) = (parser.rest, &parser.rest[percent..]);
        parser.rest = &from_percent[1..];
        pieces.push(if parser.eat('%') {
            Piece { literal: &whole[..=percent], field: None }
        } else {
            Piece { literal: &whole[..percent], field: Some(parser.field(from_percent)?) }
        });
    }
    pieces.push(Piece { literal: parser.rest, field: None });
    Ok(pieces)
}

struct Parser<'a> {
    rest: &'a str,
    next_argument: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).inspect(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let digits;
        (digits, self.rest) =
            self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
    }

    /// The argument that `2$` names.
    fn numbered_argument(&mut self) -> Option<usize> {
        let before = self.rest;
        let position = self.number().filter(|_| self.eat('$')).and_then(|n| n.checked_sub(1));
        if position.is_none() {
            self.rest = before;
        }
        position
    }

    fn following_argument(&mut self) -> usize {
        self.next_argument += 1;
        self.next_argument - 1
    }

    fn starred_argument(&mut self) -> Option<usize> {
        self.eat('*').then(|| self.numbered_argument().unwrap_or_else(|| self.following_argument()))
    }

    fn field(&mut self, from_percent: &'a str) -> Result<Field<'a>> {
        let numbered = self.numbered_argument();
        let mut conversion = Conversion::default();
        self.rest = self.rest.trim_start_matches(|flag| conversion.set_flag(flag));
        let width_from = self.starred_argument();
        conversion.width = self.number().unwrap_or(0);
        let mut precision_from = None;
        if self.eat('.') {
            precision_from = self.starred_argument();
            conversion.precision = Some(self.number().unwrap_or(0));
        }
        match self.rest.chars().next() {
            Some(
                letter @ ('d' | 'i' | 'o' | 'x' | 'X' | 'f' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A'
                | 's'),
            ) => conversion.letter = letter,
            _ => {
                return Err(error!("unrecognised format specification '{from_percent}'")
                    .hint("a percent sign is written %%"));
            }
        }
        self.rest = &self.rest[1..];
        let written = &from_percent[..from_percent.len() - self.rest.len()];
        let argument = numbered.unwrap_or_else(|| self.following_argument());
        Ok(Field { written, conversion, argument, width_from, precision_from })
    }
}

/// One of the arguments that fill the format.
struct Operand {
    value: Value,
    /// The value as `%s` sees it, made on first use.
    spellable: Option<Value>,
    is_used: bool,
}

fn operand(operands: &mut [Operand], position: usize) -> Result<&mut Operand> {
    let operand = operands.get_mut(position).ok_or_else(|| error!("too few arguments"))?;
    operand.is_used = true;
    Ok(operand)
}

impl Field<'_> {
    /// The conversion, with what any `*` stands for in this row.
    fn conversion(&self, operands: &mut [Operand], row: usize) -> Result<Conversion> {
        let mut starred = |position| match operand(operands, position)?.value.data() {
            Data::Integer(x) if !cycled(x, row).is_na() => Ok(*cycled(x, row)),
            Data::Real(x) if cycled(x, row).is_finite() => Ok(*cycled(x, row) as i32),
            _ => Err(error!(
                "argument for '*' conversion specification must be a number of length 1"
            )),
        };
        let mut conversion = self.conversion;
        if let Some(position) = self.width_from {
            let width = starred(position)?;
            conversion.width = width.unsigned_abs() as usize;
            conversion.left |= width < 0;
        }
        if let Some(position) = self.precision_from {
            conversion.precision = starred(position)?.try_into().ok();
        }
        if conversion.width.max(conversion.precision.unwrap_or(0)) > LONGEST_FIELD {
            bail!("the width and precision of '{}' may be at most {LONGEST_FIELD}", self.written);
        }
        Ok(conversion)
    }

    fn push(
        &self,
        call: &mut Call,
        out: &mut String,
        operands: &mut [Operand],
        row: usize,
    ) -> Result<()> {
        let conversion = self.conversion(operands, row)?;
        let operand = operand(operands, self.argument)?;
        if conversion.letter == 's' {
            let texts = match &mut operand.spellable {
                Some(texts) => texts,
                unmade => unmade.insert(spellable(call, operand.value.clone())?),
            };
            let start = out.len();
            push_element(out, texts.data(), row, 15);
            conversion.fit_text(out, start);
            return Ok(());
        }
        let x = match operand.value.data() {
            Data::Logical(x) => f64::from_logical(*cycled(x, row)),
            Data::Integer(x) => f64::from_integer(*cycled(x, row)),
            Data::Real(x) => *cycled(x, row),
            // A cell that was taken from a tibble is a list.
            Data::List(cells) if !"dioxX".contains(conversion.letter) => {
                let cell = Some(cycled(cells, row)).filter(|cell| cell.len() == 1);
                cell.and_then(Value::first).ok_or_else(|| self.mismatch(Kind::List))?
            }
            _ => return Err(self.mismatch(operand.value.kind())),
        };
        match (conversion.letter, i32::from_real(x)) {
            ('d' | 'i' | 'o' | 'x' | 'X', whole) if x.is_nan() || f64::from_integer(whole) == x => {
                conversion.push_integer(out, whole)
            }
            ('d' | 'i' | 'o' | 'x' | 'X', _) => return Err(self.mismatch(Kind::Real)),
            _ => conversion.push_real(out, x),
        }
        Ok(())
    }

    fn mismatch(&self, kind: Kind) -> Error {
        let written = self.written;
        match kind {
            Kind::Real => error!(
                "invalid format '{written}'; use format %f, %e, %g or %a for numeric objects"
            )
            .hint(format!("{written} takes whole numbers only; %.0f rounds")),
            Kind::Text => error!("invalid format '{written}'; use format %s for character objects"),
            _ => error!("unsupported type"),
        }
    }
}

fn sprintf(call: &mut Call) -> Result<Value> {
    let Value::Texts(formats) = call.value("fmt")? else {
        bail!("'fmt' is not a character vector")
    };
    let unused = |arg: Arg| Operand { value: arg.value, spellable: None, is_used: false };
    let mut operands: Vec<Operand> = call.dots()?.into_iter().map(unused).collect();
    let lengths = || operands.iter().map(|operand| operand.value.len()).chain([formats.len()]);
    let rows = common_length(lengths());
    if rows > 1 && lengths().any(|length| !rows.is_multiple_of(length)) {
        bail!("arguments cannot be recycled to the same length");
    }
    let mut results = allocate::<Text>(rows)?;
    let (mut template, mut out) = (Template::new(), String::with_capacity(64));
    for row in 0..rows {
        interrupt::poll()?;
        if row == 0 || formats.len() > 1 {
            template = parse(cycled(&formats, row).as_str())?;
        }
        out.clear();
        for piece in &template {
            out.push_str(piece.literal);
            if let Some(field) = &piece.field {
                field.push(call, &mut out, &mut operands, row)?;
            }
        }
        results.push(out.as_str().into());
    }
    let unused = operands.iter().filter(|operand| !operand.is_used).count();
    match (unused, &formats[..]) {
        _ if unused == 0 || rows == 0 => {}
        (1, [format]) => call.warn(format!("one argument not used by format '{format}'"))?,
        (_, [format]) => call.warn(format!("{unused} arguments not used by format '{format}'"))?,
        _ => call.warn("arguments not used by format")?,
    }
    Ok(results.into())
}

fn gettext(call: &mut Call) -> Result<Value> {
    let mut texts = Vec::new();
    for arg in call.dots()? {
        texts.extend_from_slice(&call.as_texts(&arg.value)?);
    }
    Ok(texts.into())
}

fn ngettext(call: &mut Call) -> Result<Value> {
    let count: usize = call.arg("n")?;
    call.value(if count == 1 { "msg1" } else { "msg2" })
}
