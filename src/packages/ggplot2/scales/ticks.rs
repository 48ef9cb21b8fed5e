//! The breaks of a scale, and their labels.

use super::training::{Scale, applied};
use crate::eval::Call;
use crate::library::dates::clock::Clock;
use crate::library::dates::steps::Step;
use crate::packages::ggplot2::text::labels;
use crate::packages::scales::ranges::is_point;
use crate::packages::scales::transforms::Transform;
use crate::plot::label::Label;
use crate::plot::pretty::finite_range;
use crate::print::format::format_reals;
use crate::value::group::locate;
use crate::value::subscript::NOWHERE;
use crate::value::{Result, Text, Value};
use crate::{args, bail};

/// Places on a scale: transformed numbers, or 1, 2, 3 for levels. There may be no labels.
#[derive(Clone, Default)]
pub struct Ticks {
    pub at: Vec<f64>,
    pub labels: Vec<Label>,
}

fn is_within(x: f64, [low, high]: [f64; 2]) -> bool {
    let slack = 1e-10 * (high - low).abs();
    (low.min(high) - slack..=low.max(high) + slack).contains(&x)
}

impl Scale {
    fn original_range(&self, range: [f64; 2]) -> [f64; 2] {
        finite_range(range.map(|end| self.transform.invert(end))).unwrap_or(range)
    }

    /// The transformed breaks that a setting asks for. `None` if it is not set.
    fn chosen_breaks(
        &self,
        call: &mut Call,
        [name, of_dates]: [&str; 2],
        range: [f64; 2],
    ) -> Result<Option<Vec<f64>>> {
        if let (Some(step), Transform::Time(model)) =
            (self.settings.text(of_dates), &self.transform)
        {
            return Ok(Some(Clock::of_marks(model).breaks(range, Step::of_breaks(step)?)));
        }
        let Some(setting) = self.settings.get(name) else {
            return Ok(self.settings.is_off(name).then(Vec::new));
        };
        let breaks = applied(call, setting, self.transform.restored(&range))?;
        Ok(Some(breaks.coerce::<f64>()?.iter().map(|&x| self.transform.apply(x)).collect()))
    }

    /// Transformed breaks for a range. Some may lie outside it.
    pub fn breaks(&self, call: &mut Call, range: [f64; 2]) -> Result<Vec<f64>> {
        if is_point(range) && !self.settings.is_off("breaks") {
            return Ok(vec![range[0]]);
        }
        Ok(self.chosen_breaks(call, ["breaks", "date_breaks"], range)?.unwrap_or_else(|| {
            let breaks = self.transform.breaks(
                self.original_range(range),
                self.settings.number("n.breaks").unwrap_or(5.0),
            );
            breaks.into_iter().map(|x| self.transform.apply(x)).collect()
        }))
    }

    /// Halfway between the breaks and a step beyond them, unless the scale says otherwise.
    pub fn minor_breaks(&self, call: &mut Call, range: [f64; 2]) -> Result<Vec<f64>> {
        if self.is_discrete() || self.is_binned() {
            return Ok(Vec::new());
        }
        let mut minor =
            match self.chosen_breaks(call, ["minor_breaks", "date_minor_breaks"], range)? {
                Some(chosen) => chosen,
                None => {
                    let mut major: Vec<f64> =
                        self.breaks(call, range)?.into_iter().filter(|x| x.is_finite()).collect();
                    major.sort_by(f64::total_cmp);
                    if let [first, second, ..] = major[..] {
                        major.push(major[major.len() - 1] + second - first);
                        major.insert(0, 2.0 * first - second);
                    }
                    major
                        .windows(2)
                        .flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])])
                        .chain(major.last().copied().filter(|_| major.len() > 1))
                        .collect()
                }
            };
        minor.retain(|&x| is_within(x, range));
        Ok(minor)
    }

    /// The breaks that lie in a transformed range, with their labels.
    pub fn ticks(&self, call: &mut Call, range: [f64; 2]) -> Result<Ticks> {
        if self.is_discrete() {
            return self.level_ticks(call);
        }
        let breaks = self.breaks(call, range)?;
        let shown: Vec<usize> =
            (0..breaks.len()).filter(|&i| is_within(breaks[i], range)).collect();
        let at: Vec<f64> = shown.iter().map(|&i| breaks[i]).collect();
        let values = self.transform.restored(&at);
        let texts = match (self.settings.get("labels"), &self.transform) {
            _ if self.settings.is_off("labels") || at.is_empty() => Value::Null,
            (Some(function), _) if function.is_function() || function.inherits("formula") => {
                applied(call, function, values)?
            }
            (Some(given), _) if given.len() == breaks.len() => {
                given.gather(&shown.into()).listed_like(given)
            }
            (Some(_), _) => bail!("`breaks` and `labels` have different lengths."),
            (None, Transform::Time(model)) => {
                let usual = match self.settings.has("breaks") || self.settings.has("date_breaks") {
                    true => "",
                    false => Clock::of_marks(model).fitting_step(range, 5.0).1,
                };
                call.invoke(
                    "format",
                    args![values, self.settings.text("date_labels").unwrap_or(usual)],
                )?
            }
            (None, _) => match self
                .settings
                .value("breaks")
                .names()
                .filter(|names| names.len() == breaks.len())
            {
                Some(names) => Value::from(names).gather(&shown.into()),
                None => Value::texts(
                    format_reals(&values.coerce()?, call.style().digits, 0)
                        .iter()
                        .map(|it| it.trim()),
                ),
            },
        };
        Ticks::new(at, &texts, "")
    }

    fn level_ticks(&self, call: &mut Call) -> Result<Ticks> {
        let levels = self.levels(call)?;
        let breaks = match self.settings.get("breaks") {
            Some(setting) => {
                applied(call, setting, levels.clone().into()).and_then(|it| call.as_texts(&it))?
            }
            None if self.settings.is_off("breaks") => return Ok(Ticks::default()),
            None => levels.clone(),
        };
        let found = locate(&breaks, &levels);
        let shown: Vec<usize> = (0..breaks.len()).filter(|&i| found[i] != NOWHERE).collect();
        let names: Vec<Text> = shown.iter().map(|&i| breaks[i].clone()).collect();
        let texts = match self.settings.get("labels") {
            None if self.settings.is_off("labels") => Value::Null,
            None => names.into(),
            Some(function) if function.is_function() || function.inherits("formula") => {
                applied(call, function, names.into())?
            }
            Some(given) => match given.names() {
                Some(keys) => {
                    let chosen = locate(&names, &keys).into_iter().zip(names);
                    Value::list(chosen.map(|(at, name)| given.element(at).unwrap_or(name.into())))
                }
                None => given.gather(&shown.clone().into()).listed_like(given).with_marks_of(given),
            },
        };
        Ticks::new(shown.iter().map(|&i| found[i] as f64 + 1.0).collect(), &texts, "NA")
    }

    /// The edges of a binned scale's intervals, from limit to limit.
    pub fn edges(&self, call: &mut Call) -> Result<Vec<f64>> {
        let [mut low, mut high] = self.limits(call)?;
        let mut inner = self.breaks(call, [low, high])?;
        inner.retain(|x| *x > low && *x < high);
        inner.sort_by(f64::total_cmp);
        if let (None, None, &[first, second, ..], &[.., before, last]) =
            (self.settings.get("limits"), self.settings.get("breaks"), &inner[..], &inner[..])
        {
            (low, high) = (low.min(2.0 * first - second), high.max(2.0 * last - before));
        }
        Ok([&[low], &inner[..], &[high]].concat())
    }
}

impl Ticks {
    fn new(at: Vec<f64>, texts: &Value, for_na: &str) -> Result<Self> {
        let mut labels: Vec<Label> =
            labels(texts)?.into_iter().map(|it| it.unwrap_or(for_na.into())).collect();
        if !labels.is_empty() {
            labels.resize(at.len(), "".into());
        }
        Ok(Self { at, labels })
    }
}
