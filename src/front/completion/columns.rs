//! The columns of the data frame that a call is about: one that is given to it, or piped to it.

use super::value_at_end;
use crate::eval::Session;
use crate::front::tokens::{Kind, Token, innermost_open, partner};
use crate::print::text::backticked;
use crate::value::DataFrame;

/// What joins the steps of a pipeline or the layers of a ggplot, a token for each character.
const JOINTS: [&[&str]; 3] = [&["|", ">"], &["%", ">", "%"], &["+"]];

/// The columns for a cursor between `before` and `after`, from the nearest call that has any.
pub fn in_reach(session: &mut Session, before: &[Token], after: &[Token]) -> Vec<String> {
    let all = [before, after].concat();
    let mut inside = before;
    while let Some(open) = innermost_open(inside) {
        inside = &before[..open];
        let frame = among_arguments(session, &all[open + 1..]).or_else(|| piped(session, inside));
        if let Some(frame) = frame {
            return frame.names().iter().map(|name| backticked(name.as_str())).collect();
        }
    }
    Vec::new()
}

/// The frame that `data =` names, or else the first that is a whole argument. `tokens` start just
/// inside a call's bracket.
fn among_arguments(session: &mut Session, tokens: &[Token]) -> Option<DataFrame> {
    let (mut arguments, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(at).filter(|token| token.kind != Kind::Close) {
        if token.kind == Kind::Open {
            at = partner(tokens, at).unwrap_or(tokens.len() - 1);
        } else if token.text == "," {
            arguments.push(&tokens[start..at]);
            start = at + 1;
        }
        at += 1;
    }
    arguments.push(&tokens[start..at]);
    let named = arguments.iter().filter_map(|argument| match argument {
        [name, equals, value @ ..] if name.text == "data" && equals.text == "=" => Some(value),
        _ => None,
    });
    let candidates = named.chain(arguments.iter().copied());
    candidates.filter(|tokens| is_variable(tokens)).find_map(|tokens| frame_at_end(session, tokens))
}

/// The frame that flows into the function whose name `tokens` end with.
fn piped(session: &mut Session, mut tokens: &[Token]) -> Option<DataFrame> {
    let mut earliest_given = None;
    while let Some(step) = before_joint(without_function(tokens)) {
        if step.last()?.kind != Kind::Close {
            return frame_at_end(session, step).or(earliest_given);
        }
        let open = partner(step, step.len() - 1)?;
        earliest_given = among_arguments(session, &step[open + 1..]).or(earliest_given);
        tokens = &step[..open];
    }
    earliest_given
}

/// Leaves off the `filter` or `dplyr::filter` at the end.
fn without_function<'a, 'b>(tokens: &'a [Token<'b>]) -> &'a [Token<'b>] {
    match tokens {
        [rest @ .., _, first, second, _] if first.text == ":" && second.text == ":" => rest,
        [rest @ .., _] => rest,
        [] => tokens,
    }
}

fn before_joint<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<&'a [Token<'b>]> {
    JOINTS.iter().find_map(|joint| {
        let (step, end) = tokens.split_at(tokens.len().checked_sub(joint.len())?);
        end.iter().map(|token| token.text).eq(joint.iter().copied()).then_some(step)
    })
}

/// Whether the tokens are a `name` or a `name$a$b`, and no more.
fn is_variable(tokens: &[Token]) -> bool {
    tokens.iter().skip(1).step_by(2).all(|token| token.text == "$")
}

fn frame_at_end(session: &mut Session, tokens: &[Token]) -> Option<DataFrame> {
    DataFrame::view(&value_at_end(session, tokens)?)
}
