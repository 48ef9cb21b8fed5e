//! Linear combinations of a fit's parameters, to and from text such as "X2 - X3".

use super::page::{TIE, figure, listed};
use crate::error;
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::{Error, Result, Text, Value, sym};

/// The most terms that are written out.
const MOST_TERMS: usize = 12;

pub fn spelled(multiples: &[f64], names: &[Text]) -> String {
    let mut terms = multiples.iter().zip(names).filter(|(multiple, _)| **multiple != 0.0);
    let mut text = String::new();
    for (multiple, name) in terms.by_ref().take(MOST_TERMS) {
        text += match (text.is_empty(), *multiple < 0.0) {
            (true, true) => "-",
            (true, false) => "",
            (false, true) => " - ",
            (false, false) => " + ",
        };
        text += &match figure(multiple.abs()) {
            size if size == "1" => name.to_string(),
            size => format!("{size}*{name}"),
        };
    }
    match terms.count() {
        0 if text.is_empty() => "0".into(),
        0 => text,
        more => format!("{text} +{TIE}… ({more} more)"),
    }
}

/// The multiple of each of `names` in `text`.
pub fn parsed(text: &str, names: &[Text]) -> Result<Vec<f64>> {
    let unreadable = || {
        error!("cannot read \"{text}\" as a combination of the coefficients")
            .hint("write it with their names, numbers and + - * /, as in \"a - (b + c) / 2\"")
            .hint(known(names))
    };
    // In brackets, a second line is part of the combination and is not passed over.
    let expr =
        Value::parse(&format!("({})", with_positions(text, names))).map_err(|_| unreadable())?;
    match linear(&expr, names)? {
        Some(Form::Multiples(multiples)) => Ok(multiples),
        _ => Err(unreadable()),
    }
}

pub fn unknown(name: &str, names: &[Text]) -> Error {
    error!("the fit has no coefficient '{name}'").hint(known(names))
}

fn known(names: &[Text]) -> String {
    format!("the coefficients are {}", listed(names.iter()))
}

/// Names such as `factor(cyl)6` are not R, so each becomes `#` and its position, in backticks.
fn with_positions(text: &str, names: &[Text]) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '.' || c == '_';
    let (mut code, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let after = |name: &Text| {
            let quoted = || rest.strip_prefix('`')?.strip_prefix(name.as_str())?.strip_prefix('`');
            let after = rest.strip_prefix(name.as_str()).or_else(quoted)?;
            (!name.is_empty() && !code.ends_with(in_word) && !after.starts_with(in_word))
                .then_some(after)
        };
        let matches = names.iter().enumerate().filter_map(|(j, name)| Some((j, after(name)?)));
        if let Some((j, after)) = matches.min_by_key(|(_, after)| after.len()) {
            code += &format!("`#{j}`");
            rest = after;
        } else {
            code.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    code
}

enum Form {
    Number(f64),
    Multiples(Vec<f64>),
}

impl Form {
    fn times(self, factor: f64) -> Self {
        match self {
            Self::Number(x) => Self::Number(x * factor),
            Self::Multiples(x) => Self::Multiples(x.iter().map(|x| x * factor).collect()),
        }
    }

    fn plus(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Number(x), Self::Number(y)) => Some(Self::Number(x + y)),
            (Self::Multiples(x), Self::Multiples(y)) => {
                Some(Self::Multiples(x.iter().zip(y).map(|(x, y)| x + y).collect()))
            }
            _ => None,
        }
    }
}

/// `None` for what is not linear in the parameters.
fn linear(expr: &Value, names: &[Text]) -> Result<Option<Form>> {
    let call = match expr {
        Value::Language(call) => call,
        Value::Symbol(name) => {
            let position = name.name().strip_prefix('#').and_then(|j| j.parse::<usize>().ok());
            let j = position
                .filter(|&j| j < names.len())
                .ok_or_else(|| unknown(&one_line(expr), names))?;
            return Ok(Some(Form::Multiples(
                (0..names.len()).map(|k| f64::from(k == j)).collect(),
            )));
        }
        _ => return Ok(expr.first().filter(|_| expr.is_numeric()).map(Form::Number)),
    };
    let operand = |i: usize| match call.operand(i) {
        Some(operand) => with_stack(|| linear(operand, names)),
        None => Ok(None),
    };
    Ok(match (call.name(), call.operands().len(), operand(0)?, operand(1)?) {
        (Some(sym::PAREN | sym::PLUS), 1, only, _) => only,
        (Some(sym::MINUS), 1, Some(only), _) => Some(only.times(-1.0)),
        (Some(sym::PLUS), 2, Some(left), Some(right)) => left.plus(right),
        (Some(sym::MINUS), 2, Some(left), Some(right)) => left.plus(right.times(-1.0)),
        (Some(sym::TIMES), 2, Some(Form::Number(x)), Some(other))
        | (Some(sym::TIMES), 2, Some(other), Some(Form::Number(x))) => Some(other.times(x)),
        (Some(sym::DIVIDE), 2, Some(left), Some(Form::Number(x))) => Some(left.times(1.0 / x)),
        _ => None,
    })
}
