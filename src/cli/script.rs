//! Running a script, up to its first error.

use crate::error;
use crate::eval::Session;
use crate::system::encoding::decode;
use crate::value::{Result, Source};
use std::io::{Read, stdin};
use std::path::PathBuf;
use std::rc::Rc;

pub enum Input {
    File(PathBuf),
    Code(String),
    Piped,
}

impl Input {
    pub fn read(&self) -> Result<Rc<Source>> {
        let (name, bytes) = match self {
            Self::Code(code) => return Ok(Source::new("-e", code)),
            Self::File(path) => (path.display().to_string(), std::fs::read(path)),
            Self::Piped => {
                let mut bytes = Vec::new();
                ("<stdin>".into(), stdin().read_to_end(&mut bytes).map(|_| bytes))
            }
        };
        let bytes = bytes.map_err(|cause| error!("cannot open file '{name}': {cause}"))?;
        Ok(Source::new(name, &decode(&bytes)))
    }
}

pub fn run(session: &mut Session, source: &Rc<Source>, echo: bool) -> Result<()> {
    for statement in source.statements() {
        let (expr, span) = statement?;
        if echo {
            session.console.write(&format!("> {}\n", span.text().replace('\n', "\n+ ")))?;
        }
        session.run_statement(&expr, span)?;
    }
    Ok(())
}
