//! `summary` of vectors, factors, lists and data frames.

use crate::eval::{Builtin, Call};
use crate::library::language::printing::without_class;
use crate::library::vectors::summaries::Total;
use crate::print::Style;
use crate::print::elements::spell;
use crate::print::text::{Align, escaped, justified, padded, widest, width};
use crate::stats::missing::present;
use crate::stats::quantile::QuantileType;
use crate::value::rounding::{round, signif, zapping_decimals};
use crate::value::{
    Arg, Data, DataFrame, Dimnames, Factor, Kind, Logical, NA_REAL, Result, Text, Value, Vector,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("summary(object, ...)")
        .help("The main facts about a variable, a data frame or a fit.")
        .example("summary(c(2, 3, 5, 7))"),
    Builtin::new("summary.default(object, ..., digits, quantile.type = 7)", summary)
        .inert(&["digits", "quantile.type"]),
    Builtin::new("summary.factor(object, maxsum = 100L, ...)", of_factor),
    Builtin::new("summary.matrix(object, ...)", |call| {
        let frame =
            call.value("object").and_then(|x| call.invoke("as.data.frame.matrix", args![x]))?;
        let args = [args![frame], call.dots()?].concat();
        call.invoke("summary.data.frame", args)
    }),
    Builtin::new(
        "summary.data.frame(object, maxsum = 7L, digits = max(3L, getOption(\"digits\") - 3L), \
         ...)",
        of_frame,
    ),
    Builtin::new(
        "format.summaryDefault(x, digits = max(3L, getOption(\"digits\") - 3L), zdigits = 4L, ...)",
        format,
    )
    .inert(&["digits", "zdigits"]),
    Builtin::new(
        "print.summaryDefault(x, digits = max(3L, getOption(\"digits\") - 3L), zdigits = 4, ...)",
        print,
    )
    .invisible()
    .inert(&["digits", "zdigits"]),
];

const CLASS: &str = "summaryDefault";
const MISSING: &str = "NA's";
const STRUCTURE: [&str; 3] = ["Length", "Class", "Mode"];

fn summary(call: &mut Call) -> Result<Value> {
    let x = call.value("object")?;
    let facts = match x.data() {
        _ if x.is_numeric() => of_numbers(call, &x)?,
        Data::Logical(truths) => {
            let count =
                |(label, truth)| (label, truths.iter().filter(|&&own| own == truth).count());
            let counts =
                [("FALSE", Logical::False), ("TRUE", Logical::True), (MISSING, Logical::Na)]
                    .map(count);
            let found = counts.into_iter().filter(|(_, count)| *count > 0);
            let spelled = found.map(|(label, count)| (label, Text::from(count.to_string())));
            Value::named(std::iter::once(("Mode", "logical".into())).chain(spelled))
        }
        Data::List(parts @ [_, ..]) => of_list(parts, x.names()),
        _ if x.is_function() => {
            let error = error!("object of type '{}' is not subsettable", x.type_name());
            return Err(error.hint(
                "this name is a function; a variable of that name may not have been made yet",
            ));
        }
        _ => Value::named(STRUCTURE.into_iter().zip([
            x.len().to_string().into(),
            x.class()[0].clone(),
            x.mode().into(),
        ])),
    };
    Ok(facts.with_class(&[CLASS, "table"]))
}

fn of_numbers(call: &mut Call, x: &Value) -> Result<Value> {
    let Some(kind) = QuantileType::numbered(call.arg("quantile.type")?) else {
        bail!("'type' must be from 1 to 9")
    };
    let mut numbers = present(&x.coerce::<f64>()?);
    let mean = Total::of_reals(&numbers, false).mean();
    let mut facts = match numbers.len() {
        0 => vec![NA_REAL; 5],
        _ => kind.quantiles(&mut numbers, &[0.0, 0.25, 0.5, 0.75, 1.0]),
    };
    facts.insert(3, mean);
    if let Some(digits) = call.given::<f64>("digits")? {
        facts.iter_mut().for_each(|fact| *fact = signif(*fact, digits));
    }
    facts.extend((numbers.len() < x.len()).then(|| (x.len() - numbers.len()) as f64));
    Ok(Value::named(
        ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", MISSING].into_iter().zip(facts),
    ))
}

fn of_list(parts: &[Value], names: Option<Vector<Text>>) -> Value {
    let lengths =
        justified(&Vec::from_iter(parts.iter().map(|part| part.len().to_string())), Align::Right);
    let classes = parts
        .iter()
        .map(|part| if part.is_object() { part.class()[0].clone() } else { "-none-".into() });
    let cells = lengths
        .into_iter()
        .map(Text::from)
        .chain(classes)
        .chain(parts.iter().map(|part| part.mode().into()));
    let headers = STRUCTURE.into_iter().map(Text::from).collect();
    Value::texts(cells)
        .with_dim(&[parts.len(), 3])
        .with_dimnames(Dimnames::of_matrix(names, Some(headers)))
}

fn of_factor(call: &mut Call) -> Result<Value> {
    let factor: Factor = call.arg("object")?;
    let mut counts: Vec<(Text, usize)> =
        factor.levels().iter().cloned().zip(factor.counts()).collect();
    let missing = factor.indices().filter(Option::is_none).count();
    let most = call.arg::<f64>("maxsum")? as usize;
    let most = most.saturating_sub(usize::from(missing > 0)).max(1);
    if counts.len() > most {
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let others = counts.drain(most - 1..).map(|(_, count)| count).sum();
        counts.push(("(Other)".into(), others));
    }
    counts.extend((missing > 0).then(|| (MISSING.into(), missing)));
    Ok(Value::named(counts.into_iter().map(|(label, count)| (label, count as i32))))
}

fn shown_digits(call: &mut Call) -> Result<usize> {
    let given = if call.supplied("digits") { call.digits()? } else { None };
    Ok(given.unwrap_or(call.style().digits.saturating_sub(3).max(3)))
}

/// The facts in a common format, without digits that are negligible beside the largest.
fn format(call: &mut Call) -> Result<Value> {
    let x = with_count_of_missing(call.value("x")?)?;
    let shape = x.attributes().shape();
    if x.kind() != Kind::Real {
        let cells = spell(&x, &Style { quote: false, ..call.style() });
        let align = if x.kind() == Kind::Text { Align::Left } else { Align::Right };
        return Ok(Value::texts(justified(&cells, align)).with_attributes(shape));
    }
    let (mut facts, digits) = (x.coerce::<f64>()?.into_vec(), shown_digits(call)?);
    let missing = x.position_of(MISSING).map(|position| (position, facts.remove(position)));
    let finite = facts.iter().filter(|fact| fact.is_finite());
    let largest = finite.fold(0.0, |largest, fact| fact.abs().max(largest));
    let decimals = zapping_decimals(largest, digits as f64 + call.arg::<f64>("zdigits")?).max(0.0);
    let zap =
        |&fact: &f64| if x.inherits("POSIXct") { fact.floor() } else { round(fact, decimals) };
    let mut zapped: Value = facts.iter().map(zap).collect();
    if !x.inherits("table") {
        zapped = without_class(&zapped.with_marks_of(&x), CLASS);
    }
    let args = [args![zapped, "digits" => digits], call.dots()?].concat();
    let mut cells = call.invoke("format", args)?.into_vector::<Text>()?.into_vec();
    if let Some((position, count)) = missing {
        cells.insert(position.min(cells.len()), count.to_string().into());
    }
    Ok(Value::from(cells).with_attributes(shape))
}

/// The summary of dates keeps its count of NAs in an attribute. This makes it the last fact.
fn with_count_of_missing(mut facts: Value) -> Result<Value> {
    if let Some(count) = facts.attribute("NAs").filter(|_| facts.kind() == Kind::Real) {
        facts.set_field(MISSING, count)?;
    }
    Ok(facts)
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let mut cells = with_count_of_missing(x.clone())?;
    if let Some(units) = x.attribute("units").and_then(|units| units.first::<Text>()) {
        call.write(&format!("Time differences in {}\n", escaped(units.as_str(), None)))?;
        cells = cells.clone().with_attributes(cells.attributes().shape());
    }
    if cells.kind() == Kind::Real {
        // Unless NAs were counted, a fact that is not defined is left blank.
        let blanks =
            if cells.position_of(MISSING).is_none() { cells.missing_mask() } else { Vec::new() };
        let args =
            args![cells, "digits" => shown_digits(call)?, "zdigits" => call.value("zdigits")?];
        let mut spelled = call.invoke("format.summaryDefault", args)?.into_vector::<Text>()?;
        let undefined = spelled.make_mut().iter_mut().zip(blanks).filter(|(_, blank)| *blank);
        undefined.for_each(|(cell, _)| *cell = Text::NA);
        cells = spelled.into();
    }
    let quote = call.dot("quote")?.unwrap_or(x.inherits("Date") || x.inherits("POSIXct"));
    call.invoke(
        "print.table",
        args![cells, "quote" => quote, "right" => x.is_numeric() && x.dim().is_some()],
    )?;
    Ok(x)
}

/// One column's part of the summary of a data frame.
struct Block {
    header: String,
    lines: Vec<String>,
}

impl Block {
    /// Lines such as "Median :2.5", under a name that is centred on the colon.
    fn of_facts(name: &Text, labels: &[Text], cells: &[Text]) -> Self {
        let labels = justified(&Vec::from_iter(labels.iter().map(Text::as_str)), Align::Left);
        let cells = justified(&Vec::from_iter(cells.iter().map(Text::as_str)), Align::Left);
        let indent = widest(&labels).saturating_sub(width(name.as_str()).div_ceil(2));
        Self {
            header: format!("{}{name}", " ".repeat(indent)),
            lines: labels
                .iter()
                .zip(cells)
                .map(|(label, cell)| format!("{label}:{cell}  "))
                .collect(),
        }
    }

    /// The summary of a matrix or a list is a table itself, whose columns go side by side.
    fn of_table(name: &Text, table: &Value, rows: usize) -> Result<Self> {
        let cells = table.coerce::<Text>()?;
        let cells = justified(
            &Vec::from_iter(cells.iter().map(|cell| cell.get().unwrap_or_default())),
            Align::Left,
        );
        let header = |own: &Text| {
            padded(&format!("{name}.{}", own.as_str().trim_start()), widest(&cells), Align::Centre)
        };
        let headers: Vec<String> =
            table.dimnames().along(1).unwrap_or_default().iter().map(header).collect();
        let line = |i: usize| {
            Vec::from_iter(cells.iter().skip(i).step_by(rows).map(String::as_str)).join("  ")
        };
        Ok(Self { header: headers.join("  "), lines: (0..rows).map(line).collect() })
    }
}

fn of_frame(call: &mut Call) -> Result<Value> {
    /// Each column is summarised to this many digits, and rounded further only to be shown.
    const WORKING_DIGITS: i32 = 12;
    let (frame, digits): (DataFrame, _) = (call.arg("object")?, shown_digits(call)?);
    let settings: Vec<Arg> =
        [args!["maxsum" => call.value("maxsum")?, "digits" => WORKING_DIGITS], call.dots()?]
            .concat();
    let mut blocks = Vec::new();
    for (name, column) in frame.named_columns() {
        let facts = call.invoke("summary", [args![column], settings.clone()].concat())?;
        blocks.push(match facts.matrix_shape() {
            Some((rows, _)) => Block::of_table(&name, &facts, rows)?,
            None => {
                let cells = call.invoke("format", args![&facts, "digits" => digits])?;
                Block::of_facts(
                    &name,
                    &cells.names().or(facts.names()).unwrap_or_default(),
                    &cells.into_vector()?,
                )
            }
        });
    }
    let rows = blocks.iter().map(|block| block.lines.len()).max().unwrap_or(0);
    let cells =
        blocks.iter().flat_map(|block| (0..rows).map(|i| block.lines.get(i).map(String::as_str)));
    let headers = blocks.iter().map(|block| block.header.as_str().into()).collect();
    let dimnames = Dimnames::of_matrix(Some(vec![Text::default(); rows].into()), Some(headers));
    Ok(Value::texts(cells)
        .with_dim(&[rows, blocks.len()])
        .with_dimnames(dimnames)
        .with_class(&["table"]))
}
