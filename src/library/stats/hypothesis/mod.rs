//! The classical tests. Each builds a [`HypothesisTest`], and one method prints them all.

pub mod association;
pub mod distribution;
pub mod groups;
mod inputs;
pub mod means;
pub mod pairwise;
pub mod power;
pub mod proportions;
pub mod result;
pub mod strata;
pub mod tables;
pub mod wilcoxon;

use result::HypothesisTest;
