//! The CIE Lab space, in which even blends of colours look even.

use super::colour::Colour;
use nalgebra::{Matrix3, Vector3};

/// The X, Y and Z of sRGB's red, green and blue, a row for each of the three.
pub type Primaries = [[f64; 3]; 3];

/// For the white D65 as (0.95047, 1, 1.08883).
pub const STANDARD: Primaries = [
    [0.4124564, 0.3575761, 0.1804375],
    [0.2126729, 0.7151522, 0.0721750],
    [0.0193339, 0.1191920, 0.9503041],
];

/// What GNU R's `convertColor` gives.
pub const OF_BASE_R: Primaries = [
    [0.416821341885, 0.356576717078, 0.179807653586],
    [0.214923504410, 0.713153434156, 0.071923061434],
    [0.019538500401, 0.118858905693, 0.946986975553],
];

/// Lab is a linear function of the coordinates here, so blending them blends Lab.
pub struct Space {
    to_xyz: Matrix3<f64>,
    to_rgb: Matrix3<f64>,
    pub white: [f64; 3],
}

impl Space {
    pub fn new(primaries: Primaries) -> Self {
        let to_xyz = Matrix3::from_fn(|i, j| primaries[i][j]);
        let white = primaries.map(|row| row.iter().sum());
        Self { to_xyz, to_rgb: to_xyz.try_inverse().unwrap_or_default(), white }
    }

    pub fn xyz(&self, Colour([red, green, blue, _]): Colour) -> [f64; 3] {
        let light = |level: u8| match f64::from(level) / 255.0 {
            dim @ ..=0.04045 => dim / 12.92,
            bright => ((bright + 0.055) / 1.055).powf(2.4),
        };
        (self.to_xyz * Vector3::from([red, green, blue].map(light))).into()
    }

    pub fn coordinates(&self, colour: Colour) -> [f64; 3] {
        let compress = |t: f64| if t > 0.008856 { t.cbrt() } else { 7.787 * t + 16.0 / 116.0 };
        let xyz = self.xyz(colour);
        [0, 1, 2].map(|i| compress(xyz[i] / self.white[i]))
    }

    /// Red, green and blue, which may lie outside 0 to 1.
    pub fn intensities(&self, coordinates: [f64; 3]) -> [f64; 3] {
        let expand =
            |t: f64| if t.powi(3) > 0.008856 { t.powi(3) } else { (t - 16.0 / 116.0) / 7.787 };
        let encode = |light: f64| {
            if light > 0.0031308 { 1.055 * light.powf(1.0 / 2.4) - 0.055 } else { 12.92 * light }
        };
        let xyz = Vector3::from_fn(|i, _| self.white[i] * expand(coordinates[i]));
        (self.to_rgb * xyz).map(encode).into()
    }
}
