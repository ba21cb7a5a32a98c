//! Files of markup with code in them. The file's module is the component, and a tag that names it
//! is a call of it.

mod markup;
mod options;
mod svelte;
mod vue;
mod wxml;

use fgd_facts::{Expr, ExprId, Facts, Lexeme, LowerError, Namespace, ScopeId, Span, UseKind};
use fgd_syntax::{Lowering, Tree};
use rustc_hash::FxHashMap;

use self::markup::{Braces, Scanner, Tag, Token, outside_brackets};
use super::Lowerer;
use crate::syntax::{Dialect, Field, Kind, Node, span_within};

/// The export that holds what `this` is in a component's methods.
const INSTANCE: &str = "<instance>";
/// Put after a piece of code, its first character closes a parenthesis, and all of it makes a
/// function of a pattern.
const CLOSER: &str = ")=>0";
/// Elements that are nested deeper than this bind no names.
const MAX_OPEN_ELEMENTS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framework {
    Vue,
    Svelte,
    Wxml,
}

/// What the scripts of a component tell its markup.
#[derive(Default)]
pub(super) struct Component {
    pub framework: Option<Framework>,
    /// The value whose members the markup names without qualifying them.
    pub instance: ExprId,
    /// Where the literal starts that the `data` option being lowered returns.
    data: Option<u32>,
    /// The components that its options register, by their names in PascalCase.
    registered: FxHashMap<String, ExprId>,
    is_in_markup: bool,
}

/// Lowers the pieces of code in one file's markup.
struct Template<'s> {
    lowerer: Lowerer<'s>,
    source: &'s str,
    dialect: Dialect,
    /// The source with `(` for its first character and [`CLOSER`] after its last, to parse a piece
    /// between the two.
    padded: String,
    /// The open elements and blocks, each with the scope to return to when it closes.
    open: Vec<(&'s str, ScopeId)>,
}

impl Framework {
    pub fn of(extension: &str) -> Option<Framework> {
        match extension {
            "vue" | "nvue" => Some(Framework::Vue),
            "svelte" => Some(Framework::Svelte),
            "wxml" => Some(Framework::Wxml),
            _ => None,
        }
    }
}

pub(super) fn lower(source: &str, framework: Framework) -> Result<Facts, LowerError> {
    let braces = if framework == Framework::Svelte {
        Braces::Single
    } else {
        Braces::Double
    };
    let tokens: Vec<Token> = Scanner::new(source, Span::from(0..source.len()), braces).collect();
    let first_length = source.chars().next().map_or(0, char::len_utf8);
    let padded = format!("{:first_length$}{}{CLOSER}", "(", &source[first_length..]);
    let mut template = Template {
        lowerer: Lowerer::new(source),
        source,
        dialect: Dialect::JavaScript,
        padded,
        open: Vec::new(),
    };
    template.lowerer.component.framework = Some(framework);
    template.note_markup(&tokens);
    match framework {
        Framework::Vue => template.vue(&tokens)?,
        Framework::Svelte => template.svelte(&tokens)?,
        Framework::Wxml => template.wxml(&tokens)?,
    }
    Ok(template.lowerer.finish())
}

impl<'s> Lowerer<'s> {
    /// A name in markup that is the component's rather than a variable's; `None` for any other.
    pub(super) fn component_name(&mut self, name: Span, namespace: Namespace) -> Option<ExprId> {
        let text = self.builder.text(name);
        if self.component.framework == Some(Framework::Svelte) {
            // `$cart` reads the store `cart`.
            self.find(text).is_none().then_some(())?;
            let store = text
                .strip_prefix('$')
                .filter(|_| namespace == Namespace::VALUE && !svelte::RUNES.contains(&text))?;
            let store = self.builder.quiet_name(store, name.start, namespace);
            let store = self.builder.record(store, name, UseKind::Read);
            return Some(self.part(store, "<stored>"));
        }
        let Component {
            instance,
            is_in_markup,
            ..
        } = self.component;
        let is_variable = || {
            self.find(text).is_some_and(|decl| {
                self.builder.facts()[self.builder.facts()[decl].scope]
                    .kind
                    .is_local()
            })
        };
        if !is_in_markup || !instance.is_known() || is_variable() {
            return None;
        }
        let member = self.builder.quiet_member(instance, text, Namespace::TERM);
        let outside = self.builder.quiet_name(text, name.start, Namespace::TERM);
        let either = self.builder.either(member, outside);
        Some(self.builder.record(either, name, UseKind::Read))
    }
}

impl<'s> Template<'s> {
    fn text(&self, span: Span) -> &'s str {
        span.text(self.source)
    }

    /// Where `part`, a slice of the source, stands.
    fn span_of(&self, part: &str) -> Span {
        span_within(self.source, part)
    }

    /// Everything but the scripts is markup.
    fn note_markup(&mut self, tokens: &[Token]) {
        let mut start = 0;
        for token in tokens {
            if let Token::Open(tag) = token
                && !tag.raw.is_empty()
                && self.text(tag.name) != "style"
            {
                self.lowerer
                    .builder
                    .lexeme(Span::new(start, tag.raw.start), Lexeme::Template);
                start = tag.raw.end;
            }
        }
        self.lowerer
            .builder
            .lexeme(start as usize..self.source.len(), Lexeme::Template);
    }

    fn script(&mut self, tag: &Tag) -> Result<(), LowerError> {
        if !tag.raw.is_empty() {
            let language = tag
                .attribute(self.source, "lang")
                .map_or("", |language| self.text(language));
            self.dialect = Dialect::of(language, "");
            self.lowerer.lower_script(self.dialect, &[tag.raw])?;
        }
        Ok(())
    }

    fn enter_markup(&mut self) {
        self.lowerer.export_module();
        self.lowerer.component.is_in_markup = true;
        self.lowerer.builder.open_block(0..self.source.len());
    }

    fn enter(&mut self, name: &'s str) {
        if self.open.len() < MAX_OPEN_ELEMENTS {
            self.open.push((name, self.lowerer.builder.scope()));
        }
    }

    /// Closes the innermost open element or block of this name, and any that were left open inside
    /// it.
    fn leave(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|open| open.0 == name) {
            self.lowerer.builder.set_scope(self.open[depth].1);
            self.open.truncate(depth);
        }
    }

    /// Parses `code` between a parenthesis and the first `closer_length` bytes of [`CLOSER`], or
    /// alone if that is 0.
    fn parse(&self, code: &str, closer_length: u32) -> Option<Tree<Kind>> {
        let (code, end) = (self.span_of(code), self.source.len() as u32);
        let regions = [Span::new(0, 1), code, Span::new(end, end + closer_length)];
        let regions = if closer_length == 0 {
            &regions[1..2]
        } else {
            &regions
        };
        (!code.is_empty() && code.start > 0).then(|| {
            self.dialect
                .grammar()
                .parse_regions(&self.padded, regions)
                .ok()
        })?
    }

    fn expression(&mut self, code: &str) -> ExprId {
        let Some(tree) = self.parse(code.trim(), 1) else {
            return ExprId::UNKNOWN;
        };
        match only_expression(&tree) {
            Some(inner) => self.lowerer.visit(inner),
            None => self.lowerer.visit_children(tree.root()),
        }
    }

    fn statements(&mut self, code: &str) {
        if let Some(tree) = self.parse(code.trim(), 0) {
            self.lowerer.visit_block(tree.root());
        }
    }

    /// Binds a list of patterns, the first to `value`, until the current element or block closes.
    fn bind(&mut self, patterns: &str, value: ExprId) {
        let Some(tree) = self.parse(patterns.trim(), CLOSER.len() as u32) else {
            return;
        };
        let list = only_expression(&tree).and_then(|function| function.field(Field::Parameters));
        if self.open.len() < MAX_OPEN_ELEMENTS {
            self.lowerer.builder.open_block(Span::default());
        }
        for (index, written) in list.into_iter().flat_map(Node::children).enumerate() {
            let ty = self.lowerer.optional_type(written.field(Field::Type));
            let value = if index == 0 && !ty.is_known() {
                value
            } else {
                self.lowerer.builder.instance(ty)
            };
            self.lowerer
                .bind_here(written.field(Field::Pattern).unwrap_or(written), value);
        }
    }

    /// Calls what a name or a dotted path names, as a handler or a tag does, with arguments that
    /// are not seen.
    fn call_path(&mut self, path: &str) {
        let mut names = path.split('.');
        let first = self.span_of(names.next().unwrap_or(path));
        let mut callee = self.lowerer.name(first, Namespace::VALUE);
        for name in names {
            callee = self.lowerer.builder.member(
                callee,
                span_within(self.source, name),
                Namespace::VALUE,
            );
        }
        self.call(callee);
    }

    fn call(&mut self, callee: ExprId) {
        let arguments = self.lowerer.builder.expr(Expr::Spread);
        self.lowerer.builder.call(callee, &[arguments]);
    }

    /// An event handler: a function to call, or code to run.
    fn handler(&mut self, code: &str) {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(crate::syntax::is_identifier_char);
        if code.trim().split('.').all(is_name) {
            self.call_path(code.trim())
        } else {
            self.statements(code)
        }
    }
}

fn only_expression(tree: &Tree<Kind>) -> Option<Node<'_>> {
    let statement = tree
        .root()
        .first_child()
        .filter(|_| tree.first_error().is_none())?;
    statement
        .first_child()
        .filter(|_| statement.kind() == Kind::ExpressionStatement)
}

/// `code` before and after the first of `separators` that no bracket or string encloses.
fn split_outside<'c>(code: &'c str, separators: &[&str]) -> Option<(&'c str, &'c str)> {
    outside_brackets(code).find_map(|(at, _)| {
        let rest = code.get(at..)?;
        separators
            .iter()
            .find_map(|separator| Some((&code[..at], rest.strip_prefix(separator)?)))
    })
}
