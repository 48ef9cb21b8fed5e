//! `read.spss`.

use super::spss_file::{SpssFile, Variable};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::io::input::read_bytes;
use crate::value::names::make_names;
use crate::value::{DataFrame, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "read.spss(file, use.value.labels = TRUE, to.data.frame = FALSE, max.value.labels = Inf, \
     trim.factor.names = FALSE, trim_values = TRUE, reencode = NA, use.missings = to.data.frame, \
     sub = \".\", add.undeclared.levels = c(\"sort\", \"append\", \"no\"), \
     duplicated.value.labels = c(\"append\", \"condense\"), \
     duplicated.value.labels.infix = \"_duplicated_\", ...)",
    read,
)
.unsupported(&["trim_values", "duplicated.value.labels", "duplicated.value.labels.infix", "..."])
.inert(&["max.value.labels", "trim.factor.names", "reencode", "sub", "add.undeclared.levels"])
.help("Reads an SPSS file, as a list unless to.data.frame = TRUE. Labelled variables are factors.")
.example("try(read.spss(\"survey.sav\", to.data.frame = TRUE))")];

fn read(call: &mut Call) -> Result<Value> {
    let source = call.value("file")?;
    let mut file = SpssFile::read(&read_bytes(call, &source)?)?;
    let (is_frame, uses_labels): (bool, bool) =
        (call.arg("to.data.frame")?, call.arg("use.value.labels")?);
    let uses_missings: bool = call.arg("use.missings")?;
    let mut columns = Vec::new();
    for variable in &mut file.variables {
        if uses_missings && variable.width == 0 {
            variable.blank_missing();
            let mut labels = std::mem::take(&mut variable.labels);
            labels.retain(|(value, _)| !value.first().is_some_and(|x| variable.is_missing(x)));
            variable.labels = labels;
        }
        let wants_factor = uses_labels && !variable.labels.is_empty();
        columns.push(
            match wants_factor.then(|| as_factor(call, variable)).transpose()?.flatten() {
                Some(factor) => factor,
                None => {
                    variable.values.clone().with_attribute("value.labels", table(call, variable)?)
                }
            },
        );
    }
    let each = || file.variables.iter();
    let names: Vec<Text> = each().map(|variable| variable.name.clone()).collect();
    let mut result = Value::record(names.iter().cloned().zip(columns.clone()));
    if is_frame {
        result = DataFrame::from_columns(make_names(&names, true).into_iter().zip(columns)).into();
    } else {
        let tables = each().map(|variable| table(call, variable)).collect::<Result<Vec<_>>>()?;
        result = result.with_attribute("label.table", Value::record(names.into_iter().zip(tables)));
    }
    let descriptions = Value::named(each().map(|it| (it.name.clone(), it.description.clone())));
    let has_descriptions = each().any(|variable| !variable.description.as_str().is_empty());
    Ok(result
        .with_attribute("variable.labels", has_descriptions.then_some(descriptions))
        .with_attribute("codepage", file.code_page.filter(|&page| page > 3)))
}

/// The values that have labels, under those, with the last first as in GNU R.
fn table(call: &mut Call, variable: &Variable) -> Result<Value> {
    let labelled =
        variable.labels.iter().rev().map(|(value, label)| (label.clone(), value.clone()));
    call.invoke("unlist", args![Value::record(labelled)])
}

/// `None` where the arguments say to keep the values.
fn as_factor(call: &mut Call, variable: &Variable) -> Result<Option<Value>> {
    let (mut values, mut declared) = (variable.values.clone(), table(call, variable)?);
    let labels: Vector<Text> = declared.names().unwrap_or_default();
    if variable.width > 0 {
        values = call.invoke("trimws", args![values, "right"])?;
        declared = call.invoke("trimws", args![declared, "right"])?;
    }
    let declared = declared.bare();
    let seen = call.invoke("unique", args![&values])?;
    let seen = call.invoke("sort", args![seen])?;
    let undeclared = call.invoke("setdiff", args![&seen, &declared])?;
    let placing = call.choice("add.undeclared.levels")?;
    if seen.len() as f64 > call.arg("max.value.labels")?
        || placing == "no" && !undeclared.is_empty()
    {
        return Ok(None);
    }
    if !undeclared.is_empty() {
        let listed = call.invoke("toString", args![&undeclared])?.coerce::<Text>()?;
        call.warn(format!(
            "Undeclared level(s) {} added in variable: {}",
            listed[0], variable.name
        ))?;
    }
    let sorted = call.invoke("sort", args![&declared])?;
    let mut levels = call.invoke("union", args![sorted, undeclared])?;
    if placing == "sort" {
        levels = call.invoke("sort", args![levels])?;
    }
    let trims: bool = call.arg("trim.factor.names")?;
    let declared = declared.coerce::<Text>()?;
    let mut names: Vec<Text> = Vec::new();
    for level in &levels.coerce::<Text>()? {
        let label = declared.position(level).map_or(level, |i| &labels[i]).as_str();
        let label = if trims { label.trim_end() } else { label };
        let is_taken = names.iter().any(|name| name == label);
        names.push(if is_taken {
            format!("{label}_duplicated_{level}").into()
        } else {
            label.into()
        });
    }
    call.invoke("factor", args![values, levels, names]).map(Some)
}
