//! `layout`: a page divided into panels of any size.

use super::device;
use super::parameters::MOST_PANELS;
use super::pen::Pen;
use crate::eval::{Builtin, Call, spelled};
use crate::plot::geometry::{Margins, POINTS_PER_INCH, Panels, extent};
use crate::value::{Matrix, Result, Text, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "layout(mat, widths = rep.int(1, ncol(mat)), heights = rep.int(1, nrow(mat)), \
         respect = FALSE)",
        layout,
    )
    .invisible()
    .help("Divides the page into panels of any size, numbered as in a matrix.")
    .example("layout(matrix(c(1, 1, 2, 3), 2))"),
    Builtin::new("lcm(x)", |call| {
        let lengths = call.value("x")?;
        call.invoke("paste", args![lengths, "cm"])
    })
    .help("A width or a height for layout, in centimetres.")
    .example("layout(matrix(1:2, 1), widths = c(lcm(5), 1))"),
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
    let (respected, device) = (call.arg("respect")?, device::current(call.session)?);
    let room = extent(device.canvas.borrow().geometry.frame().inner);
    for (d, name) in ["widths", "heights"].into_iter().enumerate() {
        let given = call.given::<Value>(name)?.unwrap_or_default();
        sizes[d] = track_sizes(&spelled(&given)?, sizes[d].len(), room[d])
            .ok_or_else(|| error!("invalid '{name}' argument"))?;
    }
    let mut canvas = device.canvas.borrow_mut();
    canvas.geometry.divide(Panels { sizes, cells, respected });
    canvas.refit();
    Ok(count.into())
}

/// Relative sizes for some tracks. Those in centimetres leave the rest of the room to the others.
fn track_sizes(given: &[Text], count: usize, room: f64) -> Option<Vec<f64>> {
    let (mut fixed, mut relative) = (vec![0.0; count], vec![1.0; count]);
    for (i, text) in given.iter().take(count).enumerate() {
        let length = text.as_str().strip_suffix(" cm");
        let size = length
            .unwrap_or(text.as_str())
            .parse()
            .ok()
            .filter(|size: &f64| size.is_finite() && *size > 0.0)?;
        (fixed[i], relative[i]) =
            if length.is_some() { (size * POINTS_PER_INCH / 2.54, 0.0) } else { (0.0, size) };
    }
    let (taken, shares) = (fixed.iter().sum::<f64>(), relative.iter().sum::<f64>());
    let per_point = if shares > 0.0 { shares / (room - taken).max(1.0) } else { 1.0 };
    Some(fixed.iter().zip(relative).map(|(points, share)| share + points * per_point).collect())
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
