//! Probability distributions, random numbers and sampling.

crate::builtin_modules! {
    files {
        mod families;
        mod noise;
        pub mod random;
        mod sampling;
        mod studentized_range;
    }
}
