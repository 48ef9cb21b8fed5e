//! The generics. Their methods belong to other packages.

use crate::eval::Builtin;

macro_rules! generics {
    ($($signature:literal $help:literal)*) => {
        &[$(Builtin::generic($signature).help($help)),*]
    };
}

pub const BUILTINS: &[Builtin] = generics! {
    "tidy(x, ...)" "A fit or a test as a table, with a row for each of its terms."
    "glance(x, ...)" "A fit or a test as one row of figures."
    "augment(x, ...)" "The data of a fit, with its fitted values, residuals and the like."
    "accuracy(object, ...)" "A generic for how well a model predicts."
    "calculate(x, ...)" "A generic for working out a statistic."
    "compile(object, ...)" "A generic for preparing a model to be trained."
    "components(object, ...)" "A generic for the parts of a decomposition."
    "equation(object, ...)" "A generic for the equation of a model."
    "estfun(x, ...)" "A generic for the estimating functions of a fit."
    "evaluate(x, ...)" "A generic for judging a model."
    "explain(x, ...)" "A generic for explaining an object."
    "explore(x, ...)" "A generic for exploring an object."
    "fit(object, ...)" "A generic for fitting a model."
    "fit_xy(object, ...)" "A generic for fitting a model to predictors and a response."
    "forecast(object, ...)" "A generic for forecasting."
    "generate(x, ...)" "A generic for drawing new data."
    "hypothesize(x, ...)" "A generic for stating a null hypothesis."
    "interpolate(object, ...)" "A generic for filling in missing values."
    "learn(x, ...)" "A generic for estimating parameters."
    "min_grid(x, grid, ...)" "A generic for the least grid of settings to fit."
    "prune(tree, ...)" "A generic for cutting a model back."
    "rank_results(x, ...)" "A generic for ranking models."
    "refit(object, ...)" "A generic for fitting a model again."
    "required_pkgs(x, ...)" "A generic for the packages that an object needs."
    "specify(x, ...)" "A generic for naming the variables of an analysis."
    "train(x, ...)" "A generic for training a model."
    "tunable(x, ...)" "A generic for the settings that can be tuned."
    "tune_args(object, ...)" "A generic for the arguments that are marked for tuning."
    "var_imp(object, ...)" "A generic for the importance of each variable."
    "varying_args(object, ...)" "A generic for the arguments that are left to vary."
    "visualize(x, ...)" "A generic for drawing an object."
};
