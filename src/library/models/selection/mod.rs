//! Choosing among models: a term at a time, step by step, or among all subsets.

pub mod changes;
pub mod generalised;
mod refitted;

crate::builtin_modules! {
    files {
        mod scope;
        pub mod single_terms;
        pub mod stepwise;
    }
}
