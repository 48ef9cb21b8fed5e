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

/// A table's entries in the order of their bytes, where those with one beginning stand together.
struct Sorted<'a>(Vec<(&'a str, usize)>);

impl<'a> Sorted<'a> {
    fn of(table: &'a [Text]) -> Self {
        let mut entries: Vec<_> = table.iter().map(Text::as_str).zip(0..).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// The positions of the entries that equal `wanted`, in order, or of those that begin with it.
    fn candidates(&self, wanted: &str, exact: bool) -> impl Iterator<Item = usize> {
        let fits =
            move |entry: &str| if exact { entry == wanted } else { entry.starts_with(wanted) };
        let start = self.0.partition_point(|(entry, _)| *entry < wanted);
        self.0[start..].iter().take_while(move |(entry, _)| fits(entry)).map(|&(_, i)| i)
    }
}

fn pmatch(call: &mut Call) -> Result<Value> {
    let (x, table) = (texts(call, "x")?, texts(call, "table")?);
    let no_match = call.value("nomatch")?.first().unwrap_or(NA_INTEGER);
    let reusable: bool = call.arg("duplicates.ok")?;
    let sorted = Sorted::of(&table);
    let (mut found, mut taken) = (vec![None; x.len()], vec![false; table.len()]);
    for exact in [true, false] {
        for (wanted, found) in
            x.iter().zip(&mut found).filter(|(wanted, found)| !wanted.is_empty() && found.is_none())
        {
            interrupt::poll()?;
            let mut free = sorted.candidates(wanted.as_str(), exact).filter(|&i| !taken[i]);
            *found = free.next().filter(|_| exact || free.next().is_none());
            drop(free);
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
    let sorted = Sorted::of(&table);
    let position = |wanted: &Text, exact| {
        let mut fitting = sorted.candidates(wanted.as_str(), exact);
        fitting.next().map(|i| if fitting.next().is_some() { 0 } else { i as i32 + 1 })
    };
    let best = |wanted| position(wanted, true).or_else(|| position(wanted, false));
    Ok(x.iter().map(|wanted| best(wanted).unwrap_or(no_match)).collect())
}
