//! Medians, quantiles and the measures of location and spread that rest on them.

use super::sample::{as_numbers, complete, or_na};
use crate::eval::{Builtin, Call};
use crate::library::dates::like;
use crate::linalg::sum::{sum, sum_pairs};
use crate::stats::missing::present;
use crate::stats::quantile::{self, QuantileType};
use crate::system::memory::room_for;

use crate::value::number::{NumberFormat, spell};
use crate::value::order::{Direction, order};
use crate::value::subscript::Positions;
use crate::value::{
    DataFrame, Element, Factor, Kind, NA_REAL, Result, Text, Value, Vector, is_time,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("median(x, na.rm = FALSE, ...)")
        .help("The middle value, or the mean of the two middle values.")
        .example("median(c(1, 9, 4, 2))"),
    Builtin::new("median.default(x, na.rm = FALSE, ...)", median).watching_dots(),
    Builtin::generic("quantile(x, ...)")
        .help("The values below which given shares of a sample lie.")
        .example("quantile(1:10, c(0.1, 0.9))"),
    Builtin::new(
        "quantile.default(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7, \
         digits = 7, fuzz, ...)",
        quantiles,
    )
    .watching_dots()
    .inert(&["na.rm"]),
    Builtin::new("IQR(x, na.rm = FALSE, type = 7)", interquartile_range)
        .inert(&["na.rm"])
        .help("The distance between the quartiles.")
        .example("IQR(1:10)"),
    Builtin::new(
        "mad(x, center = median(x), constant = 1.4826, na.rm = FALSE, low = FALSE, high = FALSE)",
        median_absolute_deviation,
    )
    .inert(&["center", "constant", "na.rm", "low", "high"])
    .help("The median distance from the median, scaled to estimate a normal standard deviation.")
    .example("mad(c(1, 2, 4, 50))"),
    Builtin::new("fivenum(x, na.rm = TRUE)", five_numbers)
        .inert(&["na.rm"])
        .help("Tukey's summary: the extremes, the hinges and the median.")
        .example("fivenum(1:10)"),
    Builtin::generic("weighted.mean(x, w, ...)")
        .help("The mean of x with weights w.")
        .example("weighted.mean(c(70, 90), c(3, 1))"),
    Builtin::new("weighted.mean.default(x, w, ..., na.rm = FALSE)", weighted_mean)
        .watching_dots()
        .inert(&["w", "na.rm"]),
    Builtin::new("ppoints(n, a = if (n <= 10) 3/8 else 1/2)", plotting_positions)
        .help("The probabilities at which a Q-Q plot places n observations.")
        .example("ppoints(5)"),
];

fn median(call: &mut Call) -> Result<Value> {
    call.advise_on_loose_numbers("na.rm");
    let x = call.value("x")?;
    if Factor::is(&x) || DataFrame::is(&x) {
        return Err(error!("need numeric data").hint("give one numeric column at a time"));
    }
    if x.is_null() {
        return Ok(x);
    } else if !x.is_atomic() {
        bail!("'x' must be atomic");
    }
    let middle: Value = if x.kind() == Kind::Text {
        let (sorted, known) = known_in_order(&x)?;
        match known {
            _ if known == 0 || known < x.len() && !call.arg::<bool>("na.rm")? => Text::NA.into(),
            _ if known % 2 == 1 => x.gather(&vec![sorted[known / 2]].into()),
            _ => call.invoke("mean", args![x.clone()])?,
        }
    } else {
        let mut values = complete(call, &x)?.unwrap_or_default();
        let is_average = !values.is_empty() && values.len() % 2 == 0;
        let middle =
            Value::from(if values.is_empty() { NA_REAL } else { quantile::median(&mut values) });
        if is_average { middle } else { middle.coerce_to(x.kind())? }
    };
    Ok(in_units_of(middle, &x))
}

/// The positions of `x` in order of size, and how many of them are not NA.
fn known_in_order(x: &Value) -> Result<(Vec<usize>, usize)> {
    let known = x.missing_mask().into_iter().filter(|missing| !missing).count();
    Ok((order(x, Direction::default())?, known))
}

/// The median of dates is a date, and that of durations a duration.
fn in_units_of(statistic: Value, x: &Value) -> Value {
    if is_time(x) { like(statistic, x) } else { statistic }
}

fn quantile_type(call: &mut Call) -> Result<QuantileType> {
    QuantileType::numbered(call.arg("type")?)
        .ok_or_else(|| error!("'type' must be an integer in 1..9"))
}

fn without_missing(call: &mut Call, x: &Value) -> Result<Vec<f64>> {
    complete(call, x)?.ok_or_else(|| {
        error!("missing values and NaN's not allowed if 'na.rm' is FALSE")
            .hint("add na.rm = TRUE to leave them out")
    })
}

fn quantiles(call: &mut Call) -> Result<Value> {
    const SLACK: f64 = 100.0 * f64::EPSILON;
    let (mut x, mut kind) = (call.value("x")?, quantile_type(call)?);
    // In R, leaving out what is missing happens to make a data frame a vector.
    if DataFrame::is(&x) && call.arg("na.rm")? {
        x = call.invoke("as.matrix", args![x])?;
    }
    kind.fuzz = call.optional("fuzz")?.unwrap_or(kind.fuzz);
    if !kind.fuzz.is_finite() {
        bail!("'fuzz' must be a finite number");
    }
    match Factor::view(&x) {
        Some(factor) if !factor.is_ordered() => bail!("(unordered) factors are not allowed"),
        Some(_) if !kind.never_averages() => bail!("'type' must be 1 or 3 for ordered factors"),
        None if x.kind() > Kind::Real => {
            return Err(error!("non-numeric argument to binary operator")
                .hint("quantile needs one numeric vector"));
        }
        _ => {}
    }
    let given = call.given::<Vector<f64>>("probs")?;
    let given = given.as_deref().unwrap_or(&[0.0, 0.25, 0.5, 0.75, 1.0]);
    if given.iter().any(|p| (p - 0.5).abs() > 0.5 + SLACK) {
        return Err(error!("'probs' outside [0,1]").hint("write 0.9 for 90%"));
    }
    let probabilities: Vec<f64> = given.iter().map(|p| p.clamp(0.0, 1.0)).collect();
    let mut values = without_missing(call, &x)?;
    let found: Value = if values.is_empty() {
        vec![NA_REAL; probabilities.len()].into()
    } else {
        kind.quantiles(&mut values, &probabilities).into()
    };
    let found = if Factor::is(&x) {
        Factor::like(found.coerce_to(Kind::Integer)?, &x)
    } else {
        in_units_of(found, &x)
    };
    let is_named = call.arg("names")? && !probabilities.is_empty();
    let digits = call.arg::<usize>("digits")?.clamp(1, 22);
    Ok(found.with_names(is_named.then(|| percent_labels(&probabilities, digits))))
}

/// "25%" for 0.25. A hundred or more labels share their decimals.
fn percent_labels(probabilities: &[f64], digits: usize) -> Vector<Text> {
    let percents: Vec<f64> = probabilities.iter().map(|p| 100.0 * p).collect();
    let shared = (percents.len() >= 100).then(|| NumberFormat::fit(&percents, digits, 0, 0));
    let label = |&percent: &f64| match shared {
        _ if percent.is_nan() => Text::default(),
        Some(format) => format!("{}%", format.spell(percent)).into(),
        None if percent.fract() == 0.0 => format!("{}%", spell(percent, digits)).into(),
        None => format!("{}%", NumberFormat::fit(&[percent], digits, 400, 0).spell(percent)).into(),
    };
    percents.iter().map(label).collect()
}

fn interquartile_range(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let mut values = without_missing(call, &x)?;
    Ok(or_na(quantile::interquartile_range(&mut values, quantile_type(call)?)).into())
}

fn median_absolute_deviation(call: &mut Call) -> Result<Value> {
    let x: Value = call.arg::<Vector<f64>>("x")?.into();
    let Some(mut values) = complete(call, &x)? else { return Ok(NA_REAL.into()) };
    let center = call.given("center")?.unwrap_or_else(|| quantile::median(&mut values));
    values.iter_mut().for_each(|x| *x = (*x - center).abs());
    let (low, high) = quantile::middle_pair(&mut values);
    let deviation = match (call.arg("low")?, call.arg("high")?) {
        (true, true) => bail!("'low' and 'high' cannot be both TRUE"),
        (true, false) => low,
        (false, true) => high,
        (false, false) => low.midpoint(high),
    };
    let spread = call.arg::<f64>("constant")? * or_na(deviation);
    if x.inherits("Date") || x.inherits("POSIXct") {
        let unit = if x.inherits("Date") { "days" } else { "secs" };
        return call.invoke("as.difftime", args![spread, "units" => unit]);
    }
    Ok(in_units_of(spread.into(), &x))
}

fn five_numbers(call: &mut Call) -> Result<Value> {
    let x: Value = call.arg::<Vector<f64>>("x")?.into();
    let Some(mut values) = complete(call, &x)?.filter(|values| !values.is_empty()) else {
        return Value::NA.recycle(5);
    };
    let numbers = in_units_of(quantile::five_numbers(&mut values).to_vec().into(), &x);
    let Some(names) = x.names() else { return Ok(numbers) };
    let (sorted, known) = known_in_order(&x)?;
    let named_after = quantile::five_number_positions(known).map(|(below, _)| sorted[below]);
    Ok(numbers.with_names(Some(Positions::from(named_after.to_vec()).gather(&names))))
}

fn weighted_mean(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    if Factor::is(&given) {
        call.warn("a factor has no mean: returning NA")?;
        return Ok(NA_REAL.into());
    }
    let mut x = as_numbers(call, &given)?;
    let mut weights = call.optional("w")?.unwrap_or_else(|| Vector::from(vec![1.0; x.len()]));
    if weights.len() != x.len() {
        bail!("'x' and 'w' must have the same length");
    }
    if call.arg("na.rm")? {
        weights = Positions::of_true(x.iter().map(|x| !x.is_na())).gather(&weights);
        x = present(&x).into();
    }
    // A weight of zero leaves its value out, even if that is missing.
    let total = sum_pairs(&x, &weights, |x, weight| if weight == 0.0 { 0.0 } else { x * weight });
    Ok(in_units_of((total.value() / sum(&weights)).into(), &given))
}

fn plotting_positions(call: &mut Call) -> Result<Value> {
    let given = call.value("n")?;
    let n = if given.len() == 1 { call.arg::<f64>("n")? as usize } else { given.len() };
    room_for::<f64>(n)?;
    let offset = call.given("a")?.unwrap_or(quantile::plotting_offset(n));
    Ok(quantile::plotting_positions(n, offset).collect())
}
