//! Running a package's R files, to make the objects that are stored.

use crate::args;
use crate::bail;
use crate::eval::{Namespace, Session};
use crate::library::io::disk::spelled;
use crate::library::language::code::statements;
use crate::library::loading::attempt::attempt;
use crate::library::loading::description::{Description, read_text};
use crate::library::loading::directives::Directives;
use crate::library::loading::imports::imports_of;
use crate::value::{Env, Language, Promise, Result, Source, Symbol, Value, sym};
use std::path::{Path, PathBuf};

pub struct Code {
    pub env: Env,
    /// Why each statement that needs what betahat lacks was left out.
    pub left_out: Vec<String>,
}

pub fn run_code(
    session: &mut Session,
    source: &Path,
    description: &Description,
    directives: &Directives,
) -> Result<Code> {
    let name = description.name();
    let base = session.base.clone();
    let mut is_incomplete =
        description.needs_compilation() || session.packages.built_in_named(name).is_some();
    for dependency in description.packages_in("Depends") {
        let how = args![dependency, "character.only" => true];
        is_incomplete |= !session.invoke("require", how, &base)?.is_true();
    }
    let imports = imports_of(session, name, directives)?;
    let env = Env::labelled(&format!("namespace:{name}"), Some(&imports));
    env.set(".packageName", name.into());
    session.packages.add(Namespace {
        name: name.into(),
        version: description.version().into(),
        env: env.clone(),
        exports: env.clone(),
        is_installed: true,
    });
    let internal_data = source.join("R/sysdata.rda");
    if internal_data.exists() {
        session.invoke("load", args![spelled(&internal_data), "envir" => env.clone()], &base)?;
    }
    let mut left_out = Vec::new();
    for file in files(&source.join("R"), description) {
        let shown = spelled(file.strip_prefix(source).unwrap_or(&file));
        let code = statements(&Source::new(&shown, &read_text(&file)?), usize::MAX)?;
        for statement in code.elements::<Value>().unwrap_or_default() {
            let Err(setback) = attempt(session, |session| session.eval(statement, &env))? else {
                continue;
            };
            // Once something is missing, any failure may follow from that.
            is_incomplete |= setback.is_our_lack;
            if !is_incomplete {
                bail!("{shown}: {}", setback.message);
            } else if let Some(variable) = assigned_variable(statement) {
                let excuse =
                    format!("betahat could not make {name}'s {variable}: {}", setback.message);
                let failing = Language::call("stop", [excuse.into()]);
                env.set(variable, Promise::new(failing, None, &base).into());
            }
            left_out.push(setback.message);
        }
    }
    Ok(Code { env, left_out })
}

/// The variable that a statement sets or changes.
pub fn assigned_variable(statement: &Value) -> Option<Symbol> {
    let assignment = statement.as_call_to(sym::ASSIGN).or(statement.as_call_to(sym::ASSIGN_EQUALS));
    let mut target = assignment?.operand(0)?;
    while let Some(inner) = target.as_language() {
        target = inner.operand(0)?;
    }
    target.as_symbol()
}

/// In the order of the field `Collate`, or else in that of their names.
fn files(folder: &Path, description: &Description) -> Vec<PathBuf> {
    let system = if cfg!(windows) { "windows" } else { "unix" };
    let order = description.field(&format!("Collate.{system}")).or(description.field("Collate"));
    if let Some(order) = order {
        let is_quoted = order.starts_with(['\'', '"']);
        let is_between = |it: char| if is_quoted { "'\"".contains(it) } else { it.is_whitespace() };
        let names = order.split(is_between).flat_map(str::lines).map(str::trim);
        return names.filter(|name| !name.is_empty()).map(|name| folder.join(name)).collect();
    }
    let extensions = ["R", "r", "S", "s", "q"];
    [files_in(folder, &extensions), files_in(&folder.join(system), &extensions)].concat()
}

/// The files with one of these extensions, in order. As in R, a name starts with a letter or digit.
pub fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(char::is_alphanumeric)
            && name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_wanted).collect();
    files.sort();
    files
}
