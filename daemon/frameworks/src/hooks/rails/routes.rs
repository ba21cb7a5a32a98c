//! Reads `config/routes.rb`.
//!
//! ```ruby
//! namespace :admin do
//!   resources :quotes, only: %i[index show]   # GET /admin/quotes/:id is Admin::QuotesController#show
//! end
//! ```

use fgd_common::{pascal_case, plural, singular};
use fgd_facts::{ScopeId, Span, UseId};
use fgd_graph::wiring::{FrameworkId, PathJoin, Place, RouteDeclaration};

use crate::join::{METHODS, join_with_slash};
use crate::wire::{Subject, SubjectKind, Value, Wirer};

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

#[derive(Clone, Copy, PartialEq)]
enum On {
    Collection,
    Member,
}

/// What the blocks around a line add to its routes.
#[derive(Clone, Default)]
struct Scope {
    path: String,
    /// `admin/`
    module: String,
    controller: String,
    /// `admin_`
    name: String,
    /// The innermost `resources`.
    collection: (String, String),
    member: (String, String),
    /// Within `member do` and `collection do`, a route's own name comes first.
    is_on_resource: bool,
}

impl Scope {
    fn on(&self, on: On) -> Scope {
        let (path, name) = match on {
            On::Collection => self.collection.clone(),
            On::Member => self.member.clone(),
        };
        Scope {
            path,
            name,
            is_on_resource: true,
            ..self.clone()
        }
    }
}

struct Reader<'a, 'w, 'r, 'g> {
    wirer: &'a mut Wirer<'w, 'r, 'g>,
    framework: FrameworkId,
    call: Value,
    site: UseId,
}

pub fn read(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let mut blocks: Vec<(Span, Scope)> = Vec::new();
    let is_call = |subject: &Subject| subject.kind == SubjectKind::Call;
    for call in wirer.subjects().into_iter().filter(is_call) {
        let written = &facts[call.site];
        while blocks.pop_if(|it| it.0.end <= written.offset).is_some() {}
        let outer = blocks.last().map(|it| it.1.clone()).unwrap_or_default();
        let mut reader = Reader {
            wirer,
            framework,
            call: Value::Expr(call.file, call.expr),
            site: call.site,
        };
        let inner = reader.line(facts.text(written.name), outer);
        blocks.extend(facts.block_of(call.site).zip(inner));
    }
}

impl Reader<'_, '_, '_, '_> {
    /// Adds the routes of one call, and gives the scope of its block.
    fn line(&mut self, verb: &str, mut scope: Scope) -> Option<Scope> {
        if let Some(module) = self.option("module") {
            scope.module += &format!("{module}/");
        }
        match verb {
            "namespace" => {
                let name = self.arguments().into_iter().next()?;
                let path = self.option("path").unwrap_or(name.clone());
                scope.path = join_with_slash(&scope.path, &path);
                scope.name += &format!("{}_", self.option("as").unwrap_or(name.clone()));
                if self.option("module").is_none() {
                    scope.module += &format!("{name}/");
                }
            }
            "scope" => {
                let path = self.arguments().pop().or_else(|| self.option("path"));
                scope.path = join_with_slash(&scope.path, &path.unwrap_or_default());
                scope.name.extend(self.option("as").map(|name| name + "_"));
                scope.controller = self.option("controller").unwrap_or(scope.controller);
            }
            "controller" => scope.controller = self.arguments().pop()?,
            "member" => scope = scope.on(On::Member),
            "collection" => scope = scope.on(On::Collection),
            "resources" | "resource" => {
                let names = self.arguments().into_iter();
                let scopes = names.map(|name| self.resource(&name, verb == "resources", &scope));
                return scopes.last();
            }
            "root" => {
                let target = self.option("to").or_else(|| self.arguments().pop())?;
                let name = format!("{}root", scope.name);
                self.add(&scope, &["GET"], &scope.path, &target, name);
            }
            _ => self.single_route(verb, &scope)?,
        }
        Some(scope)
    }

    fn resource(&mut self, name: &str, is_plural: bool, outer: &Scope) -> Scope {
        let helper = self.option("as").unwrap_or(name.to_owned());
        let own_path = self.option("path").unwrap_or(name.to_owned());
        let path = join_with_slash(&outer.path, &own_path);
        let parameter = self.option("param").unwrap_or("id".to_owned());
        let mut scope = outer.clone();
        scope.is_on_resource = false;
        scope.collection = (path.clone(), format!("{}{helper}", outer.name));
        if is_plural {
            let member_name = format!("{}{}", outer.name, singular(&helper));
            scope.member = (format!("{path}/:{parameter}"), member_name);
            scope.path = format!("{path}/:{}_{parameter}", singular(name));
            scope.controller = name.to_owned();
        } else {
            scope.member = scope.collection.clone();
            scope.path = path;
            scope.controller = plural(name);
        }
        scope.name = format!("{}_", scope.member.1);
        scope.controller = self.option("controller").unwrap_or(scope.controller);

        let has_only = self.wirer.entry(self.call.clone(), "only").is_some();
        let only = self.options("only");
        let except = self.options("except");
        for (action, methods, on) in ACTIONS {
            let is_in = |listed: &[String]| listed.iter().any(|name| name == action);
            if (has_only && !is_in(&only)) || is_in(&except) || (action == "index" && !is_plural) {
                continue;
            }
            let Scope {
                mut path, mut name, ..
            } = scope.on(on);
            if matches!(action, "new" | "edit") {
                path = format!("{path}/{action}");
                name = format!("{action}_{}", scope.member.1);
            }
            self.add(&scope, methods, &path, action, name);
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
        // `to: redirect("/new")` runs no action.
        if self.wirer.entry(self.call.clone(), "to").is_some() {
            self.option("to")?;
        }
        scope.controller = self.option("controller").unwrap_or(scope.controller);
        let (path, target) = match self.arguments().into_iter().next() {
            Some(path) => (path, self.option("to").or_else(|| self.option("action"))),
            None => {
                let Value::Expr(_, call) = self.call else {
                    return None;
                };
                let (path, _) = self.wirer.facts.entries(call).next()?;
                (path.to_owned(), Some(self.option(path)?))
            }
        };
        let words = path.trim_matches('/').replace('-', "_");
        let implied = match words.rsplit_once('/') {
            Some((controller, action)) if scope.controller.is_empty() => {
                format!("{controller}#{action}")
            }
            _ => words.clone(),
        };
        let own_name = self.option("as").unwrap_or(words.replace('/', "_"));
        let name = match own_name {
            _ if own_name.contains([':', '*']) => String::new(),
            _ if scope.is_on_resource => format!("{own_name}_{}", scope.name),
            _ => format!("{}{own_name}", scope.name),
        };
        let path = join_with_slash(&scope.path, &path);
        self.add(&scope, &methods, &path, &target.unwrap_or(implied), name)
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
        let own = (scope.controller.as_str(), target);
        let (controller, action) = target.split_once('#').unwrap_or(own);
        let controller = match controller.strip_prefix('/') {
            Some(absolute) => absolute.to_owned(),
            None => format!("{}{controller}", scope.module),
        };
        let modules: Vec<_> = controller.split('/').map(pascal_case).collect();
        let class = format!("{}Controller", modules.join("::"));
        let class = self.wirer.inspector.in_scope(ScopeId::FILE, &class)?;
        // An action that only renders its view needs no method.
        let handler = self.wirer.inspector.member(class, action).unwrap_or(class);
        self.wirer.link(self.site, handler, self.framework, true);
        self.wirer.wiring.routes.push(RouteDeclaration {
            framework: self.framework,
            place: Place::default(),
            path: path.to_owned(),
            join: PathJoin::Slash,
            methods: methods.iter().map(|&method| method.to_owned()).collect(),
            name,
            handler: self.wirer.inspector.symbol(handler)?,
        });
        Some(())
    }

    /// The strings and symbols among the positional arguments.
    fn arguments(&mut self) -> Vec<String> {
        let items = self.wirer.items(self.call.clone());
        items.iter().filter_map(|it| self.wirer.text(it)).collect()
    }

    fn option(&mut self, key: &str) -> Option<String> {
        self.options(key).pop()
    }

    fn options(&mut self, key: &str) -> Vec<String> {
        let value = self.wirer.entry(self.call.clone(), key);
        let items = value.map(|value| self.wirer.items_or_itself(value));
        let items = items.iter().flatten();
        items.filter_map(|item| self.wirer.text(item)).collect()
    }
}
