//! Whether repeated measures are spherical, and F tests that allow for their not being so.

use super::manova::Variation;
use super::transformation::Transformation;
use crate::eval::{Builtin, Call, component};
use crate::library::models::lm::anova::{chi_squared_test, f_test};
use crate::library::models::lm::fit::LinearFit;
use crate::print::deparse::Deparser;
use crate::print::format::format_reals;
use crate::value::{Matrix, NA_REAL, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("SSD(object, ...)")
        .help("The sums of squares and products of the residuals of several responses.")
        .example("SSD(lm(cbind(mpg, hp) ~ wt, mtcars))$SSD"),
    Builtin::new("SSD.mlm(object, ...)", sums_of_products),
    Builtin::generic("estVar(object, ...)")
        .help("The covariance matrix of the errors of several responses.")
        .example("estVar(lm(cbind(mpg, hp) ~ wt, mtcars))"),
    Builtin::new("estVar.SSD(object, ...)", covariance),
    Builtin::new("estVar.mlm(object, ...)", covariance),
    Builtin::generic("mauchly.test(object, ...)")
        .help("Tests whether contrasts among repeated measures have a spherical covariance.")
        .example("mauchly.test(lm(as.matrix(iris[1:3]) ~ 1), X = ~1)"),
    Builtin::new("mauchly.test.SSD(object, Sigma, T, M, X, idata, ...)", mauchly)
        .inert(&["M", "X", "idata"]),
    Builtin::new("mauchly.test.mlm(object, Sigma, T, M, X, idata, ...)", mauchly)
        .inert(&["M", "X", "idata"]),
];

fn sums_of_products(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let names = fit.residuals.column_names();
    let products = Matrix::from(Variation::of_residuals(&fit)?.products);
    Ok(Value::record([
        ("SSD", products.labelled(names.clone(), names).into()),
        ("call", fit.field("call")),
        ("df", fit.field("df.residual")),
    ])
    .with_class(&["SSD"]))
}

/// The argument `object` as an "SSD".
fn sums_argument(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    if object.inherits("SSD") { Ok(object) } else { call.invoke("SSD", args![object]) }
}

fn covariance(call: &mut Call) -> Result<Value> {
    let sums = sums_argument(call)?;
    call.invoke("/", args![sums.field("SSD"), sums.field("df")])
}

fn mauchly(call: &mut Call) -> Result<Value> {
    let sums = sums_argument(call)?;
    let products: Matrix = component(&sums, "SSD")?;
    let df: f64 = component(&sums, "df")?;
    if products.rows != products.columns {
        bail!("the component 'SSD' must be a square matrix");
    }
    let transformation = Transformation::from_call(call, products.rows)?;
    let error = transformation.whitened(&transformation.of(&products.view().into_owned()));
    let q = error.nrows() as f64;
    let w = (&error * (q / error.trace())).determinant().max(0.0);

    // Box's expansion of the likelihood ratio in chi-squared distributions, to its second term.
    let effective_df = df - (2.0 * q * q + q + 2.0) / (6.0 * q);
    // Counting all the responses in the linear term was fitted to R's p-values.
    let cubic = 2.0 * q.powi(3) + 6.0 * q * q + 3.0 * products.rows as f64 + 2.0;
    let second = (q + 2.0) * (q - 1.0) * (q - 2.0) * cubic / (288.0 * (q * effective_df).powi(2));
    let tail =
        |more: f64| chi_squared_test(-effective_df * w.ln(), q * (q + 1.0) / 2.0 - 1.0 + more);
    let p = if q == 1.0 { 1.0 } else { tail(0.0) + second * (tail(4.0) - tail(0.0)) };

    let method = [vec!["Mauchly's test of sphericity".to_string()], transformation.note].concat();
    let made_by = Deparser::default().lines(&sums.field("call").into());
    Ok(Value::record([
        ("statistic", Value::named([("W", w)])),
        ("p.value", p.into()),
        ("method", Value::texts(method)),
        ("data.name", Value::texts(made_by.iter().map(|line| format!("SSD matrix from {line}")))),
    ])
    .with_class(&["htest"]))
}

/// The columns that test each hypothesis by F, and the lines that give the corrections.
pub fn corrected_tests(
    hypotheses: &[Option<Variation>],
    error: &Variation,
    transformation: &Transformation,
) -> (Vec<(&'static str, Value)>, Vec<String>) {
    let spread = transformation.whitened(&error.products);
    let q = spread.nrows() as f64;
    let greenhouse_geisser = (&spread / spread.trace()).norm_squared().recip() / q;
    let huynh_feldt = ((error.df + 1.0) * q * greenhouse_geisser - 2.0)
        / (q * (error.df - q * greenhouse_geisser));
    let test = |hypothesis: &Option<Variation>| {
        let Some(Variation { products, df }) = hypothesis else { return [NA_REAL; 6] };
        let f = (transformation.whitened(products).trace() / df) / (spread.trace() / error.df);
        let p = |epsilon: f64| f_test(f, epsilon * q * df, epsilon * q * error.df);
        [f, q * df, q * error.df, p(1.0), p(greenhouse_geisser), p(huynh_feldt.min(1.0))]
    };
    let rows: Vec<[f64; 6]> = hypotheses.iter().map(test).collect();
    let headers = ["F", "num Df", "den Df", "Pr(>F)", "G-G Pr", "H-F Pr"].into_iter().enumerate();
    let columns = headers.map(|(j, header)| (header, rows.iter().map(|row| row[j]).collect()));
    let spelled = format_reals(&[greenhouse_geisser, huynh_feldt], 4, 0);
    let note = vec![
        format!("Greenhouse-Geisser epsilon: {}", spelled[0]),
        format!("Huynh-Feldt epsilon:        {}", spelled[1]),
        String::new(),
    ];
    (columns.collect(), note)
}
