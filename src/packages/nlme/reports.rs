//! Printing a fit of `gls` or `lme`, its summary and its variances.

use super::fit::{Fit, Stratum};
use super::parts::correlations;
use super::tables::{
    abbreviated, figure, left, matrix_of, strings, write_lower_triangle, write_table,
};
use super::weights::write_weights;
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::library::models::components::entries;
use crate::library::models::estimates::zapped;
use crate::library::models::lm::anova::f_test;
use crate::library::models::origin::code_for;
use crate::print::Style;
use crate::print::deparse::{Deparser, one_line};
use crate::print::format::format_reals;
use crate::print::table::Column;
use crate::stats::mixed::Shape;
use crate::stats::mixed::correlation::{below_diagonal, general_matrix};
use crate::stats::quantile::quantiles;
use crate::value::rounding::round;
use crate::value::{DataFrame, Dimnames, Matrix, Result, Text, Value, Vector};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.gls(x, ...)", print),
    Builtin::new("print.lme(x, ...)", print),
    Builtin::new("summary.gls(object, adjustSigma = TRUE, verbose = FALSE, ...)", summary)
        .unsupported(&["verbose"]),
    Builtin::new("summary.lme(object, adjustSigma = TRUE, verbose = FALSE, ...)", summary)
        .unsupported(&["verbose"]),
    Builtin::new("print.summary.gls(x, ...)", print_summary),
    Builtin::new("print.summary.lme(x, ...)", print_summary),
    Builtin::new("VarCorr.lme(x, sigma, rdig = 3, ...)", variance_components)
        .unsupported(&["sigma"]),
    Builtin::new("print.VarCorr.lme(x, ...)", |call| {
        let x = call.value("x")?;
        if let Some(title) = x.attribute("title").as_ref().and_then(Value::as_str) {
            call.write(&format!("{title} \n"))?;
        }
        call.print_styled(
            &x.clone().with_attributes(x.attributes().shape()),
            &Style { quote: false, ..call.style() },
        )?;
        call.invisibly(x)
    }),
    Builtin::new("print.ranef.lme(x, ...)", print_effects),
    Builtin::new("print.modelStruct(x, ...)", print_structures),
];

fn write_heading(call: &mut Call, fit: &Fit, with_data_only: bool) -> Result<String> {
    let (kind, parameter) = if fit.is_mixed() {
        ("Linear mixed-effects model", "fixed")
    } else {
        ("Generalized least squares", "model")
    };
    let mut text = format!(
        "{kind} fit by {}\n",
        if fit.is_restricted { "REML" } else { "maximum likelihood" }
    );
    let written = |name: &str| {
        Deparser::default().lines(&code_for(&fit.value, name).unwrap_or_default()).join(" ")
    };
    let formula = match code_for(&fit.value, parameter) {
        Some(code) if code.as_call_to("~").is_some() => {
            Deparser::default().lines(&code.bare()).join(" ")
        }
        _ => written(parameter),
    };
    if !fit.is_mixed() {
        text += &format!("  Model: {formula} \n");
    }
    text += &format!("  Data: {} \n", written("data"));
    if code_for(&fit.value, "subset").is_some() {
        text += &format!("  Subset: {} \n", written("subset"));
    }
    if !with_data_only {
        let restricted = if fit.is_restricted { "restricted-" } else { "" };
        text += &format!(
            "  Log-{restricted}likelihood: {}\n",
            figure(call, component(&fit.value, "logLik")?)
        );
    }
    call.write(&text).map(|()| formula)
}

/// Correlations below the diagonal, to so many decimals, as the cells of a whole square.
fn correlation_cells(variance: &DMatrix<f64>, decimals: f64) -> Vec<String> {
    let (order, all) = (variance.nrows(), correlations(variance));
    let rounded: Vec<f64> = below_diagonal(order).map(|at| round(all[at], decimals)).collect();
    format_reals(general_matrix(order, &rounded).as_slice(), 7, 0)
}

/// The columns of correlations beside a level's deviations. Those of a general matrix have their
/// headers in its first row.
fn correlation_columns(
    call: &mut Call,
    stratum: &Stratum,
    decimals: f64,
) -> Result<Vec<Vec<String>>> {
    let (order, shape) = (stratum.variance.rows, stratum.level.shape);
    if matches!(shape, Shape::Diagonal | Shape::Identity) {
        return Ok(Vec::new());
    }
    let cells = correlation_cells(&stratum.variance.view().into_owned(), decimals);
    let headers = abbreviated(call, &stratum.variance.row_names().unwrap_or_default(), 6)?;
    let cell = |i: usize, j: usize| match i {
        0 if shape == Shape::General => headers[j].clone(),
        _ if i > j => cells[j * order + i].clone(),
        _ => String::new(),
    };
    Ok((0..order.saturating_sub(1)).map(|j| (0..order).map(|i| cell(i, j)).collect()).collect())
}

/// The names and variances of a level's effects, and of the errors if it is the innermost.
fn variances_of(fit: &Fit, position: usize) -> (Vec<String>, Vec<f64>) {
    let variance = &fit.strata[position].variance;
    let (mut names, mut variances) = (
        strings(&variance.row_names().unwrap_or_default()),
        variance.view().diagonal().as_slice().to_vec(),
    );
    if position + 1 == fit.strata.len() {
        names.push("Residual".into());
        variances.push(fit.sigma * fit.sigma);
    }
    (names, variances)
}

fn nesting(fit: &Fit, position: usize) -> String {
    fit.strata[..=position]
        .iter()
        .rev()
        .map(|stratum| stratum.level.name())
        .collect::<Vec<_>>()
        .join(" %in% ")
}

fn write_structures(call: &mut Call, fit: &Fit) -> Result<()> {
    if fit.is_mixed() {
        call.write("Random effects:\n")?;
    }
    for (position, stratum) in fit.strata.iter().enumerate() {
        call.write(&format!(
            " Formula: {} | {}\n",
            one_line(&stratum.level.effects.call()),
            nesting(fit, position)
        ))?;
        if stratum.variance.rows > 1 {
            call.write(&format!(" Structure: {}\n", stratum.level.title))?;
        }
        let (names, variances) = variances_of(fit, position);
        let deviations: Vec<f64> = variances.iter().map(|x| x.sqrt()).collect();
        let beside = correlation_columns(call, stratum, 3.0)?;
        if beside.is_empty() {
            let columns =
                names.iter().zip(&deviations).map(|(name, &x)| (name.as_str(), vec![x])).collect();
            call.print(&matrix_of(Some(vec!["StdDev:".into()].into()), columns).into())?;
        } else {
            let mut columns =
                vec![left("StdDev", format_reals(&deviations, call.style().digits, 0))];
            for (j, mut cells) in beside.into_iter().enumerate() {
                cells.resize(names.len(), String::new());
                columns.push(left(if j == 0 { "Corr" } else { "" }, cells));
            }
            write_table(call, names, columns)?;
        }
        call.write("\n")?;
    }
    if let Some(correlation) = &fit.correlation {
        correlation.write(call)?;
    }
    write_weights(call, &fit.weights)
}

fn write_counts(call: &mut Call, fit: &Fit) -> Result<()> {
    call.write(&format!("Number of Observations: {}\nNumber of Groups: ", fit.rows))?;
    if let [only] = &fit.strata[..] {
        return call.write(&format!("{} \n", only.effects.rows));
    }
    call.write("\n")?;
    call.print(&Value::named(
        fit.strata
            .iter()
            .enumerate()
            .map(|(position, it)| (nesting(fit, position), it.effects.rows as i32)),
    ))
}

fn closing_lines(call: &Call, fit: &Fit) -> [String; 2] {
    [
        format!("Degrees of freedom: {} total; {} residual\n", fit.rows, fit.residual_df()),
        format!("Residual standard error: {} \n", figure(call, fit.sigma)),
    ]
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "x")?;
    let formula = write_heading(call, &fit, false)?;
    call.write(&if fit.is_mixed() {
        format!("  Fixed: {formula} \n")
    } else {
        "\nCoefficients:\n".into()
    })?;
    call.print(&fit.fixed())?;
    call.write("\n")?;
    write_structures(call, &fit)?;
    if fit.is_mixed() {
        write_counts(call, &fit)?;
    } else {
        call.write(&closing_lines(call, &fit).concat())?;
    }
    call.invisibly(fit.value)
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let (covariance, names) =
        (fit.tested_covariance(call.arg("adjustSigma")?), Some(fit.names.clone()));
    let (estimates, df) =
        (fit.coefficients.as_slice().to_vec(), fit.degrees_of_freedom("X", fit.names.len())?);
    let errors: Vec<f64> = covariance.diagonal().iter().map(|x| x.sqrt()).collect();
    let ratios: Vec<f64> =
        estimates.iter().zip(&errors).map(|(estimate, error)| estimate / error).collect();
    let p_values = ratios.iter().zip(&df).map(|(t, &df)| f_test(t * t, 1.0, df)).collect();
    let mut columns = vec![
        ("Value", estimates),
        ("Std.Error", errors),
        ("DF", df),
        ("t-value", ratios),
        ("p-value", p_values),
    ];
    columns.retain(|(header, _)| fit.is_mixed() || *header != "DF");
    let quartiles =
        quantiles(&mut fit.residuals("pearson", fit.strata.len())?, &[0.0, 0.25, 0.5, 0.75, 1.0]);
    let [akaike, schwarz, _] = fit.criteria(call)?;
    let mut fields = entries(&fit.value);
    for (_, residuals) in fields.iter_mut().filter(|(name, _)| name == "residuals") {
        *residuals =
            Value::named(["Min", "Q1", "Med", "Q3", "Max"].into_iter().zip(quartiles.clone()));
    }
    fields.extend([
        (
            if fit.is_mixed() { "corFixed" } else { "corBeta" }.into(),
            Matrix::from(correlations(&covariance)).labelled(names.clone(), names.clone()).into(),
        ),
        ("tTable".into(), matrix_of(names, columns).into()),
        ("BIC".into(), schwarz.into()),
        ("AIC".into(), akaike.into()),
    ]);
    Ok(Value::record(fields).with_class(if fit.is_mixed() {
        &["summary.lme", "lme"]
    } else {
        &["summary.gls", "gls"]
    }))
}

/// A column in which what is tiny beside the largest is rounded away.
pub fn zapped_cells(numbers: &[f64], digits: usize) -> Vec<String> {
    format_reals(&zapped(numbers, digits), digits, 0)
}

pub fn p_value_cells(p_values: &[f64]) -> Vec<String> {
    format_reals(&p_values.iter().map(|&p| round(p, 4.0)).collect::<Vec<_>>(), 7, 0)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "x")?;
    let formula = write_heading(call, &fit, true)?;
    let criteria = ["AIC", "BIC", "logLik"].into_iter().zip(fit.criteria(call)?.map(Value::from));
    call.print(&DataFrame::from_columns(criteria).with_row_names(Value::texts([" "])).into())?;
    if fit.is_mixed() || fit.correlation.is_some() || !fit.weights.is_empty() {
        call.write("\n")?;
    }
    write_structures(call, &fit)?;
    call.write(&if fit.is_mixed() {
        format!("Fixed effects:  {formula} \n")
    } else {
        "\nCoefficients:\n".into()
    })?;
    let (table, digits): (Matrix, _) = (component(&fit.value, "tTable")?, call.style().digits);
    let column = |(header, numbers): (&Text, &[f64])| {
        Column::right(
            header.as_str(),
            if header == "p-value" {
                p_value_cells(numbers)
            } else {
                zapped_cells(numbers, digits)
            },
        )
    };
    let rows = table.row_names().unwrap_or_else(|| Vector::counting(table.rows));
    write_table(
        call,
        strings(&rows),
        table
            .column_names()
            .unwrap_or_default()
            .iter()
            .zip(table.each_column())
            .map(column)
            .collect(),
    )?;
    if fit.names.len() > 1 {
        call.write(if fit.is_mixed() { " Correlation: \n" } else { "\n Correlation: \n" })?;
        let headers = abbreviated(call, &fit.names, 6)?;
        write_lower_triangle(
            call,
            &correlation_cells(&fit.covariance, 3.0),
            &strings(&fit.names),
            &headers,
        )?;
    }
    call.write(if fit.is_mixed() {
        "\nStandardized Within-Group Residuals:\n"
    } else {
        "\nStandardized residuals:\n"
    })?;
    call.print(&component(&fit.value, "residuals")?)?;
    call.write("\n")?;
    if fit.is_mixed() {
        write_counts(call, &fit)?;
    } else {
        let [df, sigma] = closing_lines(call, &fit);
        call.write(&(sigma + &df))?;
    }
    call.invisibly(fit.value)
}

/// As in nlme, a matrix of text.
fn variance_components(call: &mut Call) -> Result<Value> {
    let (fit, decimals, digits) =
        (Fit::of(call, "x")?, call.arg::<f64>("rdig")?, call.style().digits);
    let (mut labels, mut rows, mut titles) = (Vec::new(), Vec::<Vec<String>>::new(), Vec::new());
    let (mut places, mut all) = (Vec::new(), Vec::new());
    for (position, stratum) in fit.strata.iter().enumerate() {
        let form =
            format!("{}({})", stratum.level.class, one_line(&stratum.level.effects.predictors));
        titles.push(format!("{} = {form}", stratum.level.name()));
        if fit.strata.len() > 1 {
            labels.push(format!("{} =", stratum.level.name()));
            rows.push(vec![form]);
        }
        let ((names, variances), beside) =
            (variances_of(&fit, position), correlation_columns(call, stratum, decimals)?);
        for i in 0..names.len() {
            places.push(rows.len());
            rows.push(beside.iter().filter_map(|column| column.get(i).cloned()).collect());
        }
        labels.extend(names);
        all.extend(variances);
    }
    let deviations: Vec<f64> = all.iter().map(|x| x.sqrt()).collect();
    for ((place, variance), deviation) in places
        .into_iter()
        .zip(format_reals(&all, digits, 0))
        .zip(format_reals(&deviations, digits, 0))
    {
        rows[place].splice(0..0, [variance, deviation]);
    }
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cells = (0..count)
        .flat_map(|j| rows.iter().map(move |row| row.get(j).cloned().unwrap_or_default()));
    let headers = ["Variance", "StdDev", "Corr"]
        .into_iter()
        .chain(std::iter::repeat(""))
        .take(count)
        .map(Text::from);
    Ok(Value::texts(cells)
        .with_dim(&[rows.len(), count])
        .with_dimnames(Dimnames::of_matrix(
            Some(labels.into_iter().map(Text::from).collect()),
            Some(headers.collect()),
        ))
        .with_attribute("title", titles.pop().filter(|_| titles.is_empty()))
        .with_class(&["VarCorr.lme"]))
}

fn print_effects(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if DataFrame::is(&x) {
        let arguments = [args![&x], call.dots()?].concat();
        return call.invoke("print.data.frame", arguments).and_then(|_| call.invisibly(x));
    }
    let mut nest = Vec::new();
    for (name, table) in entries(&x) {
        let gap = if nest.is_empty() { "" } else { "\n" };
        nest.insert(0, name.to_string());
        call.write(&format!("{gap}Level: {} \n", nest.join(" %in% ")))?;
        call.print(&table)?;
    }
    call.invisibly(x)
}

/// The free parameters of each structure.
fn print_structures(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    for (name, structure) in entries(&x) {
        let free = call.invoke("coef", args![structure])?;
        if free.is_empty() {
            continue;
        }
        call.write(&format!("{name}  parameters:\n"))?;
        call.print(&free)?;
    }
    call.invisibly(x)
}
