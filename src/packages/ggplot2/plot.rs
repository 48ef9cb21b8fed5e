//! The plot object, and adding to it.

use super::mapping::{given_mapping, is_mapping, mapping_object, standard_name};
use super::{arrangement, theme};
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::dynamic_dots;
use crate::packages::scales::settings::{Settings, is_waived};
use crate::print::deparse::one_line;
use crate::value::{DataFrame, Result, Value};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ggplot(data = NULL, mapping = aes(), ..., environment = parent.frame())", ggplot)
        .lazy()
        .inert(&["...", "environment"])
        .help("Begins a plot of a data frame. Layers, scales and themes are added to it with +.")
        .example("ggplot(mtcars, aes(wt, mpg)) + geom_point()"),
    Builtin::new("+.gg(e1, e2)", plus),
    Builtin::new("%+%(e1, e2)", plus)
        .help("Gives a plot other data.")
        .example("ggplot(cars, aes(speed, dist)) + geom_point() -> p; p %+% cars[1:9, ]"),
    Builtin::generic("ggplot_add(object, plot, ...)")
        .help("What + calls for an object that it does not know. Other packages give it methods.")
        .example("is.function(ggplot_add)"),
    Builtin::new("ggplot_add.default(object, plot, object_name = \"object\", ...)", cannot_add)
        .inert(&["plot", "..."]),
    Builtin::new("labs(...)", labs)
        .lazy()
        .help("Sets the title, subtitle, caption and tag, and the titles of axes and legends.")
        .example("ggplot(cars, aes(speed, dist)) + labs(title = \"Braking\", x = \"Speed (mph)\")"),
    Builtin::new("xlab(label)", |call| Ok(labels([("x", call.value("label")?)].into())))
        .help("Sets the title of the x axis.")
        .example("ggplot(cars, aes(speed, dist)) + xlab(expression(v[0]))"),
    Builtin::new("ylab(label)", |call| Ok(labels([("y", call.value("label")?)].into())))
        .help("Sets the title of the y axis.")
        .example("ggplot(cars, aes(speed, dist)) + ylab(\"Distance\")"),
    Builtin::new("ggtitle(label, subtitle = waiver())", |call| {
        let mut given = Settings::supplied(call)?;
        given.rename("label", "title");
        Ok(labels(given))
    })
    .help("Sets a plot's title.")
    .example("ggplot(cars, aes(speed, dist)) + ggtitle(\"Braking\", \"in the 1920s\")"),
    Builtin::new("waiver()", |_| Ok(Value::list([]).with_class(&["waiver"])))
        .help("Stands for the default, where NULL would mean none.")
        .example("scale_x_continuous(breaks = waiver())"),
    Builtin::new("is_ggplot(x)", |call| Ok(call.value("x")?.inherits("ggplot").into()))
        .help("Whether something is a ggplot.")
        .example("is_ggplot(ggplot())"),
    Builtin::new("is.ggplot(x)", |call| Ok(call.value("x")?.inherits("ggplot").into()))
        .help("The older name of is_ggplot.")
        .example("is.ggplot(1)"),
    Builtin::new("last_plot()", |call| Ok(call.session.state::<LastPlot>().0.clone()))
        .help("The plot that was last made or shown.")
        .example("p <- ggplot(cars); is_ggplot(last_plot())"),
    Builtin::new("get_last_plot()", |call| Ok(call.session.state::<LastPlot>().0.clone()))
        .help("The same as last_plot.")
        .example("p <- ggplot(cars); is_ggplot(get_last_plot())"),
    Builtin::generic("autoplot(object, ...)")
        .help("A generic for the usual ggplot of an object. Other packages give it methods.")
        .example(
            "autoplot.mine <- function(object, ...) ggplot(); autoplot(structure(1, \
             class = \"mine\"))",
        ),
    Builtin::new("autoplot.default(object, ...)", |call| {
        let class = call.value("object")?.class()[0].clone();
        Err(error!("Objects of class <{class}> are not supported by autoplot.")
            .hint("its methods come from other packages; plot() draws fits and time series"))
    }),
    Builtin::generic("autolayer(object, ...)")
        .help("A generic for the usual layer of an object. Other packages give it methods.")
        .example("autolayer.mine <- function(object, ...) geom_point(); is.function(autolayer)"),
    Builtin::generic("fortify(model, data, ...)")
        .help("Turns an object into a data frame to plot. A linear model gains its diagnostics.")
        .example("head(fortify(lm(dist ~ speed, cars)))"),
    Builtin::new("fortify.lm(model, data = model$model, ...)", fortify_fit).inert(&["..."]),
    Builtin::new("fortify.default(model, data, ...)", fortify).inert(&["data", "..."]),
    Builtin::new("ggproto(`_class` = NULL, `_inherit` = NULL, ...)", |_| {
        Err(error!(
            "betahat's ggplot2 has no ggproto(), so it cannot be extended with new geoms, \
             statistics or scales"
        )
        .hint(
            "a package that adds those needs GNU R; one that only combines ggplot2's own layers \
             works",
        ))
    })
    .lazy()
    .help("Says that extensions of ggplot2 need GNU R.")
    .example("try(ggproto(\"GeomMine\"), silent = TRUE)"),
];

#[derive(Default)]
pub struct LastPlot(pub Value);

pub fn labels(given: Settings) -> Value {
    given.into_object(&["ggplot2::labels", "gg"])
}

/// The named arguments in a lazy built-in's `...`, under their standard names.
pub fn named_dots(call: &mut Call) -> Result<Settings> {
    let dots = dynamic_dots(call)?.into_iter();
    Ok(dots.filter_map(|it| Some((standard_name(it.name?.name()), it.value))).collect())
}

fn labs(call: &mut Call) -> Result<Value> {
    named_dots(call).map(labels)
}

/// What was given as data, as a data frame, a function that gives one, or NULL.
pub fn data_of(call: &mut Call, given: Value) -> Result<Value> {
    if given.is_null() || given.is_function() || DataFrame::is(&given) || is_waived(&given) {
        return Ok(given);
    }
    call.invoke(
        if given.inherits("formula") { "rlang::as_function" } else { "ggplot2::fortify" },
        args![given],
    )
}

fn fortify(call: &mut Call) -> Result<Value> {
    let given = call.value("model")?;
    if DataFrame::is(&given) || given.matrix_shape().is_some() || given.inherits("table") {
        return call.invoke("as.data.frame", args![given]);
    }
    let hint = if is_mapping(&given) {
        "the data come first and aes() second: ggplot(d, aes(x, y))".into()
    } else {
        format!("it is {}; put the columns in data.frame()", describe(&given))
    };
    Err(error!("`data` must be a <data.frame>, or an object coercible by `fortify()`.").hint(hint))
}

fn fortify_fit(call: &mut Call) -> Result<Value> {
    let fit = call.value("model")?;
    let sigma = call.invoke("influence", args![&fit])?.field("sigma").cloned();
    let mut columns = args![
        call.value("data")?,
        ".hat" => call.invoke("hatvalues", args![&fit])?,
        ".sigma" => sigma,
    ];
    for (name, function) in [
        (".cooksd", "cooks.distance"),
        (".fitted", "predict"),
        (".resid", "residuals"),
        (".stdresid", "rstandard"),
    ] {
        columns.extend(args![name => call.invoke(function, args![&fit])?]);
    }
    call.invoke("cbind", columns)
}

pub fn new_plot(data: Value, mapping: Settings) -> Value {
    let plot = Settings::from([
        ("data", data),
        ("layers", Value::list([])),
        ("scales", Value::list([])),
        ("mapping", mapping_object(mapping)),
        ("labels", labels(Settings::default())),
    ]);
    plot.into_object(&["ggplot2::ggplot", "ggplot", "ggplot2::gg", "gg"])
}

fn ggplot(call: &mut Call) -> Result<Value> {
    let (data, mapping) = (call.value("data")?, given_mapping(call)?);
    if data.is_function() {
        return Err(error!("`data` cannot be a function.").hint(
            "there is no data frame of that name, only R's function: was the data read in?",
        ));
    }
    let plot = new_plot(data_of(call, data)?, mapping);
    call.session.state::<LastPlot>().0 = plot.clone();
    Ok(plot)
}

fn plus(call: &mut Call) -> Result<Value> {
    if !call.supplied("e2") {
        return Err(error!("Cannot use `+` with a single argument.").hint(
            "a + at the start of a line begins a new statement: move it to the end of the line \
             above",
        ));
    }
    let (left, right) = (call.value("e1")?, call.value("e2")?);
    if left.inherits("theme") && (right.inherits("theme") || right.is_null()) {
        return Ok(theme::added(&left, &right));
    }
    if right.is_null() {
        return Ok(left);
    }
    if !left.inherits("ggplot") && !arrangement::is_arrangement(&left) {
        return Err(error!("Cannot add <ggproto> objects together.").hint(
            "these are parts of a plot: begin with ggplot(), and see that the line above ends \
             with +",
        ));
    }
    let sum = add(call, &left, &right)?;
    call.session.state::<LastPlot>().0 = sum.clone();
    Ok(sum)
}

/// The classes of what can be added to a plot, each with the component that it goes into.
const PARTS: [(&str, &str); 10] = [
    ("Inset", "insets"),
    ("Layer", "layers"),
    ("Scale", "scales"),
    ("Coord", "coordinates"),
    ("Facet", "facet"),
    ("Guides", "guides"),
    ("theme", "theme"),
    ("ggplot2::labels", "labels"),
    ("uneval", "mapping"),
    ("data.frame", "data"),
];

pub fn add(call: &mut Call, plot: &Value, object: &Value) -> Result<Value> {
    if !object.is_object()
        && let Some(objects) = object.elements::<Value>().or(object.is_null().then_some(&[]))
    {
        return objects.iter().try_fold(plot.clone(), |plot, object| {
            crate::system::with_stack(|| add(call, &plot, object))
        });
    }
    let Some(&(_, component)) = PARTS.iter().find(|(class, _)| object.inherits(class)) else {
        let written = call.written.as_language().and_then(|it| it.operand(1)).map(one_line);
        return call.invoke("ggplot2::ggplot_add", args![object, plot, written]);
    };
    if arrangement::is_arrangement(plot) {
        return arrangement::add_to_members(call, plot, object);
    }
    let mut parts = Settings::of(plot);
    match component {
        "layers" => parts.append(component, object.clone()),
        "insets" => {
            let inset = Settings::of(object).with("depth", parts.list("layers").len());
            parts.append(component, inset.into());
        }
        "scales" => {
            let aesthetic = |scale: &Value| {
                Settings::of(scale).value("aesthetics").first::<crate::value::Text>()
            };
            let mut scales = parts.list("scales").to_vec();
            if let Some(old) = scales.iter().position(|old| aesthetic(old) == aesthetic(object)) {
                let name = aesthetic(&scales.remove(old)).unwrap_or_default();
                let note = format!(
                    "Scale for {name} is already present.\nAdding another scale for {name}, \
                     which will replace the existing scale."
                );
                call.invoke("message", args![note])?;
            }
            scales.push(object.clone());
            parts.set("scales", Value::list(scales));
        }
        "theme" => parts.set(component, theme::added(&parts.value(component), object)),
        "guides" | "labels" | "mapping" => {
            let mut merged = parts.part(component);
            merged.update(&Settings::of(object));
            parts.set(component, Value::from(merged).with_marks_of(object));
        }
        _ => parts.set(component, object),
    }
    Ok(Value::from(parts).with_marks_of(plot))
}

fn cannot_add(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let name = call.optional::<String>("object_name")?.unwrap_or_default();
    let error = error!("Can't add `{name}` to a <ggplot> object.");
    Err(if object.is_function() {
        error.hint(format!("the parentheses are missing: write {name}()"))
    } else if object.inherits("ggplot") {
        error.hint(
            "library(patchwork) makes + put plots side by side; \
             or is a + left over on the line above?",
        )
    } else {
        error.hint(
            "only layers, scales, coordinates, facets, labels and themes can be added; \
             is a + left over on the line above?",
        )
    })
}
