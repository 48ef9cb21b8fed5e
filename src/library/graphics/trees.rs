//! The dendrogram of `hclust`, and boxes around its groups.

use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use crate::eval::{Builtin, Call, component};
use crate::plot::geometry::POINTS_PER_INCH;
use crate::plot::pretty::finite_range;
use crate::print::deparse::one_line;
use crate::stats::linkage::{Branch, Tree};
use crate::value::subscript::counted_from_one;
use crate::value::{Arg, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "plot.hclust(x, labels = NULL, hang = 0.1, check = TRUE, axes = TRUE, \
         frame.plot = FALSE, ann = TRUE, main = \"Cluster Dendrogram\", sub = NULL, xlab = NULL, \
         ylab = \"Height\", ...)",
        dendrogram,
    )
    .invisible()
    .inert(&["check"]),
    Builtin::new(
        "rect.hclust(tree, k = NULL, which = NULL, x = NULL, h = NULL, border = 2, \
                  cluster = NULL)",
        boxes,
    )
    .invisible()
    .inert(&["cluster"])
    .help("Draws a box around each of k groups in the plot of a tree.")
    .example("tree <- hclust(dist(USArrests)); plot(tree); rect.hclust(tree, k = 3)"),
];

/// The place of each leaf along the axis.
fn places(call: &mut Call, name: &str, count: usize) -> Result<Vec<f64>> {
    let order: Vector<f64> = component(&call.value(name)?, "order")?;
    if order.len() != count {
        bail!("invalid dendrogram input");
    }
    let places = call.invoke("order", args![order])?;
    Ok(places.into_vector()?.into_vec())
}

fn leaf_labels(call: &mut Call, count: usize) -> Result<Value> {
    let own = call.value("x")?.field("labels").cloned().and_then(Value::non_null);
    match call.optional::<Value>("labels")?.or(own) {
        None => Ok(Vector::<Text>::counting(count).into()),
        Some(off) if off.identical(&false.into()) => Ok(vec![Text::default(); count].into()),
        Some(labels) if labels.len() == count => Ok(call.as_texts(&labels)?.into()),
        Some(_) => bail!("there must be a label for each of the {count} observations"),
    }
}

fn dendrogram(call: &mut Call) -> Result<Value> {
    let (given, tree) = (call.value("x")?, call.arg::<Tree>("x")?);
    let (count, hang) = (tree.leaves(), call.arg::<f64>("hang")?);
    let (places, labels) = (places(call, "x", count)?, leaf_labels(call, count)?);
    let Some([lowest, highest]) = finite_range(tree.heights.iter().copied()) else {
        bail!("invalid dendrogram input");
    };
    let mut lines = Vec::new();
    let mut middles = Vec::<f64>::new();
    let mut tips = vec![0.0; count];
    for (pair, &height) in tree.joins.iter().zip(&tree.heights) {
        let [left, right] = pair.map(|branch| match branch {
            Branch::Leaf(leaf) => {
                tips[leaf] = if hang < 0.0 { 0.0 } else { height - hang * (highest - lowest) };
                [places[leaf], tips[leaf]]
            }
            Branch::Join(join) => [middles[join], tree.heights[join]],
        });
        let corners = [[left[0], height], [right[0], height]];
        lines.extend([[left, corners[0]], corners, [corners[1], right]]);
        middles.push(left[0].midpoint(right[0]));
    }

    let mut pen = Pen::new(call)?.or("frame.plot", false).or("ylab", "Height");
    pen = pen.or_if_absent(call, "main", "Cluster Dendrogram");
    if let Some(code) = given.field("call").and_then(Value::as_language) {
        let method = given.field("method").and_then(Value::as_str).unwrap_or_default();
        pen = pen.or("sub", format!("{} (*, \"{method}\")", one_line(&code.function)));
        pen = pen.or("xlab", code.operand(0).map(one_line));
    }
    // The labels hang below the tips, so the axis is stretched until each of them fits.
    let measure = args![&labels, "inches", "cex" => pen.given("cex").cloned()];
    let widths = call.invoke("strwidth", measure)?.into_vector::<f64>()?;
    let gap = pen.character(1.0)[0] / POINTS_PER_INCH / 2.0;
    let room = call.invoke("par", args!["pin"])?.into_vector::<f64>()?[1];
    let floor = |(tip, width): (&f64, &f64)| {
        highest - (highest - tip) / (1.0 - (width + gap) / room).max(0.3)
    };
    let bottom = tips.iter().zip(&widths).map(floor).fold(lowest, f64::min);
    pen.start([Some([1.0, count as f64]), Some([bottom, highest])])?;
    pen.segments(lines)?;
    let starts: Vec<f64> = tips.iter().map(|tip| tip - (highest - bottom) * gap / room).collect();
    pen.with("srt", 90.0).with("adj", vec![1.0, 0.3]).in_margins().text(
        &places,
        &starts,
        &labels_of(&labels)?,
    )?;
    let reach = vec![if hang < 0.0 { 0.0 } else { lowest }, highest];
    let ticks = call.invoke("pretty", args![reach])?.into_vector::<f64>()?;
    pen.labelled_axis(Side::Left, &ticks, None)?;
    pen.enclose().map(|()| Value::Null)
}

fn boxes(call: &mut Call) -> Result<Value> {
    let (given, tree) = (call.value("tree")?, call.arg::<Tree>("tree")?);
    let count = tree.leaves();
    let groups = match (call.optional::<usize>("k")?, call.optional::<f64>("h")?) {
        (Some(groups), None) => groups,
        (None, Some(cut)) => {
            (1 + tree.heights.iter().filter(|&&height| height >= cut).count()).max(2)
        }
        _ => bail!("specify exactly one of 'k' and 'h'"),
    };
    if !(2..count).contains(&groups) {
        bail!("k must be between 2 and {}", count - 1);
    }
    let (places, mut members) = (places(call, "tree", count)?, vec![Vec::new(); groups]);
    for (leaf, group) in tree.cut(groups).into_iter().enumerate() {
        members[group].push(leaf);
    }
    members.sort_by(|a, b| places[a[0]].total_cmp(&places[b[0]]));
    let span =
        |group: &[usize]| finite_range(group.iter().map(|&leaf| places[leaf])).unwrap_or_default();
    let chosen: Vec<usize> =
        match (call.optional::<Vector<f64>>("which")?, call.optional::<Vector<f64>>("x")?) {
            (Some(_), Some(_)) => bail!("specify exactly one of 'which' and 'x'"),
            (Some(which), None) => {
                which.iter().map(|&group| (group as usize).wrapping_sub(1)).collect()
            }
            (None, Some(x)) => {
                x.iter().map(|&x| members.partition_point(|group| span(group)[1] < x)).collect()
            }
            (None, None) => (0..groups).collect(),
        };
    if chosen.iter().any(|&group| group >= groups) {
        bail!("all elements of 'which' must be between 1 and {groups}");
    }
    let bottom = call.invoke("par", args!["usr"])?.into_vector::<f64>()?[2];
    let top = tree.heights[count - groups - 1].midpoint(tree.heights[count - groups]);
    let edge = |side: usize, by: f64| {
        chosen.iter().map(|&group| span(&members[group])[side] + by).collect::<Value>()
    };
    let border = Arg::named("border", call.value("border")?);
    call.invoke(
        "rect",
        [args![edge(0, -0.34), bottom, edge(1, 0.33), top], vec![border]].concat(),
    )?;
    let names =
        component::<Vector<Text>>(&given, "labels").ok().filter(|names| names.len() == count);
    let listed = |&group: &usize| {
        let own = names
            .as_ref()
            .map(|names| members[group].iter().map(|&leaf| names[leaf].clone()).collect());
        counted_from_one(members[group].iter().copied()).with_names(own)
    };
    Ok(Value::list(chosen.iter().map(listed)))
}
