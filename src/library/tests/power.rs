//! Power and sample size: any one quantity of a design, given the others.

use super::result::text_of;
use crate::eval::{Builtin, Call};
use crate::print::elements::spell;
use crate::stats::hypothesis::power::{self, Rejection};
use crate::system::interrupt;
use crate::value::{Result, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "power.t.test(n = NULL, delta = NULL, sd = 1, sig.level = 0.05, power = NULL, \
         type = c(\"two.sample\", \"one.sample\", \"paired\"), alternative = c(\"two.sided\", \
         \"one.sided\"), strict = FALSE, tol = .Machine$double.eps^0.25)",
        t_test_power,
    )
    .help("The power of a t test, or the quantity left NULL that gives a stated power.")
    .example("power.t.test(delta = 1, sd = 1.5, power = 0.9)"),
    Builtin::new(
        "power.prop.test(n = NULL, p1 = NULL, p2 = NULL, sig.level = 0.05, power = NULL, \
         alternative = c(\"two.sided\", \"one.sided\"), strict = FALSE, \
         tol = .Machine$double.eps^0.25)",
        proportions_power,
    )
    .help("The power to tell two proportions apart, or the quantity left NULL that gives it.")
    .example("power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9)"),
    Builtin::new(
        "power.anova.test(groups = NULL, n = NULL, between.var = NULL, within.var = NULL, \
         sig.level = 0.05, power = NULL)",
        one_way_power,
    )
    .help("The power of a balanced one-way analysis, or the quantity left NULL that gives it.")
    .example("power.anova.test(4, 5, between.var = 1, within.var = 3)"),
    Builtin::new("print.power.htest(x, digits = NULL, ...)", print_power).invisible(),
];

const LEVELS: [f64; 2] = [1e-10, 1.0 - 1e-10];

/// A quantity's parameter, and the range in which to look for it given the others.
type Quantity = (&'static str, fn(&[f64]) -> [f64; 2]);

/// The `quantities` and then the power, with the one that was left NULL worked out.
fn complete_design(
    call: &mut Call,
    quantities: &[Quantity],
    power_of: &dyn Fn(&[f64]) -> f64,
) -> Result<Vec<(&'static str, Value)>> {
    let names: Vec<&str> = quantities.iter().map(|quantity| quantity.0).chain(["power"]).collect();
    let given: Vec<Option<Vector<f64>>> =
        names.iter().map(|name| call.optional(name)).collect::<Result<_>>()?;
    let [unknown] = (0..given.len()).filter(|&i| given[i].is_none()).collect::<Vec<_>>()[..] else {
        let others: String =
            names[..names.len() - 2].iter().map(|name| format!("'{name}', ")).collect();
        bail!("exactly one of {others}'power', and 'sig.level' must be NULL");
    };
    for (name, values) in names.iter().zip(&given).skip(names.len() - 2) {
        if !values.iter().flatten().all(|p| (0.0..=1.0).contains(p)) {
            bail!("'{name}' must be numeric in [0, 1]");
        }
    }
    let tolerance = if call.has_parameter("tol") { call.given("tol")? } else { None };
    let solve = |case: usize| {
        interrupt::poll()?;
        let known: Vec<f64> = given
            .iter()
            .map(|values| values.as_ref().map_or(f64::NAN, |values| values.cycled(case)))
            .collect();
        let Some((name, range)) = quantities.get(unknown) else { return Ok(power_of(&known)) };
        let shortfall = |x: f64| {
            let mut trial = known.clone();
            trial[unknown] = x;
            power_of(&trial) - known[quantities.len()]
        };
        power::solve(&shortfall, range(&known), tolerance.unwrap_or(f64::EPSILON.powf(0.25)))
            .ok_or_else(|| error!("no value of '{name}' gives this power"))
    };
    let cases = given.iter().flatten().map(Vector::len).max().unwrap_or(0);
    let found: Vector<f64> = (0..cases).map(solve).collect::<Result<_>>()?;
    Ok(names
        .into_iter()
        .zip(given)
        .map(|(name, values)| (name, values.unwrap_or(found.clone()).into()))
        .collect())
}

fn calculation(
    mut fields: Vec<(&'static str, Value)>,
    note: Option<&str>,
    test: &str,
) -> Result<Value> {
    fields.extend([("note", note.into()), ("method", format!("{test} power calculation").into())]);
    Ok(Value::record(fields).with_class(&["power.htest"]))
}

/// The alternative's name, and where the test rejects, but for its level.
fn sides(call: &mut Call) -> Result<(&'static str, Rejection)> {
    let name = call.choice("alternative")?;
    Ok((
        name,
        Rejection { level: f64::NAN, two_sided: name == "two.sided", strict: call.arg("strict")? },
    ))
}

fn t_test_power(call: &mut Call) -> Result<Value> {
    let (samples, test, note) = match call.choice("type")? {
        "two.sample" => (2.0, "Two-sample t test", Some("n is number in *each* group")),
        "one.sample" => (1.0, "One-sample t test", None),
        _ => (
            1.0,
            "Paired t test",
            Some("n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
        ),
    };
    let (alternative, rejection) = sides(call)?;
    let size = |delta: f64| if rejection.two_sided { delta.abs() } else { delta };
    let quantities: [Quantity; 4] = [
        ("n", |_| [2.0, 1e7]),
        ("delta", |known| [1e-7 * known[2], 1e7 * known[2]]),
        ("sd", |known| [1e-7 * known[1].abs(), 1e7 * known[1].abs()]),
        ("sig.level", |_| LEVELS),
    ];
    let mut fields = complete_design(call, &quantities, &|x| {
        power::t_test(x[0], samples, size(x[1]) / x[2], Rejection { level: x[3], ..rejection })
    })?;
    if let Some((_, deltas)) = fields.iter_mut().find(|(name, _)| *name == "delta") {
        *deltas = deltas.coerce::<f64>()?.iter().map(|&delta| size(delta)).collect();
    }
    fields.push(("alternative", alternative.into()));
    calculation(fields, note, test)
}

fn proportions_power(call: &mut Call) -> Result<Value> {
    let (alternative, rejection) = sides(call)?;
    let quantities: [Quantity; 4] = [
        ("n", |_| [1.0, 1e7]),
        ("p1", |known| [0.0, known[2]]),
        ("p2", |known| [known[1], 1.0]),
        ("sig.level", |_| LEVELS),
    ];
    let mut fields = complete_design(call, &quantities, &|x| {
        power::proportions(x[0], x[1], x[2], Rejection { level: x[3], ..rejection })
    })?;
    fields.push(("alternative", alternative.into()));
    calculation(fields, Some("n is number in *each* group"), "Two-sample comparison of proportions")
}

fn one_way_power(call: &mut Call) -> Result<Value> {
    let quantities: [Quantity; 5] = [
        ("groups", |_| [2.0, 100.0]),
        ("n", |_| [2.0, 1e5]),
        ("between.var", |known| [1e-7 * known[3], 1e7 * known[3]]),
        ("within.var", |known| [1e-7 * known[2], 1e7 * known[2]]),
        ("sig.level", |_| LEVELS),
    ];
    let fields =
        complete_design(call, &quantities, &|x| power::one_way(x[0], x[1], x[2] / x[3], x[4]))?;
    calculation(fields, Some("n is number in each group"), "Balanced one-way analysis of variance")
}

fn print_power(call: &mut Call) -> Result<Value> {
    let (x, mut style) = (call.value("x")?, call.style().for_cells());
    style.digits = call.digits()?.unwrap_or(style.digits);
    let mut text = format!("\n     {} \n\n", text_of(&x, "method"));
    for (name, value) in x.names().iter().flatten().zip(x.elements::<Value>().unwrap_or_default()) {
        if name != "method" && name != "note" {
            let shown = spell(value, &style).join(", ");
            text += &format!("{name:>15} = {shown}\n");
        }
    }
    let note = text_of(&x, "note");
    call.write(&if note.is_empty() { text + "\n" } else { format!("{text}\nNOTE: {note}\n\n") })?;
    Ok(x)
}
