//! A folder of `src` imports only from those below it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 11] = [
    "cli", "library", "formula", "eval", "print", "value", "syntax", "plot", "stats", "linalg",
    "system",
];

/// These take and give plain numbers, so they may not use the macros of `value` either.
const WITHOUT_VALUES: usize = 6;
const VALUE_MACROS: [&str; 4] = ["args", "bail", "error", "with_element"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The first segment of each path that starts with `crate::`.
fn imports(source: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let groups = source.split("crate::").skip(1).map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap(),
        None => rest.split(|c| !is_word(c)).next().unwrap(),
    });
    groups
        .flat_map(|group| group.split(','))
        .filter_map(|path| path.trim().split(|c| !is_word(c)).next())
        .collect()
}

#[test]
fn imports_point_downwards() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (level, layer) in LAYERS.iter().enumerate() {
        for file in sources(&root.join(layer)) {
            for import in imports(&fs::read_to_string(&file).unwrap()) {
                let upwards = LAYERS[..level].contains(&import)
                    || level >= WITHOUT_VALUES && VALUE_MACROS.contains(&import);
                assert!(!upwards, "{} imports {import}", file.display());
            }
        }
    }
}

#[test]
fn every_folder_has_its_place() {
    for entry in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap().map(Result::unwrap)
    {
        assert!(
            !entry.path().is_dir() || LAYERS.contains(&entry.file_name().to_str().unwrap()),
            "{entry:?}"
        );
    }
}
