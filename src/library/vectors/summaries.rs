//! One number from many: sums, products, means, and whether any or all hold.

use super::complex::part_by_part;
use crate::eval::{Builtin, Call, describe};
use crate::linalg::sum::{Sum, sum_by};
use crate::system::threads::map_pieces;
use crate::value::Complex;
use crate::value::combine::concatenate;
use crate::value::{
    Data, DataFrame, Element, Error, Kind, Logical, NA_INTEGER, NA_REAL, Result, Run, Value,
    is_na_real,
};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("sum(..., na.rm = FALSE)", sum)
        .watching_dots()
        .in_group("Summary")
        .inert(&["na.rm"])
        .help("The total of all the values.")
        .example("sum(c(1, NA, 3), na.rm = TRUE)"),
    Builtin::new("prod(..., na.rm = FALSE)", prod)
        .watching_dots()
        .in_group("Summary")
        .help("The product of all the values.")
        .example("prod(1:5)"),
    Builtin::new("any(..., na.rm = FALSE)", |call| settled_by(call, Logical::True))
        .watching_dots()
        .in_group("Summary")
        .help("Whether at least one value is TRUE.")
        .example("any(c(1, 5) > 3)"),
    Builtin::new("all(..., na.rm = FALSE)", |call| settled_by(call, Logical::False))
        .watching_dots()
        .in_group("Summary")
        .help("Whether every value is TRUE.")
        .example("all(c(1, 5) > 3)"),
    Builtin::generic("mean(x, ...)")
        .help("The average. trim leaves out a fraction at each end.")
        .example("mean(c(1, 2, NA, 9), na.rm = TRUE)"),
    Builtin::new("mean.default(x, trim = 0, na.rm = FALSE, ...)", mean)
        .watching_dots()
        .inert(&["trim", "na.rm"]),
];

pub fn invalid_type(x: &Value) -> Error {
    let error = error!("invalid 'type' ({}) of argument", x.type_name());
    match x.kind() {
        Kind::Text => error.hint("this is text; as.numeric() reads numbers from it"),
        Kind::List => error.hint("unlist() makes a vector of a list"),
        _ => error,
    }
}

/// Which NaN a sum carries through depends on the order of its terms. NA must win.
pub fn with_na_first(result: f64, terms: &[f64]) -> f64 {
    if result.is_nan() && terms.iter().copied().any(is_na_real) { NA_REAL } else { result }
}

fn exactly(whole: i64) -> Sum {
    Sum { high: whole as f64, low: (whole - whole as f64 as i64) as f64 }
}

/// The sum of some values, and how many went into it.
pub struct Total {
    pub sum: Sum,
    pub count: usize,
}

impl Total {
    pub fn of_reals(x: &[f64], skip_missing: bool) -> Self {
        if skip_missing {
            let count = x.iter().filter(|x| !x.is_nan()).count();
            return Self { sum: sum_by(x, |x| if x.is_nan() { 0.0 } else { x }), count };
        }
        let sum = sum_by(x, |x| x);
        Self { sum: Sum { high: with_na_first(sum.high, x), ..sum }, count: x.len() }
    }

    fn of_whole<T: Element + Copy + Sync>(
        x: &[T],
        skip_missing: bool,
        number: impl Fn(T) -> i64 + Sync,
    ) -> Self {
        let add = |(sum, missing): (i64, usize), x: &T| {
            (sum + if x.is_na() { 0 } else { number(*x) }, missing + usize::from(x.is_na()))
        };
        let pieces = map_pieces(x.len(), &|piece| x[piece].iter().fold((0, 0), add));
        let (sum, missing) =
            pieces.iter().fold((0, 0), |all, piece| (all.0 + piece.0, all.1 + piece.1));
        let sum = if missing > 0 && !skip_missing { Sum::of(NA_REAL) } else { exactly(sum) };
        Self { sum, count: x.len() - missing }
    }

    /// Gauss's sum, so that `sum(1:1e9)` never makes its terms.
    fn of_run(run: Run) -> Self {
        let count = i64::from(run.length);
        let rise = count * (count - 1) / 2;
        let sum = count * i64::from(run.first) + if run.descending { -rise } else { rise };
        Self { sum: exactly(sum), count: count as usize }
    }

    pub fn of(x: &Value, skip_missing: bool) -> Result<Self> {
        if let Value::Integers(integers) = x
            && let Some(run) = integers.run()
        {
            return Ok(Self::of_run(run));
        }
        Ok(match x.data() {
            Data::Null => Self::of_reals(&[], false),
            Data::Logical(x) => Self::of_whole(x, skip_missing, |x| x.is_true().into()),
            Data::Integer(x) => Self::of_whole(x, skip_missing, i64::from),
            Data::Real(x) => Self::of_reals(x, skip_missing),
            _ => return Err(invalid_type(x)),
        })
    }

    pub fn mean(&self) -> f64 {
        self.sum.divided_by(self.count as f64)
    }
}

fn sum(call: &mut Call) -> Result<Value> {
    if let Some(result) = part_by_part(call)? {
        return Ok(result);
    }
    let skip_missing = call.arg("na.rm")?;
    let (mut sum, mut kind) = (Sum::default(), Kind::Integer);
    for value in call.dot_values()? {
        let part = Total::of(value, skip_missing)?.sum;
        sum = if is_na_real(part.high) { part } else { [sum, part].into_iter().collect() };
        kind = kind.max(value.kind());
    }
    let sum = sum.value();
    Ok(match i32::from_real(sum) {
        whole if kind == Kind::Integer && (whole != NA_INTEGER || sum.is_nan()) => whole.into(),
        _ => sum.into(),
    })
}

fn prod(call: &mut Call) -> Result<Value> {
    let skip_missing: bool = call.arg("na.rm")?;
    if call.has_argument_of_kind(Kind::Complex) {
        let factors = concatenate(call.dot_values()?)?.into_vector::<Complex>()?;
        let kept = factors.iter().filter(|z| !(skip_missing && z.is_nan()));
        return Ok(vec![kept.product::<Complex>()].into());
    }
    let mut product = Product { scaled: Sum::of(1.0), exponent: 0 };
    for value in call.dot_values()? {
        if value.kind() > Kind::Real {
            return Err(invalid_type(value));
        }
        for &x in value.coerce::<f64>()?.iter().filter(|x| !(skip_missing && x.is_nan())) {
            if is_na_real(x) {
                return Ok(x.into());
            }
            product.multiply(x);
        }
    }
    Ok(libm::ldexp(product.scaled.value(), product.exponent).into())
}

/// A product with its power of two kept apart, so that only the final result can overflow.
struct Product {
    scaled: Sum,
    exponent: i32,
}

impl Product {
    #[inline]
    fn multiply(&mut self, factor: f64) {
        let next = self.scaled.times(factor);
        if (1e-200..1e200).contains(&next.high.abs()) {
            self.scaled = next;
            return;
        }
        let ((high, power), (factor, factor_power)) =
            (libm::frexp(self.scaled.high), libm::frexp(factor));
        self.scaled = Sum { high, low: libm::ldexp(self.scaled.low, -power) }.times(factor);
        self.exponent = self.exponent.saturating_add(power + factor_power);
    }
}

/// `any` or `all`: one `decisive` element settles the answer.
fn settled_by(call: &mut Call, decisive: Logical) -> Result<Value> {
    let (skip_missing, mut answer): (bool, _) = (call.arg("na.rm")?, !decisive);
    let doubtful =
        call.dot_values()?.find(|value| value.kind() > Kind::Integer && !value.is_empty());
    if let Some(kind) = doubtful.map(Value::type_name) {
        call.warn(format!("coercing argument of type '{kind}' to logical"))?;
    }
    for value in call.dot_values()? {
        let truths = value.coerce::<Logical>()?;
        if decisive.is_among(&truths) {
            return Ok(decisive.into());
        } else if !skip_missing && Logical::Na.is_among(&truths) {
            answer = Logical::Na;
        }
    }
    Ok(answer.into())
}

fn mean(call: &mut Call) -> Result<Value> {
    if let Some(result) = part_by_part(call)? {
        return Ok(result);
    }
    let x = call.value("x")?;
    if !x.is_number_like() {
        call.warn("argument is not numeric or logical: returning NA")?;
        call.advise(&if DataFrame::is(&x) {
            "for the mean of each column of a data frame, use colMeans()".into()
        } else {
            format!("mean() was given {}", describe(&x))
        });
        return Ok(NA_REAL.into());
    }
    let Ok(trim) = call.arg::<f64>("trim") else { bail!("'trim' must be numeric of length one") };
    if x.len() == 1 && !(0.0..=0.5).contains(&trim) || call.raw_dots().any(|arg| arg.name.is_none())
    {
        call.advise_on_loose_numbers("trim");
    }
    let skip_missing = call.value("na.rm")?.is_true();
    if trim > 0.0 && (skip_missing || !x.any_missing()) {
        return Ok(trimmed_mean(x.into_vector()?.into_vec(), trim).into());
    }
    let total = Total::of(&x, skip_missing)?;
    Ok(match (total.mean(), x.elements::<f64>()) {
        // The sum may have overflowed where the mean does not.
        (mean, Some(x)) if mean.is_infinite() => {
            sum_by(x, |term| if term.is_nan() { 0.0 } else { term / total.count as f64 }).value()
        }
        (mean, _) => mean,
    }
    .into())
}

/// Trimming a half or more leaves the median.
fn trimmed_mean(mut x: Vec<f64>, trim: f64) -> f64 {
    x.retain(|x| !x.is_nan());
    let cut = ((x.len() as f64 * trim) as usize).min(x.len().saturating_sub(1) / 2);
    let end = x.len() - cut;
    if cut > 0 {
        x.select_nth_unstable_by(end, f64::total_cmp);
        x[..end].select_nth_unstable_by(cut, f64::total_cmp);
    }
    Total::of_reals(&x[cut..end], false).mean()
}
