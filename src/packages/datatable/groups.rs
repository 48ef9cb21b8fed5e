//! The groups of a query, and the variables that its code sees in each.

use super::ordering::ascending_order;
use super::tables::{as_table, columns_at, other_columns, recycled};
use crate::eval::Call;
use crate::print::deparse::one_line;
use crate::value::group::{Groups, members};
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{Argument, DataFrame, Env, Kind, Result, Symbol, Text, Value, Vector};
use crate::{args, bail};

pub struct Grouping {
    /// A row for each group, in order of appearance.
    pub keys: DataFrame,
    /// The rows of the whole table that are in each group.
    pub members: Vec<Positions>,
    /// The columns of `.SD`.
    pub subset: Vec<usize>,
}

/// Where a query's code looks after the columns: `.()` means `list()` there.
pub fn surroundings(call: &mut Call, caller: &Env) -> Result<Env> {
    let env = Env::new(caller);
    env.set(".", call.session.builtin_named("list")?);
    Ok(env)
}

/// The arguments of `.()` or `list()`.
pub fn listed(code: &Value) -> Option<&[Argument]> {
    code.as_call_to(".").or_else(|| code.as_call_to("list")).map(|list| &list.arguments[..])
}

pub fn names_in(call: &mut Call, code: &Value) -> Result<Vector<Text>> {
    call.invoke("all.names", args![code])?.into_vector()
}

/// A term of `by` is called after its first variable or function, as `toupper(g)` is `toupper`.
fn term_name(term: &Value) -> Text {
    match term.as_language() {
        Some(code) => match code.name().map(Symbol::name) {
            Some(name) if name.starts_with(char::is_alphabetic) => name.into(),
            _ => code.operands().find(|it| !it.is_atomic()).map_or_else(Text::default, term_name),
        },
        None => one_line(term).trim_matches('`').into(),
    }
}

/// The columns that `by` gives, as a list, as names, or as one term.
fn grouping_columns(
    call: &mut Call,
    by: &Value,
    frame: &DataFrame,
    env: &Env,
) -> Result<DataFrame> {
    if matches!(by, Value::Symbol(name) if name.name() == ".EACHI") {
        bail!("betahat does not support by = .EACHI: join first, and then group the result");
    }
    let scope = call.data_env(&frame.clone().into(), env)?;
    let mut columns = Vec::new();
    if let Some(terms) = listed(by) {
        for Argument { name, value } in terms {
            let name = name.map_or_else(|| term_name(value), Text::from);
            columns.push((name, call.session.eval(value, &scope)?));
        }
        let columns = recycled(columns)?;
        let names = call.invoke("make.unique", args![columns.names()])?;
        return Ok(columns.with_names(names.into_vector()?));
    }
    let is_column = matches!(by, Value::Symbol(name) if frame.column(name.name()).is_some());
    let value = call.session.eval(by, &scope)?;
    let names = value.elements::<Text>().unwrap_or_default();
    let names = Value::texts(names.iter().flat_map(|it| it.as_str().split(',')).map(str::trim));
    let may_be_names = value.kind() == Kind::Text && !is_column;
    match columns_at(frame, &names) {
        Ok(positions) if may_be_names => Ok(frame.select_columns(&positions.into())),
        Err(unknown) if value.len() != frame.rows() => Err(unknown),
        _ => recycled(vec![(term_name(by), value)]),
    }
}

impl Grouping {
    /// The groups among `rows`. With no `by`, those are one group.
    pub fn new(
        call: &mut Call,
        frame: &DataFrame,
        rows: &Positions,
        by: &Value,
        env: &Env,
    ) -> Result<Self> {
        let used = names_in(call, by)?;
        let is_whole = rows.len() == frame.rows() && rows.iter().eq(0..frame.rows());
        let columns = match by {
            Value::Null => DataFrame::from_columns::<Text>([]),
            _ if is_whole => grouping_columns(call, by, frame, env)?,
            _ => grouping_columns(call, by, &frame.select_rows(rows)?, env)?,
        };
        let (names, keys) = (frame.names(), columns.names());
        let is_key = |j: &usize| used.contains(&names[*j]) || keys.contains(&names[*j]);
        let subset = other_columns(frame, &Vec::from_iter((0..names.len()).filter(is_key)));
        if columns.columns().is_empty() {
            return Ok(Self { keys: columns, members: vec![rows.clone()], subset });
        } else if columns.rows() != rows.len() {
            bail!("'by' has length {}, and there are {} rows", columns.rows(), rows.len());
        }
        let Groups { ids, firsts } = Groups::of_rows(columns.columns(), rows.len())?;
        let rows = Vec::from_iter(rows.iter());
        let in_table = |group: Vec<usize>| Vec::from_iter(group.iter().map(|&i| rows[i])).into();
        let members = members(ids.iter().map(|&id| Some(id as usize)), firsts.len());
        let members = members.into_iter().map(in_table).collect();
        Ok(Self { keys: columns.select_rows(&firsts.into())?, members, subset })
    }

    pub fn sort(&mut self) -> Result<()> {
        if self.is_grouped() {
            let order = ascending_order(self.keys.columns())?;
            self.members = order.iter().map(|&group| self.members[group].clone()).collect();
            self.keys = self.keys.select_rows(&order.into())?;
        }
        Ok(())
    }

    pub fn is_grouped(&self) -> bool {
        !self.keys.columns().is_empty()
    }

    /// The value of `code` in each group. If there are none, its value on no rows.
    pub fn evaluate(
        &self,
        call: &mut Call,
        code: &Value,
        frame: &DataFrame,
        env: &Env,
    ) -> Result<Vec<Value>> {
        let used = names_in(call, code)?;
        let uses = |name: &str| used.iter().any(|own| own == name);
        let may_use_any = ["get", "mget", "eval", "lm", "glm"].into_iter().any(uses);
        let mut needed = Vec::from_iter(frame.named_columns());
        needed.retain(|(name, _)| may_use_any || uses(name.as_str()));
        let subset = uses(".SD").then(|| frame.select_columns(&self.subset.clone().into()));
        if self.is_grouped() && uses("print") {
            // What a group prints is no part of the result.
            let print = call.session.builtin_named("print")?;
            let source = "function(...) { show(...); NULL }";
            env.set("print", call.session.closure(source, [("show", print)])?);
        }
        env.set(".NGRP", self.members.len().into());
        let no_rows = [Positions::all(0)];
        let groups = if self.members.is_empty() { &no_rows[..] } else { &self.members };
        let mut values = Vec::new();
        for (group, rows) in groups.iter().enumerate() {
            let scope = Env::new(env);
            for (name, column) in needed.iter().rev() {
                scope.set(name.as_str(), column.select_rows(rows)?);
            }
            for (name, key) in self.keys.named_columns().filter(|(name, _)| uses(name.as_str())) {
                scope.set(name.as_str(), key.select_rows(&Positions::only(group))?);
            }
            scope.set(".N", rows.len().into());
            scope.set(".GRP", (group + 1).into());
            if uses(".BY") {
                let keys = self.keys.select_rows(&Positions::only(group))?;
                scope.set(
                    ".BY",
                    Value::list(keys.columns().to_vec()).with_names(Some(keys.names())),
                );
            }
            if uses(".I") {
                let places = if self.is_grouped() { rows } else { &Positions::all(rows.len()) };
                scope.set(".I", counted_from_one(places.iter()));
            }
            if let Some(subset) = &subset {
                scope.set(".SD", as_table(&subset.select_rows(rows)?));
            }
            values.push(call.session.eval(code, &scope)?);
        }
        Ok(values)
    }
}
