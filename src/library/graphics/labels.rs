//! Values as labels. Calls and expressions are set as mathematics, by the rules of R's plotmath.

use crate::bail;
use crate::eval::spelled;
use crate::plot::label::{Decoration, Label};
use crate::print::deparse::one_line;
use crate::value::number::{self, NumberFormat};
use crate::value::{Language, Result, Text, Value};

const DEEPEST: usize = 200;

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
    omicron pi rho varsigma sigma tau upsilon phi chi psi omega";

/// One label for each element. NA has none.
pub fn labels_of(value: &Value) -> Result<Vec<Option<Label>>> {
    match value {
        Value::Symbol(_) | Value::Language(_) => Ok(vec![Some(mathematics(value, 0)?)]),
        Value::Expressions(parts) => {
            parts.iter().map(|part| mathematics(part, 0).map(Some)).collect()
        }
        Value::List(parts) if parts.iter().any(|part| part.as_language().is_some()) => {
            labels_of(&Value::Expressions(parts.clone()))
        }
        _ => Ok(plain_labels(&spelled(value)?)),
    }
}

pub fn plain_labels(texts: &[Text]) -> Vec<Option<Label>> {
    texts.iter().map(|text| text.get().map(Label::from)).collect()
}

/// Numbers in one format, as on an axis.
pub fn tick_labels(values: &[f64]) -> Vec<Option<Label>> {
    let format = NumberFormat::fit(values, 7, number::scipen(), 0);
    values.iter().map(|&value| Some(format.spell(value).trim().into())).collect()
}

fn symbol(name: &str) -> Label {
    let greek = |name: &str, first: char| {
        char::from_u32(first as u32 + GREEK.split(' ').position(|letter| letter == name)? as u32)
    };
    let is_capitalised = name.starts_with(|c: char| c.is_ascii_uppercase())
        && !name[1..].contains(char::is_uppercase);
    let letter = if is_capitalised { greek(&name.to_lowercase(), 'Α') } else { greek(name, 'α') };
    match name {
        "infinity" => "∞".into(),
        "partialdiff" => "∂".into(),
        "degree" => "°".into(),
        "minute" => "′".into(),
        "second" => "″".into(),
        "cdots" => "···".into(),
        "ldots" | "..." => "…".into(),
        "theta1" | "vartheta" => "θ".into(),
        "phi1" | "varphi" => "φ".into(),
        "sigma1" => "ς".into(),
        _ => Label::Text(letter.map_or(name.into(), String::from)),
    }
}

/// The sign of an operator, and the space on each side of it.
fn operator(name: &str) -> Option<(&'static str, f32)> {
    let (sum, relation) = (0.2, 0.28);
    Some(match name {
        "*" => ("", 0.0),
        "~" => (" ", 0.0),
        "/" => ("/", 0.05),
        ":" => (":", sum),
        "+" => ("+", sum),
        "-" => ("−", sum),
        "!" => ("¬", 0.0),
        "%*%" => ("×", sum),
        "%/%" => ("÷", sum),
        "%.%" => ("·", sum),
        "%+-%" => ("±", sum),
        "%intersection%" => ("∩", sum),
        "==" => ("=", relation),
        "!=" => ("≠", relation),
        "<" => ("<", relation),
        ">" => (">", relation),
        "<=" => ("≤", relation),
        ">=" => ("≥", relation),
        "%~~%" | "%=~%" => ("≈", relation),
        "%==%" => ("≡", relation),
        "%~%" => ("~", relation),
        // The font has no sign for membership, and this letter has its shape.
        "%in%" => ("є", relation),
        "%->%" | "%=>%" => ("→", relation),
        "%<-%" | "%<=%" => ("←", relation),
        "%<->%" | "%<=>%" => ("↔", relation),
        "%up%" => ("↑", relation),
        "%down%" => ("↓", relation),
        _ => return None,
    })
}

fn decoration(name: &str) -> Option<Decoration> {
    Some(match name {
        "plain" | "bold" | "italic" | "bolditalic" => {
            Decoration::Face { bold: name.contains("bold"), italic: name.contains("italic") }
        }
        "displaystyle" | "textstyle" => Decoration::Scaled(1.0),
        "scriptstyle" => Decoration::Scaled(0.7),
        "scriptscriptstyle" => Decoration::Scaled(0.5),
        "hat" | "widehat" => Decoration::Hat,
        "bar" => Decoration::Bar,
        "tilde" | "widetilde" => Decoration::Accent('˜'),
        "dot" => Decoration::Accent('˙'),
        "ring" => Decoration::Accent('˚'),
        "underline" => Decoration::Underline,
        "sqrt" => Decoration::Root,
        "phantom" => Decoration::Phantom,
        _ => return None,
    })
}

fn mathematics(expr: &Value, depth: usize) -> Result<Label> {
    match expr {
        _ if depth > DEEPEST => {
            bail!("invalid mathematical annotation: it is nested more than {DEEPEST} deep")
        }
        Value::Symbol(name) => Ok(Label::Row(vec![symbol(name.name())])),
        Value::Language(call) => application(call, depth + 1),
        Value::Missing => Ok("".into()),
        _ if expr.is_numeric() => {
            Ok(Label::Text(number::spell(expr.first().unwrap_or(f64::NAN), 7).replace('-', "−")))
        }
        _ => Ok(Label::Text(
            expr.first::<Text>().map_or_else(|| one_line(expr), |text| text.to_string()),
        )),
    }
}

fn application(call: &Language, depth: usize) -> Result<Label> {
    let name = call.name().map_or("", |name| name.name());
    let parts: Vec<Label> =
        call.operands().map(|part| mathematics(part, depth)).collect::<Result<_>>()?;
    let boxed = |label: &Label| Box::new(label.clone());
    let row = |parts: &[&Label]| Label::Row(parts.iter().copied().cloned().collect());
    let listed =
        || Label::Row(parts.iter().flat_map(|part| [", ".into(), part.clone()]).skip(1).collect());
    let enclosed =
        |open: &str, inside: &Label, close: &str| row(&[&open.into(), inside, &close.into()]);
    Ok(match (name, &parts[..], operator(name), decoration(name)) {
        (_, [right], Some((sign, _)), _) => row(&[&sign.into(), right]),
        (_, [left, right], Some((sign, gap)), _) => {
            row(&[left, &Label::Gap(gap), &sign.into(), &Label::Gap(gap), right])
        }
        (_, [inner], _, Some(decoration)) => Label::Decorated(decoration, boxed(inner)),
        ("sqrt", [inner, order], ..) => {
            let order =
                Label::Scripts { base: boxed(&"".into()), below: None, above: Some(boxed(order)) };
            row(&[&order, &Label::Gap(-0.2), &Label::Decorated(Decoration::Root, boxed(inner))])
        }
        ("[", [base, below], ..) => {
            Label::Scripts { base: boxed(base), below: Some(boxed(below)), above: None }
        }
        ("^", [Label::Scripts { base, below, above: None }, above], ..) => {
            Label::Scripts { base: base.clone(), below: below.clone(), above: Some(boxed(above)) }
        }
        ("^", [base, above], ..) => {
            Label::Scripts { base: boxed(base), below: None, above: Some(boxed(above)) }
        }
        ("frac" | "over" | "atop", [top, bottom], ..) => {
            Label::Stack { top: boxed(top), bottom: boxed(bottom), ruled: name != "atop" }
        }
        (
            "sum" | "prod" | "integral" | "lim" | "min" | "max" | "inf" | "sup",
            [body, limits @ ..],
            ..,
        ) => {
            let large =
                |sign: &str| Label::Decorated(Decoration::Scaled(1.25), Box::new(sign.into()));
            let operator = match name {
                "sum" => large("∑"),
                "prod" => large("∏"),
                "integral" => large("∫"),
                _ => name.into(),
            };
            let [below, above] = [0, 1].map(|i| boxed(limits.get(i).unwrap_or(&"".into())));
            row(&[
                &Label::Limits { operator: Box::new(operator), below, above },
                &Label::Gap(0.15),
                body,
            ])
        }
        ("paste" | "{" | "group" | "bgroup", ..) => Label::Row(parts),
        ("list", ..) => listed(),
        ("abs", [inner], ..) => enclosed("|", inner, "|"),
        ("(", [inner], ..) => enclosed("(", inner, ")"),
        _ => row(&[&mathematics(&call.function, depth)?, &enclosed("(", &listed(), ")")]),
    })
}
