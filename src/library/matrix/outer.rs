//! Every element of one array with every element of another.

use super::building::as_array;
use super::dimensions::array_argument;
use super::transposing::permuted;
use crate::eval::{Builtin, Call};
use crate::system::memory::filled;
use crate::system::threads::for_each_band;
use crate::value::{Dimnames, Result, Text, Value, Vector, sym};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("outer(X, Y, FUN = \"*\", ...)", outer)
        .help("A table of FUN, by default the product, for every pair of elements.")
        .example("outer(1:3, 1:2, \"+\")"),
    Builtin::new("%o%(X, Y)", outer).help("The outer product.").example("1:2 %o% 1:3"),
    Builtin::new("kronecker(X, Y, FUN = \"*\", make.dimnames = FALSE, ...)", kronecker)
        .inert(&["make.dimnames"])
        .help("The Kronecker product: each element of X becomes a block, itself times Y.")
        .example("kronecker(diag(2), matrix(1, 2, 2))"),
    Builtin::new("%x%(X, Y)", kronecker)
        .help("The Kronecker product.")
        .example("diag(2) %x% c(1, 1)"),
];

fn operands(call: &mut Call) -> Result<[Value; 2]> {
    Ok([array_argument(call, "X")?, array_argument(call, "Y")?])
}

/// The function of each pair, with `x` varying fastest.
fn all_pairs(call: &mut Call, x: &Value, y: &Value) -> Result<Value> {
    let is_product = !call.has_parameter("FUN") || call.value("FUN")?.as_str() == Some("*");
    if is_product {
        if call.raw_dots().next().is_some() {
            bail!("using ... with FUN = \"*\" is an error");
        }
        return products(x, y);
    }
    let (function, length) = (call.function("FUN")?, x.len() * y.len());
    let mut args = args![
        call.invoke("rep", args![x, "times" => y.len()])?,
        call.invoke("rep", args![y, "each" => x.len()])?
    ];
    args.extend(call.raw_dots().cloned());
    let pairs = call.apply(&function, args)?;
    if pairs.len() != length {
        return Err(error!(
            "dims [product {length}] do not match the length of object [{}]",
            pairs.len()
        )
        .hint(
            "FUN is called once, on two long vectors, and must give a result for each pair; \
             Vectorize() can make it so",
        ));
    }
    let kept = pairs.attributes().without(&[sym::NAMES, sym::DIM, sym::DIMNAMES]);
    Ok(pairs.with_attributes(kept))
}

fn products(x: &Value, y: &Value) -> Result<Value> {
    if !x.is_number_like() || !y.is_number_like() {
        bail!("requires numeric/complex matrix/vector arguments");
    }
    let (x, y) = (&x.coerce::<f64>()?[..], &y.coerce::<f64>()?[..]);
    let mut products = filled(x.len() * y.len(), 0.0)?;
    for_each_band(&mut products, x.len(), 1, &|first, band| {
        for (column, b) in band.chunks_mut(x.len().max(1)).zip(&y[first..]) {
            column.iter_mut().zip(x).for_each(|(product, a)| *product = a * b);
        }
    });
    Ok(products.into())
}

/// The extents and labels of an array or a vector, made up to `rank` dimensions.
fn shape(x: &Value, rank: usize) -> Result<(Vec<usize>, Dimnames)> {
    let x = as_array(if x.is_null() { Value::list([]) } else { x.clone() })?;
    let mut extents = x.extents().unwrap_or_default();
    extents.resize(rank.max(extents.len()), 1);
    let dimnames = x.dimnames().pick(&Vec::from_iter(0..extents.len()));
    Ok((extents, dimnames))
}

fn outer(call: &mut Call) -> Result<Value> {
    let [x, y] = operands(call)?;
    let pairs = all_pairs(call, &x, &y)?;
    let ((x_extents, x_names), (y_extents, y_names)) = (shape(&x, 1)?, shape(&y, 1)?);
    let titles_of = |names: &Dimnames| {
        names
            .titles
            .as_deref()
            .map_or_else(|| vec![Text::default(); names.labels.len()], <[Text]>::to_vec)
    };
    let titles = (x_names.titles.is_some() || y_names.titles.is_some())
        .then(|| [titles_of(&x_names), titles_of(&y_names)].concat().into());
    let labels = [x_names.labels, y_names.labels].concat();
    Ok(pairs.with_dim(&[x_extents, y_extents].concat()).with_dimnames(Dimnames { labels, titles }))
}

fn kronecker(call: &mut Call) -> Result<Value> {
    let [x, y] = operands(call)?;
    let rank = x.dim().into_iter().chain(y.dim()).map(<[i32]>::len).fold(1, usize::max);
    let ((x_extents, x_names), (y_extents, y_names)) = (shape(&x, rank)?, shape(&y, rank)?);
    let pairs = all_pairs(call, &x, &y)?.with_dim(&[&x_extents[..], &y_extents].concat());
    // Along each dimension, the position within a block varies faster than the block.
    let interleaved: Vec<usize> = (0..rank).flat_map(|d| [rank + d, d]).collect();
    let extents: Vec<usize> = x_extents.iter().zip(&y_extents).map(|(a, b)| a * b).collect();
    let mut blocks = permuted(&pairs, &interleaved)?.bare();
    blocks.set_attribute(sym::DIM, extents.iter().map(|&extent| extent as f64).collect())?;
    let is_labelled = x_names.labels.iter().chain(&y_names.labels).any(Option::is_some);
    if !is_labelled || !call.has_parameter("make.dimnames") || !call.arg("make.dimnames")? {
        return Ok(blocks);
    }
    let label = |names: &Dimnames, d: usize, i: usize| {
        names.along(d).and_then(|labels| labels.at(i)).unwrap_or_default()
    };
    let joined = |d: usize| -> Option<Vector<Text>> {
        let both = |i| {
            format!(
                "{}:{}",
                label(&x_names, d, i / y_extents[d]),
                label(&y_names, d, i % y_extents[d])
            )
            .into()
        };
        Some((0..extents[d]).map(both).collect())
    };
    Ok(blocks.with_dimnames(Dimnames { labels: (0..rank).map(joined).collect(), titles: None }))
}
