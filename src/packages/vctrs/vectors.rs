//! Vectors and data frames, taken row by row.

use crate::eval::{Builtin, Call};
use crate::packages::rlang::dynamic_dots;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::{cast, combined};
use crate::packages::tibble::repair::repaired_as;
use crate::packages::tibble::vectors::{
    equal_rows, is_list, is_vector, missing_like, recycled, rows_at,
};
use crate::value::subscript::{Positions, resolve};
use crate::value::{Arg, Argument, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("vec_size(x)", |call| Ok(call.value("x")?.row_count().into()))
        .help("The length of a vector, or the rows of a data frame or matrix.")
        .example("vec_size(cars)"),
    Builtin::new("vec_slice(x, i, ...)", |call| {
        let x = call.value("x")?;
        rows_at(&x, &resolve(&call.value("i")?, x.row_count(), x.names().as_ref())?)
    })
    .help("Some elements of a vector, or rows of a data frame or matrix.")
    .example("vec_slice(cars, 1:2)"),
    Builtin::new("vec_c(...)", vec_c)
        .lazy()
        .help("Puts vectors end to end, in their common type.")
        .example("vec_c(factor(\"a\"), factor(\"b\"))"),
    Builtin::new("vec_rbind(..., .names_to = NULL)", |call| {
        let mut args = Vec::from_iter(call.raw_dots().cloned());
        args.push(Arg::named(".id", call.value(".names_to")?));
        call.invoke("dplyr::bind_rows", args)
    })
    .lazy()
    .help("Puts data frames one below another.")
    .example("vec_rbind(cars[1, ], cars[2, ])"),
    Builtin::new("vec_cast(x, to, ...)", |call| cast(&call.value("x")?, &call.value("to")?))
        .help("A vector in the type of another, if nothing is lost by that.")
        .example("vec_cast(1, integer())"),
    Builtin::new("vec_recycle(x, size, ...)", |call| {
        recycled(call.value("x")?, call.arg("size")?, "x")
    })
    .help("Repeats a single value to a size, which any other vector must have.")
    .example("vec_recycle(1, 3)"),
    Builtin::new("vec_size_common(..., .arg, .call)", |call| {
        Ok(recycled_dots(call)?.0.rows.into())
    })
    .lazy()
    .inert(&[".arg", ".call"])
    .help("The size to which some vectors can all be recycled.")
    .example("vec_size_common(1, 1:3)"),
    Builtin::new("vec_recycle_common(..., .arg, .call)", |call| {
        let (table, names) = recycled_dots(call)?;
        Ok(Value::from(table.columns).with_names(names))
    })
    .lazy()
    .inert(&[".arg", ".call"])
    .help("Some vectors, each recycled to their common size.")
    .example("vec_recycle_common(1, 1:3)"),
    Builtin::new("vec_unique(x)", |call| {
        let x = call.value("x")?;
        rows_at(&x, &equal_rows(std::slice::from_ref(&x), x.row_count())?.firsts.into())
    })
    .help("The distinct elements of a vector, or rows of a data frame.")
    .example("vec_unique(c(1, 1, 2))"),
    Builtin::new("vec_ptype(x, ...)", |call| rows_at(&call.value("x")?, &Positions::all(0)))
        .help("A vector of the same type with nothing in it.")
        .example("vec_ptype(iris)"),
    Builtin::new("vec_init(x, n = 1L)", |call| missing_like(&call.value("x")?, call.arg("n")?))
        .help("Missing values of the type of a vector.")
        .example("vec_init(letters, 2)"),
    Builtin::new("vec_as_names(names, ..., repair = \"minimal\")", |call| {
        let names: Vector<Text> = call.arg("names")?;
        Ok(repaired_as(call, "repair", &names)?.into())
    })
    .help("Names made unique, or syntactic as well.")
    .example("vec_as_names(c(\"a\", \"a\"), repair = \"unique\")"),
    Builtin::new("obj_is_vector(x)", |call| Ok(is_vector(&call.value("x")?).into()))
        .help("Whether a value could be a column.")
        .example("obj_is_vector(mean)"),
    Builtin::new("obj_is_list(x)", |call| Ok(is_list(&call.value("x")?).into()))
        .help("Whether a value is a list, and no data frame or fit.")
        .example("obj_is_list(cars)"),
];

/// What `...` took but for NULLs, as columns, and their names if they have any.
fn recycled_dots(call: &mut Call) -> Result<(Tibble, Option<Vector<Text>>)> {
    let mut dots = dynamic_dots(call)?;
    dots.retain(|dot| !dot.value.is_null());
    let labels = (1..=dots.len()).map(|number| format!("..{number}").into()).collect();
    let names = Argument::names(dots.iter().map(|dot| dot.name));
    Ok((Tibble::recycling(labels, dots.into_iter().map(|dot| dot.value).collect())?, names))
}

/// The name of an argument goes to its value, if that is a single one.
fn vec_c(call: &mut Call) -> Result<Value> {
    let mut parts = Vec::new();
    for argument in dynamic_dots(call)? {
        parts.push(match argument.name {
            Some(name) => {
                recycled(argument.value, 1, name.name())?.with_names(Some(vec![name.into()].into()))
            }
            None => argument.value,
        });
    }
    combined(&parts)
}
