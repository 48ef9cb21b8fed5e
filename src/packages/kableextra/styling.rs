//! Styles for a whole table.

use super::formats::restyle;
use super::latex::styling as latex;
use super::markup::{Markup, declared};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::knitr::kable::{FORMAT_ARGUMENTS, Format, kable, show_laid_out, strings};
use crate::value::{Result, Value};

/// Declares a theme, which is a class of table and a font.
macro_rules! theme {
    ($name:literal, $class:literal, $font:literal) => {
        Builtin::new(
            concat!(
                $name,
                "(kable_input, lightable_options = \"basic\", html_font = '",
                $font,
                "', ...)"
            ),
            |call| themed(call, $class),
        )
        .help("A theme for a table.")
        .example(concat!($name, "(kbl(head(cars)), full_width = FALSE)"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "kbl(x, format, digits = getOption(\"digits\"), row.names = NA, col.names = NA, align, \
         caption = NULL, label = NULL, format.args = list(), escape = TRUE, ...)",
        |call| {
            let table = kable(call, Format::Html)?;
            Ok(match Format::of(&table)? {
                Format::Html => table.with_class(&["kableExtra", "knitr_kable"]),
                _ => table,
            })
        },
    )
    .inert(FORMAT_ARGUMENTS)
    .help("As kable, but in HTML unless another format is given.")
    .example("kbl(head(cars))"),
    Builtin::new("print.kableExtra(x, ...)", print).invisible(),
    Builtin::new(
        "kable_styling(kable_input, bootstrap_options = \"basic\", latex_options = \"basic\", \
         full_width = NULL, position = \"center\", font_size = NULL, fixed_thead = FALSE, \
         htmltable_class = NULL, html_font = NULL, ...)",
        |call| restyle(call, styling, latex::kable_styling),
    )
    .help("Stripes, width, position and type size for a table.")
    .example("kable_styling(kbl(head(cars)), \"striped\", full_width = FALSE)"),
    theme!("kable_classic", "classic", "\"Arial Narrow\", \"Source Sans Pro\", sans-serif"),
    theme!("kable_classic_2", "classic-2", "\"Arial Narrow\", \"Source Sans Pro\", sans-serif"),
    theme!("kable_minimal", "minimal", "\"Trebuchet MS\", verdana, sans-serif"),
    theme!("kable_paper", "paper", "\"Arial Narrow\", arial, helvetica, sans-serif"),
    theme!("kable_material", "material", "\"Source Sans Pro\", helvetica, sans-serif"),
    theme!("kable_material_dark", "material-dark", "\"Source Sans Pro\", helvetica, sans-serif"),
    Builtin::new(
        "scroll_box(kable_input, height = NULL, width = NULL, box_css = \"border: 1px solid \
         #ddd; padding: 5px; \", extra_css = NULL, fixed_thead = TRUE)",
        |call| restyle(call, scroll_box, |_, _| Ok(())),
    )
    .help("Puts a table in a box that scrolls.")
    .example("scroll_box(kbl(cars), height = \"200px\")"),
    Builtin::new("landscape(kable_input, margin = NULL)", |call| {
        restyle(call, |_, _| Ok(()), latex::landscape)
    })
    .help("Turns the page in LaTeX. A table in HTML stays as it is.")
    .example("landscape(kbl(head(cars)))"),
];

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if !show_laid_out(call, &x)? {
        call.write(&strings(&x)?.join("\n"))?;
    }
    Ok(x)
}

pub const POSITIONS: [&str; 5] = ["center", "left", "right", "float_left", "float_right"];

fn styling(call: &mut Call, table: &mut Markup) -> Result<()> {
    let options = strings(&call.value("bootstrap_options")?)?;
    if let Some(class) = call.optional::<String>("htmltable_class")? {
        table.extend_attribute("class", "", &format!(" {class}"));
    } else if !options.contains(&"none".into()) {
        let extras = options.iter().filter(|option| *option != "basic");
        let extras: String = extras.map(|option| format!(" table-{option}")).collect();
        table.extend_attribute("class", " ", &format!("table{extras}"));
    }
    let size = declared(call, "font_size", 0, "font-size: {}px; ")?;
    if !size.is_empty() {
        table.0 =
            table.0.replacen("<caption>", "<caption style=\"font-size: initial !important;\">", 1);
    }
    let font = declared(call, "html_font", 0, "font-family: {}; ")?;
    let is_full = call.optional("full_width")?.unwrap_or(true);
    let width = if is_full { "" } else { "width: auto !important; " };
    let position = match call.choice_among("position", &POSITIONS)? {
        "center" => "margin-left: auto; margin-right: auto;",
        "right" => "margin-right: 0; margin-left: auto",
        "float_left" => "float: left; margin-right: 10px;",
        "float_right" => "float: right; margin-left: 10px;",
        _ => "",
    };
    table.extend_attribute("style", " ", &format!("{size}{font}{width}{position}"));
    if call.arg("fixed_thead")? {
        fix_headings(table);
    }
    Ok(())
}

fn themed(call: &mut Call, theme: &str) -> Result<Value> {
    let options = strings(&call.value("lightable_options")?)?;
    let extras = ["striped", "hover"].into_iter().filter(|it| options.iter().any(|own| own == it));
    let classes: Vec<String> =
        [theme].into_iter().chain(extras).map(|class| format!("lightable-{class}")).collect();
    let mut arguments = args![
        call.value("kable_input")?,
        "htmltable_class" => classes.join(" ").as_str(),
        "html_font" => call.value("html_font")?,
    ];
    arguments.extend(call.dots()?);
    call.invoke("kableExtra::kable_styling", arguments)
}

fn fix_headings(table: &mut Markup) {
    table.edit_cells(|cell| {
        if cell.row == 0 {
            cell.add_style("position: sticky; top:0; background-color: #FFFFFF;");
        }
    });
}

fn scroll_box(call: &mut Call, table: &mut Markup) -> Result<()> {
    let height = declared(call, "height", 0, "overflow-y: scroll; height:{}; ")?;
    let width = declared(call, "width", 0, "overflow-x: scroll; width:{}; ")?;
    let mut frame: String = call.arg("box_css")?;
    if !height.is_empty() && call.arg("fixed_thead")? {
        fix_headings(table);
        frame = frame.replace("padding: 5px", "padding: 0px");
    }
    let extra = declared(call, "extra_css", 0, "{}")?;
    table.0 = format!("<div style=\"{frame}{height}{width}{extra}\">{}</div>", table.0);
    Ok(())
}
