//! Making, joining and counting factors.

use super::arguments::{checked, factor, unknown};
use crate::eval::{Builtin, Call, describe};
use crate::library::factors::levels::as_factor;
use crate::library::text::texts;
use crate::packages::rlang::dynamic_dots;
use crate::packages::tibble::Tibble;
use crate::value::group::distinct;
use crate::value::subscript::Positions;
use crate::value::{
    Arg, Element, Factor, Kind, Logical, NA_INTEGER, Result, Text, Value, Vector, join_factors,
};
use crate::{args, bail};
use std::cmp::Reverse;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("as_factor(x, ...)")
        .help("A factor whose levels, for text, are in the order in which they first appear.")
        .example("as_factor(c(\"low\", \"mid\", \"high\"))"),
    Builtin::new("as_factor.default(x, ...)", |call| {
        let x = call.value("x")?;
        Ok(match x.kind() {
            Kind::Text => Factor::of(&x)?.with_levels(appearing(&x.coerce()?, &[])),
            Kind::Logical => Factor::of_logical(&x)?,
            Kind::Integer | Kind::Real => as_factor(call, &x)?,
            _ => bail!("Can't make a factor of {}.", describe(&x)),
        }
        .into())
    }),
    Builtin::new("fct(x = character(), levels = NULL, na = character())", strict)
        .help("Like factor, but a value that is not among the levels is an error.")
        .example("fct(c(\"b\", \"a\"), levels = c(\"a\", \"b\", \"c\"))"),
    Builtin::new("fct_c(...)", |call| Ok(join_factors(&in_dots(call)?).into()))
        .lazy()
        .help("Joins factors end to end, with all their levels.")
        .example("fct_c(factor(\"a\"), factor(\"b\"))"),
    Builtin::new("fct_cross(..., sep = \":\", keep_empty = FALSE)", cross)
        .lazy()
        .help("A factor of the combinations of several factors' levels.")
        .example("table(fct_cross(warpbreaks$wool, warpbreaks$tension))"),
    Builtin::new("lvls_union(fs)", |call| {
        Ok(join_factors(&in_list(call)?).levels().clone().into())
    })
    .help("All the levels of a list of factors.")
    .example("lvls_union(list(factor(\"a\"), factor(\"b\")))"),
    Builtin::new("fct_unify(fs, levels = lvls_union(fs))", |call| {
        let (factors, levels) = (in_list(call)?, distinct(&texts(call, "levels")?));
        let unified = factors.iter().map(|f| f.with_levels(levels.clone()).into());
        Ok(Value::list(unified).with_names(call.value("fs")?.names()))
    })
    .help("Gives each of a list of factors the same levels.")
    .example("fct_unify(list(factor(\"a\"), factor(\"b\")))"),
    Builtin::new("fct_unique(f)", |call| Ok(each_level(&factor(call)?).into()))
        .help("Each level once, in order, as a factor.")
        .example("fct_unique(iris$Species)"),
    Builtin::new("fct_count(f, sort = FALSE, prop = FALSE)", count)
        .help("A table of how often each level appears.")
        .example("fct_count(chickwts$feed, sort = TRUE)"),
    Builtin::new("fct_match(f, lvls)", |call| {
        let (f, wanted) = (factor(call)?, texts(call, "lvls")?);
        if let Some(unknown) = unknown(&wanted, &[f.levels(), &[Text::NA][..]].concat()) {
            bail!("All `lvls` must be present in `f`. Missing levels: {unknown}");
        }
        Ok(f.labels().iter().map(|label| Logical::from(wanted.contains(label))).collect())
    })
    .help("Like %in%, but a level that the factor lacks is an error.")
    .example("sum(fct_match(iris$Species, \"setosa\"))"),
];

/// The distinct strings in order, without those that mean NA.
fn appearing(x: &Vector<Text>, na: &[Text]) -> Vector<Text> {
    distinct(x).iter().filter(|it| !it.is_na() && !na.contains(it)).cloned().collect()
}

fn strict(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.kind() != Kind::Text {
        bail!("`x` must be a character vector, not {}.", describe(&x));
    }
    let present = appearing(&x.coerce()?, &texts(call, "na")?);
    let levels = call.optional::<Vector<Text>>("levels")?.unwrap_or(present.clone());
    if let Some(unknown) = unknown(&present, &levels) {
        bail!("All values of `x` must appear in `levels` or `na`. Missing levels: {unknown}");
    }
    Ok(Factor::of(&x)?.with_levels(present).with_levels(distinct(&levels)).into())
}

fn in_dots(call: &mut Call) -> Result<Vec<Factor>> {
    dynamic_dots(call)?.iter().map(|dot| checked(&dot.value, "...")).collect()
}

fn in_list(call: &mut Call) -> Result<Vec<Factor>> {
    call.arg::<Vector<Value>>("fs")?.iter().map(|f| checked(f, "fs")).collect()
}

fn cross(call: &mut Call) -> Result<Value> {
    let options = args![
        "sep" => call.value("sep")?,
        "drop" => !call.arg::<bool>("keep_empty")?,
        "lex.order" => true,
    ];
    let factors = Vec::from_iter(in_dots(call)?.into_iter().map(Arg::positional));
    if factors.is_empty() {
        return Ok(join_factors(&[]).into());
    }
    call.invoke("interaction", [factors, options].concat())
}

/// NA comes last, if `f` has any.
fn each_level(f: &Factor) -> Factor {
    let missing = f.indices().any(|index| index.is_none()).then_some(NA_INTEGER);
    let codes = (1..=f.levels().len() as i32).chain(missing).collect();
    Factor::new(codes, f.levels().clone(), f.is_ordered())
}

fn count(call: &mut Call) -> Result<Value> {
    let f = factor(call)?;
    let (levels, mut counts) = (Value::from(each_level(&f)), f.counts());
    counts.push(f.len() - counts.iter().sum::<usize>());
    let mut rows = Vec::from_iter(0..levels.len());
    if call.arg("sort")? {
        rows.sort_by_key(|&i| Reverse(counts[i]));
    }
    let mut table = Tibble::new([
        ("f", levels.select_rows(&Positions::from(rows.clone()))?),
        ("n", rows.iter().map(|&i| counts[i] as i32).collect()),
    ]);
    if call.arg("prop")? {
        table.push("p", rows.iter().map(|&i| counts[i] as f64 / f.len() as f64).collect());
    }
    Ok(table.into())
}
