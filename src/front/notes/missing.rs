//! Telling which errors follow from a package that is not installed, so that they can be listed
//! under it and do not bury the others.

use crate::library::language::code::each_name;
use crate::library::loading::install::assigned_variable;
use crate::value::{Failure, Symbol, Value, sym};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct MissingPackages {
    /// Those whose names the notes expect to have at hand.
    unattached: Vec<String>,
    groups: Vec<Group>,
    /// The variables that were not made, each with the group of the error that stopped it.
    lost: FxHashMap<Symbol, usize>,
}

struct Group {
    /// Several, where a name that is not found may be any one's.
    packages: Vec<String>,
    errors: Vec<String>,
}

fn package_in(text: &str) -> Option<&str> {
    Some(text.split_once("there is no package called ‘")?.1.split_once('’')?.0)
}

impl MissingPackages {
    /// Takes note of a statement that ran. `require` tells of a missing package in a warning.
    pub fn see_success(&mut self, code: &Value, remarks: &str) {
        if let Some(variable) = assigned_variable(code) {
            self.lost.remove(&variable);
        }
        if let Some(package) = package_in(remarks) {
            self.expect(package);
        }
    }

    /// Takes note of a statement that failed, and says whether that follows from an earlier
    /// failure.
    pub fn explains(&mut self, code: &Value, failure: &Failure, line: usize) -> bool {
        let mut names = Vec::new();
        each_name(code, true, &mut |name| names.push(name));
        let message = &failure.message;
        let is_unknown =
            message.starts_with("could not find function") || message.ends_with(" not found");
        let is_our_lack = failure.hints.iter().any(|hint| hint.contains("betahat"));
        let mut is_news = false;
        let group = if let Some(package) = package_in(message) {
            is_news = !self.groups.iter().any(|group| group.packages == [package]);
            if !names.contains(&sym::NAMESPACE) {
                self.expect(package);
            }
            self.group_of(vec![package.into()])
        } else if let Some(&group) = names.iter().find_map(|name| self.lost.get(name)) {
            group
        } else if is_unknown && !is_our_lack && !self.unattached.is_empty() {
            self.group_of(self.unattached.clone())
        } else {
            return false;
        };
        self.lost.extend(assigned_variable(code).map(|variable| (variable, group)));
        if !is_news {
            self.groups[group].errors.push(format!("  line {line}: {message}\n"));
        }
        !is_news
    }

    fn expect(&mut self, package: &str) {
        if !self.unattached.iter().any(|known| known == package) {
            self.unattached.push(package.into());
        }
    }

    fn group_of(&mut self, packages: Vec<String>) -> usize {
        self.groups.iter().position(|group| group.packages == packages).unwrap_or_else(|| {
            self.groups.push(Group { packages, errors: Vec::new() });
            self.groups.len() - 1
        })
    }

    pub fn summary(&self) -> String {
        let groups = self.groups.iter().filter(|group| !group.errors.is_empty());
        groups.map(Group::summary).collect()
    }
}

impl Group {
    fn summary(&self) -> String {
        let subject = match self.errors.len() {
            1 => "1 error follows".into(),
            count => format!("{count} errors follow"),
        };
        let (names, words) = (self.packages.join(" or "), self.packages.join(" "));
        let errors = self.errors.concat();
        format!("{subject} from the missing package {names} (betahat install {words}):\n{errors}")
    }
}
