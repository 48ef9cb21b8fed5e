//! The one argument matcher, for closures and built-ins alike: exact names, then partial names,
//! then positions.

use super::unknown::nearest;
use crate::print::deparse::one_line;
use crate::value::{Arg, Argument, Error, Formals, Language, Result, Symbol, Value, sym};
use crate::{bail, error};
use smallvec::SmallVec;

/// For each argument, the position of the parameter that takes it.
pub type Plan = SmallVec<[u32; INLINE]>;

const INLINE: usize = 8;

const UNMATCHED: u32 = u32::MAX;

#[inline]
pub fn match_arguments(formals: &Formals, args: &[Arg]) -> Result<Plan> {
    let last = formals.dots.unwrap_or(formals.names.len());
    if args.iter().all(|arg| arg.name.is_none()) && (formals.dots.is_some() || args.len() <= last) {
        let target = |i: usize| i.min(last) as u32;
        return Ok(match args.len() {
            few @ ..=INLINE => Plan::from_buf_and_len(std::array::from_fn(target), few),
            many => (0..many).map(target).collect(),
        });
    }
    match_by_name(formals, args, last)
}

/// Parameters from `last` on, which follow `...`, match exact names only.
fn match_by_name(formals: &Formals, args: &[Arg], last: usize) -> Result<Plan> {
    let mut plan = Plan::from_elem(UNMATCHED, args.len());
    let mut taken = SmallVec::<[bool; 32]>::from_elem(false, formals.names.len());
    let named = || args.iter().enumerate().filter_map(|(i, arg)| Some((i, arg.name?)));
    let twice = |formal: Symbol| {
        error!("formal argument \"{formal}\" matched by multiple actual arguments")
    };
    for (i, name) in named() {
        if let Some(formal) = formals
            .names
            .iter()
            .position(|&formal| formal == name)
            .filter(|&formal| Some(formal) != formals.dots)
        {
            if std::mem::replace(&mut taken[formal], true) {
                return Err(twice(name));
            }
            plan[i] = formal as u32;
        }
    }
    let exactly_taken = taken.clone();
    for (i, name) in named() {
        let begins_so = |&formal: &usize| {
            plan[i] == UNMATCHED
                && !exactly_taken[formal]
                && formals.names[formal].name().starts_with(name.name())
        };
        match (0..last).filter(begins_so).collect::<SmallVec<[usize; 2]>>()[..] {
            [] => {}
            [formal] if taken[formal] => return Err(twice(formals.names[formal])),
            [formal] => (taken[formal], plan[i]) = (true, formal as u32),
            _ => bail!("argument {} matches multiple formal arguments", i + 1),
        }
    }
    let mut free = (0..last).filter(|&formal| !taken[formal]);
    for (target, arg) in plan.iter_mut().zip(args).filter(|(target, _)| **target == UNMATCHED) {
        let by_position = if arg.name.is_none() { free.next() } else { None };
        *target = by_position.or(formals.dots).map_or(UNMATCHED, |formal| formal as u32);
    }
    if plan.contains(&UNMATCHED) { Err(unused(formals, args, &plan)) } else { Ok(plan) }
}

#[cold]
fn unused(formals: &Formals, args: &[Arg], plan: &Plan) -> Error {
    let unused: Vec<&Arg> = args
        .iter()
        .zip(plan)
        .filter(|(_, target)| **target == UNMATCHED)
        .map(|(arg, _)| arg)
        .collect();
    let written =
        unused.iter().map(|arg| Argument { name: arg.name, value: arg.expr().clone() }).collect();
    let list = one_line(&Language::new(Symbol::new("f"), written).into());
    let error =
        error!("unused argument{} {}", if unused.len() == 1 { "" } else { "s" }, &list[1..]);
    match unused[0].name.map(|name| nearest(name, formals.names.iter().copied())).as_deref() {
        Some([meant, ..]) => error.hint(format!("did you mean {meant}?")),
        _ => error,
    }
}

/// The arguments of a call, in which code that came through `...` stands as `..1`, `..2`, ...
pub fn with_dots_numbered(written: &Value, args: &[Arg]) -> Vec<Arg> {
    let mut args = args.to_vec();
    let Some(call) = written.as_language() else { return args };
    let is_dots = |operand: &Value| matches!(operand, Value::Symbol(sym::DOTS));
    if let Some(first) = call.operands().position(is_dots) {
        let count = (args.len() + 1).saturating_sub(call.arguments.len());
        for (arg, number) in args.iter_mut().skip(first).take(count).zip(1..) {
            if matches!(arg.expr(), Value::Symbol(_) | Value::Language(_)) {
                *arg = Arg::new(arg.name, Value::symbol(&format!("..{number}")));
            }
        }
    }
    args
}

/// R's `match.call`: `function` applied to the arguments as they were written, under the full
/// names of their parameters and in their order.
pub fn matched_call(function: Value, formals: &Formals, args: &[Arg]) -> Result<Language> {
    let mut matched: Vec<(u32, &Arg)> =
        match_arguments(formals, args)?.into_iter().zip(args).collect();
    matched
        .retain(|(formal, arg)| !arg.expr().is_missing() || Some(*formal as usize) == formals.dots);
    matched.sort_by_key(|(formal, _)| *formal);
    let named = |(formal, arg): (u32, &Arg)| Argument {
        name: if Some(formal as usize) == formals.dots {
            arg.name
        } else {
            Some(formals.names[formal as usize])
        },
        value: arg.expr().clone(),
    };
    Ok(Language::new(function, matched.into_iter().map(named).collect()))
}
