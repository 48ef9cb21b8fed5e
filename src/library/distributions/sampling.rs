//! Random samples and permutations.

use super::random::with_generator;
use crate::eval::{Builtin, Call};
use crate::stats::random::sample::{
    skipping_repeats, weighted_with_replacement, weighted_without_replacement, without_replacement,
};
use crate::system::{interrupt, memory};
use crate::value::subset::subset;
use crate::value::{Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("sample(x, size, replace = FALSE, prob = NULL)", sample)
        .help("A random sample of the elements of x, or of 1:x if x is one number.")
        .example("sample(c(\"heads\", \"tails\"), 5, replace = TRUE)"),
    Builtin::new(
        "sample.int(n, size = n, replace = FALSE, prob = NULL, \
         useHash = (n > 1e7 && !replace && is.null(prob) && size <= n/2))",
        |call| {
            let count = call.value("n")?;
            let count = count.first().filter(|_| count.len() == 1).unwrap_or(f64::NAN);
            let skips_repeats = call.given("useHash")?;
            positions(call, count, skips_repeats)
        },
    )
    .help("A random sample of 1:n.")
    .example("sample.int(100, 3)"),
];

fn sample(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if let Some(count @ 1.0..f64::INFINITY) = x.first().filter(|_| x.len() == 1 && x.is_numeric()) {
        return positions(call, count, None);
    }
    if x.is_object() {
        let count = call.invoke("length", args![&x])?.first().unwrap_or(f64::NAN);
        let chosen = positions(call, count, None)?;
        return call.invoke("[", args![x, chosen]);
    }
    let chosen = positions(call, x.len() as f64, None)?;
    subset(&x, &[chosen], true)
}

/// The sample of 1:`count` that the call's `size`, `replace` and `prob` ask for.
fn positions(call: &mut Call, count: f64, skips_repeats: Option<bool>) -> Result<Value> {
    if !(0.0..=4.5e15).contains(&count) {
        bail!("invalid first argument");
    }
    let size = call.given("size")?.unwrap_or(count as usize);
    let (count, replace) = (count as u64, call.arg::<bool>("replace")?);
    if count == 0 && size > 0 {
        return Err(error!("invalid first argument").hint("there is nothing to sample from"));
    }
    if !replace && size as u64 > count {
        return Err(error!(
            "cannot take a sample larger than the population when 'replace = FALSE'"
        )
        .hint(format!("to draw {size} out of {count}, allow repeats with replace = TRUE")));
    }
    memory::room_for::<i32>(size)?;
    if let Some(weights) = call.optional::<Vector<f64>>("prob")? {
        if weights.len() as u64 != count {
            return Err(error!("incorrect number of probabilities")
                .hint(format!("prob has {} weights for {count} values", weights.len())));
        }
        return weighted(
            call,
            &probabilities(&weights, if replace { 1 } else { size })?,
            size,
            replace,
        );
    }
    let is_small_share = size as u64 <= count / 2;
    if skips_repeats == Some(true) && (replace || !is_small_share) {
        bail!("useHash = TRUE needs replace = FALSE and size <= n/2");
    }
    let skips_repeats = skips_repeats.unwrap_or(count > 10_000_000 && is_small_share);
    let fits_integers = count <= i32::MAX as u64;
    if !replace && !skips_repeats && size >= count as usize / 32 {
        memory::room_for::<u32>(count as usize)?;
    }
    with_generator(call.session, |generator| match (replace, fits_integers) {
        (true, true) => (0..size).map(|_| generator.index(count) as i32 + 1).collect(),
        (true, false) => (0..size).map(|_| generator.index(count) as f64 + 1.0).collect(),
        (false, true) if skips_repeats => {
            skipping_repeats(count, generator).take(size).map(|i| i as i32 + 1).collect()
        }
        (false, true) => from_one(without_replacement(count as u32, size, generator)),
        (false, false) => {
            skipping_repeats(count, generator).take(size).map(|i| i as f64 + 1.0).collect()
        }
    })
}

fn from_one(members: Vec<u32>) -> Value {
    members.into_iter().map(|member| member as i32 + 1).collect()
}

fn weighted(call: &mut Call, chances: &[f64], size: usize, replace: bool) -> Result<Value> {
    let members = with_generator(call.session, |generator| {
        if replace {
            let mut members = vec![0; size];
            weighted_with_replacement(chances, generator, &mut members);
            return Ok(members);
        }
        let members = weighted_without_replacement(chances, generator).take(size);
        members.map(|member| interrupt::poll().map(|()| member)).collect()
    })?;
    Ok(from_one(members?))
}

/// Weights scaled to sum to 1. At least `needed` must be positive.
pub(super) fn probabilities(weights: &[f64], needed: usize) -> Result<Vec<f64>> {
    match weights.iter().find(|weight| !(0.0..f64::INFINITY).contains(*weight)) {
        Some(weight) if weight.is_finite() => bail!("negative probability"),
        Some(_) => bail!("NA in probability vector"),
        None if weights.iter().filter(|&&weight| weight > 0.0).count() < needed.max(1) => {
            bail!("too few positive probabilities")
        }
        None => {
            // Scaling by a power of two changes no quotient, and keeps the sum finite.
            let scale =
                if weights.iter().any(|&weight| weight > 1e290) { 0.5f64.powi(64) } else { 1.0 };
            let total: f64 = weights.iter().map(|weight| weight * scale).sum();
            Ok(weights.iter().map(|weight| weight * scale / total).collect())
        }
    }
}
