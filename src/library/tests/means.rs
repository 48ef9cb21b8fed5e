//! The t test, and the F test of two variances.

use super::HypothesisTest;
use super::inputs::{Samples, alternative, both_names, confidence_level, null_location};
use crate::eval::{Builtin, Call, component};
use crate::linalg::sum::dot;
use crate::stats::distributions::FisherF;
use crate::stats::hypothesis::means::{
    Sample, Studentised, pooled_variance, variance_ratio_interval,
};
use crate::value::{Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("t.test(x, ...)")
        .help("Tests a mean, or the difference of two, and gives its confidence interval.")
        .example("t.test(c(5.1, 4.9, 6.2, 5.8), mu = 5)"),
    Builtin::new(
        "t.test.default(x, y = NULL, alternative = c(\"two.sided\", \"less\", \"greater\"), \
         mu = 0, paired = FALSE, var.equal = FALSE, conf.level = 0.95, ...)",
        t_test,
    )
    .watching_dots(),
    Builtin::new(
        "t.test.formula(formula, data, subset, na.action, alternative = \"two.sided\", mu = 0, \
         paired = FALSE, var.equal = FALSE, conf.level = 0.95, ...)",
        t_test,
    )
    .lazy(),
    Builtin::new("Pair(x, y)", |call| {
        let columns = args!["x" => call.value("x")?, "y" => call.value("y")?];
        Ok(call.invoke("cbind", columns)?.with_class(&["Pair"]))
    })
    .help("Marks two samples as paired, on the left of a test's formula.")
    .example("t.test(Pair(c(5, 7, 9), c(4, 4, 7)) ~ 1)"),
    Builtin::generic("var.test(x, ...)")
        .help("Tests the ratio of the variances of two normal samples.")
        .example("var.test(c(1, 4, 9, 3), c(2, 3, 3, 4))"),
    Builtin::new(
        "var.test.default(x, y, ratio = 1, alternative = c(\"two.sided\", \"less\", \
         \"greater\"), conf.level = 0.95, ...)",
        variance_test,
    )
    .watching_dots(),
    Builtin::new(
        "var.test.formula(formula, data, subset, na.action, ratio = 1, \
         alternative = \"two.sided\", conf.level = 0.95, ...)",
        variance_test,
    )
    .lazy(),
];

/// The mean of `x`, or its difference from that of `y`.
fn studentised(x: Sample, y: Option<Sample>, pooled: bool) -> Result<Studentised> {
    let least = if pooled && y.is_some() { 1.0 } else { 2.0 };
    let difference = match y {
        _ if x.size < least => bail!("not enough 'x' observations"),
        None => Studentised::mean(x),
        Some(y) if y.size < least => bail!("not enough 'y' observations"),
        Some(y) if x.size + y.size < 3.0 => bail!("not enough observations"),
        Some(y) if pooled => Studentised::pooled(x, y, pooled_variance(&[x, y])),
        Some(y) => Studentised::welch(x, y),
    };
    let size = x.mean.abs().max(y.map_or(0.0, |y| y.mean.abs()));
    if difference.standard_error < 10.0 * f64::EPSILON * size {
        bail!("data are essentially constant");
    }
    Ok(difference)
}

fn t_test(call: &mut Call) -> Result<Value> {
    let (alternative, mu, level) =
        (alternative(call)?, null_location(call)?, confidence_level(call)?);
    let (samples, pooled) = (Samples::from_call(call)?, call.arg("var.equal")?);
    let (x, y) = (Sample::of(&samples.x), samples.y.as_deref().map(Sample::of));
    let difference = studentised(x, y, pooled)?;
    let test = HypothesisTest::new()
        .statistic("t", difference.t(mu))
        .parameters([("df", difference.df)])
        .p_value(difference.p_value(mu, alternative))
        .interval(difference.interval(level, alternative), level);
    let test = match (y, samples.levels.as_deref()) {
        (Some(y), Some([a, b])) => test
            .with(
                "estimate",
                Value::named([
                    (format!("mean in group {a}"), x.mean),
                    (format!("mean in group {b}"), y.mean),
                ]),
            )
            .null_value(&format!("difference in means between group {a} and group {b}"), mu),
        (Some(y), _) => test
            .with("estimate", Value::named([("mean of x", x.mean), ("mean of y", y.mean)]))
            .null_value("difference in means", mu),
        _ if samples.paired => {
            test.estimate("mean difference", x.mean).null_value("mean difference", mu)
        }
        _ => test.estimate("mean of x", x.mean).null_value("mean", mu),
    };
    let method = match y {
        Some(_) if pooled => " Two Sample t-test",
        Some(_) => "Welch Two Sample t-test",
        None if samples.paired => "Paired t-test",
        None => "One Sample t-test",
    };
    Ok(test
        .with("stderr", difference.standard_error)
        .alternative(alternative)
        .described(method, samples.name)
        .into())
}

/// A linear fit's estimate of the error variance, and its degrees of freedom.
pub fn residual_variance(call: &mut Call, fit: &Value) -> Result<(f64, f64)> {
    let df = call.invoke("df.residual", args![fit])?.first().unwrap_or(f64::NAN);
    let residuals = component::<Vector<f64>>(fit, "residuals")?;
    Ok((dot(&residuals, &residuals) / df, df))
}

fn variance_test(call: &mut Call) -> Result<Value> {
    let (alternative, level, null) =
        (alternative(call)?, confidence_level(call)?, call.arg::<f64>("ratio")?);
    if !null.is_finite() || null <= 0.0 {
        bail!("'ratio' must be a single positive number");
    }
    let are_fits = call.has_parameter("x")
        && call.value("x")?.inherits("lm")
        && call.value("y")?.inherits("lm");
    let ((x, df1), (y, df2), name) = if are_fits {
        let (x, y) = (call.value("x")?, call.value("y")?);
        (residual_variance(call, &x)?, residual_variance(call, &y)?, both_names(call, "x", "y"))
    } else {
        let samples = Samples::from_call(call)?;
        let spread = |mut x: Vec<f64>, name: &str| {
            x.retain(|x| x.is_finite());
            match Sample::of(&x) {
                sample if sample.size < 2.0 => bail!("not enough '{name}' observations"),
                sample => Ok((sample.variance, sample.df())),
            }
        };
        (spread(samples.x, "x")?, spread(samples.y.unwrap_or_default(), "y")?, samples.name)
    };
    let (ratio, distribution) = (x / y, FisherF { df1, df2 });
    Ok(HypothesisTest::new()
        .statistic("F", ratio / null)
        .parameters([("num df", df1 as i32), ("denom df", df2 as i32)])
        .p_value(alternative.p_value_in(&distribution, ratio / null))
        .interval(variance_ratio_interval(ratio, distribution, level, alternative), level)
        .estimate("ratio of variances", ratio)
        .null_value("ratio of variances", null)
        .alternative(alternative)
        .described("F test to compare two variances", name)
        .into())
}
