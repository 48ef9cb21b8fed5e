//! `plot`, `points`, `lines` and `text`, of coordinates and of formulas.

use super::coordinates::{Coordinates, numbers};
use super::frame::Side;
use super::labels::labels_of;
use super::pen::Pen;
use super::projection::RightTriangle;
use super::time_axes::{is_on_calendar, usual_time_axis};
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, FrameRequest, ModelFrame};
use crate::system::memory::room_for;
use crate::value::{Arg, DataFrame, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("plot(x, y, ...)")
        .help("Draws a plot that suits the data: points, a formula, a function, a table or a fit.")
        .example("plot(dist ~ speed, data = cars)"),
    Builtin::new(
        "plot.default(x, y = NULL, type = \"p\", xlim = NULL, ylim = NULL, log = \"\", \
         main = NULL, sub = NULL, xlab = NULL, ylab = NULL, ann = par(\"ann\"), axes = TRUE, \
         frame.plot = axes, panel.first = NULL, panel.last = NULL, asp = NA, xgap.axis = NA, \
         ygap.axis = NA, ...)",
        plot,
    )
    .lazy()
    .invisible(),
    Builtin::new("plot.formula(formula, data = parent.frame(), ..., subset, ask)", |call| {
        with_formula(call, "plot")
    })
    .lazy()
    .invisible()
    .inert(&["ask"]),
    Builtin::new("spineplot.formula(formula, data = parent.frame(), ..., subset)", |call| {
        with_formula(call, "spineplot")
    })
    .lazy()
    .invisible(),
    Builtin::new("cdplot.formula(formula, data = parent.frame(), ..., subset)", |call| {
        let (model, further) = variables(call, "formula")?;
        if model.frame.columns().len() != 2 {
            bail!("'formula' should specify exactly two variables");
        }
        let pair = [1, 0].map(|j| titled(&model, j, model.frame.columns()[j].clone()));
        call.invoke("cdplot", [pair.to_vec(), further].concat())
    })
    .lazy()
    .invisible(),
    Builtin::new("plot.xy(xy, type, ...)", |call| {
        let points = call.value("xy")?;
        let [x, y] = ["x", "y"].map(|name| numbers(points.field(name).unwrap_or(&Value::Null)));
        Pen::new(call)?.data(&x?, &y?).map(|()| Value::Null)
    })
    .invisible()
    .help("Adds what xy.coords gave to the plot, as points or lines.")
    .example("plot(1:3); plot.xy(xy.coords(1:3, 3:1), \"l\")"),
    Builtin::generic("points(x, ...)")
        .help("Adds points to the plot.")
        .example("plot(1:3); points(2, 2.5, pch = 19, col = \"red\")"),
    Builtin::new("points.default(x, y = NULL, type = \"p\", ...)", |call| add(call, "p"))
        .invisible(),
    Builtin::new("points.formula(formula, data = parent.frame(), ..., subset)", |call| {
        with_formula(call, "points")
    })
    .lazy()
    .invisible(),
    Builtin::generic("lines(x, ...)")
        .help("Adds a line through points to the plot.")
        .example("plot(cars); lines(lowess(cars), col = \"blue\")"),
    Builtin::new("lines.default(x, y = NULL, type = \"l\", ...)", |call| add(call, "l"))
        .invisible(),
    Builtin::new("lines.formula(formula, data = parent.frame(), ..., subset)", |call| {
        with_formula(call, "lines")
    })
    .lazy()
    .invisible(),
    Builtin::generic("text(x, ...)")
        .help("Adds labels to the plot.")
        .example("plot(1:3); text(1:3, labels = c(\"a\", \"b\", \"c\"), pos = 4)"),
    Builtin::new(
        "text.default(x, y = NULL, labels = seq_along(x$x), adj = NULL, pos = NULL, \
         offset = 0.5, vfont = NULL, cex = 1, col = NULL, font = NULL, ...)",
        text,
    )
    .invisible(),
    Builtin::new("text.formula(formula, data = parent.frame(), ..., subset)", |call| {
        with_formula(call, "text")
    })
    .lazy()
    .invisible(),
    Builtin::new(
        "xy.coords(x, y = NULL, xlab = NULL, ylab = NULL, log = NULL, recycle = FALSE, \
         setLab = TRUE)",
        xy_coords,
    )
    .unsupported(&["log"])
    .inert(&["setLab"])
    .help("The x and y that plot would take from its arguments.")
    .example("xy.coords(c(5, 3, 8))$x"),
];

fn plot(call: &mut Call) -> Result<Value> {
    if let Some(triangle) = RightTriangle::behind(&call.value("x")?) {
        let title = call.optional("main")?;
        return triangle.draw(call, title).map(|()| Value::Null);
    }
    let points = Coordinates::of(call)?;
    // Their places on the page, in the display list and again in the device.
    room_for::<[f64; 3]>(points.x.len())?;
    let pen = Pen::new(call)?;
    let pen = points.start(call, &pen)?;
    call.value("panel.first")?;
    pen.data(&points.x, &points.y)?;
    call.value("panel.last")?;
    let (x, y) = (call.value("x")?, call.value("y")?);
    for (direction, values) in (if y.is_null() { [y, x] } else { [x, y] }).iter().enumerate() {
        if is_on_calendar(values) {
            usual_time_axis(call, &pen, Side::of(direction), values)?;
        } else {
            pen.usual_axis(Side::of(direction))?;
        }
    }
    pen.enclose().map(|()| Value::Null)
}

fn add(call: &mut Call, usual_type: &str) -> Result<Value> {
    let points = Coordinates::of(call)?;
    Pen::new(call)?.or("type", usual_type).data(&points.x, &points.y).map(|()| Value::Null)
}

fn text(call: &mut Call) -> Result<Value> {
    let (x, y) = (call.value("x")?, call.value("y")?);
    let mut labels = call.given::<Value>("labels")?;
    // In `text(xy, "label")` the second argument is the labels.
    let points = if labels.is_none()
        && !y.is_null()
        && (!y.is_number_like() || x.kind() == Kind::List || x.column_count() > 1)
    {
        labels = Some(y);
        let both = call.invoke("xy.coords", args![x])?;
        let part = |name| numbers(both.field(name).unwrap_or(&Value::Null));
        Coordinates { x: part("x")?, y: part("y")?, titles: Default::default() }
    } else {
        Coordinates::recycling(call)?.evened()
    };
    let labels = match labels {
        Some(labels) if labels.is_object() && labels.is_atomic() => call.as_texts(&labels)?.into(),
        Some(labels) => labels,
        None if call.supplied("labels") => {
            // With nothing to draw, no other argument matters.
            call.all_args();
            return Ok(Value::Null);
        }
        None => Vector::<Text>::counting(points.x.len()).into(),
    };
    if labels.is_empty() && !points.x.is_empty() {
        bail!("zero-length 'labels' specified");
    }
    Pen::new(call)?.text(&points.x, &points.y, &labels_of(&labels)?).map(|()| Value::Null)
}

fn xy_coords(call: &mut Call) -> Result<Value> {
    let points = Coordinates::recycling(call)?;
    let points = if call.arg("recycle")? { points.evened() } else { points.checked()? };
    let (mut x_title, mut y_title) = (call.value("xlab")?, call.value("ylab")?);
    if points.titles[0] == "Index" && call.arg("setLab")? {
        (x_title, y_title) = ("Index".into(), x_title);
    }
    Ok(Value::record([
        ("x", points.x.into()),
        ("y", points.y.into()),
        ("xlab", x_title),
        ("ylab", y_title),
    ]))
}

/// The variables of a formula with their missing values, and what `...` took, evaluated among the
/// data. An argument with a value for each row, such as `col`, loses the rows that `subset` drops.
pub fn variables(call: &mut Call, parameter: &str) -> Result<(ModelFrame, Vec<Arg>)> {
    let mut request = FrameRequest::from_call(call)?;
    if request.data.dim().is_some() {
        request.data = call.invoke("as.data.frame", args![&request.data])?;
    }
    request.na_action.get_or_insert(Value::Null);
    // To a plot, `offset` is a distance on the page.
    request.extras.retain(|extra| extra.name != Some("offset".into()));
    let subset = request.subset.take();
    let formula = call.value(parameter)?;
    let mut model = ModelFrame::new(call, request.terms(&formula, call.env)?, &request)?;
    let mut further: Vec<Arg> = call.raw_dots().cloned().collect();
    further.retain(|arg| arg.name.is_none_or(|name| name.name() != "na.action"));
    for arg in further
        .iter_mut()
        .filter(|arg| arg.name.is_none_or(|name| !name.name().starts_with("panel.")))
    {
        let pending = if let Value::Promise(promise) = &arg.value {
            promise.env.borrow().clone()
        } else {
            None
        };
        let value = match pending.filter(|_| request.data.kind() == Kind::List) {
            Some(env) => {
                let scope = call.data_env(&request.data, &env)?;
                call.session.eval(arg.expr(), &scope)?
            }
            None => call.session.force(arg.value.clone())?,
        };
        arg.fulfil(value);
    }
    if let Some(code) = subset {
        let scope = call.data_env(&request.data, &Formula::of(&formula, call.env)?.env)?;
        if let Some(rows) = call.session.eval(&code, &scope)?.non_null() {
            for arg in further
                .iter_mut()
                .filter(|arg| arg.value.is_atomic() && arg.value.len() == model.rows())
            {
                arg.value = call.invoke("[", args![&arg.value, &rows])?;
            }
            let kept = call
                .invoke("[", args![model.frame.clone(), rows, Value::Missing, "drop" => false])?;
            model.frame = DataFrame::view(&kept).unwrap_or(model.frame);
        }
    }
    Ok((model, further))
}

/// A variable of a formula as an argument, whose code gives its axis a title.
fn titled(model: &ModelFrame, column: usize, values: Value) -> Arg {
    let name = &model.frame.names()[column];
    Arg::positional(values)
        .written_as(Value::parse(name.as_str()).unwrap_or_else(|_| Value::symbol(name.as_str())))
}

/// Draws the response against each predictor with the function `generic`.
fn with_formula(call: &mut Call, generic: &str) -> Result<Value> {
    let (model, further) = variables(call, "formula")?;
    let names = model.frame.names();
    let column = |j: usize| -> Result<Arg> {
        let column = &model.frame.columns()[j];
        let is_grouping = generic == "plot" && column.kind() == Kind::Text;
        let values = if is_grouping { Factor::of(column)?.into() } else { column.clone() };
        Ok(titled(&model, j, values))
    };
    let plots: Vec<Vec<Arg>> = match (model.response().is_some(), names.len()) {
        (_, 0) => bail!("must have a response variable"),
        (_, 1) => vec![vec![column(0)?]],
        (false, _) => vec![args![model.frame.clone()]],
        (true, 3..) if generic != "plot" => bail!("cannot handle more than one 'x' coordinate"),
        (true, count) => {
            (1..count).map(|j| Ok(vec![column(j)?, column(0)?])).collect::<Result<_>>()?
        }
    };
    for arguments in plots {
        let has_factor_response = arguments.get(1).is_some_and(|y| Factor::is(&y.value));
        let function = if generic == "plot" && has_factor_response { "spineplot" } else { generic };
        call.invoke(function, [arguments, further.clone()].concat())?;
    }
    Ok(Value::Null)
}
