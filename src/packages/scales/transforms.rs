//! Transformations of a scale, such as the logarithm.

use super::breaks::{extended, logarithmic};
use super::settings::Settings;
use crate::error;
use crate::eval::{Builtin, Call};
use crate::library::dates::clock::Clock;
use crate::stats::distributions::standard_normal_quantile;
use crate::value::{Result, Value};

/// Each transformation has an older name that ends in `_trans`.
macro_rules! transformations {
    ($($name:literal $parameters:literal $help:literal)*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(concat!("transform_", $name, $parameters), |call| object(call, $name))
                .help($help)
                .example(concat!("transform_", $name, "()$name")),
            Builtin::new(concat!($name, "_trans", $parameters), |call| object(call, $name))
                .help(concat!("The same as transform_", $name, "."))
                .example(concat!($name, "_trans()$name")),
        )*];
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
}

fn object(call: &mut Call, name: &str) -> Result<Value> {
    Ok(Settings::supplied(call)?.with("name", name).into_object(&["transform"]))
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
    /// Dates or times, of the class and zone of this value.
    Time(Value),
}

impl Transform {
    /// From a name, or from what a `transform_` function gave.
    pub fn of(given: &Value) -> Result<Self> {
        let settings = Settings::of(given);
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
