//! From data frames, arrays and lists to one value in each row.

use crate::eval::{Builtin, Call, converted};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::system::memory::room_for;
use crate::value::combine::concatenate;
use crate::value::group::{distinct, make_unique};
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{Factor, Kind, Result, Text, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("melt(data, ..., na.rm = FALSE, value.name = \"value\")")
        .help("A data frame, an array or a list in long form, with one value in each row.")
        .example("melt(head(iris, 2), id.vars = \"Species\")"),
    Builtin::new(
        "melt.data.frame(data, id.vars = NULL, measure.vars = NULL, variable.name = \"variable\", \
         ..., na.rm = FALSE, value.name = \"value\", factorsAsStrings = TRUE)",
        melt_frame,
    )
    .inert(&["variable.name", "na.rm", "value.name", "level"]),
    Builtin::new(
        "melt.array(data, varnames = names(dimnames(data)), ..., na.rm = FALSE, as.is = FALSE, \
         value.name = \"value\")",
        melt_array,
    )
    .inert(&["level", "id", "id.vars"]),
    Builtin::new("melt.table(data, ...)", |call| {
        call.invoke("melt.array", call.all_args().to_vec())
    }),
    Builtin::new("melt.list(data, ..., level = 1)", melt_list),
    Builtin::new("melt.default(data, ..., na.rm = FALSE, value.name = \"value\")", |call| {
        let values = call.value("data")?;
        let melted =
            finished(call, Tibble::with_rows(values.len()), values.clone().with_names(None))?;
        let names = values.names().filter(|names| distinct(names).len() == melted.row_count());
        Ok(names.map_or(melted.clone(), |names| melted.with_attribute(sym::ROW_NAMES, names)))
    })
    .inert(&["level"]),
    Builtin::new("colsplit(string, pattern, names)", colsplit)
        .help("Splits strings into the columns of a data frame.")
        .example("colsplit(c(\"a_1\", \"b_2\"), \"_\", c(\"letter\", \"number\"))"),
];

/// The labels beside their values. Rows keep their numbers when those with NA are dropped.
fn finished(call: &mut Call, mut table: Tibble, values: Value) -> Result<Value> {
    let present = Positions::of_true(values.missing_mask().into_iter().map(|it| !it));
    table.push(call.arg::<Text>("value.name")?, values);
    if !call.arg::<bool>("na.rm")? || present.len() == table.rows {
        return Ok(table.into_frame().into());
    }
    Ok(table
        .rows_at(&present)?
        .into_frame()
        .with_row_names(counted_from_one(present.iter()))
        .into())
}

fn columns_named(call: &mut Call, parameter: &str, table: &Tibble) -> Result<Option<Vec<usize>>> {
    let Some(wanted) = call.optional::<Value>(parameter)? else {
        return Ok(call.supplied(parameter).then(Vec::new));
    };
    let names: Vector<Text> = match wanted.is_number_like() {
        true => call.invoke("[", args![table.names.clone(), wanted])?.into_vector()?,
        false => converted(wanted, parameter)?,
    };
    names.iter().map(|name| table.find(name.as_str())).collect::<Result<_>>().map(Some)
}

fn melt_frame(call: &mut Call) -> Result<Value> {
    let table: Tibble = call.arg("data")?;
    let given =
        (columns_named(call, "id.vars", &table)?, columns_named(call, "measure.vars", &table)?);
    let (ids, measures) = match given {
        (Some(ids), Some(measures)) => (ids, measures),
        (Some(ids), None) => (ids.clone(), table.others(&ids)),
        (None, Some(measures)) => (table.others(&measures), measures),
        (None, None) => {
            let ids = Vec::from_iter((0..table.width()).filter(|&j| {
                let column = &table.columns[j];
                Factor::is(column) || matches!(column.kind(), Kind::Text | Kind::Logical)
            }));
            let names = Vec::from_iter(ids.iter().map(|&j| table.names[j].as_str())).join(", ");
            let note = match ids.is_empty() {
                true => "No id variables; using all as measure variables".into(),
                false => format!("Using {names} as id variables"),
            };
            call.invoke("message", args![note])?;
            (ids.clone(), table.others(&ids))
        }
    };
    let (ids, measures) = (table.pick(&ids), table.pick(&measures));
    if measures.width() == 0 {
        return Ok(ids.into_frame().into());
    }
    let values = end_to_end(call, &measures.columns)?;
    if values.len() != table.rows * measures.width() {
        bail!("Can't melt data.frames with non-atomic 'measure' columns");
    }
    let mut long =
        ids.rows_at(&Vec::from_iter((0..values.len()).map(|i| i % table.rows)).into())?;
    let codes = (0..values.len()).map(|i| (i / table.rows) as i32 + 1).collect();
    let variable = Factor::new(codes, make_unique(&measures.names, ".").into(), false);
    long.push(call.arg::<Text>("variable.name")?, variable.into());
    finished(call, long, values)
}

fn end_to_end(call: &mut Call, columns: &[Value]) -> Result<Value> {
    let marks = |x: &Value| Value::from(0).with_attributes(x.attributes().without(&[sym::NAMES]));
    let are_alike = columns.iter().all(|column| marks(column).identical(&marks(&columns[0])));
    if !are_alike {
        call.warn("attributes are not identical across measure variables; they will be dropped")?;
    }
    let spells_factors: bool = call.arg("factorsAsStrings")?;
    let plain = |x: &Value| if spells_factors { Factor::spelled_out(x.clone()) } else { x.clone() };
    let columns = Vec::from_iter(columns.iter().map(plain));
    let values = concatenate(&columns)?;
    Ok(if are_alike { values.with_marks_of(&columns[0]) } else { values })
}

/// Numbers if the labels spell them, and otherwise a factor in the labels' own order.
fn typed_labels(call: &mut Call, labels: Vector<Text>) -> Result<Value> {
    let typed = call.invoke("type.convert", args![labels.clone(), "as.is" => true])?;
    if typed.kind() != Kind::Text {
        return Ok(typed);
    }
    call.invoke("factor", args![typed, "levels" => distinct(&labels)])
}

fn melt_array(call: &mut Call) -> Result<Value> {
    let (array, keeps_text) = (call.value("data")?, call.arg::<bool>("as.is")?);
    let titles: Vector<Text> = call.arg("varnames")?;
    room_for::<usize>(array.len())?;
    let (mut table, mut stride) = (Tibble::with_rows(array.len()), 1);
    for (k, extent) in array.extents().unwrap_or(vec![array.len()]).into_iter().enumerate() {
        let labels = match array.dimnames().along(k).map(Vector::bare) {
            Some(labels) if keeps_text => labels.into(),
            Some(labels) => typed_labels(call, labels)?,
            None => counted_from_one(0..extent),
        };
        let places = Vec::from_iter((0..array.len()).map(|i| i / stride % extent));
        let title = titles.at(k).filter(|title| !title.is_empty());
        table.push(
            title.unwrap_or(format!("Var{}", k + 1).into()),
            labels.select_rows(&places.into())?,
        );
        stride *= extent;
    }
    finished(call, table, array.bare())
}

fn melt_list(call: &mut Call) -> Result<Value> {
    let (list, level) = (call.value("data")?, call.arg::<usize>("level")?);
    let labels = list.names().map_or(counted_from_one(0..list.len()), Value::from);
    let (mut tables, mut owners) = (Vec::new(), Vec::new());
    for (i, element) in list.coerce::<Value>()?.iter().enumerate() {
        let args = [args![element, "level" => level.saturating_add(1)], call.dots()?].concat();
        let table: Tibble = converted(call.invoke("melt", args)?, "data")?;
        owners.extend(std::iter::repeat_n(i, table.rows));
        tables.push(table);
    }
    let mut table = stacked(&tables)?;
    table.push(format!("L{level}"), labels.gather(&owners.into()));
    Ok(table.into_frame().into())
}

fn colsplit(call: &mut Call) -> Result<Value> {
    let (strings, names) = (call.arg::<Vector<Text>>("string")?, call.value("names")?);
    let args = args![
        Tibble::new([("whole", strings.into())]).into_frame(),
        "whole",
        names,
        "sep" => call.value("pattern")?,
        "convert" => true,
        "extra" => "merge",
        "fill" => "right",
    ];
    call.invoke("tidyr::separate", args)
}
