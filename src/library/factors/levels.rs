//! Making factors, and changing their levels.

use crate::eval::{Builtin, Call};
use crate::system::memory::room_for;
use crate::value::group::{Groups, distinct, locate, match_values};
use crate::value::order::{Direction, order};
use crate::value::subscript::{NOWHERE, Positions, resolve};
use crate::value::{
    DataFrame, Element, Factor, Kind, NA_INTEGER, Result, Text, Value, Vector, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "factor(x = character(), levels, labels = levels, exclude = NA, \
         ordered = is.ordered(x), nmax = NA)",
        factor,
    )
    .inert(&["nmax"])
    .help("Makes a categorical variable, whose values are among a set of levels.")
    .example("factor(c(\"low\", \"high\", \"low\"), levels = c(\"low\", \"high\"))"),
    Builtin::new("ordered(x = character(), ...)", |call| {
        let args = [args![call.value("x")?], call.dots()?, args!["ordered" => true]].concat();
        call.invoke("factor", args)
    })
    .help("Makes a factor whose levels have an order.")
    .example("ordered(c(\"low\", \"high\"), levels = c(\"low\", \"high\"))"),
    Builtin::new("as.factor(x)", |call| {
        let x = call.value("x")?;
        Ok(as_factor(call, &x)?.into())
    })
    .help("A factor as it is, or a vector with its distinct values as levels.")
    .example("as.factor(c(10, 2, 10))"),
    Builtin::new("as.ordered(x)", |call| match call.value("x")? {
        x if x.inherits("ordered") => Ok(x),
        x => call.invoke("factor", args![x, "ordered" => true]),
    })
    .help("A vector or a factor as an ordered factor.")
    .example("as.ordered(c(10, 2, 10))"),
    Builtin::new("is.factor(x)", |call| Ok(Factor::is(&call.value("x")?).into()))
        .help("Whether a value is a factor.")
        .example("is.factor(\"a\")"),
    Builtin::new("is.ordered(x)", |call| Ok(call.value("x")?.inherits("ordered").into()))
        .help("Whether a value is an ordered factor.")
        .example("is.ordered(factor(\"a\"))"),
    Builtin::new("levels(x)", |call| Ok(call.value("x")?.attribute(sym::LEVELS).into()))
        .dispatching()
        .help("The categories of a factor.")
        .example("levels(factor(c(\"b\", \"a\")))"),
    Builtin::new("nlevels(x)", |call| {
        Ok(call.value("x")?.attribute(sym::LEVELS).map_or(0, |levels| levels.len()).into())
    })
    .help("How many categories a factor has.")
    .example("nlevels(factor(c(\"b\", \"a\")))"),
    Builtin::new("levels<-(x, value)", |call| {
        Ok(call.value("x")?.with_attribute(sym::LEVELS, call.value("value")?))
    })
    .dispatching()
    .help("Renames the categories of a factor; those given one name are merged.")
    .example("f <- factor(1:3); levels(f) <- c(\"low\", \"low\", \"high\")"),
    Builtin::new("levels<-.factor(x, value)", rename_levels),
    Builtin::new("gl(n, k, length = n * k, labels = seq_len(n), ordered = FALSE)", generate_levels)
        .help("A factor with n levels, each repeated k times in turn.")
        .example("gl(2, 3, labels = c(\"control\", \"treated\"))"),
    Builtin::new("addNA(x, ifany = FALSE)", add_na)
        .help("Makes NA a level of its own.")
        .example("addNA(factor(c(\"a\", NA)))"),
    Builtin::generic("droplevels(x, ...)")
        .help("Removes the levels that no element has.")
        .example("droplevels(factor(1:3)[1:2])"),
    Builtin::new("droplevels.factor(x, exclude, ...)", |call| {
        let x = call.arg("x")?;
        drop_levels(call, x)
    }),
    Builtin::new("droplevels.data.frame(x, except = NULL, exclude, ...)", drop_levels_of_columns)
        .inert(&["exclude"]),
    Builtin::generic("relevel(x, ref, ...)")
        .help("Puts one level first, which makes it the baseline in a model.")
        .example("relevel(factor(c(\"a\", \"b\")), ref = \"b\")"),
    Builtin::new("relevel.default(x, ref, ...)", relevel),
    Builtin::generic("reorder(x, ...)")
        .help("Orders the levels of a factor by a summary of another variable.")
        .example("reorder(factor(c(\"a\", \"b\", \"a\")), c(5, 1, 7))"),
    Builtin::new(
        "reorder.default(x, X, FUN = mean, ..., order = is.ordered(x), decreasing = FALSE)",
        reorder,
    ),
];

/// R's `as.factor`. A value with a class, such as a date, gets the labels that it prints with.
pub fn as_factor(call: &mut Call, x: &Value) -> Result<Factor> {
    if !x.is_object() || Factor::is(x) || x.dim().is_some() {
        return Factor::of(x);
    } else if x.inherits("POSIXlt") {
        return call.invoke("as.POSIXct", args![x]).and_then(|times| as_factor(call, &times));
    } else if DataFrame::is(x) {
        return Err(error!("cannot xtfrm data frames").hint("take out one column, with $ or [[ ]]"));
    }
    let factor = Factor::of(x)?;
    let labels = call.as_texts(&x.select_rows(&factor.first_members())?)?;
    Ok(factor.relabelled(&Positions::all(factor.levels().len()).gather(&labels)))
}

/// `factor(x, exclude = exclude)`: only the levels in use, NA among them unless it is excluded.
pub fn observed(call: &mut Call, x: &Value, exclude: &Value) -> Result<Factor> {
    let mut factor = as_factor(call, x)?;
    if Factor::is(x) {
        factor = factor.without_unused_levels();
    }
    if exclude.len() == 1
        && exclude.coerce::<Text>()?[0].is_na()
        && !factor.levels().iter().any(Text::is_na)
    {
        return Ok(factor);
    }
    if factor.codes().contains(&NA_INTEGER) {
        factor = with_gaps_as_met(factor.with_na_level(), x);
    }
    excluding(&factor, exclude)
}

/// NA and NaN both sort last, so their levels stand in the order of their first members.
fn with_gaps_as_met(factor: Factor, x: &Value) -> Factor {
    let mut levels = factor.levels().to_vec();
    let first_gap = x.elements::<f64>().and_then(|x| x.iter().position(|x| x.is_nan()));
    match (first_gap, &levels[..]) {
        (Some(i), [.., nan, _]) if nan == "NaN" && factor.codes()[i] as usize == levels.len() => {
            let last = levels.len() - 1;
            levels.swap(last - 1, last);
            factor.with_levels(levels.into())
        }
        _ => factor,
    }
}

/// The factor without the levels in `exclude`, whose elements become NA.
pub fn excluding(factor: &Factor, exclude: &Value) -> Result<Factor> {
    let found = match_values(&factor.levels().clone().into(), exclude)?;
    let kept = Positions::of_true(found.iter().map(|&position| position == NOWHERE));
    let is_whole = kept.len() == found.len();
    Ok(if is_whole { factor.clone() } else { factor.with_levels(kept.gather(factor.levels())) })
}

fn factor(call: &mut Call) -> Result<Value> {
    let (x, exclude) = (call.value("x")?, call.value("exclude")?);
    let mut factor = match call.supplied("levels") {
        true => with_given_levels(call, &x, &exclude)?,
        false => observed(call, &x, &exclude)?,
    };
    if let Some(labels) = call.given::<Value>("labels")? {
        let (labels, count) = (call.as_texts(&labels)?, factor.levels().len());
        factor = factor.relabelled(&match &labels[..] {
            all if all.len() == count => labels.clone(),
            [stem] => (1..=count).map(|k| Text::from(format!("{stem}{k}"))).collect(),
            all => bail!("invalid 'labels'; length {} should be 1 or {count}", all.len()),
        });
    }
    let ordered = call.given("ordered")?.unwrap_or(x.inherits("ordered"));
    // The names of a broken-down time are those of its parts.
    let names = x.names().filter(|_| !x.inherits("POSIXlt"));
    Ok(factor.with_order(ordered).with_names(names).into())
}

fn with_given_levels(call: &mut Call, x: &Value, exclude: &Value) -> Result<Factor> {
    let given = call.value("levels")?;
    let levels = call.as_texts(&given)?;
    // Numbers are matched as numbers: 1e5 is the level 100000L, and TRUE is the level 1.
    let are_numbers = [x, &given].iter().all(|side| side.is_number_like() && !side.is_object());
    let spelled_alike = match are_numbers && x.kind() != given.kind() {
        true => Positions::from(match_values(x, &given)?).gather(&levels).into(),
        false => x.clone(),
    };
    let excluded = locate(&levels, &Factor::spelled_out(exclude.clone()).into_vector::<Text>()?);
    let levels = Positions::of_true(excluded.iter().map(|&k| k == NOWHERE)).gather(&levels);
    if let Some(k) = Groups::of_elements(&levels).duplicated().position(|again| again)
        && !call.supplied("labels")
    {
        bail!("factor level [{}] is duplicated", k + 1);
    }
    let own = as_factor(call, &spelled_alike)?;
    Ok(if levels.iter().any(Text::is_na) { own.with_na_level() } else { own }.with_levels(levels))
}

fn rename_levels(call: &mut Call) -> Result<Value> {
    let (factor, value): (Factor, Value) = (call.arg("x")?, call.value("value")?);
    let (mut labels, levels) = match (value.elements::<Value>(), value.names()) {
        (Some(groups), Some(names)) => {
            let mut labels = vec![Text::NA; factor.levels().len()];
            for (old, name) in groups.iter().zip(&names) {
                let found = locate(&call.as_texts(old)?, factor.levels());
                found.into_iter().filter(|&k| k != NOWHERE).for_each(|k| labels[k] = name.clone());
            }
            (labels, names)
        }
        _ if value.len() < factor.levels().len() => {
            let hint = format!(
                "the factor has {} levels, and {} names were given",
                factor.levels().len(),
                value.len()
            );
            return Err(error!("number of levels differs").hint(hint));
        }
        _ => call.as_texts(&value).map(|labels| (labels.to_vec(), labels))?,
    };
    labels.truncate(factor.levels().len());
    let levels = distinct(&levels).iter().filter(|level| !level.is_na()).cloned().collect();
    let renamed = factor.relabelled(&labels.into()).with_levels(levels);
    Ok(Value::Integers(renamed.codes().clone())
        .with_attributes(factor.codes().attributes().clone())
        .with_attribute(sym::LEVELS, renamed.levels().clone()))
}

fn generate_levels(call: &mut Call) -> Result<Value> {
    let (n, k): (usize, usize) = (call.arg("n")?, call.arg("k")?);
    let length = call.given("length")?.unwrap_or(n.saturating_mul(k));
    room_for::<Text>(length.max(n))?;
    let labels = call.given::<Value>("labels")?.map(|labels| call.as_texts(&labels)).transpose()?;
    let code = |i: usize| {
        i.checked_div(k)
            .and_then(|run| run.checked_rem(n))
            .map_or(NA_INTEGER, |level| level as i32 + 1)
    };
    let levels = labels.unwrap_or_else(|| Vector::counting(n));
    Ok(Factor::new(Vec::from_iter((0..length).map(code)), levels, call.arg("ordered")?).into())
}

fn add_na(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let factor = as_factor(call, &x)?;
    let is_needless = call.arg("ifany")? && !factor.codes().contains(&NA_INTEGER);
    Ok(if is_needless { factor } else { factor.with_na_level() }.into())
}

fn drop_levels(call: &mut Call, factor: Factor) -> Result<Value> {
    let used = factor.without_unused_levels();
    let exclude = call.given("exclude")?.unwrap_or_default();
    Ok(Value::from(excluding(&used, &exclude)?).with_attribute(sym::CONTRASTS, Value::Null))
}

fn drop_levels_of_columns(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let mut columns = frame.columns().to_vec();
    let except = resolve(&call.value("except")?, columns.len(), Some(&frame.names()))?;
    for (j, column) in columns.iter_mut().enumerate() {
        if let Some(factor) = Factor::view(column).filter(|_| except.iter().all(|k| k != j)) {
            *column = drop_levels(call, factor)?;
        }
    }
    Ok(frame.with_columns(columns).into())
}

fn relevel(call: &mut Call) -> Result<Value> {
    let (x, reference) = (call.value("x")?, call.value("ref")?);
    let factor = match Factor::view(&x) {
        None => {
            return Err(error!("'relevel' only for (unordered) factors")
                .hint("make one with factor() first"));
        }
        Some(factor) if factor.is_ordered() => bail!("'relevel' only for unordered factors"),
        Some(_) if reference.len() != 1 => bail!("'ref' must be of length one"),
        Some(factor) => factor,
    };
    let (levels, wanted) = (factor.levels(), call.arg::<Text>("ref")?);
    let first = if reference.kind() == Kind::Text {
        levels.iter().position(|level| *level == wanted).ok_or_else(|| {
            let listed: Vec<&str> = levels.iter().take(12).map(Text::as_str).collect();
            error!("'ref' must be an existing level")
                .hint(format!("\"{wanted}\" is not one; the levels include {}", listed.join(", ")))
        })?
    } else {
        let number = reference.first::<i32>().unwrap_or(0);
        let index = Some((number as usize).wrapping_sub(1)).filter(|&index| index < levels.len());
        index.ok_or_else(|| error!("ref = {number} must be in 1L:{}", levels.len()))?
    };
    let order = std::iter::once(first).chain((0..levels.len()).filter(|&k| k != first));
    Ok(factor.with_levels(order.map(|k| levels[k].clone()).collect()).into())
}

fn reorder(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let factor = as_factor(call, &x)?;
    let args =
        [args![call.value("X")?, factor.clone(), call.function("FUN")?], call.dots()?].concat();
    let scores = call.invoke("tapply", args)?;
    let direction = Direction { decreasing: call.arg("decreasing")?, ..Direction::default() };
    let levels = Positions::from(order(&scores, direction)?).gather(factor.levels());
    let ordered = call.given("order")?.unwrap_or(factor.is_ordered());
    let sorted = factor.with_levels(levels).with_order(ordered);
    Ok(Value::from(sorted.with_names(x.names())).with_attribute("scores", scores))
}
