//! Evaluating a user's code group by group, and the functions with which it asks about its group.

use super::data::{Data, Grouping};
use super::one_pass::{self, Level};
use super::partition::Partition;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Mask, Quosure};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::building::as_column;
use crate::packages::tibble::combining::combined;
use crate::packages::tibble::repair::check_unique;
use crate::packages::tibble::vectors::{is_list, recycled, rows_at};
use crate::system::interrupt;
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{Argument, Error, Factor, Language, Promise, Result, Symbol, Text, Value};
use crate::{bail, error};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("n()", |call| Ok(Context::current(call)?.size().into()))
        .help("The number of rows in the current group.")
        .example("summarise(iris, rows = n(), .by = Species)"),
    Builtin::new("cur_group()", |call| {
        let context = Context::current(call)?;
        Ok(context.data.keys.rows_at(&Positions::only(context.group.get()))?.into())
    })
    .help("The keys of the current group, as a tibble with one row.")
    .example("summarise(iris, key = list(cur_group()), .by = Species)"),
    Builtin::new("cur_group_id()", |call| Ok((Context::current(call)?.group.get() + 1).into()))
        .help("The number of the current group.")
        .example("summarise(iris, id = cur_group_id(), .by = Species)"),
    Builtin::new("cur_group_rows()", |call| {
        let context = Context::current(call)?;
        Ok(counted_from_one(context.data.partition.rows_of(context.group.get()).iter()))
    })
    .help("The positions of the current group's rows.")
    .example("summarise(iris, first = cur_group_rows()[1], .by = Species)"),
    Builtin::new("cur_column()", |call| match Context::current(call)?.column.borrow().clone() {
        Some(name) => Ok(name.into()),
        None => bail!("Must only be used inside `across()`."),
    })
    .help("Inside across, the name of the current column.")
    .example("summarise(cars, across(everything(), ~ cur_column()))"),
    Builtin::new("cur_data()", |call| {
        let context = Context::current(call)?;
        Ok(context.slices(&context.selectable().names)?.into())
    })
    .help("The old form of pick(everything()).")
    .example("summarise(iris, columns = ncol(cur_data()), .by = Species)"),
    Builtin::new("cur_data_all()", |call| {
        let context = Context::current(call)?;
        Ok(context.slices(&context.table().names)?.into())
    })
    .help("The current group's rows, with the columns that it is grouped by.")
    .example("summarise(iris, columns = ncol(cur_data_all()), .by = Species)"),
    Builtin::new(".column(name, mask)", fetch),
];

struct Column {
    name: Symbol,
    values: Value,
    /// A summary has other rows than the data, so each column has a partition.
    partition: Rc<Partition>,
}

/// The columns that code can see, and the group that it is being evaluated for.
///
/// A column is cut to the group only once some code has asked for it.
pub struct Context {
    pub data: Data,
    pub mask: Mask,
    columns: RefCell<Vec<Column>>,
    /// The columns that the code now running has asked for.
    wanted: RefCell<Vec<Symbol>>,
    /// Those that any code has.
    pub used: RefCell<Vec<Symbol>>,
    pub group: Cell<usize>,
    /// What `cur_column` gives.
    pub column: RefCell<Option<Text>>,
    fetcher: Value,
}

/// The contexts of the verbs that are running, innermost last.
#[derive(Default)]
struct Running(Vec<Rc<Context>>);

impl Context {
    /// Does `work` with the columns of `data` in sight.
    pub fn within<T>(
        call: &mut Call,
        data: &Data,
        work: &mut dyn FnMut(&mut Call, &Context) -> Result<T>,
    ) -> Result<T> {
        let context = Rc::new(Self {
            data: data.clone(),
            mask: Mask::new(call, &Value::Null)?,
            columns: RefCell::default(),
            wanted: RefCell::default(),
            used: RefCell::default(),
            group: Cell::new(0),
            column: RefCell::default(),
            fetcher: call.session.builtin_named("dplyr::.column")?,
        });
        check_unique(&data.table.names)?;
        for (name, values) in data.table.entries() {
            let name = name.as_str().into();
            context.columns.borrow_mut().push(Column {
                name,
                values: values.clone(),
                partition: data.partition.clone(),
            });
            context.defer(call, name);
        }
        call.session.state::<Running>().0.push(context.clone());
        let result = work(call, &context);
        call.session.state::<Running>().0.pop();
        result
    }

    pub fn current(call: &mut Call) -> Result<Rc<Self>> {
        call.session.state::<Running>().0.last().cloned().ok_or_else(|| {
            error!(
                "Must only be used inside data-masking verbs like `mutate()`, `filter()`, \
                 and `group_by()`."
            )
        })
    }

    /// Binds a column to a promise of the current group's part of it.
    fn defer(&self, call: &Call, name: Symbol) {
        let mask = Value::Real(self.mask.columns.address() as f64);
        let arguments = [Text::from(name).into(), mask].map(Argument::positional);
        let fetching = Language::new(&self.fetcher, arguments.into());
        self.mask.set(name, Promise::new(fetching.into(), None, &call.session.base).into());
    }

    /// Adds or replaces a column, whose rows fall into groups as `partition` says.
    pub fn set(&self, call: &Call, name: &Text, values: Value, partition: Rc<Partition>) {
        let new = Column { name: name.as_str().into(), values, partition };
        self.defer(call, new.name);
        let mut columns = self.columns.borrow_mut();
        match columns.iter_mut().find(|column| column.name == new.name) {
            Some(old) => *old = new,
            None => columns.push(new),
        }
    }

    pub fn remove(&self, name: &Text) {
        let name = name.as_str().into();
        self.columns.borrow_mut().retain(|column| column.name != name);
        self.mask.columns.remove(name);
    }

    /// The whole columns, as they are now.
    pub fn table(&self) -> Tibble {
        let (names, columns) =
            self.columns.borrow().iter().map(|it| (it.name.into(), it.values.clone())).unzip();
        Tibble { names, columns, rows: self.data.table.rows }
    }

    /// Those among which `across` and `pick` select.
    pub fn selectable(&self) -> Tibble {
        let mut table = self.table();
        self.data.keys.names.iter().for_each(|key| _ = table.remove(key.as_str()));
        table
    }

    pub fn size(&self) -> usize {
        self.data.partition.size(self.group.get())
    }

    /// A whole column with its partition. This counts as using it.
    pub fn whole(&self, name: Symbol) -> Result<(Value, Rc<Partition>)> {
        if !self.used.borrow().contains(&name) {
            self.used.borrow_mut().push(name);
        }
        let columns = self.columns.borrow();
        let column = columns.iter().find(|column| column.name == name);
        column
            .map(|it| (it.values.clone(), it.partition.clone()))
            .ok_or_else(|| error!("object '{name}' not found"))
    }

    fn rows_of(&self, name: Symbol) -> Result<Value> {
        match self.whole(name)? {
            (values, partition) if partition.count == 1 => Ok(values),
            (values, partition) => rows_at(&values, &partition.rows_of(self.group.get())),
        }
    }

    /// The current group's part of a column. Row by row, that of a list is its element.
    pub fn slice(&self, name: Symbol) -> Result<Value> {
        let rows = self.rows_of(name)?;
        let is_element =
            self.data.grouping == Grouping::Rowwise && is_list(&rows) && rows.len() == 1;
        Ok(if is_element { rows.element(0).unwrap_or_default() } else { rows })
    }

    /// The current group's rows of some columns.
    pub fn slices(&self, names: &[Text]) -> Result<Tibble> {
        if names.is_empty() {
            return Ok(Tibble::with_rows(self.size()));
        }
        let columns = names.iter().map(|name| self.rows_of(name.as_str().into()));
        Tibble::recycling(names.to_vec(), columns.collect::<Result<_>>()?)
    }

    /// The code's value for each group. With no groups, it is evaluated once, to learn its type.
    pub fn each_group(&self, call: &mut Call, code: &Quosure) -> Result<Vec<Value>> {
        let scope = self.mask.scope(call, code)?;
        let mut values = Vec::with_capacity(self.data.partition.count);
        for group in 0..self.data.partition.count.max(1) {
            interrupt::poll()?;
            self.group.set(group);
            for &name in self.wanted.borrow().iter() {
                self.mask.set(name, self.slice(name)?);
            }
            let value = match code.expr {
                Value::Symbol(_) | Value::Language(_) => call.session.eval(&code.expr, &scope),
                _ => Ok(code.expr.clone()),
            };
            values.push(value.map_err(|error| self.in_group(error))?);
        }
        self.group.set(0);
        self.wanted.take().into_iter().for_each(|name| self.defer(call, name));
        Ok(values)
    }

    /// Says which group an error arose in.
    fn in_group(&self, error: Error) -> Error {
        let group = self.group.get();
        let key = |(name, column): (&Text, &Value)| {
            let label = rows_at(column, &Positions::only(group)).map(Factor::spelled_out);
            Some(format!("{name} = {}", label.ok().filter(|it| !it.is_object())?.first::<Text>()?))
        };
        match self.data.grouping {
            Grouping::None => error,
            Grouping::Rowwise => error.hint(format!("this is in row {}", group + 1)),
            _ => {
                let keys = Vec::from_iter(self.data.keys.entries().filter_map(key));
                error.hint(format!("this is in group {}: {}", group + 1, keys.join(", ")))
            }
        }
    }

    /// The code's values for all rows of the data, or NULL. Errors call it `name`.
    pub fn for_rows(&self, call: &mut Call, code: &Quosure, name: &str) -> Result<Value> {
        let partition = &self.data.partition;
        if let Some(values) = one_pass::evaluate(call, self, code, Level::Rows)? {
            return Ok(values);
        }
        let mut pieces = self.each_group(call, code)?;
        if pieces.iter().all(Value::is_null) {
            return Ok(Value::Null);
        }
        for (group, piece) in pieces.iter_mut().enumerate() {
            self.group.set(group);
            let fitted = as_column(call, std::mem::take(piece), name)
                .and_then(|column| recycled(column, partition.size(group), name));
            *piece = fitted.map_err(|error| self.in_group(error))?;
        }
        self.group.set(0);
        match partition.count {
            0 | 1 => combined(&pieces),
            _ => rows_at(&combined(&pieces)?, &Vec::from_iter(partition.places()).into()),
        }
    }

    /// The code's values for all groups end to end, and how many each gave. NULL if none gave any.
    pub fn for_groups(
        &self,
        call: &mut Call,
        code: &Quosure,
        name: &str,
    ) -> Result<(Value, Vec<usize>)> {
        let count = self.data.partition.count;
        if let Some(values) = one_pass::evaluate(call, self, code, Level::Groups)? {
            return Ok((values, vec![1; count]));
        }
        let pieces = self.each_group(call, code)?;
        if pieces.iter().all(Value::is_null) {
            return Ok((Value::Null, Vec::new()));
        }
        let pieces = pieces
            .into_iter()
            .map(|piece| as_column(call, piece, name))
            .collect::<Result<Vec<_>>>()?;
        match count {
            0 => Ok((rows_at(&pieces[0], &Positions::all(0))?, Vec::new())),
            _ => Ok((combined(&pieces)?, pieces.iter().map(Value::row_count).collect())),
        }
    }
}

/// The values of one argument of a verb for all rows, if that argument was given.
pub fn column_from(call: &mut Call, data: &Data, parameter: &str) -> Result<Option<Value>> {
    let Some(code) = Quosure::given(call, parameter)? else { return Ok(None) };
    Context::within(call, data, &mut |call, context| context.for_rows(call, &code, parameter))
        .map(Value::non_null)
}

/// Keeps the promise that [`Context::defer`] made.
fn fetch(call: &mut Call) -> Result<Value> {
    let (name, mask): (Symbol, f64) = (call.arg("name")?, call.arg("mask")?);
    let running = &call.session.state::<Running>().0;
    let Some(context) = running.iter().rfind(|it| it.mask.columns.address() as f64 == mask) else {
        bail!("Obsolete data mask: too late to resolve `{name}` after the end of the verb.")
    };
    context.wanted.borrow_mut().push(name);
    context.slice(name)
}
