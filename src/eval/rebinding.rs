//! Running code whose inlined functions may no longer be R's own.
//!
//! The compiler inlines `+`, `if` and their like whatever they are bound to. Whenever R code may
//! have run, the machine asks whether any environment has ever had one of those names, which takes
//! one load. If so it looks them up. Only if one now means another function does it go on with care:
//! an instruction at a time, making a real call wherever that function was inlined.

use super::call_site::CallSite;
use super::code::{Code, Inlined};
use super::compile::Scope;
use super::{FastPaths, Session};
use crate::value::{Env, NameSet, Symbol, Value};

impl Session {
    /// Whether the machine must look before it trusts the instructions of `code`.
    #[inline(always)]
    pub(super) fn doubts(&self, code: &Code) -> bool {
        (NameSet::ever_bound() | self.always_doubted).meets(code.assumes)
    }

    /// Whether calling `name` from `env` is sure to reach the built-in. Nothing is evaluated to
    /// find out, so an argument that has no value yet counts against it.
    pub(super) fn means_builtin(&self, name: Symbol, env: &Env) -> bool {
        if !name.is_shadowed() {
            return true;
        }
        let scopes = env.ancestry().take_while(|env| *env != self.packages.first_default);
        for binding in scopes.filter_map(|env| env.get(name)) {
            match binding.at_hand() {
                Some(&Value::Builtin(id)) => {
                    return id.name == name && self.packages.is_default(id);
                }
                Some(value) if !value.is_function() => {}
                _ => return false,
            }
        }
        true
    }

    /// Whether the scalar loop would do something that the code no longer means.
    pub(super) fn needs_care(&self, code: &Code, env: &Env) -> bool {
        let FastPaths { inlining, scalar_loop, .. } = self.fast_paths;
        let mut doubted = (NameSet::ever_bound() & code.assumes).names();
        !inlining
            || !scalar_loop
            || code.assumes.meets(NameSet::LOCKS) && env.slots().layout.locks().is_some()
            || doubted.any(|name| !self.means_builtin(name, env))
    }

    /// The outermost call that was inlined from instruction `at` on, and must now really be made.
    pub(super) fn rebound_at<'c>(
        &self,
        code: &'c Code,
        at: usize,
        env: &Env,
    ) -> Option<&'c Inlined> {
        let first = code.inlined.partition_point(|inlined| inlined.instructions.start < at);
        let mut here = code.inlined[first..].iter().take_while(|it| it.instructions.start == at);
        here.find(|inlined| {
            let is_rebound = |name| !self.means_builtin(name, env);
            !inlined.instructions.is_empty()
                && (!self.fast_paths.inlining || inlined.names.names().any(is_rebound))
        })
    }
}

impl Inlined {
    /// The call as an ordinary one, which finds its variables by name.
    pub(super) fn site(&self) -> &CallSite {
        let by_name = || {
            let scope = Scope { layout: &Default::default(), lazy_slots: 0 };
            Box::new(CallSite::new(&self.call, None, scope))
        };
        self.site.get_or_init(by_name)
    }
}
