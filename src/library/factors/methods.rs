//! How factors print, combine, compare and are assigned to.

use crate::eval::{Builtin, Call};
use crate::library::language::subscripts::{subscripts, subscripts_and_value};
use crate::print::Style;
use crate::print::elements::spell;
use crate::print::text::width;
use crate::value::assign::{assign_element, assign_subset};
use crate::value::combine::combine;
use crate::value::compare::Comparison;
use crate::value::group::match_values;
use crate::value::subscript::NOWHERE;
use crate::value::subset::subset;
use crate::value::{Error, Factor, Logical, NA_INTEGER, Result, Value, join_factors, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.factor(x, quote = FALSE, max.levels = NULL, width = getOption(\"width\"), ...)",
        print,
    )
    .invisible()
    .inert(&["width"]),
    Builtin::new("[.factor(x, ..., drop = FALSE)", |call| {
        let selected = subset(&call.value("x")?, &subscripts(call), true)?;
        let factor =
            Factor::view(&selected).filter(|_| call.value("drop").is_ok_and(|drop| drop.is_true()));
        Ok(factor.map_or(selected, |factor| factor.without_unused_levels().into()))
    })
    .inert(&["drop"]),
    Builtin::new("[<-.factor(x, ..., value)", |call| replace(call, Target::Subset)),
    Builtin::new("[[<-.factor(x, ..., value)", |call| replace(call, Target::Element)),
    Builtin::new("is.na<-.factor(x, value)", |call| {
        let (mut x, places) = (call.value("x")?, [call.value("value")?]);
        call.with_warnings(|warnings| assign_subset(&mut x, &places, &Value::NA, warnings))?;
        Ok(x)
    }),
    Builtin::new("c.factor(..., recursive = TRUE)", concatenate),
    Builtin::new("Ops.factor(e1, e2)", operate),
    Builtin::new("Math.factor(x, ...)", |call| Err(not_meaningful(call))),
    Builtin::new("Summary.factor(..., na.rm = FALSE)", |call| Err(not_meaningful(call))),
    Builtin::new("Summary.ordered(..., na.rm = FALSE)", extremes),
];

fn print(call: &mut Call) -> Result<Value> {
    let factor: Factor = call.arg("x")?;
    let style = Style { quote: call.arg("quote")?, ..call.style() };
    if factor.is_empty() {
        call.write(if factor.is_ordered() { "ordered()\n" } else { "factor()\n" })?;
    } else {
        let labels = Value::from(factor.labels())
            .with_attributes(factor.codes().attributes().without(&[sym::LEVELS, sym::CLASS]));
        let args = [args![labels, "quote" => style.quote], call.dots()?].concat();
        call.invoke("print.default", args)?;
    }
    let most = call.optional::<usize>("max.levels")?;
    if most != Some(0) {
        let line = levels_line(&factor, most, call.given("width")?.unwrap_or(style.width), &style);
        call.write(&line)?;
    }
    Ok(factor.into())
}

/// As many levels as fit on a line, always with the last.
fn levels_line(factor: &Factor, most: Option<usize>, line_width: usize, style: &Style) -> String {
    /// What the count, "Levels: ", the dots and the last level are reckoned to take.
    const RESERVED: usize = 15;
    let levels = spell(&factor.levels().clone().into(), style);
    let separator = if factor.is_ordered() { " < " } else { " " };
    let mut used = 0;
    let fits = |level: &&String| {
        used += width(level) + separator.len();
        used + RESERVED <= line_width
    };
    let most = most.unwrap_or_else(|| levels.iter().take_while(fits).count()).max(1);
    if levels.len() <= most {
        return format!("Levels: {}\n", levels.join(separator));
    }
    let mut shown: Vec<&str> = levels[..(most - 1).max(1)].iter().map(String::as_str).collect();
    shown.push("...");
    shown.extend(levels.last().filter(|_| most > 1).map(String::as_str));
    format!("{} Levels: {}\n", levels.len(), shown.join(separator))
}

/// The codes that the elements of `value` have among the levels of `factor`.
fn codes_among(value: &Value, factor: &Factor) -> Result<Vec<i32>> {
    let found = match_values(value, &factor.levels().clone().into())?;
    Ok(found.into_iter().map(|k| if k == NOWHERE { NA_INTEGER } else { k as i32 + 1 }).collect())
}

/// Like [`codes_among`], with a warning if a value is not a level.
pub fn checked_codes(call: &mut Call, value: &Value, factor: &Factor) -> Result<Vec<i32>> {
    let codes = codes_among(value, factor)?;
    if codes.iter().zip(value.missing_mask()).any(|(&code, missing)| code == NA_INTEGER && !missing)
    {
        call.warn("invalid factor level, NA generated")?;
    }
    Ok(codes)
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Subset,
    Element,
}

fn replace(call: &mut Call, target: Target) -> Result<Value> {
    let (factor, (subscripts, value)): (Factor, _) = (call.arg("x")?, subscripts_and_value(call)?);
    let codes = checked_codes(call, &value, &factor)?;
    let (mut x, codes) = (Value::from(factor), Value::from(codes));
    match target {
        Target::Subset => {
            call.with_warnings(|warnings| assign_subset(&mut x, &subscripts, &codes, warnings))?
        }
        Target::Element => assign_element(&mut x, &subscripts, &codes)?,
    }
    Ok(x)
}

fn have_same_levels(a: &Factor, b: &Factor) -> bool {
    a.levels()[..] == b.levels()[..]
}

fn concatenate(call: &mut Call) -> Result<Value> {
    let list = call.dots_list()?;
    let parts = list.elements::<Value>().unwrap_or_default();
    let joined = combine(parts, list.names().as_deref(), call.arg("recursive")?, true)?;
    let given = parts.iter().filter(|part| !part.is_null());
    let Some(factors) = given.map(Factor::view).collect::<Option<Vec<_>>>() else {
        return Ok(joined);
    };
    let ordered =
        factors.iter().all(|factor| factor.is_ordered() && have_same_levels(factor, &factors[0]));
    Ok(join_factors(&factors).with_order(ordered).with_names(joined.names()).into())
}

fn not_meaningful(call: &Call) -> Error {
    error!("‘{}’ not meaningful for factors", call.generic())
        .hint("if the labels are numbers, as.numeric(as.character(x)) gives them")
}

fn operate(call: &mut Call) -> Result<Value> {
    let (left, right) = (call.value("e1")?, call.given::<Value>("e2")?.unwrap_or_default());
    let factors = [&left, &right].map(Factor::view);
    let ordered = factors.iter().flatten().find(|factor| factor.is_ordered());
    let comparison = Comparison::named(call.generic());
    let operands = match (comparison, ordered, &factors) {
        (Some(_), _, _) if matches!(call.generic(), sym::EQUAL | sym::UNEQUAL) => {
            comparable_labels([&left, &right], &factors)?
        }
        (Some(_), Some(_), [Some(a), Some(b)]) if !have_same_levels(a, b) => {
            bail!("level sets of factors are different")
        }
        (Some(_), Some(scale), _) => {
            [codes_among(&left, scale)?.into(), codes_among(&right, scale)?.into()]
        }
        _ => {
            let operator = call.generic();
            call.warn(match ordered {
                Some(_) => format!("'{operator}' is not meaningful for ordered factors"),
                None => format!("‘{operator}’ not meaningful for factors"),
            })?;
            return Ok(vec![Logical::Na; left.len().max(right.len())].into());
        }
    };
    let [left, right] = &operands;
    comparison.map_or(Ok(Value::Null), |comparison| {
        call.with_warnings(|warnings| comparison.apply(left, right, warnings))
    })
}

/// Two vectors that are equal where the labels of the operands are.
fn comparable_labels(operands: [&Value; 2], factors: &[Option<Factor>; 2]) -> Result<[Value; 2]> {
    let by_codes = |factor: &Factor, other: &Value| {
        let codes = codes_among(other, factor)?.into_iter().zip(other.missing_mask());
        let or_zero =
            |(code, missing): (i32, bool)| if code == NA_INTEGER && !missing { 0 } else { code };
        let codes =
            codes.map(or_zero).collect::<Value>().with_attributes(other.attributes().shape());
        let codes = if Factor::is(other) { codes.bare() } else { codes };
        Ok([factor.codes().clone().bare().into(), codes])
    };
    match factors {
        [Some(a), Some(b)]
            if a.levels().len() != b.levels().len()
                || codes_among(&b.levels().clone().into(), a)?.contains(&NA_INTEGER) =>
        {
            Err(error!("level sets of factors are different")
                .hint("compare them as text, with as.character()"))
        }
        [Some(factor), _] => by_codes(factor, operands[1]),
        [None, Some(factor)] => by_codes(factor, operands[0]),
        [None, None] => Ok(operands.map(Value::clone)),
    }
}

fn extremes(call: &mut Call) -> Result<Value> {
    let generic = call.generic().name();
    if !["min", "max", "range"].contains(&generic) {
        bail!("'{generic}' not defined for ordered factors");
    }
    let joined = call.dots().and_then(|parts| call.invoke("c", parts))?;
    if !joined.inherits("ordered") {
        bail!(
            "'{generic}' is only meaningful for ordered factors if all arguments have the same \
             level sets"
        );
    }
    let args = args![joined.clone().bare(), "na.rm" => call.value("na.rm")?];
    let codes = call.invoke(generic, args)?.into_vector::<i32>()?;
    Ok(Factor::like(codes.into(), &joined))
}
