//! Telling times from other numbers.

use super::Value;

/// Dates, instants and spans are stored as numbers, but do not count as such.
pub fn is_time(x: &Value) -> bool {
    x.is_object() && ["Date", "POSIXt", "POSIXct", "difftime"].iter().any(|class| x.inherits(class))
}
