//! Gives each use of a file its verdict and its links.

mod calls;
mod imports;
mod values;

use fgd_facts::{
    CallLookup, Expr, ExprId, LetterCase, Module, Name, Namespace, OutsideNames, Use, UseId,
    UseKind,
};

use crate::Graph;
use crate::links::{Link, LinkRole, Links, Target, Verdict};
use crate::resolve::calls::Call;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Barrels, Resolver};
use crate::unit::Unit;
use crate::wiring::Wiring;

pub fn link_file(graph: &Graph, unit: &Unit, barrels: &Barrels) -> Links {
    let facts = unit.facts();
    let mut resolver = Resolver::new(graph, unit, barrels);
    let mut found = Found {
        links: Vec::with_capacity(facts.uses.len()),
        lazy_globs: Vec::new(),
    };
    let verdicts: Vec<_> = (0..facts.uses.len() as u32)
        .map(|id| found.link_use(&mut resolver, UseId(id)))
        .collect();
    found.link_lazy_globs(&mut resolver);

    let needy = resolver.needy_uses(&verdicts);

    let mut wiring = resolver.wiring();
    let mut links = found.links;
    links.extend(wiring.links.drain(..).map(Link::from));
    links.sort_unstable();
    links.dedup_by_key(|link| (link.target, link.site, link.role == LinkRole::Dependency));
    fgd_facts::fit(&mut links);
    let mut depends_on: Vec<u32> = resolver.depends_on.into_iter().collect();
    depends_on.sort_unstable();
    Links {
        links,
        verdicts,
        needy,
        depends_on,
        wiring: (wiring != Wiring::default()).then(|| Box::new(wiring)),
        ..Links::default()
    }
}

/// What the uses of a file have led to so far.
struct Found {
    links: Vec<Link>,
    /// The imports of whole spaces, whose dependencies are known once every use is linked.
    lazy_globs: Vec<(UseId, Name)>,
}

impl Found {
    fn link_use(&mut self, resolver: &mut Resolver<'_>, id: UseId) -> Verdict {
        let first_link = self.links.len();
        let verdict = resolver.within_limits(|resolver| {
            self.links.truncate(first_link);
            let site = &resolver.home.facts()[id];
            let mut linking = Linking {
                resolver,
                found: self,
                id,
                site,
            };
            linking.link()
        });
        verdict.unwrap_or_else(|| {
            self.links.truncate(first_link);
            Verdict::Unknown
        })
    }

    /// Links a use to `target`, if that is a symbol of the project.
    fn add(
        &mut self,
        resolver: &mut Resolver<'_>,
        site: UseId,
        target: DeclRef,
        role: LinkRole,
    ) -> Option<&mut Link> {
        let decl = resolver.decl(target);
        if !decl.is_symbol() || !resolver.origin(target.file).is_link_target() {
            return None;
        }
        self.links.push(Link {
            target: Target {
                file: target.file,
                key: decl.key,
            },
            site,
            role,
            arity_mismatch: false,
            framework: None,
        });
        self.links.last_mut()
    }
}

/// The linking of one use.
struct Linking<'a, 'g> {
    resolver: &'a mut Resolver<'g>,
    found: &'a mut Found,
    id: UseId,
    site: &'g Use,
}

/// What a use names.
pub struct Named<'g> {
    /// The expression that holds the name, without arguments.
    pub expr: ExprId,
    pub call: Option<Call<'g>>,
    pub found: Ty,
}

impl<'g> Resolver<'g> {
    /// What a use in the file being resolved names, before any choice between overloads.
    pub fn named_by(&mut self, site: &Use) -> Named<'g> {
        let file = self.home.id;
        let call = self.call(file, site.expr);
        let mut expr = call.map_or(site.expr, |call| call.callee);
        if let Expr::Apply { base, .. } = self.expr(file, expr) {
            expr = base;
        }
        let wanted = if call.is_some() && site.kind == UseKind::Call {
            Namespace::CALL
        } else {
            Namespace::all()
        };
        let mut found = self.bind_as(file, expr, wanted);
        if self.rules.call_lookup == CallLookup::ArgumentDependent
            && !found.is_declared()
            && let Some(call) = call
        {
            found = self.lookup_by_arguments(call).known().unwrap_or(found);
        }
        if self.rules.letter_case == LetterCase::Folded && !matches!(found, Ty::Decls { .. }) {
            found = self.in_lower_case(expr).unwrap_or(found);
        }
        if self.rules.outside_names == OutsideNames::Presumed && found.is_external() {
            found = self.declared_alternative(expr, wanted).unwrap_or(found);
        }
        Named { expr, call, found }
    }

    /// A name with several readings may be declared under a later one, though an unread type could
    /// supply an earlier one.
    ///
    /// ```kotlin
    /// view.apply { refresh() } // a member of the unread `View`, or the project's function
    /// ```
    fn declared_alternative(&mut self, named: ExprId, wanted: Namespace) -> Option<Ty> {
        let file = self.home.id;
        let Expr::Either(first, second) = self.expr(file, named) else {
            return None;
        };
        self.declared_alternative(first, wanted).or_else(|| {
            let found = self.bind_as(file, second, wanted);
            matches!(found, Ty::Decls { .. }).then_some(found)
        })
    }
}

impl<'g> Linking<'_, 'g> {
    fn link(&mut self) -> Verdict {
        let Named { expr, call, found } = self.resolver.named_by(self.site);
        if self.site.kind.is_import() {
            self.link_dependencies(expr, found);
        }
        if self.site.kind == UseKind::Declares {
            return self.link_stub(found);
        }
        let mut verdict = self.link_found(found, call);
        if matches!(verdict, Verdict::External | Verdict::LikelyExternal)
            && let Some(call) = call
        {
            verdict = self.link_added_constructor(expr, call).unwrap_or(verdict);
        }
        if call.is_some() {
            self.link_renaming_constant(expr, found);
        }
        self.link_other_cases(expr, found);
        verdict
    }

    fn link_found(&mut self, found: Ty, call: Option<Call<'g>>) -> Verdict {
        match found {
            Ty::Decls { .. } => self.link_decls(found, call),
            Ty::External(..) | Ty::Standard(_) => self.external_verdict(found),
            Ty::Module(Module::Space(space)) => self.link_module(space, call),
            Ty::Module(_) => Verdict::Resolved,
            Ty::Summarised { .. } => Verdict::External,
            Ty::Type(instance) => match call {
                // `Cart cart = new();` takes its type from the context.
                Some(call)
                    if matches!(self.resolver.expr(call.file, call.callee), Expr::TypeOf(_)) =>
                {
                    self.link_constructed(self.resolver.only(instance), call)
                }
                _ => Verdict::Value,
            },
            _ if found.is_known() => Verdict::Value,
            _ => Verdict::Unknown,
        }
    }

    fn external_verdict(&self, found: Ty) -> Verdict {
        // In `class Cart(models.Model)`, `models` can only be a module.
        let names_a_type = matches!(self.site.kind, UseKind::Type | UseKind::Extends);
        if found.is_doubtful() && !names_a_type && !self.site.kind.is_import() {
            Verdict::LikelyExternal
        } else {
            Verdict::External
        }
    }

    fn link_module(&mut self, space: Name, call: Option<Call<'g>>) -> Verdict {
        if self.resolver.is_library(space) {
            return Verdict::External;
        }
        match self.resolver.module_value(space, Namespace::all()) {
            exported @ Ty::Decls { .. } => self.link_decls(exported, call),
            _ if call.is_some() => Verdict::Unknown,
            _ if self.site.kind.is_import() => Verdict::Resolved,
            _ => Verdict::Value,
        }
    }

    /// Through a union, each case has a member of its own.
    ///
    /// ```python
    /// def show(item: Cart | Invoice): item.total()
    /// ```
    fn link_other_cases(&mut self, named: ExprId, first: Ty) {
        let home = self.resolver.home;
        let Expr::Member {
            base,
            name,
            namespace,
        } = home.facts()[self.through_local_alias(named)]
        else {
            return;
        };
        let base = self.resolver.value(home.id, base);
        let Some(cases) = self.resolver.union_within(base) else {
            return;
        };
        let name = home.facts().name(name);
        let first_link = self.found.links.len();
        for case in self.resolver.ty_lists.copied(cases) {
            let member = self.resolver.member(case, name, namespace);
            if self.resolver.decls_of(member) != self.resolver.decls_of(first) {
                self.link_found(member, None);
            }
        }
        for link in &mut self.found.links[first_link..] {
            link.role = LinkRole::Implied;
        }
    }

    fn link_stub(&mut self, found: Ty) -> Verdict {
        let Some(&stub) = self.resolver.decls_of(found).first() else {
            return Verdict::Value;
        };
        let body = self.resolver.implementation(stub);
        if body != stub && self.add(body, LinkRole::Direct).is_some() {
            Verdict::Resolved
        } else {
            Verdict::Value
        }
    }

    /// Links to the body of `target`, and by implication to its cfg variants.
    fn link_target(&mut self, target: DeclRef) -> Verdict {
        self.link_callee(target, false)
    }

    fn link_callee(&mut self, target: DeclRef, arity_mismatch: bool) -> Verdict {
        if !self.is_link_target(target) {
            return Verdict::External;
        }
        let bodies = self.resolver.implementations(target);
        for &variant in &bodies[1..] {
            self.add(variant, LinkRole::Implied);
        }
        let Some(link) = self.add(bodies[0], LinkRole::Direct) else {
            return Verdict::Value;
        };
        link.arity_mismatch = arity_mismatch;
        Verdict::Resolved
    }

    fn link_candidates(&mut self, overloads: &[DeclRef]) -> Verdict {
        for &overload in overloads {
            self.add_body(overload, LinkRole::Candidate);
        }
        Verdict::Ambiguous
    }

    fn is_link_target(&self, decl: DeclRef) -> bool {
        self.resolver.origin(decl.file).is_link_target()
    }

    fn add_body(&mut self, target: DeclRef, role: LinkRole) -> Option<&mut Link> {
        let body = self.resolver.implementation(target);
        self.add(body, role)
    }

    fn add(&mut self, target: DeclRef, role: LinkRole) -> Option<&mut Link> {
        self.found.add(self.resolver, self.id, target, role)
    }
}
