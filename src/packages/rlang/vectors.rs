//! Making vectors of one type, and the missing value of each.

use super::dynamic_dots;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Argument, Kind, NA_INTEGER, NA_REAL, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("lgl(...)", |call| joined(call, Kind::Logical))
        .lazy()
        .help("Like c, but always logical.")
        .example("lgl(TRUE, !!!list(NA))"),
    Builtin::new("int(...)", |call| joined(call, Kind::Integer))
        .lazy()
        .help("Like c, but always integer.")
        .example("int(1, 2)"),
    Builtin::new("dbl(...)", |call| joined(call, Kind::Real))
        .lazy()
        .help("Like c, but always double.")
        .example("dbl(1L, 2L)"),
    Builtin::new("chr(...)", |call| joined(call, Kind::Text))
        .lazy()
        .help("Like c, but always character.")
        .example("chr()"),
    Builtin::constant("na_lgl", |_| Ok(Value::NA)).help("The logical NA."),
    Builtin::constant("na_int", |_| Ok(NA_INTEGER.into())).help("The integer NA."),
    Builtin::constant("na_dbl", |_| Ok(NA_REAL.into())).help("The double NA."),
    Builtin::constant("na_chr", |_| Ok(Text::NA.into())).help("The character NA."),
    Builtin::new("zap()", |_| Ok(zap()))
        .help("A value that stands for removing an element or an argument.")
        .example("is_zap(zap())"),
    Builtin::new("rep_named(names, x)", |call| {
        let names: Vector<Text> = call.arg("names")?;
        Ok(call.value("x")?.recycle(names.len())?.with_names(Some(names)))
    })
    .help("Repeats a value, once for each name.")
    .example("rep_named(c(\"a\", \"b\"), 0)"),
    Builtin::new("%|%(x, y)", |call| {
        let (x, y) = (call.value("x")?, call.value("y")?);
        let are_missing = call.invoke("is.na", args![&x])?;
        let stand_ins = call.invoke("[", args![y.recycle(x.len())?, &are_missing])?;
        call.invoke("[<-", args![x, are_missing, stand_ins])
    })
    .help("The left side, with the right in place of its missing values.")
    .example("c(1, NA) %|% 0"),
    Builtin::new("inherits_any(x, class)", |call| Ok(inheritance(call)?.contains(&true).into()))
        .help("Whether a value has any of some classes.")
        .example("inherits_any(cars, c(\"list\", \"data.frame\"))"),
    Builtin::new(
        "inherits_all(x, class)",
        |call| Ok((!inheritance(call)?.contains(&false)).into()),
    )
    .help("Whether a value has all of some classes.")
    .example("inherits_all(cars, c(\"list\", \"data.frame\"))"),
];

pub fn zap() -> Value {
    Value::list([]).with_class(&["rlang_zap"])
}

fn joined(call: &mut Call, kind: Kind) -> Result<Value> {
    let parts = Argument::to_list(&dynamic_dots(call)?);
    let all = call.invoke("unlist", args![parts])?;
    Ok(all.clone().coerce_to(kind)?.with_names(all.names()))
}

fn inheritance(call: &mut Call) -> Result<Vec<bool>> {
    let (own, wanted) = (call.value("x")?.class(), call.arg::<Vector<Text>>("class")?);
    Ok(wanted.iter().map(|class| own.contains(class)).collect())
}
