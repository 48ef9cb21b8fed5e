//! The one-sided formulas of nlme's structures, such as `~ time | subject`, and their values.

use super::parts::{chain, crossed};
use crate::eval::Call;
use crate::formula::Formula;
use crate::print::deparse::one_line;
use crate::value::{DataFrame, Env, Factor, Result, Value};
use crate::{args, bail, error};
use nalgebra::DMatrix;

/// Where such a formula finds its variables.
pub struct Variables {
    pub scope: Env,
    pub rows: usize,
}

impl Variables {
    pub fn of_data(call: &mut Call, data: &Value) -> Result<Self> {
        let frame = DataFrame::view(data).ok_or_else(|| error!("'data' must be a data frame"))?;
        Ok(Self { scope: call.data_env(data, call.env)?, rows: frame.rows() })
    }

    fn column(&self, call: &mut Call, code: &Value) -> Result<Value> {
        let column = call.session.eval(code, &self.scope)?;
        if !column.is_atomic() || column.len() != self.rows {
            bail!("{} must have one value for each row", one_line(code));
        }
        Ok(column)
    }

    /// Each of the nested groupings in `a/b`, from the outermost, with only the levels that occur.
    pub fn groupings(&self, call: &mut Call, code: &Value) -> Result<Vec<Factor>> {
        let grouping = |part: &Value| {
            let column = self.column(call, part)?;
            Ok(Factor::of(&column)?.without_unused_levels())
        };
        chain(code, "/")
            .iter()
            .flat_map(|part| chain(part, "*"))
            .collect::<Vec<_>>()
            .iter()
            .map(grouping)
            .collect()
    }
}

/// What stands before a formula's bar, and what after it if it has one.
pub fn sides(formula: &Formula) -> (Value, Option<Value>) {
    let predictors = formula
        .predictors
        .as_call_to("(")
        .and_then(|it| it.operand(0))
        .unwrap_or(&formula.predictors);
    match predictors.as_call_to("|").and_then(|bar| bar.operand(0).zip(bar.operand(1))) {
        Some((covariate, groups)) => (covariate.clone(), Some(groups.clone())),
        None => (formula.predictors.clone(), None),
    }
}

pub fn formula_of(structure: &Value) -> Result<Formula> {
    Formula::of(&structure.attribute("formula").unwrap_or_default(), &Env::unwatched())
}

/// Whether a formula's covariate is the fitted values.
pub fn follows_fit(formula: &Formula) -> bool {
    sides(formula).0.as_call_to("fitted").is_some()
}

pub struct Covariates {
    columns: Vec<Value>,
    groupings: Vec<Factor>,
    pub rows: usize,
}

impl Covariates {
    pub fn new(call: &mut Call, formula: &Formula, variables: &Variables) -> Result<Self> {
        let (covariate, groups) = sides(formula);
        let mut columns = Vec::new();
        for code in
            chain(&covariate, "+").iter().filter(|code| !code.is_numeric() && !follows_fit(formula))
        {
            let column = variables.column(call, code)?;
            columns.push(if Factor::is(&column) {
                column.bare()
            } else {
                call.invoke("unclass", args![column])?
            });
        }
        let groupings =
            groups.map(|code| variables.groupings(call, &code)).transpose()?.unwrap_or_default();
        if groupings.iter().any(|grouping| grouping.indices().any(|level| level.is_none())) {
            bail!("missing values in the groups of {}", one_line(&formula.call()));
        }
        Ok(Self { columns, groupings, rows: variables.rows })
    }

    pub fn groups(&self, separator: &str) -> Option<Factor> {
        (!self.groupings.is_empty()).then(|| crossed(&self.groupings, separator))
    }

    pub fn numbers(&self) -> Result<Option<DMatrix<f64>>> {
        let mut elements = Vec::new();
        for column in &self.columns {
            if !column.is_number_like() {
                bail!("the covariate of a correlation or variance structure must be numeric");
            }
            elements.extend(column.coerce::<f64>()?.iter());
        }
        Ok((!self.columns.is_empty())
            .then(|| DMatrix::from_vec(self.rows, self.columns.len(), elements)))
    }
}
