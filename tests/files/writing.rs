//! Writing and deleting files, and writes that fail.

use crate::common::{output_of, run};
use crate::run_on;
use std::fs;

#[test]
fn a_cell_that_a_spreadsheet_would_run_gets_a_warning() {
    assert!(run("write.csv(data.frame(a = '=1+2'))").errors.contains("‘=1+2’ as a formula"));
    assert_eq!(run("write.csv(data.frame(a = c('-1.5', '-', 'a=b')))").errors, "");
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_through_its_link_with_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = tempfile::tempdir().unwrap();
    let (file, link) = (scratch.path().join("file"), scratch.path().join("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file", &link).unwrap();
    output_of(&format!("writeLines('new', {link:?})"));
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "new\n");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_that_is_written_by_path_stays_the_same_file() {
    for old_length in [2, 9 << 20] {
        let old = vec![b'x'; old_length];
        let code =
            "con <- file(path, 'a'); cat('a\\n', file = path); writeLines('b', con); close(con)
            cat(readLines(path))";
        assert_eq!(run_on(&old, code).output, "a b");
        let scratch = tempfile::tempdir().unwrap();
        let (file, link) = (scratch.path().join("file"), scratch.path().join("link"));
        fs::write(&file, old).unwrap();
        fs::hard_link(&file, &link).unwrap();
        output_of(&format!("writeLines('new', {file:?})"));
        assert_eq!(fs::read_to_string(link).unwrap(), "new\n");
    }
}

#[cfg(unix)]
#[test]
fn a_home_that_is_reached_through_a_link_is_not_deleted() {
    let scratch = tempfile::tempdir().unwrap();
    let (real, link) = (scratch.path().join("disk"), scratch.path().join("link"));
    fs::create_dir_all(real.join("me")).unwrap();
    fs::write(real.join("me/thesis"), "").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    for home in [link.join("me"), link.clone()] {
        let code =
            "for (path in c('~', '~/', '~/.', 'disk', 'link', 'link/')) cat(unlink(path, TRUE))";
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_betahat"));
        command.args(["-e", code]).env("HOME", home).current_dir(&scratch);
        assert_eq!(command.output().unwrap().stdout, b"111111");
        assert!(link.join("me/thesis").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    for code in [
        "write.csv(quakes, 'old')",
        "saveRDS(quakes, 'old')",
        "cat(1:9999, file = 'old', append = TRUE)",
    ] {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("old"), "old").unwrap();
        // A limit on the size of files stands in for a full disk.
        let mut limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            "trap '' XFSZ; ulimit -f 1; exec \"$0\" -e \"$1\"",
            env!("CARGO_BIN_EXE_betahat"),
            code,
        ]);
        let done = limited.current_dir(&scratch).output().unwrap();
        assert!(String::from_utf8_lossy(&done.stderr).contains("error writing"), "{done:?}");
        assert_eq!(fs::read_to_string(scratch.path().join("old")).unwrap(), "old");
        assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn text_is_written_in_a_named_encoding_or_the_file_is_kept() {
    for write in [
        "writeLines(x, file(path, encoding = 'latin1'))",
        "write.table(x, path, quote = FALSE, row.names = FALSE, col.names = FALSE, fileEncoding = 'latin1')",
    ] {
        let code = |x| format!("x <- '{x}'; try({write}); cat(file.size(path), readLines(path))");
        assert_eq!(run_on("old\n", &code("é")).output, "2 é");
        assert_eq!(run_on("old\n", &code("雪")).output, "4 old");
    }
}
