//! Joins: what to match on, which rows match, and the table that results.

mod matching;

crate::builtin_modules! {
    files {
        mod conditions;
        mod verbs;
    }
}
