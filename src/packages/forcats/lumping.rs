//! Merging rare or unwanted levels into one.

use super::arguments::{factor, weighted_counts};
use crate::eval::{Builtin, Call};
use crate::library::text::texts;
use crate::value::{Factor, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "fct_lump(f, n, prop, w = NULL, other_level = \"Other\", \
         ties.method = c(\"min\", \"average\", \"first\", \"last\", \"random\", \"max\"))",
        |call| match (call.supplied("n"), call.supplied("prop")) {
            (true, true) => bail!("Must supply only one of `n` and `prop`."),
            (true, false) => lump(call, by_rank),
            (false, true) => lump(call, by_share),
            (false, false) => lump(call, while_smallest),
        },
    )
    .inert(&["ties.method"])
    .help("Merges rare levels, as fct_lump_n, fct_lump_prop or fct_lump_lowfreq does.")
    .example("table(fct_lump(chickwts$feed, 1))"),
    Builtin::new(
        "fct_lump_n(f, n, w = NULL, other_level = \"Other\", \
         ties.method = c(\"min\", \"average\", \"first\", \"last\", \"random\", \"max\"))",
        |call| lump(call, by_rank),
    )
    .help("Merges all levels but the n most frequent.")
    .example("table(fct_lump_n(chickwts$feed, 1))"),
    Builtin::new("fct_lump_prop(f, prop, w = NULL, other_level = \"Other\")", |call| {
        lump(call, by_share)
    })
    .help("Merges the levels that have no more than a share of the values.")
    .example("table(fct_lump_prop(chickwts$feed, 0.16))"),
    Builtin::new("fct_lump_min(f, min, w = NULL, other_level = \"Other\")", |call| {
        lump(call, |call, counts| {
            let least: f64 = call.arg("min")?;
            Ok(counts.iter().map(|&count| count >= least).collect())
        })
    })
    .help("Merges the levels that appear fewer than min times.")
    .example("table(fct_lump_min(chickwts$feed, 12))"),
    Builtin::new("fct_lump_lowfreq(f, w = NULL, other_level = \"Other\")", |call| {
        lump(call, while_smallest)
    })
    .help("Merges as many rare levels as leave their total the smallest count.")
    .example("table(fct_lump_lowfreq(rep(letters[1:4], c(9, 4, 1, 1))))"),
    Builtin::new("fct_other(f, keep, drop, other_level = \"Other\")", |call| {
        let (f, keeps) = (factor(call)?, call.supplied("keep"));
        if keeps == call.supplied("drop") {
            bail!("Exactly one of `keep` or `drop` must be supplied.");
        }
        let named = texts(call, if keeps { "keep" } else { "drop" })?;
        keeping(call, &f, f.levels().iter().map(|it| named.contains(it) == keeps).collect())
    })
    .help("Merges the levels to drop, or all but those to keep.")
    .example("table(fct_other(chickwts$feed, keep = \"casein\"))"),
];

/// The levels called by `labels`. Those with none become `other`, which comes last.
pub fn lumped(f: &Factor, labels: Vec<Option<Text>>, other: &Text) -> Factor {
    if labels.iter().zip(f.levels()).all(|(new, old)| new.as_ref() == Some(old)) {
        return f.clone();
    }
    let merged = f.relabelled(&labels.into_iter().map(|it| it.unwrap_or(other.clone())).collect());
    let mut levels = merged.levels().to_vec();
    levels.sort_by_key(|level| level == other);
    merged.with_levels(levels.into())
}

fn keeping(call: &mut Call, f: &Factor, is_kept: Vec<bool>) -> Result<Value> {
    let labels = f.levels().iter().zip(is_kept).map(|(level, kept)| kept.then(|| level.clone()));
    Ok(lumped(f, labels.collect(), &call.arg("other_level")?).into())
}

/// `rule` says from the counts which levels are kept.
fn lump(call: &mut Call, rule: fn(&mut Call, &[f64]) -> Result<Vec<bool>>) -> Result<Value> {
    let f = factor(call)?;
    let counts = weighted_counts(call, &f)?;
    let is_kept = rule(call, &counts)?;
    keeping(call, &f, is_kept)
}

/// A negative `n` keeps the rarest.
fn by_rank(call: &mut Call, counts: &[f64]) -> Result<Vec<bool>> {
    let (n, ties): (f64, _) = (call.arg("n")?, call.choice("ties.method")?);
    let keys = Value::from_iter(counts.iter().map(|&count| if n < 0.0 { count } else { -count }));
    let ranks: Vector<f64> = call.invoke("rank", args![keys, "ties.method" => ties])?.coerce()?;
    Ok(ranks.iter().map(|&rank| rank <= n.abs()).collect())
}

/// A negative `prop` keeps the rarest.
fn by_share(call: &mut Call, counts: &[f64]) -> Result<Vec<bool>> {
    let limit: f64 = call.arg("prop")?;
    let total = match call.optional::<Vector<f64>>("w")? {
        Some(weights) => weights.iter().sum(),
        None => call.value("f")?.len() as f64,
    };
    Ok(counts.iter().map(|count| (count / total > limit.abs()) != (limit < 0.0)).collect())
}

fn while_smallest(_: &mut Call, counts: &[f64]) -> Result<Vec<bool>> {
    let mut sorted = counts.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let mut rarer: f64 = counts.iter().sum();
    let least = sorted.into_iter().find(|&count| {
        rarer -= count;
        count > rarer
    });
    Ok(counts.iter().map(|&count| least.is_none_or(|least| count >= least)).collect())
}
