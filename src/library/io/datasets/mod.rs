//! The built-in data sets. `export.R` wrote their figures to `sets/`.

/// Declares each set as a constant, and lists the stored figures beside it.
macro_rules! data_sets {
    ($($name:literal $help:literal)*) => {
        pub const BUILTINS: &[$crate::eval::Builtin] =
            &[$($crate::eval::Builtin::constant($name, super::load_constant).help($help)),*];
        pub const STORED: &[&[u8]] = &[$(include_bytes!(concat!("sets/", $name, ".rds"))),*];
    };
}

pub mod base;
pub mod mass;

use super::compression::unpacked;
use super::rds;
use crate::error;
use crate::eval::{Builtin, Call};
use crate::library::base::packages::check_package;
use crate::print::deparse::as_text;
use crate::value::{Env, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "data(..., list = character(), package = NULL, lib.loc = NULL, verbose = FALSE, envir = .GlobalEnv, overwrite = TRUE)",
    data,
)
.lazy()
.unsupported(&["lib.loc"])
.invisible()
.help("Puts a fresh copy of a built-in data set among your variables. With no name, lists the sets.")
.example("data(cars); dim(cars)")];

/// Names under which R loads several sets at once.
const FAMILIES: &[(&str, &[&str])] = &[
    ("beavers", &["beaver1", "beaver2"]),
    ("euro", &["euro", "euro.cross"]),
    ("freeny", &["freeny", "freeny.x"]),
    ("penguins", &["penguins", "penguins_raw"]),
    ("stackloss", &["stackloss", "stack.x", "stack.loss"]),
    (
        "state",
        &[
            "state.abb",
            "state.area",
            "state.center",
            "state.division",
            "state.name",
            "state.region",
            "state.x77",
        ],
    ),
];

/// A package's name, its sets, and their stored figures.
type Package = (&'static str, &'static [Builtin], &'static [&'static [u8]]);

const PACKAGES: [Package; 2] =
    [("datasets", base::BUILTINS, base::STORED), ("MASS", mass::BUILTINS, mass::STORED)];

fn stored(name: &str) -> Option<&'static [u8]> {
    let mut sets = PACKAGES.iter().flat_map(|(_, sets, stored)| sets.iter().zip(*stored));
    sets.find(|(set, _)| set.signature == name).map(|(_, bytes)| *bytes)
}

fn load(call: &Call, name: &str) -> Result<Value> {
    let bytes = stored(name).and_then(|bytes| unpacked(bytes.to_vec()).ok());
    rds::read(&bytes.ok_or_else(|| error!("data set ‘{name}’ not found"))?, call.session)
}

fn load_constant(call: &mut Call) -> Result<Value> {
    load(call, call.name())
}

fn data(call: &mut Call) -> Result<Value> {
    let packages = call.given::<Vector<Text>>("package")?;
    packages.iter().flatten().try_for_each(|package| check_package(package.as_str()))?;
    let written = call.raw_dots().map(|arg| as_text(arg.expr()));
    let mut names: Vec<Text> = written.collect();
    names.extend(call.given::<Vector<Text>>("list")?.iter().flatten().cloned());
    if names.is_empty() {
        return list_sets(call, packages).map(|()| Value::Null);
    }
    let env: Env = call.given("envir")?.unwrap_or_else(|| call.session.global.clone());
    let overwrite = call.arg("overwrite")?;
    for name in names.iter().map(Text::as_str) {
        let family = FAMILIES.iter().find(|(family, _)| *family == name);
        for &member in family.map_or(&[name][..], |(_, members)| members) {
            if stored(member).is_none() {
                call.warn(format!("data set ‘{member}’ not found"))?;
            } else if overwrite || env.get(member.into()).is_none() {
                env.set(member, load(call, member)?);
            }
        }
    }
    Ok(names.into())
}

fn list_sets(call: &mut Call, packages: Option<Vector<Text>>) -> Result<()> {
    for (package, sets, _) in PACKAGES {
        if packages.as_ref().is_none_or(|wanted| wanted.iter().any(|name| name == package)) {
            call.write(&format!("Data sets in package ‘{package}’:\n\n"))?;
            for set in sets {
                let (subject, _source) = set.help.split_once(". From ").unwrap_or((set.help, ""));
                call.write(&format!("{:24}{subject}\n", set.signature))?;
            }
            call.write("\n")?;
        }
    }
    Ok(())
}
