//! Factors from labelled vectors.

use super::labelled::CLASS;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::group::match_values;
use crate::value::{Arg, DataFrame, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "as_factor.haven_labelled(x, levels = c(\"default\", \"labels\", \"values\", \"both\"), \
         ordered = FALSE, ...)",
        of_labelled,
    ),
    Builtin::new("as_factor.data.frame(x, ..., only_labelled = TRUE)", of_columns),
];

fn of_labelled(call: &mut Call) -> Result<Value> {
    let (x, shown) = (call.value("x")?, call.choice("levels")?);
    let (values, labels) = (x.clone().bare(), x.attribute("labels").unwrap_or_default());
    let codes = match shown {
        "labels" => labels.clone().bare(),
        "values" => call.invoke("unique", args![&values])?,
        _ => call.invoke("union", args![&labels, &values])?,
    };
    let codes = if shown == "labels" { codes } else { call.invoke("sort", args![codes])? };
    let names = labels.names().unwrap_or_default();
    let level = |(code, place): (&Text, usize)| match (shown, names.get(place)) {
        ("values", _) | (_, None) => code.clone(),
        ("both", Some(label)) => format!("[{code}] {label}").into(),
        (_, Some(label)) => label.clone(),
    };
    let places = match_values(&codes, &labels)?;
    let levels: Value = codes.coerce::<Text>()?.iter().zip(places).map(level).collect();
    let args = args![values, codes, levels, "ordered" => call.value("ordered")?];
    Ok(call.invoke("factor", args)?.with_attribute("label", x.attribute("label")))
}

fn of_columns(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let only_labelled: bool = call.arg("only_labelled")?;
    let mut columns = frame.columns().to_vec();
    for column in columns.iter_mut().filter(|it| !only_labelled || it.inherits(CLASS)) {
        let args = [vec![Arg::positional(&*column)], call.dots()?].concat();
        *column = call.invoke("forcats::as_factor", args)?;
    }
    Ok(frame.with_columns(columns).into())
}
