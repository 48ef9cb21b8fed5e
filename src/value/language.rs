//! Code as data: a call that has not been evaluated.

use super::{Attributes, Compiled, Result, Span, Symbol, Text, Value, Vector, sym};
use crate::bail;
use crate::system::with_stack;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

pub struct Language {
    pub function: Value,
    /// What was an argument keeps its name when it comes first, as in `match.call()[-1]`.
    function_name: Option<Symbol>,
    pub arguments: Vec<Argument>,
    pub attributes: Attributes,
    /// Where the call and each of its arguments were written.
    places: Option<(Span, Box<[Range<usize>]>)>,
    /// Kept by the evaluator, so that evaluating one call again compiles nothing.
    pub compiled: RefCell<Option<Compiled>>,
}

/// An argument as it is written in a call.
#[derive(Clone)]
pub struct Argument {
    pub name: Option<Symbol>,
    pub value: Value,
}

impl Argument {
    pub fn positional(value: impl Into<Value>) -> Self {
        Self { name: None, value: value.into() }
    }

    pub fn named(name: impl Into<Symbol>, value: impl Into<Value>) -> Self {
        Self { name: Some(name.into()), value: value.into() }
    }

    /// A list, with names if any argument has one.
    pub fn to_list(arguments: &[Self]) -> Value {
        let names = Self::names(arguments.iter().map(|argument| argument.name));
        Value::list(arguments.iter().map(|argument| argument.value.clone())).with_names(names)
    }

    /// The names of some arguments as a `names` attribute: `None` unless one has a name.
    pub fn names(names: impl Iterator<Item = Option<Symbol>> + Clone) -> Option<Vector<Text>> {
        names
            .clone()
            .any(|name| name.is_some())
            .then(|| names.map(|name| name.map(Text::from).unwrap_or_default()).collect())
    }

    /// The elements of a vector, under their names.
    pub fn from_list(list: &Value) -> Result<Vec<Self>> {
        let names = list.names();
        let name = |i: usize| names.as_ref()?.get(i)?.as_name();
        Ok(list
            .coerce::<Value>()?
            .iter()
            .enumerate()
            .map(|(i, value)| Self { name: name(i), value: value.clone() })
            .collect())
    }
}

impl Language {
    pub fn new(function: impl Into<Value>, arguments: Vec<Argument>) -> Self {
        Self {
            function: function.into(),
            function_name: None,
            arguments,
            attributes: Attributes::default(),
            places: None,
            compiled: RefCell::default(),
        }
    }

    /// A call to the function `name`, with unnamed arguments.
    pub fn call(name: impl Into<Symbol>, arguments: impl IntoIterator<Item = Value>) -> Value {
        Self::new(name.into(), arguments.into_iter().map(Argument::positional).collect()).into()
    }

    /// R's `as.call`.
    pub fn from_list(list: &Value) -> Result<Self> {
        let mut parts = Argument::from_list(list)?.into_iter();
        let Some(function) = parts.next() else { bail!("invalid argument list") };
        let mut call = Self::new(function.value, parts.collect());
        call.function_name = function.name;
        Ok(call)
    }

    /// R's `as.list`: the function, then the arguments.
    pub fn to_list(&self) -> Value {
        let first = Argument { name: self.function_name, value: self.function.clone() };
        Argument::to_list(&[&[first], &self.arguments[..]].concat())
    }

    /// A call with this one's attributes and the parts in `list`.
    pub fn rebuilt_from(&self, list: &Value) -> Result<Value> {
        if list.is_empty() {
            return Ok(Value::Null);
        }
        Ok(Value::from(Self::from_list(list)?).with_attributes(self.attributes.clone()))
    }

    /// The function's name, if it is called by name.
    #[inline]
    pub fn name(&self) -> Option<Symbol> {
        match self.function {
            Value::Symbol(name) => Some(name),
            _ => None,
        }
    }

    /// The same, with any `package::` before it left out.
    pub fn unqualified_name(&self) -> Option<Symbol> {
        self.name().or_else(|| self.function.as_call_to(sym::NAMESPACE)?.operand(1)?.as_symbol())
    }

    /// The class of a call that has no class attribute.
    pub fn implicit_class(&self) -> &'static str {
        use sym::{ASSIGN, ASSIGN_EQUALS, BRACE, FOR, IF, PAREN, WHILE};
        match self.name() {
            Some(name @ (IF | FOR | WHILE | PAREN | BRACE | ASSIGN | ASSIGN_EQUALS)) => name.name(),
            _ => "call",
        }
    }

    pub fn operand(&self, position: usize) -> Option<&Value> {
        self.arguments.get(position).map(|argument| &argument.value)
    }

    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator + Clone {
        self.arguments.iter().map(|argument| &argument.value)
    }

    pub fn argument_named(&self, name: &str) -> Option<&Value> {
        let name = Some(Symbol::new(name));
        self.arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.value)
    }

    /// This call with `change` applied to its function and to each argument.
    pub fn map_parts(&self, mut change: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
        with_stack(|| {
            let mut changed = self.clone();
            changed.function = change(&self.function)?;
            for argument in &mut changed.arguments {
                argument.value = change(&argument.value)?;
            }
            Ok(changed.into())
        })
    }

    pub fn place(&mut self, whole: Span, arguments: Box<[Range<usize>]>) {
        self.places = Some((whole, arguments));
    }

    pub fn span(&self) -> Option<Span> {
        self.places.as_ref().map(|(whole, _)| whole.clone())
    }

    pub fn argument_span(&self, position: usize) -> Option<Span> {
        let (whole, arguments) = self.places.as_ref()?;
        Some(Span { source: whole.source.clone(), range: arguments.get(position)?.clone() })
    }
}

/// A call is cloned in order to be changed, so the clone does not keep the compiled code.
impl Clone for Language {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.function, self.arguments.clone());
        copy.function_name = self.function_name;
        copy.attributes = self.attributes.clone();
        copy.places = self.places.clone();
        copy
    }
}

impl Drop for Language {
    fn drop(&mut self) {
        with_stack(|| {
            drop((
                std::mem::take(&mut self.function),
                std::mem::take(&mut self.arguments),
                self.compiled.take(),
            ))
        });
    }
}

impl From<Language> for Value {
    fn from(call: Language) -> Self {
        Self::Language(Rc::new(call))
    }
}

impl Value {
    /// The call, if this is one to the function `name`.
    pub fn as_call_to(&self, name: impl Into<Symbol>) -> Option<&Rc<Language>> {
        self.as_language().filter(|call| call.name() == Some(name.into()))
    }
}
