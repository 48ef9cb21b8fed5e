//! Linear models and their relatives.

mod accessors;
mod advice;
pub mod anova;
mod arguments;
mod car;
mod coding;
pub mod components;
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
mod loglinear;
mod lsfit;
mod lsfit_reports;
mod mass;
pub mod new_data;
mod nls;
mod origin;
mod polynomials;
pub mod predict;
mod profile;
pub mod regression;
mod selection;
mod simulate;
mod splines;
mod streamed;
pub mod summary;
pub mod summary_printing;
mod variance;

pub const TABLES: super::Tables = &[
    accessors::BUILTINS,
    anova::BUILTINS,
    car::anova::BUILTINS,
    car::hypothesis::BUILTINS,
    car::inflation::BUILTINS,
    coding::BUILTINS,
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
    loglinear::formula::BUILTINS,
    loglinear::scaling::BUILTINS,
    lsfit::BUILTINS,
    lsfit_reports::BUILTINS,
    mass::after_glm::BUILTINS,
    mass::box_cox::BUILTINS,
    mass::correlated::BUILTINS,
    mass::discriminant::fitting::BUILTINS,
    mass::discriminant::prediction::BUILTINS,
    mass::fractions::BUILTINS,
    mass::negative_binomial::BUILTINS,
    mass::ordinal::fitting::BUILTINS,
    mass::ordinal::methods::BUILTINS,
    mass::psi::BUILTINS,
    mass::resistant::BUILTINS,
    mass::ridge::BUILTINS,
    mass::robust::BUILTINS,
    nls::fitting::BUILTINS,
    nls::methods::BUILTINS,
    nls::self_start::BUILTINS,
    nls::summary::BUILTINS,
    polynomials::BUILTINS,
    predict::BUILTINS,
    profile::BUILTINS,
    selection::regsubsets::BUILTINS,
    selection::scope::BUILTINS,
    selection::single_terms::BUILTINS,
    selection::stepwise::BUILTINS,
    selection::subset_reports::BUILTINS,
    simulate::BUILTINS,
    splines::BUILTINS,
    streamed::object::BUILTINS,
    summary::BUILTINS,
    summary_printing::BUILTINS,
    variance::aov::BUILTINS,
    variance::contrast_errors::BUILTINS,
    variance::manova::BUILTINS,
    variance::projections::BUILTINS,
    variance::strata::BUILTINS,
    variance::summary::BUILTINS,
    variance::tables::BUILTINS,
    variance::tukey::BUILTINS,
];
