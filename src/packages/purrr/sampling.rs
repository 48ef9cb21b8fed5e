//! The helpers for simulation that purrr has deprecated and courses still use.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::quosures;
use crate::system::interrupt;
use crate::value::{Argument, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("rerun(.n, ...)", rerun)
        .lazy()
        .help("Evaluates code several times, and gives a list of the results.")
        .example("rerun(2, rnorm(3))"),
    Builtin::new("rbernoulli(n, p = 0.5)", |call| {
        let (count, chance) = (call.value("n")?, call.value("p")?);
        let args =
            args![call.invoke("runif", args![count])?, call.invoke("-", args![1.0, chance])?];
        call.invoke(">", args)
    })
    .help("Draws TRUE with some probability.")
    .example("rbernoulli(5, 0.2)"),
    Builtin::new("rdunif(n, b, a = 1)", |call| {
        let (count, a, b) = (call.value("n")?, call.arg::<f64>("a")?, call.arg::<f64>("b")?);
        let draws = call.invoke("sample.int", args![(b - a).abs() + 1.0, count, true])?;
        call.invoke("+", args![draws, a.min(b) - 1.0])
    })
    .help("Draws whole numbers from a to b, each equally likely.")
    .example("rdunif(5, 6)"),
];

fn rerun(call: &mut Call) -> Result<Value> {
    let (count, dots) = (call.arg::<usize>(".n")?, quosures(call)?);
    let once = |_| {
        interrupt::poll()?;
        let mut results = Vec::new();
        for dot in &dots {
            results.push(Argument { name: dot.name, value: dot.quosure.eval(call)? });
        }
        Ok(match &results[..] {
            [Argument { name: None, value }] => value.clone(),
            several => Argument::to_list(several),
        })
    };
    (0..count).map(once).collect()
}
