//! Making data frames: `data.frame` and `as.data.frame`.

use super::row_names::{checked_row_names, repeated_names};
use crate::eval::{Builtin, Call};
use crate::print::deparse::{Deparser, one_line};
use crate::system::with_stack;
use crate::value::group::Groups;
use crate::value::names::make_names;
use crate::value::subscript::{Positions, resolve_one};
use crate::value::{
    Arg, DataFrame, Element, Error, Factor, Kind, Result, Text, Value, Vector, as_args, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "data.frame(..., row.names = NULL, check.rows = FALSE, check.names = TRUE, \
         fix.empty.names = TRUE, stringsAsFactors = FALSE)",
        data_frame,
    )
    .unsupported(&["check.rows"])
    .help("Makes a table of data, with one column for each variable.")
    .example("data.frame(x = 1:3, group = c(\"a\", \"b\", \"a\"))"),
    Builtin::new("is.data.frame(x)", |call| Ok(DataFrame::is(&call.value("x")?).into()))
        .help("Whether a value is a data frame.")
        .example("is.data.frame(data.frame(x = 1))"),
    Builtin::generic("as.data.frame(x, row.names = NULL, optional = FALSE, ...)")
        .help("Turns a matrix, a list, a table or a vector into a data frame.")
        .example("as.data.frame(list(x = 1:2, y = 3:4))"),
    Builtin::new(
        "as.data.frame.default(x, row.names = NULL, optional = FALSE, ..., nm, \
         stringsAsFactors = FALSE)",
        as_data_frame,
    )
    .inert(&["row.names", "nm"]),
    Builtin::new(
        "as.data.frame.matrix(x, row.names = NULL, optional = FALSE, make.names = TRUE, ..., \
         stringsAsFactors = FALSE)",
        as_data_frame,
    )
    .unsupported(&["make.names"])
    .inert(&["row.names"]),
    Builtin::new(
        "as.data.frame.list(x, row.names = NULL, optional = FALSE, ..., cut.names = FALSE, \
         col.names = names(x), fix.empty.names = TRUE, check.names = !optional, \
         stringsAsFactors = FALSE)",
        list_as_data_frame,
    )
    .unsupported(&["cut.names"]),
    Builtin::new(
        "as.data.frame.vector(x, row.names = NULL, optional = FALSE, ..., nm, \
         stringsAsFactors = FALSE)",
        as_data_frame,
    )
    .inert(&["row.names", "nm"]),
    Builtin::new("as.data.frame.data.frame(x, row.names = NULL, ...)", without_subclass)
        .inert(&["row.names"]),
    Builtin::new("list2DF(x = list(), nrow = 0L)", list_to_frame)
        .help("Makes a data frame of a list of equally long columns, just as they are.")
        .example("list2DF(list(a = 1:2, b = list(1, \"z\")))"),
];

/// How `data.frame` treats its arguments.
#[derive(Clone, Copy, Default)]
pub struct Assembly {
    pub check_names: bool,
    /// An argument with no name is called by its code.
    pub fix_empty_names: bool,
    pub strings_as_factors: bool,
    /// Row names are not taken from the arguments.
    pub numbered_rows: bool,
}

impl Assembly {
    /// The defaults of `data.frame`.
    pub const USUAL: Self = Self { check_names: true, ..Self::VERBATIM };
    /// Names are kept as they come, as `cbind` keeps them.
    pub const VERBATIM: Self = Self {
        check_names: false,
        fix_empty_names: true,
        strings_as_factors: false,
        numbered_rows: false,
    };

    /// The evaluated `parts` side by side, the shorter ones recycled.
    pub fn assemble(self, call: &mut Call, parts: &[Arg]) -> Result<DataFrame> {
        let pieces: Vec<DataFrame> =
            parts.iter().map(|part| self.piece(call, &part.value)).collect::<Result<_>>()?;
        let rows = pieces.iter().map(DataFrame::rows).max().unwrap_or(0);
        let mut names = Vec::new();
        let mut columns = Vec::new();
        let mut row_names = None;
        for (part, piece) in parts.iter().zip(&pieces) {
            names.extend(self.column_names(part, piece));
            if piece.rows() == rows {
                columns.extend_from_slice(piece.columns());
            } else if rows.is_multiple_of(piece.rows()) {
                let cycle = Positions::from(Vec::from_iter((0..piece.rows()).cycle().take(rows)));
                for column in piece.columns() {
                    columns.push(column.select_rows(&cycle)?);
                }
            } else {
                return Err(unequal_heights(&pieces));
            }
            if row_names.is_none() && !self.numbered_rows && names_its_rows(piece) {
                if piece.rows() == rows {
                    row_names = Some(piece.row_names());
                } else {
                    call.warn(
                        "row names were found from a short variable and have been discarded",
                    )?;
                }
            }
        }
        let names = if self.check_names { make_names(&names, true) } else { names };
        let frame = DataFrame::new(names.into(), columns, rows);
        Ok(match row_names {
            Some(names) => frame.with_row_names(names),
            None => frame,
        })
    }

    /// One argument as a frame, whose columns have empty names unless it brought its own.
    fn piece(self, call: &mut Call, x: &Value) -> Result<DataFrame> {
        if let Some(frame) = DataFrame::view(x) {
            Ok(frame)
        } else if x.is_object() && !Factor::is(x) {
            let args = args![x, "optional" => true, "stringsAsFactors" => self.strings_as_factors || x.inherits("table")];
            DataFrame::view(&call.invoke("as.data.frame", args)?).ok_or_else(|| not_a_frame(x))
        } else {
            self.plain_piece(call, x)
        }
    }

    fn plain_piece(self, call: &mut Call, x: &Value) -> Result<DataFrame> {
        match (x.kind(), x.dim()) {
            (Kind::Null, _) => Ok(DataFrame::new(Vector::default(), Vec::new(), 0)),
            (Kind::Other, _) => Err(not_a_frame(x)),
            _ if x.inherits("AsIs") => Ok(lone_column(x.clone(), None)),
            (_, Some([_, _, ..])) => self.columns_of_array(x),
            (Kind::List, Some([_])) if !x.is_object() => {
                Ok(lone_column(x.clone().bare(), x.names()))
            }
            (Kind::List, _) if x.is_object() => Err(not_a_frame(x)),
            (Kind::List, _) => {
                let inner = Self { check_names: false, numbered_rows: false, ..self };
                with_stack(|| inner.assemble(call, &as_args(x)?))
            }
            (_, dim) => {
                let column = if dim.is_some() { x.clone().bare() } else { x.clone() };
                Ok(lone_column(self.column(column.with_names(None))?, x.names()))
            }
        }
    }

    fn column(self, x: Value) -> Result<Value> {
        let becomes_factor = self.strings_as_factors && x.kind() == Kind::Text;
        Ok(if becomes_factor { Factor::of(&x)?.into() } else { x })
    }

    fn columns_of_array(self, x: &Value) -> Result<DataFrame> {
        let (extents, dimnames) = (x.extents().unwrap_or_default(), x.dimnames());
        let (rows, count) = (extents[0], extents[1..].iter().product());
        let column = |j: usize| self.column(x.gather(&Positions::column(j, rows)));
        let name = |mut j: usize| {
            let labels = extents.iter().enumerate().skip(1).map(|(d, &extent)| {
                let index = j % extent;
                j /= extent;
                dimnames.along(d).map_or((index + 1).to_string(), |all| all[index].to_string())
            });
            Text::from(labels.collect::<Vec<_>>().join("."))
        };
        let is_labelled = dimnames.labels.iter().skip(1).any(Option::is_some);
        let names = (0..count).map(|j| match is_labelled.then(|| name(j)) {
            Some(blank) if blank.is_empty() => format!("V{}", j + 1).into(),
            own => own.unwrap_or_default(),
        });
        let frame =
            DataFrame::new(names.collect(), (0..count).map(column).collect::<Result<_>>()?, rows);
        Ok(match dimnames.along(0) {
            Some(labels) if repeated_names(&labels).is_empty() => frame.with_row_names(labels),
            Some(labels) => frame.with_row_names(make_names(&labels, true)),
            None => frame,
        })
    }

    fn column_names(self, part: &Arg, piece: &DataFrame) -> Vec<Text> {
        let own = piece.names();
        match (&own[..], part.name) {
            ([only], _) if !only.is_empty() => vec![only.clone()],
            ([_], Some(tag)) => vec![tag.into()],
            ([_], None) if self.fix_empty_names => vec![called_by_code(part.expr())],
            ([_], None) => own.to_vec(),
            (_, tag) => {
                let is_anonymous = own.iter().all(Text::is_empty);
                let own = if is_anonymous { Vector::counting(own.len()) } else { own.clone() };
                let tagged =
                    |name: &Text| tag.map_or(name.clone(), |tag| format!("{tag}.{name}").into());
                own.iter().map(tagged).collect()
            }
        }
    }
}

fn lone_column(column: Value, names: Option<Vector<Text>>) -> DataFrame {
    let frame = DataFrame::from_columns([("", column)]);
    let usable =
        |names: &Vector<Text>| repeated_names(names).is_empty() && !names.iter().any(Text::is_na);
    match names.filter(usable) {
        Some(names) => frame.with_row_names(names),
        None => frame,
    }
}

fn names_its_rows(piece: &DataFrame) -> bool {
    match piece.row_names() {
        Value::Texts(labels) => !labels.iter().all(Text::is_empty),
        _ => !piece.has_automatic_row_names(),
    }
}

fn called_by_code(code: &Value) -> Text {
    let code = code.as_call_to("I").and_then(|call| call.operand(0)).unwrap_or(code);
    match code {
        Value::Symbol(name) => (*name).into(),
        _ => Deparser::with_cutoff(60).lines(code).into_iter().next().unwrap_or_default().into(),
    }
}

fn not_a_frame(x: &Value) -> Error {
    let class = one_line(&x.class().into());
    error!("cannot coerce class ‘{class}’ to a data.frame")
}

fn unequal_heights(pieces: &[DataFrame]) -> Error {
    let heights: Vec<usize> = pieces.iter().map(DataFrame::rows).collect();
    let distinct = Groups::by_key(heights.iter()).firsts;
    let listed: Vec<String> = distinct.iter().map(|&i| heights[i].to_string()).collect();
    error!("arguments imply differing number of rows: {}", listed.join(", "))
        .hint("every column needs one value for each row; pad the short ones with NA")
}

fn data_frame(call: &mut Call) -> Result<Value> {
    let assembly = Assembly {
        check_names: call.arg("check.names")?,
        fix_empty_names: call.arg("fix.empty.names")?,
        strings_as_factors: call.arg("stringsAsFactors")?,
        numbered_rows: call.supplied("row.names"),
    };
    let parts = call.dots()?;
    let frame = assembly.assemble(call, &parts)?;
    with_given_row_names(call, frame)
}

/// Applies the argument `row.names`: the names themselves, or the column that holds them.
fn with_given_row_names(call: &mut Call, mut frame: DataFrame) -> Result<Value> {
    let Some(mut given) = call.optional::<Value>("row.names")? else { return Ok(frame.into()) };
    let width = frame.columns().len();
    if given.len() == 1 && frame.rows() != 1 && width > 0 {
        let j = resolve_one(&given, width, Some(&frame.names()))?;
        let Some(column) = frame.columns().get(j) else {
            bail!("'row.names' should specify one of the variables")
        };
        given = column.clone();
        frame = frame.select_columns(&Positions::of_true((0..width).map(|other| other != j)));
    }
    if given.len() != frame.rows() && width > 0 {
        bail!("row names supplied are of the wrong length");
    }
    let names = checked_row_names(call, given)?;
    match &repeated_names(&names.coerce()?)[..] {
        _ if names.any_missing() => bail!("row names contain missing values"),
        [] => Ok(frame.with_row_names(names).into()),
        repeated => bail!("duplicate row.names: {}", repeated.join(", ")),
    }
}

fn as_data_frame(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let assembly =
        Assembly { strings_as_factors: call.arg("stringsAsFactors")?, ..Assembly::VERBATIM };
    let mut frame = assembly.plain_piece(call, &x)?;
    if !call.arg::<bool>("optional")? && !x.is_null() {
        let names = if x.dim().is_some_and(|dim| dim.len() > 1) {
            let named = |(j, name): (usize, &Text)| {
                if name.is_empty() { format!("V{}", j + 1).into() } else { name.clone() }
            };
            frame.names().iter().enumerate().map(named).collect()
        } else {
            let given = if call.has_parameter("nm") { call.given("nm")? } else { None };
            vec![given.unwrap_or_else(|| Text::from(call.deparsed("x")))].into()
        };
        frame = frame.with_names(names);
    }
    with_given_row_names(call, frame)
}

fn list_as_data_frame(call: &mut Call) -> Result<Value> {
    let mut x = call.value("x")?.unclassed();
    if let Some(names) = call.given("col.names")? {
        x.set_attribute(sym::NAMES, names)?;
    }
    let assembly = Assembly {
        check_names: call.given("check.names")?.unwrap_or(!call.arg::<bool>("optional")?),
        fix_empty_names: call.arg("fix.empty.names")?,
        strings_as_factors: call.arg("stringsAsFactors")?,
        numbered_rows: false,
    };
    let frame = assembly.assemble(call, &as_args(&x)?)?;
    with_given_row_names(call, frame)
}

fn without_subclass(call: &mut Call) -> Result<Value> {
    let x = Value::from(call.arg::<DataFrame>("x")?);
    let classes: Value =
        x.class().iter().skip_while(|class| *class != "data.frame").cloned().collect();
    let frame = DataFrame::view(&x.with_attribute(sym::CLASS, classes));
    frame.map_or(Ok(Value::Null), |frame| with_given_row_names(call, frame))
}

fn list_to_frame(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some(columns) = x.elements::<Value>() else { bail!("is.list(x) is not TRUE") };
    let rows = columns.first().map_or(call.arg("nrow")?, Value::len);
    if columns.iter().any(|column| column.len() != rows) {
        bail!("all variables should have the same length");
    }
    let names = x.names().unwrap_or_else(|| vec![Text::default(); columns.len()].into());
    Ok(DataFrame::new(names, columns.to_vec(), rows).into())
}
