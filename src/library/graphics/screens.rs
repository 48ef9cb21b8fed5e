//! `split.screen`: parts of a page that are drawn in any order.

use crate::eval::{Builtin, Call};
use crate::plot::geometry::{Region, part};
use crate::value::{Result, Value, Vector};
use crate::{args, bail};
use std::collections::BTreeMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("split.screen(figs, screen, erase = TRUE)", split)
        .help("Divides the page, or a screen of it, into rows and columns of numbered screens.")
        .example("split.screen(c(1, 2)); screen(2); plot(1:3); close.screen(all.screens = TRUE)"),
    Builtin::new("screen(n, new = TRUE)", |call| {
        let number = call.arg("n")?;
        choose(call, number).map(|()| number.into())
    })
    .invisible()
    .inert(&["new"])
    .help("Chooses the screen that the next plot goes to.")
    .example("split.screen(c(1, 2)); screen(2)"),
    Builtin::new("close.screen(n, all.screens = FALSE)", close)
        .help("Closes screens. Once all are closed, plots fill the page again.")
        .example("split.screen(c(1, 2)); close.screen(all.screens = TRUE)"),
];

#[derive(Default)]
struct Screens {
    /// As shares of the page.
    open: BTreeMap<i32, Region>,
    current: i32,
}

fn choose(call: &mut Call, number: i32) -> Result<()> {
    let screens = call.session.state::<Screens>();
    let Some(&region) = screens.open.get(&number) else { bail!("invalid screen number") };
    screens.current = number;
    call.invoke("par", args!["fig" => region.as_flattened().to_vec(), "new" => true]).map(drop)
}

/// From a matrix with a row of four edges for each screen, or from numbers of rows and columns.
fn parts(call: &mut Call) -> Result<Vec<Region>> {
    let (shape, numbers) = (call.value("figs")?.matrix_shape(), call.arg::<Vector<f64>>("figs")?);
    Ok(match (shape, &numbers[..]) {
        (Some((count @ 1.., 4)), _) => (0..count)
            .map(|i| [[0, 1], [2, 3]].map(|edges| edges.map(|j| numbers[j * count + i])))
            .collect(),
        (None, &[rows @ 1.0..=100.0, columns @ 1.0..=100.0]) => {
            let cell = |i: f64| {
                let (row, column) = ((i / columns).floor(), i % columns);
                [
                    [column / columns, (column + 1.0) / columns],
                    [1.0 - (row + 1.0) / rows, 1.0 - row / rows],
                ]
            };
            (0..(rows * columns) as i32).map(f64::from).map(cell).collect()
        }
        _ => bail!("'figs' must specify at least one screen"),
    })
}

fn split(call: &mut Call) -> Result<Value> {
    let (parts, parent) = (parts(call)?, call.optional::<i32>("screen")?);
    if call.arg::<bool>("erase")? && call.session.state::<Screens>().open.is_empty() {
        call.invoke("plot.new", Vec::new())?;
    }
    let screens = call.session.state::<Screens>();
    let whole =
        screens.open.get(&parent.unwrap_or(screens.current)).copied().unwrap_or([[0.0, 1.0]; 2]);
    let first = screens.open.keys().last().map_or(1, |last| last + 1);
    let numbers = first..first + parts.len() as i32;
    screens.open.extend(numbers.clone().zip(parts.into_iter().map(|shares| part(whole, shares))));
    choose(call, first).map(|()| numbers.collect())
}

fn close(call: &mut Call) -> Result<Value> {
    let chosen = call.optional::<Vector<i32>>("n")?;
    let closes_all = call.arg::<bool>("all.screens")?;
    let open = &mut call.session.state::<Screens>().open;
    open.retain(|number, _| {
        !closes_all && chosen.as_ref().is_none_or(|chosen| !chosen.contains(number))
    });
    if !open.is_empty() {
        return Ok(open.keys().copied().collect());
    }
    call.invoke("par", args!["mfrow" => vec![1, 1], "new" => false])?;
    call.invisibly(Value::Null)
}
