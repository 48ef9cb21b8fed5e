//! Running totals and extremes, and their inverse: differences.

use super::extremes::Extreme;
use super::math::math;
use super::repetition::pick;
use crate::eval::{Builtin, Call};
use crate::linalg::sum::Sum;
use crate::value::arithmetic::Arithmetic;
use crate::value::subscript::Positions;
use crate::value::subset::rows_of;
use crate::value::{
    DataFrame, Dimnames, Element, Factor, Kind, NA_INTEGER, NA_REAL, Result, Value, is_na_real, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    math("cumsum(x)", cumsum, "The running total.", "cumsum(1:4)"),
    math("cumprod(x)", cumprod, "The running product.", "cumprod(1:4)"),
    math(
        "cummax(x)",
        |call| running_extreme(call, Extreme::Max),
        "The largest so far.",
        "cummax(c(1, 3, 2))",
    ),
    math(
        "cummin(x)",
        |call| running_extreme(call, Extreme::Min),
        "The smallest so far.",
        "cummin(c(3, 1, 2))",
    ),
    Builtin::generic("diff(x, ...)")
        .help("The differences between successive elements, or rows.")
        .example("diff(c(1, 4, 9, 16), differences = 2)"),
    Builtin::new("diff.default(x, lag = 1L, differences = 1L, ...)", diff),
];

/// Feeds each element to `step` in turn, and keeps what it gives. Only names survive.
fn scan<T: Element + Copy>(x: Value, mut step: impl FnMut(T) -> T) -> Result<Value> {
    let names = x.names();
    let mut elements = x.into_vector::<T>()?.into_vec();
    elements.iter_mut().for_each(|element| *element = step(*element));
    Ok(Value::from(elements).with_names(names))
}

/// Like [`scan`], but everything from the first NA on is NA, even after a NaN.
fn scan_reals(call: &mut Call, x: Value, mut step: impl FnMut(f64) -> f64) -> Result<Value> {
    let x = if x.kind() >= Kind::Text {
        call.invoke("as.double", args![&x])?.with_names(x.names())
    } else {
        x
    };
    let mut after_na = false;
    scan(x, |x| {
        after_na |= is_na_real(x);
        if after_na { NA_REAL } else { step(x) }
    })
}

fn holds_integers(x: &Value) -> bool {
    matches!(x.kind(), Kind::Logical | Kind::Integer)
}

fn cumsum(call: &mut Call) -> Result<Value> {
    let x = call.take("x")?;
    if !holds_integers(&x) {
        let mut total = Sum::default();
        return scan_reals(call, x, |x| {
            total.add(x);
            total.value()
        });
    }
    let (mut total, mut overflowed) = (0, false);
    let totals = scan(x, |x: i32| {
        let next = Arithmetic::Add.on_integers(total, x);
        overflowed |= next.is_na() && !total.is_na() && !x.is_na();
        total = next;
        total
    })?;
    if overflowed {
        call.warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")?;
    }
    Ok(totals)
}

fn cumprod(call: &mut Call) -> Result<Value> {
    let (x, mut product) = (call.take("x")?, Sum::of(1.0));
    scan_reals(call, x, |x| {
        product = product.times(x);
        product.value()
    })
}

fn running_extreme(call: &mut Call, extreme: Extreme) -> Result<Value> {
    let x = call.take("x")?;
    if holds_integers(&x) {
        let mut best = None;
        return scan(x, |x: i32| {
            *best.insert(match best {
                Some(NA_INTEGER) => NA_INTEGER,
                Some(best) if !x.is_na() && !extreme.prefers(x, best) => best,
                _ => x,
            })
        });
    }
    let mut best = extreme.of_nothing();
    scan_reals(call, x, |x| {
        if x.is_nan() || extreme.prefers(x, best) {
            best = x;
        }
        best
    })
}

fn diff(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (Ok(lag @ 1..), Ok(differences @ 1..)) =
        (call.arg::<usize>("lag"), call.arg::<usize>("differences"))
    else {
        bail!("'lag' and 'differences' must be integers >= 1")
    };
    if DataFrame::is(&x) || x.as_language().is_some() {
        return Err(error!("non-numeric argument to binary operator")
            .hint("diff takes a vector or a matrix: choose a column, or use as.matrix()"));
    } else if Factor::is(&x) {
        return Err(error!("‘diff’ not meaningful for factors")
            .hint("if the labels are numbers, as.numeric(as.character(x)) gives them"));
    }
    let height = |x: &Value| x.matrix_shape().map_or(x.len(), |(rows, _)| rows);
    if lag.saturating_mul(differences) >= height(&x) {
        return pick(call, &x, &Positions::all(0));
    }
    let mut rest = x.clone().unclassed();
    for _ in 0..differences {
        let later = rows_of(&rest, &Positions::Run(lag..height(&rest)))?;
        let earlier = rows_of(&rest, &Positions::all(height(&rest) - lag))?;
        rest =
            call.with_warnings(|warnings| Arithmetic::Subtract.apply(later, earlier, warnings))?;
    }
    if x.dim().is_some_and(|dim| dim.len() == 1) && rest.len() > 1 {
        let (length, labels) = (rest.len(), vec![rest.names()]);
        rest = rest.bare().with_dim(&[length]).with_dimnames(Dimnames { labels, ..x.dimnames() });
    }
    let class = x
        .attribute(sym::CLASS)
        .filter(|_| x.is_number_like() && x.dim().is_some() == rest.dim().is_some());
    Ok(rest.with_attribute(sym::CLASS, class))
}
