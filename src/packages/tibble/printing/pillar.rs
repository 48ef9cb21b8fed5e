//! One printed column: its title, its type and its cells, at any width from its least to its most.

use super::page::Settings;
use super::types::{element_label, type_label};
use super::{numbers, shortened};
use crate::args;
use crate::eval::Call;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::{is_list, leaves};
use crate::print::text::{Align, backticked, escaped, padded, trimmed_to, widest, width};
use crate::system::with_stack;
use crate::value::{Factor, Kind, Result, Text, Value};

/// What a pillar's cells do where there is too little room.
enum Narrowing {
    Never,
    /// They are cut, down to this width.
    Cut(usize),
    /// They have a shorter form.
    Instead(Vec<String>),
}

pub struct Pillar {
    pub title: String,
    /// The position of the table's column that this is, or is a part of.
    pub column: usize,
    kind: String,
    cells: Vec<String>,
    narrowing: Narrowing,
    align: Align,
}

impl Pillar {
    /// A column gives one pillar, unless it is a matrix or a data frame.
    pub fn all_of(
        call: &mut Call,
        title: &str,
        x: &Value,
        column: usize,
        settings: &Settings,
    ) -> Result<Vec<Self>> {
        let parts: Vec<(String, Value)> = match (Tibble::view(x), x.matrix_shape()) {
            (Some(table), _) if table.width() > 0 => {
                let part = |(name, x): (&Text, &Value)| {
                    (format!("${}", backticked(name.as_str())), x.clone())
                };
                table.entries().map(part).collect()
            }
            (_, Some((1.., 1..))) => {
                let label = |j: usize| match x.dimnames().along(1).and_then(|names| names.at(j)) {
                    Some(name) if !name.is_empty() => {
                        format!("[,{}]", escaped(name.as_str(), Some('"')))
                    }
                    _ => format!("[,{}]", j + 1),
                };
                leaves(std::slice::from_ref(x))
                    .into_iter()
                    .enumerate()
                    .map(|(j, it)| (label(j), it))
                    .collect()
            }
            _ => {
                let (cells, narrowing, align) = cells(call, x, settings)?;
                let kind = format!("<{}>", type_label(x));
                return Ok(vec![Self {
                    title: title.into(),
                    column,
                    kind,
                    cells,
                    narrowing,
                    align,
                }]);
            }
        };
        let mut pillars = Vec::new();
        for (suffix, part) in parts {
            let title = format!("{}{suffix}", if pillars.is_empty() { title } else { "" });
            pillars.extend(with_stack(|| Self::all_of(call, &title, &part, column, settings))?);
        }
        Ok(pillars)
    }

    pub fn most_width(&self) -> usize {
        widest(self.cells.iter().chain([&self.title, &self.kind]))
    }

    pub fn least_width(&self, settings: &Settings) -> usize {
        let cells = match &self.narrowing {
            Narrowing::Never => widest(&self.cells),
            Narrowing::Cut(least) => widest(&self.cells).min(*least),
            Narrowing::Instead(shorter) => widest(&self.cells).min(widest(shorter)),
        };
        // A title that is cut gains an ellipsis and the mark of its footnote.
        let title = width(&self.title).min(settings.least_title.saturating_add(2));
        cells.max(title).max(width(&self.kind).min("<chr>".len()))
    }

    /// The width that the pillar takes if it may have `room`. A list gives back what it cannot use.
    pub fn width_within(&self, room: usize, settings: &Settings) -> usize {
        match &self.narrowing {
            Narrowing::Instead(_) if self.align == Align::Left && widest(&self.cells) > room => {
                self.least_width(settings).max(widest([&self.title, &self.kind]).min(room))
            }
            _ => room,
        }
    }

    /// The title, which ends in `mark` if it is cut, the type, and each cell.
    pub fn lines(&self, columns: usize, mark: &str) -> Vec<String> {
        let cells = match &self.narrowing {
            Narrowing::Instead(shorter) if widest(&self.cells) > columns => shorter,
            _ => &self.cells,
        };
        let title = shortened(&self.title, columns.saturating_sub(width(mark))) + mark;
        let kind = format!("{}>", trimmed_to(&self.kind[..self.kind.len() - 1], columns - 1));
        let lines = [&title, &kind].into_iter().chain(cells);
        lines.map(|line| padded(&shortened(line, columns), columns, self.align)).collect()
    }
}

fn cells(
    call: &mut Call,
    x: &Value,
    settings: &Settings,
) -> Result<(Vec<String>, Narrowing, Align)> {
    let is_plain = !x.is_object() || x.inherits("ts") || x.class()[..] == [Text::from("AsIs")];
    if x.dim().is_some_and(|dim| dim.len() > 1) || x.inherits("data.frame") {
        let first =
            leaves(std::slice::from_ref(x)).into_iter().next().filter(|it| it.dim().is_none());
        let (shown, _, align) = match first {
            Some(first) => cells(call, &first, settings)?,
            None => (vec![String::new(); x.row_count()], Narrowing::Never, Align::Left),
        };
        return Ok((shown.into_iter().map(|cell| cell + " …").collect(), Narrowing::Never, align));
    } else if x.inherits("vctrs_list_of") {
        let size = |it: &Value| format!("[{}]", super::types::size_label(it));
        return Ok((
            x.coerce::<Value>()?.iter().map(size).collect(),
            Narrowing::Never,
            Align::Right,
        ));
    } else if is_list(x) {
        let (mut long, mut short) = (Vec::new(), Vec::new());
        for element in &x.coerce::<Value>()? {
            let summary = match element.is_object() {
                true => call.invoke("obj_sum", args![element])?.first().unwrap_or_default(),
                false => Text::from(element_label(element)),
            };
            let summary = escaped(summary.as_str(), None);
            short.push(format!("<{}>", summary.split(" [").next().unwrap_or_default()));
            long.push(format!("<{summary}>"));
        }
        return Ok((long, Narrowing::Instead(short), Align::Left));
    } else if x.kind() == Kind::Text || Factor::is(x) {
        let texts = Factor::spelled_out(x.clone()).into_vector()?;
        return Ok((words(&texts), Narrowing::Cut(settings.least_text), Align::Left));
    } else if is_plain && x.is_numeric() {
        let values = x.coerce::<f64>()?;
        let decimal = numbers::decimal(&values, settings.digits);
        let scientific = numbers::scientific(&values, settings.digits);
        return Ok(match widest(&decimal) > settings.widest_decimal {
            true => (scientific, Narrowing::Never, Align::Right),
            false => (decimal, Narrowing::Instead(scientific), Align::Right),
        });
    }
    let mut settings = args![x];
    if x.inherits("POSIXct") {
        settings.extend(args!["format" => "%Y-%m-%d %H:%M:%S"]);
    }
    let mut formatted = call.invoke("format", settings)?.into_vector::<Text>()?;
    // Times of day go without their seconds if none has any.
    if x.inherits("hms")
        && x.coerce::<f64>()?.iter().all(|time| time.is_nan() || time % 60.0 == 0.0)
    {
        let short = |text: &str| {
            text.strip_suffix(":00").or(text.strip_prefix("   ")).unwrap_or(text).into()
        };
        formatted = formatted.iter().map(|text| short(text.as_str())).collect();
    }
    let spell = |text: &Text| match is_plain {
        true => text.as_str().trim().into(),
        false => escaped(text.as_str(), None),
    };
    Ok((formatted.iter().map(spell).collect(), Narrowing::Never, Align::Left))
}

/// All strings are quoted if any could be misread without.
fn words(texts: &[Text]) -> Vec<String> {
    let needs_quotes = |text: &str| {
        text.is_empty()
            || text.starts_with(' ')
            || text.ends_with(' ')
            || escaped(text, None) != text
            || text.contains('"')
    };
    let is_quoted = texts.iter().filter_map(Text::get).any(needs_quotes);
    let spell = |text: &Text| match text.get() {
        Some(text) => escaped(text, is_quoted.then_some('"')),
        None if is_quoted && texts.iter().filter_map(Text::get).any(|it| width(it) > 2) => {
            " <NA>".into()
        }
        None => "<NA>".into(),
    };
    texts.iter().map(spell).collect()
}
