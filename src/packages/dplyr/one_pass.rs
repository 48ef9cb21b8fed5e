//! Arithmetic and plain summaries for all groups at once, as in `x - mean(x)` or `sum(x * w)`.
//!
//! It gives what evaluating group by group would. Code that does anything else, or whose names no
//! longer mean the built-ins, is left to that.

use super::context::Context;
use super::data::Grouping;
use super::partition::Partition;
use crate::args;
use crate::eval::Call;
use crate::linalg::sum::Sum;
use crate::packages::rlang::{Quosure, pronoun_column};
use crate::packages::tibble::vectors::{recycled, rows_at};
use crate::system::threads::{WORTH_SHARING, map_tasks};
use crate::system::with_stack;
use crate::value::{Arg, Closure, Env, Kind, Language, Result, Symbol, Value};
use std::rc::Rc;

/// Functions whose result for each element depends on that element alone.
const ELEMENTWISE: &[&str] = &[
    "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">", "<=", ">=", "&", "|", "!", "(",
    "abs", "sqrt", "exp", "log", "is.na",
];

/// What a value has one element for.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    All,
    Groups,
    Rows,
}

#[derive(Clone)]
struct Known {
    values: Value,
    level: Level,
}

#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Sum,
    Mean,
    Variance,
    Deviation,
    Least,
    Greatest,
}

const SUMMARIES: [(&str, Summary); 6] = [
    ("sum", Summary::Sum),
    ("mean", Summary::Mean),
    ("var", Summary::Variance),
    ("sd", Summary::Deviation),
    ("min", Summary::Least),
    ("max", Summary::Greatest),
];

/// The code's value for each row or for each group, if it can be had in one pass.
pub fn evaluate(
    call: &mut Call,
    context: &Context,
    code: &Quosure,
    level: Level,
) -> Result<Option<Value>> {
    if context.data.partition.count < 2 {
        return Ok(None);
    }
    let scope = context.mask.scope(call, code)?;
    let mut pass = Pass { call, context, parameter: None };
    let Some(known) = pass.value(&code.expr, &scope)?.filter(|known| known.level <= level) else {
        return Ok(None);
    };
    let count =
        if level == Level::Rows { context.data.table.rows } else { context.data.partition.count };
    recycled(pass.raised(known, level)?, count, "").map(Some)
}

struct Pass<'a, 'b> {
    call: &'a mut Call<'b>,
    context: &'a Context,
    /// Inside a function of one argument: its names, and its value.
    parameter: Option<(Vec<Symbol>, Known)>,
}

fn is_plain(x: &Value) -> bool {
    x.is_atomic() && x.attributes().is_empty()
}

impl Pass<'_, '_> {
    fn raised(&self, known: Known, level: Level) -> Result<Value> {
        match (known.level, level) {
            (Level::Groups, Level::Rows) => self.context.data.partition.spread(&known.values),
            _ => Ok(known.values),
        }
    }

    fn value(&mut self, code: &Value, env: &Env) -> Result<Option<Known>> {
        if let Some(inner) = Quosure::view(code) {
            return self
                .column_only(inner.expr.as_symbol().filter(|_| inner.expr.as_str().is_none()));
        } else if self.parameter.is_none()
            && let Some(name) = pronoun_column(code)
        {
            return self.column_only(Some(name));
        }
        match code {
            Value::Symbol(name) => self.variable(*name, env),
            Value::Language(operation) => with_stack(|| self.operation(operation, env)),
            _ => Ok(constant(code)),
        }
    }

    fn variable(&self, name: Symbol, env: &Env) -> Result<Option<Known>> {
        if let Some((_, known)) = self.parameter.as_ref().filter(|(names, _)| names.contains(&name))
        {
            return Ok(Some(known.clone()));
        }
        match env.holder(name) {
            Some(holder) if holder == self.context.mask.columns => self.column_only(Some(name)),
            holder => Ok(holder.and_then(|it| constant(it.get(name)?.at_hand()?))),
        }
    }

    fn column_only(&self, name: Option<Symbol>) -> Result<Option<Known>> {
        let Some(name) = name.filter(|&it| self.context.mask.columns.get(it).is_some()) else {
            return Ok(None);
        };
        let (values, partition) = self.context.whole(name)?;
        let level = match Rc::ptr_eq(&partition, &self.context.data.partition) {
            true if self.context.data.grouping != Grouping::Rowwise => Level::Rows,
            _ if partition.sizes().all(|size| size == 1) => Level::Groups,
            _ => return Ok(None),
        };
        Ok(is_plain(&values).then_some(Known { values, level }))
    }

    /// The function that is called, if finding it runs no code.
    fn function(&self, operation: &Language, env: &Env) -> Option<Value> {
        let Some(name) = operation.name() else { return Some(operation.function.clone()) };
        let mut scopes = env.ancestry().filter(|scope| *scope != self.context.mask.columns);
        let may_be_function = |it: &Value| it.at_hand().is_none_or(Value::is_function);
        scopes.find_map(|scope| scope.get(name).filter(may_be_function))?.at_hand().cloned()
    }

    fn operation(&mut self, operation: &Language, env: &Env) -> Result<Option<Known>> {
        let Some(function) = self.function(operation, env) else { return Ok(None) };
        let (mut operands, mut skips_missing) = (Vec::new(), None);
        let name = match &function {
            Value::Builtin(id) if self.call.session.packages.is_default(*id) => id.name.name(),
            Value::Builtin(id) if id.name.name() == "n" && operation.arguments.is_empty() => {
                let values = self.context.data.partition.sizes().map(|size| size as i32).collect();
                return Ok(Some(Known { values, level: Level::Groups }));
            }
            Value::Closure(closure) => return self.inlined(closure, operation, env),
            _ => return Ok(None),
        };
        let summary = SUMMARIES.iter().find(|(known, _)| *known == name).map(|it| it.1);
        if summary.is_none() && !ELEMENTWISE.contains(&name) {
            return Ok(None);
        }
        for argument in &operation.arguments {
            match (argument.name.map(Symbol::name), self.value(&argument.value, env)?) {
                (None, Some(known)) => operands.push(known),
                (Some("na.rm"), Some(Known { values, level: Level::All })) if summary.is_some() => {
                    skips_missing = Some(values);
                }
                _ => return Ok(None),
            }
        }
        let Some(summary) = summary else {
            let level = operands
                .iter()
                .fold(Level::All, |most, it| if it.level > most { it.level } else { most });
            let args = operands.into_iter().map(|it| self.raised(it, level).map(Arg::positional));
            let written = operation.clone().into();
            let values = self.call.session.call_function(
                &function,
                args.collect::<Result<_>>()?,
                &written,
                env,
            )?;
            return Ok(Some(Known { values, level }));
        };
        let skips_missing = skips_missing.unwrap_or(false.into());
        match (&operands[..], &skips_missing) {
            ([Known { values, level: Level::Rows }], Value::Logical(skips))
                if values.is_number_like()
                    && let Some(skips) = skips.get() =>
            {
                self.summarised(&function, summary, values, skips)
            }
            _ => Ok(None),
        }
    }

    /// A call of a function such as `~ mean(.x)` or `\(x) x / sum(x)`.
    fn inlined(
        &mut self,
        closure: &Rc<Closure>,
        operation: &Language,
        env: &Env,
    ) -> Result<Option<Known>> {
        let formals = &closure.definition.formals;
        let names = match formals.names[..] {
            _ if Value::Closure(closure.clone()).inherits("rlang_lambda_function") => {
                vec![".x".into(), ".".into()]
            }
            [only] if formals.dots.is_none() => vec![only],
            _ => return Ok(None),
        };
        let ([argument], None) = (&operation.arguments[..], &self.parameter) else {
            return Ok(None);
        };
        let Some(known) = self.value(&argument.value, env)?.filter(|_| argument.name.is_none())
        else {
            return Ok(None);
        };
        self.parameter = Some((names, known));
        let result = self.value(&closure.definition.body, &closure.env);
        self.parameter = None;
        result
    }

    fn summarised(
        &mut self,
        function: &Value,
        summary: Summary,
        x: &Value,
        skips_missing: bool,
    ) -> Result<Option<Known>> {
        let partition = &self.context.data.partition;
        let mut results = summary.of(&x.coerce::<f64>()?, partition, skips_missing);
        // NA, infinities and groups with too few numbers are for the built-in itself to judge.
        for (group, result) in results.iter_mut().enumerate().filter(|(_, it)| !it.is_finite()) {
            let own = rows_at(x, &partition.rows_of(group))?;
            let judged = self.call.apply(function, args![own, "na.rm" => skips_missing])?;
            *result = judged.first().unwrap_or(f64::NAN);
        }
        let is_whole = x.kind() != Kind::Real
            && matches!(summary, Summary::Sum | Summary::Least | Summary::Greatest);
        if is_whole && results.iter().any(|it| it.abs() > f64::from(i32::MAX)) {
            return Ok(None);
        }
        let values =
            Value::from(results).coerce_to(if is_whole { Kind::Integer } else { Kind::Real })?;
        Ok(Some(Known { values, level: Level::Groups }))
    }
}

fn constant(x: &Value) -> Option<Known> {
    (is_plain(x) && x.len() == 1).then(|| Known { values: x.clone(), level: Level::All })
}

impl Summary {
    fn of(self, x: &[f64], partition: &Partition, skips_missing: bool) -> Vec<f64> {
        let total = |centres: Option<&[f64]>| totals(x, partition, centres, skips_missing);
        let averaged = |Totals { sums, skipped }: Totals, lost: usize| {
            let counts = partition.sizes().zip(skipped).map(|(size, skipped)| size - skipped);
            let mean =
                |(sum, count): (Sum, usize)| sum.divided_by(count.saturating_sub(lost) as f64);
            Vec::from_iter(sums.into_iter().zip(counts).map(mean))
        };
        match self {
            Self::Sum => total(None).sums.into_iter().map(|sum| sum.value()).collect(),
            Self::Mean => averaged(total(None), 0),
            Self::Variance => averaged(total(Some(&averaged(total(None), 0))), 1),
            Self::Deviation => {
                Self::Variance.of(x, partition, skips_missing).into_iter().map(f64::sqrt).collect()
            }
            Self::Least | Self::Greatest => {
                let sign = if self == Self::Least { 1.0 } else { -1.0 };
                let mut least = vec![f64::INFINITY; partition.count];
                for (&x, &id) in x.iter().zip(&partition.ids) {
                    if sign * x < least[id as usize] || x.is_nan() && !skips_missing {
                        least[id as usize] = sign * x;
                    }
                }
                least.into_iter().map(|x| sign * x).collect()
            }
        }
    }
}

#[derive(Default)]
struct Totals {
    sums: Vec<Sum>,
    /// How many missing values each sum leaves out.
    skipped: Vec<usize>,
}

/// Each group's sum: of the numbers, or of their squares about the group's centre.
fn totals(
    x: &[f64],
    partition: &Partition,
    centres: Option<&[f64]>,
    skips_missing: bool,
) -> Totals {
    let (ids, count) = (&partition.ids, partition.count);
    // Each piece has totals of its own, which pays only if groups are much fewer than rows.
    let pieces = (x.len() / WORTH_SHARING.max(16 * count)).clamp(1, 8);
    let length = x.len().div_ceil(pieces);
    let of_piece = |piece: usize| {
        let (mut sums, mut skipped) = (vec![Sum::default(); count], vec![0; count]);
        let rows = piece * length..x.len().min((piece + 1) * length);
        for (&x, &id) in x[rows.clone()].iter().zip(&ids[rows]) {
            let group = id as usize;
            if skips_missing && x.is_nan() {
                skipped[group] += 1;
            } else {
                sums[group].add(centres.map_or(x, |centres| (x - centres[group]).powi(2)));
            }
        }
        Totals { sums, skipped }
    };
    let merged = |mut all: Totals, more: Totals| {
        for group in 0..count {
            all.sums[group].merge(more.sums[group]);
            all.skipped[group] += more.skipped[group];
        }
        all
    };
    map_tasks(pieces, true, &of_piece).into_iter().reduce(merged).unwrap_or_default()
}
