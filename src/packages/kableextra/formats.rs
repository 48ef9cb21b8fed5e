//! Choosing a style's work by the format of its table.

use super::latex::Latex;
use super::markup::Markup;
use crate::eval::Call;
use crate::packages::knitr::kable::{Format, as_html};
use crate::value::{Result, Value};

type Change<Table> = fn(&mut Call, &mut Table) -> Result<()>;

/// Changes the table that is the call's first argument.
pub fn restyle(call: &mut Call, in_html: Change<Markup>, in_latex: Change<Latex>) -> Result<Value> {
    // Styles for both formats come in one call, and each format passes over the other's.
    call.all_args();
    let input = call.value(call.signature.names[0])?;
    if Format::of(&input)? == Format::Latex {
        let mut table = Latex::of(&input)?;
        return in_latex(call, &mut table).map(|()| table.into_value());
    }
    let Some(mut table) = as_html(&input)?.map(Markup) else {
        call.warn(
            "kableExtra styles only tables in HTML or LaTeX: give kable() one of those formats",
        )?;
        return Ok(input);
    };
    in_html(call, &mut table).map(|()| table.into_value())
}
