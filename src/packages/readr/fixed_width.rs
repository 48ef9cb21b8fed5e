//! Files whose columns stand at fixed places. Their lines are cut, and then read as delimited.

use crate::eval::{Builtin, Call, component};
use crate::library::text::ruler::offset;
use crate::packages::rlang::dynamic_dots;
use crate::packages::tibble::Tibble;
use crate::value::{Arg, Kind, NA_INTEGER, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "read_fwf(file, col_positions = fwf_empty(file, skip, n = guess_max), col_types = NULL, \
         col_select = NULL, id = NULL, locale = default_locale(), na = c(\"\", \"NA\"), \
         comment = \"\", trim_ws = TRUE, skip = 0, n_max = Inf, guess_max = min(n_max, 1000), \
         progress, name_repair = \"unique\", num_threads, show_col_types = TRUE, lazy, \
         skip_empty_rows = TRUE)",
        read,
    )
    .lazy()
    .unsupported(&["id"])
    .inert(&["num_threads", "progress", "lazy"])
    .help("Reads a tibble from a file whose columns stand at fixed places.")
    .example("read_fwf(I(\"ab12\\ncd34\"), fwf_widths(c(2, 2)), show_col_types = FALSE)"),
    Builtin::new("fwf_widths(widths, col_names = NULL)", |call| {
        let widths: Vector<f64> = call.arg("widths")?;
        places(of_widths(&widths), call.optional("col_names")?)
    })
    .help("The places of columns, from their widths. A last width of NA takes the rest.")
    .example("fwf_widths(c(2, 3), c(\"id\", \"score\"))"),
    Builtin::new("fwf_positions(start, end, col_names = NULL)", |call| {
        let (starts, ends): (Vector<f64>, Vector<f64>) = (call.arg("start")?, call.arg("end")?);
        if starts.len() != ends.len() {
            bail!("`start` and `end` must have the same length");
        }
        let spans = starts.iter().zip(&ends).map(|(start, &end)| [start - 1.0, end]);
        places(spans.collect(), call.optional("col_names")?)
    })
    .help("The places of columns, from their first and last characters.")
    .example("fwf_positions(c(1, 4), c(2, 6))"),
    Builtin::new("fwf_cols(...)", named_places)
        .lazy()
        .help("The places of named columns, each given by its width or by its two ends.")
        .example("fwf_cols(id = 2, score = 3)"),
    Builtin::new("fwf_empty(file, skip = 0, col_names = NULL, comment = \"\", n = Inf)", |call| {
        let lines = lines(call, "n", Vec::new())?;
        between_blanks(&lines, call.optional("col_names")?)
    })
    .help("The places of columns, taken to be set off by characters that are blank in all lines.")
    .example("fwf_empty(I(\"ab 12\\ncd 34\"))"),
];

/// It joins the cells of a line, and is in no text.
const UNIT_SEPARATOR: &str = "\x1f";

/// For each column, the characters before it and those up to its end.
type Spans = Vec<[f64; 2]>;

fn of_widths(widths: &[f64]) -> Spans {
    let mut end = 0.0;
    let span = |width: &f64| {
        let start = end;
        end += width.abs();
        [start, end]
    };
    widths.iter().map(span).collect()
}

fn places(spans: Spans, names: Option<Vector<Text>>) -> Result<Value> {
    let names =
        names.unwrap_or_else(|| (1..=spans.len()).map(|i| format!("X{i}").into()).collect());
    if names.len() != spans.len() {
        bail!("`col_names` must have one name for each of the {} columns", spans.len());
    }
    let side = |j: usize| Value::from_iter(spans.iter().map(|span| span[j]));
    Ok(Tibble::new([("begin", side(0)), ("end", side(1)), ("col_names", names.into())]).into())
}

fn with_whole_numbers(places: Value) -> Result<Tibble> {
    let mut table = Tibble::view(&places).unwrap_or(Tibble::with_rows(0));
    for column in table.columns.iter_mut().take(2) {
        *column = column.clone().coerce_to(Kind::Integer)?;
    }
    Ok(table)
}

fn named_places(call: &mut Call) -> Result<Value> {
    let dots = dynamic_dots(call)?;
    let given = dots.iter().map(|dot| dot.value.coerce::<f64>()).collect::<Result<Vec<_>>>()?;
    let spans = if given.iter().all(|it| it.len() == 1) {
        of_widths(&Vec::from_iter(given.iter().map(|width| width[0])))
    } else if given.iter().all(|it| it.len() == 2) {
        given.iter().map(|ends| [ends[0] - 1.0, ends[1]]).collect()
    } else {
        bail!("All variables must have either one (width) or two (start, end) values.")
    };
    let names = dots.iter().map(|dot| dot.name.map(Text::from)).collect();
    Ok(with_whole_numbers(places(spans, names)?)?.into())
}

fn between_blanks(lines: &[Text], names: Option<Vector<Text>>) -> Result<Value> {
    let mut is_used = Vec::new();
    for (i, character) in lines.iter().flat_map(|line| line.as_str().chars().enumerate()) {
        is_used.resize(is_used.len().max(i + 1), false);
        is_used[i] |= !character.is_whitespace();
    }
    let runs = Vec::from_iter(is_used.chunk_by(|a, b| a == b));
    let all = of_widths(&Vec::from_iter(runs.iter().map(|run| run.len() as f64)));
    let mut spans = Spans::from_iter(all.into_iter().zip(runs).filter(|it| it.1[0]).map(|it| it.0));
    if let Some([_, end]) = spans.last_mut() {
        *end = f64::NAN;
    }
    let table = with_whole_numbers(places(spans, names)?)?;
    Ok(Value::record(table.names.into_iter().zip(table.columns)))
}

/// The lines of the file that are no comments, as many as the parameter `limit` says.
fn lines(call: &mut Call, limit: &str, settings: Vec<Arg>) -> Result<Vec<Text>> {
    let arguments = args![call.value("file")?, "skip" => call.value("skip")?];
    let all =
        call.invoke("readr::read_lines", [arguments, settings].concat())?.into_vector::<Text>()?;
    let (comment, most): (String, f64) = (call.arg("comment")?, call.arg(limit)?);
    let kept = all.iter().filter(|line| comment.is_empty() || !line.as_str().starts_with(&comment));
    Ok(kept.take(if most < 0.0 { usize::MAX } else { most as usize }).cloned().collect())
}

fn read(call: &mut Call) -> Result<Value> {
    let settings = args![
        "locale" => call.value("locale")?,
        "skip_empty_rows" => call.value("skip_empty_rows")?,
    ];
    let lines = lines(call, "n_max", settings)?;
    let places = match call.given::<Value>("col_positions")? {
        Some(places) => places,
        None => between_blanks(&lines, None)?,
    };
    let (starts, ends): (Vector<i32>, Vector<i32>) =
        (component(&places, "begin")?, component(&places, "end")?);
    let names: Vector<Text> = component(&places, "col_names")?;
    let named = starts.iter().zip(&ends).zip(&names).filter(|(_, name)| name.get().is_some());
    let (spans, names): (Vec<_>, Vec<Text>) =
        named.map(|(span, name)| (span, name.clone())).unzip();
    let mut text = String::new();
    for line in lines.iter().map(Text::as_str) {
        let place = |count: i32| offset(line, count.max(0) as usize);
        let cells = spans.iter().map(|&(&start, &end)| {
            let end = if end == NA_INTEGER { line.len() } else { place(end) };
            line.get(place(start)..end).unwrap_or_default()
        });
        text += &(Vec::from_iter(cells).join(UNIT_SEPARATOR) + "\n");
    }
    let mut arguments = args![
        Value::from(text).with_class(&["AsIs"]),
        "delim" => UNIT_SEPARATOR,
        "quote" => "",
        "col_names" => names,
        "trim_ws" => call.value("trim_ws")?,
        "skip_empty_rows" => false,
    ];
    for name in
        ["col_types", "col_select", "locale", "na", "guess_max", "name_repair", "show_col_types"]
    {
        let mut given = call.raw(name).cloned();
        if let Some(given) = &mut given {
            given.name = Some(name.into());
        }
        arguments.extend(given);
    }
    call.invoke("readr::read_delim", arguments)
}
