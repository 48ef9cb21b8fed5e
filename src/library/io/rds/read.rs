//! Rebuilding a saved value. Nothing in the file is evaluated.

use super::stream::{Stream, damaged};
use super::{Database, HAS_ATTRIBUTES, HAS_TAG, LATIN_1, STANDS_FOR, kind};
use crate::eval::Session;
use crate::library::io::compression::unpacked;
use crate::library::io::disk::{self, cannot_open};
use crate::system::{interrupt, memory, with_stack};
use crate::value::{
    Arg, Argument, Complex, Definition, Element, Env, Error, Formals, Language, Logical, Promise,
    Result, Run, Symbol, Text, Value, Vector, sym,
};
use crate::{args, bail, error};
use rustc_hash::FxHashMap;
use std::path::Path;
use std::rc::Rc;

/// How deeply the values in a file may nest.
const DEEPEST: usize = 10_000;

/// The value in `bytes`, which are not compressed.
pub fn read(bytes: &[u8], session: &mut Session) -> Result<Value> {
    Reader::new(bytes, session)?.value()
}

/// Like [`read`], with how many bytes the value took, since others may follow it.
pub fn read_leading(bytes: &[u8], session: &mut Session) -> Result<(Value, usize)> {
    let mut reader = Reader::new(bytes, session)?;
    Ok((reader.value()?, bytes.len() - reader.stream.unread()))
}

/// The value in a file of a package.
pub fn read_file(path: &Path, session: &mut Session) -> Result<Value> {
    let bytes = disk::read_file(path).and_then(unpacked);
    read(&bytes.map_err(|cause| Error::new(cannot_open(&path.to_string_lossy(), &cause)))?, session)
}

/// Like [`read`], for a value whose environments `database` keeps apart.
pub fn read_stored(bytes: &[u8], session: &mut Session, database: &Database) -> Result<Value> {
    Reader { database: Some(database), ..Reader::new(bytes, session)? }.binding()
}

struct Reader<'a> {
    stream: Stream<'a>,
    session: &'a mut Session,
    database: Option<&'a Database>,
    /// The symbols and environments so far, which later items refer to by position.
    seen: Vec<Value>,
    shared_code: FxHashMap<i32, Value>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8], session: &'a mut Session) -> Result<Self> {
        let stream = Stream::new(bytes)?;
        Ok(Self {
            stream,
            session,
            database: None,
            seen: vec![],
            shared_code: FxHashMap::default(),
            depth: 0,
        })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            bail!("the file nests values more than {DEEPEST} deep");
        }
        interrupt::poll()?;
        self.depth += 1;
        let result = with_stack(|| read(self));
        self.depth -= 1;
        result
    }

    /// An item that may be a promise, as a variable's value may.
    fn binding(&mut self) -> Result<Value> {
        let header = self.stream.integer()?;
        self.nested(|reader| reader.item(header))
    }

    fn value(&mut self) -> Result<Value> {
        self.binding().and_then(without_promise)
    }

    fn values(&mut self) -> Result<Vec<Value>> {
        // A package keeps the variables of its environments in lists, and its code may run.
        let element = if self.database.is_some() { Self::binding } else { Self::value };
        (0..self.stream.length()?).map(|_| element(self)).collect()
    }

    fn item(&mut self, header: i32) -> Result<Value> {
        let base = &self.session.base;
        let value: Value = match header as u8 {
            kind::NULL => return Ok(Value::Null),
            kind::MISSING | kind::UNBOUND => return Ok(Value::Missing),
            kind::GLOBAL => return Ok(self.session.global.clone().into()),
            kind::BASE => return Ok(base.clone().into()),
            kind::BASE_NAMESPACE => return Ok(self.session.packages.base_namespace.clone().into()),
            kind::EMPTY => return Ok(base.parent().into()),
            kind::REFERENCE => return self.reference(header),
            kind::SYMBOL => {
                let name = Value::symbol(self.string()?.as_str());
                return Ok(self.remember(name));
            }
            kind @ (kind::PACKAGE | kind::NAMESPACE | kind::STORED_APART) => {
                let env = self.named_environment(kind)?;
                return Ok(self.remember(env.into()));
            }
            kind::ENVIRONMENT => return self.environment(),
            kind::PAIRLIST | kind::CALL | kind::DOTS => return self.pairlist(header),
            kind::CLOSURE => return self.closure(header),
            kind::PROMISE => return self.promise(header),
            kind::COMPACT => {
                let value = expanded(&self.value()?, &self.value()?)?;
                return with_attributes(value, self.next_cells()?);
            }
            kind::LOGICAL => {
                self.stream.integers()?.into_iter().map(Logical::from_integer).collect()
            }
            kind::INTEGER => self.stream.integers()?.into(),
            kind::REAL => self.stream.reals(1)?.into(),
            kind::TEXT => self.strings()?.into(),
            kind::LIST => self.values()?.into(),
            kind::EXPRESSIONS => Value::Expressions(self.values()?.into()),
            kind::SPECIAL | kind::PRIMITIVE => {
                let name = self.stream.string()?.ok_or_else(damaged)?;
                self.builtin(&String::from_utf8_lossy(&name))?
            }
            kind::BYTE_CODE => {
                self.stream.integer()?;
                let outer = std::mem::take(&mut self.shared_code);
                let source = self.byte_code()?;
                self.shared_code = outer;
                source
            }
            // An address means nothing outside the process that saved it.
            kind::POINTER | kind::WEAK_REFERENCE => {
                self.remember(Value::Null);
                if header as u8 == kind::POINTER {
                    _ = (self.value()?, self.value()?);
                }
                return self.attributes(header).map(|_| Value::Null);
            }
            kind::COMPLEX => {
                let parts = self.stream.reals(2)?;
                parts.chunks_exact(2).map(|z| Complex::new(z[0], z[1])).collect()
            }
            kind::RAW => self.stream.bytes()?.into(),
            kind::S4 => Value::list([]),
            _ => return Err(damaged()),
        };
        with_attributes(value, self.attributes(header)?)
    }

    fn remember(&mut self, value: Value) -> Value {
        self.seen.push(value.clone());
        value
    }

    fn reference(&mut self, header: i32) -> Result<Value> {
        let position = match header as u32 >> 8 {
            0 => self.stream.integer()? as usize,
            packed => packed as usize,
        };
        self.seen.get(position.wrapping_sub(1)).cloned().ok_or_else(damaged)
    }

    fn string(&mut self) -> Result<Text> {
        let header = self.stream.integer()?;
        if header as u8 != kind::STRING {
            return Err(damaged());
        }
        let Some(bytes) = self.stream.string()? else { return Ok(Text::NA) };
        // A string with no mark is in the encoding of the machine that saved it.
        Ok(match str::from_utf8(&bytes) {
            Ok(text) if header & LATIN_1 == 0 => text.into(),
            _ => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&bytes).0.as_ref().into(),
        })
    }

    fn strings(&mut self) -> Result<Vec<Text>> {
        (0..self.stream.length()?).map(|_| self.string()).collect()
    }

    /// An environment that the file names and does not hold.
    fn named_environment(&mut self, kind: u8) -> Result<Env> {
        self.stream.integer()?;
        let name = self.strings()?.into_iter().next().ok_or_else(damaged)?;
        let global = self.session.global.clone();
        match kind {
            kind::STORED_APART => {
                self.database.ok_or_else(damaged)?.environment(self.session, name.as_str())
            }
            kind::PACKAGE => {
                let mut path = self.session.search_path().into_iter();
                Ok(path.find(|(place, _)| place == name.as_str()).map_or(global, |(_, env)| env))
            }
            _ => self.namespace(name),
        }
    }

    /// As in R, a value outlives its package, since most of it is of use without.
    fn namespace(&mut self, name: Text) -> Result<Env> {
        let global = self.session.global.clone();
        let found = self.session.invoke(".savedNamespace", args![name.clone()], &global)?;
        if let Value::Environment(env) = found {
            return Ok(env);
        } else if self.database.is_none() {
            let warning =
                format!("namespace ‘{name}’ is not available and has been replaced by .GlobalEnv");
            self.session.warn(warning, &Value::Null)?;
        }
        Ok(global)
    }

    fn builtin(&mut self, name: &str) -> Result<Value> {
        let found = self.session.builtin_named(name).ok();
        let found = found.or_else(|| self.session.packages.method(Symbol::new(name)));
        found.filter(Value::is_function).ok_or_else(|| {
            error!("the file holds R's function {name}, which betahat does not have")
        })
    }

    fn attributes(&mut self, header: i32) -> Result<Vec<Argument>> {
        if header & HAS_ATTRIBUTES == 0 { Ok(Vec::new()) } else { self.next_cells() }
    }

    fn next_cells(&mut self) -> Result<Vec<Argument>> {
        let header = self.stream.integer()?;
        self.nested(|reader| reader.cells(header))
    }

    /// The cells of a pairlist. An end that is not NULL counts as one more.
    fn cells(&mut self, mut header: i32) -> Result<Vec<Argument>> {
        let mut cells = Vec::new();
        while matches!(header as u8, kind::PAIRLIST | kind::CALL | kind::DOTS) {
            self.attributes(header)?;
            let name = if header & HAS_TAG == 0 { None } else { self.value()?.as_symbol() };
            cells.push(Argument { name, value: self.binding()? });
            header = self.stream.integer()?;
        }
        cells.extend(self.item(header)?.non_null().map(Argument::positional));
        Ok(cells)
    }

    fn pairlist(&mut self, header: i32) -> Result<Value> {
        let attributes = self.attributes(header)?;
        let cells = self.cells(header & !HAS_ATTRIBUTES)?;
        if header as u8 == kind::DOTS {
            let args = cells.into_iter().map(|cell| Arg::new(cell.name, cell.value));
            return Ok(Value::Dots(Rc::new(args.collect())));
        }
        with_attributes(assembled(cells, header as u8 == kind::CALL)?, attributes)
    }

    fn environment(&mut self) -> Result<Value> {
        let _is_locked = self.stream.integer()?;
        let env = Env::new(&self.session.base);
        self.remember(env.clone().into());
        match self.value()? {
            Value::Environment(parent) if parent.ancestry().all(|ancestor| ancestor != env) => {
                env.set_parent(Some(parent));
            }
            Value::Null => {}
            _ => return Err(damaged()),
        }
        let mut variables = self.next_cells()?;
        // A hashed environment keeps its variables in a list of pairlists.
        if self.stream.integer()? as u8 == kind::LIST {
            for _ in 0..self.stream.length()? {
                variables.extend(self.next_cells()?);
            }
        }
        for Argument { name, value } in variables {
            let name = name.ok_or_else(damaged)?;
            let is_empty_dots = name == sym::DOTS && !matches!(value, Value::Dots(_));
            env.set(name, if is_empty_dots { Value::Dots(Rc::default()) } else { value });
        }
        with_attributes(env.into(), self.next_cells()?)
    }

    /// The environment of a closure or a promise.
    fn enclosure(&mut self, header: i32) -> Result<Option<Env>> {
        match if header & HAS_TAG == 0 { Value::Null } else { self.value()? } {
            Value::Environment(env) => Ok(Some(env)),
            Value::Null => Ok(None),
            _ => Err(damaged()),
        }
    }

    fn closure(&mut self, header: i32) -> Result<Value> {
        let attributes = self.attributes(header)?;
        let env = self.enclosure(header)?.unwrap_or_else(|| self.session.base.clone());
        let definition = Definition::new(Formals::from_list(&self.value()?)?, self.value()?);
        let closure = with_attributes(definition.close_over(&env), attributes)?;
        let builtin =
            closure.attribute(STANDS_FOR).and_then(|name| self.builtin(name.as_str()?).ok());
        Ok(builtin.unwrap_or(closure))
    }

    fn promise(&mut self, header: i32) -> Result<Value> {
        self.attributes(header)?;
        let env = self.enclosure(header)?;
        let value = self.value()?;
        let code = self.binding()?;
        Ok(match (env, code) {
            (_, passed_on @ Value::Promise(_)) if value.is_missing() => passed_on,
            (_, Value::Promise(_)) => value,
            (Some(env), code) if value.is_missing() => Promise::new(code, None, &env).into(),
            _ if value.is_missing() => return Err(damaged()),
            (_, code) => Promise::kept(code, value).into(),
        })
    }

    /// The source of compiled code, which is its first constant.
    fn byte_code(&mut self) -> Result<Value> {
        let _instructions = self.value()?;
        let mut source = None;
        for _ in 0..self.stream.length()? {
            source.get_or_insert(self.constant()?);
        }
        source.ok_or_else(damaged)
    }

    fn constant(&mut self) -> Result<Value> {
        let kind = self.stream.integer()? as u8;
        self.constant_of(kind)
    }

    /// The cells of a pairlist among the constants of compiled code.
    fn constant_cells(&mut self) -> Result<Vec<Argument>> {
        let mut cells = Vec::new();
        loop {
            cells.push(Argument { name: self.value()?.as_symbol(), value: self.constant()? });
            let kind = self.stream.integer()? as u8;
            if kind != kind::PAIRLIST {
                // In a call that `|>` made, the arguments are themselves marked as a call.
                let rest = self.constant_of(kind)?;
                let rest = rest.as_language().map_or(rest.clone(), |call| call.to_list());
                cells.extend(Argument::from_list(&rest)?);
                return Ok(cells);
            }
        }
    }

    fn constant_of(&mut self, kind: u8) -> Result<Value> {
        self.nested(|reader| match kind {
            kind::BYTE_CODE => reader.byte_code(),
            kind::SHARED_CODE => {
                let wanted = reader.stream.integer()?;
                reader.shared_code.get(&wanted).cloned().ok_or_else(damaged)
            }
            kind::SHARED_CODE_DEFINITION => {
                let (label, code) = (reader.stream.integer()?, reader.constant()?);
                reader.shared_code.insert(label, code.clone());
                Ok(code)
            }
            kind::CALL
            | kind::PAIRLIST
            | kind::CALL_WITH_ATTRIBUTES
            | kind::PAIRLIST_WITH_ATTRIBUTES => {
                let has_attributes = kind >= kind::PAIRLIST_WITH_ATTRIBUTES;
                let attributes = if has_attributes { reader.next_cells()? } else { Vec::new() };
                let cells = reader.constant_cells()?;
                let is_call = matches!(kind, kind::CALL | kind::CALL_WITH_ATTRIBUTES);
                with_attributes(assembled(cells, is_call)?, attributes)
            }
            _ => reader.value(),
        })
    }
}

/// Anywhere but in an environment, a promise would run its code when the value is first looked at.
fn without_promise(value: Value) -> Result<Value> {
    match value {
        Value::Promise(promise) => promise.value.get().cloned().ok_or_else(|| {
            error!("the file holds code that would run when it is used, so it was not loaded")
        }),
        Value::Dots(_) => Err(damaged()),
        value => Ok(value),
    }
}

/// A call or a list from the cells of a pairlist.
fn assembled(mut cells: Vec<Argument>, is_call: bool) -> Result<Value> {
    for cell in &mut cells {
        cell.value = without_promise(std::mem::take(&mut cell.value))?;
    }
    if !is_call || cells.is_empty() {
        return Ok(Argument::to_list(&cells).into_pairlist());
    }
    let mut call = Language::new(cells.remove(0).value, cells);
    if call.name() == Some(sym::FUNCTION) {
        // After the parameters and the body comes a reference to the source.
        call.arguments.truncate(2);
    }
    Ok(call.into())
}

/// Attributes are checked as a user's are, so a damaged file cannot give a misshapen value.
fn with_attributes(mut value: Value, attributes: Vec<Argument>) -> Result<Value> {
    for attribute in attributes {
        let name = attribute.name.ok_or_else(damaged)?;
        if !["srcref", "srcfile", "wholeSrcref"].contains(&name.name()) {
            value.set_attribute(name, without_promise(attribute.value)?)?;
        }
    }
    Ok(value)
}

/// The vector that one of R's compact forms stands for.
fn expanded(class: &Value, state: &Value) -> Result<Value> {
    let class = class.element(0).and_then(|name| name.as_symbol()).ok_or_else(damaged)?.name();
    let wrapped = || state.element(0).map(Value::bare).ok_or_else(damaged);
    match (class, state.elements::<f64>()) {
        ("compact_intseq" | "compact_realseq", Some(&[length, first, step])) => {
            let last = first + step * (length - 1.0);
            let fits = |x: f64| x.abs() <= f64::from(i32::MAX);
            if length < 0.0 || step.abs() != 1.0 || ![length, first, last].into_iter().all(fits) {
                return Err(damaged());
            }
            memory::room_for::<f64>(length as usize)?;
            let run =
                Run { first: first as i32, descending: step < 0.0, ..Run::up_to(length as usize) };
            Ok(match class {
                "compact_intseq" => Value::Integers(Vector::from_run(run)),
                _ => Value::Reals(Vector::from_run(run)),
            })
        }
        ("deferred_string", _) => Ok(wrapped()?.into_vector::<Text>()?.into()),
        _ if class.starts_with("wrap_") => wrapped(),
        _ => bail!("the file holds a vector of class {class}, which only its own package can read"),
    }
}
