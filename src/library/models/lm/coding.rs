//! What the coding of a design hides: a coefficient for every level, and why some are NA.

use super::fit::LinearFit;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, ModelFrame, ModelMatrix, Term};
use crate::library::factors::crossing::{Crossing, indices_along};
use crate::library::models::components::entries;
use crate::linalg::least_squares::linear_combination;
use crate::print::format::format_reals;
use crate::print::table::{Column, Table};
use crate::value::{DataFrame, Factor, Kind, Logical, Matrix, NA_REAL, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("dummy.coef(object, ...)")
        .help("A fit's coefficients with one for every level of each factor.")
        .example("dummy.coef(lm(weight ~ group, PlantGrowth))"),
    Builtin::new("dummy.coef.lm(object, use.na = FALSE, ...)", dummy_coefficients),
    Builtin::new("print.dummy_coef(x, ..., title)", print_dummies).invisible(),
    Builtin::generic("alias(object, ...)")
        .help("How each column with no coefficient is made of the others.")
        .example("alias(lm(mpg ~ wt + I(2 * wt + 1), mtcars))"),
    Builtin::new(
        "alias.lm(object, complete = TRUE, partial = FALSE, partial.pattern = FALSE, ...)",
        alias,
    )
    .unsupported(&["partial", "partial.pattern"]),
    Builtin::new("alias.formula(object, data, ...)", |call| {
        let fit = args![call.value("object")?, "data" => call.optional::<Value>("data")?];
        let fit = [args![call.invoke("aov", fit)?], call.dots()?].concat();
        call.invoke("alias", fit)
    }),
];

/// As in R, a logical variable counts as a number.
fn has_levels(column: &Value) -> bool {
    !column.is_numeric() && column.kind() != Kind::Logical
}

/// A row for each combination of a term's levels, in which every number is 1, and their names.
fn combinations(frame: &ModelFrame, term: &Term) -> Result<(ModelFrame, Vec<Text>)> {
    let columns = frame.frame.columns();
    let varied: Vec<usize> = term
        .parts
        .iter()
        .map(|(variable, _)| *variable)
        .filter(|&j| columns.get(j).is_some_and(has_levels))
        .collect();
    let crossing = Crossing {
        factors: varied.iter().map(|&j| Factor::of(&columns[j])).collect::<Result<_>>()?,
        titles: None,
    };
    let (extents, rows) = (crossing.extents(), crossing.extents().iter().product());
    let column = |(j, column): (usize, &Value)| {
        if column.is_numeric() {
            return Ok(Matrix::new(
                vec![1.0; rows * column.column_count()],
                rows,
                column.column_count(),
            )
            .into());
        }
        if column.kind() == Kind::Logical {
            return Ok(vec![Logical::from(true); rows].into());
        }
        let codes = match varied.iter().position(|&own| own == j) {
            Some(d) => indices_along(&extents, d).map(|level| level as i32 + 1).collect(),
            None => vec![1; rows],
        };
        Ok(Factor::new(codes, Factor::of(column)?.levels().clone(), false).into())
    };
    let data = DataFrame::new(
        frame.frame.names(),
        columns.iter().enumerate().map(column).collect::<Result<_>>()?,
        rows,
    );
    let name = |cell: usize| {
        crossing.levels_at(cell).map(|level| level.to_string()).collect::<Vec<_>>().join(":").into()
    };
    let names =
        if varied.is_empty() { vec![term.label.clone()] } else { (0..rows).map(name).collect() };
    Ok((ModelFrame { terms: frame.terms.clone(), frame: data }, names))
}

fn dummy_coefficients(call: &mut Call) -> Result<Value> {
    let (fit, use_na): (_, bool) = (LinearFit::single(call, "object")?, call.arg("use.na")?);
    let (frame, coefficients) = (fit.frame(call)?, fit.coefficients.column(0));
    if !frame.frame.columns().iter().any(has_levels) {
        return call.invoke("as.list", args![fit.field("coefficients")]);
    }
    let intercept = coefficients.first().filter(|_| frame.terms.intercept);
    let mut all = Vec::from_iter(
        intercept.map(|&b| (Text::from("(Intercept)"), Value::named([("(Intercept)", b)]))),
    );
    for (number, term) in (1..).zip(&frame.terms.terms) {
        let (cells, names) = combinations(&frame, term)?;
        let matrix = ModelMatrix::new(call, &cells, &fit.field("contrasts"))?;
        let effect = |part: &dyn Fn(f64) -> f64| {
            let own = |j: usize| {
                coefficients.get(j).filter(|_| matrix.assign[j] == number).map_or(0.0, |&b| part(b))
            };
            let mut effects = vec![0.0; names.len()];
            linear_combination(
                &matrix.design(),
                &Vec::from_iter((0..matrix.assign.len()).map(own)),
                &mut effects,
            );
            effects
        };
        let (known, unknown) = (
            effect(&|b| if b.is_nan() { 0.0 } else { b }),
            effect(&|b| f64::from(use_na && b.is_nan())),
        );
        let effects = known
            .into_iter()
            .zip(unknown)
            .map(|(effect, unknown)| if unknown == 0.0 { effect } else { NA_REAL });
        all.push((term.label.clone(), effects.collect::<Value>().with_names(Some(names.into()))));
    }
    Ok(Value::record(all).with_class(&["dummy_coef"]).with_attribute("matrix", false))
}

fn print_dummies(call: &mut Call) -> Result<Value> {
    let (x, title) = (call.value("x")?, call.optional::<String>("title")?);
    let (mut labels, mut rows) = (Vec::new(), Vec::<Vec<String>>::new());
    for (term, effects) in entries(&x) {
        labels.push(format!("{term}:   "));
        if effects.len() > 1 {
            labels.push(String::new());
            rows.push(effects.names().iter().flatten().map(Text::to_string).collect());
        }
        rows.push(format_reals(&effects.coerce::<f64>()?, call.style().digits, 0));
    }
    let column = |j: usize| {
        Column::right("", rows.iter().map(|row| row.get(j).cloned().unwrap_or_default()).collect())
    };
    let table =
        Table::new(labels, (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect());
    call.write(&format!(
        "{} \n{}",
        title.as_deref().unwrap_or("Full coefficients are"),
        table.render(&call.style())
    ))
    .map(|()| x)
}

fn alias(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    let (triangle, formula): (_, Formula) = (fit.triangle()?, fit.terms(call)?.formula);
    let mut parts = vec![("Model", formula.call())];
    if call.arg("complete")? && !triangle.dependent().is_empty() {
        let names = |columns: &[usize]| Some(fit.names_at(columns));
        let multiples =
            triangle.dependencies().transpose().map(|x| if x.abs() < 1e-6 { 0.0 } else { x });
        let multiples = Matrix::from(multiples)
            .labelled(names(triangle.dependent()), names(triangle.independent()));
        parts.push(("Complete", call.invoke("MASS::fractions", args![multiples])?));
    }
    Ok(Value::record(parts).with_class(&["listof"]))
}
