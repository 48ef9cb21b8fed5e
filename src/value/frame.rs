//! The typed view of a data frame.

use super::{Run, Text, Value, Vector, sym};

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

    /// Sets integer or character row names, unchecked.
    pub fn with_row_names(mut self, row_names: impl Into<Value>) -> Self {
        self.0.attributes_mut().set(sym::ROW_NAMES, row_names.into());
        self
    }

    /// This frame's attributes on as many other columns.
    pub fn with_columns(&self, columns: Vec<Value>) -> Self {
        Self(Vector::from(columns).with_attributes(self.0.attributes().clone()))
    }
}

impl From<DataFrame> for Value {
    fn from(frame: DataFrame) -> Self {
        Self::List(frame.0)
    }
}

impl Value {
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
