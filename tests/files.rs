//! Files as people save them, files that are damaged, and writes that fail.

mod common;

use common::{Outcome, error_of, output_of, run};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseError, TestRunner};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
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

#[test]
fn ordinary_mess_gives_the_clean_table_and_one_note() {
    let semicolons = CLEAN.replace(',', ";");
    for (text, note) in [
        (semicolons.clone(), "sep = \";\""),
        (semicolons.replace('.', ","), "dec = \",\""),
        (format!("sep=;\n{semicolons}"), "sep= line"),
        (CLEAN.replace(',', "\t"), "sep = \"\\t\""),
        (format!("Scores, by region\n\n{semicolons}"), "header in line 3"),
        (format!("Exported,2026-05-04,\n,,\n{CLEAN}"), "header in line 3"),
        (CLEAN.replace("Sud", ",,\n  \nSud"), "empty rows, first line 3"),
        (CLEAN.replace('\n', ",\n"), "ends of lines"),
        (CLEAN.replace('\n', ",\n").replacen(",\n", "\n", 1), "ends of lines"),
        (CLEAN.replace("NA", "N/A"), "‘N/A’ as NA"),
        (CLEAN.replace("NA", "#DIV/0!"), "‘#DIV/0!’ as NA"),
        (CLEAN.replace('-', "\u{2212}"), "minus sign"),
    ] {
        let outcome = read(&text);
        assert_eq!(outcome.output, read(CLEAN).output, "{text}");
        assert!(outcome.errors.contains(note), "{text}{}", outcome.errors);
        assert_eq!(outcome.errors.matches("Note").count(), 1, "{text}");
        let twice =
            "for (i in 1:2) tryCatch(read.csv(path), message = function(m) cat(class(m)[1], ''))";
        assert_eq!(run_on(&text, twice).output, "betahat_note betahat_note ");
    }
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned();
    let texts =
        [format!("\u{feff}{CLEAN}"), CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, windows]) {
        assert_eq!(read(bytes).output, read(CLEAN).output);
    }
}

#[test]
fn an_open_meaning_is_pointed_out() {
    for (text, place) in [
        (CLEAN.replace("Nord", ",h,points\nNord"), "line 2, column ‘hours’"),
        (CLEAN.replace("70.5", "70.5%"), "line 3, column ‘score’"),
        (CLEAN.replace("70.5", "\"1,234\""), "line 3, column ‘score’"),
        (CLEAN.replace("83.75", "absent"), "line 5, column ‘score’"),
        (format!("{CLEAN}Total,4.75,215.5\n"), "line 6, column ‘région’"),
        (CLEAN.replace("Sud", ",,\nSud"), "line 3 has only empty cells"),
        (format!("Scores,,\n{CLEAN}"), "give skip = 1"),
        (CLEAN.replace("2.5", "\"2,5\"").replace('.', ""), "line 2, column ‘hours’"),
        (format!("{CLEAN},4.75,215.5\n"), "line 6, column ‘hours’"),
    ] {
        let outcome = read(&text);
        assert!(outcome.succeeded && outcome.errors.contains(place), "{text}{}", outcome.errors);
    }
}

#[test]
fn a_given_argument_is_obeyed() {
    let semicolons = CLEAN.replace(',', ";");
    assert_eq!(run_on(&semicolons, "ncol(read.csv(path, sep = ','))").output, "[1] 1\n");
    for (text, argument) in [
        (semicolons.replace('.', ","), "dec = '.'"),
        (CLEAN.replace("NA", "n/a"), "na.strings = ''"),
        (CLEAN.into(), "colClasses = 'character'"),
    ] {
        let code = format!("cat(class(read.csv(path, {argument})$score))");
        assert_eq!(run_on(text, &code).output, "character");
    }
}

#[test]
fn a_broken_row_is_an_error_that_names_its_line() {
    for text in [
        CLEAN.replace("70.5", "70,5"),
        CLEAN.replace("Sud", "\"Sud"),
        CLEAN.replace("Sud", "\"Sud").replace("Est", "\"Est\""),
    ] {
        let outcome = read(&text);
        assert!(!outcome.succeeded && outcome.errors.contains("line 3 has"), "{}", outcome.errors);
    }
}

#[test]
fn a_long_file_is_the_same_wherever_it_is_cut() {
    let rows = 40_000;
    for gap in [" ", "\n"] {
        let row = |i: usize| {
            format!(
                "{i},\"a{gap}{gap}{gap}{i}\",{i},{i}\r\n{}",
                if i.is_multiple_of(99) { " \r\n" } else { "" }
            )
        };
        let text =
            format!("id,label,real,word\n{}0,\"\",0.5,x", (1..=rows).map(row).collect::<String>());
        let code = format!(
            "d <- read.csv(path); i <- 1:{rows}
             cat(identical(d$id, c(i, 0L)), identical(d$real, c(i, 0.5)), identical(d$word, c(i, 'x')),
                 identical(d$label, c(paste0('a', {:?}, i), '')))",
            gap.repeat(3)
        );
        assert_eq!(run_on(text, &code).output, "TRUE TRUE TRUE TRUE");
    }
}

#[test]
fn numbers_are_read_to_the_nearest_double() {
    check(
        20,
        prop::collection::vec("-?([0-9]{0,10}\\.[0-9]{1,12}|[0-9]{1,18}\\.?)(e-?[0-9])?", 100),
        |numbers| {
            let code = "cat(identical(read.table(path, numerals = 'allow.loss')$V1, as.numeric(readLines(path))))";
            prop_assert_eq!(run_on(numbers.join("\n"), code).output, "TRUE");
            Ok(())
        },
    );
}

/// Code for a data frame with a column of each kind.
fn tables() -> impl Strategy<Value = String> {
    let spelled = |cell: Option<String>| cell.unwrap_or("NA".into());
    let optional = |pattern| prop::option::weighted(0.8, pattern).prop_map(spelled);
    let row = (
        "[a-zé雪 ,;|#'\"\t\n]{0,8}".prop_map(|text| format!("{text:?}")),
        optional("-?[1-9][0-9]{0,8}L"),
        optional("-?[1-9][0-9]{0,6}\\.[0-9]{0,8}(e-?[0-9])?"),
        optional("TRUE|FALSE"),
    );
    prop::collection::vec(row, 0..12).prop_map(|rows| {
        let column = |cell: fn(&(String, String, String, String)) -> &String| {
            rows.iter().map(|row| format!("{}, ", cell(row))).collect::<String>()
        };
        format!(
            "d <- data.frame(text = c({}'end'), whole = c({}1L), real = c({}0.5), truth = c({}TRUE))",
            column(|row| &row.0), column(|row| &row.1), column(|row| &row.2), column(|row| &row.3)
        )
    })
}

#[test]
fn write_then_read_gives_the_table_back() {
    check(60, tables(), |table| {
        for trip in [
            "write.csv(d, path, row.names = FALSE); e <- read.csv(path)",
            "write.csv2(d, path, row.names = FALSE); e <- read.csv2(path)",
            "write.csv2(d, gzfile(path), row.names = FALSE); e <- read.csv(path)",
            "write.table(d, path, row.names = FALSE); e <- read.table(path, header = TRUE)",
            "saveRDS(d, path, version = 2); e <- readRDS(path)",
            "e <- d; save(e, file = path, compress = 'bzip2'); rm(e); load(path)",
        ] {
            let outcome = run_on("", &format!("{table}; {trip}; cat(identical(d, e))"));
            prop_assert_eq!(outcome.output, "TRUE", "{}\n{}", trip, outcome.errors);
        }
        Ok(())
    });
}

/// Cells and names that look like the mess which the reader mends.
const TEMPTING: &str = "(a|true|false|n/a|#N/A|1,2|2;4|0\\|1|run#1|# x|Name:|Total|−3| |)";

/// R's reader mends nothing, so its answer follows from the cells that were written.
#[test]
fn nothing_that_r_writes_is_mended() {
    let text = prop::option::of(TEMPTING.prop_map(|cell| format!("{cell:?}")));
    let number = prop::option::of("[1-9][0-9]{0,2}(\\.[0-9]{0,2}[1-9])?");
    let rows = prop::collection::vec((text.clone(), number, text), 1..7);
    let na = prop::sample::select(&["NA", "", ".", "n/a", "N/A", "-", "-99"][..]);
    check(150, (rows, [TEMPTING; 3], na, any::<bool>()), |(rows, names, na, has_row_names)| {
        let cells = rows.into_iter().flat_map(|(a, b, c)| [a, b, c]);
        let cells: Vec<String> = cells.map(|cell| cell.unwrap_or("NA".into())).collect();
        let code = format!(
            r#"cells <- list({}); na <- {na:?}; named <- {}
            d <- as.data.frame(lapply(1:3, function(j) unlist(cells[seq(j, length(cells), 3)])))
            names(d) <- c({:?}, {:?}, {:?})
            agrees <- function(read, dec) {{
              spelled <- function(x) ifelse(is.na(x), na, if (is.numeric(x)) chartr(".", dec, x) else x)
              wanted <- lapply(d, function(x) type.convert(spelled(x), as.is = TRUE, dec = dec))
              read <- tryCatch(read, message = function(m) stop(m))
              identical(as.list(tail(as.list(read), 3)), wanted)
            }}
            write.csv(d, path, na = na, row.names = named)
            cat(agrees(read.csv(path, check.names = FALSE), "."), "")
            write.csv2(d, path, na = na, row.names = named)
            cat(agrees(read.csv2(path, check.names = FALSE), ","), "")
            write.table(d, path, na = na, row.names = named, sep = "\t")
            cat(agrees(read.delim(path, check.names = FALSE), "."), "")
            if (nzchar(na)) write.table(d, path, na = na, row.names = named)
            cat(!nzchar(na) || agrees(read.table(path, TRUE, check.names = FALSE), "."))"#,
            cells.join(", "),
            has_row_names.to_string().to_uppercase(),
            names[0],
            names[1],
            names[2]
        );
        let outcome = run_on("", &code);
        prop_assert_eq!(outcome.output, "TRUE TRUE TRUE TRUE", "{}", outcome.errors);
        Ok(())
    });
}

#[test]
fn digits_that_would_be_lost_stay_as_text() {
    for (text, expected) in [
        ("id\n4100200300400500601\n7\n", "4100200300400500601 7 character"),
        ("id\n1152921504606846976\n7\n", "1.152922e+18 7 numeric"),
        ("x\n1,5\n2\n3,25\n", "1,5 2 3,25 character"),
    ] {
        assert_eq!(run_on(text, "x <- read.csv(path)[[1]]; cat(x, class(x))").output, expected);
    }
    let late = format!("id,y\n{}9007199254740993,2\n", "1.0,2\n".repeat(20_000));
    assert_eq!(run_on(late, "cat(tail(read.csv(path)$id, 1))").output, "9007199254740993");
}

#[test]
fn a_comment_mark_in_a_cell_is_read_or_warned_of() {
    let code = "cat(read.table(path, sep = '\\t')$V2)";
    assert_eq!(run_on("1\trun#1\n2\t#2\n", code).output, "run#1 #2");
    assert!(run_on("1\ta#b\n", code).errors.contains("‘#b’ in line 1 was taken for a comment"));
    let commented = run_on("#top\n1\t2 # remark\n", code);
    assert_eq!((&*commented.output, &*commented.errors), ("2", ""));
}

#[test]
fn western_text_is_read_as_such_and_a_named_encoding_is_obeyed() {
    for text in ["£3", "dose µg", "µg/L µg/L µg/L", "2 ± 3", "naïve", "½", "20°C", "Größe"]
    {
        let outcome = run_on(encoding_rs::WINDOWS_1252.encode(text).0, "cat(readLines(path))");
        assert_eq!(outcome.output, text);
        assert!(outcome.errors.contains("windows-1252"), "{}", outcome.errors);
    }
    for code in [
        "readLines(path, encoding = 'latin2')",
        "readLines(file(path, encoding = 'latin2'), 1)",
        "scan(path, '', fileEncoding = 'latin2', quiet = TRUE)",
        "read.table(path, encoding = 'latin2')$V1",
        "read.fwf(path, 2, fileEncoding = 'latin2')$V1",
    ] {
        let outcome = run_on(b"\xA33\n", &format!("cat({code})"));
        assert_eq!((&*outcome.output, &*outcome.errors), ("Ł3", ""), "{code}");
    }
}

#[test]
fn the_first_lines_of_a_pipe_do_not_wait_for_its_end() {
    use std::process::{Command, Stdio};
    for (code, expected) in [
        ("cat(readLines(file('stdin'), 2))", "x,y 1,2"),
        ("cat(read.csv(file('stdin'), nrows = 2)$y)", "2 4"),
        ("cat(scan(file('stdin'), sep = ',', skip = 1, n = 3))", "1 2 3"),
        ("f <- file('stdin', 'r'); pushBack(readLines(f, 1), f); cat(readLines(f, 2))", "x,y 1,2"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_betahat"));
        command.args(["-e", code]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(b"x,y\n1,2\n3,4\n").unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, expected.as_bytes());
    }
}

#[test]
fn a_file_read_in_parts_is_the_file_read_whole() {
    let text = format!("a,b\r\n{}", "\"é\r\nè\",12345\r\n\r\n".repeat(20_000));
    let code = "con <- file(path, 'r'); lines <- NULL
        while (length(part <- readLines(con, 7001))) lines <- c(lines, part)
        con <- file(path, 'r'); first <- read.csv(con, nrows = 9000)
        rest <- read.csv(con, header = FALSE, col.names = c('a', 'b'))
        cat(identical(lines, readLines(path)), identical(rbind(first, rest), read.csv(path)))";
    assert_eq!(run_on(text, code).output, "TRUE TRUE");
}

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

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/files").join(name)).unwrap()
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

/// The address of a server on this machine, which lasts as long as the tests do.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut unanswered = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let (head, length, body) = match request[0].split(' ').nth(1).unwrap() {
                "/table" => ("200 OK", CLEAN.len(), CLEAN),
                "http://127.0.0.1:1/far" => ("200 OK", 7, "proxied"),
                "/cut" => ("200 OK", 2 * CLEAN.len(), CLEAN),
                "/moved" => ("302 Found\r\nLocation: /table", 0, ""),
                "/loop" => ("302 Found\r\nLocation: /loop", 0, ""),
                "/silent" => {
                    unanswered.push(stream);
                    continue;
                }
                _ => ("404 Not Found", 0, ""),
            };
            _ = write!(
                stream,
                "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            );
        }
    });
    address
}

#[test]
fn addresses_are_read_and_their_failures_named() {
    let server = serve();
    for source in [format!("'{server}/table'"), format!("url('{server}/moved')")] {
        assert_eq!(output_of(&format!("dput(read.csv({source}))")), read(CLEAN).output);
    }
    for (page, cause) in [
        ("absent", "404 Not Found"),
        ("loop", "redirects"),
        ("cut", "failed"),
        ("silent", "Timeout"),
    ] {
        let report = error_of(&format!("options(timeout = 1); read.csv('{server}/{page}')"));
        assert!(report.contains(cause), "{report}");
    }
    let download =
        |page| format!("try(download.file('{server}/{page}', path)); writeLines(readLines(path))");
    assert_eq!(run_on("old", &download("table")).output, CLEAN);
    assert_eq!(run_on("old", &download("cut")).output, "old\n");
}

#[test]
fn a_proxy_is_chosen_by_scheme() {
    let server = serve();
    let (near, closed) = (format!("{server}/table"), "http://127.0.0.1:1");
    for (settings, address, expected) in [
        (
            vec![("http_proxy", &*server), ("https_proxy", closed)],
            "http://127.0.0.1:1/far",
            "proxied",
        ),
        (vec![("https_proxy", closed)], &near, "région,hours,score"),
        (
            vec![("http_proxy", closed), ("no_proxy", "a.invalid, 127.0.0.1")],
            &near,
            "région,hours,score",
        ),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_betahat"));
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command.envs(settings).args(["-e", &format!("cat(readLines('{address}', 1))")]);
        assert_eq!(command.output().unwrap().stdout, expected.as_bytes());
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
