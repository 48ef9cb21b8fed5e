//! The lines under a tibble, which say what it does not show.

use super::page::Settings;
use super::with_commas;
use crate::print::text::width;

pub struct Footer {
    pub more_rows: usize,
    /// Each title that was cut, after its mark.
    pub abbreviated: Vec<String>,
    /// Each column that is not shown, with its type.
    pub more_columns: Vec<String>,
    /// Whether anything of the table is shown above.
    pub has_body: bool,
}

/// Fills lines with words, after `first` on the first line and `later` on the others.
pub fn wrapped(words: &[String], first: &str, later: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if width(line) + 1 + width(word) < columns => *line += &format!(" {word}"),
            Some(_) => lines.push(format!("{later}{word}")),
            None => lines.push(format!("{first}{word}")),
        }
    }
    lines
}

fn listing(heading: &str, items: &[String], columns: usize) -> Vec<String> {
    let comma = |(i, item): (usize, &String)| {
        format!("{item}{}", if i + 1 < items.len() { "," } else { "" })
    };
    let words = heading.split(' ').map(String::from).chain(items.iter().enumerate().map(comma));
    wrapped(&Vec::from_iter(words), "# ℹ ", "#   ", columns)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(count), if count == 1 { "" } else { "s" })
}

impl Footer {
    pub fn lines(mut self, settings: &Settings) -> Vec<String> {
        let columns = settings.width;
        let mut lines = Vec::new();
        if self.more_rows > 0 {
            lines.extend(listing(&counted(self.more_rows, "more row"), &[], columns));
        }
        if !self.abbreviated.is_empty() {
            let heading = if self.abbreviated.len() == 1 {
                "abbreviated name:"
            } else {
                "abbreviated names:"
            };
            lines.extend(listing(heading, &self.abbreviated, columns));
        }
        if !self.more_columns.is_empty() {
            let noun = if self.has_body { "more variable" } else { "variable" };
            let heading = counted(self.more_columns.len(), noun) + ":";
            if self.more_columns.len() > settings.most_extra_columns {
                self.more_columns.truncate(settings.most_extra_columns);
                self.more_columns.push("…".into());
            }
            lines.extend(listing(&heading, &self.more_columns, columns));
        }
        if lines.len() > settings.most_footer_lines {
            lines.truncate(settings.most_footer_lines);
            if let Some(last) = lines.last_mut() {
                while width(last) + 2 >= columns
                    && let Some(end) = last.trim_end_matches(',').rfind(", ")
                {
                    last.truncate(end + 1);
                }
                *last += " …";
            }
        }
        lines
    }
}
