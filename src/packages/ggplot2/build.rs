//! From a plot to a table of marks for each layer, stage by stage.

use super::facets::Facets;
use super::geoms::Geom;
use super::layers::OwnDefaults;
use super::mapping::{Stage, code_at, title_of};
use super::plot::data_of;
use super::positions;
use super::scales::Scale;
use super::stats::{Job, Stat};
use super::table::{POSITIONS, Table, direction_of, is_discrete, twin};
use super::theme::Theme;
use crate::eval::{Call, describe};
use crate::packages::rlang::Mask;
use crate::packages::scales::settings::Settings;
use crate::plot::colour::Colour;
use crate::value::group::Groups;
use crate::value::{Factor, Kind, Language, Result, Value, sym};
use crate::{args, bail, error};

/// The aesthetics besides positions that have scales.
const LOOKS: [&str; 7] = ["colour", "fill", "size", "linewidth", "alpha", "shape", "linetype"];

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

pub struct Built {
    pub plot: Settings,
    pub theme: Theme,
    pub facets: Facets,
    pub layers: Vec<Layer>,
    /// The scales of x and of y: one each, or with free scales one for each panel, row or column.
    pub axes: [Vec<Scale>; 2],
    /// The scales of other aesthetics.
    pub scales: Vec<Scale>,
    /// Titles by aesthetic, and those of the plot.
    pub labels: Settings,
    /// Whether the coordinates put x up the page.
    pub is_turned: bool,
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
    fn new(call: &mut Call, object: &Value, plot: &Settings) -> Result<Self> {
        let settings = Settings::of(object);
        let geom = Geom::named(settings.text("geom").unwrap_or_default())?;
        let stat = Stat::named(settings.text("stat").unwrap_or_default())?;
        let (params, mut mapping) = (settings.part("params"), settings.part("mapping"));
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
                call.advise(&format!("inside aes(), \"{colour}\" is the name of a group, not a colour: to paint the layer, write {name} = \"{colour}\" outside aes()"));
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
    fn add_groups(&mut self) -> Result<()> {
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
    fn require(&self, function: &str, names: &'static str) -> Result<Vec<&'static str>> {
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
    fn drop_rows(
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
            let (rows, what) = (
                if lost == 1 { "row" } else { "rows" },
                if must_be_finite { "non-finite" } else { "missing values or values" },
            );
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

    /// Gives a table the layer's fixed aesthetics, the geom's defaults, and what `after_scale` asks.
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

impl Built {
    pub fn new(call: &mut Call, plot: &Value) -> Result<Self> {
        if !plot.inherits("ggplot") {
            bail!("`plot` must be a <ggplot> object, not {}.", describe(plot));
        }
        let plot = Settings::of(plot);
        let blank =
            [Settings::from([("geom", "blank".into()), ("stat", "identity".into())]).into()];
        let objects =
            Some(plot.list("layers")).filter(|layers| !layers.is_empty()).unwrap_or(&blank);
        let layers = objects
            .iter()
            .map(|object| Layer::new(call, object, &plot))
            .collect::<Result<Vec<_>>>()?;
        let mut sets = Vec::new();
        for layer in &layers {
            sets.push(match layer.settings.get("data") {
                Some(function) if function.is_function() => call
                    .apply(function, args![plot.value("data")])
                    .and_then(|it| data_of(call, it))?,
                own => own.cloned().unwrap_or_else(|| plot.value("data")),
            });
        }
        sets.push(plot.value("data"));
        let mut built = Self {
            theme: Theme::of(call, &plot.value("theme")),
            facets: Facets::new(call, &plot.value("facet"), &sets)?,
            layers,
            axes: Default::default(),
            scales: plot.list("scales").iter().map(Scale::new).collect::<Result<_>>()?,
            labels: Settings::default(),
            is_turned: plot.value("coordinates").inherits("CoordFlip"),
            plot,
        };
        built.map_aesthetics(call, &sets)?;
        built.place_all(call)?;
        built.compute_statistics(call)?;
        built.adjust_positions(call)?;
        built.axes.iter_mut().flatten().for_each(|scale| scale.range = None);
        built.place_all(call)?;
        built.apply_scales(call)?;
        built.find_labels(call)?;
        Ok(built)
    }

    /// Which scale of x (direction 0) or y (1) a panel has.
    pub fn scale_index(&self, panel: usize, direction: usize) -> usize {
        self.facets
            .cells
            .get(panel)
            .map_or(0, |cell| cell.scales[direction ^ usize::from(self.is_turned)])
    }

    /// The scales of a direction or of another aesthetic, made for `column` if there is none yet.
    fn scales_for(&mut self, name: &'static str, column: &Value) -> &mut [Scale] {
        let aesthetic = direction_of(name).map_or(name, |direction| POSITIONS[0][direction]);
        let declared = self.scales.iter().position(|scale| scale.aesthetics.contains(&aesthetic));
        let Some(direction) = direction_of(name) else {
            let at = declared.unwrap_or(self.scales.len());
            self.scales.extend(declared.is_none().then(|| Scale::usual(aesthetic, column)));
            return &mut self.scales[at..=at];
        };
        if self.axes[direction].is_empty() {
            let scale = declared
                .map_or_else(|| Scale::usual(aesthetic, column), |at| self.scales.remove(at));
            let count = (0..self.facets.cells.len())
                .map(|panel| self.scale_index(panel, direction) + 1)
                .max();
            self.axes[direction] = vec![scale; count.unwrap_or(1)];
        }
        &mut self.axes[direction]
    }

    /// Puts columns on the terms of their scales.
    fn transform(&mut self, columns: Settings) -> Result<Settings> {
        let mut transformed = Settings::default();
        for (name, mut column) in columns.iter().map(|(name, column)| (name, column.clone())) {
            let is_unknown =
                column.elements::<f64>().is_some_and(|it| it.iter().all(|x| x.is_infinite()));
            if (direction_of(name).is_some() || LOOKS.contains(&name) && !column.inherits("AsIs"))
                && !is_unknown
            {
                let scales = self.scales_for(name, &column);
                column = scales[0].transformed(column)?;
                let transform = scales[0].transform.clone();
                scales.iter_mut().for_each(|scale| scale.transform = transform.clone());
            }
            transformed.set(name, column);
        }
        Ok(transformed)
    }

    fn map_aesthetics(&mut self, call: &mut Call, sets: &[Value]) -> Result<()> {
        for (i, data) in sets.iter().enumerate().take(self.layers.len()) {
            let columns = self.layers[i].evaluate(call, Stage::Start, &|| data.clone())?;
            let longest = columns.iter().map(|(_, column)| column.len()).max();
            let rows = if data.row_count() == 0 {
                longest.unwrap_or(usize::from(data.is_null()))
            } else {
                data.row_count()
            };
            let mut table = Table::new(rows);
            Layer::set_columns(&mut table, &self.transform(columns)?)?;
            let layer = &mut self.layers[i];
            layer.is_discrete = POSITIONS[0].map(|name| is_discrete(&table.stored(name)));
            layer.table = match self.facets.assign(i, rows) {
                Some((rows, panels)) => table.select(&rows).with("PANEL", panels),
                None => table.with("PANEL", 1),
            };
            layer.add_groups()?;
        }
        Ok(())
    }

    /// Trains the scales of x and y on all layers, and then turns levels into places.
    fn place_all(&mut self, call: &mut Call) -> Result<()> {
        for direction in [0, 1] {
            let mut parts = Vec::new();
            for (i, Layer { table, .. }) in
                self.layers.iter().enumerate().filter(|(_, layer)| !layer.table.is_empty())
            {
                let mut rows = vec![Vec::new(); self.axes[direction].len()];
                if rows.len() > 1 {
                    for (row, &panel) in table.numbers("PANEL").iter().enumerate() {
                        rows[self.scale_index((panel as usize).wrapping_sub(1), direction)]
                            .push(row);
                    }
                }
                parts.extend(
                    POSITIONS
                        .iter()
                        .map(|twins| twins[direction])
                        .filter(|name| table.has(name))
                        .map(|name| (i, name, rows.clone())),
                );
            }
            let scales = &mut self.axes[direction];
            for (i, name, rows) in &parts {
                let table = &self.layers[*i].table;
                match &mut scales[..] {
                    [only] => only.train(&table.stored(name))?,
                    several => several.iter_mut().zip(rows).try_for_each(|(scale, rows)| {
                        scale.train(&table.column(name).select_rows(&rows.clone().into())?)
                    })?,
                }
            }
            for (i, name, rows) in parts {
                let table = &mut self.layers[i].table;
                if let [only] = &scales[..] {
                    table.set(name, only.place(call, table.stored(name))?);
                    continue;
                }
                let (column, mut places) = (table.column(name), table.numbers(name).into_vec());
                for (scale, rows) in scales.iter().zip(rows) {
                    let placed = scale
                        .place(call, column.select_rows(&rows.clone().into())?)?
                        .into_vector::<f64>()?;
                    rows.into_iter().zip(&placed).for_each(|(row, &place)| places[row] = place);
                }
                table.set(name, places);
            }
        }
        Ok(())
    }

    fn compute_statistics(&mut self, call: &mut Call) -> Result<()> {
        for i in 0..self.layers.len() {
            if !self.layers[i].table.is_empty() {
                self.compute_statistic(call, i)?;
            }
        }
        for i in 0..self.layers.len() {
            let layer = &mut self.layers[i];
            for &(name, variable) in layer.stat.supplies {
                let name = if layer.is_flipped { twin(name) } else { name };
                if !layer.mapping.has(name) && !layer.params.has(name) && layer.table.has(variable)
                {
                    layer
                        .mapping
                        .set(name, Language::call("after_stat", [Value::symbol(variable)]));
                    layer.settings.set(name, true);
                }
            }
            if layer.table.is_empty() {
                continue;
            }
            let layer = &self.layers[i];
            let columns = layer.evaluate(call, Stage::AfterStat, &|| {
                self.untransformed(&layer.table).to_frame()
            })?;
            let columns = self.transform(columns)?;
            Layer::set_columns(&mut self.layers[i].table, &columns)?;
        }
        for name in POSITIONS[0] {
            self.scales_for(name, &Value::Null);
        }
        Ok(())
    }

    fn untransformed(&self, table: &Table) -> Table {
        let mut table = table.clone();
        for (direction, scales) in self.axes.iter().enumerate() {
            if let Some(scale) = scales.first().filter(|scale| scale.transform.changes_numbers()) {
                table.move_along(direction, &|_, x| scale.transform.invert(x));
            }
        }
        table
    }

    fn compute_statistic(&mut self, call: &mut Call, i: usize) -> Result<()> {
        let layer = &mut self.layers[i];
        let stat = layer.stat;
        let Some(compute) = stat.compute else { return Ok(()) };
        layer.is_flipped = layer.orient(stat.orientation);
        let function = format!("stat_{}", stat.name);
        let mut needed = layer.require(&function, stat.required)?;
        needed.extend(["weight", "x", "y"].into_iter().filter(|_| !stat.required.is_empty()));
        layer.drop_rows(call, &needed, true, &function)?;
        let (is_flipped, mut params) = (layer.is_flipped, layer.params.clone());
        let table = layer.table.clone().flipped(is_flipped);
        let is_discrete = layer.is_discrete[usize::from(is_flipped)];
        (stat.prepare)(call, &mut params, &table, is_discrete)?;
        let mut results = Vec::new();
        for panel in table.split("PANEL") {
            let declared =
                |d: usize| self.scales.iter().find(|scale| scale.aesthetics[0] == POSITIONS[0][d]);
            let scale = |d: usize| {
                self.axes[d]
                    .get(self.scale_index(panel.first("PANEL") as usize - 1, d))
                    .or(declared(d))
            };
            let scales = [0, 1].map(|d| scale(d ^ usize::from(is_flipped)));
            results.push(
                compute(&mut Job { call, params: &params, scales }, &panel)?.inheriting(&panel),
            );
        }
        self.layers[i].table = Table::bind(results)?.flipped(is_flipped);
        Ok(())
    }

    fn adjust_positions(&mut self, call: &mut Call) -> Result<()> {
        for layer in self.layers.iter_mut().filter(|layer| !layer.table.is_empty()) {
            if layer.stat.orientation == Orientation::Fixed {
                layer.is_flipped = layer.orient(layer.geom.orientation);
            }
            layer.require(&format!("geom_{}", layer.geom.name), layer.geom.required)?;
            // A geom with no direction of its own draws the columns as they are named.
            let is_flipped = layer.is_flipped && layer.geom.orientation != Orientation::Fixed;
            let mut table = std::mem::take(&mut layer.table).flipped(is_flipped);
            (layer.geom.setup)(
                &mut table,
                &layer.params,
                [0, 1].map(|d| layer.is_discrete[d ^ usize::from(is_flipped)]),
            );
            layer.table = table.flipped(is_flipped);
            layer.table = positions::adjusted(call, layer)?;
            layer.is_flipped = is_flipped;
        }
        Ok(())
    }

    fn apply_scales(&mut self, call: &mut Call) -> Result<()> {
        for scale in &mut self.scales {
            let aesthetic = scale.aesthetics[0];
            let from_theme = format!(
                "palette.{aesthetic}.{}",
                if scale.is_discrete() { "discrete" } else { "continuous" }
            );
            if let Some(palette) = self.theme.own(&from_theme).filter(|_| scale.family().is_empty())
            {
                scale.settings.fill("palette", palette);
            }
            for name in scale.aesthetics.clone() {
                let columns = self
                    .layers
                    .iter()
                    .filter(|layer| !layer.table.is_empty())
                    .map(|layer| layer.table.stored(name));
                columns
                    .filter(|it| !it.is_null() && !it.inherits("AsIs"))
                    .try_for_each(|column| scale.train(&column))?;
            }
        }
        for layer in self.layers.iter_mut().filter(|layer| !layer.table.is_empty()) {
            layer.unscaled = layer.table.clone();
            let mut table = layer.table.clone();
            for scale in &self.scales {
                for &name in scale.aesthetics.iter().filter(|name| layer.table.has(name)) {
                    let column = table.stored(name);
                    table.set(
                        name,
                        if column.inherits("AsIs") {
                            column
                        } else {
                            scale.looks(call, &column)?
                        },
                    );
                }
            }
            layer.complete(call, &mut table, &self.theme, false)?;
            layer.table = table;
        }
        Ok(())
    }

    /// Titles come from the first code that is mapped. Failing that they come from a statistic or
    /// are the aesthetic's name.
    fn find_labels(&mut self, call: &mut Call) -> Result<()> {
        let (mut written, mut fallbacks) = (Settings::default(), Settings::default());
        for layer in &self.layers {
            for (name, entry) in layer.mapping.iter() {
                let title = title_of(call, entry)?;
                match title.as_deref() {
                    Some(title)
                        if !layer.settings.has(name) && !layer.settings.has("is_annotation") =>
                    {
                        written.fill(name, title)
                    }
                    Some(title) if layer.settings.has(name) => fallbacks.set(name, title),
                    _ => fallbacks.fill(name, name),
                }
            }
            if layer.mapping.has("weight")
                && let Some(&(name, "count")) = layer.stat.supplies.first()
            {
                fallbacks.set(
                    if layer.is_flipped { twin(name) } else { name },
                    title_of(call, &layer.mapping.value("weight"))?,
                );
            }
            for &(name, title) in layer.stat.titles {
                fallbacks.set(name, title);
            }
        }
        fallbacks.update(&written);
        let given = self.plot.part("labels");
        let dictionary = given.part("dictionary");
        let data = self.plot.value("data");
        let own_label = |title: &str| {
            dictionary.get(title).cloned().or_else(|| data.field(title)?.attribute("label"))
        };
        self.labels = fallbacks
            .iter()
            .map(|(name, title)| {
                (name, title.as_str().and_then(own_label).unwrap_or(title.clone()))
            })
            .collect();
        for (name, label) in given.iter().filter(|(_, label)| !label.inherits("waiver")) {
            let usual = self.labels.value(name);
            self.labels.set(
                name,
                if label.is_function() { call.apply(label, args![usual])? } else { label.clone() },
            );
        }
        Ok(())
    }

    /// The title of a scale's axis or legend.
    pub fn title(&self, scale: &Scale, aesthetic: &str) -> Value {
        match scale.settings.get("name") {
            None if !scale.settings.is_off("name") => self.labels.value(aesthetic),
            name => name.cloned().unwrap_or_default(),
        }
    }
}
