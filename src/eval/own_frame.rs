//! Frames for the built-ins that run R code, as `lapply` and `eval` do.

use super::{Call, FastPaths, Frame, Session};
use crate::value::{Closure, Definition, Env, Formals, Result, Value, collector};
use std::rc::Rc;

/// Stands for the function in the frame of a built-in.
#[derive(Default)]
struct Placeholder(Option<Rc<Closure>>);

impl Call<'_> {
    fn frame(&mut self, env: &Env, caller: &Env) -> Frame {
        let global = self.session.global.clone();
        let function = self.session.state::<Placeholder>().0.get_or_insert_with(|| {
            let definition = Definition::new(Formals::default(), Value::Null);
            Rc::new(Closure { definition, env: global, attributes: Default::default() })
        });
        Frame {
            call: self.written.clone(),
            function: function.clone(),
            env: env.clone(),
            caller: caller.clone(),
            args: Vec::new(),
            method: None,
            on_exit: Vec::new(),
            is_borrowed: false,
        }
    }

    /// Runs `work` in a frame of the built-in's own, which `parent.frame` and `sys.call` count.
    pub fn in_own_frame<T>(
        &mut self,
        work: impl FnOnce(&mut Session, &Env) -> Result<T>,
    ) -> Result<T> {
        let env = Env::unwatched();
        env.set_parent(Some(self.session.packages.base_namespace.clone()));
        let (depth, frame) = (self.session.frames.len(), self.frame(&env, self.env));
        self.session.frames.push(frame);
        let result = work(self.session, &env);
        self.session.frames.truncate(depth);
        if env.owners() > 1 {
            collector::watch(&env);
        }
        result
    }

    /// Evaluates code or an expression vector as R's `eval` does: in a frame that borrows `env`,
    /// above one of the built-in's own. `return` and `on.exit` in the code belong to that frame.
    pub fn eval_in_frame(&mut self, code: &Value, env: &Env) -> Result<Value> {
        let borrowing = Frame { is_borrowed: true, ..self.frame(env, env) };
        self.in_own_frame(|session, own| {
            let depth = session.frames.len();
            session.frames.push(Frame { caller: own.clone(), ..borrowing });
            let result = session.eval_statements(code, env);
            let result = session.wind_up(result, env);
            session.frames.truncate(depth);
            result
        })
    }
}

impl Session {
    fn eval_statements(&mut self, code: &Value, env: &Env) -> Result<Value> {
        let usual = self.fast_paths;
        // Two of the short cuts take for granted that the built-ins can be seen from anywhere.
        if !env.ancestry().any(|env| env == self.global || env == self.base) {
            self.set_fast_paths(FastPaths { inlining: false, remembered_builtins: false, ..usual });
        }
        let result = match code {
            Value::Expressions(statements) => {
                statements.iter().try_fold(Value::Null, |_, statement| self.eval(statement, env))
            }
            _ => self.eval(code, env),
        };
        self.set_fast_paths(usual);
        result
    }
}
