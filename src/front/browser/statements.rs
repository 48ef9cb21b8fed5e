//! Finding the statement at the cursor, in a script that may have mistakes elsewhere.

use crate::syntax::Statements;

/// The first and last lines of the statement that is on `line` or comes next. Lines count from 1.
pub fn lines_from(text: &str, line: usize) -> Option<[usize; 2]> {
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    let starts: Vec<usize> = [0].into_iter().chain(breaks).collect();
    let line_of = |offset: usize| starts.partition_point(|&start| start <= offset);
    let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#');
    let mut first = 1;
    loop {
        let rest = &text[*starts.get(first - 1)?..];
        first += rest.lines().position(is_code)?;
        // Statements that share a line are run together.
        let (mut last, mut is_sound) = (first, true);
        for parsed in Statements::within(text, starts[first - 1]..text.len()) {
            match parsed {
                Ok(node) if line_of(node.span.start) > last => break,
                Ok(node) => last = line_of(node.span.end),
                Err(_) if ends_whole(&text[starts[first - 1]..], last - first + 1) => break,
                Err(error) => (last, is_sound) = (line_of(error.span.start).max(last), false),
            }
        }
        if last >= line {
            return Some([first, last]);
        }
        first = if is_sound { last + 1 } else { first + 1 };
    }
}

/// Whether the first `count` lines of `code` parse by themselves.
fn ends_whole(code: &str, count: usize) -> bool {
    let lines: String = code.split_inclusive('\n').take(count).collect();
    Statements::new(&lines).all(|parsed| parsed.is_ok())
}
