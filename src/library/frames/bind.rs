//! Data frames side by side, and one above another.

use super::build::Assembly;
use crate::eval::{Builtin, Call};
use crate::library::dates::in_unit_of;
use crate::library::factors::methods::checked_codes;
use crate::value::combine::concatenate;
use crate::value::group::{Groups, distinct, locate, make_unique};
use crate::value::subscript::NOWHERE;
use crate::value::{
    Arg, DataFrame, Element, Factor, Kind, Result, Run, Text, Value, Vector, as_args,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cbind.data.frame(..., deparse.level = 1)", |call| {
        let args = [call.dots()?, args!["check.names" => false]].concat();
        call.invoke("data.frame", args)
    })
    .inert(&["deparse.level"]),
    Builtin::new(
        "rbind.data.frame(..., deparse.level = 1, make.row.names = TRUE, \
         stringsAsFactors = FALSE, factor.exclude = TRUE)",
        bind_rows,
    )
    .unsupported(&["factor.exclude"])
    .inert(&["deparse.level", "make.row.names"]),
];

/// Pieces of one column, end to end. The first decides whether it is a factor or has a class.
pub fn stacked(call: &mut Call, pieces: &[Value]) -> Result<Value> {
    let Some(first) = pieces.first() else { return Ok(Value::Null) };
    let all = || pieces.iter().map(Arg::positional).collect();
    if let Some(factor) = Factor::view(first) {
        stacked_factor(call, &factor, pieces)
    } else if first.matrix_shape().is_some() || DataFrame::is(first) {
        call.invoke("rbind", all())
    } else if (first.inherits("Date") || first.inherits("POSIXct"))
        && pieces.iter().any(|piece| piece.kind() == Kind::Text || piece.inherits("POSIXlt"))
    {
        call.invoke("c", all())
    } else if pieces.iter().any(Value::is_object) {
        let plain = |piece| in_unit_of(first, piece).map(Factor::spelled_out);
        let joined = concatenate(&pieces.iter().map(plain).collect::<Result<Vec<_>>>()?)?;
        Ok(if first.is_object() { joined.with_marks_of(first) } else { joined })
    } else {
        concatenate(pieces)
    }
}

/// Later factors and strings add their levels; any other value must be a level already.
fn stacked_factor(call: &mut Call, first: &Factor, pieces: &[Value]) -> Result<Value> {
    let alike = |piece: &Value| {
        Factor::view(piece).is_some_and(|factor| {
            factor.levels().identity().0 == first.levels().identity().0
                || factor.levels()[..] == first.levels()[..]
        })
    };
    let ordered = pieces.iter().all(|piece| piece.inherits("ordered") || !Factor::is(piece))
        && first.is_ordered();
    if pieces.iter().all(alike) {
        let codes = concatenate(pieces)?.into_vector()?.into_vec();
        return Ok(Factor::new(codes, first.levels().clone(), ordered).into());
    }
    let mut labels = Vec::new();
    for piece in pieces {
        match Factor::view(piece) {
            Some(factor) => labels.extend_from_slice(factor.levels()),
            None => labels.extend(
                piece
                    .elements::<Text>()
                    .into_iter()
                    .flatten()
                    .filter(|label| !label.is_na())
                    .cloned(),
            ),
        }
    }
    let empty = Factor::new(Vec::new(), distinct(&labels), ordered);
    let spelled = concatenate(&Vec::from_iter(pieces.iter().cloned().map(Factor::spelled_out)))?;
    let codes = checked_codes(call, &spelled, &empty)?;
    Ok(Factor::new(codes, empty.levels().clone(), ordered).into())
}

/// An argument of `rbind` as a frame with the columns of `model`, in their order.
fn conformed(
    call: &mut Call,
    part: &Value,
    position: usize,
    model: &DataFrame,
) -> Result<DataFrame> {
    let (names, width) = (model.names(), model.columns().len());
    let frame = match DataFrame::view(part) {
        Some(frame) => frame,
        None if part.kind() == Kind::List => {
            let columns = part.elements::<Value>().unwrap_or_default();
            let rows = columns.first().map_or(0, Value::row_count);
            if columns.len() != width || columns.iter().any(|column| column.row_count() != rows) {
                bail!("invalid list argument: all variables should have the same length");
            }
            DataFrame::new(part.names().unwrap_or_else(|| names.clone()), columns.to_vec(), rows)
        }
        None => {
            if !width.is_multiple_of(part.len()) {
                let length = part.len();
                call.warn(format!(
                    "number of columns of result, {width}, is not a multiple of vector length \
                     {length} of arg {}",
                    position + 1
                ))?;
            }
            let cells = Factor::spelled_out(part.clone()).recycle(width)?.into_vector::<Value>()?;
            DataFrame::new(names.clone(), cells.into_vec(), 1)
        }
    };
    let own = frame.names();
    if own.len() != width {
        return Err(error!("numbers of columns of arguments do not match").hint(format!(
            "the first has {width}, and argument {} has {}",
            position + 1,
            own.len()
        )));
    } else if own[..] == names[..] {
        return Ok(frame);
    }
    let order = locate(&names, &own);
    if let Some(k) = order.iter().position(|&j| j == NOWHERE) {
        return Err(error!("names do not match previous names").hint(format!(
            "argument {} has no column named \"{}\"",
            position + 1,
            names[k]
        )));
    }
    Ok(frame.select_columns(&order.into()))
}

fn bind_rows(call: &mut Call) -> Result<Value> {
    let mut parts = call.dots()?;
    let assembly =
        Assembly { strings_as_factors: call.arg("stringsAsFactors")?, ..Assembly::USUAL };
    for part in parts.iter_mut().filter(|part| part.value.matrix_shape().is_some()) {
        part.value = call.invoke(
            "as.data.frame",
            args![&part.value, "stringsAsFactors" => assembly.strings_as_factors],
        )?;
    }
    parts.retain(|part| !part.value.is_empty());
    let first_frame = parts.iter().find_map(|part| DataFrame::view(&part.value));
    parts.retain(|part| part.value.row_count() > 0);
    let first_filled = parts.iter().find_map(|part| DataFrame::view(&part.value));
    let model = match (first_filled.clone(), parts.first()) {
        (Some(model), _) => model,
        (None, Some(first)) => {
            assembly.assemble(call, &as_args(&first.value.coerce::<Value>()?.into())?)?
        }
        (None, None) => {
            return Ok(first_frame
                .unwrap_or_else(|| DataFrame::new(Vector::default(), Vec::new(), 0))
                .into());
        }
    };
    let conform = |(position, part): (usize, &Arg)| conformed(call, &part.value, position, &model);
    let mut frames: Vec<DataFrame> =
        parts.iter().enumerate().map(conform).collect::<Result<_>>()?;
    if first_filled.is_some() {
        keep_to_known_levels(call, &parts, &mut frames, &model)?;
    }
    let mut columns = Vec::new();
    for (j, column) in model.columns().iter().enumerate() {
        let kind =
            column.is_object().then(|| column.select_rows(&Vec::new().into())).transpose()?;
        let pieces = kind.into_iter().chain(frames.iter().map(|frame| frame.columns()[j].clone()));
        columns.push(stacked(call, &Vec::from_iter(pieces))?);
    }
    let automatic = DataFrame::automatic_row_names(frames.iter().map(DataFrame::rows).sum());
    let names = if call.arg("make.row.names")? { joined_row_names(&parts, &frames)? } else { None };
    let mut bound = model.with_columns(columns);
    if first_filled.is_none() {
        // Columns that no list has named are called after their contents.
        let given = parts[0].value.names().filter(|_| parts[0].value.kind() == Kind::List);
        let columns = Value::list(bound.columns().to_vec()).with_names(given);
        bound = bound.with_names(assembly.assemble(call, &as_args(&columns)?)?.names());
    }
    Ok(bound.with_row_names(names.unwrap_or(automatic)).reclassed().into())
}

/// Only data frames bring new levels: in a list or a vector, an unknown label becomes NA.
fn keep_to_known_levels(
    call: &mut Call,
    parts: &[Arg],
    frames: &mut [DataFrame],
    model: &DataFrame,
) -> Result<()> {
    let is_loose = |k: &usize| !DataFrame::is(&parts[*k].value);
    let (loose, framed): (Vec<usize>, Vec<usize>) = (0..parts.len()).partition(is_loose);
    for j in (0..model.columns().len()).filter(|&j| Factor::is(&model.columns()[j])) {
        if loose.is_empty() {
            break;
        }
        let pieces = Vec::from_iter(framed.iter().map(|&k| frames[k].columns()[j].clone()));
        let Some(known) = Factor::view(&stacked(call, &pieces)?) else { continue };
        for &k in &loose {
            let mut columns = frames[k].columns().to_vec();
            let codes = checked_codes(call, &Factor::spelled_out(columns[j].clone()), &known)?;
            columns[j] = Factor::new(codes, known.levels().clone(), known.is_ordered()).into();
            frames[k] = frames[k].with_columns(columns);
        }
    }
    Ok(())
}

/// The names of the rows of all the parts, unless they are just counted.
fn joined_row_names(parts: &[Arg], frames: &[DataFrame]) -> Result<Option<Value>> {
    let is_counted =
        |(part, frame): &(&Arg, &DataFrame)| part.name.is_none() && frame.has_counted_rows();
    let counted = parts.iter().zip(frames).take_while(is_counted).count();
    // The tag of a plain vector names its row only where other rows have names.
    if parts.iter().zip(frames).all(|pair| is_counted(&pair) || pair.0.value.is_atomic()) {
        return Ok(None);
    }
    let (mut pieces, mut rows) = (Vec::new(), 0);
    for (k, (part, frame)) in parts.iter().zip(frames).enumerate() {
        pieces.push(match part.name {
            Some(tag) if frame.rows() == 1 => tag.name().into(),
            Some(tag) => Value::texts(frame.row_labels().iter().map(|own| format!("{tag}.{own}"))),
            None if k < counted || !DataFrame::is(&part.value) => {
                Value::Integers(Vector::from_run(Run {
                    first: rows as i32 + 1,
                    ..Run::up_to(frame.rows())
                }))
            }
            None => frame.row_names(),
        });
        rows += frame.rows();
    }
    let names = concatenate(&pieces)?;
    if Groups::of(&names)?.firsts.len() == rows {
        return Ok(Some(names));
    }
    let spell = move || make_unique(&names.coerce::<Text>().unwrap_or_default(), "");
    Ok(Some(Vector::from_recipe(rows, spell).into()))
}
