//! Giving values a shape, or labels for the one they have.

use crate::eval::{Builtin, Call};
use crate::system::with_stack;
use crate::value::group::make_unique;
use crate::value::subscript::Positions;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("mat.or.vec(nr, nc)", |call| {
        match (call.value("nr")?, call.arg::<usize>("nc")?) {
            (rows, 1) => call.invoke("numeric", args![rows]),
            (rows, columns) => call.invoke("matrix", args![0.0, rows, columns]),
        }
    })
    .help("A matrix of zeros, or a vector if it would have one column.")
    .example("mat.or.vec(2, 3)"),
    Builtin::new(
        "provideDimnames(x, sep = \"\", base = list(LETTERS), unique = TRUE)",
        provide_dimnames,
    )
    .help("Labels the dimensions that have no labels, with letters.")
    .example("provideDimnames(diag(2))"),
    Builtin::new("relist(flesh, skeleton)", |call| {
        let (flesh, skeleton) = (call.value("flesh")?.bare(), call.value("skeleton")?);
        Ok(relisted(&flesh, &skeleton, &mut 0))
    })
    .dispatching()
    .help("Undoes unlist(): puts a vector's elements into the shape of a list.")
    .example("relist(1:3, list(a = 0, b = c(0, 0)))"),
];

fn provide_dimnames(call: &mut Call) -> Result<Value> {
    let (x, separator): (_, String) = (call.value("x")?, call.arg("sep")?);
    let (stocks, unique): (Vector<Value>, bool) = (call.arg("base")?, call.arg("unique")?);
    if stocks.is_empty() || stocks.iter().any(Value::is_empty) {
        bail!("'base' must be a list of labels");
    }
    let (extents, mut dimnames) = (x.extents().unwrap_or_default(), x.dimnames());
    dimnames.labels.resize(extents.len(), None);
    for (d, labels) in dimnames.labels.iter_mut().enumerate() {
        if labels.is_none() && extents[d] > 0 {
            let given = stocks.cycled(d).recycle(extents[d])?.into_vector::<Text>()?;
            *labels = Some(if unique { make_unique(&given, &separator).into() } else { given });
        }
    }
    Ok(x.with_dimnames(dimnames))
}

/// `skeleton` with the elements of `flesh` from `used` on.
fn relisted(flesh: &Value, skeleton: &Value, used: &mut usize) -> Value {
    let filled = match skeleton {
        Value::Null => return Value::Null,
        Value::List(parts) => {
            parts.iter().map(|part| with_stack(|| relisted(flesh, part, used))).collect()
        }
        _ => {
            let start = *used;
            *used += skeleton.len();
            flesh.gather(&Positions::from(Vec::from_iter(start..*used)))
        }
    };
    filled.with_attributes(skeleton.attributes().shape())
}
