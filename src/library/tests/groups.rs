//! Tests that compare several groups.

use super::HypothesisTest;
use super::inputs::{Grouped, formula_columns, numeric};
use super::means::residual_variance;
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, FrameRequest, ModelFrame};
use crate::print::deparse::one_line;
use crate::stats::distributions::{Distribution, Tail};
use crate::stats::hypothesis::groups::{
    bartlett, fligner_killeen, friedman, kruskal_wallis, one_way, welch_one_way,
};
use crate::stats::hypothesis::means::Sample;
use crate::value::{Factor, Language, Matrix, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("oneway.test(formula, data, subset, na.action, var.equal = FALSE)", one_way_test)
        .lazy()
        .help("Tests that group means are equal, by default without assuming equal variances.")
        .example("oneway.test(c(1, 3, 2, 6, 9, 7) ~ gl(2, 3))"),
    Builtin::generic("kruskal.test(x, ...)")
        .help("Tests by ranks that several groups have the same location.")
        .example("kruskal.test(list(c(1, 3, 2), c(6, 9, 7)))"),
    Builtin::new("kruskal.test.default(x, g, ...)", kruskal_test).inert(&["g"]),
    Builtin::new("kruskal.test.formula(formula, data, subset, na.action, ...)", kruskal_test)
        .lazy(),
    Builtin::generic("bartlett.test(x, ...)")
        .help("Tests that several normal groups have the same variance.")
        .example("bartlett.test(list(c(1, 3, 2), c(6, 19, 7)))"),
    Builtin::new("bartlett.test.default(x, g, ...)", bartlett_test).inert(&["g"]),
    Builtin::new("bartlett.test.formula(formula, data, subset, na.action, ...)", bartlett_test)
        .lazy(),
    Builtin::generic("fligner.test(x, ...)")
        .help("Tests by ranks that several groups have the same spread.")
        .example("fligner.test(list(c(1, 3, 2), c(6, 19, 7)))"),
    Builtin::new("fligner.test.default(x, g, ...)", fligner_test).inert(&["g"]),
    Builtin::new("fligner.test.formula(formula, data, subset, na.action, ...)", fligner_test)
        .lazy(),
    Builtin::generic("friedman.test(y, ...)")
        .help("Tests by ranks within blocks, the rows, that treatments do not differ.")
        .example("friedman.test(matrix(c(1, 2, 1, 3, 3, 2, 5, 4, 6), 3))"),
    Builtin::new("friedman.test.default(y, groups, blocks, ...)", friedman_test)
        .inert(&["groups", "blocks"]),
    Builtin::new("friedman.test.formula(formula, data, subset, na.action, ...)", friedman_test)
        .lazy(),
];

fn summaries(grouped: &Grouped) -> Vec<Sample> {
    grouped.groups.iter().map(|group| Sample::of(group)).collect()
}

fn one_way_test(call: &mut Call) -> Result<Value> {
    let (frame, names) = formula_columns(call)?;
    let (Some(response), factors @ [first, ..]) = (frame.response(), frame.predictors()) else {
        bail!("'formula' missing or incorrect");
    };
    let cells = match factors {
        [_] => first.clone(),
        _ => call.invoke("interaction", args![Value::list(factors.iter().cloned())])?,
    };
    let name = format!("{} and {}", names[0], one_line(&frame.terms.formula.predictors));
    let grouped = Grouped::new(call, response, &cells, name)?;
    let (samples, pooled) = (summaries(&grouped), call.arg("var.equal")?);
    if samples.len() < 2 {
        bail!("not enough groups");
    } else if samples.iter().any(|sample| sample.size < 2.0) {
        bail!("not enough observations");
    }
    let (f, null) = if pooled { one_way(&samples) } else { welch_one_way(&samples) };
    let caveat = if pooled { "" } else { " (not assuming equal variances)" };
    Ok(HypothesisTest::new()
        .statistic("F", f)
        .parameters([("num df", null.df1), ("denom df", null.df2)])
        .p_value(null.probability(f, Tail::UPPER))
        .described(&format!("One-way analysis of means{caveat}"), grouped.name)
        .into())
}

fn kruskal_test(call: &mut Call) -> Result<Value> {
    let Grouped { groups, name, .. } = Grouped::from_call(call)?;
    let test = HypothesisTest::chi_squared(
        "Kruskal-Wallis chi-squared",
        kruskal_wallis(&groups),
        groups.len() as i32 - 1,
    );
    Ok(test.described("Kruskal-Wallis rank sum test", name).into())
}

fn fligner_test(call: &mut Call) -> Result<Value> {
    let Grouped { groups, name, .. } = Grouped::from_call(call)?;
    let test = HypothesisTest::chi_squared(
        "Fligner-Killeen:med chi-squared",
        fligner_killeen(&groups),
        groups.len() as f64 - 1.0,
    );
    Ok(test.described("Fligner-Killeen test of homogeneity of variances", name).into())
}

fn bartlett_test(call: &mut Call) -> Result<Value> {
    let given = if call.has_parameter("x") { call.value("x")? } else { Value::Null };
    let (variances, name): (Vec<(f64, f64)>, _) = match given.elements::<Value>() {
        Some(fits @ [_, _, ..]) if fits.iter().all(|fit| fit.inherits("lm")) => (
            fits.iter().map(|fit| residual_variance(call, fit)).collect::<Result<_>>()?,
            call.deparsed("x"),
        ),
        _ => {
            let grouped = Grouped::from_call(call)?;
            (
                summaries(&grouped).iter().map(|sample| (sample.variance, sample.df())).collect(),
                grouped.name,
            )
        }
    };
    if variances.iter().any(|&(_, df)| df < 1.0) {
        bail!("there must be at least 2 observations in each group");
    }
    let test = HypothesisTest::chi_squared(
        "Bartlett's K-squared",
        bartlett(&variances),
        variances.len() as f64 - 1.0,
    );
    Ok(test
        .with("data.name", name)
        .with("method", "Bartlett test of homogeneity of variances")
        .into())
}

/// The responses with a row for each block and a column for each treatment.
fn block_design(y: &Value, treatments: &Value, blocks: &Value) -> Result<Matrix> {
    if treatments.any_missing() || blocks.any_missing() {
        bail!("NA's are not allowed in 'groups' or 'blocks'");
    } else if y.len() != treatments.len() || y.len() != blocks.len() {
        bail!("'y', 'groups' and 'blocks' must have the same length");
    }
    let (treatments, blocks) = (
        Factor::of(treatments)?.without_unused_levels(),
        Factor::of(blocks)?.without_unused_levels(),
    );
    let (rows, columns) = (blocks.levels().len(), treatments.levels().len());
    let mut cells = vec![None; y.len()];
    if rows * columns == y.len() {
        let places = blocks.indices().flatten().zip(treatments.indices().flatten());
        places.zip(&numeric(y, "y")?).for_each(|((i, j), &y)| cells[j * rows + i] = Some(y));
    }
    match cells.into_iter().collect::<Option<Vec<f64>>>() {
        Some(cells) => Ok(Matrix::new(cells, rows, columns)),
        None => bail!("not an unreplicated complete block design"),
    }
}

/// The design that `response ~ treatment | block` describes, and its name.
fn block_design_of_formula(call: &mut Call) -> Result<(Matrix, String)> {
    let mut formula = Formula::of(&call.value("formula")?, call.env)?;
    let sides =
        formula.predictors.as_call_to("|").map(|bar| Language::call("+", bar.operands().cloned()));
    formula.predictors = sides.unwrap_or(0.0.into());
    let request = FrameRequest::from_call(call)?;
    let terms = request.terms(&formula.call(), &formula.env)?;
    let frame = ModelFrame::new(call, terms, &request)?;
    let (Some(y), [treatments, blocks]) = (frame.response(), frame.predictors()) else {
        bail!("incorrect specification for 'formula'");
    };
    let name = frame.frame.names().iter().map(Text::as_str).collect::<Vec<_>>().join(" and ");
    Ok((block_design(y, treatments, blocks)?, name))
}

fn friedman_test(call: &mut Call) -> Result<Value> {
    let (design, name) = if call.has_parameter("formula") {
        block_design_of_formula(call)?
    } else if call.value("y")?.matrix_shape().is_some() {
        (call.arg("y")?, call.deparsed("y"))
    } else {
        let [y, groups, blocks] = ["y", "groups", "blocks"].map(|name| call.deparsed(name));
        let design =
            block_design(&call.value("y")?, &call.value("groups")?, &call.value("blocks")?)?;
        (design, format!("{y}, {groups} and {blocks}"))
    };
    let mut blocks: Vec<Vec<f64>> =
        design.view().row_iter().map(|row| row.iter().copied().collect()).collect();
    blocks.retain(|block| !block.iter().any(|y| y.is_nan()));
    let test = HypothesisTest::chi_squared(
        "Friedman chi-squared",
        friedman(&blocks, design.columns),
        design.columns as f64 - 1.0,
    );
    Ok(test.described("Friedman rank sum test", name).into())
}
