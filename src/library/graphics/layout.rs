//! `layout`: a page divided into panels of any size.

use super::device;
use super::parameters::MOST_PANELS;
use super::pen::Pen;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::{Margins, Panels};
use crate::value::{Matrix, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "layout(mat, widths = rep.int(1, ncol(mat)), heights = rep.int(1, nrow(mat)), \
         respect = FALSE)",
        layout,
    )
    .invisible()
    .help("Divides the page into panels of any size, numbered as in a matrix.")
    .example("layout(matrix(c(1, 1, 2, 3), 2))"),
    Builtin::new("layout.show(n = 1)", show_layout)
        .invisible()
        .help("Outlines and numbers the next panels.")
        .example("layout.show(layout(matrix(1:2)))"),
];

fn layout(call: &mut Call) -> Result<Value> {
    let numbers: Matrix = call.arg("mat")?;
    let (rows, columns) = numbers.view().shape();
    let count = numbers.elements().iter().fold(0.0, |most: f64, &number| most.max(number)) as usize;
    let cover = |panel: usize| {
        let cells =
            numbers.elements().iter().enumerate().filter(|(_, number)| **number as usize == panel);
        let spans = cells.map(|(i, _)| [i / rows, i % rows].map(|at| [at, at]));
        spans.reduce(|a, b| [0, 1].map(|d| [a[d][0].min(b[d][0]), a[d][1].max(b[d][1])]))
    };
    let Some(cells) = (1..=count.max(1)).map(cover).collect() else {
        bail!(
            "layout matrix must contain at least one reference\n\
             to each of the values {{1 ... {count}}}"
        );
    };
    let mut sizes = [vec![1.0; columns], vec![1.0; rows]];
    for (sizes, name) in sizes.iter_mut().zip(["widths", "heights"]) {
        let given: Vector<f64> = call.given(name)?.unwrap_or_default();
        if !given.iter().all(|size| size.is_finite() && *size > 0.0) {
            bail!("invalid '{name}' argument");
        }
        sizes.iter_mut().zip(&given).for_each(|(size, given)| *size = *given);
    }
    let (respected, device) = (call.arg("respect")?, device::current(call.session)?);
    let mut canvas = device.canvas.borrow_mut();
    canvas.geometry.divide(Panels { sizes, cells, respected });
    canvas.refit();
    Ok(count.into())
}

fn show_layout(call: &mut Call) -> Result<Value> {
    let pen = Pen::bare(call.session)?.in_margins();
    for number in 1..=call.arg::<usize>("n")?.min(MOST_PANELS) {
        pen.start_with([Some([0.0, 1.0]); 2], |geometry| {
            geometry.margins = Margins::Lines([0.0; 4])
        })?;
        pen.outline()?;
        pen.text(&[0.5], &[0.5], &[Some(number.to_string().as_str().into())])?;
    }
    Ok(Value::Null)
}
