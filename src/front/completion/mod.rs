//! What Tab offers. It looks at values, and never runs the user's code.

mod columns;
mod paths;

use super::tokens::{Kind, Token, innermost_open, tokens};
use crate::eval::{Session, Unattached};
use crate::library::help::index::Index;
use crate::print::text::backticked;
use crate::syntax::is_reserved;
use crate::value::{Symbol, Value};

/// Each offer could replace the code from the byte `start` up to the cursor.
pub struct Completions {
    pub start: usize,
    pub offers: Vec<String>,
}

/// `cursor` counts bytes. The code after it may say which data the call is about.
pub fn complete(session: &mut Session, code: &str, cursor: usize) -> Completions {
    let (typed, ahead) = code.split_at(code.floor_char_boundary(cursor));
    let mut before = tokens(typed);
    let word = match before.last().copied() {
        Some(last) if last.kind == Kind::Comment => {
            return Completions { start: typed.len(), offers: Vec::new() };
        }
        Some(last)
            if last.kind == (Kind::Quoted { closed: false }) && !last.text.starts_with('`') =>
        {
            return paths::complete(last);
        }
        Some(last) if matches!(last.kind, Kind::Name | Kind::Quoted { closed: false }) => {
            before.pop();
            last.text
        }
        _ => "",
    };
    let mut after = tokens(ahead);
    before.retain(is_code);
    after.retain(is_code);
    let mut offers = match before.split_last() {
        Some((last, owner)) if last.text == "$" => components(session, owner),
        _ => {
            let mut offers = arguments(session, &before);
            offers.extend(columns::in_reach(session, &before, &after));
            if !word.is_empty() {
                offers.extend(variables(session));
            }
            offers
        }
    };
    offers
        .retain(|offer| offer.starts_with(word) || offer.trim_start_matches('`').starts_with(word));
    offers.sort();
    offers.dedup();
    Completions { start: typed.len() - word.len(), offers }
}

fn is_code(token: &Token) -> bool {
    !matches!(token.kind, Kind::Blank | Kind::Comment)
}

fn variables(session: &Session) -> Vec<String> {
    let scopes = session.global.ancestry().take_while(|env| *env != session.packages.first_default);
    let own = scopes.flat_map(|env| env.names()).map(Symbol::name);
    let reachable = session.declarations().into_iter().filter(|(package, builtin)| {
        builtin.is_documented() && package.is_none_or(|it| it.unattached != Unattached::NotFound)
    });
    let built_in = reachable.map(|(_, builtin)| builtin.name());
    own.chain(built_in).chain(["TRUE", "FALSE", "NULL"]).map(spelled).collect()
}

/// Reserved words, such as `function`, are offered as they are typed.
fn spelled(name: &str) -> String {
    if is_reserved(name) { name.into() } else { backticked(name) }
}

fn components(session: &mut Session, owner: &[Token]) -> Vec<String> {
    match value_at_end(session, owner) {
        Some(Value::Environment(env)) => {
            env.names().iter().map(|name| backticked(name.name())).collect()
        }
        Some(list @ Value::List(_)) => {
            let names = list.names();
            let named = names.iter().flat_map(|names| names.iter()).filter(|name| !name.is_empty());
            named.map(|name| backticked(name.as_str())).collect()
        }
        _ => Vec::new(),
    }
}

/// The names of the arguments of the innermost call, if an argument starts after `before`.
fn arguments(session: &mut Session, before: &[Token]) -> Vec<String> {
    let starts_argument = before.last().is_some_and(|last| matches!(last.text, "(" | ","));
    let open = innermost_open(before).filter(|&open| starts_argument && before[open].text == "(");
    let names = match open.and_then(|open| value_at_end(session, &before[..open])) {
        Some(Value::Closure(closure)) => closure.definition.formals.names.clone(),
        Some(Value::Builtin(id)) => {
            let function = session.declaration(id);
            let methods = Index::of(session).methods(function);
            let formals =
                methods.into_iter().chain([function]).flat_map(|each| each.parse_formals());
            formals.flat_map(|formals| formals.names).collect()
        }
        _ => Vec::new(),
    };
    let named = names.into_iter().map(Symbol::name).filter(|name| *name != "...");
    named.map(|name| backticked(name) + " = ").collect()
}

/// The value of the `name` or `name$a$b` that `tokens` end with.
fn value_at_end(session: &mut Session, tokens: &[Token]) -> Option<Value> {
    let steps = tokens.rchunks_exact(2).take_while(|step| step[0].text == "$").count();
    let chain = &tokens[tokens.len().checked_sub(2 * steps + 1)?..];
    let mut names = chain.iter().step_by(2).map(|token| token.text.trim_matches('`'));
    let variable = Symbol::existing(names.next()?)?;
    let value = match session.global.get(variable) {
        Some(own) => own,
        None => {
            // A data set is made on first use.
            let last_resort = session.packages.last_resort(variable).map(|(_, binding)| binding);
            session.force(session.global.find(variable).or(last_resort)?).ok()?
        }
    };
    names.try_fold(value, |owner, name| match &owner {
        Value::Environment(env) => env.get(Symbol::existing(name)?),
        _ => owner.field(name).cloned(),
    })
}
