//! `hclust`, and cutting its tree into groups.

use super::distances::size_of_distances;
use crate::eval::{Builtin, Call, FromValue, choose, component};
use crate::print::deparse::Deparser;
use crate::stats::linkage::{Branch, Linkage, Tree};
use crate::system::memory::{filled, room_for};
use crate::value::subscript::counted_from_one;
use crate::value::{Dimnames, Matrix, Result, Text, Value, Vector};
use crate::{args, bail, error};
use std::collections::BTreeSet;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("hclust(d, method = \"complete\", members = NULL)", grow)
        .help("A tree of clusters, made by joining the two nearest again and again.")
        .example("hclust(dist(USArrests), \"average\")"),
    Builtin::new("print.hclust(x, ...)", print).invisible(),
    Builtin::generic("as.hclust(x, ...)")
        .help("Converts a tree to the form that hclust gives.")
        .example("as.hclust(hclust(dist(1:3)))"),
    Builtin::new("as.hclust.hclust(x, ...)", |call| call.value("x")),
    Builtin::new("cutree(tree, k = NULL, h = NULL)", cut)
        .inert(&["h"])
        .help("The group of each observation, when a tree is cut into k groups or at height h.")
        .example("cutree(hclust(dist(USArrests[1:6, ])), k = 2)"),
    Builtin::generic("cophenetic(x)")
        .help("The height at which each two observations are joined in a tree.")
        .example("cophenetic(hclust(dist(c(1, 2, 4, 8))))"),
    Builtin::new("cophenetic.default(x)", joining_heights),
];

const METHODS: [(&str, Linkage); 8] = [
    ("complete", Linkage::Complete),
    ("ward.D", Linkage::Ward),
    ("ward.D2", Linkage::Ward),
    ("single", Linkage::Single),
    ("average", Linkage::Average),
    ("mcquitty", Linkage::McQuitty),
    ("median", Linkage::Median),
    ("centroid", Linkage::Centroid),
];

impl FromValue for Tree {
    const EXPECTED: &'static str = "a result of hclust()";

    /// Each branch must be used once, and after it is made.
    fn from_value(value: &Value) -> Option<Self> {
        let (merge, heights) = (
            component::<Matrix>(value, "merge").ok()?,
            component::<Vector<f64>>(value, "height").ok()?,
        );
        let count = heights.len();
        if merge.view().shape() != (count, 2) || count == 0 {
            return None;
        }
        let mut used = BTreeSet::new();
        let mut branch = |join: usize, side: usize| {
            let code = merge.at(join, side);
            let index = (code.abs() as usize).checked_sub(1)?;
            let (branch, bound) = if code < 0.0 {
                (Branch::Leaf(index), count + 1)
            } else {
                (Branch::Join(index), join)
            };
            (index < bound && used.insert(branch)).then_some(branch)
        };
        let joins = (0..count).map(|join| Some([branch(join, 0)?, branch(join, 1)?]));
        Some(Self { joins: joins.collect::<Option<_>>()?, heights: heights.to_vec() })
    }
}

fn grow(call: &mut Call) -> Result<Value> {
    let (given, mut method) = (call.value("d")?, call.arg::<String>("method")?);
    if method == "ward" {
        call.advise("the method \"ward\" is now \"ward.D\"; Ward's own criterion is \"ward.D2\"");
        method += ".D";
    }
    let (method, linkage) = METHODS[choose(&method, &METHODS.map(|(name, _)| name))
        .map_err(|error| error.hint(format!("invalid clustering method {method}")))?];
    let count = size_of_distances(&given).map_err(|_| {
        error!("'d' must be distances").hint("make them with dist(x), or as.dist(m)")
    })?;
    room_for::<f64>(given.len())?;
    let mut distances = call.arg::<Vector<f64>>("d")?.to_vec();
    let sizes =
        call.optional::<Vector<f64>>("members")?.map_or_else(|| vec![1.0; count], Vector::into_vec);
    if count < 2 {
        bail!("must have n >= 2 objects to cluster");
    } else if sizes.len() != count || sizes.iter().any(|size| !size.is_finite() || *size <= 0.0) {
        bail!("invalid length of members");
    } else if distances.iter().any(|distance| !distance.is_finite()) {
        return Err(error!("NA/NaN/Inf in the distances").hint("na.omit() drops incomplete rows"));
    }
    let is_of_squares = method == "ward.D2";
    if is_of_squares {
        distances.iter_mut().for_each(|distance| *distance *= *distance);
    }
    let tree = Tree::grow(distances, sizes, linkage)?;
    let code = |branch: Branch| match branch {
        Branch::Leaf(leaf) => -(leaf as i32 + 1),
        Branch::Join(join) => join as i32 + 1,
    };
    let merge: Value =
        (0..2).flat_map(|side| tree.joins.iter().map(move |pair| code(pair[side]))).collect();
    let fields = [
        ("merge", merge.with_dim(&[count - 1, 2])),
        (
            "height",
            tree.heights.iter().map(|&h| if is_of_squares { h.sqrt() } else { h }).collect(),
        ),
        ("order", counted_from_one(tree.order())),
        ("labels", given.attribute("Labels").into()),
        ("method", method.into()),
        ("call", call.matched()?.into()),
        ("dist.method", given.attribute("method").into()),
    ];
    Ok(Value::record(fields).with_class(&["hclust"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if let Some(code) = x.field("call").filter(|code| !code.is_null()) {
        call.write(&format!("\nCall:\n{}\n\n", Deparser::default().lines(code).concat()))?;
    }
    for (title, name) in [("Cluster method   :", "method"), ("Distance         :", "dist.method")] {
        if let Some(text) = x.field(name).and_then(Value::as_str) {
            call.write(&format!("{title} {text} \n"))?;
        }
    }
    let count = component::<Value>(&x, "height")?.len() + 1;
    call.write(&format!("Number of objects: {count} \n\n")).map(|()| x)
}

/// The names of the leaves, if there is one for each.
fn labels(tree: &Value, count: usize) -> Option<Vector<Text>> {
    component::<Vector<Text>>(tree, "labels").ok().filter(|labels| labels.len() == count)
}

fn cut(call: &mut Call) -> Result<Value> {
    let tree: Tree = call.arg("tree")?;
    let count = tree.leaves();
    let (asked, groups): (Vector<f64>, Vec<f64>) =
        match (call.optional::<Vector<f64>>("k")?, call.optional::<Vector<f64>>("h")?) {
            (Some(k), _) => (k.clone(), k.to_vec()),
            (None, Some(_)) if !tree.heights.is_sorted() => {
                bail!("the 'height' component of 'tree' is not sorted (increasingly)")
            }
            (None, Some(heights)) => {
                let left = |&cut: &f64| {
                    (count - tree.heights.partition_point(|&height| height <= cut)) as f64
                };
                (heights.clone(), heights.iter().map(left).collect())
            }
            (None, None) => bail!("either 'k' or 'h' must be specified"),
        };
    if groups.is_empty() || groups.iter().any(|k| !(1.0..=count as f64).contains(k)) {
        bail!("elements of 'k' must be between 1 and {count}");
    }
    room_for::<i32>(count.saturating_mul(groups.len()))?;
    let numbers = counted_from_one(groups.iter().flat_map(|&k| tree.cut(k as usize)));
    let names = labels(&call.value("tree")?, count);
    if groups.len() == 1 {
        return Ok(numbers.with_names(names));
    }
    let headers = Value::from(asked).bare().into_vector()?;
    Ok(numbers
        .with_dim(&[count, groups.len()])
        .with_dimnames(Dimnames::of_matrix(names, Some(headers))))
}

fn joining_heights(call: &mut Call) -> Result<Value> {
    let tree: Tree = call.arg("x")?;
    let count = tree.leaves();
    let mut heights = filled(count.saturating_mul(count), 0.0)?;
    let mut members: Vec<Vec<usize>> = Vec::new();
    for (pair, &height) in tree.joins.iter().zip(&tree.heights) {
        let [left, right] = pair.map(|branch| match branch {
            Branch::Leaf(leaf) => vec![leaf],
            Branch::Join(join) => std::mem::take(&mut members[join]),
        });
        for &i in &left {
            for &j in &right {
                heights[i.min(j) * count + i.max(j)] = height;
            }
        }
        members.push([left, right].concat());
    }
    let names = labels(&call.value("x")?, count);
    call.invoke("as.dist", args![Matrix::new(heights, count, count).labelled(names.clone(), names)])
}
