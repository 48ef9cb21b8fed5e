//! Wald tests and intervals for coefficients, under any estimate of their covariance.

use crate::eval::{Builtin, Call, converted};
use crate::library::models::components::labels;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("coeftest(x, vcov. = NULL, df = NULL, ...)")
        .help("Tests each coefficient, with a covariance matrix of your choice.")
        .example("coeftest(lm(dist ~ speed, cars), df = Inf)"),
    Builtin::new("coeftest.default(x, vcov. = NULL, df = NULL, ..., save = FALSE)", tests),
    Builtin::generic("coefci(x, parm = NULL, level = 0.95, vcov. = NULL, df = NULL, ...)")
        .help("An interval for each coefficient, with a covariance matrix of your choice.")
        .example("coefci(lm(dist ~ speed, cars), level = 0.9)"),
    Builtin::new(
        "coefci.default(x, parm = NULL, level = 0.95, vcov. = NULL, df = NULL, ...)",
        |call| Coefficients::of_model(call)?.intervals(call),
    ),
    Builtin::new("print.coeftest(x, ...)", print).invisible(),
    Builtin::new("confint.coeftest(object, parm = NULL, level = 0.95, ...)", |call| {
        Coefficients::of_table(call)?.intervals(call)
    }),
    Builtin::new("coef.coeftest(object, ...)", |call| {
        let table = Coefficients::of_table(call)?;
        Ok(Value::from(table.estimates).with_names(table.names))
    }),
    Builtin::new("df.residual.coeftest(object, ...)", |call| kept(call, "df")),
    Builtin::new("nobs.coeftest(object, ...)", |call| kept(call, "nobs")),
    Builtin::new("logLik.coeftest(object, ...)", |call| kept(call, "logLik")),
];

fn kept(call: &mut Call, name: &str) -> Result<Value> {
    Ok(call.value("object")?.attribute(name).into())
}

struct Coefficients {
    names: Option<Vector<Text>>,
    estimates: Vec<f64>,
    errors: Vec<f64>,
    /// As it was given. Zero, like infinity, asks for the normal distribution.
    df: Value,
}

impl Coefficients {
    fn of_model(call: &mut Call) -> Result<Self> {
        let model = call.value("x")?;
        let covariance = match call.optional::<Value>("vcov.")? {
            Some(estimator) if estimator.is_function() => {
                let arguments = [args![&model], call.dots()?].concat();
                call.apply(&estimator, arguments)?
            }
            Some(matrix) => matrix,
            None => call.invoke("vcov", args![&model])?,
        };
        let covariance: Matrix = converted(covariance, "vcov.")?;
        let given = call.invoke("coef", args![&model])?;
        let all = given.coerce::<f64>()?;
        // A covariance matrix may leave out the coefficients that are NA.
        let (names, pairs): (_, Vec<(usize, usize)>) = match (given.names(), covariance.row_names())
        {
            (Some(names), Some(rows)) => {
                let pair = |(i, name)| Some((i, rows.position(name)?));
                let pairs: Vec<_> = names.iter().enumerate().filter_map(pair).collect();
                (Some(pairs.iter().map(|&(i, _)| names[i].clone()).collect()), pairs)
            }
            (names, rows) if covariance.rows == all.len() => {
                (names.or(rows), (0..all.len()).map(|i| (i, i)).collect())
            }
            _ => (None, Vec::new()),
        };
        if pairs.is_empty() || covariance.rows != covariance.columns {
            bail!("'vcov.' must be square, with a row for each coefficient");
        }
        let df = match call.optional("df")? {
            Some(df) => df,
            None if model.inherits("glm") => f64::INFINITY.into(),
            None => call.invoke("df.residual", args![&model])?.non_null().unwrap_or(0.0.into()),
        };
        Ok(Self {
            names,
            estimates: pairs.iter().map(|&(i, _)| all[i]).collect(),
            errors: pairs.iter().map(|&(_, j)| covariance.at(j, j).sqrt()).collect(),
            df,
        })
    }

    fn of_table(call: &mut Call) -> Result<Self> {
        let table: Matrix = call.arg("object")?;
        if table.columns < 2 {
            bail!("'object' must be a result of coeftest()");
        }
        Ok(Self {
            names: table.row_names(),
            estimates: table.column(0).to_vec(),
            errors: table.column(1).to_vec(),
            df: kept(call, "df")?,
        })
    }

    fn reference(&self) -> StudentT {
        StudentT { df: self.df.first().filter(|df| *df > 0.0).unwrap_or(f64::INFINITY) }
    }

    fn intervals(self, call: &mut Call) -> Result<Value> {
        let outside = (1.0 - call.arg::<f64>("level")?) / 2.0;
        let reach = self.reference().quantile(outside, Tail::UPPER);
        let limits = |reach: f64| {
            self.estimates.iter().zip(&self.errors).map(move |(b, error)| b + reach * error)
        };
        let limits: Vec<f64> = limits(-reach).chain(limits(reach)).collect();
        let percents = vec![100.0 * outside, 100.0 * (1.0 - outside)];
        let percents = args![percents, "trim" => true, "scientific" => false, "digits" => 3];
        let percents = call.invoke("format", percents)?;
        let headers = call.invoke("paste", args![percents, "%"])?.into_vector()?;
        let table = Matrix::new(limits, self.errors.len(), 2).labelled(self.names, Some(headers));
        match call.optional::<Value>("parm")? {
            Some(rows) => call.invoke("[", args![table, rows, true, "drop" => false]),
            None => Ok(table.into()),
        }
    }
}

fn tests(call: &mut Call) -> Result<Value> {
    let coefficients = Coefficients::of_model(call)?;
    let reference = coefficients.reference();
    let Coefficients { names, estimates, errors, df } = coefficients;
    let ratios: Vec<f64> = estimates.iter().zip(&errors).map(|(b, error)| b / error).collect();
    let p =
        ratios.iter().map(|&t| if t.is_nan() { NA_REAL } else { reference.two_sided(t) }).collect();
    let letter = if reference.df.is_finite() { "t" } else { "z" };
    let (ratio, chance) = (format!("{letter} value"), format!("Pr(>|{letter}|)"));
    let rows = estimates.len();
    let table = Matrix::new([estimates, errors, ratios, p].concat(), rows, 4)
        .labelled(names, labels(&["Estimate", "Std. Error", &ratio, &chance]));
    let mut table = Value::from(table)
        .with_class(&["coeftest"])
        .with_attribute("method", format!("{letter} test of coefficients"))
        .with_attribute("df", df);
    let model = call.value("x")?;
    for generic in ["nobs", "logLik"] {
        if call.session.has_method(generic.into(), &model, call.env)? {
            table = table.with_attribute(generic, call.invoke(generic, args![&model])?);
        }
    }
    Ok(if call.arg("save")? { table.with_attribute("object", model) } else { table })
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let method = x.attribute("method").unwrap_or_default();
    call.write(&format!("\n{}:\n\n", method.as_str().unwrap_or("Test of coefficients")))?;
    let arguments = [args![&x], call.dots()?].concat();
    call.invoke("printCoefmat", arguments)?;
    call.write("\n").map(|()| x)
}
