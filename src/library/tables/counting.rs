//! Counting: `table` and `xtabs`, and turning tables into and out of other forms.

use crate::eval::{Builtin, Call, Callback};
use crate::formula::{FrameRequest, ModelFrame};
use crate::library::factors::crossing::{Crossing, indices_along};
use crate::library::factors::levels::{excluding, observed};
use crate::library::frames::row_names::renamed_rows;
use crate::library::frames::split::parts_of;
use crate::print::deparse::one_line;
use crate::print::elements::spell;
use crate::print::text::{Align, padded, widest};
use crate::value::combine::concatenate;
use crate::value::group::make_unique;
use crate::value::names::make_names;
use crate::value::subscript::Positions;
use crate::value::{
    Arg, DataFrame, Dimnames, Element, Factor, Kind, NA_INTEGER, NA_REAL, Result, Text, Value,
    Vector, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "table(..., exclude = if (useNA == \"no\") c(NA, NaN), useNA = c(\"no\", \"ifany\", \
         \"always\"), dnn, deparse.level = 1)",
        table,
    )
    .help("Counts how often each value, or each combination of values, occurs.")
    .example("table(c(\"a\", \"b\", \"a\"))"),
    Builtin::new(
        "xtabs(formula = ~., data = parent.frame(), subset, sparse = FALSE, na.action, \
         na.rm = FALSE, addNA = FALSE, exclude = if (!addNA) c(NA, NaN), \
         drop.unused.levels = FALSE)",
        cross_tabulate,
    )
    .lazy()
    .unsupported(&["sparse"])
    .inert(&["na.rm"])
    .help("A table from a formula: counts, or the sums of the variable on the left.")
    .example("xtabs(n ~ g, data.frame(g = c(\"a\", \"b\", \"a\"), n = 1:3))"),
    Builtin::new("is.table(x)", |call| Ok(call.value("x")?.inherits("table").into()))
        .help("Whether a value is a table.")
        .example("is.table(table(1))"),
    Builtin::generic("as.table(x, ...)")
        .help("Marks an array of counts as a table, with letters for missing labels.")
        .example("as.table(matrix(1:4, 2))"),
    Builtin::new("as.table.default(x, ...)", as_table),
    Builtin::new(
        "as.data.frame.table(x, row.names = NULL, optional = FALSE, ..., \
         responseName = \"Freq\", stringsAsFactors = TRUE, sep = \"\", base = list(LETTERS))",
        as_data_frame,
    )
    .unsupported(&["sep", "base"])
    .inert(&["optional"]),
    Builtin::new(
        "print.table(x, digits = NULL, quote = FALSE, na.print = \"\", zero.print = \"0\", \
         right = is.numeric(x), justify = \"none\", ...)",
        print,
    )
    .invisible()
    .unsupported(&["justify"])
    .inert(&["digits", "quote", "na.print", "zero.print", "right"]),
];

/// Where NA gets a place in a table.
#[derive(Clone, Copy, PartialEq)]
enum NaLevel {
    Never,
    IfAny,
    Always,
}

/// One variable as a table counts it. A factor keeps its levels, used or not.
fn classifying(call: &mut Call, x: &Value, exclude: Option<&Value>, na: NaLevel) -> Result<Factor> {
    let usual =
        Value::from(if na == NaLevel::Never { vec![NA_REAL, f64::NAN] } else { Vec::new() });
    let factor = match (Factor::view(x), exclude) {
        (None, _) => observed(call, x, exclude.unwrap_or(&usual))?,
        (Some(factor), _) => {
            let counts_na = na != NaLevel::Never && factor.codes().contains(&NA_INTEGER);
            let factor = if counts_na { factor.with_na_level() } else { factor };
            excluding(&factor, exclude.unwrap_or(&Value::Null))?
        }
    };
    if na != NaLevel::Always || factor.levels().iter().any(Text::is_na) {
        return Ok(factor);
    }
    Ok(factor.with_levels(factor.levels().iter().cloned().chain([Text::NA]).collect()))
}

fn counts(crossing: &Crossing) -> Result<Value> {
    Ok(crossing.cells()?.counts().into_iter().map(|count| count as i32).collect())
}

/// The variables that `...` gives, and what to call their dimensions.
fn variables(call: &mut Call) -> Result<(Vec<Value>, Vector<Text>)> {
    let (parts, level): (Vec<Arg>, i32) = (call.dots()?, call.arg("deparse.level")?);
    let title = |part: &Arg| match (part.name, part.expr(), level) {
        (Some(name), ..) | (None, &Value::Symbol(name), 1) => name.into(),
        (None, code, 2) => one_line(code).into(),
        _ => Text::default(),
    };
    Ok(match &parts[..] {
        [part @ Arg { value: list @ Value::List(columns), .. }] => {
            let numbered =
                || (1..=columns.len()).map(|k| format!("{}.{k}", title(part)).into()).collect();
            (columns.to_vec(), list.names().unwrap_or_else(numbered))
        }
        _ => (
            parts.iter().map(|part| part.value.clone()).collect(),
            parts.iter().map(title).collect(),
        ),
    })
}

fn table(call: &mut Call) -> Result<Value> {
    let (variables, titles) = variables(call)?;
    let Some(first) = variables.first() else { bail!("nothing to tabulate") };
    if let Some(odd) = variables.iter().find(|variable| variable.len() != first.len()) {
        return Err(error!("all arguments must have the same length").hint(format!(
            "one has {} values, and another has {}",
            first.len(),
            odd.len()
        )));
    }
    let exclude = call.supplied("exclude").then(|| call.value("exclude")).transpose()?;
    let na = match call.choice("useNA")? {
        "always" => NaLevel::Always,
        "ifany" => NaLevel::IfAny,
        _ if !call.supplied("useNA")
            && exclude.as_ref().is_some_and(|exclude| !exclude.any_missing()) =>
        {
            NaLevel::IfAny
        }
        _ => NaLevel::Never,
    };
    let factors = variables
        .iter()
        .map(|x| classifying(call, x, exclude.as_ref(), na))
        .collect::<Result<_>>()?;
    let titles =
        if call.supplied("dnn") { call.optional::<Vector<Text>>("dnn")? } else { Some(titles) };
    if titles.as_ref().is_some_and(|titles| titles.len() > variables.len()) {
        bail!("'dnn' has more names than there are variables");
    }
    let crossing = Crossing {
        factors,
        titles: titles.map(|titles| Positions::all(variables.len()).gather(&titles)),
    };
    Ok(crossing.shaped(counts(&crossing)?).with_class(&["table"]))
}

fn cross_tabulate(call: &mut Call) -> Result<Value> {
    let mut request = FrameRequest::from_call(call)?;
    request.na_action.get_or_insert_default();
    if request.data.dim().is_some() {
        request.data = call.invoke("as.data.frame", args![&request.data])?;
    }
    if !call.supplied("formula") && !call.supplied("data") {
        bail!("must supply either 'formula' or 'data'");
    }
    let terms = request.terms(&call.value("formula")?, call.env)?;
    let model = ModelFrame::new(call, terms, &request)?;
    let na = if call.arg("addNA")? { NaLevel::IfAny } else { NaLevel::Never };
    let (exclude, drop): (_, bool) =
        (call.given::<Value>("exclude")?, call.arg("drop.unused.levels")?);
    let mut factors = Vec::new();
    for variable in model.predictors() {
        let factor = classifying(call, variable, exclude.as_ref(), na)?;
        factors.push(if drop { factor.without_unused_levels() } else { factor });
    }
    if factors.is_empty() {
        bail!("nothing to tabulate");
    }
    let titles =
        model.frame.names().iter().skip(usize::from(model.response().is_some())).cloned().collect();
    let crossing = Crossing { factors, titles: Some(titles) };
    let table = match model.response() {
        Some(response) => totals(call, response, &crossing)?,
        None => crossing.shaped(counts(&crossing)?),
    };
    let mut written = call.matched()?;
    written.function = Value::symbol("xtabs");
    Ok(table.with_class(&["xtabs", "table"]).with_attribute("call", written))
}

/// The sums of `response` in each cell. The columns of a matrix make one more dimension.
fn totals(call: &mut Call, response: &Value, crossing: &Crossing) -> Result<Value> {
    let rows = response.row_count();
    let sum = call.builtin_named("sum")?;
    let skip_missing = call.value("na.rm")?;
    let (cells, sum) =
        (crossing.cells()?, Callback::new(sum, args!["na.rm" => skip_missing], call.env));
    let mut sums = Vec::new();
    for j in 0..response.column_count() {
        let column = Factor::like(response.gather(&Positions::column(j, rows)), response);
        for part in parts_of(call, &column, &cells, false)? {
            sums.push(sum.call(call.session, [part])?);
        }
    }
    let table = crossing.shaped(
        concatenate(&sums)?
            .coerce_to(response.kind().max(Kind::Integer))?
            .non_null()
            .unwrap_or_else(|| Vector::<i32>::default().into()),
    );
    let Some((_, width)) = response.matrix_shape() else { return Ok(table) };
    let (mut extents, mut dimnames) = (crossing.extents(), table.dimnames());
    extents.push(width);
    dimnames.labels.push(response.dimnames().along(1));
    dimnames.titles.iter_mut().for_each(|titles| titles.make_mut().push(Text::default()));
    Ok(table.with_dim(&extents).with_dimnames(dimnames))
}

/// The extents and labels of `x` as a table: a vector has one dimension, and letters fill in.
pub fn layout(x: &Value) -> (Vec<usize>, Dimnames) {
    let (extents, mut dimnames) = match x.extents() {
        Some(extents) => (extents, x.dimnames()),
        None => (vec![x.len()], Dimnames { labels: vec![x.names()], titles: None }),
    };
    dimnames.labels.resize(extents.len(), None);
    for (labels, &extent) in dimnames.labels.iter_mut().zip(&extents) {
        let letters = ('A'..='Z').cycle().take(extent).map(|letter| Text::from(letter.to_string()));
        labels.get_or_insert_with(|| make_unique(&Vec::from_iter(letters), "").into());
    }
    (extents, dimnames)
}

fn as_table(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.inherits("table") {
        return Ok(x);
    } else if x.dim().is_none() && !x.is_numeric() {
        bail!("cannot coerce to a table");
    }
    let (extents, dimnames) = layout(&x);
    Ok(x.with_names(None).with_dim(&extents).with_dimnames(dimnames).with_class(&["table"]))
}

fn as_data_frame(call: &mut Call) -> Result<Value> {
    let (x, as_factors): (Value, bool) = (call.value("x")?, call.arg("stringsAsFactors")?);
    let (extents, dimnames) = layout(&x);
    let mut columns = Vec::new();
    for d in 0..extents.len() {
        let title = dimnames
            .titles
            .as_ref()
            .and_then(|titles| titles.at(d))
            .filter(|title| !title.is_empty());
        let labels = dimnames.along(d).unwrap_or_default();
        let codes = indices_along(&extents, d).map(|index| index as i32 + 1).collect();
        let factor = Factor::new(codes, Vector::counting(labels.len()), false).relabelled(&labels);
        let column = if as_factors {
            excluding(&factor, &Value::NA)?.into()
        } else {
            factor.labels().into()
        };
        columns.push((title.unwrap_or_else(|| format!("Var{}", d + 1).into()), column));
    }
    columns.push((call.arg("responseName")?, x.bare()));
    let frame = DataFrame::from_columns(columns);
    let names = make_names(&frame.names(), true).into();
    let row_names = call.value("row.names")?;
    Ok(renamed_rows(call, frame.with_names(names), row_names)?.into())
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if let Some(extents) = x.extents().filter(|extents| extents.contains(&0)) {
        let shape: Vec<String> = extents.iter().map(usize::to_string).collect();
        call.write(&format!("< table of extent {} >\n", shape.join(" x ")))?;
        return Ok(x);
    }
    let (na, zero): (String, String) = (call.arg("na.print")?, call.arg("zero.print")?);
    let style = call.style_with_digits()?;
    let cells: Value = if x.is_number_like() {
        let spelled = spell(&x, &style);
        let width = widest(&spelled);
        let cell = |(text, &number): (&String, &f64)| match number {
            _ if number.is_nan() => Text::from(na.as_str()),
            0.0 if zero != "0" && x.is_numeric() => zero.as_str().into(),
            _ => padded(text, width, Align::Right).into(),
        };
        spelled.iter().zip(&x.coerce::<f64>()?).map(cell).collect()
    } else {
        x.clone()
    };
    let cells = cells.with_attributes(x.attributes().only(&[sym::NAMES, sym::DIM, sym::DIMNAMES]));
    let right = call.given("right")?.unwrap_or(x.is_numeric());
    let args = [
        args![cells, "quote" => call.value("quote")?, "right" => right, "na.print" => na],
        call.dots()?,
    ]
    .concat();
    call.invoke("print.default", args)?;
    Ok(x)
}
