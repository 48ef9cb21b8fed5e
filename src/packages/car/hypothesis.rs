//! Wald's test of the general linear hypothesis Lb = c, which may be written as equations.

use super::inflation::refuse_aliased;
use crate::eval::{Builtin, Call, converted};
use crate::library::models::lm::anova::{anova_table, chi_squared_test, f_test};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::selection::single_terms::formula_lines;
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::triangular::{Triangular, cholesky};
use crate::value::combine::recycled;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector, number};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("linearHypothesis(model, ...)")
        .help("Tests linear equations in the coefficients, given as text or as a matrix.")
        .example(
            "linearHypothesis(lm(mpg ~ wt + hp + qsec, mtcars), c(\"wt = -4\", \"hp = qsec\"))",
        ),
    Builtin::new(
        "linearHypothesis.lm(model, hypothesis.matrix, rhs = NULL, test = c(\"F\", \"Chisq\"), \
         vcov. = NULL, white.adjust = FALSE, singular.ok = FALSE, verbose = FALSE, ...)",
        test,
    )
    .unsupported(&["verbose"])
    .inert(&["vcov."]),
    Builtin::new(
        "linearHypothesis.glm(model, hypothesis.matrix, rhs = NULL, test = c(\"Chisq\", \"F\"), \
         vcov. = NULL, singular.ok = FALSE, verbose = FALSE, ...)",
        test,
    )
    .unsupported(&["verbose"])
    .inert(&["vcov."]),
    Builtin::new(
        "hccm(model, type = c(\"hc3\", \"hc0\", \"hc1\", \"hc2\", \"hc4\"), singular.ok = TRUE, \
         ...)",
        |call| {
            let (fit, kind) = (LinearFit::single(call, "model")?, call.choice("type")?);
            if !call.arg::<bool>("singular.ok")? {
                refuse_aliased(&fit)?;
            }
            Ok(sandwich(call, &fit, kind)?.into())
        },
    )
    .help("White's covariance matrix of the coefficients, which allows for unequal variances.")
    .example("hccm(lm(dist ~ speed, cars))"),
];

fn sandwich(call: &mut Call, fit: &LinearFit, kind: &str) -> Result<Matrix> {
    if fit.is_generalised() {
        bail!("requires an lm object");
    }
    let (triangle, matrix) = (fit.triangle()?, fit.model_matrix(call)?);
    let (inverse, n, p) = (triangle.inverse(), fit.rows_used().len() as f64, fit.rank as f64);
    let mut scores = matrix.design().select(triangle.independent()).to_matrix()? * &inverse;
    for (i, mut row) in scores.row_iter_mut().enumerate() {
        let leverage = fit.weight(i) * row.norm_squared();
        let shrinkage = match kind {
            "hc0" => 1.0,
            "hc1" => fit.residual_df / n,
            "hc2" => 1.0 - leverage,
            "hc4" => (1.0 - leverage).powf((n * leverage / p).min(4.0)),
            _ => (1.0 - leverage).powi(2),
        };
        row *= fit.weight(i) * fit.residuals.at(i, 0) / shrinkage.sqrt();
    }
    let names = Some(fit.names_at(triangle.independent()));
    Ok(Matrix::from(&inverse * scores.tr_mul(&scores) * inverse.transpose())
        .labelled(names.clone(), names))
}

/// The multiple of each coefficient in an equation such as "2*a - b = 1", and then its constant.
fn parse_equation(equation: &str, names: &[Text]) -> Option<Vec<f64>> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (text, names): (_, Vec<String>) =
        (squeezed(equation), names.iter().map(|name| squeezed(name.as_str())).collect());
    // A name may hold any character, so the longest that ends a term is taken before all else.
    let name_at = |text: &str| {
        let ends_term = |j: &usize| {
            text.strip_prefix(&names[*j])
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['+', '-', '=']))
        };
        (0..names.len()).filter(ends_term).max_by_key(|&j| names[j].len())
    };
    let (mut row, mut rest, mut side) = (vec![0.0; names.len() + 1], text.as_str(), 1.0);
    loop {
        let mut multiple = if rest.starts_with('-') { -side } else { side };
        rest = rest.strip_prefix(['+', '-']).unwrap_or(rest);
        if name_at(rest).is_none() {
            let leading = |end: usize| {
                Some((rest.get(..end)?.parse::<f64>().ok().filter(|x| x.is_finite())?, end))
            };
            let (number, end) = (1..=rest.len().min(40)).rev().find_map(leading)?;
            (multiple, rest) =
                (multiple * number, rest[end..].strip_prefix('*').unwrap_or(&rest[end..]));
        }
        match name_at(rest) {
            Some(j) => (row[j], rest) = (row[j] + multiple, &rest[names[j].len()..]),
            None => row[names.len()] -= multiple,
        }
        match rest.chars().next() {
            None => return Some(row),
            Some('=') if side > 0.0 => (side, rest) = (-1.0, &rest[1..]),
            Some('+' | '-') => {}
            _ => return None,
        }
    }
}

fn spell_equation(multiples: impl Iterator<Item = f64>, names: &[Text], constant: f64) -> String {
    let term = |(multiple, name): (f64, &Text)| match multiple {
        0.0 => String::new(),
        1.0 => format!("  + {name}"),
        -1.0 => format!(" - {name}"),
        ..0.0 => format!(" - {} {name}", number::as_text(-multiple)),
        _ => format!("  + {} {name}", number::as_text(multiple)),
    };
    let sum: String = multiples.zip(names).map(term).collect();
    format!(
        "{} = {}",
        sum.trim_start_matches([' ', '+']),
        number::as_text(constant).replacen('-', "- ", usize::from(constant < 0.0))
    )
}

/// L, and c.
fn hypothesis(call: &mut Call, names: &[Text]) -> Result<(Matrix, DVector<f64>)> {
    let (given, rhs) = (call.value("hypothesis.matrix")?, call.optional::<Vector<f64>>("rhs")?);
    let (matrix, constants) = if let Some(equations) = given.elements::<Text>() {
        let parse = |equation: &Text| {
            parse_equation(equation.as_str(), names).ok_or_else(|| {
                error!(
                    "The hypothesis \"{equation}\" is not well formed: contains bad \
                     coefficient/variable names."
                )
                .hint(format!(
                    "the coefficients are {}",
                    names.iter().take(20).map(Text::as_str).collect::<Vec<_>>().join(", ")
                ))
            })
        };
        let rows = equations.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let matrix = Matrix::from(DMatrix::from_fn(rows.len(), names.len(), |i, j| rows[i][j]));
        (
            matrix.labelled(Some(equations.to_vec().into()), None),
            rows.iter().map(|row| row[names.len()]).collect(),
        )
    } else {
        let matrix: Matrix = converted(given.clone(), "hypothesis.matrix")?;
        let matrix =
            if given.dim().is_some() { matrix } else { Matrix::from(matrix.view().transpose()) };
        let zeros = vec![0.0; matrix.rows];
        (matrix, zeros)
    };
    let constants = rhs.map_or(Ok(constants), |rhs| recycled(&rhs, matrix.rows))?;
    if matrix.columns != names.len() || matrix.rows == 0 || constants.len() != matrix.rows {
        return Err(error!("non-conformable arguments").hint(format!(
            "the hypothesis needs a column for each of the {} coefficients",
            names.len()
        )));
    }
    Ok((matrix, constants.into()))
}

/// The covariance matrix that the call asks for in place of the usual one.
fn chosen_covariance(call: &mut Call, fit: &LinearFit) -> Result<Option<Matrix>> {
    if call.has_parameter("white.adjust") {
        match call
            .choice_among("white.adjust", &["FALSE", "TRUE", "hc3", "hc0", "hc1", "hc2", "hc4"])?
        {
            "FALSE" => {}
            kind => return sandwich(call, fit, kind).map(Some),
        }
    }
    let Some(given) = call.optional::<Value>("vcov.")? else { return Ok(None) };
    let matrix = if given.is_function() { call.apply(&given, args![&fit.value])? } else { given };
    converted(matrix, "vcov.").map(Some)
}

fn test(call: &mut Call) -> Result<Value> {
    let (fit, test) = (LinearFit::single(call, "model")?, call.choice("test")?);
    if !call.arg::<bool>("singular.ok")? {
        refuse_aliased(&fit)?;
    }
    let estimates =
        call.invoke("coef", args![&fit.value, "complete" => false])?.into_vector::<f64>()?;
    let names = Value::from(estimates.clone()).names().unwrap_or_default();
    let ((matrix, constants), chosen) = (hypothesis(call, &names)?, chosen_covariance(call, &fit)?);
    let covariance = match &chosen {
        Some(chosen) => chosen.clone(),
        None => Matrix::of(&call.invoke("vcov", args![&fit.value, "complete" => false])?)?,
    };
    if [covariance.rows, covariance.columns, estimates.len()] != [names.len(); 3] {
        bail!("the coefficients and their covariance matrix do not match");
    }
    let (l, q) = (matrix.view(), matrix.rows as f64);
    let (departures, spread) = (
        l * DMatrix::from_column_slice(names.len(), 1, &estimates) - &constants,
        l * covariance.view() * l.transpose(),
    );
    let Some(factor) = cholesky(spread.as_view())
        .ok()
        .filter(|_| Qr::new(l.transpose(), TOLERANCE).rank == matrix.rows)
    else {
        return Err(error!("the hypothesis cannot be tested: its covariance matrix is singular")
            .hint("leave out any equation that follows from the others"));
    };
    let mut standardised = DMatrix::from_column_slice(matrix.rows, 1, departures.as_slice());
    Triangular::upper(&factor, matrix.rows).solve(&mut standardised, true);
    let wald = standardised.norm_squared();

    let second = |x: f64| Value::from(vec![NA_REAL, x]);
    let mut columns =
        vec![("Res.Df", vec![fit.residual_df + q, fit.residual_df].into()), ("Df", second(q))];
    if chosen.is_none() && !fit.is_generalised() {
        let (unexplained, lost) = (fit.residual_sum_of_squares(0), wald * fit.residual_variance());
        columns.insert(1, ("RSS", vec![unexplained + lost, unexplained].into()));
        columns.push(("Sum of Sq", second(lost)));
    }
    columns.extend(match test {
        "F" => [("F", second(wald / q)), ("Pr(>F)", second(f_test(wald / q, q, fit.residual_df)))],
        _ => [("Chisq", second(wald)), ("Pr(>Chisq)", second(chi_squared_test(wald, q)))],
    });
    let mut heading = vec!["\nLinear hypothesis test:".to_string()];
    heading.extend(
        l.row_iter()
            .zip(&constants)
            .map(|(row, &constant)| spell_equation(row.iter().copied(), &names, constant)),
    );
    let models = format!(
        "Model 1: restricted model\nModel 2: {}",
        formula_lines(call, &fit.value)?.join("\n")
    );
    heading.extend([
        String::new(),
        models,
        if chosen.is_some() { "\nNote: Coefficient covariance matrix supplied.\n" } else { "" }
            .into(),
    ]);
    Ok(anova_table(columns, Vector::counting(2), heading)
        .with_attribute(
            "value",
            Matrix::new(departures.as_slice().to_vec(), matrix.rows, 1)
                .labelled(matrix.row_names(), None),
        )
        .with_attribute(
            "vcov",
            Matrix::from(spread).labelled(matrix.row_names(), matrix.row_names()),
        ))
}
