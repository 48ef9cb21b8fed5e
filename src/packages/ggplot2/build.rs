//! From a plot to a table of marks for each layer, stage by stage.

use super::built_layer::{Layer, Orientation};
use super::facets::Facets;
use super::mapping::{Stage, title_of};
use super::plot::data_of;
use super::positions;
use super::scales::{Scale, preferred};
use super::stats::Job;
use super::table::{POSITIONS, Table, direction_of, is_discrete, twin};
use super::theme::Theme;
use crate::eval::{Call, describe};
use crate::packages::scales::settings::Settings;
use crate::value::{Language, Result, Value};
use crate::{args, bail};

/// The aesthetics besides positions that have scales.
const LOOKS: [&str; 7] = ["colour", "fill", "size", "linewidth", "alpha", "shape", "linetype"];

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

    fn add_preferred_scale(&mut self, call: &mut Call, name: &str, column: &Value) -> Result<()> {
        let has_scale = self.scales.iter().any(|scale| scale.aesthetics.contains(&name));
        if ["colour", "fill"].contains(&name)
            && !has_scale
            && !column.inherits("ordered")
            && let Some(scale) = preferred(call, name, column)?
        {
            self.scales.push(Scale::new(&scale)?);
        }
        Ok(())
    }

    /// Puts columns on the terms of their scales.
    fn transform(&mut self, call: &mut Call, columns: Settings) -> Result<Settings> {
        let mut transformed = Settings::default();
        for (name, mut column) in columns.iter().map(|(name, column)| (name, column.clone())) {
            let is_unknown =
                column.elements::<f64>().is_some_and(|it| it.iter().all(|x| x.is_infinite()));
            if (direction_of(name).is_some() || LOOKS.contains(&name) && !column.inherits("AsIs"))
                && !is_unknown
            {
                self.add_preferred_scale(call, name, &column)?;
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
            Layer::set_columns(&mut table, &self.transform(call, columns)?)?;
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
            let columns = self.transform(call, columns)?;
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
            let mut job = Job { call, params: &params, scales };
            let failure = format!("Computation failed in `{function}()`");
            results.push(job.attempt(&failure, &|job| compute(job, &panel))?.inheriting(&panel));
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
