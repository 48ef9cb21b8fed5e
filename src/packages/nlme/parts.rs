//! A mixed model has one frame and several formulas. This is what each formula takes from it.

use crate::eval::Call;
use crate::formula::{Formula, ModelFrame, ModelMatrix, Terms, TermsOptions, data_class};
use crate::library::models::new_data::NewData;
use crate::print::deparse::one_line;
use crate::stats::mixed::{RandomTerm, Shape, Stopped};
use crate::system::interrupt::Interrupted;
use crate::value::group::make_unique;
use crate::value::{DataFrame, Error, Factor, Matrix, NA_INTEGER, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

impl From<Stopped> for Error {
    fn from(cause: Stopped) -> Self {
        match cause {
            Stopped::Interrupted => Interrupted.into(),
            Stopped::OutOfMemory(request) => request.into(),
        }
    }
}

/// The frame of a formula whose variables are all in `whole`.
pub fn subframe(
    whole: &ModelFrame,
    response: Option<Value>,
    predictors: Value,
) -> Result<ModelFrame> {
    let formula = Formula { response, predictors, env: whole.terms.formula.env.clone() };
    let mut terms = Terms::new(formula, &TermsOptions::default())?;
    let place = |label: &Text| {
        let found = whole.terms.variable_labels.iter().position(|own| own == label);
        found
            .filter(|&place| place < whole.frame.columns().len())
            .ok_or_else(|| error!("the model has no variable {label}"))
    };
    let places: Vec<usize> = terms.variable_labels.iter().map(place).collect::<Result<_>>()?;
    let frame = whole.frame.select_columns(&places.clone().into());
    let frozen = whole.terms.frozen.as_ref().unwrap_or(&whole.terms.variables);
    terms.frozen = places.iter().map(|&place| frozen.get(place).cloned()).collect();
    terms.classes = Some(
        Value::from_iter(frame.columns().iter().map(data_class)).with_names(Some(frame.names())),
    );
    Ok(ModelFrame { terms, frame })
}

/// Those of the contrasts that are for a frame's own variables.
pub fn contrasts_for(frame: &ModelFrame, contrasts: &Value) -> Value {
    let own = frame.frame.names();
    let mut entries = crate::library::models::components::entries(contrasts);
    entries.retain(|(name, _)| own.contains(name));
    if entries.is_empty() { Value::Null } else { Value::record(entries) }
}

/// A formula's columns at the call's `newdata`, if it has that. `made_by` is the fit's call.
pub fn at_new_data(
    call: &mut Call,
    part: &ModelFrame,
    contrasts: &Value,
    made_by: &Value,
) -> Result<Option<NewData>> {
    let terms = part.terms.to_value();
    let as_fit = Value::record([
        ("model", part.to_value(&terms)),
        ("terms", terms),
        ("xlevels", part.levels()?),
        ("contrasts", contrasts_for(part, contrasts)),
        ("call", made_by.clone()),
    ]);
    NewData::given(call, &as_fit)
}

/// The triangle that says which columns depend on earlier ones.
pub fn dense(matrix: &ModelMatrix) -> Result<Matrix> {
    Ok(Matrix::from(matrix.design().to_matrix()?).labelled(None, Some(matrix.names.clone())))
}

/// The combinations of levels that occur, the first factor's changing slowest.
pub fn crossed(factors: &[Factor], separator: &str) -> Factor {
    let cross = |outer: Factor, inner: Factor| {
        let pairs: Vec<_> = outer.indices().zip(inner.indices()).map(|(a, b)| a.zip(b)).collect();
        let mut seen: Vec<(usize, usize)> = pairs.iter().flatten().copied().collect();
        seen.sort_unstable();
        seen.dedup();
        let code = |pair: &Option<_>| match pair.and_then(|pair| seen.binary_search(&pair).ok()) {
            Some(position) => position as i32 + 1,
            None => NA_INTEGER,
        };
        let label = |&(a, b): &(usize, usize)| {
            Text::from(format!("{}{separator}{}", outer.levels()[a], inner.levels()[b]))
        };
        let labels: Vec<Text> = seen.iter().map(label).collect();
        Factor::new(pairs.iter().map(code).collect(), make_unique(&labels, ".").into(), false)
    };
    let all = factors.iter().cloned().reduce(cross);
    all.unwrap_or_else(|| Factor::new(Vec::new(), Vector::default(), false))
}

/// The operands of a chain such as `a:b:c`, whatever its parentheses.
pub fn chain(code: &Value, operator: &str) -> Vec<Value> {
    let mut operands = Vec::new();
    let mut pending = vec![code];
    while let Some(code) = pending.pop() {
        match code.as_call_to(operator).or(code.as_call_to("(")) {
            Some(call) => pending.extend(call.operands().rev()),
            None => operands.push(code.clone()),
        }
    }
    operands
}

/// A variable of the frame, as a factor with no unused level.
pub fn grouping_in(whole: &ModelFrame, variable: &Value) -> Result<Factor> {
    let place = whole.terms.variables.iter().position(|own| own.identical(variable));
    let column = place.and_then(|place| whole.frame.columns().get(place));
    let Some(column) = column.filter(|column| column.is_atomic() && column.column_count() == 1)
    else {
        bail!("Invalid grouping factor specification, {}", one_line(variable))
    };
    Ok(Factor::of(column)?.without_unused_levels())
}

/// One term of random effects: some columns, whose coefficients vary from level to level.
#[derive(Clone)]
pub struct Effects {
    /// What the grouping is called.
    pub name: Text,
    pub groups: Factor,
    pub columns: Matrix,
    pub shape: Shape,
}

impl Effects {
    pub fn width(&self) -> usize {
        self.columns.columns
    }

    pub fn names(&self) -> Vector<Text> {
        self.columns.column_names().unwrap_or_else(|| vec![Text::default(); self.width()].into())
    }

    pub fn numbers(&self) -> Result<RandomTerm> {
        let codes: Option<Vec<u32>> =
            self.groups.indices().map(|level| Some(level? as u32)).collect();
        let Some(codes) = codes else {
            bail!("the grouping factor {} has missing values", self.name)
        };
        if !self.columns.elements().iter().all(|x| x.is_finite()) {
            bail!("NA/NaN/Inf in the random effects of {}", self.name);
        }
        let (levels, columns) = (self.groups.levels().len(), self.columns.view().into_owned());
        Ok(RandomTerm { codes, levels, columns, shape: self.shape })
    }

    /// A square matrix, labelled by the effects.
    pub fn square(&self, matrix: DMatrix<f64>) -> Matrix {
        Matrix::from(matrix).labelled(Some(self.names()), Some(self.names()))
    }

    /// A data frame with a row for each level, from a matrix with a column for each.
    pub fn by_level(&self, effects: &DMatrix<f64>) -> DataFrame {
        let columns = effects.row_iter().map(|row| row.iter().copied().collect()).collect();
        DataFrame::new(self.names(), columns, effects.ncols())
            .with_row_names(self.groups.levels().clone())
    }
}

/// Adds z'b to each row, where `effects` has a column b for each level. A row with no level gets
/// `unknown` instead.
pub fn add_effects(
    sum: &mut [f64],
    columns: &Matrix,
    levels: &[Option<usize>],
    effects: &DMatrix<f64>,
    unknown: f64,
) {
    for (j, column) in columns.each_column().enumerate().take(effects.nrows()) {
        for ((sum, z), level) in sum.iter_mut().zip(column).zip(levels) {
            *sum += level.map_or(unknown, |level| z * effects[(j, level)]);
        }
    }
}

/// Each level's own coefficients: the fixed effects plus its random ones.
pub fn own_coefficients(fixed: &[(Text, f64)], random: &DataFrame) -> Result<DataFrame> {
    let only_random = random
        .names()
        .iter()
        .filter(|name| !fixed.iter().any(|(own, _)| own == *name))
        .map(|name| (name.clone(), 0.0))
        .collect::<Vec<_>>();
    let mut columns = Vec::new();
    for (name, estimate) in only_random.iter().chain(fixed) {
        let mut sum = vec![*estimate; random.rows()];
        for (_, column) in random.named_columns().filter(|(own, _)| own == name) {
            sum.iter_mut().zip(&column.coerce::<f64>()?).for_each(|(sum, effect)| *sum += effect);
        }
        columns.push((name.clone(), sum.into()));
    }
    Ok(DataFrame::from_columns(columns).with_row_names(random.row_names()))
}

pub fn correlations(variance: &DMatrix<f64>) -> DMatrix<f64> {
    let deviations = variance.diagonal().map(f64::sqrt);
    variance
        .map_with_location(|i, j, x| if i == j { 1.0 } else { x / (deviations[i] * deviations[j]) })
}
