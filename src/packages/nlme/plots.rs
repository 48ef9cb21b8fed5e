//! Plots of a mixed model that a formula describes, such as `resid(.) ~ fitted(.) | sex`, where `.`
//! is the fit. R draws them with lattice. Here they are in base graphics, with a colour for each panel.

use super::covariates::sides;
use super::parts::{chain, crossed};
use crate::args;
use crate::eval::Call;
use crate::formula::Formula;
use crate::library::models::components::entries;
use crate::print::deparse::one_line;
use crate::value::{Arg, DataFrame, Env, Factor, Result, Text, Value, Vector};

/// The arguments that mean the same in lattice and in base graphics. The others only decorate.
const SHARED: [&str; 9] = ["main", "sub", "xlab", "ylab", "xlim", "ylim", "pch", "col", "cex"];

/// The call's `form`, ready to be evaluated.
struct Form {
    up: Option<Value>,
    across: Value,
    colours: Value,
    scope: Env,
}

impl Form {
    fn read(call: &mut Call, fit: Value, data: &Value) -> Result<Self> {
        let formula = Formula::of(&call.value("form")?, call.env)?;
        let scope = Env::new(&call.data_env(data, &formula.env)?);
        scope.set(".", fit);
        let (across, panels) = sides(&formula);
        let mut factors = Vec::new();
        for code in panels.iter().flat_map(|panels| chain(panels, "*")) {
            factors.push(Factor::of(&call.session.eval(&code, &scope)?)?);
        }
        let colours = match factors[..] {
            [] => 1.0.into(),
            _ => crossed(&factors, ":").codes().clone().bare().into(),
        };
        Ok(Self { up: formula.response, across, colours, scope })
    }

    /// The numbers or groups that some code gives, with no names or label.
    fn values(&self, call: &mut Call, code: &Value) -> Result<Value> {
        let value = call.session.eval(code, &self.scope)?;
        Ok(if value.is_numeric() { value.bare() } else { Factor::of(&value)?.into() })
    }
}

/// Calls a plotting function, with the caller's settings in place of the `usual` ones.
fn draw(call: &mut Call, function: &str, data: Vec<Arg>, mut usual: Vec<Arg>) -> Result<()> {
    for given in call.dots()? {
        if given.name.is_some_and(|name| SHARED.contains(&name.name())) {
            usual.retain(|arg| arg.name != given.name);
            usual.push(given);
        }
    }
    call.invoke(function, [data, usual].concat()).map(drop)
}

/// The line that `abline` gives as a height, or as an intercept and a slope.
fn draw_line(call: &mut Call, usual: Option<f64>) -> Result<Value> {
    let given = call.given::<Vector<f64>>("abline")?.unwrap_or_else(|| usual.into_iter().collect());
    match given[..] {
        [height] => call.invoke("abline", args!["h" => height])?,
        [intercept, slope] => call.invoke("abline", args![intercept, slope])?,
        _ => Value::Null,
    };
    call.invisibly(Value::Null)
}

pub fn plot_formula(call: &mut Call, fit: Value, data: &Value) -> Result<Value> {
    let form = Form::read(call, fit, data)?;
    let up = form.up.clone().unwrap_or_else(|| form.across.clone());
    let (x, y) = (form.values(call, &form.across)?, form.values(call, &up)?);
    let mut usual = args!["xlab" => one_line(&form.across), "ylab" => one_line(&up)];
    if Factor::is(&y) {
        let groups = call.invoke("split", args![x, y])?;
        draw(call, "boxplot", args![groups, "horizontal" => true], usual)?;
    } else {
        if !Factor::is(&x) {
            usual.extend(args!["col" => form.colours]);
        }
        draw(call, "plot", args![x, y], usual)?;
    }
    draw_line(call, one_line(&up).starts_with("resid").then_some(0.0))
}

pub fn of_fit(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let data = call.invoke("nlme::getData", args![&fit])?;
    plot_formula(call, fit, &data)
}

/// A normal plot of residuals, or one for each column of `ranef(.)`.
pub fn against_normal(call: &mut Call) -> Result<Value> {
    let fit = call.value("y")?;
    let data = call.invoke("nlme::getData", args![&fit])?;
    let form = Form::read(call, fit, &data)?;
    let sample = call.session.eval(&form.across, &form.scope)?;
    let (columns, colours) = if DataFrame::is(&sample) {
        (entries(&sample), 1.0.into())
    } else {
        (vec![(Text::from(one_line(&form.across)), sample)], form.colours)
    };
    for (name, column) in columns {
        let usual = args!["ylab" => name, "main" => "", "col" => &colours];
        draw(call, "qqnorm", args![column.bare(), "datax" => true], usual)?;
    }
    draw_line(call, None)
}
