//! Installing and loading packages, with tiny ones that are written here and served on loopback.

mod common;

use common::Outcome;
use flate2::write::GzEncoder;
use md5::{Digest, Md5};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

type Files<'a> = &'a [(&'a str, &'a str)];

/// A user's home folder, and a repository that is served from a folder in it.
struct World {
    home: TempDir,
    address: String,
}

impl World {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = home.path().join("served");
        write(&root.join("src/contrib/PACKAGES"), b"");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || serve(&listener, &root));
        Self { home, address }
    }

    fn path(&self, within: &str) -> PathBuf {
        self.home.path().join(within)
    }

    /// `fields` are further lines of the DESCRIPTION.
    fn publish(&self, name: &str, version: &str, fields: &str, files: Files) {
        let description = format!("Package: {name}\nVersion: {version}\n{fields}\n");
        let bytes = archive(name, &[files, &[("DESCRIPTION", &description)]].concat());
        self.publish_archive(name, version, &bytes);
    }

    fn publish_archive(&self, name: &str, version: &str, bytes: &[u8]) {
        write(&self.path(&format!("served/src/contrib/{name}_{version}.tar.gz")), bytes);
        let sum: String = Md5::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        let index = self.path("served/src/contrib/PACKAGES");
        let mut index = fs::File::options().append(true).open(index).unwrap();
        writeln!(index, "Package: {name}\nVersion: {version}\nMD5sum: {sum}\n").unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Outcome {
        let done = Command::new(env!("CARGO_BIN_EXE_betahat"))
            .args(arguments)
            .current_dir(&self.home)
            .envs([("HOME", self.home.path()), ("USERPROFILE", self.home.path())])
            .envs([("R_LIBS", "first"), ("R_LIBS_USER", ""), ("R_LIBS_SITE", "")])
            .env("NO_PROXY", "127.0.0.1")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let succeeded = done.status.success();
        Outcome { output: text(&done.stdout), errors: text(&done.stderr), succeeded }
    }

    fn install(&self, name: &str) -> Outcome {
        self.command(&["install", "--repos", &self.address, name])
    }

    fn run(&self, code: &str) -> Outcome {
        self.command(&["-e", &format!("options(repos = '{}')", self.address), "-e", code])
    }

    fn output_of(&self, code: &str) -> String {
        let outcome = self.run(code);
        assert!(outcome.succeeded, "{code}\n{}", outcome.errors);
        outcome.output
    }

    fn error_of(&self, code: &str) -> String {
        let outcome = self.run(code);
        assert!(!outcome.succeeded, "{code}\nshould have failed");
        outcome.errors
    }
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn serve(listener: &TcpListener, root: &Path) {
    for mut stream in listener.incoming().flatten() {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let file = fs::read(root.join(&request[0].split(' ').nth(1).unwrap()[1..]));
        let status = if file.is_ok() { "200 OK" } else { "404 Not Found" };
        let body = file.unwrap_or_default();
        let length = body.len();
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close");
        _ = stream.write_all(&[head.as_bytes(), b"\r\n\r\n", &body].concat());
    }
}

/// A header with the name as it is given, which the library's own setter would check.
fn header(name: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_old();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size);
    header.set_mode(0o644);
    header.set_cksum();
    header
}

fn packed(entries: &[(tar::Header, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
    for (header, text) in entries {
        builder.append(header, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

fn archive(folder: &str, files: Files) -> Vec<u8> {
    let entry =
        |&(name, text): &(&str, &'_ str)| header(&format!("{folder}/{name}"), text.len() as u64);
    packed(&files.iter().map(|file| (entry(file), file.1)).collect::<Vec<_>>())
}

const SHAPES: Files = &[
    (
        "NAMESPACE",
        "export(square, area, count, scaled)\nimportFrom(units, double)\nimportFrom(stats, sd)
         S3method(area, square)\nS3method(print, square, show_square)
         if (getRversion() >= '3.6.0') S3method(absent::describe, square)",
    ),
    (
        "R/a.R",
        "square <- function(side) structure(list(side = side), class = 'square')
         area <- function(x) UseMethod('area')
         area.square <- function(x) x$side^2
         describe.square <- function(x) 'four sides'
         show_square <- function(x, ...) cat('a square of', x$side, '\\n')
         scaled <- function(x) double(sd(x))
         tally <- new.env()
         count <- local({ shared <- tally; function() shared$n <- shared$n + 1 })
         .onLoad <- function(libname, pkgname) tally$n <- 10
         .onAttach <- function(libname, pkgname) packageStartupMessage('hello from ', pkgname)",
    ),
    ("data/sides.csv", "name;n\ntriangle;3\nsquare;4\n"),
    ("inst/extdata/note.txt", "kept\n"),
    (
        "man/area.Rd",
        "\\name{area}\\alias{area}\\alias{sides} % a comment\n\\title{The area of a \\emph{shape}}
\\usage{area(x)}\n\\arguments{\\item{x}{A \\code{square}, 100\\% flat.}}
\\examples{\narea(square(7 \\%\\% 4))\ncat(\"}\\n\")\n\\dontrun{stop('no')}\n}",
    ),
];

fn with_shapes() -> World {
    let world = World::new();
    let units =
        [("R/units.R", "double <- function(x) 2 * x; .onLoad <- function(...) cat('units\\n')")];
    world.publish("units", "0.2", "", &units);
    world.publish("shapes", "1.0-1", "Title: Shapes\nAuthor: Ann Lee\nDate: 2020-02-03\nImports: units (>= 0.1), MASS,\n  stats\nLazyData: true", SHAPES);
    let outcome = world.install("shapes");
    assert!(outcome.succeeded && !outcome.errors.contains("Warning"), "{}", outcome.errors);
    world
}

#[test]
fn an_installed_package_has_its_functions_methods_data_and_files() {
    let world = with_shapes();
    let outcome = world.run(
        "library(shapes); square(2); area(square(3)); print(count()); sides$n; exists('tally')
         describe <- function(x) UseMethod('describe'); describe(square(1))
         readLines(system.file('extdata', 'note.txt', package = 'shapes')); packageVersion('shapes')",
    );
    let expected = "a square of 2 \n[1] 9\n[1] 11\n[1] 3 4\n[1] FALSE\n[1] \"four sides\"\n\
        [1] \"kept\"\n[1] ‘1.0.1’\n";
    assert_eq!((&*outcome.output, &*outcome.errors), (expected, "hello from shapes\n"));
    assert_eq!(world.run("suppressPackageStartupMessages(library(shapes))").errors, "");
    assert_eq!(
        world.output_of("data(sides, package = 'shapes'); cat(ls(), shapes:::tally$n)"),
        "sides 10"
    );
}

#[test]
fn an_import_is_loaded_when_it_is_reached_and_no_variable_hides_it() {
    let world = with_shapes();
    let code =
        "library(shapes); sd <- double <- function(x) 0; cat('attached\n'); scaled(c(1, 3, 5))";
    assert_eq!(world.output_of(code), "attached\nunits\n[1] 4\n");
    assert_eq!(
        world.output_of("remove.packages('units'); library(shapes); area(square(1))"),
        "[1] 1\n"
    );
    assert!(world.error_of("shapes::scaled(1:3)").contains("install.packages(\"units\")"));
}

#[test]
fn help_examples_and_citation_are_the_packages_own() {
    let world = with_shapes();
    let page = world.output_of("library(shapes); ?area");
    assert!(page.starts_with("area: The area of a shape\n"), "{page}");
    assert!(page.contains("  x: A ‘square’, 100% flat.\n"), "{page}");
    let shown = world.output_of("example(area, package = 'shapes')");
    assert_eq!(shown, "area> area(square(7 %% 4))\n[1] 9\narea> cat(\"}\\n\")\n}\n");
    let citation = world.output_of("citation('shapes')");
    assert!(
        citation.contains("  Lee A (2020). _shapes: Shapes_. R package version 1.0-1.\n"),
        "{citation}"
    );
}

#[test]
fn a_saved_function_refers_to_its_namespace_and_outlives_it() {
    let world = with_shapes();
    world.output_of("saveRDS(list(shapes::scaled, MASS::ginv, 7), 'f.rds')");
    let code = "x <- readRDS('f.rds'); environment(x[[1]]); identical(x[[2]], MASS::ginv)";
    assert_eq!(world.output_of(code), "<environment: namespace:shapes>\n[1] TRUE\n");
    let outcome = world.run("remove.packages('shapes'); readRDS('f.rds')[[3]]");
    assert_eq!(outcome.output, "[1] 7\n");
    assert!(outcome.errors.contains("namespace ‘shapes’ is not available"));
}

#[test]
fn what_a_package_depends_on_is_installed_and_attached_first() {
    let world = World::new();
    world.publish("figures", "1.0", "", &[("data/primes.R", "primes <- c(2, 3)")]);
    world.publish("book", "1.0", "Depends: R (>= 3.0), figures, tcltk", &[]);
    let code = "install.packages('book'); library(book); search()[2:3]; exists('primes'); data(primes); primes";
    assert_eq!(
        world.output_of(code),
        "[1] \"package:book\"    \"package:figures\"\n[1] FALSE\n[1] 2 3\n"
    );
    world.publish("orphan", "1.0", "Depends: nowhere", &[]);
    assert!(!world.install("orphan").succeeded);
}

#[test]
fn a_method_serves_only_the_generic_that_it_was_written_for() {
    let world = World::new();
    for name in ["first", "second"] {
        let code = format!("rev <- function(x) UseMethod('rev')\nown <- function(x) '{name}'");
        let namespace = "export(rev)\nS3method(rev, default, own)";
        world.publish(name, "1.0", "", &[("R/code.R", &code), ("NAMESPACE", namespace)]);
    }
    let code = "install.packages(c('first', 'second')); library(first); library(second)
        c(rev(1), first::rev(1), base::rev(1:2))";
    assert_eq!(world.output_of(code), "[1] \"second\" \"first\"  \"2\"      \"1\"     \n");
}

#[test]
fn only_a_call_that_reaches_compiled_code_fails() {
    let world = World::new();
    let code = "plain <- function() 1; quick <- function(x) .Call(C_sum, x); table <- quick(1)
        .onLoad <- function(...) .C('start')";
    let files = [
        ("R/a.R", code),
        ("src/a.c", ""),
        ("NAMESPACE", "useDynLib(mixed)\nexportPattern('^[a-z]')"),
    ];
    world.publish("mixed", "1.0", "", &files);
    assert_eq!(world.install("mixed").errors.matches("compiled code").count(), 1);
    assert_eq!(world.output_of("library(mixed); plain()"), "[1] 1\n");
    assert!(world.error_of("mixed::quick(1)").contains("‘mixed’ needs its compiled routine C_sum"));
    assert!(world.error_of("mixed::table").contains("could not make mixed's table"));
}

#[test]
fn a_built_in_package_replaces_the_real_one_or_gives_way_to_it() {
    let world = World::new();
    let code = "ginv <- function(x) 'theirs'; extra <- function() ginv(matrix(2))";
    world.publish("MASS", "9.0", "LazyData: yes", &[("R/a.R", code), ("data/more.R", "more <- 5")]);
    world.publish("car", "9.0", "", &[("R/a.R", "vif <- function(x) 'theirs'")]);
    world.output_of("install.packages(c('MASS', 'car'))");
    let code =
        "library(MASS); library(car); cat(ginv(matrix(4)), extra(), MASS::extra(), more, vif(1))";
    assert_eq!(world.output_of(code), "0.25 0.5 0.5 5 theirs");
}

#[test]
fn a_failed_install_leaves_the_old_version() {
    let world = World::new();
    world.publish("tiny", "1.0", "", &[("R/a.R", "x <- 1")]);
    assert!(world.install("tiny").succeeded);
    let faults = [
        ("2.0", "x <- (", "R/a.R:"),
        ("3.0", "x <- 3; stop('boom')", "boom"),
        ("4.0", ".onLoad <- function(...) stop('late')", "late"),
        ("5.0", "x <- 5", "MD5 checksum"),
    ];
    for (version, code, cause) in faults {
        world.publish("tiny", version, "", &[("R/a.R", code)]);
        write(&world.path("served/src/contrib/tiny_5.0.tar.gz"), b"tampered");
        let outcome = world.install("tiny");
        assert!(!outcome.succeeded && outcome.errors.contains(cause), "{}", outcome.errors);
        assert_eq!(world.output_of("tiny::x"), "[1] 1\n");
    }
    assert_eq!(fs::read_dir(world.path(".betahat/library")).unwrap().count(), 1);
    world.publish("tiny", "6.0", "", &[("R/a.R", "x <- 6")]);
    assert_eq!(world.output_of("update.packages(); tiny::x"), "[1] 6\n");
}

#[test]
fn an_archive_cannot_write_outside_its_package_or_fill_the_disk() {
    let world = World::new();
    let description = "Package: evil\nVersion: 1.0\n";
    let outside = world.path("outside");
    let mut link = header("evil/inst", 0);
    link.set_entry_type(tar::EntryType::Symlink);
    link.set_link_name(world.home.path()).unwrap();
    link.set_cksum();
    let attempts = [
        (header("evil/../../../../../outside", 0), "outside the package"),
        (header(outside.to_str().unwrap(), 0), "outside the package"),
        (header("other/outside", 0), "outside the package"),
        (link, "outside the package"),
        (header("evil/huge", 1 << 32), "too large"),
    ];
    for (entry, cause) in attempts {
        let first = header("evil/DESCRIPTION", description.len() as u64);
        let bytes =
            packed(&[(first, description), (entry, ""), (header("evil/inst/outside", 0), "")]);
        write(&world.path("evil.tar.gz"), &bytes);
        let outcome = world.install("evil.tar.gz");
        assert!(!outcome.succeeded && outcome.errors.contains(cause), "{}", outcome.errors);
        assert!(!outside.exists() && !world.path(".betahat/library/evil").exists());
    }
    write(&world.path("up/DESCRIPTION"), b"Package: ../up\nVersion: 1.0\n");
    assert!(world.install("./up").errors.contains("cannot be the name of a package"));
}

#[test]
fn a_library_that_gnu_r_made_is_read_and_never_written() {
    let world = World::new();
    world.publish("tiny", "2.0", "", &[("R/a.R", "x <- 2")]);
    write(&world.path("first/tiny/DESCRIPTION"), b"Package: tiny\nVersion: 1.0\n");
    write(&world.path("first/tiny/Meta/package.rds"), b"");
    assert!(world.install("tiny").succeeded);
    assert!(world.run("install.packages('tiny', 'first')").errors.contains("does not replace"));
    assert_eq!(world.output_of("packageVersion('tiny')"), "[1] ‘1.0’\n");
    assert_eq!(world.output_of(".libPaths(character()); tiny::x"), "[1] 2\n");
}

#[test]
fn install_github_takes_a_folder_and_a_revision() {
    let world = World::new();
    let files = [("pkg/DESCRIPTION", "Package: tiny\nVersion: 1.0\n"), ("pkg/R/a.R", "x <- 1")];
    write(&world.path("served/repos/ann/notes/tarball/v1"), &archive("ann-notes-0a1b", &files));
    let code = format!(
        "devtools::install_github('ann/notes/pkg@v1', host = '{}'); tiny::x",
        world.address
    );
    assert_eq!(world.output_of(&code), "[1] 1\n");
}

#[test]
fn a_missing_package_is_named_with_the_line_that_installs_it() {
    let world = World::new();
    world.publish("shapes", "1.0", "", &[]);
    assert!(world.error_of("library(shapes)").contains("install.packages(\"shapes\")"));
    assert_eq!(
        world.output_of("tryCatch(print(require(shapes, quietly = TRUE)), error = print)"),
        "[1] FALSE\n"
    );
    assert!(world.run("install.packages('shpaes')").errors.contains("did you mean shapes?"));
}

#[test]
fn a_data_table_is_a_data_frame_to_a_package_that_does_not_import_it() {
    let world = World::new();
    let code = ("R/a.R", "lead <- function(d) dim(d[1])");
    world.publish("unaware", "1.0", "", &[code]);
    world.publish("aware", "1.0", "", &[code, ("NAMESPACE", "export(lead)\nimport(data.table)")]);
    assert!(world.install("unaware").succeeded && world.install("aware").succeeded);
    let code = "d <- data.table::as.data.table(cars); cat(unaware::lead(d), aware::lead(d))";
    assert_eq!(world.output_of(code), "50 1 1 2");
}

#[test]
fn built_in_packages_refuse_what_they_would_get_wrong() {
    let tables = "library(data.table); d <- data.table(g = factor(1:2), x = 1:2, y = 3:4)";
    for (code, cause) in [
        ("d[d, .N, on = 'g', by = .EACHI]", "by = .EACHI"),
        ("d[d, on = .(x > y)]", "only joins on columns that are equal"),
        ("d[d, on = 'x', roll = TRUE]", "'roll'"),
        ("d['a']", "a join needs a key or 'on'"),
        ("d['a', on = 'x']", "Incompatible join types"),
        ("dcast(d, g ~ x, value.var = c('x', 'y'))", "only one 'value.var'"),
        ("split(d, by = c('g', 'x'))", "only with drop = TRUE"),
        ("resid(fixest::feols(mpg ~ wt, mtcars), na.rm = FALSE)", "'na.rm'"),
        (r"stringr::str_detect('e\u0301', stringr::coll('e'))", "accents are separate"),
    ] {
        let error = common::error_of(&format!("{tables}; {code}"));
        assert!(error.contains(cause), "{code}: {error}");
    }
}

#[test]
fn nothing_is_left_of_an_interval_inside_another() {
    let code =
        "library(lubridate); x <- ymd(20200101) %--% ymd(20200109); cat(format(setdiff(x, x)))";
    assert_eq!(common::output_of(code), "NA--NA");
}

#[test]
fn a_missing_binding_in_a_hook_is_a_fault_unless_betahat_lacks_it() {
    let world = World::new();
    let hook = |env| format!(".onLoad <- function(...) unlockBinding('absent', {env})");
    world.publish("faulty", "1.0", "", &[("R/a.R", &hook("new.env()"))]);
    world.publish("patching", "1.0", "", &[("R/a.R", &hook("asNamespace('rlang')"))]);
    assert!(!world.install("faulty").succeeded);
    assert!(world.install("patching").succeeded);
    assert!(world.run("library(patching)").errors.contains("only partly set up"));
}

#[test]
fn the_contents_of_a_package_are_listed() {
    let world = World::new();
    assert!(world.output_of("help(package = splines)").contains(" ns "));
    assert!(world.output_of("library(help = 'datasets')").contains("mtcars"));
    let first_line = world.output_of("about <- library(help = MASS); cat(about$info[[1]][1])");
    assert_eq!(first_line, "Package:            MASS");
}

#[test]
fn lattice_attaches_and_its_plots_name_another_way() {
    let world = World::new();
    assert_eq!(world.output_of("library(lattice); cat('attached')"), "attached");
    let code = "xyplot <- function(...) structure(list(), class = 'trellis')
        print.trellis <- function(x, ...) stop('needs grid')";
    let exports = "export(xyplot)\nS3method(print, trellis)";
    world.publish("lattice", "1.0", "", &[("R/a.R", code), ("NAMESPACE", exports)]);
    assert!(world.install("lattice").succeeded);
    assert!(world.run("library(lattice); xyplot(y ~ x)").errors.contains("coplot(y ~ x | g)"));
}

#[test]
fn a_function_that_cannot_run_is_not_borrowed() {
    let world = World::new();
    world.publish("nlme", "1.0", "", &[("R/a.R", "gnls <- function() 1; gapply <- function() 2")]);
    assert!(world.install("nlme").succeeded);
    assert_eq!(world.output_of("library(nlme); cat(gapply())"), "2");
    assert!(world.run("library(nlme); gnls()").errors.contains("is not in betahat"));
}

#[test]
fn stand_ins_serve_a_package_that_calls_their_routines() {
    let world = World::new();
    let hmisc = "middle <- function(x) .Fortran(F_hlqest, x, 0, length(x), result = 0)$result
        pairs <- function(x) .Fortran(F_rcorr, x, 4L, 2L, itype = 1L, hmatrix = 0)";
    world.publish("Hmisc", "1.0", "", &[("R/a.R", hmisc)]);
    let proc = "places <- function(curve) .Call(`_pROC_delongPlacementsCpp`, curve)";
    world.publish("pROC", "1.0", "", &[("R/a.R", proc)]);
    let pander = "wrap <- function(x) .Call(`_pander_splitLine_cpp`, x, 5, FALSE, NULL)";
    world.publish("pander", "1.0", "", &[("R/a.R", pander)]);
    assert!(["Hmisc", "pROC", "pander"].iter().all(|name| world.install(name).succeeded));
    let said = |code: &str| world.output_of(&format!("cat(unlist({code}))"));
    assert_eq!(said("Hmisc::middle(c(1, 2, 7, 20))"), "5.75");
    assert_eq!(said("Hmisc::pairs(cbind(c(1, 2, 3, 1e50), c(1, 3, 2, 9)))"), "1 0.5 0.5 1 3 3 3 4");
    let curve = "list(cases = c(2, 5), controls = c(1, 3, 2), direction = '<')";
    assert_eq!(said(&format!("pROC::places({curve})")), "0.75 0.5 1 1 0.5 0.75");
    assert_eq!(said("pander::wrap('ab cd  ef')"), "ab cd\nef");
}
