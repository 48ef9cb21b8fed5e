//! Values that a report shows as something other than printed text.

use super::documents::is_on_page;
use super::kable::strings;
use crate::eval::{Builtin, Call, Event};
use crate::library::io::expanded;
use crate::value::{Logical, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "include_graphics(path, auto_pdf = FALSE, dpi = NULL, rel_path = TRUE, \
         error = getOption(\"knitr.graphics.error\", TRUE))",
        include_graphics,
    )
    .inert(&["auto_pdf", "rel_path"])
    .help("Puts pictures from files into a report.")
    .example("include_graphics(\"design.png\", error = FALSE)"),
    Builtin::new("print.knit_image_paths(x, ...)", print_pictures).invisible(),
    Builtin::new("include_url(url, height = \"400px\")", |call| {
        let (url, height) = (call.value("url")?, call.value("height")?);
        let parts = [("url", url.clone()), ("height", height), ("url.orig", url)];
        Ok(Value::record(parts).with_class(&["knit_embed_url", "knit_asis_url"]))
    })
    .help("A web page in a report, which gets a link to it.")
    .example("include_url(\"https://example.org\")"),
    Builtin::new("asis_output(x, meta = NULL, cacheable = NA)", |call| {
        let marked = call.value("x")?.with_class(&["knit_asis"]);
        let marked = marked.with_attribute("knit_meta", call.value("meta")?);
        Ok(marked.with_attribute("knit_cacheable", call.value("cacheable")?))
    })
    .help("Marks text as Markdown for a report.")
    .example("asis_output(\"**bold**\")"),
    Builtin::new("raw_html(x, ...)", |call| raw_block(call, "html"))
        .help("Marks text as HTML for a report.")
        .example("raw_html(\"<b>bold</b>\")"),
    Builtin::new("raw_latex(x, ...)", |call| raw_block(call, "latex"))
        .help("Marks text as LaTeX for a report.")
        .example("raw_latex(\"\\\\newpage\")"),
    Builtin::generic("knit_print(x, ...)")
        .help("Shows a value in a report. A method may give asis_output().")
        .example("knit_print(1)"),
    Builtin::new("knit_print.default(x, ...)", normal_print)
        .inert(&["options", "inline"])
        .invisible(),
    Builtin::new("normal_print(x, ...)", normal_print)
        .invisible()
        .help("Prints a value as the prompt would.")
        .example("normal_print(1)"),
    Builtin::new(
        "combine_words(words, sep = \", \", and = \" and \", before = \"\", after = before, \
         oxford_comma = TRUE)",
        combine_words,
    )
    .help("Words as a list in a sentence.")
    .example("combine_words(names(iris))"),
    Builtin::new("print.xfun_raw_string(x, ...)", |call| {
        let x = call.value("x")?;
        call.write(&strings(&x)?.iter().map(|line| format!("{line}\n")).collect::<String>())?;
        Ok(x)
    })
    .invisible(),
];

fn include_graphics(call: &mut Call) -> Result<Value> {
    let path = call.value("path")?;
    let is_lost = |path: &String| !path.contains("://") && !expanded(path).exists();
    let lost: Vec<String> = strings(&path)?.into_iter().filter(is_lost).collect();
    if call.arg("error")? && !lost.is_empty() {
        bail!("Cannot find the file(s): \"{}\"", lost.join("\"; \""));
    }
    let pictures = path.with_class(&["knit_image_paths", "knit_asis"]);
    Ok(pictures.with_attribute("dpi", call.value("dpi")?))
}

fn print_pictures(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !call.session.console.takes_more_than_text() && !is_on_page(call.session) {
        return call.invoke("print.default", args![x]);
    }
    for path in strings(&x)? {
        call.session.console.show(Event::Picture(path))?;
    }
    Ok(x)
}

fn raw_block(call: &mut Call, format: &str) -> Result<Value> {
    let text = strings(&call.value("x")?)?.join("\n");
    let block = Value::from(format!("\n```{{={format}}}\n{text}\n```\n").as_str());
    Ok(block.with_class(&["knit_asis"]).with_attribute("knit_cacheable", Logical::from(None)))
}

fn normal_print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.print(&x).map(|()| x)
}

fn combine_words(call: &mut Call) -> Result<Value> {
    let given = call.value("words")?;
    let (before, after) = (call.arg::<String>("before")?, call.arg::<String>("after")?);
    let (sep, and) = (call.arg::<String>("sep")?, call.arg::<String>("and")?);
    let has_last_comma: bool = call.arg("oxford_comma")?;
    let words: Vec<String> =
        call.as_texts(&given)?.iter().map(|word| format!("{before}{word}{after}")).collect();
    let sentence = match words.as_slice() {
        [] => return Ok(given),
        [others @ .., last] if !others.is_empty() && !and.is_empty() => {
            let has_comma = has_last_comma && others.len() > 1;
            let joint = if has_comma { format!("{sep}{}", and.trim_start()) } else { and };
            format!("{}{joint}{last}", others.join(&sep))
        }
        _ => words.join(&sep),
    };
    Ok(Value::from(sentence.as_str()).with_class(&["xfun_raw_string", "character"]))
}
