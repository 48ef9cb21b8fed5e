//! The generics that every kind of mixed model has methods for.

use super::methods::update;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("fixef(object, ...)")
        .help("The fixed effects of a mixed model.")
        .example("fixef(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::generic("ranef(object, ...)")
        .help("The predicted random effects of each group.")
        .example("ranef(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::generic("VarCorr(x, sigma = 1, ...)")
        .help("The variances and correlations of a mixed model's random effects.")
        .example("VarCorr(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::generic("getData(object)")
        .help("The data that a model was fitted to.")
        .example("dim(getData(lme(travel ~ 1, Rail, ~ 1 | Rail)))"),
    Builtin::new("fixed.effects(object, ...)", |call| passed_to(call, "fixef"))
        .help("The same as fixef().")
        .example("fixed.effects(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::new("random.effects(object, ...)", |call| passed_to(call, "ranef"))
        .help("The same as ranef().")
        .example("random.effects(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::generic("getGroups(object, ...)")
        .help("The innermost groups of a fit.")
        .example("getGroups(lme(travel ~ 1, Rail, ~ 1 | Rail))"),
    Builtin::generic("getResponse(object, ...)")
        .help("The response of a fit.")
        .example("getResponse(gls(travel ~ 1, Rail))"),
    Builtin::generic("Initialize(object, data, ...)")
        .help("Ties a correlation structure or a variance function to the rows of a data frame.")
        .example("Initialize(corCompSymm(0.3, ~ 1 | Rail), Rail)"),
    Builtin::new("update.gls(object, model., ..., evaluate = TRUE)", |call| {
        update(call, "model", "model.")
    })
    .lazy(),
    Builtin::new("update.lme(object, fixed., ..., evaluate = TRUE)", |call| {
        update(call, "fixed", "fixed.")
    })
    .lazy(),
];

fn passed_to(call: &mut Call, generic: &str) -> Result<Value> {
    let arguments = call.all_args().to_vec();
    call.invoke(generic, arguments)
}
