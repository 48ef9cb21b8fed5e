//! Tables of counts.

crate::builtin_modules! {
    files {
        mod counting;
        mod flat;
        mod independence;
        mod margins;
    }
}
