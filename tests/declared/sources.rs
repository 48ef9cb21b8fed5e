//! Which parameters each source file asks for, and which built-ins can reach it.

use fancy_regex::Regex;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The methods of `Call` that take the name of a parameter.
const READERS: &str = "arg|value|optional|given|take|raw|expr|deparsed|env_of|supplied|refuse|\
                       function|callback|choice|choice_among|has_parameter";

pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

pub fn sources(folder: &Path) -> Vec<Source> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(Source { text: fs::read_to_string(&path).unwrap(), path });
        }
    }
    found
}

fn first_groups<'a>(pattern: &Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.captures_iter(text).map(|found| found.unwrap().get(1).unwrap().as_str())
}

/// Finds the names in `call.arg("name")`, and in `helper(call, "name")` where the helper, in the
/// same file, reads the parameter that it is given.
pub struct Requests {
    direct: Regex,
    indirect: Regex,
    helpers: Regex,
    passed_on: Regex,
}

impl Requests {
    pub fn new() -> Self {
        let read = format!(r"call\s*\.(?:{READERS})(?:::<[^(]*>)?\(\s*");
        let pattern = |pattern: &str| Regex::new(pattern).unwrap();
        Self {
            direct: pattern(&format!(r#"{read}"([^"]*)""#)),
            indirect: pattern(r#"(\w+)\(call, "([^"]*)""#),
            helpers: pattern(r"(?s)fn (\w+)\(call: &mut Call, (\w+): &str(.*?)\n\}"),
            passed_on: pattern(&format!(r"{read}(\w+)")),
        }
    }

    pub fn in_text<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let helpers: Vec<String> = (self.helpers.captures_iter(text).map(Result::unwrap))
            .filter(|helper| first_groups(&self.passed_on, &helper[3]).any(|it| it == &helper[2]))
            .map(|helper| helper[1].to_string())
            .collect();
        let indirect = (self.indirect.captures_iter(text).map(Result::unwrap))
            .filter(|used| helpers.iter().any(|helper| *helper == used[1]))
            .map(|used| used.get(2).unwrap().as_str());
        first_groups(&self.direct, text).chain(indirect).collect()
    }
}

/// For each file, the files that import one of its public items or name it by its path.
pub fn users(sources: &[Source]) -> Vec<HashSet<usize>> {
    let public = Regex::new(r"\npub(?:\(\w+\))? (?:fn|struct|enum|trait|const) (\w+)").unwrap();
    let imports = Regex::new(r"(use [^;]*;|\w+::\w+)").unwrap();
    let mut definers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (i, source) in sources.iter().enumerate() {
        for item in first_groups(&public, &source.text).filter(|item| *item != "BUILTINS") {
            definers.entry(item).or_default().push(i);
        }
    }
    let mut users = vec![HashSet::new(); sources.len()];
    for (user, source) in sources.iter().enumerate() {
        let words = first_groups(&imports, &source.text)
            .flat_map(|import| import.split(|c: char| !c.is_alphanumeric() && c != '_'));
        for &definer in words.filter_map(|word| definers.get(word)).flatten() {
            users[definer].insert(user);
        }
    }
    users
}

/// A file, its users, their users, and so on.
pub fn reaching(file: usize, users: &[HashSet<usize>]) -> HashSet<usize> {
    let (mut found, mut waiting) = (HashSet::from([file]), vec![file]);
    while let Some(next) = waiting.pop() {
        waiting.extend(users[next].iter().filter(|&&user| found.insert(user)));
    }
    found
}
