//! `kmeans`: clusters around their means.

use crate::eval::{Builtin, Call, component};
use crate::library::matrix::spectral::finite_matrix;
use crate::linalg::sum::{mean, sum, sum_by};
use crate::print::text::counted;
use crate::stats::k_means::{Algorithm, Clusters};
use crate::system::memory::room_for;
use crate::value::subscript::counted_from_one;
use crate::value::{DataFrame, Matrix, Result, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;
use rustc_hash::FxHashSet;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "kmeans(x, centers, iter.max = 10L, nstart = 1L, \
         algorithm = c(\"Hartigan-Wong\", \"Lloyd\", \"Forgy\", \"MacQueen\"), trace = FALSE)",
        k_means,
    )
    .inert(&["nstart"])
    .unsupported(&["trace"])
    .help("Splits the rows of x into clusters, each near its own mean.")
    .example("set.seed(1); kmeans(iris[1:4], 3, nstart = 10)$size"),
    Builtin::new("print.kmeans(x, ...)", print).invisible(),
    Builtin::new("fitted.kmeans(object, method = c(\"centers\", \"classes\"), ...)", fitted),
];

/// The columns that do not repeat an earlier one.
fn distinct(points: &DMatrix<f64>) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let bits =
        |j: usize| points.column(j).iter().map(|x| (x + 0.0).to_bits()).collect::<Vec<u64>>();
    (0..points.ncols()).filter(|&j| seen.insert(bits(j))).collect()
}

fn drawn(
    call: &mut Call,
    points: &DMatrix<f64>,
    among: &[usize],
    count: usize,
) -> Result<DMatrix<f64>> {
    if count > among.len() {
        bail!("more cluster centers than distinct data points.");
    }
    let chosen = call.invoke("sample.int", args![among.len(), count])?.into_vector::<i32>()?;
    Ok(points.select_columns(&chosen.iter().map(|&i| among[i as usize - 1]).collect::<Vec<_>>()))
}

/// The centres of each start, one in each column.
fn starts(call: &mut Call, points: &DMatrix<f64>) -> Result<Vec<DMatrix<f64>>> {
    if call.value("centers")?.len() != 1 || DataFrame::is(&call.value("centers")?) {
        let centres = finite_matrix(call, "centers")?.view().transpose();
        if centres.nrows() != points.nrows() {
            bail!("must have same number of columns in 'x' and 'centers'");
        } else if distinct(&centres).len() < centres.ncols() {
            bail!("initial centers are not distinct");
        }
        return Ok(vec![centres]);
    }
    let (count, tries) = (call.arg::<usize>("centers")?, call.arg::<usize>("nstart")?.max(1));
    if count == 0 {
        bail!("number of cluster centres must lie between 1 and nrow(x)");
    } else if tries == 1 {
        // Looking for repeated points is slow, and seldom needed.
        let centres = drawn(call, points, &(0..points.ncols()).collect::<Vec<_>>(), count)?;
        if distinct(&centres).len() == count {
            return Ok(vec![centres]);
        }
    }
    room_for::<f64>(tries.saturating_mul(count.saturating_mul(points.nrows()).saturating_add(8)))?;
    let among = distinct(points);
    (0..tries).map(|_| drawn(call, points, &among, count)).collect()
}

fn k_means(call: &mut Call) -> Result<Value> {
    let x = finite_matrix(call, "x").map_err(|error| {
        error.hint("kmeans needs numbers with none missing: drop other columns, and use na.omit()")
    })?;
    let (points, most) = (x.view().transpose(), call.arg::<usize>("iter.max")?);
    let (starts, wanted) = (starts(call, &points)?, call.choice("algorithm")?);
    let algorithm = match wanted {
        _ if starts[0].ncols() == 1 => Algorithm::MacQueen,
        "Lloyd" | "Forgy" => Algorithm::Lloyd,
        "Hartigan-Wong" => Algorithm::HartiganWong,
        _ => Algorithm::MacQueen,
    };
    let mut best: Option<(f64, Clusters, Option<usize>)> = None;
    for centres in starts {
        let mut clusters = Clusters::around(&points, centres);
        if clusters.sizes.contains(&0) {
            bail!("empty cluster: try a better set of initial centers");
        }
        let passes = clusters.settle(algorithm, most)?;
        if passes.is_none() {
            call.warn(format!("did not converge in {}", counted(most, "iteration")))?;
        }
        let within = sum(&clusters.squares_within());
        if best.as_ref().is_none_or(|(least, ..)| within < *least) {
            best = Some((within, clusters, passes));
        }
    }
    let Some((within, clusters, passes)) = best else { bail!("'nstart' must be at least 1") };
    if clusters.sizes.contains(&0) {
        call.warn("empty cluster: try a better set of initial centers")?;
    }
    let spread = |column: &[f64]| {
        let centre = mean(column);
        sum_by(column, |x| (x - centre).powi(2)).value()
    };
    let total: f64 = x.each_column().map(spread).sum();
    let given = call.value("x")?;
    let names = call.invoke("as.matrix", args![given])?.dimnames().along(0);
    let labels = Some(Vector::counting(clusters.sizes.len()));
    let fault = passes.map_or(Some(2), |_| (algorithm == Algorithm::HartiganWong).then_some(0));
    let fields = [
        ("cluster", counted_from_one(clusters.cluster_of.iter().copied()).with_names(names)),
        (
            "centers",
            Matrix::from(clusters.centres.transpose()).labelled(labels, x.column_names()).into(),
        ),
        ("totss", total.into()),
        ("withinss", clusters.squares_within().into()),
        ("tot.withinss", within.into()),
        ("betweenss", (total - within).into()),
        ("size", clusters.sizes.iter().map(|&size| size as i32).collect()),
        ("iter", passes.unwrap_or(most.saturating_add(1)).into()),
        ("ifault", fault.into()),
    ];
    Ok(Value::record(fields).with_class(&["kmeans"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, options) = (call.value("x")?, call.dots()?);
    let sizes: Vec<String> =
        component::<Vector<i32>>(&x, "size")?.iter().map(i32::to_string).collect();
    call.write(&format!(
        "K-means clustering with {} clusters of sizes {}\n",
        sizes.len(),
        sizes.join(", ")
    ))?;
    for (title, name) in [
        ("Cluster means", "centers"),
        ("Clustering vector", "cluster"),
        ("Within cluster sum of squares by cluster", "withinss"),
    ] {
        call.write(&format!("\n{title}:\n"))?;
        call.invoke("print", [args![component::<Value>(&x, name)?], options.clone()].concat())?;
    }
    let share = 100.0 * component::<f64>(&x, "betweenss")? / component::<f64>(&x, "totss")?;
    call.write(&format!(" (between_SS / total_SS = {share:5.1} %)\n\nAvailable components:\n\n"))?;
    call.print(&x.names().into()).map(|()| x)
}

fn fitted(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let clusters: Value = component(&fit, "cluster")?;
    if call.choice("method")? == "classes" {
        return Ok(clusters);
    }
    call.invoke("[", args![component::<Value>(&fit, "centers")?, clusters, true, "drop" => false])
}
