//! Changing one term of any kind of model, by running its call again and asking for its AIC.

use super::scope::{self, Effect};
use super::single_terms::{Columns, Criterion, below_none};
use crate::eval::Call;
use crate::formula::Formula;
use crate::library::models::formulas::with_arguments;
use crate::library::models::lm::anova::chi_squared_test;
use crate::library::models::origin::terms_of;
use crate::library::models::own_rows::refit;
use crate::value::{Argument, NA_REAL, Result, Value};
use crate::{args, bail, error};

/// The call that made `fit`, with another formula.
pub fn call_with(fit: &Value, formula: Formula) -> Result<Value> {
    let Some(Value::Language(made_by)) = fit.field("call") else {
        bail!("need an object with call component")
    };
    // nlme's functions have other names for it.
    let name = if fit.inherits("lme") {
        "fixed"
    } else if fit.inherits("gls") {
        "model"
    } else {
        "formula"
    };
    Ok(with_arguments(made_by, vec![Argument::named(name, formula)]))
}

pub fn with_change(call: &mut Call, fit: &Value, effect: &Effect, dropping: bool) -> Result<Value> {
    let terms = scope::changed(&terms_of(call, fit)?, std::slice::from_ref(effect), dropping)?;
    let next = refit(call, fit, &call_with(fit, terms.formula.clone())?, &terms)?;
    let mut rows = |fit: &Value| call.invoke("nobs", args![fit]).ok()?.first::<f64>();
    if rows(&next) != rows(fit) {
        return Err(error!("number of rows in use has changed: remove missing values?").hint(
            format!(
                "{} is missing in some rows, and AIC compares only fits to the same rows: use \
                 na.omit() of the data",
                effect.label
            ),
        ));
    }
    Ok(next)
}

pub fn columns(
    call: &mut Call,
    fit: &Value,
    (effects, dropping): (&[Effect], bool),
    criterion: Criterion,
    test: &str,
) -> Result<Columns> {
    let (own_count, own_score) = criterion.of_fit(call, fit)?;
    let (mut df, mut scores, mut ratios) = (Vec::new(), vec![own_score], Vec::new());
    // nnet says which term it tries, and gives each model's own number of coefficients.
    let is_multinomial = fit.inherits("multinom");
    let mut counts = vec![own_count];
    for effect in effects {
        if is_multinomial {
            call.write(&format!(
                "trying {} {} \n",
                if dropping { '-' } else { '+' },
                effect.label
            ))?;
        }
        let changed = with_change(call, fit, effect, dropping)?;
        let (count, score) = criterion.of_fit(call, &changed)?;
        let loss = score - own_score - criterion.penalty * (count - own_count);
        df.push((count - own_count).abs());
        counts.push(count);
        scores.push(score);
        ratios.push(if dropping { loss } else { -loss });
    }
    let shown_df = if is_multinomial { counts } else { below_none(df.iter().copied()) };
    let mut columns = vec![("Df", shown_df), ("AIC", scores)];
    match test {
        "none" => {}
        "F" | "Rao" => bail!("for this kind of model, 'test' must be \"none\" or \"Chisq\""),
        _ => {
            let chance =
                |(&ratio, &df)| if df > 0.0 { chi_squared_test(ratio, df) } else { NA_REAL };
            let chances = below_none(ratios.iter().zip(&df).map(chance));
            columns.extend([("LRT", below_none(ratios.into_iter())), ("Pr(>Chi)", chances)]);
        }
    }
    Ok(columns)
}
