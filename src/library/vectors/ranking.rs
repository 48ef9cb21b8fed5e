//! Each element's place in sorted order.

use super::sorting::{sortable, without_missing};
use crate::eval::{Builtin, Call};
use crate::value::order::{Direction, order_by, sort_keys};
use crate::value::{DataFrame, Factor, Kind, Logical, NA_REAL, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "rank(x, na.last = TRUE, ties.method = c(\"average\", \"first\", \"last\", \"random\", \
         \"max\", \"min\"))",
        rank,
    )
    .help("Each element's place in sorted order. By default, ties share the average.")
    .example("rank(c(10, 30, 10))"),
    Builtin::new("xtfrm(x)", xtfrm)
        .dispatching()
        .help("Numbers that sort as x does, so that -xtfrm(x) reverses any key.")
        .example("xtfrm(c(\"b\", \"a\"))"),
    Builtin::new("xtfrm.default(x)", xtfrm),
];

fn rank(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let ties = call.choice("ties.method")?;
    let placing = call.value("na.last")?;
    // Code in a function, or that says how to treat ties, ranks the cells on purpose.
    let is_matrix = x.matrix_shape().is_some_and(|(rows, columns)| rows > 1 && columns > 1);
    if is_matrix && call.env == &call.session.global && !call.supplied("ties.method") {
        let x = call.deparsed("x");
        call.advise(&format!(
            "rank() gives each element's place in sorted order; \
             the rank of a matrix is qr({x})$rank"
        ));
    }
    // One row of a data frame is ranked across its columns.
    let is_row = x.inherits("data.frame") && x.row_count() == 1;
    let x = if is_row { call.invoke("unlist", args![x])? } else { x };
    let mut x = sortable(call, &x)?.with_names(x.names());
    let placing = match placing.first::<Logical>() {
        _ if placing.as_str() == Some("keep") => None,
        Some(Logical::Na) => {
            x = without_missing(&x);
            None
        }
        _ => Some(call.arg::<bool>("na.last")?),
    };
    let missing = x.missing_mask();
    let mut keys = vec![sort_keys(
        &x,
        Direction { missing_first: placing == Some(false), ..Direction::default() },
    )?];
    if ties == "random" {
        let present = missing.iter().filter(|missing| !**missing).count();
        let mut draws =
            sort_keys(&call.invoke("runif", args![present])?, Direction::default())?.into_iter();
        keys.push(
            missing
                .iter()
                .map(|&missing| if missing { 0 } else { draws.next().unwrap_or(0) })
                .collect(),
        );
    }
    let (mut ranks, mut below) = (vec![NA_REAL; x.len()], 0.0);
    for tied in order_by(&keys).chunk_by(|&i, &j| keys[0][i] == keys[0][j] && !missing[i]) {
        let count = tied.len() as f64;
        for (earlier, &i) in
            tied.iter().enumerate().filter(|(_, i)| placing.is_some() || !missing[**i])
        {
            ranks[i] = below
                + match ties {
                    "average" => (count + 1.0) / 2.0,
                    "min" => 1.0,
                    "max" => count,
                    "last" => count - earlier as f64,
                    _ => earlier as f64 + 1.0,
                };
        }
        below += count;
    }
    let kind = if ties == "average" { Kind::Real } else { Kind::Integer };
    Ok(Value::from(ranks).coerce_to(kind)?.with_names(x.names()))
}

fn xtfrm(call: &mut Call) -> Result<Value> {
    match call.value("x")? {
        x if Factor::is(&x) => Ok(x.bare()),
        x if x.is_numeric() => Ok(x.unclassed()),
        x if DataFrame::is(&x) => bail!("cannot xtfrm data frames"),
        x => Ok(call.invoke("rank", args![x.unclassed(), "keep", "min"])?.bare()),
    }
}
