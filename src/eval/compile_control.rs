//! Compiling blocks, conditions and loops into jumps.

use super::code::{Binary, Goal, Instruction, Loop, Showing};
use super::compile::Compiler;
use super::survey::is_pure;
use super::switch::{Alternative, SwitchTable};
use crate::value::compare::Comparison;
use crate::value::{Argument, Language, Symbol, Value, sym};

/// The jumps out of a loop's body, whose targets are known once it is compiled.
#[derive(Default)]
pub struct OpenLoop {
    breaks: Vec<usize>,
    nexts: Vec<usize>,
}

pub const UNKNOWN: usize = usize::MAX;

impl Compiler<'_> {
    /// Compiles a call to a control-flow function, and says whether it was one.
    pub fn control(&mut self, name: Symbol, call: &Language, goal: Goal) -> bool {
        match (name, call.arguments.len()) {
            (sym::BRACE, 0) => self.expression(&Value::Null, goal),
            (sym::BRACE, count) => (0..count).for_each(|i| {
                self.argument(call, i, if i + 1 == count { goal } else { Goal::Discard })
            }),
            (sym::IF, 2 | 3) => self.conditional(call, goal),
            (sym::AND_THEN | sym::OR_ELSE, 2) => {
                self.short_circuit(call, name == sym::OR_ELSE, goal)
            }
            (sym::FOR, 3) => return self.for_loop(call, goal),
            (sym::WHILE, 2) | (sym::REPEAT, 1) => self.while_loop(call, goal),
            (sym::BREAK | sym::NEXT, 0) => self.leave_loop(name == sym::NEXT),
            (sym::RETURN, 0 | 1) if self.is_body => {
                self.expression(call.operand(0).unwrap_or(&Value::Null), Goal::Return)
            }
            (sym::RETURN, 0 | 1) => {
                let value = call.operand(0).unwrap_or(&Value::Null);
                let showing = if is_pure(value) { Showing::Visible } else { Showing::AsLeft };
                let from = self.operand(value);
                self.emit(Instruction::Return { from, showing, unwind: true });
                self.release(from);
            }
            _ => return false,
        }
        true
    }

    /// Has a jump, if there is one, go to the instruction that is emitted next.
    pub fn aim_at_next(&mut self, jump: Option<usize>) {
        if let Some(jump) = jump {
            self.aim(jump, self.here());
        }
    }

    fn aim(&mut self, jump: usize, destination: usize) {
        if let [
            ..,
            Instruction::TryBranch { target, .. },
            Instruction::Compare(..),
            Instruction::JumpUnless { .. },
        ] = &mut self.code.instructions[..=jump]
        {
            *target = destination;
        }
        if let Instruction::Jump(target)
        | Instruction::JumpUnless { target, .. }
        | Instruction::SkipSubscripts { target, .. }
        | Instruction::ShortCircuit { target, .. } = &mut self.code.instructions[jump]
        {
            *target = destination;
        }
    }

    fn invisible_null(&mut self, goal: Goal) {
        if goal != Goal::Discard {
            let null = self.operand(&Value::Null);
            self.deliver(null, goal, Showing::Invisible);
        }
    }

    /// Tests the first argument of `call`, and gives the jump that is taken when it is false.
    fn test(&mut self, call: &Language) -> usize {
        self.origin.argument = Some(0);
        let comparison = self.code.inlined.len();
        let condition = self.operand(&call.arguments[0].value);
        self.release(condition);
        let is_comparison = call.arguments[0]
            .value
            .as_language()
            .and_then(|test| Comparison::named(test.name()?))
            .is_some();
        if let (true, Some(&Instruction::Compare(operator, Binary { left, right, .. }))) =
            (is_comparison, self.code.instructions.last())
        {
            let compare = self.here() - 1;
            self.code
                .instructions
                .insert(compare, Instruction::TryBranch { operator, left, right, target: UNKNOWN });
            self.code.origins.insert(compare, self.code.origins[compare].clone());
            self.code.inlined[comparison].instructions.end += 1;
        }
        let jump = self.emit(Instruction::JumpUnless { condition, target: UNKNOWN });
        self.origin.argument = None;
        jump
    }

    fn conditional(&mut self, call: &Language, goal: Goal) {
        let to_otherwise = self.test(call);
        self.argument(call, 1, goal);
        let has_else = call.arguments.len() == 3;
        let needs_jump = goal != Goal::Return && (has_else || goal != Goal::Discard);
        let to_end = needs_jump.then(|| self.emit(Instruction::Jump(UNKNOWN)));
        self.aim(to_otherwise, self.here());
        if has_else {
            self.argument(call, 2, goal);
        } else {
            self.invisible_null(goal);
        }
        self.aim_at_next(to_end);
    }

    /// Says whether the call was plain enough: a key, and alternatives that are written out.
    pub fn switch(&mut self, call: &Language, goal: Goal) -> bool {
        let is_unusual = |Argument { name, value }: &Argument| {
            name.is_some_and(|name| name.name() == "EXPR")
                || matches!(value, Value::Symbol(sym::DOTS))
        };
        let [Argument { name: None, value: key }, others @ ..] = &call.arguments[..] else {
            return false;
        };
        if key.is_missing() || call.arguments.iter().any(is_unusual) {
            return false;
        }
        let key = self.operand(key);
        self.release(key);
        let (switch, mut targets, mut to_end) =
            (self.emit(Instruction::Jump(UNKNOWN)), Vec::new(), Vec::new());
        for (position, alternative) in (1..).zip(others) {
            targets.push(self.here());
            if !alternative.value.is_missing() {
                self.argument(call, position, goal);
                to_end
                    .extend((goal != Goal::Return).then(|| self.emit(Instruction::Jump(UNKNOWN))));
            }
        }
        targets.push(self.here());
        self.invisible_null(goal);
        to_end.into_iter().for_each(|jump| self.aim(jump, self.here()));
        let alternatives = others.iter().map(|it| Alternative::new(it.name, &it.value)).collect();
        self.code.instructions[switch] =
            Instruction::Switch { key, table: Box::new(SwitchTable { alternatives, targets }) };
        true
    }

    fn short_circuit(&mut self, call: &Language, decisive: bool, goal: Goal) {
        let to = self.temporary();
        let from = self.operand(&call.arguments[0].value);
        let early_end =
            self.emit(Instruction::ShortCircuit { to, from, decisive, target: UNKNOWN });
        self.release(from);
        let from = self.operand(&call.arguments[1].value);
        self.emit(Instruction::Connect { to, from, decisive });
        self.release(from);
        self.aim(early_end, self.here());
        self.deliver(to, goal, Showing::Visible);
    }

    fn for_loop(&mut self, call: &Language, goal: Goal) -> bool {
        let Some(variable) = call.arguments[0].value.as_symbol().and_then(|name| self.slot(name))
        else {
            return false;
        };
        let (sequence, position) = (self.temporary(), self.temporary());
        self.argument(call, 1, Goal::Into(sequence));
        self.emit(Instruction::ForStart { from: sequence, sequence, position });
        // An empty sequence leaves the variable NULL.
        self.emit(Instruction::Constant { to: variable, value: Value::Null });
        let to_first = self.emit(Instruction::Jump(UNKNOWN));
        let body = self.emit(Instruction::Numeric(Box::default()));
        self.loop_body(call, body, |compiler| {
            compiler.aim(to_first, compiler.here());
            compiler.emit(Instruction::ForNext { variable, sequence, position, body });
        });
        self.emit(Instruction::Constant { to: sequence, value: Value::Null });
        self.release(position);
        self.release(sequence);
        self.invisible_null(goal);
        true
    }

    fn while_loop(&mut self, call: &Language, goal: Goal) {
        let start = self.emit(Instruction::Numeric(Box::default()));
        let to_exit = (call.arguments.len() == 2).then(|| self.test(call));
        self.loop_body(call, start, |compiler| _ = compiler.emit(Instruction::Jump(start)));
        self.aim_at_next(to_exit);
        self.invisible_null(goal);
    }

    /// Compiles the last argument of `call`, then whatever starts the next round.
    fn loop_body(&mut self, call: &Language, top: usize, next_round: impl FnOnce(&mut Self)) {
        let start = self.here();
        self.open_loops.push(OpenLoop::default());
        self.argument(call, call.arguments.len() - 1, Goal::Discard);
        let next = self.here();
        next_round(self);
        let (jumps, exit) = (self.open_loops.pop().unwrap_or_default(), self.here());
        jumps.breaks.into_iter().for_each(|jump| self.aim(jump, exit));
        jumps.nexts.into_iter().for_each(|jump| self.aim(jump, next));
        if let Instruction::Numeric(numeric) = &mut self.code.instructions[top] {
            numeric.end = exit;
        }
        self.code.loops.push(Loop { body: start..next, next, exit });
    }

    fn leave_loop(&mut self, resume: bool) {
        let jump = self.here();
        let instruction = match self.open_loops.last_mut() {
            Some(OpenLoop { breaks, nexts }) => {
                let jumps = if resume { nexts } else { breaks };
                jumps.push(jump);
                Instruction::Jump(UNKNOWN)
            }
            None => Instruction::LeaveLoop { resume },
        };
        self.emit(instruction);
    }
}
