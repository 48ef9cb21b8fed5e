//! Smoothers that slide a window along the data.

use super::quantile::median;
use crate::system::interrupt::{self, Interrupted};

/// The median of each window of odd `width`; the ends, where none fits, are as they were.
pub fn running_medians(x: &[f64], width: usize) -> Result<Vec<f64>, Interrupted> {
    let mut smooth = x.to_vec();
    let Some(first) = x.get(..width) else { return Ok(smooth) };
    let mut window = first.to_vec();
    window.sort_unstable_by(f64::total_cmp);
    smooth[width / 2] = window[width / 2];
    for (i, (leaving, entering)) in x.iter().zip(&x[width..]).enumerate() {
        interrupt::poll()?;
        let mut place = window.partition_point(|x| x < leaving).min(width - 1);
        let rank = window.partition_point(|x| x < entering);
        // Only the values between the one that leaves and the one that enters have to move.
        if rank > place {
            window.copy_within(place + 1..rank, place);
            place = rank - 1;
        } else {
            window.copy_within(rank..place, rank + 1);
            place = rank;
        }
        window[place] = *entering;
        smooth[i + 1 + width / 2] = window[width / 2];
    }
    Ok(smooth)
}

/// Smooths the ends by ever narrower medians, and the very last points by Tukey's end rule.
pub fn smooth_ends(y: &[f64], width: usize) -> Result<Vec<f64>, Interrupted> {
    let (n, mut smooth) = (y.len(), y.to_vec());
    if width < 3 || n < 3 {
        return Ok(smooth);
    }
    for i in 1..(width / 2).min(n.div_ceil(2)) {
        interrupt::poll()?;
        smooth[i] = median(&mut y[..=2 * i].to_vec());
        smooth[n - 1 - i] = median(&mut y[n - 1 - 2 * i..].to_vec());
    }
    for (end, next, third) in [(0, 1, 2), (n - 1, n - 2, n - 3)] {
        smooth[end] = median(&mut [y[end], smooth[next], 3.0 * smooth[next] - 2.0 * smooth[third]]);
    }
    Ok(smooth)
}

/// The Nadaraya-Watson estimate from points in order of x, if any is within reach. The kernel's
/// quartiles are a quarter of `bandwidth` from its centre.
pub fn kernel_mean(points: &[(f64, f64)], at: f64, bandwidth: f64, normal: bool) -> Option<f64> {
    const SD_PER_BANDWIDTH: f64 = 0.370_650_6;
    let sd = SD_PER_BANDWIDTH * bandwidth;
    let reach = if normal { 4.0 * sd } else { bandwidth / 2.0 };
    let near = &points[points.partition_point(|point| point.0 < at - reach)..];
    let (mut total, mut weights) = (0.0, 0.0);
    for &(x, y) in near.iter().take_while(|point| point.0 <= at + reach) {
        let weight = if normal { (-0.5 * ((x - at) / sd).powi(2)).exp() } else { 1.0 };
        total += weight * y;
        weights += weight;
    }
    (weights > 0.0).then(|| total / weights)
}
