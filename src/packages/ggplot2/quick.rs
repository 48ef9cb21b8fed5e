//! `qplot`, which makes a whole plot in one call.

use super::mapping::written_mapping;
use super::plot::{LastPlot, add, data_of, labels, new_plot};
use super::scales::limits::limited;
use super::table::is_discrete;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Mask, Quosure};
use crate::packages::scales::settings::Settings;
use crate::value::{Arg, Language, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "qplot(x, y, ..., data, facets = NULL, margins = FALSE, geom = \"auto\", xlim = c(NA, NA), \
     ylim = c(NA, NA), log = \"\", main = NULL, xlab = NULL, ylab = NULL, asp = NA)",
    quick_plot,
)
.lazy()
.help("A ggplot in one call: points for x and y, or a histogram or bars for x alone.")
.example("qplot(wt, mpg, data = mtcars, colour = factor(cyl))")];

/// The names in `...` that are mapped. The others are parameters of the layers.
const AESTHETICS: &str = "x y z colour fill size linewidth alpha shape linetype group label \
    weight sample width xmin xmax ymin ymax xend yend xintercept yintercept slope intercept lower \
    middle upper angle hjust vjust";

fn quick_plot(call: &mut Call) -> Result<Value> {
    let data = call.given("data")?.unwrap_or_default();
    let data = data_of(call, data)?;
    let (mut mapping, mut parameters) = (Settings::default(), Vec::new());
    for (name, entry) in written_mapping(call)?.iter() {
        let code = Quosure::new(entry.clone(), call.env);
        if AESTHETICS.split_whitespace().any(|it| it == name)
            && (code.expr.as_call_to("I").is_none() || ["x", "y"].contains(&name))
        {
            mapping.set(name, entry);
        } else {
            parameters.push(Arg::named(name, code.eval(call)?));
        }
    }
    let untitled = ["x", "y"].into_iter().filter(|axis| !mapping.has(axis));
    let mut titles: Settings = untitled.map(|axis| (axis, "".into())).collect();
    let usual = match (mapping.get("x").cloned(), mapping.get("y").cloned()) {
        _ if mapping.has("sample") => "qq",
        (Some(_), Some(_)) => "point",
        (Some(x), None) => {
            let x = Mask::new(call, &data)?.eval(call, &Quosure::new(x, call.env))?;
            if is_discrete(&x) { "bar" } else { "histogram" }
        }
        (None, y) => {
            if let Some(y) =
                y.map(|it| Quosure::new(it, call.env)).filter(|_| !call.supplied("geom"))
            {
                mapping.set("x", y.with(&Language::call("seq_along", [y.expr.clone()])));
            }
            "point"
        }
    };
    let mut parts = Vec::new();
    for geom in &call.arg::<Vector<Text>>("geom")? {
        let name = if geom == "auto" { usual } else { geom.as_str() };
        parts.push(call.invoke(&format!("geom_{name}"), parameters.clone())?);
    }
    let margins = call.value("margins")?;
    if let Some(facets) = call.given::<Value>("facets")? {
        let is_one_sided = facets.as_language().is_some_and(|formula| formula.arguments.len() == 1);
        parts.push(if is_one_sided {
            call.invoke("facet_wrap", args![facets])?
        } else {
            call.invoke("facet_grid", args![facets, "margins" => margins])?
        });
    }
    let logarithmic: String = call.arg("log")?;
    for (axis, limits) in [("x", "xlim"), ("y", "ylim")] {
        let limits = call.given::<Value>(limits)?;
        if logarithmic.contains(axis) {
            parts.push(call.invoke(&format!("scale_{axis}_log10"), args!["limits" => limits])?);
        } else if let Some(limits) = limits {
            parts.push(limited(axis, &limits)?);
        }
    }
    for (name, parameter) in [("title", "main"), ("x", "xlab"), ("y", "ylab")] {
        if let Some(title) = call.given::<Value>(parameter)? {
            titles.set(name, title);
        }
    }
    parts.push(labels(titles));
    if let Some(shape) = call.given::<f64>("asp")?.filter(|it| !it.is_nan()) {
        parts.push(call.invoke("theme", args!["aspect.ratio" => shape])?);
    }
    let plot = add(call, &new_plot(data, mapping), &Value::list(parts))?;
    call.session.state::<LastPlot>().0 = plot.clone();
    Ok(plot)
}
