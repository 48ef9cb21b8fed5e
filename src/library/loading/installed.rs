//! A package in R's installed layout. Each part is read when it is first needed.

use super::description::Description;
use super::directives::Directives;
use crate::eval::{Builtin, Call, Session};
use crate::library::io::rds::Database;
use crate::value::{Argument, Env, Language, Promise, Result, Symbol, Text, Value};
use crate::{args, bail};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[Builtin::new(".fetchStored(database, position)", fetch)];

/// R keeps these among a package's objects, for its own book-keeping.
const NOT_OBJECTS: [&str; 2] = [".__NAMESPACE__.", ".__S3MethodsTable__."];

pub struct Installed {
    pub name: String,
    pub folder: PathBuf,
    pub description: Description,
    /// What kept it from setting itself up in full.
    pub setback: OnceCell<String>,
    directives: OnceCell<Rc<Directives>>,
    objects: OnceCell<Rc<[(Symbol, Value)]>>,
    data: OnceCell<Env>,
}

impl Installed {
    pub fn open(name: &str, folder: PathBuf) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            description: Description::of(&folder)?,
            folder,
            setback: OnceCell::new(),
            directives: OnceCell::new(),
            objects: OnceCell::new(),
            data: OnceCell::new(),
        })
    }

    pub fn directives(&self, session: &mut Session) -> Result<Rc<Directives>> {
        once(&self.directives, || Directives::of(session, &self.folder).map(Rc::new))
    }

    /// Promises of its functions and of its internal data.
    pub fn objects(&self, session: &mut Session) -> Result<Rc<[(Symbol, Value)]>> {
        once(&self.objects, || {
            let folder = self.folder.join("R");
            let mut objects = promises(session, &folder, "sysdata")?;
            objects.extend(promises(session, &folder, &self.name)?);
            objects.retain(|(name, _)| !NOT_OBJECTS.contains(&name.name()));
            Ok(objects.into())
        })
    }

    /// Promises of the data sets that need no call to `data`.
    pub fn lazy_data(&self, session: &mut Session) -> Result<Env> {
        once(&self.data, || {
            let env = Env::unwatched();
            for (name, promise) in promises(session, &self.folder.join("data"), "Rdata")? {
                env.set(name, promise);
            }
            Ok(env)
        })
    }

    /// The names that it exports, which are known without loading it.
    pub fn exported_names(&self, session: &mut Session) -> Result<Vec<Symbol>> {
        let directives = self.directives(session)?;
        let mut names = directives.exports.clone();
        for pattern in &directives.patterns {
            let all = Value::texts(self.objects(session)?.iter().map(|(name, _)| *name));
            let base = session.base.clone();
            let matching =
                session.invoke("grep", args![pattern.clone(), all, "value" => true], &base)?;
            names.extend(matching.into_vector()?.iter().filter_map(Text::as_name));
        }
        Ok(names)
    }
}

fn once<T: Clone>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<T> {
    match cell.get() {
        Some(made) => Ok(made.clone()),
        None => make().map(|made| cell.get_or_init(|| made).clone()),
    }
}

/// The databases that promises refer to, by position.
#[derive(Default)]
struct Databases(Vec<Rc<Database>>);

fn promises(session: &mut Session, folder: &Path, name: &str) -> Result<Vec<(Symbol, Value)>> {
    let Some(database) = Database::open(session, folder, name)? else { return Ok(Vec::new()) };
    let names = database.names();
    let Databases(open) = session.state();
    let number = open.len();
    open.push(Rc::new(database));
    let fetch = session.builtin_named(".fetchStored")?;
    let promise = |position: usize| {
        let arguments = vec![Argument::positional(number), Argument::positional(position)];
        Promise::new(Language::new(&fetch, arguments).into(), None, &session.base).into()
    };
    Ok(names.into_iter().zip((0..).map(promise)).collect())
}

fn fetch(call: &mut Call) -> Result<Value> {
    let number: usize = call.arg("database")?;
    let position = call.arg("position")?;
    let Some(database) = call.session.state::<Databases>().0.get(number).cloned() else {
        bail!("no database has the number {number}")
    };
    let stored = database.at(call.session, position)?;
    call.session.force(stored)
}
