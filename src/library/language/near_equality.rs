//! `all.equal`: whether two values are the same but for rounding, and if not, how they differ.

use super::environments::variables_of;
use super::types::mode_of;
use crate::eval::{Builtin, Call};
use crate::linalg::sum::sum;
use crate::print::deparse::one_line;
use crate::system::{interrupt, with_stack};
use crate::value::order::collate;
use crate::value::{Arg, Element, Env, Factor, Kind, Result, Text, Value, Vector, number, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("all.equal(target, current, ...)")
        .help("TRUE if two values are equal but for rounding; else a report of how they differ.")
        .example("all.equal(0.1 + 0.2, 0.3)"),
    Builtin::new(
        "all.equal.default(target, current, tolerance = 1.490116119384765625e-8, scale = NULL, \
         countEQ = FALSE, formatFUN, ..., check.attributes = TRUE, check.names = TRUE, \
         check.class = TRUE, use.names = TRUE, check.environment = TRUE, giveErr = FALSE)",
        all_equal,
    )
    .unsupported(&["formatFUN"]),
];

/// Each way in which two values differ.
type Findings = Vec<String>;

struct Comparer<'a, 'call> {
    call: &'a mut Call<'call>,
    tolerance: f64,
    scale: Option<Vector<f64>>,
    count_equal: bool,
    attributes: bool,
    names: bool,
    class: bool,
    label_by_name: bool,
    environments: bool,
    /// The pairs being compared, since an environment can hold itself.
    entered: Vec<(Env, Env)>,
}

fn all_equal(call: &mut Call) -> Result<Value> {
    let (target, current) = (call.value("target")?, call.value("current")?);
    if !call.value("tolerance")?.is_numeric() {
        bail!("'tolerance' should be numeric");
    }
    let mut comparer = Comparer {
        tolerance: call.arg("tolerance")?,
        scale: call.optional("scale")?,
        count_equal: call.arg("countEQ")?,
        attributes: call.arg("check.attributes")?,
        names: call.arg("check.names")?,
        class: call.arg("check.class")?,
        label_by_name: call.arg("use.names")?,
        environments: call.arg("check.environment")?,
        entered: Vec::new(),
        call,
    };
    let findings = comparer.by_type(&target, &current)?;
    let verdict = if findings.is_empty() { true.into() } else { Value::texts(findings) };
    if comparer.call.arg::<bool>("giveErr")?
        && target.is_numeric()
        && current.is_numeric()
        && target.len() == current.len()
        && let Some((kind, error)) =
            comparer.difference(&target.coerce::<f64>()?, &current.coerce::<f64>()?)
    {
        return Ok(verdict.with_attribute("err", error).with_attribute("what", kind));
    }
    Ok(verdict)
}

impl Comparer<'_, '_> {
    /// Compares two parts of larger values, by the user's method if there is one.
    fn parts(&mut self, target: &Value, current: &Value) -> Result<Findings> {
        interrupt::poll()?;
        if !self.call.session.has_method("all.equal".into(), target, self.call.env)? {
            return with_stack(|| self.by_type(target, current));
        }
        let is_setting =
            |arg: &&Arg| arg.name.is_some_and(|name| !matches!(name.name(), "target" | "current"));
        let settings = self.call.all_args().iter().filter(is_setting).cloned();
        let args = args![target, current].into_iter().chain(settings).collect();
        let report = self.call.invoke("all.equal", args)?;
        Ok(report.elements::<Text>().unwrap_or_default().iter().map(Text::to_string).collect())
    }

    fn by_type(&mut self, target: &Value, current: &Value) -> Result<Findings> {
        match (target, current) {
            (Value::Null, Value::Null) => Ok(Findings::new()),
            (Value::Null, _) => Ok(vec![classes_differ(target, current)]),
            (Value::Environment(a), Value::Environment(b)) => self.variables(a, b),
            (Value::Environment(_), _) => Ok(vec!["'current' is not an environment".into()]),
            (Value::Closure(a), Value::Closure(b)) if self.environments => {
                Ok([code(target, current), self.variables(&a.env, &b.env)?].concat())
            }
            _ if target.inherits("formula") => Ok(formulas(target, current)),
            _ if target.kind() == Kind::Other => Ok(code(target, current)),
            _ if Factor::is(target) => self.factors(target, current),
            _ if target.kind() == Kind::List => self.lists(target, current),
            _ => self.atomic(target, current),
        }
    }

    /// How the modes, lengths, names and other attributes differ.
    fn outlines(&mut self, target: &Value, current: &Value) -> Result<Findings> {
        let mut findings = Findings::new();
        if !self.attributes {
            return Ok(findings);
        }
        if mode_of(target) != mode_of(current) {
            findings.push(format!("Modes: {}, {}", mode_of(target), mode_of(current)));
        }
        if target.len() != current.len() {
            findings.push(format!("Lengths: {}, {}", target.len(), current.len()));
        }
        match (target.names(), current.names()) {
            _ if !self.names => {}
            (Some(a), Some(b)) => findings.extend(prefixed("Names: ", strings(&a, &b))),
            (Some(_), None) => findings.push("names for target but not for current".into()),
            (None, Some(_)) => findings.push("names for current but not for target".into()),
            (None, None) => {}
        }
        let inner = self.parts(&other_attributes(target), &other_attributes(current))?;
        findings.extend(inner.iter().map(|finding| format!("Attributes: < {finding} >")));
        Ok(findings)
    }

    fn atomic(&mut self, target: &Value, current: &Value) -> Result<Findings> {
        let mut findings = self.outlines(target, current)?;
        let comparable =
            current.is_atomic() && (target.kind() == Kind::Text) == (current.kind() == Kind::Text);
        if !comparable || self.class && data_class(target) != data_class(current) {
            findings.push(classes_differ(target, current));
            return Ok(findings);
        }
        findings.retain(|finding| !finding.contains("Lengths") || target.len() == current.len());
        findings.extend(match target.kind() {
            Kind::Text => strings(&target.coerce()?, &current.coerce()?),
            Kind::Logical => mismatches(&target.coerce::<i32>()?, &current.coerce()?, false),
            _ => self.numbers(&target.coerce()?, &current.coerce()?).into_iter().collect(),
        });
        Ok(findings)
    }

    fn numbers(&self, target: &[f64], current: &[f64]) -> Option<String> {
        if target.len() != current.len() {
            return Some(format!("Numeric: lengths ({}, {}) differ", target.len(), current.len()));
        } else if let Some(finding) = missing_differ(target, current) {
            return Some(finding);
        }
        let (kind, error) = self.difference(target, current)?;
        let digits = self.call.style().digits;
        (error.is_nan() || error > self.tolerance)
            .then(|| format!("Mean {kind} difference: {}", number::spell(error, digits)))
    }

    /// How it was measured, and its mean size. `None` if there is no difference at all.
    fn difference(&self, target: &[f64], current: &[f64]) -> Option<(&'static str, f64)> {
        let unequal =
            || (0..target.len()).filter(|&i| !target[i].is_nan() && target[i] != current[i]);
        let counted = || {
            (0..target.len())
                .filter(|&i| !target[i].is_nan() && (self.count_equal || target[i] != current[i]))
        };
        let count = counted().count();
        let mean = |term: &dyn Fn(usize) -> f64| {
            sum(&counted().map(term).collect::<Vec<_>>()) / count as f64
        };
        unequal().next()?;
        let gap =
            |i: usize| if target[i] == current[i] { 0.0 } else { (target[i] - current[i]).abs() };
        Some(match (&self.scale, mean(&|i| target[i].abs())) {
            (Some(scale), _) if scale.iter().all(|unit| (unit - 1.0).abs() < 1e-7) => {
                ("absolute", mean(&gap))
            }
            (Some(scale), _) => ("scaled", mean(&|i| gap(i) / scale.cycled(i))),
            (None, size) if size.is_finite() && size > self.tolerance => {
                ("relative", mean(&gap) / size)
            }
            (None, _) => ("absolute", mean(&gap)),
        })
    }

    fn factors(&mut self, target: &Value, current: &Value) -> Result<Findings> {
        let (Some(a), Some(b)) = (Factor::view(target), Factor::view(current)) else {
            return Ok(vec!["'current' is not a factor".into()]);
        };
        let (a, b) = (a.labels(), b.labels());
        let mut findings = self.outlines(target, current)?;
        match a.iter().zip(&b).filter(|(a, b)| a.is_na() != b.is_na()).count() {
            0 => findings.extend(strings(&a, &b)),
            1 => findings.push("1 NA mismatch".into()),
            count => findings.push(format!("{count} NA mismatches")),
        }
        Ok(findings)
    }

    fn lists(&mut self, target: &Value, current: &Value) -> Result<Findings> {
        let mut findings = self.outlines(target, current)?;
        if matches!(current.kind(), Kind::Null | Kind::Other) {
            findings.push("current is not list-like".into());
            return Ok(findings);
        }
        let shared = target.len().min(current.len());
        if target.len() != current.len() {
            findings.retain(|finding| !finding.contains("Lengths"));
            findings.push(format!("Length mismatch: comparison on first {shared} components"));
        }
        let names = target.names().zip(current.names()).filter(|_| self.label_by_name);
        for i in 0..shared {
            let part = |list: &Value| list.element(i).unwrap_or_default();
            let label = match &names {
                Some((a, b)) if a.at(i) == b.at(i) => format!("Component “{}”: ", a.cycled(i)),
                _ => format!("Component {}: ", i + 1),
            };
            findings.extend(prefixed(&label, self.parts(&part(target), &part(current))?));
        }
        Ok(findings)
    }

    fn variables(&mut self, target: &Env, current: &Env) -> Result<Findings> {
        let pair = (target.clone(), current.clone());
        if target == current || self.entered.contains(&pair) {
            return Ok(Findings::new());
        }
        self.entered.push(pair);
        let mut contents = |env: &Env| {
            let variable =
                |name| Ok((name, self.call.session.force(env.get(name).unwrap_or_default())?));
            variables_of(env, true, true).into_iter().map(variable).collect::<Result<Vec<_>>>()
        };
        let (target, current) =
            (Value::record(contents(target)?), Value::record(contents(current)?));
        self.lists(&target, &current)
    }
}

fn prefixed(prefix: &str, findings: Findings) -> impl Iterator<Item = String> {
    findings.into_iter().map(move |finding| format!("{prefix}{finding}"))
}

/// The attributes but names, as a list in order of name; NULL if there are none.
fn other_attributes(x: &Value) -> Value {
    let mut others: Vec<_> =
        x.attributes().iter().filter(|(name, _)| *name != sym::NAMES).collect();
    others.sort_by(|a, b| collate(a.0.name(), b.0.name()));
    let list = Value::record(others.into_iter().map(|(name, value)| (name, value.clone())));
    if list.is_empty() { Value::Null } else { list }
}

/// R's `data.class`.
pub fn data_class(x: &Value) -> Text {
    if x.is_object() || x.dim().is_some() { x.class().cycled(0) } else { mode_of(x).into() }
}

fn classes_differ(target: &Value, current: &Value) -> String {
    format!("target is {}, current is {}", data_class(target), data_class(current))
}

fn missing_differ<T: Element>(target: &[T], current: &[T]) -> Option<String> {
    let count = |elements: &[T]| elements.iter().filter(|x| x.is_na()).count();
    target.iter().zip(current).any(|(a, b)| a.is_na() != b.is_na()).then(|| {
        format!("'is.NA' value mismatch: {} in current {} in target", count(current), count(target))
    })
}

fn strings(target: &[Text], current: &[Text]) -> Findings {
    mismatches(target, current, true)
}

/// The differences between vectors whose elements are either equal or not.
fn mismatches<T: Element + PartialEq>(target: &[T], current: &[T], are_strings: bool) -> Findings {
    let mut findings = Findings::new();
    let (a, b) = (target.len(), current.len());
    let shared = a.min(b);
    if a != b {
        findings.push(match are_strings {
            true => format!("Lengths ({a}, {b}) differ (string compare on first {shared})"),
            false => format!("Lengths ({a}, {b}) differ (comparison on first {shared} components)"),
        });
    }
    let noun = if are_strings { "string" } else { "element" };
    let unequal = target.iter().zip(current).filter(|(a, b)| a != b).count();
    findings.extend(missing_differ(&target[..shared], &current[..shared]).or(match unequal {
        0 => None,
        1 => Some(format!("1 {noun} mismatch")),
        _ => Some(format!("{unequal} {noun} mismatches")),
    }));
    findings
}

fn formulas(target: &Value, current: &Value) -> Findings {
    let has_response = |formula: &Value| Text::from_logical((formula.len() == 3).into());
    if target.len() != current.len() {
        let (a, b) = (has_response(target), has_response(current));
        vec![format!("target, current differ in having response: {a}, {b}")]
    } else if one_line(target) != one_line(current) {
        vec!["formulas differ in contents".into()]
    } else {
        Findings::new()
    }
}

fn code(target: &Value, current: &Value) -> Findings {
    let mut findings = Findings::new();
    if mode_of(target) != mode_of(current) {
        findings.push(format!(
            "Modes of target, current: {}, {}",
            mode_of(target),
            mode_of(current)
        ));
    }
    findings.extend(match (one_line(target), one_line(current)) {
        (a, b) if a == b => None,
        (a, b) if b.starts_with(&a) => Some("target is a subset of current".into()),
        (a, b) if a.starts_with(&b) => Some("current is a subset of target".into()),
        _ => Some("target, current do not match when deparsed".into()),
    });
    findings
}
