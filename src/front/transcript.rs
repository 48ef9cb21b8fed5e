//! Finding the code in text that was pasted from notes, prompts and output included.

use crate::syntax::Statements;

/// The commands in an entry. Plain code is one command, as it stands.
pub fn commands(entry: &str) -> Vec<String> {
    let lines: Vec<&str> = entry.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    let first = lines.iter().position(|line| after_prompt(line, '>').is_some());
    let Some((before, transcript)) = first.map(|first| lines.split_at(first)) else {
        return vec![entry.into()];
    };
    let before = before.join("\n");
    // Within brackets or a string, a `>` that starts a line is code.
    if is_unfinished(&before) {
        return vec![entry.into()];
    }
    // A selection often starts just after its first prompt.
    let is_code = !before.is_empty() && Statements::new(&before).all(|parsed| parsed.is_ok());
    let mut commands = Vec::from_iter(is_code.then_some(before));
    let mut is_open = false;
    for line in transcript {
        match (after_prompt(line, '>'), commands.last_mut()) {
            (Some(code), _) => commands.push(code.into()),
            // Output, such as that of `step`, may start with `+` too.
            (None, Some(command)) if is_open => {
                command.extend(["\n", after_prompt(line, '+').unwrap_or(line)]);
            }
            _ => continue,
        }
        is_open = commands.last().is_some_and(|command| is_unfinished(command));
    }
    commands
}

pub fn has_prompts(entry: &str) -> bool {
    entry.lines().any(|line| after_prompt(line, '>').is_some())
}

/// Whether more lines could make `code` whole.
pub fn is_unfinished(code: &str) -> bool {
    Statements::new(code).any(|parsed| parsed.is_err_and(|error| error.incomplete))
}

/// Web pages follow a prompt with a no-break space, so any blank will do.
fn after_prompt(line: &str, prompt: char) -> Option<&str> {
    let rest = line.trim_start().strip_prefix(prompt)?;
    Some(rest.strip_prefix(char::is_whitespace).unwrap_or(rest))
}
