//! `ggpairs`: a matrix of plots that share their outer axes.

use super::cells::{has_levels, part};
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::arrangement;
use crate::packages::ggplot2::mapping::{given_mapping, is_mapping, mapping_object};
use crate::packages::ggplot2::theme::complete::made;
use crate::packages::ggplot2::units::unit;
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::value::{DataFrame, Factor, Result, Value, as_args};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ggpairs(data, mapping = NULL, columns = 1:ncol(data), title = NULL, upper = list(), \
         lower = list(), diag = list(), ..., xlab = NULL, ylab = NULL, axisLabels = c(\"show\", \
         \"internal\", \"none\"), columnLabels = NULL, labeller = \"label_value\", \
         switch = NULL, showStrips = NULL, legend = NULL, cardinality_threshold = 15, \
         progress = NULL, proportions = NULL)",
        pairs,
    )
    .inert(&["progress"])
    .help("A plot of each pair of columns, with correlations above the diagonal.")
    .example("ggpairs(iris, aes(colour = Species), columns = 1:3)"),
    Builtin::new("wrap(funcVal, ...)", |call| {
        Ok(Settings::from([("cell", call.value("funcVal")?), ("options", call.dots_list()?)])
            .into_object(&["ggmatrix_fn_with_params"]))
    })
    .help("A kind of cell for ggpairs, with arguments for its layer.")
    .example("ggpairs(trees, lower = list(continuous = wrap(\"points\", alpha = 0.3)))"),
    Builtin::new("[.ggmatrix(pm, i, j)", get_cell),
    Builtin::new("[<-.ggmatrix(pm, i, j, value)", set_cell),
    Builtin::new("getPlot(pm, i, j)", get_cell)
        .help("The plot in a row and column of ggpairs.")
        .example("getPlot(ggpairs(trees), 2, 1)"),
    Builtin::new("putPlot(pm, value, i, j)", set_cell)
        .help("Replaces the plot in a row and column of ggpairs.")
        .example("putPlot(ggpairs(trees), qplot(Girth, Volume, data = trees), 1, 2)"),
];

/// For each part of the matrix, the usual cell when neither variable has levels, one has, or both.
const USUAL: [(&str, [&str; 3]); 3] = [
    ("upper", ["cor", "box_no_facet", "count"]),
    ("diag", ["densityDiag", "", "barDiag"]),
    ("lower", ["points", "facethist", "facetbar"]),
];

fn cell_position(call: &mut Call) -> Result<(Settings, usize)> {
    let matrix = Settings::of(&call.value("pm")?);
    let row: usize = call.arg("i")?;
    let column: usize = call.arg("j")?;
    let size = matrix.list("plots").len().isqrt();
    if ![row, column].iter().all(|at| (1..=size).contains(at)) {
        bail!("`i` and `j` must be from 1 to {size}.");
    }
    Ok((matrix, (row - 1) * size + column - 1))
}

fn get_cell(call: &mut Call) -> Result<Value> {
    let (matrix, at) = cell_position(call)?;
    Ok(matrix.list("plots")[at].clone())
}

fn set_cell(call: &mut Call) -> Result<Value> {
    let (matrix, at) = cell_position(call)?;
    let mut plots = matrix.list("plots").to_vec();
    plots[at] = call.value("value")?;
    arrangement(matrix.with("plots", Value::list(plots)), &["ggmatrix"])
}

/// The plot for a cell, from the name of its kind, a function, or what `wrap` gave.
fn cell(
    call: &mut Call,
    kind: &Value,
    is_diagonal: bool,
    data: &Value,
    mapping: Settings,
) -> Result<Value> {
    let wrapped = if kind.inherits("ggmatrix_fn_with_params") {
        Settings::of(kind)
    } else {
        [("cell", kind.clone())].into()
    };
    let function = match wrapped.text("cell") {
        Some("blank" | "blankDiag" | "na" | "naDiag") => return Ok(Value::Null),
        Some(name) => {
            let ending = if is_diagonal && !name.ends_with("Diag") { "Diag" } else { "" };
            call.builtin_named(&format!("ggally_{name}{ending}"))
                .map_err(|_| error!("betahat's ggpairs() has no cells of the kind \"{name}\""))?
        }
        None => wrapped.value("cell"),
    };
    call.apply(
        &function,
        [args![data, mapping_object(mapping)], as_args(&wrapped.value("options"))?].concat(),
    )
}

/// What makes a plot a cell: no titles, legends or margins, and axes only at the matrix's edges.
fn trimming(call: &mut Call, has_axis: [bool; 2]) -> Result<Value> {
    let blank = made("blank", &[]);
    let mut changes =
        args!["legend.position" => "none", "plot.margin" => unit(&[0.0; 4], "points")];
    let axes = ["x.bottom", "y.left"].into_iter().zip(has_axis).filter(|(_, is_kept)| !is_kept);
    let names =
        axes.flat_map(|(axis, _)| ["text", "ticks"].map(|part| format!("axis.{part}.{axis}")));
    for name in names
        .chain(["axis.title.x", "axis.title.y", "strip.text", "plot.background"].map(String::from))
    {
        changes.extend(args![name.as_str() => &blank]);
    }
    part(call, "theme", changes)
}

fn pairs(call: &mut Call) -> Result<Value> {
    let data = call.value("data")?;
    let data = call.invoke("as.data.frame", args![data])?;
    // Columns are often given second, where the mapping belongs.
    let second = call.value("mapping")?.non_null().filter(|it| !is_mapping(it));
    let shared = if second.is_some() { Settings::default() } else { given_mapping(call)? };
    let chosen = match second.or(call.given("columns")?) {
        Some(columns) => call.invoke("[", args![&data, columns])?,
        None => data.clone(),
    };
    let Some(chosen) =
        DataFrame::view(&chosen).filter(|it| (1..=100).contains(&it.columns().len()))
    else {
        bail!("`data` must have from 1 to 100 columns.")
    };
    let names = chosen.names();
    let most = call.optional::<usize>("cardinality_threshold")?.unwrap_or(usize::MAX);
    for (name, column) in chosen.named_columns().filter(|(_, column)| has_levels(column)) {
        let count = Factor::of(column)?.levels().len();
        if count > most {
            return Err(error!(
                "Column '{name}' has more levels ({count}) than the threshold ({most}) allowed."
            )
            .hint("leave it out with columns = , or raise cardinality_threshold"));
        }
    }
    for name in ["switch", "showStrips", "legend"] {
        if call.given::<Value>(name)?.is_some() {
            call.warn(format!("betahat ignores the argument `{name}` of ggpairs()."))?;
        }
    }
    let (size, shows_axes) = (names.len(), call.choice("axisLabels")? != "none");
    let (mut plots, mut themes) = (Vec::new(), Vec::new());
    for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
        let (name, usual) = USUAL[(row.cmp(&column) as isize + 1) as usize];
        let levelled = [row, column].iter().filter(|&&i| has_levels(&chosen.columns()[i])).count();
        let given = call.value(name)?;
        let kind = match given.field(["continuous", "combo", "discrete"][levelled]) {
            _ if given.is_null() || given.as_str().is_some() => "blank".into(),
            kind => kind.cloned().unwrap_or(usual[levelled].into()),
        };
        let variable = |i: usize| {
            Value::from(Quosure::new(Value::symbol(names[i].as_str()), &call.session.base))
        };
        let mut mapping = Settings::from([("x", variable(column))]);
        if row != column {
            mapping.set("y", variable(row));
        }
        mapping.update(&shared);
        plots.push(cell(call, &kind, row == column, &data, mapping)?);
        themes.push(trimming(call, [shows_axes && row + 1 == size, shows_axes && column == 0])?);
    }
    let mut headings = call.given("columnLabels")?.unwrap_or(Value::from(names));
    if call.value("labeller")?.as_str() == Some("label_parsed") {
        headings = crate::packages::ggplot2::text::parsed(&headings)?;
    }
    let proportions = call.value("proportions")?.non_null().filter(Value::is_numeric);
    let labels = Settings::from([
        ("title", call.value("title")?),
        ("x", call.value("xlab")?),
        ("y", call.value("ylab")?),
    ]);
    let matrix = Settings::from([
        ("plots", Value::list(plots)),
        ("member_themes", Value::list(themes)),
        ("ncol", size.into()),
        ("widths", proportions.clone().into()),
        ("heights", proportions.into()),
        ("align", "panels".into()),
        ("adds_to_all", true.into()),
        ("strips", headings),
        ("labels", labels.into()),
    ]);
    arrangement(matrix, &["ggmatrix"])
}
