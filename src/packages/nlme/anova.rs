//! F tests of the terms of one fit, and likelihood-ratio tests between several.

use super::fit::Fit;
use super::reports::{p_value_cells, zapped_cells};
use super::tables::{strings, write_table};
use crate::eval::{Builtin, Call, component};
use crate::library::models::comparison::given_fits;
use crate::library::models::components::entries;
use crate::library::models::lm::anova::{chi_squared_test, f_test};
use crate::print::deparse::one_line;
use crate::print::table::Column;
use crate::value::group::make_unique;
use crate::value::{DataFrame, Factor, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "anova.gls(object, ..., test = TRUE, type = c(\"sequential\", \"marginal\"), \
         adjustSigma = TRUE, Terms, L, verbose = FALSE)",
        anova,
    )
    .unsupported(&["verbose"])
    .inert(&["test", "type", "adjustSigma"]),
    Builtin::new(
        "anova.lme(object, ..., test = TRUE, type = c(\"sequential\", \"marginal\"), \
         adjustSigma = TRUE, Terms, L, verbose = FALSE)",
        anova,
    )
    .unsupported(&["verbose"])
    .inert(&["test", "type", "adjustSigma"]),
    Builtin::new("print.anova.lme(x, ...)", print),
];

fn as_table(columns: Vec<(&str, Value)>, rows: Vector<Text>, label: Option<String>) -> Value {
    Value::from(DataFrame::from_columns(columns).with_row_names(rows))
        .with_class(&["anova.lme", "data.frame"])
        .with_attribute("label", label)
}

/// Wald's F for Lβ = 0.
fn wald(fit: &Fit, covariance: &DMatrix<f64>, contrasts: &DMatrix<f64>) -> f64 {
    let (estimates, variance) =
        (contrasts * &fit.coefficients, contrasts * covariance * contrasts.transpose());
    variance
        .cholesky()
        .map_or(NA_REAL, |root| estimates.dot(&root.solve(&estimates)) / contrasts.nrows() as f64)
}

/// The contrasts that the call's `Terms` or `L` gives, and a line that says what they are.
fn asked(
    call: &mut Call,
    fit: &Fit,
    terms: &[(Text, Vec<usize>)],
) -> Result<Option<(DMatrix<f64>, String)>> {
    let count = fit.names.len();
    if let Some(wanted) = call.given::<Vector<Text>>("Terms")? {
        let is_wanted = |(number, (label, _)): &(usize, &(Text, Vec<usize>))| {
            wanted.iter().any(|it| it == label || *it == *number.to_string())
        };
        let (labels, columns): (Vec<_>, Vec<_>) = (1..)
            .zip(terms)
            .filter(is_wanted)
            .map(|(_, (label, own))| (label.to_string(), own.clone()))
            .unzip();
        if labels.len() != wanted.len() || labels.is_empty() {
            bail!("'Terms' must be the names or numbers of terms of the model");
        }
        return Ok(Some((
            DMatrix::identity(count, count).select_rows(&columns.concat()),
            format!("F-test for: {} \n", labels.join(", ")),
        )));
    }
    let Some(given) = call.given::<Value>("L")? else { return Ok(None) };
    let (numbers, names) = match given.dim() {
        Some(_) => (Matrix::of(&given)?.view().into_owned(), given.dimnames().along(1)),
        None => (Matrix::of(&given)?.view().transpose(), given.names()),
    };
    let mut contrasts = DMatrix::zeros(numbers.nrows(), count);
    for (j, column) in numbers.column_iter().enumerate() {
        let place = names
            .as_ref()
            .map_or(Some(j), |names| fit.names.position(&names[j]))
            .filter(|&place| place < count);
        contrasts.set_column(
            place.ok_or_else(|| error!("'L' must have a column for each of some coefficients"))?,
            &column,
        );
    }
    Ok(Some((contrasts, "F-test for linear combination(s)\n".into())))
}

fn of_terms(call: &mut Call, fit: &Fit) -> Result<Value> {
    let assign = if fit.is_mixed() {
        component::<Value>(&fit.value, "fixDF")?.attribute("assign").into()
    } else {
        component(&fit.value, "parAssign")?
    };
    let count = fit.names.len();
    let columns_of = |own: &Value| {
        own.coerce::<i32>().map(|own| {
            own.iter().map(|&j| (j as usize).wrapping_sub(1)).filter(|&j| j < count).collect()
        })
    };
    let terms: Vec<(Text, Vec<usize>)> = entries(&assign)
        .iter()
        .map(|(label, own)| Ok((label.clone(), columns_of(own)?)))
        .collect::<Result<_>>()?;
    let covariance = fit.tested_covariance(call.arg("adjustSigma")?);
    let mut label =
        if fit.is_mixed() { String::new() } else { format!("Denom. DF: {} \n", fit.residual_df()) };
    let (rows, tests, df, shown): (Vec<Text>, Vec<DMatrix<f64>>, Vec<f64>, Option<Value>) =
        match asked(call, fit, &terms)? {
            Some((contrasts, line)) => {
                let used: Vec<usize> =
                    (0..count).filter(|&j| contrasts.column(j).iter().any(|&x| x != 0.0)).collect();
                let all = fit.degrees_of_freedom("X", count)?;
                let names: Vector<Text> = used.iter().map(|&j| fit.names[j].clone()).collect();
                let shown = match Matrix::from(contrasts.select_columns(&used)) {
                    one if one.rows == 1 => Value::from(one).bare().with_names(Some(names)),
                    several => several
                        .labelled(Some(Vector::counting(contrasts.nrows())), Some(names))
                        .into(),
                };
                label = if fit.is_mixed() { line } else { format!("{label} {line}") };
                let df = used.iter().map(|&j| all[j]).fold(f64::INFINITY, f64::min);
                (vec!["1".into()], vec![contrasts], vec![df], call.supplied("L").then_some(shown))
            }
            None => {
                // The rows of the Cholesky factor of the information test each term after those before.
                let sequential = covariance
                    .clone()
                    .try_inverse()
                    .and_then(DMatrix::cholesky)
                    .map(|root| root.l().transpose());
                let basis = if call.choice("type")? == "marginal" {
                    Some(DMatrix::identity(count, count))
                } else {
                    sequential
                };
                let basis =
                    basis.ok_or_else(|| error!("the variance of the coefficients is singular"))?;
                let (labels, tests) = terms
                    .iter()
                    .map(|(label, own)| (label.clone(), basis.select_rows(own)))
                    .unzip();
                (labels, tests, fit.degrees_of_freedom("terms", terms.len())?, None)
            }
        };
    let ratios: Vec<f64> =
        tests.iter().map(|contrasts| wald(fit, &covariance, contrasts)).collect();
    let p_values =
        (0..tests.len()).map(|i| f_test(ratios[i], tests[i].nrows() as f64, df[i])).collect();
    let mut columns = vec![
        ("numDF", tests.iter().map(|it| it.nrows() as i32).collect()),
        ("denDF", df.into()),
        ("F-value", ratios.into()),
        ("p-value", p_values),
    ];
    columns.retain(|(header, _)| fit.is_mixed() || *header != "denDF");
    Ok(as_table(columns, rows.into(), Some(label)).with_attribute("L", shown))
}

fn compare(call: &mut Call, fits: Vec<Value>) -> Result<Value> {
    let first = Fit::read(call, fits[0].clone())?;
    let (mut counts, mut criteria) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()]);
    for value in &fits {
        let likelihood = if Fit::is(value) {
            let fit = Fit::read(call, value.clone())?;
            if fit.is_restricted != first.is_restricted {
                bail!("all fitted objects must have the same estimation method");
            } else if fit.is_restricted
                && !(fit.names.len() == first.names.len()
                    && fit.names.iter().all(|name| first.names.contains(name)))
            {
                call.warn("fitted objects with different fixed effects. REML comparisons are not meaningful.")?;
            }
            fit.likelihood()?
        } else {
            call.invoke("logLik", args![value, "REML" => first.is_restricted])?
        };
        if call.invoke("nobs", args![value])?.first() != Some(first.rows as f64) {
            bail!("all fitted objects must use the same number of observations");
        }
        counts.push(likelihood.attribute("df").and_then(|df| df.first()).unwrap_or(NA_REAL));
        let figures = [
            call.invoke("AIC", args![&likelihood])?,
            call.invoke("BIC", args![&likelihood])?,
            likelihood,
        ];
        criteria
            .iter_mut()
            .zip(figures)
            .for_each(|(column, figure)| column.push(figure.first().unwrap_or(NA_REAL)));
    }
    let is_tested = |i: usize| i > 0 && counts[i] != counts[i - 1];
    let for_tests = |figure: &dyn Fn(usize) -> f64| {
        (0..fits.len()).map(|i| if is_tested(i) { figure(i) } else { NA_REAL }).collect::<Value>()
    };
    let ratio = |i: usize| 2.0 * (criteria[2][i] - criteria[2][i - 1]).abs();
    let mut columns =
        vec![("Model", (1..=fits.len() as i32).collect()), ("df", counts.clone().into())];
    columns.extend(["AIC", "BIC", "logLik"].into_iter().zip(criteria.clone().map(Value::from)));
    if call.arg::<bool>("test")? && (0..fits.len()).any(is_tested) {
        let names = Value::texts(
            (0..fits.len())
                .map(|i| if is_tested(i) { format!("{i} vs {}", i + 1) } else { String::new() }),
        );
        let p_values =
            for_tests(&|i| chi_squared_test(ratio(i), (counts[i] - counts[i - 1]).abs()));
        columns.extend([
            ("Test", Factor::of(&names)?.into()),
            ("L.Ratio", for_tests(&ratio)),
            ("p-value", p_values),
        ]);
    }
    let written =
        [call.expr("object")].into_iter().chain(call.raw_dots().map(|arg| arg.expr().clone()));
    let names: Vec<Text> = written.map(|code| one_line(&code).into()).collect();
    Ok(as_table(columns, make_unique(&names, ".").into(), None))
}

fn anova(call: &mut Call) -> Result<Value> {
    match &given_fits(call)?[..] {
        [only] => Fit::read(call, only.clone()).and_then(|fit| of_terms(call, &fit)),
        several => compare(call, several.to_vec()),
    }
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, table, digits) = (call.value("x")?, call.arg::<DataFrame>("x")?, call.style().digits);
    call.write(x.attribute("label").as_ref().and_then(Value::as_str).unwrap_or_default())?;
    if let Some(contrasts) = x.attribute("L") {
        call.print(&contrasts)?;
    }
    let mut columns = Vec::new();
    for (header, column) in table.named_columns() {
        if !column.is_numeric() {
            columns.push(Column::right(header.as_str(), strings(&call.as_texts(column)?)));
            continue;
        }
        let numbers = column.coerce::<f64>()?;
        let known: Vec<f64> = numbers.iter().copied().filter(|x| !x.is_nan()).collect();
        let mut cells = if header.as_str() == "p-value" {
            p_value_cells(&known)
        } else {
            zapped_cells(&known, digits)
        }
        .into_iter();
        let cell = |x: &f64| match if x.is_nan() { None } else { cells.next() } {
            Some(_) if header.as_str() == "p-value" && *x < 5e-5 => "<.0001".into(),
            cell => cell.unwrap_or_default(),
        };
        columns.push(Column::right(header.as_str(), numbers.iter().map(cell).collect()));
    }
    write_table(call, strings(&table.row_labels()), columns)?;
    call.invisibly(x)
}
