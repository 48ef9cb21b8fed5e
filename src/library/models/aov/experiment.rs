//! A fit, with one stratum or several, as the effects of its terms.

use super::adjusted::{AdjustedMeans, is_orthogonal};
use super::cells::{Cells, is_categorical, variables_of};
use super::efficiency;
use super::projections::Projections;
use super::strata::Strata;
use crate::eval::{Call, converted};
use crate::formula::{ModelFrame, Term};
use crate::library::models::lm::fit::LinearFit;
use crate::value::{Result, Value};
use crate::{bail, error};
use nalgebra::DVector;

/// What was estimated of one term, in the stratum that knows most of it.
pub struct Effect {
    /// Counted from 1; the intercept's is 0.
    pub term: usize,
    pub stratum: usize,
    /// The share of the information on the term that the stratum has.
    efficiency: f64,
    /// In each cell of the term, the mean of this is its effect.
    pub by_row: DVector<f64>,
    /// The stratum's error variance over the efficiency.
    pub variance: f64,
    pub residual_df: f64,
}

pub struct Experiment {
    pub frame: ModelFrame,
    /// The fit that takes no account of strata.
    pub pooled: LinearFit,
    /// In the order of their terms.
    pub effects: Vec<Effect>,
}

impl Experiment {
    pub fn of(call: &mut Call, fit: &Value) -> Result<Self> {
        let (frame, pooled, projections, shares);
        if fit.inherits("aovlist") {
            let strata = Strata::of(call, fit)?;
            pooled = strata.pooled(call)?;
            shares = Some(efficiency::shares(call, &strata, &pooled)?);
            projections = Projections::of_strata(call, &strata, false)?;
            frame = strata.frame;
        } else {
            pooled = converted::<LinearFit>(fit.clone(), "x")?;
            shares = None;
            projections = vec![Projections::of(call, &pooled, false)?];
            frame = pooled.frame(call)?;
        }
        let mut effects: Vec<Effect> = Vec::new();
        for (stratum, own) in projections.iter().enumerate() {
            for (source, column) in own.sources.iter().zip(own.columns.column_iter()) {
                let term = source.term;
                if column.len() != frame.rows() || term > frame.terms.terms.len() {
                    bail!("this fit no longer matches its data");
                }
                let efficiency = shares.as_ref().map_or(1.0, |shares| shares[(stratum, term)]);
                effects.push(Effect {
                    term,
                    stratum,
                    efficiency,
                    by_row: column / efficiency,
                    variance: own.residual_variance / efficiency,
                    residual_df: own.residual_df,
                });
            }
        }
        // Of strata that are as efficient as each other, the lowest has the smallest errors.
        let rounded = |effect: &Effect| (effect.efficiency * 1e6).round() as i64;
        effects.sort_by_key(|it| (it.term, std::cmp::Reverse((rounded(it), it.stratum))));
        effects.dedup_by_key(|effect| effect.term);
        Ok(Self { frame, pooled, effects })
    }

    /// The terms that were estimated.
    pub fn terms(&self) -> impl Iterator<Item = (&Term, &Effect)> {
        self.effects.iter().filter_map(|effect| {
            Some((self.frame.terms.terms.get(effect.term.checked_sub(1)?)?, effect))
        })
    }

    pub fn is_categorical(&self, term: &Term) -> bool {
        is_categorical(&self.frame, term)
    }

    pub fn cells(&self, call: &mut Call, term: &Term) -> Result<Cells> {
        Cells::of(call, &self.frame, &variables_of(term))
    }

    /// Whether the projections of the response would give a term's cells the wrong means.
    pub fn needs_adjusting(&self, call: &mut Call, term: &Term) -> Result<bool> {
        // Terms that lie in several strata were found to be balanced.
        let is_shared =
            |(other, effect): (&Term, &Effect)| other == term && effect.efficiency < 1.0;
        Ok(self.is_categorical(term)
            && !self.terms().any(is_shared)
            && !is_orthogonal(call, &self.pooled, &self.frame, term)?)
    }

    pub fn adjusted(&self, call: &mut Call, term: &Term, cells: &Cells) -> Result<AdjustedMeans> {
        if self.effects.iter().any(|effect| effect.efficiency < 1.0) {
            return Err(error!("design is unbalanced so cannot proceed")
                .hint(format!("{} is not orthogonal to the other terms", term.label)));
        }
        AdjustedMeans::of(call, &self.pooled, &self.frame, term, cells)
    }

    /// A term's effect in each of its cells.
    pub fn effects_in(&self, cells: &Cells, effect: &Effect) -> Vec<f64> {
        cells.means(|row| effect.by_row[row])
    }

    /// The same with the effects of its margins and the grand mean.
    pub fn means_in(&self, cells: &Cells, term: &Term) -> Vec<f64> {
        let terms = &self.frame.terms.terms;
        let is_part = |effect: &&Effect| effect.term == 0 || term.contains(&terms[effect.term - 1]);
        let parts: Vec<&Effect> = self.effects.iter().filter(is_part).collect();
        cells.means(|row| parts.iter().map(|effect| effect.by_row[row]).sum())
    }
}
