//! Reading and writing files, and what those tests share.

#[path = "../common/mod.rs"]
mod common;

mod addresses;
mod archives;
mod damage;
mod data_sets;
mod tables;
mod typed_readers;
mod writing;

use common::{Outcome, run};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseError, TestRunner};
use std::fs;
use std::path::Path;

const CLEAN: &str =
    "région,hours,score\nNord,2.5,61.25\nSud,4,70.5\nCôte,5.5,NA\nEst,-7.25,83.75\n";

/// Runs `code` with `path` naming a scratch file that holds `bytes`.
fn run_on(bytes: impl AsRef<[u8]>, code: &str) -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("data");
    fs::write(&path, bytes).unwrap();
    run(&format!("path <- {path:?}\n{code}"))
}

fn read(bytes: impl AsRef<[u8]>) -> Outcome {
    run_on(bytes, "dput(read.csv(path))")
}

fn check<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Default::default()
    };
    TestRunner::new(config).run(&inputs, test).unwrap();
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/files").join(name)).unwrap()
}
