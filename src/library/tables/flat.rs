//! `ftable`: a table of any number of dimensions, laid out flat.

use super::counting::layout;
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, sum_of};
use crate::library::factors::crossing::coordinates;
use crate::library::io::write_to;
use crate::library::language::code::each_name;
use crate::library::matrix::transposing::permuted;
use crate::library::vectors::head_tail::End;
use crate::print::Style;
use crate::print::elements::spell;
use crate::print::text::{Align, escaped, justified};
use crate::value::slices::margins;
use crate::value::{Dimnames, Language, Result, Text, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("ftable(x, ...)")
        .help("A table of several factors, flattened so that it reads as one block.")
        .example("ftable(table(a = c(1, 1, 2), b = c(1, 2, 2), c = c(1, 2, 1)))"),
    Builtin::new(
        "ftable.default(..., exclude = c(NA, NaN), row.vars = NULL, col.vars = NULL)",
        flatten,
    )
    .inert(&["exclude"]),
    Builtin::new("ftable.formula(formula, data = NULL, subset, na.action, ...)", by_formula)
        .lazy()
        .inert(&["subset", "na.action"]),
    Builtin::new("as.table.ftable(x, ...)", |call| unflattened(&call.value("x")?)),
    Builtin::new("as.data.frame.ftable(x, row.names = NULL, optional = FALSE, ...)", |call| {
        let args = args![unflattened(&call.value("x")?)?, call.value("row.names")?];
        call.invoke("as.data.frame", args)
    })
    .inert(&["optional"]),
    Builtin::new("format.ftable(x, quote = TRUE, digits = getOption(\"digits\"), ...)", format)
        .unsupported(&["..."]),
    Builtin::new("head.ftable(x, n = 6L, ...)", |call| one_end(call, End::Head)),
    Builtin::new("tail.ftable(x, n = 6L, ...)", |call| one_end(call, End::Tail)),
    Builtin::new("print.ftable(x, digits = getOption(\"digits\"), ...)", |call| {
        write(call, &"".into(), None, false)
    })
    .invisible()
    .unsupported(&["..."]),
    Builtin::new(
        "write.ftable(x, file = \"\", quote = TRUE, append = FALSE, \
         digits = getOption(\"digits\"))",
        |call| {
            let file = call.value("file")?;
            let quote = call.arg::<bool>("quote")?;
            let append = call.arg("append")?;
            write(call, &file, quote.then_some('"'), append)
        },
    )
    .invisible()
    .help("Writes a flat table to the console or a file.")
    .example("write.ftable(ftable(Titanic), quote = FALSE)"),
];

/// A title, and its levels.
type Variable = (Text, Vector<Text>);

const SIDES: [&str; 2] = ["row.vars", "col.vars"];

/// Dimensions that are in neither `rows` nor `columns` are summed over.
fn flattened(call: &mut Call, table: &Value, rows: &[usize], columns: &[usize]) -> Result<Value> {
    let (extents, dimnames) = layout(table);
    // Within the rows, and within the columns, the last variable changes fastest.
    let order: Vec<usize> = rows.iter().rev().chain(columns.iter().rev()).copied().collect();
    let margin: Value = order.iter().map(|&d| d as i32 + 1).collect();
    let cells = call.invoke("marginSums", args![table, margin])?;
    let size = |side: &[usize]| side.iter().map(|&d| extents[d]).product();
    let variables = |side: &[usize]| {
        let Dimnames { labels, titles } = dimnames.pick(side);
        Value::list(labels.into_iter().map(Value::from)).with_names(titles)
    };
    Ok(cells
        .bare()
        .with_dim(&[size(rows), size(columns)])
        .with_class(&["ftable"])
        .with_attribute(SIDES[0], variables(rows))
        .with_attribute(SIDES[1], variables(columns)))
}

fn flatten(call: &mut Call) -> Result<Value> {
    let parts = call.dots()?;
    let table = match parts.first().map(|part| &part.value) {
        Some(flat) if flat.inherits("ftable") => unflattened(flat)?,
        Some(table) if table.dim().is_some() => table.clone(),
        _ => {
            let exclude = call.value("exclude")?;
            call.invoke("table", [parts, args!["exclude" => exclude]].concat())?
        }
    };
    let count = table.dim().map_or(0, <[i32]>::len);
    let mut side =
        |name| call.optional::<Value>(name)?.map(|given| margins(&table, &given)).transpose();
    let others = |taken: &[usize]| Vec::from_iter((0..count).filter(|d| !taken.contains(d)));
    let (rows, columns) = match (side(SIDES[0])?, side(SIDES[1])?) {
        (Some(rows), Some(columns)) => (rows, columns),
        (Some(rows), None) => (rows.clone(), others(&rows)),
        (None, Some(columns)) => (others(&columns), columns),
        (None, None) => (others(&[count - 1]), vec![count - 1]),
    };
    flattened(call, &table, &rows, &columns)
}

fn by_formula(call: &mut Call) -> Result<Value> {
    let (formula, data) = (Formula::of(&call.value("formula")?, call.env)?, call.value("data")?);
    let Some(response) = formula.response else {
        bail!("'formula' must have both left and right hand sides")
    };
    let [rows, columns] = [&formula.predictors, &response].map(|side| {
        let mut names = Vec::new();
        each_name(side, false, &mut |name| names.push(name));
        names.retain(|name| name.name() != ".");
        names
    });
    let table = if data.dim().is_some() {
        data
    } else {
        let all = if rows.is_empty() || columns.is_empty() {
            vec![".".into()]
        } else {
            [&rows[..], &columns].concat()
        };
        let crossed = Language::call(sym::TILDE, sum_of(all.into_iter().map(Value::from)));
        let mut args = args![crossed.with_class(&["formula"]).with_attribute(sym::ENVIRONMENT, formula.env), "data" => data];
        args.extend(["subset", "na.action"].into_iter().filter_map(|name| {
            call.raw(name).cloned().map(|mut arg| {
                arg.name = Some(name.into());
                arg
            })
        }));
        call.invoke("xtabs", args)?
    };
    let [rows, columns] =
        [rows, columns].map(|names| (!names.is_empty()).then(|| Value::texts(names)));
    call.invoke("ftable.default", args![table, "row.vars" => rows, "col.vars" => columns])
}

/// The titles and levels of the variables down the side, and of those across the top.
fn variables(flat: &Value) -> Result<[Vec<Variable>; 2]> {
    let [rows, columns] = SIDES.map(|side| -> Result<Vec<Variable>> {
        let list = flat.attribute(side).unwrap_or_default();
        let title = |k: usize| list.names().and_then(|names| names.at(k)).unwrap_or_default();
        list.coerce::<Value>()?
            .iter()
            .enumerate()
            .map(|(k, levels)| Ok((title(k), levels.coerce()?)))
            .collect()
    });
    let sides = [rows?, columns?];
    let [height, width] = sides
        .each_ref()
        .map(|side| side.iter().fold(1, |size, (_, levels)| levels.len().saturating_mul(size)));
    if flat.matrix_shape() != Some((height, width)) {
        bail!("'x' must be an \"ftable\" object");
    }
    Ok(sides)
}

fn unflattened(flat: &Value) -> Result<Value> {
    let [rows, columns] = variables(flat)?;
    let stored: Vec<usize> =
        rows.iter().rev().chain(columns.iter().rev()).map(|(_, levels)| levels.len()).collect();
    let order: Vec<usize> = (0..rows.len()).rev().chain((rows.len()..stored.len()).rev()).collect();
    let (titles, labels): (Vec<Text>, _) =
        rows.into_iter().chain(columns).map(|(title, levels)| (title, Some(levels))).unzip();
    let table = permuted(&flat.clone().bare().with_dim(&stored), &order)?;
    Ok(table.with_dimnames(Dimnames { labels, titles: Some(titles.into()) }).with_class(&["table"]))
}

/// The labels of row or column `position`: each is shown only where its level starts.
fn labels_at(position: usize, side: &[Variable], quote: Option<char>) -> Vec<String> {
    let extents: Vec<usize> = side.iter().rev().map(|(_, levels)| levels.len()).collect();
    let mut starts = true;
    let label = |(index, (_, levels)): (usize, &Variable)| {
        let shown = if starts { escaped(levels[index].as_str(), quote) } else { String::new() };
        starts &= index == 0;
        shown
    };
    let mut labels: Vec<String> =
        coordinates(position, &extents).zip(side.iter().rev()).map(label).collect();
    labels.reverse();
    labels
}

/// The columns of text that show a flat table, its headings included.
fn laid_out(x: &Value, style: &Style, quote: Option<char>) -> Result<Vec<Vec<String>>> {
    let [down, across] = variables(x)?;
    let (rows, width) = x.matrix_shape().unwrap_or_default();

    let cells = justified(&spell(x, style), Align::Right);
    let titles = |side: &[Variable]| {
        Vec::from_iter(side.iter().map(|(title, _)| escaped(title.as_str(), quote)))
    };
    let blanks = |count: usize| vec![String::new(); count];
    let row_labels: Vec<Vec<String>> = (0..rows).map(|i| labels_at(i, &down, quote)).collect();
    let mut columns = Vec::new();
    for (k, title) in titles(&down).into_iter().enumerate() {
        let labels = row_labels.iter().map(|labels| labels[k].clone()).collect();
        columns.push(justified(&[blanks(across.len()), vec![title], labels].concat(), Align::Left));
    }
    columns.push(justified(&[titles(&across), blanks(1 + rows)].concat(), Align::Left));
    for j in 0..width {
        let column =
            [labels_at(j, &across, quote), blanks(1), cells[j * rows..(j + 1) * rows].to_vec()];
        columns.push(justified(&column.concat(), Align::Right));
    }
    Ok(columns)
}

fn text_matrix(columns: Vec<Vec<String>>) -> Value {
    let shape = [columns[0].len(), columns.len()];
    Value::texts(columns.into_iter().flatten()).with_dim(&shape)
}

fn format(call: &mut Call) -> Result<Value> {
    let quote = call.arg::<bool>("quote")?.then_some('"');
    Ok(text_matrix(laid_out(&call.value("x")?, &call.style_with_digits()?, quote)?))
}

/// The lines at one end of the text of a flat table. Its headings do not count towards a head.
fn one_end(call: &mut Call, end: End) -> Result<Value> {
    let (x, n): (Value, Vector<f64>) = (call.value("x")?, call.arg("n")?);
    let text = text_matrix(laid_out(&x, &call.style(), Some('"'))?);
    let headings = (text.row_count() - x.row_count()) as f64;
    let blanks = |count| Some(vec![Text::default(); count].into());
    let labels = Dimnames::of_matrix(blanks(text.row_count()), blanks(text.column_count()));
    let (function, n) = match end {
        End::Head => ("head", n.iter().map(|n| n + headings).collect()),
        End::Tail => ("tail", n),
    };
    let lines = call.invoke(function, args![text.with_dimnames(labels), n])?;
    Ok(lines.with_class(&["noquote"]))
}

fn write(call: &mut Call, file: &Value, quote: Option<char>, append: bool) -> Result<Value> {
    let x = call.value("x")?;
    let columns = laid_out(&x, &call.style_with_digits()?, quote)?;
    let line =
        |i: usize| Vec::from_iter(columns.iter().map(|column| column[i].as_str())).join(" ") + "\n";
    write_to(call, file, &String::from_iter((0..columns[0].len()).map(line)), append)?;
    Ok(x)
}
