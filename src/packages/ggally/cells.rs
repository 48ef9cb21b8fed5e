//! The plots that go into the cells of `ggpairs`.

use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::packages::ggplot2::mapping::mapping_object;
use crate::packages::ggplot2::plot::{add, new_plot};
use crate::packages::rlang::{Mask, Quosure};
use crate::packages::scales::palettes::hues;
use crate::packages::scales::settings::Settings;
use crate::value::subscript::Positions;
use crate::value::{Arg, Factor, Result, Value};

macro_rules! cells {
    ($($name:literal $work:expr, $help:literal, $mapping:literal;)*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(concat!("ggally_", $name, "(data, mapping, ...)"), |call| Cell::new(call)?.plot(call, $work))
                .help($help)
                .example(concat!("ggally_", $name, "(warpbreaks, aes(", $mapping, "))")),
        )*];
    };
}

cells! {
    "points" |call, it| it.layer(call, "geom_point", Vec::new()), "A cell of points.", "breaks, sqrt(breaks)";
    "smooth" |call, it| it.smooth(call, "lm"), "A cell of points and their line.", "breaks, sqrt(breaks)";
    "smooth_lm" |call, it| it.smooth(call, "lm"), "The same as ggally_smooth.", "breaks, sqrt(breaks)";
    "smooth_loess" |call, it| it.smooth(call, "loess"), "A cell of points and their loess curve.", "breaks, sqrt(breaks)";
    "density" |call, it| it.layer(call, "geom_density_2d", Vec::new()), "A cell of contours of density.", "breaks, sqrt(breaks)";
    "cor" Cell::correlation, "A cell with the correlation, overall and by colour.", "breaks, sqrt(breaks)";
    "densityDiag" |call, it| it.filled().layer(call, "geom_density", Vec::new()), "A cell with a density.", "breaks";
    "barDiag" Cell::bars, "A cell with a histogram or bars.", "tension";
    "box" |call, it| it.filled().layer(call, "geom_boxplot", Vec::new()), "A cell of box plots.", "tension, breaks";
    "box_no_facet" |call, it| it.filled().layer(call, "geom_boxplot", Vec::new()), "The same as ggally_box.", "tension, breaks";
    "dot" |call, it| it.layer(call, "geom_jitter", Vec::new()), "A cell of jittered points.", "tension, breaks";
    "dot_no_facet" |call, it| it.layer(call, "geom_jitter", Vec::new()), "The same as ggally_dot.", "tension, breaks";
    "facethist" |call, it| it.by_level(call, "geom_histogram"), "A cell with a histogram for each level.", "breaks, tension";
    "facetdensity" |call, it| it.by_level(call, "geom_density"), "A cell with a density for each level.", "breaks, tension";
    "facetbar" |call, it| it.by_level(call, "geom_bar"), "A cell with bars for each level.", "wool, tension";
    "count" Cell::counts, "A cell of rectangles whose areas are counts.", "wool, tension";
    "blank" |call, _| Ok(vec![part(call, "theme_void", Vec::new())?]), "An empty cell.", "wool, tension";
}

/// What a function of ggplot2 gives.
pub fn part(call: &mut Call, name: &str, arguments: Vec<Arg>) -> Result<Value> {
    call.invoke(&format!("ggplot2::{name}"), arguments)
}

/// Whether a column has levels, and is not numbers.
pub fn has_levels(column: &Value) -> bool {
    !column.is_numeric()
}

struct Cell {
    data: Value,
    mapping: Settings,
    /// What `wrap` gave for the layer.
    options: Settings,
}

impl Cell {
    fn new(call: &mut Call) -> Result<Self> {
        Ok(Self {
            data: call.value("data")?,
            mapping: Settings::of(&call.value("mapping")?),
            options: Settings::of(&call.dots_list()?),
        })
    }

    fn plot(
        mut self,
        call: &mut Call,
        parts: fn(&mut Call, &mut Self) -> Result<Vec<Value>>,
    ) -> Result<Value> {
        let parts = Value::list(parts(call, &mut self)?);
        add(call, &new_plot(self.data, self.mapping), &parts)
    }

    fn column(&self, call: &mut Call, aesthetic: &str) -> Result<Value> {
        let code = Quosure::new(self.mapping.value(aesthetic), call.env);
        Mask::new(call, &self.data)?.eval(call, &code)
    }

    /// Areas take the groups' colours as fills.
    fn filled(&mut self) -> &mut Self {
        self.mapping.rename("colour", "fill");
        self
    }

    fn layer(&self, call: &mut Call, geom: &str, mut arguments: Vec<Arg>) -> Result<Vec<Value>> {
        arguments.extend(self.options.iter().map(|(name, value)| Arg::named(name, value)));
        Ok(vec![part(call, geom, arguments)?])
    }

    fn smooth(&mut self, call: &mut Call, usual: &str) -> Result<Vec<Value>> {
        let mut take =
            |name, usual: Value| Arg::named(name, self.options.remove(name).unwrap_or(usual));
        let mut arguments = vec![
            take("method", usual.into()),
            take("formula", "y ~ x".into()),
            take("se", true.into()),
        ];
        if !self.mapping.has("colour") {
            arguments.extend(args!["colour" => "black"]);
        }
        Ok([
            self.layer(call, "geom_point", Vec::new())?,
            vec![part(call, "geom_smooth", arguments)?],
        ]
        .concat())
    }

    fn bars(call: &mut Call, cell: &mut Self) -> Result<Vec<Value>> {
        let geom = if has_levels(&cell.column(call, "x")?) { "geom_bar" } else { "geom_histogram" };
        cell.filled().layer(call, geom, Vec::new())
    }

    /// A strip of the cell for each level of y, or of x if y has none.
    fn by_level(&mut self, call: &mut Call, geom: &str) -> Result<Vec<Value>> {
        let (divider, side) =
            if has_levels(&self.column(call, "y")?) { ("y", "rows") } else { ("x", "cols") };
        let variable = Value::list(self.mapping.remove(divider));
        let spacing = part(call, "unit", args![0.1, "lines"])?;
        let more = vec![
            part(call, "facet_grid", args![side => variable])?,
            part(call, "theme", args!["panel.spacing" => spacing])?,
        ];
        Ok([self.filled().layer(call, geom, Vec::new())?, more].concat())
    }

    fn counts(call: &mut Call, cell: &mut Self) -> Result<Vec<Value>> {
        let table = [cell.column(call, "x")?, cell.column(call, "y")?].map(Arg::positional);
        let table = call.invoke("table", table.to_vec())?;
        let counts = table.coerce::<f64>()?;
        let most = counts.iter().copied().fold(1.0, f64::max);
        cell.data = call.invoke("as.data.frame", args![table])?;
        let column = |name| Value::from(Quosure::new(Value::symbol(name), &call.session.base));
        cell.mapping = [("x", column("Var1")), ("y", column("Var2"))].into();
        let sides: Value = counts.iter().map(|count| 0.9 * (count / most).sqrt()).collect();
        let tiles = cell.layer(
            call,
            "geom_tile",
            args!["width" => &sides, "height" => &sides, "fill" => "#595959"],
        )?;
        let backwards = call.builtin_named("rev")?;
        Ok([tiles, vec![part(call, "scale_y_discrete", args!["limits" => backwards])?]].concat())
    }

    /// The correlation with the stars of its test.
    fn starred(&self, call: &mut Call, x: Value, y: Value) -> Result<String> {
        let is_whole = |(x, y): (bool, bool)| !x && !y;
        if x.missing_mask().into_iter().zip(y.missing_mask()).filter(|&pair| is_whole(pair)).count()
            < 3
        {
            return Ok("NA".into());
        }
        let test = call.invoke(
            "cor.test",
            args![x.bare(), y.bare(), "method" => self.options.text("method").unwrap_or("pearson")],
        )?;
        let estimate: f64 = component(&test, "estimate")?;
        let p_value: f64 = component(&test, "p.value")?;
        let stars = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")]
            .into_iter()
            .find(|it| p_value < it.0 && self.options.flag("stars") != Some(false));
        let digits = self.options.number("digits").unwrap_or(3.0).clamp(0.0, 15.0) as usize;
        Ok(format!("{estimate:.digits$}{}", stars.unwrap_or_default().1))
    }

    fn correlation(call: &mut Call, cell: &mut Self) -> Result<Vec<Value>> {
        let (x, y) = (cell.column(call, "x")?, cell.column(call, "y")?);
        let groups = Some(cell.column(call, "colour")?)
            .filter(|it| !it.is_null() && has_levels(it))
            .map(|it| Factor::of(&it))
            .transpose()?;
        let overall = cell.starred(call, x.clone(), y.clone())?;
        let mut lines =
            vec![format!("Corr:{}{overall}", if groups.is_some() { " " } else { "\n" })];
        let mut colours = vec![
            cell.options.text("colour").or(cell.options.text("color")).unwrap_or("#717171").into(),
        ];
        if let Some(groups) = groups.map(|it| it.without_unused_levels()) {
            for (level, rows) in groups.levels().iter().zip(groups.members()) {
                let rows = Positions::from(rows);
                lines.push(format!(
                    "{level}: {}",
                    cell.starred(call, x.gather(&rows), y.gather(&rows))?
                ));
            }
            colours.extend(hues(groups.levels().len(), &Settings::default())?);
        }
        let [across, up] = [&x, &y].map(|column| {
            crate::plot::pretty::finite_range(column.coerce().unwrap_or_default().iter().copied())
                .unwrap_or_default()
        });
        let heights: Value = (0..lines.len())
            .map(|i| up[1] - (up[1] - up[0]) * (i as f64 + 0.5) / lines.len() as f64)
            .collect();
        let text = args![
            "text",
            across[0].midpoint(across[1]),
            heights,
            "label" => Value::texts(lines),
            "colour" => colours,
            "size" => cell.options.value("size"),
        ];
        let blank = part(call, "element_blank", Vec::new())?;
        let border = part(call, "element_rect", args!["colour" => "grey92"])?;
        let theme =
            args!["panel.background" => &blank, "panel.grid" => &blank, "panel.border" => border];
        let reach = mapping_object(cell.mapping.clone());
        Ok(vec![
            part(call, "geom_blank", args![reach])?,
            part(call, "annotate", text)?,
            part(call, "theme", theme)?,
        ])
    }
}
