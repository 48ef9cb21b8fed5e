//! Each `tests/golden/AREA/NAME.R` must print `NAME.out`, which GNU R 4.5 printed.
//!
//! A script runs in a scratch copy of its folder, so it may read the files beside it.

mod common;

use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

fn complaint(script: &Path) -> Option<String> {
    let scratch = tempfile::tempdir().unwrap();
    for file in entries(script.parent()?) {
        if file == script || !has_extension(&file, "R") && !has_extension(&file, "out") {
            fs::copy(&file, scratch.path().join(file.file_name()?)).unwrap();
        }
    }
    let outcome = common::run_binary(scratch.path(), &[script.file_name()?.to_str()?]);
    let expected = fs::read_to_string(script.with_extension("out")).unwrap();
    let difference =
        expected.lines().zip(outcome.output.lines()).find(|(wanted, got)| wanted != got);
    let (wanted, got) = difference.unwrap_or(("(another number of lines)", ""));
    (!outcome.succeeded || outcome.output != expected).then(|| {
        format!("{}\n  GNU R:   {wanted}\n  betahat: {got}\n{}", script.display(), outcome.errors)
    })
}

#[test]
fn scripts_print_what_gnu_r_prints() {
    let areas = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden"));
    let scripts: Vec<PathBuf> = areas
        .iter()
        .flat_map(|area| entries(area))
        .filter(|file| has_extension(file, "R"))
        .collect();
    assert!(!scripts.is_empty());
    let complaints: Vec<String> =
        scripts.par_iter().filter_map(|script| complaint(script)).collect();
    assert!(
        complaints.is_empty(),
        "{} of {} differ:\n{}",
        complaints.len(),
        scripts.len(),
        complaints.join("\n")
    );
}
