//! Printing a fitted mixed model, and its summary.

use super::accessors::{group_counts, likelihood, variance_matrix};
use super::fit::{Fit, remarks_in, slot};
use super::model::Criterion;
use super::variances::{variance_components, write_variances};
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::library::models::estimates::{EstimateLayout, report_digits};
use crate::library::models::lm::anova::chi_squared_test;
use crate::library::models::lm::summary_printing::{
    five_numbers, print_coefficients, without_noise,
};
use crate::packages::nlme::parts::correlations;
use crate::packages::nlme::tables::{
    abbreviated, figure, matrix_of, print_with_digits, write_lower_triangle,
};
use crate::print::Style;
use crate::print::deparse::Deparser;
use crate::print::format::format_reals;
use crate::print::text::width;
use crate::print::wrap::Paragraph;
use crate::stats::mixed::Method;
use crate::value::rounding::round;
use crate::value::{Arg, Logical, Matrix, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.merMod(x, digits, correlation = NULL, symbolic.cor = FALSE, signif.stars, \
         ranef.comp = \"Std.Dev.\", ranef.corr, ...)",
        print_fit,
    )
    .inert(&["correlation", "symbolic.cor", "signif.stars", "ranef.corr"]),
    Builtin::new("summary.merMod(object, correlation, use.hessian = NULL, ...)", |call| {
        let (object, shows_correlation) = (call.value("object")?, call.given("correlation")?);
        summarise(&Fit::read(call, &object)?, &object, shows_correlation).map(summary_of)
    })
    .unsupported(&["use.hessian"]),
    Builtin::new(
        "print.summary.merMod(x, digits, correlation = NULL, symbolic.cor = FALSE, signif.stars, \
         ranef.comp = c(\"Variance\", \"Std.Dev.\"), ranef.corr, show.resids = TRUE, ...)",
        print_summary,
    )
    .unsupported(&["symbolic.cor"])
    .inert(&["correlation", "ranef.corr"]),
    Builtin::new("vcov.summary.merMod(object, ...)", |call| {
        component(&call.value("object")?, "vcov")
    }),
];

/// With more coefficients than this, their correlations are shown only on request.
const MOST_CORRELATED: usize = 12;

pub type Fields = Vec<(&'static str, Value)>;

fn title(fit: &Fit) -> String {
    let generalised = "Generalized linear mixed model fit by maximum likelihood";
    match fit.model.criterion {
        Criterion::Linear(Method::Restricted) => "Linear mixed model fit by REML".into(),
        Criterion::Linear(_) => "Linear mixed model fit by maximum likelihood ".into(),
        Criterion::Generalised(_, 1) => format!("{generalised} (Laplace Approximation)"),
        Criterion::Generalised(_, points) => {
            format!("{generalised} (Adaptive Gauss-Hermite Quadrature, nAGQ = {points})")
        }
    }
}

fn criteria(fit: &Fit) -> Value {
    let (deviance, count, rows) =
        (fit.estimates.criterion, fit.model.parameters() as f64, fit.model.rows() as f64);
    if fit.model.is_restricted() {
        return Value::named([("REML", deviance)]);
    }
    Value::named([
        ("AIC", deviance + 2.0 * count),
        ("BIC", deviance + rows.ln() * count),
        ("logLik", -deviance / 2.0),
        ("-2*log(L)", deviance),
        ("df.resid", rows - count),
    ])
}

fn coefficient_table(fit: &Fit) -> Matrix {
    let estimates = fit.estimates.coefficients.as_slice().to_vec();
    let errors: Vec<f64> = fit.estimates.covariance.diagonal().iter().map(|x| x.sqrt()).collect();
    let ratios: Vec<f64> =
        estimates.iter().zip(&errors).map(|(estimate, error)| estimate / error).collect();
    let p_values = ratios.iter().map(|z| chi_squared_test(z * z, 1.0)).collect();
    let statistic = if fit.model.has_dispersion() { "t value" } else { "z value" };
    let mut columns = vec![("Estimate", estimates), ("Std. Error", errors), (statistic, ratios)];
    columns.extend((!fit.model.is_linear()).then_some(("Pr(>|z|)", p_values)));
    matrix_of(Some(fit.model.fixed.names()), columns)
}

pub fn summarise(fit: &Fit, object: &Value, shows_correlation: Option<bool>) -> Result<Fields> {
    let (model, sigma) = (&fit.model, fit.estimates.sigma);
    let of_family = |part: &str| match &model.criterion {
        Criterion::Generalised(family, _) => family.field(part).into(),
        Criterion::Linear(_) => Value::Null,
    };
    Ok(vec![
        ("methTitle", title(fit).into()),
        ("objClass", object.class()[0].clone().into()),
        ("devcomp", slot(object, "devcomp")?),
        ("isLmer", model.is_linear().into()),
        ("useScale", model.has_dispersion().into()),
        ("logLik", likelihood(fit, fit.estimates.criterion)),
        ("family", of_family("family")),
        ("link", of_family("link")),
        ("ngrps", group_counts(fit)),
        ("coefficients", coefficient_table(fit).into()),
        ("sigma", sigma.into()),
        ("vcov", variance_matrix(fit, &fit.estimates.covariance)),
        ("varcor", variance_components(fit, sigma)),
        ("AICtab", criteria(fit)),
        ("call", fit.model.call.clone()),
        ("residuals", fit.by_row(fit.residuals("pearson")?.iter().map(|r| r / sigma).collect())?),
        ("fitMsgs", Value::texts(model.fixed.note())),
        ("optinfo", slot(object, "optinfo")?),
        ("corrSet", Logical::from(shows_correlation).into()),
    ])
}

pub fn summary_of(fields: Fields) -> Value {
    Value::record(fields).with_class(&["summary.merMod"])
}

/// R's `cat(pieces, fill = TRUE)`.
fn fill(call: &mut Call, pieces: Vec<String>, separator: &str) -> Result<()> {
    let mut arguments = args![Value::texts(pieces), "fill" => true];
    arguments.push(Arg::named("sep", separator));
    call.invoke("cat", arguments).map(drop)
}

/// The title, the family, and the parts of the call.
fn write_heading(call: &mut Call, summary: &Value, with_control: bool) -> Result<()> {
    let (title, class): (String, String) =
        (component(summary, "methTitle")?, component(summary, "objClass")?);
    let room = call.style().width;
    if width(&title) + width(&class) + 5 <= room {
        call.write(&format!("{title} ['{class}']\n"))?;
    } else {
        let mut lines = Paragraph { width: room, indent: 0, exdent: 2 }.lines(&title);
        let last = lines.pop().unwrap_or_default();
        lines.iter().try_for_each(|line| call.write(&format!("{line}\n")))?;
        fill(call, vec![last, " [".into(), class, "]".into()], "")?;
    }
    if let (Ok(family), Ok(link)) =
        (component::<String>(summary, "family"), component::<String>(summary, "link"))
    {
        call.write(&format!(" Family: {family}  ( {link} )\n"))?;
    }
    let made_by: Value = component(summary, "call")?;
    for label in ["Formula", "Data", "Weights", "Offset", "Control", "Subset"] {
        let code = made_by.as_language().and_then(|it| it.argument_named(&label.to_lowercase()));
        if let Some(code) = code.filter(|_| with_control || label != "Control") {
            fill(
                call,
                [vec![format!("{label:>7}:")], Deparser::default().lines(code)].concat(),
                " ",
            )?;
        }
    }
    Ok(())
}

fn write_criteria(call: &mut Call, summary: &Value, decimals: f64) -> Result<()> {
    let criteria: Value = component(summary, "AICtab")?;
    let rounded: Vec<f64> = criteria.coerce::<f64>()?.iter().map(|&x| round(x, decimals)).collect();
    match rounded.split_last() {
        Some((&only, [])) => {
            call.write(&format!("REML criterion at convergence: {}\n", figure(call, only)))
        }
        Some((df, others)) => {
            let cells =
                [format_reals(others, call.style().digits, 0), vec![df.to_string()]].concat();
            call.print_styled(
                &Value::texts(cells).with_names(criteria.names()),
                &Style { quote: false, ..call.style() },
            )
        }
        None => Ok(()),
    }
}

fn write_random_effects(call: &mut Call, summary: &Value, digits: usize) -> Result<()> {
    call.write("Random effects:\n")?;
    write_variances(call, &component(summary, "varcor")?, digits, "ranef.comp")?;
    let rows: f64 = slot(&component(summary, "logLik")?, "nobs")?;
    let counts: Value = component(summary, "ngrps")?;
    let (names, numbers) = (counts.names().unwrap_or_default(), counts.coerce::<f64>()?);
    let groups: Vec<String> =
        names.iter().zip(&numbers).map(|(name, count)| format!("{name}, {count}")).collect();
    fill(call, vec![format!("Number of obs: {rows}, groups: "), groups.join("; ")], " ")
}

/// Writes the notes on the fit, and gives the first line of any on the search, with those.
fn write_notes(call: &mut Call, summary: &Value) -> Result<Option<(String, Vec<Text>)>> {
    for note in &component::<Vector<Text>>(summary, "fitMsgs")? {
        call.write(&format!("fit warnings:\n{note}\n"))?;
    }
    let search: Value = component(summary, "optinfo")?;
    let (optimiser, remarks) = (component::<String>(&search, "optimizer")?, remarks_in(&search));
    Ok((!remarks.is_empty())
        .then(|| (format!("optimizer ({optimiser}) convergence code: 0 (OK)"), remarks)))
}

fn print_fit(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 3)?);
    let fit = Fit::read(call, &x)?;
    let summary = summary_of(summarise(&fit, &x, None)?);
    write_heading(call, &summary, false)?;
    write_criteria(call, &summary, 4.0)?;
    write_random_effects(call, &summary, digits)?;
    if fit.estimates.coefficients.is_empty() {
        call.write("No fixed effect coefficients\n")?;
    } else {
        call.write("Fixed Effects:\n")?;
        print_coefficients(call, &fit.coefficients(), digits)?;
    }
    if let Some((line, remarks)) = write_notes(call, &summary)? {
        call.write(&format!("{line} ; 0 optimizer warnings; {} lme4 warnings \n", remarks.len()))?;
    }
    call.invisibly(x)
}

fn write_correlations(call: &mut Call, summary: &Value) -> Result<()> {
    let variance: Matrix = component(summary, "vcov")?;
    let Some(names) =
        variance.row_names().filter(|names| names.len() > 1 && names.len() == variance.columns)
    else {
        return Ok(());
    };
    let wanted = call.optional("correlation")?.or(component(summary, "corrSet").ok());
    if wanted.is_none() && names.len() > MOST_CORRELATED {
        let note = format!(
            "\nCorrelation matrix not shown by default, as p = {} > {MOST_CORRELATED}.\n\
             Use print(x, correlation=TRUE)  or\n    vcov(x)        if you need it\n",
            names.len()
        );
        return call.invoke("message", args![note]).map(drop);
    } else if wanted == Some(false) {
        return Ok(());
    }
    let rounded: Vec<f64> =
        correlations(&variance.view().into_owned()).iter().map(|&r| round(r, 3.0)).collect();
    let (rows, headers) = (abbreviated(call, &names, 11)?, abbreviated(call, &names, 6)?);
    call.write("\nCorrelation of Fixed Effects:\n")?;
    write_lower_triangle(call, &format_reals(&rounded, 7, 3), &rows, &headers)
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 3)?);
    write_heading(call, &x, true)?;
    call.write("\n")?;
    write_criteria(call, &x, 1.0)?;
    call.write("\n")?;
    if call.arg("show.resids")? {
        call.write("Scaled residuals: \n")?;
        let quartiles = five_numbers(component::<Vector<f64>>(&x, "residuals")?.to_vec());
        print_with_digits(call, &without_noise(&quartiles, digits + 1)?, digits)?;
        call.write("\n")?;
    }
    write_random_effects(call, &x, digits)?;
    let table: Matrix = component(&x, "coefficients")?;
    let (usual, has_df) = (EstimateLayout::new(call, digits)?, table.columns == 5);
    if table.rows == 0 {
        call.write("\nNo fixed effect coefficients\n")?;
    } else {
        let layout = EstimateLayout {
            estimates: if has_df { vec![0, 1, 2] } else { vec![0, 1] },
            statistics: vec![if has_df { 3 } else { 2 }],
            p_values: table.columns > 3,
            ..usual
        };
        call.write(&format!("\nFixed effects:\n{}", layout.render(&table, &call.style())))?;
    }
    write_correlations(call, &x)?;
    if let Some((line, remarks)) = write_notes(call, &x)? {
        call.write(&format!("{line}\n"))?;
        remarks.iter().try_for_each(|remark| call.write(&format!("{remark}\n")))?;
        call.write("\n")?;
    }
    call.invisibly(x)
}
