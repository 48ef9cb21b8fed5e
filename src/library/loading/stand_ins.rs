//! Small compiled routines on which a whole package of plain R rests. Each is named
//! `.package.routine`, and does what the real one was seen to do.

use crate::eval::{Builtin, Call};
use crate::print::text::{Align, padded};
use crate::system::memory::filled;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(".plyr._plyr_split_indices(group, n)", members_by_group),
    Builtin::new(".plyr.loop_apply_(n, f, env)", |call| {
        let args = args![Vector::<i32>::counting(call.arg("n")?), call.value("f")?];
        call.invoke("lapply", args)
    })
    .inert(&["env"]),
    Builtin::new(".pander._pander_tableExpand_cpp(cells, widths, justify, bars, style)", table_row)
        .inert(&["style"]),
];

fn members_by_group(call: &mut Call) -> Result<Value> {
    let groups: Vector<i32> = call.arg("group")?;
    if groups.iter().any(|&group| group < 1) {
        bail!("groups must be numbered from 1");
    }
    let count = groups.iter().map(|&group| group as usize).fold(call.arg("n")?, usize::max);
    let mut members: Vec<Vec<i32>> = filled(count, Vec::new())?;
    for (&group, position) in groups.iter().zip(1..) {
        members[group as usize - 1].push(position);
    }
    Ok(Value::list(members.into_iter().map(Value::from)))
}

/// The lines of one row of a Markdown table, whose cells may each have several.
fn table_row(call: &mut Call) -> Result<Value> {
    let cells: Vector<Text> = call.arg("cells")?;
    let (widths, justify): (Vector<f64>, Vector<Text>) =
        (call.arg("widths")?, call.arg("justify")?);
    let [left, between, right] = &call.arg::<Vector<Text>>("bars")?[..] else {
        bail!("a row has three kinds of separator")
    };
    let height = cells.iter().map(|cell| cell.as_str().lines().count()).fold(1, usize::max);
    if height > 1 && ["simple", "rmarkdown"].contains(&call.arg::<String>("style")?.as_str()) {
        bail!("Pandoc does not support newlines in simple or Rmarkdown table format!");
    }
    let line = |i: usize| {
        let parts = cells.iter().zip(&widths).zip(&justify).map(|((cell, &width), justify)| {
            let align = match justify.as_str() {
                "left" => Align::Left,
                "right" => Align::Right,
                _ => Align::Centre,
            };
            padded(cell.as_str().lines().nth(i).unwrap_or_default(), width.min(1e4) as usize, align)
        });
        format!("{left}{}{right}", parts.collect::<Vec<_>>().join(between.as_str()))
    };
    Ok((0..height).map(line).collect::<Vec<_>>().join("\n").into())
}
