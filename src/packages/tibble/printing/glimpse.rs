//! `glimpse`: a line for each column, with as many of its values as fit.

use super::page::{setting, summary};
use super::types::type_label;
use super::{cut, with_commas};
use crate::eval::{Builtin, Call};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::{is_list, rows_at};
use crate::print::text::{Align, backticked, escaped, justified, width};
use crate::system::with_stack;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Factor, Kind, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("glimpse(x, width = NULL, ...)")
        .help("Shows each column of a data frame on a line, with its type and first values.")
        .example("glimpse(iris)"),
    Builtin::new("view(x, title = NULL, ...)", |call| {
        let x = call.value("x")?;
        if call.session.interactive {
            call.print(&x)?;
        }
        Ok(x)
    })
    .inert(&["title"])
    .invisible()
    .help("At the prompt, shows a table and passes it on. In a script it only passes it on.")
    .example("view(cars)"),
    Builtin::new("glimpse.data.frame(x, width = NULL, ...)", glimpse).invisible(),
    Builtin::new("glimpse.default(x, width = NULL, max.level = 3, ...)", |call| {
        let (x, depth) = (call.value("x")?, call.value("max.level")?);
        call.invoke("str", args![&x, "max.level" => depth]).map(|_| x)
    })
    .inert(&["width"])
    .invisible(),
];

fn glimpse(call: &mut Call) -> Result<Value> {
    let (x, table) = (call.value("x")?, call.arg::<Tibble>("x")?);
    let columns =
        setting(call, "width")?.filter(|&it| it < usize::MAX).unwrap_or(call.style().width);
    if call.optional::<f64>("width")?.is_some_and(f64::is_infinite) {
        bail!("`width` must be finite.");
    }
    let mut text =
        format!("Rows: {}\nColumns: {}\n", with_commas(table.rows), with_commas(table.width()));
    for (name, entry) in summary(call, &x)?.iter().skip(1) {
        text += &format!("{name}: {entry}\n");
    }
    // No value takes less than three columns, with its comma and blank.
    let top = table.rows_at(&Positions::all(table.rows.min(columns / 3)))?;
    let names = Vec::from_iter(top.names.iter().map(|name| backticked(name.as_str())));
    let start = |(name, column): (&String, &Value)| format!("$ {name} <{}> ", type_label(column));
    let starts = Vec::from_iter(justified(&names, Align::Left).iter().zip(&top.columns).map(start));
    let room = |start: &String| columns.saturating_sub(width(start) + 1);
    // As in GNU R, the nth line that is too long is cut to the room that the nth of all lines has.
    let mut rooms = starts.iter().map(room);
    for (start, column) in starts.iter().zip(&top.columns) {
        let mut shown = values(call, column, columns)?.join(", ");
        if width(&shown) > room(start) {
            shown = cut(&shown, rooms.next().unwrap_or_default());
        }
        text += &format!("{start}{shown}\n");
    }
    call.write(&text)?;
    Ok(x)
}

fn values(call: &mut Call, x: &Value, most: usize) -> Result<Vec<String>> {
    if DataFrame::is(x) || x.dim().is_some() {
        let extents = x.extents().unwrap_or(vec![x.row_count(), x.len()]);
        let shape = Vec::from_iter(extents.iter().map(usize::to_string)).join(" x ");
        return Ok(vec![format!("<{}[{shape}]>", x.class()[0])]);
    } else if is_list(x) {
        let mut each = Vec::new();
        for element in x.coerce::<Value>()?.iter().take(most) {
            let inner = with_stack(|| values(call, element, most))?;
            each.push(match &inner[..] {
                _ if element.kind() == Kind::List => format!("[{}]", inner.join(", ")),
                [only] => only.clone(),
                _ => format!("<{}>", inner.join(", ")),
            });
        }
        return Ok(each);
    } else if x.kind() == Kind::List && !x.inherits("POSIXlt") && !x.inherits("Period") {
        return values(call, &x.clone().unclassed(), most);
    } else if x.is_null() || x.kind() == Kind::Other {
        return Ok(vec![format!("<{}>", type_label(x))]);
    }
    let quoted = |text: &Text| text.get().map_or("NA".into(), |text| escaped(text, Some('"')));
    let x = &rows_at(x, &Positions::all(x.len().min(most)))?;
    Ok(match Factor::view(x) {
        Some(factor) if factor.labels().iter().any(|it| it.as_str().contains(',')) => {
            factor.labels().iter().map(quoted).collect()
        }
        Some(factor) => factor.labels().iter().map(|it| escaped(it.as_str(), None)).collect(),
        None if x.kind() == Kind::Text => x.coerce::<Text>()?.iter().map(quoted).collect(),
        None => {
            let formatted = call.invoke("format", args![x])?.into_vector::<Text>()?;
            let stays_padded = x.inherits("AsIs") || x.inherits("haven_labelled");
            let texts = formatted.iter().map(Text::as_str);
            texts.map(|text| if stays_padded { text } else { text.trim() }.into()).collect()
        }
    })
}
