//! What the grammar never sees: includes, macro definitions, and the macros that were hidden from
//! it.

use fgd_facts::{
    DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Outline, Span, Specifier, UseKind,
};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Node};
use crate::tokens::{Shape, Token, Tokens};
use crate::words::{self, Word};

/// A macro with more parameters than this has its body left unread.
const MAX_PARAMETERS: usize = 128;

impl<'s> Lowerer<'s> {
    pub(super) fn directives(&mut self) {
        self.notes
            .includes
            .iter()
            .for_each(|&rest| self.include(rest));
        for &condition in &self.notes.conditions {
            self.tested_macros(condition);
        }
        let mut tokens = Vec::new();
        for &rest in &self.notes.defines {
            tokens.clear();
            tokens.extend(Tokens::within(self.builder.source(), rest));
            self.macro_definition(rest, &tokens);
        }
    }

    /// Records the macros that the condition of an `#if` names.
    fn tested_macros(&mut self, condition: Span) {
        for token in Tokens::within(self.builder.source(), condition) {
            if token.shape == Shape::Word && self.builder.text(token.span) != "defined" {
                self.builder.name(token.span, Namespace::MACRO);
            }
        }
    }

    fn include(&mut self, rest: Span) {
        let text = self.builder.text(rest).trim_start();
        let Some(length) = text
            .strip_prefix(['"', '<'])
            .and_then(|path| path.find(['"', '>']))
        else {
            return;
        };
        let path = &text[1..=length];
        if crate::table::SHARED_EXTENSIONS.contains(&fgd_facts::path::extension(path)) {
            self.builder.outline(Outline::Embeds(path));
        }
        let header = self.builder.import_of(if text.starts_with('"') {
            Specifier::Beside(path)
        } else {
            Specifier::Named(path)
        });
        let start = rest.end - text.len() as u32 + 1;
        self.builder.record(
            header,
            Span::new(start, start + length as u32),
            UseKind::Import,
        );
    }

    fn macro_definition(&mut self, rest: Span, tokens: &[Token]) {
        let [
            name @ Token {
                shape: Shape::Word, ..
            },
            after_name @ ..,
        ] = tokens
        else {
            return;
        };
        let text = self.builder.text(name.span);
        let has_params = after_name.first().is_some_and(|open| {
            open.shape == Shape::Mark(b'(') && open.span.start == name.span.end
        });
        let closer = after_name
            .iter()
            .position(|token| token.shape == Shape::Mark(b')'));
        let params_end = match closer {
            Some(closer) if has_params => closer + 1,
            _ => 0,
        };
        let (params, body) = after_name.split_at(params_end);
        // `#define name name` only tells `#ifdef` that a function or constant exists.
        if matches!(body, [only] if self.builder.text(only.span) == text) {
            return;
        }
        let start = self
            .builder
            .text(Span::new(0, rest.start))
            .rfind('#')
            .map_or(rest.start, |hash| hash as u32);
        let whole = Span::new(start, tokens[tokens.len() - 1].span.end);
        let decl = self.define(DeclKind::Macro, text, name.span, whole, false);
        if has_params || self.builder.text(whole).contains('\n') {
            self.builder
                .body_starts(decl, params.last().unwrap_or(name).span.end);
        }
        self.builder.decl(decl).namespace = if has_params {
            Namespace::CALL | Namespace::MACRO
        } else {
            Namespace::all()
        };
        self.builder
            .decl(decl)
            .flags
            .set(Flags::GETTER, !has_params);
        match body {
            [only] if !has_params && self.word(only).is_some_and(Word::is_name) => {
                self.builder.decl(decl).value = self.builder.name(only.span, Namespace::all());
            }
            _ if params.len() <= 2 * MAX_PARAMETERS => {
                let mut own: Vec<&str> = params
                    .iter()
                    .map(|param| self.builder.text(param.span))
                    .collect();
                for token in params.iter().chain(body) {
                    if token.shape == Shape::Word && own.contains(&self.builder.text(token.span)) {
                        self.builder.lexeme(token.span, Lexeme::Local);
                    }
                }
                own.push(text);
                self.mentions(body, &own, false);
            }
            _ => {}
        }
    }

    fn word(&self, token: &Token) -> Option<Word> {
        (token.shape == Shape::Word)
            .then(|| words::classify(self.builder.text(token.span), self.is_cpp))
    }

    /// Records, in the current scope, the uses in the hidden macros that start before `offset`.
    pub(super) fn hidden_before(&mut self, offset: u32) {
        while let Some(&span) = self.notes.hidden.get(self.hidden_done)
            && span.start < offset
        {
            self.hidden_done += 1;
            let tokens: Vec<_> = Tokens::within(self.builder.source(), span).collect();
            let starts_with_name = tokens
                .first()
                .and_then(|first| self.word(first))
                .is_some_and(Word::is_name);
            // `Cart::` and `Cart *` start a type.
            let starts_type = tokens
                .get(1)
                .is_some_and(|next| matches!(next.shape, Shape::Scope | Shape::Mark(b'*')));
            let mut rest = &tokens[..];
            if starts_with_name && !starts_type {
                self.builder.name(tokens[0].span, Namespace::MACRO);
                rest = &tokens[1..];
            }
            self.mentions(rest, &[], true);
        }
    }

    /// Records the calls and types among tokens that have no syntax tree. Other names could be
    /// variables of the place where a macro is expanded, so unless `reads_all` only those in
    /// capitals count.
    fn mentions(&mut self, tokens: &[Token], own_names: &[&str], reads_all: bool) {
        let shape = |at: usize| tokens.get(at).map_or(Shape::End, |token| token.shape);
        let mut qualifier = ExprId::UNKNOWN;
        for (at, token) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.shape == Shape::Word)
        {
            let text = self.builder.text(token.span);
            let before = shape(at.wrapping_sub(1));
            let after = shape(at + 1);
            let base = std::mem::take(&mut qualifier);
            let is_pasted = before == Shape::Mark(b'#')
                || (after == Shape::Mark(b'#') && shape(at + 2) == after);
            let is_member = matches!(before, Shape::Arrow | Shape::Mark(b'.'))
                || (before == Shape::Scope
                    && !base.is_known()
                    && shape(at.wrapping_sub(2)) != Shape::Mark(b'('));
            if is_pasted
                || is_member
                || own_names.contains(&text)
                || text == "__VA_ARGS__"
                || !self.word(token).is_some_and(Word::is_name)
            {
                continue;
            }
            let previous = tokens
                .get(at.wrapping_sub(1))
                .and_then(|token| self.word(token));
            let namespace = match after {
                _ if previous == Some(Word::Tag) => Namespace::TYPE,
                Shape::Scope => Namespace::TYPE,
                // After a type it is being declared.
                _ if previous
                    .is_some_and(|word| word == Word::Primitive || word == Word::Plain) =>
                {
                    continue;
                }
                Shape::Mark(b'(') => Namespace::CALL,
                _ if reads_all || words::is_capitals(text) => Namespace::VALUE | Namespace::TYPE,
                _ => continue,
            };
            let is_qualified = before == Shape::Scope && base.is_known();
            let named = self.segment(is_qualified.then_some(base), token.span, namespace);
            if namespace == Namespace::CALL {
                let any = self.builder.expr(Expr::Spread);
                self.builder.call(named, &[any]);
            } else if after == Shape::Scope {
                qualifier = named;
            }
        }
    }

    /// Lowers a function whose head is a macro, such as `TEST_F(Fixture, Name)`.
    pub(super) fn generated_function(&mut self, head: Span, node: Node<'_>) {
        let tokens = Tokens::within(self.builder.source(), head)
            .filter(|token| matches!(token.shape, Shape::Word | Shape::Text));
        let words: Vec<Span> = tokens.map(|token| token.span).collect();
        let Some((&macro_name, args)) = words.split_first() else {
            return;
        };
        let maker = self.builder.text(macro_name);
        let is_test = is_test_macro(maker);
        let name = self.generated_name(maker, args);
        self.builder.name(macro_name, Namespace::MACRO);
        let outer = self.builder.scope();
        if self.is_cpp
            && let Some(fixture) = fixture_argument(maker, args)
        {
            let class = self.builder.binding(DeclKind::Class, "");
            let base = self.builder.name(fixture, Namespace::TYPE);
            self.builder.add_bases(class, &[base]);
            self.builder.open_body(class, node);
        }
        let function = self.define(DeclKind::Function, &name, macro_name, node.span(), false);
        self.builder.body_starts(function, head.end);
        self.builder.decl(function).namespace = Namespace::empty();
        self.builder.decl(function).flags.set(Flags::TEST, is_test);
        self.builder.open_body(function, node);
        if !is_test {
            // The macro's other arguments probably name parameters.
            for &arg in args.iter().skip(1) {
                let param = self
                    .builder
                    .binding(DeclKind::Parameter, self.builder.text(arg));
                self.builder.decl(param).namespace = Namespace::VALUE;
            }
        }
        self.visit_field(node, Field::Body);
        self.builder.set_scope(outer);
    }

    /// `TEST(Till, Pays)` is called `Till.Pays`, `TEST_CASE("refunds")` is `refunds`, and
    /// `HANDLER(open, file)` is `HANDLER(open)`.
    fn generated_name(&self, maker: &str, args: &[Span]) -> String {
        let Some(&first) = args.first() else {
            return maker.to_owned();
        };
        let first = self.builder.text(first);
        if !is_test_macro(maker) {
            return format!("{maker}({first})");
        }
        let is_suite = !first.starts_with('"') && !maker.starts_with("BOOST");
        match args.get(1) {
            Some(&case) if is_suite => {
                format!("{first}.{}", self.builder.text(case).trim_matches('"'))
            }
            _ => first.trim_matches('"').to_owned(),
        }
    }
}

fn is_test_macro(maker: &str) -> bool {
    maker
        .split('_')
        .any(|word| word.ends_with("TEST") || word == "SCENARIO")
}

/// The class whose members a test's body sees: the `CartTest` of `TEST_F(CartTest, Pays)`.
fn fixture_argument(maker: &str, args: &[Span]) -> Option<Span> {
    let has_word = |words: &[&str]| maker.split('_').any(|word| words.contains(&word));
    if maker == "BOOST_FIXTURE_TEST_CASE" {
        args.get(1).copied()
    } else if has_word(&["F", "FIXTURE"])
        || (is_test_macro(maker) && has_word(&["P", "METHOD", "TYPED"]))
    {
        args.first().copied()
    } else {
        None
    }
}
