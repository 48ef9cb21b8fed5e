//! The typed view of a factor.

use super::group::{Groups, distinct, locate, members};
use super::order::{Direction, order};
use super::subscript::{NOWHERE, Positions};
use super::{Element, NA_INTEGER, Result, Text, Value, Vector, sym};
use crate::system::memory::room_for;

/// Codes counted from 1, and the levels that they stand for.
#[derive(Clone)]
pub struct Factor {
    /// With all of the factor's attributes.
    codes: Vector<i32>,
    levels: Vector<Text>,
}

impl Factor {
    pub fn new(codes: Vec<i32>, levels: Vector<Text>, ordered: bool) -> Self {
        Self::of_codes(codes.into(), levels, ordered)
    }

    /// The same codes and levels, ordered or not, with no other attribute.
    pub fn with_order(&self, ordered: bool) -> Self {
        Self::of_codes(self.codes.clone().bare(), self.levels.clone(), ordered)
    }

    fn of_codes(mut codes: Vector<i32>, levels: Vector<Text>, ordered: bool) -> Self {
        codes.attributes_mut().set(sym::LEVELS, levels.clone().into());
        codes.attributes_mut().set(
            sym::CLASS,
            if ordered { Value::texts(["ordered", "factor"]) } else { Value::texts(["factor"]) },
        );
        Self { codes, levels }
    }

    #[inline]
    pub fn is(value: &Value) -> bool {
        matches!(value, Value::Integers(codes) if !codes.attributes().is_empty())
            && value.inherits("factor")
    }

    pub fn view(value: &Value) -> Option<Self> {
        let codes: Vector<i32> = Self::is(value).then(|| value.coerce().ok())??;
        let levels = codes.attributes().get(sym::LEVELS).and_then(|levels| levels.coerce().ok());
        Some(Self { codes, levels: levels.unwrap_or_default() })
    }

    /// R's `as.factor`: a factor as it is, or a vector's distinct values as levels, in order.
    pub fn of(value: &Value) -> Result<Self> {
        if let Some(factor) = Self::view(value) {
            return Ok(factor);
        }
        let groups = Groups::of(value)?;
        // Each level is sorted, spelled and looked up again.
        room_for::<[u64; 12]>(groups.firsts.len())?;
        let distinct = value.gather(&groups.firsts.into());
        let spelled = distinct.coerce::<Text>()?;
        let mut sorted = order(&distinct, Direction::default())?;
        sorted.retain(|&id| !spelled[id].is_na());
        // Numbers that differ only past 15 digits are spelled alike, and share a level.
        let labels = Positions::from(sorted.clone()).gather(&spelled);
        let levels = Groups::of_elements(&labels);
        let mut code_of = vec![NA_INTEGER; distinct.len()];
        sorted.iter().zip(&levels.ids).for_each(|(&id, &level)| code_of[id] = level as i32 + 1);
        let codes: Vec<i32> = groups.ids.into_iter().map(|id| code_of[id as usize]).collect();
        Ok(Self::new(codes, Positions::from(levels.firsts).gather(&labels), false)
            .with_names(value.names()))
    }

    /// A logical vector as a model codes it: with both levels, even if only one occurs.
    pub fn of_logical(value: &Value) -> Result<Self> {
        Ok(Self::of(value)?.with_levels(vec!["FALSE".into(), "TRUE".into()].into()))
    }

    pub fn with_names(mut self, names: Option<Vector<Text>>) -> Self {
        self.codes.attributes_mut().set(sym::NAMES, names.into());
        self
    }

    pub fn codes(&self) -> &Vector<i32> {
        &self.codes
    }

    pub fn levels(&self) -> &Vector<Text> {
        &self.levels
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    pub fn is_ordered(&self) -> bool {
        Value::from(self.clone()).inherits("ordered")
    }

    /// The contrasts that a user attached: a matrix, or the name of a function.
    pub fn contrasts(&self) -> Option<&Value> {
        self.codes.attributes().get(sym::CONTRASTS)
    }

    /// Each element's level counted from 0; `None` for NA and for a code that has no level.
    pub fn indices(&self) -> impl ExactSizeIterator<Item = Option<usize>> + Clone + '_ {
        let count = self.levels.len();
        self.codes
            .iter()
            .map(move |&code| Some((code as usize).wrapping_sub(1)).filter(|&index| index < count))
    }

    /// Each element's label, with no attributes.
    pub fn labels(&self) -> Vector<Text> {
        self.indices()
            .map(|index| index.map_or(Text::NA, |index| self.levels[index].clone()))
            .collect()
    }

    /// How many elements each level has.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        self.indices().flatten().for_each(|index| counts[index] += 1);
        counts
    }

    /// The positions of each level's elements.
    pub fn members(&self) -> Vec<Vec<usize>> {
        members(self.indices(), self.levels.len())
    }

    /// The position of each level's first element, which is nowhere if it has none.
    pub fn first_members(&self) -> Positions {
        let mut firsts = vec![NOWHERE; self.levels.len()];
        let mut unseen = firsts.len();
        for (position, index) in self.indices().enumerate() {
            if let Some(index) = index.filter(|&index| firsts[index] == NOWHERE) {
                firsts[index] = position;
                unseen -= 1;
                if unseen == 0 {
                    break;
                }
            }
        }
        firsts.into()
    }

    /// The same labels coded by other levels. A label that is not among them becomes NA.
    pub fn with_levels(&self, levels: Vector<Text>) -> Self {
        let new_index = locate(&self.levels, &levels);
        let code = |index: Option<usize>| {
            index
                .and_then(|index| i32::try_from(new_index[index]).ok())
                .map_or(NA_INTEGER, |index| index + 1)
        };
        self.recoded(self.indices().map(code).collect(), levels)
    }

    /// Other codes and levels, with this factor's names, and ordered if it is.
    fn recoded(&self, codes: Vec<i32>, levels: Vector<Text>) -> Self {
        Self::new(codes, levels, self.is_ordered()).with_names(Value::from(self.clone()).names())
    }

    /// The levels called by `labels`, one for each. Those given the same label are merged.
    pub fn relabelled(&self, labels: &Vector<Text>) -> Self {
        let merged = Groups::of_elements(labels);
        let code = |index: Option<usize>| {
            index.and_then(|index| merged.ids.get(index)).map_or(NA_INTEGER, |&id| id as i32 + 1)
        };
        let codes = Vec::from_iter(self.indices().map(code));
        self.recoded(codes, Positions::from(merged.firsts).gather(labels))
    }

    /// The missing elements at a level of their own, which is spelled NA.
    pub fn with_na_level(&self) -> Self {
        let mut levels = self.levels.to_vec();
        let na = levels.iter().position(Text::is_na).unwrap_or(levels.len());
        levels.resize(levels.len().max(na + 1), Text::NA);
        let codes = Vec::from_iter(self.indices().map(|index| index.unwrap_or(na) as i32 + 1));
        self.recoded(codes, levels.into())
    }

    /// R's `droplevels`. A factor that uses all its levels comes back as it is.
    pub fn without_unused_levels(&self) -> Self {
        let used = Positions::of_true(self.counts().into_iter().map(|count| count > 0));
        if used.len() == self.levels.len() {
            self.clone()
        } else {
            self.with_levels(used.gather(&self.levels))
        }
    }

    /// A factor's labels; any other value as it is.
    pub fn spelled_out(value: Value) -> Value {
        Self::view(&value).map_or(value, |factor| factor.labels().into())
    }

    /// Makes `codes` a factor like `model`, if that is one.
    pub fn like(codes: Value, model: &Value) -> Value {
        if !Self::is(model) {
            return codes;
        }
        [sym::CONTRASTS, sym::LEVELS, sym::CLASS]
            .into_iter()
            .fold(codes, |codes, name| codes.with_attribute(name, model.attribute(name)))
    }
}

impl From<Factor> for Value {
    fn from(factor: Factor) -> Self {
        Self::Integers(factor.codes)
    }
}

/// Factors end to end, with all their levels in order of appearance.
pub fn join_factors(factors: &[Factor]) -> Factor {
    let all: Vec<Text> =
        factors.iter().flat_map(|factor| factor.levels().iter().cloned()).collect();
    let levels = distinct(&all);
    let codes = factors
        .iter()
        .flat_map(|factor| factor.with_levels(levels.clone()).codes().to_vec())
        .collect();
    Factor::new(codes, levels, false)
}
