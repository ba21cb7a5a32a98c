//! What a rule file can say. `docs/adding-a-framework.md` explains it with examples.

use std::collections::BTreeMap;

use fgd_graph::wiring::{FrameworkId, PathJoin};
use serde::Deserialize;

use super::{Operand, Patterns};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Framework {
    pub hook: Option<Hook>,
    #[serde(default, rename = "rule")]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub file_routes: Vec<FileRoutes>,
    #[serde(default)]
    pub template_files: Vec<TemplateFiles>,
    /// The prefix that the framework gives the routes of a file, by the end of the file's path.
    #[serde(default)]
    pub file_prefixes: BTreeMap<String, String>,
    #[serde(default)]
    pub by_name: Vec<ByName>,
}

/// What a library loads or calls for its name alone. Each is a list of [`fgd_facts::Names`].
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ByName {
    /// Without their extensions.
    pub files: String,
    /// Every file below one of these.
    pub folders: String,
    pub functions: String,
    pub methods: String,
    /// Methods that are called with no argument.
    pub getters: String,
}

/// Code in `hooks` that runs for each file of the ecosystem.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hook {
    DjangoSettings,
    PytestFixtures,
    FastapiDependencies,
    Laravel,
    Rails,
    RailsViews,
    SpringViews,
    AspnetControllers,
    Razor,
    FunctionPointers,
}

/// Routes that are named by the paths of their files.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileRoutes {
    /// The dependency that the application's manifest lists.
    pub package: String,
    pub manifest: String,
    /// Where the routes start, from the manifest's folder.
    pub folders: Vec<String>,
    #[serde(default)]
    pub prefix: String,
    /// The name of a route's file without its extension. Without one, that name is part of the
    /// path.
    pub stem: Option<String>,
    /// The methods of a default export, which is a handler only if this is given. Other handlers
    /// are named after their methods.
    pub default_export: Option<Vec<String>>,
    /// Further exports that are handlers, each with its methods.
    #[serde(default)]
    pub exports: BTreeMap<String, Vec<String>>,
    /// Nothing below a folder whose name starts with one of these is a route.
    #[serde(default)]
    pub skipped_folders: Vec<String>,
}

/// Files that provide themselves on a channel, each under a name that its path gives it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TemplateFiles {
    pub channel: String,
    /// The extensions that they have, or are read as.
    pub extensions: Vec<String>,
    /// A name is the path below a folder that is called one of these. With none, below any folder.
    pub folders: Vec<String>,
    pub without_extension: bool,
    /// `trips.show` stands for `trips/show`.
    pub has_dotted_names: bool,
}

/// What a call, an annotation or a supertype from outside the project does.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    #[serde(skip)]
    pub framework: FrameworkId,
    /// The calls and annotations that it applies to.
    pub on: Patterns,
    /// The supertypes that it applies to. Their subtype is the `target`.
    pub extends: Patterns,
    pub when: Option<Condition>,
    pub unless: Option<Condition>,
    /// Its edges are possible, not proved.
    pub likely: bool,
    pub router: Option<RouterRule>,
    pub route: Option<RouteRule>,
    pub mount: Option<MountRule>,
    pub request: Option<RequestRule>,
    pub link: Option<Symbols>,
    pub provide: Option<ProvideRule>,
    pub consume: Option<Key>,
}

/// That an operand comes from one of some outside paths.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub operand: Operand,
    pub is: Patterns,
}

/// It makes a router, or marks a class as one.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RouterRule {
    pub prefix: Operand,
    /// The router that this one is a view of, as `api` in `api.Group("/v1")`.
    pub within: Operand,
    /// Goes before the name of each route.
    pub namespace: Operand,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RouteRule {
    /// Without one, the route belongs to the group that is written around it.
    pub router: Operand,
    pub path: Operand,
    /// Without any, the route takes every method.
    pub methods: Operand,
    pub name: Operand,
    pub handler: Symbols,
    /// In place of `handler` and `methods`: a chain such as `get(show).post(save)`.
    pub handlers_by_method: Operand,
    pub join: PathJoin,
    /// Makes one route for each of these that the handler, a class, has.
    pub actions: Vec<Action>,
    pub marked_actions: Option<MarkedActions>,
    /// Takes the place of `{parameter}` in the paths of actions.
    pub parameter: Operand,
}

/// One of the routes that a resource stands for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub member: String,
    pub methods: Vec<String>,
    /// Goes after the path of the resource.
    pub path: String,
    /// Goes after the name of the resource.
    pub name: String,
    /// The library's base classes that have this action, which the class then handles.
    pub inherited_from: Patterns,
}

/// The further routes of a resource, one for each method with a certain annotation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkedActions {
    pub on: Patterns,
    pub methods: Operand,
    /// Goes after the path of the resource, between slashes.
    pub path: Operand,
    /// Goes after the name of the resource, with dashes for underscores.
    pub name: Operand,
    /// If this is `True`, the action is on one item, and `item_path` goes before its path.
    pub is_for_item: Operand,
    pub item_path: String,
}

/// It puts the routes of `child` under `parent`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MountRule {
    pub parent: Operand,
    /// A router, a list of routes, a function that adds routes, or the dotted name of a module.
    pub child: Operand,
    /// In place of `child`: a call, each of whose arguments may be a child or a list of them.
    pub children: Operand,
    pub prefix: Operand,
    pub namespace: Operand,
    /// The paths that do not get the prefix.
    pub except: Operand,
    /// A prefix takes the place of the child's own.
    pub replaces_prefix: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RequestRule {
    pub url: Operand,
    pub method: Operand,
    /// The name of a route, in place of a URL.
    pub route: Operand,
}

/// Some of the project's symbols.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Symbols {
    /// A name, a value of a class, a function, or a dotted name in a string.
    pub of: Operand,
    /// In place of `of`: a call or a list, each of whose items counts.
    pub each_of: Operand,
    /// Members of that class, in place of the class. `<new>` stands for its constructors.
    pub member: Operand,
    /// A name in a string is looked up where it stands, not among the modules.
    pub is_in_scope: bool,
}

/// It makes `symbols` the targets of whatever consumes `key`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProvideRule {
    pub key: Key,
    pub symbols: Symbols,
}

/// What the two sides of a channel have in common. One of the operands is given.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Key {
    pub channel: String,
    /// A string, such as the name of an event.
    pub text: Operand,
    /// The class of a value. A consumer also reaches the providers of its supertypes.
    pub class: Operand,
    /// A variable, such as a signal.
    pub variable: Operand,
}
