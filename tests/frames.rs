//! Data frames, where there is no output of GNU R to compare with.

mod common;

use common::{error_of, output_of};

#[test]
fn view_rules_a_table_and_aligns_numbers_on_the_right() {
    let shown = output_of(r#"d <- data.frame(size = c(1.5, NA), kind = c("a", NA)); View(d)"#);
    let expected = "\
d: 2 rows, 2 columns
┌───┬──────┬──────┐
│   ┆ size ┆ kind │
╞═══╪══════╪══════╡
│ 1 ┆  1.5 ┆ a    │
│ 2 ┆   NA ┆ <NA> │
└───┴──────┴──────┘
";
    assert_eq!(shown, expected);
}

#[test]
fn view_fits_the_width_and_says_what_it_left_out() {
    let shown = output_of("options(width = 40); m <- matrix(1:30000, 1000); View(m)");
    assert!(shown.lines().all(|line| line.chars().count() <= 40), "{shown}");
    assert!(shown.ends_with("950 more rows and 25 more columns\n"), "{shown}");
}

#[test]
fn view_keeps_control_characters_from_the_terminal() {
    let shown = output_of(
        r#"d <- data.frame("\033[2J" = "a\033[31m\nb", row.names = "\r", check.names = FALSE)
           View(d, title = "\a")"#,
    );
    assert!(shown.chars().all(|character| character == '\n' || !character.is_control()));
    assert!(shown.contains(r"a\033[31m\nb"), "{shown}");
}

#[test]
fn assigning_in_place_agrees_with_the_method_and_spares_copies() {
    let verdict = output_of(
        r#"set.seed(1)
           cells <- list(7L, 2.5, "u", NA, TRUE, factor("v"), list(1, "v"), c(3, 4))
           agrees <- replicate(400, {
             d <- before <- data.frame(n = 1:3, f = factor(c("u", "v", "u")), x = 0.5)
             i <- sample(5, 1); j <- sample(4, 2); value <- sample(cells, 1)[[1]]
             if (runif(1) < 0.5) j <- j[1]
             outcome <- function(code) tryCatch(code, condition = conditionMessage)
             by_method <- outcome(`[<-`(before, i, j, value = value))
             identical(outcome({ d[i, j] <- value; d }), by_method) && identical(before$n, 1:3)
           })
           cat(all(agrees))"#,
    );
    assert_eq!(verdict, "TRUE");
}

#[test]
fn groups_too_many_to_list_are_still_in_order() {
    let verdict = output_of(
        "set.seed(1)
         d <- data.frame(a = sample(5000), b = sample(5000), c = sample(5000), y = runif(5000))
         cat(identical(aggregate(y ~ a + b + c, d, sum)$y, d$y[order(d$c)]))",
    );
    assert_eq!(verdict, "TRUE");
}

#[test]
fn common_slips_get_a_hint() {
    for (code, hint) in [
        ("subset(cars, speed = 4)", "speed == "),
        ("cars[cars$speed > 4]", "comma"),
        ("cars[, \"sped\"]", "there are speed, dist"),
        ("ave(1:2, 1:2, median)", "FUN = median"),
        ("rbind(cars, data.frame(speed = 1, d = 2))", "no column named \"dist\""),
    ] {
        let report = error_of(code);
        assert!(report.contains(hint), "{report}");
    }
}
