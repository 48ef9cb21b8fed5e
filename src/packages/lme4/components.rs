//! `getME`: the matrices and sizes of a mixed model, under the names of Bates and others (2015).
//! Those that lme4 keeps sparse are ordinary matrices here.

use super::fit::{Fit, slot};
use super::fitting::deviance_function;
use crate::eval::{Builtin, Call, component};
use crate::print::deparse::one_line;
use crate::stats::glm::Errors;
use crate::stats::mixed::lower_positions;
use crate::system::memory::filled;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("getME(object, name, ...)", get)
    .help("A part of a fitted mixed model, such as \"X\", \"Z\", \"theta\" or \"b\".")
    .example("getME(lmer(Yield ~ (1 | Batch), Dyestuff), \"theta\")")];

const NAMES: &str = "X Z Zt mmList y mu u b Gp Lambda Lambdat Tlist RX sigma flist fixef beta theta \
    par REML is_REML n_rtrms n_rfacs N n p q npar p_i l_i q_i k m_i m cnms devcomp offset lower \
    glmer.nb.theta";

fn zeros(rows: usize, columns: usize) -> Result<DMatrix<f64>> {
    Ok(DMatrix::from_vec(rows, columns, filled(rows.saturating_mul(columns), 0.0)?))
}

fn count_effects(fit: &Fit) -> usize {
    fit.estimates.spherical.iter().map(DMatrix::len).sum()
}

pub fn random_matrix(fit: &Fit) -> Result<Matrix> {
    let (mut z, mut names) = (zeros(fit.model.rows(), count_effects(fit))?, Vec::new());
    for effects in fit.model.effects() {
        for (row, level) in effects.groups.indices().enumerate() {
            if let Some(level) = level {
                let mut own =
                    z.view_mut((row, names.len() + level * effects.width()), (1, effects.width()));
                own.copy_from(&effects.columns.view().row(row));
            }
        }
        names.extend(
            effects.groups.levels().iter().flat_map(|level| vec![level.clone(); effects.width()]),
        );
    }
    Ok(Matrix::from(z).labelled(fit.model.fixed.columns.row_names(), Some(names.into())))
}

fn lambda(fit: &Fit) -> Result<Matrix> {
    let (mut lambda, mut first) = (zeros(count_effects(fit), count_effects(fit))?, 0);
    for (factor, u) in fit.estimates.factors.iter().zip(&fit.estimates.spherical) {
        for _ in 0..u.ncols() {
            lambda.view_mut((first, first), factor.shape()).copy_from(factor);
            first += factor.nrows();
        }
    }
    Ok(lambda.into())
}

fn transposed(matrix: Matrix) -> Value {
    Matrix::from(matrix.view().transpose())
        .labelled(matrix.column_names(), matrix.row_names())
        .into()
}

fn theta(fit: &Fit) -> Value {
    let mut names = Vec::new();
    for effects in fit.model.effects() {
        let (group, own) = (&effects.name, effects.names());
        names.extend(lower_positions(effects.width()).map(|(i, j)| {
            if i == j {
                format!("{group}.{}", own[i])
            } else {
                format!("{group}.{}.{}", own[i], own[j])
            }
        }));
    }
    Value::named(names.into_iter().zip(fit.theta()))
}

fn part(call: &mut Call, object: &Value, fit: &Fit, name: &str) -> Result<Value> {
    let (model, estimates) = (&fit.model, &fit.estimates);
    let for_terms = |size: fn(usize, usize) -> usize| {
        Value::named(
            model
                .effects()
                .map(|it| (it.name.clone(), size(it.width(), it.groups.levels().len()) as i32)),
        )
    };
    let fixed_names = || Some(model.fixed.names());
    Ok(match name {
        "X" => fit.fixed_matrix(),
        "Z" => random_matrix(fit)?.into(),
        "Zt" => transposed(random_matrix(fit)?),
        "Lambda" => lambda(fit)?.into(),
        "Lambdat" => transposed(lambda(fit)?),
        "mmList" => Value::record(
            model.terms.iter().map(|(bar, it)| (one_line(&bar.code()), it.columns.clone().into())),
        ),
        "Tlist" => Value::record(
            model
                .effects()
                .zip(&estimates.factors)
                .map(|(it, f)| (it.name.clone(), Matrix::from(f.clone()).into())),
        ),
        "y" | "mu" | "offset" => component(&slot(object, "resp")?, name)?,
        "b" => Matrix::new(
            fit.effects().iter().flatten().copied().collect::<Vec<_>>(),
            count_effects(fit),
            1,
        )
        .into(),
        "u" | "Gp" | "flist" | "beta" | "cnms" | "devcomp" | "lower" => slot(object, name)?,
        "RX" => {
            Matrix::from(estimates.triangle.clone()).labelled(fixed_names(), fixed_names()).into()
        }
        "sigma" => estimates.sigma.into(),
        "fixef" => fit.coefficients(),
        "theta" | "par" => theta(fit),
        "REML" => (if model.is_restricted() { estimates.coefficients.len() } else { 0 }).into(),
        "is_REML" => model.is_restricted().into(),
        "n_rtrms" | "k" => model.terms.len().into(),
        "n_rfacs" => model.groupings().len().into(),
        "N" | "n" => model.rows().into(),
        "p" => estimates.coefficients.len().into(),
        "q" => count_effects(fit).into(),
        "m" | "npar" => model.variance_parameters().into(),
        "p_i" => for_terms(|width, _| width),
        "l_i" => for_terms(|_, levels| levels),
        "q_i" => for_terms(|width, levels| width * levels),
        "m_i" => for_terms(|width, _| width * (width + 1) / 2),
        "devfun" => deviance_function(call, object.clone())?,
        "glmer.nb.theta" => match model.criterion.law()? {
            (_, Errors::NegativeBinomial(shape)) => shape.into(),
            _ => NA_REAL.into(),
        },
        _ => {
            return Err(error!("betahat's getME() does not have the part \"{name}\"")
                .hint(format!("it has {NAMES}")));
        }
    })
}

fn get(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let (fit, names) = (Fit::read(call, &object)?, call.arg::<Vector<Text>>("name")?);
    let names: Vec<&str> = match &names[..] {
        [] => bail!("'name' must not be empty"),
        [only] if only == "ALL" => NAMES.split(' ').collect(),
        [only] => return part(call, &object, &fit, only.as_str()),
        several => several.iter().map(Text::as_str).collect(),
    };
    let parts = names.into_iter().map(|name| Ok((name, part(call, &object, &fit, name)?)));
    Ok(Value::record(parts.collect::<Result<Vec<_>>>()?))
}
