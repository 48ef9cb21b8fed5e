//! Making a term mean for new rows what it meant for those that were fitted.
//!
//! A fit evaluates each term once, as written. Unless the term is known to work row by row, its
//! code then remembers what it read and what it gave. A prediction evaluates it for the old rows
//! and the new together, and accepts the new values only if the old ones stay as they were.

use super::bases::for_prediction;
use super::by_row::{RowCheck, Shape};
use super::code::{is_opaque, map_operands, written_out};
use super::update::names_in;
use crate::eval::Call;
use crate::system::with_stack;
use crate::value::subscript::Positions;
use crate::value::{
    Argument, DataFrame, Env, Factor, Kind, Language, Result, Symbol, Text, Value, is_time,
    join_factors, sym,
};
use crate::{args, bail, error};

/// The attribute of a term's call. R shows none on a call inside another, such as `predvars`.
const MEMORY: &str = "fitted.with";

type Variables = Vec<(Symbol, Value)>;

/// `code`, which has just given `value` in `scope`, with what a prediction needs to know of that.
pub fn remembering(call: &mut Call, code: Value, value: &Value, scope: &Env) -> Result<Value> {
    let code = match code {
        // A name can have no attribute.
        Value::Symbol(_) if is_time(value) => Language::call(sym::PAREN, [code]),
        Value::Language(_) => code,
        _ => return Ok(code),
    };
    let mut inputs = Variables::new();
    for name in names_in(&code) {
        let input = scope.find(name).and_then(|binding| binding.at_hand().cloned());
        if inputs.iter().all(|(known, _)| *known != name) {
            inputs.extend(input.filter(Value::is_atomic).map(|input| (name, input)));
        }
    }
    let rows = value.row_count();
    let column = |name| shape_among(&inputs, name, rows).filter(Shape::is_by_row);
    if inputs.is_empty() || is_by_row(call, &code, scope, &column)? {
        return Ok(code);
    }
    let memory = Value::record([("inputs", Value::record(inputs)), ("value", value.clone())]);
    Ok(code.with_attribute(MEMORY, memory))
}

/// The same code as it was before [`remembering`].
pub fn forgotten(code: &Value) -> Option<Value> {
    code.attribute(MEMORY).map(|_| code.clone().with_attribute(MEMORY, Value::Null))
}

pub fn is_by_row(
    call: &mut Call,
    code: &Value,
    env: &Env,
    variable: &dyn Fn(Symbol) -> Option<Shape>,
) -> Result<bool> {
    Ok(RowCheck { session: call.session, env, variable }.term(code)?.is_by_row())
}

/// What a function makes of a factor or a time may depend on its levels or its units.
fn shape_among(inputs: &Variables, name: Symbol, rows: usize) -> Option<Shape> {
    let (_, input) = inputs.iter().find(|(own, input)| *own == name && !input.is_object())?;
    Some(if input.row_count() == rows { Shape::ByRow } else { Shape::of_constant(input) })
}

/// The value of a term's `code` for new rows. `scope` holds `data`, and `label` names the term.
pub fn recalled(
    call: &mut Call,
    (code, label): (&Value, &str),
    data: &Value,
    scope: &Env,
) -> Result<Value> {
    let memory = Value::from(code.attribute(MEMORY));
    let (Some(inputs), Some(fitted)) = (memory.field("inputs"), memory.field("value")) else {
        return call.session.eval(code, scope);
    };
    let inputs = Argument::from_list(inputs)?.into_iter();
    let old: Variables = inputs.filter_map(|input| Some((input.name?, input.value))).collect();
    let Some(new) = new_columns(call, &old, fitted.row_count(), data, scope)? else {
        let is_constant = |(name, before): &(Symbol, Value)| {
            before.row_count() != fitted.row_count()
                && data.kind() == Kind::List
                && data.position_of(name.name()).is_none()
        };
        let constants = old.into_iter().filter(is_constant).collect();
        return call.session.eval(code, &with_variables(scope, &constants));
    };
    let is_unchanged = |(name, column): &(Symbol, Value)| {
        old.iter().any(|(own, before)| own == name && before.identical(column))
    };
    if new.iter().all(is_unchanged) {
        return Ok(fitted.clone());
    }
    let scope = with_variables(scope, &old);
    let at_new = with_variables(&scope, &new);
    if is_by_row(call, code, &scope, &|name| shape_among(&old, name, fitted.row_count()))? {
        return call.session.eval(code, &at_new);
    }
    let stacked = stacked(call, &scope, &new)?;
    let trial = Trial { quietly: call.session.closure(QUIETLY, [])?, scope, new, stacked, fitted };
    let spelled_out = written_out(call.session, code, &trial.scope)?;
    for candidate in [trial.frozen(call, &spelled_out)?, code.clone()] {
        if let Some(values) = trial.consistent_values(call, &candidate)? {
            return Ok(values);
        }
    }
    // An error of the term's own says more than ours.
    call.session.eval(code, &at_new)?;
    Err(error!(
        "{label} depends on other rows, or has changed since the fit, \
         so it has no value for new rows"
    )
    .hint(
        "work it out as a column of the data before you fit, or write the numbers that it needs \
         into the formula",
    ))
}

fn with_variables(parent: &Env, variables: &Variables) -> Env {
    let env = Env::new(parent);
    variables.iter().for_each(|(name, value)| env.set(*name, value.clone()));
    env
}

/// The new values of the inputs that have one for each row. `None` if there are none, or if they
/// are not of a kind with the old ones.
fn new_columns(
    call: &mut Call,
    old: &Variables,
    old_rows: usize,
    data: &Value,
    scope: &Env,
) -> Result<Option<Variables>> {
    let is_supplied = |name: Symbol, before: &Value| match data {
        Value::List(_) => data.position_of(name.name()).is_some(),
        _ => before.row_count() == old_rows,
    };
    let Some((first, _)) = old.iter().find(|(name, before)| is_supplied(*name, before)) else {
        return Ok(None);
    };
    let rows = call.session.variable(*first, scope)?.row_count();
    let mut new = Variables::new();
    for (name, before) in old.iter().filter(|(name, _)| scope.find(*name).is_some()) {
        let now = call.session.variable(*name, scope)?;
        if before.row_count() == old_rows && now.row_count() == rows {
            let Some(column) = conformed(call, *name, now, before)? else { return Ok(None) };
            new.push((*name, column));
        } else if is_supplied(*name, before) {
            return Ok(None);
        }
    }
    Ok(Some(new))
}

/// A new column in the units, or with the levels, of the one `before`.
fn conformed(call: &mut Call, name: Symbol, now: Value, before: &Value) -> Result<Option<Value>> {
    if is_time(before) && is_time(&now) {
        return in_units_of(call, name.name(), now, before).map(Some);
    }
    let is_label = |column: &Value| Factor::is(column) || column.kind() == Kind::Text;
    Ok(match Factor::view(before) {
        Some(known) if is_label(&now) => {
            let given = Factor::of(&now)?;
            let levels = join_factors(&[known, given.clone()]).levels().clone();
            Some(given.with_levels(levels).with_order(before.inherits("ordered")).into())
        }
        None if is_label(before) && is_label(&now) => Some(Factor::spelled_out(now)),
        // A series says itself where each of its rows lies.
        _ if now.inherits("ts") || is_time(&now) || is_time(before) => None,
        _ => (before.is_number_like() && now.is_number_like()).then_some(now),
    })
}

fn in_units_of(call: &mut Call, name: &str, time: Value, model: &Value) -> Result<Value> {
    let kind =
        |time: &Value| ["difftime", "Date", "POSIXt"].into_iter().find(|it| time.inherits(it));
    match (kind(model), kind(&time)) {
        (Some("difftime"), Some("difftime")) => {
            let units = model.attribute("units");
            Ok(call.invoke("units<-", args![time, "value" => units])?)
        }
        (Some(old), Some(new)) if old != new => {
            bail!(
                "variable '{name}' was fitted with class \"{old}\" but class \"{new}\" was supplied"
            )
        }
        _ => Ok(time.with_attribute("tzone", model.attribute("tzone"))),
    }
}

const QUIETLY: &str =
    "function(code, env) tryCatch(suppressWarnings(eval(code, env)), error = function(e) NULL)";

struct Trial<'a> {
    quietly: Value,
    /// Holds the old inputs.
    scope: Env,
    new: Variables,
    /// The same inputs, with the old rows above the new.
    stacked: Variables,
    fitted: &'a Value,
}

impl Trial<'_> {
    /// NULL if `code` fails.
    fn attempt(&self, call: &mut Call, code: &Value, env: &Env) -> Result<Value> {
        call.apply(&self.quietly, args![code, env.clone()])
    }

    /// `code` with the fit's own value for each part that sums up the rows, such as `mean(x)`.
    fn frozen(&self, call: &mut Call, code: &Value) -> Result<Value> {
        let is_column = |name: &Symbol| self.new.iter().any(|(own, _)| own == name);
        let Some(outer) = code.as_language() else { return Ok(code.clone()) };
        let mentioned = [names_in(code), names_in(&outer.function)].concat();
        if outer.name() == Some("function".into()) || !mentioned.iter().any(is_column) {
            return Ok(code.clone());
        }
        let value = self.attempt(call, code, &self.scope)?;
        if matches!(value, Value::Null | Value::Symbol(_) | Value::Language(_)) {
            return Ok(code.clone());
        } else if value.row_count() != self.fitted.row_count() {
            return Ok(value);
        } else if is_opaque(outer) {
            return Ok(code.clone());
        }
        // The function may be made from the rows too, as in ecdf(x)(x).
        let function = with_stack(|| self.frozen(call, &outer.function))?;
        let outer = Language::new(function, outer.arguments.clone());
        let code = map_operands(&outer, &mut |part| self.frozen(call, part))?;
        for_prediction(call, &code, &value, &self.scope)
    }

    /// What `code` gives to the new rows, provided that it gives the old ones their fitted values
    /// in that company.
    fn consistent_values(&self, call: &mut Call, code: &Value) -> Result<Option<Value>> {
        let old_rows = self.fitted.row_count();
        let Some(rows) = self.stacked.first().map(|(_, column)| column.row_count()) else {
            return Ok(None);
        };
        let all = self.column(call, code, &self.stacked)?;
        if !all.is_atomic()
            || all.row_count() != rows
            || !are_alike(self.fitted, &all.select_rows(&Positions::all(old_rows))?)
        {
            return Ok(None);
        }
        let in_company = all.select_rows(&Positions::Run(old_rows..rows))?;
        let alone = Some(self.column(call, code, &self.new)?)
            .filter(|alone| alone.is_atomic() && are_alike(alone, &in_company));
        // A running total within groups depends on the order, and is still right for new groups.
        let is_right = self.ignores_order(call, code, &all)?
            || alone.is_some() && !self.repeats_old_rows(call)?;
        Ok(is_right.then(|| alone.unwrap_or(in_company)))
    }

    /// Whether `all` the values move with their rows, when each goes up by one place.
    fn ignores_order(&self, call: &mut Call, code: &Value, all: &Value) -> Result<bool> {
        let order = Positions::from(Vec::from_iter((1..all.row_count()).chain([0])));
        let moved = |(name, column): &(Symbol, Value)| Ok((*name, column.select_rows(&order)?));
        let inputs = self.stacked.iter().map(moved).collect::<Result<_>>()?;
        Ok(are_alike(&all.select_rows(&order)?, &self.column(call, code, &inputs)?))
    }

    fn repeats_old_rows(&self, call: &mut Call) -> Result<bool> {
        let inputs = DataFrame::from_columns(self.stacked.clone());
        let old = inputs.select_rows(&Positions::all(self.fitted.row_count()))?;
        let new = inputs.select_rows(&Positions::Run(old.rows()..inputs.rows()))?;
        let mut distinct =
            |rows: DataFrame| call.invoke("unique", args![rows]).map(|rows| rows.row_count());
        Ok(distinct(old)? + distinct(new)? > distinct(inputs)?)
    }

    fn column(&self, call: &mut Call, code: &Value, inputs: &Variables) -> Result<Value> {
        match self.attempt(call, code, &with_variables(&self.scope, inputs))? {
            gaps if gaps.inherits("difftime") => in_units_of(call, "", gaps, self.fitted),
            column => Ok(column),
        }
    }
}

/// Each `new` column below the old one, which `scope` holds.
fn stacked(call: &mut Call, scope: &Env, new: &Variables) -> Result<Variables> {
    let mut stacked = Variables::new();
    for (name, new) in new {
        let old = Value::from(scope.get(*name));
        let join = if old.matrix_shape().is_some() { "rbind" } else { "c" };
        let old = match Factor::view(&old).zip(Factor::view(new)) {
            Some((old, new)) => old.with_levels(new.levels().clone()).into(),
            None => old,
        };
        stacked.push((*name, call.invoke(join, args![old, new])?));
    }
    Ok(stacked)
}

/// Whether two columns have the same labels, or the same numbers but for rounding.
pub fn are_alike(a: &Value, b: &Value) -> bool {
    if a.is_same_vector(b) {
        return true;
    } else if a.len() != b.len() {
        return false;
    }
    if a.is_number_like()
        && b.is_number_like()
        && let (Ok(a), Ok(b)) = (a.coerce::<f64>(), b.coerce::<f64>())
    {
        let size = a.iter().filter(|x| x.is_finite()).fold(0.0, |most, x| x.abs().max(most));
        let is_close = |(a, b): (&f64, &f64)| {
            a == b || (a - b).abs() <= 1e-12 * size || a.is_nan() && b.is_nan()
        };
        return a.iter().zip(&b).all(is_close);
    }
    let labels = |column: &Value| Factor::spelled_out(column.clone()).coerce::<Text>().ok();
    labels(a).zip(labels(b)).is_some_and(|(a, b)| a[..] == b[..])
}
