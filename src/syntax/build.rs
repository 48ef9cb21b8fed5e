//! From the parser's pairs to a tree of calls.

use super::operators::PRATT;
use super::{Argument, MAX_DEPTH, Node, NodeKind, Rule, SyntaxError, literal};
use crate::system::with_stack;
use std::ops::Range;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Result<T> = std::result::Result<T, SyntaxError>;

const PLACEHOLDER: &str = "_";

pub(super) struct Builder {
    /// Where the parsed text begins in the whole.
    pub offset: usize,
}

impl Builder {
    fn span(&self, pair: &Pair) -> Range<usize> {
        self.offset + pair.as_span().start()..self.offset + pair.as_span().end()
    }

    pub fn expression(&self, pair: Pair) -> Result<Node> {
        // The Pratt parser recurses once for each of these, with no guard of its own.
        let recursing = pair.clone().into_inner().filter(|part| {
            use Rule::{assign_equals, assign_left, help, not, one_sided, power, sign};
            matches!(
                part.as_rule(),
                sign | not | one_sided | help | power | assign_left | assign_equals
            )
        });
        let levels = recursing.count();
        if levels > MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.span(&pair).start));
        }
        const STACK_PER_LEVEL: usize = 16 << 10;
        let stack = (levels + 16) * STACK_PER_LEVEL;
        stacker::maybe_grow(stack, 2 * stack, || {
            PRATT
                .map_primary(|operand| with_stack(|| self.primary(operand)))
                .map_prefix(|operator, operand| {
                    let operand = operand?;
                    let span = self.span(&operator).start..operand.span.end;
                    operation(operator.as_str(), vec![operand], span)
                })
                .map_infix(|left, operator, right| infix(left?, &operator, right?))
                .map_postfix(|operand, operator| self.postfix(operand?, operator))
                .parse(pair.into_inner())
        })
    }

    fn postfix(&self, operand: Node, operator: Pair) -> Result<Node> {
        let span = operand.span.start..self.span(&operator).end;
        let rule = operator.as_rule();
        if rule == Rule::member {
            let mut parts = operator.into_inner();
            let name = parts.next().map_or("$", |part| part.as_str());
            let members = parts.map(|member| self.primary(member));
            return operation(
                name,
                std::iter::once(Ok(operand)).chain(members).collect::<Result<_>>()?,
                span,
            );
        }
        let mut arguments = self.arguments(operator)?;
        if rule == Rule::call {
            if let [Argument { name: None, value: None }] = arguments[..] {
                arguments.clear();
            }
            let function = match operand.kind {
                NodeKind::Text(Some(name)) => leaf(NodeKind::Name(name), operand.span),
                _ => operand,
            };
            return call(function, arguments, span);
        }
        arguments.insert(0, positional(operand));
        let name = if rule == Rule::index { "[" } else { "[[" };
        call(leaf(NodeKind::Name(name.into()), span.clone()), arguments, span)
    }

    /// The arguments of a call, or the parameters of a function.
    fn arguments(&self, list: Pair) -> Result<Vec<Argument>> {
        let entries = list
            .into_inner()
            .filter(|part| matches!(part.as_rule(), Rule::argument | Rule::parameter));
        entries.map(|entry| self.argument(entry)).collect()
    }

    fn argument(&self, entry: Pair) -> Result<Argument> {
        let mut argument = Argument { name: None, value: None };
        for part in entry.into_inner() {
            match part.as_rule() {
                Rule::expression => {
                    argument.value = Some(without_equals(
                        self.expression(part)?,
                        "only a name can stand before = in a call; to compare, write ==",
                    )?)
                }
                Rule::binds => {}
                _ => argument.name = Some(self.text(part)?),
            }
        }
        Ok(argument)
    }

    /// What a name or a string spells.
    fn text(&self, pair: Pair) -> Result<String> {
        let span = self.span(&pair);
        let body = pair.clone().into_inner().next().unwrap_or(pair);
        if body.as_rule() != Rule::escaped_text {
            return Ok(body.as_str().into());
        }
        literal::unescape(body.as_str()).map_err(|message| {
            SyntaxError::new(message, span)
                .hint("write \\\\ for one backslash; in a file's path, / works on every system")
        })
    }

    fn primary(&self, pair: Pair) -> Result<Node> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => literal::number(pair.as_str()),
            Rule::constant => literal::constant(pair.as_str()).unwrap_or(NodeKind::Null),
            Rule::string => NodeKind::Text(Some(self.text(pair)?)),
            Rule::name if pair.as_str() == "``" => {
                return Err(SyntaxError::new("attempt to use zero-length variable name", span));
            }
            Rule::name | Rule::placeholder => NodeKind::Name(self.text(pair)?),
            Rule::parameters => return self.parameters(pair),
            Rule::jump => return operation(pair.as_str(), Vec::new(), span),
            _ => return self.construct(pair),
        };
        Ok(leaf(kind, span))
    }

    fn parameters(&self, pair: Pair) -> Result<Node> {
        let span = self.span(&pair);
        let parameters = self.arguments(pair)?;
        let mut seen = std::collections::HashSet::new();
        if let Some(name) =
            parameters.iter().filter_map(|p| p.name.as_ref()).find(|&name| !seen.insert(name))
        {
            return Err(SyntaxError::new(format!("repeated formal argument '{name}'"), span));
        }
        Ok(Node { depth: deepest(&parameters), kind: NodeKind::Parameters(parameters), span })
    }

    /// Brackets, functions and control flow: each is a call on its parts.
    fn construct(&self, pair: Pair) -> Result<Node> {
        let mut span = self.span(&pair);
        let name = match pair.as_rule() {
            Rule::parentheses => "(",
            Rule::block => "{",
            Rule::function => "function",
            Rule::if_else => "if",
            Rule::for_loop => "for",
            Rule::while_loop => "while",
            _ => "repeat",
        };
        let mut parts = Vec::new();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expression if parts.is_empty() && matches!(name, "if" | "while") => {
                    parts.push(without_equals(self.expression(part)?, "to compare, write ==")?);
                }
                Rule::expression => parts.push(self.expression(part)?),
                Rule::name | Rule::parameters => parts.push(self.primary(part)?),
                _ => {}
            }
        }
        if let Some(body) = parts.last().filter(|_| !matches!(name, "(" | "{")) {
            // The rule's own span runs on over blanks and comments.
            span.end = body.span.end;
        }
        operation(name, parts, span)
    }
}

fn infix(left: Node, operator: &Pair, right: Node) -> Result<Node> {
    let span = left.span.start..right.span.end;
    match operator.as_str() {
        "->" => operation("<-", vec![right, left], span),
        "->>" => operation("<<-", vec![right, left], span),
        "**" => operation("^", vec![left, right], span),
        "|>" => pipe(left, right, span),
        name if operator.as_rule() == Rule::comparison && is_comparison(&left) => {
            Err(SyntaxError::new(format!("unexpected '{name}'"), left.span.end..right.span.start)
                .hint("comparisons do not chain: for 0 < x < 1, write 0 < x & x < 1"))
        }
        name => operation(name, vec![left, right], span),
    }
}

/// Whether this was written with a comparison operator, whose name spans the whole operation.
fn is_comparison(node: &Node) -> bool {
    let NodeKind::Call(function, _) = &node.kind else { return false };
    function.span == node.span
        && ["<", ">", "<=", ">=", "==", "!="].iter().any(|name| is_name(function, name))
}

fn leaf(kind: NodeKind, span: Range<usize>) -> Node {
    Node { kind, span, depth: 0 }
}

fn positional(node: Node) -> Argument {
    Argument { name: None, value: Some(node) }
}

fn deepest(arguments: &[Argument]) -> usize {
    arguments.iter().filter_map(|argument| Some(argument.value.as_ref()?.depth)).max().unwrap_or(0)
}

fn call(function: Node, arguments: Vec<Argument>, span: Range<usize>) -> Result<Node> {
    let depth = 1 + function.depth.max(deepest(&arguments));
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(span.start));
    }
    Ok(Node { kind: NodeKind::Call(Box::new(function), arguments), span, depth })
}

fn operation(name: &str, operands: Vec<Node>, span: Range<usize>) -> Result<Node> {
    let function = leaf(NodeKind::Name(name.into()), span.clone());
    call(function, operands.into_iter().map(positional).collect(), span)
}

fn is_name(node: &Node, wanted: &str) -> bool {
    matches!(&node.kind, NodeKind::Name(name) if name == wanted)
}

/// Refuses `a = b` where R's grammar has no place for an assignment by `=`.
fn without_equals(node: Node, hint: &str) -> Result<Node> {
    match &node.kind {
        // An operator's name spans the whole operation; that of `=`(a, b) does not.
        NodeKind::Call(function, _) if is_name(function, "=") && function.span == node.span => {
            Err(SyntaxError::new("unexpected '='", node.span).hint(hint))
        }
        _ => Ok(node),
    }
}

/// `x |> f(y)` is `f(x, y)`, unless `_` says where `x` goes.
fn pipe(input: Node, target: Node, span: Range<usize>) -> Result<Node> {
    let NodeKind::Call(function, mut arguments) = target.kind else {
        return Err(SyntaxError::new(
            "The pipe operator requires a function call as RHS",
            target.span,
        ));
    };
    let mut values = arguments.iter_mut().filter_map(|argument| argument.value.as_mut());
    match values.find_map(placeholder) {
        Some(place) => *place = input,
        // Only the name of an operator or a keyword spans the whole call.
        None if function.span == target.span => {
            let name = if let NodeKind::Name(name) = &function.kind { name.as_str() } else { "" };
            let message = format!("function '{name}' not supported in RHS call of a pipe");
            return Err(SyntaxError::new(message, target.span)
                .hint("write a call such as f(), or _$name for a part"));
        }
        None => arguments.insert(0, positional(input)),
    }
    call(*function, arguments, span)
}

/// The `_` that is `node`, or that heads a chain such as `_$a[1]`.
fn placeholder(mut node: &mut Node) -> Option<&mut Node> {
    while !is_name(node, PLACEHOLDER) {
        node = match &mut node.kind {
            NodeKind::Call(function, arguments)
                if ["$", "[", "[["].iter().any(|name| is_name(function, name)) =>
            {
                arguments.first_mut()?.value.as_mut()?
            }
            _ => return None,
        };
    }
    Some(node)
}
