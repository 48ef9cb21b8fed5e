//! Splitting a column of strings into several columns or rows, and pasting several into one.

use super::arguments::{as_tibble_like, converted, new_name};
use super::pieces::{Cutter, as_columns};
use super::unnest::unchopped;
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::repaired_as;
use crate::packages::tidyselect::{one_column, selected, selected_dots};
use crate::value::{Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "separate(data, col, into, sep = \"[^[:alnum:]]+\", remove = TRUE, convert = FALSE, \
         extra = c(\"warn\", \"drop\", \"merge\"), fill = c(\"warn\", \"right\", \"left\"), ...)",
        separate,
    )
    .lazy()
    .serving(FRAMES)
        .help("Splits a column into several, at a pattern or at positions.")
    .example("separate(table3, rate, c(\"cases\", \"population\"), convert = TRUE)"),
    Builtin::new("extract(data, col, into, regex = \"([[:alnum:]]+)\", remove = TRUE, \
                  convert = FALSE, ...)", extract)
        .lazy()
        .help("Makes a column of each group in a regular expression.")
        .example("extract(table3, rate, \"cases\", \"([0-9]+)/\")"),
    Builtin::new("unite(data, col, ..., sep = \"_\", remove = TRUE, na.rm = FALSE)", unite)
        .lazy()
        .serving(FRAMES)
        .help("Pastes several columns into one.")
        .example("unite(table5, year, century, year, sep = \"\")"),
    Builtin::new("separate_rows(data, ..., sep = \"[^[:alnum:].]+\", convert = FALSE)", |call| {
        let (data, separator) = (Data::of(call, "data")?, call.value("sep")?);
        let (columns, cutter) = (selected_dots(call, &data.table)?.unwrap_or_default(), Cutter::of_separator(call, &separator, usize::MAX)?);
        let mut table = in_rows(call, &data.table, &columns, &|text| cutter.pieces(text))?;
        if call.arg("convert")? {
            for j in columns {
                table.columns[j] = converted(call, table.columns[j].clone())?;
            }
        }
        as_tibble_like(&data, table)
    })
    .lazy()
    .help("Gives each piece of a string a row. Superseded by separate_longer_delim.")
    .example("separate_rows(tibble(x = c(\"a,b\", \"c\")), x)"),
    Builtin::new("separate_longer_delim(data, cols, delim, ...)", |call| {
        let data = Data::of(call, "data")?;
        let (columns, cutter) = (selected(call, "cols", &data.table)?, Cutter::of_delimiter(call, usize::MAX)?);
        data.rebuilt(in_rows(call, &data.table, &columns, &|text| cutter.pieces(text))?)
    })
    .lazy()
    .help("Gives each piece of a string, between delimiters, a row.")
    .example("separate_longer_delim(tibble(x = c(\"a,b\", \"c\")), x, \",\")"),
    Builtin::new("separate_longer_position(data, cols, width, ..., keep_empty = FALSE)", |call| {
        let data = Data::of(call, "data")?;
        let (columns, width) = (selected(call, "cols", &data.table)?, call.arg::<usize>("width")?.max(1));
        let keeps_empty: bool = call.arg("keep_empty")?;
        let pieces = |text: &Text| Ok(match text.as_str() {
            "" if keeps_empty => vec![Text::NA],
            text => Vec::from_iter(text.chars()).chunks(width).map(|it| String::from_iter(it).into()).collect(),
        });
        data.rebuilt(in_rows(call, &data.table, &columns, &pieces)?)
    })
    .lazy()
    .help("Gives each stretch of so many characters a row.")
    .example("separate_longer_position(tibble(x = \"abcd\"), x, 2)"),
    Builtin::new(
        "separate_wider_delim(data, cols, delim, ..., names = NULL, names_sep = NULL, \
         names_repair = \"check_unique\", too_few = c(\"error\", \"align_start\", \"align_end\"), \
         too_many = c(\"error\", \"drop\", \"merge\"), cols_remove = TRUE)",
        |call| {
            let (names, too_many) = (call.optional::<Vector<Text>>("names")?, call.choice("too_many")?);
            let most = names.as_ref().filter(|_| too_many == "merge").map_or(usize::MAX, Vector::len);
            let cutter = Cutter::of_delimiter(call, most)?;
            in_columns(call, names, &|text| cutter.pieces(text), too_many != "error")
        },
    )
    .lazy()
    .help("Splits a column into several, at a delimiter.")
    .example("separate_wider_delim(table3, rate, \"/\", names = c(\"cases\", \"population\"))"),
    Builtin::new(
        "separate_wider_position(data, cols, widths, ..., names_sep = NULL, \
         names_repair = \"check_unique\", too_few = c(\"error\", \"align_start\"), \
         too_many = c(\"error\", \"drop\"), cols_remove = TRUE)",
        |call| {
            let widths: Vector<f64> = call.arg("widths")?;
            let cutter = Cutter::Positions((1..=widths.len()).map(|count| widths[..count].iter().sum()).collect());
            let pieces = |text: &Text| Ok(cutter.pieces(text)?.into_iter().filter(|it| !it.is_empty()).collect());
            let (names, allows_more) = (wanted_names(&widths.clone().into()), call.choice("too_many")? == "drop");
            in_columns(call, Some(names), &pieces, allows_more)
        },
    )
    .lazy()
    .help("Splits a column into several, by their widths.")
    .example("separate_wider_position(tibble(x = \"m-12\"), x, c(sex = 1, 1, age = 2))"),
    Builtin::new(
        "separate_wider_regex(data, cols, patterns, ..., names_sep = NULL, \
         names_repair = \"check_unique\", too_few = c(\"error\", \"align_start\"), cols_remove = TRUE)",
        |call| {
            let patterns: Vector<Text> = call.arg("patterns")?;
            let groups = Vec::from_iter(patterns.iter().map(|pattern| format!("({pattern})")));
            let mut cutters = vec![Cutter::of_groups(call, &format!("^{}$", groups.concat()))?];
            for count in (1..groups.len()).rev() {
                cutters.push(Cutter::of_groups(call, &format!("^{}", groups[..count].concat()))?);
            }
            let pieces = |text: &Text| {
                let mut tries = cutters.iter().map(|cutter| cutter.pieces(text));
                tries.find(|it| !it.as_ref().is_ok_and(Vec::is_empty)).unwrap_or(Ok(Vec::new()))
            };
            in_columns(call, Some(wanted_names(&patterns.into())), &pieces, false)
        },
    )
    .lazy()
    .help("Splits a column into several, by a pattern for each piece.")
    .example("separate_wider_regex(tibble(x = \"m-12\"), x, c(sex = \".\", \"-\", \
              age = \"[0-9]+\"))"),
];

type Cutting<'a> = &'a dyn Fn(&Text) -> Result<Vec<Text>>;

/// The names of a vector, with NA for the elements that have none.
fn wanted_names(x: &Value) -> Vector<Text> {
    let names = x.names().unwrap_or_default();
    (0..x.len()).map(|i| names.at(i).filter(|name| !name.is_empty()).unwrap_or(Text::NA)).collect()
}

fn in_rows(call: &mut Call, table: &Tibble, columns: &[usize], cut: Cutting) -> Result<Tibble> {
    let mut table = table.clone();
    for &j in columns {
        let cell = |text: &Text| {
            if text.get().is_none() { Ok(Text::NA.into()) } else { cut(text).map(Value::from) }
        };
        table.columns[j] =
            call.as_texts(&table.columns[j])?.iter().map(cell).collect::<Result<_>>()?;
    }
    unchopped(&table, columns, false)
}

/// The rows, counted from 1, of the strings whose number of pieces `is_wrong`.
fn wrong_rows(
    texts: &[Text],
    pieces: &[Vec<Text>],
    is_wrong: &dyn Fn(usize) -> bool,
) -> Option<String> {
    const MOST_LISTED: usize = 20;
    let rows = Vec::from_iter(
        (0..texts.len()).filter(|&i| texts[i].get().is_some() && is_wrong(pieces[i].len())),
    );
    let listed =
        Vec::from_iter(rows.iter().take(MOST_LISTED).map(|row| (row + 1).to_string())).join(", ");
    let more = if rows.len() > MOST_LISTED { ", ..." } else { "" };
    (!rows.is_empty()).then(|| format!("{} rows [{listed}{more}]", rows.len()))
}

/// The work of the verbs `separate_wider_*`. Without `names`, the pieces are numbered.
fn in_columns(
    call: &mut Call,
    names: Option<Vector<Text>>,
    cut: Cutting,
    allows_more: bool,
) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let (columns, separator) =
        (selected(call, "cols", &data.table)?, call.optional::<String>("names_sep")?);
    let (too_few, removes): (_, bool) = (call.choice("too_few")?, call.arg("cols_remove")?);
    if names.is_none() && separator.is_none() {
        bail!("Must specify at least one of `names` or `names_sep`.");
    }
    let mut table = Tibble::with_rows(data.table.rows);
    for (j, (outer, column)) in data.table.entries().enumerate() {
        if columns.contains(&j) {
            let texts = call.as_texts(column)?;
            let pieces = texts.iter().map(cut).collect::<Result<Vec<_>>>()?;
            let names = names
                .clone()
                .unwrap_or(Vector::counting(pieces.iter().map(Vec::len).max().unwrap_or(0)));
            let is_wrong = |count| {
                count < names.len() && too_few == "error" || count > names.len() && !allows_more
            };
            if let Some(rows) = wrong_rows(&texts, &pieces, &is_wrong) {
                return Err(error!(
                    "Expected {} pieces in each element of `{outer}`, and found others in {rows}.",
                    names.len()
                )
                .hint("the arguments too_few and too_many say what to do with those"));
            }
            for (name, column) in as_columns(&pieces, &names, too_few == "align_end") {
                table.push(
                    separator
                        .as_ref()
                        .map_or(name.clone(), |it| format!("{outer}{it}{name}").into()),
                    column,
                );
            }
        }
        if !columns.contains(&j) || !removes {
            table.push(outer.clone(), column.clone());
        }
    }
    table.names = repaired_as(call, "names_repair", &table.names)?;
    as_tibble_like(&data, table)
}

/// The data with new columns after the one at `source`. They replace any of the same name.
fn with_new(call: &mut Call, data: &Data, source: usize, new: Vec<(Text, Value)>) -> Result<Value> {
    let (removes, converts): (bool, bool) = (call.arg("remove")?, call.arg("convert")?);
    let mut table = Tibble::with_rows(data.table.rows);
    for (j, (name, column)) in data.table.entries().enumerate() {
        if !(removes && j == source) && new.iter().all(|(other, _)| other != name) {
            table.push(name.clone(), column.clone());
        }
        for (name, column) in new.iter().filter(|_| j == source).cloned() {
            table.set(&name, if converts { converted(call, column)? } else { column });
        }
    }
    data.with_columns(table)
}

fn separate(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?.plain();
    let (source, names) =
        (one_column(call, "col", &data.table)?, call.arg::<Vector<Text>>("into")?);
    let (extra, fill, separator) =
        (call.choice("extra")?, call.choice("fill")?, call.value("sep")?);
    let (texts, count) = (call.as_texts(&data.table.columns[source])?, names.len());
    let pieces =
        Cutter::of_separator(call, &separator, if extra == "merge" { count } else { usize::MAX })?
            .all(&texts)?;
    if let Some(rows) = wrong_rows(&texts, &pieces, &|found| extra == "warn" && found > count) {
        call.warn(format!("Expected {count} pieces. Additional pieces discarded in {rows}."))?;
    }
    if let Some(rows) = wrong_rows(&texts, &pieces, &|found| fill == "warn" && found < count) {
        call.warn(format!("Expected {count} pieces. Missing pieces filled with `NA` in {rows}."))?;
    }
    with_new(call, &data, source, as_columns(&pieces, &names, fill == "left"))
}

fn extract(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?.plain();
    let (source, names) =
        (one_column(call, "col", &data.table)?, call.arg::<Vector<Text>>("into")?);
    let pattern: String = call.arg("regex")?;
    let pieces =
        Cutter::of_groups(call, &pattern)?.all(&call.as_texts(&data.table.columns[source])?)?;
    if let Some(row) = pieces.iter().find(|row| !row.is_empty() && row.len() != names.len()) {
        bail!("`regex` should define {} groups; {} found.", names.len(), row.len());
    }
    with_new(call, &data, source, as_columns(&pieces, &names, false))
}

fn unite(call: &mut Call) -> Result<Value> {
    let (data, name) = (Data::of(call, "data")?.plain(), new_name(call, "col")?);
    let columns = selected_dots(call, &data.table)?.unwrap_or((0..data.table.width()).collect());
    let (separator, skips_missing, removes): (String, bool, bool) =
        (call.arg("sep")?, call.arg("na.rm")?, call.arg("remove")?);
    let texts = columns
        .iter()
        .map(|&j| call.as_texts(&data.table.columns[j]))
        .collect::<Result<Vec<_>>>()?;
    let pasted = |row: usize| {
        let cells = texts
            .iter()
            .map(|column| &column[row])
            .filter(|cell| !skips_missing || cell.get().is_some());
        Vec::from_iter(cells.map(Text::as_str)).join(&separator)
    };
    let is_kept = |j: &usize| data.table.names[*j] != name && !(removes && columns.contains(j));
    let kept = Vec::from_iter((0..data.table.width()).filter(is_kept));
    let first = columns.iter().copied().min().unwrap_or(usize::MAX);
    let mut table = data.table.pick(&kept);
    table.insert(
        kept.partition_point(|&j| j < first),
        Tibble::new([(name, Value::texts((0..table.rows).map(pasted)))]),
    );
    data.with_columns(table)
}
