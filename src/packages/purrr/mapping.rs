//! The maps: four ways to take elements, each with all the forms of result.

use super::mapper::{Elements, Mapper, at_index};
use super::results::Form;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Kind, Result, Text, Value, Vector};

/// Declares one map.
macro_rules! map {
    ($name:expr, $inputs:literal, $settings:literal, $results:ident, $form:expr, $help:expr) => {
        Builtin::new(
            concat!($name, "(", $inputs, ", .f, ..., ", $settings, ".progress = FALSE)"),
            |call| {
                let results = $results(call)?;
                $form.of(call, results)
            },
        )
        .lazy()
        .inert(&[".progress"])
        .help($help)
    };
}

/// Declares each family's map for each form of result.
macro_rules! maps {
    ($($map:literal $walk:literal $inputs:literal $each:ident $on:literal $example:literal;)*) => {
        &[$(
            map!($map, $inputs, "", $each, Form::List,
                concat!("Calls a function on ", $on, ", and gives a list."))
                .example(concat!($map, $example)),
            map!(concat!($map, "_lgl"), $inputs, "", $each, Form::Atoms(Kind::Logical),
                concat!("Like ", $map, ", and gives a logical vector.")),
            map!(concat!($map, "_int"), $inputs, "", $each, Form::Atoms(Kind::Integer),
                concat!("Like ", $map, ", and gives an integer vector.")),
            map!(concat!($map, "_dbl"), $inputs, "", $each, Form::Atoms(Kind::Real),
                concat!("Like ", $map, ", and gives a double vector."))
                .example(concat!($map, "_dbl", $example)),
            map!(concat!($map, "_chr"), $inputs, "", $each, Form::Atoms(Kind::Text),
                concat!("Like ", $map, ", and gives a character vector.")),
            map!(concat!($map, "_vec"), $inputs, ".ptype = NULL, ", $each, Form::Common,
                concat!("Like ", $map, ", and gives a vector of the results' common type.")),
            map!(concat!($map, "_dfr"), $inputs, ".id = NULL, ", $each, Form::Rows,
                concat!("Like ", $map, ", and binds the results as rows.")),
            map!(concat!($map, "_df"), $inputs, ".id = NULL, ", $each, Form::Rows,
                concat!("Another name for ", $map, "_dfr.")),
            map!(concat!($map, "_dfc"), $inputs, "", $each, Form::Columns,
                concat!("Like ", $map, ", and binds the results as columns.")),
            map!($walk, $inputs, "", $each, Form::Nothing,
                concat!("Like ", $map, ", for its effects. It gives its input, unseen.")),
        )*]
    };
}

pub const BUILTINS: &[Builtin] = maps! {
    "map" "walk" ".x" singly "each element" "(cars, mean)";
    "map2" "walk2" ".x, .y" in_pairs "the elements of two vectors in step" "(1:2, 3:4, ~ .x * .y)";
    "pmap" "pwalk" ".l" in_parallel "the elements of several vectors in step" "(cars[1:2, ], sum)";
    "imap" "iwalk" ".x" with_index "each element and its name or position" "(4:5, ~ .x * .y)";
};

pub fn singly(call: &mut Call) -> Result<Value> {
    let elements = Elements::argument(call, ".x")?;
    Ok(elements.with(Mapper::argument(call, ".f")?.each(call, &elements)?))
}

pub fn in_pairs(call: &mut Call) -> Result<Value> {
    let inputs = [Elements::argument(call, ".x")?, Elements::argument(call, ".y")?];
    in_step(call, &inputs, &Vector::default())
}

fn in_parallel(call: &mut Call) -> Result<Value> {
    let all = Elements::argument(call, ".l")?;
    let inputs = all.values.iter().map(|input| Elements::of(call, input, ".l"));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    in_step(call, &inputs, &all.names.unwrap_or_default())
}

pub fn with_index(call: &mut Call) -> Result<Value> {
    let elements = Elements::argument(call, ".x")?;
    let index = match elements.names.clone() {
        Some(names) => Value::from(names),
        None => Vector::<i32>::counting(elements.values.len()).into(),
    };
    let index = Elements::of(call, &index, ".x")?;
    in_step(call, &[elements, index], &Vector::default())
}

/// An input with one element serves for every call. `labels` name the arguments.
fn in_step(call: &mut Call, inputs: &[Elements], labels: &Vector<Text>) -> Result<Value> {
    let sizes = inputs.iter().map(|input| input.values.len());
    let count = sizes.clone().find(|&size| size != 1).unwrap_or(inputs.len().min(1));
    if let Some(other) = sizes.clone().find(|&size| size != 1 && size != count) {
        bail!("Can't recycle an input of size {count} to match one of size {other}.");
    }
    let names = inputs.first().and_then(|first| first.names.clone());
    let names = names.map(|names| (0..count).map(|i| names.cycled(i)).collect());
    let labels = Vec::from_iter((0..inputs.len()).map(|j| labels.get(j).and_then(Text::as_name)));
    let mapper = Mapper::argument(call, ".f")?;
    let one = |i: usize| {
        let values = labels.iter().copied().zip(inputs.iter().map(|input| input.values.cycled(i)));
        at_index(mapper.call_named(call, values), i, &names)
    };
    Ok((0..count).map(one).collect::<Result<Value>>()?.with_names(names))
}
