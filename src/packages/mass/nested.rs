//! Likelihood ratio tests between fits, in the table that MASS gives them.

use crate::bail;
use crate::eval::{Call, component};
use crate::library::models::comparison::{Comparison, of_each};
use crate::library::models::lm::anova::{chi_squared_test, decreases};
use crate::print::deparse::one_line;
use crate::value::{DataFrame, Result, Text, Value};

/// Compares fits, smallest first. `columns` names the component for each header.
pub fn compared(
    call: &mut Call,
    fits: Vec<Value>,
    title: &str,
    columns: &[(&str, &str)],
    df_header: &str,
) -> Result<Value> {
    if fits.iter().any(|fit| fit.class().first() != fits[0].class().first()) {
        bail!("not all objects are of class \"{}\"", fits[0].class()[0]);
    }
    let comparison = Comparison::smallest_first(call, fits)?;
    let (fits, untestable) = (&comparison.fits, comparison.untestable(call, None)?);
    let models = comparison.formulas.iter().map(|formula| one_line(&formula.predictors));
    let misfits: Vec<f64> = of_each(call, "logLik", fits)?.iter().map(|x| -2.0 * x).collect();
    let (df, ratios) = (comparison.df_gained(), decreases(&misfits));
    let chances: Value =
        ratios.iter().zip(&df).map(|(&ratio, &df)| chi_squared_test(ratio, df)).collect();
    let pair = |k: usize| if k == 0 { Text::default() } else { format!("{k} vs {}", k + 1).into() };
    let mut table = vec![("Model", Value::texts(models))];
    for &(header, name) in columns {
        let column: Vec<f64> =
            fits.iter().map(|fit| component(fit, name)).collect::<Result<_>>()?;
        table.push((header, column.into()));
    }
    table.extend([
        ("Test", (0..fits.len()).map(pair).collect()),
        (df_header, df.into()),
        ("LR stat.", untestable.blank(ratios)?),
        ("Pr(Chi)", untestable.blank(chances)?),
    ]);
    let heading = [
        format!("Likelihood ratio tests of {title}\n"),
        format!("Response: {}", comparison.response()),
    ];
    Ok(Value::from(DataFrame::from_columns(table))
        .with_class(&["Anova", "data.frame"])
        .with_attribute("heading", Value::texts(heading)))
}
