//! A resource is a class that stands for several routes, one for each of its actions.

use fgd_graph::DeclRef;
use fgd_graph::wiring::RouteDeclaration;

use super::{Subject, Wirer};
use crate::rules::{MarkedActions, RouteRule};

/// What tells one action's route from those of the others.
struct ActionRoute {
    handler: DeclRef,
    methods: Vec<String>,
    path: String,
    name: String,
}

impl Wirer<'_, '_, '_> {
    pub(super) fn add_resource(
        &mut self,
        resource: &RouteDeclaration,
        class: DeclRef,
        route: &RouteRule,
        subject: &Subject,
    ) {
        let mut actions = self.listed_actions(class, route);
        if let Some(marked) = &route.marked_actions {
            for method in self.methods_of(class) {
                actions.extend(self.marked_action(method, marked));
            }
        }
        let parameter = self.select_text(&route.parameter, subject);
        let parameter = parameter.unwrap_or_default();
        for action in actions {
            let Some(handler) = self.inspector.symbol(action.handler) else {
                continue;
            };
            if action.handler != class {
                self.link(subject.site, action.handler, resource.framework, true);
            }
            let mut path = action.path.replace("{parameter}", &parameter);
            if resource.path.is_empty() {
                path = path.trim_start_matches('/').to_owned();
            }
            self.wiring.routes.push(RouteDeclaration {
                path: format!("{}{path}", resource.path),
                name: format!("{}{}", resource.name, action.name),
                methods: action.methods,
                handler,
                ..resource.clone()
            });
        }
    }

    fn listed_actions(&mut self, class: DeclRef, route: &RouteRule) -> Vec<ActionRoute> {
        let bases = self.outside_bases(class);
        let actions = route.actions.iter().filter_map(|action| {
            let is_inherited = bases.iter().any(|base| action.inherited_from.matches(base));
            let own = self.inspector.member(class, &action.member);
            Some(ActionRoute {
                handler: own.or(is_inherited.then_some(class))?,
                methods: action.methods.clone(),
                path: action.path.clone(),
                name: action.name.clone(),
            })
        });
        actions.collect()
    }

    fn marked_action(&mut self, method: DeclRef, marked: &MarkedActions) -> Option<ActionRoute> {
        let mark = self.annotations(method).into_iter().find(|mark| {
            let paths = self.inspector.outside_paths(mark.file, mark.expr);
            paths.iter().any(|path| marked.on.matches(path))
        })?;
        let path = self.select_text(&marked.path, &mark)?;
        let name = self.select_text(&marked.name, &mark)?;
        let item = match self.select_text(&marked.is_for_item, &mark).as_deref() {
            Some("True") => marked.item_path.as_str(),
            _ => "",
        };
        Some(ActionRoute {
            handler: method,
            methods: self.methods(&marked.methods, &mark),
            path: format!("{item}/{path}/"),
            name: format!("-{}", name.replace('_', "-")),
        })
    }
}
