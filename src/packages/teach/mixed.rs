//! `explain`, `check` and `compare` for mixed models and for models with correlated errors.

use super::page::{Page, TIE, figure, figures, labels, listed, p_value};
use crate::args;
use crate::eval::{Call, component};
use crate::formula::Formula;
use crate::library::models::lm::anova::chi_squared_test;
use crate::linalg::norm;
use crate::packages::lme4::fit::SINGULAR;
use crate::packages::nlme::parts::correlations;
use crate::packages::{lme4, nlme};
use crate::print::deparse::one_line;
use crate::print::text::counted;
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::stats::mixed::correlation::below_diagonal;
use crate::stats::mixed::triangular_root;
use crate::value::group::distinct;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use nalgebra::DMatrix;

/// With fewer groups than this, their variance is known only roughly.
const FEW_GROUPS: usize = 5;
/// The chance of a false alarm in each check.
const LEVEL: f64 = 0.05;

pub fn is_mixed(fit: &Value) -> bool {
    lme4::fit::Fit::is(fit) || nlme::fit::Fit::is(fit)
}

/// One term of random effects.
struct Term {
    grouping: Text,
    levels: Vector<Text>,
    names: Vector<Text>,
    variance: DMatrix<f64>,
    /// A column for each level.
    effects: DMatrix<f64>,
}

/// What the lessons need of a fit from either package.
struct Lesson {
    formula: String,
    terms: Vec<Term>,
    coefficients: Value,
    errors: Vec<f64>,
    /// `None` for a family that has no σ.
    sigma: Option<f64>,
    /// The link, if the model is not linear.
    link: Option<String>,
    /// What the errors are like, if not independent and of one variance.
    structures: Vec<&'static str>,
    is_restricted: bool,
    fitted: Vec<f64>,
    /// Residuals that would be independent, with variance 1, if the model were known.
    residuals: Vec<f64>,
    rows: Vector<Text>,
}

impl Term {
    fn is_singular(&self, scale: f64) -> bool {
        let mut spectrum = self.variance.clone().symmetric_eigen();
        spectrum.eigenvalues.apply(|x| *x = x.max(0.0).sqrt());
        triangular_root(&spectrum.recompose()).diagonal().min() < SINGULAR * scale
    }
}

impl Lesson {
    fn of_lme4(fit: &lme4::fit::Fit) -> Result<Self> {
        let (model, sigma) = (&fit.model, fit.estimates.sigma);
        let term = |((own, variance), effects): ((&nlme::parts::Effects, _), _)| Term {
            grouping: own.name.clone(),
            levels: own.groups.levels().clone(),
            names: own.names(),
            variance,
            effects,
        };
        let link = match &model.criterion {
            lme4::model::Criterion::Generalised(family, _) => Some(component(family, "link")?),
            lme4::model::Criterion::Linear(_) => None,
        };
        let is_weighted = model.is_linear() && model.outcome.weights.is_some();
        Ok(Self {
            formula: one_line(&model.formula.call()),
            terms: model.effects().zip(fit.variances(sigma)).zip(fit.effects()).map(term).collect(),
            coefficients: fit.coefficients(),
            errors: fit.estimates.covariance.diagonal().iter().map(|x| x.sqrt()).collect(),
            sigma: model.has_dispersion().then_some(sigma),
            link,
            structures: Vec::from_iter(is_weighted.then_some("have unequal variances")),
            is_restricted: model.is_restricted(),
            fitted: fit.means()?,
            residuals: fit.residuals("pearson")?.iter().map(|r| r / sigma).collect(),
            rows: model.fixed.columns.row_names().unwrap_or_else(|| Vector::counting(model.rows())),
        })
    }

    fn of_nlme(call: &mut Call, fit: &nlme::fit::Fit) -> Result<Self> {
        let term = |stratum: &nlme::fit::Stratum| Term {
            grouping: stratum.level.name().into(),
            levels: stratum.groups.levels().clone(),
            names: stratum.variance.row_names().unwrap_or_default(),
            variance: stratum.variance.view().into_owned(),
            effects: stratum.effects.view().transpose(),
        };
        let mut structures = Vec::from_iter(fit.correlation.as_ref().map(|_| "are correlated"));
        structures.extend(fit.weights.first().map(|_| "have unequal variances"));
        Ok(Self {
            formula: one_line(&Formula::of(&fit.value, call.env)?.call()),
            terms: fit.strata.iter().map(term).collect(),
            coefficients: fit.fixed(),
            errors: fit.tested_covariance(true).diagonal().iter().map(|x| x.sqrt()).collect(),
            sigma: Some(fit.sigma),
            link: None,
            structures,
            is_restricted: fit.is_restricted,
            fitted: fit.at_level("fitted", fit.strata.len())?,
            residuals: fit.residuals("normalized", fit.strata.len())?,
            rows: fit.whole(call)?.frame.row_labels(),
        })
    }

    fn of(call: &mut Call, fit: &Value) -> Result<Self> {
        if lme4::fit::Fit::is(fit) {
            return Self::of_lme4(&lme4::fit::Fit::read(call, fit)?);
        }
        let fit = nlme::fit::Fit::read(call, fit.clone())?;
        Self::of_nlme(call, &fit)
    }
}

fn explain_model(page: &mut Page, lesson: &Lesson) {
    page.heading(format!("The model {}", lesson.formula));
    let random = if lesson.terms.is_empty() { "" } else { " + Zb" };
    let count: usize = lesson.terms.iter().map(|term| term.effects.len()).sum();
    let (n, p) = (lesson.rows.len(), lesson.errors.len());
    let sizes = match count {
        0 => format!("X is {n}{TIE}×{TIE}{p}"),
        _ => format!("X is {n}{TIE}×{TIE}{p} and Z is {n}{TIE}×{TIE}{count}"),
    };
    page.item(match &lesson.link {
        Some(link) => format!("{link}(mean of y) = Xβ{random}, where {sizes}"),
        None => format!("y = Xβ{random} + ε, where {sizes}"),
    });
    if count > 0 {
        page.say("The fixed effects β are the same for every row. The random effects b are drawn afresh for each group from a normal distribution with mean 0, so rows of one group are correlated.");
    }
    if !lesson.structures.is_empty() {
        page.say(format!(
            "The errors ε {}; the fit's summary says how.",
            lesson.structures.join(" and ")
        ));
    }
    page.say(match lesson.is_restricted {
        true => "The variances were estimated by REML, which allows for β being estimated too. Given them, β is found by generalised least squares.",
        false => "All was estimated by maximum likelihood, which makes the variances a little too small when groups are few.",
    });
}

fn explain_term(page: &mut Page, lesson: &Lesson, term: &Term) {
    for (j, name) in term.names.iter().enumerate() {
        let what = if name == "(Intercept)" {
            "the level".into()
        } else {
            format!("the effect of {name}")
        };
        let deviation = term.variance[(j, j)].sqrt();
        let mean = lesson
            .coefficients
            .position_of(name.as_str())
            .and_then(|at| lesson.coefficients.element(at)?.first::<f64>());
        let range = mean.filter(|_| deviation > 0.0).map(|mean| {
            format!(
                ", so for 95% of groups it is from {} to {}",
                figure(mean - 1.96 * deviation),
                figure(mean + 1.96 * deviation)
            )
        });
        page.item(format!(
            "Among the {} groups of {}, {what} has standard deviation {}{}.",
            term.levels.len(),
            term.grouping,
            figure(deviation),
            range.unwrap_or_default()
        ));
    }
    let correlation = correlations(&term.variance);
    for (i, j) in below_diagonal(term.names.len()).filter(|&at| correlation[at].abs() > 0.0) {
        page.item(format!(
            "There, {} and {} have correlation {}.",
            term.names[j],
            term.names[i],
            figure(correlation[(i, j)])
        ));
    }
}

pub fn explain(call: &mut Call, fit: &Value) -> Result<Value> {
    let (lesson, mut page) = (Lesson::of(call, fit)?, Page::default());
    explain_model(&mut page, &lesson);
    page.heading("The fixed effects β");
    let (names, estimates) =
        (lesson.coefficients.names().unwrap_or_default(), lesson.coefficients.coerce::<f64>()?);
    let columns = vec![
        labels("", names.iter()),
        figures("estimate", estimates.to_vec()),
        figures("standard error", lesson.errors.clone()),
    ];
    page.table(columns, names.len());
    page.heading("The variation");
    lesson.terms.iter().for_each(|term| explain_term(&mut page, &lesson, term));
    let mut parts: Vec<(Text, f64)> =
        lesson.terms.iter().map(|term| (term.grouping.clone(), term.variance[0])).collect();
    if let Some(sigma) = lesson.sigma {
        page.item(format!("The errors have the scale σ = {}.", figure(sigma)));
        parts.push(("Residual".into(), sigma * sigma));
    }
    // Only with intercepts alone does every row have the same variance to share out.
    let is_shared = lesson.link.is_none()
        && lesson.structures.is_empty()
        && parts.len() > 1
        && lesson.terms.iter().all(|term| term.names.iter().all(|name| name == "(Intercept)"));
    let total: f64 = parts.iter().map(|(_, variance)| variance).sum();
    let shares: Vec<(Text, f64)> = parts
        .into_iter()
        .filter(|_| is_shared)
        .map(|(name, variance)| (name, variance / total))
        .collect();
    if is_shared {
        let each = shares.iter().map(|(name, share)| format!("{name}{TIE}{:.0}%", 100.0 * share));
        page.say(format!("Shares of the variance: {}. A grouping's share is what it adds to the correlation of two of its rows.", listed(each)));
    }
    if !lesson.terms.is_empty() {
        page.say(
            "Each group's predicted effect is pulled towards 0, the more so the fewer rows it has.",
        );
    }
    let variances = lesson.terms.iter().map(|term| {
        (
            term.grouping.clone(),
            Matrix::from(term.variance.clone())
                .labelled(Some(term.names.clone()), Some(term.names.clone()))
                .into(),
        )
    });
    Ok(page.on(vec![
        ("coefficients", lesson.coefficients.clone()),
        ("variances", Value::record(variances)),
        ("shares", Value::named(shares)),
    ]))
}

/// Those standard normal values that are too large for chance, by Bonferroni's rule.
fn extreme(values: Vec<(Text, f64)>) -> Vec<(Text, f64)> {
    let limit =
        Normal { mean: 0.0, sd: 1.0 }.quantile(LEVEL / 2.0 / values.len() as f64, Tail::UPPER);
    let mut found: Vec<_> = values.into_iter().filter(|(_, z)| z.abs() > limit).collect();
    found.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    found
}

/// Koenker's test that the squared residuals do not change with the fitted values.
fn spread_p_value(lesson: &Lesson) -> f64 {
    let centred = |x: Vec<f64>| {
        nalgebra::DVector::from_vec(x.clone()).add_scalar(-crate::linalg::sum::mean(&x))
    };
    let (squares, fitted) =
        (centred(lesson.residuals.iter().map(|r| r * r).collect()), centred(lesson.fitted.clone()));
    let varies = fitted.norm() > 1e-9 * norm(&lesson.fitted);
    let correlation =
        if varies { squares.dot(&fitted) / (squares.norm() * fitted.norm()) } else { 0.0 };
    chi_squared_test(squares.len() as f64 * correlation.powi(2), 1.0)
}

pub fn check(call: &mut Call, fit: &Value) -> Result<Value> {
    let (lesson, mut page, mut found) = (Lesson::of(call, fit)?, Page::default(), Vec::new());
    page.heading(format!("Checks of {}, on {}", lesson.formula, counted(lesson.rows.len(), "row")));
    let mut report = |name: &'static str,
                      title: &str,
                      flagged: Vec<(Text, f64)>,
                      [fault, advice, fine]: [&str; 3]| {
        let each = listed(
            flagged
                .iter()
                .map(|(name, x)| format!("{name}{TIE}({})", crate::value::number::spell(*x, 3))),
        );
        page.item(if flagged.is_empty() {
            format!("✓ {title}: {fine}.")
        } else {
            format!("! {title}: {fault} {each}. {advice}")
        });
        found.push((name, Value::named(flagged)));
    };
    let terms = || lesson.terms.iter();
    if !lesson.terms.is_empty() {
        let singular = terms()
            .filter(|term| term.is_singular(lesson.sigma.unwrap_or(1.0)))
            .map(|term| (term.grouping.clone(), term.variance.diagonal().min().sqrt()));
        let words = [
            "a variance is 0 or a correlation is perfect for",
            "Try fewer random effects there.",
            "no variance is 0 and no correlation is perfect",
        ];
        report("singular", "Singular fit", singular.collect(), words);
        let few = terms()
            .filter(|term| term.levels.len() < FEW_GROUPS)
            .map(|term| (term.grouping.clone(), term.levels.len() as f64));
        let words = [
            "too few to estimate a variance well in",
            "A fixed effect may serve better.",
            "every grouping has at least five",
        ];
        report("groups", "Groups", few.collect(), words);
        let mut standard = Vec::new();
        for term in terms() {
            for (j, row) in
                term.effects.row_iter().enumerate().filter(|(j, _)| term.variance[(*j, *j)] > 0.0)
            {
                let scaled = |(level, b): (&Text, &f64)| {
                    (
                        format!("{}{TIE}{level}", term.grouping).into(),
                        b / term.variance[(j, j)].sqrt(),
                    )
                };
                standard.extend(term.levels.iter().zip(&row).map(scaled));
            }
        }
        let words = [
            "far from the rest, in standard deviations, are",
            "Look at their rows.",
            "no group's effect is extreme",
        ];
        report("effects", "Unusual groups", extreme(standard), words);
    }
    if lesson.link.is_none() {
        let residuals = lesson.rows.iter().cloned().zip(lesson.residuals.iter().copied()).collect();
        let words = [
            "too large for chance are the scaled residuals of rows",
            "Look for a slip in the data.",
            "no scaled residual is extreme",
        ];
        report("outliers", "Outliers", extreme(residuals), words);
        let changing = Some(("p".into(), spread_p_value(&lesson))).filter(|(_, p)| *p < LEVEL);
        let words = [
            "the spread changes with the fitted values, by Koenker's",
            "Try the logarithm of the response, or nlme's varPower().",
            "the spread does not change with the fitted values",
        ];
        report("variance", "Unequal variance", Vec::from_iter(changing), words);
    } else if lesson.sigma.is_none() {
        let df = lesson.rows.len().saturating_sub(lesson.errors.len()).max(1) as f64;
        let squares: f64 = lesson.residuals.iter().map(|r| r * r).sum();
        let ratio = (chi_squared_test(squares, df) < LEVEL).then(|| ("ratio".into(), squares / df));
        let words = [
            "the residuals vary more than the family allows, by the",
            "Try a random effect with a level for each row.",
            "the residuals vary no more than the family allows",
        ];
        report("dispersion", "Overdispersion", Vec::from_iter(ratio), words);
    }
    Ok(page.on(found))
}

/// A fit among several, which may also be from `lm` or `glm`.
struct Entry {
    label: String,
    coefficients: Value,
    /// Each random effect, as "x | g".
    random: Vec<String>,
    is_restricted: bool,
    /// Rows, parameters, log-likelihood, AIC and BIC.
    measures: [f64; 5],
}

impl Entry {
    fn new(call: &mut Call, label: String, fit: &Value) -> Result<Self> {
        let lesson = is_mixed(fit).then(|| Lesson::of(call, fit)).transpose()?;
        let mut ask = |generic: &str| call.invoke(generic, args![fit]);
        let likelihood = ask("logLik")?;
        let measures =
            [ask("nobs")?, likelihood.attribute("df").into(), likelihood, ask("AIC")?, ask("BIC")?];
        let effects = lesson
            .iter()
            .flat_map(|lesson| &lesson.terms)
            .flat_map(|term| term.names.iter().map(|name| format!("{name} | {}", term.grouping)));
        Ok(Self {
            label,
            random: effects.collect(),
            is_restricted: lesson.as_ref().is_some_and(|lesson| lesson.is_restricted),
            coefficients: lesson.map_or_else(|| ask("coef"), |lesson| Ok(lesson.coefficients))?,
            measures: measures.map(|measure| measure.first().unwrap_or(NA_REAL)),
        })
    }

    fn has_fixed_effects_of(&self, other: &Self) -> bool {
        other
            .coefficients
            .names()
            .iter()
            .flatten()
            .all(|name| self.coefficients.position_of(name.as_str()).is_some())
    }
}

fn relation(a: &Entry, b: &Entry) -> String {
    let (small, large) = if a.measures[1] <= b.measures[1] { (a, b) } else { (b, a) };
    let (pair, df) =
        (format!("{} and {}", a.label, b.label), large.measures[1] - small.measures[1]);
    let has_same_fixed = a.has_fixed_effects_of(b) && b.has_fixed_effects_of(a);
    if a.measures[0] != b.measures[0] {
        format!("{pair} used different numbers of rows, so their likelihoods cannot be compared.")
    } else if a.is_restricted != b.is_restricted || a.is_restricted && !has_same_fixed {
        format!(
            "{pair} cannot be compared by these likelihoods: REML's serve only when both fits use it and have the same fixed effects. Fit both by maximum likelihood."
        )
    } else if df > 0.0
        && large.has_fixed_effects_of(small)
        && small.random.iter().all(|effect| large.random.contains(effect))
    {
        let gain = (2.0 * (large.measures[2] - small.measures[2])).max(0.0);
        let caution = if large.random.len() > small.random.len() {
            " A variance cannot be below 0, so this p-value is too large."
        } else {
            ""
        };
        format!(
            "{} has every effect of {} and {} more. If their response and kind of errors agree, the likelihood ratio test applies: {}{TIE}on{TIE}{df}{TIE}df, {}.{caution}",
            large.label,
            small.label,
            counted(df as usize, "parameter"),
            figure(gain),
            p_value(chi_squared_test(gain, df))
        )
    } else {
        format!(
            "{pair} are not nested by their terms. If they have one response, prefer the smaller AIC."
        )
    }
}

pub fn compare(call: &mut Call, fits: Vec<(String, Value)>) -> Result<Value> {
    const MEASURES: [&str; 5] = ["rows", "parameters", "log-likelihood", "AIC", "BIC"];
    let entries: Vec<Entry> = fits
        .into_iter()
        .map(|(label, fit)| Entry::new(call, label, &fit))
        .collect::<Result<_>>()?;
    let names = distinct(
        &entries
            .iter()
            .flat_map(|entry| entry.coefficients.names().unwrap_or_default().to_vec())
            .collect::<Vec<_>>(),
    );
    let estimate = |i: usize, entry: &Entry| {
        entry
            .coefficients
            .element(entry.coefficients.position_of(names[i].as_str())?)?
            .first::<f64>()
    };
    let mut page = Page::default();
    page.heading("Fixed effects");
    let cells = entries.iter().map(|entry| {
        labels(
            &entry.label,
            (0..names.len()).map(|i| estimate(i, entry).map(figure).unwrap_or_default()),
        )
    });
    page.table([labels("", names.iter())].into_iter().chain(cells).collect(), names.len());
    page.heading("Measures of fit");
    let cells = entries.iter().map(|entry| {
        labels(&entry.label, entry.measures.map(|x| crate::value::number::spell(x, 6)))
    });
    page.table([labels("", MEASURES)].into_iter().chain(cells).collect(), MEASURES.len());
    page.heading("How they are related");
    entries.windows(2).for_each(|pair| page.item(relation(&pair[0], &pair[1])));

    let headers: Option<Vector<Text>> =
        Some(entries.iter().map(|entry| entry.label.as_str().into()).collect());
    let coefficients = DMatrix::from_fn(names.len(), entries.len(), |i, k| {
        estimate(i, &entries[k]).unwrap_or(NA_REAL)
    });
    let measures = DMatrix::from_fn(MEASURES.len(), entries.len(), |i, k| entries[k].measures[i]);
    Ok(page.on(vec![
        (
            "coefficients",
            Matrix::from(coefficients).labelled(Some(names.clone()), headers.clone()).into(),
        ),
        (
            "measures",
            Matrix::from(measures)
                .labelled(Some(MEASURES.into_iter().map(Text::from).collect()), headers)
                .into(),
        ),
    ]))
}
