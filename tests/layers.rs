//! A folder of `src` imports only from those below it. So does a topic of the library, and a package.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 12] = [
    "system", "linalg", "stats", "plot", "syntax", "value", "print", "eval", "formula", "library",
    "packages", "front",
];

/// The layers under `value` take and give plain numbers, so they may not use its macros either.
const VALUE_MACROS: [&str; 4] = ["args", "bail", "error", "with_element"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let files =
        entries(folder).flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The paths that `tree`, the text after a `::`, begins with. Braces give several.
fn paths(tree: &str) -> Vec<Vec<&str>> {
    let Some(group) = tree.strip_prefix('{') else {
        let end = tree.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(tree.len());
        let (word, rest) = tree.split_at(end);
        let tails = rest.strip_prefix("::").map_or(vec![vec![]], paths);
        return tails.into_iter().map(|tail| [vec![word], tail].concat()).collect();
    };
    let mut found = paths(group.trim_start());
    let mut depth = 0;
    for (at, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => found.extend(paths(group[at + 1..].trim_start())),
            _ => {}
        }
    }
    found
}

/// Each path in a file that starts with `crate::` or `super::`, from the root of the crate.
fn imports(file: &Path) -> Vec<Vec<String>> {
    let relative = file.strip_prefix(root()).unwrap().with_extension("");
    let own: Vec<&str> =
        relative.iter().flat_map(|it| it.to_str()).filter(|it| *it != "mod").collect();
    let source = fs::read_to_string(file).unwrap();
    let starts = source.match_indices("crate::").chain(source.match_indices("super::"));
    let starts = starts.filter(|(at, _)| !source[..*at].ends_with("::"));
    let resolve = |path: Vec<&str>| {
        let ups = path.iter().take_while(|segment| **segment == "super").count();
        let from = if ups == 0 { &[] } else { &own[..own.len().saturating_sub(ups)] };
        from.iter().chain(&path[ups.max(1)..]).map(|segment| segment.to_string()).collect()
    };
    starts.flat_map(|(at, _)| paths(&source[at..])).map(resolve).collect()
}

/// The imports, among the folders of `parent`, of one that comes later in `order`.
fn upward_imports(parent: &[&str], order: &[&str]) -> Vec<String> {
    let folder: PathBuf = root().join(parent.join("/"));
    let mut faults = Vec::new();
    for entry in entries(&folder).filter(|entry| entry.is_dir()) {
        let level = order.iter().position(|name| entry.ends_with(name));
        let later = &order[level.unwrap_or_else(|| panic!("{entry:?} has no place")) + 1..];
        for file in sources(&entry) {
            for path in imports(&file) {
                let Some((start, [target, ..])) = path.split_at_checked(parent.len()) else {
                    continue;
                };
                let is_macro = later.contains(&"value") && VALUE_MACROS.contains(&target.as_str());
                if start == parent && (later.contains(&target.as_str()) || is_macro) {
                    faults.push(format!("{} imports {}", file.display(), path.join("::")));
                }
            }
        }
    }
    faults
}

/// The first word of each line in the list that a folder's `mod.rs` gives to its macro.
fn listed(source: &'static str, macro_name: &str) -> Vec<&'static str> {
    let (_, list) = source.split_once(&format!("{macro_name}! {{")).unwrap();
    let (list, _) = list.split_once('}').unwrap();
    list.lines().filter_map(|line| line.split_whitespace().next()).collect()
}

#[test]
fn layers_import_downwards() {
    assert_eq!(upward_imports(&[], &LAYERS), [""; 0]);
}

#[test]
fn topics_import_from_earlier_ones() {
    let order = listed(include_str!("../src/library/mod.rs"), "topics");
    assert_eq!(upward_imports(&["library"], &order), [""; 0]);
}

#[test]
fn packages_import_from_earlier_ones() {
    let order = listed(include_str!("../src/packages/mod.rs"), "packages");
    assert_eq!(upward_imports(&["packages"], &order), [""; 0]);
}

#[test]
fn an_import_that_points_upwards_is_noticed() {
    let mut upside_down = LAYERS;
    upside_down.reverse();
    assert!(!upward_imports(&[], &upside_down).is_empty());
    assert_eq!(
        paths("a::{b, c::{d, e}}; f"),
        [vec!["a", "b"], vec!["a", "c", "d"], vec!["a", "c", "e"]]
    );
}
