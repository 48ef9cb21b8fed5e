//! Sharing the width of the page among pillars. A table wider than the console goes in tiers.

use super::page::Settings;
use super::pillar::Pillar;

/// A pillar that is shown, and how wide.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub pillar: &'a Pillar,
    pub width: usize,
}

/// The pillars in each tier, given those of each column.
///
/// As many columns as possible show their first pillar. What room is left goes to the first
/// columns: to their other pillars, and then to their widths.
pub fn tiers<'a>(
    columns: &'a [Vec<Pillar>],
    margin: usize,
    settings: &Settings,
) -> Vec<Vec<Placed<'a>>> {
    let pillar_count = columns.iter().map(Vec::len).sum();
    let most_tiers = settings.width.div_ceil(settings.console.max(1)).min(pillar_count);
    let rooms = vec![settings.width.min(settings.console).saturating_sub(margin); most_tiers];
    let all_fit = |shown: &[Placed]| tier_of_each(shown, &rooms).len() == shown.len();
    let narrowest = |pillar: &'a Pillar| Placed { pillar, width: pillar.least_width(settings) };
    let mut shown = Vec::from_iter(columns.iter().map(|pillars| narrowest(&pillars[0])));
    shown.truncate(tier_of_each(&shown, &rooms).len());
    let mut start = 0;
    for pillars in &columns[..shown.len()] {
        let mut end = start + 1;
        for pillar in &pillars[1..] {
            shown.insert(end, narrowest(pillar));
            if !all_fit(&shown) {
                shown.remove(end);
                break;
            }
            end += 1;
        }
        for j in start..end {
            let Placed { pillar, width: least } = shown[j];
            for room in (least..=pillar.most_width().min(settings.console)).rev() {
                shown[j].width = pillar.width_within(room, settings);
                if all_fit(&shown) {
                    break;
                }
            }
        }
        start = end;
    }
    let placed = Vec::from_iter(tier_of_each(&shown, &rooms).into_iter().zip(shown));
    placed.chunk_by(|a, b| a.0 == b.0).map(|tier| tier.iter().map(|it| it.1).collect()).collect()
}

/// The tier of each of the leading pillars that fit. Each has a blank before it.
fn tier_of_each(shown: &[Placed], rooms: &[usize]) -> Vec<usize> {
    let (mut tier, mut used) = (0, 0);
    let place = |placed: &Placed| {
        while used + 1 + placed.width > *rooms.get(tier)? {
            (tier, used) = (tier + 1, 0);
        }
        used += 1 + placed.width;
        Some(tier)
    };
    shown.iter().map_while(place).collect()
}
