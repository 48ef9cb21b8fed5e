//! From data to colours, sizes, shapes and line types.

use super::training::{Scale, applied};
use crate::eval::Call;
use crate::packages::rlang::as_function;
use crate::packages::scales::colours::{Gradient, code, colours_of};
use crate::packages::scales::palettes::{brewer, greys, hues, viridis};
use crate::packages::scales::ranges::{centred_on, share};
use crate::stats::interpolation::evenly_spaced;
use crate::value::combine::concatenate;
use crate::value::group::{Groups, locate};
use crate::value::subscript::NOWHERE;
use crate::value::{Factor, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

const LINE_TYPES: &str = "solid 22 42 44 13 1343 73 2262 12223242 F282 F4448444 224282F2 F1";

/// The shortest of some sets of colours that has one for each level.
fn enough_of(sets: &Value, count: usize) -> Option<Value> {
    let sets = sets.elements::<Value>().unwrap_or(std::slice::from_ref(sets));
    sets.iter().filter(|set| set.len() >= count.max(1)).min_by_key(|set| set.len()).cloned()
}

impl Scale {
    fn is_of_colours(&self) -> bool {
        ["colour", "fill"].contains(&self.aesthetics[0])
    }

    fn for_missing(&self) -> Value {
        let usual = if self.is_of_colours() { "grey50".into() } else { Value::NA };
        self.settings.get("na.value").filter(|it| it.len() == 1).cloned().unwrap_or(usual)
    }

    /// What the scale gives for each element of a transformed column.
    pub fn looks(&self, call: &mut Call, column: &Value) -> Result<Value> {
        if self.family() == "identity" {
            return Ok(Factor::spelled_out(column.clone()));
        }
        if !self.is_discrete() {
            let numbers = self.within_limits(call, column.clone())?.into_vector::<f64>()?;
            let distinct = Groups::of_elements(&numbers);
            let looks = self.of_numbers(
                call,
                &distinct.firsts.iter().map(|&i| numbers[i]).collect::<Vec<_>>(),
            )?;
            return Ok(
                looks.gather(&Vec::from_iter(distinct.ids.iter().map(|&id| id as usize)).into())
            );
        }
        let levels: Vec<Text> =
            self.levels(call)?.iter().filter(|it| it.get().is_some()).cloned().collect();
        let palette = self.of_levels(call, &levels)?;
        let positions = Self::positions_among(column, &levels)?.into_iter();
        let choices = concatenate([&palette, &self.for_missing()])?;
        Ok(choices.gather(&Vec::from_iter(positions.map(|at| at.min(palette.len()))).into()))
    }

    /// One look for each level.
    fn of_levels(&self, call: &mut Call, levels: &[Text]) -> Result<Value> {
        let (count, settings) = (levels.len(), &self.settings);
        let spread = |usual: [f64; 2], power: f64| {
            let [from, to] = settings.pair("range").unwrap_or(usual).map(|end| end.powf(power));
            evenly_spaced(from, to, count).into_iter().map(|x| x.powf(1.0 / power)).collect()
        };
        let palette = match (self.family(), self.aesthetics[0]) {
            ("manual", _) => return self.chosen(call, &settings.value("values"), levels),
            ("brewer", _) => brewer(count, settings)?.into(),
            _ if let Some(palette) = settings.get("palette") => {
                let values = applied(call, palette, count.into())?;
                return self.chosen(call, &values, levels);
            }
            ("hue", _) if let Some(colours) = enough_of(&settings.value("type"), count) => {
                return self.chosen(call, &colours, levels);
            }
            ("grey", _) => greys(count, settings)?.into(),
            ("viridis", _) => viridis(count, settings)?.into(),
            (_, "shape") => {
                if count > 6 {
                    call.warn(format!(
                        "The shape palette can deal with a maximum of 6 discrete values, \
                         and you have {count}. Use `scale_shape_manual()` for more."
                    ))?;
                }
                let is_solid = settings.flag("solid") != Some(false);
                Vec::from(if is_solid { [16, 17, 15, 3, 7, 8] } else { [1, 2, 0, 3, 7, 8] }).into()
            }
            (_, "linetype") => Value::texts(LINE_TYPES.split(' ')),
            (_, "size") => spread([2.0, 6.0], 2.0),
            (_, "linewidth") => spread([2.0, 6.0], 1.0),
            (_, "alpha") => spread([0.1, 1.0], 1.0),
            _ => hues(count, settings)?.into(),
        };
        Ok(Value::gather(&palette, &Vec::from_iter(0..count).into()))
    }

    /// The user's values, matched to levels by their names, by the breaks, or in order.
    fn chosen(&self, call: &mut Call, values: &Value, levels: &[Text]) -> Result<Value> {
        let breaks =
            self.settings.get("breaks").filter(|it| it.is_atomic() && it.len() <= values.len());
        let keys: Option<Vector<Text>> =
            values.names().map(Ok).or(breaks.map(|it| call.as_texts(it))).transpose()?;
        let plain = crate::value::Factor::spelled_out(call.invoke("unlist", args![values])?).bare();
        if keys.is_none() && plain.len() < levels.len() {
            bail!(
                "Insufficient values in manual scale. {} needed but only {} provided.",
                levels.len(),
                plain.len()
            );
        }
        let positions =
            keys.map_or_else(|| (0..levels.len()).collect(), |keys| locate(levels, &keys));
        let choices = concatenate([&plain, &self.for_missing()])?;
        Ok(choices
            .gather(&Vec::from_iter(positions.into_iter().map(|at| at.min(plain.len()))).into()))
    }

    /// How far along the scale each transformed number lies, from 0 to 1.
    fn shares(&self, call: &mut Call, numbers: &[f64]) -> Result<Vec<f64>> {
        let mut limits = self.limits(call)?;
        if self.is_binned() {
            let edges = self.edges(call)?;
            let whole = [edges[0], edges[edges.len() - 1]];
            let middle = |&x: &f64| {
                let above = edges.partition_point(|&edge| edge < x).clamp(1, edges.len() - 1);
                if x.is_nan() { x } else { share(edges[above - 1].midpoint(edges[above]), whole) }
            };
            return Ok(numbers.iter().map(middle).collect());
        }
        if let Some(rescaler) = self.settings.get("rescaler") {
            let rescaler = as_function(call, rescaler)?;
            let shares =
                call.apply(&rescaler, args![numbers.to_vec(), "from" => limits.to_vec()])?;
            return Ok(shares.into_vector()?.into_vec());
        }
        if let Some(middle) = self.settings.number("midpoint") {
            limits = centred_on(limits, self.transform.apply(middle));
        } else if self.family() == "area" {
            limits[0] = 0.0;
        }
        Ok(numbers.iter().map(|&x| share(x, limits)).collect())
    }

    pub fn of_numbers(&self, call: &mut Call, numbers: &[f64]) -> Result<Value> {
        let (shares, settings) = (self.shares(call, numbers)?, &self.settings);
        let spread = |usual: [f64; 2], power: f64| {
            let [from, to] = settings.pair("range").unwrap_or(usual);
            Ok(shares
                .iter()
                .map(|it| {
                    if it.is_finite() { from + (to - from) * it.abs().powf(power) } else { NA_REAL }
                })
                .collect())
        };
        match (self.family(), self.aesthetics[0]) {
            ("identity", _) => Ok(numbers.to_vec().into()),
            ("area", _) => spread([0.0, settings.number("max_size").unwrap_or(6.0)], 0.5),
            ("radius", _) | (_, "linewidth") => spread([1.0, 6.0], 1.0),
            (_, "size") => spread([1.0, 6.0], 0.5),
            (_, "alpha") => spread([0.1, 1.0], 1.0),
            (_, "colour" | "fill") => self.blend(call, &shares),
            (_, name) => Err(error!(
                "A continuous variable cannot be mapped to the {name} aesthetic."
            )
            .hint(format!("if the numbers stand for groups, write {name} = factor(column)"))),
        }
    }

    fn blend(&self, call: &mut Call, shares: &[f64]) -> Result<Value> {
        let settings = &self.settings;
        let stops: Value =
            match (self.family(), settings.get("colours").or(settings.get("palette"))) {
                (family @ ("brewer" | "viridis"), _) if self.is_binned() => {
                    let count = self.edges(call)?.len() - 1;
                    let steps = Value::from(if family == "brewer" { brewer } else { viridis }(
                        count, settings,
                    )?);
                    let step = |share: &f64| {
                        if share.is_nan() { NOWHERE } else { (share * count as f64) as usize }
                    };
                    return Ok(steps.gather(&Vec::from_iter(shares.iter().map(step)).into()));
                }
                ("brewer", _) => brewer(7, settings)?.into(),
                ("viridis", _) => viridis(6, settings)?.into(),
                (_, Some(palette)) if palette.is_function() => {
                    return call.apply(palette, args![shares.to_vec()]);
                }
                (_, Some(colours)) => colours.clone(),
                (_, None) => {
                    let end =
                        |name, usual: &str| settings.get(name).cloned().unwrap_or(usual.into());
                    concatenate([
                        &end("low", "#132B43"),
                        &settings.value("mid"),
                        &end("high", "#56B1F7"),
                    ])?
                }
            };
        let gradient =
            Gradient::new(&colours_of(call, &stops)?, settings.numbers("values").as_deref())?;
        let missing: Text = self.for_missing().first().unwrap_or(Text::NA);
        Ok(shares
            .iter()
            .map(|&share| gradient.at(share).map_or_else(|| missing.clone(), code))
            .collect())
    }
}
