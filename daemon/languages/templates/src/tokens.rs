//! The tokens of a template's expressions. Nothing there has a type, so no tree is needed.

use fgd_common::embedded::{leading_name, leading_string};
use fgd_facts::{Builder, Expr, ExprId, Lexeme, Namespace, UseKind};

/// Each holds a slice of the source.
#[derive(Clone, Copy, PartialEq)]
pub enum Token<'s> {
    Name(&'s str),
    /// `.title`, without its dot.
    Member(&'s str),
    /// Without its quotes.
    Text(&'s str),
    Mark(char),
}

pub fn tokens(mut code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    loop {
        code = code.trim_start();
        let Some(first) = code.chars().next() else {
            return tokens;
        };
        let name = leading_name(code);
        let member = leading_name(code.strip_prefix('.').unwrap_or(""));
        let (token, length) = if let Some(text) = leading_string(code) {
            (Token::Text(text), text.len() + 2)
        } else if !name.is_empty() {
            (Token::Name(name), name.len())
        } else if member.starts_with(|first: char| !first.is_ascii_digit()) {
            (Token::Member(member), member.len() + 1)
        } else {
            (Token::Mark(first), first.len_utf8())
        };
        tokens.push(token);
        code = &code[length..];
    }
}

/// Records the strings and the members in `tokens`.
pub fn lower_members<'s>(builder: &mut Builder<'s>, tokens: &[Token<'s>]) {
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            Token::Text(text) => builder.lexeme(builder.span_of(text), Lexeme::String),
            Token::Member(name) => {
                let name = builder.span_of(name);
                let member = builder.member(ExprId::UNKNOWN, name, Namespace::TERM);
                call_if_applied(builder, member, &tokens[index + 1..]);
            }
            Token::Name(_) | Token::Mark(_) => {}
        }
    }
}

/// Calls `callee` if the tokens that follow it are arguments.
pub fn call_if_applied(builder: &mut Builder<'_>, callee: ExprId, following: &[Token<'_>]) {
    if following.first() == Some(&Token::Mark('(')) {
        let arguments = builder.expr(Expr::Spread);
        builder.call(callee, &[arguments]);
    }
}

/// Records that `owner.city` may also be a use of `getCity` or `isCity`.
pub fn lower_getters<'s>(builder: &mut Builder<'s>, property: &'s str) {
    let mut letters = property.chars();
    let initial = letters.next().unwrap_or_default().to_ascii_uppercase();
    for prefix in ["get", "is"] {
        let name = format!("{prefix}{initial}{}", letters.as_str());
        let getter = builder.quiet_member(ExprId::UNKNOWN, &name, Namespace::TERM);
        builder.record(getter, builder.span_of(property), UseKind::Read);
    }
}
