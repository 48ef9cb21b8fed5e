//! Replaying and rendering notes, through the binary.

mod common;

use common::{Outcome, run_binary};
use std::fs;
use std::path::Path;

/// What the command did, and the page that it left in place of "earlier".
fn run(command: &str, name: &str, notes: &str) -> (Outcome, String) {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join(name).with_extension("html");
    fs::write(folder.path().join(name), notes).unwrap();
    fs::write(&page, "earlier").unwrap();
    let outcome = run_binary(folder.path(), &[command, name]);
    assert!(!folder.path().join("Rplots.pdf").exists());
    (outcome, fs::read_to_string(page).unwrap())
}

fn tally(outcome: &Outcome) -> &str {
    outcome.output.lines().last().unwrap_or(&outcome.errors)
}

#[test]
fn the_example_replays() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let outcome = run_binary(root, &["replay", "examples/least_squares.md"]);
    assert_eq!(tally(&outcome), "4 match, 0 differ, 0 failed");
    assert!(outcome.succeeded);
}

#[test]
fn each_format_is_read() {
    for (name, notes) in [
        (
            "a.md",
            "```\nx <- 2\nplot(x)\nx\n```\nSo:\n```\n## [1]\n```\n## Heading\n```\n##2\n```\n",
        ),
        ("a.md", "\u{feff}```r\r\n1 + 1\r\n## [1] 2\r\n```\r\n"),
        (
            "a.Rmd",
            "```{r a, eval=FALSE}\nx <- 2\n## a comment\n```\n```{r}\n<<a>>\nx\n## [1] 2\n```\n",
        ),
        ("a.qmd", "```{r}\n#| eval: false\nstop()\n```\n```{r}\n2\n```\n```\n## [1] 2\n```\n"),
        ("a.Rnw", "<<a, results=hide, cache=unknown>>=\n2\n## [1] 2\n@\n"),
        ("a.R", "1; 2 # both\n## [1] 2\n"),
        ("a.txt", "> 1 +\n+ 1\n[1] 2\n>\n"),
    ] {
        assert_eq!(tally(&run("replay", name, notes).0), "1 match, 0 differ, 0 failed", "{notes}");
    }
}

#[test]
fn findings_name_their_lines_and_the_replay_goes_on() {
    let (outcome, _) =
        run("replay", "a.md", "Text\n```\n1\n## [1] 2\nx y\n## 1\n3\n## [1] 3\n```\n");
    assert_eq!(tally(&outcome), "1 match, 1 differ, 1 failed");
    assert!(outcome.output.contains("a.md:4:") && outcome.errors.contains("a.md:5:"));
    assert!(!outcome.succeeded);
}

#[test]
fn broken_notes_are_refused() {
    for (notes, cause) in [
        ("Only prose\n", "no R code"),
        ("\n```{r}\n1\n\n```{r}\n2\n```\n", "line 2 is never closed"),
        ("```{r a}\n<<a>>\n```\n", "refers to itself"),
    ] {
        let (outcome, _) = run("replay", "a.Rmd", notes);
        assert!(!outcome.succeeded && outcome.errors.contains(cause), "{outcome:?}");
    }
}

#[test]
fn a_page_holds_everything_and_data_stays_text() {
    let notes = "---\ntitle: \"Cars\"\n---\n```{r, include=FALSE}\nknitr::opts_chunk$set(comment = '')\n\
        s <- '<script>*a*'\n```\n$x^2$ is `r 2 / 3` `r s` <script>\n\
        ```{r, fig.cap='Speed'}\ncat(s, '<script>')\nkable(data.frame(s))\nplot(cars, main = s)\n```\n\
        ```{r, error=TRUE}\nstop(s)\n```\n";
    let (outcome, page) = run("render", "a.Rmd", notes);
    assert!(outcome.succeeded, "{outcome:?}");
    for part in [
        "<title>Cars<",
        "<msup>",
        "0.6666667",
        "<samp>&lt;script",
        "<table>",
        "<svg",
        ">Speed<",
        "Error: &lt;",
    ] {
        assert!(page.contains(part), "{part}");
    }
    for part in ["<script", "<em>", "opts_chunk"] {
        assert!(!page.contains(part), "{part}");
    }
}

#[test]
fn an_error_leaves_the_earlier_page() {
    let (outcome, page) = run("render", "a.Rmd", "Text\n```{r}\nstop('no')\n```\n");
    assert!(!outcome.succeeded && outcome.errors.contains("a.Rmd:3:"));
    assert_eq!(page, "earlier");
}

#[test]
fn errors_that_follow_from_a_missing_package_are_listed_under_it() {
    let folder = tempfile::tempdir().unwrap();
    let notes =
        "library(nowhere)\nfit <- lm(y ~ x, islets)\nlog('a')\nsummary(fit)\nfit <- 1\nfit$a\n";
    std::fs::write(folder.path().join("notes.R"), notes).unwrap();
    let outcome = common::run_binary(folder.path(), &["replay", "notes.R"]);
    let group = "2 errors follow from the missing package nowhere (betahat install nowhere):\n  \
        line 2: object 'islets' not found\n  line 4: object 'fit' not found\n";
    assert!(outcome.errors.ends_with(group), "{}", outcome.errors);
    assert_eq!(outcome.errors.matches("Error").count(), 3);
    assert!(outcome.output.ends_with("0 match, 0 differ, 5 failed\n"));
}
