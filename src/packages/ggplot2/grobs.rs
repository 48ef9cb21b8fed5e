//! What is arranged beside plots without being one: text, a table, or a plot's legends.

use super::guides::legends::{Legend, LegendBox, justification};
use super::layout::Layout;
use super::text::{Caption, TextStyle, font};
use super::theme::Theme;
use crate::eval::{Call, spelled};
use crate::packages::scales::colours::colours_of;
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::Canvas;
use crate::plot::colour::Colour;
use crate::plot::display::{Page, Paint, Stroke};
use crate::plot::geometry::{Region, extent};
use crate::value::{Result, Value};

const BLACK: Colour = Colour([0, 0, 0, 255]);

/// Pictures of a fixed size, at shares of whatever room they are given.
#[derive(Default)]
pub struct Grob {
    pictures: Vec<Page>,
    place: [f64; 2],
    justification: [f64; 2],
}

/// `kind` is "text", "table", "legend" or "null".
pub fn grob(kind: &str, settings: Settings) -> Value {
    settings.into_object(&[kind, "grob", "gDesc"])
}

/// The legends of a plot, for drawing somewhere else.
pub fn legend_of(plot: Value) -> Value {
    grob("legend", [("plot", plot), ("name", "guide-box".into())].into())
}

impl Grob {
    pub fn new(call: &mut Call, object: &Value) -> Result<Self> {
        let settings = Settings::of(object);
        match object.class()[0].as_str() {
            "text" => Self::text(call, &settings),
            "table" => Ok(Self::centred(vec![table(&settings)?])),
            "legend" => {
                let layout = Layout::new(call, &settings.value("plot"), false)?;
                Self::legends(&layout.legends, &layout.grid.built.theme)
            }
            "null" => Ok(Self::default()),
            other => {
                crate::bail!("betahat has no grid, and cannot draw a grob of class \"{other}\"")
            }
        }
    }

    fn centred(pictures: Vec<Page>) -> Self {
        Self { pictures, place: [0.5; 2], justification: [0.5; 2] }
    }

    pub fn legends(legends: &[Legend], theme: &Theme) -> Result<Self> {
        let boxes = LegendBox::all(legends, theme)?;
        Ok(Self::centred(boxes.into_iter().map(|legends| legends.picture).collect()))
    }

    fn text(call: &mut Call, settings: &Settings) -> Result<Self> {
        let look = settings.part("gp");
        let size = look.number("fontsize").unwrap_or(12.0) * look.number("cex").unwrap_or(1.0);
        let face = look.get("fontface").or(look.get("font")).cloned().unwrap_or_default();
        let mut style = lettering(size, &face);
        style.colour = colours_of(call, &look.value("col"))?.first().copied().unwrap_or(BLACK);
        style.angle = settings.number("rot").unwrap_or(0.0);
        let mut pictures = Vec::new();
        if let Some(caption) = Caption::of(&settings.value("label"), Some(style))? {
            let mut canvas = Canvas::blank(caption.size());
            let whole = canvas.frame.page;
            caption.draw_in(&mut canvas, whole);
            pictures.push(canvas.into_page());
        }
        let usual = justification(&settings.value("just"));
        Ok(Self {
            pictures,
            place: ["x", "y"].map(|name| settings.number(name).unwrap_or(0.5)),
            justification: [0, 1]
                .map(|d| settings.number(["hjust", "vjust"][d]).unwrap_or(usual[d])),
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, room: Region) {
        canvas.clip_to(canvas.frame.page);
        for picture in &self.pictures {
            let anchor = |d: usize| room[d][0] + self.place[d] * extent(room)[d];
            canvas.paste(
                picture,
                [0, 1].map(|d| anchor(d) - self.justification[d] * picture.size()[d]),
            );
        }
    }
}

fn lettering(size: f64, face: &Value) -> TextStyle {
    let size = size.clamp(0.0, 1e3);
    TextStyle {
        font: font(size, face, 0),
        colour: BLACK,
        justification: [0.5; 2],
        angle: 0.0,
        spacing: 1.2 * size,
        margin: Region::default(),
    }
}

/// From `columns` of text, each under its heading. The first may hold the names of the rows.
fn table(settings: &Settings) -> Result<Page> {
    const PADDING: f64 = 4.0 * 72.0 / 25.4;
    let theme = settings.part("theme");
    let (size, is_shaded) = (theme.number("base_size").unwrap_or(12.0), !theme.is_true("is_plain"));
    let is_stub = |column: usize| column == 0 && settings.is_true("has_row_names");
    let mut columns = Vec::new();
    for (j, texts) in settings.list("columns").iter().enumerate() {
        let caption = |(i, text): (usize, &crate::value::Text)| {
            let face = if is_stub(j) {
                "italic"
            } else if i == 0 {
                "bold"
            } else {
                "plain"
            };
            Caption { label: text.as_str().into(), style: lettering(size, &face.into()) }
        };
        columns.push(spelled(texts)?.iter().enumerate().map(caption).collect::<Vec<_>>());
    }
    let widths: Vec<f64> = columns.iter().map(|it| super::text::widest(it, 0) + PADDING).collect();
    let step = super::text::widest(columns.iter().flatten(), 1) + PADDING / 2.0;
    let height = step * columns.first().map_or(0, Vec::len) as f64;
    let (mut canvas, mut left) = (Canvas::blank([widths.iter().sum(), height]), 0.0);
    for (j, (column, width)) in columns.iter().zip(widths).enumerate() {
        for (i, caption) in column.iter().enumerate() {
            let top = height - step * i as f64;
            let cell = [[left, left + width], [top - step, top]];
            if is_shaded && !is_stub(j) {
                let grey = if i == 0 { 204 } else { [229, 242][i % 2] };
                let fill = Some(Colour([grey, grey, grey, 255]));
                canvas.rectangle(
                    cell,
                    Paint { fill, stroke: Some(Stroke::solid(Colour::WHITE, 1.0)) },
                );
            }
            caption.draw_in(&mut canvas, cell);
        }
        left += width;
    }
    Ok(canvas.into_page())
}
