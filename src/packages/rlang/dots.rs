//! Dynamic dots: `...` that takes `!!!`, `:=` and a trailing comma.

use super::inject::{definition, splice, spliced};
use super::quosure::Quosure;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Arg, Argument, Result, Symbol, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("list2(...)", |call| Ok(Argument::to_list(&dynamic_dots(call)?)))
        .lazy()
        .help("Like list, with !!! to splice a list in and := for a computed name.")
        .example("name <- \"b\"; list2(!!!list(a = 1), \"{name}\" := 2)"),
    Builtin::new("dots_list(..., .named = FALSE, .ignore_empty, .homonyms)", dots_list)
        .lazy()
        .inert(&[".ignore_empty"])
        .help("Like list2, but the list always has names.")
        .example("dots_list(1, b = 2)"),
    Builtin::new("dots_n(...)", |call| Ok(call.raw_dots().count().into()))
        .lazy()
        .help("How many arguments there are.")
        .example("dots_n(a, b)"),
    Builtin::new("exec(.fn, ..., .env = parent.frame())", exec)
        .lazy()
        .transparent()
        .help("Calls a function, with arguments that may be spliced in.")
        .example("exec(\"mean\", !!!list(c(1, NA), na.rm = TRUE))"),
];

/// One argument in `...`, not yet evaluated.
#[derive(Clone)]
pub struct Dot {
    pub name: Option<Symbol>,
    pub quosure: Quosure,
}

impl Dot {
    /// Its name, or else the label of its code.
    pub fn title(&self) -> Text {
        self.name.map_or_else(|| self.quosure.label().into(), Text::from)
    }

    /// The code of `args`, with injections carried out. Empty arguments are left out.
    pub fn all_of(call: &mut Call, args: &[Arg]) -> Result<Vec<Self>> {
        let mut dots = Vec::with_capacity(args.len());
        for arg in args {
            let written = Quosure::as_written(call.session, &arg.value);
            if let Some(list) = spliced(&written.expr) {
                let each = splice(call, list, &written.env)?.into_iter();
                dots.extend(
                    each.map(|it| Self { name: it.name, quosure: written.with(&it.value) }),
                );
                continue;
            }
            let (name, expr) = match definition(call, &written.expr, &written.env)? {
                Some((name, expr)) => (Some(name), expr),
                None => (arg.name, written.expr),
            };
            let quosure = Quosure { expr, env: written.env }.with_injections(call)?;
            if name.is_some() || !quosure.expr.is_missing() {
                dots.push(Self { name, quosure });
            }
        }
        Ok(dots)
    }
}

/// R's `enquos(...)`, for a lazy built-in.
pub fn quosures(call: &mut Call) -> Result<Vec<Dot>> {
    let args = Vec::from_iter(call.raw_dots().cloned());
    Dot::all_of(call, &args)
}

/// R's `list2(...)`, for a lazy built-in.
pub fn dynamic_dots(call: &mut Call) -> Result<Vec<Argument>> {
    let args = Vec::from_iter(call.raw_dots().cloned());
    let mut values = Vec::with_capacity(args.len());
    for (position, arg) in args.iter().enumerate() {
        let Quosure { expr, env } = Quosure::as_written(call.session, &arg.value);
        if let Some(list) = spliced(&expr) {
            values.extend(splice(call, list, &env)?);
        } else if let Some((name, code)) = definition(call, &expr, &env)? {
            values.push(Argument::named(name, call.session.eval(&code, &env)?));
        } else if !expr.is_missing() {
            values.push(Argument { name: arg.name, value: call.session.force(arg.value.clone())? });
        } else if position + 1 < args.len() {
            bail!("Argument {} can't be empty.", position + 1);
        }
    }
    Ok(values)
}

fn dots_list(call: &mut Call) -> Result<Value> {
    let values = dynamic_dots(call)?;
    let names: Vec<Text> = match call.value(".named")?.is_true() {
        true => quosures(call)?.iter().map(Dot::title).collect(),
        false => values.iter().map(|it| it.name.map(Text::from).unwrap_or_default()).collect(),
    };
    Ok(Value::record(names.into_iter().zip(values.into_iter().map(|it| it.value))))
}

fn exec(call: &mut Call) -> Result<Value> {
    let (function, env) = (call.function(".fn")?, call.arg(".env")?);
    let args = dynamic_dots(call)?.into_iter().map(|it| Arg::new(it.name, it.value)).collect();
    call.session.call_function(&function, args, call.written, &env)
}
