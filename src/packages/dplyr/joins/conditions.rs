//! The argument `by` of a join, and `join_by`, which makes one.

use crate::eval::{Builtin, Call, component, describe};
use crate::packages::rlang::quosures;
use crate::packages::tibble::Tibble;
use crate::print::deparse::one_line;
use crate::print::text::backticked;
use crate::system::with_stack;
use crate::value::compare::Comparison;
use crate::value::{Error, Kind, Result, Symbol, Text, Value, Vector, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("join_by(...)", join_by)
        .lazy()
        .help(
            "Says how rows match in a join: by ==, by inequalities, or by closest(), between(), \
             within() or overlaps().",
        )
        .example("join_by(id, closest(sold >= offered))"),
    Builtin::new("print.dplyr_join_by(x, ...)", |call| {
        let x = call.value("x")?;
        let lines = component::<Vector<Value>>(&x, "exprs")?
            .iter()
            .map(|it| format!("- {}", one_line(it)))
            .collect::<Vec<_>>();
        call.write(&format!("Join By:\n{}", lines.join("\n"))).map(|()| x)
    })
    .invisible(),
];

/// One test of a column of `x` against a column of `y`.
pub struct Condition {
    pub x: Text,
    pub y: Text,
    pub operator: Symbol,
    /// Of the rows of `y` that pass, only the nearest match.
    pub is_closest: bool,
}

impl Condition {
    fn equal(x: &Text, y: &Text) -> Self {
        Self { x: x.clone(), y: y.clone(), operator: sym::EQUAL, is_closest: false }
    }

    pub fn is_equality(&self) -> bool {
        self.operator == sym::EQUAL
    }

    /// Those that the argument `by` asks for: by default, equality of all common columns.
    pub fn all_of(call: &mut Call, x: &Tibble, y: &Tibble) -> Result<Vec<Self>> {
        let by = call.value("by")?;
        if by.inherits("dplyr_join_by") {
            let each = component::<Vector<Value>>(&by, "exprs")?
                .iter()
                .map(parsed)
                .collect::<Result<Vec<_>>>()?;
            return Ok(each.into_iter().flatten().collect());
        } else if by.kind() == Kind::List {
            let (ours, theirs): (Vector<Text>, Vector<Text>) =
                (component(&by, "x")?, component(&by, "y")?);
            return Ok(ours.iter().zip(&theirs).map(|(x, y)| Self::equal(x, y)).collect());
        } else if let Some(theirs) = by.elements::<Text>() {
            let ours = by.names().unwrap_or_default();
            let pair = |(i, y): (usize, &Text)| {
                Self::equal(ours.get(i).filter(|it| !it.is_empty()).unwrap_or(y), y)
            };
            return Ok(theirs.iter().enumerate().map(pair).collect());
        } else if !by.is_null() {
            bail!("`by` must be a character vector or join_by(), and is {}.", describe(&by));
        }
        let common = Vec::from_iter(x.names.iter().filter(|name| y.names.contains(name)));
        if common.is_empty() {
            return Err(error!("`by` must be supplied when `x` and `y` have no common variables.")
                .hint("for all pairs of rows, use cross_join()"));
        }
        let listed = Vec::from_iter(common.iter().map(|name| backticked(name.as_str()))).join(", ");
        call.invoke("message", args![format!("Joining with `by = join_by({listed})`")])?;
        Ok(common.into_iter().map(|name| Self::equal(name, name)).collect())
    }
}

fn join_by(call: &mut Call) -> Result<Value> {
    let mut exprs = Vec::new();
    for dot in quosures(call)? {
        if let Some(name) = dot.name {
            return Err(error!("Can't name join expressions.")
                .hint(format!("did you mean {name} == {}?", dot.quosure.label())));
        }
        exprs.push(dot.quosure.squashed());
        parsed(&exprs[exprs.len() - 1])?;
    }
    Ok(Value::record([("exprs", Value::list(exprs))]).with_class(&["dplyr_join_by"]))
}

/// A column's name, and whether `y$` stands before it.
fn column(code: &Value) -> Result<(Text, bool)> {
    let (table, name) = match code.as_call_to(sym::DOLLAR).map(|it| &it.arguments[..]) {
        Some([table, name]) => (table.value.as_symbol(), &name.value),
        _ => (None, code),
    };
    match name.as_symbol() {
        Some(name) => Ok((name.into(), table == Some("y".into()))),
        None => {
            bail!("Expressions can't contain computed columns, and `{}` is one.", one_line(code))
        }
    }
}

fn compared(left: &Value, operator: &str, right: &Value) -> Result<Condition> {
    let ((x, is_swapped), (y, _)) = (column(left)?, column(right)?);
    if !is_swapped {
        return Ok(Condition { x, y, operator: operator.into(), is_closest: false });
    }
    let mirrored = if operator.contains('<') {
        operator.replace('<', ">")
    } else {
        operator.replace('>', "<")
    };
    Ok(Condition { x: y, y: x, operator: mirrored.as_str().into(), is_closest: false })
}

fn parsed(code: &Value) -> Result<Vec<Condition>> {
    let Some(test) = code.as_language() else { return Ok(vec![compared(code, "==", code)?]) };
    let bounds = test.argument_named("bounds").and_then(Value::as_str).unwrap_or("[]");
    let above = if bounds.starts_with('[') { ">=" } else { ">" };
    let below = if bounds.ends_with(']') { "<=" } else { "<" };
    let operands =
        test.arguments.iter().filter(|it| it.name != Some("bounds".into())).map(|it| &it.value);
    match (test.unqualified_name(), &Vec::from_iter(operands)[..]) {
        (Some(operator), [x, y])
            if operator != sym::UNEQUAL && Comparison::named(operator).is_some() =>
        {
            Ok(vec![compared(x, operator.name(), y)?])
        }
        (Some(helper), operands) => match (helper.name(), operands) {
            ("closest", [inner]) => Ok(with_stack(|| parsed(inner))?
                .into_iter()
                .map(|it| Condition { is_closest: true, ..it })
                .collect()),
            ("between", [x, low, high]) => {
                Ok(vec![compared(x, above, low)?, compared(x, below, high)?])
            }
            ("within", [x_low, x_high, low, high]) => {
                Ok(vec![compared(x_low, ">=", low)?, compared(x_high, "<=", high)?])
            }
            ("overlaps", [x_low, x_high, low, high]) => {
                let (below, above) = if bounds == "[]" { ("<=", ">=") } else { ("<", ">") };
                Ok(vec![compared(x_low, below, high)?, compared(x_high, above, low)?])
            }
            _ => Err(unusable(code)),
        },
        _ => Err(unusable(code)),
    }
}

fn unusable(code: &Value) -> Error {
    error!("`{}` is no condition for a join.", one_line(code))
        .hint("use ==, >=, >, <=, <, closest(), between(), overlaps() or within()")
}
