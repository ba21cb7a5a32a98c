//! The places in which things are declared, and which of them users can ask about.

use fgd_facts::{DeclId, DeclKind, Expr, Flags, Name, Namespace, ScopeId, Span};

use super::discriminants::Tag;
use super::{Lowerer, Receiver};
use crate::syntax::{Node, unquoted};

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
