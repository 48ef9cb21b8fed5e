//! Data frames as sets of rows. Anything else goes to R's own function of the same name.

use super::data::Data;
use crate::args;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::{combined, stacked};
use crate::packages::tibble::vectors::equal_rows;
use crate::value::{DataFrame, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("union(x, y, ...)", |call| operate(call, "union", |_, _| true))
        .dispatching()
        .help("The distinct rows that are in either of two data frames.")
        .example("union(tibble(a = 1:2), tibble(a = 2:3))"),
    Builtin::new("intersect(x, y, ...)", |call| operate(call, "intersect", |x, y| x && y))
        .dispatching()
        .help("The distinct rows that are in both of two data frames.")
        .example("intersect(tibble(a = 1:2), tibble(a = 2:3))"),
    Builtin::new("setdiff(x, y, ...)", |call| operate(call, "setdiff", |x, y| x && !y))
        .dispatching()
        .help("The distinct rows of one data frame that are not in another.")
        .example("setdiff(tibble(a = 1:2), tibble(a = 2:3))"),
    Builtin::new("symdiff(x, y, ...)", symdiff)
        .help("The distinct rows that are in just one of two data frames.")
        .example("symdiff(tibble(a = 1:2), tibble(a = 2:3))"),
    Builtin::new("setequal(x, y, ...)", |call| {
        let different = operate(call, "setequal", |x, y| x != y)?;
        Ok(DataFrame::view(&different).map_or(different, |frame| (frame.rows() == 0).into()))
    })
    .help("Whether two data frames have the same rows, in any order.")
    .example("setequal(tibble(a = 1:2), tibble(a = 2:1))"),
    Builtin::new("union_all(x, y, ...)", |call| match DataFrame::is(&call.value("x")?) {
        true => both(call).and_then(|(data, all)| data.rebuilt(all)),
        false => combined(&[call.value("x")?, call.value("y")?]),
    })
    .help("The rows of two data frames, repeats and all.")
    .example("union_all(tibble(a = 1:2), tibble(a = 2:3))"),
];

fn both(call: &mut Call) -> Result<(Data, Tibble)> {
    let (x, y) = (Data::of(call, "x")?, call.arg::<Tibble>("y")?);
    if x.table.width() != y.width() || y.names.iter().any(|name| !x.table.names.contains(name)) {
        bail!("`x` and `y` are not compatible: they have different columns.");
    }
    let all = stacked(&[x.table.clone(), y])?;
    Ok((x, all))
}

/// `keeps` is told whether a row is in `x`, and whether it is in `y`.
fn operate(call: &mut Call, in_base: &str, keeps: fn(bool, bool) -> bool) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.value("y")?);
    if !DataFrame::is(&x) {
        return call.session.invoke(in_base, args![x, y], call.env);
    }
    let (data, all) = both(call)?;
    let groups = equal_rows(&all.columns, all.rows)?;
    let mut is_in_y = vec![false; groups.firsts.len()];
    groups.ids[data.table.rows..].iter().for_each(|&id| is_in_y[id as usize] = true);
    let kept = groups
        .firsts
        .iter()
        .zip(is_in_y)
        .filter(|&(&row, is_in_y)| keeps(row < data.table.rows, is_in_y));
    data.rebuilt(all.rows_at(&Vec::from_iter(kept.map(|(&row, _)| row)).into())?)
}

fn symdiff(call: &mut Call) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.value("y")?);
    if DataFrame::is(&x) {
        return operate(call, "setdiff", |x, y| x != y);
    }
    combined(&[call.invoke("setdiff", args![&x, &y])?, call.invoke("setdiff", args![y, x])?])
}
