//! Compiling `x <- v` and `f(x)[i] <- v`.

use super::call_site::CallSite;
use super::code::{Goal, Instruction, Place, Showing, Subscripts};
use super::compile::Compiler;
use super::replace::{Access, Replacement, Step};
use super::survey::{assigned_variable, has_plain_arguments};
use crate::value::{Language, NameSet, Symbol, Value, sym};
use std::rc::Rc;

impl Compiler<'_> {
    /// Compiles an assignment, and says whether its target was one that can be assigned to.
    pub fn assignment(&mut self, call: &Language, outer: bool, goal: Goal) -> bool {
        let (target, value) = (&call.arguments[0].value, &call.arguments[1].value);
        let Some(name) = assigned_variable(target) else { return false };
        // Locks are checked only where a variable is found by name.
        let slot = self.slot(name).filter(|_| !outer && self.scope.layout.locks().is_none());
        let from = match (target, slot) {
            (Value::Language(_), _) => {
                let Some(path) = path_to_variable(target) else { return false };
                // The assignment's own value must not be read from the variable that it changes.
                let value = if matches!(value, Value::Symbol(source) if *source == name) {
                    self.computed(value)
                } else {
                    self.early_operand(value, [target].into_iter())
                };
                self.replacement(name, slot, outer, &path, value);
                value
            }
            (_, Some(slot)) => {
                self.argument(call, 1, Goal::Into(slot));
                if let Some(Instruction::Call { site, .. }) = self.code.instructions.last_mut()
                    && extends(value, name)
                {
                    site.extends = Some(slot.index as usize);
                }
                slot
            }
            (_, None) => {
                let from = self.temporary();
                self.argument(call, 1, Goal::Into(from));
                self.emit(Instruction::Store { name, from, outer });
                from
            }
        };
        // `Store` and `Replace` leave the value where it is, since it is the assignment's value too.
        if goal == Goal::Discard && self.is_temporary(from) {
            if let [.., Instruction::TrySetElement { skip, .. }, Instruction::Replace(_)] =
                &mut self.code.instructions[..]
            {
                *skip += 1;
            }
            self.emit(Instruction::Constant { to: from, value: Value::Null });
        }
        self.deliver(from, goal, Showing::Invisible);
        true
    }

    fn replacement(
        &mut self,
        variable: Symbol,
        slot: Option<Place>,
        outer: bool,
        path: &[(&Rc<Language>, Symbol)],
        value: Place,
    ) {
        // An argument is evaluated before its subscripts, and both may draw random numbers.
        let mut subscripts = path.iter().flat_map(|(call, _)| call.operands().skip(1));
        if let Some(target) = slot.filter(|&slot| self.is_lazy(slot))
            && subscripts.any(|subscript| self.may_act(subscript))
        {
            self.emit(Instruction::Force(target));
        }
        let is_indexing = |(call, getter): &&(&Rc<Language>, Symbol)| {
            matches!(*getter, sym::INDEX | sym::INDEX_ONE) && has_plain_arguments(call)
        };
        let indices = path.iter().filter(is_indexing).flat_map(|(call, _)| call.operands().skip(1));
        let skip = self.may_skip_subscripts(slot.filter(|_| path.len() == 1), indices);
        let steps: Vec<Step> = path.iter().map(|&(call, getter)| self.step(call, getter)).collect();
        if let (Some(target), [Step { access: Access::Brackets { places, double }, .. }]) =
            (slot, &steps[..])
            && let [first] | [first, _] = places[..]
        {
            let subscripts = Subscripts { first, second: places.get(1).copied(), double: *double };
            self.emit(Instruction::TrySetElement { target, subscripts, value, skip: 1 });
            self.assume(NameSet::of(sym::SET_INDEX) | NameSet::of(sym::SET_INDEX_ONE));
        }
        for step in &steps {
            if let Access::Brackets { places, .. } = &step.access {
                places.iter().for_each(|&place| self.release(place));
            }
        }
        self.aim_at_next(skip);
        self.emit(Instruction::Replace(Box::new(Replacement { variable, outer, steps, value })));
    }

    fn step(&mut self, call: &Rc<Language>, getter: Symbol) -> Step {
        let setter = Symbol::new(&format!("{getter}<-"));
        let access = match (getter, call.operand(1).and_then(Value::as_symbol)) {
            (sym::INDEX | sym::INDEX_ONE, _) if has_plain_arguments(call) => {
                Access::Brackets { places: self.subscripts(call), double: getter == sym::INDEX_ONE }
            }
            (sym::DOLLAR, Some(name)) => Access::Member(name),
            _ => {
                let others = Language::new(getter, call.arguments[1..].to_vec());
                Access::Function(CallSite::new(&Rc::new(others), None, self.scope))
            }
        };
        Step { call: call.clone(), getter, setter, access }
    }
}

/// Whether `value` is `c(name, ...)` or `append(name, ...)`.
fn extends(value: &Value, name: Symbol) -> bool {
    value.as_call_to("c").or(value.as_call_to("append")).is_some_and(|call| {
        has_plain_arguments(call)
            && matches!(call.operand(0), Some(&Value::Symbol(first)) if first == name)
    })
}

/// The calls in a target with the names of their functions, from the variable outwards.
fn path_to_variable(mut target: &Value) -> Option<Vec<(&Rc<Language>, Symbol)>> {
    let mut path = Vec::new();
    while let Value::Language(call) = target {
        path.push((call, call.unqualified_name()?));
        target = call.operand(0)?;
    }
    path.reverse();
    Some(path)
}
