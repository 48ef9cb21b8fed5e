//! Likelihood ratio tests between fits, in the table that MASS gives them.

use crate::eval::Call;
use crate::library::models::components::{figure, part};
use crate::library::models::lm::anova::{check_comparable, chi_squared_test, decreases};
use crate::library::models::origin::terms_of;
use crate::print::deparse::one_line;
use crate::value::{DataFrame, NA_REAL, Result, Text, Value};
use crate::{args, bail};

/// Compares `object` and `...`, smallest first. `columns` names the component for each header.
pub fn compared(
    call: &mut Call,
    title: &str,
    columns: &[(&str, &str)],
    df_header: &str,
) -> Result<Value> {
    let mut fits = [vec![call.value("object")?], call.dot_values()?.cloned().collect()].concat();
    if fits.iter().any(|fit| fit.class().first() != fits[0].class().first()) {
        bail!("not all objects are of class \"{}\"", fits[0].class()[0]);
    }
    fits.sort_by(|a, b| figure(b, "df.residual").total_cmp(&figure(a, "df.residual")));
    let (mut models, mut described, mut misfits) = (Vec::new(), Vec::new(), Vec::new());
    for fit in &fits {
        let formula = terms_of(call, fit)?.formula;
        models.push(one_line(&formula.predictors));
        let response = one_line(&formula.response.unwrap_or_default());
        described.push((fit, part(fit, "fitted.values").row_count(), response));
        misfits.push(-2.0 * call.invoke("logLik", args![fit])?.first().unwrap_or(NA_REAL));
    }
    check_comparable(&described)?;
    let each = |name: &str| Vec::from_iter(fits.iter().map(|fit| figure(fit, name)));
    let (df, ratios) = (decreases(&each("df.residual")), decreases(&misfits));
    let chances = ratios.iter().zip(&df).map(|(&ratio, &df)| chi_squared_test(ratio, df)).collect();
    let pair = |k: usize| if k == 0 { Text::default() } else { format!("{k} vs {}", k + 1).into() };
    let mut table = vec![("Model", Value::texts(models))];
    table.extend(columns.iter().map(|&(header, name)| (header, each(name).into())));
    table.extend([
        ("Test", (0..fits.len()).map(pair).collect()),
        (df_header, df.into()),
        ("LR stat.", ratios.into()),
        ("Pr(Chi)", chances),
    ]);
    let heading =
        [format!("Likelihood ratio tests of {title}\n"), format!("Response: {}", described[0].2)];
    Ok(Value::from(DataFrame::from_columns(table))
        .with_class(&["Anova", "data.frame"])
        .with_attribute("heading", Value::texts(heading)))
}
