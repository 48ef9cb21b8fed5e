//! The result of a test, R's class `htest`, and how it prints.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::Style;
use crate::print::elements::spell;
use crate::print::p_values::format_pval;
use crate::print::text::{Align, justified};
use crate::print::wrap::wrap;
use crate::stats::hypothesis::{Alternative, chi_squared_p_value};
use crate::value::{Element, Result, Text, Value};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("print.htest(x, digits = NULL, prefix = \"\\t\", ...)", print_test).invisible()];

/// A test's components. They keep the order in which they are given, which in R varies by test.
pub struct HypothesisTest(Vec<(&'static str, Value)>);

impl HypothesisTest {
    pub fn new() -> Self {
        Self(Vec::with_capacity(10))
    }

    /// Starts with a statistic that has a chi-squared distribution, and its p-value.
    pub fn chi_squared(name: &str, statistic: f64, df: impl Into<Value>) -> Self {
        let df = df.into().with_names(Some(vec!["df".into()].into()));
        let p = chi_squared_p_value(statistic, df.first().unwrap_or(f64::NAN));
        Self::new().statistic(name, statistic).with("parameter", df).p_value(p)
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    pub fn statistic(self, name: &str, value: f64) -> Self {
        self.with("statistic", Value::named([(name, value)]))
    }

    pub fn parameters<T: Element, const N: usize>(self, parameters: [(&str, T); N]) -> Self {
        self.with("parameter", Value::named(parameters))
    }

    pub fn no_parameters(self) -> Self {
        self.with("parameter", Value::Null)
    }

    pub fn p_value(self, p: f64) -> Self {
        self.with("p.value", p)
    }

    /// A component that is NULL if there are no `limits`.
    pub fn interval(self, limits: impl Into<Option<[f64; 2]>>, level: f64) -> Self {
        let marked =
            |limits: [f64; 2]| Value::from(limits.to_vec()).with_attribute("conf.level", level);
        self.with("conf.int", limits.into().map(marked))
    }

    pub fn estimate(self, name: &str, value: f64) -> Self {
        self.with("estimate", Value::named([(name, value)]))
    }

    pub fn null_value(self, name: &str, value: f64) -> Self {
        self.with("null.value", Value::named([(name, value)]))
    }

    pub fn alternative(self, alternative: Alternative) -> Self {
        let name = match alternative {
            Alternative::TwoSided => "two.sided",
            Alternative::Less => "less",
            Alternative::Greater => "greater",
        };
        self.with("alternative", name)
    }

    /// The name of the test, and of the data.
    pub fn described(self, method: &str, data: String) -> Self {
        self.with("method", method).with("data.name", data)
    }
}

impl Default for HypothesisTest {
    fn default() -> Self {
        Self::new()
    }
}

impl From<HypothesisTest> for Value {
    fn from(test: HypothesisTest) -> Self {
        Value::record(test.0).with_class(&["htest"])
    }
}

/// A component of a result as text, or nothing.
pub fn text_of(result: &Value, name: &str) -> String {
    let texts = result.field(name).and_then(|text| text.coerce::<Text>().ok()).unwrap_or_default();
    texts.iter().map(Text::as_str).collect::<Vec<_>>().join(" ")
}

/// A title between empty lines. Each of its paragraphs is wrapped as R wraps prose.
fn heading(title: &[Text], prefix: &str, style: &Style) -> String {
    let wrapped = |paragraph: &Text| match paragraph.as_str().trim() {
        "" => "\n".to_string(),
        text => {
            wrap(text, prose_width(style)).iter().map(|line| format!("{prefix}{line}\n")).collect()
        }
    };
    let lines: String = title.iter().map(wrapped).collect();
    format!("\n{lines}\n")
}

fn prose_width(style: &Style) -> usize {
    (style.width * 9).div_ceil(10)
}

fn print_test(call: &mut Call) -> Result<Value> {
    let (test, usual) = (call.value("x")?, call.style());
    let digits = call.digits()?.unwrap_or(usual.digits);
    let part = |name: &str| test.field(name).cloned().and_then(Value::non_null);
    let fewer = |by: usize| digits.saturating_sub(by).max(1);
    let formatted = |x: &Value, digits: usize| {
        justified(&spell(x, &Style { quote: false, digits, ..usual.clone() }), Align::Right)
    };
    let name_in = |x: &Value, i: usize| x.names().and_then(|names| names.at(i)).unwrap_or_default();

    let mut figures = Vec::new();
    for x in ["statistic", "parameter"].into_iter().filter_map(part) {
        let shown = formatted(&x, fewer(2)).into_iter().enumerate();
        figures.extend(shown.map(|(i, value)| format!("{} = {value}", name_in(&x, i))));
    }
    for p in format_pval(&Value::from(part("p.value")).coerce::<f64>()?, fewer(3), f64::EPSILON) {
        figures.push(format!("p-value {}{p}", if p.starts_with('<') { "" } else { "= " }));
    }
    let title = Value::from(test.field("method")).coerce::<Text>()?;
    let mut text = heading(&title, &call.arg::<String>("prefix")?, &usual);
    text += &format!("data:  {}\n", text_of(&test, "data.name"));
    text += &(wrap(&figures.join(", "), prose_width(&usual)).join("\n") + "\n");
    call.write(&text)?;

    let show = |call: &mut Call, title: &str, x: Value| {
        call.write(title)?;
        let arguments = [args![x, "digits" => digits], call.dots()?].concat();
        call.invoke("print", arguments).map(drop)
    };
    let alternative = text_of(&test, "alternative");
    match part("null.value") {
        _ if part("alternative").is_none() => {}
        Some(null) if null.len() == 1 => {
            let relation = match alternative.as_str() {
                "less" => "less than",
                "greater" => "greater than",
                _ => "not equal to",
            };
            let (name, value) = (name_in(&null, 0), formatted(&null, usual.digits).concat());
            call.write(&format!("alternative hypothesis: true {name} is {relation} {value}\n"))?;
        }
        Some(null) => {
            show(call, &format!("alternative hypothesis: {alternative}\nnull values:\n"), null)?
        }
        None => call.write(&format!("alternative hypothesis: {alternative}\n"))?,
    }
    if let Some(limits) = part("conf.int") {
        let level = limits.attribute("conf.level").and_then(|level| level.first::<f64>());
        let percent = formatted(&level.map(|level| 100.0 * level).into(), usual.digits).concat();
        let limits = formatted(&limits, digits).join(" ");
        call.write(&format!("{percent} percent confidence interval:\n {limits}\n"))?;
    }
    part("estimate").map(|estimate| show(call, "sample estimates:\n", estimate)).transpose()?;
    call.write("\n")?;
    Ok(test)
}
