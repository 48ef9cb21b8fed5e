//! The text of strips. A labeller takes a data frame of values, and gives a list with the labels
//! of each line of the strips.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::text::parsed;
use crate::packages::rlang::as_function;
use crate::packages::scales::settings::{Settings, deferred};
use crate::value::group::locate;
use crate::value::{Argument, DataFrame, Env, Language, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("label_value(labels, multi_line = TRUE)", |call| {
        lines(call, None).map(Value::list)
    })
    .help("Labels a facet with its value.")
    .example("label_value(data.frame(cyl = c(4, 6)))"),
    Builtin::new("label_both(labels, multi_line = TRUE, sep = \": \")", |call| {
        let separator: String = call.arg("sep")?;
        lines(call, Some(&separator)).map(Value::list)
    })
    .help("Labels a facet with its variable and its value.")
    .example("label_both(data.frame(cyl = c(4, 6)))"),
    Builtin::new("label_parsed(labels, multi_line = TRUE)", |call| {
        lines(call, None)?.iter().map(parsed).collect::<Result<Vec<_>>>().map(Value::list)
    })
    .help("Labels a facet with its value, set as mathematics.")
    .example("facet_wrap(~parameter, labeller = label_parsed)"),
    Builtin::new("label_wrap_gen(width = 25, multi_line = TRUE)", |call| {
        labeller_of(call, ".wrapped_labels")
    })
    .help("A labeller that breaks long values into lines.")
    .example("facet_wrap(~name, labeller = label_wrap_gen(10))"),
    Builtin::new("label_bquote(rows = NULL, cols = NULL, default)", quoting)
        .lazy()
        .unsupported(&["default"])
        .help("A labeller of mathematics, in which .(variable) stands for the value.")
        .example("facet_grid(. ~ vs, labeller = label_bquote(cols = alpha == .(vs)))"),
    Builtin::new("as_labeller(x, default = label_value, multi_line = TRUE)", |call| {
        let rules = Settings::from([
            (".all", call.value("x")?),
            (".default", call.value("default")?),
            (".multi_line", call.value("multi_line")?),
        ]);
        with_rules(call, rules)
    })
    .help("A labeller from a named vector or a function of text.")
    .example(
        "facet_wrap(~am, labeller = as_labeller(c(\"0\" = \"automatic\", \"1\" = \"manual\")))",
    ),
    Builtin::new(
        "labeller(..., .rows = NULL, .cols = NULL, .multi_line = TRUE, .default = label_value)",
        |call| {
            let mut rules = Settings::with_defaults(call)?;
            rules.update(&Settings::of(&call.dots_list()?));
            with_rules(call, rules)
        },
    )
    .help("A labeller with a rule for each variable.")
    .example("facet_grid(am ~ cyl, labeller = labeller(cyl = label_both))"),
    Builtin::new(".wrapped_labels(labels, width, multi_line)", wrapped),
    Builtin::new(".ruled_labels(labels, rules)", ruled),
    Builtin::new(".quoted_labels(labels, rows, cols, env)", quoted),
];

fn labeller_of(call: &mut Call, work: &str) -> Result<Value> {
    Ok(deferred(call, work)?.with_class(&["function", "labeller"]))
}

fn with_rules(call: &mut Call, rules: Settings) -> Result<Value> {
    let captured = [("work", call.builtin_named(".ruled_labels")?), ("rules", rules.into())];
    Ok(call
        .session
        .closure("function(labels) work(labels, rules)", captured)?
        .with_class(&["function", "labeller"]))
}

/// Each variable's values as text, after its name and `separator` if there is one.
fn lines(call: &mut Call, separator: Option<&str>) -> Result<Vec<Value>> {
    let mut lines = Vec::new();
    let given = call.value("labels")?;
    let given = if given.is_atomic() { Value::list([given]) } else { given };
    for Argument { name, value } in Argument::from_list(&given)? {
        let before = separator
            .zip(name)
            .map(|(separator, name)| format!("{name}{separator}"))
            .unwrap_or_default();
        lines.push(Value::texts(
            call.as_texts(&value)?.iter().map(|text| format!("{before}{text}")),
        ));
    }
    if call.arg("multi_line")? { Ok(lines) } else { joined(call, lines) }
}

fn joined(call: &mut Call, lines: Vec<Value>) -> Result<Vec<Value>> {
    let parts = lines.into_iter().map(crate::value::Arg::positional).chain(args!["sep" => ", "]);
    Ok(vec![call.invoke("paste", parts.collect())?])
}

fn wrapped(call: &mut Call) -> Result<Value> {
    let width = call.value("width")?;
    let wrap = call.invoke("scales::label_wrap", args![width])?;
    lines(call, None)?
        .into_iter()
        .map(|line| call.apply(&wrap, args![line]))
        .collect::<Result<Vec<_>>>()
        .map(Value::list)
}

/// Whether a function takes a whole data frame of values, and not one vector of text.
fn is_labeller(function: &Value) -> bool {
    let is_own = matches!(function, Value::Builtin(id) if id.name.name().starts_with("label_"));
    is_own || function.inherits("labeller")
}

/// The labeller that a name, a function or a formula stands for.
pub fn labeller_named(call: &mut Call, given: &Value) -> Result<Value> {
    match given
        .as_str()
        .filter(|name| name.starts_with("label_"))
        .map(|name| call.builtin_named(&format!("ggplot2::{name}")))
    {
        Some(Ok(own)) => Ok(own),
        _ => as_function(call, given),
    }
}

fn ruled(call: &mut Call) -> Result<Value> {
    let (labels, rules) = (call.value("labels")?, Settings::of(&call.value("rules")?));
    let of_side = labels
        .attribute("type")
        .and_then(|side| rules.get(&format!(".{}", side.as_str()?)).cloned());
    let mut lines = Vec::new();
    for (name, values) in Settings::of(&labels).iter() {
        let mut texts: Vector<Text> = call.as_texts(values)?;
        let mut last = rules.value(".default");
        match rules.get(name).or(of_side.as_ref()).or(rules.get(".all")) {
            None => {}
            Some(table) if let Some(keys) = table.names() => {
                let found = locate(&texts, &keys);
                let replacements = call.as_texts(table)?;
                texts = found
                    .iter()
                    .zip(&texts)
                    .map(|(&at, text)| replacements.get(at).unwrap_or(text).clone())
                    .collect();
            }
            Some(rule) => match labeller_named(call, rule)? {
                labeller if is_labeller(&labeller) => last = labeller,
                function => {
                    texts = call.apply(&function, args![texts]).and_then(|it| call.as_texts(&it))?
                }
            },
        }
        let last = labeller_named(call, &last)?;
        let frame = DataFrame::from_columns([(name, texts.into())]);
        lines.extend(call.apply(&last, args![frame])?.element(0));
    }
    Ok(Value::list(if rules.flag(".multi_line") == Some(false) {
        joined(call, lines)?
    } else {
        lines
    }))
}

fn quoting(call: &mut Call) -> Result<Value> {
    let captured = [
        ("work", call.builtin_named(".quoted_labels")?),
        ("rows", call.expr("rows")),
        ("cols", call.expr("cols")),
        ("env", call.env.clone().into()),
    ];
    Ok(call
        .session
        .closure("function(labels) work(labels, rows, cols, env)", captured)?
        .with_class(&["function", "labeller"]))
}

fn quoted(call: &mut Call) -> Result<Value> {
    let labels = call.value("labels")?;
    let rows = call.value("rows")?;
    let columns = call.value("cols")?;
    let env = call.arg::<Env>("env")?;
    let code = match labels.attribute("type").as_ref().and_then(Value::as_str) {
        Some("rows") => rows,
        Some("cols") => columns,
        _ => rows.non_null().unwrap_or(columns),
    };
    if code.is_null() {
        return call.invoke("label_value", args![labels]);
    }
    let mut line = Vec::new();
    for i in 0..labels.row_count() {
        let scope = Env::new(&env);
        for (name, values) in Settings::of(&labels).iter() {
            scope.set(
                name,
                crate::value::Factor::spelled_out(values.clone()).element(i).unwrap_or_default(),
            );
        }
        line.push(call.session.eval(&Language::call("bquote", [code.clone()]), &scope)?);
    }
    Ok(Value::list([Value::Expressions(line.into())]))
}
