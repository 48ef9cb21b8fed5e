//! Coefficients that look like the sparse matrices of the package Matrix. They are ordinary
//! matrices with a class, so every function of matrices takes them.

use crate::eval::{Builtin, Call};
use crate::library::language::subscripts::member_name;
use crate::print::Style;
use crate::print::format::format_reals;
use crate::value::{DataFrame, Dimnames, Kind, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.dgCMatrix(x, digits = NULL, ...)", print).invisible(),
    Builtin::new("print.lgCMatrix(x, digits = NULL, ...)", print).invisible(),
    Builtin::new("[.dgCMatrix(x, ..., drop = TRUE)", subset).inert(&["drop"]),
    Builtin::new("[.lgCMatrix(x, ..., drop = TRUE)", subset).inert(&["drop"]),
    Builtin::new("@.dgCMatrix(object, name)", slot).lazy(),
    Builtin::new("Math.dgCMatrix(x, ...)", transform),
    Builtin::new("Ops.dgCMatrix(e1, e2)", operate),
    Builtin::new("cbind.dgCMatrix(..., deparse.level = 1)", |call| bind(call, "cbind")),
    Builtin::new("rbind.dgCMatrix(..., deparse.level = 1)", |call| bind(call, "rbind")),
    Builtin::new("as.matrix.dgCMatrix(x, ...)", |call| Ok(dense(call.value("x")?))),
    Builtin::new("as.matrix.lgCMatrix(x, ...)", |call| Ok(dense(call.value("x")?))),
    Builtin::new("as.data.frame.dgCMatrix(x, ...)", |call| {
        let arguments = [args![dense(call.value("x")?)], call.dots()?].concat();
        call.invoke("as.data.frame", arguments)
    }),
    Builtin::new("t.dgCMatrix(x)", |call| {
        let x = dense(call.value("x")?);
        call.invoke("t", args![x]).map(sparse)
    }),
    Builtin::new("summary.dgCMatrix(object, ...)", summary),
    Builtin::new("print.sparseSummary(x, ...)", |call| {
        let x = call.value("x")?;
        let header = x.attribute("header").unwrap_or_default();
        call.write(&format!("{}\n", header.as_str().unwrap_or_default()))?;
        call.print(&x.clone().with_class(&["data.frame"])).map(|()| x)
    })
    .invisible(),
];

/// The attribute that holds the positions of entries which rounding has made 0.
const ROUNDED: &str = "rounded";
/// From this many columns on, their names are not shown.
const MANY_COLUMNS: usize = 10;

pub fn sparse(matrix: Value) -> Value {
    match matrix.kind() {
        _ if matrix.matrix_shape().is_none() => matrix,
        Kind::Logical => matrix.with_class(&["lgCMatrix"]),
        _ if matrix.is_numeric() => matrix.with_class(&["dgCMatrix"]),
        _ => matrix,
    }
}

fn dense(x: Value) -> Value {
    if x.inherits("dgCMatrix") || x.inherits("lgCMatrix") {
        x.unclassed().with_attribute(ROUNDED, Value::Null)
    } else {
        x
    }
}

/// A matrix, and which of its entries a sparse one would store.
struct Pattern {
    matrix: Matrix,
    is_stored: Vec<bool>,
}

impl Pattern {
    fn of(x: &Value) -> Result<Self> {
        if x.matrix_shape().is_none() {
            bail!("betahat has only the sparse matrices that glmnet() makes");
        }
        let matrix = Matrix::of(x)?;
        let mut is_stored: Vec<bool> = matrix.elements().iter().map(|&x| x != 0.0).collect();
        for &position in &x.attribute(ROUNDED).unwrap_or_default().coerce::<i32>()? {
            if let Some(is_stored) = is_stored.get_mut(position as usize) {
                *is_stored = true;
            }
        }
        Ok(Self { matrix, is_stored })
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.is_stored.len()).filter(|&position| self.is_stored[position])
    }

    fn values(&self) -> Value {
        self.positions().map(|position| self.matrix.elements()[position]).collect()
    }

    fn title(&self, x: &Value) -> String {
        let Matrix { rows, columns, .. } = self.matrix;
        format!("{rows} x {columns} sparse Matrix of class \"{}\"", x.class()[0])
    }
}

fn subset(call: &mut Call) -> Result<Value> {
    Ok(sparse(dense(call.next_method()?)))
}

fn bind(call: &mut Call, function: &str) -> Result<Value> {
    let mut parts = call.dots()?;
    parts.iter_mut().for_each(|part| part.value = dense(part.value.clone()));
    parts.extend(args!["deparse.level" => call.value("deparse.level")?]);
    call.invoke(function, parts).map(sparse)
}

fn transform(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (before, arguments) = (Pattern::of(&x)?, [args![dense(x)], call.dots()?].concat());
    let result = call.invoke(call.generic().name(), arguments)?;
    let after = result.coerce::<f64>()?;
    if result.dim().is_none()
        || after.iter().zip(&before.is_stored).any(|(&x, was)| x != 0.0 && !was)
    {
        return Ok(result);
    }
    let rounded: Value =
        before.positions().filter(|&at| after[at] == 0.0).map(|at| at as i32).collect();
    Ok(sparse(result).with_attribute(ROUNDED, Some(rounded).filter(|it| !it.is_empty())))
}

fn operate(call: &mut Call) -> Result<Value> {
    let mut operands = args![dense(call.value("e1")?)];
    if let Some(second) = call.optional::<Value>("e2")? {
        operands.extend(args![dense(second)]);
    }
    let operator = call.generic().name();
    let fills_zeros = operands.len() == 2 && ["+", "-", "%*%"].contains(&operator);
    let result = call.invoke(operator, operands)?;
    Ok(if fills_zeros { result } else { sparse(result) })
}

fn slot(call: &mut Call) -> Result<Value> {
    let (pattern, name) = (Pattern::of(&call.value("object")?)?, member_name(call)?);
    let Matrix { rows, columns, dimnames, .. } = &pattern.matrix;
    Ok(match name.name() {
        "i" => pattern.positions().map(|position| (position % rows) as i32).collect(),
        "p" => {
            let positions: Vec<usize> = pattern.positions().collect();
            (0..=*columns).map(|j| positions.partition_point(|&at| at < j * rows) as i32).collect()
        }
        "x" => pattern.values(),
        "Dim" => vec![*rows as i32, *columns as i32].into(),
        "Dimnames" => Value::list([0, 1].map(|d| dimnames.along(d).into())),
        "factors" => Value::list([]),
        _ => bail!("no slot of name \"{name}\" for this object of class \"dgCMatrix\""),
    })
}

fn summary(call: &mut Call) -> Result<Value> {
    let x = call.value("object")?;
    let pattern = Pattern::of(&x)?;
    let rows = pattern.matrix.rows;
    let entries = DataFrame::from_columns([
        ("i", pattern.positions().map(|position| (position % rows) as i32 + 1).collect()),
        ("j", pattern.positions().map(|position| (position / rows) as i32 + 1).collect()),
        ("x", pattern.values()),
    ]);
    let header = format!("{}, with {} entries", pattern.title(&x), entries.rows());
    Ok(Value::from(entries)
        .with_attribute("header", header.as_str())
        .with_class(&["sparseSummary", "data.frame"]))
}

/// A dot in the place of a formatted zero's first digit.
fn dot_for(zero: &str) -> Text {
    let place = zero.find('0').unwrap_or(0);
    format!("{:place$}.{:rest$}", "", "", rest = zero.len() - place - 1).into()
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, style) = (call.value("x")?, call.style_with_digits()?);
    if x.is_atomic() && x.dim().is_none() {
        return call.print_styled(&dense(x.clone()), &style).map(|()| x);
    }
    let pattern = Pattern::of(&x)?;
    let (matrix, mut cells) = (&pattern.matrix, Vec::<Text>::new());
    for column in matrix.each_column() {
        let formatted = match x.kind() {
            Kind::Logical => {
                column.iter().map(|&x| if x == 0.0 { "0" } else { "|" }.into()).collect()
            }
            _ => format_reals(column, style.digits, 0),
        };
        for cell in formatted {
            cells.push(if pattern.is_stored[cells.len()] { cell.into() } else { dot_for(&cell) });
        }
    }
    let blank = || vec![Text::default(); matrix.columns].into();
    let headers: Vector<Text> =
        matrix.column_names().filter(|_| matrix.columns < MANY_COLUMNS).unwrap_or_else(blank);
    let cells = Value::from(cells)
        .with_dim(&[matrix.rows, matrix.columns])
        .with_dimnames(Dimnames::of_matrix(matrix.row_names(), Some(headers)));
    call.write(&format!("{}\n", pattern.title(&x)))?;
    call.print_styled(&cells, &Style { quote: false, right: true, ..style }).map(|()| x)
}
