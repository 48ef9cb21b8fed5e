//! The call that opens the printed form of a fit or of its summary.

use crate::print::deparse::Deparser;
use crate::value::Value;

/// A fit's call, over as many lines as R gives it.
pub fn call_text(fit: &Value) -> String {
    Deparser::default().lines(fit.field("call").unwrap_or(&Value::Null)).join("\n")
}

/// "Call:", and the call on the lines below it.
pub fn heading(fit: &Value) -> String {
    heading_with_gap(fit, "\n")
}

/// The same, for a report that puts something else between the two.
pub fn heading_with_gap(fit: &Value, gap: &str) -> String {
    format!("Call:{gap}{}\n", call_text(fit))
}
