//! What a variable such as `poly(x, 3)` or `I(x - mean(x))` needs to know of a whole column. Each
//! takes a pass over the stream, and is then written into the variable's code.

use super::frames::{MOST_LEVELS, not_by_row, too_many_levels};
use crate::eval::{Call, converted};
use crate::formula::code::{builtin_called, is_opaque, map_operands, written_out};
use crate::formula::update::names_in;
use crate::formula::{RowCheck, Shape};
use crate::library::io::Stream;
use crate::library::models::lm::regression::not_finite;
use crate::library::models::polynomials::Basis;
use crate::linalg::design::{Design, Part};
use crate::linalg::least_squares::{Problem, Reduction, TOLERANCE};
use crate::print::deparse::one_line;
use crate::stats::moments::Moments;
use crate::value::combine::concatenate;
use crate::value::group::Groups;
use crate::value::order::{Direction, order};
use crate::value::{Argument, Env, Factor, Kind, Language, NA_REAL, Result, Value, Vector};
use crate::{bail, error};

pub struct Learner<'a> {
    stream: &'a mut Stream,
    /// Where names that are not columns are found.
    env: Env,
    moments: Vec<(Value, Moments)>,
}

impl<'a> Learner<'a> {
    pub fn new(stream: &'a mut Stream, env: Env) -> Self {
        Self { stream, env, moments: Vec::new() }
    }

    /// The positions of the stream's columns that any of `code` names.
    pub fn columns_in<'c>(&self, code: impl IntoIterator<Item = &'c Value>) -> Vec<usize> {
        let (named, names): (Vec<_>, _) =
            (code.into_iter().flat_map(names_in).collect(), &self.stream.names);
        (0..names.len()).filter(|&i| named.iter().any(|name| names[i] == *name.name())).collect()
    }

    /// Code that gives in any block what `code` would give in the whole, or else an error.
    pub fn frozen(&mut self, call: &mut Call, code: &Value) -> Result<Value> {
        let spelled_out = written_out(call.session, code, &self.env)?;
        let frozen = match spelled_out.as_language() {
            // A plain factor can gather its levels while it is fitted.
            Some(outer)
                if outer.arguments.len() == 1 && makes_factor(self.name_of(call, outer)?) =>
            {
                map_operands(outer, &mut |part| self.with_constants(call, part))?
            }
            _ => self.with_constants(call, &spelled_out)?,
        };
        self.check_by_row(call, &frozen, code).map(|()| frozen)
    }

    fn is_constant(&self, code: &Value) -> bool {
        // The function may be made from a column, as in ecdf(x)(2).
        let function = code.as_language().map(|outer| &outer.function);
        let maker = function.filter(|function| function.as_language().is_some());
        self.columns_in([code].into_iter().chain(maker)).is_empty()
    }

    fn name_of(&self, call: &mut Call, code: &Language) -> Result<&'static str> {
        builtin_called(call.session, code, &self.env)
    }

    /// `written` is what the user wrote, of which `code` was made.
    fn check_by_row(&self, call: &mut Call, code: &Value, written: &Value) -> Result<()> {
        // Every name that is left is a column.
        let variable = &|_| Some(Shape::ByRow);
        match (RowCheck { session: call.session, env: &self.env, variable }).term(code)? {
            Shape::Tangled(_) => Err(not_by_row(&one_line(written))),
            _ => Ok(()),
        }
    }

    /// `code` with a value for each part that does not vary by row.
    fn with_constants(&mut self, call: &mut Call, code: &Value) -> Result<Value> {
        if code.is_missing() {
            return Ok(Value::Missing);
        } else if self.is_constant(code) {
            return call.session.eval(code, &self.env);
        }
        let Some(written) = code.as_language().filter(|it| !is_opaque(it)) else {
            return Ok(code.clone());
        };
        let name = self.name_of(call, written)?;
        if let ("C", Some(factor)) = (name, written.operand(0)) {
            // Its other arguments are read as they are written.
            let mut coded = Language::clone(written);
            coded.arguments[0].value = self.with_constants(call, factor)?;
            return Ok(coded.into());
        }
        let simpler = map_operands(written, &mut |part| self.with_constants(call, part))?;
        let Some(outer) = simpler.as_language() else { return Ok(simpler) };
        match name {
            // All that it read of the rows were summaries.
            _ if self.is_constant(&simpler) => call.session.eval(&simpler, &self.env),
            "length" | "mean" | "sum" | "var" | "sd" | "min" | "max" | "range" => {
                self.summary(call, outer, name)
            }
            "scale" => self.scale(call, outer),
            "poly" | "polym" => self.polynomials(call, outer),
            "ns" | "bs" => self.spline(call, outer),
            _ if makes_factor(name) && argument(outer, "levels", 1).is_none() => {
                self.with_levels(call, outer, name)
            }
            _ => Ok(simpler),
        }
    }

    /// Shows `visit` the value of `code` in each block.
    fn fold<T: Clone>(
        &mut self,
        call: &mut Call,
        code: &Value,
        start: T,
        visit: impl Fn(&mut T, Value) -> Result<()>,
    ) -> Result<T> {
        self.check_by_row(call, code, code)?;
        let (wanted, env) = (self.columns_in([code]), &self.env);
        self.stream.fold(call, &wanted, start, &mut |call, state, block| {
            let (rows, scope) = (block.rows(), call.data_env(&block.into(), env)?);
            let column = call.session.eval(code, &scope)?;
            if column.len() != rows {
                bail!("{} must have one value for each row of the stream", one_line(code));
            }
            visit(state, column)
        })
    }

    fn moments(&mut self, call: &mut Call, code: &Value) -> Result<Moments> {
        if let Some((_, known)) = self.moments.iter().find(|(of, _)| of.identical(code)) {
            return Ok(*known);
        }
        let moments = self.fold(call, code, Moments::default(), |moments, column| {
            if !column.is_number_like() || column.is_object() {
                bail!("{} must be plain numbers", one_line(code));
            }
            moments.add(&column.into_vector::<f64>()?);
            Ok(())
        })?;
        self.moments.push((code.clone(), moments));
        Ok(moments)
    }

    /// The value of an argument, given by name or at `position` among those without names.
    fn setting(
        &self,
        call: &mut Call,
        of: &Language,
        name: &str,
        position: usize,
    ) -> Result<Option<Value>> {
        argument(of, name, position).map(|code| call.session.eval(code, &self.env)).transpose()
    }

    fn summary(&mut self, call: &mut Call, summary: &Language, name: &str) -> Result<Value> {
        let refused = || not_by_row(&one_line(&summary.clone().into()));
        let removes_missing = self.setting(call, summary, "na.rm", usize::MAX)?;
        let is_plain = summary.arguments.len() == 1 + usize::from(removes_missing.is_some());
        let x = argument(summary, "x", 0).filter(|_| is_plain).ok_or_else(refused)?;
        let statistic: fn(&Moments) -> Vec<f64> = match name {
            "length" => return Ok(self.moments(call, x).map(|it| it.count + it.missing)?.into()),
            "mean" => |it| vec![it.mean()],
            "sum" => |it| vec![it.sum.value()],
            "var" => |it| vec![it.variance_about(it.mean())],
            "sd" => |it| vec![it.variance_about(it.mean()).sqrt()],
            "min" => |it| vec![it.least],
            "max" => |it| vec![it.greatest],
            "range" => |it| vec![it.least, it.greatest],
            _ => return Err(refused()),
        };
        let moments = self.moments(call, x)?;
        let is_known = moments.missing == 0.0 || removes_missing.is_some_and(|it| it.is_true());
        Ok(statistic(&moments).into_iter().map(|x| if is_known { x } else { NA_REAL }).collect())
    }

    fn scale(&mut self, call: &mut Call, scale: &Language) -> Result<Value> {
        let x = data_of(scale)?;
        let mut settle = |name: &str, position, learn: &dyn Fn(Moments) -> f64| match self
            .setting(call, scale, name, position)?
        {
            Some(given) if given.kind() != Kind::Logical || !given.is_true() => Ok(given),
            _ => self.moments(call, x).map(|moments| learn(moments).into()),
        };
        let centre: Value = settle("center", 1, &|it| it.mean())?;
        let origin = centre.first().unwrap_or(0.0);
        let spread = settle("scale", 2, &|it| it.variance_about(origin).sqrt())?;
        let arguments = vec![
            Argument::positional(x),
            Argument::named("center", centre),
            Argument::named("scale", spread),
        ];
        Ok(Language::new(&scale.function, arguments).into())
    }

    fn spline(&mut self, call: &mut Call, spline: &Language) -> Result<Value> {
        if argument(spline, "df", 1).is_some() && spline.argument_named("knots").is_none() {
            return Err(error!(
                "the knots of {} are quantiles, which need all the rows at once",
                one_line(&spline.clone().into())
            )
            .hint("for a stream, give knots = in place of df"));
        } else if spline.argument_named("Boundary.knots").is_some() {
            return Ok(spline.clone().into());
        }
        let Moments { least, greatest, .. } = self.moments(call, data_of(spline)?)?;
        Ok(with_argument(spline, "Boundary.knots", vec![least, greatest].into()))
    }

    fn polynomials(&mut self, call: &mut Call, poly: &Language) -> Result<Value> {
        let is_raw = self.setting(call, poly, "raw", usize::MAX)?.is_some_and(|raw| raw.is_true());
        if is_raw || poly.argument_named("coefs").is_some() {
            return Ok(poly.clone().into());
        }
        let variables: Vec<&Value> =
            poly.operands().filter(|&code| !self.columns_in([code]).is_empty()).collect();
        let degree = self.setting(call, poly, "degree", variables.len())?;
        let degree: usize = converted(degree.unwrap_or(1.into()), "degree")?;
        let coefs = variables.into_iter().map(|x| Ok(self.basis(call, x, degree)?.to_value()));
        let coefs = match coefs.collect::<Result<Vec<_>>>()? {
            mut only if only.len() == 1 => only.remove(0),
            several => Value::list(several),
        };
        Ok(with_argument(poly, "coefs", coefs))
    }

    fn basis(&mut self, call: &mut Call, x: &Value, degree: usize) -> Result<Basis> {
        let moments = self.moments(call, x)?;
        Basis::check_points(
            moments.missing == 0.0 && moments.mean().is_finite(),
            moments.count as usize,
            degree,
        )?;
        let (centre, unit) =
            (moments.mean(), moments.variance_about(moments.mean()).sqrt().max(f64::MIN_POSITIVE));
        let reduction = self.fold(call, x, None, |reduction: &mut Option<Reduction>, column| {
            let x: Vector<f64> = column.into_vector()?;
            let standard: Vec<f64> = x.iter().map(|x| (x - centre) / unit).collect();
            let power = |k| vec![Part::Numbers(&standard); k];
            let design = &Design { rows: x.len(), columns: (0..=degree).map(power).collect() };
            let batch = Problem {
                design,
                intercept: true,
                responses: &[],
                weights: None,
                tolerance: TOLERANCE,
            };
            reduction
                .get_or_insert_with(|| Reduction::new(&batch))
                .add(&batch)
                .map_err(|cause| not_finite(cause, &[]))
        })?;
        let powers =
            reduction.map(|reduction| reduction.triangle().unshifted()).unwrap_or_default();
        Basis::check_points(true, powers.nrows(), degree)?;
        Ok(Basis::of_powers(&powers, centre, unit))
    }

    /// Names the levels in a call that would take them from the values that it sees.
    fn with_levels(&mut self, call: &mut Call, factor: &Language, name: &str) -> Result<Value> {
        let levels = match self.distinct(call, data_of(factor)?)? {
            // NA stays among them, for `exclude` to decide on.
            Some(distinct) => distinct.gather(&order(&distinct, Direction::default())?.into()),
            None => return Ok(factor.clone().into()),
        };
        let mut factor = factor.clone();
        if name == "as.factor" {
            factor.function = Value::symbol("factor");
        }
        Ok(with_argument(&factor, "levels", levels))
    }

    /// The values that `code` takes, unless it is a factor and so has its levels already.
    fn distinct(&mut self, call: &mut Call, code: &Value) -> Result<Option<Value>> {
        self.fold(call, code, Some(Value::Null), |seen, column| {
            let Some(before) = seen.take().filter(|_| !Factor::is(&column)) else { return Ok(()) };
            let all = concatenate([&before, &column])?;
            match Groups::of(&all)?.firsts {
                firsts if firsts.len() > MOST_LEVELS => {
                    return Err(too_many_levels(&one_line(code)));
                }
                firsts => *seen = Some(all.gather(&firsts.into())),
            }
            Ok(())
        })
    }
}

fn makes_factor(name: &str) -> bool {
    matches!(name, "factor" | "as.factor" | "ordered")
}

fn argument<'c>(call: &'c Language, name: &str, position: usize) -> Option<&'c Value> {
    let mut unnamed = call.arguments.iter().filter(|argument| argument.name.is_none());
    call.argument_named(name).or_else(|| unnamed.nth(position).map(|argument| &argument.value))
}

fn data_of(call: &Language) -> Result<&Value> {
    argument(call, "x", 0).ok_or_else(|| error!("argument \"x\" is missing, with no default"))
}

fn with_argument(call: &Language, name: &str, value: Value) -> Value {
    let mut longer = call.clone();
    longer.arguments.push(Argument::named(name, value));
    longer.into()
}
