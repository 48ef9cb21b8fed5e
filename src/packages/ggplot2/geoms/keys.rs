//! The small pictures in a legend. Each is some geoms drawn in a panel that runs from 0 to 1.

use super::{areas, boxes, lines, marks};
use crate::packages::ggplot2::panel::Panel;
use crate::packages::ggplot2::table::Table;
use crate::packages::scales::settings::Settings;
use crate::plot::geometry::extent;
use crate::value::{Result, Value};

#[derive(Clone, Copy)]
pub enum Key {
    Area,
    Blank,
    Box,
    Crossbar,
    Diagonal,
    Dot,
    Interval,
    Label,
    Line,
    Point,
    PointAndInterval,
    Smooth,
    Text,
    Upright,
    Wiggle,
}

fn at(look: &Table, places: &[(&'static str, f64)]) -> Table {
    places.iter().fold(look.clone(), |table, &(name, place)| table.with(name, place))
}

impl Key {
    /// The key that a layer's `key_glyph` names.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "polygon" | "rect" => Self::Area,
            "blank" => Self::Blank,
            "boxplot" => Self::Box,
            "abline" => Self::Diagonal,
            "dotplot" => Self::Dot,
            "path" => Self::Line,
            "point" => Self::Point,
            "pointrange" => Self::PointAndInterval,
            "smooth" => Self::Smooth,
            "text" => Self::Text,
            "vline" | "vpath" => Self::Upright,
            "timeseries" => Self::Wiggle,
            _ => return None,
        })
    }

    /// `look` is one row of aesthetics.
    pub fn draw(self, panel: &mut Panel, look: &Table, params: &Settings) -> Result<()> {
        let mut middle = at(look, &[("x", 0.5), ("y", 0.5), ("group", 1.0)]);
        let whole = [("xmin", 0.0), ("xmax", 1.0), ("ymin", 0.0), ("ymax", 1.0)];
        let segment = |[x, y, xend, yend]: [f64; 4]| {
            at(look, &[("x", x), ("y", y), ("xend", xend), ("yend", yend)])
        };
        match self {
            Self::Blank => Ok(()),
            Self::Area => {
                let [across, up] = extent(panel.region)
                    .map(|length| look.first("linewidth").max(0.0) * 72.0 / 25.4 / 2.0 / length);
                areas::rectangles(
                    panel,
                    &at(
                        look,
                        &[
                            ("xmin", across),
                            ("xmax", 1.0 - across),
                            ("ymin", up),
                            ("ymax", 1.0 - up),
                        ],
                    ),
                    params,
                )
            }
            Self::Box | Self::Crossbar => {
                let ends = if matches!(self, Self::Box) { 0.4 } else { 0.25 };
                let places = [
                    ("xmin", 0.125),
                    ("xmax", 0.875),
                    ("ymin", 0.5 - ends),
                    ("lower", 0.25),
                    ("middle", 0.5),
                    ("upper", 0.75),
                    ("ymax", 0.5 + ends),
                ];
                boxes::boxplots(panel, &at(&middle, &places), &[("fatten", 1.0.into())].into())
            }
            Self::Diagonal => lines::segments(panel, &segment([0.0, 0.0, 1.0, 1.0]), params),
            Self::Line => lines::segments(panel, &segment([0.1, 0.5, 0.9, 0.5]), params),
            Self::Interval => lines::segments(panel, &segment([0.5, 0.1, 0.5, 0.9]), params),
            Self::Upright => lines::segments(panel, &segment([0.5, 0.0, 0.5, 1.0]), params),
            Self::Wiggle => {
                let path = middle
                    .select(&[0; 4])
                    .with("x", vec![0.0, 0.4, 0.6, 1.0])
                    .with("y", vec![0.1, 0.6, 0.4, 0.9]);
                lines::paths(panel, &path, params)
            }
            Self::Dot => marks::points(
                panel,
                &at(&middle, &[("shape", 21.0), ("size", 2.8), ("stroke", 0.5)]),
                params,
            ),
            Self::Point => {
                middle.fill("shape", 19);
                marks::points(panel, &middle, params)
            }
            Self::PointAndInterval => marks::points_with_intervals(
                panel,
                &at(&middle, &[("ymin", 0.1), ("ymax", 0.9)]),
                params,
            ),
            Self::Smooth => {
                if params.flag("se") != Some(false) {
                    areas::rectangles(panel, &at(look, &whole).with("colour", Value::NA), params)?;
                }
                lines::segments(
                    panel,
                    &segment([0.1, 0.5, 0.9, 0.5]).with("alpha", Value::NA),
                    params,
                )
            }
            Self::Text | Self::Label => {
                let letter = at(&middle, &[("hjust", 0.5), ("vjust", 0.5)]).with("label", "a");
                let params = &params.clone().with("repel", false);
                if matches!(self, Self::Text) {
                    marks::texts(panel, &letter, params)
                } else {
                    marks::boxed_texts(panel, &letter, params)
                }
            }
        }
    }
}
