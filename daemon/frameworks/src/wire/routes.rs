//! Declares routes.

use fgd_facts::{DeclId, DeclKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::RouteDeclaration;

use super::subjects::SubjectKind;
use super::{HOLE, Subject, Value, Wirer};
use crate::join::METHODS;
use crate::rules::{RouteRule, Rule};

impl Wirer<'_, '_, '_> {
    pub(super) fn add_routes(
        &mut self,
        route: &RouteRule,
        rule: &Rule,
        subject: &Subject,
    ) -> Option<()> {
        // On a class, an annotation that makes a router only gives the prefix of its methods.
        let is_on_class = subject
            .target()
            .is_some_and(|target| self.inspector.decl(target).kind.is_type());
        if is_on_class && rule.router.is_some() {
            return None;
        }
        let handlers = self.handlers(route, rule, subject);
        let paths = self.paths(route, rule, subject)?;
        for (handler, methods) in &handlers {
            let place = self.place_of(&route.router, subject);
            let name = self.select_text(&route.name, subject).unwrap_or_default();
            let shown = self.inspector.symbol(self.shown_as(*handler, subject))?;
            for path in &paths {
                let (method, path) = split_method(path);
                let declaration = RouteDeclaration {
                    framework: rule.framework,
                    place: place.clone(),
                    path: path.to_owned(),
                    join: route.join,
                    methods: method.map_or_else(|| methods.clone(), |it| vec![it.to_owned()]),
                    name: name.clone(),
                    handler: shown,
                };
                if route.actions.is_empty() {
                    self.link_handler(*handler, route, rule, subject);
                    self.wiring.routes.push(declaration);
                } else {
                    self.add_resource(&declaration, *handler, route, subject);
                }
            }
            self.routers.are_in_use = true;
        }
        (!handlers.is_empty()).then_some(())
    }

    /// Each with its HTTP methods.
    fn handlers(
        &mut self,
        route: &RouteRule,
        rule: &Rule,
        subject: &Subject,
    ) -> Vec<(DeclRef, Vec<String>)> {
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
                Some((self.code_of(argument)?, methods))
            });
            return handlers.collect();
        }
        let handler = self.symbols(&route.handler, subject).into_iter().next();
        let Some(handler) = handler.or_else(|| self.holder_of_handler(route, rule, subject)) else {
            return Vec::new();
        };
        vec![(handler, self.methods(&route.methods, subject))]
    }

    /// The project's variable or property that holds a handler which cannot be followed further.
    fn holder_of_handler(
        &mut self,
        route: &RouteRule,
        rule: &Rule,
        at: &Subject,
    ) -> Option<DeclRef> {
        let value = self.select(&route.handler.of, at)?;
        let holder = self.declaration(&value)?;
        let decl = self.inspector.decl(holder);
        let holds_value = matches!(decl.kind, DeclKind::Variable | DeclKind::Field);
        // `app.get(KEY)` reads a setting.
        let is_handler = holds_value && decl.is_symbol() && self.text(&value).is_none();
        (is_handler && !rule.likely).then_some(holder)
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
    pub fn shown_as(&self, handler: DeclRef, subject: &Subject) -> DeclRef {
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
}

/// Go writes the method into the pattern: `GET /items/{id}`.
fn split_method(pattern: &str) -> (Option<&str>, &str) {
    match pattern.split_once(' ') {
        Some((method, path)) if METHODS.contains(&method) => (Some(method), path.trim_start()),
        _ => (None, pattern),
    }
}
