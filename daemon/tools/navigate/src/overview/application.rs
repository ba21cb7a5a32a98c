//! What kind of application it is: its frameworks, its routes and its stored models.

use fgd_facts::{DeclKind, Expr, Module, Specifier, UseKind, path};
use fgd_graph::{File, Graph, Symbol, Verdict};
use fgd_toolkit::Context;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Map, Value};

use super::largest;

const LIBRARIES: usize = 8;
const ROUTE_PREFIXES: usize = 8;
const MODELS: usize = 12;
/// A group of routes with more than one in this many of them is split by its next segment.
const LARGE_SHARE: usize = 3;
const DEEPEST_PREFIX: usize = 3;

/// What the classes that object mappers store extend, and what they are annotated with.
const MODEL_BASES: [&str; 6] = [
    "Model",
    "AbstractUser",
    "Authenticatable",
    "DeclarativeBase",
    "SQLModel",
    "Document",
];
const MODEL_ANNOTATIONS: [&str; 4] = ["Entity", "Table", "Document", "Schema"];
/// Calls whose result is a table: `export const users = pgTable("users", …)`.
const TABLE_MAKERS: [&str; 3] = ["pgTable", "sqliteTable", "mysqlTable"];

#[derive(Serialize)]
pub struct Application {
    /// Those whose rules found routes, events or jobs in the product.
    pub frameworks: Vec<&'static str>,
    /// By how many of the product's files import each.
    pub libraries: Map<String, Value>,
    pub routes_total: usize,
    /// How many routes start with each prefix.
    pub routes: Map<String, Value>,
    /// The most used first.
    pub models: Vec<Model>,
    pub models_total: usize,
}

#[derive(Serialize)]
pub struct Model {
    pub symbol: String,
    pub file: String,
}

impl Application {
    pub fn of(product: &[File<'_>], context: &Context<'_>) -> Application {
        let graph = context.graph();
        let is_shown = |handler: Symbol<'_>| {
            handler.role() <= path::Role::Other && context.in_scope(handler.file.path())
        };
        let routes = graph.routes().iter();
        let routes = Vec::from_iter(
            routes.filter(|route| graph.symbol(route.handler).is_some_and(is_shown)),
        );
        let wirings = product.iter().filter_map(|file| file.wiring());
        // Any `signal.send()` counts as Django's, so only one that has a receiver shows a framework.
        let providers = wirings.clone().flat_map(|wiring| &wiring.providers);
        let provided: FxHashSet<_> = providers.map(|provider| provider.key).collect();
        let consumers = wirings.flat_map(|wiring| &wiring.consumers);
        let consumers = consumers.filter(|it| it.is_proved && provided.contains(&it.key));
        let consumers = consumers.map(|it| it.framework);
        let mut frameworks = Vec::from_iter(routes.iter().map(|it| it.framework).chain(consumers));
        frameworks.sort_unstable();
        frameworks.dedup();
        let patterns = routes.iter().map(|route| route.pattern.as_str()).collect();
        let mut models = models(product, context);
        let models_total = models.len();
        models.truncate(MODELS);
        let required = python_requirements(context);
        let libraries = product.iter().flat_map(|&file| {
            let mut names = libraries_of(file);
            // Python's module rules do not tell the standard library from what is installed.
            names.retain(|&name| file.language() != "python" || required.contains(name));
            names
        });
        Application {
            frameworks: frameworks
                .into_iter()
                .map(|it| graph.framework_name(it))
                .collect(),
            libraries: largest(libraries.map(|name| (name.to_owned(), 1)), LIBRARIES),
            routes_total: routes.len(),
            routes: largest(
                by_prefix(patterns, 1, routes.len()).into_iter(),
                ROUTE_PREFIXES,
            ),
            models,
            models_total,
        }
    }
}

/// The words of the files that list a Python project's dependencies, spelled as modules are.
fn python_requirements(context: &Context<'_>) -> FxHashSet<String> {
    let lists_them = |file: &&str| {
        let name = path::file_name(file);
        matches!(
            name,
            "pyproject.toml" | "setup.py" | "setup.cfg" | "Pipfile"
        ) || (name.starts_with("requirements") && name.ends_with(".txt"))
    };
    let files = context.snapshot().files().map(|(file, _)| file);
    let mut words = FxHashSet::default();
    for text in files
        .filter(lists_them)
        .filter_map(|file| context.text(file))
    {
        let text = text.to_lowercase().replace('-', "_");
        let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
        words.extend(text.split(is_separator).map(str::to_owned));
    }
    words
}

/// The dependencies that a file imports, without the standard library.
fn libraries_of(file: File<'_>) -> FxHashSet<&str> {
    let imports = file.facts().specifiers().zip(file.modules());
    let outside = imports.filter(|(specifier, module)| {
        let is_implied = matches!(specifier, Specifier::Component(_) | Specifier::MacroHome(_));
        !is_implied && matches!(module, Module::External | Module::Dependency { .. })
    });
    let names = outside.map(|(specifier, _)| package_of(specifier.text(), file.language()));
    names.filter(|name| !name.is_empty()).collect()
}

/// `@nestjs/common` of `@nestjs/common/utils`, and `org.junit` of `org.junit.jupiter.api`.
fn package_of<'s>(specifier: &'s str, language: &str) -> &'s str {
    let (separator, parts) = match language {
        "go" => ('/', 3),
        "java" | "kotlin" | "csharp" => ('.', 2),
        "python" => ('.', 1),
        "php" => ('\\', 1),
        _ if specifier.starts_with('@') => ('/', 2),
        _ => ('/', 1),
    };
    let end = specifier.match_indices(separator).nth(parts - 1);
    end.map_or(specifier, |(end, _)| &specifier[..end])
}

/// Counts the patterns by their first `depth` segments, and further where a group is large.
fn by_prefix(mut patterns: Vec<&str>, depth: usize, total: usize) -> Vec<(String, usize)> {
    let prefix = |pattern: &&str| {
        let segments = pattern
            .trim_start_matches(['/', '^'])
            .split('/')
            .take(depth);
        format!(
            "/{}",
            Vec::from_iter(segments).join("/").trim_end_matches('$')
        )
    };
    patterns.sort_by_cached_key(prefix);
    let mut counts = Vec::new();
    for group in patterns.chunk_by(|one, next| prefix(one) == prefix(next)) {
        let is_large = group.len() * LARGE_SHARE > total && group.len() > ROUTE_PREFIXES;
        if is_large && depth < DEEPEST_PREFIX {
            counts.extend(by_prefix(group.to_vec(), depth + 1, total));
        } else {
            counts.push((prefix(&group[0]), group.len()));
        }
    }
    counts
}

fn models(product: &[File<'_>], context: &Context<'_>) -> Vec<Model> {
    let mapped = mapped_by_their_bases(context.graph());
    let symbols = product.iter().flat_map(|file| file.symbols());
    let mut classes = Vec::from_iter(symbols.filter(|&symbol| is_model(symbol, &mapped)));
    classes.sort_by_cached_key(|class| std::cmp::Reverse(class.using_files()));
    let mut models = Vec::from_iter(classes.into_iter().map(|class| Model {
        symbol: class.qualified_name(),
        file: class.file.path().to_owned(),
    }));
    let files = context.snapshot().files().map(|(file, _)| file);
    for schema in files.filter(|it| path::extension(it) == "prisma" && context.in_scope(it)) {
        let text = context.text(schema).unwrap_or_default();
        let names = text.lines().filter_map(|line| line.strip_prefix("model "));
        models.extend(names.map(|name| Model {
            symbol: name.trim_matches([' ', '{']).to_owned(),
            file: schema.to_owned(),
        }));
    }
    models
}

fn is_model<'g>(symbol: Symbol<'g>, mapped: &FxHashSet<Symbol<'g>>) -> bool {
    let facts = symbol.file.facts();
    let name_of = |expr| match facts[expr] {
        Expr::Call { callee, .. } => facts.last_name(callee),
        _ => facts.last_name(expr),
    };
    match symbol.kind() {
        DeclKind::Variable => TABLE_MAKERS.contains(&name_of(symbol.data().value)),
        DeclKind::Class | DeclKind::Struct => {
            let mut annotations = facts.annotations_of(symbol.decl).map(name_of);
            let has_bases = !facts.list(symbol.data().bases).is_empty();
            // `Base = declarative_base()` is no class, so only the table's name shows what extends it.
            let names_table = || symbol.children().any(|it| it.name() == "__tablename__");
            annotations.any(|name| MODEL_ANNOTATIONS.contains(&name))
                || (has_bases
                    && !matches!(symbol.name(), "Base" | "Model")
                    && (mapped.contains(&symbol) || names_table()))
        }
        _ => false,
    }
}

/// The classes below a base that a mapper stores, at any depth.
fn mapped_by_their_bases(graph: &Graph) -> FxHashSet<Symbol<'_>> {
    let own_bases = ["ApplicationRecord", "Model"].into_iter();
    let own_bases = own_bases.flat_map(|name| graph.symbols_named(name));
    let mut waiting = Vec::from_iter(own_bases.flat_map(Symbol::subtypes));
    for site in graph.files().flat_map(File::sites) {
        let extends_library =
            site.kind() == UseKind::Extends && site.verdict() != Verdict::Resolved;
        if extends_library && MODEL_BASES.contains(&site.name()) {
            waiting.push(site.owner());
        }
    }
    let mut mapped = FxHashSet::default();
    while let Some(class) = waiting.pop() {
        if mapped.insert(class) {
            waiting.extend(class.subtypes());
        }
    }
    mapped
}
