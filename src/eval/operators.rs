//! The general case of the inlined operators. Plain values go straight to the operation; a value
//! with a class goes to the operator's built-in, which dispatches.

use super::code::{Binary, Place, Subscripts, Unary};
use super::machine::Machine;
use crate::value::arithmetic::{self, Arithmetic};
use crate::value::compare::{self, Comparison};
use crate::value::{
    Arg, Env, Kind, Logical, Promise, Result, Symbol, Text, Value, Warnings, subset, sym,
};
use crate::{bail, error};

impl Machine<'_> {
    /// Calls the built-in that this instruction was compiled from, on operands that have been
    /// evaluated.
    fn call_operator(&mut self, operands: impl IntoIterator<Item = Value>) -> Result<Value> {
        let expr = self.origin().expr();
        let Some((call, name)) = expr.as_language().and_then(|call| Some((call, call.name()?)))
        else {
            bail!("attempt to apply non-function")
        };
        let mut args = self.session.spare_args();
        args.extend(
            operands
                .into_iter()
                .zip(call.operands())
                .map(|(value, code)| Arg::positional(value).written_as(code.clone())),
        );
        let function = self.session.packages.defaults.get(name).unwrap_or_default();
        self.session.call_function(&function, args, &expr, self.env)
    }

    /// Runs an operation and signals the warnings that it leaves.
    #[inline]
    pub(super) fn warning<T>(
        &mut self,
        operation: impl FnOnce(&mut Warnings) -> Result<T>,
    ) -> Result<T> {
        let mut warnings = Warnings::new();
        let result = operation(&mut warnings)?;
        self.signal(warnings).map(|()| result)
    }

    #[inline]
    pub(super) fn signal(&mut self, warnings: Warnings) -> Result<()> {
        if warnings.is_empty() {
            return Ok(());
        }
        warnings
            .into_iter()
            .try_for_each(|message| self.session.warn(message, &self.origin().expr()))
    }

    fn binary(
        &mut self,
        places: Binary,
        plain: impl FnOnce(Value, Value, &mut Warnings) -> Result<Value>,
    ) -> Result<Value> {
        let (x, y) = (self.take(places.left)?, self.take(places.right)?);
        self.operate(x, y, plain)
    }

    fn operate(
        &mut self,
        x: Value,
        y: Value,
        plain: impl FnOnce(Value, Value, &mut Warnings) -> Result<Value>,
    ) -> Result<Value> {
        if x.is_object() || y.is_object() || x.kind().max(y.kind()) >= Kind::List {
            return self.call_operator([x, y]);
        }
        self.warning(|warnings| plain(x, y, warnings))
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, places: Binary) -> Result<Value> {
        let (x, y) = (self.take(places.left)?, self.take(places.right)?);
        if operator == Arithmetic::Power && x.dim().is_some() && y.first::<f64>() != Some(2.0) {
            self.advise_on_matrix_power(&x, &y);
        }
        self.operate(x, y, |x, y, warnings| operator.apply(x, y, warnings))
    }

    pub(super) fn compare(&mut self, operator: Comparison, places: Binary) -> Result<Value> {
        self.binary(places, |x, y, warnings| operator.apply(&x, &y, warnings))
    }

    pub(super) fn range(&mut self, places: Binary) -> Result<Value> {
        self.binary(places, |from, to, warnings| arithmetic::range(&from, &to, warnings))
    }

    pub(super) fn unary(&mut self, operation: Unary, from: Place) -> Result<Value> {
        match (operation, self.take(from)?) {
            (Unary::Negate, x) if !x.is_object() => arithmetic::signed(x, true),
            (Unary::Not, x) if !x.is_object() => compare::negate(x),
            (Unary::Length, x) if !x.is_object() => Ok(x.len().into()),
            (_, x) => self.call_operator([x]),
        }
    }

    pub(super) fn index(
        &mut self,
        from: Place,
        subscripts @ Subscripts { first, second, double }: Subscripts,
    ) -> Result<Value> {
        let x = self.take(from)?;
        if x.is_object() && self.session.has_method_in_r(subscripts.getter(), &x, self.env)? {
            let expr = self.origin().expr();
            let mut args: Vec<Arg> = promised_operands(&expr, self.env).collect();
            args[0].fulfil(x);
            let function =
                self.session.packages.defaults.get(subscripts.getter()).unwrap_or_default();
            return self.session.call_function(&function, args, &expr, self.env);
        }
        let first = self.take_subscript(first)?;
        let both = [first, second.map_or(Ok(Value::Null), |place| self.take_subscript(place))?];
        let count = 1 + usize::from(second.is_some());
        if x.is_object() {
            self.call_operator([x].into_iter().chain(both.into_iter().take(count)))
        } else if double {
            self.session.force(subset::extract(&x, &both[..count], true)?)
        } else {
            let part = subset::subset(&x, &both[..count], true)?;
            if part.is_empty() {
                self.advise_on_zero_subscript(&x);
            }
            Ok(part)
        }
    }

    pub(super) fn member(&mut self, from: Place, name: Symbol) -> Result<Value> {
        let x = self.take(from)?;
        if self.session.has_method(sym::DOLLAR, &x, self.env)? {
            return self.call_operator([x, Text::from(name).into()]);
        }
        let part = subset::member(&x, name)?;
        if part.is_null() {
            self.advise_on_absent_member(&x, name);
        }
        self.session.force(part)
    }
}

/// The operands of a call, unevaluated.
pub(super) fn promised_operands(call: &Value, env: &Env) -> impl Iterator<Item = Arg> {
    call.as_language().into_iter().flat_map(|call| call.operands()).map(|code| match code {
        Value::Symbol(_) | Value::Language(_) => {
            Arg::positional(Promise::new(code.clone(), None, env))
        }
        constant => Arg::positional(constant),
    })
}

/// The truth of the condition of `if` or `while`.
pub fn condition(value: &Value) -> Result<bool> {
    match (value.len(), value.first::<Logical>().and_then(Logical::get)) {
        (0, _) => bail!("argument is of length zero"),
        (1, Some(truth)) => Ok(truth),
        (1, None) if value.kind() == Kind::Logical => {
            Err(error!("missing value where TRUE/FALSE needed")
                .hint("the condition is NA; test for that first, with is.na()"))
        }
        (1, None) => bail!("argument is not interpretable as logical"),
        (length, _) => Err(error!("the condition has length > 1").hint(format!(
            "it has {length} elements; use any() or all(), or ifelse() to choose for each"
        ))),
    }
}

/// The truth of operand `x` or `y` of `&&`, or of `||` if `is_or`.
pub fn condition_operand(value: &Value, side: char, is_or: bool) -> Result<Logical> {
    let (double, single) = if is_or { ("||", '|') } else { ("&&", '&') };
    match value.len() {
        _ if !(Kind::Logical..=Kind::Real).contains(&value.kind()) => {
            bail!("invalid '{side}' type in 'x {double} y'")
        }
        0 | 1 => Ok(value.first().unwrap_or(Logical::Na)),
        length => Err(error!("'length = {length}' in coercion to 'logical(1)'")
            .hint(format!("{single} works element by element"))),
    }
}
