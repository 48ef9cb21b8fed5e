//! `legend`.

use super::coordinates::numbers;
use super::labels::labels_of;
use super::pen::{Pen, nth};
use super::styles::letters;
use crate::eval::{Builtin, Call, choose};
use crate::plot::canvas::{Lettering, Place};
use crate::plot::geometry::extent;
use crate::plot::label::Label;
use crate::value::{Kind, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "legend(x, y = NULL, legend, fill = NULL, col = par(\"col\"), border = \"black\", lty, lwd, \
     pch, angle = 45, density = NULL, bty = \"o\", bg = par(\"bg\"), box.lwd = par(\"lwd\"), \
     box.lty = par(\"lty\"), box.col = par(\"fg\"), pt.bg = NA, cex = 1, pt.cex = cex, \
     pt.lwd = lwd, xjust = 0, yjust = 1, x.intersp = 1, y.intersp = 1, adj = c(0, 0.5), \
     text.width = NULL, text.col = par(\"col\"), text.font = NULL, merge = do.lines && has.pch, \
     trace = FALSE, plot = TRUE, ncol = 1, horiz = FALSE, title = NULL, inset = 0, xpd, \
     title.col = text.col[1], title.adj = 0.5, title.cex = cex[1], title.font = text.font[1], \
     seg.len = 2)",
    legend,
)
.invisible()
.unsupported(&["trace"])
.inert(&[
    "bty",
    "box.lwd",
    "box.lty",
    "box.col",
    "pt.bg",
    "pt.cex",
    "pt.lwd",
    "xjust",
    "yjust",
    "merge",
    "ncol",
    "inset",
    "title.adj",
    "seg.len",
])
.help("Adds a key to the lines, symbols or fills of a plot.")
.example("plot(cars); legend(\"topleft\", c(\"data\", \"fit\"), pch = c(1, NA), lty = c(NA, 1))")];

/// In rows from the bottom left.
const CORNERS: [&str; 9] = [
    "bottomleft",
    "bottom",
    "bottomright",
    "left",
    "center",
    "right",
    "topleft",
    "top",
    "topright",
];

/// Where the parts of an entry begin, in characters from the left of its column.
struct Entry {
    swatch: f64,
    line: [f64; 2],
    symbol: f64,
    text: f64,
}

impl Entry {
    const SWATCH_WIDTH: f64 = 0.8;

    fn new(call: &mut Call, has_swatch: bool, has_line: bool, has_symbol: bool) -> Result<Self> {
        let after_swatch = 1.0 + if has_swatch { Self::SWATCH_WIDTH } else { 0.0 };
        let is_merged = has_line && call.given("merge")?.unwrap_or(has_symbol);
        let start = after_swatch - if is_merged { 0.7 } else { 0.0 };
        let end = start + if has_line { first(call, "seg.len")? } else { 0.0 };
        let symbol = if is_merged { start.midpoint(end) } else { end };
        Ok(Self { swatch: 1.0, line: [start, end], symbol, text: end + first(call, "x.intersp")? })
    }
}

fn first(call: &mut Call, name: &str) -> Result<f64> {
    Ok(call.arg::<Vector<f64>>(name)?.at(0).unwrap_or(f64::NAN))
}

/// The top left corner of a legend of this size.
fn corner(call: &mut Call, pen: &Pen, y: Value, [width, height]: [f64; 2]) -> Result<Place> {
    let (x, plot) = (call.value("x")?, pen.view().frame.plot);
    if let Some(keyword) = x.as_str() {
        let corner = choose(keyword, &CORNERS)?;
        let inset = pen.with("inset", call.value("inset")?).numbers("inset", 0.0)?;
        let [left, bottom] =
            [(0, corner % 3, width), (1, corner / 3, height)].map(|(d, third, size)| {
                let (share, room) = (third as f64 / 2.0, extent(plot)[d]);
                plot[d][0] + share * (room - size) + (1.0 - 2.0 * share) * inset[d] * room
            });
        return Ok([left, bottom + height]);
    }
    let both = call.invoke("xy.coords", args![x, y])?;
    let [x, y] = ["x", "y"].map(|name| numbers(both.field(name).unwrap_or(&Value::Null)));
    match pen.places(&x?, &y?)[..] {
        [[x, y]] => {
            Ok([x - first(call, "xjust")? * width, y + (1.0 - first(call, "yjust")?) * height])
        }
        [a, b] => Ok([a[0].min(b[0]), a[1].max(b[1])]),
        _ => bail!("invalid coordinate lengths"),
    }
}

/// What a legend says, and how each part is lettered.
struct Contents {
    labels: Vec<Option<Label>>,
    title: Option<Label>,
    text_pen: Pen,
    title_lettering: Lettering,
    cex: f64,
    entry: Entry,
    has_swatch: bool,
    has_line: bool,
}

/// The lettering of the `i`th label that a pen writes.
fn lettering_of(pen: &Pen, cex: f64, i: usize) -> Result<Lettering> {
    Ok(pen.lettering(cex, pen.numbers("font", 1.0)?[i], pen.colours("col")?[i]))
}

impl Contents {
    fn new(call: &mut Call, pen: &Pen, labels: Vec<Option<Label>>) -> Result<Self> {
        let cex = first(call, "cex")?;
        let text_pen = pen
            .plain()
            .without(&["adj"])
            .with("col", call.given::<Value>("text.col")?)
            .with("font", call.value("text.font")?);
        let title_pen = text_pen
            .with("col", call.given::<Value>("title.col")?)
            .or("col", text_pen.setting("col"))
            .with("font", call.given::<Value>("title.font")?)
            .or("font", text_pen.setting("font"));
        let title_lettering = lettering_of(&title_pen, call.given("title.cex")?.unwrap_or(cex), 0)?;
        let title = labels_of(&call.value("title")?)?.into_iter().next().flatten();
        let has_swatch = !call.value("fill")?.is_null() || pen.given("density").is_some();
        let has_line = pen.given("lwd").is_some()
            || pen.given("lty").is_some_and(|types| {
                types.kind() == Kind::Text
                    || numbers(types).is_ok_and(|types| types.iter().any(|&number| number > 0.0))
            });
        let entry = Entry::new(call, has_swatch, has_line, pen.given("pch").is_some())?;
        Ok(Self { labels, title, text_pen, title_lettering, cex, entry, has_swatch, has_line })
    }
}

/// Where a legend lies, in points.
struct Layout {
    top_left: Place,
    size: [f64; 2],
    /// The width and height of a character.
    character: [f64; 2],
    /// The height of the title.
    heading: f64,
    /// The space beside the columns, under a title that is wider than they are.
    indent: f64,
    column_width: f64,
    row_height: f64,
    rows: usize,
}

impl Layout {
    fn new(call: &mut Call, pen: &Pen, contents: &Contents, y: Value) -> Result<Self> {
        let Contents { labels, title, entry, cex, .. } = contents;
        let character @ [across, down] = pen.character(*cex);
        let size = |label: &Label, lettering: Lettering| {
            <[f32; 2]>::from(label.size(lettering.font, lettering.spacing)).map(f64::from)
        };
        let usual = lettering_of(&contents.text_pen, *cex, 0)?;
        let [widest, tallest] = [0, 1].map(|d| {
            labels.iter().flatten().map(|label| size(label, usual)[d]).fold(0.0, f64::max)
        });
        let unit = pen.view().units_per_point()[0].abs();
        let text_width = call
            .optional::<Vector<f64>>("text.width")?
            .and_then(|widths| widths.iter().copied().reduce(f64::max));
        let column_width =
            text_width.filter(|width| width.is_finite()).map_or(widest, |width| width / unit)
                + entry.text * across;
        let row_height = down * (first(call, "y.intersp")? - 1.0) + down.max(tallest);
        let columns =
            if call.arg("horiz")? { labels.len() } else { call.arg::<usize>("ncol")?.max(1) };
        let rows = labels.len().div_ceil(columns);
        let title_size = title.as_ref().map(|title| size(title, contents.title_lettering));
        let heading = title_size.map_or(0.0, |[_, height]| down.max(height + 0.4 * down));
        let body_width = columns as f64 * column_width + across / 2.0;
        let width = body_width.max(title_size.map_or(0.0, |[width, _]| width + across / 2.0));
        let size = [width, rows as f64 * row_height + down + heading];
        let (top_left, indent) = (corner(call, pen, y, size)?, (width - body_width) / 2.0);
        Ok(Self { top_left, size, character, heading, indent, column_width, row_height, rows })
    }

    /// So many characters along the `i`th entry, and points up from its middle.
    fn place(&self, i: usize, characters: f64, up: f64) -> Place {
        let ([left, top], [across, down]) = (self.top_left, self.character);
        let (column, row) = ((i / self.rows) as f64, (i % self.rows) as f64);
        [
            left + self.indent + column * self.column_width + characters * across,
            top - self.heading - down / 2.0 - (row + 0.5) * self.row_height + up,
        ]
    }
}

/// A place in the user's units.
fn in_units(pen: &Pen, place: Place) -> [f64; 2] {
    [0, 1].map(|d| pen.view().value_at(d, place[d]))
}

fn draw(call: &mut Call, pen: &Pen, contents: &Contents, layout: &Layout) -> Result<()> {
    let ([left, top], [width, height]) = (layout.top_left, layout.size);
    let region = |a: Place, b: Place| [0, 1].map(|d| [a, b].map(|corner| in_units(pen, corner)[d]));
    if call.arg::<String>("bty")? != "n" {
        let border = pen
            .plain()
            .with("border", call.given::<Value>("box.col")?)
            .with("lwd", call.given::<Value>("box.lwd")?)
            .with("lty", call.given::<Value>("box.lty")?);
        border
            .with("col", pen.setting("bg"))
            .rectangles([region([left, top], [left + width, top - height])])?;
    }
    let symbols = letters(pen.given("pch").cloned().unwrap_or_default());
    let symbol_pen = pen
        .with("pch", symbols)
        .with("bg", call.value("pt.bg")?)
        .with("cex", call.given::<Value>("pt.cex")?)
        .or("cex", contents.cex)
        .with("lwd", call.given::<Value>("pt.lwd")?)
        .or("lwd", pen.setting("lwd"));
    let (fill, adjustment) = (call.value("fill")?, pen.or("adj", 0).numbers("adj", 0.0)?);
    let (entry, half_swatch) = (&contents.entry, layout.character[1] / 4.0);
    for (i, label) in contents.labels.iter().enumerate() {
        let along = |characters: f64| in_units(pen, layout.place(i, characters, 0.0));
        if contents.has_swatch {
            let swatch = region(
                layout.place(i, entry.swatch, -half_swatch),
                layout.place(i, entry.swatch + Entry::SWATCH_WIDTH, half_swatch),
            );
            pen.nth(i)
                .with("col", nth(&fill, i))
                .without(&["lty", "lwd"])
                .with("angle", nth(&pen.setting("angle"), i))
                .or("border", "black")
                .rectangles([swatch])?;
        }
        if contents.has_line {
            pen.nth(i).segments([entry.line.map(along)])?;
        }
        if pen.given("pch").is_some() {
            let [x, y] = along(entry.symbol);
            symbol_pen.nth(i).points(&[x], &[y])?;
        }
        let up = Some(if adjustment.period() > 1 { adjustment[1] } else { 0.5 });
        let lettering = Lettering {
            along: adjustment[0],
            up,
            ..lettering_of(&contents.text_pen, contents.cex, i)?
        };
        pen.canvas()?.label(
            layout.place(i, entry.text, 0.0),
            label.as_ref().unwrap_or(&"NA".into()),
            lettering,
        );
    }
    if let Some(title) = &contents.title {
        let along = first(call, "title.adj")?;
        pen.canvas()?.label(
            [left + along * width, top - layout.heading],
            title,
            Lettering { along, up: Some(0.0), ..contents.title_lettering },
        );
    }
    Ok(())
}

/// Where the box and the labels are. On a logarithmic axis these are logarithms, as in
/// `par("usr")`.
fn positions(pen: &Pen, contents: &Contents, layout: &Layout) -> Value {
    let reported = |d: usize, place: Place| {
        let value = in_units(pen, place)[d];
        if pen.view().scales[d].log { value.log10() } else { value }
    };
    let units = pen.view().units_per_point();
    let outline = [
        ("w", layout.size[0] * units[0]),
        ("h", layout.size[1] * units[1]),
        ("left", reported(0, layout.top_left)),
        ("top", reported(1, layout.top_left)),
    ];
    let starts = (0..contents.labels.len()).map(|i| layout.place(i, contents.entry.text, 0.0));
    let texts = [("x", 0), ("y", 1)]
        .map(|(name, d)| (name, starts.clone().map(|start| reported(d, start)).collect()));
    Value::record([
        ("rect", Value::record(outline.map(|(name, x)| (name, x.into())))),
        ("text", Value::record(texts)),
    ])
}

fn legend(call: &mut Call) -> Result<Value> {
    // In `legend("top", labels)` the second argument is the labels.
    let (y, labels) = match (call.value("y")?, call.supplied("legend")) {
        (labels, false) if labels.kind() > Kind::Real || labels.is_object() => {
            (Value::Null, labels)
        }
        (y, _) => (y, call.value("legend")?),
    };
    let labels = labels_of(&labels)?;
    if labels.is_empty() {
        bail!("'legend' is of length 0");
    }
    let pen = Pen::new(call)?;
    pen.require_plot()?;
    let contents = Contents::new(call, &pen, labels)?;
    let layout = Layout::new(call, &pen, &contents, y)?;
    if call.arg("plot")? {
        draw(call, &pen, &contents, &layout)?;
    }
    Ok(positions(&pen, &contents, &layout))
}
