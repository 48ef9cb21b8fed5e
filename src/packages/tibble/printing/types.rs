//! The short names of types, as in `<dbl>` and `<tibble [3 × 2]>`.

use super::with_commas;
use crate::packages::rlang::short_type;
use crate::packages::tibble::vectors::is_vector;
use crate::value::{DataFrame, Kind, Value};

const ABBREVIATIONS: [(&str, &str); 9] = [
    ("ordered", "ord"),
    ("factor", "fct"),
    ("Date", "date"),
    ("POSIXct", "dttm"),
    ("POSIXlt", "dttm"),
    ("hms", "time"),
    ("difftime", "drtn"),
    ("tbl_df", "tibble"),
    ("data.frame", "df"),
];

/// R's `abbreviate` to eight letters, which the class of a long name gets.
fn abbreviated(class: &str) -> String {
    const LONGEST: usize = 8;
    let mut letters = Vec::from_iter(class.chars());
    let drops: [fn(char) -> bool; 3] = [|c| "aeiou".contains(c), char::is_lowercase, |_| true];
    for is_dropped in drops {
        for i in (1..letters.len()).rev() {
            if letters.len() > LONGEST && is_dropped(letters[i]) {
                letters.remove(i);
            }
        }
    }
    letters.into_iter().collect()
}

/// The type without its shape.
pub fn bare_label(x: &Value) -> String {
    let class = x.class().at(0).unwrap_or_default();
    match class.as_str() {
        _ if !x.is_object() && x.kind() == Kind::List && x.names().is_some() => "named list".into(),
        _ if !x.is_object() => short_type(x).into(),
        "haven_labelled" => format!("{}+lbl", short_type(&x.clone().bare())),
        "ts" => short_type(x).into(),
        "AsIs" => {
            let others = Vec::from_iter(x.class().iter().skip(1).map(|it| it.as_str().into()));
            let others = Some(Value::texts::<String>(others)).filter(|it| !it.is_empty());
            format!("I<{}>", bare_label(&x.clone().with_attribute("class", others)))
        }
        "vctrs_list_of" => {
            format!("list<{}>", type_label(&x.attribute("ptype").unwrap_or_default()))
        }
        class if let Some((_, short)) = ABBREVIATIONS.iter().find(|it| it.0 == class) => {
            (*short).into()
        }
        class => abbreviated(class),
    }
}

/// What stands between the angle brackets above a column.
pub fn type_label(x: &Value) -> String {
    let shape = match x.dim() {
        _ if DataFrame::is(x) => format!("[,{}]", x.len()),
        Some([_]) => "[1d]".into(),
        Some([_, others @ ..]) => {
            format!("[{}]", String::from_iter(others.iter().map(|it| format!(",{it}"))))
        }
        _ => String::new(),
    };
    bare_label(x) + &shape
}

/// "3 × 2".
pub fn size_label(x: &Value) -> String {
    let extents = match DataFrame::view(x) {
        Some(frame) => vec![frame.rows(), x.len()],
        None => x.extents().unwrap_or(vec![x.len()]),
    };
    Vec::from_iter(extents.into_iter().map(with_commas)).join(" × ")
}

/// What stands for an element of a list: its type and, if it is a vector, its size.
pub fn element_label(x: &Value) -> String {
    if is_vector(x) { format!("{} [{}]", bare_label(x), size_label(x)) } else { bare_label(x) }
}
