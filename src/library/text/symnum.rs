//! Numbers as symbols, such as the stars of significance.

use super::abbreviate::abbreviate;
use super::quotes::requoted;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::number::spell;
use crate::value::{Kind, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "symnum(x, cutpoints = c(0.3, 0.6, 0.8, 0.9, 0.95), symbols = if (numeric.x) c(\" \", \
     \".\", \",\", \"+\", \"*\", \"B\") else c(\".\", \"|\"), legend = length(symbols) >= 3, \
     na = \"?\", eps = 1e-05, numeric.x = is.numeric(x), corr, show.max, show.min = NULL, \
     abbr.colnames = TRUE, lower.triangular, diag.lower.tri)",
    symnum,
)
.inert(&["cutpoints", "legend", "abbr.colnames", "lower.triangular", "diag.lower.tri"])
.help(
    "Replaces each number by the symbol of the interval that it falls in. By default the \
     numbers are correlations.",
)
.example("symnum(c(0.0004, 0.2), c(0, 0.05, 1), c(\"*\", \" \"))")];

/// Intervals, closed on the right, and a symbol for each.
struct Scale {
    cutpoints: Vec<f64>,
    symbols: Vector<Text>,
}

impl Scale {
    fn of(call: &mut Call, is_numeric: bool, is_correlation: bool) -> Result<Self> {
        let symbols: Vector<Text> = call.arg("symbols")?;
        let mut cutpoints = if is_numeric {
            call.arg::<Vector<f64>>("cutpoints")?.to_vec()
        } else {
            vec![0.0, 0.5, 1.0]
        };
        cutpoints.extend([0.0, 1.0].into_iter().filter(|_| is_correlation));
        cutpoints.sort_by(f64::total_cmp);
        cutpoints.dedup();
        if symbols.is_empty() || cutpoints.len() != symbols.len() + 1 {
            bail!(
                "number of 'cutpoints' must be one {} than number of symbols",
                if is_correlation { "less" } else { "more" }
            );
        }
        Ok(Self { cutpoints, symbols })
    }

    fn symbol(&self, x: f64) -> Text {
        self.symbols
            [self.cutpoints[1..self.symbols.len()].partition_point(|&cutpoint| cutpoint < x)]
        .clone()
    }

    fn legend(&self, digits: usize) -> String {
        let steps = self.symbols.iter().zip(&self.cutpoints[1..]);
        steps.fold(spell(self.cutpoints[0], digits), |legend, (symbol, &end)| {
            format!("{legend} ‘{symbol}’ {}", spell(end, digits))
        })
    }
}

fn symnum(call: &mut Call) -> Result<Value> {
    let (x, numbers): (Value, Vector<f64>) = (call.value("x")?, call.arg("x")?);
    let is_numeric: bool = call.arg("numeric.x")?;
    let is_correlation =
        call.optional("corr")?.unwrap_or(is_numeric && !call.supplied("cutpoints"));
    let scale = Scale::of(call, is_numeric, is_correlation)?;
    let least = scale.cutpoints[0];
    let most = scale.cutpoints[scale.symbols.len()];
    let eps = call.arg::<f64>("eps")?;
    let at_most = if call.supplied("show.max") {
        end_symbol(call, "show.max", most)?
    } else {
        is_correlation.then(|| "1".into())
    };
    let at_least = end_symbol(call, "show.min", least)?;
    let na = call.value("na")?;
    let na_symbol: Text = if na.kind() == Kind::Logical {
        if na.is_true() { "?" } else { "" }.into()
    } else {
        call.arg("na")?
    };
    let encode = |&x: &f64| match (if is_correlation { x.abs() } else { x }, &at_least, &at_most) {
        (x, ..) if x.is_nan() => Ok(na_symbol.clone()),
        (x, ..) if x < least - eps || x > most + eps => {
            bail!("'x' must be between {} and {most}", if is_correlation { -most } else { least })
        }
        (x, Some(symbol), _) if x <= least + eps => Ok(symbol.clone()),
        (x, _, Some(symbol)) if x >= most - eps => Ok(symbol.clone()),
        (x, ..) => Ok(scale.symbol(x)),
    };
    let mut symbols = numbers.iter().map(encode).collect::<Result<Vec<Text>>>()?;
    if let Some((rows, _)) = x.matrix_shape()
        && call.optional("lower.triangular")?.unwrap_or(is_correlation)
    {
        let diagonal = usize::from(
            call.optional("diag.lower.tri")?.unwrap_or(at_most.is_some() && is_correlation),
        );
        symbols
            .iter_mut()
            .enumerate()
            .filter(|(i, _)| i % rows + diagonal <= i / rows)
            .for_each(|(_, symbol)| *symbol = Text::default());
    }
    let mut legend = (is_numeric && call.arg("legend")?).then(|| scale.legend(call.style().digits));
    if x.any_missing() && !na_symbol.is_empty() {
        legend = legend.map(|legend| format!("{legend} \t    ## NA: ‘{na_symbol}’"));
    }
    let legend = legend.map(|legend| requoted(call, &legend));
    let coded = with_short_column_names(
        call,
        Value::from(symbols).with_attributes(x.attributes().clone()),
    )?;
    Ok(coded.with_attribute("legend", legend).with_class(&["noquote"]))
}

/// The symbol for one end of the scale. TRUE shows the end itself.
fn end_symbol(call: &mut Call, name: &str, end: f64) -> Result<Option<Text>> {
    match call.value(name)? {
        shown if shown.kind() == Kind::Logical => Ok(shown.is_true().then(|| spell(end, 1).into())),
        _ => call.optional(name),
    }
}

fn with_short_column_names(call: &mut Call, x: Value) -> Result<Value> {
    let (mut dimnames, Some(extents)) =
        (x.dimnames(), x.extents().filter(|extents| extents.len() > 1))
    else {
        return Ok(x);
    };
    dimnames.labels.resize(extents.len(), None);
    dimnames.labels[1] = match (dimnames.along(1), call.optional::<usize>("abbr.colnames")?) {
        (Some(names), Some(0)) => Some(names),
        (Some(names), Some(length)) => {
            Some(Value::from(abbreviate(&names, length)).with_names(Some(names)).into_vector()?)
        }
        _ => Some(vec![Text::default(); extents[1]].into()),
    };
    Ok(x.with_dimnames(dimnames))
}
