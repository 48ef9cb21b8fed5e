//! The messages that say which names a newly attached place hides, and which hide its own.

use super::attempt::attempt;
use crate::args;
use crate::eval::{Call, Session};
use crate::library::language::environments::variables_of;
use crate::print::wrap::Paragraph;
use crate::value::order::collate;
use crate::value::{Env, Result, Text, Value};

/// `package` is the name of the package that `new` holds, if it holds one.
pub fn report_masking(
    call: &mut Call,
    new: &Env,
    package: Option<&str>,
    expected: &[Text],
) -> Result<()> {
    let mut names = variables_of(new, false, false);
    names.retain(|name| !expected.iter().any(|known| known == name.name()));
    let mut reports = Vec::new();
    let mut relation = "_by_";
    for (position, (place, other)) in (1..).zip(call.session.search_path()) {
        if other == *new {
            relation = "from";
            continue;
        }
        let mut shared = Vec::new();
        for &name in &names {
            if let (Some(old), Some(new)) = (other.get(name), new.get(name))
                && conflicts(call.session, new, old)?
            {
                shared.push(name.name());
            }
        }
        shared.sort_by(|a, b| collate(a, b));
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
fn conflicts(session: &mut Session, new: Value, old: Value) -> Result<bool> {
    let both = attempt(session, |session| Ok((session.force(new)?, session.force(old)?)))?;
    Ok(both.is_ok_and(|(new, old)| new.is_function() == old.is_function() && !new.identical(&old)))
}
