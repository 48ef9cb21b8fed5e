//! Which legends a plot has, and what they share: a title, a frame and a place in a box.

use super::axis::Side;
use super::{bar, guide_of, keys};
use crate::eval::Call;
use crate::packages::ggplot2::build::Built;
use crate::packages::ggplot2::scales::{Scale, Ticks};
use crate::packages::ggplot2::text::{Caption, TextStyle};
use crate::packages::ggplot2::theme::Theme;
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::Canvas;
use crate::plot::display::Page;
use crate::plot::geometry::{Region, extent};
use crate::value::{Result, Value};

/// A legend or a colour bar. Scales with the same title and labels share one.
pub struct Guide<'a> {
    pub settings: Settings,
    pub title: Value,
    pub scales: Vec<(&'static str, &'a Scale, Ticks)>,
    pub theme: Theme,
    pub is_level: bool,
}

/// A legend as it is drawn, and the side on which it goes. With none, it goes inside the panels.
#[derive(Clone)]
pub struct Legend {
    pub side: Option<Side>,
    pub picture: Page,
}

pub fn legends(call: &mut Call, built: &Built) -> Result<Vec<Legend>> {
    let position = |settings: &Settings| {
        settings
            .text("position")
            .or(built.theme.word("legend.position"))
            .unwrap_or("none")
            .to_owned()
    };
    let mut guides: Vec<Guide> = Vec::new();
    for (aesthetic, scale) in built
        .scales
        .iter()
        .flat_map(|scale| scale.aesthetics.iter().map(move |&name| (name, scale)))
    {
        let settings = guide_of(built, scale, aesthetic)?;
        let is_used = built.layers.iter().any(|layer| keys::shows(layer, &[aesthetic]));
        if scale.is_untrained()
            || !is_used
            || settings.text("kind") == Some("none")
            || position(&settings) == "none"
        {
            continue;
        }
        let range = if scale.is_discrete() { [0.0; 2] } else { scale.limits(call)? };
        // The outer edges of steps have no labels.
        let inset = if scale.is_binned() { 1e-6 * (range[1] - range[0]) } else { 0.0 };
        let ticks = scale.ticks(call, [range[0] + inset, range[1] - inset])?;
        let title = settings
            .raw("title")
            .filter(|it| !it.inherits("waiver"))
            .cloned()
            .unwrap_or_else(|| built.title(scale, aesthetic));
        let is_alike = |other: &&mut Guide| {
            other.title.identical(&title)
                && other.scales[0].2.labels == ticks.labels
                && other.settings.text("kind") == settings.text("kind")
        };
        if let Some(other) = guides.iter_mut().find(is_alike) {
            let mut overrides = settings.part("override.aes");
            overrides.update(&other.settings.part("override.aes"));
            other.settings.set("override.aes", overrides);
            other.scales.push((aesthetic, scale, ticks));
        } else if !ticks.at.is_empty() {
            let theme = built.theme.plus(&settings.value("theme"));
            let is_level = settings
                .text("direction")
                .or(theme.word("legend.direction"))
                .map_or(["top", "bottom"].contains(&&*position(&settings)), |it| {
                    it == "horizontal"
                });
            guides.push(Guide {
                settings,
                title,
                scales: vec![(aesthetic, scale, ticks)],
                theme,
                is_level,
            });
        }
    }
    guides.sort_by_key(|guide| {
        guide.settings.number("order").filter(|it| *it > 0.0).unwrap_or(99.0) as i64
    });
    let mut legends = Vec::new();
    for guide in &guides {
        let is_bar =
            guide.settings.text("kind") == Some("colourbar") && !guide.scales[0].1.is_discrete();
        let body =
            if is_bar { bar::picture(call, guide)? } else { keys::picture(call, built, guide)? };
        legends.push(Legend {
            side: Side::named(&position(&guide.settings)),
            picture: guide.framed(&body)?,
        });
    }
    Ok(legends)
}

impl Guide<'_> {
    /// The style of text that stands on a side of the keys, with a gap towards them.
    pub fn text_beside(&self, element: &str, side: Side) -> Result<Option<TextStyle>> {
        let own = self.theme.own(element).map(Settings::of).unwrap_or_default();
        Ok(self.theme.text(element)?.map(|mut style| {
            if !own.has("margin") {
                style.margin[side.direction][1 - side.end] =
                    self.theme.length("legend.key.spacing");
            }
            if element == "legend.text" && !own.has(["hjust", "vjust"][side.direction]) {
                style.justification[side.direction] = 1.0 - side.end as f64;
            }
            style
        }))
    }

    /// The keys with their title, margin and background.
    fn framed(&self, body: &Page) -> Result<Page> {
        let usual = if self.is_level { Side::LEFT } else { Side::TOP };
        let side = self.theme.word("legend.title.position").and_then(Side::named).unwrap_or(usual);
        let title = Caption::of(&self.title, self.text_beside("legend.title", side)?)?;
        let (room, along) = (title.as_ref().map_or([0.0; 2], Caption::size), 1 - side.direction);
        let mut size = body.size();
        size[side.direction] += room[side.direction];
        size[along] = size[along].max(room[along]);
        let (mut canvas, inner) = padded(size, &self.theme, "legend.margin", "legend.background")?;
        let mut corner = inner.map(|span| span[0]);
        corner[side.direction] += if side.end == 0 { room[side.direction] } else { 0.0 };
        if let Some(title) = title {
            corner[along] += (size[along] - body.size()[along]) * title.style.justification[along];
            title.draw_in(
                &mut canvas,
                side.band(inner, -room[side.direction], room[side.direction]),
            );
        }
        canvas.paste(body, corner);
        Ok(canvas.into_page())
    }
}

/// A canvas with a background and a margin around a size, and the region inside that margin.
fn padded(
    size: [f64; 2],
    theme: &Theme,
    margin: &str,
    background: &str,
) -> Result<(Canvas, Region)> {
    let margin = theme.margin(margin);
    let mut canvas = Canvas::blank([0, 1].map(|d| margin[d][0] + size[d] + margin[d][1]));
    canvas.rectangle(canvas.frame.page, theme.rect(background)?);
    Ok((canvas, [0, 1].map(|d| [margin[d][0], margin[d][0] + size[d]])))
}

/// Shares across and up, from numbers or from words such as "top".
pub fn justification(given: &Value) -> [f64; 2] {
    let mut shares = [0.5; 2];
    for (i, part) in given.coerce::<Value>().unwrap_or_default().iter().cycle().take(2).enumerate()
    {
        match part.as_str().and_then(Side::named) {
            Some(side) => shares[side.direction] = side.end as f64,
            None => shares[i] = part.first().filter(|it: &f64| it.is_finite()).unwrap_or(shares[i]),
        }
    }
    shares
}

/// The legends of one side, next to each other.
pub struct LegendBox {
    pub picture: Page,
    side: Option<Side>,
    justification: [f64; 2],
    /// Where it goes if it is inside the panels.
    place: [f64; 2],
    gap: f64,
}

impl LegendBox {
    pub fn all(legends: &[Legend], theme: &Theme) -> Result<Vec<Self>> {
        let sides = Side::ALL
            .map(Some)
            .into_iter()
            .chain([None])
            .filter(|side| legends.iter().any(|it| it.side == *side));
        sides
            .map(|side| {
                Self::new(
                    &legends
                        .iter()
                        .filter(|it| it.side == side)
                        .map(|it| &it.picture)
                        .collect::<Vec<_>>(),
                    side,
                    theme,
                )
            })
            .collect()
    }

    fn new(pictures: &[&Page], side: Option<Side>, theme: &Theme) -> Result<Self> {
        let is_above_or_below = side.is_some_and(|side| side.direction == 1);
        let along = usize::from(
            !theme.word("legend.box").map_or(is_above_or_below, |it| it == "horizontal"),
        );
        let gap = theme.length(["legend.spacing.x", "legend.spacing.y"][along]);
        let mut size = [pictures.iter().map(|it| it.size()[1 - along]).fold(0.0, f64::max); 2];
        size[along] = pictures.iter().map(|it| it.size()[along] + gap).sum::<f64>() - gap;
        let (mut canvas, inner) =
            padded(size, theme, "legend.box.margin", "legend.box.background")?;
        let usual = if is_above_or_below { [0.5, 1.0] } else { [0.0, 1.0] };
        let (aside, mut used) = (theme.own("legend.box.just").map_or(usual, justification), 0.0);
        for picture in pictures {
            let mut corner = [0, 1].map(|d| inner[d][0] + aside[d] * (size[d] - picture.size()[d]));
            corner[along] = if along == 0 {
                inner[0][0] + used
            } else {
                inner[1][1] - used - picture.size()[1]
            };
            canvas.paste(picture, corner);
            used += picture.size()[along] + gap;
        }
        let own = justification(
            &theme.value(&format!("legend.justification.{}", side.map_or("inside", Side::name))),
        );
        let place = theme.own("legend.position.inside").map_or(own, justification);
        Ok(Self {
            picture: canvas.into_page(),
            side,
            justification: own,
            place,
            gap: theme.length("legend.box.spacing"),
        })
    }

    /// The side of the panels on which it takes room, and how much.
    pub fn room(&self) -> Option<(Side, f64)> {
        self.side.map(|side| (side, self.gap + self.picture.size()[side.direction]))
    }

    /// Draws it `distance` outside the panels, or else inside them.
    pub fn draw(&self, canvas: &mut Canvas, panels: Region, distance: f64) {
        let size = self.picture.size();
        let shares = if self.side.is_some() { self.justification } else { self.place };
        let mut corner = [0, 1].map(|d| {
            panels[d][0] + shares[d] * extent(panels)[d] - self.justification[d] * size[d]
        });
        if let Some(side) = self.side {
            corner[side.direction] =
                side.band(panels, distance + self.gap, size[side.direction])[side.direction][0];
        }
        canvas.paste(&self.picture, corner);
    }
}
