//! How tightly operators bind. The parser and the deparser both follow this order.

use super::Rule;
use pest::pratt_parser::{Assoc, Op, PrattParser};
use std::sync::LazyLock;

/// From loosest to tightest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Help,
    Equals,
    LeftAssignment,
    Formula,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Special,
    Range,
    Sign,
    Power,
    Postfix,
}

impl Precedence {
    pub fn of_binary(operator: &str) -> Option<Self> {
        Some(match operator {
            "=" => Self::Equals,
            "<-" | "<<-" => Self::LeftAssignment,
            "~" => Self::Formula,
            "|" | "||" => Self::Or,
            "&" | "&&" => Self::And,
            "==" | "!=" | "<" | ">" | "<=" | ">=" => Self::Comparison,
            "+" | "-" => Self::Sum,
            "*" | "/" => Self::Product,
            ":" => Self::Range,
            "^" => Self::Power,
            _ if operator.len() > 1 && operator.starts_with('%') && operator.ends_with('%') => {
                Self::Special
            }
            _ => return None,
        })
    }

    pub fn of_unary(operator: &str) -> Option<Self> {
        match operator {
            "~" => Some(Self::Formula),
            "!" => Some(Self::Not),
            "+" | "-" => Some(Self::Sign),
            _ => None,
        }
    }

    pub fn groups_to_the_right(self) -> bool {
        matches!(self, Self::Equals | Self::LeftAssignment | Self::Power)
    }
}

pub(super) static PRATT: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    let right = |rule| Op::infix(rule, Assoc::Right);
    PrattParser::new()
        .op(left(Rule::question) | Op::prefix(Rule::help))
        .op(right(Rule::assign_equals))
        .op(right(Rule::assign_left))
        .op(left(Rule::assign_right))
        .op(left(Rule::formula))
        .op(Op::prefix(Rule::one_sided))
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(left(Rule::comparison))
        .op(left(Rule::sum))
        .op(left(Rule::product))
        .op(left(Rule::special) | left(Rule::pipe))
        .op(left(Rule::range))
        .op(Op::prefix(Rule::sign))
        .op(right(Rule::power))
        .op(Op::postfix(Rule::call)
            | Op::postfix(Rule::index)
            | Op::postfix(Rule::double_index)
            | Op::postfix(Rule::member))
});
