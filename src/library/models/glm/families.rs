//! Making family and link objects. Each of their functions is a closure around one call to a
//! built-in, which is how a fit sees that it may use native loops in their place. In GNU R, which
//! lacks that built-in, a saved one turns to the same part of the family or link that R makes.

use super::response::Response;
use crate::eval::{Builtin, Call};
use crate::stats::glm::{Errors, Link};
use crate::value::elementwise::{common_length, map};
use crate::value::rounding::round;
use crate::value::{
    Argument, Definition, Formals, Language, NA_REAL, Result, Symbol, Value, Vector, number, sym,
};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("gaussian(link = \"identity\")", |call| {
        family_object(call, "gaussian", "gaussian")
    })
    .lazy()
    .help("The family for glm with normal errors.")
    .example("gaussian(link = \"log\")"),
    Builtin::new("binomial(link = \"logit\")", |call| family_object(call, "binomial", "binomial"))
        .lazy()
        .help("The family for glm on successes and failures.")
        .example("binomial(link = \"probit\")"),
    Builtin::new("poisson(link = \"log\")", |call| family_object(call, "poisson", "poisson"))
        .lazy()
        .help("The family for glm on counts.")
        .example("poisson()"),
    Builtin::new("Gamma(link = \"inverse\")", |call| family_object(call, "Gamma", "Gamma"))
        .lazy()
        .help("The family for glm whose standard deviation is proportional to the mean.")
        .example("Gamma(link = \"log\")"),
    Builtin::new("inverse.gaussian(link = \"1/mu^2\")", |call| {
        family_object(call, "inverse.gaussian", "inverse.gaussian")
    })
    .lazy()
    .help("The family for glm whose variance goes as the cube of the mean.")
    .example("inverse.gaussian()"),
    Builtin::new("quasibinomial(link = \"logit\")", |call| {
        family_object(call, "quasibinomial", "quasibinomial")
    })
    .lazy()
    .help("The binomial family with an estimated dispersion.")
    .example("quasibinomial()"),
    Builtin::new("quasipoisson(link = \"log\")", |call| {
        family_object(call, "quasipoisson", "quasipoisson")
    })
    .lazy()
    .help("The Poisson family with an estimated dispersion.")
    .example("quasipoisson()"),
    Builtin::new("quasi(link = \"identity\", variance = \"constant\")", quasi)
        .lazy()
        .inert(&["link"])
        .help("A family for glm given by a link and a variance function alone.")
        .example("quasi(link = \"log\", variance = \"mu^2\")"),
    Builtin::new("make.link(link)", |call| {
        call.arg::<String>("link").and_then(|name| named_link(call, &name))
    })
    .help("A link's function, inverse and derivative, by its name.")
    .example("make.link(\"logit\")$linkinv(0)"),
    Builtin::new("power(lambda = 1)", power)
        .help("The link that raises the mean to a power.")
        .example("quasi(link = power(1/3), variance = \"mu\")"),
    Builtin::generic("family(object, ...)")
        .help("The error distribution and link of a fit.")
        .example("family(glm(am ~ wt, binomial, mtcars))"),
    Builtin::new("family.glm(object, ...)", |call| {
        Ok(call.value("object")?.field("family").into())
    }),
    Builtin::new("family.lm(object, ...)", |call| call.invoke("gaussian", Vec::new()))
        .inert(&["object"]),
    Builtin::new("print.family(x, ...)", print).invisible(),
    Builtin::new(".link(part, link, x)", link_part)
        .help("Serves the functions of a link object.")
        .example(".link(\"linkinv\", \"logit\", 0)"),
    Builtin::new(".family(part, family, ...)", family_part)
        .help("Serves the functions of a family object.")
        .example(".family(\"variance\", \"binomial\", 0.5)"),
];

const LINK: &str = ".link";
const FAMILY: &str = ".family";

/// Code for the `part` of GNU R's own link or family.
fn counterpart(server: &str, key: &Value, part: &str) -> Value {
    let object = match (server, key.as_str().map(Errors::named)) {
        (LINK, Some(_)) => Language::call("make.link", [key.clone()]),
        (LINK, None) => Language::call("power", [key.clone()]),
        (_, Some(Some(Errors::Quasi(_)))) => {
            Language::call("quasi", ["identity".into(), key.clone()])
        }
        (_, Some(_)) => Language::call(key.as_str().unwrap_or_default(), []),
        (_, None) => {
            let maker =
                Language::call(sym::NAMESPACE, ["MASS", "negative.binomial"].map(Value::symbol));
            Language::new(maker, vec![Argument::positional(key)]).into()
        }
    };
    Language::call(sym::DOLLAR, [object, Value::symbol(part)])
}

fn here_or_elsewhere(server: &str, here: Value, elsewhere: Value) -> Value {
    Language::call(sym::IF, [Language::call("exists", [server.into()]), here, elsewhere])
}

/// `function(parameters) server(part, key, parameters)`, under the name `part`.
fn served(
    call: &Call,
    server: &str,
    key: &Value,
    (part, parameters): (&'static str, &[&str]),
) -> (&'static str, Value) {
    let formals = Formals::new(parameters.iter().map(|name| (Symbol::new(name), Value::Missing)));
    let passed = parameters.iter().map(|name| Value::symbol(name));
    let elsewhere = Language::new(
        counterpart(server, key, part),
        passed.clone().map(Argument::positional).collect(),
    );
    let here = Language::call(server, [Value::from(part), key.clone()].into_iter().chain(passed));
    let body = here_or_elsewhere(server, here, elsewhere.into());
    (part, Definition::new(formals, body).close_over(&call.namespace()))
}

/// The key that all these parts of `object` pass to `server`, unless one was replaced.
fn common_key(object: &Value, server: &str, parts: &[&str]) -> Option<Value> {
    let key = |part: &&str| {
        let body = match object.field(part)? {
            Value::Closure(closure) => &closure.definition.body,
            Value::Expressions(code) => code.first()?,
            _ => return None,
        };
        // Release 0.1.0 saved the call alone.
        let here = body.as_call_to(sym::IF).and_then(|choice| choice.operand(1)).unwrap_or(body);
        let body = here.as_call_to(server)?;
        body.operand(1).filter(|_| body.operand(0).and_then(Value::as_str) == Some(part)).cloned()
    };
    let keys: Vec<Value> = parts.iter().map(key).collect::<Option<_>>()?;
    keys.first().filter(|first| keys.iter().all(|key| key.identical(first))).cloned()
}

fn link_of_key(key: &Value) -> Option<Link> {
    key.as_str().map_or_else(|| key.first().map(Link::Power), Link::named)
}

pub fn native_link(family: &Value) -> Option<Link> {
    link_of_key(&common_key(family, LINK, &["linkfun", "linkinv", "mu.eta", "valideta"])?)
}

/// The errors that these parts of a family were made for.
pub fn native_errors(family: &Value, parts: &[&str]) -> Option<Errors> {
    errors_of_key(&common_key(family, FAMILY, parts)?)
}

fn errors_of_key(key: &Value) -> Option<Errors> {
    key.as_str().map_or_else(|| key.first().map(Errors::NegativeBinomial), Errors::named)
}

fn link_object(call: &Call, key: Value, name: &str) -> Value {
    let parts: [(_, &[&str]); 4] =
        [("linkfun", &["mu"]), ("linkinv", &["eta"]), ("mu.eta", &["eta"]), ("valideta", &["eta"])];
    let functions = parts.map(|part| served(call, LINK, &key, part));
    Value::record(functions.into_iter().chain([("name", name.into())])).with_class(&["link-glm"])
}

fn named_link(call: &Call, name: &str) -> Result<Value> {
    if Link::named(name).is_none() {
        return Err(error!("‘{name}’ link not recognised")
            .hint(format!("the links are {}", Link::NAMED.map(|(name, _)| name).join(", "))));
    }
    Ok(link_object(call, name.into(), name))
}

fn power(call: &mut Call) -> Result<Value> {
    match call.arg::<f64>("lambda")? {
        lambda if lambda.is_nan() => bail!("invalid argument 'lambda'"),
        ..=0.0 => named_link(call, "log"),
        1.0 => named_link(call, "identity"),
        lambda => {
            let name = format!("mu^{}", number::as_text(round(lambda, 3.0)));
            Ok(link_object(call, lambda.into(), &name))
        }
    }
}

/// A link's name, with or without quotes, or a link object.
pub fn link_argument(call: &mut Call) -> Result<Value> {
    let written = call.deparsed("link");
    if Link::named(&written).is_some() {
        return named_link(call, &written);
    }
    let link = call.value("link")?;
    match link.as_str() {
        Some(name) => named_link(call, name),
        None if link.field("linkinv").is_some() => Ok(link),
        None => bail!("link \"{written}\" not available for {} family", call.name()),
    }
}

fn family_object(call: &mut Call, name: &str, key: &str) -> Result<Value> {
    let link = link_argument(call)?;
    Ok(assembled(call, name, key.into(), &link))
}

pub fn negative_binomial(call: &Call, theta: f64, link: &Value) -> Result<Value> {
    if !(theta > 0.0 && theta.is_finite()) {
        bail!("'theta' must be positive");
    }
    let name =
        format!("Negative Binomial({})", number::spell(round(theta, 4.0), call.style().digits));
    Ok(assembled(call, &name, theta.into(), link))
}

fn assembled(call: &Call, name: &str, key: Value, link: &Value) -> Value {
    let fixed = matches!(name, "binomial" | "poisson");
    let of_link = |part: &'static str| (part, Value::from(link.field(part)));
    let own =
        |part: &'static str, parameters: &[&str]| served(call, FAMILY, &key, (part, parameters));
    let initialize = here_or_elsewhere(
        FAMILY,
        Language::call(FAMILY, [Value::from("initialize"), key.clone()]),
        Language::call("eval", [counterpart(FAMILY, &key, "initialize")]),
    );
    let mut parts = vec![
        ("family", name.into()),
        ("link", link.field("name").into()),
        of_link("linkfun"),
        of_link("linkinv"),
        own("variance", &["mu"]),
        own("dev.resids", &["y", "mu", "wt"]),
        own("aic", &["y", "n", "mu", "wt", "dev"]),
        of_link("mu.eta"),
        ("initialize", Value::Expressions(vec![initialize].into())),
        own("validmu", &["mu"]),
        of_link("valideta"),
    ];
    parts.extend((name == "quasi").then(|| ("varfun", key.clone())));
    if key.as_str().is_none() || fixed || matches!(name, "Gamma" | "inverse.gaussian") {
        parts.push(own("simulate", &["object", "nsim"]));
    }
    parts.push(("dispersion", Value::Real(if fixed { 1.0 } else { NA_REAL })));
    Value::record(parts).with_class(&["family"])
}

fn quasi(call: &mut Call) -> Result<Value> {
    let is_known = |name: &str| matches!(Errors::named(name), Some(Errors::Quasi(_)));
    let written = call.deparsed("variance").replace(' ', "");
    let variance = if is_known(&written) { written.into() } else { call.value("variance")? };
    if variance.field("varfun").is_some() {
        let mut family = family_object(call, "quasi", "constant")?;
        family.set_field("variance", variance.field("varfun"))?;
        family.set_field("varfun", variance.field("name"))?;
        for part in ["validmu", "dev.resids", "initialize"] {
            family.set_field(part, variance.field(part))?;
        }
        return Ok(family);
    }
    match variance.as_str().unwrap_or_default().replace(' ', "") {
        name if is_known(&name) => family_object(call, "quasi", &name),
        name => bail!(
            "'variance' \"{name}\" is invalid: possible values are \"mu(1-mu)\", \"mu\", \
             \"mu^2\", \"mu^3\" and \"constant\""
        ),
    }
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let text = |part| x.field(part).and_then(Value::as_str).unwrap_or_default();
    call.write(&format!("\nFamily: {} \nLink function: {} \n\n", text("family"), text("link")))?;
    Ok(x)
}

/// `f` of each element, under the same attributes. NA stays NA.
pub fn mapped(x: &Vector<f64>, f: impl Fn(f64) -> f64 + Sync) -> Result<Value> {
    let results = map(x, |x| if x.is_nan() { x } else { f(x) })?;
    Ok(Vector::from(results).with_attributes(x.attributes().clone()).into())
}

fn link_part(call: &mut Call) -> Result<Value> {
    let Some(link) = link_of_key(&call.value("link")?) else { bail!("link not recognised") };
    let x: Vector<f64> = call.arg("x")?;
    match call.choice_among("part", &["linkfun", "linkinv", "mu.eta", "valideta"])? {
        "linkfun" => mapped(&x, |mu| link.predictor(mu)),
        "linkinv" => mapped(&x, |eta| link.mean_and_slope(eta).0),
        "mu.eta" => mapped(&x, |eta| link.mean_and_slope(eta).1),
        _ => Ok(link.admits(&x).into()),
    }
}

fn family_part(call: &mut Call) -> Result<Value> {
    let Some(errors) = errors_of_key(&call.value("family")?) else {
        bail!("'family' not recognized")
    };
    let (part, variance) = (call.arg::<String>("part")?, errors.variance());
    if part == "simulate" {
        let given = call.dots()?;
        return Ok(call.invoke("simulate", given)?.bare());
    }
    let given: Vec<Vector<f64>> = call
        .raw_dots()
        .map(
            |arg| {
                if arg.value.is_missing() { Ok(vec![NA_REAL].into()) } else { arg.value.coerce() }
            },
        )
        .collect::<Result<_>>()?;
    let rows = common_length(given.iter().map(Vector::len));
    let whole = |x: &Vector<f64>| x.iter().copied().cycle().take(rows).collect::<Vec<_>>();
    match (part.as_str(), &given[..]) {
        ("variance", [mu]) => mapped(mu, |mu| variance.at(mu)),
        ("validmu", [mu]) => Ok(variance.admits(mu).into()),
        ("dev.resids", [y, mu, weights]) => {
            let each = whole(y).into_iter().zip(whole(mu)).zip(whole(weights));
            let parts: Value = each.map(|((y, mu), w)| w * variance.unit_deviance(y, mu)).collect();
            let mut names = given.iter().filter(|x| x.len() == rows).cloned().map(Value::from);
            Ok(parts.with_names(names.find_map(|x| x.names())))
        }
        ("aic", [y, trials, mu, weights, deviance]) => {
            let deviance = deviance.at(0).unwrap_or(NA_REAL);
            let aic =
                errors.aic(&whole(y), Some(&whole(trials)), &whole(mu), &whole(weights), deviance);
            Ok(aic.map_or(Value::NA, Value::from))
        }
        ("initialize", []) => Response::initialise_variables(call, errors),
        _ => bail!("invalid 'part' argument"),
    }
}
