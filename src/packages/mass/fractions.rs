//! Numbers shown as ratios of whole numbers.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::Style;
use crate::value::{Arg, Result, Value, Vector, number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fractions(x, cycles = 10, max.denominator = 2000, ...)", fractions)
        .help("Shows numbers as ratios of whole numbers (from MASS).")
        .example("fractions(solve(matrix(c(2, 1, 1, 2), 2)))"),
    Builtin::new("as.fractions(x)", |call| usual(call.value("x")?))
        .help("The same as fractions.")
        .example("as.fractions(0.75)"),
    Builtin::new("is.fractions(f)", |call| Ok(call.value("f")?.inherits("fractions").into()))
        .help("Whether numbers are shown as fractions.")
        .example("is.fractions(fractions(0.75))"),
    Builtin::new("print.fractions(x, ...)", print).invisible(),
    Builtin::new("as.character.fractions(x, ...)", |call| spelled(&call.value("x")?)),
    Builtin::new("t.fractions(x)", on_numbers),
    Builtin::new("[.fractions(x, ...)", on_numbers),
    Builtin::new("[<-.fractions(x, ..., value)", on_numbers),
    Builtin::new("Ops.fractions(e1, e2)", on_numbers),
    Builtin::new("Math.fractions(x, ...)", on_numbers),
    Builtin::new("Summary.fractions(..., na.rm)", on_numbers),
];

/// The continued fraction of `x`, cut after `cycles` or where the next term would pass `largest`.
fn ratio(x: f64, cycles: usize, largest: f64) -> String {
    let (mut before, mut now, mut rest) = ((1.0, 0.0), (x.floor(), 1.0), x - x.floor());
    for _ in 0..cycles.min(100) {
        if rest.is_nan() || rest <= 1.0 / largest {
            break;
        }
        let term = rest.recip().floor();
        (before, now, rest) =
            (now, (term * now.0 + before.0, term * now.1 + before.1), rest.recip() - term);
    }
    match now {
        (whole, 1.0) => number::as_text(whole),
        (numerator, denominator) => {
            format!("{}/{}", number::as_text(numerator), number::as_text(denominator))
        }
    }
}

fn plain(x: Value) -> Value {
    if x.inherits("fractions") { x.clone().with_attributes(x.attributes().shape()) } else { x }
}

fn marked(x: Value, cycles: usize, largest: f64) -> Result<Value> {
    let ratios = Value::texts(x.coerce::<f64>()?.iter().map(|&x| ratio(x, cycles, largest)));
    let class: &[&str] = if x.dim().is_some() {
        &["fractions", "matrix", "array"]
    } else {
        &["fractions", "numeric"]
    };
    Ok(plain(x).with_attribute("fracs", ratios).with_class(class))
}

fn usual(x: Value) -> Result<Value> {
    if x.is_numeric() { marked(x, 10, 2000.0) } else { Ok(x) }
}

fn fractions(call: &mut Call) -> Result<Value> {
    marked(call.arg::<Vector<f64>>("x")?.into(), call.arg("cycles")?, call.arg("max.denominator")?)
}

fn on_numbers(call: &mut Call) -> Result<Value> {
    let args =
        call.all_args().iter().map(|arg| Arg::new(arg.name, plain(arg.value.clone()))).collect();
    usual(call.invoke(call.generic_name(), args)?)
}

fn spelled(x: &Value) -> Result<Value> {
    let ratios = match x.attribute("fracs").filter(|ratios| ratios.len() == x.len()) {
        Some(kept) => kept,
        None => marked(x.clone(), 10, 2000.0)?.attribute("fracs").into(),
    };
    Ok(ratios.with_attributes(x.attributes().shape()))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let cells = call.invoke("format", args![spelled(&x)?, "justify" => "right"])?;
    call.print_styled(&cells, &Style { quote: false, ..call.style() }).map(|()| x)
}
