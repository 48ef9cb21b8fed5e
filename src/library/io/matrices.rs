//! The older ways to show a matrix: `prmatrix`, and MASS's `write.matrix`.

use super::output::write_to;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "prmatrix(x, rowlab, collab, quote = TRUE, right = FALSE, na.print = NULL)",
        print_labelled,
    )
    .invisible()
    .help("Prints a matrix with the row and column labels given.")
    .example("prmatrix(diag(2), rowlab = c(\"\", \"\"), collab = c(\"a\", \"b\"))"),
    Builtin::new("write.matrix(x, file = \"\", sep = \" \", blocksize)", write_matrix)
        .unsupported(&["blocksize"])
        .invisible()
        .help("Writes a matrix in cells of one width, without row names.")
        .example("write.matrix(diag(2))"),
];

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

fn write_matrix(call: &mut Call) -> Result<Value> {
    let (x, file) = (call.value("x")?, call.value("file")?);
    let separator: String = call.arg("sep")?;
    let matrix = call.invoke("as.matrix", args![x])?;
    let header = call.invoke("colnames", args![&matrix])?;
    let header = call.as_texts(&header)?;
    let by_row = call.invoke("t", args![&matrix])?;
    let cells = call.invoke("format", args![by_row])?.into_vector::<Text>()?;
    let width = matrix.matrix_shape().map_or(1, |(_, columns)| columns.max(1));
    let line = |row: &[Text]| Vec::from_iter(row.iter().map(Text::as_str)).join(&separator) + "\n";
    let text: String = header.chunks(width).chain(cells.chunks(width)).map(line).collect();
    write_to(call, &file, &text, false).map(|()| Value::Null)
}
