//! Cross-validation: each fold is predicted from a path that was fitted to the others.

use super::least_squares::Moments;
use super::{Data, Failure, Family, Path, Settings, fit};
use crate::system::memory::{OutOfMemory, allocate};
use crate::system::threads::{WORTH_SHARING, map_tasks};
use nalgebra::DMatrix;

/// Up to this many folds, each one's cross-products are kept and combined.
const FEW_FOLDS: usize = 50;
/// How near to 0 or 1 a probability may count in a deviance. Fitted to R's output.
const LEAST_PROBABILITY: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Deviance,
    SquaredError,
    AbsoluteError,
    Misclassification,
    /// The area under the ROC curve, of which more is better.
    Area,
}

pub struct Validation<'a> {
    pub data: &'a Data<'a>,
    pub settings: &'a Settings,
    /// The rows of each fold, in order.
    pub folds: &'a [Vec<usize>],
    pub measure: Measure,
    /// The standard error is among the folds' means, and not among rows.
    pub by_fold: bool,
    /// A fold's steps are matched to the whole path's by position, and not by λ.
    pub by_position: bool,
}

pub struct Validated {
    pub path: Path,
    /// For each fold and each linear predictor, a column for each step of the path.
    pub predictions: Vec<Vec<DMatrix<f64>>>,
    /// The measure at each step, and its standard error.
    pub means: Vec<f64>,
    pub errors: Vec<f64>,
}

/// The measure at each step, for a row or a fold.
struct Score {
    weight: f64,
    values: Vec<f64>,
}

impl Data<'_> {
    /// Lends `work` a copy of some rows.
    fn with_rows<R>(
        &self,
        rows: &[usize],
        work: impl FnOnce(&Data) -> R,
    ) -> Result<R, OutOfMemory> {
        let all = [&self.x[..], &self.y, &self.offset, &[self.weights]].concat();
        let mut copy = allocate(rows.len() * all.len())?;
        for column in all {
            copy.extend(rows.iter().map(|&row| column[row]));
        }
        let mut columns = copy.chunks(rows.len());
        Ok(work(&Data {
            x: columns.by_ref().take(self.x.len()).collect(),
            y: columns.by_ref().take(self.y.len()).collect(),
            offset: columns.by_ref().take(self.offset.len()).collect(),
            weights: columns.next().unwrap_or_default(),
        }))
    }
}

impl Validation<'_> {
    fn each<R: Send>(
        &self,
        count: usize,
        task: &(dyn Fn(usize) -> Result<R, Failure> + Sync),
    ) -> Result<Vec<R>, Failure> {
        let size = self.data.weights.len() * self.data.x.len();
        map_tasks(count, size * 100 >= WORTH_SHARING, task).into_iter().collect()
    }

    /// The path without each fold, and last the path with all.
    fn paths(&self) -> Result<Vec<Path>, Failure> {
        let (data, settings, count) = (self.data, self.settings, self.folds.len());
        if settings.family == Family::Gaussian && settings.by_products && count <= FEW_FOLDS {
            let moments =
                self.each(count, &|k| Ok(data.with_rows(&self.folds[k], Moments::of)??))?;
            return self.each(count + 1, &|left_out| {
                let first = usize::from(left_out == 0);
                let others = (first + 1..count).filter(|&k| k != left_out);
                others.fold(moments[first].clone(), |all, k| all.merged(&moments[k])).fit(settings)
            });
        }
        self.each(count + 1, &|left_out| {
            let Some(fold) = self.folds.get(left_out) else { return fit(data, settings) };
            let rows = (0..data.weights.len()).filter(|row| fold.binary_search(row).is_err());
            data.with_rows(&rows.collect::<Vec<_>>(), |training| fit(training, settings))?
        })
    }

    /// Gives a curve with no points if some path has no steps.
    pub fn run(&self) -> Result<Validated, Failure> {
        let mut paths = self.paths()?;
        let is_stunted = paths.iter().any(|path| path.steps.is_empty());
        let path = paths.pop().unwrap_or_default();
        let (lambdas, mut predictions, mut scores) = (path.lambdas(), Vec::new(), Vec::new());
        if is_stunted {
            return Ok(Validated { path, predictions, means: Vec::new(), errors: Vec::new() });
        }
        let tested = self.each(self.folds.len(), &|k| {
            self.data.with_rows(&self.folds[k], |fold| self.test(fold, &paths[k], &lambdas))?
        })?;
        for (own_predictions, own_scores) in tested {
            predictions.push(own_predictions);
            scores.extend(own_scores.into_iter().filter(|score| score.weight > 0.0));
        }
        let (mut means, mut errors) = (Vec::new(), Vec::new());
        for step in 0..lambdas.len() {
            let known: Vec<&Score> = scores.iter().filter(|it| !it.values[step].is_nan()).collect();
            let total: f64 = known.iter().map(|score| score.weight).sum();
            let average = |term: &dyn Fn(f64) -> f64| {
                known.iter().map(|it| it.weight * term(it.values[step])).sum::<f64>() / total
            };
            let mean = average(&|value| value);
            means.push(mean);
            errors.push((average(&|it| (it - mean).powi(2)) / (known.len() as f64 - 1.0)).sqrt());
        }
        Ok(Validated { path, predictions, means, errors })
    }

    fn test(
        &self,
        fold: &Data,
        path: &Path,
        lambdas: &[f64],
    ) -> Result<(Vec<DMatrix<f64>>, Vec<Score>), Failure> {
        let (own, steps) = (path.lambdas(), 0..lambdas.len());
        let at = |step: usize| match self.by_position {
            true => own[step.min(own.len() - 1)],
            false => lambdas[step],
        };
        let wanted: Vec<f64> = steps.clone().map(at).collect();
        let predict = |k: usize| {
            fold.predictors(&Path::interpolated(&path.coefficients(k), &own, &wanted), k)
        };
        let eta = (0..fold.y.len()).map(predict).collect::<Result<Vec<_>, _>>()?;
        let (rows, weight) = (fold.weights.len(), fold.total_weight());
        if self.measure == Measure::Area {
            let values = steps.map(|step| area(fold, eta[0].column(step).as_slice())).collect();
            return Ok((eta, vec![Score { weight, values }]));
        }
        let (mut y, mut means) = (vec![0.0; eta.len()], vec![0.0; eta.len()]);
        let mut loss = |row: usize, step: usize| {
            for (k, eta) in eta.iter().enumerate() {
                (y[k], means[k]) = (fold.y[k][row], eta[(row, step)]);
            }
            self.loss(&y, &mut means)
        };
        let scores = if self.by_fold {
            let mean =
                |step| (0..rows).map(|i| fold.weights[i] * loss(i, step)).sum::<f64>() / weight;
            vec![Score { weight, values: steps.map(mean).collect() }]
        } else {
            let of_row = |row: usize| Score {
                weight: fold.weights[row],
                values: steps.clone().map(|step| loss(row, step)).collect(),
            };
            (0..rows).map(of_row).collect()
        };
        Ok((eta, scores))
    }

    /// One row's measure, from its linear predictors.
    #[inline]
    fn loss(&self, y: &[f64], means: &mut [f64]) -> f64 {
        let family = self.settings.family;
        family.to_means(means);
        // A binomial's error counts once for each class.
        let classes = if family == Family::Binomial { 2.0 } else { 1.0 };
        let errors = y.iter().zip(&*means).map(|(y, mean)| y - mean);
        match self.measure {
            Measure::SquaredError => classes * errors.map(|error| error * error).sum::<f64>(),
            Measure::AbsoluteError => classes * errors.map(f64::abs).sum::<f64>(),
            Measure::Misclassification if family == Family::Binomial => {
                if means[0] > 0.5 {
                    1.0 - y[0]
                } else {
                    y[0]
                }
            }
            Measure::Misclassification => 1.0 - y[crate::stats::multinomial::likeliest(means)],
            Measure::Deviance | Measure::Area => {
                if matches!(family, Family::Binomial | Family::Multinomial) {
                    for mean in &mut *means {
                        *mean = mean.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
                    }
                }
                family.deviance(y, means)
            }
        }
    }
}

/// The chance that a success is ranked above a failure, with a tie counting half.
fn area(fold: &Data, scores: &[f64]) -> f64 {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let (mut successes, mut failures, mut above) = (0.0, 0.0, 0.0);
    for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
        let own: f64 = tied.iter().map(|&row| fold.weights[row] * fold.y[0][row]).sum();
        let others: f64 = tied.iter().map(|&row| fold.weights[row] * (1.0 - fold.y[0][row])).sum();
        above += own * (failures + others / 2.0);
        successes += own;
        failures += others;
    }
    above / (successes * failures)
}
