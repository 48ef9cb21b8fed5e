//! The names of authors.

use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "person(given = NULL, family = NULL, middle = NULL, email = NULL, role = NULL, \
         comment = NULL, first = NULL, last = NULL)",
        person,
    )
    .help("An author, for a citation.")
    .example("person(\"Ann\", \"Lee\", role = \"aut\")"),
    Builtin::new("as.person(x)", |call| Ok(people_value(people_in(&call.value("x")?))))
        .help("The authors that a text such as \"Ann Lee and Bo Wu\" names.")
        .example("as.person(\"Ann Lee and Bo van Wu\")"),
    Builtin::new("personList(...)", joined)
        .help("Several authors together, as c() gives.")
        .example("personList(person(\"Ann\", \"Lee\"), person(\"Bo\", \"Wu\"))"),
    Builtin::new("c.person(..., recursive = FALSE)", joined).inert(&["recursive"]),
    Builtin::new("format.person(x, ...)", spelled),
    Builtin::new("as.character.person(x, ...)", spelled),
    Builtin::new("print.person(x, ...)", |call| {
        let texts = spelled(call)?;
        call.print(&texts).and_then(|()| call.value("x"))
    })
    .invisible(),
];

const PARTS: [&str; 5] = ["given", "family", "role", "email", "comment"];

/// A list of the [`PARTS`], each of which is NULL or text.
pub struct Person(Value);

impl Person {
    pub fn part(&self, name: &str) -> Vec<&str> {
        let texts = self.0.field(name).and_then(Value::elements::<Text>).unwrap_or_default();
        texts.iter().map(Text::as_str).filter(|text| !text.is_empty()).collect()
    }

    pub fn full_name(&self) -> String {
        [self.part("given"), self.part("family")].concat().join(" ")
    }

    /// From "Ann van Lee <ann@example.org> [aut, cre] (a comment)".
    fn parse(text: &str) -> Option<Self> {
        let between = |open, close| Some(text.split_once(open)?.1.split_once(close)?.0);
        let words: Vec<&str> = text.split(['<', '[', '(']).next()?.split_whitespace().collect();
        let is_particle = |word: &&str| word.starts_with(char::is_lowercase);
        let last = words.len().checked_sub(1)?;
        let (given, family) = words.split_at(words.iter().position(is_particle).unwrap_or(last));
        let roles = between('[', ']').map(|roles| Value::texts(roles.split(',').map(str::trim)));
        let parts = [
            (!given.is_empty()).then(|| Value::texts(given.iter().copied())).into(),
            family.join(" ").into(),
            roles.into(),
            between('<', '>').into(),
            between('(', ')').into(),
        ];
        Some(Self(Value::record(PARTS.into_iter().zip(parts))))
    }

    fn spelled(&self) -> String {
        let mut text = self.full_name();
        for (part, open, close) in [("email", '<', '>'), ("role", '[', ']'), ("comment", '(', ')')]
        {
            if !self.part(part).is_empty() {
                text += &format!(" {open}{}{close}", self.part(part).join(", "));
            }
        }
        text
    }
}

/// The people in a value of class person, or in text.
pub fn people_in(x: &Value) -> Vec<Person> {
    if let Some(people) = x.elements::<Value>() {
        return people.iter().cloned().map(Person).collect();
    }
    let mut people = Vec::new();
    for text in x.elements::<Text>().unwrap_or_default() {
        let text = text.as_str().replace('\n', " ").replace(" and ", ",");
        let mut depth = 0;
        let is_between = |character| {
            match character {
                '(' | '[' | '<' => depth += 1,
                ')' | ']' | '>' => depth -= 1,
                _ => {}
            }
            character == ',' && depth <= 0
        };
        people.extend(text.split(is_between).filter_map(Person::parse));
    }
    people
}

pub fn people_value(people: Vec<Person>) -> Value {
    Value::list(people.into_iter().map(|person| person.0)).with_class(&["person"])
}

fn person(call: &mut Call) -> Result<Value> {
    let mut given = Vec::new();
    for name in ["given", "first", "middle"] {
        given.extend(call.value(name)?.into_vector::<Text>()?.iter().cloned());
    }
    let family = call.value("family")?.non_null().or(call.value("last")?.non_null());
    let given = (!given.is_empty()).then_some(given);
    let (role, email) = (call.value("role")?, call.value("email")?);
    let parts = [given.into(), family.into(), role, email, call.value("comment")?];
    Ok(people_value(vec![Person(Value::record(PARTS.into_iter().zip(parts)))]))
}

fn joined(call: &mut Call) -> Result<Value> {
    Ok(people_value(call.dot_values()?.flat_map(people_in).collect()))
}

fn spelled(call: &mut Call) -> Result<Value> {
    Ok(Value::texts(people_in(&call.value("x")?).iter().map(Person::spelled)))
}
