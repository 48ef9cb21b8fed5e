//! Orthogonal polynomials.

use crate::eval::{Builtin, Call};
use crate::linalg::sum::{dot, mean};
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::group::Groups;
use crate::value::{Matrix, Result, Value, Vector, arithmetic};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("poly(x, ..., degree = 1, coefs = NULL, raw = FALSE, simple = FALSE)", poly)
        .inert(&["degree"])
        .help("Orthogonal polynomials of x up to a degree, or with raw = TRUE its powers.")
        .example("poly(1:5, 2)"),
    Builtin::new("polym(x, ..., degree = 1, coefs = NULL, raw = FALSE, simple = FALSE)", poly)
        .inert(&["degree"])
        .help("Polynomials in several variables, up to a total degree.")
        .example("polym(1:5, c(2, 1, 5, 3, 3), degree = 2)"),
    Builtin::new("predict.poly(object, newdata, ...)", predict),
];

/// The three-term recurrence of polynomials that are orthogonal over some points: R's `coefs`.
pub struct Basis {
    centres: Vec<f64>,
    /// 1, and then the squared length of each monic polynomial from degree 0 up.
    squared_lengths: Vec<f64>,
}

impl Basis {
    /// The recurrence for these points, and the polynomials of degree 1 and up at them.
    pub fn fit(x: &[f64], degree: usize) -> Result<(Self, DMatrix<f64>)> {
        // The first few points are nearly always distinct enough.
        let distinct =
            match Groups::of_elements(&x[..x.len().min(degree.saturating_mul(4))]).firsts.len() {
                enough if enough > degree => enough,
                _ => Groups::of_elements(x).firsts.len(),
            };
        Self::check_points(x.iter().all(|x| x.is_finite()), distinct, degree)?;
        room_for::<f64>(x.len() * (degree + 1))?;
        let (middle, root_n) = (mean(x), (x.len() as f64).sqrt());
        let mut basis = Self { centres: Vec::new(), squared_lengths: vec![1.0, x.len() as f64] };
        let mut columns = vec![1.0 / root_n; x.len()];
        for k in 0..degree {
            interrupt::poll()?;
            let mut next: Vec<f64> =
                columns[k * x.len()..].iter().zip(x).map(|(q, x)| q * (x - middle)).collect();
            basis.centres.push(middle + dot(&next, &columns[k * x.len()..]));
            // The recurrence needs only the last two. Taking out all keeps high degrees orthogonal.
            for earlier in columns.chunks(x.len()).rev() {
                let along = dot(&next, earlier);
                next.iter_mut().zip(earlier).for_each(|(next, q)| *next -= along * q);
            }
            let squared = dot(&next, &next);
            basis.squared_lengths.push(basis.squared_lengths[k + 1] * squared);
            columns.extend(next.iter().map(|q| q / squared.sqrt()));
        }
        Ok((basis, DMatrix::from_column_slice(x.len(), degree, &columns[x.len()..])))
    }

    pub fn check_points(are_finite: bool, distinct: usize, degree: usize) -> Result<()> {
        if !are_finite {
            return Err(error!("missing values are not allowed in 'poly'")
                .hint("leave those rows out first, with na.omit()"));
        } else if degree >= distinct {
            bail!("'degree' must be less than number of unique points");
        }
        Ok(())
    }

    /// From the R in the QR decomposition of the powers of (x - centre) / unit, after Golub and
    /// Welsch.
    pub fn of_powers(r: &DMatrix<f64>, centre: f64, unit: f64) -> Self {
        let ratio = |k: usize| if k == 0 { 0.0 } else { r[(k - 1, k)] / r[(k - 1, k - 1)] };
        let squared_length = |k: usize| (r[(k, k)] * unit.powi(k as i32)).powi(2);
        Self {
            centres: (1..r.nrows()).map(|k| centre + unit * (ratio(k) - ratio(k - 1))).collect(),
            squared_lengths: [1.0].into_iter().chain((0..r.nrows()).map(squared_length)).collect(),
        }
    }

    fn at(&self, x: &[f64]) -> DMatrix<f64> {
        let mut columns = DMatrix::zeros(x.len(), self.centres.len());
        for (i, x) in x.iter().enumerate() {
            let (mut before, mut current) = (0.0, 1.0);
            for (k, (centre, lengths)) in
                self.centres.iter().zip(self.squared_lengths.windows(3)).enumerate()
            {
                (before, current) =
                    (current, (x - centre) * current - lengths[1] / lengths[0] * before);
                columns[(i, k)] = current / lengths[2].sqrt();
            }
        }
        columns
    }

    fn read(coefs: &Value) -> Result<Self> {
        let part = |name: &str| Value::from(coefs.field(name)).into_vector().map(Vector::into_vec);
        Ok(Self { centres: part("alpha")?, squared_lengths: part("norm2")? })
    }

    pub fn to_value(&self) -> Value {
        Value::record([
            ("alpha", self.centres.clone().into()),
            ("norm2", self.squared_lengths.clone().into()),
        ])
    }
}

/// The columns for one variable, and its `coefs` unless they are raw powers.
fn columns_for(
    x: &[f64],
    degree: usize,
    coefs: Option<&Value>,
    raw: bool,
) -> Result<(DMatrix<f64>, Value)> {
    room_for::<f64>(x.len().max(1).saturating_mul(degree))?;
    match coefs {
        _ if raw => {
            let mut powers = x.repeat(degree);
            (1..)
                .zip(powers.chunks_mut(x.len().max(1)))
                .for_each(|(k, column)| arithmetic::raise(column, f64::from(k)));
            Ok((DMatrix::from_vec(x.len(), degree, powers), Value::Null))
        }
        Some(coefs) => {
            Ok((Basis::read(coefs)?.at(x).resize_horizontally(degree, 0.0), coefs.clone()))
        }
        None => Basis::fit(x, degree).map(|(basis, columns)| (columns, basis.to_value())),
    }
}

fn poly(call: &mut Call) -> Result<Value> {
    let (mut others, coefs, raw): (_, Option<Value>, bool) =
        (call.dots()?, call.optional("coefs")?, call.arg("raw")?);
    let degree = match &others[..] {
        [only] if only.value.len() == 1 && !call.supplied("degree") => others
            .pop()
            .and_then(|only| only.value.first::<i32>())
            .map_or(0, |degree| degree.max(0) as usize),
        _ => call.arg("degree")?,
    };
    if degree < 1 {
        bail!("'degree' must be at least 1");
    }
    let x: Matrix = call.arg("x")?;
    let mut variables: Vec<Vector<f64>> =
        x.each_column().map(|column| column.to_vec().into()).collect();
    for other in others {
        variables.push(other.value.into_vector()?);
    }
    let (matrix, degrees, coefs) = match &variables[..] {
        [only] => {
            let is_named = raw || coefs.is_none() && call.value("x")?.dim().is_none();
            let (columns, coefs) = columns_for(only, degree, coefs.as_ref(), raw)?;
            (
                Matrix::from(columns)
                    .labelled(x.row_names().filter(|_| is_named), Some(Vector::counting(degree))),
                Vector::counting(degree),
                coefs,
            )
        }
        _ => products(&variables, degree, coefs.as_ref(), raw)?,
    };
    if call.arg("simple")? {
        return Ok(matrix.into());
    }
    let mut attributes = [("coefs", coefs), ("degree", Value::Integers(degrees))];
    // R prints them in the other order for several variables.
    if variables.len() > 1 {
        attributes.reverse();
    }
    let marked = attributes
        .into_iter()
        .fold(Value::from(matrix), |x, (name, value)| x.with_attribute(name, value));
    Ok(marked.with_class(&["poly", "matrix"]))
}

/// Every product of one polynomial in each variable, up to a total degree.
fn products(
    variables: &[Vector<f64>],
    degree: usize,
    coefs: Option<&Value>,
    raw: bool,
) -> Result<(Matrix, Vector<i32>, Value)> {
    let rows = variables.first().map_or(0, Vector::len);
    let (mut terms, mut all_coefs): (Vec<(Vec<usize>, Vec<f64>)>, _) =
        (vec![(Vec::new(), vec![1.0; rows])], Vec::new());
    for (k, x) in variables.iter().enumerate() {
        if x.len() != rows {
            bail!("arguments must have the same length");
        }
        let (columns, coefs) =
            columns_for(x, degree, coefs.and_then(|coefs| coefs.element(k)).as_ref(), raw)?;
        all_coefs.push(coefs);
        room_for::<f64>(
            terms.len().saturating_mul(degree + 1).saturating_mul(rows + variables.len()),
        )?;
        let times = |power: usize, (powers, column): &(Vec<usize>, Vec<f64>)| {
            let factor = |i: usize| if power == 0 { 1.0 } else { columns[(i, power - 1)] };
            (powers.iter().sum::<usize>() + power <= degree).then(|| {
                (
                    [&powers[..], &[power]].concat(),
                    (0..rows).map(|i| column[i] * factor(i)).collect(),
                )
            })
        };
        terms = (0..=degree)
            .flat_map(|power| terms.iter().filter_map(move |term| times(power, term)))
            .collect();
    }
    let terms = &terms[1..];
    let names = terms
        .iter()
        .map(|(powers, _)| powers.iter().map(usize::to_string).collect::<Vec<_>>().join(".").into())
        .collect();
    let matrix = Matrix::new(
        terms.iter().flat_map(|(_, column)| column).copied().collect::<Vec<_>>(),
        rows,
        terms.len(),
    )
    .labelled(None, Some(names));
    Ok((
        matrix,
        terms.iter().map(|(powers, _)| powers.iter().sum::<usize>() as i32).collect(),
        (!raw).then(|| Value::list(all_coefs)).into(),
    ))
}

fn predict(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let Some(new) = call.optional::<Value>("newdata")? else { return Ok(object) };
    let (coefs, degree) = (
        object.attribute("coefs"),
        Value::from(object.attribute("degree")).into_vector::<i32>()?.iter().copied().max(),
    );
    call.invoke("poly", args![new, "degree" => degree, "raw" => coefs.is_none(), "coefs" => coefs, "simple" => true])
}
