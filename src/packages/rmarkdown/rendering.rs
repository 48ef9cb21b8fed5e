//! `render`, and the formats that it takes.

use crate::eval::{Builtin, Call};
use crate::library::io::expanded;
use crate::packages::knitr::documents::{Knitting, Request, engine};
use crate::value::{Result, Value};
use std::path::Path;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "render(input, output_format = NULL, output_file = NULL, output_dir = NULL, \
         output_options = NULL, output_yaml = NULL, intermediates_dir = NULL, \
         knit_root_dir = NULL, runtime = \"auto\", clean = TRUE, params = NULL, knit_meta = NULL, \
         envir = parent.frame(), run_pandoc = TRUE, quiet = FALSE, encoding = \"UTF-8\")",
        render,
    )
    .unsupported(&[
        "output_options",
        "output_yaml",
        "knit_root_dir",
        "runtime",
        "knit_meta",
        "run_pandoc",
    ])
    .inert(&["intermediates_dir", "clean", "encoding"])
    .invisible()
    .help("Turns R Markdown or Quarto into a page or a PDF.")
    .example("writeLines(\"One and one make `r 1 + 1`.\", \"a.Rmd\"); render(\"a.Rmd\")"),
    Builtin::new("html_document(...)", |call| format(call, "html_document"))
        .help("The format of a page, with options such as toc.")
        .example("html_document(toc = TRUE)"),
    Builtin::new("pdf_document(...)", |call| format(call, "pdf_document"))
        .help("The format of a PDF, with options such as toc.")
        .example("pdf_document(number_sections = TRUE)"),
    Builtin::new("paged_table(x, options = NULL)", |call| {
        let x = call.value("x")?;
        let classes = x.class();
        let own = classes.iter().map(|class| class.as_str());
        Ok(x.clone().with_class(&["paged_df"].into_iter().chain(own).collect::<Vec<_>>()))
    })
    .inert(&["options"])
    .help("Marks a data frame to be shown as a table in a report.")
    .example("nrow(paged_table(cars))"),
    Builtin::constant("metadata", |call| {
        let running = call.session.state::<Knitting>().running.as_ref();
        Ok(running.map_or(Value::list([]), |running| running.header.clone()))
    })
    .help("The header of the notes that are running, as a list.")
    .example("metadata$title"),
];

fn format(call: &mut Call, name: &str) -> Result<Value> {
    Ok(Value::record([(name, call.dots_list()?)]).with_class(&["rmarkdown_output_format"]))
}

fn render(call: &mut Call) -> Result<Value> {
    let file = expanded(&call.arg::<String>("input")?);
    let named = call.optional::<String>("output_file")?.map(|name| expanded(&name));
    let folder = call.optional::<String>("output_dir")?.map(|name| expanded(&name));
    let request = Request {
        folder: folder.unwrap_or_else(|| file.parent().unwrap_or(Path::new("")).into()),
        file,
        output: named,
        format: call.value("output_format")?,
        params: call.value("params")?,
        env: call.given("envir")?.unwrap_or_else(|| call.env.clone()),
        live: None,
    };
    let written = (engine(call)?.render)(call.session, &request)?;
    if !call.arg::<bool>("quiet")? {
        call.session.console.report(&format!("Output created: {}\n", written.display()));
    }
    Ok(std::path::absolute(&written).unwrap_or(written).to_string_lossy().as_ref().into())
}
