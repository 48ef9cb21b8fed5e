//! `VarCorr`: the variances of the random effects, as a list, a table and a data frame.

use super::fit::Fit;
use crate::eval::{Builtin, Call, choose};
use crate::library::models::components::entries;
use crate::library::models::estimates::report_digits;
use crate::packages::nlme::parts::correlations;
use crate::packages::nlme::tables::{left, write_table};
use crate::print::format::format_reals;
use crate::stats::mixed::lower_positions;
use crate::value::group::{distinct, make_unique};
use crate::value::rounding::round;
use crate::value::{DataFrame, Element, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("VarCorr.merMod(x, sigma = 1, ...)", |call| {
        let fit = Fit::of(call, "x")?;
        Ok(variance_components(&fit, call.given("sigma")?.unwrap_or(fit.estimates.sigma)))
    }),
    Builtin::new("print.VarCorr.merMod(x, digits, comp = \"Std.Dev.\", corr, ...)", |call| {
        let (x, digits) = (call.value("x")?, report_digits(call, 2)?);
        write_variances(call, &x, digits, "comp")?;
        call.invisibly(x)
    })
    .inert(&["corr"]),
    Builtin::new(
        "as.data.frame.VarCorr.merMod(x, row.names = NULL, optional = FALSE, order = \
         c(\"cov.last\", \"lower.tri\"), ...)",
        as_data_frame,
    )
    .unsupported(&["row.names"])
    .inert(&["optional"]),
    Builtin::new("rePCA(x)", principal_components)
        .help("The principal components of each grouping's random effects, relative to the errors.")
        .example("rePCA(lmer(Reaction ~ Days + (Days | Subject), sleepstudy))"),
    Builtin::new("summary.prcomplist(object, ...)", |call| {
        let summary = call.builtin_named("summary")?;
        let object = call.value("object")?.unclassed();
        call.invoke("lapply", args![object, summary])
    }),
];

pub fn variance_components(fit: &Fit, sigma: f64) -> Value {
    let names: Vec<Text> = fit.model.effects().map(|effects| effects.name.clone()).collect();
    let names = if distinct(&names).len() < names.len() {
        names.iter().map(|name| name.as_str().replace(':', ".").into()).collect()
    } else {
        names
    };
    let matrices = fit.model.effects().zip(fit.variances(sigma)).map(|(effects, variance)| {
        let deviations: Value = variance.diagonal().iter().map(|x| x.sqrt()).collect();
        Value::from(effects.square(variance.clone()))
            .with_class(&["vcmat_us", "matrix", "array"])
            .with_attribute("stddev", deviations.with_names(Some(effects.names())))
            .with_attribute("correlation", effects.square(correlations(&variance)))
    });
    Value::record(make_unique(&names, ".").into_iter().zip(matrices))
        .with_attribute("sc", sigma)
        .with_attribute("useSc", fit.model.has_dispersion())
        .with_class(&["VarCorr.merMod"])
}

/// A term's name, the names of its effects, and their variance.
type Term = (Text, Vector<Text>, DMatrix<f64>);

/// The terms, and σ if the model has one.
fn read(components: &Value) -> Result<(Vec<Term>, Option<f64>)> {
    let mut terms = Vec::new();
    for (name, variance) in entries(components) {
        let variance = Matrix::of(&variance)?;
        let Some(effects) = variance.row_names().filter(|_| variance.rows == variance.columns)
        else {
            bail!("the variance of {name} is not a labelled square")
        };
        terms.push((name, effects, variance.view().into_owned()));
    }
    let has_scale = components.attribute("useSc").is_some_and(|it| it.is_true());
    Ok((terms, components.attribute("sc").and_then(|sigma| sigma.first()).filter(|_| has_scale)))
}

/// Prints the table, with the columns that the argument `parameter` names.
pub fn write_variances(
    call: &mut Call,
    components: &Value,
    digits: usize,
    parameter: &str,
) -> Result<()> {
    const HEADERS: [&str; 2] = ["Variance", "Std.Dev."];
    let asked: Vector<Text> = call.arg(parameter)?;
    let asked: Vec<usize> =
        asked.iter().map(|it| choose(it.as_str(), &HEADERS)).collect::<Result<_>>()?;
    let ((terms, sigma), decimals) = (read(components)?, digits.max(4) - 2);
    let (mut groups, mut names, mut variances) = (Vec::new(), Vec::new(), Vec::new());
    // For each row, its cells to the left of the diagonal.
    let mut pairs: Vec<Vec<String>> = Vec::new();
    for (group, effects, variance) in &terms {
        let order = effects.len();
        let rounded: Vec<f64> =
            correlations(variance).iter().map(|&x| round(x, decimals as f64)).collect();
        let cells = format_reals(&rounded, digits, decimals);
        for i in 0..order {
            groups.push(if i == 0 { group.to_string() } else { String::new() });
            names.push(effects[i].to_string());
            variances.push(variance[(i, i)]);
            pairs.push((0..i).map(|j| cells[j * order + i].clone()).collect());
        }
    }
    if let Some(sigma) = sigma {
        groups.push("Residual".into());
        names.push(String::new());
        variances.push(sigma * sigma);
        pairs.push(Vec::new());
    }
    let deviations: Vec<f64> = variances.iter().map(|x| x.sqrt()).collect();
    let mut columns = vec![left("Groups", groups), left("Name", names)];
    for (kind, numbers) in [variances, deviations].iter().enumerate() {
        columns.extend(
            asked.contains(&kind).then(|| left(HEADERS[kind], format_reals(numbers, digits, 0))),
        );
    }
    let widest =
        terms.iter().map(|(_, effects, _)| effects.len()).max().filter(|&widest| widest > 1);
    for j in 0..widest.unwrap_or(0) {
        let header = if j == 0 { "Corr" } else { "" };
        columns.push(left(
            header,
            pairs.iter().map(|row| row.get(j).cloned().unwrap_or_default()).collect(),
        ));
    }
    write_table(call, vec![String::new(); pairs.len()], columns)
}

fn as_data_frame(call: &mut Call) -> Result<Value> {
    let (terms, sigma) = read(&call.value("x")?)?;
    let variances_first = call.choice("order")? == "cov.last";
    let mut rows = Vec::new();
    for (group, effects, variance) in &terms {
        let mut positions: Vec<_> = lower_positions(effects.len()).collect();
        positions.sort_by_key(|(i, j)| variances_first && i != j);
        let correlation = correlations(variance);
        for (i, j) in positions {
            let (other, scaled) = if i == j {
                (Text::na(), variance[(i, i)].sqrt())
            } else {
                (effects[i].clone(), correlation[(i, j)])
            };
            rows.push(([group.clone(), effects[j].clone(), other], [variance[(i, j)], scaled]));
        }
    }
    rows.extend(
        sigma.map(|sigma| (["Residual".into(), Text::na(), Text::na()], [sigma * sigma, sigma])),
    );
    let text = |k: usize| rows.iter().map(|(texts, _)| texts[k].clone()).collect();
    let number = |k: usize| rows.iter().map(|(_, numbers)| numbers[k]).collect();
    let columns = [
        ("grp", text(0)),
        ("var1", text(1)),
        ("var2", text(2)),
        ("vcov", number(0)),
        ("sdcor", number(1)),
    ];
    Ok(DataFrame::from_columns(columns).into())
}

fn principal_components(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "x")?;
    let mut analyses = Vec::new();
    for grouping in fit.model.groupings() {
        let mut whole = DMatrix::zeros(0, 0);
        for (_, factor) in fit
            .model
            .effects()
            .zip(&fit.estimates.factors)
            .filter(|(it, _)| it.name == grouping.name)
        {
            let (first, order) = (whole.nrows(), whole.nrows() + factor.nrows());
            whole.resize_mut(order, order, 0.0);
            whole.view_mut((first, first), factor.shape()).copy_from(factor);
        }
        let parts = call.invoke("svd", args![Matrix::from(whole)])?;
        let analysis = [
            ("sdev", parts.field("d").into()),
            ("rotation", parts.field("u").into()),
            ("center", false.into()),
            ("scale", false.into()),
        ];
        analyses.push((grouping.name.clone(), Value::record(analysis).with_class(&["prcomp"])));
    }
    Ok(Value::record(analyses).with_class(&["prcomplist"]))
}
