//! Unions and intersections.

use fgd_facts::{DeclKind, Name, Namespace};

use crate::resolve::names::members::TUPLE;
use crate::resolve::types::pool::Slice;
use crate::resolve::types::ty::{Env, Ty};
use crate::resolve::{Resolver, Tys};

/// A union or intersection of more parts than this is [`Ty::TooWide`].
const MAX_PARTS: usize = 128;

impl Resolver<'_> {
    /// What is unknown or null drops out: the rest are the cases in which a member can be found.
    pub fn union(&mut self, parts: &[Ty]) -> Ty {
        let mut cases = Tys::new();
        for &part in parts {
            match part {
                Ty::TooWide => return Ty::TooWide,
                Ty::Union(inner) if cases.is_empty() => cases = self.ty_lists.copied(inner),
                Ty::Union(inner) => {
                    for &case in self.ty_lists.get(inner) {
                        add_case(&mut cases, case);
                    }
                }
                _ => add_case(&mut cases, part),
            }
            if cases.len() > MAX_PARTS {
                return Ty::TooWide;
            }
        }
        let is_null = !parts.is_empty() && parts.iter().all(|&part| part == Ty::Nothing);
        match cases[..] {
            [] if is_null => Ty::Nothing,
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Union(self.ty_lists.intern(&cases)),
        }
    }

    pub fn intersection(&mut self, parts: &[Ty]) -> Ty {
        let mut distinct = Tys::new();
        for part in parts {
            let inner = match part {
                Ty::Intersection(inner) => self.ty_lists.get(*inner),
                _ => std::slice::from_ref(part),
            };
            for &ty in inner {
                if is_new(&distinct, ty) {
                    distinct.push(ty);
                }
            }
            if distinct.len() > MAX_PARTS {
                return Ty::TooWide;
            }
        }
        match distinct[..] {
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Intersection(self.ty_lists.intern(&distinct)),
        }
    }

    /// The cases of a union. Any other type is its own only case.
    pub fn cases(&self, ty: Ty) -> Tys {
        match ty {
            Ty::Union(cases) => self.ty_lists.copied(cases),
            _ => Tys::from_slice(&[ty]),
        }
    }

    /// The cases of a union, or of the one in an intersection such as `(Cart | Invoice) & Dated`.
    pub fn union_within(&self, ty: Ty) -> Option<Slice<Ty>> {
        match ty {
            Ty::Union(cases) => Some(cases),
            Ty::Intersection(parts) => {
                let mut parts = self.ty_lists.get(parts).iter();
                parts.find_map(|&part| self.union_within(part))
            }
            _ => None,
        }
    }

    /// Maps the parts of a tuple, union or intersection. `None` for any other type.
    pub fn map_parts(&mut self, ty: Ty, mut map: impl FnMut(&mut Self, Ty) -> Ty) -> Option<Ty> {
        let (Ty::Tuple(parts) | Ty::Union(parts) | Ty::Intersection(parts)) = ty else {
            return None;
        };
        let mut parts = self.ty_lists.copied(parts);
        for part in &mut parts {
            *part = map(self, *part);
        }
        Some(match ty {
            Ty::Tuple(_) => self.tuple(&parts),
            Ty::Union(_) => self.union(&parts),
            _ => self.intersection(&parts),
        })
    }

    /// The value of a member in a union of literals: any of those that they give it.
    ///
    /// ```ts
    /// const MENUS = [{ items: [{ id: "open" }] }, { items: [{ id: "undo" }] }];
    /// ```
    pub fn member_of_literals(&mut self, base: Ty, name: Name, namespace: Namespace) -> Option<Ty> {
        let Ty::Union(cases) = base else {
            return None;
        };
        if namespace != Namespace::VALUE || !self.are_literals(base) {
            return None;
        }
        let values = self.ty_lists.copied(cases).into_iter();
        let values: Tys = values
            .map(|case| self.read_member(case, name, namespace))
            .collect();
        let any = self.union(&values);
        let any = self.as_one_sequence(any).unwrap_or(any);
        any.is_declared().then_some(any)
    }

    /// A union of sequences as a sequence of all their elements, since a member of a union is typed
    /// by its first case alone.
    fn as_one_sequence(&mut self, ty: Ty) -> Option<Ty> {
        let Ty::Union(cases) = ty else {
            return None;
        };
        let sequence = self.builtin_instance(TUPLE, &[]).instance_decl()?;
        let mut elements = Tys::new();
        for case in self.ty_lists.copied(cases) {
            match case {
                Ty::Tuple(items) => elements.extend(self.ty_lists.copied(items)),
                Ty::Instance { decl, env } if decl == sequence => {
                    elements.extend(self.envs.get(env).iter().map(|&(_, element)| element));
                }
                _ => return None,
            }
        }
        // In a pair such as `[cart, invoice]`, the position says which it is.
        let element = self.union(&elements);
        self.are_literals(element)
            .then(|| self.builtin_instance(TUPLE, &[element]))
    }

    fn are_literals(&mut self, ty: Ty) -> bool {
        let mut cases = self.cases(ty).into_iter();
        cases.all(|case| self.type_kind(case) == Some(DeclKind::Object))
    }

    /// The first declared answer for one of `parts`, or else the least certain external one.
    pub fn first_known(
        &mut self,
        parts: Slice<Ty>,
        mut answer: impl FnMut(&mut Self, Ty) -> Ty,
    ) -> Ty {
        let mut external = Ty::Unknown;
        for part in self.ty_lists.copied(parts) {
            let found = answer(self, part);
            if found.is_declared() {
                return found;
            }
            if found.is_external() && !external.is_doubtful() {
                external = found;
            }
        }
        external
    }
}

fn is_new(parts: &[Ty], ty: Ty) -> bool {
    let is_same = |&other: &Ty| other == ty || (ty.is_external() && ty.is_like(other));
    ty.is_known() && ty != Ty::Nothing && !parts.iter().any(is_same)
}

/// An empty list beside a list of something says nothing more, and would hide its elements.
///
/// ```python
/// carts = [] if closed else [Cart()]
/// ```
fn add_case(cases: &mut Tys, case: Ty) {
    if !is_new(cases, case) {
        return;
    }
    if let Ty::Instance { decl, env } = case {
        if env == Env::EMPTY && cases.iter().any(|other| other.is_like(case)) {
            return;
        }
        cases.retain(|other| *other != Ty::plain(decl));
    }
    cases.push(case);
}
