//! A frame for a built-in that calls R code, as `lapply` does.

use super::{Call, Frame, Session};
use crate::value::{Closure, Definition, Env, Formals, Result, Value, collector};
use std::rc::Rc;

/// Stands for the function in the frame of a built-in.
#[derive(Default)]
struct Placeholder(Option<Rc<Closure>>);

impl Call<'_> {
    /// Runs `work` in a frame of the built-in's own, which `parent.frame` and `sys.call` count.
    pub fn in_own_frame<T>(
        &mut self,
        work: impl FnOnce(&mut Session, &Env) -> Result<T>,
    ) -> Result<T> {
        let session = &mut *self.session;
        let global = session.global.clone();
        let function = session.state::<Placeholder>().0.get_or_insert_with(|| {
            let definition = Definition::new(Formals::default(), Value::Null);
            Rc::new(Closure { definition, env: global.clone(), attributes: Default::default() })
        });
        let (function, env) = (function.clone(), Env::unwatched());
        env.set_parent(Some(global));
        let depth = session.frames.len();
        session.frames.push(Frame {
            call: self.written.clone(),
            function,
            env: env.clone(),
            caller: self.env.clone(),
            args: Vec::new(),
            method: None,
            on_exit: Vec::new(),
        });
        let result = work(session, &env);
        session.frames.truncate(depth);
        if env.owners() > 1 {
            collector::watch(&env);
        }
        result
    }
}
