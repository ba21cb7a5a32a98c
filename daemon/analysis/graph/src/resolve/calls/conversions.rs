//! Implicit conversions, by which an argument suits a type that it is no instance of.

use fgd_facts::{Name, Namespace, Overloads};

use crate::resolve::calls::fit::{Fit, LOOSE_COST};
use crate::resolve::types::ty::Ty;
use crate::resolve::{Resolver, Tys};
use crate::unit::Origin;

/// Which implicit conversions may still be applied. None follows another of its kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Conversions {
    None,
    /// Those of [`fgd_facts::Rules::conversions`].
    BuiltIn,
    /// Also those that a type declares, such as `operator bool()`.
    All,
}

impl Resolver<'_> {
    pub fn converted_fit(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        if allowed == Conversions::None {
            return Fit::No;
        }
        let built_in = self.built_in_fit(actual, expected);
        if built_in != Fit::No
            || allowed == Conversions::BuiltIn
            || self.rules.overloads == Overloads::Signatures
        {
            return built_in;
        }
        let mut best = Fit::No;
        for source in self.declared_conversions(expected, Name::CONVERTS_FROM) {
            best = best.min(self.fit_with(actual, source, Conversions::BuiltIn));
        }
        let actual = self.bound(actual);
        for target in self.declared_conversions(actual, Name::CONVERTS_TO) {
            best = best.min(self.fit_with(target, expected, Conversions::BuiltIn));
        }
        best.plus(LOOSE_COST)
    }

    /// The fit through the conversions of the nearest ancestor of `actual` that has any.
    fn built_in_fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        let conversions = self.rules.conversions;
        if conversions.is_empty() || self.builtin_name(expected).is_none() {
            return Fit::No;
        }
        let actual = self.bound(actual);
        for ancestor in self.ancestry(actual) {
            let Some(decl) = ancestor.instance_decl() else {
                continue;
            };
            if self.origin(decl.file) != Origin::Prelude {
                continue;
            }
            let name = self.facts(decl.file).text(self.peek(decl).name);
            let from_here = conversions.iter().filter(|(from, ..)| *from == name);
            let fits = from_here.map(|&(_, to, cost)| {
                let converted = self.builtin_instance(Name::of(to), &[]);
                self.fit_with(converted, expected, Conversions::None)
                    .plus(u32::from(cost))
            });
            if let Some(best) = fits.min() {
                return best;
            }
        }
        Fit::No
    }

    /// The types that the hidden fields `direction` of `ty` name.
    fn declared_conversions(&mut self, ty: Ty, direction: Name) -> Tys {
        let Ty::Instance { decl, env } = ty else {
            return Tys::new();
        };
        let fields = self.body_decls(decl, direction, Namespace::all());
        let fields = fields.into_iter();
        fields.map(|field| self.decl_type_in(field, env)).collect()
    }

    /// Each language of a realm has a prelude, and their types of one name are one type: Kotlin
    /// passes its `String` for Java's.
    pub fn fit_across_preludes(&mut self, actual: Ty, expected: Ty) -> Option<Fit> {
        let name = self.builtin_name(expected)?;
        let prelude = expected.instance_decl()?.file;
        let actual = self.bound(actual);
        let mut fit = None;
        for (steps, ancestor) in self.ancestry(actual).into_iter().enumerate() {
            let Some(own_name) = self.builtin_name(ancestor) else {
                continue;
            };
            if ancestor.instance_decl()?.file == prelude {
                continue;
            }
            if own_name == name {
                return Some(Fit::Yes(steps as u32));
            }
            fit = Some(Fit::Maybe);
        }
        fit
    }

    /// The name of a type of a prelude.
    pub fn builtin_name(&mut self, ty: Ty) -> Option<Name> {
        let decl = ty.instance_decl()?;
        (self.origin(decl.file) == Origin::Prelude).then(|| self.name_of(decl))
    }
}
