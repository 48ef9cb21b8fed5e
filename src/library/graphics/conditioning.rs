//! Conditioning plots: a panel of points for each level or interval of other variables.

use super::coordinates::{counting, numbers};
use super::frame::Side;
use super::labels::plain_labels;
use super::pen::Pen;
use crate::eval::{Builtin, Call};
use crate::plot::geometry::Panels;
use crate::plot::pretty::finite_range;
use crate::print::deparse::one_line;
use crate::stats::missing::present;
use crate::value::{Arg, Factor, Logical, Matrix, Result, Value, Vector, number};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "coplot(formula, data, given.values, panel = points, rows, columns, show.given = TRUE, \
         col = par(\"fg\"), pch = par(\"pch\"), bar.bg, xlab, ylab, subscripts = FALSE, \
         axlabels, number = 6, overlap = 0.5, xlim, ylim, ...)",
        coplot,
    )
    .invisible()
    .inert(&["panel", "rows", "columns", "subscripts", "number", "overlap"])
    .help("Plots y against x in a panel for each level or interval of one or two other variables.")
    .example("coplot(mpg ~ wt | factor(cyl), mtcars, panel = panel.smooth)"),
    Builtin::new("co.intervals(x, number = 6, overlap = 0.5)", intervals_as_matrix)
        .help("Overlapping intervals that hold about equally many values.")
        .example("co.intervals(1:20, 3)"),
];

const MOST_PANELS: usize = 10_000;

/// Cleveland's equal-count intervals.
fn intervals(x: &[f64], count: f64, overlap: f64) -> Result<Vec<[f64; 2]>> {
    let mut x = present(x);
    x.sort_unstable_by(f64::total_cmp);
    if x.is_empty() || !(1.0..=MOST_PANELS as f64).contains(&count) || !(..1.0).contains(&overlap) {
        bail!("intervals need some values, a 'number' of at least 1 and an 'overlap' below 1");
    }
    let held = x.len() as f64 / (count * (1.0 - overlap) + overlap);
    let gaps = x.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
    let margin = gaps.reduce(f64::min).unwrap_or(0.0) / 2.0;
    let ranked = |rank: f64| x[(rank.round_ties_even() as usize).clamp(1, x.len()) - 1];
    let skipped = (0..count as usize).map(|i| i as f64 * (1.0 - overlap) * held);
    let mut found: Vec<_> =
        skipped.map(|skip| [ranked(1.0 + skip) - margin, ranked(held + skip) + margin]).collect();
    found.dedup();
    Ok(found)
}

fn intervals_as_matrix(call: &mut Call) -> Result<Value> {
    let found =
        intervals(&call.arg::<Vector<f64>>("x")?, call.arg("number")?, call.arg("overlap")?)?;
    let ends: Vec<f64> = (0..2).flat_map(|end| found.iter().map(move |span| span[end])).collect();
    Ok(Matrix::new(ends, found.len(), 2).into())
}

/// A part of the data: its description, and whether each row is in it.
type Slice = (String, Vec<bool>);

/// The parts into which the conditioning variable at `position` cuts the data.
fn slices(call: &mut Call, position: usize, name: &str, given: &Value) -> Result<Vec<Slice>> {
    let chosen = match call.optional::<Value>("given.values")? {
        Some(Value::List(each)) => each.at(position),
        only => only.filter(|_| position == 0),
    };
    if !given.is_numeric() {
        let factor = Factor::of(given)?;
        // Each slice is as long as the data, so too many are refused before they are made.
        if factor.levels().len() > MOST_PANELS {
            bail!("there must be between 1 and {MOST_PANELS} panels");
        }
        let slice = |(level, label)| {
            (format!("{name}: {label}"), factor.indices().map(|i| i == Some(level)).collect())
        };
        return Ok(factor.levels().iter().enumerate().map(slice).collect());
    }
    let x = numbers(given)?;
    let spans = match chosen.as_ref().map(Matrix::of).transpose()? {
        Some(ends) if ends.columns == 0 => Vec::new(),
        Some(ends) => {
            (0..ends.rows).map(|i| [ends.at(i, 0), ends.at(i, ends.columns - 1)]).collect()
        }
        None => {
            let mut setting = |name| {
                let values = call.arg::<Vector<f64>>(name)?;
                Result::Ok(values.at(position).or(values.at(0)).unwrap_or(f64::NAN))
            };
            intervals(&x, setting("number")?, setting("overlap")?)?
        }
    };
    let slice = |[low, high]: [f64; 2]| {
        let label = format!("{name}: {} to {}", number::spell(low, 3), number::spell(high, 3));
        (label, x.iter().map(|x| (low..=high).contains(x)).collect())
    };
    Ok(spans.into_iter().map(slice).collect())
}

/// The code of y, of x, and of each conditioning variable in `y ~ x | a * b`.
fn parts(formula: &Value) -> Option<Vec<Value>> {
    let formula = formula.as_call_to("~")?;
    let right = formula.operand(1)?.as_call_to("|")?;
    let given = right.operand(1)?;
    let given = match given.as_call_to("*").or(given.as_call_to("+")) {
        Some(both) => both.operands().collect(),
        None => vec![given],
    };
    Some([formula.operand(0)?, right.operand(0)?].into_iter().chain(given).cloned().collect())
}

fn coplot(call: &mut Call) -> Result<Value> {
    let code = parts(&call.value("formula")?).filter(|code| code.len() > 2).ok_or_else(|| {
        error!("invalid conditioning formula").hint("write y ~ x | a, or y ~ x | a * b")
    })?;
    let (data, caller) = (call.optional::<Value>("data")?, call.env.clone());
    let scope = data.map_or(Ok(caller.clone()), |data| call.data_env(&data, &caller))?;
    let variables =
        code.iter().map(|code| call.session.eval(code, &scope)).collect::<Result<Vec<_>>>()?;
    if variables.iter().any(|variable| variable.len() != variables[0].len()) {
        bail!("incompatible variable lengths");
    }
    let mut cells = slices(call, 0, &one_line(&code[2]), &variables[2])?;
    let mut columns = cells.len();
    if let Some(second) = variables.get(3) {
        let outer = slices(call, 1, &one_line(&code[3]), second)?;
        if outer.len() * columns > MOST_PANELS {
            bail!("figure margins too large");
        }
        let crossed = |(b, of_b): &Slice, (a, of_a): &Slice| {
            (format!("{a}, {b}"), of_a.iter().zip(of_b).map(|(a, b)| a & b).collect())
        };
        cells = outer.iter().flat_map(|b| cells.iter().map(move |a| crossed(b, a))).collect();
    } else {
        let usual = (columns as f64).sqrt().ceil() as usize;
        let by_rows = call.optional::<usize>("rows")?.map(|rows| columns.div_ceil(rows.max(1)));
        columns = call.optional("columns")?.or(by_rows).unwrap_or(usual).min(columns);
    }
    if columns == 0 || !(1..=MOST_PANELS).contains(&cells.len()) {
        bail!("there must be between 1 and {MOST_PANELS} panels");
    }
    let rows = cells.len().div_ceil(columns);
    let pen = Pen::quietly(call)?.or("xlab", one_line(&code[1])).or("ylab", one_line(&code[0]));
    let mut grid = Panels::grid(rows, columns, true);
    // The first panel is at the bottom left.
    grid.cells = grid.cells.chunks(columns).rev().flatten().copied().collect();
    pen.in_panels(grid, [0.25, 0.25, 1.25, 0.25], [4.5, 4.5, 1.0, 1.0], || {
        for (row, column) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
            match cells.get(row * columns + column) {
                Some(cell) => {
                    panel(call, &pen, [&variables[1], &variables[0]], cell, [row, column])?
                }
                None => pen.next_panel()?,
            }
        }
        pen.plain().with("outer", true).titles()
    })?;
    let missing =
        |i: &usize| variables.iter().any(|v| v.element(*i).is_some_and(|x| x.any_missing()));
    let lost: Vec<String> =
        (0..variables[0].len()).filter(missing).map(|i| (i + 1).to_string()).collect();
    if !lost.is_empty() {
        call.write(&format!("\n Missing rows: {} \n", lost.join(", ")))?;
    }
    Ok(Value::Null)
}

fn panel(
    call: &mut Call,
    pen: &Pen,
    variables: [&Value; 2],
    (label, members): &Slice,
    place: [usize; 2],
) -> Result<()> {
    let coded =
        |x: &Value| numbers(&if x.is_numeric() { x.clone() } else { Factor::of(x)?.into() });
    let (x, y) = (coded(variables[0])?, coded(variables[1])?);
    pen.start([&x, &y].map(|values| finite_range(values.iter().copied())))?;
    pen.plain().outline()?;
    let heading = pen.plain().without(&["xlab", "ylab"]).with("font.main", 1).with("cex.main", 1);
    heading.with("main", label.as_str()).with("line", 0.3).titles()?;
    for direction in (0..2).filter(|&direction| place[direction] == 0) {
        match Factor::view(variables[direction]) {
            Some(factor) => pen.labelled_axis(
                Side::of(direction),
                &counting(factor.levels().len()),
                Some(&plain_labels(factor.levels())),
            )?,
            None => pen.usual_axis(Side::of(direction))?,
        }
    }
    let rows: Vec<usize> =
        (0..x.len()).filter(|&i| members[i] && !(x[i] + y[i]).is_nan()).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let own =
        |all: Value| if all.len() == x.len() { all.gather(&rows.clone().into()) } else { all };
    let mut arguments = args![
        own(x.clone().into()), own(y.into()),
        "col" => own(call.value("col")?), "pch" => own(call.value("pch")?)
    ];
    if call.arg("subscripts")? {
        let flags: Value = members.iter().map(|&member| Logical::from(member)).collect();
        arguments.push(Arg::named("subscripts", flags));
    }
    arguments.extend(call.dots()?);
    let function = call.function("panel")?;
    call.apply(&function, arguments).map(drop)
}
