//! The pairs of files in which a package keeps its objects: `NAME.rdb` holds each one compressed,
//! and `NAME.rdx` says where. So one can be read without the others.

use super::Writer;
use super::read::{read_file, read_stored};
use super::stream::damaged;
use crate::error;
use crate::eval::Session;
use crate::library::io::disk::{cannot_write, reason};
use crate::value::{Argument, Env, Result, Symbol, Value, sym};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Database {
    path: PathBuf,
    /// Held open, so that it still matches the index after the package is installed anew.
    file: File,
    /// 0 for none, 1 for zlib, and more where each object says how it was compressed.
    compression: i32,
    /// A list of the offset and length of each object, by name.
    variables: Value,
    /// The same for the environments, which several objects may share.
    references: Value,
    environments: RefCell<FxHashMap<String, Env>>,
}

impl Database {
    /// The database `name` in `folder`, if there is one.
    pub fn open(session: &mut Session, folder: &Path, name: &str) -> Result<Option<Self>> {
        let path = folder.join(format!("{name}.rdb"));
        let file = match File::open(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|cause| {
                error!("cannot open file '{}': {}", path.display(), reason(&cause))
            })?,
        };
        let index = read_file(&path.with_extension("rdx"), session)?;
        let part = |name| index.field(name).cloned().unwrap_or_default();
        Ok(Some(Self {
            path,
            file,
            compression: part("compressed").first().unwrap_or_default(),
            variables: part("variables"),
            references: part("references"),
            environments: RefCell::default(),
        }))
    }

    /// The names of the objects, in the order of their positions.
    pub fn names(&self) -> Vec<Symbol> {
        let names = self.variables.names().unwrap_or_default();
        names.iter().map(|name| name.as_str().into()).collect()
    }

    pub fn at(&self, session: &mut Session, position: usize) -> Result<Value> {
        self.stored_under(session, &self.variables.element(position).ok_or_else(damaged)?)
    }

    pub fn named(&self, session: &mut Session, name: &str) -> Result<Option<Value>> {
        self.variables.position_of(name).map(|position| self.at(session, position)).transpose()
    }

    pub(super) fn environment(&self, session: &mut Session, name: &str) -> Result<Env> {
        if let Some(known) = self.environments.borrow().get(name) {
            return Ok(known.clone());
        }
        // It is known before it is filled, since its variables may refer to it.
        let env = Env::new(&session.base);
        self.environments.borrow_mut().insert(name.into(), env.clone());
        self.fill(session, name, &env).inspect_err(|_| {
            self.environments.borrow_mut().remove(name);
        })?;
        Ok(env)
    }

    fn fill(&self, session: &mut Session, name: &str, env: &Env) -> Result<()> {
        let key = self.references.field(name).ok_or_else(damaged)?;
        // The record of a source file keeps its lines apart, and nothing here needs them.
        let parts = self.stored_under(session, key.field("eagerKey").unwrap_or(key))?;
        let listed = |part| Argument::from_list(parts.field(part).unwrap_or(&Value::Null));
        if let Some(Value::Environment(parent)) = parts.field("enclos") {
            if parent.ancestry().any(|ancestor| ancestor == *env) {
                return Err(damaged());
            }
            env.set_parent(Some(parent.clone()));
        }
        for Argument { name, value } in listed("bindings")? {
            let is_empty_dots = name == Some(sym::DOTS) && !matches!(value, Value::Dots(_));
            let value = if is_empty_dots { Value::Dots(Rc::default()) } else { value };
            env.set(name.ok_or_else(damaged)?, value);
        }
        for Argument { name, value } in listed("attributes")? {
            env.attributes().borrow_mut().set(name.ok_or_else(damaged)?, value);
        }
        Ok(())
    }

    fn stored_under(&self, session: &mut Session, key: &Value) -> Result<Value> {
        let bytes = self.bytes_under(key).map_err(|_| {
            error!("lazy-load database '{}' is corrupt", self.path.display())
                .hint("install the package again")
        })?;
        read_stored(&bytes, session, self)
    }

    fn bytes_under(&self, key: &Value) -> io::Result<Vec<u8>> {
        let Ok(&[offset, length]) = key.coerce::<f64>().as_deref() else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset as u64))?;
        let mut stored = Vec::new();
        file.take(length as u64).read_to_end(&mut stored)?;
        if self.compression == 0 { Ok(stored) } else { self.unpacked(&stored) }
    }

    fn unpacked(&self, stored: &[u8]) -> io::Result<Vec<u8>> {
        /// The dictionary of xz's usual preset.
        const LZMA_DICTIONARY: u32 = 8 << 20;
        let (length, packed) = stored.split_first_chunk().ok_or(io::ErrorKind::UnexpectedEof)?;
        let length = u32::from_be_bytes(*length);
        let unpacking: Box<dyn Read> = match (self.compression, packed) {
            (1, packed) | (_, [b'1', packed @ ..]) => {
                Box::new(flate2::bufread::ZlibDecoder::new(packed))
            }
            (_, [b'0', plain @ ..]) => Box::new(plain),
            (_, [b'2', packed @ ..]) => Box::new(bzip2::bufread::BzDecoder::new(packed)),
            (_, [b'Z', packed @ ..]) => {
                let dictionary = length.clamp(lzma_rust2::DICT_SIZE_MIN, LZMA_DICTIONARY);
                Box::new(lzma_rust2::Lzma2Reader::new(packed, dictionary, None))
            }
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        let mut plain = Vec::new();
        plain.try_reserve_exact(length as usize)?;
        unpacking.take(length.into()).read_to_end(&mut plain).map(|_| plain)
    }
}

pub(super) fn reference_name(position: usize) -> String {
    format!("env::{}", position + 1)
}

/// The contents and the index of a database that holds `objects`.
pub fn database_of(objects: &[(Symbol, Value)], session: &Session) -> Result<(Vec<u8>, Value)> {
    let mut contents = Vec::new();
    let mut store = |value: &Value, apart: &mut Vec<Env>| -> Result<Value> {
        let plain = Writer::stored(value, apart, session)?;
        let offset = contents.len();
        contents.extend((plain.len() as u32).to_be_bytes());
        let mut packer = flate2::bufread::ZlibEncoder::new(&plain[..], flate2::Compression::fast());
        packer.read_to_end(&mut contents).map_err(cannot_write)?;
        Ok(vec![offset as i32, (contents.len() - offset) as i32].into())
    };
    let mut apart = Vec::new();
    let mut variables = Vec::new();
    for (name, value) in objects {
        variables.push((*name, store(value, &mut apart)?));
    }
    let mut references = Vec::new();
    while let Some(env) = apart.get(references.len()).cloned() {
        references.push((reference_name(references.len()), store(&parts_of(&env), &mut apart)?));
    }
    let index = [
        ("variables", Value::record(variables)),
        ("references", Value::record(references)),
        ("compressed", true.into()),
    ];
    Ok((contents, Value::record(index)))
}

fn parts_of(env: &Env) -> Value {
    let bindings = env.names().into_iter().filter_map(|name| Some((name, env.get(name)?)));
    let attributes = env.attributes().borrow().as_slice().to_vec();
    Value::record([
        ("bindings", Value::record(bindings)),
        ("enclos", env.parent().into()),
        ("attributes", (!attributes.is_empty()).then(|| Value::record(attributes)).into()),
        ("isS4", false.into()),
        ("locked", false.into()),
    ])
}
