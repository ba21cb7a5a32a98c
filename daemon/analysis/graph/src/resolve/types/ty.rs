//! What an expression evaluates to. Values are small and `Copy`; their lists live in pools.

use fgd_facts::{DeclId, DeclKind, FileId, Flags, Module, Name};

use crate::resolve::types::outside::Provenance;
use crate::resolve::types::pool::Slice;
use crate::resolve::{Decls, Resolver, Tys};
use crate::unit::Origin;

/// A declaration in any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclRef {
    pub file: FileId,
    pub id: DeclId,
}

impl DeclRef {
    /// The symbol that stands for a file.
    pub fn module(file: FileId) -> DeclRef {
        DeclRef {
            file,
            id: DeclId::MODULE,
        }
    }

    /// Another declaration of the same file.
    #[inline]
    pub fn sibling(self, id: DeclId) -> DeclRef {
        DeclRef { id, ..self }
    }
}

/// What type parameters stand for. The entry of a type's own declaration is the receiver, its
/// `Self`. That of a member is the type which a mapped type gives it.
pub type Env = Slice<(DeclRef, Ty)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Unknown,
    /// Null, or no value at all.
    Nothing,
    /// A name that nothing in reach declares.
    Unbound(Name),
    /// Something that no file of the graph declares, with its last name.
    External(Name, Provenance),
    /// A path into the standard library that the prelude does not declare, with its last name.
    Standard(Name),
    Module(Module),
    /// A dependency of which the prelude has the space `summary`. The one item of `rest` has what
    /// that leaves out.
    Summarised {
        summary: Name,
        rest: Slice<Ty>,
    },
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
    /// A value of the associated type, or of the field, `decl` of the one item of `base`.
    Projection {
        decl: DeclRef,
        base: Slice<Ty>,
    },
    /// The receiver of this type, seen as its supertypes.
    Super(DeclRef),
    Tuple(Slice<Ty>),
    Union(Slice<Ty>),
    Intersection(Slice<Ty>),
    /// A union of too many cases to follow. It is unknown, and so is every union that it is part of.
    TooWide,
}

impl Ty {
    /// A value of the type `decl`, with no type arguments.
    pub fn plain(decl: DeclRef) -> Ty {
        Ty::Instance {
            decl,
            env: Env::EMPTY,
        }
    }

    #[inline]
    pub fn is_known(self) -> bool {
        !matches!(self, Ty::Unknown | Ty::Unbound(_) | Ty::TooWide)
    }

    #[inline]
    pub fn known(self) -> Option<Ty> {
        self.is_known().then_some(self)
    }

    #[inline]
    pub fn is_external(self) -> bool {
        matches!(self, Ty::External(..) | Ty::Standard(_))
    }

    /// Whether it is known through some declaration, and not merely by an outside name.
    #[inline]
    pub fn is_declared(self) -> bool {
        self.is_known() && !self.is_external()
    }

    /// The type that it is an instance of.
    #[inline]
    pub fn instance_decl(self) -> Option<DeclRef> {
        match self {
            Ty::Instance { decl, .. } => Some(decl),
            _ => None,
        }
    }

    /// Whether two types are the same but for their type arguments. A library may export one type
    /// under several paths, so those that are not read are compared by their last names.
    pub fn is_like(self, other: Ty) -> bool {
        match (self, other) {
            (Ty::Instance { decl, .. }, Ty::Instance { decl: other, .. }) => decl == other,
            (Ty::External(name, _), Ty::External(other, _)) => name == other,
            _ => self == other,
        }
    }
}

impl Resolver<'_> {
    /// What a name found; unknown when that is nothing.
    pub fn found(&mut self, decls: &[DeclRef], env: Env, through_type: bool) -> Ty {
        if decls.is_empty() {
            return Ty::Unknown;
        }
        Ty::Decls {
            decls: self.decl_lists.intern(decls),
            env,
            through_type,
        }
    }

    /// The declarations of a [`Ty::Decls`]; none for anything else.
    pub fn decls_of(&self, found: Ty) -> Decls {
        match found {
            Ty::Decls { decls, .. } => self.decl_lists.copied(decls),
            _ => Decls::new(),
        }
    }

    /// The type of `instance`, as a value.
    pub fn type_of(&mut self, instance: Ty) -> Ty {
        if !instance.is_known() {
            return Ty::Unknown;
        }
        Ty::Type(self.ty_lists.intern(&[instance]))
    }

    pub fn only(&self, one: Slice<Ty>) -> Ty {
        self.ty_lists.get(one)[0]
    }

    pub fn tuple(&mut self, items: &[Ty]) -> Ty {
        Ty::Tuple(self.ty_lists.intern(items))
    }

    /// The items of a tuple; none for anything else. Lists are memoised as tuples.
    pub fn items(&self, tuple: Ty) -> Tys {
        match tuple {
            Ty::Tuple(items) => self.ty_lists.copied(items),
            _ => Tys::new(),
        }
    }

    /// Where the type of an instance is declared.
    pub fn type_origin(&self, ty: Ty) -> Option<Origin> {
        ty.instance_decl().map(|decl| self.origin(decl.file))
    }

    pub fn is_project_type(&self, ty: Ty) -> bool {
        self.type_origin(ty) == Some(Origin::Project)
    }

    pub fn type_kind(&mut self, ty: Ty) -> Option<DeclKind> {
        ty.instance_decl().map(|decl| self.decl(decl).kind)
    }

    pub fn is_trait(&mut self, ty: Ty) -> bool {
        matches!(
            self.type_kind(ty),
            Some(DeclKind::Trait | DeclKind::Interface)
        )
    }

    pub fn type_has_flag(&mut self, ty: Ty, flag: Flags) -> bool {
        ty.instance_decl()
            .is_some_and(|decl| self.has_flag(decl, flag))
    }

    pub fn env_get(&self, env: Env, param: DeclRef) -> Option<Ty> {
        let mut entries = self.envs.get(env).iter();
        entries.find_map(|&(own, argument)| (own == param).then_some(argument))
    }

    /// `env` with those of `more` that it has no entry for.
    pub fn env_with(&mut self, env: Env, more: &[(DeclRef, Ty)]) -> Env {
        let mut entries = self.envs.copied(env);
        for &(param, argument) in more {
            if !entries.iter().any(|&(known, _)| known == param) {
                entries.push((param, argument));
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
