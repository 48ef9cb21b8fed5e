//! Frees environments that only cycles keep alive.
//!
//! Reference counts free everything else. Every cycle passes through an environment, so those
//! that outlive their call are watched through weak references. A collection is a trial deletion:
//! it counts the references among all that they reach, and whatever has more owners than that is
//! held from outside. No roots are needed.

use super::environment::Environment;
use super::{Arg, Env, Value};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

const SMALLEST_BUDGET: isize = 16 << 20;
/// Roughly what a watched environment holds, apart from its vectors.
const BYTES_PER_NODE: isize = 512;

thread_local! {
    static WATCHED: RefCell<Vec<Weak<Environment>>> = const { RefCell::new(Vec::new()) };
    /// Bytes that may still be allocated before the next collection.
    static BUDGET: Cell<isize> = const { Cell::new(SMALLEST_BUDGET) };
}

#[inline]
pub(super) fn note_allocation(bytes: usize) {
    BUDGET.set(BUDGET.get().saturating_sub_unsigned(bytes));
}

/// Watches an environment that may be part of a cycle.
pub fn watch(env: &Env) {
    WATCHED.with_borrow_mut(|watched| watched.push(Rc::downgrade(&env.0)));
    note_allocation(BYTES_PER_NODE.unsigned_abs());
}

/// Collects if enough has been allocated. No environment may be borrowed.
#[inline]
pub fn collect_if_due() {
    if BUDGET.get() < 0 {
        collect();
    }
}

/// Whether nothing holds a finished call's frame but the caller and the frame's own variables:
/// unused defaults and local functions. That is the usual cycle, and needs no collection.
pub fn holds_only_itself(frame: &Env) -> bool {
    let points_back = |value: &&Value| match value {
        Value::Promise(promise) => {
            Rc::strong_count(promise) == 1 && promise.env.borrow().as_ref() == Some(frame)
        }
        Value::Closure(closure) => Rc::strong_count(closure) == 1 && closure.env == *frame,
        _ => false,
    };
    frame.owners() == 1 + frame.slots().values.iter().flatten().filter(points_back).count()
}

struct Node {
    value: Value,
    /// References to it from other nodes.
    inner_owners: usize,
    children: Vec<usize>,
    live: bool,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    by_address: FxHashMap<usize, usize>,
    /// References looked at, which is what the collection cost.
    work: isize,
}

impl Graph {
    fn node_for(&mut self, value: &Value) -> Option<usize> {
        self.work += 1;
        let (address, _) = identity(value)?;
        Some(*self.by_address.entry(address).or_insert_with(|| {
            self.nodes.push(Node {
                value: value.clone(),
                inner_owners: 0,
                children: Vec::new(),
                live: false,
            });
            self.nodes.len() - 1
        }))
    }

    fn explore(&mut self) {
        let mut next = 0;
        while let Some(value) = self.nodes.get(next).map(|node| node.value.clone()) {
            for_each_child(&value, &mut |child| {
                if let Some(child) = self.node_for(child) {
                    self.nodes[child].inner_owners += 1;
                    self.nodes[next].children.push(child);
                }
            });
            next += 1;
        }
    }

    fn mark_live(&mut self) {
        // The graph's own copy of each value is one more owner.
        let held_outside = |node: &Node| {
            identity(&node.value).is_some_and(|(_, owners)| owners > node.inner_owners + 1)
        };
        let mut pending: Vec<usize> =
            (0..self.nodes.len()).filter(|&i| held_outside(&self.nodes[i])).collect();
        while let Some(node) = pending.pop().map(|i| &mut self.nodes[i]) {
            node.live = true;
            pending.append(&mut node.children);
        }
    }
}

pub fn collect() {
    let mut graph = Graph::default();
    let watched: Vec<usize> = WATCHED
        .take()
        .iter()
        .filter_map(|weak| graph.node_for(&Env(weak.upgrade()?).into()))
        .collect();
    graph.explore();
    graph.mark_live();
    for node in watched.into_iter().map(|i| &graph.nodes[i]) {
        match &node.value {
            Value::Environment(env) if node.live => watch(env),
            Value::Environment(env) => env.clear(),
            _ => {}
        }
    }
    // Waiting in proportion to the work on what survived keeps the total cost linear.
    let survivors = graph.nodes.iter().filter(|node| node.live).count() as isize;
    let work_on_survivors = graph.work * survivors / (graph.nodes.len() as isize).max(1);
    BUDGET.set(SMALLEST_BUDGET.max(work_on_survivors * BYTES_PER_NODE));
}

/// The address and number of owners of a value that can lead to a watched environment.
fn identity(value: &Value) -> Option<(usize, usize)> {
    fn of<T>(shared: &Rc<T>) -> Option<(usize, usize)> {
        Some((Rc::as_ptr(shared).addr(), Rc::strong_count(shared)))
    }
    match value {
        // A labelled environment lasts, so what it holds counts as held from outside.
        Value::Environment(env) if env.label().is_none() => of(&env.0),
        Value::List(list) | Value::Expressions(list) => Some(list.identity()),
        Value::Language(call) if !call.attributes.is_empty() => of(call),
        Value::Closure(closure) => of(closure),
        Value::Promise(promise) => of(promise),
        Value::Dots(dots) => of(dots),
        _ => None,
    }
}

fn for_each_child(value: &Value, visit: &mut dyn FnMut(&Value)) {
    value.attributes().iter().for_each(|(_, attribute)| visit(attribute));
    match value {
        Value::Environment(env) => {
            env.slots().values.iter().flatten().for_each(&mut *visit);
            env.attributes().borrow().iter().for_each(|(_, attribute)| visit(attribute));
            visit(&env.parent().into());
        }
        Value::List(list) | Value::Expressions(list) => list.held().iter().for_each(visit),
        Value::Closure(closure) => visit(&closure.env.clone().into()),
        Value::Promise(promise) => {
            visit(&promise.env.borrow().clone().into());
            promise.value.get().into_iter().for_each(visit);
        }
        Value::Dots(dots) => dots.iter().flat_map(Arg::parts).for_each(visit),
        _ => {}
    }
}
