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

/// The body of the page for `notes`, beside some other files, and the warnings.
fn body_of(name: &str, notes: &str, others: &[(&str, &str)], flags: &[&str]) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in others.iter().chain([&(name, notes)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let outcome = run_binary(folder.path(), &[&["render", name, "-o", "out.html"], flags].concat());
    assert!(outcome.succeeded, "{notes}: {}", outcome.errors);
    let page = fs::read_to_string(folder.path().join("out.html")).unwrap();
    (page.split_once("<body>").unwrap().1.into(), outcome.errors)
}

fn assert_has(body: &str, parts: &[&str]) {
    for part in parts {
        assert!(body.contains(part), "{part} is not in {body}");
    }
}

#[test]
fn what_the_author_turned_off_stays_off() {
    for notes in [
        "---\nexecute:\n  eval: false\n  echo: false\n---\n```{r}\nstop('secret')\n```\n",
        "```{r}\n#| eval: false  # slow\n#| echo: no\nstop('secret')\n```\n",
        "<!-- `r stop()`\n```{r}\nstop('secret')\n```\n-->\n",
        "::: {.content-hidden}\n# secret\n```{r}\n'secret'\n```\n:::\n",
        "::: {.content-visible when-format=\"pdf\"}\nsecret\n:::\n",
        "```{r, eval = -2, echo = -2}\n1\nstop('secret')\n```\n",
        "---\nparams:\n  key: no\n---\n```{asis, echo = params$key}\nsecret\n```\n",
        "```{r}\n#| output: false\n#| echo: false\nmessage('secret'); 'secret'\n```\n",
        "```{r, include = FALSE}\nknitr::knit_exit()\n```\nsecret\n",
    ] {
        assert!(!body_of("a.qmd", notes, &[], &[]).0.contains("secret"), "{notes}");
        assert!(!run("replay", "a.qmd", notes).0.errors.contains("Error: secret"), "{notes}");
    }
    let project = [("_quarto.yml", "execute:\n  echo: false\n")];
    assert!(!body_of("a.qmd", "```{r}\nsecret <- 1\n```\n", &project, &[]).0.contains("secret"));
}

#[test]
fn what_cannot_be_honoured_is_an_error_or_a_warning() {
    for (notes, cause) in [
        ("```{r, eval = 'no'}\n1\n```\n", "invalid 'eval'"),
        ("```{r, opts.label = 'a'}\n1\n```\n", "no options called 'a'"),
        ("```{r}\n#| eval:false\n1\n```\n", "must hold an option"),
        ("---\ntitle: a: b\n---\n", "a.Rmd:2:"),
        ("---\noutput: word_document\n---\n", "format 'word_document'"),
        ("```{r, child = 'a.Rmd'}\n```\n", "files deep"),
        ("```{r}\nknitr::opts_knit$set(global.device = TRUE)\n```\n", "'global.device'"),
    ] {
        let (outcome, page) = run("render", "a.Rmd", notes);
        assert!(outcome.errors.contains(cause) && page == "earlier", "{notes}: {outcome:?}");
    }
    let (_, warnings) = body_of("a.Rmd", "```{r, tidy = TRUE, cache = TRUE}\n1\n```\n", &[], &[]);
    assert_eq!(warnings, "Warning: the chunk option 'tidy' has no effect\n");
}

#[test]
fn a_homework_has_no_markup_left() {
    let others = [
        ("part.Rmd", "A child with `r params$n * 2`.\n"),
        ("code.R", "40 + 2\n"),
        ("works.bib", "@book{a, author = {Ann Author}, title = {Lines}, year = 2001}"),
    ];
    let (body, warnings) = body_of("a.Rmd", include_str!("notes/homework.Rmd"), &others, &[]);
    assert_eq!(warnings, "");
    assert_has(
        &body,
        &[
            "<a href=\"#model\">",
            "R<sup>2</sup>",
            "H<sub>0</sub>",
            "“quoted”",
            "lower-alpha parentheses",
            "<li id=\"fn1\">A note.",
            "href=\"https://example.org\"",
            "<strong>bold</strong>",
            "<a href=\"#eq:fit\">(1)</a>",
            "<a href=\"#fig:both\">1</a>",
            "Table\u{a0}1: Estimates",
            "width:45%",
            "callout-tip",
            "A child with 6.",
            "## [1] 42",
            "<label id=\"made\"",
            "(Author <a href=\"#ref-a\">2001</a>, p.",
            "<em>Lines</em>",
            "(0.4155)",
        ],
    );
    for markup in ["\\", "{.", "{-", ":::", "$", "```", "<merror"] {
        assert!(!body.contains(markup), "{markup} is in {body}");
    }
}

#[test]
fn a_tabset_shows_its_first_section_and_ends_at_the_next_heading() {
    let notes = "# Fits {.tabset}\n\n## One\n\n`r\u{a0}1 + 1`\n\n## Two\n\nb\n\n# After\n";
    let (body, _) = body_of("a.Rmd", notes, &[], &[]);
    let first = "name=\"tabs-one\" checked>One</label>\n<div>\n<p>2</p>";
    assert_has(
        &body,
        &[first, "name=\"tabs-one\">Two</label>", "</div>\n</div>\n<h1 id=\"after\""],
    );
}

#[test]
fn hooks_write_the_parts_of_a_chunk() {
    let notes = "```{r, include = FALSE}\nusual <- knitr::knit_hooks$get('output')\n\
        knitr::knit_hooks$set(output = function(x, options) usual(toupper(x), options),\n\
        rule = function(before) if (!before) '***')\n```\n```{r, rule = TRUE}\n'a'\n```\n";
    assert_has(&body_of("a.Rmd", notes, &[], &[]).0, &["## [1] &quot;A&quot;", "<hr>"]);
}

#[test]
fn a_child_brings_its_plots() {
    let notes = "```{r}\nplot(1)\n```\n```{r, results = 'asis', echo = FALSE}\n\
        cat(knitr::knit_child('b.Rmd', envir = list2env(list(n = 41))))\n```\n";
    let child = "Next is `r n + 1`.\n\n```{r, echo = FALSE}\nplot(2, main = 'Inner')\n```\n";
    let (body, _) = body_of("a.Rmd", notes, &[("b.Rmd", child)], &[]);
    assert_has(&body, &["Next is 42."]);
    assert_eq!(body.matches("<img").count() + body.matches("<svg").count(), 2);
}

#[test]
fn the_settings_of_a_first_chunk_take_effect() {
    let notes = "```{r, include = FALSE}\nlibrary(knitr); opts_knit$set(global.par = TRUE)\n\
        par(las = 2); opts_template$set(marked = list(comment = '@@'))\n\
        opts_hooks$set(odd = function(options) replace(options, 'comment', '%%'))\n\
        knit_engines$set(shout = function(options) toupper(options$code))\n\
        write_bib('base', 'a.bib')\n```\n\
        ```{r, opts.label = 'marked'}\npar('las')\n```\n\
        ```{r, odd = TRUE}\nreadLines('a.bib')[1]\n```\n```{shout}\nhello\n```\n";
    let (body, _) = body_of("a.Rmd", notes, &[], &[]);
    assert_has(&body, &["@@ [1] 2", "%% [1] &quot;@Manual{R-base,", "HELLO"]);
}

#[test]
fn live_notes_bring_their_code_and_only_the_files_that_they_read() {
    let notes = "```{r, echo = FALSE}\nd <- read.csv('d.csv'); file.exists('key.csv')\n```\n\
        ```{r}\nd$x < 2\n```\n";
    let files = [("d.csv", "x\n1\n"), ("key.csv", "x\n")];
    let (body, _) = body_of("a.Rmd", notes, &files, &["--live", "site/"]);
    assert_has(
        &body,
        &["data-fixed", "data-code=\"d$x &lt; 2\"", "\"d.csv\">eAoxCg==<", "\"site/live.js\""],
    );
    assert!(!body.contains("data-path=\"key.csv"));
}

#[test]
fn r_code_renders_notes_and_keeps_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("notes/data")).unwrap();
    let notes = "---\nparams:\n  n: 1\n---\n```{r a}\nknitr::opts_knit$set(root.dir = 'data')\n```\n\
        ```{r, purl = FALSE}\n2\n```\nIn `r basename(getwd())` with `r params$n`.\n";
    fs::write(folder.path().join("notes/a.Rmd"), notes).unwrap();
    let code = "f <- rmarkdown::render('notes/a.Rmd', params = list(n = 5), envir = new.env())\n\
        cat(grep('^<p>', readLines(f), value = TRUE), exists('params'), dir(), '\n')\n\
        writeLines(readLines(knitr::purl('notes/a.Rmd', documentation = 0)))";
    let outcome = run_binary(folder.path(), &["-e", code]);
    let expected = "<p>In data with 5.</p> FALSE notes \nparams <-\nlist(n = 1L)\n\n\
        knitr::opts_knit$set(root.dir = 'data')\n\n";
    assert_eq!(outcome.output, expected, "{}", outcome.errors);
}

#[test]
fn a_pdf_is_never_a_page_under_another_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.Rmd"), "---\noutput: pdf_document\n---\nText\n").unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_betahat"));
    command.args(["render", "a.Rmd"]).current_dir(&folder).env("BETAHAT_BROWSER", "absent");
    let errors = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(errors.contains("print it to a PDF"), "{errors}");
    assert!(
        run_binary(folder.path(), &["render", "a.Rmd", "-o", "a.docx"]).errors.contains(".docx")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
