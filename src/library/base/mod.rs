//! The language itself.

mod attributes;
pub mod calls;
mod conditions;
mod dispatch;
pub mod operators;
pub mod options;
pub mod printing;
pub mod subscripts;
mod syntax;
pub mod vectors;

pub const TABLES: super::Tables = &[
    attributes::BUILTINS,
    calls::BUILTINS,
    conditions::BUILTINS,
    dispatch::BUILTINS,
    operators::BUILTINS,
    options::BUILTINS,
    printing::BUILTINS,
    subscripts::BUILTINS,
    syntax::BUILTINS,
    vectors::BUILTINS,
];
