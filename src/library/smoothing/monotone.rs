//! Isotonic regression.

use crate::eval::{Builtin, Call, component};
use crate::library::descriptive::sample::coordinates;
use crate::print::deparse::one_line;
use crate::stats::isotonic::rising_blocks;
use crate::value::subscript::counted_from_one;
use crate::value::{Arg, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("isoreg(x, y = NULL)", isoreg)
        .help("The rising step function that fits points best.")
        .example("isoreg(c(1, 3, 2, 4))$yf"),
    Builtin::new("print.isoreg(x, ...)", print).invisible(),
    Builtin::new("fitted.isoreg(object, ...)", fitted),
    Builtin::new("residuals.isoreg(object, ...)", |call| {
        let arguments = args![call.value("object")?.field("y"), fitted(call)?];
        call.invoke("-", arguments)
    }),
    Builtin::new("plot.isoreg(x, ...)", |call| {
        let fit = call.value("x")?;
        let labels = args!["xlab" => "x", "ylab" => "y"];
        let settings = if call.raw_dots().count() == 0 { labels } else { call.dots()? };
        call.invoke("plot", [args![fit.field("x"), fit.field("y")], settings].concat())?;
        draw_steps(call, &fit, Vec::new())
    })
    .invisible(),
    Builtin::new("lines.isoreg(x, ...)", |call| {
        let (fit, settings) = (call.value("x")?, call.dots()?);
        draw_steps(call, &fit, settings)
    })
    .invisible(),
];

fn isoreg(call: &mut Call) -> Result<Value> {
    let (x, y) = coordinates(call)?;
    if !x.iter().chain(&y).all(|x| x.is_finite()) {
        bail!("missing values not allowed");
    }
    let is_ordered = x.is_sorted_by(|a, b| a < b);
    let mut order: Vec<usize> = (0..x.len()).collect();
    if !is_ordered {
        // Falling within ties, so that points with one x get one height.
        order.sort_by(|&a, &b| x[a].total_cmp(&x[b]).then(y[b].total_cmp(&y[a])));
    }
    let ordered: Vec<f64> = order.iter().map(|&i| y[i]).collect();
    let (mut heights, mut knots) = (Vec::new(), Vec::new());
    for block in rising_blocks(&ordered) {
        heights.resize(heights.len() + block.length, block.height());
        knots.push(heights.len() as i32);
    }
    let totals = call.invoke("cumsum", args![[vec![0.0], ordered].concat()])?;
    let fields = [
        ("x", x.into()),
        ("y", y.into()),
        ("yf", heights.into()),
        ("yc", totals),
        ("iKnots", knots.into()),
        ("isOrd", is_ordered.into()),
        ("ord", (!is_ordered).then(|| counted_from_one(order)).into()),
        ("call", call.matched()?.into()),
    ];
    Ok(Value::record(fields).with_class(&["isoreg"]))
}

/// In the order of the data.
fn fitted(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let heights: Value = component(&fit, "yf")?;
    match fit.field("ord").filter(|order| !order.is_null()) {
        Some(order) => call.invoke("[<-", args![&heights, order, "value" => &heights]),
        None => Ok(heights),
    }
}

fn draw_steps(call: &mut Call, fit: &Value, mut settings: Vec<Arg>) -> Result<Value> {
    if settings.is_empty() {
        settings = args!["col" => "red"];
    }
    let x = call.invoke("sort", args![fit.field("x")])?;
    call.invoke("lines", [args![x, fit.field("yf"), "type" => "S"], settings].concat())
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let knots: Vector<Text> = component::<Value>(&fit, "iKnots")?.into_vector()?;
    call.write(&format!(
        "Isotonic regression from {},\n  with {} knots / breaks at obs.nr. {} ;\n",
        one_line(&component(&fit, "call")?),
        knots.len(),
        knots.iter().map(Text::as_str).collect::<Vec<_>>().join(" ")
    ))?;
    if component(&fit, "isOrd")? {
        call.write("  initially ordered 'x'\n")?;
    } else {
        call.write("  (x,y) ordering:")?;
        call.invoke("str", args![fit.field("ord")])?;
    }
    call.write("  and further components ")?;
    let parts = Value::record(["x", "y", "yf", "yc"].map(|name| (name, fit.field(name).into())));
    call.invoke("str", args![parts, "digits.d" => 3.0])?;
    Ok(fit)
}
