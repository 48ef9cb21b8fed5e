//! Reading from http and https addresses.

use super::disk::{Draft, cannot_write, reason, without_scheme};
use super::input::failed_to_open;
use crate::eval::{Builtin, Call};
use crate::system::interrupt;
use crate::value::{Result, Value};
use crate::{bail, error};
use std::io::{Read, Write};
use std::time::Duration;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "download.file(url, destfile, method, quiet = FALSE, mode = \"w\", cacheOK = TRUE, \
     extra = NULL, headers = NULL, ...)",
    download,
)
.unsupported(&["extra", "headers"])
.invisible()
.inert(&["method", "quiet", "cacheOK"])
.help("Copies what a web address holds to a file.")
.example("writeLines(\"1\", \"a.txt\"); download.file(\"file://a.txt\", \"b.txt\")")];

pub fn is_address(name: &str) -> bool {
    name.starts_with("http://") || name.starts_with("https://")
}

/// Copies what `address` holds to `out`, within `options(timeout)` seconds.
pub fn fetch(call: &mut Call, address: &str, out: &mut dyn Write) -> Result<()> {
    let mut body = request(call, address)?;
    copy(&mut body, out, address)
}

fn request(call: &mut Call, address: &str) -> Result<Box<dyn Read>> {
    const USUAL_SECONDS: i32 = 60;
    let seconds = call.session.option("timeout").first::<i32>().filter(|&seconds| seconds > 0);
    let limit = Duration::from_secs(seconds.unwrap_or(USUAL_SECONDS) as u64);
    let cause = match call.session.host.download(address, limit) {
        Ok(body) => return Ok(body),
        Err(cause) => cause,
    };
    let cause = format!("cannot open URL '{address}': {cause}");
    call.warn(&cause)?;
    Err(error!("cannot open the connection to '{address}'").hint(cause))
}

fn copy(body: &mut dyn Read, out: &mut dyn Write, address: &str) -> Result<()> {
    let mut piece = vec![0; 1 << 16];
    loop {
        interrupt::poll()?;
        match body.read(&mut piece) {
            Ok(0) => return Ok(()),
            Ok(length) => out.write_all(&piece[..length]).map_err(cannot_write)?,
            Err(cause) => {
                return Err(error!("download from '{address}' failed: {}", reason(&cause))
                    .hint("options(timeout = 600) allows a slow download ten minutes"));
            }
        }
    }
}

fn download(call: &mut Call) -> Result<Value> {
    let (address, path): (String, String) = (call.arg("url")?, call.arg("destfile")?);
    let append = call.arg::<String>("mode")?.starts_with('a');
    let mut body: Box<dyn Read> = if address.starts_with("file://") {
        let source = without_scheme(&address);
        Box::new(std::fs::File::open(source).map_err(|cause| failed_to_open(call, source, &cause))?)
    } else if is_address(&address) {
        request(call, &address)?
    } else {
        bail!("scheme not supported in URL '{address}'")
    };
    let draft = Draft::open(&path, append).map_err(|cause| failed_to_open(call, &path, &cause))?;
    draft.write(&mut |file| copy(&mut body, file, &address))?;
    Ok(0.into())
}
