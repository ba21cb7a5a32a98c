//! Reads the type between a JSDoc tag's braces, in TypeScript's syntax or Closure's. It stops at
//! what it cannot read.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, Span, UseKind};

use super::tags::skip_margin;
use crate::lower::sites::{Exposure, Holder, Site};
use crate::lower::{ANY_MEMBER, CALLED, INDEXED, Lowerer};
use crate::syntax::is_identifier_char;

const MAX_NESTING: u32 = 32;

struct Reader<'l, 's> {
    lowerer: &'l mut Lowerer<'s>,
    /// What is still to be read. It starts with a token.
    rest: &'s str,
    end: u32,
    depth: u32,
}

impl<'s> Lowerer<'s> {
    pub(super) fn doc_type(&mut self, written: Span) -> ExprId {
        Reader::new(self, written).ty()
    }

    pub(super) fn doc_return_type(&mut self, function: DeclId, written: Span) -> ExprId {
        Reader::new(self, written).return_type(function)
    }
}

impl<'l, 's> Reader<'l, 's> {
    fn new(lowerer: &'l mut Lowerer<'s>, written: Span) -> Reader<'l, 's> {
        Reader {
            rest: skip_margin(lowerer.builder.text(written)),
            lowerer,
            end: written.end,
            depth: 0,
        }
    }

    fn advance(&mut self, length: usize) -> Span {
        let start = self.end - self.rest.len() as u32;
        self.rest = skip_margin(&self.rest[length..]);
        Span::new(start, start + length as u32)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && !self.advance(token.len()).is_empty()
    }

    fn peek_word(&self) -> &'s str {
        &self.rest[..self.rest.len() - self.rest.trim_start_matches(is_identifier_char).len()]
    }

    fn word(&mut self) -> Span {
        self.advance(self.peek_word().len())
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    /// The text of a string literal.
    fn string(&mut self) -> Option<Span> {
        let quote = self
            .rest
            .chars()
            .next()
            .filter(|first| matches!(first, '"' | '\'' | '`'))?;
        let quoted = self.advance(self.rest[1..].find(quote)? + 2);
        Some(Span::new(quoted.start + 1, quoted.end - 1))
    }

    /// Reads items parted by commas, up to and with `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(close) && !self.rest.is_empty() {
            items.push(item(self));
            if !(self.eat(",") || self.eat(";") || self.rest.starts_with(close)) {
                self.rest = "";
            }
        }
        items
    }

    fn ty(&mut self) -> ExprId {
        if self.depth == MAX_NESTING {
            self.rest = "";
            return ExprId::UNKNOWN;
        }
        self.depth += 1;
        let mut ty = self.union();
        if self.eat_word("extends") {
            let outer = self.lowerer.builder.open_block(Span::default());
            self.union();
            let [then, otherwise] = ["?", ":"].map(|sign| {
                if self.eat(sign) {
                    self.ty()
                } else {
                    ExprId::UNKNOWN
                }
            });
            self.lowerer.builder.set_scope(outer);
            ty = self.lowerer.builder.union(then, otherwise);
        }
        self.depth -= 1;
        ty
    }

    fn union(&mut self) -> ExprId {
        self.eat("|");
        let mut any = ExprId::UNKNOWN;
        loop {
            let mut all = self.postfixed();
            while self.eat("&") {
                let next = self.postfixed();
                all = self.lowerer.builder.intersection(all, next);
            }
            any = self.lowerer.builder.union(any, all);
            if !self.eat("|") {
                return any;
            }
        }
    }

    fn postfixed(&mut self) -> ExprId {
        let is_rest = self.eat("...");
        _ = self.eat("?") || self.eat("!") || self.eat_word("readonly");
        let is_key = self.eat_word("keyof");
        let mut ty = self.primary();
        while self.eat("[") {
            ty = if self.rest.starts_with(']') {
                self.lowerer.builder.builtin("Array", &[ty])
            } else if let Some(key) = self.string() {
                self.lowerer
                    .type_of_member(ty, self.lowerer.builder.text(key))
            } else {
                self.ty();
                self.lowerer.type_of_member(ty, INDEXED)
            };
            self.eat("]");
        }
        _ = self.eat("!") || (!self.rest.starts_with("=>") && self.eat("="));
        match (is_rest, is_key) {
            (true, _) => self.lowerer.builder.builtin("Array", &[ty]),
            (_, true) => self.lowerer.type_of_literal(self.lowerer.string),
            _ => ty,
        }
    }

    fn primary(&mut self) -> ExprId {
        if self.string().is_some() {
            return self.lowerer.type_of_literal(self.lowerer.string);
        }
        if self.eat_word("new")
            || self.eat_word("function")
            || self.rest.starts_with('<')
            || self.starts_arrow()
        {
            return self.function();
        }
        if self.eat("(") {
            return self.list(")", Self::ty).pop().unwrap_or_default();
        }
        if self.eat("[") {
            let items = self.list("]", |this| {
                this.label();
                let item = this.ty();
                this.eat("?");
                item
            });
            return self.lowerer.builder.tuple(&items);
        }
        if self.eat("{") {
            let (object, members) = self
                .lowerer
                .empty_object(self.lowerer.nameless(Span::default(), Exposure::Hidden));
            self.list("}", |this| this.member(members));
            return self.lowerer.builder.expr(Expr::Decl(object));
        }
        if self.eat_word("typeof") {
            let value = self.named(Namespace::VALUE);
            return self.lowerer.builder.type_of(value);
        }
        if self.eat_word("infer") {
            let name = self.word();
            return self.lowerer.type_parameter(
                self.lowerer.builder.text(name),
                ExprId::UNKNOWN,
                ExprId::UNKNOWN,
            );
        }
        if self.eat("*") {
            return ExprId::UNKNOWN;
        }
        self.eat("-");
        self.named(Namespace::TYPE)
    }

    /// A keyword, a number, or a dotted name with its type arguments.
    fn named(&mut self, namespace: Namespace) -> ExprId {
        let first = self.word();
        let name = self.lowerer.builder.text(first);
        let mut ty = match name {
            "" => return ExprId::UNKNOWN,
            "import" if self.eat("(") => {
                let source = self.string();
                self.eat(")");
                source.map_or(ExprId::UNKNOWN, |source| {
                    self.lowerer.module_at(source, UseKind::TypeImport)
                })
            }
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
                self.lowerer.type_of_literal(self.lowerer.number)
            }
            _ => self
                .lowerer
                .keyword_type(name)
                .unwrap_or_else(|| self.lowerer.builder.name(first, namespace)),
        };
        while self.eat(".") && !self.peek_word().is_empty() {
            let member = self.word();
            ty = self.lowerer.builder.member(ty, member, namespace);
        }
        if !self.eat("<") {
            return ty;
        }
        let args = self.list(">", Self::ty);
        self.lowerer.generic_type(name, ty, &args)
    }

    /// Whether a parenthesis opens the parameters of an arrow function.
    fn starts_arrow(&self) -> bool {
        let Some(inside) = self.rest.strip_prefix('(').map(skip_margin) else {
            return false;
        };
        let after_word = skip_margin(inside.trim_start_matches(is_identifier_char));
        inside.starts_with("...")
            || after_word.starts_with([':', ','])
            || after_word.starts_with("?:")
            || after_word
                .strip_prefix(')')
                .is_some_and(|after| skip_margin(after).starts_with("=>"))
    }

    /// Reads `name:` or `name?:` if it comes next, and says whether it was the second.
    fn label(&mut self) -> Option<bool> {
        let after = skip_margin(&self.rest[self.peek_word().len()..]);
        (after.starts_with(':') || after.starts_with("?:")).then_some(())?;
        self.word();
        let is_optional = self.eat("?");
        self.eat(":");
        Some(is_optional)
    }

    fn function(&mut self) -> ExprId {
        let function = self.lowerer.builder.binding(DeclKind::Function, "");
        self.signature(function);
        self.lowerer.builder.expr(Expr::Decl(function))
    }

    fn signature(&mut self, function: DeclId) {
        let outer = self.lowerer.builder.open_body(function, Span::default());
        if self.eat("<") {
            let generics = self.list(">", |this| {
                let name = this.word();
                let bound = if this.eat_word("extends") {
                    this.ty()
                } else {
                    ExprId::UNKNOWN
                };
                this.lowerer
                    .type_parameter(this.lowerer.builder.text(name), bound, ExprId::UNKNOWN)
            });
            self.lowerer.builder.set_generics(function, &generics);
        }
        let params = if self.eat("(") {
            self.list(")", Self::parameter)
        } else {
            vec![Some(self.lowerer.rest_parameter("", ExprId::UNKNOWN))]
        };
        self.lowerer
            .builder
            .set_params(function, &Vec::from_iter(params.into_iter().flatten()));
        if self.eat("=>") || self.eat(":") {
            self.lowerer.builder.decl(function).ty = self.return_type(function);
        }
        self.lowerer.builder.set_scope(outer);
    }

    fn parameter(&mut self) -> Option<DeclId> {
        let is_rest = self.eat("...");
        let is_receiver = self.peek_word() == "this";
        let label = self.label();
        let ty = self.ty();
        match label {
            Some(_) if is_receiver => None,
            Some(_) if is_rest => Some(self.lowerer.rest_parameter("", ty)),
            _ if is_rest => Some(self.lowerer.parameter("", ty, Flags::REST)),
            Some(false) => Some(self.lowerer.parameter("", ty, Flags::empty())),
            _ => Some(self.lowerer.parameter("", ty, Flags::OPTIONAL)),
        }
    }

    fn return_type(&mut self, function: DeclId) -> ExprId {
        self.eat_word("asserts");
        if skip_margin(&self.rest[self.peek_word().len()..]).starts_with("is ") {
            self.word();
            self.word();
            self.lowerer.builder.decl(function).flags |= Flags::GUARD;
        }
        self.ty()
    }

    fn member(&mut self, members: Holder) {
        self.eat_word("readonly");
        let is_indexed = self.eat("[");
        if is_indexed {
            self.advance(self.rest.find(']').map_or(0, |end| end + 1));
        }
        let name = self.string().unwrap_or_else(|| self.word());
        let site = members.site_at(self.lowerer.builder.source(), name, name);
        _ = self.eat("?") || self.eat("-?");
        if self.rest.starts_with(['(', '<']) {
            let name = if matches!(site.name, "" | "new") {
                CALLED
            } else {
                site.name
            };
            let method = self
                .lowerer
                .declare(DeclKind::Method, Site { name, ..site });
            self.signature(method);
        } else {
            let is_typed = self.eat(":");
            let from_type = self.rest;
            let ty = if is_typed { self.ty() } else { ExprId::UNKNOWN };
            self.lowerer.declare_tags(
                members.scope,
                site.name,
                &from_type[..from_type.len() - self.rest.len()],
            );
            self.lowerer.variable(
                Site {
                    name: if is_indexed { ANY_MEMBER } else { site.name },
                    ..site
                },
                ty,
                ExprId::UNKNOWN,
            );
        }
    }
}
