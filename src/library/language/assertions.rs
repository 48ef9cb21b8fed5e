//! `stopifnot`, and the words for a claim that does not hold.

use crate::eval::{Builtin, Call};
use crate::print::deparse::{Deparser, one_line};
use crate::value::{Error, Language, Logical, Result, Text, Value};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("stopifnot(..., exprs, exprObject, local = TRUE)", stop_if_not)
        .lazy()
        .invisible()
        .unsupported(&["exprObject", "local"])
        .help("Stops unless every argument is all TRUE.")
        .example("stopifnot(1 < 2)")];

fn stop_if_not(call: &mut Call) -> Result<Value> {
    let mut claims: Vec<_> =
        call.raw_dots().map(|arg| (arg.name, arg.expr().clone(), arg.value.clone())).collect();
    let exprs = call.expr("exprs");
    let listed = match exprs.as_call_to("{") {
        Some(block) => block.operands().collect(),
        None => Vec::from_iter(call.supplied("exprs").then_some(&exprs)),
    };
    claims.extend(listed.into_iter().map(|claim| (None, claim.clone(), claim.clone())));
    for (name, code, claim) in claims {
        let value = call.eval(&claim)?;
        if !value
            .elements::<Logical>()
            .is_some_and(|truths| truths.iter().all(|truth| truth.is_true()))
        {
            let message = name.map_or_else(|| broken_claim(&code, &value), |name| name.to_string());
            return Err(call.session.raise_within(Error::new(message), call.env));
        }
    }
    Ok(Value::Null)
}

fn broken_claim(code: &Value, value: &Value) -> String {
    let is_comparison =
        |call: &&Rc<Language>| call.name().is_some_and(|name| name.name().starts_with("all.equal"));
    if let (Some(comparison), Some(findings)) =
        (code.as_language().filter(is_comparison), value.elements::<Text>())
    {
        let sides: Vec<String> = comparison.operands().take(2).map(one_line).collect();
        let findings: Vec<&str> = findings.iter().map(Text::as_str).collect();
        return format!("{} are not equal:\n  {}", sides.join(" and "), findings.join("\n  "));
    }
    let lines = Deparser::default().lines(code);
    let several = value.len() > 1 && value.elements::<Logical>().is_some();
    format!(
        "{}{} {} TRUE",
        lines[0],
        if lines.len() > 1 { " ..." } else { "" },
        if several { "are not all" } else { "is not" }
    )
}
