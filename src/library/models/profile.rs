//! Confidence intervals read from a profile: the signed root of the rise in deviance as one
//! parameter is held at values around its estimate.

use crate::eval::Call;
use crate::stats::interpolation::{Ends, Hermite, evenly_spaced, linear, spline_slopes};
use crate::value::subscript::{self, out_of_bounds};
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

/// Values of the parameter, each with its signed root.
pub struct Profile(Vec<(f64, f64)>);

impl Profile {
    pub fn around(estimate: f64) -> Self {
        Self(vec![(estimate, 0.0)])
    }

    pub fn add(&mut self, value: f64, root: f64) {
        self.0.push((value, root));
    }

    /// Steps away from the estimate on each side until the root passes `reach`. `excess` gives
    /// the scaled rise in deviance at a value, and is told whether that begins a side.
    pub fn walk(
        estimate: f64,
        standard_error: f64,
        reach: f64,
        mut excess: impl FnMut(f64, bool) -> Result<f64>,
    ) -> Result<Self> {
        /// About five are expected to be needed.
        const MOST_STEPS: usize = 9;
        let (mut profile, step) = (Self::around(estimate), reach / 5.0 * standard_error);
        for side in [-1.0, 1.0].into_iter().filter(|_| step.is_finite()) {
            for count in 1..=MOST_STEPS {
                let held = estimate + side * count as f64 * step;
                let excess = excess(held, count == 1)?;
                if excess < -1e-3 {
                    bail!(
                        "profiling has found a better solution, so original fit had not converged"
                    );
                }
                profile.add(held, side * excess.max(0.0).sqrt());
                if excess >= reach * reach {
                    break;
                }
            }
        }
        Ok(profile)
    }

    /// Where the root is -`critical` and `critical`, or NA if it does not get so far. As in R, the
    /// profile is a spline sampled at three times as many points, with straight lines between.
    fn crossings(mut self, critical: f64) -> [f64; 2] {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.0.dedup_by(|a, b| a.0 == b.0);
        let (x, y): (Vec<f64>, Vec<f64>) = self.0.into_iter().unzip();
        let [first, .., last] = x[..] else { return [NA_REAL; 2] };
        let slopes = spline_slopes(&x, &y, Ends::Cubic);
        let spline = Hermite { x: &x, y: &y, slopes: &slopes, ends: Ends::Cubic };
        let grid = evenly_spaced(first, last, 3 * x.len());
        let mut inverse: Vec<(f64, f64)> =
            grid.into_iter().map(|at| (spline.at(at, 0), at)).collect();
        inverse.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (roots, values): (Vec<f64>, Vec<f64>) = inverse.into_iter().unzip();
        let reached = roots[0]..=roots[roots.len() - 1];
        [-critical, critical].map(|root| {
            if reached.contains(&root) { linear(&roots, &values, root) } else { NA_REAL }
        })
    }
}

/// The profile of the parameter at a position, if it was estimated.
pub type Profiler<'a> = dyn FnMut(&mut Call, usize) -> Result<Option<Profile>> + 'a;

/// What `confint` gives for the parameters that its `parm` chooses.
pub fn intervals(
    call: &mut Call,
    names: &Vector<Text>,
    critical: f64,
    headers: Vector<Text>,
    profile: &mut Profiler,
) -> Result<Value> {
    let wanted = call.optional("parm")?.unwrap_or(Value::Missing);
    let chosen = subscript::resolve(&wanted, names.len(), Some(names))?;
    if chosen.iter().any(|j| j >= names.len()) {
        return Err(out_of_bounds());
    }
    call.invoke("message", args!["Waiting for profiling to be done..."])?;
    let mut ends = vec![NA_REAL; 2 * chosen.len()];
    for (row, j) in chosen.iter().enumerate() {
        if let Some(profile) = profile(call, j)? {
            [ends[row], ends[chosen.len() + row]] = profile.crossings(critical);
        }
    }
    Ok(match chosen.len() {
        1 => Value::from(ends).with_names(Some(headers)),
        rows => {
            Matrix::new(ends, rows, 2).labelled(Some(chosen.gather(names)), Some(headers)).into()
        }
    })
}
