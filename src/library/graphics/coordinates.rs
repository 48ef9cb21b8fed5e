//! The ways in which points can be given: R's `xy.coords`.

use super::pen::Pen;
use crate::eval::{Call, describe};
use crate::formula::{FrameRequest, ModelFrame};
use crate::library::dates::as_times;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{DataFrame, Kind, Matrix, Result, Text, Value, Vector, sym};
use crate::{bail, error};

pub struct Coordinates {
    pub x: Vector<f64>,
    pub y: Vector<f64>,
    /// What to write beside the axes.
    pub titles: [String; 2],
}

/// A factor gives its codes, and text that is not a number gives NA.
pub fn numbers(value: &Value) -> Result<Vector<f64>> {
    if value.kind() == Kind::Other {
        bail!("cannot coerce type '{}' to vector of type 'double'", value.type_name());
    }
    Ok(value.coerce::<f64>()?.bare())
}

/// `values` repeated to a length.
pub fn recycled(values: &[f64], length: usize) -> Vec<f64> {
    values.iter().copied().cycle().take(length).collect()
}

/// 1 to `count`.
pub fn counting(count: usize) -> Vec<f64> {
    (1..=count).map(|i| i as f64).collect()
}

impl Coordinates {
    /// From the parameters `x` and `y`.
    pub fn of(call: &mut Call) -> Result<Self> {
        Self::recycling(call)?.checked()
    }

    /// Like [`Self::of`], but the lengths may differ.
    pub fn recycling(call: &mut Call) -> Result<Self> {
        let (x, y) = (call.value("x")?, call.optional::<Value>("y")?);
        let (x, y) = (as_times(call, x)?, y.map(|y| as_times(call, y)).transpose()?);
        let title = call.title("x");
        match y {
            Some(y) => {
                Ok(Self { x: numbers(&x)?, y: numbers(&y)?, titles: [title, call.title("y")] })
            }
            None => Self::of_one(call, &x, title),
        }
    }

    pub fn checked(self) -> Result<Self> {
        if self.x.len() != self.y.len() {
            return Err(error!("'x' and 'y' lengths differ").hint(format!(
                "x has {} values and y has {}",
                self.x.len(),
                self.y.len()
            )));
        }
        Ok(self)
    }

    /// Both as long as the longer.
    pub fn evened(self) -> Self {
        let length =
            if self.x.is_empty() || self.y.is_empty() { 0 } else { self.x.len().max(self.y.len()) };
        Self { x: recycled(&self.x, length).into(), y: recycled(&self.y, length).into(), ..self }
    }

    /// From a formula, two columns, a list with `x` and `y`, or values to put against their index.
    fn of_one(call: &mut Call, x: &Value, title: String) -> Result<Self> {
        let pair = |x: &Value, y: &Value, titles: [String; 2]| {
            Ok(Self { x: numbers(x)?, y: numbers(y)?, titles })
        };
        let first_two =
            |names: Vector<Text>| [0, 1].map(|i| names.at(i).unwrap_or_default().to_string());
        if x.as_call_to(sym::TILDE).is_some() {
            let request = FrameRequest { na_action: Some(Value::Null), ..FrameRequest::default() };
            let frame = ModelFrame::new(call, request.terms(x, call.env)?, &request)?.frame;
            let ([y, x], [y_title, x_title]) = (frame.columns(), first_two(frame.names())) else {
                bail!("invalid first argument")
            };
            return pair(x, y, [x_title, y_title]);
        }
        match (DataFrame::view(x), x.matrix_shape()) {
            (Some(frame), _) => match frame.columns() {
                [x, y, ..] => pair(x, y, first_two(frame.names())),
                only => Self::of_one(call, only.first().unwrap_or(&Value::Null), title),
            },
            (_, Some((_, 2..))) => {
                let matrix = Matrix::of(x)?;
                let titles = matrix
                    .column_names()
                    .map_or([1, 2].map(|j| format!("{title}[,{j}]")), first_two);
                Ok(Self {
                    x: matrix.column(0).to_vec().into(),
                    y: matrix.column(1).to_vec().into(),
                    titles,
                })
            }
            _ if x.kind() == Kind::List => match (x.field("x"), x.field("y")) {
                (Some(x), Some(y)) => pair(x, y, ["x", "y"].map(|part| format!("{title}${part}"))),
                _ => Err(error!("'x' is a list, but does not have components 'x' and 'y'")
                    .hint(format!("{title} is {}", describe(x)))),
            },
            _ => {
                let (times, name) =
                    match x.attribute("tsp").as_ref().and_then(Value::elements::<f64>) {
                        Some(&[start, end, _]) => (evenly_spaced(start, end, x.len()), "Time"),
                        _ => (counting(x.len()), "Index"),
                    };
                Ok(Self { x: times.into(), y: numbers(x)?, titles: [name.into(), title] })
            }
        }
    }

    /// Begins a plot of these points, and gives the pen with their titles.
    pub fn start(&self, call: &mut Call, pen: &Pen) -> Result<Pen> {
        for ((values, name), log) in [(&self.x, 'x'), (&self.y, 'y')].into_iter().zip(pen.logs()?) {
            let lost = if log { values.iter().filter(|&&value| value <= 0.0).count() } else { 0 };
            if lost > 0 {
                call.warn(format!(
                    "{lost} {name} value{} <= 0 omitted from logarithmic plot",
                    if lost == 1 { "" } else { "s" }
                ))?;
            }
        }
        pen.start([pen.range(0, &self.x)?, pen.range(1, &self.y)?])?;
        Ok(pen.or("xlab", self.titles[0].as_str()).or("ylab", self.titles[1].as_str()))
    }
}

impl Call<'_> {
    /// The code of an argument, to title an axis. Data that were passed by value have none.
    pub fn title(&self, name: &str) -> String {
        const LONGEST_SPELLED: usize = 50;
        match self.expr(name) {
            value
                if value.kind() != Kind::Other
                    && (value.len() > LONGEST_SPELLED || value.kind() == Kind::List) =>
            {
                name.into()
            }
            _ => self.deparsed(name),
        }
    }
}
