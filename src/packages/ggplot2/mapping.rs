//! Aesthetic mappings: `aes`, and the stages at which their code is evaluated.

use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{Dot, Quosure, label, pronoun_column, quosures};
use crate::packages::scales::settings::{Settings, interned};
use crate::value::{Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("aes(x, y, ...)", aes)
        .lazy()
        .help("Says which columns give a plot its positions, colours, shapes and so on.")
        .example("aes(wt, mpg, colour = factor(cyl))"),
    Builtin::new("aes_string(x, y, ...)", aes_from_values)
        .help("Like aes, with the code given as text.")
        .example("aes_string(\"wt\", \"log(mpg)\")"),
    Builtin::new("aes_(x, y, ...)", aes_from_values)
        .help("Like aes, with the code given as formulas or calls.")
        .example("aes_(~wt, quote(mpg))"),
    Builtin::new("vars(...)", |call| {
        call.invoke("rlang::quos", call.raw_dots().cloned().collect())
    })
    .lazy()
    .help("Names the variables of facets.")
    .example("facet_wrap(vars(cyl, am))"),
    Builtin::new("after_stat(x)", |call| call.value("x"))
        .help("In aes, refers to what the layer's statistic computes.")
        .example("ggplot(cars, aes(dist, after_stat(density))) + geom_histogram(bins = 8)"),
    Builtin::new("stat(x)", |call| call.value("x"))
        .help("The older name of after_stat.")
        .example("aes(y = stat(density))"),
    Builtin::new("after_scale(x)", |call| call.value("x"))
        .help("In aes, refers to other aesthetics once they have their colours and sizes.")
        .example("aes(colour = g, fill = after_scale(alpha(colour, 0.3)))"),
    Builtin::new("stage(start = NULL, after_stat = NULL, after_scale = NULL)", |call| {
        call.value("start")
    })
    .lazy()
    .inert(&["after_stat", "after_scale"])
    .help("In aes, maps one aesthetic at several stages.")
    .example("aes(fill = stage(g, after_scale = alpha(fill, 0.4)))"),
    Builtin::new("print.uneval(x, ...)", print).inert(&["..."]).invisible(),
];

const CLASSES: &[&str] = &["ggplot2::mapping", "uneval", "gg"];

/// ggplot2's own name for an aesthetic or a parameter.
pub fn standard_name(name: &str) -> &'static str {
    match name {
        "col" | "fg" => "colour",
        "bg" => "fill",
        "pch" => "shape",
        "cex" => "size",
        "lty" => "linetype",
        "lwd" => "linewidth",
        "srt" => "angle",
        "adj" => "hjust",
        "min" => "ymin",
        "max" => "ymax",
        _ => interned(&name.replace("color", "colour")),
    }
}

/// Settings under their standard names.
pub fn standardised(settings: &Settings) -> Settings {
    settings.iter().map(|(name, value)| (standard_name(name), value.clone())).collect()
}

pub fn is_mapping(value: &Value) -> bool {
    value.inherits("uneval")
}

pub fn mapping_object(mapping: Settings) -> Value {
    mapping.into_object(CLASSES)
}

/// The argument `mapping`, checked.
pub fn given_mapping(call: &mut Call) -> Result<Settings> {
    match call.given::<Value>("mapping")? {
        None => Ok(Settings::default()),
        Some(mapping) if is_mapping(&mapping) => Ok(Settings::of(&mapping)),
        Some(other) => {
            Err(error!("`mapping` must be created by `aes()`.").hint(if other.inherits("ggplot") {
                "layers are joined with +, not with a pipe: write ggplot(...) + geom_point()".into()
            } else if other.inherits("data.frame") {
                "a layer takes its mapping first: name the data, as in geom_point(data = d)".into()
            } else {
                format!("it is {}; write aes(x = column, y = column)", describe(&other))
            }))
        }
    }
}

/// Code is kept with its environment, and a constant as it is.
pub fn entry(code: Quosure) -> Value {
    match code.expr {
        Value::Symbol(_) | Value::Language(_) => code.into(),
        constant => constant,
    }
}

/// The mapping that a lazy built-in's `x`, `y` and `...` spell.
pub fn written_mapping(call: &mut Call) -> Result<Settings> {
    let mut mapping = Settings::default();
    for name in ["x", "y"] {
        if let Some(arg) = call.raw(name).cloned() {
            for Dot { name: given, quosure } in Dot::all_of(call, &[arg])? {
                mapping.set(given.map_or(name, |it| standard_name(it.name())), entry(quosure));
            }
        }
    }
    for Dot { name, quosure } in quosures(call)? {
        let free = ["x", "y"].into_iter().find(|name| !mapping.has(name));
        if let Some(name) = name.map(|it| standard_name(it.name())).or(free)
            && !quosure.expr.is_missing()
        {
            mapping.set(name, entry(quosure));
        }
    }
    Ok(mapping)
}

fn aes(call: &mut Call) -> Result<Value> {
    written_mapping(call).map(mapping_object)
}

fn aes_from_values(call: &mut Call) -> Result<Value> {
    let mut given = Settings::supplied(call)?;
    given.update(&standardised(&Settings::of(&call.dots_list()?)));
    let mut mapping = Settings::default();
    for (name, value) in given.iter() {
        let code = value.as_str().map_or(Ok(value.clone()), Value::parse)?;
        let formula = Quosure::of_formula(value).filter(|_| value.is_object());
        mapping.set(name, entry(formula.unwrap_or_else(|| Quosure::new(code, call.env))));
    }
    Ok(mapping_object(mapping))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let mapping = Settings::of(&x);
    let width = mapping.iter().map(|(name, _)| name.chars().count() + 2).max().unwrap_or(0);
    call.write(if mapping.is_empty() {
        "Aesthetic mapping: \n<empty>\n"
    } else {
        "Aesthetic mapping: \n"
    })?;
    for (name, code) in mapping.iter() {
        let shown =
            Quosure::view(code).map_or_else(|| label(code), |it| format!("`{}`", it.label()));
        call.write(&format!("* {:width$} -> {shown}\n", format!("`{name}`")))?;
    }
    Ok(x)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Start,
    AfterStat,
    AfterScale,
}

/// The `count` of `..count..`.
fn dotted(code: &Value) -> Option<Value> {
    let Value::Symbol(name) = code else { return None };
    let inner = name.name().strip_prefix("..")?.strip_suffix("..")?;
    (!inner.is_empty()).then(|| Value::symbol(inner))
}

/// The code without the marks of its stage, which is left in `stage`.
fn unmarked(code: &Value, stage: &mut Stage) -> Result<Value> {
    if let Some(name) = dotted(code) {
        *stage = Stage::AfterStat;
        return Ok(name);
    }
    let Some(call) = code.as_language() else { return Ok(code.clone()) };
    *stage = match call.unqualified_name().map(|name| name.name()) {
        Some("after_stat" | "stat") => Stage::AfterStat,
        Some("after_scale") => Stage::AfterScale,
        _ => return call.map_parts(|part| unmarked(part, stage)),
    };
    let Some(inner) = call.operand(0) else { bail!("argument \"x\" is missing, with no default") };
    unmarked(inner, stage)
}

/// What an entry of a mapping has to evaluate at a stage, if anything.
pub fn code_at(call: &Call, entry: &Value, wanted: Stage) -> Result<Option<Quosure>> {
    let code = Quosure::new(entry.clone(), call.env);
    if let Some(staged) = code.expr.as_call_to("stage") {
        let name = ["start", "after_stat", "after_scale"][wanted as usize];
        let by_position = staged.arguments.get(wanted as usize).filter(|it| it.name.is_none());
        return Ok(staged
            .argument_named(name)
            .or(by_position.map(|it| &it.value))
            .map(|it| code.with(it)));
    }
    let mut stage = Stage::Start;
    let plain = unmarked(&code.expr, &mut stage)?;
    Ok((stage == wanted && !plain.is_null()).then(|| code.with(&plain)))
}

/// The title that an entry gives its axis or legend. A constant gives none.
pub fn title_of(call: &Call, entry: &Value) -> Result<Option<String>> {
    let code = code_at(call, entry, Stage::Start)?.or(code_at(call, entry, Stage::AfterStat)?);
    Ok(code.map(|it| it.squashed()).and_then(|code| match pronoun_column(&code) {
        Some(column) => Some(column.name().into()),
        None if let Value::Symbol(name) = code => Some(name.name().into()),
        None => code.as_language().map(|_| label(&code)),
    }))
}
