//! Transformations of a scale, such as the logarithm.

use super::breaks::{extended, logarithmic};
use super::settings::Settings;
use crate::eval::{Builtin, Call};
use crate::library::dates::clock::Clock;
use crate::stats::distributions::standard_normal_quantile;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Result, Value, Vector};
use crate::{args, bail, error};
use std::rc::Rc;

/// Each transformation has an older name that ends in `_trans`.
macro_rules! transformations {
    ($($name:literal $parameters:literal $help:literal)* + $($more:expr),*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(concat!("transform_", $name, $parameters), |call| object(call, $name))
                .help($help)
                .example(concat!("transform_", $name, "()$name")),
            Builtin::new(concat!($name, "_trans", $parameters), |call| object(call, $name))
                .help(concat!("The same as transform_", $name, "."))
                .example(concat!($name, "_trans()$name")),
        )* $($more),*];
    };
}

transformations! {
    "identity" "()" "Leaves a scale as it is."
    "log" "(base = exp(1))" "A logarithmic scale."
    "log10" "()" "A logarithmic scale to base 10."
    "log2" "()" "A logarithmic scale to base 2."
    "log1p" "()" "A scale of log(1 + x)."
    "pseudo_log" "(sigma = 1, base = exp(1))" "A scale that is linear near 0 and logarithmic far from it."
    "exp" "(base = exp(1))" "An exponential scale."
    "sqrt" "()" "A scale of square roots."
    "reverse" "()" "A scale that runs backwards."
    "reciprocal" "()" "A scale of 1 / x."
    "logit" "()" "A scale of log odds."
    "probit" "()" "A scale of normal quantiles."
    "boxcox" "(p = 1)" "A scale of Box and Cox's powers."
    +
    Builtin::new(
        "new_transform(name, transform, inverse, d_transform = NULL, d_inverse = NULL, breaks, \
         minor_breaks, format, domain = c(-Inf, Inf))",
        tabulated,
    )
    .help("A transformation of your own, which must be monotonic.")
    .example("new_transform(\"square\", function(x) x^2, sqrt, domain = c(0, Inf))$name"),
    Builtin::new(
        "trans_new(name, transform, inverse, d_transform = NULL, d_inverse = NULL, breaks, \
         minor_breaks, format, domain = c(-Inf, Inf))",
        tabulated,
    )
    .help("The older name of new_transform.")
    .example("trans_new(\"square\", function(x) x^2, sqrt)$name")
}

fn object(call: &mut Call, name: &str) -> Result<Value> {
    Ok(Settings::supplied(call)?.with("name", name).into_object(&["transform"]))
}

/// A user's function is called once, on close numbers of all sizes, and then interpolated. That
/// keeps R code out of drawing, and is exact to far less than a line's width.
fn tabulated(call: &mut Call) -> Result<Value> {
    let settings = Settings::with_defaults(call)?;
    let [low, high] = settings.pair("domain").unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    let sizes = evenly_spaced(-15.0, 15.0, 6001).into_iter().map(|power| 10f64.powf(power));
    let mut places: Vec<f64> = sizes
        .flat_map(|size| [size, -size, low + size, high - size])
        .chain([0.0, low, high])
        .collect();
    places.retain(|x| x.is_finite() && (low..=high).contains(x));
    places.sort_by(f64::total_cmp);
    let function = call.function("transform")?;
    let quietly = call.session.closure("function(x) suppressWarnings(f(x))", [("f", function)])?;
    let images: Vector<f64> = call.apply(&quietly, args![places.clone()])?.into_vector()?;
    let mut pairs: Vec<(f64, f64)> =
        places.into_iter().zip(images.into_vec()).filter(|(_, y)| y.is_finite()).collect();
    pairs.dedup_by(|later, earlier| (later.1 - earlier.1).abs() <= 1e-9 * earlier.1.abs());
    // Of a function that turns, such as a square, the branch of the greatest numbers is meant.
    let [.., before, last] = pairs[..] else { bail!("`transform` must give numbers that differ.") };
    let turn = pairs.windows(2).rposition(|pair| (pair[1].1 > pair[0].1) != (last.1 > before.1));
    let (x, y): (Vec<f64>, Vec<f64>) = pairs.drain(turn.map_or(0, |at| at + 1)..).unzip();
    Ok(settings.with("places", x).with("images", y).into_object(&["transform"]))
}

/// Numbers, and what a monotonic function gives for each.
pub struct Tabulation {
    forwards: [Vec<f64>; 2],
    backwards: [Vec<f64>; 2],
}

impl Tabulation {
    fn of(settings: &Settings) -> Option<Self> {
        let [places, images] =
            [settings.numbers("places")?.into_vec(), settings.numbers("images")?.into_vec()];
        if places.len() < 2 || places.len() != images.len() {
            return None;
        }
        let mut backwards = [images.clone(), places.clone()];
        if images[0] > images[1] {
            backwards.iter_mut().for_each(|numbers| numbers.reverse());
        }
        Some(Self { forwards: [places, images], backwards })
    }
}

/// By the cubic through the four nearest points. Past the table's ends, the nearest value serves.
fn looked_up([from, to]: &[Vec<f64>; 2], x: f64) -> f64 {
    if x.is_nan() {
        return x;
    }
    let x = x.max(from[0]).min(from[from.len() - 1]);
    let above = from.partition_point(|&place| place < x).clamp(1, from.len() - 1);
    let near = above.saturating_sub(2)..(above + 2).min(from.len());
    let weight = |i: usize| {
        let others = near.clone().filter(|&j| j != i);
        others.map(|j| (x - from[j]) / (from[i] - from[j])).product::<f64>()
    };
    let cubic: f64 = near.clone().map(|i| to[i] * weight(i)).sum();
    // Beside a kink the cubic overshoots, and would not be monotonic.
    let (before, after) = (to[above - 1], to[above]);
    cubic.max(before.min(after)).min(before.max(after))
}

#[derive(Clone, Default)]
pub enum Transform {
    #[default]
    Identity,
    Log(f64),
    Log1p,
    PseudoLog {
        sigma: f64,
        base: f64,
    },
    Exp(f64),
    Sqrt,
    Reverse,
    Reciprocal,
    Logit,
    Probit,
    BoxCox(f64),
    Tabulated(Rc<Tabulation>),
    /// Dates or times, of the class and zone of this value.
    Time(Value),
}

impl Transform {
    /// From a name, or from what a `transform_` function gave.
    pub fn of(given: &Value) -> Result<Self> {
        let settings = Settings::of(given);
        if let Some(table) = Tabulation::of(&settings) {
            return Ok(Self::Tabulated(table.into()));
        }
        let base = settings.number("base").unwrap_or(std::f64::consts::E);
        Ok(match given.as_str().or(settings.text("name")).unwrap_or_default() {
            "identity" => Self::Identity,
            "log" => Self::Log(base),
            "log10" => Self::Log(10.0),
            "log2" => Self::Log(2.0),
            "log1p" => Self::Log1p,
            "pseudo_log" => {
                Self::PseudoLog { sigma: settings.number("sigma").unwrap_or(1.0), base }
            }
            "exp" => Self::Exp(base),
            "sqrt" => Self::Sqrt,
            "reverse" => Self::Reverse,
            "reciprocal" => Self::Reciprocal,
            "logit" => Self::Logit,
            "probit" => Self::Probit,
            "boxcox" => match settings.number("p").unwrap_or(1.0) {
                0.0 => Self::Log(base),
                power => Self::BoxCox(power),
            },
            name => {
                return Err(error!(
                    "Could not find any function named `transform_{name}()` or `{name}_trans()`"
                )
                .hint(
                    "the usual transformations are \"log10\", \"log\", \"sqrt\" and \"reverse\"",
                ));
            }
        })
    }

    pub fn changes_numbers(&self) -> bool {
        !matches!(self, Self::Identity | Self::Time(_))
    }

    pub fn apply(&self, x: f64) -> f64 {
        match *self {
            Self::Identity | Self::Time(_) => x,
            Self::Log(10.0) => x.log10(),
            Self::Log(base) => x.log2() / base.log2(),
            Self::Log1p => x.ln_1p(),
            Self::PseudoLog { sigma, base } => (x / (2.0 * sigma)).asinh() / base.ln(),
            Self::Exp(base) => base.powf(x),
            Self::Sqrt => x.sqrt(),
            Self::Reverse => -x,
            Self::Reciprocal => x.recip(),
            Self::Logit => (x / (1.0 - x)).ln(),
            Self::Probit if (0.0..=1.0).contains(&x) => standard_normal_quantile(x),
            Self::Probit => f64::NAN,
            Self::BoxCox(power) => (x.powf(power) - 1.0) / power,
            Self::Tabulated(ref table) => looked_up(&table.forwards, x),
        }
    }

    pub fn invert(&self, y: f64) -> f64 {
        match *self {
            Self::Identity | Self::Time(_) | Self::Reverse | Self::Reciprocal => self.apply(y),
            Self::Log(base) => base.powf(y),
            Self::Log1p => y.exp_m1(),
            Self::PseudoLog { sigma, base } => 2.0 * sigma * (y * base.ln()).sinh(),
            Self::Exp(base) => y.log(base),
            Self::Sqrt => y.max(0.0).powi(2),
            Self::Logit => 1.0 / (1.0 + (-y).exp()),
            Self::Probit => libm::erfc(-y / std::f64::consts::SQRT_2) / 2.0,
            Self::BoxCox(power) => (y * power + 1.0).max(0.0).powf(power.recip()),
            Self::Tabulated(ref table) => looked_up(&table.backwards, y),
        }
    }

    /// Numbers on the scale as the user knows them, with their class.
    pub fn restored(&self, transformed: &[f64]) -> Value {
        let numbers: Value = transformed.iter().map(|&y| self.invert(y)).collect();
        match self {
            Self::Time(model) => numbers.with_marks_of(model),
            _ => numbers,
        }
    }

    /// About `wanted` round numbers in a range. Neither is transformed.
    pub fn breaks(&self, range: [f64; 2], wanted: f64) -> Vec<f64> {
        match self {
            Self::Log(base) => logarithmic(range, wanted, *base),
            Self::Time(model) => {
                let clock = Clock::of_marks(model);
                clock.breaks(range, clock.fitting_step(range, wanted).0)
            }
            _ => extended(range, wanted),
        }
    }
}
