//! Choosing each element from one of several vectors, in their common type.

use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{Quosure, dynamic_dots};
use crate::packages::tibble::combining::{cast, chosen, combined};
use crate::packages::tibble::vectors::{check_vector, equal_rows, missing_rows, recycled, rows_at};
use crate::system::memory::filled;
use crate::value::subscript::NOWHERE;
use crate::value::{Kind, Logical, Result, Value, Vector, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("if_else(condition, true, false, missing = NULL, ..., ptype = NULL)", if_else)
        .help("Like ifelse, but keeps types such as factors and dates, and refuses to mix them.")
        .example("if_else(c(1, -1, NA) > 0, \"up\", \"down\", \"unknown\")"),
    Builtin::new(
        "case_when(..., .default = NULL, .unmatched = c(\"default\", \"error\"), .ptype = NULL, \
         .size = NULL)",
        case_when,
    )
    .lazy()
    .help("For each element, the right side of the first formula whose left side is TRUE.")
    .example("x <- 1:4; case_when(x < 2 ~ \"low\", x < 4 ~ \"middle\", .default = \"high\")"),
    Builtin::new("replace_when(x, ...)", |call| {
        let x = call.value("x")?;
        let (tests, values) = sides(call)?;
        replaced(&x, first_true(&tests, x.row_count())?, values)
    })
    .lazy()
    .help("Like case_when, but elements that meet no condition stay as they are.")
    .example("x <- 1:4; replace_when(x, x > 2 ~ 0)"),
    Builtin::new("case_match(.x, ..., .default = NULL, .ptype = NULL)", |call| {
        let (x, (wanted, values)) = (call.value(".x")?, sides(call)?);
        let choices = first_match(&x, &wanted)?;
        selection(call, choices, values, [".default", ".ptype"])
    })
    .lazy()
    .help("For each element, the right side of the first formula whose left side has it.")
    .example("case_match(c(\"a\", \"b\", \"c\"), c(\"a\", \"b\") ~ 1, .default = 2)"),
    Builtin::new(
        "recode_values(x, ..., from = NULL, to = NULL, default = NULL, \
         unmatched = c(\"default\", \"error\"), ptype = NULL)",
        |call| {
            let (choices, values) = lookup(call)?;
            refuse_unmatched(call, "unmatched", &choices)?;
            selection(call, choices, values, ["default", "ptype"])
        },
    )
    .lazy()
    .help("Maps old values to new ones, by formulas or by two vectors.")
    .example("recode_values(c(1, 2), 1 ~ \"one\", 2 ~ \"two\")"),
    Builtin::new("replace_values(x, ..., from = NULL, to = NULL)", |call| {
        let (choices, values) = lookup(call)?;
        replaced(&call.value("x")?, choices, values)
    })
    .lazy()
    .help("Like recode_values, but other values stay as they are.")
    .example("replace_values(c(1, -99), -99 ~ NA)"),
    Builtin::new("coalesce(..., .ptype = NULL, .size = NULL)", coalesce)
        .lazy()
        .help("For each position, the first of several vectors that is not missing there.")
        .example("coalesce(c(1, NA), 0)"),
    Builtin::new("na_if(x, y)", na_if)
        .help("Makes the elements that equal some value missing.")
        .example("na_if(c(1, -99), -99)"),
    Builtin::new("between(x, left, right, ...)", |call| {
        let x = call.value("x")?;
        let (left, right) = (call.value("left")?, call.value("right")?);
        combined(&[rows_at(&x, &Vec::new().into())?, left.clone(), right.clone()])?;
        let ends = args![call.invoke(">=", args![&x, left])?, call.invoke("<=", args![&x, right])?];
        Ok(call.invoke("&", ends)?.bare())
    })
    .help("Whether each element lies from left to right, both included.")
    .example("between(1:5, 2, 4)"),
    Builtin::new("near(x, y, tol = .Machine$double.eps^0.5)", |call| {
        let (operands, tolerance) = (args![call.value("x")?, call.value("y")?], call.value("tol")?);
        let difference = call.invoke("-", operands)?;
        let distance = call.invoke("abs", args![difference])?;
        call.invoke("<", args![distance, tolerance])
    })
    .help("Whether numbers are equal, but for rounding.")
    .example("near(sqrt(2)^2, 2)"),
    Builtin::new("when_any(..., na_rm = FALSE, size = NULL)", |call| {
        when(call, Logical::False, Logical::or)
    })
    .lazy()
    .help("For each position, whether any of several conditions is TRUE.")
    .example("when_any(c(TRUE, FALSE), c(FALSE, FALSE))"),
    Builtin::new("when_all(..., na_rm = FALSE, size = NULL)", |call| {
        when(call, Logical::True, Logical::and)
    })
    .lazy()
    .help("For each position, whether all of several conditions are TRUE.")
    .example("when_all(c(TRUE, TRUE), c(TRUE, FALSE))"),
];

/// For each element, which of the values it takes.
type Choices = Vec<Option<usize>>;

fn values_of(call: &mut Call) -> Result<Vec<Value>> {
    Ok(dynamic_dots(call)?.into_iter().filter_map(|it| it.value.non_null()).collect())
}

fn common_size<'a>(vectors: impl Iterator<Item = &'a Value>) -> usize {
    vectors.map(Value::row_count).find(|&size| size != 1).unwrap_or(1)
}

fn logical(x: &Value, name: &str) -> Result<Vector<Logical>> {
    match x.kind() {
        Kind::Logical => x.coerce(),
        _ => bail!("`{name}` must be a logical vector, and is {}.", describe(x)),
    }
}

/// The left sides of the formulas in `...`, and their right sides, evaluated.
fn sides(call: &mut Call) -> Result<(Vec<Value>, Vec<Value>)> {
    let (mut lefts, mut rights) = (Vec::new(), Vec::new());
    for (formula, number) in values_of(call)?.iter().zip(1..) {
        let parts = formula.as_call_to(sym::TILDE).map(|it| &it.arguments[..]);
        let (Some([left, _]), Some(right)) = (parts, Quosure::of_formula(formula)) else {
            return Err(error!(
                "Case {number} must be a two-sided formula, and is {}.",
                describe(formula)
            )
            .hint("write condition ~ value"));
        };
        lefts.push(right.with(&left.value).eval(call)?);
        rights.push(right.eval(call)?);
    }
    Ok((lefts, rights))
}

fn first_true(tests: &[Value], size: usize) -> Result<Choices> {
    let mut choices = vec![None; size];
    for (case, test) in tests.iter().enumerate().rev() {
        let name = format!("the left side of case {}", case + 1);
        let holds = logical(&recycled(test.clone().bare(), size, &name)?, &name)?;
        choices
            .iter_mut()
            .zip(&holds)
            .filter(|(_, it)| it.is_true())
            .for_each(|(choice, _)| *choice = Some(case));
    }
    Ok(choices)
}

fn first_match(x: &Value, wanted: &[Value]) -> Result<Choices> {
    let all = combined(&[wanted, std::slice::from_ref(x)].concat())?;
    let groups = equal_rows(std::slice::from_ref(&all), all.row_count())?;
    let cases =
        Vec::from_iter(wanted.iter().enumerate().flat_map(|(case, it)| vec![case; it.row_count()]));
    Ok(groups.ids[cases.len()..]
        .iter()
        .map(|&id| cases.get(groups.firsts[id as usize]).copied())
        .collect())
}

/// The cases of `recode_values`, which come as formulas or as `from` and `to`.
fn lookup(call: &mut Call) -> Result<(Choices, Vec<Value>)> {
    let (x, (mut wanted, mut values)) = (call.value("x")?, sides(call)?);
    if let (Some(from), Some(to)) = (call.optional::<Value>("from")?, call.optional::<Value>("to")?)
    {
        let to = recycled(to, from.len(), "to")?;
        let each = |x: &Value| match x.elements::<Value>() {
            Some(list) => Ok(list.to_vec()),
            None => (0..x.len()).map(|i| rows_at(x, &vec![i].into())).collect::<Result<Vec<_>>>(),
        };
        (wanted, values) = (each(&from)?, each(&to)?);
    }
    Ok((first_match(&x, &wanted)?, values))
}

fn refuse_unmatched(call: &mut Call, parameter: &str, choices: &Choices) -> Result<()> {
    match (call.choice(parameter)?, choices.iter().position(Option::is_none)) {
        ("error", Some(i)) => {
            bail!("Each location must be matched, and location {} is not.", i + 1)
        }
        _ => Ok(()),
    }
}

fn picked(choices: Choices, values: &[Value], default: Option<usize>) -> Result<Value> {
    for value in values {
        check_vector(value, "each value")?;
        if ![1, choices.len()].contains(&value.row_count()) {
            bail!("Each value must be size {} or 1, not {}.", choices.len(), value.row_count());
        }
    }
    chosen(values, choices.into_iter().map(|choice| choice.or(default)))
}

/// What the choices give, with the arguments that hold the default and the type to have.
fn selection(
    call: &mut Call,
    choices: Choices,
    mut values: Vec<Value>,
    [default, prototype]: [&str; 2],
) -> Result<Value> {
    let default = call.optional::<Value>(default)?;
    let place = default.is_some().then_some(values.len());
    values.extend(default);
    in_type(call, picked(choices, &values, place)?, prototype)
}

fn in_type(call: &mut Call, result: Value, prototype: &str) -> Result<Value> {
    call.optional::<Value>(prototype)?.map_or(Ok(result.clone()), |model| cast(&result, &model))
}

fn replaced(x: &Value, choices: Choices, values: Vec<Value>) -> Result<Value> {
    let mut values = values.iter().map(|value| cast(value, x)).collect::<Result<Vec<_>>>()?;
    values.push(x.clone());
    Ok(picked(choices, &values, Some(values.len() - 1))?.with_names(x.names()))
}

fn if_else(call: &mut Call) -> Result<Value> {
    let condition = call.value("condition")?;
    let choices = logical(&condition, "condition")?
        .iter()
        .map(|it| it.get().map(|holds| usize::from(!holds)))
        .collect();
    let values = vec![call.value("true")?, call.value("false")?];
    selection(call, choices, values, ["missing", "ptype"])
}

fn case_when(call: &mut Call) -> Result<Value> {
    let (tests, values) = sides(call)?;
    if tests.is_empty() {
        bail!("At least one condition must be supplied.");
    }
    let size = call.optional(".size")?.unwrap_or(common_size(tests.iter().chain(&values)));
    let choices = first_true(&tests, size)?;
    refuse_unmatched(call, ".unmatched", &choices)?;
    selection(call, choices, values, [".default", ".ptype"])
}

fn coalesce(call: &mut Call) -> Result<Value> {
    let values = values_of(call)?;
    if values.is_empty() {
        bail!("`...` can't be empty.");
    }
    let size = call.optional(".size")?.unwrap_or(common_size(values.iter()));
    let present = |x: &Value| missing_rows(x).into_iter().map(|it| Logical::from(!it)).collect();
    let choices = first_true(&Vec::from_iter(values.iter().map(present)), size)?;
    in_type(call, picked(choices, &values, None)?, ".ptype")
}

fn na_if(call: &mut Call) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.value("y")?);
    check_vector(&x, "x")?;
    let size = x.row_count();
    let both = combined(&[x.clone(), recycled(y, size, "y")?])?;
    let ids = equal_rows(&[both], 2 * size)?.ids;
    let rows = (0..size).map(|row| if ids[row] == ids[size + row] { NOWHERE } else { row });
    Ok(rows_at(&x, &Vec::from_iter(rows).into())?.with_names(x.names()))
}

fn when(call: &mut Call, start: Logical, join: fn(Logical, Logical) -> Logical) -> Result<Value> {
    let (tests, skips_missing): (_, bool) = (values_of(call)?, call.arg("na_rm")?);
    let size = call.optional("size")?.unwrap_or(tests.first().map_or(0, Value::len));
    let mut answers = filled(size, start)?;
    for test in tests {
        let test = logical(&recycled(test, size, "...")?, "...")?;
        let known =
            answers.iter_mut().zip(&test).filter(|(_, it)| !skips_missing || it.get().is_some());
        known.for_each(|(answer, &own)| *answer = join(*answer, own));
    }
    Ok(answers.into())
}
