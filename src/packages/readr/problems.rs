//! The cells and rows that could not be read as they were meant to be.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::tibble::Tibble;
use crate::print::text::{counted, escaped};
use crate::value::{NA_INTEGER, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("problems(x)", |call| Ok(problems_of(&call.value("x")?)))
        .help("Where a file or a vector could not be read, and what was expected there.")
        .example("problems(suppressWarnings(parse_double(c(\"1\", \"x\"))))"),
    Builtin::new("stop_for_problems(x)", |call| match problems_of(&call.value("x")?).row_count() {
        0 => Ok(Value::Null),
        count => bail!("{}", counted(count, "parsing failure")),
    })
    .invisible()
    .help("An error if anything could not be read.")
    .example("stop_for_problems(parse_double(\"1\"))"),
];

pub const PROBLEMS: &str = "problems";

/// Rows and columns count from 1.
pub struct Problem {
    pub row: usize,
    pub column: Option<usize>,
    pub expected: String,
    pub actual: String,
}

pub fn table(problems: &[Problem], file: Option<&str>) -> Value {
    let numbers = |of: fn(&Problem) -> Option<usize>| -> Value {
        problems.iter().map(|problem| of(problem).map_or(NA_INTEGER, |it| it as i32)).collect()
    };
    let mut table = Tibble::new([
        ("row", numbers(|problem| Some(problem.row))),
        ("col", numbers(|problem| problem.column)),
        ("expected", Value::texts(problems.iter().map(|problem| problem.expected.as_str()))),
        ("actual", Value::texts(problems.iter().map(|problem| problem.actual.as_str()))),
    ]);
    if let Some(file) = file {
        table.push("file", vec![Text::from(file); problems.len()].into());
    }
    table.into()
}

fn problems_of(x: &Value) -> Value {
    let none = || table(&[], x.inherits("spec_tbl_df").then_some(""));
    x.attribute(PROBLEMS).unwrap_or_else(none)
}

pub fn warn_of(call: &mut Call, problems: &[Problem]) -> Result<()> {
    let Some(first) = problems.first() else { return Ok(()) };
    let column = first.column.map(|column| format!(", column {column}")).unwrap_or_default();
    call.warn(format!(
        "{}, which problems() lists. In row {}{column}: expected {}, got ‘{}’",
        counted(problems.len(), "parsing failure"),
        first.row,
        first.expected,
        escaped(&first.actual, None)
    ))
}
