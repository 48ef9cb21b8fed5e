//! A user's function of a parameter vector, as the optimisers see it: rescaled, checked, and with
//! differences standing in for a gradient that was not given.

use crate::eval::{Call, Callback, FromValue, describe};
use crate::library::distributions::random::with_generator;
use crate::print::deparse::one_line;
use crate::stats::optimise::{Landscape, Objective, Point, moved};
use crate::system::memory::room_for;
use crate::value::{Dimnames, Error, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

/// The list `control`.
pub struct Control(pub Value);

impl Control {
    /// Warns of any entry that is not one of `known`.
    pub fn read(call: &mut Call, known: &str) -> Result<Self> {
        let list = Value::from(call.given::<Vector<Value>>("control")?.unwrap_or_default());
        let names = list.names().unwrap_or_default();
        let is_unknown = |name: &&str| !known.split(' ').any(|known| known == *name);
        let unknown: Vec<&str> = names.iter().map(Text::as_str).filter(is_unknown).collect();
        if !unknown.is_empty() {
            call.warn(format!("unknown names in control: {}", unknown.join(", ")))?;
        }
        Ok(Self(list))
    }

    pub fn get<T: FromValue>(&self, name: &str, default: T) -> Result<T> {
        self.0.field(name).map_or(Ok(default), |value| {
            T::from_value(value).ok_or_else(|| {
                error!("invalid '{name}' in control")
                    .hint(format!("{name} must be {}", T::EXPECTED))
            })
        })
    }

    /// An entry with a number for each of `n` parameters.
    pub fn each(&self, name: &str, n: usize, default: f64) -> Result<Point> {
        match self.get::<Vector<f64>>(name, vec![default; n].into())? {
            numbers if numbers.len() == n => Ok(numbers.into_vec().into()),
            _ => bail!("'{name}' is of the wrong length"),
        }
    }
}

/// An argument recycled to `n` numbers.
pub fn recycled(call: &mut Call, name: &str, n: usize, default: f64) -> Result<Point> {
    let given: Vector<f64> = call.given(name)?.unwrap_or_default();
    let numbers = given.iter().map(|&x| if x.is_nan() { default } else { x });
    Ok(Point::from_iterator(n, numbers.cycle().chain(std::iter::repeat(default)).take(n)))
}

pub struct UserFunction<'a, 'call> {
    pub call: &'a mut Call<'call>,
    function: Callback,
    derivative: Option<Callback>,
    /// The starting values, whose attributes the results take.
    pub start: Vector<f64>,
    /// The search sees the parameters over `scales`, and the value over `value_scale`.
    pub scales: Point,
    pub value_scale: f64,
    /// The steps for differences, and the bounds that they stay within, on the search's scale.
    pub steps: Point,
    pub bounds: Option<(Point, Point)>,
    /// The error for a value that is not finite, if the method cannot cope with one.
    pub if_not_finite: Option<&'static str>,
    /// Progress is printed for iterations that are multiples of this.
    pub report_every: Option<usize>,
}

impl<'a, 'call> UserFunction<'a, 'call> {
    /// From the arguments with these names.
    pub fn new(
        call: &'a mut Call<'call>,
        start: &str,
        function: &str,
        derivative: &str,
    ) -> Result<Self> {
        let start = match call.value(start)? {
            list @ Value::List(_) => list.coerce()?.with_attributes(list.attributes().clone()),
            _ => call.arg::<Vector<f64>>(start)?,
        };
        let has_derivative = call.has_parameter(derivative) && !call.value(derivative)?.is_null();
        Ok(Self {
            function: call.callback(function)?,
            derivative: has_derivative.then(|| call.callback(derivative)).transpose()?,
            scales: Point::repeat(start.len(), 1.0),
            value_scale: 1.0,
            steps: Point::repeat(start.len(), 1e-3),
            bounds: None,
            if_not_finite: None,
            report_every: None,
            call,
            start,
        })
    }

    pub fn scaled_start(&self) -> Point {
        Point::from_column_slice(&self.start).component_div(&self.scales)
    }

    fn names(&self) -> Option<Vector<Text>> {
        Value::from(self.start.clone()).names()
    }

    /// A point of the search as the user's parameters.
    pub fn parameters(&self, x: &Point) -> Value {
        x.iter()
            .zip(&self.scales)
            .map(|(x, scale)| x * scale)
            .collect::<Value>()
            .with_names(self.names())
    }

    /// What the user's function gives at a point.
    pub fn result(&mut self, x: &Point) -> Result<Value> {
        if x.iter().any(|x| !x.is_finite()) {
            bail!("non-finite value supplied by {}", self.call.name());
        }
        self.function.call(self.call.session, [self.parameters(x)])
    }

    /// What the user's second function gives, if there is one.
    fn derivative(&mut self, x: &Point, what: &str) -> Result<Option<Point>> {
        let Some(derivative) = &self.derivative else { return Ok(None) };
        let result = derivative.call(self.call.session, [self.parameters(x)])?;
        if result.len() != x.len() {
            bail!("{what} in optim evaluated to length {} not {}", result.len(), x.len());
        }
        Ok(Some(result.into_vector::<f64>()?.into_vec().into()))
    }

    fn central_difference(&mut self, x: &Point, i: usize) -> Result<f64> {
        let step = self.steps[i];
        let (mut low, mut high, mut run) = (x[i] - step, x[i] + step, 2.0 * step);
        if let Some((lower, upper)) = &self.bounds
            && (low < lower[i] || high > upper[i])
        {
            (low, high) = (low.max(lower[i]), high.min(upper[i]));
            run = high - low;
        }
        let rise = self.number(&moved(x, i, high))? - self.number(&moved(x, i, low))?;
        if !rise.is_finite() {
            return Err(error!("non-finite finite-difference value [{}]", i + 1).hint(
                "the function is not finite just beside the current parameters; \
                 bound them or transform them",
            ));
        }
        // A parameter that its bounds hold still has no slope to follow.
        Ok(if run == 0.0 { 0.0 } else { rise / run })
    }

    fn number(&mut self, x: &Point) -> Result<f64> {
        let result = self.result(x)?;
        match result.first::<f64>().filter(|_| result.len() == 1) {
            Some(number) => Ok(number / self.value_scale),
            None => Err(error!(
                "objective function in {} evaluates to length {} not 1",
                self.call.name(),
                result.len()
            )
            .hint(format!("the function must give one number, and gave {}", describe(&result)))),
        }
    }

    /// The Hessian on the user's scale, by central differences of the gradient.
    pub fn differenced_hessian(&mut self, x: &Point) -> Result<Value> {
        let n = x.len();
        room_for::<f64>(n * n)?;
        self.bounds = None;
        let mut hessian = DMatrix::zeros(n, n);
        for i in 0..n {
            let step = self.steps[i] / self.scales[i];
            let rise = self.gradient(&moved(x, i, x[i] + step))?
                - self.gradient(&moved(x, i, x[i] - step))?;
            let runs = &self.scales * (2.0 * step * self.scales[i]);
            hessian.set_column(i, &(rise * self.value_scale).component_div(&runs));
        }
        let symmetric = Matrix::from((&hessian + hessian.transpose()) * 0.5);
        Ok(symmetric.with_dimnames(Dimnames::of_matrix(self.names(), self.names())).into())
    }
}

impl Objective for UserFunction<'_, '_> {
    type Error = Error;

    fn value(&mut self, x: &Point) -> Result<f64> {
        match (self.number(x)?, self.if_not_finite) {
            (value, Some(message)) if !value.is_finite() => {
                let at = one_line(&self.parameters(x));
                Err(error!("{message}").hint(format!("the function is not finite at {at}")))
            }
            (value, _) => Ok(value),
        }
    }

    fn gradient(&mut self, x: &Point) -> Result<Point> {
        Ok(match self.derivative(x, "gradient")? {
            Some(gradient) => gradient.component_mul(&self.scales) / self.value_scale,
            None => (0..x.len())
                .map(|i| self.central_difference(x, i))
                .collect::<Result<Vec<_>>>()?
                .into(),
        })
    }

    fn report(&mut self, line: &dyn Fn() -> String) -> Result<()> {
        if self.report_every.is_some() { self.call.write(&(line() + "\n")) } else { Ok(()) }
    }

    fn progress(&mut self, iteration: usize, value: f64) -> Result<()> {
        match self.report_every {
            Some(every) if iteration.is_multiple_of(every) => {
                self.call.write(&format!("iter {iteration:3} value {value:.6}\n"))
            }
            _ => Ok(()),
        }
    }
}

impl Landscape for UserFunction<'_, '_> {
    fn neighbour(&mut self, x: &Point, spread: f64) -> Result<Point> {
        match self.derivative(x, "candidate point")? {
            Some(candidate) => Ok(candidate.component_div(&self.scales)),
            None => with_generator(self.call.session, |generator| {
                x.map(|x| x + spread * generator.normal())
            }),
        }
    }

    fn uniform(&mut self) -> Result<f64> {
        with_generator(self.call.session, |generator| generator.uniform())
    }
}
