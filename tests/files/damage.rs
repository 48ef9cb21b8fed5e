//! Files that are damaged.

use crate::{CLEAN, check, fixture, run_on};
use proptest::prelude::*;

/// `bytes` with a few of them changed to one of `likely` or to anything, and perhaps cut short.
fn damaged(bytes: Vec<u8>, likely: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let change = (0..bytes.len(), prop_oneof![prop::sample::select(likely), any::<u8>()]);
    (prop::collection::vec(change, 1..6), 0..4 * bytes.len()).prop_map(move |(changes, length)| {
        let mut bytes = bytes.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        bytes.truncate(length);
        bytes
    })
}

#[test]
fn damaged_text_gives_a_sound_table_or_an_error() {
    let sample = format!("Title,,\n{CLEAN}\"a \"\"b\"\"\",1e3,true\n");
    check(400, damaged(sample.into(), b",;\t\"'\\#\r\n "), |bytes| {
        let code = "for (reader in list(read.csv, read.csv2, read.table)) {
            d <- try(reader(path), silent = TRUE)
            stopifnot(inherits(d, 'try-error') || all(lengths(d) == nrow(d)))
        }";
        let outcome = run_on(bytes, code);
        prop_assert!(outcome.succeeded, "{}", outcome.errors);
        Ok(())
    });
}

#[test]
fn a_damaged_rds_file_gives_a_value_or_an_error() {
    for name in ["plain.rds", "ascii.rds", "xz.rds"] {
        check(
            300,
            damaged(fixture(name), &[0, 1, 2, 4, 5, 6, 19, 21, 127, 238, 254, 255]),
            |bytes| {
                let outcome = run_on(bytes, "x <- readRDS(path)");
                prop_assert!(outcome.succeeded || outcome.errors.starts_with("Error"));
                Ok(())
            },
        );
    }
}

#[test]
fn a_saved_promise_is_refused_and_not_run() {
    // A promise of print(1) in the global environment, with no value yet.
    let promise =
        "A\n2\n263424\n131840\n1029\n253\n252\n6\n1\n262153\n5\nprint\n2\n14\n1\n1\n254\n";
    let outcome = run_on(promise, "x <- readRDS(path); x");
    assert!(outcome.output.is_empty() && outcome.errors.contains("holds code"), "{outcome:?}");
}

#[test]
fn a_workbook_with_a_changed_bit_is_refused_or_read_right() {
    let intact = fixture("cells.xlsx");
    let code = "dput(suppressWarnings(readxl::read_excel(path)))";
    let right = run_on(&intact, code).output;
    check(150, (0..intact.len(), 0..8_u8), |(at, bit)| {
        let mut bytes = intact.clone();
        bytes[at] ^= 1 << bit;
        let outcome = run_on(bytes, code);
        prop_assert!(!outcome.succeeded || outcome.output == right, "{}", outcome.output);
        Ok(())
    });
}
