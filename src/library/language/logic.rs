//! Small functions that give one truth or make one choice.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "identical(x, y, num.eq = TRUE, single.NA = TRUE, attrib.as.set = TRUE, \
         ignore.bytecode = TRUE, ignore.environment = FALSE, ignore.srcref = TRUE, \
         extptr.as.ref = FALSE)",
        identical,
    )
    .unsupported(&["num.eq", "single.NA", "attrib.as.set"])
    .inert(&["ignore.bytecode", "ignore.environment", "ignore.srcref", "extptr.as.ref"])
    .help("Whether two values are exactly the same, type and attributes included.")
    .example("identical(1L, 1)"),
    Builtin::new("xor(x, y)", xor)
        .help("Whether exactly one of two is TRUE, element by element.")
        .example("xor(TRUE, c(TRUE, FALSE))"),
    Builtin::new("%||%(x, y)", |call| {
        call.value("x")?.non_null().map_or_else(|| call.value("y"), Ok)
    })
    .lazy()
    .inert(&["y"])
    .help("Gives x, or y if x is NULL.")
    .example("NULL %||% 2"),
];

fn identical(call: &mut Call) -> Result<Value> {
    Ok(match (call.value("x")?, call.value("y")?) {
        (Value::Closure(x), Value::Closure(y)) if call.arg("ignore.environment")? => {
            x.definition.close_over(call.env).identical(&y.definition.close_over(call.env))
        }
        (x, y) => x.identical(&y),
    }
    .into())
}

fn xor(call: &mut Call) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.value("y")?);
    let (not_x, not_y) = (call.invoke("!", args![x])?, call.invoke("!", args![y])?);
    call.invoke("!=", args![not_x, not_y])
}
