//! Vectors in which some values have labels. In arithmetic they are plain vectors.

use crate::eval::{Builtin, Call};
use crate::packages::tibble::printing::type_label;
use crate::packages::tibble::vectors::rows_at;
use crate::print::text::{trimmed_to, width};
use crate::value::combine::concatenate;
use crate::value::group::Groups;
use crate::value::subscript::{Positions, resolve_single};
use crate::value::{Arg, DataFrame, Kind, Result, Text, Value, sym};
use crate::{args, bail};

pub const CLASS: &str = "haven_labelled";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("labelled(x = double(), labels = NULL, label = NULL)", labelled)
        .help("Numbers or strings, of which some stand for the names in labels.")
        .example("labelled(c(1, 2, 1), c(no = 1, yes = 2))"),
    Builtin::new("is.labelled(x)", |call| Ok(call.value("x")?.inherits(CLASS).into()))
        .help("Whether a vector has labels for its values.")
        .example("is.labelled(1)"),
    Builtin::new("print_labels(x)", |call| {
        let x = call.value("x")?;
        print_labels(call, &x).map(|()| x)
    })
    .invisible()
    .help("Lists the labels of a vector's values.")
    .example("print_labels(labelled(1, c(no = 1, yes = 2)))"),
    Builtin::new("print.haven_labelled(x, ...)", print).invisible(),
    Builtin::new("str.haven_labelled(object, ..., indent.str = \"\")", structure)
        .inert(&["..."])
        .invisible(),
    Builtin::new("[.haven_labelled(x, i, ...)", |call| {
        let x = call.value("x")?;
        rows_at(&x, &resolve_single(&x, &call.optional("i")?.unwrap_or(Value::Missing))?)
    })
    .inert(&["..."]),
    Builtin::new("c.haven_labelled(...)", |call| {
        let parts = Vec::from_iter(call.dot_values()?.cloned());
        let joined = concatenate(&parts)?;
        Ok(match parts.first() {
            Some(first) if first.kind() == joined.kind() => joined.with_marks_of(first),
            _ => joined,
        })
    }),
    Builtin::new("unique.haven_labelled(x, ...)", |call| {
        let x = call.value("x")?;
        rows_at(&x, &Groups::of(&x)?.firsts.into())
    }),
    Builtin::new("rep.haven_labelled(x, ...)", |call| {
        let x = call.value("x")?;
        let args = [args![x.clone().bare()], call.dots()?].concat();
        Ok(call.invoke("rep", args)?.with_marks_of(&x))
    }),
    Builtin::new("Ops.haven_labelled(...)", on_plain_values),
    Builtin::new("Math.haven_labelled(...)", on_plain_values),
    Builtin::new("diff.haven_labelled(...)", on_plain_values),
    Builtin::new("summary.haven_labelled(...)", on_plain_values),
    Builtin::new("format.haven_labelled(...)", on_plain_values),
];

/// `labels` are the values that have labels, with those as their names.
pub fn with_labels(x: Value, labels: &Value) -> Result<Value> {
    let codes = labels.clone().non_null().map(|it| it.coerce_to(x.kind())).transpose()?;
    let classes = [CLASS, "vctrs_vctr", x.type_name()];
    let labels = codes.map(|codes| codes.with_names(labels.names()));
    Ok(x.with_class(&classes).with_attribute("labels", labels))
}

fn labelled(call: &mut Call) -> Result<Value> {
    let (x, labels) = (call.value("x")?, call.value("labels")?);
    if !x.is_numeric() && x.kind() != Kind::Text {
        bail!("`x` must be a numeric or a character vector.");
    } else if !labels.is_null() && labels.names().is_none() {
        bail!("`labels` must have names.");
    } else if !labels.is_null() && labels.is_numeric() != x.is_numeric() {
        bail!("`labels` must be of the same type as `x`.");
    }
    // The attributes stand in this order in GNU R.
    let x = x.clone().bare().with_names(x.names()).with_attribute("labels", &labels);
    with_labels(x.with_attribute("label", call.optional::<Text>("label")?), &labels)
}

fn on_plain_values(call: &mut Call) -> Result<Value> {
    let plain = |arg: Arg| match arg.value.inherits(CLASS) {
        true => Arg::new(arg.name, arg.value.clone().bare().with_names(arg.value.names())),
        false => arg,
    };
    let args = call.dots()?.into_iter().map(plain).collect();
    call.invoke(call.generic().name(), args)
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let description = x.attribute("label").and_then(|it| it.first::<Text>());
    let description = description.map(|text| format!(": {text}")).unwrap_or_default();
    call.write(&format!("<labelled<{}>[{}]>{description}\n", x.type_name(), x.len()))?;
    if !x.is_empty() {
        call.invoke("print", args![x.clone().bare().with_names(x.names()), "quote" => false])?;
    }
    print_labels(call, &x).map(|()| x)
}

fn print_labels(call: &mut Call, x: &Value) -> Result<()> {
    let Some(labels) = x.attribute("labels") else { return Ok(()) };
    let columns = [("value", labels.clone().bare()), ("label", labels.names().into())];
    call.write("\nLabels:\n")?;
    call.invoke("print", args![DataFrame::from_columns(columns), "row.names" => false]).map(drop)
}

fn structure(call: &mut Call) -> Result<Value> {
    const MOST_FORMATTED: usize = 100;
    let (x, indent): (Value, String) = (call.value("object")?, call.arg("indent.str")?);
    let first = x.gather(&Positions::all(x.len().min(MOST_FORMATTED)));
    let texts = call.invoke("format", args![first])?.into_vector::<Text>()?;
    let values = Vec::from_iter(texts.iter().map(Text::as_str)).join(", ");
    let mut line = format!(" {} [1:{}] {values}", type_label(&x), x.len());
    let room = call.style().width.saturating_sub(width(&indent) + 2);
    if width(&line) > room {
        line = format!("{}...", trimmed_to(&line, room.saturating_sub(3)));
    }
    call.write(&(line + "\n"))?;
    if call.dot("give.attr")? == Some(false) {
        return Ok(Value::Null);
    }
    let marks = x.attributes().without(&[sym::CLASS, sym::NAMES]);
    let marks = Value::record(marks.iter().map(|(name, mark)| (name, mark.clone())));
    if marks.is_empty() {
        return Ok(Value::Null);
    }
    let indent = format!(" {indent}");
    call.invoke("str", args![marks, "no.list" => true, "comp.str" => "@ ", "indent.str" => indent])
}
