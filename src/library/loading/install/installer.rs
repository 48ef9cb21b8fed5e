//! Installing packages, each after those that it needs.

use super::archive::unpack;
use super::placing::{place, scratch_in, usual_library};
use super::repository::{Index, download_to, given_repositories, read_indexes};
use crate::eval::{Call, is_default_package, nearest};
use crate::library::io::expanded;
use crate::library::loading::attempt::attempt_in;
use crate::library::loading::description::{Description, Requirement, version_parts};
use crate::library::loading::libraries::{folder_of, forget_copy, is_package_name};
use crate::library::loading::loader::PART_OF_R;
use crate::library::loading::packages::is_dispensable;
use crate::value::{Kind, Logical, Result, Symbol, Text, Value, Vector};
use crate::{args, bail};
use std::path::{Path, PathBuf};

const NEEDED: [&str; 2] = ["Depends", "Imports"];

pub enum Origin {
    /// The name of a package in a repository.
    Named(String),
    /// An archive or a folder.
    Local(PathBuf),
    /// An archive, and the package's folder within it.
    Address(String, PathBuf),
}

pub struct Installer {
    library: PathBuf,
    repositories: Vec<String>,
    /// Read when it is first needed.
    index: Option<Index>,
    /// The fields whose packages are fetched along with one that was asked for.
    fields: Vec<String>,
    is_quiet: bool,
    /// The packages that have been tried, or are being.
    tried: Vec<String>,
}

impl Installer {
    /// As the arguments `lib`, `repos`, `dependencies` and `quiet` say.
    pub fn of(call: &mut Call) -> Result<Self> {
        let dependencies = call.value("dependencies")?;
        let fields = match (dependencies.kind(), dependencies.first()) {
            (Kind::Text, _) => dependencies.coerce::<Text>()?.iter().map(Text::to_string).collect(),
            (_, Some(Logical::False)) => Vec::new(),
            (_, Some(Logical::True)) => {
                NEEDED.into_iter().chain(["Suggests"]).map(Into::into).collect()
            }
            _ => NEEDED.map(Into::into).into(),
        };
        Ok(Self {
            library: given_library(call)?,
            repositories: given_repositories(call)?,
            index: None,
            fields,
            is_quiet: call.arg("quiet")?,
            tried: Vec::new(),
        })
    }

    /// Takes nothing from any repository.
    pub fn offline(self) -> Self {
        Self { repositories: Vec::new(), fields: Vec::new(), ..self }
    }

    /// Says whether it succeeded. As in R, a failure is a warning, so that the rest go on.
    pub fn install(&mut self, call: &mut Call, origin: &Origin) -> Result<bool> {
        self.install_with(call, origin, &self.fields.clone())
    }

    fn install_with(
        &mut self,
        call: &mut Call,
        origin: &Origin,
        fields: &[String],
    ) -> Result<bool> {
        let shown = match origin {
            Origin::Named(name)
                if is_default_package(name) || PART_OF_R.contains(&name.as_str()) =>
            {
                return call
                    .warn(format!("package ‘{name}’ is part of R, and is not installed apart"))
                    .map(|()| true);
            }
            Origin::Named(name) | Origin::Address(name, _) => name.clone(),
            Origin::Local(path) => path.display().to_string(),
        };
        let Err(setback) = attempt_in(call, |call| self.try_to_install(call, origin, fields))?
        else {
            return Ok(true);
        };
        if call.session.packages.built_in_named(&shown).is_some() {
            let notice = format!(
                "{shown} is built in, and works without the real package: {}",
                setback.message
            );
            return call.invoke("message", args![notice]).map(|_| true);
        }
        call.warn(format!("installation of package ‘{shown}’ failed: {}", setback.message))?;
        Ok(false)
    }

    fn try_to_install(
        &mut self,
        call: &mut Call,
        origin: &Origin,
        fields: &[String],
    ) -> Result<()> {
        let scratch = scratch_in(&self.library)?;
        let (archive, unpacked) = (scratch.path().join("archive"), scratch.path().join("source"));
        let source = match origin {
            Origin::Named(name) => {
                self.tried.push(name.clone());
                let index = self.index(call)?;
                let Some(offer) = index.get(name).cloned() else {
                    let near =
                        nearest(name.as_str().into(), index.keys().map(|it| Symbol::new(it)));
                    let guess = near.first().map(|near| format!("; did you mean {near}?"));
                    bail!("it is not available in the repositories{}", guess.unwrap_or_default())
                };
                self.say(call, format!("Downloading {name} {}", offer.description.version()))?;
                offer.download_to(call, &archive)?;
                unpack(&archive, &unpacked)?
            }
            Origin::Local(path) if path.is_dir() => path.clone(),
            Origin::Local(path) => unpack(path, &unpacked)?,
            Origin::Address(address, within) => {
                self.say(call, format!("Downloading {address}"))?;
                download_to(call, address, &archive)?;
                unpack(&archive, &unpacked)?.join(within)
            }
        };
        let description = description_of_source(&source)?;
        if let Origin::Named(name) = origin
            && name != description.name()
        {
            bail!("its archive holds the package ‘{}’", description.name());
        }
        self.tried.push(description.name().into());
        if !is_replaced(call, description.name()) {
            self.install_dependencies(call, &description, fields)?;
        }
        let left_out = place(call.session, &source, &description, &self.library)?;
        self.report(call, &description, &left_out)
    }

    fn install_dependencies(
        &mut self,
        call: &mut Call,
        description: &Description,
        fields: &[String],
    ) -> Result<()> {
        let attached_with_it = description.packages_in("Depends");
        for requirement in fields.iter().flat_map(|field| description.requirements(field)) {
            let name = &requirement.name;
            if self.tried.contains(name) || self.is_met(call, &requirement) {
                continue;
            }
            let is_installed =
                self.install_with(call, &Origin::Named(name.clone()), &NEEDED.map(Into::into))?;
            // Without an import, only what reaches it fails.
            if !is_installed && attached_with_it.contains(name) && !is_dispensable(name) {
                bail!("it depends on ‘{name}’");
            }
        }
        Ok(())
    }

    fn is_met(&self, call: &mut Call, requirement: &Requirement) -> bool {
        let name = requirement.name.as_str();
        if name == "R"
            || is_default_package(name)
            || PART_OF_R.contains(&name)
            || is_replaced(call, name)
        {
            return true;
        }
        let copies = [Some(self.library.join(name)), folder_of(call.session, name)];
        let mut described = copies.iter().flatten().flat_map(|folder| Description::of(folder));
        described.any(|copy| requirement.accepts(copy.version()))
    }

    pub fn index(&mut self, call: &mut Call) -> Result<&Index> {
        if self.index.is_none() {
            self.index = Some(read_indexes(call, &self.repositories)?);
        }
        Ok(self.index.get_or_insert_default())
    }

    pub fn library(&self) -> &Path {
        &self.library
    }

    fn report(
        &self,
        call: &mut Call,
        description: &Description,
        left_out: &[String],
    ) -> Result<()> {
        let (name, library) = (description.name(), self.library.display());
        self.say(call, format!("Installed {name} {} in {library}", description.version()))?;
        let is_loaded = call.session.packages.loaded().iter().any(|it| it.name == name);
        let mut notices = Vec::new();
        if is_replaced(call, name) {
            notices.push(format!("{name} is built in: this copy adds data sets and functions"));
        } else if description.needs_compilation() {
            notices.push(format!(
                "{name} has compiled code, which is left out: only a call that reaches it will fail"
            ));
        } else if let Some(first) = left_out.first() {
            let count = left_out.len();
            notices.push(format!(
                "{count} of {name}'s definitions could not be made, the first because: {first}"
            ));
        }
        if is_loaded {
            notices.push(format!("{name} is in use: start betahat again to use the new copy"));
        } else {
            forget_copy(call.session, name);
        }
        notices.into_iter().try_for_each(|notice| call.invoke("message", args![notice]).map(drop))
    }

    fn say(&self, call: &mut Call, progress: String) -> Result<Value> {
        if self.is_quiet { Ok(Value::Null) } else { call.invoke("message", args![progress]) }
    }
}

pub fn given_library(call: &mut Call) -> Result<PathBuf> {
    match call.optional::<Vector<Text>>("lib")?.as_deref() {
        Some([first, ..]) if !first.is_empty() => {
            let path = expanded(first.as_str());
            Ok(std::path::absolute(&path).unwrap_or(path))
        }
        _ => Ok(usual_library(call.session)),
    }
}

fn is_replaced(call: &Call, name: &str) -> bool {
    call.session.packages.built_in_named(name).is_some_and(|package| package.stand_ins.is_none())
}

fn description_of_source(source: &Path) -> Result<Description> {
    if !source.join("DESCRIPTION").exists() {
        bail!("it has no DESCRIPTION file, so it is no package");
    }
    let mut description = Description::of(source)?;
    if !is_package_name(description.name()) || is_default_package(description.name()) {
        bail!("‘{}’ cannot be the name of a package", description.name());
    } else if version_parts(description.version()).is_none() {
        bail!("‘{}’ is no version number", description.version());
    } else if source.join("Meta/package.rds").exists() {
        bail!("it is a built package, and betahat installs from source");
    } else if source.join("src").is_dir() {
        description.set("NeedsCompilation", "yes");
    }
    Ok(description)
}
