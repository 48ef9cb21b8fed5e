//! The superseded verbs that end in `_all`, `_at` and `_if`: each writes a call of the plain verb.

use super::columns::{renamed_by, with_new_names, with_selection};
use super::data::Data;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, Quosure, as_function, quosures};
use crate::packages::tidyselect::{Choice, chosen};
use crate::system::with_stack;
use crate::value::{Arg, Argument, Kind, Language, Logical, Result, Text, Value, sym};
use crate::{args, bail};

/// Declares the three forms of each verb, given what follows the selection in their signatures.
macro_rules! scoped {
    ($($verb:literal $rest:literal $work:ident $sample:literal;)*) => {
        &[$(
            Builtin::new(concat!($verb, "_all(.tbl, ", $rest, ")"), |call| {
                $work(call, $verb, Scope::All)
            })
            .lazy()
            .help(concat!("Superseded: ", $verb, " on all columns."))
            .example(concat!($verb, "_all(head(cars), ", $sample, ")")),
            Builtin::new(concat!($verb, "_at(.tbl, .vars, ", $rest, ")"), |call| {
                $work(call, $verb, Scope::At)
            })
            .lazy()
            .help(concat!("Superseded: ", $verb, " on the columns that vars() or a vector picks."))
            .example(concat!($verb, "_at(head(cars), vars(speed), ", $sample, ")")),
            Builtin::new(concat!($verb, "_if(.tbl, .predicate, ", $rest, ")"), |call| {
                $work(call, $verb, Scope::If)
            })
            .lazy()
            .help(concat!("Superseded: ", $verb, " on the columns that pass a test."))
            .example(concat!($verb, "_if(head(cars), is.numeric, ", $sample, ")")),
        )*]
    };
}

pub const BUILTINS: &[Builtin] = scoped! {
    "mutate" ".funs, ..." computing "sqrt";
    "transmute" ".funs, ..." computing "sqrt";
    "summarise" ".funs, ..." computing "mean";
    "summarize" ".funs, ..." computing "mean";
    "arrange" ".funs = list(), ..., .by_group = FALSE" computing "desc";
    "group_by" ".funs = list(), ..., .add = FALSE, .drop = NULL" computing "sqrt";
    "distinct" ".funs = list(), ..., .keep_all = FALSE" computing "sqrt";
    "select" ".funs = list(), ..." naming "toupper";
    "rename" ".funs = list(), ..." naming "toupper";
    "filter" ".vars_predicate, .preserve = FALSE" filtering "all_vars(. > 4)";
};

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    All,
    At,
    If,
}

/// The columns to work on. Unless `with_keys`, those that make the groups are left out.
fn columns(call: &mut Call, data: &Data, scope: Scope, with_keys: bool) -> Result<Vec<Choice>> {
    let keys = if with_keys { Vec::new() } else { data.key_positions() };
    let candidates = data.table.others(&keys);
    let table = data.table.pick(&candidates);
    let selection = match scope {
        Scope::All => return Ok(candidates.into_iter().map(Choice::from).collect()),
        Scope::At => call.value(".vars")?,
        Scope::If => match call.value(".predicate")? {
            given if let Some(answers) = given.clone().elements::<Logical>() => {
                let is_chosen = |j: &usize| answers.get(*j).is_some_and(|it| it.is_true());
                return Ok(candidates.into_iter().filter(is_chosen).map(Choice::from).collect());
            }
            predicate => as_function(call, &predicate)?,
        },
    };
    let parts = if selection.kind() == Kind::List {
        Argument::from_list(&selection)?
    } else {
        vec![Argument::positional(selection)]
    };
    let dot = |part: Argument| Dot { name: part.name, quosure: Quosure::new(part.value, call.env) };
    let dots = Vec::from_iter(parts.into_iter().map(dot));
    let is_by_name = scope == Scope::At && dots.iter().all(|dot| !dot.quosure.expr.is_numeric());
    if is_by_name {
        let all = chosen(call, &dots, &data.table)?;
        return Ok(all.into_iter().filter(|choice| !keys.contains(&choice.position)).collect());
    }
    let in_data = |choice: Choice| Choice { position: candidates[choice.position], ..choice };
    Ok(chosen(call, &dots, &table)?.into_iter().map(in_data).collect())
}

/// `code` with a column in the place of the dot.
fn on_column(code: &Value, column: &Text) -> Result<Value> {
    match code {
        Value::Symbol(name) if [".", ".x"].contains(&name.name()) => {
            Ok(Value::symbol(column.as_str()))
        }
        // An inner formula has a dot of its own, unless it is a case of `case_when`.
        Value::Language(call)
            if call.name() == Some(sym::TILDE)
                && call.arguments.len() == 1
                && !code.inherits("quosure") =>
        {
            Ok(code.clone())
        }
        Value::Language(call) => with_stack(|| call.map_parts(|part| on_column(part, column))),
        _ => Ok(code.clone()),
    }
}

/// A function, a name or a formula as code about a dot.
fn as_code(call: &mut Call, function: &Value, extra: &[Argument]) -> Result<Quosure> {
    if let Some(body) = Quosure::of_formula(function) {
        return Ok(body);
    }
    let arguments = [&[Argument::positional(Value::symbol("."))], extra].concat();
    Ok(Quosure::new(Language::new(as_function(call, function)?, arguments).into(), call.env))
}

/// Each function's code, and its name: the one given, or else one that is made up.
fn functions(call: &mut Call) -> Result<(Vec<(Text, Quosure)>, bool)> {
    let given = call.value(".funs")?;
    let is_from_funs = given.inherits("fun_list");
    let list = match given.kind() {
        Kind::List | Kind::Text => Argument::from_list(&given)?,
        _ => vec![Argument::positional(given)],
    };
    let extra = quosures(call)?.into_iter();
    let extra =
        Vec::from_iter(extra.map(|dot| Argument { name: dot.name, value: dot.quosure.into() }));
    let are_named = list.iter().any(|entry| entry.name.is_some());
    let mut functions = Vec::new();
    for (entry, number) in list.iter().zip(1..) {
        let mut code = as_code(call, &entry.value, &extra)?;
        // What `funs` made is a call, and takes the further arguments as a function does.
        if is_from_funs && let Some(written) = code.expr.as_language() {
            let arguments = [&written.arguments[..], &extra].concat();
            code.expr = Language::new(written.function.clone(), arguments).into();
        }
        let called = code.expr.as_language().and_then(|it| it.unqualified_name());
        let name = entry.name.or(entry.value.as_symbol()).or(called);
        functions.push((name.map_or(format!("fn{number}").into(), Text::from), code));
    }
    Ok((functions, are_named))
}

fn computing(call: &mut Call, verb: &str, scope: Scope) -> Result<Value> {
    let data = Data::of(call, ".tbl")?;
    let columns = columns(call, &data, scope, ["arrange", "group_by", "distinct"].contains(&verb))?;
    let (mut functions, are_named) = functions(call)?;
    if functions.is_empty() {
        functions.push((Text::default(), Quosure::new(Value::symbol("."), call.env)));
    }
    let mut args = args![&data.value];
    for (label, code) in &functions {
        for Choice { position, name } in &columns {
            let column = &data.table.names[*position];
            let shown = name.as_ref().unwrap_or(column);
            let name = match (functions.len(), columns.len()) {
                (1, _) if !are_named => shown.to_string(),
                (_, 1) if name.is_none() => label.to_string(),
                _ => format!("{shown}_{label}"),
            };
            args.push(Arg::named(name.as_str(), code.with(&on_column(&code.expr, column)?)));
        }
    }
    let passed_on =
        [".by_group", ".add", ".drop", ".keep_all"].into_iter().filter(|it| call.has_parameter(it));
    args.extend(passed_on.filter_map(|name| call.raw(name).cloned()));
    call.invoke(verb, args)
}

fn naming(call: &mut Call, verb: &str, scope: Scope) -> Result<Value> {
    let data = Data::of(call, ".tbl")?;
    let mut choices = columns(call, &data, scope, true)?;
    let given = call.value(".funs")?;
    let function = if given.kind() == Kind::List { given.element(0) } else { Some(given) };
    if let Some(function) = function {
        let positions = Vec::from_iter(choices.iter().map(|choice| choice.position));
        choices = renamed_by(call, &data.table, &positions, &function)?;
    }
    if verb == "select" {
        with_selection(call, &data, choices)
    } else {
        with_new_names(&data, choices)
    }
}

fn filtering(call: &mut Call, verb: &str, scope: Scope) -> Result<Value> {
    let data = Data::of(call, ".tbl")?;
    let (columns, predicate) = (columns(call, &data, scope, true)?, call.value(".vars_predicate")?);
    let code = as_code(call, &predicate, &[])?;
    let operator = if predicate.inherits("any_vars") { sym::OR } else { sym::AND };
    let each =
        columns.iter().map(|choice| on_column(&code.expr, &data.table.names[choice.position]));
    let Some(whole) = each
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .reduce(|a, b| Language::call(operator, [a, b]))
    else {
        bail!("`.predicate` must match at least one column.")
    };
    let preserves = call.value(".preserve")?;
    call.invoke(verb, args![data.value, code.with(&whole), ".preserve" => preserves])
}
