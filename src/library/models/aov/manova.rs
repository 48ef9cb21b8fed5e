//! Tests of a fit with several responses: of its terms in order, or against other fits.

use super::fitting::source_labels;
use super::sphericity::corrected_tests;
use super::transformation::Transformation;
use crate::eval::{Builtin, Call, converted};
use crate::library::models::components::Components;
use crate::library::models::estimates::report_digits;
use crate::library::models::lm::anova::{
    anova_layout, anova_table, comparison_of, f_test, sequential_sources,
};
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::lu::Lu;
use crate::linalg::sum::dot;
use crate::stats::multivariate::{Approximation, Statistic, roots};
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "summary.manova(object, test = c(\"Pillai\", \"Wilks\", \"Hotelling-Lawley\", \"Roy\"), \
         intercept = FALSE, tol = 1e-07, ...)",
        summary,
    )
    .inert(&["test"])
    .help("Tests each term on all the responses at once.")
    .example("summary(manova(cbind(mpg, hp) ~ wt, mtcars), test = \"Wilks\")"),
    Builtin::new("print.summary.manova(x, digits, ...)", print_summary).invisible(),
    Builtin::new(
        "anova.mlm(object, ..., \
         test = c(\"Pillai\", \"Wilks\", \"Hotelling-Lawley\", \"Roy\", \"Spherical\"), \
         Sigma, T, M, X, idata, tol = 1e-07)",
        anova,
    )
    .inert(&["test", "M", "X", "idata", "tol"]),
];

/// Sums of squares and products, with their degrees of freedom.
#[derive(Clone)]
pub struct Variation {
    pub products: DMatrix<f64>,
    pub df: f64,
}

impl Variation {
    pub fn of_residuals(fit: &LinearFit) -> Result<Self> {
        let residuals = fit.weighted_residuals()?;
        let product = |k: usize, l: usize| dot(residuals.column(k), residuals.column(l));
        Ok(Self {
            products: DMatrix::from_fn(residuals.columns, residuals.columns, product),
            df: fit.residual_df,
        })
    }

    fn of_terms(
        call: &mut Call,
        fit: &LinearFit,
        with_intercept: bool,
    ) -> Result<(Vec<Text>, Vec<Self>)> {
        let (sources, rows) = (sequential_sources(call, fit, 0)?, fit.triangle()?.unshifted());
        let (mut terms, mut start) = (Vec::new(), 0);
        for (source, label) in sources.iter().zip(source_labels(call, fit, &sources)?) {
            let effects =
                rows.view((start, fit.coefficients.rows), (source.df, fit.residuals.columns));
            start += source.df;
            if with_intercept || source.term > 0 {
                terms.push((
                    label,
                    Self { products: effects.tr_mul(&effects), df: source.df as f64 },
                ));
            }
        }
        Ok(terms.into_iter().unzip())
    }

    fn transformed(&self, by: &Transformation) -> Self {
        Self { products: by.of(&self.products), df: self.df }
    }

    fn roots(&self, error: &Self, tolerance: f64) -> Result<Vec<f64>> {
        roots(&self.products, &error.products, tolerance).ok_or_else(|| {
            error!("residuals have rank < {}", error.products.nrows())
                .hint("one response is a combination of the others, or there are too few rows")
        })
    }
}

/// The columns that test each hypothesis, with NA where there is none.
fn test_columns(
    call: &mut Call,
    hypotheses: &[Option<Variation>],
    error: &Variation,
) -> Result<Vec<(&'static str, Value)>> {
    let (name, tolerance) = (call.choice("test")?, call.arg("tol")?);
    let statistic = match name {
        "Pillai" => Statistic::Pillai,
        "Wilks" => Statistic::Wilks,
        "Roy" => Statistic::Roy,
        _ => Statistic::HotellingLawley,
    };
    let test = |hypothesis: &Option<Variation>| {
        let Some(hypothesis) = hypothesis else { return Ok([NA_REAL; 5]) };
        let Approximation { statistic, f, df } =
            statistic.test(&hypothesis.roots(error, tolerance)?, hypothesis.df, error.df);
        Ok([statistic, f, df.0, df.1, f_test(f, df.0, df.1)])
    };
    let rows = hypotheses.iter().map(test).collect::<Result<Vec<_>>>()?;
    let headers = [name, "approx F", "num Df", "den Df", "Pr(>F)"].into_iter().enumerate();
    Ok(headers.map(|(j, header)| (header, rows.iter().map(|row| row[j]).collect())).collect())
}

/// The same or, for `test = "Spherical"`, F tests, with any lines for the heading.
fn tests(
    call: &mut Call,
    hypotheses: &[Option<Variation>],
    error: &Variation,
    transformation: Option<&Transformation>,
) -> Result<(Components, Vec<String>)> {
    let (columns, corrections) = match transformation {
        Some(by) if call.choice("test")? == "Spherical" => corrected_tests(hypotheses, error, by),
        _ => (test_columns(call, hypotheses, error)?, Vec::new()),
    };
    let note = transformation.map(|by| by.note.clone()).unwrap_or_default();
    Ok((columns, [note, corrections].concat()))
}

fn table_of_terms(
    call: &mut Call,
    labels: &[Text],
    terms: &[Variation],
    error: &Variation,
    transformation: Option<&Transformation>,
) -> Result<Value> {
    let df = ("Df", terms.iter().chain([error]).map(|variation| variation.df as i32).collect());
    let hypotheses: Vec<_> = terms.iter().cloned().map(Some).chain([None]).collect();
    let rows = labels.iter().cloned().chain(["Residuals".into()]).collect();
    let (columns, notes) = tests(call, &hypotheses, error, transformation)?;
    let heading = [vec!["Analysis of Variance Table\n".into()], notes].concat();
    Ok(anova_table([vec![df], columns].concat(), rows, heading))
}

fn summary(call: &mut Call) -> Result<Value> {
    let (fit, with_intercept, tolerance): (LinearFit, _, _) =
        (call.arg("object")?, call.arg("intercept")?, call.arg("tol")?);
    let ((labels, terms), error) =
        (Variation::of_terms(call, &fit, with_intercept)?, Variation::of_residuals(&fit)?);
    let table: DataFrame =
        converted(table_of_terms(call, &labels, &terms, &error, None)?, "object")?;
    let (rows, responses) = (table.row_labels(), fit.coefficients.column_names());
    let products = |variation: &Variation| {
        Matrix::from(variation.products.clone())
            .labelled(responses.clone(), responses.clone())
            .into()
    };
    let roots =
        terms.iter().map(|term| term.roots(&error, tolerance)).collect::<Result<Vec<_>>>()?;
    let roots = DMatrix::from_fn(terms.len(), fit.residuals.columns, |i, j| roots[i][j]);
    Ok(Value::record([
        ("row.names", rows.clone().into()),
        ("SS", Value::list(terms.iter().chain([&error]).map(products)).with_names(Some(rows))),
        ("Eigenvalues", Matrix::from(roots).labelled(Some(labels.into()), None).into()),
        ("stats", Matrix::of(&table.into())?.into()),
    ])
    .with_class(&["summary.manova"]))
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 2)?);
    let table: Matrix = converted(x.field("stats").into(), "x")?;
    let text = anova_layout(call, &table, digits)?.render(&table, &call.style());
    call.write(&text).map(|()| x)
}

fn anova(call: &mut Call) -> Result<Value> {
    let mut fits: Vec<LinearFit> = vec![call.arg("object")?];
    for other in call.dots()? {
        fits.push(converted(other.value, "object")?);
    }
    let responses = fits[0].residuals.columns;
    if fits.iter().any(|fit| fit.residuals.columns != responses) {
        bail!("models have different numbers of responses");
    }
    let by = Transformation::from_call(call, responses)?;
    let error = |fit: &LinearFit| Ok(Variation::of_residuals(fit)?.transformed(&by));
    let errors = fits.iter().map(error).collect::<Result<Vec<_>>>()?;
    if let [fit] = &fits[..] {
        let (labels, terms) = Variation::of_terms(call, fit, true)?;
        let terms: Vec<Variation> = terms.iter().map(|term| term.transformed(&by)).collect();
        return table_of_terms(call, &labels, &terms, &errors[0], Some(&by));
    }
    let comparison = comparison_of(call, &fits)?;
    let heading = vec!["Analysis of Variance Table\n".into(), comparison.listing()];
    let difference = |pair: &[Variation]| {
        let df = pair[0].df - pair[1].df;
        (df != 0.0).then(|| Variation {
            products: (&pair[0].products - &pair[1].products) * df.signum(),
            df: df.abs(),
        })
    };
    let hypotheses: Vec<_> = [None].into_iter().chain(errors.windows(2).map(difference)).collect();
    let largest = comparison.largest();
    let generalised_variance = |error: &Variation| {
        let order = error.products.nrows() as f64;
        (Lu::new(error.products.as_view()).log_determinant().0 / order).exp() / error.df
    };
    let columns = vec![
        ("Res.Df", errors.iter().map(|error| error.df).collect()),
        ("Df", comparison.df_gained().into_iter().map(|df| 0.0 - df).collect()),
        ("Gen.var.", errors.iter().map(generalised_variance).collect()),
    ];
    let (tests, notes) = tests(call, &hypotheses, &errors[largest], Some(&by))?;
    let tests = comparison.untestable(call, Some(largest))?.blank_all(tests)?;
    let rows = Vector::counting(fits.len());
    Ok(anova_table([columns, tests].concat(), rows, [heading, notes].concat()))
}
