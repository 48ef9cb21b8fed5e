//! Declaring built-in data sets, and `data`, which loads or lists them.

use crate::error;
use crate::eval::{Builtin, Call, Package};
use crate::library::io::compression::unpacked;
use crate::library::io::rds;
use crate::library::loading::namespaces::load_namespace;
use crate::print::deparse::as_text;
use crate::value::{Env, Result, Text, Value, Vector};

/// Declares data sets by name and help. Their figures are in the folder `sets` beside the file.
macro_rules! data_sets {
    ($($name:literal $help:literal)*) => {
        pub const BUILTINS: &[$crate::eval::Builtin] = &[$(
            $crate::eval::Builtin::data_set($name, |call| {
                let stored = include_bytes!(concat!("sets/", $name, ".rds"));
                $crate::library::datasets::loading::read_stored(call, stored)
            })
            .help($help)
        ),*];
    };
}
pub(crate) use data_sets;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "data(..., list = character(), package = NULL, lib.loc = NULL, verbose = FALSE, \
     envir = .GlobalEnv, overwrite = TRUE)",
    data,
)
.lazy()
.unsupported(&["lib.loc"])
.inert(&["verbose"])
.invisible()
.help("Puts a fresh copy of a data set among your variables. With no name, lists the sets.")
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

pub fn read_stored(call: &mut Call, stored: &[u8]) -> Result<Value> {
    let bytes = unpacked(stored.to_vec()).map_err(|_| error!("the data set is damaged"))?;
    rds::read(&bytes, call.session)
}

fn package_name(package: Option<&Package>) -> &'static str {
    package.map_or("datasets", |package| package.name)
}

/// The sets of the packages that were asked for, or else of all, with those on the search path
/// first and in its order.
fn sets_in(call: &mut Call) -> Result<Vec<(&'static str, &'static Builtin)>> {
    let wanted: Option<Vector<Text>> = call.given("package")?;
    for package in wanted.iter().flatten() {
        load_namespace(call.session, package.as_str())?;
    }
    let declared = call.session.declarations().into_iter();
    let mut sets: Vec<_> = declared
        .filter(|(_, builtin)| builtin.is_data_set)
        .map(|(package, set)| (package_name(package), set))
        .filter(|(package, _)| {
            wanted.as_ref().is_none_or(|all| all.iter().any(|it| it == *package))
        })
        .collect();
    let path = call.session.search_path();
    let position = |package| {
        path.iter().position(|(place, _)| place.strip_prefix("package:") == Some(package))
    };
    sets.sort_by_key(|(package, _)| position(package).unwrap_or(path.len()));
    Ok(sets)
}

fn data(call: &mut Call) -> Result<Value> {
    let sets = sets_in(call)?;
    let env: Env = call.given("envir")?.unwrap_or_else(|| call.session.global.clone());
    let overwrite = call.arg("overwrite")?;
    let mut names: Vec<Text> = call.raw_dots().map(|arg| as_text(arg.expr())).collect();
    names.extend(call.given::<Vector<Text>>("list")?.iter().flatten().cloned());
    if names.is_empty() {
        return list_sets(call, &sets).map(|()| Value::Null);
    }
    for name in names.iter().map(Text::as_str) {
        let family = FAMILIES.iter().find(|(family, _)| *family == name);
        for &member in family.map_or(&[name][..], |(_, members)| members) {
            let Some((package, _)) = sets.iter().find(|(_, set)| set.name() == member) else {
                call.warn(format!("data set ‘{member}’ not found"))?;
                continue;
            };
            if overwrite || env.get(member.into()).is_none() {
                let binding = load_namespace(call.session, package)?.exports.get(member.into());
                env.set(member, call.session.force(binding.unwrap_or_default())?);
            }
        }
    }
    Ok(names.into())
}

fn list_sets(call: &mut Call, sets: &[(&str, &Builtin)]) -> Result<()> {
    for of_package in sets.chunk_by(|a, b| a.0 == b.0) {
        call.write(&format!("Data sets in package ‘{}’:\n\n", of_package[0].0))?;
        for (_, set) in of_package {
            let (subject, _source) = set.help.split_once(". From ").unwrap_or((set.help, ""));
            call.write(&format!("{:24}{subject}\n", set.name()))?;
        }
        call.write("\n")?;
    }
    Ok(())
}
