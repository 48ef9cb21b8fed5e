//! `mclapply`, which gives what R's gives with one core.

use crate::args;
use crate::eval::Builtin;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("detectCores(all.tests = FALSE, logical = TRUE)", |_| {
        Ok(std::thread::available_parallelism().map_or(1, usize::from).into())
    })
    .inert(&["all.tests", "logical"])
    .help("How many processors betahat may use.")
    .example("detectCores() >= 1"),
    Builtin::new(
        "mclapply(X, FUN, ..., mc.preschedule = TRUE, mc.set.seed = TRUE, mc.silent = FALSE, \
         mc.cores = 1L, mc.cleanup = TRUE, mc.allow.recursive = TRUE)",
        |call| {
            let leading = args![call.value("X")?, call.function("FUN")?];
            let others = call.dots()?;
            call.invoke("lapply", [leading, others].concat())
        },
    )
    .inert(&[
        "mc.preschedule",
        "mc.set.seed",
        "mc.silent",
        "mc.cores",
        "mc.cleanup",
        "mc.allow.recursive",
    ])
    .help("The same as lapply: betahat runs the calls one after another.")
    .example("mclapply(1:2, sqrt, mc.cores = 2)"),
];
