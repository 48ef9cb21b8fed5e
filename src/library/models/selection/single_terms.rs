//! Tables of single terms dropped from a model or added to it, by AIC and by tests.

use super::changes::{Changes, Widest, additions, deletions};
use super::refitted;
use super::scope::{self, Effect};
use crate::eval::{Builtin, Call, converted};
use crate::library::models::advice::on_type_three;
use crate::library::models::glm::Dispersion;
use crate::library::models::lm::anova::{anova_table, chi_squared_test, f_test};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::origin::terms_of;
use crate::print::deparse::Deparser;
use crate::value::{NA_REAL, Result, Text, Value, number};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("extractAIC(fit, scale, k = 2, ...)")
        .help(
            "A fit's number of coefficients and its AIC as step() counts it, \
             which for lm differs from AIC() by a constant.",
        )
        .example("extractAIC(lm(dist ~ speed, cars))"),
    Builtin::new("extractAIC.lm(fit, scale = 0, k = 2, ...)", |call| {
        let fit = LinearFit::single(call, "fit")?;
        let (criterion, count) = (
            Criterion::from_call(call, Origin::Stats)?,
            fit.residuals.rows as f64 - fit.residual_df,
        );
        let misfit = criterion.misfit(fit.residual_sum_of_squares(0), fit.residuals.rows);
        Ok(vec![count, misfit + criterion.penalty * count].into())
    }),
    Builtin::generic("drop1(object, scope, ...)")
        .help("Compares a fit with those that lack one of its terms.")
        .example("drop1(lm(mpg ~ wt + hp, mtcars), test = \"F\")"),
    Builtin::new(
        "drop1.lm(object, scope, scale = 0, all.cols = TRUE, test = c(\"none\", \"Chisq\", \
         \"F\"), k = 2, ...)",
        |call| drop1(call, Origin::Stats),
    )
    .unsupported(&["all.cols"]),
    Builtin::new(
        "drop1.glm(object, scope, scale = 0, test = c(\"none\", \"Rao\", \"LRT\", \"Chisq\", \
         \"F\"), k = 2, ...)",
        |call| drop1(call, Origin::Stats),
    ),
    Builtin::new(
        "drop1.default(object, scope, scale = 0, test = c(\"none\", \"Chisq\"), k = 2, ...)",
        |call| drop1(call, Origin::Stats),
    ),
    Builtin::new(
        "add1.default(object, scope, scale = 0, test = c(\"none\", \"Chisq\"), k = 2, ...)",
        |call| add1(call, Origin::Stats),
    ),
    Builtin::generic("add1(object, scope, ...)")
        .help("Compares a fit with those that have one more term from the scope.")
        .example("add1(lm(mpg ~ wt, mtcars), ~ . + hp + qsec, test = \"F\")"),
    Builtin::new(
        "add1.lm(object, scope, scale = 0, test = c(\"none\", \"Chisq\", \"F\"), x = NULL, \
         k = 2, ...)",
        |call| add1(call, Origin::Stats),
    )
    .unsupported(&["x"]),
    Builtin::new(
        "add1.glm(object, scope, scale = 0, test = c(\"none\", \"Rao\", \"LRT\", \"Chisq\", \
         \"F\"), x = NULL, k = 2, ...)",
        |call| add1(call, Origin::Stats),
    )
    .unsupported(&["x"]),
];

/// AIC with `penalty` for each coefficient or, where the variance `scale` is known, Mallows' Cp.
#[derive(Clone, Copy)]
pub struct Criterion {
    scale: f64,
    pub penalty: f64,
    pub origin: Origin,
}

/// Whose function is selecting. Those of MASS estimate a negative binomial's shape again for each
/// model, and lay out the path in their own way.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Stats,
    Mass,
}

impl Criterion {
    pub fn from_call(call: &mut Call, origin: Origin) -> Result<Self> {
        Ok(Self { scale: call.arg("scale")?, penalty: call.arg("k")?, origin })
    }

    pub fn name(self, fit: &Value) -> &'static str {
        if self.scale > 0.0 && fit.inherits("lm") && !fit.inherits("glm") { "Cp" } else { "AIC" }
    }

    /// Minus twice a normal log-likelihood, up to a constant.
    fn misfit(self, unexplained: f64, rows: usize) -> f64 {
        let n = rows as f64;
        if self.scale > 0.0 { unexplained / self.scale - n } else { n * (unexplained / n).ln() }
    }

    /// A fit's number of coefficients, and its score.
    pub fn of_fit(self, call: &mut Call, fit: &Value) -> Result<(f64, f64)> {
        let both = call.invoke("extractAIC", args![fit, self.scale, "k" => self.penalty])?;
        match both.into_vector::<f64>()?[..] {
            [count, score] => Ok((count, score)),
            _ => bail!("extractAIC must give two numbers"),
        }
    }
}

pub type Columns = Vec<(&'static str, Vec<f64>)>;

/// A number for each term, below the NA of the row `<none>`.
pub fn below_none(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    [NA_REAL].into_iter().chain(numbers).collect()
}

/// The columns of the table, with a row for the model as it is and one for each change.
pub fn columns(
    call: &mut Call,
    fit: &Value,
    (effects, dropping): (&[Effect], bool),
    criterion: Criterion,
    test: &str,
    widest: &mut Option<Widest>,
) -> Result<Columns> {
    let again = fit.inherits("negbin") && criterion.origin == Origin::Mass;
    if fit.inherits("rlm") {
        bail!(
            "{}() compares sums of squares, which a fit from rlm() does not minimise",
            call.name()
        );
    } else if again || !fit.inherits("lm") {
        return refitted::columns(call, fit, (effects, dropping), criterion, test);
    }
    let fit = converted::<LinearFit>(fit.clone(), "object")?.of_one_response(call)?;
    let changes = match dropping {
        true => deletions(call, &fit, effects, test == "Rao")?,
        false => additions(call, &fit, effects, test == "Rao", widest)?,
    };
    linear_columns(call, &fit, &changes, criterion, test)
}

fn linear_columns(
    call: &mut Call,
    fit: &LinearFit,
    changes: &Changes,
    criterion: Criterion,
    test: &str,
) -> Result<Columns> {
    let (ranks, deviances): (Vec<f64>, Vec<f64>) = changes.models().unzip();
    let (generalised, is_normal) = (fit.is_generalised(), fit.family_name() == *"gaussian");
    let scale = if generalised && criterion.scale <= 0.0 {
        Dispersion::of(call, fit)?.value
    } else {
        criterion.scale
    };
    let misfit = |&deviance: &f64| {
        if is_normal { criterion.misfit(deviance, changes.rows) } else { deviance / scale }
    };
    let misfits: Vec<f64> = deviances.iter().map(misfit).collect();
    let mut scores: Vec<f64> = misfits
        .iter()
        .zip(&ranks)
        .map(|(misfit, rank)| misfit + criterion.penalty * rank)
        .collect();
    let df = below_none(changes.gains.iter().map(|gain| gain.df as f64));
    let gains = below_none(changes.gains.iter().map(|gain| gain.sum_of_squares));
    let mut columns = vec![("Df", df.clone())];
    if generalised {
        let (own, first) = (criterion.of_fit(call, &fit.value)?.1, scores[0]);
        scores.iter_mut().for_each(|score| *score = own + (*score - first));
        columns.push(("Deviance", deviances.clone()));
        columns.extend((!own.is_nan()).then_some(("AIC", scores)));
    } else {
        columns.extend([
            ("Sum of Sq", gains.clone()),
            ("RSS", deviances.clone()),
            (criterion.name(&fit.value), scores),
        ]);
    }
    let for_terms = |number: &dyn Fn(usize) -> f64| {
        below_none((1..df.len()).map(|i| if df[i] > 0.0 { number(i) } else { NA_REAL }))
    };
    if test == "F" {
        let family = fit.family_name();
        if ["binomial", "poisson"].contains(&family.as_str()) {
            call.warn(format!("F test assumes 'quasi{family}' family"))?;
        }
        let larger = |i: usize| {
            if changes.dropping {
                (deviances[0], fit.residual_df)
            } else {
                (deviances[i], fit.residual_df - df[i])
            }
        };
        let f = for_terms(&|i| gains[i].max(0.0) / df[i] / (larger(i).0 / larger(i).1));
        let p = for_terms(&|i| f_test(f[i], df[i], larger(i).1));
        columns.extend([("F value", f), ("Pr(>F)", p)]);
    } else if test == "Rao" && !generalised {
        bail!("the Rao test needs a fit from glm()");
    } else if test != "none" {
        let sign = if changes.dropping { 1.0 } else { -1.0 };
        let (headers, statistics) = match test {
            "Rao" => (
                ["Rao score", "scaled Rao sc."],
                below_none(changes.scores.iter().map(|score| score / scale)),
            ),
            _ => (
                ["LRT", "scaled dev."],
                below_none(
                    misfits[1..].iter().map(|misfit| (sign * (misfit - misfits[0])).max(0.0)),
                ),
            ),
        };
        let p = for_terms(&|i| chi_squared_test(statistics[i], df[i]));
        columns.extend(generalised.then_some((headers[usize::from(scale != 1.0)], statistics)));
        columns.push(("Pr(>Chi)", p));
    }
    Ok(columns)
}

/// A fit's formula, over as many lines as R gives it.
pub fn formula_lines(call: &Call, fit: &Value) -> Result<Vec<String>> {
    Ok(Deparser::default().lines(&terms_of(call, fit)?.formula.call()))
}

pub fn table(
    call: &mut Call,
    fit: &Value,
    effects: &[Effect],
    dropping: bool,
    origin: Origin,
) -> Result<Value> {
    let (criterion, test) = (Criterion::from_call(call, origin)?, call.choice("test")?);
    let title = format!("Single term {}", if dropping { "deletions" } else { "additions" });
    let mut heading = [vec![title, "\nModel:".into()], formula_lines(call, fit)?].concat();
    heading.extend(
        (criterion.scale > 0.0).then(|| {
            format!("\nscale:  {} \n", number::spell(criterion.scale, call.style().digits))
        }),
    );
    let columns = columns(call, fit, (effects, dropping), criterion, test, &mut None)?;
    let rows =
        ["<none>".into()].into_iter().chain(effects.iter().map(|effect| effect.label.clone()));
    Ok(anova_table(
        columns.into_iter().map(|(name, numbers)| (name, numbers.into())).collect(),
        rows.collect(),
        heading,
    ))
}

pub fn drop1(call: &mut Call, origin: Origin) -> Result<Value> {
    let fit = call.value("object")?;
    let model = terms_of(call, &fit)?;
    let effects = match call.optional::<Value>("scope")? {
        Some(given) => scope::read(call, &model, &given)?,
        None => scope::droppable(&scope::listed(&model), &[])?,
    };
    on_type_three(call, &fit, &model, |label| effects.iter().any(|it| it.label == *label));
    table(call, &fit, &effects, true, origin)
}

pub fn add1(call: &mut Call, origin: Origin) -> Result<Value> {
    let fit = call.value("object")?;
    let Some(given) = call.optional::<Value>("scope")? else { bail!("no terms in scope") };
    let model = terms_of(call, &fit)?;
    let mut effects = scope::read(call, &model, &given)?;
    if given.elements::<Text>().is_none() {
        effects = scope::addable(&scope::listed(&model), &effects)?;
    }
    if effects.is_empty() {
        bail!("no terms in scope for adding to object");
    }
    table(call, &fit, &effects, false, origin)
}
