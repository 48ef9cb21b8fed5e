//! The cells that several factors make together: what tables and grouped summaries go through.

use super::levels::as_factor;
use crate::eval::{Builtin, Call};
use crate::formula::{Terms, TermsOptions};
use crate::system::memory::room_for;
use crate::value::elementwise::common_length;
use crate::value::order::order_by;
use crate::value::{Dimnames, Factor, Kind, NA_INTEGER, Result, Text, Value, Vector, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("interaction(..., drop = FALSE, sep = \".\", lex.order = FALSE)", |call| {
        let parts = call.dots_list()?;
        let parts = match parts.elements::<Value>() {
            Some([]) => bail!("No factors specified"),
            Some([list @ Value::List(_)]) => list.clone(),
            _ => parts,
        };
        Ok(interaction(call, &parts)?.into())
    })
    .help("One factor whose levels are the combinations of those of several.")
    .example("interaction(c(\"a\", \"b\"), c(\"x\", \"y\"))")];

/// Factors of one length. Their cells are counted with the first factor varying fastest.
pub struct Crossing {
    pub factors: Vec<Factor>,
    pub titles: Option<Vector<Text>>,
}

impl Crossing {
    /// Of one vector, or of a list of them.
    pub fn of(call: &mut Call, index: &Value) -> Result<Self> {
        let (parts, titles) = match index.elements::<Value>() {
            Some(parts) => (parts, index.names()),
            None => (std::slice::from_ref(index), None),
        };
        let factors = parts.iter().map(|part| as_factor(call, part)).collect::<Result<_>>()?;
        Ok(Self { factors, titles })
    }

    /// Fails unless every factor has `rows` elements.
    pub fn of_length(self, rows: usize) -> Result<Self> {
        match self.factors.iter().find(|factor| factor.len() != rows) {
            Some(odd) => Err(error!("arguments must have same length").hint(format!(
                "there are {rows} values, and {} labels to group them by",
                odd.len()
            ))),
            None => Ok(self),
        }
    }

    pub fn extents(&self) -> Vec<usize> {
        self.factors.iter().map(|factor| factor.levels().len()).collect()
    }

    /// Gives one element for each cell the shape of an array.
    pub fn shaped(&self, cells: Value) -> Value {
        let labels = self.factors.iter().map(|factor| Some(factor.levels().clone())).collect();
        cells
            .with_dim(&self.extents())
            .with_dimnames(Dimnames { labels, titles: self.titles.clone() })
    }

    fn rows(&self) -> usize {
        common_length(self.factors.iter().map(Factor::len))
    }

    /// Each row's cell, as a factor with a numbered level for every cell, empty or not.
    pub fn cells(&self) -> Result<Factor> {
        let count = self.extents().into_iter().fold(1, usize::saturating_mul);
        if count > i32::MAX as usize {
            bail!("attempt to make a table with >= 2^31 elements");
        }
        room_for::<Value>(count)?;
        if let [only] = &self.factors[..] {
            return Ok(only.clone());
        }
        let (mut codes, mut stride) = (vec![1; self.rows()], 1);
        for factor in &self.factors {
            // A shorter factor is recycled.
            for turn in codes.chunks_mut(factor.len().max(1)) {
                for (code, level) in turn.iter_mut().zip(factor.indices()) {
                    let step = level.map_or(0, |level| level as i32) * stride as i32;
                    let is_missing = level.is_none() | (*code == NA_INTEGER);
                    *code = if is_missing { NA_INTEGER } else { *code + step };
                }
            }
            stride *= factor.levels().len();
        }
        Ok(Factor::new(codes, Vector::counting(count), false))
    }

    /// Like [`Self::cells`], with levels only for the cells that have rows.
    pub fn occupied_cells(&self) -> Result<Factor> {
        let rows = self.rows();
        let count = self.extents().into_iter().fold(1, usize::saturating_mul);
        if count <= rows.max(1024) {
            let cells = self.cells()?;
            let mut occupied = 0;
            let next = |size: usize| {
                occupied += i32::from(size > 0);
                occupied
            };
            let renumbered: Vec<i32> = cells.counts().into_iter().map(next).collect();
            if occupied as usize == count {
                return Ok(Factor::new(cells.codes().to_vec(), Vector::counting(count), false));
            }
            let codes =
                cells.indices().map(|cell| cell.map_or(NA_INTEGER, |cell| renumbered[cell]));
            return Ok(Factor::new(codes.collect(), Vector::counting(occupied as usize), false));
        }
        // There are too many cells to list, so rows are sorted and numbered in that order.
        let key = |level: Option<usize>| level.map_or(u64::MAX, |level| level as u64);
        let keys = |factor: &Factor| factor.indices().cycle().take(rows).map(key).collect();
        let keys: Vec<Vec<u64>> = self.factors.iter().rev().map(keys).collect();
        let mut sorted = order_by(&keys);
        sorted.retain(|&row| keys.iter().all(|key| key[row] != u64::MAX));
        let (mut codes, mut occupied) = (vec![NA_INTEGER; rows], 0);
        for cell in sorted.chunk_by(|&a, &b| keys.iter().all(|key| key[a] == key[b])) {
            occupied += 1;
            cell.iter().for_each(|&row| codes[row] = occupied);
        }
        Ok(Factor::new(codes, Vector::counting(occupied as usize), false))
    }

    /// The level of each factor at `cell`.
    pub fn levels_at(&self, cell: usize) -> impl Iterator<Item = Text> + '_ {
        let extents = self.extents();
        let indices = Vec::from_iter(coordinates(cell, &extents));
        self.factors.iter().zip(indices).map(|(factor, index)| factor.levels()[index].clone())
    }
}

/// The index along each dimension of the cell at `offset`.
pub fn coordinates(mut offset: usize, extents: &[usize]) -> impl Iterator<Item = usize> + '_ {
    extents.iter().map(move |&extent| {
        let index = offset % extent;
        offset /= extent;
        index
    })
}

/// The index along dimension `d` of each cell of an array, in the order of storage.
pub fn indices_along(extents: &[usize], d: usize) -> impl Iterator<Item = usize> + use<> {
    let (run, extent) = (extents[..d].iter().product::<usize>(), extents[d]);
    (0..extents.iter().product()).map(move |cell: usize| cell / run % extent)
}

/// The combinations of a list of vectors, by the built-in's `drop`, `sep` and `lex.order`.
pub fn interaction(call: &mut Call, parts: &Value) -> Result<Factor> {
    let (separator, last_fastest): (String, bool) = (call.arg("sep")?, call.arg("lex.order")?);
    let mut crossing = Crossing::of(call, parts)?;
    if last_fastest {
        crossing.factors.reverse();
    }
    let joined = |mut levels: Vec<Text>| {
        if last_fastest {
            levels.reverse();
        }
        Text::from(Vec::from_iter(levels.iter().map(Text::as_str)).join(&separator))
    };
    let (cells, labels): (_, Vector<Text>) = if call.arg("drop")? {
        let cells = crossing.occupied_cells()?;
        let level =
            |factor: &Factor, row| factor.levels()[factor.codes().cycled(row) as usize - 1].clone();
        let label =
            |row| joined(crossing.factors.iter().map(|factor| level(factor, row)).collect());
        let labels = cells.first_members().iter().map(label).collect();
        (cells, labels)
    } else {
        let cells = crossing.cells()?;
        let labels =
            (0..cells.levels().len()).map(|cell| joined(crossing.levels_at(cell).collect()));
        (cells, labels.collect())
    };
    Ok(cells.relabelled(&labels).with_order(false))
}

/// The variables of a formula such as `~ a + b`, found in `data`, as a list. Others stay as is.
pub fn grouping_variables(call: &mut Call, index: Value, data: &Value) -> Result<Value> {
    if index.as_call_to(sym::TILDE).is_none() || data.kind() != Kind::List {
        return Ok(index);
    }
    let options = TermsOptions { columns: data.names(), ..TermsOptions::default() };
    let terms = Terms::of(&index, &options, call.env)?;
    let scope = call.data_env(data, &terms.formula.env)?;
    let evaluate = |(k, code)| Ok((terms.column_name(k), call.session.eval(code, &scope)?));
    Ok(Value::record(terms.variables.iter().enumerate().map(evaluate).collect::<Result<Vec<_>>>()?))
}
