//! Raw vectors: bytes, and the text or bits that they stand for.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::language::conversion::converted;
use crate::system::memory::filled;
use crate::value::{Kind, Logical, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("raw(length = 0L)", |call| Ok(filled(call.arg("length")?, 0u8)?.into()))
        .help("A vector of zero bytes.")
        .example("raw(2)"),
    Builtin::new("as.raw(x)", |call| {
        let x = call.take("x")?;
        converted(call, x, Kind::Raw)
    })
    .dispatching()
    .help("Converts numbers from 0 to 255 to bytes.")
    .example("as.raw(c(10, 255))"),
    Builtin::new("charToRaw(x)", |call| Ok(call.arg::<Text>("x")?.as_str().bytes().collect()))
        .help("The bytes of a string, in UTF-8.")
        .example("charToRaw(\"é\")"),
    Builtin::new("rawToChar(x, multiple = FALSE)", as_characters)
        .help("The string that some bytes spell, in UTF-8.")
        .example("rawToChar(as.raw(c(72, 105)))"),
    Builtin::new("rawToBits(x)", |call| Ok(bits(bytes(call, "x")?.iter().copied())))
        .help("The eight bits of each byte, lowest first.")
        .example("rawToBits(as.raw(5))"),
    Builtin::new("intToBits(x)", |call| {
        let integers: Vector<i32> = call.arg("x")?;
        Ok(bits(integers.iter().flat_map(|x| x.to_le_bytes())))
    })
    .help("The 32 bits of each integer, lowest first.")
    .example("as.integer(intToBits(5))[1:4]"),
    Builtin::new("packBits(x, type = c(\"raw\", \"integer\"))", pack_bits)
        .help("Bytes or integers from their bits, lowest first.")
        .example("packBits(intToBits(5), \"integer\")"),
    Builtin::new("rawShift(x, n)", shift)
        .help("Each byte's bits moved n places to the left, or if n is negative to the right.")
        .example("rawShift(as.raw(1), 3)"),
];

fn bytes(call: &mut Call, name: &str) -> Result<Vector<u8>> {
    match call.value(name)? {
        Value::Raws(bytes) => Ok(bytes),
        _ => bail!("argument '{name}' must be a raw vector"),
    }
}

fn as_characters(call: &mut Call) -> Result<Value> {
    let bytes = bytes(call, "x")?;
    let spell = |bytes: &[u8]| Text::from(String::from_utf8_lossy(bytes).trim_end_matches('\0'));
    Ok(if call.arg("multiple")? {
        bytes.chunks(1).map(spell).collect()
    } else {
        spell(&bytes).into()
    })
}

fn bits(bytes: impl Iterator<Item = u8>) -> Value {
    bytes.flat_map(|byte| (0..8).map(move |place| byte >> place & 1)).collect()
}

fn pack_bits(call: &mut Call) -> Result<Value> {
    let bits: Vector<i32> = call.value("x")?.into_vector()?;
    let width = if call.choice("type")? == "raw" { 8 } else { 32 };
    if !bits.len().is_multiple_of(width) {
        bail!("argument 'x' must be a multiple of {width} long");
    } else if Logical::Na.is_among(&Value::from(bits.clone()).coerce()?) {
        bail!("argument 'x' must not contain NAs");
    }
    let words =
        bits.chunks(width).map(|word| word.iter().rfold(0, |high, bit| high << 1 | bit & 1));
    Ok(if width == 8 { words.map(|word| word as u8).collect() } else { words.collect() })
}

fn shift(call: &mut Call) -> Result<Value> {
    let bytes = bytes(call, "x")?;
    let places @ -8..=8 = call.arg::<i32>("n")? else {
        bail!("argument 'n' must be a small integer")
    };
    Ok(bytes.iter().map(|&byte| (u32::from(byte) << (places + 8) >> 8) as u8).collect())
}
