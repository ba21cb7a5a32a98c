//! What an expression evaluates to. Values are small and `Copy`; their lists live in pools.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use fgd_facts::{DeclId, FileId, Module, Name};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::resolve::types::ancestry::same_type;
use crate::resolve::{Decls, Resolver, Tys};

/// Unions keep this many alternatives.
const MAX_UNION: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclRef {
    pub file: FileId,
    pub id: DeclId,
}

impl DeclRef {
    /// Another declaration of the same file.
    #[inline]
    pub fn sibling(self, id: DeclId) -> DeclRef {
        DeclRef {
            file: self.file,
            id,
        }
    }
}

/// What type parameters stand for. The entry of a type's own declaration is the receiver, its
/// `Self`.
pub type Env = Slice<(DeclRef, Ty)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Unknown,
    Nothing,
    /// A name that nothing in reach declares.
    Unbound(Name),
    /// Something outside the project, known by its last name.
    External(Name),
    /// A path into the standard library that the prelude does not declare, known by its last name.
    Standard(Name),
    Module(Module),
    /// The declarations that a name found. As a value: a function, with its overloads.
    /// `through_type` says that it was reached through a type rather than an instance.
    Decls {
        decls: Slice<DeclRef>,
        env: Env,
        through_type: bool,
    },
    Instance {
        decl: DeclRef,
        env: Env,
    },
    /// A type as a value. The slice holds one item: an instance of that type.
    Type(Slice<Ty>),
    /// A value whose type is this type parameter, or the receiver of this type or extension.
    Param(DeclRef),
    /// A value of the associated type `decl` of the one item of `base`.
    Projection {
        decl: DeclRef,
        base: Slice<Ty>,
    },
    /// The receiver of this type, seen as its supertypes.
    Super(DeclRef),
    Tuple(Slice<Ty>),
    Union(Slice<Ty>),
    Intersection(Slice<Ty>),
}

impl Ty {
    #[inline]
    pub fn is_known(self) -> bool {
        !matches!(self, Ty::Unknown | Ty::Unbound(_))
    }

    #[inline]
    pub fn is_external(self) -> bool {
        matches!(self, Ty::External(_) | Ty::Standard(_))
    }

    #[inline]
    pub fn known(self) -> Option<Ty> {
        self.is_known().then_some(self)
    }
}

/// A list in a [`Pool`]. Equal lists have equal ids.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Slice<T>(u32, PhantomData<fn() -> T>);

impl<T> Slice<T> {
    pub const EMPTY: Slice<T> = Slice(0, PhantomData);
}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<T> {}

pub struct Pool<T> {
    items: Vec<T>,
    ends: Vec<u32>,
    ids: FxHashMap<u64, u32>,
}

impl<T: Copy + Hash + PartialEq> Pool<T> {
    pub fn new(capacity: usize) -> Pool<T> {
        let ids = FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher);
        Pool {
            items: Vec::with_capacity(capacity),
            ends: vec![0],
            ids,
        }
    }

    pub fn intern(&mut self, list: &[T]) -> Slice<T> {
        if list.is_empty() {
            return Slice::EMPTY;
        }
        let mut hash = FxBuildHasher.hash_one(list);
        while let Some(&id) = self.ids.get(&hash) {
            if self.get(Slice(id, PhantomData)) == list {
                return Slice(id, PhantomData);
            }
            hash = hash.wrapping_add(1);
        }
        self.items.extend_from_slice(list);
        self.ends.push(self.items.len() as u32);
        self.ids.insert(hash, self.ends.len() as u32 - 1);
        Slice(self.ends.len() as u32 - 1, PhantomData)
    }

    #[inline]
    pub fn get(&self, slice: Slice<T>) -> &[T] {
        let id = slice.0 as usize;
        &self.items[self.ends[id.saturating_sub(1)] as usize..self.ends[id] as usize]
    }

    /// A copy, to iterate over while the pool grows.
    #[inline]
    pub fn copied(&self, slice: Slice<T>) -> SmallVec<[T; 4]> {
        SmallVec::from_slice(self.get(slice))
    }
}

impl Resolver<'_> {
    /// What a name found; unknown when that is nothing.
    pub fn found(&mut self, decls: &[DeclRef], env: Env, through_type: bool) -> Ty {
        if decls.is_empty() {
            Ty::Unknown
        } else {
            Ty::Decls {
                decls: self.decl_lists.intern(decls),
                env,
                through_type,
            }
        }
    }

    /// The declarations of a [`Ty::Decls`]; none for anything else.
    pub fn decls_of(&self, found: Ty) -> Decls {
        if let Ty::Decls { decls, .. } = found {
            self.decl_lists.copied(decls)
        } else {
            Decls::new()
        }
    }

    /// The type of `instance`, as a value.
    pub fn type_of(&mut self, instance: Ty) -> Ty {
        if instance.is_known() {
            Ty::Type(self.ty_lists.intern(&[instance]))
        } else {
            Ty::Unknown
        }
    }

    pub fn only(&self, one: Slice<Ty>) -> Ty {
        self.ty_lists.get(one)[0]
    }

    pub fn tuple(&mut self, items: &[Ty]) -> Ty {
        Ty::Tuple(self.ty_lists.intern(items))
    }

    /// The items of a tuple; none for anything else. Lists are memoised as tuples.
    pub fn items(&self, tuple: Ty) -> Tys {
        if let Ty::Tuple(items) = tuple {
            self.ty_lists.copied(items)
        } else {
            Tys::new()
        }
    }

    /// What is unknown or null drops out: the rest are the cases in which a member can be found.
    pub fn union(&mut self, parts: &[Ty]) -> Ty {
        let mut flat = self.flatten(parts, |part| {
            if let Ty::Union(inner) = part {
                Some(inner)
            } else {
                None
            }
        });
        // An empty list beside a list of something says nothing more, and would hide its elements.
        for index in (0..flat.len()).rev() {
            let case = flat[index];
            if matches!(case, Ty::Instance { env, .. } if env == Env::EMPTY)
                && flat
                    .iter()
                    .any(|&other| other != case && same_type(other, case))
            {
                flat.remove(index);
            }
        }
        match flat[..] {
            [] if !parts.is_empty() && parts.iter().all(|&part| part == Ty::Nothing) => Ty::Nothing,
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Union(self.ty_lists.intern(&flat[..flat.len().min(MAX_UNION)])),
        }
    }

    pub fn intersection(&mut self, parts: &[Ty]) -> Ty {
        let flat = self.flatten(parts, |part| {
            if let Ty::Intersection(inner) = part {
                Some(inner)
            } else {
                None
            }
        });
        match flat[..] {
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Intersection(self.ty_lists.intern(&flat[..flat.len().min(MAX_UNION)])),
        }
    }

    fn flatten(&self, parts: &[Ty], nested: impl Fn(Ty) -> Option<Slice<Ty>>) -> Tys {
        let mut flat = Tys::new();
        for part in parts {
            for &ty in
                nested(*part).map_or(std::slice::from_ref(part), |inner| self.ty_lists.get(inner))
            {
                if ty.is_known()
                    && ty != Ty::Nothing
                    && flat.len() < MAX_UNION
                    && !flat.contains(&ty)
                {
                    flat.push(ty);
                }
            }
        }
        flat
    }

    /// Maps the parts of a tuple, union or intersection. `None` for any other type.
    pub fn map_parts(&mut self, ty: Ty, mut map: impl FnMut(&mut Self, Ty) -> Ty) -> Option<Ty> {
        let (Ty::Tuple(parts) | Ty::Union(parts) | Ty::Intersection(parts)) = ty else {
            return None;
        };
        let parts: Tys = self
            .ty_lists
            .copied(parts)
            .into_iter()
            .map(|part| map(self, part))
            .collect();
        Some(match ty {
            Ty::Tuple(_) => self.tuple(&parts),
            Ty::Union(_) => self.union(&parts),
            _ => self.intersection(&parts),
        })
    }

    /// The first known answer for one of `parts`; an external one only if there is no other.
    pub fn first_known(
        &mut self,
        parts: Slice<Ty>,
        mut answer: impl FnMut(&mut Self, Ty) -> Ty,
    ) -> Ty {
        let mut fallback = Ty::Unknown;
        for part in self.ty_lists.copied(parts) {
            match answer(self, part) {
                external if external.is_external() => fallback = external,
                ty if ty.is_known() => return ty,
                _ => {}
            }
        }
        fallback
    }

    pub fn env_get(&self, env: Env, param: DeclRef) -> Option<Ty> {
        self.envs
            .get(env)
            .iter()
            .find(|entry| entry.0 == param)
            .map(|entry| entry.1)
    }

    /// `env` with those of `more` that it has no entry for.
    pub fn env_with(&mut self, env: Env, more: &[(DeclRef, Ty)]) -> Env {
        let mut entries = self.envs.copied(env);
        for &entry in more {
            if !entries.iter().any(|known| known.0 == entry.0) {
                entries.push(entry);
            }
        }
        self.envs.intern(&entries)
    }

    pub fn env_merge(&mut self, first: Env, second: Env) -> Env {
        if first == Env::EMPTY || first == second {
            return second;
        }
        let more = self.envs.copied(second);
        self.env_with(first, &more)
    }
}
