//! The discrete Fourier transform, by rustfft.

use nalgebra::{Complex, DMatrixViewMut};
use rustfft::{FftDirection, FftPlannerScalar};

/// Transforms an array along each of its leading dimensions, which have these `extents`.
pub fn transform(z: &mut [Complex<f64>], extents: &[usize], inverse: bool) {
    if z.is_empty() {
        return;
    }
    let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
    let (mut planner, mut stride) = (FftPlannerScalar::new(), 1);
    for &extent in extents {
        let plan = planner.plan_fft(extent, direction);
        if stride == 1 {
            plan.process(z);
        } else {
            for slab in z.chunks_mut(stride * extent) {
                let mut lines = DMatrixViewMut::from_slice(slab, stride, extent);
                let mut turned = lines.transpose();
                plan.process(turned.as_mut_slice());
                lines.tr_copy_from(&turned);
            }
        }
        stride *= extent;
    }
}

/// The circular convolution of two sequences of one length, or with `conjugate` their correlation.
pub fn convolved(
    mut x: Vec<Complex<f64>>,
    mut y: Vec<Complex<f64>>,
    conjugate: bool,
) -> Vec<Complex<f64>> {
    let length = x.len();
    transform(&mut x, &[length], false);
    transform(&mut y, &[length], false);
    for (x, y) in x.iter_mut().zip(y) {
        *x *= if conjugate { y.conj() } else { y };
    }
    transform(&mut x, &[length], true);
    x.iter().map(|sum| sum / length as f64).collect()
}
