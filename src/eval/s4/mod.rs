//! S4 classes and methods. They are kept in R's own form, so that an installed package's serve as
//! they are: a class is the variable `.__C__name`, and a generic's methods are in environments
//! called `.__T__generic:package`, under keys such as `numeric#ANY`.

mod lineage;
mod selection;

pub use lineage::Lineage;
pub use selection::{GROUPS, Signature};

use super::Session;
use crate::value::{Env, Result, Symbol, Value};
use rustc_hash::FxHashMap;

pub const CLASS_PREFIX: &str = ".__C__";
pub const TABLE_PREFIX: &str = ".__T__";

/// Where each definition is. Those of packages are promises until they are needed.
#[derive(Default)]
struct Catalogue {
    classes: FxHashMap<Symbol, Value>,
    tables: FxHashMap<Symbol, Vec<(Env, Symbol)>>,
}

impl Session {
    /// Takes note of the variable `name` of `home`, if it is a class or a table of methods.
    pub fn enter_s4_definition(&mut self, home: &Env, name: Symbol) {
        if let Some(class) = name.name().strip_prefix(CLASS_PREFIX) {
            let definition = home.get(name).unwrap_or_default();
            self.state::<Catalogue>().classes.insert(class.into(), definition);
        } else if let Some(table) = name.name().strip_prefix(TABLE_PREFIX)
            && let Some((generic, _)) = table.rsplit_once(':')
        {
            let tables = self.state::<Catalogue>().tables.entry(generic.into()).or_default();
            tables.retain(|(known, _)| known != home);
            tables.insert(0, (home.clone(), name));
        }
    }

    pub fn forget_s4_class(&mut self, name: Symbol) -> bool {
        self.state::<Catalogue>().classes.remove(&name).is_some()
    }

    pub fn s4_class(&mut self, name: Symbol) -> Result<Option<Value>> {
        let found = self.state::<Catalogue>().classes.get(&name).cloned();
        found.map(|definition| self.force(definition)).transpose()
    }

    /// The definitions that have been made or read so far.
    pub fn s4_classes_at_hand(&mut self) -> Vec<Value> {
        self.state::<Catalogue>().classes.values().filter_map(Value::at_hand).cloned().collect()
    }

    /// The tables of a generic's methods, the latest first.
    pub fn s4_tables(&mut self, generic: Symbol) -> Result<Vec<Env>> {
        let places = self.state::<Catalogue>().tables.get(&generic).cloned().unwrap_or_default();
        let mut tables = Vec::new();
        for (home, name) in places {
            if let Value::Environment(table) = self.force(home.get(name).unwrap_or_default())? {
                tables.push(table);
            }
        }
        Ok(tables)
    }
}
