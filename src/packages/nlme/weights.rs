//! Variance functions as R objects: making them, tying them to data, and showing them.

use super::covariates::{Covariates, Variables, follows_fit, formula_of, sides};
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::components::entries;
use crate::print::deparse::one_line;
use crate::stats::mixed::structured::{Law, Spread, Structure};
use crate::value::group::{distinct, locate};
use crate::value::{Logical, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("varIdent(value = numeric(0), form = ~1, fixed = NULL)", |call| {
        make(call, Law::Constant)
    })
    .help("Errors with a variance of its own for each group.")
    .example("gls(distance ~ age, Orthodont, weights = varIdent(form = ~ 1 | Sex))"),
    Builtin::new("varPower(value = numeric(0), form = ~ fitted(.), fixed = NULL)", |call| {
        make(call, Law::Power)
    })
    .help("Errors whose standard deviation is a power of a covariate, or of the mean.")
    .example("gls(dist ~ speed, cars, weights = varPower(form = ~ speed))"),
    Builtin::new("varExp(value = numeric(0), form = ~ fitted(.), fixed = NULL)", |call| {
        make(call, Law::Exponential)
    })
    .help("Errors whose standard deviation grows exponentially with a covariate.")
    .example("gls(dist ~ speed, cars, weights = varExp(form = ~ speed))"),
    Builtin::new(
        "varConstPower(const = numeric(0), power = numeric(0), form = ~ fitted(.), fixed = \
         NULL)",
        |call| make(call, Law::ConstantPlusPower),
    )
    .help("Errors whose standard deviation is a constant plus a power of a covariate.")
    .example("varConstPower(1.2, 0.2, form = ~ age)"),
    Builtin::new("varFixed(value = ~1)", |call| {
        Ok(proportional_to(Formula::of(&call.value("value")?, call.env)?))
    })
    .help("Errors whose variance is proportional to a covariate.")
    .example("gls(dist ~ speed, cars, weights = varFixed(~ speed))"),
    Builtin::new("varComb(...)", |call| Ok(combined(call.dot_values()?.cloned().collect())))
        .help("The product of several variance functions.")
        .example("varComb(varIdent(form = ~ 1 | Sex), varPower(form = ~ age))"),
    Builtin::new("Initialize.varFunc(object, data, ...)", |call| {
        let (object, data) = (call.value("object")?, call.value("data")?);
        let variables = Variables::of_data(call, &data)?;
        let order = Vec::from_iter(0..variables.rows);
        let parts: Vec<_> = Weighted::all_in(call, &object)?
            .iter()
            .map(|it| it.initialised(call, &variables, &order))
            .collect::<Result<_>>()?;
        Ok(as_one(parts.into_iter().map(|it| it.value).collect()))
    }),
    Builtin::new("varWeights(object)", inverse_deviations)
        .help(
            "One over each error's relative standard deviation, \
             from a variance function that has data.",
        )
        .example("head(varWeights(Initialize(varPower(0.5, ~ speed), cars)))"),
    Builtin::new("coef.varFunc(object, unconstrained = TRUE, allCoef = FALSE, ...)", |call| {
        let (object, are_free, wants_all) =
            (call.value("object")?, call.arg::<bool>("unconstrained")?, call.arg("allCoef")?);
        let all = Weighted::all_in(call, &object)?
            .iter()
            .flat_map(|it| it.coefficients(!are_free, wants_all))
            .collect::<Vec<_>>();
        Ok(if are_free && object.inherits("varIdent") {
            Value::named(all).bare()
        } else {
            Value::named(all)
        })
    }),
    Builtin::new("print.varFunc(x, ...)", print),
];

/// Each law, with its class and its title in a report.
const CLASSES: [(Law, &str, &str); 5] = [
    (Law::Constant, "varIdent", "Different standard deviations per stratum"),
    (Law::Fixed, "varFixed", "fixed weights"),
    (Law::Power, "varPower", "Power of variance covariate"),
    (Law::Exponential, "varExp", "Exponential of variance covariate"),
    (Law::ConstantPlusPower, "varConstPower", "Constant plus power of variance covariate"),
];

fn described(law: Law) -> (&'static str, &'static str) {
    CLASSES
        .iter()
        .find(|entry| entry.0 == law)
        .map_or(("", ""), |&(_, class, title)| (class, title))
}

/// The names of one stratum's coefficients, and whether each is kept as its logarithm.
fn roles(law: Law) -> &'static [(&'static str, bool)] {
    match law {
        Law::Constant => &[("", true)],
        Law::Fixed => &[],
        Law::Power => &[("power", false)],
        Law::Exponential => &[("expon", false)],
        Law::ConstantPlusPower => &[("const", true), ("power", false)],
    }
}

fn object(law: Law, formula: Formula, starts: Vec<Value>, fixed: Vec<Value>) -> Value {
    Value::from(Vec::<f64>::new())
        .with_attribute("formula", formula)
        .with_attribute("starts", Value::list(starts))
        .with_attribute("fixed", Value::list(fixed))
        .with_class(&[described(law).0, "varFunc"])
}

fn proportional_to(formula: Formula) -> Value {
    object(Law::Fixed, formula, Vec::new(), Vec::new())
}

fn make(call: &mut Call, law: Law) -> Result<Value> {
    let (formula, fixed) = (Formula::of(&call.value("form")?, call.env)?, call.value("fixed")?);
    let (starts, fixed) = if law == Law::ConstantPlusPower {
        (
            vec![call.value("const")?, call.value("power")?],
            vec![fixed.field("const").into(), fixed.field("power").into()],
        )
    } else {
        (vec![call.value("value")?], vec![fixed])
    };
    Ok(object(law, formula, starts, fixed))
}

fn combined(parts: Vec<Value>) -> Value {
    Value::record(('A'..='Z').map(String::from).zip(parts)).with_class(&["varComb", "varFunc"])
}

pub fn as_one(mut parts: Vec<Value>) -> Value {
    if parts.len() > 1 { combined(parts) } else { parts.pop().into() }
}

/// An object of class "varFunc" with one law. Once it has data, its numbers are the coefficients
/// that are estimated.
pub struct Weighted {
    pub value: Value,
    law: Law,
    pub formula: Formula,
    pub spread: Option<Spread>,
    strata: Vector<Text>,
}

impl Weighted {
    /// The parts of the argument `weights`, which may also be a formula or NULL.
    pub fn all_in(call: &Call, given: &Value) -> Result<Vec<Self>> {
        match given {
            Value::Null => Ok(Vec::new()),
            _ if given.inherits("formula") => {
                Ok(vec![Self::read(&proportional_to(Formula::of(given, call.env)?))?])
            }
            _ if given.inherits("varComb") => {
                entries(given).iter().map(|(_, part)| Self::read(part)).collect()
            }
            _ => Ok(vec![Self::read(given)?]),
        }
    }

    fn read(value: &Value) -> Result<Self> {
        let Some(&(law, ..)) = CLASSES.iter().find(|(_, class, _)| value.inherits(class)) else {
            return Err(error!(
                "can only construct \"varFunc\" object from another \"varFunc\" object, \
                 a formula, or a character string"
            )
            .hint(
                "weights = ~ v makes the variance proportional to v; \
                 lm()'s weights = w is ~ I(1/w) here",
            ));
        };
        let attribute = |name: &str| value.attribute(name).unwrap_or_default();
        let strata = attribute("groupNames").coerce::<Text>()?;
        let mut structure =
            Self { value: value.clone(), law, formula: formula_of(value)?, spread: None, strata };
        if let Some(covariate) = value.attribute("covariate") {
            let mut spread = Spread {
                law,
                strata: attribute("strata")
                    .coerce::<i32>()?
                    .iter()
                    .map(|&stratum| stratum as usize)
                    .collect(),
                covariate: covariate.coerce::<f64>()?.to_vec(),
                follows_fit: follows_fit(&structure.formula),
                coefficients: attribute("allCoef").coerce::<f64>()?.to_vec(),
                is_free: attribute("whichFix")
                    .coerce::<Logical>()?
                    .iter()
                    .map(|it| !it.is_true())
                    .collect(),
            };
            let (count, estimated) = (structure.strata.len(), value.coerce::<f64>()?);
            let lengths_agree = [spread.coefficients.len(), spread.is_free.len()]
                == [count * law.parameters(); 2]
                && spread.strata.len() == spread.covariate.len();
            if !lengths_agree || spread.strata.iter().any(|&stratum| stratum >= count) {
                bail!("the parts of this variance function do not fit together");
            }
            let free = spread
                .coefficients
                .iter_mut()
                .zip(&spread.is_free)
                .filter(|(_, is_free)| **is_free);
            free.zip(&estimated).for_each(|((own, _), given)| *own = *given);
            structure.spread = Some(spread);
        }
        Ok(structure)
    }

    /// What the maker was given for one coefficient of a stratum, by name or for all.
    fn given(&self, attribute: &str, role: usize, stratum: &Text) -> Option<f64> {
        let all = self.value.attribute(attribute)?.element(role)?;
        let own = if all.names().is_some() {
            all.element(all.position_of(stratum.as_str())?)?
        } else {
            all
        };
        own.first().map(|x: f64| if roles(self.law)[role].1 { x.ln() } else { x })
    }

    /// The function with its strata, covariate and starting values. The strata are numbered as they
    /// first occur when the rows are taken in `order`.
    pub fn initialised(
        &self,
        call: &mut Call,
        variables: &Variables,
        order: &[usize],
    ) -> Result<Self> {
        let covariates = Covariates::new(call, &self.formula, variables)?;
        let labels = covariates
            .groups("*")
            .map_or_else(|| vec![Text::default(); variables.rows].into(), |it| it.labels());
        let mut strata =
            distinct(&order.iter().map(|&row| labels[row].clone()).collect::<Vec<_>>()).to_vec();
        let is_named = |stratum: &Text| {
            ["starts", "fixed"].iter().any(|attribute| self.given(attribute, 0, stratum).is_some())
        };
        if self.law == Law::Constant
            && let Some(reference) = strata.iter().position(|stratum| !is_named(stratum))
        {
            strata[..=reference].rotate_right(1);
        }
        let (mut coefficients, mut is_free) = (Vec::new(), Vec::new());
        for (position, stratum) in strata.iter().enumerate() {
            for (role, &(name, _)) in roles(self.law).iter().enumerate() {
                let is_reference = self.law == Law::Constant && position == 0;
                let fixed =
                    if is_reference { Some(0.0) } else { self.given("fixed", role, stratum) };
                let usual = if name == "const" { 0.1f64.ln() } else { 0.0 };
                coefficients.push(fixed.or(self.given("starts", role, stratum)).unwrap_or(usual));
                is_free.push(fixed.is_none());
            }
        }
        let covariate = match covariates.numbers()? {
            Some(numbers) if numbers.ncols() == 1 => numbers.as_slice().to_vec(),
            None if self.law == Law::Constant || follows_fit(&self.formula) => {
                vec![1.0; variables.rows]
            }
            _ => bail!("'form' must have one covariate"),
        };
        if matches!(self.law, Law::Power | Law::Fixed) && covariate.contains(&0.0) {
            return Err(error!(
                "the variance covariate is 0 in some row, which would make its variance 0"
            )
            .hint("varConstPower() and varExp() allow that"));
        }
        let spread = Spread {
            law: self.law,
            strata: locate(&labels, &strata),
            covariate,
            follows_fit: false,
            coefficients,
            is_free,
        };
        let order: Value = order.iter().map(|&row| row as i32).collect();
        let value =
            self.value.clone().with_attribute("groupNames", strata).with_attribute("order", order);
        Self::read(&with_spread(&value, &spread))
    }

    /// Each coefficient with its name, on the natural scale or the free one.
    pub fn coefficients(&self, are_natural: bool, with_fixed: bool) -> Vec<(String, f64)> {
        let roles = roles(self.law);
        let named = |position: usize, x: f64| {
            let (name, is_logarithm) = roles[position % roles.len()];
            let name =
                match self.strata.get(position / roles.len()).filter(|stratum| !stratum.is_empty())
                {
                    Some(stratum) if roles.len() > 1 => format!("{name}.{stratum}"),
                    Some(stratum) => stratum.to_string(),
                    None => name.into(),
                };
            (name, if are_natural && is_logarithm { x.exp() } else { x })
        };
        let Some(spread) = &self.spread else {
            return (0..roles.len())
                .filter_map(|role| Some(named(role, self.given("starts", role, &Text::default())?)))
                .collect();
        };
        let shown =
            (0..spread.is_free.len()).filter(|&position| with_fixed || spread.is_free[position]);
        shown.map(|position| named(position, spread.coefficients[position])).collect()
    }

    /// For each estimated coefficient, whether it is kept as its logarithm.
    pub fn logarithms(&self) -> Vec<bool> {
        let is_free = self.spread.iter().flat_map(|spread| &spread.is_free);
        is_free
            .zip(roles(self.law).iter().cycle())
            .filter(|(is_free, _)| **is_free)
            .map(|(_, role)| role.1)
            .collect()
    }

    fn write_estimates(&self, call: &mut Call) -> Result<()> {
        let all = self.coefficients(true, true);
        if self.law != Law::ConstantPlusPower || all.len() <= 2 {
            return call.print(&Value::named(all));
        }
        let roles = Some(vec!["const".into(), "power".into()].into());
        let numbers: Vec<f64> = all.iter().map(|(_, x)| *x).collect();
        call.print(
            &Matrix::new(numbers, 2, self.strata.len())
                .labelled(roles, Some(self.strata.clone()))
                .into(),
        )
    }
}

pub fn with_spread(value: &Value, spread: &Spread) -> Value {
    Value::from(spread.estimated().collect::<Vec<_>>())
        .with_attributes(value.attributes().clone())
        .with_attribute(
            "strata",
            spread.strata.iter().map(|&stratum| stratum as i32).collect::<Value>(),
        )
        .with_attribute("covariate", spread.covariate.clone())
        .with_attribute("allCoef", spread.coefficients.clone())
        .with_attribute(
            "whichFix",
            spread.is_free.iter().map(|is_free| Logical::from(!is_free)).collect::<Value>(),
        )
}

/// The variance functions' part of a fit's report.
pub fn write_weights(call: &mut Call, parts: &[Weighted]) -> Result<()> {
    match parts.len() {
        0 => {}
        1 => call.write("Variance function:\n")?,
        _ => call.write("Combination of variance functions: \n")?,
    }
    for part in parts {
        let has_strata = part.law != Law::Constant && sides(&part.formula).1.is_some();
        let (title, strata) =
            (described(part.law).1, if has_strata { ", different strata" } else { "" });
        call.write(&format!(
            " Structure: {title}{strata}\n Formula: {} \n",
            one_line(&part.formula.call())
        ))?;
        if part.law != Law::Fixed {
            call.write(" Parameter estimates:\n")?;
            part.write_estimates(call)?;
        }
    }
    Ok(())
}

fn inverse_deviations(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let given =
        if object.inherits("modelStruct") { object.field("varStruct").into() } else { object };
    let parts = Weighted::all_in(call, &given)?;
    let spreads: Option<Vec<Spread>> = parts.iter().map(|part| part.spread.clone()).collect();
    let Some(spreads) = spreads else {
        bail!("the variance function has no data; give it some with Initialize()")
    };
    let structure = Structure { serial: None, spreads };
    let Some(deviations) = structure.deviations() else { return Ok(Value::Null) };
    let (first, weights) =
        (&parts[0], Value::from_iter(deviations.iter().map(|deviation| 1.0 / deviation)));
    let labels =
        structure.spreads[0].strata.iter().map(|&stratum| first.strata[stratum].clone()).collect();
    let weights =
        weights.with_names(Some(labels).filter(|_| parts.len() == 1 && first.strata.len() > 1));
    let order = first.value.attribute("order").unwrap_or_default().coerce::<i32>()?;
    Ok(weights.select(&order.iter().map(|&row| row as usize).collect::<Vec<_>>().into()))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.inherits("varComb") {
        call.write("Combination of:\n")?;
    }
    for part in Weighted::all_in(call, &x)? {
        let is_empty = part.coefficients(true, false).is_empty();
        let what = if is_empty { "with no parameters, or uninitialized" } else { "representing" };
        call.write(&format!(
            "Variance function structure of class {} {what}\n",
            described(part.law).0
        ))?;
        if !is_empty {
            part.write_estimates(call)?;
        }
    }
    call.invisibly(x)
}
