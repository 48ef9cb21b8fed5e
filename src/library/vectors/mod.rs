//! Sequences, mathematics, summaries, sorting and sets.

mod birthdays;
mod bits;
mod choosing;
mod combinations;
mod counting;
pub mod duplicates;
mod extremes;
pub mod math;
mod parallel;
mod ranking;
pub mod repetition;
pub mod rounding;
mod running;
pub mod sequences;
pub mod sets;
mod sorting;
pub mod summaries;

pub const TABLES: super::Tables = &[
    birthdays::BUILTINS,
    bits::BUILTINS,
    choosing::BUILTINS,
    combinations::BUILTINS,
    counting::BUILTINS,
    duplicates::BUILTINS,
    extremes::BUILTINS,
    math::BUILTINS,
    parallel::BUILTINS,
    ranking::BUILTINS,
    repetition::BUILTINS,
    rounding::BUILTINS,
    running::BUILTINS,
    sequences::BUILTINS,
    sets::BUILTINS,
    sorting::BUILTINS,
    summaries::BUILTINS,
];
