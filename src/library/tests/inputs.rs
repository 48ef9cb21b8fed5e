//! The arguments that tests share, and the ways in which they are given their samples.

use crate::eval::{Call, describe};
use crate::formula::ModelFrame;
use crate::library::factors::levels::as_factor;
use crate::stats::hypothesis::Alternative;
use crate::stats::missing::present;
use crate::value::{DataFrame, Factor, Result, Text, Value, Vector};
use crate::{bail, error};

pub fn alternative(call: &mut Call) -> Result<Alternative> {
    Ok(match call.choice_among("alternative", &["two.sided", "less", "greater"])? {
        "less" => Alternative::Less,
        "greater" => Alternative::Greater,
        _ => Alternative::TwoSided,
    })
}

pub fn confidence_level(call: &mut Call) -> Result<f64> {
    match call.value("conf.level")? {
        level if level.len() == 1 && level.is_numeric() => {
            level.first().filter(|level| (0.0..=1.0).contains(level))
        }
        _ => None,
    }
    .ok_or_else(|| {
        error!("'conf.level' must be a single number between 0 and 1").hint("write 0.95 for 95%")
    })
}

/// The argument `mu`: the location under the null hypothesis.
pub fn null_location(call: &mut Call) -> Result<f64> {
    let mu = call.value("mu")?;
    let number = mu.first::<f64>().filter(|x| !x.is_nan() && mu.len() == 1 && mu.is_number_like());
    number.ok_or_else(|| error!("'mu' must be a single number"))
}

/// "x and y": the code of two arguments.
pub fn both_names(call: &Call, first: &str, second: &str) -> String {
    format!("{} and {}", call.deparsed(first), call.deparsed(second))
}

/// Observations, which must be numbers.
pub fn numeric(x: &Value, name: &str) -> Result<Vector<f64>> {
    if x.is_number_like() || x.is_null() {
        return x.coerce();
    } else if let Some([only]) = DataFrame::view(x).as_ref().map(DataFrame::columns) {
        return numeric(only, name);
    }
    let hint = match Factor::is(x) && name == "y" {
        true => "to compare the groups that a factor marks, write a formula: x ~ group".into(),
        false => format!("{name} is {}", describe(x)),
    };
    Err(error!("'{name}' must be numeric").hint(hint))
}

/// The columns of a model frame, and their names.
pub fn formula_columns(call: &mut Call) -> Result<(ModelFrame, Vec<String>)> {
    let frame = ModelFrame::for_call(call, "formula")?;
    let names = frame.frame.names().iter().map(Text::to_string).collect();
    Ok((frame, names))
}

/// Responses sorted into groups, with no missing value and no empty group.
pub struct Grouped {
    pub groups: Vec<Vec<f64>>,
    pub levels: Vector<Text>,
    pub name: String,
}

impl Grouped {
    pub fn new(call: &mut Call, x: &Value, groups: &Value, name: String) -> Result<Self> {
        let (x, factor) = (numeric(x, "x")?, as_factor(call, groups)?);
        if x.len() != factor.len() {
            bail!("'x' and 'g' must have the same length");
        }
        let mut groups = vec![Vec::new(); factor.levels().len()];
        for (&x, index) in x.iter().zip(factor.indices()).filter(|(x, _)| !x.is_nan()) {
            if let Some(index) = index {
                groups[index].push(x);
            }
        }
        let used = factor.levels().iter().zip(groups).filter(|(_, group)| !group.is_empty());
        let (levels, groups): (Vec<Text>, _) =
            used.map(|(level, group)| (level.clone(), group)).unzip();
        Ok(Self { groups, levels: levels.into(), name })
    }

    /// From `response ~ group`, from a list of samples in `x`, or from `x` and `g`.
    pub fn from_call(call: &mut Call) -> Result<Self> {
        let grouped = if call.has_parameter("formula") {
            let (frame, names) = formula_columns(call)?;
            let (Some(response), [group]) = (frame.response(), frame.predictors()) else {
                bail!("'formula' should be of the form response ~ group");
            };
            Self::new(call, response, group, names.join(" by "))?
        } else if let Value::List(samples) = call.value("x")? {
            if call.supplied("g") {
                call.warn("'x' is a list, so ignoring argument 'g'")?;
            }
            let sample = |x: &Value| match present(&numeric(x, "x")?) {
                empty if empty.is_empty() => bail!("all groups must contain data"),
                sample => Ok(sample),
            };
            let groups = samples.iter().map(sample).collect::<Result<_>>()?;
            Self { groups, levels: Vector::counting(samples.len()), name: call.deparsed("x") }
        } else {
            let (x, groups) = (call.value("x")?, call.value("g")?);
            let name = both_names(call, "x", "g");
            Self::new(call, &x, &groups, name)?
        };
        if grouped.groups.len() < 2 {
            bail!("all observations are in the same group");
        }
        Ok(grouped)
    }
}

/// The data of a test for one sample, for two, or for pairs, with no missing value.
pub struct Samples {
    /// For pairs, their differences.
    pub x: Vec<f64>,
    pub y: Option<Vec<f64>>,
    pub paired: bool,
    pub name: String,
    /// The levels that name the two samples, if a formula gave them.
    pub levels: Option<Vector<Text>>,
}

impl Samples {
    pub fn from_call(call: &mut Call) -> Result<Self> {
        let paired = call.has_parameter("paired") && call.arg("paired")?;
        if call.has_parameter("formula") {
            if call.has_parameter("paired") && call.supplied("paired") {
                return Err(error!("cannot use 'paired' in formula method")
                    .hint("give the two samples as x and y, or write Pair(before, after) ~ 1"));
            }
            return Self::from_formula(call);
        }
        let x = numeric(&call.value("x")?, "x")?;
        match call.optional::<Value>("y")? {
            Some(y) if paired => Self::pairs(&x, &numeric(&y, "y")?, both_names(call, "x", "y")),
            Some(y) => {
                let y = Some(present(&numeric(&y, "y")?));
                Ok(Self { y, ..Self::one(&x, both_names(call, "x", "y")) })
            }
            None if paired => bail!("'y' is missing for paired test"),
            None => Ok(Self::one(&x, call.deparsed("x"))),
        }
    }

    fn one(x: &[f64], name: String) -> Self {
        Self { x: present(x), y: None, paired: false, name, levels: None }
    }

    pub fn pairs(x: &[f64], y: &[f64], name: String) -> Result<Self> {
        if x.len() != y.len() {
            return Err(error!("not all arguments have the same length").hint(format!(
                "pairs need as many x as y, and there are {} and {}",
                x.len(),
                y.len()
            )));
        }
        let differences: Vec<f64> = x.iter().zip(y).map(|(x, y)| x - y).collect();
        Ok(Self { paired: true, ..Self::one(&differences, name) })
    }

    fn from_formula(call: &mut Call) -> Result<Self> {
        let (frame, names) = formula_columns(call)?;
        let name = names.join(" by ");
        match (frame.response(), frame.predictors()) {
            (Some(pairs), []) if pairs.column_count() == 2 => {
                let both = numeric(pairs, "x")?;
                let (x, y) = both.split_at(both.len() / 2);
                Self::pairs(x, y, name)
            }
            (Some(x), []) => Ok(Self::one(&numeric(x, "x")?, name)),
            (Some(response), [group]) => {
                let Grouped { groups, levels, name } = Grouped::new(call, response, group, name)?;
                let Ok([x, y]) = <[Vec<f64>; 2]>::try_from(groups) else {
                    return Err(error!("grouping factor must have exactly 2 levels").hint(
                        format!(
                            "{} has {}; the groups go on the right of ~",
                            names[1],
                            levels.len()
                        ),
                    ));
                };
                Ok(Self { x, y: Some(y), paired: false, name, levels: Some(levels) })
            }
            _ => bail!("'formula' missing or incorrect"),
        }
    }
}
