//! What the arguments of the scoped verbs are written with: `vars`, `funs` and `all_vars`.

use super::data::LatestKeys;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, Quosure, quosures};
use crate::packages::tidyselect::current_table;
use crate::value::{Argument, Language, Result, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("vars(...)", |call| call.invoke("rlang::quos", call.all_args().to_vec()))
        .lazy()
        .help("Quotes a selection of columns, for the verbs that end in _at.")
        .example("summarise_at(cars, vars(speed), mean)"),
    Builtin::new("funs(..., .args = list())", funs)
        .lazy()
        .unsupported(&[".args"])
        .help("Deprecated: functions, or code in which . is a column, for the scoped verbs.")
        .example("summarise_all(cars, funs(mean, top = max(.)))"),
    Builtin::new("all_vars(expr)", |call| condition(call, "all_vars"))
        .lazy()
        .help("For filter_at and its kind, a condition on . that all columns must meet.")
        .example("filter_all(cars, all_vars(. > 23))"),
    Builtin::new("any_vars(expr)", |call| condition(call, "any_vars"))
        .lazy()
        .help("For filter_at and its kind, a condition on . that some column must meet.")
        .example("filter_all(cars, any_vars(. > 90))"),
    Builtin::new("group_cols(vars = NULL, data = NULL)", group_cols)
        .unsupported(&["vars", "data"])
        .help("Selects the columns that the data are grouped by.")
        .example("select(group_by(mtcars, cyl), group_cols())"),
];

fn group_cols(call: &mut Call) -> Result<Value> {
    let table = current_table(call)?;
    let keys = call.session.state::<LatestKeys>().0.clone();
    Ok(Value::texts(keys.into_iter().filter(|key| table.names.contains(key))))
}

/// A list of formulas. Where there are several, each is named after the function that it calls.
fn funs(call: &mut Call) -> Result<Value> {
    let dots = quosures(call)?;
    let formula = |Dot { name, quosure }: &Dot| {
        let code = match quosure.squashed() {
            code @ Value::Language(_) => code,
            function => {
                let function = function.as_symbol().map_or(function, Value::from);
                Language::new(function, vec![Argument::positional(Value::symbol("."))]).into()
            }
        };
        let called = code.as_language().and_then(|it| it.unqualified_name());
        let value = Language::call(sym::TILDE, [code])
            .with_class(&["formula"])
            .with_attribute(sym::ENVIRONMENT, quosure.env.clone());
        Argument { name: name.or(called.filter(|_| dots.len() > 1)), value }
    };
    Ok(Argument::to_list(&Vec::from_iter(dots.iter().map(formula))).with_class(&["fun_list"]))
}

fn condition(call: &mut Call, class: &str) -> Result<Value> {
    Ok(Value::from(Quosure::of(call, "expr")?).with_class(&[class, "quosure", "formula"]))
}
