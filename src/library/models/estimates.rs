//! Tables of estimates and tests, with significance stars: R's `printCoefmat`.

use crate::bail;
use crate::eval::{Builtin, Call, FromValue};
use crate::library::text::quotes::requoted;
use crate::print::Style;
use crate::print::elements::spell_labels;
use crate::print::format::format_reals;
use crate::print::p_values::format_pval;
use crate::print::table::{Column, Table};
use crate::print::text::{Align, width};
use crate::print::wrap::wrap;
use crate::value::rounding::{round, zapping_decimals};
use crate::value::subscript::Positions;
use crate::value::{Matrix, Result, Value, Vector, is_na_real, subset};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "printCoefmat(x, digits, signif.stars, signif.legend, dig.tst, cs.ind, tst.ind, zap.ind, \
     P.values = NULL, has.Pvalue, eps.Pvalue = .Machine$double.eps, na.print = \"NA\", \
     quote = FALSE, right = TRUE, ...)",
    print_coefmat,
)
.invisible()
.unsupported(&["quote", "right"])
.inert(&["digits"])
.help("Prints a table of estimates and tests, with significance stars.")
.example("printCoefmat(coef(summary(lm(dist ~ speed, cars))))")];

const LEGEND: &str = "0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1";

/// How the columns of a table are to be shown. Positions count from 0.
#[derive(Clone)]
pub struct EstimateLayout {
    pub digits: usize,
    /// Digits for test statistics and p-values.
    pub test_digits: usize,
    /// Estimates and their standard errors, which share one number of decimals.
    pub estimates: Vec<usize>,
    pub statistics: Vec<usize>,
    /// Columns in which what is tiny beside the largest is shown as 0.
    pub zapped: Vec<usize>,
    /// The last column holds p-values.
    pub p_values: bool,
    pub smallest_p: f64,
    pub stars: bool,
    /// The key to the stars, if it is shown.
    pub legend: Option<String>,
    pub na: String,
}

/// The `digits` argument of a print method. Unless given, it is `fewer` less than the option.
pub fn report_digits(call: &mut Call, fewer: usize) -> Result<usize> {
    Ok(call
        .given::<usize>("digits")?
        .unwrap_or(call.style().digits.saturating_sub(fewer).max(3))
        .clamp(1, 22))
}

/// An argument of `printCoefmat`, which a print method may take through its `...`.
fn setting<T: FromValue>(call: &mut Call, name: &str) -> Result<Option<T>> {
    if call.has_parameter(name) { call.given(name) } else { call.dot(name) }
}

impl EstimateLayout {
    /// Estimate, standard error, statistic and p-value, with the stars that the call asks for.
    pub fn new(call: &mut Call, digits: usize) -> Result<Self> {
        let (stars, legend) = (setting(call, "signif.stars")?, setting(call, "signif.legend")?);
        let stars = stars.unwrap_or(call.session.option("show.signif.stars").is_true());
        Ok(Self {
            digits,
            test_digits: setting(call, "dig.tst")?.unwrap_or((digits - 1).clamp(1, 5)).min(22),
            estimates: vec![0, 1],
            statistics: vec![2],
            zapped: Vec::new(),
            p_values: true,
            smallest_p: setting(call, "eps.Pvalue")?.unwrap_or(f64::EPSILON),
            stars,
            legend: legend.unwrap_or(stars).then(|| requoted(call, LEGEND)),
            na: "NA".into(),
        })
    }

    pub fn render(&self, table: &Matrix, style: &Style) -> String {
        let mut cells: Vec<Vec<String>> =
            (0..table.columns).map(|j| self.cells(table, j)).collect();
        let shared: Vec<usize> =
            self.estimates.iter().copied().filter(|&j| j < table.columns).collect();
        let together = self.with_shared_decimals(
            &shared.iter().flat_map(|&j| table.column(j)).copied().collect::<Vec<_>>(),
        );
        shared
            .iter()
            .zip(together.chunks(table.rows.max(1)))
            .for_each(|(&j, column)| cells[j] = column.to_vec());
        self.rescue_zeros(table, &mut cells);

        let headers = table.column_names().map(|names| spell_labels(&names));
        let column = |(j, mut cells): (usize, Vec<String>)| {
            cells
                .iter_mut()
                .zip(table.column(j))
                .filter(|(_, x)| is_na_real(**x))
                .for_each(|(cell, _)| cell.clone_from(&self.na));
            Column {
                header: headers.as_ref().map(|headers| headers[j].clone()),
                ..Column::right("", cells)
            }
        };
        let mut columns: Vec<Column> = cells.into_iter().enumerate().map(column).collect();
        let p_values = table
            .each_column()
            .last()
            .filter(|p| self.p_values && self.stars && p.iter().any(|&p| p < 0.1));
        columns.extend(p_values.map(|p| Column {
            align: Align::Left,
            ..Column::right("", p.iter().map(|&p| stars(p).into()).collect())
        }));
        let labels = table.row_names().map_or_else(
            || Table::numbered_rows(table.rows, table.rows),
            |names| spell_labels(&names),
        );
        let text = Table::new(labels, columns).render(style);
        match &self.legend {
            Some(key) if p_values.is_some() => text + &legend(key, style),
            _ => text,
        }
    }

    fn cells(&self, table: &Matrix, j: usize) -> Vec<String> {
        let statistics: Vec<usize> =
            self.statistics.iter().copied().filter(|&k| k < table.columns).collect();
        if self.p_values && j + 1 == table.columns {
            let known: Vec<f64> = table.column(j).iter().copied().filter(|p| !p.is_nan()).collect();
            let mut spelled = format_pval(&known, self.test_digits, self.smallest_p).into_iter();
            table
                .column(j)
                .iter()
                .map(|p| if p.is_nan() { None } else { spelled.next() }.unwrap_or("NaN".into()))
                .collect()
        } else if let Some(position) = statistics.iter().position(|&own| own == j) {
            // The columns of statistics share one format.
            let all = statistics.iter().flat_map(|&k| table.column(k));
            let rounded: Vec<f64> = all.map(|&x| round(x, self.test_digits as f64)).collect();
            let cells = format_reals(&rounded, self.digits, 0);
            cells.into_iter().skip(position * table.rows).take(table.rows).collect()
        } else if self.zapped.contains(&j) {
            format_reals(&zapped(table.column(j), self.digits), self.digits, 0)
        } else {
            format_reals(table.column(j), self.digits, 0)
        }
    }

    /// Enough decimals to give the smallest number its digits, and no more.
    fn with_shared_decimals(&self, numbers: &[f64]) -> Vec<String> {
        let smallest = numbers
            .iter()
            .map(|x| x.abs())
            .filter(|x| x.is_normal())
            .reduce(f64::min)
            .unwrap_or(1.0);
        let decimals = (self.digits as f64 - 1.0 - smallest.log10().floor()).max(1.0);
        format_reals(
            &numbers.iter().map(|&x| round(x, decimals)).collect::<Vec<_>>(),
            self.digits,
            0,
        )
    }

    /// A test statistic that rounding made 0 keeps it; anything else gets digits of its own.
    fn rescue_zeros(&self, table: &Matrix, cells: &mut [Vec<String>]) {
        let shown_plainly = (0..table.columns - usize::from(self.p_values && table.columns > 0))
            .filter(|j| !self.zapped.contains(j) && !self.statistics.contains(j));
        let places = shown_plainly.flat_map(|j| (0..table.rows).map(move |i| (i, j)));
        let lost: Vec<(usize, usize)> = places
            .filter(|&(i, j)| table.at(i, j) != 0.0 && cells[j][i].trim().parse() == Ok(0.0))
            .collect();
        let spelled = format_reals(
            &lost.iter().map(|&(i, j)| table.at(i, j)).collect::<Vec<_>>(),
            (self.digits - 1).max(1),
            0,
        );
        lost.into_iter().zip(spelled).for_each(|((i, j), text)| cells[j][i] = text);
    }
}

/// R's `zapsmall`.
pub fn zapped(numbers: &[f64], digits: usize) -> Vec<f64> {
    let largest = numbers.iter().map(|x| x.abs()).filter(|x| x.is_finite()).fold(0.0, f64::max);
    numbers.iter().map(|&x| round(x, zapping_decimals(largest, digits as f64).max(0.0))).collect()
}

pub fn stars(p: f64) -> &'static str {
    [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")]
        .into_iter()
        .find(|(limit, _)| p <= *limit)
        .map_or(" ", |(_, stars)| stars)
}

fn legend(key: &str, style: &Style) -> String {
    const TITLE: &str = "Signif. codes:  ";
    let key = match style.width {
        room if room < width(key) => {
            wrap(key, room.saturating_sub(4)).iter().map(|line| format!("\n  {line}")).collect()
        }
        room if room < TITLE.len() + width(key) => format!("\n{key}"),
        _ => key.into(),
    };
    format!("---\n{TITLE}{key}\n")
}

fn print_coefmat(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.dim().is_none() && !x.inherits("data.frame") {
        bail!("'x' must be coefficient matrix/data frame");
    }
    let (table, digits): (Matrix, _) = (call.arg("x")?, report_digits(call, 2)?);
    print_coefficient_table(call, table, digits).map(|()| x)
}

/// What `printCoefmat` does, with any of its arguments that the call has.
pub fn print_coefficient_table(call: &mut Call, mut table: Matrix, digits: usize) -> Result<()> {
    let usual = EstimateLayout::new(call, digits)?;
    let last_header =
        table.column_names().and_then(|names| names.last().cloned()).unwrap_or_default();
    let has_p = setting(call, "has.Pvalue")?.unwrap_or(
        table.columns >= 4
            && ["Pr(", "p-v"].iter().any(|start| last_header.as_str().starts_with(start)),
    );
    let mut positions = |name: &str| -> Result<Option<Vec<usize>>> {
        let given: Option<Vector<i32>> = if call.has_parameter(name) && call.supplied(name) {
            Some(call.arg(name)?)
        } else {
            setting(call, name)?
        };
        Ok(given.map(|given| {
            given.iter().filter_map(|&j| usize::try_from(j).ok()?.checked_sub(1)).collect()
        }))
    };
    let (estimates, statistics, zapped) =
        (positions("cs.ind")?, positions("tst.ind")?, positions("zap.ind")?);
    let leading =
        table.columns.saturating_sub(usize::from(has_p) + statistics.as_ref().map_or(1, Vec::len));
    let is_hidden = call.session.option("show.coef.Pvalues").first() == Some(0);
    let p_values = setting(call, "P.values")?.unwrap_or(has_p && !is_hidden);
    if has_p && !p_values {
        let kept = [Positions::all(table.rows), Positions::all(table.columns.saturating_sub(1))];
        table = Matrix::of(&subset::block(&table.into(), &kept)?)?;
    }
    let layout = EstimateLayout {
        estimates: estimates.unwrap_or((0..leading).collect()),
        statistics: statistics.unwrap_or(vec![leading]),
        zapped: zapped.unwrap_or_default(),
        p_values,
        na: setting(call, "na.print")?.unwrap_or("NA".into()),
        ..usual
    };
    call.write(&layout.render(&table, &call.style()))
}
