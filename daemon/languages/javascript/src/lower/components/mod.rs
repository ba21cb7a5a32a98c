//! Files of markup with code in them. The file's module is the component, and a tag that names it
//! is a call of it.

mod angular;
mod astro;
mod options;
mod svelte;
mod vue;
mod wxml;

use fgd_common::embedded::markup::{Braces, Scanner, Tag, Token};
use fgd_facts::{
    DeclId, Expr, ExprId, Facts, Lexeme, LowerError, Namespace, ScopeId, Span, UseKind,
};
use fgd_syntax::{Excerpt, Lowering, Tree};
use rustc_hash::FxHashMap;

pub use self::angular::is_angular_template;
use super::Lowerer;
use crate::syntax::{Dialect, Field, Kind, Node, span_within};

/// The export that holds what `this` is in a component's methods.
const INSTANCE: &str = "<instance>";
/// Elements that are nested deeper than this bind no names.
const MAX_OPEN_ELEMENTS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framework {
    Angular,
    Astro,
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
    /// The Angular templates in the script, each with its class.
    inline_templates: Vec<(DeclId, Span)>,
}

/// Lowers the pieces of code in one file's markup.
struct Template<'s> {
    lowerer: Lowerer<'s>,
    source: &'s str,
    dialect: Dialect,
    /// The open elements and blocks, each with the scope to return to when it closes.
    open: Vec<(&'s str, ScopeId)>,
}

impl Framework {
    pub fn of(extension: &str) -> Option<Framework> {
        match extension {
            "vue" | "nvue" => Some(Framework::Vue),
            crate::ANGULAR => Some(Framework::Angular),
            "astro" => Some(Framework::Astro),
            "svelte" => Some(Framework::Svelte),
            "wxml" => Some(Framework::Wxml),
            _ => None,
        }
    }
}

pub(super) fn lower(source: &str, framework: Framework) -> Result<Facts, LowerError> {
    let whole = Span::from(0..source.len());
    let (markup, braces) = match framework {
        Framework::Astro => (astro::split(source).1, Braces::Single),
        Framework::Svelte => (whole, Braces::Single),
        Framework::Angular => (whole, Braces::DoubleAndBlocks),
        Framework::Vue | Framework::Wxml => (whole, Braces::Double),
    };
    let tokens: Vec<Token> = Scanner::new(source, markup, braces).collect();
    let mut template = Template::new(Lowerer::new(source), framework);
    template.note_markup(markup, &tokens);
    match framework {
        Framework::Angular => template.angular_file(&tokens),
        Framework::Astro => template.astro(&tokens)?,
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
            let store = text.strip_prefix('$')?;
            if namespace != Namespace::VALUE
                || svelte::RUNES.contains(&text)
                || self.find(text).is_some()
            {
                return None;
            }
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
        let framework = self.component.framework;
        if !is_in_markup
            || !instance.is_known()
            || is_variable()
            || framework == Some(Framework::Astro)
        {
            return None;
        }
        if framework == Some(Framework::Angular) {
            return Some(self.builder.member(instance, name, Namespace::TERM));
        }
        let member = self.builder.quiet_member(instance, text, Namespace::TERM);
        let outside = self.builder.quiet_name(text, name.start, Namespace::TERM);
        let either = self.builder.either(member, outside);
        Some(self.builder.record(either, name, UseKind::Read))
    }

    /// Declares in the current scope a variable that markup binds with no pattern.
    fn markup_variable(&mut self, name: &str, value: ExprId) {
        let variable = self.builder.local(name, 0, ExprId::UNKNOWN, value);
        let key = (self.builder.scope(), fgd_facts::Name::of(name));
        self.declared.insert(key, variable);
    }
}

impl<'s> Template<'s> {
    fn new(mut lowerer: Lowerer<'s>, framework: Framework) -> Template<'s> {
        lowerer.component.framework = Some(framework);
        Template {
            source: lowerer.builder.source(),
            lowerer,
            dialect: Dialect::JavaScript,
            open: Vec::new(),
        }
    }

    fn text(&self, span: Span) -> &'s str {
        span.text(self.source)
    }

    /// Where `part`, a slice of the source, stands.
    fn span_of(&self, part: &str) -> Span {
        span_within(self.source, part)
    }

    /// Everything but the scripts is markup.
    fn note_markup(&mut self, markup: Span, tokens: &[Token]) {
        let mut start = markup.start;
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

    /// Opens a scope for the names that the current element or block binds.
    fn open_scope(&mut self) {
        if self.open.len() < MAX_OPEN_ELEMENTS {
            self.lowerer.builder.open_block(Span::default());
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

    fn parse(&self, before: &str, code: &str, after: &str) -> Option<Tree<Kind>> {
        let code = self.span_of(code.trim());
        let excerpt = Excerpt::of(self.source, before, code, after);
        (!code.is_empty()).then(|| excerpt.parse(self.dialect.grammar()).ok())?
    }

    fn expression(&mut self, code: &str) -> ExprId {
        let tree = self.parse("(", code, "\n)");
        tree.map_or(ExprId::UNKNOWN, |tree| self.value_of(&tree))
    }

    /// The value of an expression that was parsed in parentheses.
    fn value_of(&mut self, tree: &Tree<Kind>) -> ExprId {
        let outer = only_expression(tree).filter(|outer| outer.kind() == Kind::Parenthesized);
        match outer.and_then(Node::first_child) {
            Some(inner) => self.lowerer.visit(inner),
            None => self.lowerer.visit_children(tree.root()),
        }
    }

    fn statements(&mut self, code: &str) {
        if let Some(tree) = self.parse("", code, "") {
            self.lowerer.visit_block(tree.root());
        }
    }

    /// Binds a list of patterns, the first to `value`, until the current element or block closes.
    fn bind(&mut self, patterns: &str, value: ExprId) {
        let Some(tree) = self.parse("(", patterns, ")=>0") else {
            return;
        };
        let list = only_expression(&tree).and_then(|function| function.field(Field::Parameters));
        self.open_scope();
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
    if tree.first_error().is_some() {
        return None;
    }
    let statement = tree.root().first_child()?;
    statement.of_kind(Kind::ExpressionStatement)?.first_child()
}
