//! lme4's class for one fit to each group.

use crate::args;
use crate::eval::Builtin;
use crate::packages::nlme::lists::{
    coef, confint, departures, fit, fitted, mean_coefficients, print, residuals, summary,
};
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
    Builtin::new("fixef.lmList4(object, ...)", mean_coefficients),
    Builtin::new("ranef.lmList4(object, ...)", departures),
    Builtin::new("fitted.lmList4(object, ...)", fitted),
    Builtin::new("residuals.lmList4(object, ...)", residuals),
    Builtin::new("sigma.lmList4(object, ...)", |call| {
        let fits = call.value("object")?;
        call.invoke("nlme::pooledSD", args![fits]).map(Value::bare)
    }),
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
