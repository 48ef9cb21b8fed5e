//! Linear models and their relatives.

mod accessors;
pub mod anova;
mod contrasts;
pub mod decomposition;
pub mod estimates;
pub mod fit;
pub mod formulas;
mod frames;
pub mod glm;
pub mod influence;
mod influence_table;
pub mod likelihood;
pub mod lm;
pub mod new_data;
mod polynomials;
pub mod predict;
mod profile;
pub mod summary;
pub mod summary_printing;

pub const TABLES: super::Tables = &[
    accessors::BUILTINS,
    anova::BUILTINS,
    contrasts::BUILTINS,
    estimates::BUILTINS,
    formulas::BUILTINS,
    frames::BUILTINS,
    glm::anova::BUILTINS,
    glm::families::BUILTINS,
    glm::fitting::BUILTINS,
    glm::methods::BUILTINS,
    glm::profile::BUILTINS,
    glm::summary::BUILTINS,
    influence::BUILTINS,
    influence_table::BUILTINS,
    likelihood::BUILTINS,
    lm::BUILTINS,
    polynomials::BUILTINS,
    predict::BUILTINS,
    summary::BUILTINS,
    summary_printing::BUILTINS,
];
