//! Which panels a plot has, where each lies, and which rows of data go into it.

use super::labellers::labeller_named;
use crate::eval::Call;
use crate::packages::ggplot2::text::labels;
use crate::packages::rlang::{Mask, Quosure};
use crate::packages::scales::settings::Settings;
use crate::plot::label::Label;
use crate::value::combine::concatenate;
use crate::value::group::{Groups, distinct, locate};
use crate::value::{DataFrame, Factor, Result, Symbol, Text, Value};
use crate::{args, bail, error};

/// The level of a panel in the margins, which takes all rows.
const ALL: usize = usize::MAX;
const MOST_PANELS: usize = 10_000;

/// A panel's place in the grid. Arrays go across and then up, and their pairs from low to high.
#[derive(Clone, Default)]
pub struct Cell {
    /// Its column from the left and its row from the top.
    pub place: [usize; 2],
    /// Which of the scales it has.
    pub scales: [usize; 2],
    /// The lines of the strip on each side, from the panel outwards.
    pub strips: [[Vec<Label>; 2]; 2],
    /// Its level of each variable.
    key: Vec<usize>,
}

pub struct Facets {
    pub settings: Settings,
    pub is_wrapped: bool,
    pub cells: Vec<Cell>,
    variables: Vec<Variable>,
}

struct Variable {
    title: &'static str,
    levels: Vec<Text>,
    /// For each data set that has the variable, the level of each row.
    codes: Vec<Option<Vec<usize>>>,
}

fn mentions(code: &Value, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    match code {
        Value::Symbol(name) => is_wanted(name.name()),
        Value::Language(call) => {
            call.operands().any(|part| crate::system::with_stack(|| mentions(part, is_wanted)))
        }
        _ => false,
    }
}

impl Variable {
    fn new(call: &mut Call, title: &'static str, code: &Quosure, sets: &[Value]) -> Result<Self> {
        let mut columns = Vec::new();
        for data in sets {
            let is_elsewhere = |name: &str| {
                data.position_of(name).is_none()
                    && sets.iter().any(|it| it.position_of(name).is_some())
            };
            let is_absent = |name: Symbol| {
                data.position_of(name.name()).is_none() && code.env.find(name).is_none()
            };
            let is_unknown = matches!(code.expr, Value::Symbol(name) if is_absent(name));
            let mut column = None;
            if !data.is_null() && !is_unknown && !mentions(&code.expr, &is_elsewhere) {
                let value = Mask::new(call, data)?.eval(call, code)?;
                column = Some(value)
                    .filter(|it| it.is_atomic() && [1, data.row_count()].contains(&it.len()));
            }
            columns.push(
                column
                    .map(|it| {
                        if it.is_object() && !Factor::is(&it) {
                            call.invoke("factor", args![it])
                        } else {
                            Ok(it)
                        }
                    })
                    .transpose()?,
            );
        }
        let present = || columns.iter().flatten();
        if present().next().is_none() {
            return Err(error!(
                "At least one layer must contain all faceting variables: `{title}`"
            )
            .hint("no data of the plot have such a column"));
        }
        let mut levels = match present().any(Factor::is) {
            true => distinct(
                &present()
                    .map(|it| Ok(Factor::of(it)?.levels().to_vec()))
                    .collect::<Result<Vec<_>>>()?
                    .concat(),
            )
            .into_vec(),
            false => Factor::of(&concatenate(present())?)?.levels().to_vec(),
        };
        if present().any(Value::any_missing) {
            levels.push(Text::NA);
        }
        let codes = |(column, data): (&Option<Value>, &Value)| {
            let Some(column) = column else { return Ok(None) };
            let factor = Factor::of(column)?;
            let found = locate(factor.levels(), &levels);
            let codes = factor.indices().map(|level| {
                level
                    .and_then(|it| found.get(it).copied())
                    .unwrap_or(levels.len().saturating_sub(1))
            });
            Ok(Some(codes.cycle().take(data.row_count()).collect()))
        };
        let codes = columns.iter().zip(sets).map(codes).collect::<Result<_>>()?;
        Ok(Self { title, levels, codes })
    }
}

/// The rows and columns that hold `count` panels.
pub fn grid_shape(count: usize, rows: Option<usize>, columns: Option<usize>) -> Result<[usize; 2]> {
    let shape = match (rows.filter(|&it| it > 0), columns.filter(|&it| it > 0)) {
        (Some(rows), Some(columns)) => [rows, columns],
        (Some(rows), None) => [rows, count.div_ceil(rows)],
        (None, Some(columns)) => [count.div_ceil(columns), columns],
        (None, None) => {
            let columns = match count {
                0..=3 => count.max(1),
                4 => 2,
                5..=6 => 3,
                7..=12 => count.div_ceil(3),
                _ => (count as f64).sqrt().ceil() as usize,
            };
            [count.div_ceil(columns), columns]
        }
    };
    if shape[0].saturating_mul(shape[1]) < count || shape[0].max(shape[1]) > MOST_PANELS {
        bail!(
            "Need {count} panels, but together `nrow` and `ncol` provide {}.",
            shape[0].saturating_mul(shape[1])
        );
    }
    Ok(shape.map(|length| length.max(1)))
}

impl Facets {
    /// `sets` are the data of each layer, and then those of the plot.
    pub fn new(call: &mut Call, facet: &Value, sets: &[Value]) -> Result<Self> {
        let settings = Settings::of(facet);
        let mut variables = Vec::new();
        for (title, code) in ["facets", "rows", "cols"]
            .map(|name| settings.part(name))
            .iter()
            .flat_map(Settings::iter)
        {
            let code = Quosure::new(code.clone(), call.env);
            variables.push(Variable::new(call, title, &code, sets)?);
        }
        let mut facets = Self {
            settings,
            is_wrapped: facet.inherits("FacetWrap"),
            cells: vec![Cell::default()],
            variables,
        };
        if !facets.variables.is_empty() {
            facets.cells =
                if facets.is_wrapped { facets.wrapped(call)? } else { facets.crossed(call)? };
        }
        Ok(facets)
    }

    /// Whether a setting such as `scales` or `space` frees a direction.
    pub fn frees(&self, setting: &str, direction: usize) -> bool {
        self.settings
            .text(setting)
            .is_some_and(|it| it == "free" || it == ["free_x", "free_y"][direction])
    }

    /// The combinations of levels of some variables, in order.
    fn keys(&self, variables: &[Variable]) -> Result<Vec<Vec<usize>>> {
        let mut keys = vec![Vec::new()];
        if self.settings.flag("drop") == Some(false) {
            for variable in variables {
                keys = keys
                    .iter()
                    .flat_map(|key| {
                        (0..variable.levels.len()).map(move |level| [&key[..], &[level]].concat())
                    })
                    .take(MOST_PANELS + 1)
                    .collect();
            }
        } else if let Some(first) = variables.first() {
            keys.clear();
            for set in 0..first.codes.len() {
                if let Some(codes) =
                    variables.iter().map(|it| it.codes[set].as_ref()).collect::<Option<Vec<_>>>()
                {
                    let key = |row: usize| codes.iter().map(|codes| codes[row]).collect::<Vec<_>>();
                    keys.extend(
                        Groups::by_key((0..codes[0].len()).map(key)).firsts.into_iter().map(key),
                    );
                }
            }
        }
        let margins = self.settings.value("margins");
        for (i, variable) in variables.iter().enumerate() {
            if margins.is_true()
                || margins
                    .elements::<Text>()
                    .is_some_and(|names| names.iter().any(|it| it == variable.title))
            {
                let totals: Vec<_> = keys
                    .iter()
                    .map(|key| [&key[..i], &vec![ALL; key.len() - i]].concat())
                    .collect();
                keys.extend(totals);
            }
        }
        keys.sort_unstable();
        keys.dedup();
        match keys.len() {
            0 => bail!("Faceting variables must have at least one value."),
            1..=MOST_PANELS => Ok(keys),
            _ => bail!("These facets would give more than {MOST_PANELS} panels."),
        }
    }

    /// For each key, the lines of its strip from the panel outwards.
    fn strips(
        &self,
        call: &mut Call,
        variables: &[Variable],
        keys: &[Vec<usize>],
        side: &str,
    ) -> Result<Vec<Vec<Label>>> {
        let column = |(i, variable): (usize, &Variable)| {
            let level = |key: &Vec<usize>| {
                variable.levels.get(key[i]).map_or("(all)", Text::as_str).to_owned()
            };
            (variable.title, Value::texts(keys.iter().map(level)))
        };
        let mut lines =
            Value::from(DataFrame::from_columns(variables.iter().enumerate().map(column)));
        if let Some(labeller) = self.settings.get("labeller").filter(|_| !variables.is_empty()) {
            let labeller = labeller_named(call, labeller)?;
            lines = call.apply(&labeller, args![lines.with_attribute("type", side)])?;
        }
        let lines = lines
            .elements()
            .unwrap_or(std::slice::from_ref(&lines))
            .iter()
            .map(labels)
            .collect::<Result<Vec<_>>>()?;
        let strip = |i: usize| {
            lines
                .iter()
                .rev()
                .map(|line| line.get(i).cloned().flatten().unwrap_or("NA".into()))
                .collect()
        };
        Ok((0..keys.len()).map(strip).collect())
    }

    fn wrapped(&self, call: &mut Call) -> Result<Vec<Cell>> {
        let keys = self.keys(&self.variables)?;
        let strips = self.strips(call, &self.variables, &keys, "wrap")?;
        let order = match self.settings.text("dir") {
            None | Some("h") if self.settings.flag("as.table") == Some(false) => "lb",
            None | Some("h") => "lt",
            Some("v") => "tl",
            Some(corner) => corner,
        };
        let given_rows = self.settings.read("nrow")?;
        let given_columns = self.settings.read("ncol")?;
        let [mut rows, mut columns] = grid_shape(keys.len(), given_rows, given_columns)?;
        if self.settings.text("dir") == Some("v") && given_rows.or(given_columns).is_none() {
            (rows, columns) = (columns, rows);
        }
        let (direction, end) = match self.settings.text("strip.position") {
            Some("left") => (0, 0),
            Some("right") => (0, 1),
            Some("bottom") => (1, 0),
            _ => (1, 1),
        };
        let cell = |(i, (key, mut strip)): (usize, (Vec<usize>, Vec<Label>))| {
            let [column, row] = if order.starts_with(['l', 'r']) {
                [i % columns, i / columns]
            } else {
                [i / rows, i % rows]
            };
            let place = [
                if order.contains('r') { columns - 1 - column } else { column },
                if order.contains('b') { rows - 1 - row } else { row },
            ];
            let mut cell = Cell {
                place,
                scales: [0, 1].map(|d| if self.frees("scales", d) { i } else { 0 }),
                key,
                ..Cell::default()
            };
            if (direction, end) == (1, 0) {
                strip.reverse();
            }
            cell.strips[direction][end] = strip;
            cell
        };
        Ok(keys.into_iter().zip(strips).enumerate().map(cell).collect())
    }

    fn crossed(&self, call: &mut Call) -> Result<Vec<Cell>> {
        let (of_rows, of_columns) = self
            .variables
            .split_at(self.settings.part("rows").names().len().min(self.variables.len()));
        let (mut rows, columns) = (self.keys(of_rows)?, self.keys(of_columns)?);
        if rows.len() * columns.len() > MOST_PANELS {
            bail!("These facets would give more than {MOST_PANELS} panels.");
        }
        if self.settings.flag("as.table") == Some(false) {
            rows.reverse();
        }
        let beside = self.strips(call, of_rows, &rows, "rows")?;
        let above = self.strips(call, of_columns, &columns, "cols")?;
        let [go_below, go_left] = ["x", "y"]
            .map(|axis| self.settings.text("switch").is_some_and(|it| it == axis || it == "both"));
        let mut cells = Vec::new();
        for (row, row_key) in rows.iter().enumerate() {
            for (column, column_key) in columns.iter().enumerate() {
                let place = [column, row];
                let scales = [0, 1].map(|d| if self.frees("scales", d) { place[d] } else { 0 });
                let mut cell = Cell {
                    place,
                    scales,
                    key: [&row_key[..], column_key].concat(),
                    ..Cell::default()
                };
                if column == if go_left { 0 } else { columns.len() - 1 } {
                    cell.strips[0][usize::from(!go_left)] = beside[row].clone();
                }
                if row == if go_below { rows.len() - 1 } else { 0 } {
                    cell.strips[1][usize::from(!go_below)] = above[column].clone();
                }
                cells.push(cell);
            }
        }
        Ok(cells)
    }

    /// The rows of a data set, each as often as it has panels, and those panels counted from 1.
    /// `None` if there is only the one panel.
    pub fn assign(&self, set: usize, count: usize) -> Option<(Vec<usize>, Vec<i32>)> {
        if self.variables.is_empty() {
            return None;
        }
        let level = |variable: &Variable, row: usize| {
            variable.codes[set].as_ref().and_then(|codes| codes.get(row).copied())
        };
        let key = |row: usize| {
            self.variables.iter().map(|it| level(it, row)).collect::<smallvec::SmallVec<[_; 2]>>()
        };
        let groups = Groups::by_key((0..count).map(key));
        let panels_of = |&row: &usize| {
            let own = key(row);
            let takes = |cell: &Cell| {
                own.iter()
                    .zip(&cell.key)
                    .all(|(own, &level)| level == ALL || own.is_none_or(|it| it == level))
            };
            self.cells.iter().zip(1..).filter(|(cell, _)| takes(cell)).map(|it| it.1).collect()
        };
        let panels: Vec<Vec<i32>> = groups.firsts.iter().map(panels_of).collect();
        Some(
            groups
                .ids
                .iter()
                .enumerate()
                .flat_map(|(row, &id)| panels[id as usize].iter().map(move |&panel| (row, panel)))
                .unzip(),
        )
    }
}
