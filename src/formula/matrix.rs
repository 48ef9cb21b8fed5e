//! The design matrix, as a description of its columns. The engine fills in blocks of rows as it
//! needs them, so a large one is never built.

use super::contrasts::{Code, default_contrasts};
use super::{Coding, ModelFrame, NumbersInText, Term};
use crate::eval::Call;
use crate::linalg::design::{Design, Part};
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{Factor, Kind, Matrix, Result, Text, Value, Vector};
use crate::{args, error};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct ModelMatrix {
    pub names: Vector<Text>,
    pub row_names: Vector<Text>,
    /// The term of each column, counted from 1; the intercept's is 0.
    pub assign: Vec<usize>,
    /// How each factor was coded, by name, or NULL.
    pub contrasts: Value,
    pub intercept: bool,
    sources: Vec<Source>,
    columns: Vec<Column>,
}

/// The parts whose product it is: each a source, and one of that source's columns.
type Column = SmallVec<[(usize, usize); 2]>;

/// A variable as columns of numbers.
#[derive(Clone)]
enum Source {
    Numbers(Matrix),
    Factor { codes: Vector<i32>, coding: Code },
}

impl Source {
    fn width(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.columns,
            Self::Factor { coding, .. } => coding.width(),
        }
    }

    fn names(&self) -> Option<Vector<Text>> {
        match self {
            Self::Numbers(numbers) => numbers.column_names(),
            Self::Factor { coding, .. } => coding.names(),
        }
    }

    fn part(&self, j: usize) -> Part<'_> {
        match self {
            Self::Numbers(numbers) => Part::Numbers(numbers.column(j)),
            Self::Factor { codes, coding } => coding.part(codes, j),
        }
    }
}

struct Builder<'a, 'c> {
    call: &'a mut Call<'c>,
    frame: &'a ModelFrame,
    /// For each variable that is categorical, the factor and what its contrasts are made from.
    factors: Vec<Option<(Factor, Value)>>,
    /// The source of each variable, by contrasts and by indicators.
    made: Vec<[Option<usize>; 2]>,
    sources: Vec<Source>,
}

impl ModelMatrix {
    /// `chosen` is a list of contrasts by variable, or NULL.
    pub fn new(call: &mut Call, frame: &ModelFrame, chosen: &Value) -> Result<Self> {
        let terms = &frame.terms;
        let mut builder = Builder::new(call, frame, chosen)?;
        let (mut names, mut columns, mut assign) = (Vec::new(), Vec::new(), Vec::new());
        if terms.intercept {
            (names, columns, assign) = (vec!["(Intercept)".into()], vec![SmallVec::new()], vec![0]);
        }
        // With no intercept, the first factor stands in for one by keeping all its levels.
        let mut spans_constant = terms.intercept;
        for (index, term) in terms.terms.iter().enumerate() {
            if terms.has_response() && matches!(term.parts[..], [(0, _)]) {
                builder
                    .call
                    .warn("the response appeared on the right-hand side and was dropped")?;
                continue;
            }
            let (term_names, term_columns) = builder.columns_of(term, &mut spans_constant)?;
            assign.extend(term_names.iter().map(|_| index + 1));
            names.extend(term_names);
            columns.extend(term_columns);
        }
        let coded = builder.factors.iter().enumerate().filter_map(|(variable, factor)| {
            Some((terms.column_name(variable), factor.as_ref()?.1.clone()))
        });
        let contrasts = if builder.factors.iter().any(Option::is_some) {
            Value::record(coded)
        } else {
            Value::Null
        };
        Ok(Self {
            names: names.into(),
            row_names: frame.frame.row_labels(),
            assign,
            contrasts,
            intercept: terms.intercept,
            sources: builder.sources,
            columns,
        })
    }

    /// The columns of a matrix as they are, for `lm.fit` and its like.
    pub fn plain(matrix: Matrix) -> Self {
        let intercept = matrix.columns > 0 && matrix.column(0).iter().all(|&x| x == 1.0);
        let numbered = || (1..=matrix.columns).map(|j| format!("x{j}").into()).collect();
        Self {
            names: matrix.column_names().unwrap_or_else(numbered),
            row_names: matrix.row_names().unwrap_or_else(|| Vector::counting(matrix.rows)),
            assign: (1..=matrix.columns).collect(),
            contrasts: Value::Null,
            intercept,
            columns: (0..matrix.columns).map(|j| [(0, j)].into_iter().collect()).collect(),
            sources: vec![Source::Numbers(matrix)],
        }
    }

    pub fn rows(&self) -> usize {
        self.row_names.len()
    }

    /// The matrix as `linalg` reads it.
    pub fn design(&self) -> Design<'_> {
        let part = |&(source, j): &(usize, usize)| self.sources[source].part(j);
        Design {
            rows: self.rows(),
            columns: self.columns.iter().map(|parts| parts.iter().map(part).collect()).collect(),
        }
    }

    pub fn assign_value(&self) -> Value {
        self.assign.iter().map(|&term| term as i32).collect()
    }

    /// What R's `model.matrix` gives.
    pub fn to_value(&self) -> Result<Value> {
        let matrix = Matrix::from(self.design().to_matrix()?)
            .labelled(Some(self.row_names.clone()), Some(self.names.clone()));
        Ok(Value::from(matrix)
            .with_attribute("assign", self.assign_value())
            .with_attribute("contrasts", &self.contrasts))
    }
}

impl<'a, 'c> Builder<'a, 'c> {
    fn new(call: &'a mut Call<'c>, frame: &'a ModelFrame, chosen: &Value) -> Result<Self> {
        let count = frame.terms.variables.len();
        let mut builder = Self {
            call,
            frame,
            factors: Vec::with_capacity(count),
            made: vec![[None; 2]; count],
            sources: Vec::new(),
        };
        for variable in 0..count {
            let is_categorical =
                |column: &&Value| !column.is_numeric() && frame.terms.uses(variable);
            let factor = Some(builder.column(variable)?)
                .filter(is_categorical)
                .map(|column| builder.coded(variable, column, chosen))
                .transpose()?;
            builder.factors.push(factor);
        }
        Ok(builder)
    }

    fn column(&self, variable: usize) -> Result<&'a Value> {
        let (frame, name) = (&self.frame.frame, self.frame.terms.column_name(variable));
        let in_place =
            frame.columns().get(variable).filter(|_| frame.names().get(variable) == Some(&name));
        let column = in_place
            .or_else(|| frame.column(name.as_str()))
            .filter(|column| column.is_atomic() && column.row_count() == frame.rows());
        column.ok_or_else(|| error!("model frame and formula mismatch in model.matrix()"))
    }

    fn coded(
        &mut self,
        variable: usize,
        column: &Value,
        chosen: &Value,
    ) -> Result<(Factor, Value)> {
        let name = self.frame.terms.column_name(variable);
        if column.len() != self.frame.rows() {
            return Err(error!("variable '{name}' is a matrix of type {}", column.type_name())
                .hint("only a numeric matrix can be a term"));
        }
        let factor = match column.kind() {
            Kind::Logical => Factor::of_logical(column)?,
            _ => Factor::of(column)?,
        };
        // The user cannot mend a formula that a package wrote.
        let top = || self.frame.terms.formula.env.ancestry().find(|env| env.label().is_some());
        if column.kind() == Kind::Text && top().is_none_or(|top| top.namespace_name().is_none()) {
            NumbersInText::default().add(&factor).refuse_if_spoiled(&name)?;
        }
        if factor.levels().len() < 2 {
            let held = factor
                .levels()
                .first()
                .map_or("no level".into(), |level| format!("only the level \"{level}\""));
            return Err(error!("contrasts can be applied only to factors with 2 or more levels")
                .hint(format!("{name} has {held} in the rows that the model uses")));
        }
        let contrasts = match chosen.field(name.as_str()) {
            Some(given) if given.as_str().is_some() || given.dim().is_some() => given.clone(),
            Some(given) => self
                .call
                .invoke("contrasts<-", args![factor.clone(), "value" => given])?
                .attribute("contrasts")
                .into(),
            None => default_contrasts(self.call, &factor),
        };
        Ok((factor, contrasts))
    }

    fn source(&mut self, variable: usize, coding: Coding) -> Result<usize> {
        if let Some(made) = self.made[variable][coding as usize - 1] {
            return Ok(made);
        }
        self.sources.push(match (&self.factors[variable], coding) {
            (None, _) => Source::Numbers(Matrix::of(self.column(variable)?)?),
            (Some((factor, contrasts)), _) => Source::Factor {
                codes: factor.codes().clone(),
                coding: match coding {
                    Coding::Indicators => Code::indicators(factor.levels(), None),
                    Coding::Contrasts => Code::of_contrasts(self.call, factor, contrasts)?,
                },
            },
        });
        Ok(*self.made[variable][coding as usize - 1].insert(self.sources.len() - 1))
    }

    /// Every product of one column of each variable, the first variable varying fastest.
    fn columns_of(
        &mut self,
        term: &Term,
        spans_constant: &mut bool,
    ) -> Result<(Vec<Text>, Vec<Column>)> {
        let (mut names, mut columns) = (vec![Text::default()], vec![Column::new()]);
        for &(variable, coding) in &term.parts {
            let is_factor = self.factors[variable].is_some();
            let stands_in = is_factor && !std::mem::replace(spans_constant, true);
            let source =
                self.source(variable, if stands_in { Coding::Indicators } else { coding })?;
            let (width, inner) = (self.sources[source].width(), self.sources[source].names());
            let label = &self.frame.terms.variable_labels[variable];
            room_for::<[Value; 8]>(names.len().saturating_mul(width))?;
            let own_name = |j: usize| match &inner {
                _ if width == 1 && !is_factor => label.clone(),
                Some(inner) => format!("{label}{}", inner[j]).into(),
                None => format!("{label}{}", j + 1).into(),
            };
            let joined = |earlier: &Text, own: &Text| {
                if earlier.is_empty() { own.clone() } else { format!("{earlier}:{own}").into() }
            };
            names = (0..width)
                .map(own_name)
                .flat_map(|own| names.iter().map(move |earlier| joined(earlier, &own)))
                .collect();
            interrupt::poll()?;
            columns = (0..width)
                .flat_map(|j| {
                    columns
                        .iter()
                        .map(move |earlier| earlier.iter().copied().chain([(source, j)]).collect())
                })
                .collect();
        }
        Ok((names, columns))
    }
}
