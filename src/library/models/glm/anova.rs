//! Analysis of deviance: of one fit's terms in order, and of several fits in turn.

use super::family::Family;
use super::refit::{Model, Refit, rao_score};
use super::summary::Dispersion;
use crate::eval::{Builtin, Call, component};
use crate::library::models::lm::anova::{
    anova_table, comparison_of, decreases, fits_to_compare, response_of, test_columns,
};
use crate::library::models::lm::fit::LinearFit;
use crate::value::{NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("anova.glm(object, ..., dispersion = NULL, test = NULL)", anova)
        .inert(&["test"])
        .help("Tests a glm's terms in order, or nested glms against one another.")
        .example("anova(glm(am ~ wt + hp, binomial, mtcars))")];

const TITLE: &str = "Analysis of Deviance Table\n";

type Columns = Vec<(&'static str, Value)>;

/// A sequence of models, each to be tested against the one before.
struct Sequence {
    residual_df: Vec<f64>,
    deviances: Vec<f64>,
    gains: Vec<f64>,
    /// Rao's statistics, if they are wanted.
    scores: Vec<f64>,
}

struct Test {
    name: &'static str,
    dispersion: Dispersion,
    rows: usize,
}

impl Test {
    /// The test that the call asks for, on the scale of the `largest` model.
    fn of(call: &mut Call, largest: &LinearFit) -> Result<Self> {
        let dispersion = Dispersion::of(call, largest)?;
        let name = match call.value("test")? {
            Value::Null if dispersion.df.is_some() => "F",
            Value::Null => "Chisq",
            test if test.is_number_like() && !test.is_true() => "none",
            _ => call.choice_among("test", &["Rao", "LRT", "Chisq", "F", "Cp"])?,
        };
        if name == "F" && dispersion.df.is_none() {
            match Family::of_fit(call, &largest.value)?.name("family") {
                family @ ("binomial" | "poisson") => {
                    call.warn(format!("using F test with a '{family}' family is inappropriate"))?
                }
                _ => call.warn("using F test with a fixed dispersion is inappropriate")?,
            }
        }
        Ok(Self { name, dispersion, rows: largest.residuals.rows })
    }

    fn columns(&self, models: Sequence) -> Columns {
        let (scale, scale_df) =
            (self.dispersion.value, self.dispersion.df.unwrap_or(f64::INFINITY));
        let against = |gains: &[f64]| {
            test_columns(self.name, &decreases(&models.residual_df), gains, scale, scale_df)
        };
        let mallows =
            |(deviance, df): (&f64, &f64)| deviance + 2.0 * scale * (self.rows as f64 - df);
        match self.name {
            "none" => Vec::new(),
            "Cp" => vec![(
                "Cp",
                models.deviances.iter().zip(&models.residual_df).map(mallows).collect(),
            )],
            "Rao" => {
                [vec![("Rao", models.scores.clone().into())], against(&models.scores)].concat()
            }
            _ => against(&models.gains),
        }
    }
}

fn anova(call: &mut Call) -> Result<Value> {
    match &fits_to_compare(call)?[..] {
        [fit] => of_terms(call, fit),
        fits => of_models(call, fits),
    }
}

fn of_terms(call: &mut Call, fit: &LinearFit) -> Result<Value> {
    let (test, model, matrix) =
        (Test::of(call, fit)?, Model::of_fit(call, fit)?, fit.model_matrix(call)?);
    let (labels, whole) = (fit.terms(call)?.labels(), matrix.design());
    let up_to = |term: usize| {
        whole.select(&Vec::from_iter(0..matrix.assign.partition_point(|&own| own <= term)))
    };
    let mut models = Sequence {
        residual_df: vec![component::<f64>(&fit.value, "df.null")?],
        deviances: vec![component::<f64>(&fit.value, "null.deviance")?],
        gains: Vec::new(),
        scores: vec![NA_REAL],
    };
    let mut smaller: Option<Refit> =
        (test.name == "Rao").then(|| model.refit(call, &up_to(0), matrix.intercept)).transpose()?;
    for term in 1..=labels.len() {
        let design = up_to(term);
        if let Some(smaller) = smaller.take().filter(|_| test.name == "Rao") {
            models.scores.push(rao_score(
                &design,
                matrix.intercept,
                &smaller.residuals,
                &smaller.weights,
            )?);
        }
        let (deviance, rank) = match term == labels.len() {
            true => (fit.deviance(), fit.rank),
            false => {
                let refit = smaller.insert(model.refit(call, &design, matrix.intercept)?);
                (refit.deviance, refit.rank)
            }
        };
        models.deviances.push(deviance);
        models.residual_df.push(fit.residual_df + fit.rank as f64 - rank as f64);
    }
    let counts = |df: Vec<f64>| Value::from(df).into_vector::<i32>().map(Value::from);
    let gains =
        decreases(&models.deviances).into_iter().map(|gain| if gain < 0.0 { 0.0 } else { gain });
    models.gains = gains.collect();
    let mut columns = vec![
        ("Df", counts(decreases(&models.residual_df))?),
        ("Deviance", models.gains.clone().into()),
        ("Resid. Df", counts(models.residual_df.clone())?),
        ("Resid. Dev", models.deviances.clone().into()),
    ];
    columns.extend(test.columns(models));
    let heading = format!(
        "{TITLE}\nModel: {}, link: {}\n\nResponse: {}\n\nTerms added sequentially (first to \
         last)\n\n",
        model.family.name("family"),
        model.family.name("link"),
        response_of(call, fit)?
    );
    Ok(anova_table(
        columns,
        ["NULL".into()].into_iter().chain(labels.iter().cloned()).collect(),
        vec![heading],
    ))
}

fn of_models(call: &mut Call, fits: &[LinearFit]) -> Result<Value> {
    let comparison = comparison_of(call, fits)?;
    let heading = vec![TITLE.into(), comparison.listing()];
    let test = Test::of(call, &fits[comparison.largest()])?;
    let mut models = Sequence {
        residual_df: fits.iter().map(|fit| fit.residual_df).collect(),
        deviances: fits.iter().map(LinearFit::deviance).collect(),
        gains: Vec::new(),
        scores: vec![NA_REAL],
    };
    for pair in fits.windows(2).filter(|_| test.name == "Rao") {
        let (smaller, larger, sign) = match pair[0].residual_df < pair[1].residual_df {
            true => (&pair[1], &pair[0], -1.0),
            false => (&pair[0], &pair[1], 1.0),
        };
        let (matrix, weights) =
            (larger.model_matrix(call)?, smaller.weights.as_deref().unwrap_or_default());
        models.scores.push(
            sign * rao_score(
                &matrix.design(),
                matrix.intercept,
                smaller.residuals.column(0),
                weights,
            )?,
        );
    }
    models.gains = decreases(&models.deviances);
    let mut columns = vec![
        ("Resid. Df", models.residual_df.clone().into()),
        ("Resid. Dev", models.deviances.clone().into()),
        ("Df", decreases(&models.residual_df).into()),
        ("Deviance", models.gains.clone().into()),
    ];
    let mut tests = test.columns(models);
    if !["none", "Cp"].contains(&test.name) {
        let scale_from = test.dispersion.df.map(|_| comparison.largest());
        tests = comparison.untestable(call, scale_from)?.blank_all(tests)?;
    }
    columns.extend(tests);
    Ok(anova_table(columns, Vector::counting(fits.len()), heading))
}
