//! Named values that one call is given and a later stage reads.

use crate::eval::{Call, FromValue, converted};
use crate::value::{Argument, Result, Symbol, Value, Vector};

#[derive(Clone, Default)]
pub struct Settings(Vec<(&'static str, Value)>);

/// Whether a value says "use the default", as `waiver()` does.
pub fn is_waived(value: &Value) -> bool {
    value.inherits("waiver")
}

impl<const N: usize> From<[(&'static str, Value); N]> for Settings {
    fn from(entries: [(&'static str, Value); N]) -> Self {
        Self(entries.into())
    }
}

impl FromIterator<(&'static str, Value)> for Settings {
    fn from_iter<I: IntoIterator<Item = (&'static str, Value)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl Settings {
    /// The named elements of a list.
    pub fn of(list: &Value) -> Self {
        let elements = Argument::from_list(list).unwrap_or_default();
        elements.into_iter().filter_map(|it| Some((it.name?.name(), it.value))).collect()
    }

    /// The arguments that a call was given, those in `...` aside.
    pub fn supplied(call: &mut Call) -> Result<Self> {
        let mut settings = Self::default();
        for name in call.signature.names.clone() {
            if name != "..." && call.supplied(name) {
                settings.set(name, call.value(name)?);
            }
        }
        Ok(settings)
    }

    /// The arguments that a call was given, and the defaults of the others that have one.
    pub fn with_defaults(call: &mut Call) -> Result<Self> {
        let mut settings = Self::supplied(call)?;
        for name in call.signature.names.clone() {
            if name != "..."
                && !settings.has(name)
                && let Some(default) = call.optional::<Value>(name)?
            {
                settings.set(name, default);
            }
        }
        Ok(settings)
    }

    /// Whether the name is there, even with the value NULL.
    pub fn has(&self, name: &str) -> bool {
        self.raw(name).is_some()
    }

    pub fn raw(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    /// The value, unless it is NULL or waived.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.raw(name).filter(|value| !value.is_null() && !is_waived(value))
    }

    /// The value, or NULL.
    pub fn value(&self, name: &str) -> Value {
        self.get(name).cloned().unwrap_or_default()
    }

    /// Whether the name was given NULL, which turns something off.
    pub fn is_off(&self, name: &str) -> bool {
        self.raw(name).is_some_and(Value::is_null)
    }

    /// The value as a `T`. It is an error if it is there and is something else.
    pub fn read<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        self.get(name).map(|value| converted(value.clone(), name)).transpose()
    }

    /// The first number, unless it is NA.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.first().filter(|x: &f64| !x.is_nan())
    }

    pub fn numbers(&self, name: &str) -> Option<Vector<f64>> {
        self.get(name)?.coerce().ok()
    }

    /// Exactly two numbers.
    pub fn pair(&self, name: &str) -> Option<[f64; 2]> {
        self.numbers(name)?[..].try_into().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        bool::from_value(self.get(name)?)
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// The elements of a list that is kept under this name.
    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).and_then(Value::elements).unwrap_or_default()
    }

    /// The settings in a list that is kept under this name.
    pub fn part(&self, name: &str) -> Self {
        self.get(name).map(Self::of).unwrap_or_default()
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<Value>) {
        match self.0.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 = value.into(),
            None => self.0.push((name, value.into())),
        }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// Sets the name unless it has a value.
    pub fn fill(&mut self, name: &'static str, value: impl Into<Value>) {
        if self.get(name).is_none() {
            self.set(name, value);
        }
    }

    /// Adds to the end of the list that is kept under this name.
    pub fn append(&mut self, name: &'static str, value: Value) {
        self.set(name, Value::list(self.list(name).iter().cloned().chain([value])));
    }

    /// Takes on everything in `newer`.
    pub fn update(&mut self, newer: &Self) {
        for (name, value) in newer.iter() {
            self.set(name, value);
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let position = self.0.iter().position(|entry| entry.0 == name)?;
        Some(self.0.remove(position).1)
    }

    pub fn rename(&mut self, from: &str, to: &'static str) {
        if let Some(value) = self.remove(from) {
            self.set(to, value);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> + Clone {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|entry| entry.0).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_object(self, classes: &[&str]) -> Value {
        Value::from(self).with_class(classes)
    }
}

impl From<Settings> for Value {
    fn from(settings: Settings) -> Self {
        Self::record(settings.0)
    }
}

/// A name that lives as long as the program.
pub fn interned(name: &str) -> &'static str {
    Symbol::new(name).name()
}

/// A function of one argument that calls the built-in `name` with it, and with the arguments that
/// `call` has. `label_percent(accuracy = 1)` is `percent` deferred in this way.
pub fn deferred(call: &mut Call, name: &str) -> Result<Value> {
    let mut arguments = Settings::with_defaults(call)?;
    if call.has_parameter("...") {
        arguments.update(&Settings::of(&call.dots_list()?));
    }
    let captured = [("work", call.builtin_named(name)?), ("arguments", arguments.into())];
    call.session.closure("function(x) do.call(work, c(list(x), arguments))", captured)
}
