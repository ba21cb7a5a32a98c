//! Declares routes.

use fgd_facts::{DeclId, DeclKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::RouteDeclaration;

use super::subjects::SubjectKind;
use super::{HOLE, MAX_STEPS, Subject, Value, Wirer};
use crate::join::METHODS;
use crate::rules::{MarkedActions, RouteRule, Rule};

impl Wirer<'_, '_, '_> {
    pub(super) fn add_routes(
        &mut self,
        route: &RouteRule,
        rule: &Rule,
        subject: &Subject,
    ) -> Option<()> {
        let handlers = self.handlers(route, subject);
        let paths = self.paths(route, rule, subject)?;
        for (handler, methods) in &handlers {
            let place = self.place_of(&route.router, subject);
            let name = self.select_text(&route.name, subject).unwrap_or_default();
            let shown = self.inspector.symbol(self.shown_as(*handler, subject))?;
            for path in &paths {
                let (method, path) = split_method(path);
                let mut declaration = RouteDeclaration {
                    framework: rule.framework,
                    place: place.clone(),
                    path: path.to_owned(),
                    join: route.join,
                    methods: method.map_or_else(|| methods.clone(), |it| vec![it.to_owned()]),
                    name: name.clone(),
                    handler: shown,
                };
                if route.has_tokens {
                    self.fill_tokens(&mut declaration, *handler);
                }
                if route.actions.is_empty() {
                    self.link_handler(*handler, route, rule, subject);
                    self.wiring.routes.push(declaration);
                } else {
                    self.add_actions(&declaration, *handler, route, subject);
                    if let Some(marked) = &route.marked_actions {
                        self.add_marked_actions(&declaration, *handler, marked, subject);
                    }
                }
            }
            self.routers.are_in_use = true;
        }
        (!handlers.is_empty()).then_some(())
    }

    /// Each with its HTTP methods.
    fn handlers(&mut self, route: &RouteRule, subject: &Subject) -> Vec<(DeclRef, Vec<String>)> {
        if let Some(Value::Expr(file, chain)) = self.select(&route.handlers_by_method, subject) {
            let facts = self.inspector.facts(file);
            let handlers = facts.chain(chain).filter_map(|link| {
                let verb = facts.callee_name(link).to_uppercase();
                let methods = match verb.as_str() {
                    "ANY" => Vec::new(),
                    known if METHODS.contains(&known) => vec![verb],
                    _ => return None,
                };
                let argument = Value::Expr(file, facts.positional(link).next()?);
                Some((self.code_behind(argument, MAX_STEPS)?, methods))
            });
            return handlers.collect();
        }
        let Some(&handler) = self.symbols(&route.handler, subject).first() else {
            return Vec::new();
        };
        // An annotation on a class gives the prefix of its methods' routes.
        if subject.target() == Some(handler) && self.inspector.decl(handler).kind.is_type() {
            return Vec::new();
        }
        vec![(handler, self.methods(&route.methods, subject))]
    }

    /// `[Route("api/[controller]")]` on `CartsController` is `api/Carts`.
    fn fill_tokens(&mut self, route: &mut RouteDeclaration, handler: DeclRef) {
        if let Some(absolute) = route.path.trim_start_matches('~').strip_prefix('/') {
            route.path = absolute.to_owned();
            route.place.prefix.clear();
        }
        let class = self.inspector.enclosing_type(handler).unwrap_or(handler);
        let controller = self.inspector.name(class).trim_end_matches("Controller");
        let action = self.inspector.name(handler).trim_end_matches("Async");
        for part in [&mut route.place.prefix, &mut route.path] {
            *part = part
                .replace("[controller]", controller)
                .replace("[action]", action);
        }
    }

    fn paths(&mut self, route: &RouteRule, rule: &Rule, subject: &Subject) -> Option<Vec<String>> {
        let mut paths = self.select_texts(&route.path, subject);
        if rule.likely {
            // Where the receiver is not known, only the path tells `app.get` from `cache.get`.
            paths.retain(|path| path.starts_with('/'));
        } else if paths.is_empty() {
            self.select(&route.path, subject)?;
            paths.push(HOLE.to_string());
        }
        (!paths.is_empty()).then_some(paths)
    }

    /// A handler that is no symbol is shown as the symbol around its route.
    fn shown_as(&self, handler: DeclRef, subject: &Subject) -> DeclRef {
        if self.inspector.facts(handler.file)[handler.id].is_symbol() {
            return handler;
        }
        let id: DeclId = self.facts[subject.site].owner;
        DeclRef {
            file: self.file,
            id,
        }
    }

    /// A handler that is named by a string or written in place has no use of its own.
    fn link_handler(&mut self, handler: DeclRef, route: &RouteRule, rule: &Rule, at: &Subject) {
        let name = self.inspector.name(handler).to_owned();
        let is_in_string = self.select_texts(&route.handler.member, at).contains(&name);
        let is_inline = self.inspector.decl(handler).namespace.is_empty();
        if at.kind == SubjectKind::Call && (is_in_string || is_inline) {
            let site = self.site_of(handler, &route.handler, at);
            self.link(site, handler, rule.framework, !rule.likely);
        }
    }

    fn add_marked_actions(
        &mut self,
        resource: &RouteDeclaration,
        class: DeclRef,
        marked: &MarkedActions,
        subject: &Subject,
    ) {
        let mut methods = self.inspector.members_of_kind(class, DeclKind::is_function);
        for supertype in self.inspector.supertypes(class) {
            for inherited in self
                .inspector
                .members_of_kind(supertype, DeclKind::is_function)
            {
                let name = self.inspector.name(inherited);
                if self.inspector.member(class, name) == Some(inherited) {
                    methods.push(inherited);
                }
            }
        }
        for method in methods {
            let mark = self.annotations(method).into_iter().find(|mark| {
                let paths = self.inspector.outside_paths(mark.file, mark.expr);
                paths.iter().any(|path| marked.on.matches(path))
            });
            let (Some(mark), Some(handler)) = (mark, self.inspector.symbol(method)) else {
                continue;
            };
            let path = self.select_text(&marked.path, &mark).unwrap_or_default();
            let name = self.select_text(&marked.name, &mark).unwrap_or_default();
            let item = match self.select_text(&marked.is_for_item, &mark).as_deref() {
                Some("True") => marked.item_path.as_str(),
                _ => "",
            };
            let declaration = RouteDeclaration {
                path: format!("{}{item}/{path}/", resource.path),
                name: format!("{}-{}", resource.name, name.replace('_', "-")),
                methods: self.methods(&marked.methods, &mark),
                handler,
                ..resource.clone()
            };
            self.wiring.routes.push(declaration);
            self.link(subject.site, method, resource.framework, true);
        }
    }

    fn add_actions(
        &mut self,
        resource: &RouteDeclaration,
        class: DeclRef,
        route: &RouteRule,
        subject: &Subject,
    ) {
        let only = self.select_texts(&route.only, subject);
        let except = self.select_texts(&route.except, subject);
        for action in &route.actions {
            let is_wanted = only.is_empty() || only.contains(&action.member);
            if !is_wanted || except.contains(&action.member) {
                continue;
            }
            let own = self.inspector.member(class, &action.member);
            let Some(member) = own.or(route.inherits_actions.then_some(class)) else {
                continue;
            };
            let Some(handler) = self.inspector.symbol(member) else {
                continue;
            };
            if member != class {
                self.link(subject.site, member, resource.framework, true);
            }
            self.wiring.routes.push(RouteDeclaration {
                path: format!("{}{}", resource.path, action.path),
                name: format!("{}{}", resource.name, action.name),
                methods: action.methods.clone(),
                handler,
                ..resource.clone()
            });
        }
    }
}

/// Go writes the method into the pattern: `GET /items/{id}`.
fn split_method(pattern: &str) -> (Option<&str>, &str) {
    match pattern.split_once(' ') {
        Some((method, path)) if METHODS.contains(&method) => (Some(method), path.trim_start()),
        _ => (None, pattern),
    }
}
