//! The table of distributions, each row of which yields a d, a p, a q and an r function.

use super::random::with_generator;
use crate::eval::{Builtin, Call};
use crate::library::vectors::recycling::{
    self, Numbers, Vectors, columns, for_each_stretch, numbers, numbers_or, single_row,
};
use crate::stats::distributions::*;
use crate::stats::missing::has_nan;
use crate::stats::random::Draw;
use crate::stats::special::as_whole;
use crate::system::{interrupt, memory};
use crate::value::{NA_INTEGER, NA_REAL, Result, Value};
use crate::{bail, error};

/// Shows a visitor the distribution that has these parameters.
type Maker = fn(&[f64], &mut dyn FnMut(&dyn Draw));

/// A family of distributions, and the parameters that a call gives it.
struct Family {
    parameters: Vectors,
    make: Maker,
}

/// `family!(call; role, a, b => distribution)` reads the arguments `a` and `b`.
macro_rules! family {
    ($call:ident; $role:ident, $($name:ident),+ => $distribution:expr) => {
        Family::read($call, $role, &[$(stringify!($name)),+], |row, visit| {
            if let &[$($name),+] = row {
                visit(&$distribution)
            }
        })
    };
}

/// Each row: the suffix, the parameters, the name in prose, an example's parameters, what the r
/// function calls its count, and how to read the family from a call.
macro_rules! table {
    ($($suffix:literal ($parameters:literal) $title:literal $example:literal $count:literal $family:expr;)*) => {&[$(
        Builtin::new(concat!("d", $suffix, "(x, ", $parameters, ", log = FALSE)"), |call| density(call, $family))
            .help(concat!("The density of the ", $title, " distribution."))
            .example(concat!("d", $suffix, "(1, ", $example, ")")),
        Builtin::new(
            concat!("p", $suffix, "(q, ", $parameters, ", lower.tail = TRUE, log.p = FALSE)"),
            |call| tail_function(call, "q", $family, |law, q, tail| law.probability(q, tail)),
        )
        .help(concat!("The probability of q or less in the ", $title, " distribution."))
        .example(concat!("p", $suffix, "(1, ", $example, ")")),
        Builtin::new(
            concat!("q", $suffix, "(p, ", $parameters, ", lower.tail = TRUE, log.p = FALSE)"),
            |call| tail_function(call, "p", $family, |law, p, tail| law.quantile(p, tail)),
        )
        .help(concat!("The quantiles of the ", $title, " distribution."))
        .example(concat!("q", $suffix, "(0.95, ", $example, ")")),
        Builtin::new(concat!("r", $suffix, "(", $count, ", ", $parameters, ")"), |call| draws(call, $count, $family))
            .help(concat!("Random draws from the ", $title, " distribution."))
            .example(concat!("r", $suffix, "(3, ", $example, ")")),
    )*]};
}

pub const BUILTINS: &[Builtin] = table! {
    "norm" ("mean = 0, sd = 1") "normal" "mean = 2, sd = 3" "n"
        |call, role| family!(call; role, mean, sd => Normal { mean, sd });
    "lnorm" ("meanlog = 0, sdlog = 1") "log-normal" "sdlog = 2" "n"
        |call, role| family!(call; role, meanlog, sdlog => LogNormal(Normal { mean: meanlog, sd: sdlog }));
    "unif" ("min = 0, max = 1") "uniform" "min = 0, max = 4" "n"
        |call, role| family!(call; role, min, max => Uniform { min, max });
    "t" ("df, ncp") "t" "df = 10" "n" student;
    "f" ("df1, df2, ncp") "F" "df1 = 3, df2 = 20" "n" fisher;
    "chisq" ("df, ncp = 0") "chi-squared" "df = 4" "n" chi_squared;
    "beta" ("shape1, shape2, ncp = 0") "beta" "shape1 = 2, shape2 = 1" "n" beta;
    "gamma" ("shape, rate = 1, scale = 1/rate") "gamma" "shape = 2, rate = 3" "n" gamma;
    "exp" ("rate = 1") "exponential" "rate = 2" "n"
        |call, role| family!(call; role, rate => Exponential { mean: 1.0 / rate });
    "logis" ("location = 0, scale = 1") "logistic" "scale = 2" "n"
        |call, role| family!(call; role, location, scale => Logistic { location, scale });
    "cauchy" ("location = 0, scale = 1") "Cauchy" "scale = 2" "n"
        |call, role| family!(call; role, location, scale => Cauchy { location, scale });
    "weibull" ("shape, scale = 1") "Weibull" "shape = 2" "n"
        |call, role| family!(call; role, shape, scale => Weibull { shape, scale });
    "binom" ("size, prob") "binomial" "size = 10, prob = 0.3" "n"
        |call, role| family!(call; role, size, prob => Binomial::new(size, prob));
    "pois" ("lambda") "Poisson" "lambda = 2.5" "n"
        |call, role| family!(call; role, lambda => Poisson { mean: lambda });
    "geom" ("prob") "geometric" "prob = 0.2" "n"
        |call, role| family!(call; role, prob => Geometric { p: prob });
    "nbinom" ("size, prob, mu") "negative binomial" "size = 3, mu = 2" "n" negative_binomial;
    "hyper" ("m, n, k") "hypergeometric" "m = 4, n = 6, k = 3" "nn"
        |call, role| family!(call; role, m, n, k => Hypergeometric::new(m, n, k));
    "signrank" ("n") "Wilcoxon signed rank" "n = 10" "nn"
        |call, role| family!(call; role, n => SignedRank::new(n));
    "wilcox" ("m, n") "Wilcoxon rank sum" "m = 4, n = 6" "nn"
        |call, role| family!(call; role, m, n => RankSum::new(m, n));
};

fn student(call: &mut Call, role: Role) -> Result<Family> {
    if call.supplied("ncp") {
        return family!(call; role, df, ncp => Noncentral { central: StudentT { df }, ncp });
    }
    family!(call; role, df => StudentT { df })
}

fn fisher(call: &mut Call, role: Role) -> Result<Family> {
    if call.supplied("ncp") {
        return family!(call; role, df1, df2, ncp => Noncentral { central: FisherF { df1, df2 }, ncp });
    }
    family!(call; role, df1, df2 => FisherF { df1, df2 })
}

fn chi_squared(call: &mut Call, role: Role) -> Result<Family> {
    if call.supplied("ncp") {
        return family!(call; role, df, ncp => Noncentral { central: Gamma::chi_squared(df), ncp });
    }
    family!(call; role, df => Gamma::chi_squared(df))
}

fn beta(call: &mut Call, role: Role) -> Result<Family> {
    if call.supplied("ncp") {
        return family!(call; role, shape1, shape2, ncp => Noncentral { central: Beta { a: shape1, b: shape2 }, ncp });
    }
    family!(call; role, shape1, shape2 => Beta { a: shape1, b: shape2 })
}

fn gamma(call: &mut Call, role: Role) -> Result<Family> {
    if !call.supplied("scale") {
        return family!(call; role, shape, rate => Gamma { shape, scale: 1.0 / rate });
    }
    if call.supplied("rate") {
        const BOTH: &str = "specify 'rate' or 'scale' but not both";
        let (rate, scale) = (numbers(call, "rate")?, numbers(call, "scale")?);
        if !rate.iter().zip(scale.iter()).all(|(rate, scale)| (rate * scale - 1.0).abs() < 1e-15) {
            bail!("{BOTH}");
        }
        call.warn(BOTH)?;
    }
    family!(call; role, shape, scale => Gamma { shape, scale })
}

fn negative_binomial(call: &mut Call, role: Role) -> Result<Family> {
    match (call.supplied("prob"), call.supplied("mu")) {
        (true, true) => bail!("'prob' and 'mu' both specified"),
        (false, true) => family!(call; role, size, mu => NegativeBinomial::with_mean(size, mu)),
        _ => family!(call; role, size, prob => NegativeBinomial::new(size, prob)),
    }
}

/// R words the complaint about a parameter differently when it draws.
#[derive(Clone, Copy)]
enum Role {
    Drawing,
    Evaluating,
}

type Reader = fn(&mut Call, Role) -> Result<Family>;

impl Family {
    fn read(call: &mut Call, role: Role, names: &[&str], make: Maker) -> Result<Self> {
        let mut parameters = Vectors::new();
        for name in names {
            parameters.push(match role {
                Role::Drawing => numbers_or(call, name, "invalid arguments")?,
                Role::Evaluating => numbers(call, name)?,
            });
        }
        Ok(Self { parameters, make })
    }

    fn is_discrete(&self) -> bool {
        let mut is_discrete = false;
        let any_row = &[1.0; 4][..self.parameters.len()];
        (self.make)(any_row, &mut |law| is_discrete = law.is_discrete());
        is_discrete
    }

    /// `f` of each distribution and the element of `x` that goes with it.
    fn map(
        self,
        call: &mut Call,
        x: Numbers,
        f: &(dyn Fn(&dyn Draw, f64) -> f64 + Sync),
    ) -> Result<Value> {
        let Self { parameters: mut arguments, make } = self;
        arguments.insert(0, x);
        recycling::apply(call, &arguments, &|row, stretch| {
            make(row, &mut |law| {
                let until_interrupted =
                    stretch.iter_mut().take_while(|_| interrupt::poll().is_ok());
                until_interrupted.for_each(|x| *x = f(law, *x));
            });
        })
    }
}

fn density(call: &mut Call, read: Reader) -> Result<Value> {
    let (x, family, log) = (numbers(call, "x")?, read(call, Role::Evaluating)?, call.arg("log")?);
    if family.is_discrete()
        && let Some(fraction) = x.iter().find(|x| x.is_finite() && as_whole(**x).is_none())
    {
        call.warn(format!("non-integer x = {fraction:.6}"))?;
    }
    family.map(call, x, &|law, x| if log { law.ln_density(x) } else { law.density(x) })
}

pub fn tail(call: &mut Call) -> Result<Tail> {
    Ok(Tail { lower: call.arg("lower.tail")?, log: call.arg("log.p")? })
}

fn tail_function(
    call: &mut Call,
    first: &str,
    read: Reader,
    f: fn(&dyn Draw, f64, Tail) -> f64,
) -> Result<Value> {
    let (x, family, tail) = (numbers(call, first)?, read(call, Role::Evaluating)?, tail(call)?);
    if let ("p", false, &[percent @ 2.0..100.0]) = (first, tail.log, &x[..]) {
        let p = percent / 100.0;
        call.advise(&format!("a probability lies between 0 and 1; for {percent}%, write {p:.3}"));
    }
    family.map(call, x, &|law, x| f(law, x, tail))
}

/// How many draws are wanted: the number given, or the length of a longer vector.
fn draw_count(call: &mut Call, name: &str) -> Result<usize> {
    let count = call.value(name)?;
    match count.first::<f64>() {
        _ if count.len() != 1 && !count.is_null() => Ok(count.len()),
        Some(count @ 0.0..f64::INFINITY) => Ok(count as usize),
        _ => Err(error!("invalid arguments")
            .hint(format!("{name} is the number of draws, so it must be zero or more"))),
    }
}

fn draws(call: &mut Call, count: &str, read: Reader) -> Result<Value> {
    let (count, family) = (draw_count(call, count)?, read(call, Role::Drawing)?);
    // R leaves the counts as doubles when they were asked for by their mean.
    let are_counts = family.is_discrete() && !(call.has_parameter("mu") && call.supplied("mu"));
    let as_count = |x: f64| if x.is_nan() { NA_INTEGER } else { x as i32 };
    let is_huge = |x: &f64| *x > f64::from(i32::MAX);
    if let Some(row) = single_row(&family.parameters).filter(|_| count == 1) {
        let mut drawn = [0.0];
        with_generator(call.session, |generator| {
            (family.make)(&row, &mut |law| law.draw(generator, &mut drawn));
        })?;
        let [x] = drawn;
        if x.is_nan() {
            call.warn("NAs produced")?;
        }
        return Ok(if are_counts && !is_huge(&x) { as_count(x).into() } else { x.into() });
    }
    let draws = many_draws(call, &family, count)?;
    if are_counts && !draws.iter().any(is_huge) {
        return Ok(draws.into_iter().map(as_count).collect());
    }
    Ok(draws.into())
}

fn many_draws(call: &mut Call, family: &Family, count: usize) -> Result<Vec<f64>> {
    const BETWEEN_POLLS: usize = 1 << 20;
    let (columns, mut draws) = (columns(&family.parameters), memory::filled(count, 0.0)?);
    let mut any_failed = false;
    for (i, block) in draws.chunks_mut(BETWEEN_POLLS).enumerate() {
        let offset = i * BETWEEN_POLLS;
        interrupt::poll()?;
        if columns.iter().any(|column| column.is_empty()) {
            block.fill(NA_REAL);
        } else {
            with_generator(call.session, |generator| {
                for_each_stretch(&columns, offset..offset + block.len(), &mut |row, stretch| {
                    let stretch = &mut block[stretch.start - offset..stretch.end - offset];
                    (family.make)(row, &mut |law| law.draw(generator, stretch));
                });
            })?;
        }
        any_failed |= has_nan(block);
    }
    if any_failed {
        call.warn("NAs produced")?;
    }
    Ok(draws)
}
