//! Analysis of variance tables: of one fit's terms in order, and of several fits in turn.

use super::fit::LinearFit;
use crate::eval::{Builtin, Call};
use crate::library::models::comparison::{Comparison, given_fits};
use crate::library::models::estimates::{EstimateLayout, report_digits};
use crate::print::deparse::one_line;
use crate::stats::distributions::{Distribution, FisherF, Gamma, Tail};
use crate::value::{
    DataFrame, Factor, Kind, Matrix, NA_INTEGER, NA_REAL, Result, Text, Value, Vector,
};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("anova(object, ...)")
        .help("Tests a fit's terms in order, or nested fits against one another.")
        .example("anova(lm(dist ~ speed, cars))"),
    Builtin::new("anova.lm(object, ..., scale = 0, test = \"F\")", anova).inert(&["scale", "test"]),
    Builtin::new("print.anova(x, digits, signif.stars, ...)", print_anova).invisible(),
];

/// A data frame of class "anova", which prints with `heading` above it.
pub fn anova_table(columns: Vec<(&str, Value)>, rows: Vector<Text>, heading: Vec<String>) -> Value {
    Value::from(DataFrame::from_columns(columns).with_row_names(rows))
        .with_class(&["anova", "data.frame"])
        .with_attribute("heading", Value::texts(heading))
}

/// The chance of an F this large; NA for NA.
pub fn f_test(f: f64, df1: f64, df2: f64) -> f64 {
    if f.is_nan() { f } else { FisherF { df1, df2 }.probability(f, Tail::UPPER) }
}

/// The chance of a chi-squared this large; NA for NA.
pub fn chi_squared_test(statistic: f64, df: f64) -> f64 {
    if statistic.is_nan() {
        statistic
    } else {
        Gamma::chi_squared(df).probability(statistic, Tail::UPPER)
    }
}

/// What one term adds to those before it.
pub struct Source {
    /// Counted from 1; the intercept's is 0.
    pub term: usize,
    pub df: usize,
    pub sum_of_squares: f64,
}

/// The sequential sums of squares of the terms that have an estimated coefficient.
pub fn sequential_sources(
    call: &mut Call,
    fit: &LinearFit,
    response: usize,
) -> Result<Vec<Source>> {
    let (triangle, assign) = (fit.triangle()?, fit.assign(call)?);
    let effects: Vec<(usize, f64)> =
        triangle.independent().iter().map(|&j| assign[j]).zip(triangle.effects(response)).collect();
    let source = |own: &[(usize, f64)]| Source {
        term: own[0].0,
        df: own.len(),
        sum_of_squares: own.iter().map(|(_, effect)| effect * effect).sum(),
    };
    Ok(effects.chunk_by(|a, b| a.0 == b.0).map(source).collect())
}

/// The fits in `object` and `...`.
pub fn fits_to_compare(call: &mut Call) -> Result<Vec<LinearFit>> {
    let view = |fit| LinearFit::with_or_without_rows(fit, "object");
    let fits: Vec<LinearFit> = given_fits(call)?.into_iter().map(view).collect::<Result<_>>()?;
    fits.into_iter().map(|fit| fit.of_one_response(call)).collect()
}

fn anova(call: &mut Call) -> Result<Value> {
    let fits = fits_to_compare(call)?;
    if fits.len() == 1 { of_terms(call, &fits[0]) } else { of_models(call, &fits) }
}

pub fn response_of(call: &Call, fit: &LinearFit) -> Result<String> {
    Ok(one_line(&fit.terms(call)?.formula.response.unwrap_or_default()))
}

fn of_terms(call: &mut Call, fit: &LinearFit) -> Result<Value> {
    let (labels, unexplained) = (fit.terms(call)?.labels(), fit.residual_sum_of_squares(0));
    let mut sources = sequential_sources(call, fit, 0)?;
    sources.retain(|source| source.term > 0);
    if unexplained < 1e-10 * sources.iter().map(|source| source.sum_of_squares).sum::<f64>() {
        call.warn("ANOVA F-tests on an essentially perfect fit are unreliable")?;
    }
    let variance = unexplained / fit.residual_df;
    let whole_df = if fit.residual_df.is_nan() { NA_INTEGER } else { fit.residual_df as i32 };
    let is_constant = fit.has_constant_response(&fit.triangle()?.effects(0), unexplained);
    let yardstick = if is_constant { f64::NAN } else { variance };
    let mean_square = |source: &Source| source.sum_of_squares / source.df as f64;
    let column = |of_term: &dyn Fn(&Source) -> f64, of_residuals: f64| {
        sources.iter().map(of_term).chain([of_residuals]).collect::<Value>()
    };
    let columns = vec![
        ("Df", sources.iter().map(|source| source.df as i32).chain([whole_df]).collect()),
        ("Sum Sq", column(&|source| source.sum_of_squares, unexplained)),
        ("Mean Sq", column(&mean_square, variance)),
        ("F value", column(&|source| mean_square(source) / yardstick, NA_REAL)),
        (
            "Pr(>F)",
            column(
                &|source| {
                    f_test(mean_square(source) / yardstick, source.df as f64, fit.residual_df)
                },
                NA_REAL,
            ),
        ),
    ];
    let rows = sources
        .iter()
        .map(|source| labels.at(source.term - 1).unwrap_or_default())
        .chain(["Residuals".into()])
        .collect();
    Ok(anova_table(
        columns,
        rows,
        vec![
            "Analysis of Variance Table\n".into(),
            format!("Response: {}", response_of(call, fit)?),
        ],
    ))
}

pub fn comparison_of(call: &mut Call, fits: &[LinearFit]) -> Result<Comparison> {
    Comparison::new(call, fits.iter().map(|fit| fit.value.clone()).collect())
}

/// What each row gains on the one above it, and NA for the first.
pub fn decreases(column: &[f64]) -> Vec<f64> {
    [NA_REAL].into_iter().chain(column.windows(2).map(|pair| pair[0] - pair[1])).collect()
}

/// The columns that test each row of a table against the one above, on the scale `variance`,
/// which has `variance_df` degrees of freedom.
pub fn test_columns(
    test: &str,
    df: &[f64],
    gains: &[f64],
    variance: f64,
    variance_df: f64,
) -> Vec<(&'static str, Value)> {
    let statistic = |(&df, gain): (&f64, &f64)| {
        Some(gain / variance * df.signum())
            .filter(|x| df != 0.0 && !df.is_nan() && (*x >= 0.0 || x.is_nan()))
            .unwrap_or(NA_REAL)
    };
    let statistics = df.iter().zip(gains).map(statistic).zip(df.iter().map(|df| df.abs()));
    if test != "F" {
        return vec![("Pr(>Chi)", statistics.map(|(x, df)| chi_squared_test(x, df)).collect())];
    }
    let ratios = statistics.map(|(x, df)| (if x.is_nan() { x } else { x / df }, df));
    vec![
        ("F", ratios.clone().map(|(f, _)| f).collect()),
        ("Pr(>F)", ratios.map(|(f, df)| f_test(f, df, variance_df)).collect()),
    ]
}

fn of_models(call: &mut Call, fits: &[LinearFit]) -> Result<Value> {
    let comparison = comparison_of(call, fits)?;
    let heading = vec!["Analysis of Variance Table\n".into(), comparison.listing()];
    let (residual_df, unexplained): (Vec<f64>, Vec<f64>) =
        fits.iter().map(|fit| (fit.residual_df, fit.deviance())).unzip();
    let largest = &fits[comparison.largest()];
    let known = Some(call.arg::<f64>("scale")?).filter(|&scale| scale > 0.0);
    let variance = known.unwrap_or_else(|| largest.deviance() / largest.residual_df);
    let (df, gains) = (decreases(&residual_df), decreases(&unexplained));
    let tests = match call
        .value("test")?
        .non_null()
        .map(|_| call.choice_among("test", &["F", "Chisq", "LRT", "Cp"]))
        .transpose()?
    {
        None => Vec::new(),
        Some("Cp") => vec![(
            "Cp",
            fits.iter()
                .zip(&unexplained)
                .map(|(fit, rss)| rss + 2.0 * variance * fit.rank as f64)
                .collect(),
        )],
        Some(test) => comparison
            .untestable(call, known.is_none().then(|| comparison.largest()))?
            .blank_all(test_columns(test, &df, &gains, variance, largest.residual_df))?,
    };
    let columns = [
        vec![
            ("Res.Df", residual_df.into()),
            ("RSS", unexplained.into()),
            ("Df", df.into()),
            ("Sum of Sq", gains.into()),
        ],
        tests,
    ]
    .concat();
    Ok(anova_table(columns, Vector::counting(fits.len()), heading))
}

/// The layout of an analysis of variance, which its headers decide.
pub fn anova_layout(call: &mut Call, table: &Matrix, digits: usize) -> Result<EstimateLayout> {
    let headers = table.column_names().unwrap_or_default();
    let columns_where = |holds: &dyn Fn(&str) -> bool| {
        (0..headers.len()).filter(|&j| holds(headers[j].as_str())).collect::<Vec<_>>()
    };
    Ok(EstimateLayout {
        estimates: Vec::new(),
        statistics: columns_where(&|header| ["F", "F value", "Cp", "Chisq"].contains(&header)),
        zapped: columns_where(&|header| !header.ends_with("Df")),
        p_values: headers
            .last()
            .is_some_and(|last| ["Pr(", "P("].iter().any(|start| last.as_str().starts_with(start))),
        na: String::new(),
        ..EstimateLayout::new(call, digits)?
    })
}

fn print_anova(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 2)?);
    let table = match x.dimnames().along(1) {
        Some(_) if !DataFrame::is(&x) => {
            call.invoke("as.data.frame", args![x.clone().unclassed()])?
        }
        _ => x.clone(),
    };
    let Some(frame) = DataFrame::view(&table) else { bail!("'anova' object must have colnames") };
    for line in &Value::from(x.attribute("heading")).into_vector::<Text>()? {
        call.write(&format!("{line}\n"))?;
    }
    let numeric = frame.columns().iter().map(|column| {
        if column.kind() == Kind::Text {
            Factor::of(column).map(|factor| factor.codes().clone().bare().into())
        } else {
            Ok(column.clone())
        }
    });
    let table = Matrix::of(&frame.with_columns(numeric.collect::<Result<_>>()?).into())?;
    let text = anova_layout(call, &table, digits)?.render(&table, &call.style());
    call.write(&text).map(|()| x)
}
