//! Making formulas, changing them, and expanding them into terms.

use super::own_rows::has_other_data;
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, Terms, TermsOptions, update, with_learned};
use crate::value::{Argument, Env, Language, Result, Text, Value, Vector, subscript, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("formula(x, ...)")
        .help("The formula of a fit, or one that a string spells.")
        .example("formula(\"y ~ x\")"),
    Builtin::new("formula.default(x = NULL, env = parent.frame(), ...)", |call| {
        Ok(Formula::of(&call.value("x")?, &call.arg("env")?)?.into())
    }),
    Builtin::new("as.formula(object, env = parent.frame())", as_formula)
        .inert(&["env"])
        .help("A formula from a string or a call.")
        .example("as.formula(\"y ~ x + z\")"),
    Builtin::new(
        "reformulate(termlabels, response = NULL, intercept = TRUE, env = parent.frame())",
        reformulate,
    )
    .help("Builds a formula from the labels of its terms.")
    .example("reformulate(c(\"x\", \"z\"), \"y\")"),
    Builtin::generic("update(object, ...)")
        .help("Fits a model again with changes; in a formula, . stands for what was there.")
        .example("update(y ~ x, . ~ . + z)"),
    Builtin::new("update.formula(old, new, ...)", update_formula),
    Builtin::new("update.default(object, formula., ..., evaluate = TRUE)", update_call).lazy(),
    Builtin::generic("getCall(x, ...)")
        .help("The call that made a fit.")
        .example("getCall(list(call = quote(lm(y ~ x))))"),
    Builtin::new("getCall.default(x, ...)", |call| Ok(call.value("x")?.field("call").into())),
    Builtin::generic("terms(x, ...)")
        .help("The variables and terms that a formula expands to.")
        .example("attr(terms(y ~ a * b), \"term.labels\")"),
    Builtin::new("terms.default(x, ...)", |call| {
        Terms::held_by(&call.value("x")?).ok_or_else(|| error!("no terms component nor attribute"))
    }),
    Builtin::new("terms.terms(x, ...)", |call| call.value("x")),
    Builtin::new(
        "terms.formula(x, specials = NULL, abb = NULL, data = NULL, neg.out = TRUE, \
         keep.order = FALSE, simplify = FALSE, ..., allowDotAsName = FALSE)",
        expand,
    )
    .inert(&["abb", "neg.out"]),
    Builtin::new("print.terms(x, ...)", print_terms).invisible(),
    Builtin::generic("labels(object, ...)")
        .help("The labels of a model's terms, or the names of a vector.")
        .example("labels(terms(y ~ a * b))"),
    Builtin::new("labels.default(object, ...)", default_labels),
    Builtin::new("labels.terms(object, ...)", |call| {
        Ok(terms_argument(call, "object")?.labels().into())
    }),
    Builtin::new("delete.response(termobj)", |call| {
        Ok(terms_argument(call, "termobj")?.without_response().to_value())
    })
    .help("Terms without their response.")
    .example("delete.response(terms(y ~ x))"),
    Builtin::new("drop.terms(termobj, dropx = NULL, keep.response = FALSE)", drop_terms)
        .help("Terms without those at the given positions.")
        .example("drop.terms(terms(y ~ x + z), 1)"),
    Builtin::new("[.terms(termobj, i)", |call| {
        let mut terms = terms_argument(call, "termobj")?;
        let chosen = subscript::resolve(&call.value("i")?, terms.terms.len(), None)?;
        terms.terms = chosen.iter().filter_map(|k| terms.terms.get(k).cloned()).collect();
        Ok(terms.rebuilt()?.to_value())
    }),
    Builtin::new("is.empty.model(x)", |call| {
        terms_argument(call, "x").map(|terms| (terms.terms.is_empty() && !terms.intercept).into())
    })
    .help("Whether a model has no terms and no intercept.")
    .example("is.empty.model(y ~ 0)"),
    Builtin::generic("makepredictcall(var, call)")
        .help("The call that gave a term its value, with what it learned from the data written in.")
        .example("makepredictcall(scale(1:3), quote(scale(x)))"),
    Builtin::new("makepredictcall.default(var, call)", |call| {
        let (value, code, env) = (call.value("var")?, call.value("call")?, call.env.clone());
        with_learned(call, &code, &value, &env)
    }),
    Builtin::new("offset(object)", |call| call.value("object"))
        .help("In a formula, a term whose coefficient is fixed at 1.")
        .example("terms(y ~ x + offset(z))"),
    Builtin::new("asOneSidedFormula(object)", one_sided)
        .help("A formula with no response, from one, a name or a string.")
        .example("asOneSidedFormula(\"age\")"),
];

pub fn terms_argument(call: &mut Call, name: &str) -> Result<Terms> {
    Terms::of(&call.value(name)?, &TermsOptions::default(), call.env)
}

fn as_formula(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    if object.inherits("formula") {
        Ok(object)
    } else if object.is_null() {
        // Packages take this empty one to mean that there is no formula.
        Ok(Value::list([])
            .with_class(&["formula"])
            .with_attribute(".Environment", call.value("env")?))
    } else {
        Ok(Formula::of(&object, &call.arg("env")?)?.into())
    }
}

fn reformulate(call: &mut Call) -> Result<Value> {
    let (labels, env): (Vector<Text>, Env) = (call.arg("termlabels")?, call.arg("env")?);
    let sum = if labels.is_empty() {
        "1".into()
    } else {
        labels.iter().map(Text::as_str).collect::<Vec<_>>().join("+")
    };
    let predictors = Value::parse(&if call.arg("intercept")? { sum } else { sum + "- 1" })?;
    let response = call.optional::<Value>("response")?.map(|response| match response.as_str() {
        Some(text) => Value::parse(text).unwrap_or_else(|_| Value::symbol(text)),
        None => response,
    });
    Ok(Formula { response, predictors, env }.into())
}

fn update_formula(call: &mut Call) -> Result<Value> {
    let (old, new) =
        (Formula::of(&call.value("old")?, call.env)?, Formula::of(&call.value("new")?, call.env)?);
    Ok(update::update(&old, &new)?.into())
}

fn update_call(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let Value::Language(made_by) = call.invoke("getCall", args![&object])? else {
        bail!("need an object with call component")
    };
    let mut changes: Vec<Argument> =
        call.raw_dots().map(|arg| Argument { name: arg.name, value: arg.expr().clone() }).collect();
    if let Some(new) = call.optional::<Value>("formula.")? {
        let old = Formula::of(&call.invoke("formula", args![&object])?, call.env)?;
        changes.insert(
            0,
            Argument::named("formula", update::update(&old, &Formula::of(&new, call.env)?)?),
        );
    }
    let chooses_rows = |change: &Argument| {
        change.name.is_some_and(|name| {
            ["data", "subset", "weights", "offset"].iter().any(|it| it.starts_with(name.name()))
        })
    };
    let keeps_rows = !changes.iter().any(chooses_rows);
    let updated = with_arguments(&made_by, changes);
    if !call.arg::<bool>("evaluate")? {
        return Ok(updated);
    }
    let refit = call.eval(&updated)?;
    if keeps_rows && has_other_data(call, &object, &refit)? {
        call.warn(
            "the data in this fit's call have changed since it was made, \
             and update() used them as they are now",
        )?;
    }
    Ok(refit)
}

/// A call with some arguments replaced or added, and those that are NULL removed.
pub fn with_arguments(call: &Language, changes: Vec<Argument>) -> Value {
    let mut arguments = call.arguments.clone();
    for change in changes {
        match arguments.iter().position(|old| old.name.is_some() && old.name == change.name) {
            Some(position) if change.value.is_null() => _ = arguments.remove(position),
            Some(position) => arguments[position] = change,

            None => arguments.push(change),
        }
    }
    Language::new(&call.function, arguments).into()
}

fn expand(call: &mut Call) -> Result<Value> {
    let data = call.value("data")?;
    let columns = data.names().or_else(|| data.dimnames().along(1));
    let options = TermsOptions {
        columns,
        keep_order: call.arg("keep.order")?,
        dot_is_name: call.arg("allowDotAsName")?,
    };
    let mut terms = Terms::new(Formula::of(&call.value("x")?, call.env)?, &options)?;
    if call.arg("simplify")? {
        terms.formula = terms.simplified();
    }
    terms.specials = call.optional("specials")?;
    Ok(terms.to_value())
}

fn default_labels(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let or_numbers = |labels: Option<Vector<Text>>, count: usize| {
        Value::from(labels.unwrap_or_else(|| Vector::counting(count)))
    };
    let dimnames = call.invoke("dimnames", args![&object])?;
    Ok(match call.invoke("dim", args![&object])?.into_vector::<i32>()? {
        extents if extents.is_empty() => or_numbers(object.names(), object.len()),
        extents => Value::list(extents.iter().enumerate().map(|(d, &extent)| {
            or_numbers(
                dimnames
                    .element(d)
                    .and_then(Value::non_null)
                    .and_then(|labels| labels.into_vector().ok()),
                extent as usize,
            )
        })),
    })
}

fn print_terms(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.print(&x.clone().with_attribute(sym::CLASS, Value::Null))?;
    Ok(x)
}

fn drop_terms(call: &mut Call) -> Result<Value> {
    let (mut terms, dropped): (_, Vector<i32>) =
        (terms_argument(call, "termobj")?, call.arg("dropx")?);
    terms.terms = (1..)
        .zip(terms.terms)
        .filter(|(position, _)| !dropped.contains(position))
        .map(|(_, term)| term)
        .collect();
    let kept = terms.rebuilt()?;
    Ok(if call.arg("keep.response")? { kept } else { kept.without_response() }.to_value())
}

fn one_sided(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    if object.inherits("formula") {
        if Formula::of(&object, call.env)?.response.is_some() {
            bail!("the formula must be of the form '~expr'");
        }
        return Ok(object);
    }
    let code = Language::call("~", [object.as_symbol().map_or(object, Value::from)]);
    let global = call.session.global.clone();
    call.session.eval(&code, &global)
}
