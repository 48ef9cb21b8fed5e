//! The meaning of numbers, constants, escapes and names.

use super::NodeKind;
use std::iter::Peekable;
use std::str::Chars;

const KEYWORDS: [&str; 9] =
    ["if", "else", "for", "in", "while", "repeat", "function", "break", "next"];

pub fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word) || constant(word).is_some()
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '.' || character == '_'
}

/// Whether `name` can be written without backticks.
pub fn is_syntactic_name(name: &str) -> bool {
    let mut characters = name.chars();
    let starts_well = match characters.next() {
        Some('.') => !characters.clone().next().is_some_and(|c| c.is_ascii_digit()),
        first => first.is_some_and(char::is_alphabetic),
    };
    starts_well && characters.all(is_name_character) && !is_reserved(name)
}

pub(super) fn constant(word: &str) -> Option<NodeKind> {
    Some(match word {
        "TRUE" => NodeKind::Logical(Some(true)),
        "FALSE" => NodeKind::Logical(Some(false)),
        "NULL" => NodeKind::Null,
        "Inf" => NodeKind::Real(Some(f64::INFINITY)),
        "NaN" => NodeKind::Real(Some(f64::NAN)),
        "NA" => NodeKind::Logical(None),
        "NA_integer_" => NodeKind::Integer(None),
        "NA_real_" => NodeKind::Real(None),
        "NA_complex_" => NodeKind::Imaginary(None),
        "NA_character_" => NodeKind::Text(None),
        _ => return None,
    })
}

/// A number as the grammar matched it. `1.5L` is a double, as in R.
pub(super) fn number(text: &str) -> NodeKind {
    let digits = text.trim_end_matches(['L', 'i']);
    let value = digits.parse().ok().or_else(|| parse_hexadecimal(digits));
    match value {
        Some(whole) if text.ends_with('L') && f64::from(whole as i32) == whole => {
            NodeKind::Integer(Some(whole as i32))
        }
        _ if text.ends_with('i') => NodeKind::Imaginary(value),
        _ => NodeKind::Real(value),
    }
}

/// Reads `0x1F` or `0x1.8p3`.
pub fn parse_hexadecimal(text: &str) -> Option<f64> {
    let text = text.strip_prefix("0x").or(text.strip_prefix("0X"))?;
    let (mantissa, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let value =
        digits.try_fold(0.0, |sum, digit| Some(16.0 * sum + f64::from(digit.to_digit(16)?)))?;
    let shift = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    Some(libm::scalbn(value, shift))
}

/// The text that a string's body stands for, or R's complaint about an escape in it.
pub(super) fn unescape(body: &str) -> Result<String, String> {
    // Bytes, because "\xc3\xa9" spells one character.
    let mut bytes = Vec::with_capacity(body.len());
    let mut rest = body.chars().peekable();
    while let Some(next) = rest.next() {
        let character = match (next, rest.next_if(|_| next == '\\')) {
            (plain, None) => plain,
            (_, Some(first @ '0'..='7')) => {
                bytes.push(digits(&mut rest, 8, 2, first.to_digit(8)).unwrap_or(0) as u8);
                continue;
            }
            (_, Some('x')) => {
                bytes.push(digits(&mut rest, 16, 2, None).ok_or_else(|| no_digits('x'))? as u8);
                continue;
            }
            (_, Some(letter @ ('u' | 'U'))) => code_point(&mut rest, letter)?,
            (_, Some(letter)) => simple_escape(letter)?,
        };
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
    if bytes.contains(&0) {
        return Err("nul character not allowed".into());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn simple_escape(letter: char) -> Result<char, String> {
    Ok(match letter {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'v' => '\x0b',
        '\\' | '"' | '\'' | '`' | ' ' | '\n' => letter,
        _ => return Err(format!("'\\{letter}' is an unrecognized escape in character string")),
    })
}

fn code_point(rest: &mut Peekable<Chars>, letter: char) -> Result<char, String> {
    let braced = rest.next_if_eq(&'{').is_some();
    let code = digits(rest, 16, if letter == 'u' { 4 } else { 8 }, None)
        .ok_or_else(|| no_digits(letter))?;
    let closed = !braced || rest.next_if_eq(&'}').is_some();
    char::from_u32(code).filter(|_| closed).ok_or_else(|| format!("invalid \\{letter} sequence"))
}

/// Appends up to `most` digits to `value`.
fn digits(rest: &mut Peekable<Chars>, radix: u32, most: usize, value: Option<u32>) -> Option<u32> {
    std::iter::from_fn(|| rest.next_if(|c| c.is_digit(radix))?.to_digit(radix))
        .take(most)
        .fold(value, |value, digit| Some(value.unwrap_or(0) * radix + digit))
}

fn no_digits(letter: char) -> String {
    format!("'\\{letter}' used without hex digits in character string")
}
