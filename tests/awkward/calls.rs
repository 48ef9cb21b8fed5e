//! The calls that are tried: each is code that works, with one thing in it made awkward.

use betahat::eval::{Builtin, Session};
use betahat::value::{Kind, Language, Logical, Source, Value};
use std::ops::Range;
use std::rc::Rc;

/// `altered(x, path, change)` changes the part of `x` that `path` leads to. A number in it stands for
/// an element, and a string for an attribute.
pub const ALTERED: &str = "altered <- function(x, path, change) {
  if (length(path) == 0) return(change(x))
  step <- path[[1]]
  if (is.character(step)) return(`attr<-`(x, step, altered(attr(x, step), path[-1], change)))
  `oldClass<-`(`[<-`(unclass(x), step, list(altered(.subset2(x, step), path[-1], change))), oldClass(x))
}";

/// Given "" these make a path from the root, which the rest of an example must not get to use.
const PATH_MAKERS: &[&str] = &["file.path", "tempfile", "paste", "paste0", "sprintf"];

fn lines(file: &'static str) -> Vec<&'static str> {
    file.lines().filter(|line| !line.starts_with('#')).collect()
}

/// A place in some code, and what to try there, between an opening and a closing.
struct Gap {
    place: Range<usize>,
    opening: String,
    fillings: Rc<[&'static str]>,
    closing: &'static str,
}

/// Code that works, with the gaps in one of its calls.
struct Template {
    code: String,
    awkward: Vec<Gap>,
    /// Sound settings, which lead to other paths through the built-in.
    sound: Vec<Gap>,
}

impl Template {
    fn filled(&self, mut choices: Vec<(&Gap, &str)>) -> String {
        choices.sort_by_key(|(gap, _)| std::cmp::Reverse(gap.place.start));
        choices.dedup_by(|(a, _), (b, _)| {
            a.place == b.place && (!a.place.is_empty() || a.opening == b.opening)
        });
        let mut code = self.code.clone();
        for (Gap { place, opening, closing, .. }, filling) in choices {
            code.replace_range(place.clone(), &format!("{opening}{filling}{closing}"));
        }
        code
    }
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn choose<'a>(&mut self, gaps: &'a [Gap]) -> Option<(&'a Gap, &'a str)> {
        let gap = gaps.get(self.below(gaps.len().max(1)))?;
        Some((gap, gap.fillings[self.below(gap.fillings.len())]))
    }
}

pub struct Calls {
    values: Rc<[&'static str]>,
    changes: Rc<[&'static str]>,
    object_code: Rc<[&'static str]>,
    examples: Vec<&'static str>,
    builtins: Vec<&'static Builtin>,
    objects: Vec<(&'static str, Value)>,
}

impl Calls {
    pub fn new(session: &mut Session) -> Self {
        let global = session.global.clone();
        let builtins = session.declarations().into_iter().map(|(_, builtin)| builtin).collect();
        let made = |code| (code, session.eval(&Value::parse(code).unwrap(), &global).expect(code));
        Self {
            values: lines(include_str!("values.R")).into(),
            changes: lines(include_str!("changes.R")).into(),
            object_code: lines(include_str!("objects.R")).into(),
            examples: lines(include_str!("examples.R")),
            builtins,
            objects: lines(include_str!("objects.R")).into_iter().map(made).collect(),
        }
    }

    /// At most `count` calls to one built-in. `seed` chooses which.
    pub fn of(
        &self,
        builtin: &Builtin,
        session: &mut Session,
        seed: u64,
        count: usize,
    ) -> Vec<String> {
        let mut templates = Vec::new();
        for (code, name) in self.starting_points(builtin) {
            templates.extend(
                calls_to(name, &code)
                    .iter()
                    .map(|call| self.template(builtin, call, &code, session)),
            );
        }
        let places: Vec<(&Template, &Gap)> =
            templates.iter().flat_map(|it| it.awkward.iter().map(move |gap| (it, gap))).collect();
        let mut dice = Dice(
            builtin.name().bytes().fold(seed, |all, byte| all.rotate_left(7) ^ u64::from(byte)),
        );
        let make = |_| {
            let (template, gap) = places[dice.below(places.len())];
            let mut choices = Vec::from_iter(dice.choose(std::slice::from_ref(gap)));
            if dice.below(3) == 0 {
                choices.extend(dice.choose(&template.awkward));
            }
            for _ in 0..dice.below(3) {
                choices.extend(dice.choose(&template.sound));
            }
            template.filled(choices)
        };
        // Past this, most calls would be repeats.
        (0..count.min(200 * places.len())).map(make).collect()
    }

    /// Code that reaches a built-in, with the name under which it is called there.
    fn starting_points(&self, builtin: &Builtin) -> Vec<(String, &'static str)> {
        let name = builtin.name();
        let mut points = vec![(builtin.example.to_string(), name)];
        if PATH_MAKERS.contains(&name) {
            let alone = |call: Rc<Language>| (call.span().unwrap().text().into(), name);
            points = calls_to(name, builtin.example).into_iter().map(alone).collect();
        }
        let is_for_this = |code: &&str| {
            code.split('(').next().and_then(|start| start.rsplit(' ').next()) == Some(name)
        };
        points.extend(
            self.examples.iter().copied().filter(is_for_this).map(|code| (code.into(), name)),
        );
        if let Some(getter) = name.strip_suffix("<-") {
            points.push((builtin.example.into(), getter));
            points.push((builtin.example.into(), "<-"));
        }
        for (dot, _) in name.match_indices('.') {
            let (generic, class) = (&name[..dot], &name[dot + 1..]);
            let members: &[&str] = match generic {
                "Ops" => &["==", "+"],
                "Math" => &["round"],
                "Summary" => &["range"],
                _ => &[generic],
            };
            for generic in self.builtins.iter().filter(|other| members.contains(&other.name())) {
                let (example, generic) = (generic.example, generic.name());
                let rest = match generic {
                    _ if generic.ends_with("<-") => ", 1, value = 1",
                    "==" | "+" | "[" | "[[" => ", 1",
                    _ => "",
                };
                points.push((example.into(), generic));
                for (object, _) in
                    self.objects.iter().filter(|(_, it)| it.class().iter().any(|own| own == class))
                {
                    points.push((format!("`{generic}`({object}{rest})"), generic));
                }
                points.push((
                    format!("`{generic}`(structure(list(1), class = \"{class}\"){rest})"),
                    generic,
                ));
            }
        }
        let takes_a_model = ["object", "model", "fit"]
            .iter()
            .any(|it| builtin.parameters().is_some_and(|all| all.starts_with(it)));
        if takes_a_model {
            points.extend(
                self.objects[1..6].iter().map(|(fit, _)| (format!("`{name}`({fit})"), name)),
            );
        }
        points.push((format!("`{name}`(1:3)"), name));
        points
    }

    /// The gaps in one call: each argument, each part of an argument, and each parameter not given.
    fn template(
        &self,
        builtin: &Builtin,
        call: &Language,
        code: &str,
        session: &mut Session,
    ) -> Template {
        let whole = call.span().unwrap().range;
        let gap = |place: &Range<usize>, opening: &str, fillings: &Rc<[_]>, closing| Gap {
            place: place.clone(),
            opening: opening.into(),
            fillings: fillings.clone(),
            closing,
        };
        let (mut awkward, mut sound) = (Vec::new(), Vec::new());
        let is_prefix = code[whole.clone()].ends_with(')')
            && call
                .argument_span(0)
                .is_none_or(|first| code[whole.start..first.range.start].contains('('));
        for (i, argument) in call.operands().enumerate().filter(|(_, it)| !it.is_missing()) {
            let place = call.argument_span(i).unwrap().range;
            let (opening, closing) = if is_prefix { ("", "") } else { ("(", ")") };
            awkward.extend(
                [&self.values, &self.values, &self.object_code]
                    .map(|all| gap(&place, opening, all, closing)),
            );
            let mut paths = vec![String::new()];
            if matches!(argument, Value::Symbol(_) | Value::Language(_)) {
                add_paths(&mut paths, "", &self.value_at(code, &place, session), 3);
            }
            for path in paths {
                let opening =
                    format!("altered({}, list({path}), function(x) ", &code[place.clone()]);
                awkward.push(gap(&place, &opening, &self.changes, ")"));
            }
        }
        let formals = builtin.parse_formals().unwrap();
        let (end, comma) =
            (whole.end - 1..whole.end - 1, if call.arguments.is_empty() { "" } else { ", " });
        for (name, default) in formals.names.iter().map(|name| name.name()).zip(&formals.defaults) {
            if !is_prefix
                || call.argument_named(name).is_some()
                || builtin.unsupported.contains(&name)
            {
                continue;
            }
            let opening = if name == "..." { comma.into() } else { format!("{comma}`{name}` = ") };
            awkward.push(gap(&end, &opening, &self.values, ""));
            if let Some(truth) = default.elements::<Logical>() {
                let other = if truth == [Logical::True] { "FALSE" } else { "TRUE" };
                sound.push(gap(&end, &opening, &[other].into(), ""));
            } else if let Some(listed) = default.as_call_to("c") {
                let choices: Rc<[_]> =
                    listed.operands().filter_map(Value::as_symbol).map(|it| it.name()).collect();
                sound.extend(
                    (!choices.is_empty())
                        .then(|| gap(&end, &format!("{opening}\""), &choices, "\"")),
                );
            }
        }
        Template { code: code.into(), awkward, sound }
    }

    /// What the argument at `place` is when `code` runs, or NULL if it cannot stand alone.
    fn value_at(&self, code: &str, place: &Range<usize>, session: &mut Session) -> Value {
        let argument = &code[place.clone()];
        if let Some((_, object)) = self.objects.iter().find(|(known, _)| *known == argument) {
            return object.clone();
        }
        let probe = format!(
            "{}{{ .seen <<- {argument}; stop() }}{}",
            &code[..place.start],
            &code[place.end..]
        );
        session.global.set(".seen", Value::Null);
        _ = session.run_source(&Source::new("probe", &probe));
        session.global.get(".seen".into()).unwrap_or_default()
    }
}

fn calls_to(name: &str, code: &str) -> Vec<Rc<Language>> {
    let source = Source::new("example", code);
    let mut pending: Vec<Value> = source.statements().map(|parsed| parsed.unwrap().0).collect();
    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        let Some(call) = expr.as_language() else { continue };
        pending.extend(call.operands().chain([&call.function]).cloned());
        if call.name().is_some_and(|called| called.name() == name) {
            found.push(call.clone());
        }
    }
    found
}

/// The paths to the elements and attributes of `value`, down to `depth`.
fn add_paths(paths: &mut Vec<String>, above: &str, value: &Value, depth: usize) {
    if depth == 0 || value.kind() == Kind::Other && !value.is_object() {
        return;
    }
    let columns = if value.inherits("data.frame") { 3 } else { usize::MAX };
    let elements = value.elements::<Value>().unwrap_or_default().iter().take(columns);
    let elements = elements.zip(1..).map(|(part, position)| (format!("{position}"), part));
    let attributes = value.attributes().iter().map(|(name, part)| (format!("\"{name}\""), part));
    for (step, part) in elements.chain(attributes) {
        paths.push(format!("{above}{step}"));
        add_paths(paths, &format!("{above}{step}, "), part, depth - 1);
    }
}
