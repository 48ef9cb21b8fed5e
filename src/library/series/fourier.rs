//! The discrete Fourier transform and convolution; and the roots of a polynomial.

use crate::eval::{Builtin, Call};
use crate::linalg::fourier::{convolved, transform};
use crate::linalg::polynomial::roots;
use crate::system::memory::room_for;
use crate::value::{Complex, Kind, NA_INTEGER, Result, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fft(z, inverse = FALSE)", |call| {
        let z = call.value("z")?;
        transformed(call, &z.extents().unwrap_or(vec![z.len()]))
    })
    .help("The discrete Fourier transform. The inverse is not divided by the length.")
    .example("fft(c(1, 0, -1, 0))"),
    Builtin::new("mvfft(z, inverse = FALSE)", |call| match call.value("z")?.matrix_shape() {
        Some((rows, _)) => transformed(call, &[rows]),
        None => bail!("vector-valued (multivariate) series required"),
    })
    .help("The discrete Fourier transform of each column.")
    .example("mvfft(cbind(1:4, c(1, 0, -1, 0)))"),
    Builtin::new("nextn(n, factors = c(2L, 3L, 5L))", next_smooth)
        .help("The next number with no other prime factors than these.")
        .example("nextn(1001)"),
    Builtin::new(
        "convolve(x, y, conj = TRUE, type = c(\"circular\", \"open\", \"filter\"))",
        convolve,
    )
    .help("Sums of products of x and y at each shift. The usual convolution takes rev(y).")
    .example("convolve(1:3, rev(c(1, 0.5)), type = \"open\")"),
    Builtin::new("polyroot(z)", polynomial_roots)
        .help("The complex roots of a polynomial, whose coefficients go from the constant up.")
        .example("polyroot(c(6, -5, 1))"),
];

fn complex_argument(call: &mut Call, name: &str) -> Result<Vec<Complex>> {
    let z = call.value(name)?;
    if !z.is_number_like() && z.kind() != Kind::Complex {
        bail!("non-numeric argument");
    }
    // The numbers, a plan's table and its working space.
    room_for::<[Complex; 4]>(z.len())?;
    Ok(z.into_vector()?.into_vec())
}

/// Along the leading dimensions, which have these extents.
fn transformed(call: &mut Call, extents: &[usize]) -> Result<Value> {
    let mut z = complex_argument(call, "z")?;
    transform(&mut z, extents, call.arg("inverse")?);
    Ok(Value::from(z).with_attributes(call.value("z")?.attributes().clone()))
}

fn next_smooth(call: &mut Call) -> Result<Value> {
    let (starts, factors): (Vector<i32>, Vector<i32>) = (call.arg("n")?, call.arg("factors")?);
    if factors.is_empty() || factors.iter().any(|&factor| factor < 2) {
        bail!("invalid factors");
    }
    let next = |&start: &i32| match start {
        NA_INTEGER => NA_INTEGER,
        _ => i32::try_from(least_product(1, start.into(), &factors)).unwrap_or(NA_INTEGER),
    };
    Ok(starts.iter().map(next).collect())
}

/// The least that `product` can be made by multiplying in `factors`, and reach `goal`.
fn least_product(product: i64, goal: i64, factors: &[i32]) -> i64 {
    if product >= goal {
        return product;
    }
    let with = |i: usize| least_product(product * i64::from(factors[i]), goal, &factors[i..]);
    (0..factors.len()).map(with).min().unwrap_or(product)
}

fn convolve(call: &mut Call) -> Result<Value> {
    let (mut x, mut y) = (complex_argument(call, "x")?, complex_argument(call, "y")?);
    let (length, overlap, kind) = (x.len(), y.len().saturating_sub(1), call.choice("type")?);
    if x.is_empty() || y.is_empty() || kind == "circular" && x.len() != y.len() {
        return Err(
            error!("length mismatch in convolution").hint("unequal lengths need type = \"open\"")
        );
    } else if kind != "circular" {
        x.splice(..0, vec![Complex::ZERO; overlap]);
        y.resize(x.len(), Complex::ZERO);
    }
    let sums = convolved(x, y, call.arg("conj")?);
    let sums = if kind == "filter" { sums.get(overlap..length).unwrap_or_default() } else { &sums };
    Ok(if call.has_argument_of_kind(Kind::Complex) {
        sums.to_vec().into()
    } else {
        sums.iter().map(|z| z.re).collect()
    })
}

fn polynomial_roots(call: &mut Call) -> Result<Value> {
    let coefficients = complex_argument(call, "z")?;
    if coefficients.iter().any(|z| !z.is_finite()) {
        bail!("invalid polynomial coefficient");
    }
    let roots = roots(&coefficients).ok_or_else(|| error!("root finding failed"))?;
    // A part that is within rounding of zero would set the format of all the roots.
    let cleaned = |root: Complex| {
        let part = |x: f64| if x.abs() < 64.0 * f64::EPSILON * root.norm() { 0.0 } else { x };
        Complex::new(part(root.re), part(root.im))
    };
    Ok(roots.into_iter().map(cleaned).collect())
}
