//! Making the installed layout of a package from its source.

use super::code::{files_in, run_code};
use super::namespace_file::read_namespace_file;
use super::rd::{parse_page, sections};
use crate::eval::{R_VERSION, Session};
use crate::library::io::disk::reason;
use crate::library::io::rds::{self, Writer};
use crate::library::loading::attempt::attempt;
use crate::library::loading::data_files::DataFile;
use crate::library::loading::description::{Description, read_text, version_parts};
use crate::library::loading::directives::Directives;
use crate::value::{Env, Error, Result, Symbol, Text, Value};
use crate::{bail, error};
use std::path::Path;
use std::{fs, io};

/// The field of an installed DESCRIPTION that says that betahat made the copy.
pub const MADE_BY: &str = "InstalledBy";

/// What GNU R runs to load a package's objects, so that it can use the copy too.
const LOADER: &str = "lazyLoad(file.path(.__NAMESPACE__.$path, \"R\", .packageName), \
    environment(), function(name) !name %in% c(\".__NAMESPACE__.\", \".__S3MethodsTable__.\"))\n";

pub struct Layout<'a> {
    /// One of its own, so that the package's code leaves no mark on the user's.
    pub session: &'a mut Session,
    pub source: &'a Path,
    pub target: &'a Path,
    pub description: &'a Description,
}

pub fn cannot_change(path: &Path, cause: &io::Error) -> Error {
    error!("cannot write to '{}': {}", path.display(), reason(cause))
}

impl Layout<'_> {
    /// Gives the cause of each thing that had to be left out.
    pub fn make(&mut self) -> Result<Vec<String>> {
        self.copy(&self.source.join("inst"), self.target)?;
        for file in ["NAMESPACE", "NEWS", "NEWS.md", "LICENSE", "LICENCE", "INDEX"] {
            self.copy(&self.source.join(file), &self.target.join(file))?;
        }
        self.describe()?;
        let mut left_out = self.store_code()?;
        let titles = self.store_help()?;
        left_out.extend(self.store_data(&titles)?);
        Ok(left_out)
    }

    /// Copies a file or a folder, if it is there. A link is not followed.
    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let Ok(about) = fs::symlink_metadata(from) else { return Ok(()) };
        let failed = |cause| cannot_change(to, &cause);
        if about.is_dir() {
            fs::create_dir_all(to).map_err(failed)?;
            for entry in fs::read_dir(from).map_err(failed)?.flatten() {
                self.copy(&entry.path(), &to.join(entry.file_name()))?;
            }
        } else if about.is_file() {
            fs::copy(from, to).map_err(failed)?;
        }
        Ok(())
    }

    fn write(&self, file: &str, bytes: &[u8]) -> Result<()> {
        let path = self.target.join(file);
        let folder = fs::create_dir_all(path.parent().unwrap_or(self.target));
        folder.and_then(|()| fs::write(&path, bytes)).map_err(|cause| cannot_change(&path, &cause))
    }

    fn save(&self, file: &str, value: &Value) -> Result<()> {
        self.write(file, &Writer::one_value(value, 3, self.session)?)
    }

    fn store(&self, name: &str, objects: &[(Symbol, Value)]) -> Result<()> {
        let (contents, index) = rds::database_of(objects, self.session)?;
        self.write(&format!("{name}.rdb"), &contents)?;
        self.save(&format!("{name}.rdx"), &index)
    }

    fn describe(&self) -> Result<()> {
        let system = if cfg!(windows) { "windows" } else { "unix" };
        let date = jiff::Timestamp::now().strftime("%F %T UTC").to_string();
        let mut description = self.description.clone();
        description.set("Built", &format!("R {R_VERSION}; ; {date}; {system}"));
        description.set(MADE_BY, concat!("betahat ", env!("CARGO_PKG_VERSION")));
        description.set("Encoding", "UTF-8");
        self.write("DESCRIPTION", description.to_string().as_bytes())?;

        let fields = description.0.iter().map(|(name, text)| (name.as_str(), Text::from(&**text)));
        let version = Value::list([version_parts(R_VERSION).unwrap_or_default().into()]);
        let built = Value::record([
            ("R", version.with_class(&["R_system_version", "package_version", "numeric_version"])),
            ("Platform", "".into()),
            ("Date", date.into()),
            ("OStype", system.into()),
        ]);
        let listed = |field| {
            let entry = |name: String| (name.clone(), Value::record([("name", name.into())]));
            (field, Value::record(description.packages_in(field).into_iter().map(entry)))
        };
        let summary = [("DESCRIPTION", Value::named(fields)), ("Built", built)];
        let summary = summary.into_iter().chain(["Depends", "Suggests", "Imports"].map(listed));
        self.save("Meta/package.rds", &Value::record(summary).with_class(&["packageDescription2"]))
    }

    fn store_code(&mut self) -> Result<Vec<String>> {
        let directives = read_namespace_file(self.session, self.source)?;
        self.save("Meta/nsInfo.rds", &directives)?;
        let directives = Directives::from_value(&directives);
        let code = run_code(self.session, self.source, self.description, &directives)?;
        let name = format!("R/{}", self.description.name());
        self.store(&name, &variables(&code.env))?;
        self.write(&name, LOADER.as_bytes()).map(|()| code.left_out)
    }

    /// Gives each topic's title.
    fn store_help(&self) -> Result<Value> {
        let mut pages = Vec::new();
        let mut topics = Vec::new();
        let mut titles = Vec::new();
        for file in files_in(&self.source.join("man"), &["Rd", "rd"]) {
            let page = parse_page(&read_text(&file)?.replace("\r\n", "\n"));
            let name = Symbol::new(&file.file_stem().unwrap_or_default().to_string_lossy());
            let title = Text::from(sections(&page, "\\title").concat());
            for alias in sections(&page, "\\alias") {
                topics.push((alias.clone(), Text::from(name)));
                titles.push((alias, title.clone()));
            }
            pages.push((name, page));
        }
        self.store(&format!("help/{}", self.description.name()), &pages)?;
        self.save("help/aliases.rds", &Value::named(topics))?;
        Ok(Value::named(titles))
    }

    fn store_data(&mut self, titles: &Value) -> Result<Vec<String>> {
        let folder = self.source.join("data");
        let files = DataFile::all_in(&folder);
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let names = files.iter().map(|file| Text::from(file.name.as_str()));
        let title = |name: Text| titles.element(titles.position_of(name.as_str())?)?.first();
        let listing = names.clone().chain(names.map(|name| title(name).unwrap_or_default()));
        self.save("Meta/data.rds", &listing.collect::<Value>().with_dim(&[files.len(), 2]))?;
        let lazy = self.description.field("LazyData").unwrap_or_default().to_lowercase();
        if !matches!(lazy.as_str(), "yes" | "true") {
            return self.copy(&folder, &self.target.join("data")).map(|()| Vec::new());
        }
        let mut sets = Vec::new();
        let mut members = Vec::new();
        let mut left_out = Vec::new();
        for file in &files {
            let env = Env::new(&self.session.global);
            match attempt(self.session, |session| file.load(session, &env))? {
                Ok(()) => {
                    members.push((file.name.as_str(), Value::texts(env.names())));
                    sets.extend(variables(&env));
                }
                Err(setback) if setback.is_our_lack => left_out.push(setback.message),
                Err(setback) => bail!("the data set {}: {}", file.name, setback.message),
            }
        }
        self.store("data/Rdata", &sets)?;
        self.save("data/Rdata.rds", &Value::record(members)).map(|()| left_out)
    }
}

fn variables(env: &Env) -> Vec<(Symbol, Value)> {
    env.names().into_iter().filter_map(|name| Some((name, env.get(name)?))).collect()
}
