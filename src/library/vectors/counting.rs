//! Counting elements by bin, by interval and by run.

use crate::eval::{Builtin, Call};
use crate::system::memory::filled;
use crate::value::compare::Comparison;
use crate::value::elementwise::map;
use crate::value::subscript::Positions;
use crate::value::{Kind, Logical, NA_INTEGER, Result, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tabulate(bin, nbins = max(1L, bin, na.rm = TRUE))", tabulate)
        .help("How often each of 1, 2, ..., nbins occurs.")
        .example("tabulate(c(1, 3, 3))"),
    Builtin::new(
        "findInterval(x, vec, rightmost.closed = FALSE, all.inside = FALSE, left.open = FALSE, \
         checkSorted = TRUE, checkNA = TRUE)",
        find_interval,
    )
    .inert(&["checkNA"])
    .help("For each number, how many of the sorted break points it has reached.")
    .example("findInterval(c(0.5, 2.5), c(0, 1, 2))"),
    Builtin::new("rle(x)", rle)
        .help("The lengths and values of the runs of equal elements.")
        .example("rle(c(1, 1, 0, 1))$lengths"),
    Builtin::new("inverse.rle(x, ...)", |call| {
        let runs = call.value("x")?;
        match (runs.field("values"), runs.field("lengths")) {
            (Some(values), Some(lengths)) if values.len() == lengths.len() => {
                Ok(call.invoke("rep", args![values, lengths])?.with_names(None))
            }
            _ => bail!("invalid 'rle' structure"),
        }
    })
    .help("The vector whose runs these are.")
    .example("inverse.rle(rle(c(1, 1, 0)))"),
    Builtin::new("print.rle(x, digits = getOption(\"digits\"), prefix = \"\", ...)", print_rle),
];

fn tabulate(call: &mut Call) -> Result<Value> {
    let bins = call.value("bin")?;
    if !matches!(bins.kind(), Kind::Integer | Kind::Real) {
        bail!("'bin' must be numeric or a factor");
    }

    let bins = bins.into_vector::<i32>()?;
    let count =
        call.given("nbins")?.unwrap_or_else(|| bins.iter().copied().fold(1, i32::max) as usize);
    let mut counts = filled(count, 0)?;
    for &bin in &bins {
        if let Some(count) = counts.get_mut((bin as usize).wrapping_sub(1)) {
            *count += 1;
        }
    }
    Ok(counts.into())
}

fn find_interval(call: &mut Call) -> Result<Value> {
    let (x, breaks): (Vector<f64>, Vector<f64>) = (call.arg("x")?, call.arg("vec")?);
    let closed: bool = call.arg("rightmost.closed")?;
    let inside: bool = call.arg("all.inside")?;
    let left_open: bool = call.arg("left.open")?;
    if call.arg("checkSorted")? && (!breaks.is_sorted() || breaks.iter().any(|x| x.is_nan())) {
        bail!("'vec' must be sorted non-decreasingly and not contain NAs");
    }
    let (breaks, count) = (&breaks[..], breaks.len() as i32);
    let interval = |x: f64| match breaks
        .partition_point(|&edge| edge < x || edge == x && !left_open)
        as i32
    {
        _ if x.is_nan() => NA_INTEGER,
        _ if count == 0 => 0,
        0 if inside || closed && breaks.first() == Some(&x) => 1,
        reached if reached == count && (inside || closed && breaks.last() == Some(&x)) => count - 1,
        reached => reached,
    };
    Ok(map(&x, interval)?.into())
}

fn rle(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !x.is_atomic() || !x.attributes().without(&[sym::NAMES]).is_empty() {
        bail!("'x' must be a vector of an atomic type");
    }
    let last = x.len().saturating_sub(1);
    let (earlier, later) =
        (x.gather(&Positions::all(last)), x.gather(&Positions::Run(1..last + 1)));
    let same = call
        .with_warnings(|warnings| Comparison::Equal.apply(&earlier, &later, warnings))?
        .into_vector::<Logical>()?;
    let ends = Positions::of_true((0..x.len()).map(|i| same.at(i) != Some(Logical::True)));
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    let lengths: Value =
        starts.zip(ends.iter()).map(|(start, end)| (end + 1 - start) as i32).collect();
    // R names each length after the element that ends the run by differing.
    let names = x
        .names()
        .map(|names| ends.iter().map(|end| names.at(end + 1).unwrap_or_default()).collect());
    Ok(Value::record([("lengths", lengths.with_names(names)), ("values", x.select(&ends))])
        .with_class(&["rle"]))
}

fn print_rle(call: &mut Call) -> Result<Value> {
    let runs = call.value("x")?;
    let digits = call.value("digits")?;
    let prefix: String = call.arg("prefix")?;
    call.write(&format!("{prefix}Run Length Encoding\n"))?;
    for field in ["lengths", "values"] {
        call.write(&format!("{prefix}  {field:7}:"))?;
        call.invoke("str", args![runs.field(field), "give.attr" => false, "digits.d" => &digits])?;
    }
    call.invisibly(runs)
}
