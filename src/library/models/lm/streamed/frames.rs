//! A model frame for each block, made as if the whole file were there.
//!
//! A few rows of each block are carried over to the end of the next. Among them is one of each
//! level seen so far, so every factor has its levels in the order that the whole would give. And
//! if their values or the order of their levels change in other company, the formula does not work
//! row by row, and is refused.

use crate::error;
use crate::eval::Call;
use crate::formula::{FrameRequest, ModelFrame, NumbersInText, Terms};
use crate::value::combine::concatenate;
use crate::value::group::locate;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{DataFrame, Error, Factor, Kind, Result, Text, Value};
use rustc_hash::FxHashMap;

/// How many rows are carried over to see whether their values change.
const PROBES: usize = 32;
/// More than this, and the design would take more memory than a stream is meant to.
pub const MOST_LEVELS: usize = 2000;

#[derive(Clone)]
pub struct BlockFrames {
    terms: Terms,
    request: FrameRequest,
    /// The rows to carry over: as they were read, and as they came out in the model frame.
    carried: Option<(DataFrame, DataFrame)>,
    levels_seen: usize,
    /// For each variable of text, by its name.
    texts: FxHashMap<Text, NumbersInText>,
}

pub struct BlockFrame {
    pub frame: ModelFrame,
    /// The rows after these were carried over, and take no part in the fit.
    pub own_rows: usize,
    pub has_new_levels: bool,
    /// Some factor has only one level so far.
    pub lacks_levels: bool,
}

impl BlockFrames {
    pub fn new(terms: Terms, request: FrameRequest) -> Self {
        Self { terms, request, carried: None, levels_seen: 0, texts: FxHashMap::default() }
    }

    pub fn next(&mut self, call: &mut Call, block: DataFrame) -> Result<BlockFrame> {
        let rows_read = block.rows();
        let data = match &self.carried {
            Some((carried, _)) => stacked(&block, carried)?,
            None => self.check_subset(call, &block).map(|()| block)?,
        };
        let request = FrameRequest { data: data.clone().into(), ..self.request.clone() };
        let mut frame = ModelFrame::new(call, self.terms.clone(), &request)?;
        let numbers = frame.frame.row_names().into_vector::<i32>()?;
        let own_rows = numbers.partition_point(|&number| number as usize <= rows_read);
        if let Some((_, before)) = &self.carried {
            let tail: Vec<usize> = (own_rows..frame.rows()).collect();
            check_unchanged(before, &frame.frame.select_rows(&tail.into())?)?;
        }

        let mut kept: Vec<usize> = (0..frame.rows()).step_by(frame.rows() / PROBES + 1).collect();
        let factors = self.make_factors(&mut frame)?;
        let firsts = factors.iter().map(Factor::first_members);
        firsts.for_each(|firsts| kept.extend(firsts.iter().filter(|&row| row < frame.rows())));
        kept.sort_unstable();
        kept.dedup();
        let as_read: Vec<usize> = kept.iter().map(|&row| numbers[row] as usize - 1).collect();
        self.carried = Some((
            data.select_rows(&as_read.into())?,
            frame.frame.select_rows(&Positions::from(kept))?,
        ));
        let level_counts = factors.iter().map(|factor| factor.levels().len());
        let (levels_seen, lacks_levels) =
            (level_counts.clone().sum(), level_counts.min().is_some_and(|least| least < 2));
        let has_new_levels = std::mem::replace(&mut self.levels_seen, levels_seen) != levels_seen;
        Ok(BlockFrame { frame, own_rows, has_new_levels, lacks_levels })
    }

    /// The categorical predictors. Text is made a factor here, because whether it is spoiled
    /// numbers cannot be judged on one block.
    fn make_factors(&mut self, frame: &mut ModelFrame) -> Result<Vec<Factor>> {
        let (mut columns, mut factors) = (frame.frame.columns().to_vec(), Vec::new());
        let names = frame.frame.names();
        for (variable, (name, column)) in names.iter().zip(&mut columns).enumerate() {
            if !(Factor::is(column) || column.kind() == Kind::Text) || !self.terms.uses(variable) {
                continue;
            }
            let factor = Factor::of(column)?;
            if column.kind() == Kind::Text {
                self.texts.entry(name.clone()).or_default().add(&factor);
                *column = factor.clone().into();
            }
            if factor.levels().len() > MOST_LEVELS {
                return self.refuse_spoiled_numbers().and(Err(too_many_levels(name.as_str())));
            }
            factors.push(factor);
        }
        frame.frame = frame.frame.with_columns(columns);
        Ok(factors)
    }

    pub fn refuse_spoiled_numbers(&self) -> Result<()> {
        self.texts.iter().try_for_each(|(name, held)| held.refuse_if_spoiled(name))
    }

    /// Row numbers would be counted afresh in each block.
    fn check_subset(&self, call: &mut Call, block: &DataFrame) -> Result<()> {
        let Some(subset) = &self.request.subset else { return Ok(()) };
        let env = call.data_env(&block.clone().into(), &self.terms.formula.env)?;
        let rows = call.session.eval(subset, &env)?;
        if rows.is_null() || rows.kind() == Kind::Logical && rows.len() == block.rows() {
            return Ok(());
        }
        Err(error!("for a stream, 'subset' must be a condition on its columns, such as x > 0"))
    }
}

fn stacked(above: &DataFrame, below: &DataFrame) -> Result<DataFrame> {
    let join = |(above, below): (&Value, &Value)| {
        Ok(concatenate([above, below])?.with_attributes(above.attributes().clone()))
    };
    let columns = above.columns().iter().zip(below.columns()).map(join).collect::<Result<_>>()?;
    Ok(DataFrame::new(above.names(), columns, above.rows() + below.rows()))
}

fn check_unchanged(before: &DataFrame, now: &DataFrame) -> Result<()> {
    const ROUNDING: f64 = 1e-13;
    if before.rows() != now.rows() {
        return Err(not_by_row("which rows the model uses"));
    }
    for ((name, before), now) in before.named_columns().zip(now.columns()) {
        let is_close = |(a, b): (&f64, &f64)| {
            a == b || (a - b).abs() <= ROUNDING * a.abs() || a.is_nan() && b.is_nan()
        };
        let spelled = |column: &Value| Factor::spelled_out(column.clone()).coerce::<Text>();
        let is_unchanged = before.len() == now.len()
            && match before.elements::<f64>().zip(now.elements()) {
                Some((before, now)) => before.iter().zip(now).all(is_close),
                None => spelled(before)?[..] == spelled(now)?[..],
            };
        if !is_unchanged || !levels_keep_their_order(before, now) {
            return Err(not_by_row(name.as_str()));
        }
    }
    Ok(())
}

/// Levels that change places, as those of `reorder` may, would change what the columns mean.
fn levels_keep_their_order(before: &Value, now: &Value) -> bool {
    Factor::view(before).zip(Factor::view(now)).is_none_or(|(before, now)| {
        locate(before.levels(), now.levels()).into_iter().filter(|&i| i != NOWHERE).is_sorted()
    })
}

pub fn not_by_row(what: &str) -> Error {
    error!(
        "{what} depends on other rows, for all that betahat can tell, \
         and a stream is read a block at a time"
    )
    .hint("write the numbers that it needs into the formula, or add it to the file as a column")
}

pub fn too_many_levels(name: &str) -> Error {
    error!("{name} has over {MOST_LEVELS} levels, which is the most for a stream")
        .hint("if it is meant to be numbers, name any words for missing values in na.strings")
}
