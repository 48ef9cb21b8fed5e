//! The outcome of one check, and the page that a list of them makes.

use crate::packages::teach::page::{Page, TIE, listed};
use crate::print::text::counted;
use crate::value::{Text, Value, number};

/// The chance of a false alarm in each group of tests, shared out by Bonferroni's rule.
pub const LEVEL: f64 = 0.05;

/// The rows or terms at fault, the worst first, with their measures.
pub type Flagged = Vec<(Text, f64)>;

pub struct Finding {
    mark: char,
    text: String,
    flagged: Flagged,
}

impl Finding {
    /// `fault` says what is wrong, and what to do about it.
    pub fn new(
        flagged: Flagged,
        fault: impl FnOnce(&[(Text, f64)]) -> String,
        otherwise: impl Into<String>,
    ) -> Self {
        match flagged.is_empty() {
            true => Self { mark: '✓', text: otherwise.into(), flagged },
            false => Self { mark: '!', text: fault(&flagged), flagged },
        }
    }

    /// For one test, which flags the name and value of its `statistic` if `p` is small.
    pub fn of_test(statistic: (&str, f64), p: f64, fault: String, otherwise: String) -> Self {
        let flagged = (p < LEVEL).then(|| (statistic.0.into(), statistic.1));
        Self::new(Vec::from_iter(flagged), |_| fault, otherwise)
    }

    pub fn untested(reason: &str) -> Self {
        Self { mark: '-', text: format!("not checked, as {reason}."), flagged: Vec::new() }
    }
}

/// Each finding comes with the name of its component and its title.
pub fn report(formula: &str, rows: usize, findings: Vec<(&'static str, &str, Finding)>) -> Value {
    let mut page = Page::default();
    page.heading(format!("Checks of {formula}, on {}", counted(rows, "row")));
    let mut components = Vec::new();
    for (name, title, finding) in findings {
        page.item(format!("{} {title}: {}", finding.mark, finding.text));
        components.push((name, Value::named(finding.flagged)));
    }
    page.on(components)
}

/// The entries larger in size than `limit`, the largest first, and the largest size of all.
pub fn beyond(limit: f64, measures: &[f64], name: impl Fn(usize) -> Text) -> (Flagged, String) {
    let mut found: Vec<usize> =
        (0..measures.len()).filter(|&i| measures[i].abs() > limit).collect();
    found.sort_by(|&a, &b| measures[b].abs().total_cmp(&measures[a].abs()));
    let largest = measures.iter().fold(0.0, |largest, x| x.abs().max(largest));
    (found.into_iter().map(|i| (name(i), measures[i])).collect(), rough(largest))
}

pub fn rough(x: f64) -> String {
    number::spell(x, 3)
}

pub fn with_measures(flagged: &[(Text, f64)]) -> String {
    listed(flagged.iter().map(|(name, x)| format!("{name}{TIE}({})", rough(*x))))
}

pub fn rows(flagged: &[(Text, f64)]) -> String {
    format!("{} {}", if flagged.len() == 1 { "row" } else { "rows" }, with_measures(flagged))
}
