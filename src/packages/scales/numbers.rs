//! Numbers as labels: with commas, as percentages, as money.

use super::settings::{Settings, deferred};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::marks::Marks;
use crate::value::rounding::signif;
use crate::value::{Result, Text, Value, Vector};

/// Each format has three names: `percent(x)`, and `label_percent()` and `percent_format()`, which
/// give it as a function.
macro_rules! formats {
    ($($name:literal($parameters:literal) $work:expr, $help:literal;)* + $($others:expr),*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(concat!($name, "(x, ", $parameters, ")"), $work)
                .help($help)
                .example(concat!($name, "(c(0.25, 1500))")),
            Builtin::new(concat!("label_", $name, "(", $parameters, ")"), |call| deferred(call, $name))
                .help(concat!("A function that labels breaks as ", $name, "() does."))
                .example(concat!("label_", $name, "()(c(0.25, 1500))")),
            Builtin::new(concat!($name, "_format(", $parameters, ")"), |call| deferred(call, $name))
                .help(concat!("The same as label_", $name, "."))
                .example(concat!($name, "_format()(c(0.25, 1500))")),
        )* $($others),*];
    };
}

formats! {
    "number"("accuracy = NULL, scale = 1, prefix = \"\", suffix = \"\", big.mark = \" \", \
        decimal.mark = \".\", style_positive = \"none\", style_negative = \"hyphen\", \
        scale_cut = NULL, trim = TRUE, ...") number, "Numbers with just enough decimals to tell them apart.";
    "comma"("accuracy = NULL, scale = 1, prefix = \"\", suffix = \"\", big.mark = \",\", \
        decimal.mark = \".\", trim = TRUE, ...") number, "Numbers with commas between thousands.";
    "percent"("accuracy = NULL, scale = 100, prefix = \"\", suffix = \"%\", big.mark = \" \", \
        decimal.mark = \".\", trim = TRUE, ...") number, "Proportions as percentages.";
    "dollar"("accuracy = NULL, scale = 1, prefix = \"$\", suffix = \"\", big.mark = \",\", \
        decimal.mark = \".\", trim = TRUE, largest_with_cents = 1e5, ...") number, "Numbers as sums of money.";
    "scientific"("digits = 3, scale = 1, prefix = \"\", suffix = \"\", decimal.mark = \".\", \
        trim = TRUE, ...") scientific, "Numbers with a power of ten.";
    "pvalue"("accuracy = 0.001, decimal.mark = \".\", prefix = NULL, add_p = FALSE")
        p_values, "P-values, with the very small ones as \"<0.001\".";
    +
    Builtin::new(
        "label_currency(accuracy = NULL, scale = 1, prefix = \"$\", suffix = \"\", \
         big.mark = \",\", decimal.mark = \".\", trim = TRUE, ...)",
        |call| deferred(call, "dollar"),
    )
    .help("The same as label_dollar.")
    .example("label_currency(prefix = \"£\")(1500)"),
    Builtin::new("label_date(format = \"%Y-%m-%d\", tz = \"UTC\")", |call| deferred(call, "format"))
        .help("A function that labels dates in a format.")
        .example("label_date(\"%b %Y\")(as.Date(\"2020-03-01\"))"),
    Builtin::new("date_format(format = \"%Y-%m-%d\", tz = \"UTC\")", |call| deferred(call, "format"))
        .help("The same as label_date.")
        .example("date_format(\"%b\")(as.Date(\"2020-03-01\"))"),
    Builtin::new("label_time(format = \"%H:%M:%S\", tz = \"UTC\")", |call| deferred(call, "format"))
        .help("A function that labels times in a format.")
        .example("label_time()(Sys.time())"),
    Builtin::new("label_wrap(width)", |call| {
        let code = "function(x) vapply(strwrap(x, width, simplify = FALSE), paste, \"\", \
                    collapse = \"\\n\")";
        let width = call.value("width")?;
        call.session.closure(code, [("width", width)])
    })
    .help("A function that breaks long labels into lines.")
    .example("label_wrap(8)(\"a rather long label\")"),
    Builtin::new("label_parse()", |call| {
        call.session.closure("function(x) parse(text = as.character(x))", [])
    })
        .help("A function that sets labels as mathematics.")
        .example("label_parse()(\"alpha\")"),
    Builtin::new(
        "unit_format(accuracy = NULL, scale = 1, prefix = \"\", unit = \"m\", sep = \" \", \
                  suffix = paste0(sep, unit), big.mark = \" \", decimal.mark = \".\")",
        |call| deferred(call, "number"))
        .help("A function that labels breaks with a unit.")
        .example("unit_format(unit = \"km\", scale = 1e-3)(2000)"),
    Builtin::new("label_math(expr = 10^.x, format = force)", mathematics)
        .lazy()
        .help("A function that sets each break in an expression, in the place of .x.")
        .example("label_math()(1:2)"),
    Builtin::new("math_format(expr = 10^.x, format = force)", mathematics)
        .lazy()
        .help("The same as label_math.")
        .example("math_format(e^.x)(1:2)"),
    Builtin::new("label_log(base = 10, digits = 3)", |call| {
        let captured = [("base", call.value("base")?), ("digits", call.value("digits")?)];
        let code = "function(x) parse(text = paste0(base, '^', signif(log(x, base), digits)))";
        call.session.closure(code, captured)
    })
    .help("A function that labels breaks as powers.")
    .example("label_log()(c(10, 100))"),
    Builtin::new("trans_format(trans, format = scales::scientific_format())", |call| {
        let captured = [("trans", call.function("trans")?), ("format", call.function("format")?)];
        call.session.closure("function(x) format(trans(x))", captured)
    })
    .help("A function that labels breaks once they are transformed.")
    .example("trans_format(\"log10\", math_format())(c(10, 100))"),
    Builtin::new("cut_short_scale()", |_| {
        Ok(Value::named([("", 0.0), ("K", 1e3), ("M", 1e6), ("B", 1e9), ("T", 1e12)]))
    })
    .help("Suffixes for thousands, millions and so on, for scale_cut.")
    .example("number(2e6, scale_cut = cut_short_scale())")
}

fn mathematics(call: &mut Call) -> Result<Value> {
    let code = "function(x) as.expression(lapply(format(x), function(.x) \
                do.call(substitute, list(expr, list(.x = .x)))))";
    let captured = [("expr", call.expr("expr")), ("format", call.function("format")?)];
    call.session.closure(code, captured)
}

/// The power of ten that tells the numbers apart, and at most 1.
fn precision(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = numbers.filter(|x| x.is_finite()).collect();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    let gap = sorted.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min);
    let Some(gap) = gap.filter(|gap| *gap >= f64::EPSILON.sqrt()) else { return 1.0 };
    let fine = 10f64.powf(gap.log10().floor() - 1.0);
    let ends_in_zero = sorted.iter().all(|x| (x / fine).round_ties_even() % 10.0 == 0.0);
    if ends_in_zero { fine * 10.0 } else { fine }.min(1.0)
}

fn arguments(call: &mut Call) -> Result<(Vector<f64>, Settings)> {
    let mut settings = Settings::with_defaults(call)?;
    settings.update(&Settings::of(&call.dots_list()?));
    let scale = settings.read("scale")?.unwrap_or(1.0);
    Ok((call.arg::<Vector<f64>>("x")?.iter().map(|x| x * scale).collect(), settings))
}

/// A number rounded to a multiple of `accuracy`, and its digits without a sign.
fn rounded(x: f64, accuracy: f64, settings: &Settings) -> (f64, String) {
    let x = (x / accuracy).round_ties_even() * accuracy;
    let decimals = (-accuracy.log10().floor()).clamp(0.0, 20.0) as usize;
    let marks = Marks {
        big: settings.text("big.mark").map(|mark| (mark.into(), 3)),
        decimal: settings.text("decimal.mark").map(Into::into),
        ..Marks::default()
    };
    (x, marks.apply(vec![format!("{:.decimals$}", x.abs())], "none").concat())
}

fn number(call: &mut Call) -> Result<Value> {
    let (numbers, settings) = arguments(call)?;
    let mut accuracy: Option<f64> = settings.read("accuracy")?;
    if let Some(largest) =
        settings.number("largest_with_cents").filter(|_| !settings.has("scale_cut"))
    {
        let finite = || numbers.iter().filter(|x| x.is_finite());
        let has_cents = finite().all(|x| x.abs() <= largest) && finite().any(|x| x.fract() != 0.0);
        accuracy = accuracy.or(Some(if has_cents { 0.01 } else { 1.0 }));
    }
    let cuts = settings.numbers("scale_cut").unwrap_or_default();
    let units = settings.value("scale_cut").names();
    let cut_of = |x: f64| cuts.iter().rposition(|&cut| cut > 0.0 && x.abs() >= cut);
    let shrunk = |x: f64| cut_of(x).map_or(x, |cut| x / cuts[cut]);
    let accuracies: Vec<f64> = (0..=cuts.len())
        .map(|cut| {
            let alike = numbers.iter().filter(|&&x| cut_of(x).unwrap_or(cuts.len()) == cut);
            accuracy.unwrap_or_else(|| precision(alike.map(|&x| shrunk(x))))
        })
        .collect();
    let [prefix, suffix] = ["prefix", "suffix"].map(|name| settings.text(name).unwrap_or_default());
    let label = |&x: &f64| {
        if !x.is_finite() {
            return (!x.is_nan()).then(|| if x > 0.0 { "Inf" } else { "-Inf" }.to_string());
        }
        let unit = cut_of(x).and_then(|cut| units.as_ref()?.at(cut)).unwrap_or_default();
        let (x, digits) =
            rounded(shrunk(x), accuracies[cut_of(x).unwrap_or(cuts.len())], &settings);
        let body = format!("{prefix}{digits}{unit}{suffix}");
        Some(match (settings.text("style_negative"), settings.text("style_positive")) {
            (Some("parens"), _) if x < 0.0 => format!("({body})"),
            (Some("minus"), _) if x < 0.0 => format!("−{body}"),
            _ if x < 0.0 => format!("-{body}"),
            (_, Some("plus")) if x > 0.0 => format!("+{body}"),
            _ => body,
        })
    };
    Ok(Value::texts(numbers.iter().map(label)).with_names(settings.value("x").names()))
}

fn scientific(call: &mut Call) -> Result<Value> {
    let (numbers, settings) = arguments(call)?;
    let digits = call.arg("digits")?;
    let short: Value = numbers.iter().map(|&x| signif(x, digits)).collect();
    let options = args![
        short,
        "scientific" => true,
        "trim" => true,
        "decimal.mark" => settings.value("decimal.mark"),
    ];
    let texts: Vector<Text> = call.invoke("format", options)?.into_vector()?;
    let [prefix, suffix] = ["prefix", "suffix"].map(|name| settings.text(name).unwrap_or_default());
    let label = |(text, x): (&Text, &f64)| (!x.is_nan()).then(|| format!("{prefix}{text}{suffix}"));
    Ok(Value::texts(texts.iter().zip(&numbers).map(label)))
}

fn p_values(call: &mut Call) -> Result<Value> {
    let (settings, accuracy) = (Settings::with_defaults(call)?, call.arg::<f64>("accuracy")?);
    let usual = if settings.is_true("add_p") { ["p<", "p=", "p>"] } else { ["<", "", ">"] };
    let prefixes: Vector<Text> =
        settings.read("prefix")?.unwrap_or_else(|| usual.map(Text::from).into_iter().collect());
    let label = |&p: &f64| {
        let (side, shown) = match p {
            _ if p < accuracy => (0, accuracy),
            _ if p > 1.0 - accuracy => (2, 1.0 - accuracy),
            _ => (1, p),
        };
        let prefix = prefixes.at(side).unwrap_or_default();
        (!p.is_nan()).then(|| format!("{prefix}{}", rounded(shown, accuracy, &settings).1))
    };
    Ok(Value::texts(call.arg::<Vector<f64>>("x")?.iter().map(label)))
}
