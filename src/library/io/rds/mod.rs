//! R's own file format for values, as the "R Internals" manual describes it.

mod database;
mod read;
mod stream;
mod write;

crate::builtin_modules! {}

pub use database::{Database, database_of};
pub use read::{read, read_file, read_leading};
pub use write::Writer;

/// The low byte of an item's header.
mod kind {
    pub const SYMBOL: u8 = 1;
    pub const PAIRLIST: u8 = 2;
    pub const CLOSURE: u8 = 3;
    pub const ENVIRONMENT: u8 = 4;
    pub const PROMISE: u8 = 5;
    pub const CALL: u8 = 6;
    pub const SPECIAL: u8 = 7;
    pub const PRIMITIVE: u8 = 8;
    pub const STRING: u8 = 9;
    pub const LOGICAL: u8 = 10;
    pub const INTEGER: u8 = 13;
    pub const REAL: u8 = 14;
    pub const COMPLEX: u8 = 15;
    pub const TEXT: u8 = 16;
    pub const DOTS: u8 = 17;
    pub const LIST: u8 = 19;
    pub const EXPRESSIONS: u8 = 20;
    pub const BYTE_CODE: u8 = 21;
    pub const POINTER: u8 = 22;
    pub const WEAK_REFERENCE: u8 = 23;
    pub const RAW: u8 = 24;
    pub const S4: u8 = 25;
    pub const COMPACT: u8 = 238;
    pub const PAIRLIST_WITH_ATTRIBUTES: u8 = 239;
    pub const CALL_WITH_ATTRIBUTES: u8 = 240;
    pub const BASE: u8 = 241;
    pub const EMPTY: u8 = 242;
    pub const SHARED_CODE: u8 = 243;
    pub const SHARED_CODE_DEFINITION: u8 = 244;
    pub const STORED_APART: u8 = 247;
    pub const PACKAGE: u8 = 248;
    pub const NAMESPACE: u8 = 249;
    pub const BASE_NAMESPACE: u8 = 250;
    pub const MISSING: u8 = 251;
    pub const UNBOUND: u8 = 252;
    pub const GLOBAL: u8 = 253;
    pub const NULL: u8 = 254;
    pub const REFERENCE: u8 = 255;
}

const HAS_ATTRIBUTES: i32 = 1 << 9;
const HAS_TAG: i32 = 1 << 10;
const LATIN_1: i32 = 1 << 14;

/// The attribute that names the built-in for which a saved closure stands.
const STANDS_FOR: &str = "betahat.builtin";
