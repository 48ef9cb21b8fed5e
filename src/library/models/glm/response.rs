//! A family's first look at the response: it checks it, recodes it, and guesses the means.

use super::families::native_errors;
use super::family::Family;
use crate::eval::Call;
use crate::stats::glm::Errors;
use crate::value::elementwise::{map, zip};
use crate::value::{Env, Factor, Kind, Matrix, Result, Value, Vector};
use crate::{args, bail, error};

pub struct Response {
    pub y: Vector<f64>,
    pub weights: Vector<f64>,
    /// For a response of successes and failures.
    pub trials: Option<Vector<f64>>,
    pub starting_means: Vector<f64>,
}

fn any_fraction(counts: impl IntoIterator<Item = f64>) -> bool {
    counts.into_iter().any(|x| x * (1.0 - x) != 0.0 && (x - x.round()).abs() > 1e-3)
}

impl Response {
    pub fn new(call: &mut Call, family: &Family, y: &Value, weights: Vector<f64>) -> Result<Self> {
        if let Some(errors) = native_errors(&family.value, &["initialize"]) {
            return Self::native(call, errors, y, weights);
        }
        let (env, rows) = (Env::new(call.env), weights.len());
        ["start", "etastart", "mustart", "n"]
            .into_iter()
            .for_each(|name| env.set(name, Value::Null));
        env.set("y", y.clone());
        env.set("weights", weights.into());
        env.set("nobs", rows.into());
        env.set("family", family.value.clone());
        call.invoke("eval", args![family.value.field("initialize"), env.clone()])?;
        let read = |name: &str| match Value::from(env.get(name.into())).into_vector::<f64>()? {
            numbers if numbers.len() == rows => Ok(numbers.bare()),
            _ => Err(error!("the family's 'initialize' must give '{name}' a number for each row")),
        };
        Ok(Self {
            y: read("y")?,
            weights: read("weights")?,
            trials: read("n").ok(),
            starting_means: read("mustart")?,
        })
    }

    /// What evaluating a family's `initialize` does to the variables where it is evaluated.
    pub fn initialise_variables(call: &mut Call, errors: Errors) -> Result<Value> {
        let y = call.eval(&Value::symbol("y"))?;
        let given = call.env.get("weights".into()).map(|_| call.eval(&Value::symbol("weights")));
        let ones = Vector::from(vec![1.0; y.row_count()]);
        let weights = given.transpose()?.map_or(Ok(ones.clone()), Value::into_vector)?;
        let response = Self::native(call, errors, &y, weights)?;
        call.env.set("y", response.y.into());
        call.env.set("weights", response.weights.into());
        call.env.set("n", response.trials.unwrap_or(ones).into());
        call.env.set("mustart", response.starting_means.into());
        call.invisibly(Value::Null)
    }

    fn native(call: &mut Call, errors: Errors, y: &Value, weights: Vector<f64>) -> Result<Self> {
        if matches!(errors, Errors::Binomial | Errors::QuasiBinomial) {
            return Self::proportions(call, errors, y, weights);
        } else if !y.is_number_like() || y.len() != weights.len() {
            return Err(error!("the response must be one numeric column for this family")
                .hint("for two categories, or successes and failures, add family = binomial"));
        }
        let y = y.coerce::<f64>()?.bare();
        let (negative, zero) = (y.iter().any(|&y| y < 0.0), y.contains(&0.0));
        match errors {
            _ if y.iter().any(|y| !y.is_finite()) => bail!("NA/NaN/Inf in 'y'"),
            Errors::Poisson if negative => {
                bail!("negative values not allowed for the 'Poisson' family")
            }
            Errors::QuasiPoisson if negative => {
                bail!("negative values not allowed for the 'quasiPoisson' family")
            }
            Errors::NegativeBinomial(_) if negative => {
                bail!("negative values not allowed for the negative binomial family")
            }
            Errors::Gamma if negative || zero => {
                bail!("non-positive values not allowed for the 'Gamma' family")
            }
            Errors::InverseGaussian if negative || zero => {
                bail!("positive values only are allowed for the 'inverse.gaussian' family")
            }
            _ => {}
        }
        let starting_means = map(&y, |y| errors.starting_mean(y, 1.0))?.into();
        Ok(Self { y, weights, trials: None, starting_means })
    }

    fn proportions(
        call: &mut Call,
        errors: Errors,
        y: &Value,
        weights: Vector<f64>,
    ) -> Result<Self> {
        let (name, exact) = match errors {
            Errors::Binomial => ("binomial", true),
            _ => ("quasibinomial", false),
        };
        let out_of_range = || error!("y values must be 0 <= y <= 1");
        let counts = match Factor::view(y) {
            Some(factor) => {
                Matrix::new(map(factor.codes(), |code| f64::from(code != 1))?, y.len(), 1)
            }
            None if y.kind() == Kind::Text => {
                return Err(out_of_range().hint(
                    "the response is text: make it a factor(), whose first level is the failure",
                ));
            }
            None => Matrix::of(y)?,
        };
        let (y, trials): (Vector<f64>, Option<Vector<f64>>) = match counts.columns {
            _ if counts.rows != weights.len() => bail!("incompatible dimensions"),
            1 if weights.contains(&0.0) => (
                zip(counts.elements(), &weights, |y, w| if w == 0.0 { 0.0 } else { y })?.into(),
                None,
            ),
            1 => (counts.elements().clone().bare(), None),
            2 if counts.elements().iter().any(|&count| count < 0.0) => {
                return Err(error!("negative counts are not allowed for the '{name}' family")
                    .hint("the two columns are the successes and the failures"));
            }
            2 => {
                let trials = zip(counts.column(0), counts.column(1), |a, b| a + b)?;
                let share = |successes: f64, n: f64| if n == 0.0 { 0.0 } else { successes / n };
                (zip(counts.column(0), &trials, share)?.into(), Some(trials.into()))
            }
            _ => bail!(
                "for the '{name}' family, y must be a vector of 0 and 1's\n\
                 or a 2 column matrix where col 1 is no. successes and col 2 is no. failures"
            ),
        };
        if y.iter().any(|y| !(0.0..=1.0).contains(y)) {
            return Err(
                out_of_range().hint("for counts, use cbind(successes, failures) as the response")
            );
        }
        let sizes = trials.as_ref().unwrap_or(&weights);
        let starting_means = zip(&y, sizes, |y, n| errors.starting_mean(y, n))?.into();
        let weights = match &trials {
            Some(trials) => {
                if exact && any_fraction(counts.elements().iter().copied()) {
                    call.warn("non-integer counts in a binomial glm!")?;
                }
                zip(&weights, trials, |weight, n| weight * n)?.into()
            }
            None => {
                if exact && any_fraction(y.iter().zip(&weights).map(|(y, weight)| y * weight)) {
                    call.warn("non-integer #successes in a binomial glm!")?;
                }
                weights
            }
        };
        Ok(Self { y, weights, trials, starting_means })
    }
}
