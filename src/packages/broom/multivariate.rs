//! Principal components, clusters and distances.

use super::columns::{each_repeated, matrix_columns, part, parts, table};
use super::observations::with_row_names;
use crate::eval::{Builtin, Call, component};
use crate::packages::tibble::Tibble;
use crate::value::{Factor, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.prcomp(x, matrix = \"u\", ...)", tidy_components),
    Builtin::new("augment.prcomp(x, data = NULL, newdata = NULL, ...)", augment_components),
    Builtin::new("tidy.kmeans(x, col.names = colnames(x$centers), ...)", |call| {
        let (fit, given) = (call.value("x")?, call.arg::<Vector<Text>>("col.names")?);
        let centres: Matrix = component(&fit, "centers")?;
        let name = |j: usize| given.get(j).map_or(format!("x{}", j + 1), Text::to_string);
        let names = Vec::from_iter((0..centres.each_column().len()).map(name));
        let rows = matrix_columns(&centres, &Vec::from_iter(names.iter().map(String::as_str)))?;
        let mut rows = rows.beside(parts(&fit, &["size", "withinss"])?);
        rows.push("cluster", Factor::of(&counted(rows.rows))?.into());
        Ok(rows.into())
    }),
    Builtin::new("glance.kmeans(x, ...)", |call| {
        Ok(parts(&call.value("x")?, &["totss", "tot.withinss", "betweenss", "iter"])?.into())
    }),
    Builtin::new("augment.kmeans(x, data, ...)", |call| {
        let (clusters, data) = (part(&call.value("x")?, "cluster"), call.value("data")?);
        let clusters = table([(".cluster", Factor::of(&clusters.bare())?.into())])?;
        joined(with_row_names(call, data)?, clusters)
    }),
    Builtin::new(
        "tidy.dist(x, diagonal = attr(x, \"Diag\"), upper = attr(x, \"Upper\"), ...)",
        tidy_distances,
    ),
];

fn counted(count: usize) -> Value {
    (1..=count).map(|number| number as f64).collect()
}

fn joined(data: Tibble, added: Tibble) -> Result<Value> {
    if data.rows != added.rows {
        bail!("The data have {} rows, and the fit has {}.", data.rows, added.rows);
    }
    Ok(data.beside(added).into())
}

fn tidy_components(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let (label, source) = match call.arg::<String>("matrix")?.as_str() {
        "u" | "samples" | "scores" | "x" => ("row", "x"),
        "v" | "rotation" | "loadings" | "variables" => ("column", "rotation"),
        "d" | "eigenvalues" | "pcs" => {
            let shares = part(&call.invoke("summary", args![fit])?, "importance");
            let shares = Matrix::of(&call.invoke("t", args![shares])?)?;
            let shares = matrix_columns(&shares, &["std.dev", "percent", "cumulative"])?;
            return Ok(table([("PC", counted(shares.rows))])?.beside(shares).into());
        }
        _ => bail!("`matrix` must be one of \"scores\", \"loadings\" or \"eigenvalues\"."),
    };
    let values = part(&fit, source);
    let labels = match values.dimnames().along(0) {
        Some(names) => names.into(),
        None => Vector::<i32>::counting(values.row_count()).into(),
    };
    let rows = table([
        (label, each_repeated(&labels, values.column_count())),
        ("PC", counted(values.column_count()).recycle(values.len())?),
        ("value", call.invoke("t", args![values])?.bare()),
    ])?;
    Ok(rows.into())
}

fn augment_components(call: &mut Call) -> Result<Value> {
    let (fit, data) = (call.value("x")?, call.optional::<Value>("data")?);
    let newdata = call.optional::<Value>("newdata")?;
    let scores = match &newdata {
        Some(rows) => call.invoke("predict", args![fit, rows])?,
        None => part(&fit, "x"),
    };
    let mut scores = with_row_names(call, scores)?;
    let labels = scores.remove(".rownames").unwrap_or(counted(scores.rows));
    let labels = table([(".rownames", call.as_texts(&labels)?.into())])?;
    scores.names = scores.names.iter().map(|name| format!(".fitted{name}").into()).collect();
    let Some(data) = newdata.or(data) else { return joined(labels, scores) };
    let mut data = with_row_names(call, data)?;
    data.remove(".rownames");
    joined(labels, Tibble::view(&joined(data, scores)?).unwrap_or_default())
}

fn tidy_distances(call: &mut Call) -> Result<Value> {
    let (distances, has_diagonal) = (call.value("x")?, call.arg::<bool>("diagonal")?);
    let has_both_ways: bool = call.arg("upper")?;
    let square = Matrix::of(&call.invoke("as.matrix", args![distances])?)?;
    let items = square.row_names().unwrap_or_default();
    let pairs = (0..items.len()).flat_map(|i| (0..items.len()).map(move |j| (i, j)));
    let pairs = pairs.filter(|&(i, j)| if i == j { has_diagonal } else { i < j || has_both_ways });
    let item = |codes: Vec<i32>| Value::from(Factor::new(codes, items.clone(), false));
    let rows = table([
        ("item1", item(pairs.clone().map(|(i, _)| i as i32 + 1).collect())),
        ("item2", item(pairs.clone().map(|(_, j)| j as i32 + 1).collect())),
        ("distance", pairs.map(|(i, j)| square.at(i, j)).collect()),
    ])?;
    Ok(rows.into())
}
