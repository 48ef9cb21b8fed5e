//! A whole tibble as lines: its heading, its body and its footer.

use super::footer::{Footer, wrapped};
use super::layout::{self, Placed};
use super::pillar::Pillar;
use super::types::{element_label, size_label, type_label};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::tibble::Tibble;
use crate::print::text::{Align, backticked, padded, widest, width};
use crate::system::interrupt;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.tbl(x, width = NULL, ..., n = NULL, max_extra_cols = NULL, max_footer_lines = NULL)",
        |call| {
            let text = String::from_iter(page(call)?.into_iter().map(|line| line + "\n"));
            call.write(&text)?;
            call.value("x")
        },
    )
    .inert(&["..."])
    .invisible(),
    Builtin::new(
        "format.tbl(x, width = NULL, ..., n = NULL, max_extra_cols = NULL, \
         max_footer_lines = NULL)",
        |call| page(call).map(Value::texts),
    )
    .inert(&["..."]),
    Builtin::generic("tbl_sum(x)")
        .help("The lines that head a printed tibble, as a named vector.")
        .example("tbl_sum(tibble(x = 1))"),
    Builtin::new("tbl_sum.default(x)", |call| {
        Ok(Value::named([("A tibble", Text::from(size_label(&call.value("x")?)))]))
    }),
    Builtin::generic("type_sum(x)").help("The short name of a type.").example("type_sum(1)"),
    Builtin::new("type_sum.default(x)", |call| Ok(type_label(&call.value("x")?).into())),
    Builtin::generic("obj_sum(x)").help("The type and size of a value.").example("obj_sum(1:3)"),
    Builtin::new("obj_sum.default(x)", |call| Ok(element_label(&call.value("x")?).into())),
];

/// What the arguments of `print` and the options `pillar.*` ask for.
pub struct Settings {
    pub width: usize,
    pub console: usize,
    pub digits: usize,
    pub widest_decimal: usize,
    pub least_title: usize,
    pub least_text: usize,
    pub most_extra_columns: usize,
    pub most_footer_lines: usize,
}

/// An option under any of the names that it has had. Inf is the largest count.
pub fn option(call: &Call, name: &str) -> Option<usize> {
    let of = |package| call.session.option(format!("{package}.{name}").as_str()).first::<f64>();
    ["pillar", "tibble", "dplyr"].into_iter().find_map(of).map(|count| count as usize)
}

pub fn setting(call: &mut Call, name: &str) -> Result<Option<usize>> {
    Ok(call.optional::<f64>(name)?.map(|count| count as usize).or(option(call, name)))
}

impl Settings {
    fn of(call: &mut Call) -> Result<Self> {
        let console = call.style().width;
        Ok(Self {
            width: setting(call, "width")?.unwrap_or(console),
            console,
            digits: option(call, "sigfig").unwrap_or(3).clamp(1, 22),
            widest_decimal: option(call, "max_dec_width").unwrap_or(13),
            least_title: option(call, "min_title_chars").unwrap_or(20),
            least_text: option(call, "min_chars").unwrap_or(3),
            most_extra_columns: setting(call, "max_extra_cols")?.unwrap_or(100),
            most_footer_lines: setting(call, "max_footer_lines")?.unwrap_or(7),
        })
    }
}

fn shown_rows(call: &mut Call, rows: usize) -> Result<usize> {
    let asked = call.optional::<f64>("n")?.filter(|&n| n >= 0.0).map(|n| n as usize);
    let is_short = rows <= option(call, "print_max").unwrap_or(20);
    let usual = if is_short { rows } else { option(call, "print_min").unwrap_or(10) };
    Ok(asked.unwrap_or(usual).min(rows))
}

/// The entries of `tbl_sum`, such as ("Groups", "cyl [3]").
pub fn summary(call: &mut Call, x: &Value) -> Result<Vec<(Text, Text)>> {
    let entries = call.invoke("tbl_sum", args![x])?;
    let names = entries.names().unwrap_or_default();
    Ok(names.iter().cloned().zip(call.as_texts(&entries)?.iter().cloned()).collect())
}

fn heading(call: &mut Call, x: &Value, settings: &Settings) -> Result<Vec<String>> {
    let entries = summary(call, x)?;
    let indent = widest(entries.iter().map(|entry| entry.0.as_str())) + 1;
    let lines = |(name, text): &(Text, Text)| {
        if text.is_empty() {
            return vec![format!("# {name}: ")];
        }
        let label = padded(&format!("{name}:"), indent, Align::Left);
        let words = [label].into_iter().chain(text.as_str().split(' ').map(String::from));
        wrapped(&Vec::from_iter(words), "# ", "#   ", settings.width)
    };
    Ok(entries.iter().flat_map(lines).collect())
}

fn superscript(number: usize) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    DIGITS.get(number).unwrap_or(&'˟').to_string()
}

/// The pillars of each column, as far as there could be room for them.
fn leading_pillars(call: &mut Call, top: &Tibble, settings: &Settings) -> Result<Vec<Vec<Pillar>>> {
    let (mut columns, mut needed) = (Vec::new(), 0);
    for (j, (name, column)) in top.entries().enumerate() {
        interrupt::poll()?;
        if top.rows == 0 || needed > settings.width.saturating_add(settings.console) {
            break;
        }
        let title = if name.is_empty() { "``".into() } else { backticked(name.as_str()) };
        let pillars = Pillar::all_of(call, &title, column, j, settings)?;
        needed += pillars[0].least_width(settings);
        columns.push(pillars);
    }
    Ok(columns)
}

/// What the footer lists: the hidden parts of matrices and data frames, and then whole columns.
fn hidden_columns(top: &Tibble, columns: &[Vec<Pillar>], shown: &[Placed]) -> Vec<String> {
    let mut hidden = Vec::new();
    for (j, (name, column)) in top.entries().enumerate() {
        let name = if top.rows == 0 { name.to_string() } else { backticked(name.as_str()) };
        let count = shown.iter().filter(|placed| placed.pillar.column == j).count();
        if count == 0 {
            hidden.push(format!("{name} <{}>", type_label(column)));
            continue;
        }
        let (first, last) = (count + 1, columns[j].len());
        match &columns[j][count..] {
            [] => {}
            [next, others @ ..] if DataFrame::is(column) => {
                hidden.push(format!("{name}{} {}", next.title, next.kind));
                hidden.extend(others.iter().map(|it| format!("{} {}", it.title, it.kind)));
            }
            [only] => hidden.push(format!("{name}[{last}] {}", only.kind)),
            [next, ..] => hidden.push(format!("{name}[{first}:{last}] {}", next.kind)),
        }
    }
    hidden
}

fn page(call: &mut Call) -> Result<Vec<String>> {
    let (x, frame, table): (Value, DataFrame, Tibble) =
        (call.value("x")?, call.arg("x")?, call.arg("x")?);
    let settings = Settings::of(call)?;
    let rows = shown_rows(call, table.rows)?;
    let top = table.rows_at(&Positions::all(rows))?;
    let columns = leading_pillars(call, &top, &settings)?;
    let margin = rows.to_string().len();
    let tiers = layout::tiers(&columns, margin, &settings);
    let mut lines = heading(call, &x, &settings)?;
    let mut abbreviated = Vec::new();
    for tier in &tiers {
        let star = if frame.has_automatic_row_names() { "" } else { "*" };
        let labels =
            ["".into(), star.into()].into_iter().chain((1..=rows).map(|row| row.to_string()));
        let mut body = Vec::from_iter(labels.map(|label| padded(&label, margin, Align::Right)));
        for placed in tier {
            let mut mark = String::new();
            if width(&placed.pillar.title) > placed.width {
                mark = superscript(abbreviated.len() + 1);
                abbreviated.push(format!("{mark}\u{200b}{}", placed.pillar.title));
            }
            for (line, cell) in body.iter_mut().zip(placed.pillar.lines(placed.width, &mark)) {
                *line += &format!(" {cell}");
            }
        }
        lines.extend(body);
    }
    let footer = Footer {
        more_rows: if table.width() == 0 { 0 } else { table.rows - rows },
        abbreviated,
        more_columns: hidden_columns(&top, &columns, &tiers.concat()),
        has_body: rows > 0,
    };
    lines.extend(footer.lines(&settings));
    Ok(lines)
}
