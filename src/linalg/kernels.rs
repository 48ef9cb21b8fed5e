//! The inner loops, written so that the compiler puts them on vector units.

pub const LANES: usize = 16;

/// Runs `work` compiled for the widest vector units that this processor has. The closure, and
/// all that it calls, must be inlined for that to take effect.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// WebAssembly has no fused multiply-add, and the one in software is several times slower.
const FUSES: bool = cfg!(not(target_family = "wasm"));

/// `a * b + c`, rounded once where the processor can.
#[inline(always)]
pub fn multiply_add(a: f64, b: f64, c: f64) -> f64 {
    if FUSES { a.mul_add(b, c) } else { a * b + c }
}

/// What rounding takes from `a * b`.
#[inline(always)]
pub fn product_error(a: f64, b: f64) -> f64 {
    if FUSES { a.mul_add(b, -(a * b)) } else { dekker_error(a, b) }
}

/// Dekker's product of halves. Cutting a number by its bits cannot overflow, as his way can.
#[inline(always)]
fn dekker_error(a: f64, b: f64) -> f64 {
    let upper_half = |x: f64| f64::from_bits(x.to_bits() & (u64::MAX << 27));
    let (a_high, b_high) = (upper_half(a), upper_half(b));
    let (a_low, b_low) = (a - a_high, b - b_high);
    (a_high * b_high - a * b) + a_high * b_low + a_low * b_high + a_low * b_low
}

#[inline(always)]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x_whole, x_rest), (y_whole, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (x, y) in x_whole.iter().zip(y_whole) {
        for lane in 0..LANES {
            lanes[lane] = multiply_add(x[lane], y[lane], lanes[lane]);
        }
    }
    let mut total = 0.0;
    for lane in 0..if x_whole.is_empty() { 0 } else { LANES / 4 } {
        total += (lanes[lane] + lanes[lane + 4]) + (lanes[lane + 8] + lanes[lane + 12]);
    }
    for (a, b) in x_rest.iter().zip(y_rest) {
        total = multiply_add(*a, *b, total);
    }
    total
}

/// `y += a * x`.
#[inline(always)]
pub fn add_multiple(y: &mut [f64], a: f64, x: &[f64]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y = multiply_add(a, *x, *y);
    }
}

/// The Euclidean length, even where the squares overflow or vanish.
pub fn norm(x: &[f64]) -> f64 {
    let squares = vectorised(
        #[inline(always)]
        || dot(x, x),
    );
    if (1e-280..1e280).contains(&squares) || squares.is_nan() {
        squares.sqrt()
    } else {
        rescaled_norm(x)
    }
}

#[cold]
fn rescaled_norm(x: &[f64]) -> f64 {
    match x.iter().fold(0.0, |largest: f64, x| largest.max(x.abs())) {
        largest @ (0.0 | f64::INFINITY) => largest,
        largest => largest * x.iter().map(|x| (x / largest).powi(2)).sum::<f64>().sqrt(),
    }
}
