//! The arguments of `glmnet`, checked and turned into a problem.

use crate::eval::{Call, FromValue, choose, converted, describe};
use crate::library::models::arguments::checked_weights;
use crate::library::models::components::entries;
use crate::library::models::lm::regression::not_finite;
use crate::stats::elastic_net::{Data, Failure, Family, Penalties, Settings, Variable};
use crate::value::{DataFrame, Error, Factor, Matrix, Result, Text, Value, Vector, subscript};
use crate::{args, bail, error};
use nalgebra::DMatrix;

/// What `control` may set, and the defaults on the help page of `glmnet.control`.
const CONTROLS: [(&str, f64); 8] = [
    ("thresh", 1e-7),
    ("maxit", 1e5),
    ("dfmax", f64::INFINITY),
    ("pmax", f64::NAN),
    ("fdev", 1e-5),
    ("devmax", 0.999),
    ("mnlam", 5.0),
    ("trace.it", 0.0),
];

pub struct Request {
    pub x: Matrix,
    /// A column for each linear predictor.
    y: Matrix,
    weights: Vector<f64>,
    pub offset: Option<Matrix>,
    pub classes: Option<Vector<Text>>,
    pub settings: Settings,
}

/// An argument of `glmnet`, which `cv.glmnet` may have in its `...`.
fn given<T: FromValue>(call: &mut Call, name: &str) -> Result<Option<T>> {
    if call.has_parameter(name) { call.given(name) } else { call.dot(name) }
}

fn choice(call: &mut Call, name: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
    let given = given::<String>(call, name)?;
    given.map(|given| choose(&given, choices).map(|i| choices[i])).transpose()
}

/// A matrix of predictors, as `x` or `newx`.
pub fn predictors(x: &Value, name: &str) -> Result<Matrix> {
    let is_numeric = match DataFrame::view(x) {
        Some(frame) => frame.columns().iter().all(Value::is_number_like),
        None => x.is_number_like(),
    };
    if !is_numeric {
        return Err(error!("'{name}' must be a numeric matrix, and it is {}", describe(x))
            .hint("model.matrix(y ~ ., data)[, -1] makes one, with columns for the factors"));
    }
    Matrix::of(x)
}

fn family(call: &mut Call) -> Result<Family> {
    const NAMES: [&str; 6] = ["gaussian", "binomial", "poisson", "multinomial", "cox", "mgaussian"];
    let mut family = given::<Value>(call, "family")?.unwrap_or("gaussian".into());
    if family.is_function() {
        family = call.apply(&family, Vec::new())?;
    }
    let part = |name| family.field(name).and_then(Value::as_str);
    let name = match (part("family"), part("link")) {
        (Some(name @ "gaussian"), Some("identity"))
        | (Some(name @ "binomial"), Some("logit"))
        | (Some(name @ "poisson"), Some("log")) => name,
        (Some(name), Some(link)) => {
            bail!("betahat's glmnet() does not support the family {name} with the link {link}")
        }
        _ => NAMES[choose(&converted::<String>(family.clone(), "family")?, &NAMES)?],
    };
    Ok(match name {
        "gaussian" => Family::Gaussian,
        "binomial" => Family::Binomial,
        "poisson" => Family::Poisson,
        "multinomial" => Family::Multinomial,
        _ => bail!("betahat's glmnet() does not support the family {name}"),
    })
}

fn penalties(call: &mut Call) -> Result<Penalties> {
    let count = given(call, "nlambda")?.unwrap_or(100);
    let least_share = given::<f64>(call, "lambda.min.ratio")?;
    match given::<Vector<f64>>(call, "lambda")? {
        Some(given) if given.is_empty() || !given.iter().all(|s| (0.0..f64::MAX).contains(s)) => {
            bail!("lambdas should be non-negative")
        }
        Some(given) => {
            let mut falling = given.to_vec();
            falling.sort_by(|a, b| b.total_cmp(a));
            Ok(Penalties::Given(falling))
        }
        None if count == 0 => bail!("'nlambda' must be at least 1"),
        None if least_share.is_some_and(|share| share >= 1.0) => {
            bail!("lambda.min.ratio should be less than 1")
        }
        None => Ok(Penalties::Spaced { count, least_share }),
    }
}

fn variables(call: &mut Call, count: usize) -> Result<Vec<Variable>> {
    let mut for_each = |name: &str, usual: f64| match given::<Vector<f64>>(call, name)? {
        None => Ok(vec![usual; count]),
        Some(given) if given.iter().any(|x| x.is_nan()) => bail!("'{name}' has missing values"),
        Some(given) if given.len() == count => Ok(given.to_vec()),
        Some(given) if given.len() == 1 && name != "penalty.factor" => Ok(vec![given[0]; count]),
        Some(_) => bail!("the length of {name} does not match the number of variables"),
    };
    let factors = for_each("penalty.factor", 1.0)?;
    let lower = for_each("lower.limits", f64::NEG_INFINITY)?;
    let upper = for_each("upper.limits", f64::INFINITY)?;
    if lower.iter().any(|&limit| limit > 0.0) {
        bail!("Lower limits should be non-positive");
    } else if upper.iter().any(|&limit| limit < 0.0) {
        bail!("Upper limits should be non-negative");
    } else if factors.iter().all(|&factor| factor <= 0.0) {
        bail!("All penalty factors are <= 0");
    }
    let variable = |j: usize| Variable {
        is_excluded: factors[j] == f64::INFINITY,
        factor: if factors[j] == f64::INFINITY { 1.0 } else { factors[j].max(0.0) },
        lower: lower[j],
        upper: upper[j],
    };
    let mut variables: Vec<Variable> = (0..count).map(variable).collect();
    if let Some(excluded) = given::<Value>(call, "exclude")? {
        if excluded.is_function() {
            bail!("betahat's glmnet() takes positions in 'exclude', and not a function");
        }
        for j in subscript::resolve(&excluded, count, None)?.iter() {
            let Some(variable) = variables.get_mut(j) else {
                bail!("Some excluded variables out of range")
            };
            (variable.is_excluded, variable.factor) = (true, 1.0);
        }
    }
    Ok(variables)
}

/// A number for each of [`CONTROLS`]. Some may also be arguments of their own.
fn controls(call: &mut Call) -> Result<[f64; CONTROLS.len()]> {
    let mut values = CONTROLS.map(|(_, usual)| usual);
    for (value, (name, _)) in values.iter_mut().zip(CONTROLS) {
        *value = given(call, name)?.unwrap_or(*value);
    }
    for (name, value) in entries(&call.given::<Value>("control")?.into()) {
        let Some(position) = CONTROLS.iter().position(|(known, _)| name == **known) else {
            bail!("betahat does not support the control '{name}' of glmnet()")
        };
        values[position] = converted(value, name.as_str())?;
    }
    Ok(values)
}

fn settings(call: &mut Call, count: usize) -> Result<Settings> {
    let alpha = given::<f64>(call, "alpha")?.unwrap_or(1.0);
    if alpha.is_nan() {
        bail!("'alpha' must be between 0 and 1");
    } else if !(0.0..=1.0).contains(&alpha) {
        call.warn(if alpha > 1.0 { "alpha >1; set to 1" } else { "alpha<0; set to 0" })?;
    }
    // Either way of taking Newton's steps leads to the same optimum.
    choice(call, "type.logistic", &["Newton", "modified.Newton"])?;
    if choice(call, "type.multinomial", &["ungrouped", "grouped"])? == Some("grouped") {
        bail!("betahat's glmnet() does not support type.multinomial = \"grouped\"");
    }
    let method = choice(call, "type.gaussian", &["covariance", "naive"])?;
    let [threshold, passes, most, entered, gain, explained, steps, _] = controls(call)?;
    let variables = variables(call, count)?;
    // A variable that is held at 0 can stall the path for a while.
    let may_stall = variables.iter().any(|it| it.lower == 0.0 || it.upper == 0.0);
    Ok(Settings {
        family: family(call)?,
        alpha: alpha.clamp(0.0, 1.0),
        penalties: penalties(call)?,
        variables,
        standardise: given(call, "standardize")?.unwrap_or(true),
        intercept: given(call, "intercept")?.unwrap_or(true),
        by_products: method.map_or(count < 500, |method| method == "covariance"),
        threshold,
        most_passes: passes as usize,
        most_variables: most as usize,
        most_entered: if entered.is_nan() { 2.0 * most + 20.0 } else { entered } as usize,
        least_gain: if may_stall { f64::NEG_INFINITY } else { gain },
        most_explained: explained,
        least_steps: steps as usize,
    })
}

/// A column of counts for each class.
fn class_counts(call: &mut Call, y: &Value) -> Result<Matrix> {
    if y.column_count() > 1 {
        return predictors(y, "y");
    }
    let classes = Factor::of(&call.invoke("drop", args![y])?)?;
    let mut counts = DMatrix::zeros(classes.len(), classes.levels().len());
    for (row, class) in classes.indices().enumerate() {
        let Some(class) = class else { bail!("y has missing values") };
        counts[(row, class)] = 1.0;
    }
    match classes.counts().into_iter().min().unwrap_or(0) {
        0 | 1 => bail!("one multinomial or binomial class has 1 or 0 observations; not allowed"),
        2..8 => call.warn(
            "one multinomial or binomial class has fewer than 8  observations; dangerous ground",
        )?,
        _ => {}
    }
    Ok(Matrix::from(counts).labelled(None, Some(classes.levels().clone())))
}

impl Request {
    pub fn read(call: &mut Call) -> Result<Self> {
        let x = predictors(&call.value("x")?, "x")?;
        if x.columns < 2 {
            bail!("x should be a matrix with 2 or more columns");
        } else if x.elements().iter().any(|x| !x.is_finite()) {
            return Err(error!("x has missing or infinite values")
                .hint("leave those rows out of both x and y, as with complete.cases(x, y)"));
        }
        let (settings, y) = (settings(call, x.columns)?, call.value("y")?);
        let weights = match call.optional::<Value>("weights")? {
            Some(given) => checked_weights(&given)?,
            None => vec![1.0; x.rows].into(),
        };
        let y = match settings.family {
            Family::Binomial | Family::Multinomial => class_counts(call, &y)?,
            _ if Factor::is(&y) || !y.is_number_like() || y.column_count() != 1 => {
                return Err(error!(
                    "'y' must be one column of numbers, and it is {}",
                    describe(&y)
                )
                .hint("for classes, give family = \"binomial\" or \"multinomial\""));
            }
            _ => Matrix::of(&y)?,
        };
        let offset = call.optional::<Value>("offset")?.map(|it| predictors(&it, "offset"));
        let mut request =
            Self { x, y, weights, offset: offset.transpose()?, classes: None, settings };
        request.check_rows()?;
        if matches!(request.settings.family, Family::Binomial | Family::Multinomial) {
            request.turn_counts_into_shares()?;
        }
        if request.offset.as_ref().is_some_and(|offset| offset.columns != request.y.columns) {
            bail!("offset should have a column for each linear predictor");
        } else if request.weights.iter().all(|&weight| weight == 0.0) {
            bail!("no row has any weight");
        }
        Ok(request)
    }

    fn check_rows(&self) -> Result<()> {
        let rows = self.x.rows;
        let offset = self.offset.as_ref().map(|offset| ("offset", offset.rows));
        let lengths = [("y", self.y.rows), ("weights", self.weights.len())];
        if let Some((name, count)) = lengths.into_iter().chain(offset).find(|it| it.1 != rows) {
            return Err(error!(
                "number of observations in {name} ({count}) not equal to the number of rows of \
                 x ({rows})"
            )
            .hint("model.matrix() leaves out the rows with missing values"));
        } else if self.y.elements().iter().any(|y| !y.is_finite()) {
            bail!("y has missing or infinite values");
        } else if self.offset.iter().flat_map(Matrix::elements).any(|x| !x.is_finite()) {
            bail!("offset has missing or infinite values");
        } else if self.settings.family != Family::Gaussian
            && self.y.elements().iter().any(|&y| y < 0.0)
        {
            bail!("negative responses encountered;  not permitted for this family");
        }
        Ok(())
    }

    /// A row's total goes into its weight. Of a binomial's classes, only the second is kept.
    fn turn_counts_into_shares(&mut self) -> Result<()> {
        let (counts, count) = (self.y.view(), self.y.columns);
        let is_binomial = self.settings.family == Family::Binomial;
        if is_binomial && count > 2 {
            bail!("More than two classes; use multinomial family instead in call to glmnet");
        } else if count < 2 {
            bail!("y has only one class");
        }
        let totals = counts.column_sum();
        let shares = counts.map_with_location(|i, _, n| if n > 0.0 { n / totals[i] } else { 0.0 });
        self.weights = self.weights.iter().zip(&totals).map(|(weight, n)| weight * n).collect();
        self.classes = Some(self.y.column_names().unwrap_or_else(|| Vector::counting(count)));
        self.y = if is_binomial { shares.remove_column(0) } else { shares }.into();
        Ok(())
    }

    pub fn data(&self) -> Data<'_> {
        Data {
            x: self.x.each_column().collect(),
            y: self.y.each_column().collect(),
            weights: &self.weights,
            offset: self.offset.iter().flat_map(Matrix::each_column).collect(),
        }
    }
}

pub fn explained(failure: Failure) -> Error {
    match failure {
        Failure::ConstantResponse => error!("y is constant, or lacks a class, in the rows to fit"),
        Failure::NothingVaries => error!("All used predictors have zero variance"),
        Failure::Stopped(cause) => not_finite(cause, &[]),
    }
}
