//! Sharing the width of the page among pillars. A table wider than the console goes in tiers.

use super::page::Settings;
use super::pillar::Pillar;

/// The widths of the pillars in each tier. Pillars that come after those are not shown.
///
/// As many as possible are shown, and what room is left goes to the first ones.
pub fn tiers(pillars: &[Pillar], margin: usize, settings: &Settings) -> Vec<Vec<usize>> {
    let most_tiers = settings.width.div_ceil(settings.console.max(1)).min(pillars.len());
    let rooms = vec![settings.width.min(settings.console).saturating_sub(margin); most_tiers];
    let mut widths = Vec::from_iter(pillars.iter().map(|pillar| pillar.least_width(settings)));
    let shown = places(&widths, &rooms).len();
    widths.truncate(shown);
    for (j, pillar) in pillars[..shown].iter().enumerate() {
        let least = widths[j];
        let widest = pillar.most_width().min(settings.console);
        for room in (least..=widest).rev() {
            widths[j] = pillar.width_within(room, settings);
            if places(&widths, &rooms).len() == shown {
                break;
            }
        }
    }
    let placed = Vec::from_iter(places(&widths, &rooms).into_iter().zip(widths));
    placed.chunk_by(|a, b| a.0 == b.0).map(|tier| tier.iter().map(|it| it.1).collect()).collect()
}

/// The tier of each of the leading `widths` that fit. Each has a blank before it.
fn places(widths: &[usize], rooms: &[usize]) -> Vec<usize> {
    let (mut tier, mut used) = (0, 0);
    let place = |&width: &usize| {
        while used + 1 + width > *rooms.get(tier)? {
            (tier, used) = (tier + 1, 0);
        }
        used += 1 + width;
        Some(tier)
    };
    widths.iter().map_while(place).collect()
}
