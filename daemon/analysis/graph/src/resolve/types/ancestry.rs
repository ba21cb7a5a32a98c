//! Supertypes, in the order that members are looked for in them.

use fgd_facts::{DeclKind, Flags, Name, Namespace};

use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::types::unify::Inferred;
use crate::resolve::{Decls, Question, Resolver, Tys};

/// A type keeps this many of its nearest ancestors.
const MAX_ANCESTORS: usize = 128;

impl Resolver<'_> {
    /// `instance`, then its supertypes with their type arguments. One that is not read is
    /// [`Ty::External`].
    pub fn ancestry(&mut self, instance: Ty) -> Tys {
        let alone = Tys::from_slice(&[instance]);
        let Ty::Instance { decl, env } = instance else {
            return alone;
        };
        let ancestors = self.ask(Question::Ancestors(decl, env), |this| {
            let mut ancestors = alone.clone();
            let above = this.ask(Question::Ancestry(decl), |this| this.linearise(decl));
            for ancestor in this.items(above) {
                let ancestor = this.substitute(ancestor, env);
                ancestors.push(this.with_context_of(ancestor, env));
            }
            this.tuple(&ancestors)
        });
        if ancestors.is_known() {
            self.items(ancestors)
        } else {
            alone
        }
    }

    /// Depth first, with a shared ancestor after all that extend it: C3's order wherever C3 has one
    /// that matters.
    fn linearise(&mut self, decl: DeclRef) -> Ty {
        let mut order: Vec<Ty> = Vec::new();
        for base in self.bases(decl) {
            for ancestor in self.ancestry(base) {
                match order.iter().position(|earlier| earlier.is_like(ancestor)) {
                    Some(earlier) => order[earlier..].rotate_left(1),
                    None if ancestor.instance_decl() != Some(decl) => order.push(ancestor),
                    None => {}
                }
            }
        }
        order.truncate(MAX_ANCESTORS);
        self.tuple(&order)
    }

    /// The direct supertypes of a type, or the bounds of a type parameter.
    pub fn bases(&mut self, decl: DeclRef) -> Tys {
        let mut bases = Tys::new();
        for part in self.parts(decl) {
            let written = self.decl(part).bases;
            for &base in self.exprs(part.file, written) {
                match self.annotation(part.file, base) {
                    Ty::Intersection(all) => bases.extend(self.ty_lists.copied(all)),
                    Ty::Union(any) => bases.push(self.ty_lists.get(any)[0]),
                    // `class Cart(make_base())` has a supertype, though nothing is known of it.
                    Ty::Unknown | Ty::TooWide if base.is_known() => bases.push(Ty::NAMELESS),
                    Ty::Unknown | Ty::Nothing => {}
                    base => bases.push(base),
                }
            }
        }
        bases
    }

    /// Every declaration of a type that is declared in parts.
    fn parts(&mut self, decl: DeclRef) -> Decls {
        let found = self.decl(decl);
        let mut parts = Decls::from_slice(&[decl]);
        if !found.flags.contains(Flags::OPEN) {
            return parts;
        }
        let name = self.name_of(decl);
        let namesakes = match self.unit(decl.file).space(found.scope) {
            Some(space) if !found.flags.contains(Flags::FILE_LOCAL) => {
                self.space_decls(space, name, Namespace::TYPE)
            }
            _ => self.own_decls(decl.file, found.scope, name, Namespace::TYPE),
        };
        for part in namesakes {
            if part != decl && self.decl(part).kind.is_type() {
                parts.push(part);
            }
        }
        parts
    }

    /// What is known of a value whose type is a type parameter, an associated type or `Self`.
    pub fn bound(&mut self, ty: Ty) -> Ty {
        let (Ty::Param(decl) | Ty::Projection { decl, .. }) = ty else {
            return ty;
        };
        if let Ty::Projection { base, .. } = ty
            && self.decl(decl).kind == DeclKind::Field
        {
            let name = self.name_of(decl);
            return self.read_member(self.only(base), name, Namespace::VALUE);
        }
        self.ask(Question::Bound(decl), |this| match this.decl(decl).kind {
            DeclKind::TypeParameter | DeclKind::TypeAlias => {
                let bounds = this.bases(decl);
                this.intersection(&bounds)
            }
            _ => this.self_instance(decl),
        })
    }

    /// The receiver inside a type or an extension.
    pub fn self_instance(&mut self, decl: DeclRef) -> Ty {
        if self.decl(decl).kind == DeclKind::Extension {
            return match self.decl_type(decl) {
                Ty::Unknown => Ty::plain(decl),
                target => target,
            };
        }
        let params = self.generics(decl).into_iter();
        let own: Inferred = params.map(|param| (param, Ty::Param(param))).collect();
        Ty::Instance {
            decl,
            env: self.envs.intern(&own),
        }
    }

    /// A value of the type that every other extends, where the language has one.
    pub fn root_instance(&mut self) -> Option<Ty> {
        let root = self.rules.root_type?;
        Some(self.builtin_instance(root, &[]))
    }

    /// Whether every object has a method of this name, as with `equals`.
    pub fn is_method_of_root(&mut self, name: Name) -> bool {
        self.root_instance().is_some_and(|root| {
            matches!(self.member(root, name, Namespace::CALL), Ty::Decls { .. })
        })
    }

    /// Like [`Ty::is_like`], and also for two parts of a type that is declared in several.
    pub fn is_same_type(&mut self, first: Ty, second: Ty) -> bool {
        if first.is_like(second) {
            return true;
        }
        let body = self.shared_body(second);
        body.is_some() && self.shared_body(first) == body
    }

    /// The space that all parts of an open type add their members to.
    fn shared_body(&mut self, ty: Ty) -> Option<Name> {
        let decl = ty.instance_decl()?;
        let found = self.decl(decl);
        if !found.flags.contains(Flags::OPEN) {
            return None;
        }
        self.unit(decl.file).space(found.body)
    }

    /// `ty` seen as the type `wanted`, and how many steps of inheritance that takes.
    pub fn as_ancestor(&mut self, ty: Ty, wanted: Ty) -> Option<(Ty, usize)> {
        let seen_as = |this: &mut Self, ty| this.deeper(|this| this.as_ancestor(ty, wanted))?;
        match ty {
            Ty::Param(_) | Ty::Projection { .. } => {
                let bound = self.bound(ty);
                seen_as(self, bound)
            }
            Ty::Intersection(parts) | Ty::Union(parts) => {
                let mut parts = self.ty_lists.copied(parts).into_iter();
                parts.find_map(|part| seen_as(self, part))
            }
            _ if self.is_same_type(ty, wanted) => Some((ty, 0)),
            Ty::Instance { .. } | Ty::External(..) => {
                let ancestors = self.ancestry(ty);
                for (steps, &ancestor) in ancestors.iter().enumerate() {
                    if self.is_same_type(ancestor, wanted) {
                        return Some((ancestor, steps));
                    }
                }
                let added = ancestors
                    .iter()
                    .find_map(|&ancestor| self.as_trait(ancestor, wanted))?;
                Some((added, ancestors.len()))
            }
            _ => None,
        }
    }
}
