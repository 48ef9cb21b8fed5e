//! Every built-in, given awkward arguments, gives a value or an R error: no panic, signal or hang.
//!
//! A run tries a few calls for each built-in. To hunt further, set `AWKWARD_CALLS` (how many for
//! each), `AWKWARD_SEED`, or `AWKWARD_ONLY` (names of built-ins or packages, separated by spaces).
#![cfg(target_os = "linux")]

#[path = "awkward/calls.rs"]
mod calls;
mod common;

use betahat::eval::{Builtin, Console, Session};
use betahat::library;
use betahat::packages;
use betahat::system::interrupt;
use betahat::value::Source;
use calls::{ALTERED, Calls};
use std::env;
use std::io::{BufRead, BufReader, sink};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// Work that is rightly long is interrupted after this.
const LONG: Duration = Duration::from_millis(100);
const MEMORY_KB: usize = 2 << 20;
/// These would turn to the network by themselves. `packages.rs` tries them on loopback.
const ONLINE: [&str; 7] = [
    "install.packages",
    ".installOrFail",
    "update.packages",
    "available.packages",
    "install_github",
    "install_url",
    "install_local",
];
const TEST: &str = "every_built_in_gives_a_value_or_an_error";

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |number| number.parse().expect(name))
}

fn chosen_builtins() -> Vec<(Option<&'static str>, &'static Builtin)> {
    let only = env::var("AWKWARD_ONLY").ok();
    let is_chosen = |name| only.as_ref().is_none_or(|only| only.split(' ').any(|it| it == name));
    let mut chosen = common::builtins();
    chosen.retain(|(package, builtin)| {
        builtin.parameters().is_some()
            && !ONLINE.contains(&builtin.name())
            && (is_chosen(builtin.name()) || package.is_some_and(is_chosen))
    });
    chosen
}

#[test]
fn every_built_in_gives_a_value_or_an_error() {
    if let Ok(start) = env::var("AWKWARD_START") {
        let (builtin, call) = start.split_once(' ').unwrap();
        return stacker::grow(32 << 20, || work(builtin.parse().unwrap(), call.parse().unwrap()));
    }
    let (mut faults, mut calls, mut start) = (0, 0, Some("0 0".to_string()));
    // A worker that dies is followed by another, which starts at the next call.
    while let Some(from) = start.take() {
        let folder = tempfile::tempdir().unwrap();
        let mut worker = Command::new("sh")
            .args(["-c", &format!("ulimit -c 0; ulimit -v {MEMORY_KB}; exec \"$@\" 2>&1"), "sh"])
            .arg(env::current_exe().unwrap())
            .args([TEST, "--nocapture"])
            .current_dir(&folder)
            .envs([("HOME", folder.path()), ("TMPDIR", folder.path())])
            .envs([("AWKWARD_START", &*from), ("RAYON_NUM_THREADS", "2"), ("RUST_BACKTRACE", "0")])
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut next, mut code, mut last_words) = (None, String::new(), String::new());
        for line in BufReader::new(worker.stdout.take().unwrap()).lines().map(Result::unwrap) {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["call", following, tried] => {
                    (next, code, calls) = (Some(following.to_string()), tried.into(), calls + 1);
                    last_words.clear();
                }
                ["panic", cause] => {
                    faults += 1;
                    println!("{cause}\t{code}");
                }
                _ => last_words += &line,
            }
        }
        let status = worker.wait().unwrap();
        if !status.success() {
            faults += 1;
            println!("{status}: {last_words}\t{code}");
            start = next;
        }
    }
    println!("{calls} calls");
    assert!(faults == 0, "{faults} of {calls} calls, listed above, crashed or hung\n{ALTERED}");
    assert!(calls >= chosen_builtins().len());
}

fn new_session(package: Option<&str>) -> Session {
    let mut session = packages::new_session(Console::new(sink(), sink()));
    let setup = format!("library({}); {ALTERED}; set.seed(1)", package.unwrap_or("base"));
    session.run_source(&Source::new("setup", &setup)).unwrap();
    // Out of reach of the examples that remove all variables.
    session.packages.defaults.set("altered", session.global.get("altered".into()).unwrap());
    session
}

/// Tries the calls from one on, and says on standard output which it is about to try.
fn work(first_builtin: usize, first_call: usize) {
    let (seed, count) = (setting("AWKWARD_SEED", 1), setting("AWKWARD_CALLS", 6));
    let (folder, watchdog) = (env::current_dir().unwrap(), watchdog());
    let calls = Calls::new(&mut new_session(None));
    std::panic::set_hook(Box::new(|panic| {
        println!("panic\t{}", panic.to_string().replace('\n', " "))
    }));
    for (i, (package, builtin)) in chosen_builtins().into_iter().enumerate().skip(first_builtin) {
        let mut session = new_session(package);
        println!("call\t{} 0\t{}", i + 1, builtin.name());
        let all = calls.of(builtin, &mut session, seed, count as usize);
        for (j, code) in
            all.iter().enumerate().skip(if i == first_builtin { first_call } else { 0 })
        {
            println!("call\t{i} {}\t{}", j + 1, code.replace('\n', "; "));
            watchdog.send(true).unwrap();
            let run = || {
                _ = session.run_source(&Source::new("awkward", code));
                _ = library::finish(&mut session);
            };
            // Options outlast a call, and a call must fail or not by itself.
            if catch_unwind(AssertUnwindSafe(run)).is_err() || builtin.name() == "options" {
                session = new_session(package);
            }
            watchdog.send(false).unwrap();
            interrupt::clear();
            env::set_current_dir(&folder).unwrap();
        }
    }
}

/// Told when each call starts and ends, it interrupts a long one, and ends the process if that fails.
fn watchdog() -> Sender<bool> {
    // Only a failing test waits this long.
    let patience = Duration::from_secs(setting("AWKWARD_PATIENCE", 60));
    let (sender, running) = channel();
    std::thread::spawn(move || {
        while running.recv() == Ok(true) {
            if running.recv_timeout(LONG).is_err() {
                interrupt::request();
                if running.recv_timeout(patience).is_err() {
                    println!("did not stop when interrupted");
                    std::process::exit(1);
                }
                interrupt::clear();
            }
        }
    });
    sender
}
