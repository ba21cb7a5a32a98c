//! Supertypes, in the order that members are looked for in them.

use fgd_facts::{DeclKind, Flags, Name, Namespace};

use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver, Tys};

/// A type keeps this many of its nearest ancestors.
const MAX_ANCESTORS: usize = 128;

impl Resolver<'_> {
    /// `instance`, then its supertypes with their type arguments. One outside the project is
    /// [`Ty::External`].
    pub fn ancestry(&mut self, instance: Ty) -> Tys {
        let Ty::Instance { decl, env } = instance else {
            return Tys::from_slice(&[instance]);
        };
        let ancestors = self.ask(Question::Ancestors(decl, env), |this| {
            let mut ancestors = Tys::from_slice(&[instance]);
            let above = this.ask_guarded(Question::Ancestry(decl), |this| this.linearise(decl));
            for ancestor in this.items(above) {
                ancestors.push(this.substitute(ancestor, env));
            }
            this.tuple(&ancestors)
        });
        if ancestors.is_known() {
            self.items(ancestors)
        } else {
            Tys::from_slice(&[instance])
        }
    }

    /// Depth first, with a shared ancestor after all that extend it: C3's order wherever C3 has one
    /// that matters.
    fn linearise(&mut self, decl: DeclRef) -> Ty {
        let mut order: Vec<Ty> = Vec::new();
        for base in self.bases(decl) {
            for ancestor in self.ancestry(base) {
                match order
                    .iter()
                    .position(|&earlier| same_type(earlier, ancestor))
                {
                    Some(earlier) => {
                        let earlier = order.remove(earlier);
                        order.push(earlier);
                    }
                    None if !same_type(
                        ancestor,
                        Ty::Instance {
                            decl,
                            env: Env::EMPTY,
                        },
                    ) =>
                    {
                        order.push(ancestor)
                    }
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
                    Ty::Unknown if base.is_known() => bases.push(Ty::External(Name::EMPTY)),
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
        if found.flags.contains(Flags::OPEN) {
            let name = self.name_of(decl);
            let named = match self.unit(decl.file).space(found.scope) {
                Some(space) if !found.flags.contains(Flags::FILE_LOCAL) => {
                    self.space_decls(space, name, Namespace::TYPE)
                }
                _ => self.own_decls(decl.file, found.scope, name, Namespace::TYPE),
            };
            parts.extend(
                named
                    .into_iter()
                    .filter(|&part| part != decl && self.decl(part).kind.is_type()),
            );
        }
        parts
    }

    /// What is known of a value whose type is a type parameter, an associated type or `Self`.
    pub fn bound(&mut self, ty: Ty) -> Ty {
        let (Ty::Param(decl) | Ty::Projection { decl, .. }) = ty else {
            return ty;
        };
        self.ask(Question::Bound(decl), |this| {
            if !matches!(
                this.decl(decl).kind,
                DeclKind::TypeParameter | DeclKind::TypeAlias
            ) {
                return this.self_instance(decl);
            }
            let bounds = this.bases(decl);
            this.intersection(&bounds)
        })
    }

    /// The receiver inside a type or an extension.
    pub fn self_instance(&mut self, decl: DeclRef) -> Ty {
        if self.decl(decl).kind == DeclKind::Extension {
            return match self.decl_type(decl) {
                Ty::Unknown => Ty::Instance {
                    decl,
                    env: Env::EMPTY,
                },
                target => target,
            };
        }
        let own: Vec<_> = self
            .generics(decl)
            .into_iter()
            .map(|param| (param, Ty::Param(param)))
            .collect();
        Ty::Instance {
            decl,
            env: self.envs.intern(&own),
        }
    }

    /// Like [`same_type`], and also for two parts of a type that is declared in several.
    pub fn is_same_type(&mut self, a: Ty, b: Ty) -> bool {
        let mut shared_body = |ty: Ty| {
            let Ty::Instance { decl, .. } = ty else {
                return None;
            };
            let found = self.decl(decl);
            self.unit(decl.file)
                .space(found.body)
                .filter(|_| found.flags.contains(Flags::OPEN))
        };
        same_type(a, b) || shared_body(b).is_some_and(|body| shared_body(a) == Some(body))
    }

    /// `ty` seen as the type `wanted`, and how many steps of inheritance that takes.
    pub fn as_ancestor(&mut self, ty: Ty, wanted: Ty) -> Option<(Ty, usize)> {
        let seen_as =
            |this: &mut Self, ty| this.deeper(|this| this.as_ancestor(ty, wanted)).flatten();
        match ty {
            Ty::Param(_) | Ty::Projection { .. } => {
                let bound = self.bound(ty);
                seen_as(self, bound)
            }
            Ty::Intersection(parts) | Ty::Union(parts) => self
                .ty_lists
                .copied(parts)
                .into_iter()
                .find_map(|part| seen_as(self, part)),
            _ if self.is_same_type(ty, wanted) => Some((ty, 0)),
            Ty::Instance { .. } | Ty::External(_) => {
                let ancestors = self.ancestry(ty);
                if let Some(steps) = ancestors
                    .iter()
                    .position(|&ancestor| self.is_same_type(ancestor, wanted))
                {
                    return Some((ancestors[steps], steps));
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

/// Whether two types are the same but for their type arguments.
pub fn same_type(a: Ty, b: Ty) -> bool {
    match (a, b) {
        (Ty::Instance { decl: a, .. }, Ty::Instance { decl: b, .. }) => a == b,
        _ => a == b,
    }
}
