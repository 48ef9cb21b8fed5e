//! A verb's data frame, with its groups, and the making of a result that is like it.

use super::list_of;
use super::partition::Partition;
use crate::eval::{Call, converted, describe};
use crate::packages::rlang::Quosure;
use crate::packages::tibble::gathering::fetched;
use crate::packages::tibble::vectors::rows_at;
use crate::packages::tibble::{CLASSES, Tibble, repair};
use crate::packages::tidyselect::positions;
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{DataFrame, Kind, Recipe, Result, Text, Value, Vector, sym};
use crate::{args, error};
use std::rc::Rc;

/// The classes that the verbs handle themselves. Any other may have methods of its own.
pub const FRAMES: &[&str] = &["grouped_df", "rowwise_df", "tbl_df", "tbl", "data.frame"];

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    None,
    /// By `.by`, for one verb.
    Passing,
    Lasting,
    Rowwise,
}

#[derive(Clone)]
pub struct Data {
    /// The data frame as it came.
    pub value: Value,
    pub table: Tibble,
    pub grouping: Grouping,
    /// A row for each group.
    pub keys: Tibble,
    pub partition: Rc<Partition>,
    /// Whether levels of a factor that no row has are left without a group.
    pub drops: bool,
}

/// The columns that the latest verb's data are grouped by, for `group_cols`.
#[derive(Default)]
pub struct LatestKeys(pub Vec<Text>);

/// The `.rows` of a grouped data frame, which are listed only if R code looks at them.
struct GroupRows {
    partition: Rc<Partition>,
    /// The columns that the groups were found from. If those have changed, so may the groups.
    source: Vec<Value>,
}

impl Recipe<Value> for GroupRows {
    fn compute(&self) -> Vec<Value> {
        let rows = |group| counted_from_one(self.partition.rows_of(group).iter());
        (0..self.partition.count).map(rows).collect()
    }
}

impl Data {
    /// The argument `name`, which must be a data frame.
    pub fn of(call: &mut Call, name: &str) -> Result<Self> {
        let value = call.value(name)?;
        if !DataFrame::is(&value) {
            let (verb, class) = (call.name(), value.class().at(0).unwrap_or_default());
            let error = error!(
                "no applicable method for '{verb}' applied to an object of class \"{class}\""
            );
            return Err(error.hint(match verb {
                "filter" if value.is_numeric() => {
                    "dplyr hides R's own filter: write stats::filter".into()
                }
                _ if value.is_function() => {
                    "the data is a function: a variable of that name may not have been made yet"
                        .into()
                }
                _ => format!("{verb}() takes a data frame first, and this is {}", describe(&value)),
            }));
        }
        let data = Self::new(value, call.arg(name)?)?;
        call.session.state::<LatestKeys>().0.clone_from(&data.keys.names);
        Ok(data)
    }

    /// The same, grouped by the columns that the argument `by` selects, if it was given.
    pub fn by(call: &mut Call, name: &str, by: &str) -> Result<Self> {
        let data = Self::of(call, name)?;
        let Some(selection) = Quosure::given(call, by)? else { return Ok(data) };
        if data.grouping != Grouping::None {
            return Err(error!("Can't supply `{by}` when `{name}` is a grouped data frame.")
                .hint("ungroup() it first"));
        }
        let columns = data.table.pick(&positions(call, &selection, &data.table)?);
        if columns.width() == 0 {
            return Ok(data);
        }
        let (keys, partition) = Partition::by_appearance(&columns)?;
        Ok(Self { grouping: Grouping::Passing, keys, partition: partition.into(), ..data })
    }

    pub fn view(value: &Value) -> Result<Self> {
        Self::new(value.clone(), converted(value.clone(), ".data")?)
    }

    fn new(value: Value, table: Tibble) -> Result<Self> {
        let stored = value.attribute("groups").unwrap_or_default();
        let drops = stored.attribute(".drop").is_none_or(|drop| drop.is_true());
        let mut keys = Tibble::view(&stored).unwrap_or_default();
        let rows = keys.remove(".rows").unwrap_or_default();
        let plain = Self { drops, ..Self::ungrouped(value, table) };
        if plain.value.inherits("rowwise_df") {
            return Ok(plain.by_row(&keys.names));
        } else if !plain.value.inherits("grouped_df") {
            return Ok(plain);
        }
        let source = plain.existing(&keys.names).columns;
        if let Value::List(rows) = &rows
            && let Some(known) = rows.recipe::<GroupRows>()
            && known.source.len() == source.len()
            && known.source.iter().zip(&source).all(|(a, b)| a.is_same_vector(b))
        {
            let partition = known.partition.clone();
            return Ok(Self { grouping: Grouping::Lasting, keys, partition, ..plain });
        }
        plain.grouped_by(&keys.names)
    }

    pub fn ungrouped(value: Value, table: Tibble) -> Self {
        let partition = Partition::whole(table.rows).into();
        Self {
            value,
            table,
            grouping: Grouping::None,
            keys: Tibble::with_rows(1),
            partition,
            drops: true,
        }
    }

    pub fn without_groups(&self) -> Self {
        Self { drops: self.drops, ..Self::ungrouped(self.value.clone(), self.table.clone()) }
    }

    fn existing(&self, names: &[Text]) -> Tibble {
        self.table
            .pick(&Vec::from_iter(names.iter().filter_map(|it| self.table.position(it.as_str()))))
    }

    /// Grouped by those of `names` that it has.
    pub fn grouped_by(&self, names: &[Text]) -> Result<Self> {
        let columns = self.existing(names);
        if columns.width() == 0 {
            return Ok(self.without_groups());
        }
        let (keys, partition) = Partition::sorted(&columns, self.drops)?;
        Ok(Self { grouping: Grouping::Lasting, keys, partition: partition.into(), ..self.clone() })
    }

    pub fn by_row(&self, names: &[Text]) -> Self {
        let partition = Partition::each_row(self.table.rows).into();
        Self { grouping: Grouping::Rowwise, keys: self.existing(names), partition, ..self.clone() }
    }

    /// The positions of the columns that it is grouped by.
    pub fn key_positions(&self) -> Vec<usize> {
        self.keys.names.iter().filter_map(|name| self.table.position(name.as_str())).collect()
    }

    pub fn is_grouped(&self) -> bool {
        matches!(self.grouping, Grouping::Lasting | Grouping::Rowwise)
    }

    /// R's `group_data`: the keys, and the rows of each group.
    pub fn group_data(&self) -> Value {
        let (partition, source) = (self.partition.clone(), self.existing(&self.keys.names).columns);
        let rows = Vector::from_recipe(partition.count, GroupRows { partition, source });
        let mut table = self.keys.clone();
        table.push(".rows", list_of(rows.into(), Vec::<i32>::new().into()));
        let drops = (self.grouping == Grouping::Lasting).then_some(self.drops);
        Value::from(table).with_attribute(".drop", drops)
    }

    /// The table with the groups as they are now. One that came with none keeps its attributes.
    pub fn into_value(self) -> Value {
        let had_groups = self.value.inherits("grouped_df") || self.value.inherits("rowwise_df");
        let groups = self.is_grouped().then(|| self.group_data());
        let result = if had_groups { self.table.into() } else { self.table.like(&self.value) };
        let own: &[&str] = match self.grouping {
            Grouping::Lasting => &["grouped_df"],
            Grouping::Rowwise => &["rowwise_df"],
            _ if had_groups => &[],
            _ => return result,
        };
        result.unclassed().with_attribute("groups", groups).with_class(&[own, CLASSES].concat())
    }

    /// Another table in place of this one, grouped in the same way by the columns `keys`.
    pub fn regrouped(&self, table: Tibble, keys: &[Text]) -> Result<Value> {
        let new = Self { table, ..self.clone() };
        let (old_keys, new_keys) = (self.existing(&self.keys.names), new.existing(keys));
        let are_same = old_keys.names == new_keys.names
            && old_keys.columns.iter().zip(&new_keys.columns).all(|(a, b)| a.is_same_vector(b));
        Ok(match self.grouping {
            Grouping::Lasting if !are_same => new.grouped_by(keys)?.into_value(),
            Grouping::Rowwise => new.by_row(keys).into_value(),
            _ => new.into_value(),
        })
    }

    /// A result like this data frame, whatever its rows and columns.
    pub fn rebuilt(&self, table: Tibble) -> Result<Value> {
        self.regrouped(table, &self.keys.names)
    }

    /// Gives a result with this data frame's rows its row names too.
    pub fn with_row_names(&self, result: Value) -> Value {
        match self.is_grouped() {
            true => result,
            false => result.with_attribute(sym::ROW_NAMES, self.value.attribute(sym::ROW_NAMES)),
        }
    }

    /// A result with the same rows and other columns.
    pub fn with_columns(&self, table: Tibble) -> Result<Value> {
        Ok(self.with_row_names(self.rebuilt(table)?))
    }

    /// Row names that are words go with their rows. Numbers do not.
    pub fn row_labels(&self) -> Option<Value> {
        self.value.attribute(sym::ROW_NAMES).filter(|it| it.kind() == Kind::Text)
    }

    /// A result with some of the rows.
    pub fn with_rows(&self, rows: &Positions) -> Result<Value> {
        self.with_rows_preserving(rows, false)
    }

    /// The same, but with `preserves`, groups that have lost all their rows stay.
    pub fn with_rows_preserving(&self, rows: &Positions, preserves: bool) -> Result<Value> {
        let table = self.table.rows_at(rows)?;
        if self.grouping == Grouping::Lasting {
            let ids = match rows {
                Positions::Listed(rows) => fetched(&self.partition.ids, rows, 0),
                run => run.iter().map(|row| self.partition.ids[row]).collect(),
            };
            let partition = Partition::new(ids, self.partition.count);
            // The groups need finding again only if one of them is now empty.
            if preserves || partition.sizes().all(|size| size > 0) {
                return Ok(Self { table, partition: partition.into(), ..self.clone() }.into_value());
            }
        }
        let result = self.rebuilt(table)?;
        let Some(labels) = self.row_labels() else { return Ok(result) };
        let labels = repair::unique(&rows_at(&labels, rows)?.into_vector()?);
        Ok(result.with_attribute(sym::ROW_NAMES, labels))
    }

    /// The same data, with no class or attribute beyond those of a data frame or a tibble.
    pub fn plain(self) -> Self {
        if self.is_grouped() {
            return self;
        }
        Self { value: self.with_row_names(self.fresh(self.table.clone())), ..self }
    }

    /// A new table as a tibble if this is one, and otherwise as a plain data frame.
    pub fn fresh(&self, table: Tibble) -> Value {
        if Tibble::is(&self.value) { table.into() } else { table.into_frame().into() }
    }

    /// A new table as a tibble that is grouped by `keys`.
    pub fn fresh_grouped(&self, table: Tibble, keys: &[Text]) -> Result<Value> {
        let plain = Self { drops: self.drops, ..Self::ungrouped(table.clone().into(), table) };
        Ok(plain.grouped_by(keys)?.into_value())
    }
}

/// The result of a verb that picks columns, which dplyr does with `[`. So a class of another
/// package sheds what it sheds there, such as readr's types or the heading of an `anova`.
pub fn subscripted(call: &mut Call, mut result: Value) -> Result<Value> {
    if Tibble::is(&result) {
        let rows = DataFrame::automatic_row_names(result.row_count());
        result = result.with_attribute(sym::ROW_NAMES, rows);
    }
    if FRAMES.contains(&result.class()[0].as_str()) {
        return Ok(result);
    }
    let all = Vector::<i32>::counting(result.len());
    call.invoke("[", args![result, all])
}
