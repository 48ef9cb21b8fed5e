//! Proportional-odds regression, and its relatives with other links.

crate::builtin_modules! {
    files {
        mod fitting;
        mod methods;
    }
}
