//! Reads the calls that declare routes. The prefixes of their groups come from `laravel.toml`.
//!
//! ```php
//! Route::get('trips', [TripController::class, 'index']);
//! Route::get('trips', 'TripController@index');
//! Route::controller(TripController::class)->group(fn () => Route::get('trips', 'index'));
//! ```

use fgd_facts::{ScopeId, Span, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{FrameworkId, PathJoin, RouteDeclaration};

use crate::rules::Operand;
use crate::wire::{HOLE, Subject, SubjectKind, Value, Wirer, method_in};

/// How the outside paths of the router start.
const ROUTERS: [&str; 4] = [
    "Route.",
    "Illuminate.Support.Facades.Route.",
    "Illuminate.Routing.Router.",
    "Illuminate.Contracts.Routing.Registrar.",
];
const VERBS: [&str; 10] = [
    "group", "get", "post", "put", "patch", "delete", "options", "any", "match", "view",
];
const RESOURCE_VERBS: [&str; 6] = [
    "resource",
    "resources",
    "apiResource",
    "apiResources",
    "singleton",
    "apiSingleton",
];
const CONTROLLERS: &str = r"App\Http\Controllers";

/// What the groups around a route say of its controller.
#[derive(Clone, Default)]
struct Group {
    controller: Option<DeclRef>,
    namespace: String,
}

pub struct Reader<'a, 'w, 'r, 'g> {
    pub wirer: &'a mut Wirer<'w, 'r, 'g>,
    pub framework: FrameworkId,
    pub call: Subject,
    group: Group,
}

pub fn read(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let mut groups: Vec<(Span, Group)> = Vec::new();
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let verb = facts.text(written.name);
        let is_verb = VERBS.contains(&verb) || RESOURCE_VERBS.contains(&verb);
        if written.kind != UseKind::Call || !is_verb {
            continue;
        }
        let paths = wirer
            .inspector
            .outside_paths(wirer.file, facts.callee(written.expr));
        let is_router = |path: &String| ROUTERS.iter().any(|start| path.starts_with(start));
        if !paths.iter().any(is_router) {
            continue;
        }
        wirer.claimed.insert(site);
        while groups.pop_if(|it| it.0.end <= written.offset).is_some() {}
        let mut reader = Reader {
            call: Subject::new(wirer.file, written.expr, SubjectKind::Call, site),
            wirer,
            framework,
            group: groups.last().map(|it| it.1.clone()).unwrap_or_default(),
        };
        match verb {
            "group" => groups.extend(
                facts
                    .block_of(site)
                    .map(|body| (body, reader.inner_group())),
            ),
            _ if RESOURCE_VERBS.contains(&verb) => reader.add_resources(verb),
            _ => _ = reader.add_single_route(verb),
        }
    }
}

impl Reader<'_, '_, '_, '_> {
    pub fn value(&mut self, operand: &'static str) -> Option<Value> {
        self.wirer.select(&Operand::of(operand), &self.call)
    }

    pub fn text(&mut self, operand: &'static str) -> Option<String> {
        self.wirer.select_text(&Operand::of(operand), &self.call)
    }

    pub fn add(&mut self, methods: Vec<String>, path: String, name: String, handler: DeclRef) {
        let place = self.wirer.place_of(&Operand::of("receiver"), &self.call);
        let shown = self.wirer.shown_as(handler, &self.call);
        if let Some(handler) = self.wirer.inspector.symbol(shown) {
            self.wirer.wiring.routes.push(RouteDeclaration {
                framework: self.framework,
                place,
                path,
                join: PathJoin::Slash,
                methods,
                name,
                handler,
            });
        }
    }

    /// `TripController::class`, or `'TripController'` in the namespace of its group.
    pub fn controller(&mut self, value: &Value) -> Option<DeclRef> {
        match self.wirer.text(value) {
            Some(name) => self.controller_named(&name),
            None => self.wirer.class_of(value),
        }
    }

    fn controller_named(&mut self, name: &str) -> Option<DeclRef> {
        let in_group = format!(r"{}\{name}", self.group.namespace);
        let candidates = [
            format!(r"{CONTROLLERS}\{in_group}"),
            in_group,
            name.to_owned(),
        ];
        candidates.iter().find_map(|candidate| {
            let parts: Vec<_> = candidate.split('\\').filter(|it| !it.is_empty()).collect();
            self.wirer
                .inspector
                .in_scope(ScopeId::FILE, &parts.join("::"))
        })
    }

    fn inner_group(&mut self) -> Group {
        let mut group = self.group.clone();
        if let Some(controller) = self.value("after:controller.0 | 0.controller=") {
            group.controller = self.controller(&controller);
        }
        if let Some(namespace) = self.text("after:namespace.0 | 0.namespace=") {
            group.namespace += &format!(r"\{namespace}");
        }
        group
    }

    fn add_single_route(&mut self, verb: &str) -> Option<()> {
        let mut arguments = self.wirer.items(self.value_of_call()).into_iter();
        let methods = match verb {
            "match" => {
                arguments.next();
                self.wirer.methods(&Operand::of("0"), &self.call)
            }
            "view" => vec!["GET".to_owned()],
            _ => Vec::from_iter(method_in(verb).map(str::to_owned)),
        };
        let path = self.wirer.text(&arguments.next()?);
        let action = arguments.next()?;
        let handler = match verb {
            "view" => self
                .value("caller")
                .and_then(|it| self.wirer.declaration(&it))?,
            _ => self.handler(action)?,
        };
        let name = self.text("then:name.0 | last.as=").unwrap_or_default();
        self.add(methods, path.unwrap_or(HOLE.to_string()), name, handler);
        Some(())
    }

    fn value_of_call(&self) -> Value {
        Value::Expr(self.call.file, self.call.expr)
    }

    /// Finds the function that an action names, and links the route to it.
    fn handler(&mut self, action: Value) -> Option<DeclRef> {
        let action = self.wirer.entry(action.clone(), "uses").unwrap_or(action);
        let parts = self.wirer.items_or_itself(action);
        let last = parts.last()?;
        let handler = match (&parts[..], self.wirer.text(last)) {
            ([class, _], Some(method)) => {
                let class = self.controller(class)?;
                self.wirer.inspector.member(class, &method)?
            }
            (_, Some(name)) => self.handler_named(&name)?,
            (_, None) => {
                let code = self.wirer.code_of(last.clone())?;
                self.wirer
                    .inspector
                    .member(code, "__invoke")
                    .unwrap_or(code)
            }
        };
        let site = self.call.site;
        let anchor = self.wirer.anchor_naming(handler, last, site);
        self.wirer
            .link(anchor.unwrap_or(site), handler, self.framework, true);
        Some(handler)
    }

    fn handler_named(&mut self, name: &str) -> Option<DeclRef> {
        let (class, method) = match (name.split_once('@'), self.group.controller) {
            (Some((class, method)), _) => (self.controller_named(class)?, method),
            (None, Some(of_group)) => (of_group, name),
            (None, None) => (self.controller_named(name)?, "__invoke"),
        };
        self.wirer.inspector.member(class, method)
    }
}
