//! Zip archives.

use crate::run_on;
use std::io::Write;

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_zip_archive_is_listed_and_unpacked() {
    let code = "to <- file.path(dirname(path), 'out'); unzip(path, exdir = to)
        cat(list.files(to, recursive = TRUE), readLines(file.path(to, 'd/b.txt')), '')
        cat(basename(unzip(path, 'd/b.txt', junkpaths = TRUE, exdir = to)), '')
        cat(unzip(path, list = TRUE)$Length, readLines(unz(path, 'a.txt')))";
    let outcome = run_on(zipped(&[("a.txt", "1\n"), ("d/b.txt", "two\n")]), code);
    assert_eq!(outcome.output, "a.txt d/b.txt two b.txt 2 4 1", "{}", outcome.errors);
}

#[test]
fn readr_reads_the_first_file_of_a_zip_archive() {
    let code = "zip <- paste0(path, '.zip'); invisible(file.copy(path, zip))
        cat(readr::read_csv(zip, show_col_types = FALSE)$b)";
    let outcome = run_on(zipped(&[("d/x.csv", "a,b\n1,2\n3,4\n"), ("y.txt", "notes")]), code);
    assert_eq!(outcome.output, "2 4", "{}", outcome.errors);
    assert!(outcome.errors.contains("Multiple files in zip"), "{}", outcome.errors);
}

#[test]
fn a_zip_archive_that_leads_outside_writes_nothing() {
    let code = "try(unzip(path, exdir = file.path(dirname(path), 'out'))); cat(dir(dirname(path)))";
    let outcome = run_on(zipped(&[("a.txt", "1"), ("../b.txt", "2")]), code);
    assert!(outcome.errors.contains("outside the folder"), "{}", outcome.errors);
    assert_eq!(outcome.output, "data");
    assert!(run_on("text", "unzip(path)").errors.contains("cannot be read"));
}
