//! Code that is known to work row by row: each row's value comes from that row alone. What is not
//! known to is taken not to.

use super::code::builtin_called;
use crate::eval::Session;
use crate::system::with_stack;
use crate::value::{Env, Kind, Language, Result, Symbol, Value};

/// Built-ins whose arguments are all recycled against one another.
const ELEMENTWISE: &str = "+ - * / ^ %% %/% ( { I offset identity unname abs sign sqrt exp expm1 log \
    log2 log10 log1p sin cos tan sinpi cospi tanpi asin acos atan atan2 sinh cosh tanh asinh acosh \
    atanh floor ceiling trunc round signif gamma lgamma digamma trigamma beta lbeta choose lchoose \
    factorial lfactorial pmin pmax as.numeric as.double as.integer as.character as.vector plogis \
    qlogis pnorm qnorm dnorm pt qt pexp qexp pgamma qgamma pchisq qchisq dpois ppois \
    dbinom pbinom dexp dgamma paste paste0 sprintf nchar \
    tolower toupper trimws substring cbind";

/// The same, for those that give TRUE or FALSE.
const CONDITIONS: &str = "< > <= >= == != & | ! xor is.na is.nan is.finite is.infinite as.logical \
    nzchar startsWith endsWith complete.cases";

/// Those whose first argument sets the length, and whose others are recycled to it.
const LED_BY_FIRST: &str = "ifelse if_else substr between";

/// Those that take one column, at this position or under the name `x`, and any constants.
const OF_ONE_COLUMN: [(usize, &str); 3] = [
    (
        0,
        "%in% is.element match findInterval strtoi as.Date weekdays months relevel rowSums rowMeans \
         sapply vapply",
    ),
    (1, "grepl"),
    (2, "sub gsub chartr"),
];

/// How the value of some code depends on the rows.
#[derive(Clone)]
pub enum Shape {
    Scalar,
    /// Any other value that no row changes.
    Constant,
    ByRow,
    /// This part may depend on other rows.
    Tangled(Value),
}

impl Shape {
    pub fn of_constant(value: &Value) -> Self {
        if value.len() == 1 { Self::Scalar } else { Self::Constant }
    }

    pub fn is_by_row(&self) -> bool {
        matches!(self, Self::ByRow)
    }
}

pub struct RowCheck<'a> {
    pub session: &'a mut Session,
    /// Where functions are found.
    pub env: &'a Env,
    /// The shape of a variable, if it is known.
    pub variable: &'a dyn Fn(Symbol) -> Option<Shape>,
}

impl RowCheck<'_> {
    /// For a whole term. A factor there is read by its labels, so its levels may depend on the rows.
    pub fn term(&mut self, code: &Value) -> Result<Shape> {
        if let Some(call) = code.as_language() {
            let name = builtin_called(self.session, call, self.env)?;
            let keeps_labels = name == "C" || name == "droplevels" && call.arguments.len() == 1;
            if let Some(factor) = call.operand(0).filter(|_| keeps_labels) {
                return with_stack(|| self.term(factor));
            }
            let is_plain = call.arguments.iter().all(|argument| argument.name.is_none());
            let is_lone = is_among(name, "factor as.factor ordered") && call.arguments.len() == 1;
            if is_plain && (is_lone || name == "interaction") {
                let shapes = self.operands(call)?;
                return Ok(combined(code, &shapes, shapes.iter().all(Shape::is_by_row)));
            }
        }
        self.shape(code)
    }

    fn operands(&mut self, call: &Language) -> Result<Vec<Shape>> {
        with_stack(|| call.operands().map(|part| self.shape(part)).collect())
    }

    fn shape(&mut self, code: &Value) -> Result<Shape> {
        let call = match code {
            Value::Symbol(name) => {
                return Ok((self.variable)(*name).unwrap_or_else(|| Shape::Tangled(code.clone())));
            }
            Value::Language(call) => call,
            constant => return Ok(Shape::of_constant(constant)),
        };
        let name = builtin_called(self.session, call, self.env)?;
        let shapes = self.operands(call)?;
        let is_recycled = !shapes.iter().any(|shape| matches!(shape, Shape::Constant));
        let varying: Vec<usize> = (0..shapes.len()).filter(|&i| shapes[i].is_by_row()).collect();
        let is_only_at = |position: usize| match varying[..] {
            [only] => call.arguments[only].name.map_or(only == position, |it| it.name() == "x"),
            _ => false,
        };
        let is_led = is_recycled && varying.first() == Some(&0);
        let has = |name: &str| call.argument_named(name).is_some();
        let is_settled = |name: &str| {
            let is_given =
                |it: &Value| it.is_numeric() || it.kind() == Kind::Logical && !it.is_true();
            call.argument_named(name).is_some_and(is_given)
        };
        let second = call.arguments.get(1).filter(|it| it.name.is_none()).map(|it| &it.value);
        let is_known = match name {
            _ if is_among(name, ELEMENTWISE) || is_among(name, CONDITIONS) => {
                is_recycled && !has("collapse")
            }
            _ if is_among(name, LED_BY_FIRST) => is_led,
            "c" | ":" | "list" if varying.is_empty() => {
                return Ok(tangle_among(&shapes).unwrap_or(Shape::Constant));
            }
            "if" => is_recycled && varying == [1, 2],
            "replace" => is_recycled && varying == [0, 1] && self.is_condition(second)?,
            // A table that is looked up by a column, or a column of a matrix.
            "[" if shapes.len() == 2 => is_only_at(1) && !self.is_condition(second)?,
            "[" => is_only_at(0) && second.is_some_and(Value::is_missing),
            "cut" => {
                let breaks = call.argument_named("breaks").or(second);
                // One number is a count of intervals, which are then spread over the range.
                let is_listed = |breaks: &Value| match breaks.as_call_to("c") {
                    Some(list) => list.arguments.len() > 1,
                    None => breaks.is_numeric() && breaks.len() > 1,
                };
                is_only_at(0) && breaks.is_some_and(is_listed)
            }
            "factor" | "ordered" => is_only_at(0) && (has("levels") || second.is_some()),
            "poly" | "polym" => {
                has("coefs") || call.argument_named("raw").is_some_and(Value::is_true)
            }
            "scale" => is_only_at(0) && is_settled("center") && is_settled("scale"),
            "ns" | "bs" => {
                let places_knots = !has("knots") && (has("df") || second.is_some());
                is_only_at(0) && has("Boundary.knots") && !places_knots
            }
            _ => OF_ONE_COLUMN.iter().any(|&(at, names)| is_among(name, names) && is_only_at(at)),
        };
        Ok(combined(code, &shapes, is_known))
    }

    fn is_condition(&mut self, code: Option<&Value>) -> Result<bool> {
        let Some(call) = code.and_then(Value::as_language) else { return Ok(false) };
        match builtin_called(self.session, call, self.env)? {
            "(" => with_stack(|| self.is_condition(call.operand(0))),
            name => Ok(is_among(name, CONDITIONS) || is_among(name, "%in% is.element grepl")),
        }
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn tangle_among(shapes: &[Shape]) -> Option<Shape> {
    shapes.iter().find(|shape| matches!(shape, Shape::Tangled(_))).cloned()
}

/// The shape of a call whose arguments have these `shapes`.
fn combined(code: &Value, shapes: &[Shape], is_known: bool) -> Shape {
    match tangle_among(shapes) {
        Some(inner) => inner,
        None if !is_known => Shape::Tangled(code.clone()),
        None if shapes.iter().any(Shape::is_by_row) => Shape::ByRow,
        None => Shape::Scalar,
    }
}
