//! The typed view of a data frame.

use super::group::make_unique;
use super::subscript::Positions;
use super::subset::rows_of;
use super::{Attributes, Factor, Result, Run, Text, Value, Vector, sym};
use crate::system::with_stack;

/// Named columns of equal height. A column may be a matrix.
#[derive(Clone)]
pub struct DataFrame(Vector<Value>);

impl DataFrame {
    /// A frame with automatic row names. Each column must have `rows` rows.
    pub fn new(names: Vector<Text>, columns: Vec<Value>, rows: usize) -> Self {
        let mut columns = Vector::from(columns);
        let attributes = columns.attributes_mut();
        attributes.set(sym::NAMES, names.into());
        attributes.set(sym::CLASS, "data.frame".into());
        attributes.set(sym::ROW_NAMES, Self::automatic_row_names(rows));
        Self(columns)
    }

    /// A frame as high as its first column.
    pub fn from_columns<N: Into<Text>>(columns: impl IntoIterator<Item = (N, Value)>) -> Self {
        let (names, columns): (Vec<Text>, Vec<Value>) =
            columns.into_iter().map(|(name, column)| (name.into(), column)).unzip();
        let rows = columns.first().map_or(0, Value::row_count);
        Self::new(names.into(), columns, rows)
    }

    pub fn automatic_row_names(rows: usize) -> Value {
        Value::Integers(Vector::from_run(Run { automatic: true, ..Run::up_to(rows) }))
    }

    pub fn is(value: &Value) -> bool {
        matches!(value, Value::List(_)) && value.inherits("data.frame")
    }

    pub fn view(value: &Value) -> Option<Self> {
        Self::is(value).then(|| value.coerce().ok().map(Self))?
    }

    pub fn columns(&self) -> &[Value] {
        &self.0
    }

    pub fn names(&self) -> Vector<Text> {
        Value::from(self.clone())
            .names()
            .unwrap_or_else(|| vec![Text::default(); self.0.len()].into())
    }

    pub fn column(&self, name: &str) -> Option<&Value> {
        self.0.get(self.names().iter().position(|known| known == name)?)
    }

    pub fn rows(&self) -> usize {
        self.0.attributes().get(sym::ROW_NAMES).map_or(0, Value::len)
    }

    /// The row names as they are stored: integers or strings.
    pub fn row_names(&self) -> Value {
        self.0
            .attributes()
            .get(sym::ROW_NAMES)
            .cloned()
            .unwrap_or_else(|| Self::automatic_row_names(0))
    }

    /// The row names as strings, which are not spelled until they are read.
    pub fn row_labels(&self) -> Vector<Text> {
        self.row_names().into_vector().unwrap_or_default()
    }

    /// Whether the rows were never named or subset, so that `as.matrix` gives them no names.
    pub fn has_automatic_row_names(&self) -> bool {
        matches!(self.row_names(), Value::Integers(numbers) if numbers.run().is_some_and(|run| run.automatic))
    }

    /// Whether the row names are the numbers 1 to n, automatic or not.
    pub fn has_counted_rows(&self) -> bool {
        match self.row_names() {
            Value::Integers(numbers) if numbers.run().is_some() => {
                numbers.at(0).is_none_or(|first| first == 1)
            }
            other => {
                other.elements::<i32>().is_some_and(|all| all.iter().zip(1..).all(|(&a, b)| a == b))
            }
        }
    }

    /// Sets integer or character row names, unchecked.
    pub fn with_row_names(mut self, row_names: impl Into<Value>) -> Self {
        self.0.attributes_mut().set(sym::ROW_NAMES, row_names.into());
        self
    }

    /// This frame's attributes on as many other columns.
    pub fn with_columns(&self, columns: Vec<Value>) -> Self {
        Self(Vector::from(columns).with_attributes(self.0.attributes().clone()))
    }

    pub fn named_columns(&self) -> impl Iterator<Item = (Text, &Value)> {
        let names = self.names();
        self.0.iter().enumerate().map(move |(j, column)| (names.at(j).unwrap_or_default(), column))
    }

    pub fn with_names(self, names: Vector<Text>) -> Self {
        self.edited(|attributes| attributes.set(sym::NAMES, names.into()))
    }

    /// R's methods set the class last, and `attributes` and `dput` show it.
    pub fn reclassed(self) -> Self {
        self.edited(|attributes| {
            let class = attributes.get(sym::CLASS).into();
            attributes.set(sym::CLASS, Value::Null);
            attributes.set(sym::CLASS, class);
        })
    }

    fn edited(mut self, edit: impl FnOnce(&mut Attributes)) -> Self {
        edit(self.0.attributes_mut());
        self
    }

    /// The given columns, with this frame's class and row names and no other attribute.
    pub fn select_columns(&self, columns: &Positions) -> Self {
        let mut attributes = Attributes::default();
        attributes.set(sym::NAMES, columns.gather(&self.names()).into());
        attributes.set(sym::CLASS, self.0.attributes().get(sym::CLASS).into());
        attributes.set(sym::ROW_NAMES, self.row_names());
        Self(columns.gather(&self.0).with_attributes(attributes))
    }

    /// The given rows. One past the end is all NA, and repeated rows get names of their own.
    pub fn select_rows(&self, rows: &Positions) -> Result<Self> {
        let columns =
            self.0.iter().map(|column| column.select_rows(rows)).collect::<Result<_>>()?;
        // A tibble never has names for its rows.
        let is_tibble = Value::from(self.clone()).inherits("tbl_df");
        let names = if is_tibble {
            Self::automatic_row_names(rows.len())
        } else {
            self.names_of_rows(rows)
        };
        Ok(self.with_columns(columns).with_row_names(names).reclassed())
    }

    fn names_of_rows(&self, rows: &Positions) -> Value {
        let all = self.row_names();
        if let (Positions::Run(rows), Value::Integers(numbers)) = (rows, &all)
            && let Some(run) = numbers.run().filter(|run| !run.descending)
            && rows.end <= numbers.len()
        {
            let first = run.first + rows.start as i32;
            return Value::Integers(Vector::from_run(Run { first, ..Run::up_to(rows.len()) }));
        }
        if rows.are_distinct_within(all.len()) {
            return all.gather(rows);
        }
        // A bootstrap resamples rows many times and never looks at their names.
        let (length, rows) = (rows.len(), rows.clone());
        let spell = move || {
            let labels = all.gather(&rows).into_vector::<Text>().unwrap_or_default();
            make_unique(&Vec::from_iter(labels.iter().map(|label| label.as_str().into())), ".")
        };
        Vector::from_recipe(length, spell).into()
    }
}

impl From<DataFrame> for Value {
    fn from(frame: DataFrame) -> Self {
        Self::List(frame.0)
    }
}

impl Value {
    /// Some rows of a data frame or of one of its columns. A column with a class keeps it.
    pub fn select_rows(&self, rows: &Positions) -> Result<Value> {
        if let Some(frame) = DataFrame::view(self) {
            return Ok(with_stack(|| frame.select_rows(rows))?.into());
        }
        let selected = rows_of(self, rows)?;
        let keeps_class = self.is_object()
            && !selected.is_object()
            && !self.inherits("table")
            && !self.inherits("ts");
        Ok(if keeps_class { selected.with_marks_of(self) } else { selected })
    }

    /// Takes on the attributes of `model` that do not depend on its length, such as a class.
    pub fn with_marks_of(self, model: &Value) -> Value {
        let marks = model.attributes().without(&[sym::NAMES, sym::DIM, sym::DIMNAMES]);
        marks.iter().fold(self, |marked, (name, mark)| marked.with_attribute(name, mark))
    }

    /// R's `NROW`.
    pub fn row_count(&self) -> usize {
        match (self.dim(), DataFrame::view(self)) {
            (Some([rows, ..]), _) => *rows as usize,
            (_, Some(frame)) => frame.rows(),
            _ => self.len(),
        }
    }

    /// R's `NCOL`.
    pub fn column_count(&self) -> usize {
        match self.dim() {
            Some([_, columns, ..]) => *columns as usize,
            _ if DataFrame::is(self) || self.is_null() => self.len(),
            _ => 1,
        }
    }
}

/// A vector recycled over the cells of `count` columns, column after column.
pub fn spread_over_columns(x: &Value, rows: usize, count: usize) -> Result<Vec<Value>> {
    let cells = Factor::spelled_out(x.clone()).recycle(rows * count)?;
    Ok((0..count).map(|j| cells.gather(&Positions::column(j, rows))).collect())
}
