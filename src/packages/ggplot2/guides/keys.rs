//! The body of a legend: a key and a label for each break.

use super::axis::Side;
use super::legends::Guide;
use crate::eval::Call;
use crate::packages::ggplot2::build::Built;
use crate::packages::ggplot2::built_layer::Layer;
use crate::packages::ggplot2::geoms::Key;
use crate::packages::ggplot2::mapping::standardised;
use crate::packages::ggplot2::panel::Panel;
use crate::packages::ggplot2::scales::Scale;
use crate::packages::ggplot2::table::Table;
use crate::packages::ggplot2::text::Caption;
use crate::packages::ggplot2::view::{Projection, Span};
use crate::plot::canvas::Canvas;
use crate::plot::display::Page;
use crate::value::{Factor, Logical, Result, Value};

/// What a layer's `show.legend` says about some aesthetics.
fn is_wanted(layer: &Layer, aesthetics: &[&str]) -> Option<bool> {
    let given = layer.settings.value("show.legend");
    let position = match given.names() {
        Some(names) => names
            .iter()
            .position(|name| aesthetics.contains(&&*name.as_str().replace("color", "colour")))?,
        None => 0,
    };
    given.element(position)?.first::<Logical>()?.get()
}

/// Whether a layer belongs in the legend of some aesthetics.
pub fn shows(layer: &Layer, aesthetics: &[&str]) -> bool {
    let is_mapped = |name: &&str| {
        layer.mapping.has(name)
            && (layer.geom.has_aesthetic(name)
                || *name == "size"
                    && layer.geom.has_lines_only()
                    && layer.stat.name == "identity"
                    && layer.settings.part("mapping").has(name))
    };
    is_wanted(layer, aesthetics).unwrap_or_else(|| aesthetics.iter().any(is_mapped))
}

/// A layer's aesthetics for each key, and whether the layer has data with that key's value.
fn looks(
    call: &mut Call,
    built: &Built,
    guide: &Guide,
    layer: &Layer,
) -> Result<(Table, Vec<bool>)> {
    let count = guide.scales[0].2.at.len();
    let (mut table, mut is_drawn) = (Table::new(count), vec![false; count]);
    let is_forced =
        is_wanted(layer, &guide.scales.iter().map(|it| it.0).collect::<Vec<_>>()) == Some(true);
    for (aesthetic, scale, ticks) in
        guide.scales.iter().filter(|it| is_forced || layer.mapping.has(it.0))
    {
        let mut values = Value::from(ticks.at.clone());
        if scale.is_discrete() {
            let levels = scale.levels(call)?;
            let shown: Vec<_> =
                ticks.at.iter().map(|&at| levels[at as usize - 1].clone()).collect();
            for position in Scale::positions_among(&layer.unscaled.stored(aesthetic), &shown)? {
                if let Some(is_drawn) = is_drawn.get_mut(position) {
                    *is_drawn = true;
                }
            }
            values = shown.into();
        }
        if is_forced || !scale.is_discrete() {
            is_drawn.fill(true);
        }
        table.set(aesthetic, Factor::spelled_out(scale.looks(call, &values)?));
    }
    layer.complete(call, &mut table, &built.theme, true)?;
    for (name, value) in standardised(&guide.settings.part("override.aes")).iter() {
        table.set(
            if name == "size" && layer.geom.has_lines_only() { "linewidth" } else { name },
            value,
        );
    }
    Ok((table, is_drawn))
}

pub fn picture(call: &mut Call, built: &Built, guide: &Guide) -> Result<Page> {
    let (Guide { settings, theme, .. }, ticks) = (guide, &guide.scales[0].2);
    let aesthetics: Vec<&str> = guide.scales.iter().map(|it| it.0).collect();
    let layers = built.layers.iter().filter(|layer| shows(layer, &aesthetics));
    let layers = layers
        .map(|layer| Ok((layer, looks(call, built, guide, layer)?)))
        .collect::<Result<Vec<_>>>()?;
    let side = theme.word("legend.text.position").and_then(Side::named).unwrap_or(Side::RIGHT);
    let style = guide.text_beside("legend.text", side)?;
    let caption = |i: usize| Some(Caption { label: ticks.labels.get(i)?.clone(), style: style? });

    let count = ticks.at.len();
    let wanted = |name| settings.number(name).map(|it| it.clamp(1.0, count as f64) as usize);
    let (rows, columns) = match (wanted("nrow"), wanted("ncol")) {
        (Some(rows), _) => (rows, count.div_ceil(rows)),
        (_, Some(columns)) => (count.div_ceil(columns), columns),
        _ if guide.is_level => (count.div_ceil(5), count.div_ceil(count.div_ceil(5))),
        _ => (count.div_ceil(count.div_ceil(20)), count.div_ceil(20)),
    };
    let goes_by_row = theme.value("legend.byrow").is_true();
    let cell = |i: usize| {
        let rank = if settings.is_true("reverse") { count - 1 - i } else { i };
        if goes_by_row { [rank % columns, rank / columns] } else { [rank / rows, rank % rows] }
    };

    // For each column and each row, the room of its keys and of its labels.
    let least = [theme.length("legend.key.width"), theme.length("legend.key.height")];
    let mut tracks = [vec![[least[0], 0.0]; columns], vec![[least[1], 0.0]; rows]];
    for i in 0..count {
        let millimetres = |table: &Table| {
            ["size", "linewidth"].map(|name| table.numbers(name)[i].max(0.0)).iter().sum::<f64>()
        };
        let glyph =
            layers.iter().map(|(_, (table, _))| millimetres(table)).fold(0.0, f64::max).min(1e3)
                * 72.0
                / 25.4;
        let label = caption(i).map_or([0.0; 2], |it| it.size());
        for d in [0, 1] {
            let [key, text] = &mut tracks[d][cell(i)[d]];
            *key = key.max(glyph);
            let own = if d == side.direction { text } else { key };
            *own = own.max(label[d]);
        }
    }
    let is_tight = !guide.is_level && theme.own("legend.key.spacing.y").is_none();
    let gaps = [
        theme.length("legend.key.spacing.x"),
        if is_tight { 0.0 } else { theme.length("legend.key.spacing.y") },
    ];
    let before = |d: usize, track: usize| {
        tracks[d][..track].iter().map(|[key, text]| key + text + gaps[d]).sum::<f64>()
    };
    let size = [0, 1].map(|d| before(d, tracks[d].len()) - gaps[d]);

    let (mut canvas, background) = (Canvas::blank(size), theme.rect("legend.key")?);
    for i in 0..count {
        let mut region = [0, 1].map(|d| {
            let (start, [key, text]) = (before(d, cell(i)[d]), tracks[d][cell(i)[d]]);
            if d == 0 {
                [start, start + key + text]
            } else {
                [size[1] - start - key - text, size[1] - start]
            }
        });
        let room = tracks[side.direction][cell(i)[side.direction]][1];
        region[side.direction][side.end] += if side.end == 0 { room } else { -room };
        canvas.rectangle(region, background);
        for (layer, (table, _)) in layers.iter().filter(|(_, (_, is_drawn))| is_drawn[i]) {
            let key = layer.params.text("key_glyph").and_then(Key::named).unwrap_or(layer.geom.key);
            let is_flipped = layer.is_flipped
                && matches!(key, Key::Box | Key::Crossbar | Key::Interval | Key::PointAndInterval);
            let projection = Projection::Flat { is_turned: false };
            let mut panel = Panel {
                canvas: &mut canvas,
                region,
                spans: [&Span::UNIT; 2],
                projection,
                is_flipped,
                palette: &theme.palette,
            };
            key.draw(&mut panel, &table.select(&[i]), &layer.params)?;
        }
        if let Some(caption) = caption(i) {
            caption.draw_in(&mut canvas, side.band(region, 0.0, room));
        }
    }
    Ok(canvas.into_page())
}
