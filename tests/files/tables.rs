//! Tables as people save them.

use crate::{CLEAN, check, read, run_on};
use proptest::prelude::*;
use std::io::Write;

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
