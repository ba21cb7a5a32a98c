//! Decides between the declarations that one name finds, and follows imports to their targets.

use fgd_facts::{Decl, DeclKind, Expr, Flags, Name, Namespace, Overloads};

use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

/// Of declarations that share a name, the earlier kind wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    /// A field where a value is wanted, beside a method of its name; a macro beside a function.
    Exact,
    Definition,
    Import,
    /// `cart = None`, as the fallback for a `def cart` or an import.
    Assignment,
}

impl Precedence {
    fn of(decl: &Decl, wanted: Namespace) -> Precedence {
        let is_only_value = wanted.contains(Namespace::VALUE) && decl.namespace != Namespace::all();
        match decl.kind {
            DeclKind::Variable | DeclKind::Field if is_only_value => Precedence::Exact,
            DeclKind::Variable | DeclKind::Field => Precedence::Assignment,
            DeclKind::Macro if decl.namespace.contains(Namespace::CALL) => Precedence::Exact,
            DeclKind::Alias => Precedence::Import,
            _ => Precedence::Definition,
        }
    }
}

impl Resolver<'_> {
    /// What a name means, given the declarations that it found.
    pub fn settle(
        &mut self,
        mut decls: Decls,
        namespace: Namespace,
        env: Env,
        through_type: bool,
    ) -> Ty {
        if decls.len() > 1 {
            decls.sort_by_key(|&decl| {
                let precedence = Precedence::of(self.peek(decl), namespace);
                (self.is_for_another_platform(decl), precedence)
            });
            if self.rules.overloads == Overloads::Distinct {
                self.import_overloads(&mut decls, namespace);
            }
        }
        for &decl in &decls {
            if !self.is_alias(decl) {
                break;
            }
            if let Some(target) = self.alias_target(decl, namespace).known()
                && !self.is_renamed_by_constant(target, &decls)
            {
                return target;
            }
        }
        decls.retain(|decl| !self.is_alias(*decl));
        self.found(&decls, env, through_type)
    }

    /// A constant that renames something from outside is the last that the project has of it.
    ///
    /// ```ts
    /// const Dialog = Primitive.Root;
    /// ```
    fn is_renamed_by_constant(&mut self, target: Ty, namesakes: &[DeclRef]) -> bool {
        let is_constant = |&decl: &DeclRef| self.peek(decl).flags.contains(Flags::FIXED);
        let Some(&constant) = namesakes.iter().find(|decl| is_constant(decl)) else {
            return false;
        };
        self.is_from_dependency(target)
            || (target.is_doubtful() && self.is_part_of_import(constant))
    }

    /// `const Target = Menu.Target`, where `Menu` is one export of a library.
    fn is_part_of_import(&mut self, constant: DeclRef) -> bool {
        let decl = self.decl(constant);
        let Expr::Member { base, .. } = self.expr(constant.file, decl.value) else {
            return false;
        };
        let holder = self.bind(constant.file, base);
        decl.is_symbol() && self.is_from_dependency(holder)
    }

    fn is_alias(&self, decl: DeclRef) -> bool {
        self.peek(decl).kind == DeclKind::Alias
    }

    /// Replaces each alias of functions by those functions, so that they overload the rest.
    ///
    /// ```cpp
    /// using Base::add;
    /// void add(Cart cart);
    /// ```
    fn import_overloads(&mut self, decls: &mut Decls, namespace: Namespace) {
        for decl in std::mem::take(decls) {
            if self.is_alias(decl) {
                let target = self.alias_target(decl, namespace);
                let targets = self.decls_of(target);
                if let Some(&first) = targets.first()
                    && self.decl(first).kind.is_function()
                {
                    decls.extend(targets);
                    continue;
                }
            }
            decls.push(decl);
        }
    }

    fn alias_target(&mut self, alias: DeclRef, namespace: Namespace) -> Ty {
        self.ask(Question::AliasTarget(alias, namespace), |this| {
            let target = this.decl(alias).value;
            match this.bind_as(alias.file, target, namespace) {
                // The whole of a dependency goes by the name that it was imported under.
                Ty::External(Name::EMPTY, provenance) => {
                    Ty::External(this.name_of(alias), provenance)
                }
                target => target,
            }
        })
    }
}
