//! The data sets that are built in.

use crate::common::output_of;

#[test]
fn every_data_set_loads() {
    let listing = output_of("data()");
    let mut names = Vec::new();
    for section in listing.split("Data sets in package ‘").skip(1) {
        let (package, lines) = section.split_once("’:").unwrap();
        let own = lines.lines().filter_map(|line| line.split_whitespace().next());
        names.extend(own.map(|name| format!("{package}::{name}")));
    }
    assert!(names.len() >= 159);
    assert_eq!(output_of(&format!("all(lengths(list({})) > 0)", names.join(", "))), "[1] TRUE\n");
}
