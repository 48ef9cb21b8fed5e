//! Coefficients and predictions at any penalty.

use super::fitting::{CLASSES, step_names};
use super::request::predictors;
use super::sparse::sparse;
use crate::eval::{Builtin, Call, component};
use crate::library::models::formulas::with_arguments;
use crate::library::models::origin::code_for;
use crate::print::format::format_reals;
use crate::stats::elastic_net::{Data, Family, Path};
use crate::stats::multinomial::likeliest;
use crate::value::{Argument, Dimnames, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "predict.glmnet(object, newx, s = NULL, \
         type = c(\"link\", \"response\", \"coefficients\", \"nonzero\", \"class\"), \
         exact = FALSE, newoffset, ...)",
        predict,
    )
    .inert(&["newx", "newoffset", "x", "y"])
    .help("Predictions or coefficients from a glmnet fit, at the penalties s.")
    .example("x <- as.matrix(mtcars[-1]); predict(glmnet(x, mtcars$mpg), x[1:3, ], s = 1)"),
    // An installed copy has methods for these classes, which would convert our result once more.
    Builtin::new("predict.lognet(object, ...)", |call| call.next_method()),
    Builtin::new("predict.multnet(object, ...)", |call| call.next_method()),
    Builtin::new("predict.fishnet(object, ...)", |call| call.next_method()),
    Builtin::new("coef.glmnet(object, s = NULL, exact = FALSE, ...)", |call| {
        Ok(Coefficients::asked_for(call)?.to_value())
    })
    .inert(&["x", "y"])
    .help("The coefficients of a glmnet fit, at the penalties s.")
    .example("coef(glmnet(as.matrix(mtcars[-1]), mtcars$mpg), s = 1)"),
];

/// A fit's coefficients at some penalties.
pub struct Coefficients {
    pub family: Family,
    pub lambdas: Vec<f64>,
    /// For each linear predictor, a row for the intercept and each slope, and a column for each λ.
    pub tables: Vec<DMatrix<f64>>,
    variables: Vector<Text>,
    columns: Vector<Text>,
    pub classes: Vector<Text>,
}

impl Coefficients {
    pub fn of_path(fit: &Value) -> Result<Self> {
        let invalid = || error!("invalid 'glmnet' object");
        let (family, _) = *CLASSES.iter().find(|it| fit.inherits(it.1)).ok_or_else(invalid)?;
        let (lambdas, intercepts): (Vector<f64>, Vector<f64>) =
            (component(fit, "lambda")?, component(fit, "a0")?);
        let (beta, classes) = (component::<Value>(fit, "beta")?, fit.field("classnames"));
        let classes: Vector<Text> = classes.map(Value::coerce).transpose()?.unwrap_or_default();
        let slopes: Vec<Matrix> = match beta.elements::<Value>() {
            Some(by_class) => by_class.iter().map(Matrix::of).collect::<Result<_>>()?,
            None => vec![Matrix::of(&beta)?],
        };
        let names = slopes.first().and_then(Matrix::row_names).ok_or_else(invalid)?;
        let shape = match family {
            Family::Multinomial => (classes.len(), classes.len()),
            Family::Binomial => (1, 2),
            _ => (1, 0),
        };
        if (slopes.len(), classes.len()) != shape
            || lambdas.is_empty()
            || intercepts.len() != slopes.len() * lambdas.len()
            || slopes.iter().any(|it| (it.rows, it.columns) != (names.len(), lambdas.len()))
        {
            return Err(invalid());
        }
        let table = |k: usize| {
            DMatrix::from_fn(names.len() + 1, lambdas.len(), |j, step| match j {
                0 => intercepts[step * slopes.len() + k],
                _ => slopes[k].at(j - 1, step),
            })
        };
        Ok(Self {
            family,
            lambdas: lambdas.to_vec(),
            tables: (0..slopes.len()).map(table).collect(),
            variables: ["(Intercept)".into()].into_iter().chain(names.iter().cloned()).collect(),
            columns: step_names(lambdas.len()),
            classes,
        })
    }

    /// From the arguments `object`, `s` and `exact`.
    fn asked_for(call: &mut Call) -> Result<Self> {
        let (fit, is_exact): (_, bool) = (call.value("object")?, call.arg("exact")?);
        let mut path = Self::of_path(&fit)?;
        let Some(wanted) = call.optional::<Vector<f64>>("s")? else { return Ok(path) };
        if wanted.iter().any(|s| s.is_nan()) {
            bail!("'s' has missing values");
        }
        let new: Vec<f64> = wanted.iter().copied().filter(|s| !path.lambdas.contains(s)).collect();
        if is_exact && !new.is_empty() {
            path = Self::of_path(&refitted(call, &fit, [new, path.lambdas].concat())?)?;
        }
        let spelled = || {
            let numbers = format_reals(&wanted, call.style().digits, 0);
            numbers.iter().map(|s| format!("s={s}").into()).collect()
        };
        let at_wanted = |known| Path::interpolated(known, &path.lambdas, &wanted);
        Ok(Self {
            tables: path.tables.iter().map(at_wanted).collect(),
            columns: Value::from(wanted.clone()).names().unwrap_or_else(spelled),
            lambdas: wanted.to_vec(),
            ..path
        })
    }

    /// A value for the one linear predictor, or a list of them by class.
    fn by_class(&self, value: impl Fn(&DMatrix<f64>) -> Value) -> Value {
        match &self.tables[..] {
            [only] => value(only),
            tables => Value::record(self.classes.iter().cloned().zip(tables.iter().map(value))),
        }
    }

    fn to_value(&self) -> Value {
        let (rows, columns) = (Some(self.variables.clone()), Some(self.columns.clone()));
        self.by_class(|table| {
            sparse(Matrix::from(table.clone()).labelled(rows.clone(), columns.clone()).into())
        })
    }

    fn nonzero(&self) -> Value {
        self.by_class(|table| {
            let positions = |step: usize| {
                let own = (1..table.nrows()).filter(|&j| table[(j, step)] != 0.0);
                let own: Value = own.map(|j| j as i32).collect();
                if own.is_empty() { Value::Null } else { own }
            };
            Value::record(self.columns.iter().cloned().zip((0..table.ncols()).map(positions)))
        })
    }
}

/// The fit's call run again at other penalties, with the data in `...`.
fn refitted(call: &mut Call, fit: &Value, lambdas: Vec<f64>) -> Result<Value> {
    const DATA: [&str; 7] =
        ["x", "y", "weights", "offset", "penalty.factor", "lower.limits", "upper.limits"];
    let Some(Value::Language(made_by)) = fit.field("call") else {
        bail!("need an object with call component")
    };
    let mut changes = vec![Argument::named("lambda", lambdas)];
    for name in DATA.into_iter().filter(|name| code_for(fit, name).is_some()) {
        let Some(given) = call.dot::<Value>(name)? else {
            bail!("with exact = TRUE the model is fitted again, so give its argument {name} too")
        };
        changes.push(Argument::named(name, given));
    }
    call.eval(&with_arguments(made_by, changes))
}

/// A matrix for one linear predictor, or else an array of rows by classes by penalties.
pub fn by_row(eta: Vec<DMatrix<f64>>, labels: [Option<Vector<Text>>; 3]) -> Value {
    let ((rows, steps), [row_names, classes, columns]) = (eta[0].shape(), labels);
    if let [only] = &eta[..] {
        return Matrix::from(only.clone()).labelled(row_names, columns).into();
    }
    let slices = (0..steps).flat_map(|step| eta.iter().map(move |own| (own, step)));
    let elements: Value =
        slices.flat_map(|(own, step)| &own.as_slice()[step * rows..][..rows]).copied().collect();
    let labels = vec![row_names, classes, columns];
    elements
        .with_dim(&[rows, eta.len(), steps])
        .with_dimnames(Dimnames { labels, ..Dimnames::default() })
}

fn new_rows(call: &mut Call, count: usize) -> Result<Matrix> {
    let Some(given) = call.optional::<Value>("newx")? else {
        return Err(error!("You need to supply a value for 'newx'")
            .hint("it is a matrix like x; glmnet has no 'newdata'"));
    };
    let mut x = predictors(&given, "newx")?;
    if x.columns == 1 && x.rows == count {
        x = Matrix::new(x.elements().clone(), 1, count);
    }
    if x.columns != count {
        bail!("The number of variables in newx must be {count}");
    }
    Ok(x)
}

fn new_offset(call: &mut Call, rows: usize, count: usize) -> Result<Option<Matrix>> {
    if !call.value("object")?.field("offset").is_some_and(Value::is_true) {
        return Ok(None);
    }
    let Some(given) = call.optional::<Value>("newoffset")? else {
        bail!("No newoffset provided for prediction, yet offset used in fit of glmnet")
    };
    match predictors(&given, "newoffset")? {
        offset if (offset.rows, offset.columns) == (rows, count) => Ok(Some(offset)),
        offset if offset.elements().len() == 1 => {
            Ok(Some(DMatrix::from_element(rows, count, offset.at(0, 0)).into()))
        }
        _ => bail!("'newoffset' needs a value for each row of 'newx'"),
    }
}

fn predict(call: &mut Call) -> Result<Value> {
    let (at, kind) = (Coefficients::asked_for(call)?, call.choice("type")?);
    match kind {
        "coefficients" => return Ok(at.to_value()),
        "nonzero" => return Ok(at.nonzero()),
        _ => {}
    }
    let x = new_rows(call, at.variables.len() - 1)?;
    let offset = new_offset(call, x.rows, at.tables.len())?;
    let data = Data {
        x: x.each_column().collect(),
        y: Vec::new(),
        weights: &vec![1.0; x.rows],
        offset: offset.iter().flat_map(Matrix::each_column).collect(),
    };
    let predictors = at.tables.iter().enumerate().map(|(k, table)| data.predictors(table, k));
    let mut eta = predictors.collect::<std::result::Result<Vec<_>, _>>()?;
    let (cells, columns) = (0..eta[0].len(), Some(at.columns.clone()));
    if kind == "class" && !at.classes.is_empty() {
        let class = |cell: usize| {
            // A binomial's first class is at 0.
            let baseline = (at.family == Family::Binomial).then_some(0.0);
            let row: Vec<f64> = baseline.into_iter().chain(eta.iter().map(|it| it[cell])).collect();
            if row.iter().any(|eta| eta.is_nan()) {
                Text::NA
            } else {
                at.classes[likeliest(&row)].clone()
            }
        };
        let rows = x.row_names().filter(|_| at.family == Family::Binomial);
        let classes = cells.map(class).collect::<Value>().with_dim(&[x.rows, at.columns.len()]);
        return Ok(classes.with_dimnames(Dimnames::of_matrix(rows, columns)));
    }
    if kind == "response" {
        let mut row = vec![0.0; eta.len()];
        for cell in cells {
            row.iter_mut().zip(&eta).for_each(|(at, own)| *at = own[cell]);
            at.family.to_means(&mut row);
            row.iter().zip(&mut eta).for_each(|(mean, own)| own[cell] = *mean);
        }
    }
    Ok(by_row(eta, [x.row_names(), Some(at.classes), columns]))
}
