//! Finding strings from their beginnings.

use super::texts;
use crate::eval::{Builtin, Call};
use crate::system::interrupt;
use crate::value::{NA_INTEGER, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("pmatch(x, table, nomatch = NA_integer_, duplicates.ok = FALSE)", pmatch)
        .help("The position of the one entry of table that each string is, or begins.")
        .example("pmatch(\"med\", c(\"mean\", \"median\"))"),
    Builtin::new("charmatch(x, table, nomatch = NA_integer_)", charmatch)
        .help("Like pmatch, with 0 where several entries fit.")
        .example("charmatch(\"me\", c(\"mean\", \"median\"))"),
];

/// The positions of the entries that equal `wanted`, or that begin with it.
fn candidates<'a>(
    wanted: &'a Text,
    table: &'a [Text],
    exact: bool,
) -> impl Iterator<Item = usize> + 'a {
    let fits = move |entry: &str| {
        if exact { entry == wanted.as_str() } else { entry.starts_with(wanted.as_str()) }
    };
    (0..table.len()).filter(move |&i| fits(table[i].as_str()))
}

fn pmatch(call: &mut Call) -> Result<Value> {
    let (x, table) = (texts(call, "x")?, texts(call, "table")?);
    let no_match = call.value("nomatch")?.first().unwrap_or(NA_INTEGER);
    let reusable: bool = call.arg("duplicates.ok")?;
    let (mut found, mut taken) = (vec![None; x.len()], vec![false; table.len()]);
    for exact in [true, false] {
        for (wanted, found) in
            x.iter().zip(&mut found).filter(|(wanted, found)| !wanted.is_empty() && found.is_none())
        {
            interrupt::poll()?;
            let mut free = candidates(wanted, &table, exact).filter(|&i| !taken[i]);
            *found = free.next().filter(|_| exact || free.next().is_none());
            if let Some(i) = *found {
                taken[i] = !reusable;
            }
        }
    }
    Ok(found.into_iter().map(|found| found.map_or(no_match, |i| i as i32 + 1)).collect())
}

fn charmatch(call: &mut Call) -> Result<Value> {
    let (x, table) = (texts(call, "x")?, texts(call, "table")?);
    let no_match = call.value("nomatch")?.first().unwrap_or(NA_INTEGER);
    let position = |wanted, exact| {
        let mut fitting = candidates(wanted, &table, exact);
        fitting.next().map(|i| if fitting.next().is_some() { 0 } else { i as i32 + 1 })
    };
    x.iter()
        .map(|wanted| {
            interrupt::poll()?;
            Ok(position(wanted, true).or_else(|| position(wanted, false)).unwrap_or(no_match))
        })
        .collect()
}
