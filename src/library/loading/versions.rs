//! The version of R that betahat follows, and version numbers that scripts can compare.

use super::description::version_parts;
use super::inventory::description_of;
use super::libraries::with_given_libraries;
use crate::eval::{Builtin, Call, R_VERSION};
use crate::print::Style;
use crate::value::compare::Comparison;
use crate::value::{Logical, NA_INTEGER, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::constant("R.version.string", |_| Ok(version_string().into()))
        .help("The version of R that betahat follows, and betahat's own.")
        .example("R.version.string"),
    Builtin::constant("R.version", |_| Ok(description()))
        .help("The parts of the version of R that betahat follows.")
        .example("R.version$major"),
    Builtin::constant("version", |_| Ok(description()))
        .help("The same as R.version.")
        .example("version$major"),
    Builtin::new("R.Version()", |_| Ok(description()))
        .help("The same as R.version.")
        .example("R.Version()$minor"),
    Builtin::new("sessionInfo(package = NULL)", |_| {
        Ok(Value::record([("R.version", description())]).with_class(&["sessionInfo"]))
    })
    .help("What is running, for the end of a report.")
    .example("sessionInfo()"),
    Builtin::new("print.sessionInfo(x, ...)", |call| {
        let (arch, os) = (std::env::consts::ARCH, std::env::consts::OS);
        call.write(&format!("{}\nPlatform: {arch}-{os}\n", version_string()))?;
        call.value("x")
    })
    .invisible()
    .inert(&["..."]),
    Builtin::new("getRversion()", |_| followed())
        .help("The version of R that betahat follows, to compare with another.")
        .example("getRversion() >= \"4.0.0\""),
    Builtin::new("packageVersion(pkg, lib.loc = NULL)", |call| {
        let name: String = call.arg("pkg")?;
        let description = with_given_libraries(call, |call| description_of(call.session, &name))?;
        versions(&description.version().into()).map(classed)
    })
    .inert(&["lib.loc"])
    .help(
        "The version of a package. For one that is built in, that of the real one whose results \
         it gives.",
    )
    .example("packageVersion(\"stats\")"),
    Builtin::new("numeric_version(x)", |call| versions(&call.value("x")?).map(classed))
        .help("Version numbers, which compare part by part.")
        .example("numeric_version(\"1.10\") > \"1.9\""),
    Builtin::new("package_version(x)", |call| versions(&call.value("x")?).map(classed))
        .help("The same as numeric_version.")
        .example("package_version(\"1.10\") > \"1.9\""),
    Builtin::new("as.package_version(x)", |call| versions(&call.value("x")?).map(classed))
        .help("The same as numeric_version.")
        .example("as.package_version(\"1.10\")"),
    Builtin::new("as.numeric_version(x)", |call| versions(&call.value("x")?).map(classed))
        .help("The same as numeric_version.")
        .example("as.numeric_version(\"1.10\")"),
    Builtin::new("compareVersion(a, b)", |call| {
        let order = versions(&call.value("a")?)?.cmp(&versions(&call.value("b")?)?);
        Ok(f64::from(order as i8).into())
    })
    .help("1 if the version a is later than b, -1 if it is earlier, and otherwise 0.")
    .example("compareVersion(\"1.10\", \"1.9\")"),
    Builtin::new("$.numeric_version(x, name)", |call| {
        let name: String = call.arg("name")?;
        let position = ["major", "minor", "patchlevel"].iter().position(|part| *part == name);
        let all = versions(&call.value("x")?)?;
        let part =
            |i: usize| all.iter().map(move |parts| parts.get(i).copied().unwrap_or(NA_INTEGER));
        Ok(position.map(|i| part(i).collect::<Value>()).into())
    }),
    Builtin::new("Ops.numeric_version(e1, e2)", compare),
    Builtin::new("as.character.numeric_version(x, ...)", |call| spelled(call).map(Value::texts)),
    Builtin::new("format.numeric_version(x, ...)", |call| spelled(call).map(Value::texts)),
    Builtin::new("print.numeric_version(x, ...)", |call| {
        let quoted = Value::texts(spelled(call)?.iter().map(|version| format!("‘{version}’")));
        call.print_styled(&quoted, &Style { quote: false, ..call.style() })?;
        call.value("x")
    })
    .invisible(),
];

fn version_string() -> String {
    format!("R version {R_VERSION} (betahat {})", env!("CARGO_PKG_VERSION"))
}

fn description() -> Value {
    let (major, minor) = R_VERSION.split_once('.').unwrap_or_default();
    Value::record([
        ("arch", std::env::consts::ARCH.into()),
        ("os", std::env::consts::OS.into()),
        ("major", major.into()),
        ("minor", minor.into()),
        ("language", "R".into()),
        ("version.string", version_string().into()),
    ])
}

fn followed() -> Result<Value> {
    versions(&R_VERSION.into()).map(classed)
}

/// The parts of each version in `x`, which holds versions or their spellings.
fn versions(x: &Value) -> Result<Vec<Vec<i32>>> {
    let parse = |text: &Text| {
        version_parts(text.as_str()).ok_or_else(|| error!("invalid version specification ‘{text}’"))
    };
    match x.elements::<Value>() {
        Some(list) => list.iter().map(|parts| parts.coerce().map(Vector::into_vec)).collect(),
        None => x.coerce::<Text>()?.iter().map(parse).collect(),
    }
}

fn classed(versions: Vec<Vec<i32>>) -> Value {
    Value::list(versions.into_iter().map(Value::from)).with_class(&["numeric_version"])
}

fn spelled(call: &mut Call) -> Result<Vec<String>> {
    let spell = |parts: &Vec<i32>| parts.iter().map(i32::to_string).collect::<Vec<_>>().join(".");
    Ok(versions(&call.value("x")?)?.iter().map(spell).collect())
}

fn compare(call: &mut Call) -> Result<Value> {
    let Some(comparison) = Comparison::named(call.generic()) else {
        bail!("{} not defined for \"numeric_version\" objects", call.generic())
    };
    let significant = |parts: &[i32]| {
        parts[..parts.iter().rposition(|&part| part != 0).map_or(0, |i| i + 1)].to_vec()
    };
    let (left, right) = (versions(&call.value("e1")?)?, versions(&call.value("e2")?)?);
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
    Ok(pairs
        .map(|(a, b)| Logical::from(comparison.holds(significant(a), significant(b))))
        .collect())
}
