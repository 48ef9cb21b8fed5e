//! Printing a page with the browser that the user has.

use crate::error;
use crate::system::interrupt;
use crate::value::{Error, Result};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const SETTING: &str = "BETAHAT_BROWSER";
const ON_THE_PATH: [&str; 7] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "chrome.exe",
    "msedge.exe",
];
const ON_MACOS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];
const ON_WINDOWS: [&str; 2] =
    [r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe"];
const FLAGS: [&str; 13] = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-extensions",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    // Otherwise it asks for the user's keys.
    "--use-mock-keychain",
    "--password-store=basic",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
];
const PATIENCE: Duration = Duration::from_secs(300);
const NOT_IN_ADDRESSES: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'?').add(b'%');

pub fn browser(notes: &Path) -> Result<PathBuf> {
    if let Some(chosen) = env::var_os(SETTING).filter(|chosen| !chosen.is_empty()) {
        return Ok(chosen.into());
    }
    let folders: Vec<PathBuf> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
    let on_path = ON_THE_PATH.iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
    let on_macos =
        ON_MACOS.map(|name| format!("/Applications/{name}.app/Contents/MacOS/{name}").into());
    let roots =
        ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].into_iter().filter_map(env::var_os);
    let on_windows = roots.flat_map(|root| ON_WINDOWS.map(|name| Path::new(&root).join(name)));
    on_path.chain(on_macos).chain(on_windows).find(|path| path.is_file()).ok_or_else(|| {
        let page = notes.with_extension("html");
        error!("a PDF needs Chrome, Chromium or Edge, and none was found")
            .hint(format!(
                "render with -o {}, open that in any browser, and print it to a PDF",
                page.display()
            ))
            .hint(format!("or set {SETTING} to the path of one of them"))
    })
}

/// The work is done beside `destination`, since a confined browser may not see the system's
/// temporary folder.
pub fn printed(browser: &Path, html: &str, destination: &Path) -> Result<Vec<u8>> {
    let failed = |cause: std::io::Error| cannot_print(browser, &cause.to_string());
    let beside = destination.with_file_name("");
    let folder = tempfile::Builder::new().prefix("betahat-").tempdir_in(beside).map_err(failed)?;
    let [page, pdf, log, profile] =
        ["page.html", "page.pdf", "log", "profile"].map(|name| folder.path().join(name));
    fs::write(&page, html).map_err(failed)?;
    let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    let address = page.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let address = utf8_percent_encode(address.trim_start_matches('/'), NOT_IN_ADDRESSES);
    let mut child = Command::new(browser)
        .args(FLAGS)
        .args(is_root().then_some("--no-sandbox"))
        .args([flag("--user-data-dir=", &profile), flag("--print-to-pdf=", &pdf)])
        .arg(format!("file:///{address}"))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log).map_err(failed)?)
        .spawn()
        .map_err(failed)?;
    let outcome = wait(browser, &mut child);
    _ = child.kill().and_then(|()| child.wait());
    outcome?;
    fs::read(&pdf).ok().filter(|bytes| bytes.starts_with(b"%PDF")).ok_or_else(|| {
        let log = fs::read_to_string(&log).unwrap_or_default();
        cannot_print(browser, "it wrote no PDF")
            .edit(|it| it.hints.extend(log.lines().last().map(Into::into)))
    })
}

fn wait(browser: &Path, child: &mut Child) -> Result<()> {
    let start = Instant::now();
    while child.try_wait().is_ok_and(|status| status.is_none()) {
        interrupt::poll()?;
        if start.elapsed() > PATIENCE {
            return Err(cannot_print(browser, "it did not finish in five minutes"));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn cannot_print(browser: &Path, cause: &str) -> Error {
    error!("cannot print the page with '{}': {cause}", browser.display())
        .hint("render to a .html file, open that in any browser, and print it to a PDF")
}

/// The browser will not start as root with its sandbox on.
#[cfg(unix)]
fn is_root() -> bool {
    use std::os::unix::fs::MetadataExt;
    tempfile::tempfile().and_then(|own| own.metadata()).is_ok_and(|facts| facts.uid() == 0)
}

#[cfg(not(unix))]
fn is_root() -> bool {
    false
}
