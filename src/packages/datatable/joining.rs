//! `x[i, on = ]`: the rows of `x` that match each row of another table.

use super::groups::listed;
use super::ordering::key_of;
use super::tables::{columns_at, converted_like, other_columns, side_by_side};
use crate::eval::Call;
use crate::library::frames::bind::stacked;
use crate::system::memory::room_for;
use crate::value::group::{Groups, members};
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Argument, DataFrame, Env, Factor, Kind, Result, Text, Value, as_args};
use crate::{args, bail};

pub struct Join {
    /// For each row of the result, its row in `x`, or [`NOWHERE`].
    pub rows: Positions,
    /// The rows of both tables, side by side.
    own: DataFrame,
    other: DataFrame,
    /// The columns that were compared, in `x` and in the other.
    own_keys: Vec<usize>,
    other_keys: Vec<usize>,
}

impl Join {
    /// Without `keeps_unmatched`, a row of `subscript` that matches nothing is left out.
    pub fn new(
        call: &mut Call,
        own: &DataFrame,
        subscript: &Value,
        keeps_unmatched: bool,
        env: &Env,
    ) -> Result<Self> {
        let is_list = subscript.kind() == Kind::List;
        let parts = if is_list { as_args(subscript)? } else { args![subscript] };
        let other = side_by_side(call, parts)?;
        let is_named = is_list && subscript.names().is_some();
        let (own_keys, other_keys) = if call.supplied("on") {
            let (own_names, other_names): (Vec<_>, Vec<_>) =
                names_on(call, env)?.into_iter().unzip();
            let other_keys = match is_named {
                true => columns_at(&other, &other_names.into())?,
                false => Vec::from_iter(0..own_names.len()),
            };
            (columns_at(own, &own_names.into())?, other_keys)
        } else {
            keys_of_both(own, &other, subscript)?
        };
        if other_keys.is_empty() || other_keys.iter().any(|&j| j >= other.columns().len()) {
            bail!("a join needs a key or 'on', and a column of i for each column that it names");
        }
        let mut keys = Vec::new();
        for (&j, &k) in own_keys.iter().zip(&other_keys) {
            let pair = [&own.columns()[j], &other.columns()[k]];
            let pair = pair.map(|column| Factor::spelled_out(column.clone()));
            if pair.iter().any(Value::is_numeric) && pair.iter().any(|it| it.kind() == Kind::Text) {
                bail!("Incompatible join types: '{}' and '{}'", own.names()[j], other.names()[k]);
            }
            keys.push(stacked(call, &pair)?);
        }
        let groups = Groups::of_rows(&keys, own.rows() + other.rows())?;
        let (rows, other_rows) = paired(call, &groups, own.rows(), keeps_unmatched)?;
        let (own, other) = (own.select_rows(&rows)?, other.select_rows(&other_rows)?);
        Ok(Self { rows, own, other, own_keys, other_keys })
    }

    /// The columns of `x`, then those of the other table that were not compared.
    pub fn table(&self) -> Result<DataFrame> {
        let names = self.own.names();
        let mut columns = prefixed(&self.own, "");
        for (&j, &k) in self.own_keys.iter().zip(&self.other_keys) {
            columns[j].1 = as_key_of(&self.own.columns()[j], &self.other.columns()[k])?;
        }
        let rest = self.other.select_columns(&other_columns(&self.other, &self.other_keys).into());
        for (name, column) in rest.named_columns() {
            let name = if names.contains(&name) { format!("i.{name}").into() } else { name };
            columns.push((name, column.clone()));
        }
        Ok(DataFrame::from_columns(columns))
    }

    /// What `j` sees: the table, and each column with `x.` or `i.` before its name.
    pub fn variables(&self) -> Result<DataFrame> {
        let columns = [
            prefixed(&self.table()?, ""),
            prefixed(&self.other, ""),
            prefixed(&self.own, "x."),
            prefixed(&self.other, "i."),
        ];
        Ok(DataFrame::from_columns(columns.concat()))
    }
}

fn prefixed(frame: &DataFrame, prefix: &str) -> Vec<(Text, Value)> {
    let each = |(name, column): (Text, &Value)| (format!("{prefix}{name}").into(), column.clone());
    frame.named_columns().map(each).collect()
}

/// The values that were looked up, in the type of the column that was searched if they fit it.
fn as_key_of(searched: &Value, wanted: &Value) -> Result<Value> {
    if searched.is_numeric() && !searched.is_object() && !wanted.is_object() {
        let (converted, is_exact) = converted_like(searched, wanted)?;
        if is_exact {
            return Ok(converted);
        }
    }
    Ok(if Factor::is(searched) { wanted.clone() } else { Factor::spelled_out(wanted.clone()) })
}

/// The key of `x`, beside that of the other table or else its first columns.
fn keys_of_both(
    own: &DataFrame,
    other: &DataFrame,
    subscript: &Value,
) -> Result<(Vec<usize>, Vec<usize>)> {
    let mut own_keys = columns_at(own, &key_of(own)?.into())?;
    let other_key = DataFrame::view(subscript).map(|it| key_of(&it)).transpose()?;
    let mut other_keys = match other_key.filter(|key| !key.is_empty()) {
        Some(key) => columns_at(other, &key.into())?,
        None => Vec::from_iter(0..other.columns().len()),
    };
    own_keys.truncate(other_keys.len());
    other_keys.truncate(own_keys.len());
    Ok((own_keys, other_keys))
}

/// The pairs of names in `on`, which may be written as `"a"`, `c(a = "b")`, or `.(a == b)`.
fn names_on(call: &mut Call, env: &Env) -> Result<Vec<(Text, Text)>> {
    let code = call.expr("on");
    let terms = match listed(&code) {
        Some(terms) => terms.to_vec(),
        None => Argument::from_list(&call.session.eval(&code, env)?.coerce::<Value>()?.into())?,
    };
    let mut pairs = Vec::new();
    for Argument { name, value } in terms {
        let term = match value.as_str() {
            Some(text) if text.contains(['=', '<', '>']) => Value::parse(text)?,
            _ => value,
        };
        let sides = match term.as_call_to("==") {
            Some(equation) => Vec::from_iter(equation.operands().map(Value::as_symbol)),
            None => vec![name.or(term.as_symbol()), term.as_symbol()],
        };
        let [Some(own), Some(other)] = sides[..] else {
            bail!("betahat supports only joins on columns that are equal")
        };
        pairs.push((own.into(), other.into()));
    }
    Ok(pairs)
}

/// The rows of each table that go together. `groups` has the rows of `x`, then the other's.
fn paired(
    call: &mut Call,
    groups: &Groups,
    own_rows: usize,
    keeps_unmatched: bool,
) -> Result<(Positions, Positions)> {
    let (own_ids, other_ids) = groups.ids.split_at(own_rows);
    let members = members(own_ids.iter().map(|&id| Some(id as usize)), groups.firsts.len());
    let wanted = call.choice_among("mult", &["all", "first", "last"])?;
    let matches = |&id: &u32| match (&members[id as usize][..], wanted) {
        ([], _) if keeps_unmatched => &[NOWHERE][..],
        ([only, ..], "first") | ([.., only], "last") => std::slice::from_ref(only),
        (all, _) => all,
    };
    let matches = Vec::from_iter(other_ids.iter().map(matches));
    room_for::<[usize; 2]>(matches.iter().map(|rows| rows.len()).sum())?;
    let others = matches.iter().enumerate().flat_map(|(i, it)| std::iter::repeat_n(i, it.len()));
    Ok((matches.concat().into(), Vec::from_iter(others).into()))
}
