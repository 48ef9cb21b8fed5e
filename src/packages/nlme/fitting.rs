//! `gls` and `lme`. The first is the second with no random effects.

use super::correlations::{Correlated, members_of};
use super::covariates::{Covariates, Variables, follows_fit, sides};
use super::intervals::approximate_variance;
use super::model::{Model, Tier};
use super::parts::{Effects, chain, contrasts_for, crossed, dense, subframe};
use super::random::{Level, levels};
use super::weights::{Weighted, as_one, with_spread};
use crate::eval::{Builtin, Call};
use crate::formula::update::names_in;
use crate::formula::{Formula, ModelFrame, ModelMatrix, sum_of};
use crate::library::models::arguments::{Specification, no_cases, required_response};
use crate::library::models::components::entries;
use crate::library::models::lm::regression::factorised;
use crate::stats::mixed::structured::{Structure, Structured};
use crate::stats::mixed::{Design, Linear, Method};
use crate::value::{Factor, Language, Result, Symbol, Text, Value};
use crate::{bail, error};

macro_rules! lme_parameters {
    () => {
        "(fixed, data = NULL, random, correlation = NULL, weights = NULL, subset, \
         method = c(\"REML\", \"ML\"), na.action = na.fail, control = list(), contrasts = NULL, \
         keep.data = TRUE)"
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "gls(model, data = NULL, correlation = NULL, weights = NULL, subset, \
         method = c(\"REML\", \"ML\"), na.action = na.fail, control = list(), verbose = FALSE)",
        |call| fit(call, "model"),
    )
    .lazy()
    .unsupported(&["verbose"])
    .help("Fits a linear model whose errors are correlated or have unequal variances.")
    .example("gls(follicles ~ sin(2 * pi * Time), Ovary, correlation = corAR1(form = ~ 1 | Mare))"),
    Builtin::new(concat!("lme", lme_parameters!()), lme)
        .lazy()
        .help(
            "Fits a linear mixed model with nested random effects, whose errors may be correlated \
             or have unequal variances.",
        )
        .example("lme(distance ~ age, Orthodont, random = ~ 1 | Subject)"),
    Builtin::new(concat!("lme.formula", lme_parameters!()), lme)
        .lazy()
        .help("The same as lme(), under the name that a fit's call has.")
        .example("lme.formula(distance ~ age, Orthodont, random = ~ 1 | Subject)"),
    Builtin::new(
        "lmeControl(maxIter = 50, msMaxIter = 50, tolerance = 1e-6, niterEM = 25, msMaxEval = 200, \
         msTol = 1e-7, msVerbose = FALSE, returnObject = FALSE, gradHess = TRUE, apVar = TRUE, \
         .relStep = .Machine$double.eps^(1/3), minAbsParApVar = 0.05, opt = c(\"nlminb\", \"optim\"), \
         optimMethod = \"BFGS\", natural = TRUE, sigma = 0, allow.n.lt.q = FALSE, ...)",
        |call| control(call, "maxIter msMaxIter tolerance niterEM msMaxEval msTol msVerbose \
                              returnObject gradHess apVar .relStep opt optimMethod \
                              minAbsParApVar natural sigma allow.n.lt.q"),
    )
    .help("Options for lme(). betahat has one optimiser, which those that steer it do not change.")
    .example("lmeControl(msMaxIter = 200)$msMaxIter"),
    Builtin::new(
        "glsControl(maxIter = 50L, msMaxIter = 200L, tolerance = 1e-6, msTol = 1e-7, \
         msVerbose = FALSE, singular.ok = FALSE, returnObject = FALSE, apVar = TRUE, \
         .relStep = .Machine$double.eps^(1/3), opt = c(\"nlminb\", \"optim\"), optimMethod = \"BFGS\", \
         minAbsParApVar = 0.05, natural = TRUE, sigma = 0, ...)",
        |call| control(call, "maxIter msMaxIter tolerance msTol msVerbose singular.ok \
                              returnObject apVar minAbsParApVar .relStep opt optimMethod \
                              natural sigma"),
    )
    .help("Options for gls(). betahat has one optimiser, which those that steer it do not change.")
    .example("glsControl(opt = \"optim\")$opt"),
];

fn control(call: &mut Call, names: &'static str) -> Result<Value> {
    let mut options: Vec<(Text, Value)> = Vec::new();
    for name in names.split(' ') {
        options.push((
            name.into(),
            if name == "opt" { call.choice(name)?.into() } else { call.value(name)? },
        ));
    }
    options.extend(entries(&call.dots_list()?));
    Ok(Value::record(options))
}

/// The frame of the model's own variables, and of those that its structures name.
fn whole_frame(
    call: &mut Call,
    specification: &mut Specification,
    fixed: &Formula,
    levels: &[Level],
    structures: &[Formula],
) -> Result<ModelFrame> {
    let data = &specification.request.data;
    let mut parts = vec![Language::call("(", [fixed.predictors.clone()])];
    parts
        .extend(levels.iter().map(|level| Language::call("(", [level.effects.predictors.clone()])));
    let mut named: Vec<Value> = levels.iter().map(|level| level.groups.clone()).collect();
    for formula in structures {
        let (covariate, groups) = sides(formula);
        named.extend(groups.into_iter().chain((!follows_fit(formula)).then_some(covariate)));
    }
    let is_column = |name: &Symbol| {
        data.field(name.name()).is_some()
            || call.session.eval(&(*name).into(), &fixed.env).is_ok_and(|it| it.len() > 1)
    };
    parts.extend(named.iter().flat_map(names_in).filter(is_column).map(Value::from));
    specification.formula =
        Formula { predictors: sum_of(parts).unwrap_or_default(), ..fixed.clone() }.into();
    specification.request.extras.clear();
    specification.request.na_action = Some(call.value("na.action")?);
    let whole = specification.frame(call).map_err(|error| match error.failure() {
        Some(failure) if failure.message.starts_with("missing values") => {
            error.hint("to leave out the incomplete rows, give na.action = na.omit")
        }
        _ => error,
    })?;
    if whole.rows() == 0 { Err(no_cases()) } else { Ok(whole) }
}

fn fixed_matrix(
    call: &mut Call,
    frame: &ModelFrame,
    contrasts: &Value,
    is_mixed: bool,
) -> Result<ModelMatrix> {
    let matrix = ModelMatrix::new(call, frame, &contrasts_for(frame, contrasts))?;
    let design = matrix.design();
    let triangle = factorised(&matrix)?;
    if let Some(&column) = triangle.dependent().first() {
        let fault = if is_mixed {
            error!("Singularity in backsolve at level 0, block 1")
        } else {
            error!("computed \"gls\" fit is singular, rank {}", triangle.rank() + 1)
        };
        return Err(fault.hint(format!(
            "the column {} is made of earlier ones; leave it out",
            matrix.names[column]
        )));
    } else if !frame.terms.offsets.is_empty() {
        bail!("offset() terms are not supported");
    } else if design.width() == 0 || design.width() >= design.rows {
        bail!("the model must have at least one coefficient, and fewer than it has rows");
    }
    Ok(matrix)
}

fn tiers(
    call: &mut Call,
    whole: &ModelFrame,
    variables: &Variables,
    levels: Vec<Level>,
    contrasts: &Value,
) -> Result<Vec<Tier>> {
    let (mut nest, mut tiers): (Vec<Factor>, _) = (Vec::new(), Vec::new());
    for level in levels {
        nest.extend(variables.groupings(call, &level.groups)?);
        let frame = subframe(whole, None, level.effects.predictors.clone())?;
        let columns = dense(&ModelMatrix::new(call, &frame, &contrasts_for(&frame, contrasts))?)?;
        if columns.columns == 0 {
            bail!("the random effects of {} have no columns", level.name());
        }
        let effects = Effects {
            name: level.name().into(),
            groups: crossed(&nest, "/"),
            columns,
            shape: level.shape,
        };
        tiers.push(Tier { level, effects });
    }
    Ok(tiers)
}

/// The correlation structure, which in a mixed model has the model's own groups unless it says.
fn correlation_for(call: &mut Call, levels: &[Level]) -> Result<Option<Correlated>> {
    let Some(given) = call.optional::<Value>("correlation")? else { return Ok(None) };
    let structure = Correlated::read(&given)?;
    let (formula, own) = (structure.formula()?, levels.iter().map(|level| level.groups.clone()));
    let (covariate, groups) = sides(&formula);
    let named = groups.map(|groups| chain(&groups, "/")).unwrap_or_default();
    if !named.iter().zip(own.clone()).all(|(named, own)| named.identical(&own)) {
        bail!("incompatible formulas for groups in 'random' and 'correlation'");
    }
    let Some(nest) = own
        .reduce(|outer, inner| Language::call("/", [outer, inner]))
        .filter(|_| named.len() < levels.len())
    else {
        return Ok(Some(structure));
    };
    if !named.is_empty() {
        call.warn(
            "cannot use smaller level of grouping for 'correlation' than for 'random'. \
             Replacing the former with the latter.",
        )?;
    }
    let formula = Formula { predictors: Language::call("|", [covariate, nest]), ..formula };
    Correlated::read(&given.with_attribute("formula", formula)).map(Some)
}

fn specified(call: &mut Call, parameter: &str) -> Result<Model> {
    let mut specification = Specification::read(call, parameter)?;
    if let Some(own) = specification.formula.attribute("formula") {
        let own = Formula::of(&own, call.env)?;
        specification.formula = Formula { predictors: sides(&own).0, ..own }.into();
    }
    let (fixed, data) = (specification.terms(call)?.formula, specification.request.data.clone());
    let is_mixed = call.has_parameter("random");
    let levels = if is_mixed { levels(call, &fixed, &data)? } else { Vec::new() };
    let (correlation, given) = (correlation_for(call, &levels)?, call.value("weights")?);
    let weights = Weighted::all_in(call, &given)?;
    let mut formulas: Vec<Formula> = weights.iter().map(|part| part.formula.clone()).collect();
    formulas.extend(correlation.as_ref().map(Correlated::formula).transpose()?);

    let whole = whole_frame(call, &mut specification, &fixed, &levels, &formulas)?;
    let variables = Variables {
        scope: call.data_env(&whole.frame.clone().into(), &fixed.env)?,
        rows: whole.rows(),
    };
    let contrasts = if is_mixed { call.value("contrasts")? } else { Value::Null };
    let frame = subframe(&whole, fixed.response, fixed.predictors)?;
    let matrix = fixed_matrix(call, &frame, &contrasts, is_mixed)?;
    let response = required_response(&frame)?;
    if !response.is_number_like()
        || response.column_count() != 1
        || !response.coerce::<f64>()?.iter().all(|y| y.is_finite())
    {
        bail!("the response must be one finite number for each row");
    }
    let tiers = tiers(call, &whole, &variables, levels, &contrasts)?;
    let correlation = match correlation {
        Some(structure) => Some(structure.initialised(&Covariates::new(
            call,
            &structure.formula()?,
            &variables,
        )?)?),
        None => None,
    };
    let groups = correlation
        .as_ref()
        .and_then(Correlated::groups)
        .or(tiers.last().map(|tier| tier.effects.groups.clone()));
    let order = members_of(groups.as_ref(), whole.rows()).concat();
    let weights = weights
        .iter()
        .map(|part| part.initialised(call, &variables, &order))
        .collect::<Result<_>>()?;
    let method =
        if call.choice("method")? == "ML" { Method::MaximumLikelihood } else { Method::Restricted };
    Ok(Model {
        y: response.coerce()?.bare(),
        whole,
        frame,
        matrix,
        tiers,
        correlation,
        weights,
        method,
        data,
    })
}

fn lme(call: &mut Call) -> Result<Value> {
    fit(call, "fixed")
}

fn fit(call: &mut Call, parameter: &str) -> Result<Value> {
    let mut model = specified(call, parameter)?;
    let control = call.value("control")?;
    if control.field("sigma").and_then(Value::first::<f64>).is_some_and(|sigma| sigma != 0.0) {
        bail!("betahat does not support a fixed 'sigma'");
    }
    let terms: Vec<_> =
        model.tiers.iter().map(|tier| tier.effects.numbers()).collect::<Result<_>>()?;
    let design = Design::new(&model.matrix.design().to_matrix()?, &terms)?;
    let structure = Structure {
        serial: model.correlation.as_ref().map(Correlated::serial).transpose()?,
        spreads: model.weights.iter().filter_map(|part| part.spread.clone()).collect(),
    };
    let mut search =
        Structured::new(Linear::new(&design, &model.y, None)?, structure, model.method);
    if let Some(correlation) = &model.correlation {
        search.start_from_best(&correlation.other_starts()?)?;
    }
    let Some(estimates) = search.fit()? else {
        return Err(error!("the likelihood cannot be evaluated").hint(
            "the model may fit the response exactly, or a starting value may be impossible",
        ));
    };
    if !estimates.converged {
        call.warn(
            "the likelihood was still rising when the search ended; try a simpler structure",
        )?;
    } else if estimates.factors.iter().any(|factor| factor.diagonal().min() == 0.0) {
        call.advise(
            "the fit is singular: a variance is estimated as zero, or a correlation as 1 or -1; \
             try fewer random effects, or pdDiag()",
        );
    }
    if let Some((correlation, serial)) =
        model.correlation.as_ref().zip(search.structure.serial.as_ref())
    {
        model.correlation = Some(Correlated::read(
            &correlation.with_numbers(serial.free.clone()).with_attribute("fitted", true),
        )?);
    }
    let weights = model
        .weights
        .iter()
        .zip(&search.structure.spreads)
        .map(|(part, spread)| with_spread(&part.value, spread));
    model.weights = Weighted::all_in(call, &as_one(weights.collect()))?;
    let uncertainty = approximate_variance(&model, &mut search, &estimates)?;
    model.to_value(call, &estimates, search.structure.deviations(), uncertainty)
}
