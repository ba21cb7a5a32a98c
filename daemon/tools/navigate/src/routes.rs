//! `routes`: the application's HTTP routes, each with its handler.

use fgd_frameworks::{RouteTable, is_request};
use fgd_graph::wiring::Route;
use fgd_toolkit::catalogue::Routes;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Answer, Brief, Context, Document, Place, Reply, Rest, ToolError, Window, shown, trace_hint,
};
use serde::Serialize;

/// Who narrows the routes down to this few is looking for one to follow.
const FEW_ROUTES: usize = 20;

#[derive(Serialize)]
struct Listing<'c> {
    routes: Vec<Row<'c>>,
    total: usize,
    #[serde(flatten)]
    rest: Rest,
    /// How many there are without the query.
    #[serde(skip)]
    in_project: usize,
}

#[derive(Clone, Serialize)]
struct Row<'c> {
    methods: Vec<&'c str>,
    pattern: &'c str,
    name: &'c str,
    framework: &'static str,
    #[serde(flatten)]
    handler: Brief<'c>,
    #[serde(skip)]
    route: &'c Route,
}

pub fn run(arguments: Routes, context: &Context<'_>) -> Result<Reply, ToolError> {
    let all = context.graph().routes();
    let query = arguments.query.unwrap_or_default();
    let row = |route| Row::new(route, context);
    let mut found: Vec<_> = match is_request(&query) {
        Some((method, path)) => {
            let routes = reached_or_below(all, method, path);
            routes.into_iter().filter_map(row).collect()
        }
        None => {
            let words = query.to_lowercase();
            let rows = all.iter().filter_map(row);
            rows.filter(|row| words.is_empty() || row.has_all(&words))
                .collect()
        }
    };
    found.retain(|row| context.in_scope(row.handler.symbol.file.path()));
    // The routes that a test sets up for itself come last.
    found.sort_by_cached_key(|row| {
        let handler = row.handler.symbol;
        (handler.role(), handler.file.path(), handler.decl)
    });
    let window = Window::new(arguments.offset, arguments.limit);
    Ok(Reply::page(window, context, |window| Listing {
        routes: window.of(&found).to_vec(),
        total: found.len(),
        rest: window.rest(found.len()),
        in_project: all.len(),
    }))
}

/// The routes that a request reaches. A bare path also gives those that start with it.
fn reached_or_below<'r>(all: &'r [Route], method: Option<&str>, path: &str) -> Vec<&'r Route> {
    let reached = RouteTable::new(all).by_url(method, path).routes;
    let is_below = |route: &Route| {
        let pattern = route.pattern.trim_start_matches(['/', '^']);
        method.is_none() && pattern.starts_with(path.trim_start_matches('/'))
    };
    let numbered = all.iter().enumerate();
    let found = numbered.filter(|(position, route)| reached.contains(position) || is_below(route));
    found.map(|(_, route)| route).collect()
}

impl<'c> Row<'c> {
    fn new(route: &'c Route, context: &'c Context<'c>) -> Option<Row<'c>> {
        let graph = context.graph();
        Some(Row {
            methods: match route.methods.as_slice() {
                [] => vec!["*"],
                methods => methods.iter().map(String::as_str).collect(),
            },
            pattern: &route.pattern,
            name: &route.name,
            framework: graph.framework_name(route.framework),
            handler: Brief::new(graph.symbol(route.handler)?, context),
            route,
        })
    }

    /// `words` is in lower case.
    fn has_all(&self, words: &str) -> bool {
        let parts = [
            &self.route.request_line(),
            self.name,
            &self.handler.label(),
            self.handler.symbol.file.path(),
        ];
        let text = parts.join(" ").to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    }
}

impl Answer for Listing<'_> {
    fn write(&self, out: &mut Document) {
        match (self.total, self.in_project) {
            (0, 0) => out.line("no routes found; only those of known frameworks are seen"),
            (0, all) => out.line(format!("none of the {} matches", counted(all, "route"))),
            (total, _) => {
                let shown = shown(self.routes.len(), total);
                out.line(format!("{}{shown}", counted(total, "route")));
            }
        }
        for row in &self.routes {
            let handler = row.handler;
            let place = Place::at(handler.symbol.file.path(), handler.short_lines());
            let is_named = !row.name.is_empty() && row.name != handler.symbol.name();
            let name = is_named.then(|| format!("  [{}]", row.name));
            out.row(
                place,
                (row.route.request_line(), "  ", handler.label(), name),
            );
        }
        if self.total < self.in_project && (1..=FEW_ROUTES).contains(&self.total) {
            out.line(("to trace one: ", trace_hint("HANDLER")));
        }
        self.rest.write(out);
    }
}
