//! Probability distributions, random numbers and sampling.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod families;
        mod noise;
        pub mod random;
        mod sampling;
        mod studentized_range;
    }
}
