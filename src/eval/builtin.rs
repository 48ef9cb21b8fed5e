//! The declaration of a built-in: one place for its signature, help, example and behaviour.

use super::Call;
use super::dispatch::no_method;
use crate::value::{Formals, Result, Value};

pub type Function = fn(&mut Call) -> Result<Value>;

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible,
    Invisible,
    /// As the R code that it evaluated last left it.
    AsLeft,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dispatch {
    None,
    /// On any first argument, as `UseMethod` does.
    Always,
    /// On a first argument with a class, trying the group's method after the function's own.
    OnObjects {
        group: Option<&'static str>,
    },
    /// On either operand, in the group `Ops`.
    OnOperands,
    /// On the classes of the first parameter that come before any of these.
    OnSubclassesOf(&'static [&'static str]),
}

pub struct Builtin {
    /// As R's help page has it, defaults included: `"solve.default(a, b, tol = 1e-7, ...)"`.
    pub signature: &'static str,
    pub help: &'static str,
    pub example: &'static str,
    pub(super) function: Function,
    pub(super) dispatch: Dispatch,
    pub(super) visibility: Visibility,
    pub unsupported: &'static [&'static str],
    pub inert: &'static [&'static str],
    pub is_data_set: bool,
    pub(super) watches_dots: bool,
    lazy: bool,
}

impl Builtin {
    /// A function whose arguments are evaluated, in order, before it runs.
    pub const fn new(signature: &'static str, function: Function) -> Self {
        Self {
            signature,
            help: "",
            example: "",
            function,
            dispatch: Dispatch::None,
            visibility: Visibility::Visible,
            unsupported: &[],
            inert: &[],
            is_data_set: false,
            watches_dots: false,
            lazy: false,
        }
    }

    /// An S3 generic. Its methods, `name.default` among them, are built-ins of their own.
    pub const fn generic(signature: &'static str) -> Self {
        Self { dispatch: Dispatch::Always, lazy: true, ..Self::new(signature, no_method) }
    }

    /// A variable such as `pi`, made on first use.
    pub const fn constant(name: &'static str, make: Function) -> Self {
        Self::new(name, make)
    }

    pub const fn data_set(name: &'static str, make: Function) -> Self {
        Self { is_data_set: true, ..Self::constant(name, make) }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    /// Each argument is evaluated only when the function asks for its value, as in a closure.
    pub const fn lazy(self) -> Self {
        Self { lazy: true, ..self }
    }

    pub const fn invisible(self) -> Self {
        Self { visibility: Visibility::Invisible, ..self }
    }

    /// The result is visible or not as the R code that it came from left it.
    pub const fn transparent(self) -> Self {
        Self { visibility: Visibility::AsLeft, ..self }
    }

    /// A first argument with a class goes to its method, if there is one: R's internal generics.
    pub const fn dispatching(self) -> Self {
        Self { dispatch: Dispatch::OnObjects { group: None }, ..self }
    }

    /// Like [`Self::dispatching`], for a member of the group "Math" or "Summary".
    pub const fn in_group(self, group: &'static str) -> Self {
        Self { dispatch: Dispatch::OnObjects { group: Some(group) }, ..self }
    }

    /// A generic that is itself the method for `classes`, and for whatever has no other.
    pub const fn serving(self, classes: &'static [&'static str]) -> Self {
        Self { dispatch: Dispatch::OnSubclassesOf(classes), ..self }
    }

    /// A member of the group "Ops".
    pub const fn operator(self) -> Self {
        Self { dispatch: Dispatch::OnOperands, ..self }
    }

    /// Parameters that R honours and we do not. Giving one anything but its default is an error.
    /// `"..."` stands for each named argument in it that the function does not read.
    pub const fn unsupported(self, unsupported: &'static [&'static str]) -> Self {
        Self { unsupported, ..self }
    }

    /// Parameters that the function may leave unread, on some paths or on all, because there they
    /// would not change R's result either. Any other argument that it never reads is an error.
    /// A name that is no parameter's may be given in `...` without a hint.
    pub const fn inert(self, inert: &'static [&'static str]) -> Self {
        Self { inert, ..self }
    }

    /// `...` passes nothing on, so a name in it that is nearly a parameter's earns a hint.
    pub const fn watching_dots(self) -> Self {
        Self { watches_dots: true, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.split().0
    }

    /// What stands between the signature's parentheses. A constant has none.
    pub fn parameters(&self) -> Option<&'static str> {
        self.split().1
    }

    fn split(&self) -> (&'static str, Option<&'static str>) {
        // The search skips the first character, which for the function `(` is its name.
        match self.signature.bytes().skip(1).position(|byte| byte == b'(') {
            Some(open) => (&self.signature[..=open], self.signature[open + 2..].strip_suffix(')')),
            None => (self.signature, None),
        }
    }

    /// Methods and internals have no help of their own.
    pub fn is_documented(&self) -> bool {
        !self.help.is_empty()
    }

    pub(super) fn is_lazy(&self) -> bool {
        self.lazy
    }

    pub(super) fn is_primitive(&self) -> bool {
        matches!(self.dispatch, Dispatch::OnObjects { .. } | Dispatch::OnOperands)
    }

    pub fn parse_formals(&self) -> Result<Formals> {
        let definition =
            Value::parse(&format!("function({}) NULL", self.parameters().unwrap_or_default()))?;
        Formals::from_list(
            definition.as_language().and_then(|call| call.operand(0)).unwrap_or(&Value::Null),
        )
    }
}

/// A built-in's parsed signature, made on its first call.
pub struct Signature {
    pub formals: Formals,
    /// The parameters' names again, so that finding one by its spelling needs no interning.
    pub names: Vec<&'static str>,
}

impl Signature {
    pub fn of(builtin: &Builtin) -> Result<Self> {
        let formals = builtin.parse_formals()?;
        let names = formals.names.iter().map(|name| name.name()).collect();
        Ok(Self { formals, names })
    }
}
