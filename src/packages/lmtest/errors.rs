//! Tests of a regression's errors: that they are uncorrelated, and of one variance.

use crate::eval::{Builtin, Call, component, converted};
use crate::library::models::lm::fit::LinearFit;
use crate::library::tests::result::HypothesisTest;
use crate::linalg::sum::{dot, mean};
use crate::stats::distributions::{Distribution, Tail};
use crate::stats::hypothesis::{Alternative, chi_squared_p_value, durbin_watson};
use crate::system::memory::room_for;
use crate::value::order::{Direction, order};
use crate::value::subscript::Positions;
use crate::value::{Matrix, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "dwtest(formula, order.by = NULL, alternative = c(\"greater\", \"two.sided\", \"less\"), \
         iterations = 15, exact = NULL, tol = 1e-10, data = list())",
        serial_correlation,
    )
    .inert(&["iterations", "tol", "data"])
    .help("Durbin and Watson's test that successive errors are uncorrelated.")
    .example("dwtest(lm(Employed ~ GNP, longley))"),
    Builtin::new(
        "bptest(formula, varformula = NULL, studentize = TRUE, data = list(), weights = NULL)",
        constant_variance,
    )
    .lazy()
    .inert(&["data"])
    .help("Breusch and Pagan's test that the errors' variance does not depend on the predictors.")
    .example("bptest(lm(dist ~ speed, cars))"),
];

/// A least-squares problem, as a fit or a formula gives it.
struct Regression {
    x: Matrix,
    /// Less any offset.
    y: Vec<f64>,
    weights: Option<Vector<f64>>,
    /// The rows of the data that were left out as incomplete, counted from 1.
    omitted: Value,
}

impl Regression {
    fn read(call: &mut Call) -> Result<Self> {
        let mut model = call.value("formula")?;
        if model.inherits("formula") {
            let mut arguments = args![model, "data" => call.value("data")?];
            if call.has_parameter("weights") && call.supplied("weights") {
                let (data, env) = (call.value("data")?, call.env_of("weights"));
                let (code, scope) = (call.expr("weights"), call.data_env(&data, &env)?);
                arguments.extend(args!["weights" => call.session.eval(&code, &scope)?]);
            }
            model = call.invoke("lm", arguments)?;
        }
        let x = Matrix::of(&call.invoke("model.matrix", args![&model])?)?;
        let frame = call.invoke("model.frame", args![&model])?;
        let response = call.invoke("model.response", args![frame])?;
        let fit = converted::<LinearFit>(model, "formula")?.of_one_response(call)?;
        let mut y = response.into_vector::<f64>()?.into_vec();
        if y.len() != x.rows {
            bail!("the response must be one numeric vector");
        }
        for (y, offset) in y.iter_mut().zip(&fit.offset().unwrap_or_default()) {
            *y -= offset;
        }
        let weights =
            if fit.is_generalised() { fit.field("prior.weights") } else { fit.field("weights") };
        let weights = Some(weights.into_vector::<f64>()?).filter(|w| w.iter().any(|&w| w != 1.0));
        Ok(Self { x, y, weights, omitted: fit.field("na.action").bare() })
    }

    /// The model matrix of another formula, on this one's rows.
    fn columns_for(&self, call: &mut Call, formula: Value) -> Result<Matrix> {
        let (data, keep_all) = (call.value("data")?, Value::from("na.pass"));
        let frame = call.invoke("model.frame", args![&formula, data, "na.action" => keep_all])?;
        let columns = call.invoke("model.matrix", args![formula, frame])?;
        Matrix::of(&self.on_own_rows(call, columns)?)
    }

    fn on_own_rows(&self, call: &mut Call, mut values: Value) -> Result<Value> {
        if !self.omitted.is_empty() && values.row_count() == self.y.len() + self.omitted.len() {
            let dropped = call.invoke("-", args![&self.omitted])?;
            let all: Value = (1..=values.row_count() as i32).collect();
            let kept = call.invoke("[", args![all, dropped])?.into_vector::<i32>()?;
            let kept: Vec<usize> = kept.iter().map(|&row| row as usize - 1).collect();
            values = values.select_rows(&kept.into())?;
        }
        if values.row_count() != self.y.len() {
            bail!(
                "the model has {} rows, and the other variables {}",
                self.y.len(),
                values.row_count()
            );
        }
        Ok(values)
    }

    /// Puts the rows in the order of a vector, or of a formula's last column.
    fn sort(&mut self, call: &mut Call, by: Value) -> Result<()> {
        let key = if by.inherits("formula") {
            let columns = self.columns_for(call, by)?;
            columns.each_column().last().unwrap_or_default().to_vec().into()
        } else {
            self.on_own_rows(call, by)?
        };
        if key.len() != self.y.len() {
            bail!("'order.by' must be one variable");
        }
        let rows = order(&key, Direction::default())?;
        self.x = self.x.view().select_rows(&rows).into();
        self.y = Positions::from(rows).gather(&Vector::from(self.y.clone())).into_vec();
        Ok(())
    }
}

fn serial_correlation(call: &mut Call) -> Result<Value> {
    /// From this many rows the normal approximation is the default.
    const MANY: usize = 100;
    let mut model = Regression::read(call)?;
    if model.weights.is_some() {
        bail!("weighted regressions are not supported");
    } else if let Some(by) = call.optional("order.by")? {
        model.sort(call, by)?;
    }
    let n = model.y.len();
    let fit = call.invoke("lm.fit", args![model.x, model.y])?;
    let statistic = durbin_watson::statistic(&component::<Vector<f64>>(&fit, "residuals")?);
    let rank: usize = component(&fit, "rank")?;
    if n < rank + 2 || !statistic.is_finite() {
        return Err(error!("there are too few residuals to test")
            .hint("the model needs two residual degrees of freedom, and must not fit exactly"));
    }
    let basis = match fit.field("qr") {
        Some(qr) => Matrix::of(&call.invoke("qr.Q", args![qr])?)?,
        None => Matrix::new(Vec::new(), n, 0),
    };
    let basis = basis.view().columns(0, rank).into_owned();
    // Positive correlation makes the statistic small.
    let (side, claim) = match call.choice("alternative")? {
        "greater" => (Alternative::Less, "greater than 0"),
        "less" => (Alternative::Greater, "less than 0"),
        _ => (Alternative::TwoSided, "not 0"),
    };
    let p = if call.optional("exact")?.unwrap_or(n < MANY) {
        room_for::<[f64; 3]>(n * n)?;
        let values = durbin_watson::eigenvalues(basis.as_view());
        side.p_value(|tail: Tail| durbin_watson::exact_tail(&values, statistic, tail))
    } else {
        let null = durbin_watson::approximation(basis.as_view());
        side.p_value(|tail| null.probability(statistic, tail))
    };
    Ok(HypothesisTest::new()
        .statistic("DW", statistic)
        .with("method", "Durbin-Watson test")
        .with("alternative", format!("true autocorrelation is {claim}"))
        .p_value(p)
        .with("data.name", call.deparsed("formula"))
        .into())
}

fn constant_variance(call: &mut Call) -> Result<Value> {
    let model = Regression::read(call)?;
    let predictors = match call.optional("varformula")? {
        Some(formula) => model.columns_for(call, formula)?,
        None => model.x.clone(),
    };
    let weights = model.weights.unwrap_or_else(|| vec![1.0; model.y.len()].into());
    let fit = call.invoke("lm.wfit", args![model.x, model.y, weights.clone()])?;
    let residuals: Vector<f64> = component(&fit, "residuals")?;
    let used: Vec<usize> = (0..weights.len()).filter(|&i| weights[i] > 0.0).collect();
    let squares: Vec<f64> = used.iter().map(|&i| weights[i] * residuals[i].powi(2)).collect();
    let variance = mean(&squares);
    let excess: Vec<f64> = squares.iter().map(|square| square / variance - 1.0).collect();

    let predictors = Matrix::from(predictors.view().select_rows(&used));
    let auxiliary = call.invoke("lm.fit", args![predictors, excess.clone()])?;
    let df = component::<f64>(&auxiliary, "rank")? - 1.0;
    if df < 1.0 {
        bail!("the auxiliary variance regression requires at least an intercept and a regressor");
    }
    let fitted: Vector<f64> = component(&auxiliary, "fitted.values")?;
    // Koenker's (1981) form estimates the variance of the squares. For normal errors it is 2.
    let (spread, method) = if call.arg("studentize")? {
        (dot(&excess, &excess) / used.len() as f64, "studentized Breusch-Pagan test")
    } else {
        (2.0, "Breusch-Pagan test")
    };
    let statistic = dot(&fitted, &fitted) / spread;
    let p = chi_squared_p_value(statistic, df);
    Ok(HypothesisTest::new()
        .statistic("BP", statistic)
        .parameters([("df", df)])
        .with("method", method)
        .with("p.value", Value::named([("BP", p)]))
        .with("data.name", call.deparsed("formula"))
        .into())
}
