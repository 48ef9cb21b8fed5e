//! Declaring built-in data sets, and `data`, which loads or lists them.

use crate::error;
use crate::eval::{Builtin, Call, Package, Session, component};
use crate::library::io::compression::unpacked;
use crate::library::io::disk::spelled;
use crate::library::io::rds;
use crate::library::language::variables::bind;
use crate::library::loading::data_files::DataFile;
use crate::library::loading::installed::Installed;
use crate::library::loading::inventory::description_of;
use crate::library::loading::libraries::{installed_copy, own_library, with_given_libraries};
use crate::library::loading::loader::load_namespace;
use crate::print::deparse::as_text;
use crate::value::{Dimnames, Env, Result, Symbol, Text, Value, Vector, sym};
use std::path::Path;
use std::rc::Rc;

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

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "data(..., list = character(), package = NULL, lib.loc = NULL, verbose = FALSE, \
     envir = .GlobalEnv, overwrite = TRUE)",
        data,
    )
    .lazy()
    .inert(&["verbose"])
    .help("Puts a fresh copy of a data set among your variables. With no name, lists the sets.")
    .example("data(cars); dim(cars)"),
    Builtin::new("print.packageIQR(x, ...)", print_listing).invisible(),
];

/// Names under which R loads several sets at once.
const FAMILIES: &[(&str, &[&str])] = &[
    ("beavers", &["beaver1", "beaver2"]),
    ("BJsales", &["BJsales", "BJsales.lead"]),
    ("euro", &["euro", "euro.cross"]),
    ("freeny", &["freeny", "freeny.x", "freeny.y"]),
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
    ("UKDriverDeaths", &["UKDriverDeaths", "Seatbelts"]),
    ("UKLungDeaths", &["ldeaths", "fdeaths", "mdeaths"]),
];

pub fn read_stored(call: &mut Call, stored: &[u8]) -> Result<Value> {
    let bytes = unpacked(stored.to_vec()).map_err(|_| error!("the data set is damaged"))?;
    rds::read(&bytes, call.session)
}

/// Where data sets may be.
struct Place {
    package: String,
    built_in: Vec<&'static Builtin>,
    copy: Option<Rc<Installed>>,
}

/// The packages that were asked for; or else those on the search path in its order, and then the
/// others that are built in.
fn places(call: &mut Call) -> Result<Vec<Place>> {
    let wanted: Option<Vector<Text>> = call.given("package")?;
    let packages = match &wanted {
        Some(wanted) => wanted.iter().map(Text::to_string).collect(),
        None => attached_then_built_in(call.session),
    };
    let mut declared = call.session.declarations();
    declared.retain(|(_, builtin)| builtin.is_data_set);
    let mut places = Vec::new();
    for package in packages {
        if wanted.is_some() {
            description_of(call.session, &package)?;
        }
        let is_own = |home: &Option<&Package>| home.map_or("datasets", |it| it.name) == package;
        let own = declared.iter().filter(|(home, _)| is_own(home));
        let built_in = own.map(|(_, set)| *set).collect();
        let copy = installed_copy(call.session, &package)?;
        places.push(Place { package, built_in, copy });
    }
    Ok(places)
}

fn attached_then_built_in(session: &Session) -> Vec<String> {
    let path = session.search_path();
    let attached = path.iter().filter_map(|(place, _)| place.strip_prefix("package:"));
    let mut names: Vec<String> = attached.map(String::from).collect();
    for package in session.packages.built_in {
        if !names.iter().any(|name| name == package.name) {
            names.push(package.name.into());
        }
    }
    names
}

impl Place {
    /// Puts the sets that go by `name` into `env`, if they are here.
    fn load(&self, call: &mut Call, name: &str, env: &Env) -> Result<bool> {
        let family = FAMILIES.iter().find(|(family, _)| *family == name);
        let alone = [name];
        let members = family.filter(|_| self.package == "datasets").map_or(&alone[..], |it| it.1);
        if self.built_in.iter().any(|set| set.name() == members[0]) {
            let exports = load_namespace(call.session, &self.package)?.exports.clone();
            return copy_sets(call, members.iter().map(|&member| member.into()), &exports, env);
        }
        let Some(copy) = &self.copy else { return Ok(false) };
        let folder = copy.folder.join("data");
        let index = folder.join("Rdata.rds");
        if !index.exists() {
            return load_file(call, &folder, name, env);
        }
        let members = rds::read_file(&index, call.session)?.field(name).cloned();
        let members = members.unwrap_or_else(|| name.into()).into_vector::<Text>()?;
        let stored = copy.lazy_data(call.session)?;
        copy_sets(call, members.iter().filter_map(Text::as_name), &stored, env)
    }

    /// The name and the subject of each set.
    fn listing(&self, session: &mut Session) -> Result<Vec<(Text, Text)>> {
        let index = self.copy.as_ref().map(|copy| copy.folder.join("Meta/data.rds"));
        if let Some(index) = index.filter(|index| index.exists()) {
            let table = rds::read_file(&index, session)?.into_vector::<Text>()?;
            let (names, subjects) = table.split_at(table.len() / 2);
            return Ok(names.iter().cloned().zip(subjects.iter().cloned()).collect());
        }
        let subject = |help: &str| help.split(". From ").next().unwrap_or(help).into();
        Ok(self.built_in.iter().map(|set| (set.name().into(), subject(set.help))).collect())
    }
}

fn copy_sets(
    call: &mut Call,
    names: impl Iterator<Item = Symbol>,
    from: &Env,
    to: &Env,
) -> Result<bool> {
    for name in names {
        let Some(binding) = from.get(name) else { return Ok(false) };
        to.set(name, call.session.force(binding)?);
    }
    Ok(true)
}

fn load_file(call: &mut Call, folder: &Path, name: &str, env: &Env) -> Result<bool> {
    match DataFile::all_in(folder).iter().find(|file| file.name == name) {
        Some(file) => file.load(call.session, env).map(|()| true),
        None => Ok(false),
    }
}

fn data(call: &mut Call) -> Result<Value> {
    let places = with_given_libraries(call, places)?;
    let env: Env = call.given("envir")?.unwrap_or_else(|| call.session.global.clone());
    let overwrite = call.arg("overwrite")?;
    let written = |code: &Value| {
        as_text(code.as_call_to(sym::NAMESPACE).and_then(|it| it.operand(1)).unwrap_or(code))
    };
    let mut names: Vec<Text> = call.raw_dots().map(|arg| written(arg.expr())).collect();
    names.extend(call.given::<Vector<Text>>("list")?.iter().flatten().cloned());
    if names.is_empty() {
        return list_sets(call, &places);
    }
    let loaded = Env::new(&call.session.global);
    for name in names.iter().map(Text::as_str) {
        if !load_from_any(call, &places, name, &loaded)? {
            call.warn(format!("data set ‘{name}’ not found"))?;
            if let Some(advice) = call.session.whereabouts(Symbol::new(name)) {
                call.advise(&advice);
            }
        }
    }
    for name in loaded.names() {
        if overwrite || env.get(name).is_none() {
            bind(call, &env, name, loaded.get(name).unwrap_or_default())?;
        }
    }
    call.invisibly(names)
}

fn load_from_any(call: &mut Call, places: &[Place], name: &str, env: &Env) -> Result<bool> {
    for place in places {
        if place.load(call, name, env)? {
            return Ok(true);
        }
    }
    Ok(!call.supplied("package") && load_file(call, Path::new("data"), name, env)?)
}

fn list_sets(call: &mut Call, places: &[Place]) -> Result<Value> {
    let mut columns: [Vec<Text>; 4] = Default::default();
    for place in places {
        let folder = place.copy.as_ref().and_then(|copy| copy.folder.parent());
        let library = spelled(folder.unwrap_or(&own_library()));
        for (name, subject) in place.listing(call.session)? {
            let row = [place.package.as_str().into(), library.as_str().into(), name, subject];
            columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
        }
    }
    let headings = ["Package", "LibPath", "Item", "Title"].map(Text::from).to_vec();
    let results = Value::from(columns.concat())
        .with_dim(&[columns[0].len(), 4])
        .with_dimnames(Dimnames::of_matrix(None, Some(headings.into())));
    let listing = Value::record([("title", "Data sets".into()), ("results", results)]);
    Ok(listing.with_class(&["packageIQR"]))
}

fn print_listing(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let cells: Vector<Text> = component(&x, "results")?;
    let rows = cells.len() / 4;
    let all: Vec<usize> = (0..rows).collect();
    for of_package in all.chunk_by(|&a, &b| cells[a] == cells[b]) {
        call.write(&format!("Data sets in package ‘{}’:\n\n", cells[of_package[0]]))?;
        for row in of_package {
            let (name, subject) = (cells[2 * rows + row].as_str(), &cells[3 * rows + row]);
            call.write(&format!("{name:23} {subject}\n"))?;
        }
        call.write("\n")?;
    }
    Ok(x)
}
