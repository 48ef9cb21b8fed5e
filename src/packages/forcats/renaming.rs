//! Changing which levels a factor has, and what they are called.

use super::arguments::{factor, unknown, warn_of_unknown};
use super::lumping::lumped;
use super::ordering::shuffled;
use crate::eval::{Builtin, Call};
use crate::library::text::texts;
use crate::packages::rlang::{as_function, dynamic_dots};
use crate::value::group::distinct;
use crate::value::{Element, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fct_recode(.f, ...)", |call| {
        let f = factor(call)?;
        let labels = new_labels(call, &f)?;
        let kept = labels.iter().zip(f.levels()).map(|(new, old)| new.as_ref().unwrap_or(old));
        Ok(without(&f.relabelled(&kept.cloned().collect()), |it| it.get() == Some("NULL")).into())
    })
    .lazy()
    .help("Renames levels, each given as new = \"old\". The name NULL removes one.")
    .example("fct_recode(c(\"m\", \"f\"), male = \"m\", female = \"f\")"),
    Builtin::new("fct_collapse(.f, ..., other_level = NULL)", collapse)
        .lazy()
        .help("Merges levels, each group given as new = c(\"old\", \"older\").")
        .example("table(fct_collapse(iris$Species, v = c(\"versicolor\", \"virginica\")))"),
    Builtin::new("fct_relabel(.f, .fun, ...)", |call| {
        let f = factor(call)?;
        let function = call.value(".fun").and_then(|function| as_function(call, &function))?;
        let arguments = [args![f.levels().clone()], call.dots()?].concat();
        revalued(&f, &call.apply(&function, arguments)?)
    })
    .help("Renames the levels by a function.")
    .example("levels(fct_relabel(iris$Species, toupper))"),
    Builtin::new("lvls_revalue(f, new_levels)", |call| {
        revalued(&factor(call)?, &call.value("new_levels")?)
    })
    .help("Renames all the levels, in order.")
    .example("levels(lvls_revalue(iris$Species, c(\"a\", \"b\", \"b\")))"),
    Builtin::new("fct_anon(f, prefix = \"\")", anonymise)
        .help("Replaces the levels by numbers in a random order.")
        .example("table(fct_anon(iris$Species))"),
    Builtin::new("fct_drop(f, only = NULL)", |call| {
        let (f, only) = (factor(call)?, call.optional::<Vector<Text>>("only")?);
        let used = f.without_unused_levels();
        let is_named = |level: &Text| only.as_ref().is_none_or(|only| only.contains(level));
        Ok(without(&f, |level| used.levels().position(level).is_none() && is_named(level)).into())
    })
    .help("Drops the levels that are not used.")
    .example("levels(fct_drop(iris$Species[1:60]))"),
    Builtin::new("fct_expand(f, ..., after = Inf)", expand)
        .lazy()
        .help("Adds levels.")
        .example("fct_expand(c(\"a\", \"b\"), \"c\")"),
    Builtin::new("lvls_expand(f, new_levels)", |call| {
        let (f, levels) = (factor(call)?, texts(call, "new_levels")?);
        if let Some(lost) = unknown(f.levels(), &levels) {
            bail!("Must include all existing levels. Missing: {lost}");
        }
        Ok(f.with_levels(distinct(&levels)).into())
    })
    .help("Gives a factor a larger set of levels.")
    .example("lvls_expand(c(\"a\", \"b\"), c(\"c\", \"b\", \"a\"))"),
    Builtin::new("fct_na_value_to_level(f, level = NA)", |call| na_as_level(call, "level", true))
        .help("Makes the missing values a level.")
        .example("fct_na_value_to_level(c(\"a\", NA), \"unknown\")"),
    Builtin::new("fct_explicit_na(f, na_level = \"(Missing)\")", |call| {
        na_as_level(call, "na_level", false)
    })
    .help("The older form of fct_na_value_to_level.")
    .example("fct_explicit_na(c(\"a\", NA))"),
    Builtin::new("fct_na_level_to_value(f, extra_levels = NULL)", |call| {
        let (f, extra) = (factor(call)?, texts(call, "extra_levels")?);
        Ok(without(&f, |level| level.is_na() || extra.contains(level)).into())
    })
    .help("Makes the values at the level NA, and at other named levels, missing.")
    .example("fct_na_level_to_value(c(\"a\", \"?\"), \"?\")"),
];

fn without(f: &Factor, is_dropped: impl Fn(&Text) -> bool) -> Factor {
    f.with_levels(f.levels().iter().filter(|level| !is_dropped(level)).cloned().collect())
}

/// For each level, the name of the argument in `...` that lists it.
fn new_labels(call: &mut Call, f: &Factor) -> Result<Vec<Option<Text>>> {
    let mut labels = vec![None; f.levels().len()];
    for dot in dynamic_dots(call)? {
        let Some(name) = dot.name.filter(|_| dot.value.kind() == Kind::Text) else {
            bail!("Each element of `...` must be a named string, as in new = \"old\".")
        };
        let old: Vector<Text> = dot.value.coerce()?;
        warn_of_unknown(call, &old, f)?;
        for index in old.iter().filter_map(|level| f.levels().position(level)) {
            labels[index] = Some(name.into());
        }
    }
    Ok(labels)
}

fn collapse(call: &mut Call) -> Result<Value> {
    let (f, other) = (factor(call)?, call.optional::<Text>("other_level")?);
    let labels = new_labels(call, &f)?;
    let each = labels.iter().zip(f.levels());
    Ok(match other {
        Some(other) => lumped(&f, labels, &other),
        None => f.relabelled(&each.map(|(new, old)| new.as_ref().unwrap_or(old).clone()).collect()),
    }
    .into())
}

fn revalued(f: &Factor, labels: &Value) -> Result<Value> {
    if labels.kind() != Kind::Text || labels.len() != f.levels().len() {
        bail!("The new levels must be a character vector of length {}.", f.levels().len());
    }
    Ok(f.relabelled(&labels.coerce()?).into())
}

fn anonymise(call: &mut Call) -> Result<Value> {
    let (f, prefix): (_, String) = (factor(call)?, call.arg("prefix")?);
    let count = f.levels().len();
    let digits = count.to_string().len();
    let label = |index: usize| Text::from(format!("{prefix}{:0digits$}", index + 1));
    let labels = shuffled(call, &f)?.into_iter().map(label).collect();
    Ok(f.relabelled(&labels).with_levels((0..count).map(label).collect()).into())
}

fn expand(call: &mut Call) -> Result<Value> {
    let (f, after): (_, f64) = (factor(call)?, call.arg("after")?);
    let mut added = Vec::new();
    for dot in dynamic_dots(call)? {
        added.extend(
            call.as_texts(&dot.value)?.iter().filter(|it| !f.levels().contains(it)).cloned(),
        );
    }
    let (before, behind) = f.levels().split_at(f.levels().len().min(after as usize));
    Ok(f.with_levels(distinct(&[before, &added, behind].concat())).into())
}

fn na_as_level(call: &mut Call, name: &str, even_if_unused: bool) -> Result<Value> {
    let (f, label): (_, Text) = (factor(call)?, call.arg(name)?);
    if !even_if_unused && f.labels().iter().all(|it| !it.is_na()) {
        return Ok(f.into());
    }
    let f = f.with_na_level();
    let labels = f.levels().iter().map(|level| if level.is_na() { &label } else { level });
    Ok(f.relabelled(&labels.cloned().collect()).into())
}
