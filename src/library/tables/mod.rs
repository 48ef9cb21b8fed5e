//! Tables of counts.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod counting;
        mod flat;
        mod independence;
        mod margins;
    }
}
