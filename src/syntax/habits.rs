//! Hints for what is good mathematics, Python or MATLAB, but not R.

use super::is_name_character;

const VECTOR: &str = "join values with c(), as in c(1, 2, 3)";
const FUNCTION: &str = "define a function as in f <- function(x) { x + 1 }";
const LOGIC: &str = "write & for \"and\", | for \"or\", and ! for \"not\"";

/// The place at which the parser stopped.
pub struct Stop<'a> {
    /// The line up to there.
    pub before: &'a str,
    pub token: &'a str,
    /// The text from there on, with the token.
    pub rest: &'a str,
    /// The innermost bracket that is still open.
    pub open: Option<char>,
}

impl Stop<'_> {
    pub fn hint(&self) -> Option<String> {
        (self.on_keywords().map(String::from))
            .or_else(|| self.on_brackets().map(String::from))
            .or_else(|| self.on_operators().map(String::from))
            .or_else(|| self.on_neighbours())
    }

    /// The name or number that comes just before the token.
    fn previous_word(&self) -> &str {
        let before = self.before.trim_end();
        &before[before.trim_end_matches(is_name_character).len()..]
    }

    fn follows(&self, text: &str) -> bool {
        self.before.trim_end().ends_with(text)
    }

    fn follows_operand(&self) -> bool {
        self.before.trim_end().ends_with(|last| is_name_character(last) || ")]\"'".contains(last))
    }

    fn after_token(&self) -> &str {
        self.rest[self.token.len()..].trim_start()
    }

    fn on_keywords(&self) -> Option<&'static str> {
        let lacks_bracket = !self.after_token().starts_with('(');
        Some(match (self.previous_word(), self.token) {
            (_, "if" | "while") if lacks_bracket => {
                "put the condition in parentheses and the body in braces, \
                 as in if (x > 0) { y <- 1 }"
            }
            (_, "for") if lacks_bracket || self.after_token().contains('=') => {
                "a loop is written for (i in 1:10) { ... }"
            }
            ("def" | "function", _) => FUNCTION,
            ("lambda", _) if self.after_token().starts_with([':', ',']) => FUNCTION,
            ("import" | "from", _) if self.open.is_none() => {
                "R loads a package with library(), as in library(MASS); matrices, \
                 statistics and plots need none"
            }
            ("return", _) => "return needs parentheses, as in return(x)",
            ("print" | "disp", _) => "a function's arguments go in parentheses, as in print(x)",
            ("not", _) | (_, "and" | "or") => LOGIC,
            (_, "elif" | "elseif") => "R writes this as two words: } else if (x > 0) {",
            (_, "in") => "to ask whether x is among y, write x %in% y",
            (_, "mod") => "the remainder is x %% 2",
            _ => return None,
        })
    }

    fn on_brackets(&self) -> Option<&'static str> {
        let has_digit_after =
            self.rest[self.token.len()..].starts_with(|c: char| c.is_ascii_digit());
        let is_within_number =
            self.before.ends_with(|c: char| c.is_ascii_digit()) && has_digit_after;
        let line = self.rest.lines().next().unwrap_or_default();
        Some(match (self.token, self.open) {
            ("[", _) if self.before.trim().is_empty() && line.starts_with("[1]") => {
                "this looks like R's output: leave it out, or put # before it"
            }
            ("[" | "[[", _) if self.token == "[[" || line.contains(';') => {
                "build a matrix from its rows with rbind(c(1, 2), c(3, 4))"
            }
            ("[", _) => "square brackets only index; join values with c(), as in c(1, 2, 3)",
            (",", Some('(' | '{')) => VECTOR,
            (",", None) if is_within_number => {
                "a number has no commas: write 1000 or 1.5; for several numbers, write c(1, 5)"
            }
            (",", None) => VECTOR,
            (":", Some('[')) => "for all the rows or columns, leave the place empty, as in X[, 1]",
            ("]" | ",", Some('[')) if self.follows(":") => {
                "a range needs both ends, as in x[2:length(x)]"
            }
            ("{", _) if self.before.ends_with(is_name_character) => {
                "braces only group statements; call a function with ( ), and index with [ ]"
            }
            _ => return None,
        })
    }

    fn on_operators(&self) -> Option<&'static str> {
        let starts_line = self.before.trim().is_empty();
        let follows_any = |texts: &[&str]| texts.iter().any(|text| self.follows(text));
        let is_path = self.follows(":") || self.follows("(") || self.follows("~");
        Some(match self.token {
            "'" if self.follows_operand() && !self.before.ends_with(' ') => {
                "in R a ' begins text; the transpose is t(X), so X'X is t(X) %*% X"
            }
            ">" if starts_line => "the > is R's prompt: type only what follows it",
            "%" if self.follows("?") || self.follows("help(") => {
                "put an operator in quotes, as in ?\"%*%\""
            }
            "%" if self.rest.starts_with("%*%") || self.rest.starts_with("%>%") => {
                "this operator needs something on its left, on the same line"
            }
            "%" | "/" if starts_line => "a comment begins with #",
            "%" if self.after_token().starts_with('*') => "the matrix product is %*%, with two %",
            "%" if self.after_token().starts_with('>') => "the pipe is |> or %>%",
            "%" => {
                "R has no lone %: a remainder is x %% 2, 50% is 0.5, and a comment begins with #"
            }
            "/" if self.follows("/") => "whole division is x %/% 2, and a comment begins with #",
            "/" | "\\" if is_path => "put a file's path in quotes, with / between its parts",
            "\\" => "R has no A \\ b: write solve(A, b), or qr.solve(X, y) for least squares",
            "=" if follows_any(&["+", "-", "*", "/"]) => {
                "R has no += or its like: write x <- x + 1"
            }
            "=" if self.follows("~") => "for \"not equal\", write !=",
            ">" if self.follows("<") => "for \"not equal\", write !=",
            "<" | ">" if self.follows("=") => "the = comes second: write <= or >=",
            "." if self.after_token().starts_with(['*', '/', '^']) => {
                "*, / and ^ work element by element already; the matrix product is %*%"
            }
            "!" if self.follows_operand() => "n! is written factorial(n)",
            "|" if !self.follows_operand() && !self.follows("|") && !starts_line => {
                "for an absolute value, write abs(x)"
            }
            "|" if self.after_token().lines().next().is_some_and(|line| line.contains('|')) => {
                "for an absolute value, write abs(x)"
            }
            "|>" | "*" if starts_line => "an operator must end the line above, not begin this one",
            "×" | "·" | "⋅" | "∗" => "multiply with *, or with %*% for matrices",
            "||" if !self.follows_operand() => "the length of a vector is sqrt(sum(x^2))",
            "÷" => "divide with /",
            "≤" | "≥" | "≠" => "type these as <=, >= and !=",
            "√" => "the square root is sqrt(x)",
            "←" => "type the arrow as < and then -",
            token if token.starts_with(['²', '³']) => "write a power with ^, as in x^2",
            _ => return None,
        })
    }

    /// Two operands with nothing between them.
    fn on_neighbours(&self) -> Option<String> {
        let (previous, token) = (self.previous_word(), self.token);
        let touches = !self.before.ends_with(' ');
        let is_name = token.starts_with(char::is_alphabetic);
        let is_number = previous.starts_with(|c: char| c.is_ascii_digit());
        Some(if is_number && is_name && self.after_token().starts_with("<-") {
            "a name cannot begin with a digit".into()
        } else if is_number && is_name && (touches || self.open.is_none()) {
            format!("a product needs its *: write {previous} * {token}")
        } else if previous == "f" && touches && token == "\"" {
            "R has no f-strings: write paste(\"x is\", x) or sprintf(\"x is %g\", x)".into()
        } else if is_name && touches && self.before.ends_with(['\'', '"']) {
            "the quote before this ended the text; put text that holds ' between \" and \"".into()
        } else if is_name && self.follows(")") && (touches || self.open.is_none()) {
            "a product needs its *, or %*% for matrices".into()
        } else if is_name && !previous.is_empty() && self.open.is_none() {
            format!(
                "a space joins nothing: write {previous}({token}) for a call, \
                 {previous} * {token} for a product, or {previous}_{token} for one name"
            )
        } else {
            return None;
        })
    }
}
