//! Ordering and comparing strings.

use super::recycling::{Strings, common_size};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::text::texts;
use crate::value::group::Groups;
use crate::value::subscript::Positions;
use crate::value::{Logical, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "str_order(x, decreasing = FALSE, na_last = TRUE, locale = \"en\", numeric = FALSE)",
        order,
    )
    .unsupported(&["locale"])
    .help("The positions that put strings in order. With numeric, digits count as numbers.")
    .example("str_order(c(\"x10\", \"x9\"), numeric = TRUE)"),
    Builtin::new(
        "str_sort(x, decreasing = FALSE, na_last = TRUE, locale = \"en\", numeric = FALSE)",
        |call| {
            let arguments = args![texts(call, "x")?, order(call)?];
            call.invoke("[", arguments)
        },
    )
    .unsupported(&["locale"])
    .help("Strings in order. With numeric, digits count as numbers.")
    .example("str_sort(c(\"x10\", \"x9\"), numeric = TRUE)"),
    Builtin::new("str_rank(x, locale = \"en\", numeric = FALSE)", |call| {
        let arguments = args![keys(call)?, "na.last" => "keep", "ties.method" => "min"];
        call.invoke("rank", arguments)
    })
    .unsupported(&["locale"])
    .help("The rank of each string.")
    .example("str_rank(month.name)"),
    Builtin::new("str_unique(string, locale = \"en\", ignore_case = FALSE)", |call| {
        let strings = Strings::of(call)?.texts;
        let firsts = Groups::of_elements(&compared(call, &strings)?).firsts;
        Ok(Value::from(strings).select(&Positions::from(firsts)))
    })
    .unsupported(&["locale"])
    .help("Strings without their repeats.")
    .example("str_unique(c(\"a\", \"A\", \"b\"), ignore_case = TRUE)"),
    Builtin::new("str_equal(x, y, locale = \"en\", ignore_case = FALSE)", equal)
        .unsupported(&["locale"])
        .help("Whether strings are the same, with or without regard to case.")
        .example("str_equal(\"a\", \"A\", ignore_case = TRUE)"),
];

/// Strings that sort as `x` should. Numbers do once zeros make them all as long.
fn keys(call: &mut Call) -> Result<Value> {
    let x = texts(call, "x")?.bare();
    if !call.arg::<bool>("numeric")? {
        return Ok(x.into());
    }
    let runs = x.iter().flat_map(|text| text.as_str().split(|it: char| !it.is_ascii_digit()));
    let longest = runs.map(str::len).max().unwrap_or(0);
    let padded = |text: &str| {
        let characters = Vec::from_iter(text.chars());
        let mut key = String::new();
        for run in characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            if run[0].is_ascii_digit() {
                key += &"0".repeat(longest - run.len());
            }
            key.extend(run);
        }
        key
    };
    Ok(Value::texts(x.iter().map(|text| text.get().map(padded))))
}

fn order(call: &mut Call) -> Result<Value> {
    let (decreasing, na_last) = (call.value("decreasing")?, call.value("na_last")?);
    let arguments = args![keys(call)?, "decreasing" => decreasing, "na.last" => na_last];
    call.invoke("order", arguments)
}

fn compared(call: &mut Call, strings: &Vector<Text>) -> Result<Vector<Text>> {
    let folded = |text: &Text| text.get().map(str::to_lowercase).into();
    Ok(if call.arg("ignore_case")? {
        strings.iter().map(folded).collect()
    } else {
        strings.clone()
    })
}

fn equal(call: &mut Call) -> Result<Value> {
    let (x, y) = (texts(call, "x")?, texts(call, "y")?);
    let size = common_size(&[("x", x.len()), ("y", y.len())])?;
    let (x, y) = (compared(call, &x)?, compared(call, &y)?);
    let same = |i| x.cycled(i).get().zip(y.cycled(i).get()).map(|(a, b)| a == b);
    Ok((0..size).map(|i| Logical::from(same(i))).collect())
}
