//! Trees as nested lists: `as.dendrogram`, its orders and its plot.

use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use crate::eval::{Builtin, Call};
use crate::stats::linkage::{Branch, Tree};
use crate::system::with_stack;
use crate::value::{Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("as.dendrogram(object, ...)")
        .help("A tree from hclust as nested lists, which can be reordered and drawn sideways.")
        .example("plot(as.dendrogram(hclust(dist(USArrests))), horiz = TRUE)"),
    Builtin::new("as.dendrogram.hclust(object, hang = -1, check = TRUE, ...)", nested)
        .inert(&["check"]),
    Builtin::new("as.dendrogram.dendrogram(object, ...)", |call| call.value("object")),
    Builtin::new("order.dendrogram(x)", |call| {
        let leaves = leaves(&given(call, "x")?);
        Ok(leaves.iter().filter_map(Value::first::<i32>).collect())
    })
    .help("The observations at the leaves of a dendrogram, from left to right.")
    .example("order.dendrogram(as.dendrogram(hclust(dist(c(1, 9, 2)))))"),
    Builtin::new("is.leaf(object)", |call| {
        Ok(call.value("object")?.attribute("leaf").is_some().into())
    })
    .help("Whether a node of a dendrogram has no branches.")
    .example("is.leaf(as.dendrogram(hclust(dist(1:2)))[[1]])"),
    Builtin::new("labels.dendrogram(object, ...)", |call| {
        let root = call.value("object")?;
        leaf_labels(call, &root)
    }),
    Builtin::new("nobs.dendrogram(object, ...)", |call| {
        Ok(call.value("object")?.attribute("members").into())
    }),
    Builtin::new("[[.dendrogram(object, i)", |call| {
        let arguments = args![call.value("object")?.unclassed(), call.value("i")?];
        Ok(call.invoke("[[", arguments)?.with_class(CLASS))
    }),
    Builtin::new("rev.dendrogram(x)", |call| Ok(reversed(&call.value("x")?).with_class(CLASS))),
    Builtin::new("reorder.dendrogram(x, wts, agglo.FUN = sum, ...)", |call| {
        let (root, weights) = (call.value("x")?, call.arg::<Vector<f64>>("wts")?);
        let summary = call.function("agglo.FUN")?;
        Ok(reordered(call, &root, &weights, &summary)?.with_class(CLASS))
    }),
    Builtin::new("print.dendrogram(x, digits = getOption(\"digits\"), ...)", print).invisible(),
    Builtin::new(
        "plot.dendrogram(x, type = c(\"rectangle\", \"triangle\"), center = FALSE, nodePar = NULL, \
         edgePar = list(), leaflab = c(\"perpendicular\", \"textlike\", \"none\"), xlab = \"\", \
         ylab = \"\", horiz = FALSE, frame.plot = FALSE, xlim, ylim, ...)",
        plot,
    )
    .invisible()
    .unsupported(&["center"]),
];

const CLASS: &[&str] = &["dendrogram"];

fn given(call: &mut Call, name: &str) -> Result<Value> {
    let root = call.value(name)?;
    if !root.inherits("dendrogram") {
        bail!("'{}' requires a dendrogram", call.name());
    }
    Ok(root)
}

fn branches(node: &Value) -> &[Value] {
    node.elements().unwrap_or_default()
}

/// An attribute of a node. A leaf has no `midpoint`, and that counts as 0.
fn number(node: &Value, name: &str) -> f64 {
    node.attribute(name).and_then(|value| value.first()).unwrap_or(0.0)
}

fn leaves(root: &Value) -> Vec<Value> {
    let (mut leaves, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        match branches(node) {
            [] => leaves.push(node.clone()),
            below => waiting.extend(below.iter().rev()),
        }
    }
    leaves
}

fn leaf_labels(call: &mut Call, root: &Value) -> Result<Value> {
    let labels = Value::list(leaves(root).iter().map(|leaf| leaf.attribute("label").into()));
    call.invoke("unlist", args![labels])
}

/// A node, which stands halfway between its outer branches.
fn joined(below: Vec<Value>, height: f64) -> Value {
    let members: f64 = below.iter().map(|branch| number(branch, "members")).sum();
    let (first, last) = (&below[0], &below[below.len() - 1]);
    let right = members - number(last, "members") + number(last, "midpoint");
    let midpoint = number(first, "midpoint").midpoint(right);
    Value::list(below)
        .with_attribute("members", members as i32)
        .with_attribute("midpoint", midpoint)
        .with_attribute("height", height)
}

fn nested(call: &mut Call) -> Result<Value> {
    let (tree, hang) = (call.arg::<Tree>("object")?, call.arg::<f64>("hang")?);
    let labels = call.value("object")?.field("labels").cloned().unwrap_or_default().bare();
    let drop = hang * tree.heights.last().unwrap_or(&0.0);
    let mut nodes: Vec<Value> = Vec::new();
    for (pair, &height) in tree.joins.iter().zip(&tree.heights) {
        let below = pair.map(|branch| match branch {
            Branch::Join(join) => std::mem::take(&mut nodes[join]),
            Branch::Leaf(leaf) => Value::from(leaf as i32 + 1)
                .with_attribute("members", 1)
                .with_attribute("height", if hang < 0.0 { 0.0 } else { (height - drop).max(0.0) })
                .with_attribute("label", labels.element(leaf).unwrap_or((leaf as i32 + 1).into()))
                .with_attribute("leaf", true),
        });
        nodes.push(joined(below.into(), height));
    }
    let Some(root) = nodes.pop() else { bail!("invalid dendrogram input") };
    Ok(root.with_class(CLASS))
}

fn reversed(node: &Value) -> Value {
    match branches(node) {
        [] => node.clone(),
        below => with_stack(|| {
            joined(below.iter().rev().map(reversed).collect(), number(node, "height"))
        }),
    }
}

/// At each node, the branch whose leaves weigh least goes first.
fn reordered(call: &mut Call, node: &Value, weights: &[f64], summary: &Value) -> Result<Value> {
    if branches(node).is_empty() {
        let weight =
            node.first::<f64>().and_then(|leaf| weights.get((leaf as usize).wrapping_sub(1)));
        let Some(&weight) = weight else { bail!("'wts' must have a weight for each leaf") };
        return Ok(node.clone().with_attribute("value", weight));
    }
    let mut below = Vec::new();
    for branch in branches(node) {
        below.push(with_stack(|| reordered(call, branch, weights, summary))?);
    }
    below.sort_by(|a, b| number(a, "value").total_cmp(&number(b, "value")));
    let values: Value = below.iter().map(|branch| number(branch, "value")).collect();
    Ok(joined(below, number(node, "height"))
        .with_attribute("value", call.apply(summary, args![values])?))
}

fn print(call: &mut Call) -> Result<Value> {
    let (node, digits) = (call.value("x")?, call.value("digits")?);
    let what = match branches(&node).len() {
        0 => {
            let label = call.as_texts(&node.attribute("label").into())?;
            format!("leaf '{}'", label.at(0).unwrap_or_default())
        }
        count => format!("with {count} branches and {} members total", number(&node, "members")),
    };
    let height = call.invoke("format", args![number(&node, "height"), "digits" => digits])?;
    call.write(&format!(
        "'dendrogram' {what}, at height {} \n",
        height.as_str().unwrap_or_default()
    ))?;
    Ok(node)
}

/// The lines of a tree, as places along its leaves and heights.
fn edges(root: &Value, is_square: bool) -> Vec<[[f64; 2]; 2]> {
    let place =
        |node: &Value, start: f64| [start + number(node, "midpoint"), number(node, "height")];
    let (mut edges, mut waiting) = (Vec::new(), vec![(root, 1.0)]);
    while let Some((node, mut start)) = waiting.pop() {
        let top = place(node, start);
        for branch in branches(node) {
            let bottom = place(branch, start);
            let corner = if is_square { [bottom[0], top[1]] } else { top };
            edges.extend([[top, corner], [corner, bottom]]);
            waiting.push((branch, start));
            start += number(branch, "members");
        }
    }
    edges
}

fn plot(call: &mut Call) -> Result<Value> {
    let (root, is_sideways) = (given(call, "x")?, call.arg::<bool>("horiz")?);
    let (is_square, leaves) = (call.choice("type")? == "rectangle", leaves(&root));
    let turned = |[along, up]: [f64; 2]| if is_sideways { [up, along] } else { [along, up] };
    let pen = Pen::new(call)?.without(&["type"]).or("frame.plot", false);
    let (across, height) = (Some([0.5, leaves.len() as f64 + 0.5]), number(&root, "height"));
    pen.start(if is_sideways {
        [Some([height, 0.0]), across]
    } else {
        [across, Some([0.0, height])]
    })?;

    let (lines, nodes) = (call.value("edgePar")?, call.value("nodePar")?);
    let style = |pen: Pen, name| pen.with(name, lines.field(name).cloned());
    let edge_pen = ["col", "lty", "lwd"].into_iter().fold(pen.plain(), style);
    edge_pen.segments(edges(&root, is_square).into_iter().map(|ends| ends.map(turned)))?;
    if call.choice("leaflab")? != "none" {
        let tips = (1..)
            .zip(&leaves)
            .map(|(i, leaf)| turned([f64::from(i), number(leaf, "height") - height / 50.0]));
        let (x, y): (Vec<f64>, Vec<f64>) = tips.map(|[x, y]| (x, y)).unzip();
        let (angle, end) = if is_sideways { (0.0, 0.0) } else { (90.0, 1.0) };
        let lettering = pen.plain().with("srt", angle).with("adj", vec![end, 0.4]);
        let lettering = lettering
            .with("cex", nodes.field("lab.cex").cloned())
            .with("col", nodes.field("lab.col").cloned());
        lettering.in_margins().text(&x, &y, &labels_of(&leaf_labels(call, &root)?)?)?;
    }
    pen.usual_axis(if is_sideways { Side::Bottom } else { Side::Left })?;
    pen.enclose().map(|()| Value::Null)
}
