//! `cdplot`: how the shares of a factor's levels change along a number.

use super::categories::{divided, middles};
use super::frame::Side;
use super::labels::plain_labels;
use super::palettes::greys;
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::value::{Factor, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("cdplot(x, ...)")
        .help("Draws the smoothed shares of a factor's levels along a numeric variable.")
        .example("cdplot(factor(am) ~ wt, data = mtcars)"),
    Builtin::new(
        "cdplot.default(x, y, plot = TRUE, ylevels = NULL, bw = \"nrd0\", n = 512, col = NULL, \
         border = 1, main = \"\", xlab = NULL, ylab = NULL, xlim = NULL, ylim = c(0, 1), ...)",
        cdplot,
    )
    .invisible()
    .inert(&["col", "border", "main", "xlab", "ylab", "xlim", "ylim", "..."]),
];

/// The levels' numbers from 0, from the bottom of the plot. `ylevels` goes from the top.
fn upwards(call: &mut Call, y: &Factor) -> Result<Vec<usize>> {
    let Some(given) = call.optional::<Value>("ylevels")? else {
        return Ok((0..y.levels().len()).rev().collect());
    };
    let given = if given.is_numeric() {
        given
    } else {
        call.invoke("match", args![given, y.levels().clone()])?
    };
    let order: Vec<usize> = given
        .into_vector::<f64>()?
        .iter()
        .rev()
        .map(|&level| (level as usize).wrapping_sub(1))
        .collect();
    if order.is_empty() || order.iter().any(|&level| level >= y.levels().len()) {
        bail!("'ylevels' must name levels of 'y'");
    }
    Ok(order)
}

fn cdplot(call: &mut Call) -> Result<Value> {
    if !Factor::is(&call.value("y")?) {
        bail!("dependent variable should be a factor");
    }
    let (x, y) = (call.arg::<Vector<f64>>("x")?, call.arg::<Factor>("y")?);
    if x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    let (order, members) = (upwards(call, &y)?, y.members());
    let sample = |levels: &[usize]| -> Vec<f64> {
        levels
            .iter()
            .flat_map(|&level| &members[level])
            .map(|&i| x[i])
            .filter(|x| x.is_finite())
            .collect()
    };
    let (all, count) = (sample(&order), call.value("n")?);
    let arguments = args![all.clone(), "bw" => call.value("bw")?, "n" => &count];
    let whole = call.invoke("density", arguments)?;
    let grid: Vector<f64> = component(&whole, "x")?;
    let total: Vector<f64> = component(&whole, "y")?;
    let [first, .., last] = grid[..] else { bail!("'n' must be at least 2") };
    let alike = args![
        "bw" => whole.field("bw"),
        "n" => count,
        "from" => first,
        "to" => last,
    ];
    // Bayes's rule gives the share of the levels up to each one.
    let mut tops = Vec::new();
    for level in 1..order.len() {
        let own = sample(&order[..level]);
        let mut top = vec![0.0; grid.len()];
        if !own.is_empty() {
            let prior = own.len() as f64 / all.len() as f64;
            let density = call.invoke("density", [args![own], alike.clone()].concat())?;
            let density: Vector<f64> = component(&density, "y")?;
            top = density.iter().zip(&total).map(|(own, all)| own / all * prior).collect();
        }
        tops.push(top);
    }
    let names: Vec<Text> = order.iter().map(|&level| y.levels()[level].clone()).collect();
    if call.arg("plot")? {
        let pen = Pen::new(call)?.or("xlab", call.title("x")).or("ylab", call.title("y"));
        draw(&pen.or("xlim", pen.range(0, &all)?.map(Vec::from)), &grid, &tops, &names)?;
    }
    let mut functions = Vec::new();
    for top in tops {
        functions.push(call.invoke("approxfun", args![grid.clone(), top, "rule" => 2])?);
    }
    Ok(Value::list(functions).with_names(Some(names[..names.len() - 1].to_vec().into())))
}

fn draw(pen: &Pen, grid: &[f64], tops: &[Vec<f64>], names: &[Text]) -> Result<()> {
    let pen = pen.or("xaxs", "i").or("yaxs", "i").or("col", greys(names.len()));
    pen.start([None, Some([0.0, 1.0])])?;
    let edges = [&[vec![0.0; grid.len()]], tops, &[vec![1.0; grid.len()]]].concat();
    let along =
        |heights: &[f64]| grid.iter().zip(heights).map(|(&x, &y)| [x, y]).collect::<Vec<_>>();
    let band = |pair: &[Vec<f64>]| {
        along(&pair[0]).into_iter().chain(along(&pair[1]).into_iter().rev()).collect()
    };
    pen.polygons(edges.windows(2).map(band))?;
    let places = middles(&divided([0.0, 1.0], &vec![1.0; names.len()], 0.0));
    pen.with("tick", false).labelled_axis(Side::Left, &places, Some(&plain_labels(names)))?;
    pen.usual_axis(Side::Bottom)?;
    pen.usual_axis(Side::Right)?;
    pen.enclose()
}
