//! The largest and the smallest: overall, by position, and element by element.

use super::summaries::{invalid_type, with_na_first};
use crate::eval::{Builtin, Call};
use crate::system::threads::map_pieces;
use crate::value::combine::{combine, concatenate};
use crate::value::elementwise::{Plain, common_length, zip};
use crate::value::order::collate;
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Element, Factor, Kind, Logical, Result, Text, Value, Vector};
use crate::{args, bail};
use std::cmp::Ordering;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("max(..., na.rm = FALSE)", |call| overall(call, Extreme::Max))
        .in_group("Summary")
        .help("The largest of all the values.")
        .example("max(c(1, 5), 3)"),
    Builtin::new("min(..., na.rm = FALSE)", |call| overall(call, Extreme::Min))
        .in_group("Summary")
        .help("The smallest of all the values.")
        .example("min(c(1, 5), 3)"),
    Builtin::new("range(..., na.rm = FALSE, finite = FALSE)", range)
        .in_group("Summary")
        .help("The smallest and the largest of all the values.")
        .example("range(c(4, 1, 9))"),
    Builtin::new("range.default(..., na.rm = FALSE, finite = FALSE)", range),
    Builtin::new("which.max(x)", |call| position(call, Extreme::Max))
        .help("The position of the first largest element.")
        .example("which.max(c(a = 1, b = 7, c = 3))"),
    Builtin::new("which.min(x)", |call| position(call, Extreme::Min))
        .help("The position of the first smallest element.")
        .example("which.min(c(4, 1, 9))"),
    Builtin::new("pmax(..., na.rm = FALSE)", |call| parallel(call, Extreme::Max))
        .help("The largest at each position of several vectors.")
        .example("pmax(c(-1, 2), 0)"),
    Builtin::new("pmin(..., na.rm = FALSE)", |call| parallel(call, Extreme::Min))
        .help("The smallest at each position of several vectors.")
        .example("pmin(c(1, 9), 5)"),
    Builtin::new("pmax.int(..., na.rm = FALSE)", |call| Ok(parallel(call, Extreme::Max)?.bare())),
    Builtin::new("pmin.int(..., na.rm = FALSE)", |call| Ok(parallel(call, Extreme::Min)?.bare())),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Min,
    Max,
}

impl Extreme {
    /// Whether `challenger` is strictly further in this direction.
    #[inline(always)]
    pub fn prefers<T: PartialOrd>(self, challenger: T, holder: T) -> bool {
        if self == Self::Max { challenger > holder } else { challenger < holder }
    }

    fn prefers_text(self, challenger: &Text, holder: &Text) -> bool {
        self.prefers(collate(challenger.as_str(), holder.as_str()), Ordering::Equal)
    }

    pub fn of_nothing(self) -> f64 {
        if self == Self::Max { f64::NEG_INFINITY } else { f64::INFINITY }
    }

    /// The extreme of the elements that are not missing.
    fn of_numbers<T: Plain + PartialOrd>(self, x: &[T]) -> Option<T> {
        const LANES: usize = 16;
        let start = *x.iter().find(|x| !x.is_na())?;
        let better = |best: T, x: T| if self.prefers(x, best) & !x.is_na() { x } else { best };
        if x.len() <= 4 * LANES {
            return Some(x.iter().copied().fold(start, better));
        }
        let pieces = map_pieces(x.len(), &|piece| {
            let (blocks, rest) = x[piece].as_chunks::<LANES>();
            let lanes = blocks.iter().fold([start; LANES], |best, block| {
                std::array::from_fn(|i| better(best[i], block[i]))
            });
            lanes.iter().chain(rest).copied().fold(start, better)
        });
        pieces.into_iter().reduce(better)
    }

    /// The extreme of one vector, unless it has nothing to compare.
    fn of(self, x: &Value, skip_missing: bool) -> Result<Option<Value>> {
        let is_missing = !skip_missing && x.any_missing();
        Ok(match x.kind() {
            Kind::List | Kind::Other => return Err(invalid_type(x)),
            Kind::Real if is_missing => Some(with_na_first(f64::NAN, &x.coerce()?).into()),
            Kind::Real => self.of_numbers::<f64>(x.elements().unwrap_or_default()).map(Into::into),
            Kind::Text if is_missing => Some(Text::NA.into()),
            Kind::Text => {
                let texts = x.coerce::<Text>()?;
                let present = texts.iter().filter(|text| !text.is_na());
                present
                    .reduce(|best, x| if self.prefers_text(x, best) { x } else { best })
                    .cloned()
                    .map(Into::into)
            }
            _ if is_missing => Some(i32::na().into()),
            _ => self.of_numbers::<i32>(&x.coerce()?).map(Into::into),
        })
    }

    fn or_warn(self, call: &mut Call, x: &Value, skip_missing: bool) -> Result<Value> {
        if let Some(best) = self.of(x, skip_missing)? {
            return Ok(best);
        }
        let (message, result) = match self {
            _ if x.kind() == Kind::Text => {
                ("no non-missing arguments, returning NA", Text::NA.into())
            }
            Self::Max => {
                ("no non-missing arguments to max; returning -Inf", self.of_nothing().into())
            }
            Self::Min => {
                ("no non-missing arguments to min; returning Inf", self.of_nothing().into())
            }
        };
        call.warn(message).map(|()| result)
    }

    /// The better of two, where a missing one wins unless it is to be skipped.
    #[inline(always)]
    fn choose<T: Element>(
        self,
        holder: T,
        challenger: T,
        skip_missing: bool,
        prefers: impl Fn(&T, &T) -> bool,
    ) -> T {
        let wins = match (holder.is_na(), challenger.is_na()) {
            (false, false) => prefers(&challenger, &holder),
            (holder_is_missing, _) if skip_missing => holder_is_missing,
            (_, challenger_is_missing) => challenger_is_missing,
        };
        if wins { challenger } else { holder }
    }

    fn of_pairs<T: Plain + PartialOrd>(
        self,
        x: Value,
        y: &Value,
        skip_missing: bool,
    ) -> Result<Value> {
        let choose = |a: T, b: T| self.choose(a, b, skip_missing, |a, b| self.prefers(a, b));
        Ok(zip(&x.into_vector::<T>()?, &y.coerce::<T>()?, choose)?.into())
    }
}

fn values(call: &mut Call) -> Result<Vec<Value>> {
    Ok(call.dots()?.into_iter().map(|Arg { value, .. }| value).collect())
}

fn overall(call: &mut Call, extreme: Extreme) -> Result<Value> {
    let (parts, skip_missing) = (values(call)?, call.arg("na.rm")?);
    if let Some(odd) = parts.iter().find(|part| part.kind() > Kind::Text) {
        return Err(invalid_type(odd));
    }
    match &parts[..] {
        [only] => extreme.or_warn(call, only, skip_missing),
        _ => extreme.or_warn(call, &concatenate(&parts)?, skip_missing),
    }
}

fn range(call: &mut Call) -> Result<Value> {
    let (parts, finite): (_, bool) = (values(call)?, call.arg("finite")?);
    let mut x = match &parts[..] {
        [only] if only.is_atomic() => only.clone(),
        _ => combine(&parts, None, true, false)?,
    };
    if finite && let Some(reals) = x.elements::<f64>() {
        x = reals.iter().copied().filter(|x| x.is_finite()).collect();
    }
    let skip_missing = finite || call.arg("na.rm")?;
    let ends = [
        Extreme::Min.or_warn(call, &x, skip_missing)?,
        Extreme::Max.or_warn(call, &x, skip_missing)?,
    ];
    concatenate(&ends)
}

fn position(call: &mut Call, extreme: Extreme) -> Result<Value> {
    let x = call.value("x")?;
    let numbers = x.coerce::<f64>()?;
    let found =
        extreme.of_numbers(&numbers).and_then(|best| numbers.iter().position(|&x| x == best));
    Ok(super::choosing::named_positions(&x, &Positions::from(Vec::from_iter(found))))
}

fn parallel(call: &mut Call, extreme: Extreme) -> Result<Value> {
    let (parts, skip_missing) = (values(call)?, call.arg("na.rm")?);
    let Some((first, others)) = parts.split_first() else { bail!("no arguments") };
    if parts.iter().any(|part| part.is_object() && !part.is_number_like()) {
        return parallel_by_methods(call, extreme, first, others, skip_missing);
    }
    let length = common_length(parts.iter().map(Value::len));
    if length > 0 && parts.iter().any(|part| !length.is_multiple_of(part.len())) {
        call.warn("an argument will be fractionally recycled")?;
    }
    let kind = parts.iter().map(Value::kind).fold(Kind::Integer, Kind::max);
    let start = if others.len() == 1 { first.clone() } else { first.recycle(length)? };
    let best = others.iter().try_fold(start, |best, next| match kind {
        Kind::Integer => extreme.of_pairs::<i32>(best, next, skip_missing),
        Kind::Real => extreme.of_pairs::<f64>(best, next, skip_missing),
        Kind::Text => {
            let (best, next): (Vector<Text>, Vector<Text>) = (best.coerce()?, next.coerce()?);
            let choose = |i| {
                extreme.choose(best.cycled(i), next.cycled(i), skip_missing, |a, b| {
                    extreme.prefers_text(a, b)
                })
            };
            Ok((0..length).map(choose).collect())
        }
        _ => bail!("invalid input type"),
    })?;
    Ok(if first.len() == length { best.with_attributes(first.attributes().clone()) } else { best })
}

/// Data frames and ordered factors are compared and replaced by their own methods.
fn parallel_by_methods(
    call: &mut Call,
    extreme: Extreme,
    first: &Value,
    others: &[Value],
    skip_missing: bool,
) -> Result<Value> {
    let mut best = first.clone();
    for next in others {
        let frame = DataFrame::view(&best).or_else(|| DataFrame::view(next));
        if let Some(frame) = frame {
            let name = call.name();
            let cells = |side: &Value, j: usize| match DataFrame::view(side) {
                Some(side) => side.columns().get(j).cloned().into(),
                None => side.gather(
                    &(0..frame.rows())
                        .map(|i| (j * frame.rows() + i) % side.len().max(1))
                        .collect::<Vec<_>>()
                        .into(),
                ),
            };
            let column = |j| {
                call.invoke(name, args![cells(&best, j), cells(next, j), "na.rm" => skip_missing])
            };
            best = frame
                .with_columns((0..frame.columns().len()).map(column).collect::<Result<_>>()?)
                .into();
            continue;
        }
        let beaten =
            call.invoke(if extreme == Extreme::Max { "<" } else { ">" }, args![&best, next])?;
        let (beaten, missing) = (beaten.into_vector::<Logical>()?, best.missing_mask());
        let changed = Positions::of_true(
            beaten
                .iter()
                .zip(missing.iter().cycle())
                .map(|(beaten, &missing)| beaten.get().unwrap_or(missing == skip_missing)),
        );
        let replacements = Factor::like(next.recycle(beaten.len())?.gather(&changed), next);
        let changed = super::repetition::counted_from_one(changed.iter());
        best = call.invoke("[<-", args![&best, changed, "value" => replacements])?;
    }
    Ok(best)
}
