//! Saving a value, in the big-endian spelling that every R reads.

use super::database::reference_name;
use super::{HAS_ATTRIBUTES, HAS_TAG, STANDS_FOR, kind};
use crate::eval::{R_VERSION, Session};
use crate::system::{interrupt, with_stack};
use crate::value::{
    Argument, Attributes, BuiltinId, Data, Definition, Element, Env, Formals, Language, NA_INTEGER,
    Result, Symbol, Text, Value, is_na_real, sym,
};
use rustc_hash::FxHashMap;

const HAS_CLASS: i32 = 1 << 8;
const IS_S4: i32 = 1 << 16;
const UTF_8: i32 = 1 << 15;
const ASCII: i32 = 1 << 18;
/// R's NA is the signalling NaN with the payload of our quiet one.
const R_NA: u64 = 0x7FF0_0000_0000_07A2;

pub struct Writer<'a> {
    bytes: Vec<u8>,
    session: &'a Session,
    /// The position of each symbol and environment so far, by which it is written again.
    seen: FxHashMap<Shared, i32>,
    /// The environments that a database keeps apart, if the value is for one.
    apart: Option<&'a mut Vec<Env>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Symbol(Symbol),
    Environment(usize),
}

type Cell<'a> = (Option<Symbol>, &'a Value);

impl<'a> Writer<'a> {
    /// `version` is 2 or 3.
    fn new(preface: &str, version: i32, session: &'a Session) -> Self {
        const R_4_5_0: i32 = 0x04_05_00;
        let oldest_reader = if version == 2 { 0x02_03_00 } else { 0x03_05_00 };
        let mut writer = Self {
            bytes: format!("{preface}X\n").into(),
            session,
            seen: FxHashMap::default(),
            apart: None,
        };
        writer.integers([version, R_4_5_0, oldest_reader]);
        if version == 3 {
            writer.counted_bytes("UTF-8");
        }
        writer
    }

    /// What `saveRDS` writes.
    pub fn one_value(value: &Value, version: i32, session: &'a Session) -> Result<Vec<u8>> {
        let mut writer = Self::new("", version, session);
        writer.value(value).map(|()| writer.bytes)
    }

    /// A value for a database. The environments that it refers to are added to `apart`.
    pub fn stored(value: &Value, apart: &'a mut Vec<Env>, session: &'a Session) -> Result<Vec<u8>> {
        let mut writer = Self { apart: Some(apart), ..Self::new("", 3, session) };
        writer.value(value).map(|()| writer.bytes)
    }

    /// What `save` writes.
    pub fn workspace(
        variables: &[(Symbol, Value)],
        version: i32,
        session: &'a Session,
    ) -> Result<Vec<u8>> {
        let mut writer = Self::new(&format!("RDX{version}\n"), version, session);
        writer
            .cells(variables.iter().map(|(name, value)| (Some(*name), value)))
            .map(|()| writer.bytes)
    }

    fn integers(&mut self, integers: impl IntoIterator<Item = i32>) {
        self.bytes.extend(integers.into_iter().flat_map(i32::to_be_bytes));
    }

    fn reals(&mut self, reals: impl Iterator<Item = f64>) {
        let bits = reals.map(|x| if is_na_real(x) { R_NA } else { x.to_bits() });
        self.bytes.extend(bits.flat_map(u64::to_be_bytes));
    }

    fn marker(&mut self, kind: u8) {
        self.integers([kind.into()]);
    }

    fn header(&mut self, kind: u8, attributes: &Attributes, has_tag: bool) {
        let flag = |is_set, flag| if is_set { flag } else { 0 };
        let class = flag(attributes.get(sym::CLASS).is_some(), HAS_CLASS);
        let flags = class | flag(!attributes.is_empty(), HAS_ATTRIBUTES) | flag(has_tag, HAS_TAG);
        let is_s4 = attributes.get(sym::CLASS).is_some_and(|it| it.attribute("package").is_some());
        self.integers([i32::from(kind) | flags | flag(is_s4, IS_S4)]);
    }

    fn counted_bytes(&mut self, text: &str) {
        self.integers([text.len() as i32]);
        self.bytes.extend(text.as_bytes());
    }

    fn string(&mut self, text: Option<&str>) {
        let Some(text) = text else { return self.integers([kind::STRING.into(), -1]) };
        self.integers([i32::from(kind::STRING) | if text.is_ascii() { ASCII } else { UTF_8 }]);
        self.counted_bytes(text);
    }

    /// Writes a reference if `shared` was written before, and says whether it was.
    fn refer_to(&mut self, shared: Shared) -> bool {
        const MOST_PACKED: i32 = i32::MAX >> 8;
        let next = self.seen.len() as i32 + 1;
        match *self.seen.entry(shared).or_insert(next) {
            position if position == next => return false,
            position @ ..=MOST_PACKED => {
                self.integers([position << 8 | i32::from(kind::REFERENCE)])
            }
            position => self.integers([kind::REFERENCE.into(), position]),
        }
        true
    }

    fn symbol(&mut self, name: Symbol) {
        if !self.refer_to(Shared::Symbol(name)) {
            self.marker(kind::SYMBOL);
            self.string(Some(name.name()));
        }
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        interrupt::poll()?;
        with_stack(|| {
            match value {
                Value::Null => self.marker(kind::NULL),
                Value::Missing => self.marker(kind::MISSING),
                Value::Symbol(name) => self.symbol(*name),
                Value::Environment(env) => self.environment(env)?,
                Value::Language(call) => self.call(call)?,
                Value::Builtin(id) => self.value(&self.stand_in(*id))?,
                Value::Closure(closure) => {
                    self.header(kind::CLOSURE, &closure.attributes, true);
                    self.any_attributes(&closure.attributes)?;
                    self.environment(&closure.env)?;
                    self.formals(&closure.definition.formals)?;
                    self.value(&closure.definition.body)?;
                }
                Value::Promise(promise) => {
                    let env =
                        promise.env.borrow().clone().filter(|_| promise.value.get().is_none());
                    self.header(kind::PROMISE, &Attributes::default(), env.is_some());
                    if let Some(env) = &env {
                        self.environment(env)?;
                    }
                    match promise.value.get() {
                        Some(value) => self.value(value)?,
                        None => self.marker(kind::UNBOUND),
                    }
                    self.value(&promise.expr)?;
                }
                Value::Dots(args) => match args.split_first() {
                    None => self.marker(kind::MISSING),
                    Some((first, others)) => {
                        self.cell(kind::DOTS, (first.name, &first.value))?;
                        self.cells(others.iter().map(|arg| (arg.name, &arg.value)))?;
                    }
                },
                Value::List(list)
                    if list.is_pairlist()
                        && list.attributes().without(&[sym::NAMES]).is_empty() =>
                {
                    let cells = Argument::from_list(value)?;
                    self.cells(cells.iter().map(|cell| (cell.name, &cell.value)))?;
                }
                _ if value.type_name() == "S4" => {
                    self.header(kind::S4, value.attributes(), false);
                    self.attributes(value.attributes())?;
                }
                _ => self.vector(value)?,
            }
            Ok(())
        })
    }

    fn vector(&mut self, vector: &Value) -> Result<()> {
        let kind = match vector.data() {
            Data::Logical(_) => kind::LOGICAL,
            Data::Integer(_) => kind::INTEGER,
            Data::Real(_) => kind::REAL,
            Data::Complex(_) => kind::COMPLEX,
            Data::Raw(_) => kind::RAW,
            Data::Text(_) => kind::TEXT,
            _ if matches!(vector, Value::Expressions(_)) => kind::EXPRESSIONS,
            _ => kind::LIST,
        };
        self.header(kind, vector.attributes(), false);
        self.integers([vector.len() as i32]);
        match vector.data() {
            Data::Logical(truths) => self.integers(truths.iter().map(|&x| i32::from_logical(x))),
            Data::Integer(integers) => self.integers(integers.iter().copied()),
            Data::Real(reals) => self.reals(reals.iter().copied()),
            Data::Complex(numbers) => self.reals(numbers.iter().flat_map(|z| [z.re, z.im])),
            Data::Raw(bytes) => self.bytes.extend(bytes),
            Data::Text(texts) => texts.iter().map(Text::get).for_each(|text| self.string(text)),
            Data::List(values) => values.iter().try_for_each(|value| self.value(value))?,
            Data::Null | Data::Other => {}
        }
        self.any_attributes(vector.attributes())
    }

    fn cell(&mut self, kind: u8, (name, value): Cell) -> Result<()> {
        self.header(kind, &Attributes::default(), name.is_some());
        if let Some(name) = name {
            self.symbol(name);
        }
        self.value(value)
    }

    fn cells<'v>(&mut self, cells: impl IntoIterator<Item = Cell<'v>>) -> Result<()> {
        cells.into_iter().try_for_each(|cell| self.cell(kind::PAIRLIST, cell))?;
        self.marker(kind::NULL);
        Ok(())
    }

    fn attributes(&mut self, attributes: &Attributes) -> Result<()> {
        for (name, value) in attributes.iter() {
            let compact = if name == sym::ROW_NAMES { compact_row_names(value) } else { None };
            self.cell(kind::PAIRLIST, (Some(name), compact.as_ref().unwrap_or(value)))?;
        }
        self.cells([])
    }

    fn any_attributes(&mut self, attributes: &Attributes) -> Result<()> {
        if attributes.is_empty() { Ok(()) } else { self.attributes(attributes) }
    }

    fn formals(&mut self, formals: &Formals) -> Result<()> {
        self.cells(formals.names.iter().copied().map(Some).zip(&formals.defaults))
    }

    fn call(&mut self, call: &Language) -> Result<()> {
        self.header(kind::CALL, &call.attributes, false);
        self.any_attributes(&call.attributes)?;
        self.value(&call.function)?;
        match (call.name(), &call.arguments[..]) {
            // R wants the parameters as a pairlist, and a place for a reference to the source.
            (Some(sym::FUNCTION), [parameters, body]) => {
                self.marker(kind::PAIRLIST);
                self.formals(&Formals::from_list(&parameters.value)?)?;
                self.cells([(None, &body.value), (None, &Value::Null)])
            }
            (_, arguments) => self.cells(arguments.iter().map(|it| (it.name, &it.value))),
        }
    }

    fn environment(&mut self, env: &Env) -> Result<()> {
        let namespace = env.namespace_name();
        let label = env.label().map(Symbol::name);
        match env.parent() {
            _ if *env == self.session.global => self.marker(kind::GLOBAL),
            _ if *env == self.session.base => self.marker(kind::BASE),
            // R has no package betahat. From its base namespace all that is attached is found.
            _ if matches!(namespace, Some("base" | "betahat")) => self.marker(kind::BASE_NAMESPACE),
            None => self.marker(kind::EMPTY),
            _ if self.refer_to(Shared::Environment(env.address())) => {}
            _ if let Some(name) = namespace => {
                let loaded = self.session.packages.loaded().iter().find(|it| it.name == name);
                let version = loaded.map_or(R_VERSION, |loaded| &loaded.version);
                self.environment_named(kind::NAMESPACE, &[name, version]);
            }
            _ if let Some(name) = label.filter(|label| label.starts_with("package:")) => {
                self.environment_named(kind::PACKAGE, &[name]);
            }
            _ if let Some(apart) = &mut self.apart => {
                let position = apart.iter().position(|known| known == env).unwrap_or_else(|| {
                    apart.push(env.clone());
                    apart.len() - 1
                });
                self.environment_named(kind::STORED_APART, &[&reference_name(position)]);
            }
            Some(parent) => {
                const UNLOCKED: i32 = 0;
                self.integers([kind::ENVIRONMENT.into(), UNLOCKED]);
                self.value(&parent.into())?;
                let binding = |name| Some((name, env.get(name)?));
                let variables: Vec<_> = env.names().into_iter().filter_map(binding).collect();
                self.cells(variables.iter().map(|(name, value)| (Some(*name), value)))?;
                // There is no hash table.
                self.marker(kind::NULL);
                self.attributes(&env.attributes().borrow())?;
            }
        }
        Ok(())
    }

    fn environment_named(&mut self, kind: u8, names: &[&str]) {
        self.integers([kind.into(), 0, names.len() as i32]);
        names.iter().for_each(|name| self.string(Some(name)));
    }

    /// `function(...) name(...)`, which GNU R can call, marked so that we read back the built-in.
    fn stand_in(&self, id: BuiltinId) -> Value {
        let packages = &self.session.packages;
        let mut function = Value::from(id.name);
        let mut mark = id.name.to_string();
        if !packages.is_default(id) {
            let home = packages.home_of(id);
            function = Language::call(sym::NAMESPACE_INTERNAL, [Value::symbol(home), function]);
            mark = format!("{home}::{mark}");
        }
        let body = Language::new(function, vec![Argument::positional(sym::DOTS)]);
        let definition = Definition::new(Formals::new([(sym::DOTS, Value::Missing)]), body.into());
        definition.close_over(&packages.base_namespace).with_attribute(STANDS_FOR, mark)
    }
}

/// R's short form of the row names 1 to n.
fn compact_row_names(row_names: &Value) -> Option<Value> {
    let Value::Integers(numbers) = row_names else { return None };
    let run = numbers.run().filter(|run| run.automatic && run.length > 0)?;
    Some(vec![NA_INTEGER, -(run.length as i32)].into())
}
