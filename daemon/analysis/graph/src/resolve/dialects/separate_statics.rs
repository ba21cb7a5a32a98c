//! [`fgd_facts::Statics::Separate`]: a type and its instances have none of each other's methods.

use fgd_facts::Flags;

use crate::resolve::names::inherited::Members;
use crate::resolve::names::members::MemberQuery;
use crate::resolve::types::ty::Ty;
use crate::resolve::{Resolver, Tys};
use crate::unit::Origin;

impl Resolver<'_> {
    /// The methods that one ancestor has for the wanted side: the type, or its instances.
    pub fn methods_on_side(&mut self, ancestor: Ty, wanted: MemberQuery) -> Members {
        let mut holders = Tys::from_slice(&[ancestor]);
        let mut is_static = wanted.through_type;
        // After `extend Searchable`, the class has the instance methods of `Searchable`.
        if let Ty::Type(mixin) = ancestor
            && wanted.through_type
        {
            holders = self.ancestry(self.only(mixin));
            is_static = false;
        }
        for holder in holders {
            let Ty::Instance { decl, env } = holder else {
                continue;
            };
            let mut methods = self.body_decls(decl, wanted.name, wanted.namespace);
            // A type is an object too, so it has what the prelude gives every object.
            if self.origin(decl.file) != Origin::Prelude {
                methods.retain(|method| self.has_flag(*method, Flags::STATIC) == is_static);
            }
            if !methods.is_empty() {
                return self.members_of_receiver(methods, env, wanted);
            }
        }
        Members::none()
    }
}
