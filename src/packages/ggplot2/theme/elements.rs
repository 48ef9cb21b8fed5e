//! Making elements and themes, merging them, and the theme that plots start from.

use super::complete::{self, Base};
use super::resolved::is_element_name;
use crate::error;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::mapping::standardised;
use crate::packages::rlang::dynamic_dots;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("theme(..., complete = FALSE, validate = TRUE)", |call| {
        Ok(given_theme(call)?.with_attribute("complete", call.arg::<bool>("complete")?))
    })
    .lazy()
    .inert(&["validate"])
    .help("Changes how the parts of a plot that are not data look.")
    .example(
        "ggplot(cars, aes(speed, dist)) + theme(axis.text.x = element_text(angle = 45, \
              hjust = 1))",
    ),
    Builtin::new("element_blank()", |_| Ok(element("blank", Settings::default())))
        .help("In a theme, a part that is not drawn and takes no room.")
        .example("theme(panel.grid = element_blank())"),
    Builtin::new(
        "element_text(family = NULL, face = NULL, colour = NULL, size = NULL, hjust = NULL, \
         vjust = NULL, angle = NULL, lineheight = NULL, color = NULL, margin = NULL, debug = NULL, \
         inherit.blank = FALSE, ...)",
        |call| given_element(call, "text"),
    )
    .help("In a theme, how some text looks.")
    .example("theme(plot.title = element_text(face = \"bold\", hjust = 0.5))"),
    Builtin::new(
        "element_line(colour = NULL, linewidth = NULL, linetype = NULL, lineend = NULL, \
         color = NULL, linejoin = NULL, arrow = NULL, arrow.fill = NULL, inherit.blank = FALSE, \
         size, ...)",
        |call| given_element(call, "line"),
    )
    .help("In a theme, how some lines look.")
    .example("theme(axis.line = element_line(\"grey40\"))"),
    Builtin::new(
        "element_rect(fill = NULL, colour = NULL, linewidth = NULL, linetype = NULL, color = NULL, \
         linejoin = NULL, inherit.blank = FALSE, size, ...)",
        |call| given_element(call, "rect"),
    )
    .help("In a theme, how a background or a border looks.")
    .example("theme(panel.background = element_rect(\"white\", \"grey50\"))"),
    Builtin::new(
        "element_geom(ink = NULL, paper = NULL, accent = NULL, linewidth = NULL, \
         borderwidth = NULL, linetype = NULL, bordertype = NULL, family = NULL, fontsize = NULL, \
         pointsize = NULL, pointshape = NULL, colour = NULL, color = NULL, fill = NULL, ...)",
        |call| given_element(call, "geom"),
    )
    .help("In a theme, the colours and sizes that layers have unless they are given others.")
    .example("theme(geom = element_geom(ink = \"navy\"))"),
    Builtin::new("%+replace%(e1, e2)", |call| {
        Ok(replaced(&theme_argument(call, "e1")?, &theme_argument(call, "e2")?))
    })
    .help("A theme with some elements replaced whole, where + would merge them.")
    .example("mine <- theme_bw() %+replace% theme(panel.grid = element_blank())"),
    Builtin::new("theme_get()", |call| Ok(current(call)))
        .help("The theme that plots start from.")
        .example("theme_get()$text$size"),
    Builtin::new("get_theme()", |call| Ok(current(call)))
        .help("The same as theme_get.")
        .example("get_theme()$text$size"),
    Builtin::new("theme_set(new = NULL)", set)
        .invisible()
        .help("Sets the theme that plots start from, and gives the one before.")
        .example("theme_set(theme_bw())"),
    Builtin::new("set_theme(new = NULL)", set)
        .invisible()
        .help("The same as theme_set.")
        .example("set_theme(theme_bw())"),
    Builtin::new("theme_update(...)", |call| change(call, added))
        .lazy()
        .invisible()
        .help("Merges elements into the theme that plots start from.")
        .example("theme_update(legend.position = \"bottom\")"),
    Builtin::new("update_theme(...)", |call| change(call, added))
        .lazy()
        .invisible()
        .help("The same as theme_update.")
        .example("update_theme(legend.position = \"bottom\")"),
    Builtin::new("theme_replace(...)", |call| change(call, replaced))
        .lazy()
        .invisible()
        .help("Replaces elements of the theme that plots start from.")
        .example("theme_replace(panel.grid = element_blank())"),
    Builtin::new("replace_theme(...)", |call| change(call, replaced))
        .lazy()
        .invisible()
        .help("The same as theme_replace.")
        .example("replace_theme(panel.grid = element_blank())"),
];

#[derive(Default)]
struct Current(Option<Value>);

pub fn current(call: &mut Call) -> Value {
    let Current(theme) = call.session.state();
    theme.get_or_insert_with(|| complete::finished(complete::grey(&Base::default()))).clone()
}

fn theme_argument(call: &mut Call, name: &str) -> Result<Value> {
    let theme = call.value(name)?;
    match theme.inherits("theme") {
        true => Ok(theme),
        false => Err(error!("`{name}` must be a <theme> object.")
            .hint("a theme's function must be called, as in theme_bw()")),
    }
}

fn set(call: &mut Call) -> Result<Value> {
    let old = current(call);
    let new = call.given::<Value>("new")?.map(|_| theme_argument(call, "new")).transpose()?;
    call.session.state::<Current>().0 = new;
    Ok(old)
}

fn change(call: &mut Call, merge: fn(&Value, &Value) -> Value) -> Result<Value> {
    let (old, changes) = (current(call), given_theme(call)?);
    call.session.state::<Current>().0 = Some(merge(&old, &changes));
    Ok(old)
}

pub fn element(kind: &str, properties: Settings) -> Value {
    properties.into_object(&[&format!("element_{kind}"), "element"])
}

pub fn theme_object(elements: Settings) -> Value {
    elements.into_object(&["theme", "ggplot2::theme", "gg"])
}

fn given_element(call: &mut Call, kind: &str) -> Result<Value> {
    if !call.dots()?.is_empty() {
        call.warn(format!("Ignoring unknown arguments of `element_{kind}()`."))?;
    }
    let given = standardised(&Settings::supplied(call)?);
    let mut properties: Settings =
        given.iter().filter(|(_, it)| !it.is_null()).map(|(name, it)| (name, it.clone())).collect();
    if kind != "text" {
        properties.rename("size", "linewidth");
    }
    properties.fill("inherit.blank", false);
    Ok(element(kind, properties))
}

fn given_theme(call: &mut Call) -> Result<Value> {
    let mut elements = Settings::default();
    for argument in dynamic_dots(call)? {
        match argument.name.map(|name| name.name()) {
            Some(name) if is_element_name(name) => elements.set(name, argument.value),
            name => call.warn(format!(
                "The `{}` theme element is not defined in the element hierarchy.",
                name.unwrap_or_default()
            ))?,
        }
    }
    if let Some(place) = elements.get("legend.position").filter(|it| it.is_numeric()).cloned() {
        elements.set("legend.position.inside", place);
        elements.set("legend.position", "inside");
    }
    Ok(theme_object(elements))
}

fn replaced(old: &Value, new: &Value) -> Value {
    let mut elements = Settings::of(old);
    elements.update(&Settings::of(new));
    Value::from(elements).with_marks_of(old)
}

/// `old + new`. A complete theme replaces all, and otherwise elements merge property by property.
pub fn added(old: &Value, new: &Value) -> Value {
    if old.is_null() || new.attribute("complete").is_some_and(|it| it.is_true()) {
        return new.clone();
    }
    let mut elements = Settings::of(old);
    for (name, newer) in Settings::of(new).iter() {
        let mut merged = newer.clone();
        if let Some(older) = elements
            .get(name)
            .filter(|it| it.inherits("element") && it.class()[0] == newer.class()[0])
        {
            let mut properties = Settings::of(older);
            properties.update(&Settings::of(newer));
            merged = Value::from(properties).with_marks_of(newer);
        }
        elements.set(name, merged);
    }
    Value::from(elements).with_marks_of(old)
}
