//! A table while Rust code works on it.

use super::vectors::{recycled, rows_at};
use crate::error;
use crate::eval::{FromValue, nearest};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Error, Result, Symbol, Text, Value, sym};

pub const CLASSES: &[&str] = &["tbl_df", "tbl", "data.frame"];

/// Named columns with `rows` rows each. As a [`Value`] it is a tibble.
#[derive(Clone, Default)]
pub struct Tibble {
    pub names: Vec<Text>,
    pub columns: Vec<Value>,
    pub rows: usize,
}

impl Tibble {
    /// A table as high as its first column.
    pub fn new<N: Into<Text>>(columns: impl IntoIterator<Item = (N, Value)>) -> Self {
        Self::of(&DataFrame::from_columns(columns))
    }

    /// A table with no columns yet.
    pub fn with_rows(rows: usize) -> Self {
        Self { rows, ..Self::default() }
    }

    /// The columns of any data frame.
    pub fn of(frame: &DataFrame) -> Self {
        Self {
            names: frame.names().to_vec(),
            columns: frame.columns().to_vec(),
            rows: frame.rows(),
        }
    }

    pub fn view(value: &Value) -> Option<Self> {
        DataFrame::view(value).as_ref().map(Self::of)
    }

    /// A table of columns that are equally long, or have one element to repeat.
    pub fn recycling(names: Vec<Text>, columns: Vec<Value>) -> Result<Self> {
        let sizes = columns.iter().map(Value::row_count);
        let rows = sizes.clone().find(|&size| size != 1).or(sizes.min()).unwrap_or(0);
        let fit = |(name, column): (&Text, Value)| recycled(column, rows, name.as_str());
        let columns = names.iter().zip(columns).map(fit).collect::<Result<_>>()?;
        Ok(Self { names, columns, rows })
    }

    pub fn is(value: &Value) -> bool {
        DataFrame::is(value) && value.inherits("tbl_df")
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Text, &Value)> + Clone {
        self.names.iter().zip(&self.columns)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// Like [`Self::position`], with an error that shows the nearest names.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| no_such_column(name, &self.names))
    }

    pub fn column(&self, name: &str) -> Result<&Value> {
        Ok(&self.columns[self.find(name)?])
    }

    pub fn push(&mut self, name: impl Into<Text>, column: Value) {
        self.names.push(name.into());
        self.columns.push(column);
    }

    /// Replaces the column with this name, or adds it at the end.
    pub fn set(&mut self, name: &Text, column: Value) {
        match self.position(name.as_str()) {
            Some(j) => self.columns[j] = column,
            None => self.push(name.clone(), column),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let j = self.position(name)?;
        self.names.remove(j);
        Some(self.columns.remove(j))
    }

    /// Puts the columns of `other` before the one at `position`.
    pub fn insert(&mut self, position: usize, other: Self) {
        self.names.splice(position..position, other.names);
        self.columns.splice(position..position, other.columns);
    }

    /// This table's columns, and then those of `other`.
    pub fn beside(mut self, other: Self) -> Self {
        self.insert(self.width(), other);
        self
    }

    /// The columns at `positions`.
    pub fn pick(&self, positions: &[usize]) -> Self {
        Self {
            names: positions.iter().map(|&j| self.names[j].clone()).collect(),
            columns: positions.iter().map(|&j| self.columns[j].clone()).collect(),
            rows: self.rows,
        }
    }

    /// The positions of the columns that are not among `positions`.
    pub fn others(&self, positions: &[usize]) -> Vec<usize> {
        let mut is_other = vec![true; self.width()];
        positions.iter().for_each(|&j| is_other[j] = false);
        (0..self.width()).filter(|&j| is_other[j]).collect()
    }

    pub fn without(&self, positions: &[usize]) -> Self {
        self.pick(&self.others(positions))
    }

    /// The given rows. One past the end is all NA.
    pub fn rows_at(&self, rows: &Positions) -> Result<Self> {
        let columns = self.columns.iter().map(|it| rows_at(it, rows)).collect::<Result<_>>()?;
        Ok(Self { names: self.names.clone(), columns, rows: rows.len() })
    }

    /// A plain data frame.
    pub fn into_frame(self) -> DataFrame {
        DataFrame::new(self.names.into(), self.columns, self.rows)
    }

    /// A data frame with the class and other attributes of `model`, but not its row names.
    pub fn like(self, model: &Value) -> Value {
        let mut attributes = model.attributes().clone();
        attributes.set(sym::NAMES, self.names.into());
        attributes.set(sym::ROW_NAMES, DataFrame::automatic_row_names(self.rows));
        Value::list(self.columns).with_attributes(attributes)
    }
}

impl From<Tibble> for Value {
    fn from(table: Tibble) -> Self {
        Value::list(table.columns)
            .with_attribute(sym::ROW_NAMES, DataFrame::automatic_row_names(table.rows))
            .with_class(CLASSES)
            .with_attribute(sym::NAMES, table.names)
    }
}

impl FromValue for Tibble {
    const EXPECTED: &'static str = "a data frame";

    fn from_value(value: &Value) -> Option<Self> {
        let table = Self::view(value)?;
        table.columns.iter().all(|column| column.row_count() == table.rows).then_some(table)
    }
}

/// The error for a wrong column name, with the nearest ones, or else with those that there are.
pub fn no_such_column(name: &str, known: &[Text]) -> Error {
    const MOST_LISTED: usize = 12;
    let near = nearest(name.into(), known.iter().filter_map(Text::as_name));
    let near = Vec::from_iter(near.into_iter().map(Symbol::name));
    let all = Vec::from_iter(known.iter().take(MOST_LISTED).map(Text::as_str));
    let more = if known.len() > MOST_LISTED { ", ..." } else { "" };
    error!("Column `{name}` doesn't exist.").hint(match near.is_empty() {
        true if known.is_empty() => "there are no columns".into(),
        true => format!("the columns are {}{more}", all.join(", ")),
        false => format!("did you mean {}?", near.join(" or ")),
    })
}
