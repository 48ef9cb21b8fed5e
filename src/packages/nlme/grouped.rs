//! Data frames that carry a formula, which says what their response and their groups are.

use super::covariates::sides;
use super::parts::chain;
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::print::deparse::one_line;
use crate::value::{DataFrame, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "groupedData(formula, data, order.groups = TRUE, FUN = max, outer = NULL, inner = \
         NULL, labels = NULL, units = NULL)",
        grouped,
    )
    .inert(&["FUN"])
    .help(
        "A data frame with a formula such as y ~ time | subject, \
         from which lme() takes its groups.",
    )
    .example("head(groupedData(weight ~ Time | Chick, as.data.frame(ChickWeight)), 3)"),
    Builtin::new("print.groupedData(x, ...)", |call| {
        let x = call.value("x")?;
        if let Some(formula) = x.attribute("formula") {
            call.write(&format!("Grouped Data: {}\n", one_line(&formula.bare())))?;
        }
        let arguments = [args![&x], call.dots()?].concat();
        call.invoke("print.data.frame", arguments)?;
        call.invisibly(x)
    }),
    Builtin::new("formula.groupedData(x, ...)", |call| {
        Ok(call.value("x")?.attribute("formula").into())
    }),
];

fn grouped(call: &mut Call) -> Result<Value> {
    let (formula, frame) =
        (Formula::of(&call.value("formula")?, call.env)?, call.arg::<DataFrame>("data")?);
    let (Some(response), (covariate, Some(groups))) = (&formula.response, sides(&formula)) else {
        bail!("first argument to 'groupedData' must be a two-sided formula with a bar")
    };
    let mut data = Value::from(frame);
    let (scope, nest) = (call.data_env(&data, &formula.env)?, chain(&groups, "/"));
    let orders_groups = call.arg::<bool>("order.groups")? && nest.len() == 1;
    for name in &nest {
        let mut column = call.session.eval(name, &scope)?;
        if !column.inherits("ordered") {
            column = call.invoke("as.factor", args![column])?;
        }
        if orders_groups && !column.inherits("ordered") {
            let (y, summary) = (call.session.eval(response, &scope)?, call.function("FUN")?);
            column = call
                .invoke("reorder", args![column, y, summary, "na.rm" => true, "order" => true])?
                .with_attribute("scores", Value::Null);
        }
        data = call.invoke("[[<-", args![data, one_line(name), "value" => column])?;
    }
    for name in ["outer", "inner", "labels", "units"] {
        data = data.with_attribute(name, call.value(name)?);
    }
    let own: &[&str] = match nest.len() {
        1 if call.session.eval(&covariate, &scope)?.is_numeric() => {
            &["nfnGroupedData", "nfGroupedData"]
        }
        1 => &["nffGroupedData", "nfGroupedData"],
        _ => &["nmGroupedData"],
    };
    Ok(data
        .with_attribute("formula", formula)
        .with_class(&[own, &["groupedData", "data.frame"]].concat()))
}
