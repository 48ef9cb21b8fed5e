//! White space and width: trimming, padding, truncating and wrapping.

use super::patterns::Unit;
use super::recycling::{Strings, changed};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::text::ruler::offset;
use crate::library::text::texts;
use crate::print::text::{checked_width, width};
use crate::value::{Element, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str_trim(string, side = c(\"both\", \"left\", \"right\"))", |call| {
        let trim: fn(&str) -> &str = match call.choice("side")? {
            "left" => str::trim_start,
            "right" => str::trim_end,
            _ => str::trim,
        };
        Strings::of(call)?.map(|text, _| Ok(Text::from(trim(text))))
    })
    .help("Strings without the white space at their ends.")
    .example("str_trim(\"  a b \")"),
    Builtin::new("str_squish(string)", |call| changed(call, squished))
        .help("Strings trimmed, and with single spaces inside.")
        .example("str_squish(\"  a    b \")"),
    Builtin::new(
        "str_pad(string, width, side = c(\"left\", \"right\", \"both\"), pad = \" \", \
         use_width = TRUE)",
        pad,
    )
    .help("Strings filled out to a width.")
    .example("str_pad(8:11, 3, pad = \"0\")"),
    Builtin::new(
        "str_trunc(string, width, side = c(\"right\", \"left\", \"center\"), ellipsis = \"...\")",
        truncate,
    )
    .help("Strings cut down to a width, with dots for what is left out.")
    .example("str_trunc(month.name, 6)"),
    Builtin::new(
        "str_wrap(string, width = 80, indent = 0, exdent = 0, whitespace_only = TRUE)",
        wrap,
    )
    .help("Strings broken into lines of nearly even length.")
    .example("cat(str_wrap(\"The residuals show no pattern against the fitted values\", 20))"),
];

fn squished(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn pad(call: &mut Call) -> Result<Value> {
    let (widths, fills): (Vector<i32>, _) = (call.arg("width")?, texts(call, "pad")?);
    let side = call.choice("side")?;
    let size: fn(&str) -> usize =
        if call.arg("use_width")? { width } else { |it| it.chars().count() };
    Strings::beside(call, &[("width", widths.len()), ("pad", fills.len())])?.map(|text, i| {
        let (wanted, fill) = (widths.cycled(i), fills.cycled(i));
        let Some(fill) = fill.get().filter(|_| !wanted.is_na()) else { return Ok(Text::NA) };
        if size(fill) != 1 {
            bail!("each string in `pad` should consist of code points of total width 1");
        }
        let lacking = checked_width(wanted.max(0) as usize)?.saturating_sub(size(text));
        let before = match side {
            "left" => lacking,
            "right" => 0,
            _ => lacking / 2,
        };
        Ok((fill.repeat(before) + text + &fill.repeat(lacking - before)).into())
    })
}

fn truncate(call: &mut Call) -> Result<Value> {
    let (most, ellipsis): (f64, String) = (call.arg("width")?, call.arg("ellipsis")?);
    let (side, dots) = (call.choice("side")?, ellipsis.chars().count());
    let Some(kept) = (most as usize).checked_sub(dots) else {
        bail!("`width` ({most}) is shorter than `ellipsis` ({dots}).")
    };
    let head = match side {
        "right" => kept,
        "left" => 0,
        _ => kept.div_ceil(2),
    };
    changed(call, |text| match text.chars().count() {
        count if count <= most as usize => text.to_string(),
        count => {
            [&text[..offset(text, head)], &ellipsis, &text[offset(text, count - (kept - head))..]]
                .concat()
        }
    })
}

fn wrap(call: &mut Call) -> Result<Value> {
    let most = call.arg::<f64>("width")?.max(1.0) as usize;
    let indents = [checked_width(call.arg("indent")?)?, checked_width(call.arg("exdent")?)?];
    let at_spaces_only: bool = call.arg("whitespace_only")?;
    changed(call, |text| {
        let text = squished(text);
        let words: Vec<&str> = match at_spaces_only {
            true => text.split_inclusive(' ').collect(),
            false => Unit::Stretch.places(&text).into_iter().map(|place| &text[place]).collect(),
        };
        let ends = line_ends(&words, indents.map(|indent| most.saturating_sub(indent)));
        let (mut lines, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let indent = " ".repeat(indents[start.min(1)]);
            lines.push(indent + words[start..ends[start]].concat().trim_end());
            start = ends[start];
        }
        lines.join("\n")
    })
}

/// For each word, where a line that starts with it should end. The squared gaps at the ends of
/// all lines but the last have the least sum. `rooms` is for the first line and for the others.
fn line_ends(words: &[&str], rooms: [usize; 2]) -> Vec<usize> {
    let count = words.len();
    let (mut costs, mut ends) = (vec![0.0; count + 1], vec![count; count]);
    for start in (0..count).rev() {
        let (room, mut used) = (rooms[start.min(1)], 0);
        costs[start] = f64::INFINITY;
        for end in start + 1..=count {
            let length = used + width(words[end - 1].trim_end());
            if length > room && end > start + 1 {
                break;
            }
            used += width(words[end - 1]);
            let gap = if end == count { 0.0 } else { room.saturating_sub(length) as f64 };
            if gap * gap + costs[end] < costs[start] {
                costs[start] = gap * gap + costs[end];
                ends[start] = end;
            }
        }
    }
    ends
}
