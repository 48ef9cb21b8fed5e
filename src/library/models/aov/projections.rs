//! The response taken apart into what each term explains of it, in order.

use super::cells::variables_of;
use super::fitting::source_labels;
use super::strata::{GRAND_MEAN, Strata};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::formula::Terms;
use crate::library::models::lm::anova::{Source, sequential_sources};
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::least_squares::linear_combination;
use crate::system::memory::room_for;
use crate::value::{Matrix, Result, Text, Value, Vector};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("proj(object, ...)")
        .help("The projection of the response on each term, and the residuals.")
        .example("head(proj(aov(weight ~ group, PlantGrowth)))"),
    Builtin::new("proj.lm(object, onedf = FALSE, unweighted.scale = FALSE, ...)", of_fit),
    Builtin::new("proj.aovlist(object, onedf = FALSE, unweighted.scale = FALSE, ...)", of_strata),
];

pub struct Projections {
    pub sources: Vec<Source>,
    pub labels: Vec<Text>,
    /// A column for each source and then the residuals, unweighted.
    pub columns: DMatrix<f64>,
    pub residual_df: f64,
    pub residual_variance: f64,
}

impl Projections {
    /// By term or, if `singly`, by coefficient.
    pub fn of(call: &mut Call, fit: &LinearFit, singly: bool) -> Result<Self> {
        if fit.residuals.columns > 1 {
            bail!("'{}' is not implemented for multiple responses", call.generic());
        }
        let (residual_df, residual_variance) = (fit.residual_df, fit.residual_variance());
        if fit.rank == 0 {
            let columns = fit.residuals.view().into_owned();
            let (sources, labels) = (Vec::new(), Vec::new());
            return Ok(Self { sources, labels, columns, residual_df, residual_variance });
        }
        let (triangle, mut sources) = (fit.triangle()?, sequential_sources(call, fit, 0)?);
        let (inverse, effects) = (triangle.inverse(), DVector::from(triangle.effects(0)));
        let mut labels = source_labels(call, fit, &sources)?;
        if singly {
            let terms =
                sources.iter().flat_map(|source| std::iter::repeat_n(source.term, source.df));
            sources = terms
                .zip(&effects)
                .map(|(term, z)| Source { term, df: 1, sum_of_squares: z * z })
                .collect();
            labels = triangle.independent().iter().map(|&j| fit.names()[j].clone()).collect();
        }
        let (matrix, rows, mut start) = (fit.model_matrix(call)?, fit.residuals.rows, 0);
        room_for::<f64>(rows.saturating_mul(sources.len() + 1))?;
        let mut columns = DMatrix::zeros(rows, sources.len() + 1);
        for (source, column) in sources.iter().zip(columns.as_mut_slice().chunks_mut(rows.max(1))) {
            let coefficients = inverse.columns(start, source.df) * effects.rows(start, source.df);
            linear_combination(
                &matrix.design(),
                &triangle.spread(coefficients.iter().copied()),
                column,
            );
            start += source.df;
        }
        columns.column_mut(sources.len()).copy_from_slice(fit.residuals.column(0));
        Ok(Self { sources, labels, columns, residual_df, residual_variance })
    }

    /// Those of each stratum of an "aovlist", turned back to the rows of the data.
    pub fn of_strata(call: &mut Call, strata: &Strata, singly: bool) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for stratum in &strata.fits {
            let own = Self::of(call, &stratum.fit, singly)?;
            let (height, width) = own.columns.shape();
            let mut columns = DMatrix::zeros(strata.frame.rows(), width);
            columns.rows_mut(stratum.start, height).copy_from(&own.columns);
            all.push(Self { columns: strata.qr.rotate(columns, false), ..own });
        }
        Ok(all)
    }

    /// The variables that each column varies with. `of_residuals` are those of the last.
    fn factors(&self, terms: &Terms, of_residuals: Vec<Text>) -> Value {
        let of_source = |source: &Source| match terms.terms.get(source.term.wrapping_sub(1)) {
            Some(term) => labels_of(terms, variables_of(term)),
            None => vec!["(Intercept)".into()],
        };
        let residuals = (self.residual_df > 0.0).then(|| ("Residuals".into(), of_residuals));
        let all = self.labels.iter().cloned().zip(self.sources.iter().map(of_source));
        Value::record(all.chain(residuals).map(|(label, names)| (label, Value::texts(names))))
    }

    fn into_value(self, rows: Option<Vector<Text>>) -> Value {
        let residuals = (self.residual_df > 0.0).then(|| ("Residuals".into(), self.residual_df));
        let df = self.labels.into_iter().zip(self.sources.iter().map(|source| source.df as f64));
        let df = Value::named::<Text, f64>(df.chain(residuals));
        Value::from(
            Matrix::from(self.columns.columns(0, df.len()).into_owned()).labelled(rows, df.names()),
        )
        .with_attribute("df", df)
    }
}

fn of_fit(call: &mut Call) -> Result<Value> {
    let (fit, singly): (LinearFit, bool) = (call.arg("object")?, call.arg("onedf")?);
    let mut projections = Projections::of(call, &fit, singly)?;
    if !call.arg::<bool>("unweighted.scale")? {
        projections
            .columns
            .row_iter_mut()
            .enumerate()
            .for_each(|(i, mut row)| row *= fit.weight(i).sqrt());
    }
    let terms = fit.terms(call)?;
    let factors = projections.factors(&terms, within(&terms));
    let columns = projections
        .into_value(fit.residuals.row_names())
        .with_attribute("formula", Value::from(terms.formula))
        .with_attribute("onedf", singly);
    if !fit.value.inherits("aov") {
        return Ok(columns);
    }
    Ok(columns
        .with_attribute("factors", factors)
        .with_attribute("call", fit.field("call"))
        .with_attribute("t.factor", fit.field("terms").attribute("factors"))
        .with_class(&["aovproj"]))
}

fn labels_of(terms: &Terms, variables: impl IntoIterator<Item = usize>) -> Vec<Text> {
    variables.into_iter().map(|variable| terms.variable_labels[variable].clone()).collect()
}

/// What the residuals of single rows vary with.
fn within(terms: &Terms) -> Vec<Text> {
    [labels_of(terms, 1..terms.variables.len()), vec!["Within".into()]].concat()
}

fn of_strata(call: &mut Call) -> Result<Value> {
    let (fit, singly): (_, bool) = (call.value("object")?, call.arg("onedf")?);
    let strata = Strata::of(call, &fit)?;
    let errors = &strata.errors;
    let mut all = Vec::new();
    for (stratum, own) in strata.fits.iter().zip(Projections::of_strata(call, &strata, singly)?) {
        let units = errors.terms.iter().find(|term| term.label == stratum.name);
        let units = units.map_or_else(|| within(errors), |it| labels_of(errors, variables_of(it)));
        let factors = match stratum.name.as_str() {
            GRAND_MEAN => Value::named([(GRAND_MEAN, Text::from(GRAND_MEAN))]),
            _ => own.factors(&strata.frame.terms, units),
        };
        let columns = own.into_value(Some(strata.frame.frame.row_labels()));
        let df = Value::record([("df", columns.attribute("df").into())]);
        let columns = columns
            .with_attribute("df", df)
            .with_attribute("onedf", Value::record([("onedf", singly.into())]))
            .with_attribute("factors", factors);
        all.push((stratum.name.clone(), columns));
    }
    Ok(Value::record(all)
        .with_attribute("call", fit.attribute("call"))
        .with_attribute("e.factor", errors.to_value().attribute("factors"))
        .with_attribute("t.factor", Value::from(fit.attribute("terms")).attribute("factors"))
        .with_class(&["aovprojlist", "listof"]))
}
