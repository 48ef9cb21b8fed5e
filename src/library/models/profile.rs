//! Confidence intervals read from a profile: the signed root of the rise in deviance as one
//! parameter is held at values around its estimate.

use super::components::entries;
use crate::eval::{Builtin, Call};
use crate::stats::interpolation::{Ends, Hermite, evenly_spaced, linear, spline_slopes};
use crate::value::subscript::{self, Positions, out_of_bounds};
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("profile(fitted, ...)")
        .help("How the deviance of a glm or nls fit rises as each parameter leaves its estimate.")
        .example("profile(glm(am ~ wt, binomial, mtcars))$wt"),
    Builtin::new("plot.profile(x, ...)", plot).invisible(),
];

pub struct Profile {
    /// The position of the parameter that is held.
    held: usize,
    /// All the parameters, with the signed root there.
    points: Vec<(Vec<f64>, f64)>,
}

impl Profile {
    pub fn around(estimates: &[f64], held: usize) -> Self {
        Self { held, points: vec![(estimates.to_vec(), 0.0)] }
    }

    pub fn add(&mut self, parameters: Vec<f64>, root: f64) {
        let place = self.points.partition_point(|(own, _)| own[self.held] < parameters[self.held]);
        self.points.insert(place, (parameters, root));
    }

    /// Steps away from the estimate on each side until the root passes `reach`. `excess` gives
    /// the scaled rise in deviance at a value and the best of the other parameters there, and is
    /// told whether that value begins a side.
    pub fn walk(
        (estimates, j): (&[f64], usize),
        standard_error: f64,
        reach: f64,
        mut excess: impl FnMut(f64, bool) -> Result<(f64, Vec<f64>)>,
    ) -> Result<Self> {
        /// About five are expected to be needed.
        const MOST_STEPS: usize = 9;
        let (mut profile, step) = (Self::around(estimates, j), reach / 5.0 * standard_error);
        for side in [-1.0, 1.0].into_iter().filter(|_| step.is_finite()) {
            for count in 1..=MOST_STEPS {
                let held = estimates[j] + side * count as f64 * step;
                let (excess, mut parameters) = excess(held, count == 1)?;
                parameters.insert(j, held);
                if excess < -1e-3 {
                    bail!(
                        "profiling has found a better solution, so original fit had not converged"
                    );
                }
                profile.add(parameters, side * excess.max(0.0).sqrt());
                if excess >= reach * reach {
                    break;
                }
            }
        }
        Ok(profile)
    }

    /// Where the root is -`critical` and `critical`, or NA if it does not get so far. As in R, the
    /// profile is a spline sampled at three times as many points, with straight lines between.
    fn crossings(mut self, critical: f64) -> [f64; 2] {
        self.points.dedup_by(|a, b| a.0[self.held] == b.0[self.held]);
        let (x, y): (Vec<f64>, Vec<f64>) =
            self.points.iter().map(|(at, root)| (at[self.held], root)).unzip();
        let [first, .., last] = x[..] else { return [NA_REAL; 2] };
        let slopes = spline_slopes(&x, &y, Ends::Cubic);
        let spline = Hermite { x: &x, y: &y, slopes: &slopes, ends: Ends::Cubic };
        let grid = evenly_spaced(first, last, 3 * x.len());
        let mut inverse: Vec<(f64, f64)> =
            grid.into_iter().map(|at| (spline.at(at, 0), at)).collect();
        inverse.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (roots, values): (Vec<f64>, Vec<f64>) = inverse.into_iter().unzip();
        let reached = roots[0]..=roots[roots.len() - 1];
        [-critical, critical].map(|root| {
            if reached.contains(&root) { linear(&roots, &values, root) } else { NA_REAL }
        })
    }
}

/// The profile of the parameter at a position, if it was estimated.
pub type Profiler<'a> = dyn FnMut(&mut Call, usize) -> Result<Option<Profile>> + 'a;

fn chosen(call: &mut Call, argument: &str, names: &Vector<Text>) -> Result<Positions> {
    let wanted = call.optional(argument)?.unwrap_or(Value::Missing);
    let chosen = subscript::resolve(&wanted, names.len(), Some(names))?;
    if chosen.iter().any(|j| j >= names.len()) {
        return Err(out_of_bounds());
    }
    Ok(chosen)
}

/// What `profile` gives for the parameters that its `which` chooses. `estimated` names those in
/// each point, and `header` the roots.
pub fn tables(
    call: &mut Call,
    (names, estimated): (&Vector<Text>, Option<Vector<Text>>),
    (class, header): (&str, &str),
    profile: &mut Profiler,
) -> Result<Value> {
    let mut tables = Vec::new();
    for j in chosen(call, "which", names)?.iter() {
        let Some(Profile { points, .. }) = profile(call, j)? else { continue };
        let values = DMatrix::from_fn(points.len(), points[0].0.len(), |i, k| points[i].0[k]);
        let roots = points.iter().map(|point| point.1).collect();
        let values = Matrix::from(values).labelled(None, estimated.clone());
        let headers = vec![header.into(), "par.vals".into()].into();
        tables.push((
            names[j].clone(),
            DataFrame::new(headers, vec![roots, values.into()], points.len()).into(),
        ));
    }
    let fit = call.value("fitted")?;
    let summary = call.invoke("summary", args![&fit])?;
    let tables = Value::record(tables).with_attribute("original.fit", fit);
    Ok(tables.with_attribute("summary", summary).with_class(&[class, "profile"]))
}

/// The signed root against each parameter, which is a straight line where Wald intervals are good.
fn plot(call: &mut Call) -> Result<Value> {
    for (name, table) in entries(&call.value("x")?) {
        let values =
            call.invoke("[", args![table.field("par.vals"), Value::Missing, name.clone()])?;
        let labels = args!["type" => "b", "xlab" => name, "ylab" => "tau"];
        let given = [args![values, table.element(0)], labels, call.dots()?].concat();
        call.invoke("plot", given)?;
    }
    Ok(Value::Null)
}

/// What `confint` gives for the parameters that its `parm` chooses.
pub fn intervals(
    call: &mut Call,
    names: &Vector<Text>,
    critical: f64,
    headers: Vector<Text>,
    profile: &mut Profiler,
) -> Result<Value> {
    let chosen = chosen(call, "parm", names)?;
    call.invoke("message", args!["Waiting for profiling to be done..."])?;
    let mut ends = vec![NA_REAL; 2 * chosen.len()];
    for (row, j) in chosen.iter().enumerate() {
        if let Some(profile) = profile(call, j)? {
            [ends[row], ends[chosen.len() + row]] = profile.crossings(critical);
        }
    }
    Ok(match chosen.len() {
        1 => Value::from(ends).with_names(Some(headers)),
        rows => {
            Matrix::new(ends, rows, 2).labelled(Some(chosen.gather(names)), Some(headers)).into()
        }
    })
}
