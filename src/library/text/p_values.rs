//! `format.pval`.

use super::format::format_from_dots;
use crate::eval::{Builtin, Call};
use crate::print::format::Format;
use crate::print::p_values::spell;
use crate::value::{Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "format.pval(pv, digits = max(1L, getOption(\"digits\") - 2L), eps = .Machine$double.eps, \
     na.form = \"NA\", ..., decimal.mark, small.mark, drop0trailing)",
    format_p_values,
)
.unsupported(&["decimal.mark", "small.mark", "drop0trailing"])
.help("P-values as text. Those below eps are shown as \"< eps\".")
.example("format.pval(c(0.2, 0.00012, 1e-20), digits = 2)")];

fn format_p_values(call: &mut Call) -> Result<Value> {
    let p: Vector<f64> = call.arg("pv")?;
    let usual = call.style().digits.saturating_sub(2);
    let digits = call.given("digits")?.unwrap_or(usual).clamp(1, 22);
    let format = Format { digits, ..format_from_dots(call)? };
    let eps = call.given("eps")?.unwrap_or(f64::EPSILON);
    Ok(Value::texts(spell(&p, &format, eps, &call.arg::<String>("na.form")?)))
}
