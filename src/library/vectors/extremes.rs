//! The largest and the smallest: their values and their positions.

use super::choosing::named_positions;
use super::summaries::{invalid_type, with_na_first};
use crate::eval::{Builtin, Call};
use crate::system::threads::map_pieces;
use crate::value::combine::{combine, concatenate};
use crate::value::elementwise::Plain;
use crate::value::order::collate;
use crate::value::subscript::Positions;
use crate::value::{Element, Kind, Result, Text, Value};
use smallvec::SmallVec;
use std::cmp::Ordering;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("max(..., na.rm = FALSE)", |call| overall(call, Extreme::Max))
        .watching_dots()
        .in_group("Summary")
        .help("The largest of all the values.")
        .example("max(c(1, 5), 3)"),
    Builtin::new("min(..., na.rm = FALSE)", |call| overall(call, Extreme::Min))
        .watching_dots()
        .in_group("Summary")
        .help("The smallest of all the values.")
        .example("min(c(1, 5), 3)"),
    Builtin::new("range(..., na.rm = FALSE, finite = FALSE)", range)
        .watching_dots()
        .in_group("Summary")
        .inert(&["na.rm"])
        .help("The smallest and the largest of all the values.")
        .example("range(c(4, 1, 9))"),
    Builtin::new("range.default(..., na.rm = FALSE, finite = FALSE)", range).inert(&["na.rm"]),
    Builtin::new("which.max(x)", |call| position(call, Extreme::Max))
        .help("The position of the first largest element.")
        .example("which.max(c(a = 1, b = 7, c = 3))"),
    Builtin::new("which.min(x)", |call| position(call, Extreme::Min))
        .help("The position of the first smallest element.")
        .example("which.min(c(4, 1, 9))"),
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

    pub fn prefers_text(self, challenger: &Text, holder: &Text) -> bool {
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
}

pub fn values(call: &mut Call) -> Result<SmallVec<[Value; 2]>> {
    Ok(call.dot_values()?.cloned().collect())
}

fn overall(call: &mut Call, extreme: Extreme) -> Result<Value> {
    // Two lone numbers, as in a loop's max(best, x), need no vector.
    let lone_number =
        |value: &Value| value.first::<f64>().filter(|x| value.is_inline() && !x.is_nan());
    if let [a, b] = call.all_args()
        && let (None, None, Some(x), Some(y)) =
            (a.name, b.name, lone_number(&a.value), lone_number(&b.value))
    {
        let best = if extreme.prefers(y, x) { y } else { x };
        return Ok(if a.value.kind().max(b.value.kind()) == Kind::Real {
            best.into()
        } else {
            (best as i32).into()
        });
    }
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
    Ok(named_positions(&x, &Positions::from(Vec::from_iter(found))))
}
