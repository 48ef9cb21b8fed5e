//! The functions that choose columns inside a selection.

use super::selection::chosen;
use crate::eval::{Builtin, Call};
use crate::library::text::regex::{Dialect, Pattern};
use crate::packages::rlang::{Dot, Quosure, as_function, quosures};
use crate::packages::tibble::Tibble;
use crate::value::combine::concatenate;
use crate::value::group::locate;
use crate::value::subscript::{NOWHERE, counted_from_one};
use crate::value::{Result, Text, Value, Vector};
use crate::{bail, error};

pub const HELPERS: &[&str] = &[
    "all_of",
    "any_of",
    "contains",
    "ends_with",
    "everything",
    "last_col",
    "matches",
    "num_range",
    "one_of",
    "starts_with",
    "where",
];

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("starts_with(match, ignore.case = TRUE, vars = NULL)", |call| {
        by_text(call, |name, part| name.starts_with(part))
    })
    .help("Selects the columns whose names start with some text.")
    .example("starts_with(\"Sepal\", vars = names(iris))"),
    Builtin::new("ends_with(match, ignore.case = TRUE, vars = NULL)", |call| {
        by_text(call, |name, part| name.ends_with(part))
    })
    .help("Selects the columns whose names end with some text.")
    .example("ends_with(\"Width\", vars = names(iris))"),
    Builtin::new("contains(match, ignore.case = TRUE, vars = NULL)", |call| {
        by_text(call, |name, part| name.contains(part))
    })
    .help("Selects the columns whose names contain some text.")
    .example("contains(\"al\", vars = names(iris))"),
    Builtin::new("matches(match, ignore.case = TRUE, perl = FALSE, vars = NULL)", matches)
        .help("Selects the columns whose names match a regular expression.")
        .example("matches(\"^S.*h$\", vars = names(iris))"),
    Builtin::new("num_range(prefix, range, suffix = \"\", width = NULL, vars = NULL)", num_range)
        .help("Selects columns with numbered names, such as x1, x2 and x3.")
        .example("num_range(\"x\", 1:2, vars = names(anscombe))"),
    Builtin::new("everything(vars = NULL)", |call| Ok(counted_from_one(0..names(call)?.len())))
        .help("Selects all columns.")
        .example("everything(vars = names(iris))"),
    Builtin::new("last_col(offset = 0L, vars = NULL)", last_col)
        .help("Selects the last column, or one that many before it.")
        .example("last_col(vars = names(iris))"),
    Builtin::new("all_of(x)", |call| call.value("x"))
        .help("Selects the columns that a vector names, all of which must exist.")
        .example("all_of(c(\"a\", \"b\"))"),
    Builtin::new("any_of(x, ..., vars = NULL)", |call| {
        let (wanted, names) = (call.value("x")?, names(call)?);
        existing(&wanted, &names)
    })
    .help("Selects those of the columns that a vector names which exist.")
    .example("any_of(c(\"Species\", \"Genus\"), vars = names(iris))"),
    Builtin::new("one_of(..., .vars = NULL)", one_of)
        .help("The old form of any_of, which warns of names that do not exist.")
        .example("one_of(\"Species\", .vars = names(iris))"),
    Builtin::new("where(fn)", |call| call.value("fn").and_then(|test| as_function(call, &test)))
        .help("Selects the columns for which a function gives TRUE.")
        .example("eval_select(quote(where(is.numeric)), iris)"),
    Builtin::new("peek_vars(..., fn = NULL)", |call| Ok(current_table(call)?.names.into()))
        .inert(&["fn"])
        .help("The names among which a selection is being made.")
        .example("eval_select(quote(rev(peek_vars())), iris)"),
    Builtin::new("vars_select(.vars, ...)", |call| {
        let names = call.arg::<Vector<Text>>(".vars")?.to_vec();
        let table = Tibble { columns: vec![Value::Null; names.len()], names, rows: 0 };
        let dots = quosures(call)?;
        let old = |position: usize| table.names[position].clone();
        let choices = chosen(call, &dots, &table)?.into_iter();
        Ok(Value::named(choices.map(|it| (it.name.unwrap_or(old(it.position)), old(it.position)))))
    })
    .lazy()
    .help("The names that a selection chooses among some. Superseded by eval_select.")
    .example("vars_select(names(iris), starts_with(\"S\"))"),
    Builtin::new("eval_select(expr, data, env = parent.frame(), ...)", eval_select)
        .help("The positions of the columns that some quoted code selects, with their names.")
        .example("eval_select(quote(c(Species, 1:2)), iris)"),
];

/// The tables in which selections are being made, innermost last.
#[derive(Default)]
struct Selecting(Vec<Tibble>);

pub(super) fn with_table<T>(
    call: &mut Call,
    table: &Tibble,
    work: impl FnOnce(&mut Call) -> Result<T>,
) -> Result<T> {
    call.session.state::<Selecting>().0.push(table.clone());
    let result = work(call);
    call.session.state::<Selecting>().0.pop();
    result
}

pub fn current_table(call: &mut Call) -> Result<Tibble> {
    call.session.state::<Selecting>().0.last().cloned().ok_or_else(|| {
        error!("`{}()` must be used within a *selecting* function.", call.name())
            .hint("put it inside select(), across() or the like")
    })
}

fn names(call: &mut Call) -> Result<Vector<Text>> {
    call.optional("vars")?.map_or_else(|| Ok(current_table(call)?.names.into()), Ok)
}

fn by_text(call: &mut Call, test: fn(&str, &str) -> bool) -> Result<Value> {
    let (parts, names): (Vector<Text>, _) = (call.arg("match")?, names(call)?);
    let ignores_case: bool = call.arg("ignore.case")?;
    let folded =
        |text: &Text| if ignores_case { text.as_str().to_lowercase() } else { text.to_string() };
    let mut found = Vec::new();
    for part in parts.iter().map(folded) {
        found.extend((0..names.len()).filter(|&j| test(&folded(&names[j]), &part)));
    }
    Ok(counted_from_one(found))
}

fn matches(call: &mut Call) -> Result<Value> {
    let (sources, names): (Vector<Text>, _) = (call.arg("match")?, names(call)?);
    let dialect = if call.arg("perl")? { Dialect::Perl } else { Dialect::Extended };
    let ignores_case = call.arg("ignore.case")?;
    let mut found = Vec::new();
    for source in &sources {
        let pattern = Pattern::cached(call, source.as_str(), dialect, ignores_case)?;
        for (j, name) in names.iter().enumerate() {
            if pattern.is_match(name.as_str())? {
                found.push(j);
            }
        }
    }
    Ok(counted_from_one(found))
}

fn num_range(call: &mut Call) -> Result<Value> {
    let (prefix, suffix): (String, String) = (call.arg("prefix")?, call.arg("suffix")?);
    let width = call.optional::<usize>("width")?.unwrap_or(0).min(usize::from(u8::MAX));
    let numbers: Vector<i32> = call.arg("range")?;
    let wanted = Value::texts(numbers.iter().map(|it| format!("{prefix}{it:0width$}{suffix}")));
    existing(&wanted, &names(call)?)
}

fn last_col(call: &mut Call) -> Result<Value> {
    let (offset, count): (usize, _) = (call.arg("offset")?, names(call)?.len());
    if offset >= count {
        bail!("`offset` ({offset}) must be smaller than the number of columns ({count}).");
    }
    Ok((count - offset).into())
}

/// The positions of those of `wanted` that exist, under any new names that it gives them.
fn existing(wanted: &Value, names: &[Text]) -> Result<Value> {
    let found: Vec<usize> = match wanted.is_numeric() {
        true => wanted.coerce::<f64>()?.iter().map(|&it| (it as usize).wrapping_sub(1)).collect(),
        false => locate(&wanted.coerce()?, names),
    };
    let kept = Vec::from_iter((0..found.len()).filter(|&i| found[i] < names.len()));
    let new_names = wanted.names().map(|all| kept.iter().map(|&i| all[i].clone()).collect());
    Ok(counted_from_one(kept.iter().map(|&i| found[i])).with_names(new_names))
}

fn one_of(call: &mut Call) -> Result<Value> {
    let wanted = concatenate(call.dot_values()?)?;
    let names = match call.optional::<Vector<Text>>(".vars")? {
        Some(names) => names,
        None => current_table(call)?.names.into(),
    };
    let texts = wanted.coerce::<Text>()?;
    let unknown = texts.iter().zip(locate(&texts, &names)).filter(|(_, j)| *j == NOWHERE);
    let unknown = Vec::from_iter(unknown.map(|(name, _)| format!("`{name}`")));
    if !unknown.is_empty() {
        call.warn(format!("Unknown columns: {}", unknown.join(", ")))?;
    }
    existing(&wanted, &names)
}

fn eval_select(call: &mut Call) -> Result<Value> {
    let quosure = Quosure::new(call.value("expr")?, &call.arg("env")?);
    let data = call.value("data")?;
    let (names, columns) =
        (data.names().unwrap_or_default().to_vec(), data.coerce::<Value>()?.to_vec());
    if names.len() != columns.len() {
        bail!("Can't select within an unnamed vector.");
    }
    let table = Tibble { names, columns, rows: data.row_count() };
    let choices = chosen(call, &[Dot { name: None, quosure }], &table)?.into_iter();
    Ok(Value::named(
        choices.map(|it| {
            (it.name.unwrap_or(table.names[it.position].clone()), it.position as i32 + 1)
        }),
    ))
}
