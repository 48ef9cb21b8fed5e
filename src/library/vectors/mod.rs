//! Sequences, mathematics, summaries, sorting and sets.

pub mod recycling;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod birthdays;
        mod bits;
        pub mod building;
        mod choosing;
        mod combinations;
        pub mod complex;
        mod counting;
        pub mod duplicates;
        mod extremes;
        pub mod head_tail;
        mod math;
        mod parallel;
        mod ranking;
        mod raw;
        pub mod repetition;
        mod rounding;
        mod running;
        mod sequences;
        pub mod sets;
        mod shapes;
        mod sorting;
        mod special;
        pub mod summaries;
    }
}
