//! Advice on formulas that run, but seldom say what was meant.

use crate::eval::Call;
use crate::formula::{Coding, ModelFrame, Term, Terms, is_operator};
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::{Text, Value, sym};

/// Whether `expr` is one variable, which crossing with itself leaves as it is.
fn is_one_variable(expr: &Value) -> bool {
    let mut expr = expr;
    while let Some(inner) = expr.as_call_to(sym::PAREN).and_then(|call| call.operand(0)) {
        expr = inner;
    }
    match expr {
        Value::Symbol(name) => name.name() != ".",
        Value::Language(call) => !call.name().is_some_and(is_operator),
        _ => false,
    }
}

/// The first power of one variable among the terms, and that variable.
fn idle_power(expr: &Value) -> Option<(&Value, &Value)> {
    let call = expr.as_language().filter(|call| call.name().is_some_and(is_operator))?;
    match call.operand(0) {
        Some(base) if call.name() == Some(sym::POWER) && is_one_variable(base) => {
            Some((expr, base))
        }
        _ => with_stack(|| call.operands().find_map(idle_power)),
    }
}

/// `formula` is as it was written, before any `.` was spelled out.
pub fn on_powers(call: &mut Call, formula: &Value) {
    let predictors = formula.as_call_to("~").and_then(|formula| formula.operands().next_back());
    if let Some((power, base)) = predictors.and_then(idle_power) {
        let (power, base) = (one_line(power), one_line(base));
        call.advise(&format!(
            "in a formula ^ crosses terms, so {power} is just {base}; for the power, \
             write I({power})"
        ));
    }
}

/// For a fit that is exact. Factors, products and polynomials are saturated on purpose, so this
/// speaks only of plain columns: a design matrix that was typed in.
pub fn on_intercept(call: &mut Call, frame: &ModelFrame) {
    let (terms, columns) = (&frame.terms, frame.predictors());
    let is_plain =
        |code: &Value| matches!(code, Value::Symbol(_)) || code.as_call_to("cbind").is_some();
    let is_typed_in = terms.variables.iter().skip(1).all(is_plain)
        && terms.terms.iter().all(|term| term.parts.len() == 1)
        && columns.iter().all(Value::is_numeric);
    let width: usize = columns.iter().map(Value::column_count).sum();
    if terms.intercept && is_typed_in && width > 1 && width + 1 == frame.rows() {
        call.advise(&format!(
            "lm() added an intercept to these {width} columns, \
             so the {} rows are fitted exactly and no residual degrees of freedom are left; \
             to leave it out, write {} - 1",
            frame.rows(),
            one_line(&terms.formula.call())
        ));
    }
}

/// For tests of the terms whose labels are `tested`, each after all the others. Under treatment
/// contrasts, a term that an interaction contains is tested only at the other factor's baseline.
pub fn on_type_three(call: &mut Call, fit: &Value, terms: &Terms, tested: impl Fn(&Text) -> bool) {
    let has_baseline = |name: &&Text| {
        let coding = fit.field("contrasts").and_then(|contrasts| contrasts.field(name.as_str()));
        matches!(coding.and_then(Value::as_str), Some("contr.treatment" | "contr.SAS"))
    };
    let at_baseline = |own: &Term| {
        let containing = terms.terms.iter().filter(|other| other.contains(own));
        let variables = containing.flat_map(|other| &other.parts).filter_map(|part| match part {
            (variable, Coding::Contrasts) => Some(*variable),
            (_, Coding::Indicators) => None,
        });
        let added = variables.filter(|variable| own.parts.iter().all(|(it, _)| it != variable));
        let factor = added.map(|variable| &terms.variable_labels[variable]).find(has_baseline)?;
        Some((own.label.clone(), factor))
    };
    if let Some((term, factor)) =
        terms.terms.iter().filter(|it| tested(&it.label)).find_map(at_baseline)
    {
        call.advise(&format!(
            "with treatment contrasts, this tests {term} only at the baseline level of \
             {factor}; for type III tests, fit again after options(contrasts = c(\"contr.sum\", \
             \"contr.poly\")), or see ?sums_of_squares"
        ));
    }
}

/// For `glm`, whose family is easily forgotten.
pub fn on_default_family(call: &mut Call, frame: &ModelFrame) {
    if call.supplied("family") {
        return;
    }
    let response = frame.response().and_then(|y| y.coerce::<f64>().ok());
    if response.is_some_and(|y| y.iter().all(|&y| y == 0.0 || y == 1.0)) {
        call.advise(
            "with no family, glm() fits by least squares; for a logistic regression, \
             add family = binomial",
        );
    }
}
