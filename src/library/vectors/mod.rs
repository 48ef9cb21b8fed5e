//! Sequences, mathematics, summaries, sorting and sets.

mod choosing;
mod extremes;
pub mod math;
pub mod repetition;
pub mod rounding;
mod running;
mod sequences;
mod sets;
pub mod summaries;

pub const TABLES: super::Tables = &[
    choosing::BUILTINS,
    extremes::BUILTINS,
    math::BUILTINS,
    repetition::BUILTINS,
    rounding::BUILTINS,
    running::BUILTINS,
    sequences::BUILTINS,
    sets::BUILTINS,
    summaries::BUILTINS,
];
