//! What the command line asks for.

use crate::front::script::Input;
use clap::{Parser, Subcommand};
use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

/// A statistics language that runs the R of a linear-models course.
///
/// With no script it opens a prompt, or runs what is piped in. Rscript's flags, such as
/// --vanilla, are accepted and change nothing.
#[derive(Parser)]
#[command(name = "betahat", version, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Run this code in place of a script; may be repeated
    #[arg(short = 'e', value_name = "EXPR", allow_hyphen_values = true)]
    expressions: Vec<String>,

    /// Show each statement before its output
    #[arg(long)]
    pub echo: bool,

    #[arg(long, short = 'q', hide = true, aliases = RSCRIPT_FLAGS)]
    vanilla: bool,

    #[arg(long, hide = true, require_equals = true, alias = "encoding")]
    default_packages: Option<String>,

    /// The script to run ("-" for standard input), then its arguments
    #[arg(value_name = "SCRIPT [ARGS]", trailing_var_arg = true)]
    words: Vec<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the code in notes, and compare its output with what they show
    Replay {
        /// Markdown, R Markdown, Quarto, Sweave, a script or a console transcript
        file: PathBuf,

        /// Run this script first
        #[arg(long, value_name = "SCRIPT.R")]
        setup: Option<PathBuf>,

        /// Stop at the prompt after each chunk, until an empty line
        #[arg(long)]
        step: bool,
    },
    /// Turn R Markdown or Quarto into one self-contained page, or a PDF
    Render {
        file: PathBuf,

        /// Where to write it, ending in .html or .pdf [default: beside FILE]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,

        /// Let readers edit and run the chunks, with the browser page at this address. All code
        /// that runs, and the files that it reads, go into the page
        #[arg(long, value_name = "SITE")]
        live: Option<String>,
    },
    /// Install R packages, and those that they need
    Install {
        /// Names in the repository, or source archives or folders
        #[arg(required = true, value_name = "NAME")]
        packages: Vec<String>,

        /// The address of a repository [default: CRAN]
        #[arg(long, value_name = "URL")]
        repos: Vec<String>,

        /// The library to install in [default: ~/.betahat/library]
        #[arg(long, value_name = "FOLDER")]
        lib: Option<String>,
    },
    /// Be a Jupyter kernel, or register as one
    #[cfg(feature = "kernel")]
    Kernel {
        /// The connection file, which Jupyter writes and gives
        #[arg(required_unless_present = "install", conflicts_with = "install")]
        connection: Option<PathBuf>,

        /// Tell Jupyter about betahat
        #[arg(long)]
        install: bool,

        /// Install for the Python environment in this folder, and not for your account
        #[arg(long, value_name = "FOLDER", conflicts_with = "connection")]
        prefix: Option<PathBuf>,
    },
}

const RSCRIPT_FLAGS: [&str; 12] = [
    "no-echo",
    "slave",
    "quiet",
    "silent",
    "verbose",
    "save",
    "no-save",
    "restore",
    "no-restore",
    "no-environ",
    "no-site-file",
    "no-init-file",
];

pub enum Task {
    Prompt,
    Script(Input),
}

impl Arguments {
    pub fn from_command_line() -> Self {
        Self::parse()
    }

    pub fn task(&self) -> Task {
        Task::Script(match self.script() {
            _ if !self.expressions.is_empty() => Input::Code(self.expressions.join("\n")),
            None if stdin().is_terminal() => return Task::Prompt,
            None | Some("-") => Input::Piped,
            Some(path) => Input::File(path.into()),
        })
    }

    fn script(&self) -> Option<&str> {
        self.words.first().filter(|_| self.expressions.is_empty()).map(String::as_str)
    }

    /// What `commandArgs()` gives. Scripts look in it for `--file=` and `--args`.
    pub fn as_r_would_have_them(&self) -> Vec<String> {
        let trailing = &self.words[usize::from(self.script().is_some())..];
        let mut words = vec!["betahat".to_string()];
        words.extend(self.script().map(|path| format!("--file={path}")));
        words.extend((!trailing.is_empty()).then(|| "--args".into()));
        words.extend_from_slice(trailing);
        words
    }
}
