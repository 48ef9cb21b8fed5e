//! A function of each group, as an array: `tapply` and `by`.

use super::split::parts_of;
use crate::eval::{Builtin, Call, Callback};
use crate::library::factors::crossing::{Crossing, coordinates, grouping_variables};
use crate::print::text::escaped;
use crate::value::combine::concatenate;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Kind, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tapply(X, INDEX, FUN = NULL, ..., default = NA, simplify = TRUE)", tapply)
        .inert(&["default", "simplify"])
        .help(
            "A function of the values in each group, as an array with a dimension for each factor.",
        )
        .example("tapply(c(1, 4, 3), c(\"a\", \"b\", \"a\"), mean)"),
    Builtin::generic("by(data, INDICES, FUN, ..., simplify = TRUE)")
        .help("A function of the rows in each group.")
        .example("by(data.frame(x = 1:4), c(1, 1, 2, 2), colMeans)"),
    Builtin::new("by.default(data, INDICES, FUN, ..., simplify = TRUE)", by),
    Builtin::new("by.data.frame(data, INDICES, FUN, ..., simplify = TRUE)", by),
    Builtin::new("print.by(x, ..., vsep)", print_by).invisible(),
];

/// `FUN` of each cell that has rows. Single values make a plain array, with `default` in the rest.
fn apply_to_cells(
    call: &mut Call,
    x: &Value,
    crossing: &Crossing,
    function: &Callback,
    default: Value,
) -> Result<Value> {
    let cells = crossing.cells()?;
    let parts = parts_of(call, x, &cells, DataFrame::is(x))?;
    let mut results = Vec::with_capacity(parts.len());
    for (part, size) in parts.into_iter().zip(cells.counts()) {
        results.push((size > 0).then(|| function.call(call.session, [part])).transpose()?);
    }
    if !call.arg::<bool>("simplify")? || results.iter().flatten().any(|result| result.len() != 1) {
        return Ok(crossing.shaped(Value::list(results.into_iter().map(Value::from))));
    }
    let filler = if default.len() == 1 { default } else { Value::NA };
    let joined = concatenate(results.iter().map(|result| result.as_ref().unwrap_or(&filler)))?;
    Ok(crossing.shaped(joined.non_null().unwrap_or_else(|| filler.gather(&Positions::all(0)))))
}

fn tapply(call: &mut Call) -> Result<Value> {
    let x = call.value("X")?;
    let index = call.value("INDEX").and_then(|index| grouping_variables(call, index, &x))?;
    if index.kind() == Kind::List && index.is_empty() {
        bail!("'INDEX' is of length zero");
    }
    let rows = if DataFrame::is(&x) { x.row_count() } else { x.len() };
    let crossing = Crossing::of(call, &index)?.of_length(rows)?;
    if call.value("FUN")?.is_null() {
        return Ok(crossing.cells()?.codes().clone().bare().into());
    }
    let (function, default) = (call.callback("FUN")?, call.value("default")?);
    apply_to_cells(call, &x, &crossing, &function, default)
}

fn by(call: &mut Call) -> Result<Value> {
    let mut data = call.value("data")?;
    if data.dim().is_some_and(|dim| dim.len() > 1) {
        data = call.invoke("as.data.frame", args![data])?;
    }
    let mut index =
        call.value("INDICES").and_then(|index| grouping_variables(call, index, &data))?;
    if index.kind() != Kind::List {
        index = Value::record([(call.deparsed("INDICES"), index)]);
    }
    let crossing = Crossing::of(call, &index)?.of_length(data.row_count())?;
    let (method, part) = match DataFrame::is(&data) {
        true => ("by.data.frame", "data[x, , drop = FALSE]"),
        false => ("by.default", "dd[x, ]"),
    };
    let function = call.callback("FUN")?.showing(Value::parse(part)?);
    let results = apply_to_cells(call, &data, &crossing, &function, Value::NA)?;
    let mut written = call.matched()?;
    written.function = Value::symbol(method);
    Ok(results.with_attribute("call", written).with_class(&["by"]))
}

fn print_by(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (extents, dimnames) = (x.extents().unwrap_or_else(|| vec![x.len()]), x.dimnames());
    let rule = call.given("vsep")?.unwrap_or_else(|| "-".repeat(call.style().width * 3 / 4));
    for cell in 0..x.len() {
        let mut heading = if cell > 0 { format!("{rule} \n") } else { String::new() };
        for (d, index) in coordinates(cell, &extents).enumerate() {
            let shown = |text: Option<Text>| escaped(text.unwrap_or_default().as_str(), None);
            let title = shown(dimnames.titles.as_ref().and_then(|titles| titles.at(d)));
            heading += &format!(
                "{title}: {}\n",
                shown(dimnames.along(d).and_then(|labels| labels.at(index)))
            );
        }
        call.write(&heading)?;
        let args = [args![x.element(cell)], call.dots()?].concat();
        call.invoke("print", args)?;
    }
    Ok(x)
}
