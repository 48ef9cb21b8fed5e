//! Correlation structures as R objects: making them, tying them to data, and showing them.

use super::covariates::{Covariates, Variables, formula_of};
use super::tables::write_lower_triangle;
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::print::deparse::one_line;
use crate::print::format::format_reals;
use crate::stats::interpolation::evenly_spaced;
use crate::stats::mixed::correlation::{
    Correlation, Kernel, Metric, Pattern, below_diagonal, general_matrix, patterns,
};
use crate::stats::mixed::structured::Serial;
use crate::stats::quantile::extremes;
use crate::value::rounding::round;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

macro_rules! spatial {
    ($name:literal, $help:literal) => {
        Builtin::new(
            concat!(
                $name,
                "(value = numeric(0), form = ~1, nugget = FALSE, metric = c(\"euclidean\", \
                 \"maximum\", \"manhattan\"), fixed = FALSE)"
            ),
            |call| make(call, &[$name, "corSpatial"]),
        )
        .help($help)
        .example(concat!("corMatrix(Initialize(", $name, "(2.5, ~ x), data.frame(x = 1:3)))"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("corAR1(value = 0, form = ~1, fixed = FALSE)", |call| make(call, &["corAR1"]))
        .help("Errors whose correlation falls by the same factor with each step in time.")
        .example("gls(follicles ~ Time, Ovary, correlation = corAR1(form = ~ 1 | Mare))"),
    Builtin::new(
        "corARMA(value = double(p + q), form = ~1, p = 0, q = 0, fixed = FALSE)",
        |call| make(call, &["corARMA"]),
    )
    .help("Errors that follow an autoregressive moving-average process.")
    .example("corARMA(c(0.5, 0.2), p = 1, q = 1)"),
    Builtin::new("corCAR1(value = 0.2, form = ~1, fixed = FALSE)", |call| make(call, &["corCAR1"]))
        .help("Errors whose correlation falls geometrically in continuous time.")
        .example("corCAR1(0.5, ~ Time | Rat)"),
    Builtin::new("corCompSymm(value = 0, form = ~1, fixed = FALSE)", |call| {
        make(call, &["corCompSymm"])
    })
    .help("Errors with one correlation for every pair in a group.")
    .example("gls(travel ~ 1, Rail, correlation = corCompSymm(form = ~ 1 | Rail))"),
    Builtin::new("corSymm(value = numeric(0), form = ~1, fixed = FALSE)", |call| {
        make(call, &["corSymm"])
    })
    .help("Errors with a correlation of its own for each pair of occasions.")
    .example("gls(distance ~ age, Orthodont, correlation = corSymm(form = ~ 1 | Subject))"),
    spatial!("corExp", "Errors whose correlation falls exponentially with distance."),
    spatial!("corGaus", "Errors whose correlation falls with distance as a normal density does."),
    spatial!("corLin", "Errors whose correlation falls in a straight line, to 0 at the range."),
    spatial!("corRatio", "Errors whose correlation is 1 / (1 + (distance / range)^2)."),
    spatial!("corSpher", "Errors with the spherical correlation, which is 0 beyond the range."),
    Builtin::new("Initialize.corStruct(object, data, ...)", |call| {
        let structure = Correlated::read(&call.value("object")?)?;
        let data = call.value("data")?;
        let variables = Variables::of_data(call, &data)?;
        let covariates = Covariates::new(call, &structure.formula()?, &variables)?;
        Ok(structure.initialised(&covariates)?.value)
    }),
    Builtin::new("corMatrix(object, ...)", matrices)
        .help("The correlation matrix of each group, from a structure that has been tied to data.")
        .example("corMatrix(Initialize(corAR1(0.5), data.frame(x = 1:3)))"),
    Builtin::new("coef.corStruct(object, unconstrained = TRUE, ...)", |call| {
        let structure = Correlated::read(&call.value("object")?)?;
        match call.arg("unconstrained")? {
            true if structure.is_fixed() => Ok(Vec::<f64>::new().into()),
            true => Ok(structure.value.bare()),
            false => structure.natural(),
        }
    }),
    Builtin::new("print.corStruct(x, ...)", print),
    Builtin::new("summary.corStruct(object, ...)", |call| {
        let object = call.value("object")?;
        let class = Value::texts(
            [Text::from("summary.corStruct")].into_iter().chain(object.class().iter().cloned()),
        );
        Ok(object.with_attribute("class", class))
    }),
];

/// Each class, with its title in a report.
const CLASSES: [(&str, &str); 10] = [
    ("corAR1", "AR(1)"),
    ("corARMA", "ARMA"),
    ("corCAR1", "Continuous AR(1)"),
    ("corCompSymm", "Compound symmetry"),
    ("corSymm", "General"),
    ("corExp", "Exponential spatial correlation"),
    ("corGaus", "Gaussian spatial correlation"),
    ("corLin", "Linear spatial correlation"),
    ("corRatio", "Rational quadratic spatial correlation"),
    ("corSpher", "Spherical spatial correlation"),
];

/// An object of class "corStruct". Its numbers are the free parameters, or the natural ones if
/// the free ones cannot be known until it has data.
pub struct Correlated {
    pub value: Value,
    class: &'static str,
    title: &'static str,
    pub correlation: Correlation,
    /// The groups and each row's position, once it has data.
    data: Option<(Option<Factor>, DMatrix<f64>)>,
}

fn make(call: &mut Call, classes: &[&str]) -> Result<Value> {
    let natural: Vector<f64> = call.arg("value")?;
    let mut value = Value::from(natural.clone().bare())
        .with_attribute("formula", Formula::of(&call.value("form")?, call.env)?);
    for name in ["p", "q", "nugget", "fixed"] {
        if call.has_parameter(name) {
            value = value.with_attribute(name, call.value(name)?);
        }
    }
    if call.has_parameter("metric") {
        value = value.with_attribute("metric", call.choice("metric")?);
    }
    let structure = Correlated::read(&value.with_class(&[classes, &["corStruct"]].concat()))?;
    if !structure.holds_free() {
        return Ok(structure.value);
    }
    let free = structure.free_of(&natural)?;
    Ok(structure.with_numbers(free))
}

impl Correlated {
    pub fn read(value: &Value) -> Result<Self> {
        let Some(&(class, title)) = CLASSES.iter().find(|(class, _)| value.inherits(class)) else {
            return Err(error!("'correlation' must be a correlation structure")
                .hint("such as corAR1(form = ~ 1 | group)"));
        };
        let groups = value.attribute("groups").as_ref().and_then(Factor::view);
        let positions = value.attribute("covariate").map(|it| Matrix::of(&it)).transpose()?;
        let data = positions.map(|positions| (groups, positions.view().into_owned()));
        let count = |name: &str| {
            value.attribute(name).and_then(|it| it.first::<f64>()).unwrap_or(0.0).min(1e3) as usize
        };
        let spatial = |kernel| {
            let metric = match value.attribute("metric").as_ref().and_then(Value::as_str) {
                Some("maximum") => Metric::Maximum,
                Some("manhattan") => Metric::Manhattan,
                _ => Metric::Euclidean,
            };
            Correlation::Spatial { kernel, metric, has_nugget: count("nugget") > 0 }
        };
        let correlation = match class {
            "corAR1" => Correlation::Arma(1, 0),
            "corARMA" if count("p") + count("q") == 0 => {
                bail!("at least one of 'p' and 'q' must be > 0")
            }
            "corARMA" => Correlation::Arma(count("p"), count("q")),
            "corCAR1" => Correlation::ContinuousAr1,
            "corCompSymm" => Correlation::CompoundSymmetric(
                value.attribute("inf").and_then(|it| it.first()).unwrap_or(-1.0),
            ),
            "corSymm" => Correlation::General(count("maxCov")),
            "corExp" => spatial(Kernel::Exponential),
            "corGaus" => spatial(Kernel::Gaussian),
            "corLin" => spatial(Kernel::Linear),
            "corRatio" => spatial(Kernel::Rational),
            _ => spatial(Kernel::Spherical),
        };
        let structure = Self { value: value.clone(), class, title, correlation, data };
        if structure.holds_free() && value.len() != correlation.parameters() {
            bail!("initial value for parameter of wrong length");
        }
        structure.check_positions().map(|()| structure)
    }

    fn check_positions(&self) -> Result<()> {
        let Some((groups, positions)) = &self.data else { return Ok(()) };
        let all = |holds: &dyn Fn(f64) -> bool| positions.iter().all(|&x| holds(x));
        let is_in_time = !matches!(
            self.correlation,
            Correlation::Spatial { .. } | Correlation::CompoundSymmetric(_)
        );
        if positions.is_empty()
            || !all(&f64::is_finite)
            || is_in_time && positions.ncols() > 1
            || groups.as_ref().is_some_and(|it| it.len() != positions.nrows())
        {
            bail!("the covariate of \"{}\" must be one finite number for each row", self.class);
        }
        match self.correlation {
            Correlation::Arma(..) if !all(&|x| x.fract() == 0.0) => Err(error!(
                "covariate must have unique integer values within groups for \"{}\" objects",
                self.class
            )
            .hint("for times that are not whole numbers, use corCAR1()")),
            Correlation::General(order)
                if !all(&|x| x.fract() == 0.0 && (1.0..=order as f64).contains(&x)) =>
            {
                bail!(
                    "unique values of the covariate  for \"corSymm\" objects must be a sequence \
                     of consecutive integers"
                )
            }
            _ => Ok(()),
        }
    }

    fn holds_free(&self) -> bool {
        self.data.is_some()
            || matches!(self.correlation, Correlation::Arma(..) | Correlation::ContinuousAr1)
    }

    pub fn is_fixed(&self) -> bool {
        self.value.attribute("fixed").is_some_and(|it| it.is_true())
    }

    pub fn formula(&self) -> Result<Formula> {
        formula_of(&self.value)
    }

    pub fn with_numbers(&self, numbers: Vec<f64>) -> Value {
        Value::from(numbers).with_attributes(self.value.attributes().clone())
    }

    fn free_of(&self, natural: &[f64]) -> Result<Vec<f64>> {
        if natural.len() != self.correlation.parameters() {
            bail!("initial value for \"{}\" parameters of wrong dimension", self.class);
        }
        let free = self.correlation.free(natural);
        if !free.iter().all(|x| x.is_finite()) {
            bail!("the initial values of \"{}\" do not give a correlation matrix", self.class);
        }
        Ok(free)
    }

    pub fn names(&self) -> Vec<String> {
        let numbered =
            |stem: &'static str, count: usize| (1..=count).map(move |i| format!("{stem}{i}"));
        match self.correlation {
            Correlation::Arma(p, q) if self.class == "corARMA" => {
                numbered("Phi", p).chain(numbered("Theta", q)).collect()
            }
            Correlation::Arma(..) | Correlation::ContinuousAr1 => vec!["Phi".into()],
            Correlation::CompoundSymmetric(_) => vec!["Rho".into()],
            Correlation::General(order) => {
                below_diagonal(order).map(|(i, j)| format!("cor({},{})", j + 1, i + 1)).collect()
            }
            Correlation::Spatial { .. } => vec!["range".into(), "nugget".into()],
        }
    }

    fn natural_numbers(&self) -> Result<Vec<f64>> {
        let numbers = self.value.coerce::<f64>()?;
        Ok(if self.holds_free() { self.correlation.natural(&numbers) } else { numbers.to_vec() })
    }

    pub fn natural(&self) -> Result<Value> {
        let natural = self.natural_numbers()?;
        Ok(match self.correlation {
            Correlation::General(_) => natural.into(),
            _ => Value::named(self.names().into_iter().zip(natural)),
        })
    }

    /// The structure with its groups, positions and starting values.
    pub fn initialised(&self, covariates: &Covariates) -> Result<Self> {
        let (groups, rows) = (covariates.groups("/"), covariates.rows);
        let members = members_of(groups.as_ref(), rows);
        let mut counted = DMatrix::zeros(rows, 1);
        members
            .iter()
            .flat_map(|rows| rows.iter().zip(1..))
            .for_each(|(&row, place)| counted[row] = f64::from(place));
        let is_exchangeable = self.class == "corCompSymm";
        let positions = covariates.numbers()?.filter(|_| !is_exchangeable).unwrap_or(counted);
        let mut value = self
            .value
            .clone()
            .with_attribute("groups", groups)
            .with_attribute("covariate", Matrix::from(positions.clone()));
        let mut natural = self.natural_numbers()?;
        let largest = members.iter().map(Vec::len).max().unwrap_or(0).max(2);
        let has_gaps = |rows: &Vec<usize>| {
            rows.windows(2).any(|pair| positions[pair[1]] - positions[pair[0]] != 1.0)
        };
        match self.correlation {
            Correlation::CompoundSymmetric(_) => {
                value = value.with_attribute("inf", -1.0 / (largest - 1) as f64)
            }
            Correlation::General(_) => {
                let order = positions.iter().fold(1.0, |most: f64, &x| most.max(x)).min(1e3);
                value = value.with_attribute("maxCov", order);
                if natural.is_empty() {
                    natural = vec![0.0; Correlation::General(order as usize).parameters()];
                }
            }
            Correlation::Spatial { metric, has_nugget, .. } => {
                if natural.is_empty() {
                    natural.push(0.9 * distances(&members, &positions, metric).0);
                }
                natural.extend((has_nugget && natural.len() == 1).then_some(0.1));
            }
            _ if self.class == "corAR1" && members.iter().any(has_gaps) => {
                value = value
                    .with_attribute("p", 1.0)
                    .with_attribute("q", 0.0)
                    .with_class(&["corARMA", "corStruct"]);
            }
            _ => {}
        }
        let count =
            Value::from(vec![0.0; natural.len()]).with_attributes(value.attributes().clone());
        let structure = Self::read(&count)?;
        let repeats = |pattern: &Pattern| {
            (1..pattern.positions.nrows())
                .any(|i| pattern.positions.row(i) == pattern.positions.row(i - 1))
        };
        if patterns(members, &positions).iter().any(repeats) {
            return Err(error!(
                "covariate must have unique values within groups for \"{}\" objects",
                self.class
            )
            .hint(
                "two rows of one group have the same time or place; \
                 give the groups after a bar, as in form = ~ time | id",
            ));
        }
        Self::read(&structure.with_numbers(structure.free_of(&natural)?))
    }

    fn tied(&self) -> Result<&(Option<Factor>, DMatrix<f64>)> {
        self.data.as_ref().ok_or_else(|| {
            error!("the correlation structure has no data").hint("give it some with Initialize()")
        })
    }

    pub fn serial(&self) -> Result<Serial> {
        let (groups, positions) = self.tied()?;
        let patterns = patterns(members_of(groups.as_ref(), positions.nrows()), positions);
        Ok(Serial {
            correlation: self.correlation,
            patterns,
            free: self.value.coerce::<f64>()?.to_vec(),
            is_fixed: self.is_fixed(),
        })
    }

    /// Other values of the first free parameter that a search might start from. A likelihood is
    /// flat where no two rows are correlated, and a search that starts there goes nowhere.
    pub fn other_starts(&self) -> Result<Vec<f64>> {
        let (groups, positions) = self.tied()?;
        let reach =
            |metric| distances(&members_of(groups.as_ref(), positions.nrows()), positions, metric);
        Ok(match self.correlation {
            _ if self.is_fixed() => Vec::new(),
            Correlation::Spatial { metric, .. } => {
                let (least, most) = reach(metric);
                evenly_spaced((1.2 * least).ln(), most.ln(), 6)
            }
            Correlation::Arma(1, 0) | Correlation::ContinuousAr1 if self.class != "corAR1" => {
                let gap = reach(Metric::Maximum).0;
                [0.1, 0.5].map(|r: f64| self.correlation.free(&[r.powf(1.0 / gap)])[0]).to_vec()
            }
            _ => Vec::new(),
        })
    }

    /// The correlations among these rows, which are of one group.
    pub fn among(&self, rows: &[usize]) -> Result<DMatrix<f64>> {
        let (_, positions) = self.tied()?;
        if rows.is_empty() || rows.iter().any(|&row| row >= positions.nrows()) {
            bail!("the correlation structure is for other rows");
        }
        Ok(self.correlation.matrix(&self.natural_numbers()?, &positions.select_rows(rows))?)
    }

    pub fn groups(&self) -> Option<Factor> {
        self.data.as_ref()?.0.clone()
    }

    pub fn rows(&self) -> usize {
        self.data.as_ref().map_or(0, |(_, positions)| positions.nrows())
    }

    fn write_estimates(&self, call: &mut Call) -> Result<()> {
        let Correlation::General(order @ 2..) = self.correlation else {
            return call.print(&self.natural()?);
        };
        let rounded: Vec<f64> = self.natural_numbers()?.iter().map(|&r| round(r, 3.0)).collect();
        let labels: Vec<String> = (1..=order).map(|i| i.to_string()).collect();
        call.write(" Correlation: \n")?;
        write_lower_triangle(
            call,
            &format_reals(general_matrix(order, &rounded).as_slice(), 7, 0),
            &labels,
            &labels,
        )
    }

    /// Its part of a fit's report.
    pub fn write(&self, call: &mut Call) -> Result<()> {
        let title = match self.correlation {
            Correlation::Arma(p, q) if self.class == "corARMA" => format!("ARMA({p},{q})"),
            _ => self.title.into(),
        };
        let formula = one_line(&self.formula()?.call());
        call.write(&format!(
            "Correlation Structure: {title}\n Formula: {formula} \n Parameter estimate(s):\n"
        ))?;
        self.write_estimates(call)
    }
}

pub fn members_of(groups: Option<&Factor>, rows: usize) -> Vec<Vec<usize>> {
    groups.map_or_else(|| vec![(0..rows).collect()], Factor::members)
}

/// The least and greatest distances, other than 0, from a row to the next or to its group's first.
fn distances(members: &[Vec<usize>], positions: &DMatrix<f64>, metric: Metric) -> (f64, f64) {
    let pairs = members
        .iter()
        .flat_map(|rows| rows.windows(2).flat_map(|pair| [(pair[0], pair[1]), (rows[0], pair[1])]));
    let gaps: Vec<f64> =
        pairs.map(|(i, j)| metric.between(positions, i, j)).filter(|&gap| gap > 0.0).collect();
    if gaps.is_empty() { (1.0, 1.0) } else { extremes(&gaps) }
}

fn matrices(call: &mut Call) -> Result<Value> {
    let structure = Correlated::read(&call.value("object")?)?;
    let of = |rows: &[usize]| structure.among(rows).map(|matrix| Value::from(Matrix::from(matrix)));
    let Some(groups) = &structure.tied()?.0 else {
        return of(&Vec::from_iter(0..structure.rows()));
    };
    let mut all: Vec<_> =
        groups.levels().iter().zip(groups.members()).filter(|(_, rows)| !rows.is_empty()).collect();
    if structure.value.attribute("fitted").is_none() {
        all.sort_by_key(|(_, rows)| rows[0]);
    }
    Ok(Value::record(
        all.into_iter()
            .map(|(level, rows)| Ok((level.clone(), of(&rows)?)))
            .collect::<Result<Vec<_>>>()?,
    ))
}

fn print(call: &mut Call) -> Result<Value> {
    let structure = Correlated::read(&call.value("x")?)?;
    let class = structure.class;
    if !structure.holds_free() {
        let gap = if structure.value.is_empty() { " " } else { "" };
        call.write(&format!("Uninitialized correlation structure of class {class}{gap}\n"))?;
    } else if structure.value.inherits("summary.corStruct") {
        structure.write(call)?;
    } else {
        call.write(&format!("Correlation structure of class {class} representing\n"))?;
        structure.write_estimates(call)?;
    }
    call.invisibly(structure.value)
}
