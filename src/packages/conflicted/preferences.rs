//! The preferred functions lie in a place of their own, above the packages on the search path.

use crate::eval::{Builtin, Call};
use crate::library::loading::search_path::{PREFERRED, attach_at};
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("conflict_prefer(name, winner, losers = NULL, quiet = FALSE)", |call| {
        let (name, winner): (String, String) = (call.arg("name")?, call.arg("winner")?);
        prefer_one(call, &winner, &name, "quiet")?;
        Ok(Value::Null)
    })
    .inert(&["losers"])
    .invisible()
    .help("Makes a name mean one package's function, whatever else is attached.")
    .example("conflict_prefer(\"select\", \"dplyr\", quiet = TRUE)"),
    Builtin::new("conflicts_prefer(..., .quiet = FALSE)", prefer_each)
        .lazy()
        .invisible()
        .help("Like conflict_prefer, for functions that are written as package::name.")
        .example("conflicts_prefer(dplyr::select, dplyr::filter, .quiet = TRUE)"),
    Builtin::new("conflict_prefer_all(winner, losers = NULL, quiet = FALSE)", |call| {
        let winner: String = call.arg("winner")?;
        let names: Vector<Text> =
            call.invoke("getNamespaceExports", args![winner.as_str()])?.into_vector()?;
        names.iter().try_for_each(|name| prefer(call, &winner, name.as_str()))?;
        Ok(Value::Null)
    })
    .inert(&["losers", "quiet"])
    .invisible()
    .help("Like conflict_prefer, for all the functions of a package.")
    .example("conflict_prefer_all(\"dplyr\")"),
];

fn prefer(call: &mut Call, package: &str, name: &str) -> Result<()> {
    let function = call.invoke("getExportedValue", args![package, name])?;
    let place = match call.session.search_path().into_iter().find(|(own, _)| own == PREFERRED) {
        Some((_, place)) => place,
        None => attach_at(call.session, PREFERRED, 2)?,
    };
    place.set(name, function);
    Ok(())
}

/// `quiet` is the name of the argument that silences it.
fn prefer_one(call: &mut Call, package: &str, name: &str, quiet: &str) -> Result<()> {
    // A preference for a package that is not there settles no conflict, and is no error.
    if call.invoke("requireNamespace", args![package, "quietly" => true])?.is_true() {
        prefer(call, package, name)?;
    }
    if !call.arg::<bool>(quiet)? {
        let news = format!("[conflicted] Will prefer {package}::{name} over any other package.");
        call.invoke("message", args![news])?;
    }
    Ok(())
}

fn prefer_each(call: &mut Call) -> Result<Value> {
    for written in Vec::from_iter(call.raw_dots().map(|arg| arg.expr().clone())) {
        // Each may be followed by a pair of parentheses.
        let called = written.as_language().and_then(|it| it.function.as_call_to("::"));
        let operands = written.as_call_to("::").or(called).into_iter().flat_map(|it| it.operands());
        let [package, name] = Vec::from_iter(operands.filter_map(Value::as_symbol))[..] else {
            bail!("each argument must be written as package::name")
        };
        prefer_one(call, package.name(), name.name(), ".quiet")?;
    }
    Ok(Value::Null)
}
