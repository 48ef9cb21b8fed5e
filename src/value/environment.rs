//! Environments: variables in numbered slots, found by name through a layout.

use super::{Attributes, Closure, Language, NameSet, Promise, Result, Symbol, Value, collector};
use crate::bail;
use crate::system::with_stack;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

/// Which slot each name has. A name keeps its slot for good, so compiled code can rely on it.
/// All calls of one function share a layout until one of them gains a variable by `assign`.
#[derive(Clone, Default)]
pub struct Layout {
    names: Vec<Symbol>,
    /// One bit of each name, which answers most misses at once.
    filter: u64,
    /// Used once there are too many names to scan.
    index: FxHashMap<Symbol, usize>,
    /// Kept here because a frame that is reused takes a fresh layout, and so sheds them for free.
    locks: Option<Box<Locks>>,
}

/// What `lockBinding` and `lockEnvironment` forbid.
#[derive(Clone, Default)]
pub struct Locks {
    pub variables: FxHashSet<Symbol>,
    /// No variable may be added or removed.
    pub sealed: bool,
    /// Every variable is locked, whatever `variables` holds.
    pub frozen: bool,
}

impl Layout {
    const SCANNED: usize = 12;

    pub fn slot_count(&self) -> usize {
        self.names.len()
    }

    pub fn locks(&self) -> Option<&Locks> {
        self.locks.as_deref()
    }

    pub fn name(&self, slot: usize) -> Symbol {
        self.names[slot]
    }

    #[inline]
    pub fn slot(&self, name: Symbol) -> Option<usize> {
        if self.filter & name.bit() == 0 {
            None
        } else if self.names.len() <= Self::SCANNED {
            self.names.iter().position(|&known| known == name)
        } else {
            self.index.get(&name).copied()
        }
    }

    /// The slot of `name`, which is given one if it has none.
    pub fn reserve(&mut self, name: Symbol) -> usize {
        self.slot(name).unwrap_or_else(|| {
            name.mark_shadowed();
            self.push(name)
        })
    }

    fn push(&mut self, name: Symbol) -> usize {
        self.names.push(name);
        self.filter |= name.bit();
        if self.names.len() > Self::SCANNED {
            let indexed = self.index.len();
            self.index.extend(self.names[indexed..].iter().copied().zip(indexed..));
        }
        self.names.len() - 1
    }
}

#[derive(Default)]
pub struct Slots {
    pub layout: Rc<Layout>,
    /// `None` where the variable does not exist now.
    pub values: Vec<Option<Value>>,
}

impl Slots {
    /// Gives a new frame its function's layout. Slots beyond those that it has are empty.
    #[inline(always)]
    pub fn adopt(&mut self, layout: &Rc<Layout>) {
        if !Rc::ptr_eq(&self.layout, layout) {
            self.layout = layout.clone();
        }
        while self.values.len() < layout.slot_count() {
            self.values.push(None);
        }
    }

    pub fn get_mut(&mut self, name: Symbol) -> Option<&mut Value> {
        self.values[self.layout.slot(name)?].as_mut()
    }

    pub fn reserve(&mut self, name: Symbol) -> usize {
        self.layout.slot(name).unwrap_or_else(|| {
            self.values.push(None);
            Rc::make_mut(&mut self.layout).reserve(name)
        })
    }
}

#[derive(Default)]
pub struct Environment {
    slots: RefCell<Slots>,
    parent: RefCell<Option<Env>>,
    attributes: RefCell<Attributes>,
    /// The name of a lasting environment, such as "R_GlobalEnv".
    label: Cell<Option<Symbol>>,
}

/// A reference to an environment. Two are equal if they are the same one.
#[derive(Clone)]
pub struct Env(pub(super) Rc<Environment>);

impl PartialEq for Env {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Env {
    /// An empty environment, which the collector watches for cycles.
    pub fn new(parent: &Env) -> Self {
        let env = Self::unwatched();
        env.set_parent(Some(parent.clone()));
        collector::watch(&env);
        env
    }

    /// An environment with no parent, for a call's frame or to last as long as the session.
    pub fn unwatched() -> Self {
        Self(Rc::default())
    }

    pub fn labelled(label: &str, parent: Option<&Env>) -> Self {
        let env = Self::unwatched();
        env.set_parent(parent.cloned());
        env.0.label.set(Some(label.into()));
        env
    }

    pub fn label(&self) -> Option<Symbol> {
        self.0.label.get()
    }

    /// The name of the package whose namespace this is.
    pub fn namespace_name(&self) -> Option<&'static str> {
        self.label()?.name().strip_prefix("namespace:")
    }

    /// The label of the nearest ancestor that has one: a namespace, or the global environment.
    pub fn top_label(&self) -> Option<Symbol> {
        self.ancestry().find_map(|env| env.label())
    }

    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn owners(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    #[inline]
    pub fn parent(&self) -> Option<Env> {
        self.0.parent.borrow().clone()
    }

    #[inline]
    pub fn set_parent(&self, parent: Option<Env>) {
        self.0.parent.replace(parent);
    }

    /// This environment, then its parent, and so on.
    pub fn ancestry(&self) -> impl Iterator<Item = Env> + use<> {
        std::iter::successors(Some(self.clone()), Env::parent)
    }

    pub fn attributes(&self) -> &RefCell<Attributes> {
        &self.0.attributes
    }

    #[inline]
    pub fn slots(&self) -> Ref<'_, Slots> {
        self.0.slots.borrow()
    }

    #[inline]
    pub fn slots_mut(&self) -> RefMut<'_, Slots> {
        self.0.slots.borrow_mut()
    }

    /// What `name` is bound to here, which may be a promise.
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<Value> {
        let slots = self.slots();
        slots.values[slots.layout.slot(name)?].clone()
    }

    /// What `name` is bound to here or in an ancestor, which may be a promise.
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<Value> {
        self.nearby(name, Value::clone)
            .or_else(|| self.0.parent.borrow().as_ref()?.find_beyond(name))
    }

    /// Reads what `name` is bound to in an ancestor. If that is the parent, no count changes.
    #[inline(always)]
    pub fn with_inherited<R>(&self, name: Symbol, read: impl FnOnce(&Value) -> R) -> Option<R> {
        let parent = self.0.parent.borrow();
        let (parent, slots) = parent.as_ref().map(|parent| (parent, parent.slots()))?;
        match slots.layout.slot(name).and_then(|slot| slots.values.get(slot)?.as_ref()) {
            Some(found) => Some(read(found)),
            None => parent.find_beyond(name).as_ref().map(read),
        }
    }

    /// The closure that `name` is bound to here or in the parent.
    #[inline(always)]
    pub fn nearby_closure(&self, name: Symbol) -> Option<Rc<Closure>> {
        self.nearby(name, |found| {
            if let Value::Closure(closure) = found { Some(closure.clone()) } else { None }
        })?
    }

    /// A function's own frame and its enclosure settle most lookups, with no counts changed.
    #[inline(always)]
    fn nearby<R>(&self, name: Symbol, read: impl Fn(&Value) -> R) -> Option<R> {
        let within = |env: &Env| {
            let slots = env.slots();
            slots.values.get(slots.layout.slot(name)?)?.as_ref().map(&read)
        };
        within(self).or_else(|| within(self.0.parent.borrow().as_ref()?))
    }

    #[inline(never)]
    fn find_beyond(&self, name: Symbol) -> Option<Value> {
        self.ancestry().skip(1).find_map(|env| env.get(name))
    }

    /// Like [`Self::find`], but a search that gets as far as `limit` ends with a look at `beyond`.
    #[inline]
    pub fn find_with_shortcut(&self, name: Symbol, limit: &Env, beyond: &Env) -> Option<Value> {
        self.nearby(name, Value::clone).or_else(|| {
            let mut env = self.parent()?;
            while env != *limit {
                if let Some(found) = env.get(name) {
                    return Some(found);
                }
                env = env.parent()?;
            }
            beyond.get(name)
        })
    }

    /// The nearest environment that binds `name`.
    pub fn holder(&self, name: Symbol) -> Option<Env> {
        self.ancestry().find(|env| env.get(name).is_some())
    }

    pub fn set(&self, name: impl Into<Symbol>, value: Value) {
        let mut slots = self.slots_mut();
        let slot = slots.reserve(name.into());
        slots.values[slot] = Some(value);
    }

    pub fn edit_locks(&self, edit: impl FnOnce(&mut Locks)) {
        // Code that is running may assign straight to slots, and has to learn of this.
        NameSet::LOCKS.note_as_bound();
        edit(Rc::make_mut(&mut self.slots_mut().layout).locks.get_or_insert_default());
    }

    /// Locks the environment and all its variables, as those of a package are.
    pub fn freeze(&self) {
        let frozen = Locks { sealed: true, frozen: true, ..Locks::default() };
        Rc::make_mut(&mut self.slots_mut().layout).locks = Some(Box::new(frozen));
    }

    /// Replaces the variables here by those of `other`, locks and all.
    pub fn share_variables_of(&self, other: &Env) {
        let Slots { layout, values } = &*other.slots();
        *self.slots_mut() = Slots { layout: layout.clone(), values: values.clone() };
    }

    /// Makes `name` a variable that calls `function` whenever it is read or assigned to.
    pub fn set_active(&self, name: Symbol, function: Value) {
        let reading = Promise::new(Language::new(function, Vec::new()).into(), None, self);
        self.set(name, Promise { is_active: true, ..reading }.into());
        // Having locks, even none, is what makes code assign to variables by name.
        self.edit_locks(|_| {});
    }

    /// The function of `name`, if that is an active binding.
    #[inline]
    pub fn active_function(&self, name: Symbol) -> Option<Value> {
        self.slots().layout.locks()?;
        match self.get(name)? {
            Value::Promise(promise) if promise.is_active => {
                Some(promise.expr.as_language()?.function.clone())
            }
            _ => None,
        }
    }

    /// Fails if a lock forbids a user's assignment to `name`.
    #[inline]
    pub fn check_unlocked(&self, name: Symbol) -> Result<()> {
        match self.slots().layout.locks() {
            Some(locks)
                if locks.variables.contains(&name) || locks.frozen && self.get(name).is_some() =>
            {
                bail!("cannot change value of locked binding for '{name}'")
            }
            Some(locks) if locks.sealed && self.get(name).is_none() => {
                bail!("cannot add bindings to a locked environment")
            }
            _ => Ok(()),
        }
    }

    /// Binds a built-in's own name to it, which shadows nothing.
    pub fn define(&self, name: Symbol, value: Value) {
        let mut slots = self.slots_mut();
        debug_assert!(slots.layout.slot(name).is_none(), "{name} is declared twice");
        Rc::make_mut(&mut slots.layout).push(name);
        slots.values.push(Some(value));
    }

    pub fn remove(&self, name: Symbol) -> Option<Value> {
        let mut slots = self.slots_mut();
        let slot = slots.layout.slot(name)?;
        slots.values[slot].take()
    }

    /// The variables that exist, oldest first.
    pub fn names(&self) -> Vec<Symbol> {
        let slots = self.slots();
        slots
            .layout
            .names
            .iter()
            .zip(&slots.values)
            .filter(|(_, value)| value.is_some())
            .map(|(name, _)| *name)
            .collect()
    }

    /// Lets go of everything, which breaks any cycle through this environment.
    #[inline(always)]
    pub fn clear(&self) {
        // Nothing that is dropped here can borrow this environment.
        let values = &mut self.slots_mut().values;
        while let Some(value) = values.pop() {
            if value.as_ref().is_none_or(Value::is_inline) {
                std::mem::forget(value);
            }
        }
        self.set_parent(None);
        if !self.0.attributes.borrow().is_empty() {
            self.0.attributes.take();
        }
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        with_stack(|| drop((std::mem::take(&mut self.slots.get_mut().values), self.parent.take())));
    }
}
