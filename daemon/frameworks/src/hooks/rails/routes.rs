//! Reads `config/routes.rb`.
//!
//! ```ruby
//! namespace :admin do
//!   resources :quotes, only: %i[index show]   # GET /admin/quotes/:id is Admin::QuotesController#show
//! end
//! ```

use fgd_common::{plural, singular};
use fgd_facts::{Expr, Span};
use fgd_graph::wiring::{FrameworkId, PathJoin, Place, RouteDeclaration};
use rustc_hash::FxHashMap;

use super::controllers::controller_named;
use super::scope::{On, Scope};
use crate::join::{METHODS, join_with_slash};
use crate::wire::{HOLE, Subject, SubjectKind, Value, Wirer};

/// What `resources` stands for: the action, its methods, and whether it is about one member.
const ACTIONS: [(&str, &[&str], On); 7] = [
    ("index", &["GET"], On::Collection),
    ("create", &["POST"], On::Collection),
    ("new", &["GET"], On::Collection),
    ("edit", &["GET"], On::Member),
    ("show", &["GET"], On::Member),
    ("update", &["PATCH", "PUT"], On::Member),
    ("destroy", &["DELETE"], On::Member),
];

struct Reader<'a, 'w, 'r, 'g> {
    wirer: &'a mut Wirer<'w, 'r, 'g>,
    framework: FrameworkId,
    /// The calls in each `concern`, which are read wherever it is used.
    concerns: FxHashMap<String, &'a [Subject]>,
    /// The line that is being read.
    call: &'a Subject,
}

pub fn read(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let mut calls = wirer.subjects();
    calls.retain(|subject| subject.kind == SubjectKind::Call);
    // Here `get "/quotes"` declares a route, and sends no request.
    wirer.claimed.extend(calls.iter().map(|call| call.site));
    if let Some(call) = calls.first() {
        let mut reader = Reader {
            wirer,
            framework,
            concerns: FxHashMap::default(),
            call,
        };
        reader.block(&calls, &Scope::default());
    }
}

impl<'a> Reader<'a, '_, '_, '_> {
    fn block(&mut self, mut calls: &'a [Subject], scope: &Scope) {
        let facts = self.wirer.facts;
        while let Some((call, later)) = calls.split_first() {
            let span = facts.block_of(call.site).unwrap_or(Span::new(0, 0));
            let length = later.partition_point(|it| facts[it.site].offset < span.end);
            let (body, rest) = later.split_at(length);
            self.call = call;
            self.line(facts.text(facts[call.site].name), scope.clone(), body);
            calls = rest;
        }
    }

    /// Adds the routes of one call, and of the calls in its `body`.
    fn line(&mut self, verb: &str, mut scope: Scope, body: &'a [Subject]) -> Option<()> {
        scope.is_shallow |= verb == "shallow" || self.entry("shallow").is_some();
        let module = self.option("module");
        scope
            .module
            .extend(module.as_ref().map(|it| format!("{it}/")));
        let first = self.arguments().into_iter().next();
        match verb {
            "namespace" => {
                let name = first?;
                let path = self.option("path").unwrap_or(name.clone());
                scope.enter(&path, &self.option("as").unwrap_or(name.clone()));
                if module.is_none() {
                    scope.module += &format!("{name}/");
                }
            }
            "scope" | "with_options" | "defaults" => {
                let path = first.or_else(|| self.option("path")).unwrap_or_default();
                scope.enter(&path, &self.option("as").unwrap_or_default());
                scope.controller = self.option("controller").unwrap_or(scope.controller);
                scope.action = self.option("action").or(scope.action);
            }
            "controller" => scope.controller = first?,
            "member" => scope = scope.on(On::Member),
            "collection" => scope = scope.on(On::Collection),
            "concern" => {
                self.concerns.insert(first?, body);
                return None;
            }
            "concerns" => {
                let names = self.wirer.texts_in(self.value());
                self.add_concerns(&names, &scope);
            }
            "resources" | "resource" => {
                let call = self.call;
                for name in self.arguments() {
                    self.call = call;
                    let inner = self.resource(&name, verb == "resources", &scope);
                    let concerns = self.options("concerns");
                    self.block(body, &inner);
                    self.add_concerns(&concerns, &inner);
                }
                return None;
            }
            "root" => {
                let target = self.option("to").or(first)?;
                let name = self.option("as").unwrap_or("root".to_owned());
                self.add(&scope, &["GET"], "", &target, scope.route_name(&name));
            }
            _ => _ = self.single_route(verb, &scope),
        }
        self.block(body, &scope);
        Some(())
    }

    fn add_concerns(&mut self, names: &[String], scope: &Scope) {
        for name in names {
            // It is taken out while it is read, so that one which names itself ends.
            if let Some((name, body)) = self.concerns.remove_entry(name) {
                self.block(body, scope);
                self.concerns.insert(name, body);
            }
        }
    }

    /// Adds the routes of a resource, and gives the scope of its block.
    fn resource(&mut self, name: &str, is_plural: bool, outer: &Scope) -> Scope {
        let helper = self.option("as").unwrap_or(name.to_owned());
        let path = self.option("path").unwrap_or(name.to_owned());
        let mut scope = outer.clone();
        scope.is_on_resource = false;
        scope.collection = outer.nested.with(&path, &helper);
        let mut new_name = scope.collection.name.clone();
        if is_plural {
            let one = singular(&helper);
            let parameter = self.option("param").unwrap_or("id".to_owned());
            let base = if outer.is_shallow {
                &outer.shallow
            } else {
                &outer.nested
            };
            scope.member = base.with(&format!("{path}/:{parameter}"), &one);
            scope.nested = base.with(&format!("{path}/:{one}_{parameter}"), &one);
            scope.controller = name.to_owned();
            new_name = outer.nested.with("", &one).name;
            if one == helper {
                scope.collection.name += "_index";
            }
        } else {
            scope.member = scope.collection.clone();
            scope.nested = scope.collection.clone();
            scope.is_on_resource = true;
            scope.controller = plural(name);
        }
        scope.controller = self.option("controller").unwrap_or(scope.controller);

        let has_only = self.entry("only").is_some();
        let only = self.options("only");
        let except = self.options("except");
        for (action, methods, on) in ACTIONS {
            let is_in = |listed: &[String]| listed.iter().any(|name| name == action);
            if (has_only && !is_in(&only)) || is_in(&except) || (action == "index" && !is_plural) {
                continue;
            }
            let scope = scope.on(on);
            let (path, name) = match action {
                "new" => (action, format!("new_{new_name}")),
                "edit" => (action, scope.route_name(action)),
                _ => ("", scope.route_name("")),
            };
            self.add(&scope, methods, path, action, name);
        }
        scope
    }

    /// `get "about", to: "pages#about"`, `get "about" => "pages#about"` or `get :preview`.
    fn single_route(&mut self, verb: &str, outer: &Scope) -> Option<()> {
        let verbs = match verb {
            "match" => self.options("via"),
            _ => vec![verb.to_owned()],
        };
        let is_listed = |method: &&str| verbs.iter().any(|it| it.eq_ignore_ascii_case(method));
        let methods: Vec<_> = METHODS.into_iter().filter(is_listed).collect();
        if methods.is_empty() && verb != "match" {
            return None;
        }
        let mut scope = match self.option("on").as_deref() {
            Some("member") => outer.on(On::Member),
            Some("collection") => outer.on(On::Collection),
            _ => outer.clone(),
        };
        scope.controller = self.option("controller").unwrap_or(scope.controller);
        let (mut path, target) = self.path_and_target()?;
        let words = path
            .trim_end_matches("(.:format)")
            .trim_matches('/')
            .replace('-', "_");
        let is_plain = !words.contains([':', '*', '.', '(', HOLE]);
        let implied = match words.rsplit_once('/') {
            Some((controller, action)) => format!("{controller}#{action}"),
            None => words.clone(),
        };
        let mut own_name = is_plain.then(|| words.replace('/', "_"));
        // In `member { delete :destroy }`, the action is no part of the path or of the name.
        if scope.is_on_resource
            && ["index", "create", "show", "update", "destroy"].contains(&&*path)
        {
            path.clear();
            own_name = Some(String::new());
        }
        let name = self
            .option("as")
            .or(own_name)
            .map(|own| scope.route_name(&own));
        let target = target
            .or(scope.action.clone())
            .or(is_plain.then_some(implied))?;
        let path = self.option("path").unwrap_or(path);
        self.add(&scope, &methods, &path, &target, name.unwrap_or_default())
    }

    /// There are none for `to: redirect("/new")`, which runs no action.
    fn path_and_target(&mut self) -> Option<(String, Option<String>)> {
        let facts = self.wirer.facts;
        // Keywords come after a spread, as they may be one hash.
        let first = facts.positional(self.call.expr).next();
        let Some(path) = first.filter(|&first| facts[first] != Expr::Spread) else {
            let (path, _) = facts.entries(self.call.expr).next()?;
            return Some((path.to_owned(), Some(self.option(path)?)));
        };
        let target = match self.entry("to") {
            Some(target) => Some(self.wirer.text(&target)?),
            None => self.option("action"),
        };
        let path = self.wirer.text(&Value::Expr(self.call.file, path));
        Some((path.unwrap_or(HOLE.to_string()), target))
    }

    /// `target` is `action` or `controller#action`.
    fn add(
        &mut self,
        scope: &Scope,
        methods: &[&str],
        path: &str,
        target: &str,
        name: String,
    ) -> Option<()> {
        let (controller, action) = target
            .split_once('#')
            .unwrap_or((&scope.controller, target));
        let controller = match controller.strip_prefix('/') {
            Some(absolute) => absolute.to_owned(),
            None => format!("{}{controller}", scope.module),
        };
        let class = controller_named(self.wirer, &controller)?;
        // An action that only renders its view needs no method.
        let handler = self.wirer.inspector.member(class, action).unwrap_or(class);
        self.wirer
            .link(self.call.site, handler, self.framework, true);
        self.wirer.wiring.routes.push(RouteDeclaration {
            framework: self.framework,
            place: Place::default(),
            path: join_with_slash(&scope.nested.path, path),
            join: PathJoin::Slash,
            methods: methods.iter().map(|&method| method.to_owned()).collect(),
            name,
            handler: self.wirer.inspector.symbol(handler)?,
        });
        Some(())
    }

    fn value(&self) -> Value {
        Value::Expr(self.call.file, self.call.expr)
    }

    /// The strings and symbols among the positional arguments.
    fn arguments(&mut self) -> Vec<String> {
        let items = self.wirer.items(self.value());
        items.iter().filter_map(|it| self.wirer.text(it)).collect()
    }

    fn entry(&mut self, key: &str) -> Option<Value> {
        self.wirer.entry(self.value(), key)
    }

    fn option(&mut self, key: &str) -> Option<String> {
        self.options(key).pop()
    }

    fn options(&mut self, key: &str) -> Vec<String> {
        let items = self
            .entry(key)
            .map(|value| self.wirer.items_or_itself(value));
        let items = items.iter().flatten();
        items.filter_map(|item| self.wirer.text(item)).collect()
    }
}
