//! Laying data out: all combinations of some values, and groups one above another.

use super::build::Assembly;
use super::select::selected_columns;
use crate::eval::{Builtin, Call};
use crate::library::factors::crossing::{grouping_variables, indices_along};
use crate::system::memory::room_for;
use crate::value::combine::combine;
use crate::value::subscript::{Positions, resolve};
use crate::value::{DataFrame, Factor, Kind, Result, Value, Vector, as_args, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("expand.grid(..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE)", expand_grid)
        .inert(&["stringsAsFactors"])
        .help("A data frame with a row for every combination of the given values.")
        .example("expand.grid(dose = 1:2, arm = c(\"control\", \"treated\"))"),
    Builtin::generic("stack(x, ...)")
        .help("Puts several vectors in one column, beside a factor that says where each came from.")
        .example("stack(list(a = 1:2, b = 3))"),
    Builtin::new("stack.default(x, select, drop = FALSE, ...)", stack).lazy(),
    Builtin::generic("unstack(x, ...)")
        .help("Undoes stack(): a column, or a list element, for each group.")
        .example("unstack(stack(list(a = 1:2, b = 3:4)))"),
    Builtin::new("unstack.default(x, form, ...)", unstack),
];

fn expand_grid(call: &mut Call) -> Result<Value> {
    let mut given = call.dots_list()?;
    if let Some([list @ Value::List(_)]) = given.elements::<Value>() {
        given = list.clone();
    }
    let variables = given.coerce::<Value>()?;
    let extents: Vec<usize> = variables.iter().map(Value::len).collect();
    let rows = extents
        .iter()
        .fold(usize::from(!extents.is_empty()), |rows, &extent| rows.saturating_mul(extent));
    room_for::<Value>(rows.saturating_mul(extents.len()))?;
    let mut names = Vec::new();
    let mut columns = Vec::new();
    let mut labels = Vec::new();
    let keeps_labels: bool = call.arg("KEEP.OUT.ATTRS")?;
    for (d, mut values) in variables.iter().cloned().enumerate() {
        let name = given.names().map(|names| names[d].clone()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("Var{}", d + 1).into());
        if keeps_labels {
            let shown = if values.is_numeric() {
                call.invoke("format", args![&values])?
            } else {
                values.clone()
            };
            labels.push(Value::texts(
                call.as_texts(&shown)?.iter().map(|value| format!("{name}={value}")),
            ));
        }
        if values.kind() == Kind::Text && call.arg("stringsAsFactors")? {
            let distinct = call.invoke("unique", args![values.clone().bare()])?;
            values = call.invoke("factor", args![values, "levels" => distinct])?;
        }
        let values = if values.dim().is_some() { values.bare() } else { values };
        columns.push(values.select_rows(&Vec::from_iter(indices_along(&extents, d)).into())?);
        names.push(name);
    }
    let names = Vector::from(names);
    let dim =
        extents.iter().map(|&extent| extent as i32).collect::<Value>().with_names(given.names());
    let record = Value::record([
        ("dim", dim),
        ("dimnames", Value::list(labels).with_names(Some(names.clone()))),
    ]);
    let grid = Value::list(columns)
        .with_names(Some(names))
        .with_attribute("out.attrs", keeps_labels.then_some(record));
    Ok(grid
        .with_class(&["data.frame"])
        .with_attribute(sym::ROW_NAMES, DataFrame::automatic_row_names(rows)))
}

fn stack(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some(names) = x.names() else { bail!("the vectors to stack must have names") };
    let chosen = resolve(&selected_columns(call, &names)?, names.len(), Some(&names))?;
    let (parts, names) = (chosen.gather(&x.coerce::<Value>()?), chosen.gather(&names));
    let plain = Positions::of_true(
        parts.iter().map(|part| part.attributes().without(&[sym::NAMES]).is_empty()),
    );
    if plain.is_empty() {
        bail!("at least one vector element is required");
    } else if plain.len() < parts.len() {
        call.warn("non-vector columns will be ignored")?;
    }
    let (parts, names) = (plain.gather(&parts), plain.gather(&names));
    let codes = parts
        .iter()
        .zip(1..)
        .flat_map(|(part, code)| std::iter::repeat_n(code, part.len()))
        .collect();
    let origin = Factor::new(codes, Vector::counting(names.len()), false).relabelled(&names);
    let origin = if call.arg("drop")? { origin.without_unused_levels() } else { origin };
    let columns = args!["values" => combine(&parts, None, false, true)?, "ind" => origin];
    Ok(Assembly::VERBATIM.assemble(call, &columns)?.into())
}

fn unstack(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let variables = match call.given::<Value>("form")? {
        Some(formula) => grouping_variables(call, formula, &x)?,
        None => x,
    };
    let Some([values, groups]) = variables.elements::<Value>() else {
        bail!("'form' must be a two-sided formula")
    };
    let parts = call.invoke("split", args![values.clone().with_names(None), groups])?;
    match parts.elements::<Value>() {
        Some(all @ [first, _, ..]) if all.iter().all(|part| part.len() == first.len()) => {
            Ok(Assembly::USUAL.assemble(call, &as_args(&parts)?)?.into())
        }
        _ => Ok(parts),
    }
}
