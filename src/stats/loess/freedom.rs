//! The degrees of freedom of a loess fit with smoother matrix L.

use super::Settings;
use crate::stats::interpolation::{Ends, Hermite};
use nalgebra::DMatrix;

#[derive(Debug, Clone, Copy)]
pub struct Freedom {
    /// The trace of L.
    pub trace: f64,
    /// The trace of (I - L)(I - L)', which divides the residual sum of squares.
    pub one_delta: f64,
    /// The trace of the square of that matrix.
    pub two_delta: f64,
}

// Cleveland and Grosse (1991) approximate each delta by n - tr(L) exp(a z^b (1 - z)^c e^g(z)), where
// z places tr(L) between the number of local coefficients and n. The figures below were estimated
// from the deltas that R reports for 2,700 simulated fits, which they reproduce to nine digits.

/// (a, b, c) for each delta, by degree and then by number of predictors.
const SHAPES: [[[[f64; 3]; 2]; 4]; 2] = [
    [
        [[0.277381289, 0.3802660, 0.5886043], [0.265870920, 0.2254512, 0.2914126]],
        [[0.397994666, 0.3346498, 0.6271053], [0.503459520, 0.2517230, 0.3898970]],
        [[0.489231550, 0.3484836, 0.6687687], [0.709711880, 0.2969113, 0.4740130]],
        [[0.591685050, 0.4076457, 0.7207693], [0.902160422, 0.3629838, 0.5348889]],
    ],
    [
        [[0.150447346, 0.3091323, 0.4401023], [0.193750217, 0.2822574, 0.2369957]],
        [[0.274393272, 0.3580278, 0.5555741], [0.365119100, 0.2981154, 0.3623232]],
        [[0.370796622, 0.4171278, 0.6293196], [0.514216887, 0.3501989, 0.4371032]],
        [[0.436396818, 0.4699070, 0.6674802], [0.653653159, 0.4291632, 0.4930370]],
    ],
];

/// The curve g.
const CORRECTION: Hermite = Hermite {
    x: &[0.0, 0.1204, 0.2017, 0.2815, 0.3705, 0.4536, 0.5591, 0.7132, 0.8751, 1.0],
    y: &[
        0.0,
        0.16469139,
        0.09503639,
        0.03695839,
        0.01516639,
        0.00471439,
        0.01049739,
        0.04824839,
        0.10905639,
        0.061817745,
    ],
    slopes: &[
        4.19177911,
        -0.7978,
        -0.7286,
        -0.4457,
        -0.3495,
        0.032813,
        0.1611,
        0.335,
        -0.041032,
        -0.74218484,
    ],
    ends: Ends::Cubic,
};

impl Freedom {
    pub(super) fn approximate(trace: f64, n: usize, settings: &Settings) -> Self {
        let (n, d) = (n as f64, settings.predictors);
        let (linear, quadratic) = (d + 1, (d + 1) * (d + 2) / 2);
        let coefficients = settings.coefficients().max(linear);
        let least = (coefficients as f64 / n).sqrt();
        let z = (((coefficients as f64 / trace).sqrt() - least) / (1.0 - least)).clamp(0.0, 1.0);
        let by_shape = |[a, b, c]: [f64; 3]| {
            n - trace * (a * z.powf(b) * (1.0 - z).powf(c) * CORRECTION.at(z, 0).exp()).exp()
        };
        // A quadratic that lacks some squares lies between the two degrees.
        let share = (coefficients - linear) as f64 / (quadratic - linear) as f64;
        let delta = |which: usize| {
            (1.0 - share) * by_shape(SHAPES[0][d - 1][which])
                + share * by_shape(SHAPES[1][d - 1][which])
        };
        Self { trace, one_delta: delta(0), two_delta: delta(1) }
    }

    pub(super) fn exact(smoother: DMatrix<f64>) -> Self {
        let (n, trace) = (smoother.nrows(), smoother.trace());
        let residual_maker = DMatrix::identity(n, n) - smoother;
        let square = &residual_maker * residual_maker.transpose();
        Self { trace, one_delta: square.trace(), two_delta: square.norm_squared() }
    }

    /// The equivalent number of parameters, which is the trace of L'L.
    pub fn parameters(&self, n: usize) -> f64 {
        self.one_delta + 2.0 * self.trace - n as f64
    }
}
