//! The contrasts that each type of analysis of variance tests for a term.
//!
//! Satterthwaite's degrees of freedom depend a little on which rows span a hypothesis, so these
//! are SAS's: rows of Doolittle's form of X'X, or rows with an identity in the term's own columns.

use crate::error;
use crate::eval::Call;
use crate::formula::{ModelFrame, ModelMatrix, Terms};
use crate::library::models::components::entries;
use crate::packages::lme4::fit::Fit;
use crate::value::{Result, Text, Value};
use nalgebra::DMatrix;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Sequential,
    /// After every term that does not contain this one.
    Hierarchical,
    /// After every other term, with factors coded to sum to zero.
    Marginal,
}

pub struct Hypotheses {
    frame: ModelFrame,
    assign: Vec<usize>,
    /// The triangle of X = QR, and Q.
    triangle: DMatrix<f64>,
    basis: DMatrix<f64>,
    has_full_rank: bool,
}

/// Whether the term `outer` has the covariates of `inner`, its factors and more factors.
fn contains(frame: &ModelFrame, outer: usize, inner: usize) -> bool {
    let Terms { terms, .. } = &frame.terms;
    let is_new = |variable: usize| !terms[inner].parts.iter().any(|&(own, _)| own == variable);
    let is_covariate = |variable: usize| frame.frame.columns()[variable].is_numeric();
    outer != inner
        && terms[outer].contains(&terms[inner])
        && !terms[outer]
            .parts
            .iter()
            .any(|&(variable, _)| is_new(variable) && is_covariate(variable))
}

impl Hypotheses {
    pub fn new(fit: &Fit) -> Result<Self> {
        let fixed = &fit.model.fixed;
        let (basis, triangle) = fixed.columns.view().into_owned().qr().unpack();
        Ok(Self {
            frame: fit.model.fixed_frame()?,
            assign: fixed.assign.clone(),
            triangle,
            basis,
            has_full_rank: fixed.dropped.is_null(),
        })
    }

    /// The terms that have a coefficient, each with its position.
    pub fn terms(&self) -> Vec<(usize, Text)> {
        let labels = self.frame.terms.labels();
        labels
            .iter()
            .cloned()
            .enumerate()
            .filter(|(term, _)| self.assign.contains(&(term + 1)))
            .collect()
    }

    /// The rows for `term`, after the columns of those terms for which `is_later` does not hold.
    fn after(&self, term: usize, is_later: &dyn Fn(usize) -> bool) -> DMatrix<f64> {
        let stage = |&column: &usize| match self.assign[column].checked_sub(1) {
            Some(own) if own == term => 1,
            Some(own) if own < self.frame.terms.terms.len() && is_later(own) => 2,
            _ => 0,
        };
        let mut order: Vec<usize> = (0..self.assign.len()).collect();
        order.sort_by_key(stage);
        let upper = self.triangle.select_columns(&order).qr().r();
        let rows: Vec<usize> = (0..order.len()).filter(|&i| stage(&order[i]) == 1).collect();
        let mut contrasts = DMatrix::zeros(rows.len(), order.len());
        for (i, &row) in rows.iter().enumerate() {
            (0..order.len())
                .for_each(|j| contrasts[(i, order[j])] = upper[(row, j)] / upper[(row, row)]);
        }
        contrasts
    }

    /// The matrix that turns coefficients under other contrasts into the fit's own.
    fn recoding(
        &self,
        call: &mut Call,
        fit: &Fit,
        contrasts: &str,
    ) -> Result<Option<DMatrix<f64>>> {
        let chosen: Vec<_> = entries(&fit.model.fixed.contrasts)
            .into_iter()
            .map(|(name, _)| (name, contrasts.into()))
            .collect();
        let chosen = if chosen.is_empty() { Value::Null } else { Value::record(chosen) };
        let x = ModelMatrix::new(call, &self.frame, &chosen)?.design().to_matrix()?;
        Ok(self.triangle.solve_upper_triangular(&self.basis.tr_mul(&x)).filter(DMatrix::is_square))
    }

    fn marginal(&self, call: &mut Call, fit: &Fit, term: usize) -> Result<Option<DMatrix<f64>>> {
        let own: Vec<usize> =
            (0..self.assign.len()).filter(|&j| self.assign[j] == term + 1).collect();
        if !self.has_full_rank {
            let is_contained =
                (0..self.frame.terms.terms.len()).any(|outer| contains(&self.frame, outer, term));
            return Ok((!is_contained).then(|| self.after(term, &|_| false)));
        }
        let (from_sums, from_treatments) =
            (self.recoding(call, fit, "contr.sum")?, self.recoding(call, fit, "contr.treatment")?);
        Ok(from_sums.and_then(DMatrix::try_inverse).zip(from_treatments).and_then(
            |(to_sums, from_treatments)| {
                let rows = to_sums.select_rows(&own);
                Some((&rows * from_treatments.select_columns(&own)).try_inverse()? * rows)
            },
        ))
    }

    pub fn contrasts(
        &self,
        call: &mut Call,
        fit: &Fit,
        term: usize,
        kind: Type,
    ) -> Result<DMatrix<f64>> {
        match kind {
            Type::Sequential => Ok(self.after(term, &|other| other > term)),
            Type::Hierarchical => Ok(self.after(term, &|other| contains(&self.frame, other, term))),
            Type::Marginal => self.marginal(call, fit, term)?.ok_or_else(|| {
                error!(
                    "type III tests are not defined here, because some combinations of levels \
                     have no data"
                )
                .hint("anova(fit, type = 2) tests each term after those that do not contain it")
            }),
        }
    }

    /// The rows that say that a term's own coefficients are zero.
    pub fn own_coefficients(&self, term: usize) -> DMatrix<f64> {
        let own: Vec<usize> =
            (0..self.assign.len()).filter(|&j| self.assign[j] == term + 1).collect();
        DMatrix::identity(self.assign.len(), self.assign.len()).select_rows(&own)
    }
}
