//! From long form to a data frame or an array, with a cell for each combination of labels.

use crate::eval::{Builtin, Call, Callback, converted, describe};
use crate::packages::dplyr::partition::Partition;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::packages::tibble::vectors::{recycled, rows_at};
use crate::print::deparse::one_line;
use crate::system::memory::{filled, room_for};
use crate::system::with_stack;
use crate::value::combine::concatenate;
use crate::value::group::match_values;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Arg, Dimnames, Factor, Logical, Result, Symbol, Text, Value, Vector, sym};
use crate::{args, bail, error};

macro_rules! casting {
    ($name:literal) => {
        concat!(
            $name,
            "(data, formula, fun.aggregate = NULL, ..., margins = NULL, subset = NULL, \
             fill = NULL, drop = TRUE, value.var = NULL)"
        )
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(casting!("dcast"), dcast)
        .help("Spreads long data into a data frame: rows ~ columns.")
        .example("dcast(warpbreaks, wool ~ tension, mean, value.var = \"breaks\")"),
    Builtin::new(casting!("acast"), acast)
        .help("Spreads long data into a matrix or an array.")
        .example("acast(warpbreaks, wool ~ tension, mean, value.var = \"breaks\")"),
    Builtin::new("recast(data, formula, ..., id.var, measure.var)", |call| {
        let mut melting = args![call.value("data")?];
        melting.extend(call.optional::<Value>("id.var")?.map(|it| Arg::named("id.vars", it)));
        melting.extend(
            call.optional::<Value>("measure.var")?.map(|it| Arg::named("measure.vars", it)),
        );
        let casting = [args![call.invoke("melt", melting)?, call.value("formula")?], call.dots()?];
        call.invoke("dcast", casting.concat())
    })
    .help("Melts a data frame and casts it again.")
    .example("recast(warpbreaks, wool ~ variable, mean, id.var = 2:3)"),
];

const ALL: &str = "(all)";

/// One dimension of the result: its distinct labels in order, and the place of each row.
struct Side {
    keys: Tibble,
    places: Vec<u32>,
}

impl Side {
    fn of(call: &mut Call, labels: &Tibble, drops: bool) -> Result<Self> {
        if labels.width() == 0 {
            return Ok(Self {
                keys: Tibble::new([(".", ".".into())]),
                places: vec![0; labels.rows],
            });
        }
        // As factors, strings sort by the locale, and unused combinations can be kept.
        let mut factors = labels.clone();
        factors.columns.iter_mut().try_for_each(|column| as_factor(call, column))?;
        let (mut keys, partition) = Partition::sorted(&factors, drops)?;
        for (j, key) in keys.columns.iter_mut().enumerate() {
            if !Factor::is(&labels.columns[j]) {
                *key =
                    rows_at(&labels.columns[j], &match_values(key, &factors.columns[j])?.into())?;
            }
        }
        Ok(Self { keys, places: partition.ids })
    }

    fn titles(&self, call: &mut Call) -> Result<Vector<Text>> {
        let columns = self.keys.columns.iter().map(Arg::positional);
        call.invoke("paste", columns.chain(args!["sep" => "_"]).collect())?.into_vector()
    }
}

/// The operands of a chain such as `a + b + c`.
fn operands(code: &Value, operator: &str) -> Vec<Value> {
    match code.as_call_to(operator) {
        Some(chain) => {
            with_stack(|| chain.operands().flat_map(|it| operands(it, operator)).collect())
        }
        None => vec![code.clone()],
    }
}

/// For each dimension of the formula, the columns that label it.
fn labels_by_side(call: &mut Call, data: &Tibble, value_name: &Text) -> Result<Vec<Tibble>> {
    let mut formula = call.value("formula")?;
    if let Some(text) = formula.as_str() {
        formula = Value::parse(text)?;
    } else if formula.as_call_to(sym::TILDE).is_none() {
        bail!("`formula` must be a formula such as rows ~ columns, and is {}.", describe(&formula));
    }
    let named: Vector<Text> = call.invoke("all.vars", args![&formula])?.into_vector()?;
    let scope = call.data_env(&data.clone().into(), &call.env.clone())?;
    let mut sides = Vec::new();
    for side in operands(&formula, "~") {
        let mut labels = Tibble::with_rows(data.rows);
        for term in operands(&side, "+") {
            match term.as_symbol().map(Symbol::name) {
                Some(".") => {}
                Some("...") => {
                    let others = data
                        .entries()
                        .filter(|(name, _)| !named.contains(name) && *name != value_name);
                    others.for_each(|(name, column)| labels.push(name.clone(), column.clone()));
                }
                Some(name) if term.as_str().is_some() && data.position(name).is_none() => {
                    labels.push(name, recycled(term.clone(), data.rows, "formula")?);
                }
                Some(name) => labels.push(name, data.column(name)?.clone()),
                None => {
                    let column = recycled(call.session.eval(&term, &scope)?, data.rows, "formula")?;
                    labels.push(one_line(&term), column);
                }
            }
        }
        sides.push(labels);
    }
    Ok(sides)
}

fn value_name(call: &mut Call, data: &Tibble) -> Result<Text> {
    if let Some(name) = call.optional("value.var")? {
        return Ok(name);
    } else if data.position("value").is_some() {
        return Ok("value".into());
    }
    let last = data.names.last().cloned().unwrap_or_default();
    call.invoke(
        "message",
        args![format!("Using {last} as value column: use value.var to override.")],
    )?;
    Ok(last)
}

/// Adds a copy of the rows for each margin, in which some labels are "(all)". A variable's margin
/// is also over those that follow it on its side.
fn with_margins(call: &mut Call, sides: &mut [Tibble], values: &mut Value) -> Result<()> {
    let margins = call.value("margins")?;
    let named = margins.elements::<Text>().unwrap_or_default();
    for s in 0..sides.len() {
        let side = sides[s].clone();
        let starts =
            (0..side.width()).filter(|&j| margins.is_true() || named.contains(&side.names[j]));
        let mut copies = vec![side.clone()];
        for start in starts {
            let all =
                Value::from(Factor::of(&ALL.into())?).select_rows(&filled(side.rows, 0)?.into())?;
            let mut copy = side.clone();
            for j in start..side.width() {
                copy.columns[j] = all.clone();
                copies
                    .iter_mut()
                    .try_for_each(|earlier| as_factor(call, &mut earlier.columns[j]))?;
            }
            copies.push(copy);
        }
        let again = Positions::from(Vec::from_iter((0..copies.len()).flat_map(|_| 0..side.rows)));
        *values = rows_at(values, &again)?;
        for other in sides.iter_mut() {
            *other = other.rows_at(&again)?;
        }
        sides[s] = Tibble { rows: again.len(), ..stacked(&copies)? };
    }
    Ok(())
}

fn as_factor(call: &mut Call, column: &mut Value) -> Result<()> {
    *column = call.invoke("as.factor", args![&*column])?;
    Ok(())
}

/// The sides, and a value for each cell with the first side varying fastest.
fn cast(call: &mut Call) -> Result<(Vec<Side>, Value)> {
    let mut data: Tibble = call.arg("data")?;
    if let Some(conditions) = call.optional::<Vector<Value>>("subset")? {
        let scope = call.data_env(&data.clone().into(), &call.env.clone())?;
        let kept = call.session.eval(&conditions.at(0).unwrap_or_default(), &scope)?;
        let kept: Vector<Logical> = converted(kept, "subset")?;
        data = data.rows_at(&Positions::of_true(kept.iter().map(|it| it.is_true())))?;
    }
    let name = value_name(call, &data)?;
    let mut values = Factor::spelled_out(data.column(name.as_str())?.clone());
    let mut labels = labels_by_side(call, &data, &name)?;
    with_margins(call, &mut labels, &mut values)?;
    let drops = call.arg("drop")?;
    let sides = labels.iter().map(|it| Side::of(call, it, drops)).collect::<Result<Vec<_>>>()?;
    let count = sides.iter().fold(1usize, |count, side| count.saturating_mul(side.keys.rows));
    room_for::<[usize; 4]>(count)?;
    let cell = |row: usize| {
        sides.iter().rev().fold(0, |cell, side| cell * side.keys.rows as u32 + side.places[row])
    };
    let cells = Partition::new((0..values.row_count()).map(cell).collect(), count);
    let values = summarised(call, &values, &cells)?;
    Ok((sides, values))
}

fn summarised(call: &mut Call, values: &Value, cells: &Partition) -> Result<Value> {
    let fill = call.optional::<Value>("fill")?;
    let function = if call.optional::<Value>("fun.aggregate")?.is_some() {
        call.function("fun.aggregate")?
    } else if cells.sizes().any(|size| size > 1) {
        call.invoke("message", args!["Aggregation function missing: defaulting to length"])?;
        call.builtin_named("length")?
    } else {
        let absent = if fill.is_some() { values.len() } else { NOWHERE };
        let row = |cell| cells.members(cell).first().map_or(absent, |&row| row as usize);
        let all = concatenate([values, &fill.unwrap_or_default()])?;
        return Ok(all.gather(&Vec::from_iter((0..cells.count).map(row)).into()));
    };
    let summary = Callback::new(function, call.dots()?, call.env);
    let mut results = Vec::with_capacity(cells.count);
    for cell in 0..cells.count {
        let result = match &fill {
            Some(fill) if cells.size(cell) == 0 => fill.clone(),
            _ => summary.call(call.session, [rows_at(values, &cells.rows_of(cell))?])?,
        };
        if result.len() != 1 {
            return Err(error!(
                "`fun.aggregate` must give one value for each cell, not {}.",
                result.len()
            ));
        }
        results.push(result);
    }
    concatenate(&results)
}

fn dcast(call: &mut Call) -> Result<Value> {
    let (sides, values) = cast(call)?;
    let [rows, columns] = &sides[..] else {
        return Err(
            error!("Dataframes have at most two output dimensions").hint("acast() gives an array")
        );
    };
    let mut table = rows.keys.clone();
    for (j, title) in columns.titles(call)?.iter().enumerate() {
        table.push(title.clone(), values.gather(&Positions::column(j, table.rows)));
    }
    Ok(table.into_frame().into())
}

fn acast(call: &mut Call) -> Result<Value> {
    let (sides, values) = cast(call)?;
    let labels = sides.iter().map(|side| side.titles(call).map(Some)).collect::<Result<_>>()?;
    let extents = Vec::from_iter(sides.iter().map(|side| side.keys.rows));
    Ok(values.with_dim(&extents).with_dimnames(Dimnames { labels, ..Dimnames::default() }))
}
