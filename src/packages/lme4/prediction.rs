//! Predictions from a mixed model, and the diagnostics that rest on their variances.

use super::bars::{self, Bar};
use super::effects::with_solution;
use super::fit::{Fit, factors_of};
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::components::entries;
use crate::packages::nlme::parts::{add_effects, at_new_data, chain, crossed, dense, subframe};
use crate::packages::nlme::plots::plot_formula;
use crate::packages::nlme::tables::strings;
use crate::print::deparse::one_line;
use crate::stats::glm::Link;
use crate::value::group::{distinct, locate};
use crate::value::{Factor, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "predict.merMod(object, newdata = NULL, newparams = NULL, re.form = NULL, \
         random.only = FALSE, terms = NULL, type = c(\"link\", \"response\"), \
         allow.new.levels = FALSE, na.action = na.pass, se.fit = FALSE, ...)",
        predict,
    )
    .unsupported(&["terms"])
    .inert(&["na.action"]),
    Builtin::new("hatvalues.merMod(model, fullHatMatrix = FALSE, ...)", |call| {
        let fit = Fit::of(call, "model")?;
        fit.by_row(leverages(&fit)?)
    })
    .unsupported(&["fullHatMatrix"]),
    Builtin::new("cooks.distance.merMod(model, ...)", |call| {
        let fit = Fit::of(call, "model")?;
        let scale = fit.estimates.sigma.powi(2) * fit.estimates.coefficients.len() as f64;
        let distance = |(r, h): (f64, f64)| (r / (1.0 - h)).powi(2) * h / scale;
        fit.by_row(
            fit.residuals("pearson")?.into_iter().zip(leverages(&fit)?).map(distance).collect(),
        )
    }),
    Builtin::new("rstudent.merMod(model, ...)", |call| {
        let fit = Fit::of(call, "model")?;
        let residuals =
            fit.residuals(if fit.model.is_linear() { "response" } else { "deviance" })?;
        let scaled = |(r, h): (f64, f64)| r / (fit.estimates.sigma * (1.0 - h).sqrt());
        fit.by_row(residuals.into_iter().zip(leverages(&fit)?).map(scaled).collect())
    }),
    Builtin::new(
        "plot.merMod(x, form = resid(., type = \"pearson\") ~ fitted(.), abline, ...)",
        plot,
    )
    .invisible(),
];

/// One term at some rows: each row's level, if the fit has that, and the term's columns.
pub struct RandomRows {
    pub groups: Factor,
    pub levels: Vec<Option<usize>>,
    pub columns: Matrix,
}

/// The rows to predict for.
pub struct Rows {
    pub fixed: DMatrix<f64>,
    pub offset: Vector<f64>,
    /// `None` for a term that is left out.
    pub random: Vec<Option<RandomRows>>,
    pub names: Option<Vector<Text>>,
    pub are_new: bool,
}

/// Which terms the argument `re.form` names. NULL means all, and NA none.
pub fn terms_named(call: &mut Call, fit: &Fit, form: &Value) -> Result<Vec<bool>> {
    if form.is_null() || form.is_atomic() && form.any_missing() {
        return Ok(vec![form.is_null(); fit.model.terms.len()]);
    }
    let (_, named) = bars::split(&Formula::of(form, call.env)?)?;
    let are_same = |a: &Bar, b: &Bar| {
        let effects =
            |bar: &Bar| bar.terms(call.env).ok().map(|terms| (terms.intercept, terms.terms));
        a.groups.identical(&b.groups) && effects(a) == effects(b)
    };
    if let Some(stray) =
        named.iter().find(|bar| !fit.model.terms.iter().any(|(own, _)| are_same(own, bar)))
    {
        bail!(
            "random effects specified in re.form that were not present in original model: {}",
            one_line(&stray.code())
        );
    }
    Ok(fit.model.terms.iter().map(|(own, _)| named.iter().any(|bar| are_same(own, bar))).collect())
}

impl Rows {
    pub fn of_fit(fit: &Fit, wanted: &[bool]) -> Self {
        let model = &fit.model;
        let own = model.effects().map(|it| RandomRows {
            groups: it.groups.clone(),
            levels: it.groups.indices().collect(),
            columns: it.columns.clone(),
        });
        Self {
            fixed: model.fixed.columns.view().into_owned(),
            offset: model.outcome.offset.clone(),
            random: own.zip(wanted).map(|(rows, &wanted)| wanted.then_some(rows)).collect(),
            names: model.fixed.columns.row_names(),
            are_new: false,
        }
    }

    /// From the call's `newdata`, or else the fit's own rows, with the `wanted` terms.
    pub fn for_call(call: &mut Call, fit: &Fit, wanted: &[bool]) -> Result<Self> {
        let model = &fit.model;
        let Some(new) =
            at_new_data(call, &model.fixed_frame()?, &model.fixed.contrasts, &model.call)?
        else {
            return Ok(Self::of_fit(fit, wanted));
        };
        let (whole, count) = (model.whole()?, new.matrix.rows());
        let scope = call.data_env(&new.data.into(), &model.formula.env)?;
        let mut random = Vec::new();
        for ((bar, effects), &wanted) in model.terms.iter().zip(wanted) {
            let frame = subframe(&whole, None, bar.effects.clone())?;
            let own =
                if wanted { at_new_data(call, &frame, &Value::Null, &Value::Null)? } else { None };
            let Some(own) = own else {
                random.push(None);
                continue;
            };
            let grouping = |part: &Value| {
                let hint = "to predict for an average group, give re.form = NA";
                Factor::of(&call.session.eval(part, &scope).map_err(|error| error.hint(hint))?)
            };
            let groups = crossed(
                &chain(&bar.groups, ":").iter().map(grouping).collect::<Result<Vec<_>>>()?,
                ":",
            );
            let (known, columns) =
                (locate(groups.levels(), effects.groups.levels()), dense(&own.matrix)?);
            if groups.len() != count || columns.rows != count || columns.columns != effects.width()
            {
                bail!("'newdata' does not give {} for every row", one_line(&bar.code()));
            }
            let levels = groups
                .indices()
                .map(|level| Some(known[level?]).filter(|&it| it < effects.groups.levels().len()))
                .collect();
            random.push(Some(RandomRows { groups, levels, columns }));
        }
        let offset = new
            .offset
            .filter(|offset| offset.len() == count)
            .unwrap_or_else(|| vec![0.0; count].into());
        Ok(Self {
            fixed: model.fixed.kept_of(&new.matrix)?,
            offset,
            random,
            names: Some(new.matrix.row_names.clone()),
            are_new: true,
        })
    }

    pub fn refuse_new_levels(&self) -> Result<()> {
        for RandomRows { groups, levels, .. } in self.random.iter().flatten() {
            let labels = groups.labels();
            let new: Vec<Text> = labels
                .iter()
                .zip(levels)
                .filter(|(_, level)| level.is_none())
                .map(|(label, _)| label.clone())
                .collect();
            if !new.is_empty() {
                let listed = strings(&distinct(&new)).join(", ");
                return Err(error!("new levels detected in newdata: {listed}")
                    .hint("to treat a new group as an average one, give allow.new.levels = TRUE"));
            }
        }
        Ok(())
    }

    pub fn fixed_part(&self, fit: &Fit) -> Vec<f64> {
        (&self.fixed * &fit.estimates.coefficients)
            .iter()
            .zip(&self.offset)
            .map(|(x, offset)| x + offset)
            .collect()
    }

    /// The variance of each prediction's error, over σ².
    fn variances(&self, fit: &Fit) -> Result<Vec<f64>> {
        let numbers = |rows: &RandomRows| (rows.levels.clone(), rows.columns.view().into_owned());
        let random: Vec<_> = self.random.iter().map(|rows| rows.as_ref().map(numbers)).collect();
        with_solution(fit, |solution| Ok(solution.prediction_variances(&self.fixed, &random)?))
    }
}

fn leverages(fit: &Fit) -> Result<Vec<f64>> {
    let variances = Rows::of_fit(fit, &vec![true; fit.model.terms.len()]).variances(fit)?;
    Ok(variances
        .iter()
        .zip(fit.working_weights()?)
        .map(|(variance, weight)| variance * weight)
        .collect())
}

/// The call's fit, with whichever of `beta`, `theta` and `sigma` its `newparams` gives.
pub fn with_new_parameters(call: &mut Call) -> Result<Fit> {
    let mut fit = Fit::of(call, "object")?;
    let estimates = &mut fit.estimates;
    for (name, value) in entries(&call.value("newparams")?) {
        let numbers = value.coerce::<f64>()?;
        match (name.as_str(), &numbers[..]) {
            ("theta", theta) => estimates.factors = factors_of(&fit.model, theta)?,
            ("sigma", &[sigma]) => estimates.sigma = sigma,
            ("beta", beta) if beta.len() == estimates.coefficients.len() => {
                estimates.coefficients.copy_from_slice(beta);
                // Names may give them in another order.
                let names = value.names().unwrap_or_default();
                for (coefficient, own) in
                    estimates.coefficients.iter_mut().zip(&fit.model.fixed.names())
                {
                    *coefficient = names.position(own).map_or(*coefficient, |j| beta[j]);
                }
            }
            _ => bail!("'newparams' takes beta, theta and sigma, each as long as the fit's own"),
        }
    }
    Ok(fit)
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, form) = (with_new_parameters(call)?, call.value("re.form")?);
    let wanted = terms_named(call, &fit, &form)?;
    let rows = Rows::for_call(call, &fit, &wanted)?;
    if !call.arg("allow.new.levels")? {
        rows.refuse_new_levels()?;
    }
    let mut eta =
        if call.arg("random.only")? { vec![0.0; rows.offset.len()] } else { rows.fixed_part(&fit) };
    for (own, effects) in rows.random.iter().zip(fit.effects()) {
        if let Some(own) = own {
            add_effects(&mut eta, &own.columns, &own.levels, &effects, 0.0);
        }
    }
    let link = if call.choice("type")? == "response" {
        fit.model.criterion.law()?.0
    } else {
        Link::Identity
    };
    let on_scale =
        |eta: &f64| if eta.is_nan() { (NA_REAL, NA_REAL) } else { link.mean_and_slope(*eta) };
    let (means, slopes): (Vec<f64>, Vec<f64>) = eta.iter().map(on_scale).unzip();
    let by_row = |numbers: Vec<f64>| {
        if rows.are_new {
            Ok(Value::from(numbers).with_names(rows.names.clone()))
        } else {
            fit.by_row(numbers)
        }
    };
    if !call.arg("se.fit")? {
        return by_row(means);
    }
    let errors = rows
        .variances(&fit)?
        .into_iter()
        .zip(slopes)
        .map(|(variance, slope)| fit.estimates.sigma * variance.sqrt() * slope.abs());
    Ok(Value::record([("fit", by_row(means)?), ("se.fit", by_row(errors.collect())?)]))
}

fn plot(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    // The frame has the fit's rows for certain, and the data have its other variables.
    let frame = Fit::read(call, &fit)?.model.frame;
    let data = call.invoke("lme4::getData", args![&fit]).ok();
    let data = data.filter(|data| data.row_count() == frame.row_count()).unwrap_or(frame);
    plot_formula(call, fit, &data)
}
