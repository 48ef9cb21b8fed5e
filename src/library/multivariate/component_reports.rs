//! Printing and summarising principal components.

use super::components::numbered;
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::library::descriptive::sample::show_call;
use crate::linalg::sum::dot;
use crate::print::Style;
use crate::print::elements::spell_reals;
use crate::print::text::{Align, justified};
use crate::value::rounding::round;
use crate::value::subscript::Positions;
use crate::value::subset::rows_of;
use crate::value::{Matrix, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.prcomp(x, print.x = FALSE, ...)", print_prcomp).invisible(),
    Builtin::new("summary.prcomp(object, ...)", summarise_prcomp),
    Builtin::new(
        "print.summary.prcomp(x, digits = max(3L, getOption(\"digits\") - 3L), ...)",
        print_prcomp_summary,
    )
    .invisible(),
    Builtin::new("print.princomp(x, ...)", print_princomp).invisible(),
    Builtin::new("summary.princomp(object, loadings = FALSE, cutoff = 0.1, ...)", |call| {
        let settings =
            [("cutoff", call.value("cutoff")?), ("print.loadings", call.value("loadings")?)];
        Ok(extended(&call.value("object")?, settings).with_class(&["summary.princomp"]))
    }),
    Builtin::new(
        "print.summary.princomp(x, digits = 3L, loadings = x$print.loadings, cutoff = x$cutoff, \
         ...)",
        print_princomp_summary,
    )
    .invisible()
    .inert(&["digits", "cutoff"]),
    Builtin::new("print.loadings(x, digits = 3L, cutoff = 0.1, sort = FALSE, ...)", print_loadings)
        .invisible()
        .inert(&["cutoff"]),
];

/// A list with more components at its end.
fn extended<const N: usize>(list: &Value, more: [(&str, Value); N]) -> Value {
    let (names, values) =
        (list.names().unwrap_or_default(), list.elements::<Value>().unwrap_or_default());
    Value::record(names.iter().map(Text::as_str).zip(values.iter().cloned()).chain(more))
}

/// Writes a title, and prints a value with the arguments in `...`.
fn show(call: &mut Call, title: &str, value: impl Into<Value>) -> Result<()> {
    call.write(title)?;
    let arguments = [args![value], call.dots()?].concat();
    call.invoke("print", arguments).map(drop)
}

fn print_prcomp(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let (sdev, rotation): (Value, Matrix) =
        (component(&fit, "sdev")?, component(&fit, "rotation")?);
    show(call, &format!("Standard deviations (1, .., p={}):\n", sdev.len()), sdev)?;
    show(
        call,
        &format!("\nRotation (n x k) = ({} x {}):\n", rotation.rows, rotation.columns),
        rotation,
    )?;
    if let (true, Some(scores)) = (call.arg("print.x")?, fit.field("x")) {
        show(call, "\nRotated variables:\n", scores)?;
    }
    Ok(fit)
}

/// Three rows: each of `sizes`, its `share`, and the running total of the shares.
fn shares_table(
    titles: [&str; 3],
    sizes: &[f64],
    share: impl Fn(f64) -> f64,
    columns: Option<Vector<Text>>,
) -> Matrix {
    let mut total = 0.0;
    let cells = sizes.iter().flat_map(|&size| {
        total += share(size);
        [size, share(size), total]
    });
    Matrix::new(cells.collect::<Vec<_>>(), 3, sizes.len())
        .labelled(Some(titles.map(Text::from).to_vec().into()), columns)
}

fn importance(sdev: &[f64], columns: Option<Vector<Text>>) -> Matrix {
    let (titles, total) = (
        ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"],
        dot(sdev, sdev),
    );
    shares_table(titles, sdev, |sd| sd * sd / total, columns)
}

/// A table with its rows from `first` on rounded.
fn rounded(table: &Matrix, first: usize, decimals: f64) -> Matrix {
    let cells =
        table.view().map_with_location(|i, _, x| if i < first { x } else { round(x, decimals) });
    Matrix::from(cells).with_dimnames(table.dimnames.clone())
}

fn summarise_prcomp(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let sdev: Vector<f64> = component(&fit, "sdev")?;
    let table = rounded(&importance(&sdev, numbered("PC", sdev.len())), 1, 5.0);
    Ok(extended(&fit, [("importance", table.into())]).with_class(&["summary.prcomp"]))
}

fn print_prcomp_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("x")?;
    let (mut table, rotation): (Value, Matrix) =
        (component(&summary, "importance")?, component(&summary, "rotation")?);
    let (kept, all) = (rotation.columns, table.column_count());
    if kept < all {
        call.write(&format!("Importance of first k={kept} (out of {all}) components:\n"))?;
        table = call.invoke(
            "[",
            args![table, Value::Missing, Vector::<i32>::counting(kept), "drop" => false],
        )?;
    } else {
        call.write("Importance of components:\n")?;
    }
    let arguments = [args![table, "digits" => call.value("digits")?], call.dots()?].concat();
    call.invoke("print", arguments)?;
    Ok(summary)
}

fn print_princomp(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    show_call(call, &fit)?;
    show(call, "\nStandard deviations:\n", component::<Value>(&fit, "sdev")?)?;
    let (variables, count) =
        (component::<Value>(&fit, "scale")?.len(), component::<Text>(&fit, "n.obs")?);
    call.write(&format!("\n {variables}  variables and  {count} observations.\n"))?;
    Ok(fit)
}

fn print_princomp_summary(call: &mut Call) -> Result<Value> {
    let summary = call.value("x")?;
    let sdev: Value = component(&summary, "sdev")?;
    show(call, "Importance of components:\n", importance(&sdev.coerce::<f64>()?, sdev.names()))?;
    if call.arg("loadings")? {
        show_loadings(call, &component(&summary, "loadings")?)?;
    }
    Ok(summary)
}

/// Prints loadings rounded to `digits`, with blanks for those below `cutoff`.
fn show_loadings(call: &mut Call, loadings: &Matrix) -> Result<()> {
    let (cutoff, style) = (call.arg::<f64>("cutoff")?, Style { quote: false, ..call.style() });
    let spelled = spell_reals(rounded(loadings, 0, call.arg("digits")?).elements(), &style);
    let cells = justified(&spelled, Align::Right).into_iter().zip(loadings.elements());
    let cells = cells.map(|(cell, x)| if x.abs() < cutoff { " ".repeat(cell.len()) } else { cell });
    let table = Value::texts(cells).with_dim(&[loadings.rows, loadings.columns]);
    call.write("\nLoadings:\n")?;
    call.print_styled(&table.with_dimnames(loadings.dimnames.clone()), &style)
}

fn print_loadings(call: &mut Call) -> Result<Value> {
    let mut loadings: Matrix = call.arg("x")?;
    if call.arg("sort")? && loadings.columns > 0 {
        // A variable goes with the component that it loads most on, if that is over one half.
        let home = |&row: &usize| match loadings.view().row(row).transpose().abs().argmax() {
            (column, 0.5..) => column,
            _ => loadings.columns,
        };
        let mut rows: Vec<usize> = (0..loadings.rows).collect();
        rows.sort_by_key(home);
        loadings = Matrix::of(&rows_of(&loadings.into(), &Positions::from(rows))?)?;
    }
    show_loadings(call, &loadings)?;
    let squares: Vec<f64> = loadings.each_column().map(|column| dot(column, column)).collect();
    let titles = ["SS loadings", "Proportion Var", "Cumulative Var"];
    let table = shares_table(
        titles,
        &squares,
        |square| square / loadings.rows as f64,
        loadings.column_names(),
    );
    let table = Value::from(rounded(&table, 0, call.arg("digits")?));
    show(call, "\n", rows_of(&table, &Positions::all(if loadings.columns > 1 { 3 } else { 2 }))?)?;
    call.value("x")
}
