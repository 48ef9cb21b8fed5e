//! The language itself.

pub mod apply;
mod as_is;
mod assertions;
mod attributes;
pub mod calls;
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
mod instants;
mod listing;
mod locks;
mod logic;
mod near_equality;
pub mod operators;
pub mod options;
pub mod packages;
pub mod printing;
mod process;
mod shapes;
pub mod simplify;
mod source;
pub mod subscripts;
mod syntax;
mod timing;
pub mod types;
mod variables;
pub mod vectors;
mod versions;

pub const TABLES: super::Tables = &[
    apply::BUILTINS,
    as_is::BUILTINS,
    assertions::BUILTINS,
    attributes::BUILTINS,
    calls::BUILTINS,
    code::BUILTINS,
    conditions::BUILTINS,
    constants::BUILTINS,
    conversion::BUILTINS,
    derivative::BUILTINS,
    dispatch::BUILTINS,
    environments::BUILTINS,
    evaluation::BUILTINS,
    footprint::BUILTINS,
    functional::BUILTINS,
    functions::BUILTINS,
    gradient::BUILTINS,
    handlers::BUILTINS,
    instants::BUILTINS,
    listing::BUILTINS,
    locks::BUILTINS,
    logic::BUILTINS,
    near_equality::BUILTINS,
    operators::BUILTINS,
    options::BUILTINS,
    packages::BUILTINS,
    printing::BUILTINS,
    process::BUILTINS,
    shapes::BUILTINS,
    simplify::BUILTINS,
    source::BUILTINS,
    subscripts::BUILTINS,
    syntax::BUILTINS,
    timing::BUILTINS,
    types::BUILTINS,
    variables::BUILTINS,
    vectors::BUILTINS,
    versions::BUILTINS,
];
