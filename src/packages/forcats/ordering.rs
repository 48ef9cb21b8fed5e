//! Putting a factor's levels in another order.

use super::arguments::{factor, warn_of_unknown, weighted_counts};
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{as_function, dynamic_dots};
use crate::print::text::counted;
use crate::value::combine::concatenate;
use crate::value::group::distinct;
use crate::value::order::{Direction, order};
use crate::value::subscript::Positions;
use crate::value::{Factor, Logical, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fct_relevel(.f, ..., after = 0L)", relevel)
        .lazy()
        .help("Moves the named levels to the front, or to another place.")
        .example("levels(fct_relevel(iris$Species, \"virginica\"))"),
    Builtin::new(
        "fct_reorder(.f, .x, .fun = median, ..., .na_rm = NULL, .default = Inf, .desc = FALSE)",
        |call| reorder(call, &[".x"]),
    )
    .help("Orders the levels by a summary of another variable.")
    .example("levels(fct_reorder(chickwts$feed, chickwts$weight))"),
    Builtin::new(
        "fct_reorder2(.f, .x, .y, .fun = last2, ..., .na_rm = NULL, .default = -Inf, .desc = TRUE)",
        |call| reorder(call, &[".x", ".y"]),
    )
    .help("Orders the levels as their lines end, so that a legend follows the plot.")
    .example("with(Orange, levels(fct_reorder2(Tree, age, circumference)))"),
    Builtin::new("last2(.x, .y)", |call| at_end(call, <[usize]>::last))
        .help("The value of y at the largest x.")
        .example("last2(cars$speed, cars$dist)"),
    Builtin::new("first2(.x, .y)", |call| at_end(call, <[usize]>::first))
        .help("The value of y at the smallest x.")
        .example("first2(cars$speed, cars$dist)"),
    Builtin::new("fct_infreq(f, w = NULL, ordered = NA)", |call| {
        let f = factor(call)?;
        let counts = weighted_counts(call, &f)?;
        sorted_by(call, &f, counts.into(), true)
    })
    .help("Orders the levels from the most frequent to the least.")
    .example("levels(fct_infreq(chickwts$feed))"),
    Builtin::new("fct_inorder(f, ordered = NA)", |call| {
        let f = factor(call)?;
        let firsts = Value::from_iter(f.first_members().iter().map(|first| first as f64));
        sorted_by(call, &f, firsts, false)
    })
    .help("Orders the levels as they first appear.")
    .example("fct_inorder(c(\"low\", \"mid\", \"high\"))"),
    Builtin::new("fct_inseq(f, ordered = NA)", |call| {
        let f = factor(call)?;
        let numbers = Value::from(Value::from(f.levels().clone()).coerce::<f64>()?);
        if !numbers.missing_mask().contains(&false) {
            bail!("At least one existing level must be coercible to numeric.");
        }
        sorted_by(call, &f, numbers, false)
    })
    .help("Orders the levels by the numbers that they spell.")
    .example("fct_inseq(c(\"10\", \"9\"))"),
    Builtin::new("fct_rev(f)", |call| {
        let f = factor(call)?;
        arranged(call, &f, (0..f.levels().len()).rev().collect())
    })
    .help("Reverses the order of the levels.")
    .example("levels(fct_rev(iris$Species))"),
    Builtin::new("fct_shift(f, n = 1L)", |call| {
        let (f, steps): (_, i32) = (factor(call)?, call.arg("n")?);
        let count = f.levels().len() as i64;
        let order = (0..count).map(|i| (i + i64::from(steps)).rem_euclid(count) as usize);
        arranged(call, &f, order.collect())
    })
    .help("Moves the first n levels to the end.")
    .example("levels(fct_shift(iris$Species))"),
    Builtin::new("fct_shuffle(f)", |call| {
        let f = factor(call)?;
        let order = shuffled(call, &f)?;
        arranged(call, &f, order)
    })
    .help("Puts the levels in a random order.")
    .example("levels(fct_shuffle(iris$Species))"),
    Builtin::new("lvls_reorder(f, idx, ordered = NA)", |call| {
        let (f, positions): (_, Vector<i32>) = (factor(call)?, call.arg("idx")?);
        let mut sorted = positions.to_vec();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(1..=f.levels().len() as i32) {
            bail!("`idx` must contain one integer for each level of `f`");
        }
        arranged(call, &f, positions.iter().map(|&position| position as usize - 1).collect())
    })
    .help("Puts the levels in the order of their given positions.")
    .example("levels(lvls_reorder(iris$Species, c(2, 1, 3)))"),
];

/// The indices of the levels, in random order.
pub fn shuffled(call: &mut Call, f: &Factor) -> Result<Vec<usize>> {
    let drawn: Vector<i32> = call.invoke("sample.int", args![f.levels().len() as i32])?.coerce()?;
    Ok(drawn.iter().map(|&position| position as usize - 1).collect())
}

fn arranged(call: &mut Call, f: &Factor, order: Vec<usize>) -> Result<Value> {
    let result = f.with_levels(Positions::from(order).gather(f.levels()));
    let ordered = if call.has_parameter("ordered") { call.arg("ordered")? } else { Logical::Na };
    Ok(ordered.get().map_or(result.clone(), |ordered| result.with_order(ordered)).into())
}

fn sorted_by(call: &mut Call, f: &Factor, keys: Value, decreasing: bool) -> Result<Value> {
    arranged(call, f, order(&keys, Direction { decreasing, ..Direction::default() })?)
}

fn relevel(call: &mut Call) -> Result<Value> {
    let (f, after): (_, f64) = (factor(call)?, call.arg("after")?);
    let mut given = Vec::from_iter(dynamic_dots(call)?.into_iter().map(|dot| dot.value));
    if let [rule] = given.as_slice()
        && (rule.is_function() || rule.inherits("formula"))
    {
        let function = as_function(call, rule)?;
        given = vec![call.apply(&function, args![f.levels().clone()])?];
    }
    let mut named = Vec::<Text>::new();
    for part in &given {
        named.extend(call.as_texts(part)?.iter().cloned());
    }
    warn_of_unknown(call, &named, &f)?;
    named.retain(|level| f.levels().contains(level));
    let others = Vec::from_iter(f.levels().iter().filter(|it| !named.contains(it)).cloned());
    let (before, behind) = others.split_at(others.len().min(after as usize));
    Ok(f.with_levels(distinct(&[before, &named, behind].concat())).into())
}

fn reorder(call: &mut Call, names: &[&str]) -> Result<Value> {
    let f = factor(call)?;
    let variables = names.iter().map(|name| call.value(name)).collect::<Result<Vec<_>>>()?;
    let mut is_missing = vec![false; f.len()];
    for (name, variable) in names.iter().zip(&variables) {
        if variable.len() != f.len() {
            bail!(
                "`{name}` must be the same length as `.f` ({}), not {}.",
                f.len(),
                variable.len()
            );
        }
        for (any, this) in is_missing.iter_mut().zip(variable.missing_mask()) {
            *any |= this;
        }
    }
    let drops_missing = call.optional::<bool>(".na_rm")?;
    let missing = is_missing.iter().filter(|&&missing| missing).count();
    if drops_missing.is_none() && missing > 0 {
        call.warn(format!("`{}()` removing {}.", call.name(), counted(missing, "missing value")))?;
    }
    let function = call.value(".fun").and_then(|function| as_function(call, &function))?;
    let (extra, default) = (call.dots()?, call.value(".default")?);
    let mut summaries = Vec::new();
    for mut members in f.members() {
        members.retain(|&i| drops_missing == Some(false) || !is_missing[i]);
        if members.is_empty() {
            summaries.push(default.clone());
            continue;
        }
        let (rows, mut arguments) = (Positions::from(members), Vec::new());
        for variable in &variables {
            arguments.extend(args![variable.select_rows(&rows)?]);
        }
        let summary = call.apply(&function, [arguments, extra.clone()].concat())?;
        if summary.len() != 1 {
            bail!("`.fun` must return a single value per group");
        }
        summaries.push(summary);
    }
    let decreasing = call.arg(".desc")?;
    sorted_by(call, &f, concatenate(&summaries)?, decreasing)
}

fn at_end(call: &mut Call, end: fn(&[usize]) -> Option<&usize>) -> Result<Value> {
    let (x, y) = (call.value(".x")?, call.value(".y")?);
    let (x_missing, y_missing) = (x.missing_mask(), y.missing_mask());
    let mut rows = order(&x, Direction::default())?;
    rows.retain(|&i| !x_missing[i] && y_missing.get(i) == Some(&false));
    y.select_rows(&vec![end(&rows).copied().unwrap_or(y.len())].into())
}
