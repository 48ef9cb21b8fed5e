//! Functions, their parameters, and the arguments that are passed to them.

use super::group::Groups;
use super::{Argument, Attributes, Env, Result, Symbol, Value, sym};
use crate::bail;
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// The evaluator's form of some code, which this layer only stores.
pub type Compiled = Rc<dyn Any>;

/// An entry in the session's table of built-ins.
#[derive(Clone, Copy, PartialEq)]
pub struct BuiltinId {
    pub name: Symbol,
    pub index: u16,
    /// Whether R has it as a primitive, which shows in `typeof` and in printing.
    pub primitive: bool,
}

#[derive(Clone)]
pub struct Closure {
    pub definition: Rc<Definition>,
    pub env: Env,
    pub attributes: Attributes,
}

/// What all closures made by one `function` expression share.
pub struct Definition {
    pub formals: Formals,
    pub body: Value,
    pub compiled: RefCell<Option<Compiled>>,
}

#[derive(Clone, Default)]
pub struct Formals {
    pub names: Vec<Symbol>,
    /// [`Value::Missing`] where there is none.
    pub defaults: Vec<Value>,
    /// The position of `...`.
    pub dots: Option<usize>,
}

impl Formals {
    pub fn new(parameters: impl IntoIterator<Item = (Symbol, Value)>) -> Self {
        let (names, defaults): (Vec<_>, _) = parameters.into_iter().unzip();
        Self { dots: names.iter().position(|&name| name == sym::DOTS), names, defaults }
    }

    pub fn from_list(list: &Value) -> Result<Self> {
        let named: Option<Vec<_>> =
            Argument::from_list(list)?.into_iter().map(|p| Some((p.name?, p.value))).collect();
        let Some(parameters) = named else {
            bail!("invalid formal argument list for \"function\"")
        };
        let formals = Self::new(parameters);
        if let Some(repeated) =
            Groups::by_key(formals.names.iter()).duplicated().position(|repeats| repeats)
        {
            bail!("repeated formal argument '{}'", formals.names[repeated]);
        }
        Ok(formals)
    }

    /// R's `formals`.
    pub fn to_list(&self) -> Value {
        Value::record(self.names.iter().copied().zip(self.defaults.iter().cloned())).into_pairlist()
    }
}

impl Definition {
    pub fn new(formals: Formals, body: Value) -> Rc<Self> {
        Rc::new(Self { formals, body, compiled: RefCell::default() })
    }

    /// A closure of this definition over `env`.
    pub fn close_over(self: &Rc<Self>, env: &Env) -> Value {
        Value::Closure(Rc::new(Closure {
            definition: self.clone(),
            env: env.clone(),
            attributes: Attributes::default(),
        }))
    }
}

/// An argument on its way to a function.
#[derive(Clone)]
pub struct Arg {
    pub name: Option<Symbol>,
    /// A value, a [`Value::Promise`] of one, or [`Value::Missing`].
    pub value: Value,
    /// The code that gave the value, if that was evaluated without a promise.
    written: Option<Value>,
}

impl Arg {
    #[inline]
    pub fn new(name: Option<Symbol>, value: impl Into<Value>) -> Self {
        Self { name, value: value.into(), written: None }
    }

    pub fn positional(value: impl Into<Value>) -> Self {
        Self::new(None, value)
    }

    pub fn named(name: impl Into<Symbol>, value: impl Into<Value>) -> Self {
        Self::new(Some(name.into()), value)
    }

    /// Says what `substitute` should see for this argument.
    #[inline]
    pub fn written_as(self, code: Value) -> Self {
        Self { written: Some(code), ..self }
    }

    /// The argument as the caller wrote it.
    pub fn expr(&self) -> &Value {
        match (&self.written, &self.value) {
            (Some(code), _) => code,
            (None, Value::Promise(promise)) => &promise.expr,
            (None, value) => value,
        }
    }

    /// The argument as it would stand in a call.
    pub fn as_written(&self) -> Argument {
        Argument { name: self.name, value: self.expr().clone() }
    }

    /// Puts the value in place of the promise of it.
    #[inline]
    pub fn fulfil(&mut self, value: Value) {
        self.written = Some(self.expr().clone());
        self.value = value;
    }

    /// What a closure's parameter is bound to.
    #[inline]
    pub fn binding(&self) -> Value {
        match (&self.written, &self.value) {
            (None, value) | (_, value @ (Value::Promise(_) | Value::Missing)) => value.clone(),
            (Some(code), value) => {
                Value::Promise(Rc::new(Promise::kept(code.clone(), value.clone())))
            }
        }
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Value> {
        std::iter::once(&self.value).chain(&self.written)
    }
}

/// Builds a list of [`Arg`]s: `args![x, "digits" => 3]`.
#[macro_export]
macro_rules! args {
    (@one $name:expr => $value:expr) => { $crate::value::Arg::named($name, $value) };
    (@one $value:expr) => { $crate::value::Arg::positional($value) };
    ($($first:expr $(=> $value:expr)?),* $(,)?) => { vec![$($crate::args!(@one $first $(=> $value)?)),*] };
}

/// Code that is evaluated the first time its value is needed.
pub struct Promise {
    pub expr: Value,
    pub compiled: Option<Compiled>,
    /// Let go of once there is a value.
    pub env: RefCell<Option<Env>>,
    pub value: OnceCell<Value>,
    /// It stands for a parameter's default, so the argument counts as missing.
    pub is_default: bool,
    /// It is an active binding: evaluated each time, and never kept.
    pub is_active: bool,
    pub evaluating: Cell<bool>,
}

impl Promise {
    #[inline]
    pub fn new(expr: Value, compiled: Option<Compiled>, env: &Env) -> Self {
        let env = RefCell::new(Some(env.clone()));
        Self {
            expr,
            compiled,
            env,
            value: OnceCell::new(),
            is_default: false,
            is_active: false,
            evaluating: Cell::new(false),
        }
    }

    /// A promise that has its value already.
    #[inline]
    pub fn kept(expr: Value, value: Value) -> Self {
        Self {
            expr,
            compiled: None,
            env: RefCell::new(None),
            value: value.into(),
            is_default: false,
            is_active: false,
            evaluating: Cell::new(false),
        }
    }
}

impl From<Promise> for Value {
    #[inline]
    fn from(promise: Promise) -> Self {
        Self::Promise(Rc::new(promise))
    }
}

/// The elements of a list as the arguments of a call.
pub fn as_args(list: &Value) -> Result<Vec<Arg>> {
    Ok(Argument::from_list(list)?.into_iter().map(|part| Arg::new(part.name, part.value)).collect())
}
