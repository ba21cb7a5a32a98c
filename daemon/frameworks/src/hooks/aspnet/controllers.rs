//! The actions of controllers, and the routes that their attributes give them.
//!
//! ```csharp
//! [Route("api/[controller]")]
//! public class CartsController : ControllerBase {
//!     [HttpGet("{id}")] public Cart Show(int id) …   // GET /api/Carts/{id}
//! }
//! ```

use fgd_facts::Flags;
use fgd_graph::DeclRef;
use fgd_graph::wiring::{FrameworkId, PathJoin, Place, RouteDeclaration};

use super::conventions::Address;
use crate::join::join_with_slash;
use crate::wire::{HOLE, Value, Wirer, method_in};

/// An attribute from outside the project.
struct Attribute<'g> {
    name: &'g str,
    call: Value,
}

struct Controller<'g> {
    name: &'g str,
    area: String,
    prefixes: Vec<String>,
    /// Its public methods are actions even without an attribute.
    is_known: bool,
}

/// One way to reach an action.
#[derive(Default)]
struct Selector {
    methods: Vec<String>,
    template: Option<String>,
    name: String,
}

pub fn add_routes(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let is_verb = |it| is_verb_attribute(facts.callee_name(it));
    let has_verbs = facts.annotations.iter().any(|it| is_verb(it.expr));
    for class in wirer.classes() {
        let is_named_so = wirer.inspector.name(class).ends_with("Controller");
        if (has_verbs || is_named_so) && facts[class.id].flags.contains(Flags::EXPOSED) {
            let controller = controller(wirer, class);
            for method in wirer.methods_of(class) {
                add_action(wirer, &controller, method, framework);
            }
        }
    }
}

fn controller<'g>(wirer: &mut Wirer<'_, '_, 'g>, class: DeclRef) -> Controller<'g> {
    let mut lineage = vec![class];
    lineage.extend(wirer.inspector.supertypes(class));
    let mut prefixes = Vec::new();
    let mut all = Vec::new();
    for ancestor in lineage {
        let own = attributes(wirer, ancestor);
        // The nearest class with routes hides those of its bases.
        if prefixes.is_empty() {
            let routes = own
                .iter()
                .filter(|it| matches!(it.name, "Route" | "RoutePrefix"));
            prefixes.extend(routes.filter_map(|route| first_text(wirer, route)));
        }
        all.extend(own);
    }
    let is_base = |path: &String| path.ends_with("Controller") || path.ends_with("ControllerBase");
    let is_marked = !prefixes.is_empty() || find(&all, "ApiController").is_some();
    let area = find(&all, "Area").and_then(|area| first_text(wirer, area));
    let name = wirer.inspector.name(class);
    Controller {
        name: name.strip_suffix("Controller").unwrap_or(name),
        area: area.unwrap_or_default(),
        is_known: find(&all, "NonController").is_none()
            && (is_marked || wirer.outside_bases(class).iter().any(is_base)),
        prefixes,
    }
}

fn add_action(
    wirer: &mut Wirer<'_, '_, '_>,
    controller: &Controller<'_>,
    method: DeclRef,
    framework: FrameworkId,
) -> Option<()> {
    let flags = wirer.inspector.decl(method).flags;
    let attributes = attributes(wirer, method);
    let name = wirer.inspector.name(method);
    let is_action = flags.contains(Flags::EXPOSED)
        && !flags.contains(Flags::STATIC)
        && find(&attributes, "NonAction").is_none()
        && !name.starts_with("OnActionExecut");
    if !is_action {
        return None;
    }
    let mut selectors = selectors(wirer, &attributes);
    if selectors.is_empty() && controller.is_known {
        selectors.push(Selector::default());
    }
    let action = find(&attributes, "ActionName").and_then(|it| first_text(wirer, it));
    let address = Address {
        area: &controller.area,
        controller: controller.name,
        action: action.as_deref().unwrap_or(name.trim_end_matches("Async")),
    };
    for selector in selectors {
        let templates = templates(&controller.prefixes, selector.template);
        let route = RouteDeclaration {
            framework,
            place: Place::default(),
            path: String::new(),
            join: PathJoin::Slash,
            methods: selector.methods,
            name: selector.name,
            handler: wirer.inspector.symbol(method)?,
        };
        for template in &templates {
            let path = address.fill_tokens(template);
            wirer.wiring.routes.push(RouteDeclaration {
                path,
                ..route.clone()
            });
        }
        if templates.is_empty() {
            address.add_route(wirer, route);
        }
    }
    Some(())
}

/// A verb with a template is a route by itself. Those without one restrict each `[Route]`, or else
/// the controller's own.
fn selectors(wirer: &mut Wirer<'_, '_, '_>, attributes: &[Attribute<'_>]) -> Vec<Selector> {
    let mut with_verbs = Vec::new();
    let mut routes = Vec::new();
    let mut bare = Selector::default();
    for attribute in attributes {
        let call = attribute.call.clone();
        let (verbs, template) = match attribute.name {
            "Route" => (Vec::new(), first_text(wirer, attribute)),
            "AcceptVerbs" => (
                wirer.texts_in(call.clone()),
                entry_text(wirer, &call, "Route"),
            ),
            verb if is_verb_attribute(verb) => {
                (vec![verb.to_owned()], first_text(wirer, attribute))
            }
            _ => continue,
        };
        let methods = verbs.iter().filter_map(|verb| method_in(verb));
        let selector = Selector {
            methods: methods.map(str::to_owned).collect(),
            template,
            name: entry_text(wirer, &call, "Name").unwrap_or_default(),
        };
        if selector.template.is_none() {
            bare.methods.extend(selector.methods);
            bare.name = selector.name;
        } else if selector.methods.is_empty() {
            routes.push(selector);
        } else {
            with_verbs.push(selector);
        }
    }
    for route in &mut routes {
        route.methods.clone_from(&bare.methods);
    }
    if routes.is_empty() && !bare.methods.is_empty() {
        routes.push(bare);
    }
    with_verbs.into_iter().chain(routes).collect()
}

/// There is none for an action that only a conventional route reaches.
fn templates(prefixes: &[String], own: Option<String>) -> Vec<String> {
    match own {
        Some(own) if prefixes.is_empty() || own.starts_with(['/', '~']) => vec![own],
        own => {
            let own = own.unwrap_or_default();
            prefixes
                .iter()
                .map(|prefix| join_with_slash(prefix, &own))
                .collect()
        }
    }
}

fn attributes<'g>(wirer: &mut Wirer<'_, '_, 'g>, decl: DeclRef) -> Vec<Attribute<'g>> {
    let facts = wirer.inspector.facts(decl.file);
    let mut annotations = wirer.annotations(decl);
    annotations.retain(|it| {
        wirer
            .inspector
            .named(it.file, facts.callee(it.expr))
            .is_none()
    });
    let attributes = annotations.iter().map(|annotation| Attribute {
        name: facts
            .callee_name(annotation.expr)
            .trim_end_matches("Attribute"),
        call: Value::Expr(annotation.file, annotation.expr),
    });
    attributes.collect()
}

fn is_verb_attribute(name: &str) -> bool {
    name.starts_with("Http") && method_in(name).is_some()
}

fn find<'a, 'g>(attributes: &'a [Attribute<'g>], name: &str) -> Option<&'a Attribute<'g>> {
    attributes.iter().find(|attribute| attribute.name == name)
}

fn first_text(wirer: &mut Wirer<'_, '_, '_>, attribute: &Attribute<'_>) -> Option<String> {
    let first = wirer.items(attribute.call.clone()).into_iter().next();
    let first = first.or_else(|| wirer.entry(attribute.call.clone(), "template"))?;
    Some(wirer.text(&first).unwrap_or(HOLE.to_string()))
}

fn entry_text(wirer: &mut Wirer<'_, '_, '_>, call: &Value, key: &str) -> Option<String> {
    let entry = wirer.entry(call.clone(), key)?;
    wirer.text(&entry)
}
