//! Reading a NAMESPACE file into the list that `Meta/nsInfo.rds` holds.

use crate::bail;
use crate::eval::{Session, spelled};
use crate::library::language::code::statements;
use crate::library::loading::description::read_text;
use crate::print::deparse::{as_text, one_line};
use crate::value::{Language, Result, Source, Text, Value, sym};
use std::path::Path;

#[derive(Default)]
struct Gathered {
    imports: Vec<Value>,
    exports: Vec<Text>,
    patterns: Vec<Text>,
    classes: Vec<Text>,
    s4_methods: Vec<Text>,
    /// The generic, the class, the function and the generic's package.
    methods: Vec<[Text; 4]>,
}

pub fn read_namespace_file(session: &mut Session, source: &Path) -> Result<Value> {
    let path = source.join("NAMESPACE");
    let text = if path.exists() { read_text(&path)? } else { r#"exportPattern("^[^.]")"#.into() };
    let directives = statements(&Source::new("NAMESPACE", &text), usize::MAX)?;
    let mut all = Gathered::default();
    for directive in directives.elements::<Value>().unwrap_or_default() {
        all.add(session, directive)?;
    }
    let table: Value =
        (0..4).flat_map(|i| all.methods.iter().map(move |it| it[i].clone())).collect();
    let (no_texts, no_values) = (Value::texts([""; 0]), Value::list([]));
    Ok(Value::record([
        ("imports", all.imports.into()),
        ("exports", all.exports.into()),
        ("exportPatterns", all.patterns.into()),
        ("importClasses", no_values.clone()),
        ("importMethods", no_values.clone()),
        ("exportClasses", all.classes.into()),
        ("exportMethods", all.s4_methods.into()),
        ("exportClassPatterns", no_texts.clone()),
        ("dynlibs", no_texts),
        ("nativeRoutines", no_values),
        ("S3methods", table.with_dim(&[all.methods.len(), 4])),
    ]))
}

/// A name that may be written with or without quotes.
fn word(code: &Value) -> Text {
    code.as_symbol().map_or_else(|| as_text(code), Text::from)
}

impl Gathered {
    fn add(&mut self, session: &mut Session, code: &Value) -> Result<()> {
        let unknown = || bail!("unknown namespace directive: {}", one_line(code));
        let Some(directive) = code.as_language() else { return unknown() };
        let words: Vec<Text> = directive.operands().map(word).collect();
        match (directive.name().map_or("", |name| name.name()), &words[..]) {
            ("{", _) => directive.operands().try_for_each(|inner| self.add(session, inner))?,
            ("if", [_, _, ..]) => {
                let test = directive.operand(0).unwrap_or(&Value::Null);
                let holds = session.eval(test, &session.global.clone())?.is_true();
                if let Some(branch) = directive.operand(if holds { 1 } else { 2 }) {
                    self.add(session, branch)?;
                }
            }
            ("export", _) => self.exports.extend(words),
            ("exportPattern", _) => self.patterns.extend(words),
            ("exportClass" | "exportClasses", _) => self.classes.extend(words),
            ("exportMethods", _) => self.s4_methods.extend(words),
            ("import", _) => self.import(directive, words)?,
            ("importFrom" | "importMethodsFrom", [package, names @ ..]) => {
                self.imports.push(Value::list([package.clone().into(), names.to_vec().into()]));
            }
            ("S3method", [generic, class, function @ ..]) => {
                let qualified = directive.operand(0).and_then(|it| it.as_call_to(sym::NAMESPACE));
                let part = |i| qualified.and_then(|it| it.operand(i)).map(word);
                self.methods.push([
                    part(1).unwrap_or(generic.clone()),
                    class.clone(),
                    function.first().cloned().unwrap_or(Text::NA),
                    part(0).unwrap_or(Text::NA),
                ]);
            }
            // An assignment names the library of compiled code.
            ("useDynLib" | "<-" | "=", _) => {}
            ("importClassesFrom" | "importClassFrom" | "exportClassPattern", _) => {}
            _ => return unknown(),
        }
        Ok(())
    }

    fn import(&mut self, directive: &Language, packages: Vec<Text>) -> Result<()> {
        let Some(excepted) = directive.argument_named("except") else {
            self.imports.extend(packages.into_iter().map(Value::from));
            return Ok(());
        };
        let names = match excepted.as_call_to("c") {
            Some(listed) => listed.operands().map(word).collect(),
            None => spelled(excepted)?,
        };
        self.imports
            .push(Value::record([("", packages[0].clone().into()), ("except", names.into())]));
        Ok(())
    }
}
