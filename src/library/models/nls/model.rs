//! A nonlinear model: a formula whose right side is evaluated as its parameters are varied.

use crate::eval::{Call, FromValue, component, converted};
use crate::formula::Formula;
use crate::library::models::origin::code_for;
use crate::linalg::sum::dot;
use crate::stats::gauss_newton::{GaussNewton, Linearised, Outcome};
use crate::system::interrupt;
use crate::value::{
    Argument, Definition, Env, Formals, Language, Matrix, NA_REAL, Result, Text, Value, Vector,
};
use crate::{bail, error};

pub struct Model {
    pub formula: Formula,
    /// Holds the data and the parameters.
    pub env: Env,
    /// A list with a vector of the right shape for each parameter.
    pub shapes: Value,
    pub y: Vector<f64>,
    pub weights: Option<Vector<f64>>,
    pub control: Value,
    /// The least and greatest value of each parameter, if they are limited.
    pub bounds: Vec<(f64, f64)>,
}

/// The parameter that multiplies the columns of a partially linear model.
pub const LINEAR: &str = ".lin";

impl Model {
    /// The code for the fitted values.
    pub fn right_side(&self) -> Value {
        let code = self.formula.predictors.clone();
        if self.shapes.field(LINEAR).is_none() {
            return code;
        }
        let columns = Language::call("as.matrix", [code]);
        Language::call("drop", [Language::call("%*%", [columns, Value::symbol(LINEAR)])])
    }

    fn bind(&self, parameters: &[f64]) -> Result<()> {
        let mut rest = parameters.iter().copied();
        for Argument { name, value } in Argument::from_list(&self.shapes)? {
            let own: Value = rest.by_ref().take(value.len()).collect();
            let own = if own.len() == value.len() {
                own.with_attributes(value.attributes().shape())
            } else {
                own
            };
            if let Some(name) = name {
                self.env.set(name, own);
            }
        }
        Ok(())
    }

    /// Puts the linear parameters, which come last, at their best for the others.
    fn solve_linear(&self, call: &mut Call, parameters: &mut [f64]) -> Result<()> {
        let Some(count) = self.shapes.field(LINEAR).map(Value::len) else { return Ok(()) };
        self.bind(parameters)?;
        let columns = Matrix::of(&call.session.eval(&self.formula.predictors, &self.env)?)?;
        if (columns.rows, columns.columns) != (self.y.len(), count) {
            bail!("the model gives {} values for {} observations", columns.rows, self.y.len());
        }
        let weighted = |column: &[f64]| self.difference(column, &vec![0.0; column.len()], 1.0);
        let regression = Linearised {
            residuals: weighted(&self.y),
            gradient: columns.each_column().map(weighted).collect(),
        };
        let Some(triangle) = regression.triangle() else { bail!("singular matrix 'a' in solve") };
        parameters
            .iter_mut()
            .rev()
            .zip(triangle.coefficients(0).iter().rev())
            .for_each(|(x, b)| *x = *b);
        Ok(())
    }

    /// The right side's value at these parameters.
    pub fn evaluate(&self, call: &mut Call, parameters: &[f64]) -> Result<Vector<f64>> {
        self.bind(parameters)?;
        let values = call.session.eval(&self.right_side(), &self.env)?.into_vector::<f64>()?;
        if values.iter().any(|value| !value.is_finite()) {
            return Err(error!("Missing value or an infinity produced when evaluating the model")
                .hint("try starting values nearer the answer; plot the curve over the data to find some"));
        }
        match values.len() {
            rows if rows == self.y.len() => Ok(values),
            1 => Ok(vec![values[0]; self.y.len()].into()),
            rows => bail!("the model gives {rows} values for {} observations", self.y.len()),
        }
    }

    fn root_weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row].sqrt())
    }

    /// `a - b` over `unit`, weighted.
    fn difference(&self, a: &[f64], b: &[f64], unit: f64) -> Vec<f64> {
        a.iter()
            .zip(b)
            .enumerate()
            .map(|(i, (a, b))| self.root_weight(i) * ((a - b) / unit))
            .collect()
    }

    fn linearised(
        &self,
        call: &mut Call,
        parameters: &[f64],
        free: &[usize],
    ) -> Result<Linearised> {
        let fitted = self.evaluate(call, parameters)?;
        let exact =
            Value::from(fitted.clone()).attribute("gradient").as_ref().and_then(Matrix::from_value);
        let exact =
            exact.filter(|exact| (exact.rows, exact.columns) == (fitted.len(), parameters.len()));
        let names = self.shapes.names().unwrap_or_default();
        let central = self.control.field("nDcentral").is_some_and(Value::is_true);
        let mut gradient = Vec::new();
        for &j in free {
            let column = exact.as_ref().and_then(|exact| match exact.column_names() {
                Some(own) => {
                    own.iter().position(|name| Some(name) == names.get(j)).map(|k| exact.column(k))
                }
                None => Some(exact.column(j)),
            });
            let size = if parameters[j] == 0.0 { 1.0 } else { parameters[j].abs() };
            let step = size * if central { f64::EPSILON.cbrt() } else { f64::EPSILON.sqrt() };
            let mut moved_by = |step: f64| {
                let mut moved = parameters.to_vec();
                moved[j] += step;
                self.evaluate(call, &moved)
            };
            gradient.push(match column {
                Some(column) => {
                    column.iter().enumerate().map(|(i, g)| self.root_weight(i) * g).collect()
                }
                None if central => self.difference(&moved_by(step)?, &moved_by(-step)?, 2.0 * step),
                None => self.difference(&moved_by(step)?, &fitted, step),
            });
        }
        Ok(Linearised { residuals: self.difference(&self.y, &fitted, 1.0), gradient })
    }

    /// Varies all the `parameters` but one that is `held`, and leaves them at the best found.
    pub fn minimise(
        &self,
        call: &mut Call,
        parameters: &mut [f64],
        held: Option<usize>,
    ) -> Result<Outcome> {
        let setting = |name| self.control.field(name).and_then(Value::first).unwrap_or(NA_REAL);
        let weighted = self.difference(&self.y, &vec![0.0; self.y.len()], 1.0);
        let method = GaussNewton {
            most_iterations: setting("maxiter") as usize,
            tolerance: setting("tol"),
            least_factor: setting("minFactor"),
            scale_offset: setting("scaleOffset"),
            negligible: 1e-28 * dot(&weighted, &weighted),
        };
        let free: Vec<usize> = (0..parameters.len()).filter(|&j| Some(j) != held).collect();
        let bounds: Vec<_> = free.iter().filter_map(|&j| self.bounds.get(j).copied()).collect();
        let is_profiling_linear = held.is_some_and(|j| {
            j + self.shapes.field(LINEAR).map_or(0, Value::len) >= parameters.len()
        });
        let outcome = method.minimise(
            free.iter().map(|&j| parameters[j]).collect(),
            &bounds,
            &mut |trial| {
                interrupt::poll()?;
                free.iter().zip(&*trial).for_each(|(&j, &x)| parameters[j] = x);
                if !is_profiling_linear {
                    self.solve_linear(call, parameters)?;
                    free.iter().zip(trial).for_each(|(&j, x)| *x = parameters[j]);
                }
                self.linearised(call, parameters, &free)
            },
        )?;
        free.iter().zip(&outcome.parameters).for_each(|(&j, &x)| parameters[j] = x);
        Ok(outcome)
    }

    /// A fit's `m`: a function of no arguments for each of its `parts`.
    pub fn to_value(&self, call: &mut Call, parts: Vec<(&'static str, Value)>) -> Result<Value> {
        let store = Env::new(&call.namespace());
        store.set("shapes", self.shapes.clone());
        store.set("bounds", self.bounds.iter().flat_map(|&(low, high)| [low, high]).collect());
        let own = [
            ("formula", self.formula.clone().into()),
            ("lhs", self.y.clone().into()),
            ("getEnv", self.env.clone().into()),
        ];
        let accessors = parts.into_iter().chain(own).map(|(name, value)| {
            store.set(name, value);
            (name, Definition::new(Formals::default(), Value::symbol(name)).close_over(&store))
        });
        store.set("right.side", self.right_side());
        let predict =
            "function(newdata = list(), qr = FALSE) eval(right.side, as.list(newdata), getEnv)";
        let predict = ("predict", call.session.eval(&Value::parse(predict)?, &store)?);
        Ok(Value::record(accessors.chain([predict])).with_class(&["nlsModel"]))
    }

    pub fn of_fit(call: &Call, fit: &Value) -> Result<Self> {
        let (y, Value::Environment(data)) =
            (part(fit, "lhs")?.into_vector::<f64>()?, part(fit, "getEnv")?)
        else {
            bail!("invalid 'nls' object")
        };
        let weights = fit.field("weights").and_then(Vector::<f64>::from_value);
        let bounds = part(fit, "bounds")?.into_vector::<f64>()?;
        Ok(Self {
            formula: Formula::of(&part(fit, "formula")?, call.env)?,
            env: Env::new(&data),
            shapes: part(fit, "shapes")?,
            weights: weights.filter(|weights| weights.len() == y.len()),
            y,
            control: fit.field("control").into(),
            bounds: bounds.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect(),
        })
    }
}

/// A fit that an argument is. If GNU R saved it, its `m` is asked once for all that ours holds.
pub fn fit_argument(call: &mut Call, name: &str) -> Result<Value> {
    let mut fit = call.value(name)?;
    if part(&fit, "shapes").is_ok() {
        return Ok(fit);
    }
    let foreign: Value = component(&fit, "m")?;
    let mut ask = |name: &str| call.apply(&component(&foreign, name)?, Vec::new());
    let mut parts = Vec::new();
    for name in ["resid", "fitted", "deviance", "gradient", "getAllPars", "Rmat"] {
        parts.push((name, ask(name)?));
    }
    let (estimates, formula, y) = (ask("getAllPars")?, ask("formula")?, ask("lhs")?);
    let env = Env::new(&converted(ask("getEnv")?, "getEnv")?);
    let model = Model {
        formula: Formula::of(&formula, call.env)?,
        shapes: shapes_in(&env, &estimates)?,
        y: y.into_vector::<f64>()?.bare(),
        weights: None,
        control: Value::Null,
        bounds: bounds_in(&fit, estimates.len()),
        env,
    };
    model.bind(&estimates.coerce::<f64>()?)?;
    parts.push(("getPars", estimates));
    fit.set_field("m", model.to_value(call, parts)?)?;
    Ok(fit)
}

/// The variable that each of the `estimates` is, or is an element of, as b1 and b2 are of b.
fn shapes_in(env: &Env, estimates: &Value) -> Result<Value> {
    let (names, mut shapes, mut taken) = (estimates.names().unwrap_or_default(), Vec::new(), 0);
    while let Some(name) = names.get(taken).map(Text::as_str) {
        let mut starts = (1..=name.len()).rev().filter_map(|end| name.get(..end));
        let linear =
            name.starts_with(LINEAR).then(|| (LINEAR, vec![1.0; names.len() - taken].into()));
        let found = linear
            .or_else(|| starts.find_map(|start| Some((start, env.parent()?.get(start.into())?))));
        let Some((variable, shape)) = found.filter(|(_, shape): &(&str, Value)| !shape.is_empty())
        else {
            bail!("invalid 'nls' object")
        };
        taken += shape.len();
        shapes.push((variable, shape));
    }
    Ok(Value::record(shapes))
}

/// GNU R writes the values of the bounds into the call.
fn bounds_in(fit: &Value, count: usize) -> Vec<(f64, f64)> {
    let limits = |name: &str, usual: f64| {
        let given = code_for(fit, name).as_ref().and_then(Vector::<f64>::from_value);
        let given =
            given.filter(|given| !given.is_empty()).map_or(vec![usual], |given| given.to_vec());
        given.into_iter().cycle().take(count)
    };
    limits("lower", f64::NEG_INFINITY).zip(limits("upper", f64::INFINITY)).collect()
}

/// What `fit$m$name()` gives.
pub fn part(fit: &Value, name: &str) -> Result<Value> {
    match fit.field("m").and_then(|model| model.field("lhs")) {
        Some(Value::Closure(accessor)) if accessor.env.get("shapes".into()).is_some() => {
            accessor.env.get(name.into())
        }
        _ => None,
    }
    .ok_or_else(|| error!("invalid 'nls' object"))
}
