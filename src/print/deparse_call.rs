//! Calls written back in R's syntax: operators, subscripts and control flow.

use super::deparse::{Deparser, integer_run};
use crate::syntax::is_syntactic_name;
use crate::syntax::operators::Precedence;
use crate::value::{Formals, Language, Symbol, Value, sym};

impl Deparser {
    pub(super) fn call(&mut self, call: &Language) {
        let unnamed = call.arguments.iter().all(|argument| argument.name.is_none());
        let written = call.name().is_some_and(|name| match name {
            sym::INDEX | sym::INDEX_ONE => self.subscripts(name, call),
            _ => unnamed && self.syntax(name, &call.operands().collect::<Vec<_>>()),
        });
        if !written {
            self.operand_of_postfix(&call.function);
            self.push("(");
            self.arguments(&call.arguments, false);
            self.push(")");
        }
    }

    /// Writes a call that has a syntax of its own, and says whether it had.
    fn syntax(&mut self, name: Symbol, operands: &[&Value]) -> bool {
        match (name, operands) {
            (sym::BRACE, _) => self.block(operands),
            (sym::PAREN, [inner]) => self.enclosed(inner, true),
            (sym::IF, [condition, then]) => self.conditional(condition, then, None),
            (sym::IF, [condition, then, otherwise]) => {
                self.conditional(condition, then, Some(otherwise))
            }
            (sym::FOR, [variable, sequence, body]) => {
                self.sequence(&[("for (", variable), (" in ", sequence), (") ", body)])
            }
            (sym::WHILE, [condition, body]) => {
                self.sequence(&[("while (", condition), (") ", body)])
            }
            (sym::REPEAT, [body]) => self.sequence(&[("repeat ", body)]),
            (sym::BREAK | sym::NEXT, []) => self.push(name.name()),
            (sym::FUNCTION, [parameters, body, ..]) => {
                let Ok(formals) = Formals::from_list(parameters) else { return false };
                self.push("function(");
                self.formals(&formals);
                self.sequence(&[(") ", body)]);
            }
            (
                sym::DOLLAR | sym::AT | sym::NAMESPACE | sym::NAMESPACE_INTERNAL,
                [object, member],
            ) => {
                self.operand_of_postfix(object);
                self.push(name.name());
                match member.as_symbol() {
                    Some(name) if member.as_str().is_some() && !is_syntactic_name(name.name()) => {
                        self.value(member)
                    }
                    Some(member) => self.value(&member.into()),
                    None => self.enclosed(member, member.as_call_to(sym::PAREN).is_none()),
                }
            }
            (_, [operand]) => {
                let Some(level) = Precedence::of_unary(name.name()) else { return false };
                self.push(name.name());
                self.enclosed(operand, needs_brackets_on_right(operand, level));
            }
            (_, [left, right]) => {
                let Some(level) = Precedence::of_binary(name.name()) else { return false };
                self.binary(name, level, left, right);
            }
            _ => return false,
        }
        true
    }

    fn sequence(&mut self, parts: &[(&str, &Value)]) {
        for (text, value) in parts {
            self.push(text);
            self.value(value);
        }
    }

    pub(super) fn enclosed(&mut self, value: &Value, in_parentheses: bool) {
        self.sequence(&[(if in_parentheses { "(" } else { "" }, value)]);
        if in_parentheses {
            self.push(")");
        }
    }

    fn operand_of_postfix(&mut self, operand: &Value) {
        self.enclosed(operand, needs_brackets_on_left(operand, Precedence::Postfix));
    }

    fn subscripts(&mut self, name: Symbol, call: &Language) -> bool {
        let [object, subscripts @ ..] = &call.arguments[..] else { return false };
        self.operand_of_postfix(&object.value);
        self.push(name.name());
        self.arguments(subscripts, false);
        self.push(if name == sym::INDEX { "]" } else { "]]" });
        true
    }

    fn binary(&mut self, name: Symbol, level: Precedence, left: &Value, right: &Value) {
        self.enclosed(left, needs_brackets_on_left(left, level));
        let tight =
            matches!(name, sym::DIVIDE | sym::POWER | sym::COLON | sym::MODULO | sym::QUOTIENT);
        self.push(&if tight { name.to_string() } else { format!(" {name} ") });
        let mut indented = false;
        if !tight && level > Precedence::LeftAssignment {
            self.break_if_long(&mut indented);
        }
        self.enclosed(right, needs_brackets_on_right(right, level));
        self.indent -= usize::from(indented);
    }

    fn block(&mut self, statements: &[&Value]) {
        self.push("{");
        self.braces += 1;
        self.indent += 1;
        for statement in statements {
            self.end_line();
            self.value(statement);
        }
        self.end_line();
        self.braces -= 1;
        self.indent -= 1;
        self.push("}");
    }

    fn conditional(&mut self, condition: &Value, then: &Value, otherwise: Option<&Value>) {
        self.sequence(&[("if (", condition)]);
        self.push(") ");
        let on_own_line = self.braces > 0 && then.as_call_to(sym::BRACE).is_none();
        if on_own_line {
            self.end_line();
        }
        self.indent += usize::from(on_own_line);
        self.value(then);
        self.indent -= usize::from(on_own_line);
        if let Some(otherwise) = otherwise {
            if self.braces > 0 {
                self.end_line();
            }
            self.sequence(&[(if self.braces > 0 { "else " } else { " else " }, otherwise)]);
        }
    }
}

/// How the outermost part of some code holds together.
enum Binding {
    Whole,
    Prefix(Precedence),
    Infix(Precedence),
}

fn binding(value: &Value) -> Binding {
    let Some(call) = value.as_language() else {
        return match value {
            Value::Closure(_) => Binding::Prefix(Precedence::Help),
            Value::Complexes(z) if z.len() == 1 && !z[0].is_nan() => {
                Binding::Infix(Precedence::Sum)
            }
            _ if integer_run(value).is_some() && value.attributes().is_empty() => {
                Binding::Infix(Precedence::Range)
            }
            _ => Binding::Whole,
        };
    };
    match (call.name(), call.arguments.len()) {
        (Some(sym::IF | sym::FOR | sym::WHILE | sym::REPEAT | sym::FUNCTION), _) => {
            Binding::Prefix(Precedence::Help)
        }
        (Some(name), 1) => {
            Precedence::of_unary(name.name()).map_or(Binding::Whole, Binding::Prefix)
        }
        (Some(name), 2) => {
            Precedence::of_binary(name.name()).map_or(Binding::Whole, Binding::Infix)
        }
        _ => Binding::Whole,
    }
}

fn needs_brackets_on_left(operand: &Value, outer: Precedence) -> bool {
    match binding(operand) {
        Binding::Whole => false,
        _ if would_swallow(operand, outer) => true,
        Binding::Prefix(_) => false,
        Binding::Infix(inner) if inner == outer => {
            outer.groups_to_the_right() || outer == Precedence::Comparison
        }
        Binding::Infix(inner) => inner < outer,
    }
}

/// Whether the code ends in a prefix, as `a * !b` does, that would take in an operator after it.
fn would_swallow(mut code: &Value, operator: Precedence) -> bool {
    loop {
        match binding(code) {
            Binding::Whole => return false,
            Binding::Prefix(inner) if inner < operator => return true,
            _ => {}
        }
        match code.as_language().and_then(|call| call.arguments.last()) {
            Some(last) => code = &last.value,
            None => return false,
        }
    }
}

fn needs_brackets_on_right(operand: &Value, outer: Precedence) -> bool {
    matches!(binding(operand), Binding::Infix(inner) if inner < outer || inner == outer && !outer.groups_to_the_right())
}
