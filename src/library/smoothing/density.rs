//! Kernel density estimates.

use crate::eval::{Builtin, Call, component};
use crate::library::descriptive::sample::method_call;
use crate::linalg::sum::sum;
use crate::print::deparse::one_line;
use crate::stats::density::{Density, Kernel, scott_bandwidth, silverman_bandwidth};
use crate::system::memory::room_for;
use crate::value::number::spell;
use crate::value::{DataFrame, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("density(x, ...)")
        .help("A smooth estimate of the density that a sample came from.")
        .example("density(c(1, 2, 2.5, 4))$bw"),
    Builtin::new(
        "density.default(x, bw = \"nrd0\", adjust = 1, kernel = c(\"gaussian\", \
         \"epanechnikov\", \"rectangular\", \"triangular\", \"biweight\", \"cosine\", \
         \"optcosine\"), weights = NULL, window = kernel, width, give.Rkern = FALSE, \
         subdensity = FALSE, warnWbw, n = 512, from, to, cut = 3, ext = 4, old.coords = FALSE, \
         na.rm = FALSE, ...)",
        density,
    )
    .inert(&[
        "x",
        "bw",
        "adjust",
        "weights",
        "window",
        "width",
        "subdensity",
        "warnWbw",
        "n",
        "from",
        "to",
        "cut",
        "ext",
        "old.coords",
        "na.rm",
    ]),
    Builtin::new("print.density(x, digits = NULL, ...)", print_density).invisible(),
];

fn kernel(call: &mut Call) -> Result<Kernel> {
    let names = [
        "gaussian",
        "epanechnikov",
        "rectangular",
        "triangular",
        "biweight",
        "cosine",
        "optcosine",
    ];
    let parameter = if call.supplied("kernel") { "kernel" } else { "window" };
    Ok(match call.choice_among(parameter, &names)? {
        "gaussian" => Kernel::Gaussian,
        "epanechnikov" => Kernel::Epanechnikov,
        "rectangular" => Kernel::Rectangular,
        "triangular" => Kernel::Triangular,
        "biweight" => Kernel::Biweight,
        "cosine" => Kernel::Cosine,
        _ => Kernel::OptimalCosine,
    })
}

fn bandwidth(call: &mut Call, x: &Vector<f64>, kernel: Kernel) -> Result<f64> {
    let parameter = if call.supplied("width") && !call.supplied("bw") { "width" } else { "bw" };
    let given = call.value(parameter)?;
    let Some(rule) = given.as_str() else {
        let per_bandwidth = if parameter == "width" { 2.0 * kernel.half_width() } else { 1.0 };
        return Ok(call.arg::<f64>(parameter)? / per_bandwidth);
    };
    if x.len() < 2 {
        bail!("need at least 2 points to select a bandwidth automatically");
    }
    let weights = call.optional::<Vector<f64>>("weights")?.unwrap_or_default();
    if call.optional("warnWbw")?.unwrap_or(weights.windows(2).any(|pair| pair[0] != pair[1])) {
        call.warn("Selecting bandwidth *not* using 'weights'")?;
    }
    let chosen = match rule.to_lowercase().as_str() {
        "nrd0" => return Ok(silverman_bandwidth(x)),
        "nrd" => return Ok(scott_bandwidth(x)),
        "ucv" => call.invoke("bw.ucv", args![x.clone()])?,
        "bcv" => call.invoke("bw.bcv", args![x.clone()])?,
        "sj" | "sj-ste" => call.invoke("bw.SJ", args![x.clone()])?,
        "sj-dpi" => call.invoke("bw.SJ", args![x.clone(), "method" => "dpi"])?,
        _ => bail!("unknown bandwidth rule"),
    };
    Ok(chosen.first().unwrap_or(f64::NAN))
}

/// The mass of each observation, if the user gave weights.
fn masses(call: &mut Call, x: &[f64]) -> Result<Option<Vec<f64>>> {
    let Some(weights) = call.optional::<Vector<f64>>("weights")? else { return Ok(None) };
    if weights.len() != x.len() {
        bail!("'x' and 'weights' have unequal length");
    }
    let mut masses: Vec<f64> =
        weights.iter().zip(x).map(|(&weight, x)| if x.is_nan() { 0.0 } else { weight }).collect();
    if !masses.iter().all(|mass| mass.is_finite()) {
        bail!("'weights' must all be finite");
    } else if masses.iter().any(|&mass| mass < 0.0) {
        bail!("'weights' must not be negative");
    }
    let (is_whole, kept) = (|total: f64| (total - 1.0).abs() < 1.5e-8, sum(&masses));
    if is_whole(sum(&weights)) {
        masses.iter_mut().for_each(|mass| *mass /= kept);
    } else if !is_whole(kept) && !call.arg::<bool>("subdensity")? {
        call.warn("sum(weights) != 1  -- will not get true density")?;
    }
    Ok(Some(masses))
}

fn density(call: &mut Call) -> Result<Value> {
    let kernel = kernel(call)?;
    if call.arg("give.Rkern")? {
        return Ok(kernel.roughness().into());
    }
    if !call.value("x")?.is_numeric() {
        bail!("argument 'x' must be numeric");
    }
    let x: Vector<f64> = call.arg("x")?;
    let n = x.iter().filter(|x| !x.is_nan()).count();
    if n < x.len() && !call.arg::<bool>("na.rm")? {
        return Err(
            error!("'x' contains missing values").hint("add na.rm = TRUE to leave them out")
        );
    }
    let masses = masses(call, &x)?;
    let finite = if x.iter().all(|x| x.is_finite()) {
        x.clone()
    } else {
        x.iter().copied().filter(|x| x.is_finite()).collect()
    };
    let bandwidth = bandwidth(call, &finite, kernel)? * call.arg::<f64>("adjust")?;
    if !bandwidth.is_finite() {
        bail!("non-finite 'bw'");
    } else if bandwidth <= 0.0 {
        bail!("'bw' is not positive.");
    }
    let usual = Density::covering(&finite, bandwidth, call.arg("cut")?);
    let mut limit = |name: &str, usual: f64| match call.optional(name)?.unwrap_or(usual) {
        limit if limit.is_finite() => Ok(limit),
        _ => bail!("non-finite '{name}'"),
    };
    let (from, to) = (limit("from", usual.from)?, limit("to", usual.to)?);
    let estimator = Density {
        kernel,
        from,
        to,
        points: call.arg("n")?,
        margin: call.arg("ext")?,
        old_coordinates: call.arg("old.coords")?,
        ..usual
    };
    room_for::<[f64; 8]>(estimator.points)?;
    let (x, y) = match masses {
        Some(masses) => estimator.estimate(x.iter().copied().zip(masses))?,
        None => estimator.estimate(finite.iter().map(|&x| (x, 1.0 / n as f64)))?,
    };
    let fields = [
        ("x", x.into()),
        ("y", y.into()),
        ("bw", bandwidth.into()),
        ("n", n.into()),
        ("old.coords", estimator.old_coordinates.into()),
        ("call", method_call(call)?),
        ("data.name", call.deparsed("x").into()),
        ("has.na", false.into()),
    ];
    Ok(Value::record(fields).with_class(&["density"]))
}

fn print_density(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.value("digits")?);
    let bandwidth_digits = call.digits()?.unwrap_or(4);
    call.write(&format!(
        "\nCall:\n\t{}\n\nData: {} ({} obs.);\tBandwidth 'bw' = {}\n\n",
        one_line(&component(&x, "call")?),
        component::<String>(&x, "data.name")?,
        component::<usize>(&x, "n")?,
        spell(component(&x, "bw")?, bandwidth_digits),
    ))?;
    let points = DataFrame::from_columns([("x", component(&x, "x")?), ("y", component(&x, "y")?)]);
    let summary = call.invoke("summary", args![points])?;
    let args = [args![summary, "digits" => digits], call.dots()?].concat();
    call.invoke("print", args)?;
    Ok(x)
}
