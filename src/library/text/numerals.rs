//! Whole numbers that print in other numerals: Roman, hexadecimal and octal.

use crate::eval::{Builtin, Call};
use crate::library::language::printing::subset_keeping_class;
use crate::print::text::checked_width;
use crate::value::{Element, Factor, NA_INTEGER, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("as.roman(x)", |call| {
        call.value("x").and_then(|x| as_roman(call, Factor::spelled_out(x)))
    })
    .help("Numbers from 1 to 4999 that print as Roman numerals.")
    .example("as.roman(c(4, 1990))"),
    Builtin::new("as.character.roman(x, ...)", |call| Ok(spelled_roman(call)?.into())),
    Builtin::new("format.roman(x, ...)", |call| {
        let args = [args![spelled_roman(call)?], call.dots()?].concat();
        call.invoke("format", args)
    }),
    Builtin::new("print.roman(x, quote = FALSE, ...)", |call| {
        let spelled = spelled_roman(call)?;
        let args = [args![spelled, "quote" => call.value("quote")?], call.dots()?].concat();
        call.invoke("print", args).and(call.value("x"))
    })
    .invisible(),
    Builtin::new("[.roman(x, ...)", subset_keeping_class),
    Builtin::new("Ops.roman(e1, e2)", roman_operation),
    Builtin::new("as.hexmode(x)", |call| in_base(call, 16, "hexmode"))
        .help("Whole numbers that print in base 16.")
        .example("as.hexmode(255)"),
    Builtin::new("as.octmode(x)", |call| in_base(call, 8, "octmode"))
        .help("Whole numbers that print in base 8.")
        .example("as.octmode(8)"),
    Builtin::new(
        "as.character.hexmode(x, ...)",
        |call| Ok(digits(call, Base::Hexadecimal)?.into()),
    ),
    Builtin::new("as.character.octmode(x, ...)", |call| Ok(digits(call, Base::Octal)?.into())),
    Builtin::new("format.hexmode(x, width = NULL, upper.case = FALSE, ...)", |call| {
        format_digits(call, Base::Hexadecimal)
    }),
    Builtin::new("format.octmode(x, width = NULL, upper.case = FALSE, ...)", |call| {
        format_digits(call, Base::Octal)
    }),
    Builtin::new("print.hexmode(x, ...)", |call| print_digits(call, "format.hexmode")).invisible(),
    Builtin::new("print.octmode(x, ...)", |call| print_digits(call, "format.octmode")).invisible(),
    Builtin::new("[.hexmode(x, ...)", subset_keeping_class),
    Builtin::new("[.octmode(x, ...)", subset_keeping_class),
];

const ROMAN: [(i32, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];
const ROMAN_RANGE: std::ops::Range<i32> = 1..5000;

fn roman_numeral(mut number: i32) -> Text {
    if !ROMAN_RANGE.contains(&number) {
        return Text::NA;
    }
    let mut numeral = String::new();
    for (worth, letters) in ROMAN {
        numeral += &letters.repeat((number / worth) as usize);
        number %= worth;
    }
    numeral.into()
}

fn roman_worth(numeral: &str) -> Option<i32> {
    let (mut rest, mut number) = (numeral, 0i32);
    for (worth, letters) in ROMAN {
        while let Some(after) = rest.strip_prefix(letters) {
            (rest, number) = (after, number.saturating_add(worth));
        }
    }
    rest.is_empty().then_some(number)
}

fn as_roman(call: &mut Call, x: Value) -> Result<Value> {
    let mut numbers = Vec::new();
    match x.elements::<Text>() {
        None => numbers = x.into_vector::<i32>()?.into_vec(),
        Some(texts) => {
            for text in texts {
                let numeral = text.as_str().to_uppercase();
                let number = numeral.parse().ok().or_else(|| roman_worth(&numeral));
                if number.is_none() && !text.is_na() {
                    call.warn(format!("invalid roman numeral: {text}"))?;
                }
                numbers.push(number.unwrap_or(NA_INTEGER));
            }
        }
    }
    let in_range = |number| if ROMAN_RANGE.contains(&number) { number } else { NA_INTEGER };
    Ok(Value::from_iter(numbers.into_iter().map(in_range)).with_class(&["roman"]))
}

fn spelled_roman(call: &mut Call) -> Result<Vector<Text>> {
    Ok(call.arg::<Vector<i32>>("x")?.iter().copied().map(roman_numeral).collect())
}

fn roman_operation(call: &mut Call) -> Result<Value> {
    let mut operands = Vec::new();
    for name in ["e1", "e2"] {
        let operand = call.value(name)?;
        operands.extend(args![as_roman(call, operand)?.unclassed()]);
    }
    let result = call.invoke(call.generic().name(), operands)?;
    if result.is_numeric() { as_roman(call, result) } else { Ok(result) }
}

fn in_base(call: &mut Call, base: i32, class: &str) -> Result<Value> {
    let x = call.value("x")?.unclassed();
    let numbers = match x.elements::<Text>() {
        Some(_) => call.invoke("strtoi", args![&x, base])?,
        None => x.coerce::<i32>()?.into(),
    };
    let is_fraction = |x: &f64| x.is_finite() && x.fract() != 0.0;
    if numbers.missing_mask() != x.missing_mask()
        || x.elements::<f64>().is_some_and(|reals| reals.iter().any(is_fraction))
    {
        bail!("'x' cannot be coerced to class \"{class}\"");
    }
    Ok(numbers.with_class(&[class]))
}

#[derive(PartialEq)]
enum Base {
    Octal,
    Hexadecimal,
}

fn digits(call: &mut Call, base: Base) -> Result<Vector<Text>> {
    let spell = |number: &i32| match number {
        _ if number.is_na() => Text::NA,
        _ if base == Base::Octal => format!("{number:o}").into(),
        _ => format!("{number:x}").into(),
    };
    Ok(call.arg::<Vector<i32>>("x")?.iter().map(spell).collect())
}

fn format_digits(call: &mut Call, base: Base) -> Result<Value> {
    let (digits, upper): (_, bool) = (digits(call, base)?, call.arg("upper.case")?);
    let widest = digits.iter().filter_map(Text::get).map(str::len).max().unwrap_or(0);
    let width = checked_width(call.optional("width")?.unwrap_or(widest))?;
    let pad = |digits: &str| {
        let zeros = "0".repeat(width.saturating_sub(digits.len()));
        zeros + &if upper { digits.to_uppercase() } else { digits.into() }
    };
    let padded = Value::texts(digits.iter().map(|digits| digits.get().map(pad)));
    Ok(padded.with_attributes(call.value("x")?.attributes().shape()))
}

fn print_digits(call: &mut Call, formatter: &str) -> Result<Value> {
    let x = call.value("x")?;
    let formatted = call.invoke(formatter, args![&x])?;
    let args = [args![formatted], call.dots()?].concat();
    call.invoke("print", args).map(|_| x)
}
