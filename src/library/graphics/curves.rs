//! Plots of functions, densities, step functions, and the columns of a matrix.

use super::coordinates::{counting, numbers};
use super::pen::Pen;
use super::styles::letters;
use crate::eval::{Builtin, Call, component};
use crate::formula::update::names_in;
use crate::library::descriptive::sample::curve as xy_list;
use crate::plot::pretty::finite_range;
use crate::print::deparse::one_line;
use crate::stats::interpolation::evenly_spaced;
use crate::stats::quantile::median;
use crate::system::memory::room_for;
use crate::value::{Arg, Argument, Env, Language, Matrix, Result, Symbol, Value, Vector, number};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "curve(expr, from = NULL, to = NULL, n = 101, add = FALSE, type = \"l\", xname = \"x\", \
         xlab = xname, ylab = NULL, log = NULL, xlim = NULL, ...)",
        curve,
    )
    .lazy()
    .invisible()
    .help("Draws a function, or an expression in x.")
    .example("curve(dnorm(x, sd = 2), -6, 6)"),
    Builtin::new(
        "plot.function(x, y = 0, to = 1, from = y, xlim = NULL, ylab = NULL, ...)",
        plot_function,
    )
    .invisible(),
    Builtin::new(
        "plot.density(x, main = NULL, xlab = NULL, ylab = \"Density\", type = \"l\", \
         zero.line = TRUE, ...)",
        plot_density,
    )
    .invisible(),
    Builtin::new(
        "plot.stepfun(x, xval, xlim, ylim, xlab = \"x\", ylab = \"f(x)\", main = NULL, \
         add = FALSE, verticals = TRUE, do.points = (n < 1000), pch = par(\"pch\"), \
         col = par(\"col\"), col.points = col, cex.points = par(\"cex\"), col.hor = col, \
         col.vert = col, lty = par(\"lty\"), lwd = par(\"lwd\"), ...)",
        plot_steps,
    )
    .invisible()
    .inert(&["col.points", "cex.points", "col.vert"]),
    Builtin::new("lines.stepfun(x, ...)", |call| forward(call, "plot", args!["add" => true]))
        .invisible(),
    Builtin::new(
        "plot.ecdf(x, ..., ylab = \"Fn(x)\", verticals = FALSE, col.01line = \"gray70\", \
         pch = 19)",
        plot_ecdf,
    )
    .invisible()
    .help("Draws an empirical distribution function.")
    .example("plot(ecdf(cars$dist))"),
    Builtin::new(
        "matplot(x, y, type = \"p\", lty = 1:5, lwd = 1, lend = par(\"lend\"), pch = NULL, \
         col = 1:6, cex = NULL, bg = NA, xlab = NULL, ylab = NULL, xlim = NULL, ylim = NULL, \
         log = \"\", ..., add = FALSE, verbose = FALSE)",
        |call| matplot(call, "p"),
    )
    .invisible()
    .unsupported(&["verbose"])
    .help("Plots each column of a matrix in its own colour.")
    .example("matplot(trees$Girth, trees[2:3], type = \"l\")"),
    Builtin::new(
        "matlines(x, y, type = \"l\", lty = 1:5, lwd = 1, pch = NULL, col = 1:6, ...)",
        |call| matplot(call, "l"),
    )
    .invisible()
    .help("Adds a line for each column of a matrix.")
    .example("plot(1:3); matlines(cbind(1:3, 3:1))"),
    Builtin::new(
        "matpoints(x, y, type = \"p\", lty = 1:5, lwd = 1, pch = NULL, col = 1:6, ...)",
        |call| matplot(call, "p"),
    )
    .invisible()
    .help("Adds points for each column of a matrix.")
    .example("plot(1:3); matpoints(cbind(1:3, 3:1))"),
];

/// Calls another built-in with this call's `x`, these arguments, and its `...`.
pub fn forward(call: &mut Call, name: &str, further: Vec<Arg>) -> Result<Value> {
    let x = Arg::positional(call.value("x")?).written_as(call.expr("x"));
    let arguments = [vec![x], further, call.dots()?].concat();
    call.invoke(name, arguments)
}

impl Pen {
    /// A whole plot of some points.
    pub fn plot(&self, x: &[f64], y: &[f64]) -> Result<()> {
        self.start([self.range(0, x)?, self.range(1, y)?])?;
        self.data(x, y)?;
        self.decorate()
    }

    /// The faint line that marks a level, such as zero.
    pub fn guide(&self, colour: impl Into<Value>, line_type: i32, levels: &[f64]) -> Result<()> {
        self.plain().with("col", colour).with("lty", line_type).rules(1, levels)
    }
}

fn curve(call: &mut Call) -> Result<Value> {
    let variable: Symbol = call.arg("xname")?;
    let code = match call.expr("expr") {
        function @ Value::Symbol(_)
            if function.as_symbol() != Some(variable)
                || call.value("expr").is_ok_and(|value| value.is_function()) =>
        {
            Language::new(function, vec![Argument::positional(variable)]).into()
        }
        code if names_in(&code).contains(&variable) => code,
        _ => bail!("'expr' must be a function, or a call or an expression containing '{variable}'"),
    };
    let pen = Pen::new(call)?.or("xlab", variable.name()).or("ylab", one_line(&code));
    let scope = Env::new(&call.env_of("expr"));
    let ends = [call.optional("from")?, call.optional("to")?];
    let (count, is_added) = (call.arg("n")?, wants_adding(&call.value("add")?));
    trace(call, &pen, ends, count, is_added, &mut |call, x| {
        scope.set(variable, x);
        call.session.eval(&code, &scope)
    })
}

fn plot_function(call: &mut Call) -> Result<Value> {
    let function = call.value("x")?;
    let pen = Pen::taking(call, &["n", "add"])?.or("xlab", "x").or("ylab", call.title("x"));
    let ends = [call.given("from")?.or(call.given("y")?), call.given("to")?];
    let (count, is_added) = (pen.get("n")?.unwrap_or(101), wants_adding(&pen.setting("add")));
    trace(call, &pen, ends, count, is_added, &mut |call, x| call.apply(&function, args![x]))
}

/// NA asks to add to the plot if there is one.
fn wants_adding(add: &Value) -> bool {
    add.is_true() || add.any_missing()
}

type Evaluate<'a> = &'a mut dyn FnMut(&mut Call, Value) -> Result<Value>;

/// Draws a function at `count` points. An end that is not given is that of `xlim`, or of the plot.
fn trace(
    call: &mut Call,
    pen: &Pen,
    ends: [Option<f64>; 2],
    count: usize,
    is_added: bool,
    function: Evaluate,
) -> Result<Value> {
    let (scale, is_added) = (pen.view().scales[0], is_added && pen.view().page.is_some());
    let spare = if pen.letter("xaxs") == Some('i') { 0.0 } else { 0.04 / 1.08 };
    let usual = match pen.get::<Vector<f64>>("xlim")?.as_deref() {
        Some(&[from, to]) => [from, to],
        _ if is_added => [scale.value(spare), scale.value(1.0 - spare)],
        _ => [0.0, 1.0],
    };
    let [from, to] = [0, 1].map(|i| ends[i].unwrap_or(usual[i]));
    room_for::<[f64; 4]>(count)?;
    let x = match pen.logs()?[0] || is_added && scale.log {
        true if from <= 0.0 || to <= 0.0 => bail!("'from' and 'to' must be > 0 with log=\"x\""),
        true => evenly_spaced(from.ln(), to.ln(), count).into_iter().map(f64::exp).collect(),
        false => evenly_spaced(from, to, count),
    };
    let y = function(call, x.clone().into())?;
    if y.len() != count {
        return Err(error!("'expr' did not evaluate to an object of length 'n'")
            .hint("it must give a value for each x; Vectorize(f) makes a function do so"));
    }
    let pen = pen.or("type", "l");
    if is_added {
        pen.data(&x, &numbers(&y)?)?
    } else {
        pen.plot(&x, &numbers(&y)?)?
    }
    Ok(xy_list(x, y))
}

fn plot_density(call: &mut Call) -> Result<Value> {
    let estimate = call.value("x")?;
    let x: Vector<f64> = component(&estimate, "x")?;
    let y: Vector<f64> = component(&estimate, "y")?;
    let count: usize = component(&estimate, "n")?;
    let bandwidth: f64 = component(&estimate, "bw")?;
    let title =
        estimate.field("call").map(|made_by| one_line(made_by).replacen(".default(", "(", 1));
    let pen = Pen::new(call)?.or("type", "l").or("ylab", "Density").or("main", title);
    let pen = pen.or("xlab", format!("N = {count}   Bandwidth = {}", number::spell(bandwidth, 4)));
    pen.plot(&x, &y)?;
    if call.arg("zero.line")? {
        pen.plain().with("col", "gray").with("lwd", 0.25).rules(1, &[0.0])?;
    }
    Ok(Value::Null)
}

fn plot_ecdf(call: &mut Call) -> Result<Value> {
    let mut x = call.value("x")?;
    if !x.is_function() {
        x = call.invoke("ecdf", vec![Arg::positional(x).written_as(call.expr("x"))])?;
    }
    let own = args![
        x,
        "ylab" => call.value("ylab")?,
        "verticals" => call.value("verticals")?,
        "pch" => call.value("pch")?,
    ];
    let arguments = [own, call.dots()?].concat();
    call.invoke("plot.stepfun", arguments)?;
    Pen::bare(call.session)?.guide(call.value("col.01line")?, 2, &[0.0, 1.0]).map(|()| Value::Null)
}

fn plot_steps(call: &mut Call) -> Result<Value> {
    let function = call.value("x")?;
    let knots = match call.optional::<Vector<f64>>("xval")? {
        Some(knots) => knots,
        None => numbers(&call.invoke("knots", args![&function])?)?,
    };
    let pen = Pen::new(call)?.or("xlab", "x").or("ylab", "f(x)").or_if_absent(
        call,
        "main",
        function.attribute("call").as_ref().map(one_line),
    );
    let [first, last] = finite_range(knots.iter().copied()).unwrap_or_default();
    let mut gaps: Vec<f64> = knots.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let room = if gaps.is_empty() {
        first.abs() / 16.0
    } else {
        median(&mut gaps).max(0.08 * (last - first))
    };
    let [from, to] = pen.limits([Some([first - room, last + room]), Some([1.0; 2])])?[0];
    let beyond = (to - from).abs().max(1.0);
    let edges = [&[first.min(from) - beyond], &knots[..], &[last.max(to) + beyond]].concat();
    let mut at = |x: Vec<f64>| numbers(&call.apply(&function, args![x])?);
    let levels = at(edges.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect())?;
    let at_knots = at(knots.to_vec())?;
    if !call.arg::<bool>("add")? {
        pen.start([Some([from, to]), pen.range(1, &levels)?])?;
        pen.decorate()?;
    }
    let coloured = |call: &mut Call, name| {
        Result::Ok(pen.with("col", call.given::<Value>(name)?).or("col", pen.setting("col")))
    };
    coloured(call, "col.hor")?.segments(
        edges.windows(2).zip(&levels).map(|(ends, &level)| [[ends[0], level], [ends[1], level]]),
    )?;
    if call.arg("verticals")? {
        coloured(call, "col.vert")?.segments(
            knots
                .iter()
                .zip(levels.windows(2))
                .map(|(&knot, ends)| [[knot, ends[0]], [knot, ends[1]]]),
        )?;
    }
    if call.given("do.points")?.unwrap_or(knots.len() < 1000) {
        coloured(call, "col.points")?
            .with("cex", call.given::<Value>("cex.points")?)
            .or("cex", pen.given("cex").cloned())
            .points(&knots, &at_knots)?;
    }
    Ok(Value::record([("t", edges.into()), ("y", levels.into())]))
}

impl Pen {
    /// This pen with the usual look of several series: colours, line types, and digits as symbols.
    pub fn for_series(&self, usual_type: &str) -> Self {
        let pen = self.or("type", usual_type).or("pch", "1234567890abcdefghijklmnopqrstuvwxyz");
        let pen =
            pen.with("type", letters(pen.setting("type"))).with("pch", letters(pen.setting("pch")));
        pen.or("lty", counting(5)).or("col", counting(6))
    }
}

fn matplot(call: &mut Call, usual_type: &str) -> Result<Value> {
    let as_matrix =
        |value: Value| Matrix::of(&if value.is_atomic() { value.unclassed() } else { value });
    let given: Vec<&str> = ["x", "y"].into_iter().filter(|name| call.supplied(name)).collect();
    let Some(&last) = given.last() else { bail!("must specify at least one of 'x' and 'y'") };
    let y = as_matrix(call.value(last)?)?;
    let rows = y.rows;
    let x = if given.len() == 2 {
        as_matrix(call.value("x")?)?
    } else {
        Matrix::new(counting(rows), rows, 1)
    };
    let (x_count, y_count) = (x.columns, y.columns);
    if x.rows != rows {
        bail!("'x' and 'y' must have same number of rows");
    } else if x_count.min(y_count) != 1 && x_count != y_count {
        bail!("'x' and 'y' must have only 1 or the same number of columns");
    }
    let pen = Pen::new(call)?.for_series(usual_type);
    if call.has_parameter("add") && !call.arg::<bool>("add")? {
        pen.start([pen.range(0, x.elements())?, pen.range(1, y.elements())?])?;
        pen.or("xlab", (given.len() == 2).then(|| call.title("x")))
            .or("ylab", call.title(last))
            .decorate()?;
    }
    for (i, (x, y)) in
        x.each_column().cycle().zip(y.each_column().cycle()).take(x_count.max(y_count)).enumerate()
    {
        pen.nth(i).data(x, y)?;
    }
    Ok(Value::Null)
}
