//! Errors for names that are not found, with what the user may have meant.

use super::{Package, Session, default_packages};
use crate::error;
use crate::plot::colour::Colour;
use crate::value::subset::partial_match;
use crate::value::{Env, Error, Symbol, Text, Value, sym};

/// On each line, names from mathematics or other languages, a bar, and what R has for them.
/// Those that end in `()` count only when they are called.
const FOREIGN_NAMES: &str = include_str!("foreign_names.txt");
/// On each line, a package that courses use, a colon, and its best known functions and data sets.
/// A built-in package is here only for names that it lacks, or passes on from a less known one.
const OTHER_PACKAGES: &str = include_str!("other_packages.txt");
const FILE_ENDINGS: [&str; 11] =
    ["csv", "txt", "tsv", "dat", "xlsx", "xls", "rds", "rdata", "rda", "pdf", "png"];
/// Words that common arguments take as text.
const CHOICES: &str = "solid dashed dotted topleft topright bottomleft bottomright confidence \
    prediction two.sided less greater pearson spearman forward backward logit probit Chisq";
/// The usual names of Python's modules.
const MODULES: [&str; 8] = ["np", "numpy", "pd", "math", "plt", "sm", "smf", "scipy"];

impl Session {
    pub(super) fn unknown_variable(&self, name: Symbol, env: &Env) -> Error {
        let error = error!("object '{name}' not found");
        let visible = || env.ancestry().flat_map(|env| env.names());
        let has_column = |holder: &Symbol| {
            let value = env.find(*holder).unwrap_or_default();
            value.inherits("data.frame") && value.field(name.name()).is_some()
        };
        let is_level = || visible().filter_map(|it| env.find(it)).any(|it| has_level(&it, name));
        // A short name is far likelier to be the user's own than a package's function.
        let whereabouts = || self.whereabouts(name).filter(|_| name.name().len() > 2);
        let hint = (visible().find(has_column))
            .map(|frame| {
                format!(
                    "{frame} has a column of that name: write {frame}${name}, or give data = {frame}"
                )
            })
            .or_else(|| foreign(name.name()).map(String::from))
            .or_else(|| self.unquoted(name, is_level()))
            .or_else(|| dotted_member(name, env))
            .or_else(whereabouts)
            .or_else(|| self.product(name))
            .or_else(|| suggestion(name, visible()));
        hint.into_iter().fold(error, Error::hint)
    }

    pub(super) fn unknown_function(&self, name: Symbol, env: &Env) -> Error {
        let error = error!("could not find function \"{name}\"");
        let in_r = foreign(&format!("{name}()")).map(String::from);
        let mut hints: Vec<String> = in_r.into_iter().chain(self.whereabouts(name)).collect();
        if hints.is_empty() && env.find(name).is_some() {
            hints.push(format!("{name} is a variable: index it with [ ], or multiply it with *"));
        }
        if hints.is_empty() {
            let functions = env.ancestry().flat_map(|env| {
                let is_function = |name| env.get(name).as_ref().is_some_and(Value::is_function);
                env.names().into_iter().filter(|&name| is_function(name)).collect::<Vec<_>>()
            });
            hints.extend(dotted_call(name, env).or_else(|| suggestion(name, functions)));
        }
        hints.into_iter().fold(error, Error::hint)
    }

    /// A hint that names the package that has `name`, if that is known.
    pub fn whereabouts(&self, name: Symbol) -> Option<String> {
        let has_name = |names: &str| names.split(' ').any(|it| it == name.name());
        let best_known = other_packages().find(|(_, names)| has_name(names)).map(|(it, _)| it);
        let passes_on = |package: &&Package| package.exported_names().any(|it| it == name.name());
        let exporter = (best_known
            .and_then(|it| self.packages.built_in_named(it))
            .filter(passes_on))
        .or_else(|| self.packages.built_in.iter().copied().find(|it| it.exports(name.name())));
        if let Some(package) = exporter.map(|package| package.name) {
            return Some(format!(
                "{name} is in the package {package}: library({package}) attaches it"
            ));
        }
        if let Some(owner) = self.packages.built_in.iter().find(|it| it.lacks(name.name())) {
            return Some(format!("{name} is {}'s, and is not in betahat", owner.name));
        }
        if let Some(package) = best_known {
            return Some(format!(
                "{name} is in the package {package}: install.packages(\"{package}\") once, \
                 and then library({package})"
            ));
        }
        let (package, _) =
            default_packages().find(|(_, names)| names.clone().any(|it| it == name.name()))?;
        Some(match self.packages.defaults.get(name) {
            Some(_) => format!("{name} is in the package {package}"),
            None => format!("R has a function {name}, but betahat does not"),
        })
    }

    /// For `Xb`, if the user has the variables `X` and `b`.
    fn product(&self, name: Symbol) -> Option<String> {
        let number = |part: &str| self.global.get(Symbol::new(part)).filter(Value::is_numeric);
        name.name().char_indices().skip(1).find_map(|(at, _)| {
            let (left, right) = name.name().split_at(at);
            let (x, y) = (number(left)?, number(right)?);
            let sign = if x.dim().is_some() && y.len() > 1 { "%*%" } else { "*" };
            Some(format!("if this is a product, write {left} {sign} {right}"))
        })
    }

    /// For a word that was meant as text.
    fn unquoted(&self, name: Symbol, is_level: bool) -> Option<String> {
        let word = name.name();
        let ending = word.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
        let what = if ending.is_some_and(|ending| FILE_ENDINGS.contains(&ending.as_str())) {
            "the name of a file"
        } else if is_level {
            "a level of a factor"
        } else if Colour::named().any(|(colour, _)| colour.eq_ignore_ascii_case(word)) {
            "the name of a colour"
        } else if CHOICES.split(' ').any(|choice| choice == word) {
            "a choice such as this"
        } else if self.packages.built_in_named(word).is_some()
            || other_packages().any(|(package, _)| package == word)
        {
            "the name of a package"
        } else {
            return None;
        };
        Some(format!("{what} goes in quotes: \"{word}\""))
    }
}

fn other_packages() -> impl Iterator<Item = (&'static str, &'static str)> {
    OTHER_PACKAGES.lines().filter_map(|line| line.split_once(": "))
}

fn foreign(written: &str) -> Option<&'static str> {
    let mut lines = FOREIGN_NAMES.lines().filter_map(|line| line.split_once(" | "));
    lines.find(|(names, _)| names.split(' ').any(|it| it == written)).map(|(_, hint)| hint)
}

/// Whether `value` is a factor with this level, or a data frame with such a column.
fn has_level(value: &Value, level: Symbol) -> bool {
    let is_among_levels = |factor: &Value| {
        let levels = factor.attribute(sym::LEVELS).unwrap_or_default();
        levels.elements::<Text>().is_some_and(|levels| levels.iter().any(|it| it == level.name()))
    };
    let columns = value.elements::<Value>().filter(|_| value.inherits("data.frame"));
    is_among_levels(value) || columns.unwrap_or_default().iter().any(is_among_levels)
}

/// The two sides of the first dot, if a variable that holds data stands before it.
fn split_after_variable(name: Symbol, env: &Env) -> Option<(&'static str, &'static str, Value)> {
    let (owner, part) = name.name().split_once('.').filter(|(owner, _)| !owner.is_empty())?;
    Some((owner, part, env.find(Symbol::new(owner)).filter(|value| !value.is_function())?))
}

/// For `d.speed` and `X.T`.
fn dotted_member(name: Symbol, env: &Env) -> Option<String> {
    if let Some(hint) = module_member(name, "") {
        return Some(hint);
    }
    let (owner, part, value) = split_after_variable(name, env)?;
    let in_r = match part {
        _ if value.names().is_some_and(|names| partial_match(part, &names).is_some()) => {
            format!("{owner}${part}")
        }
        "T" => format!("t({owner})"),
        "shape" => format!("dim({owner})"),
        "size" | "length" => format!("length({owner})"),
        "columns" => format!("names({owner})"),
        "params" | "coef_" => format!("coef({owner})"),
        _ => return None,
    };
    Some(format!("in R a dot is just a letter of a name: write {in_r}"))
}

/// For `x.mean()`.
fn dotted_call(name: Symbol, env: &Env) -> Option<String> {
    module_member(name, "()").or_else(|| {
        let (owner, method, _) = split_after_variable(name, env)?;
        let in_r = match foreign(&format!("{method}()")) {
            Some(hint) => hint.into(),
            None => env.find(Symbol::new(method)).map(|_| format!("write {method}({owner})"))?,
        };
        Some(format!("R has no methods after a dot: {in_r}"))
    })
}

/// For `np.sqrt()` and `math.pi`. `brackets` are `()` if it is called.
fn module_member(name: Symbol, brackets: &str) -> Option<String> {
    let (module, path) = name.name().split_once('.').filter(|(it, _)| MODULES.contains(it))?;
    let member = path.rsplit('.').next()?;
    let in_r = match member {
        "array" => Some("c(1, 2, 3) makes a vector, and matrix() a matrix"),
        _ => foreign(&format!("{member}{brackets}")),
    };
    Some(match in_r {
        Some(hint) => format!("{module} is Python's; in R, {hint}"),
        None => {
            format!("{module} is Python's; try {member}{brackets} alone, or search with ??{member}")
        }
    })
}

fn suggestion(name: Symbol, known: impl Iterator<Item = Symbol>) -> Option<String> {
    let near: Vec<&str> = nearest(name, known).into_iter().map(Symbol::name).collect();
    (!near.is_empty()).then(|| format!("did you mean {}?", near.join(" or ")))
}

/// Up to three of `known` that a slip of the fingers would turn into `name`.
pub fn nearest(name: Symbol, known: impl Iterator<Item = Symbol>) -> Vec<Symbol> {
    let wanted = name.name().to_lowercase();
    let allowed = (wanted.len() / 3).min(2);
    let distance = |known: Symbol| strsim::osa_distance(&wanted, &known.name().to_lowercase());
    let mut near: Vec<(usize, Symbol)> = known
        .filter(|known| known.name().len().abs_diff(wanted.len()) <= allowed)
        .map(|known| (distance(known), known))
        .collect();
    let least = near.iter().map(|(distance, _)| *distance).min().unwrap_or(0).min(allowed);
    near.retain(|(distance, _)| *distance == least);
    near.dedup();
    near.into_iter().take(3).map(|(_, name)| name).collect()
}
