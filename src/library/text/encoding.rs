//! Characters as numbers, and encodings. Every string is UTF-8, so there is little to convert.

use super::texts;
use crate::eval::{Builtin, Call};
use crate::value::{Element, Logical, NA_INTEGER, Result, Text, Value, Vector};
use crate::{bail, error};
use std::fmt::Write;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("utf8ToInt(x)", code_points)
        .help("The Unicode number of each character of a string.")
        .example("utf8ToInt(\"Az\")"),
    Builtin::new("intToUtf8(x, multiple = FALSE, allow_surrogate_pairs = FALSE)", characters)
        .unsupported(&["allow_surrogate_pairs"])
        .help("The string that Unicode numbers spell.")
        .example("intToUtf8(c(104, 105))"),
    Builtin::new("strtoi(x, base = 0L)", strtoi)
        .help("Reads whole numbers written in any base up to 36.")
        .example("strtoi(\"1011\", base = 2)"),
    Builtin::new("Encoding(x)", encoding)
        .help("\"unknown\" for each ASCII string, and \"UTF-8\" for the others.")
        .example("Encoding(\"a\")"),
    Builtin::new("Encoding<-(x, value)", unchanged)
        .inert(&["value"])
        .help("Changes nothing: text is decoded when it is read, and every string is UTF-8.")
        .example("x <- \"a\"; Encoding(x) <- \"UTF-8\""),
    Builtin::new("enc2utf8(x)", unchanged)
        .help("The same strings: all are UTF-8 already.")
        .example("enc2utf8(\"a\")"),
    Builtin::new("enc2native(x)", unchanged)
        .help("The same strings: all are UTF-8 already.")
        .example("enc2native(\"a\")"),
    Builtin::new("iconv(x, from = \"\", to = \"\", sub = NA, mark = TRUE, toRaw = FALSE)", iconv)
        .unsupported(&["toRaw"])
        .inert(&["from", "sub", "mark"])
        .help(
            "Keeps the characters that the encoding `to` has. sub stands in for the others; \
             without it the string is NA.",
        )
        .example("iconv(\"caf\\u00e9\", to = \"ASCII\", sub = \"\")"),
    Builtin::new("validUTF8(x)", |call| Ok(vec![Logical::True; strings(call)?.len()].into()))
        .help("TRUE for each string, since every string is UTF-8.")
        .example("validUTF8(\"a\")"),
    Builtin::new("URLencode(URL, reserved = FALSE, repeated = FALSE)", url_encode)
        .inert(&["repeated"])
        .help("Writes the characters that a web address cannot hold as %20 and the like.")
        .example("URLencode(\"my data.csv\")"),
];

fn strings(call: &mut Call) -> Result<Vector<Text>> {
    Text::unwrap(call.value("x")?).map_err(|_| error!("a character vector argument expected"))
}

fn code_points(call: &mut Call) -> Result<Value> {
    match &strings(call)?[..] {
        [only] => Ok(only
            .get()
            .map_or(NA_INTEGER.into(), |text| text.chars().map(|c| c as i32).collect())),
        _ => bail!("argument should be a character vector of length 1"),
    }
}

fn characters(call: &mut Call) -> Result<Value> {
    let codes: Vector<i32> = call.value("x")?.coerce()?;
    let spell = |codes: &[i32]| -> Option<String> {
        codes.iter().filter(|&&code| code != 0).map(|&code| char::from_u32(code as u32)).collect()
    };
    Ok(if call.arg("multiple")? {
        Value::texts(codes.chunks(1).map(spell))
    } else {
        Value::texts([spell(&codes)])
    })
}

fn strtoi(call: &mut Call) -> Result<Value> {
    let base @ (0 | 2..=36) = call.arg::<i32>("base")? else { bail!("invalid 'base' argument") };
    let read = |text: &str| {
        let text = text.trim_start();
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
        let (digits, base) = match (digits.strip_prefix("0x").or(digits.strip_prefix("0X")), base) {
            (Some(hexadecimal), 0 | 16) => (hexadecimal, 16),
            (_, 0) => (digits, if digits.starts_with('0') { 8 } else { 10 }),
            _ => (digits, base as u32),
        };
        let magnitude =
            i32::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with(['-', '+']))?;
        Some(if sign == "-" { -magnitude } else { magnitude })
    };
    Ok(texts(call, "x")?
        .iter()
        .map(|text| text.get().and_then(read).unwrap_or(NA_INTEGER))
        .collect())
}

fn encoding(call: &mut Call) -> Result<Value> {
    Ok(Value::texts(
        strings(call)?
            .iter()
            .map(|text| if text.as_str().is_ascii() { "unknown" } else { "UTF-8" }),
    ))
}

fn unchanged(call: &mut Call) -> Result<Value> {
    Ok(strings(call)?.into())
}

fn iconv(call: &mut Call) -> Result<Value> {
    let (x, target) = (texts(call, "x")?, call.arg::<String>("to")?);
    let (name, option) = target.split_once("//").unwrap_or((&target, ""));
    let last = match name.to_ascii_uppercase().replace('-', "").as_str() {
        "" | "UTF8" => char::MAX,
        "ASCII" | "USASCII" => '\x7F',
        "LATIN1" | "ISO88591" => '\u{FF}',
        _ => bail!("betahat converts only to UTF-8, latin1 and ASCII, and not to '{target}'"),
    };
    let substitute = match option {
        "" => call.arg("sub")?,
        "IGNORE" => Text::default(),
        _ => {
            return Err(error!("betahat does not support '//{option}'")
                .hint("chartr replaces chosen characters"));
        }
    };
    let convert = |text: &str| {
        let mut out = String::new();
        for character in text.chars() {
            match (character <= last, substitute.get()) {
                (true, _) => out.push(character),
                (false, Some("byte")) => {
                    character.to_string().bytes().for_each(|byte| _ = write!(out, "<{byte:02x}>"))
                }
                (false, Some("Unicode")) => _ = write!(out, "<U+{:04X}>", u32::from(character)),
                (false, Some("c99")) => _ = write!(out, "\\u{:04x}", u32::from(character)),
                (false, other) => out.push_str(&other?.repeat(character.len_utf8())),
            }
        }
        Some(out)
    };
    Ok(Value::texts(x.iter().map(|text| text.get().and_then(convert)))
        .with_attributes(x.attributes().clone()))
}

fn url_encode(call: &mut Call) -> Result<Value> {
    let addresses: Vector<Text> = call.arg("URL")?;
    let kept = if call.arg("reserved")? { "._~-" } else { "._~-][!$&'()*+,;=:/?@#" };
    let repeats: bool = call.arg("repeated")?;
    let encode = |address: &str| {
        let is_escape = |it: &[u8]| it[0] == b'%' && it[1..].iter().all(u8::is_ascii_hexdigit);
        if !repeats && address.as_bytes().windows(3).any(is_escape) {
            return address.to_string();
        }
        let spell = |byte: u8| match byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte)
        {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        address.bytes().map(spell).collect()
    };
    Ok(Value::texts(addresses.iter().map(|address| encode(address.as_str()))))
}
