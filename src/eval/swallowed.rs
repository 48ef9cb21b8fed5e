//! Advice on arguments that a built-in accepts and then does not use as they were meant.

use super::Call;
use crate::value::{Arg, Symbol};

/// Parameters, and what the same thing is called in other functions or languages.
const OTHER_NAMES: [(&str, &str); 18] = [
    ("na.rm", "rm.na na.omit na.remove na.action remove.na skipna dropna"),
    ("level", "conf.level alpha confidence"),
    ("conf.level", "level alpha confidence"),
    ("sep", "separator seperator delimiter"),
    ("digits", "decimals ndigits places"),
    ("decreasing", "descending reverse"),
    ("by", "step"),
    ("nrow", "rows"),
    ("ncol", "cols columns"),
    ("mean", "mu loc"),
    ("sd", "sigma std scale"),
    ("breaks", "bins"),
    ("col", "color colour"),
    ("main", "title"),
    ("xlab", "xlabel"),
    ("ylab", "ylabel"),
    ("lwd", "linewidth"),
    ("lty", "linestyle linetype"),
];

pub fn is_other_name_for(parameter: &str, given: Symbol) -> bool {
    let mut listed = OTHER_NAMES.iter().filter(|(own, _)| *own == parameter);
    listed.any(|(_, others)| others.split(' ').any(|other| other == given.name()))
}

impl Call<'_> {
    /// Points out each argument in `...` whose name looks like an attempt at a parameter's.
    pub(super) fn advise_on_swallowed(&mut self) {
        // Where `...` comes first it holds the data, whose columns may have any names.
        let holds_data = self.signature.formals.dots == Some(0);
        let slip = |(_, arg): (usize, &Arg)| {
            let name = arg.name.filter(|_| !holds_data || arg.value.len() == 1)?;
            (name.name() == "axis" || self.parameter_meant_by(name).is_some()).then_some(name)
        };
        for name in self.placed_dots().filter_map(slip).collect::<Vec<_>>() {
            if holds_data {
                self.advise_on_fate(name, "taken as one more value");
            } else {
                self.advise_on_ignored(name);
            }
        }
    }

    pub(super) fn advise_on_ignored(&mut self, name: Symbol) {
        self.advise_on_fate(name, "ignored");
    }

    fn advise_on_fate(&mut self, name: Symbol, fate: &str) {
        let mut advice = format!("{}() has no argument '{name}', so it was {fate}", self.generic());
        if let Some(meant) = self.parameter_meant_by(name) {
            advice += &format!("; did you mean {meant}?");
        } else if name.name() == "axis" {
            advice += &format!("; for each column, write apply(X, 2, {})", self.generic());
        }
        self.advise(&advice);
    }

    /// A misspelling, or the name that the same thing has in another function.
    fn parameter_meant_by(&self, name: Symbol) -> Option<&'static str> {
        let resembles = |parameter: &&str| is_other_name_for(parameter, name);
        let misspelt = self.parameter_like(name).map(Symbol::name).filter(|meant| meant.len() > 2);
        misspelt.or_else(|| self.signature.names.iter().copied().find(resembles))
    }

    /// For a summary of `x` alone, whose parameter `second` took what looks like more data.
    pub fn advise_on_loose_numbers(&mut self, second: &str) {
        if self.raw(second).is_some_and(|arg| arg.name.is_none() && arg.value.is_numeric()) {
            let function = self.generic();
            self.advise(&format!(
                "{function}() takes its data from the first argument alone, \
                 and took the second as '{second}'; join the numbers with c(), \
                 as in {function}(c(1, 2, 3))"
            ));
        }
    }
}
