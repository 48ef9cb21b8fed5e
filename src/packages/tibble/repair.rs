//! Repairing the names of columns: the argument `.name_repair`.

use crate::eval::Call;
use crate::packages::rlang::as_function;
use crate::syntax::is_syntactic_name;
use crate::value::group::Groups;
use crate::value::{Result, Text, Value};
use crate::{args, bail, error};

/// The names as the built-in's argument `parameter` says to repair them.
pub fn repaired_as(call: &mut Call, parameter: &str, names: &[Text]) -> Result<Vec<Text>> {
    let how = call.value(parameter)?;
    repaired(call, &how, names)
}

/// `how` is one of tibble's words, such as "unique", or a function of the names.
pub fn repaired(call: &mut Call, how: &Value, names: &[Text]) -> Result<Vec<Text>> {
    let Some(word) = how.elements::<Text>().and_then(<[Text]>::first) else {
        let function = as_function(call, how)?;
        let new = call.apply(&function, args![names.to_vec()])?;
        if new.len() != names.len() {
            bail!("Repaired names have length {} instead of length {}.", new.len(), names.len());
        }
        return Ok(call.as_texts(&new)?.to_vec());
    };
    let new = match word.as_str().trim_end_matches("_quiet") {
        "minimal" => names.to_vec(),
        "check_unique" => check_unique(names).map(|()| names.to_vec())?,
        "unique" => unique(names),
        "universal" => unique(&Vec::from_iter(names.iter().map(syntactic))),
        _ => bail!("`.name_repair` can't be \"{word}\"."),
    };
    if new != names && !word.as_str().ends_with("_quiet") {
        let changes = names.iter().zip(&new).filter(|(old, new)| old != new);
        let lines = String::from_iter(changes.map(|(old, new)| format!("\n• `{old}` -> `{new}`")));
        call.invoke("message", args![format!("New names:{lines}")])?;
    }
    Ok(new)
}

pub fn check_unique(names: &[Text]) -> Result<()> {
    let hint = "name each column once, or give .name_repair = \"unique\" where there is one";
    if let Some(j) = names.iter().position(|name| name.get().is_none_or(str::is_empty)) {
        return Err(error!("Column {} must be named.", j + 1).hint(hint));
    }
    match Groups::of_elements(names).duplicated().position(|repeats| repeats) {
        Some(j) => Err(error!("Column name `{}` must not be duplicated.", names[j]).hint(hint)),
        None => Ok(()),
    }
}

/// A name without the `...3` that an earlier repair gave it.
fn stem(name: &Text) -> &str {
    let name = name.get().unwrap_or_default();
    let is_number =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
    match name.rsplit_once("...") {
        Some((stem, number)) if is_number(number) => stem,
        _ if name == "..." || name.strip_prefix("..").is_some_and(is_number) => "",
        _ => name,
    }
}

/// Each name that is empty or repeated gets `...` and its position.
pub fn unique(names: &[Text]) -> Vec<Text> {
    let groups = Groups::by_key(names.iter().map(stem));
    let mut sizes = vec![0; groups.firsts.len()];
    groups.ids.iter().for_each(|&id| sizes[id as usize] += 1);
    let numbered = |(j, name): (usize, &Text)| match stem(name) {
        stem if stem.is_empty() || sizes[groups.ids[j] as usize] > 1 => {
            format!("{stem}...{}", j + 1).into()
        }
        stem => stem.into(),
    };
    names.iter().enumerate().map(numbered).collect()
}

fn syntactic(name: &Text) -> Text {
    let plain = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '.' };
    let name = String::from_iter(stem(name).chars().map(plain));
    let digits = name.trim_start_matches('.');
    match name.as_str() {
        "" => name,
        _ if is_syntactic_name(&name) => name,
        _ if digits.bytes().all(|it| it.is_ascii_digit()) => format!("...{digits}"),
        _ if digits.starts_with(|c: char| c.is_ascii_digit()) => format!("..{digits}"),
        _ => format!(".{name}"),
    }
    .into()
}
