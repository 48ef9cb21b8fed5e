//! What a package's NAMESPACE file asks for, as `Meta/nsInfo.rds` keeps it.

use crate::eval::Session;
use crate::library::io::rds;
use crate::value::{Result, Symbol, Text, Value};
use std::path::Path;

#[derive(Default)]
pub struct Directives {
    pub imports: Vec<Import>,
    pub exports: Vec<Symbol>,
    /// Regular expressions for further names to export.
    pub patterns: Vec<Text>,
    pub methods: Vec<Method>,
}

pub struct Import {
    pub package: Symbol,
    pub names: Imported,
}

pub enum Imported {
    AllBut(Vec<Symbol>),
    Only(Vec<Symbol>),
}

pub struct Method {
    pub generic: Text,
    pub class: Text,
    /// The function that serves, if that is not named after the generic and the class.
    pub function: Option<Symbol>,
}

impl Method {
    pub fn full_name(&self) -> Symbol {
        Symbol::new(&format!("{}.{}", self.generic, self.class))
    }
}

fn symbols(names: Option<&Value>) -> Vec<Symbol> {
    let names = names.and_then(Value::elements::<Text>).unwrap_or_default();
    names.iter().filter_map(Text::as_name).collect()
}

impl Import {
    fn from_value(entry: &Value) -> Option<Self> {
        let parts = entry.elements::<Value>().unwrap_or(std::slice::from_ref(entry));
        let names = match (entry.field("except"), parts.get(1)) {
            (None, listed @ Some(_)) => Imported::Only(symbols(listed)),
            (excepted, _) => Imported::AllBut(symbols(excepted)),
        };
        Some(Self { package: parts.first()?.as_symbol()?, names })
    }
}

impl Directives {
    /// Those of the package that is installed in `folder`.
    pub fn of(session: &mut Session, folder: &Path) -> Result<Self> {
        let path = folder.join("Meta/nsInfo.rds");
        if !path.exists() {
            return Ok(Self::default());
        }
        rds::read_file(&path, session).map(|stored| Self::from_value(&stored))
    }

    pub fn from_value(stored: &Value) -> Self {
        let texts = |name| stored.field(name).and_then(Value::elements::<Text>).unwrap_or_default();
        let imports = stored.field("imports").and_then(Value::elements::<Value>);
        // A row for each method. In a fourth column is the generic's package, which the registry
        // does not need: so a method need not wait for that package to be loaded.
        let table = texts("S3methods");
        let shape = stored.field("S3methods").and_then(Value::matrix_shape);
        let rows = shape.filter(|(_, columns)| *columns >= 3).map_or(0, |(rows, _)| rows);
        let method = |row: usize| Method {
            generic: table[row].clone(),
            class: table[rows + row].clone(),
            function: table[2 * rows + row].get().map(Symbol::new),
        };
        Self {
            imports: imports.unwrap_or_default().iter().filter_map(Import::from_value).collect(),
            exports: [symbols(stored.field("exports")), symbols(stored.field("exportMethods"))]
                .concat(),
            patterns: texts("exportPatterns").to_vec(),
            methods: (0..rows).map(method).collect(),
        }
    }
}
