//! `ggtexttable`: a data frame as a picture.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::arrangement;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ggtexttable(x, rows = rownames(x), cols = colnames(x), theme = NULL)", table)
        .help("A data frame or a matrix as a picture, to arrange beside plots.")
        .example("ggtexttable(head(cars), rows = NULL)"),
    Builtin::new("ttheme(base_style = \"default\", base_size = 11)", theme)
        .help("Grey rows for ggtexttable, or text alone for the blank and light styles.")
        .example("ggtexttable(head(cars), theme = ttheme(\"blank\"))"),
];

fn table(call: &mut Call) -> Result<Value> {
    let arguments =
        args![call.value("x")?, call.value("rows")?, call.value("cols")?, call.value("theme")?];
    let table = call.invoke("gridExtra::tableGrob", arguments)?;
    let alone = call.invoke("gridExtra::arrangeGrob", args![table])?;
    arrangement(Settings::of(&alone), &["ggarrange"])
}

fn theme(call: &mut Call) -> Result<Value> {
    let style: String = call.arg("base_style")?;
    let is_plain = ["blank", "classic", "minimal", "light"].contains(&style.as_str());
    let name = if is_plain { "gridExtra::ttheme_minimal" } else { "gridExtra::ttheme_default" };
    let size = call.value("base_size")?;
    call.invoke(name, args![size])
}
