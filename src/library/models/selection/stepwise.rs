//! Stepwise selection: the one term that lowers AIC most goes out or comes in, until none does.

use super::changes::Widest;
use super::refitted::{call_with, with_change};
use super::scope::{self, Effect};
use super::single_terms::{Columns, Criterion, Origin, columns, formula_lines};
use crate::eval::{Builtin, Call, choose};
use crate::library::models::lm::anova::{anova_table, decreases};
use crate::library::models::origin::terms_of;
use crate::system::interrupt;
use crate::value::rounding::round;
use crate::value::{Arg, DataFrame, NA_REAL, Result, Text, Value, number};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "step(object, scope, scale = 0, direction = c(\"both\", \"backward\", \"forward\"), \
     trace = 1, keep = NULL, steps = 1000, k = 2, ...)",
    |call| step(call, Origin::Stats),
)
.help("Drops or adds one term at a time while AIC falls. With k = log(n) it goes by BIC.")
.example("step(lm(mpg ~ wt + drat + hp, mtcars))")];

/// Rounding must not pass for a worse fit.
const SLACK: f64 = 1e-7;

#[derive(Clone)]
struct Move {
    effect: Effect,
    dropping: bool,
}

impl Move {
    fn label(&self) -> Text {
        format!("{} {}", if self.dropping { '-' } else { '+' }, self.effect.label).into()
    }
}

struct Search {
    /// The terms that must stay, unless none may go.
    lower: Option<Vec<Effect>>,
    upper: Vec<Effect>,
    criterion: Criterion,
    trace: bool,
    test: &'static str,
    widest: Option<Widest>,
}

/// A model on the path.
struct Visit {
    change: Text,
    deviance: f64,
    residual_df: f64,
    score: f64,
    kept: Value,
}

impl Search {
    fn from_call(call: &mut Call, fit: &Value, origin: Origin) -> Result<Self> {
        let (model, direction) = (terms_of(call, fit)?, call.choice("direction")?);
        let (lower, upper) = match call.optional::<Value>("scope")? {
            None if call.supplied("direction") => (Vec::new(), scope::listed(&model)),
            None => (Vec::new(), Vec::new()),
            Some(ends @ Value::List(_)) if !ends.is_object() => {
                let end = |name: &str| scope::read(call, &model, &ends.field(name).into());
                (end("lower")?, end("upper")?)
            }
            Some(upper) => (Vec::new(), scope::read(call, &model, &upper)?),
        };
        let tests = ["none", "Chisq", "F", "LRT", "Rao"];
        Ok(Self {
            lower: (direction != "forward").then_some(lower),
            upper: if direction == "backward" { Vec::new() } else { upper },
            criterion: Criterion::from_call(call, origin)?,
            trace: call.arg("trace")?,
            test: call
                .dot::<String>("test")?
                .map_or(Ok("none"), |test| choose(&test, &tests).map(|i| tests[i]))?,
            widest: None,
        })
    }

    /// The best move from `fit`, unless staying is.
    fn best_move(&mut self, call: &mut Call, fit: &Value) -> Result<Option<Move>> {
        let model = scope::listed(&terms_of(call, fit)?);
        let leaving =
            self.lower.as_ref().map(|lower| scope::droppable(&model, lower)).transpose()?;
        let sides =
            [(true, leaving.unwrap_or_default()), (false, scope::addable(&model, &self.upper)?)];
        let (mut moves, mut table): (_, Columns) = (vec![None], Vec::new());
        for (dropping, effects) in sides.into_iter().filter(|(_, effects)| !effects.is_empty()) {
            let part = columns(
                call,
                fit,
                (&effects, dropping),
                self.criterion,
                self.test,
                &mut self.widest,
            )?;
            if let Some(idle) =
                part[0].1[1..].iter().rposition(|&df| df == 0.0).filter(|_| dropping)
            {
                return Ok(Some(Move { effect: effects[idle].clone(), dropping }));
            }
            if table.is_empty() {
                table = part;
            } else {
                table.iter_mut().zip(part).for_each(|((_, all), (_, more))| all.extend(&more[1..]));
            }
            moves.extend(effects.into_iter().map(|effect| Some(Move { effect, dropping })));
        }
        let Some((_, scores)) = table.iter().find(|(name, _)| *name == self.criterion.name(fit))
        else {
            return Ok(None);
        };
        let mut ranking: Vec<usize> = (0..moves.len()).filter(|&i| table[0].1[i] != 0.0).collect();
        ranking.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        if self.trace {
            let ranked = table
                .iter()
                .map(|(name, numbers)| (*name, ranking.iter().map(|&i| numbers[i]).collect()));
            let labels =
                ranking.iter().map(|&i| moves[i].as_ref().map_or("<none>".into(), Move::label));
            let table = anova_table(ranked.collect(), labels.collect(), Vec::new());
            let is_plain = fit.inherits("multinom");
            call.print(&if is_plain { table.with_class(&["data.frame"]) } else { table })?;
        }
        Ok(moves.swap_remove(ranking[0]))
    }

    fn announce(&self, call: &mut Call, fit: &Value, title: &str) -> Result<f64> {
        let score = self.criterion.of_fit(call, fit)?.1;
        if self.trace {
            let shown = number::spell(round(score, 2.0), call.style().digits);
            call.write(&format!(
                "{title}:  AIC={shown}\n{}\n\n",
                formula_lines(call, fit)?.join("\n")
            ))?;
        }
        Ok(score)
    }
}

impl Visit {
    fn new(call: &mut Call, fit: &Value, change: Text, score: f64) -> Result<Self> {
        let deviance = call.invoke("deviance", args![fit])?.first().unwrap_or(NA_REAL);
        let kept = call.optional::<Value>("keep")?.map(|keep| call.apply(&keep, args![fit, score]));
        Ok(Self {
            change,
            deviance,
            residual_df: call.invoke("df.residual", args![fit])?.first().unwrap_or(NA_REAL),
            score,
            kept: kept.transpose()?.into(),
        })
    }
}

pub fn step(call: &mut Call, origin: Origin) -> Result<Value> {
    let mut fit = call.value("object")?;
    let (mut search, formula) =
        (Search::from_call(call, &fit, origin)?, terms_of(call, &fit)?.formula);
    let initial = formula_lines(call, &fit)?;
    match search.criterion.of_fit(call, &fit)?.1 {
        f64::NEG_INFINITY => {
            bail!("AIC is -infinity for this model, so '{}' cannot proceed", call.name())
        }
        score if score.is_nan() => {
            bail!("AIC is not defined for this model, so '{}' cannot proceed", call.name())
        }
        _ => {}
    }
    fit.set_field("call", call_with(&fit, formula)?)?;
    fit.set_field("formula", fit.field("terms").cloned())?;
    let mut score = search.announce(call, &fit, "Start")?;
    let mut path = vec![Visit::new(call, &fit, Text::default(), score)?];
    for _ in 0..call.arg::<f64>("steps")? as usize {
        interrupt::poll()?;
        let Some(change) = search.best_move(call, &fit)? else { break };
        fit = with_change(call, &fit, &change.effect, change.dropping)?;
        let before = std::mem::replace(&mut score, search.announce(call, &fit, "\nStep")?);
        if score >= before + SLACK {
            break;
        }
        path.push(Visit::new(call, &fit, change.label(), score)?);
    }
    if call.optional::<Value>("keep")?.is_some() {
        let kept = path
            .iter()
            .map(|visit| visit.kept.coerce::<Value>().map(Arg::positional))
            .collect::<Result<_>>()?;
        fit.set_field("keep", call.invoke("cbind", kept)?)?;
    }
    let heading = [
        vec!["Stepwise Model Path \nAnalysis of Deviance Table".into(), "\nInitial Model:".into()],
        initial,
        vec!["\nFinal Model:".into()],
        formula_lines(call, &fit)?,
        vec!["\n".into()],
    ];
    let table = path_table(&path, search.criterion.name(&fit), origin == Origin::Mass);
    fit.set_field("anova", table.with_attribute("heading", Value::texts(heading.concat())))?;
    Ok(fit)
}

fn path_table(path: &[Visit], criterion: &str, as_in_mass: bool) -> Value {
    let (deviances, df): (Vec<f64>, Vec<f64>) =
        path.iter().map(|visit| (visit.deviance, visit.residual_df)).unzip();
    let steps: Value = path.iter().map(|visit| visit.change.clone()).collect();
    let freed = |fall: f64| if as_in_mass || fall.is_nan() { fall.abs() } else { 0.0 - fall };
    let table = Value::from(DataFrame::from_columns([
        ("Step", if as_in_mass { steps } else { steps.with_class(&["AsIs"]) }),
        ("Df", decreases(&df).into_iter().map(freed).collect()),
        (
            "Deviance",
            decreases(&deviances)
                .into_iter()
                .zip(decreases(&df))
                .map(|(fall, df)| if df == 0.0 { 0.0 } else { fall.abs() })
                .collect(),
        ),
        ("Resid. Df", df.into()),
        ("Resid. Dev", deviances.into()),
        (criterion, path.iter().map(|visit| visit.score).collect()),
    ]));
    if as_in_mass { table.with_class(&["Anova", "data.frame"]) } else { table }
}
