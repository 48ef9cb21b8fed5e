//! Syntax colours, from the terminal's own palette so that they suit a light or a dark one.

use crate::front::tokens::{Kind, Token, partner, tokens};
use crate::syntax::is_reserved;

const GREEN: &str = "32";
const BLUE: &str = "34";
const MAGENTA: &str = "35";
const CYAN: &str = "36";
const FAINT: &str = "2";
const BOLD_UNDERLINED: &str = "1;4";

/// `code` in colour, with a mark on the bracket beside the cursor and on its partner.
pub fn paint(code: &str, cursor: Option<usize>) -> String {
    let tokens = tokens(code);
    let pair = cursor.and_then(|cursor| pair_beside(&tokens, cursor));
    let painted = tokens.iter().enumerate().map(|(i, token)| {
        let colour = match token.kind {
            _ if pair.is_some_and(|pair| pair.contains(&i)) => BOLD_UNDERLINED,
            Kind::Name if is_reserved(token.text) => MAGENTA,
            Kind::Name if tokens.get(i + 1).is_some_and(|next| next.text == "(") => BLUE,
            Kind::Number => CYAN,
            Kind::Quoted { .. } if !token.text.starts_with('`') => GREEN,
            Kind::Comment => FAINT,
            _ => return token.text.into(),
        };
        format!("\x1b[{colour}m{}\x1b[0m", token.text)
    });
    painted.collect()
}

/// The bracket just typed comes before the one under the cursor.
fn pair_beside(tokens: &[Token], cursor: usize) -> Option<[usize; 2]> {
    let mut beside =
        (0..tokens.len()).filter(|&i| [cursor.wrapping_sub(1), cursor].contains(&tokens[i].start));
    beside.find_map(|i| Some([i, partner(tokens, i)?]))
}
