//! Running code: the compiler, the register machine, calls, S3 dispatch and conditions.

mod arguments;
mod builtin;
mod call;
mod call_site;
mod chain;
mod closure;
mod code;
mod compile;
mod compile_assignment;
mod compile_control;
pub mod conditions;
mod console;
mod convert;
pub mod dispatch;
mod machine;
mod operators;
mod replace;
mod scalars;
mod services;
mod session;
mod unknown;
mod variables;

pub use arguments::{match_arguments, matched_call};
pub use builtin::{Builtin, Visibility};
pub use call::Call;
pub use call_site::dots_in;
pub use chain::multiply;
pub use closure::Frame;
pub use compile::literal;
pub use console::{Console, Diversion};
pub use convert::{FromValue, describe};
pub use operators::condition_operand;
pub use services::{Callback, choose, spelled};
pub use session::Session;
