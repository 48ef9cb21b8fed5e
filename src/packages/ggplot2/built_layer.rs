//! One layer while its plot is built: its aesthetics, its groups and its missing values.

use super::geoms::Geom;
use super::layers::OwnDefaults;
use super::mapping::{Stage, code_at};
use super::stats::Stat;
use super::table::{Table, is_discrete, twin};
use super::theme::Theme;
use crate::eval::{Call, describe};
use crate::packages::rlang::Mask;
use crate::packages::scales::settings::Settings;
use crate::plot::colour::Colour;
use crate::value::group::Groups;
use crate::value::{Factor, Kind, Result, Value, sym};
use crate::{args, error};

pub struct Layer {
    pub geom: &'static Geom,
    pub stat: &'static Stat,
    pub settings: Settings,
    pub params: Settings,
    /// Its own, then what it inherits, then what its statistic supplies.
    pub mapping: Settings,
    pub table: Table,
    /// The table before scales turned its values into colours and the like.
    pub unscaled: Table,
    /// Whether x and y have exchanged their roles, as in level bars.
    pub is_flipped: bool,
    /// Whether x and y were mapped to levels.
    pub is_discrete: [bool; 2],
}

/// How a statistic or a geom tells whether its layer is flipped.
#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    Fixed,
    /// It summarises x, or else y.
    OneVariable,
    /// It runs along whichever of x and y has levels, or has no interval.
    Along,
    /// The same, and given only one variable it summarises that across the other.
    Across,
}

impl Layer {
    pub(super) fn new(call: &mut Call, object: &Value, plot: &Settings) -> Result<Self> {
        let settings = Settings::of(object);
        let geom = Geom::named(settings.text("geom").unwrap_or_default())?;
        let stat = Stat::named(settings.text("stat").unwrap_or_default())?;
        let (mut params, mut mapping) = (settings.part("params"), settings.part("mapping"));
        // Scripts change a finished layer under ggplot2's own names for its parameters.
        for changes in ["aes_params", "geom_params", "stat_params"] {
            params.update(&settings.part(changes));
        }
        let inherits = settings.flag("inherit.aes") != Some(false);
        for (name, code) in plot
            .part("mapping")
            .iter()
            .filter(|(name, _)| inherits && !settings.part("mapping").has(name))
        {
            mapping.set(name, code);
        }
        for (name, code) in mapping.clone().iter() {
            if code.is_null() || params.get(name).is_some() && geom.has_aesthetic(name) {
                mapping.remove(name);
            } else if ["colour", "fill"].contains(&name)
                && code.as_str().and_then(Colour::parse).is_some()
                && !plot
                    .list("scales")
                    .iter()
                    .any(|scale| scale.field("aesthetics").and_then(Value::as_str) == Some(name))
            {
                let colour = code.as_str().unwrap_or_default();
                call.advise(&format!(
                    "inside aes(), \"{colour}\" is the name of a group, \
                     not a colour: to paint the layer, write {name} = \"{colour}\" outside \
                     aes()"
                ));
            }
        }
        let (table, unscaled) = (Table::default(), Table::default());
        Ok(Self {
            geom,
            stat,
            settings,
            params,
            mapping,
            table,
            unscaled,
            is_flipped: false,
            is_discrete: [false; 2],
        })
    }

    /// Evaluates the entries of the mapping that belong to a stage, among the columns of `data`.
    pub fn evaluate(
        &self,
        call: &mut Call,
        stage: Stage,
        data: &dyn Fn() -> Value,
    ) -> Result<Settings> {
        let (mut columns, mut mask) = (Settings::default(), None);
        for (name, entry) in self.mapping.iter() {
            let Some(code) = code_at(call, entry, stage)? else { continue };
            let mask = match &mask {
                Some(mask) => mask,
                None => mask.insert(Mask::new(call, &data())?),
            };
            let mut column = mask.eval(call, &code)?;
            if column.inherits("POSIXlt") {
                column = call.invoke("as.POSIXct", args![column])?;
            }
            match column.kind() {
                Kind::Null => {}
                Kind::Other => {
                    return Err(error!("Aesthetics are not valid data columns.").hint(format!(
                        "{name} = {} is {}: the data have no column of that name",
                        code.label(),
                        describe(&column)
                    )));
                }
                _ => {
                    let marks =
                        column.attributes().only(&[sym::LEVELS, sym::CLASS, "tzone".into()]);
                    let is_marked = ["factor", "Date", "POSIXct", "AsIs"]
                        .iter()
                        .any(|class| column.inherits(class));
                    columns.set(
                        name,
                        if is_marked { column.with_attributes(marks) } else { column.bare() },
                    );
                }
            }
        }
        Ok(columns)
    }

    pub fn set_columns(table: &mut Table, columns: &Settings) -> Result<()> {
        for (name, column) in columns.iter() {
            if column.len() != 1 && column.len() != table.rows() {
                return Err(error!(
                    "Aesthetics must be either length 1 or the same as the data ({}).",
                    table.rows()
                )
                .hint(format!("{name} has {} values", column.len())));
            }
            table.set(name, column);
        }
        Ok(())
    }

    /// Numbers the groups: by `group` if that is mapped, or else by all the discrete aesthetics.
    pub(super) fn add_groups(&mut self) -> Result<()> {
        let table = &mut self.table;
        let divides = |name: &&str| {
            if table.has("group") {
                *name == "group"
            } else {
                *name != "label" && is_discrete(&table.stored(name))
            }
        };
        let factors = table
            .names()
            .into_iter()
            .filter(divides)
            .map(|name| Factor::of(&table.column(name)))
            .collect::<Result<Vec<_>>>()?;
        if factors.is_empty() {
            table.set("group", -1);
            return Ok(());
        }
        let codes: Vec<Value> = factors.iter().map(|it| it.codes().clone().bare().into()).collect();
        let groups = Groups::of_rows(&codes, table.rows())?;
        let mut order: Vec<usize> = (0..groups.firsts.len()).collect();
        // As an unsigned number, the code of NA comes last.
        order.sort_by_cached_key(|&id| {
            factors.iter().map(|it| it.codes()[groups.firsts[id]] as u32).collect::<Vec<_>>()
        });
        let mut numbers = vec![0; order.len()];
        for (id, number) in order.into_iter().zip(1..) {
            numbers[id] = number;
        }
        table.set("group", groups.ids.iter().map(|&id| numbers[id as usize]).collect::<Value>());
        Ok(())
    }

    pub fn orient(&self, rule: Orientation) -> bool {
        let has = |name: &str| self.table.has(name) || self.params.has(name);
        match (self.params.text("orientation"), rule) {
            (_, Orientation::Fixed) => false,
            (Some(axis), _) => axis == "y",
            _ if self.params.text("binaxis").is_some() => false,
            (_, Orientation::OneVariable) if has("x") != has("y") => has("y"),
            (_, Orientation::OneVariable) => self.is_discrete == [true, false],
            (_, Orientation::Across) if has("x") != has("y") && !has("lower") && !has("xlower") => {
                has("x")
            }
            _ if (has("xmin") || has("xmax")) != (has("ymin") || has("ymax"))
                && self.geom.has_interval() =>
            {
                has("xmin") || has("xmax")
            }
            _ if self.is_discrete[0] != self.is_discrete[1] => self.is_discrete[1],
            (_, Orientation::Across) => {
                let groups = self.table.split("group");
                let is_constant = |name| {
                    groups
                        .iter()
                        .all(|group| group.range(name).is_none_or(|[low, high]| low == high))
                };
                is_constant("y") && !is_constant("x")
            }
            _ => false,
        }
    }

    /// Fails unless the layer has some aesthetics, which are named as if it were not flipped.
    pub(super) fn require(&self, function: &str, names: &'static str) -> Result<Vec<&'static str>> {
        let names: Vec<_> = names
            .split_whitespace()
            .map(|name| if self.is_flipped { twin(name) } else { name })
            .collect();
        let missing: Vec<_> = names
            .iter()
            .copied()
            .filter(|name| !self.table.has(name) && !self.params.has(name))
            .collect();
        if !missing.is_empty() {
            return Err(error!(
                "`{function}()` requires the following missing aesthetics: {}.",
                missing.join(" and ")
            )
            .hint(format!("map each to a column, as in aes({} = column)", missing[0])));
        }
        Ok(names)
    }

    /// Drops the rows that `is_usable` refuses in any of some columns, with a warning.
    pub(super) fn drop_rows(
        &mut self,
        call: &mut Call,
        names: &[&str],
        must_be_finite: bool,
        function: &str,
    ) -> Result<()> {
        let mut is_lost = vec![false; self.table.rows()];
        for column in names.iter().map(|name| self.table.stored(name)).filter(Value::is_atomic) {
            let faults = match column.elements::<f64>() {
                Some(numbers) if must_be_finite => numbers.iter().map(|x| !x.is_finite()).collect(),
                _ if column.any_missing() => column.missing_mask(),
                _ => continue,
            };
            is_lost
                .iter_mut()
                .zip(faults.iter().cycle())
                .for_each(|(is_lost, fault)| *is_lost |= fault);
        }
        let lost = is_lost.iter().filter(|it| **it).count();
        if lost > 0 && !self.params.is_true("na.rm") {
            let rows = if lost == 1 { "row" } else { "rows" };
            let what = if must_be_finite { "non-finite" } else { "missing values or values" };
            call.warn(format!(
                "Removed {lost} {rows} containing {what} outside the scale range (`{function}()`)."
            ))?;
        }
        // A line breaks where a value is missing, so it keeps such rows.
        if lost > 0 && (must_be_finite || !self.geom.breaks_at_gaps()) {
            self.table = self.table.filter(&|i| !is_lost[i]);
        }
        Ok(())
    }

    /// Drops the rows that cannot be drawn.
    pub fn drop_missing(&mut self, call: &mut Call) -> Result<()> {
        let function = format!("geom_{}", self.geom.name);
        let names =
            self.geom.required.split_whitespace().chain(self.geom.needed.split_whitespace());
        let names: Vec<_> =
            names.map(|name| if self.is_flipped { twin(name) } else { name }).collect();
        self.drop_rows(call, &names, false, &function)
    }

    /// Gives a table the layer's fixed aesthetics, the geom's defaults, and what `after_scale`
    /// asks.
    pub fn complete(
        &self,
        call: &mut Call,
        table: &mut Table,
        theme: &Theme,
        is_key: bool,
    ) -> Result<()> {
        let is_set = |(name, value): &(&str, &Value)| {
            self.geom.has_aesthetic(name) && !value.is_null() && (!is_key || value.len() == 1)
        };
        let as_column = |value: &Value| {
            if value.kind() == Kind::Other {
                Value::Expressions(vec![value.clone()].into())
            } else {
                value.clone()
            }
        };
        let fixed: Settings = self
            .params
            .iter()
            .filter(is_set)
            .map(|(name, value)| (name, as_column(value)))
            .collect();
        if self.geom.has_lines_only() && table.has("size") {
            table.fill("linewidth", table.stored("size"));
        }
        for (name, value) in call.session.state::<OwnDefaults>().0.part(self.geom.name).iter() {
            table.fill(name, value);
        }
        self.geom.add_defaults(table, theme)?;
        let changed = self.evaluate(call, Stage::AfterScale, &|| table.to_frame());
        Self::set_columns(table, &if is_key { changed.unwrap_or_default() } else { changed? })?;
        Self::set_columns(table, &fixed)
    }
}
