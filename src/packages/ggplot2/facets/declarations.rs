//! `facet_wrap` and `facet_grid`.

use crate::error;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::value::{Argument, Env, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "facet_wrap(facets, nrow = NULL, ncol = NULL, scales = \"fixed\", space = \"fixed\", \
         shrink = TRUE, labeller = \"label_value\", as.table = TRUE, switch, drop = TRUE, \
         dir = \"h\", strip.position = \"top\", axes = \"margins\", axis.labels = \"all\")",
        wrap,
    )
    .unsupported(&["shrink"])
    .help("A panel for each group, in rows that wrap.")
    .example("ggplot(mtcars, aes(wt, mpg)) + geom_point() + facet_wrap(~cyl, scales = \"free_x\")"),
    Builtin::new(
        "facet_grid(rows = NULL, cols = NULL, scales = \"fixed\", space = \"fixed\", \
         shrink = TRUE, labeller = \"label_value\", as.table = TRUE, switch = NULL, drop = TRUE, \
         margins = FALSE, axes = \"margins\", axis.labels = \"all\", facets)",
        grid,
    )
    .unsupported(&["shrink"])
    .help("Panels in rows by some variables and in columns by others.")
    .example("ggplot(mtcars, aes(wt, mpg)) + geom_point() + facet_grid(am ~ cyl)"),
    Builtin::new("facet_null()", |_| {
        Ok(Settings::default().into_object(&["FacetNull", "Facet", "gg"]))
    })
    .help("Takes a plot's facets away.")
    .example("ggplot(cars) + facet_null()"),
];

fn terms(code: &Value, env: &Env, found: &mut Vec<Argument>) {
    match code
        .as_language()
        .filter(|it| it.name().is_some_and(|name| ["+", "*", "("].contains(&name.name())))
    {
        Some(sum) => {
            sum.operands().for_each(|part| crate::system::with_stack(|| terms(part, env, found)))
        }
        None if code.as_symbol().is_some_and(|name| name.name() == ".") => {}
        None => found.push(Argument::positional(Quosure::new(code.clone(), env))),
    }
}

/// The variables on each side of a formula. Anything else that names variables has one side.
fn sides(call: &mut Call, given: &Value) -> Result<Vec<Vec<Argument>>> {
    let code = given.as_str().map_or(Ok(given.clone()), Value::parse)?;
    let env = if let Some(Value::Environment(env)) = given.attribute(".Environment") {
        env
    } else {
        call.env.clone()
    };
    let side = |code: &Value| {
        let mut found = Vec::new();
        terms(code, &env, &mut found);
        found
    };
    if let Some(formula) = code.as_call_to(sym::TILDE).filter(|_| !given.inherits("quosure")) {
        let left = (formula.arguments.len() == 1).then(Vec::new);
        return Ok(left.into_iter().chain(formula.operands().map(side)).collect());
    }
    Ok(vec![match &code {
        Value::Null => Vec::new(),
        Value::List(_) if !code.inherits("ggplot") => Argument::from_list(&code)?,
        Value::Symbol(_) | Value::Language(_) | Value::Integers(_) | Value::Reals(_) => side(&code),
        _ if let Some(names) = code.elements::<Text>() => {
            names.iter().flat_map(|name| side(&Value::symbol(name.as_str()))).collect()
        }
        _ => {
            return Err(error!("Facets must be given by a formula or by `vars()`.").hint(
                "write facet_wrap(~ group) or facet_grid(a ~ b), and join it to the plot with +",
            ));
        }
    }])
}

/// A list of quosures under their titles.
fn variables(call: &Call, given: &[Argument]) -> Value {
    Value::record(given.iter().map(|it| {
        let code =
            Quosure::new(it.value.as_str().map_or(it.value.clone(), Value::symbol), call.env);
        (it.name.map_or_else(|| code.label(), |name| name.name().into()), code.into())
    }))
}

fn settings(call: &mut Call) -> Result<Settings> {
    let choices = ["fixed", "free", "free_x", "free_y"];
    let settings = Settings::supplied(call)
        .map_err(|error| error.hint("columns go in a formula, as in facet_wrap(~ group)"))?;
    Ok(settings
        .with("scales", call.choice_among("scales", &choices)?)
        .with("space", call.choice_among("space", &choices)?))
}

fn wrap(call: &mut Call) -> Result<Value> {
    let mut facet = settings(call)?;
    let given = sides(call, &facet.value("facets"))?.concat();
    facet.set("facets", variables(call, &given));
    Ok(facet.into_object(&["FacetWrap", "Facet", "gg"]))
}

fn grid(call: &mut Call) -> Result<Value> {
    let mut facet = settings(call)?;
    facet.rename("facets", "rows");
    let mut both = sides(call, &facet.value("rows"))?;
    both.extend(sides(call, &facet.value("cols"))?);
    facet.set("rows", variables(call, &both[0]));
    facet.set("cols", variables(call, &both[1..].concat()));
    Ok(facet.into_object(&["FacetGrid", "Facet", "gg"]))
}
