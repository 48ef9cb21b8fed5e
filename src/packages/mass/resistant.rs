//! Least trimmed squares, least quantile of squares, and S-estimates.

use super::matrix_form::Given;
use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::library::models::arguments::refuse_strays;
use crate::library::models::components::as_list;
use crate::library::models::estimates::report_digits;
use crate::library::models::formulas::with_arguments;
use crate::library::models::heading::heading;
use crate::library::models::lm::summary_printing::print_coefficients;
use crate::library::models::new_data::NewData;
use crate::print::format::format_reals;
use crate::stats::resistant::{Candidate, Criterion, Resistant, next_subset, random_subset};
use crate::stats::special::choose;
use crate::system::interrupt::Interrupted;
use crate::value::{Argument, Language, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "lqs(formula, data, ..., method = c(\"lts\", \"lqs\", \"lms\", \"S\"), subset, \
         na.action, model = TRUE, contrasts = NULL, x, y)",
        |call| fit(call, None),
    )
    .lazy()
    .dispatching()
    .inert(&["method", "subset", "contrasts"])
    .help(
        "A regression through the better half of the points, which outliers cannot move (from \
         MASS).",
    )
    .example("lqs(calls ~ year, phones)"),
    Builtin::new(
        "lqs.formula(formula, data, ..., method = c(\"lts\", \"lqs\", \"lms\", \"S\"), subset, \
         na.action, model = TRUE, contrasts = NULL, x, y)",
        |call| fit(call, None),
    )
    .lazy()
    .inert(&["method", "contrasts"]),
    Builtin::new(
        "ltsreg(formula, data, ..., subset, na.action, model = TRUE, contrasts = NULL, x, y)",
        |call| fit(call, Some("lts")),
    )
    .lazy()
    .inert(&["subset", "contrasts"])
    .help("Least trimmed squares: lqs with method = \"lts\" (from MASS).")
    .example("ltsreg(calls ~ year, phones)"),
    Builtin::new(
        "lmsreg(formula, data, ..., subset, na.action, model = TRUE, contrasts = NULL, x, y)",
        |call| fit(call, Some("lms")),
    )
    .lazy()
    .inert(&["subset", "contrasts"])
    .help("Least median of squares: lqs with method = \"lms\" (from MASS).")
    .example("lmsreg(calls ~ year, phones)"),
    Builtin::new("predict.lqs(object, newdata, na.action = na.pass, ...)", predict)
        .inert(&["na.action"]),
    Builtin::new("print.lqs(x, digits, ...)", print).invisible(),
];

/// The cutoff of the biweight that gives an S-estimate a breakdown point of one half.
pub const CUTOFF: f64 = 1.548;

/// The number of residuals that least trimmed squares keeps.
pub fn trimmed(rows: usize, columns: usize) -> Criterion {
    Criterion::Trimmed(rows / 2 + columns.div_ceil(2))
}

/// The best fit to subsets of `size` rows, and R's sentence on how many were singular.
pub fn search(
    call: &mut Call,
    problem: &Resistant,
    size: usize,
    samples: &Value,
) -> Result<(Candidate, String)> {
    let (rows, columns) = problem.x.shape();
    let kept = match problem.criterion {
        Criterion::Trimmed(kept) | Criterion::Quantile(kept) => kept,
        Criterion::Scale(_) => 1,
    };
    if columns == 0 || !(columns..rows).contains(&size) {
        bail!("'psamp' must be at least the number of coefficients, and less than that of rows");
    } else if !(1..rows).contains(&kept) {
        bail!("'quantile' must be at most {}", rows - 1);
    } else if problem.x.iter().chain(problem.y).any(|x| !x.is_finite()) {
        bail!("missing values are not allowed");
    }
    let (best, singular) =
        try_subsets(call, rows, size, samples, &|subsets| problem.search(subsets))?;
    let Some(best) = best else { bail!("'lqs' failed: all the samples were singular") };
    Ok((best, singular))
}

type Subsets<'a> = dyn Iterator<Item = Vec<usize>> + 'a;

/// Gives the best of some subsets of rows, and how many of them were singular.
type Judge<'a, T> = dyn Fn(&mut Subsets) -> std::result::Result<(T, usize), Interrupted> + 'a;

/// The best of the subsets that `samples` asks for, and R's sentence on how many were singular.
/// `samples` is a count, or "exact", "sample" or "best".
pub fn try_subsets<T>(
    call: &mut Call,
    rows: usize,
    size: usize,
    samples: &Value,
    judge: &Judge<T>,
) -> Result<(T, String)> {
    const FEW: f64 = 5000.0;
    let all = choose(rows as f64, size as f64);
    let drawn = match (samples.as_str(), samples.first::<f64>()) {
        (Some("exact"), _) => None,
        (Some("best"), _) if all < FEW => None,
        (Some("best" | "sample"), _) => Some((500 * size).min(3000)),
        (None, Some(count @ 1.0..)) => (count <= all).then_some(count as usize),
        _ => bail!("'nsamp' must be a count, \"best\", \"exact\" or \"sample\""),
    };
    let (best, singular) = match drawn {
        None => {
            let first = Some(Vec::from_iter(0..size));
            judge(&mut std::iter::successors(first, |last| next_subset(last, rows)))?
        }
        Some(count) => with_generator(call.session, |generator| {
            judge(&mut (0..count).map(|_| random_subset(rows, size, generator)))
        })??,
    };
    let count = drawn.map_or(all, |count| count as f64);
    Ok((best, format!("{singular} singular samples of size {size} out of {count}")))
}

fn fit(call: &mut Call, fixed_method: Option<&'static str>) -> Result<Value> {
    refuse_strays(call, &["quantile", "nsamp", "psamp", "adjust", "k0", "intercept"])?;
    let method = fixed_method.map_or_else(|| call.choice("method"), Ok)?;
    let add_intercept = call.dot("intercept")?.unwrap_or(true);
    let given = Given::of(call, add_intercept)?;
    let regression = &given.regression;
    let (matrix, y) = (&regression.matrix, regression.adjusted()?);
    let x = matrix.design().to_matrix()?;
    let (rows, columns) = x.shape();
    let criterion = match (method, call.dot("quantile")?) {
        _ if y.columns > 1 => bail!("{}() needs one response", call.name()),
        ("S", _) => Criterion::Scale(call.dot("k0")?.unwrap_or(CUTOFF)),
        ("lms", _) => Criterion::Quantile(rows.div_ceil(2)),
        ("lqs", given) => Criterion::Quantile(given.unwrap_or((rows + columns).div_ceil(2))),
        (_, given) => given.map_or(trimmed(rows, columns), Criterion::Trimmed),
    };
    let adjust = matrix.intercept && call.dot("adjust")?.unwrap_or(true);
    let problem = Resistant { x: x.as_view(), y: y.column(0), criterion, adjust };
    let (size, samples) = (call.dot("psamp")?, call.dot("nsamp")?.unwrap_or("best".into()));
    let (mut best, singular) = search(call, &problem, size.unwrap_or(columns), &samples)?;
    let (coefficients, scales) = problem.finish(&best);
    let residuals = problem.residuals(&coefficients);
    let fitted =
        regression.responses.column(0).iter().zip(&residuals).map(|(y, r)| y - r).collect();
    let by_row =
        |numbers: Vec<f64>| Value::from(numbers).with_names(Some(matrix.row_names.clone()));
    best.rows.sort_unstable();
    let mut components = vec![
        ("crit", best.criterion.into()),
        ("sing", singular.into()),
        (
            "coefficients",
            Value::named(matrix.names.iter().cloned().zip(coefficients.iter().copied())),
        ),
        ("bestone", best.rows.iter().map(|&i| i as i32 + 1).collect()),
        ("fitted.values", by_row(fitted)),
        ("residuals", by_row(residuals)),
        ("scale", scales.into()),
    ];
    components.extend(given.origin(call)?);
    let mut fit = as_list(components);
    let named = fixed_method.map(|method| Argument::named("method", method));
    let made_by = Language::new(Value::symbol("lqs.formula"), call.matched()?.arguments.clone());
    fit.set_field(
        "call",
        given.has_formula().then(|| with_arguments(&made_by, Vec::from_iter(named))),
    )?;
    Ok(fit.with_class(&["lqs"]))
}

fn predict(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let Some(new) = NewData::given(call, &fit)? else { return call.invoke("fitted", args![fit]) };
    let b = Value::from(fit.field("coefficients"));
    new.check_width(b.len())?;
    Ok(Value::from(new.linear_predictor(&b.into_vector::<f64>()?))
        .with_names(Some(new.matrix.row_names)))
}

fn print(call: &mut Call) -> Result<Value> {
    let (fit, digits) = (call.value("x")?, report_digits(call, 3)?);
    let made_by = fit.field("call").map(|_| heading(&fit) + "\n");
    call.write(&(made_by.unwrap_or_default() + "Coefficients:\n"))?;
    print_coefficients(call, &fit.field("coefficients").into(), digits)?;
    let scales = format_reals(&Value::from(fit.field("scale")).into_vector::<f64>()?, digits, 0);
    call.write(&format!("\nScale estimates {} \n\n", scales.join(" "))).map(|()| fit)
}
