//! The language itself.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod apply;
        mod as_is;
        mod assertions;
        mod attributes;
        mod calls;
        pub mod code;
        mod conditions;
        pub mod constants;
        pub mod conversion;
        mod derivative;
        mod dispatch;
        pub mod environments;
        pub mod evaluation;
        mod footprint;
        mod functional;
        mod functions;
        mod gradient;
        mod handlers;
        mod listing;
        mod locks;
        mod logic;
        mod near_equality;
        mod operators;
        pub mod options;
        pub mod printing;
        mod process;
        mod shortcuts;
        mod simplify;
        mod source;
        pub mod subscripts;
        pub mod syntax;
        mod types;
        pub mod variables;
    }
}
