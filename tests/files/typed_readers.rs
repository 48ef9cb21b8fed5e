//! The types that readxl and readr give to cells.

use crate::{fixture, run_on};

#[test]
fn a_sheet_keeps_the_types_of_its_cells() {
    let code = "library(readxl); d <- read_excel(path, skip = 2); cat(class(d)[1], d$code, sapply(d, \\(x) class(x)[1]))";
    let outcome = run_on(fixture("plots.xlsx"), code);
    let expected = "tbl_df 007 012 100 character numeric POSIXct logical character";
    assert_eq!(outcome.output, expected, "{}", outcome.errors);
}

#[test]
fn read_csv_guesses_no_type_that_would_change_a_cell() {
    let late = format!("x,y\n{}absent,1\n", "1,1\n".repeat(2000));
    for (text, last, advice) in [
        ("x\n\"1,234\"\n\"2,5\"\n", "2,5", "row 1, column ‘x’"),
        ("x\n4100200300400500601\n", "4100200300400500601", ""),
        (&late, "absent", "row 2001, column ‘x’"),
    ] {
        let outcome = run_on(text, "cat(tail(readr::read_csv(path)$x, 1))");
        assert_eq!(outcome.output, last);
        assert!(outcome.errors.contains(advice), "{}", outcome.errors);
    }
}
