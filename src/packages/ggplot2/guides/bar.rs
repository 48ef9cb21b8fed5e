//! The body of a colour bar.

use super::axis::Side;
use super::legends::Guide;
use crate::eval::Call;
use crate::packages::ggplot2::geoms::seamless;
use crate::packages::ggplot2::text::{Caption, widest};
use crate::packages::scales::ranges::share;
use crate::plot::canvas::Canvas;
use crate::plot::colour::Colour;
use crate::plot::display::{Page, Stroke};
use crate::stats::interpolation::{evenly_spaced, linear};
use crate::value::Result;

const SLICES: usize = 100;

pub fn picture(call: &mut Call, guide: &Guide) -> Result<Page> {
    let (theme, (_, scale, ticks)) = (&guide.theme, &guide.scales[0]);
    let (along, limits) = (usize::from(!guide.is_level), scale.limits(call)?);
    let names = ["legend.key.width", "legend.key.height"];
    let mut bar = names.map(|name| theme.length(name));
    // A length that the guide itself was given is that of the whole bar.
    if !guide.settings.part("theme").has(names[along]) {
        bar[along] *= 5.0;
    }
    let usual = if guide.is_level { Side::BOTTOM } else { Side::RIGHT };
    let side = theme
        .word("legend.text.position")
        .and_then(Side::named)
        .filter(|it| it.direction != along)
        .unwrap_or(usual);
    let style = guide.text_beside("legend.text", side)?;
    let captions: Vec<Caption> = ticks
        .labels
        .iter()
        .filter_map(|label| Some(Caption { label: label.clone(), style: style? }))
        .collect();
    let room = widest(&captions, side.direction);

    let (mut size, mut region) = (bar, bar.map(|length| [0.0, length]));
    size[side.direction] += room;
    region[side.direction] =
        region[side.direction].map(|edge| if side.end == 0 { edge + room } else { edge });
    let mut canvas = Canvas::blank(size);
    let position = |share: f64| {
        bar[along] * if guide.settings.is_true("reverse") { 1.0 - share } else { share }
    };

    // Steps are drawn equally long, whatever their widths.
    let edges = if scale.is_binned() {
        scale.edges(call)?
    } else {
        evenly_spaced(limits[0], limits[1], SLICES + 1)
    };
    let shares = evenly_spaced(0.0, 1.0, edges.len());
    let middles: Vec<f64> = edges.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    for (ends, colour) in
        shares.windows(2).zip(theme.palette.colours(&scale.of_numbers(call, &middles)?)?)
    {
        let mut slice = region;
        slice[along] = [position(ends[0]), position(ends[1])];
        canvas.rectangle(slice, seamless(colour.visible()));
    }
    let tick = if theme.own("legend.ticks").is_some() {
        theme.line("legend.ticks")?
    } else {
        Some(Stroke::solid(Colour::WHITE, 0.375))
    };
    let (length, [near, far]) = (theme.length("legend.ticks.length"), region[side.direction]);
    for (i, &at) in ticks.at.iter().enumerate() {
        let at = position(if scale.is_binned() {
            linear(&edges, &shares, at)
        } else {
            share(at, limits)
        });
        let place = |across: f64| if along == 0 { [at, across] } else { [across, at] };
        for ends in [[near, near + length], [far - length, far]] {
            canvas.line(&ends.map(place), tick.filter(|_| !scale.is_binned()));
        }
        if let Some(caption) = captions.get(i) {
            caption.draw_at(
                &mut canvas,
                place(caption.anchor(side.band(region, 0.0, room))[side.direction]),
            );
        }
    }
    Ok(canvas.into_page())
}
