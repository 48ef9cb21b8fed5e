//! Adding and dropping terms, in MASS's tables.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::models::selection::single_terms::{Origin, add1, drop1};
use crate::library::models::selection::stepwise::step;
use crate::value::{DataFrame, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "dropterm(object, scope, scale = 0, test = c(\"none\", \"Chisq\", \"F\"), k = 2, \
         sorted = FALSE, ...)",
        |call| drop1(call, Origin::Mass).and_then(|table| as_in_mass(call, table)),
    )
    .dispatching()
    .inert(&["sorted"])
    .help("Like drop1(), with the rows in order of AIC if sorted.")
    .example("dropterm(lm(mpg ~ wt + hp, mtcars), sorted = TRUE)"),
    Builtin::new(
        "addterm(object, scope, scale = 0, test = c(\"none\", \"Chisq\", \"F\"), k = 2, \
         sorted = FALSE, ...)",
        |call| add1(call, Origin::Mass).and_then(|table| as_in_mass(call, table)),
    )
    .dispatching()
    .inert(&["sorted"])
    .help("Like add1(), with the rows in order of AIC if sorted.")
    .example("addterm(lm(mpg ~ wt, mtcars), ~ . + hp + qsec, sorted = TRUE)"),
    Builtin::new(
        "stepAIC(object, scope, scale = 0, direction = c(\"both\", \"backward\", \"forward\"), \
         trace = 1, keep = NULL, steps = 1000, use.start = FALSE, k = 2, ...)",
        |call| step(call, Origin::Mass),
    )
    .unsupported(&["use.start"])
    .help("Stepwise selection by AIC, as step() does it.")
    .example("stepAIC(lm(mpg ~ wt + drat + hp, mtcars), trace = FALSE)$anova"),
    Builtin::new("print.Anova(x, ...)", print_path).invisible(),
];

fn as_in_mass(call: &mut Call, table: Value) -> Result<Value> {
    let header = |name: &Text| match name.as_str() {
        "F value" if table.field("RSS").is_some() => "F Value".into(),
        name => Text::from(name.replace("(>", "(")),
    };
    let table =
        table.clone().with_names(table.names().map(|names| names.iter().map(header).collect()));
    match table.field("AIC").or(table.field("Cp")) {
        Some(scores) if call.arg("sorted")? => {
            let ranking = call.invoke("order", args![scores])?;
            Ok(call
                .invoke("[", args![&table, ranking, Value::Missing])?
                .with_attribute("heading", table.attribute("heading")))
        }
        _ => Ok(table),
    }
}

fn print_path(call: &mut Call) -> Result<Value> {
    let (x, table): (Value, DataFrame) = (call.value("x")?, call.arg("x")?);
    for line in &Value::from(x.attribute("heading")).into_vector::<Text>()? {
        call.write(&format!("{line}\n"))?;
    }
    let mut blanked = Vec::new();
    for column in table.columns() {
        let cells: Vector<Text> = call.invoke("format", args![column])?.into_vector()?;
        let shown =
            |(cell, missing): (&Text, bool)| if missing { Text::default() } else { cell.clone() };
        blanked.push(if column.is_numeric() {
            cells.iter().zip(column.missing_mask()).map(shown).collect()
        } else {
            column.clone()
        });
    }
    call.invoke("print.data.frame", args![table.with_columns(blanked)]).map(|_| x)
}
