//! The argument `random` of `lme`, and the classes that give a variance matrix its form.

use super::covariates::{formula_of, sides};
use super::parts::chain;
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::components::entries;
use crate::print::deparse::one_line;
use crate::stats::mixed::{Shape, triangular_root};
use crate::value::{Language, Result, Value};
use crate::{bail, error};
use nalgebra::DMatrix;

macro_rules! form {
    ($name:literal, $help:literal) => {
        Builtin::new(
            concat!($name, "(value = numeric(0), form = NULL, nam = NULL, data = NULL)"),
            |call| make(call, $name),
        )
        .unsupported(&["nam"])
        .inert(&["data"])
        .help($help)
        .example(concat!("lme(distance ~ age, Orthodont, list(Subject = ", $name, "(~ age)))"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    form!("pdLogChol", "Random effects with any variance matrix."),
    form!("pdSymm", "Random effects with any variance matrix."),
    form!("pdNatural", "Random effects with any variance matrix."),
    form!("pdDiag", "Random effects that are uncorrelated."),
    form!("pdIdent", "Random effects that are uncorrelated and have one variance."),
    form!("pdCompSymm", "Random effects with one variance and one correlation."),
];

/// Each class, with its shape and its title in a report.
const CLASSES: [(&str, Shape, &str); 6] = [
    ("pdLogChol", Shape::General, "General positive-definite, Log-Cholesky parametrization"),
    ("pdSymm", Shape::General, "General positive-definite"),
    ("pdNatural", Shape::General, "General positive-definite, Natural parametrization"),
    ("pdDiag", Shape::Diagonal, "Diagonal"),
    ("pdIdent", Shape::Identity, "Multiple of an Identity"),
    ("pdCompSymm", Shape::CompoundSymmetric, "Compound Symmetry"),
];

fn make(call: &mut Call, class: &str) -> Result<Value> {
    let (value, form) = (call.value("value")?, call.value("form")?);
    let formula = Formula::of(if form.is_null() { &value } else { &form }, call.env)?;
    Ok(Value::from(Vec::<f64>::new())
        .with_attribute("formula", formula)
        .with_class(&[class, "pdMat"]))
}

/// The random effects of one level of grouping.
#[derive(Clone)]
pub struct Level {
    pub effects: Formula,
    /// The grouping, within those of the levels before.
    pub groups: Value,
    pub class: &'static str,
    pub shape: Shape,
    pub title: &'static str,
}

impl Level {
    /// From a formula or a "pdMat". Its `groups` are NULL if it has no bar.
    pub fn read(given: &Value, call: &Call) -> Result<Self> {
        let (class, shape, title) =
            CLASSES.into_iter().find(|entry| given.inherits(entry.0)).unwrap_or(CLASSES[0]);
        let formula = if given.inherits("pdMat") {
            formula_of(given)?
        } else {
            Formula::of(given, call.env)?
        };
        let (predictors, groups) = sides(&formula);
        Ok(Self {
            effects: Formula { response: None, predictors, ..formula },
            groups: groups.into(),
            class,
            shape,
            title,
        })
    }

    fn unnested(self) -> Vec<Self> {
        chain(&self.groups, "/").into_iter().map(|groups| Self { groups, ..self.clone() }).collect()
    }

    pub fn name(&self) -> String {
        one_line(&self.groups)
    }

    /// The object for a variance matrix over σ², whose numbers are its free parameters.
    pub fn fitted(&self, factor: &DMatrix<f64>) -> Value {
        let (order, variance) = (factor.nrows(), factor * factor.transpose());
        let upper = |strictly: usize| {
            (0..order).flat_map(move |j| (0..j + 1 - strictly).map(move |i| (i, j)))
        };
        let log_deviations = variance.diagonal().map(|x| x.ln() / 2.0);
        let free: Vec<f64> = match self.shape {
            Shape::General if self.class == "pdSymm" => {
                let mut spectrum = variance.symmetric_eigen();
                spectrum.eigenvalues.apply(|x| *x = x.ln() / 2.0);
                let logarithm = spectrum.recompose();
                upper(0).map(|at| logarithm[at]).collect()
            }
            Shape::General => {
                let root = triangular_root(factor).transpose();
                (0..order).map(|j| root[(j, j)].ln()).chain(upper(1).map(|at| root[at])).collect()
            }
            Shape::Diagonal => log_deviations.as_slice().to_vec(),
            Shape::CompoundSymmetric if order > 1 => {
                let correlation = variance[1] / variance[0];
                vec![
                    log_deviations[0],
                    ((correlation + 1.0 / (order - 1) as f64) / (1.0 - correlation)).ln(),
                ]
            }
            _ => vec![log_deviations[0]],
        };
        let predictors =
            Language::call("|", [self.effects.predictors.clone(), self.groups.clone()]);
        Value::from(free)
            .with_attribute("formula", Formula { predictors, ..self.effects.clone() })
            .with_class(&[self.class, "pdMat"])
    }
}

/// The levels that `random` asks for, from the outermost. Grouped data supply what it leaves out.
pub fn levels(call: &mut Call, fixed: &Formula, data: &Value) -> Result<Vec<Level>> {
    let own_groups = data
        .attribute("formula")
        .and_then(|own| Formula::of(&own, call.env).ok())
        .and_then(|own| sides(&own).1);
    let given = match call.given::<Value>("random")? {
        Some(given) => given,
        None => Value::from(Vec::<f64>::new())
            .with_attribute("formula", fixed.clone())
            .with_class(&["pdSymm", "pdMat"]),
    };
    let listed = if given.elements::<Value>().is_some() {
        entries(&given)
    } else {
        vec![("".into(), given)]
    };
    let mut levels = Vec::new();
    for (position, (name, entry)) in listed.iter().enumerate() {
        let mut level = Level::read(entry, call)?;
        if !name.is_empty() {
            level.groups = Value::symbol(name.as_str());
        } else if level.groups.is_null() {
            let own = own_groups.as_ref().and_then(|own| {
                if listed.len() == 1 {
                    Some(own.clone())
                } else {
                    chain(own, "/").get(position).cloned()
                }
            });
            level.groups = own.ok_or_else(|| {
                error!("invalid formula for groups")
                    .hint("name the groups after a bar, as in random = ~ 1 | subject")
            })?;
        }
        levels.extend(level.unnested());
    }
    if levels.is_empty() {
        bail!("'random' gives no random effects");
    }
    Ok(levels)
}
