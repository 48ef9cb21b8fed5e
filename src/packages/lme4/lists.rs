//! lme4's class for one fit to each group.

use crate::eval::Builtin;
use crate::packages::nlme::lists::{coef, confint, fit, print, summary};
use crate::print::deparse::Deparser;
use crate::value::Value;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "lmList(formula, data, family, subset, weights, na.action, offset, pool, warn = TRUE)",
        |call| fit(call, "formula", "lmList4"),
    )
    .lazy()
    .inert(&["warn"])
    .help("Fits one linear model to each group, from a formula such as y ~ x | group.")
    .example("coef(lmList(Reaction ~ Days | Subject, sleepstudy))"),
    Builtin::new("coef.lmList4(object, ...)", coef),
    Builtin::new("print.lmList4(x, ...)", |call| print(call, heading)),
    Builtin::new("summary.lmList4(object, pool, ...)", summary),
    Builtin::new("getCall.lmList4(x, ...)", |call| Ok(call.value("x")?.attribute("call").into())),
    Builtin::new("confint.lmList4(object, parm, level = 0.95, pool, ...)", |call| {
        Ok(confint(call)?.with_class(&["lmList4.confint"]))
    })
    .unsupported(&["parm"]),
    Builtin::new("print.lmList4.confint(x, ...)", |call| {
        let x = call.value("x")?;
        call.write("An object of class \"lmList4.confint\"\n")?;
        call.print(&x.clone().unclassed())?;
        call.invisibly(x)
    }),
];

fn heading(fits: &Value) -> String {
    let lines = Deparser::default().lines(&fits.attribute("call").unwrap_or_default());
    format!("Call: {} \n", lines.join(" "))
}
