//! The routes that a resource stands for.
//!
//! ```php
//! Route::apiResource('trips.stops', StopController::class)->except('destroy');
//! // GET /trips/{trip}/stops/{stop} is StopController::show, and is named trips.stops.show
//! ```

use fgd_common::singular;
use fgd_graph::DeclRef;

use super::routes::Reader;
use crate::wire::Value;

struct Action {
    name: &'static str,
    methods: &'static [&'static str],
    is_for_item: bool,
    /// It shows a form, so its path ends in its name and an API lacks it.
    is_form: bool,
}

const fn action(name: &'static str, methods: &'static [&'static str], is_for_item: bool) -> Action {
    Action {
        name,
        methods,
        is_for_item,
        is_form: matches!(name.as_bytes(), b"create" | b"edit"),
    }
}

const ACTIONS: [Action; 7] = [
    action("index", &["GET"], false),
    action("create", &["GET"], false),
    action("store", &["POST"], false),
    action("show", &["GET"], true),
    action("edit", &["GET"], true),
    action("update", &["PUT", "PATCH"], true),
    action("destroy", &["DELETE"], true),
];

impl Reader<'_, '_, '_, '_> {
    /// `resource('trips', …)`, or `resources(['trips' => …])`.
    pub fn add_resources(&mut self, verb: &str) {
        let mut resources = Vec::from_iter(self.text("0").zip(self.value("1")));
        if let Some(Value::Expr(file, map)) = self.value("0") {
            let entries = self.wirer.inspector.facts(file).entries(map);
            resources.extend(entries.map(|(name, it)| (name.to_owned(), Value::Expr(file, it))));
        }
        for (name, controller) in resources {
            let Some(controller) = self.controller(&controller) else {
                continue;
            };
            for action in &ACTIONS {
                if self.has_action(verb, action) {
                    self.add_action(&name, controller, action, is_singleton(verb));
                }
            }
        }
    }

    fn has_action(&mut self, verb: &str, action: &Action) -> bool {
        let is_offered = match action.name {
            _ if action.is_form && verb.starts_with("api") => false,
            _ if !is_singleton(verb) => true,
            "index" => false,
            "create" | "store" => self.value("then:creatable").is_some(),
            "destroy" => self.value("then:creatable | then:destroyable").is_some(),
            _ => true,
        };
        let mut is_listed = |operand| {
            let list = self.value(operand)?;
            Some(self.wirer.texts_in(list).iter().any(|it| it == action.name))
        };
        is_offered
            && is_listed("then:only | last.only=").unwrap_or(true)
            && !is_listed("then:except | last.except=").unwrap_or(false)
    }

    fn add_action(
        &mut self,
        resource: &str,
        controller: DeclRef,
        action: &Action,
        is_singleton: bool,
    ) -> Option<()> {
        let handler = self.wirer.inspector.member(controller, action.name)?;
        let (prefix, mut nesting) = resource.rsplit_once('/').unwrap_or(("", resource));
        let own = nesting.rsplit('.').next()?;
        if action.is_for_item && self.value("then:shallow").is_some() {
            nesting = own;
        }
        let mut path = prefix.to_owned();
        for part in nesting.split('.') {
            path += &format!("/{part}");
            if part != own || (action.is_for_item && !is_singleton) {
                path += &format!("/{{{}}}", self.parameter(part));
            }
        }
        if action.is_form {
            path += &format!("/{}", action.name);
        }
        let name = self.route_name(nesting, action.name);
        let methods = action.methods.iter().map(|&it| it.to_owned()).collect();
        self.wirer
            .link(self.call.site, handler, self.framework, true);
        self.add(methods, path, name, handler);
        Some(())
    }

    fn parameter(&mut self, resource: &str) -> String {
        let given = self.text_in_map("then:parameters.0 | last.parameters=", resource);
        given.unwrap_or_else(|| singular(resource).replace('-', "_"))
    }

    /// `->names(['index' => 'all'])` names one action, and `->names('tours')` all of them.
    fn route_name(&mut self, resource: &str, action: &str) -> String {
        const NAMES: &str = "then:names.0 | last.names=";
        self.text_in_map(NAMES, action).unwrap_or_else(|| {
            let stem = self.value(NAMES).and_then(|it| self.wirer.text(&it));
            format!("{}.{action}", stem.as_deref().unwrap_or(resource))
        })
    }

    fn text_in_map(&mut self, map: &'static str, key: &str) -> Option<String> {
        let map = self.value(map)?;
        let entry = self.wirer.entry(map, key)?;
        self.wirer.text(&entry)
    }
}

fn is_singleton(verb: &str) -> bool {
    matches!(verb, "singleton" | "apiSingleton")
}
