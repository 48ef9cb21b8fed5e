//! Functions that fold, filter and wrap other functions.

use super::apply::{each_element, sequence};
use super::calls::formals_of;
use super::simplify::{Shape, simplified};
use crate::eval::{Builtin, Call, Callback, match_arguments};
use crate::system::with_stack;
use crate::value::assign::assign_subset;
use crate::value::combine::concatenate;
use crate::value::group::locate;
use crate::value::subscript::{NOWHERE, Positions, counted_from_one};
use crate::value::{
    Arg, Argument, Definition, Element, Env, Language, Logical, Result, Text, Value, Vector, sym,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Reduce(f, x, init, right = FALSE, accumulate = FALSE, simplify = TRUE)", reduce)
        .inert(&["simplify"])
        .help("Combines the elements two at a time, into one value.")
        .example("Reduce(`+`, 1:4, accumulate = TRUE)"),
    Builtin::new("Filter(f, x)", filter)
        .help("The elements for which a function gives TRUE.")
        .example("Filter(function(v) v > 1, 1:3)"),
    Builtin::new("Find(f, x, right = FALSE, nomatch = NULL)", |call| match first_passing(call)? {
        Some((_, element)) => Ok(element),
        None => call.value("nomatch"),
    })
    .inert(&["nomatch"])
    .help("The first element for which a function gives TRUE.")
    .example("Find(function(v) v > 1, c(1, 5, 9))"),
    Builtin::new(
        "Position(f, x, right = FALSE, nomatch = NA_integer_)",
        |call| match first_passing(call)? {
            Some((position, _)) => Ok((position + 1).into()),
            None => call.value("nomatch"),
        },
    )
    .inert(&["nomatch"])
    .help("Where the first element is for which a function gives TRUE.")
    .example("Position(function(v) v > 1, c(1, 5, 9))"),
    Builtin::new("Negate(f)", |call| {
        let function = call.function("f")?;
        call.session.closure("function(...) !f(...)", [("f", function)])
    })
    .help("A function that gives the opposite of another.")
    .example("Negate(is.null)(1)"),
    Builtin::new("Vectorize(FUN, vectorize.args, SIMPLIFY = TRUE, USE.NAMES = TRUE)", vectorize)
        .inert(&["SIMPLIFY", "USE.NAMES"])
        .help("Makes a function of single values work through vectors.")
        .example("Vectorize(function(a, b) if (a > b) a else b)(1:3, 2)"),
    Builtin::new(".vectorized(settings)", call_vectorized),
    Builtin::new(
        "rapply(object, f, classes = \"ANY\", deflt = NULL, how = c(\"unlist\", \"replace\", \
         \"list\"), ...)",
        rapply,
    )
    .help("Calls a function on each leaf of a nested list.")
    .example("rapply(list(1, list(2, \"a\")), function(v) -v, \"numeric\", how = \"replace\")"),
    Builtin::new("modifyList(x, val, keep.null = FALSE)", |call| {
        modified(call.take("x")?, &call.value("val")?, call.arg("keep.null")?)
    })
    .help("A list with some named elements replaced, added or removed.")
    .example("modifyList(list(a = 1, b = 2), list(b = NULL, c = 3))"),
    Builtin::new("hasName(x, name)", |call| {
        let (names, wanted): (_, Vector<Text>) =
            (call.value("x")?.names().unwrap_or_default(), call.arg("name")?);
        Ok(locate(&wanted, &names).into_iter().map(|i| Logical::from(i != NOWHERE)).collect())
    })
    .help("Whether a value has an element of exactly this name.")
    .example("hasName(list(alpha = 1), \"a\")"),
];

fn plain_callback(call: &mut Call) -> Result<Callback> {
    Ok(Callback::new(call.function("f")?, Vec::new(), call.env))
}

/// The positions of `x`, from the end if the call's `right` says so.
fn positions(call: &mut Call, x: &Value) -> Result<impl Iterator<Item = usize> + use<>> {
    let (length, right) = (x.len(), call.arg("right")?);
    Ok((0..length).map(move |i| if right { length - 1 - i } else { i }))
}

fn reduce(call: &mut Call) -> Result<Value> {
    let (function, x) = (plain_callback(call)?, sequence(call, "x")?);
    let (right, accumulate) = (call.arg::<bool>("right")?, call.arg::<bool>("accumulate")?);
    let init = call.supplied("init").then(|| call.value("init")).transpose()?;
    let mut elements = positions(call, &x)?.map(|i| x.element(i).unwrap_or_default());
    let Some(mut total) = init.or_else(|| elements.next()) else { return Ok(Value::Null) };
    let mut steps = Vec::new();
    for element in elements {
        if accumulate {
            steps.push(total.clone());
        }
        total =
            function.call(call.session, if right { [element, total] } else { [total, element] })?;
    }
    if !accumulate {
        return Ok(total);
    }
    steps.push(total);
    if right {
        steps.reverse();
    }
    let simplify = call.arg("simplify")? && steps.iter().all(|step| step.len() == 1);
    simplified(steps.into(), if simplify { Shape::Matrix } else { Shape::List })
}

fn filter(call: &mut Call) -> Result<Value> {
    let (function, elements) = (plain_callback(call)?, sequence(call, "x")?);
    let verdicts: Result<Vec<Value>> =
        each_element(&elements).map(|element| function.call(call.session, [element])).collect();
    let verdicts = concatenate(&verdicts?)?.into_vector::<Logical>()?;
    let kept = Positions::of_true(verdicts.iter().map(|verdict| verdict.is_true()));
    let args = args![call.value("x")?, counted_from_one(kept.iter())];
    call.invoke("[", args)
}

fn first_passing(call: &mut Call) -> Result<Option<(usize, Value)>> {
    let (function, x) = (plain_callback(call)?, sequence(call, "x")?);
    for position in positions(call, &x)? {
        let element = x.element(position).unwrap_or_default();
        match function.call(call.session, [element.clone()])?.first::<Logical>() {
            None => bail!("argument is of length zero"),
            Some(Logical::Na) => bail!("missing value where TRUE/FALSE needed"),
            Some(Logical::True) => return Ok(Some((position, element))),
            Some(Logical::False) => {}
        }
    }
    Ok(None)
}

/// The result has the parameters of `FUN`, and a body that hands its arguments to `mapply`.
fn vectorize(call: &mut Call) -> Result<Value> {
    let function = call.function("FUN")?;
    if function.type_name() == "builtin" {
        return Ok(function);
    }
    let formals = formals_of(call, &function)?;
    let all: Vector<Text> =
        formals.names.iter().filter(|&&name| name != sym::DOTS).map(|&name| name.into()).collect();
    let over = call.optional("vectorize.args")?.unwrap_or(all.clone());
    if !over.iter().all(|name| all.contains(name)) {
        bail!("must specify names of formal arguments for 'vectorize'");
    }
    let settings = [function, over.into(), call.value("SIMPLIFY")?, call.value("USE.NAMES")?];
    let env = Env::new(&call.namespace());
    env.set(".settings", Value::list(settings));
    let body = Language::call(".vectorized", [Value::symbol(".settings")]);
    Ok(Definition::new(formals, body).close_over(&env))
}

fn call_vectorized(call: &mut Call) -> Result<Value> {
    let settings: Vector<Value> = call.arg("settings")?;
    let (Some((_, frame)), [function, over, simplify, use_names]) =
        (call.session.frame_of(call.env), &settings[..])
    else {
        bail!("only a function that Vectorize made can call .vectorized")
    };
    let (formals, given) = (frame.function.definition.formals.clone(), frame.args.clone());
    let mut matched: Vec<_> = match_arguments(&formals, &given)?.into_iter().zip(given).collect();
    matched.sort_by_key(|(formal, _)| *formal);
    let over = over.coerce::<Text>()?;
    let mut vectors = Vec::new();
    let mut fixed = Vec::new();
    for (formal, arg) in matched {
        let (formal, value) = (formals.names[formal as usize], call.session.force(arg.value)?);
        if over.contains(&formal.into()) {
            vectors.push(Arg::named(formal, value));
        } else {
            fixed.push(Argument {
                name: if formal == sym::DOTS { arg.name } else { Some(formal) },
                value,
            });
        }
    }
    let fixed = Argument::to_list(&fixed);
    vectors.extend(args!["FUN" => function, "MoreArgs" => fixed, "SIMPLIFY" => simplify, "USE.NAMES" => use_names]);
    call.invoke("mapply", vectors)
}

/// What `rapply` does at each leaf.
struct LeafRule {
    function: Callback,
    classes: Vector<Text>,
    /// What stands for a leaf of another class. Without it, the leaf stays.
    otherwise: Option<Value>,
}

impl LeafRule {
    fn apply(&self, call: &mut Call, x: &Value) -> Result<Value> {
        let Some(parts) = x.elements::<Value>() else {
            let classes = x.class();
            return match self.classes.iter().any(|class| class == "ANY" || classes.contains(class))
            {
                true => self.function.call(call.session, [x.clone()]),
                false => Ok(self.otherwise.as_ref().unwrap_or(x).clone()),
            };
        };
        let changed: Value =
            with_stack(|| parts.iter().map(|part| self.apply(call, part)).collect::<Result<_>>())?;
        Ok(match self.otherwise {
            Some(_) => changed.with_names(x.names()),
            None => changed.with_attributes(x.attributes().clone()),
        })
    }
}

fn rapply(call: &mut Call) -> Result<Value> {
    let (object, how) = (call.value("object")?, call.choice("how")?);
    if object.elements::<Value>().is_none() {
        bail!("'object' must be a list or expression");
    }
    let rule = LeafRule {
        function: call.callback("f")?,
        classes: call.arg("classes")?,
        otherwise: Some(call.value("deflt")?).filter(|_| how != "replace"),
    };
    let result = rule.apply(call, &object)?;
    if how == "unlist" { call.invoke("unlist", args![result]) } else { Ok(result) }
}

fn modified(mut x: Value, changes: &Value, keep_null: bool) -> Result<Value> {
    if !matches!(x, Value::List(_)) {
        bail!("is.list(x) is not TRUE");
    } else if !matches!(changes, Value::List(_)) {
        bail!("is.list(val) is not TRUE");
    }
    for Argument { name, value } in Argument::from_list(changes)? {
        let Some(name) = name.map(|name| name.name()) else { continue };
        match (x.field(name), &value) {
            (Some(old @ Value::List(_)), Value::List(_)) => {
                let merged = with_stack(|| modified(old.clone(), &value, keep_null))?;
                x.set_field(name, merged)?;
            }
            (_, Value::Null) if keep_null => {
                let null = Value::list([Value::na()]);
                assign_subset(&mut x, &[name.into()], &null, &mut Vec::new())?;
            }
            _ => x.set_field(name, value)?,
        }
    }
    Ok(x)
}
