//! Pages as pictures, in the three protocols that terminals have for them.

use super::raster;
use crate::plot::display::Page;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::BTreeMap;
use std::fmt::Write;

/// A picture that is `columns` characters wide.
pub fn kitty(page: &Page, zoom: f32, columns: usize) -> String {
    const LONGEST_PIECE: usize = 3072;
    let png = raster::png(page, zoom);
    let mut out = String::new();
    for (i, piece) in png.chunks(LONGEST_PIECE).enumerate() {
        let keys = if i == 0 { format!("a=T,f=100,q=2,c={columns},") } else { String::new() };
        let more = u8::from((i + 1) * LONGEST_PIECE < png.len());
        _ = write!(out, "\x1b_G{keys}m={more};{}\x1b\\", BASE64_STANDARD.encode(piece));
    }
    out + "\n"
}

/// A picture that is `columns` characters wide.
pub fn iterm(page: &Page, zoom: f32, columns: usize) -> String {
    let png = raster::png(page, zoom);
    format!(
        "\x1b]1337;File=inline=1;size={};width={columns}:{}\x07\n",
        png.len(),
        BASE64_STANDARD.encode(&png)
    )
}

/// Sixel paints bands of six rows, one colour at a time, from a palette of at most 256.
pub fn sixel(page: &Page, zoom: f32) -> String {
    let pixmap = raster::render(page, zoom);
    let (width, pixels) = (pixmap.width() as usize, pixmap.data().as_chunks::<4>().0);
    let (palette, entries) = commonest_colours(pixels);
    let mut out = format!("\x1bP0;1q\"1;1;{width};{}", pixmap.height());
    for (i, colour) in palette.iter().enumerate() {
        let [red, green, blue] = colour.map(|level| (u32::from(level) * 100 + 127) / 255);
        _ = write!(out, "#{i};2;{red};{green};{blue}");
    }
    for band in pixels.chunks(6 * width) {
        let mut layers: BTreeMap<u8, Vec<u8>> = BTreeMap::new();
        for (i, pixel) in band.iter().enumerate() {
            layers.entry(entries[bucket(pixel)]).or_insert_with(|| vec![0; width])[i % width] |=
                1 << (i / width);
        }
        for (entry, columns) in layers {
            _ = write!(out, "#{entry}");
            for run in columns.chunk_by(|a, b| a == b) {
                let sixel = char::from(b'?' + run[0]);
                match run.len() {
                    count @ ..=3 => out.extend(std::iter::repeat_n(sixel, count)),
                    count => _ = write!(out, "!{count}{sixel}"),
                }
            }
            out.push('$');
        }
        out.push('-');
    }
    out + "\x1b\\\n"
}

/// A colour to four bits in each channel.
fn bucket(pixel: &[u8; 4]) -> usize {
    pixel[..3].iter().fold(0, |bucket, level| bucket << 4 | usize::from(level >> 4))
}

/// A palette, and for each bucket its nearest entry.
fn commonest_colours(pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let mut counts = vec![0usize; 1 << 12];
    pixels.iter().for_each(|pixel| counts[bucket(pixel)] += 1);
    let colour = |bucket: usize| [8, 4, 0].map(|shift| (bucket >> shift & 15) as u8 * 17);
    let mut used: Vec<usize> = (0..counts.len()).filter(|&bucket| counts[bucket] > 0).collect();
    used.sort_by_key(|&bucket| std::cmp::Reverse(counts[bucket]));
    let palette: Vec<[u8; 3]> = used.iter().take(256).map(|&bucket| colour(bucket)).collect();
    let mut entries = vec![0; counts.len()];
    for bucket in used {
        let distance = |&i: &usize| {
            palette[i]
                .iter()
                .zip(colour(bucket))
                .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
                .sum::<u32>()
        };
        entries[bucket] = (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8;
    }
    (palette, entries)
}
