//! The same function on several columns: `across`, `if_any`, `if_all`, `pick` and `c_across`.

use super::context::Context;
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{Dot, Quosure, as_function, filled_in, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::combined;
use crate::packages::tibble::repair::check_unique;
use crate::packages::tibble::vectors::{check_vector, recycled};
use crate::packages::tidyselect::{Choice, chosen};
use crate::value::{Arg, Argument, Env, Kind, Language, Logical, Result, Text, Value, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("across(.cols, .fns, ..., .names = NULL, .unpack = FALSE)", across)
        .lazy()
        .help("Applies one or more functions to each of some columns, inside a verb.")
        .example("summarise(iris, across(where(is.numeric), mean), .by = Species)"),
    Builtin::new("if_any(.cols, .fns, ..., .names = NULL)", |call| {
        test(call, Logical::False, Logical::or)
    })
    .lazy()
    .help("For each row, whether a test holds in any of some columns.")
    .example("filter(airquality, if_any(everything(), is.na), Month == 9)"),
    Builtin::new("if_all(.cols, .fns, ..., .names = NULL)", |call| {
        test(call, Logical::True, Logical::and)
    })
    .lazy()
    .help("For each row, whether a test holds in all of some columns.")
    .example("filter(cars, if_all(everything(), ~ .x > 23))"),
    Builtin::new("pick(...)", pick)
        .lazy()
        .help("Some columns of the current group as a tibble, inside a verb.")
        .example("head(mutate(cars, total = rowSums(pick(speed, dist))))"),
    Builtin::new("c_across(cols)", c_across)
        .lazy()
        .help("Some columns of the current row as one vector, after rowwise.")
        .example("mutate(rowwise(cars), total = sum(c_across(speed:dist)))"),
    Builtin::new(".across(.cols, .fns, .names = NULL)", |call| {
        let describe =
            |step: Step| (step.name, Value::list([step.column.into(), step.function.into()]));
        let context = Context::current(call)?;
        Ok(Value::record(plan(call, &context)?.into_iter().map(describe)))
    })
    .lazy(),
];

/// One function on one column.
struct Step {
    name: Text,
    column: Text,
    function: Option<Value>,
}

/// Code for one new column, or for several if it has no name and gives a data frame.
pub struct Task {
    pub dot: Dot,
    /// What `cur_column` gives meanwhile.
    pub column: Option<Text>,
}

/// An argument of a verb as tasks. A plain `across` gives one for each column and function, so
/// that its selection is made once and each can be done in one pass.
pub fn tasks(call: &mut Call, context: &Context, dot: &Dot) -> Result<Vec<Task>> {
    let is_plain = |across: &Language| {
        let names = across.arguments.iter().map(|argument| argument.name.map(|name| name.name()));
        let count = names.clone().filter(|name| *name != Some(".names")).count();
        across.unqualified_name().is_some_and(|name| name.name() == "across")
            && count <= 2
            && names.flatten().all(|name| [".cols", ".fns", ".names"].contains(&name))
            && !across.operands().any(|it| matches!(it, Value::Symbol(sym::DOTS)))
    };
    let Some(across) =
        dot.quosure.expr.as_language().filter(|it| dot.name.is_none() && is_plain(it))
    else {
        return Ok(vec![Task { dot: dot.clone(), column: None }]);
    };
    let mut planning = Language::clone(across);
    planning.function = call.session.builtin_named("dplyr::.across")?;
    let steps = context.mask.eval(call, &dot.quosure.with(&planning.into()))?;
    let task = |step: Argument| {
        let column: Text = step.value.element(0)?.first()?;
        let variable = Value::symbol(column.as_str());
        let code = match step.value.element(1)?.non_null() {
            Some(function) => Language::new(function, vec![Argument::positional(variable)]).into(),
            None => variable,
        };
        Some(Task {
            dot: Dot { name: step.name, quosure: dot.quosure.with(&code) },
            column: Some(column),
        })
    };
    Ok(Argument::from_list(&steps)?.into_iter().filter_map(task).collect())
}

/// The columns that a selection chooses, each as its name and the name that it is to have.
fn named(call: &mut Call, context: &Context, selection: &[Dot]) -> Result<Vec<(Text, Text)>> {
    let table = context.selectable();
    // A name in a selection that is not among the selectable columns is no column at all.
    let outside = |dot: &Dot| {
        let is_masked =
            dot.quosure.env.parent().is_some_and(|parent| parent == context.mask.columns);
        let env =
            context.mask.columns.parent().filter(|_| is_masked).unwrap_or(dot.quosure.env.clone());
        Dot { name: dot.name, quosure: Quosure { env, ..dot.quosure.clone() } }
    };
    let names = |Choice { position, name }| {
        (table.names[position].clone(), name.unwrap_or(table.names[position].clone()))
    };
    Ok(chosen(call, &Vec::from_iter(selection.iter().map(outside)), &table)?
        .into_iter()
        .map(names)
        .collect())
}

/// Like [`named`] for an argument, which selects all columns if it is absent.
fn named_by(call: &mut Call, context: &Context, parameter: &str) -> Result<Vec<(Text, Text)>> {
    let quosure = Quosure::of(call, parameter)?;
    if quosure.expr.is_missing() {
        return Ok(context
            .selectable()
            .names
            .into_iter()
            .map(|name| (name.clone(), name))
            .collect());
    }
    named(call, context, &[Dot { name: None, quosure }])
}

fn plan(call: &mut Call, context: &Context) -> Result<Vec<Step>> {
    let columns = named_by(call, context, ".cols")?;
    let given = Quosure::given(call, ".fns")?.map(|code| code.eval(call)).transpose();
    let given = given.map_err(|error| {
        error.hint("across() takes a function, such as mean or ~ mean(.x), and not a call of one")
    })?;
    let mut functions = Vec::new();
    match given.and_then(Value::non_null) {
        Some(list) if list.kind() == Kind::List => {
            for (entry, number) in Argument::from_list(&list)?.into_iter().zip(1..) {
                let name = entry.name.map_or(format!("{number}").into(), Text::from);
                functions.push((Some(name), Some(as_function(call, &entry.value)?)));
            }
        }
        one => functions.push((None, one.map(|it| as_function(call, &it)).transpose()?)),
    }
    let template: Option<String> = call.optional(".names")?;
    let env = Env::new(&call.env_of(".names"));
    let mut steps = Vec::new();
    for (column, shown) in columns {
        for (label, function) in &functions {
            let name = match (&template, label) {
                (None, None) => shown.clone(),
                (None, Some(label)) => format!("{shown}_{label}").into(),
                (Some(template), _) => {
                    let label = label.clone().unwrap_or("1".into());
                    for (variable, text) in
                        [(".col", &shown), ("col", &shown), (".fn", &label), ("fn", &label)]
                    {
                        env.set(variable, text.clone().into());
                    }
                    filled_in(call, template, &env)?.at(0).unwrap_or_default()
                }
            };
            steps.push(Step { name, column: column.clone(), function: function.clone() });
        }
    }
    check_unique(&Vec::from_iter(steps.iter().map(|step| step.name.clone())))?;
    Ok(steps)
}

/// The results of the plan for the current group.
fn applied(call: &mut Call, context: &Context) -> Result<Tibble> {
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for Step { name, column, function } in plan(call, context)? {
        let mut value = context.slice(column.as_str().into())?;
        if let Some(function) = function {
            let first = Arg::positional(value).written_as(Value::symbol(column.as_str()));
            let args = [first].into_iter().chain(call.raw_dots().cloned()).collect();
            let outer = context.column.replace(Some(column));
            let result = call.apply(&function, args);
            context.column.replace(outer);
            value = result?;
        }
        check_vector(&value, name.as_str())?;
        names.push(name);
        columns.push(value);
    }
    if names.is_empty() { Ok(Tibble::with_rows(1)) } else { Tibble::recycling(names, columns) }
}

fn across(call: &mut Call) -> Result<Value> {
    let context = Context::current(call)?;
    let table = applied(call, &context)?;
    let template = match call.value(".unpack")? {
        unpack if unpack.is_true() => "{outer}_{inner}".into(),
        unpack if let Some(template) = unpack.clone().as_str() => template.to_string(),
        _ => return Ok(table.into()),
    };
    let (mut unpacked, env) = (Tibble::with_rows(table.rows), Env::new(call.env));
    for (name, column) in table.entries() {
        let Some(inner) = Tibble::view(column) else {
            unpacked.push(name.clone(), column.clone());
            continue;
        };
        env.set("outer", name.clone().into());
        env.set("inner", inner.names.clone().into());
        for (name, column) in filled_in(call, &template, &env)?.iter().zip(inner.columns) {
            unpacked.push(name.clone(), column);
        }
    }
    Ok(unpacked.into())
}

fn test(call: &mut Call, start: Logical, join: fn(Logical, Logical) -> Logical) -> Result<Value> {
    let context = Context::current(call)?;
    let table = applied(call, &context)?;
    let mut answers = vec![start; table.rows];
    for (name, column) in table.entries() {
        let Some(own) = column.elements::<Logical>() else {
            return Err(error!("`{name}` must be a logical vector, and is {}.", describe(column)));
        };
        answers.iter_mut().zip(own).for_each(|(answer, &own)| *answer = join(*answer, own));
    }
    recycled(answers.into(), if table.width() == 0 { context.size() } else { table.rows }, "")
}

fn pick(call: &mut Call) -> Result<Value> {
    let (context, dots) = (Context::current(call)?, quosures(call)?);
    if dots.is_empty() {
        bail!("Must supply at least one input to `pick()`.");
    }
    let (columns, names): (Vec<Text>, _) = named(call, &context, &dots)?.into_iter().unzip();
    Ok(Tibble { names, ..context.slices(&columns)? }.into())
}

fn c_across(call: &mut Call) -> Result<Value> {
    let context = Context::current(call)?;
    let columns = named_by(call, &context, "cols")?;
    let parts = columns.iter().map(|(name, _)| context.slice(name.as_str().into()));
    combined(&parts.collect::<Result<Vec<_>>>()?)
}
