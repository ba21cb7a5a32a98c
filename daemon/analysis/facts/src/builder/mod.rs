//! The builder through which every language writes its facts.

mod anchors;
mod exprs;
mod finish;
mod flow;
mod lexemes;
mod literals;
mod locals;
mod positions;
mod scopes;

use rustc_hash::FxHashMap;

use self::flow::Flow;
pub use self::flow::{Arm, Branches, Exit, Proof};
use crate::{
    Access, Decl, DeclId, DeclKind, Detail, Expr, ExprId, Facts, Flags, Lexeme, List, Name,
    Namespace, Outline, Rules, Scope, ScopeId, ScopeKind, Span, Sym, UseKind,
};

pub struct Builder<'s> {
    source: &'s str,
    implicit_members: bool,
    closures: crate::Closures,
    facts: Facts,
    syms: FxHashMap<Name, Sym>,
    scope: ScopeId,
    scope_spans: Vec<Span>,
    /// For each declaration, the offsets from which a local name finds it.
    visible: Vec<Span>,
    /// For each expression, where its name stands and which use it made.
    origins: Vec<Origin>,
    /// For each declaration, where its name stands, if it is spelled in the source.
    name_spans: Vec<Span>,
    flow: Flow,
    /// Where the keyword of each argument stands that has not yet been passed to a call.
    keywords: FxHashMap<ExprId, Span>,
    /// By [`Lexeme::layer`].
    lexemes: [Vec<(Span, Lexeme)>; 3],
    /// Where the target of each assignment ends.
    writes: Vec<(u32, Access)>,
    /// The decorators that wait for their declarations.
    decorators: Vec<(Span, ExprId)>,
    /// The strings of one word, which may name a member or a function.
    words: Vec<(ExprId, Span)>,
    comments: Vec<Span>,
    first_error: Option<u32>,
    lookup_offset: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Origin {
    offset: u32,
    /// One more than the index of the use; zero when there is none.
    use_number: u32,
}

const EVERYWHERE: Span = Span {
    start: 0,
    end: u32::MAX,
};

impl<'s> Builder<'s> {
    pub fn new(source: &'s str, rules: &Rules) -> Builder<'s> {
        let mut builder = Builder {
            source,
            implicit_members: rules.bare_names == crate::BareNames::Members,
            closures: rules.closures,
            facts: Facts::default(),
            syms: FxHashMap::with_capacity_and_hasher(
                (source.len() / 48).min(4096),
                Default::default(),
            ),
            scope: ScopeId::FILE,
            scope_spans: vec![EVERYWHERE],
            visible: Vec::new(),
            origins: Vec::with_capacity(source.len() / 16),
            name_spans: Vec::new(),
            flow: Flow::new(),
            keywords: FxHashMap::default(),
            lexemes: Default::default(),
            writes: Vec::new(),
            decorators: Vec::new(),
            words: Vec::new(),
            comments: Vec::new(),
            first_error: None,
            lookup_offset: None,
        };
        builder.facts.exprs.reserve(source.len() / 16);
        builder.sym("");
        builder.expr(Expr::Unknown);
        builder.facts.lists.push(ExprId(0));
        builder.facts.scopes.push(Scope {
            kind: ScopeKind::Module,
            parent: ScopeId::FILE,
            owner: DeclId::MODULE,
        });
        builder.symbol(DeclKind::Module, Span::default(), 0..source.len());
        builder.detail(DeclId::MODULE).header = Span::default();
        builder
    }

    pub fn source(&self) -> &'s str {
        self.source
    }

    #[inline]
    pub fn text(&self, span: impl Into<Span>) -> &'s str {
        span.into().text(self.source)
    }

    /// The facts so far. Names are not yet bound, and lines not yet counted.
    #[inline]
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn sym(&mut self, text: &str) -> Sym {
        let name = Name::of(text);
        *self
            .syms
            .entry(name)
            .or_insert_with(|| self.facts.names.push(text, name))
    }

    /// Declares, in the current scope, something that users can ask about. The comment above
    /// `whole` is its doc.
    pub fn symbol(
        &mut self,
        kind: DeclKind,
        name: impl Into<Span>,
        whole: impl Into<Span>,
    ) -> DeclId {
        let name = name.into();
        let decl = self.binding(kind, self.text(name));
        self.expose(decl, name, whole.into());
        decl
    }

    /// Makes a symbol of a declaration, for one whose name is not spelled as in the source.
    pub fn expose(&mut self, decl: DeclId, name: Span, whole: Span) {
        self.facts.details.push(Detail {
            decl,
            span: whole,
            header: whole,
            name,
            ..Detail::default()
        });
        self.facts.decls[decl.index()].detail = self.facts.details.len() as u32;
    }

    /// Declares something that is no symbol, seen throughout the current scope. With an empty name
    /// it binds nothing. A name that is a slice of the source is recorded as a local or an alias.
    pub fn binding(&mut self, kind: DeclKind, name: &str) -> DeclId {
        self.name_spans.push(self.span_of(name));
        let name = self.sym(name);
        self.facts.decls.push(Decl {
            name,
            kind,
            namespace: kind.namespace(),
            flags: Flags::empty(),
            scope: self.scope,
            body: ScopeId::FILE,
            ty: ExprId::UNKNOWN,
            value: ExprId::UNKNOWN,
            expected: ExprId::UNKNOWN,
            params: List::default(),
            generics: List::default(),
            bases: List::default(),
            key: 0,
            detail: 0,
        });
        self.visible.push(EVERYWHERE);
        DeclId(self.facts.decls.len() as u32 - 1)
    }

    /// Declares a variable that is seen from the offset `from` on, where it hides earlier ones of
    /// its name.
    pub fn local(&mut self, name: &str, from: u32, ty: ExprId, value: ExprId) -> DeclId {
        let decl = self.binding(DeclKind::Variable, name);
        self.visible_from(decl, from);
        let variable = self.decl(decl);
        variable.ty = ty;
        variable.value = value;
        decl
    }

    /// Within a function, code before `offset` does not see `decl`, unless it is in a nested
    /// function.
    pub fn visible_from(&mut self, decl: DeclId, offset: u32) {
        self.visible[decl.index()].start = offset;
    }

    /// Until it is set back to the value returned, names see the locals that are visible at
    /// `offset` rather than where they stand. For syntax that puts an expression before the clauses
    /// that bind its names.
    pub fn look_up_at(&mut self, offset: Option<u32>) -> Option<u32> {
        std::mem::replace(&mut self.lookup_offset, offset)
    }

    /// Declares `name` as another name for `target`. The name `*` imports all of its members.
    pub fn alias(&mut self, name: &str, target: ExprId, flags: Flags) -> DeclId {
        let decl = self.binding(DeclKind::Alias, name);
        let alias = self.decl(decl);
        alias.value = target;
        alias.flags = flags;
        decl
    }

    /// Declares in the current scope a hidden method with the signature of `original`. Calls of it
    /// are linked to `original`: an extension method as its receiver has it, a property as another
    /// language calls it.
    pub fn accessor_of(&mut self, original: DeclId, name: &str) -> DeclId {
        let face = self.binding(DeclKind::Method, name);
        let expected = self.expr(Expr::Decl(original));
        let Decl {
            ty,
            value,
            params,
            generics,
            ..
        } = self.facts[original];
        let decl = self.decl(face);
        *decl = Decl {
            flags: Flags::STUB,
            namespace: Namespace::CALL,
            expected,
            ty,
            value,
            params,
            generics,
            ..decl.clone()
        };
        face
    }

    /// Binds `name` in the current scope to `original`, in the positions `namespace`.
    pub fn second_name(&mut self, original: DeclId, name: &str, namespace: Namespace) {
        let target = self.expr(Expr::Decl(original));
        let alias = self.alias(
            name,
            target,
            self.facts[original].flags & (Flags::FILE_LOCAL | Flags::STATIC),
        );
        self.decl(alias).namespace = namespace;
    }

    /// A declaration, to fill in. Setting `scope` moves it, as for a hoisted `var` or a field
    /// assigned in a method.
    #[inline]
    pub fn decl(&mut self, decl: DeclId) -> &mut Decl {
        &mut self.facts.decls[decl.index()]
    }

    /// The position of a symbol, to adjust its header or doc.
    ///
    /// # Panics
    /// When `symbol` is no symbol.
    pub fn detail(&mut self, symbol: DeclId) -> &mut Detail {
        &mut self.facts.details[self.facts.decls[symbol.index()].detail as usize - 1]
    }

    /// Ends a symbol's signature where its body starts.
    pub fn body_starts(&mut self, decl: DeclId, offset: u32) {
        if self.facts[decl].is_symbol() {
            self.detail(decl).header.end = offset;
        }
    }

    pub fn set_params(&mut self, function: DeclId, params: &[DeclId]) {
        let params: Vec<_> = params
            .iter()
            .map(|&param| self.expr(Expr::Decl(param)))
            .collect();
        self.decl(function).params = self.list(&params);
    }

    /// A nameless parameter that takes whatever further arguments a call has.
    pub fn any_arguments(&mut self) -> DeclId {
        let rest = self.binding(DeclKind::Parameter, "");
        self.decl(rest).flags = Flags::REST;
        rest
    }

    pub fn set_generics(&mut self, decl: DeclId, generics: &[ExprId]) {
        self.decl(decl).generics = self.list(generics);
    }

    /// Adds supertypes or bounds. For a symbol, their uses become edges of the hierarchy.
    pub fn add_bases(&mut self, decl: DeclId, bases: &[ExprId]) {
        if self.facts[decl].is_symbol() {
            bases
                .iter()
                .for_each(|&base| self.attribute(base, UseKind::Extends, decl));
        }
        let all = [self.facts.list(self.facts[decl].bases), bases].concat();
        self.decl(decl).bases = self.list(&all);
    }

    /// Adds supertypes that are searched before those added so far, as mixins are.
    pub fn add_bases_first(&mut self, decl: DeclId, bases: &[ExprId]) {
        let earlier = std::mem::take(&mut self.decl(decl).bases);
        self.add_bases(decl, bases);
        let all = [bases, self.facts.list(earlier)].concat();
        self.decl(decl).bases = self.list(&all);
    }

    /// The type of functions with these parameter types and this return type.
    pub fn function_type(&mut self, params: &[ExprId], returned: ExprId) -> ExprId {
        let function = self.binding(DeclKind::Function, "");
        let param = |&ty: &ExprId| {
            let param = self.binding(DeclKind::Parameter, "");
            self.decl(param).ty = ty;
            param
        };
        let params: Vec<_> = params.iter().map(param).collect();
        self.set_params(function, &params);
        self.decl(function).ty = returned;
        self.expr(Expr::Decl(function))
    }

    /// Sets the type that an extension adds to.
    pub fn attach(&mut self, extension: DeclId, target: ExprId) {
        self.decl(extension).ty = target;
        if self.facts[extension].is_symbol() {
            self.attribute(target, UseKind::Attaches, extension);
        }
    }

    /// Notes that the enclosing function may return `value`.
    pub fn returns(&mut self, value: ExprId) {
        let function = self.facts[self.scope].owner;
        let Decl {
            kind,
            value: so_far,
            ..
        } = self.facts[function];
        if kind.is_function() && value.is_known() {
            self.decl(function).value = if so_far.is_known() {
                self.expr(Expr::Union(so_far, value))
            } else {
                value
            };
        }
    }

    /// Adds an entry to [`Facts::outline`].
    pub fn outline(&mut self, entry: Outline<&str>) {
        if let Outline::Package(name) = entry {
            self.lexeme(self.span_of(name), Lexeme::ModulePath);
        }
        let entry = entry.map(|text| self.sym(text));
        self.facts.outline.push(entry);
    }

    /// Puts the declarations from `first` on under the build condition `name`.
    pub fn conditional(&mut self, first: DeclId, name: &str, seems_to_hold: bool) {
        self.facts.conditionals.push(crate::Conditional {
            decls: first..self.next_decl(),
            condition: Name::of(name),
            seems_to_hold,
        });
        let entry = Outline::UsesCondition(self.sym(name));
        if !self.facts.outline.contains(&entry) {
            self.facts.outline.push(entry);
        }
    }

    /// The id that the next declaration will get.
    pub fn next_decl(&self) -> DeclId {
        DeclId(self.facts.decls.len() as u32)
    }

    /// Adds the comments of a parsed region, which docs are taken from.
    pub fn add_comments(&mut self, comments: &[Span]) {
        let in_order = self.comments.last() <= comments.first() || comments.is_empty();
        self.comments.extend(comments);
        if !in_order {
            self.comments.sort();
        }
    }

    /// The comments of the regions parsed so far, in source order.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// The comment that ends just before `offset`, with only white space between.
    pub fn comment_before(&self, offset: u32) -> Option<Span> {
        let earlier = self
            .comments
            .partition_point(|comment| comment.end <= offset);
        let comment = *self.comments[..earlier].last()?;
        let between = self.text(Span::new(comment.end, offset));
        between.trim_ascii().is_empty().then_some(comment)
    }

    pub fn syntax_error(&mut self, offset: u32) {
        self.first_error = Some(self.first_error.map_or(offset, |first| first.min(offset)));
    }
}
