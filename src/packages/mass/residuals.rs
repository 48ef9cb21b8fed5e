//! Standardised and studentised residuals.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::models::lm::fit::LinearFit;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("stdres(object)", |call| as_least_squares(call, "rstandard"))
        .help("Like rstandard, but a glm's residuals are those of its last regression (from MASS).")
        .example("head(stdres(lm(dist ~ speed, cars)))"),
    Builtin::new("studres(object)", |call| as_least_squares(call, "rstudent"))
        .help("Like rstudent, but a glm's residuals are those of its last regression (from MASS).")
        .example("head(studres(lm(dist ~ speed, cars)))"),
];

fn as_least_squares(call: &mut Call, measure: &str) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    call.invoke(measure, args![fit.value.with_class(&["lm"])])
}
