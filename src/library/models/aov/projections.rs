//! The response taken apart into what each term explains of it, in order.

use super::fitting::source_labels;
use crate::eval::{Builtin, Call, converted};
use crate::library::matrix::qr::QrView;
use crate::library::models::components::entries;
use crate::library::models::lm::anova::{Source, sequential_sources};
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::least_squares::linear_combination;
use crate::system::memory::room_for;
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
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
        Ok(Self {
            sources,
            labels,
            columns,
            residual_df: fit.residual_df,
            residual_variance: fit.residual_variance(),
        })
    }

    /// Those of each stratum of an "aovlist", turned back to the rows of the data.
    pub fn of_strata(call: &mut Call, strata: &Value, singly: bool) -> Result<Vec<(Text, Self)>> {
        let invalid = || error!("invalid 'aovlist' object");
        let qr = QrView::of(&strata.attribute("error.qr").into()).ok_or_else(invalid)?;
        let (mut all, mut start) = (Vec::new(), 0);
        for (name, stratum) in entries(strata) {
            let own = Self::of(call, &converted(stratum, "object")?, singly)?;
            let (height, width) = own.columns.shape();
            if start + height > qr.compact.rows {
                return Err(invalid());
            }
            let mut columns = DMatrix::zeros(qr.compact.rows, width);
            columns.rows_mut(start, height).copy_from(&own.columns);
            start += height;
            all.push((name, Self { columns: qr.rotate(columns, false), ..own }));
        }
        Ok(all)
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
    Ok(projections
        .into_value(fit.residuals.row_names())
        .with_attribute("formula", fit.terms(call)?.formula.call())
        .with_attribute("onedf", singly))
}

fn of_strata(call: &mut Call) -> Result<Value> {
    let (strata, singly) = (call.value("object")?, call.arg("onedf")?);
    let as_value = |(name, own): (Text, Projections)| {
        let rows = Vector::counting(own.columns.nrows());
        (name, own.into_value(Some(rows)).with_attribute("onedf", singly))
    };
    Ok(Value::record(Projections::of_strata(call, &strata, singly)?.into_iter().map(as_value))
        .with_class(&["aovprojlist", "listof"]))
}
