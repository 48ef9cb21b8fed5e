//! What Jupyter is told about the kernel: how to start it, and what it runs.

use super::message::PROTOCOL_VERSION;
use crate::error;
use crate::eval::Session;
use crate::library::io::disk::reason;
use crate::library::io::write_file;
use crate::value::Result;
use serde_json::{Value as Json, json};
use std::env;
use std::path::{Path, PathBuf};

/// The kernelspec that the wheel carries. It starts betahat by way of Python.
const WHEEL_SPEC: &str =
    include_str!("packaging/wheel/data/share/jupyter/kernels/betahat/kernel.json");
/// The version of R whose results betahat gives.
const R_VERSION: &str = "4.5";

pub fn kernel_info() -> Json {
    let version = env!("CARGO_PKG_VERSION");
    json!({
        "status": "ok",
        "protocol_version": PROTOCOL_VERSION,
        "implementation": "betahat",
        "implementation_version": version,
        "banner": format!("betahat {version}. ?lm gives help."),
        "language_info": {
            "name": "R",
            "version": R_VERSION,
            "mimetype": "text/x-r-source",
            "file_extension": ".r",
            "pygments_lexer": "r",
            "codemirror_mode": "r",
        },
    })
}

/// Registers this very program with the user's Jupyter, or with the one under `prefix`.
pub fn install(session: &mut Session, prefix: Option<&Path>) -> Result<()> {
    let data = prefix.map(|prefix| prefix.join("share").join("jupyter")).or_else(users_folder);
    let data = data.ok_or_else(|| {
        error!("cannot find your home folder").hint("--prefix names a folder to install in")
    })?;
    let program = env::current_exe()
        .map_err(|cause| error!("cannot tell where betahat is: {}", reason(&cause)))?;
    let mut spec: Json = serde_json::from_str(WHEEL_SPEC).expect("the kernelspec is JSON");
    spec["argv"] = json!([program.to_string_lossy(), "kernel", "{connection_file}"]);
    let folder = data.join("kernels").join("betahat");
    std::fs::create_dir_all(&folder)
        .map_err(|cause| error!("cannot create '{}': {}", folder.display(), reason(&cause)))?;
    write_file(&folder.join("kernel.json").to_string_lossy(), format!("{spec:#}\n").as_bytes())?;
    session.console.write(&format!("Installed the kernel in {}\n", folder.display()))
}

/// What `jupyter --data-dir` prints.
fn users_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable("JUPYTER_DATA_DIR") {
        Some(chosen)
    } else if cfg!(windows) {
        Some(variable("APPDATA")?.join("jupyter"))
    } else if cfg!(target_os = "macos") {
        Some(env::home_dir()?.join("Library/Jupyter"))
    } else {
        let usual = || Some(env::home_dir()?.join(".local/share"));
        Some(variable("XDG_DATA_HOME").or_else(usual)?.join("jupyter"))
    }
}
