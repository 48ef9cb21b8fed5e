//! Advice on code that runs, but cannot mean what its writer meant. Only code that has a place in
//! the user's source gets any, so that of packages gets none.

use super::machine::Machine;
use super::{Session, nearest};
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::{Language, Logical, Symbol, Text, Value, sym};

/// Calls whose arguments are kept as code, and may mean something else there.
const QUOTING: [&str; 7] = ["quote", "bquote", "substitute", "expression", "expr", "~", "?"];
/// What students ask a linear fit or its summary for, and where it is.
const PARTS_OF_FITS: [(&str, &str); 7] = [
    ("r.squared rsquared r_squared rsq r2 R2", "summary(fit)$r.squared"),
    ("adj.r.squared rsquared_adj", "summary(fit)$adj.r.squared"),
    ("fstatistic", "summary(fit)$fstatistic"),
    ("sigma", "sigma(fit)"),
    ("p.value p.values pvalue pvalues", "coef(summary(fit))[, 4]"),
    ("se std.error stderr bse", "coef(summary(fit))[, 2]"),
    ("slope intercept params beta", "coef(fit)"),
];

impl Session {
    /// Looks over a statement before it runs, for the slips that show in the code alone.
    pub(super) fn advise_on_statement(&mut self, statement: &Value) {
        if let Value::Symbol(name) = statement
            && name.name() == "quit"
        {
            self.advise("a function's name alone shows its code; to leave, type q()", statement);
        }
        self.advise_on_code(statement);
    }

    fn advise_on_code(&mut self, code: &Value) {
        let Some(call) = code.as_language() else { return };
        let name = call.name().map_or("", Symbol::name);
        let advice = match name {
            "==" | "!=" => comparison_with_missing(call),
            "|" => bare_alternative(call),
            "for" => loop_over_range(call),
            ":" => range_with_step(call),
            "[" | "subset" | "which" | "filter" => {
                arrow_for_comparison(call).or_else(|| comparison_with_several(call))
            }
            _ => None,
        };
        if let Some(advice) = advice {
            self.advise(&advice, code);
        }
        if !QUOTING.contains(&name) {
            with_stack(|| call.operands().for_each(|operand| self.advise_on_code(operand)));
        }
    }
}

/// `x == NA`.
fn comparison_with_missing(call: &Language) -> Option<String> {
    let (x, other) = (call.operand(0)?, call.operand(1)?);
    let is_missing = other.elements::<Logical>() == Some(&[Logical::Na]);
    let is_variable = matches!(x, Value::Symbol(_) | Value::Language(_));
    (is_missing && is_variable).then(|| {
        format!(
            "any comparison with NA gives NA; to find missing values, write is.na({})",
            one_line(x)
        )
    })
}

/// `x == 4 | 7`.
fn bare_alternative(call: &Language) -> Option<String> {
    let (first, second) = (call.operand(0)?.as_call_to("==")?, call.operand(1)?);
    let is_constant = second.is_numeric() || second.as_str().is_some();
    let (x, wanted, other) = (first.operand(0)?, first.operand(1)?, second);
    is_constant.then(|| {
        let [x, wanted, other] = [x, wanted, other].map(one_line);
        format!(
            "each side of | must be a whole condition, and {other} is not; \
             write {x} %in% c({wanted}, {other})"
        )
    })
}

/// `for (i in range(10))`.
fn loop_over_range(call: &Language) -> Option<String> {
    let range = call.operand(1)?.as_call_to("range")?;
    let is_count = |end: &Value| {
        end.is_numeric() || end.as_call_to("length").or(end.as_call_to("nrow")).is_some()
    };
    let last = range.operands().next_back().filter(|_| range.operands().any(is_count))?;
    Some(format!(
        "range() gives only the smallest and the largest value; to count, write 1:{}",
        one_line(last)
    ))
}

/// `1:2:9`.
fn range_with_step(call: &Language) -> Option<String> {
    let start = call.operand(0)?.as_call_to(":")?;
    let [from, by, to] = [start.operand(0)?, start.operand(1)?, call.operand(1)?];
    (from.is_numeric() && by.is_numeric()).then(|| {
        let [from, by, to] = [from, by, to].map(one_line);
        format!("a range has no step: write seq({from}, {to}, by = {by})")
    })
}

/// `subset(d, x == c(4, 7))`, which compares the rows with the values in turn.
fn comparison_with_several(call: &Language) -> Option<String> {
    let comparison = call.operands().find_map(|operand| operand.as_call_to("=="))?;
    let (x, several) = (comparison.operand(0)?, comparison.operand(1)?);
    let values = several.as_call_to("c")?;
    let is_column = x.as_call_to("$").is_some()
        || call.name().is_some_and(|name| ["subset", "filter"].contains(&name.name()));
    let are_constants = values.operands().len() > 1 && values.operands().all(Value::is_atomic);
    (is_column && are_constants).then(|| {
        let [x, several] = [x, several].map(one_line);
        format!(
            "== compares the first row with the first value, the second with the second, \
             and so on; for any of them, write {x} %in% {several}"
        )
    })
}

/// `x[x<-1]`, which assigns.
fn arrow_for_comparison(call: &Language) -> Option<String> {
    call.operands().find_map(|operand| {
        let arrow = operand.as_call_to("<-")?;
        let (x, bound) = (arrow.operand(0)?, arrow.operand(1).filter(|it| it.is_numeric())?);
        let (x, bound) = (one_line(x), one_line(bound));
        arrow.span()?.text().contains(&format!("{x}<-")).then(|| {
            format!("{x}<-{bound} assigns {bound} to {x}; to compare, write {x} < -{bound}")
        })
    })
}

impl Machine<'_> {
    /// Gives what `advice` has to say of the call that is being run, if the user wrote that.
    fn advise_here(&mut self, advice: impl FnOnce(&Language) -> Option<String>) {
        let code = self.origin().expr();
        let written = code.as_language().filter(|call| call.span().is_some());
        if let Some(advice) = written.and_then(|call| advice(call)) {
            self.session.advise(&advice, &code);
        }
    }

    /// `X^T` and `A^-1`, which work on each element.
    #[cold]
    pub(super) fn advise_on_matrix_power(&mut self, matrix: &Value, exponent: &Value) {
        self.advise_here(|call| {
            let ((rows, columns), mut base) = (matrix.matrix_shape()?, call.operand(0)?);
            while let Some(inner) = base.as_call_to(sym::PAREN).and_then(|it| it.operand(0)) {
                base = inner;
            }
            let is_letter_t = matches!(call.operand(1)?, Value::Symbol(name) if name.name() == "T");
            if is_letter_t && exponent.elements::<Logical>().is_some() {
                let base = one_line(base);
                return Some(format!(
                    "T means TRUE, which counts as 1, so ^T changes nothing; the transpose is t({base})"
                ));
            }
            // Distances, with zeros on the diagonal, are inverted one by one on purpose.
            let has_diagonal = matrix.element(0)?.first::<f64>() != Some(0.0);
            let is_algebra = matches!(base, Value::Symbol(_)) && has_diagonal
                || base.as_call_to(sym::PRODUCT).or(base.as_call_to("crossprod")).is_some();
            let is_inverse = exponent.len() == 1 && exponent.first::<f64>() == Some(-1.0);
            let is_written_out = one_line(call.operand(1)?).contains("-1");
            (is_algebra && is_inverse && is_written_out && rows == columns && rows > 1).then(|| {
                let base = one_line(base);
                format!("^-1 gives 1 over each element; the inverse of the matrix is solve({base})")
            })
        });
    }

    /// For a subscript that chose nothing. In a function, `x[0]` is an idiom for an empty vector.
    #[cold]
    pub(super) fn advise_on_zero_subscript(&mut self, x: &Value) {
        if *self.env != self.session.global || x.is_empty() {
            return;
        }
        self.advise_here(|call| {
            let is_zero = |it: &Value| it.is_numeric() && it.first::<f64>() == Some(0.0);
            let advice = "R counts from 1, so the subscript 0 chooses nothing; the first is 1";
            call.operands().skip(1).any(is_zero).then(|| advice.into())
        });
    }

    /// For a `$` that gave NULL. Functions often ask for parts that need not be there.
    #[cold]
    pub(super) fn advise_on_absent_member(&mut self, x: &Value, name: Symbol) {
        if *self.env != self.session.global || !x.is_object() {
            return;
        }
        self.advise_here(|call| {
            let span = call.span()?;
            let is_tested = span.source.text[..span.range.start].ends_with("is.null(");
            let names = x.names().filter(|_| !is_tested && x.position_of(name.name()).is_none())?;
            let (owner, remedy) = (one_line(call.operand(0)?), remedy(x, call, name, &names)?);
            let part = if x.inherits("data.frame") { "column" } else { "part" };
            Some(format!("{owner} has no {part} {name}, so this is NULL; {remedy}"))
        });
    }
}

fn remedy(x: &Value, call: &Language, name: Symbol, names: &[Text]) -> Option<String> {
    let is_listed = |(asked, _): &&(&str, &str)| asked.split(' ').any(|it| it == name.name());
    if let Some((_, place)) = PARTS_OF_FITS.iter().find(is_listed) {
        let is_fit = x.inherits("lm") && !x.inherits("glm");
        if is_fit || x.inherits("summary.lm") {
            let fit = if is_fit { one_line(call.operand(0)?) } else { "fit".into() };
            return Some(format!("write {}", place.replace("fit", &fit)));
        }
    }
    // `$` takes the start of a name, so "fited" is a slip for "fitted.values".
    let start = |whole: &Text| Symbol::new(whole.as_str().split('.').next().unwrap_or_default());
    let whole = |whole: &Text| Symbol::new(whole.as_str());
    let near = *nearest(name, names.iter().map(whole).chain(names.iter().map(start))).first()?;
    let fitting = names.iter().filter(|it| whole(it) == near || start(it) == near);
    let meant: Vec<&str> = fitting.take(3).map(Text::as_str).collect();
    Some(format!("did you mean {}?", meant.join(" or ")))
}
