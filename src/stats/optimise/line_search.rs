//! The line search of Moré and Thuente (1994), for a step that meets the strong Wolfe conditions.

/// A step along the line, with the function's value and slope there.
#[derive(Clone, Copy)]
pub struct Trial {
    pub step: f64,
    pub value: f64,
    pub slope: f64,
}

impl Trial {
    /// The same trial of the function less a line of this slope.
    fn tilted(self, slope: f64) -> Self {
        Self { value: self.value - self.step * slope, slope: self.slope - slope, ..self }
    }
}

pub struct LineSearch {
    origin: Trial,
    longest: f64,
    best: Trial,
    /// The other end of the interval that is known to hold a good step, once there is one.
    other: Option<Trial>,
    /// Where the next step may lie.
    range: (f64, f64),
    /// The widths of the last two intervals, the earlier first.
    widths: [f64; 2],
    has_turned_up: bool,
}

impl LineSearch {
    pub fn new(origin: Trial, first_step: f64, longest: f64) -> Self {
        let (range, widths) = ((0.0, 5.0 * first_step), [2.0 * longest, longest]);
        Self { origin, longest, best: origin, other: None, range, widths, has_turned_up: false }
    }

    fn has_no_room_for(&self, step: f64) -> bool {
        let (low, high) = self.range;
        self.other.is_some() && (step <= low || step >= high || high - low <= 0.1 * high)
    }

    /// The step to try after `trial`, or `None` if that one will do.
    pub fn next(&mut self, trial: Trial) -> Option<f64> {
        let required_slope = 1e-3 * self.origin.slope;
        let gains_enough = trial.value <= self.origin.value + trial.step * required_slope;
        let is_flat = trial.slope.abs() <= -0.9 * self.origin.slope;
        let is_cut_short = trial.step == self.longest && trial.slope <= required_slope;
        if gains_enough && (is_flat || is_cut_short) || self.has_no_room_for(trial.step) {
            return None;
        }
        self.has_turned_up |= gains_enough && trial.slope >= 0.0;
        let is_tilted = !self.has_turned_up && !gains_enough && trial.value <= self.best.value;
        let mut step = self.narrow(trial, if is_tilted { required_slope } else { 0.0 });
        let best = self.best.step;
        self.range = match self.other.map(|other| other.step) {
            Some(other) => {
                if (other - best).abs() >= 0.66 * self.widths[0] {
                    step = best + 0.5 * (other - best);
                }
                self.widths = [self.widths[1], (other - best).abs()];
                (best.min(other), best.max(other))
            }
            None => (step + 1.1 * (step - best), step + 4.0 * (step - best)),
        };
        step = step.max(0.0).min(self.longest);
        Some(if self.has_no_room_for(step) { best } else { step })
    }

    /// Takes `trial` into the interval, and proposes a step by the paper's four cases.
    fn narrow(&mut self, trial: Trial, tilt: f64) -> f64 {
        let (best, new) = (self.best.tilted(tilt), trial.tilted(tilt));
        let (run, (low, high)) = (new.step - best.step, self.range);
        let farthest = if run > 0.0 { high } else { low };
        if new.value > best.value {
            self.other = Some(trial);
            let cubic = best.step + cubic_minimum(best, new).unwrap_or(0.5) * run;
            let parabola =
                best.step + best.slope / ((best.value - new.value) / run + best.slope) / 2.0 * run;
            let is_nearer = (cubic - best.step).abs() < (parabola - best.step).abs();
            return if is_nearer { cubic } else { cubic + (parabola - cubic) / 2.0 };
        }
        let (share, secant) =
            (cubic_minimum(new, best), new.step - new.slope / (new.slope - best.slope) * run);
        let nearer_first = |a: f64, b: f64| {
            if (a - new.step).abs() < (b - new.step).abs() { (a, b) } else { (b, a) }
        };
        let before = std::mem::replace(&mut self.best, trial);
        if new.slope * best.slope.signum() < 0.0 {
            self.other = Some(before);
            nearer_first(secant, new.step - share.unwrap_or(0.5) * run).1
        } else if new.slope.abs() < best.slope.abs() {
            let cubic =
                share.filter(|&share| share < 0.0).map_or(farthest, |share| new.step - share * run);
            let (near, far) = nearer_first(cubic, secant);
            match self.other.map(|other| new.step + 0.66 * (other.step - new.step)) {
                Some(limit) => {
                    if run > 0.0 {
                        near.min(limit)
                    } else {
                        near.max(limit)
                    }
                }
                None => far.min(high).max(low),
            }
        } else {
            self.other.map_or(farthest, |other| {
                new.step
                    + cubic_minimum(new, other.tilted(tilt)).unwrap_or(0.5)
                        * (other.step - new.step)
            })
        }
    }
}

/// The share of the way from one trial to another at which the cubic through them has its minimum.
fn cubic_minimum(from: Trial, to: Trial) -> Option<f64> {
    let theta = 3.0 * (from.value - to.value) / (to.step - from.step) + from.slope + to.slope;
    let scale = theta.abs().max(from.slope.abs()).max(to.slope.abs());
    let discriminant = (theta / scale).powi(2) - from.slope / scale * (to.slope / scale);
    let gamma = (scale * discriminant.sqrt()).copysign(to.step - from.step);
    (discriminant > 0.0)
        .then(|| (gamma - from.slope + theta) / (gamma - from.slope + gamma + to.slope))
}
