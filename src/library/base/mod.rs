//! The language itself.

pub mod apply;
mod attributes;
pub mod calls;
pub mod code;
mod conditions;
mod constants;
pub mod conversion;
mod dispatch;
pub mod environments;
pub mod evaluation;
mod logic;
pub mod operators;
pub mod options;
mod packages;
pub mod printing;
mod process;
pub mod simplify;
pub mod subscripts;
mod syntax;
mod timing;
pub mod types;
mod variables;
pub mod vectors;

pub const TABLES: super::Tables = &[
    apply::BUILTINS,
    attributes::BUILTINS,
    calls::BUILTINS,
    code::BUILTINS,
    conditions::BUILTINS,
    constants::BUILTINS,
    conversion::BUILTINS,
    dispatch::BUILTINS,
    environments::BUILTINS,
    evaluation::BUILTINS,
    logic::BUILTINS,
    operators::BUILTINS,
    options::BUILTINS,
    packages::BUILTINS,
    printing::BUILTINS,
    process::BUILTINS,
    simplify::BUILTINS,
    subscripts::BUILTINS,
    syntax::BUILTINS,
    timing::BUILTINS,
    types::BUILTINS,
    variables::BUILTINS,
    vectors::BUILTINS,
];
