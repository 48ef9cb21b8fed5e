//! Choosing among the S4 methods of a generic, by the classes of several arguments.

use super::Lineage;
use crate::eval::dispatch::Method;
use crate::eval::variables::is_absent;
use crate::eval::{Session, match_arguments};
use crate::value::{Arg, Env, Result, Symbol, Text, Value};

/// The group generics, each with its members.
pub const GROUPS: &[(&str, &str)] = &[
    ("Arith", "+ - * / ^ %% %/%"),
    ("Compare", "== != < > <= >="),
    ("Logic", "& |"),
    ("Ops", "+ - * / ^ %% %/% == != < > <= >= & |"),
    ("Math2", "round signif"),
    ("Summary", "max min range prod sum any all"),
    (
        "Math",
        "abs sign sqrt ceiling floor trunc cummax cummin cumprod cumsum log log10 log2 log1p exp \
         expm1 cos sin tan acos asin atan cosh sinh tanh acosh asinh atanh cospi sinpi tanpi \
         gamma lgamma digamma trigamma",
    ),
];

/// `ANY` lies beyond every class that a value really extends.
const DISTANCE_TO_ANY: usize = 1000;

/// The parameters that a method was defined on, and the class that each must have.
pub struct Signature(pub Vec<(Symbol, Symbol)>);

impl Signature {
    pub fn of(method: &Value) -> Self {
        let defined = method.attribute("defined").unwrap_or_default();
        let names = defined.names().unwrap_or_default();
        let classes = defined.elements::<Text>().unwrap_or_default();
        let pair = |(name, class): (&Text, &Text)| (name.as_str().into(), class.as_str().into());
        Self(names.iter().zip(classes).map(pair).collect())
    }
}

impl Session {
    /// Every method of a generic, and then those of its groups. What R derives from the plain
    /// function is left out, since that is a copy of R's own code.
    pub fn s4_methods(&mut self, generic: Symbol) -> Result<Vec<Value>> {
        let has_it = |members: &str| members.split_whitespace().any(|it| it == generic.name());
        let groups = GROUPS.iter().filter(|group| has_it(group.1)).map(|group| group.0.into());
        let mut methods = Vec::new();
        for owner in std::iter::once(generic).chain(groups) {
            for table in self.s4_tables(owner)? {
                methods.extend(table.names().into_iter().filter_map(|key| table.get(key)));
            }
        }
        methods.retain(|method| method.inherits("MethodDefinition"));
        Ok(methods)
    }

    /// The methods that suit a call, the best first.
    pub fn applicable_methods(&mut self, generic: Symbol, args: &[Arg]) -> Result<Vec<Value>> {
        let mut lineages: Vec<Option<Lineage>> = vec![None; args.len()];
        self.rank_methods(generic, &mut |session, method, parameter| {
            let Value::Closure(closure) = method else { return Ok(None) };
            let formals = &closure.definition.formals;
            let Ok(plan) = match_arguments(formals, args) else { return Ok(None) };
            let position = plan.iter().position(|&it| formals.names[it as usize] == parameter);
            let Some(i) = position.filter(|&i| !is_absent(&args[i].value, false)) else {
                return session.lineage_of_class("missing".into()).map(Some);
            };
            if lineages[i].is_none() {
                let value = session.force(args[i].value.clone())?;
                lineages[i] = Some(session.lineage_of(&value)?);
            }
            Ok(lineages[i].clone())
        })
    }

    /// The methods whose signatures suit the classes that `lineage_for` gives, the nearest first.
    pub fn rank_methods(
        &mut self,
        generic: Symbol,
        lineage_for: &mut LineageFor,
    ) -> Result<Vec<Value>> {
        let mut ranked = Vec::new();
        'methods: for method in self.s4_methods(generic)? {
            let mut closeness = 0;
            for (parameter, class) in Signature::of(&method).0 {
                if class.name() == "ANY" {
                    continue;
                }
                let Some(lineage) = lineage_for(self, &method, parameter)? else {
                    continue 'methods;
                };
                match self.class_distance(&lineage, class)? {
                    Some(distance) => closeness += DISTANCE_TO_ANY.saturating_sub(distance),
                    None => continue 'methods,
                }
            }
            ranked.push((closeness, method));
        }
        ranked.sort_by_key(|(closeness, _)| std::cmp::Reverse(*closeness));
        Ok(ranked.into_iter().map(|(_, method)| method).collect())
    }

    /// The S4 method that a call to one of R's internal generics goes to.
    #[cold]
    pub(in crate::eval) fn s4_choice(
        &mut self,
        generic: Symbol,
        args: &[Arg],
    ) -> Result<Option<(Value, Method)>> {
        let best = self.applicable_methods(generic, args)?.into_iter().next();
        Ok(best.map(|method| (method, Method::first(generic, None, &args[0].value))))
    }

    /// Calls a method so that it knows its generic. A built-in then does not dispatch again.
    pub fn call_s4_method(
        &mut self,
        generic: Symbol,
        method: &Value,
        args: Vec<Arg>,
        call: &Value,
        env: &Env,
    ) -> Result<Value> {
        let dispatches_in_s3 = matches!(method, Value::Builtin(id) if !id.primitive);
        let chosen = (!dispatches_in_s3).then(|| Method::first(generic, None, &Value::Null));
        self.nested(|session| session.call_method(method, args, call, env, chosen))
    }
}

/// Gives the lineage of what a method would get for a parameter, unless it cannot be called.
pub type LineageFor<'a> = dyn FnMut(&mut Session, &Value, Symbol) -> Result<Option<Lineage>> + 'a;
