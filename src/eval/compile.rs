//! From calls to instructions: names become slots, and operators are inlined. `rebinding.rs` covers the
//! case that someone rebinds one. Control flow and assignment have files of their own.

use super::call_site::CallSite;
use super::code::{
    Bank, Binary, Code, Draft, Goal, Inlined, Instruction, Link, Origin, Place, Showing, Subscripts,
};
use super::compile_control::{OpenLoop, UNKNOWN};
use super::survey::{has_plain_arguments, is_binary, is_inline_constant, is_pure, unary};
use crate::system::with_stack;
use crate::value::arithmetic::Arithmetic;
use crate::value::compare::Comparison;
use crate::value::{Definition, Formals, Language, Layout, NameSet, Promise, Symbol, Value, sym};
use std::rc::Rc;

/// What the compiler knows about the environment that the code will run in.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// Names that are not here are looked up by name.
    pub layout: &'a Layout,
    /// Slots below this may hold promises.
    pub lazy_slots: usize,
}

pub struct Compiler<'a> {
    pub scope: Scope<'a>,
    /// A function's body, from which `return` needs no unwinding.
    pub is_body: bool,
    pub code: Draft,
    pub open_loops: Vec<OpenLoop>,
    pub origin: Origin,
    free: Vec<Place>,
}

pub fn compile(expr: &Value, scope: Scope, is_body: bool) -> Code {
    let mut compiler = Compiler::new(scope, is_body);
    compiler.expression(expr, Goal::Return);
    compiler.code.checked()
}

impl<'a> Compiler<'a> {
    pub fn new(scope: Scope<'a>, is_body: bool) -> Self {
        let slot_count = scope.layout.slot_count();
        // Where there are locks already, variables are assigned to by name.
        let writes_slots = slot_count > 0 && scope.layout.locks().is_none();
        let assumes = if writes_slots { NameSet::LOCKS } else { NameSet::EMPTY };
        let code = Draft { slot_count, assumes, ..Draft::default() };
        Self {
            scope,
            is_body,
            code,
            open_loops: Vec::new(),
            origin: Origin::default(),
            free: Vec::new(),
        }
    }

    pub fn emit(&mut self, instruction: Instruction) -> usize {
        self.code.instructions.push(instruction);
        self.code.origins.push(self.origin.clone());
        self.code.instructions.len() - 1
    }

    fn register(&mut self, start: Option<Value>) -> Place {
        self.code.registers.push(start);
        Place { bank: Bank::Register, index: self.code.registers.len() as u32 - 1 }
    }

    pub fn temporary(&mut self) -> Place {
        self.free.pop().unwrap_or_else(|| self.register(None))
    }

    pub fn is_temporary(&self, place: Place) -> bool {
        place.bank == Bank::Register && self.code.registers[place.index as usize].is_none()
    }

    /// Lets later instructions reuse `place`, if it is a temporary.
    pub fn release(&mut self, place: Place) {
        if self.is_temporary(place) {
            self.free.push(place);
        }
    }

    pub fn slot(&self, name: Symbol) -> Option<Place> {
        self.scope.layout.slot(name).map(Place::slot)
    }

    /// Whether `place` may hold an argument that has not been evaluated yet.
    pub fn is_lazy(&self, place: Place) -> bool {
        place.bank == Bank::Slot && (place.index as usize) < self.scope.lazy_slots
    }

    /// Whether the instructions for the operand `expr` may have side effects, of their own or by
    /// evaluating an argument. A bare variable has no instructions.
    pub fn may_act(&self, expr: &Value) -> bool {
        expr.as_language().is_some() && (!is_pure(expr) || self.reads_argument(expr))
    }

    fn reads_argument(&self, expr: &Value) -> bool {
        match expr {
            Value::Symbol(name) => self.slot(*name).is_some_and(|slot| self.is_lazy(slot)),
            Value::Language(call) => with_stack(|| call.operands().any(|x| self.reads_argument(x))),
            _ => false,
        }
    }

    pub fn expression(&mut self, expr: &Value, goal: Goal) {
        match expr {
            Value::Language(call) => with_stack(|| {
                let outer = std::mem::replace(
                    &mut self.origin,
                    Origin { call: Some(call.clone()), argument: None },
                );
                if !self.inline_revocably(call, goal) {
                    self.call(call, goal);
                }
                self.origin = outer;
            }),
            Value::Symbol(name) if self.slot(*name).is_none() => {
                self.produce(goal, Showing::Visible, |to| Instruction::Load {
                    to,
                    name: *name,
                    is_subscript: false,
                });
            }
            Value::Symbol(_)
            | Value::Null
            | Value::Logical(_)
            | Value::Integer(_)
            | Value::Real(_) => {
                let from = self.operand(expr);
                if goal == Goal::Discard && from.bank == Bank::Slot {
                    self.emit(Instruction::Force(from));
                }
                self.deliver(from, goal, Showing::Visible);
            }
            _ => self.produce(goal, Showing::Visible, |to| Instruction::Constant {
                to,
                value: expr.clone(),
            }),
        }
    }

    /// Compiles the argument at `position` of the current call, so that errors point at it.
    pub fn argument(&mut self, call: &Language, position: usize, goal: Goal) {
        self.origin.argument = Some(position);
        self.expression(&call.arguments[position].value, goal);
        self.origin.argument = None;
    }

    /// Where the value of `expr` can be read. Constants and local variables need no instruction.
    pub fn operand(&mut self, expr: &Value) -> Place {
        self.direct(expr).unwrap_or_else(|| self.computed(expr))
    }

    fn direct(&mut self, expr: &Value) -> Option<Place> {
        match expr {
            Value::Symbol(name) => self.slot(*name),
            _ => is_inline_constant(expr).then(|| self.register(Some(expr.clone()))),
        }
    }

    pub fn computed(&mut self, expr: &Value) -> Place {
        let to = self.temporary();
        self.expression(expr, Goal::Into(to));
        to
    }

    /// An operand that is read only after `later` have been evaluated. A variable is copied now if
    /// they might change it.
    pub fn early_operand<'v>(
        &mut self,
        expr: &Value,
        mut later: impl Iterator<Item = &'v Value> + Clone,
    ) -> Place {
        match self.direct(expr) {
            Some(place) if place.bank == Bank::Register => place,
            Some(place) if later.clone().all(is_pure) => {
                let needs_no_code = |expr: &Value| {
                    matches!(expr, Value::Symbol(name) if self.slot(*name).is_some())
                        || is_inline_constant(expr)
                };
                if self.is_lazy(place) && !later.all(needs_no_code) {
                    self.emit(Instruction::Force(place));
                }
                place
            }
            _ => self.computed(expr),
        }
    }

    /// The subscripts of a call to `[` or `[[`, which may be missing arguments.
    pub fn subscripts(&mut self, call: &Language) -> Vec<Place> {
        (1..call.arguments.len()).map(|position| self.subscript(call, position)).collect()
    }

    /// Emits a `SkipSubscripts`, unless getting at `subscripts` takes no instructions.
    pub fn may_skip_subscripts<'v>(
        &mut self,
        object: Option<Place>,
        mut subscripts: impl Iterator<Item = &'v Value>,
    ) -> Option<usize> {
        let is_code = |subscript: &Value| match subscript {
            Value::Symbol(name) => self.slot(*name).is_none(),
            _ => subscript.as_language().is_some(),
        };
        subscripts
            .any(is_code)
            .then(|| self.emit(Instruction::SkipSubscripts { object, target: UNKNOWN }))
    }

    fn subscript(&mut self, call: &Language, position: usize) -> Place {
        let expr = &call.arguments[position].value;
        let &Value::Symbol(name) = expr else { return self.operand(expr) };
        let can_wait = |&slot: &Place| {
            let mut later = call.operands().skip(position + 1);
            if self.is_lazy(slot) { !later.any(|x| self.may_act(x)) } else { later.all(is_pure) }
        };
        self.slot(name).filter(can_wait).unwrap_or_else(|| {
            let to = self.temporary();
            self.emit(Instruction::Load { to, name, is_subscript: true });
            to
        })
    }

    /// Meets `goal` with the result of one instruction.
    fn produce(
        &mut self,
        goal: Goal,
        showing: Showing,
        instruction: impl FnOnce(Place) -> Instruction,
    ) {
        if let Goal::Into(to) = goal {
            self.emit(instruction(to));
        } else {
            let to = self.temporary();
            self.emit(instruction(to));
            if goal == Goal::Discard {
                // A value left in a register would count as shared, and be copied when changed.
                self.emit(Instruction::Constant { to, value: Value::Null });
            }
            self.deliver(to, goal, showing);
        }
    }

    /// Meets `goal` with a value that is at `from`.
    pub fn deliver(&mut self, from: Place, goal: Goal, showing: Showing) {
        match goal {
            Goal::Discard => {}
            Goal::Into(to) => _ = self.emit(Instruction::Move { to, from }),
            Goal::Return => _ = self.emit(Instruction::Return { from, showing, unwind: false }),
        }
        self.release(from);
    }

    fn call(&mut self, call: &Rc<Language>, goal: Goal) {
        let function = call.name().is_none().then(|| self.computed(&call.function));
        let site = Box::new(CallSite::new(call, function, self.scope));
        self.assume(site.assumes());
        if let Some(place) = function {
            self.release(place);
        }
        self.produce(goal, Showing::AsLeft, |to| Instruction::Call { to, site });
    }

    pub fn assume(&mut self, names: NameSet) {
        self.code.assumes = self.code.assumes | names;
    }

    pub fn here(&self) -> usize {
        self.code.instructions.len()
    }

    /// Like [`Self::inline`], with a record of which instructions stand for the call.
    fn inline_revocably(&mut self, call: &Rc<Language>, goal: Goal) -> bool {
        let mut names = call.name().map_or(NameSet::EMPTY, NameSet::of);
        if !names.meets(NameSet::ALL) {
            return false;
        } else if call.name() == Some(sym::PRODUCT) {
            names = names | NameSet::of(sym::TRANSPOSE);
        }
        let (record, start) = (self.code.inlined.len(), self.here());
        let (instructions, site) = (start..start, Default::default());
        self.code.inlined.push(Inlined { call: call.clone(), names, instructions, goal, site });
        if !self.inline(call, goal) {
            self.code.inlined.truncate(record);
            return false;
        }
        self.code.inlined[record].instructions.end = self.here();
        self.assume(names);
        true
    }

    /// Compiles a call without calling anything, and says whether it could.
    pub fn inline(&mut self, call: &Rc<Language>, goal: Goal) -> bool {
        if call.name() == Some(sym::SWITCH) {
            return self.switch(call, goal);
        }
        // After `$`, even `...` is only a name.
        let is_plain = |&name: &Symbol| name == sym::DOLLAR || has_plain_arguments(call);
        let Some(name) = call.name().filter(is_plain) else { return false };
        let operands: Vec<&Value> = call.operands().collect();
        match (name, &operands[..]) {
            (sym::INDEX | sym::INDEX_ONE, [object, _] | [object, _, _]) if !object.is_missing() => {
                self.index(call, goal)
            }
            _ if operands.iter().any(|operand| operand.is_missing()) => return false,
            (sym::PAREN, [inner]) if goal == Goal::Return => {
                let from = self.computed(inner);
                self.deliver(from, goal, Showing::Visible);
            }
            (sym::PAREN, [_]) => self.argument(call, 0, goal),
            (sym::QUOTE, [quoted]) => self.produce(goal, Showing::Visible, |to| {
                Instruction::Constant { to, value: (*quoted).clone() }
            }),
            (sym::FUNCTION, [parameters, body, ..]) => {
                let Ok(formals) = Formals::from_list(parameters) else { return false };
                let definition = Definition::new(formals, (*body).clone());
                self.produce(goal, Showing::Visible, |to| Instruction::Closure { to, definition });
            }
            (sym::DOLLAR, [object, member]) if !matches!(object, Value::Symbol(sym::DOTS)) => {
                let Some(name) = member.as_symbol() else { return false };
                self.on_one(object, goal, |to, from| Instruction::Member { to, from, name });
            }
            (sym::PRODUCT, [_, _]) => self.product(call, goal),
            (sym::ASSIGN | sym::ASSIGN_EQUALS | sym::ASSIGN_OUTER, [_, _]) => {
                return self.assignment(call, name == sym::ASSIGN_OUTER, goal);
            }
            (_, [operand]) if unary(name).is_some() => {
                let Some(operation) = unary(name) else { return false };
                self.on_one(operand, goal, |to, from| Instruction::Unary { operation, to, from });
            }
            (_, [left, right]) if is_binary(name) => {
                let left = self.early_operand(left, [*right].into_iter());
                let right = self.operand(right);
                self.release(right);
                self.release(left);
                self.produce(goal, Showing::Visible, |to| binary(name, Binary { to, left, right }));
            }
            _ => return self.control(name, call, goal),
        }
        true
    }

    fn on_one(
        &mut self,
        operand: &Value,
        goal: Goal,
        instruction: impl FnOnce(Place, Place) -> Instruction,
    ) {
        let from = self.operand(operand);
        self.release(from);
        self.produce(goal, Showing::Visible, |to| instruction(to, from));
    }

    fn index(&mut self, call: &Language, goal: Goal) {
        let from = self.early_operand(&call.arguments[0].value, call.operands().skip(1));
        let skip = self.may_skip_subscripts(Some(from), call.operands().skip(1));
        let places = self.subscripts(call);
        self.aim_at_next(skip);
        places.iter().chain([&from]).for_each(|&place| self.release(place));
        let subscripts = Subscripts {
            first: places[0],
            second: places.get(1).copied(),
            double: call.name() == Some(sym::INDEX_ONE),
        };
        self.produce(goal, Showing::Visible, |to| Instruction::Index { to, from, subscripts });
    }

    /// `A %*% B %*% C` becomes one instruction, which is free to choose the order.
    fn product(&mut self, last: &Rc<Language>, goal: Goal) {
        let mut factors = vec![(last, 1)];
        let mut product = last;
        while let Some(inner) = product.arguments[0]
            .value
            .as_call_to(sym::PRODUCT)
            .filter(|inner| inner.arguments.len() == 2 && has_plain_arguments(inner))
        {
            factors.push((inner, 1));
            product = inner;
        }
        factors.push((product, 0));
        let link = |(product, side): (&Rc<Language>, usize)| {
            let factor = &product.arguments[side].value;
            let inside = factor
                .as_call_to(sym::TRANSPOSE)
                .filter(|call| call.arguments.len() == 1 && has_plain_arguments(call));
            let place = self.computed(inside.map_or(factor, |call| &call.arguments[0].value));
            Link { place, transposed: inside.is_some(), product: product.clone() }
        };
        let links: Box<[Link]> = factors.into_iter().rev().map(link).collect();
        links.iter().for_each(|link| self.release(link.place));
        self.produce(goal, Showing::Visible, |to| Instruction::Product { to, links });
    }
}

/// Wraps a value so that, as part of a call, it evaluates to itself.
pub fn literal(value: Value) -> Value {
    match value {
        Value::Symbol(_) | Value::Language(_) => Promise::kept(value.clone(), value).into(),
        _ => value,
    }
}

fn binary(name: Symbol, places: Binary) -> Instruction {
    match (Arithmetic::named(name), Comparison::named(name)) {
        (Some(operator), _) => Instruction::Arithmetic(operator, places),
        (None, Some(operator)) => Instruction::Compare(operator, places),
        (None, None) => Instruction::Range(places),
    }
}
