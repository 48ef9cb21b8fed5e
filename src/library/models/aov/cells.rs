//! The cells of a design: the combinations of the values of some of its variables.

use crate::error;
use crate::eval::Call;
use crate::formula::{ModelFrame, Term};
use crate::library::factors::crossing::Crossing;
use crate::linalg::sum::Sum;
use crate::value::{Factor, NA_REAL, Result, Text, Value, Vector};

pub struct Cells {
    pub crossing: Crossing,
    of_row: Factor,
    weights: Option<Vector<f64>>,
    pub counts: Vec<usize>,
    /// The total weight of each cell's rows.
    pub masses: Vec<f64>,
}

/// The positions of a term's variables, ascending.
pub fn variables_of(term: &Term) -> Vec<usize> {
    term.parts.iter().map(|(variable, _)| *variable).collect()
}

pub fn is_factor(frame: &ModelFrame, variable: usize) -> bool {
    let name = frame.terms.column_name(variable);
    frame.frame.column(name.as_str()).is_some_and(|column| !column.is_numeric())
}

pub fn is_categorical(frame: &ModelFrame, term: &Term) -> bool {
    term.parts.iter().all(|(variable, _)| is_factor(frame, *variable))
}

impl Cells {
    /// With no variables, all the rows are one cell.
    pub fn of(call: &mut Call, frame: &ModelFrame, variables: &[usize]) -> Result<Self> {
        let column = |&variable: &usize| {
            let name = frame.terms.column_name(variable);
            match frame.frame.column(name.as_str()) {
                Some(column) if column.len() == frame.rows() => Ok((name, column.clone())),
                _ => Err(error!("cannot tabulate by the matrix '{name}'")),
            }
        };
        let index = match variables {
            [] => vec![1; frame.rows()].into(),
            _ => Value::record(variables.iter().map(column).collect::<Result<Vec<_>>>()?),
        };
        let crossing = Crossing::of(call, &index)?;
        let of_row = crossing.cells()?;
        let weights = frame.weights().map(Value::coerce::<f64>).transpose()?;
        let counts = of_row.counts();
        let mut cells = Self { masses: Vec::new(), counts, crossing, of_row, weights };
        cells.masses = cells.totals(|_| 1.0);
        Ok(cells)
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// The weighted sum in each cell of a number for each row.
    fn totals(&self, of_row: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut totals = vec![Sum::default(); self.len()];
        for (row, cell) in self.of_row.indices().enumerate() {
            let weight = self.weights.as_ref().and_then(|weights| weights.at(row)).unwrap_or(1.0);
            if let Some(cell) = cell {
                totals[cell].add_product(weight, of_row(row));
            }
        }
        totals.into_iter().map(Sum::value).collect()
    }

    /// The weighted mean in each cell of a number for each row, and NA in an empty one.
    pub fn means(&self, of_row: impl Fn(usize) -> f64) -> Vec<f64> {
        let mean = |(total, &mass): (f64, &f64)| if mass > 0.0 { total / mass } else { NA_REAL };
        self.totals(of_row).into_iter().zip(&self.masses).map(mean).collect()
    }

    /// The one count that every cell has, if there is one.
    pub fn replication(&self) -> Option<usize> {
        self.counts.first().filter(|&first| self.counts.iter().all(|count| count == first)).copied()
    }

    /// Each cell's levels, joined by colons.
    pub fn names(&self) -> Vec<String> {
        let name = |cell: usize| {
            let levels: Vec<Text> = self.crossing.levels_at(cell).collect();
            levels.iter().map(Text::as_str).collect::<Vec<_>>().join(":")
        };
        (0..self.len()).map(name).collect()
    }

    /// The cell of `outer` that holds each cell that has rows, unless one of them straddles two.
    pub fn nesting_in(&self, outer: &Self) -> Option<Vec<Option<usize>>> {
        let mut holders = vec![None; self.len()];
        for (cell, holder) in self.of_row.indices().zip(outer.of_row.indices()) {
            let Some((cell, holder)) = cell.zip(holder) else { continue };
            if *holders[cell].get_or_insert(holder) != holder {
                return None;
            }
        }
        Some(holders)
    }
}
