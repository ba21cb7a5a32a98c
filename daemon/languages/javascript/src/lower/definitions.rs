//! Giving a name to a value, whether by a declaration, a property or an assignment.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Name, Namespace, ScopeId, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::discriminants::Tag;
use super::{CLASS, Lowerer, Receiver};
use crate::syntax::{Field, Kind, Node, unquoted};

/// Where and under what name something is declared.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub name: &'s str,
    pub name_span: Span,
    pub whole: Span,
    pub scope: ScopeId,
    pub flags: Flags,
    pub exposure: Exposure,
    /// The name finds it. Otherwise the name is only what users see.
    pub is_bound: bool,
    /// It keeps its first value, so calling it is calling what that value names.
    pub is_constant: bool,
    /// `this`, if it is a function but no arrow.
    pub receiver: Receiver,
}

/// Which declarations users can ask about.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Exposure {
    /// None: like a callback, it is part of the function around it.
    Hidden,
    Functions,
    /// The keys of a literal too.
    Keys,
    /// Everything, as at the top level.
    All,
}

/// Something that members are declared in.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub scope: ScopeId,
    pub flags: Flags,
    pub exposure: Exposure,
    pub receiver: Receiver,
    /// The property of a literal that may say which case of a union it is.
    pub tag: Option<Tag>,
}

/// A value without the casts and parentheses around it.
pub(super) struct Bare<'t> {
    pub node: Node<'t>,
    /// The outermost type that it is cast to.
    pub ty: ExprId,
    /// That type, or one that it satisfies.
    pub context: ExprId,
}

impl Holder {
    pub fn site<'s>(self, source: &'s str, name: Node<'_>, whole: impl Into<Span>) -> Site<'s> {
        self.site_at(source, unquoted(name), whole.into())
    }

    pub fn site_at(self, source: &str, name_span: Span, whole: Span) -> Site<'_> {
        let Holder {
            scope,
            flags,
            exposure,
            receiver,
            ..
        } = self;
        let name = name_span.text(source);
        Site {
            name,
            name_span,
            whole,
            scope,
            flags,
            exposure,
            is_bound: true,
            is_constant: false,
            receiver,
        }
    }
}

impl<'s> Lowerer<'s> {
    /// The current scope, as a place for declarations.
    pub(super) fn here(&self, is_exported: bool) -> Holder {
        self.holder_of_scope(self.builder.scope(), is_exported)
    }

    pub(super) fn holder_of_scope(&self, scope: ScopeId, is_exported: bool) -> Holder {
        let is_local = self.builder.facts()[scope].kind.is_local();
        Holder {
            scope,
            flags: if is_exported || is_local {
                Flags::empty()
            } else {
                Flags::FILE_LOCAL
            },
            exposure: if is_local {
                Exposure::Functions
            } else {
                Exposure::All
            },
            receiver: Receiver::default(),
            tag: None,
        }
    }

    /// The site of a value that is given no name.
    pub(super) fn nameless(&self, whole: impl Into<Span>, exposure: Exposure) -> Site<'s> {
        let whole = whole.into();
        Site {
            name: "",
            name_span: Span::new(whole.start, whole.start),
            whole,
            scope: self.builder.scope(),
            flags: Flags::empty(),
            exposure,
            is_bound: false,
            is_constant: false,
            receiver: Receiver::default(),
        }
    }

    pub(super) fn declare(&mut self, kind: DeclKind, site: Site<'s>) -> DeclId {
        let id = self.builder.binding(kind, site.name);
        let decl = self.builder.decl(id);
        decl.scope = site.scope;
        decl.flags = site.flags;
        if !site.is_bound {
            decl.namespace = Namespace::empty();
        } else {
            self.declared
                .insert(declared_key(site.scope, site.flags, site.name), id);
        }
        let is_data = matches!(
            kind,
            DeclKind::Variable | DeclKind::Field | DeclKind::Object
        );
        if !site.name.is_empty()
            && site.exposure
                >= if is_data {
                    Exposure::Keys
                } else {
                    Exposure::Functions
                }
        {
            self.builder.expose(id, site.name_span, site.whole);
        }
        id
    }

    /// Opens the scope of a type's or an object's members without entering it.
    pub(super) fn open_members(&mut self, owner: DeclId, exposure: Exposure) -> Holder {
        let outer = self.builder.open_body(owner, Span::default());
        self.builder.set_scope(outer);
        self.members_of(owner, exposure)
    }

    pub(super) fn members_of(&mut self, owner: DeclId, exposure: Exposure) -> Holder {
        let class = (self.builder.facts()[owner].kind != DeclKind::Object).then_some(owner);
        let receiver = Receiver {
            value: self.builder.expr(Expr::This(owner)),
            class,
        };
        Holder {
            scope: self.builder.facts()[owner].body,
            flags: Flags::empty(),
            exposure,
            receiver,
            tag: None,
        }
    }

    pub(super) fn static_side(&mut self, members: Holder) -> Holder {
        let receiver = Receiver {
            value: self.builder.type_of(members.receiver.value),
            ..members.receiver
        };
        Holder {
            flags: Flags::STATIC,
            receiver,
            ..members
        }
    }

    /// The nearest declaration of `name` so far.
    pub(super) fn find(&self, name: &str) -> Option<DeclId> {
        let name = Name::of(name);
        let mut scope = self.builder.scope();
        loop {
            let found = self.declared.get(&(scope, name));
            if found.is_some() || scope == ScopeId::FILE {
                return found.copied();
            }
            scope = self.builder.facts()[scope].parent;
        }
    }

    /// Declares `site` as the value written at `value`, of the type `ty` if one is written.
    pub(super) fn define(&mut self, site: Site<'s>, ty: ExprId, value: Option<Node<'_>>) -> DeclId {
        let Some(value) = value else {
            return self.variable(site, ty, ExprId::UNKNOWN);
        };
        let bare = self.bare(value);
        let (ty, context) = if ty.is_known() {
            (ty, ty)
        } else {
            (bare.ty, bare.context)
        };
        if let Some(decl) = self.define_chain(site, ty, bare.node) {
            return decl;
        }
        let expected = self.builder.instance(context);
        let decl = match bare.node.kind() {
            Kind::Function | Kind::Arrow => self.function(site, bare.node),
            Kind::Class => return self.class(site, bare.node),
            Kind::Object if !ty.is_known() => self.object(site, bare.node, expected),
            _ => return self.define_data(site, ty, bare.node, expected),
        };
        if expected.is_known() {
            self.builder.decl(decl).expected = expected;
        }
        decl
    }

    fn define_data(
        &mut self,
        mut site: Site<'s>,
        ty: ExprId,
        node: Node<'_>,
        expected: ExprId,
    ) -> DeclId {
        let lists_keys = site.exposure >= Exposure::Keys && !expected.is_known();
        if site.exposure == Exposure::Functions && self.wraps_function(node) {
            site.exposure = Exposure::Keys;
            site.is_constant = true;
        }
        let decl = self.variable(site, ty, ExprId::UNKNOWN);
        let outer = self.builder.scope();
        // Functions in the value are then named after the variable.
        if self.builder.facts()[decl].is_symbol()
            && matches!(
                node.kind(),
                Kind::Object | Kind::Call | Kind::New | Kind::Array
            )
        {
            self.end_header_before(decl, node);
            self.builder.open_body(decl, node);
        }
        let listed_around = std::mem::replace(&mut self.function.lists_keys, lists_keys);
        let value = match node.kind() {
            Kind::Object => {
                let object = self.object(self.nameless(node, Exposure::Functions), node, expected);
                self.builder.expr(Expr::Decl(object))
            }
            _ => self.visit(node),
        };
        self.function.lists_keys = listed_around;
        self.builder.set_scope(outer);
        self.expect(value, expected);
        self.builder.decl(decl).value = value;
        if !ty.is_known() {
            self.forward_calls(site, value);
        }
        decl
    }

    /// A value that runs over several lines is left out of the signature of what holds it.
    pub(super) fn end_header_before(&mut self, decl: DeclId, value: Node<'_>) {
        if self.builder.facts()[decl].is_symbol() && self.builder.text(value).contains('\n') {
            let start = self.builder.detail(decl).header.start;
            let before = self.builder.text(Span::new(
                start,
                value.field(Field::Arguments).unwrap_or(value).start(),
            ));
            self.builder.body_starts(
                decl,
                start + before.trim_end().trim_end_matches(['=', ':']).len() as u32,
            );
        }
    }

    /// Declares a variable or a field.
    pub(super) fn variable(&mut self, site: Site<'s>, ty: ExprId, value: ExprId) -> DeclId {
        let is_member = self.builder.facts()[site.scope].kind == ScopeKind::Members;
        let id = self.declare(
            if is_member {
                DeclKind::Field
            } else {
                DeclKind::Variable
            },
            site,
        );
        let decl = self.builder.decl(id);
        decl.ty = ty;
        decl.value = value;
        decl.flags.set(Flags::FIXED, site.is_constant);
        id
    }

    /// After `const run = tasks.run`, a call of `run` is one of `tasks.run`, while a read is one of
    /// the constant.
    pub(super) fn forward_calls(&mut self, site: Site<'s>, value: ExprId) {
        if site.is_constant
            && site.is_bound
            && let Some(target) = self.with_namespace(value, CLASS, site.whole.end)
        {
            let alias = self.alias(site, target);
            self.builder.decl(alias).namespace = if self.is_typed {
                Namespace::CALL
            } else {
                CLASS
            };
        }
    }

    /// A name or a member, looked up at `offset` with another namespace. `None` for any other
    /// expression.
    pub(super) fn with_namespace(
        &mut self,
        value: ExprId,
        namespace: Namespace,
        offset: u32,
    ) -> Option<ExprId> {
        match self.builder.facts()[value] {
            Expr::Member { base, name, .. } => Some(self.builder.expr(Expr::Member {
                base,
                name,
                namespace,
            })),
            Expr::Name { name, .. } => {
                let name = self.builder.facts().text(name).to_owned();
                Some(self.builder.quiet_name(&name, offset, namespace))
            }
            _ => None,
        }
    }

    pub(super) fn alias(&mut self, site: Site<'s>, target: ExprId) -> DeclId {
        let alias = self.builder.alias(site.name, target, site.flags);
        self.builder.decl(alias).scope = site.scope;
        alias
    }

    /// The grammar reads `a + b!` as `(a + b)!`. Lowers the `a` of it, and returns the `b`.
    pub(super) fn last_operand<'t>(&mut self, mut node: Node<'t>) -> Node<'t> {
        while let (Kind::Binary | Kind::Unary, Some(last)) = (node.kind(), node.children().last()) {
            self.visit_field(node, Field::Left);
            node = last;
        }
        node
    }

    pub(super) fn bare<'t>(&mut self, node: Node<'t>) -> Bare<'t> {
        let mut bare = Bare {
            node,
            ty: ExprId::UNKNOWN,
            context: ExprId::UNKNOWN,
        };
        loop {
            let node = bare.node;
            let mut parts = bare.node.children();
            let (inner, ty) = match node.kind() {
                Kind::Parenthesized => (parts.next(), self.documented_type(node.start())),
                Kind::NonNull => (
                    parts.next().map(|inner| self.last_operand(inner)),
                    ExprId::UNKNOWN,
                ),
                Kind::As | Kind::Satisfies => (parts.next(), self.optional_type(parts.next())),
                Kind::Assertion => {
                    let ty = self.optional_type(parts.next().and_then(Node::first_child));
                    (parts.next(), ty)
                }
                Kind::Call
                    if node
                        .field(Field::Function)
                        .is_some_and(|name| self.builder.text(name) == "Object.freeze") =>
                {
                    self.visit_field(node, Field::Function);
                    (
                        node.field(Field::Arguments).and_then(Node::first_child),
                        ExprId::UNKNOWN,
                    )
                }
                _ => return bare,
            };
            let Some(inner) = inner else { return bare };
            bare.node = inner;
            if !bare.ty.is_known() && node.kind() != Kind::Satisfies {
                bare.ty = ty;
            }
            if ty.is_known() {
                bare.context = ty;
            }
        }
    }

    /// Tells the lambdas that are passed to `call` what its result is expected to be like.
    fn expect_result(&mut self, call: ExprId, expected: ExprId) {
        for (index, lambda) in self.untyped_lambdas(call) {
            let call = self.builder.expr(Expr::Either(call, expected));
            self.builder.decl(lambda).expected = self.builder.expr(Expr::Argument { call, index });
        }
    }

    /// The arguments of `call` that are lambdas with a parameter of no written type, each with its
    /// position.
    pub(super) fn untyped_lambdas(&self, call: ExprId) -> Vec<(u16, DeclId)> {
        let facts = self.builder.facts();
        let Expr::Call { args, .. } = facts[call] else {
            return Vec::new();
        };
        let lambdas = (0..u16::MAX)
            .zip(facts.list(args))
            .filter_map(|(index, &arg)| match facts[arg] {
                Expr::Decl(lambda)
                    if facts
                        .params(lambda)
                        .any(|param| !facts[param].ty.is_known()) =>
                {
                    Some((index, lambda))
                }
                _ => None,
            });
        lambdas.collect()
    }

    /// Tells the lambdas and literals that `value` may be what they are expected to be like.
    pub(super) fn expect(&mut self, value: ExprId, expected: ExprId) {
        match self.builder.facts()[value] {
            _ if !expected.is_known() => {}
            Expr::Union(first, second) | Expr::Either(first, second) => {
                self.builder.expect(first, expected);
                self.builder.expect(second, expected);
            }
            Expr::Tuple(items) | Expr::Collection { items, .. } => {
                let items = self.builder.facts().list(items).to_vec();
                for (index, item) in items.into_iter().enumerate() {
                    if matches!(self.builder.facts()[item], Expr::Decl(_) | Expr::Tuple(_)) {
                        let expected = self.element_at(expected, index);
                        self.expect(item, expected);
                    }
                }
            }
            Expr::Call { .. } => self.expect_result(value, expected),
            _ => self.builder.expect(value, expected),
        }
    }
}

/// What a declaration is filed under. Static members, and exports that the file itself does not
/// see, are kept apart.
pub(super) fn declared_key(scope: ScopeId, flags: Flags, name: &str) -> (ScopeId, Name) {
    let name = Name::of(name);
    (
        scope,
        if flags.intersects(Flags::EXPORT_ONLY | Flags::STATIC) {
            name.with(1)
        } else {
            name
        },
    )
}
