//! Highlighted code.

use crate::front::html::escaped;
use crate::front::tokens::{Kind, tokens};
use crate::syntax::is_reserved;

pub fn highlighted(code: &str) -> String {
    let tokens = tokens(code);
    let mut html = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let class = match token.kind {
            Kind::Comment => "comment",
            Kind::Number => "number",
            Kind::Quoted { .. } => "string",
            Kind::Name if is_reserved(token.text) => "keyword",
            Kind::Name if tokens.get(at + 1).is_some_and(|next| next.text == "(") => "call",
            _ => "",
        };
        html += &match (class, escaped(token.text)) {
            ("", text) => text,
            (class, text) => format!("<span class=\"{class}\">{text}</span>"),
        };
    }
    html
}
