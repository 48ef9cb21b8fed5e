//! Random vectors: multinomial and multivariate normal draws, and jitter.

use super::random::with_generator;
use super::sampling::probabilities;
use crate::eval::{Builtin, Call};
use crate::linalg::sum::sum;
use crate::stats::distributions::{Gamma, Normal, Uniform};
use crate::stats::random::{Draw, multinomial};
use crate::stats::special::ln_gamma;
use crate::system::interrupt;
use crate::system::memory::filled;
use crate::value::{Dimnames, Matrix, Result, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DMatrixView;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dmultinom(x, size = NULL, prob, log = FALSE)", multinomial_density)
        .help("The probability of the counts x in the multinomial distribution.")
        .example("dmultinom(c(1, 2, 1), prob = c(0.2, 0.5, 0.3))"),
    Builtin::new("rmultinom(n, size, prob)", multinomial_draws)
        .help("Random counts from the multinomial distribution, one column for each draw.")
        .example("rmultinom(2, size = 10, prob = c(0.2, 0.5, 0.3))"),
    Builtin::new("rWishart(n, df, Sigma)", wishart_draws)
        .help("Random matrices of sums of squares and products.")
        .example("rWishart(1, 5, diag(2))"),
    Builtin::new("jitter(x, factor = 1, amount = NULL)", jitter)
        .help("Adds a little uniform noise, so that tied points can be told apart in a plot.")
        .example("jitter(c(1, 1, 2, 2))"),
];

fn multinomial_density(call: &mut Call) -> Result<Value> {
    let (x, weights): (Vector<f64>, Vector<f64>) = (call.arg("x")?, call.arg("prob")?);
    if x.len() != weights.len() {
        bail!("x[] and prob[] must be equal length vectors.");
    }
    let chances = probabilities(&weights, 1)
        .map_err(|_| error!("probabilities must be finite, non-negative and not all 0"))?;
    let counts: Vec<f64> = x.iter().map(|count| (count + 0.5).trunc()).collect();
    if counts.iter().any(|count| !(0.0..).contains(count)) {
        bail!("'x' must be non-negative");
    }
    let total = sum(&counts);
    if call.optional::<f64>("size")?.is_some_and(|size| size != total) {
        bail!("size != sum(x), i.e. one is wrong");
    }
    let occupied = counts.iter().zip(chances).filter(|&(&count, _)| count > 0.0);
    let terms: Vec<f64> = occupied.map(|(x, p)| x * p.ln() - ln_gamma(x + 1.0)).collect();
    let ln_density = ln_gamma(total + 1.0) + sum(&terms);
    Ok(if call.arg("log")? { ln_density } else { ln_density.exp() }.into())
}

fn multinomial_draws(call: &mut Call) -> Result<Value> {
    let count = |value: Value| value.first::<i32>().filter(|&count| count >= 0);
    let Some(draws) = count(call.value("n")?) else { bail!("invalid first argument 'n'") };
    let Some(size) = count(call.value("size")?) else { bail!("invalid second argument 'size'") };
    let weights: Vector<f64> = call.arg("prob")?;
    if weights.iter().all(|&weight| weight == 0.0) {
        bail!("no positive probabilities");
    }
    let chances = probabilities(&weights, 1)?;
    let mut counts = filled(chances.len() * draws as usize, 0)?;
    with_generator(call.session, |generator| {
        counts.chunks_mut(chances.len()).try_for_each(|column| {
            interrupt::poll().map(|()| multinomial(size, &chances, generator, column))
        })
    })??;
    let dimnames = Dimnames::of_matrix(call.value("prob")?.names(), None);
    Ok(Value::from(counts).with_dim(&[chances.len(), draws as usize]).with_dimnames(dimnames))
}

/// By Bartlett's decomposition.
fn wishart_draws(call: &mut Call) -> Result<Value> {
    let (count, df, scale) =
        (call.arg::<usize>("n")?.max(1), call.arg::<f64>("df")?, call.value("Sigma")?);
    let root = Matrix::of(&call.invoke("chol", args![scale])?)?;
    let p = root.rows;
    if !(p as f64..f64::INFINITY).contains(&df) {
        bail!("inconsistent degrees of freedom and dimension");
    }
    let mut draws = filled(count.saturating_mul(p * p), 0.0)?;
    with_generator(call.session, |generator| {
        for draw in draws.chunks_mut(p * p) {
            for (j, column) in draw.chunks_mut(p).enumerate() {
                Gamma { shape: (df - j as f64) / 2.0, scale: 2.0 }
                    .draw(generator, &mut column[j..=j]);
                column[j] = column[j].sqrt();
                Normal::STANDARD.draw(generator, &mut column[..j]);
            }
            let factor = DMatrixView::from_slice(draw, p, p) * root.view();
            draw.copy_from_slice(factor.tr_mul(&factor).as_slice());
        }
    })?;
    Ok(Value::from(draws).with_dim(&[p, p, count]))
}

fn jitter(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.is_empty() {
        return Ok(x);
    } else if !x.is_numeric() {
        bail!("'x' must be numeric");
    }
    let (x, factor) = (x.into_vector::<f64>()?, call.arg::<f64>("factor")?);
    let mut finite: Vec<f64> = x.iter().copied().filter(|x| x.is_finite()).collect();
    finite.sort_unstable_by(f64::total_cmp);
    let (Some(&least), Some(&greatest)) = (finite.first(), finite.last()) else {
        return Ok(x.into());
    };
    let extent = [greatest - least, least.abs()].into_iter().find(|&z| z > 0.0).unwrap_or(1.0);
    let amount = match call.optional::<f64>("amount")? {
        Some(0.0) => factor * (extent / 50.0),
        Some(amount) => amount,
        None => {
            // Values that agree to about a thousandth of the extent count as tied.
            let digits = 3.0 - extent.log10().floor();
            let rounded: Vector<f64> =
                call.invoke("round", args![finite, digits])?.into_vector()?;
            let gaps = rounded.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
            let size = rounded.first().copied().filter(|&only| only != 0.0).unwrap_or(extent);
            factor / 5.0 * gaps.reduce(f64::min).unwrap_or(size.abs() / 10.0)
        }
    };
    let mut noise = filled(x.len(), 0.0)?;
    let uniform = Uniform { min: -amount.abs(), max: amount.abs() };
    with_generator(call.session, |generator| uniform.draw(generator, &mut noise))?;
    noise.iter_mut().zip(&x).for_each(|(noise, x)| *noise += x);
    Ok(Value::from(noise).with_attributes(x.attributes().clone()))
}
