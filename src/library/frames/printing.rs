//! Data frames as text: `format`, `print` and `View`.

use crate::eval::{Builtin, Call};
use crate::print::elements::spell;
use crate::print::grid::Grid;
use crate::print::table::Column;
use crate::print::text::{Align, counted, justified};
use crate::print::{Style, omitted};
use crate::system::with_stack;
use crate::value::subscript::Positions;
use crate::value::{Arg, DataFrame, Dimnames, Factor, Kind, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.data.frame(x, ..., digits = NULL, quote = FALSE, right = TRUE, row.names = TRUE, \
         max = NULL)",
        print,
    )
    .invisible()
    .inert(&["quote", "right", "row.names", "max"]),
    Builtin::new("format.data.frame(x, ..., justify = \"none\", cut.names = TRUE)", format)
        .unsupported(&["cut.names"]),
    Builtin::new("View(x, title)", view)
        .invisible()
        .help("Shows a data frame or a matrix as a ruled table that fits the screen.")
        .example("View(data.frame(x = 1:3, group = c(\"a\", \"b\", \"a\")))"),
];

/// Formats columns, by R's `format` if they have a class or there are `settings` to pass on.
pub struct Formatter {
    pub style: Style,
    pub settings: Vec<Arg>,
}

impl Formatter {
    /// The elements of a vector or a matrix in their common format. A missing string stays NA.
    pub fn cells(&self, call: &mut Call, x: &Value) -> Result<Vector<Text>> {
        let is_plain = self.settings.is_empty() && (!x.is_object() || Factor::is(x));
        if is_plain && (x.is_number_like() || x.kind() == Kind::Complex) {
            return Ok(justified(&spell(x, &self.style), Align::Right)
                .into_iter()
                .map(Text::from)
                .collect());
        } else if is_plain && x.is_atomic() {
            return Ok(Factor::spelled_out(x.clone()).into_vector()?.bare());
        }
        let mut args = [args![x], self.settings.clone()].concat();
        for (name, value) in
            [("digits", self.style.digits.into()), ("justify", Value::from("none"))]
        {
            // To a time, digits are those of its seconds.
            let is_wanted = name != "digits" || !x.inherits("POSIXt");
            if is_wanted && !args.iter().any(|arg| arg.name == Some(name.into())) {
                args.push(Arg::named(name, value));
            }
        }
        if self.settings.is_empty() && x.kind() == Kind::Text {
            args.push(Arg::named("na.encode", false));
        }
        Ok(call.invoke("format", args)?.into_vector()?.bare())
    }

    /// A column of text for each column, those of matrices and inner frames included.
    fn columns(&self, call: &mut Call, frame: &DataFrame) -> Result<Vec<(Text, Vector<Text>)>> {
        let (rows, mut formatted) = (frame.rows(), Vec::new());
        for (name, column) in frame.named_columns() {
            let mut inner = match (DataFrame::view(column), column.matrix_shape()) {
                (Some(inner), _) => with_stack(|| self.columns(call, &inner))?,
                (_, Some((height, width))) => {
                    let (cells, own) = (self.cells(call, column)?, column.dimnames().along(1));
                    let unnamed = || {
                        if width == 1 { vec![name.clone()].into() } else { Vector::counting(width) }
                    };
                    let slice = |j: usize| Positions::column(j, height).gather(&cells);
                    own.unwrap_or_else(unnamed).iter().cloned().zip((0..width).map(slice)).collect()
                }
                _ => vec![(name.clone(), self.cells(call, column)?)],
            };
            if inner.len() > 1 {
                for (number, (own, _)) in (1..).zip(&mut inner) {
                    *own = match own.as_str() {
                        "" => format!("{name}.V{number}").into(),
                        own => format!("{name}.{own}").into(),
                    };
                }
            }
            for (name, cells) in inner {
                if cells.len() != rows {
                    call.warn("corrupt data frame: columns will be truncated or padded with NAs")?;
                }
                formatted.push((name, Positions::all(rows).gather(&cells)));
            }
        }
        Ok(formatted)
    }
}

fn format(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let settings = [call.dots()?, args!["justify" => call.value("justify")?]].concat();
    let formatted = Formatter { style: call.style(), settings }.columns(call, &frame)?;
    let marked =
        formatted.into_iter().map(|(name, cells)| (name, Value::from(cells).with_class(&["AsIs"])));
    Ok(DataFrame::from_columns(marked).with_row_names(frame.row_labels()).into())
}

fn first_rows(frame: &DataFrame, count: usize) -> Result<DataFrame> {
    if count < frame.rows() { frame.select_rows(&Positions::all(count)) } else { Ok(frame.clone()) }
}

fn print(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let (rows, style) = (frame.rows(), call.style_with_digits()?);
    if frame.columns().is_empty() {
        call.write(&format!("data frame with 0 columns and {}\n", counted(rows, "row")))?;
        return Ok(frame.into());
    } else if rows == 0 {
        call.print_styled(&frame.names().into(), &Style { quote: false, ..style })?;
        call.write("<0 rows> (or 0-length row.names)\n")?;
        return Ok(frame.into());
    }
    let shown =
        first_rows(&frame, call.optional("max")?.unwrap_or(style.max) / frame.columns().len())?;

    let columns = Formatter { style, settings: Vec::new() }.columns(call, &shown)?;
    let labels = match call.value("row.names")? {
        given if given.kind() == Kind::Text => {
            Positions::all(shown.rows()).gather(&given.coerce()?)
        }
        given if given.is_true() => shown.row_labels(),
        _ => vec![Text::default(); shown.rows()].into(),
    };
    let names = columns.iter().map(|(name, _)| name.clone()).collect();
    let cells = columns
        .iter()
        .flat_map(|(_, cells)| cells.iter().cloned())
        .collect::<Value>()
        .with_dim(&[shown.rows(), columns.len()])
        .with_dimnames(Dimnames::of_matrix(Some(labels), Some(names)));
    let layout = args![cells, "quote" => call.value("quote")?, "right" => call.value("right")?, "max" => i32::MAX];
    let args = [layout, call.dots()?].concat();
    call.invoke("print.default", args)?;
    if shown.rows() < rows {
        call.write(&omitted(rows - shown.rows(), "rows", "rows"))?;
    }
    Ok(frame.into())
}

fn view(call: &mut Call) -> Result<Value> {
    const MOST_ROWS: usize = 50;
    let title = call.given("title")?.unwrap_or_else(|| call.deparsed("x"));
    let x = Arg::positional(call.value("x")?).written_as(call.expr("x"));
    let Some(frame) = DataFrame::view(&call.invoke("as.data.frame", vec![x])?) else {
        bail!("invalid 'x' argument")
    };
    let (shown, style) = (first_rows(&frame, MOST_ROWS)?, call.style());
    let formatter = Formatter { style: style.clone(), settings: Vec::new() };
    let column = |header: &str, cells: &[Text], align| Column {
        header: Some(header.into()),
        cells: cells.iter().map(|cell| cell.get().unwrap_or("<NA>").into()).collect(),
        align,
    };
    let mut columns = vec![column("", &shown.row_labels(), Align::Left)];
    for (name, cells) in formatter.columns(call, &shown)? {
        let is_text = frame.column(name.as_str()).is_some_and(|values| !values.is_number_like());
        columns.push(column(
            name.as_str(),
            &cells,
            if is_text { Align::Left } else { Align::Right },
        ));
    }
    let size = [counted(frame.rows(), "row"), counted(columns.len() - 1, "column")];
    let grid = Grid {
        title: format!("{title}: {}", size.join(", ")),
        columns,
        omitted_rows: frame.rows() - shown.rows(),
    };
    call.write(&grid.render(style.width))?;
    Ok(Value::Null)
}
