//! Comparing every pair of groups, and adjusting p-values for their number.

use super::inputs::{alternative, both_names, numeric};
use super::proportions::successes_and_trials;
use super::result::text_of;
use crate::eval::{Builtin, Call, component};
use crate::library::factors::levels::as_factor;
use crate::print::Style;
use crate::print::p_values::format_pval;
use crate::stats::hypothesis::means::{Sample, Studentised, pooled_variance};
use crate::stats::hypothesis::multiplicity::Adjustment;
use crate::stats::missing::present;
use crate::system::interrupt;
use crate::system::memory::{MAX_LENGTH, filled};
use crate::value::subscript::Positions;
use crate::value::{Arg, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("p.adjust(p, method = p.adjust.methods, n = length(p))", adjust)
        .help("Adjusts p-values for the number of tests, by default with Holm's method.")
        .example("p.adjust(c(0.01, 0.02, 0.04), \"BH\")"),
    Builtin::constant("p.adjust.methods", |_| Ok(Value::texts(ADJUSTMENTS.map(|(name, _)| name))))
        .help("The methods that p.adjust knows.")
        .example("p.adjust.methods"),
    Builtin::new(
        "pairwise.t.test(x, g, p.adjust.method = p.adjust.methods, pool.sd = !paired, \
         paired = FALSE, alternative = c(\"two.sided\", \"less\", \"greater\"), ...)",
        pairwise_t,
    )
    .help("A t test for each pair of groups, with adjusted p-values.")
    .example("pairwise.t.test(c(1, 2, 4, 6, 9, 8), gl(3, 2))"),
    Builtin::new(
        "pairwise.wilcox.test(x, g, p.adjust.method = p.adjust.methods, paired = FALSE, ...)",
        pairwise_wilcoxon,
    )
    .inert(&["paired"])
    .help("A rank test for each pair of groups, with adjusted p-values.")
    .example("pairwise.wilcox.test(c(1, 2, 4, 6, 9, 8), gl(3, 2))"),
    Builtin::new(
        "pairwise.prop.test(x, n, p.adjust.method = p.adjust.methods, ...)",
        pairwise_proportions,
    )
    .inert(&["n"])
    .help("A test of equal proportions for each pair of groups, with adjusted p-values.")
    .example("pairwise.prop.test(c(15, 25, 35), c(50, 50, 50))"),
    Builtin::new("pairwise.table(compare.levels, level.names, p.adjust.method)", pairwise_table)
        .help("The adjusted p-values that a function of two groups' numbers gives for each pair.")
        .example("pairwise.table(function(i, j) 0.01 * i, c(\"a\", \"b\", \"c\"), \"holm\")"),
    Builtin::new(
        "print.pairwise.htest(x, digits = max(1L, getOption(\"digits\") - 5L), ...)",
        print_pairwise,
    )
    .invisible()
    .unsupported(&["..."]),
];

const ADJUSTMENTS: [(&str, Adjustment); 8] = [
    ("holm", Adjustment::Holm),
    ("hochberg", Adjustment::Hochberg),
    ("hommel", Adjustment::Hommel),
    ("bonferroni", Adjustment::Bonferroni),
    ("BH", Adjustment::BenjaminiHochberg),
    ("BY", Adjustment::BenjaminiYekutieli),
    ("fdr", Adjustment::BenjaminiHochberg),
    ("none", Adjustment::None),
];

fn adjustment(call: &mut Call, parameter: &str) -> Result<(&'static str, Adjustment)> {
    let chosen = call.choice_among(parameter, &ADJUSTMENTS.map(|(name, _)| name))?;
    Ok(ADJUSTMENTS.into_iter().find(|&(name, _)| name == chosen).unwrap_or(ADJUSTMENTS[0]))
}

fn known(p: &[f64]) -> usize {
    p.iter().filter(|p| !p.is_nan()).count()
}

fn adjust(call: &mut Call) -> Result<Value> {
    let (given, (_, method)) = (call.value("p")?, adjustment(call, "method")?);
    let mut p = given.coerce::<f64>()?.into_vec();
    let tests = call.given("n")?.unwrap_or(known(&p));
    if !(known(&p)..=MAX_LENGTH).contains(&tests) {
        bail!("n >= lp is not TRUE");
    }
    method.apply(&mut p, tests);
    Ok(Value::from(p).with_names(given.names()))
}

/// The responses in each group, missing ones included so that pairs stay in step.
struct Groups {
    responses: Vec<Vector<f64>>,
    levels: Vector<Text>,
}

impl Groups {
    fn from_call(call: &mut Call) -> Result<Self> {
        let (x, factor) = (
            numeric(&call.value("x")?, "x")?,
            call.value("g").and_then(|g| as_factor(call, &g))?.without_unused_levels(),
        );
        if x.len() != factor.len() {
            bail!("arguments must have same length");
        } else if factor.levels().len() < 2 {
            bail!("all observations are in the same group");
        }
        let responses =
            factor.members().into_iter().map(|rows| Positions::from(rows).gather(&x)).collect();
        Ok(Self { responses, levels: factor.levels().clone() })
    }

    /// Runs the built-in test `name` on two groups, with the arguments in `...`.
    fn test(&self, call: &mut Call, name: &str, i: usize, j: usize) -> Result<Value> {
        let (x, y) =
            (Value::from(self.responses[i].clone()), Value::from(self.responses[j].clone()));
        let mut arguments = args![x, y, "paired" => call.value("paired")?];
        // Short names spare the test from deparsing its data.
        arguments[..2].iter_mut().for_each(|arg| *arg = arg.clone().written_as(Value::symbol("x")));
        if call.has_parameter("alternative") {
            arguments
                .extend(call.raw("alternative").map(|arg| Arg::named("alternative", &arg.value)));
        }
        arguments.extend(call.dots()?);
        call.invoke(name, arguments)
    }
}

/// The adjusted p-values of each group against each earlier one.
fn compare(
    levels: &[Text],
    call: &mut Call,
    test: &mut dyn FnMut(&mut Call, usize, usize) -> Result<f64>,
) -> Result<Matrix> {
    let size = levels.len() - 1;
    let mut p = filled(size * size, NA_REAL)?;
    for (i, j) in (0..size).flat_map(|j| (j..size).map(move |i| (i, j))) {
        interrupt::poll()?;
        p[j * size + i] = test(call, i + 1, j)?;
    }
    let tests = known(&p);
    adjustment(call, "p.adjust.method")?.1.apply(&mut p, tests);
    let (later, earlier) = (levels[1..].to_vec(), levels[..size].to_vec());
    Ok(Matrix::new(p, size, size).labelled(Some(later.into()), Some(earlier.into())))
}

fn pairwise_table(call: &mut Call) -> Result<Value> {
    let (test, levels) =
        (call.function("compare.levels")?, call.arg::<Vector<Text>>("level.names")?);
    if levels.is_empty() {
        bail!("there are no groups to compare");
    }
    let mut p_value = |call: &mut Call, i: usize, j: usize| {
        Ok(call.apply(&test, args![i + 1, j + 1])?.first().unwrap_or(NA_REAL))
    };
    compare(&levels, call, &mut p_value).map(Value::from)
}

fn comparisons(call: &mut Call, method: &str, data: String, p: Matrix) -> Result<Value> {
    let fields = [
        ("method", method.into()),
        ("data.name", data.into()),
        ("p.value", p.into()),
        ("p.adjust.method", adjustment(call, "p.adjust.method")?.0.into()),
    ];
    Ok(Value::record(fields).with_class(&["pairwise.htest"]))
}

fn pairwise_t(call: &mut Call) -> Result<Value> {
    let (groups, paired, alternative) =
        (Groups::from_call(call)?, call.arg::<bool>("paired")?, alternative(call)?);
    let pooled = call.given("pool.sd")?.unwrap_or(!paired);
    let samples: Vec<Sample> = groups.responses.iter().map(|x| Sample::of(&present(x))).collect();
    let within = pooled_variance(&samples);
    let method = match (paired, pooled) {
        (true, true) => bail!("pooling of SD is incompatible with paired tests"),
        (true, false) => "paired t tests",
        (false, true) => "t tests with pooled SD",
        (false, false) => "t tests with non-pooled SD",
    };
    let p = compare(&groups.levels, call, &mut |call, i, j| match pooled {
        true => Ok(Studentised::pooled(samples[i], samples[j], within).p_value(0.0, alternative)),
        false => component(&groups.test(call, "t.test", i, j)?, "p.value"),
    })?;
    comparisons(call, method, both_names(call, "x", "g"), p)
}

fn pairwise_wilcoxon(call: &mut Call) -> Result<Value> {
    let (groups, mut method) = (Groups::from_call(call)?, None);
    let p = compare(&groups.levels, call, &mut |call, i, j| {
        let test = groups.test(call, "wilcox.test", i, j)?;
        method.get_or_insert_with(|| text_of(&test, "method"));
        component(&test, "p.value")
    })?;
    comparisons(call, &method.unwrap_or_default(), both_names(call, "x", "g"), p)
}

fn pairwise_proportions(call: &mut Call) -> Result<Value> {
    let (x, n, data) = successes_and_trials(call)?;
    if x.len() < 2 {
        bail!("too few groups");
    }
    let given = call.value("x")?;
    let levels = given.dimnames().along(0).or(given.names()).filter(|names| names.len() == x.len());
    let p =
        compare(&levels.unwrap_or_else(|| Vector::counting(x.len())), call, &mut |call, i, j| {
            let arguments = [args![vec![x[i], x[j]], vec![n[i], n[j]]], call.dots()?].concat();
            component(&call.invoke("prop.test", arguments)?, "p.value")
        })?;
    comparisons(call, "Pairwise comparison of proportions", data, p)
}

fn print_pairwise(call: &mut Call) -> Result<Value> {
    let (x, digits, style) =
        (call.value("x")?, call.arg::<usize>("digits")?.clamp(1, 22), call.style());
    let [method, data, adjustment] =
        ["method", "data.name", "p.adjust.method"].map(|name| text_of(&x, name));
    call.write(&format!("\n\tPairwise comparisons using {method} \n\ndata:  {data} \n\n"))?;
    let p: Vector<f64> = component(&x, "p.value")?;
    let cells = format_pval(&p, digits, f64::EPSILON).into_iter().zip(&p);
    let cells = cells.map(|(cell, p)| if p.is_nan() { "-".into() } else { cell });
    let table = Value::texts(cells).with_attributes(p.attributes().shape());
    call.print_styled(&table, &Style { quote: false, ..style })?;
    call.write(&format!("\nP value adjustment method: {adjustment} \n"))?;
    Ok(x)
}
