//! Columns that depend on the others, exactly or nearly.

use super::finding::{Finding, beyond, with_measures};
use crate::formula::Terms;
use crate::linalg::norm;
use crate::packages::teach::geometry::Geometry;
use crate::packages::teach::page::listed;
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::group::distinct;
use crate::value::{Symbol, Text, Value};

const LARGE_INFLATION: f64 = 10.0;

/// `assign` has the term of each column, counted from 1.
pub fn collinearity(geometry: &Geometry, terms: &Terms, assign: &[usize]) -> Finding {
    let (triangle, base) = (&geometry.triangle, usize::from(geometry.fit.has_intercept()));
    let (r, inverse, rank) = (triangle.unshifted(), triangle.inverse(), triangle.rank());
    // Below the intercept's row, a column of R is as long as the centred column of X.
    let inflation =
        |k: usize| norm(&r.column(k).as_slice()[base..]).powi(2) * inverse.row(k).norm_squared();
    let inflations: Vec<f64> = (base..rank).map(inflation).collect();
    let column = |k: usize| triangle.pivot()[base + k];
    let (mut flagged, largest) =
        beyond(LARGE_INFLATION, &inflations, |k| geometry.names[column(k)].clone());
    let mut faults = Vec::new();
    if !geometry.null_space.is_empty() {
        let dependencies = listed(geometry.dependencies().iter());
        faults.push(format!("exact, as {dependencies}. Drop a column, or see estimable()."));
    }
    if !flagged.is_empty() {
        let measured = if base == 0 { ", measured from 0 as there is no intercept" } else { "" };
        let other = if faults.is_empty() { "other" } else { "Other" };
        let inflated = with_measures(&flagged);
        faults.push(format!("{other} columns inflate the variance of {inflated}{measured}."));
        let large = (0..inflations.len()).filter(|&k| inflations[k] > LARGE_INFLATION);
        let at_fault: Vec<usize> = large.filter_map(|k| assign[column(k)].checked_sub(1)).collect();
        faults.push(remedy(&geometry.fit.field("contrasts"), terms, &at_fault));
    }
    let dependent = triangle.dependent().iter();
    flagged.splice(..0, dependent.map(|&j| (geometry.names[j].clone(), f64::INFINITY)));
    if flagged.is_empty() && inflations.len() < 2 {
        return Finding::untested("there are not two predictors");
    }
    let fine = format!("the largest variance inflation is {largest}.");
    Finding::new(flagged, |_| faults.join(" "), fine)
}

/// A number far from 0 is nearly collinear with its own powers and products, which harms nothing.
fn remedy(contrasts: &Value, terms: &Terms, at_fault: &[usize]) -> String {
    let is_number = |&at: &usize| contrasts.field(terms.variable_labels[at].as_str()).is_none();
    let mut uncentred = Vec::new();
    for term in at_fault.iter().filter_map(|&k| terms.terms.get(k)) {
        for variable in term.parts.iter().map(|(variable, _)| *variable).filter(is_number) {
            let code = &terms.variables[variable];
            let factors = factors_of(code);
            if term.parts.len() > 1 || !factors[0].identical(code) {
                uncentred.extend(factors.into_iter().map(|factor| Text::from(one_line(factor))));
            }
        }
    }
    let uncentred = distinct(&uncentred);
    match uncentred.first() {
        None => {
            "Drop or combine predictors that say the same thing; predictions are not harmed.".into()
        }
        Some(x) => format!(
            "Powers and products do that to a variable far from 0, \
             and it harms no prediction. Centre {} first, as with {x} - mean({x}), \
             or use poly() for powers.",
            listed(uncentred.iter())
        ),
    }
}

/// The variables of a power or a product, as in `I(x^2)` or `poly(x, 2, raw = TRUE)`. Any other
/// code is its own one factor.
fn factors_of(code: &Value) -> Vec<&Value> {
    let Some(call) = code.as_language() else { return vec![code] };
    let operands = match call.name().map_or("", Symbol::name) {
        "I" | "(" | "^" => 1,
        "poly" if call.argument_named("raw").is_some() => 1,
        "*" => 2,
        _ => 0,
    };
    let variables = call.operands().take(operands).filter(|operand| !operand.is_numeric());
    let factors: Vec<&Value> = with_stack(|| variables.flat_map(factors_of).collect());
    let is_mere_wrapping = code.as_call_to("I").is_some()
        && matches!(factors[..], [only] if call.operand(0).is_some_and(|it| it.identical(only)));
    if factors.is_empty() || is_mere_wrapping { vec![code] } else { factors }
}
