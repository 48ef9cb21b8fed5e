//! ggplot2: what its pictures hold, what is true of any data, and the mistakes that it explains.

mod common;

use betahat::packages::scales::breaks::extended;
use common::{error_of, output_of, run};
use proptest::prelude::*;

/// The texts of a picture, in the order in which they are drawn.
fn texts(code: &str) -> Vec<String> {
    let svg = output_of(&format!(
        "library(ggplot2); file <- tempfile(); svg(file); {code}; invisible(dev.off()); cat(readLines(file))"
    ));
    let labelled = svg.split("<g role=\"img\" aria-label=\"").skip(1);
    labelled.filter_map(|rest| Some(rest.split_once('"')?.0.into())).collect()
}

fn count(texts: &[String], wanted: &str) -> usize {
    texts.iter().filter(|text| *text == wanted).count()
}

#[test]
fn a_plot_has_its_strips_axes_titles_and_legend() {
    let texts = texts(
        "ggplot(mtcars, aes(wt, mpg, colour = factor(am, labels = c('auto', 'manual')))) + \
         geom_point() + facet_wrap(~cyl, labeller = label_both) + labs(title = '<Cars>', colour = 'Gears')",
    );
    for once in ["cyl: 4", "cyl: 8", "wt", "mpg", "&lt;Cars&gt;", "Gears", "auto", "manual", "35"] {
        assert_eq!(count(&texts, once), 1, "{once} in {texts:?}");
    }
    assert_eq!(count(&texts, "5"), 3, "each panel has an x axis");
}

#[test]
fn blank_elements_and_guides_are_left_out() {
    let plot = "ggplot(mtcars, aes(wt, mpg, colour = hp)) + geom_point()";
    assert_eq!(count(&texts(plot), "hp"), 1);
    assert_eq!(texts(&format!("{plot} + theme_void() + guides(colour = 'none')")), [""; 0]);
}

#[test]
fn a_patchwork_gathers_equal_legends_and_tags_its_plots() {
    let texts = texts(
        "library(patchwork); p <- ggplot(iris, aes(Petal.Width, fill = Species)) + geom_density(); \
         (p | p) / p + plot_layout(guides = 'collect') + plot_annotation(tag_levels = 'A')",
    );
    assert_eq!(["Species", "Petal.Width", "A", "C"].map(|text| count(&texts, text)), [1, 3, 1, 1]);
}

const COLOURED: &str = "p <- qplot(wt, mpg, colour = hp, data = mtcars)";

#[test]
fn plots_share_a_page_with_grobs_insets_and_legends() {
    for (code, axes, legends, notes) in [
        (
            "p + annotation_custom(ggplotGrob(p), 3, 5) + annotation_custom(grid::textGrob('note'))",
            2,
            2,
            1,
        ),
        ("gridExtra::grid.arrange(p, gridExtra::tableGrob(data.frame(note = 'note')))", 1, 1, 2),
        ("library(cowplot); plot_grid(p, get_legend(p), ggdraw() + draw_label('note'))", 1, 2, 1),
        ("library(patchwork); p + p + guide_area() + plot_layout(guides = 'collect')", 2, 1, 0),
        ("library(patchwork); w <- p + p; w[[1]] <- w[[2]] + ggtitle('note'); w", 2, 2, 1),
        ("p + patchwork::inset_element(p, 0.3, 0.3, 1, 1)", 2, 2, 0),
        ("ggpubr::ggarrange(p, p, p, common.legend = TRUE, labels = 'note')", 3, 1, 1),
        (
            "library(grid); grid.newpage(); pushViewport(viewport(layout = grid.layout(1, 2))); \
             for (j in 1:2) print(p, vp = viewport(layout.pos.row = 1, layout.pos.col = j))",
            2,
            2,
            0,
        ),
    ] {
        let texts = texts(&format!("{COLOURED}; {code}"));
        assert_eq!(
            ["wt", "hp", "note"].map(|text| count(&texts, text)),
            [axes, legends, notes],
            "{code}"
        );
    }
}

#[test]
fn a_fit_that_fails_is_a_warning_even_under_a_handler() {
    let code = "library(ggplot2); pdf(NULL); \
                p <- qplot(speed, -dist, data = cars) + \
                geom_smooth(method = 'glm', method.args = list(family = poisson)); \
                tryCatch({ print(p); cat('drawn') }, error = function(e) cat('failed'))";
    let outcome = run(code);
    assert_eq!(outcome.output, "drawn");
    assert!(outcome.errors.contains("Failed to fit group"), "{}", outcome.errors);
}

#[test]
fn a_statistic_from_a_package_runs_its_own_code() {
    let texts = texts(
        "stat <- structure(new.env(), class = c('StatTop', 'Stat')); \
         stat$default_aes <- aes(label = after_stat(top)); \
         stat$compute_group <- function(data, scales, prefix) \
           data.frame(x = scales$x$dimension()[1], y = 0, top = paste(prefix, max(data$y))); \
         ggplot(cars, aes(speed, dist)) + \
           layer('text', stat, position = 'identity', params = list(prefix = 'most'))",
    );
    assert_eq!(count(&texts, "most 120"), 1);
}

#[test]
fn pairs_show_correlations_with_their_stars() {
    let texts = texts("GGally::ggpairs(trees)");
    assert_eq!(["0.967***", "0.519**", "Girth"].map(|text| count(&texts, text)), [1, 1, 2]);
}

#[test]
fn mistakes_are_explained() {
    for (code, explanation) in [
        ("p <- ggplot(cars)\n+ geom_point()", "move it to the end of the line above"),
        ("ggplot(cars, aes(speed, dist)) |> geom_point()", "not with a pipe"),
        ("ggplot(cars) + geom_point(colour = speed)", "inside aes()"),
        ("ggplot(cars) + geom_point", "parentheses are missing"),
        ("ggplot(cars, aes(speed, dist)) + geom_bar()", "geom_col()"),
        ("ggplot(cars, aes(speed, dist, shape = dist)) + geom_point()", "factor(column)"),
        ("ggplot(cars, aes(speed)) + geom_point()", "missing aesthetics: y"),
        ("ggproto('GeomMine')", "needs GNU R"),
    ] {
        let error = error_of(&format!("library(ggplot2); pdf(NULL)\n{code}"));
        assert!(error.contains(explanation), "{code}\n{error}");
    }
    let code = "library(ggplot2); pdf(NULL); ggplot(cars, aes(speed, dist, colour = 'red')) + geom_point()";
    assert!(run(code).errors.contains("outside aes()"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn breaks_are_even_and_some_lie_in_the_range(low in -1e6..1e6, power in -3.0..7.0f64) {
        let high = low + 10f64.powf(power);
        let breaks = extended([low, high], 5.0);
        let step = breaks[1] - breaks[0];
        prop_assert!(breaks.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 1e-4 * step));
        prop_assert!(breaks.iter().filter(|at| (low..=high).contains(at)).count() >= 2);
    }

    #[test]
    fn stacked_histograms_count_every_row_once(seed in 0..1000, rows in 1..200, bins in 1..40) {
        let totals = output_of(&format!(
            "library(ggplot2); set.seed({seed}); d <- data.frame(x = round(rnorm({rows}), 1), g = sample(letters[1:3], {rows}, TRUE))
             bars <- layer_data(ggplot(d, aes(x, fill = g)) + geom_histogram(bins = {bins}))
             cat(sum(bars$count), sum(tapply(bars$ymax, bars$x, max)))"
        ));
        prop_assert_eq!(totals, format!("{rows} {rows}"));
    }
}
