//! Tests of contrasts that the user writes.

use super::inference::{Inference, method, p_value};
use crate::eval::{Builtin, Call};
use crate::library::models::components::entries;
use crate::library::models::lm::summary::confidence_level;
use crate::packages::lme4::fit::Fit;
use crate::packages::pbkrtest::kenward_roger::contrasts_in;
use crate::value::{DataFrame, Kind, Result, Text, Value, Vector};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "contest(model, L, rhs = 0, joint = TRUE, collect = TRUE, confint = TRUE, level = \
         0.95, check_estimability = FALSE, ddf, ...)",
        |call| {
            if call.arg("joint")? { joint(call) } else { separate(call) }
        },
    )
    .unsupported(&["collect", "check_estimability"])
    .inert(&["confint", "level"])
    .help("Tests contrasts of the fixed effects, together or one by one.")
    .example("contest(lmer(Reaction ~ Days + (Days | Subject), sleepstudy), c(0, 1))"),
    Builtin::new("contest1D(model, L, rhs = 0, ddf, confint = FALSE, level = 0.95, ...)", separate)
        .help("The t test of one contrast of the fixed effects.")
        .example("contest1D(lmer(Reaction ~ Days + (Days | Subject), sleepstudy), c(0, 1))"),
    Builtin::new("contestMD(model, L, rhs = 0, ddf, ...)", joint)
        .help("The F test of several contrasts of the fixed effects.")
        .example("contestMD(lmer(Reaction ~ Days + (Days | Subject), sleepstudy), diag(2))"),
    Builtin::new("calcSatterth(model, L)", |call| {
        let fit = Fit::of(call, "model")?;
        let contrasts = contrasts_in(&call.value("L")?, fit.estimates.coefficients.len())?;
        let test = Inference::new(&fit, "Satterthwaite")?.joint(&contrasts, &[]);
        let fields = [
            ("denom", test.denominator_df),
            ("Fstat", test.statistic),
            ("pvalue", p_value(&test)),
            ("ndf", test.numerator_df),
        ];
        Ok(Value::record(fields.map(|(name, figure)| (name, figure.into()))))
    })
    .help("Satterthwaite's F test of contrasts, as a list.")
    .example("calcSatterth(lmer(Reaction ~ Days + (Days | Subject), sleepstudy), c(0, 1))$denom"),
];

/// The matrices in `L`, which may be a list of them.
fn sets(given: &Value, fit: &Fit) -> Result<Vec<DMatrix<f64>>> {
    let all = if given.kind() == Kind::List {
        entries(given).into_iter().map(|(_, it)| it).collect()
    } else {
        vec![given.clone()]
    };
    all.iter().map(|contrasts| contrasts_in(contrasts, fit.estimates.coefficients.len())).collect()
}

fn labelled(table: DataFrame, labels: Option<Vector<Text>>) -> Value {
    match labels.filter(|labels| labels.len() == table.rows()) {
        Some(labels) => table.with_row_names(labels).into(),
        None => table.into(),
    }
}

fn joint(call: &mut Call) -> Result<Value> {
    let (fit, given, supposed) =
        (Fit::of(call, "model")?, call.value("L")?, call.arg::<Vector<f64>>("rhs")?);
    let inference = Inference::new(&fit, method(call)?)?;
    let tests: Vec<_> =
        sets(&given, &fit)?.iter().map(|contrasts| inference.joint(contrasts, &supposed)).collect();
    Ok(labelled(
        DataFrame::from_columns(inference.f_columns(&tests)),
        given.names().filter(|_| given.kind() == Kind::List),
    ))
}

fn separate(call: &mut Call) -> Result<Value> {
    let (fit, given, level) = (Fit::of(call, "model")?, call.value("L")?, confidence_level(call)?);
    let sets = sets(&given, &fit)?;
    let rows: Vec<_> =
        sets.iter().flat_map(|set| set.row_iter().map(|row| row.into_owned())).collect();
    if rows.is_empty() {
        crate::bail!("'L' has no contrast");
    }
    let inference = Inference::new(&fit, method(call)?)?;
    let columns = inference.t_columns(
        &DMatrix::from_rows(&rows),
        call.arg("rhs")?,
        call.arg::<bool>("confint")?.then_some(level),
    );
    let labels = if given.kind() == Kind::List { given.names() } else { given.dimnames().along(0) };
    Ok(labelled(
        DataFrame::from_columns(
            columns.into_iter().map(|(header, column)| (header, column.into())),
        ),
        labels,
    ))
}
