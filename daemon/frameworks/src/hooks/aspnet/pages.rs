//! A Razor file with `@page` is a route.
//!
//! ```razor
//! @page "{id:int}"      in Pages/Orders/Edit.cshtml is /Orders/Edit/{id:int}
//! @model EditModel      whose OnGet and OnPostAsync are the handlers
//! ```

use fgd_facts::{DeclId, DeclKind, Flags, UseId, UseKind, path};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{FrameworkId, PathJoin, Place, RouteDeclaration};

use crate::join::{METHODS, join_with_slash};
use crate::wire::Wirer;

struct Handler<'g> {
    code: DeclRef,
    method: &'static str,
    /// The `Delete` of `OnPostDeleteAsync`, which a request gives as its `handler`.
    name: &'g str,
}

pub fn wire(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let file = wirer.inspector.path(wirer.file);
    if file.ends_with(".cshtml.cs") {
        link_page(wirer, file.trim_end_matches(".cs"), framework);
    } else if matches!(path::extension(file), "cshtml" | "razor") {
        let facts = wirer.facts;
        let is_directive =
            |name, expr| facts.text(name) == "page" && facts.callee_name(expr) == "Page";
        for directive in facts
            .uses
            .iter()
            .filter(|it| is_directive(it.name, it.expr))
        {
            let template = facts.positional(directive.expr).next();
            let template = template.and_then(|it| facts.string(it));
            add_routes(wirer, &paths(file, template.unwrap_or_default()), framework);
        }
    }
}

/// A page's model shows the page, unless its handler answers in another way.
fn link_page(wirer: &mut Wirer<'_, '_, '_>, page: &str, framework: FrameworkId) -> Option<()> {
    let page = wirer.inspector.file_at(page)?;
    let mut uses = (0..).map(UseId).zip(&wirer.facts.uses);
    let (base, _) = uses.find(|(_, written)| written.kind == UseKind::Extends)?;
    wirer.link(base, DeclRef::module(page), framework, false);
    Some(())
}

fn add_routes(wirer: &mut Wirer<'_, '_, '_>, paths: &[String], framework: FrameworkId) {
    let methods = model(wirer).map(|model| wirer.methods_of(model));
    let methods = methods.into_iter().flatten();
    let mut handlers: Vec<_> = methods.filter_map(|it| handler(wirer, it)).collect();
    if !handlers
        .iter()
        .any(|it| it.method == "GET" && it.name.is_empty())
    {
        handlers.push(Handler {
            code: DeclRef::module(wirer.file),
            method: "GET",
            name: "",
        });
    }
    for handler in handlers {
        let Some(symbol) = wirer.inspector.symbol(handler.code) else {
            continue;
        };
        let routes = paths.iter().map(|path| RouteDeclaration {
            framework,
            place: Place::default(),
            path: path.clone(),
            join: PathJoin::Slash,
            methods: vec![handler.method.to_owned()],
            name: handler.name.to_owned(),
            handler: symbol,
        });
        wirer.wiring.routes.extend(routes);
    }
}

fn model(wirer: &mut Wirer<'_, '_, '_>) -> Option<DeclRef> {
    let facts = wirer.facts;
    let mut declared = (0..).map(DeclId).zip(&facts.decls);
    let (id, _) =
        declared.find(|(_, it)| it.kind == DeclKind::Field && facts.text(it.name) == "Model")?;
    let file = wirer.file;
    wirer.inspector.class_of_declaration(DeclRef { file, id })
}

fn handler<'g>(wirer: &mut Wirer<'_, '_, 'g>, code: DeclRef) -> Option<Handler<'g>> {
    if !wirer.inspector.decl(code).flags.contains(Flags::EXPOSED) {
        return None;
    }
    let words = wirer.inspector.name(code).strip_prefix("On")?;
    METHODS.into_iter().find_map(|method| {
        let (verb, rest) = words.split_at_checked(method.len())?;
        let name = rest.trim_end_matches("Async");
        verb.eq_ignore_ascii_case(method)
            .then_some(Handler { code, method, name })
    })
}

/// A template that starts with a slash replaces the path that the file gives.
fn paths(file: &str, template: &str) -> Vec<String> {
    if template.starts_with(['/', '~']) {
        return vec![template.trim_start_matches('~').to_owned()];
    }
    let folders: Vec<_> = path::parent(file).split('/').collect();
    let Some(root) = folders.iter().position(|&folder| folder == "Pages") else {
        return Vec::new();
    };
    let area = match folders[..root] {
        [.., "Areas", area] => area,
        _ => "",
    };
    let folder = join_with_slash(area, &folders[root + 1..].join("/"));
    let mut pages = vec![join_with_slash(&folder, path::stem(file))];
    if path::stem(file) == "Index" {
        pages.insert(0, folder);
    }
    pages
        .iter()
        .map(|page| join_with_slash(page, template))
        .collect()
}
