//! Tests of each term that do not depend on the order of the formula. Type II adjusts a term for
//! all those that do not contain it, and type III for all others.

use super::inflation::refuse_aliased;
use crate::eval::{Builtin, Call};
use crate::library::models::advice::on_type_three;
use crate::library::models::glm::Dispersion;
use crate::library::models::lm::anova::{anova_table, chi_squared_test, f_test, response_of};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::selection::changes::columns_of;
use crate::library::models::selection::generalised::Refitter;
use crate::linalg::least_squares::{Gain, Submodels};
use crate::linalg::sum::sum_by;
use crate::value::{NA_REAL, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("Anova(mod, ...)")
        .help("Tests each term after the others: type II or, with type = 3, type III.")
        .example("Anova(lm(breaks ~ wool * tension, warpbreaks[-1, ]))"),
    Builtin::new(
        "Anova.lm(mod, error, type = c(\"II\", \"III\", 2, 3), white.adjust = FALSE, \
         vcov. = NULL, singular.ok, ...)",
        of_linear,
    )
    .unsupported(&["error", "white.adjust", "vcov."]),
    Builtin::new(
        "Anova.glm(mod, type = c(\"II\", \"III\", 2, 3), test.statistic = c(\"LR\", \"Wald\", \
         \"F\"), error, error.estimate = c(\"pearson\", \"dispersion\", \"deviance\"), vcov., \
         singular.ok, ...)",
        of_generalised,
    )
    .unsupported(&["error", "vcov."])
    .inert(&["error.estimate"]),
];

/// For each row of the table, the columns that it tests and those that it is adjusted for.
struct Comparisons {
    kind: &'static str,
    labels: Vec<Text>,
    columns: Vec<(Vec<usize>, Vec<usize>)>,
}

impl Comparisons {
    fn new(call: &mut Call, fit: &LinearFit, test_intercept: bool) -> Result<Self> {
        let kind = if ["II", "2"].contains(&call.choice_among("type", &["II", "III", "2", "3"])?) {
            "II"
        } else {
            "III"
        };
        if !call.optional("singular.ok")?.unwrap_or(kind == "II") {
            refuse_aliased(fit)?;
        }
        let (terms, assign) = (fit.terms(call)?, fit.assign(call)?);
        if kind == "III" {
            on_type_three(call, &fit.value, &terms, |_| true);
        }
        let term = |number: usize| terms.terms.get(number.checked_sub(1)?);
        let comparison = |number: usize| {
            let contains = |other: usize| {
                term(other).zip(term(number)).is_some_and(|(other, own)| other.contains(own))
            };
            let adjusts =
                |j: &usize| assign[*j] != number && (kind == "III" || !contains(assign[*j]));
            let label = term(number).map_or("(Intercept)".into(), |term| term.label.clone());
            (label, ((0..assign.len()).filter(adjusts).collect(), columns_of(&assign, number)))
        };
        let first = usize::from(!(test_intercept && terms.intercept && kind == "III"));
        let (labels, columns) = (first..=terms.terms.len()).map(comparison).unzip();
        Ok(Self { kind, labels, columns })
    }

    /// From the triangle: sums of squares, or for a glm Wald's statistics times the dispersion.
    fn gains(&self, fit: &LinearFit) -> Result<Vec<Gain>> {
        let models = Submodels::new(&fit.triangle()?, fit.has_intercept());
        Ok(self.columns.iter().map(|(base, own)| models.gain(base, own)).collect())
    }

    fn heading(&self, call: &Call, fit: &LinearFit, title: &str) -> Result<Vec<String>> {
        Ok(vec![
            format!("{title} Table (Type {} tests)\n", self.kind),
            format!("Response: {}", response_of(call, fit)?),
        ])
    }

    fn f_table(self, gains: &[Gain], (error, error_df): (f64, f64), heading: Vec<String>) -> Value {
        let f = |gain: &Gain| amount(gain) / gain.df.max(1) as f64 / (error / error_df);
        let column = |of_term: &dyn Fn(&Gain) -> f64, last: f64| {
            gains.iter().map(of_term).chain([last]).collect()
        };
        let columns = vec![
            ("Sum Sq", column(&amount, error)),
            ("Df", column(&|gain| gain.df as f64, error_df)),
            ("F value", column(&f, NA_REAL)),
            ("Pr(>F)", column(&|gain| f_test(f(gain), gain.df as f64, error_df), NA_REAL)),
        ];
        anova_table(columns, self.labels.into_iter().chain(["Residuals".into()]).collect(), heading)
    }
}

fn amount(gain: &Gain) -> f64 {
    if gain.df > 0 { gain.sum_of_squares } else { NA_REAL }
}

fn of_linear(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::single(call, "mod")?;
    if fit.residual_df == 0.0 {
        bail!("residual df = 0");
    }
    let comparisons = Comparisons::new(call, &fit, true)?;
    let (gains, heading) = (comparisons.gains(&fit)?, comparisons.heading(call, &fit, "Anova")?);
    Ok(comparisons.f_table(&gains, (fit.residual_sum_of_squares(0), fit.residual_df), heading))
}

fn of_generalised(call: &mut Call) -> Result<Value> {
    let (fit, test) = (LinearFit::single(call, "mod")?, call.choice("test.statistic")?);
    let (comparisons, scale) =
        (Comparisons::new(call, &fit, test == "Wald")?, Dispersion::of(call, &fit)?.value);
    let mut heading = comparisons.heading(call, &fit, "Analysis of Deviance")?;
    let gains = if test == "Wald" {
        comparisons.gains(&fit)?
    } else {
        let refitter = Refitter::of_fit(call, &fit)?;
        let gain = |(base, own): &(Vec<usize>, Vec<usize>)| refitter.gain(call, base, own);
        comparisons.columns.iter().map(gain).collect::<Result<_>>()?
    };
    if test == "F" {
        let (source, error) = match call.choice("error.estimate")? {
            "pearson" => {
                let residuals = call
                    .invoke("residuals", args![&fit.value, "type" => "pearson"])?
                    .into_vector::<f64>()?;
                (
                    "Pearson residuals",
                    sum_by(&residuals, |r| if r.is_nan() { 0.0 } else { r * r }).value(),
                )
            }
            "dispersion" => ("estimated dispersion", scale * fit.residual_df),
            _ => ("deviance", fit.deviance()),
        };
        heading.push(format!("Error estimate based on {source} \n"));
        return Ok(comparisons.f_table(&gains, (error, fit.residual_df), heading));
    }
    let statistics: Value = gains.iter().map(|gain| amount(gain) / scale).collect();
    let df = ("Df", gains.iter().map(|gain| gain.df as f64).collect());
    let p = (
        "Pr(>Chisq)",
        gains.iter().map(|gain| chi_squared_test(amount(gain) / scale, gain.df as f64)).collect(),
    );
    let columns = if test == "Wald" {
        vec![df, ("Chisq", statistics), p]
    } else {
        vec![("LR Chisq", statistics), df, p]
    };
    Ok(anova_table(columns, comparisons.labels.into(), heading))
}
