//! Friedman's (1984) super smoother: running lines, whose span is chosen at each point by
//! cross-validation.

const SPANS: [f64; 3] = [0.05, 0.2, 0.5];

/// Weighted moments of the points in a window.
#[derive(Default)]
struct Window {
    weight: f64,
    means: [f64; 2],
    spread: f64,
    covariation: f64,
}

impl Window {
    /// A negative weight takes the point out again.
    fn add(&mut self, x: f64, y: f64, weight: f64) {
        let (dx, dy) = (x - self.means[0], y - self.means[1]);
        self.weight += weight;
        let share = if self.weight > 0.0 { weight / self.weight } else { 0.0 };
        self.means = [self.means[0] + share * dx, self.means[1] + share * dy];
        self.spread += weight * (1.0 - share) * dx * dx;
        self.covariation += weight * (1.0 - share) * dx * dy;
    }
}

/// Points in increasing order of `x`. There must be at least one.
pub struct SuperSmoother<'a> {
    pub x: &'a [f64],
    pub weights: &'a [f64],
}

impl SuperSmoother<'_> {
    /// The running line at each point, and the size of its leave-one-out residual.
    pub fn running_lines(&self, y: &[f64], span: f64) -> (Vec<f64>, Vec<f64>) {
        let (&Self { x, weights }, n) = (self, y.len());
        let quartiles = x[(3 * (n / 4)).max(1) - 1] - x[(n / 4).max(1) - 1];
        let flat = (1e-3 * if quartiles > 0.0 { quartiles } else { x[n - 1] - x[0] }).powi(2);
        let half = ((0.5 * span * n as f64 + 0.5) as usize).max(2);
        let (mut window, mut smooth, mut errors) = (Window::default(), Vec::new(), Vec::new());
        (0..n.min(2 * half + 1)).for_each(|i| window.add(x[i], y[i], weights[i]));
        for i in 0..n {
            if i > half && i + half < n {
                window.add(x[i - half - 1], y[i - half - 1], -weights[i - half - 1]);
                window.add(x[i + half], y[i + half], weights[i + half]);
            }
            let offset = x[i] - window.means[0];
            let pull = if window.spread > flat { offset / window.spread } else { 0.0 };
            smooth.push(window.means[1] + pull * window.covariation);
            let free = 1.0 - weights[i] * (window.weight.recip() + pull * offset);
            let before = errors.last().copied().unwrap_or(0.0);
            errors.push(if free > 0.0 { (y[i] - smooth[i]).abs() / free } else { before });
        }
        let mut start = 0;
        for tied in x.chunk_by(|a, b| a == b) {
            let (values, weights) = (&mut smooth[start..][..tied.len()], &weights[start..]);
            let total: f64 = values.iter().zip(weights).map(|(value, weight)| value * weight).sum();
            values.fill(total / weights[..tied.len()].iter().sum::<f64>());
            start += tied.len();
        }
        (smooth, errors)
    }

    /// A `bass` between 0 and 10 favours the widest span more and more.
    pub fn smooth(&self, y: &[f64], bass: f64) -> Vec<f64> {
        let [short, middle, long] = SPANS;
        let tried = SPANS.map(|span| self.running_lines(y, span));
        let errors = [0, 1, 2].map(|k| self.running_lines(&tried[k].1, middle).0);
        let best_span = |i: usize| {
            let best =
                (1..3).fold(0, |best, k| if errors[k][i] < errors[best][i] { k } else { best });
            let gain = errors[best][i] / errors[2][i];
            let is_boosted = bass > 0.0 && bass <= 10.0 && gain > 0.0 && gain < 1.0;
            let boost = if is_boosted { gain.max(1e-7).powf(10.0 - bass) } else { 0.0 };
            SPANS[best] + (long - SPANS[best]) * boost
        };
        let spans = self.running_lines(&(0..y.len()).map(best_span).collect::<Vec<_>>(), middle).0;
        let blend = |(i, span): (usize, &f64)| {
            let other = if *span < middle { 0 } else { 2 };
            let share = (span.clamp(short, long) - middle) / (SPANS[other] - middle);
            (1.0 - share) * tried[1].0[i] + share * tried[other].0[i]
        };
        self.running_lines(&spans.iter().enumerate().map(blend).collect::<Vec<_>>(), short).0
    }
}
