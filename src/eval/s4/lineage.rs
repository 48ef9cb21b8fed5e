//! Which classes a class extends, and at what distance.

use crate::eval::Session;
use crate::value::{Result, Symbol, Text, Value, Vector};

/// A class and those that it extends, the nearest first.
pub type Lineage = Vec<(Symbol, usize)>;

/// What R's own classes extend, as `is` lists it.
const BASIC: &[(&str, &[&str])] = &[
    ("logical", &["vector"]),
    ("integer", &["double", "numeric", "vector", "data.frameRowLabels"]),
    ("numeric", &["vector"]),
    ("double", &["numeric", "vector"]),
    ("complex", &["vector"]),
    ("character", &["vector", "data.frameRowLabels", "SuperClassMethod"]),
    ("raw", &["vector"]),
    ("list", &["vector"]),
    ("expression", &["vector"]),
    ("matrix", &["array", "structure", "vector"]),
    ("array", &["structure", "vector"]),
    ("function", &["OptionalFunction", "PossibleMethod", "optionalMethod"]),
    ("NULL", &["OptionalFunction", "optionalMethod"]),
    ("name", &["language", "refObject"]),
    ("call", &["language"]),
    ("environment", &["refObject"]),
    ("factor", &["integer", "oldClass", "double", "numeric", "vector", "data.frameRowLabels"]),
    ("ordered", &["factor", "integer", "oldClass", "double", "numeric", "vector"]),
    ("data.frame", &["list", "oldClass", "vector"]),
    ("formula", &["oldClass"]),
    ("table", &["oldClass"]),
    ("Date", &["oldClass"]),
    ("POSIXct", &["POSIXt", "oldClass"]),
    ("ts", &["structure", "oldClass", "vector"]),
    ("lm", &["oldClass"]),
    ("glm", &["lm", "oldClass"]),
    ("aov", &["lm", "oldClass"]),
    ("mlm", &["lm", "oldClass"]),
    ("vector", &[]),
    ("language", &[]),
    ("missing", &[]),
    ("ANY", &[]),
];

fn basic_lineage(class: Symbol) -> Option<Lineage> {
    let (_, parents) = BASIC.iter().find(|(name, _)| *name == class.name())?;
    Some(parents.iter().map(|&parent| parent.into()).zip(1..).collect())
}

/// The slot `contains` or `subclasses` of a definition.
fn relatives(definition: &Value, slot: &str) -> Lineage {
    let extensions = definition.attribute(slot).unwrap_or_default();
    let names = extensions.names().unwrap_or_default();
    let distance = |extension: &Value| extension.attribute("distance")?.first::<f64>();
    let listed = names.iter().zip(extensions.elements::<Value>().unwrap_or_default());
    listed
        .map(|(name, extension)| {
            (name.as_str().into(), distance(extension).map_or(1, |steps| steps as usize))
        })
        .collect()
}

impl Session {
    pub fn is_known_class(&mut self, class: Symbol) -> Result<bool> {
        Ok(basic_lineage(class).is_some() || self.s4_class(class)?.is_some())
    }

    pub fn lineage_of_class(&mut self, class: Symbol) -> Result<Lineage> {
        let parents = match basic_lineage(class) {
            Some(parents) => parents,
            None => self.s4_class(class)?.map(|it| relatives(&it, "contains")).unwrap_or_default(),
        };
        Ok([vec![(class, 0)], parents].concat())
    }

    pub fn lineage_of(&mut self, value: &Value) -> Result<Lineage> {
        let mut own: Vec<Symbol> = value.class().iter().map(|it| it.as_str().into()).collect();
        if !value.is_object() && value.as_language().is_some() && own[0].name() != "call" {
            own.push("call".into());
        }
        let mut lineage: Lineage = own.iter().copied().zip(0..).collect();
        for (steps, &class) in own.iter().enumerate() {
            for (parent, further) in self.lineage_of_class(class)? {
                if lineage.iter().all(|(known, _)| *known != parent) {
                    lineage.push((parent, steps + further));
                }
            }
        }
        Ok(lineage)
    }

    /// How far `wanted` lies from the head of a lineage. A union knows its members, but they need
    /// not know it.
    pub fn class_distance(&mut self, lineage: &Lineage, wanted: Symbol) -> Result<Option<usize>> {
        let steps_to = |class: Symbol| lineage.iter().find(|it| it.0 == class).map(|it| it.1);
        if let Some(steps) = steps_to(wanted) {
            return Ok(Some(steps));
        }
        let Some(union) = self.s4_class(wanted)? else { return Ok(None) };
        let members = relatives(&union, "subclasses").into_iter();
        Ok(members.filter_map(|(member, further)| Some(steps_to(member)? + further)).min())
    }

    /// R's `is`.
    pub fn is_instance(&mut self, value: &Value, class: Symbol) -> Result<bool> {
        let lineage = self.lineage_of(value)?;
        Ok(class.name() == "ANY" || self.class_distance(&lineage, class)?.is_some())
    }

    /// The classes that S3 dispatch and `inherits` go by: for an S4 object, its parents too.
    pub fn inherited_classes(&mut self, value: &Value) -> Result<Vector<Text>> {
        if !value.is_s4() {
            return Ok(value.class());
        }
        Ok(self.lineage_of(value)?.into_iter().map(|(class, _)| Text::from(class)).collect())
    }
}
