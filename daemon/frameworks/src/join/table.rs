//! Finds the routes that a request reaches.

use fgd_graph::wiring::{Destination, Route};
use rustc_hash::FxHashMap;

use super::url::{RequestPath, Segment, pattern_segments};
use crate::rules::last_name;
use crate::wire::HOLE;

pub struct RouteTable<'r> {
    routes: &'r [Route],
    patterns: Vec<Vec<Segment>>,
    /// Under the empty text are the routes that have no literal segment.
    by_last_literal: FxHashMap<String, Vec<usize>>,
    by_last_name: FxHashMap<&'r str, Vec<usize>>,
}

#[derive(Default)]
pub struct Matches {
    /// Positions among the table's routes.
    pub routes: Vec<usize>,
    /// The whole request is known, and it leads to one handler.
    pub is_certain: bool,
}

/// How well a pattern fits a path. The greater is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    literals: usize,
    is_whole: bool,
    /// It fits as it is written, with no base added or taken away.
    is_exact: bool,
    has_no_rest: bool,
}

impl<'r> RouteTable<'r> {
    pub fn new(routes: &'r [Route]) -> RouteTable<'r> {
        let patterns = routes.iter().map(|route| pattern_segments(&route.pattern));
        let mut table = RouteTable {
            routes,
            patterns: patterns.collect(),
            by_last_literal: FxHashMap::default(),
            by_last_name: FxHashMap::default(),
        };
        for (position, route) in routes.iter().enumerate() {
            let mut segments = table.patterns[position].iter().rev();
            let last_literal = segments.find_map(|segment| match segment {
                Segment::Literal(text) => Some(text.clone()),
                _ => None,
            });
            let by_literal = table
                .by_last_literal
                .entry(last_literal.unwrap_or_default());
            by_literal.or_default().push(position);
            let by_name = table.by_last_name.entry(last_name(&route.name));
            by_name.or_default().push(position);
        }
        table
    }

    pub fn routes_to(&self, destination: &Destination) -> Matches {
        match destination {
            Destination::Url { method, url } => self.by_url(method.as_deref(), url),
            Destination::Route(name) => self.by_name(name),
        }
    }

    /// `method` is `None` where it is not known.
    pub fn by_url(&self, method: Option<&str>, url: &str) -> Matches {
        let path = RequestPath::of(url);
        if path.names_other_host {
            return Matches::default();
        }
        let matches = self.by_path(method, &path);
        match path.without_format() {
            Some(path) if matches.routes.is_empty() => self.by_path(method, &path),
            _ => matches,
        }
    }

    fn by_path(&self, method: Option<&str>, path: &RequestPath) -> Matches {
        // In `/items${query}` the hole may be empty.
        let words = path.segments.iter().map(|it| it.trim_end_matches(HOLE));
        let listed = words
            .chain([""])
            .filter_map(|it| self.by_last_literal.get(it));
        let mut candidates: Vec<usize> = listed.flatten().copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&position| takes_method(&self.routes[position], method));
        let fits = candidates.into_iter().filter_map(|position| {
            let fit = best_fit(&self.patterns[position], path)?;
            Some((fit, position))
        });
        let mut fits: Vec<_> = fits.collect();
        let best = fits.iter().map(|found| found.0).max().unwrap_or_default();
        fits.retain(|found| found.0 == best);
        // A catch-all takes any path, and `/{slug}` nearly any, so they prove nothing.
        let is_specific = best.literals > 0 || path.segments.is_empty();
        let routes = fits.into_iter().map(|found| found.1).collect();
        self.matches(routes, best.is_whole && is_specific)
    }

    fn by_name(&self, name: &str) -> Matches {
        let name = name.replace(':', ".");
        let listed = self.by_last_name.get(last_name(&name));
        let mut routes = listed.cloned().unwrap_or_default();
        // One side may lack a namespace, but `bundles.new` is not `bookmarks.new`.
        routes.retain(|&position| {
            let own = &self.routes[position].name;
            let mut pairs = own.rsplit('.').zip(name.rsplit('.'));
            // Flask's `.index` is in the caller's own namespace.
            let is_open = |part: &str| part.is_empty() || part.contains(HOLE);
            !own.is_empty() && pairs.all(|(own, wanted)| own == wanted || is_open(wanted))
        });
        let is_exact = |position: &usize| self.routes[*position].name == name;
        let has_exact = routes.iter().any(is_exact);
        if has_exact {
            routes.retain(is_exact);
        }
        self.matches(routes, has_exact)
    }

    fn matches(&self, routes: Vec<usize>, is_whole: bool) -> Matches {
        let handler = |position: usize| self.routes[position].handler;
        let mut pairs = routes.windows(2);
        let has_one_handler = pairs.all(|pair| handler(pair[0]) == handler(pair[1]));
        Matches {
            is_certain: is_whole && has_one_handler,
            routes,
        }
    }
}

fn takes_method(route: &Route, method: Option<&str>) -> bool {
    let takes = |wanted: &str| route.methods.iter().any(|own| own == wanted);
    method.is_none_or(|method| {
        route.methods.is_empty() || takes(method) || (method == "HEAD" && takes("GET"))
    })
}

/// A client's base URL, or a proxy, may add segments before the path or take some away.
fn best_fit(pattern: &[Segment], path: &RequestPath) -> Option<Fit> {
    const MAX_BASE_SEGMENTS: usize = 3;
    let has_no_rest = !pattern.contains(&Segment::Rest);
    let fit = |skipped_pattern: usize, skipped_path: usize| {
        let own = pattern.get(skipped_pattern..)?;
        let literals = literals_matched(own, path.segments.get(skipped_path..)?)?;
        let is_exact = skipped_pattern + skipped_path == 0;
        let is_whole = path.is_whole && is_exact;
        (is_whole || literals > 0).then_some(Fit {
            literals,
            is_whole,
            is_exact,
            has_no_rest,
        })
    };
    let longest_base = if path.has_unknown_start {
        pattern.len()
    } else {
        MAX_BASE_SEGMENTS
    };
    let with_base = (0..=longest_base).filter_map(|skipped| fit(skipped, 0));
    with_base.chain(fit(0, 1)).max()
}

/// How many literal segments of `pattern` the path has, if it matches.
fn literals_matched(pattern: &[Segment], path: &[String]) -> Option<usize> {
    let Some((segment, later)) = pattern.split_first() else {
        return path.is_empty().then_some(0);
    };
    let after = |taken: usize| literals_matched(later, path.get(taken..)?);
    match segment {
        // It leaves as many segments as the rest of the pattern has.
        Segment::Rest => after(path.len().saturating_sub(later.len())),
        Segment::Optional if later.len() < path.len() => after(1),
        Segment::Optional => after(0),
        Segment::Literal(text) => match path.first()?.trim_end_matches(HOLE) {
            written if written == text => Some(after(1)? + 1),
            "" => after(1),
            _ => None,
        },
        Segment::Parameter { before, after: end } => {
            let written = path.first()?;
            let fits = written.starts_with(before.as_str()) && written.ends_with(end.as_str());
            (fits || written.contains(HOLE)).then(|| after(1))?
        }
    }
}
