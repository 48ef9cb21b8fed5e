//! `str` of a tibble, and of a list whose elements have one type.

use super::types::{bare_label, size_label};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Arg, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("str.tbl_df(object, ..., nest.lev = 0, indent.str = \" \")", |call| {
        let x = call.value("object")?;
        let classes = Vec::from_iter(x.class().iter().map(Text::to_string)).join("/");
        let blank = if call.arg::<usize>("nest.lev")? > 0 { " " } else { "" };
        call.write(&format!("{blank}{} [{}] (S3: {classes})\n", bare_label(&x), size_label(&x)))?;
        components(call, x.unclassed().with_attribute(sym::ROW_NAMES, Value::Null))
    })
    .invisible(),
    Builtin::new("str.vctrs_list_of(object, ..., nest.lev = 0, indent.str = \" \")", |call| {
        let (x, indent): (Value, String) = (call.value("object")?, call.arg("indent.str")?);
        call.write(&format!(" {} [1:{}] \n", bare_label(&x), x.len()))?;
        components(call, x.clone().bare())?;
        call.write(&format!("{indent}@ ptype:"))?;
        call.invoke(
            "str",
            args![x.attribute("ptype"), "nest.lev" => 1, "indent.str" => indent + " .."],
        )
    })
    .invisible(),
];

fn components(call: &mut Call, list: Value) -> Result<Value> {
    let mut args = args![list, "no.list" => true];
    for name in ["nest.lev", "indent.str"] {
        args.push(Arg::named(name, call.value(name)?));
    }
    args.extend(call.raw_dots().cloned());
    call.invoke("str.default", args)
}
