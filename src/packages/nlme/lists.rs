//! `lmList`: one linear model for each group. nlme and lme4 each have it, under its own class.

use super::parts::{chain, crossed, grouping_in};
use super::tables::{figure, matrix_of, print_with_digits};
use crate::eval::{Builtin, Call, component};
use crate::formula::update::names_in;
use crate::formula::{Formula, sum_of};
use crate::library::models::arguments::Specification;
use crate::library::models::components::entries;
use crate::library::models::lm::anova::f_test;
use crate::library::models::lm::summary::{confidence_level, interval_headers};
use crate::print::deparse::{Deparser, one_line};
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::value::subscript::counted_from_one;
use crate::value::{
    Arg, DataFrame, Dimnames, Language, Matrix, NA_REAL, Result, Text, Value, Vector,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "lmList(object, data, level, subset, na.action = na.fail, pool = TRUE, warn.lm = \
         TRUE)",
        |call| fit(call, "object", "lmList"),
    )
    .lazy()
    .unsupported(&["level"])
    .inert(&["warn.lm"])
    .help("Fits one linear model to each group, from a formula such as y ~ x | group.")
    .example("coef(lmList(distance ~ age | Sex, Orthodont))"),
    Builtin::new("coef.lmList(object, ...)", coef),
    Builtin::new("fixef.lmList(object, ...)", mean_coefficients),
    Builtin::new("ranef.lmList(object, ...)", departures),
    Builtin::new("fitted.lmList(object, ...)", fitted),
    Builtin::new("residuals.lmList(object, ...)", residuals),
    Builtin::new("intervals.lmList(object, level = 0.95, pool, ...)", intervals),
    Builtin::new("print.intervals.lmList(x, ...)", |call| {
        let x = call.value("x")?;
        call.print(&x.clone().unclassed())?;
        call.invisibly(x)
    }),
    Builtin::new("print.lmList(x, ...)", |call| print(call, model_heading)),
    Builtin::new("summary.lmList(object, pool, ...)", summary),
    Builtin::new("print.summary.lmList(x, ...)", print_summary),
    Builtin::new("pooledSD(object)", |call| {
        let (sigma, df) = Fits::of(call, "object")?.pooled();
        Ok(Value::from(sigma).with_attribute("df", df))
    })
    .help("The residual standard deviation of a list of fits, taken together.")
    .example("pooledSD(lmList(distance ~ age | Sex, Orthodont))"),
];

pub fn fit(call: &mut Call, parameter: &str, class: &str) -> Result<Value> {
    let mut specification = Specification::read(call, parameter)?;
    let data = specification.request.data.clone();
    let given = Formula::of(
        &specification.formula.attribute("formula").unwrap_or(specification.formula.clone()),
        call.env,
    )?;
    let own_groups = data.attribute("formula").and_then(|own| Formula::of(&own, call.env).ok());
    let bar_of = |formula: &Formula| {
        formula.predictors.as_call_to("|").map(|bar| bar.operands().cloned().collect::<Vec<_>>())
    };
    let (predictors, groups) =
        match (bar_of(&given).as_deref(), own_groups.as_ref().and_then(bar_of).as_deref()) {
            (Some([predictors, groups]), _) => (predictors.clone(), groups.clone()),
            (None, Some([_, groups])) => (given.predictors.clone(), groups.clone()),
            _ => return Err(error!("the formula has no groups").hint("write it as y ~ x | group")),
        };
    // The rows are those of the frame, and each group's fit evaluates the formula for itself.
    let plain = Formula { predictors, ..given };
    let groupings: Vec<Value> =
        chain(&groups, "/").iter().flat_map(|part| chain(part, ":")).collect();
    let variables = names_in(&plain.call()).into_iter().map(Value::from);
    let is_column = |name: &Value| {
        data.is_null() || name.as_symbol().is_some_and(|name| data.field(name.name()).is_some())
    };
    let everything =
        sum_of(variables.filter(is_column).chain(groupings.clone())).unwrap_or_default();
    specification.formula =
        Formula { response: None, predictors: everything, env: plain.env.clone() }.into();
    let frame = specification.frame(call)?;
    let factors: Vec<_> =
        groupings.iter().map(|part| grouping_in(&frame, part)).collect::<Result<_>>()?;
    let factor = crossed(&factors, "/");
    let family = if call.has_parameter("family") { call.given::<Value>("family")? } else { None };
    let mut fits = Vec::new();
    for (level, rows) in factor.levels().iter().zip(factor.members()) {
        let own = Value::from(frame.frame.select_rows(&rows.into())?)
            .with_attribute("terms", Value::Null);
        let mut arguments = vec![
            Arg::named("formula", Value::from(plain.clone())),
            Arg::named("data", own).written_as(Value::symbol("dat")),
        ];
        for extra in ["weights", "offset"] {
            let column = format!("({extra})");
            if frame.frame.column(&column).is_some() {
                arguments.push(Arg::named(extra, Value::Null).written_as(Value::symbol(&column)));
            }
        }
        arguments.extend(
            family
                .iter()
                .map(|family| Arg::named("family", family).written_as(Value::symbol("family"))),
        );
        fits.push((
            level.clone(),
            call.invoke(if family.is_some() { "glm" } else { "lm" }, arguments)?,
        ));
    }
    let pool = call.given("pool")?.unwrap_or(family.is_none());
    Ok(Value::record(fits)
        .with_attribute("call", call.matched()?)
        .with_attribute(
            "formula",
            Language::call(
                "~",
                plain.response.into_iter().chain([Language::call("|", [plain.predictors, groups])]),
            ),
        )
        .with_attribute("pool", pool)
        .with_attribute("first.rows", counted_from_one(factor.first_members().iter()))
        .with_class(&[class]))
}

/// What the methods need of each fit: a row for each group, and a column for each coefficient.
pub struct Fits {
    value: Value,
    estimates: Matrix,
    /// Standard errors over σ.
    spreads: Matrix,
    squares: Vec<f64>,
    df: Vec<f64>,
    rows: usize,
}

impl Fits {
    pub fn of(call: &mut Call, parameter: &str) -> Result<Self> {
        let value = call.value(parameter)?;
        let (mut names, mut cells) = (Vec::<Text>::new(), Vec::new());
        let (mut squares, mut df, mut rows) = (Vec::new(), Vec::new(), 0);
        for (i, (_, fit)) in entries(&value).iter().enumerate() {
            let coefficients = call.invoke("coef", args![fit])?;
            let unscaled: Matrix = component(&call.invoke("summary", args![fit])?, "cov.unscaled")?;
            let own = coefficients.names().unwrap_or_default();
            for (name, &estimate) in own.iter().zip(&coefficients.coerce::<f64>()?) {
                if !names.contains(name) {
                    names.push(name.clone());
                }
                let at = unscaled.row_names().and_then(|estimated| estimated.position(name));
                cells.push((
                    i,
                    name.clone(),
                    estimate,
                    at.map_or(NA_REAL, |j| unscaled.at(j, j).sqrt()),
                ));
            }
            squares.push(call.invoke("deviance", args![fit])?.first().unwrap_or(NA_REAL));
            df.push(component(fit, "df.residual")?);
            rows += component::<Value>(fit, "residuals")?.len();
        }
        let (groups, names) = (df.len(), Vector::from(names));
        let mut estimates = Matrix::new(vec![NA_REAL; groups * names.len()], groups, names.len())
            .labelled(value.names(), Some(names.clone()));
        let mut spreads = estimates.clone();
        for (i, name, estimate, spread) in cells {
            if let Some(j) = names.position(&name) {
                estimates.elements_mut()[j * groups + i] = estimate;
                spreads.elements_mut()[j * groups + i] = spread;
            }
        }
        Ok(Self { value, estimates, spreads, squares, df, rows })
    }

    fn is_pooled(&self) -> bool {
        self.value.attribute("pool").is_some_and(|pool| pool.is_true())
    }

    fn pooled(&self) -> (f64, f64) {
        let df: f64 = self.df.iter().sum();
        ((self.squares.iter().sum::<f64>() / df).sqrt(), df)
    }

    /// The σ of one group, and its degrees of freedom.
    fn scale(&self, group: usize, pooled: bool) -> (f64, f64) {
        if pooled {
            self.pooled()
        } else {
            ((self.squares[group] / self.df[group]).sqrt(), self.df[group])
        }
    }

    /// An array by group, header and coefficient, from each estimate, standard error and df.
    fn array(
        &self,
        pooled: bool,
        headers: Vector<Text>,
        row: &dyn Fn(f64, f64, f64) -> Vec<f64>,
    ) -> Value {
        let (groups, count) = (self.estimates.rows, self.estimates.columns);
        let mut elements = vec![NA_REAL; groups * headers.len() * count];
        for (i, j) in (0..groups).flat_map(|i| (0..count).map(move |j| (i, j))) {
            let (sigma, df) = self.scale(i, pooled);
            for (k, x) in row(self.estimates.at(i, j), sigma * self.spreads.at(i, j), df)
                .into_iter()
                .enumerate()
            {
                elements[(j * headers.len() + k) * groups + i] = x;
            }
        }
        let extents = [groups, headers.len(), count];
        let labels = vec![self.estimates.row_names(), Some(headers), self.estimates.column_names()];
        Value::from(elements).with_dim(&extents).with_dimnames(Dimnames { labels, titles: None })
    }

    fn coefficients(&self) -> Value {
        let columns = self.estimates.each_column().map(|column| column.to_vec().into()).collect();
        DataFrame::new(
            self.estimates.column_names().unwrap_or_default(),
            columns,
            self.estimates.rows,
        )
        .with_row_names(self.estimates.row_names().unwrap_or_default())
        .into()
    }
}

pub fn coef(call: &mut Call) -> Result<Value> {
    Ok(Fits::of(call, "object")?.coefficients())
}

pub fn mean_coefficients(call: &mut Call) -> Result<Value> {
    let estimates = Fits::of(call, "object")?.estimates;
    call.invoke("colMeans", args![estimates, "na.rm" => true])
}

/// Each group's coefficients, less their means.
pub fn departures(call: &mut Call) -> Result<Value> {
    let arguments = args![coef(call)?, 2.0, mean_coefficients(call)?];
    call.invoke("sweep", arguments)
}

/// What a generic gives for each fit, with the groups in the order in which the data first have them.
fn joined(call: &mut Call, generic: &str, label: &str) -> Result<Value> {
    let fits = call.value("object")?;
    let first_rows = fits.attribute("first.rows").unwrap_or_default().coerce::<i32>()?;
    let mut groups: Vec<_> = entries(&fits).into_iter().enumerate().collect();
    groups.sort_by_key(|(level, _)| first_rows.at(*level));
    let mut all = Vec::new();
    for (_, (name, fit)) in groups {
        let own = call.invoke(generic, args![fit])?.coerce::<f64>()?;
        all.extend(own.iter().map(|&x| (name.clone(), x)));
    }
    Ok(Value::named(all).with_attribute("label", label))
}

pub fn fitted(call: &mut Call) -> Result<Value> {
    joined(call, "fitted", "Fitted values")
}

pub fn residuals(call: &mut Call) -> Result<Value> {
    joined(call, "residuals", "Residuals")
}

fn margin(error: f64, df: f64, level: f64) -> f64 {
    error * StudentT { df }.quantile((1.0 + level) / 2.0, Tail::LOWER)
}

pub fn confint(call: &mut Call) -> Result<Value> {
    let (fits, level) = (Fits::of(call, "object")?, confidence_level(call)?);
    let limits = |estimate, error, df| {
        vec![estimate - margin(error, df, level), estimate + margin(error, df, level)]
    };
    Ok(fits.array(call.given("pool")?.unwrap_or(false), interval_headers(level), &limits))
}

fn intervals(call: &mut Call) -> Result<Value> {
    let (fits, level) = (Fits::of(call, "object")?, confidence_level(call)?);
    let limits = |estimate, error, df| {
        vec![estimate - margin(error, df, level), estimate, estimate + margin(error, df, level)]
    };
    let headers = ["lower", "est.", "upper"].map(Text::from).to_vec().into();
    let pooled = call.given("pool")?.unwrap_or(fits.is_pooled());
    Ok(fits.array(pooled, headers, &limits).with_class(&["intervals.lmList"]))
}

fn model_heading(fits: &Value) -> String {
    let made_by = fits.attribute("call").unwrap_or_default();
    let data = made_by.as_language().and_then(|call| call.argument_named("data"));
    let formula =
        Deparser::default().lines(&fits.attribute("formula").unwrap_or_default()).join(" ");
    format!("Call:\n  Model: {formula} \n   Data: {} \n\n", one_line(&data.into()))
}

pub fn print(call: &mut Call, heading: fn(&Value) -> String) -> Result<Value> {
    let fits = Fits::of(call, "x")?;
    call.write(&format!("{}Coefficients:\n", heading(&fits.value)))?;
    call.print(&fits.coefficients())?;
    if fits.is_pooled() {
        let (sigma, df) = fits.pooled();
        let sigma = figure(call, sigma);
        call.write(&format!(
            "\nDegrees of freedom: {} total; {df} residual\nResidual standard error: {sigma}\n",
            fits.rows
        ))?;
    }
    call.invisibly(fits.value)
}

pub fn summary(call: &mut Call) -> Result<Value> {
    let fits = Fits::of(call, "object")?;
    let pooled = call.given("pool")?.unwrap_or(fits.is_pooled());
    let headers = ["Estimate", "Std. Error", "t value", "Pr(>|t|)"].map(Text::from).to_vec().into();
    let table = fits.array(pooled, headers, &|estimate, error, df| {
        vec![estimate, error, estimate / error, f_test((estimate / error).powi(2), 1.0, df)]
    });
    let (sigma, df) = fits.pooled();
    let fields = [
        ("coefficients", table),
        ("sigma", (0..fits.df.len()).map(|group| fits.scale(group, false).0).collect()),
        ("df.residual", df.into()),
        ("RSE", pooled.then_some(sigma).into()),
        ("heading", model_heading(&fits.value).into()),
    ];
    Ok(Value::record(fields).with_class(&["summary.lmList"]))
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let table: Value = component(&x, "coefficients")?;
    let Some(&[groups, 4, _]) = table.extents().as_deref() else {
        bail!("invalid summary of a list of fits")
    };
    let (labels, elements) = (table.dimnames(), table.coerce::<f64>()?);
    let (headers, digits) =
        (labels.along(1).unwrap_or_default(), call.dot("digits")?.unwrap_or(call.style().digits));
    call.write(&format!("{}Coefficients:\n", component::<String>(&x, "heading")?))?;
    for (name, slice) in
        labels.along(2).unwrap_or_default().iter().zip(elements.chunks(4 * groups.max(1)))
    {
        let columns =
            headers.iter().map(Text::as_str).zip(slice.chunks(groups).map(<[f64]>::to_vec));
        call.write(&format!("   {name} \n"))?;
        print_with_digits(
            call,
            &matrix_of(labels.along(0), columns.collect()).into(),
            digits.clamp(1, 22),
        )?;
    }
    if let Ok(sigma) = component::<f64>(&x, "RSE") {
        let (sigma, df) = (figure(call, sigma), component::<f64>(&x, "df.residual")?);
        call.write(&format!("\nResidual standard error: {sigma} on {df} degrees of freedom\n"))?;
    }
    call.write("\n")?;
    call.invisibly(x)
}
