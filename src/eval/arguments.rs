//! The one argument matcher, for closures and built-ins alike: exact names, then partial names,
//! then positions.

use super::swallowed::is_other_name_for;
use super::unknown::nearest;
use crate::print::deparse::one_line;
use crate::value::{Arg, Argument, Error, Formals, Language, Result, Symbol, Value, sym};
use crate::{bail, error};
use smallvec::SmallVec;

/// For each argument, the position of the parameter that takes it.
pub type Plan = SmallVec<[u32; 8]>;

const UNMATCHED: u32 = u32::MAX;

#[inline]
pub fn match_arguments(formals: &Formals, args: &[Arg]) -> Result<Plan> {
    let mut plan = Plan::new();
    match_into(&mut plan, formals, args).map(|()| plan)
}

/// Fills an empty plan where it lies, which is quicker than moving one.
#[inline]
pub fn match_into(plan: &mut Plan, formals: &Formals, args: &[Arg]) -> Result<()> {
    let last = formals.dots.unwrap_or(formals.names.len());
    if args.iter().all(|arg| arg.name.is_none()) && (formals.dots.is_some() || args.len() <= last) {
        (0..args.len()).for_each(|i| plan.push(i.min(last) as u32));
        return Ok(());
    }
    match_by_name(plan, formals, args, last)
}

/// Parameters from `last` on, which follow `...`, match exact names only.
fn match_by_name(plan: &mut Plan, formals: &Formals, args: &[Arg], last: usize) -> Result<()> {
    let mut has_inexact = false;
    for arg in args {
        let exact =
            arg.name.and_then(|name| formals.names.iter().position(|&formal| formal == name));
        match exact.filter(|&formal| Some(formal) != formals.dots) {
            Some(formal) if plan.contains(&(formal as u32)) => return Err(twice(formals, formal)),
            Some(formal) => plan.push(formal as u32),
            None => {
                plan.push(UNMATCHED);
                has_inexact |= arg.name.is_some();
            }
        }
    }
    if has_inexact && last > 0 {
        match_partially(plan, formals, args, last)?;
    }
    let (plan, mut free) = (&mut plan[..], 0..last as u32);
    for (i, arg) in args.iter().enumerate() {
        if plan[i] == UNMATCHED {
            let next = arg.name.is_none().then(|| free.find(|formal| !plan.contains(formal)));
            plan[i] = next.flatten().or(formals.dots.map(|dots| dots as u32)).unwrap_or(UNMATCHED);
        }
    }
    if plan.contains(&UNMATCHED) { Err(unused(formals, args, plan)) } else { Ok(()) }
}

fn match_partially(plan: &mut [u32], formals: &Formals, args: &[Arg], last: usize) -> Result<()> {
    let open: SmallVec<[usize; 32]> =
        (0..last).filter(|&formal| !plan.contains(&(formal as u32))).collect();
    for (i, arg) in args.iter().enumerate() {
        let Some(start) = arg.name.filter(|_| plan[i] == UNMATCHED).map(Symbol::name) else {
            continue;
        };
        let mut candidates =
            open.iter().filter(|&&formal| formals.names[formal].name().starts_with(start));
        match (candidates.next(), candidates.next()) {
            (None, _) => {}
            (Some(_), Some(_)) => bail!("argument {} matches multiple formal arguments", i + 1),
            (Some(&formal), None) if plan.contains(&(formal as u32)) => {
                return Err(twice(formals, formal));
            }
            (Some(&formal), None) => plan[i] = formal as u32,
        }
    }
    Ok(())
}

#[cold]
fn twice(formals: &Formals, formal: usize) -> Error {
    error!("formal argument \"{}\" matched by multiple actual arguments", formals.names[formal])
}

#[cold]
fn unused(formals: &Formals, args: &[Arg], plan: &[u32]) -> Error {
    let unused: Vec<&Arg> = args
        .iter()
        .zip(plan)
        .filter(|(_, target)| **target == UNMATCHED)
        .map(|(arg, _)| arg)
        .collect();
    let written = unused.iter().copied().map(Arg::as_written).collect();
    let list = one_line(&Language::new(Symbol::new("f"), written).into());
    let error =
        error!("unused argument{} {}", if unused.len() == 1 { "" } else { "s" }, &list[1..]);
    let Some(name) = unused[0].name else {
        return match unused[0].expr().is_numeric() {
            true => error.hint("if these numbers are the data, join them with c()"),
            false => error,
        };
    };
    let known = || formals.names.iter().copied();
    if ["var", "variance"].contains(&name.name()) && known().any(|it| it.name() == "sd") {
        return error.hint("give sd, which is the square root of the variance");
    }
    let synonym = known().find(|parameter| is_other_name_for(parameter.name(), name));
    match synonym.or(nearest(name, known()).first().copied()) {
        Some(meant) => error.hint(format!("did you mean {meant}?")),
        None => error,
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
