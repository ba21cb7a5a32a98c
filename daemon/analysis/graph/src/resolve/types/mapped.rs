//! Types that are computed from the members of others.
//!
//! ```ts
//! type Output<T extends Schema> = T["output"];
//! type Outputs<Shape> = { [Key in keyof Shape]: Output<Shape[Key]> };
//! ```

use fgd_facts::{DeclKind, Expr, ExprId, FileId, Flags, Name, Namespace};

use crate::resolve::Resolver;
use crate::resolve::names::members::MemberQuery;
use crate::resolve::types::ty::{DeclRef, Ty};

impl Resolver<'_> {
    /// The value of [`Expr::Deferred`].
    pub fn deferred(&mut self, file: FileId, member: ExprId) -> Ty {
        if let Expr::Member { base, .. } = self.expr(file, member)
            && let base = self.value(file, base)
            && self.awaits_argument(base)
            && let declared = self.bind(file, member)
            && let [field, ..] = self.decls_of(declared)[..]
            && self.decl(field).kind == DeclKind::Field
        {
            return self.project_field(base, field);
        }
        self.value(file, member)
    }

    /// What `base` has under the name of `field`.
    pub fn project_field(&mut self, base: Ty, field: DeclRef) -> Ty {
        if self.awaits_argument(base) {
            return Ty::Projection {
                decl: field,
                base: self.ty_lists.intern(&[base]),
            };
        }
        if matches!(base, Ty::Union(_)) {
            let cases = self.map_parts(base, |this, case| this.project_field(case, field));
            return cases.unwrap_or(Ty::Unknown);
        }
        let name = self.name_of(field);
        match self.read_member(base, name, Namespace::VALUE) {
            found if found.is_external() => Ty::NAMELESS,
            found => found,
        }
    }

    fn awaits_argument(&mut self, ty: Ty) -> bool {
        match ty {
            Ty::Param(param) => self.decl(param).kind == DeclKind::TypeParameter,
            _ => matches!(ty, Ty::Projection { .. }),
        }
    }

    /// A member of the mapped type `ty`: the declaration in its source, with a new type.
    pub fn mapped_member(&mut self, ty: Ty, wanted: MemberQuery) -> Option<Ty> {
        let Ty::Instance { decl: mapped, env } = ty else {
            return None;
        };
        if !self.has_flag(mapped, Flags::MAPPED) {
            return None;
        }
        let source = self.decl_type_in(mapped, env);
        let found = self.member(source, wanted.name, wanted.namespace);
        let Ty::Decls {
            decls,
            through_type,
            ..
        } = found
        else {
            return None;
        };
        let old_type = self.value_of(found);
        let env = {
            let param = *self.generics(mapped).first()?;
            let own = self.envs.intern(&[(param, old_type)]);
            self.env_merge(own, env)
        };
        let template = *self
            .body_decls(mapped, Name::ANY_MEMBER, Namespace::VALUE)
            .first()?;
        let new_type = self.decl_type_in(template, env);
        let member = self.decl_lists.get(decls)[0];
        Some(Ty::Decls {
            decls,
            env: self.envs.intern(&[(member, new_type)]),
            through_type,
        })
    }
}
