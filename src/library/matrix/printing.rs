//! The older way to show a matrix: `prmatrix`.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "prmatrix(x, rowlab, collab, quote = TRUE, right = FALSE, na.print = NULL)",
    print_labelled,
)
.invisible()
.help("Prints a matrix with the row and column labels given.")
.example("prmatrix(diag(2), rowlab = c(\"\", \"\"), collab = c(\"a\", \"b\"))")];

fn print_labelled(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let matrix = call.invoke("as.matrix", args![&x])?;
    let mut labels = Vec::new();
    for (parameter, own) in [("rowlab", "rownames"), ("collab", "colnames")] {
        labels.push(match call.given::<Value>(parameter)? {
            Some(given) => given,
            None => call.invoke(own, args![&matrix])?,
        });
    }
    let labelled = call.invoke("dimnames<-", args![matrix, Value::from(labels)])?;
    let args = args![labelled, "quote" => call.value("quote")?, "right" => call.value("right")?, "na.print" => call.value("na.print")?];
    call.invoke("print.default", args)?;
    Ok(x)
}
