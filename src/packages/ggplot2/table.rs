//! The data of a layer, as it goes from stage to stage.

use crate::packages::scales::settings::Settings;
use crate::plot::pretty::finite_range;
use crate::value::combine::concatenate;
use crate::value::group::{Groups, members};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Factor, Kind, NA_REAL, Result, Value, Vector};

/// The columns that lie along x, each beside its twin along y.
pub const POSITIONS: [[&str; 2]; 10] = [
    ["x", "y"],
    ["xmin", "ymin"],
    ["xmax", "ymax"],
    ["xend", "yend"],
    ["xintercept", "yintercept"],
    ["xmin_final", "ymin_final"],
    ["xmax_final", "ymax_final"],
    ["xlower", "lower"],
    ["xmiddle", "middle"],
    ["xupper", "upper"],
];

/// 0 for a column that lies along x, and 1 for one along y.
pub fn direction_of(name: &str) -> Option<usize> {
    POSITIONS.iter().find_map(|twins| twins.iter().position(|twin| *twin == name))
}

/// A column's name once x and y have changed places.
pub fn twin(name: &'static str) -> &'static str {
    let twins = POSITIONS.iter().find(|twins| twins.contains(&name));
    twins.map_or(name, |&[x, y]| if name == x { y } else { x })
}

pub fn is_discrete(column: &Value) -> bool {
    Factor::is(column) || matches!(column.kind(), Kind::Text | Kind::Logical)
}

/// The least gap between different numbers, or 1 if there is none.
pub fn resolution(numbers: &[f64]) -> f64 {
    let mut sorted: Vec<f64> = numbers.iter().copied().filter(|x| x.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let gaps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    gaps.filter(|gap| *gap > f64::EPSILON.sqrt()).reduce(f64::min).unwrap_or(1.0)
}

/// Named columns. One that is the same in every row may be stored as one element.
#[derive(Clone, Default)]
pub struct Table {
    columns: Settings,
    rows: usize,
}

impl Table {
    pub fn new(rows: usize) -> Self {
        Self { columns: Settings::default(), rows }
    }

    /// The first column gives the number of rows.
    pub fn of<const N: usize>(columns: [(&'static str, Value); N]) -> Self {
        Self::of_settings(&columns.into())
    }

    pub fn of_settings(columns: &Settings) -> Self {
        let mut table = Self::new(columns.iter().next().map_or(0, |(_, column)| column.len()));
        for (name, column) in columns.iter() {
            table.set(name, column);
        }
        table
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.has(name)
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.columns.names()
    }

    /// A column as it is stored, or NULL.
    pub fn stored(&self, name: &str) -> Value {
        self.columns.raw(name).cloned().unwrap_or_default()
    }

    /// A column with an element for each row. One that is absent is all NA.
    pub fn column(&self, name: &str) -> Value {
        match self.columns.raw(name) {
            Some(column) if column.len() == self.rows => column.clone(),
            Some(constant) => pick(constant, &vec![0; self.rows].into()),
            None => vec![NA_REAL; self.rows].into(),
        }
    }

    pub fn numbers(&self, name: &str) -> Vector<f64> {
        let numbers = self.column(name).into_vector().ok().filter(|it| it.len() == self.rows);
        numbers.unwrap_or_else(|| vec![NA_REAL; self.rows].into())
    }

    /// The number in the first row.
    pub fn first(&self, name: &str) -> f64 {
        self.stored(name).first().unwrap_or(NA_REAL)
    }

    pub fn range(&self, name: &str) -> Option<[f64; 2]> {
        finite_range(self.numbers(name).iter().copied())
    }

    /// Two columns, row by row.
    pub fn pairs(&self, x: &str, y: &str) -> Vec<[f64; 2]> {
        self.numbers(x).iter().zip(&self.numbers(y)).map(|(&x, &y)| [x, y]).collect()
    }

    /// A column of another length than 1 or the table's is recycled.
    pub fn set(&mut self, name: &'static str, column: impl Into<Value>) {
        let column = column.into();
        let fitted = match column.len() {
            length if length == 1 || length == self.rows => column,
            0 => NA_REAL.into(),
            length => pick(&column, &Vec::from_iter((0..self.rows).map(|i| i % length)).into()),
        };
        self.columns.set(name, fitted);
    }

    pub fn with(mut self, name: &'static str, column: impl Into<Value>) -> Self {
        self.set(name, column);
        self
    }

    /// Sets a column unless it is there.
    pub fn fill(&mut self, name: &'static str, column: impl Into<Value>) {
        if !self.has(name) {
            self.set(name, column);
        }
    }

    /// Sets a column to a function of each row's number.
    pub fn compute(&mut self, name: &'static str, at_row: &dyn Fn(usize) -> f64) {
        self.set(name, (0..self.rows).map(at_row).collect::<Value>());
    }

    /// Changes every column that lies along a direction. `change` takes a row and its number.
    pub fn move_along(&mut self, direction: usize, change: &dyn Fn(usize, f64) -> f64) {
        for name in POSITIONS.map(|twins| twins[direction]) {
            if self.has(name) {
                let old = self.numbers(name);
                self.compute(name, &|i| change(i, old[i]));
            }
        }
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        for name in names {
            self.columns.remove(name);
        }
        self
    }

    /// With x and y exchanged, if `is_wanted`.
    pub fn flipped(mut self, is_wanted: bool) -> Self {
        if is_wanted {
            self.columns = self.columns.iter().map(|(name, it)| (twin(name), it.clone())).collect();
        }
        self
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let positions = Positions::from(rows.to_vec());
        let part = |column: &Value| {
            if column.len() == 1 { column.clone() } else { pick(column, &positions) }
        };
        Self {
            columns: self.columns.iter().map(|(name, it)| (name, part(it))).collect(),
            rows: rows.len(),
        }
    }

    pub fn filter(&self, keep: &dyn Fn(usize) -> bool) -> Self {
        let rows: Vec<usize> = (0..self.rows).filter(|&i| keep(i)).collect();
        if rows.len() == self.rows { self.clone() } else { self.select(&rows) }
    }

    /// The rows in the order of some columns of numbers. Ties keep their order.
    pub fn order(&self, names: &[&str]) -> Vec<usize> {
        let keys: Vec<Vector<f64>> = names.iter().map(|name| self.numbers(name)).collect();
        let mut rows: Vec<usize> = (0..self.rows).collect();
        rows.sort_by(|&a, &b| {
            let mut comparisons = keys.iter().map(|key| key[a].total_cmp(&key[b]));
            comparisons.find(|it| it.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        });
        rows
    }

    /// The rows that share each value of a column of numbers, in the order of the values.
    pub fn rows_by(&self, name: &str) -> Vec<Vec<usize>> {
        let keys = self.numbers(name);
        let groups = Groups::of_elements(&keys);
        let mut sets = members(groups.ids.iter().map(|&id| Some(id as usize)), groups.firsts.len());
        sets.sort_by(|a, b| keys[a[0]].total_cmp(&keys[b[0]]));
        sets
    }

    pub fn split(&self, name: &str) -> Vec<Self> {
        if self.stored(name).len() == 1 && !self.is_empty() {
            return vec![self.clone()];
        }
        self.rows_by(name).iter().map(|rows| self.select(rows)).collect()
    }

    /// Without rows that repeat an earlier one.
    pub fn distinct(&self) -> Result<Self> {
        let columns: Vec<Value> = self.names().iter().map(|name| self.column(name)).collect();
        Ok(self.select(&Groups::of_rows(&columns, self.rows)?.firsts))
    }

    /// One table under another, with the columns that all of them have.
    pub fn bind(mut parts: Vec<Self>) -> Result<Self> {
        parts.retain(|part| !part.is_empty());
        if parts.len() < 2 {
            return Ok(parts.pop().unwrap_or_default());
        }
        let mut whole = Self::new(parts.iter().map(Self::rows).sum());
        for name in parts[0].names() {
            if parts.iter().all(|part| part.has(name)) {
                let pieces: Vec<Value> =
                    parts.iter().map(|part| part.column(name).bare()).collect();
                whole.set(name, concatenate(&pieces)?.with_marks_of(&parts[0].stored(name)));
            }
        }
        Ok(whole)
    }

    /// Takes on each column of `source` that is the same in all its rows and is not here yet.
    pub fn inheriting(mut self, source: &Self) -> Self {
        for (name, column) in source.columns.iter() {
            if !self.has(name) && Groups::of(column).is_ok_and(|groups| groups.firsts.len() == 1) {
                self.set(name, pick(column, &Positions::only(0)));
            }
        }
        self
    }

    pub fn to_frame(&self) -> Value {
        let names = self.names();
        let columns = names.iter().map(|name| self.column(name)).collect();
        DataFrame::new(names.into_iter().map(Into::into).collect(), columns, self.rows).into()
    }
}

fn pick(column: &Value, rows: &Positions) -> Value {
    column.gather(rows).listed_like(column).with_marks_of(column)
}
