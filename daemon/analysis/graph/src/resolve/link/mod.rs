//! Gives each use of a file its verdict and its links.

use fgd_facts::{
    CallLookup, DeclKind, Expr, ExprId, Flags, GlobImports, LetterCase, List, Module, Name,
    Namespace, OutsideNames, OverloadSets, Overloads, ScopeId, Use, UseId, UseKind,
};

use crate::Graph;
use crate::links::{Link, LinkRole, Links, Target, Verdict};
use crate::resolve::calls::{Call, Callee};
use crate::resolve::names::modules::Files;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, FUEL, Resolver};
use crate::unit::Unit;

pub fn link_file(graph: &Graph, unit: &Unit) -> Links {
    let uses = &unit.facts().uses;
    let (resolver, links) = (Resolver::new(graph, unit), Vec::with_capacity(uses.len()));
    let mut linking = Linking {
        resolver,
        links,
        site: UseId(0),
        globs: Vec::new(),
    };
    let verdicts = (0..)
        .zip(uses)
        .map(|(id, site)| linking.link(UseId(id), site))
        .collect();
    linking.link_globs();
    let Linking {
        resolver,
        mut links,
        ..
    } = linking;
    links.sort_unstable();
    links.dedup_by_key(|link| (link.target, link.site, link.role == LinkRole::Dependency));
    fgd_facts::fit(&mut links);
    let mut depends_on: Vec<u32> = resolver.depends_on.into_iter().collect();
    depends_on.sort_unstable();
    Links {
        links,
        verdicts,
        depends_on,
        ..Links::default()
    }
}

struct Linking<'g> {
    resolver: Resolver<'g>,
    links: Vec<Link>,
    site: UseId,
    /// The imports of whole spaces, whose dependencies are known once every use is linked.
    globs: Vec<(UseId, Name)>,
}

impl<'g> Linking<'g> {
    fn link(&mut self, id: UseId, site: &Use) -> Verdict {
        self.site = id;
        self.resolver.fuel = FUEL;
        let file = self.resolver.home.id;
        let call = self.resolver.call(file, site.expr);
        let mut named = call.map_or(site.expr, |call| call.callee);
        if let Expr::Apply { base, .. } = self.resolver.expr(file, named) {
            named = base;
        }
        let wanted = if call.is_some() && site.kind == UseKind::Call {
            Namespace::CALL
        } else {
            Namespace::all()
        };
        let mut found = self.resolver.bind_as(file, named, wanted);
        if let Some(call) = call.filter(|_| {
            self.resolver.rules.call_lookup == CallLookup::ArgumentDependent
                && (found.is_external() || !found.is_known())
        }) {
            found = self
                .resolver
                .lookup_by_arguments(call)
                .known()
                .unwrap_or(found);
        }
        if self.resolver.rules.letter_case == LetterCase::Folded
            && !matches!(found, Ty::Decls { .. })
        {
            found = self.in_lower_case(named).unwrap_or(found);
        }
        if found.is_external() && self.resolver.rules.outside_names == OutsideNames::Presumed {
            found = self.declared_alternative(named, wanted).unwrap_or(found);
        }
        if site.kind.is_import() {
            for dependency in self
                .dependencies(named, found)
                .into_iter()
                .filter(|&dependency| dependency != file)
            {
                self.add(
                    Resolver::module_decl(dependency),
                    LinkRole::Dependency,
                    false,
                );
            }
        }
        if site.kind == UseKind::Declares {
            return self.link_stub(found);
        }
        let mut verdict = self.link_found(found, call, site.kind);
        if let Some(call) = call.filter(|_| {
            verdict == Verdict::External && self.resolver.rules.overload_sets == OverloadSets::Open
        }) && matches!(self.resolver.expr(file, named), Expr::Name { .. })
            && let Some(constructor) = self.resolver.added_constructor(call)
        {
            verdict = self.link_target(constructor, false);
        }
        self.link_other_cases(named, found, site.kind);
        verdict
    }

    /// That a name is from outside is a guess, which a later alternative of the project's own
    /// overrules.
    fn declared_alternative(&mut self, named: ExprId, wanted: Namespace) -> Option<Ty> {
        let home = self.resolver.home;
        let Expr::Either(first, second) = home.facts()[named] else {
            return None;
        };
        let declared = |this: &mut Self| Some(this.resolver.bind_as(home.id, second, wanted));
        self.declared_alternative(first, wanted)
            .or_else(|| declared(self).filter(|found| matches!(found, Ty::Decls { .. })))
    }

    /// What a bare name calls when the member that it finds first does not take the arguments.
    fn top_level_function(&mut self, call: Call<'g>) -> Option<Verdict> {
        let home = self.resolver.home;
        let written = if let Expr::Either(first, _) = home.facts()[call.callee] {
            first
        } else {
            call.callee
        };
        let Expr::Name {
            name, namespace, ..
        } = home.facts()[written]
        else {
            return None;
        };
        let name = home.facts().name(name);
        let candidates = [
            self.resolver
                .lookup(home.id, ScopeId::FILE, name, namespace),
            self.resolver.builtin(home.id, name, namespace),
        ];
        candidates.into_iter().find_map(|functions| {
            let Ty::Decls {
                decls,
                env,
                through_type,
            } = self.resolver.choose_overloads(functions, call)
            else {
                return None;
            };
            let &[decl] = self.resolver.decl_lists.get(decls) else {
                return None;
            };
            let fits = self
                .resolver
                .pair_arguments(
                    Callee {
                        decl,
                        env,
                        through_type,
                    },
                    call,
                )
                .fits;
            fits.then(|| {
                if self.resolver.graph.is_prelude(decl.file) {
                    Verdict::External
                } else {
                    self.link_target(decl, false)
                }
            })
        })
    }

    /// The function or type that a name spells in other letter case.
    fn in_lower_case(&mut self, named: ExprId) -> Option<Ty> {
        let home = self.resolver.home;
        let (Expr::Name {
            name, namespace, ..
        }
        | Expr::Member {
            name, namespace, ..
        }) = home.facts()[named]
        else {
            return None;
        };
        let namespace =
            Some(namespace - Namespace::VALUE).filter(|namespace| !namespace.is_empty())?;
        let name = Name::of(&home.facts().text(name).to_ascii_lowercase());
        let found = match home.facts()[named] {
            Expr::Name { scope, .. } => self.resolver.lookup(home.id, scope, name, namespace),
            Expr::Member { base, .. } => {
                let base = self.resolver.value(home.id, base);
                self.resolver.member(base, name, namespace)
            }
            _ => Ty::Unknown,
        };
        matches!(found, Ty::Decls { .. }).then_some(found)
    }

    fn link_globs(&mut self) {
        if self.globs.is_empty() {
            return;
        }
        let mut used: Vec<_> = self.links.iter().map(|link| link.target.file).collect();
        used.sort_unstable();
        used.dedup();
        let home = self.resolver.home.id;
        for file in used.into_iter().filter(|&file| file != home) {
            let spaces = &self.resolver.unit(file).spaces;
            if let Some(&(site, _)) = self
                .globs
                .iter()
                .find(|glob| spaces.iter().any(|own| own.1 == glob.1))
            {
                self.site = site;
                self.add(Resolver::module_decl(file), LinkRole::Dependency, false);
            }
        }
    }

    fn link_found(&mut self, found: Ty, call: Option<Call<'g>>, kind: UseKind) -> Verdict {
        match found {
            Ty::Decls { .. } => self.link_decls(found, call),
            Ty::External(_) | Ty::Standard(_) => Verdict::External,
            Ty::Module(Module::Space(space)) => {
                match self.resolver.module_value(space, Namespace::all()) {
                    value @ Ty::Decls { .. } => self.link_decls(value, call),
                    _ if call.is_some() => Verdict::Unknown,
                    _ if kind.is_import() => Verdict::Resolved,
                    _ => Verdict::Value,
                }
            }
            // A constructor call that takes its type from the context.
            Ty::Type(instance) => {
                match call.filter(|call| {
                    matches!(self.resolver.expr(call.file, call.callee), Expr::TypeOf(_))
                }) {
                    Some(call) => self.link_constructed(self.resolver.only(instance), call),
                    None => Verdict::Value,
                }
            }
            Ty::Module(_) => Verdict::Resolved,
            Ty::Unknown | Ty::Unbound(_) => Verdict::Unknown,
            _ => Verdict::Value,
        }
    }

    /// Through a union, each case has a member of its own.
    fn link_other_cases(&mut self, named: ExprId, first: Ty, kind: UseKind) {
        let home = self.resolver.home;
        let Expr::Member {
            base,
            name,
            namespace,
        } = home.facts()[named]
        else {
            return;
        };
        let Ty::Union(cases) = self.resolver.value(home.id, base) else {
            return;
        };
        let first_link = self.links.len();
        for case in self.resolver.ty_lists.copied(cases) {
            let found = self
                .resolver
                .member(case, home.facts().name(name), namespace);
            if self.resolver.decls_of(found) != self.resolver.decls_of(first) {
                self.link_found(found, None, kind);
            }
        }
        self.links[first_link..]
            .iter_mut()
            .for_each(|link| link.role = LinkRole::Implied);
    }

    fn link_stub(&mut self, found: Ty) -> Verdict {
        let Some(&stub) = self.resolver.decls_of(found).first() else {
            return Verdict::Value;
        };
        let body = self.resolver.implementation(stub);
        if body != stub && self.add(body, LinkRole::Direct, false) {
            Verdict::Resolved
        } else {
            Verdict::Value
        }
    }

    fn link_decls(&mut self, found: Ty, call: Option<Call<'g>>) -> Verdict {
        let decls = self.resolver.decls_of(found);
        let first = decls[0];
        if self.resolver.graph.is_prelude(first.file)
            || !decls.iter().any(|&decl| self.resolver.is_in_view(decl))
        {
            return Verdict::External;
        }
        let decl = self.resolver.decl(first);
        let is_function = decl.kind.is_function() && !decl.flags.contains(Flags::GETTER);
        let runs = is_function || matches!(decl.kind, DeclKind::Variant | DeclKind::Macro);
        let has_overloads = self.resolver.rules.overloads == Overloads::Distinct;
        match call {
            Some(call) if runs => self.link_call(found, call),
            // A file that is a component runs when its tag is written.
            Some(_) if decl.kind == DeclKind::Module => self.link_target(first, false),
            Some(call) if decl.kind.is_type() && decl.kind != DeclKind::Object => {
                self.link_constructors(call);
                // Not every part of an open type is a symbol.
                let shown = decls
                    .iter()
                    .copied()
                    .find(|&part| self.resolver.decl(part).is_symbol());
                self.link_target(shown.unwrap_or(first), false)
            }
            Some(call) if decl.kind == DeclKind::TypeAlias && has_overloads => {
                self.link_aliased_type(found, call)
            }
            None if is_function && has_overloads && decls.len() > 1 => {
                self.link_function_value(&decls)
            }
            _ => {
                // A variable that is assigned in several places is a symbol at one of them.
                let symbol = decls
                    .iter()
                    .copied()
                    .find(|&decl| self.resolver.decl(decl).is_symbol());
                let verdict =
                    symbol.map_or(Verdict::Value, |symbol| self.link_target(symbol, false));
                call.filter(|_| self.resolver.rules.overload_sets == OverloadSets::Open)
                    .inspect(|&call| self.link_call_operator(call));
                if call.is_some() {
                    Verdict::Value
                } else {
                    verdict
                }
            }
        }
    }

    /// Calling a value runs the `invoke` or `callAsFunction` that its type declares.
    fn link_call_operator(&mut self, call: Call<'g>) {
        if matches!(
            self.resolver.value(call.file, call.callee),
            Ty::Instance { .. }
        ) {
            let fitting = self.resolver.fitting(call);
            if let [operator] = self.resolver.decls_of(fitting)[..] {
                self.add_each(&[operator], LinkRole::Implied, false);
            }
        }
    }

    fn link_call(&mut self, found: Ty, call: Call<'g>) -> Verdict {
        let fitting = self.resolver.fitting(call).known().unwrap_or(found);
        let Ty::Decls {
            env, through_type, ..
        } = fitting
        else {
            return Verdict::Unknown;
        };
        let mut overloads = self.resolver.decls_of(fitting);
        let mut named = self.resolver.decls_of(found);
        // A macro that only renames a function is on the way to it.
        if self.resolver.decl(named[0]).kind == DeclKind::Macro && named[0] != overloads[0] {
            self.add(named[0], LinkRole::Implied, false);
        }
        overloads.retain(|overload| self.resolver.is_in_view(*overload));
        if overloads
            .iter()
            .all(|overload| self.resolver.graph.is_prelude(overload.file))
        {
            return Verdict::External;
        }
        let has_overloads = self.resolver.rules.overloads == Overloads::Distinct;
        if has_overloads {
            self.resolver.choose_by_receiver(
                &mut overloads,
                call,
                self.resolver.home.facts()[self.site].owner,
            );
        }
        let callee = Callee {
            decl: overloads[0],
            env,
            through_type,
        };
        let is_macro = self.resolver.decl(callee.decl).kind == DeclKind::Macro;
        let arity_mismatch = !is_macro && !self.resolver.pair_arguments(callee, call).fits;
        if let Some(verdict) = (arity_mismatch && has_overloads)
            .then(|| self.top_level_function(call))
            .flatten()
        {
            return verdict;
        }
        if (arity_mismatch && has_overloads && self.resolver.may_have_unseen_overloads(callee))
            || (overloads.len() == 1 && self.resolver.yields_to_unseen(callee, call))
        {
            return Verdict::External;
        }
        // A class does not run the initializer that its protocol asks for: this one is from a
        // superclass out of sight.
        let flags = self.resolver.decl(callee.decl).flags;
        if arity_mismatch
            && flags.contains(Flags::ABSTRACT)
            && self.resolver.decl(callee.decl).kind == DeclKind::Constructor
        {
            return Verdict::External;
        }
        let home = self.resolver.home;
        let caller = DeclRef {
            file: home.id,
            id: home.facts()[self.site].owner,
        };
        if callee.decl == caller && self.resolver.is_adapter(caller) {
            return Verdict::External;
        }
        let is_managed = self.resolver.rules.overload_sets == OverloadSets::Open;
        if is_managed && has_overloads && arity_mismatch {
            // When nothing fits, a method and those that it overrides are still one function.
            overloads = self.resolver.distinct_overloads(&overloads);
        }
        if is_managed && has_overloads && call.args.is_empty() && overloads.len() == 1 {
            overloads = self.overloads_by_result(&named).unwrap_or(overloads);
        }
        if (overloads.len() > 1 && has_overloads)
            || (is_managed && self.stands_in_elsewhere(callee.decl, caller))
        {
            self.add_each(&overloads, LinkRole::Candidate, false);
            return Verdict::Ambiguous;
        }
        named.retain(|twin| *twin != callee.decl && self.is_twin(*twin, callee.decl));
        self.add_each(&named, LinkRole::Implied, false);
        self.link_target(callee.decl, arity_mismatch)
    }

    /// Those of `functions` that take nothing, if two differ in their result alone: what is
    /// expected of a call decides.
    fn overloads_by_result(&mut self, functions: &[DeclRef]) -> Option<Decls> {
        let mut plain = Decls::from_slice(functions);
        plain.retain(|function| {
            let found = self.resolver.decl(*function);
            let takes_nothing = [found.params, found.generics] == [List::default(); 2];
            takes_nothing && found.kind == DeclKind::Method && found.flags.is_empty()
        });
        let mut place = |function: DeclRef| (function.file, self.resolver.decl(function).scope);
        plain
            .windows(2)
            .any(|pair| place(pair[0]) == place(pair[1]))
            .then_some(plain)
    }

    /// Whether only another platform has the function, in a type or an extension that is there to
    /// make up for what a library lacks on it. The caller then runs the library's wherever it can.
    fn stands_in_elsewhere(&mut self, function: DeclRef, caller: DeclRef) -> bool {
        let (body, owner) = (
            self.resolver.implementation(function),
            self.resolver.owner(function),
        );
        let [body, holder, caller] = [body, owner, caller].map(|decl| self.resolver.decl(decl));
        body.flags.contains(Flags::INACTIVE)
            && !caller.flags.contains(Flags::INACTIVE)
            && (holder.flags.contains(Flags::INACTIVE) || holder.kind == DeclKind::Extension)
    }

    /// Whether `other` takes the place of `chosen` on some platform.
    fn is_twin(&mut self, other: DeclRef, chosen: DeclRef) -> bool {
        let found = self.resolver.decl(other);
        let is_overload = self.resolver.rules.overloads == Overloads::Distinct
            && found.kind == self.resolver.decl(chosen).kind
            && found.flags.contains(Flags::INACTIVE)
                == self.resolver.decl(chosen).flags.contains(Flags::INACTIVE);
        self.resolver.unit(other.file).is_inactive(found) && !is_overload
    }

    /// A function that is named and not called could be any of its overloads.
    fn link_function_value(&mut self, functions: &[DeclRef]) -> Verdict {
        match self.resolver.distinct_overloads(functions)[..] {
            [only] => self.link_target(only, false),
            ref several => {
                self.add_each(several, LinkRole::Candidate, false);
                Verdict::Ambiguous
            }
        }
    }

    /// Calling an alias of a type constructs that type.
    fn link_aliased_type(&mut self, alias: Ty, call: Call<'g>) -> Verdict {
        self.add_each(
            &self.resolver.decls_of(alias)[..1],
            LinkRole::Implied,
            false,
        );
        let written = self.resolver.value_of(alias);
        let instance = self.resolver.instance_of(written);
        self.link_constructed(instance, call)
    }

    fn link_constructed(&mut self, instance: Ty, call: Call<'g>) -> Verdict {
        match instance {
            Ty::Instance { decl, .. } if !self.resolver.graph.is_prelude(decl.file) => {
                self.link_constructors(call);
                self.link_target(decl, false)
            }
            Ty::Instance { .. } | Ty::External(_) => Verdict::External,
            _ => Verdict::Unknown,
        }
    }

    fn link_constructors(&mut self, call: Call<'g>) {
        let fitting = self.resolver.fitting(call);
        let Ty::Decls {
            env, through_type, ..
        } = fitting
        else {
            return;
        };
        match self.resolver.decls_of(fitting)[..] {
            [decl] => {
                let arity_mismatch = !self
                    .resolver
                    .pair_arguments(
                        Callee {
                            decl,
                            env,
                            through_type,
                        },
                        call,
                    )
                    .fits;
                self.add_each(&[decl], LinkRole::Implied, arity_mismatch);
            }
            ref several => self.add_each(several, LinkRole::Candidate, false),
        }
    }

    fn link_target(&mut self, target: DeclRef, arity_mismatch: bool) -> Verdict {
        let bodies = self.resolver.implementations(target);
        bodies[1..]
            .iter()
            .for_each(|&twin| _ = self.add(twin, LinkRole::Implied, false));
        if self.add(bodies[0], LinkRole::Direct, arity_mismatch) {
            Verdict::Resolved
        } else {
            Verdict::Value
        }
    }

    fn add_each(&mut self, targets: &[DeclRef], role: LinkRole, arity_mismatch: bool) {
        for &target in targets {
            let target = self.resolver.implementation(target);
            self.add(target, role, arity_mismatch);
        }
    }

    /// Links the current use to `target`, if that is a symbol of the project.
    fn add(&mut self, target: DeclRef, role: LinkRole, arity_mismatch: bool) -> bool {
        let decl = self.resolver.decl(target);
        let is_linkable = decl.is_symbol() && !self.resolver.graph.is_prelude(target.file);
        if is_linkable {
            self.links.push(Link {
                target: Target {
                    file: target.file,
                    key: decl.key,
                },
                site: self.site,
                role,
                arity_mismatch,
            });
        }
        is_linkable
    }

    /// The files that an import draws on directly, without following re-exports.
    fn dependencies(&mut self, named: ExprId, found: Ty) -> Files {
        let home = self.resolver.home;
        match (found, home.facts()[named]) {
            (Ty::Module(Module::Space(space)), _)
                if self.resolver.rules.glob_imports == GlobImports::Lazy =>
            {
                self.globs.push((self.site, space));
                Files::new()
            }
            (Ty::Module(Module::Space(space)), _) => self.resolver.files_of(space),
            (Ty::Module(Module::File(file)), _) => Files::from_slice(&[file]),
            (_, Expr::Either(first, _)) => self.dependencies(first, found),
            (_, Expr::Member { base, name, .. }) => match self.resolver.value(home.id, base) {
                Ty::Module(Module::Space(space)) => {
                    let holders =
                        self.resolver
                            .space_decls(space, home.facts().name(name), Namespace::all());
                    match (holders.first(), self.resolver.files_of(space)) {
                        (Some(holder), _) => Files::from_slice(&[holder.file]),
                        (None, files) if files.len() <= 2 => files,
                        (None, _) => self.file_of(found),
                    }
                }
                _ => self.file_of(found),
            },
            _ => self.file_of(found),
        }
    }

    fn file_of(&self, found: Ty) -> Files {
        self.resolver
            .decls_of(found)
            .iter()
            .take(1)
            .map(|decl| decl.file)
            .collect()
    }
}
