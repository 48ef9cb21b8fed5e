//! S3 dispatch. A method is found by name: where the generic was called, or in the registry.

use super::builtin::Dispatch;
use super::{Call, Session, match_arguments};
use crate::print::deparse::one_line;
use crate::value::{Arg, BuiltinId, Env, Error, Kind, Result, Symbol, Text, Value, sym};
use crate::{bail, error};
use smallvec::{SmallVec, smallvec};

/// How a method was chosen, which is what `NextMethod` carries on from.
#[derive(Clone)]
pub struct Method {
    pub generic: Symbol,
    /// The label of the namespace that defines the generic, if that is written in R.
    pub home: Option<Symbol>,
    pub group: Option<&'static str>,
    pub object: Value,
    /// How many of the object's classes have been tried.
    pub tried: usize,
    /// The name of the method that was found, such as `print.lm` or `Ops.factor`.
    pub name: Option<Symbol>,
    /// A generic that is its own last method, and the classes that it serves.
    pub last: Option<(BuiltinId, &'static [&'static str])>,
}

impl Method {
    /// Where dispatch on `object` starts.
    pub fn first(generic: Symbol, group: Option<&'static str>, object: &Value) -> Self {
        Self {
            generic,
            home: None,
            group,
            object: object.clone(),
            tried: 0,
            name: None,
            last: None,
        }
    }

    /// R's `.Method`: the method's name, which for an operator is given for each operand that has
    /// the method's class.
    pub(super) fn names_by_operand(&self, operands: &[Arg]) -> Value {
        let name = self.name.map_or("", Symbol::name);
        if self.group != Some("Ops") {
            return name.into();
        }
        let class = self.object.class().at(self.tried.wrapping_sub(1)).unwrap_or_default();
        Value::texts(
            operands.iter().map(|it| if it.value.inherits(class.as_str()) { name } else { "" }),
        )
    }
}

type Chosen = Option<(Value, Method)>;

/// The classes that dispatch tries for `object`, whose class attribute is `explicit`.
fn classes<'a>(object: &Value, explicit: Option<&'a Value>) -> SmallVec<[&'a str; 4]> {
    if let Some(classes) = explicit.and_then(Value::elements::<Text>) {
        return classes.iter().map(Text::as_str).collect();
    }
    let mut classes: SmallVec<_> = match object.dim() {
        Some([_, _]) => smallvec!["matrix", "array"],
        Some(_) => smallvec!["array"],
        None => smallvec![],
    };
    if let Kind::Integer | Kind::Real = object.kind() {
        classes.push(object.type_name());
    }
    classes.push(object.as_language().map_or(object.mode(), |call| call.implicit_class()));
    classes
}

/// The label of the namespace in which a generic is defined. Built-in and S4 generics share their
/// methods with all others.
pub fn home_of(generic: &Value) -> Option<Symbol> {
    match generic {
        Value::Closure(closure) if !generic.is_s4() => closure.env.top_label(),
        _ => None,
    }
}

/// R's `.class2`.
pub fn dispatch_classes(object: &Value) -> Value {
    Value::texts(classes(object, object.attribute(sym::CLASS).as_ref()))
}

impl Session {
    /// The function `generic.class` with that name, if there is one.
    pub fn method_named(
        &mut self,
        generic: &str,
        class: &str,
        home: Option<Symbol>,
        env: &Env,
    ) -> Result<Option<(Symbol, Value)>> {
        self.scratch.clear();
        self.scratch.extend([generic, ".", class]);
        let Some(name) = Symbol::existing(&self.scratch) else { return Ok(None) };
        let found =
            self.method_binding(name, home, env).map(|method| self.force(method)).transpose()?;
        Ok(found.filter(Value::is_function).map(|function| (name, function)))
    }

    /// As in R, the registry comes after the caller's own namespace or the global environment, and
    /// what is attached plays no part.
    fn method_binding(&self, name: Symbol, home: Option<Symbol>, env: &Env) -> Option<Value> {
        if !name.is_shadowed() {
            return self.packages.method_at(home, name);
        }
        let may_be_function = |it: &Value| it.at_hand().is_none_or(Value::is_function);
        let mut scopes = env.ancestry().take_while(|env| *env != self.packages.first_default);
        for scope in &mut scopes {
            if let Some(found) = scope.get(name).filter(may_be_function) {
                return Some(found);
            } else if scope.label().is_some() {
                break;
            }
        }
        self.packages.method_at(home, name).or_else(|| self.global.get(name))
    }

    /// The method for the first class after those that `from` has tried.
    fn class_method(&mut self, from: &Method, env: &Env) -> Result<Chosen> {
        let explicit = if from.object.is_s4() {
            Some(self.inherited_classes(&from.object)?.into())
        } else {
            from.object.attribute(sym::CLASS)
        };
        for (position, class) in
            classes(&from.object, explicit.as_ref()).into_iter().enumerate().skip(from.tried)
        {
            if from.last.is_some_and(|(_, served)| served.contains(&class)) {
                break;
            }
            for generic in [from.generic.name()].into_iter().chain(from.group) {
                if let Some((name, function)) = self.method_named(generic, class, from.home, env)? {
                    return Ok(Some((
                        function,
                        Method { tried: position + 1, name: Some(name), ..from.clone() },
                    )));
                }
            }
        }
        Ok(None)
    }

    /// The next method for a class, or else the default one.
    fn method_or_default(&mut self, from: Method, env: &Env) -> Result<Chosen> {
        if let Some(chosen) = self.class_method(&from, env)? {
            return Ok(Some(chosen));
        } else if let Some((id, _)) = from.last {
            return Ok(Some((Value::Builtin(id), Method { tried: usize::MAX, ..from })));
        }
        Ok(self.method_named(from.generic.name(), "default", from.home, env)?.map(
            |(name, function)| (function, Method { tried: usize::MAX, name: Some(name), ..from }),
        ))
    }

    /// The method of `generic` for a value that has a class attribute.
    fn object_method(
        &mut self,
        generic: Symbol,
        group: Option<&'static str>,
        object: &Value,
        env: &Env,
    ) -> Result<Chosen> {
        if !object.is_object() {
            return Ok(None);
        }
        self.class_method(&Method::first(generic, group, object), env)
    }

    #[inline]
    pub fn has_method(&mut self, generic: Symbol, object: &Value, env: &Env) -> Result<bool> {
        Ok(object.is_object()
            && (self.object_method(generic, None, object, env)?.is_some()
                || self.may_have_s4_method(generic, object)?))
    }

    /// Whether `object` has a method that could tell a subscript from a promise of it.
    #[inline]
    pub fn has_method_in_r(&mut self, generic: Symbol, object: &Value, env: &Env) -> Result<bool> {
        Ok(matches!(self.object_method(generic, None, object, env)?, Some((Value::Closure(_), _)))
            || self.may_have_s4_method(generic, object)?)
    }

    #[inline]
    fn may_have_s4_method(&mut self, generic: Symbol, object: &Value) -> Result<bool> {
        if !object.is_s4() {
            return Ok(false);
        }
        let is_internal =
            matches!(self.packages.defaults.get(generic), Some(Value::Builtin(id)) if id.primitive);
        Ok(is_internal && !self.s4_tables(generic)?.is_empty())
    }

    /// The method that a call to a generic built-in goes to.
    #[inline]
    pub(super) fn choose_method(
        &mut self,
        id: BuiltinId,
        dispatch: Dispatch,
        args: &mut [Arg],
        env: &Env,
    ) -> Result<Chosen> {
        let matches_names = matches!(dispatch, Dispatch::Always | Dispatch::OnSubclassesOf(_));
        let leading = match args {
            [] => None,
            _ if !matches_names || args.iter().all(|arg| arg.name.is_none()) => Some(0),
            _ => match_arguments(&self.signature(id)?.formals, args)?
                .iter()
                .position(|&formal| formal == 0)
                .or(Some(0)),
        };
        if let Some(i) = leading {
            self.evaluate(&mut args[i])?;
        }
        if id.primitive
            && args.iter().take(2).any(|arg| arg.value.is_s4())
            && let Some(chosen) = self.s4_choice(id.name, args)?
        {
            return Ok(Some(chosen));
        }
        let object = leading.map_or(&Value::Null, |i| &args[i].value);
        match dispatch {
            Dispatch::None => Ok(None),
            Dispatch::Always => self.method_or_default(Method::first(id.name, None, object), env),
            Dispatch::OnObjects { group } => self.object_method(id.name, group, object, env),
            Dispatch::OnSubclassesOf(served) => {
                let start = Method::first(id.name, None, object);
                self.class_method(&Method { last: Some((id, served)), ..start }, env)
            }
            Dispatch::OnOperands => {
                let left = self.object_method(id.name, Some("Ops"), object, env)?;
                let right = args
                    .get(1)
                    .map(|arg| self.object_method(id.name, Some("Ops"), &arg.value, env))
                    .transpose()?;
                Ok(left.or(right.flatten()))
            }
        }
    }

    /// R's `UseMethod`, for the function whose variables are in `env`.
    pub fn use_method(
        &mut self,
        generic: Symbol,
        object: Option<Value>,
        env: &Env,
    ) -> Result<Value> {
        let Some((_, frame)) = self.frame_of(env) else {
            bail!("UseMethod called from outside a function")
        };
        let (args, call, caller) = (frame.args.clone(), frame.call.clone(), frame.caller.clone());
        let object = match object {
            Some(object) => object,
            None => self.leading_argument(env)?,
        };
        let start = Method { home: env.top_label(), ..Method::first(generic, None, &object) };
        let chosen = match self.method_or_default(start.clone(), &caller)? {
            None => self.method_or_default(start, env)?,
            found => found,
        };
        let (function, method) = chosen.ok_or_else(|| not_applicable(generic, &object))?;
        self.call_method(&function, args, &call, &caller, Some(method))
    }

    /// What was passed as the first parameter of the function whose variables are in `env`.
    pub fn leading_argument(&mut self, env: &Env) -> Result<Value> {
        let first = self.frame_of(env).and_then(|(_, frame)| {
            let formals = &frame.function.definition.formals;
            let plan = match_arguments(formals, &frame.args).ok()?;
            let given = plan.iter().position(|&formal| formal == 0).map(|i| &frame.args[i].value);
            given
                .filter(|value| !value.is_missing())
                .cloned()
                .or_else(|| env.get(*formals.names.first()?))
        });
        match first {
            None | Some(Value::Missing | Value::Dots(_)) => Ok(Value::Null),
            Some(first) => self.force(first),
        }
    }

    /// R's `NextMethod`. After the last method comes the built-in generic's own work.
    pub fn next_method(
        &mut self,
        from: Method,
        args: Vec<Arg>,
        call: &Value,
        env: &Env,
    ) -> Result<Value> {
        let internal = self
            .packages
            .defaults
            .get(from.generic)
            .filter(|generic| matches!(generic, Value::Builtin(id) if id.primitive));
        let next = if from.tried == usize::MAX {
            None
        } else {
            self.method_or_default(from.clone(), env)?
        };
        let Some((function, method)) = next.or(internal.map(|function| (function, from))) else {
            bail!("no more methods for NextMethod")
        };
        self.call_method(&function, args, call, env, Some(method))
    }
}

impl Call<'_> {
    /// Passes this call on to the method of `generic` for `object`, if it has one. This is for
    /// functions such as `cbind`, which choose the argument to dispatch on.
    pub fn dispatch_on(&mut self, generic: &str, object: &Value) -> Result<Option<Value>> {
        let chosen = self.session.object_method(generic.into(), None, object, self.env)?;
        chosen
            .map(|(function, method)| {
                self.session.call_method(
                    &function,
                    self.all_args().to_vec(),
                    self.written,
                    self.env,
                    Some(method),
                )
            })
            .transpose()
    }

    /// R's `NextMethod()`, for a built-in method that dispatch chose.
    pub fn next_method(&mut self) -> Result<Value> {
        let Some(from) = self.method.clone() else {
            bail!("{} must be called through its generic", self.name())
        };
        self.session.next_method(from, self.all_args().to_vec(), self.written, self.env)
    }
}

/// What a generic built-in does when no method applies.
pub(super) fn no_method(call: &mut Call) -> Result<Value> {
    let object = call.args.first().map(|arg| arg.value.clone()).unwrap_or_default();
    Err(not_applicable(call.id.name, &call.session.force(object)?))
}

fn not_applicable(generic: Symbol, object: &Value) -> Error {
    let classes = dispatch_classes(object);
    let shown = classes.as_str().map_or_else(|| one_line(&classes).replace('"', "'"), Into::into);
    error!("no applicable method for '{generic}' applied to an object of class \"{shown}\"")
}
