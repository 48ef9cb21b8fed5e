//! The rows that `augment` adds its columns to.

use super::columns::part;
use crate::eval::{Call, converted};
use crate::packages::tibble::Tibble;
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Result, Text, Value, Vector};
use crate::{args, error};

pub struct Observations {
    pub fit: Value,
    pub newdata: Option<Value>,
    pub table: Tibble,
    /// The data as they came.
    data: Value,
}

/// A data frame or a matrix as a table, with its row names as a column unless they just count.
pub fn with_row_names(call: &mut Call, data: Value) -> Result<Tibble> {
    let data = if data.dim().is_some() { call.invoke("data.frame", args![data])? } else { data };
    let frame: DataFrame = converted(data, "data")?;
    let counts = |(label, row): (&Text, usize)| label.as_str().parse() == Ok(row);
    if frame.has_automatic_row_names() || frame.row_labels().iter().zip(1..).all(counts) {
        return Ok(Tibble::of(&frame));
    }
    Ok(Tibble::new([(".rownames", frame.row_labels().into())]).beside(Tibble::of(&frame)))
}

impl Observations {
    /// From the arguments `x`, `data` and `newdata`.
    pub fn of(call: &mut Call) -> Result<Self> {
        let (mut fit, newdata) = (call.value("x")?, call.optional::<Value>("newdata")?);
        let given: Option<Value> = call.given("data")?;
        let data = match newdata.clone().or(given) {
            Some(data) => data,
            None => call.value("data")?,
        };
        let table = with_row_names(call, data.clone())?;
        let pads_rows = part(&fit, "na.action").inherits("exclude");
        if pads_rows && newdata.is_none() && table.rows == part(&fit, "residuals").row_count() {
            fit = call.invoke("[[<-", args![fit, "na.action", Value::Null])?;
        }
        Ok(Self { fit, newdata, table, data })
    }

    /// The table, with what a model frame says of its terms and of the rows that it left out.
    pub fn into_value(self) -> Value {
        Value::from(self.table)
            .with_attribute("terms", self.data.attribute("terms"))
            .with_attribute("na.action", self.data.attribute("na.action"))
    }

    pub fn add(&mut self, name: &str, column: Value) -> Result<()> {
        if column.row_count() != self.table.rows {
            let (values, rows) = (column.row_count(), self.table.rows);
            return Err(error!("The fit has {values} values of `{name}` for {rows} rows of data.")
                .hint(
                    "if rows with missing values were left out, fit with na.action = na.exclude",
                ));
        }
        self.table.set(&name.into(), column);
        Ok(())
    }

    /// Adds what a function of the fit gives, without its names.
    pub fn add_from(&mut self, call: &mut Call, name: &str, function: &str) -> Result<()> {
        let column = call.invoke(function, args![&self.fit])?;
        self.add(name, column.bare())
    }

    pub fn predict(&self, call: &mut Call, settings: Vec<Arg>) -> Result<Value> {
        let mut args = args![&self.fit];
        args.extend(self.newdata.iter().map(|data| Arg::named("newdata", data)));
        args.extend(settings);
        call.invoke("predict", args)
    }

    /// Adds what `predict` gives: values, perhaps with limits, perhaps in a list with their errors.
    pub fn add_predictions(&mut self, call: &mut Call, settings: Vec<Arg>) -> Result<()> {
        let predicted = self.predict(call, settings)?;
        let values = predicted.field("fit").unwrap_or(&predicted);
        if let Some((rows, 3)) = values.matrix_shape() {
            for (j, name) in [".fitted", ".lower", ".upper"].into_iter().enumerate() {
                let column = values.gather(&Positions::column(j, rows));
                self.add(name, column.with_names(values.dimnames().along(0)))?;
            }
        } else {
            self.add(".fitted", values.clone().bare())?;
        }
        predicted.field("se.fit").map_or(Ok(()), |errors| self.add(".se.fit", errors.clone()))
    }

    /// Adds the response less `.fitted`, unless new data lack the response.
    pub fn add_residuals(&mut self, call: &mut Call) -> Result<()> {
        let Some(data) = self.newdata.clone() else {
            return self.add_from(call, ".resid", "residuals");
        };
        let formula = call.invoke("formula", args![&self.fit])?;
        let Some(response) = formula.as_language().and_then(|it| it.operands().rev().nth(1)) else {
            return Ok(());
        };
        let needed: Vector<Text> = call.invoke("all.vars", args![response])?.into_vector()?;
        if !needed.iter().all(|name| self.table.names.contains(name)) {
            return Ok(());
        }
        let home = call.invoke("environment", args![&formula])?;
        let observed = call.invoke("eval", args![response, data, home])?;
        let residuals = call.invoke("-", args![observed, self.table.column(".fitted")?])?;
        self.add(".resid", residuals.bare())
    }
}
