//! Arithmetic, comparison and logic, as functions.

use crate::eval::spelled;
use crate::eval::{Builtin, Call, multiply};
use crate::print::deparse;
use crate::value::Kind;
use crate::value::arithmetic::{self, Arithmetic};
use crate::value::compare::{self, Comparison};
use crate::value::{Factor, Logical, Result, Symbol, Value, Warnings, sym};
use crate::{args, bail};

const fn operator(signature: &'static str) -> Builtin {
    Builtin::new(signature, operate_on_arguments).operator()
}

pub const BUILTINS: &[Builtin] = &[
    operator("+(e1, e2)").help("Adds, element by element.").example("1:3 + 10"),
    operator("-(e1, e2)").help("Subtracts, or changes sign.").example("-(1:3) - 1"),
    operator("*(e1, e2)")
        .help("Multiplies element by element. The matrix product is %*%.")
        .example("1:3 * 2"),
    operator("/(e1, e2)").help("Divides, element by element.").example("1:3 / 2"),
    operator("^(e1, e2)").help("Raises to a power, element by element.").example("2^(0:4)"),
    operator("%%(e1, e2)").help("The remainder, with the sign of the divisor.").example("7 %% 3"),
    operator("%/%(e1, e2)").help("The whole part of a quotient, rounded down.").example("7 %/% 3"),
    operator("==(e1, e2)")
        .help("Which elements are equal. For computed numbers, see all.equal.")
        .example("1:3 == 2"),
    operator("!=(e1, e2)").help("Which elements differ.").example("1:3 != 2"),
    operator("<(e1, e2)").help("Which elements are less.").example("1:3 < 2"),
    operator(">(e1, e2)").help("Which elements are greater.").example("1:3 > 2"),
    operator("<=(e1, e2)").help("Which elements are less or equal.").example("1:3 <= 2"),
    operator(">=(e1, e2)").help("Which elements are greater or equal.").example("1:3 >= 2"),
    operator("&(e1, e2)").help("And, element by element.").example("c(TRUE, NA) & FALSE"),
    operator("|(e1, e2)").help("Or, element by element.").example("c(TRUE, NA) | FALSE"),
    Builtin::new("!(x)", |call| compare::negate(call.take("x")?))
        .operator()
        .help("Not, element by element.")
        .example("!c(TRUE, FALSE)"),
    Builtin::new(":(from, to)", range)
        .help("The numbers from one to another in steps of 1; of two factors, their interaction.")
        .example("2:5"),
    Builtin::new("%*%(x, y)", product)
        .operator()
        .help("The matrix product. A vector serves as a row or a column, as fits.")
        .example("1:3 %*% 1:3"),
];

fn operate_on_arguments(call: &mut Call) -> Result<Value> {
    let (name, x) = (Symbol::new(call.name()), call.take("e1")?);
    if !call.supplied("e2") && matches!(name, sym::PLUS | sym::MINUS) {
        return arithmetic::signed(x, name == sym::MINUS);
    }
    let y = call.take("e2")?;
    call.with_warnings(|warnings| operate(name, x, y, warnings))
}

/// Applies the binary operator `name`, without dispatch.
pub fn operate(name: Symbol, x: Value, y: Value, warnings: &mut Warnings) -> Result<Value> {
    match (Arithmetic::named(name), Comparison::named(name)) {
        (Some(operator), _) => operator.apply(x, y, warnings),
        (_, Some(operator)) => {
            let with_text = x.kind() == Kind::Text || y.kind() == Kind::Text;
            let (x, y) = (comparable(x, name, with_text)?, comparable(y, name, with_text)?);
            operator.apply(&x, &y, warnings)
        }
        _ if name == sym::AND => compare::connect(x, y, Logical::and, warnings),
        _ => compare::connect(x, y, Logical::or, warnings),
    }
}

/// Code is compared as the text that spells it. Against text, so is each element of a list.
fn comparable(operand: Value, operator: Symbol, with_text: bool) -> Result<Value> {
    match operand {
        Value::List(_)
            if with_text
                && operand
                    .elements()
                    .is_some_and(|all: &[Value]| all.iter().any(|it| it.len() != 1)) =>
        {
            Ok(Value::from(spelled(&operand)?).with_attributes(operand.attributes().shape()))
        }
        Value::Symbol(_) | Value::Language(_) | Value::Missing => {
            Ok(deparse::one_line(&operand).into())
        }
        Value::Closure(_) | Value::Builtin(_) | Value::Environment(_) => {
            bail!("comparison ({operator}) is possible only for atomic and list types")
        }
        _ => Ok(operand),
    }
}

fn range(call: &mut Call) -> Result<Value> {
    let (from, to) = (call.value("from")?, call.value("to")?);
    if Factor::is(&from) && Factor::is(&to) {
        return call.invoke("interaction", args![from, to, "sep" => ":", "lex.order" => true]);
    }
    call.with_warnings(|warnings| arithmetic::range(&from, &to, warnings))
}

fn product(call: &mut Call) -> Result<Value> {
    multiply(&[(call.value("x")?, false), (call.value("y")?, false)]).map_err(|(_, error)| error)
}
