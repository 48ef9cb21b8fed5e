//! The sessions in the README, in `docs/` and in the guides of the help show what betahat prints today, errors included.
//!
//! `BETAHAT_UPDATE=1 cargo test --test manual` rewrites their output.

mod common;

use betahat::eval::Console;
use betahat::front::report;
use betahat::packages;
use betahat::value::Source;
use common::Buffer;
use std::fs;
use std::path::Path;

/// The page with the output of each command made afresh. All its sessions share their variables.
fn replayed(page: &str) -> String {
    let screen = Buffer::default();
    let mut session = packages::new_session(Console::new(screen.clone(), screen.clone()));
    let mut replay = |block: &str| -> String {
        let commands = block.split("\n> ").skip(1).map(|entry| {
            let continued = entry.lines().skip(1).map_while(|line| line.strip_prefix("+ "));
            let lines: Vec<&str> = entry.lines().take(1).chain(continued).collect();
            if let Err(error) = session.run_source(&Source::new("<prompt>", &lines.join("\n"))) {
                session.console.report(&report::render(&error, false));
            }
            format!("> {}\n{}", lines.join("\n+ "), screen.text())
        });
        format!("\n{}", commands.collect::<String>())
    };
    let parts = page.split("```").enumerate().map(|(i, part)| {
        if i % 2 == 1 && part.starts_with("\n> ") { replay(part) } else { part.into() }
    });
    parts.collect::<Vec<_>>().join("```")
}

#[test]
fn the_sessions_in_the_manual_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let guides = glob::glob(&format!("{}/src/**/guides/*.md", root.display())).unwrap().flatten();
    let pages = docs
        .chain(guides)
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut commands = 0;
    for path in pages.chain([root.join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let current = replayed(&page);
        commands += page.matches("\n> ").count();
        if std::env::var_os("BETAHAT_UPDATE").is_some_and(|setting| setting == "1") {
            fs::write(&path, &current).unwrap();
        } else {
            let stale = page.lines().zip(current.lines()).find(|(shown, now)| shown != now);
            assert!(page == current, "{} is stale: {stale:?}", path.display());
        }
    }
    assert!(commands > 20);
}
