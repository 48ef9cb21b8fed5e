//! Requests to compile.

use crate::eval::Builtin;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cmpfun(f, options = NULL)", |call| call.function("f"))
        .inert(&["options"])
        .help("The same function: every function is compiled when it is first called.")
        .example("cmpfun(function(x) x^2)(3)"),
    Builtin::new("compile(e, env = .GlobalEnv, options = NULL, srcref = NULL)", |call| {
        call.value("e")
    })
    .inert(&["env", "options", "srcref"])
    .help("The same code: eval compiles it.")
    .example("eval(compile(quote(1 + 2)))"),
    Builtin::new("genCode(e, ...)", |call| call.value("e"))
        .lazy()
        .inert(&["..."])
        .help("The same code. A package that kept a copy of R's compile gets here from it.")
        .example("genCode(quote(1 + 2))"),
    Builtin::new("enableJIT(level)", |_| Ok(3.into()))
        .inert(&["level"])
        .help("Changes nothing, and gives R's highest level: code is always compiled.")
        .example("enableJIT(0)"),
];
