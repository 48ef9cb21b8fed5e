//! `ggcorr`: a correlation matrix as coloured tiles.

use super::cells::{has_levels, part};
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::plot::{add, new_plot};
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::value::rounding::round;
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "ggcorr(data, method = c(\"pairwise\", \"pearson\"), cor_matrix = NULL, nbreaks = NULL, \
     digits = 2, name = \"\", low = \"#3B9AB2\", mid = \"#EEEEEE\", high = \"#F21A00\", \
     midpoint = 0, palette = NULL, geom = \"tile\", min_size = 2, max_size = 6, label = FALSE, \
     label_alpha = FALSE, label_color = \"black\", label_round = 1, label_size = 4, \
     limits = c(-1, 1), layout.exp = 0, legend.position = \"right\", legend.size = 9, ...)",
    picture,
)
.help("The correlations of a data frame's columns, as coloured tiles.")
.example("ggcorr(mtcars, label = TRUE)")];

fn correlations(call: &mut Call, given: &Settings) -> Result<Value> {
    if let Some(matrix) = given.get("cor_matrix") {
        return Ok(matrix.clone());
    }
    let Some(data) = DataFrame::view(&call.invoke("as.data.frame", args![given.value("data")])?)
    else {
        bail!("`data` must be a data frame.")
    };
    let others: Vec<String> = data
        .named_columns()
        .filter(|(_, column)| has_levels(column))
        .map(|it| it.0.to_string())
        .collect();
    if !others.is_empty() {
        call.warn(format!(
            "data in column(s) '{}' are not numeric and were ignored",
            others.join("', '")
        ))?;
    }
    let numeric =
        data.select_columns(&Positions::of_true(data.columns().iter().map(Value::is_numeric)));
    let method: Vector<Text> = call.arg("method")?;
    call.invoke(
        "cor",
        args![numeric, "use" => method.at(0), "method" => method.at(1).unwrap_or("pearson".into())],
    )
}

fn picture(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    if given.get("nbreaks").is_some()
        || given.text("geom") != Some("tile")
        || given.is_true("label_alpha")
    {
        call.warn(
            "betahat's ggcorr() draws plain tiles: it ignores `nbreaks`, `geom` and `label_alpha`.",
        )?;
    }
    let matrix = correlations(call, &given)?;
    let (size, numbers) = (matrix.row_count(), matrix.coerce::<f64>()?);
    if size < 2 || numbers.len() != size * size {
        bail!("ggcorr() needs at least two numeric columns.");
    }
    let below: Vec<(usize, usize)> =
        (0..size).flat_map(|j| (j + 1..size).map(move |i| (i, j))).collect();
    let column =
        |at: &dyn Fn(usize, usize) -> f64| below.iter().map(|&(i, j)| at(i, j)).collect::<Value>();
    let (x, y) = (column(&|i, _| (i + 1) as f64), column(&|_, j| (j + 1) as f64));
    let data = DataFrame::from_columns([
        ("x", x.clone()),
        ("y", y.clone()),
        ("fill", column(&|i, j| numbers[j * size + i])),
    ]);
    let mapping = ["x", "y", "fill"]
        .into_iter()
        .map(|name| (name, Quosure::new(Value::symbol(name), &call.session.base).into()))
        .collect();

    let mut parts = vec![part(call, "geom_tile", args!["colour" => "white"])?];
    if given.is_true("label") {
        let digits = call.arg("label_round")?;
        let labels = column(&|i, j| round(numbers[j * size + i], digits));
        parts.push(part(
            call,
            "annotate",
            args![
                "text",
                x,
                y,
                "label" => labels,
                "colour" => given.value("label_color"),
                "size" => given.value("label_size"),
            ],
        )?);
    }
    let diagonal: Value = (1..=size).map(|i| i as f64).collect();
    let names =
        [args!["text", &diagonal, &diagonal, "label" => matrix.dimnames().along(1)], call.dots()?]
            .concat();
    parts.push(part(call, "annotate", names)?);
    let colours =
        ["name", "low", "mid", "high", "midpoint"].map(|name| Arg::named(name, given.value(name)));
    let limits = given.get("limits").filter(|it| it.len() == 2);
    parts.push(part(
        call,
        "scale_fill_gradient2",
        [colours.to_vec(), args!["limits" => limits]].concat(),
    )?);
    let edges = [0.4 - given.number("layout.exp").unwrap_or(0.0), 0.4]
        .map(|low| vec![low, size as f64 + 0.6]);
    parts.push(part(call, "coord_fixed", args![1.0, edges[0].clone(), edges[1].clone(), false])?);
    let blank = part(call, "element_blank", Vec::new())?;
    let text = part(call, "element_text", args!["size" => given.value("legend.size")])?;
    let hidden = ["axis.text", "axis.ticks", "axis.title", "panel.grid", "panel.background"]
        .map(|name| Arg::named(name, &blank));
    parts.push(part(
        call,
        "theme",
        [
            hidden.to_vec(),
            args!["legend.position" => given.value("legend.position"), "legend.text" => text],
        ]
        .concat(),
    )?);
    add(call, &new_plot(data.into(), mapping), &Value::list(parts))
}
