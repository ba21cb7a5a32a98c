//! How sure it is that something which no file of the graph declares is a library's own.

use fgd_facts::{Module, Name, Namespace, OutsideMembers};

use crate::resolve::Resolver;
use crate::resolve::types::ty::Ty;
use crate::unit::Origin;

/// A library that is not read can hand back the project's own values, so each step away from an
/// import proves less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Provenance {
    /// A module or a type, such as `flask`. Its members are the library's.
    Scope,
    /// A member of that, such as `flask.current_app`. It may be a module or a value.
    Item,
    /// A value of a type that the library names: `session: Session`. Its members are the library's.
    Instance,
    /// It is the library's, but its members may be the project's: `session.user`, `State<Db>`.
    Value,
    /// It may be the project's own: `session.user.total`.
    Doubtful,
}

impl Ty {
    /// A value of some type from outside, of which not even the name is known.
    pub const NAMELESS: Ty = Ty::External(Name::EMPTY, Provenance::Value);

    /// A name that is taken to be a library's because nothing in the project supplies it.
    pub fn presumed_outside(name: Name, namespace: Namespace) -> Ty {
        if namespace.intersects(Namespace::TERM) {
            Ty::External(name, Provenance::Item)
        } else {
            Ty::External(name, Provenance::Scope)
        }
    }

    pub fn is_nameless(self) -> bool {
        self.is_like(Ty::NAMELESS)
    }

    /// Whether it seems to be a library's, and may yet be the project's.
    pub fn is_doubtful(self) -> bool {
        matches!(self, Ty::External(_, Provenance::Doubtful))
    }
}

impl Resolver<'_> {
    /// Whether what a name found is a dependency or a part of one.
    pub fn is_from_dependency(&mut self, found: Ty) -> bool {
        match found {
            Ty::External(_, provenance) => {
                matches!(provenance, Provenance::Scope | Provenance::Item)
            }
            Ty::Summarised { .. } => true,
            Ty::Module(Module::Space(space)) => self.is_library(space),
            _ => self.first_callee(found).is_some_and(|first| {
                self.origin(first.decl.file) == Origin::Library || self.is_in_summary(first.decl)
            }),
        }
    }

    /// A value of a type whose name nothing declares. An import that failed may have meant one of
    /// the project's.
    pub fn undeclared_instance(&self, name: Name) -> Ty {
        self.as_wrapper(Ty::External(name, Provenance::Instance))
    }

    /// `ty` as something that may pass on the members of what it was given.
    ///
    /// ```python
    /// owner: Mapped["User"]
    /// cart = Depends(open_cart)
    /// ```
    pub fn as_wrapper(&self, ty: Ty) -> Ty {
        match ty {
            Ty::External(name, _) | Ty::Standard(name)
                if self.rules.outside_members == OutsideMembers::Forwarded =>
            {
                Ty::External(name, Provenance::Value)
            }
            _ => ty,
        }
    }

    /// The member `name` of something with the provenance `base`.
    pub fn outside_member(&self, base: Provenance, name: Name, namespace: Namespace) -> Ty {
        let is_term = namespace.intersects(Namespace::TERM);
        let is_declared = self.rules.outside_members == OutsideMembers::Declared;
        let provenance = match base {
            // `import React from "react"` is the module, just as `require("react")` is.
            Provenance::Scope if self.rules.default_export == Some(name) => Provenance::Scope,
            Provenance::Scope | Provenance::Item if !is_term => Provenance::Scope,
            Provenance::Scope => Provenance::Item,
            Provenance::Item if is_declared => Provenance::Item,
            Provenance::Instance => Provenance::Value,
            Provenance::Item | Provenance::Value | Provenance::Doubtful => Provenance::Doubtful,
        };
        Ty::External(name, provenance)
    }
}
