//! The path under which the project imports the library that a value comes from.
//!
//! ```python
//! app = fastapi.FastAPI()
//! app.get                    # fastapi.FastAPI.get
//! ```
//!
//! It is read from the project's own imports, types and assignments, so it is the same whether or
//! not the library is installed.

use std::rc::Rc;

use fgd_facts::{
    BareNames, DeclId, DeclKind, Expr, ExprId, FileId, Flags, Module, Name, Namespace, ScopeId,
    ScopeKind,
};

use super::Inspector;
use crate::resolve::names::scopes::scopes_from;
use crate::resolve::types::ty::{DeclRef, Ty};

/// How many expressions and declarations one question may visit.
const MAX_VISITS: u32 = 200;
/// The path of a parameter about which nothing is known.
const UNTYPED: &str = "?";

impl Inspector<'_, '_> {
    /// Parts are joined by dots, whatever the language. Calls and type arguments leave no trace.
    /// There are several paths for a union, for a class with several supertypes, and for a name
    /// that one of several glob imports may supply.
    pub fn outside_paths(&mut self, file: FileId, expr: ExprId) -> Rc<[String]> {
        if let Some(known) = self.outside_paths.get(&(file, expr)) {
            return known.clone();
        }
        let mut walk = Walk {
            inspector: self,
            visits_left: MAX_VISITS,
        };
        let paths: Rc<[String]> = walk.expr(file, expr, Wanted::Itself).into();
        self.outside_paths.insert((file, expr), paths.clone());
        paths
    }

    /// Whether the paths of a bare name may end in another name: an import or a declaration of the
    /// project's binds it.
    pub fn may_be_renamed(&mut self, file: FileId, expr: ExprId) -> bool {
        let facts = self.facts(file);
        let Expr::Name { name, scope, .. } = facts[expr] else {
            return true;
        };
        let mut scopes = scopes_from(facts, scope);
        scopes.any(|scope| self.alias_in(file, scope, facts.name(name)).is_some())
            || self.named(file, expr).is_some()
    }

    fn alias_in(&mut self, file: FileId, scope: ScopeId, name: Name) -> Option<DeclRef> {
        let resolver = &mut *self.resolver;
        let declared = resolver.own_decls(file, scope, name, Namespace::all());
        let mut declared = declared.into_iter();
        declared.find(|&decl| resolver.decl(decl).kind == DeclKind::Alias)
    }
}

struct Walk<'w, 'r, 'g> {
    inspector: &'w mut Inspector<'r, 'g>,
    visits_left: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Itself,
    /// What calling it gives.
    Result,
}

impl Walk<'_, '_, '_> {
    fn expr(&mut self, file: FileId, expr: ExprId, wanted: Wanted) -> Vec<String> {
        let Some(visits_left) = self.visits_left.checked_sub(1) else {
            return Vec::new();
        };
        self.visits_left = visits_left;
        let unit = self.inspector.resolver.unit(file);
        let facts = unit.facts();
        match facts[expr] {
            Expr::Import(import) => match unit.modules[import.index()] {
                Module::Space(_) | Module::File(_) => Vec::new(),
                _ => vec![with_dots(facts.specifier(import).text())],
            },
            Expr::Name { .. } => self.name(file, expr, wanted),
            Expr::Member { .. } => self.member(file, expr, wanted),
            Expr::Decl(id) | Expr::This(id) | Expr::Super(id) => {
                self.decl(DeclRef { file, id }, wanted)
            }
            Expr::Call { callee, .. } => self.expr(file, callee, Wanted::Result),
            Expr::Instance(inner) | Expr::TypeOf(inner) | Expr::Without(inner, _) => {
                self.expr(file, inner, wanted)
            }
            // `Iterator[TestClient]` and `Promise<Express>` stand for what they hold too.
            Expr::Apply { base, args } => {
                let content = facts.list(args).first().copied().unwrap_or_default();
                self.each(file, &[base, content], wanted)
            }
            Expr::Either(first, second)
            | Expr::Union(first, second)
            | Expr::Intersection(first, second) => self.each(file, &[first, second], wanted),
            _ => Vec::new(),
        }
    }

    fn each(&mut self, file: FileId, exprs: &[ExprId], wanted: Wanted) -> Vec<String> {
        let paths = exprs.iter().map(|&expr| self.expr(file, expr, wanted));
        let mut paths: Vec<_> = paths.flatten().collect();
        paths.dedup();
        paths
    }

    fn name(&mut self, file: FileId, expr: ExprId, wanted: Wanted) -> Vec<String> {
        let facts = self.inspector.facts(file);
        let Expr::Name { name, scope, .. } = facts[expr] else {
            return Vec::new();
        };
        if let Some(own) = self.inspector.named(file, expr)
            && own.id != DeclId::MODULE
        {
            return self.decl(own, wanted);
        }
        let mut holders = vec![String::new()];
        for scope in scopes_from(facts, scope) {
            if let Some(alias) = self.inspector.alias_in(file, scope, facts.name(name)) {
                return self.decl(alias, wanted);
            }
            holders.extend(self.unnamed_holders(file, scope));
        }
        let name = facts.text(name);
        let mut paths = with_member(holders, name);
        // Go names a package after the last folder of its path.
        let imported = facts.specifiers().map(|specifier| specifier.text());
        paths.extend(
            imported
                .filter(|path| is_package(path, name))
                .map(with_dots),
        );
        paths
    }

    /// What a scope sees the members of without naming it: glob imports, and supertypes.
    fn unnamed_holders(&mut self, file: FileId, scope: ScopeId) -> Vec<String> {
        let resolver = &mut *self.inspector.resolver;
        let mut holders = resolver.own_decls(file, scope, Name::GLOB, Namespace::all());
        let unit = resolver.unit(file);
        let scope = unit.facts()[scope];
        if scope.kind == ScopeKind::Members && unit.rules.bare_names == BareNames::Members {
            let id = scope.owner;
            holders.push(DeclRef { file, id });
        }
        let paths = holders.into_iter().map(|it| self.decl(it, Wanted::Itself));
        paths.flatten().collect()
    }

    fn member(&mut self, file: FileId, expr: ExprId, wanted: Wanted) -> Vec<String> {
        let facts = self.inspector.facts(file);
        let Expr::Member { base, name, .. } = facts[expr] else {
            return Vec::new();
        };
        if let Some(own) = self.inspector.named(file, expr)
            && own.id != DeclId::MODULE
        {
            return self.decl(own, wanted);
        }
        // A module of the project that passes on what it imports.
        let holder = self
            .inspector
            .resolve(|resolver| resolver.value(file, base));
        if let Ty::Module(Module::Space(space)) = holder
            && let resolver = &mut self.inspector.resolver
            && let [alias, ..] = resolver.space_decls(space, facts.name(name), Namespace::all())[..]
            && self.inspector.is_own(alias)
        {
            return self.decl(alias, wanted);
        }
        let holders = match self.inspector.resolver.first_callee(holder) {
            Some(function) if self.is_decorated(function.decl) => self.decorators(function.decl),
            _ => self.expr(file, base, Wanted::Itself),
        };
        let name = facts.text(name);
        // A default export, `await` and `with` give the thing itself.
        if name == "default" || name.starts_with('<') || name.starts_with("__") {
            return holders;
        }
        with_member(holders, name)
    }

    fn is_decorated(&mut self, function: DeclRef) -> bool {
        self.inspector.decl(function);
        let facts = self.inspector.facts(function.file);
        self.inspector.is_own(function) && facts.annotations_of(function.id).next().is_some()
    }

    /// A function has the members of what its decorators make of it: `send_mail.delay`.
    fn decorators(&mut self, function: DeclRef) -> Vec<String> {
        let facts = self.inspector.facts(function.file);
        let decorators: Vec<_> = facts.annotations_of(function.id).collect();
        self.each(function.file, &decorators, Wanted::Itself)
    }

    fn decl(&mut self, decl: DeclRef, wanted: Wanted) -> Vec<String> {
        let found = self.inspector.decl(decl);
        let file = decl.file;
        let runs = found.kind.is_function() && !found.flags.contains(Flags::GETTER);
        if found.kind.is_type() {
            let bases = self.inspector.facts(file).list(found.bases);
            return self.each(file, bases, Wanted::Itself);
        }
        if runs && wanted == Wanted::Itself {
            return Vec::new();
        }
        let wanted = if runs { Wanted::Itself } else { wanted };
        if found.ty.is_known() {
            return self.expr(file, found.ty, wanted);
        }
        if found.kind != DeclKind::Parameter {
            return self.expr(file, found.value, wanted);
        }
        // Finding what fills a parameter must not ask what fills one: `def open(file=file())`.
        if self.inspector.is_nested {
            return Vec::new();
        }
        match self.inspector.resolver.injection(decl) {
            Some(injection) => {
                let providers = injection.providers.into_iter();
                providers
                    .flat_map(|provider| self.decl(provider, Wanted::Result))
                    .collect()
            }
            None => vec![UNTYPED.to_owned()],
        }
    }
}

fn with_member(holders: Vec<String>, name: &str) -> Vec<String> {
    let path = |holder: String| match holder.as_str() {
        "" => name.to_owned(),
        _ => holder + "." + name,
    };
    holders.into_iter().map(path).collect()
}

fn with_dots(specifier: &str) -> String {
    specifier.trim_start_matches('\\').replace('\\', ".")
}

/// `github.com/go-chi/chi/v5` is the package `chi`.
fn is_package(path: &str, name: &str) -> bool {
    let is_version = |folder: &str| {
        folder
            .strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    path.contains('/') && path.rsplit('/').find(|folder| !is_version(folder)) == Some(name)
}
