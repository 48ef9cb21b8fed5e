//! What the devices make of a plot. `cargo insta review` shows a changed snapshot.

mod common;

use betahat::eval::Console;
use betahat::library::graphics;
use betahat::packages;
use betahat::plot::devices::{braille, inline, raster, svg};
use betahat::plot::display::{Page, Shape};
use betahat::value::Source;
use common::{error_of, run_binary};
use std::fs;
use std::io::sink;

/// 72 columns and 24 rows of braille.
const SIZE: [f64; 2] = [518.4, 345.6];

/// The pages that each piece of code changed.
fn changes<const N: usize>(pieces: [&str; N]) -> [Vec<Page>; N] {
    let mut session = packages::new_session(Console::new(sink(), sink()));
    graphics::draw_on_screen(&mut session, SIZE);
    pieces.map(|code| {
        session.run_source(&Source::new("script.R", code)).unwrap();
        graphics::changed_pages(&mut session)
    })
}

fn page(code: &str) -> Page {
    let [mut pages] = changes([code]);
    assert_eq!(pages.len(), 1);
    pages.remove(0)
}

const SCATTER: &str = "plot(c(1, 2, 4, 5), c(2, 3, 3, 6), xlab = 'x', ylab = expression(beta[1]))
    abline(1, 0.8, col = 'red', lty = 2)
    legend('topleft', c('a', 'b'), pch = c(1, NA), lty = c(NA, 2), col = c(1, 'red'))";

#[test]
fn svg_snapshots() {
    insta::assert_snapshot!("scatter_svg", svg::render(&page(SCATTER)));
    insta::assert_snapshot!("bars_svg", svg::render(&page("barplot(c(a = 1, b = 2), col = 2:3)")));
}

#[test]
fn braille_snapshots() {
    let drawn = |code| braille::render(&page(code), false);
    insta::assert_snapshot!("scatter_braille", drawn(SCATTER));
    insta::assert_snapshot!("histogram_braille", drawn("hist(faithful$waiting)"));
    insta::assert_snapshot!("boxes_braille", drawn("boxplot(len ~ dose, ToothGrowth)"));
}

#[test]
fn a_page_is_handed_over_once_for_each_change() {
    let pieces =
        ["plot(1:3)", "x <- par('usr')", "abline(h = 2)", "plot(1); plot(2)", "box(); dev.off()"];
    assert_eq!(changes(pieces).map(|pages| pages.len()), [1, 0, 1, 2, 1]);
}

#[test]
fn points_that_are_not_finite_are_left_out_and_break_the_line() {
    let page = page("plot(c(1, 2, NA, 4, 5, Inf), type = 'o', axes = FALSE)");
    let count = |shape: &Shape| match shape {
        Shape::Path { points, .. } => Some(points.len()),
        Shape::Marks { places, .. } => Some(places.len()),
        _ => None,
    };
    assert_eq!(page.shapes.iter().filter_map(count).collect::<Vec<_>>(), [2, 2, 4]);
}

#[test]
fn labels_stay_text() {
    let page = page(r#"plot(1, main = "\"><script>&\033[2J")"#);
    assert!(svg::render(&page).contains(r#"aria-label="&quot;&gt;&lt;script&gt;&amp; [2J""#));
    assert!(!braille::render(&page, true).contains('\x1b'));
}

#[test]
fn repeated_symbols_land_where_a_single_one_does() {
    let pixels = |times| {
        let code = format!(
            "plot(rep(1, {times}), rep(1, {times}), pch = 15, cex = 4, col = 'red', axes = FALSE, ann = FALSE)"
        );
        let picture = raster::render(&page(&code), 1.0);
        let is_red = |pixel: &[u8]| pixel == [255, 0, 0, 255];
        picture.data().chunks(4).map(is_red).collect::<Vec<_>>()
    };
    let (once, repeated) = (pixels(1), pixels(5));
    assert!(once.iter().filter(|&&red| red).count() >= 400);
    assert!(once.iter().zip(&repeated).all(|(once, repeated)| !once || *repeated));
}

#[test]
fn pictures_are_framed_as_each_protocol_wants() {
    let page = page("plot(1:3)");
    let kitty = inline::kitty(&page, 1.0, 60);
    assert!(kitty.starts_with("\x1b_Ga=T,f=100,q=2,c=60,m=1;iVBORw0KGgo"));
    assert_eq!(kitty.matches("m=0;").count(), 1);
    assert!(
        kitty
            .split("\x1b\\")
            .filter_map(|piece| piece.split_once(';'))
            .all(|(_, data)| data.len() <= 4096)
    );
    assert!(inline::iterm(&page, 1.0, 60).contains(";width=60:iVBORw0KGgo"));
    let sixel = inline::sixel(&page, 1.0);
    assert!(sixel.starts_with("\x1bP0;1q\"1;1;518;346#0;2;"));
    assert_eq!(sixel.matches('-').count(), 346usize.div_ceil(6));
}

#[test]
fn a_script_leaves_its_plots_in_files_even_if_it_fails() {
    let folder = tempfile::tempdir().unwrap();
    let code = "plot(1); plot(2); png('p%d.png', 300, 200); plot(1); plot(2); jpeg('j.jpg'); plot(1); stop('no')";
    assert!(!run_binary(folder.path(), &["-e", code]).succeeded);
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(String::from_utf8_lossy(&read("Rplots.pdf")).contains("/Count 2"));
    assert_eq!(read("p2.png")[16..24], [0, 0, 1, 44, 0, 0, 0, 200]);
    assert_eq!(read("j.jpg")[..2], [0xFF, 0xD8]);
}

#[test]
fn a_device_that_draws_nothing_leaves_an_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.pdf"), "kept").unwrap();
    assert!(!run_binary(folder.path(), &["-e", "pdf('old.pdf'); plot(misspelt)"]).succeeded);
    assert_eq!(fs::read_to_string(folder.path().join("old.pdf")).unwrap(), "kept");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn errors_name_their_cause() {
    for (code, cause) in [
        ("plot(numeric())", "x has no finite number"),
        ("plot(1:3, 1:4)", "x has 3 values and y has 4"),
        ("plot(1, col = 'setosa')", "give a factor"),
        ("hist(letters)", "barplot(table(x))"),
        ("par(mfrow = c(30, 1)); plot(1)", "use fewer panels"),
        ("png('no/such/folder.png')", "No such file"),
        ("pdf('a.pdf', 800, 600)", "count inches"),
    ] {
        let report = error_of(&format!("pdf(NULL); {code}"));
        assert!(report.contains(cause), "{code}\n{report}");
    }
}

#[test]
fn a_panel_for_each_of_very_many_levels_is_refused() {
    let code = "pdf(NULL); x <- 1:50000; coplot(x ~ x | factor(x))";
    assert!(error_of(code).contains("between 1 and 10000 panels"));
}

#[test]
fn a_label_cannot_become_postscript() {
    let folder = tempfile::tempdir().unwrap();
    let code = "postscript('a.ps', title = ') evil ('); plot(1, main = ') evil (\\n%%EOF')";
    run_binary(folder.path(), &["-e", code]);
    let program = fs::read_to_string(folder.path().join("a.ps")).unwrap();
    assert!(!program.contains("evil"));
    assert_eq!(program.matches("%%EOF").count(), 1);
}
