//! What each coefficient of a fit estimates, in words.

use super::combination::spelled;
use super::geometry::Geometry;
use super::page::listed;
use crate::formula::update::names_in;
use crate::formula::{ModelMatrix, Terms};
use crate::linalg::design::{Design, Part};
use crate::value::{Text, Value, Vector};

/// How a factor's own term codes it.
enum Levels {
    /// A column for each level.
    All,
    /// A column for each level but this one.
    Against(usize),
    OtherContrasts,
}

struct Reading<'a> {
    matrix: &'a ModelMatrix,
    design: Design<'a>,
    terms: &'a Terms,
    response: &'a str,
    xlevels: Value,
}

pub fn meanings(
    geometry: &Geometry,
    matrix: &ModelMatrix,
    terms: &Terms,
    response: &str,
) -> Vec<String> {
    let reading = Reading {
        matrix,
        design: matrix.design(),
        terms,
        response,
        xlevels: geometry.fit.field("xlevels"),
    };
    let meaning = |j: usize| {
        if geometry.triangle.dependent().contains(&j) {
            "its column adds nothing to those before it, so lm() leaves it out".into()
        } else if geometry.is_determined(j) {
            reading.of_column(j).unwrap_or_else(|| "the multiple of its column in the fit".into())
        } else {
            let estimated = spelled(&geometry.estimated_by(j), &geometry.names);
            format!("not estimable alone; this number estimates {estimated}")
        }
    };
    (0..matrix.names.len()).map(meaning).collect()
}

/// The level that a column marks, if it is 1 there and 0 at every other.
fn marked(part: &Part) -> Option<usize> {
    let Part::Coded { values, .. } = part else { return None };
    let mut others = values.iter().enumerate().filter(|(_, value)| **value != 0.0);
    others
        .next()
        .filter(|(_, value)| **value == 1.0 && others.next().is_none())
        .map(|(level, _)| level)
}

impl Reading<'_> {
    fn label(&self, variable: usize) -> &Text {
        &self.terms.variable_labels[variable]
    }

    fn is_factor(&self, variable: usize) -> bool {
        self.matrix.contrasts.field(self.terms.column_name(variable).as_str()).is_some()
    }

    fn level(&self, variable: usize, level: usize) -> Text {
        let levels = self.xlevels.field(self.terms.column_name(variable).as_str());
        let levels: Option<Vector<Text>> = levels.and_then(|levels| levels.coerce().ok());
        // A logical variable has no entry there.
        levels
            .and_then(|levels| levels.at(level))
            .unwrap_or_else(|| if level == 0 { "FALSE" } else { "TRUE" }.into())
    }

    /// The columns of the term that is `variable` alone.
    fn own_columns(&self, variable: usize) -> Vec<usize> {
        let term = self
            .terms
            .terms
            .iter()
            .position(|term| matches!(term.parts[..], [(only, _)] if only == variable));
        (0..self.design.width())
            .filter(|&j| term.is_some_and(|term| self.matrix.assign[j] == term + 1))
            .collect()
    }

    fn coding(&self, variable: usize) -> Levels {
        let parts: Vec<Part> = self
            .own_columns(variable)
            .iter()
            .flat_map(|&j| self.design.columns[j].clone())
            .collect();
        let marks: Option<Vec<usize>> = parts.iter().map(marked).collect();
        let (Some(marks), Some(Part::Coded { values, .. })) = (marks, parts.first()) else {
            return Levels::OtherContrasts;
        };
        match (0..values.len()).filter(|level| !marks.contains(level)).collect::<Vec<_>>()[..] {
            [] => Levels::All,
            [baseline] => Levels::Against(baseline),
            _ => Levels::OtherContrasts,
        }
    }

    /// What it means for the columns of `variable` to be 0.
    fn at_zero(&self, variable: usize) -> String {
        let label = self.label(variable);
        match self.coding(variable) {
            Levels::Against(level) => format!("{label} is {}", self.level(variable, level)),
            _ if self.is_factor(variable) || self.own_columns(variable).len() > 1 => {
                format!("the columns of {label} are 0")
            }
            _ => format!("{label} is 0"),
        }
    }

    /// The variables other than `variable`, in the terms that have it or else in all terms.
    fn others(&self, variable: Option<usize>, interacting: bool) -> Vec<usize> {
        let terms = self.terms.terms.iter().map(|term| term.parts.iter().map(|(part, _)| *part));
        let terms =
            terms.filter(|parts| !interacting || parts.clone().any(|part| Some(part) == variable));
        let mut others: Vec<usize> =
            terms.flatten().filter(|&part| Some(part) != variable).collect();
        others.sort_unstable();
        others.dedup();
        others
    }

    /// The mean where `condition` holds and the columns of `others` are 0.
    fn mean_where(&self, condition: Option<String>, others: &[usize]) -> String {
        let conditions: Vec<String> =
            condition.into_iter().chain(others.iter().map(|&v| self.at_zero(v))).collect();
        let when = if conditions.is_empty() { "" } else { " when " };
        format!("the mean of {}{when}{}", self.response, listed(conditions.iter()))
    }

    /// The conditions under which a difference in `variable` is read.
    fn provisos(&self, variable: usize) -> String {
        let partners = self.others(Some(variable), true);
        let mut text = String::new();
        if !partners.is_empty() {
            text += &format!(", when {}", listed(partners.iter().map(|&v| self.at_zero(v))));
        }
        if self.others(Some(variable), false).len() > partners.len() {
            text += ", with the other terms held fixed";
        }
        text
    }

    fn of_column(&self, j: usize) -> Option<String> {
        let Some(term) = self.matrix.assign[j].checked_sub(1) else {
            return Some(self.mean_where(None, &self.others(None, false)));
        };
        let variables: Vec<usize> =
            self.terms.terms.get(term)?.parts.iter().map(|(v, _)| *v).collect();
        match variables[..] {
            [only] if self.is_factor(only) => self.of_level(j, only),
            [only] => Some(self.of_slope(j, only)),
            _ => self.of_interaction(j, &variables),
        }
    }

    fn of_level(&self, j: usize, variable: usize) -> Option<String> {
        let (label, level) = (self.label(variable), marked(self.design.columns[j].first()?));
        let level = level.map(|level| self.level(variable, level));
        Some(match (self.coding(variable), level) {
            (Levels::All, Some(level)) => self.mean_where(
                Some(format!("{label} is {level}")),
                &self.others(Some(variable), false),
            ),
            (Levels::Against(baseline), Some(level)) => format!(
                "how much higher the mean of {} is when {label} is {level} than when it is {}{}",
                self.response,
                self.level(variable, baseline),
                self.provisos(variable)
            ),
            _ => format!(
                "a contrast among the levels of {label}, in the coding that contrasts() shows"
            ),
        })
    }

    fn of_slope(&self, j: usize, variable: usize) -> String {
        let (code, name) = (&self.terms.variables[variable], &self.matrix.names[j]);
        if matches!(self.design.columns[j][..], [Part::Numbers(x)] if x.iter().all(|&x| x == 1.0)) {
            return format!(
                "the intercept: the mean of {} when the other columns are 0",
                self.response
            );
        }
        let (inputs, columns) = (names_in(code), self.own_columns(variable).len());
        let shares_input = |other: &usize| {
            names_in(&self.terms.variables[*other]).iter().any(|input| inputs.contains(input))
        };
        let is_curve =
            ["poly", "bs", "ns"].into_iter().any(|basis| code.as_call_to(basis).is_some());
        // In d$x and d$z, or X[, 1] and X[, 2], the shared name is only the container.
        let is_extracted =
            ["$", "[", "[["].into_iter().any(|operator| code.as_call_to(operator).is_some());
        if is_curve || !is_extracted && self.others(Some(variable), false).iter().any(shares_input)
        {
            return "one part of a curve; the other parts move with it, so read them together"
                .into();
        }
        let provisos = match self.provisos(variable) {
            none if none.is_empty() && columns > 1 => ", with the other columns held fixed".into(),
            provisos => provisos,
        };
        format!("the change in the mean of {} for one more unit of {name}{provisos}", self.response)
    }

    fn of_interaction(&self, j: usize, variables: &[usize]) -> Option<String> {
        let change = |(&variable, part): (&usize, &Part)| match (part, self.coding(variable)) {
            (Part::Numbers(_), _) => Some(format!("one more unit of {}", self.label(variable))),
            (_, Levels::Against(baseline)) => Some(format!(
                "{} being {} and not {}",
                self.label(variable),
                self.level(variable, marked(part)?),
                self.level(variable, baseline)
            )),
            _ => None,
        };
        let changes: Option<Vec<String>> =
            variables.iter().zip(&self.design.columns[j]).map(change).collect();
        let has_margins = variables.iter().all(|&variable| !self.own_columns(variable).is_empty());
        let is_alone = || variables.iter().all(|&v| self.others(Some(v), true).len() == 1);
        Some(match changes.as_deref() {
            Some([first, second]) if has_margins && is_alone() => {
                format!("how much the effect of {first} changes with {second}")
            }
            _ => format!(
                "part of the joint effect of {}",
                listed(variables.iter().map(|&v| self.label(v)))
            ),
        })
    }
}
