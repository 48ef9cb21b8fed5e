//! The state of one run of betahat.

use super::conditions::Handler;
use super::{Console, Diversion, FastPaths, Folder, Frame, Package, Packages};
use crate::print::{self, Style};
use crate::system::host::{Host, Process};
use crate::system::{interrupt, memory};
use crate::value::{
    Arg, BuiltinId, Env, Error, Jump, NameSet, Result, Source, Span, Symbol, Value, number, sym,
};
use crate::{args, error};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::{Any, TypeId};
use std::rc::Rc;

pub struct Session {
    pub global: Env,
    /// The package base, at the end of the search path. Its parent is the empty environment.
    pub base: Env,
    pub packages: Packages,
    pub console: Console,
    pub host: Box<dyn Host>,
    /// Whether the last value should be printed.
    pub visible: bool,
    pub interactive: bool,
    /// What `commandArgs()` gives.
    pub command_line: Vec<String>,
    pub frames: Vec<Frame>,
    pub handlers: Vec<Handler>,
    /// The call of the innermost built-in that set up handlers, and how many frames lay under it.
    pub catcher: Option<(usize, Value)>,
    pub restarts: Vec<Symbol>,
    pub options: FxHashMap<Symbol, Value>,
    /// The top-level statement that is running.
    pub statement: Option<Span>,
    pub(super) warned: FxHashSet<String>,
    pub(super) advised: FxHashSet<String>,
    pub(super) nesting: usize,
    /// How many of the innermost frames hold numbers in place of promises.
    pub(super) early_frames: usize,
    pub(super) fast_paths: FastPaths,
    /// Every name, while a short cut that rests on them is off.
    pub(super) always_doubted: NameSet,
    pub(super) spare_frames: Vec<Env>,
    pub(super) scratch: String,
    spare_args: Vec<Vec<Arg>>,
    states: FxHashMap<TypeId, Box<dyn Any>>,
}

impl Session {
    /// `library` has the built-ins of R's default packages.
    pub fn new(library: &Folder, packages: &'static [&'static Package], console: Console) -> Self {
        let base = Env::labelled("base", Some(&Env::labelled("R_EmptyEnv", None)));
        let global = Env::labelled("R_GlobalEnv", None);
        number::set_scipen(0);
        Self {
            packages: Packages::new(library, packages, &base, &global),
            global,
            base,
            console,
            host: Box::new(Process),
            visible: true,
            interactive: false,
            command_line: Vec::new(),
            frames: Vec::new(),
            handlers: Vec::new(),
            catcher: None,
            restarts: Vec::new(),
            options: FxHashMap::default(),
            statement: None,
            warned: FxHashSet::default(),
            advised: FxHashSet::default(),
            nesting: 0,
            early_frames: 0,
            fast_paths: FastPaths::ALL,
            always_doubted: NameSet::EMPTY,
            spare_frames: Vec::new(),
            scratch: String::new(),
            spare_args: Vec::new(),
            states: FxHashMap::default(),
        }
    }

    /// Runs each statement of `source` at top level, up to the first error.
    pub fn run_source(&mut self, source: &Rc<Source>) -> Result<()> {
        source.statements().try_for_each(|statement| {
            statement.and_then(|(expr, span)| self.run_statement(&expr, span))
        })
    }

    /// Evaluates one statement at top level, and prints its value if that is visible.
    pub fn run_statement(&mut self, expr: &Value, span: Span) -> Result<()> {
        self.run_statement_in(&self.global.clone(), expr, span, Self::print)
    }

    /// The same, for a front end with its own top level, or its own way to `show` a visible value.
    pub fn run_statement_in(
        &mut self,
        env: &Env,
        expr: &Value,
        span: Span,
        show: impl FnOnce(&mut Self, &Value, &Env) -> Result<()>,
    ) -> Result<()> {
        // The statement before may have been one step, which could not be cut short.
        interrupt::poll()?;
        self.statement = Some(span.clone());
        self.warned.clear();
        self.advise_on_statement(expr);
        let shown = self.eval(expr, env).and_then(|value| {
            // A script does without it: a second owner would make the next change copy the value.
            if self.interactive {
                self.packages.defaults.set(".Last.value", value.clone());
            }
            if self.visible { show(self, &value, env) } else { Ok(()) }
        });
        memory::free_spare();
        let stray = |error: Error| match error.target() {
            Some(Jump::Return(_)) => error!("no function to return from, jumping to top level"),
            Some(Jump::Break(_) | Jump::Next(_)) => {
                error!("no loop for break/next, jump to top level")
            }
            _ => error,
        };
        shown.map_err(|error| stray(error).at(Some(span))).and(self.console.flush())
    }

    /// Ends the calls that a panic cut short, with what `on.exit` left, and keeps the variables.
    pub fn return_to_top_level(&mut self) {
        self.settle_early_frames();
        self.set_fast_paths(FastPaths::ALL);
        self.handlers.clear();
        self.restarts.clear();
        self.console.diversions.retain(|diversion| !matches!(diversion, Diversion::Captured(_)));
        (self.catcher, self.nesting) = (None, 0);
        while let Some(env) = self.frames.last().map(|frame| frame.env.clone()) {
            _ = self.wind_up(Ok(Value::Null), &env);
            self.frames.pop();
        }
    }

    /// The state of one area of the library, such as the random generator, made on first use.
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("each state is filed under its own type")
    }

    /// An option's value, or NULL.
    pub fn option(&self, name: impl Into<Symbol>) -> Value {
        self.options.get(&name.into()).cloned().unwrap_or_default()
    }

    pub fn style(&self) -> Style {
        let count = |name: Symbol| {
            self.option(name).first::<i32>().and_then(|count| usize::try_from(count).ok())
        };
        let default = Style::default();
        Style {
            digits: count(sym::DIGITS).unwrap_or(default.digits),
            width: count(sym::WIDTH).unwrap_or(default.width),
            max: count(sym::MAX_PRINT).unwrap_or(default.max),
            scipen: number::scipen(),
            ..default
        }
    }

    /// Prints a value as the prompt does.
    pub fn print(&mut self, value: &Value, env: &Env) -> Result<()> {
        if value.is_object() {
            let printer = if value.is_s4() { "show" } else { "print" };
            let shown = Arg::positional(value).written_as(Value::symbol("x"));
            return self.invoke(printer, vec![shown], env).map(drop);
        }
        self.print_styled(value, &self.style(), &[], env)
    }

    /// Prints without dispatch. The methods of any objects inside get `settings` too.
    pub fn print_styled(
        &mut self,
        value: &Value,
        style: &Style,
        settings: &[Arg],
        env: &Env,
    ) -> Result<()> {
        print::print(value, style, &mut SessionPrinter { session: self, settings, env })
    }

    /// What `work` writes to standard output, with its result.
    pub fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(String, T)> {
        let outer = self.console.diversions.len();
        self.console.diversions.push(Diversion::Captured(String::new()));
        let result = work(self);
        let ours = self.console.diversions.drain(outer.min(self.console.diversions.len())..).next();
        Ok((if let Some(Diversion::Captured(text)) = ours { text } else { String::new() }, result?))
    }

    /// An empty argument list that has room already.
    #[inline]
    pub(super) fn spare_args(&mut self) -> Vec<Arg> {
        self.spare_args.pop().unwrap_or_default()
    }

    #[inline]
    pub(super) fn recycle_args(&mut self, mut args: Vec<Arg>) {
        const MOST_KEPT: usize = 64;
        if self.spare_args.len() < MOST_KEPT && (1..=MOST_KEPT).contains(&args.capacity()) {
            args.clear();
            self.spare_args.push(args);
        }
    }
}

impl Drop for Session {
    /// The lasting environments refer to one another, so counting would never free them.
    fn drop(&mut self) {
        let loaded = self.packages.loaded().iter().map(|namespace| namespace.env.clone());
        for env in self.global.ancestry().chain(loaded).collect::<Vec<_>>() {
            env.clear();
        }
        self.packages.defaults.clear();
    }
}

struct SessionPrinter<'a> {
    session: &'a mut Session,
    settings: &'a [Arg],
    env: &'a Env,
}

impl print::Destination for SessionPrinter<'_> {
    fn write(&mut self, text: &str) -> Result<()> {
        interrupt::poll()?;
        self.session.console.write(text)
    }

    fn print_object(&mut self, object: &Value) -> Result<()> {
        self.session
            .invoke("print", [args![object], self.settings.to_vec()].concat(), self.env)
            .map(drop)
    }

    fn parameters(&self, builtin: BuiltinId) -> &'static str {
        self.session.declaration(builtin).parameters().unwrap_or_default()
    }
}
