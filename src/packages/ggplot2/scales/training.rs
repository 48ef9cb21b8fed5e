//! A scale at work: what it has seen of the data, and the limits that follow.

use super::declarations::Kind;
use crate::eval::Call;
use crate::packages::ggplot2::table::is_discrete;
use crate::packages::rlang::as_function;
use crate::packages::scales::settings::{Settings, interned};
use crate::packages::scales::transforms::Transform;
use crate::plot::pretty::finite_range;
use crate::value::group::locate;
use crate::value::subscript::NOWHERE;
use crate::value::{Factor, NA_REAL, Result, Text, Value, Vector};
use crate::{args, error};

#[derive(Clone)]
pub struct Scale {
    pub aesthetics: Vec<&'static str>,
    pub settings: Settings,
    pub kind: Kind,
    pub transform: Transform,
    /// Of the numbers seen, transformed. On a discrete axis, those are places between the levels.
    pub range: Option<[f64; 2]>,
    levels: Vec<Text>,
    /// Levels from a factor keep its order. Others are sorted.
    has_seen_factor: bool,
}

/// What a setting gives: its value, or if it is a function or a formula, its result for `input`.
pub fn applied(call: &mut Call, setting: &Value, input: Value) -> Result<Value> {
    if !setting.is_function() && !setting.inherits("formula") {
        return Ok(setting.clone());
    }
    let function = as_function(call, setting)?;
    call.apply(&function, args![input])
}

impl Scale {
    pub fn new(object: &Value) -> Result<Self> {
        let mut settings = Settings::of(object);
        for (name, of_transform) in [("breaks", "breaks"), ("labels", "format")] {
            if let Some(function) =
                settings.part("transform").get(of_transform).filter(|_| !settings.has(name))
            {
                settings.set(name, function);
            }
        }
        let names = settings.value("aesthetics").into_vector::<Text>()?;
        let kind =
            [Kind::Discrete, Kind::Binned].into_iter().find(|kind| object.inherits(kind.class()));
        let mut scale = Self::usual("", &Value::Null);
        scale.aesthetics = names
            .iter()
            .map(|name| interned(name.as_str()))
            .chain(names.is_empty().then_some(""))
            .collect();
        scale.kind = kind.unwrap_or(Kind::Continuous);
        scale.transform =
            settings.get("transform").map(Transform::of).transpose()?.unwrap_or_default();
        scale.notice_class(&settings.value("limits"));
        Ok(Self { settings, ..scale })
    }

    /// The scale that an aesthetic gets for such a column if the plot has none.
    pub fn usual(aesthetic: &'static str, column: &Value) -> Self {
        let mut settings = Settings::default();
        if column.inherits("ordered") && ["colour", "fill"].contains(&aesthetic) {
            settings.set("family", "viridis");
        }
        let kind = if is_discrete(column) { Kind::Discrete } else { Kind::Continuous };
        let transform = Transform::Identity;
        Self {
            aesthetics: vec![aesthetic],
            settings,
            kind,
            transform,
            range: None,
            levels: Vec::new(),
            has_seen_factor: false,
        }
    }

    pub fn is_discrete(&self) -> bool {
        self.kind == Kind::Discrete
    }

    pub fn is_binned(&self) -> bool {
        self.kind == Kind::Binned
    }

    pub fn is_position(&self) -> bool {
        ["x", "y"].contains(&self.aesthetics[0])
    }

    pub fn family(&self) -> &str {
        self.settings.text("family").unwrap_or_default()
    }

    pub fn is_untrained(&self) -> bool {
        self.range.is_none() && self.levels.is_empty() && self.settings.get("limits").is_none()
    }

    fn notice_class(&mut self, column: &Value) {
        let is_date = column.inherits("Date") || column.inherits("POSIXct");
        if is_date && matches!(self.transform, Transform::Identity) {
            self.transform = Transform::Time(Value::from(0.0).with_marks_of(column));
        }
    }

    /// A column on the scale's own terms: plain transformed numbers, unless it is discrete.
    pub fn transformed(&mut self, column: Value) -> Result<Value> {
        self.notice_class(&column);
        if self.family() == "identity"
            || self.is_discrete() && (is_discrete(&column) || self.is_position())
        {
            return Ok(column);
        }
        let aesthetic = self.aesthetics[0];
        if self.is_discrete() {
            return Err(error!("Continuous value supplied to a discrete scale.").hint(format!(
                "{aesthetic} is mapped to numbers: wrap them in factor(), or use a continuous scale"
            )));
        }
        if is_discrete(&column) && column.missing_mask().contains(&false) {
            return Err(error!("Discrete value supplied to a continuous scale.").hint(format!(
                "{aesthetic} is mapped to text or a factor, but its scale or an earlier layer \
                 has numbers"
            )));
        }
        let numbers = column.into_vector::<f64>()?.bare();
        Ok(match self.transform.changes_numbers() {
            true => numbers.iter().map(|&x| self.transform.apply(x)).collect(),
            false => numbers.into(),
        })
    }

    pub fn train(&mut self, column: &Value) -> Result<()> {
        if !self.is_discrete() || self.is_position() && !is_discrete(column) {
            let seen = self.range.into_iter().flatten();
            self.range = finite_range(column.coerce::<f64>()?.iter().copied().chain(seen));
            return Ok(());
        }
        let factor = Factor::of(column)?;
        let keeps_unused = self.settings.flag("drop") == Some(false);
        let used = factor
            .levels()
            .iter()
            .zip(factor.counts())
            .filter(|(_, count)| keeps_unused || *count > 0);
        let has_na = self.settings.flag("na.translate") != Some(false) && column.any_missing();
        let seen: Vec<Text> =
            used.map(|(level, _)| level.clone()).chain(has_na.then_some(Text::NA)).collect();
        let found = locate(&seen, &self.levels);
        let is_first = self.levels.is_empty();
        self.levels
            .extend(seen.into_iter().zip(found).filter(|(_, at)| *at == NOWHERE).map(|it| it.0));
        self.has_seen_factor |= Factor::is(column);
        if !self.has_seen_factor && !is_first {
            self.levels.sort_by(|a, b| crate::value::collation::collate(a.as_str(), b.as_str()));
        }
        self.levels.sort_by_key(|level| level.get().is_none());
        Ok(())
    }

    /// The levels that a discrete scale shows, in order.
    pub fn levels(&self, call: &mut Call) -> Result<Vector<Text>> {
        if let Some(limits) = self.settings.get("limits") {
            let limits = applied(call, limits, self.levels.clone().into())?;
            return call.as_texts(&limits);
        }
        let named = self.settings.get("values").and_then(Value::names);
        let is_shown = |level: &&Text| {
            level.get().is_none() || named.as_ref().is_none_or(|names| names.contains(level))
        };
        Ok(self.levels.iter().filter(is_shown).cloned().collect())
    }

    /// The transformed limits of a continuous scale.
    pub fn limits(&self, call: &mut Call) -> Result<[f64; 2]> {
        let seen = self.range.unwrap_or([0.0, 1.0]);
        let Some(limits) = self.settings.get("limits") else { return Ok(seen) };
        let limits = applied(call, limits, self.transform.restored(&seen))?;
        Ok(self.with_ends(seen, &limits))
    }

    /// A range whose ends are replaced by those of `given` that are not NA.
    pub fn with_ends(&self, range: [f64; 2], given: &Value) -> [f64; 2] {
        let given = given.coerce::<f64>().unwrap_or_default();
        let end = |i: usize| {
            given
                .get(i * given.len().saturating_sub(1))
                .map(|&x| self.transform.apply(x))
                .filter(|x| x.is_finite())
        };
        let [from, to] = [0, 1].map(|i| end(i).unwrap_or(range[i]));
        [from.min(to), from.max(to)]
    }

    /// The range that a statistic spreads over: the limits, or the places of the levels.
    pub fn extent(&self, call: &mut Call) -> Result<[f64; 2]> {
        if !self.is_discrete() {
            return self.limits(call);
        }
        let places = [1.0, self.levels(call)?.len().max(1) as f64];
        Ok(finite_range(places.into_iter().chain(self.range.into_iter().flatten()))
            .unwrap_or(places))
    }

    /// For each element, its position among `levels`.
    pub fn positions_among(column: &Value, levels: &[Text]) -> Result<Vec<usize>> {
        let factor = Factor::of(column)?;
        let (found, of_na) = (locate(factor.levels(), levels), locate(&[Text::NA], levels)[0]);
        Ok(factor
            .indices()
            .map(|level| level.and_then(|it| found.get(it).copied()).unwrap_or(of_na))
            .collect())
    }

    /// Numbers with those outside the limits made NA, or treated as the scale's `oob` says.
    pub fn within_limits(&self, call: &mut Call, column: Value) -> Result<Value> {
        if self.settings.get("limits").is_none() {
            return Ok(column);
        }
        let [low, high] = self.limits(call)?;
        if let Some(treat) = self.settings.get("oob") {
            let treat = as_function(call, treat)?;
            return call.apply(&treat, args![column, vec![low, high]]);
        }
        let is_kept = |x: f64| x.is_infinite() || (low..=high).contains(&x);
        Ok(column
            .into_vector::<f64>()?
            .iter()
            .map(|&x| if is_kept(x) { x } else { NA_REAL })
            .collect())
    }

    /// Places along an axis. Levels are at 1, 2, 3.
    pub fn place(&self, call: &mut Call, column: Value) -> Result<Value> {
        match (self.is_discrete(), is_discrete(&column)) {
            (true, true) => {
                let positions = Self::positions_among(&column, &self.levels(call)?)?;
                Ok(positions
                    .into_iter()
                    .map(|at| if at == NOWHERE { NA_REAL } else { at as f64 + 1.0 })
                    .collect())
            }
            (true, false) => Ok(column),
            (false, _) => self.within_limits(call, column),
        }
    }
}
