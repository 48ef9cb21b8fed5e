//! The messages that say which names a newly attached place hides, and which hide its own.

use crate::args;
use crate::eval::Call;
use crate::library::language::environments::variables_of;
use crate::print::wrap::Paragraph;
use crate::value::{Env, Result, Text, Value};

/// `package` is the name of the package that `new` holds, if it holds one.
pub fn report_masking(
    call: &mut Call,
    new: &Env,
    package: Option<&str>,
    expected: &[Text],
) -> Result<()> {
    let mut names = variables_of(new, false, true);
    names.retain(|name| !expected.iter().any(|known| known == name.name()));
    let mut reports = Vec::new();
    let mut relation = "_by_";
    for (position, (place, other)) in (1..).zip(call.session.search_path()) {
        if other == *new {
            relation = "from";
            continue;
        }
        let conflicting = names.iter().filter(|&&name| conflicts(new.get(name), other.get(name)));
        let shared: Vec<&str> = conflicting.map(|name| name.name()).collect();
        let subject = match shared.len() {
            0 => continue,
            1 => "object is",
            _ => "objects are",
        };
        let place = match package {
            Some(_) => format!("‘{place}’"),
            None if position == 1 || place.starts_with("package:") => place,
            None => format!("{place} (pos = {position})"),
        };
        let paragraph = Paragraph { width: call.style().width * 9 / 10, indent: 4, exdent: 4 };
        let listed = paragraph.lines(&shared.join(", ")).join("\n");
        reports.push(format!("The following {subject} masked {relation} {place}:\n\n{listed}\n"));
    }
    if let Some(package) = package.filter(|_| !reports.is_empty()) {
        reports.insert(0, format!("\nAttaching package: ‘{package}’\n"));
    }
    let announce = if package.is_some() { "packageStartupMessage" } else { "message" };
    reports.into_iter().try_for_each(|report| call.invoke(announce, args![report]).map(drop))
}

/// A call passes over variables that are not functions, so the two sorts never hide each other.
fn conflicts(new: Option<Value>, old: Option<Value>) -> bool {
    let (Some(new), Some(old)) = (new, old) else { return false };
    new.is_function() == old.is_function() && !(new.is_function() && new.identical(&old))
}
