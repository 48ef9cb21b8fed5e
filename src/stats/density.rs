//! Kernel density estimates, and rules of thumb for their bandwidth.

use super::covariance::standard_deviation;
use super::interpolation::{evenly_spaced, linear};
use super::quantile::{QuantileType, extremes, interquartile_range};
use crate::system::interrupt::{self, Interrupted};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

/// Kernels, each scaled to a standard deviation of one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kernel {
    Gaussian,
    Epanechnikov,
    Rectangular,
    Triangular,
    Biweight,
    Cosine,
    OptimalCosine,
}

impl Kernel {
    /// Half the length of the support; for the Gaussian, S's convention of 2.
    pub fn half_width(self) -> f64 {
        match self {
            Self::Gaussian => 2.0,
            Self::Epanechnikov => 5f64.sqrt(),
            Self::Rectangular => 3f64.sqrt(),
            Self::Triangular => 6f64.sqrt(),
            Self::Biweight => 7f64.sqrt(),
            Self::Cosine => (1.0 / 3.0 - 2.0 / (PI * PI)).sqrt().recip(),
            Self::OptimalCosine => (1.0 - 8.0 / (PI * PI)).sqrt().recip(),
        }
    }

    pub fn height(self, z: f64) -> f64 {
        let u = z.abs() / self.half_width();
        let on_unit_support = match self {
            Self::Gaussian => return (-0.5 * z * z).exp() / TAU.sqrt(),
            _ if u >= 1.0 => 0.0,
            Self::Epanechnikov => 0.75 * (1.0 - u * u),
            Self::Rectangular => 0.5,
            Self::Triangular => 1.0 - u,
            Self::Biweight => 15.0 / 16.0 * (1.0 - u * u).powi(2),
            Self::Cosine => (1.0 + (PI * u).cos()) / 2.0,
            Self::OptimalCosine => FRAC_PI_4 * (FRAC_PI_2 * u).cos(),
        };
        on_unit_support / self.half_width()
    }

    /// The integral of the kernel's square.
    pub fn roughness(self) -> f64 {
        let on_unit_support = match self {
            Self::Gaussian => return 0.5 / PI.sqrt(),
            Self::Epanechnikov => 0.6,
            Self::Rectangular => 0.5,
            Self::Triangular => 2.0 / 3.0,
            Self::Biweight => 5.0 / 7.0,
            Self::Cosine => 0.75,
            Self::OptimalCosine => PI * PI / 16.0,
        };
        on_unit_support / self.half_width()
    }
}

/// The smaller of the standard deviation and the interquartile range over `normal_range`.
pub fn robust_spread(x: &[f64], normal_range: f64) -> f64 {
    let range = interquartile_range(&mut x.to_vec(), QuantileType::USUAL);
    standard_deviation(x).min(range / normal_range)
}

/// Silverman's (1986) rule of thumb, which is positive whatever the data.
pub fn silverman_bandwidth(x: &[f64]) -> f64 {
    let spread = Some(robust_spread(x, 1.34))
        .filter(|&spread| spread != 0.0)
        .or_else(|| [standard_deviation(x), x[0].abs()].into_iter().find(|&spread| spread != 0.0));
    0.9 * spread.unwrap_or(1.0) * (x.len() as f64).powf(-0.2)
}

/// Scott's (1992) rule of thumb.
pub fn scott_bandwidth(x: &[f64]) -> f64 {
    1.06 * robust_spread(x, 1.34) * (x.len() as f64).powf(-0.2)
}

/// A density estimate, computed by binning the data on a grid (Silverman, 1982; Jones and
/// Lotwick, 1984).
#[derive(Debug, Clone, Copy)]
pub struct Density {
    pub kernel: Kernel,
    pub bandwidth: f64,
    pub from: f64,
    pub to: f64,
    pub points: usize,
    /// How many bandwidths the grid reaches beyond `from` and `to`.
    pub margin: f64,
    /// Samples the kernel half a step short over the grid, as R did before version 4.4.
    pub old_coordinates: bool,
}

impl Density {
    /// A Gaussian estimate at 512 points, out to `cut` bandwidths beyond the data.
    pub fn covering(x: &[f64], bandwidth: f64, cut: f64) -> Self {
        let (least, greatest) = extremes(x);
        let (from, to) = (least - cut * bandwidth, greatest + cut * bandwidth);
        Self {
            kernel: Kernel::Gaussian,
            bandwidth,
            from,
            to,
            points: 512,
            margin: 4.0,
            old_coordinates: false,
        }
    }

    /// The points and the density at each, given observations and their masses.
    pub fn estimate(
        &self,
        masses: impl Iterator<Item = (f64, f64)>,
    ) -> Result<(Vec<f64>, Vec<f64>), Interrupted> {
        let (size, margin) =
            (self.points.max(512).next_power_of_two(), self.margin * self.bandwidth);
        let (low, high) = (self.from - margin, self.to + margin);
        let step = (high - low) / (size - 1) as f64;
        // One spare bin at each end takes what falls off the grid.
        let mut bins = vec![0.0; size + 2];
        for (x, mass) in masses {
            let position = (x - low) / step + 1.0;
            if (0.0..(size + 1) as f64).contains(&position) {
                let bin = position as usize;
                let share = position - bin as f64;
                bins[bin] += mass * (1.0 - share);
                bins[bin + 1] += mass * share;
            }
        }
        let lag_step = if self.old_coordinates { (high - low) / (size as f64 - 0.5) } else { step };
        let height = |lag: usize| {
            self.kernel.height(lag as f64 * lag_step / self.bandwidth) / self.bandwidth
        };
        let half: Vec<f64> = (0..size).map(height).take_while(|&height| height > 1e-250).collect();
        let mut grid = vec![0.0; size];
        for (bin, &mass) in bins[1..=size].iter().enumerate().filter(|(_, mass)| **mass != 0.0) {
            interrupt::poll()?;
            let (below, above) = grid.split_at_mut(bin);
            above.iter_mut().zip(&half).for_each(|(y, height)| *y += mass * height);
            below
                .iter_mut()
                .rev()
                .zip(half.iter().skip(1))
                .for_each(|(y, height)| *y += mass * height);
        }
        let (knots, x) =
            (evenly_spaced(low, high, size), evenly_spaced(self.from, self.to, self.points));
        let y = x.iter().map(|&at| linear(&knots, &grid, at)).collect();
        Ok((x, y))
    }
}
