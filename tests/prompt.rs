//! The real prompt, driven through a pseudo-terminal.
#![cfg(unix)]

use betahat::eval::{Builtin, Console, Folder, Session};
use betahat::front::terminal::prompt;
use betahat::front::{fault, report};
use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use std::fs::{self, File};
use std::io::{Read, Write, sink};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use tempfile::tempdir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// The editor turns bracketed paste on when it starts to read, and off when it has an entry.
const READING: &str = "\x1b[?2004h";
const ACCEPTED: &str = "\x1b[?2004l";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const UP: &str = "\x1b[A";

struct Terminal {
    pty: Pty,
    child: Child,
    arriving: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    /// Starts betahat with `home` as its home and its working folder.
    fn start(home: &Path, no_color: &str) -> Self {
        let (pty, other_end) = open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_betahat")).current_dir(home);
        let command = command.env("HOME", home).env("TERM", "xterm").env("NO_COLOR", no_color);
        // An editor's terminal inherits this from the one that started the editor.
        let command = command.env("LC_TERMINAL", "iTerm2");
        let child = command.spawn(other_end).unwrap();
        let mut screen = File::from(pty.as_fd().try_clone_to_owned().unwrap());
        let (sender, arriving) = channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        let mut terminal = Self { pty, child, arriving, unread: Vec::new() };
        terminal.wait_for(READING);
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).unwrap();
    }

    /// What was shown before `text`.
    fn wait_for(&mut self, text: &str) -> String {
        loop {
            let found = self.unread.windows(text.len()).position(|seen| seen == text.as_bytes());
            let shown = |bytes| String::from_utf8_lossy(bytes).replace('\r', "");
            if let Some(start) = found {
                let before = shown(&self.unread[..start]);
                self.unread.drain(..start + text.len());
                return before;
            }
            match self.arriving.recv_timeout(PATIENCE) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(cause) => panic!("{cause}: no {text:?} in {:?}", shown(&self.unread)),
            }
        }
    }

    /// What is printed between `keys` with Enter and the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.wait_for(ACCEPTED);
        self.wait_for(READING).trim().into()
    }

    fn paste(&mut self, text: &str) -> String {
        self.enter(&format!("\x1b[200~{text}\x1b[201~"))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn at_prompt(test: impl FnOnce(&mut Terminal)) {
    let home = tempdir().unwrap();
    fs::write(home.path().join("heights.txt"), "tall\n").unwrap();
    test(&mut Terminal::start(home.path(), "1"));
}

#[test]
fn a_block_is_entered_and_recalled_as_one() {
    at_prompt(|terminal| {
        assert_eq!(terminal.enter("for (i in 1:2) {\rprint(i)\r}"), "[1] 1\n[1] 2");
        assert_eq!(terminal.enter(UP), "[1] 1\n[1] 2");
        assert_eq!(terminal.enter("(2\r> 1)"), "[1] TRUE");
        assert_eq!(terminal.enter("!.Last.value"), "[1] FALSE");
        assert_eq!(
            terminal.enter("f <- function() .Last.value + 1; 1; f(); f()"),
            "[1] 1\n[1] 2\n[1] 3"
        );
    });
}

#[test]
fn tab_completes_names_components_arguments_and_paths() {
    at_prompt(|terminal| {
        terminal.enter(
            "my_data <- list(inner = list(`body mass` = 7)); f <- function(howmany) howmany",
        );
        assert_eq!(terminal.enter("my_d\t$in\t$bo\t"), "[1] 7");
        assert_eq!(terminal.enter("seq_le\t(2)"), "[1] 1 2");
        assert_eq!(terminal.enter("f(howm\t3)"), "[1] 3");
        assert_eq!(terminal.enter("mean(c(1, NA), na.r\tTRUE)"), "[1] 1");
        assert_eq!(terminal.enter("cars$sp\t[1]"), "[1] 4");
        terminal.enter("fit <- lm(dist ~ speed, cars)");
        assert_eq!(terminal.enter("fit$df.r\t"), "[1] 48");
        assert_eq!(terminal.enter("cars |> with(max(spee\t))"), "[1] 25");
        assert_eq!(terminal.enter("nobs(lm(data = trees, Gir\t ~ 1))"), "[1] 31");
        assert_eq!(terminal.enter("readLines(\"hei\t\")"), "[1] \"tall\"");
    });
}

#[test]
fn plots_take_the_form_that_the_terminal_says_it_can_show() {
    let (kitty, iterm, sixel, braille) = ("\x1b_Ga=T", "\x1b]1337;File", "\x1bP0;1q", "speed");
    for (answer, form) in [
        ("\x1bP>|kitty(0.40.1)\x1b\\\x1b[?62;c", kitty),
        ("\x1bP>|iTerm2 3.5.0\x1b\\\x1b[?64;4c", iterm),
        ("\x1b[6;20;10t\x1b[?61;4;6;7c", sixel),
        ("\x1bP>|tmux 3.5\x1b\\\x1b[?1;2;4c", braille),
        ("\x1b[?1;2c", braille),
    ] {
        at_prompt(|terminal| {
            terminal.press("plot(cars)\r");
            terminal.wait_for("\x1b[c");
            terminal.press(answer);
            assert!(terminal.wait_for(READING).contains(form), "after {answer:?}");
            assert!(terminal.enter("plot(cars)").contains(form), "after {answer:?}");
        });
    }
}

#[test]
fn a_pasted_transcript_runs_without_its_prompts_and_output() {
    at_prompt(|terminal| {
        let notes =
            "> x <- c(1,\n+   2)\n> x\n[1] 9 9\n+ x2  1  it's output\n  > sum(x)\n[1] 18\n> ";
        assert_eq!(terminal.paste(notes), "[1] 1 2\n[1] 3");
        assert_eq!(terminal.paste("y <- 4\n> y\n[1] 0"), "[1] 4");
        assert!(terminal.paste("> stop('shown')\nError: shown\n> 5").ends_with("[1] 5"));
    });
}

#[test]
fn lines_typed_ahead_are_not_lost() {
    at_prompt(|terminal| {
        terminal.press("a <- 20\rb <- 22\ra + b\r");
        terminal.wait_for("[1] 42");
    });
}

#[test]
fn ctrl_c_stops_an_endless_loop_and_keeps_the_variables() {
    at_prompt(|terminal| {
        terminal.press("n <- 0; repeat { n <- n + 1; if (n == 10) print(n) }\r");
        terminal.wait_for("[1] 10");
        terminal.press(CTRL_C);
        assert!(terminal.wait_for(READING).contains("Interrupted"));
        terminal.press(&format!("n <- (0 +{CTRL_C}"));
        terminal.wait_for(READING);
        assert_eq!(terminal.enter("n >= 10"), "[1] TRUE");
    });
}

#[test]
fn ctrl_c_stops_long_work_inside_a_built_in() {
    at_prompt(|terminal| {
        terminal.enter("x <- as.numeric(1:1e6)");
        for work in ["lowess(x, delta = 0)", "runmed(x, 5e5 + 1)", "qtukey(x / 2e6, 3, 9)"] {
            terminal.press(&format!("y <- {{ print(7 * 6); {work} }}\r"));
            terminal.wait_for("[1] 42");
            terminal.press(CTRL_C);
            assert!(terminal.wait_for(READING).contains("Interrupted"), "{work}");
        }
        assert_eq!(terminal.enter("exists('y')"), "[1] FALSE");
    });
}

#[test]
fn the_session_outlives_errors() {
    at_prompt(|terminal| {
        assert!(terminal.enter("x <- 2; log(nothing)").contains("object 'nothing' not found"));
        assert!(terminal.enter("x + )").starts_with("Error"));
        assert_eq!(terminal.enter("x"), "[1] 2");
    });
}

/// What `commands` print in a session where `faulty()` panics.
fn with_a_fault(commands: &[&str]) -> String {
    const FAULTY: &[Builtin] = &[Builtin::new("faulty()", |_| panic!("a fault"))];
    const LIBRARY: Folder =
        Folder { files: &[FAULTY], folders: &[betahat::library::BUILTINS], help: &[] };
    let shown = tempfile::NamedTempFile::new().unwrap();
    let console = Console::new(shown.reopen().unwrap(), sink());
    let mut session = Session::new(&LIBRARY, &[], console);
    let commands = Vec::from_iter(commands.iter().map(|&command| command.into()));
    assert!(prompt::run_commands(&mut session, &commands).is_ok());
    fs::read_to_string(shown).unwrap()
}

#[test]
fn the_session_outlives_a_panic() {
    for fault in [
        "f <- function() faulty(); try(f())",
        "withCallingHandlers(lapply(1, function(i) faulty()), message = function(m) cat('heard'))",
        "capture.output(faulty())",
        "`[<-.odd` <- function(...) faulty(); class(x) <- 'odd'; x[1] <- 5",
        "f <- function() { on.exit(faulty()); faulty() }; f()",
        "f <- function() { sink(tempfile()); on.exit(sink()); faulty() }; f()",
        "for (i in 1:3) print(local(faulty()))",
    ] {
        let commands = ["x <- 2", fault, "message('a'); cat(x, sys.nframe(), sink.number())"];
        assert_eq!(with_a_fault(&commands), "2 0 0", "{fault}");
    }
}

#[test]
fn a_promise_that_panicked_can_be_forced_again() {
    let commands = [
        "delayedAssign('x', if (fails) faulty() else 1); fails <- TRUE; x",
        "fails <- FALSE; cat(x)",
    ];
    assert_eq!(with_a_fault(&commands), "1");
}

#[test]
fn a_panic_is_an_error_that_blames_betahat() {
    let mut session = betahat::packages::new_session(Console::new(sink(), sink()));
    let error = fault::guarded(&mut session, |_| panic!("a fault")).unwrap_err();
    assert!(report::render(&error, false).contains("the fault is in betahat and not in your code"));
}

#[test]
fn output_follows_the_width_of_the_terminal() {
    at_prompt(|terminal| {
        assert_eq!(terminal.enter("getOption('width')"), "[1] 80");
        terminal.pty.resize(Size::new(24, 50)).unwrap();
        assert_eq!(terminal.enter("getOption('width')"), "[1] 50");
        terminal.enter("options(width = 30)");
        assert_eq!(terminal.enter("getOption('width')"), "[1] 30");
    });
}

#[test]
fn ctrl_d_leaves_and_the_next_session_can_search_the_history() {
    let home = tempdir().unwrap();
    let mut first = Terminal::start(home.path(), "1");
    first.enter("prod(6,\r7)");
    first.enter("1");
    first.press(CTRL_D);
    first.wait_for(ACCEPTED);
    assert!(first.child.wait().unwrap().success());
    assert_eq!(Terminal::start(home.path(), "1").enter(&format!("{CTRL_R}prod")), "[1] 42");
}

#[test]
fn a_bad_byte_in_the_history_costs_neither_old_entries_nor_new_ones() {
    let home = tempdir().unwrap();
    let history = home.path().join(".betahat_history");
    fs::write(&history, b"#V2\n'caf\xE9'\nprod(6,\\n7)\n").unwrap();
    let mut terminal = Terminal::start(home.path(), "1");
    assert_eq!(terminal.enter(UP), "[1] 42");
    terminal.enter("1 + 1");
    assert!(fs::read_to_string(history).unwrap().ends_with("prod(6,\\n7)\n1 + 1\n"));
}

#[test]
fn code_is_coloured_and_brackets_are_matched_unless_no_color_is_set() {
    let home = tempdir().unwrap();
    let echo = |no_color| {
        let mut terminal = Terminal::start(home.path(), no_color);
        terminal.press("c(')')\r");
        terminal.wait_for(ACCEPTED)
    };
    assert!(echo("").contains("\x1b[1;4m(\x1b[0m\x1b[32m')'\x1b[0m\x1b[1;4m)"));
    assert!(!echo("1").contains("\x1b[0m"));
}
