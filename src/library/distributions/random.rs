//! The session's stream of random numbers: seeding it, and keeping `.Random.seed` in step.

use crate::eval::{Builtin, Call, Session};
use crate::stats::random::{Generator, OlderKind};
use crate::value::{Recipe, Result, Text, Value, Vector, sym};
use crate::{bail, error};
use std::hash::{BuildHasher, RandomState};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("set.seed(seed, kind = NULL, normal.kind = NULL, sample.kind = NULL)", set_seed)
        .invisible()
        .help("Restarts the random numbers, so that the same seed gives the same draws.")
        .example("set.seed(1); runif(2)"),
    Builtin::new("RNGkind(kind = NULL, normal.kind = NULL, sample.kind = NULL)", kinds)
        .help("Names the methods behind random numbers, or chooses how sample() draws.")
        .example("RNGkind()"),
    Builtin::new("RNGversion(vstr)", version)
        .invisible()
        .help("Draws as an earlier version of R did, back to 1.7.")
        .example("RNGversion(\"3.5.0\")"),
];

/// In the order of their codes in the first element of `.Random.seed`.
const GENERATORS: [&str; 4] =
    ["Wichmann-Hill", "Marsaglia-Multicarry", "Super-Duper", "Mersenne-Twister"];
const TWISTER: usize = 3;
/// What the other methods add to that code.
const WITH_REJECTION: i32 = 10400;
const WITH_ROUNDING: i32 = 400;

fn generator_code(generator: &Generator) -> usize {
    generator.older.map_or(TWISTER, |older| older.kind as usize)
}

fn seeded(code: usize, seed: u32) -> Generator {
    Generator::of_kind(OlderKind::ALL.get(code).copied(), seed)
}

/// The elements of `.Random.seed` are deferred, so a draw does not pay for copying them.
struct Seed(Generator);

impl Recipe<i32> for Seed {
    fn compute(&self) -> Vec<i32> {
        let Self(generator) = self;
        let methods = if generator.rounds_indices { WITH_ROUNDING } else { WITH_REJECTION };
        let code = methods + generator_code(generator) as i32;
        std::iter::once(code).chain(generator.state()).collect()
    }
}

/// Lends out the session's generator, as `.Random.seed` has it, and records where it then stands.
pub fn with_generator<T>(
    session: &mut Session,
    work: impl FnOnce(&mut Generator) -> T,
) -> Result<T> {
    if let Some(Value::Integers(seed)) = session.global.slots_mut().get_mut(sym::RANDOM_SEED)
        && let Some(Seed(generator)) = seed.unread_recipe()
    {
        return Ok(work(generator));
    }
    let mut generator = current_generator(session)?;
    let result = work(&mut generator);
    store(session, generator);
    Ok(result)
}

fn current_generator(session: &Session) -> Result<Generator> {
    let Some(seed) = session.global.get(sym::RANDOM_SEED) else {
        return Ok(Generator::seeded(unpredictable_seed()));
    };
    if let Value::Integers(seed) = &seed
        && let Some(Seed(generator)) = seed.recipe()
    {
        return Ok(generator.clone());
    }
    restored(&seed).ok_or_else(|| {
        error!("'.Random.seed' is not a state of any generator that betahat has")
            .hint("set.seed() starts afresh")
    })
}

fn restored(saved: &Value) -> Option<Generator> {
    let (&code, state) = saved.elements::<i32>()?.split_first()?;
    let kind = usize::try_from(code % 100).ok().filter(|&kind| kind <= TWISTER)?;
    let methods = code - kind as i32;
    let mut generator = Generator::from_state(OlderKind::ALL.get(kind).copied(), state)?;
    generator.rounds_indices = methods == WITH_ROUNDING;
    [WITH_REJECTION, WITH_ROUNDING].contains(&methods).then_some(generator)
}

fn store(session: &Session, generator: Generator) {
    let length = generator.older.map_or(626, |older| 1 + older.words().len());
    let seed = Vector::from_recipe(length, Seed(generator));
    session.global.set(sym::RANDOM_SEED, Value::Integers(seed));
}

fn unpredictable_seed() -> u32 {
    RandomState::new().hash_one(0) as u32
}

/// The code of the generator that a call names.
fn asked_generator(call: &mut Call) -> Result<Option<usize>> {
    let Some(asked) = call.optional::<String>("kind")? else { return Ok(None) };
    match GENERATORS.iter().rposition(|name| name.starts_with(&asked)) {
        None if asked == "default" => Ok(Some(TWISTER)),
        None => Err(error!("betahat does not support kind = \"{asked}\"")
            .hint(format!("it has {}", GENERATORS.join(", ")))),
        code => Ok(code),
    }
}

/// Checks the other methods that a call names, and tells whether it asks for rounding in `sample`.
fn asks_for_rounding(call: &mut Call) -> Result<Option<bool>> {
    if let Some(asked) = call.optional::<String>("normal.kind")?
        && !"Inversion".starts_with(&asked)
        && asked != "default"
    {
        bail!("betahat does not support normal.kind = \"{asked}\", only \"Inversion\"");
    }
    if call.value("sample.kind")?.is_null() {
        return Ok(None);
    }
    let kind = call.choice_among("sample.kind", &["Rejection", "Rounding", "default"])?;
    warn_if_rounding(call, kind == "Rounding").map(Some)
}

fn warn_if_rounding(call: &mut Call, rounds: bool) -> Result<bool> {
    if rounds {
        call.warn("non-uniform 'Rounding' sampler used")?;
    }
    Ok(rounds)
}

fn set_seed(call: &mut Call) -> Result<Value> {
    let seed = call.value("seed")?;
    let seed = match seed.first::<f64>() {
        _ if seed.is_null() => unpredictable_seed(),
        Some(seed) if seed.abs() < 2f64.powi(31) => seed as i32 as u32,
        _ => {
            return Err(error!("supplied seed is not a valid integer")
                .hint("a seed is a whole number no larger than 2147483647"));
        }
    };
    let (code, rounds) = (asked_generator(call)?, asks_for_rounding(call)?);
    let old = current_generator(call.session).ok();
    let mut generator = seeded(code.or(old.as_ref().map(generator_code)).unwrap_or(TWISTER), seed);
    generator.rounds_indices = rounds.unwrap_or(old.is_some_and(|old| old.rounds_indices));
    store(call.session, generator);
    Ok(Value::Null)
}

/// Gives the names of the methods in use until now. Naming a generator reseeds from the stream.
fn switch(call: &mut Call, code: Option<usize>, rounds: Option<bool>) -> Result<Value> {
    let mut generator = current_generator(call.session)?;
    let rounded = generator.rounds_indices;
    let name = GENERATORS[generator_code(&generator)];
    if let Some(code) = code {
        generator = seeded(code, (generator.uniform() * f64::from(u32::MAX)) as u32);
    }
    generator.rounds_indices = rounds.unwrap_or(rounded);
    store(call.session, generator);
    let sampler = if rounded { "Rounding" } else { "Rejection" };
    Ok(Value::texts([name, "Inversion", sampler]))
}

fn kinds(call: &mut Call) -> Result<Value> {
    let (code, rounds) = (asked_generator(call)?, asks_for_rounding(call)?);
    let before = switch(call, code, rounds)?;
    if call.all_args().is_empty() { Ok(before) } else { call.invisibly(before) }
}

fn version(call: &mut Call) -> Result<Value> {
    let text = call.arg::<Text>("vstr")?;
    let parts: Option<Vec<u32>> = text.as_str().split('.').map(|part| part.parse().ok()).collect();
    let Some(&[major, minor, ..]) = parts.as_deref() else { bail!("malformed version string") };
    if (major, minor) < (1, 7) {
        bail!("betahat does not support the generators of R before 1.7");
    }
    let rounds = warn_if_rounding(call, (major, minor) < (3, 6))?;
    switch(call, Some(TWISTER), Some(rounds))
}
