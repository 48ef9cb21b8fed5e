//! Giving each piece of a string a column, with an error for a wrong number of pieces.

use super::arguments::as_tibble_like;
use super::pieces::{Cutter, Cutting, as_columns, wrong_rows};
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::Data;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::repaired_as;
use crate::packages::tidyselect::selected;
use crate::value::{Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "separate_wider_delim(data, cols, delim, ..., names = NULL, names_sep = NULL, \
         names_repair = \"check_unique\", too_few = c(\"error\", \"align_start\", \"align_end\"), \
         too_many = c(\"error\", \"drop\", \"merge\"), cols_remove = TRUE)",
        at_delimiter,
    )
    .lazy()
    .help("Splits a column into several, at a delimiter.")
    .example("separate_wider_delim(table3, rate, \"/\", names = c(\"cases\", \"population\"))"),
    Builtin::new(
        "separate_wider_position(data, cols, widths, ..., names_sep = NULL, \
         names_repair = \"check_unique\", too_few = c(\"error\", \"align_start\"), \
         too_many = c(\"error\", \"drop\"), cols_remove = TRUE)",
        by_widths,
    )
    .lazy()
    .help("Splits a column into several, by their widths.")
    .example("separate_wider_position(tibble(x = \"m-12\"), x, c(sex = 1, 1, age = 2))"),
    Builtin::new(
        "separate_wider_regex(data, cols, patterns, ..., names_sep = NULL, \
         names_repair = \"check_unique\", too_few = c(\"error\", \"align_start\"), \
         cols_remove = TRUE)",
        by_patterns,
    )
    .lazy()
    .help("Splits a column into several, by a pattern for each piece.")
    .example("separate_wider_regex(tibble(x = \"m-1\"), x, c(sex = \".\", \"-\", age = \".+\"))"),
];

fn at_delimiter(call: &mut Call) -> Result<Value> {
    let names = call.optional::<Vector<Text>>("names")?;
    let too_many = call.choice("too_many")?;
    let most = names.as_ref().filter(|_| too_many == "merge").map_or(usize::MAX, Vector::len);
    let cutter = Cutter::of_delimiter(call, most)?;
    in_columns(call, names, &|text| cutter.pieces(text), too_many != "error")
}

fn by_widths(call: &mut Call) -> Result<Value> {
    let widths: Vector<f64> = call.arg("widths")?;
    let ends = (1..=widths.len()).map(|count| widths[..count].iter().sum());
    let cutter = Cutter::Positions(ends.collect());
    let pieces = |text: &Text| {
        Ok(cutter.pieces(text)?.into_iter().filter(|piece| !piece.is_empty()).collect())
    };
    let allows_more = call.choice("too_many")? == "drop";
    in_columns(call, Some(wanted_names(&widths.into())), &pieces, allows_more)
}

/// A string that does not fit all the patterns gives the pieces of as many as it fits.
fn by_patterns(call: &mut Call) -> Result<Value> {
    let patterns: Vector<Text> = call.arg("patterns")?;
    let groups = Vec::from_iter(patterns.iter().map(|pattern| format!("({pattern})")));
    let mut cutters = vec![Cutter::of_groups(call, &format!("^{}$", groups.concat()))?];
    for count in (1..groups.len()).rev() {
        cutters.push(Cutter::of_groups(call, &format!("^{}", groups[..count].concat()))?);
    }
    let pieces = |text: &Text| {
        for cutter in &cutters {
            let found = cutter.pieces(text)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    };
    in_columns(call, Some(wanted_names(&patterns.into())), &pieces, false)
}

/// The names of a vector, with NA for the elements that have none.
fn wanted_names(x: &Value) -> Vector<Text> {
    let names = x.names().unwrap_or_default();
    (0..x.len()).map(|i| names.at(i).filter(|name| !name.is_empty()).unwrap_or(Text::NA)).collect()
}

/// Without `names`, the pieces are numbered.
fn in_columns(
    call: &mut Call,
    names: Option<Vector<Text>>,
    cut: Cutting,
    allows_more: bool,
) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let columns = selected(call, "cols", &data.table)?;
    let separator: Option<String> = call.optional("names_sep")?;
    let too_few = call.choice("too_few")?;
    let removes: bool = call.arg("cols_remove")?;
    if names.is_none() && separator.is_none() {
        bail!("Must specify at least one of `names` or `names_sep`.");
    }
    let mut table = Tibble::with_rows(data.table.rows);
    for (j, (outer, column)) in data.table.entries().enumerate() {
        if !columns.contains(&j) {
            table.push(outer.clone(), column.clone());
            continue;
        }
        let texts = call.as_texts(column)?;
        let pieces = texts.iter().map(cut).collect::<Result<Vec<_>>>()?;
        let most = pieces.iter().map(Vec::len).max().unwrap_or(0);
        let names = names.clone().unwrap_or(Vector::counting(most));
        let wanted = names.len();
        let is_wrong =
            |count| count < wanted && too_few == "error" || count > wanted && !allows_more;
        if let Some(rows) = wrong_rows(&texts, &pieces, &is_wrong) {
            return Err(error!(
                "Expected {wanted} pieces in each element of `{outer}`, and found others in {rows}."
            )
            .hint("the arguments too_few and too_many say what to do with those"));
        }
        for (name, inner) in as_columns(&pieces, &names, too_few == "align_end") {
            match &separator {
                Some(separator) => table.push(format!("{outer}{separator}{name}"), inner),
                None => table.push(name, inner),
            }
        }
        if !removes {
            table.push(outer.clone(), column.clone());
        }
    }
    table.names = repaired_as(call, "names_repair", &table.names)?;
    as_tibble_like(&data, table)
}
