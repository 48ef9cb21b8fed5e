//! How much memory a value takes, counted as GNU R counts it.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::system::with_stack;
use crate::value::{Data, DataFrame, Result, Text, Value, collector, number, sym};
use rustc_hash::FxHashSet;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("object.size(x)", |call| {
        Ok(Value::from(size(&call.value("x")?) as f64).with_class(&["object_size"]))
    })
    .help("The bytes that GNU R would use for a value.")
    .example("object.size(numeric(1000))"),
    Builtin::new(
        "format.object_size(x, units = \"b\", standard = \"auto\", digits = 1L, ...)",
        |call| spell_size(call).map(Into::into),
    ),
    Builtin::new(
        "print.object_size(x, quote = FALSE, units = \"b\", standard = \"auto\", digits = 1L, ...)",
        |call| {
            let text = spell_size(call)?;
            call.write(&(text + "\n"))?;
            call.value("x")
        },
    )
    .invisible()
    .inert(&["quote"]),
    Builtin::new("gc(verbose = FALSE, reset = FALSE, full = TRUE)", |_| {
        collector::collect();
        Ok(Value::Null)
    })
    .invisible()
    .inert(&["verbose", "reset", "full"])
    .help("Frees environments that only refer to each other. All else is freed as it is let go.")
    .example("gc()"),
];

/// The size of a name, an environment, or one link of a call or an attribute list.
const NODE: usize = 56;

fn vector_size(bytes: usize) -> usize {
    const HEADER: usize = 48;
    const SMALL: [usize; 7] = [0, 8, 16, 32, 48, 64, 128];
    HEADER + SMALL.into_iter().find(|&pool| pool >= bytes).unwrap_or(bytes.next_multiple_of(8))
}

fn size(x: &Value) -> usize {
    let inner = |part: &Value| with_stack(|| size(part));
    let link = |is_named: bool, part: &Value| NODE * (1 + usize::from(is_named)) + inner(part);
    let contents = match (x, x.data()) {
        (_, Data::Null) => 0,
        (_, Data::Logical(_) | Data::Integer(_)) => vector_size(4 * x.len()),
        (_, Data::Real(_)) => vector_size(8 * x.len()),
        (_, Data::Text(texts)) => {
            let distinct: FxHashSet<&str> = texts.iter().filter_map(Text::get).collect();
            vector_size(8 * x.len())
                + distinct.iter().map(|text| vector_size(text.len() + 1)).sum::<usize>()
        }
        (_, Data::List(parts)) => vector_size(8 * x.len()) + parts.iter().map(inner).sum::<usize>(),
        (Value::Language(call), _) => {
            let arguments = call
                .arguments
                .iter()
                .map(|argument| link(argument.name.is_some(), &argument.value));
            link(false, &call.function) + arguments.sum::<usize>()
        }
        (Value::Closure(closure), _) => {
            let defaults =
                closure.definition.formals.defaults.iter().map(|default| link(true, default));
            link(false, &closure.definition.body) + defaults.sum::<usize>()
        }
        _ => NODE,
    };
    let is_compact = DataFrame::view(x).is_some_and(|frame| frame.has_automatic_row_names());
    let attribute = |(name, value)| match name {
        sym::ROW_NAMES if is_compact => link(true, &vec![0, 0].into()),
        _ => link(true, value),
    };
    contents + x.attributes().iter().map(attribute).sum::<usize>()
}

fn spell_size(call: &mut Call) -> Result<String> {
    const SCALES: [(&str, f64, [&str; 5]); 3] = [
        ("legacy", 1024.0, ["bytes", "Kb", "Mb", "Gb", "Tb"]),
        ("IEC", 1024.0, ["B", "KiB", "MiB", "GiB", "TiB"]),
        ("SI", 1000.0, ["B", "kB", "MB", "GB", "TB"]),
    ];
    let bytes: f64 = call.arg("x")?;
    let units: String = call.arg("units")?;
    let standard: String = call.arg("standard")?;
    let implied = match units.as_str() {
        _ if standard != "auto" => standard.as_str(),
        "kB" => "SI",
        binary if binary.ends_with("iB") => "IEC",
        _ => "legacy",
    };
    let Some((_, base, names)) = SCALES.into_iter().find(|scale| scale.0 == implied) else {
        bail!("'standard' must be \"auto\", \"legacy\", \"IEC\" or \"SI\"")
    };
    let power = match units.as_str() {
        "auto" => (bytes.log(base) as usize).min(names.len() - 1),
        "b" | "B" => 0,
        _ => match names.iter().position(|name| name.eq_ignore_ascii_case(&units)) {
            Some(power) => power,
            None => bail!("unit \"{units}\" is not part of standard \"{implied}\""),
        },
    };
    let step = 10f64.powi(call.arg("digits")?);
    let amount = (bytes / base.powi(power as i32) * step).round() / step;
    Ok(format!("{} {}", number::as_text(amount), names[power]))
}
